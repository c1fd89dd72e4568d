//! Finds where armies could cross the sea from one land mass to another.

use std::collections::BTreeMap;

use super::geometry::{Geometry, Pixel, beside, squared_gap};
use crate::raster::Surface;
use crate::raster::cluster::components;

/// The widest water that a strait crosses, in pixels, unless a recipe says otherwise.
pub(crate) const USUAL_STRAIT: u32 = 12;

/// A strait between provinces that are further apart than this probably has a wrong ID.
pub(crate) const LONGEST_STRAIT: u32 = 48;

/// A possible strait. Its provinces are indices of the geometry's shapes.
pub(crate) struct Crossing {
    pub from: usize,
    pub to: usize,
    pub through: usize,
    pub start: Pixel,
    pub stop: Pixel,
    /// The square of its length.
    pub square: u64,
}

/// Finds the coastal pixels, grouped by sea and then by land province.
fn coasts(
    geometry: &Geometry,
    is_land: impl Fn(usize) -> bool,
    is_sea: impl Fn(usize) -> bool + Sync,
) -> BTreeMap<usize, BTreeMap<usize, Vec<Pixel>>> {
    let mut coasts = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
    let sea = geometry.labels.mask(|label| label > 0 && is_sea(label as usize - 1));
    let Ok(shore) = sea.grow(1.0, Surface::Flat).subtract(&sea) else { return coasts };
    for (x, y) in (0..geometry.size().height).flat_map(|y| {
        shore.spans(y).flat_map(move |(start, end)| (start..end).map(move |x| (x, y)))
    }) {
        let mut around = beside((x, y)).into_iter().filter_map(|pixel| geometry.shape_at(pixel));
        let land = geometry.shape_at((x, y)).filter(|&at| is_land(at));
        if let Some((land, sea)) = land.zip(around.find(|&at| is_sea(at))) {
            coasts.entry(sea).or_default().entry(land).or_default().push((x, y));
        }
    }
    coasts
}

/// Finds the shortest crossing between each pair of land masses that share a sea province.
pub(crate) fn crossings(
    geometry: &Geometry,
    is_land: impl Fn(usize) -> bool,
    is_sea: impl Fn(usize) -> bool + Sync,
) -> Vec<Crossing> {
    let (shapes, mut masses) = (&geometry.shapes, vec![0; geometry.shapes.len()]);
    let lands = components(shapes.len(), |at| &shapes[at].neighbors, &is_land);
    for (mass, members) in lands.iter().enumerate() {
        members.iter().for_each(|&at| masses[at] = mass);
    }
    let mut best = BTreeMap::<_, Crossing>::new();
    for (through, shores) in coasts(geometry, is_land, is_sea) {
        let pairs = shores.iter().flat_map(|from| shores.iter().map(move |to| (from, to)));
        for ((&from, near), (&to, far)) in
            pairs.filter(|(from, to)| masses[*from.0] < masses[*to.0])
        {
            let ways =
                near.iter().flat_map(|&a| far.iter().map(move |&b| (squared_gap(a, b), a, b)));
            let key = (masses[from], masses[to]);
            if let Some((square, start, stop)) = ways.min()
                && best.get(&key).is_none_or(|old| square < old.square)
            {
                best.insert(key, Crossing { from, to, through, start, stop, square });
            }
        }
    }
    best.into_values().collect()
}
