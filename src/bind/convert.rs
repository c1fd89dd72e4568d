//! Converts between [`Value`] and Rust types, with errors that say what was expected and what was
//! given.
//!
//! The generic functions here are compiled once for each type that a binding uses. So they only
//! `match` and loop, and leave the rest to functions that are not generic.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Deref;

use super::{Object, TypeOf, Types, UserData, Value};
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

/// Blames a value, if it is one that can be searched for in a recipe.
pub(crate) fn blaming_value(error: Diagnostic, value: &Value) -> Diagnostic {
    match value {
        Value::Text(text) => error.blaming_value(&String::from_utf8_lossy(text)),
        Value::Int(number) => error.blaming_value(number),
        Value::Float(number) => error.blaming_value(number),
        _ => error,
    }
}

/// A key as a part of the path of a setting.
pub(crate) fn path_part(key: &Key) -> String {
    if let Key::Text(_) = key { key.to_string() } else { format!("[{key}]") }
}

/// The error for a value that is not `what` ("a number").
pub(crate) fn expected(what: &str, value: &Value) -> Diagnostic {
    let message = format!("expected {what}, got {}", value.describe());
    let mut error = blaming_value(Diagnostic::error("RECIPE_ARGUMENT", message), value);
    error.blame_mut().is_wrong_type = true;
    match value {
        Value::Step(_) => {
            error.remedy("list the step among the needs; its value then arrives as an argument")
        }
        _ => error,
    }
}

/// Takes a field out of a table of settings.
pub(crate) fn field<T: FromValue>(
    table: &mut Table,
    name: &str,
    default: Option<fn() -> T>,
) -> Result<T> {
    let value = table.take(name);
    if let (Value::Nil, Some(default)) = (&value, default) {
        return Ok(default());
    }
    match T::from_value(value) {
        Err(error) => Err(error.within(name)),
        converted => converted,
    }
}

/// The error for a field or a choice that is not among the `known` ones.
pub(crate) fn unknown_name(kind: &str, name: &str, known: &[&str]) -> Diagnostic {
    Diagnostic::error("RECIPE_ARGUMENT", format!("there is no {kind} `{name}`"))
        .remedy(format!("use one of: {}", known.join(", ")))
        .suggest(name, known.iter().copied())
}

/// The position of a value among the words of a choice.
pub(crate) fn chosen(value: Value, words: &[&str]) -> Result<usize> {
    let word = string(value)?;
    let position = words.iter().position(|known| *known == word);
    position.ok_or_else(|| unknown_name("choice", &word, words).blaming_value(&word))
}

/// The name of a struct's field in Lua.
pub(crate) const fn plain_name(name: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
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
        Some(name) => Err(unknown_name("field", &name, known).blaming(&name)),
        None => Ok(table),
    }
}

/// A table that is being filled, entry by entry.
#[derive(Default)]
pub(crate) struct Entries(Vec<(Key, Value)>);

impl Entries {
    fn add(&mut self, key: Value, value: Value) {
        if let Ok(key) = Key::try_from(key) {
            self.0.push((key, value));
        }
    }

    pub fn add_field(&mut self, name: &str, value: Value) {
        self.add(Value::text(name), value);
    }

    fn add_item(&mut self, value: Value) {
        self.0.push((Key::Int(self.0.len() as i64 + 1), value));
    }

    pub fn finish(self) -> Value {
        Value::Table(self.0.into_iter().collect())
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

fn integer(value: &Value, least: i128, most: i128) -> Result<i64> {
    match whole(value) {
        Some(number) if (least..=most).contains(&number.into()) => Ok(number),
        Some(..0) if least == 0 && most > u16::MAX.into() => Err(expected("0 or more", value)),
        Some(_) => Err(expected(&format!("a whole number from {least} to {most}"), value)),
        None => Err(expected("a whole number", value)),
    }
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
            from |value| integer(&value, <$rust>::MIN as i128, <$rust>::MAX as i128).map(|number| number as $rust),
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

fn optional_type(name: String) -> String {
    name.trim_end_matches('?').to_owned() + "?"
}

impl<T: Typed> Typed for Option<T> {
    fn lua_type(types: &mut Types) -> String {
        optional_type(T::lua_type(types))
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: Value) -> Result<Self> {
        if let Value::Nil = value {
            return Ok(None);
        }
        match T::from_value(value) {
            Ok(converted) => Ok(Some(converted)),
            Err(error) => Err(error),
        }
    }
}

impl<T: IntoValue> IntoValue for Option<T> {
    fn into_value(self) -> Value {
        match self {
            Some(value) => value.into_value(),
            None => Value::Nil,
        }
    }
}

pub(super) fn list_type(item: String) -> String {
    if item.contains(['|', '?']) { format!("({item})[]") } else { item + "[]" }
}

impl<T: Typed> Typed for Vec<T> {
    fn lua_type(types: &mut Types) -> String {
        list_type(T::lua_type(types))
    }
}

fn each_item(list: Value, take: &mut dyn FnMut(Value) -> Option<Diagnostic>) -> Option<Diagnostic> {
    match list {
        Value::Table(table) if table.fields.is_empty() => (1_u32..)
            .zip(table.list)
            .find_map(|(number, item)| Some(take(item)?.within(&format!("[{number}]")))),
        other => Some(expected("a list without gaps or named fields", &other)),
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: Value) -> Result<Self> {
        let mut items = Vec::new();
        let error = each_item(value, &mut |item| match T::from_value(item) {
            Ok(item) => {
                items.push(item);
                None
            }
            Err(error) => Some(error),
        });
        match error {
            Some(error) => Err(error),
            None => Ok(items),
        }
    }
}

impl<T: IntoValue> IntoValue for Vec<T> {
    fn into_value(self) -> Value {
        let mut entries = Entries::default();
        for item in self {
            entries.add_item(item.into_value());
        }
        entries.finish()
    }
}

impl<T: Typed, const N: usize> Typed for [T; N] {
    fn lua_type(types: &mut Types) -> String {
        Vec::<T>::lua_type(types)
    }
}

fn wrong_length(wanted: usize, given: usize) -> Diagnostic {
    Diagnostic::error("RECIPE_ARGUMENT", format!("expected a list of {wanted} items, got {given}"))
}

impl<T: FromValue, const N: usize> FromValue for [T; N] {
    fn from_value(value: Value) -> Result<Self> {
        Self::try_from(Vec::from_value(value)?).map_err(|items| wrong_length(N, items.len()))
    }
}

impl<T: IntoValue, const N: usize> IntoValue for [T; N] {
    fn into_value(self) -> Value {
        Vec::from(self).into_value()
    }
}

fn map_type(types: &mut Types, keys: TypeOf, values: TypeOf) -> String {
    format!("table<{}, {}>", keys(types), values(types))
}

impl<K: Typed, V: Typed> Typed for BTreeMap<K, V> {
    fn lua_type(types: &mut Types) -> String {
        map_type(types, K::lua_type, V::lua_type)
    }
}

fn each_entry(
    table: Value,
    take: &mut dyn FnMut(Value, Value) -> Option<Diagnostic>,
) -> Option<Diagnostic> {
    let Value::Table(table) = table else { return Some(expected("a table", &table)) };
    table
        .into_entries()
        .find_map(|(key, value)| Some(take(key.clone().into(), value)?.within(&path_part(&key))))
}

impl<K: FromValue + Ord, V: FromValue> FromValue for BTreeMap<K, V> {
    fn from_value(value: Value) -> Result<Self> {
        let mut map = BTreeMap::new();
        let error =
            each_entry(value, &mut |key, value| match (K::from_value(key), V::from_value(value)) {
                (Ok(key), Ok(value)) => {
                    map.insert(key, value);
                    None
                }
                (Err(error), _) | (_, Err(error)) => Some(error),
            });
        match error {
            Some(error) => Err(error),
            None => Ok(map),
        }
    }
}

impl<K: IntoValue, V: IntoValue> IntoValue for BTreeMap<K, V> {
    fn into_value(self) -> Value {
        let mut entries = Entries::default();
        for (key, value) in self {
            entries.add(key.into_value(), value.into_value());
        }
        entries.finish()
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

fn object(value: Value, name: &str, is_of_type: fn(&Object) -> bool) -> Result<Object> {
    match value {
        Value::Object(object) if is_of_type(&object) => Ok(object),
        other => Err(expected(&format!("a value of type {name}"), &other)),
    }
}

impl<T: UserData> FromValue for Ref<T> {
    fn from_value(value: Value) -> Result<Self> {
        match object(value, T::NAME, |object| object.get::<T>().is_some()) {
            Ok(object) => Ok(Self(object, PhantomData)),
            Err(error) => Err(error),
        }
    }
}

/// An argument that may be of two types. The left is tried first.
pub(crate) enum Either<L, R> {
    Left(L),
    Right(R),
}

fn either_type(types: &mut Types, left: TypeOf, right: TypeOf) -> String {
    format!("{}|{}", left(types).trim_end_matches('?'), right(types))
}

impl<L: Typed, R: Typed> Typed for Either<L, R> {
    fn lua_type(types: &mut Types) -> String {
        either_type(types, L::lua_type, R::lua_type)
    }
}

/// Picks the error of the side that accepted the value's outer type, because that error is more
/// specific.
fn neither(errors: [Diagnostic; 2], both: TypeOf, value: &Value) -> Diagnostic {
    let is_shallow = |error: &Diagnostic| {
        error.blame().is_some_and(|blame| blame.is_wrong_type && blame.path.is_empty())
    };
    errors.into_iter().find(|error| !is_shallow(error)).unwrap_or_else(|| {
        expected(&both(&mut Types::default()).replace('|', " or ").replace('?', ""), value)
    })
}

impl<L: FromValue, R: FromValue> FromValue for Either<L, R> {
    fn from_value(value: Value) -> Result<Self> {
        let left = match L::from_value(value.clone()) {
            Ok(left) => return Ok(Self::Left(left)),
            Err(error) => error,
        };
        match R::from_value(value.clone()) {
            Ok(right) => Ok(Self::Right(right)),
            Err(right) => Err(neither([left, right], Self::lua_type, &value)),
        }
    }
}
