//! The filled cells of one sheet, and the limits on them.

use std::collections::BTreeMap;

use calamine::Data;

use crate::diagnostic::{Diagnostic, Result};
use crate::files::table::Cell;

/// The most cells from A1 to a sheet's last filled row and column.
pub(super) const MAX_CELLS: u64 = 2_000_000;
/// The most bytes in an unpacked workbook, and again in the text of its cells.
pub(super) const MAX_BYTES: u64 = 128 << 20;

/// A row and a column, both from 0.
pub(super) type Position = (u32, u32);

/// Why a cell cannot be used as a value.
#[derive(Clone, Copy)]
pub(super) enum Fault {
    Date,
    Error,
    /// A formula whose result is not in the file.
    Uncalculated,
}

#[derive(Clone)]
pub(super) struct Filled {
    pub cell: Cell,
    pub fault: Option<Fault>,
}

#[derive(Default)]
pub(super) struct Grid {
    pub name: String,
    pub cells: BTreeMap<Position, Filled>,
    /// The first and the last position of each range of merged cells.
    pub merged: Vec<[Position; 2]>,
    pub extent: Extent,
}

/// The size of a sheet, as far as it has been read.
#[derive(Default)]
pub(super) struct Extent {
    pub rows: u64,
    pub columns: u64,
    pub bytes: u64,
}

/// The name of a cell, such as `B7`.
pub(super) fn cell_name(row: u64, column: u64) -> String {
    let (mut letters, mut rest) = (String::new(), column.saturating_add(1));
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    format!("{letters}{}", row.saturating_add(1))
}

pub(super) fn too_large(message: String, remedy: &str) -> Diagnostic {
    Diagnostic::error("LIMIT_WORKBOOK", message).remedy(remedy)
}

pub(super) fn too_many_bytes() -> Diagnostic {
    let message = format!("unpacked, the workbook has more than {} MiB", MAX_BYTES >> 20);
    too_large(message, "copy the table to a new workbook, or save it as CSV")
}

pub(super) fn damaged(cause: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error("TABLE_FORMAT", format!("the workbook cannot be read: {cause}"))
        .remedy("save it again from the spreadsheet, as .xlsx or .ods and with no password")
}

impl Extent {
    /// Counts a filled cell with this many bytes of text. Fails if the sheet is now too large.
    pub fn include(&mut self, sheet: &str, row: u64, column: u64, bytes: u64) -> Result<()> {
        self.rows = self.rows.max(row.saturating_add(1));
        self.columns = self.columns.max(column.saturating_add(1));
        self.bytes = self.bytes.saturating_add(bytes);
        if self.cells() > MAX_CELLS {
            let last = cell_name(self.rows - 1, self.columns - 1);
            let message = format!(
                "the sheet `{sheet}` reaches from A1 to {last} or further, which is more than {MAX_CELLS} cells"
            );
            let remedy = "delete stray cells far from the table; Ctrl+End goes to the last one";
            return Err(too_large(message, remedy));
        }
        if self.bytes > MAX_BYTES { Err(too_many_bytes()) } else { Ok(()) }
    }

    pub fn cells(&self) -> u64 {
        self.rows.saturating_mul(self.columns)
    }
}

/// Rounds to the 15 digits that spreadsheets show, so that `=1.1*100` is a whole number.
fn as_shown(number: f64) -> f64 {
    if number.fract() == 0.0 { number } else { format!("{number:.14e}").parse().unwrap_or(number) }
}

impl Grid {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Adds a cell, unless it is blank.
    pub fn add(&mut self, position: Position, data: Data) -> Result<()> {
        let (cell, fault) = match data {
            Data::Empty => return Ok(()),
            Data::String(text) if text.trim().is_empty() => return Ok(()),
            Data::String(text) => (Cell::from(text.trim()), None),
            Data::Bool(flag) => (Cell::Bool(flag), None),
            Data::Int(number) => (Cell::Number(number as f64), None),
            Data::Float(number) if number.is_finite() => (Cell::Number(as_shown(number)), None),
            Data::Float(_) => (Cell::from("#NUM!"), Some(Fault::Error)),
            Data::Error(error) => (Cell::Text(error.to_string()), Some(Fault::Error)),
            Data::DateTimeIso(text) | Data::DurationIso(text) => {
                (Cell::from(text.trim_end_matches("T00:00:00")), Some(Fault::Date))
            }
            Data::DateTime(moment) => {
                let (year, month, day, hour, minute, ..) = moment.to_ymd_hms_milli();
                let text = match moment.is_duration() || moment.as_f64() < 1.0 {
                    true => format!("{hour:02}:{minute:02}"),
                    false => format!("{year:04}-{month:02}-{day:02}"),
                };
                (Cell::Text(text), Some(Fault::Date))
            }
        };
        self.insert(position, Filled { cell, fault })
    }

    /// Adds a formula that was saved without its result.
    pub fn add_uncalculated(&mut self, position: Position) -> Result<()> {
        self.insert(position, Filled { cell: "=?".into(), fault: Some(Fault::Uncalculated) })
    }

    fn insert(&mut self, position: Position, filled: Filled) -> Result<()> {
        let bytes = if let Cell::Text(text) = &filled.cell { text.len() as u64 } else { 0 };
        self.extent.include(&self.name, position.0.into(), position.1.into(), bytes)?;
        self.cells.insert(position, filled);
        Ok(())
    }

    /// Gives every merged cell below the header the value that its range shows. A row that has
    /// nothing else stays blank.
    pub fn spread_merged(&mut self, header_row: u32) -> Result<()> {
        let mut rows: Vec<u32> = self.cells.keys().map(|position| position.0).collect();
        rows.dedup();
        let (last_column, mut covered) = (self.extent.columns.saturating_sub(1) as u32, 0);
        for [first, last] in std::mem::take(&mut self.merged) {
            let Some(shown) = self.cells.get(&first).filter(|_| first.0 > header_row).cloned()
            else {
                continue;
            };
            let below = &rows[rows.partition_point(|&row| row < first.0)..];
            for &row in below.iter().take_while(|&&row| row <= last.0) {
                for column in first.1..=last.1.min(last_column).max(first.1) {
                    covered += 1;
                    if covered > MAX_CELLS {
                        return Err(damaged(&"its merged cells overlap"));
                    }
                    self.insert((row, column), shown.clone())?;
                }
            }
        }
        Ok(())
    }
}
