//! Parses any keyword file using the keyword table. It continues after a fault, so one run finds
//! them all.

mod faults;

use super::lexer::{self, Shape, Span, Token};
use super::table::{BY_NUMBER, BY_STRING, Format, Keyword, Kind, Parameter};
use super::value::{self, Value};
use crate::diagnostic::Diagnostic;
use crate::games::icbm::rules;

/// Keywords that also occur inside scripts, and so do not end a script.
const SCRIPT_WORDS: [&str; 5] = ["IF", "ELSE", "ENDIF", "END", "Time"];

#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub value: Value,
    pub span: Span,
}

/// One occurrence of a keyword in a file.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub keyword: &'static Keyword,
    /// From the keyword to the end of its last part.
    pub span: Span,
    /// Where its arguments end.
    pub head_end: usize,
    pub arguments: Vec<Argument>,
    pub parts: Vec<Node>,
    /// The span of an inline city list.
    pub city_list: Option<Span>,
}

/// A file's tree, and its faults by offset.
#[derive(Debug)]
pub(super) struct Tree {
    pub root: Node,
    pub faults: Vec<(usize, Diagnostic)>,
}

pub(super) fn parse(format: Format, text: &str) -> Tree {
    let mut parser = Parser { format, text, at: 0, open: Vec::new(), faults: Vec::new() };
    let root = parser.node(format.root(), 0);
    Tree { root, faults: parser.faults }
}

struct Parser<'a> {
    format: Format,
    text: &'a str,
    at: usize,
    /// The keywords whose parts may come next, outermost first.
    open: Vec<&'static Keyword>,
    faults: Vec<(usize, Diagnostic)>,
}

/// A keyword that is allowed at the current position.
struct Match {
    /// Index into [`Parser::open`] of the keyword that it is a part of.
    depth: usize,
    keyword: &'static Keyword,
    end: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<Token<'a>> {
        lexer::token(self.text, self.at, false)
    }

    /// The keyword that starts at `token`. Two-word keywords are preferred, then the innermost
    /// match.
    fn recognise(&self, token: &Token) -> Option<Match> {
        let mut best: Option<Match> = None;
        for (depth, parent) in self.open.iter().enumerate() {
            for keyword in &parent.parts {
                let end = match (keyword.name, token.shape) {
                    (BY_STRING, Shape::String | Shape::OpenString)
                    | (BY_NUMBER, Shape::Number(_)) => Some(token.span.start),
                    (name, Shape::Word) => match name.split_once(' ') {
                        None => token.is_word(name).then_some(token.span.end),
                        Some((first, second)) if token.is_word(first) => {
                            lexer::token(self.text, token.span.end, false)
                                .filter(|next| next.is_word(second))
                                .map(|next| next.span.end)
                        }
                        Some(_) => None,
                    },
                    _ => None,
                };
                if let Some(end) = end.filter(|&end| best.as_ref().is_none_or(|b| end >= b.end)) {
                    best = Some(Match { depth, keyword, end });
                }
            }
        }
        best
    }

    fn node(&mut self, keyword: &'static Keyword, start: usize) -> Node {
        let faults = self.faults.len();
        self.open.push(keyword);
        let arguments = self.arguments(keyword, start);
        let head_end = self.at;
        let mut node = Node {
            keyword,
            span: start..head_end,
            head_end,
            arguments,
            parts: Vec::new(),
            city_list: None,
        };
        if keyword.takes(Kind::Rest) {
            self.at = self.text.len();
        }
        self.parts(&mut node);
        self.open.pop();
        if self.faults.len() == faults {
            self.check_parts(&node);
        }
        node
    }

    fn parts(&mut self, node: &mut Node) {
        let depth = self.open.len() - 1;
        while let Some(token) = self.peek() {
            if let Some(list) = self.city_list(node, &token) {
                (self.at, node.span.end) = (list.end, list.end);
                node.city_list = Some(list);
                continue;
            }
            let found = match self.recognise(&token) {
                Some(found) if found.depth < depth => return,
                Some(found) => found,
                // A city list may yet follow the last option of `Cities`.
                None if self.is_city_line(&token) && self.open[..depth].iter().any(is_cities) => {
                    return;
                }
                None if self.format == Format::Pack => {
                    self.at = lexer::line_end(self.text, token.span.start);
                    continue;
                }
                None => match self.misspelt(&token).or_else(|| self.half_misspelt(&token)) {
                    Some(found) if found.depth < depth => return,
                    Some(found) => {
                        self.report_stray(&token);
                        found
                    }
                    None => {
                        self.report_stray(&token);
                        self.at = token.span.end;
                        self.skip_values();
                        continue;
                    }
                },
            };
            self.at = found.end;
            let part = self.node(found.keyword, token.span.start);
            node.span.end = part.span.end;
            node.parts.push(part);
        }
    }

    fn is_city_line(&self, token: &Token) -> bool {
        let line = &self.text[token.span.start..lexer::line_end(self.text, token.span.start)];
        token.is_word("Absolute") || line.split("//").next().is_some_and(|line| line.contains(';'))
    }

    /// The lines of a city list, if one starts at `token`.
    fn city_list(&self, node: &Node, token: &Token) -> Option<Span> {
        let may_start = is_cities(&node.keyword)
            && node.city_list.is_none()
            && node
                .parts
                .iter()
                .all(|part| matches!(part.keyword.name, "ModelsPath" | "MaxPerPlayer"));
        let is_option = || self.recognise(token).is_some_and(|found| found.depth > 0);
        if !may_start || is_option() || !(self.is_city_line(token) || token.is_word("END")) {
            return None;
        }
        let mut at = token.span.start;
        loop {
            let end = lexer::line_end(self.text, at);
            let word = self.text[at..end]
                .split([';', ' ', '\t', '/', '\u{1A}'])
                .next()
                .unwrap_or_default();
            if word.eq_ignore_ascii_case("END") || end == self.text.len() {
                return Some(token.span.start..end);
            }
            at = lexer::skip_blank(self.text, end);
        }
    }

    /// Skips a script or saved state. It ends at a keyword that starts a line and is indented no
    /// deeper than the keyword at `start`.
    fn skip_state(&mut self, start: usize) {
        let text = self.text;
        let indent = |at: usize| {
            let line = &text[lexer::line_start(text, at)..];
            line.len() - line.trim_start_matches([' ', '\t']).len()
        };
        let start_indent = indent(start);
        let indented = self.peek().is_some_and(|token| indent(token.span.start) > start_indent);
        while let Some(token) = self.peek() {
            let at = token.span.start;
            let starts_line = text[self.at..at].contains(['\r', '\n']);
            let is_last = || lexer::token(text, token.span.end, false).is_none();
            let in_script = SCRIPT_WORDS.iter().any(|word| token.is_word(word));
            if starts_line
                && (!indented || indent(at) <= start_indent)
                && (!in_script || indented && indent(at) < start_indent || is_last())
                && self.recognise(&token).is_some()
            {
                break;
            }
            self.at = token.span.end;
        }
    }

    fn arguments(&mut self, keyword: &'static Keyword, start: usize) -> Vec<Argument> {
        let mut arguments = Vec::with_capacity(keyword.parameters.len());
        if keyword.name.starts_with("USE") {
            self.at = self.peek().filter(|t| t.is_word("REPLACE")).map_or(self.at, |t| t.span.end);
        }
        for parameter in &keyword.parameters {
            match parameter.kind {
                Kind::Rest => continue,
                Kind::State => {
                    self.skip_state(start);
                    continue;
                }
                _ => {}
            }
            let before = arguments.len();
            while let Some(argument) = self.argument(parameter) {
                let objection = value::objection(keyword.name, parameter, &argument.value);
                self.faults.extend(objection.map(|fault| (argument.span.start, fault)));
                self.at = argument.span.end;
                arguments.push(argument);
                if !parameter.repeats && parameter.kind != Kind::Condition {
                    break;
                }
            }
            if arguments.len() == before && !parameter.optional {
                self.report_missing(keyword, parameter, start);
                break;
            }
            if parameter.kind == Kind::Pairs {
                self.check_pairs(keyword, &arguments);
            }
        }
        arguments
    }

    /// The next argument, if it is of the kind that `parameter` wants.
    fn argument(&mut self, parameter: &Parameter) -> Option<Argument> {
        let token = lexer::token(self.text, self.at, parameter.kind == Kind::Prose)?;
        let mut span = token.span.clone();
        let word = || Value::Word(token.text.to_owned());
        let value = match (parameter.kind, token.shape) {
            (Kind::Colour, _) if token.is_string() || token.text.starts_with('#') => {
                Value::Colour(value::hex_colour(token.text)?)
            }
            (Kind::Colour, _) if token.is_word("RGB") || token.is_word("RGBA") => {
                let mut colour = [255; 4];
                for channel in &mut colour[..token.text.len()] {
                    let token = lexer::token(self.text, span.end, false)?;
                    (*channel, span.end) = (token.text.parse().ok()?, token.span.end);
                }
                Value::Colour(colour)
            }
            (
                Kind::Text
                | Kind::Prose
                | Kind::File
                | Kind::Folder
                | Kind::Output
                | Kind::Pairs
                | Kind::Condition,
                Shape::String | Shape::OpenString,
            ) => Value::Text(token.text.to_owned()),
            (
                Kind::Int | Kind::Number | Kind::Power | Kind::Bits | Kind::Progress | Kind::Pairs,
                Shape::Number(number),
            ) => Value::Number(number),
            (Kind::Bool | Kind::Bits, Shape::Word | Shape::Number(_)) => {
                Value::Bool(value::truth(token.text)?)
            }
            (Kind::Word, Shape::Word) => word(),
            (Kind::Locale, Shape::Word)
                if token.text.chars().all(|c| c.is_ascii_alphabetic())
                    && lexer::token(self.text, span.end, false)?.is_string() =>
            {
                word()
            }
            (Kind::Progress, _) if token.is_word("available") => word(),
            (Kind::Condition, _)
                if ["NOT", "AND", "OR", "(", ")"].iter().any(|known| token.is_word(known)) =>
            {
                word()
            }
            _ => return None,
        };
        if token.shape == Shape::OpenString {
            let fault = rules::UNCLOSED.say("this text has no closing quote");
            self.faults.push((span.start, fault.remedy("end it with `\"`")));
        }
        Some(Argument { value, span })
    }
}

fn is_cities(keyword: &&Keyword) -> bool {
    keyword.name == "Cities"
}
