//! What part of a globe a map shows, and how it is flattened.

use std::f64::consts::FRAC_PI_4;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::geo::Point;
use crate::raster::{Size, Surface};

const LEAST_SIDE: u32 = 128;
const MOST_SIDE: u32 = 16_384;
const MOST_PIXELS: usize = 8192 * 4096;

/// How latitudes are spaced. Meridians are always upright and evenly spaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Projection {
    /// Latitudes are evenly spaced.
    #[default]
    Equirectangular,
    /// The spacing widens towards the poles, as on most strategy maps.
    Miller,
    /// Small shapes keep their proportions. The map cannot reach a pole.
    Mercator,
}

impl Projection {
    /// Mercator's formula is applied to this share of the latitude.
    fn share(self) -> Option<f64> {
        match self {
            Self::Equirectangular => None,
            Self::Miller => Some(0.8),
            Self::Mercator => Some(1.0),
        }
    }

    fn northing(self, lat: f64) -> f64 {
        self.share().map_or(lat, |share| {
            libm::log(libm::tan(FRAC_PI_4 + (lat * share).clamp(-89.0, 89.0).to_radians() / 2.0))
        })
    }

    fn latitude(self, northing: f64) -> f64 {
        self.share().map_or(northing, |share| libm::atan(libm::sinh(northing)).to_degrees() / share)
    }
}

/// A map's size, and the degrees at its edges.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Frame {
    /// The size in pixels.
    pub size: Size,
    /// The longitude of the left edge.
    pub west: f64,
    /// The longitude of the right edge. It is more than `west`, by up to 360.
    pub east: f64,
    /// The latitude of the top edge.
    pub north: f64,
    /// The latitude of the bottom edge.
    pub south: f64,
    /// How latitudes are spaced.
    pub projection: Projection,
}

impl Frame {
    /// All the way round a globe, from 78° north to 70° south.
    pub fn new(size: Size) -> Self {
        let projection = Projection::default();
        Self { size, west: -180.0, east: 180.0, north: 78.0, south: -70.0, projection }
    }

    /// Refuses a size or a crop that no world can have.
    pub fn check(&self) -> Result<()> {
        let Self { size, west, east, north, south, .. } = *self;
        let is_allowed = |side: u32| (LEAST_SIDE..=MOST_SIDE).contains(&side);
        if !is_allowed(size.width) || !is_allowed(size.height) || size.pixels() > MOST_PIXELS {
            let message = format!("a world cannot be {size} pixels");
            let side = if is_allowed(size.height) { "width" } else { "height" };
            return Err(Diagnostic::error("WORLD_DIMENSIONS_INVALID", message)
                .blaming(side)
                .remedy(format!(
                    "use {LEAST_SIDE} to {MOST_SIDE} a side, and no more in all than 8192x4096"
                )));
        }
        let pole = if self.projection == Projection::Mercator { 85.0 } else { 90.0 };
        let remedy = if !(west < east && east <= west + 360.0 && west.abs() <= 360.0) {
            "make `east` more than `west`, by up to 360; past the date line, 190 is 170° west"
                .into()
        } else if !(-pole <= south && south < north && north <= pole) {
            format!("make `north` more than `south`, and keep both from -{pole} to {pole}")
        } else {
            return Ok(());
        };
        let message =
            format!("a map cannot run from {west} to {east} east and {south} to {north} north");
        Err(Diagnostic::error("WORLD_CROP_INVALID", message).remedy(remedy).blaming("crop"))
    }

    /// A cylinder if the map goes all the way round, and otherwise flat.
    pub fn surface(&self) -> Surface {
        if self.east - self.west >= 360.0 { Surface::Cylinder } else { Surface::Flat }
    }

    /// Whether a place is on a map.
    pub(super) fn shows(point: Point) -> bool {
        (0.0..=1.0).contains(&point.x) && (0.0..=1.0).contains(&point.y)
    }

    /// The latitude at a height on the map, from 0 at the top to 1 at the bottom.
    pub fn latitude(&self, y: f64) -> f64 {
        let [top, bottom] = [self.north, self.south].map(|lat| self.projection.northing(lat));
        self.projection.latitude(top + (bottom - top) * y)
    }

    /// Where a place of this map lies on a map of the whole globe.
    pub fn to_globe(self, point: Point) -> Point {
        let lon = self.west + (self.east - self.west) * point.x;
        let place = Point::from_lon_lat(lon, self.latitude(point.y));
        Point::new(place.x.rem_euclid(1.0), place.y)
    }

    /// Where a place on a map of the whole globe lies on this one. It may be outside it.
    pub fn project(&self, point: Point) -> Point {
        let (lon, lat) = point.lon_lat();
        let [top, bottom, northing] =
            [self.north, self.south, lat].map(|lat| self.projection.northing(lat));
        Point::new((lon - self.west) / (self.east - self.west), (northing - top) / (bottom - top))
    }
}
