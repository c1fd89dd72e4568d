//! Reads files with one record per line. The games do not support quoting, so this is not CSV.

use super::{Document, Place, Span};
use crate::files::shared_ends;

/// One line that holds a record.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    /// The line without its comment and outer spaces.
    pub text: &'a str,
    /// Where the line is. The span leaves out the line end.
    pub place: Place,
}

impl<'a> Row<'a> {
    /// A line as a row, if it holds a record.
    fn trimmed(self) -> Option<Self> {
        let end = memchr::memchr(b'#', self.text.as_bytes()).unwrap_or(self.text.len());
        let text = self.text[..end].trim_end_matches('\u{1A}').trim_ascii();
        text.bytes().any(|byte| byte > b' ' && byte != b';').then_some(Self { text, ..self })
    }

    /// Returns the first `N` fields between semicolons, trimmed, and how many of them the row has.
    /// A row that starts with a quote has none, since the games cannot read it.
    pub fn fields<const N: usize>(self) -> ([&'a str; N], usize) {
        let (mut fields, mut count) = ([""; N], 0);
        let mut rest = Some(self.text).filter(|text| !text.starts_with('"'));
        while let Some(text) = rest.filter(|_| count < N) {
            let end = text.bytes().position(|byte| byte == b';').unwrap_or(text.len());
            (fields[count], rest) = (text[..end].trim_ascii(), text.get(end + 1..));
            count += 1;
        }
        (fields, count)
    }

    /// Explains why a row has only `count` of the `needed` fields.
    pub fn shortfall(self, count: usize, needed: usize) -> String {
        let used = [(',', "commas"), ('\t', "tabs"), ('|', "bars")]
            .into_iter()
            .find(|(mark, _)| count == 1 && self.text.matches(*mark).count() + 1 >= needed);
        match used {
            _ if self.text.starts_with("sep=") => {
                "the game does not read a spreadsheet's `sep=` line; delete it".into()
            }
            _ if count == 0 => "the fields are in quotes, which the game does not read".into(),
            Some((_, name)) => format!("the fields are separated by {name}, not by semicolons"),
            None => format!("the row has {count} of the {needed} fields that it needs"),
        }
    }
}

/// Every line with its place. A line ends in LF, CRLF or a lone CR.
pub(crate) fn lines(document: &Document) -> impl Iterator<Item = Row<'_>> {
    lines_from(document, 0, 0)
}

/// The lines from offset `start` on. `line` is the number of lines before that offset.
fn lines_from(
    document: &Document,
    mut start: usize,
    mut line: u32,
) -> impl Iterator<Item = Row<'_>> {
    let text = document.text.content.as_str();
    std::iter::from_fn(move || {
        let rest = text.as_bytes().get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let span = Span::new(start, start + length);
        start += length + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
        line += 1;
        Some(Row { text: &text[span.range()], place: Place { file: document.id, line, span } })
    })
}

/// The lines that are not blank, a comment, or the bare semicolons of an empty spreadsheet row.
pub(crate) fn rows(document: &Document) -> impl Iterator<Item = Row<'_>> {
    lines(document).filter_map(Row::trimmed)
}

/// Updates the records that were read from `old` to match `document`. It reads only the part that
/// differs, so that a long table can be edited many times.
pub(crate) fn reread<'a, T>(
    document: &'a Document,
    old: &str,
    records: &mut Vec<T>,
    place: fn(&mut T) -> &mut Place,
    read: impl Fn(Row<'a>) -> Option<T>,
) {
    let new = &document.text.content;
    let (head, tail) = shared_ends(old.as_bytes(), new.as_bytes());
    // Edits are mostly near the end.
    let mut first_from = |offset: usize| {
        let at = records.iter_mut().rposition(|record| place(record).span.range().start < offset);
        at.map_or(0, |at| at + 1)
    };
    // The last record that starts in the shared head may end after it.
    let (stale, kept) = (first_from(head).checked_sub(1), first_from(old.len() - tail + 1));
    let resume = stale.map(|at| *place(&mut records[at]));
    let (start, line) = resume.map_or((0, 0), |at| (at.span.range().start, at.line - 1));
    let moved = |offset: usize| offset + new.len() - old.len();
    let rejoin = records.get_mut(kept).map(|record| *place(record));
    let (mut fresh, mut more_lines) = (Vec::new(), 0);
    for row in lines_from(document, start, line) {
        if let Some(was) =
            rejoin.filter(|was| moved(was.span.range().start) == row.place.span.range().start)
        {
            more_lines = row.place.line.wrapping_sub(was.line);
            break;
        }
        fresh.extend(row.trimmed().and_then(&read));
    }
    for at in records[kept..].iter_mut().map(place) {
        at.span = Span::new(moved(at.span.range().start), moved(at.span.range().end));
        at.line = at.line.wrapping_add(more_lines);
    }
    records.splice(stale.unwrap_or(0)..kept, fresh);
}

/// Trims the invisible characters that come with a number that is pasted from a web page.
fn visible(text: &str) -> &str {
    text.trim_matches(
        |c| matches!(c, '\u{a0}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}'),
    )
}

/// A fast path for numbers such as `-12.50`, which have few enough digits that one division is
/// exact.
#[inline]
fn short_decimal(text: &str) -> Option<f64> {
    const POWERS: [f64; 10] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];
    let (sign, digits) = text.strip_prefix('-').map_or((1.0, text), |digits| (-1.0, digits));
    if !(1..POWERS.len()).contains(&digits.len()) {
        return None;
    }
    let (mut whole, mut decimals) = (0, None);
    for (at, byte) in digits.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => whole = whole * 10 + u32::from(byte - b'0'),
            b'.' if at > 0 && decimals.is_none() => decimals = Some(digits.len() - at - 1),
            _ => return None,
        }
    }
    Some(sign * f64::from(whole) / POWERS[decimals.unwrap_or(0)])
}

/// A finite decimal number.
#[inline]
pub(crate) fn number(text: &str) -> Option<f64> {
    short_decimal(text)
        .or_else(|| visible(text).parse().ok().filter(|value: &f64| value.is_finite()))
}

/// Parses a non-negative whole number. `12.0` is accepted too.
pub(crate) fn id(text: &str) -> Option<u32> {
    let whole = |value: &f64| value.fract() == 0.0 && (0.0..=u32::MAX.into()).contains(value);
    text.parse().ok().or_else(|| number(text).filter(whole).map(|value| value as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            cases: 500,
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn rereading_an_edited_table_equals_reading_it_afresh(
            lines in proptest::collection::vec("(a{0,90}|#b)(\n|\r|\r\n)", 0..120),
            (at, length) in (0..3000usize, 0..60usize),
            inserted in "[c#\r\n]{0,9}",
        ) {
            let document = |content: &str| Document {
                id: Default::default(),
                path: String::new(),
                label: String::new(),
                layer: 0,
                text: crate::files::Text::new(content, Default::default(), false).into(),
            };
            let read = |row: Row| Some((row.place, row.text.to_owned()));
            let (old, mut new) = (lines.concat(), lines.concat());
            new.replace_range(at.min(old.len())..(at + length).min(old.len()), &inserted);
            let mut records = Vec::from_iter(rows(&document(&old)).filter_map(read));
            reread(&document(&new), &old, &mut records, |record| &mut record.0, read);
            assert_eq!(records, Vec::from_iter(rows(&document(&new)).filter_map(read)));
        }

        #[test]
        fn a_number_is_what_the_standard_library_reads(text in "-?[0-9.]{0,11}") {
            assert_eq!(number(&text).map(f64::to_bits), text.parse().ok().map(f64::to_bits));
        }
    }

    #[test]
    fn a_row_as_a_spreadsheet_saves_it_is_refused_by_its_cause() {
        for (text, cause) in [
            ("1,2,3", "commas"),
            ("1\t2\t3", "tabs"),
            ("\"1\";\"2\";\"3\"", "quotes"),
            ("sep=;", "`sep=`"),
        ] {
            let row = Row { text, place: Place::default() };
            assert!(row.shortfall(row.fields::<3>().1, 3).contains(cause), "{text}");
        }
    }
}
