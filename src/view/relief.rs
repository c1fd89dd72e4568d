//! Shaded relief and the colours of the sea, for every picture of the ground.

use crate::raster::{Color, Heights, Surface};

/// The sea by its depth in metres.
const SEA: [(f32, Color); 5] = [
    (-5500.0, Color::rgb(48, 90, 134)),
    (-3500.0, Color::rgb(60, 108, 150)),
    (-900.0, Color::rgb(74, 128, 168)),
    (-160.0, Color::rgb(92, 148, 182)),
    (0.0, Color::rgb(128, 182, 202)),
];
pub(crate) const SHADOW: Color = Color::rgb(38, 40, 62);
pub(crate) const SUNLIGHT: Color = Color::rgb(255, 250, 226);
/// How strongly the sea floor is shaded, where land is 1.
const SEA_FLOOR: f32 = 0.1;

/// The colour of water whose floor is at this height in metres.
pub(crate) fn sea_color(metres: f32) -> Color {
    Color::on_scale(&SEA, metres)
}

/// Heights in metres at the size of a picture, lit from the north-west.
pub(crate) struct Relief<'a> {
    heights: &'a Heights,
    surface: Surface,
    /// Converts the rise per pixel to light, so that shading looks the same at any size.
    steepness: f32,
}

impl<'a> Relief<'a> {
    pub fn new(heights: &'a Heights, surface: Surface) -> Self {
        let steepness = (heights.size().pixels() as f32 / 2.0).sqrt() / 190_000.0;
        Self { heights, surface, steepness }
    }

    /// Lightens or darkens a colour by the slope at a pixel. A `strength` below 1 flattens the
    /// relief.
    #[inline]
    pub fn shade(&self, color: Color, x: u32, y: u32, strength: f32) -> Color {
        let (east, south) = self.heights.gradient(x, y, self.surface);
        let light = (east + south) * self.steepness * strength;
        let share = light.abs() / (light.abs() + 0.8);
        if light > 0.0 { color.mix(SUNLIGHT, 0.6 * share) } else { color.mix(SHADOW, 0.8 * share) }
    }

    /// The water at a pixel, with its floor showing faintly.
    pub fn water(&self, x: u32, y: u32) -> Color {
        self.shade(sea_color(self.heights.get(x, y)), x, y, SEA_FLOOR)
    }
}
