//! Gives the modder's files the IDs of an edited world, and says which lines stand in the way.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::ids::{Fate, Fates, PlaceKind};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::commit::Change;
use crate::files::{Charset, LineIndex, Table, Text};
use crate::order::Order;

/// The step from the IDs that some files were written for to those of the present world.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Renumbering {
    /// The path of the file that records the IDs.
    pub record: String,
    /// The section of these files in it.
    pub section: String,
    /// The section's text. If there is none yet, the text for the world of the stored lock.
    pub before: String,
    /// Its text for the present world.
    pub after: String,
    pub fates: Fates,
}

/// An ID in a text.
pub(crate) struct NamedId {
    /// Exactly the number.
    pub range: Range<usize>,
    pub kind: PlaceKind,
    pub id: u32,
    /// Whether this is the place's record, such as its name or its history. An heir has one already.
    pub is_record: bool,
}

/// What it takes for some files to follow.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Following {
    /// An error for each ID that must change, and a warning for each number that may be such an ID.
    pub findings: Vec<Diagnostic>,
    /// With paths from the recipe's folder.
    pub changes: Vec<Change>,
}

impl Renumbering {
    /// The ID to write instead if there is one, and the error for the old ID. `None` if that can stay.
    pub fn verdict(&self, named: &NamedId) -> Option<(Option<u32>, Diagnostic)> {
        let (id, kind) = (named.id, named.kind.name());
        let (new, message) = match *self.fates.get(&(named.kind, id))? {
            Fate::Moved(new) => (Some(new), format!("{kind} {id} is now {kind} {new}")),
            Fate::Joined(new) if new == id && !named.is_record => return None,
            Fate::Joined(new) => (
                (!named.is_record).then_some(new),
                format!("{kind} {id} is now a part of what will be {kind} {new}"),
            ),
            Fate::Gone => (None, format!("{kind} {id} is gone from the map")),
        };
        let error = match new {
            Some(_) => Diagnostic::error("LOCK_ID_MOVED", message).remedy(
                "run `icbm-run renumber` on the recipe, which changes all such IDs; or take the edit back",
            ),
            None => Diagnostic::error("LOCK_ID_GONE", message).remedy(
                "remove this, or name another place by its ID in the last good build; or take the edit back",
            ),
        };
        Some((new, error.about(kind, id)))
    }

    /// A text with its new IDs. Each ID that must change adds an error at its place in the file `label`.
    pub fn follow(
        &self,
        label: &str,
        text: &Text,
        mut ids: Vec<NamedId>,
        findings: &mut Vec<Diagnostic>,
    ) -> Text {
        ids.order_by_key(|named| (named.range.start, !named.is_record));
        ids.dedup_by_key(|named| named.range.start);
        let (old, lines) = (&text.content, LineIndex::new(&text.content));
        let (mut content, mut done) = (String::new(), 0);
        for named in ids {
            let Some((new, error)) = self.verdict(&named) else { continue };
            findings.push(error.in_file(label).at(lines.position(old, named.range.start)));
            if let Some(new) = new {
                content.extend([&old[done..named.range.start], &new.to_string()]);
                done = named.range.end;
            }
        }
        Text::new(content + &old[done..], text.encoding, text.bom)
    }

    /// The same for a table of places. Only the digits of its IDs change.
    pub fn follow_table(
        &self,
        path: &str,
        bytes: Vec<u8>,
        charset: Option<Charset>,
    ) -> Result<Following> {
        const COLUMNS: [&str; 5] = ["kind", "id", "to_id", "state", "trade_node"];
        let (text, mut following) = (Text::from_bytes(bytes.clone()), Following::default());
        // The reader tells no cell's place. So it also reads a copy in which each run of digits is
        // replaced by its number in `runs`.
        let (runs, mut marked, mut done) = (digit_runs(&text.content), String::new(), 0);
        for (number, run) in runs.iter().enumerate() {
            marked.extend([&text.content[done..run.start], &number.to_string()]);
            done = run.end;
        }
        let marked = Text::new(marked + &text.content[done..], text.encoding, text.bom).encode()?;
        let table = Table::from_csv(&bytes, charset, &COLUMNS)?;
        let marks = Table::from_csv(&marked, charset, &COLUMNS)?;
        let columns = COLUMNS.map(|name| {
            let is_named = |known: &String| known.replace(' ', "_").eq_ignore_ascii_case(name);
            table.columns.iter().position(is_named)
        });
        let mut ids = Vec::new();
        for (cells, marks) in table.rows.iter().zip(&marks.rows) {
            if !table.columns[0].starts_with('#') && cells[0].to_string().starts_with('#') {
                continue;
            }
            let is_state =
                columns[0].is_some_and(|at| cells[at].to_string().to_lowercase() == "state");
            let of_row = if is_state { PlaceKind::State } else { PlaceKind::Province };
            let kinds = [of_row, PlaceKind::Province, PlaceKind::State, PlaceKind::Province];
            for (nth, kind) in kinds.into_iter().enumerate() {
                let Some(at) = columns[nth + 1].filter(|&at| at < marks.len()) else { continue };
                let (cell, mark) = (cells[at].to_string(), marks[at].to_string());
                let first =
                    digit_runs(&mark).first().and_then(|run| mark[run.clone()].parse().ok());
                let Some(((id, count), first)) = id_in_cell(&cell).zip::<usize>(first) else {
                    continue;
                };
                if let Some((first, last)) = runs.get(first).zip(runs.get(first + count - 1)) {
                    ids.push(NamedId {
                        range: first.start..last.end,
                        kind,
                        id,
                        is_record: nth == 0,
                    });
                }
            }
        }
        let after = self.follow(path, &text, ids, &mut following.findings);
        if after != text {
            let (before, after) = (Some(bytes), Some(after.encode()?));
            following.changes.push(Change { path: path.to_owned(), before, after });
        }
        Ok(following)
    }
}

/// The ID in a cell such as `1234`, `1,234`, `1234.0` or `p1234_trade`, and its count of runs of digits.
fn id_in_cell(cell: &str) -> Option<(u32, usize)> {
    let seat = cell.strip_prefix('p').and_then(|key| key.strip_suffix("_trade"));
    let mut groups: Vec<_> = seat.unwrap_or(cell).split([',', '.', ' ', '\u{A0}', '\'']).collect();
    if matches!(groups[1..], [.., "0" | "00"]) {
        groups.pop();
    }
    Some((groups.concat().parse().ok()?, groups.len()))
}

/// The place of each run of digits in a text.
pub(crate) fn digit_runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in text.bytes().enumerate().filter(|byte| byte.1.is_ascii_digit()) {
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    runs
}
