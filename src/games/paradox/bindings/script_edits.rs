//! Finds, adds and removes the entries of a script. Every other byte stays as it was.

use crate::bind::{FromValue, Value, expected};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Key;
use crate::files::Text;
use crate::games::paradox::edit::Splices;
use crate::games::paradox::{Item, Script};

fn refusal(message: String, remedy: &str) -> Diagnostic {
    Diagnostic::error("RECIPE_ARGUMENT", message).remedy(remedy)
}

/// Splits a part of a path, such as `focus[id=army]` or `option[2]`, into its key and its choice.
fn split_choice(part: &str) -> (&str, Option<&str>) {
    match part.strip_suffix(']').and_then(|rest| rest.split_once('[')) {
        Some((key, choice)) => (key, Some(choice)),
        None => (part, None),
    }
}

/// Whether an entry has this value. Numbers are compared as numbers, and words in any letter case.
fn has_value(item: Item, wanted: &str) -> bool {
    item.text().is_some_and(|text| text.eq_ignore_ascii_case(wanted))
        || item.number().is_some_and(|number| wanted.parse::<f64>() == Ok(number))
}

/// The entries of a block that one part of a path means.
fn matching<'a>(block: Item<'a>, part: &str) -> Vec<Item<'a>> {
    let (key, choice) = split_choice(part);
    let mut found: Vec<_> = block.all(key).collect();
    match choice.map(|choice| (choice, choice.split_once('='))) {
        None => {}
        Some((_, Some((field, value)))) => {
            found.retain(|item| item.all(field.trim()).any(|inner| has_value(inner, value.trim())))
        }
        Some((number, None)) => {
            let index = number.trim().parse::<usize>().ok().and_then(|nth| nth.checked_sub(1));
            found = Vec::from_iter(index.and_then(|index| found.get(index).copied()));
        }
    }
    found
}

/// The entry at a path. Of repeated keys the last counts, and the empty path is the whole file.
pub(super) fn find<'a>(script: &'a Script, path: &str) -> Result<Item<'a>> {
    let mut item = script.root();
    for part in path.split('/').filter(|_| !path.is_empty()) {
        let block = item;
        item = matching(block, part).pop().ok_or_else(|| {
            let remedy = "write the keys from the top, with `/` between";
            let others = block.items().map(Item::key).filter(|_| !part.contains('['));
            refusal(format!("the script has no `{path}`"), remedy).suggest(part, others)
        })?;
    }
    Ok(item)
}

fn require_whole(item: Item) -> Result<()> {
    if !item.may_end_elsewhere() {
        return Ok(());
    }
    let message =
        format!("the block on line {} of the script has a missing or extra brace", item.line());
    Err(refusal(message, "correct the script first"))
}

fn find_block<'a>(script: &'a Script, path: &str) -> Result<Item<'a>> {
    let block = find(script, path)?;
    if block.parent().is_some() && !block.is_block() {
        return Err(refusal(format!("`{path}` is a value, not a block"), "change it with `set`"));
    }
    block.parent().map_or(Ok(()), |_| require_whole(block))?;
    Ok(block)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || "_.-:@".contains(c))
}

fn require_key(key: &str) -> Result<&str> {
    if is_word(key) {
        return Ok(key);
    }
    Err(refusal(format!("`{key}` cannot be a key"), "use only letters, digits and `_.-:@`"))
}

/// A number, a flag or a text as it reads in a script, without quotes.
fn plain(value: Value) -> Result<String> {
    match value {
        Value::Bool(flag) => Ok(if flag { "yes" } else { "no" }.to_owned()),
        Value::Int(number) => Ok(number.to_string()),
        Value::Float(_) => Ok(f64::from_value(value)?.to_string()),
        Value::Text(_) => String::from_value(value),
        other => Err(expected("a number, a text, true, false or a table", &other)),
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Adds the lines inside the block that a Lua table stands for. The fields of a table in its list
/// become entries of the block, which is how a recipe repeats keys and orders them.
fn block_lines(table: crate::engine::Table, lines: &mut Vec<String>) -> Result<()> {
    let mut follows_value = false;
    for item in table.list {
        match item {
            Value::Table(inner) if inner.list.is_empty() && !inner.fields.is_empty() => {
                block_lines(inner, lines)?;
                follows_value = false;
            }
            item => {
                let text = written(item)?;
                match lines.last_mut().filter(|_| follows_value) {
                    Some(line) => line.extend([" ", text.as_str()]),
                    None => lines.push(text),
                }
                follows_value = true;
            }
        }
    }
    for (key, value) in table.fields {
        let key = match key {
            Key::Bool(flag) => plain(Value::Bool(flag))?,
            other => other.to_string(),
        };
        lines.push(format!("{} = {}", require_key(&key)?, written(value)?));
    }
    Ok(())
}

/// A value as script text, with `\n` and tabs. A list of plain values stays on one line.
fn written(value: Value) -> Result<String> {
    let Value::Table(table) = value else {
        let text = plain(value)?;
        if text.contains(['\n', '\r']) {
            return Err(refusal(format!("{text:?} has a line break"), "write it on one line"));
        }
        return Ok(if is_word(&text) { text } else { quoted(&text) });
    };
    let is_list =
        table.fields.is_empty() && !table.list.iter().any(|item| matches!(item, Value::Table(_)));
    let mut lines = Vec::new();
    block_lines(table, &mut lines)?;
    Ok(match &lines[..] {
        [] => "{ }".to_owned(),
        [line] if is_list => format!("{{ {line} }}"),
        _ => format!("{{\n\t{}\n}}", lines.join("\n").replace('\n', "\n\t")),
    })
}

/// The edited text, unless the block at `path` would not have exactly one more entry in it.
fn grown(splices: Splices, block: Item, path: &str) -> Result<Text> {
    let script = Script::parse(splices.finish());
    let lacks_value = |item: Item| item.value_span().is_empty();
    // An addition moves no entry that starts before it, so the block keeps its index.
    let (old, new) = (block.items(), script.item(block.index()).items());
    if new.count() != old.clone().count() + 1 || old.last().is_some_and(lacks_value) {
        let message =
            format!("broken syntax in the script would swallow what is added at `{path}`");
        return Err(refusal(message, "correct the script first"));
    }
    Ok(script.into_text())
}

pub(super) fn set(text: &Text, path: &str, value: Value) -> Result<Text> {
    let script = Script::parse(text.clone());
    let item = find(&script, path)?;
    if item.parent().is_none() {
        return Err(refusal("the path is empty".into(), "write the keys from the top"));
    }
    require_whole(item)?;
    let was_quoted = script.content()[item.value_span().range()].starts_with('"');
    let token = match value {
        Value::Text(_) => match plain(value)? {
            word if is_word(&word) && !was_quoted => word,
            other => quoted(&other),
        },
        other => written(other)?.split('\n').map(str::trim).collect::<Vec<_>>().join(" "),
    };
    Ok(script.edited([(item.value_span(), token)])?.into_text())
}

/// Adds an entry after the last one with its key, or else at the end of its block.
pub(super) fn add(text: &Text, path: &str, value: Value) -> Result<Text> {
    let (script, mut splices) = (Script::parse(text.clone()), Splices::new(text));
    let (outer, key) = path.rsplit_once('/').unwrap_or(("", path));
    let (block, entry) =
        (find_block(&script, outer)?, format!("{} = {}", require_key(key)?, written(value)?));
    match block.get(key).or_else(|| block.items().last()) {
        Some(last) => splices.insert_after(last.span(), &entry),
        None if block.parent().is_none() => {
            entry.split('\n').for_each(|line| splices.append_line(line));
        }
        None => splices.append(block, &entry),
    }
    grown(splices, block, path)
}

/// Adds a value to the end of a list such as `{ 1 2 3 }`.
pub(super) fn append(text: &Text, path: &str, value: Value) -> Result<Text> {
    let (script, mut splices) = (Script::parse(text.clone()), Splices::new(text));
    let (list, value) = (find_block(&script, path)?, written(value)?);
    match list.items().last() {
        Some(last) => splices.insert_after(last.span(), &value),
        None => splices.append(list, &value),
    }
    grown(splices, list, path)
}

/// Removes the entries at a path. With a value, it removes only the entries that have it, and takes
/// it out of those that are lists. Also returns how many things were removed.
pub(super) fn remove(text: &Text, path: &str, value: Value) -> Result<(Text, usize)> {
    let (script, mut splices) = (Script::parse(text.clone()), Splices::new(text));
    let (outer, part) = path.rsplit_once('/').unwrap_or(("", path));
    if part.is_empty() {
        return Err(refusal(format!("the path `{path}` ends in no key"), "name what to remove"));
    }
    let wanted = if matches!(value, Value::Nil) { None } else { Some(plain(value)?) };
    let mut removed = Vec::new();
    for item in matching(find_block(&script, outer)?, part) {
        require_whole(item)?;
        match &wanted {
            Some(wanted) if item.is_block() => {
                removed.extend(item.values().filter(|&listed| has_value(listed, wanted)));
            }
            Some(wanted) if !has_value(item, wanted) => {}
            _ => removed.push(item),
        }
    }
    removed.iter().for_each(|item| splices.remove(item.span()));
    Ok((splices.finish(), removed.len()))
}
