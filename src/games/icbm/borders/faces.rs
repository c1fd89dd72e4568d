//! The areas that the lines of a plane graph enclose.

use std::collections::BTreeMap;

use super::graph::Graph;
use crate::geo::{Kind, Point, Shape, ring_edges};

/// A closed walk with an area on its right, north up: round a face, or round a cluster of faces.
struct Walk {
    points: Vec<u32>,
    ring: Vec<Point>,
    /// Positive round a face.
    area: f64,
}

pub(super) struct Face {
    /// Its outer ring, then one for each cluster of faces inside it.
    pub shape: Shape,
    pub area: f64,
    bounds: (Point, Point),
}

/// Faces that hang together and lie wholly inside another face.
pub(super) struct Enclave {
    pub host: usize,
    /// The points round it.
    pub outline: Vec<u32>,
}

pub(super) struct Faces {
    pub faces: Vec<Face>,
    pub enclaves: Vec<Enclave>,
    /// The faces on the two sides of each line that divides anything.
    pub sides: BTreeMap<[u32; 2], [Option<usize>; 2]>,
}

/// Every walk, and which one follows each line in each direction.
fn walks(graph: &Graph) -> (Vec<Walk>, BTreeMap<[u32; 2], usize>) {
    let mut neighbours = graph.neighbours();
    for (here, around) in graph.points.iter().zip(&mut neighbours) {
        let bearing = |to: &u32| {
            let to = graph.points[*to as usize];
            libm::atan2(to.y - here.y, to.x - here.x)
        };
        around.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
    }
    let (mut walks, mut walk_of) = (Vec::new(), BTreeMap::new());
    for start in graph.lines.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
        let (mut points, [mut from, mut to]) = (Vec::new(), start);
        while let std::collections::btree_map::Entry::Vacant(slot) = walk_of.entry([from, to]) {
            slot.insert(walks.len());
            points.push(from);
            let around = &neighbours[to as usize];
            let back = around.iter().position(|&other| other == from).unwrap_or_default();
            (from, to) = (to, around[(back + around.len() - 1) % around.len()]);
        }
        let ring: Vec<_> = points.iter().map(|&point| graph.points[point as usize]).collect();
        if let Some(&origin) = ring.first() {
            let area = ring_edges(&ring).map(|(a, b)| origin.turn(a, b)).sum::<f64>() / 2.0;
            walks.push(Walk { points, ring, area });
        }
    }
    (walks, walk_of)
}

impl Face {
    fn contains(&self, point: Point) -> bool {
        let (low, high) = self.bounds;
        (low.x..=high.x).contains(&point.x)
            && (low.y..=high.y).contains(&point.y)
            && self.shape.contains(point)
    }

    /// A place well inside it.
    pub fn middle(&self) -> Point {
        self.shape.inner_point(2.0).unwrap_or(self.bounds.0)
    }
}

impl Faces {
    /// The faces of a graph whose lines meet only at points.
    pub fn of(graph: &Graph) -> Self {
        // A line with one walk on both sides dangles, or is a bridge to an enclave.
        let walk_of = walks(graph).1;
        let mut dividing = graph.clone();
        dividing.lines.retain(|&[a, b]| walk_of[&[a, b]] != walk_of[&[b, a]]);
        let (walks, walk_of) = walks(&dividing);

        let (mut faces, mut face_of) = (Vec::new(), vec![None; walks.len()]);
        for (number, walk) in walks.iter().enumerate().filter(|(_, walk)| walk.area > 0.0) {
            face_of[number] = Some(faces.len());
            let bounds = Point::bounds(walk.ring.iter().copied()).unwrap_or_default();
            faces.push(Face {
                shape: Shape::new(Kind::Area, vec![walk.ring.clone()]),
                area: walk.area,
                bounds,
            });
        }
        let mut enclaves = Vec::new();
        for (number, walk) in walks.iter().enumerate().filter(|(_, walk)| walk.area <= 0.0) {
            let probe = walk.ring[0];
            let around = |face: &&Face| {
                face.contains(probe) && !face.shape.points().any(|point| point == probe)
            };
            let hosts = faces.iter().enumerate().filter(|(_, face)| around(face));
            face_of[number] =
                hosts.min_by(|a, b| a.1.area.total_cmp(&b.1.area)).map(|(host, _)| host);
            enclaves
                .extend(face_of[number].map(|host| Enclave { host, outline: walk.points.clone() }));
        }
        for enclave in &enclaves {
            let hole = enclave.outline.iter().map(|&point| graph.points[point as usize]).collect();
            faces[enclave.host].shape.parts.push(hole);
        }
        let sides_of =
            |&[a, b]: &[u32; 2]| ([a, b], [[a, b], [b, a]].map(|way| face_of[walk_of[&way]]));
        Self { faces, enclaves, sides: dividing.lines.iter().map(sides_of).collect() }
    }

    /// The face at a place, which may be drawn a turn to the east or the west.
    pub fn at(&self, point: Point) -> Option<usize> {
        [0.0, 1.0, -1.0].into_iter().find_map(|turn| {
            self.faces.iter().position(|face| face.contains(Point::new(point.x + turn, point.y)))
        })
    }
}
