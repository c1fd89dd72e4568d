//! Traces a label map into outlines, in time proportional to the number of runs.
//!
//! Every pixel corner where a run ends is a node, linked to the next one in each direction. A ring
//! is a walk over nodes that keeps its label on the left.

use std::collections::BTreeMap;

use super::{Kind, Point, Shape, Shapes};
use crate::raster::{Labels, Run};

/// How many pixels a corner is moved back where it would touch another.
const CORNER_CUT: f64 = 0.25;

/// Headings count anticlockwise from east, and quadrants anticlockwise from north-east, so that
/// heading h passes between quadrant h on its left and quadrant h − 1 on its right.
const QUADRANT_OFFSETS: [(f64, f64); 4] = [(1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)];

struct Node {
    x: u32,
    y: u32,
    quadrants: [u32; 4],
    north: u32,
    south: u32,
}

fn nodes(labels: &Labels) -> Vec<Node> {
    let size = labels.size();
    let outside = [Run { end: size.width, label: 0 }];
    let row =
        |y: Option<u32>| y.filter(|&y| y < size.height).map_or(&outside[..], |y| labels.row(y));
    let mut nodes: Vec<Node> = Vec::new();
    // The nodes at the top of each side of each run in the row above, from the left.
    let mut open: Vec<u32> = Vec::new();
    for y in 0..=size.height {
        let (above, below) = (row(y.checked_sub(1)), row(Some(y)));
        let mut tops = std::mem::take(&mut open).into_iter();
        let (mut x, mut i, mut j) = (0, 0, 0);
        let (mut north_west, mut south_west) = (0, 0);
        loop {
            let label = |run: Option<&Run>| run.map_or(0, |run| run.label);
            let (north_east, south_east) = (label(above.get(i)), label(below.get(j)));
            let (number, mut north) = (nodes.len() as u32, 0);
            if north_west != north_east {
                north = tops.next().expect("every side of a run has a top");
                nodes[north as usize].south = number;
            }
            if south_west != south_east {
                open.push(number);
            }
            let quadrants = [north_east, north_west, south_west, south_east];
            nodes.push(Node { x, y, quadrants, north, south: 0 });
            if x == size.width {
                break;
            }
            (north_west, south_west) = (north_east, south_east);
            x = above[i].end.min(below[j].end);
            i += usize::from(above[i].end == x);
            j += usize::from(below[j].end == x);
        }
    }
    nodes
}

/// Walks one ring from a node and heading, and marks the edges that it takes.
fn walk(nodes: &[Node], taken: &mut [u8], mut at: usize, mut heading: usize) -> Vec<Point> {
    let label = nodes[at].quadrants[heading];
    let mut ring = Vec::new();
    while taken[at] & 1 << heading == 0 {
        taken[at] |= 1 << heading;
        at = match heading {
            0 => at + 1,
            1 => nodes[at].north as usize,
            2 => at - 1,
            _ => nodes[at].south as usize,
        };
        let node = &nodes[at];
        let quadrant = |turns: usize| node.quadrants[(heading + turns) % 4];
        let (ahead_left, behind_right, ahead_right) = (quadrant(0), quadrant(2), quadrant(3));
        // Where two labels meet in a checkerboard pattern, the lower label stays connected.
        let others_meet = ahead_left == behind_right;
        let passes =
            ahead_right == label && (ahead_left == label || !others_meet || label < ahead_left);
        let (turn, rounded) = match ahead_left == label {
            _ if passes => (3, 2),
            true if behind_right == ahead_right => continue,
            true => (0, 0),
            false => (1, 1),
        };
        let pinched = ahead_left != label
            && (ahead_right == label || others_meet && ahead_right != ahead_left);
        let cut = if pinched { CORNER_CUT } else { 0.0 };
        let (dx, dy) = QUADRANT_OFFSETS[(heading + rounded) % 4];
        ring.push(Point::new(f64::from(node.x) + dx * cut, f64::from(node.y) + dy * cut));
        heading = (heading + turn) % 4;
    }
    ring
}

impl Shapes {
    /// One area for each label except 0, in ascending order, with the property `label`.
    ///
    /// Rings follow the pixels' edges with the inside on their left (north up), and neighbours have
    /// the same points along their border. No ring touches itself or another ring of its label.
    pub fn trace(labels: &Labels) -> Self {
        let size = labels.size();
        let nodes = nodes(labels);
        let mut taken = vec![0; nodes.len()];
        let mut rings: BTreeMap<u32, Vec<Vec<Point>>> = BTreeMap::new();
        for (at, node) in nodes.iter().enumerate() {
            // Every ring has an edge that heads east.
            let [label, .., right] = node.quadrants;
            if label != 0 && label != right && taken[at] & 1 == 0 {
                let mut ring = walk(&nodes, &mut taken, at, 0);
                for point in &mut ring {
                    *point = Point::new(
                        point.x / f64::from(size.width),
                        point.y / f64::from(size.height),
                    );
                }
                rings.entry(label).or_default().push(ring);
            }
        }
        let shape = |(label, rings)| Shape::new(Kind::Area, rings).with("label", f64::from(label));
        Self { shapes: rings.into_iter().map(shape).collect(), aspect: size.aspect() }
    }
}
