//! Moves any selection of provinces to one state or strategic region, which may be new.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::draft::{Block, list, province, state, unknown};
use super::policies::{MovedRegion, MovedValues, ReadOnly};
use super::positions::Scope;
use super::states::Create;
use super::{Draft, Operation, Topic, codes};
use crate::diagnostic::Result;
use crate::files::Text;
use crate::games::hoi4::model::{Entity, Kind, Map};
use crate::games::hoi4::read::REGIONS;
use crate::games::paradox::edit::Splices;
use crate::games::paradox::edit::codes::REQUEST_INVALID;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct MoveProvinces {
    /// The IDs of the provinces to move.
    #[schemars(length(min = 1, max = 100_000))]
    province_ids: Vec<u32>,
    /// The state that takes the land among them. With `newState`, the ID of the new one.
    state_id: Option<u32>,
    /// The name of a new state.
    new_state: Option<String>,
    /// The strategic region that takes them, with the rest of their states. With `newRegion`, the
    /// ID of the new one.
    region_id: Option<u32>,
    /// The name of a new strategic region.
    new_region: Option<String>,
    /// Also point the scripts that name an emptied state or region at the one that takes its provinces.
    remap_references: Option<ReadOnly>,
}

impl Operation for MoveProvinces {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let ids = BTreeSet::from_iter(self.province_ids);
        // One of the provinces from each strategic region.
        let mut samples = BTreeMap::<u32, u32>::new();
        for &id in &ids {
            let map = draft.map()?;
            province(&map, id, codes::PROVINCE_NOT_FOUND)?;
            samples.extend(map.membership(id).region.map(|region| (region, id)));
        }
        draft.require_listed(Entity::State, ids.iter().copied())?;
        let is_for_state = self.state_id.is_some() || self.new_state.is_some();
        if is_for_state == (self.region_id.is_some() || self.new_region.is_some()) {
            return Err(REQUEST_INVALID
                .say("give one of `stateId`, `newState`, `regionId` and `newRegion`"));
        } else if is_for_state {
            draft.gather_state(&ids, self.state_id, self.new_state, self.remap_references)?;
        } else {
            draft.gather_region(ids, self.region_id, self.new_region)?;
        }
        draft.remove_emptied_regions(&samples, self.remap_references)
    }
}

/// Whether some provinces include all the land of a state.
fn empties(map: &Map, state: u32, provinces: &[u32]) -> bool {
    let mut members = map.states.find(state).into_iter().flat_map(|state| state.group.members());
    members.all(|id| provinces.contains(&id) || map.kind(id).is_some_and(Kind::is_water))
}

impl Draft<'_> {
    fn gather_state(
        &mut self,
        ids: &BTreeSet<u32>,
        state_id: Option<u32>,
        name: Option<String>,
        remapping: Option<ReadOnly>,
    ) -> Result<()> {
        self.require(&[Topic::Shapes, Topic::Buildings])?;
        let map = self.map()?;
        let (mut parts, mut stateless) = (BTreeMap::<u32, Vec<u32>>::new(), BTreeSet::new());
        for &id in ids {
            match map.membership(id).state {
                Some(state) => parts.entry(state).or_default().push(id),
                None if map.kind(id) == Some(Kind::Land) => _ = stateless.insert(id),
                None => {}
            }
        }
        let emptied: BTreeSet<u32> =
            parts.keys().copied().filter(|state| empties(&map, *state, &parts[state])).collect();
        // A new state is cut from one that keeps some land. Failing that, one of them is renamed.
        let source = (parts.keys().copied())
            .max_by_key(|state| (!emptied.contains(state), parts[state].len(), Reverse(*state)));
        let (mut unnamed, mut renaming) = (None, None);
        let target = match (name, source) {
            (None, _) => state(&map, state_id.unwrap_or(0), codes::STATE_NOT_FOUND)?.group.id,
            (Some(_), None) => {
                return Err(codes::STATE_SELECTION_INVALID
                    .say("a new state is cut from another, and none of the provinces is in one")
                    .remedy("select land, and move it to an existing state first"));
            }
            (Some(name), Some(source)) if emptied.contains(&source) => {
                if let Some(id) = state_id.filter(|&id| id != source) {
                    let message = format!(
                        "the provinces are whole states, so state {source} is only renamed and cannot get the ID {id}"
                    );
                    let remedy = "leave out `stateId`, and use `renumber_map_entity` afterwards";
                    return Err(codes::STATE_SELECTION_INVALID.say(message).remedy(remedy));
                }
                renaming = Some(name);
                source
            }
            (Some(name), Some(source)) => {
                self.require(&[Topic::States])?;
                let provinces = parts.remove(&source).unwrap_or_default();
                unnamed.insert(Create::named(provinces, name, state_id).cut(self)?).id
            }
        };
        drop(map);
        parts.remove(&target);
        let (region, mut successors) = (MovedRegion::MoveToTargetRegion, BTreeMap::new());
        for (source, provinces) in parts {
            if emptied.contains(&source) {
                self.require(&[Topic::Ids(Entity::State)])?;
                self.merge_state(source, target, region, remapping.or(Some(ReadOnly::Refuse)))?;
                successors.insert(source, vec![target]);
            } else {
                let policy = (MovedValues::ProportionalByLandPixels, region);
                self.move_provinces(source, target, &provinces, policy)?;
            }
        }
        self.follow_handovers()?;
        if !stateless.is_empty() {
            self.adopt_stateless(stateless, target)?;
        }
        unnamed.map_or(Ok(()), |new| new.name(self))?;
        renaming.map_or(Ok(()), |name| self.name_group(Entity::State, target, &name))?;
        match remapping.filter(|_| !successors.is_empty()) {
            Some(read_only) => self.remap(Entity::State, &successors, read_only, &[]),
            None => Ok(()),
        }
    }

    /// Removes the strategic regions that have no province left. `samples` has a province that each
    /// candidate had, and the region of that province succeeds it.
    fn remove_emptied_regions(
        &mut self,
        samples: &BTreeMap<u32, u32>,
        remapping: Option<ReadOnly>,
    ) -> Result<()> {
        let (map, entity) = (self.map()?, Entity::StrategicRegion);
        let mut gone = BTreeMap::<u32, u32>::new();
        for (&region, &sample) in samples {
            if map.group(entity, region).is_some_and(|group| group.members().next().is_none()) {
                gone.extend(map.membership(sample).region.map(|successor| (region, successor)));
            }
        }
        if gone.is_empty() {
            return Ok(());
        }
        if remapping.is_none()
            && let Some((id, place)) = self.first_mention(entity, gone.keys().copied())?
        {
            return Err(codes::REGION_SELECTION_INVALID
                .say(format!("strategic region {id} would be removed, but {place} names it"))
                .remedy("add `remapReferences`, or leave the region a province"));
        }
        for (region, successor) in &gone {
            self.tell(format!("Strategic region {region} is merged into region {successor}."));
        }
        // The weather stays where it is, over the provinces of the successor.
        self.renumber_column(&map, map.files.weather, 0, &gone)?;
        drop(map);
        self.remove_groups(entity, &gone, remapping.unwrap_or(ReadOnly::Refuse))
    }

    /// Puts land that is in no state into one.
    fn adopt_stateless(&mut self, provinces: BTreeSet<u32>, target: u32) -> Result<()> {
        let map = self.map()?;
        let taker = state(&map, target, codes::STATE_NOT_FOUND)?;
        self.join_region(&map, &provinces, taker, MovedRegion::MoveToTargetRegion)?;
        self.enlist(&Block::of(&map, Entity::State, target)?, &provinces)?;
        self.tell(format!("State {target} takes the provinces {}.", list(&provinces)));
        if map.positions.buildings.is_empty() {
            return Ok(());
        }
        let states = BTreeSet::from([target]);
        self.add_buildings(&Scope { provinces, states, ..Scope::default() }, |_| true)
    }

    fn gather_region(
        &mut self,
        mut ids: BTreeSet<u32>,
        region_id: Option<u32>,
        name: Option<String>,
    ) -> Result<()> {
        let (map, entity) = (self.map()?, Entity::StrategicRegion);
        // A state lies in one region.
        let states: Vec<_> = ids.iter().filter_map(|&id| map.state_of(id)).collect();
        ids.extend(states.iter().flat_map(|state| state.group.members()));
        self.require_listed(entity, ids.iter().copied())?;
        let sources: BTreeSet<_> = ids.iter().filter_map(|&id| map.membership(id).region).collect();
        let members = |region: u32| -> Vec<u32> {
            map.group(entity, region).into_iter().flat_map(|group| group.members()).collect()
        };
        let (emptied, kept): (BTreeSet<u32>, BTreeSet<u32>) = (sources.iter().copied())
            .partition(|&region| members(region).iter().all(|id| ids.contains(id)));
        let Some(name) = name else {
            let id = region_id.unwrap_or(0);
            let absent = || unknown(&map, entity, id, codes::REGION_SELECTION_INVALID);
            map.group(entity, id).ok_or_else(absent)?;
            self.move_to_region(&map, &ids, id)?;
            return self.follow_weather(&kept);
        };
        // The weather of a sea, and its naval terrain, must come from a region with sea.
        let sea = ids.iter().copied().find(|&id| map.kind(id) == Some(Kind::Sea));
        // A region that would be emptied is renamed instead, and so keeps its ID and its weather.
        let has_sea =
            |region: u32| members(region).iter().any(|&id| map.kind(id) == Some(Kind::Sea));
        let reused = emptied.iter().copied().find(|&region| has_sea(region) == sea.is_some());
        if let Some(id) = reused.filter(|_| region_id.is_none()) {
            self.move_to_region(&map, &ids, id)?;
            self.follow_weather(&kept)?;
            return self.name_group(entity, id, &name);
        }
        let like = sea.and_then(|id| map.membership(id).region).or(sources.first().copied());
        self.delist(&map, entity, &ids, None)?;
        let id = self.create_region(region_id, like, &ids, sea.is_some())?;
        self.follow_weather(&kept)?;
        self.name_simply(&format!("STRATEGICREGION_{id}"), Some(&name))?;
        self.tell(format!("The strategic region {id} is now called {name}."));
        Ok(())
    }

    /// Writes a strategic region with the weather of the region `like`, and returns its ID. The
    /// provinces must be in no other region.
    pub(super) fn create_region(
        &mut self,
        asked: Option<u32>,
        like: Option<u32>,
        provinces: &BTreeSet<u32>,
        has_sea: bool,
    ) -> Result<u32> {
        self.require(&[Topic::Regions, Topic::Weather])?;
        let (map, entity) = (self.map()?, Entity::StrategicRegion);
        let id = asked.or_else(|| (1..=u32::MAX).find(|&id| !map.has(entity, id))).unwrap_or(0);
        if id == 0 || map.has(entity, id) {
            let message = format!("a new strategic region cannot have the ID {id}");
            return Err(codes::REGION_SELECTION_INVALID.say(message));
        }
        let members = list(provinces).replace(',', "");
        let mut text = format!(
            "strategic_region = {{\n\tid = {id}\n\tname = \"STRATEGICREGION_{id}\"\n\
             \tprovinces = {{\n\t\t{members}\n\t}}\n"
        );
        if let Some(group) = like.and_then(|like| map.group(entity, like)) {
            let file = &map.documents[group.place.file];
            let (script, source) = (file.script(&mut Vec::new()), Splices::new(&file.text));
            for item in Block::of(&map, entity, group.id)?.find(script.root())?.items() {
                if item.is("weather") || has_sea && item.is("naval_terrain") {
                    text += &format!("\t{}\n", source.snippet(item).replace('\n', "\n\t"));
                }
            }
        }
        let mut path = format!("{REGIONS}/{id}-Region.txt");
        while self.files.read(&path)?.is_some_and(|old| !old.is_empty()) {
            path = path.replace(".txt", "_2.txt");
        }
        self.files.save(&path, &Text { content: text + "}\n", ..Text::default() })?;
        self.created(entity, id, asked.is_some());
        self.tell(format!("Strategic region {id} is new, with the provinces {}.", list(provinces)));
        let can_place = map.geometry.is_some() && !map.positions.weather.is_empty();
        drop(map);
        if can_place {
            self.add_weather(&BTreeSet::from([id]))?;
        }
        Ok(id)
    }
}
