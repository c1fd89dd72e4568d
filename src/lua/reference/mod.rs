//! Generates the Lua reference from the same definition files that editors use.
//!
//! It covers the globals, each module of the core, each top-level module of the stdlib, and the
//! types that their signatures mention. The stdlib's nested modules are internal.

mod pages;
mod search;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::annotations::{Comment, File, Member, Slot, required};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Source;
use crate::order::{IntoMap, Order};
pub(crate) use pages::PAGE_MARK;
use pages::{CORE, rank};

const GLOBALS: &str = "globals";
/// The modules that only the stdlib should use.
const INTERNAL: [&str; 6] =
    ["export.core", "house.core", "mod", "settings.core", "world.importing", "world.locking"];

/// The part of the reference that describes one module.
struct Section {
    name: String,
    /// The module's description.
    doc: String,
    /// The number of its group in the index.
    group: usize,
    /// Its Markdown.
    text: String,
}

pub(crate) struct Reference {
    sections: Vec<Section>,
    /// For each type's anchor, the module whose section describes it.
    homes: BTreeMap<String, String>,
    /// A warning for each missing description, type or example.
    pub gaps: Vec<Diagnostic>,
}

/// Writes the sections.
struct Writer<'a> {
    files: &'a BTreeMap<String, File>,
    /// For each type's name, the module that declares it, its comment and the variable that holds
    /// its methods.
    types: BTreeMap<&'a str, (&'a str, &'a Comment, Option<&'a str>)>,
    mentioned: VecDeque<&'a str>,
    gaps: Vec<Diagnostic>,
}

/// Escapes text for a cell of a Markdown table.
fn cell(text: &str) -> String {
    text.replace('|', "\\|").replace('\n', " ")
}

fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace('.', "").replace(' ', "-")
}

fn gap(name: &str, lack: &str) -> Diagnostic {
    Diagnostic::warning("REFERENCE_GAP", format!("`{name}` lacks {lack}"))
}

impl<'a> Writer<'a> {
    /// Formats a type as code, linked to the first declared type in it.
    fn lua_type(&mut self, text: &str) -> String {
        let words = text.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter));
        let known: Vec<_> =
            words.filter_map(|word| Some(*self.types.get_key_value(word)?.0)).collect();
        self.mentioned.extend(&known);
        let code = format!("`{text}`");
        known.first().map_or(code.clone(), |name| format!("[{code}](#type-{})", anchor(name)))
    }

    fn slot(&mut self, Slot { name, lua_type, doc }: &Slot) -> String {
        let name = if name.is_empty() { String::new() } else { format!("`{name}`: ") };
        let doc = if doc.is_empty() {
            String::new()
        } else {
            format!(" ({})", doc.trim_end_matches('.'))
        };
        format!("{name}{}{doc}", self.lua_type(lua_type))
    }

    /// The function of another file that a value such as `Other.new` or `require "other"` stands
    /// for.
    fn origin(&self, file: &File, expression: &str) -> Option<&'a Member> {
        let (module, name) = required(expression).map(|module| (module, "")).or_else(|| {
            let (variable, name) = expression.split_once('.')?;
            Some((file.requires.iter().find(|required| required.0 == variable)?.1.as_str(), name))
        })?;
        let other = self.files.get(module)?;
        other.members.iter().find(|member| {
            member.name == name && member.owner == other.table && member.body.is_ok()
        })
    }

    /// Writes the table rows for the members of the variable `owner` in a module. `shown` is the
    /// name that users know it by.
    fn rows(&mut self, module: &str, owner: &str, shown: &str) -> String {
        let (files, mut text) = (self.files, String::new());
        let file = &files[module];
        // Hide a class's constructor. Users call it through a public module, if at all.
        let is_shown = |member: &Member| {
            let is_reached =
                member.is_method || shown.starts_with(|first: char| !first.is_uppercase());
            member.owner == owner && !member.comment.is_private && (is_reached || shown.is_empty())
        };
        for member in file.members.iter().filter(|member| is_shown(member)) {
            let mark = if member.is_method {
                ":"
            } else if shown.is_empty() || member.name.is_empty() {
                ""
            } else {
                "."
            };
            let name = format!("{shown}{mark}{}", member.name);
            let origin = member
                .body
                .as_ref()
                .err()
                .and_then(|value| self.origin(file, value))
                .unwrap_or(member);
            let doc = if member.comment.doc.is_empty() {
                &origin.comment.doc
            } else {
                &member.comment.doc
            };
            let Comment { parameters, results, lua_type, .. } = &origin.comment;
            match &origin.body {
                Ok(names) => {
                    let is_typed = |name: &&String| {
                        parameters.iter().any(|slot| slot.name.trim_end_matches('?') == *name)
                    };
                    let untyped = names
                        .iter()
                        .filter(|name| !is_typed(name))
                        .map(|name| format!("a type for `{name}`"));
                    for lack in untyped.chain(doc.is_empty().then(|| "a description".into())) {
                        self.gaps.push(gap(&name, &lack).in_file(module).at_line(member.line));
                    }
                    let [takes, gives] = [parameters, results].map(|slots| {
                        cell(
                            &slots
                                .iter()
                                .map(|slot| self.slot(slot))
                                .collect::<Vec<_>>()
                                .join("<br>"),
                        )
                    });
                    text += &format!(
                        "| `{name}({})` | {} | {takes} | {gives} |\n",
                        names.join(", "),
                        cell(doc)
                    );
                }
                Err(_) if doc.is_empty() => {}
                Err(value) => {
                    let gives =
                        if lua_type.is_empty() { String::new() } else { self.lua_type(lua_type) };
                    text += &format!("| `{name}` | {} | | {} |\n", cell(doc), cell(&gives));
                    if let Some((inner, file)) =
                        required(value).and_then(|inner| files.get_key_value(inner))
                    {
                        text += &self.rows(inner, &file.table, &name);
                    }
                }
            }
        }
        text
    }

    fn table(&mut self, module: &str, owner: &str, shown: &str) -> String {
        match self.rows(module, owner, shown) {
            rows if rows.is_empty() => rows,
            rows => format!("\n| Name | Does | Takes | Gives |\n|---|---|---|---|\n{rows}"),
        }
    }

    /// Writes a module's heading, description, example and functions.
    fn describe_module(&mut self, name: &str) -> String {
        let files = self.files;
        let (file, mut text) = (&files[name], format!("## {name}\n"));
        if !file.doc.is_empty() {
            text += &format!("\n{}\n", file.doc);
        }
        if file.example.is_empty() {
            self.gaps.push(gap(name, "an example").in_file(name));
        } else {
            text += &format!("\n### Example\n\n{}\n", file.example);
        }
        let table = self.table(name, &file.table, if name == GLOBALS { "" } else { name });
        if !table.is_empty() {
            text += &format!("\n### Functions\n{table}");
        }
        text
    }

    fn describe_type(&mut self, name: &str) -> String {
        let (module, comment, holder) = self.types[name];
        let mut text = format!("\n### Type {name}\n");
        if !comment.doc.is_empty() {
            text += &format!("\n{}\n", comment.doc);
        }
        if let Some((_, meaning)) = comment.declares.as_ref().filter(|_| comment.is_alias) {
            text += &format!("\nIt is {}.\n", self.lua_type(meaning));
        }
        let parents: Vec<_> = comment.parents().map(|parent| self.lua_type(parent)).collect();
        if !parents.is_empty() {
            text += &format!("\nIt also has the fields of {}.\n", parents.join(" and "));
        }
        if !comment.fields.is_empty() {
            text += "\n| Field | Type | Meaning |\n|---|---|---|\n";
        }
        for Slot { name: field, lua_type, doc } in &comment.fields {
            if doc.is_empty() {
                self.gaps.push(gap(&format!("{name}.{field}"), "a description").in_file(module));
            }
            text +=
                &format!("| `{field}` | {} | {} |\n", cell(&self.lua_type(lua_type)), cell(doc));
        }
        let short = name.rsplit('.').next().unwrap_or(name);
        text + &holder.map(|holder| self.table(module, holder, short)).unwrap_or_default()
    }
}

/// Reads the definitions, the stdlib, and the name and the text of each module of some libraries.
pub(crate) fn reference(libraries: &[(String, String)]) -> Result<Reference> {
    let module =
        |path: &str| path.trim_end_matches(".lua").trim_end_matches("/init").replace('/', ".");
    let mut files =
        super::definitions().iter().map(|(path, text)| (module(path), File::read(text))).into_map();
    let (core, stdlib) = (files.keys().cloned().collect::<BTreeSet<_>>(), super::stdlib());
    for entry in stdlib.walk("")?.iter().filter(|entry| entry.path.ends_with(".lua")) {
        let text = String::from_utf8_lossy(&stdlib.require(&entry.path)?).into_owned();
        files.entry(module(&entry.path)).or_insert_with(|| File::read(&text));
    }
    let mut added = BTreeSet::new();
    for (name, text) in libraries {
        // A library hides a built-in module of its name.
        files.insert(name.clone(), File::read(text));
        added.insert(name.as_str());
    }
    let mut types = BTreeMap::new();
    for (module, file) in &files {
        for (comment, holder) in &file.types {
            let name = comment.declares.as_ref().map_or("", |declared| &declared.0);
            types.insert(name, (module.as_str(), comment, holder.as_deref()));
        }
    }
    let mut public: Vec<_> = files
        .keys()
        .map(String::as_str)
        .filter(|name| {
            let is_offered = !name.contains('.') || core.contains(*name);
            is_offered && !INTERNAL.contains(name) || added.contains(*name)
        })
        .collect();
    public.order_by_key(|name| rank(name, added.contains(*name)));

    let mut writer = Writer { files: &files, types, mentioned: VecDeque::new(), gaps: Vec::new() };
    let (mut texts, mut homes) = (BTreeMap::<&str, String>::new(), BTreeMap::new());
    for &name in &public {
        let start = writer.describe_module(name);
        texts.entry(name).or_default().insert_str(0, &start);
        let declared = writer.types.iter().filter(|entry| entry.1.0 == name && core.contains(name));
        writer.mentioned.extend(declared.map(|entry| *entry.0));
        while let Some(next) = writer.mentioned.pop_front() {
            if let Entry::Vacant(entry) = homes.entry(anchor(next)) {
                let home = home_of(next, writer.types[next].0, name, &public);
                *texts.entry(home).or_default() += &writer.describe_type(next);
                entry.insert(home.to_owned());
            }
        }
    }
    let mut sections = Vec::new();
    for &name in &public {
        sections.push(Section {
            name: name.to_owned(),
            doc: files[name].doc.clone(),
            group: rank(name, added.contains(name)).0,
            text: texts.remove(name).unwrap_or_default(),
        });
    }
    // A library's user cannot fill its gaps.
    writer.gaps.retain(|gap| !gap.file.as_deref().is_some_and(|module| added.contains(module)));
    Ok(Reference { sections, homes, gaps: writer.gaps })
}

/// The module whose section describes a type. `reached_from` is the first that mentions it.
fn home_of<'a>(
    type_name: &'a str,
    declared_in: &'a str,
    reached_from: &'a str,
    public: &[&'a str],
) -> &'a str {
    // A type that everyday modules lead to belongs to the module that it is named after.
    let is_hidden = declared_in.ends_with(CORE) || !public.contains(&declared_in);
    let is_lifted = is_hidden && !reached_from.ends_with(CORE);
    let namesake = type_name.split('.').next().filter(|_| is_lifted);
    let mut choices = namesake.into_iter().chain([declared_in]);
    choices.find(|module| public.contains(module)).unwrap_or(reached_from)
}

impl Reference {
    /// The section of a module, or else the entries that have all the words of `query`.
    pub fn look_up(&self, query: &str) -> Result<String> {
        if let Some(section) = self.sections.iter().find(|section| section.name == query) {
            return Ok(section.text.clone());
        }
        search::search(&self.sections, query).ok_or_else(|| {
            let message = format!("there is no module `{query}`, and no entry has these words");
            Diagnostic::error("USAGE_MODULE", message)
                .remedy("try fewer words; `icbm-run reference` lists everything")
                .suggest(query, self.sections.iter().map(|section| section.name.as_str()))
        })
    }
}
