//! Writes a module's declarations as a definition file for the Lua language server.

use std::collections::BTreeMap;

use super::{Function, Module, TypeOf};
use crate::order::IntoMap;

/// One field of a record: name, type, whether it has a default, description.
pub(crate) type Field = (&'static str, TypeOf, bool, &'static str);

/// The records that a module's signatures mention.
#[derive(Default)]
pub(crate) struct Types(BTreeMap<String, String>);

impl Types {
    /// Adds the finished definition of a class.
    pub fn define(&mut self, name: &str, text: String) {
        self.0.insert(name.to_owned(), text);
    }

    /// Defines a record, and returns its type. An argument is optional if all its fields are.
    pub fn record(&mut self, name: &'static str, fields: &[Field], is_argument: bool) -> String {
        let mut text = format!("---@class {name}\n");
        // A record that mentions itself finds this heading, and stops there.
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

fn optional(lua_type: &str) -> (&'static str, &str) {
    lua_type.strip_suffix('?').map_or(("", lua_type), |lua_type| ("?", lua_type))
}

fn comment(doc: &str) -> String {
    doc.lines().map(|line| format!("---{}\n", line.trim())).collect()
}

fn function(function: &Function, prefix: &str, class: &str, types: &mut Types) -> String {
    let mut results: Vec<_> = function.results.iter().map(|result| result(types)).collect();
    if function.edits && results.is_empty() {
        results.push(class.to_owned());
    }
    let mut text = format!("\n{}", comment(function.doc));
    for (name, lua_type) in function.parameters.iter().zip(function.types) {
        let lua_type = lua_type(types);
        let (mark, lua_type) = optional(&lua_type);
        text += &format!("---@param {name}{mark} {lua_type}\n");
    }
    text.extend(results.iter().map(|result| format!("---@return {result}\n")));
    text + &format!("function {prefix}{} end\n", function.usage())
}

/// The definition file of each module, by its path. A record is defined by the first that uses it.
pub(crate) fn definitions(modules: &[Module]) -> BTreeMap<String, String> {
    let mut defined = Vec::new();
    let file = |module: &Module| {
        let mut types = Types::default();
        let table = module.name.replace('.', "_");
        let mut text = String::new();
        for class in &module.classes {
            text += &format!("\n{}---@class {}\n", comment(class.doc), class.name);
            for field in &class.fields {
                text += &format!(
                    "---@field {} {} {}\n",
                    field.name,
                    field.results[0](&mut types),
                    field.doc
                );
            }
            let local = class.name.replace('.', "_");
            text += &format!("local {local} = {{}}\n");
            text.extend(
                class
                    .methods
                    .iter()
                    .filter(|method| !class.unlisted.contains(&method.name))
                    .map(|method| function(method, &format!("{local}:"), class.name, &mut types)),
            );
        }
        text += &format!(
            "\n{}{}{table} = {{}}\n",
            comment(module.doc),
            if module.is_global { "" } else { "local " }
        );
        text.extend(
            module
                .functions
                .iter()
                .map(|free| function(free, &format!("{table}."), "", &mut types)),
        );
        for (name, record) in types.0 {
            if !defined.contains(&name) {
                defined.push(name);
                text += &format!("\n{record}");
            }
        }
        (
            format!("{}.lua", module.name.replace('.', "/")),
            format!("---@meta {}\n{text}\nreturn {table}\n", module.name),
        )
    };
    modules.iter().map(file).into_map()
}
