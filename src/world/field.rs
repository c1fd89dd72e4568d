//! What the stages share: seeded random numbers, noise, and smooth fields on grids coarser than the
//! map.

use crate::order::Order;
use crate::parallel;
use crate::raster::noise::scatter;
use crate::raster::{Heights, Size, Surface};

/// The most cells of the grid on which water is followed downhill.
pub(super) const FINE: usize = 1_500_000;
/// The most cells of a field that changes slowly, such as rain.
pub(super) const COARSE: usize = 200_000;

/// Divides the map's size by the smallest whole number that leaves at most `cells` cells.
pub(super) fn grid(map: Size, cells: usize) -> Size {
    map.divided((map.pixels() as f64 / cells as f64).sqrt().ceil() as u32)
}

/// The length that features are measured in: the height of a 2:1 picture with as many pixels.
pub(super) fn unit(size: Size) -> f32 {
    (size.pixels() as f32 / 2.0).sqrt()
}

/// Rises smoothly from 0 at `from` to 1 at `to`. `to` may be less than `from`.
#[inline]
pub(super) fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// The value that `share` of the values are below, or 0 if there are none.
pub(super) fn quantile(values: &mut [f32], share: f64) -> f32 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    let at = ((values.len() as f64 * share) as usize).min(last);
    *values.select_nth_unstable_by(at, f32::total_cmp).1
}

/// Every column and row, from the top left.
pub(super) fn cells(size: Size) -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..size.height).flat_map(move |y| (0..size.width).map(move |x| (x, y)))
}

/// Blurs a field over about `radius` cells.
pub(super) fn blur(field: &Heights, radius: f32, surface: Surface) -> Heights {
    let (size, reach) = (field.size(), ((radius * 0.6).round() as i64).max(1));
    let (width, count) = (size.width as usize, (2 * reach + 1) as f64);
    let (mut values, mut across) = (field.values().to_vec(), vec![0.0; size.pixels()]);
    for _ in 0..2 {
        parallel::rows(&mut across, width, |y, new| {
            let old = &values[y * width..][..width];
            let at = |x: i64| f64::from(old[size.column(x, surface) as usize]);
            let mut sum: f64 = (-reach..=reach).map(at).sum();
            for (x, value) in (0..).zip(new) {
                *value = (sum / count) as f32;
                sum += at(x + reach + 1) - at(x - reach);
            }
        });
        let row = |y: i64| &across[size.row(y) as usize * width..][..width];
        let column = |x: usize| (-reach..=reach).map(|y| f64::from(row(y)[x])).sum();
        let mut sums: Vec<f64> = (0..width).map(column).collect();
        for (y, new) in (0..).zip(values.chunks_mut(width)) {
            let (entering, leaving) = (row(y + reach + 1), row(y - reach));
            for (((new, sum), &entering), &leaving) in
                new.iter_mut().zip(&mut sums).zip(entering).zip(leaving)
            {
                *new = (*sum / count) as f32;
                *sum += f64::from(entering) - f64::from(leaving);
            }
        }
    }
    Heights::from_values(size, values)
}

/// A seeded sequence of random numbers.
#[derive(Clone)]
pub(super) struct Random {
    seed: u32,
    stream: u32,
    throws: u32,
}

impl Random {
    /// Each `stream` of a seed is an independent sequence.
    pub fn new(seed: u32, stream: u32) -> Self {
        Self { seed, stream, throws: 0 }
    }

    /// A number from `low` up to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        self.throws += 1;
        low + (high - low) * (scatter(self.throws, self.stream, self.seed) + 1.0) / 2.0
    }

    /// An index below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.between(0.0, count as f32) as usize).min(count - 1)
    }
}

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

    #[inline]
    pub fn at(self, x: f32, y: f32) -> f32 {
        let turn = self.period as f32;
        let (mut x, mut y) = (x * self.scale + turn, y * self.scale + turn);
        let (mut sum, mut weight) = (0.0, 2.0);
        for octave in 0..self.octaves {
            let (period, seed) = (self.period << octave, self.seed + octave * 7919);
            let (column, row) = (x as u32, y as u32);
            let (across, down) = (x - column as f32, y - row as f32);
            let left = column % period;
            let right = if left + 1 == period { 0 } else { left + 1 };
            let slope = |column: u32, row: u32, east: f32, south: f32| {
                let mut bits = column.wrapping_mul(0x85EB_CA6B) ^ row.wrapping_mul(0xC2B2_AE35);
                bits = (bits ^ bits >> 15).wrapping_add(seed).wrapping_mul(0x2C1B_3C6D);
                bits = (bits ^ bits >> 13).wrapping_mul(0x27D4_EB2F);
                (f32::from((bits >> 24) as i8) * east + f32::from((bits >> 16) as i8) * south)
                    / 128.0
            };
            let ease = |part: f32| part * part * (3.0 - 2.0 * part);
            let mix = |a: f32, b: f32, part: f32| a + (b - a) * ease(part);
            let along = |row: u32, south: f32| {
                mix(slope(left, row, across, south), slope(right, row, across - 1.0, south), across)
            };
            sum += weight * mix(along(row, down), along(row + 1, down - 1.0), down);
            // Each octave is shifted, so that their grids do not line up.
            (x, y, weight) = (x * 2.0 + 0.37, y * 2.0 + 0.61, weight * self.gain);
        }
        sum
    }
}

/// A site that [`spread`] may choose: its position in pixels, and the caller's number for it.
pub(super) type Candidate = ((f32, f32), usize);

/// Chooses one site for each share, so that the number of sites around each is proportional to its
/// share. There must be at least as many sites as shares.
pub(super) fn spread(sites: &mut [Candidate], shares: &[f64], random: &mut Random) -> Vec<usize> {
    let count = sites.len() as f32;
    let sum = sites.iter().fold((0.0, 0.0), |sum, (at, _)| (sum.0 + at.0, sum.1 + at.1));
    let away = |site: &Candidate| (site.0.0 - sum.0 / count, site.0.1 - sum.1 / count);
    if shares.len() == 1 {
        let gap = |site: &Candidate| away(site).0.abs() + away(site).1.abs();
        let nearest = sites.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)).then(a.1.cmp(&b.1)));
        return Vec::from_iter(nearest.map(|site| site.1));
    }
    // Cut roughly at right angles to the longest axis.
    let (stretch, skew) = (sites.iter().map(away))
        .fold((0.0, 0.0), |sum, (x, y)| (sum.0 + x * x - y * y, sum.1 + 2.0 * x * y));
    let (south, east) =
        libm::sincosf(libm::atan2f(skew, stretch) / 2.0 + random.between(-0.4, 0.4));
    let (first, second) = shares.split_at(shares.len() / 2);
    let part = first.iter().sum::<f64>() / shares.iter().sum::<f64>();
    let cut =
        ((f64::from(count) * part).round() as usize).clamp(first.len(), sites.len() - second.len());
    let along = |site: &Candidate| site.0.0 * east + site.0.1 * south;
    sites.order_by(|a, b| along(a).total_cmp(&along(b)));
    let (before, after) = sites.split_at_mut(cut);
    [spread(before, first, random), spread(after, second, random)].concat()
}
