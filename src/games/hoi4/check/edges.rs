//! Land at the seam and at the poles.

use super::Checker;
use crate::diagnostic::Result;
use crate::games::hoi4::codes;
use crate::games::hoi4::model::Kind;
use crate::order::IntoMap;
use crate::raster::Size;

/// A straight coast along the seam shows from about this many rows.
const MIN_CUT_ROWS: usize = 8;

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    let map = checker.map;
    let Some(geometry) = &map.geometry else { return Ok(()) };
    let Size { width, height } = geometry.size();
    let land = |x, y| map.province_at((x, y)).filter(|at| at.kind == Kind::Land).map(|at| at.id);
    let seam: Vec<_> = (0..height).map(|y| (y, land(0, y), land(width - 1, y))).collect();

    let side = |row: &(u32, Option<u32>, Option<u32>)| (row.1.is_some(), row.2.is_some());
    for rows in seam.chunk_by(|a, b| side(a) == side(b)).filter(|rows| rows.len() >= MIN_CUT_ROWS) {
        let (left, right) = side(&rows[0]);
        if left != right {
            let message =
                format!("land is cut off by the side of the map for {} rows of pixels", rows.len());
            checker.painted(
                (if left { 0 } else { width - 1 }, rows[0].0),
                codes::EDGE_LAND_CUT.say(message),
            );
        }
    }

    let borders = seam
        .iter()
        .rev()
        .filter_map(|&(y, a, b)| Some((a.zip(b).filter(|(a, b)| a != b)?, y)))
        .into_map();
    let walls = map.linked("impassable");
    let is_shut = |id| map.state_of(id).is_some_and(|state| state.is_impassable);
    let open: Vec<_> = borders
        .iter()
        .filter(|&(&(a, b), _)| !walls.contains(&(a, b)) && !is_shut(a) && !is_shut(b))
        .collect();
    if borders.keys().filter(|pair| walls.contains(pair)).count() * 2 > borders.len() {
        for ((a, b), &y) in open {
            checker.painted(
                (0, y),
                codes::EDGE_WALL_OPEN
                    .say(format!(
                        "the border of {a} and {b} between the left and right edges is open"
                    ))
                    .about("province", *a)
                    .involving("province", *b),
            );
        }
    } else if let Some(&y) = open.iter().map(|border| border.1).min() {
        checker.painted(
            (0, y),
            codes::SEAM_LAND_ADJACENCY
                .say(format!("land borders between the left and right edges: {}", open.len())),
        );
    }

    for (y, edge) in [(0, "top"), (height - 1, "bottom")] {
        if let Some((x, ..)) = geometry.labels.spans(y).find(|span| land(span.0, y).is_some()) {
            checker.painted(
                (x, y),
                codes::POLAR_LAND.say(format!("land touches the {edge} edge")).about("edge", edge),
            );
        }
    }
    Ok(())
}
