//! Takes the provinces that a crop cuts off out of their states and regions, and removes the states
//! and regions that have nothing left.

use std::collections::BTreeSet;

use crate::diagnostic::Result;
use crate::games::hoi4::model::{Entity, Group, Kind, Map};
use crate::games::hoi4::rewrite::draft::Block;
use crate::games::hoi4::rewrite::policies::ReadOnly;
use crate::games::hoi4::rewrite::renumber::Ids;
use crate::games::hoi4::rewrite::states::remove_entries;
use crate::games::hoi4::rewrite::{Draft, codes};
use crate::games::paradox::edit::codes::PLACES_CUT_OFF;
use crate::games::paradox::edit::resize::some_of;

/// For each group with no province left that `counts`, the group of such a province's heir.
fn emptied(map: &Map, entity: Entity, heirs: &Ids, counts: &dyn Fn(u32) -> bool) -> Result<Ids> {
    let is_empty = |group: &&Group| {
        group.members().any(|id| heirs.contains_key(&id))
            && group.members().all(|id| heirs.contains_key(&id) || !counts(id))
    };
    let gone: BTreeSet<_> = map.groups(entity).filter(is_empty).map(|group| group.id).collect();
    let mut successors = Ids::new();
    for group in map.groups(entity).filter(|group| gone.contains(&group.id)) {
        let of_heirs = group
            .members()
            .filter_map(|id| heirs.get(&id))
            .filter_map(|&heir| map.holder(entity, heir));
        let mut staying = of_heirs.chain(map.groups(entity).map(|group| group.id));
        let Some(successor) = staying.find(|id| !gone.contains(id)) else {
            return Err(codes::STATE_WOULD_BE_EMPTY
                .say(format!("the map would have no {} left", entity.name()))
                .remedy("keep a part of the map that has land"));
        };
        successors.insert(group.id, successor);
    }
    Ok(successors)
}

impl Draft<'_> {
    /// `heirs` has each province that is cut off. The IDs must still be those of `before`.
    pub(super) fn cut_groups(
        &mut self,
        before: &Map,
        heirs: &Ids,
        read_only: ReadOnly,
    ) -> Result<()> {
        if heirs.is_empty() {
            return Ok(());
        }
        let lost: BTreeSet<_> = heirs.keys().copied().collect();
        let is_land = |id: u32| before.kind(id) == Some(Kind::Land);
        let states = emptied(before, Entity::State, heirs, &is_land)?;
        let regions =
            emptied(before, Entity::StrategicRegion, heirs, &|id| before.shape(id).is_some())?;
        for group in before.groups(Entity::State) {
            if group.members().any(|id| lost.contains(&id)) && !states.contains_key(&group.id) {
                self.edit(&Block::of(before, Entity::State, group.id)?, |state, splices| {
                    remove_entries(state, splices, |entry| lost.contains(&entry.province));
                    Ok(())
                })?;
            }
        }
        for (entity, gone) in [(Entity::State, states), (Entity::StrategicRegion, regions)] {
            let map = self.map()?;
            self.delist(&map, entity, &lost, None)?;
            drop(map);
            if !gone.is_empty() {
                let ids: BTreeSet<u32> = gone.keys().copied().collect();
                let (name, listed) = (entity.name(), some_of(&ids));
                let message =
                    format!("each {name} of these is cut off, and scripts name another: {listed}");
                self.note(PLACES_CUT_OFF.say(message).about("kind", name));
                self.remove_groups(entity, &gone, read_only)?;
            }
        }
        Ok(())
    }
}
