//! Between [`Value`] and Rust's types, with errors that say what was expected and what came.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Deref;

use super::{Object, Types, UserData, Value};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Key, Table};

/// A type that has a name in LuaLS annotations.
pub(crate) trait Typed {
    /// The name. A type that needs a definition adds it to `types`.
    fn lua_type(types: &mut Types) -> String;
}

/// A type that a binding can take.
pub(crate) trait FromValue: Typed + Sized {
    fn from_value(value: Value) -> Result<Self>;
}

/// A type that a binding can return.
pub(crate) trait IntoValue: Typed {
    fn into_value(self) -> Value;
}

/// The error for a value that is not `what` ("a number").
pub(crate) fn expected(what: &str, value: &Value) -> Diagnostic {
    let error =
        Diagnostic::error("RECIPE_ARGUMENT", format!("expected {what}, got {}", value.describe()));
    match value {
        Value::Step(_) => {
            error.remedy("list the step among the needs; its value then arrives as an argument")
        }
        _ => error,
    }
}

/// Says that an error lies within a field, an item (`[3]`) or a parameter.
pub(crate) fn within(place: &str, error: Diagnostic) -> Diagnostic {
    let message = match error.message.strip_prefix("in `") {
        Some(rest) => format!("in `{place}{}{rest}", if rest.starts_with('[') { "" } else { "." }),
        None => format!("in `{place}`, {}", error.message),
    };
    Diagnostic { message, ..error }
}

/// Takes a field out of a table of settings.
pub(crate) fn field<T: FromValue>(
    table: &mut Table,
    name: &str,
    default: Option<fn() -> T>,
) -> Result<T> {
    match (table.take(name), default) {
        (Value::Nil, Some(default)) => Ok(default()),
        (value, _) => T::from_value(value).map_err(|error| within(name, error)),
    }
}

/// The error for a field or a choice that is not among the `known` ones.
pub(crate) fn unknown_name(kind: &str, name: &str, known: &[&str]) -> Diagnostic {
    Diagnostic::error("RECIPE_ARGUMENT", format!("there is no {kind} `{name}`"))
        .remedy(format!("use one of: {}", known.join(", ")))
        .suggest(name, known.iter().copied())
}

/// The table of settings in `value`, which may be left out and may have only the `known` fields.
pub(crate) fn no_other_fields(value: Value, known: &[&str]) -> Result<Table> {
    let table = match value {
        Value::Nil => Table::default(),
        Value::Table(table) if table.list.is_empty() => table,
        other => {
            return Err(expected(&format!("a table with the fields {}", known.join(", ")), &other));
        }
    };
    match table.fields.keys().map(Key::to_string).find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(unknown_name("field", &name, known)),
        None => Ok(table),
    }
}

macro_rules! simple {
    ($rust:ty, $lua:literal, from $from:expr, into $into:expr) => {
        impl Typed for $rust {
            fn lua_type(_: &mut Types) -> String {
                $lua.into()
            }
        }

        impl FromValue for $rust {
            fn from_value(value: Value) -> Result<Self> {
                $from(value)
            }
        }

        impl IntoValue for $rust {
            fn into_value(self) -> Value {
                $into(self)
            }
        }
    };
}

fn boolean(value: Value) -> Result<bool> {
    if let Value::Bool(value) = value { Ok(value) } else { Err(expected("true or false", &value)) }
}

fn number(value: Value) -> Result<f64> {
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

fn integer<T: TryFrom<i64>>(value: Value, least: i128, most: i128) -> Result<T> {
    let number = whole(&value).ok_or_else(|| expected("a whole number", &value))?;
    T::try_from(number)
        .map_err(|_| expected(&format!("a whole number from {least} to {most}"), &value))
}

fn bytes(value: Value) -> Result<Vec<u8>> {
    match value {
        Value::Text(bytes) => Ok(bytes),
        Value::Int(number) => Ok(number.to_string().into()),
        other => Err(expected("text", &other)),
    }
}

fn string(value: Value) -> Result<String> {
    String::from_utf8(bytes(value)?).map_err(|_| {
        Diagnostic::error("RECIPE_ARGUMENT", "the text is not UTF-8")
            .remedy("read text files with `fs.text`, which knows the other encodings")
    })
}

/// A Lua string that need not be UTF-8.
pub(crate) struct Bytes(pub Vec<u8>);

simple!(Value, "any", from Ok, into std::convert::identity);
simple!(bool, "boolean", from boolean, into Value::Bool);
simple!(f64, "number", from number, into Value::Float);
simple!(f32, "number", from |value| number(value).map(|number| number as f32), into |number: f32| Value::Float(number.into()));
simple!(String, "string", from string, into Value::text);
simple!(Bytes, "string", from |value| bytes(value).map(Bytes), into |bytes: Bytes| Value::Text(bytes.0));

macro_rules! integers {
    ($($rust:ty)*) => {$(
        simple!($rust, "integer",
            from |value| integer(value, <$rust>::MIN as i128, <$rust>::MAX as i128),
            into |number: $rust| Value::Int(number as i64));
    )*};
}

integers!(u8 u16 u32 u64 usize i16 i32 i64);

impl Typed for &str {
    fn lua_type(_: &mut Types) -> String {
        "string".into()
    }
}

impl IntoValue for &str {
    fn into_value(self) -> Value {
        Value::text(self)
    }
}

/// A type's name, bracketed if it could not take a suffix.
fn grouped<T: Typed>(types: &mut Types) -> String {
    let name = T::lua_type(types);
    if name.contains(['|', '?']) { format!("({name})") } else { name }
}

impl<T: Typed> Typed for Option<T> {
    fn lua_type(types: &mut Types) -> String {
        T::lua_type(types).trim_end_matches('?').to_owned() + "?"
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Result<Self> {
        if let Value::Nil = value { Ok(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value(self) -> Value {
        self.map(T::into_value).unwrap_or_default()
    }
}

impl<T: Typed> Typed for Vec<T> {
    fn lua_type(types: &mut Types) -> String {
        grouped::<T>(types) + "[]"
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Table(table) if table.fields.is_empty() => {
                let item = |(number, item)| {
                    T::from_value(item).map_err(|error| within(&format!("[{number}]"), error))
                };
                (1_u32..).zip(table.list).map(item).collect()
            }
            other => Err(expected("a list without gaps or named fields", &other)),
        }
    }
}

impl<T: IntoValue> IntoValue for Vec<T> {
    fn into_value(self) -> Value {
        Value::Table((1..).map(Key::Int).zip(self.into_iter().map(T::into_value)).collect())
    }
}

impl<T: Typed, const N: usize> Typed for [T; N] {
    fn lua_type(types: &mut Types) -> String {
        Vec::<T>::lua_type(types)
    }
}

impl<T: FromValue, const N: usize> FromValue for [T; N] {
    fn from_value(value: Value) -> Result<Self> {
        let wrong = |items: Vec<T>| {
            Diagnostic::error(
                "RECIPE_ARGUMENT",
                format!("expected a list of {N} items, got {}", items.len()),
            )
        };
        Vec::from_value(value)?.try_into().map_err(wrong)
    }
}

impl<T: IntoValue, const N: usize> IntoValue for [T; N] {
    fn into_value(self) -> Value {
        Vec::from(self).into_value()
    }
}

impl<K: Typed, V: Typed> Typed for BTreeMap<K, V> {
    fn lua_type(types: &mut Types) -> String {
        format!("table<{}, {}>", K::lua_type(types), V::lua_type(types))
    }
}

impl<K: FromValue + Ord, V: FromValue> FromValue for BTreeMap<K, V> {
    fn from_value(value: Value) -> Result<Self> {
        let Value::Table(table) = value else { return Err(expected("a table", &value)) };
        let entry = |(key, value): (Key, Value)| {
            let value = V::from_value(value).map_err(|error| within(&key.to_string(), error))?;
            Ok((K::from_value(key.into())?, value))
        };
        table.into_entries().map(entry).collect()
    }
}

impl<K: IntoValue, V: IntoValue> IntoValue for BTreeMap<K, V> {
    fn into_value(self) -> Value {
        Value::Table(
            self.into_iter()
                .filter_map(|(key, value)| {
                    Some((key.into_value().try_into().ok()?, value.into_value()))
                })
                .collect(),
        )
    }
}

impl<T: UserData> Typed for T {
    fn lua_type(_: &mut Types) -> String {
        T::NAME.into()
    }
}

impl<T: UserData> IntoValue for T {
    fn into_value(self) -> Value {
        Value::Object(Object::new(self))
    }
}

/// Userdata as an argument: shared, not copied.
#[derive(Clone)]
pub(crate) struct Ref<T>(Object, PhantomData<T>);

impl<T: UserData> Deref for Ref<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.get().expect("the type was checked when the reference was made")
    }
}

impl<T: UserData> Typed for Ref<T> {
    fn lua_type(_: &mut Types) -> String {
        T::NAME.into()
    }
}

impl<T: UserData> FromValue for Ref<T> {
    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Object(object) if object.get::<T>().is_some() => Ok(Self(object, PhantomData)),
            other => Err(expected(&format!("a value of type {}", T::NAME), &other)),
        }
    }
}

/// An argument that may be of two types. The left is tried first.
pub(crate) enum Either<L, R> {
    Left(L),
    Right(R),
}

impl<L: Typed, R: Typed> Typed for Either<L, R> {
    fn lua_type(types: &mut Types) -> String {
        format!("{}|{}", L::lua_type(types).trim_end_matches('?'), R::lua_type(types))
    }
}

impl<L: FromValue, R: FromValue> FromValue for Either<L, R> {
    fn from_value(value: Value) -> Result<Self> {
        L::from_value(value.clone()).map(Self::Left).or_else(|left| {
            // The side that got past the value's outermost shape has more to say.
            let is_shallow = |error: &Diagnostic| error.message.starts_with("expected ");
            match R::from_value(value.clone()) {
                Ok(right) => Ok(Self::Right(right)),
                Err(_) if !is_shallow(&left) => Err(left),
                Err(right) if !is_shallow(&right) => Err(right),
                Err(_) => Err(expected(
                    &Self::lua_type(&mut Types::default()).replace('|', " or ").replace('?', ""),
                    &value,
                )),
            }
        })
    }
}
