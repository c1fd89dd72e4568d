//! Updates the IDs in scripts when the map's IDs change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::draft::list;
use super::policies::ReadOnly;
use super::{Draft, Operation, codes};
use crate::diagnostic::{Diagnostic, Known, Result};
use crate::files::{Text, path};
use crate::games::hoi4::model::Entity;
use crate::games::hoi4::read::STATES;
use crate::games::hoi4::references::{self, FACTS};
use crate::games::paradox::codes::REFERENCE_UNCERTAIN;
use crate::games::paradox::edit::codes::REQUEST_INVALID;
use crate::games::paradox::edit::resize::some_of;
use crate::games::paradox::edit::{Splices, Workspace, names};
use crate::games::paradox::mentions::{Form, INTERFACE, Mention, Scanned, Scanner};
use crate::games::paradox::{Document, Item};
use crate::order::IntoMap;

const SUPPLY_AREAS: &str = "map/supplyareas";

/// Keys that may be repeated or left out. Any other key takes exactly one value.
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

/// Keys whose value is a localisation key. The `name` of `set_province_name` is one too.
const TEXT_KEYS: [&str; 7] = [
    "custom_effect_tooltip",
    "desc",
    "localization_key",
    "set_state_name",
    "text",
    "title",
    "tooltip",
];

/// What each old ID becomes: one ID, several or none.
pub(super) type Successors = BTreeMap<u32, Vec<u32>>;

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "RemapMapReferences", rename_all = "camelCase")]
pub(super) struct Remap {
    entity: Entity,
    /// Each old ID, with the ID or the IDs that scripts should name instead.
    #[schemars(length(min = 1, max = 1000))]
    mapping: Vec<Mapping>,
    /// With `override`, scripts of the game and of dependencies are copied into the mod. Default:
    /// `refuse`.
    read_only_sources: Option<ReadOnly>,
    /// Edit only the scripts whose paths start with one of these.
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

/// Whether a script is part of the map. The map operation edits such a file itself.
fn is_map_file(file: &Document) -> bool {
    [STATES, SUPPLY_AREAS].contains(&path::split(&path::fold(&file.path)).0)
}

/// Whether a mention's entry can be written several times, or left out.
fn is_repeatable(scanned: &Scanned, mention: &Mention) -> bool {
    let item = scanned.item(mention);
    match mention.form {
        Form::Key => item.is_block(),
        Form::Listed => item.id().is_some(),
        Form::Value => REPEATABLE.iter().any(|key| item.is(key)),
        Form::Variable | Form::Inline => false,
    }
}

/// A change of IDs that scripts must follow.
struct Change<'a> {
    scanner: Arc<Scanner>,
    entity: Entity,
    successors: &'a Successors,
}

impl<'a> Change<'a> {
    fn new(files: &Workspace, entity: Entity, successors: &'a Successors) -> Result<Self> {
        Ok(Self { scanner: files.scanner(&FACTS)?, entity, successors })
    }

    fn is_changed(&self, id: u32) -> bool {
        self.successors.get(&id).is_some_and(|new| *new != [id])
    }

    /// The scripts that name or may name a changed ID.
    fn search(&self, files: &Workspace) -> Result<Vec<Scanned>> {
        let kind = self.entity.place_kind();
        files.with_layers(|layers| self.scanner.search(layers, kind, &|id| self.is_changed(id)))
    }

    fn scan(&self, file: Document) -> Scanned {
        self.scanner.scan_for(file, self.entity.place_kind(), &|id| self.is_changed(id))
    }

    fn certain<'s>(&self, scanned: &'s Scanned) -> Vec<(u32, &'s Mention)> {
        scanned.certain(self.entity.place_kind()).collect()
    }

    /// The uncertain mentions in a script, with their positions in its edited text.
    fn doubts(&self, scanned: &Scanned, edited: &Text) -> Vec<Diagnostic> {
        let fate = |id| match &self.successors.get(&id).filter(|_| self.is_changed(id))?[..] {
            [] => Some("has no successor".to_owned()),
            successors => Some(format!("is now {}", list(successors))),
        };
        self.scanner.doubts_after(scanned, edited, self.entity.place_kind(), &fate)
    }

    /// The first pass, which copies each mention once per successor. The copies still have the old
    /// ID.
    fn multiply(&self, scanned: &Scanned, splices: &mut Splices) -> Result<()> {
        let (name, mut copied_until) = (self.entity.name(), 0);
        for (id, mention) in self.certain(scanned) {
            let (item, count) = (scanned.item(mention), self.successors[&id].len());
            if count == 1 || !is_repeatable(scanned, mention) {
                continue;
            }
            if item.may_end_elsewhere() {
                let message = format!(
                    "the block of {name} {id} must be copied or removed, but a missing or extra \
                     brace hides where it ends"
                );
                let error = codes::EXTERNAL_SCRIPT_PARSE_BLOCKED.say(message);
                return Err(scanned.file.at(item.line(), error));
            }
            if count == 0 {
                continue;
            }
            if item.span().range().start < copied_until {
                let message = format!("{name} {id} is named inside a block that is copied too");
                let error = codes::REFERENCE_REMAP_NESTED.say(message);
                return Err(scanned.file.at(item.line(), error));
            }
            copied_until = item.span().range().end;
            let copy = splices.snippet(item);
            (1..count).for_each(|_| splices.insert_after(item.span(), &copy));
        }
        Ok(())
    }

    /// The second pass, which gives each copy its successor. Returns notes on what the user should
    /// review.
    fn assign(&self, scanned: &Scanned, splices: &mut Splices) -> Vec<Diagnostic> {
        let (mut notes, mut listed) = (Vec::new(), BTreeSet::new());
        // For each ID, the index of the successor that its next copy gets.
        let mut turns = BTreeMap::<u32, usize>::new();
        for (id, mention) in self.certain(scanned) {
            let (item, is_repeatable) = (scanned.item(mention), is_repeatable(scanned, mention));
            let all = &self.successors[&id][..];
            let (targets, turn) = if is_repeatable {
                let next = turns.entry(id).or_default();
                (all, std::mem::replace(next, (*next + 1) % all.len().max(1)))
            } else {
                (&all[..all.len().min(1)], 0)
            };
            // A list other than a railway's path is a set, and should not name a place twice.
            let set = (item.parent())
                .filter(|list| is_repeatable && mention.form == Form::Listed && !list.is("path"));
            let mut is_duplicate = |new: u32| {
                set.is_some_and(|set| {
                    let stays = !self.successors.contains_key(&new)
                        && set.values().any(|other| other.id() == Some(new));
                    stays || !listed.insert((set.span(), new))
                })
            };
            match targets.get(turn) {
                Some(&new) if !is_duplicate(new) => splices.replace(mention.span, new),
                _ if is_repeatable => splices.remove(item.span()),
                _ => {}
            }
            if turn > 0 || set.is_some() || targets == [id] {
                continue;
            }
            let (rule, outcome) = match targets {
                [] if is_repeatable => (codes::REFERENCE_MEANING_REVIEW, "is removed".to_owned()),
                [] => {
                    (codes::REFERENCE_NEEDS_REVIEW, "has no successor, and stays as it is".into())
                }
                [new] => (codes::REFERENCE_MEANING_REVIEW, format!("now names {new}")),
                _ => (
                    codes::REFERENCE_MEANING_REVIEW,
                    format!("is now written for each of {}", list(targets)),
                ),
            };
            let note = rule.say(format!("`{}` {outcome}", scanned.excerpt(mention)));
            notes.push(note.in_file(&scanned.file.path).at_line(scanned.line(mention)));
        }
        notes
    }

    /// Fails if a script of a base would have to change, and may not be copied into the mod.
    fn require_writable(&self, files: &[Scanned], read_only: ReadOnly) -> Result<()> {
        let is_foreign = |file: &Document| file.layer > 0 && !is_map_file(file);
        let mut edits = Vec::new();
        for scanned in files.iter().filter(|scanned| is_foreign(&scanned.file)) {
            let first = self.certain(scanned).into_iter().find(|&(id, mention)| {
                is_repeatable(scanned, mention)
                    || self.successors[&id].first().is_some_and(|&new| new != id)
            });
            edits.extend(first.map(|(_, mention)| (scanned, mention)));
        }
        let Some(&(first, mention)) = edits.first().filter(|_| read_only == ReadOnly::Refuse)
        else {
            return Ok(());
        };
        let places = edits.iter().map(|(scanned, mention)| {
            format!("`{}` in {}", scanned.excerpt(mention), scanned.file.label)
        });
        let message = format!("read-only scripts would have to change: {}", list(places));
        Err(first.file.at(first.line(mention), codes::EXTERNAL_REFERENCE_READ_ONLY.say(message)))
    }
}

impl Draft<'_> {
    /// Edits the certain mentions in some scripts, and lists the uncertain ones. Returns notes on
    /// mentions whose meaning changed.
    fn rewrite_scripts(&mut self, change: &Change, files: Vec<Scanned>) -> Result<Vec<Diagnostic>> {
        let (mut notes, mut doubts) = (Vec::new(), Vec::new());
        for mut scanned in files {
            let file = scanned.file.clone();
            let mut splices = Splices::new(&file.text);
            change.multiply(&scanned, &mut splices)?;
            let multiplied = splices.finish();
            if multiplied != *file.text {
                scanned = change.scan(Document { text: multiplied.into(), ..file.clone() });
            }
            let mut splices = Splices::new(&scanned.file.text);
            notes.extend(change.assign(&scanned, &mut splices));
            let text = splices.finish();
            if text != *file.text {
                self.files.save(&file.path, &text)?;
            }
            doubts.extend(change.doubts(&scanned, &text));
        }
        self.note_doubts(doubts);
        Ok(notes)
    }

    /// Notes uncertain mentions, each only once: a merge may both list them and remap the scripts.
    fn note_doubts(&mut self, mut doubts: Vec<Diagnostic>) {
        let mut noted: BTreeSet<_> = self.log.notes.iter().map(Known::from).collect();
        doubts.retain(|doubt| noted.insert(Known::from(doubt)));
        self.log.notes.extend(doubts);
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
        let folded: Vec<_> =
            prefixes.iter().map(|prefix| path::fold(&prefix.replace('\\', "/"))).collect();
        let is_chosen = |file: &Document| {
            let path = path::fold(&file.path);
            folded.is_empty()
                || folded.iter().any(|prefix| path.starts_with(prefix.trim_start_matches("./")))
        };
        let change = Change::new(&self.files, entity, successors)?;
        let mut files = change.search(&self.files)?;
        files.retain(|scanned| !is_map_file(&scanned.file) && is_chosen(&scanned.file));
        change.require_writable(&files, read_only)?;
        self.tell(format!(
            "Scripts that name {} {}: {} found.",
            entity.name(),
            some_of(&successors.keys().copied().collect()),
            files.iter().filter(|scanned| !change.certain(scanned).is_empty()).count()
        ));
        let notes = self.rewrite_scripts(&change, files)?;
        self.log.notes.extend(notes);
        let firsts = successors.iter().filter_map(|(&from, to)| Some((from, *to.first()?)));
        if prefixes.is_empty() { self.renumber_texts(entity, &firsts.into_map()) } else { Ok(()) }
    }

    fn renumber_texts(&mut self, entity: Entity, ids: &BTreeMap<u32, u32>) -> Result<()> {
        let doubts = names::renumber_commands(&mut self.files, &FACTS, entity.place_kind(), ids)?;
        self.note_doubts(doubts);
        Ok(())
    }

    /// Renumbers or removes standard localisation keys, and points the mod's scripts and interface
    /// at the new ones. Lists each other use of an old key.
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
        let scripts = self.files.search(references::FOLDERS, "txt", has_key)?;
        let interface = self.files.search(&[INTERFACE], "gui", has_key)?;
        let mut doubts = Vec::new();
        for (files, is_interface) in [(scripts, false), (interface, true)] {
            for file in files {
                let script = file.script(&mut Vec::new());
                self.files.splice(&file, |splices| {
                    for item in script.root().descendants() {
                        let found = item.text().and_then(|key| renamed.get_key_value(key));
                        let Some((old, new)) = found else { continue };
                        if file.layer == 0 && (is_text(&item) || is_interface && !item.is("name")) {
                            splices.set(item, new);
                        } else if !is_map_file(&file) {
                            let message = format!(
                                "`{old}` was not changed, but may name the text that is now `{new}`"
                            );
                            let doubt =
                                REFERENCE_UNCERTAIN.say(message).about("text", old.as_str());
                            doubts.push(file.at(item.line(), doubt));
                        }
                    }
                    Ok(())
                })?;
            }
        }
        self.note_doubts(doubts);
        Ok(())
    }

    /// Replaces IDs one for one in every script, including the map's files.
    pub(super) fn renumber_scripts(
        &mut self,
        entity: Entity,
        ids: &BTreeMap<u32, u32>,
        read_only: ReadOnly,
    ) -> Result<()> {
        let successors = ids.iter().map(|(&from, &to)| (from, vec![to])).into_map();
        let change = Change::new(&self.files, entity, &successors)?;
        let mut files = change.search(&self.files)?;
        change.require_writable(&files, read_only)?;
        let rules = self.map()?.paths.adjacency_rules.clone();
        files.extend(self.files.document(&rules)?.map(|file| change.scan(file)));
        for scanned in files {
            let (text, doubts) = change.scanner.renumber(&scanned, entity.place_kind(), ids);
            if text != *scanned.file.text {
                self.files.save(&scanned.file.path, &text)?;
            }
            self.log.notes.extend(doubts);
        }
        self.renumber_texts(entity, ids)
    }

    /// Up to game version 1.10, every state is listed in one supply area.
    pub(super) fn remap_supply_areas(&mut self, successors: &Successors) -> Result<()> {
        let scanner = Scanner::without_holders(&FACTS).into();
        let change = Change { scanner, entity: Entity::State, successors };
        let files = self.files.search(&[SUPPLY_AREAS], "txt", |_| true)?;
        let files = files.into_iter().map(|file| change.scan(file)).collect();
        self.rewrite_scripts(&change, files).map(drop)
    }

    /// Replaces mentions of merged states, in other states' files and the mod's localisation, with
    /// the states that they joined. Also lists their uncertain mentions in all scripts.
    pub(super) fn remap_merged(&mut self, merged: &BTreeMap<u32, u32>) -> Result<()> {
        self.remap_supply_areas(&merged.keys().map(|&source| (source, Vec::new())).into_map())?;
        let successors = merged.iter().map(|(&source, &target)| (source, vec![target])).into_map();
        let change = Change::new(&self.files, Entity::State, &successors)?;
        let (states, others): (Vec<_>, Vec<_>) =
            change.search(&self.files)?.into_iter().partition(|found| is_map_file(&found.file));
        let doubts = others.iter().flat_map(|scanned| change.doubts(scanned, &scanned.file.text));
        self.note_doubts(doubts.collect());
        let notes = self.rewrite_scripts(&change, states)?;
        self.log.notes.extend(notes);
        self.renumber_texts(Entity::State, merged)
    }

    /// The first place where a script certainly names one of some IDs, as that ID and `file:line`.
    pub(super) fn first_mention(
        &self,
        entity: Entity,
        ids: impl IntoIterator<Item = u32>,
    ) -> Result<Option<(u32, String)>> {
        let successors: Successors = ids.into_iter().map(|id| (id, Vec::new())).into_map();
        if successors.is_empty() {
            return Ok(None);
        }
        let change = Change::new(&self.files, entity, &successors)?;
        let files = change.search(&self.files)?;
        Ok(files.iter().filter(|scanned| !is_map_file(&scanned.file)).find_map(|scanned| {
            let &(id, mention) = change.certain(scanned).first()?;
            Some((id, format!("{}:{}", scanned.file.label, scanned.line(mention))))
        }))
    }
}
