//! What the editor's page and icbm-run send each other about one sheet.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};
use crate::games::icbm::mask::Outlines;
use crate::geo::Point;

/// A vertex in map coordinates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Node {
    pub x: f64,
    pub y: f64,
    /// The numbers of its neighbours. In a ring: the one before it, and then the one after it.
    pub links: Vec<u32>,
    /// The number of the drawing's ring that it belongs to. A new ring has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ring: Option<usize>,
    /// On a curve, its control points towards its two neighbours, relative to it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handles: Option<[Point; 2]>,
}

/// Vertices by number. A deleted one leaves a gap.
pub(crate) type Nodes = Vec<Option<Node>>;

/// A problem that would trouble the game.
#[derive(Serialize)]
pub(crate) struct Fault {
    message: String,
    remedy: Option<String>,
    at: Point,
}

/// A segment's centre point, and the name that the page shows beside it.
#[derive(Serialize)]
pub(crate) struct Caption {
    pub at: Point,
    pub name: String,
}

/// The result of checking a sheet's vertices.
#[derive(Default, Serialize)]
pub(crate) struct Review {
    pub faults: Vec<Fault>,
    /// The rings of the land, if the page cannot derive them from the vertices.
    pub land: Vec<Vec<[f32; 2]>>,
    /// One for each segment, including those that the edits add.
    pub captions: Vec<Caption>,
}

impl Fault {
    pub fn new(finding: Diagnostic, at: Point) -> Self {
        Self { message: finding.message, remedy: finding.remedy, at }
    }
}

impl Node {
    pub fn new(Point { x, y }: Point, links: Vec<u32>) -> Self {
        Self { x, y, links, ring: None, handles: None }
    }

    /// The vertex at `index` in a ring of `count`, whose first vertex has the number `first`.
    pub fn in_ring(at: Point, first: usize, index: usize, count: usize) -> Self {
        let neighbours = [(index + count - 1) % count, (index + 1) % count];
        Self::new(at, neighbours.map(|neighbour| (first + neighbour) as u32).into())
    }

    pub fn point(&self) -> Point {
        Point::new(self.x, self.y)
    }
}

pub(super) fn broken(cause: &str) -> Diagnostic {
    Diagnostic::error("EDIT_DRAWING", format!("the edited drawing is not sound: {cause}"))
        .remedy("undo the last change, or open the page again")
}

pub(super) fn validate(nodes: &Nodes, centres: &[Point]) -> Result<()> {
    /// Measured in map widths. A drawing may have shapes outside its page.
    const FARTHEST: f64 = 1e5;
    let exists = |&link: &u32| nodes.get(link as usize).is_some_and(Option::is_some);
    let handles = nodes.iter().flatten().filter_map(|node| node.handles).flatten();
    let mut points =
        nodes.iter().flatten().map(Node::point).chain(handles).chain(centres.iter().copied());
    if !points.all(|point| point.x.abs().max(point.y.abs()) <= FARTHEST) {
        return Err(broken("a vertex is far off the map"));
    } else if !nodes.iter().flatten().flat_map(|node| &node.links).all(exists) {
        return Err(broken("a line leads to no vertex"));
    }
    Ok(())
}

pub(super) fn of_outlines(outlines: &Outlines) -> Nodes {
    let mut nodes = Nodes::new();
    for ring in outlines.rings() {
        let first = nodes.len();
        let node = |(index, &at)| Some(Node::in_ring(at, first, index, ring.len()));
        nodes.extend(ring.iter().enumerate().map(node));
    }
    nodes
}

/// Groups vertices that passed [`validate`] into rings. Each ring starts at its lowest-numbered
/// vertex.
pub(super) fn rings(nodes: &Nodes) -> Result<Vec<Vec<&Node>>> {
    let (mut rings, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    for start in 0..nodes.len() {
        let Some(first) = nodes[start].as_ref().filter(|_| !seen[start]) else { continue };
        let (mut ring, mut from, mut at) = (Vec::new(), first.links.first().copied(), start);
        while !std::mem::replace(&mut seen[at], true) {
            let node = nodes[at].as_ref().ok_or_else(|| broken("a vertex is missing"))?;
            let next = match node.links[..] {
                [back, next] if Some(back) == from => next,
                _ => return Err(broken("an outline is open or branches")),
            };
            ring.push(node);
            (from, at) = (Some(at as u32), next as usize);
        }
        if at != start || ring.len() < 3 {
            return Err(broken("an outline does not close"));
        }
        rings.push(ring);
    }
    Ok(rings)
}
