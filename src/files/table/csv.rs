//! Reads and writes CSV, in the variants that spreadsheets and people produce.

use std::collections::BTreeMap;

use super::header::filled;
use super::rows::{SAMPLE, is_formula, problem};
use super::{Cell, Table};
use crate::diagnostic::Result;
use crate::files::{Charset, Decoded, LineIndex, merge_conflict};

const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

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
pub(super) fn guess_delimiter(text: &str) -> u8 {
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

impl Table {
    /// Reads a CSV file with a header, in any usual encoding and with any usual delimiter. Blank
    /// rows, titles above the header and repeats of the header are left out. Cells stay text.
    ///
    /// `wanted` has the names of the columns that the caller will look for, if it knows them.
    pub fn from_csv(bytes: &[u8], charset: Option<Charset>, wanted: &[&str]) -> Result<Self> {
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

        // A table that was copied from a chat or a wiki may still have its Markdown fences.
        let is_fence = |cells: &[String]| cells.len() == 1 && cells[0].starts_with("```");
        let rows = records(&text, delimiter).filter(|row| !is_fence(&row.1));
        let rows = rows.map(|(start, cells)| (lines.line(start), cells));
        let (mut table, _) = Self::from_records(rows.collect(), wanted, Some(delimiter))?;
        table.notes.splice(..0, note);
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
