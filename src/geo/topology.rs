//! How the edges of shapes meet: shared borders and crossings.

use std::collections::BTreeMap;

use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};

use super::{Kind, Point, Shape, Shapes};
use crate::order::Order;

type Edge = (Point, Point);

/// Where two edges cross, overlap or touch, other than end to end.
fn meeting((a, b): Edge, (c, d): Edge) -> Option<Point> {
    let (from, to) = (a.turn(c, d), b.turn(c, d));
    if from * to < 0.0 && c.turn(a, b) * d.turn(a, b) < 0.0 {
        return Some(a.towards(b, from / (from - to)));
    }
    let lies_on = |&(point, (a, b)): &(Point, Edge)| {
        point.turn(a, b) == 0.0
            && (a.x - point.x) * (b.x - point.x) + (a.y - point.y) * (b.y - point.y) < 0.0
    };
    [(a, (c, d)), (b, (c, d)), (c, (a, b)), (d, (a, b))].into_iter().find(lies_on).map(|hit| hit.0)
}

impl Shapes {
    /// Each distinct edge, in the direction first seen, with the indices of the shapes that have
    /// it.
    pub(crate) fn shared_edges(&self) -> Vec<(Edge, Vec<usize>)> {
        let mut edges = BTreeMap::new();
        for (number, shape) in self.shapes.iter().enumerate() {
            for (a, b) in shape.edges() {
                let key = (a.key().min(b.key()), a.key().max(b.key()));
                edges.entry(key).or_insert_with(|| ((a, b), Vec::new())).1.push(number);
            }
        }
        edges.into_values().collect()
    }

    /// Merges all the areas into one by removing the edges that they share exactly.
    #[must_use]
    pub fn dissolve(&self) -> Self {
        let is_area = |shape: &&usize| self.shapes[**shape].kind == Kind::Area;
        let outer = |owners: &[usize]| owners.iter().filter(is_area).count() % 2 == 1;
        let edges: Vec<Edge> =
            self.shared_edges().into_iter().filter(|edge| outer(&edge.1)).map(|e| e.0).collect();
        // Sort start points before end points, so that rings keep their direction.
        let mut ends: Vec<_> = (edges.iter().enumerate())
            .flat_map(|(number, (a, b))| [(a.key(), false, number), (b.key(), true, number)])
            .collect();
        ends.sort_unstable();
        let mut used = vec![false; edges.len()];
        let mut rings = Vec::new();
        for first in 0..edges.len() {
            if std::mem::replace(&mut used[first], true) {
                continue;
            }
            let (start, mut at) = edges[first];
            let mut ring = vec![start];
            while at != start {
                ring.push(at);
                let here = ends[ends.partition_point(|end| end.0 < at.key())..].iter();
                let next = here.take_while(|end| end.0 == at.key()).find(|end| !used[end.2]);
                let Some(&(_, backwards, number)) = next else { break };
                used[number] = true;
                at = if backwards { edges[number].0 } else { edges[number].1 };
            }
            rings.push(ring);
        }
        self.with_shapes(vec![Shape::new(Kind::Area, rings)])
    }

    /// The places where edges cross, or where a point lies partway along an edge. Shared points and
    /// shared edges do not count.
    pub fn crossings(&self) -> Vec<Point> {
        let edges: Vec<Edge> = self.shared_edges().into_iter().map(|edge| edge.0).collect();
        let boxes = edges.iter().enumerate().map(|(number, (a, b))| {
            GeomWithData::new(Rectangle::from_corners([a.x, a.y], [b.x, b.y]), number)
        });
        let tree = RTree::bulk_load(boxes.collect());
        let mut found: Vec<Point> = tree
            .intersection_candidates_with_other_tree(&tree)
            .filter(|(one, other)| one.data < other.data)
            .filter_map(|(one, other)| meeting(edges[one.data], edges[other.data]))
            .collect();
        found.order_by_key(|point| point.key());
        found.dedup();
        found
    }
}
