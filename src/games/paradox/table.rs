//! Files of one record a line. The games know no quoting, so this is not CSV.

use super::{Document, Place, Span};

/// One line that holds a record.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    /// The line without its comment and outer spaces.
    pub text: &'a str,
    /// The span leaves out the line end.
    pub place: Place,
}

impl<'a> Row<'a> {
    /// The first `N` fields between semicolons, trimmed, and how many of them the row has.
    /// A row in quotes has none that a game could read.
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

    /// Why a row with `count` fields falls short of `needed`.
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

/// Every line with its place. LF, CRLF and a lone CR each end one.
pub(crate) fn lines(document: &Document) -> impl Iterator<Item = Row<'_>> {
    let text = document.text.content.as_str();
    let (mut start, mut line) = (0, 0);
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
    lines(document).filter_map(|row| {
        let end = memchr::memchr(b'#', row.text.as_bytes()).unwrap_or(row.text.len());
        let text = row.text[..end].trim_end_matches('\u{1A}').trim_ascii();
        text.bytes().any(|byte| byte > b' ' && byte != b';').then_some(Row { text, ..row })
    })
}

/// Drops the invisible marks that come along when a figure is pasted from a web page.
fn visible(text: &str) -> &str {
    text.trim_matches(
        |c| matches!(c, '\u{a0}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{feff}'),
    )
}

/// A number such as `-12.50` with few enough digits that one division gives it exactly.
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

/// A whole number from 0; `12.0` is one too.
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
            cases: 5000,
            failure_persistence: None,
            ..Default::default()
        })]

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
