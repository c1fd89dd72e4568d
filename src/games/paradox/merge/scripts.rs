//! Merges scripts entry by entry, so that edits on neighbouring lines or in one list do not clash.

use std::ops::Range;

use super::MergeFacts;
use crate::files::{Encoding, Text};
use crate::games::paradox::{Date, Item, Script, table};
use crate::versions::merge::entries::{self, Entry, has_same_words};
use crate::versions::merge::{BASE, Merger, OURS, THEIRS, lines, pick};

/// Blocks that lie deeper than this are merged line by line.
const MAX_DEPTH: usize = 64;
/// The entries that tell blocks with one key apart, such as the events of a file.
const NAMING_KEYS: [&str; 2] = ["id", "name"];
/// If both sides added one of these blocks, its entries are merged. Other blocks would become a mix
/// of two conditions or of two things with one name.
const COLLECTIONS: [&str; 3] = ["buildings", "history", "resources"];

/// The three versions of one script.
struct Scripts<'a, 't> {
    facts: &'a MergeFacts,
    /// The folded path.
    path: &'a str,
    texts: [&'t str; 3],
    parsed: &'a [Script; 3],
    newline: &'static str,
}

/// A block of each version. The base's is `None` if both sides added the block.
type Blocks<'a> = [Option<Item<'a>>; 3];

/// The part of a script between a block's braces.
fn inside(block: Item, text: &str) -> Range<usize> {
    let range = block.value_span().range();
    match text[range.clone()].find('{').filter(|_| block.parent().is_some()) {
        Some(brace) => range.start + brace + 1..range.end - 1,
        None => range,
    }
}

/// Adds the comments in the space between two entries, and returns the blank space after them.
fn add_comments<'t>(mut space: &'t str, entries: &mut Vec<Entry<'t>>) -> &'t str {
    while let Some(start) = space.find('#') {
        let end = space[start..].find(['\r', '\n']).map_or(space.len(), |length| start + length);
        let body = &space[start..end];
        entries.push(Entry { lead: &space[..start], body, key: ("#", body), ..Entry::default() });
        space = &space[end..];
    }
    space
}

impl<'t> Scripts<'_, 't> {
    fn entry(&self, item: Item, text: &'t str) -> Entry<'t> {
        let (key, body) = (&text[item.key_span().range()], &text[item.span().range()]);
        let value = |item: Item| &text[item.value_span().range()];
        let is_repeated = self.facts.repeated_keys.iter().any(|known| item.is(known));
        let name = NAMING_KEYS.iter().find_map(|key| item.get(key).filter(|name| !name.is_block()));
        let entry =
            Entry { body, key: (key, ""), family: key, index: item.index(), ..Entry::default() };
        match (item.is_block(), name) {
            (false, _) if key.is_empty() || is_repeated => {
                Entry { key: (key, value(item)), family: "", ..entry }
            }
            (true, _) if is_repeated => {
                Entry { key: (key, item.values().next().map_or("", value)), ..entry }
            }
            (true, _) if key.is_empty() => Entry { family: "{", is_loose: true, ..entry },
            (true, Some(name)) => Entry { key: (key, value(name)), is_loose: true, ..entry },
            _ => entry,
        }
    }

    /// The entries and comments of a block, and the blank space at its end.
    fn entries(&self, block: Option<Item>, text: &'t str) -> (Vec<Entry<'t>>, &'t str) {
        let Some(block) = block else { return (Vec::new(), "") };
        let (Range { start: mut done, end }, mut entries) = (inside(block, text), Vec::new());
        for item in block.items() {
            let range = item.span().range();
            let lead = add_comments(&text[done..range.start], &mut entries);
            entries.push(Entry { lead, ..self.entry(item, text) });
            done = range.end;
        }
        let end = add_comments(&text[done..end], &mut entries);
        (entries, end)
    }

    /// Whether a block lists numbers whose positions matter, such as a colour or a path.
    fn is_vector(&self, block: Item) -> bool {
        let is_set = self.facts.id_lists.iter().any(|key| block.is(key));
        block.values().any(|value| {
            let text = value.text().unwrap_or_default();
            let is_member = || is_set || (self.facts.ids.structure)(self.path, value).is_some();
            text.contains(',') || value.number().is_some() && !is_member()
        })
    }

    /// Merges what lies between the braces of a block.
    fn merge_inside(&self, merger: &mut Merger<'t>, blocks: Blocks, depth: usize) -> String {
        let parts = [0, 1, 2].map(|at| {
            blocks[at].map_or("", |block| &self.texts[at][inside(block, self.texts[at])])
        });
        if depth > MAX_DEPTH {
            return lines::merge(merger, parts);
        }
        let (lists, earlier) =
            ([0, 1, 2].map(|at| self.entries(blocks[at], self.texts[at])), merger.conflicts.len());
        let merged = entries::merge(
            merger,
            lists.each_ref().map(|list| &list.0[..]),
            parts[OURS],
            &mut |merger, base, ours, theirs| {
                self.merge_entry(merger, [base, Some(ours), Some(theirs)], depth)
            },
        );
        // The order of effects matters, and that of a list of IDs does not.
        let is_list = blocks[OURS].is_some_and(|block| block.values().next().is_some());
        if merged.is_ambiguous || merged.has_two_orders && !is_list {
            merger.conflicts.truncate(earlier);
            return lines::merge(merger, parts);
        }
        let newline = self.newline;
        let ends = lists.each_ref().map(|list| list.1);
        let end = pick(ends).unwrap_or(ends[OURS]);
        let (mut text, mut is_in_comment) = (String::new(), false);
        for (lead, body) in &merged.entries {
            if is_in_comment && !lead.contains('\n') {
                text += newline;
            } else if lead.is_empty() && !text.is_empty() {
                text += if depth == 0 { newline } else { " " };
            }
            text.extend([*lead, body]);
            is_in_comment = body.starts_with('#');
        }
        if is_in_comment && depth > 0 && !end.contains('\n') {
            text += newline;
        }
        text + end
    }

    /// Merges an entry that both sides changed or added.
    fn merge_entry(
        &self,
        merger: &mut Merger<'t>,
        entries: [Option<Entry<'t>>; 3],
        depth: usize,
    ) -> String {
        let bodies = entries.map(|entry| entry.unwrap_or_default().body);
        for (side, same_as) in [(OURS, THEIRS), (THEIRS, BASE), (OURS, BASE)] {
            // A comment would swallow the words after it, so only blank space may differ.
            if has_same_words(bodies[side], bodies[same_as]) && !bodies[side].contains('#') {
                return bodies[OURS + THEIRS - side].to_owned();
            }
        }
        let items = [0, 1, 2].map(|at| entries[at].map(|entry| self.parsed[at].item(entry.index)));
        let [base, Some(ours), Some(theirs)] = items else {
            return merger.clash(bodies).to_owned();
        };
        if let Some((a, b)) =
            ours.id().zip(theirs.id()).filter(|_| self.facts.limits.iter().any(|key| ours.is(key)))
        {
            return bodies[if a < b { THEIRS } else { OURS }].to_owned();
        }
        let is_collection = COLLECTIONS.iter().any(|key| ours.is(key))
            || self.path.starts_with("history/")
                && (Date::parse(ours.key()).is_some() || table::id(ours.key()).is_some());
        let has_parts =
            items.iter().flatten().all(|&item| item.is_block() && !self.is_vector(item));
        let heads = [0, 1, 2].map(|at| {
            let item = items[at].unwrap_or(theirs);
            let text = self.texts[if items[at].is_some() { at } else { THEIRS }];
            text.get(item.span().range().start..inside(item, text).start).unwrap_or_default()
        });
        if !has_parts || base.is_none() && !is_collection {
            return merger.clash(bodies).to_owned();
        }
        let head = pick(heads).unwrap_or(heads[OURS]);
        format!("{head}{}}}", self.merge_inside(merger, items, depth + 1))
    }
}

/// Merges three scripts at a folded path. One with a syntax error is merged line by line.
pub(super) fn merge<'t>(
    merger: &mut Merger<'t>,
    texts: [&'t str; 3],
    facts: &MergeFacts,
    path: &str,
) -> String {
    let parse = |text: &str| Script::parse(Text::new(text, Encoding::Utf8, false));
    let (parsed, earlier) = (texts.map(parse), merger.conflicts.len());
    let newline = if texts[OURS].contains("\r\n") { "\r\n" } else { "\n" };
    let scripts = Scripts { facts, path, texts, parsed: &parsed, newline };
    if parsed.iter().any(|script| !script.warnings().is_empty()) {
        return lines::merge(merger, texts);
    }
    let merged = match parsed.iter().any(|script| scripts.is_vector(script.root())) {
        true => lines::merge(merger, texts),
        false => scripts.merge_inside(merger, parsed.each_ref().map(|it| Some(it.root())), 0),
    };
    // Entries from the two sides can read as one, and merged lines can lose a brace.
    if merger.conflicts.len() == earlier && !parse(&merged).warnings().is_empty() {
        let message = "both sides changed this file, and together the changes break its syntax";
        merger.conflict(message.to_owned(), "");
        return texts[merger.preferred].to_owned();
    }
    merged
}
