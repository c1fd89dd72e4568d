//! Keeps the numbers in scripts in step with the map.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::draft::list;
use super::policies::ReadOnly;
use super::{Draft, Operation, codes};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Text, path};
use crate::games::hoi4::model::Entity;
use crate::games::hoi4::read::STATES;
use crate::games::hoi4::references::{self, Reference};
use crate::games::paradox::edit::codes::REQUEST_INVALID;
use crate::games::paradox::edit::{Splices, Workspace, names};
use crate::games::paradox::{Document, Item, Script};

const SUPPLY_AREAS: &str = "map/supplyareas";

/// Keys that may be repeated or left out. Any other takes exactly one value.
const REPEATABLE: [&str; 13] = [
    "add_state_claim",
    "add_state_core",
    "controls_province",
    "controls_state",
    "has_full_control_of_state",
    "owns_state",
    "remove_state_claim",
    "remove_state_core",
    "reset_province_name",
    "set_province_controller",
    "set_state_controller",
    "set_state_owner",
    "transfer_state",
];

/// Keys whose value is a localisation key, as is the `name` of `set_province_name`.
const TEXT_KEYS: [&str; 4] =
    ["set_state_name", "localization_key", "custom_effect_tooltip", "tooltip"];

/// What each old ID becomes: one ID, several or none.
pub(super) type Successors = BTreeMap<u32, Vec<u32>>;

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "RemapMapReferences", rename_all = "camelCase")]
pub(super) struct Remap {
    entity: Entity,
    #[schemars(length(min = 1, max = 1000))]
    mapping: Vec<Mapping>,
    /// With `override`, scripts of the game and of dependencies are copied into the mod. Default: `refuse`.
    read_only_sources: Option<ReadOnly>,
    /// Only scripts whose paths start so.
    #[schemars(length(max = 32))]
    path_prefixes: Option<Vec<String>>,
}

#[derive(Deserialize, JsonSchema)]
struct Mapping {
    from: u32,
    to: Targets,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
enum Targets {
    One(u32),
    Several(#[schemars(length(min = 1, max = 16))] Vec<u32>),
    Nothing,
}

impl Operation for Remap {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (mut successors, map) = (Successors::new(), draft.map()?);
        for Mapping { from, to } in self.mapping {
            let (mut targets, mut seen) = (
                match to {
                    Targets::One(id) => vec![id],
                    Targets::Several(ids) => ids,
                    Targets::Nothing => Vec::new(),
                },
                BTreeSet::new(),
            );
            targets.retain(|&id| seen.insert(id));
            if successors.insert(from, targets).is_some() {
                return Err(REQUEST_INVALID.say(format!("`mapping` has {from} twice")));
            }
        }
        for id in successors.values().flatten().filter(|&&id| map.lacks(self.entity, id)) {
            let message = format!(
                "scripts are pointed at {} {id}, which the map lacks so far",
                self.entity.name()
            );
            draft.note(codes::REFERENCE_NEEDS_REVIEW.say(message));
        }
        let read_only = self.read_only_sources.unwrap_or(ReadOnly::Refuse);
        draft.remap(self.entity, &successors, read_only, &self.path_prefixes.unwrap_or_default())
    }
}

/// The references to some IDs. In a state's own file, `capital` is a province.
fn references<'s>(
    script: &'s Script,
    entity: Entity,
    successors: &'s Successors,
) -> impl Iterator<Item = Reference<'s>> {
    references::find(script).filter(move |found| {
        let is_state_capital = found.item.is("capital")
            && found.item.parent().is_some_and(|parent| parent.is("state"));
        found.entity == entity
            && !is_state_capital
            && successors.get(&found.id).is_some_and(|new| *new != [found.id])
    })
}

fn is_repeatable(item: Item) -> bool {
    item.is_block() || item.key().is_empty() || REPEATABLE.iter().any(|key| item.is(key))
}

/// A script as it was perhaps meant. A quote that is never closed would hide the rest of its line.
fn as_meant(file: &Document) -> Script {
    let script = file.script(&mut Vec::new());
    if !script.warnings().iter().any(|fault| fault.message.contains("quote")) {
        return script;
    }
    Script::parse(Text::new(file.text.content.replace('"', " "), file.text.encoding, false))
}

/// The scripts in some folders that name one of the IDs.
fn affected(
    files: &Workspace,
    folders: &[&str],
    entity: Entity,
    successors: &Successors,
) -> Result<Vec<Document>> {
    files.search(folders, "txt", |file| {
        references(&as_meant(file), entity, successors).next().is_some()
    })
}

/// The first round: writes each reference once for each successor, still with the old ID.
fn multiply(
    file: &Document,
    splices: &mut Splices,
    entity: Entity,
    successors: &Successors,
) -> Result<()> {
    let (script, mut copied_until) = (file.script(&mut Vec::new()), 0);
    for Reference { id, item, .. } in references(&script, entity, successors) {
        if successors[&id].len() > 1 && is_repeatable(item) {
            if item.span().range().start < copied_until {
                let message =
                    format!("{} {id} is named inside a block that is copied too", entity.name());
                return Err(file.at(item.line(), codes::REFERENCE_REMAP_NESTED.say(message)));
            }
            copied_until = item.span().range().end;
            let copy = splices.snippet(item);
            (1..successors[&id].len()).for_each(|_| splices.insert_after(item.span(), &copy));
        }
    }
    Ok(())
}

/// The second round: gives each copy its successor, and says what needs a second look.
fn assign(
    file: &Document,
    splices: &mut Splices,
    entity: Entity,
    successors: &Successors,
    is_exact: bool,
) -> Vec<Diagnostic> {
    let (script, mut notes) = (file.script(&mut Vec::new()), Vec::new());
    let (mut turns, mut listed) = (BTreeMap::<u32, usize>::new(), BTreeSet::new());
    for found @ Reference { id, item, .. } in references(&script, entity, successors) {
        let (targets, is_repeatable) = (&successors[&id], is_repeatable(item));
        let turn =
            if is_repeatable { std::mem::replace(turns.entry(id).or_default(), 0) } else { 0 };
        turns.extend(is_repeatable.then(|| (id, (turn + 1) % targets.len().max(1))));
        let list = item
            .parent()
            .filter(|list| item.key().is_empty() && !item.is_block() && !list.is("path"));
        let is_listed = |new: u32| {
            list.is_some_and(|list| {
                let stays = !successors.contains_key(&new)
                    && list.values().any(|other| other.id() == Some(new));
                !is_exact && (stays || !listed.insert((list.span(), new)))
            })
        };
        let (rule, what) = match targets.get(turn).copied() {
            None if !is_repeatable => {
                (codes::REFERENCE_NEEDS_REVIEW, "has no successor, and stays as it is".to_owned())
            }
            None => {
                splices.remove(item.span());
                (codes::REFERENCE_MEANING_REVIEW, "is removed".to_owned())
            }
            Some(new) => {
                match Some(new).filter(|&new| !{ is_listed }(new)) {
                    Some(new) => splices.replace_word(
                        if item.is_block() { item.key_span() } else { item.value_span() },
                        new,
                    ),
                    None => splices.remove(item.span()),
                }
                let how = if is_repeatable && targets.len() > 1 {
                    "is now written for each of"
                } else {
                    "now names"
                };
                (
                    codes::REFERENCE_MEANING_REVIEW,
                    format!(
                        "{how} {}",
                        super::draft::list(if is_repeatable {
                            &targets[..]
                        } else {
                            &targets[..1]
                        })
                    ),
                )
            }
        };
        let is_same = !is_repeatable && targets.first() == Some(&id);
        if turn == 0 && list.is_none() && !is_exact && !is_same {
            notes.push(
                rule.say(format!("`{}` {what}", found.form()))
                    .in_file(&file.path)
                    .at_line(item.line()),
            );
        }
    }
    notes
}

impl Draft<'_> {
    /// Edits scripts; with `is_exact` the IDs only move, and no meaning changes. Gives the notes.
    fn rewrite_scripts(
        &mut self,
        files: Vec<Document>,
        entity: Entity,
        successors: &Successors,
        is_exact: bool,
    ) -> Result<Vec<Diagnostic>> {
        let mut notes = Vec::new();
        for file in files {
            let mut splices = Splices::new(&file.text);
            multiply(&file, &mut splices, entity, successors)?;
            let multiplied = Document { text: splices.finish().into(), ..file.clone() };
            let mut splices = Splices::new(&multiplied.text);
            notes.extend(assign(&multiplied, &mut splices, entity, successors, is_exact));
            let text = splices.finish();
            if text != *file.text {
                self.files.save(&file.path, &text)?;
            }
        }
        Ok(notes)
    }

    /// The scripts that need an edit, unless one of them must not have it.
    fn editable(
        &self,
        entity: Entity,
        successors: &Successors,
        read_only: ReadOnly,
        prefixes: &[String],
    ) -> Result<Vec<Document>> {
        let mut files = affected(&self.files, references::FOLDERS, entity, successors)?;
        let prefixes: Vec<_> =
            prefixes.iter().map(|prefix| path::fold(&prefix.replace('\\', "/"))).collect();
        files.retain(|file| {
            prefixes.is_empty()
                || prefixes.iter().any(|prefix| {
                    path::fold(&file.path).starts_with(prefix.trim_start_matches("./"))
                })
        });
        let mut foreign = Vec::new();
        for file in &files {
            let script = as_meant(file);
            let is_edited = |found: &Reference| {
                is_repeatable(found.item)
                    || successors[&found.id].first().is_some_and(|&new| new != found.id)
            };
            let Some(first) = references(&script, entity, successors).find(is_edited) else {
                continue;
            };
            if let Some(fault) = file.script(&mut Vec::new()).warnings().first() {
                let error = codes::EXTERNAL_SCRIPT_PARSE_BLOCKED.say(format!(
                    "the script has `{}`, but {}",
                    first.form(),
                    fault.message
                ));
                return Err(file.at(fault.line.unwrap_or(1), error));
            }
            if file.layer > 0 && read_only == ReadOnly::Refuse {
                foreign.push((
                    file,
                    first.item.line(),
                    format!("`{}` in {}", first.form(), file.label),
                ));
            }
        }
        match foreign.first() {
            None => Ok(files),
            Some(&(file, line, _)) => {
                let message = format!(
                    "read-only scripts would have to change: {}",
                    list(foreign.iter().map(|found| &found.2))
                );
                Err(file.at(line, codes::EXTERNAL_REFERENCE_READ_ONLY.say(message)))
            }
        }
    }

    pub(super) fn remap(
        &mut self,
        entity: Entity,
        successors: &Successors,
        read_only: ReadOnly,
        prefixes: &[String],
    ) -> Result<()> {
        if prefixes.is_empty() {
            self.require(&[super::Topic::Scripts])?;
        }
        let files = self.editable(entity, successors, read_only, prefixes)?;
        self.tell(format!(
            "Scripts that name {} {}: {} found.",
            entity.name(),
            list(successors.keys()),
            files.len()
        ));
        let notes = self.rewrite_scripts(files, entity, successors, false)?;
        self.log.notes.extend(notes);
        let firsts = successors.iter().filter_map(|(&from, to)| Some((from, *to.first()?)));
        match entity {
            Entity::State if prefixes.is_empty() => {
                names::renumber_scopes(&mut self.files, &firsts.collect())
            }
            _ => Ok(()),
        }
    }

    /// Renumbers or removes standard localisation keys, and points the mod's scripts at the new ones.
    pub(super) fn renumber_keys(
        &mut self,
        prefixes: &[&str],
        ids: &BTreeMap<u32, Option<u32>>,
    ) -> Result<()> {
        let renamed = names::renumber(&mut self.files, prefixes, ids)?;
        if renamed.is_empty() {
            return Ok(());
        }
        let is_text = |item: &Item| {
            TEXT_KEYS.iter().any(|key| item.is(key))
                || item.is("name")
                    && item.parent().is_some_and(|block| block.is("set_province_name"))
        };
        let has_key =
            |file: &Document| prefixes.iter().any(|prefix| file.text.content.contains(prefix));
        let found =
            self.files.search_own(&[references::FOLDERS, &[STATES]].concat(), "txt", has_key)?;
        self.edit_scripts(found.into_iter().map(|file| file.path), |script, splices| {
            for item in script.root().descendants().filter(is_text) {
                if let Some(new) = item.text().and_then(|key| renamed.get(key)) {
                    splices.set(item, new);
                }
            }
        })
    }

    /// Follows IDs that only move through every script, those of the map included.
    pub(super) fn renumber_scripts(
        &mut self,
        entity: Entity,
        ids: &BTreeMap<u32, u32>,
        read_only: ReadOnly,
    ) -> Result<()> {
        let successors = ids.iter().map(|(&from, &to)| (from, vec![to])).collect();
        let mut files = self.editable(entity, &successors, read_only, &[])?;
        // A state's provinces are renumbered with the rest of its file.
        let folders: &[&str] =
            if entity == Entity::Province { &[] } else { &[STATES, SUPPLY_AREAS] };
        files.extend(affected(&self.files, folders, entity, &successors)?);
        let rules = self.map()?.paths.adjacency_rules.clone();
        files.extend(self.files.document(&rules)?);
        self.rewrite_scripts(files, entity, &successors, true)?;
        if entity == Entity::State { names::renumber_scopes(&mut self.files, ids) } else { Ok(()) }
    }

    /// Up to game version 1.10, every state is listed in one supply area.
    pub(super) fn remap_supply_areas(&mut self, successors: &Successors) -> Result<()> {
        let files = affected(&self.files, &[SUPPLY_AREAS], Entity::State, successors)?;
        self.rewrite_scripts(files, Entity::State, successors, false).map(drop)
    }

    /// Points what other states and the mod's texts say of merged states at those that they joined.
    pub(super) fn remap_merged(&mut self, merged: &BTreeMap<u32, u32>) -> Result<()> {
        let successors = merged.iter().map(|(&source, &target)| (source, vec![target])).collect();
        let files = affected(&self.files, &[STATES], Entity::State, &successors)?;
        let notes = self.rewrite_scripts(files, Entity::State, &successors, false)?;
        self.log.notes.extend(notes);
        self.remap_supply_areas(&merged.keys().map(|&source| (source, Vec::new())).collect())?;
        names::renumber_scopes(&mut self.files, merged)
    }

    /// The first place where a script names an ID, as `file:line`.
    pub(super) fn first_mention(&self, entity: Entity, id: u32) -> Result<Option<String>> {
        let successors = Successors::from([(id, Vec::new())]);
        Ok(affected(&self.files, references::FOLDERS, entity, &successors)?.first().and_then(
            |file| {
                let script = as_meant(file);
                references(&script, entity, &successors)
                    .next()
                    .map(|found| format!("{}:{}", file.label, found.item.line()))
            },
        ))
    }
}
