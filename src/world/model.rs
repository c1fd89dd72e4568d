//! The parts of a world. Each is the value of one stage, and only [`Names`] holds any text.
//!
//! Provinces have IDs from 1, which are their labels. Everything else is an index from 0.

use serde::{Deserialize, Serialize};

use super::Frame;
use crate::diagnostic::{Diagnostic, Result};
use crate::geo::Point;
use crate::order::Order;
use crate::raster::drainage::Course;
use crate::raster::{Color, Heights, Labels, Mask, Size};

/// What covers a pixel, or a province.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cover {
    /// Water that ships can reach.
    Sea,
    /// Dry ground.
    Land,
    /// Enclosed water.
    Lake,
}

/// Where the land, the sea and the lakes are. No piece of any has fewer than 20 pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Land {
    /// The map's size, and what part of a globe it shows.
    pub frame: Frame,
    /// Each pixel's [`Cover`] as a number: 0 sea, 1 land, 2 lake.
    pub cover: Labels,
}

impl Land {
    /// The pixels of dry ground.
    pub fn dry(&self) -> Mask {
        self.cover.mask(|label| label == Cover::Land as u32)
    }

    /// The pixels of sea and of lakes.
    pub fn water(&self) -> Mask {
        self.cover.mask(|label| label != Cover::Land as u32)
    }
}

/// What grows in a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Biome {
    /// A sea or a lake.
    Water,
    /// Ice sheets and glaciers.
    Ice,
    /// Too cold for trees.
    Tundra,
    /// Cold forest.
    Taiga,
    /// Temperate forest.
    Forest,
    /// Open, dry forest and scrub.
    Woodland,
    /// Meadows and fields.
    Grassland,
    /// Dry grass.
    Steppe,
    /// Sand and rock.
    Desert,
    /// Tropical grass.
    Savanna,
    /// Tropical forest.
    Jungle,
    /// Wetland.
    Marsh,
}

impl Biome {
    /// Every biome, at the index that is its label.
    pub const ALL: [Self; 12] = [
        Self::Water,
        Self::Ice,
        Self::Tundra,
        Self::Taiga,
        Self::Forest,
        Self::Woodland,
        Self::Grassland,
        Self::Steppe,
        Self::Desert,
        Self::Savanna,
        Self::Jungle,
        Self::Marsh,
    ];
}

/// How rugged a place is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Landform {
    /// Plains, plateaus, and all water.
    Flat,
    /// Hills.
    Hills,
    /// Mountains.
    Mountains,
}

impl Landform {
    /// Every landform, at the index that is its label.
    pub const ALL: [Self; 3] = [Self::Flat, Self::Hills, Self::Mountains];
}

/// The weather of a year. The fields are smaller than the map: read them with [`Heights::sample`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Climate {
    /// The mean temperature at the ground, in °C.
    pub temperature: Heights,
    /// The rainfall in millimetres.
    pub rainfall: Heights,
}

/// What the ground is like, at the size of the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Terrain {
    /// Label n is `Biome::ALL[n]`. It is 0 exactly where there is water.
    pub biomes: Labels,
    /// Label n is `Landform::ALL[n]`.
    pub landforms: Labels,
}

/// The rivers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rivers {
    /// Each line runs from a source to water or to an earlier river. Each point has the flow there,
    /// which is about 1 for the smallest river and hundreds for the largest.
    pub lines: Vec<Vec<(Point, f32)>>,
}

impl Rivers {
    /// The rivers as courses, for drawing the games' river maps.
    pub(crate) fn courses(&self) -> Vec<Course> {
        self.lines.iter().map(|points| Course { points: points.clone() }).collect()
    }
}

/// One province: connected, of at least 20 pixels, and no wider or taller than an eighth of the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Province {
    /// The number that it keeps for good, and that no other province ever gets. In a new world it is
    /// the ID; after edits, serials have gaps.
    pub serial: u32,
    /// Whether it is land, sea or lake.
    pub cover: Cover,
    /// Its area in pixels. It is 0 for an ID that a painted map leaves unused.
    pub pixels: u32,
    /// The column and row of a pixel near its middle.
    pub center: (u32, u32),
    /// The IDs of the provinces that it touches, in ascending order. If the map wraps, they include
    /// those across the seam.
    pub neighbors: Vec<u32>,
    /// Whether it is land that touches the sea, or sea that touches land.
    pub coastal: bool,
    /// The biome of most of its area.
    pub biome: Biome,
    /// The landform of much of its area.
    pub landform: Landform,
    /// Its mean height, in metres.
    pub height: f32,
    /// How many people live there. A given city may have more than its province.
    pub population: f64,
    /// Whether it is land where hardly anyone can live: ice, the highest peaks, deep desert.
    pub barren: bool,
    /// Its label in the given countries, or 0.
    pub given_country: u32,
    /// Its label in the given districts, or 0.
    pub given_district: u32,
}

/// The provinces. No four meet at a corner, also across the seam, and none crosses the seam.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Provinces {
    /// Each pixel's ID. In a new world land comes first, then lakes, then the sea.
    pub ids: Labels,
    /// The province with ID n is at index n − 1.
    pub list: Vec<Province>,
    /// The serial and the last cover of each province that an edit has removed.
    pub retired: Vec<(u32, Cover)>,
}

impl Provinces {
    /// The province with an ID.
    pub fn get(&self, id: u32) -> &Province {
        &self.list[id as usize - 1]
    }

    /// Every province with its ID.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Province)> + Clone {
        (1..).zip(&self.list)
    }

    /// The same provinces with the land first, then the lakes, then the sea, each by serial.
    pub(super) fn land_first(&self) -> Self {
        let mut order: Vec<_> = self.iter().collect();
        order.order_by_key(|(_, province)| {
            (province.cover != Cover::Land, province.cover == Cover::Sea, province.serial)
        });
        let mut new_ids = vec![0; order.len() + 1];
        (1..).zip(&order).for_each(|(new, (old, _))| new_ids[*old as usize] = new);
        let mut list: Vec<_> = order.into_iter().map(|(_, province)| province.clone()).collect();
        for province in &mut list {
            province.neighbors.iter_mut().for_each(|id| *id = new_ids[*id as usize]);
            province.neighbors.sort_unstable();
        }
        Self { ids: self.ids.map(|id| new_ids[id as usize]), list, retired: self.retired.clone() }
    }
}

/// Land provinces of one country, one region and one continent. Only islands lie apart from the rest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct State {
    /// The number that it keeps for good. In a new world it is its index plus 1.
    pub serial: u32,
    /// The IDs of its provinces, in ascending order.
    pub provinces: Vec<u32>,
    /// The index of its chief city: its country's capital, or else its largest.
    pub capital: usize,
    /// The index of its owner. A table of places, or a recipe's `unsettled`, makes it [`Self::UNOWNED`].
    pub country: usize,
    /// The index of its region.
    pub region: usize,
    /// The index of its continent.
    pub continent: usize,
}

impl State {
    /// The `country` of a state that nobody owns.
    pub const UNOWNED: usize = usize::MAX;

    /// The index of its owner, if it has one.
    pub fn owner(&self) -> Option<usize> {
        (self.country != Self::UNOWNED).then_some(self.country)
    }
}

/// Whole states with the lakes beside them, or connected sea. Every province is in one region.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Region {
    /// The number that it keeps for good. In a new world it is its index plus 1.
    pub serial: u32,
    /// Whether it is sea.
    pub sea: bool,
    /// The IDs of its provinces, in ascending order.
    pub provinces: Vec<u32>,
}

/// A country. It has at least one state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Country {
    /// The number that it keeps for good. In a new world it is `given` plus 1.
    pub serial: u32,
    /// The index of the state whose chief city is its capital.
    pub capital: usize,
    /// Its index in the list that was asked for. That equals its index here, unless the countries
    /// were given as a picture and some were too small for a province.
    pub given: usize,
}

/// A city. A province has at most one, and a state at least one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct City {
    /// The middle of a pixel of its province.
    pub at: Point,
    /// That province's ID.
    pub province: u32,
    /// How many people live there.
    pub population: f64,
    /// Its index in the given list of cities, unless it is made up.
    pub given: Option<usize>,
}

/// A world's states, regions, countries and cities.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Politics {
    /// The size of the map.
    pub size: Size,
    /// The states. Every land province is in one.
    pub states: Vec<State>,
    /// In a new world those of land come first.
    pub regions: Vec<Region>,
    /// The countries, in the order in which they were asked for.
    pub countries: Vec<Country>,
    /// The cities, with the largest first.
    pub cities: Vec<City>,
    /// How many continents there are. Each has a state.
    pub continents: usize,
    /// Each continent's index in the list that was asked for, which starts with the largest.
    pub given_continents: Vec<usize>,
}

impl Politics {
    /// The ID of the province that has the chief city of the state with this index.
    pub(crate) fn seat(&self, state: usize) -> u32 {
        self.cities[self.states[state].capital].province
    }

    /// Refuses provinces other than those that it was made from.
    pub(crate) fn expect_of(&self, provinces: &Provinces) -> Result<()> {
        let land = provinces.list.iter().filter(|province| province.cover == Cover::Land).count();
        let in_states: usize = self.states.iter().map(|state| state.provinces.len()).sum();
        let in_regions: usize = self.regions.iter().map(|region| region.provinces.len()).sum();
        let painted = provinces.list.iter().filter(|province| province.pixels > 0).count();
        expect_one_world((in_states, in_regions) == (land, painted))
    }
}

pub(super) fn expect_one_world(parts_agree: bool) -> Result<()> {
    let error = Diagnostic::error("WORLD_PARTS_DIFFER", "these are parts of different worlds");
    if parts_agree { Ok(()) } else { Err(error.remedy("take them all from one `world.declare`")) }
}

/// What a country is called, and how it looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Identity {
    /// Three capitals or digits, starting with a capital. A made-up tag is never a word that the
    /// games or Windows reserve.
    pub tag: String,
    /// Its name.
    pub name: String,
    /// Its adjective, such as "French".
    pub adjective: String,
    /// Its colour on a map.
    pub color: Color,
    /// Countries with the same number speak the same language.
    pub culture: usize,
    /// Which of its culture's names its ruler has.
    pub ruler: usize,
}

/// A people's language.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Culture {
    /// What the people are called.
    pub name: String,
    /// First names of men.
    pub men: Vec<String>,
    /// First names of women.
    pub women: Vec<String>,
    /// Family names.
    pub families: Vec<String>,
    /// What scripts call it, unless it is made up.
    pub key: Option<String>,
    /// The name of the group of cultures that a recipe has put it in.
    pub group: Option<String>,
}

/// All the text of a world. Each list is parallel to the one of that name in [`Provinces`] or
/// [`Politics`], and has no duplicates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Names {
    /// The province with ID n is at index n − 1. One with a city has that city's name.
    pub provinces: Vec<String>,
    /// The states' names.
    pub states: Vec<String>,
    /// The regions' names.
    pub regions: Vec<String>,
    /// The continents' names.
    pub continents: Vec<String>,
    /// The cities' names.
    pub cities: Vec<String>,
    /// The countries' names, tags and colours.
    pub countries: Vec<Identity>,
    /// The languages that the countries speak.
    pub cultures: Vec<Culture>,
}

impl Names {
    /// What scripts call a culture.
    pub fn culture_key(&self, index: usize) -> String {
        self.cultures[index].key.clone().unwrap_or_else(|| format!("world_culture_{}", index + 1))
    }

    /// A name for the ruler of a country, in its language.
    pub fn ruler(&self, country: usize) -> String {
        let Identity { culture, ruler, .. } = self.countries[country];
        let culture = &self.cultures[culture];
        [&culture.men, &culture.families]
            .map(|names| names.iter().cycle().nth(ruler).map_or("", String::as_str))
            .join(" ")
    }
}

/// Every part of a world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct World {
    /// Land, sea and lakes.
    pub land: Land,
    /// Heights in metres, at the size of the map. They are at least 1 on land, and at most −1 under
    /// water.
    pub heights: Heights,
    /// Warmth and rain.
    pub climate: Climate,
    /// Rivers.
    pub rivers: Rivers,
    /// Biomes and landforms.
    pub terrain: Terrain,
    /// The population per map pixel, on a grid that is coarser than the map.
    pub population: Heights,
    /// Provinces.
    pub provinces: Provinces,
    /// States, regions, countries and cities.
    pub politics: Politics,
    /// What everything is called.
    pub names: Names,
}
