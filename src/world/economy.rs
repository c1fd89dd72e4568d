//! What each state has and what forces each country has at the start.
//!
//! Every name and number comes from an [`EconomyPlan`], so this knows no game.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Biome, Cover, Landform, Politics, Province, Provinces, State};
use crate::diagnostic::Result;
use crate::order::Order;
use crate::raster::noise::scatter;

/// The tuning tables. A recipe gives only the fields that it changes, so its schema requires none.
#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "export.Hoi4Tuning", extend("required" = []))]
pub struct EconomyPlan {
    /// A state gets the category with the most `people` that it reaches, and with it that many building slots.
    categories: Vec<Category>,
    /// A capital's state counts as having at least this many people.
    capital_people: f64,
    /// The category of a state that has at most one slot and is all barren.
    barren_category: Category,
    /// The category of a state that has at most one slot and consists of one-province islands.
    island_category: Category,
    /// The points of a city with at least this many people. The chief city of a state gets one more.
    victory_points: Vec<Worth>,
    /// The points of a capital.
    capital_points: u32,
    /// The chance of a deposit in a province, by its landform.
    resources: Vec<Resource>,
    /// The buildings of each state. A level is `base`, plus one for every `slots_per_level` slots,
    /// plus `capital` in a capital's state, up to `most`.
    buildings: Vec<Building>,
    /// The port, which each separate part of a state gets if it has a coast.
    port: Building,
    forces: ForcePlan,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "export.StateCategory", extend("required" = []))]
struct Category {
    name: String,
    #[serde(default)]
    people: f64,
    slots: u32,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
struct Worth {
    people: f64,
    points: u32,
}

#[derive(Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "export.Resource")]
struct Resource {
    name: String,
    mountains: f64,
    hills: f64,
    flat: f64,
    /// The chance by biome, which replaces `flat` on flat land.
    #[schemars(with = "BTreeMap<String, f64>")]
    biomes: BTreeMap<Biome, f64>,
    /// A capital's state has at least this amount.
    capital: u32,
}

#[derive(Default, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "export.Building")]
struct Building {
    name: String,
    base: u32,
    slots_per_level: u32,
    capital: u32,
    most: Option<u32>,
    coastal: bool,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "export.Forces", extend("required" = []))]
struct ForcePlan {
    states_per_division: usize,
    most_divisions: usize,
    battalions: Vec<String>,
    convoys: u32,
    convoys_per_state: u32,
    most_convoys: u32,
    research_slots: u32,
    technologies: Vec<String>,
}

/// The assets and forces, in the order of the states and countries of the [`Politics`].
#[derive(Serialize, Deserialize)]
pub struct Economy {
    pub states: Vec<Assets>,
    pub countries: Vec<Forces>,
}

/// What one state has.
#[derive(Serialize, Deserialize)]
pub struct Assets {
    pub people: i32,
    pub category: String,
    /// Each resource with its amount.
    pub resources: Vec<(String, u32)>,
    /// Each building with its level.
    pub buildings: Vec<(String, u32)>,
    /// The province ID, name and level of each building that stands in a province.
    pub ports: Vec<(u32, String, u32)>,
    /// Province IDs with their points.
    pub victory_points: Vec<(u32, u32)>,
    pub standing: Standing,
}

/// What only a table of places says of a state. Countries are given by their tags.
#[derive(Default, Serialize, Deserialize)]
pub struct Standing {
    pub controller: Option<String>,
    /// By default its owner.
    pub cores: Option<Vec<String>>,
    pub claims: Vec<String>,
    pub is_impassable: bool,
}

/// What one country starts with.
#[derive(Serialize, Deserialize)]
pub struct Forces {
    /// The province ID of each division.
    pub divisions: Vec<u32>,
    /// What a division is made of.
    pub battalions: Vec<String>,
    pub convoys: u32,
    pub research_slots: u32,
    pub technologies: Vec<String>,
}

impl Resource {
    /// How much of it a province has. `luck` runs from 0 to 1.
    fn deposit(&self, province: &Province, luck: f32) -> u32 {
        let chance = match (province.landform, province.biome) {
            (_, Biome::Ice) => 0.0,
            (Landform::Mountains, _) => self.mountains,
            (Landform::Hills, _) => self.hills,
            (Landform::Flat, biome) => self.biomes.get(&biome).copied().unwrap_or(self.flat),
        } as f32;
        if luck < chance { 2 + (22.0 * (luck / chance).powi(2)) as u32 } else { 0 }
    }
}

impl Building {
    fn level(&self, slots: u32, is_capital: bool) -> u32 {
        let earned = slots.checked_div(self.slots_per_level).unwrap_or(0);
        let bonus = if is_capital { self.capital } else { 0 };
        self.base.saturating_add(earned).saturating_add(bonus).min(self.most.unwrap_or(u32::MAX))
    }
}

/// The most populous coastal province of each separate part of a state.
fn harbors(provinces: &Provinces, state: &State) -> Vec<u32> {
    let (mut left, mut harbors) = (BTreeSet::from_iter(state.provinces.clone()), Vec::new());
    while let Some(first) = left.pop_first() {
        let (mut part, mut next) = (vec![first], 0);
        while let Some(&id) = part.get(next) {
            part.extend(provinces.get(id).neighbors.iter().filter(|id| left.remove(id)));
            next += 1;
        }
        part.retain(|&id| provinces.get(id).coastal);
        harbors.extend(part.iter().max_by_key(|&&id| provinces.get(id).population as u64));
    }
    harbors
}

impl EconomyPlan {
    /// Every state category that the tables name.
    pub fn category_names(&self) -> Vec<&str> {
        let all = self.categories.iter().chain([&self.barren_category, &self.island_category]);
        all.map(|category| category.name.as_str()).collect()
    }

    /// Every resource that they name.
    pub fn resource_names(&self) -> Vec<&str> {
        self.resources.iter().map(|resource| resource.name.as_str()).collect()
    }

    /// Every building that they name.
    pub fn building_names(&self) -> Vec<&str> {
        self.buildings.iter().chain([&self.port]).map(|building| building.name.as_str()).collect()
    }

    fn category(&self, provinces: &Provinces, state: &State, people: f64) -> &Category {
        let reached = self.categories.iter().filter(|category| people >= category.people);
        let category = reached.max_by(|a, b| a.people.total_cmp(&b.people));
        let mut members = state.provinces.iter().map(|&id| provinces.get(id));
        let is_islet = |province: &Province| {
            province.neighbors.iter().all(|&id| provinces.get(id).cover != Cover::Land)
        };
        match category {
            Some(category) if category.slots > 1 => category,
            _ if members.clone().all(|province| province.barren) => &self.barren_category,
            _ if members.all(is_islet) => &self.island_category,
            _ => category.unwrap_or(&self.barren_category),
        }
    }

    fn assets(
        &self,
        provinces: &Provinces,
        politics: &Politics,
        index: usize,
        seed: u32,
    ) -> Assets {
        let state = &politics.states[index];
        let is_capital =
            state.owner().is_some_and(|owner| politics.countries[owner].capital == index);
        let people: f64 = state.provinces.iter().map(|&id| provinces.get(id).population).sum();
        let rank = if is_capital { people.max(self.capital_people) } else { people };
        let Category { name: category, slots, .. } = self.category(provinces, state, rank);
        let resources = (0..).zip(&self.resources).map(|(kind, resource)| {
            let deposit = |&id: &u32| {
                let province = provinces.get(id);
                resource.deposit(province, scatter(province.serial, kind, seed).abs())
            };
            let amount: u32 = state.provinces.iter().map(deposit).sum();
            (resource.name.clone(), amount.max(if is_capital { resource.capital } else { 0 }))
        });
        let (harbors, port) = (harbors(provinces, state), self.port.level(*slots, is_capital));
        let buildings = (self.buildings.iter())
            .filter(|building| !building.coastal || !harbors.is_empty())
            .map(|building| (building.name.clone(), building.level(*slots, is_capital)));
        let points = state.provinces.iter().filter_map(|&id| {
            let city = politics.cities.iter().position(|city| city.province == id)?;
            let people = politics.cities[city].population;
            let reached = self.victory_points.iter().filter(|worth| people >= worth.people);
            let earned = reached.map(|worth| worth.points).max().unwrap_or(0);
            // The chief city of a state is worth more than any other in it.
            Some(match (city == state.capital, is_capital) {
                (true, true) => (id, self.capital_points),
                (true, false) => (id, earned.saturating_add(1)),
                (false, _) => (id, earned),
            })
        });
        Assets {
            people: (people.round() as i32).max(1),
            category: category.clone(),
            resources: resources.filter(|resource| resource.1 > 0).collect(),
            buildings: buildings.filter(|building| building.1 > 0).collect(),
            ports: (harbors.iter().filter(|_| port > 0))
                .map(|&id| (id, self.port.name.clone(), port))
                .collect(),
            victory_points: points.filter(|points| points.1 > 0).collect(),
            standing: Standing::default(),
        }
    }
}

impl ForcePlan {
    /// Places the divisions in the chief cities of the states, starting with the largest.
    fn forces(&self, politics: &Politics, country: usize) -> Forces {
        let states = politics.states.iter().filter(|state| state.country == country);
        let mut seats: Vec<_> = states.map(|state| &politics.cities[state.capital]).collect();
        seats.order_by_key(|city| Reverse(city.population as u64));
        let count = seats.len().div_ceil(self.states_per_division.max(1)).min(self.most_divisions);
        let convoys = self.convoys_per_state.saturating_mul(seats.len() as u32);
        Forces {
            divisions: seats[..count].iter().map(|city| city.province).collect(),
            battalions: self.battalions.clone(),
            convoys: convoys.saturating_add(self.convoys).min(self.most_convoys),
            research_slots: self.research_slots,
            technologies: self.technologies.clone(),
        }
    }
}

/// The assets of every state and the forces of every country.
pub fn economy(
    provinces: &Provinces,
    politics: &Politics,
    seed: u32,
    plan: &EconomyPlan,
) -> Result<Economy> {
    politics.expect_of(provinces)?;
    let (states, countries) = (0..politics.states.len(), 0..politics.countries.len());
    Ok(Economy {
        states: states.map(|state| plan.assets(provinces, politics, state, seed)).collect(),
        countries: countries.map(|country| plan.forces.forces(politics, country)).collect(),
    })
}
