//! Gives each great city a province that it shares with no other.

use super::divide::{Span, cut};
use super::ground::Ground;
use crate::geo::Point;
use crate::world::{Cover, Frame, Land};

/// A city in the water stands on land that is up to this many pixels away.
const REACH: i32 = 4;

/// The pixel of land of each city that is on the map, in reading order as rows and columns.
pub(super) fn on_land(land: &Land, cities: &[Point]) -> Vec<(u32, u32)> {
    let (size, mut seats) = (land.frame.size, Vec::new());
    for &city in cities.iter().filter(|&&city| Frame::shows(city)) {
        let ((x, y), mut shores) = (size.pixel(city), Vec::new());
        for across in -REACH..=REACH {
            for down in -REACH..=REACH {
                let (x, y) = (x.wrapping_add_signed(across), y.wrapping_add_signed(down));
                if x < size.width && y < size.height && land.cover.get(x, y) == Cover::Land as u32 {
                    shores.push((across * across + down * down, x, y));
                }
            }
        }
        seats.extend(shores.into_iter().min().map(|(_, x, y)| (y, x)));
    }
    seats.sort_unstable();
    seats.dedup();
    seats
}

/// The `seats` that are in some pixels, as columns and rows.
fn within(spans: &[Span], seats: &[(u32, u32)]) -> Vec<(u32, u32)> {
    let mut inside = Vec::new();
    for &(y, from, to) in spans {
        let [first, end] = [from, to].map(|x| seats.partition_point(|&seat| seat < (y, x)));
        inside.extend(seats[first..end].iter().map(|&(y, x)| (x, y)));
    }
    inside
}

/// Whether a city stands in a province.
pub(super) fn has_one(spans: &[Span], seats: &[(u32, u32)]) -> bool {
    !within(spans, seats).is_empty()
}

/// The pixel of a province that is nearest to its middle.
fn middle(spans: &[Span]) -> (u32, u32) {
    let (mut columns, mut rows, mut pixels) = (0, 0, 0);
    for &(y, from, to) in spans {
        let length = u64::from(to - from);
        columns += length * u64::from(from + to - 1) / 2;
        rows += length * u64::from(y);
        pixels += length;
    }
    let (column, row) = ((columns / pixels.max(1)) as u32, (rows / pixels.max(1)) as u32);
    let mut best = (u32::MAX, (column, row));
    for &(y, from, to) in spans {
        let x = column.clamp(from, to - 1);
        best = best.min((x.abs_diff(column) + y.abs_diff(row), (x, y)));
    }
    best.1
}

/// Cuts an area again, so that a province grows from each of the `seats` in it. Those of its `parts`
/// that have no seat grow from their middles.
pub(super) fn centered(
    area: &[Span],
    parts: Vec<Vec<Span>>,
    seats: &[(u32, u32)],
    ground: &Ground,
) -> Vec<Vec<Span>> {
    if !has_one(area, seats) {
        return parts;
    }
    let mut seeds = Vec::new();
    for part in &parts {
        let inside = within(part, seats);
        seeds.extend(inside.is_empty().then(|| middle(part)));
        seeds.extend(inside);
    }
    cut(area, Cover::Land, &seeds, ground)
}
