//! The changed part of the map, before and after.

use std::collections::{BTreeSet, HashSet};

use super::finish::Comparison;
use crate::diagnostic::Result;
use crate::games::hoi4::inspect::{Overlay, ground, overlay};
use crate::games::hoi4::model::{Entity, Kind, Map, Membership, Province};
use crate::games::paradox::edit::Area;
use crate::games::paradox::edit::picture::{Group, Half, Patch, compare};

const OVERLAYS: [Overlay; 4] =
    [Overlay::Railways, Overlay::Adjacencies, Overlay::SupplyNodes, Overlay::VictoryPoints];

/// Land by state, and changed water by region. `origin` gives the ID of either in the old map.
fn half(
    map: &Map,
    origin: impl Fn(Entity, u32) -> Option<u32>,
    is_changed: impl Fn(u32) -> bool,
) -> Option<Half<'_>> {
    let patch = |(province, of): (&Province, &Membership)| {
        let (is_land, is_changed) = (province.kind == Kind::Land, is_changed(province.id));
        let (entity, id) =
            if is_land { (Entity::State, of.state) } else { (Entity::StrategicRegion, of.region) };
        let group =
            id.map_or(Group::None, |id| origin(entity, id).map_or(Group::New(id), Group::Old));
        let name = id.filter(|_| is_changed).map(|id| {
            let title = map.group(entity, id).and_then(|group| map.title_of(group));
            title.map_or_else(|| id.to_string(), |title| format!("{title} ({id})"))
        });
        let name = name.unwrap_or_default();
        (is_land || is_changed).then_some(Patch { is_land, group, is_changed, name })
    };
    let patches = map.provinces.iter().zip(&map.memberships).map(patch);
    Some(Half {
        cells: &map.geometry.as_ref()?.labels,
        ground: ground(map),
        patches: [None].into_iter().chain(patches).collect(),
        overlays: OVERLAYS.map(|which| overlay(map, which, true)).into(),
    })
}

/// `provinces` are the changed ones.
pub(super) fn draw(
    comparison: &Comparison,
    provinces: &BTreeSet<u32>,
    area: Option<Area>,
    scale: u32,
) -> Result<Option<Vec<u8>>> {
    let Comparison { before, after, .. } = *comparison;
    let origin = |entity, id| comparison.origin(entity, id);
    let kept: HashSet<_> = after
        .real_provinces()
        .filter(|at| !provinces.contains(&at.id))
        .filter_map(|at| origin(Entity::Province, at.id))
        .collect();
    let old = half(before, |_, id| Some(id), |id| !kept.contains(&id));
    let new = half(after, origin, |id| provinces.contains(&id));
    new.map(|new| compare(old, new, area, scale)).transpose()
}
