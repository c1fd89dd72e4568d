//! Reads and writes CSV, in the variants that spreadsheets and people produce.

use std::collections::BTreeMap;

use super::header::{filled, find_header};
use super::{Cell, Table, same_name};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Charset, Decoded, LineIndex, merge_conflict};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];
const TOTALS: [&str; 3] = ["total", "totals", "grand total"];
/// How many rows are examined to find the delimiter and the header.
const SAMPLE: usize = 50;

/// A row that is not blank: the offset where it starts, and its trimmed cells.
type Record = (usize, Vec<String>);

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true);
    let rows = builder.from_reader(text.as_bytes()).into_records().flatten().map(|record| {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let blank = text[start..].len() - text[start..].trim_start_matches(['\r', '\n']).len();
        (start + blank, record.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>())
    });
    rows.filter(|(_, cells)| filled(cells) > 0)
}

/// Removes the contents of quoted cells. Works before the delimiter is known.
fn outside_quotes(text: &str) -> String {
    let (mut outside, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('"') {
        outside += before;
        let last = outside.trim_end_matches(' ').bytes().next_back().unwrap_or(b'\n');
        // A quote directly after another is an escaped quote, so the cell continues.
        let opens = DELIMITERS.contains(&last) || b"\r\n".contains(&last) || before.is_empty();
        rest = after.split_once('"').filter(|_| opens).map_or(after, |(_, rest)| rest);
        outside.push('_');
    }
    outside + rest
}

/// Picks the delimiter that gives the most rows the same number of cells.
fn guess_delimiter(text: &str) -> u8 {
    let text = &outside_quotes(text);
    let evenness = |&delimiter: &u8| {
        let mut rows = BTreeMap::new();
        for (_, cells) in records(text, delimiter).take(SAMPLE).filter(|row| row.1.len() > 1) {
            *rows.entry(cells.len()).or_insert(0) += 1;
        }
        rows.into_iter().map(|(width, count)| (count, width)).max()
    };
    DELIMITERS.into_iter().rev().max_by_key(evenness).unwrap_or(b',')
}

/// Drops the spaces between a delimiter and an opening quote. Also returns the offset of an
/// unclosed quote.
fn tighten_quotes(text: &str, delimiter: char) -> (String, Option<usize>) {
    let mut tight = String::with_capacity(text.len());
    let (mut open, mut cell) = (None, 0);
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, open) {
            ('"', Some(_)) if chars.next_if_eq(&'"').is_some() => tight.push('"'),
            ('"', Some(_)) => open = None,
            ('"', None) if tight[cell..].bytes().all(|byte| byte == b' ') => {
                tight.truncate(cell);
                open = Some(cell);
            }
            (_, None) if c == delimiter || c == '\n' || c == '\r' => cell = tight.len() + 1,
            _ => {}
        }
        tight.push(c);
    }
    (tight, open)
}

/// Whether a spreadsheet would run the text as a formula, ignoring leading apostrophes.
fn is_formula(text: &str) -> bool {
    let bare = text.trim_start_matches('\'').trim_start();
    bare.starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err()
}

/// Removes the apostrophe that [`Table::to_csv`] puts before a formula.
fn unguarded(text: String) -> Cell {
    match text.strip_prefix('\'') {
        _ if text.is_empty() => Cell::Empty,
        Some(rest) if is_formula(rest) => rest.into(),
        _ => Cell::Text(text),
    }
}

fn problem(line: u32, message: String, remedy: &str) -> Diagnostic {
    Diagnostic::error("TABLE_DAMAGED", message).at_line(line).remedy(remedy)
}

impl Table {
    /// Reads a CSV file with a header, in any usual encoding and with any usual delimiter. Blank
    /// rows, titles above the header and repeats of the header are left out. Cells stay text.
    ///
    /// `wanted` has the names of the columns that the caller will look for, if it knows them.
    pub fn from_csv(bytes: &[u8], charset: Option<Charset>, wanted: &[&str]) -> Result<Self> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(Diagnostic::error("TABLE_FORMAT", "this is a workbook, not a CSV file")
                .remedy("in the spreadsheet, choose Save As and then CSV UTF-8"));
        }
        let Decoded { text, note } = Decoded::new(bytes, charset)?;
        let text = text.as_str();
        merge_conflict(text).map_or(Ok(()), Err)?;
        let hint = text.strip_prefix("sep=").and_then(|rest| rest.bytes().next());
        let hint = hint.filter(u8::is_ascii);
        let text = if hint.is_some() { &text["sep=;".len()..] } else { text };
        let delimiter = hint.unwrap_or_else(|| guess_delimiter(text));
        let (text, open_quote) = tighten_quotes(text, delimiter.into());
        let lines = LineIndex::new(&text);
        if let Some(offset) = open_quote {
            let message = "a quotation mark opens here and never closes".to_owned();
            return Err(problem(lines.line(offset), message, "close it, or take it out"));
        }

        let rows: Vec<Record> = records(&text, delimiter).collect();
        let sample: Vec<&[String]> = rows.iter().take(SAMPLE).map(|row| &row.1[..]).collect();
        let (titles, is_certain) = find_header(&sample, wanted);
        let mut rows = rows.into_iter().skip(titles);
        let Some((start, header)) = rows.next() else { return Ok(Self::default()) };
        let named: Vec<usize> = (0..header.len()).filter(|&at| !header[at].is_empty()).collect();
        let mut table = Self { notes: Vec::from_iter(note), ..Self::default() };
        if !is_certain {
            let note = Diagnostic::info(
                "TABLE_TITLE",
                "this line is taken for the header, and what is above it for a title",
            );
            table.notes.push(
                note.at_line(lines.line(start))
                    .remedy("if the header is above, give every column a name"),
            );
        }
        for name in named.iter().map(|&at| &header[at]) {
            if table.columns.contains(name) {
                let message = format!("two columns are called `{name}`");
                return Err(problem(lines.line(start), message, "rename or remove one"));
            }
            table.columns.push(name.clone());
        }
        for (start, mut cells) in rows {
            if filled(cells.get(header.len()..).unwrap_or_default()) > 0 {
                let message =
                    format!("this row has {} cells, and the header {}", cells.len(), header.len());
                let remedy = format!(
                    "put quotation marks round a value that holds `{}`",
                    char::from(delimiter)
                );
                return Err(problem(lines.line(start), message, &remedy));
            }
            cells.resize(header.len(), String::new());
            let is_digits =
                |cell: &str| cell.strip_prefix('-').unwrap_or(cell).parse::<u64>().is_ok();
            let is_split = |&at: &usize| {
                header[at].is_empty() && is_digits(&cells[at - 1]) && is_digits(&cells[at])
            };
            if let Some(at) = (1..header.len()).find(is_split).filter(|_| delimiter == b',') {
                let number = cells[at - 1..=at].join(",");
                let message =
                    format!("`{number}` may be one number, or run into a column with no name");
                let remedy = "put quotation marks round the number, or give that column a name";
                return Err(problem(lines.line(start), message, remedy));
            }
            if header.len() > 1 && cells.iter().zip(&header).all(|(a, b)| same_name(a, b)) {
                continue;
            }
            table
                .rows
                .push(named.iter().map(|&at| unguarded(std::mem::take(&mut cells[at]))).collect());
            table.lines.push(lines.line(start));
        }
        if let ([.., last], [.., line]) = (&table.rows[..], &table.lines[..])
            && TOTALS.iter().any(|word| same_name(word, &last[0].to_string()))
        {
            let message = format!("the last row, `{}`, looks like a sum of the others", last[0]);
            return Err(problem(
                *line,
                message,
                "delete it, or move it up if it is an ordinary row",
            ));
        }
        table.comma_separated = delimiter == b',';
        Ok(table)
    }

    /// A CSV file with commas. Text that a spreadsheet would run as a formula gets an apostrophe.
    pub fn to_csv(&self) -> String {
        let field = |cell: &Cell| {
            let mut text = cell.to_string();
            if is_formula(&text) {
                text.insert(0, '\'');
            }
            if text.contains(['"', ',', ';', '|', '\t', '\r', '\n']) {
                text = format!("\"{}\"", text.replace('"', "\"\""));
            }
            text
        };
        let header: Vec<Cell> = self.columns.iter().map(|name| name.as_str().into()).collect();
        let line = |row: &Vec<Cell>| row.iter().map(field).collect::<Vec<_>>().join(",") + "\n";
        std::iter::once(&header).chain(&self.rows).map(line).collect()
    }
}
