//! The map as the game would load it, faults and all. Every record knows where it is written.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::games::paradox::adjacencies::Adjacency;
use crate::games::paradox::geometry::{Geometry, Pixel, Shape};
use crate::games::paradox::localisation::Localisation;
use crate::games::paradox::{ById, Date, Documents, FileId, HasId, Place, Written};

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
    /// The earliest bookmark, to which dated history is played.
    pub start: Option<Date>,
    /// Row 0 included. A province's position here is also that of its shape and its membership.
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

/// Which sets are whole, so that absence from one is a fault and not the game's share of it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Known {
    /// Whether a base layer is the game, or stands in for it.
    pub game: bool,
    /// Whether the map differs too much from the game's to lean on the game's map files.
    pub own_world: bool,
    pub provinces: bool,
    pub states: bool,
    pub regions: bool,
    /// The sets that count as whole only because they nearly cover the game's own map.
    pub presumed: [Option<Entity>; 2],
}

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
    /// The row is damaged, which is reported once; other checks pass over the province.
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

    pub fn is_water(self) -> bool {
        matches!(self, Self::Sea | Self::Lake)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Province {
    pub id: u32,
    pub color: [u8; 3],
    pub kind: Kind,
    /// The flag as written; [`Map::is_coastal`] asks the bitmap.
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Links {
    pub adjacencies: Vec<Adjacency>,
    pub rules: Vec<AdjacencyRule>,
    pub supply_nodes: Vec<SupplyNode>,
    pub railways: Vec<Railway>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AdjacencyRule {
    pub name: String,
    /// The required provinces and the icon's.
    pub provinces: Vec<Written<u32>>,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SupplyNode {
    pub level: u32,
    pub province: u32,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Railway {
    pub level: u32,
    /// The number of provinces that the row announces.
    pub count: u32,
    pub provinces: Vec<u32>,
    pub place: Place,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Positions {
    pub buildings: Vec<BuildingPosition>,
    pub units: Vec<UnitPosition>,
    pub weather: Vec<WeatherPosition>,
    pub locators: Vec<Locator>,
    pub sites: Vec<Site>,
}

/// Map coordinates: `x` from the left, `y` up from the ground, `z` from the bottom.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BuildingPosition {
    pub state: u32,
    pub building: String,
    pub at: Point,
    pub rotation: f64,
    /// A port's sea, a floating harbour's land, else 0.
    pub target: u32,
    pub place: Place,
}

impl BuildingPosition {
    /// Game versions up to 1.14 name the row after the building.
    pub fn is_port(&self) -> bool {
        matches!(self.building.as_str(), "naval_base_spawn" | "naval_base")
    }

    pub fn is_floating_harbor(&self) -> bool {
        self.building == "floating_harbor"
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct UnitPosition {
    pub province: u32,
    pub kind: u32,
    pub at: Point,
    pub rotation: f64,
    pub offset: f64,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WeatherPosition {
    pub region: u32,
    pub at: Point,
    pub size: String,
    pub place: Place,
}

/// A named point of a model, or of the map's ambient objects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Locator {
    pub entity: String,
    pub name: String,
    pub at: Point,
    pub is_ambient: bool,
    pub place: Place,
}

/// A row of `airports.txt` or `rocketsites.txt`, which the game read up to version 1.14.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Site {
    pub state: u32,
    pub province: u32,
    pub place: Place,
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

/// The three kinds of record that have IDs.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Entity {
    Province,
    State,
    StrategicRegion,
}

impl Entity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Province => "province",
            Self::State => "state",
            Self::StrategicRegion => "strategic region",
        }
    }
}

/// The numbers that `check` reports.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Counts {
    pub provinces: usize,
    pub states: usize,
    pub regions: usize,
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

impl Map {
    pub fn counts(&self) -> Counts {
        let provinces = self.provinces.iter().filter(|province| province.id != 0).count();
        Counts { provinces, states: self.states.len(), regions: self.regions.len() }
    }

    /// A real province: row 0 is only a placeholder.
    pub fn province(&self, id: u32) -> Option<&Province> {
        self.provinces.find(id).filter(|_| id != 0)
    }

    /// Every real province, once.
    pub fn real_provinces(&self) -> impl Iterator<Item = &Province> {
        self.provinces.distinct().filter(|province| province.id != 0)
    }

    pub fn kind(&self, id: u32) -> Option<Kind> {
        self.province(id).map(|province| province.kind)
    }

    pub fn group(&self, entity: Entity, id: u32) -> Option<&Group> {
        match entity {
            Entity::Province => None,
            Entity::State => self.states.find(id).map(|state| &state.group),
            Entity::StrategicRegion => self.regions.find(id).map(|region| &region.group),
        }
    }

    /// A group's name, or else the words in its file's name: mods often leave the names to the game.
    pub fn title_of(&self, group: &Group) -> Option<&str> {
        let file = crate::files::path::split(&self.documents[group.place.file].path).1;
        let words = file.rsplit_once('.')?.0.strip_prefix(&group.id.to_string());
        let words = words
            .map(|words| words.trim_start_matches([' ', '-', '_']))
            .filter(|words| words.starts_with(char::is_alphabetic));
        self.names.name(&group.key).or(words)
    }

    pub fn has(&self, entity: Entity, id: u32) -> bool {
        match entity {
            Entity::Province => self.province(id).is_some(),
            _ => self.group(entity, id).is_some(),
        }
    }

    /// Whether an ID is certainly undefined, even with the game's files.
    pub fn lacks(&self, entity: Entity, id: u32) -> bool {
        self.knows(entity) && !self.has(entity, id)
    }

    pub fn knows(&self, entity: Entity) -> bool {
        match entity {
            Entity::Province => self.known.provinces,
            Entity::State => self.known.states,
            Entity::StrategicRegion => self.known.regions,
        }
    }

    /// Whether the game's unseen files may fill the gaps in a set's IDs.
    pub fn may_inherit(&self, entity: Entity) -> bool {
        self.known.presumed.contains(&Some(entity))
            && match entity {
                Entity::State => self.states.gaps(1).next().is_some(),
                _ => self.regions.gaps(1).next().is_some(),
            }
    }

    pub fn membership(&self, province: u32) -> Membership {
        self.provinces.position(province).map(|at| self.memberships[at]).unwrap_or_default()
    }

    pub fn state_of(&self, province: u32) -> Option<&State> {
        self.states.find(self.membership(province).state?)
    }

    /// The shape of a province that has pixels.
    pub fn shape(&self, id: u32) -> Option<&Shape> {
        let shape = &self.geometry.as_ref()?.shapes[self.provinces.position(id)?];
        (shape.pixels > 0).then_some(shape)
    }

    /// The provinces that share a border with this one, in order of ID.
    pub fn neighbors(&self, id: u32) -> impl Iterator<Item = &Province> {
        let shapes = self.shape(id).into_iter().flat_map(|shape| &shape.neighbors);
        shapes.map(|&at| &self.provinces[at]).filter(|province| province.id != 0)
    }

    /// Whether two provinces share a border; unknown if either has no pixels.
    pub fn touch(&self, a: u32, b: u32) -> Option<bool> {
        self.shape(b)?;
        Some(self.shape(a)?.neighbors.binary_search(&self.provinces.position(b)?).is_ok())
    }

    /// Land beside sea, or sea beside land. The bitmap overrules the flag, as in the game.
    pub fn is_coastal(&self, province: &Province) -> bool {
        let other = match province.kind {
            Kind::Land => Kind::Sea,
            Kind::Sea => Kind::Land,
            Kind::Lake | Kind::Unknown => return false,
        };
        let mut around = self.neighbors(province.id).peekable();
        if around.peek().is_none() {
            return province.coastal;
        }
        around.any(|next| next.kind == other || next.kind == Kind::Unknown && province.coastal)
    }

    pub fn pixel_of(&self, point: Point) -> Option<Pixel> {
        self.geometry.as_ref()?.pixel_of(point.x, point.z)
    }

    pub fn province_at(&self, pixel: Pixel) -> Option<&Province> {
        let at = self.geometry.as_ref()?.shape_at(pixel)?;
        Some(&self.provinces[at]).filter(|province| province.id != 0)
    }

    /// The province that a row of `buildings.txt` is for. A port may stand just off its shore.
    pub fn province_of(&self, row: &BuildingPosition) -> Option<&Province> {
        const SHORE: [(i32, i32); 8] =
            [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
        if row.is_floating_harbor() {
            return self.province(row.target);
        }
        let (x, y) = self.pixel_of(row.at)?;
        let under = self.province_at((x, y));
        let mut shore = SHORE.into_iter().filter_map(|(dx, dy)| {
            self.province_at((x.checked_add_signed(dx)?, y.checked_add_signed(dy)?))
        });
        match under {
            Some(water) if row.is_port() && water.kind.is_water() => {
                shore.find(|land| self.membership(land.id).state == Some(row.state)).or(under)
            }
            _ => under,
        }
    }
}
