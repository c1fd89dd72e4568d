//! The value of a table cell, and parsing of numbers in local formats.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A value in a table, or a property of a shape.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Cell {
    /// Nothing.
    #[default]
    Empty,
    /// True or false.
    Bool(bool),
    /// A number.
    Number(f64),
    /// Text.
    Text(String),
}

impl Cell {
    /// Lists and objects become their JSON text.
    pub(crate) fn from_json(value: &Value) -> Self {
        match value {
            Value::Null => Self::Empty,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => number.as_f64().map_or(Self::Empty, Self::Number),
            Value::String(text) => Self::Text(text.clone()),
            nested => Self::Text(nested.to_string()),
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        match *self {
            Self::Empty => Value::Null,
            Self::Bool(flag) => flag.into(),
            Self::Number(number) if number as i64 as f64 == number => (number as i64).into(),
            Self::Number(number) => number.into(),
            Self::Text(ref text) => text.as_str().into(),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Bool(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

/// Parses a number whose decimal mark is `decimal` (a point or a comma). The other mark, a space or
/// an apostrophe may separate the thousands.
pub(super) fn parse_number(text: &str, decimal: char) -> Option<f64> {
    let text = text.trim_start_matches('\'').replace('−', "-");
    let (whole, fraction) = text.split_once(decimal).unwrap_or((&text, ""));
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\u{A0}', '\u{202F}', '\'', '’']).collect();
    if let [first, middle @ .., last] = &groups[..] {
        let first = first.trim_start_matches(['-', '+']);
        let grouped = (1..=3).contains(&first.len())
            && !first.starts_with('0')
            && middle.iter().all(|group| matches!(group.len(), 2 | 3))
            && last.len() == 3
            && last.bytes().all(|byte| byte.is_ascii_digit());
        if !grouped {
            return None;
        }
    }
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{}{point}{fraction}", groups.concat()).parse().ok().filter(|n: &f64| n.is_finite())
}
