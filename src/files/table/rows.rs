//! Makes a table of rows of text, which come from a CSV file or from a sheet.

use super::header::{filled, find_header};
use super::{Cell, Table, same_name};
use crate::diagnostic::{Diagnostic, Result};

const TOTALS: [&str; 3] = ["total", "totals", "grand total"];
/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 16_384;
const MAX_CELLS: usize = 50_000_000;
/// How many rows are examined to find the delimiter and the header.
pub(super) const SAMPLE: usize = 50;

/// A row that is not blank: the line where it starts, and its trimmed cells.
pub(super) type Record = (u32, Vec<String>);

/// Where a table lay among its records.
#[derive(Default)]
pub(super) struct Layout {
    pub header_line: u32,
    /// For each of the table's columns, its index in a record.
    pub named: Vec<usize>,
}

/// Whether a spreadsheet would run the text as a formula, ignoring leading apostrophes.
pub(super) fn is_formula(text: &str) -> bool {
    let bare = text.trim_start_matches('\'').trim_start();
    bare.starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err()
}

/// Removes the apostrophe that [`Table::to_csv`] puts before a formula.
pub(super) fn unguarded(text: String) -> Cell {
    match text.strip_prefix('\'') {
        _ if text.is_empty() => Cell::Empty,
        Some(rest) if is_formula(rest) => rest.into(),
        _ => Cell::Text(text),
    }
}

pub(super) fn problem(line: u32, message: String, remedy: &str) -> Diagnostic {
    Diagnostic::error("TABLE_DAMAGED", message).at_line(line).remedy(remedy)
}

/// Fails if a value of a CSV row seems to hold the delimiter without quotation marks.
fn refuse_split_values(
    line: u32,
    cells: &[String],
    header: &[String],
    delimiter: u8,
) -> Result<()> {
    if filled(cells.get(header.len()..).unwrap_or_default()) > 0 {
        let message =
            format!("this row has {} cells, and the header {}", cells.len(), header.len());
        let remedy =
            format!("put quotation marks round a value that holds `{}`", char::from(delimiter));
        return Err(problem(line, message, &remedy));
    }
    let is_digits = |cell: &str| cell.strip_prefix('-').unwrap_or(cell).parse::<u64>().is_ok();
    let is_split =
        |&at: &usize| header[at].is_empty() && is_digits(&cells[at - 1]) && is_digits(&cells[at]);
    let width = header.len().min(cells.len());
    if let Some(at) = (1..width).find(is_split).filter(|_| delimiter == b',') {
        let number = cells[at - 1..=at].join(",");
        let message = format!("`{number}` may be one number, or run into a column with no name");
        let remedy = "put quotation marks round the number, or give that column a name";
        return Err(problem(line, message, remedy));
    }
    Ok(())
}

impl Table {
    /// Finds the header, and leaves out the titles above it and its repeats. A sheet has no
    /// `delimiter`.
    pub(super) fn from_records(
        rows: Vec<Record>,
        wanted: &[&str],
        delimiter: Option<u8>,
    ) -> Result<(Self, Layout)> {
        let sample: Vec<&[String]> = rows.iter().take(SAMPLE).map(|row| &row.1[..]).collect();
        let (titles, is_certain) = find_header(&sample, wanted);
        let mut rows = rows.into_iter().skip(titles);
        let mut table = Self { comma_separated: delimiter == Some(b','), ..Self::default() };
        let Some((header_line, header)) = rows.next() else {
            return Ok((table, Layout::default()));
        };
        let named: Vec<usize> = (0..header.len()).filter(|&at| !header[at].is_empty()).collect();
        // Short rows are filled up, so a small file can stand for very many cells.
        if named.len() > MAX_COLUMNS || header.len().saturating_mul(rows.len()) > MAX_CELLS {
            let message =
                format!("the table has more than {MAX_COLUMNS} columns or {MAX_CELLS} cells");
            return Err(problem(header_line, message, "delete the columns that are not needed"));
        }
        if !is_certain {
            let note = Diagnostic::info(
                "TABLE_TITLE",
                "this line is taken for the header, and what is above it for a title",
            );
            table.notes.push(
                note.at_line(header_line)
                    .remedy("if the header is above, give every column a name"),
            );
        }
        for name in named.iter().map(|&at| &header[at]) {
            if table.columns.contains(name) {
                let message = format!("two columns are called `{name}`");
                return Err(problem(header_line, message, "rename or remove one"));
            }
            table.columns.push(name.clone());
        }
        for (line, mut cells) in rows {
            if let Some(delimiter) = delimiter {
                refuse_split_values(line, &cells, &header, delimiter)?;
            }
            cells.resize(header.len(), String::new());
            let is_repeat =
                header.len() > 1 && cells.iter().zip(&header).all(|(a, b)| same_name(a, b));
            // A sheet may have notes beside and below its table.
            let is_note = delimiter.is_none() && named.iter().all(|&at| cells[at].is_empty());
            if is_repeat || is_note {
                continue;
            }
            table
                .rows
                .push(named.iter().map(|&at| unguarded(std::mem::take(&mut cells[at]))).collect());
            table.lines.push(line);
        }
        if let ([.., last], [.., line]) = (&table.rows[..], &table.lines[..])
            && TOTALS.iter().any(|word| same_name(word, &last[0].to_string()))
        {
            let message = format!("the last row, `{}`, looks like a sum of the others", last[0]);
            let remedy = "delete it, or move it up if it is an ordinary row";
            return Err(problem(*line, message, remedy));
        }
        Ok((table, Layout { header_line, named }))
    }
}
