//! Shapes with properties.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Point;
use crate::files::Cell;
use crate::order::Order;

/// What the parts of a [`Shape`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    /// Separate points.
    Points,
    /// Open lines.
    Lines,
    /// Rings, whose last point joins their first. A place inside an odd number of them is inside.
    Area,
}

/// One feature of a map: a country, a river, a town.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shape {
    /// What the parts are.
    pub kind: Kind,
    /// Its rings, lines or lists of points.
    pub parts: Vec<Vec<Point>>,
    /// The feature's attributes, by name.
    pub properties: BTreeMap<String, Cell>,
}

/// A list of shapes on one map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shapes {
    /// The shapes; later ones are drawn over earlier ones.
    pub shapes: Vec<Shape>,
    /// The map's width over its height; 2 for a whole globe.
    pub aspect: f64,
}

/// The edges of a ring.
pub(crate) fn ring_edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> + Clone {
    ring.iter().copied().zip(ring.iter().skip(1).chain(ring.first()).copied())
}

/// The area of a ring; positive when it runs anticlockwise, north up.
pub(crate) fn ring_area(ring: &[Point]) -> f64 {
    ring_edges(ring).map(|(a, b)| ring[0].turn(b, a)).sum::<f64>() / 2.0
}

/// The x at which an edge crosses the height `y`. The end with the larger y is excluded.
pub(super) fn crossing((a, b): (Point, Point), y: f64) -> Option<f64> {
    ((a.y <= y) != (b.y <= y)).then(|| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y))
}

fn encloses(edges: impl Iterator<Item = (Point, Point)>, point: Point) -> bool {
    edges.filter_map(|edge| crossing(edge, point.y)).filter(|&x| x <= point.x).count() % 2 == 1
}

/// A ring with its area and bounding box.
type Measured<'a> = (f64, (Point, Point), &'a [Point]);

/// For each ring, the last earlier ring that contains it. Each edge is tested only against rings at
/// its height.
fn parents(rings: &[Measured]) -> Vec<Option<usize>> {
    let probe = |ring: &[Point]| ring[0].towards(ring[1 % ring.len()], 0.5);
    let mut probes: Vec<_> = rings.iter().map(|ring| probe(ring.2)).zip(0..).collect();
    probes.order_by(|a, b| a.0.y.total_cmp(&b.0.y));
    let (mut parents, mut is_inside) = (vec![None; rings.len()], vec![false; rings.len()]);
    let mut passed: Vec<usize> = Vec::new();
    for (outer, &(_, bounds, ring)) in rings.iter().enumerate().take(rings.len().saturating_sub(1))
    {
        let level = &probes[probes.partition_point(|probe| probe.0.y < bounds.0.y)..];
        let level = level.iter().take_while(|probe| probe.0.y <= bounds.1.y);
        let fits = |&&(_, inner): &&(Point, usize)| {
            inner > outer
                && rings[inner].1.0.is_within(bounds)
                && rings[inner].1.1.is_within(bounds)
        };
        let candidates: Vec<_> = level.filter(fits).collect();
        for (a, b) in ring_edges(ring) {
            let level = &candidates[candidates.partition_point(|probe| probe.0.y < a.y.min(b.y))..];
            for &&(point, inner) in level.iter().take_while(|probe| probe.0.y < a.y.max(b.y)) {
                if crossing((a, b), point.y).is_some_and(|x| x <= point.x) {
                    is_inside[inner] ^= true;
                    passed.push(inner);
                }
            }
        }
        for inner in passed.drain(..).filter(|&inner| std::mem::take(&mut is_inside[inner])) {
            parents[inner] = Some(outer);
        }
    }
    parents
}

impl Shape {
    /// A shape with no properties. Repeated points, and parts too short for their kind, are
    /// dropped.
    pub fn new(kind: Kind, mut parts: Vec<Vec<Point>>) -> Self {
        parts.retain_mut(|part| {
            part.dedup();
            if kind == Kind::Area && part.first() == part.last() {
                part.pop();
            }
            match kind {
                Kind::Points => !part.is_empty(),
                Kind::Lines => part.len() >= 2,
                Kind::Area => part.len() >= 3,
            }
        });
        Self { kind, parts, properties: BTreeMap::new() }
    }

    /// The shape with one more property.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl Into<Cell>) -> Self {
        self.properties.insert(name.to_owned(), value.into());
        self
    }

    /// The same kind and properties with other parts.
    pub(super) fn with_parts(&self, parts: Vec<Vec<Point>>) -> Self {
        Self { properties: self.properties.clone(), ..Self::new(self.kind, parts) }
    }

    /// Every point of every part.
    pub fn points(&self) -> impl Iterator<Item = Point> + Clone {
        self.parts.iter().flatten().copied()
    }

    /// The straight stretches of its lines or rings.
    pub fn edges(&self) -> impl Iterator<Item = (Point, Point)> + Clone {
        self.parts.iter().flat_map(|part| {
            ring_edges(part).take(match self.kind {
                Kind::Points => 0,
                Kind::Lines => part.len().saturating_sub(1),
                Kind::Area => part.len(),
            })
        })
    }

    /// Whether a point is inside this area.
    pub fn contains(&self, point: Point) -> bool {
        self.kind == Kind::Area && encloses(self.edges(), point)
    }

    /// Its rings, sorted into polygons: each an outer ring and then its holes.
    pub fn polygons(&self) -> Vec<Vec<&[Point]>> {
        let rings = self.parts.iter().filter(|_| self.kind == Kind::Area);
        let mut rings: Vec<_> = rings
            .filter_map(|ring| {
                Some((ring_area(ring).abs(), Point::bounds(ring.iter().copied())?, &ring[..]))
            })
            .collect();
        rings.order_by(|a, b| b.0.total_cmp(&a.0));
        let mut polygons: Vec<Vec<&[Point]>> = Vec::new();
        // For each ring so far, its polygon if it is an outer ring.
        let mut outer_of: Vec<Option<usize>> = Vec::new();
        for (&(_, _, ring), parent) in rings.iter().zip(parents(&rings)) {
            if let Some(polygon) = parent.and_then(|parent| outer_of[parent]) {
                polygons[polygon].push(ring);
                outer_of.push(None);
            } else {
                outer_of.push(Some(polygons.len()));
                polygons.push(vec![ring]);
            }
        }
        polygons
    }

    /// The area, as a fraction of the flat map.
    #[cfg(test)]
    pub fn area(&self) -> f64 {
        let net = |rings: &Vec<&[Point]>| {
            let holes: f64 = rings[1..].iter().map(|hole| ring_area(hole).abs()).sum();
            ring_area(rings[0]).abs() - holes
        };
        self.polygons().iter().map(net).sum()
    }

    /// A point inside this area and far from its edges. `aspect` is the map's width divided by its
    /// height.
    pub fn inner_point(&self, aspect: f64) -> Option<Point> {
        const ROWS: u32 = 32;
        const TRIES_A_SPAN: u32 = 8;
        let mut best: Option<(f64, Point)> = None;
        for rings in self.polygons() {
            let edges = rings.iter().flat_map(|ring| ring_edges(ring));
            let (low, high) = Point::bounds(rings[0].iter().copied())?;
            for row in 1..ROWS {
                let y = low.towards(high, f64::from(row) / f64::from(ROWS)).y;
                let mut ends: Vec<f64> = edges.clone().filter_map(|e| crossing(e, y)).collect();
                ends.order_by(f64::total_cmp);
                for &[from, to] in ends.as_chunks::<2>().0 {
                    for step in 1..TRIES_A_SPAN {
                        let share = f64::from(step) / f64::from(TRIES_A_SPAN);
                        let point = Point::new(from + (to - from) * share, y);
                        let even = |point: Point| point.scaled(aspect, 1.0);
                        let to_beat = best.map_or(0.0, |best| best.0);
                        let room = edges.clone().try_fold(f64::INFINITY, |room, (a, b)| {
                            let room = room.min(even(point).segment_distance(even(a), even(b)));
                            (room > to_beat).then_some(room)
                        });
                        best = room.map(|room| (room, point)).or(best);
                    }
                }
            }
        }
        best.map(|best| best.1)
    }
}

impl Shapes {
    /// Shapes on a map of the whole globe.
    pub fn new(shapes: Vec<Shape>) -> Self {
        Self { shapes, aspect: 2.0 }
    }

    /// Other shapes on the same map.
    #[must_use]
    pub fn with_shapes(&self, shapes: Vec<Shape>) -> Self {
        Self { shapes, aspect: self.aspect }
    }

    /// The number of points; one that two shapes share counts twice.
    pub fn point_count(&self) -> usize {
        self.shapes.iter().flat_map(|shape| &shape.parts).map(Vec::len).sum()
    }

    /// Every point moved to where `change` puts it.
    #[must_use]
    pub fn map_points(&self, change: impl Fn(Point) -> Point) -> Self {
        let moved = |part: &Vec<Point>| part.iter().copied().map(&change).collect();
        let shapes =
            self.shapes.iter().map(|old| old.with_parts(old.parts.iter().map(moved).collect()));
        self.with_shapes(shapes.collect())
    }
}
