//! Border lines as a plane graph: snapped, and with a point wherever two lines meet.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rstar::primitives::{GeomWithData, Line};
use rstar::{RTree, RTreeObject};
use serde::{Deserialize, Serialize};

use crate::geo::Point;
use crate::order::Order;

/// The point-and-edge file stores coordinates in millionths.
const STEPS: f64 = 1e6;
/// A point this close to a line counts as on it. Rounding moves a point no farther than this.
const ON_LINE: f64 = 0.75 / STEPS;
/// Cutting lines moves them a little, which can make new crossings. A few rounds settle that.
const CUTTING_ROUNDS: usize = 6;

/// Rounds a point to the file's precision. x may run past the date line by up to one map width.
pub(crate) fn rounded(point: Point) -> Point {
    let round = |at: f64| (at.clamp(-1.0, 2.0) * STEPS).round() / STEPS + 0.0;
    Point::new(round(point.x), round(point.y))
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Graph {
    pub points: Vec<Point>,
    /// Each line once, its lower point first.
    pub lines: BTreeSet<[u32; 2]>,
}

type LineTree<T> = RTree<GeomWithData<Line<[f64; 2]>, T>>;

pub(crate) fn line_tree<T>(lines: impl Iterator<Item = ([Point; 2], T)>) -> LineTree<T> {
    let item = |([a, b], data): ([Point; 2], T)| {
        GeomWithData::new(Line::new([a.x, a.y], [b.x, b.y]), data)
    };
    RTree::bulk_load(lines.map(item).collect())
}

impl Graph {
    pub fn ends(&self, line: [u32; 2]) -> [Point; 2] {
        line.map(|end| self.points[end as usize])
    }

    pub fn link(&mut self, a: u32, b: u32) {
        if a != b {
            self.lines.insert([a.min(b), a.max(b)]);
        }
    }

    /// Adds lines. Existing points keep their numbers, and points with equal coordinates are
    /// merged.
    pub fn add(&mut self, lines: impl IntoIterator<Item = [Point; 2]>) {
        let mut numbers = HashMap::with_capacity(self.points.len());
        for (number, point) in (0..).zip(&self.points) {
            numbers.entry(point.key()).or_insert(number);
        }
        for ends in lines {
            let [a, b] = ends.map(rounded).map(|point| {
                *numbers.entry(point.key()).or_insert_with(|| {
                    self.points.push(point);
                    self.points.len() as u32 - 1
                })
            });
            self.link(a, b);
        }
    }

    /// The same lines with no unused point.
    pub fn compact(&self) -> Self {
        let mut compact = Self::default();
        compact.add(self.lines.iter().map(|&line| self.ends(line)));
        compact
    }

    /// The points at the other ends of each point's lines.
    pub fn neighbours(&self) -> Vec<Vec<u32>> {
        let mut neighbours = vec![Vec::new(); self.points.len()];
        for &[a, b] in &self.lines {
            neighbours[a as usize].push(b);
            neighbours[b as usize].push(a);
        }
        neighbours
    }

    /// Cuts the lines wherever they cross or touch, and returns the places where they crossed.
    pub fn cut_at_meetings(&mut self) -> Vec<Point> {
        let mut crossings = Vec::new();
        for _ in 0..CUTTING_ROUNDS {
            let tree = line_tree(self.lines.iter().map(|&line| (self.ends(line), line)));
            let mut cuts = BTreeMap::<[u32; 2], Vec<Point>>::new();
            for one in &tree {
                let ([a, b], around) = (self.ends(one.data), one.envelope());
                let corner = |[x, y]: [f64; 2], pad: f64| [x + pad, y + pad];
                let around = rstar::AABB::from_corners(
                    corner(around.lower(), -ON_LINE),
                    corner(around.upper(), ON_LINE),
                );
                for other in tree
                    .locate_in_envelope_intersecting(around)
                    .filter(|other| other.data != one.data)
                {
                    let [c, d] = self.ends(other.data);
                    let on =
                        |point: Point, a: Point, b: Point| point.segment_distance(a, b) < ON_LINE;
                    for end in
                        [c, d].into_iter().filter(|&end| end != a && end != b && on(end, a, b))
                    {
                        cuts.entry(one.data).or_default().push(end);
                    }
                    let (at_a, at_b) = (c.turn(d, a), c.turn(d, b));
                    let touch = || on(c, a, b) || on(d, a, b) || on(a, c, d) || on(b, c, d);
                    if one.data < other.data
                        && at_a * at_b < 0.0
                        && a.turn(b, c) * a.turn(b, d) < 0.0
                        && !touch()
                    {
                        let place = rounded(a.towards(b, at_a / (at_a - at_b)));
                        crossings.push(place);
                        [one.data, other.data]
                            .into_iter()
                            .for_each(|line| cuts.entry(line).or_default().push(place));
                    }
                }
            }
            if cuts.is_empty() {
                break;
            }
            let mut pieces = Vec::new();
            for (line, mut places) in cuts {
                let [a, b] = self.ends(line);
                places.extend([a, b]);
                places.order_by(|p, q| {
                    a.distance(*p).total_cmp(&a.distance(*q)).then(p.key().cmp(&q.key()))
                });
                pieces.extend(places.array_windows().copied());
                self.lines.remove(&line);
            }
            self.add(pieces);
        }
        crossings.order_by_key(|place| place.key());
        crossings
    }

    /// Builds the graph of a drawing's strokes, closing gaps up to `snap`.
    pub fn from_strokes(mut strokes: Vec<Vec<Point>>, snap: f64) -> Self {
        strokes.iter_mut().flatten().for_each(|point| *point = rounded(*point));
        snap_strokes(&mut strokes, snap, &[]);
        let mut graph = Self::default();
        graph.add(strokes.iter().flat_map(|stroke| stroke.array_windows().copied()));
        graph.cut_at_meetings();

        // Remove the stubs left by strokes that overshot the line where they should end.
        let neighbours = graph.neighbours();
        let is_stub = |graph: &Self, line: [u32; 2]| {
            let [a, b] = graph.ends(line);
            line.iter().any(|&end| neighbours[end as usize].len() == 1) && a.distance(b) <= snap
        };
        graph.lines = graph.lines.iter().copied().filter(|&line| !is_stub(&graph, line)).collect();
        graph.compact()
    }

    /// The lines joined into the longest strokes that pass no junction.
    pub fn strokes(&self) -> Vec<Vec<Point>> {
        let (neighbours, mut left) = (self.neighbours(), self.lines.clone());
        let mut starts: Vec<_> = (0..self.points.len() as u32).collect();
        starts.order_by_key(|&point| neighbours[point as usize].len() == 2);
        let mut strokes = Vec::new();
        for start in starts {
            for &second in &neighbours[start as usize] {
                let (mut stroke, mut from, mut to) =
                    (vec![self.points[start as usize]], start, second);
                while left.remove(&[from.min(to), from.max(to)]) {
                    stroke.push(self.points[to as usize]);
                    let [a, b] = neighbours[to as usize][..] else { break };
                    (from, to) = (to, if a == from { b } else { a });
                }
                strokes.extend(Some(stroke).filter(|stroke| stroke.len() > 1));
            }
        }
        strokes
    }
}

/// Snaps points that nearly touch another stroke onto it. This applies to loose ends, and to
/// corners of a closed shape drawn beside an earlier one. Points also snap to the `fixed` lines.
pub(super) fn snap_strokes(strokes: &mut [Vec<Point>], snap: f64, fixed: &[[Point; 2]]) {
    let mut uses = BTreeMap::<_, u32>::new();
    for stroke in strokes.iter() {
        let closed = usize::from(stroke.first() == stroke.last());
        stroke.iter().skip(closed).for_each(|point| *uses.entry(point.key()).or_default() += 1);
    }
    // A line is identified by its stroke and its index in that stroke.
    let lines_of = |number: usize, stroke: &[Point]| -> Vec<_> {
        stroke.array_windows().enumerate().map(|(at, &ends)| (ends, Some((number, at)))).collect()
    };
    let drawn = strokes.iter().enumerate().flat_map(|(number, stroke)| lines_of(number, stroke));
    let tree = line_tree(drawn.chain(fixed.iter().map(|&ends| (ends, None))));
    for number in 0..strokes.len() {
        let length = strokes[number].len();
        let closed = strokes[number].first() == strokes[number].last();
        for at in (0..length).filter(|&at| closed || at == 0 || at == length - 1) {
            let point = strokes[number][at];
            if uses.get(&point.key()) != Some(&1) {
                continue;
            }
            let near = tree.locate_within_distance([point.x, point.y], snap * snap);
            let lines: Vec<_> = near
                .filter_map(|line| match line.data {
                    None => Some([line.geom().from, line.geom().to].map(|[x, y]| Point::new(x, y))),
                    // An end may snap to the stroke that it belongs to, but only to the far half.
                    Some((other, along))
                        if other == number
                            && (closed || along.abs_diff(at) < (length / 2).max(2)) =>
                    {
                        None
                    }
                    Some((other, along)) => {
                        Some([strokes[other][along], strokes[other][along + 1]])
                    }
                })
                .collect();
            let nearest = |places: Vec<Point>| {
                let near = places.into_iter().filter(|place| place.distance(point) <= snap);
                near.min_by(|a, b| {
                    a.distance(point).total_cmp(&b.distance(point)).then(a.key().cmp(&b.key()))
                })
            };
            let foot = |&[a, b]: &[Point; 2]| {
                let along = (point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y);
                a.towards(b, (along / a.distance(b).powi(2).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
            };
            let target =
                nearest(lines.concat()).or_else(|| nearest(lines.iter().map(foot).collect()));
            if let Some(target) = target.map(rounded) {
                // A point that has been snapped to must stay where it is.
                *uses.entry(target.key()).or_default() += 2;
                strokes[number][at] = target;
                if closed && at == 0 {
                    strokes[number][length - 1] = target;
                }
            }
        }
    }
}
