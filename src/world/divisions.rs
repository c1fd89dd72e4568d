//! The groups of a map from the bottom up: areas, regions, superregions and continents, each with a
//! key. Groups that are given or remembered stay, and the rest are made up.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Cover, Market, Network, Unit};
use crate::order::Order;

pub(crate) const AREA: usize = 0;
pub(crate) const REGION: usize = 1;
pub(crate) const SUPERREGION: usize = 2;
pub(crate) const CONTINENT: usize = 3;
const LEVELS: [&str; 4] = ["area", "region", "superregion", "continent"];
/// The key of the choice that lists the seats of the markets.
pub(crate) const SEATS: &str = "trade seats";

/// The provinces of a map in order of ID. Their IDs may have gaps.
pub(crate) struct Chart {
    pub network: Network,
    pub ids: Vec<u32>,
    pub covers: Vec<Cover>,
    /// Whether each is land that nobody can enter.
    pub is_waste: Vec<bool>,
}

/// How many members a new group has, and the keys for new continents.
pub(crate) struct Sizes {
    pub area: usize,
    pub sea_area: usize,
    pub region: usize,
    pub superregion: usize,
    pub continent: usize,
    pub continent_keys: &'static [&'static str],
}

/// One group. Its members are province IDs, or the keys of groups on the level below.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Division {
    pub key: String,
    pub members: Vec<String>,
}

/// The groups of each level, in the order in which they are written.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Divisions(pub [Vec<Division>; 4]);

/// One group as a lock keeps it, or the seats of the markets from the end of the flow upstream.
#[derive(Clone, Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default)]
#[schemars(title = "world.Choice")]
pub(crate) struct Choice {
    /// Groups are written in this order.
    pub order: u32,
    /// Serials of provinces.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub provinces: Vec<u32>,
    /// Keys of the groups on the level below.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
}

/// The choices, keyed by level and key, as in `area p12_area`.
pub(crate) type Choices = BTreeMap<String, Choice>;

/// Earlier choices, and the serial of each province by its ID. With no serials, the IDs serve.
#[derive(Default)]
pub(crate) struct Memory {
    pub choices: Choices,
    pub serials: Vec<u32>,
}

/// Things to be grouped. Each has its name as a member, and its provinces as indices into the chart.
type Units = Vec<(String, Vec<usize>)>;

impl Chart {
    fn units(&self, cover: Cover, is_waste: bool) -> Units {
        let fits = |&at: &usize| self.covers[at] == cover && self.is_waste[at] == is_waste;
        (0..self.ids.len()).filter(fits).map(|at| (self.ids[at].to_string(), vec![at])).collect()
    }
}

impl Memory {
    fn serial(&self, id: u32) -> u32 {
        let unknown = if self.serials.is_empty() { id } else { 0 };
        self.serials.get((id as usize).wrapping_sub(1)).copied().unwrap_or(unknown)
    }

    /// The index of each of a choice's provinces that is still on the map.
    fn surviving(choice: &Choice, positions: &BTreeMap<u32, usize>) -> Vec<usize> {
        choice.provinces.iter().filter_map(|serial| positions.get(serial).copied()).collect()
    }

    fn positions(&self, chart: &Chart) -> BTreeMap<u32, usize> {
        chart.ids.iter().map(|&id| self.serial(id)).zip(0..).collect()
    }

    /// The remembered groups of one level, without the members that are gone.
    fn groups(&self, level: usize, chart: &Chart, known: &Divisions) -> Vec<Division> {
        let (positions, mut found) = (self.positions(chart), Vec::new());
        for (name, choice) in &self.choices {
            let Some((_, key)) = name.split_once(' ').filter(|name| name.0 == LEVELS[level]) else {
                continue;
            };
            let (mut wet, mut dry) = (Vec::new(), Vec::new());
            for at in Self::surviving(choice, &positions) {
                match (chart.covers[at], level) {
                    (Cover::Sea, AREA) => wet.push(chart.ids[at].to_string()),
                    (Cover::Land, AREA) if chart.is_waste[at] => {}
                    (Cover::Land, _) => dry.push(chart.ids[at].to_string()),
                    _ => {}
                }
            }
            // An area is all sea or all land, though one of its provinces may have been repainted.
            let mut members = if wet.len() >= dry.len() { wet } else { dry };
            let exists = |key: &&String| known.position(level.saturating_sub(1), key).is_some();
            members.extend(choice.groups.iter().filter(exists).cloned());
            if !members.is_empty() || level == CONTINENT {
                found.push((choice.order, Division { key: key.to_owned(), members }));
            }
        }
        found.order_by_key(|group| group.0);
        found.into_iter().map(|group| group.1).collect()
    }

    /// Completes the `given` groups. Also gives the choices with which they come out the same again.
    pub fn choose(&self, given: &Divisions, chart: &Chart, sizes: &Sizes) -> (Choices, Divisions) {
        let (all, mut choices) = (given.completed(self, chart, sizes), Choices::new());
        let mut last = self.choices.values().map(|choice| choice.order).max().unwrap_or(0);
        for level in [AREA, CONTINENT, REGION, SUPERREGION] {
            let made_up = &all.0[level][given.0[level].len()..];
            for Division { key, members } in made_up.iter().filter(|new| !new.members.is_empty()) {
                let key = format!("{} {key}", LEVELS[level]);
                last += u32::from(!self.choices.contains_key(&key));
                let order = self.choices.get(&key).map_or(last, |old| old.order);
                let mut choice = Choice { order, ..Choice::default() };
                if level == AREA || level == CONTINENT {
                    let ids = members.iter().filter_map(|id| id.parse().ok());
                    choice.provinces.extend(ids.map(|id| self.serial(id)));
                } else {
                    choice.groups.clone_from(members);
                }
                choices.insert(key, choice);
            }
        }
        let markets = all.markets(self, chart);
        let seats = markets.iter().rev().map(|market| self.serial(chart.ids[market.seat]));
        choices.insert(SEATS.into(), Choice { provinces: seats.collect(), ..Choice::default() });
        (choices, all)
    }
}

impl Divisions {
    fn position(&self, level: usize, key: &str) -> Option<usize> {
        self.0[level].iter().position(|group| group.key == key)
    }

    /// The index of the first group that lists each member.
    pub fn holders(&self, level: usize) -> BTreeMap<String, usize> {
        let mut holders = BTreeMap::new();
        for (index, group) in self.0[level].iter().enumerate().rev() {
            holders.extend(group.members.iter().map(|member| (member.clone(), index)));
        }
        holders
    }

    /// The groups of a level that hold some of these units, each as a unit.
    fn gathered(&self, level: usize, units: &Units) -> Units {
        let (holders, mut groups) = (self.holders(level), BTreeMap::<usize, Vec<usize>>::new());
        for (name, provinces) in units {
            if let Some(&group) = holders.get(name) {
                groups.entry(group).or_default().extend(provinces);
            }
        }
        groups.into_iter().map(|(group, all)| (self.0[level][group].key.clone(), all)).collect()
    }

    fn land_regions(&self, chart: &Chart) -> Units {
        self.gathered(REGION, &self.gathered(AREA, &chart.units(Cover::Land, false)))
    }

    /// Finds a group for each unit that has none. A new group is keyed by its lowest ID, as in
    /// `p12_area`. It takes the place of an empty group that has its key.
    fn fill(&mut self, level: usize, chart: &Chart, units: &Units, size: usize, keys: &[&str]) {
        let (holders, count) = (self.holders(level), self.0[level].len());
        let mut nodes = Vec::new();
        for (name, provinces) in units {
            nodes.push(Unit { provinces, group: holders.get(name).copied() });
        }
        let mut added = BTreeMap::<usize, (u32, Vec<String>)>::new();
        for ((name, provinces), group) in units.iter().zip(chart.network.group(&nodes, count, size))
        {
            if !holders.contains_key(name) {
                let (lowest, members) = added.entry(group).or_insert((u32::MAX, Vec::new()));
                *lowest = provinces.iter().map(|&at| chart.ids[at]).fold(*lowest, u32::min);
                members.push(name.clone());
            }
        }
        let used = self.0[level].iter().filter(|group| !group.members.is_empty());
        let mut taken: BTreeSet<_> = used.map(|group| group.key.clone()).collect();
        for (mut group, (lowest, members)) in added {
            if group >= count {
                let mut offers = (0..).map(|nth: usize| match (keys.get(nth), level, nth) {
                    (Some(&key), ..) => key.to_owned(),
                    (_, CONTINENT, _) => format!("continent_{}", nth + 1),
                    (.., 0) => format!("p{lowest}_{}", LEVELS[level]),
                    _ => format!("p{lowest}_{nth}_{}", LEVELS[level]),
                });
                let key = offers.find(|key| taken.insert(key.clone())).unwrap_or_default();
                group = self.position(level, &key).unwrap_or_else(|| {
                    self.0[level].push(Division { key, members: Vec::new() });
                    self.0[level].len() - 1
                });
            }
            self.0[level][group].members.extend(members);
        }
    }

    /// These groups and the remembered ones, with all passable land and sea in an area and a region,
    /// and all land in a superregion and on a continent. Groups and members are only ever appended.
    pub fn completed(&self, memory: &Memory, chart: &Chart, sizes: &Sizes) -> Self {
        let mut all = self.clone();
        for level in 0..LEVELS.len() {
            let holders = all.holders(level);
            for mut group in memory.groups(level, chart, &all) {
                group.members.retain(|member| !holders.contains_key(member));
                match all.position(level, &group.key) {
                    Some(_) => {}
                    None if group.members.is_empty() && level != CONTINENT => {}
                    None => all.0[level].push(group),
                }
            }
        }
        for (cover, size) in [(Cover::Land, sizes.area), (Cover::Sea, sizes.sea_area)] {
            let provinces = chart.units(cover, false);
            all.fill(AREA, chart, &provinces, size, &[]);
            let areas = all.gathered(AREA, &provinces);
            all.fill(REGION, chart, &areas, sizes.region, &[]);
        }
        let regions = all.land_regions(chart);
        all.fill(SUPERREGION, chart, &regions, sizes.superregion, &[]);
        let land = [chart.units(Cover::Land, false), chart.units(Cover::Land, true)].concat();
        let size = sizes.continent.max(land.len().div_ceil(sizes.continent_keys.len().max(1)));
        all.fill(CONTINENT, chart, &land, size, sizes.continent_keys);
        all
    }

    /// A market for each land region. The remembered seats stay while they are passable land.
    pub fn markets(&self, memory: &Memory, chart: &Chart) -> Vec<Market> {
        let regions: Vec<_> = self.land_regions(chart).into_iter().map(|unit| unit.1).collect();
        let (mut is_passable, mut is_coastal) = (Vec::new(), Vec::new());
        for (at, neighbors) in chart.network.neighbors.iter().enumerate() {
            is_passable.push(chart.covers[at] != Cover::Lake && !chart.is_waste[at]);
            is_coastal.push(neighbors.iter().any(|&other| chart.covers[other] == Cover::Sea));
        }
        let seats = memory.choices.get(SEATS);
        let seats = seats.map(|seats| Memory::surviving(seats, &memory.positions(chart)));
        chart.network.markets(&regions, &is_passable, &is_coastal, &seats.unwrap_or_default())
    }
}
