//! The game's globe: its unit vectors, its kilometres, and arcs between places.

use std::f64::consts::PI;
use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

use crate::geo::Point;

/// The game's globe is a little larger than the Earth: 20,480 km from pole to pole.
pub(crate) const KM_PER_RADIAN: f64 = 20_480.0 / PI;

/// The same place with x from 0 up to, but not including, 1.
#[inline]
pub(crate) fn wrapped(point: Point) -> Point {
    Point::new(point.x.rem_euclid(1.0) % 1.0, point.y)
}

/// The distance between two points in the game's kilometres.
#[inline]
pub(crate) fn km(from: Point, to: Point) -> f64 {
    from.angle_to(to) * KM_PER_RADIAN
}

/// The line between two places on the flat map, past its edge if that way is shorter.
#[inline]
pub(crate) fn short_line(from: Point, to: Point) -> Vec<Point> {
    vec![from, Point::new(to.x + (from.x - to.x).round(), to.y)]
}

/// A direction in the game's frame, where north is −Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Vector(pub [f64; 3]);

impl Vector {
    pub const NORTH: Self = Self([0.0, 0.0, -1.0]);

    #[inline]
    pub fn at(point: Point) -> Self {
        let [x, y, z] = point.unit();
        Self([x, y, -z])
    }

    #[inline]
    pub fn point(self) -> Point {
        let [x, y, z] = self.0;
        wrapped(Point::from_unit([x, y, -z]))
    }

    #[inline]
    pub fn from_stored(stored: [f32; 3]) -> Self {
        Self(stored.map(f64::from))
    }

    #[inline]
    pub fn stored(self) -> [f32; 3] {
        self.0.map(|part| part as f32)
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        a * x + b * y + c * z
    }

    #[inline]
    pub fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    #[inline]
    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    #[inline]
    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(f64::MIN_POSITIVE))
    }

    /// The angle to another point, in radians.
    #[inline]
    pub fn angle(self, other: Self) -> f64 {
        libm::atan2(self.cross(other).length(), self.dot(other))
    }

    /// The heading from here to `target`: a unit vector along the surface.
    #[inline]
    pub fn heading(self, target: Self) -> Self {
        self.cross(target).cross(self).unit()
    }

    /// The heading at a right angle to the left of the direction to `target`, as seen on the map.
    #[inline]
    pub fn left_of(self, target: Self) -> Self {
        target.cross(self).unit()
    }

    /// The place `radians` from here on a heading.
    #[inline]
    pub fn step(self, heading: Self, radians: f64) -> Self {
        let (sin, cos) = libm::sincos(radians);
        (self * cos + heading * sin).unit()
    }
}

impl Add for Vector {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([a + x, b + y, c + z])
    }
}

impl Sub for Vector {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Vector {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        let [x, y, z] = self.0;
        Self([x * factor, y * factor, z * factor])
    }
}

/// The shorter arc between two points, as the normals of three planes: the arc's plane, and one
/// across each end.
#[derive(Clone, Copy)]
pub(crate) struct Way {
    pub normal: Vector,
    pub past_start: Vector,
    pub before_end: Vector,
}

impl Way {
    #[inline]
    pub fn new(from: Vector, to: Vector) -> Self {
        let normal = from.cross(to);
        Self { normal, past_start: normal.cross(from), before_end: to.cross(normal) }
    }

    #[inline]
    fn spans(&self, place: Vector) -> bool {
        self.past_start.dot(place) > 0.0 && self.before_end.dot(place) > 0.0
    }

    /// Where the arc crosses an edge, not normalized. An end exactly on the arc counts as lying on
    /// one side, so a chain of edges is never crossed twice at a vertex.
    #[inline]
    pub fn crossing(&self, [a, b]: [Vector; 2]) -> Option<Vector> {
        let (side_a, side_b) = (self.normal.dot(a), self.normal.dot(b));
        if (side_a > 0.0) == (side_b > 0.0) {
            return None;
        }
        Some(a * side_b.abs() + b * side_a.abs()).filter(|&place| self.spans(place))
    }
}

/// The place on an edge that is nearest to `place`.
#[inline]
pub(crate) fn nearest_on([a, b]: [Vector; 2], place: Vector) -> Vector {
    let way = Way::new(a, b);
    if way.spans(place) {
        let normal = way.normal.unit();
        (place - normal * normal.dot(place)).unit()
    } else if place.dot(a) >= place.dot(b) {
        a
    } else {
        b
    }
}
