//! Collects the Lua types that signatures mention.

use std::collections::BTreeMap;

/// [`Typed::lua_type`] of some type.
pub(crate) type TypeOf = fn(&mut Types) -> String;

/// One field of a record: name, type, whether it has a default, description.
pub(crate) type Field = (&'static str, TypeOf, bool, &'static str);

/// The records that a module's signatures mention.
#[derive(Default)]
pub(crate) struct Types(pub(super) BTreeMap<String, String>);

impl Types {
    /// Adds the finished definition of a class.
    pub fn define(&mut self, name: &str, text: String) {
        self.0.insert(name.to_owned(), text);
    }

    /// Defines a record, and returns its type. An argument is optional if all its fields are.
    pub fn record(&mut self, name: &'static str, fields: &[Field], is_argument: bool) -> String {
        let mut text = format!("---@class {name}\n");
        // A recursive record finds this heading already there, which ends the recursion.
        if self.0.insert(name.to_owned(), text.clone()).is_some_and(|known| known == text) {
            return name.to_owned();
        }
        let mut all_optional = is_argument;
        for (field, lua_type, has_default, doc) in fields {
            let lua_type = lua_type(self);
            let (mark, lua_type) = optional(&lua_type);
            let mark = if *has_default { "?" } else { mark };
            all_optional &= !mark.is_empty();
            text += &format!("---@field {field}{mark} {lua_type} {}\n", doc.trim());
        }
        self.define(name, text);
        if all_optional { format!("{name}?") } else { name.to_owned() }
    }
}

pub(super) fn optional(lua_type: &str) -> (&'static str, &str) {
    lua_type.strip_suffix('?').map_or(("", lua_type), |lua_type| ("?", lua_type))
}
