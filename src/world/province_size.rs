//! The bounds on the size of a province.

use crate::raster::Size;

/// The smallest target size of a province. It leaves a margin, so that few come out too small.
pub(super) const SMALLEST: f32 = 48.0;

/// The greatest extent of a province along a side of the map: an eighth of the side, but at least
/// 32 pixels.
pub(super) fn longest(side: u32) -> u32 {
    (side / 8).max(32)
}

/// The largest target size at which provinces mostly stay within an eighth of the map.
pub(super) fn largest(map: Size) -> f32 {
    let side = longest(map.width.min(map.height)) as f32 / 1.5;
    side * side
}

/// Clamps a requested province size to the supported range.
pub(super) fn usual(map: Size, pixels: f64) -> f32 {
    (pixels as f32).clamp(SMALLEST, largest(map))
}
