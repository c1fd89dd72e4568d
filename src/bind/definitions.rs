//! Writes a module's declarations as a definition file for the Lua language server.

use std::collections::BTreeMap;

use super::{Function, Module};

/// One field of a record: name, type, whether it has a default, description.
type Field = (&'static str, String, bool, &'static str);

/// The records that a module's signatures mention.
#[derive(Default)]
pub(crate) struct Types(BTreeMap<&'static str, String>);

impl Types {
    /// Adds a finished definition, known by a key that no other has.
    pub fn define(&mut self, key: &'static str, text: String) {
        self.0.insert(key, text);
    }

    /// Defines a record, and returns its type: optional if all its fields are.
    pub fn record(&mut self, name: &'static str, fields: fn(&mut Self) -> Vec<Field>) -> String {
        let mut text = format!("---@class {name}\n");
        // A record that mentions itself finds this heading, and stops there.
        if self.0.insert(name, text.clone()).is_some_and(|known| known == text) {
            return name.to_owned();
        }
        let mut all_optional = true;
        for (field, lua_type, has_default, doc) in fields(self) {
            let (mark, lua_type) = optional(&lua_type);
            let mark = if has_default { "?" } else { mark };
            all_optional &= !mark.is_empty();
            text += &format!("---@field {field}{mark} {lua_type} {}\n", doc.trim());
        }
        self.0.insert(name, text);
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
    let mut signature = (function.signature)(types);
    if function.edits && signature.results.is_empty() {
        signature.results.push(class.to_owned());
    }
    let mut text = format!("\n{}", comment(function.doc));
    for (name, lua_type) in function.parameters.iter().zip(&signature.parameters) {
        let (mark, lua_type) = optional(lua_type);
        text += &format!("---@param {name}{mark} {lua_type}\n");
    }
    text.extend(signature.results.iter().map(|result| format!("---@return {result}\n")));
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
                    (field.signature)(&mut types).results.join(""),
                    field.doc
                );
            }
            let local = class.name.replace('.', "_");
            text += &format!("local {local} = {{}}\n");
            text.extend(
                class
                    .methods
                    .iter()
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
    modules.iter().map(file).collect()
}
