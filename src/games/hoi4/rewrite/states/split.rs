//! Splits a state. The new state starts as a copy of the source's text, so that unknown entries are
//! kept.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::entries::{blocks, effects, is_dated, levels, remove_entries};
use super::naming::{Localisation, Unnamed};
use super::{Part, Values};
use crate::diagnostic::Result;
use crate::files::{Text, path};
use crate::games::hoi4::codes::STATE_ID_INVALID;
use crate::games::hoi4::model::{Entity, Map, State};
use crate::games::hoi4::read::STATES;
use crate::games::hoi4::read::buildings::Buildings;
use crate::games::hoi4::rewrite::draft::{Block, holders, list, state};
use crate::games::hoi4::rewrite::policies::{
    self, Amounts, Copying, Division, Proportional, ReadOnly, Short,
};
use crate::games::hoi4::rewrite::{Draft, Operation, codes};
use crate::games::paradox::Item;
use crate::games::paradox::edit::{Splices, amount, require_word};

/// How far the sum of the exact parts may differ from the value.
const TOLERANCE: f64 = 1e-6;
/// The manpower of a state on land that was water.
const FIRST_SETTLERS: u64 = 1000;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename = "CreateState", rename_all = "camelCase")]
pub(in super::super) struct Create {
    /// The IDs of the provinces that form the new state.
    #[schemars(length(min = 1, max = 100_000))]
    province_ids: Vec<u32>,
    /// The name that players see.
    display_name: Option<String>,
    /// The name's localisation key. Default: `STATE_` followed by the ID.
    name: Option<String>,
    /// The state to split. Default: the state that has the provinces.
    source_state_id: Option<u32>,
    /// Default: the lowest ID that is free in every layer.
    state_id: Option<u32>,
    /// The name of the new state's file. By default it is made from the ID and the name.
    file_name: Option<String>,
    /// Whether the name's key has a text already, or which text to write for it.
    localisation: Option<Localisation>,
    /// How the state's values are shared out. Default: `proportional`.
    distribution: Option<Short<Proportional, policies::Split>>,
    /// Also make the scripts that name the source apply to the new state.
    remap_references: Option<ReadOnly>,
    /// Whether the provinces were water, so that the source keeps its people, resources and factories.
    #[serde(skip)]
    is_new_land: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "SplitState", rename_all = "camelCase")]
pub(in super::super) struct Split {
    source_state_id: u32,
    #[schemars(length(min = 1, max = 100_000))]
    province_ids: Vec<u32>,
    distribution: policies::Split,
    /// The name that players see. Without it, `localisation` is needed.
    display_name: Option<String>,
    /// The name's localisation key. Default: `STATE_` followed by the ID.
    name: Option<String>,
    localisation: Option<Localisation>,
    /// Default: the lowest ID that is free in every layer.
    state_id: Option<u32>,
    file_name: Option<String>,
    /// Also make the scripts that name the source apply to the new state.
    remap_references: Option<ReadOnly>,
}

impl Operation for Split {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let Self {
            source_state_id,
            province_ids,
            distribution,
            display_name,
            name,
            localisation,
            state_id,
            file_name,
            remap_references,
        } = self;
        if localisation.is_none() && display_name.is_none() {
            return Err(codes::STATE_LOCALISATION_POLICY_REQUIRED
                .say("the state has neither `displayName` nor `localisation`"));
        }
        let (source_state_id, distribution) =
            (Some(source_state_id), Some(Short::Whole(distribution)));
        Create {
            province_ids,
            display_name,
            name,
            source_state_id,
            state_id,
            file_name,
            localisation,
            distribution,
            remap_references,
            is_new_land: false,
        }
        .apply(draft)
    }
}

impl Create {
    pub fn named(province_ids: Vec<u32>, name: String, state_id: Option<u32>) -> Self {
        Self { province_ids, display_name: Some(name), state_id, ..Self::default() }
    }

    pub fn on_new_land(self) -> Self {
        Self { is_new_land: true, ..self }
    }

    fn source<'m>(&self, map: &'m Map) -> Result<&'m State> {
        let inferred = || {
            let all: BTreeSet<_> =
                self.province_ids.iter().map(|&id| holders(map, Entity::State, id)).collect();
            match &Vec::from_iter(all)[..] {
                [only] if only.len() == 1 => Ok(only[0]),
                all => {
                    let names = all.iter().map(|states| {
                        if states.is_empty() { "none".to_owned() } else { list(states) }
                    });
                    Err(codes::STATE_SOURCE_AMBIGUOUS
                        .say(format!("the provinces are in these states: {}", list(names))))
                }
            }
        };
        state(map, self.source_state_id.map_or_else(inferred, Ok)?, codes::STATE_NOT_FOUND)
    }

    fn id(&self, map: &Map, draft: &Draft) -> Result<u32> {
        let vacated = &draft.log.vacated;
        match (self.state_id, self.state_id.and_then(|id| map.states.find(id))) {
            (Some(0), _) => Err(STATE_ID_INVALID.say("state IDs start at 1")),
            (Some(id), Some(State { group, .. })) => {
                let is_in_mod = map.documents[group.place.file].layer == 0;
                let rule = if is_in_mod {
                    codes::STATE_ID_COLLISION
                } else {
                    codes::DEPENDENCY_STATE_ID_CONFLICT
                };
                Err(map
                    .documents
                    .at(group.id_place, rule.say(format!("there is a state {id} already"))))
            }
            (Some(id), None) => Ok(id),
            (None, _) => {
                let mut id = 1;
                // Scripts may still name a state that was just merged away.
                while map.states.find(id).is_some()
                    || vacated.contains_key(&id)
                        && draft.first_mention(Entity::State, [id])?.is_some()
                {
                    id += 1;
                }
                Ok(id)
            }
        }
    }

    /// Returns the name's localisation key, and its text if one is given.
    fn key(&self, map: &Map, id: u32) -> Result<(String, Option<&str>)> {
        let [name, text] = [&self.name, &self.display_name]
            .map(|name| name.as_deref().map(str::trim).filter(|name| !name.is_empty()));
        let spare = (2..).map(|n| format!("STATE_{id}_{n}"));
        let mut keys = [format!("STATE_{id}")].into_iter().chain(spare);
        let stock = keys
            .find(|key| map.states.iter().all(|state| state.group.key != *key))
            .unwrap_or_default();
        match (name, text) {
            (None, None) if self.localisation.is_none() => {
                Err(codes::STATE_NAME_REQUIRED.say("the state has no name"))
            }
            (None, _) => Ok((stock, text)),
            (Some(name), None) if name.contains(' ') && self.localisation.is_none() => {
                Ok((stock, Some(name)))
            }
            (Some(name), _) => require_word(name, "a localisation key", codes::STATE_NAME_REQUIRED)
                .map(|()| (name.to_owned(), text)),
        }
    }

    fn path(&self, draft: &Draft, id: u32, title: &str) -> Result<String> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let words: Vec<_> = title
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let stem = if words.is_empty() { "State".to_owned() } else { words.join("_") };
        let name = self.file_name.clone().unwrap_or_else(|| format!("{id}-{stem:.60}.txt"));
        if !name.chars().all(is_plain)
            || !name.ends_with(".txt")
            || name.starts_with('.')
            || path::check_portable(&name).is_err()
        {
            return Err(codes::STATE_FILENAME_INVALID
                .say(format!("{name:?} cannot be the name of a state file")));
        }
        let path = path::join(STATES, &name);
        match draft.files.read(&path)? {
            Some(old) if self.file_name.is_some() || !old.is_empty() => {
                Err(codes::STATE_FILENAME_COLLISION.say("the file exists").in_file(path))
            }
            _ => Ok(path),
        }
    }
}

impl Operation for Create {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let remapping = self.remap_references;
        let new = self.cut(draft)?;
        draft.follow_handovers()?;
        new.name(draft)?;
        let successors = BTreeMap::from([(new.source, vec![new.source, new.id])]);
        remapping
            .map_or(Ok(()), |read_only| draft.remap(Entity::State, &successors, read_only, &[]))
    }
}

impl Create {
    /// Creates the state, but not yet its name or its positions.
    pub fn cut(mut self, draft: &mut Draft) -> Result<Unnamed> {
        let (buildings, map) = (draft.buildings()?, draft.map()?);
        let source = self.source(&map)?;
        let (from, mut part) = (source.group.id, Part::new(&map, source, &self.province_ids)?);
        if self.is_new_land {
            part.share = Some(0.0);
        }
        draft.require_placeable(&map)?;
        let id = self.id(&map, draft)?;
        let policy = self.distribution.take().and_then(Short::whole);
        let (key, text) = self.key(&map, id)?;
        let path = self.path(draft, id, text.unwrap_or(&key))?;
        let (file, old) = (map.documents[source.group.place.file].clone(), Values::of(source));
        let script = file.script(&mut Vec::new());
        let block = Block::of(&map, Entity::State, from)?.find(script.root())?;

        let mut sides = [Splices::new(&file.text), Splices::new(&file.text)];
        for (splices, is_new) in sides.iter_mut().zip([false, true]) {
            let stays = |province: u32| part.provinces.contains(&province) == is_new;
            block
                .all("provinces")
                .for_each(|list| splices.change_ids(list, |id| stays(id).then_some(id)));
            remove_entries(block, splices, |entry| !stays(entry.province));
        }
        divide(block, &mut sides, &part, policy.as_ref(), &buildings)?;
        let [kept, mut copy] = sides;
        block.all("id").for_each(|item| copy.set(item, id));
        match block.get("name") {
            Some(item) => copy.replace(item.value_span(), format!("\"{key}\"")),
            None => copy.append(block, &format!("name = \"{key}\"")),
        }
        let others = script
            .root()
            .items()
            .filter(|item| item.span() != block.span() && !item.key().starts_with('@'));
        others.for_each(|item| copy.remove(item.span()));
        draft.files.save(&file.path, &kept.finish())?;
        draft.files.save(&path, &Text { bom: false, ..copy.finish() })?;
        draft.created(Entity::State, id, self.state_id.is_some());
        // If the ID was freed by a merge, the old state's names must be removed in every language.
        let is_stale = draft.log.vacated.remove(&id).is_some()
            && text.is_some()
            && self.localisation.is_none()
            && key == format!("STATE_{id}")
            && map.names.all(&key).iter().all(|phrase| map.documents[phrase.place.file].layer == 0);
        draft.hand_over_positions(&map, from, id, &part.provinces);
        drop(map);
        let (name, provinces) = (text.unwrap_or(&key), list(&part.provinces));
        draft.tell(format!(
            "State {id} ({name}) is new, with the provinces {provinces} of state {from}."
        ));
        if let Some(policy) = &policy {
            exact(draft, [from, id], &old, policy, &buildings)?;
        }
        if self.is_new_land {
            let mut values = draft.values(id)?;
            values.manpower = FIRST_SETTLERS;
            draft.set_values(id, values)?;
        }
        let [kept, taken] = [draft.values(from)?.manpower, draft.values(id)?.manpower];
        draft.tell(format!("State {from} keeps a manpower of {kept}, and state {id} has {taken}."));
        review(draft, &path, from)?;
        draft.review_coasts([from, id])?;
        draft.remap_supply_areas(&BTreeMap::from([(from, vec![from, id])]))?;
        let text = text.map(str::to_owned);
        Ok(Unnamed { id, source: from, key, text, policy: self.localisation, is_stale })
    }
}

/// Divides each number wherever it is set, so that the two parts add up to it at every date.
fn divide(
    state: Item,
    [kept, copy]: &mut [Splices; 2],
    part: &Part,
    policy: Option<&policies::Split>,
    buildings: &Buildings,
) -> Result<()> {
    fn follows<T>(division: Option<&Division<T>>) -> bool {
        matches!(division, None | Some(Division::ProportionalByLandPixels))
    }
    let manpower =
        state.all("manpower").map(|item| (item, follows(policy.map(|policy| &policy.manpower))));
    let resources = blocks(state, &["resources"]).into_iter().flat_map(Item::items);
    let resources = resources.map(|item| (item, follows(policy.map(|policy| &policy.resources))));
    let levels =
        levels(state).map(|item| (item, follows(policy.map(|policy| &policy.state_buildings))));
    for (item, follows_land) in manpower.chain(resources).chain(levels) {
        let is_building = item.parent().is_some_and(|parent| parent.is("buildings"));
        let written = if item.is_block() { item.get("level").unwrap_or(item) } else { item };
        let constant = written
            .text()
            .filter(|text| text.starts_with('@'))
            .and_then(|name| state.parent()?.get(name));
        let Some(value) = constant.unwrap_or(written).number().filter(|&value| value > 0.0) else {
            continue;
        };
        if !follows_land && !item.is("manpower") {
            copy.remove(item.span());
        } else if !is_building || buildings.shares_slots(item.key()) {
            let taken = if follows_land { part.of(value)? } else { 0.0 };
            for (splices, share) in [(&mut *kept, value - taken), (&mut *copy, taken)] {
                if share != value {
                    splices.set(written, amount(share));
                }
            }
        }
    }
    Ok(())
}

/// Applies the parts of a policy that give exact values.
fn exact(
    draft: &mut Draft,
    [from, id]: [u32; 2],
    old: &Values,
    policy: &policies::Split,
    buildings: &Buildings,
) -> Result<()> {
    let (mut kept, mut taken) = (draft.values(from)?, draft.values(id)?);
    let mismatch = |name: &str, total: f64| {
        codes::DISTRIBUTION_TOTAL_MISMATCH
            .say(format!("the parts of `{name}` must add up to {total}"))
    };
    if let Division::Exact { source, destination } = policy.manpower {
        (kept.manpower, taken.manpower) = (source.into(), destination.into());
        if kept.manpower + taken.manpower != old.manpower {
            return Err(mismatch("manpower", old.manpower as f64));
        }
    }
    let parts = |division: &Division<Amounts>, whole: &Amounts, is_level: &dyn Fn(&str) -> bool| {
        let Division::Exact { source, destination } = division else { return Ok(None) };
        for name in whole.keys().chain(source.keys()).chain(destination.keys()) {
            let [total, a, b] = [whole, source, destination]
                .map(|side| side.get(name).copied().unwrap_or_default());
            if (a + b - total).abs() > TOLERANCE && !(is_level(name) && a.max(b) == total) {
                return Err(mismatch(name, total));
            }
        }
        Ok(Some((source.clone(), destination.clone())))
    };
    if let Some(both) = parts(&policy.resources, &old.resources, &|_| false)? {
        (kept.resources, taken.resources) = both;
    }
    if let Some(both) =
        parts(&policy.state_buildings, &old.buildings, &|name| !buildings.shares_slots(name))?
    {
        (kept.buildings, taken.buildings) = both;
    }
    for (copying, sides) in [
        (&policy.owner, [&mut kept.owner, &mut taken.owner]),
        (&policy.controller, [&mut kept.controller, &mut taken.controller]),
    ] {
        if let Copying::Exact { source, destination } = copying {
            (*sides[0], *sides[1]) = (source.clone(), destination.clone());
        }
    }
    for (copying, sides) in [
        (&policy.cores, [&mut kept.cores, &mut taken.cores]),
        (&policy.claims, [&mut kept.claims, &mut taken.claims]),
    ] {
        if let Copying::Exact { source, destination } = copying {
            (*sides[0], *sides[1]) =
                (source.iter().cloned().collect(), destination.iter().cloned().collect());
        }
    }
    draft.set_values(from, kept)?;
    draft.set_values(id, taken)
}

/// Adds a review note for each effect that was copied into the new state's file.
fn review(draft: &mut Draft, path: &str, from: u32) -> Result<()> {
    let notes = draft.files.edit(path, |root, _| {
        let histories = blocks(root, &["state", "history"]).into_iter();
        let copied = histories
            .flat_map(|history| history.items().filter(|item| is_dated(*item)).chain([history]))
            .flat_map(effects);
        let supplies = root
            .all("state")
            .flat_map(|state| state.all("local_supplies"))
            .filter(|item| item.number() > Some(0.0));
        let note = |item: Item| {
            let message =
                format!("`{}` is copied from state {from}, and now acts in both parts", item.key());
            codes::STATE_HISTORY_REVIEW.say(message).in_file(path).at_line(item.line())
        };
        Ok(copied.chain(supplies).map(note).collect::<Vec<_>>())
    })?;
    draft.log.notes.extend(notes);
    Ok(())
}
