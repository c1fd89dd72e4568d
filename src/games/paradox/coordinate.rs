//! A place on the map, as a pixel or in the game's coordinates.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::geometry::{Geometry, Pixel};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Coordinate {
    /// A pixel, counted from the top left.
    Pixel { x: i64, y: i64 },
    /// Map coordinates, counted from the bottom left.
    Map { x: f64, z: f64 },
}

/// A coordinate as it was given, and in both forms unless it is off the map.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Located {
    /// The coordinate as it was given.
    coordinate: Coordinate,
    /// The same place as a pixel, counted from the top left.
    pixel: Option<Coordinate>,
    /// The same place in map coordinates, counted from the bottom left.
    map: Option<Coordinate>,
}

impl Coordinate {
    pub fn locate(self, geometry: Option<&Geometry>) -> (Located, Option<Pixel>) {
        let found = geometry.and_then(|geometry| {
            let top_row = f64::from(geometry.size().height - 1);
            let pixel = match self {
                Self::Pixel { x, y } => geometry.pixel_of(x as f64, top_row - y as f64),
                Self::Map { x, z } => geometry.pixel_of(x, z),
            }?;
            Some((pixel, Self::Map { x: pixel.0.into(), z: top_row - f64::from(pixel.1) }))
        });
        let (at, map) = found.unzip();
        let pixel = at.map(|(x, y)| Self::Pixel { x: x.into(), y: y.into() });
        (Located { coordinate: self, pixel, map }, at)
    }
}
