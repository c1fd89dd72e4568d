//! The HOI4 methods of a draft, which find records and edit the blocks and rows that hold them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::codes;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::games::hoi4::model::{Entity, Map, Province, State};
use crate::games::hoi4::read::buildings::Buildings;
pub(super) use crate::games::paradox::edit::surgery::geometry;
use crate::games::paradox::edit::{MapDraft, Splices};
use crate::games::paradox::{Document, FileId, Item};

pub(crate) type Draft<'a> = MapDraft<'a, Map>;

/// The land that moved between states in one operation. `buildings.txt` is long, so it is updated
/// only once, at the end.
#[derive(Clone, Default)]
pub(super) struct Handovers {
    /// The new state of each moved row, by the row's index.
    pub rows: BTreeMap<usize, u32>,
    /// The state that each merged state has joined.
    pub merged: BTreeMap<u32, u32>,
    pub states: BTreeSet<u32>,
}

#[derive(Clone, Default)]
pub(crate) struct Scratch {
    buildings: Option<Arc<Buildings>>,
    /// The pending transfers of land between states. It is empty between operations.
    pub(super) handovers: Handovers,
}

/// Identifies the block of a state or a strategic region. It stays valid while the file is edited.
pub(super) struct Block {
    pub path: String,
    pub id: u32,
    entity: Entity,
}

impl Block {
    pub fn of(map: &Map, entity: Entity, id: u32) -> Result<Self> {
        let absent =
            || codes::ENTITY_ID_NOT_FOUND.say(format!("there is no {} {id}", entity.name()));
        let path = map.documents[map.group(entity, id).ok_or_else(absent)?.place.file].path.clone();
        Ok(Self { path, id, entity })
    }

    /// Finds the block in its file. Fails if an unbalanced brace has moved fields out of it.
    pub fn find<'s>(&self, root: Item<'s>) -> Result<Item<'s>> {
        let key = if self.entity == Entity::State { "state" } else { "strategic_region" };
        let is_sound = |block: &Item| {
            let is_spilt =
                |item: Item| item.is("provinces") || item.is("history") || item.is("manpower");
            let nested = block
                .items()
                .flat_map(Item::descendants)
                .filter(|item| item.is("provinces") && item.is_block());
            block.get("id").and_then(Item::id) == Some(self.id)
                && !root.items().chain(nested).any(is_spilt)
        };
        root.all(key).find(is_sound).ok_or_else(|| {
            let message =
                format!("a brace is missing or left over in {} {}", self.entity.name(), self.id);
            codes::EXTERNAL_SCRIPT_PARSE_BLOCKED.say(message).in_file(&self.path)
        })
    }
}

impl Draft<'_> {
    /// The kinds of building. They are read once, from the map as it is at the first call.
    pub(super) fn buildings(&mut self) -> Result<Arc<Buildings>> {
        if self.scratch.buildings.is_none() {
            let map = self.map()?;
            let buildings = self.files.with_layers(|layers| Buildings::read(&map, layers))?;
            self.scratch.buildings = Some(Arc::new(buildings));
        }
        Ok(self.scratch.buildings.clone().unwrap_or_default())
    }

    pub(super) fn edit<T>(
        &mut self,
        block: &Block,
        edit: impl FnOnce(Item, &mut Splices) -> Result<T>,
    ) -> Result<T> {
        self.files.edit(&block.path, |root, splices| edit(block.find(root)?, splices))
    }

    /// Removes a state or a region, and its file if that has no other.
    pub(super) fn delete_group(&mut self, block: &Block) -> Result<()> {
        let is_alone = self.files.edit(&block.path, |root, splices| {
            let group = block.find(root)?;
            splices.remove(group.span());
            Ok(root.all(group.key()).count() == 1)
        })?;
        if is_alone { self.files.remove(&block.path) } else { Ok(()) }
    }

    /// Edits one of the map's tables, if the map has it. `map` must be up to date for that file.
    pub(super) fn rows(
        &mut self,
        map: &Map,
        file: Option<FileId>,
        edit: impl FnOnce(&Document, &mut Splices),
    ) -> Result<()> {
        let Some(file) = file.map(|id| &map.documents[id]) else { return Ok(()) };
        self.files.splice(file, |splices| {
            edit(file, splices);
            Ok(())
        })
    }

    /// Adds provinces to the list of a state or a region.
    pub(super) fn enlist(&mut self, block: &Block, provinces: &BTreeSet<u32>) -> Result<()> {
        self.edit(block, |group, splices| {
            let listed: Vec<_> =
                group.all("provinces").flat_map(Item::values).filter_map(Item::id).collect();
            let new = provinces.iter().copied().filter(|id| !listed.contains(id));
            match group.get("provinces") {
                Some(list) => splices.add_ids(list, new),
                None => splices.append(
                    group,
                    &format!("provinces = {{\n\t{}\n}}", list(new).replace(',', "")),
                ),
            }
            Ok(())
        })
    }

    /// Removes provinces from every state or region that lists them, other than `except`.
    pub(super) fn delist(
        &mut self,
        map: &Map,
        entity: Entity,
        provinces: &BTreeSet<u32>,
        except: Option<u32>,
    ) -> Result<()> {
        let holders =
            BTreeSet::from_iter(holders_of_any(map, entity, |id| provinces.contains(&id)));
        for id in holders.into_iter().filter(|&id| Some(id) != except) {
            self.edit(&Block::of(map, entity, id)?, |group, splices| {
                group.all("provinces").for_each(|list| {
                    splices.change_ids(list, |id| (!provinces.contains(&id)).then_some(id))
                });
                Ok(())
            })?;
        }
        Ok(())
    }
}

/// The states or regions that list a province.
pub(super) fn holders(map: &Map, entity: Entity, province: u32) -> Vec<u32> {
    holders_of_any(map, entity, |id| id == province)
}

fn holders_of_any(map: &Map, entity: Entity, is_sought: impl Fn(u32) -> bool) -> Vec<u32> {
    map.groups(entity)
        .filter(|group| group.members().any(&is_sought))
        .map(|group| group.id)
        .collect()
}

/// Returns a state that is defined exactly once. Otherwise it fails with `rule`.
pub(super) fn state(map: &Map, id: u32, rule: Rule) -> Result<&State> {
    if let Some((first, again)) = map.states.repeats().find(|pair| pair.0.group.id == id) {
        let message =
            format!("state {id} is defined in {} too", map.documents.name(first.group.id_place));
        return Err(map
            .documents
            .at(again.group.id_place, rule.say(message).remedy("delete one of the two first")));
    }
    map.states.find(id).ok_or_else(|| unknown(map, Entity::State, id, rule))
}

pub(super) fn province(map: &Map, id: u32, rule: Rule) -> Result<&Province> {
    map.province(id).ok_or_else(|| unknown(map, Entity::Province, id, rule))
}

pub(super) fn unknown(map: &Map, entity: Entity, id: u32, rule: Rule) -> Diagnostic {
    let error = rule.say(format!("there is no {} {id}", entity.name()));
    if map.knows(entity) {
        error
    } else {
        error.remedy("if it is one of the game's, add --base with the game's folder")
    }
}

/// Joins IDs as `1, 2, 3`.
pub(super) fn list(ids: impl IntoIterator<Item = impl ToString>) -> String {
    ids.into_iter().map(|id| id.to_string()).collect::<Vec<_>>().join(", ")
}
