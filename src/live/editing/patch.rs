//! The difference between two JSON texts, so that a page is sent only what an edit changed.
//!
//! A patch is a JSON list of steps. `[path, value]` sets a value. `[path, start, count, new]`
//! replaces `count` items of a list, or characters of a text. The texts are compared without being
//! parsed, since a large map has megabytes of them and nearly all of it stays the same.

use std::fmt::Write;

use crate::parallel;

/// A value of fewer bytes is sent whole.
const SMALL: usize = 256;
/// A value of more bytes is worth a second thread.
const LARGE: usize = 1 << 18;

/// The patch from one compact JSON object to another with the same keys.
pub(super) fn between(old: &str, new: &str) -> String {
    let mut patch = Patch::default();
    patch.compare(old, new);
    format!("[{}]", patch.steps.trim_end_matches(','))
}

#[derive(Default)]
struct Patch {
    /// The keys and indices that lead to the value being compared, as JSON.
    path: Vec<String>,
    steps: String,
}

/// The index just after the text that starts with a quote at `start`.
fn end_of_text(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if bytes[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    bytes.len()
}

/// The items of a list, or the `"key":value` members of an object.
fn parts(json: &str) -> Vec<&str> {
    let inner = &json[1..json.len() - 1];
    let (bytes, mut parts) = (inner.as_bytes(), Vec::new());
    let (mut start, mut at, mut depth) = (0, 0, 0);
    while at < bytes.len() {
        match bytes[at] {
            b'"' => at = end_of_text(bytes, at) - 1,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth -= 1,
            b',' if depth == 0 => {
                parts.push(&inner[start..at]);
                start = at + 1;
            }
            _ => {}
        }
        at += 1;
    }
    parts.extend((!inner.is_empty()).then(|| &inner[start..]));
    parts
}

fn members(json: &str) -> Vec<(&str, &str)> {
    let mut members = Vec::new();
    for member in parts(json) {
        let end = end_of_text(member.as_bytes(), 0);
        members.push((&member[..end], &member[end + 1..]));
    }
    members
}

fn split_both<'a, T: Send>(old: &'a str, new: &'a str, split: fn(&'a str) -> T) -> (T, T) {
    match new.len() < LARGE {
        true => (split(old), split(new)),
        false => parallel::join(|| split(old), || split(new)),
    }
}

/// How many items two lists share at their start, and how many more at their end.
fn shared<T: PartialEq>(old: &[T], new: &[T]) -> (usize, usize) {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let ends = old[head..].iter().rev().zip(new[head..].iter().rev());
    (head, ends.take_while(|(a, b)| a == b).count())
}

impl Patch {
    fn step(&mut self, rest: std::fmt::Arguments) {
        _ = write!(self.steps, "[[{}],{rest}],", self.path.join(","));
    }

    fn descend(&mut self, key: &dyn ToString, old: &str, new: &str) {
        if old != new {
            self.path.push(key.to_string());
            self.compare(old, new);
            self.path.pop();
        }
    }

    fn compare(&mut self, old: &str, new: &str) {
        // The page may have more items than these in a list at the top, so that is never replaced.
        let is_small = new.len() < SMALL && self.path.len() > 1;
        let is_plain = |text: &str| text.is_ascii() && !text.contains('\\');
        match (old.as_bytes()[0], new.as_bytes()[0]) {
            _ if is_small => self.step(format_args!("{new}")),
            (b'{', b'{') => self.compare_objects(old, new),
            (b'[', b'[') => {
                let (old, new) = split_both(old, new, parts);
                self.compare_lists(&old, &new);
            }
            (b'"', b'"') if is_plain(old) && is_plain(new) => {
                let (old, new) = (&old[1..old.len() - 1], &new[1..new.len() - 1]);
                let (head, tail) = shared(old.as_bytes(), new.as_bytes());
                let (count, text) = (old.len() - head - tail, &new[head..new.len() - tail]);
                self.step(format_args!("{head},{count},\"{text}\""));
            }
            _ => self.step(format_args!("{new}")),
        }
    }

    fn compare_objects(&mut self, old: &str, new: &str) {
        let (before, after) = split_both(old, new, members);
        if before.len() != after.len() || before.iter().zip(&after).any(|(a, b)| a.0 != b.0) {
            return self.step(format_args!("{new}"));
        }
        for ((key, old), (_, new)) in before.into_iter().zip(after) {
            self.descend(&key, old, new);
        }
    }

    fn compare_lists(&mut self, old: &[&str], new: &[&str]) {
        let (mut head, mut tail) = shared(old, new);
        let differing = old.iter().zip(new).filter(|(a, b)| a != b).count();
        // Compare item by item, unless an insertion or a removal has shifted the items.
        if old.len() == new.len() || differing < new.len() - head - tail {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                self.descend(&index, old, new);
            }
            (head, tail) = (old.len().min(new.len()), 0);
        }
        if old.len() != new.len() {
            let (count, items) = (old.len() - head - tail, new[head..new.len() - tail].join(","));
            self.step(format_args!("{head},{count},[{items}]"));
        }
    }
}
