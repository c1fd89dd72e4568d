//! Finds the line on which the user wrote the value that an error blames.
//!
//! A Lua table does not know where its fields were written. So after an error, the user's Lua files
//! are searched for a table field with the blamed path, or for the blamed text.

use crate::diagnostic::{Blame, Diagnostic, is_position};

#[derive(PartialEq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    /// A text without its quotes, or a number.
    Literal(String),
    Sign(char),
}

/// A field of a table constructor, or a text outside any.
struct Entry {
    /// Its key, after those of the constructors around it.
    path: Vec<String>,
    /// Its value, if that is a plain text or number.
    literal: Option<String>,
    /// Its value, if the field has a key and the value is one word without quotes.
    word: Option<String>,
    line: u32,
    /// The lines on which the brackets around it open.
    opened: Vec<u32>,
}

/// An open bracket or block.
struct Scope {
    line: u32,
    is_table: bool,
    /// The key of the field that is being read.
    key: Option<String>,
    positions: u32,
}

/// The length of `[[…]]` or `[=[…]=]` at the start of a text, and of its opening bracket.
fn long_bracket(text: &str) -> Option<(usize, usize)> {
    let inner = text.strip_prefix('[')?.trim_start_matches('=');
    let opening = text.len() - inner.strip_prefix('[')?.len();
    let closing = format!("]{}]", "=".repeat(opening - 2));
    Some((text.find(&closing)? + opening, opening))
}

/// The length of the quoted text at the start of a text, and what it holds.
fn quoted(text: &str, quote: char) -> (usize, String) {
    let (mut held, mut is_escaped) = (String::new(), false);
    for (at, letter) in text.char_indices().skip(1) {
        match (std::mem::take(&mut is_escaped), letter) {
            (true, 'n') => held.push('\n'),
            (true, 't') => held.push('\t'),
            (false, '\\') => is_escaped = true,
            (false, _) if letter == quote => return (at + 1, held),
            _ => held.push(letter),
        }
    }
    (text.len(), held)
}

/// Each token with its line, and the offset after each token.
pub(super) fn tokens_with_ends(mut text: &str) -> (Vec<(Token<'_>, u32)>, Vec<usize>) {
    let (mut tokens, mut ends, mut line, whole) = (Vec::new(), Vec::new(), 1, text.len());
    while let Some(first) = text.chars().next() {
        let is_number = text.strip_prefix('-').unwrap_or(text).starts_with(char::is_numeric);
        let (length, token) = if let Some(comment) = text.strip_prefix("--") {
            let short = comment.find('\n').unwrap_or(comment.len());
            (2 + long_bracket(comment).map_or(short, |(length, _)| length), None)
        } else if let Some((length, bracket)) = long_bracket(text) {
            (length, Some(Token::Literal(text[bracket..length - bracket].to_owned())))
        } else if first == '"' || first == '\'' {
            let (length, held) = quoted(text, first);
            (length, Some(Token::Literal(held)))
        } else if is_number || first.is_alphabetic() || first == '_' {
            let is_part = |c: char| c.is_alphanumeric() || c == '_' || is_number && c == '.';
            let length = text.len() - text[first.len_utf8()..].trim_start_matches(is_part).len();
            let word = &text[..length];
            (length, Some(if is_number { Token::Literal(word.into()) } else { Token::Word(word) }))
        } else {
            (first.len_utf8(), (!first.is_whitespace()).then_some(Token::Sign(first)))
        };
        tokens.extend(token.map(|token| (token, line)));
        line += text[..length].matches('\n').count() as u32;
        text = &text[length..];
        ends.resize(tokens.len(), whole - text.len());
    }
    (tokens, ends)
}

/// The key of the field that starts these tokens, and how many of them it takes.
fn key(tokens: &[(Token, u32)]) -> Option<(String, usize)> {
    use Token::{Literal, Sign, Word};
    match tokens {
        [(Word(_), _), (Sign('='), _), (Sign('='), _), ..] => None,
        [(Word(name), _), (Sign('='), _), ..] => Some(((*name).to_owned(), 2)),
        [(Sign('['), _), (Literal(key), _), (Sign(']'), _), (Sign('='), _), ..] => {
            Some((if key.parse::<i64>().is_ok() { format!("[{key}]") } else { key.clone() }, 4))
        }
        _ => None,
    }
}

fn entries(text: &str) -> Vec<Entry> {
    use Token::{Literal, Sign, Word};
    let (tokens, mut entries, mut scopes) =
        (tokens_with_ends(text).0, Vec::new(), Vec::<Scope>::new());
    let mut at = 0;
    while let Some((token, line)) = tokens.get(at) {
        let entry = |scopes: &[Scope], path, literal| Entry {
            path,
            literal,
            word: None,
            line: *line,
            opened: scopes.iter().map(|scope| scope.line).collect(),
        };
        if let Some(scope) = scopes.last_mut().filter(|scope| scope.is_table && scope.key.is_none())
            && *token != Sign('}')
        {
            let (key, length) = key(&tokens[at..]).unwrap_or_else(|| {
                scope.positions += 1;
                (format!("[{}]", scope.positions), 0)
            });
            scope.key = Some(key);
            at += length;
            let literal = match &tokens[at..] {
                [(Literal(literal), _), (Sign(',' | ';' | '}'), _), ..] => Some(literal.clone()),
                _ => None,
            };
            let word = match &tokens[at..] {
                [(Word(word), _), (Sign(',' | ';' | '}'), _), ..] if length > 0 => {
                    Some((*word).to_owned())
                }
                _ => None,
            };
            at += usize::from(literal.is_some());
            let outermost = scopes.iter().rposition(|scope| !scope.is_table).map_or(0, |at| at + 1);
            let path = scopes[outermost..].iter().filter_map(|scope| scope.key.clone()).collect();
            entries.push(Entry { word, ..entry(&scopes, path, literal) });
            continue;
        }
        match token {
            Sign('{' | '(' | '[') | Word("function" | "if" | "do" | "repeat") => {
                scopes.push(Scope {
                    line: *line,
                    is_table: *token == Sign('{'),
                    key: None,
                    positions: 0,
                })
            }
            Sign('}' | ')' | ']') | Word("end" | "until") => drop(scopes.pop()),
            Sign(',' | ';') if let Some(scope) = scopes.last_mut() => scope.key = None,
            Literal(literal) => entries.push(entry(&scopes, Vec::new(), Some(literal.clone()))),
            _ => {}
        }
        at += 1;
    }
    entries
}

/// Warns of each setting in a Lua file whose value is an `undefined` variable, as in
/// `name = Avalon`. Lua reads that as nil, so the setting would silently keep its default.
pub(super) fn unquoted_settings(path: &str, text: &str, undefined: &[String]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for entry in entries(text) {
        let (Some(word), Some(key)) = (&entry.word, entry.path.last()) else { continue };
        if !undefined.contains(word) {
            continue;
        }
        let remedy = match word.to_lowercase().as_str() {
            "true" | "yes" => "write `true`".to_owned(),
            "false" | "no" => "write `false`".to_owned(),
            _ => format!("if it is a text, put it in quotes: \"{word}\""),
        };
        let message = format!("`{word}` is not defined, so the setting `{key}` is left out");
        let warning = Diagnostic::warning("RECIPE_UNDEFINED", message).remedy(remedy);
        warnings.push(warning.in_file(path).at_line(entry.line));
    }
    warnings
}

/// How well an entry matches the blamed value. The fields are in order of importance.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Fit {
    /// It is surely the value itself, and not what holds the value or an equal number.
    is_exact: bool,
    is_in_call: bool,
    has_value: bool,
    /// How many keys of the path it has.
    keys: usize,
}

/// ICBM's keywords may be written in any case, and with or without `_`.
fn is_same_key(first: &str, second: &str) -> bool {
    first.replace('_', "").eq_ignore_ascii_case(&second.replace('_', ""))
}

fn common_end(first: &[String], second: &[String]) -> usize {
    first.iter().rev().zip(second.iter().rev()).take_while(|(a, b)| is_same_key(a, b)).count()
}

fn fit(entry: &Entry, blame: &Blame, is_in_call: bool) -> Option<Fit> {
    let number = |text: &str| text.parse::<f64>().ok();
    let (value, keys) = (blame.value.as_deref(), common_end(&entry.path, &blame.path));
    let is_same = entry.literal.as_deref().zip(value).map(|(literal, value)| {
        literal == value || number(literal).is_some_and(|literal| Some(literal) == number(value))
    });
    // A number or a list position alone is not enough to match, since any recipe has many.
    let is_text = value.is_some_and(|value| number(value).is_none());
    let has_name = blame.path[blame.path.len() - keys..].iter().any(|part| !is_position(part));
    let is_key = blame.path.is_empty() && is_text && entry.path.last().map(|key| &**key) == value;
    let has_value = is_key || is_same == Some(true) && (is_text || has_name);
    let has_path = is_same != Some(false)
        && (has_name || is_in_call && keys > 0)
        && keys == entry.path.len().min(blame.path.len());
    if has_value || has_path {
        return Some(Fit { is_exact: true, is_in_call, has_value, keys });
    }
    if is_in_call && is_same == Some(true) {
        return Some(Fit { is_exact: false, is_in_call, has_value: true, keys });
    }
    let keys = entry.path.len();
    let holds = is_in_call && keys > 0 && blame.path.windows(keys).any(|run| run == entry.path);
    holds.then_some(Fit { is_exact: false, is_in_call, has_value, keys })
}

/// Moves an error from the call that raised it, at `call`, to the line of the blamed value.
///
/// `files` are the paths and the texts of the user's Lua files. An error in a data file stays
/// there.
pub(super) fn locate(
    error: Diagnostic,
    call: Option<(&str, u32)>,
    files: &[(&str, &str)],
) -> Diagnostic {
    let is_in_lua = error
        .file
        .as_deref()
        .is_none_or(|file| file.ends_with(".lua") || files.iter().any(|(path, _)| *path == file));
    let Some(blame) = error.blame().filter(|_| is_in_lua) else { return error };
    let call = error.file.as_deref().zip(error.line).or(call);
    // The entries that fit best, each with its file.
    let (mut best_fit, mut best) = (None, Vec::new());
    for &(path, text) in files {
        for entry in entries(text) {
            let is_in_call = call.is_some_and(|(file, line)| {
                file == path && (entry.line == line || entry.opened.contains(&line))
            });
            let fit = fit(&entry, blame, is_in_call);
            if fit > best_fit {
                (best_fit, best) = (fit, vec![(path, entry)]);
            } else if fit.is_some() && fit == best_fit {
                best.push((path, entry));
            }
        }
    }
    let (Some(fit), [(path, entry), others @ ..]) = (best_fit, &best[..]) else { return error };
    let is_tied = others.iter().any(|(file, other)| (file, other.line) != (path, entry.line));
    // If several settings match only by name, there is no telling which is wrong.
    if is_tied && !fit.has_value && !fit.is_in_call {
        return error;
    }
    let error = error.in_file(*path).at_line(entry.line);
    let has_name = entry.path.first().is_some_and(|key| !is_position(key));
    if has_name && fit.has_value && others.is_empty() {
        error.with_users_path(&entry.path)
    } else {
        error
    }
}
