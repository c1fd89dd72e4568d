//! The current world as a table of places. The world and each game add the columns that they use.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::columns::{self, Kind, description};
use super::model::{Cells, Parts, Places};
use super::read::ID_NOTE;
use crate::files::sheet::{self, Setting};
use crate::files::{Cell, Table};
use crate::order::Order;
use crate::world::Cover;

/// Some columns of a table.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Listing {
    headings: BTreeSet<String>,
    /// The text of each place's cells, by heading.
    rows: BTreeMap<(Kind, u32), BTreeMap<String, String>>,
}

impl Listing {
    /// A listing that has these columns even if they stay empty.
    pub fn new(headings: &[&str]) -> Self {
        Self {
            headings: headings.iter().map(|&heading| heading.into()).collect(),
            ..Self::default()
        }
    }

    fn set(&mut self, place: (Kind, u32), heading: &str, text: String) {
        self.headings.insert(heading.to_owned());
        self.rows.entry(place).or_default().insert(heading.to_owned(), text);
    }

    /// Lists a state's value, unless the modder's table has a cell for it.
    pub fn state(&mut self, places: &Places, index: usize, heading: &str, text: String) {
        if places.of_state(index, heading).is_none() {
            self.set((Kind::State, index as u32 + 1), heading, text);
        }
    }

    /// Lists a land province's value, unless the modder's table has a cell for it or for its state.
    pub fn province(&mut self, places: &Places, id: u32, heading: &str, text: String) {
        if places.inherited(id, heading).is_none() {
            self.set((Kind::Province, id), heading, text);
        }
    }

    /// Lists where a place is, and the modder's cells as they are.
    fn place(&mut self, place: (Kind, u32), (x, y): (u32, u32), cells: Option<&Cells>) {
        self.set(place, "x", x.to_string());
        self.set(place, "y", y.to_string());
        for (heading, given) in cells.into_iter().flatten() {
            self.set(place, heading, given.setting.to_string());
        }
    }

    /// The columns of the world itself, and every cell of the modder's table.
    pub fn of_world(places: &Places, made_up: Parts, present: Parts) -> Self {
        let mut listing = Self::new(&["capital", "impassable"]);
        let Parts { provinces, politics, names } = present;
        let text = |name: &str| Setting::Text(name.to_owned()).to_string();
        for (index, state) in politics.states.iter().enumerate() {
            // A state's row is located by the generated provinces, before any are moved.
            let seat = made_up.politics.seat(index);
            let place = (Kind::State, index as u32 + 1);
            listing.place(place, provinces.get(seat).center, places.states.get(&index));
            listing.set(place, "name", text(&names.states[index]));
            let owner = state.owner().map(|country| names.countries[country].tag.clone());
            listing.state(
                places,
                index,
                "owner",
                Setting::Words(Vec::from_iter(owner)).to_string(),
            );
            if state.owner().is_some_and(|country| politics.countries[country].capital == index) {
                listing.state(places, index, "capital", "yes".into());
            }
        }
        let state_of = present.states_by_province();
        for (id, province) in provinces.iter().filter(|place| place.1.pixels > 0) {
            let place = match province.cover {
                Cover::Land => (Kind::Province, id),
                Cover::Sea => (Kind::Sea, id),
                Cover::Lake => (Kind::Lake, id),
            };
            listing.place(place, province.center, places.provinces.get(&id));
            listing.set(place, "name", text(&names.provinces[id as usize - 1]));
            if let Some(&state) = state_of.get(&id) {
                listing.set(place, "state", text(&names.states[state]));
                listing.province(places, id, "people", province.population.round().to_string());
                let terrain = description(province.biome, province.landform);
                listing.province(places, id, "terrain", terrain);
            }
        }
        for (number, (ends, cells)) in (1..).zip(&places.strait_rows) {
            let [start, (x, y)] = ends.map(|id| provinces.get(id).center);
            listing.place((Kind::Strait, number), start, Some(cells));
            listing.set((Kind::Strait, number), "to_x", x.to_string());
            listing.set((Kind::Strait, number), "to_y", y.to_string());
        }
        for (number, (kind, cells)) in (1..).zip(&places.written_rows) {
            for (heading, text) in cells {
                listing.set((*kind, number), heading, text.clone());
            }
        }
        listing
    }

    /// Adds the columns of another listing of the same world.
    pub fn add(&mut self, other: Self) {
        self.headings.extend(other.headings);
        for (place, cells) in other.rows {
            self.rows.entry(place).or_default().extend(cells);
        }
    }

    /// The values that a state or a land province can have, with those that it has, in the order of
    /// the columns.
    #[cfg(feature = "cli")]
    pub fn values(&self, is_state: bool, id: u32) -> Vec<(String, String)> {
        let kind = if is_state { Kind::State } else { Kind::Province };
        let mut headings = BTreeSet::from(["impassable"]);
        for cells in self.rows.range((kind, 0)..=(kind, u32::MAX)).map(|row| row.1) {
            headings.extend(cells.keys().map(String::as_str));
        }
        if is_state && self.headings.contains("cores") {
            headings.extend(["cores", "claims", "controller"]);
        }
        let (known, mut values) = (columns::values(), Vec::new());
        for heading in headings.into_iter().filter(|name| sheet::column_of(&known, name).is_some())
        {
            let text = self.rows.get(&(kind, id)).and_then(|cells| cells.get(heading));
            values.push((heading.to_owned(), text.cloned().unwrap_or_default()));
        }
        values.order_by_key(|value| sheet::column_of(&known, &value.0));
        values
    }

    /// The value of a land province, or else of its state. Both are given by their IDs.
    #[cfg(feature = "cli")]
    pub fn inherited(&self, province: u32, state: u32, heading: &str) -> Option<&str> {
        let value = |place: (Kind, u32)| self.rows.get(&place)?.get(heading);
        value((Kind::Province, province))
            .or_else(|| value((Kind::State, state)))
            .map(String::as_str)
    }

    pub fn table(&self) -> Table {
        let (known, mut headings) = (columns::all(), Vec::from_iter(self.headings.clone()));
        headings.order_by_key(|heading| sheet::column_of(&known, heading).unwrap_or(known.len()));
        let mut table = Table::new([&["kind".into(), ID_NOTE.into()], &headings[..]].concat());
        for (&(kind, id), cells) in &self.rows {
            let id = if kind >= Kind::Strait { Cell::Empty } else { f64::from(id).into() };
            let mut row = vec![kind.word().into(), id];
            for heading in &headings {
                row.push(cells.get(heading).map_or(Cell::Empty, |text| text.as_str().into()));
            }
            table.rows.push(row);
        }
        table
    }
}
