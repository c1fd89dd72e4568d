//! Checks a value from a recipe or a request against the JSON Schema of a serde type.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::check::{self, Limits, chosen, expected};
use super::schema::{self, entries, forms, is_required, only_value, snake_case, types, words};
use super::{FromValue, Plain, attempt};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Key, Table, Value};

/// The language that a value was written in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    Json,
    /// Fields are in snake case, `false` stands for null, and lists count from 1.
    /// A field that has only one possible value may be left out.
    Lua,
}

/// Checks a value against its type's schema, and converts it.
pub(crate) fn read<T: DeserializeOwned + JsonSchema>(value: Value, dialect: Dialect) -> Result<T> {
    match serde_json::from_value(attempt!(conform(value, &schema::of::<T>(), dialect))) {
        Ok(data) => Ok(data),
        Err(error) => Err(Diagnostic::error("RECIPE_ARGUMENT", error.to_string())),
    }
}

fn conform(value: Value, root: &Json, dialect: Dialect) -> Result<Json> {
    let walk = Walk { root, is_lua: dialect == Dialect::Lua };
    match value {
        // A recipe may leave out a whole table of settings.
        Value::Nil if walk.is_lua && root["properties"].is_object() => walk.record(value, root),
        _ => walk.any(value, root),
    }
}

fn limits(form: &Json, [least, most]: [&str; 2]) -> Limits {
    [form[least].as_f64().unwrap_or(-f64::INFINITY), form[most].as_f64().unwrap_or(f64::INFINITY)]
}

/// What some forms allow, as an error says it.
fn wanted(forms: &[&Json]) -> String {
    let mut names = Vec::new();
    for form in forms {
        for kind in types(form) {
            match kind {
                "boolean" => names.push("true or false".to_owned()),
                "integer" => names.push("a whole number".to_owned()),
                "number" => names.push("a number".to_owned()),
                "string" if words(form).next().is_none() => names.push("text".to_owned()),
                "string" => names.extend(words(form).map(|word| format!("{word:?}"))),
                "array" => names.push("a list".to_owned()),
                "object" => names.push("a table".to_owned()),
                _ => {}
            }
        }
    }
    names.dedup();
    names.join(" or ")
}

/// Of several forms of object, the one that a field with a fixed word picks.
fn tagged<'a>(value: &Value, forms: &[&'a Json]) -> Result<&'a Json> {
    let mut properties = forms[0]["properties"].as_object().into_iter().flatten();
    let tag = properties.find(|(_, field)| forms.len() > 1 && field["const"].is_string());
    let (Some((tag, _)), Value::Table(table)) = (tag, value) else { return Ok(forms[0]) };
    let tags: Vec<_> = forms.iter().map(|form| &form["properties"][tag]).collect();
    let known: Vec<_> = tags.iter().map(|tag| tag["const"].as_str().unwrap_or_default()).collect();
    let position = match table.fields.get(&Key::Text(tag.clone().into())) {
        Some(word) => chosen(word.clone(), &known),
        None => Err(expected(&wanted(&tags), &Value::Nil)),
    };
    Ok(forms[position.map_err(|error| error.within(tag))?])
}

/// Each method checks a value, and gives the JSON that serde reads it from.
struct Walk<'a> {
    root: &'a Json,
    is_lua: bool,
}

impl Walk<'_> {
    /// The JSON type that a value is taken for, where a schema allows the types `allowed`.
    fn type_of(&self, value: &Value, allowed: &[&str]) -> &'static str {
        let allows = |kind| allowed.contains(&kind);
        match value {
            Value::Nil => "null",
            Value::Bool(false) if self.is_lua && !allows("boolean") => "null",
            Value::Bool(_) => "boolean",
            Value::Int(_) | Value::Float(_) if allows("number") => "number",
            Value::Int(_) if self.is_lua && !allows("integer") => "string",
            Value::Int(_) | Value::Float(_) => "integer",
            Value::Text(_) => "string",
            Value::Table(table) if table.fields.is_empty() && allows("array") => "array",
            Value::Table(Table { list, .. }) if self.is_lua || list.is_empty() => "object",
            Value::Table(_) => "array",
            Value::Object(_) | Value::Step(_) => "userdata",
        }
    }

    fn any(&self, value: Value, schema: &Json) -> Result<Json> {
        let mut forms = forms(if schema["$ref"] == "#" { self.root } else { schema });
        let allowed: Vec<_> = forms.iter().flat_map(|form| types(form)).collect();
        if allowed.is_empty() {
            return Plain::from_value(value).map(|Plain(json)| json);
        }
        let kind = self.type_of(&value, &allowed);
        if !allowed.contains(&kind) {
            return Err(expected(&wanted(&forms), &value));
        }
        forms.retain(|form| types(form).contains(&kind));
        let form = forms[0];
        match kind {
            "boolean" => check::boolean(value).map(Json::from),
            "integer" => {
                check::integer(&value, limits(form, ["minimum", "maximum"])).map(Json::from)
            }
            "number" => {
                let number = check::number(value.clone())?;
                check::in_range("a number", &value, number, limits(form, ["minimum", "maximum"]))?;
                Ok(check::whole(&value).map_or(number.into(), Json::from))
            }
            "string" if words(form).next().is_some() => {
                let known: Vec<_> = forms.iter().flat_map(|form| words(form)).collect();
                Ok(known[chosen(value, &known)?].into())
            }
            "string" => {
                let (text, limits) =
                    (check::string(value)?, limits(form, ["minLength", "maxLength"]));
                check::length(text.chars().count(), limits, "characters").map(|()| text.into())
            }
            "array" => self.list(value, form),
            "object" if form["properties"].is_object() => {
                let form = tagged(&value, &forms)?;
                self.record(value, form)
            }
            "object" => self.map(value, form),
            _ => Ok(Json::Null),
        }
    }

    fn list(&self, value: Value, form: &Json) -> Result<Json> {
        let mut items = Vec::new();
        let take = &mut |item| self.any(item, &form["items"]).map(|item| items.push(item)).err();
        check::each_item(value, self.is_lua.into(), take).map_or(Ok(()), Err)?;
        check::length(items.len(), limits(form, ["minItems", "maxItems"]), "items")?;
        Ok(items.into())
    }

    fn map(&self, value: Value, form: &Json) -> Result<Json> {
        let mut map = Map::new();
        let mut add = |key: Value, value| -> Result<()> {
            let name = check::string(key.clone())?;
            if form["patternProperties"].is_object() && name.parse::<u32>().is_err() {
                return Err(expected("an ID as the key", &key));
            }
            map.insert(name, self.any(value, entries(form))?);
            Ok(())
        };
        check::each_entry(value, &mut |key, value| add(key, value).err()).map_or(Ok(()), Err)?;
        Ok(map.into())
    }

    fn record(&self, value: Value, form: &Json) -> Result<Json> {
        let properties = || form["properties"].as_object().into_iter().flatten();
        let spell = |name: &String| if self.is_lua { snake_case(name) } else { name.clone() };
        let spelt: Vec<_> = properties().map(|(name, _)| spell(name)).collect();
        let known: Vec<_> = spelt.iter().map(String::as_str).collect();
        let (mut table, mut record) = (check::no_other_fields(value, &known)?, Map::new());
        for ((name, schema), key) in properties().zip(known) {
            let field = match table.fields.remove(&Key::Text(key.into())) {
                Some(value) => self.any(value, schema),
                None if !is_required(form, name) => continue,
                None => match only_value(schema) {
                    Some(only) if self.is_lua => Ok(only),
                    _ => self.any(Value::Nil, schema),
                },
            };
            record.insert(name.clone(), field.map_err(|error| error.within(key))?);
        }
        Ok(record.into())
    }
}
