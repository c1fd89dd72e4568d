//! What the games' generated pictures share: grey levels, normals, colour maps and flags.

use std::sync::LazyLock;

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
const PALE: Color = Color::rgb(236, 234, 226);
const GOLD: Color = Color::rgb(236, 200, 84);
/// The number of designs that [`flag_field`] knows.
const DESIGNS: u32 = 9;
/// A pixel is the mean of this many samples across and down, which smooths slanted edges.
const SAMPLES: u32 = 3;

/// Converts a height in metres to a grey level. `sea` is the sea's level. The curve gives lowlands
/// more levels than highlands.
#[inline]
pub(crate) fn level_of(metres: f32, sea: f32) -> f32 {
    let shore = sea + SHORE_STEP;
    match metres > 0.0 {
        true => shore + (PEAK - shore) * curve(metres / PEAK_METRES),
        false => sea - 1.0 - 60.0 * (-metres / PEAK_METRES).sqrt(),
    }
}

/// A share of the peaks' height to the power of 0.8. A map has millions, so a table gives most.
#[inline]
fn curve(share: f32) -> f32 {
    const STEPS: f32 = 2048.0;
    static BY_ROOT: LazyLock<Vec<f32>> = LazyLock::new(|| {
        (0..3000_u16).map(|step| libm::powf(f32::from(step) / STEPS, 1.6)).collect()
    });
    let at = share.sqrt() * STEPS;
    match BY_ROOT.get(at as u32 as usize..) {
        Some(&[low, high, ..]) => low + (high - low) * (at - (at as u32) as f32),
        _ => libm::powf(share, 0.8),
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
    let mut bitmap = Bmp::new(size, Some(&bmp::full_palette(palette)));
    bitmap.fill_rows(&|y, row| {
        row.iter_mut().enumerate().for_each(|(x, pixel)| *pixel = index(x as u32, y));
    });
    bitmap.into_bytes()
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
    Ok(bitmap.into_bytes())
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
#[inline]
pub(crate) fn lit(color: Color, amount: f32) -> Color {
    color.mix(if amount > 0.0 { Color::WHITE } else { Color::BLACK }, amount.abs().min(1.0))
}

/// Blends the flat tints of the ground into each other, and adds noise.
pub(crate) fn land_colors(tints: &Image, seed: u32) -> Image {
    let size = tints.size();
    let (soft, mottle) = (
        tints.resize(size.divided(4)).resize(size),
        Noise::new(size, 7.0, 3, seed).rows(size.width),
    );
    let mut colors = vec![0; size.pixels() * 3];
    parallel::rows(&mut colors, size.width as usize * 3, |y, row| {
        let (y, pixels) = (y as u32, row.as_chunks_mut::<3>().0);
        for (x, (pixel, mottle)) in (0..).zip(pixels.iter_mut().zip(mottle(y))) {
            let (blended, flat) = (soft.get(x, y), tints.get(x, y));
            let tint = if blended == flat { flat } else { blended.mix(flat, 0.25) };
            pixel.copy_from_slice(&lit(tint, 0.05 * mottle).0[..3]);
        }
    });
    Image::from_raw(size, 3, colors).expect("the buffer was made for this size")
}

/// Which of three colours a design has at a point. `x` runs from 0 to 1.5, and `y` from 0 to 1.
fn flag_field(design: u32, x: f32, y: f32, aspect: f32) -> usize {
    let (east, south) = ((x - 0.75).abs(), (y - 0.5).abs());
    let bands = |at: f32| ((at * 3.0) as usize).min(2);
    match design {
        0 => bands(x / 1.5),
        1 => bands(y),
        2 => usize::from((x - 0.55).abs() < 0.1 || south < 0.1),
        3 => usize::from((east * aspect / 1.5).powi(2) + south * south < 0.08),
        4 => usize::from((east / 1.5 - south).abs() < 0.09),
        5 if x < 0.65 - 1.3 * south => 1,
        5 => 2 * usize::from(y > 0.5),
        6 if (x / 1.5 + y - 1.0).abs() < 0.16 => 1,
        6 => 2 * usize::from(x / 1.5 + y > 1.0),
        7 if x < 0.6 && y < 0.6 => 2,
        7 => (y * 5.0) as usize % 2,
        _ => usize::from(east / 0.5 + south / 0.36 < 1.0),
    }
}

/// Draws a flag as an uncompressed TGA file. It has 24 bits, or 32 with `alpha`. The colour also
/// chooses the design.
pub(crate) fn flag([width, height]: [u8; 2], color: [u8; 3], alpha: bool) -> Vec<u8> {
    let [red, green, blue] = color;
    let main = Color::rgb(red, green, blue);
    let number = u32::from_le_bytes([red, green, blue, 0]).wrapping_mul(2_654_435_761) >> 16;
    let second = match u32::from(red) + 2 * u32::from(green) {
        520.. => lit(main, -0.7),
        ..360 if (number / DESIGNS).is_multiple_of(2) => GOLD,
        _ => PALE,
    };
    let colors = [main, second, lit(main, -0.45)];
    let (bytes, alpha_bits) = if alpha { (4, 8) } else { (3, 0) };
    let mut file = vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    file.extend([width, 0, height, 0, bytes * 8, alpha_bits]);
    let aspect = f32::from(width) / f32::from(height);
    let share = |pixel: u8, sample: u32, side: u8| {
        (f32::from(pixel) + (sample as f32 + 0.5) / SAMPLES as f32) / f32::from(side)
    };
    for row in (0..height).rev() {
        for column in 0..width {
            let mut sums = [0_u32; 4];
            for sample in 0..SAMPLES * SAMPLES {
                let x = 1.5 * share(column, sample % SAMPLES, width);
                let y = share(row, sample / SAMPLES, height);
                let Color(channels) = colors[flag_field(number % DESIGNS, x, y, aspect)];
                for (sum, value) in sums.iter_mut().zip(channels) {
                    *sum += u32::from(value);
                }
            }
            let [red, green, blue, _] = sums.map(|sum| (sum / (SAMPLES * SAMPLES)) as u8);
            file.extend(&[blue, green, red, u8::MAX][..bytes.into()]);
        }
    }
    file
}
