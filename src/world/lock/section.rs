//! One section of a lock: its rows, and what they were before each edit.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::diagnostic::{Diagnostic, Result};

/// The history may take `HISTORY_FACTOR` times the bytes of the current rows, plus `HISTORY_BYTES`.
/// Older edits are dropped.
const HISTORY_FACTOR: usize = 2;
const HISTORY_BYTES: usize = 1 << 20;
const MOST_EDITS: usize = 1000;

/// The error for a row that makes no sense, though the file's checksum is right.
pub(super) fn damaged(what: &str) -> Diagnostic {
    Diagnostic::error("LOCK_DAMAGED", format!("the lock is damaged: a `{what}` row is wrong"))
        .remedy("restore it from version control or a backup")
}

/// A hash of some bytes, as sixteen hexadecimal digits.
pub(super) fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..16].to_owned()
}

/// Lines of text, keyed by a kind and a number. In an [`Edit`], an empty line means that the row
/// did not exist.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Rows(BTreeMap<String, BTreeMap<u32, Arc<str>>>);

impl Rows {
    pub fn get(&self, kind: &str, number: u32) -> Option<&str> {
        self.0.get(kind)?.get(&number).map(|text| &**text).filter(|text| !text.is_empty())
    }

    /// The rows of one kind, by rising number.
    pub fn all(&self, kind: &str) -> Vec<(u32, &str)> {
        let rows = self.0.get(kind).into_iter().flatten();
        rows.filter(|row| !row.1.is_empty()).map(|(&number, text)| (number, &**text)).collect()
    }

    pub fn set(&mut self, kind: &str, number: u32, text: impl Into<Arc<str>>) {
        let rows = match self.0.get_mut(kind) {
            Some(rows) => rows,
            None => self.0.entry(kind.to_owned()).or_default(),
        };
        rows.insert(number, text.into());
    }

    pub fn clear(&mut self, kind: &str) {
        self.0.remove(kind);
    }

    /// The rows of one kind, each read as JSON.
    pub fn records<T: DeserializeOwned>(&self, kind: &str) -> Result<BTreeMap<u32, T>> {
        self.records_unlike(kind, &Self::default())
    }

    /// Those of the records whose rows are not the same in `other`.
    pub fn records_unlike<T: DeserializeOwned>(
        &self,
        kind: &str,
        other: &Self,
    ) -> Result<BTreeMap<u32, T>> {
        let mut records = BTreeMap::new();
        for (number, text) in self.all(kind) {
            if other.get(kind, number) != Some(text) {
                records.insert(number, serde_json::from_str(text).map_err(|_| damaged(kind))?);
            }
        }
        Ok(records)
    }

    /// Replaces the rows of one kind by these records, each written as JSON.
    pub fn set_records<T: Serialize>(&mut self, kind: &str, records: &BTreeMap<u32, T>) {
        self.clear(kind);
        for (&number, record) in records {
            self.set(kind, number, serde_json::to_string(record).expect("a record is plain data"));
        }
    }

    fn write(&self, text: &mut String) {
        text.reserve(
            self.bytes() + self.0.iter().map(|kind| kind.0.len() * kind.1.len()).sum::<usize>(),
        );
        for (kind, rows) in &self.0 {
            for (number, row) in rows {
                let space = if row.is_empty() { "" } else { " " };
                _ = writeln!(text, "{kind} {number}{space}{row}");
            }
        }
    }

    pub fn digest(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        digest(text.as_bytes())
    }

    fn bytes(&self) -> usize {
        self.0.values().flatten().map(|row| row.1.len() + 16).sum()
    }

    /// What [`Self::undo`] needs to turn `later` back into these rows.
    fn differences(&self, later: &Self) -> Self {
        let mut before = Self::default();
        for (kind, rows) in self.0.iter().chain(&later.0) {
            for &number in rows.keys() {
                let old = self.get(kind, number);
                if old != later.get(kind, number) {
                    before.set(kind, number, old.unwrap_or_default());
                }
            }
        }
        before
    }

    fn undo(&mut self, before: &Self) {
        for (kind, rows) in &before.0 {
            let present = self.0.entry(kind.clone()).or_default();
            present.extend(rows.clone());
            present.retain(|_, text| !text.is_empty());
        }
    }
}

/// The rows that one edit changed, as they were before it.
pub(super) struct Edit {
    /// The digest of the sources before the edit.
    pub sources: String,
    pub before: Rows,
}

#[derive(Default)]
pub(super) struct Section {
    /// The digest of the sources that the rows were decided from.
    pub sources: String,
    /// The highest serial that each kind of place has ever had.
    pub issued: BTreeMap<String, u32>,
    pub rows: Rows,
    /// The oldest comes first.
    pub edits: Vec<Edit>,
}

impl Section {
    pub fn parse(text: &str) -> Result<Self> {
        let mut section = Self::default();
        for line in text.lines() {
            let (kind, rest) = line.split_once(' ').ok_or_else(|| damaged(line))?;
            let (first, rest) = rest.split_once(' ').unwrap_or((rest, ""));
            let number = |text: &str| text.parse::<u32>().map_err(|_| damaged(kind));
            match kind {
                "sources" => section.sources = first.to_owned(),
                "issued" => _ = section.issued.insert(first.to_owned(), number(rest)?),
                "earlier" => {
                    section.edits.push(Edit { sources: first.to_owned(), before: Rows::default() });
                }
                _ => {
                    let rows = match section.edits.last_mut() {
                        Some(edit) => &mut edit.before,
                        None => &mut section.rows,
                    };
                    rows.set(kind, number(first)?, rest);
                }
            }
        }
        Ok(section)
    }

    pub fn text(&self) -> String {
        let mut text = format!("sources {}\n", self.sources);
        for (kind, serial) in &self.issued {
            _ = writeln!(text, "issued {kind} {serial}");
        }
        self.rows.write(&mut text);
        for edit in &self.edits {
            _ = writeln!(text, "earlier {}", edit.sources);
            edit.before.write(&mut text);
        }
        text
    }

    /// The rows that these sources last gave, if they are remembered.
    pub fn recall(&self, sources: &str) -> Option<Rows> {
        if self.sources == sources {
            return Some(self.rows.clone());
        }
        let since = self.edits.iter().rposition(|edit| edit.sources == sources)?;
        let mut rows = self.rows.clone();
        self.edits[since..].iter().rev().for_each(|edit| rows.undo(&edit.before));
        Some(rows)
    }

    /// The edits since the places were last numbered anew or got other settings, the oldest first.
    pub fn recent_edits(&self) -> &[Edit] {
        let renumbers = |edit: &Edit| {
            ["generation", "settings"].iter().any(|&kind| edit.before.0.contains_key(kind))
        };
        &self.edits[self.edits.iter().rposition(renumbers).map_or(0, |last| last + 1)..]
    }

    /// Takes new rows, and remembers the old ones.
    pub fn advance(&mut self, sources: String, rows: Rows) {
        if !self.sources.is_empty() {
            let before = self.rows.differences(&rows);
            self.edits.push(Edit { sources: std::mem::take(&mut self.sources), before });
        }
        (self.sources, self.rows) = (sources, rows);
        let (mut room, mut kept) = (HISTORY_FACTOR * self.rows.bytes() + HISTORY_BYTES, 0);
        for edit in self.edits.iter().rev().take(MOST_EDITS) {
            // The last edit is always kept, however large it is, so that it can be undone.
            if edit.before.bytes() > room && kept > 0 {
                break;
            }
            (room, kept) = (room.saturating_sub(edit.before.bytes()), kept + 1);
        }
        self.edits.drain(..self.edits.len() - kept);
    }
}
