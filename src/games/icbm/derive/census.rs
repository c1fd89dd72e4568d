//! Sums the population within a band of distances from a point, using a ball tree of the cities.

use crate::games::icbm::sphere::Vector;
use crate::order::Order;

/// The most cities in a leaf of the tree.
const LEAF_CITIES: usize = 12;
/// Added to each ball's radius, so that rounding cannot misplace a city near the edge of a band.
/// Such a city is then tested individually.
const MARGIN: f64 = 1e-6;

/// A range of distances on the sphere.
#[derive(Clone, Copy)]
pub(super) struct Band {
    /// The cosines of the inner and outer radius.
    cosines: [f64; 2],
    chords: [f64; 2],
}

impl Band {
    pub fn new(radians: [f64; 2]) -> Self {
        let cosines = radians.map(|angle| libm::cos(angle.min(std::f64::consts::PI)));
        Self { cosines, chords: cosines.map(|cosine| (2.0 - 2.0 * cosine).sqrt()) }
    }
}

/// A node of the ball tree: a bounding sphere and the cities inside it.
pub(super) struct CityTree {
    centre: Vector,
    radius: f64,
    people: f64,
    within: Within,
}

enum Within {
    Cities(Vec<(Vector, f64)>),
    Halves(Box<[CityTree; 2]>),
}

impl CityTree {
    /// Builds the tree from the cities' positions and populations.
    pub fn new(cities: &mut [(Vector, f64)]) -> Self {
        let extreme = |pick: fn(f64, f64) -> f64| {
            let along = |axis: usize| cities.iter().map(|city| city.0.0[axis]).reduce(pick);
            Vector([0, 1, 2].map(|axis| along(axis).unwrap_or_default()))
        };
        let (low, high) = (extreme(f64::min), extreme(f64::max));
        let (centre, Vector(sides)) = ((low + high) * 0.5, high - low);
        let radius = cities.iter().map(|city| (city.0 - centre).length()).fold(0.0, f64::max);
        let people = cities.iter().fold(0.0, |sum, city| sum + city.1);
        let within = if cities.len() <= LEAF_CITIES {
            Within::Cities(cities.to_vec())
        } else {
            let axis = (0..3).max_by(|&a, &b| sides[a].total_cmp(&sides[b])).unwrap_or_default();
            cities.order_by(|a, b| a.0.0[axis].total_cmp(&b.0.0[axis]));
            let (one, other) = cities.split_at_mut(cities.len() / 2);
            Within::Halves(Box::new([Self::new(one), Self::new(other)]))
        };
        Self { centre, radius: radius + MARGIN, people, within }
    }

    /// The population within `band` of `place`, including the band's edges.
    pub fn count(&self, place: Vector, band: &Band) -> f64 {
        // Compare squared distances to avoid `sqrt`. The squares keep their sign, because the
        // ball's radius may exceed the band's.
        let square = |length: f64| length * length.abs();
        let (gap, [inner, outer], radius) = (place - self.centre, band.chords, self.radius);
        let away = gap.dot(gap);
        let clears_inner = inner == 0.0 || away >= square(inner + radius);
        match &self.within {
            _ if away > square(outer + radius) || away < square(inner - radius) => 0.0,
            _ if clears_inner && away <= square(outer - radius) => self.people,
            Within::Halves(halves) => halves[0].count(place, band) + halves[1].count(place, band),
            Within::Cities(cities) => cities.iter().fold(0.0, |sum, &(city, people)| {
                let ([inner, outer], cosine) = (band.cosines, city.dot(place).min(1.0));
                sum + people * f64::from((cosine >= outer) & (cosine <= inner))
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Point;

    #[test]
    fn it_counts_what_a_visit_to_every_city_counts() {
        let place = |n: u32| {
            Vector::at(Point::new(f64::from(n) * 0.618 % 1.0, f64::from(n * n % 101) / 100.0))
        };
        let cities: Vec<_> = (0..500).map(|n| (place(n), f64::from(n + 1))).collect();
        let census = CityTree::new(&mut cities.clone());
        for band in [[0.0, 0.0], [0.0, 0.2], [0.3, 1.5], [2.0, 9.0]].map(Band::new) {
            for from in (450..550).map(place) {
                let cosines = band.cosines[1]..=band.cosines[0];
                let near =
                    cities.iter().filter(|city| cosines.contains(&city.0.dot(from).min(1.0)));
                assert_eq!(census.count(from, &band), near.map(|city| city.1).sum::<f64>());
            }
        }
    }
}
