//! Small edits to text, which leave every other byte unchanged. New text is given with `\n` and
//! tabs, and converted to the file's line ends and indentation.

use std::ops::Range;

use crate::diagnostic::Result;
use crate::files::Text;
use crate::games::paradox::{Item, Span, table};
use crate::order::Order;

const SPACES: [char; 2] = [' ', '\t'];
const BREAKS: [char; 2] = ['\n', '\r'];

/// A set of edits to one text, with all positions referring to the original. An edit inside a
/// removed or replaced part is dropped. To remove from a one-line block and add to it, use two
/// sets.
pub(crate) struct Splices<'a> {
    text: &'a Text,
    replacements: Vec<(Range<usize>, String)>,
    removals: Vec<Range<usize>>,
    appended: String,
}

/// Formats a number as scripts write it, without trailing zeros.
pub(crate) fn amount(value: f64) -> String {
    let text = format!("{:.6}", value + 0.0);
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

/// Fails unless a user's text can be written in a script or a table as one unquoted word.
pub(crate) fn require_word(text: &str, what: &str, rule: crate::diagnostic::Rule) -> Result<()> {
    if !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) {
        return Ok(());
    }
    let error = rule.say(format!("{text:?} cannot be {what}")).blaming_value(&text);
    Err(error.remedy("use only letters, digits and `_`"))
}

/// Finds the spans of a row's fields, without surrounding spaces. A space as `separator` matches
/// any run of spaces and tabs.
pub(crate) fn fields(text: &str, row: Span, separator: char) -> Vec<Span> {
    let mut start = row.range().start;
    let line = text[row.range()].split('#').next().unwrap_or_default();
    let parts = line.split(|c| c == separator || separator == ' ' && c == '\t').map(|part| {
        let first = start + part.len() - part.trim_ascii_start().len();
        start += part.len() + 1;
        Span::new(first, first + part.trim_ascii().len())
    });
    parts.filter(|field| separator != ' ' || !field.is_empty()).collect()
}

impl<'a> Splices<'a> {
    pub fn new(text: &'a Text) -> Self {
        Self { text, replacements: Vec::new(), removals: Vec::new(), appended: String::new() }
    }

    /// The text before any edit.
    pub fn content(&self) -> &'a str {
        &self.text.content
    }

    /// Whether no edit has been made.
    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty() && self.removals.is_empty() && self.appended.is_empty()
    }

    /// Replaces a span with exactly this text.
    pub fn replace(&mut self, span: Span, text: impl ToString) {
        self.replacements.push((span.range(), text.to_string()));
    }

    /// Replaces a key or a value, within its quotes if it has any.
    pub fn replace_word(&mut self, span: Span, word: impl ToString) {
        let quote = if self.content()[span.range()].starts_with('"') { "\"" } else { "" };
        self.replace(span, format!("{quote}{}{quote}", word.to_string()));
    }

    /// Gives an entry another value.
    pub fn set(&mut self, item: Item, value: impl ToString) {
        self.replace_word(item.value_span(), value);
    }

    /// Sets the value of a block's last entry with this key, or adds an entry.
    pub fn put(&mut self, block: Item, key: &str, value: &str) {
        match block.get(key) {
            Some(item) => self.set(item, value),
            None => self.append(block, &format!("{key} = {value}")),
        }
    }

    /// Removes an entry or a row, and its line if nothing else is on it.
    pub fn remove(&mut self, span: Span) {
        self.removals.push(span.range());
    }

    fn before(&self, at: usize) -> &'a str {
        self.content()[..at].rsplit(BREAKS).next().unwrap_or_default()
    }

    fn after(&self, at: usize) -> &'a str {
        self.content()[at..].split(BREAKS).next().unwrap_or_default()
    }

    fn next_line(&self, at: usize) -> usize {
        let end = at + self.after(at).len();
        (end + if self.content()[end..].starts_with("\r\n") { 2 } else { 1 })
            .min(self.content().len())
    }

    fn indentation(&self, at: usize) -> &'a str {
        let line = self.before(at);
        &line[..line.len() - line.trim_start_matches(SPACES).len()]
    }

    fn starts_line(&self, at: usize) -> bool {
        self.before(at).trim_matches(SPACES).is_empty()
    }

    /// One level of the file's indentation.
    fn unit(&self) -> &'a str {
        let mut lines = self.content().split(BREAKS).filter(|line| !line.trim().is_empty());
        match lines.find(|line| line.starts_with(SPACES)) {
            Some(line) if line.starts_with(' ') => {
                &line[..line.len() - line.trim_start_matches(' ').len()]
            }
            _ => "\t",
        }
    }

    fn lines(&self, text: &str, indentation: &str) -> String {
        let (unit, newline) = (self.unit(), self.text.newline());
        let line = |line: &str| match line.trim_start_matches('\t') {
            "" => newline.to_owned(),
            rest => [indentation, &unit.repeat(line.len() - rest.len()), rest, newline].concat(),
        };
        text.split('\n').map(line).collect()
    }

    fn insert_lines(&mut self, at: usize, text: &str, indentation: &str) {
        let lines = self.lines(text, indentation);
        if at == self.content().len() {
            self.appended += &lines;
        } else {
            self.replacements.push((at..at, lines));
        }
    }

    fn insert_inline(&mut self, at: usize, text: &str) {
        let words = if text.contains('#') {
            self.lines(text, "")
        } else {
            text.split('\n').map(str::trim).collect::<Vec<_>>().join(" ")
        };
        self.replacements.push((at..at, format!(" {words}")));
    }

    /// Returns an entry's text with `\n` and tabs, ready to be inserted elsewhere.
    pub fn snippet(&self, item: Item) -> String {
        let range = item.span().range();
        let (margin, unit) = (self.indentation(range.start), self.unit());
        let text = self.content()[range].replace("\r\n", "\n");
        let line = |line: &str| {
            let line = line.strip_prefix(margin).unwrap_or(line);
            let rest = line.trim_start_matches(unit);
            "\t".repeat((line.len() - rest.len()) / unit.len()) + rest
        };
        text.split(BREAKS).map(line).collect::<Vec<_>>().join("\n")
    }

    /// Adds text after an entry or a row. It goes on a new line, unless the entry shares its line
    /// with others.
    pub fn insert_after(&mut self, span: Span, text: &str) {
        let Range { start, end } = span.range();
        let rest = self.after(end).trim_start();
        if self.starts_line(start) && (rest.is_empty() || rest.starts_with('#')) {
            self.insert_lines(self.next_line(end), text, self.indentation(start));
        } else {
            self.insert_inline(end, text);
        }
    }

    /// Adds lines above the line on which a span starts.
    pub fn insert_above(&mut self, span: Span, text: &str) {
        let start = span.range().start;
        self.insert_lines(start - self.before(start).len(), text, self.indentation(start));
    }

    /// Adds text as the last entry of a block, or of the file.
    pub fn append(&mut self, block: Item, text: &str) {
        let inside = block.value_span().range();
        if block.parent().is_none() {
            return self.append_line(text);
        }
        if let Some(last) = block.items().last() {
            return self.insert_after(last.span(), text);
        }
        let open = inside.start + self.content()[inside.clone()].find('{').map_or(0, |at| at + 1);
        if self.next_line(open) < inside.end {
            let indentation = [self.indentation(block.span().range().start), self.unit()].concat();
            self.insert_lines(self.next_line(open), text, &indentation);
        } else {
            self.insert_inline(open, text);
            if self.content()[open..].starts_with('}') {
                self.replacements.push((open..open, " ".to_owned()));
            }
        }
    }

    /// Adds a line at the end of the file.
    pub fn append_line(&mut self, line: &str) {
        self.appended.extend([line, self.text.newline()]);
    }

    /// Adds IDs to a list such as `{ 1 2 3 }`, on the same line as its last value.
    pub fn add_ids(&mut self, list: Item, ids: impl IntoIterator<Item = u32>) {
        let text = ids.into_iter().map(|id| id.to_string()).collect::<Vec<_>>().join(" ");
        match list.values().last() {
            _ if text.is_empty() => {}
            Some(last) => self.insert_inline(last.span().range().end, &text),
            None => self.append(list, &text),
        }
    }

    /// Replaces each ID of a list with the result of `change`, or removes it if that is `None`.
    pub fn change_ids(&mut self, list: Item, mut change: impl FnMut(u32) -> Option<u32>) {
        self.change_words(list, |word| {
            let Some(id) = table::id(word) else { return Some(word.to_owned()) };
            change(id).map(|new| if new == id { word.to_owned() } else { new.to_string() })
        });
    }

    /// Like `change_ids`, for any words. Commas separate words as spaces do.
    pub fn change_words(&mut self, list: Item, mut change: impl FnMut(&str) -> Option<String>) {
        for (item, old) in list.values().filter_map(|item| Some((item, item.text()?))) {
            let words: Vec<_> = old
                .split(',')
                .filter_map(|word| if word.is_empty() { Some(String::new()) } else { change(word) })
                .collect();
            match words.join(",") {
                new if new == old => {}
                new if new.is_empty() => self.remove(item.span()),
                new => self.set(item, new),
            }
        }
    }

    /// Extends a removal over the spaces or the empty line that it would leave behind.
    fn widened(&self, Range { start, end }: Range<usize>) -> Range<usize> {
        let (before, after) = (self.before(start), self.after(end));
        let rest = after.trim_start_matches(SPACES);
        match (self.starts_line(start), rest.is_empty()) {
            (true, true) => start - before.len()..self.next_line(end),
            (true, false) => start..end + after.len() - rest.len(),
            (false, _)
                if rest.len() == after.len() && !rest.is_empty() && !rest.starts_with('}') =>
            {
                start..end
            }
            (false, _) => start - (before.len() - before.trim_end_matches(SPACES).len())..end,
        }
    }

    /// The edited text. It ends in a line end only if it did before.
    pub fn finish(mut self) -> Text {
        let old = self.content();
        self.removals.order_by_key(|range| (range.start, std::cmp::Reverse(range.end)));
        self.removals.dedup_by(|next, first| {
            let joins = old
                .get(first.end..next.start)
                .is_none_or(|gap| gap.trim_matches(SPACES).is_empty());
            if joins {
                first.end = first.end.max(next.end);
            }
            joins
        });
        let removals: Vec<_> = self
            .removals
            .iter()
            .map(|range| (self.widened(range.clone()), String::new()))
            .collect();
        let mut edits = removals;
        edits.append(&mut self.replacements);
        edits.order_by_key(|(range, _)| {
            (range.start, !range.is_empty(), std::cmp::Reverse(range.end))
        });
        // With too little room, a long table would be copied again for a few bytes.
        let added: usize = edits.iter().map(|edit| edit.1.len()).sum();
        let room = old.len() + added + self.appended.len() + "\r\n".len();
        let (mut content, mut done) = (String::with_capacity(room), 0);
        for (range, text) in edits {
            if range.start >= done {
                content.extend([&old[done..range.start], &text]);
            }
            done = done.max(range.end);
        }
        content += &old[done..];
        if !self.appended.is_empty() && !content.is_empty() && !content.ends_with(BREAKS) {
            content += self.text.newline();
        }
        content += &self.appended;
        if !old.ends_with(BREAKS) && content.ends_with(self.text.newline()) {
            content.truncate(content.len() - self.text.newline().len());
        }
        Text::new(content, self.text.encoding, self.text.bom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::paradox::Script;

    fn edited(text: &str, edit: impl Fn(Item, &mut Splices)) -> String {
        let text = Text::decode(text.into()).unwrap();
        let (script, mut splices) = (Script::parse(text.clone()), Splices::new(&text));
        edit(script.root().get("a").unwrap(), &mut splices);
        splices.finish().content
    }

    #[test]
    fn new_text_follows_the_layout_around_it() {
        for (old, new) in [
            ("a={\r\n  x=1 # c\r\n}", "a={\r\n  x=1 # c\r\n  b = {\r\n    c = 2\r\n  }\r\n}"),
            ("a = { x = 1 }\n", "a = { x = 1 b = { c = 2 } }\n"),
            ("a = {}", "a = { b = { c = 2 } }"),
            ("a = { # c\n}", "a = { # c\n\tb = {\n\t\tc = 2\n\t}\n}"),
        ] {
            assert_eq!(edited(old, |a, splices| splices.append(a, "b = {\n\tc = 2\n}")), new);
        }
    }

    #[test]
    fn lists_keep_their_lines_and_comments() {
        let odd = |a: Item, splices: &mut Splices| {
            splices.change_ids(a, |id| (id % 2 == 1).then_some(id + 10))
        };
        assert_eq!(edited("a={\n\t2 1 4 6 \"3\" 8 # 2\n\t2 4 \n}", odd), "a={\n\t11 \"13\" # 2\n}");
        assert_eq!(edited("a={2 1 4}", odd), "a={ 11}");
        assert_eq!(
            edited("a={\n\t1 2 \n}", |a, splices| splices.add_ids(a, [3, 4])),
            "a={\n\t1 2 3 4 \n}"
        );
    }
}
