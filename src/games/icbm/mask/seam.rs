//! Converts between the flat map, whose rings are cut at the date line and the poles, and the
//! sphere.

use std::collections::{BTreeMap, BTreeSet};

use super::coast::{Coast, TINY_ANGLE};
use super::{Outlines, check_height};
use crate::diagnostic::Result;
use crate::games::icbm::sphere::{Vector, wrapped};
use crate::geo::{Kind, Point, Shape, Shapes, ring_edges};
use crate::order::Order;

/// Vertices are rounded to hundredths of a pixel, the precision of a mask drawing.
const STEPS_PER_PIXEL: f64 = 100.0;
/// How many pixels an arc may deviate from the straight line on the flat map.
const BOW: f64 = 0.4;
/// The longest allowed edge, in map coordinates. A much longer one could go either way round the
/// globe.
const LONGEST_EDGE: f64 = 0.25;
/// The recursion limit for halving an arc. An arc over a pole never converges to a straight line.
const HALVINGS: u32 = 24;
/// How many pixels apart touching rings are moved.
const PARTING: f64 = 0.1;

/// A vertex in steps: row, then column.
type Vertex = (i64, i64);

/// The lattice of hundredths of a pixel that vertices are rounded to.
#[derive(Clone, Copy)]
pub(super) struct Lattice {
    rows: f64,
}

impl Lattice {
    pub fn new(height: u32) -> Self {
        Self { rows: f64::from(height) * STEPS_PER_PIXEL }
    }

    /// The nearest vertex, kept half a pixel from the poles, where all columns meet.
    fn vertex(self, point: Point) -> Vertex {
        let margin = STEPS_PER_PIXEL / 2.0;
        let row = (point.y * self.rows).round().clamp(margin, self.rows - margin);
        (row as i64, (point.x * 2.0 * self.rows).round().rem_euclid(2.0 * self.rows) as i64)
    }

    fn point(self, (row, column): Vertex) -> Point {
        Point::new(column as f64 / (2.0 * self.rows), row as f64 / self.rows)
    }

    pub fn snap(self, point: Point) -> Point {
        self.point(self.vertex(point))
    }

    fn place(self, vertex: Vertex) -> Vector {
        Vector::at(self.point(vertex))
    }

    /// Subdivides the edge from `a` to `b` until arcs and straight lines agree, and adds the points
    /// after `a`. The first `halvings` levels follow the arc, and deeper ones the straight line.
    fn divide(self, a: Point, b: Point, halvings: u32, points: &mut Vec<Point>) {
        let pixels = self.rows / STEPS_PER_PIXEL;
        let gap = |a: Point, b: Point| a.scaled(2.0, 1.0).distance(b.scaled(2.0, 1.0)) * pixels;
        let flat = a.towards(b, 0.5);
        let mut arc = (Vector::at(a) + Vector::at(b)).point();
        arc.x += (flat.x - arc.x).round();
        let bow =
            arc.scaled(2.0, 1.0).segment_distance(a.scaled(2.0, 1.0), b.scaled(2.0, 1.0)) * pixels;
        if gap(a, b) > 2.0 && (bow > BOW || a.distance(b) > LONGEST_EDGE) {
            let middle = if halvings > 0 { arc } else { flat };
            self.divide(a, middle, halvings.saturating_sub(1), points);
            self.divide(middle, b, halvings.saturating_sub(1), points);
        } else {
            points.push(b);
        }
    }
}

/// Toggles membership in a set. Two equal edges cancel out.
fn toggle<T: Ord>(set: &mut BTreeSet<T>, item: T) {
    if !set.remove(&item) {
        set.insert(item);
    }
}

impl Outlines {
    /// The outlines of the land that areas on the flat map cover.
    pub fn from_shapes(land: &Shapes, height: u32) -> Result<Self> {
        let lattice = Lattice::new(check_height(height)?);
        let near = |a: f64, b: f64| (a - b).abs() * lattice.rows < 0.25;
        let (mut edges, mut seam, mut poles) =
            (Vec::new(), BTreeSet::new(), [Vec::new(), Vec::new()]);
        let areas = land.shapes.iter().filter(|shape| shape.kind == Kind::Area);
        let on_page = |point: Point| Point::new(point.x.clamp(-1.0, 2.0), point.y.clamp(0.0, 1.0));
        for (a, b) in areas.flat_map(Shape::edges).map(|(a, b)| (on_page(a), on_page(b))) {
            if let Some(pole) =
                [0, 1].into_iter().find(|&y| near(a.y, y as f64) && near(b.y, y as f64))
            {
                poles[pole].push((a, b));
            } else if near(a.x, a.x.round()) && near(b.x, a.x.round()) {
                toggle(&mut seam, lattice.vertex(a).0);
                toggle(&mut seam, lattice.vertex(b).0);
            } else {
                edges.push((a, b));
            }
        }

        // There is a coast along the date line only where land is on just one side of it.
        let rows: Vec<_> = seam.into_iter().map(|row| lattice.point((row, 0))).collect();
        edges.extend(rows.as_chunks().0.iter().map(|&[a, b]| (a, b)));
        let capped = poles
            .each_ref()
            .map(|along| near(along.iter().map(|(a, b)| (a.x - b.x).abs()).sum(), 1.0));
        edges.extend(
            poles
                .into_iter()
                .zip(capped)
                .filter(|(_, capped)| !capped)
                .flat_map(|(along, _)| along),
        );

        let mut pieces = Vec::new();
        for (a, b) in edges {
            // Order the ends, so that two areas that share the edge subdivide it identically.
            let [a, b] = if a.key() < b.key() { [a, b] } else { [b, a] }
                .map(|end| Point::new(end.x, lattice.snap(end).y));
            let mut points = vec![a];
            lattice.divide(a, b, 0, &mut points);
            pieces.extend(points.array_windows().copied());
        }
        Ok(Self::from_edges(pieces, height, capped[0]))
    }

    /// Joins edges, given in any order and direction, into rings.
    pub fn from_edges(
        edges: impl IntoIterator<Item = [Point; 2]>,
        height: u32,
        pole_is_land: bool,
    ) -> Self {
        let lattice = Lattice::new(height);
        let mut kept = BTreeSet::new();
        for [a, b] in edges.into_iter().map(|ends| ends.map(|end| lattice.vertex(end))) {
            if a != b {
                toggle(&mut kept, [a.min(b), a.max(b)]);
            }
        }
        let coast =
            Coast::new(kept.iter().map(|ends| ends.map(|end| lattice.place(end))), pole_is_land);
        let mut neighbours = BTreeMap::<Vertex, Vec<Vertex>>::new();
        for &[a, b] in &kept {
            neighbours.entry(a).or_default().push(b);
            neighbours.entry(b).or_default().push(a);
        }

        // Maps a vertex and the previous vertex to the next vertex and the position to pass
        // through.
        let mut turns = BTreeMap::new();
        for (&vertex, around) in &mut neighbours {
            let touching = around.len() > 2;
            let middles =
                if touching { land_wedges(lattice, &coast, vertex, around) } else { Vec::new() };
            for (index, &[a, b]) in around.as_chunks().0.iter().enumerate() {
                let through = middles.get(index).copied().unwrap_or(lattice.point(vertex));
                turns.extend([((vertex, a), (b, through)), ((vertex, b), (a, through))]);
            }
        }
        let mut rings = Vec::new();
        while let Some(&(mut at, mut from)) = turns.keys().next() {
            let mut ring = Vec::new();
            while let Some((next, through)) = turns.remove(&(at, from)) {
                turns.remove(&(at, next));
                ring.push(through);
                (at, from) = (next, at);
            }
            rings.push(ring);
        }
        Self::new(height, rings, pole_is_land)
    }

    /// The land as one area on the flat map.
    pub fn to_shapes(&self) -> Shapes {
        let lattice = Lattice::new(self.height);
        let (mut rings, mut chains) = (Vec::new(), Vec::new());
        for ring in &self.rings {
            let mut points = Vec::new();
            for (a, b) in ring_edges(ring) {
                lattice.divide(
                    a,
                    Point::new(b.x + (a.x - b.x).round(), b.y),
                    HALVINGS,
                    &mut points,
                );
                points.pop();
                points.push(b);
            }
            points.iter_mut().for_each(|point| *point = wrapped(*point));
            let mut cut = cut_at_date_line(&points);
            if cut.is_empty() { rings.push(points) } else { chains.append(&mut cut) }
        }
        if chains.is_empty() && self.pole_is_land {
            rings.push(
                [(0.0, 0.0), (0.0, 1.0), (1.0, 1.0), (1.0, 0.0)]
                    .map(|(x, y)| Point::new(x, y))
                    .into(),
            );
        }
        rings.extend(close_along_frame(&chains, self.pole_is_land));
        Shapes::new(vec![Shape::new(Kind::Area, rings)])
    }
}

/// At a vertex where rings touch, orders the neighbours so that each pair encloses land, and
/// returns a point just inside each such wedge. This leaves water between the rings.
fn land_wedges(
    lattice: Lattice,
    coast: &Coast,
    vertex: Vertex,
    around: &mut [Vertex],
) -> Vec<Point> {
    let here = lattice.place(vertex);
    let (north, west) = (here.heading(Vector::NORTH), here.left_of(Vector::NORTH));
    let bearing =
        |to: Vertex| libm::atan2(lattice.place(to).dot(west), lattice.place(to).dot(north));
    let between = |a: Vertex, b: Vertex, radians: f64| {
        let middle = bearing(a) + (bearing(b) - bearing(a)).rem_euclid(std::f64::consts::TAU) / 2.0;
        here.step(north * libm::cos(middle) + west * libm::sin(middle), radians)
    };
    around.order_by(|&a, &b| bearing(a).total_cmp(&bearing(b)));
    if !coast.is_land(between(around[0], around[1], 10.0 * TINY_ANGLE)) {
        around.rotate_left(1);
    }
    let parting = PARTING * STEPS_PER_PIXEL / lattice.rows * std::f64::consts::PI;
    around
        .as_chunks()
        .0
        .iter()
        .map(|&[a, b]| lattice.snap(between(a, b, parting).point()))
        .collect()
}

/// Cuts a ring into chains that start and end on the date line. Empty if the ring does not cross
/// it.
fn cut_at_date_line(ring: &[Point]) -> Vec<Vec<Point>> {
    let mut chains = vec![Vec::new()];
    for (a, b) in ring_edges(ring) {
        let last = chains.len() - 1;
        chains[last].push(a);
        let turn = (a.x - b.x).round();
        if turn != 0.0 {
            let side = turn.max(0.0);
            let y = a.y + (b.y - a.y) * (side - a.x) / (b.x + turn - a.x);
            chains[last].push(Point::new(side, y));
            chains.push(vec![Point::new(1.0 - side, y)]);
        }
    }
    let head = chains.remove(0);
    if let Some(last) = chains.last_mut() {
        last.extend(head);
    }
    chains
}

/// Closes the chains into rings by following the map's frame wherever it is land.
fn close_along_frame(chains: &[Vec<Point>], pole_is_land: bool) -> Vec<Vec<Point>> {
    // End 2n is the start of chain n, and 2n + 1 its finish.
    let place = |end: usize| chains[end / 2][end % 2 * (chains[end / 2].len() - 1)];
    let [west, east] = [0.0, 1.0].map(|side| {
        let mut ends: Vec<_> = (0..2 * chains.len()).filter(|&end| place(end).x == side).collect();
        ends.order_by(|&a, &b| place(a).y.total_cmp(&place(b).y));
        ends
    });
    let mut partners = vec![(0, None); 2 * chains.len()];
    let mut join =
        |a: usize, b: usize, pole: Option<f64>| (partners[a], partners[b]) = ((b, pole), (a, pole));
    let skipped = usize::from(pole_is_land).min(west.len());
    if skipped == 1 {
        join(west[0], east[0], Some(0.0));
    }
    let ((west_pairs, west_rest), (east_pairs, east_rest)) =
        (west[skipped..].as_chunks(), east[skipped..].as_chunks());
    west_pairs.iter().chain(east_pairs).for_each(|&[a, b]| join(a, b, None));
    west_rest.iter().zip(east_rest).for_each(|(&a, &b)| join(a, b, Some(1.0)));

    let (mut rings, mut used) = (Vec::new(), vec![false; chains.len()]);
    for first in 0..chains.len() {
        let (mut ring, mut end) = (Vec::new(), 2 * first);
        while !std::mem::replace(&mut used[end / 2], true) {
            let chain = chains[end / 2].iter().copied();
            if end % 2 == 0 {
                ring.extend(chain)
            } else {
                ring.extend(chain.rev())
            }
            let (next, pole) = partners[end ^ 1];
            ring.extend(
                pole.into_iter()
                    .flat_map(|y| [end ^ 1, next].map(|end| Point::new(place(end).x, y))),
            );
            end = next;
        }
        rings.push(ring);
    }
    rings
}
