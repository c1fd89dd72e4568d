//! Merges two edited versions of one file with the version that both came from.
//!
//! Every list of three has the base first, then ours, then theirs. A merge always gives a result:
//! where the sides disagree, it takes the preferred one and records a conflict.

pub(crate) mod entries;
mod folders;
mod lineage;
pub(crate) mod lines;
pub(crate) mod pictures;

pub(crate) use folders::{File, FileRules, Merging, merge_folders};
pub(crate) use lineage::{Line, Lineage, survives};

use crate::diagnostic::{Diagnostic, codes};
use crate::files::{Encoding, LineIndex, Text};

pub(crate) const BASE: usize = 0;
pub(crate) const OURS: usize = 1;
pub(crate) const THEIRS: usize = 2;
/// How messages name each version.
pub(crate) const NAMES: [&str; 3] = ["the base", "ours", "theirs"];

/// The longest part of a file that a message quotes, in characters.
const QUOTED: usize = 70;

/// The value of the side that changed it, or `None` if both did in different ways.
pub(crate) fn pick<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if theirs == base || theirs == ours { Some(ours) } else { (ours == base).then_some(theirs) }
}

/// Quotes some text on one line.
pub(crate) fn quoted(text: &str) -> String {
    let words = Vec::from_iter(text.split_whitespace().take(QUOTED)).join(" ");
    match words.char_indices().nth(QUOTED) {
        _ if words.is_empty() => "nothing".to_owned(),
        Some((end, _)) => format!("`{} …`", &words[..end]),
        None => format!("`{words}`"),
    }
}

/// The state of merging one file.
pub(crate) struct Merger<'a> {
    /// The side that wins a conflict.
    pub preferred: usize,
    pub conflicts: Vec<Diagnostic>,
    /// Our whole text, whose lines the conflicts name.
    ours: &'a str,
    /// Its lines, once there is a conflict.
    lines: Option<LineIndex>,
}

/// Merges three texts. It gets the merger of their file.
pub(crate) type TextMerge<'a> = &'a dyn for<'t> Fn(&mut Merger<'t>, [&'t str; 3]) -> String;

impl Merger<'_> {
    pub fn new(preferred: usize) -> Self {
        Self { preferred, conflicts: Vec::new(), ours: "", lines: None }
    }

    /// Records a conflict. If `near` is a slice of our text, the conflict is on its first line.
    pub fn conflict(&mut self, message: String, near: &str) {
        let offset = (near.as_ptr() as usize).wrapping_sub(self.ours.as_ptr() as usize);
        let lines = self.lines.get_or_insert_with(|| LineIndex::new(self.ours));
        let line = (offset <= self.ours.len() && !self.ours.is_empty()).then(|| lines.line(offset));
        self.conflicts.push(Diagnostic { line, ..codes::MERGE_CONFLICT.say(message) });
    }

    /// Records that both sides changed one part of a text, and returns the preferred one.
    pub fn clash<'t>(&mut self, parts: [&'t str; 3]) -> &'t str {
        let [base, ours, theirs] = parts.map(quoted);
        let message = format!(
            "both sides changed this: it was {base}, ours has {ours}, and theirs has {theirs}"
        );
        self.conflict(message, parts[OURS]);
        parts[self.preferred]
    }

    /// Records that a file cannot be merged in parts, and returns the preferred version.
    pub fn refuse(&mut self, cause: &str, versions: [&[u8]; 3]) -> Vec<u8> {
        self.conflict(format!("both sides changed this file, and {cause}"), "");
        versions[self.preferred].to_vec()
    }

    /// Merges a file as text. Its encoding and its line ends are merged apart from its words.
    pub fn text(&mut self, versions: [&[u8]; 3], merge: TextMerge) -> Vec<u8> {
        let texts = versions.map(|bytes| Text::from_bytes(bytes.to_vec()));
        if texts.iter().any(|text| text.require_text().is_err()) {
            return self.refuse("it is not a text", versions);
        }
        let ends = texts.each_ref().map(Text::newline);
        let is_mixed = ends[BASE] != ends[OURS] || ends[BASE] != ends[THEIRS] || ends[BASE] == "\r";
        let unified = texts.each_ref().map(|text| match is_mixed {
            true => text.content.replace("\r\n", "\n").replace('\r', "\n").into(),
            false => std::borrow::Cow::from(&text.content),
        });
        let contents = unified.each_ref().map(|content| &**content);
        let mut inner = Merger { ours: contents[OURS], ..Merger::new(self.preferred) };
        let mut content = merge(&mut inner, contents);
        self.conflicts.append(&mut inner.conflicts);
        if is_mixed {
            let end = pick(ends).filter(|_| !versions[BASE].is_empty()).unwrap_or(ends[OURS]);
            content = content.replace('\n', end);
        }
        let bom = pick(texts.each_ref().map(|text| text.bom)).unwrap_or(texts[OURS].bom);
        match encoding(&texts)
            .map(|encoding| Text::new(content, encoding, bom || is_utf16(encoding)).encode())
        {
            Some(Ok(bytes)) => bytes,
            _ => self.refuse("they saved its letters in different encodings", versions),
        }
    }

    /// Merges a picture by its pixels, and any other file by its lines.
    pub fn any_file(&mut self, versions: [&[u8]; 3]) -> Vec<u8> {
        pictures::merge(self, versions).unwrap_or_else(|| self.text(versions, &lines::merge))
    }
}

/// Whether an encoding is one that cannot be recognised without a byte order mark.
fn is_utf16(encoding: Encoding) -> bool {
    matches!(encoding, Encoding::Utf16Le | Encoding::Utf16Be)
}

/// The encoding of a merged text. A text in plain ASCII tells only that it is not UTF-16.
fn encoding(texts: &[Text; 3]) -> Option<Encoding> {
    let told = |text: &Text| (text.bom || !text.content.is_ascii()).then_some(text.encoding);
    match texts.each_ref().map(told) {
        [base, Some(ours), Some(theirs)] => pick([base, Some(ours), Some(theirs)]).flatten(),
        [Some(base), ours, theirs] if is_utf16(base) && ours.or(theirs) == Some(base) => {
            Some(Encoding::Utf8)
        }
        [_, ours, theirs] => Some(ours.or(theirs).unwrap_or_default()),
    }
}
