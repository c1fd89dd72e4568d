//! What a library knows of a world, such as the real Earth's ores and straits. It lies under the
//! modder's table, whose cells win.

use std::collections::BTreeSet;

use super::model::{Cells, NO_LINE, Parts, Passage, Places};
use super::straits;
use crate::world::Cover;

/// The facts of one world.
pub(crate) struct Facts {
    /// The cells, as a table of places that was read against the world.
    pub cells: Places,
    /// The IDs of the two shores of each strait. One that does not fit the map is left out.
    pub crossings: Vec<[u32; 2]>,
    pub passages: Vec<Passage>,
}

/// Adds the cells that `is_decided` does not know of.
fn fill(cells: &mut Cells, facts: Cells, is_decided: &dyn Fn(&str) -> bool) {
    for (heading, mut given) in facts {
        if !is_decided(&heading) {
            given.line = NO_LINE;
            cells.entry(heading).or_insert(given);
        }
    }
}

impl Facts {
    /// The modder's table, with the facts wherever it says nothing.
    pub fn under(self, modder: &Places, world: Parts) -> Places {
        let mut places = modder.clone();
        // A modder who settles a place, or moves a capital or a strait there, wants it open.
        let mut settled = BTreeSet::new();
        let opens = |cells: &Cells| ["capital", "state"].iter().any(|key| cells.contains_key(*key));
        settled.extend(modder.states.iter().filter(|row| opens(row.1)).map(|row| *row.0));
        for (id, _) in modder.provinces.iter().filter(|row| opens(row.1)) {
            settled.extend(modder.state_of.get(id));
        }
        for id in modder.straits.added.iter().flat_map(|strait| [strait.from, strait.to]) {
            settled.extend(modder.state_of.get(&id));
        }
        for (index, facts) in self.cells.states {
            let is_decided = |heading: &str| heading == "impassable" && settled.contains(&index);
            fill(places.states.entry(index).or_default(), facts, &is_decided);
        }
        for (id, facts) in self.cells.provinces {
            let is_decided = |heading: &str| modder.of_its_state(id, heading).is_some();
            fill(places.provinces.entry(id).or_default(), facts, &is_decided);
        }
        for (id, ground) in self.cells.terrains {
            // A cell that repeats the made-up terrain has no entry in `terrains`, but it still wins.
            if modder.inherited(id, "terrain").is_none() {
                places.terrains.entry(id).or_insert(ground);
            }
        }
        let is_land = |id: u32| {
            let province = world.provinces.list.get((id as usize).wrapping_sub(1));
            province.is_some_and(|province| province.cover == Cover::Land)
        };
        for ends @ [from, to] in self.crossings {
            let is_open = |id: &u32| is_land(*id) && places.closing(*id).is_none();
            if ends.iter().all(is_open) && places.straits.allows(from, to) {
                places.straits.added.extend(straits::added(world, ends).ok());
            }
        }
        places.straits.passages = self.passages;
        places
    }
}
