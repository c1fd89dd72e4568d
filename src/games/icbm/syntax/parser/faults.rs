//! The parser's error messages and error recovery.

use super::{Argument, Match, Node, Parser};
use crate::diagnostic::{Diagnostic, closest};
use crate::games::icbm::rules;
use crate::games::icbm::syntax::lexer::{self, Shape, Token};
use crate::games::icbm::syntax::table::{BY_STRING, Format, Keyword, Kind, Parameter, Trait};
use crate::games::icbm::syntax::value;

impl Parser<'_> {
    /// The keyword that a word is a likely typo of.
    pub(super) fn misspelt(&self, token: &Token) -> Option<Match> {
        let known = self.open.iter().flat_map(|parent| &parent.parts);
        let name = closest(token.text, known.map(|keyword| keyword.name))?;
        let is_typo = token.shape == Shape::Word
            && token.text.len() > 3
            && self.format.root().owner_of(token.text).is_none()
            && strsim::osa_distance(&token.text.to_lowercase(), &name.to_lowercase()) < 3;
        let found = self.open.iter().enumerate().rev().find_map(|(depth, parent)| {
            Some(Match { depth, keyword: parent.part(name)?, end: token.span.end })
        });
        found.filter(|found| is_typo && !found.keyword.takes(Kind::Rest))
    }

    /// The two-word keyword that starts at `token` and has a typo in its second word.
    pub(super) fn half_misspelt(&self, token: &Token) -> Option<Match> {
        let next = lexer::token(self.text, token.span.end, false);
        let next = next.filter(|next| next.shape == Shape::Word)?;
        let meant = closest(next.text, self.starting_with(token).map(|(.., second)| second))?;
        let (depth, keyword, _) =
            self.starting_with(token).find(|(.., second)| *second == meant)?;
        Some(Match { depth, keyword, end: next.span.end })
    }

    /// The keywords of two words that `token` may start here, with their depth and second word.
    fn starting_with(
        &self,
        token: &Token,
    ) -> impl Iterator<Item = (usize, &'static Keyword, &'static str)> {
        let known =
            self.open.iter().copied().enumerate().flat_map(|(depth, parent)| {
                parent.parts.iter().map(move |keyword| (depth, keyword))
            });
        known.filter_map(move |(depth, keyword)| {
            let (first, second) = keyword.name.split_once(' ')?;
            token.is_word(first).then_some((depth, keyword, second))
        })
    }

    pub(super) fn report_stray(&mut self, token: &Token) {
        let word = token.text;
        let seconds: Vec<_> = self.starting_with(token).map(|(.., second)| second).collect();
        let fault = match (token.shape, self.format.root().owner_of(word)) {
            (Shape::OpenComment, _) => {
                rules::UNCLOSED.say("this comment is never closed").remedy("end it with `*/`")
            }
            (Shape::Word, _) if !seconds.is_empty() => {
                let next = lexer::token(self.text, token.span.end, false);
                rules::UNKNOWN_KEYWORD
                    .say(format!(
                        "`{word}` alone is no keyword, and the game reads nothing after it"
                    ))
                    .remedy(format!("follow it with `{}`", seconds.join("` or `")))
                    .suggest(next.map_or("", |next| next.text), seconds.iter().copied())
            }
            (Shape::Word, Some(owner)) if !self.open.iter().any(|open| open.name == owner.name) => {
                let message = format!(
                    "`{word}` belongs to `{}`; here it stops the game's reading",
                    owner.name
                );
                rules::MISPLACED
                    .say(message)
                    .remedy(format!("move it directly after `{}` and its other parts", owner.name))
            }
            (Shape::Word, _) => {
                let message =
                    format!("`{word}` is no keyword, and the game reads nothing after it");
                let known = self.open.iter().flat_map(|parent| &parent.parts);
                let fault = rules::UNKNOWN_KEYWORD
                    .say(message)
                    .suggest(word, known.map(|keyword| keyword.name));
                with_typing_hint(fault, word)
            }
            _ => {
                let spelt = &self.text[token.span.clone()];
                rules::ARGUMENT
                    .say(format!("{spelt} follows no keyword that takes it"))
                    .remedy("remove it, or add the keyword that is missing before it")
            }
        };
        self.faults.push((token.span.start, fault));
    }

    /// Skips the rest of a faulty entry, up to the next keyword or line.
    pub(super) fn skip_values(&mut self) {
        let end = lexer::line_end(self.text, self.at);
        while let Some(token) = self.peek().filter(|token| token.span.start < end) {
            if token.shape == Shape::Word && self.recognise(&token).is_some() {
                break;
            }
            self.at = token.span.end;
        }
    }

    pub(super) fn report_missing(
        &mut self,
        keyword: &Keyword,
        parameter: &Parameter,
        start: usize,
    ) {
        let on_line = |token: &Token| token.span.start < lexer::line_end(self.text, self.at);
        let subject = match keyword.name {
            BY_STRING => "a region's line".to_owned(),
            name => format!("`{name}`"),
        };
        let wanted = parameter.kind.wanted();
        let fault = |message| rules::ARGUMENT.say(message);
        self.faults.push(match self.peek().filter(on_line) {
            Some(token) => {
                let spelt = &self.text[token.span.clone()];
                let fault = fault(format!("{subject} needs {wanted} here, not `{spelt}`"))
                    .remedy(format!("write {wanted}"));
                (token.span.start, with_typing_hint(fault, spelt))
            }
            None => (start, fault(format!("{subject} lacks {wanted}")).remedy("add it")),
        });
        self.skip_values();
    }

    /// Checks that each name is followed by one number.
    pub(super) fn check_pairs(&mut self, keyword: &Keyword, arguments: &[Argument]) {
        let is_pair = |pair: &&[Argument]| match pair {
            [name, number] => name.value.text().is_some() && number.value.number().is_some(),
            _ => false,
        };
        if let Some(pair) = arguments.chunks(2).find(|pair| !is_pair(pair)) {
            let (wanted, first) = (Kind::Pairs.wanted(), &pair[0].value);
            let message = format!("`{}` takes {wanted}, but {first} is alone", keyword.name);
            let fault = rules::ARGUMENT.say(message).remedy("write one number after each name");
            self.faults.push((pair[0].span.start, fault));
        }
    }

    pub(super) fn check_parts(&mut self, node: &Node) {
        let keyword = node.keyword;
        let has = |name| node.parts.iter().any(|part| part.keyword.name == name);
        let required = keyword.parts.iter().filter(|part| part.is(Trait::Required));
        let missing: Vec<_> = required.map(|part| part.name).filter(|name| !has(*name)).collect();
        if !missing.is_empty() {
            let subject = if self.open.is_empty() {
                "the file".into()
            } else {
                format!("`{}`", keyword.name)
            };
            let message = format!("{subject} lacks `{}`", missing.join("`, `"));
            let fault = rules::INCOMPLETE.say(message);
            self.faults.push((node.span.start, fault));
        }
        let is_info = self.format == Format::Info && self.open.is_empty();
        if !keyword.is(Trait::Ordered) && !is_info {
            return;
        }
        // Repeatable keywords come last, in any order.
        let rank = |part: &Node| {
            if part.keyword.is(Trait::Many) { usize::MAX } else { keyword.rank(part.keyword.name) }
        };
        if let Some([first, second]) = node.parts.array_windows().find(|[a, b]| rank(a) > rank(b)) {
            let message =
                format!("`{}` must come before `{}`", second.keyword.name, first.keyword.name);
            let fault = rules::ORDER.say(message);
            self.faults.push((second.span.start, fault));
        }
    }
}

/// Adds a specific remedy if a word processor or a regional setting caused the fault.
fn with_typing_hint(fault: Diagnostic, word: &str) -> Diagnostic {
    if word.contains(['“', '”', '„', '«', '‘']) || word.starts_with('\'') {
        fault.remedy("use straight double quotes: \"")
    } else if let Some(c) =
        word.chars().find(|&c| c.is_whitespace() && c > ' ' || matches!(c, '\u{200B}' | '\u{FEFF}'))
    {
        fault.remedy(format!(
            "replace the invisible character U+{:04X} with a plain space",
            c as u32
        ))
    } else if word.contains(',') && lexer::number(&word.replace(',', ".")).is_some() {
        fault.remedy("write numbers with a decimal point and no commas")
    } else if word.starts_with('#') && value::hex_colour(word).is_none() {
        fault.remedy("a colour has six or eight hex digits, and a comment starts with `//`")
    } else {
        fault
    }
}
