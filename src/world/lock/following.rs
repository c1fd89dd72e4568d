//! Gives the modder's files the IDs of an edited world, and says which lines stand in the way.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::ids::{Fate, Fates, PlaceKind};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::commit::Change;
use crate::files::sheet::Form;
use crate::files::{Charset, LineIndex, Table, TableEdit, Text};
use crate::order::Order;
use crate::world::places;

/// A section of a file in the folder of locks, which changes together with the modder's files.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct RecordChange {
    pub path: String,
    pub section: String,
    /// Its text, or else the text that its absence stands for. A world with no lock yet has none.
    pub before: Option<String>,
    /// Its text for the present world.
    pub after: String,
}

/// The world whose IDs some files have.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum WrittenFor {
    /// This one, as it was at some build.
    ThisWorld,
    /// The one whose lock has this name.
    OtherWorld(String),
    /// This world has no lock yet.
    Unknown,
}

/// The step from the IDs that some files were written for to those of the present world.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Renumbering {
    pub records: Vec<RecordChange>,
    pub written_for: WrittenFor,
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
    /// The IDs are in a workbook, so the modder must change them.
    pub is_workbook: bool,
}

/// A cell of a table of places that holds an ID.
#[derive(PartialEq)]
struct IdCell {
    row: usize,
    column: usize,
    kind: PlaceKind,
    id: u32,
    is_record: bool,
}

impl IdCell {
    fn named(&self) -> NamedId {
        NamedId { range: 0..0, kind: self.kind, id: self.id, is_record: self.is_record }
    }
}

/// The ID in a cell under this heading, read as a build reads it.
fn id_in_cell(table: &Table, row: usize, column: usize, heading: &str) -> Option<u32> {
    let text = table.setting(row, column, Form::Text).ok()??;
    match heading {
        "state" => text.word()?.parse().ok(),
        "trade_node" => text.word()?.strip_prefix('p')?.strip_suffix("_trade")?.parse().ok(),
        _ => table.whole(row, column).ok()?.try_into().ok(),
    }
}

fn id_cells(table: &Table) -> Vec<IdCell> {
    let (headings, mut found) = (table.headings(), Vec::new());
    let kinds = headings.iter().position(|heading| heading == "kind");
    for (row, cells) in table.rows.iter().enumerate() {
        if !table.columns[0].starts_with('#') && cells[0].to_string().starts_with('#') {
            continue;
        }
        let is_state = kinds.is_some_and(|at| cells[at].to_string().eq_ignore_ascii_case("state"));
        for (column, heading) in headings.iter().enumerate() {
            let kind = match heading.as_str() {
                "id" if is_state => PlaceKind::State,
                "state" => PlaceKind::State,
                "id" | "to_id" | "trade_node" => PlaceKind::Province,
                _ => continue,
            };
            if let Some(id) = id_in_cell(table, row, column, heading) {
                found.push(IdCell { row, column, kind, id, is_record: heading == "id" });
            }
        }
    }
    found
}

impl Renumbering {
    /// Whether every ID can stay, so that no file has to be read.
    pub fn is_idle(&self) -> bool {
        self.fates.is_empty() && self.written_for == WrittenFor::ThisWorld
    }

    /// The ID to write instead if there is one, and the error for the old ID. `None` if that can stay.
    pub fn verdict(&self, named: &NamedId) -> Option<(Option<u32>, Diagnostic)> {
        self.verdict_as(named, &|id| format!("{} {id}", named.kind.name()))
    }

    /// The same, where `label` says what messages call the place with a number.
    fn verdict_as(
        &self,
        named: &NamedId,
        label: &dyn Fn(u32) -> String,
    ) -> Option<(Option<u32>, Diagnostic)> {
        let NamedId { kind, id, is_record, .. } = *named;
        let is_group = kind == PlaceKind::GroupKey;
        let (fate, old) = (self.fates.get(&(kind, if is_group { 0 } else { id })), label(id));
        let new = match fate {
            Some(&Fate::Moved(new)) => Some(new),
            Some(&Fate::Joined(new)) if !is_record => Some(new),
            _ => None,
        };
        let error = match (&self.written_for, fate) {
            (WrittenFor::Unknown, _) => {
                let message = format!(
                    "{old} may be another place than in the mod that was built before, since this world has no lock"
                );
                Diagnostic::error("LOCK_ID_UNKNOWN", message).remedy(
                    "to keep that mod's IDs, run `icbm-run lock from RECIPE MOD --apply` with the built mod; if the sources are as they were, run `icbm-run renumber RECIPE --as-is`",
                )
            }
            (WrittenFor::OtherWorld(_), None) if !self.fates.is_empty() => return None,
            (WrittenFor::OtherWorld(lock), _) => of_other_world(&old, lock, new.map(label)),
            (_, None) => return None,
            _ if new == Some(id) => return None,
            _ if is_group => {
                let message = format!("{old} may be another group now, since all were made anew");
                Diagnostic::error("LOCK_ID_GONE", message).remedy(
                    "take the edit back; or take this line out, build, and write it again with the new key",
                )
            }
            (_, Some(&fate)) => after_edit(&old, fate, new.is_some(), label),
        };
        Some((new, error.about(kind.name(), id)))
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
            let verdict = match named.kind.is_key() {
                true => self.verdict_as(&named, &|id| key_with(old, &named.range, id)),
                false => self.verdict(&named),
            };
            let Some((new, error)) = verdict else { continue };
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
        let headings = places::headings();
        let mut cells = id_cells(&Table::from_csv(&bytes, charset, &headings)?);
        let mut following = Following::default();
        if cells.iter().all(|cell| self.verdict(&cell.named()).is_none()) {
            return Ok(following);
        }
        let (mut edit, mut moves) = (TableEdit::open(&bytes, charset, &headings)?, Vec::new());
        for cell in &mut cells {
            let Some((new, error)) = self.verdict(&cell.named()) else { continue };
            let (row, column) = (cell.row, cell.column);
            let digits = edit.written(row, column).and_then(|text| digits_of(text, cell.id));
            let start = digits.as_ref().and_then(|digits| edit.position(row, column, digits.start));
            following
                .findings
                .push(error.in_file(path).at(start.unwrap_or((edit.table.lines[row], 1))));
            if let Some(new) = new.filter(|&new| new != cell.id) {
                moves.push((row, column, digits, new));
                cell.id = new;
            }
        }
        if moves.is_empty() {
            return Ok(following);
        }
        for (row, column, digits, new) in moves {
            if let Some(digits) = digits {
                edit.put_number(row, column, digits, new);
            }
        }
        let after = edit.finish()?;
        let found = id_cells(&Table::from_csv(&after, charset, &headings)?);
        if let Some((_, cell)) =
            cells.iter().enumerate().find(|(at, cell)| found.get(*at) != Some(*cell))
        {
            let error = edit.table.problem(cell.row, cell.column, "cannot be given its new ID");
            return Err(error.remedy("write the present ID there in plain digits"));
        }
        following.changes.push(Change {
            path: path.to_owned(),
            before: Some(bytes),
            after: Some(after),
        });
        Ok(following)
    }

    /// The errors for a table of places that is in a workbook. It is never changed: its formulas and
    /// other sheets may depend on the IDs, and only a spreadsheet can calculate them again.
    pub fn follow_sheet(&self, table: &Table) -> Following {
        const BY_HAND: &str = "icbm-run never changes a workbook: correct each listed cell once, and run `icbm-run renumber RECIPE --workbook-as-is`; or take the edit back";
        let mut following = Following { is_workbook: true, ..Following::default() };
        for cell in id_cells(table) {
            let Some((new, mut error)) = self.verdict(&cell.named()) else { continue };
            let IdCell { row, column, .. } = cell;
            error.message = format!("`{}`: {}", table.columns[column], error.message);
            if new.is_some() {
                error = error.remedy(BY_HAND);
            }
            following.findings.push(error.in_file(&table.file).at_line(table.lines[row]));
        }
        following
    }
}

/// The error for a place that an edit has changed.
fn after_edit(
    old: &str,
    fate: Fate,
    can_follow: bool,
    label: &dyn Fn(u32) -> String,
) -> Diagnostic {
    let message = match fate {
        Fate::Moved(new) => format!("{old} is now {}", label(new)),
        Fate::Joined(new) => format!("{old} is now a part of what will be {}", label(new)),
        Fate::Gone => format!("{old} is gone from the map"),
    };
    match can_follow {
        true => Diagnostic::error("LOCK_ID_MOVED", message).remedy(
            "run `icbm-run renumber` on the recipe, which changes all such IDs; or take the edit back",
        ),
        false => Diagnostic::error("LOCK_ID_GONE", message).remedy(
            "remove this, or name another place by its ID in the last good build; or take the edit back",
        ),
    }
}

/// The error for a place of the world with this `lock`. The place `here` has its spot on this world.
fn of_other_world(old: &str, lock: &str, here: Option<String>) -> Diagnostic {
    const BACK: &str = "go back to the seed, size and crop of that world";
    const AS_IS: &str = "if your files are written for this world, add --as-is";
    let message = format!("{old} is a place of another world, whose lock is `{lock}`");
    match here {
        Some(here) => Diagnostic::error("LOCK_ID_MOVED", format!("{message}; here {here} lies on its spot"))
            .remedy(format!("{BACK}; or run `icbm-run renumber` on the recipe to name the places on the same spots; {AS_IS}")),
        None => Diagnostic::error("LOCK_ID_GONE", message)
            .remedy(format!("{BACK}; or remove this, and run `icbm-run renumber` on the recipe; {AS_IS}")),
    }
}

/// The word that holds some `digits` of a text, in backticks and with another number.
fn key_with(text: &str, digits: &Range<usize>, number: u32) -> String {
    let is_outside = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    let start = text[..digits.start].rsplit(is_outside).next().unwrap_or_default();
    format!("`{start}{number}{}`", text[digits.end..].split(is_outside).next().unwrap_or_default())
}

/// The part of a text that spells this ID, as in `+12`, `"1,234"`, `12.0` or `p12_trade`. A sign and
/// a fraction of zeros are outside it.
pub(crate) fn digits_of(text: &str, id: u32) -> Option<Range<usize>> {
    let runs = digit_runs(text);
    let start = text.find(|letter: char| letter.is_ascii_digit() || ".,".contains(letter))?;
    let mut digits = String::new();
    for run in &runs {
        digits += &text[run.clone()];
        let is_last = || !text[run.end..].contains(|letter: char| ('1'..='9').contains(&letter));
        if digits.parse() == Ok(id) && is_last() {
            return Some(start..run.end);
        }
    }
    // The number has an exponent.
    Some(start..runs.last()?.end)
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
