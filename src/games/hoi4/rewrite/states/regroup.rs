//! Moves some or all of a state's provinces to another existing state.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::entries::{add, blocks, effects, is_dated, levels, province_entries, remove_entries};
use super::later::later_level;
use super::values::BUILDINGS;
use super::{Part, ProvinceEntry, Values};
use crate::diagnostic::{Result, Severity};
use crate::games::hoi4::model::{Entity, Map, State};
use crate::games::hoi4::read::buildings::Buildings;
use crate::games::hoi4::rewrite::draft::{Block, list, state};
use crate::games::hoi4::rewrite::policies::{
    self, MovedRegion, MovedValues, Proportional, ReadOnly, Short,
};
use crate::games::hoi4::rewrite::{Draft, Operation, codes};
use crate::games::paradox::Item;
use crate::order::{IntoMap, Order};

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "MoveStateProvinces", rename_all = "camelCase")]
pub(in super::super) struct Move {
    /// The ID of the state that has the provinces now.
    source_state_id: u32,
    /// The ID of the state that gets them.
    target_state_id: u32,
    /// The IDs of the provinces to move.
    #[schemars(length(min = 1, max = 100_000))]
    province_ids: Vec<u32>,
    /// How the state's values are shared out. Default: `proportional`.
    distribution: Option<Short<Proportional, policies::Move>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "MergeStates", rename_all = "camelCase")]
pub(in super::super) struct Merge {
    /// The IDs of the states that disappear.
    #[schemars(length(min = 1, max = 100_000))]
    source_state_ids: Vec<u32>,
    /// The ID of the state that gets their provinces.
    target_state_id: u32,
    _distribution: Option<policies::Merge>,
    /// Also point the scripts that name a source at the target.
    remap_references: Option<ReadOnly>,
    /// Whether the last states take the freed IDs at the end of the request. If not, later
    /// operations must fill them. Default: true.
    close_gap: Option<bool>,
}

impl Operation for Move {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let policy = self
            .distribution
            .and_then(Short::whole)
            .map(|policy| (policy.state_values, policy.strategic_region));
        let policy =
            policy.unwrap_or((MovedValues::ProportionalByLandPixels, MovedRegion::RequireSame));
        draft.move_provinces(
            self.source_state_id,
            self.target_state_id,
            &self.province_ids,
            policy,
        )?;
        draft.follow_handovers()
    }
}

impl Operation for Merge {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (target, sources) = (self.target_state_id, BTreeSet::from_iter(self.source_state_ids));
        let closing = self
            .close_gap
            .unwrap_or(true)
            .then(|| self.remap_references.unwrap_or(ReadOnly::Refuse));
        for &source in &sources {
            draft.merge_state(source, target, MovedRegion::RequireSame, closing)?;
        }
        draft.follow_handovers()?;
        let successors = sources.into_iter().map(|source| (source, vec![target])).into_map();
        self.remap_references
            .map_or(Ok(()), |read_only| draft.remap(Entity::State, &successors, read_only, &[]))
    }
}

fn pair(map: &Map, source: u32, target: u32) -> Result<[&State; 2]> {
    if source == target {
        return Err(
            codes::STATE_SELECTION_INVALID.say(format!("state {source} is both source and target"))
        );
    }
    Ok([
        state(map, source, codes::STATE_SELECTION_INVALID)?,
        state(map, target, codes::STATE_SELECTION_INVALID)?,
    ])
}

/// Moves `portion` of each value that can be divided. For other building levels, the target gets
/// the higher of the two.
fn transfer(
    from: &mut Values,
    to: &mut Values,
    buildings: &Buildings,
    portion: impl Fn(f64) -> Result<f64>,
) -> Result<()> {
    let people = (portion(from.manpower as f64)? as u64).min(from.manpower);
    (from.manpower, to.manpower) = (from.manpower - people, to.manpower.saturating_add(people));
    for (giver, taker, is_building) in [
        (&mut from.resources, &mut to.resources, false),
        (&mut from.buildings, &mut to.buildings, true),
    ] {
        for (name, value) in giver {
            let other = taker.entry(name.clone()).or_default();
            if is_building && !buildings.shares_slots(name) {
                *other = other.max(*value);
            } else {
                let moved = portion(*value)?;
                (*value, *other) = (*value - moved, *other + moved);
            }
        }
    }
    Ok(())
}

impl Draft<'_> {
    pub(in super::super) fn join_region(
        &mut self,
        map: &Map,
        provinces: &BTreeSet<u32>,
        target: &State,
        policy: MovedRegion,
    ) -> Result<()> {
        self.require_listed(
            Entity::StrategicRegion,
            target.group.members().chain(provinces.iter().copied()),
        )?;
        // A lake may lie in another region than its state.
        let is_land = |id: &u32| !map.kind(*id).is_some_and(|kind| kind.is_water());
        let region_of = |id: u32| map.membership(id).region;
        let regions: BTreeSet<_> = target.group.members().filter(is_land).map(region_of).collect();
        let region = match Vec::from_iter(regions)[..] {
            [Some(region)] => region,
            [] => return Ok(()),
            _ => {
                return Err(codes::TARGET_REGION_AMBIGUOUS
                    .say(format!("state {} is not in exactly one region", target.group.id)));
            }
        };
        let strangers: BTreeSet<_> = provinces
            .iter()
            .copied()
            .filter(|id| is_land(id) && region_of(*id) != Some(region))
            .collect();
        match strangers.first() {
            None => Ok(()),
            Some(first) if policy == MovedRegion::RequireSame => {
                let message = format!(
                    "province {first} is not in strategic region {region}, where state {} is",
                    target.group.id
                );
                Err(codes::STATE_REGION_DISTRIBUTION_CONFLICT.say(message))
            }
            Some(_) => self.move_to_region(map, &strangers, region),
        }
    }

    /// Moves provinces between two states' lists, with their undated points, buildings and
    /// positions.
    fn hand_over(
        &mut self,
        map: &Map,
        [source, target]: &[Block; 2],
        provinces: &BTreeSet<u32>,
    ) -> Result<()> {
        let is_moved =
            |entry: &ProvinceEntry| !entry.is_nested && provinces.contains(&entry.province);
        let carried = self.edit(source, |state_block, splices| {
            state_block.all("provinces").for_each(|list| {
                splices.change_ids(list, |id| (!provinces.contains(&id)).then_some(id))
            });
            remove_entries(state_block, splices, is_moved);
            let text = |entry: ProvinceEntry| match entry.points {
                Some(points) => Some((
                    &["history"][..],
                    format!("victory_points = {{ {} {} }}", entry.province, points.text()?),
                )),
                None => entry.item.is_block().then(|| (BUILDINGS, splices.snippet(entry.item))),
            };
            Ok(province_entries(state_block)
                .into_iter()
                .filter(is_moved)
                .filter_map(text)
                .collect::<Vec<_>>())
        })?;
        self.enlist(target, provinces)?;
        self.carry(source, target, carried)?;
        self.hand_over_positions(map, source.id, target.id, provinces);
        Ok(())
    }

    /// Adds entries of one state to another, with the values of the constants that they use.
    fn carry(
        &mut self,
        source: &Block,
        target: &Block,
        entries: Vec<(&[&str], String)>,
    ) -> Result<()> {
        let mut constants = self.files.edit(&source.path, |root, _| {
            let constants = root.items().filter(|item| item.key().starts_with('@'));
            Ok(constants
                .filter_map(|item| Some((item.key().to_owned(), item.text()?.to_owned())))
                .collect::<Vec<_>>())
        })?;
        constants.order_by_key(|constant| std::cmp::Reverse(constant.0.len()));
        entries.into_iter().try_for_each(|(path, text)| {
            let text = constants.iter().fold(text, |text, (name, value)| text.replace(name, value));
            self.edit(target, |state_block, splices| {
                add(state_block, splices, path, &text);
                Ok(())
            })
        })
    }

    /// Adds a review note for each dated block with building levels, since those levels replace
    /// whatever the state gains or loses now. `are_added_up` leaves out the levels that
    /// [`Self::add_up_later_levels`] has put right.
    fn review_levels(&mut self, block: &Block, are_added_up: bool) -> Result<()> {
        let start = self.map.start;
        let is_stale = |level: Item| !are_added_up || later_level(level, start).is_none();
        let notes = self.edit(block, |state_block, _| {
            let dated = blocks(state_block, &["history"])
                .into_iter()
                .flat_map(Item::items)
                .filter(|item| is_dated(*item));
            let note = |item: Item| {
                let message = format!(
                    "the building levels of {} are still those for the old land of state {}",
                    item.key(),
                    block.id
                );
                codes::STATE_HISTORY_REVIEW.say(message).in_file(&block.path).at_line(item.line())
            };
            Ok(dated.filter(|item| levels(*item).any(is_stale)).map(note).collect::<Vec<_>>())
        })?;
        self.log.notes.extend(notes);
        Ok(())
    }

    /// Adds a review note for each setting of a merged state that the target does not take over.
    fn review_dropped(&mut self, source: &Block, target: &Block) -> Result<()> {
        const TAKEN: [&str; 7] =
            ["id", "name", "manpower", "state_category", "resources", "history", "provinces"];
        let notes = self.edit(source, |state_block, _| {
            let is_usual = |item: &Item| match item.number() {
                Some(number) => {
                    number == if item.is("buildings_max_level_factor") { 1.0 } else { 0.0 }
                }
                None => item.text() == Some("no"),
            };
            let others = state_block.items().filter(|item| !TAKEN.iter().any(|key| item.is(key)));
            let note = |item: Item| {
                let message = format!(
                    "`{} = {}` of state {} is dropped; state {} keeps its own",
                    item.key(),
                    item.text().unwrap_or("{ … }"),
                    source.id,
                    target.id
                );
                codes::STATE_HISTORY_REVIEW.say(message).in_file(&target.path)
            };
            Ok(others.filter(|item| !is_usual(item)).map(note).collect::<Vec<_>>())
        })?;
        self.log.notes.extend(notes);
        Ok(())
    }

    /// Moves provinces between two states. Call [`Self::follow_handovers`] afterwards.
    pub(in super::super) fn move_provinces(
        &mut self,
        source: u32,
        target: u32,
        provinces: &[u32],
        (values, region): (MovedValues, MovedRegion),
    ) -> Result<()> {
        let (buildings, map) = (self.buildings()?, self.map()?);
        let [giver, taker] = pair(&map, source, target)?;
        let part = Part::new(&map, giver, provinces)?;
        self.require_placeable(&map)?;
        let blocks =
            [Block::of(&map, Entity::State, source)?, Block::of(&map, Entity::State, target)?];
        for (path, text) in self.take_later_entries(&blocks[0], &part.provinces)? {
            let path: Vec<&str> = path.iter().map(String::as_str).collect();
            self.carry(&blocks[0], &blocks[1], vec![(path.as_slice(), text)])?;
        }
        self.require_undated(&map, source, |id| part.provinces.contains(&id))?;
        self.join_region(&map, &part.provinces, taker, region)?;
        self.hand_over(&map, &blocks, &part.provinces)?;
        drop(map);
        self.tell(format!(
            "State {target} takes the provinces {} from state {source}.",
            list(&part.provinces)
        ));
        if values == MovedValues::ProportionalByLandPixels {
            let (mut from, mut to) = (self.values(source)?, self.values(target)?);
            transfer(&mut from, &mut to, &buildings, |value| part.of(value))?;
            let done = self.set_values(source, from).and_then(|()| self.set_values(target, to));
            let remedy = "edit that block first, or move only the land, with stateValues: retain-in-current-states";
            done.map_err(|error| match error.code == codes::DATED_STATE_HISTORY_CONFLICT.code {
                true => error.remedy(remedy),
                false => error,
            })?;
            blocks.iter().try_for_each(|block| self.review_levels(block, false))?;
        }
        self.review_coasts([source, target])
    }

    /// Merges one state into another. `closing` says how the freed ID may be filled at the end of
    /// the request. Call [`Self::follow_handovers`] afterwards.
    pub(in super::super) fn merge_state(
        &mut self,
        source: u32,
        target: u32,
        region: MovedRegion,
        closing: Option<ReadOnly>,
    ) -> Result<()> {
        let (buildings, map) = (self.buildings()?, self.map()?);
        let [giver, taker] = pair(&map, source, target)?;
        let (provinces, mut from) = (giver.group.members().collect(), Values::of(giver));
        let pair @ [old, new] =
            &[Block::of(&map, Entity::State, source)?, Block::of(&map, Entity::State, target)?];
        self.add_up_later_levels(pair, [&from.buildings, &Values::of(taker).buildings])?;
        let mut has_levels = false;
        let carried = self.edit(old, |state_block, splices| {
            let histories = blocks(state_block, &["history"]).into_iter();
            let dated = histories.clone().flat_map(Item::items).filter(|item| is_dated(*item));
            let is_unclear = |level: &Item| later_level(*level, map.start).is_none();
            if let Some(level) = dated.clone().flat_map(levels).find(is_unclear) {
                let message = format!("the dated history of state {source} sets `{}`", level.key());
                return Err(map
                    .documents
                    .at(giver.group.place, codes::DATED_STATE_DISTRIBUTION_UNSUPPORTED.say(message))
                    .at_line(level.line()));
            }
            has_levels = histories.clone().flat_map(effects).flat_map(levels).next().is_some();
            let carried = histories.flat_map(effects).chain(dated);
            Ok(carried.map(|item| (&["history"][..], splices.snippet(item))).collect::<Vec<_>>())
        })?;
        for (_, text) in &carried {
            let key = text.split(['=', '\n']).next().unwrap_or_default().trim();
            let message = format!(
                "`{key}` is carried over from state {source}, and now acts on all of state {target}"
            );
            self.note(codes::STATE_HISTORY_REVIEW.say(message).in_file(&new.path));
        }
        if has_levels {
            let message = format!(
                "a conditional block of state {source} sets building levels, which now replace those of state {target}"
            );
            self.note(
                codes::STATE_HISTORY_REVIEW.say_as(Severity::Warning, message).in_file(&new.path),
            );
        }
        self.review_dropped(old, new)?;
        self.join_region(&map, &provinces, taker, region)?;
        self.hand_over(&map, pair, &provinces)?;
        drop(map);
        self.tell(format!("State {source} is merged into state {target}."));
        let mut to = self.values(target)?;
        transfer(&mut from, &mut to, &buildings, Ok)?;
        to.cores.extend(from.cores);
        to.claims.extend(from.claims);
        self.set_values(target, to)?;
        self.review_levels(new, true)?;
        self.carry(old, new, carried)?;
        self.delete_group(old)?;
        self.log.moves(Entity::State).forget(source);
        self.log.vacated.insert(source, closing);
        self.scratch.handovers.merged.insert(source, target);
        Ok(())
    }
}
