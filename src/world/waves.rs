//! Smooth noise that shows no grid.

use super::field::{Random, unit};
use crate::raster::{Heights, Size};

/// Noise from about −1 to 1 over a picture, which joins at its left and right edges. Unlike
/// [`crate::raster::noise::Noise`] it shows no grid, and can be read between pixels.
#[derive(Clone, Copy)]
pub(super) struct Waves {
    period: u32,
    scale: f32,
    octaves: u32,
    /// The strength of each octave, relative to the one before.
    gain: f32,
    seed: u32,
}

impl Waves {
    /// The largest features are `feature` of a [`unit`] wide. Octaves under two pixels are left
    /// out.
    pub fn new(size: Size, feature: f32, octaves: u32, random: &mut Random) -> Self {
        let pixels = feature * unit(size);
        let period = ((size.width as f32 / pixels).round() as u32).max(1);
        let octaves = octaves.min((pixels as u32).max(2).ilog2());
        let seed = random.below(1 << 24) as u32;
        Self { period, scale: period as f32 / size.width as f32, octaves, gain: 0.5, seed }
    }

    /// Sets the gain, for stronger or weaker detail than the usual 0.5.
    pub fn rough(self, gain: f32) -> Self {
        Self { gain, ..self }
    }

    /// A coordinate in cells of the first octave.
    #[inline]
    fn first(self, at: f32) -> f32 {
        at * self.scale + self.period as f32
    }

    /// The slopes at the corners of a cell of an octave: top left, top right, and the two below.
    #[inline]
    fn corners(self, octave: u32, column: u32, row: u32) -> Corners {
        let (period, seed) = (self.period << octave, self.seed + octave * 7919);
        let left = column % period;
        let right = if left + 1 == period { 0 } else { left + 1 };
        let slope = |column: u32, row: u32| {
            let mut bits = column.wrapping_mul(0x85EB_CA6B) ^ row.wrapping_mul(0xC2B2_AE35);
            bits = (bits ^ bits >> 15).wrapping_add(seed).wrapping_mul(0x2C1B_3C6D);
            bits = (bits ^ bits >> 13).wrapping_mul(0x27D4_EB2F);
            (f32::from((bits >> 24) as i8), f32::from((bits >> 16) as i8))
        };
        [slope(left, row), slope(right, row), slope(left, row + 1), slope(right, row + 1)]
    }

    #[inline]
    pub fn at(self, x: f32, y: f32) -> f32 {
        let (mut x, mut y, mut sum, mut weight) = (self.first(x), self.first(y), 0.0, 2.0);
        for octave in 0..self.octaves {
            let (column, row) = (x as u32, y as u32);
            let corners = self.corners(octave, column, row);
            sum += weight * within(&corners, x - column as f32, y - row as f32);
            (x, y, weight) = (x * 2.0 + SHIFT.0, y * 2.0 + SHIFT.1, weight * self.gain);
        }
        sum
    }

    /// Prepares to read whole rows of `width` pixels, `east` of the pixels' columns.
    pub fn rows(self, width: u32, east: f32) -> WaveRows {
        let mut places: Vec<_> = (0..width).map(|x| self.first(x as f32 + east)).collect();
        let mut octaves = Vec::new();
        for _ in 0..self.octaves {
            let cells = places.chunk_by(|a, b| *a as u32 == *b as u32);
            let across = places.iter().map(|&x| x - (x as u32) as f32);
            octaves.push(Octave {
                cells: cells.map(|cell| (cell[0] as u32, cell.len())).collect(),
                across: across.collect(),
            });
            places.iter_mut().for_each(|x| *x = *x * 2.0 + SHIFT.0);
        }
        WaveRows { waves: self, octaves }
    }

    /// The noise at each pixel, or at this offset from it.
    pub fn field(self, size: Size, (east, south): (f32, f32)) -> Heights {
        let rows = self.rows(size.width, east);
        Heights::from_rows(size, &|y, row| rows.add(y as f32 + south, row))
    }
}

/// Each octave is shifted, so that their grids do not line up.
const SHIFT: (f32, f32) = (0.37, 0.61);

type Corners = [(f32, f32); 4];

/// The noise at a place in a cell. Both coordinates run from 0 to 1.
#[inline]
fn within(corners: &Corners, across: f32, down: f32) -> f32 {
    let rise = |corner: usize, east: f32, south: f32| {
        (corners[corner].0 * east + corners[corner].1 * south) / 128.0
    };
    let ease = |part: f32| part * part * (3.0 - 2.0 * part);
    let mix = |a: f32, b: f32, part: f32| a + (b - a) * ease(part);
    let along = |left: usize, south: f32| {
        mix(rise(left, across, south), rise(left + 1, across - 1.0, south), across)
    };
    mix(along(0, down), along(2, down - 1.0), down)
}

struct Octave {
    /// The cells that a row crosses, each with its column and its number of pixels.
    cells: Vec<(u32, usize)>,
    /// How far across its cell each pixel lies.
    across: Vec<f32>,
}

/// Gives the values of [`Waves::at`] a row at a time, which is many times quicker.
pub(super) struct WaveRows {
    waves: Waves,
    octaves: Vec<Octave>,
}

impl WaveRows {
    fn add(&self, y: f32, sums: &mut [f32]) {
        let (mut y, mut weight) = (self.waves.first(y), 2.0);
        for (number, octave) in (0..).zip(&self.octaves) {
            let (row, mut start) = (y as u32, 0);
            let down = y - row as f32;
            for &(column, length) in &octave.cells {
                let corners = self.waves.corners(number, column, row);
                let places = &octave.across[start..][..length];
                for (sum, &across) in sums[start..][..length].iter_mut().zip(places) {
                    *sum += weight * within(&corners, across, down);
                }
                start += length;
            }
            (y, weight) = (y * 2.0 + SHIFT.1, weight * self.waves.gain);
        }
    }

    pub fn row(&self, y: u32) -> Vec<f32> {
        let mut sums = vec![0.0; self.octaves[0].across.len()];
        self.add(y as f32, &mut sums);
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_has_exactly_the_values_of_single_places() {
        let size = Size { width: 97, height: 41 };
        let waves = Waves::new(size, 0.4, 4, &mut Random::new(7, 1)).rough(0.6);
        let field = waves.field(size, (-1.3, 0.5));
        assert_eq!(field, Heights::from_fn(size, |x, y| waves.at(x as f32 - 1.3, y as f32 + 0.5)));
    }
}
