//! The script language: `key = value`, `key = { … }` and bare lists.
//!
//! A [`Script`] is its text plus a flat list of spans into it. Nothing is copied or normalised, so
//! saving gives back the bytes that were read, and an edit touches only the span that it replaces.

mod indentation;
mod parse;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use super::{FileId, Place, Span, table};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{LineIndex, Text};
use crate::order::Order;

/// One entry. Nodes are in file order, with each block followed by everything inside it.
#[derive(Clone, Copy, Debug)]
struct Node {
    /// The key with its quotes. It is empty for a bare value.
    key: Span,
    /// The value with its quotes, or a block from its tag or `{` to its `}`. It is empty if the
    /// value is missing.
    value: Span,
    parent: u32,
    /// The index just past this node's descendants.
    end: u32,
    is_block: bool,
}

/// A parsed script file.
#[derive(Debug)]
pub(crate) struct Script {
    text: Arc<Text>,
    file: FileId,
    nodes: Vec<Node>,
    warnings: Vec<Diagnostic>,
    has_slipped_brace: bool,
    lines: OnceLock<LineIndex>,
}

impl Script {
    /// Parses any text. After a syntax error it continues, and adds to [`Self::warnings`].
    pub fn parse(text: Text) -> Self {
        Self::new(Arc::new(text), FileId::default())
    }

    pub(crate) fn new(text: Arc<Text>, file: FileId) -> Self {
        let (nodes, guesses) = parse::parse(&text.content);
        let first_brace = guesses.iter().position(|guess| guess.is_brace);
        let mut script = Self {
            text,
            file,
            nodes,
            warnings: Vec::new(),
            has_slipped_brace: first_brace.is_some(),
            lines: OnceLock::new(),
        };
        let warning = |guess: parse::Guess| {
            let finding = super::codes::SCRIPT_SYNTAX.say(guess.message);
            let part = if guess.is_brace { "brace" } else { "entry" };
            finding.about("syntax", part).at(script.position(guess.offset))
        };
        script.warnings = guesses.into_iter().map(warning).collect();
        if let Some(at) = first_brace {
            let hint = script.slipped_brace_hint();
            script.warnings[at].remedy = hint.or(script.warnings[at].remedy.take());
        }
        script
    }

    /// The line and the column of an offset, both counted from 1.
    pub fn position(&self, offset: usize) -> (u32, u32) {
        self.lines().position(self.content(), offset)
    }

    /// The entry with this [`Item::index`].
    pub fn item(&self, index: u32) -> Item<'_> {
        Item { script: self, index }
    }

    /// The whole file, as a block without braces.
    pub fn root(&self) -> Item<'_> {
        Item { script: self, index: 0 }
    }

    /// A warning for each syntax error.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The decoded text that spans refer to.
    pub fn content(&self) -> &str {
        &self.text.content
    }

    /// The text that was parsed.
    pub fn into_text(self) -> Text {
        Arc::unwrap_or_clone(self.text)
    }

    /// The script with these spans replaced and all else unchanged. Spans must not overlap.
    pub fn edited(&self, edits: impl IntoIterator<Item = (Span, String)>) -> Result<Self> {
        let mut edits: Vec<_> = edits.into_iter().collect();
        edits.order_by_key(|edit| edit.0);
        let (mut content, mut done) = (String::new(), 0);
        for (span, replacement) in edits {
            let range = span.range();
            let kept = self.content().get(done..range.start);
            let Some(kept) = kept.filter(|_| self.content().is_char_boundary(range.end)) else {
                return Err(Diagnostic::error("SCRIPT_EDIT_OVERLAP", "two edits overlap")
                    .at_line(self.lines().line(range.start))
                    .remedy("edit either a block or what is inside it"));
            };
            content.extend([kept, &replacement]);
            done = range.end;
        }
        content.push_str(&self.content()[done..]);
        Ok(Self::new(Arc::new(Text::new(content, self.text.encoding, self.text.bom)), self.file))
    }

    fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.content()))
    }
}

/// One entry of a [`Script`]: an assignment, a bare value or a block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item<'a> {
    script: &'a Script,
    index: u32,
}

impl<'a> Item<'a> {
    fn node(self) -> &'a Node {
        &self.script.nodes[self.index as usize]
    }

    fn slice(self, span: Span) -> &'a str {
        &self.script.content()[span.range()]
    }

    /// The entry's index in its script, in file order.
    pub fn index(self) -> u32 {
        self.index
    }

    /// The key without its quotes. It is empty for a bare value.
    pub fn key(self) -> &'a str {
        unquote(self.slice(self.node().key))
    }

    /// Whether the key is `key`, in any letter case.
    pub fn is(self, key: &str) -> bool {
        self.key().eq_ignore_ascii_case(key)
    }

    /// The operator, such as `=` or `>=`. It is empty if there is none.
    pub fn operator(self) -> &'a str {
        let node = self.node();
        let between = &self.script.content()[node.key.range().end..node.value.range().start];
        let rest = &between[parse::skip_blank(between.as_bytes(), 0)..];
        &rest[..parse::operator_length(rest.as_bytes(), 0)]
    }

    /// The value without its quotes, unless it is a block or missing. Escapes stay as written.
    pub fn text(self) -> Option<&'a str> {
        let node = self.node();
        (!node.is_block && !node.value.is_empty()).then(|| unquote(self.slice(node.value)))
    }

    /// The value as a finite number.
    pub fn number(self) -> Option<f64> {
        table::number(self.text()?)
    }

    /// The value as a non-negative whole number.
    pub fn id(self) -> Option<u32> {
        table::id(self.text()?)
    }

    /// Whether the value is `yes`.
    pub fn is_yes(self) -> bool {
        self.text().is_some_and(|text| text.eq_ignore_ascii_case("yes"))
    }

    /// Whether the value is in braces.
    pub fn is_block(self) -> bool {
        self.node().is_block
    }

    /// The word before the braces, as in `rgb { 1 2 3 }`.
    pub fn tag(self) -> Option<&'a str> {
        let value = self.slice(self.node().value);
        let length = value.bytes().take_while(u8::is_ascii_alphanumeric).count();
        (self.is_block() && self.index > 0 && length > 0).then(|| &value[..length])
    }

    /// The entries directly inside this block. It is empty if this is not a block.
    pub fn items(self) -> Items<'a> {
        Items { script: self.script, next: self.index + 1, end: self.node().end }
    }

    /// Every entry inside, at any depth, in file order.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.node().end).map(move |index| Self { index, ..self })
    }

    /// The block around this entry.
    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| Self { index: self.node().parent, ..self })
    }

    /// The entries inside with this key.
    pub fn all(self, key: &str) -> impl Iterator<Item = Self> {
        self.items().filter(move |item| item.is(key))
    }

    /// The last entry inside with this key, which is the one that the game keeps.
    pub fn get(self, key: &str) -> Option<Self> {
        self.all(key).last()
    }

    /// The bare values inside, as in `{ 1 2 3 }`.
    pub fn values(self) -> impl Iterator<Item = Self> {
        self.items().filter(|item| item.node().key.is_empty() && !item.is_block())
    }

    /// The IDs among the bare values. Commas may also separate them.
    pub fn listed_ids(self) -> impl Iterator<Item = u32> {
        self.values().filter_map(Self::text).flat_map(|text| text.split(',')).filter_map(table::id)
    }

    /// From the start of the key to the end of the value.
    pub fn span(self) -> Span {
        Span::new(self.node().key.range().start, self.node().value.range().end)
    }

    /// The key, with its quotes.
    pub fn key_span(self) -> Span {
        self.node().key
    }

    /// The value, with its quotes or braces.
    pub fn value_span(self) -> Span {
        self.node().value
    }

    /// The line on which the entry starts, from 1.
    pub fn line(self) -> u32 {
        self.script.lines().line(self.span().range().start)
    }

    pub(crate) fn place(self) -> Place {
        Place { file: self.script.file, line: self.line(), span: self.span() }
    }
}

fn unquote(token: &str) -> &str {
    token.strip_prefix('"').map_or(token, |rest| rest.strip_suffix('"').unwrap_or(rest))
}

/// The entries of a block.
#[derive(Clone, Debug)]
pub(crate) struct Items<'a> {
    script: &'a Script,
    next: u32,
    end: u32,
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        let item = Item { script: self.script, index: self.next };
        (self.next < self.end).then(|| {
            self.next = item.node().end;
            item
        })
    }
}
