//! Data that declares no shape: any JSON, and an embedder's serde types.

use std::fmt;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserializer, Serialize};

use super::check::{expected, unknown_name, whole};
use super::{FromValue, IntoValue, Typed, Types, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Key, Table};

/// A serde type, as the Lua table that looks like its JSON. Editors see `any`.
pub(crate) struct Plain<T>(pub T);

impl<T> Typed for Plain<T> {
    fn lua_type(_: &mut Types) -> String {
        "any".into()
    }
}

fn with_path(error: serde_path_to_error::Error<Mismatch>) -> Diagnostic {
    let places = error.path().iter().rev().map(|segment| match segment {
        serde_path_to_error::Segment::Seq { index } => format!("[{}]", index + 1),
        named => named.to_string(),
    });
    places.fold(error.inner().0.clone(), |error, place| error.within(&place))
}

impl<T: DeserializeOwned> FromValue for Plain<T> {
    fn from_value(value: Value) -> Result<Self> {
        match serde_path_to_error::deserialize(ValueDeserializer(value)) {
            Ok(data) => Ok(Self(data)),
            Err(error) => Err(with_path(error)),
        }
    }
}

impl<T: Serialize> IntoValue for Plain<T> {
    fn into_value(self) -> Value {
        from_json(serde_json::to_value(self.0).expect("data for recipes has a JSON form"), false)
    }
}

/// A request keeps its nulls, since they differ from fields that are left out. Lua cannot hold
/// them.
pub(crate) fn from_json(json: serde_json::Value, keeps_nulls: bool) -> Value {
    use serde_json::Value as Json;
    let mut table = Table::default();
    match json {
        Json::Null => return Value::Nil,
        Json::Bool(value) => return Value::Bool(value),
        Json::Number(number) => {
            let float = number.as_f64().map(Value::Float);
            return number.as_i64().map(Value::Int).or(float).unwrap_or_default();
        }
        Json::String(text) => return Value::text(text),
        Json::Array(items) => {
            table.list.extend(items.into_iter().map(|item| from_json(item, keeps_nulls)));
        }
        Json::Object(fields) => {
            for (name, value) in fields {
                table.fields.insert(Key::Text(name.into()), from_json(value, keeps_nulls));
            }
        }
    }
    Value::Table(if keeps_nulls { table } else { table.into_entries().collect() })
}

#[derive(Debug)]
struct Mismatch(Diagnostic);

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Mismatch {}

impl de::Error for Mismatch {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Diagnostic::error("RECIPE_ARGUMENT", message.to_string()))
    }

    fn invalid_type(got: de::Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        Self::custom(format!("expected {expected}, got {got}"))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        Self(unknown_name("field", name, known))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self(unknown_name("choice", name, known).blaming_value(&name))
    }
}

struct ValueDeserializer(Value);

impl IntoDeserializer<'_, Mismatch> for ValueDeserializer {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

fn entries<'de>(
    entries: impl Iterator<Item = (Key, Value)>,
) -> MapDeserializer<'de, impl Iterator<Item = (ValueDeserializer, ValueDeserializer)>, Mismatch> {
    MapDeserializer::new(
        entries.map(|(key, value)| (ValueDeserializer(key.into()), ValueDeserializer(value))),
    )
}

impl<'de> Deserializer<'de> for ValueDeserializer {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if let Some(number) = whole(&self.0) {
            return visitor.visit_i64(number);
        }
        match self.0 {
            Value::Nil => visitor.visit_unit(),
            Value::Bool(value) => visitor.visit_bool(value),
            Value::Float(number) if number.is_finite() => visitor.visit_f64(number),
            Value::Text(_) => visitor.visit_string(String::from_value(self.0).map_err(Mismatch)?),
            Value::Table(table) if table.fields.is_empty() => {
                SeqDeserializer::new(table.list.into_iter().map(ValueDeserializer))
                    .deserialize_any(visitor)
            }
            Value::Table(table) => entries(table.into_entries()).deserialize_any(visitor),
            other => Err(Mismatch(expected("plain data", &other))),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        if let Value::Nil = self.0 { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Table(table) => entries(table.into_entries()).deserialize_any(visitor),
            other => Err(Mismatch(expected("a table", &other))),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Nil => entries(std::iter::empty()).deserialize_any(visitor),
            _ => self.deserialize_map(visitor),
        }
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_string(String::from_value(self.0).map_err(Mismatch)?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.deserialize_identifier(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        match self.0 {
            Value::Table(table) => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(table.into_entries())))
            }
            word => {
                visitor.visit_enum(String::from_value(word).map_err(Mismatch)?.into_deserializer())
            }
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct seq tuple tuple_struct ignored_any
    }
}
