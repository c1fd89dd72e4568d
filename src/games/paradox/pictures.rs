//! What the games' generated pictures share: grey levels, normals, colour maps and flags.

use crate::diagnostic::{Diagnostic, Result};
use crate::parallel;
use crate::raster::bmp::{self, Bmp};
use crate::raster::noise::Noise;
use crate::raster::{Color, Heights, Image, Labels, Size, Surface};

/// A shore lies this many grey levels above the sea.
pub(crate) const SHORE_STEP: f32 = 2.0;
/// Land this high, in metres, has the level [`PEAK`].
const PEAK_METRES: f32 = 6000.0;
const PEAK: f32 = 235.0;
/// How much a normal tilts for a rise of one level per pixel. The value matches published mods.
const NORMAL_STRENGTH: f32 = 10.0 / 127.5;
/// The colour of water at each grey level.
const WATER: [(f32, Color); 4] = [
    (30.0, Color::rgb(8, 38, 60)),
    (70.0, Color::rgb(10, 58, 80)),
    (88.0, Color::rgb(18, 88, 108)),
    (94.0, Color::rgb(40, 120, 130)),
];

/// Converts a height in metres to a grey level. `sea` is the sea's level. The curve gives lowlands
/// more levels than highlands.
pub(crate) fn level_of(metres: f32, sea: f32) -> f32 {
    let shore = sea + SHORE_STEP;
    match metres > 0.0 {
        true => shore + (PEAK - shore) * libm::powf(metres / PEAK_METRES, 0.8),
        false => sea - 1.0 - 60.0 * (-metres / PEAK_METRES).sqrt(),
    }
}

/// The height in metres of land at a grey level.
pub(crate) fn metres_of(level: f32, sea: f32) -> f32 {
    let shore = sea + SHORE_STEP;
    PEAK_METRES * libm::powf((level - shore).max(0.0) / (PEAK - shore), 1.25)
}

/// Encodes an 8-bit BMP file. An index that the palette lacks is grey.
pub(crate) fn indexed(
    size: Size,
    palette: &[(u8, [u8; 3])],
    index: impl Fn(u32, u32) -> u8 + Sync,
) -> Vec<u8> {
    let rows: Vec<Vec<u8>> = parallel::times(size.height as usize, |y| {
        (0..size.width).map(|x| index(x, y as u32)).collect()
    });
    let mut bitmap = Bmp::new(size, Some(&bmp::full_palette(palette)));
    (0..).zip(rows).for_each(|(y, row)| bitmap.row_mut(y).copy_from_slice(&row));
    bitmap.bytes().to_vec()
}

/// An 8-bit BMP file whose indices are these labels.
pub(crate) fn of_labels(indices: &Labels, palette: &[[u8; 3]]) -> Result<Vec<u8>> {
    let mut bitmap = Bmp::new(indices.size(), Some(palette));
    for (y, start, end, label) in indices.all_spans() {
        let index = u8::try_from(label).map_err(|_| {
            let message = format!("an 8-bit bitmap cannot hold the index {label}");
            Diagnostic::error("RECIPE_ARGUMENT", message)
                .at_pixel(start, y)
                .remedy("use the indices 0 to 255")
        })?;
        bitmap.row_mut(y)[start as usize..end as usize].fill(index);
    }
    Ok(bitmap.bytes().to_vec())
}

/// The picture in `world_normal.bmp`, at half the size of the grey levels.
pub(crate) fn normals(levels: &Heights) -> Image {
    levels.resize(levels.size().divided(2)).normals(NORMAL_STRENGTH, Surface::Cylinder)
}

/// Encodes `world_normal.bmp`.
pub(crate) fn normal_map(levels: &Heights) -> Result<Vec<u8>> {
    normals(levels).to_bmp()
}

/// The colours of the water, at half the size of the grey levels.
pub(crate) fn water_colors(levels: &Heights) -> Image {
    levels.resize(levels.size().divided(4)).resize(levels.size().divided(2)).colorize(&WATER)
}

/// Lightens a colour, or darkens it if `amount` is negative.
pub(crate) fn lit(color: Color, amount: f32) -> Color {
    color.mix(if amount > 0.0 { Color::WHITE } else { Color::BLACK }, amount.abs().min(1.0))
}

/// Blends the flat tints of the ground into each other, and adds noise.
pub(crate) fn land_colors(tints: &Image, seed: u32) -> Image {
    let size = tints.size();
    let (soft, mottle) =
        (tints.resize(size.divided(4)).resize(size), Noise::new(size, 7.0, 3, seed));
    Image::from_fn(size, |x, y| {
        lit(soft.get(x, y).mix(tints.get(x, y), 0.25), 0.05 * mottle.at(x, y))
    })
}

/// Draws a flag of three bands as an uncompressed TGA file. It has 24 bits, or 32 with `alpha`.
pub(crate) fn flag([width, height]: [u8; 2], color: [u8; 3], alpha: bool) -> Vec<u8> {
    const PALE: Color = Color::rgb(230, 230, 230);
    let (bytes, alpha_bits) = if alpha { (4, 8) } else { (3, 0) };
    let mut file = vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    file.extend([width, 0, height, 0, bytes * 8, alpha_bits]);
    let (is_upright, main) = (color[0].is_multiple_of(2), Color::rgb(color[0], color[1], color[2]));
    let bands = [main, PALE, if color[1].is_multiple_of(2) { main } else { lit(main, -0.5) }];
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        let (at, side) = if is_upright { (x, width) } else { (y, height) };
        let [red, green, blue, _] = bands[(usize::from(at) * 3 + 1) / usize::from(side)].0;
        file.extend(&[blue, green, red, u8::MAX][..bytes.into()]);
    }
    file
}
