//! Writes any Lua value as text for people. The text has no address and no hash order, so it can be
//! cached.

use std::ffi::c_void;

use mlua::{Function, Lua, LuaString, Table, Value};

use super::api::Api;
use super::handle::Handle;
use super::marshal::to_lua;
use super::state::State;
use super::weights::Instance;
use crate::engine::Object;
use crate::order::Order;
use crate::raster::Heights;

const WIDTH: usize = 100;
const MOST_DEPTH: usize = 8;
/// The most entries that `print` shows of one table.
pub(super) const PRINTED_ENTRIES: usize = 100;
/// All tables together may show this many times the entries of one.
const FULL_TABLES: usize = 20;
/// The most characters that are shown of a string inside a table.
const MOST_CHARACTERS: usize = 200;

struct Describer<'a> {
    lua: &'a Lua,
    /// The tables being described, outermost first.
    path: Vec<*const c_void>,
    most_entries: usize,
    entries_left: usize,
}

/// Shows up to `most_entries` of each table.
pub(super) fn describe(lua: &Lua, value: &Value, most_entries: usize) -> mlua::Result<String> {
    let entries_left = FULL_TABLES * most_entries;
    Describer { lua, path: Vec::new(), most_entries, entries_left }.value(value, 0)
}

fn quoted(bytes: &[u8]) -> String {
    let Ok(text) = str::from_utf8(bytes) else { return format!("<{} bytes>", bytes.len()) };
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{:?}... ({} bytes)", &text[..end], text.len()),
        None => format!("{text:?}"),
    }
}

fn is_name(bytes: &[u8]) -> bool {
    (1..=MOST_CHARACTERS).contains(&bytes.len())
        && !bytes[0].is_ascii_digit()
        && bytes.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// A key's position in the order of `pairs`: its type, its number rounded and exact, and its text.
type Rank = (u8, f64, i64, Vec<u8>);

/// Tables, functions and userdata have no order as keys.
fn rank(key: &Value) -> Option<Rank> {
    Some(match key {
        Value::Integer(number) => (0, *number as f64, *number, Vec::new()),
        Value::Number(number) => (0, *number, 0, Vec::new()),
        Value::String(text) => (1, 0.0, 0, text.as_bytes().to_vec()),
        Value::Boolean(value) => (2, 0.0, i64::from(*value), Vec::new()),
        _ => return None,
    })
}

/// Puts entries in braces: on one line if they fit, or else indented. The plain items of a list
/// share lines.
fn braces(entries: &[String], depth: usize) -> String {
    let (line, indent) = (entries.join(", "), "  ".repeat(depth));
    if entries.is_empty() {
        return "{}".to_owned();
    } else if !line.contains('\n') && indent.len() + line.chars().count() + 4 <= WIDTH {
        return format!("{{ {line} }}");
    }
    let shares_lines = entries.iter().all(|entry| !entry.contains(['=', '{', '\n']));
    let (mut text, mut column) = ("{".to_owned(), WIDTH);
    for entry in entries {
        let length = entry.chars().count() + 2;
        if !shares_lines || column + length > WIDTH {
            text += &format!("\n{indent} ");
            column = indent.len() + 1;
        }
        text += &format!(" {entry},");
        column += length;
    }
    format!("{text}\n{indent}}}")
}

impl Describer<'_> {
    fn value(&mut self, value: &Value, depth: usize) -> mlua::Result<String> {
        Ok(match value {
            Value::Nil => "nil".to_owned(),
            Value::Boolean(value) => value.to_string(),
            Value::Integer(number) => number.to_string(),
            Value::Number(number) if number.is_nan() => "nan".to_owned(),
            Value::Number(_) => {
                let text = self.lua.coerce_string(value.clone())?;
                text.map(|text| text.to_string_lossy()).unwrap_or_default()
            }
            Value::String(text) => quoted(&text.as_bytes()),
            Value::Table(table) => self.table(table, depth)?,
            Value::UserData(data) => {
                let object = data.borrow::<Instance>().map(|instance| instance.0.clone());
                match (object, data.borrow::<Handle>()) {
                    (Ok(object), _) => self.object(object, depth)?,
                    (_, Ok(handle)) => format!("step {}", handle.0),
                    _ => "userdata".to_owned(),
                }
            }
            other => other.type_name().to_owned(),
        })
    }

    /// Userdata is shown as its type and its fields.
    fn object(&mut self, mut object: Object, depth: usize) -> mlua::Result<String> {
        let (api, state, name) = (Api::of(self.lua), State::of(self.lua), object.type_name());
        let mut entries = Vec::new();
        let fields = api.class(name).map_or(&[][..], |class| &class.fields[..]);
        for field in fields.iter().filter(|_| depth < MOST_DEPTH) {
            let read = || field.call(&state.job, Some(&mut object), Vec::new());
            if let Some(value) = state.monitor.in_rust(read).unwrap_or_default().first() {
                let value = to_lua(self.lua, value)?;
                entries.push(format!("{} = {}", field.name, self.value(&value, depth + 1)?));
            }
        }
        let mut text = name.to_owned();
        if !entries.is_empty() {
            text += &format!(" {}", braces(&entries, depth));
        }
        // A wrong unit is the usual mistake with these.
        if let Some((low, high)) = object.get::<Heights>().map(Heights::range) {
            text += &format!(" from {low} to {high}");
        }
        Ok(text)
    }

    fn table(&mut self, table: &Table, depth: usize) -> mlua::Result<String> {
        let custom = table.metatable().and_then(|meta| meta.raw_get::<Function>("__tostring").ok());
        if let Some(custom) = custom {
            return Ok(custom.call::<LuaString>(table.clone())?.to_string_lossy());
        } else if self.path.contains(&table.to_pointer()) {
            return Ok("<cycle>".to_owned());
        } else if depth >= MOST_DEPTH {
            return Ok("{...}".to_owned());
        }
        let (mut keys, mut count) = (Vec::<(Rank, Option<Value>)>::new(), 0_usize);
        table.for_each(|key: Value, _: Value| {
            count += 1;
            keys.extend(rank(&key).map(|rank| (rank, key.as_string().is_none().then_some(key))));
            Ok(())
        })?;
        State::of(self.lua).spend(count as u64)?;
        keys.order_by(|(a, _), (b, _)| {
            a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)).then(a.3.cmp(&b.3))
        });
        self.path.push(table.to_pointer());
        let (mut entries, mut position) = (Vec::new(), 1);
        for ((.., name), key) in keys.into_iter().take(self.most_entries) {
            let Some(left) = self.entries_left.checked_sub(1) else { break };
            self.entries_left = left;
            // Strings were kept as bytes, since Rust can hold only so many Lua references.
            let key = match key {
                Some(key) => key,
                None => Value::String(self.lua.create_string(&name)?),
            };
            let item = self.value(&table.raw_get::<Value>(key.clone())?, depth + 1)?;
            entries.push(match key {
                Value::Integer(number) if number == position => {
                    position += 1;
                    item
                }
                _ if is_name(&name) => format!("{} = {item}", String::from_utf8_lossy(&name)),
                _ => format!("[{}] = {item}", self.value(&key, depth + 1)?),
            });
        }
        self.path.pop();
        if count > entries.len() {
            entries.push(format!("... {} more", count - entries.len()));
        }
        Ok(braces(&entries, depth))
    }
}
