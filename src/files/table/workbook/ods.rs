//! Measures the sheets of an `.ods` file, and finds their merged cells and errors.
//!
//! `calamine` reports no merged cells for this format, and it expands repeated rows and columns in
//! memory before its caller can see how many there are. So the tags are counted here first.

use super::grid::{self, Extent, MAX_BYTES, MAX_CELLS, Position};
use crate::diagnostic::Result;

const MAX_COLUMNS: u64 = 16_384;
/// Formatting can put blank cells far beyond a table, so they have a wider limit.
const MAX_BLANKS: u64 = 4 * MAX_CELLS;

/// The value of an attribute in the text of a start tag.
fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let mut rest = tag.split_once(char::is_whitespace)?.1;
    loop {
        let (key, after) = rest.split_once('=')?;
        let after = after.trim_start();
        let quote = after.chars().next().filter(|quote| ['"', '\''].contains(quote))?;
        let (value, after) = after[1..].split_once(quote)?;
        if key.trim() == name {
            return Some(value);
        }
        rest = after;
    }
}

/// An attribute that counts rows, columns or spaces. It is 1 if it is absent.
fn count(tag: &str, name: &str) -> Result<u64> {
    match attribute(tag, name).map(str::parse::<u32>) {
        None => Ok(1),
        Some(Ok(count)) => Ok(u64::from(count.max(1))),
        Some(Err(_)) => Err(grid::damaged(&format!("`{name}` is not a number"))),
    }
}

/// The length of the tag at the start of `text`. An attribute's value may hold a `>`.
fn tag_length(text: &[u8]) -> usize {
    let mut quote = None;
    for (at, &byte) in text.iter().enumerate() {
        match (quote, byte) {
            (None, b'>') => return at + 1,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    text.len()
}

/// `content.xml` without its text boxes, shapes and pictures, or `None` if it has none. A drawing
/// lies inside the cell that it is anchored to, and `calamine` adds its text to the cell's.
pub(super) fn without_drawings(content: &[u8]) -> Option<Vec<u8>> {
    let is_drawing = |name: &[u8]| name.starts_with(b"draw:") || name.starts_with(b"dr3d:");
    let (mut kept, mut done, mut depth) = (Vec::new(), 0, 0_usize);
    for start in memchr::memchr_iter(b'<', content) {
        let name = &content[start + 1..];
        let is_end = name.starts_with(b"/");
        if start < done || !is_drawing(&name[usize::from(is_end)..]) {
            continue;
        }
        if depth == 0 {
            kept.extend_from_slice(&content[done..start]);
        }
        done = start + tag_length(&content[start..]);
        if is_end {
            depth = depth.saturating_sub(1);
        } else if !content[..done].ends_with(b"/>") {
            depth += 1;
        }
    }
    if done == 0 {
        return None;
    }
    kept.extend_from_slice(&content[done..]);
    Some(kept)
}

fn position(row: u64, column: u64) -> Position {
    (u32::try_from(row).unwrap_or(u32::MAX), u32::try_from(column).unwrap_or(u32::MAX))
}

/// What `calamine` does not tell about a sheet. A range is its first and its last position.
#[derive(Clone, Default)]
pub(super) struct Marks {
    pub merged: Vec<[Position; 2]>,
    /// The formulas that show an error but are stored as the number 0, with the error's text.
    pub errors: Vec<([Position; 2], String)>,
}

/// Whether a cell's text is an error such as `#DIV/0!` or `Err:502`, in any language.
fn is_error_text(text: &str) -> bool {
    let is_named = text.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_uppercase));
    let is_numbered = text.split_once(':').is_some_and(|(word, number)| {
        word.starts_with(char::is_alphabetic) && number.len() == 3 && number.starts_with('5')
    });
    is_named || is_numbered
}

/// The marks of each sheet in `content.xml`. Fails if the sheets are too large.
pub(super) fn survey(content: &str) -> Result<Vec<Marks>> {
    let mut sheets: Vec<Marks> = Vec::new();
    // The range of the present cell, if it is a formula with the value 0.
    let mut zero_formula: Option<[Position; 2]> = None;
    let (mut name, mut extent, mut earlier_cells, mut bytes) = ("", Extent::default(), 0, 0_u64);
    // Where the present row and cell end, and how often each is repeated.
    let (mut row_end, mut column_end, mut row_repeats, mut cell_repeats) = (0_u64, 0_u64, 1, 0);
    // `calamine` stores a run of blank cells if another cell follows it, even a blank one.
    let (mut blanks, mut stored_blanks) = (0_u64, 0_u64);
    let mut is_in_comment = false;
    for tag in content.split('<') {
        let element = tag.split([' ', '\t', '\r', '\n', '>', '/']).next().unwrap_or_default();
        let mut text_bytes = tag.split_once('>').map_or(0, |parts| parts.1.len() as u64);
        match element {
            "table:table" => {
                let Some(next) = attribute(tag, "table:name") else { continue };
                sheets.push(Marks::default());
                earlier_cells += std::mem::take(&mut extent).cells();
                (name, row_end, cell_repeats) = (next, 0, 0);
            }
            "table:table-row" => {
                row_repeats = count(tag, "table:number-rows-repeated")?;
                (row_end, column_end, cell_repeats, blanks) = (row_end + row_repeats, 0, 0, 0);
            }
            "table:table-cell" | "table:covered-table-cell" if row_end > 0 => {
                let (column, repeats) = (column_end, count(tag, "table:number-columns-repeated")?);
                (column_end, cell_repeats, zero_formula) = (column + repeats, 0, None);
                stored_blanks += std::mem::take(&mut blanks);
                let marks = ["value-type", "-value", "office:value", "table:formula"];
                if !marks.iter().any(|mark| tag.contains(mark)) {
                    blanks = repeats.min(MAX_COLUMNS);
                } else {
                    cell_repeats = repeats.saturating_mul(row_repeats);
                    extent.include(name, row_end - 1, column_end - 1, 0)?;
                    for key in ["office:string-value", "table:formula"] {
                        text_bytes += attribute(tag, key).map_or(0, |text| text.len() as u64);
                    }
                    let rows = count(tag, "table:number-rows-spanned")?;
                    let columns = count(tag, "table:number-columns-spanned")?;
                    let row = row_end - row_repeats;
                    if attribute(tag, "office:value") == Some("0")
                        && attribute(tag, "table:formula").is_some()
                    {
                        zero_formula =
                            Some([position(row, column), position(row_end - 1, column_end - 1)]);
                    }
                    if let Some(sheet) = sheets.last_mut().filter(|_| rows > 1 || columns > 1) {
                        let last = position(row_end + rows - 2, column + columns - 1);
                        sheet.merged.push([position(row, column), last]);
                    }
                }
            }
            // A comment's paragraphs come before the cell's.
            "office:annotation" => is_in_comment = true,
            "" if tag.starts_with("/office:annotation") => is_in_comment = false,
            "text:p" if !is_in_comment => {
                let text = tag.split_once('>').map_or("", |parts| parts.1);
                if let Some(range) = zero_formula.take().filter(|_| is_error_text(text))
                    && let Some(sheet) = sheets.last_mut()
                {
                    sheet.errors.push((range, text.to_owned()));
                }
            }
            "text:s" => text_bytes += count(tag, "text:c")?,
            _ => {}
        }
        bytes = bytes.saturating_add(text_bytes.saturating_mul(cell_repeats));
        if bytes > MAX_BYTES {
            return Err(grid::too_many_bytes());
        } else if earlier_cells + extent.cells() > MAX_CELLS || stored_blanks > MAX_BLANKS {
            let message = format!("the sheets have more than {MAX_CELLS} cells in all");
            return Err(grid::too_large(message, "copy the table to a new workbook"));
        }
    }
    Ok(sheets)
}
