//! Pictures of a map, and the operations that work on whole ones.
//!
//! Row 0 is the top. An [`Image`] holds colours, a [`Mask`] one bit a pixel, [`Labels`] a number a
//! pixel in runs, and [`Heights`] a measurement a pixel.

pub(crate) mod bmp;
pub(crate) mod brush;
pub(crate) mod cluster;
mod color;
pub(crate) mod dds;
mod decode;
pub(crate) mod drainage;
mod flatten;
mod geotiff;
mod heights;
mod image;
mod labels;
mod mask;
mod nearest;
pub(crate) mod noise;
mod pieces;
pub(crate) mod png;
mod resample;
mod smooth;
#[cfg(test)]
pub(crate) mod tests;
mod two_tone;
mod window;

use std::fmt;

use serde::{Deserialize, Serialize};

pub(crate) use self::image::Image;
pub(crate) use color::Color;
pub(crate) use decode::refuse_lossy;
pub(crate) use geotiff::{Fit, Sidecars};
pub(crate) use heights::{Heights, Units};
pub(crate) use labels::{Labels, Run};
pub(crate) use labels::{common_prefix, overlaps, push_run};
pub(crate) use mask::Mask;
pub(crate) use pieces::Piece;
pub(crate) use two_tone::Side;
pub(crate) use window::{Distances, Window};

use crate::diagnostic::{Diagnostic, Result};
use crate::geo::Point;

const MAX_SIDE: u32 = 65_536;
const MAX_PIXELS: u64 = 32_768 * 16_384;

/// The surface that a picture represents, which decides how its edges join and how distance is
/// measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Surface {
    /// The whole Earth. East joins west; distances are great-circle kilometres.
    #[default]
    Globe,
    /// East joins west; distances are pixels.
    Cylinder,
    /// Nothing joins; distances are pixels.
    Flat,
}

impl Surface {
    /// Whether the east edge joins the west edge.
    pub fn wraps(self) -> bool {
        self != Self::Flat
    }
}

/// A picture's width and height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Size {
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl Size {
    /// A size that is neither empty nor too large to work on.
    pub fn new(width: u32, height: u32) -> Result<Self> {
        let size = Self { width, height };
        let sides = 1..=MAX_SIDE;
        if sides.contains(&width)
            && sides.contains(&height)
            && u64::from(width) * u64::from(height) <= MAX_PIXELS
        {
            return Ok(size);
        }
        Err(Diagnostic::error("PICTURE_SIZE", format!("a picture cannot be {size} pixels")).remedy(
            format!("use 1 to {MAX_SIDE} pixels a side, and no more in all than 32768x16384"),
        ))
    }

    /// The number of pixels.
    pub fn pixels(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// Width over height.
    pub fn aspect(self) -> f64 {
        f64::from(self.width) / f64::from(self.height)
    }

    /// The pixel that holds a point, or the nearest one.
    #[inline]
    pub fn pixel(self, point: Point) -> (u32, u32) {
        let cell = |at: f64, count: u32| ((at * f64::from(count)) as u32).min(count - 1);
        (cell(point.x, self.width), cell(point.y, self.height))
    }

    /// The middle of a pixel.
    #[inline]
    pub fn center(self, x: u32, y: u32) -> Point {
        let middle = |at: u32, count: u32| (f64::from(at) + 0.5) / f64::from(count);
        Point::new(middle(x, self.width), middle(y, self.height))
    }

    /// Divides both sides, keeping each at least 1.
    pub(crate) fn divided(self, divisor: u32) -> Self {
        Self { width: (self.width / divisor).max(1), height: (self.height / divisor).max(1) }
    }

    #[inline]
    pub(crate) fn index(self, x: u32, y: u32) -> usize {
        y as usize * self.width as usize + x as usize
    }

    /// Wraps or clamps `x` to a valid column.
    #[inline]
    pub(crate) fn column(self, x: i64, surface: Surface) -> u32 {
        let width = i64::from(self.width);
        match x {
            _ if (0..width).contains(&x) => x as u32,
            _ if surface.wraps() => x.rem_euclid(width) as u32,
            _ => x.clamp(0, width - 1) as u32,
        }
    }

    /// The row nearest to `y`, which may lie past either edge.
    #[inline]
    pub(crate) fn row(self, y: i64) -> u32 {
        y.clamp(0, i64::from(self.height) - 1) as u32
    }

    pub(crate) fn expect_same(self, other: Self) -> Result<()> {
        if self == other {
            return Ok(());
        }
        Err(Diagnostic::error(
            "PICTURE_SIZE",
            format!("one picture is {self} pixels and the other is {other}"),
        )
        .remedy("resize one of them"))
    }

    /// Checks that a window of this size with its top left at `x`, `y` fits in `whole`.
    pub(crate) fn expect_inside(self, x: u32, y: u32, whole: Self) -> Result<()> {
        if x.saturating_add(self.width) <= whole.width
            && y.saturating_add(self.height) <= whole.height
        {
            return Ok(());
        }
        Err(Diagnostic::error(
            "PICTURE_SIZE",
            format!("{self} pixels from {x},{y} reach outside a picture of {whole}"),
        )
        .remedy("choose a smaller part"))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
