//! Finds good positions for buildings and units inside a province.

use std::ops::Range;

use crate::games::paradox::geometry::{Geometry, Pixel, Shape, squared_gap};
use crate::order::Order;
use crate::raster::{Size, Surface};

/// A pixel this far from the border is always deep enough to be a candidate.
const DEEP_ENOUGH: u16 = 6;
/// The most candidate pixels that are kept.
const MAX_CANDIDATES: usize = 512;
/// The edges to reserve for a border. Few borders have more.
const USUAL_EDGES: usize = 128;
const SIDES: [(i64, i64); 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];

/// The middle of the border with one neighbour.
#[derive(Clone, Copy)]
pub(crate) struct Shore {
    pub inside: Pixel,
    pub outside: Pixel,
    /// The direction to the neighbour, as east and south components. Its length is at most 1.
    pub direction: (f64, f64),
    /// Pixels just inside the border, spread along it.
    along: [Pixel; 5],
    /// The border's length, in pixel edges.
    pub length: usize,
}

/// The interior and the borders of one shape. The shape must not be empty.
pub(crate) struct Interior {
    /// Pixels well away from the border. The first is the farthest from it.
    candidates: Vec<Pixel>,
    /// The borders, each with the index of the neighbour's shape, sorted by that index.
    pub shores: Vec<(usize, Shore)>,
}

impl Interior {
    pub fn of(geometry: &Geometry, shape: usize) -> Self {
        let (outline, frame) = (&geometry.shapes[shape], Frame::new(geometry, shape));
        let (width, mut depths) = (frame.width, vec![0u16; frame.labels.len()]);
        for run in &frame.runs {
            let length = run.1.len().min(u16::MAX.into()) as u16;
            for (depth, along) in depths[run.1.clone()].iter_mut().zip(0..length) {
                *depth = (along + 1).min(length - along);
            }
        }
        deepen(&mut depths.chunks_exact_mut(width));
        deepen(&mut depths.chunks_exact_mut(width).rev());
        let most = depths.iter().copied().max().unwrap_or(0);
        let least = most.div_ceil(2).clamp(1, DEEP_ENOUGH);
        let count = depths.iter().map(|&depth| u32::from(depth >= least)).sum::<u32>() as usize;
        let gap = count / MAX_CANDIDATES;

        let mut candidates = Vec::with_capacity(count / (gap + 1) + 2);
        candidates.push(outline.anchor);
        let (mut deepest, mut to_skip) = (u64::MAX, 0);
        for ((start, y), cells) in &frame.runs {
            let (row, y) = (&depths[cells.clone()], *y);
            let is_deep = |&depth: &u16| depth >= least;
            let Some(first) = row.iter().position(is_deep) else { continue };
            let end = row.iter().rposition(is_deep).unwrap_or(first) + 1;
            for (x, &depth) in (start + first as u32..).zip(&row[first..end]) {
                if depth == most && squared_gap((x, y), outline.anchor) <= deepest {
                    (candidates[0], deepest) = ((x, y), squared_gap((x, y), outline.anchor));
                }
                if depth >= least {
                    if to_skip == 0 {
                        candidates.push((x, y));
                    }
                    to_skip = if to_skip == 0 { gap } else { to_skip - 1 };
                }
            }
        }
        let mut shores = Vec::new();
        let map = geometry.size();
        shores
            .extend(frame.edges(&depths).iter().map(|(other, edges)| (*other, shore(edges, map))));
        shores.order_by_key(|shore| shore.0);
        Self { candidates, shores }
    }

    /// The pixel furthest from the border.
    pub fn center(&self) -> Pixel {
        self.candidates[0]
    }

    /// Chooses a pixel away from the border, as far as possible from the `taken` ones.
    pub fn spot(&self, taken: &[Pixel]) -> Pixel {
        let (mut best, mut most) = (self.center(), 0);
        for &at in self.candidates.iter().filter(|_| !taken.is_empty()) {
            if taken.iter().all(|&other| squared_gap(at, other) > most) {
                most = taken.iter().map(|&other| squared_gap(at, other)).min().unwrap_or(0);
                best = at;
            }
        }
        best
    }

    /// Chooses a pixel on the border with some neighbours, as far as possible from the `taken`
    /// ones.
    pub fn coast(&self, neighbors: &[usize], taken: &[Pixel]) -> Pixel {
        let shores =
            neighbors.iter().filter_map(|&shape| self.shores.iter().find(|at| at.0 == shape));
        let spots = shores.flat_map(|shore| shore.1.along);
        spots
            .max_by_key(|&at| taken.iter().map(|&other| squared_gap(at, other)).min())
            .unwrap_or(self.center())
    }

    /// Returns the candidate pixel that is nearest to `target`.
    pub fn nearest(&self, target: Pixel) -> Pixel {
        // All but the first are in reading order, so rows that are too far away can be left out.
        let (above, below) = self.candidates[1..]
            .split_at(self.candidates[1..].partition_point(|at| at.1 < target.1));
        let rank = |at: Pixel| (squared_gap(at, target), Some((at.1, at.0)));
        let mut best = (squared_gap(self.center(), target), None);
        let mut improve = |at: &Pixel| {
            best = best.min(rank(*at));
            squared_gap((target.0, at.1), target) <= best.0
        };
        _ = below.iter().all(&mut improve);
        _ = above.iter().rev().all(improve);
        best.1.map_or(self.center(), |(y, x)| (x, y))
    }
}

/// Lowers each depth to one more than that in the row before.
fn deepen(rows: &mut dyn Iterator<Item = &mut [u16]>) {
    rows.reduce(|before, row| {
        for (depth, before) in row.iter_mut().zip(&*before) {
            *depth = (*depth).min(before.saturating_add(1));
        }
        row
    });
}

/// The pixel inside a border, and which of the [`SIDES`] the border is on.
type Edge = (Pixel, u8);

/// The labels in a shape's box and in a margin of one pixel round it.
struct Frame {
    width: usize,
    /// 0 stands for what is off the map or undefined.
    labels: Vec<u32>,
    /// The first pixel and the cells of each of the shape's runs, in reading order.
    runs: Vec<(Pixel, Range<usize>)>,
}

impl Frame {
    fn new(geometry: &Geometry, shape: usize) -> Self {
        let (Shape { min, max, .. }, map) = (&geometry.shapes[shape], geometry.size());
        let (width, height) = ((max.0 - min.0 + 3) as usize, (max.1 - min.1 + 3) as usize);
        let (mut labels, mut runs) = (vec![0; width * height], Vec::with_capacity(height));
        let (left, right) = (min.0.saturating_sub(1), map.width.min(max.0 + 2));
        for y in min.1.saturating_sub(1)..map.height.min(max.1 + 2) {
            let first = (y + 1 - min.1) as usize * width;
            let cell = |x: u32| first + (x + 1 - min.0) as usize;
            for (from, to, label) in geometry.labels.spans_within((y, left, right)) {
                labels[cell(from)..cell(to)].fill(label);
                if label as usize == shape + 1 {
                    runs.push(((from, y), cell(from)..cell(to)));
                }
            }
            if min.0 == 0 {
                labels[first] = geometry.labels.get(map.width - 1, y);
            }
            if max.0 + 1 == map.width {
                labels[first + width - 1] = geometry.labels.get(0, y);
            }
        }
        Self { width, labels, runs }
    }

    /// The shape's edges in reading order, by the shape beyond them. Only a pixel whose depth is 1
    /// has any.
    fn edges(&self, depths: &[u16]) -> Vec<(usize, Vec<Edge>)> {
        let mut by_shape: Vec<(usize, Vec<Edge>)> = Vec::new();
        for ((start, y), cells) in &self.runs {
            let label = self.labels[cells.start];
            for (at, x) in cells.clone().zip(*start..).filter(|cell| depths[cell.0] == 1) {
                for (side, next) in (0..).zip([at - self.width, at - 1, at + 1, at + self.width]) {
                    let beyond = self.labels[next];
                    if beyond == label || beyond == 0 {
                        continue;
                    }
                    let other = beyond as usize - 1;
                    let border = by_shape.iter().rposition(|border| border.0 == other);
                    let border = border.unwrap_or_else(|| {
                        by_shape.push((other, Vec::with_capacity(USUAL_EDGES)));
                        by_shape.len() - 1
                    });
                    by_shape[border].1.push(((x, *y), side));
                }
            }
        }
        by_shape
    }
}

fn shore(edges: &[Edge], map: Size) -> Shore {
    /// The square of the distance within which edges count towards the direction.
    const NEAR: u64 = 9;
    let beyond = |&((x, y), side): &Edge| {
        let (east, south) = SIDES[usize::from(side)];
        (map.column(i64::from(x) + east, Surface::Cylinder), (i64::from(y) + south) as u32)
    };
    let mean = |axis: fn(Pixel) -> u32| {
        (edges.iter().map(|edge| u64::from(axis(edge.0))).sum::<u64>() / edges.len() as u64) as u32
    };
    let middle = (mean(|at| at.0), mean(|at| at.1));
    let nearest = edges.iter().min_by_key(|edge| squared_gap(edge.0, middle)).unwrap_or(&edges[0]);
    let (outside, mut east, mut south) = (beyond(nearest), 0, 0);
    for edge in edges {
        // The edge itself counts twice, so that opposite shores of a spit do not cancel out.
        let gap = squared_gap(beyond(edge), outside);
        let (weight, side) =
            (i64::from(gap <= NEAR) + i64::from(gap == 0), SIDES[usize::from(edge.1)]);
        (east, south) = (east + weight * side.0, south + weight * side.1);
    }
    let (east, south) = (east as f64, south as f64);
    let length = libm::hypot(east, south).max(1.0);
    Shore {
        inside: nearest.0,
        outside,
        along: [1, 3, 5, 7, 9].map(|tenths| edges[edges.len() * tenths / 10].0),
        direction: (east / length, south / length),
        length: edges.len(),
    }
}
