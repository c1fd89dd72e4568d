//! Arguments: what they mean, which are allowed, and how they are spelt.

use std::fmt;

use super::table::{Kind, Parameter};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::icbm::rules;

/// The meaning of one argument.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Text(String),
    Word(String),
    Number(f64),
    Bool(bool),
    /// Red, green, blue and opacity.
    Colour([u8; 4]),
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Word(text) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

/// Formats the value as it is written in a file.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "\"{text}\""),
            Self::Word(word) => f.write_str(word),
            Self::Number(number) => write!(f, "{number}"),
            Self::Bool(truth) => f.write_str(if *truth { "Yes" } else { "No" }),
            Self::Colour([r, g, b, 255]) => write!(f, "\"{r:02X}{g:02X}{b:02X}\""),
            Self::Colour(colour) => write!(f, "\"{:08X}\"", u32::from_be_bytes(*colour)),
        }
    }
}

pub(super) fn truth(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "yes" | "true" | "1" => Some(true),
        "no" | "false" | "0" => Some(false),
        _ => None,
    }
}

/// Reads `RRGGBB` or `RRGGBBAA`, with or without a `#`.
pub(crate) fn hex_colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let value = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    match digits.len() {
        6 => Some((value << 8 | 0xFF).to_be_bytes()),
        8 => Some(value.to_be_bytes()),
        _ => None,
    }
}

/// What is wrong with a value of the right kind, if anything.
pub(super) fn objection(keyword: &str, parameter: &Parameter, value: &Value) -> Option<Diagnostic> {
    let wrong = |wanted: &str| format!("`{keyword}` takes {wanted}, not {value}");
    let limits = || parameter.limits().unwrap_or_default();
    if !parameter.choices.is_empty() {
        let spelt = value.to_string();
        return (!parameter.choices.iter().any(|choice| choice.eq_ignore_ascii_case(&spelt))).then(
            || {
                rules::VALUE
                    .say(wrong(&limits()))
                    .remedy("write one of those")
                    .suggest(&spelt, parameter.choices.iter().copied())
            },
        );
    }
    let number = value.number()?;
    if parameter.kind == Kind::Power
        && !(number.fract() == 0.0 && (number as u64).is_power_of_two())
    {
        let error = rules::VALUE.say(wrong("a power of two"));
        return Some(error.remedy("write one such as 2048 or 4096"));
    }
    if matches!(parameter.kind, Kind::Int | Kind::Bits) && number.fract() != 0.0 {
        return Some(rules::RANGE.say(wrong("a whole number")).remedy("round it"));
    }
    let outside = parameter.min.is_some_and(|min| number < min)
        || parameter.max.is_some_and(|max| number > max);
    outside.then(|| {
        rules::RANGE
            .say(wrong(&format!("a number {}", limits())))
            .remedy("choose a value in that range")
    })
}

/// The error for a name that the file format cannot represent.
pub(crate) fn unwritable(text: &str, cause: &str) -> Diagnostic {
    rules::NAME_UNWRITABLE.say(format!("{text:?} cannot be written: {cause}"))
}

/// Fails unless `text` can stand between quotes. The game documents no escapes.
pub(super) fn check_string(text: &str, prose: bool) -> Result<()> {
    let barred = |c: char| matches!(c, '"' | '\\') || c.is_control() && !(prose && c == '\n');
    match text.chars().find(|&c| barred(c)) {
        Some(c) => Err(unwritable(text, &format!("the game's strings cannot hold {c:?}"))),
        None => Ok(()),
    }
}

/// Checks a name and puts it in quotes.
pub(crate) fn quote(name: &str) -> Result<String> {
    check_string(name, false)?;
    if name.trim().is_empty() {
        return Err(unwritable(name, "a name cannot be empty"));
    }
    Ok(format!("\"{name}\""))
}
