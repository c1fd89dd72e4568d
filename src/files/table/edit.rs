//! Changes some cells of a user's CSV file. Every other byte stays: titles, comments, quotation
//! marks, spacing, line ends and the encoding.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::csv::guess_delimiter;
use super::{Table, same_name};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Charset, LineIndex};

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

/// One row of the file, exactly as it is written.
struct Record {
    /// The line on which it started before any edit, or a number after the last line for a new row.
    line: u32,
    cells: Vec<String>,
    line_end: String,
}

/// A CSV file that is being edited. Rows are named by their lines in the unedited file.
pub(crate) struct TableEdit {
    /// The table before the edits.
    pub table: Table,
    charset: Option<Charset>,
    /// The columns by which the reader finds the header.
    wanted: Vec<String>,
    added_rows: usize,
    encoding: &'static Encoding,
    bom: Vec<u8>,
    was_ascii: bool,
    delimiter: char,
    records: Vec<Record>,
    /// The index of the header in `records`.
    header: usize,
    /// The end-of-file marks that some programs write.
    padding: String,
}

fn split_records(text: &str, delimiter: char) -> Vec<Record> {
    let (lines, mut records) = (LineIndex::new(text), Vec::new());
    let (mut cells, mut cell, mut start) = (Vec::new(), String::new(), 0);
    let (mut letters, mut is_quoted) = (text.char_indices().peekable(), false);
    while let Some((offset, letter)) = letters.next() {
        if letter == '"' && is_quoted {
            is_quoted = letters.next_if(|next| next.1 == '"').is_some();
            cell += if is_quoted { "\"\"" } else { "\"" };
        } else if is_quoted || letter != delimiter && letter != '\r' && letter != '\n' {
            is_quoted |= letter == '"' && cell.bytes().all(|byte| byte == b' ');
            cell.push(letter);
        } else {
            cells.push(std::mem::take(&mut cell));
            if letter != delimiter {
                let is_pair = letter == '\r' && letters.next_if(|next| next.1 == '\n').is_some();
                let end = offset + 1 + usize::from(is_pair);
                let (line, line_end) = (lines.line(start), text[offset..end].to_owned());
                records.push(Record { line, cells: std::mem::take(&mut cells), line_end });
                start = end;
            }
        }
    }
    if start < text.len() {
        cells.push(cell);
        records.push(Record { line: lines.line(start), cells, line_end: String::new() });
    }
    records
}

/// The text that a cell stands for.
fn unquoted(cell: &str) -> String {
    let cell = cell.trim();
    match cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) => inner.replace("\"\"", "\"").trim().to_owned(),
        None => cell.to_owned(),
    }
}

fn encode(text: &str, encoding: &'static Encoding) -> Option<Vec<u8>> {
    if encoding == UTF_16LE {
        Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect())
    } else if encoding == UTF_16BE {
        Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect())
    } else {
        let (bytes, _, has_failed) = encoding.encode(text);
        (!has_failed).then(|| bytes.into_owned())
    }
}

fn unfit(cause: &str) -> Diagnostic {
    Diagnostic::error("TABLE_FORMAT", format!("icbm-run cannot change this table, since {cause}"))
        .remedy("save it as CSV UTF-8, and name that file in the recipe")
}

impl TableEdit {
    /// Opens a table. A file with no header gets one with the `wanted` columns.
    pub fn open(bytes: &[u8], charset: Option<Charset>, wanted: &[&str]) -> Result<Self> {
        if super::holds_workbook(bytes) {
            return Err(unfit("it is a workbook"));
        }
        let table = Table::from_csv(bytes, charset, wanted)?;
        let wanted = Vec::from_iter(wanted.iter().map(|name| (*name).to_owned()));
        if table.columns.is_empty() && !wanted.is_empty() {
            let blank = Self::open(format!("{}\n", wanted.join(",")).as_bytes(), charset, &[])?;
            return Ok(Self { wanted, ..blank });
        }
        // As when a table is read, valid UTF-8 wins over a named code page.
        let is_utf8 = !bytes.is_ascii() && str::from_utf8(bytes).is_ok();
        let named = charset.filter(|named| !named.0.is_ascii_compatible() || !is_utf8);
        let (encoding, bom_length) = match Encoding::for_bom(bytes) {
            Some(marked) => marked,
            None => (named.unwrap_or_else(|| Charset::guess(bytes)).0, 0),
        };
        let (bom, body) = bytes.split_at(bom_length);
        let whole = encoding.decode_without_bom_handling(body).0;
        if encode(&whole, encoding).as_deref() != Some(body) {
            return Err(unfit("some of its letters would not be saved as they are"));
        }
        let text = whole.trim_end_matches(['\u{1A}', '\0']);
        let first_row = table.lines.first().copied().unwrap_or(u32::MAX);
        let is_header = |record: &Record| {
            let names = record.cells.iter().map(|cell| unquoted(cell));
            record.line < first_row
                && names.filter(|name| !name.is_empty()).collect::<Vec<_>>() == table.columns
        };
        // A header of one column fits any delimiter, so the reader's is tried first.
        for delimiter in std::iter::once(char::from(guess_delimiter(text))).chain(DELIMITERS) {
            let records = split_records(text, delimiter);
            if let Some(header) = records.iter().position(is_header) {
                return Ok(Self {
                    table: table.clone(),
                    charset,
                    wanted,
                    added_rows: 0,
                    encoding,
                    bom: bom.to_vec(),
                    was_ascii: bytes.is_ascii(),
                    delimiter,
                    records,
                    header,
                    padding: whole[text.len()..].to_owned(),
                });
            }
        }
        Err(unfit("its layout is unusual"))
    }

    fn column(&self, heading: &str) -> Option<usize> {
        // A column of notes, such as `#id`, is never the column `id`.
        let is_named = |cell: &String| {
            let name = unquoted(cell);
            !name.starts_with('#') && same_name(&name, heading)
        };
        self.records[self.header].cells.iter().position(is_named)
    }

    fn add_column(&mut self, heading: &str) -> usize {
        let header = self.records[self.header].cells.clone();
        for (nth, record) in self.records[self.header..].iter_mut().enumerate() {
            let mut pairs = record.cells.iter().zip(&header);
            let is_repeat = header.len() > 1
                && record.cells.len() == header.len()
                && pairs.all(|(cell, name)| same_name(&unquoted(cell), &unquoted(name)));
            if is_repeat || nth == 0 {
                record.cells.push(heading.to_owned());
            } else if record.cells.len() == header.len() && header.len() > 1 {
                record.cells.push(String::new());
            }
        }
        header.len()
    }

    fn names(&self) -> Vec<String> {
        self.records[self.header].cells.iter().map(|cell| unquoted(cell).to_lowercase()).collect()
    }

    /// Gives the table the columns of `header`, which has all of its present ones.
    fn arrange(&mut self, header: &[String]) {
        let (names, old) = (self.names(), self.records[self.header].cells.clone());
        let mut sources = Vec::new();
        for cell in header {
            let name = unquoted(cell).to_lowercase();
            sources.push(names.iter().position(|known| *known == name));
        }
        let is_arranged = sources.iter().enumerate().all(|(at, source)| *source == Some(at));
        for record in &mut self.records[self.header..] {
            if record.cells == old {
                record.cells = header.to_vec();
            } else if !is_arranged && record.cells.len() > 1 {
                let mut cells = Vec::new();
                for source in &sources {
                    let cell = source.and_then(|at| record.cells.get(at));
                    cells.push(cell.cloned().unwrap_or_default());
                }
                cells.extend(record.cells.iter().skip(old.len()).cloned());
                record.cells = cells;
            }
        }
    }

    /// The base, ours and theirs with the same columns, so that their lines can be compared. It is
    /// `None` if a side has removed a column, or changed the first column or the delimiter.
    pub fn aligned(versions: [&[u8]; 3]) -> Option<[Vec<u8>; 3]> {
        let [base, ours, theirs] = versions.map(|bytes| Self::open(bytes, None, &[]).ok());
        let mut tables = [base?, ours?, theirs?];
        let names = tables.each_ref().map(Self::names);
        for (table, all) in tables.iter().zip(&names) {
            let is_unique = (0..all.len()).all(|at| !all[..at].contains(&all[at]));
            let has_base = all[0] == names[0][0] && names[0].iter().all(|name| all.contains(name));
            if !is_unique || !has_base || table.delimiter != tables[0].delimiter {
                return None;
            }
        }
        let headers = tables.each_ref().map(|table| table.records[table.header].cells.clone());
        let (leader, other) = if headers[1] == headers[0] { (2, 1) } else { (1, 2) };
        let mut header = headers[leader].clone();
        for (cell, name) in headers[other].iter().zip(&names[other]) {
            if !names[leader].contains(name) {
                header.push(cell.clone());
            }
        }
        tables.iter_mut().for_each(|table| table.arrange(&header));
        let [base, ours, theirs] = tables.map(|table| table.finish().ok());
        Some([base?, ours?, theirs?])
    }

    /// The index in `records` of a row of [`Self::table`], and that of a column among its cells.
    fn locate(&self, row: usize, column: usize) -> Option<(usize, usize)> {
        let header = &self.records[self.header].cells;
        let cell = (0..header.len()).filter(|&at| !unquoted(&header[at]).is_empty()).nth(column)?;
        let line = self.table.lines[row];
        // Only added rows are out of order.
        let sorted = self.records.binary_search_by_key(&line, |record| record.line).ok();
        let record =
            sorted.or_else(|| self.records.iter().position(|record| record.line == line))?;
        (cell < self.records[record].cells.len()).then_some((record, cell))
    }

    /// A cell of [`Self::table`] as it is written, with its spaces and quotation marks.
    pub fn written(&self, row: usize, column: usize) -> Option<&str> {
        let (record, cell) = self.locate(row, column)?;
        Some(&self.records[record].cells[cell])
    }

    /// The line and the column in the file of a byte `offset` in [such a cell](Self::written).
    pub fn position(&self, row: usize, column: usize, offset: usize) -> Option<(u32, u32)> {
        let (record, cell) = self.locate(row, column)?;
        let (record, mut before) = (&self.records[record], String::new());
        for earlier in &record.cells[..cell] {
            before += earlier;
            before.push(self.delimiter);
        }
        before += &record.cells[cell][..offset];
        let (line, letter) = LineIndex::new(&before).position(&before, before.len());
        Some((record.line + line - 1, letter))
    }

    /// Replaces a `part` of [such a cell](Self::written) with a number.
    pub fn put_number(&mut self, row: usize, column: usize, part: Range<usize>, number: u32) {
        if let Some((record, cell)) = self.locate(row, column) {
            self.records[record].cells[cell].replace_range(part, &number.to_string());
        }
    }

    /// The text of a cell, which is empty if there is no such cell.
    pub fn get(&self, line: u32, heading: &str) -> String {
        let record = self.records.iter().find(|record| record.line == line);
        let cell = record.zip(self.column(heading)).and_then(|(row, at)| row.cells.get(at));
        cell.map(|cell| unquoted(cell)).unwrap_or_default()
    }

    /// Sets a cell, and adds its column if the table has none. An empty text clears the cell.
    pub fn set(&mut self, line: u32, heading: &str, text: &str) {
        if self.get(line, heading) == text {
            return;
        }
        let column = self.column(heading).unwrap_or_else(|| self.add_column(heading));
        let Some(record) = self.records.iter_mut().find(|record| record.line == line) else {
            return;
        };
        if record.cells.len() <= column {
            record.cells.resize(column + 1, String::new());
        }
        // The writer of whole tables knows which texts need a guard or quotation marks.
        let mut written = Table::new(vec![text.to_owned()]).to_csv();
        written.pop();
        let old = &record.cells[column];
        if text.contains(',')
            && self.delimiter != ','
            && text.replace(',', ".").parse::<f64>().is_ok()
        {
            text.clone_into(&mut written);
        } else if old.trim_start().starts_with('"') && !written.starts_with('"') {
            written = format!("\"{written}\"");
        }
        let indentation = &old[..old.len() - old.trim_start_matches(' ').len()];
        record.cells[column] = format!("{indentation}{written}");
    }

    /// Sets a cell to a number with two decimals, with the decimal mark of its column.
    pub fn set_decimal(&mut self, line: u32, heading: &str, number: f64) {
        let mark = self.table.column(heading).ok().and_then(|at| self.table.decimal_mark(at));
        let text = format!("{number:.2}");
        let text = if mark == Some(',') { text.replace('.', ",") } else { text };
        self.set(line, heading, &text);
    }

    /// Adds an empty row after the last one that has cells, and gives its line.
    pub fn add_row(&mut self) -> u32 {
        let is_filled = |record: &Record| record.cells.iter().any(|cell| !cell.trim().is_empty());
        let last = self.records.iter().rposition(is_filled).unwrap_or(self.header);
        let newline = self.records.first().map_or("", |record| record.line_end.as_str());
        let newline = if newline.is_empty() { "\n" } else { newline }.to_owned();
        let line_end = self.records[last].line_end.clone();
        if line_end.is_empty() {
            self.records[last].line_end = newline;
        }
        let lines = self.records.iter().map(|record| record.line);
        let line = lines.chain(self.table.lines.last().copied()).max().unwrap_or(0) + 1;
        let cells = vec![String::new(); self.records[self.header].cells.len()];
        self.records.insert(last + 1, Record { line, cells, line_end });
        self.added_rows += 1;
        line
    }

    /// How many cells of a row have something in them.
    pub fn count_filled(&self, line: u32) -> usize {
        let row = self.records.iter().filter(|record| record.line == line);
        row.flat_map(|record| &record.cells).filter(|cell| !unquoted(cell).is_empty()).count()
    }

    pub fn remove_row(&mut self, line: u32) {
        self.records.retain(|record| record.line != line);
    }

    /// Puts `#` before a row's first cell, so that the row's notes are kept. In a table whose first
    /// column is for notes that has no effect, so the row is removed.
    pub fn switch_off(&mut self, line: u32) {
        match self.table.columns.first().cloned().filter(|name| !name.starts_with('#')) {
            Some(first) => self.set(line, &first, &format!("#{}", self.get(line, &first))),
            None => self.remove_row(line),
        }
    }

    /// The bytes of the edited file.
    pub fn finish(&self) -> Result<Vec<u8>> {
        let mut text = String::new();
        for record in &self.records {
            text += &record.cells.join(self.delimiter.to_string().as_str());
            text += &record.line_end;
        }
        text += &self.padding;
        // Without a byte order mark, Excel would show the first letter beyond ASCII wrongly.
        let needs_bom = self.was_ascii && self.encoding == UTF_8 && !text.is_ascii();
        let bom = if needs_bom { UTF8_BOM } else { &self.bom[..] };
        let name = self.encoding.name();
        let lacking = || unfit(&format!("it is in {name}, which lacks one of the new letters"));
        let bytes = [bom, &encode(&text, self.encoding).ok_or_else(lacking)?[..]].concat();
        // A code page is guessed from the letters, so new ones can change the guess.
        let reread = crate::files::Decoded::new(&bytes, self.charset)?.text;
        if reread != text[..text.len() - self.padding.len()] {
            return Err(unfit(&format!("it would no longer be recognised as {name}")));
        }
        // The delimiter and the header are guessed too. A build reports a table that cannot be read.
        let wanted = Vec::from_iter(self.wanted.iter().map(String::as_str));
        if let Ok(table) = Table::from_csv(&bytes, self.charset, &wanted) {
            let header = self.records[self.header].cells.iter().map(|cell| unquoted(cell));
            if table.columns != Vec::from_iter(header.filter(|name| !name.is_empty()))
                || table.rows.len() > self.table.rows.len() + self.added_rows
            {
                return Err(unfit("its header or its rows would then be read in another way"));
            }
        }
        Ok(bytes)
    }
}
