//! Sums the population within a band of distances from many places. It walks a ball tree of the
//! cities once for each cluster of neighbouring places.

use crate::games::icbm::sphere::Vector;

/// The most cities in a leaf of the tree.
const LEAF_CITIES: usize = 8;
/// The most places in a cluster.
pub(super) const CLUSTER_PLACES: usize = 16;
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

    /// Whether the band holds all or none of the distances between two balls' points. It is `None`
    /// if it may hold some.
    #[inline]
    fn holds(&self, one: Ball, other: Ball) -> Option<bool> {
        // Compare squared distances to avoid `sqrt`. The squares keep their sign, because the
        // balls' radii may exceed the band's.
        let square = |length: f64| length * length.abs();
        let (gap, radius) = (one.centre - other.centre, one.radius + other.radius);
        let (away, [inner, outer]) = (gap.dot(gap), self.chords);
        if away > square(outer + radius) || away < square(inner - radius) {
            return Some(false);
        }
        let clears_inner = inner == 0.0 || away >= square(inner + radius);
        (clears_inner && away <= square(outer - radius)).then_some(true)
    }
}

#[derive(Clone, Copy)]
struct Ball {
    centre: Vector,
    radius: f64,
}

/// The least and the greatest corner of the box round some places.
fn bounds<T>(places: &[(Vector, T)]) -> [Vector; 2] {
    let first = places.first().map(|place| place.0).unwrap_or_default();
    let (mut low, mut high) = (first, first);
    for (place, _) in places {
        for (axis, &part) in place.0.iter().enumerate() {
            (low.0[axis], high.0[axis]) = (low.0[axis].min(part), high.0[axis].max(part));
        }
    }
    [low, high]
}

impl Ball {
    fn around<T>(places: &[(Vector, T)]) -> Self {
        let [low, high] = bounds(places);
        let centre = (low + high) * 0.5;
        let radius = places.iter().map(|place| (place.0 - centre).length()).fold(0.0, f64::max);
        Self { centre, radius: radius + MARGIN }
    }
}

/// Splits places across their longest side, so that the first part has `count` of them.
fn split<T>(places: &mut [(Vector, T)], count: usize) -> [&mut [(Vector, T)]; 2] {
    let [low, high] = bounds(places);
    let Vector(sides) = high - low;
    let axis = (0..3).max_by(|&a, &b| sides[a].total_cmp(&sides[b])).unwrap_or_default();
    places.select_nth_unstable_by(count, |a, b| a.0.0[axis].total_cmp(&b.0.0[axis]));
    let (one, other) = places.split_at_mut(count);
    [one, other]
}

/// A few places that lie close together.
pub(super) struct Cluster {
    ball: Ball,
    /// The places' coordinates, by axis.
    axes: [[f64; CLUSTER_PLACES]; 3],
    /// The places' numbers.
    pub members: Vec<usize>,
}

impl Cluster {
    /// Puts each of these numbered places into one cluster.
    pub fn gather(places: &mut [(Vector, usize)], clusters: &mut Vec<Self>) {
        if places.len() > CLUSTER_PLACES {
            let count = (places.len() / 2).next_multiple_of(CLUSTER_PLACES);
            let [one, other] = split(places, count);
            Self::gather(one, clusters);
            Self::gather(other, clusters);
            return;
        }
        let along = |axis: usize| -> [f64; CLUSTER_PLACES] {
            std::array::from_fn(|nth| places.get(nth).map_or(0.0, |place| place.0.0[axis]))
        };
        let members = places.iter().map(|place| place.1).collect();
        clusters.push(Self { ball: Ball::around(places), axes: [0, 1, 2].map(along), members });
    }
}

/// A node of the ball tree: a bounding sphere and the cities inside it.
pub(super) struct CityTree {
    ball: Ball,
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
        let (ball, count) = (Ball::around(cities), cities.len());
        let people = cities.iter().fold(0.0, |sum, city| sum + city.1);
        let within = if count <= LEAF_CITIES {
            Within::Cities(cities.to_vec())
        } else {
            Within::Halves(Box::new(split(cities, count / 2).map(Self::new)))
        };
        Self { ball, people, within }
    }

    /// Adds to each sum the population within `band` of that member of the cluster, including the
    /// band's edges.
    pub fn count(&self, cluster: &Cluster, band: &Band, sums: &mut [f64; CLUSTER_PLACES]) {
        match (band.holds(self.ball, cluster.ball), &self.within) {
            (Some(false), _) => {}
            (Some(true), _) => sums.iter_mut().for_each(|sum| *sum += self.people),
            (None, Within::Halves(halves)) => {
                halves[0].count(cluster, band, sums);
                halves[1].count(cluster, band, sums);
            }
            (None, Within::Cities(cities)) => {
                let ([inner, outer], [xs, ys, zs]) = (band.cosines, &cluster.axes);
                // A cosine can round to more than 1.
                let inner = if inner >= 1.0 { f64::INFINITY } else { inner };
                for &(Vector([x, y, z]), people) in cities {
                    for (nth, sum) in sums.iter_mut().enumerate() {
                        let cosine = x * xs[nth] + y * ys[nth] + z * zs[nth];
                        *sum += if (cosine >= outer) & (cosine <= inner) { people } else { 0.0 };
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geo::Point;

    #[test]
    fn it_counts_what_a_visit_to_every_city_counts() {
        let place =
            |n: usize| Vector::at(Point::new(n as f64 * 0.618 % 1.0, (n * n % 101) as f64 / 100.0));
        let cities: Vec<_> = (0..500).map(|n| (place(n), n as f64 + 1.0)).collect();
        let (census, mut clusters) = (CityTree::new(&mut cities.clone()), Vec::new());
        Cluster::gather(&mut Vec::from_iter((450..1451).map(|n| (place(n), n))), &mut clusters);
        assert_eq!(clusters.iter().map(|cluster| cluster.members.len()).sum::<usize>(), 1001);
        for band in [[0.0, 0.0], [0.0, 0.2], [0.3, 1.5], [2.0, 9.0]].map(Band::new) {
            for cluster in &clusters {
                let mut sums = [0.0; CLUSTER_PLACES];
                census.count(cluster, &band, &mut sums);
                for (&member, sum) in cluster.members.iter().zip(sums) {
                    let (cosines, from) = (band.cosines[1]..=band.cosines[0], place(member));
                    let near =
                        cities.iter().filter(|city| cosines.contains(&city.0.dot(from).min(1.0)));
                    assert_eq!(sum, near.map(|city| city.1).sum::<f64>());
                }
            }
        }
    }
}
