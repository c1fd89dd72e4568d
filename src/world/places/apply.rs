//! Applies a table of places to a generated world, and refuses rows that would break the world's
//! guarantees.

use std::collections::{BTreeMap, BTreeSet};

use super::holdings::{Foreign, Holdings};
use super::model::{Cells, Given, Parts, Places};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::{IntoMap, Order};
use crate::world::names::adjective_of;
use crate::world::{City, Names, Politics, Provinces, State, Terrain};

/// The share of its province's people that live in the new chief city of a state.
const URBAN_SHARE: f64 = 0.15;
const MOST_PEOPLE: u32 = 2_000_000_000;

/// The parts of a world with the table applied.
pub(crate) struct Applied {
    pub provinces: Provinces,
    pub politics: Politics,
    pub names: Names,
}

/// Gives the provinces their terrain and their people.
fn settle(holdings: &Holdings, findings: &mut Vec<Diagnostic>) -> Provinces {
    let (places, mut provinces) = (holdings.places, holdings.world.provinces.clone());
    let list = &mut provinces.list;
    for (&id, ground) in &places.terrains {
        let province = &mut list[id as usize - 1];
        (province.biome, province.landform) = (ground.biome, ground.landform);
    }
    // An exported table has rounded numbers, so reading them back must change nothing.
    let differs = |given: f64, present: f64| (given - present).abs() > 0.5;
    for (index, members) in holdings.members().iter().enumerate() {
        let (mut fixed, mut free, mut others) = (0.0, 0.0, Vec::new());
        for &id in members {
            let people = &mut list[id as usize - 1].population;
            if let Some(given) = places.of_province(id, "people") {
                let wanted = places.amount("people", given, (0, MOST_PEOPLE), findings).into();
                *people = if differs(wanted, *people) { wanted } else { *people };
                fixed += wanted;
            } else {
                free += *people;
                others.push(id);
            }
        }
        let Some(given) = places.of_state(index, "people") else { continue };
        let rest = f64::from(places.amount("people", given, (0, MOST_PEOPLE), findings)) - fixed;
        if rest < 0.0 || rest > 0.0 && others.is_empty() {
            let state = holdings.world.state(index);
            let cause = format!("the rows of the provinces of {state} give it {fixed} people");
            let remedy = "clear `people` in this row or in theirs";
            findings.push(places.refusal(given.line, cause, remedy));
        } else if differs(rest, free) {
            for &id in &others {
                let people = &mut list[id as usize - 1].population;
                *people =
                    rest * if free > 0.0 { *people / free } else { 1.0 / others.len() as f64 };
            }
        }
    }
    provinces
}

/// Gives the places of one list their names, and refuses duplicates.
fn rename(
    places: &Places,
    names: &mut [String],
    given: &[(usize, &Given)],
    noun: &str,
    findings: &mut Vec<Diagnostic>,
) {
    let mut changed = Vec::new();
    for &(index, cell) in given {
        let name = cell.setting.word().unwrap_or_default();
        if names[index] != name {
            name.clone_into(&mut names[index]);
            changed.push((cell.line, index));
        }
    }
    if changed.is_empty() {
        return;
    }
    let is_changed: BTreeSet<_> = changed.iter().map(|change| change.1).collect();
    let unchanged = (0..names.len()).filter(|index| !is_changed.contains(index));
    let mut bearers = unchanged.map(|index| (&names[index], index)).into_map();
    changed.sort_unstable();
    for (line, index) in changed {
        if let Some(other) = bearers.insert(&names[index], index) {
            let cause = format!("{noun} {} is called `{}` too", other + 1, names[index]);
            findings.push(places.refusal(line, cause, "give one of the two another name"));
        }
    }
}

/// The cell `name` of each region or country that has one.
fn name_cells(groups: &BTreeMap<usize, Cells>) -> Vec<(usize, &Given)> {
    groups.iter().filter_map(|(&index, cells)| Some((index, cells.get("name")?))).collect()
}

/// Names the regions and the countries. A renamed country's adjective follows its name.
fn rename_groups(places: &Places, names: &mut Names, findings: &mut Vec<Diagnostic>) {
    rename(places, &mut names.regions, &name_cells(&places.regions), "region", findings);
    let mut titles = Vec::from_iter(names.countries.iter().map(|country| country.name.clone()));
    rename(places, &mut titles, &name_cells(&places.countries), "country", findings);
    for (index, (country, name)) in names.countries.iter_mut().zip(titles).enumerate() {
        if country.name != name {
            (country.adjective, country.name) = (adjective_of(&name), name);
        }
        let given = places.countries.get(&index).and_then(|cells| cells.get("adjective"));
        if let Some(adjective) = given.and_then(|given| given.setting.word()) {
            adjective.clone_into(&mut country.adjective);
        }
    }
}

/// The ID of the province of each state's chief city. A state that has lost its chief city gets its
/// largest other one, or else its most populous province.
fn seats(holdings: &Holdings, provinces: &Provinces) -> Vec<u32> {
    let (politics, mut seats) = (holdings.world.politics, Vec::new());
    let sizes =
        politics.cities.iter().map(|city| (city.province, city.population as u64)).into_map();
    for (state, members) in politics.states.iter().zip(holdings.members()) {
        let made_up = politics.cities[state.capital].province;
        let rank = |id: &u32| {
            let is_open = holdings.places.closing(*id).is_none();
            (is_open, *id == made_up, sizes.get(id), provinces.get(*id).population as u64)
        };
        seats.push(members.into_iter().max_by_key(rank).unwrap_or(made_up));
    }
    seats
}

/// The ID of the province of each country's capital.
fn capitals(holdings: &Holdings, seats: &[u32], findings: &mut Vec<Diagnostic>) -> Vec<u32> {
    let Holdings { places, world, .. } = *holdings;
    let seat = |state: usize| world.politics.seat(state);
    let mut capitals: Vec<_> =
        world.politics.countries.iter().map(|country| seat(country.capital)).collect();
    let mut wishes = Vec::new();
    for (&index, cells) in &places.states {
        let is_here = |id: &&u32| holdings.state_of[*id] == index;
        let present = capitals.get(holdings.state_owners[index]).filter(is_here);
        wishes.extend(cells.get("capital").map(|given| (*present.unwrap_or(&seats[index]), given)));
    }
    for (&id, cells) in &places.provinces {
        wishes.extend(cells.get("capital").map(|given| (id, given)));
    }
    let mut chosen_by = BTreeMap::new();
    for &(id, given) in wishes.iter().filter(|wish| wish.1.setting.is_yes()) {
        let (country, state) = (holdings.owner_of[&id], holdings.state_of[&id]);
        let (cause, remedy) = match chosen_by.insert(country, given.line) {
            _ if country == State::UNOWNED => {
                (format!("nobody owns {}", world.province(id)), "clear `capital`")
            }
            // A province's row may say where in the capital's state the capital is.
            Some(line)
                if places.of_state(state, "capital").is_none_or(|cell| cell.line != line) =>
            {
                let tag = holdings.tag(country);
                (format!("line {line} gives {tag} a capital too"), "clear one of the two cells")
            }
            _ => {
                capitals[country] = id;
                continue;
            }
        };
        findings.push(places.refusal(given.line, cause, remedy));
    }
    for (country, &id) in capitals.iter().enumerate() {
        let (tag, state) = (holdings.tag(country), holdings.state_of[&id]);
        let capital = format!("{}, the capital of {tag},", world.province(id));
        let elsewhere = format!("write yes under `capital` for another state of {tag}");
        let chooser = chosen_by.get(&country).copied();
        let denial = wishes.iter().find(|wish| wish.0 == id && !wish.1.setting.is_yes());
        let (line, cause, remedy) = if !holdings.owner_of.values().any(|&owner| owner == country) {
            let remedy = "leave it a state, or take it out of `countries`".into();
            (holdings.owner_line(id), format!("{tag} would be left with no land"), remedy)
        } else if holdings.owner_of[&id] != country {
            let taker = holdings.tag(holdings.owner_of[&id]);
            (holdings.owner_line(id), format!("{capital} would belong to {taker}"), elsewhere)
        } else if holdings.state_owners[state] != country {
            let cause =
                format!("{capital} would be in {}, which {tag} does not own", world.state(state));
            (chooser.or(holdings.owner_line(id)), cause, elsewhere)
        } else if let Some(given) = places.closing(id) {
            (Some(given.line), format!("{capital} would be impassable"), elsewhere)
        } else if let Some(wish) = denial.filter(|_| chooser.is_none()) {
            (Some(wish.1.line), format!("{tag} would have no capital"), elsewhere)
        } else {
            continue;
        };
        findings.push(places.refusal(line.unwrap_or(1), cause, remedy));
    }
    capitals
}

impl Applied {
    /// Adds the chief cities that are missing, and removes the other cities of impassable land. A
    /// generated city grows and shrinks with its province.
    fn build_cities(&mut self, places: &Places, made_up: Parts, seats: &[u32]) {
        let (Self { provinces, politics, names }, mut cities) = (self, Vec::new());
        for mut city in std::mem::take(&mut politics.cities) {
            let [before, now] =
                [made_up.provinces, &*provinces].map(|all| all.get(city.province).population);
            if city.given.is_none() && before != now {
                city.population = (city.population * now / before.max(1.0)).ceil().max(1.0);
            }
            if places.closing(city.province).is_none() || seats.contains(&city.province) {
                cities.push(city);
            }
        }
        let settled: BTreeSet<_> = cities.iter().map(|city| city.province).collect();
        for &id in seats.iter().filter(|id| !settled.contains(id)) {
            let province = provinces.get(id);
            cities.push(City {
                at: politics.size.center(province.center.0, province.center.1),
                province: id,
                population: (province.population * URBAN_SHARE).ceil().max(1.0),
                given: None,
            });
        }
        if cities != made_up.politics.cities {
            cities.order_by(|a, b| b.population.total_cmp(&a.population));
        }
        let numbers = cities.iter().map(|city| city.province).zip(0..).into_map();
        for (state, seat) in politics.states.iter_mut().zip(seats) {
            state.capital = numbers[seat];
        }
        let name = |city: &City| names.provinces[city.province as usize - 1].clone();
        names.cities = cities.iter().map(name).collect();
        politics.cities = cities;
    }

    /// Makes a new state of the provinces in each state that belong to each other owner.
    fn split_foreign(&mut self, holdings: &Holdings) {
        let mut parts = BTreeMap::<_, Vec<_>>::new();
        for id in holdings.foreign() {
            parts.entry((holdings.state_of[&id], holdings.owner_of[&id])).or_default().push(id);
        }
        let (states, names) = (&mut self.politics.states, &mut self.names);
        for ((index, country), provinces) in parts {
            states[index].provinces.retain(|id| !provinces.contains(id));
            let mut name = names.provinces[provinces[0] as usize - 1].clone();
            while names.states.contains(&name) {
                name += " Enclave";
            }
            names.states.push(name);
            states.push(State { provinces, country, ..states[index].clone() });
        }
    }
}

/// The world with the table applied. If errors are added to `findings`, the result is not valid.
pub(crate) fn apply(
    places: &Places,
    world: Parts,
    foreign: Foreign,
    findings: &mut Vec<Diagnostic>,
) -> Applied {
    let mut holdings = Holdings::new(places, world);
    let mut applied = Applied {
        provinces: settle(&holdings, findings),
        politics: world.politics.clone(),
        names: world.names.clone(),
    };
    let (mut of_provinces, mut of_states) = (Vec::new(), Vec::new());
    for (&id, cells) in &places.provinces {
        of_provinces.extend(cells.get("name").map(|name| (id as usize - 1, name)));
    }
    for (&index, cells) in &places.states {
        of_states.extend(cells.get("name").map(|name| (index, name)));
    }
    rename(places, &mut applied.names.provinces, &of_provinces, "province", findings);
    rename(places, &mut applied.names.states, &of_states, "state", findings);
    rename_groups(places, &mut applied.names, findings);
    if foreign == Foreign::Joins {
        holdings.join_foreign(findings);
    }
    holdings.check_states(findings);
    let mut seats = seats(&holdings, &applied.provinces);
    let capitals = capitals(&holdings, &seats, findings);
    if findings.iter().any(Diagnostic::is_error) {
        return applied;
    }
    for (country, id) in applied.politics.countries.iter_mut().zip(capitals) {
        country.capital = holdings.state_of[&id];
        seats[country.capital] = id;
    }
    holdings.write(&mut applied.politics);
    applied.build_cities(places, world, &seats);
    if foreign == Foreign::Splits {
        applied.split_foreign(&holdings);
    }
    applied
}

/// The ground with each province's given terrain painted over it.
pub(crate) fn terrain(
    places: &Places,
    provinces: &Provinces,
    made_up: &Terrain,
) -> Result<Terrain> {
    if places.terrains.is_empty() {
        return Ok(made_up.clone());
    }
    let ground = |id: u32| places.terrains.get(&id);
    let biome = |old, id| ground(id).map_or(old, |ground| ground.biome as u32);
    let landform = |old, id| ground(id).map_or(old, |ground| ground.landform as u32);
    Ok(Terrain {
        biomes: made_up.biomes.combine(&provinces.ids, biome)?,
        landforms: made_up.landforms.combine(&provinces.ids, landform)?,
    })
}
