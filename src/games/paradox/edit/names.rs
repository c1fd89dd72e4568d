//! Edits to localisation.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Workspace, codes};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Encoding, LineIndex, Text};
use crate::games::paradox::codes::REFERENCE_UNCERTAIN;
use crate::games::paradox::localisation::{Phrase, phrases, value};
use crate::games::paradox::mentions::{Facts, Kind};
use crate::games::paradox::{Document, Span, table};

/// Finds every localisation file whose text contains one of these strings.
pub(crate) fn files_with(files: &Workspace, words: &[&str]) -> Result<Vec<Document>> {
    files.search(&["localisation"], "yml", |file| {
        words.iter().any(|word| file.text.content.contains(word))
    })
}

/// Quotes and escapes a text for a localisation file.
pub(crate) fn quoted(text: &str) -> Result<String> {
    if text.contains(char::is_control) {
        return Err(codes::FIELD_TEXT_INVALID
            .say(format!("a name cannot hold a line break or a tab: {text:?}")));
    }
    let encloses =
        |open, close| text.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
    if text.contains(['§', '£']) || encloses('$', '$') || encloses('[', ']') {
        let message = format!("the game would take part of the name {text:?} for markup");
        let error = codes::FIELD_TEXT_INVALID.say(message).blaming_value(&text);
        return Err(error.remedy("leave out §, £, $…$ and […]"));
    }
    Ok(format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// Sets a key's text in one file, and creates the file if it is missing. `language` is a name such
/// as `l_english`.
pub(crate) fn set(
    files: &mut Workspace,
    path: &str,
    language: &str,
    key: &str,
    text: &str,
) -> Result<()> {
    let quoted = quoted(text)?;
    let Some(file) = files.document(path)?.filter(|file| table::rows(file).next().is_some()) else {
        return files.save(
            path,
            &Text::new(format!("{language}:\n {key}:0 {quoted}\n"), Encoding::Utf8, true),
        );
    };
    let mut all = phrases(&file, |_| true);
    all.retain(|(_, phrase)| phrase.language == language);
    files.splice(&file, |splices| {
        match (all.iter().find(|phrase| phrase.0 == key), all.last()) {
            (Some((_, old)), _) => {
                let text = text_of(&file, old);
                let end = old.place.span.range().end.min(text.end + 1);
                splices.replace(Span::new(text.start - 1, end), quoted);
            }
            (None, Some((_, last))) => {
                let row = last.place.span.range();
                let start = row.end - splices.content()[row.clone()].trim_start().len();
                splices.insert_after(Span::new(start, row.end), &format!("{key}:0 {quoted}"));
            }
            (None, None) => splices.append_line(&format!(" {key}:0 {quoted}")),
        }
        Ok(())
    })
}

/// Splits a key that the game looks up by ID, such as `STATE_12` or `GER_STATE_12`, into its stem
/// and ID. Other keys, such as `STATE_12_old`, are looked up by their full name and must not be
/// renumbered.
pub(crate) fn numbered<'k>(key: &'k str, prefixes: &[&str]) -> Option<(&'k str, u32)> {
    let stem = key.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_owner = |owner: &str| match owner.as_bytes() {
        [tag @ .., b'_'] => {
            tag.len() == 3 && tag.iter().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit())
        }
        other => other.is_empty(),
    };
    let id = key[stem.len()..].parse().ok()?;
    let mut owners = prefixes.iter().filter_map(|&prefix| stem.strip_suffix(prefix));
    owners.any(is_owner).then_some((stem, id))
}

/// The place of the text between a phrase's quotes.
fn text_of(file: &Document, phrase: &Phrase) -> Range<usize> {
    let row = phrase.place.span.range();
    let line = &file.text.content[row.clone()];
    let open = line.find('"').map_or(line.len(), |at| at + 1);
    row.start + open..row.start + open + value(&line[open..]).len()
}

/// Renumbers the standard keys with these prefixes, and their `$mentions$`, in every language. If
/// an ID maps to `None`, its keys are removed and their mentions are replaced by the text. Returns
/// the new key for each old one.
pub(crate) fn renumber(
    files: &mut Workspace,
    prefixes: &[&str],
    ids: &BTreeMap<u32, Option<u32>>,
) -> Result<BTreeMap<String, String>> {
    let fate = |key: &str| {
        let (stem, id) = numbered(key, prefixes)?;
        Some(ids.get(&id)?.map(|new| format!("{stem}{new}")))
    };
    let read = |file: Document| (phrases(&file, |_| true), file);
    let all: Vec<_> = files_with(files, prefixes)?.into_iter().map(read).collect();
    let (mut taken, mut removed, mut renamed) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
    for (entries, file) in &all {
        for (key, phrase) in entries.iter().filter(|entry| numbered(&entry.0, prefixes).is_some()) {
            let Some(new) = fate(key).unwrap_or_else(|| Some(key.clone())) else {
                let text = &file.text.content[text_of(file, phrase)];
                removed.entry((phrase.language.as_str(), key.as_str())).or_insert(text);
                continue;
            };
            if *taken.entry((&phrase.language, new.clone())).or_insert(key) != key {
                let message = format!("two texts would have the key `{new}`");
                return Err(
                    file.at(phrase.place.line, codes::LOCALISATION_KEY_COLLISION.say(message))
                );
            }
            renamed.extend((new != *key).then(|| (key.clone(), new)));
        }
    }
    // When a text is split at dollar signs, every second part is a key.
    let follow = |text: &str, gone: &dyn Fn(&str) -> Option<String>| -> String {
        let part = |(nth, part): (usize, &str)| match (nth % 2, fate(part)) {
            (1, _) if nth == text.matches('$').count() => format!("${part}"),
            (1, Some(Some(new))) => format!("${new}$"),
            (1, Some(None)) => gone(part).unwrap_or_else(|| format!("${part}$")),
            (1, None) => format!("${part}$"),
            _ => part.to_owned(),
        };
        text.split('$').enumerate().map(part).collect()
    };
    for (entries, file) in &all {
        files.splice(file, |splices| {
            for (key, phrase) in entries {
                let (row, text) = (phrase.place.span.range(), text_of(file, phrase));
                let start = row.end - file.text.content[row].trim_start().len();
                match fate(key) {
                    Some(Some(new)) => splices.replace(Span::new(start, start + key.len()), new),
                    Some(None) => splices.remove(phrase.place.span),
                    None => {}
                }
                let gone = |key: &str| {
                    Some(follow(removed.get(&(phrase.language.as_str(), key))?, &|_| None))
                };
                let old = &file.text.content[text.clone()];
                if old.contains('$') {
                    splices.replace(Span::new(text.start, text.end), follow(old, &gone));
                }
            }
            Ok(())
        })?;
    }
    Ok(renamed)
}

/// Gives each `[12.GetName]` in the mod's own texts its new ID. Returns a warning for each number
/// that may be a changed ID, and for each in the texts of a base.
pub(crate) fn renumber_commands(
    files: &mut Workspace,
    facts: &Facts,
    kind: Kind,
    ids: &BTreeMap<u32, u32>,
) -> Result<Vec<Diagnostic>> {
    let changed = |file: &Document| {
        let mut mentions = facts.in_texts(&file.text.content, kind);
        mentions.retain(|mention| ids.get(&mention.id).is_some_and(|&new| new != mention.id));
        mentions
    };
    let mut doubts = Vec::new();
    for file in files.search(&["localisation"], "yml", |file| !changed(file).is_empty())? {
        let (content, lines) = (&file.text.content, LineIndex::new(&file.text.content));
        files.splice(&file, |splices| {
            for mention in changed(&file) {
                let (id, new, start) = (mention.id, ids[&mention.id], mention.span.range().start);
                if mention.is_certain && file.layer == 0 {
                    splices.replace(mention.span, new);
                    continue;
                }
                let command = &content[content[..start].rfind('[').unwrap_or(start)..];
                let command = command.split([']', '"', '\r', '\n']).next().unwrap_or_default();
                let message = format!(
                    "`{command}]` was not changed, but may name {} {id}, which is now {new}",
                    kind.name()
                );
                let line = lines.position(content, start).0;
                let doubt = REFERENCE_UNCERTAIN.say(message).about(kind.name(), id);
                doubts.push(file.at(line, doubt.involving("text", command)));
            }
            Ok(())
        })?;
    }
    Ok(doubts)
}
