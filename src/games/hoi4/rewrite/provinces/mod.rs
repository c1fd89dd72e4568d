//! The operations on provinces and their regions.

mod absorb;
mod borders;
mod carve;
mod definition;
mod painting;
mod relink;
mod settle;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

pub(super) use absorb::{Merge, Remove};
pub(super) use borders::{Join, Part};
pub(super) use carve::{Create, Split};
pub(super) use definition::{COLOR_MAPS, Update};
pub(super) use painting::AddIsland;
pub(super) use settle::detour;

use super::draft::{Block, list, unknown};
use super::policies::MoveMembership;
use super::{Draft, Operation, codes};
use crate::diagnostic::Result;
use crate::games::hoi4::model::{Entity, Map};

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "MoveRegionProvinces", rename_all = "camelCase")]
pub(super) struct MoveToRegion {
    /// The ID of the strategic region that has the provinces now.
    source_region_id: u32,
    /// The ID of the strategic region that gets them.
    target_region_id: u32,
    /// The IDs of the provinces to move.
    #[schemars(length(min = 1, max = 100_000))]
    province_ids: Vec<u32>,
    _distribution: Option<MoveMembership>,
}

impl Operation for MoveToRegion {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (source, target, map) = (self.source_region_id, self.target_region_id, draft.map()?);
        let rule = codes::REGION_SELECTION_INVALID;
        let region = |id| {
            map.group(Entity::StrategicRegion, id)
                .ok_or_else(|| unknown(&map, Entity::StrategicRegion, id, rule))
        };
        let members: BTreeSet<_> = region(target).and(region(source))?.members().collect();
        let provinces = BTreeSet::from_iter(self.province_ids);
        if source == target {
            return Err(rule.say(format!("region {source} is both source and target")));
        } else if let Some(foreign) = provinces.difference(&members).next() {
            return Err(rule.say(format!("province {foreign} is not in region {source}")));
        }
        draft.require_listed(Entity::State, provinces.iter().copied())?;
        draft.move_to_region(&map, &provinces, target)
    }
}

impl Draft<'_> {
    pub(super) fn move_to_region(
        &mut self,
        map: &Map,
        provinces: &BTreeSet<u32>,
        region: u32,
    ) -> Result<()> {
        self.delist(map, Entity::StrategicRegion, provinces, Some(region))?;
        self.tell(format!("Strategic region {region} takes the provinces {}.", list(provinces)));
        self.enlist(&Block::of(map, Entity::StrategicRegion, region)?, provinces)
    }
}
