//! Removes points from shapes while preserving their topology.
//!
//! Equal points are one vertex, so a shared border is simplified once. The vertex that forms the
//! smallest triangle with its neighbours is removed first (Visvalingam and Whyatt). It is removed
//! only if that triangle contains no other vertex, which prevents new crossings.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};
use std::f64::consts::PI;

use super::{Kind, Point, Shapes};

/// Removing an island costs this much more than removing a cape of the same area.
const RING_WEIGHT: f64 = 2.0;

/// The limits of [`Shapes::simplify`]. Lengths are fractions of the map's width.
#[derive(Clone, Debug)]
pub(crate) struct Simplify {
    /// Points are removed as long as no outline moves farther than this.
    pub tolerance: f64,
    /// More points, and whole small rings, are then removed until this many are left or none can be
    /// removed. A shared point counts once.
    pub max_points: usize,
    /// Places that stay on their side of every outline.
    pub keep: Vec<Point>,
    /// No new edge passes nearer than this to another point.
    pub gap: f64,
    /// No new edge is longer than this.
    pub longest: f64,
    /// Whether the map is a globe, so that detail near the poles counts for less.
    pub globe: bool,
}

impl Default for Simplify {
    fn default() -> Self {
        Self {
            tolerance: 0.0,
            max_points: usize::MAX,
            keep: Vec::new(),
            gap: 1e-12,
            longest: f64::INFINITY,
            globe: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    /// A junction, the end of a line, or a point on the map's frame.
    Fixed,
    /// One of [`Simplify::keep`].
    Kept,
    Gone,
}

struct Vertex {
    /// The position, with both x and y measured in map widths.
    at: Point,
    state: State,
    /// The current neighbours of a free vertex. `first_links` has the original ones.
    links: [u32; 2],
    first_links: [u32; 2],
    /// The cost of its latest queue entry. Entries with another cost are stale.
    cost: u32,
}

/// The vertices that remain, by cell.
struct Grid {
    side: usize,
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Grid {
    fn new(vertices: &[Vertex]) -> Self {
        let live = || (0..).zip(vertices).filter(|(_, vertex)| vertex.state != State::Gone);
        let side = (live().count().isqrt() * 2).clamp(1, 2048);
        let mut grid = Self { side, starts: vec![0; side * side + 1], members: Vec::new() };
        let cell = |at: Point| Self::step(side, at.y) * side + Self::step(side, at.x);
        live().for_each(|(_, vertex)| grid.starts[cell(vertex.at)] += 1);
        let mut total = 0;
        for start in &mut grid.starts {
            total += *start;
            *start = total;
        }
        grid.members.resize(total as usize, 0);
        for (number, vertex) in live() {
            let start = &mut grid.starts[cell(vertex.at)];
            *start -= 1;
            grid.members[*start as usize] = number;
        }
        grid
    }

    fn step(side: usize, at: f64) -> usize {
        ((at * side as f64) as usize).min(side - 1)
    }

    fn near(&self, low: Point, high: Point) -> impl Iterator<Item = &u32> {
        let step = |at| Self::step(self.side, at);
        let (left, right) = (step(low.x), step(high.x));
        (step(low.y)..=step(high.y)).flat_map(move |row| {
            let start = |column| self.starts[row * self.side + column] as usize;
            &self.members[start(left)..start(right + 1)]
        })
    }
}

struct Simplifier<'a> {
    options: &'a Simplify,
    /// The map's height in map widths.
    height: f64,
    vertices: Vec<Vertex>,
    /// The edges between two fixed vertices, which must not be doubled.
    chords: HashSet<(u32, u32)>,
    left: usize,
}

impl<'a> Simplifier<'a> {
    /// Also returns the vertex number of each point of each line and ring, in order.
    fn new(shapes: &Shapes, options: &'a Simplify) -> (Self, Vec<Vec<u32>>) {
        let height = 1.0 / shapes.aspect;
        let vertex = |point: Point, state| Vertex {
            at: point.scaled(1.0, height),
            state,
            links: [u32::MAX; 2],
            first_links: [u32::MAX; 2],
            cost: 0,
        };
        let mut numbers = HashMap::with_capacity(shapes.point_count());
        let (mut vertices, mut paths, mut edges) = (Vec::new(), Vec::new(), Vec::new());
        for shape in &shapes.shapes {
            for part in &shape.parts {
                let mut number = |point: &Point| {
                    *numbers.entry(point.key()).or_insert_with(|| {
                        let framed = [point.x, point.y].iter().any(|&at| at == 0.0 || at == 1.0);
                        vertices
                            .push(vertex(*point, if framed { State::Fixed } else { State::Free }));
                        vertices.len() as u32 - 1
                    })
                };
                let path: Vec<u32> = part.iter().map(&mut number).collect();
                for (at, &current) in path.iter().enumerate() {
                    let links =
                        [path[(at + path.len() - 1) % path.len()], path[(at + 1) % path.len()]];
                    let vertex = &mut vertices[current as usize];
                    if vertex.links[0] == u32::MAX {
                        (vertex.links, vertex.first_links) = (links, links);
                    }
                    let end = shape.kind != Kind::Area && (at == 0 || at + 1 == path.len());
                    let junction = vertex.links != links && vertex.links != [links[1], links[0]];
                    if end || junction || links[0] == links[1] || shape.kind == Kind::Points {
                        vertex.state = State::Fixed;
                    }
                    if shape.kind == Kind::Area || at + 1 < path.len() {
                        edges.push((current.min(links[1]), current.max(links[1])));
                    }
                }
                paths.push(path);
            }
        }
        let fixed = |number: u32| vertices[number as usize].state == State::Fixed;
        let chords = edges.into_iter().filter(|&(a, b)| fixed(a) && fixed(b)).collect();
        let left = vertices.len();
        vertices.extend(options.keep.iter().map(|&point| vertex(point, State::Kept)));
        (Self { options, height, vertices, chords, left }, paths)
    }

    fn vertex(&self, number: u32) -> &Vertex {
        &self.vertices[number as usize]
    }

    /// A free vertex between its two neighbours.
    fn corner(&self, number: u32) -> [u32; 3] {
        let [before, after] = self.vertex(number).links;
        [before, number, after]
    }

    /// Whether an edge already joins the two ends of a corner.
    fn is_closed(&self, [a, _, c]: [u32; 3]) -> bool {
        match [a, c].into_iter().find(|&end| self.vertex(end).state == State::Free) {
            Some(end) => self.vertex(end).links.contains(&(a ^ c ^ end)),
            None => self.chords.contains(&(a.min(c), a.max(c))),
        }
    }

    fn cost(&self, number: u32) -> u32 {
        let corner = self.corner(number);
        let [a, b, c] = corner.map(|number| self.vertex(number).at);
        let mut area = a.turn(b, c).abs();
        if self.options.globe {
            let narrowing = libm::sin(PI * b.y / self.height).max(0.05);
            area *= narrowing * narrowing.sqrt();
        }
        if self.is_closed(corner) {
            area *= RING_WEIGHT;
        }
        // Positive floats sort like their bits.
        (area as f32).to_bits()
    }

    /// Whether all the original points between a corner's ends are within the tolerance of its
    /// shortcut.
    fn is_faithful(&self, [a, b, c]: [u32; 3]) -> bool {
        let (from, to) = (self.vertex(a).at, self.vertex(c).at);
        [a, c].into_iter().enumerate().all(|(side, end)| {
            let next = |&number: &u32| Some(self.vertex(number).first_links[side]);
            std::iter::successors(Some(b), next).take_while(|&number| number != end).all(|number| {
                self.vertex(number).at.segment_distance(from, to) <= self.options.tolerance
            })
        })
    }

    /// Whether the shortcut of a corner would skip over another vertex or come too near one.
    fn is_blocked(&self, corner: [u32; 3], grid: &Grid) -> bool {
        let [a, b, c] = corner.map(|number| self.vertex(number).at);
        let gap = self.options.gap;
        let low = Point::new(a.x.min(b.x).min(c.x) - gap, a.y.min(b.y).min(c.y) - gap);
        let high = Point::new(a.x.max(b.x).max(c.x) + gap, a.y.max(b.y).max(c.y) + gap);
        grid.near(low, high).any(|number| {
            let Vertex { at, state, .. } = *self.vertex(*number);
            let outside = at.x < low.x || at.x > high.x || at.y < low.y || at.y > high.y;
            if state == State::Gone || outside || corner.contains(number) {
                return false;
            }
            let turns = [at.turn(a, b), at.turn(b, c), at.turn(c, a)];
            turns.iter().all(|&turn| turn >= 0.0)
                || turns.iter().all(|&turn| turn <= 0.0)
                || at.segment_distance(a, c) < gap
        })
    }

    /// Whether the shortcut of a corner is too long or would lie along the map's frame.
    fn is_unfit(&self, [a, _, c]: [u32; 3]) -> bool {
        let (a, c) = (self.vertex(a).at, self.vertex(c).at);
        a.distance(c) > self.options.longest
            || a.x == c.x && (a.x == 0.0 || a.x == 1.0)
            || a.y == c.y && (a.y == 0.0 || a.y == self.height)
    }

    fn remove(&mut self, number: u32) {
        self.vertices[number as usize].state = State::Gone;
        self.left -= 1;
    }

    fn cut(&mut self, [a, b, c]: [u32; 3]) {
        self.remove(b);
        self.vertices[a as usize].links[1] = c;
        self.vertices[c as usize].links[0] = a;
        if self.vertex(a).state == State::Fixed && self.vertex(c).state == State::Fixed {
            self.chords.insert((a.min(c), a.max(c)));
        }
    }

    /// Removes the cheapest vertices until `target` are left, and returns whether any were removed.
    fn round(&mut self, target: usize, faithful: bool) -> bool {
        let (grid, before) = (Grid::new(&self.vertices), self.left);
        let mut entries = Vec::new();
        for number in 0..self.vertices.len() as u32 {
            entries.extend(self.entry(number));
        }
        let mut queue = BinaryHeap::from(entries);
        while self.left > target
            && let Some(Reverse(entry)) = queue.pop()
        {
            let (cost, number) = ((entry >> u32::BITS) as u32, entry as u32);
            if self.vertex(number).state != State::Free || self.vertex(number).cost != cost {
                continue;
            }
            let corner = self.corner(number);
            if self.is_closed(corner) {
                let alone = corner.iter().all(|&number| self.vertex(number).state == State::Free);
                if alone && !faithful && !self.is_blocked(corner, &grid) {
                    corner.into_iter().for_each(|number| self.remove(number));
                }
            } else if !self.is_unfit(corner)
                && (!faithful || self.is_faithful(corner))
                && !self.is_blocked(corner, &grid)
            {
                self.cut(corner);
                queue.extend(self.entry(corner[0]));
                queue.extend(self.entry(corner[2]));
            }
        }
        self.left < before
    }

    /// The queue's entry for a vertex, if it is free: its cost, then its number.
    fn entry(&mut self, number: u32) -> Option<Reverse<u64>> {
        (self.vertex(number).state == State::Free).then(|| {
            let cost = self.cost(number);
            self.vertices[number as usize].cost = cost;
            Reverse(u64::from(cost) << u32::BITS | u64::from(number))
        })
    }
}

impl Shapes {
    /// Simplifies the shapes. Shared borders stay shared, and no new crossings or contacts appear.
    /// Junctions, line ends and points on the map's frame do not move.
    #[must_use]
    pub fn simplify(&self, options: &Simplify) -> Self {
        let (mut simplifier, paths) = Simplifier::new(self, options);
        // Each round gives another chance to the vertices that were blocked in the one before.
        while options.tolerance > 0.0 && simplifier.round(0, true) {}
        while simplifier.left > options.max_points {
            let excess = simplifier.left - options.max_points;
            let last = excess < options.max_points / 8;
            if !simplifier.round(options.max_points + if last { 0 } else { excess / 3 }, false) {
                break;
            }
        }
        let mut paths = paths.into_iter();
        let mut thinned = |part: &Vec<Point>| {
            let points = part.iter().zip(paths.next().unwrap_or_default());
            let kept = points.filter(|&(_, number)| simplifier.vertex(number).state != State::Gone);
            kept.map(|(&point, _)| point).collect()
        };
        let shapes = self.shapes.iter();
        self.with_shapes(
            shapes
                .map(|old| old.with_parts(old.parts.iter().map(&mut thinned).collect()))
                .collect(),
        )
    }
}
