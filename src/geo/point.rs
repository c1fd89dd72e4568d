//! A point on the map, and distances on the plane and on the sphere.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};

/// The mean radius of the Earth.
pub(crate) const EARTH_RADIUS_KM: f64 = 6371.0088;

/// A place in map coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Point {
    /// From 0 at the west edge (180° W) to 1 at the east edge.
    pub x: f64,
    /// From 0 at the north edge (the North Pole) to 1 at the south edge.
    pub y: f64,
}

impl Point {
    /// The place at these map coordinates.
    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// The place at a longitude and latitude in degrees.
    #[inline]
    pub fn from_lon_lat(lon: f64, lat: f64) -> Self {
        Self::new((lon + 180.0) / 360.0, (90.0 - lat) / 180.0)
    }

    /// Like [`Self::from_lon_lat`], but checks the range, because a user's numbers may be swapped
    /// or in another unit.
    #[inline]
    pub(crate) fn from_degrees(lon: f64, lat: f64) -> Result<Self> {
        if lon.abs() <= 540.0 && lat.abs() <= 90.001 {
            return Ok(Self::from_lon_lat(lon, lat.clamp(-90.0, 90.0)));
        }
        Err(Diagnostic::error(
            "COORDINATES",
            format!("{lon}, {lat} is not a longitude and latitude"),
        )
        .remedy("give degrees, longitude first; in a GIS, export as WGS 84 (EPSG:4326)"))
    }

    /// Its longitude and latitude in degrees.
    #[inline]
    pub fn lon_lat(self) -> (f64, f64) {
        (self.x * 360.0 - 180.0, 90.0 - self.y * 180.0)
    }

    /// Its unit vector: X towards 0° E, Y towards 90° E, Z towards the North Pole.
    #[inline]
    pub fn unit(self) -> [f64; 3] {
        let (lon, lat) = self.lon_lat();
        let (sin_lon, cos_lon) = libm::sincos(lon.to_radians());
        let (sin_lat, cos_lat) = libm::sincos(lat.to_radians());
        [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat]
    }

    /// The place that a vector of any length points at.
    #[inline]
    pub fn from_unit([x, y, z]: [f64; 3]) -> Self {
        let lat = libm::atan2(z, libm::hypot(x, y));
        Self::from_lon_lat(libm::atan2(y, x).to_degrees(), lat.to_degrees())
    }

    /// The great-circle distance in radians.
    #[inline]
    pub fn angle_to(self, other: Self) -> f64 {
        let (a, b) = (self.unit(), other.unit());
        let chord = (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt();
        2.0 * libm::asin((chord / 2.0).min(1.0))
    }

    /// The great-circle distance on the Earth in kilometres.
    #[inline]
    pub fn km_to(self, other: Self) -> f64 {
        self.angle_to(other) * EARTH_RADIUS_KM
    }

    /// The place `share` of the way to `other`, on the plane.
    #[must_use]
    #[inline]
    pub fn towards(self, other: Self, share: f64) -> Self {
        Self::new(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)
    }

    /// The distance on the plane.
    #[inline]
    pub fn distance(self, other: Self) -> f64 {
        let (dx, dy) = (other.x - self.x, other.y - self.y);
        (dx * dx + dy * dy).sqrt()
    }

    /// The distance on the plane to the nearest place between `a` and `b`.
    #[inline]
    pub fn segment_distance(self, a: Self, b: Self) -> f64 {
        let (dx, dy) = (b.x - a.x, b.y - a.y);
        let along = ((self.x - a.x) * dx + (self.y - a.y) * dy) / (dx * dx + dy * dy);
        self.distance(if along > 0.0 { a.towards(b, along.min(1.0)) } else { a })
    }

    #[inline]
    pub(crate) fn scaled(self, x: f64, y: f64) -> Self {
        Self::new(self.x * x, self.y * y)
    }

    /// Twice the area of the triangle with `a` and `b`; positive when clockwise, north up.
    #[inline]
    pub(crate) fn turn(self, a: Self, b: Self) -> f64 {
        (a.x - self.x) * (b.y - self.y) - (a.y - self.y) * (b.x - self.x)
    }

    /// A key for hashing and sorting, equal for equal points.
    #[inline]
    pub(crate) fn key(self) -> (u64, u64) {
        ((self.x + 0.0).to_bits(), (self.y + 0.0).to_bits())
    }

    /// Whether it lies in or on a box that [`Self::bounds`] gave.
    #[inline]
    pub(crate) fn is_within(self, (low, high): (Self, Self)) -> bool {
        (low.x..=high.x).contains(&self.x) && (low.y..=high.y).contains(&self.y)
    }

    /// The bounding box of some points, as its north-west and south-east corners.
    #[inline]
    pub(crate) fn bounds(points: impl IntoIterator<Item = Self>) -> Option<(Self, Self)> {
        points.into_iter().map(|point| (point, point)).reduce(|(low, high), (point, _)| {
            (
                Self::new(low.x.min(point.x), low.y.min(point.y)),
                Self::new(high.x.max(point.x), high.y.max(point.y)),
            )
        })
    }
}
