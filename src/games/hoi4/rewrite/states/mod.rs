//! The operations on states.

mod entries;
mod later;
mod naming;
mod regroup;
mod split;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

pub(super) use entries::{ProvinceEntry, province_entries, remove_entries};
pub(super) use regroup::{Merge, Move};
pub(super) use split::{Create, Split};
pub(super) use values::Values;

use super::draft::state;
use super::policies::Amounts;
use super::{Draft, Operation, codes};
use crate::diagnostic::Result;
use crate::games::hoi4::model::{Kind, Map, State};
use crate::games::paradox::edit::request::given;

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "UpdateState", rename_all = "camelCase")]
pub(super) struct Update {
    /// The ID of the state to change.
    state_id: u32,
    /// The values to set. Each field that is given replaces the old value completely.
    changes: Changes,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "UpdateStates", rename_all = "camelCase")]
pub(super) struct UpdateMany {
    /// The IDs of the states to change.
    #[schemars(length(min = 1, max = 100_000))]
    state_ids: Vec<u32>,
    /// The values to set in each of them.
    changes: Changes,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Changes {
    manpower: Option<u64>,
    category: Option<String>,
    resources: Option<Amounts>,
    state_buildings: Option<Amounts>,
    #[serde(default, deserialize_with = "given")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    owner: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    controller: Option<Option<String>>,
    cores: Option<Vec<String>>,
    add_cores: Option<Vec<String>>,
    remove_cores: Option<Vec<String>>,
    claims: Option<Vec<String>>,
    add_claims: Option<Vec<String>>,
    remove_claims: Option<Vec<String>>,
    victory_points: Option<Vec<VictoryPoint>>,
    province_buildings: Option<BTreeMap<u32, Amounts>>,
    /// This is checked but not written. It must be the province with the most `victoryPoints`.
    #[serde(default, deserialize_with = "given")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    capital: Option<Option<u32>>,
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct VictoryPoint {
    province_id: u32,
    #[schemars(range(min = 0))]
    value: f64,
}

/// Applies a replacement, additions and removals to a set of tags.
fn changed_tags(old: BTreeSet<String>, lists: [Option<Vec<String>>; 3]) -> BTreeSet<String> {
    let [all, added, removed] = lists;
    let mut tags = all.map_or(old, BTreeSet::from_iter);
    tags.extend(added.into_iter().flatten());
    tags.retain(|tag| !removed.iter().flatten().any(|gone| gone == tag));
    tags
}

impl Operation for UpdateMany {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let mut ids = BTreeSet::from_iter(self.state_ids).into_iter();
        ids.try_for_each(|state_id| Update { state_id, changes: self.changes.clone() }.apply(draft))
    }
}

impl Operation for Update {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (id, changes, map) = (self.state_id, self.changes, draft.map()?);
        let record = state(&map, id, codes::STATE_NOT_FOUND)?;
        let is_foreign = |province: u32| record.group.members().all(|member| member != province);
        let mut points = BTreeMap::new();
        for &VictoryPoint { province_id, value } in changes.victory_points.iter().flatten() {
            if is_foreign(province_id) || points.insert(province_id, value).is_some() {
                let message =
                    format!("province {province_id} is listed twice, or is not in state {id}");
                return Err(codes::STATE_VICTORY_POINT_INVALID.say(message));
            }
        }
        if let Some(province) =
            changes.province_buildings.iter().flat_map(BTreeMap::keys).find(|&&at| is_foreign(at))
        {
            return Err(codes::STATE_BUILDING_PROVINCE_INVALID
                .say(format!("province {province} is not in state {id}")));
        }
        let highest = points.iter().rev().max_by(|a, b| a.1.total_cmp(b.1)).map(|point| *point.0);
        if changes.capital.is_some() && changes.victory_points.is_none() {
            return Err(codes::STATE_CAPITAL_ASSERTION_REQUIRES_VICTORY_POINTS
                .say("`capital` is given alone"));
        } else if changes.capital.is_some_and(|capital| capital != highest) {
            let found = highest.map_or("no province".to_owned(), |id| format!("province {id}"));
            return Err(codes::STATE_CAPITAL_ASSERTION_MISMATCH
                .say(format!("{found} has the most victory points")));
        }
        let old = Values::of(record);
        let new = Values {
            manpower: changes.manpower.unwrap_or(old.manpower),
            category: changes.category.or(old.category),
            resources: changes.resources.unwrap_or(old.resources),
            buildings: changes.state_buildings.unwrap_or(old.buildings),
            owner: changes.owner.unwrap_or(old.owner),
            controller: changes.controller.unwrap_or(old.controller),
            cores: changed_tags(
                old.cores,
                [changes.cores, changes.add_cores, changes.remove_cores],
            ),
            claims: changed_tags(
                old.claims,
                [changes.claims, changes.add_claims, changes.remove_claims],
            ),
            victory_points: if changes.victory_points.is_some() {
                points
            } else {
                old.victory_points
            },
            province_buildings: changes.province_buildings.unwrap_or(old.province_buildings),
        };
        drop(map);
        draft.set_start_values(id, new)
    }
}

impl Draft<'_> {
    /// Warns where a division of land has left a state with dockyards and no coast.
    fn review_coasts(&mut self, ids: [u32; 2]) -> Result<()> {
        let (buildings, map) = (self.buildings()?, self.map()?);
        for record in ids.into_iter().filter_map(|id| map.states.find(id)) {
            let mut provinces = record.group.members().filter_map(|id| map.province(id));
            if provinces.any(|at| at.kind == Kind::Land && map.is_coastal(at)) {
                continue;
            }
            for (name, level) in Values::of(record).buildings {
                if level > 0.0 && buildings.needs_coast(&name) {
                    let message =
                        format!("state {} has `{name} = {level}` and no coast", record.group.id);
                    let finding = codes::STATE_BUILDING_INLAND.say(message);
                    self.note(map.documents.at(record.group.place, finding));
                }
            }
        }
        Ok(())
    }
}

/// The provinces that are about to leave a state.
struct Part {
    provinces: BTreeSet<u32>,
    /// Their share of the state's land pixels, or `None` if it has none.
    share: Option<f64>,
}

impl Part {
    fn new(map: &Map, source: &State, provinces: &[u32]) -> Result<Self> {
        let (id, members) = (source.group.id, BTreeSet::from_iter(source.group.members()));
        let provinces: BTreeSet<_> = provinces.iter().copied().collect();
        if let Some(foreign) = provinces.difference(&members).next() {
            return Err(codes::STATE_PROVINCE_SELECTION_INVALID
                .say(format!("province {foreign} is not in state {id}")));
        }
        if provinces == members {
            return Err(codes::STATE_WOULD_BE_EMPTY
                .say(format!("these are all the provinces of state {id}")));
        }
        let [taken, kept] = [&provinces, &(&members - &provinces)].map(|side| {
            let land =
                side.iter().filter_map(|&id| map.province(id)).filter(|at| at.kind == Kind::Land);
            land.filter_map(|at| Some(map.shape(at.id)?.pixels)).sum::<u64>() as f64
        });
        let share = (taken + kept > 0.0).then(|| taken / (taken + kept));
        Ok(Self { provinces, share })
    }

    /// Returns the part of a value that moves with these provinces, as a whole number.
    fn of(&self, value: f64) -> Result<f64> {
        let missing = || {
            codes::STATE_DISTRIBUTION_GEOMETRY_MISSING
                .say("the state has no land pixels to divide its values by")
        };
        let share = self.share.ok_or_else(missing)?;
        Ok((value * share).round().min(value.floor()))
    }
}
