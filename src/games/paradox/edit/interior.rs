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
            let mut depth = 0;
            for at in cells(run) {
                depth = depths[at - width].min(depth).saturating_add(1);
                depths[at] = depth;
            }
        }
        let mut most = 0;
        for run in runs.iter().rev() {
            let mut depth = 0;
            for at in cells(run).rev() {
                depth = depths[at].min(depths[at + width].min(depth).saturating_add(1));
                (depths[at], most) = (depth, most.max(depth));
            }
        }
        let least = most.div_ceil(2).min(DEEP_ENOUGH);
        let count_deep = |run| depths[cells(run)].iter().filter(|&&depth| depth >= least).count();
        let gap = runs.iter().map(count_deep).sum::<usize>() / MAX_CANDIDATES;

        let (mut candidates, mut deepest, mut to_skip) = (vec![outline.anchor], u64::MAX, 0);
        let mut edges = BTreeMap::<_, Vec<_>>::new();
        for run @ &[y, start, _] in &runs {
            for (at, x) in cells(run).zip(start..) {
                let depth = depths[at];
                if depth == most && squared_gap((x, y), outline.anchor) <= deepest {
                    (candidates[0], deepest) = ((x, y), squared_gap((x, y), outline.anchor));
                }
                if depth >= least {
                    if to_skip == 0 {
                        candidates.push((x, y));
                    }
                    to_skip = if to_skip == 0 { gap } else { to_skip - 1 };
                }
                if depth > 1 {
                    continue;
                }
                let beside = [at - width, at - 1, at + 1, at + width];
                for ((dx, dy), _) in
                    SIDES.into_iter().zip(beside).filter(|side| depths[side.1] == 0)
                {
                    let column = geometry.size().column(i64::from(x) + dx, Surface::Cylinder);
                    let outside = (column, (i64::from(y) + dy) as u32);
                    if let Some(other) = geometry.shape_at(outside).filter(|&other| other != shape)
                    {
                        edges.entry(other).or_default().push(((x, y), outside, (dx, dy)));
                    }
                }
            }
        }
        let shores = edges.into_iter().map(|(other, edges)| (other, shore(&edges))).into_map();
        Self { candidates, shores }
    }

    /// The pixel furthest from the border.
    pub fn center(&self) -> Pixel {
        self.candidates[0]
    }

    /// Chooses a pixel away from the border, as far as possible from the `taken` ones.
    pub fn spot(&self, taken: &[Pixel]) -> Pixel {
        let room = |at: &Pixel| taken.iter().map(|&other| squared_gap(*at, other)).min();
        self.candidates.iter().copied().rev().max_by_key(room).unwrap_or_default()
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
        self.candidates
            .iter()
            .copied()
            .min_by_key(|&at| squared_gap(at, target))
            .unwrap_or_default()
    }
}

/// Each edge is the pixel inside, the one outside, and the step between them.
fn shore(edges: &[(Pixel, Pixel, (i64, i64))]) -> Shore {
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
