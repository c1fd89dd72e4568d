//! Splits text into words, numbers and strings, skipping white space and comments.

use std::ops::Range;

/// Byte offsets into a file's text.
pub(crate) type Span = Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Word,
    Number(f64),
    String,
    /// A string with no closing quote on its line. It is taken to end there.
    OpenString,
    /// A `/*` that nothing closes.
    OpenComment,
}

#[derive(Clone, Debug)]
pub(crate) struct Token<'a> {
    pub shape: Shape,
    /// The token's text, without quotes.
    pub text: &'a str,
    pub span: Span,
}

impl Token<'_> {
    pub fn is_word(&self, word: &str) -> bool {
        self.shape == Shape::Word && self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_string(&self) -> bool {
        matches!(self.shape, Shape::String | Shape::OpenString)
    }
}

/// Control characters count as blank, because old editors pad files with them.
fn is_blank(c: char) -> bool {
    c <= ' '
}

/// Where the line that holds `offset` starts.
pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind(['\r', '\n']).map_or(0, |at| at + 1)
}

/// Where the line that holds `offset` ends, before its line break.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\r', '\n']).map_or(text.len(), |at| offset + at)
}

/// The first offset from `at` on that is neither blank nor in a closed comment.
pub(crate) fn skip_blank(text: &str, mut at: usize) -> usize {
    loop {
        let rest = text[at..].trim_start_matches(is_blank);
        at = text.len() - rest.len();
        if rest.starts_with("//") {
            at = line_end(text, at);
        } else if let Some(length) = rest.strip_prefix("/*").and_then(|rest| rest.find("*/")) {
            at += length + "/**/".len();
        } else {
            return at;
        }
    }
}

/// The value of a plain decimal number.
pub(crate) fn number(word: &str) -> Option<f64> {
    let digits = word.trim_start_matches(['-', '+']);
    let starts_well = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    starts_well.then(|| word.parse().ok())?.filter(|value: &f64| value.is_finite())
}

/// Each token that starts within a span.
pub(crate) fn tokens(text: &str, span: Span) -> impl Iterator<Item = Token<'_>> {
    let next = move |at| token(text, at, false).filter(|token| token.span.start < span.end);
    std::iter::successors(next(span.start), move |last| next(last.span.end))
}

/// The next token from `at` on. Only `prose` lets a string run over several lines.
pub(super) fn token(text: &str, at: usize, prose: bool) -> Option<Token<'_>> {
    let start = skip_blank(text, at);
    let rest = &text[start..];
    let first = rest.chars().next()?;
    let (shape, inner, length) = if rest.starts_with("/*") {
        (Shape::OpenComment, "/*", rest.len())
    } else if let Some(body) = rest.strip_prefix('"') {
        let line = &body[..body.find(['"', '\r', '\n']).unwrap_or(body.len())];
        // A quote directly followed by a letter opens the next string, so it does not close this
        // one.
        let on_later_line = || {
            body.find('"')
                .filter(|&end| prose && !body[end + 1..].starts_with(char::is_alphanumeric))
        };
        match body[line.len()..].starts_with('"').then_some(line.len()).or_else(on_later_line) {
            Some(end) => (Shape::String, &body[..end], end + 2),
            None => (Shape::OpenString, line.trim_end(), line.len() + 1),
        }
    } else if matches!(first, '(' | ')') {
        (Shape::Word, &rest[..1], 1)
    } else {
        let ends = |&(at, c): &(usize, char)| {
            is_blank(c)
                || matches!(c, '"' | '(' | ')')
                || c == '/' && rest[at + 1..].starts_with(['/', '*'])
        };
        let word = &rest[..rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)];
        (number(word).map_or(Shape::Word, Shape::Number), word, word.len())
    };
    Some(Token { shape, text: inner, span: start..start + length })
}
