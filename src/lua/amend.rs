//! Adds settings to the text of a recipe. All that the user wrote stays as it is.

use super::locate::{Token, tokens_with_ends};

/// A recipe's text, and the table of settings that it gives to one call.
struct Call<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, u32)>,
    /// The offset after each token.
    ends: Vec<usize>,
    /// The index of the table's opening brace.
    opening: usize,
}

impl<'a> Call<'a> {
    /// Finds the one call such as `world.declare { … }` whose function has one of these names.
    fn find(text: &'a str, names: &[&str]) -> Option<Self> {
        use Token::{Sign, Word};
        let (tokens, ends) = tokens_with_ends(text);
        let mut found = Vec::new();
        for at in 0..tokens.len() {
            match &tokens[at..] {
                [(Sign('.'), _), (Word(name), _), rest @ ..] if names.contains(name) => {
                    match rest {
                        [(Sign('{'), _), ..] => found.push(at + 2),
                        [(Sign('('), _), (Sign('{'), _), ..] => found.push(at + 3),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        let &[opening] = &found[..] else { return None };
        Some(Self { text, tokens, ends, opening })
    }

    /// The indices of the tokens directly within a table. The last is its closing brace.
    fn within(&self, opening: usize) -> Option<Vec<usize>> {
        use Token::{Sign, Word};
        let (mut depth, mut inner) = (0, Vec::new());
        for at in opening + 1..self.tokens.len() {
            if depth == 0 {
                inner.push(at);
            }
            match self.tokens[at].0 {
                Sign('{' | '(' | '[') | Word("function" | "if" | "do" | "repeat") => depth += 1,
                Sign('}') if depth == 0 => return Some(inner),
                Sign('}' | ')' | ']') | Word("end" | "until") => depth -= 1,
                _ => {}
            }
        }
        None
    }

    /// The index of the first token of a setting's value.
    fn value_of(&self, name: &str) -> Option<usize> {
        let is_key = |&at: &usize| match &self.tokens[at..] {
            [(Token::Word(word), _), (Token::Sign('='), _), (next, _), ..] => {
                *word == name && *next != Token::Sign('=')
            }
            _ => false,
        };
        Some(self.within(self.opening)?.into_iter().find(is_key)? + 2)
    }

    /// The spaces at the start of the line that holds an offset.
    fn indentation(&self, offset: usize) -> &str {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |at| at + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// The text with more lines at the end of a table, one level deeper than its closing brace.
    fn append(&self, opening: usize, lines: &[String]) -> Option<String> {
        let (text, closing) = (self.text, *self.within(opening)?.last()?);
        let (after_last, brace) = (self.ends[closing - 1], self.ends[closing] - 1);
        let is_parted = matches!(self.tokens[closing - 1].0, Token::Sign('{' | ',' | ';'));
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let outer = self.indentation(brace);
        let step = if text.contains("\n\t") { "\t" } else { "  " };
        // Comments before the brace stay above the new lines.
        let gap = text[after_last..brace].trim_end_matches([' ', '\t']);
        let mut amended = [&text[..after_last], if is_parted { "" } else { "," }, gap].concat();
        if !gap.ends_with('\n') {
            amended += newline;
        }
        for line in lines {
            amended.extend([outer, step, line.as_str(), newline]);
        }
        Some(amended + outer + &text[brace..])
    }
}

/// The recipe with `name = value` added to the settings of its one call of these `functions`.
/// It is `None` if there is no such call, or the call has that setting.
pub(crate) fn add_setting(
    text: &str,
    functions: &[&str],
    name: &str,
    value: &str,
) -> Option<String> {
    let call = Call::find(text, functions).filter(|call| call.value_of(name).is_none())?;
    call.append(call.opening, &[format!("{name} = {value},")])
}

/// The recipe with more `items` at the end of the list that is the setting `name`. The setting is
/// added if it is missing. It is `None` if the list is not written out in the call.
pub(crate) fn add_items(
    text: &str,
    functions: &[&str],
    name: &str,
    items: &[String],
) -> Option<String> {
    let text = add_setting(text, functions, name, "{}").unwrap_or_else(|| text.to_owned());
    let call = Call::find(&text, functions)?;
    let list = call.value_of(name).filter(|&at| call.tokens[at].0 == Token::Sign('{'))?;
    call.append(list, &Vec::from_iter(items.iter().map(|item| format!("{item},"))))
}
