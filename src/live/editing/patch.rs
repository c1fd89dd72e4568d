//! The difference between two views, so that a page is sent only what an edit changed.
//!
//! A patch is a JSON list of steps. `[path, value]` sets a value. `[path, start, count, new]`
//! replaces `count` items of a list, or characters of a text. A large map has megabytes of JSON and
//! nearly all of it stays the same. So values are compared first, only those that differ are
//! written, and their texts are compared without being parsed.

use std::fmt::Write;

use crate::view::navigator::page::json_text;
use crate::view::navigator::{Kind, Layer, Overlay, PageData, Record};

/// A value of fewer bytes is sent whole.
const SMALL: usize = 256;

/// The patch from one view to another with the same keys.
pub(super) fn between(old: &PageData, new: &PageData) -> String {
    let mut patch = Patch::default();
    if old.rest != new.rest {
        patch.compare(&old.rest, &new.rest);
    }
    patch.list_member("kinds", &old.kinds, &new.kinds);
    patch.list_member("layers", &old.layers, &new.layers);
    patch.list_member("overlays", &old.overlays, &new.overlays);
    format!("[{}]", patch.steps.trim_end_matches(','))
}

/// An item of a list.
trait Item: PartialEq {
    fn json(&self) -> String;

    /// Adds the steps that turn this item, which is at `index`, into a different one.
    fn turn_into(&self, new: &Self, index: usize, patch: &mut Patch) {
        patch.descend(&index, &self.json(), &new.json());
    }
}

/// An item that is JSON already.
impl Item for &str {
    fn json(&self) -> String {
        (*self).to_owned()
    }
}

impl Item for Record {
    fn json(&self) -> String {
        json_text(self)
    }
}

impl Item for Layer {
    fn json(&self) -> String {
        json_text(self)
    }
}

impl Item for Overlay {
    fn json(&self) -> String {
        json_text(self)
    }
}

impl Item for Kind {
    fn json(&self) -> String {
        json_text(self)
    }

    fn turn_into(&self, new: &Self, index: usize, patch: &mut Patch) {
        let without_records = |kind: &Self| {
            let Self { name, of_cell, records: _, facts, calendar, follows } = kind;
            [
                ("\"name\"", json_text(name)),
                ("\"of_cell\"", json_text(of_cell)),
                ("\"facts\"", json_text(facts)),
                ("\"calendar\"", json_text(calendar)),
                ("\"follows\"", json_text(follows)),
            ]
        };
        patch.path.push(index.to_string());
        for (before, after) in without_records(self).iter().zip(&without_records(new)) {
            patch.descend(&before.0, &before.1, &after.1);
        }
        patch.list_member("records", &self.records, &new.records);
        patch.path.pop();
    }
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
            (b'[', b'[') => self.compare_lists(&parts(old), &parts(new)),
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
        let (before, after) = (members(old), members(new));
        if before.len() != after.len() || before.iter().zip(&after).any(|(a, b)| a.0 != b.0) {
            return self.step(format_args!("{new}"));
        }
        for ((key, old), (_, new)) in before.into_iter().zip(after) {
            self.descend(&key, old, new);
        }
    }

    fn list_member<T: Item>(&mut self, key: &str, old: &[T], new: &[T]) {
        self.path.push(format!("\"{key}\""));
        self.compare_lists(old, new);
        self.path.pop();
    }

    fn compare_lists<T: Item>(&mut self, old: &[T], new: &[T]) {
        let shorter = old.len().min(new.len());
        let differing: Vec<usize> = (0..shorter).filter(|&at| old[at] != new[at]).collect();
        let mut head = differing.first().copied().unwrap_or(shorter);
        let is_resized = old.len() != new.len();
        let mut tail = if is_resized { shared(&old[head..], &new[head..]).1 } else { 0 };
        // Compare item by item, unless an insertion or a removal has shifted the items.
        if !is_resized || differing.len() < new.len() - head - tail {
            for index in differing {
                old[index].turn_into(&new[index], index, self);
            }
            (head, tail) = (shorter, 0);
        }
        if is_resized {
            let items: Vec<String> = new[head..new.len() - tail].iter().map(T::json).collect();
            let (count, items) = (old.len() - head - tail, items.join(","));
            self.step(format_args!("{head},{count},[{items}]"));
        }
    }
}
