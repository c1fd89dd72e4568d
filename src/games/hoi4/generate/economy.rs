//! What each state has at the start, and where the divisions stand. Every name and number comes
//! from the tuning tables.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::forces::{ForcePlan, Means};
use crate::diagnostic::Result;
use crate::order::Order;
use crate::raster::noise::scatter;
use crate::world::{Biome, Cover, Landform, Politics, Province, Provinces, State};

/// The tuning tables. A recipe gives only the fields that it changes, so its schema requires none.
#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "export.Hoi4Tuning", extend("required" = []))]
pub(crate) struct EconomyPlan {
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
    /// The army, the fleet and the air force that each country starts with.
    forces: ForcePlan,
}

#[derive(Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "export.StateCategory", extend("required" = []))]
struct Category {
    /// The category's key in `common/state_category`.
    name: String,
    /// The number of people that a state needs for this category.
    #[serde(default)]
    people: f64,
    /// The number of building slots that the category gives.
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
    /// The resource's key, such as `steel`.
    name: String,
    /// The chance of a deposit in a mountain province, from 0 to 1.
    mountains: f64,
    /// The chance of a deposit in a hilly province, from 0 to 1.
    hills: f64,
    /// The chance of a deposit in a flat province, from 0 to 1.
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
    /// The building's key, such as `arms_factory`.
    name: String,
    /// The level that every state starts with.
    base: u32,
    /// The level rises by one for every this many slots of the state. With 0 it does not rise.
    slots_per_level: u32,
    /// The extra levels in a capital's state.
    capital: u32,
    /// The highest level.
    most: Option<u32>,
    /// Whether only states with a coast get it.
    coastal: bool,
}

/// The assets and forces, in the order of the states and countries of the [`Politics`].
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Economy {
    pub states: Vec<Assets>,
    pub countries: Vec<Army>,
    pub forces: ForcePlan,
}

/// What one state has.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Assets {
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
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub controller: Option<String>,
    /// By default its owner.
    pub cores: Option<Vec<String>>,
    pub claims: Vec<String>,
    pub is_impassable: bool,
}

/// Where one country's divisions stand.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Army {
    /// The province ID of each division.
    pub divisions: Vec<u32>,
}

impl Economy {
    /// What a country has to base its forces on, after a table of places has had its say.
    pub(super) fn means(&self, politics: &Politics, country: usize) -> Means {
        let divisions = self.countries[country].divisions.clone();
        let mut means = Means { divisions, ..Means::default() };
        for (id, (state, assets)) in (1..).zip(politics.states.iter().zip(&self.states)) {
            means.states += u32::from(state.country == country);
            let Standing { controller, is_impassable, .. } = &assets.standing;
            if state.country != country || controller.is_some() || *is_impassable {
                continue;
            }
            for (name, level) in &assets.buildings {
                match name.as_str() {
                    "arms_factory" => means.arms_factories += (*level).min(1000),
                    "dockyard" => means.dockyards += (*level).min(1000),
                    "air_base" => means.air_base = means.air_base.max(Some((*level, id))),
                    _ => {}
                }
            }
            for (province, _, level) in assets.ports.iter().filter(|port| port.1 == "naval_base") {
                means.port = means.port.max(Some((*level, *province)));
            }
        }
        means
    }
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
    /// The default tables. Their Lua file holds only data, which is TOML once its lists have square
    /// brackets.
    pub fn usual() -> Self {
        let lines = include_str!("../../../../stdlib/hoi4/tuning.lua").lines();
        let lua: String = lines.filter(|line| !line.trim_start().starts_with("--")).collect();
        let (lua, mut text, mut open) =
            (lua.replacen("return", "plan =", 1), String::new(), vec![]);
        for (at, letter) in lua.char_indices() {
            text.push(match letter {
                '{' => {
                    let is_list = lua[at + 1..].trim_start().starts_with(['{', '"', '}']);
                    open.push(if is_list { ']' } else { '}' });
                    if is_list { '[' } else { '{' }
                }
                '}' => open.pop().unwrap_or(letter),
                _ => letter,
            });
        }
        let plans = toml::from_str::<BTreeMap<String, Self>>(&text).ok();
        plans.and_then(|mut plans| plans.remove("plan")).expect("the default tables are plain data")
    }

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
        weight: f64,
    ) -> Assets {
        let state = &politics.states[index];
        let is_capital =
            state.owner().is_some_and(|owner| politics.countries[owner].capital == index);
        let people: f64 = state.provinces.iter().map(|&id| provinces.get(id).population).sum();
        let rank =
            if is_capital { (people * weight).max(self.capital_people) } else { people * weight };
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

/// Places the divisions in the chief cities of the states, starting with the largest.
fn army(plan: &ForcePlan, politics: &Politics, country: usize, weight: f64) -> Army {
    let states = politics.states.iter().filter(|state| state.country == country);
    let mut seats: Vec<_> = states.map(|state| &politics.cities[state.capital]).collect();
    seats.order_by_key(|city| Reverse(city.population as u64));
    let wanted = weight * seats.len() as f64 / plan.states_per_division.max(1) as f64;
    let count = (wanted.ceil() as usize).max(1).min(plan.most_divisions);
    Army { divisions: seats.iter().cycle().take(count).map(|city| city.province).collect() }
}

/// The assets of every state and the forces of every country. `industry` has the weight of each
/// country's industry, which is 1 for those that it lacks.
pub(crate) fn economy(
    provinces: &Provinces,
    politics: &Politics,
    seed: u32,
    plan: &EconomyPlan,
    industry: &[f64],
) -> Result<Economy> {
    politics.expect_of(provinces)?;
    let weight = |country: usize| industry.get(country).copied().unwrap_or(1.0);
    let mut economy = Economy { states: vec![], countries: vec![], forces: plan.forces.clone() };
    for (index, state) in politics.states.iter().enumerate() {
        economy.states.push(plan.assets(provinces, politics, index, seed, weight(state.country)));
    }
    for country in 0..politics.countries.len() {
        economy.countries.push(army(&plan.forces, politics, country, weight(country)));
    }
    Ok(economy)
}
