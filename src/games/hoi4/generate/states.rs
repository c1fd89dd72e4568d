//! States: people, category, factories, ports, resources and victory points.

use std::collections::BTreeSet;

use super::{Files, Realm, file, id_list};
use crate::diagnostic::Result;
use crate::games::hoi4::read::STATES;
use crate::raster::cluster::components;
use crate::raster::noise::scatter;
use crate::world::{Biome, City, Cover, Landform, Names, Province, State};

/// Each category with the people that it takes, and its building slots.
const CATEGORIES: [(f64, &str, u32); 8] = [
    (9e6, "megalopolis", 12),
    (5e6, "metropolis", 10),
    (3e6, "large_city", 8),
    (1.8e6, "city", 6),
    (1e6, "large_town", 5),
    (5e5, "town", 4),
    (1.5e5, "rural", 2),
    (0.0, "pastoral", 1),
];
/// A capital is at least a `city`.
const CAPITAL_PEOPLE: f64 = CATEGORIES[3].0;
/// The victory points of a city of so many people. A state's largest has at least one.
const POINTS: [(f64, u32); 5] = [(3e6, 15), (1.2e6, 10), (5e5, 5), (2.5e5, 3), (1e5, 1)];
const CAPITAL_POINTS: u32 = 30;
const RESOURCES: [&str; 7] =
    ["oil", "aluminium", "rubber", "tungsten", "steel", "chromium", "coal"];

/// The chance that a province has each of the [`RESOURCES`].
fn prospects(province: &Province) -> [f32; 7] {
    match (province.landform, province.biome) {
        (_, Biome::Ice) => [0.0; 7],
        (Landform::Mountains, _) => [0.0, 0.04, 0.0, 0.08, 0.1, 0.07, 0.03],
        (Landform::Hills, _) => [0.0, 0.05, 0.0, 0.03, 0.14, 0.03, 0.1],
        (_, Biome::Jungle) => [0.02, 0.04, 0.25, 0.0, 0.0, 0.0, 0.0],
        (_, Biome::Desert | Biome::Marsh | Biome::Tundra) => [0.08, 0.0, 0.0, 0.0, 0.01, 0.0, 0.0],
        _ => [0.015, 0.015, 0.0, 0.0, 0.03, 0.0, 0.04],
    }
}

impl Realm<'_> {
    /// As the game sees it, which joins the east of every map to its west.
    pub(super) fn is_coastal(self, id: u32) -> bool {
        let (ids, own) = (&self.provinces.ids, self.provinces.get(id));
        let last = ids.size().width - 1;
        let is_shore = |other: u32| {
            let covers = (own.cover, self.provinces.get(other).cover);
            matches!(covers, (Cover::Land, Cover::Sea) | (Cover::Sea, Cover::Land))
        };
        let is_near_seam = own.center.0.min(last - own.center.0) <= last / 8 + 1;
        own.coastal
            || is_near_seam
                && (0..ids.size().height).any(|y| {
                    let row = ids.row(y);
                    let (left, right) = (row[0].label, row[row.len() - 1].label);
                    left == id && is_shore(right) || right == id && is_shore(left)
                })
    }

    /// The land mass of each province, from ID 1.
    fn masses(self) -> Vec<usize> {
        let list = &self.provinces.list;
        let positions = |own: &Province| own.neighbors.iter().map(|&id| id as usize - 1).collect();
        let neighbors: Vec<Vec<_>> = list.iter().map(positions).collect();
        let lands = components(list.len(), |at| &neighbors[at], |at| list[at].cover == Cover::Land);
        let mut masses = vec![0; list.len()];
        for (mass, members) in lands.iter().enumerate() {
            members.iter().for_each(|&at| masses[at] = mass);
        }
        masses
    }

    /// The most populous coastal province of each separate part of a state.
    fn ports(self, state: &State) -> Vec<u32> {
        let (mut left, mut ports) = (BTreeSet::from_iter(state.provinces.clone()), Vec::new());
        while let Some(first) = left.pop_first() {
            let (mut part, mut next) = (vec![first], 0);
            while let Some(&id) = part.get(next) {
                part.extend(self.provinces.get(id).neighbors.iter().filter(|id| left.remove(id)));
                next += 1;
            }
            part.retain(|&id| self.provinces.get(id).coastal);
            ports.extend(part.iter().max_by_key(|&&id| self.provinces.get(id).population as u64));
        }
        ports
    }

    fn resources(self, state: &State, is_capital: bool, seed: u32) -> String {
        let mut amounts = [0; RESOURCES.len()];
        for &id in &state.provinces {
            let chances = (0..).zip(prospects(self.provinces.get(id)));
            for (amount, (kind, chance)) in amounts.iter_mut().zip(chances) {
                let luck = scatter(id, kind, seed).abs();
                *amount +=
                    if luck < chance { 2 + (22.0 * (luck / chance).powi(2)) as u32 } else { 0 };
            }
        }
        let lines = RESOURCES.into_iter().zip(amounts).filter_map(|(name, amount)| {
            // Every country can make rifles.
            let least = if is_capital && ["steel", "coal"].contains(&name) { 8 } else { 0 };
            (amount.max(least) > 0).then(|| format!("\t\t{name} = {}\n", amount.max(least)))
        });
        match lines.collect::<String>() {
            lines if lines.is_empty() => lines,
            lines => format!("\tresources = {{\n{lines}\t}}\n"),
        }
    }

    fn victory_points(self, state: &State, cities: &[Option<&City>]) -> String {
        let line = |city: &City| {
            let earned =
                POINTS.iter().find(|step| city.population >= step.0).map_or(0, |step| step.1);
            let points = match city.province {
                id if id == self.capital(state).province => CAPITAL_POINTS,
                // The game takes the highest for the state's capital.
                id if id == self.seat(state).province => earned + 1,
                _ => earned,
            };
            (points > 0).then(|| format!("\t\tvictory_points = {{ {} {points} }}\n", city.province))
        };
        state.provinces.iter().filter_map(|&id| line(cities[id as usize]?)).collect()
    }

    /// Its category and its slots.
    fn category(self, state: &State, people: f64, is_capital: bool) -> (&'static str, u32) {
        let mut provinces = state.provinces.iter().map(|&id| self.provinces.get(id));
        let people = if is_capital { people.max(CAPITAL_PEOPLE) } else { people };
        let (_, name, slots) =
            CATEGORIES.into_iter().find(|step| people >= step.0).unwrap_or_default();
        let is_islet = |own: &Province| {
            own.neighbors.iter().all(|&id| self.provinces.get(id).cover != Cover::Land)
        };
        match slots {
            ..=1 if provinces.clone().all(|province| province.barren) => ("wasteland", 0),
            ..=1 if provinces.all(is_islet) => ("small_island", 1),
            _ => (name, slots),
        }
    }

    fn buildings(self, state: &State, slots: u32, is_capital: bool) -> String {
        let ports = self.ports(state);
        let dockyards = if ports.is_empty() { 0 } else { slots / 5 };
        let capital = u32::from(is_capital);
        let levels = [
            ("infrastructure", (1 + slots / 3 + capital).min(5)),
            ("industrial_complex", slots / 3 + capital),
            ("arms_factory", slots / 6 + capital),
            ("dockyard", dockyards),
            ("air_base", slots / 5 + 2 * capital),
        ];
        let levels = levels.into_iter().filter(|level| level.1 > 0);
        let own = levels.map(|(name, level)| format!("\t\t\t{name} = {level}\n"));
        let level = 1 + slots / 3;
        let ports = ports
            .iter()
            .map(|id| format!("\t\t\t{id} = {{\n\t\t\t\tnaval_base = {level}\n\t\t\t}}\n"));
        own.chain(ports).collect()
    }
}

/// A file for each state. Without names, each country has a stand-in tag for each of its land
/// masses, so that every one of them gets a railway network.
pub(crate) fn files(realm: Realm, names: Option<&Names>, seed: u32) -> Result<Files> {
    names.into_iter().try_for_each(|names| realm.check(names))?;
    let (cities, masses) = (realm.cities(), realm.masses());
    let one = |(id, state): (u32, &State)| {
        let owner = state.country;
        let stand_in = || format!("X{owner}_{}", masses[realm.seat(state).province as usize - 1]);
        let tag = names.map_or_else(stand_in, |names| names.countries[owner].tag.clone());
        let people: f64 =
            state.provinces.iter().map(|&id| realm.provinces.get(id).population).sum();
        let is_capital = realm.politics.countries[owner].capital + 1 == id as usize;
        let (category, slots) = realm.category(state, people, is_capital);
        let text = format!(
            "state = {{\n\tid = {id}\n\tname = \"STATE_{id}\"\n\tmanpower = {}\n\
             \tstate_category = {category}\n{}\thistory = {{\n\t\towner = {tag}\n\
             \t\tadd_core_of = {tag}\n{}\t\tbuildings = {{\n{}\t\t}}\n\t}}\n\
             \tprovinces = {{\n\t\t{}\n\t}}\n\tlocal_supplies = 0.0\n}}\n",
            (people.round() as i32).max(1),
            realm.resources(state, is_capital, seed),
            realm.victory_points(state, &cities),
            realm.buildings(state, slots, is_capital),
            id_list(&state.provinces),
        );
        file(format!("{STATES}/{id}-State.txt"), text)
    };
    Ok(realm.states().map(one).collect())
}
