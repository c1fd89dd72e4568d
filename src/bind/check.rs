//! The checks of a value against its declared shape, and the wording of their errors.
//!
//! A Rust type calls them through [`super::FromValue`], and a JSON Schema through [`super::read`].

use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Key, Table, Value};

/// The least and the greatest number that is allowed. Either may be infinite.
pub(super) type Limits = [f64; 2];

/// Attaches a value to an error, if it is text or a number, which can be searched for in the
/// recipe.
pub(crate) fn blaming_value(error: Diagnostic, value: &Value) -> Diagnostic {
    match value {
        Value::Text(text) => error.blaming_value(&String::from_utf8_lossy(text)),
        Value::Int(number) => error.blaming_value(number),
        Value::Float(number) => error.blaming_value(number),
        _ => error,
    }
}

/// A key as a part of the path of a setting.
pub(crate) fn path_part(key: &Key) -> String {
    if let Key::Text(_) = key { key.to_string() } else { format!("[{key}]") }
}

/// The error for a value that is not `what` ("a number").
pub(crate) fn expected(what: &str, value: &Value) -> Diagnostic {
    let message = format!("expected {what}, got {}", value.describe());
    let mut error = blaming_value(Diagnostic::error("RECIPE_ARGUMENT", message), value);
    error.blame_mut().is_wrong_type = true;
    error.blame_mut().is_missing = matches!(value, Value::Nil);
    match value {
        Value::Step(_) => {
            error.remedy("list the step among the needs; its value then arrives as an argument")
        }
        _ => error,
    }
}

/// The error for a field or a choice that is not among the `known` ones.
pub(crate) fn unknown_name(kind: &str, name: &str, known: &[&str]) -> Diagnostic {
    Diagnostic::error("RECIPE_ARGUMENT", format!("there is no {kind} `{name}`"))
        .remedy(format!("use one of: {}", known.join(", ")))
        .suggest(name, known.iter().copied())
}

/// The position of a value among the words of a choice.
pub(crate) fn chosen(value: Value, words: &[&str]) -> Result<usize> {
    let word = string(value)?;
    let position = words.iter().position(|known| *known == word);
    position.ok_or_else(|| unknown_name("choice", &word, words).blaming_value(&word))
}

/// Returns the table of settings in `value`. It may be nil, and may have only the `known` fields.
pub(crate) fn no_other_fields(value: Value, known: &[&str]) -> Result<Table> {
    let table = match value {
        Value::Nil => Table::default(),
        Value::Table(table) if table.list.is_empty() => table,
        other => {
            return Err(expected(&format!("a table with the fields {}", known.join(", ")), &other));
        }
    };
    match table.fields.keys().map(Key::to_string).find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(unknown_name("field", &name, known).blaming(&name)),
        None => Ok(table),
    }
}

pub(super) fn boolean(value: Value) -> Result<bool> {
    if let Value::Bool(value) = value { Ok(value) } else { Err(expected("true or false", &value)) }
}

pub(super) fn number(value: Value) -> Result<f64> {
    match value {
        Value::Int(number) => Ok(number as f64),
        Value::Float(number) if number.is_finite() => Ok(number),
        other => Err(expected("a number", &other)),
    }
}

/// A whole number, which Lua may hold as `5.0`.
pub(super) fn whole(value: &Value) -> Option<i64> {
    match *value {
        Value::Int(number) => Some(number),
        Value::Float(number) if number.fract() == 0.0 && number.abs() < 9e15 => Some(number as i64),
        _ => None,
    }
}

/// Refuses a value whose number is outside the limits. `what` is "a number" or "a whole number".
pub(super) fn in_range(
    what: &str,
    value: &Value,
    number: f64,
    [least, most]: Limits,
) -> Result<()> {
    let wanted = if (least..=most).contains(&number) {
        return Ok(());
    } else if number < least && most > f64::from(u16::MAX) {
        format!("{least} or more")
    } else if least.is_infinite() {
        format!("{most} or less")
    } else {
        format!("{what} from {least} to {most}")
    };
    Err(expected(&wanted, value))
}

pub(super) fn integer(value: &Value, limits: Limits) -> Result<i64> {
    let number = whole(value).ok_or_else(|| expected("a whole number", value))?;
    in_range("a whole number", value, number as f64, limits).map(|()| number)
}

pub(super) fn bytes(value: Value) -> Result<Vec<u8>> {
    match value {
        Value::Text(bytes) => Ok(bytes),
        Value::Int(number) => Ok(number.to_string().into()),
        other => Err(expected("text", &other)),
    }
}

pub(super) fn string(value: Value) -> Result<String> {
    String::from_utf8(bytes(value)?).map_err(|_| {
        Diagnostic::error("RECIPE_ARGUMENT", "the text is not UTF-8")
            .remedy("read text files with `fs.text`, which knows the other encodings")
    })
}

/// Gives each item of a list to `take`. Errors count the items from `first`.
pub(super) fn each_item(
    list: Value,
    first: u32,
    take: &mut dyn FnMut(Value) -> Option<Diagnostic>,
) -> Option<Diagnostic> {
    match list {
        Value::Table(table) if table.fields.is_empty() => (first..)
            .zip(table.list)
            .find_map(|(number, item)| Some(take(item)?.within(&format!("[{number}]")))),
        other => Some(expected("a list without gaps or named fields", &other)),
    }
}

pub(super) fn each_entry(
    table: Value,
    take: &mut dyn FnMut(Value, Value) -> Option<Diagnostic>,
) -> Option<Diagnostic> {
    let Value::Table(table) = table else { return Some(expected("a table", &table)) };
    table
        .into_entries()
        .find_map(|(key, value)| Some(take(key.clone().into(), value)?.within(&path_part(&key))))
}

/// Refuses a list or a text whose length is outside the limits. `unit` is "items" or "characters".
pub(super) fn length(given: usize, [least, most]: Limits, unit: &str) -> Result<()> {
    let wanted = match given as f64 {
        given if (least..=most).contains(&given) => return Ok(()),
        _ if least == most => least.to_string(),
        given if given < least => format!("at least {least}"),
        _ => format!("at most {most}"),
    };
    Err(Diagnostic::error("RECIPE_ARGUMENT", format!("expected {wanted} {unit}, got {given}")))
}
