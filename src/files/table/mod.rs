//! Tables of rows and named columns, from CSV files, workbooks and JSON files.

mod cell;
mod csv;
mod edit;
mod header;
mod rows;
pub(crate) mod sheet;
#[cfg(test)]
mod tests;
mod workbook;

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub(crate) use cell::Cell;
use cell::parse_number;
pub(crate) use edit::TableEdit;
pub(crate) use workbook::{holds_workbook, is_workbook, split_sheet};

use super::{Charset, Source, Text, merge_conflict};
use crate::diagnostic::{Diagnostic, Result};

/// Rows of cells under named columns.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    /// The names of the columns.
    pub columns: Vec<String>,
    /// A cell for each column in each row.
    pub rows: Vec<Vec<Cell>>,
    /// The line on which each row starts in a CSV file, or its number in a sheet.
    pub lines: Vec<u32>,
    /// How messages name the table, if it was loaded from a file. It includes a workbook's sheet.
    pub file: String,
    /// The name of the sheet, if the table is from a workbook.
    pub sheet: Option<String>,
    /// What the user should know about how the file was read.
    pub notes: Vec<Diagnostic>,
    /// Whether commas separate the cells. Spreadsheets then use a point as the decimal mark.
    comma_separated: bool,
}

/// Whether two names differ only in letter case, spaces and punctuation.
fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// Reads a JSON file in any usual encoding.
pub(crate) fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    parse_json_text(&Text::plain(bytes.to_vec())?)
}

/// Reads JSON that is already decoded.
pub(crate) fn parse_json_text<T: DeserializeOwned>(text: &str) -> Result<T> {
    merge_conflict(text).map_or(Ok(()), Err)?;
    serde_json::from_str(text).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&cause[..], |(cause, _)| cause);
        let problem = Diagnostic::error(
            "JSON_SYNTAX",
            format!("this is not JSON of the right form: {cause}"),
        )
        .remedy("correct it; JSON allows no comments, and no comma after the last item");
        match error.line() {
            0 => problem,
            line => {
                // serde_json counts columns in bytes; convert to characters.
                let letters = text.split('\n').nth(line - 1).unwrap_or_default().char_indices();
                let column = letters.take_while(|&(at, _)| at < error.column()).count();
                problem.at((line as u32, column.max(1) as u32))
            }
        }
    })
}

impl Table {
    /// A table with no rows.
    pub fn new(columns: Vec<String>) -> Self {
        Self { columns, ..Self::default() }
    }

    /// Reads a user's table, which is a CSV file or a sheet of a workbook.
    ///
    /// `wanted` has the names of the columns that the caller will look for, if it knows them.
    pub fn load(
        source: &dyn Source,
        path: &str,
        charset: Option<Charset>,
        wanted: &[&str],
    ) -> Result<Self> {
        let (path, sheet) = split_sheet(path);
        let (bytes, file) = (source.require(path)?, source.label(path));
        if holds_workbook(&bytes) || sheet.is_some() {
            return Self::from_workbook(&bytes, &file, sheet, wanted);
        }
        let table =
            Self::from_csv(&bytes, charset, wanted).map_err(|error| error.in_file(&file))?;
        Ok(Self { file, ..table })
    }

    /// Reads a JSON list of objects. The columns are their keys, in order of first use.
    pub fn from_json(text: &str) -> Result<Self> {
        let objects: Vec<Map<String, Value>> = parse_json_text(text)?;
        let mut table = Self { comma_separated: true, ..Self::default() };
        let mut seen = std::collections::BTreeSet::new();
        table
            .columns
            .extend(objects.iter().flat_map(Map::keys).filter(|&k| seen.insert(k)).cloned());
        for object in &objects {
            let cell = |name| object.get(name).map_or(Cell::Empty, Cell::from_json);
            table.rows.push(table.columns.iter().map(cell).collect());
        }
        Ok(table)
    }

    /// The index of a column, ignoring letter case and spacing in its name.
    pub fn column(&self, name: &str) -> Result<usize> {
        let alike = |same: &dyn Fn(&str) -> bool| {
            Vec::from_iter((0..self.columns.len()).filter(|&at| same(&self.columns[at])))
        };
        let mut found = alike(&|known| same_name(known, name));
        if found.len() > 1 {
            // `GDP` and `GDP %` can be told apart, but `GDP` and `gdp` are probably a mistake.
            let closer = alike(&|known| known.trim().eq_ignore_ascii_case(name));
            found = if closer.is_empty() { found } else { closer };
        }
        match found[..] {
            [column] => Ok(column),
            [] => Err(Diagnostic::error("TABLE_COLUMN", format!("there is no column `{name}`"))
                .remedy(format!(
                    "name it in the header, which now has: {}",
                    self.columns.join(", ")
                ))),
            [first, second, ..] => {
                let (first, second) = (&self.columns[first], &self.columns[second]);
                let message = format!("both `{first}` and `{second}` could be the column `{name}`");
                Err(Diagnostic::error("TABLE_DAMAGED", message).remedy("rename or remove one"))
            }
        }
    }

    /// Warns of each unused column whose name is one typo away from a missing `wanted` column.
    pub fn misspelt_columns(&self, wanted: &[&str]) -> Vec<Diagnostic> {
        /// Shorter names, such as `lat` and `alt`, are often one edit apart by chance.
        const SHORTEST: usize = 4;
        let absent =
            || wanted.iter().filter(|name| name.len() >= SHORTEST && self.column(name).is_err());
        let unread =
            self.columns.iter().filter(|column| !wanted.iter().any(|name| same_name(name, column)));
        let warning = |column: &String| {
            let is_near = |name: &&&str| {
                strsim::osa_distance(&name.to_lowercase(), &column.to_lowercase()) == 1
            };
            let meant = absent().find(is_near)?;
            Some(
                Diagnostic::warning("TABLE_COLUMN", format!("the column `{column}` is not read"))
                    .remedy(format!("did you mean `{meant}`?")),
            )
        };
        unread.filter_map(warning).collect()
    }

    /// An error about a cell, at its line.
    pub(crate) fn problem(&self, row: usize, column: usize, what: &str) -> Diagnostic {
        let (name, cell) = (&self.columns[column], &self.rows[row][column]);
        let shown = if *cell == Cell::Empty { String::new() } else { format!(": `{cell}`") };
        let say = |place: &str| {
            Diagnostic::error("TABLE_VALUE", format!("`{name}`{place} {what}{shown}"))
        };
        match self.lines.get(row) {
            Some(&line) => say("").at_line(line),
            None => say(&format!(" in row {}", row + 1)),
        }
    }

    /// Reads a cell as yes or no. An empty cell means no.
    pub fn flag(&self, row: usize, column: usize) -> Result<bool> {
        match self.rows[row][column].to_string().to_lowercase().as_str() {
            "yes" | "y" | "true" | "x" | "1" => Ok(true),
            "no" | "n" | "false" | "" | "0" => Ok(false),
            _ => Err(self.problem(row, column, "is neither yes nor no").remedy("write yes or no")),
        }
    }

    /// Reads a cell as a number, with a decimal point or comma and optional thousands separators.
    /// An ambiguous number such as 1.234 is decided by the rest of its column.
    pub fn number(&self, row: usize, column: usize) -> Result<f64> {
        self.number_with(row, column, || self.decimal_mark(column))
    }

    /// A whole column as [`Self::number`] reads it; `None` for each empty cell.
    pub fn numbers(&self, column: usize) -> Result<Vec<Option<f64>>> {
        let mark = self.decimal_mark(column);
        let read = |row: usize| match self.rows[row][column] {
            Cell::Empty => Ok(None),
            _ => self.number_with(row, column, || mark).map(Some),
        };
        (0..self.rows.len()).map(read).collect()
    }

    fn number_with(
        &self,
        row: usize,
        column: usize,
        mark: impl Fn() -> Option<char>,
    ) -> Result<f64> {
        let text = match &self.rows[row][column] {
            Cell::Number(number) => return Ok(*number),
            Cell::Empty => {
                return Err(self.problem(row, column, "is empty").remedy("give a number"));
            }
            other => other.to_string(),
        };
        match (parse_number(&text, '.'), parse_number(&text, ',')) {
            (Some(point), Some(comma)) if point != comma => {
                mark().map(|mark| if mark == '.' { point } else { comma }).ok_or_else(|| {
                    self.problem(row, column, &format!("could be {point} or {comma}"))
                        .remedy("write it with no thousands separator, or with one more decimal")
                })
            }
            (point, comma) => point.or(comma).ok_or_else(|| {
                self.problem(row, column, "is not a number").remedy("write digits only, as in 12.5")
            }),
        }
    }

    /// The decimal mark of a column, if its unambiguous numbers agree on one.
    fn decimal_mark(&self, column: usize) -> Option<char> {
        let shows = |mark: char, other: char| {
            self.rows.iter().any(|row| match &row[column] {
                Cell::Text(text) => {
                    parse_number(text, mark).is_some() && parse_number(text, other).is_none()
                }
                _ => false,
            })
        };
        match (shows('.', ','), shows(',', '.')) {
            (true, false) => Some('.'),
            (false, true) => Some(','),
            (false, false) if self.comma_separated => Some('.'),
            _ => None,
        }
    }
}
