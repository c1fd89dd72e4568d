//! The JSON Schema of a typed request, and checking a request against it with plain messages.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value};

use super::codes;
use crate::bind::schema::{entries, forms, is_required, only_value, snake_case, types, words};
use crate::diagnostic::{Diagnostic, Result};

/// The kind of subject of an error about a field that a request lacks.
pub(crate) const MISSING_FIELD: &str = "missing field";

/// How the fields of a request are spelt.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dialect {
    Json,
    /// Fields are in snake case, `false` stands for null, and an empty table for an empty object.
    /// A field that has only one possible value may be left out.
    Lua,
}

impl Dialect {
    pub fn spell(self, field: &str) -> String {
        if self == Self::Lua { snake_case(field) } else { field.to_owned() }
    }
}

/// A type's schema, with no references, and with no room for unknown fields.
pub(crate) fn of<T: JsonSchema>() -> Value {
    fn close(schema: &mut schemars::Schema) {
        if schema.get("properties").is_some() {
            schema.insert("additionalProperties".into(), false.into());
        }
        if let Some(format) = schema.remove("format").filter(|_| schema.get("maximum").is_none()) {
            let most = [("uint32", u32::MAX), ("int32", i32::MAX as u32)]
                .into_iter()
                .find(|kind| format == kind.0);
            schema.ensure_object().extend(most.map(|(_, most)| ("maximum".into(), most.into())));
        }
        schema.remove("title");
    }
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        (settings.inline_subschemas, settings.meta_schema) = (true, None);
    });
    let settings = settings.with_transform(schemars::transform::RecursiveTransform(close));
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// A value on its way through a schema.
struct Walk<'a> {
    dialect: Dialect,
    place: &'a str,
}

/// Checks a value, and gives it in the JSON dialect. Messages start with the field's path.
pub(crate) fn conform(value: Value, schema: &Value, dialect: Dialect) -> Result<Value> {
    Walk { dialect, place: "" }.any(value, schema)
}

impl Walk<'_> {
    fn fault(&self, what: impl std::fmt::Display) -> Diagnostic {
        let place =
            if self.place.is_empty() { "it".to_owned() } else { format!("`{}`", self.place) };
        codes::REQUEST_INVALID.say(format!("{place} {what}"))
    }

    /// The fault of an object that lacks a field. Its subject is that field's path.
    fn lacks(&self, field: &str) -> Diagnostic {
        let path = format!("{}.{field}", self.place);
        self.fault(format!("lacks `{field}`")).about(MISSING_FIELD, path.trim_start_matches('.'))
    }

    fn inside(&self, step: &str, value: Value, schema: &Value) -> Result<Value> {
        let dot = if self.place.is_empty() || step.starts_with('[') { "" } else { "." };
        Walk { dialect: self.dialect, place: &format!("{}{dot}{step}", self.place) }
            .any(value, schema)
            .map_err(|error| error.blaming(step))
    }

    fn any(&self, value: Value, schema: &Value) -> Result<Value> {
        let forms = forms(schema);
        let allows = |kind: &str| forms.iter().any(|form| types(form).contains(&kind));
        let value = match value {
            Value::Bool(false)
                if self.dialect == Dialect::Lua && allows("null") && !allows("boolean") =>
            {
                Value::Null
            }
            Value::Array(items)
                if self.dialect == Dialect::Lua && allows("object") && !allows("array") =>
            {
                (1..)
                    .zip(items)
                    .filter(|item| !item.1.is_null())
                    .map(|(at, item): (u32, _)| (at.to_string(), item))
                    .collect()
            }
            Value::Number(number) => match number
                .as_f64()
                .filter(|n| number.is_f64() && n.fract() == 0.0 && n.abs() < 1e15)
            {
                Some(whole) => (whole as i64).into(),
                None => number.into(),
            },
            other => other,
        };
        let fits = |kind: &str| match &value {
            Value::Null => kind == "null",
            Value::Bool(_) => kind == "boolean",
            Value::Number(number) => kind == "number" || kind == "integer" && !number.is_f64(),
            Value::String(_) => kind == "string",
            Value::Array(_) => kind == "array",
            Value::Object(_) => kind == "object",
        };
        let fitting: Vec<_> = forms
            .iter()
            .copied()
            .filter(|form| types(form).is_empty() || types(form).into_iter().any(fits))
            .collect();
        let Some(&form) = fitting.first() else {
            let mut wanted: Vec<_> = forms.iter().flat_map(|form| types(form)).collect();
            wanted.dedup();
            let shown: String = value.to_string().chars().take(40).collect();
            return Err(
                self.fault(format!("must be of the type {}, not {shown}", wanted.join(" or ")))
            );
        };
        match value {
            _ if types(form).is_empty() => return Ok(value),
            Value::Object(fields) => return self.object(self.tagged(&fields, &fitting)?, fields),
            Value::Array(items) => {
                self.within(items.len() as f64, form, ["minItems", "maxItems"], " items")?;
                let first = usize::from(self.dialect == Dialect::Lua);
                return (first..)
                    .zip(items)
                    .map(|(at, item)| self.inside(&format!("[{at}]"), item, &form["items"]))
                    .collect();
            }
            Value::String(ref text) => {
                self.word(text, &fitting.iter().flat_map(|form| words(form)).collect::<Vec<_>>())?;
                self.within(
                    text.chars().count() as f64,
                    form,
                    ["minLength", "maxLength"],
                    " characters",
                )?;
            }
            Value::Number(ref number) => {
                self.within(number.as_f64().unwrap_or_default(), form, ["minimum", "maximum"], "")?
            }
            _ => {}
        }
        Ok(value)
    }

    fn within(&self, found: f64, form: &Value, limits: [&str; 2], unit: &str) -> Result<()> {
        match limits.map(|limit| form[limit].as_f64()) {
            [Some(least), _] if found < least => {
                Err(self.fault(format!("must be at least {least}{unit}, not {found}")))
            }
            [_, Some(most)] if found > most => {
                Err(self.fault(format!("must be at most {most}{unit}, not {found}")))
            }
            _ => Ok(()),
        }
    }

    fn word(&self, text: &str, known: &[&str]) -> Result<()> {
        if known.is_empty() || known.contains(&text) {
            return Ok(());
        }
        let error = self
            .fault(format!("cannot be {text:?}"))
            .remedy(format!("use one of: {}", known.join(", ")));
        Err(error.suggest(text, known.iter().copied()))
    }

    /// The one of several forms of object that a field with a fixed word picks.
    fn tagged<'s>(&self, fields: &Map<String, Value>, forms: &[&'s Value]) -> Result<&'s Value> {
        let mut properties = forms[0]["properties"].as_object().into_iter().flatten();
        let Some((tag, _)) =
            properties.find(|field| forms.len() > 1 && field.1["const"].is_string())
        else {
            return Ok(forms[0]);
        };
        let known: Vec<_> = forms.iter().flat_map(|form| words(&form["properties"][tag])).collect();
        let Some(given) = fields.get(tag).and_then(Value::as_str) else {
            return Err(self.lacks(tag).remedy(format!("give one of: {}", known.join(", "))));
        };
        Walk {
            dialect: self.dialect,
            place: format!("{}.{tag}", self.place).trim_start_matches('.'),
        }
        .word(given, &known)?;
        Ok(forms.iter().find(|form| form["properties"][tag]["const"] == given).unwrap_or(&forms[0]))
    }

    fn object(&self, form: &Value, fields: Map<String, Value>) -> Result<Value> {
        let Some(properties) = form["properties"].as_object() else {
            let entry = |(key, value): (String, Value)| {
                if form["patternProperties"].is_object() && key.parse::<u32>().is_err() {
                    return Err(self.fault(format!("has the key {key:?}, which is not an ID")));
                }
                self.inside(&key, value, entries(form)).map(|value| (key, value))
            };
            return fields.into_iter().map(entry).collect();
        };
        let spelt: Vec<_> = properties.keys().map(|name| self.dialect.spell(name)).collect();
        let mut result = Map::new();
        for (key, value) in fields {
            let Some((_, (name, schema))) =
                spelt.iter().zip(properties).find(|known| *known.0 == key)
            else {
                let error = self
                    .fault(format!("has no field `{key}`"))
                    .blaming(&key)
                    .remedy(format!("use only: {}", spelt.join(", ")));
                return Err(error.suggest(&key, spelt.iter().map(String::as_str)));
            };
            result.insert(name.clone(), self.inside(&key, value, schema)?);
        }
        for (name, schema) in properties.iter().filter(|_| self.dialect == Dialect::Lua) {
            if is_required(form, name)
                && let Some(value) = only_value(schema)
            {
                result.entry(name).or_insert(value);
            }
        }
        match properties.keys().find(|name| is_required(form, name) && !result.contains_key(*name))
        {
            Some(name) => Err(self.lacks(&self.dialect.spell(name))),
            None => Ok(result.into()),
        }
    }
}
