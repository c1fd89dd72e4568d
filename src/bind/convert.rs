//! Converts between [`Value`] and Rust types, with errors that say what was expected and what was
//! given.
//!
//! The generic functions here are compiled once for each type that a binding uses. So they only
//! `match` and loop, and leave the rest to functions that are not generic.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Deref;

use super::check::{
    boolean, bytes, each_entry, each_item, expected, integer, length, number, string,
};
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

/// The name of a struct's field in Lua.
pub(crate) const fn plain_name(name: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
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
            from |value| integer(&value, [<$rust>::MIN as f64, <$rust>::MAX as f64]).map(|number| number as $rust),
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

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: Value) -> Result<Self> {
        let mut items = Vec::new();
        let error = each_item(value, 1, &mut |item| match T::from_value(item) {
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

impl<T: FromValue, const N: usize> FromValue for [T; N] {
    fn from_value(value: Value) -> Result<Self> {
        let items = Vec::from_value(value)?;
        length(items.len(), [N as f64; 2], "items")?;
        Ok(items.try_into().unwrap_or_else(|_| unreachable!("the length is checked")))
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
