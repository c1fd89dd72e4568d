//! `settings.core`: gives the stdlib's validator the annotations that declare settings.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex};

use super::annotations::{Comment, File};
use super::stdlib::STDLIB_FILES;
use crate::bind::{self, Job, Module, Value, record};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Key, lock};

record!(output struct Declaration as "settings.Declaration" {
    /// For an alias, the type that it stands for.
    alias: Option<String>,
    /// For a class, the type of each field, inherited ones included. An optional type ends in `?`.
    fields: Option<BTreeMap<String, String>>,
});

record!(input struct Culprit as "settings.Culprit" {
    /// The keys that lead to the wrong setting, such as `{ "countries", 2, "color" }`.
    path: Vec<Value> = Vec::new(),
    /// The wrong text or number.
    value: Option<Value>,
    /// The data file that holds it, if it is not in the recipe.
    file: Option<String>,
    /// The line in that file.
    line: Option<u32>,
});

/// Gives the modules of the core. This module is one of them, so it cannot ask while it is made.
type Core = fn() -> &'static [Module];

type Declared = BTreeMap<String, Comment>;

fn read_into(declared: &mut Declared, text: &str) {
    for (comment, _) in File::read(text).types {
        if let Some((name, _)) = &comment.declares {
            declared.insert(name.clone(), comment);
        }
    }
}

/// A class or an alias of the stdlib, or else a record of the core.
fn find(core: Core, name: &str) -> Option<Comment> {
    static STDLIB: LazyLock<Declared> = LazyLock::new(|| {
        let mut declared = Declared::new();
        for (_, bytes) in STDLIB_FILES {
            read_into(&mut declared, &String::from_utf8_lossy(bytes));
        }
        declared
    });
    // The core's declarations, by the first word of their modules' names. They are read on demand,
    // since reading all would slow every build.
    static CORE: Mutex<BTreeMap<String, Declared>> = Mutex::new(BTreeMap::new());

    if let Some(comment) = STDLIB.get(name) {
        return Some(comment.clone());
    }
    let is_userdata =
        core().iter().flat_map(|module| &module.classes).any(|class| class.name == name);
    let (family, _) = name.split_once('.').filter(|_| !is_userdata)?;
    let mut families = lock(&CORE);
    let declared = families.entry(family.to_owned()).or_insert_with(|| {
        let mut declared = Declared::new();
        for module in core().iter().filter(|module| module.name.starts_with(family)) {
            for text in bind::definitions(std::slice::from_ref(module)).values() {
                read_into(&mut declared, text);
            }
        }
        declared
    });
    declared.get(name).cloned()
}

fn add_fields(core: Core, class: &Comment, fields: &mut BTreeMap<String, String>) {
    for parent in class.parents().filter_map(|name| find(core, name)) {
        add_fields(core, &parent, fields);
    }
    for field in &class.fields {
        let (name, mark) =
            field.name.strip_suffix('?').map_or((&*field.name, ""), |name| (name, "?"));
        fields.insert(name.to_owned(), format!("{}{mark}", field.lua_type));
    }
    for name in &class.private_fields {
        fields.insert(name.clone(), "any".to_owned());
    }
}

fn declaration(core: Core, name: String) -> Result<Declaration> {
    Ok(match find(core, &name) {
        None => Declaration { alias: None, fields: None },
        Some(alias) if alias.is_alias => {
            Declaration { alias: alias.declares.map(|(_, meaning)| meaning), fields: None }
        }
        Some(class) => {
            let mut fields = BTreeMap::new();
            add_fields(core, &class, &mut fields);
            Declaration { alias: None, fields: Some(fields) }
        }
    })
}

fn fail(_: &Job, message: String, remedy: Option<String>, culprit: Culprit) -> Result<()> {
    let Culprit { path, value, file, line } = culprit;
    let mut error =
        Diagnostic { remedy, file, line, ..Diagnostic::error("RECIPE_SETTING", message) };
    for key in path.into_iter().rev().filter_map(|key| Key::try_from(key).ok()) {
        error = error.blaming(&bind::path_part(&key));
    }
    Err(bind::blaming_value(error, &value.unwrap_or_default()))
}

pub(super) fn module(core: Core) -> Module {
    Module::new("settings.core", "What the library `settings` is made of. It may change.")
        .function(
            "declaration(name)",
            "What the annotations say of a type. Userdata has neither `alias` nor `fields`.",
            move |_: &Job, name: String| declaration(core, name),
        )
        .function("fail(message, remedy, culprit)", "Stops with `RECIPE_SETTING`.", fail)
}
