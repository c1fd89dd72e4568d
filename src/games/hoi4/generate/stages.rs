//! The one list of stages that writes a world as a mod. The operation `create_world` runs them in
//! order, and `export.hoi4` declares a cached step for each.

use super::countries::{self, Start};
use super::places::Details;
use super::{Economy, Files, Realm, of_one_world, pictures, provinces, regions, scripts, states};
use crate::diagnostic::Result;
use crate::games::hoi4::rewrite::world::{positions, supply};
use crate::games::paradox::edit::Workspace;
use crate::games::paradox::straits::USUAL_STRAIT;
use crate::raster::Heights;
use crate::world::{City, Climate, Land, Names, Politics, Provinces, Rivers, Terrain};

/// The parts of a world and the settings of the mod. A stage needs only those that it lists.
pub(crate) struct Parts<'a> {
    pub land: Option<&'a Land>,
    pub heights: Option<&'a Heights>,
    pub climate: Option<&'a Climate>,
    pub rivers: Option<&'a Rivers>,
    pub terrain: Option<&'a Terrain>,
    pub provinces: Option<&'a Provinces>,
    pub politics: Option<&'a Politics>,
    pub cities: Option<&'a [City]>,
    /// What [`super::sketch`] makes.
    pub groups: Option<&'a Files>,
    pub holdings: Option<&'a Files>,
    pub names: Option<&'a Names>,
    pub economy: Option<&'a Economy>,
    pub start: Option<Start<'a>>,
    /// Whether the descriptor hides the game's world.
    pub replace_base_game: bool,
    pub longest_strait: Option<u32>,
    pub urban_people: Option<f64>,
    /// The default, for a world with no table of places.
    pub details: &'a Details,
    pub seed: u32,
}

pub(crate) struct Stage {
    pub name: &'static str,
    /// The fields of [`Parts`] that it reads.
    pub parts: &'static [&'static str],
    /// The earlier stages whose files it reads.
    pub after: &'static [&'static str],
    /// Returns the stage's files. The workspace has the mod so far.
    pub write: fn(&Parts, &Workspace) -> Result<Files>,
}

fn given<T>(part: Option<T>) -> Result<T> {
    of_one_world(part.is_some()).map(|()| part.expect("a missing part was refused"))
}

impl<'a> Parts<'a> {
    fn realm(&self) -> Result<Realm<'a>> {
        Realm::new(given(self.provinces)?, given(self.politics)?)
    }
}

/// The stage whose files do not depend on the world.
pub(crate) const SCRIPTS: &str = "scripts";

pub(crate) const STAGES: [Stage; 11] = [
    Stage {
        name: "relief",
        parts: &["heights"],
        after: &[],
        write: |parts, _| pictures::relief(given(parts.heights)?),
    },
    Stage {
        name: "rivers",
        parts: &["land", "rivers"],
        after: &[],
        write: |parts, _| Ok(pictures::river_map(given(parts.land)?, given(parts.rivers)?)),
    },
    Stage {
        name: "ground",
        parts: &["terrain", "cities"],
        after: &[],
        write: |parts, _| pictures::ground(given(parts.terrain)?, given(parts.cities)?, parts.seed),
    },
    Stage {
        name: "provinces",
        parts: &["provinces", "longest_strait", "details"],
        after: &[],
        write: |parts, _| {
            provinces::shapes(
                given(parts.provinces)?,
                parts.longest_strait.unwrap_or(USUAL_STRAIT),
                parts.details,
            )
        },
    },
    Stage {
        name: "definitions",
        parts: &["provinces", "politics", "urban_people", "details"],
        after: &[],
        write: |parts, _| {
            Ok(provinces::definitions(parts.realm()?, parts.urban_people, parts.details))
        },
    },
    Stage {
        name: "positions",
        parts: &["groups"],
        after: &["relief", "provinces", "definitions"],
        write: |parts, files| files.with_layers(|layers| positions(given(parts.groups)?, layers)),
    },
    Stage {
        name: "supply",
        parts: &["holdings"],
        after: &["provinces", "definitions"],
        write: |parts, files| files.with_layers(|layers| supply(given(parts.holdings)?, layers)),
    },
    Stage {
        name: "regions",
        parts: &["provinces", "politics", "land", "climate"],
        after: &[],
        write: |parts, _| {
            let weather = (&given(parts.land)?.frame, given(parts.climate)?);
            Ok(regions::files(parts.realm()?, Some(weather)))
        },
    },
    Stage {
        name: "states",
        parts: &["provinces", "politics", "economy", "names"],
        after: &[],
        write: |parts, _| states::files(parts.realm()?, given(parts.economy)?, given(parts.names)?),
    },
    Stage {
        name: "countries",
        parts: &[
            "provinces",
            "politics",
            "economy",
            "names",
            "start",
            "replace_base_game",
            "details",
        ],
        after: &[],
        write: |parts, files| {
            let (names, economy) = (given(parts.names)?, given(parts.economy)?);
            let start = given(parts.start.as_ref())?;
            let declared = files.with_layers(|layers| start.declared(layers))?;
            let tags = (&declared, parts.replace_base_game);
            countries::files(parts.realm()?, names, economy, start, tags, parts.details)
        },
    },
    Stage {
        name: SCRIPTS,
        parts: &["replace_base_game"],
        after: &[],
        write: |parts, _| Ok(if parts.replace_base_game { scripts::files() } else { Vec::new() }),
    },
];
