//! A keyword file that keeps its exact text. An edit replaces a span and leaves the rest alone.

use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use super::lexer::{self, Span};
use super::parser::{self, Argument, Node, Tree};
use super::table::{Format, Keyword};
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{LineIndex, Text, merge_conflict};
use crate::order::Order;

/// A file that is not text can be one endless word.
const MAX_SUBJECT_CHARS: usize = 60;

/// An edit: a span and the text that replaces it.
pub(crate) type Splice = (Span, String);

/// A text file, and what messages call it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Page {
    pub label: String,
    text: Text,
    #[serde(skip)]
    lines: OnceLock<LineIndex>,
}

impl Page {
    pub fn new(label: impl Into<String>, text: Text) -> Self {
        Self { label: label.into(), text, lines: OnceLock::new() }
    }

    pub fn content(&self) -> &str {
        &self.text.content
    }

    pub fn text(&self) -> &Text {
        &self.text
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        self.text.encode().map_err(|error| error.in_file(&self.label))
    }

    /// Places a finding at a byte offset.
    pub fn locate(&self, offset: usize, finding: Diagnostic) -> Diagnostic {
        let lines = self.lines.get_or_init(|| LineIndex::new(self.content()));
        finding.in_file(&self.label).at(lines.position(self.content(), offset))
    }

    /// The finding for a file that has a merge conflict.
    pub fn conflict(&self) -> Option<Diagnostic> {
        merge_conflict(self.content()).map(|error| error.in_file(&self.label))
    }

    /// Applies edits whose spans do not overlap. New lines get the file's line ending.
    pub fn splice(&mut self, mut splices: Vec<Splice>) {
        let newline = self.text.newline();
        splices.order_by_key(|(span, _)| (span.start, span.end));
        for (span, text) in splices.into_iter().rev() {
            self.text.content.replace_range(span, &text.replace('\n', newline));
        }
        self.lines = OnceLock::new();
    }

    /// The edit that removes a span, and its line if nothing else is on it.
    pub fn removal(&self, span: Span) -> Splice {
        let text = self.content();
        let (start, end) = (lexer::line_start(text, span.start), lexer::line_end(text, span.end));
        let before = text[start..span.start].trim_end();
        let span = if !before.is_empty() {
            start + before.len()..span.end
        } else if text[span.end..end].trim().is_empty() {
            let line_break = if text[end..].starts_with("\r\n") { 2 } else { 1 };
            start..text.len().min(end + line_break)
        } else {
            span
        };
        (span, String::new())
    }

    /// The edit that puts whole lines before the entry at `offset`, which may be the file's end.
    pub fn lines_before(&self, offset: usize, lines: &str) -> Splice {
        let start = lexer::line_start(self.content(), offset);
        if self.content()[start..offset].trim().is_empty() {
            (start..start, format!("{lines}\n"))
        } else {
            (offset..offset, format!("\n{lines}\n"))
        }
    }

    /// The edit that puts whole lines after the entry that ends at `offset`, and after its comment.
    pub fn lines_after(&self, offset: usize, lines: &str) -> Splice {
        let end = lexer::line_end(self.content(), offset);
        let rest = self.content()[offset..end].trim();
        let at = if rest.is_empty() || rest.starts_with("//") { end } else { offset };
        (at..at, format!("\n{lines}"))
    }
}

/// A keyword file and its syntax tree.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Document {
    format: Format,
    page: Page,
    #[serde(skip)]
    tree: OnceLock<Arc<Tree>>,
}

impl Document {
    pub fn new(format: Format, page: Page) -> Self {
        Self { format, page, tree: OnceLock::new() }
    }

    pub fn page(&self) -> &Page {
        &self.page
    }

    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| Arc::new(parser::parse(self.format, self.page.content())))
    }

    /// The whole file, as an item whose parts are its entries.
    pub fn root(&self) -> Item<'_> {
        Item { page: &self.page, node: &self.tree().root }
    }

    /// The errors in the file's syntax and values.
    pub fn faults(&self) -> impl Iterator<Item = Diagnostic> {
        // The parser's faults are about the word at which it stumbled.
        self.tree().faults.iter().map(|(at, fault)| {
            let word = self.page.content()[*at..].split_whitespace().next().unwrap_or_default();
            let word: String = word.chars().take(MAX_SUBJECT_CHARS).collect();
            self.page.locate(*at, fault.clone().about("word", word))
        })
    }

    /// The root, unless the file has an error.
    pub fn sound_root(&self) -> Result<Item<'_>> {
        self.page
            .conflict()
            .or_else(|| self.faults().find(Diagnostic::is_error))
            .map_or(Ok(self.root()), Err)
    }

    pub fn splice(&mut self, splices: Vec<Splice>) {
        self.page.splice(splices);
        self.tree = OnceLock::new();
    }

    /// The edit that adds lines after the last entry.
    pub fn appendix(&self, lines: &str) -> Splice {
        let end = self.root().part("END").map(|end| end.node.span.start);
        self.page.lines_before(end.unwrap_or(self.page.content().len()), lines)
    }
}

/// A keyword in a document.
#[derive(Clone, Copy)]
pub(crate) struct Item<'a> {
    pub page: &'a Page,
    pub node: &'a Node,
}

impl<'a> Item<'a> {
    pub fn keyword(self) -> &'static Keyword {
        self.node.keyword
    }

    pub fn name(self) -> &'static str {
        self.node.keyword.name
    }

    pub fn span(self) -> Span {
        self.node.span.clone()
    }

    pub fn parts(self) -> impl DoubleEndedIterator<Item = Item<'a>> + Clone {
        self.node.parts.iter().map(move |node| Item { page: self.page, node })
    }

    /// The parts with this name, spelt as in the table.
    pub fn all(self, name: &'static str) -> impl DoubleEndedIterator<Item = Item<'a>> + Clone {
        debug_assert!(self.keyword().part(name).is_some_and(|part| part.name == name), "{name}");
        self.parts().filter(move |part| part.name() == name)
    }

    /// The last part with this name, which is the one that the game uses.
    pub fn part(self, name: &'static str) -> Option<Item<'a>> {
        self.all(name).next_back()
    }

    /// This item and its parts at any depth, in the order of the text.
    pub fn descendants(self) -> Vec<Item<'a>> {
        std::iter::once(self).chain(self.parts().flat_map(Item::descendants)).collect()
    }

    pub fn arguments(self) -> &'a [Argument] {
        &self.node.arguments
    }

    pub fn value(self, index: usize) -> Option<&'a Value> {
        self.arguments().get(index).map(|argument| &argument.value)
    }

    pub fn text(self, index: usize) -> Option<&'a str> {
        self.value(index)?.text()
    }

    pub fn number(self, index: usize) -> Option<f64> {
        self.value(index)?.number()
    }

    /// The first argument of a part, as a number.
    pub fn number_of(self, part: &'static str) -> Option<f64> {
        self.part(part)?.number(0)
    }

    /// The first argument of a part, as text.
    pub fn text_of(self, part: &'static str) -> Option<&'a str> {
        self.part(part)?.text(0)
    }

    /// The colour of its `Color` part.
    pub fn colour(self) -> Option<[u8; 3]> {
        match *self.part("Color")?.value(0)? {
            Value::Colour([r, g, b, _]) => Some([r, g, b]),
            _ => None,
        }
    }

    /// Places a finding at this keyword.
    pub fn locate(self, finding: Diagnostic) -> Diagnostic {
        self.page.locate(self.node.span.start, self.as_subject(finding))
    }

    /// Places a finding at one of its arguments.
    pub fn locate_argument(self, index: usize, finding: Diagnostic) -> Diagnostic {
        let span = self.arguments().get(index).map_or(&self.node.span, |argument| &argument.span);
        let finding = match self.text(index).filter(|_| finding.subject().is_none()) {
            Some(text) => finding.involving("argument", text),
            None => finding,
        };
        self.page.locate(span.start, self.as_subject(finding))
    }

    /// Makes this entry the subject of a finding that has none.
    fn as_subject(self, finding: Diagnostic) -> Diagnostic {
        match (self.name(), self.text(0)) {
            _ if finding.subject().is_some() => finding,
            ("", _) => finding,
            ("Player", Some(name)) => finding.about("faction", name),
            ("Terrain", Some(name)) => finding.about("terrain", name),
            (keyword, _) => finding.about("keyword", keyword),
        }
    }

    /// The edit that replaces one argument, if it is there.
    pub fn replacement(self, index: usize, text: impl Into<String>) -> Option<Splice> {
        Some((self.arguments().get(index)?.span.clone(), text.into()))
    }

    pub fn removal(self) -> Splice {
        self.page.removal(self.span())
    }
}
