//! The map before and after a rewrite, as each game describes it for the report.

use std::collections::BTreeSet;

use serde_json::Value;

use super::picture::Half;
use super::{ChangedIds, RewriteLog};
use crate::diagnostic::Result;
use crate::games::paradox::check::Checked;
use crate::games::paradox::{Entity, Layers};
use crate::versions::Snapshot;

/// What a game supplies for the report of a rewrite.
pub(crate) trait Comparable: Sized {
    /// The kinds of record that it has, each with its key in the report's `changedIds`.
    const ENTITIES: &'static [(Entity, &'static str)];

    /// The IDs in use.
    fn ids(&self, entity: Entity) -> BTreeSet<u32>;

    /// The report's `counts`.
    fn totals(&self) -> Value;

    /// Describes a map that was read from `layers`. The first kinds are those of
    /// [`Self::ENTITIES`], in that order.
    fn snapshot(&self, layers: &Layers) -> Result<Snapshot>;

    /// The provinces that show where these records changed.
    fn changed_provinces(&self, _entity: Entity, ids: &ChangedIds) -> Vec<u32> {
        ids.changed().chain(ids.swapped()).collect()
    }

    /// The old map and the new one, as the report's picture draws them.
    fn halves<'m>(
        comparison: &Comparison<'m, Self>,
        changed: &BTreeSet<u32>,
    ) -> [Option<Half<'m>>; 2];
}

/// The map before and after a rewrite, with the log of what was done.
pub(crate) struct Comparison<'a, G> {
    pub before: &'a G,
    pub after: &'a G,
    pub log: &'a RewriteLog,
    /// Every record of the old map.
    old_records: BTreeSet<(Entity, u32)>,
}

impl<'a, G: Comparable + Checked> Comparison<'a, G> {
    pub(super) fn new(before: &'a G, after: &'a G, log: &'a RewriteLog) -> Self {
        let mut old_records = BTreeSet::new();
        for &(entity, _) in G::ENTITIES {
            old_records.extend(before.ids(entity).into_iter().map(|id| (entity, id)));
        }
        Self { before, after, log, old_records }
    }

    /// The old ID of a record of the new map, or `None` if it is new.
    pub fn origin(&self, entity: Entity, id: u32) -> Option<u32> {
        self.log.origin(entity, id).filter(|&old| self.old_records.contains(&(entity, old)))
    }

    /// The old IDs of the provinces that are not among the `changed` ones of the new map.
    pub fn unchanged(&self, changed: &BTreeSet<u32>) -> BTreeSet<u32> {
        let provinces = self.after.ids(Entity::Province);
        provinces.difference(changed).filter_map(|&id| self.origin(Entity::Province, id)).collect()
    }

    pub fn is_reshaped(&self, old: u32, new: u32) -> bool {
        let form = |map: &G, id| map.shape_of(id).map(|shape| (shape.pixels, shape.center));
        form(self.before, old) != form(self.after, new)
    }
}
