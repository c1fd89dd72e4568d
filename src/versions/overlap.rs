//! Lays the cells of two versions over each other.

use std::collections::BTreeMap;

use super::area::Area;
use super::snapshot::Snapshot;
use crate::raster::overlaps;

/// The pixels that have one cell in the old version and one in the new.
pub(super) struct Overlap {
    pub cells: [u32; 2],
    /// The records of those cells.
    pub records: [Option<usize>; 2],
    pub pixels: u64,
    pub area: Area,
}

/// Every overlap, or `None` unless both versions have pictures of one size.
pub(super) fn find([old, new]: [&Snapshot; 2]) -> Option<Vec<Overlap>> {
    let (before, after) = (old.cells.as_ref()?, new.cells.as_ref()?);
    if before.size() != after.size() {
        return None;
    }
    let (mut found, mut positions) = (Vec::<Overlap>::new(), BTreeMap::new());
    // An old cell nearly always meets the same new cell as last time, which saves a lookup.
    let mut latest = vec![usize::MAX; old.of_cell.len() + 1];
    for y in 0..before.size().height {
        let (old_runs, new_runs) = (before.row(y), after.row(y));
        for (start, end, i, j) in overlaps(old_runs, new_runs) {
            let cells = [old_runs[i].label, new_runs[j].label];
            let area = Area { x: start, y, width: end - start, height: 1 };
            let at = &mut latest[(cells[0] as usize).min(old.of_cell.len())];
            if found.get(*at).is_none_or(|overlap| overlap.cells != cells) {
                *at = *positions.entry(cells).or_insert(found.len());
            }
            if *at == found.len() {
                let records = [old.record_of(cells[0]), new.record_of(cells[1])];
                found.push(Overlap { cells, records, pixels: 0, area });
            }
            let overlap = &mut found[*at];
            overlap.pixels += u64::from(end - start);
            overlap.area = overlap.area.union(area);
        }
    }
    Some(found)
}
