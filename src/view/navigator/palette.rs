//! Colours that sit well together, and keep land apart from water.

use super::{Layer, of_cell};
use crate::raster::Color;

pub(crate) const LAND: Color = Color::rgb(222, 218, 205);
pub(crate) const SEA: Color = Color::rgb(62, 112, 160);
pub(crate) const LAKE: Color = Color::rgb(112, 166, 204);
pub(super) const VOID: Color = Color::rgb(255, 0, 200);
pub(super) const INK: Color = Color::rgb(22, 30, 42);

/// The tints of a printed atlas. None is blue.
const TINTS: [Color; 10] = [
    Color::rgb(236, 208, 142),
    Color::rgb(176, 203, 144),
    Color::rgb(229, 168, 146),
    Color::rgb(196, 178, 210),
    Color::rgb(150, 196, 172),
    Color::rgb(240, 226, 178),
    Color::rgb(222, 172, 186),
    Color::rgb(206, 180, 144),
    Color::rgb(208, 214, 140),
    Color::rgb(238, 184, 128),
];

/// Desaturates and lightens a mod's colour, so that borders and names show on it.
pub(crate) fn muted(color: [u8; 3]) -> Color {
    let [r, g, b] = color;
    let grey = ((u16::from(r) + 2 * u16::from(g) + u16::from(b)) / 4) as u8;
    Color::rgb(r, g, b).mix(Color::rgb(grey, grey, grey), 0.2).mix(Color::rgb(236, 228, 210), 0.33)
}

/// A tint that is always the same for one name.
pub(crate) fn tint_of(name: &str) -> Color {
    let [first, second, depth, ..] = *blake3::hash(name.as_bytes()).as_bytes();
    let [first, second] = [first, second].map(|byte| TINTS[usize::from(byte) % TINTS.len()]);
    let Color([r, g, b, _]) = first.mix(second, 0.3);
    // Moving away from white deepens a tint without turning it grey.
    let [r, g, b] = [r, g, b]
        .map(|channel| channel - ((255 - u16::from(channel)) * u16::from(depth) / 400) as u8);
    Color::rgb(r, g, b)
}

/// A colour that is always the same for one name, from a wider range than the tints.
pub(crate) fn hue_of(name: &str) -> Color {
    let [red, green, blue, ..] = *blake3::hash(name.as_bytes()).as_bytes();
    muted([red, green, blue]).mix(tint_of(name), 0.25)
}

/// A shade of blue that varies slightly with `tint`, for sea classes.
pub(crate) fn sea_shade(tint: Color) -> Color {
    let Color([r, g, b, _]) = tint;
    let shift = |base: u8, by: u8| (i32::from(base) + (i32::from(by) - 170) / 6) as u8;
    Color::rgb(shift(SEA.0[0], b), shift(SEA.0[1], g), shift(SEA.0[2], r))
}

/// Picks a tint for each class of a layer, different from its neighbours' while there are enough
/// tints. `borders` are pairs of cells that touch.
pub(crate) fn patchwork(
    layer: &Layer,
    borders: impl IntoIterator<Item = (u32, u32)>,
) -> Vec<Color> {
    let mut earlier = vec![Vec::new(); layer.classes.len()];
    for (a, b) in borders {
        let (a, b) = (of_cell(&layer.of_cell, a) as usize, of_cell(&layer.of_cell, b) as usize);
        if a != b && a.min(b) > 0 {
            earlier[a.max(b) - 1].push(a.min(b) - 1);
        }
    }
    let mut tints: Vec<usize> = Vec::new();
    for (class, neighbors) in earlier.iter().enumerate() {
        let taken = neighbors.iter().fold(0u32, |taken, &other| taken | 1 << tints[other]);
        let mut choices = (0..TINTS.len()).map(|step| (class + step) % TINTS.len());
        tints.push(choices.find(|tint| taken & 1 << tint == 0).unwrap_or(class % TINTS.len()));
    }
    tints.into_iter().map(|tint| TINTS[tint]).collect()
}
