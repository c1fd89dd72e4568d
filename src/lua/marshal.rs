//! Copies values out of a Lua state and into one.

use mlua::Lua;

use super::handle::Handle;
use super::state::State;
use super::weights::Instance;
use crate::bind::path_part;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Key, Value};

const MAX_DEPTH: usize = 100;

/// Estimates the size of a copied value in bytes, without userdata.
pub(super) fn weight(value: &Value) -> usize {
    size_of::<Value>()
        + match value {
            Value::Text(text) => text.len(),
            Value::Table(table) => {
                let fields = table
                    .fields
                    .iter()
                    .map(|(key, item)| weight(&key.clone().into()) + weight(item));
                table.list.iter().map(weight).chain(fields).sum()
            }
            _ => 0,
        }
}

/// Copies one value within the state's limit on memory.
pub(super) fn from_lua(lua: &Lua, value: &mlua::Value) -> Result<Value> {
    Copier::new(&State::of(lua)).copy(value)
}

/// Copies plain data, userdata and step handles. Metatables are not copied.
pub(super) struct Copier {
    /// The tables being copied, outermost first.
    path: Vec<*const std::ffi::c_void>,
    /// The size of the copy so far. A table that holds one string or table many times is far larger
    /// as a copy than in Lua.
    bytes: usize,
    most_bytes: usize,
}

fn not_data(what: impl std::fmt::Display, remedy: &str) -> Diagnostic {
    Diagnostic::error("RECIPE_VALUE", format!("expected plain data or userdata, got {what}"))
        .remedy(remedy)
}

impl Copier {
    pub fn new(state: &State) -> Self {
        Self { path: Vec::new(), bytes: 0, most_bytes: state.monitor.limits.memory }
    }

    pub fn copy(&mut self, value: &mlua::Value) -> Result<Value> {
        self.bytes +=
            size_of::<Value>() + value.as_string().map_or(0, |text| text.as_bytes().len());
        if self.bytes > self.most_bytes {
            let message = format!("a copy needs more than {} MiB", self.most_bytes >> 20);
            return Err(Diagnostic::error("LIMIT_MEMORY", message)
                .remedy("pass less, keep it in userdata, or raise --max-memory"));
        }
        Ok(match value {
            mlua::Value::Nil => Value::Nil,
            mlua::Value::Boolean(value) => Value::Bool(*value),
            mlua::Value::Integer(number) => Value::Int(*number),
            mlua::Value::Number(number) => {
                Value::Float(if number.is_nan() { f64::NAN } else { *number })
            }
            mlua::Value::String(text) => Value::text(&*text.as_bytes()),
            mlua::Value::Table(table) => self.table(table)?,
            mlua::Value::UserData(data) if let Ok(instance) = data.borrow::<Instance>() => {
                Value::Object(instance.0.clone())
            }
            mlua::Value::UserData(data) if let Ok(handle) = data.borrow::<Handle>() => {
                Value::Step(handle.0.clone())
            }
            other => {
                let remedy =
                    "a step can call any function that it names, but cannot take or return one";
                return Err(not_data(format_args!("a {}", other.type_name()), remedy));
            }
        })
    }

    fn table(&mut self, table: &mlua::Table) -> Result<Value> {
        if self.path.contains(&table.to_pointer()) {
            return Err(not_data(
                "a table that contains itself",
                "refer to other items by name or number",
            ));
        }
        if self.path.len() >= MAX_DEPTH {
            return Err(not_data(
                format_args!("tables nested more than {MAX_DEPTH} deep"),
                "use a flat list",
            ));
        }
        self.path.push(table.to_pointer());
        let entry = |pair: mlua::Result<(mlua::Value, mlua::Value)>| {
            let (key, value) = pair.map_err(|error| super::raising::diagnostic(&error))?;
            let key = Key::try_from(self.copy(&key)?).map_err(|key| {
                not_data(format_args!("{} as a key", key.describe()), "use text or numbers as keys")
            })?;
            let value = self.copy(&value).map_err(|error| error.within(&path_part(&key)))?;
            Ok((key, value))
        };
        let copy = table.pairs().map(entry).collect::<Result<_>>()?;
        self.path.pop();
        Ok(Value::Table(copy))
    }
}

/// Builds tables in one fixed order, so that `#` of a list with gaps is the same every time.
pub(super) fn to_lua(lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
    Ok(match value {
        Value::Nil => mlua::Nil,
        Value::Bool(value) => mlua::Value::Boolean(*value),
        Value::Int(number) => mlua::Value::Integer(*number),
        Value::Float(number) => mlua::Value::Number(*number),
        Value::Text(text) => mlua::Value::String(lua.create_string(text)?),
        Value::Object(object) => State::of(lua).instance(lua, object)?,
        Value::Step(name) => mlua::Value::UserData(lua.create_userdata(Handle(name.clone()))?),
        Value::Table(table) => {
            let copy = lua.create_table_with_capacity(table.list.len(), table.fields.len())?;
            for (number, item) in (1..).zip(&table.list) {
                copy.raw_seti(number, to_lua(lua, item)?)?;
            }
            for (key, item) in &table.fields {
                let key = match key {
                    Key::Text(text) => mlua::Value::String(lua.create_string(text)?),
                    other => to_lua(lua, &other.clone().into())?,
                };
                copy.raw_set(key, to_lua(lua, item)?)?;
            }
            mlua::Value::Table(copy)
        }
    })
}
