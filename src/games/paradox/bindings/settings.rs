//! Types that have a JSON Schema as arguments. The schema checks them, and types them for editors.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use crate::bind::{Data, FromValue, Typed, Types, Value, within};
use crate::diagnostic::Result;
use crate::games::paradox::edit::request;
use crate::games::paradox::edit::schema::{self, Dialect};

/// The Lua table that looks like a type's JSON, with its fields in snake case.
pub(crate) struct Settings<T>(pub T);

/// A table's integer keys, such as province IDs, become text as in JSON.
fn to_json(value: Value) -> Result<Json> {
    match value {
        Value::Table(table) if table.fields.is_empty() => {
            table.list.into_iter().map(to_json).collect()
        }
        Value::Table(table) => {
            let field = |key: String, value| {
                to_json(value).map_err(|error| within(&key, error)).map(|json| (key, json))
            };
            table.into_entries().map(|(key, value)| field(key.to_string(), value)).collect()
        }
        plain => Data::from_value(plain).map(|Data(json)| json),
    }
}

impl<T: JsonSchema + DeserializeOwned> FromValue for Settings<T> {
    fn from_value(value: Value) -> Result<Self> {
        let json = to_json(value)?;
        request::parse(if json.is_null() { Json::Array(Vec::new()) } else { json }, Dialect::Lua)
            .map(Self)
    }
}

impl<T: JsonSchema> Typed for Settings<T> {
    fn lua_type(types: &mut Types) -> String {
        let (name, schema) = (std::any::type_name::<T>(), schema::of::<T>());
        // `…::games::hoi4::rewrite::CreateState` is `hoi4.CreateState`.
        let game =
            name.split("::").skip_while(|part| *part != "games").nth(1).unwrap_or("settings");
        let class = format!("{game}.{}", T::schema_name());
        let field = |(field, lua_type, doc): (String, String, &str)| {
            format!("---@field {field} {lua_type} {}\n", doc.replace('\n', " "))
        };
        types.define(
            name,
            format!("---@class {class}\n{}", fields(&schema).map(field).collect::<String>()),
        );
        if schema["required"].is_null() { class + "?" } else { class }
    }
}

/// Each field's name, with `?` if it may be left out, its type and its description.
fn fields(form: &Json) -> impl Iterator<Item = (String, String, &str)> {
    form["properties"].as_object().into_iter().flatten().map(|(name, field)| {
        let mark = if schema::is_required(form, name) { "" } else { "?" };
        (
            Dialect::Lua.spell(name) + mark,
            lua_type(field),
            field["description"].as_str().unwrap_or_default(),
        )
    })
}

fn lua_type(field: &Json) -> String {
    let one = |form: &Json, kind: &str| match kind {
        "null" => "false".to_owned(),
        "string" if schema::words(form).next().is_some() => {
            schema::words(form).map(|word| format!("{word:?}")).collect::<Vec<_>>().join("|")
        }
        "array" => format!("({})[]", lua_type(&form["items"])),
        "object" if form["properties"].is_object() => {
            let fields: Vec<_> =
                fields(form).map(|(name, lua_type, _)| format!("{name}: {lua_type}")).collect();
            format!("{{ {} }}", fields.join(", "))
        }
        "object" => {
            let key = if form["patternProperties"].is_object() { "integer" } else { "string" };
            format!("table<{key}, {}>", lua_type(schema::entries(form)))
        }
        plain => plain.to_owned(),
    };
    let forms = schema::forms(field).into_iter();
    let all: Vec<_> = forms
        .flat_map(|form| schema::types(form).into_iter().map(move |kind| one(form, kind)))
        .collect();
    if all.is_empty() { "any".to_owned() } else { all.join("|") }
}
