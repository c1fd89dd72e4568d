//! Merging provinces.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::definition::sound;
use crate::diagnostic::Result;
use crate::games::hoi4::codes::PROVINCE_ID_GAP;
use crate::games::hoi4::model::{Entity, Map};
use crate::games::hoi4::rewrite::draft::holders;
use crate::games::hoi4::rewrite::policies::{Absorb, ReadOnly};
use crate::games::hoi4::rewrite::renumber::{Ids, ids_of};
use crate::games::hoi4::rewrite::{Draft, Operation, Topic, codes};
use crate::games::paradox::edit::surgery::moves_into;
use crate::order::IntoMap;

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "MergeProvinces", rename_all = "camelCase")]
pub(in super::super) struct Merge {
    /// The IDs of the provinces that disappear.
    #[schemars(length(min = 1, max = 100_000))]
    source_province_ids: Vec<u32>,
    /// The ID of the province that gets their pixels.
    target_province_id: u32,
    _distribution: Option<Absorb>,
    /// With `override`, scripts of the game and of dependencies are copied into the mod. Default:
    /// `refuse`.
    read_only_sources: Option<ReadOnly>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "RemoveProvince", rename_all = "camelCase")]
pub(in super::super) struct Remove {
    province_id: u32,
    merge_into_province_id: u32,
    _distribution: Option<Absorb>,
    /// With `override`, scripts of the game and of dependencies are copied into the mod. Default:
    /// `refuse`.
    read_only_sources: Option<ReadOnly>,
}

impl Operation for Remove {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (source_province_ids, target_province_id) =
            (vec![self.province_id], self.merge_into_province_id);
        Merge {
            source_province_ids,
            target_province_id,
            _distribution: None,
            read_only_sources: self.read_only_sources,
        }
        .apply(draft)
    }
}

impl Operation for Merge {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let map = draft.buildings().and_then(|_| draft.map())?;
        let target = sound(&map, self.target_province_id, codes::PROVINCE_NOT_FOUND)?;
        let heirs: Ids =
            self.source_province_ids.iter().map(|&source| (source, target.id)).into_map();
        heirs
            .keys()
            .try_for_each(|&source| sound(&map, source, codes::PROVINCE_NOT_FOUND).map(drop))?;
        draft.fill(&draft.pixels_of(&heirs.keys().copied().collect())?, target.color)?;
        let changed = heirs.keys().copied().chain([target.id]).collect();
        draft.absorb(&map, &heirs, &changed, self.read_only_sources.unwrap_or(ReadOnly::Refuse))
    }
}

fn check(map: &Map, source: u32, target: u32) -> Result<()> {
    let differ = |entity| holders(map, entity, source) != holders(map, entity, target);
    if source == target {
        Err(codes::PROVINCE_SELECTION_INVALID
            .say(format!("province {source} is both source and target")))
    } else if map.kind(source) != map.kind(target) {
        Err(codes::PROVINCE_TYPE_MISMATCH
            .say(format!("provinces {source} and {target} differ in type")))
    } else if differ(Entity::State) || differ(Entity::StrategicRegion) {
        Err(codes::PROVINCE_MEMBERSHIP_MISMATCH
            .say(format!("provinces {source} and {target} are not in one state and one region")))
    } else if let Some((gap, next)) = map.provinces.gaps(1).next() {
        Err(map.documents.at(
            next.place,
            PROVINCE_ID_GAP.say(format!("the province ID {} is unused", gap.start)),
        ))
    } else {
        Ok(())
    }
}

impl Draft<'_> {
    /// Updates the map after the `changed` provinces were repainted. Provinces that have no pixels
    /// left pass all their data to their heirs, and the last provinces take the freed IDs.
    pub(in super::super) fn absorb(
        &mut self,
        before: &Map,
        heirs: &Ids,
        changed: &BTreeSet<u32>,
        read_only: ReadOnly,
    ) -> Result<()> {
        if heirs.is_empty() {
            return self.settle(before, changed);
        }
        self.require(&[Topic::Ids(Entity::Province)])?;
        let (map, sources): (_, BTreeSet<_>) = (self.map()?, heirs.keys().copied().collect());
        for (&source, &target) in heirs {
            check(&map, source, target)?;
            self.tell(format!("Province {source} is merged into province {target}."));
            for state in holders(&map, Entity::State, source) {
                self.require_undated(&map, state, |province| province == source)?;
                let mut values = self.values(state)?;
                if let Some(points) = values.victory_points.remove(&source) {
                    *values.victory_points.entry(target).or_default() += points;
                }
                for (name, level) in values.province_buildings.remove(&source).unwrap_or_default() {
                    *values
                        .province_buildings
                        .entry(target)
                        .or_default()
                        .entry(name)
                        .or_default() += level;
                }
                self.set_values(state, values)?;
            }
        }
        self.delist(&map, Entity::State, &sources, None)?;
        self.delist(&map, Entity::StrategicRegion, &sources, None)?;
        self.redirect_links(&map, heirs)?;
        drop(map);
        self.settle(before, changed)?;
        self.retire(heirs, true, read_only)
    }

    /// Removes provinces that have no pixels and are in no group. What named them names their
    /// heirs, and the last provinces take the freed IDs. With `passes_names`, an heir that has no
    /// name takes one of theirs.
    pub(in super::super) fn retire(
        &mut self,
        heirs: &Ids,
        passes_names: bool,
        read_only: ReadOnly,
    ) -> Result<()> {
        let (map, sources): (_, BTreeSet<_>) = (self.map()?, heirs.keys().copied().collect());
        let left_over = map.positions.units.iter().filter(|row| sources.contains(&row.province));
        self.remove_rows(&map, map.files.units, left_over.map(|row| row.place.span))?;
        self.remove_rows(
            &map,
            map.files.definitions,
            sources.iter().filter_map(|&id| Some(map.province(id)?.place.span)),
        )?;
        let moves = moves_into(&sources, &(&ids_of(&map, Entity::Province) - &sources));
        let final_id = |id: u32| moves.get(&id).copied().unwrap_or(id);
        let mut keys = moves.iter().map(|(&from, &to)| (from, Some(to))).into_map();
        let (is_named, mut named) =
            (|id: u32| !map.names.all(&format!("VICTORY_POINTS_{id}")).is_empty(), BTreeSet::new());
        for (&source, &target) in heirs {
            keys.insert(
                source,
                (passes_names && is_named(source) && !is_named(target) && named.insert(target))
                    .then(|| final_id(target)),
            );
        }
        let all = heirs
            .iter()
            .map(|(&source, &target)| (source, final_id(target)))
            .chain(moves.clone())
            .into_map();
        drop(map);
        self.renumber_scripts(Entity::Province, &all, read_only)?;
        self.renumber_provinces(&all)?;
        self.renumber_province_names(keys)?;
        sources.iter().for_each(|&source| self.log.moves(Entity::Province).forget(source));
        self.moved(Entity::Province, &moves);
        Ok(())
    }
}
