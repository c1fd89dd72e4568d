//! What the report of a rewrite counts as changed, and how its picture draws the map.

use std::collections::BTreeSet;

use crate::games::eu4::inspect::{adjacencies, ground};
use crate::games::eu4::{Level, Map};
use crate::games::paradox::Entity::Province;
use crate::games::paradox::edit::Comparison;
use crate::games::paradox::edit::picture::{Group, Half, Patch};

/// The levels at which a rewrite can move a province.
const LEVELS: [Level; 3] = [Level::Area, Level::Region, Level::Continent];

impl<'m> Comparison<'m, Map> {
    fn is_regrouped(&self, level: Level, old: u32, new: u32) -> bool {
        self.before.group_of(level, old) != self.after.group_of(level, new)
    }

    pub(super) fn is_modified(&self, old: u32, new: u32) -> bool {
        let (before, after) = (self.before, self.after);
        let links = |map: &Map, id| {
            map.links.iter().filter(|link| link.from == id || link.to == id).count()
        };
        let points = |map: &Map, id| map.positions.find(id).map(|position| position.points);
        self.is_reshaped(old, new)
            || LEVELS.iter().any(|&level| self.is_regrouped(level, old, new))
            || before.name(old) != after.name(new)
            || links(before, old) != links(after, new)
            || points(before, old) != points(after, new)
    }

    /// Both maps, coloured by the finest groups that changed, or by province where shapes did.
    pub(super) fn halves(&self, changed: &BTreeSet<u32>) -> [Option<Half<'m>>; 2] {
        let pairs = || changed.iter().filter_map(|&id| Some((self.origin(Province, id)?, id)));
        let is_repainted = pairs().any(|(old, new)| self.is_reshaped(old, new));
        let level = (LEVELS.into_iter())
            .find(|&level| pairs().any(|(old, new)| self.is_regrouped(level, old, new)))
            .filter(|_| !is_repainted);
        let kept = self.unchanged(changed);
        let old_keys = level.map(|level| self.before.group_names(level)).unwrap_or_default();
        let patch = |map: &Map, id: u32, origin: Option<u32>, is_changed: bool| {
            let (group, name) = match level.map(|level| map.group_of(level, id)) {
                None => (origin.map_or(Group::New(id), Group::Old), id.to_string()),
                Some(None) => (Group::None, String::new()),
                Some(Some(key)) => {
                    let old = old_keys.iter().position(|&old| old == key);
                    let new = Group::New(key.bytes().map(u32::from).sum());
                    (
                        old.map_or(new, |at| Group::Old(at as u32)),
                        map.names.name(key).unwrap_or(key).to_owned(),
                    )
                }
            };
            let is_land = !map.kind(id)?.is_water();
            (is_land || is_changed).then_some(Patch { is_land, group, is_changed, name })
        };
        [
            half(self.before, |id| patch(self.before, id, Some(id), !kept.contains(&id))),
            half(self.after, |id| {
                patch(self.after, id, self.origin(Province, id), changed.contains(&id))
            }),
        ]
    }
}

fn half(map: &Map, patch: impl Fn(u32) -> Option<Patch>) -> Option<Half<'_>> {
    let cells = &map.geometry.as_ref()?.labels;
    let patches = map.provinces.iter().map(|province| patch(province.id));
    Some(Half {
        cells,
        ground: ground(map),
        patches: [None].into_iter().chain(patches).collect(),
        overlays: vec![adjacencies(map, cells.size().height)],
    })
}
