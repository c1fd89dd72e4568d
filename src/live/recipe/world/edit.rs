//! One edit of a world.

use serde::{Deserialize, Serialize};

use crate::raster::brush::Stroke;

/// A column and a row, from the top left.
pub(super) type Pixel = (u32, u32);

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
            Self::Set { at, .. } | Self::Split { at, .. } | Self::AddCity { at, .. } => vec![*at],
            Self::MoveProvince { at, into }
            | Self::MoveState { at, into }
            | Self::Merge { at, into, .. }
            | Self::Strait { at, to: into } => vec![*at, *into],
            Self::NewState { provinces, .. } => provinces.clone(),
            Self::Paint { .. } | Self::ChangeCity { .. } => Vec::new(),
        }
    }
}
