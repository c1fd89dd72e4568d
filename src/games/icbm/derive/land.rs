//! Where armies can walk: the land of each region, and the routes between regions.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::games::icbm::borders::Territory;
use crate::games::icbm::mask::{Outlines, Route};
use crate::games::icbm::sphere::{KM_PER_RADIAN, Vector, km};
use crate::geo::Point;
use crate::raster::overlaps;

/// The steps of a path on the grid. Knight's moves keep a path within 3% of the straight distance.
const STEPS: [(i64, i64); 8] = [(1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (2, -1), (1, 2), (1, -2)];

/// The regions, cut down to their land. Land in no region has the label after the last region's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LandPaths(pub Territory);

impl LandPaths {
    pub fn new(land: &Outlines, territory: &Territory) -> Result<Self> {
        let neutral = territory.names.len() as u32 + 1;
        let labels = territory.labels.combine(
            &land.land(territory.labels.size()),
            |region, land| match (land, region) {
                (0, _) => 0,
                (_, 0) => neutral,
                _ => region.min(neutral),
            },
        )?;
        Ok(Self(Territory { names: territory.names.clone(), labels }))
    }

    /// For each pair of regions with a land border, the first region's cells along that border.
    pub fn frontiers(&self) -> BTreeMap<(usize, usize), Vec<Point>> {
        let (Self(land), size) = (self, self.0.labels.size());
        let mut frontiers = BTreeMap::<_, Vec<_>>::new();
        let mut meet = |label: u32, cell: (u32, u32), other: u32, next: (u32, u32)| {
            if let Some((a, b)) =
                land.region_of(label).zip(land.region_of(other)).filter(|(a, b)| a != b)
            {
                frontiers.entry((a, b)).or_default().push(size.center(cell.0, cell.1));
                frontiers.entry((b, a)).or_default().push(size.center(next.0, next.1));
            }
        };
        for y in 0..size.height {
            let (row, below) = (land.labels.row(y), land.labels.row(size.row(i64::from(y) + 1)));
            for (start, end, i, j) in overlaps(row, below) {
                let (label, under) = (row[i].label, below[j].label);
                if label != under {
                    (start..end).for_each(|x| meet(label, (x, y), under, (x, y + 1)));
                }
                if end == row[i].end {
                    meet(
                        label,
                        (end - 1, y),
                        row[(i + 1) % row.len()].label,
                        (end % size.width, y),
                    );
                }
            }
        }
        frontiers
    }

    /// The shortest path through the regions that `is_open` accepts. It is passed `None` for
    /// neutral land.
    pub fn route(
        &self,
        from: Point,
        to: Point,
        is_open: impl Fn(Option<usize>) -> bool,
    ) -> Option<Route> {
        let (Self(land), size) = (self, self.0.labels.size());
        let walkable = |(x, y): (u32, u32)| {
            let label = land.labels.get(x, y);
            label != 0 && is_open(land.region_of(label))
        };
        let moved = |(x, y): (u32, u32), dx: i64, dy: i64| {
            let y = u32::try_from(i64::from(y) + dy).ok().filter(|&y| y < size.height)?;
            Some(((i64::from(x) + dx).rem_euclid(size.width.into()) as u32, y))
                .filter(|&cell| walkable(cell))
        };
        // A place on the shore may lie in a cell whose middle is water.
        let cell_of = |point: Point| {
            let around = [0, -1, 1].into_iter().flat_map(|dx| [0, -1, 1].map(|dy| (dx, dy)));
            around.into_iter().find_map(|(dx, dy)| moved(size.pixel(point), dx, dy))
        };
        let (start, goal) = (cell_of(from)?, cell_of(to)?);
        let place = |(x, y)| Vector::at(size.center(x, y));
        let target = place(goal);
        let mut best = std::collections::HashMap::from([(start, (0.0, start))]);
        let mut open = BinaryHeap::from([Reverse((0, 0, start))]);
        while let Some(Reverse((_, so_far, cell))) = open.pop() {
            let so_far = f64::from_bits(so_far);
            if cell == goal {
                let back = std::iter::successors(Some(goal), |cell| {
                    Some(best[cell].1).filter(|_| *cell != start)
                });
                let mut points: Vec<_> = back.map(|(x, y)| size.center(x, y)).collect();
                points.reverse();
                let ends = km(from, points[0]) + km(size.center(goal.0, goal.1), to);
                return Some(Route { km: so_far * KM_PER_RADIAN + ends, points });
            }
            if so_far > best[&cell].0 {
                continue;
            }
            let here = place(cell);
            for (dx, dy) in STEPS.into_iter().flat_map(|(dx, dy)| [(dx, dy), (-dx, -dy)]) {
                // The cells that the step cuts through must be open too.
                let passes = || {
                    moved(cell, dx.signum(), dy / 2).is_some()
                        && moved(cell, dx / 2, dy.signum()).is_some()
                };
                let Some(next) = moved(cell, dx, dy).filter(|_| passes()) else { continue };
                let there = place(next);
                let farther = so_far + here.angle(there);
                if best.get(&next).is_none_or(|&(known, _)| farther < known) {
                    best.insert(next, (farther, cell));
                    open.push(Reverse((
                        (farther + there.angle(target)).to_bits(),
                        farther.to_bits(),
                        next,
                    )));
                }
            }
        }
        None
    }
}

/// The place among `cells` that is nearest to their middle.
pub(crate) fn gate(cells: &[Point]) -> Option<Point> {
    let middle = cells.iter().fold(Vector::default(), |sum, &cell| sum + Vector::at(cell));
    cells
        .iter()
        .copied()
        .max_by(|&a, &b| Vector::at(a).dot(middle).total_cmp(&Vector::at(b).dot(middle)))
}
