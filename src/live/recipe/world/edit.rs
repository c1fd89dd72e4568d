//! One edit of a world.

use serde::{Deserialize, Serialize};

use crate::raster::brush::Stroke;
use crate::world::places::positions::Model;

/// A column and a row, from the top left.
pub(super) type Pixel = (u32, u32);

/// A title for the list of pending changes, and the edits.
pub(super) type Planned = (String, Vec<Edit>);

/// Places are named by pixels, so an edit still means the same after IDs have moved. A state's pixel
/// counts before the table of places moves any province. This type is stored with the pending changes.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Edit {
    /// Sets a cell of the table of places. An empty text clears it.
    Set {
        is_state: bool,
        at: Pixel,
        column: String,
        text: String,
    },
    NameRegion {
        at: Pixel,
        text: String,
    },
    /// Sets a country's name or adjective.
    NameCountry {
        tag: String,
        column: String,
        text: String,
    },
    MoveProvince {
        at: Pixel,
        into: Pixel,
    },
    MoveState {
        at: Pixel,
        into: Pixel,
    },
    /// The first province is detached, and the others follow it.
    NewState {
        provinces: Vec<Pixel>,
        name: String,
    },
    Split {
        at: Pixel,
        parts: u32,
    },
    Merge {
        is_state: bool,
        at: Pixel,
        into: Pixel,
    },
    /// Adds the row of a strait, or removes it if there is one.
    Strait {
        at: Pixel,
        to: Pixel,
    },
    /// Sets the level of the railway between two provinces, or without `to` that of a supply node.
    /// Without a level, its rows are removed.
    Supply {
        at: Pixel,
        to: Option<Pixel>,
        level: Option<u32>,
    },
    /// Moves a model of the province at `at`, or of its state or region.
    Position {
        at: Pixel,
        model: Model,
        to: Pixel,
    },
    /// Paints the province at `at` over its neighbours.
    Brush {
        at: Pixel,
        along: Vec<Pixel>,
        size: u32,
    },
    Paint {
        stroke: Stroke,
        is_land: bool,
    },
    AddCity {
        at: Pixel,
        name: String,
        population: u32,
    },
    /// Changes a row of the table of cities.
    ChangeCity {
        name: String,
        change: CityChange,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum CityChange {
    Place(Pixel),
    Name(String),
    Population(u32),
    Removed,
}

impl Edit {
    /// A pixel of each place that it names.
    pub fn pixels(&self) -> Vec<Pixel> {
        match self {
            Self::Supply { at, to, .. } => vec![*at, to.unwrap_or(*at)],
            Self::Set { at, .. }
            | Self::NameRegion { at, .. }
            | Self::Position { at, .. }
            | Self::Brush { at, .. }
            | Self::Split { at, .. }
            | Self::AddCity { at, .. } => vec![*at],
            Self::MoveProvince { at, into }
            | Self::MoveState { at, into }
            | Self::Merge { at, into, .. }
            | Self::Strait { at, to: into } => vec![*at, *into],
            Self::NewState { provinces, .. } => provinces.clone(),
            Self::Paint { .. } | Self::NameCountry { .. } | Self::ChangeCity { .. } => Vec::new(),
        }
    }
}
