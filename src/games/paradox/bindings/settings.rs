//! Lets types with a JSON Schema be Lua arguments. The schema validates them, and provides their
//! types for editors.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::bind::schema::operation_type;
use crate::bind::{FromValue, Plain, Typed, Types, Value};
use crate::diagnostic::Result;
use crate::games::paradox::edit::request;
use crate::games::paradox::edit::schema::{self, Dialect};

/// An argument given as a Lua table that mirrors the type's JSON, with its fields in snake case.
pub(crate) struct Settings<T>(pub T);

/// A table's integer keys, such as province IDs, become text as in JSON.
fn to_json(value: Value) -> Result<Json> {
    match value {
        Value::Table(table) if table.fields.is_empty() => {
            table.list.into_iter().map(to_json).collect()
        }
        Value::Table(table) => {
            let field = |key: String, value| {
                to_json(value).map_err(|error| error.within(&key)).map(|json| (key, json))
            };
            table.into_entries().map(|(key, value)| field(key.to_string(), value)).collect()
        }
        plain => Plain::from_value(plain).map(|Plain(json)| json),
    }
}

impl<T: JsonSchema + DeserializeOwned> FromValue for Settings<T> {
    fn from_value(value: Value) -> Result<Self> {
        let json = to_json(value)?;
        request::parse(if json.is_null() { Json::Array(Vec::new()) } else { json }, Dialect::Lua)
            .map(Self)
    }
}

/// The class of `…::games::hoi4::rewrite::CreateState` is `hoi4.CreateState`.
fn class_name(path: &str, name: &str) -> String {
    let game = path.split("::").skip_while(|part| *part != "games").nth(1);
    format!("{}.{name}", game.unwrap_or("settings"))
}

impl<T: JsonSchema> Typed for Settings<T> {
    fn lua_type(types: &mut Types) -> String {
        let class = class_name(std::any::type_name::<T>(), &T::schema_name());
        operation_type(types, class, &schema::of::<T>())
    }
}
