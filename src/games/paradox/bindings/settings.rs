//! Lets types with a JSON Schema be Lua arguments. The schema validates them, and provides their
//! types for editors.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::bind::schema::{self, operation_type};
use crate::bind::{self, Dialect, FromValue, Typed, Types, Value};
use crate::diagnostic::Result;
use crate::games::paradox::edit::request;

/// An argument given as a Lua table that mirrors the type's JSON, with its fields in snake case.
pub(crate) struct Settings<T>(pub T);

impl<T: JsonSchema + DeserializeOwned> FromValue for Settings<T> {
    fn from_value(value: Value) -> Result<Self> {
        bind::read(value, Dialect::Lua).map(Self).map_err(request::invalid)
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
