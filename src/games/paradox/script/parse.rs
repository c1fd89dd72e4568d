//! Turns script text into nodes in one pass, without recursion.

use super::{Node, Span};

/// The most syntax errors that are reported. A file with more is not a script.
const MAX_GUESSES: usize = 100;

/// The greatest nesting depth of blocks. Real mods reach about 30.
const MAX_DEPTH: usize = 1000;

/// Words that belong to the block after them.
const TAGS: [&str; 5] = ["rgb", "hsv", "hsv360", "hex", "list"];

const ENDS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] =
            matches!(byte as u8, 0..=b' ' | b';' | b'#' | b'"' | b'{' | b'}' | b'=' | b'<' | b'>');
        byte += 1;
    }
    table
};

/// A syntax error, at which the parser had to guess what was meant.
pub(super) struct Guess {
    pub offset: usize,
    pub message: &'static str,
    /// Whether a `}` is missing or left over.
    pub is_brace: bool,
}

pub(super) fn parse(text: &str) -> (Vec<Node>, Vec<Guess>) {
    let bytes = text.as_bytes();
    let value = Span::new(0, bytes.len());
    let mut nodes = Vec::with_capacity(bytes.len() / 16 + 1);
    nodes.push(Node { key: Span::default(), value, parent: 0, end: 0, is_block: true });
    let mut parser = Parser { bytes, nodes, open: 0, depth: 0, guesses: Vec::new() };
    let mut at = skip_blank(bytes, 0);
    while at < bytes.len() {
        if parser.depth > MAX_DEPTH {
            let message = "blocks nest over 1,000 deep here, and the rest is not read";
            parser.guesses.push(Guess { offset: at, message, is_brace: false });
            break;
        }
        at = skip_blank(bytes, parser.entry(at));
    }
    while parser.open != 0 {
        let brace = parser.nodes[parser.open as usize].value.range().start;
        parser
            .guess_brace(brace, "this block is never closed: a `}` is missing in it or at its end");
        parser.close(bytes.len());
    }
    parser.nodes[0].end = parser.nodes.len() as u32;
    (parser.nodes, parser.guesses)
}

/// The offset of the next byte that is neither space nor comment.
#[inline]
pub(super) fn skip_blank(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes.get(at) {
            Some(0..=b' ' | b';') => at += 1,
            Some(b'#') => at = line_end(bytes, at),
            _ => return at,
        }
    }
}

fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

#[inline]
pub(super) fn operator_length(bytes: &[u8], at: usize) -> usize {
    match bytes[at..] {
        [b'=' | b'<' | b'>' | b'!' | b'?', b'=', ..] => 2,
        [b'=' | b'<' | b'>', ..] => 1,
        _ => 0,
    }
}

struct Parser<'a> {
    bytes: &'a [u8],
    nodes: Vec<Node>,
    /// The innermost block that is not closed yet.
    open: u32,
    depth: usize,
    guesses: Vec<Guess>,
}

impl Parser<'_> {
    /// Reads what starts at `at`, and returns the offset after it.
    fn entry(&mut self, at: usize) -> usize {
        let no_key = Span::new(at, at);
        match (self.bytes[at], operator_length(self.bytes, at)) {
            (b'{', _) => return self.begin(no_key, at, at),
            (b'}', _) if self.open == 0 => {
                self.guess_brace(
                    at,
                    "this `}` closes nothing: there is one too many, here or above",
                );
                return at + 1;
            }
            (b'}', _) => return self.close(at + 1),
            (_, length @ 1..) => {
                self.guess(at, "there is no key before this operator");
                return at + length;
            }
            _ => {}
        }
        let word = self.scalar(at);
        let next = skip_blank(self.bytes, word.range().end);
        match operator_length(self.bytes, next) {
            0 if self.bytes.get(next) != Some(&b'{') => self.push(no_key, word, false),
            0 if self.is_tag(word) => return self.begin(no_key, at, next),
            0 => {
                self.guess(at, "there is no `=` between this key and its block");
                return self.begin(word, next, next);
            }
            length => return self.value(word, next + length),
        }
        next
    }

    /// Reads the value of `key`, whose operator ends at `after`.
    fn value(&mut self, key: Span, after: usize) -> usize {
        let at = skip_blank(self.bytes, after);
        match self.bytes.get(at) {
            Some(b'{') => return self.begin(key, at, at),
            None | Some(b'}') => {}
            Some(_) if operator_length(self.bytes, at) > 0 => {}
            Some(_) => {
                let word = self.scalar(at);
                let next = skip_blank(self.bytes, word.range().end);
                if self.bytes.get(next) == Some(&b'{') && self.is_tag(word) {
                    return self.begin(key, at, next);
                }
                let is_next_key = operator_length(self.bytes, next) > 0
                    && line_end(&self.bytes[..at], after) < at;
                if !is_next_key {
                    self.push(key, word, false);
                    return next;
                }
            }
        }
        self.guess(key.range().start, "this key has no value");
        self.push(key, Span::new(after, after), false);
        at
    }

    #[inline]
    fn scalar(&mut self, start: usize) -> Span {
        if self.bytes[start] == b'"' {
            return self.string(start);
        }
        let rest = &self.bytes[start..];
        let mut length = rest.iter().position(|&b| ENDS_WORD[b as usize]).unwrap_or(rest.len());
        if length > 1 && rest.get(length) == Some(&b'=') && matches!(rest[length - 1], b'!' | b'?')
        {
            length -= 1;
        }
        Span::new(start, start + length)
    }

    /// Reads a string. It may span lines, unless its closing quote looks like the start of another
    /// string.
    fn string(&mut self, start: usize) -> Span {
        let mut at = start + 1;
        while let Some(length) =
            self.bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest))
        {
            at += length;
            if self.bytes[at] == b'\\' {
                at += 2;
                continue;
            }
            let opens = self.bytes.get(at + 1).is_some_and(|&next| !ENDS_WORD[next as usize]);
            if opens && line_end(&self.bytes[..at], start) < at {
                break;
            }
            return Span::new(start, at + 1);
        }
        self.guess(start, "this quote is never closed; the text is read to the end of its line");
        Span::new(start, line_end(self.bytes, start))
    }

    fn is_tag(&self, word: Span) -> bool {
        TAGS.iter().any(|tag| tag.as_bytes().eq_ignore_ascii_case(&self.bytes[word.range()]))
    }

    #[inline]
    fn push(&mut self, key: Span, value: Span, is_block: bool) {
        let end = self.nodes.len() as u32 + 1;
        self.nodes.push(Node { key, value, parent: self.open, end, is_block });
    }

    fn begin(&mut self, key: Span, start: usize, brace: usize) -> usize {
        self.push(key, Span::new(start, start), true);
        self.open = self.nodes.len() as u32 - 1;
        self.depth += 1;
        brace + 1
    }

    fn close(&mut self, after: usize) -> usize {
        let end = self.nodes.len() as u32;
        let block = &mut self.nodes[self.open as usize];
        (block.value, block.end) = (Span::new(block.value.range().start, after), end);
        self.open = block.parent;
        self.depth -= 1;
        after
    }

    #[cold]
    fn guess(&mut self, at: usize, message: &'static str) {
        if self.guesses.len() < MAX_GUESSES {
            self.guesses.push(Guess { offset: at, message, is_brace: false });
        }
    }

    /// Records an unbalanced brace. The first one is recorded even past the limit, because edits
    /// must know of it.
    #[cold]
    fn guess_brace(&mut self, at: usize, message: &'static str) {
        if self.guesses.len() < MAX_GUESSES || !self.guesses.iter().any(|guess| guess.is_brace) {
            self.guesses.push(Guess { offset: at, message, is_brace: true });
        }
    }
}
