//! Seeded noise that is the same on every machine.

/// The strength of the first octave, and that of each other relative to the one before.
const FIRST_WEIGHT: f32 = 0.7;
const GAIN: f32 = 0.55;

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
        let (mut sum, mut weight) = (0.0, FIRST_WEIGHT);
        for octave in 0..self.octaves {
            let ((column, across), (row, down)) = (self.split(x, octave), self.split(y, octave));
            let side = |column: u32| self.side(octave, column % (self.cells << octave), row);
            sum += weight * within(side(column), side(column + 1), across, down);
            weight *= GAIN;
        }
        sum
    }

    /// Returns a function that gives the values of [`Self::at`] for the first `width` pixels of a
    /// row, many times quicker.
    pub fn rows(self, width: u32) -> impl Fn(u32) -> Vec<f32> + Sync {
        let splits = |octave| Vec::from_iter((0..width).map(|x| self.split(x, octave)));
        let octaves: Vec<_> = (0..self.octaves).map(splits).collect();
        move |y| {
            let (mut sums, mut weight) = (vec![0.0; width as usize], FIRST_WEIGHT);
            for (octave, splits) in (0..).zip(&octaves) {
                let ((row, down), last) = (self.split(y, octave), self.split(width, octave).0);
                let columns = (0..self.cells << octave).cycle().take(last as usize + 2);
                let sides: Vec<_> = columns.map(|column| self.side(octave, column, row)).collect();
                for (sum, &(column, across)) in sums.iter_mut().zip(splits) {
                    let column = column as usize;
                    *sum += weight * within(sides[column], sides[column + 1], across, down);
                }
                weight *= GAIN;
            }
            sums
        }
    }

    /// The values at the top and the bottom of the west side of a cell.
    #[inline]
    fn side(self, octave: u32, column: u32, row: u32) -> [f32; 2] {
        let (period, seed) =
            (self.cells << octave, self.seed.wrapping_mul(31).wrapping_add(octave));
        [row, row + 1]
            .map(|row| scatter(column, if self.is_square { row % period } else { row }, seed))
    }

    /// The cell of an octave's grid that holds a pixel, and the eased share of the way across it.
    /// Each octave is shifted, so that their grids do not line up.
    #[inline]
    fn split(self, at: u32, octave: u32) -> (u32, f32) {
        let at = at as f32 * (self.cells_a_pixel * (1 << octave) as f32) + 0.37 * octave as f32;
        let part = at - (at as u32) as f32;
        (at as u32, part * part * (3.0 - 2.0 * part))
    }
}

/// The noise at a place between two sides of a cell.
#[inline]
fn within(west: [f32; 2], east: [f32; 2], across: f32, down: f32) -> f32 {
    let along = |end: usize| west[end] * (1.0 - across) + east[end] * across;
    along(0) * (1.0 - down) + along(1) * down
}
