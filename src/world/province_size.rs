//! The bounds on the size of a province.

use crate::raster::Size;

/// No province is meant to be smaller than this, so that few come out too small.
pub(super) const SMALLEST: f32 = 48.0;

/// How far a province may reach along a side of the map: an eighth, if that is not too little.
pub(super) fn longest(side: u32) -> u32 {
    (side / 8).max(32)
}

/// The pixels of the largest provinces that mostly stay within an eighth of the map.
pub(super) fn largest(map: Size) -> f32 {
    let side = longest(map.width.min(map.height)) as f32 / 1.5;
    side * side
}

/// The pixels that provinces get when so many are asked for.
pub(super) fn usual(map: Size, pixels: f64) -> f32 {
    (pixels as f32).clamp(SMALLEST, largest(map))
}
