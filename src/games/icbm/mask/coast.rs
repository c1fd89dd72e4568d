//! A spatial index of a mask's edges on the sphere, for point and line-of-sight queries.

use rstar::primitives::CachedEnvelope;
use rstar::{AABB, PointDistance, RTree, RTreeObject, SelectionFunction};

use crate::games::icbm::sphere::{Vector, Way, nearest_on};
use crate::geo::Point;
use crate::order::Order;

/// An angle in radians that is larger than any rounding error and smaller than any feature.
pub(super) const TINY_ANGLE: f64 = 2e-8;

struct Edge {
    number: u32,
    ends: [Vector; 2],
}

impl RTreeObject for Edge {
    type Envelope = AABB<[f64; 3]>;

    fn envelope(&self) -> Self::Envelope {
        let [a, b] = self.ends;
        // The arc bulges beyond its chord.
        let bulge = (1.0 - ((a + b) * 0.5).length()).abs() + 1e-7;
        let corner =
            |pick: fn(f64, f64) -> f64, pad| [0, 1, 2].map(|axis| pick(a.0[axis], b.0[axis]) + pad);
        AABB::from_corners(corner(f64::min, -bulge), corner(f64::max, bulge))
    }
}

impl PointDistance for Edge {
    fn distance_2(&self, &place: &[f64; 3]) -> f64 {
        let gap = nearest_on(self.ends, Vector(place)) - Vector(place);
        gap.dot(gap)
    }
}

impl SelectionFunction<CachedEnvelope<Edge>> for Way {
    fn should_unpack_parent(&self, envelope: &AABB<[f64; 3]>) -> bool {
        let (low, high) = (Vector(envelope.lower()), Vector(envelope.upper()));
        let (middle, size) = (low + high, high - low);
        let reach = |Vector([x, y, z])| Vector([x.abs(), y.abs(), z.abs()]).dot(size);
        self.normal.dot(middle).abs() <= reach(self.normal)
            && self.past_start.dot(middle) >= -reach(self.past_start)
            && self.before_end.dot(middle) >= -reach(self.before_end)
    }

    fn should_unpack_leaf(&self, edge: &CachedEnvelope<Edge>) -> bool {
        self.crossing(edge.ends).is_some()
    }
}

/// Closed outlines, in any order and direction.
pub(crate) struct Coast {
    edges: RTree<CachedEnvelope<Edge>>,
    /// Whether the North Pole is land. Each outline crossed from there switches between land and
    /// water.
    pub pole_is_land: bool,
}

impl Coast {
    pub fn new(edges: impl IntoIterator<Item = [Vector; 2]>, pole_is_land: bool) -> Self {
        let edges =
            (0..).zip(edges).map(|(number, ends)| CachedEnvelope::new(Edge { number, ends }));
        Self { edges: RTree::bulk_load(edges.collect()), pole_is_land }
    }

    /// The number and ends of each edge that the arc between two points crosses.
    pub fn crossed(&self, from: Vector, to: Vector) -> impl Iterator<Item = (u32, [Vector; 2])> {
        self.edges
            .locate_with_selection_function(Way::new(from, to))
            .map(|edge| (edge.number, edge.ends))
    }

    pub fn is_clear(&self, from: Vector, to: Vector) -> bool {
        self.crossed(from, to).next().is_none()
    }

    pub fn is_land(&self, place: Vector) -> bool {
        // There is no unique arc from pole to pole, so move the point slightly.
        let at_south_pole = place.0[0].abs() + place.0[1].abs() < TINY_ANGLE && place.0[2] > 0.0;
        let place = if at_south_pole { Vector([TINY_ANGLE, TINY_ANGLE, 1.0]) } else { place };
        self.pole_is_land != (self.crossed(Vector::NORTH, place).count() % 2 == 1)
    }

    /// Whether land lies to the left of an edge.
    pub fn has_land_on_left(&self, [a, b]: [Vector; 2]) -> bool {
        self.is_land((a + b).unit().step(a.left_of(b), TINY_ANGLE))
    }

    /// The nearest place on any outline.
    pub fn nearest(&self, place: Vector) -> Option<Vector> {
        self.edges.nearest_neighbor(place.0).map(|edge| nearest_on(edge.ends, place))
    }

    /// The numbers of the edges within `radians` of a point, in ascending order.
    pub fn near(&self, place: Vector, radians: f64) -> Vec<u32> {
        let chord = 2.0 * libm::sin(radians.min(std::f64::consts::PI) / 2.0);
        let near = self.edges.locate_within_distance(place.0, chord * chord);
        let mut numbers: Vec<_> = near.map(|edge| edge.number).collect();
        numbers.sort_unstable();
        numbers
    }

    /// The points where two edges cross, from north to south.
    pub fn crossings(&self) -> Vec<Point> {
        let pairs = self.edges.intersection_candidates_with_other_tree(&self.edges);
        let mut places: Vec<_> = pairs
            .filter(|(one, other)| {
                one.number < other.number && !one.ends.iter().any(|end| other.ends.contains(end))
            })
            .filter_map(|(one, other)| Way::new(one.ends[0], one.ends[1]).crossing(other.ends))
            .map(Vector::point)
            .collect();
        places.order_by(|a, b| a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x)));
        places
    }
}
