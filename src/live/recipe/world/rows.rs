//! Changes the rows of a table of places.

use std::collections::{BTreeMap, BTreeSet};

use super::edit::Pixel;
use super::map::{Place, WorldMap};
use crate::files::TableEdit;

/// The cells that the new parts of a split province get from it.
const INHERITED: [&str; 10] = [
    "state",
    "owner",
    "controller",
    "cores",
    "claims",
    "terrain",
    "impassable",
    "culture",
    "religion",
    "trade_node",
];

pub(super) struct Rows<'a> {
    map: &'a WorldMap,
    pub table: TableEdit,
    /// The lines of the rows about each place.
    lines: BTreeMap<Place, BTreeSet<u32>>,
    pub is_changed: bool,
}

impl<'a> Rows<'a> {
    pub fn new(map: &'a WorldMap, table: TableEdit) -> Self {
        let (places, mut lines) = (&map.world.places, BTreeMap::new());
        let provinces = places.provinces.iter().map(|(&id, cells)| (Place::Province(id), cells));
        let states = places.states.iter().map(|(&index, cells)| (Place::State(index), cells));
        for (place, cells) in provinces.chain(states) {
            // A cell that a library or a ported map gives has no line.
            let mut rows = BTreeSet::from_iter(cells.values().map(|given| given.line));
            rows.retain(|line| table.table.lines.binary_search(line).is_ok());
            lines.insert(place, rows);
        }
        Self { map, table, lines, is_changed: false }
    }

    fn lines_of(&self, place: Place) -> Vec<u32> {
        self.lines.get(&place).into_iter().flatten().copied().collect()
    }

    /// The text of a place's cell, which is empty if the modder's table has none.
    pub fn get(&self, place: Place, column: &str) -> String {
        let mut texts = self.lines_of(place).into_iter().map(|line| self.table.get(line, column));
        texts.find(|text| !text.is_empty()).unwrap_or_default()
    }

    pub fn put(&mut self, line: u32, column: &str, text: &str) {
        self.is_changed |= self.table.get(line, column) != text;
        self.table.set(line, column, text);
    }

    pub fn put_pixel(&mut self, line: u32, [across, down]: [&str; 2], (x, y): Pixel) {
        self.put(line, across, &x.to_string());
        self.put(line, down, &y.to_string());
    }

    /// Adds a row with these cells, and gives its line.
    pub fn add(&mut self, kind: &str, at: Pixel, cells: &[(&str, String)]) -> u32 {
        let line = self.table.add_row();
        self.put(line, "kind", kind);
        self.put_pixel(line, ["x", "y"], at);
        cells.iter().for_each(|(column, text)| self.put(line, column, text));
        line
    }

    pub fn remove(&mut self, line: u32) {
        self.table.remove_row(line);
        self.is_changed = true;
    }

    /// Removes a row that has nothing in any other column, and says whether it did.
    pub fn remove_if_only(&mut self, line: u32, columns: &[&str]) -> bool {
        let filled = columns.iter().filter(|name| !self.table.get(line, name).is_empty());
        let is_bare = filled.count() == self.table.count_filled(line);
        if is_bare {
            self.remove(line);
        }
        is_bare
    }

    pub fn switch_off(&mut self, line: u32) {
        self.table.switch_off(line);
        self.is_changed = true;
    }

    /// Removes all of these rows but the last, and gives that one.
    pub fn keep_last(&mut self, lines: &[u32]) -> Option<u32> {
        let (&last, others) = lines.split_last()?;
        others.iter().for_each(|&line| self.remove(line));
        // The rows of a workbook are not in this table.
        self.table.table.lines.contains(&last).then_some(last)
    }

    /// Sets a cell in the row that has it, or else in the place's first row, or else in a new one.
    /// An empty text clears the cell, and removes a row that then says nothing.
    pub fn set(&mut self, place: Place, column: &str, text: &str) {
        let all = self.lines_of(place);
        let mut lines = all.clone();
        lines.retain(|&line| !self.table.get(line, column).is_empty());
        if lines.is_empty() && !text.is_empty() {
            let kind = match place {
                Place::Province(id) => self.map.kind_word(id),
                Place::State(_) => "state",
            };
            let line = match all.first() {
                Some(&line) => line,
                None => self.add(kind, self.map.pixel(place), &[]),
            };
            self.lines.entry(place).or_default().insert(line);
            lines.push(line);
        }
        for line in lines {
            self.put(line, column, text);
            if self.remove_if_only(line, &["kind", "id", "x", "y", "lon", "lat"]) {
                self.lines.entry(place).or_default().remove(&line);
            }
        }
    }

    /// Writes another text in each cell of the column `state` that means this state.
    pub fn redirect(&mut self, state: usize, text: &str) {
        let map = self.map;
        for &id in &map.world.politics.states[state].provinces {
            if !self.get(Place::Province(id), "state").is_empty() {
                self.set(Place::Province(id), "state", text);
            }
        }
    }

    /// Makes the rows fit the world `after` an edit of its shapes. The row of a place that is gone
    /// is switched off, and a row whose pixel has left its place gets another.
    pub fn follow(&mut self, after: &WorldMap) {
        let (map, world) = (self.map, &after.world);
        let mut present = BTreeMap::new();
        for (id, province) in world.provinces.iter() {
            present.insert((false, province.serial), Place::Province(id));
        }
        for (index, state) in world.politics.states.iter().enumerate() {
            present.insert((true, state.serial), Place::State(index));
        }
        // A cell that only repeats the made-up state must not hold a province that the edit has put
        // in another. Nor can a cell name a state that is gone.
        for (&id, &state) in &map.state_of {
            let serial = map.world.politics.states[state].serial;
            let home = match present.get(&(false, map.world.provinces.get(id).serial)) {
                Some(Place::Province(now)) => after.made_up_state_of.get(now),
                _ => continue,
            };
            let has_left = map.made_up_state_of[&id] == state
                && home.is_some_and(|&home| world.politics.states[home].serial != serial);
            let place = Place::Province(id);
            let is_unedited = map.cell(place, "state") == Some(self.get(place, "state"));
            if is_unedited && (has_left || !present.contains_key(&(true, serial))) {
                self.set(place, "state", "");
            }
        }
        for (place, lines) in self.lines.clone() {
            let key = match place {
                Place::Province(id) => (false, map.world.provinces.get(id).serial),
                Place::State(index) => (true, map.world.politics.states[index].serial),
            };
            for line in lines {
                let [x, y] = ["x", "y"].map(|name| self.table.get(line, name).parse::<u32>().ok());
                match (present.get(&key), x.zip(y)) {
                    (None, _) => self.switch_off(line),
                    (Some(&now), Some(pixel)) if after.place_at(key.0, pixel) != Some(now) => {
                        self.put_pixel(line, ["x", "y"], after.pixel(now));
                    }
                    _ => {}
                }
            }
        }
    }

    /// Gives the new parts of the province `whole` the cells that say whose and what it is.
    pub fn hand_down(&mut self, whole: u32, after: &WorldMap) {
        let (map, place) = (self.map, Place::Province(whole));
        let mut cells = Vec::from_iter(INHERITED.map(|column| (column, self.get(place, column))));
        cells.retain(|cell| !cell.1.is_empty());
        let serial = map.world.provinces.get(whole).serial;
        for part in after.world.provinces.list.iter().filter(|part| part.serial != serial) {
            if !cells.is_empty() && part.pixels > 0 && map.province_at(part.center) == Some(whole) {
                self.add("province", part.center, &cells);
            }
        }
    }
}
