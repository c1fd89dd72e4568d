//! Seeded noise that is the same on every machine.

/// Hashes a position and a seed to a number from −1 to 1.
#[inline]
pub(crate) fn scatter(x: u32, y: u32, seed: u32) -> f32 {
    let mut bits = x.wrapping_mul(0x85EB_CA6B)
        ^ y.wrapping_mul(0xC2B2_AE35)
        ^ seed.wrapping_add(1).wrapping_mul(0x27D4_EB2F);
    for shift in [15, 13] {
        bits = (bits ^ bits >> shift).wrapping_mul(0x2C1B_3C6D);
    }
    (bits >> 8) as f32 / (1 << 23) as f32 - 1.0
}

/// Smooth noise from about −1 to 1 over a picture. It tiles horizontally, and also vertically if
/// the picture is square.
#[derive(Clone, Copy)]
pub(crate) struct Noise {
    /// How many of the largest features fit across.
    cells: u32,
    cells_a_pixel: f32,
    octaves: u32,
    seed: u32,
    is_square: bool,
}

impl Noise {
    /// Features are about `feature` pixels wide; each further octave adds ones half as wide.
    pub fn new(size: super::Size, feature: f32, octaves: u32, seed: u32) -> Self {
        let cells = ((size.width as f32 / feature) as u32).max(1);
        Self {
            cells,
            cells_a_pixel: cells as f32 / size.width as f32,
            octaves,
            seed,
            is_square: size.width == size.height,
        }
    }

    #[inline]
    pub fn at(self, x: u32, y: u32) -> f32 {
        let (mut sum, mut weight) = (0.0, 0.7);
        for octave in 0..self.octaves {
            let (period, scale) = (self.cells << octave, self.cells_a_pixel * (1 << octave) as f32);
            let ((column, across), (row, down)) =
                (split(x, scale, octave), split(y, scale, octave));
            let seed = self.seed.wrapping_mul(31).wrapping_add(octave);
            let corner = |column: u32, row: u32| {
                scatter(column % period, if self.is_square { row % period } else { row }, seed)
            };
            let along =
                |row| corner(column, row) * (1.0 - across) + corner(column + 1, row) * across;
            sum += weight * (along(row) * (1.0 - down) + along(row + 1) * down);
            weight *= 0.55;
        }
        sum
    }

    /// The same values as [`Self::at`] for the first `width` pixels of a row, several times quicker.
    pub fn row(self, width: u32, y: u32) -> Vec<f32> {
        let (mut sums, mut weight) = (vec![0.0; width as usize], 0.7);
        for octave in 0..self.octaves {
            let (period, scale) = (self.cells << octave, self.cells_a_pixel * (1 << octave) as f32);
            let (row, down) = split(y, scale, octave);
            let rows = [row, row + 1].map(|row| if self.is_square { row % period } else { row });
            let seed = self.seed.wrapping_mul(31).wrapping_add(octave);
            let columns = (0..period).cycle().take(split(width, scale, octave).0 as usize + 2);
            let corners: Vec<_> =
                columns.map(|column| rows.map(|row| scatter(column, row, seed))).collect();
            for (x, sum) in sums.iter_mut().enumerate() {
                let (column, across) = split(x as u32, scale, octave);
                let (west, east) = (corners[column as usize], corners[column as usize + 1]);
                let along = |side: usize| west[side] * (1.0 - across) + east[side] * across;
                *sum += weight * (along(0) * (1.0 - down) + along(1) * down);
            }
            weight *= 0.55;
        }
        sums
    }
}

/// The cell of an octave's grid that holds a pixel, and the eased share of the way across it. Each
/// octave is shifted, so that their grids do not line up.
#[inline]
fn split(at: u32, scale: f32, octave: u32) -> (u32, f32) {
    let at = at as f32 * scale + 0.37 * octave as f32;
    let part = at - (at as u32) as f32;
    (at as u32, part * part * (3.0 - 2.0 * part))
}
