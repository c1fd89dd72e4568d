//! `landing_pairs.bin`: places at sea, each with a place on land that troops can cross to.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{CellMap, Ground};
use crate::diagnostic::Result;
use crate::games::icbm::bytes::{Reader, Writer};
use crate::games::icbm::mask::{Coast, Outlines};
use crate::games::icbm::sphere::{KM_PER_RADIAN, Vector, km, wrapped};
use crate::geo::Point;
use crate::parallel;

/// The file groups pairs by their land point, in a grid with this many columns and rows.
const CELLS: usize = 128;
/// Sea points lie on the corners of a grid with this many rows.
const SEA_ROWS: f64 = 2048.0;
/// Kilometres between pairs along a coast.
const SPACING_KM: f64 = 18.0;
/// How far a pair lies off the ships' coast and inside the armies' coast, in order of preference.
const OFFSHORE_KM: [f64; 3] = [15.0, 8.0, 25.0];
const INLAND_KM: [f64; 4] = [8.0, 4.0, 15.0, 30.0];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Landing {
    at: [f32; 2],
    /// The number of its body of water or land in that mask's `.vec.cmap`.
    pub body: u32,
}

impl Landing {
    pub fn point(self) -> Point {
        Point::new(self.at[0].into(), self.at[1].into())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LandingPair {
    pub sea: Landing,
    pub land: Landing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LandingPairs {
    /// The pairs in each grid cell, in column-major order.
    pub cells: Vec<Vec<LandingPair>>,
}

/// A mask with the indexes needed to look up points in it.
struct IndexedMask {
    coast: Coast,
    cells: CellMap,
}

impl IndexedMask {
    fn new(outlines: &Outlines) -> Result<Self> {
        Ok(Self { coast: outlines.coast(), cells: CellMap::build(&outlines.on_square_grid())? })
    }

    /// A landing at `point`, if the cell there has the wanted ground and is not a coast cell.
    fn landing(&self, point: Point, ground: Ground) -> Option<Landing> {
        let landing = Landing { at: [point.x as f32 % 1.0, point.y as f32], body: 0 };
        let cell = self.cells.at(landing.point());
        (cell.ground == ground).then_some(Landing { body: cell.body, ..landing })
    }
}

/// Calls `pair` about every `spacing_km` along each outline, with the position and the direction
/// inland, and collects the results.
fn along_coast(
    outlines: &Outlines,
    spacing_km: f64,
    pair: impl Fn(Vector, Vector) -> Option<LandingPair> + Sync,
) -> Vec<LandingPair> {
    let pair = &pair;
    let along = |[a, b]: [Vector; 2]| {
        let steps = (a.angle(b) * KM_PER_RADIAN / spacing_km).ceil();
        let place =
            move |step: u32| a.step(a.heading(b), a.angle(b) * (f64::from(step) + 0.5) / steps);
        (0..steps as u32).filter_map(move |step| pair(place(step), a.left_of(b)))
    };
    parallel::map(&Vec::from_iter(outlines.edges()), |&edge| Vec::from_iter(along(edge))).concat()
}

impl LandingPairs {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let landing = |reader: &mut Reader| -> Result<_> {
            let at = [reader.f32_within(-1.0..=2.0)?, reader.f32_within(0.0..=1.0)?];
            Ok(Landing { at, body: reader.u32()? })
        };
        let pair =
            |reader: &mut Reader| Ok(LandingPair { sea: landing(reader)?, land: landing(reader)? });
        let cells = reader.repeat(CELLS * CELLS, |reader| reader.list(pair))?;
        reader.finish().map(|()| Self { cells })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        for cell in &self.cells {
            writer.list(cell, |writer, pair| {
                for landing in [pair.sea, pair.land] {
                    writer.floats(&landing.at);
                    writer.u32(landing.body);
                }
            });
        }
        writer.0
    }

    pub fn pairs(&self) -> impl Iterator<Item = &LandingPair> {
        self.cells.iter().flatten()
    }

    /// The body of water that has the most pairs.
    pub fn ocean(&self) -> Option<u32> {
        let mut counts = BTreeMap::<_, usize>::new();
        self.pairs().for_each(|pair| *counts.entry(pair.sea.body).or_default() += 1);
        counts.into_iter().max_by_key(|&(_, count)| count).map(|(body, _)| body)
    }

    /// Pairs points on the ships' coast with the nearest point on the armies' coast, and the
    /// reverse, where the two are within `tolerance_km`.
    pub fn build(ships: &Outlines, armies: &Outlines, tolerance_km: f64) -> Result<Self> {
        let (sea, land) = parallel::join(|| IndexedMask::new(ships), || IndexedMask::new(armies));
        let (sea, land) = (sea?, land?);
        // On a coarse grid the coast cells are wider than the usual distances, so scale the
        // distances up.
        let cell_km = |outlines: &Outlines| 20_480.0 / f64::from(outlines.height());
        let radians = |km: f64, outlines| km.max(km / 8.0 * cell_km(outlines)) / KM_PER_RADIAN;
        let afloat = |shore: Vector, seawards: Vector| {
            OFFSHORE_KM.iter().find_map(|&km| {
                let Point { x, y } = shore
                    .step(seawards, radians(km, ships))
                    .point()
                    .scaled(2.0 * SEA_ROWS, SEA_ROWS);
                let corner = Point::new(x.round() / (2.0 * SEA_ROWS), y.round() / SEA_ROWS);
                sea.landing(wrapped(corner), Ground::Water)
            })
        };
        let pair = |sea: Landing, beach: Vector, inland: Vector| {
            let is_near = |land: &Landing| km(sea.point(), land.point()) <= tolerance_km;
            let ashore = |&km: &f64| {
                land.landing(beach.step(inland, radians(km, armies)).point(), Ground::Land)
            };
            INLAND_KM.iter().filter_map(ashore).find(is_near).map(|land| LandingPair { sea, land })
        };
        let mut found = along_coast(ships, SPACING_KM, |shore, inland| {
            let sea = afloat(shore, inland * -1.0)?;
            let beach = land.coast.nearest(Vector::at(sea.point()))?;
            pair(sea, beach, beach.heading(Vector::at(sea.point())) * -1.0)
        });
        // The first pass misses land that is not the nearest to any water, such as land behind a
        // cape or beside a larger island.
        found.extend(along_coast(armies, 2.0 * SPACING_KM, |beach, inland| {
            let shore = sea.coast.nearest(beach)?;
            let seawards = [shore.heading(beach) * -1.0, inland * -1.0];
            seawards.into_iter().find_map(|seawards| pair(afloat(shore, seawards)?, beach, inland))
        }));

        let (mut cells, mut taken) = (vec![Vec::new(); CELLS * CELLS], BTreeSet::new());
        for pair in
            found.into_iter().filter(|pair| taken.insert((pair.sea.point().key(), pair.land.body)))
        {
            let [column, row] =
                pair.land.at.map(|at| ((at * CELLS as f32) as usize).min(CELLS - 1));
            cells[column * CELLS + row].push(pair);
        }
        Ok(Self { cells })
    }
}
