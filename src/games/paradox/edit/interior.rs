//! Finds good positions for buildings and units inside a province.

use std::collections::BTreeMap;

use crate::games::paradox::geometry::{Geometry, Pixel, squared_gap};
use crate::order::IntoMap;
use crate::raster::Surface;

/// A pixel this far from the border is always deep enough to be a candidate.
const DEEP_ENOUGH: u16 = 6;
/// The most candidate pixels that are kept.
const MAX_CANDIDATES: usize = 512;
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
    /// The borders, by the index of the neighbour's shape.
    pub shores: BTreeMap<usize, Shore>,
}

impl Interior {
    pub fn of(geometry: &Geometry, shape: usize) -> Self {
        let (outline, runs) = (&geometry.shapes[shape], geometry.row_runs(shape));
        // The shape's box, with a margin of one pixel.
        let width = (outline.max.0 - outline.min.0 + 3) as usize;
        let cells = |&[y, start, end]: &[u32; 3]| {
            let first =
                (y - outline.min.1 + 1) as usize * width + (start - outline.min.0 + 1) as usize;
            first..first + (end - start) as usize
        };
        let mut depths = vec![0u16; width * (outline.max.1 - outline.min.1 + 3) as usize];
        for run in &runs {
            let length = (run[2] - run[1]).min(u16::MAX.into()) as u16;
            for (depth, along) in depths[cells(run)].iter_mut().zip(0..length) {
                *depth = (along + 1).min(length - along);
            }
        }
        deepen(&mut depths.chunks_exact_mut(width));
        deepen(&mut depths.chunks_exact_mut(width).rev());
        let most = depths.iter().copied().max().unwrap_or(0);
        let least = most.div_ceil(2).clamp(1, DEEP_ENOUGH);
        let gap = depths.iter().filter(|&&depth| depth >= least).count() / MAX_CANDIDATES;

        let (mut candidates, mut deepest, mut to_skip) = (vec![outline.anchor], u64::MAX, 0);
        let mut edges = Edges::default();
        for run @ &[y, start, _] in &runs {
            for (at, x) in cells(run).zip(start..) {
                let depth = depths[at];
                if depth >= least {
                    if depth == most && squared_gap((x, y), outline.anchor) <= deepest {
                        (candidates[0], deepest) = ((x, y), squared_gap((x, y), outline.anchor));
                    }
                    if to_skip == 0 {
                        candidates.push((x, y));
                    }
                    to_skip = if to_skip == 0 { gap } else { to_skip - 1 };
                }
                if depth <= 1 {
                    for (side, next) in
                        [at - width, at - 1, at + 1, at + width].into_iter().enumerate()
                    {
                        if depths[next] == 0 {
                            edges.add(geometry, (x, y), side);
                        }
                    }
                }
            }
        }
        let others = edges.by_shape.into_iter().filter(|border| border.0 != shape);
        let shores = others.map(|(other, edges)| (other, shore(&edges))).into_map();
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
        let shores = neighbors.iter().filter_map(|shape| self.shores.get(shape));
        let spots = shores.flat_map(|shore| shore.along);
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

/// The pixel inside a border, the one outside, and the step between them.
type Edge = (Pixel, Pixel, (i64, i64));

/// The edges of a shape, by the shape beyond them.
#[derive(Default)]
struct Edges {
    by_shape: Vec<(usize, Vec<Edge>)>,
    /// For each of the [`SIDES`], the number of the run that was last beyond it. The next is near.
    runs: [Option<usize>; 4],
}

impl Edges {
    fn add(&mut self, geometry: &Geometry, (x, y): Pixel, side: usize) {
        let ((east, south), size) = (SIDES[side], geometry.size());
        let column = size.column(i64::from(x) + east, Surface::Cylinder);
        let outside = (column, (i64::from(y) + south) as u32);
        if outside.1 >= size.height {
            return;
        }
        let row = geometry.labels.row(outside.1);
        let holds = |&at: &usize| {
            at < row.len() && column < row[at].end && (at == 0 || row[at - 1].end <= column)
        };
        let found = self.runs[side].filter(holds);
        let at = found.unwrap_or_else(|| row.partition_point(|run| run.end <= column));
        self.runs[side] = Some(at);
        let Some(other) = (row[at].label as usize).checked_sub(1) else { return };
        let edge = ((x, y), outside, (east, south));
        match self.by_shape.iter_mut().rfind(|border| border.0 == other) {
            Some(border) => border.1.push(edge),
            None => self.by_shape.push((other, vec![edge])),
        }
    }
}

fn shore(edges: &[Edge]) -> Shore {
    /// The square of the distance within which edges count towards the direction.
    const NEAR: u64 = 9;
    let mean = |axis: fn(Pixel) -> u32| {
        (edges.iter().map(|edge| u64::from(axis(edge.0))).sum::<u64>() / edges.len() as u64) as u32
    };
    let middle = (mean(|at| at.0), mean(|at| at.1));
    let &(inside, outside, _) =
        edges.iter().min_by_key(|edge| squared_gap(edge.0, middle)).unwrap_or(&edges[0]);
    // The edge itself counts twice, so that opposite shores of a spit do not cancel out.
    let near = edges
        .iter()
        .filter(|edge| squared_gap(edge.1, outside) <= NEAR)
        .chain(edges.iter().filter(|edge| edge.1 == outside));
    let (east, south) =
        near.fold((0.0, 0.0), |sum, edge| (sum.0 + edge.2.0 as f64, sum.1 + edge.2.1 as f64));
    let length = libm::hypot(east, south).max(1.0);
    Shore {
        inside,
        outside,
        along: [1, 3, 5, 7, 9].map(|tenths| edges[edges.len() * tenths / 10].0),
        direction: (east / length, south / length),
        length: edges.len(),
    }
}
