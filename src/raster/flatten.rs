//! Finds the flat colours of a painted picture, and gives its smoothed edges back to them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Image, Labels, Size};

/// A colour with no solid 3×3 block needs this many pixels to be meant.
const FEWEST_PIXELS: usize = 4;
/// A picture with more doubtful colours than this, and than flat ones, was smoothed all over.
const MOST_PATCHES: usize = 64;
/// A blend may be this far from an exact mix, in each channel.
const SLACK: f32 = 3.0;

fn channels(label: u32) -> [u8; 3] {
    let [_, red, green, blue] = label.to_be_bytes();
    [red, green, blue]
}

/// Whether a colour lies on the way from `a` to `b`.
fn is_mix(own: u32, a: u32, b: u32) -> bool {
    let from_a =
        |label| [0, 1, 2].map(|n| f32::from(channels(label)[n]) - f32::from(channels(a)[n]));
    let (own, way) = (from_a(own), from_a(b));
    let along = |step: [f32; 3]| (0..3).map(|n| step[n] * way[n]).sum::<f32>();
    let share = (along(own) / along(way).max(1.0)).clamp(0.0, 1.0);
    (0..3).all(|n| (own[n] - share * way[n]).abs() <= SLACK)
}

fn window(size: Size, cell: usize, reach: u32) -> impl Iterator<Item = usize> {
    let (x, y) = ((cell % size.width as usize) as u32, (cell / size.width as usize) as u32);
    let span = move |at: u32, count: u32| at.saturating_sub(reach)..(at + reach + 1).min(count);
    span(y, size.height)
        .flat_map(move |row| span(x, size.width).map(move |column| size.index(column, row)))
}

impl Image {
    /// Labels each pixel with its colour as `0xRRGGBB`, and says how many pixels were changed.
    ///
    /// A colour stays if it is `known`, fills a 3×3 block, or is a patch unlike any mix of what
    /// surrounds it. Other pixels, and black or transparent ones, take the likest colour beside them.
    /// In a picture that was smoothed all over, no patch stays.
    pub(crate) fn flat_colors(&self, known: &HashSet<[u8; 3]>) -> (Labels, usize) {
        let size = self.size();
        let label = |x, y| match self.get(x, y).0 {
            [.., 0] => 0,
            [red, green, blue, _] => u32::from_be_bytes([0, red, green, blue]),
        };
        let runs = Labels::from_fn(size, label);
        let mut is_flat = vec![false; 1 << 24];
        known.iter().for_each(|&[red, green, blue]| {
            is_flat[u32::from_be_bytes([0, red, green, blue]) as usize] = true
        });
        for (y, start, end, own) in runs.all_spans().filter(|span| span.0 >= 2) {
            let is_block =
                |x| (y - 2..y).all(|row| (x - 2..=x).all(|column| label(column, row) == own));
            is_flat[own as usize] = is_flat[own as usize] || (start + 2..end).any(is_block);
        }
        is_flat[0] = false;
        let mut doubtful = BTreeMap::<_, Vec<_>>::new();
        for (y, start, end, own) in runs.all_spans().filter(|span| !is_flat[span.3 as usize]) {
            doubtful.entry(own).or_default().extend(size.index(start, y)..size.index(end, y));
        }
        if doubtful.is_empty() {
            return (runs, 0);
        }
        let mut cells: Vec<_> = runs
            .all_spans()
            .flat_map(|(_, start, end, own)| std::iter::repeat_n(own, (end - start) as usize))
            .collect();
        let is_blend = |cell: usize, own: u32| {
            let flat: BTreeSet<_> = window(size, cell, 2)
                .map(|near| cells[near])
                .filter(|&near| is_flat[near as usize])
                .collect();
            flat.is_empty() || flat.iter().any(|&a| flat.iter().any(|&b| is_mix(own, a, b)))
        };
        let is_smoothed =
            doubtful.len() > MOST_PATCHES.max(is_flat.iter().filter(|&&flat| flat).count());
        doubtful.retain(|&own, at| {
            is_smoothed
                || own == 0
                || at.len() < FEWEST_PIXELS
                || at.iter().filter(|&&cell| is_blend(cell, own)).count() * 2 > at.len()
        });
        let pending: BTreeMap<_, _> = doubtful
            .into_iter()
            .flat_map(|(own, at)| at.into_iter().map(move |cell| (cell, own)))
            .collect();
        pending.keys().for_each(|&cell| cells[cell] = 0);
        fill(size, &mut cells, &pending);
        (Labels::from_fn(size, |x, y| cells[size.index(x, y)]), pending.len())
    }
}

/// Fills the cells that are 0 from their edges inwards. `painted` has the colours that they had.
fn fill(size: Size, cells: &mut [u32], painted: &BTreeMap<usize, u32>) {
    let mut front: Vec<_> = painted.keys().copied().collect();
    while !front.is_empty() {
        let likest = |&cell: &usize| {
            let own = channels(painted[&cell]);
            let unlikeness = |other: &u32| {
                (0..3).map(|n| u32::from(own[n].abs_diff(channels(*other)[n])).pow(2)).sum::<u32>()
            };
            Some((
                cell,
                window(size, cell, 1)
                    .map(|near| cells[near])
                    .filter(|&near| near != 0)
                    .min_by_key(unlikeness)?,
            ))
        };
        let settled: Vec<_> = front.iter().filter_map(likest).collect();
        settled.iter().for_each(|&(cell, color)| cells[cell] = color);
        front = settled
            .iter()
            .flat_map(|&(cell, _)| window(size, cell, 1))
            .filter(|&near| cells[near] == 0)
            .collect();
        front.sort_unstable();
        front.dedup();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::Color;

    #[test]
    fn a_soft_edge_and_an_outline_go_and_an_islet_stays() {
        let (red, blue, green) =
            (Color::rgb(200, 0, 0), Color::rgb(0, 0, 200), Color::rgb(0, 200, 0));
        let image = Image::from_fn(Size { width: 20, height: 10 }, |x, y| match (x, y) {
            (_, 9) => Color::BLACK,
            (0..8, _) => red,
            (8, _) => red.mix(blue, 0.3),
            (9, _) => red.mix(blue, 0.8),
            (15..17, 3..5) => green,
            _ => blue,
        });
        let (labels, changed) = image.flat_colors(&HashSet::new());
        assert_eq!(
            [(8, 2), (9, 2), (15, 3), (2, 9)].map(|(x, y)| labels.get(x, y)),
            [0xC8_0000, 0xC8, 0xC800, 0xC8_0000]
        );
        assert_eq!(changed, 38);
    }

    #[test]
    fn a_thin_province_between_two_others_stays() {
        let colors = [Color::rgb(200, 0, 0), Color::rgb(40, 0, 40), Color::rgb(0, 0, 200)];
        let image = Image::from_fn(Size { width: 11, height: 10 }, |x, _| {
            colors[usize::from(x >= 5) + usize::from(x > 5)]
        });
        assert_eq!(image.flat_colors(&HashSet::new()).1, 0);
    }
}
