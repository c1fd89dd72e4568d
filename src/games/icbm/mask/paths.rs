//! A mask's `.vec` file: its edges, a grid that indexes them, and the graph for pathfinding.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::{PI, TAU};

use serde::{Deserialize, Serialize};

use super::{Coast, HEIGHTS, Outlines};
use crate::diagnostic::Result;
use crate::games::icbm::bytes::{Reader, Writer, damaged};
use crate::games::icbm::rules;
use crate::games::icbm::sphere::{KM_PER_RADIAN, Vector, Way};
use crate::geo::Point;
use crate::parallel;

/// Pixels across a cell of the grid.
const CELL_PIXELS: u32 = 50;
/// A cell lists the edges within this many pixels of its top left corner.
const CELL_REACH_PIXELS: f64 = 75.0;
/// A node is placed this many pixels from its corner, but at least [`LEAST_OFFSET_DEGREES`].
const OFFSET_PIXELS: f64 = 512.0 / 360.0;
const LEAST_OFFSET_DEGREES: f64 = 0.0375;
/// How often the offset is halved where there is no room for it.
const OFFSET_TRIES: i32 = 8;
/// Linking takes time quadratic in the number of nodes.
const MAX_NODES: usize = 60_000;

/// The side of the outlines that a mask's units move on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Passable {
    Water,
    Land,
}

/// The contents of a mask's `.vec`, and its passable side, which the file does not record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Navigation {
    passable: Passable,
    width: u32,
    height: u32,
    pub edges: Vec<[[f32; 3]; 2]>,
    /// The edge numbers of each cell, in column-major order.
    pub grid: Vec<Vec<u32>>,
    pub nodes: Vec<[f32; 3]>,
    /// For each node, the visible nodes and their distances in radians, by descending node number.
    pub links: Vec<Vec<(u32, f32)>>,
}

/// A shortest path.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub km: f64,
    pub points: Vec<Point>,
}

/// A node, and the vertices before and after its corner.
struct Corner {
    node: Vector,
    sides: [Vector; 2],
}

impl Corner {
    /// Whether a great circle through the node is tangent to the corner and does not enter it.
    /// Shortest paths use only such lines.
    #[inline]
    fn is_passed_by(&self, normal: Vector) -> bool {
        normal.dot(self.sides[0]) * normal.dot(self.sides[1]) > 0.0
    }
}

impl Navigation {
    pub fn build(outlines: &Outlines, passable: Passable) -> Result<Self> {
        let (width, height) = (outlines.width(), outlines.height);
        let coast = outlines.coast();
        let corners = corners(outlines, &coast, passable);
        if corners.len() > MAX_NODES {
            let message =
                format!("the outlines have {} corners, too many to find paths on", corners.len());
            return Err(rules::SETTING
                .say(message)
                .remedy("simplify them; the game's Earth has about 3,000"));
        }
        let (columns, rows) = (width / CELL_PIXELS, height / CELL_PIXELS);
        let cell = |index: u32| {
            let corner = Point::new(
                f64::from(index / rows) / f64::from(columns),
                f64::from(index % rows) / f64::from(rows),
            );
            coast.near(Vector::at(corner), CELL_REACH_PIXELS * TAU / f64::from(width))
        };
        Ok(Self {
            passable,
            width,
            height,
            edges: outlines.edges().map(|ends| ends.map(Vector::stored)).collect(),
            grid: parallel::times((columns * rows) as usize, |number| cell(number as _)),
            nodes: corners.iter().map(|corner| corner.node.stored()).collect(),
            links: link(&corners, &coast),
        })
    }

    pub fn read(bytes: &[u8], passable: Passable) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let (kind, width, height) = (reader.u32()?, reader.u32()?, reader.u32()?);
        if kind != 0 || !HEIGHTS.contains(&height) || width / 2 != height {
            return Err(damaged("it does not start as a water or land mask does"));
        }
        let edges = reader.list(|reader| Ok([reader.direction()?, reader.direction()?]))?;
        let cells = (width / CELL_PIXELS * (height / CELL_PIXELS)) as usize;
        let grid =
            reader.repeat(cells, |reader| reader.list(|reader| reader.index(edges.len())))?;
        let nodes = reader.list(Reader::direction)?;
        let mut numbers = 0..;
        let links = reader.repeat(nodes.len(), |reader| {
            if numbers.next() != Some(reader.u32()?) {
                return Err(damaged("its path nodes are out of order"));
            }
            reader.list(|reader| Ok((reader.index(nodes.len())?, reader.f32_within(0.0..=4.0)?)))
        })?;
        reader.finish()?;
        Ok(Self { passable, width, height, edges, grid, nodes, links })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        [0, self.width, self.height].into_iter().for_each(|number| writer.u32(number));
        writer.list(&self.edges, |writer, ends| writer.floats(ends.as_flattened()));
        self.grid.iter().for_each(|cell| writer.list(cell, |writer, &edge| writer.u32(edge)));
        writer.list(&self.nodes, |writer, node| writer.floats(node));
        for (number, links) in (0..).zip(&self.links) {
            writer.u32(number);
            writer.list(links, |writer, &(to, radians)| {
                writer.u32(to);
                writer.floats(&[radians]);
            });
        }
        writer.0
    }

    fn arcs(&self) -> impl Iterator<Item = [Vector; 2]> {
        self.edges.iter().map(|ends| ends.map(Vector::from_stored))
    }

    /// Builds the index of the edges. The nodes' positions tell which side is passable. If there
    /// are no nodes, land is assumed to lie left of the edges.
    pub fn coast(&self) -> Coast {
        const VOTERS: usize = 15;
        let mut coast = Coast::new(self.arcs(), false);
        let nodes = self.nodes.iter().step_by(self.nodes.len() / VOTERS + 1);
        let mut votes: Vec<_> = nodes
            .map(|&node| {
                coast.is_land(Vector::from_stored(node)) == (self.passable == Passable::Land)
            })
            .collect();
        if votes.is_empty() {
            votes.extend(self.arcs().take(VOTERS).map(|edge| coast.has_land_on_left(edge)));
        }
        coast.pole_is_land = 2 * votes.iter().filter(|&&agrees| !agrees).count() > votes.len();
        coast
    }

    pub fn outlines(&self) -> Outlines {
        let edges = self.arcs().map(|ends| ends.map(Vector::point));
        Outlines::from_edges(edges, self.height, self.coast().pole_is_land)
    }

    /// The length in kilometres of the shortest path for each trip, or infinity if there is none.
    pub fn distances(&self, trips: &[[Point; 2]]) -> Vec<f64> {
        let coast = self.coast();
        parallel::map(trips, |&[from, to]| {
            self.route(&coast, from, to).map_or(f64::INFINITY, |route| route.km)
        })
    }

    /// The shortest path between two points, or `None` if either is on the impassable side or they
    /// are not connected. `coast` is the result of [`Self::coast`], passed in so that routes can
    /// share it.
    pub fn route(&self, coast: &Coast, from: Point, to: Point) -> Option<Route> {
        let (start, goal) = (Vector::at(from), Vector::at(to));
        if [start, goal].iter().any(|&end| coast.is_land(end) != (self.passable == Passable::Land))
        {
            return None;
        }
        let in_sight = |a: Vector, b: Vector| a.angle(b) < PI - 1e-6 && coast.is_clear(a, b);
        if in_sight(start, goal) {
            return Some(Route { km: start.angle(goal) * KM_PER_RADIAN, points: vec![from, to] });
        }

        // A* search. The links from the start are tested for obstacles lazily, when they leave the
        // queue. Costs are stored as bits, because positive floats sort like their bits.
        let place = |node: u32| Vector::from_stored(self.nodes[node as usize]);
        let to_goal: Vec<_> =
            (0..self.nodes.len() as u32).map(|node| place(node).angle(goal)).collect();
        let entry = |node: u32, so_far: f64, before: Option<u32>| {
            Reverse(((so_far + to_goal[node as usize]).to_bits(), so_far.to_bits(), node, before))
        };
        let mut open: BinaryHeap<_> = (0..self.nodes.len() as u32)
            .map(|node| entry(node, start.angle(place(node)), None))
            .collect();
        let mut reached = vec![None; self.nodes.len()];
        let mut best = vec![f64::INFINITY; self.nodes.len()];
        while let Some(Reverse((total, so_far, node, before))) = open.pop() {
            if reached[node as usize].is_some() || before.is_none() && !in_sight(start, place(node))
            {
                continue;
            }
            reached[node as usize] = Some(before);
            if in_sight(place(node), goal) {
                let back =
                    std::iter::successors(Some(node), |&node| reached[node as usize].flatten());
                let mut points: Vec<_> = [to]
                    .into_iter()
                    .chain(back.map(|node| place(node).point()))
                    .chain([from])
                    .collect();
                points.reverse();
                return Some(Route { km: f64::from_bits(total) * KM_PER_RADIAN, points });
            }
            for &(next, radians) in &self.links[node as usize] {
                let farther = f64::from_bits(so_far) + f64::from(radians);
                if farther < best[next as usize] {
                    best[next as usize] = farther;
                    open.push(entry(next, farther, Some(node)));
                }
            }
        }
        None
    }
}

/// Places a node on the bisector of each corner that juts into the passable side.
fn corners(outlines: &Outlines, coast: &Coast, passable: Passable) -> Vec<Corner> {
    let offset = (OFFSET_PIXELS * 360.0 / f64::from(outlines.width()))
        .max(LEAST_OFFSET_DEGREES)
        .to_radians();
    let outwards = if passable == Passable::Land { 1.0 } else { -1.0 };
    let corner = |[before, here, after]: [Vector; 3]| {
        if before.left_of(here).dot(after) * outwards >= 0.0 {
            return None;
        }
        let heading = ((before.left_of(here) + here.left_of(after)) * outwards).unit();
        let at = |halvings: i32| here.step(heading, offset / f64::from(1 << halvings));
        let node =
            (0..OFFSET_TRIES).map(at).find(|&node| coast.is_clear(at(OFFSET_TRIES + 4), node))?;
        Some(Corner { node: Vector::from_stored(node.stored()), sides: [before, after] })
    };
    let of_ring = |ring: &Vec<Point>| {
        let places: Vec<_> =
            ring.iter().chain(&ring[..2]).map(|&point| Vector::at(point)).collect();
        places.array_windows().copied().filter_map(corner).collect::<Vec<_>>()
    };
    parallel::map(&outlines.rings, of_ring).into_iter().flatten().collect()
}

/// Links each pair of nodes that see each other along a line tangent to both corners.
fn link(corners: &[Corner], coast: &Coast) -> Vec<Vec<(u32, f32)>> {
    const REMEMBERED: usize = 8;
    let lower_links = |index: usize| {
        let from = &corners[index];
        // Neighbouring nodes are often blocked by the same edges, so test the latest blockers
        // first.
        let mut blockers = [[Vector::default(); 2]; REMEMBERED];
        let mut links = Vec::new();
        for (number, to) in corners[..index].iter().enumerate().rev() {
            let normal = from.node.cross(to.node);
            if !from.is_passed_by(normal) || !to.is_passed_by(normal) {
                continue;
            }
            let way = Way::new(from.node, to.node);
            if blockers.iter().any(|&edge| way.crossing(edge).is_some()) {
                continue;
            }
            match coast.crossed(from.node, to.node).next() {
                Some((_, edge)) => {
                    blockers.rotate_right(1);
                    blockers[0] = edge;
                }
                None => links.push((number as u32, from.node.angle(to.node) as f32)),
            }
        }
        links
    };
    let lower = parallel::times(corners.len(), lower_links);
    let mut links = vec![Vec::new(); corners.len()];
    for (from, to_lower) in lower.iter().enumerate().rev() {
        links[from].extend(to_lower);
        to_lower.iter().for_each(|&(to, radians)| links[to as usize].push((from as u32, radians)));
    }
    links
}
