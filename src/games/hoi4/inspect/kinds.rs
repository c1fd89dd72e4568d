//! Where the navigator keeps each kind of record, and each record.

use crate::games::hoi4::model::{Entity, Map};

// These kinds follow those of `Entity`.
pub(super) const COUNTRIES: usize = 3;
pub(super) const RAILWAYS: usize = 4;
pub(super) const ADJACENCIES: usize = 5;

/// A record's index in its kind. Row 0 of the provinces has no record.
pub(super) fn index(map: &Map, entity: Entity, id: u32) -> Option<usize> {
    match entity {
        Entity::Province => map
            .provinces
            .position(id)?
            .checked_sub(map.provinces.iter().take_while(|row| row.id == 0).count()),
        Entity::State => map.states.position(id),
        Entity::StrategicRegion => map.regions.position(id),
    }
}
