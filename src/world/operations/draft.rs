//! A world while operations change it. Every place is known by its serial.

use std::collections::{BTreeMap, BTreeSet};

use super::plan::{Kind, refused};
use crate::diagnostic::{Diagnostic, Result};
use crate::raster::{Labels, Surface};
use crate::world::politics::ledger::{CityRecord, Ledger};
use crate::world::provinces::connect;
use crate::world::{Cover, Politics, Province, Provinces};

/// The share of a province's people that live in a city that a state had to be given.
const IN_CITY: f64 = 0.15;

pub(in crate::world) struct WorldDraft {
    /// Each pixel's serial.
    pub labels: Labels,
    /// Their `neighbors` are serials too.
    pub provinces: BTreeMap<u32, Province>,
    pub ledger: Ledger,
    /// The serial and the cover of each province that is gone.
    pub(super) retired: Vec<(u32, Cover)>,
    surface: Surface,
}

impl WorldDraft {
    pub fn new(provinces: &Provinces, politics: &Politics, surface: Surface) -> Self {
        let mut draft = Self {
            labels: provinces.ids.map(|id| provinces.get(id).serial),
            provinces: provinces.list.iter().map(|land| (land.serial, land.clone())).collect(),
            ledger: Ledger::of(politics, provinces),
            retired: provinces.retired.clone(),
            surface,
        };
        draft.find_neighbors();
        draft
    }

    pub(super) fn find_neighbors(&mut self) {
        self.provinces.values_mut().for_each(|province| province.neighbors.clear());
        for (first, second) in self.labels.borders(self.surface).into_keys() {
            for (serial, other) in [(first, second), (second, first)] {
                self.provinces.entry(serial).and_modify(|province| province.neighbors.push(other));
            }
        }
    }

    /// The provinces with these serials, in this order.
    pub fn numbered(&self, serials: &[u32]) -> Provinces {
        let id_of: BTreeMap<_, _> = serials.iter().copied().zip(1u32..).collect();
        let ids = self.labels.map(|serial| id_of[&serial]);
        let unconnected = |serial: &u32| Province {
            neighbors: Vec::new(),
            coastal: false,
            ..self.provinces[serial].clone()
        };
        let mut list: Vec<_> = serials.iter().map(unconnected).collect();
        connect(&mut list, &ids, self.surface);
        Provinces { ids, list, retired: self.retired.clone() }
    }

    /// The serial of the place at a pixel, or at the nearest one within `reach` that has its cover.
    pub fn find(&self, kind: Kind, (x, y): (u32, u32), reach: u32) -> Result<u32> {
        let (size, mut found) = (self.labels.size(), Vec::new());
        for row in y.saturating_sub(reach)..size.height.min(y + reach + 1) {
            for column in x.saturating_sub(reach)..size.width.min(x + reach + 1) {
                let serial = self.labels.get(column, row);
                if self.provinces[&serial].cover == kind.cover() {
                    found.push((x.abs_diff(column).pow(2) + y.abs_diff(row).pow(2), serial));
                }
            }
        }
        match found.into_iter().min() {
            Some((_, serial)) if kind == Kind::State => Ok(self.state_of(serial)),
            Some((_, serial)) => Ok(serial),
            None => {
                Err(self.of_other_cover(&format!("the pixel {x},{y}"), self.labels.get(x, y), kind))
            }
        }
    }

    /// The refusal of a province that is not of the `kind` that an operation names.
    pub fn of_other_cover(&self, what: &str, serial: u32, kind: Kind) -> Diagnostic {
        let word = |cover: Cover| ["sea", "land", "a lake"][cover as usize];
        let (found, wanted) = (word(self.provinces[&serial].cover), word(kind.cover()));
        let remedy = "name another place, or take the operation out";
        refused(format!("{what} is {found}, and not {wanted}"), remedy)
    }

    /// The state of a province of land.
    pub(super) fn state_of(&self, province: u32) -> u32 {
        let mut states = self.ledger.states.iter();
        *states.find(|state| state.1.provinces.contains(&province)).expect("land is in a state").0
    }

    /// The list that holds a province: its state's, or for water its region's.
    pub(super) fn group_of(&mut self, province: u32) -> &mut Vec<u32> {
        let states = self.ledger.states.values_mut().map(|state| &mut state.provinces);
        let regions = self.ledger.regions.values_mut().map(|region| &mut region.waters);
        let mut groups = states.chain(regions);
        groups.find(|group| group.contains(&province)).expect("every province is in a group")
    }

    pub(super) fn is_capital(&self, province: u32) -> bool {
        self.ledger.capitals.values().any(|&capital| capital == province)
    }

    /// How many connected parts some provinces form. A whole island or a whole sea does not count.
    pub(super) fn count_parts(&self, members: &[u32]) -> usize {
        let (mut left, mut count) = (BTreeSet::from_iter(members.iter().copied()), 0);
        while let Some(first) = left.pop_first() {
            let (cover, mut pending, mut is_apart) =
                (self.provinces[&first].cover, vec![first], true);
            while let Some(serial) = pending.pop() {
                for other in &self.provinces[&serial].neighbors {
                    if left.remove(other) {
                        pending.push(*other);
                    }
                    is_apart &= self.provinces[other].cover != cover || members.contains(other);
                }
            }
            count += usize::from(!is_apart);
        }
        count
    }

    /// Whether a group would fall apart, if it had the provinces `after` in place of those `before`.
    pub(super) fn falls_apart(&self, before: &[u32], after: &[u32]) -> bool {
        self.count_parts(after) > self.count_parts(before).max(1)
    }

    /// Chooses a state's chief city again: the capital, or else the largest. A state with none gets one.
    pub(super) fn choose_seat(&mut self, state: u32) {
        let record = &self.ledger.states[&state];
        let rank = |serial: &u32| {
            let people = self.ledger.cities.get(serial).map(|city| city.people as u64);
            let population = self.provinces[serial].population as u64;
            (self.is_capital(*serial), people, *serial == record.seat, population)
        };
        let seat = record.provinces.iter().copied().max_by_key(rank).expect("a state has land");
        let Province { center: at, population, .. } = self.provinces[&seat];
        let people = (population * IN_CITY).ceil();
        self.ledger.cities.entry(seat).or_insert(CityRecord { at, people, given: None });
        self.ledger.states.entry(state).and_modify(|record| record.seat = seat);
    }
}
