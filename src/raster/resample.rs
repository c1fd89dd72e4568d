//! Smooth resizing with a tent filter.

use super::Size;
use crate::parallel;

/// The weights for resizing one side. An output pixel blends a run of source pixels.
struct Filter {
    /// For each output pixel, its first source pixel and its range in `weights`.
    runs: Vec<(u32, u32, u32)>,
    weights: Vec<f32>,
}

impl Filter {
    fn new(from: u32, to: u32) -> Self {
        let scale = f64::from(from) / f64::from(to);
        let reach = scale.max(1.0);
        let (mut runs, mut weights) = (Vec::with_capacity(to as usize), Vec::new());
        for at in 0..to {
            let center = (f64::from(at) + 0.5) * scale;
            let first = (center - reach + 0.5) as u32;
            let end = ((center + reach + 0.5) as u32).min(from);
            let weight = |source: u32| 1.0 - (f64::from(source) + 0.5 - center).abs() / reach;
            let (total, start): (f64, _) = ((first..end).map(weight).sum(), weights.len());
            weights.extend((first..end).map(|source| (weight(source) / total) as f32));
            runs.push((first, start as u32, weights.len() as u32));
        }
        Self { runs, weights }
    }

    #[inline]
    fn of(&self, (first, start, end): (u32, u32, u32)) -> (usize, &[f32]) {
        (first as usize, &self.weights[start as usize..end as usize])
    }
}

/// Resizes samples of `CHANNELS` interleaved channels.
pub(super) fn resample<T: Copy + Default + Into<f32> + Send + Sync, const CHANNELS: usize>(
    data: &[T],
    (from, to): (Size, Size),
    store: impl Fn(f32) -> T + Sync,
) -> Vec<T> {
    let (columns, rows) = (Filter::new(from.width, to.width), Filter::new(from.height, to.height));
    let stride = from.width as usize * CHANNELS;
    let mut result = vec![T::default(); to.pixels() * CHANNELS];
    parallel::rows(&mut result, to.width as usize * CHANNELS, |y, row| {
        let (top, down) = rows.of(rows.runs[y]);
        let mut mixed = vec![0.0; stride];
        for (source, weight) in data[top * stride..].chunks(stride).zip(down) {
            mixed.iter_mut().zip(source).for_each(|(sum, &value)| *sum += value.into() * weight);
        }
        let mixed = mixed.as_chunks::<CHANNELS>().0;
        for (pixel, &run) in row.as_chunks_mut::<CHANNELS>().0.iter_mut().zip(&columns.runs) {
            let (left, across) = columns.of(run);
            let mut sums = [0.0; CHANNELS];
            let mut add = |source: &[f32; CHANNELS], weight: f32| {
                sums.iter_mut().zip(source).for_each(|(sum, value)| *sum += value * weight);
            };
            match (across, &mixed[left..]) {
                // Enlarging has two weights, which are too few for a loop to pay.
                (&[first, second], [near, far, ..]) => {
                    add(near, first);
                    add(far, second);
                }
                (_, sources) => {
                    sources.iter().zip(across).for_each(|(source, &weight)| add(source, weight));
                }
            }
            pixel.iter_mut().zip(sums).for_each(|(value, sum)| *value = store(sum));
        }
    });
    result
}
