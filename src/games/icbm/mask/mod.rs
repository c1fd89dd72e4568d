//! Water and land masks as the game holds them: closed outlines on the sphere.

mod coast;
mod drawing;
mod paths;
mod seam;

use serde::{Deserialize, Serialize};

pub(crate) use coast::Coast;
#[cfg(feature = "cli")]
pub(crate) use drawing::Layout;
pub(crate) use drawing::{Tracing, is_our_drawing};
pub(crate) use paths::{Navigation, Passable, Route};

use super::rules;
use super::sphere::Vector;
use crate::diagnostic::Result;
use crate::geo::Point;
use crate::raster::{Labels, Size, Surface};

/// The heights that a mask's grid may have.
const HEIGHTS: std::ops::RangeInclusive<u32> = 32..=16_384;

/// The outlines of one mask. An edge is the shorter great-circle arc between its ends, so rings can
/// cross the date line, and a polar cap is one ring round the globe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Outlines {
    /// Rows of the grid, which has twice as many columns.
    height: u32,
    /// Land lies to the left of each ring, with north up.
    rings: Vec<Vec<Point>>,
    pole_is_land: bool,
}

/// The size of a grid over the globe with this many columns.
pub(crate) fn globe(width: u32) -> Result<Size> {
    Size::new(width, width / 2)
}

fn check_height(height: u32) -> Result<u32> {
    if HEIGHTS.contains(&height) {
        return Ok(height);
    }
    let error = rules::SETTING.say(format!("a mask cannot be {height} pixels high"));
    Err(error.remedy(format!("use a height from {} to {}", HEIGHTS.start(), HEIGHTS.end())))
}

fn arcs(ring: &[Point]) -> impl Iterator<Item = [Vector; 2]> + Clone {
    let mut places = ring.iter().chain(ring.first()).map(|&point| Vector::at(point));
    let first = places.next().unwrap_or_default();
    places.scan(first, |from, to| Some([std::mem::replace(from, to), to]))
}

impl Outlines {
    /// Orients each ring so that land lies to its left.
    fn new(height: u32, mut rings: Vec<Vec<Point>>, pole_is_land: bool) -> Self {
        rings.retain(|ring| ring.len() > 2);
        let coast = Coast::new(rings.iter().flat_map(|ring| arcs(ring)), pole_is_land);
        for ring in &mut rings {
            let longest = arcs(ring).min_by(|[a, b], [c, d]| a.dot(*b).total_cmp(&c.dot(*d)));
            if longest.is_some_and(|edge| !coast.has_land_on_left(edge)) {
                ring[1..].reverse();
            }
        }
        Self { height, rings, pole_is_land }
    }

    pub fn height(&self) -> u32 {
        self.height
    }

    pub fn width(&self) -> u32 {
        2 * self.height
    }

    /// The same outlines, with land and water swapped.
    pub fn inverted(self) -> Self {
        Self::new(self.height, self.rings, !self.pole_is_land)
    }

    /// The same outlines with the grid size rounded up to a power of two, as a quadtree requires.
    pub fn on_square_grid(&self) -> Self {
        Self { height: self.height.next_power_of_two(), ..self.clone() }
    }

    #[cfg(feature = "cli")]
    pub fn rings(&self) -> &[Vec<Point>] {
        &self.rings
    }

    pub fn vertex_count(&self) -> usize {
        self.rings.iter().map(Vec::len).sum()
    }

    /// The edges, ring after ring.
    pub fn edges(&self) -> impl Iterator<Item = [Vector; 2]> {
        self.rings.iter().flat_map(|ring| arcs(ring))
    }

    /// Builds a spatial index for repeated queries.
    pub fn coast(&self) -> Coast {
        Coast::new(self.edges(), self.pole_is_land)
    }

    /// Rasterizes the mask, with 1 for land and 0 for water.
    pub fn land(&self, size: Size) -> Labels {
        self.to_shapes().rasterize(size, Surface::Flat)
    }
}

#[cfg(test)]
mod tests;
