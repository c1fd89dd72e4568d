//! The columns of a table of places, and the words for terrain.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::files::sheet::{Column, Form};
use crate::world::{Biome, Landform, Province};

pub(crate) const RESOURCE: &str = "resource:";
pub(crate) const BUILDING: &str = "building:";

/// The columns that say which place a row is about.
pub(super) const WHERE: [&str; 5] = ["id", "x", "y", "lon", "lat"];
/// The columns that say where the other end of a strait or a railway is, or where a model stands.
pub(super) const OTHER_END: [&str; 5] = ["to_id", "to_x", "to_y", "to_lon", "to_lat"];

/// The values that `import_states` sets too.
pub(crate) const STATE_VALUES: [Column; 8] = [
    ("owner", Form::Word),
    ("controller", Form::Word),
    ("cores", Form::Words),
    ("claims", Form::Words),
    ("category", Form::Word),
    ("manpower", Form::Whole),
    (RESOURCE, Form::Number),
    (BUILDING, Form::Number),
];
/// The other columns that the world applies, except the name.
const WORLD_VALUES: [Column; 5] = [
    ("capital", Form::Flag),
    ("state", Form::Text),
    ("people", Form::Whole),
    ("terrain", Form::Word),
    ("impassable", Form::Flag),
];
/// The other columns that only a game uses. The game's exporter checks them.
const GAME_VALUES: [Column; 12] = [
    ("victory_points", Form::Whole),
    ("culture", Form::Word),
    ("religion", Form::Word),
    ("development", Form::Whole),
    ("base_tax", Form::Whole),
    ("base_production", Form::Whole),
    ("base_manpower", Form::Whole),
    ("trade_goods", Form::Word),
    ("trade_node", Form::Word),
    ("center_of_trade", Form::Whole),
    ("fort", Form::Word),
    ("hre", Form::Flag),
];

/// The columns that no province and no state has.
pub(super) const OTHER_VALUES: [Column; 3] =
    [("level", Form::Whole), ("type", Form::Text), ("adjective", Form::Text)];

/// Every column that sets a value, in the order in which they are written.
pub(super) fn values() -> Vec<Column> {
    let (tags, rest) = STATE_VALUES.split_at(4);
    [&[("name", Form::Text)], tags, &WORLD_VALUES, rest, &GAME_VALUES, &OTHER_VALUES].concat()
}

/// Every column, in the order in which they are written.
pub(super) fn all() -> Vec<Column> {
    let mut columns = vec![("kind", Form::Word)];
    columns.extend(WHERE.into_iter().chain(OTHER_END).map(|name| (name, Form::Number)));
    columns.extend(values());
    columns
}

/// What a row is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Kind {
    State,
    Province,
    Sea,
    Lake,
    Strait,
    Railway,
    SupplyNode,
    Building,
    Unit,
    Weather,
    /// One of the fixed models that a game gives every province.
    Position,
    Region,
    Country,
}

impl Kind {
    pub(super) const ALL: [Self; 13] = [
        Self::State,
        Self::Province,
        Self::Sea,
        Self::Lake,
        Self::Strait,
        Self::Railway,
        Self::SupplyNode,
        Self::Building,
        Self::Unit,
        Self::Weather,
        Self::Position,
        Self::Region,
        Self::Country,
    ];

    pub fn word(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Province => "province",
            Self::Sea => "sea",
            Self::Lake => "lake",
            Self::Strait => "strait",
            Self::Railway => "railway",
            Self::SupplyNode => "supply_node",
            Self::Building => "building",
            Self::Unit => "unit",
            Self::Weather => "weather",
            Self::Position => "position",
            Self::Region => "region",
            Self::Country => "country",
        }
    }

    pub fn is_supply(self) -> bool {
        matches!(self, Self::Railway | Self::SupplyNode)
    }

    pub fn is_model(self) -> bool {
        matches!(self, Self::Building | Self::Unit | Self::Weather | Self::Position)
    }

    /// Whether such a place has a value under this heading.
    pub(super) fn has(self, heading: &str) -> bool {
        match self {
            _ if heading.starts_with('#') => true,
            Self::Railway | Self::SupplyNode => heading == "level",
            Self::Building | Self::Unit | Self::Weather | Self::Position => heading == "type",
            Self::Country => ["owner", "name", "adjective"].contains(&heading),
            _ if OTHER_VALUES.iter().any(|column| column.0 == heading) => false,
            Self::State => heading != "state",
            Self::Province => {
                !["category", "manpower"].contains(&heading) && !heading.starts_with(RESOURCE)
            }
            Self::Sea | Self::Lake | Self::Region => heading == "name",
            Self::Strait => heading == "impassable",
        }
    }
}

/// The terrain that a cell gives a province.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ground {
    pub biome: Biome,
    pub landform: Landform,
    /// The cell's text. A game that has a terrain of this name uses that one.
    pub word: String,
}

/// The games' words for terrain, other than the names of biomes. If a word has no biome, the
/// province keeps its current one.
const GAME_TERRAINS: [(&str, Option<Biome>, Landform); 13] = [
    ("hills", None, Landform::Hills),
    ("mountain", None, Landform::Mountains),
    ("urban", None, Landform::Flat),
    ("coastline", None, Landform::Flat),
    ("plains", Some(Biome::Grassland), Landform::Flat),
    ("grasslands", Some(Biome::Grassland), Landform::Flat),
    ("farmlands", Some(Biome::Grassland), Landform::Flat),
    ("woods", Some(Biome::Woodland), Landform::Flat),
    ("glacier", Some(Biome::Ice), Landform::Flat),
    ("savannah", Some(Biome::Savanna), Landform::Flat),
    ("drylands", Some(Biome::Steppe), Landform::Flat),
    ("highlands", Some(Biome::Steppe), Landform::Hills),
    ("coastal_desert", Some(Biome::Desert), Landform::Flat),
];

fn biome_word(biome: Biome) -> String {
    format!("{biome:?}").to_lowercase()
}

/// The two words for a biome on a landform.
pub(super) fn description(biome: Biome, landform: Landform) -> String {
    match landform {
        Landform::Flat => format!("flat {}", biome_word(biome)),
        Landform::Hills => format!("{} hills", biome_word(biome)),
        Landform::Mountains => format!("{} mountains", biome_word(biome)),
    }
}

/// Every word for terrain, with its meaning.
pub(super) struct Terrains(Vec<(String, Option<Biome>, Landform)>);

impl Terrains {
    pub fn new() -> Self {
        let mut all = Vec::new();
        for (word, biome, landform) in GAME_TERRAINS {
            all.push((word.to_owned(), biome, landform));
        }
        for &biome in &Biome::ALL[1..] {
            all.push((biome_word(biome), Some(biome), Landform::Flat));
            all.extend(Landform::ALL.map(|form| (description(biome, form), Some(biome), form)));
        }
        Self(all)
    }

    /// The terrain that a cell gives a province, or `None` if it describes the current terrain.
    pub fn ground(&self, text: &str, province: &Province) -> Result<Option<Ground>> {
        let mut word = text.to_lowercase();
        if word == "mountains" {
            word.pop();
        } else if word == description(province.biome, province.landform) {
            return Ok(None);
        }
        let Some(&(_, biome, landform)) = self.0.iter().find(|known| known.0 == word) else {
            let known = || self.0.iter().map(|known| known.0.as_str());
            let single: Vec<_> = known().filter(|word| !word.contains(' ')).collect();
            let error = Diagnostic::error("TABLE_VALUE", format!("there is no terrain `{text}`"));
            let remedy = format!("use one of: {}", single.join(", "));
            return Err(error.remedy(remedy).suggest(text, known()));
        };
        Ok(Some(Ground { biome: biome.unwrap_or(province.biome), landform, word }))
    }
}
