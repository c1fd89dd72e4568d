//! Serde types as arguments and results, for data that also has a JSON form.

use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Dialect, FromValue, IntoValue, Plain, Typed, Types, Value, attempt, from_json, read};
use crate::diagnostic::Result;

/// A serde type, as the Lua table that looks like its JSON. Its schema checks it, and gives the
/// type for editors.
pub(crate) struct Data<T>(pub T);

/// A value that editors see as a `T`, and that the binding checks or converts by itself.
pub(crate) struct Shaped<T>(pub Value, PhantomData<T>);

impl<T: JsonSchema> Typed for Data<T> {
    fn lua_type(types: &mut Types) -> String {
        super::schema::data_type::<T>(types)
    }
}

impl<T: Typed> Typed for Shaped<T> {
    fn lua_type(types: &mut Types) -> String {
        T::lua_type(types)
    }
}

impl<T: DeserializeOwned + JsonSchema> FromValue for Data<T> {
    fn from_value(value: Value) -> Result<Self> {
        Ok(Self(attempt!(read(value, Dialect::Lua))))
    }
}

impl<T: Serialize + JsonSchema> IntoValue for Data<T> {
    fn into_value(self) -> Value {
        Plain(self.0).into_value()
    }
}

impl<T> From<Value> for Shaped<T> {
    fn from(value: Value) -> Self {
        Self(value, PhantomData)
    }
}

impl<T> From<serde_json::Value> for Shaped<T> {
    fn from(json: serde_json::Value) -> Self {
        from_json(json, false).into()
    }
}

impl<T: Typed> FromValue for Shaped<T> {
    fn from_value(value: Value) -> Result<Self> {
        Ok(value.into())
    }
}

impl<T: Typed> IntoValue for Shaped<T> {
    fn into_value(self) -> Value {
        self.0
    }
}
