//! Finds the grid cells that lines pass through. The game marks coasts and borders this way.

use std::cmp::Reverse;

use super::sphere::Vector;
use crate::geo::Point;
use crate::parallel;
use crate::raster::{Labels, Size, push_run};

/// Arcs are divided into straight pieces of at most this many cells.
const STRAIGHT_CELLS: f64 = 4.0;

/// Copies `base` and sets each cell under an arc to `paint(cell's label, arc's label)`. Where
/// several arcs share a cell, the highest label is used.
pub(crate) fn paint_arcs(
    base: &Labels,
    arcs: impl Iterator<Item = ([Vector; 2], u32)>,
    paint: impl Fn(u32, u32) -> u32 + Sync,
) -> Labels {
    let size = base.size();
    let mut rows = vec![Vec::new(); size.height as usize];
    for ([a, b], label) in arcs {
        let in_cells = |place: Vector| place.point().scaled(size.width.into(), size.height.into());
        let near = |point: Point, to: Point| {
            let width = f64::from(size.width);
            Point::new(point.x + ((to.x - point.x) / width).round() * width, point.y)
        };
        let mut from = in_cells(a);
        let pieces = (from.distance(near(in_cells(b), from)) / STRAIGHT_CELLS).ceil().max(1.0);
        for piece in 1..=pieces as u32 {
            let share = f64::from(piece) / pieces;
            let to = near(in_cells(a * (1.0 - share) + b * share), from);
            for (x, y) in cells_under(from, to, size) {
                rows[y as usize].push((x, Reverse(label)));
            }
            from = to;
        }
    }
    parallel::rows(&mut rows, 1, |_, rows| {
        let row = &mut rows[0];
        row.sort_unstable();
        row.dedup_by_key(|cell| cell.0);
    });
    let paint = &paint;
    patch(base, |y| {
        rows[y as usize].iter().map(move |&(x, Reverse(label))| (x, paint(base.get(x, y), label)))
    })
}

/// Copies `base` with single cells replaced. `cells` gives a row's columns in ascending order, with
/// their new labels.
pub(crate) fn patch<I: Iterator<Item = (u32, u32)>>(
    base: &Labels,
    cells: impl Fn(u32) -> I + Sync,
) -> Labels {
    Labels::from_rows(base.size(), |y, runs| {
        let mut cells = cells(y).peekable();
        for (_, end, label) in base.spans(y) {
            while let Some((x, new)) = cells.next_if(|&(x, _)| x < end) {
                push_run(runs, x, label);
                push_run(runs, x + 1, new);
            }
            push_run(runs, end, label);
        }
    })
}

/// The cells that a straight line touches, row by row. Its ends are in cells, and x wraps.
fn cells_under(a: Point, b: Point, size: Size) -> impl Iterator<Item = (u32, u32)> {
    let (top, bottom) = if a.y <= b.y { (a, b) } else { (b, a) };
    (top.y as u32..=bottom.y as u32).flat_map(move |row| {
        let x_at = |y: f64| top.towards(bottom, (y - top.y) / (bottom.y - top.y)).x;
        let enters = if f64::from(row) > top.y { x_at(row.into()) } else { top.x };
        let leaves = if f64::from(row + 1) < bottom.y { x_at((row + 1).into()) } else { bottom.x };
        let columns = enters.min(leaves).floor() as i64..=enters.max(leaves).floor() as i64;
        columns.map(move |x| (x.rem_euclid(size.width.into()) as u32, row.min(size.height - 1)))
    })
}
