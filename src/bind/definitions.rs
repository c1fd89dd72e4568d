//! Writes a module's declarations as a definition file for the Lua language server.

use std::collections::BTreeMap;

use super::types::optional;
use super::{Function, Module, Types};
use crate::order::IntoMap;

fn comment(doc: &str) -> String {
    doc.lines().map(|line| format!("---{}\n", line.trim())).collect()
}

fn example(markdown: &str) -> String {
    let mut text = String::from(if markdown.is_empty() { "" } else { "\n-- # Example\n" });
    for line in markdown.lines() {
        text.extend([format!("-- {line}").trim_end(), "\n"]);
    }
    text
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

/// The definition file of each module, by its path. A record is defined in the first module that
/// uses it.
pub(crate) fn definitions(modules: &[Module]) -> BTreeMap<String, String> {
    let mut defined = Vec::new();
    let file = |module: &Module| {
        let mut types = Types::default();
        let table = module.name.replace('.', "_");
        let mut text = example(module.example);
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
