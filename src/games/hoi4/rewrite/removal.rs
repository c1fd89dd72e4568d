//! Removes the states or strategic regions that have no province left.

use std::collections::{BTreeMap, BTreeSet};

use super::draft::Block;
use super::policies::ReadOnly;
use super::renumber::Ids;
use super::{Draft, Topic};
use crate::diagnostic::Result;
use crate::games::hoi4::model::Entity;
use crate::games::paradox::edit::names;

impl Draft<'_> {
    /// Removes some states or regions, and points the scripts at their successors.
    pub(super) fn remove_groups(
        &mut self,
        entity: Entity,
        gone: &Ids,
        read_only: ReadOnly,
    ) -> Result<()> {
        self.require(&[Topic::Ids(entity)])?;
        let map = self.map()?;
        for &id in gone.keys() {
            self.delete_group(&Block::of(&map, entity, id)?)?;
            self.log.moves(entity).forget(id);
        }
        let ids: BTreeSet<_> = gone.keys().copied().collect();
        if entity == Entity::State {
            let rows = map.positions.buildings.iter().filter(|row| ids.contains(&row.state));
            self.remove_rows(&map, map.files.buildings, rows.map(|row| row.place.span))?;
            self.log.vacated.extend(ids.iter().map(|&id| (id, Some(read_only))));
            self.scratch.handovers.merged.extend(gone);
            self.follow_handovers()?;
        } else {
            let rows = map.positions.weather.iter().filter(|row| ids.contains(&row.region));
            self.remove_rows(&map, map.files.weather, rows.map(|row| row.place.span))?;
            let mut keys = BTreeMap::<u32, Option<u32>>::new();
            keys.extend(ids.iter().map(|&id| (id, None)));
            names::renumber(&mut self.files, &["STRATEGICREGION_"], &keys)?;
        }
        let mut successors = BTreeMap::<u32, Vec<u32>>::new();
        successors.extend(gone.iter().map(|(&id, &successor)| (id, vec![successor])));
        self.remap(entity, &successors, read_only, &[])?;
        if entity == Entity::State { Ok(()) } else { self.close_gaps(entity, &ids, read_only) }
    }
}
