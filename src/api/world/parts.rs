//! The parts of a world as userdata. Lua counts states, countries and the rest from 1.

use std::collections::{BTreeMap, BTreeSet};

use crate::bind::{Class, Job, Module, Ref, choice, record, userdata};
use crate::diagnostic::{Diagnostic, Result};
use crate::raster::{Color, Heights};
use crate::world::{
    Biome, Climate, Cover, Land, Landform, Names, Politics, Provinces, Rivers, Terrain, check_name,
};

userdata!(Land as "world.Land");
userdata!(Climate as "world.Climate");
userdata!(Rivers as "world.Rivers");
userdata!(Terrain as "world.Terrain");
userdata!(Provinces as "world.Provinces");
userdata!(Politics as "world.Politics");
userdata!(Names as "world.Names");

choice!(Cover { "sea" => Cover::Sea, "land" => Cover::Land, "lake" => Cover::Lake });
choice!(Landform { "flat" => Landform::Flat, "hills" => Landform::Hills, "mountains" => Landform::Mountains });
choice!(Biome {
    "water" => Biome::Water,
    "ice" => Biome::Ice,
    "tundra" => Biome::Tundra,
    "taiga" => Biome::Taiga,
    "forest" => Biome::Forest,
    "woodland" => Biome::Woodland,
    "grassland" => Biome::Grassland,
    "steppe" => Biome::Steppe,
    "desert" => Biome::Desert,
    "savanna" => Biome::Savanna,
    "jungle" => Biome::Jungle,
    "marsh" => Biome::Marsh,
});

record!(output struct Province as "world.Province" {
    /// The number that it keeps for good under a lock. In a new world it is the ID.
    serial: u32,
    /// Whether it is land, sea or lake.
    cover: Cover,
    /// Its area in pixels.
    pixels: u32,
    /// The column of a pixel near its middle.
    x: u32,
    /// The row of that pixel.
    y: u32,
    /// The IDs of the provinces that it touches.
    neighbors: Vec<u32>,
    /// Whether it is land that touches the sea, or sea that touches land.
    coastal: bool,
    /// The biome of most of its area.
    biome: Biome,
    /// How rugged it is.
    landform: Landform,
    /// Its mean height, in metres.
    height: f32,
    /// How many people live there.
    population: f64,
    /// Whether it is land where hardly anyone can live.
    barren: bool,
});

record!(output struct State as "world.State" {
    /// The number that it keeps for good under a lock.
    serial: u32,
    /// The IDs of its provinces.
    provinces: Vec<u32>,
    /// The number of its chief city.
    capital: usize,
    /// The number of its owner, unless nobody owns it.
    country: Option<usize>,
    /// The number of its region.
    region: usize,
    /// The number of its continent.
    continent: usize,
});

record!(output struct Region as "world.Region" {
    /// The number that it keeps for good under a lock.
    serial: u32,
    /// Whether it is sea.
    sea: bool,
    /// The IDs of its provinces.
    provinces: Vec<u32>,
});

record!(output struct Country as "world.Country" {
    /// The number that it keeps for good under a lock.
    serial: u32,
    /// The number of the state whose chief city is its capital.
    capital: usize,
    /// Its number in the list that was asked for.
    given: usize,
});

record!(output struct City as "world.City" {
    /// The column of its pixel.
    x: u32,
    /// The row of its pixel.
    y: u32,
    /// The ID of its province.
    province: u32,
    /// How many people live there.
    population: f64,
    /// Its number in the given list, unless it is made up.
    given: Option<usize>,
});

record!(output struct Identity as "world.Identity" {
    /// Three capitals or digits.
    tag: String,
    /// Its name.
    name: String,
    /// Its adjective, such as "French".
    adjective: String,
    /// Its colour, as `#RRGGBB`.
    color: Color,
    /// The number of its culture.
    culture: usize,
});

record!(output struct Culture as "world.Culture" {
    /// What the people are called.
    name: String,
    /// What scripts call it.
    key: String,
    /// First names of men.
    men: Vec<String>,
    /// First names of women.
    women: Vec<String>,
    /// Family names.
    families: Vec<String>,
});

record!(output struct Lists as "world.NameLists" {
    /// The provinces' names, by ID.
    provinces: Vec<String>,
    /// The states' names, by number.
    states: Vec<String>,
    /// The regions' names, by number.
    regions: Vec<String>,
    /// The continents' names, by number.
    continents: Vec<String>,
    /// The cities' names, by number.
    cities: Vec<String>,
    /// The countries, by number.
    countries: Vec<Identity>,
    /// The cultures, by number.
    cultures: Vec<Culture>,
});

fn provinces(_: &Job, this: &Provinces) -> Result<Vec<Province>> {
    let describe = |province: &crate::world::Province| Province {
        serial: province.serial,
        cover: province.cover,
        pixels: province.pixels,
        x: province.center.0,
        y: province.center.1,
        neighbors: province.neighbors.clone(),
        coastal: province.coastal,
        biome: province.biome,
        landform: province.landform,
        height: province.height,
        population: province.population,
        barren: province.barren,
    };
    Ok(this.list.iter().map(describe).collect())
}

fn states(_: &Job, this: &Politics) -> Result<Vec<State>> {
    let states = this.states.iter().map(|state| State {
        serial: state.serial,
        provinces: state.provinces.clone(),
        capital: state.capital + 1,
        country: state.owner().map(|owner| owner + 1),
        region: state.region + 1,
        continent: state.continent + 1,
    });
    Ok(states.collect())
}

fn unsettle(_: &Job, this: &Politics, numbers: Vec<usize>) -> Result<Politics> {
    let mut politics = this.clone();
    for (index, state) in politics.states.iter_mut().enumerate() {
        let is_capital = this.countries.iter().any(|country| country.capital == index);
        if numbers.contains(&(index + 1)) && !is_capital {
            state.country = crate::world::State::UNOWNED;
        }
    }
    Ok(politics)
}

fn cities(_: &Job, this: &Politics) -> Result<Vec<City>> {
    let cities = this.cities.iter().map(|city| {
        let (x, y) = this.size.pixel(city.at);
        City {
            x,
            y,
            province: city.province,
            population: city.population,
            given: city.given.map(|at| at + 1),
        }
    });
    Ok(cities.collect())
}

fn lists(_: &Job, this: &Names) -> Result<Lists> {
    let Names { provinces, states, regions, continents, cities, countries, cultures } =
        this.clone();
    let countries = (countries.into_iter()).map(|country| Identity {
        tag: country.tag,
        name: country.name,
        adjective: country.adjective,
        color: country.color,
        culture: country.culture + 1,
    });
    let cultures = (cultures.into_iter().enumerate()).map(|(index, culture)| Culture {
        key: this.culture_key(index),
        name: culture.name,
        men: culture.men,
        women: culture.women,
        families: culture.families,
    });
    Ok(Lists {
        provinces,
        states,
        regions,
        continents,
        cities,
        countries: countries.collect(),
        cultures: cultures.collect(),
    })
}

/// Replaces each name in every list that has it, so that a city and its province keep the same
/// name.
fn rename(_: &Job, this: &Names, changes: BTreeMap<String, String>) -> Result<Names> {
    changes.values().try_for_each(|name| check_name(name))?;
    let mut names = this.clone();
    let lists = [
        &mut names.provinces,
        &mut names.states,
        &mut names.regions,
        &mut names.continents,
        &mut names.cities,
    ];
    let known: BTreeSet<_> =
        lists.iter().flat_map(|list| list.iter()).map(String::as_str).collect();
    if let Some(old) = changes.keys().find(|old| !known.contains(old.as_str())) {
        return Err(Diagnostic::error("WORLD_NAME_UNKNOWN", format!("no place is called `{old}`"))
            .remedy("take it out; made-up names change with the seed and the provinces")
            .suggest(old, known));
    }
    for list in lists {
        let mut seen = BTreeSet::new();
        for name in list {
            if let Some(new) = changes.get(name) {
                name.clone_from(new);
            }
            if !seen.insert(name.clone()) {
                return Err(Diagnostic::error(
                    "WORLD_SETTING_INVALID",
                    format!("two places would be called `{name}`"),
                )
                .remedy("give one of them another name")
                .blaming_value(name));
            }
        }
    }
    Ok(names)
}

pub(super) fn classes(module: Module) -> Module {
    module
        .class(Class::<Land>::new("Where a world's land, sea and lakes are.")
            .field("width", "The width in pixels.", |this| this.frame.size.width)
            .field("height", "The height in pixels.", |this| this.frame.size.height)
            .method("dry()", "The pixels of land.", |_: &Job, this: &Land| Ok(this.dry()))
            .method("water()", "The pixels of sea and of lakes.", |_: &Job, this: &Land| Ok(this.water()))
            .method("lakes()", "The pixels of lakes.", |_: &Job, this: &Land| Ok(this.cover.mask(|label| label == Cover::Lake as u32)))
            .method("fit(heights)", "Resizes heights in metres to the map, and puts land above sea level and water below it.",
                |_: &Job, this: &Land, heights: Ref<Heights>| Ok(this.fit(&heights))))
        .class(Class::<Climate>::new("The weather of a year, on a grid coarser than the map.")
            .field("temperature", "The mean at the ground, in °C.", |this| this.temperature.clone())
            .field("rainfall", "In millimetres.", |this| this.rainfall.clone()))
        .class(Class::<Rivers>::new("A world's rivers.")
            .method("shapes()", "Lines that run downstream. Each has the `flow` at its end, where the smallest river has about 1.",
                |_: &Job, this: &Rivers| Ok(this.shapes(0.0))))
        .class(Class::<Terrain>::new("What the ground is like.")
            .field("biomes", "Label n is `world.biomes[n]`, and water is 0.", |this| this.biomes.clone())
            .field("landforms", "0 is flat, 1 hills and 2 mountains.", |this| this.landforms.clone()))
        .class(Class::<Provinces>::new("A world's provinces. In a new world the land comes first, then lakes, then the sea.")
            .field("ids", "Each pixel's ID.", |this| this.ids.clone())
            .method("list()", "The provinces by ID.", provinces))
        .class(Class::<Politics>::new("A world's states, regions, countries and cities, without their names.")
            .field("continents", "The number of continents.", |this| this.continents)
            .method("states()", "The states. Every land province is in one.", states)
            .method("regions()", "Whole states with their lakes, or sea.", |_: &Job, this: &Politics| {
                Ok(this.regions.iter().map(|region| Region { serial: region.serial, sea: region.sea, provinces: region.provinces.clone() }).collect::<Vec<_>>())
            })
            .method("countries()", "The countries that have land, in the order in which they were asked for.", |_: &Job, this: &Politics| {
                Ok(this.countries.iter().map(|country| Country { serial: country.serial, capital: country.capital + 1, given: country.given + 1 }).collect::<Vec<_>>())
            })
            .method("unsettle(states)", "The same politics with no owner for the states of these numbers. A capital's state keeps its owner.", unsettle)
            .method("cities()", "The cities, with the largest first.", cities))
        .class(Class::<Names>::new("All the text of a world.")
            .method("lists()", "The names, in the order of the provinces, states and so on.", lists)
            .method("rename(changes)", "The names with each place's replaced by `changes[name]`, if there is one.", rename))
}
