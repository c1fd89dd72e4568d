//! The map as the game would load it, faults and all. Every record knows where it is written.

mod astray;
mod queries;
mod rows;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(crate) use crate::games::paradox::Entity;
pub(crate) use queries::Counts;
pub(crate) use rows::{
    AdjacencyRule, BuildingPosition, LaunchSite, Links, Locator, Point, Positions, Railway,
    SupplyNode, UnitPosition, WeatherPosition,
};

use crate::diagnostic::Diagnostic;
use crate::games::paradox::geometry::Geometry;
use crate::games::paradox::localisation::Localisation;
use crate::games::paradox::{ById, Date, Documents, FileId, HasId, Place, Written};
use crate::world::Cover;

/// A mod's map, over whatever layers were given.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Map {
    /// The descriptor's name for the mod.
    pub title: Option<String>,
    pub documents: Documents,
    pub paths: Paths,
    pub files: Files,
    pub known: Known,
    pub catalog: Catalog,
    pub names: Localisation,
    /// The date of the earliest bookmark. Dated history is applied up to it.
    pub start: Option<Date>,
    /// The provinces, including row 0. A province has the same index here, in the shapes and in
    /// `memberships`.
    pub provinces: ById<Province>,
    pub geometry: Option<Geometry>,
    pub memberships: Vec<Membership>,
    pub states: ById<State>,
    pub regions: ById<Region>,
    pub links: Links,
    pub positions: Positions,
    /// What the readers found wrong.
    pub findings: Vec<Diagnostic>,
}

/// The files that `default.map` names, as paths in the mod.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Paths {
    pub definitions: String,
    pub provinces: String,
    pub terrain: String,
    pub rivers: String,
    pub heightmap: String,
    pub trees: String,
    pub continents: String,
    pub adjacencies: String,
    pub adjacency_rules: String,
    pub ambient_objects: String,
}

/// The single text files that some layer has.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Files {
    pub definitions: Option<FileId>,
    pub adjacencies: Option<FileId>,
    pub adjacency_rules: Option<FileId>,
    pub supply_nodes: Option<FileId>,
    pub railways: Option<FileId>,
    pub buildings: Option<FileId>,
    pub units: Option<FileId>,
    pub weather: Option<FileId>,
}

/// Which sets are complete. An ID that is missing from an incomplete set may be defined by the
/// game.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Known {
    /// Whether a base layer is the game, or stands in for it.
    pub game: bool,
    /// Whether the map differs too much from the stock map to use the game's map files.
    pub is_custom_world: bool,
    pub provinces: bool,
    pub states: bool,
    pub regions: bool,
    /// The sets that count as complete only because they nearly cover the stock map.
    pub presumed: [Option<Entity>; 2],
}

/// Both sides of a map are multiples of this.
pub(super) const SIDE_UNIT: u32 = 256;
/// The most pixels that the game loads.
pub(super) const MAX_PIXELS: u64 = 13_238_272;
pub(super) const WEATHER_SIZES: [&str; 2] = ["small", "big"];
pub(super) const STOCK_CONTINENTS: [&str; 7] =
    ["europe", "north_america", "south_america", "australia", "africa", "asia", "middle_east"];
pub(super) const STOCK_NAVAL_TERRAINS: [&str; 4] =
    ["ocean", "water_fjords", "water_shallow_sea", "water_deep_ocean"];

/// The names that map files may use.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Catalog {
    /// Empty when no layer has a category file.
    pub terrains: BTreeMap<String, Terrain>,
    /// Whether the files only add to the game's, whose categories are then assumed.
    pub adds_terrains: bool,
    /// The indices of `terrain.bmp` that the terrain files define.
    pub terrain_indices: Vec<u8>,
    /// Continent `n` is at `n - 1`.
    pub continents: Option<Vec<String>>,
    pub state_categories: Vec<String>,
    /// Each declared tag with the colour of its country.
    pub countries: BTreeMap<String, Option<[u8; 3]>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terrain {
    pub is_water: bool,
    pub is_naval: bool,
    pub color: Option<[u8; 3]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Land,
    Sea,
    Lake,
    /// The row is damaged. This is reported once, and other checks skip the province.
    Unknown,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Land => "land",
            Self::Sea => "sea",
            Self::Lake => "lake",
            Self::Unknown => "unknown",
        }
    }

    /// What a world calls this kind.
    pub fn cover(self) -> Option<Cover> {
        match self {
            Self::Land => Some(Cover::Land),
            Self::Sea => Some(Cover::Sea),
            Self::Lake => Some(Cover::Lake),
            Self::Unknown => None,
        }
    }

    pub fn is_water(self) -> bool {
        matches!(self, Self::Sea | Self::Lake)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Province {
    pub id: u32,
    pub color: [u8; 3],
    pub kind: Kind,
    /// The flag as written. [`Map::is_coastal`] uses the bitmap instead.
    pub coastal: bool,
    pub terrain: String,
    pub continent: u32,
    pub place: Place,
}

/// The first state and the first strategic region that list a province, by ID.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Membership {
    pub state: Option<u32>,
    pub region: Option<u32>,
}

/// What states and strategic regions have in common: a named set of provinces.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Group {
    pub id: u32,
    /// The localisation key.
    pub key: String,
    pub provinces: Vec<Written<u32>>,
    /// The whole block.
    pub place: Place,
    /// The `id` line.
    pub id_place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub group: Group,
    pub manpower: u64,
    pub category: Option<Written<String>>,
    pub is_impassable: bool,
    pub capital: Option<Written<u32>>,
    pub resources: BTreeMap<String, f64>,
    /// As of [`Map::start`]. Each value's place tells whether a dated block set it.
    pub history: History,
    /// Every dated block, applied or not, in order of time.
    pub dated: Vec<Written<Date>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct History {
    pub owner: Option<Written<String>>,
    pub controller: Option<Written<String>>,
    pub cores: Vec<Written<String>>,
    pub claims: Vec<Written<String>>,
    pub victory_points: BTreeMap<u32, Written<f64>>,
    pub buildings: Levels,
    pub province_buildings: BTreeMap<u32, Written<Levels>>,
}

/// Levels by building.
pub(crate) type Levels = BTreeMap<String, Written<f64>>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Region {
    pub group: Group,
    pub naval_terrain: Option<Written<String>>,
}

impl HasId for Province {
    fn id(&self) -> u32 {
        self.id
    }
}

impl HasId for State {
    fn id(&self) -> u32 {
        self.group.id
    }
}

impl HasId for Region {
    fn id(&self) -> u32 {
        self.group.id
    }
}

impl Province {
    /// The localisation key of its name.
    pub fn key(&self) -> String {
        format!("VICTORY_POINTS_{}", self.id)
    }
}

impl Group {
    pub fn members(&self) -> impl Iterator<Item = u32> + Clone {
        self.provinces.iter().map(|member| member.value)
    }
}

impl State {
    pub fn owner(&self) -> Option<&str> {
        self.history.owner.as_ref().map(|tag| tag.value.as_str())
    }

    /// The owner, unless another country is named.
    pub fn controller(&self) -> Option<&str> {
        self.history.controller.as_ref().map(|tag| tag.value.as_str()).or(self.owner())
    }

    /// The province named as the capital, or else the highest victory point with the lowest ID.
    pub fn capital(&self) -> Option<u32> {
        let points = self.history.victory_points.iter().rev();
        let highest = points.max_by(|a, b| a.1.value.total_cmp(&b.1.value)).map(|point| *point.0);
        self.capital.as_ref().map(|capital| capital.value).or(highest)
    }

    /// The provinces with a naval base, and its level.
    pub fn ports(&self) -> impl Iterator<Item = (u32, &Written<f64>)> {
        let all = self.history.province_buildings.iter();
        all.filter_map(|(&id, levels)| Some((id, levels.value.get("naval_base")?)))
            .filter(|(_, level)| level.value > 0.0)
    }
}
