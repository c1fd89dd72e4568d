//! A mod's map as one value, faults included.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::data::{
    Ambient, Climate, Definition, Group, Lake, Link, Position, Records, Season, Settings, Spot,
    Terrain, TradeNode, Wind,
};
use super::stock;
use crate::diagnostic::Diagnostic;
use crate::files::path;
use crate::games::paradox::check::Checked;
use crate::games::paradox::geometry::{Geometry, Pixel, Shape};
use crate::games::paradox::localisation::Localisation;
use crate::games::paradox::{ById, Document, Documents, FileId, Place, Written};
use crate::raster::Size;
use crate::world::Cover;

/// A file that `default.map` names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Part {
    Definitions,
    Provinces,
    Positions,
    Ground,
    Rivers,
    Terrain,
    Heights,
    Trees,
    Continents,
    Adjacencies,
    Climate,
    Regions,
    Superregions,
    Areas,
    ProvinceGroups,
    Ambient,
    Seasons,
    Winds,
}

impl Part {
    pub const DEFAULT_MAP: &str = "map/default.map";

    /// Each part with its key and its usual name, in the order of the cases.
    pub const ALL: [(Self, &str, &str); 18] = [
        (Self::Definitions, "definitions", "definition.csv"),
        (Self::Provinces, "provinces", "provinces.bmp"),
        (Self::Positions, "positions", "positions.txt"),
        (Self::Ground, "terrain", "terrain.bmp"),
        (Self::Rivers, "rivers", "rivers.bmp"),
        (Self::Terrain, "terrain_definition", "terrain.txt"),
        (Self::Heights, "heightmap", "heightmap.bmp"),
        (Self::Trees, "tree_definition", "trees.bmp"),
        (Self::Continents, "continent", "continent.txt"),
        (Self::Adjacencies, "adjacencies", "adjacencies.csv"),
        (Self::Climate, "climate", "climate.txt"),
        (Self::Regions, "region", "region.txt"),
        (Self::Superregions, "superregion", "superregion.txt"),
        (Self::Areas, "area", "area.txt"),
        (Self::ProvinceGroups, "provincegroup", "provincegroup.txt"),
        (Self::Ambient, "ambient_object", "ambient_object.txt"),
        (Self::Seasons, "seasons", "seasons.txt"),
        (Self::Winds, "trade_winds", "trade_winds.txt"),
    ];

    pub fn is_bitmap(self) -> bool {
        Self::ALL[self as usize].2.ends_with(".bmp")
    }

    /// Its path in a mod with these settings.
    pub fn path(self, settings: &Settings) -> String {
        let (_, key, usual) = Self::ALL[self as usize];
        let path = format!("map/{}", settings.files.get(key).map_or(usual, String::as_str));
        path::normalize(&path).unwrap_or(path)
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    #[default]
    Land,
    Wasteland,
    Sea,
    Lake,
}

impl Kind {
    pub fn is_water(self) -> bool {
        matches!(self, Self::Sea | Self::Lake)
    }

    /// Whether units can be there, so that it needs an area and a position.
    pub fn is_passable(self) -> bool {
        matches!(self, Self::Land | Self::Sea)
    }

    pub fn name(self) -> &'static str {
        ["land", "wasteland", "sea", "lake"][self as usize]
    }

    /// What a world calls this kind.
    pub fn cover(self) -> Cover {
        match self {
            Self::Land | Self::Wasteland => Cover::Land,
            Self::Sea => Cover::Sea,
            Self::Lake => Cover::Lake,
        }
    }
}

/// A kind of named group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Area,
    Region,
    Superregion,
    Continent,
    ProvinceGroup,
}

impl Level {
    pub const ALL: [Self; 5] =
        [Self::Area, Self::Region, Self::Superregion, Self::Continent, Self::ProvinceGroup];
    /// The levels at which a province is in one group at most.
    pub const EXCLUSIVE: [Self; 4] = [Self::Area, Self::Region, Self::Superregion, Self::Continent];

    pub fn name(self) -> &'static str {
        ["area", "region", "superregion", "continent", "province group"][self as usize]
    }

    pub fn part(self) -> Part {
        [Part::Areas, Part::Regions, Part::Superregions, Part::Continents, Part::ProvinceGroups]
            [self as usize]
    }
}

/// What the other files say about one province definition. Each group is the index of the first
/// group that lists it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub kind: Kind,
    /// Set aside for the Random New World.
    pub is_reserved: bool,
    pub area: Option<usize>,
    pub region: Option<usize>,
    pub superregion: Option<usize>,
    pub continent: Option<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Map {
    pub title: Option<String>,
    pub documents: Documents,
    /// The text files that some layer has.
    pub files: BTreeMap<Part, FileId>,
    pub default_map: Option<FileId>,
    pub settings: Settings,
    pub provinces: ById<Written<Definition>>,
    /// One for each of `provinces`, as are the shapes of `geometry`.
    pub standings: Vec<Standing>,
    pub geometry: Option<Geometry>,
    /// How many colours the province bitmap has.
    pub colors: usize,
    pub links: Records<Link>,
    pub areas: Records<Group<u32>>,
    pub regions: Records<Group<String>>,
    pub superregions: Records<Group<String>>,
    pub continents: Records<Group<u32>>,
    pub province_groups: Records<Group<u32>>,
    pub climate: Climate,
    pub terrain: Terrain,
    pub positions: ById<Written<Position>>,
    pub ambient: Records<Ambient>,
    pub winds: Records<Wind>,
    pub seasons: Records<Season>,
    pub lakes: Records<Lake>,
    pub trade_nodes: Records<TradeNode>,
    /// The paths of each province's history files.
    pub histories: BTreeMap<u32, Vec<String>>,
    pub names: Localisation,
    /// The findings made while reading the files.
    pub findings: Vec<Diagnostic>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
pub(crate) struct Counts {
    pub provinces: usize,
    pub areas: usize,
    pub regions: usize,
}

impl Map {
    pub fn counts(&self) -> Counts {
        Counts { provinces: self.colors, areas: self.areas.len(), regions: self.regions.len() }
    }

    pub fn path(&self, part: Part) -> String {
        part.path(&self.settings)
    }

    pub fn file(&self, part: Part) -> Option<&Document> {
        self.files.get(&part).map(|&file| &self.documents[file])
    }

    pub fn has(&self, part: Part) -> bool {
        self.files.contains_key(&part)
    }

    /// Whether the definitions were read, and have no such ID.
    pub fn lacks(&self, id: u32) -> bool {
        !self.provinces.is_empty() && self.provinces.find(id).is_none()
    }

    pub fn standing(&self, id: u32) -> Option<&Standing> {
        self.provinces.position(id).map(|at| &self.standings[at])
    }

    pub fn kind(&self, id: u32) -> Option<Kind> {
        self.standing(id).map(|standing| standing.kind)
    }

    /// The provinces that are painted; without a bitmap, those that are not set aside.
    pub fn in_play(&self) -> impl Iterator<Item = (&Written<Definition>, &Standing)> {
        let rows = self.provinces.iter().zip(&self.standings).enumerate();
        rows.filter(|&(at, (province, standing))| match &self.geometry {
            Some(geometry) => geometry.shapes[at].pixels > 0,
            None => !standing.is_reserved && self.provinces.position(province.id) == Some(at),
        })
        .map(|row| row.1)
    }

    /// The highest ID that is painted; without a bitmap, the highest that is in an area.
    pub fn highest_in_use(&self) -> Option<u32> {
        let used = self.in_play().filter(|row| self.geometry.is_some() || row.1.area.is_some());
        used.map(|row| row.0.id).max()
    }

    /// The ID at a pixel.
    pub fn province_at(&self, pixel: Pixel) -> Option<u32> {
        Some(self.provinces[self.geometry.as_ref()?.shape_at(pixel)?].id)
    }

    pub fn pixel_of(&self, [x, y]: Spot) -> Option<Pixel> {
        self.geometry.as_ref()?.pixel_of(x, y)
    }

    /// The IDs of the provinces that share a pixel edge with this one.
    pub fn neighbors(&self, id: u32) -> impl Iterator<Item = u32> {
        let shapes = self.shape_of(id).into_iter().flat_map(|shape| &shape.neighbors);
        shapes.map(|&at| self.provinces[at].id)
    }

    pub fn is_coastal(&self, id: u32) -> bool {
        self.kind(id) == Some(Kind::Land)
            && self.neighbors(id).any(|other| self.kind(other) == Some(Kind::Sea))
    }

    /// The name that players see, or else the one in the definitions.
    pub fn name(&self, id: u32) -> &str {
        let defined = || self.provinces.find(id).map_or("", |province| province.name.as_str());
        self.names.name(&format!("PROV{id}")).unwrap_or_else(defined)
    }

    /// The paths of a province's history files.
    pub fn history_paths(&self, id: u32) -> &[String] {
        self.histories.get(&id).map_or(&[], Vec::as_slice)
    }

    /// The key of each province's trade node, by ID. The first node that lists a province has it.
    pub fn trade_node_keys(&self) -> BTreeMap<u32, &str> {
        let mut keys = BTreeMap::new();
        for node in self.trade_nodes.iter().rev() {
            keys.extend(node.members.iter().map(|id| (id.value, node.name.as_str())));
        }
        keys
    }

    /// The key and the place of each group of one level, in the order of their file.
    pub fn groups(&self, level: Level) -> Vec<(&str, Place)> {
        fn listed<T: Default>(groups: &Records<Group<T>>) -> Vec<(&str, Place)> {
            groups.iter().map(|group| (group.name.as_str(), group.place)).collect()
        }
        match level {
            Level::Area => listed(&self.areas),
            Level::Region => listed(&self.regions),
            Level::Superregion => listed(&self.superregions),
            Level::Continent => listed(&self.continents),
            Level::ProvinceGroup => listed(&self.province_groups),
        }
    }

    /// The key of a province's group at a level. It has none among the province groups, which
    /// overlap.
    pub fn group_of(&self, level: Level, id: u32) -> Option<&str> {
        let of = self.standing(id)?;
        Some(match level {
            Level::Area => &self.areas[of.area?].value.name,
            Level::Region => &self.regions[of.region?].value.name,
            Level::Superregion => &self.superregions[of.superregion?].value.name,
            Level::Continent => &self.continents[of.continent?].value.name,
            Level::ProvinceGroup => return None,
        })
    }

    pub fn group_names(&self, level: Level) -> Vec<&str> {
        self.groups(level).into_iter().map(|group| group.0).collect()
    }

    /// Whether the map's size differs from the stock map's, so that the game's pictures cannot fit
    /// it.
    pub fn has_custom_size(&self) -> bool {
        self.size().is_some_and(|size| size != stock::SIZE)
    }
}

impl Checked for Map {
    fn documents(&self) -> &Documents {
        &self.documents
    }

    fn geometry(&self) -> Option<&Geometry> {
        self.geometry.as_ref()
    }

    fn shape_of(&self, province: u32) -> Option<&Shape> {
        let shape = &self.geometry.as_ref()?.shapes[self.provinces.position(province)?];
        (shape.pixels > 0).then_some(shape)
    }

    /// The size in `default.map`, which is the one that the game uses, or else the size of the
    /// province bitmap.
    fn size(&self) -> Option<Size> {
        match (&self.settings.width, &self.settings.height) {
            (Some(width), Some(height)) => Some(Size { width: width.value, height: height.value }),
            _ => self.geometry.as_ref().map(Geometry::size),
        }
    }
}
