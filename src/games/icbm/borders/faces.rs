//! The areas that the lines of a plane graph enclose.

use std::collections::BTreeMap;

use super::graph::Graph;
use crate::geo::{Kind, Point, Shape, ring_edges};
use crate::order::{IntoMap, Order};

/// A closed walk with an area on its right (north up). It goes round a face or round a cluster of
/// faces.
struct Walk {
    points: Vec<u32>,
    ring: Vec<Point>,
    /// The signed area, which is positive if the walk goes round a face.
    area: f64,
}

pub(super) struct Face {
    /// Its outer ring, then one for each cluster of faces inside it.
    pub shape: Shape,
    pub area: f64,
    bounds: (Point, Point),
}

/// A connected group of faces that lies wholly inside another face.
pub(super) struct Enclave {
    pub host: usize,
    /// The points of the enclave's outline.
    pub outline: Vec<u32>,
}

pub(super) struct Faces {
    pub faces: Vec<Face>,
    pub enclaves: Vec<Enclave>,
    /// The faces on the two sides of each line that divides anything.
    pub sides: BTreeMap<[u32; 2], [Option<usize>; 2]>,
}

/// Which walk follows each line in each direction.
struct Ways {
    /// Each point's neighbours in angular order, with the walk that leads to each.
    around: Vec<Vec<(u32, Option<usize>)>>,
}

impl Ways {
    fn turn(&self, [from, to]: [u32; 2]) -> usize {
        self.around[from as usize].iter().position(|way| way.0 == to).unwrap_or_default()
    }

    fn walk_of(&self, line: [u32; 2]) -> Option<usize> {
        self.around[line[0] as usize][self.turn(line)].1
    }
}

fn walks(graph: &Graph) -> (Vec<Walk>, Ways) {
    let mut neighbours = graph.neighbours();
    // A point with only two neighbours needs no sorting.
    for (here, around) in graph.points.iter().zip(&mut neighbours).filter(|pair| pair.1.len() > 2) {
        let bearing = |to: &u32| {
            let to = graph.points[*to as usize];
            libm::atan2(to.y - here.y, to.x - here.x)
        };
        around.order_by(|a, b| bearing(a).total_cmp(&bearing(b)));
    }
    let unwalked = |around: Vec<u32>| around.into_iter().map(|to| (to, None)).collect();
    let mut ways = Ways { around: neighbours.into_iter().map(unwalked).collect() };
    let mut walks = Vec::new();
    for start in graph.lines.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
        let (mut points, [mut from, mut to]) = (Vec::new(), start);
        while ways.walk_of([from, to]).is_none() {
            let (out, back) = (ways.turn([from, to]), ways.turn([to, from]));
            ways.around[from as usize][out].1 = Some(walks.len());
            points.push(from);
            let around = &ways.around[to as usize];
            (from, to) = (to, around[(back + around.len() - 1) % around.len()].0);
        }
        let ring: Vec<_> = points.iter().map(|&point| graph.points[point as usize]).collect();
        if let Some(&origin) = ring.first() {
            let area = ring_edges(&ring).map(|(a, b)| origin.turn(a, b)).sum::<f64>() / 2.0;
            walks.push(Walk { points, ring, area });
        }
    }
    (walks, ways)
}

impl Face {
    fn contains(&self, point: Point) -> bool {
        point.is_within(self.bounds) && self.shape.contains(point)
    }

    /// A point well inside the face.
    pub fn middle(&self) -> Point {
        self.shape.inner_point(2.0).unwrap_or(self.bounds.0)
    }
}

impl Faces {
    /// The faces of a graph whose lines meet only at points.
    pub fn of(graph: &Graph) -> Self {
        // A line with the same walk on both sides is a loose end or a bridge to an enclave.
        let (mut walks, mut ways) = self::walks(graph);
        let mut dividing = graph.clone();
        dividing.lines.retain(|&[a, b]| ways.walk_of([a, b]) != ways.walk_of([b, a]));
        if dividing.lines.len() < graph.lines.len() {
            (walks, ways) = self::walks(&dividing);
        }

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
            |&[a, b]: &[u32; 2]| ([a, b], [[a, b], [b, a]].map(|way| face_of[ways.walk_of(way)?]));
        Self { faces, enclaves, sides: dividing.lines.iter().map(sides_of).into_map() }
    }

    /// The face at a point. The face may be drawn one map width to the east or west.
    pub fn at(&self, point: Point) -> Option<usize> {
        [0.0, 1.0, -1.0].into_iter().find_map(|turn| {
            self.faces.iter().position(|face| face.contains(Point::new(point.x + turn, point.y)))
        })
    }
}
