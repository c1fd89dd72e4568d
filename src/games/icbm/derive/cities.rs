//! Thinning by `MaxPerPlayer`, and relocation onto land.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::f64::consts::TAU;

use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::diagnostic::Result;
use crate::games::icbm::borders::Territory;
use crate::games::icbm::mask::{Coast, Outlines, globe};
use crate::games::icbm::sphere::{KM_PER_RADIAN, Vector};
use crate::games::icbm::text::cities::City;
use crate::geo::Point;
use crate::parallel;
use crate::raster::Labels;

/// How far inland a relocated city is placed, if the land is wide enough.
const INLAND_KM: f64 = 3.0;
/// How far a city is moved at most.
const FARTHEST_KM: f64 = 400.0;
/// The search tries this many points on each circle round a city, and widens the circle by
/// `WIDENING` each time.
const HEADINGS: u32 = 48;
const WIDENING: f64 = 1.1;

/// Which cities are kept when each faction may have at most `limit`. The smaller of a faction's two
/// closest cities is removed repeatedly. `slots` gives each city's owner; cities with no owner are
/// kept.
pub(crate) fn thin(cities: &[City], slots: &[Option<u32>], limit: usize) -> Vec<bool> {
    let mut kept = vec![true; cities.len()];
    let item = |city: usize| GeomWithData::new(Vector::at(cities[city].point()).0, city);
    for slot in BTreeSet::from_iter(slots.iter().flatten()) {
        let owned: Vec<_> = (0..cities.len()).filter(|&city| slots[city] == Some(*slot)).collect();
        let mut tree = RTree::bulk_load(owned.iter().map(|&city| item(city)).collect());
        let nearest = |tree: &RTree<GeomWithData<_, usize>>, city: usize| {
            let mut around = tree.nearest_neighbor_iter_with_distance_2(*item(city).geom());
            let (other, distance): (_, f64) = around.find(|(other, _)| other.data != city)?;
            Some(Reverse((distance.to_bits(), city, other.data)))
        };
        let mut pairs: BinaryHeap<_> =
            owned.iter().filter_map(|&city| nearest(&tree, city)).collect();
        while tree.size() > limit
            && let Some(Reverse((_, city, other))) = pairs.pop()
        {
            if kept[city] && kept[other] {
                let smaller =
                    if cities[city].population < cities[other].population { city } else { other };
                kept[smaller] = false;
                tree.remove(&item(smaller));
            }
            pairs.extend(nearest(&tree, city).filter(|_| kept[city]));
        }
    }
    kept
}

/// What relocation does with a city.
#[derive(Debug, PartialEq)]
pub(crate) enum Relocation {
    Stays,
    Moves(Point),
    /// No land of its region is within [`FARTHEST_KM`].
    Stranded,
}

/// Moves each city to a point that is land according to the outlines and, if possible, also in
/// their rasterized picture.
pub(crate) fn relocate_all(
    cities: &[City],
    land: &Outlines,
    territory: Option<&Territory>,
) -> Result<Vec<Relocation>> {
    let size = globe(land.width())?;
    let (coast, pixels) = parallel::join(|| land.coast(), || land.land(size));
    let place = |city: &City| match relocate(city.point(), &coast, Some(&pixels), territory) {
        Relocation::Stranded => relocate(city.point(), &coast, None, territory),
        found => found,
    };
    Ok(parallel::map(cities, place))
}

/// Rounds a point to the precision of the city list and the relocation file.
fn as_written(point: Point) -> Point {
    let Point { x, y } = point.scaled(1e6, 1e6);
    Point::new(x.round() / 1e6, y.round() / 1e6)
}

/// Finds the nearest point on land in the city's region, or in any region if the city is in none.
fn relocate(
    city: Point,
    land: &Coast,
    pixels: Option<&Labels>,
    territory: Option<&Territory>,
) -> Relocation {
    let region = territory.and_then(|territory| territory.region_near(city));
    let fits = |point: Point, inland_km: f64| {
        let place = Vector::at(point);
        let in_region = |territory: &Territory| {
            territory.region_at(point).is_some_and(|here| region.is_none_or(|home| home == here))
        };
        // The nearest shore is slow to find from far inland, so first look for any that is close.
        let is_inland = || {
            land.near(place, 2.0 * inland_km / KM_PER_RADIAN).is_empty()
                || (land.nearest(place))
                    .is_none_or(|shore| shore.angle(place) * KM_PER_RADIAN >= inland_km)
        };
        territory.is_none_or(in_region)
            && pixels.is_none_or(|pixels| pixels.at(as_written(point)) != 0)
            && land.is_land(place)
            && is_inland()
    };
    // Writing a position to a file rounds it by up to 20 m.
    const ROUNDING_KM: f64 = 0.05;
    if fits(city, ROUNDING_KM) {
        return Relocation::Stays;
    }
    let from = Vector::at(city);
    let (north, west) = (from.heading(Vector::NORTH), from.left_of(Vector::NORTH));
    let search = |inland_km: f64, within_km: f64| {
        // Also try just beyond the nearest shore, which finds islands so small that the circles
        // miss them.
        let shore = land.nearest(from).map(|shore| {
            (from.angle(shore) * KM_PER_RADIAN + 1.5 * inland_km, from.heading(shore))
        });
        let radii = std::iter::successors(Some(1.0), |km| Some(km * WIDENING))
            .take_while(|&km| km < FARTHEST_KM && km <= within_km);
        let circles = radii.flat_map(|km| {
            (0..HEADINGS).map(move |turn| {
                let (sin, cos) = libm::sincos(f64::from(turn) / f64::from(HEADINGS) * TAU);
                (km, north * cos + west * sin)
            })
        });
        let place = |(km, heading): (f64, Vector)| {
            Some((km, as_written(from.step(heading, km / KM_PER_RADIAN).point())))
                .filter(|&(_, point)| km < FARTHEST_KM && km <= within_km && fits(point, inland_km))
        };
        let found = [shore.and_then(place), circles.into_iter().find_map(place)];
        found.into_iter().flatten().min_by(|a, b| a.0.total_cmp(&b.0))
    };
    // Accept a slightly longer move if it puts the city farther from the coast.
    let nearest = search(4.0 * ROUNDING_KM, FARTHEST_KM);
    let roomy = search(INLAND_KM, nearest.map_or(FARTHEST_KM, |(km, _)| km + 5.0 * INLAND_KM));
    roomy.or(nearest).map_or(Relocation::Stranded, |(_, point)| Relocation::Moves(point))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_smaller_of_the_two_closest_goes_first() {
        let city = |(lon, population)| City {
            name: String::new(),
            population,
            lon,
            lat: 0.0,
            initial: None,
            images: None,
        };
        let cities = [(179.5, 9.0), (-179.5, 8.0), (0.0, 1.0), (3.0, 2.0), (0.1, 0.5)].map(city);
        let slots = [Some(0), Some(0), Some(0), Some(0), Some(1)];
        assert_eq!(thin(&cities, &slots, 3), [true, false, true, true, true]);
        assert_eq!(thin(&cities, &slots, 2), [true, false, false, true, true]);
    }
}
