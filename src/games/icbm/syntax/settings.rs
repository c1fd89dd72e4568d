//! Converts between keyword files and plain data.
//!
//! A setting is a scalar, a list of arguments, `true` for a bare flag, or a table that holds the
//! arguments under `value` and the parts under their names. A keyword that can be repeated takes a
//! list of settings, or a table whose keys are its first argument.

use serde_json::{Map, Value as Data};

use super::document::{Document, Item, Page};
use super::lexer;
use super::table::{Format, Keyword, Kind, Parameter, Trait};
use super::value::{self, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Encoding, Text};
use crate::games::icbm::rules;
use crate::order::Order;

/// The key that holds a keyword's arguments in a table that also has parts.
pub(crate) const ARGUMENTS: &str = "value";
/// The pseudo-language of the line that is used when no other language matches.
pub(crate) const FALLBACK_LOCALE: &str = "idx";
pub(crate) const LOCALES: [&str; 8] =
    [FALLBACK_LOCALE, "ENG", "CHN", "ESP", "FRA", "GER", "ITA", "RUS"];
/// Parts go on their keyword's line while it stays within this length.
const LINE_LENGTH: usize = 100;

fn bad_setting(message: String) -> Diagnostic {
    rules::SETTING.say(message)
}

/// The text of a whole file, with its keywords in the table's order.
pub(crate) fn write_file(format: Format, settings: &Data) -> Result<String> {
    let root = format.root();
    let mut lines = vec!["MAP".to_owned(); usize::from(format == Format::Map)];
    let mut section = None;
    for (keyword, setting) in parts(root, &table(root, settings)?)? {
        if section.replace(keyword.section) != Some(keyword.section) && !lines.is_empty() {
            lines.push(String::new());
        }
        lines.extend(write_keyword(keyword, setting)?);
    }
    if root.part("END").is_some() {
        lines.extend([String::new(), "END".to_owned()]);
    }
    let text = lines.join("\n") + "\n";

    // Parse the result, to catch errors that no single value shows, such as a missing part.
    let written = Document::new(format, Page::new("", Text::new(&*text, Encoding::Utf8, false)));
    match written.faults().next() {
        Some(fault) => Err(bad_setting(fault.message)),
        None => Ok(text),
    }
}

/// The table of parts in a setting. Lua cannot tell an empty one from an empty list.
pub(crate) fn table(keyword: &Keyword, setting: &Data) -> Result<Map<String, Data>> {
    match setting {
        Data::Object(table) => Ok(table.clone()),
        Data::Array(list) if list.is_empty() => Ok(Map::new()),
        other => {
            Err(bad_setting(format!("`{}` takes a table of keywords, not {other}", keyword.name)))
        }
    }
}

/// The part of `parent` that a user's key names.
fn find_part<'k>(parent: &'k Keyword, key: &str) -> Result<&'k Keyword> {
    parent.part(key).ok_or_else(|| {
        let place = match parent.section {
            "" if !parent.meaning.ends_with('.') => "this file".to_owned(),
            _ => format!("`{}`", parent.name),
        };
        let plain = key.replace('_', "");
        let error = bad_setting(format!("`{key}` is no keyword of {place}"))
            .blaming(key)
            .suggest(&plain, parent.parts.iter().map(|part| part.name));
        match parent.owner_of(&plain).filter(|owner| owner.name != parent.name) {
            Some(owner) => error.remedy(format!("put it inside `{}`", owner.name)),
            None => error,
        }
    })
}

/// The parts that a table sets, in the order in which they are written.
pub(crate) fn parts<'k, 'd>(
    keyword: &'k Keyword,
    table: &'d Map<String, Data>,
) -> Result<Vec<(&'k Keyword, &'d Data)>> {
    let named = table.iter().filter(|(key, _)| *key != ARGUMENTS);
    let mut parts = named
        .map(|(key, setting)| Ok((find_part(keyword, key)?, setting)))
        .collect::<Result<Vec<_>>>()?;
    parts.order_by_key(|(part, _)| keyword.rank(part.name));
    match parts.array_windows().find(|[a, b]| a.0.name == b.0.name) {
        Some([(twice, _), _]) => Err(bad_setting(format!("`{}` is set twice", twice.name))),
        None => Ok(parts),
    }
}

/// Whether a setting can write a keyword. None writes scripts, saved state or the file's structure.
pub(crate) fn is_writable(keyword: &Keyword) -> bool {
    ![Kind::State, Kind::Rest, Kind::Condition].iter().any(|&kind| keyword.takes(kind))
        && !matches!(keyword.name, "MAP" | "ELSE" | "ENDIF")
}

/// Writes the lines for one keyword, including any repeats in the setting.
pub(crate) fn write_keyword(keyword: &Keyword, setting: &Data) -> Result<Vec<String>> {
    if !is_writable(keyword) {
        return Err(bad_setting(format!("`{}` cannot be written from settings", keyword.name)));
    }
    if keyword.name == "SetTotalInitialPopulation" && setting.is_object() {
        let message =
            format!("`{}` goes by slot order, which a table of names lacks", keyword.name);
        return Err(
            bad_setting(message).remedy(r#"write `{ { "North", 9000 }, { "South", 800 } }`"#)
        );
    }
    let keyed = keyword.parameters.len() > 1;
    let entries: Vec<(Option<&str>, &Data)> = match setting {
        Data::Null => Vec::new(),
        Data::Bool(false) if !keyword.takes(Kind::Bool) => Vec::new(),
        _ if !keyword.is(Trait::Many) => vec![(None, setting)],
        Data::Array(list) if list.iter().any(|item| item.is_array() || item.is_object()) => {
            list.iter().map(|item| (None, item)).collect()
        }
        Data::Array(list) if list.is_empty() || !keyed && !keyword.takes(Kind::Pairs) => {
            list.iter().map(|item| (None, item)).collect()
        }
        Data::Object(table) if keyed && !table.contains_key(ARGUMENTS) => {
            let mut entries: Vec<_> =
                table.iter().map(|(key, item)| (Some(key.as_str()), item)).collect();
            entries
                .order_by_key(|&(key, _)| (key != Some(FALLBACK_LOCALE), key != Some("ENG"), key));
            entries
        }
        _ => vec![(None, setting)],
    };
    let mut lines = Vec::new();
    for (first, setting) in entries {
        lines.extend(write_entry(keyword, first, setting)?);
    }
    Ok(lines)
}

fn write_entry(keyword: &Keyword, first: Option<&str>, setting: &Data) -> Result<Vec<String>> {
    let no_parts = Map::new();
    let (arguments, table) = match setting {
        Data::Object(table) if !keyword.takes(Kind::Pairs) => (table.get(ARGUMENTS), table),
        Data::Bool(true) if keyword.parameters.iter().all(|parameter| parameter.optional) => {
            (None, &no_parts)
        }
        _ => (Some(setting), &no_parts),
    };
    let mut given: Vec<Data> = first.map(Data::from).into_iter().collect();
    arguments.into_iter().for_each(|value| flatten(value, &mut given));

    let mut lines = vec![keyword.name.to_owned() + &write_arguments(keyword, given)?];
    let parts = parts(keyword, table)?;
    let is_block = parts.iter().any(|(part, _)| part.is(Trait::Many) && part.name != "for");
    for (part, setting) in parts {
        for line in write_keyword(part, setting)? {
            let last = lines.len() - 1;
            let fits = lines[last].len() + line.len() < LINE_LENGTH && !line.starts_with(' ');
            if !is_block && last == 0 && fits {
                lines[last] += &format!(" {line}");
            } else {
                lines.push(format!("  {line}"));
            }
        }
    }
    Ok(lines)
}

fn flatten(value: &Data, into: &mut Vec<Data>) {
    match value {
        Data::Array(list) => list.iter().for_each(|item| flatten(item, into)),
        Data::Object(table) => {
            let mut pairs: Vec<_> = table.iter().collect();
            pairs.order_by_key(|(key, _)| *key);
            into.extend(
                pairs.into_iter().flat_map(|(key, item)| [key.as_str().into(), item.clone()]),
            );
        }
        scalar => into.push(scalar.clone()),
    }
}

/// Writes the arguments, each after a space.
fn write_arguments(keyword: &Keyword, mut given: Vec<Data>) -> Result<String> {
    if keyword.takes(Kind::Locale) && given.len() == 1 {
        given.insert(0, if keyword.name == "Name" { FALLBACK_LOCALE } else { "ENG" }.into());
    }
    let mut given = given.iter().peekable();
    let mut text = String::new();
    for parameter in &keyword.parameters {
        if given.peek().is_none() && !parameter.optional {
            let message = format!("`{}` lacks {}", keyword.name, parameter.kind.wanted());
            return Err(
                bad_setting(message).remedy("give it, under `value` if there are parts too")
            );
        }
        for data in given.by_ref().take(if parameter.repeats { usize::MAX } else { 1 }) {
            let blamed = |error: Diagnostic| match data {
                Data::String(text) => error.blaming_value(text),
                _ => error.blaming(keyword.name),
            };
            let value = convert(keyword, parameter, data).map_err(blamed)?;
            if let Some(objection) = value::objection(keyword.name, parameter, &value) {
                let error = bad_setting(objection.message);
                return Err(blamed(Diagnostic { remedy: objection.remedy, ..error }));
            }
            text += &format!(" {value}");
        }
    }
    match given.next() {
        Some(extra) => Err(bad_setting(format!("`{}` has no use for {extra}", keyword.name))),
        None => Ok(text),
    }
}

fn convert(keyword: &Keyword, parameter: &Parameter, data: &Data) -> Result<Value> {
    let string = |text: String| {
        value::check_string(&text, parameter.kind == Kind::Prose).map(|()| Some(Value::Text(text)))
    };
    let is_word = |text: &str| {
        text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && !text.is_empty()
            && lexer::number(text).is_none()
    };
    let value = match (parameter.kind, data) {
        (Kind::Text | Kind::Pairs, Data::String(text)) => {
            value::quote(text)?;
            string(text.clone())?
        }
        (Kind::Prose, Data::String(text)) => string(text.replace("\r\n", "\n"))?,
        (Kind::File | Kind::Folder | Kind::Output, Data::String(path)) => {
            let path = crate::files::path::normalize(path)?;
            crate::files::path::check_portable(&path)?;
            string(path)?
        }
        (Kind::Colour, Data::String(text)) => value::hex_colour(text).map(Value::Colour),
        (Kind::Locale, Data::String(text)) => {
            if !LOCALES.iter().any(|locale| locale.eq_ignore_ascii_case(text)) {
                let error = bad_setting(format!("`{text}` is none of the game's languages"));
                return Err(error.remedy(format!("use one of {}", LOCALES.join(", "))));
            }
            Some(Value::Word(text.clone()))
        }
        (Kind::Word, Data::String(text)) if is_word(text) => Some(Value::Word(text.clone())),
        (Kind::Progress, Data::String(text)) if text == "available" => {
            Some(Value::Word(text.clone()))
        }
        (Kind::Progress, Data::Bool(true)) => Some(Value::Word("available".to_owned())),
        (Kind::Bool, &Data::Bool(truth)) => Some(Value::Bool(truth)),
        (Kind::Bool, Data::String(text)) => value::truth(text).map(Value::Bool),
        (
            Kind::Int | Kind::Number | Kind::Power | Kind::Bits | Kind::Progress | Kind::Pairs,
            Data::Number(number),
        ) => number.as_f64().map(Value::Number),
        _ => None,
    };
    value.ok_or_else(|| {
        bad_setting(format!("`{}` takes {}, not {data}", keyword.name, parameter.kind.wanted()))
    })
}

/// The settings that would write these items again. Scripts and saved state are left out.
pub(crate) fn read_items<'a>(items: impl IntoIterator<Item = Item<'a>>) -> Map<String, Data> {
    let mut table = Map::new();
    for item in items {
        let keyword = item.keyword();
        if keyword.takes(Kind::State) || keyword.takes(Kind::Rest) || keyword.name == "MAP" {
            continue;
        }
        if !keyword.is(Trait::Many) {
            table.insert(keyword.name.to_owned(), read_item(item));
        } else if let Data::Array(list) = table.entry(keyword.name).or_insert(Data::Array(vec![])) {
            list.push(read_item(item));
        }
    }
    table
}

fn read_item(item: Item) -> Data {
    let values = item.arguments().iter().map(|argument| match &argument.value {
        Value::Text(text) | Value::Word(text) => {
            text.replace("\r\n", "\n").replace('\r', "\n").into()
        }
        &Value::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            (number as i64).into()
        }
        &Value::Number(number) => number.into(),
        &Value::Bool(truth) if item.keyword().takes(Kind::Bits) => i64::from(truth).into(),
        &Value::Bool(truth) => truth.into(),
        colour => colour.to_string().trim_matches('"').into(),
    });
    let mut values: Vec<Data> = values.collect();
    let arguments = match values.len() {
        0 => None,
        1 if item.keyword().parameters.len() == 1 => values.pop(),
        _ => Some(values.into()),
    };
    let mut table = read_items(item.parts());
    if table.is_empty() {
        return arguments.unwrap_or(true.into());
    }
    table.extend(arguments.map(|arguments| (ARGUMENTS.to_owned(), arguments)));
    table.into()
}
