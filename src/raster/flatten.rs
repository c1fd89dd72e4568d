//! Finds the flat colours of a painted picture, and snaps anti-aliased pixels to them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Image, Labels, Run, Size};
use crate::diagnostic::{Diagnostic, Result};

/// A colour with no solid 3×3 block needs this many pixels to count as intentional.
const FEWEST_PIXELS: usize = 4;
/// A picture with more doubtful colours than this, and more than it has flat colours, was smoothed
/// all over.
const MOST_PATCHES: usize = 64;
/// A blend may be this far from an exact mix, in each channel.
const SLACK: f32 = 3.0;
/// Colours this close in every channel look the same.
const FAINT: u8 = 8;
/// Fewer ripples than this are never noise.
const FEWEST_RIPPLES: usize = 32;
/// The share of ripples among the pixels that are not flat. In test pictures it was 0.04 to 0.4
/// after JPEG or WebP, up to 0.01 after a blur or a bicubic resize, and 0.05 after Lanczos.
const NOISY: f64 = 0.02;
const VERY_NOISY: f64 = 0.1;

fn channels(label: u32) -> [u8; 3] {
    let [_, red, green, blue] = label.to_be_bytes();
    [red, green, blue]
}

/// Whether a colour is a mix of `a` and `b`.
fn is_mix(color: u32, a: u32, b: u32) -> bool {
    let from_a =
        |label| [0, 1, 2].map(|n| f32::from(channels(label)[n]) - f32::from(channels(a)[n]));
    let (color, way) = (from_a(color), from_a(b));
    let along = |step: [f32; 3]| (0..3).map(|n| step[n] * way[n]).sum::<f32>();
    let share = (along(color) / along(way).max(1.0)).clamp(0.0, 1.0);
    (0..3).all(|n| (color[n] - share * way[n]).abs() <= SLACK)
}

fn window(size: Size, cell: usize, reach: u32) -> impl Iterator<Item = usize> {
    let (x, y) = ((cell % size.width as usize) as u32, (cell / size.width as usize) as u32);
    let span = move |at: u32, count: u32| at.saturating_sub(reach)..(at + reach + 1).min(count);
    span(y, size.height)
        .flat_map(move |row| span(x, size.width).map(move |column| size.index(column, row)))
}

fn look_alike(a: u32, b: u32) -> bool {
    a != b && (0..3).all(|n| channels(a)[n].abs_diff(channels(b)[n]) <= FAINT)
}

/// The error for a picture with the noise of lossy compression, at a pixel that shows it.
///
/// The noise shows as ripples: single pixels, away from any edge, that are slightly lighter or
/// darker than both neighbours and whose colour is never flat. They must make up at least `share`
/// of the pixels with non-flat colours.
fn noise(image: &Image, runs: &Labels, is_flat: &[bool], share: f64) -> Option<Diagnostic> {
    let size = runs.size();
    let is_calm = |x: u32, y: u32| {
        let (mut lowest, mut highest) = ([u8::MAX; 3], [0; 3]);
        for near in window(size, size.index(x, y), 2) {
            let width = size.width as usize;
            let color = image.get((near % width) as u32, (near / width) as u32).0;
            for n in 0..3 {
                (lowest[n], highest[n]) = (lowest[n].min(color[n]), highest[n].max(color[n]));
            }
        }
        (0..3).all(|n| highest[n] - lowest[n] <= 2 * FAINT)
    };
    let (mut ripples, mut first) = (0, None);
    for y in 0..size.height {
        for three in runs.row(y).windows(3) {
            let [left, middle, right] = [0, 1, 2].map(|at| three[at].label);
            let turns = |n: usize| {
                let [left, middle, right] = [left, middle, right].map(|label| channels(label)[n]);
                middle > left.max(right) || middle < left.min(right)
            };
            if three[1].end - three[0].end == 1
                && !is_flat[middle as usize]
                && look_alike(left, middle)
                && look_alike(middle, right)
                && (0..3).any(turns)
                && is_calm(three[0].end, y)
            {
                ripples += 1;
                first.get_or_insert((three[0].end, y));
            }
        }
    }
    let uneven = runs.all_spans().filter(|span| span.3 != 0 && !is_flat[span.3 as usize]);
    let uneven: f64 = uneven.map(|(_, start, end, _)| f64::from(end - start)).sum();
    let (x, y) = first.filter(|_| ripples >= FEWEST_RIPPLES && ripples as f64 >= share * uneven)?;
    let message = "the picture's colours are not flat: it has the noise that JPEG, lossy WebP or a sharpening filter leaves";
    let remedy = "go back to the original picture, and save that as PNG; saving this copy as PNG keeps the noise";
    Some(Diagnostic::error("PICTURE_NOISE", message).at_pixel(x, y).remedy(remedy))
}

impl Image {
    /// Each pixel's colour as `0xRRGGBB`, and for every colour whether it is `known` or fills a 3×3
    /// block.
    fn color_runs(&self, known: &HashSet<[u8; 3]>) -> (Labels, Vec<bool>) {
        let label = |x, y| match self.get(x, y).0 {
            [.., 0] => 0,
            [red, green, blue, _] => u32::from_be_bytes([0, red, green, blue]),
        };
        let runs = Labels::from_fn(self.size(), label);
        let mut is_flat = vec![false; 1 << 24];
        known.iter().for_each(|&[red, green, blue]| {
            is_flat[u32::from_be_bytes([0, red, green, blue]) as usize] = true
        });
        for (y, start, end, color) in runs.all_spans().filter(|span| span.0 >= 2) {
            let is_block =
                |x| (y - 2..y).all(|row| (x - 2..=x).all(|column| label(column, row) == color));
            is_flat[color as usize] = is_flat[color as usize] || (start + 2..end).any(is_block);
        }
        is_flat[0] = false;
        (runs, is_flat)
    }

    /// Fails if the picture has the noise of lossy compression, even if it was saved as PNG since.
    pub(crate) fn refuse_noise(&self) -> Result<()> {
        let (runs, is_flat) = self.color_runs(&HashSet::new());
        noise(self, &runs, &is_flat, NOISY).map_or(Ok(()), Err)
    }

    /// Labels each pixel with its colour as `0xRRGGBB`, and returns how many pixels were changed.
    ///
    /// A colour stays if it is `known`, fills a 3×3 block, or is a patch unlike any mix of what
    /// surrounds it. Other pixels, and black or transparent ones, take the most similar colour
    /// beside them. In a picture that was smoothed all over, no patch stays.
    ///
    /// Noise is an error where it would split or lose an area, or where most pixels would be a
    /// guess.
    pub(crate) fn flat_colors(&self, known: &HashSet<[u8; 3]>) -> Result<(Labels, usize)> {
        let size = self.size();
        let (runs, is_flat) = self.color_runs(known);
        let mut doubtful = BTreeMap::<_, Vec<_>>::new();
        for (y, start, end, color) in runs.all_spans().filter(|span| !is_flat[span.3 as usize]) {
            doubtful.entry(color).or_default().extend(size.index(start, y)..size.index(end, y));
        }
        if doubtful.is_empty() {
            return Ok((runs, 0));
        }
        let mut cells: Vec<_> = runs
            .all_spans()
            .flat_map(|(_, start, end, color)| std::iter::repeat_n(color, (end - start) as usize))
            .collect();
        let is_blend = |cell: usize, color: u32| {
            let flat: BTreeSet<_> = window(size, cell, 2)
                .map(|near| cells[near])
                .filter(|&near| is_flat[near as usize])
                .collect();
            flat.is_empty() || flat.iter().any(|&a| flat.iter().any(|&b| is_mix(color, a, b)))
        };
        let is_smoothed =
            doubtful.len() > MOST_PATCHES.max(is_flat.iter().filter(|&&flat| flat).count());
        doubtful.retain(|&color, at| {
            is_smoothed
                || color == 0
                || at.len() < FEWEST_PIXELS
                || at.iter().filter(|&&cell| is_blend(cell, color)).count() * 2 > at.len()
        });
        let pending: BTreeMap<_, _> = doubtful
            .into_iter()
            .flat_map(|(color, at)| at.into_iter().map(move |cell| (cell, color)))
            .collect();
        pending.keys().for_each(|&cell| cells[cell] = 0);
        fill(size, &mut cells, &pending);
        let labels = Labels::from_fn(size, |x, y| cells[size.index(x, y)]);
        let is_split = |pair: &[Run]| {
            look_alike(pair[0].label, pair[1].label)
                && !pair.iter().all(|run| known.contains(&channels(run.label)))
        };
        // A pixel surrounded by similar pixels belonged to an area, not to an anti-aliased edge.
        let is_lost = |(&cell, &color): (&usize, &u32)| {
            let is_like = |other: u32| other == color || look_alike(other, color);
            let painted = |near: usize| pending.get(&near).copied().unwrap_or(cells[near]);
            color != 0 && !is_like(cells[cell]) && window(size, cell, 1).map(painted).all(is_like)
        };
        let is_spoilt = pending.len() * 2 > size.pixels()
            || (0..size.height).any(|y| labels.row(y).windows(2).any(is_split));
        let share = match is_spoilt {
            true => Some(NOISY),
            false => pending.iter().any(is_lost).then_some(VERY_NOISY),
        };
        match share.and_then(|share| noise(self, &runs, &is_flat, share)) {
            Some(error) => Err(error),
            None => Ok((labels, pending.len())),
        }
    }
}

/// Fills the cells that are 0 from their edges inwards. `painted` has the colours that they had.
fn fill(size: Size, cells: &mut [u32], painted: &BTreeMap<usize, u32>) {
    let mut front: Vec<_> = painted.keys().copied().collect();
    while !front.is_empty() {
        let most_similar = |&cell: &usize| {
            let original = channels(painted[&cell]);
            let distance = |other: &u32| {
                (0..3)
                    .map(|n| u32::from(original[n].abs_diff(channels(*other)[n])).pow(2))
                    .sum::<u32>()
            };
            Some((
                cell,
                window(size, cell, 1)
                    .map(|near| cells[near])
                    .filter(|&near| near != 0)
                    .min_by_key(distance)?,
            ))
        };
        let settled: Vec<_> = front.iter().filter_map(most_similar).collect();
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
        let (labels, changed) = image.flat_colors(&HashSet::new()).unwrap();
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
        assert_eq!(image.flat_colors(&HashSet::new()).unwrap().1, 0);
    }
}
