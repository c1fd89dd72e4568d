//! A table of places, after each row has been matched to its place.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::columns::{Ground, Kind};
use super::features::{Feature, WrittenRow};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::sheet::Setting;
use crate::world::model::expect_one_world;
use crate::world::{Names, Politics, Provinces};

/// The line of a cell that is in no file of the modder's.
pub(super) const NO_LINE: u32 = 0;

/// The parts of a world that a table of places is about.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub provinces: &'a Provinces,
    pub politics: &'a Politics,
    pub names: &'a Names,
}

impl<'a> Parts<'a> {
    /// Refuses parts of different worlds.
    pub fn new(provinces: &'a Provinces, politics: &'a Politics, names: &'a Names) -> Result<Self> {
        politics.expect_of(provinces)?;
        expect_one_world(
            [names.provinces.len(), names.states.len(), names.countries.len()]
                == [provinces.list.len(), politics.states.len(), politics.countries.len()],
        )?;
        Ok(Self { provinces, politics, names })
    }

    /// The index of each land province's state, by ID.
    pub fn states_by_province(self) -> BTreeMap<u32, usize> {
        let mut states = BTreeMap::new();
        for (index, state) in self.politics.states.iter().enumerate() {
            states.extend(state.provinces.iter().map(|&id| (id, index)));
        }
        states
    }

    /// A province as messages name it.
    pub fn province(self, id: u32) -> String {
        format!("province {id} ({})", self.names.provinces[id as usize - 1])
    }

    /// A state as messages name it.
    pub fn state(self, index: usize) -> String {
        format!("state {} ({})", index + 1, self.names.states[index])
    }
}

/// A filled cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Given {
    pub setting: Setting,
    pub line: u32,
}

/// The cells of all rows about one place, by heading.
pub(crate) type Cells = BTreeMap<String, Given>;

/// A way over the sea between two land provinces.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Strait {
    pub from: u32,
    pub to: u32,
    /// The ID of the sea between them.
    pub through: u32,
    /// The pixels of the two shores.
    pub start: (u32, u32),
    pub stop: (u32, u32),
}

/// A canal or a strait that the holders of its shores can close to ships.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Passage {
    /// What scripts call it.
    pub key: String,
    /// The IDs of each pair of seas that it joins.
    pub seas: Vec<[u32; 2]>,
    /// The land that it crosses, if it is a canal.
    pub through: Option<u32>,
    /// The provinces that control it. There is at least one.
    pub shores: Vec<u32>,
}

/// The straits that a table adds and forbids.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Straits {
    pub added: Vec<Strait>,
    /// Pairs of sets of provinces between which no strait is generated.
    pub forbidden: Vec<[BTreeSet<u32>; 2]>,
    pub passages: Vec<Passage>,
}

impl Straits {
    /// Whether a strait may be made up between two provinces.
    pub fn allows(&self, a: u32, b: u32) -> bool {
        let is_added = self.added.iter().any(|way| [(a, b), (b, a)].contains(&(way.from, way.to)));
        let separates = |[near, far]: &[BTreeSet<u32>; 2]| {
            near.contains(&a) && far.contains(&b) || near.contains(&b) && far.contains(&a)
        };
        !is_added && !self.forbidden.iter().any(separates)
    }
}

/// The modder's values for the provinces and states of one world.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Places {
    /// The table, as the recipe names it.
    pub file: String,
    /// The cells of each province, by ID.
    pub provinces: BTreeMap<u32, Cells>,
    /// The cells of each state, by index.
    pub states: BTreeMap<usize, Cells>,
    /// The index of each land province's state, after the column `state` has moved some.
    pub state_of: BTreeMap<u32, usize>,
    /// The provinces whose terrain changes.
    pub terrains: BTreeMap<u32, Ground>,
    /// The provinces whose name is not the made-up one.
    pub renamed: BTreeSet<u32>,
    pub straits: Straits,
    /// The two provinces of each row about a strait, and its cells.
    pub strait_rows: Vec<([u32; 2], Cells)>,
    /// The railways, supply nodes and positions, in the order of their rows.
    pub features: Vec<Feature>,
    /// The cells of each region and of each country, by index.
    pub regions: BTreeMap<usize, Cells>,
    pub countries: BTreeMap<usize, Cells>,
    /// The rows of those three fields as they are written, with those whose land is gone.
    pub written_rows: Vec<(Kind, WrittenRow)>,
}

impl Places {
    /// Refuses any world but the one that the table was read against.
    pub fn expect_of(&self, world: Parts) -> Result<()> {
        let has_states = self.state_of.values().all(|&index| index < world.politics.states.len());
        expect_one_world(has_states && self.state_of.keys().eq(world.states_by_province().keys()))
    }

    /// A cell of a province's row.
    pub fn of_province(&self, id: u32, heading: &str) -> Option<&Given> {
        self.provinces.get(&id)?.get(heading)
    }

    /// A cell of a state's row.
    pub fn of_state(&self, index: usize, heading: &str) -> Option<&Given> {
        self.states.get(&index)?.get(heading)
    }

    /// A cell of the row of a province's state.
    pub fn of_its_state(&self, id: u32, heading: &str) -> Option<&Given> {
        self.of_state(*self.state_of.get(&id)?, heading)
    }

    /// A cell of a province's row, or else of its state's.
    pub fn inherited(&self, id: u32, heading: &str) -> Option<&Given> {
        self.of_province(id, heading).or_else(|| self.of_its_state(id, heading))
    }

    /// The cell that makes a province impassable.
    pub fn closing(&self, id: u32) -> Option<&Given> {
        self.inherited(id, "impassable").filter(|given| given.setting.is_yes())
    }

    /// Every cell of the provinces and the states, with its heading.
    pub fn cells(&self) -> impl Iterator<Item = (&String, &Given)> {
        self.provinces.values().chain(self.states.values()).flatten()
    }

    /// Puts a finding at a line of the table.
    pub fn at(&self, line: u32, finding: Diagnostic) -> Diagnostic {
        if line == NO_LINE { finding } else { finding.in_file(&self.file).at_line(line) }
    }

    /// The error for a row that the world or a game cannot follow.
    pub fn refusal(&self, line: u32, cause: String, remedy: impl Into<String>) -> Diagnostic {
        self.at(line, Diagnostic::error("PLACE_REFUSED", cause).remedy(remedy))
    }

    /// The number in a cell, which must be whole and within `least..=most`.
    pub fn amount(
        &self,
        heading: &str,
        given: &Given,
        (least, most): (u32, u32),
        findings: &mut Vec<Diagnostic>,
    ) -> u32 {
        let number = given.setting.number();
        if number.fract() != 0.0 || number < least.into() || number > most.into() {
            let error = Diagnostic::error("TABLE_VALUE", format!("`{heading}` cannot be {number}"));
            let remedy = format!("use a whole number from {least} to {most}");
            findings.push(self.at(given.line, error.remedy(remedy)));
        }
        (number as u32).clamp(least, most)
    }
}
