//! What the stages share: seeded random numbers, and smooth fields on grids coarser than the map.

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
            let at = |x: i64| old[size.column(x, surface) as usize];
            let mut padded: Vec<_> = (-reach..0).map(at).collect();
            padded.extend_from_slice(old);
            padded.extend((0..=reach).map(|past| at(width as i64 + past)));
            let (first, entering) = padded.split_at(count as usize);
            let mut sum: f64 = first.iter().map(|&value| f64::from(value)).sum();
            for ((value, &entering), &leaving) in new.iter_mut().zip(entering).zip(&padded) {
                *value = (sum / count) as f32;
                sum += f64::from(entering) - f64::from(leaving);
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
