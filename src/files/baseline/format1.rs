//! Migrates a baseline of format 1, which stored each finding's message in place of its subject.
//!
//! This is the one place that reads the words of our messages, because the old file holds nothing
//! else. It does not depend on the wording staying the same: an entry is also recognised by the
//! numbers and names in it, and by the subject that it names.

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Key, Known, Subject};
use crate::order::Order;

/// The code, the file, and the message without its line numbers.
pub(in crate::files) type Entry = (String, String, String);

/// The current findings that match the entries. Each entry matches at most one.
pub(super) fn migrate(
    entries: &[Entry],
    findings: &[Diagnostic],
    identify: &dyn Fn(&Diagnostic) -> Known,
) -> Vec<Known> {
    let mut accepted = Vec::new();
    let mut entries: Vec<&Entry> = entries.iter().collect();
    let mut unmatched: Vec<_> = (findings.iter())
        .map(|finding| (identify(finding), without_line_numbers(&finding.message)))
        .collect();

    // Match by the whole message first, and then by the numbers and names in it.
    for essence in [str::to_owned, facts] {
        let mut waiting = HashMap::<_, Vec<_>>::new();
        for entry @ (code, file, message) in entries {
            waiting.entry((code.clone(), file.clone(), essence(message))).or_default().push(entry);
        }
        let is_accepted = |(known, message): &mut (Known, String)| {
            let key = (known.code.clone(), known.file.clone(), essence(message));
            waiting.get_mut(&key).and_then(Vec::pop).is_some()
        };
        accepted.extend(unmatched.extract_if(.., is_accepted).map(|(known, _)| known));
        entries = waiting.into_values().flatten().collect();
    }

    // Match the rest by subject. A finding without one matches by code and file, as in format 2.
    entries.order_by(Ord::cmp);
    let mut waiting = HashMap::<_, Vec<&str>>::new();
    for (code, file, message) in entries {
        waiting.entry((code.clone(), file.clone())).or_default().push(message);
    }
    for (known, _) in unmatched {
        if let Some(messages) = waiting.get_mut(&(known.code.clone(), known.file.clone()))
            && let Some(index) = messages.iter().position(|old| names(old, &known.subjects))
        {
            messages.remove(index);
            accepted.push(known);
        }
    }
    accepted
}

/// A message as format 1 stored it.
fn without_line_numbers(message: &str) -> String {
    let (mut kept, mut in_line_number) = (String::new(), false);
    for letter in message.chars() {
        in_line_number = letter.is_ascii_digit()
            && (in_line_number || kept.ends_with(':') || kept.ends_with("line "));
        kept.extend((!in_line_number).then_some(letter));
    }
    kept
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// The parts of a message that survive rewording: quoted names, and words such as `114`, `GER` and
/// `air_base`.
fn facts(message: &str) -> String {
    let quoted = message.split('`').skip(1).step_by(2);
    let unquoted = message.split('`').step_by(2).flat_map(words);
    let is_fact = |word: &&str| word.chars().any(|letter| !letter.is_lowercase());
    let mut facts: Vec<_> = quoted.chain(unquoted.filter(is_fact)).collect();
    facts.order_by(Ord::cmp);
    facts.join("\n")
}

/// Whether a stored message names these subjects. The first one's ID must follow its kind, as in
/// "province 2", because other numbers in the message may be counts.
fn names(message: &str, subjects: &[Subject]) -> bool {
    let spaced = format!(" {} ", words(message).collect::<Vec<_>>().join(" "));
    subjects.iter().enumerate().all(|(index, Subject { kind, key })| match key {
        Key::Id(id) if index == 0 => spaced.contains(&format!(" {kind} {id} ")),
        Key::Id(id) => spaced.contains(&format!(" {id} ")),
        Key::Name(name) => {
            message.contains(&format!("`{name}`")) || spaced.contains(&format!(" {name} "))
        }
    })
}
