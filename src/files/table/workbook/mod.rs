//! Tables in workbooks: `.xlsx` and `.ods` files. They are only ever read.
//!
//! A path names a sheet after a `#`, as in `SRC/world.xlsx#Cities`.

mod book;
mod grid;
mod ods;

use super::rows::{Layout, Record, SAMPLE};
use super::{Cell, Table, same_name};
use crate::diagnostic::{Diagnostic, Result};
use book::Book;
use grid::{Fault, Grid, cell_name};

/// The endings of workbooks, with those of the formats that are refused.
const ENDINGS: [&str; 5] = [".xlsx", ".xlsm", ".ods", ".xls", ".xlsb"];
/// How a ZIP archive starts.
const ARCHIVE: &[u8] = b"PK\x03\x04";
/// How an `.xls` file starts, and an `.xlsx` file that has a password.
const COMPOUND: &[u8] = b"\xD0\xCF\x11\xE0";

fn has_ending(file: &str) -> bool {
    let file = file.to_ascii_lowercase();
    ENDINGS.iter().any(|ending| file.ends_with(ending))
}

/// Splits a table's path into its file and the sheet that it names.
pub(crate) fn split_sheet(path: &str) -> (&str, Option<&str>) {
    match path.match_indices('#').find(|&(at, _)| has_ending(&path[..at])) {
        Some((at, _)) => (&path[..at], Some(&path[at + 1..])),
        None => (path, None),
    }
}

/// Whether a path names a workbook, or a sheet of one.
pub(crate) fn is_workbook(path: &str) -> bool {
    has_ending(split_sheet(path).0)
}

/// Whether these are the bytes of a workbook, whatever the file is called.
pub(crate) fn holds_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ARCHIVE) || bytes.starts_with(COMPOUND)
}

fn open(bytes: &[u8]) -> Result<Book<'_>> {
    if bytes.starts_with(COMPOUND) {
        return Err(grid::damaged(&"it is in the old .xls format, or it has a password"));
    }
    Book::open(bytes)
}

/// Whether a heading is one of the `wanted` names. A name that ends in a colon is a prefix.
fn is_wanted(heading: &str, wanted: &[&str]) -> bool {
    let prefix = heading.split_once(':').map(|parts| parts.0);
    !heading.starts_with('#')
        && wanted.iter().any(|name| match prefix.filter(|_| name.ends_with(':')) {
            Some(prefix) => same_name(prefix, name),
            None => same_name(heading, name),
        })
}

impl Grid {
    /// The first filled column. A table need not start in column A.
    fn left(&self) -> u32 {
        self.cells.keys().map(|position| position.1).min().unwrap_or(0)
    }

    /// The rows that are not blank, as text.
    fn records(&self) -> Vec<Record> {
        let (left, mut records) = (self.left(), Vec::<Record>::new());
        let width = self.extent.columns as usize - left as usize;
        for (&(row, column), filled) in &self.cells {
            if records.last().is_none_or(|last| last.0 != row + 1) {
                records.push((row + 1, vec![String::new(); width]));
            }
            let last = records.len() - 1;
            records[last].1[(column - left) as usize] = filled.cell.to_string();
        }
        records
    }

    /// Whether one of the first rows has a `wanted` heading.
    fn mentions(&self, wanted: &[&str]) -> bool {
        let top = self.cells.keys().next().map_or(0, |position| position.0);
        let mut first = self.cells.range(..(top + SAMPLE as u32, 0));
        first.any(|(_, filled)| matches!(&filled.cell, Cell::Text(text) if is_wanted(text, wanted)))
    }

    fn into_table(mut self, wanted: &[&str]) -> Result<Table> {
        let (mut table, Layout { header_line, named }) =
            Table::from_records(self.records(), wanted, None)?;
        self.spread_merged(header_line.saturating_sub(1))?;
        let left = self.left();
        let mut is_warned = vec![false; named.len()];
        for row in 0..table.rows.len() {
            for (column, &offset) in named.iter().enumerate() {
                let position = (table.lines[row] - 1, left + offset as u32);
                let Some(filled) = self.cells.remove(&position) else { continue };
                table.rows[row][column] = match filled.cell {
                    Cell::Text(text) => super::rows::unguarded(text),
                    other => other,
                };
                let Some(fault) = filled.fault else { continue };
                let heading = &table.columns[column];
                let place = cell_name(position.0.into(), position.1.into());
                let problem = fault.problem(heading, &place, &table.rows[row][column]);
                let problem = problem.at_line(table.lines[row]);
                if is_wanted(heading, wanted) {
                    return Err(problem);
                } else if wanted.is_empty()
                    && !heading.starts_with('#')
                    && !std::mem::replace(&mut is_warned[column], true)
                {
                    let severity = crate::diagnostic::Severity::Warning;
                    table.notes.push(Diagnostic { severity, ..problem });
                }
            }
        }
        table.sheet = Some(self.name);
        Ok(table)
    }
}

impl Fault {
    fn problem(self, heading: &str, place: &str, cell: &Cell) -> Diagnostic {
        let (what, remedy) = match self {
            Self::Date => (
                format!("has become a date or a time: `{cell}`"),
                "give the column the format Text or Number, and type the value again",
            ),
            Self::Error => (format!("has the error `{cell}`"), "correct its formula, or clear it"),
            Self::Uncalculated => (
                "has a formula that was saved without its result".to_owned(),
                "open the workbook in a spreadsheet, and save it",
            ),
        };
        Diagnostic::error("TABLE_VALUE", format!("`{heading}` in the cell {place} {what}"))
            .remedy(remedy)
    }
}

/// The visible sheets that could be a table with these columns. Stops after `most` of them.
fn candidates(book: &mut Book, wanted: &[&str], most: usize) -> Result<Vec<Grid>> {
    let (mut found, mut others, mut other_count) = (Vec::new(), None, 0);
    for index in 0..book.sheets.len() {
        if !book.sheets[index].1 || found.len() == most {
            continue;
        }
        let grid = book.grid(index)?;
        if grid.cells.is_empty() {
            continue;
        } else if wanted.is_empty() || grid.mentions(wanted) {
            found.push(grid);
        } else {
            (others, other_count) = (Some(grid), other_count + 1);
        }
    }
    // The only sheet is the table even without the columns, so that the error can name them.
    if found.is_empty() && other_count == 1 {
        found.extend(others);
    }
    Ok(found)
}

fn choose(bytes: &[u8], file: &str, sheet: Option<&str>, wanted: &[&str]) -> Result<Grid> {
    let mut book = open(bytes)?;
    let names: Vec<String> = book.sheets.iter().map(|sheet| sheet.0.clone()).collect();
    let listed = names.join(", ");
    if let Some(sheet) = sheet {
        let lower = sheet.trim().to_lowercase();
        let Some(index) = names.iter().position(|name| name.trim().to_lowercase() == lower) else {
            let message = format!("the workbook has no sheet `{sheet}`");
            return Err(Diagnostic::error("TABLE_SHEET", message)
                .remedy(format!("name one of: {listed}"))
                .suggest(sheet, names.iter().map(String::as_str)));
        };
        return book.grid(index);
    }
    let mut found = candidates(&mut book, wanted, 2)?;
    let message = match &found[..] {
        [_] => return Ok(found.remove(0)),
        [first, second, ..] => {
            format!("both the sheets `{}` and `{}` could be the table", first.name, second.name)
        }
        [] => "no visible sheet has the table's columns".to_owned(),
    };
    let example = found.first().map(|grid| &grid.name).or(names.first());
    let example = example.map_or("Sheet1", String::as_str);
    Err(Diagnostic::error("TABLE_SHEET", message)
        .remedy(format!("name the sheet, as in \"{file}#{example}\"; the sheets are: {listed}")))
}

fn table_of(grid: Grid, file: &str, wanted: &[&str]) -> Result<Table> {
    // A workbook under another ending has no path that names its sheet.
    let label = if has_ending(file) { format!("{file}#{}", grid.name) } else { file.to_owned() };
    let table = grid.into_table(wanted).map_err(|error| error.in_file(&label))?;
    Ok(Table { file: label, ..table })
}

impl Table {
    /// Reads a sheet of the workbook that messages call `file`. Without a name, it is the only
    /// visible sheet that has any of the `wanted` columns.
    pub fn from_workbook(
        bytes: &[u8],
        file: &str,
        sheet: Option<&str>,
        wanted: &[&str],
    ) -> Result<Self> {
        let grid = choose(bytes, file, sheet, wanted).map_err(|error| error.in_file(file))?;
        table_of(grid, file, wanted)
    }

    /// Every sheet of a workbook, hidden or not, that is a sound table with the column `key`.
    pub fn all_in_workbook(bytes: &[u8], file: &str, key: &str) -> Result<Vec<Self>> {
        let (mut book, mut tables) = (open(bytes)?, Vec::new());
        for index in 0..book.sheets.len() {
            let grid = book.grid(index)?;
            if grid.mentions(&[key]) {
                tables.extend(table_of(grid, file, &[key]).ok());
            }
        }
        Ok(tables)
    }
}
