//! Divides the strips that extend a map into sea provinces.

use std::collections::BTreeMap;

use super::frame::Frame;
use crate::games::paradox::geometry::{Geometry, Pixel};
use crate::raster::noise::scatter;
use crate::raster::{Labels, push_run};

/// The narrowest that a new sea is made, where its strip has room.
const LEAST_SIDE: u32 = 24;
/// How far a sea's middle strays from its place in the grid, as a share of the spacing.
const JITTER: f32 = 0.22;

/// The place of a new sea: its strip, and its column and row in that strip's grid.
pub(crate) type Cell = [u32; 3];

/// A rectangle of new sea. Each pixel belongs to the nearest point of a jittered grid.
struct Strip {
    origin: Pixel,
    width: u32,
    height: u32,
    columns: u32,
    rows: u32,
    first_label: u32,
    middles: Vec<(f32, f32)>,
}

impl Strip {
    fn new(origin: Pixel, (width, height): (u32, u32), side: u32, first_label: u32) -> Self {
        let [columns, rows] = [width, height].map(|length| ((length + side / 2) / side).max(1));
        let mut middles = Vec::new();
        for (column, row) in (0..rows).flat_map(|row| (0..columns).map(move |at| (at, row))) {
            let stray = |axis: u32| 0.5 + JITTER * scatter(column, row, 2 * first_label + axis);
            let stagger = if row % 2 == 0 { -JITTER } else { JITTER };
            middles.push((
                (column as f32 + stray(0) + stagger) * width as f32 / columns as f32,
                (row as f32 + stray(1)) * height as f32 / rows as f32,
            ));
        }
        Self { origin, width, height, columns, rows, first_label, middles }
    }

    fn label(&self, (x, y): Pixel) -> Option<u32> {
        let x = x.checked_sub(self.origin.0).filter(|&x| x < self.width)?;
        let y = y.checked_sub(self.origin.1).filter(|&y| y < self.height)?;
        let around = |at: u32, count: u32, length: u32| {
            let cell = at * count / length;
            cell.saturating_sub(1)..(cell + 2).min(count)
        };
        let mut best = (f32::MAX, 0);
        for row in around(y, self.rows, self.height) {
            for column in around(x, self.columns, self.width) {
                let index = row * self.columns + column;
                let middle = self.middles[index as usize];
                let (east, south) = (middle.0 - x as f32, middle.1 - y as f32);
                if east * east + south * south < best.0 {
                    best = (east * east + south * south, index);
                }
            }
        }
        Some(self.first_label + best.1)
    }
}

/// The width of a typical sea province.
pub(super) fn usual_side(old: &Geometry, seas: &[usize]) -> u32 {
    let mut areas: Vec<u64> = seas.iter().map(|&shape| old.shapes[shape].pixels).collect();
    areas.sort_unstable();
    // Seas on the coast are smaller than those of the open ocean.
    areas.get(areas.len() * 3 / 4).map_or(64, |area| area.isqrt() as u32).max(LEAST_SIDE)
}

/// For each sea that lay across the seam, by label: whether its smaller part is the western one,
/// and a row in which that part touches the edge.
fn torn_seas(old: &Geometry, seas: &[usize]) -> BTreeMap<u32, (bool, u32)> {
    let (width, mut torn) = (old.size().width, BTreeMap::new());
    for &shape in seas {
        if old.shapes[shape].min.0 > 0 || old.shapes[shape].max.0 + 1 < width {
            continue;
        }
        let runs = old.row_runs(shape);
        if runs.iter().any(|run| run[1] < width / 2 && run[2] >= width / 2) {
            continue;
        }
        let western = runs.iter().filter(|run| run[1] < width / 2);
        let west: u64 = western.map(|run| u64::from(run[2] - run[1])).sum();
        let is_west = west * 2 < old.shapes[shape].pixels;
        let mut at_edge = runs;
        at_edge.retain(|run| if is_west { run[1] == 0 } else { run[2] == width });
        torn.insert(shape as u32 + 1, (is_west, at_edge[at_edge.len() / 2][0]));
    }
    torn
}

/// Fills what lies beyond the old map with new seas, whose labels follow the old ones. The smaller
/// part of a sea that the opened seam tears in two joins the new sea beside it.
pub(super) fn fill(
    labels: &Labels,
    frame: Frame,
    old: &Geometry,
    seas: &[usize],
    side: u32,
) -> (Labels, Vec<Cell>) {
    let (left, top, new) = (frame.shift.0 as u32, frame.shift.1 as u32, frame.new);
    let (right, bottom) = (left + frame.old.width, top + frame.old.height);
    let (mut strips, mut cells) = (Vec::new(), Vec::new());
    for (origin, size) in [
        ((0, 0), (new.width, top)),
        ((0, top), (left, frame.old.height)),
        ((right, top), (new.width - right, frame.old.height)),
        ((0, bottom), (new.width, new.height - bottom)),
    ] {
        if size.0 > 0 && size.1 > 0 {
            let strip = Strip::new(origin, size, side, (old.shapes.len() + cells.len() + 1) as u32);
            for index in 0..strip.rows * strip.columns {
                cells.push([strips.len() as u32, index % strip.columns, index / strip.columns]);
            }
            strips.push(strip);
        }
    }
    let sea_at = |pixel: Pixel| strips.iter().find_map(|strip| strip.label(pixel)).unwrap_or(0);
    let torn = if new.width > frame.old.width { torn_seas(old, seas) } else { BTreeMap::new() };
    let filled = Labels::from_rows(new, |y, runs| {
        for (start, end, label) in labels.spans(y) {
            match torn.get(&label) {
                Some(&(is_west, row)) if is_west == (start < left + frame.old.width / 2) => {
                    let x = if is_west { left + new.width - 1 } else { right };
                    push_run(runs, end, sea_at((x % new.width, top + row)));
                }
                _ if label == 0 => (start..end).for_each(|x| push_run(runs, x + 1, sea_at((x, y)))),
                _ => push_run(runs, end, label),
            }
        }
    });
    (filled, cells)
}
