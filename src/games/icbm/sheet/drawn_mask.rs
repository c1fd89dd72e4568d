//! A mask drawing, edited in place: only the paths whose vertices changed are written again.

use std::collections::{BTreeMap, HashSet};

use super::nodes::{Node, Nodes, broken, rings};
use crate::diagnostic::Result;
use crate::games::icbm::mask::{Layout, Outlines};
use crate::games::icbm::sphere::Vector;
use crate::geo::svg::{Anchor, NewPath, Subpath, SvgSource, circles};
use crate::geo::{Kind, Point, Shape, ring_area};

pub(crate) struct DrawnMask {
    pub(super) outlines: Outlines,
    source: SvgSource,
    layout: Layout,
    size: Option<u32>,
    rings: Vec<Ring>,
}

/// A subpath that can be edited.
struct Ring {
    figure: usize,
    subpath: usize,
    nodes: Vec<Node>,
}

/// The subpaths of the figures that have changed, by the figures' numbers.
type Changed = BTreeMap<usize, Vec<Subpath>>;

fn corners(subpath: &Subpath) -> Vec<Point> {
    subpath.anchors.iter().map(|anchor| anchor.at).collect()
}

/// Adds a lake to a path. It runs opposite to the path's first ring, so it is a hole under any
/// `fill-rule`.
fn add_hole(path: &mut Vec<Subpath>, mut lake: Subpath) {
    let turn = |subpath: &Subpath| ring_area(&corners(subpath)).signum();
    if path
        .iter()
        .find(|outer| outer.anchors.len() > 2)
        .is_some_and(|outer| turn(outer) == turn(&lake))
    {
        lake.reverse();
    }
    path.push(lake);
}

impl DrawnMask {
    pub(super) fn read(source: SvgSource, size: Option<u32>) -> Result<Self> {
        let layout = Layout::of(&source.drawing, size)?;
        let on_globe = |point: Point| point.scaled(layout.page.x, layout.page.y);
        let (mut rings, mut first) = (Vec::new(), 0);
        for figure in source.drawing.outlined().into_iter().filter(|&at| source.is_editable(at)) {
            let subpaths = source.drawing.figures[figure].subpaths().into_iter().enumerate();
            for (subpath, Subpath { anchors, .. }) in
                subpaths.filter(|found| found.1.anchors.len() > 2)
            {
                let node = |(index, anchor): (usize, &Anchor)| Node {
                    ring: Some(rings.len()),
                    handles: Some(anchor.handles.map(on_globe))
                        .filter(|handles| *handles != [Point::default(); 2]),
                    ..Node::in_ring(on_globe(anchor.at), first, index, anchors.len())
                };
                let nodes = anchors.iter().enumerate().map(node).collect();
                rings.push(Ring { figure, subpath, nodes });
                first += anchors.len();
            }
        }
        Ok(Self { outlines: layout.outlines(&source.drawing)?, source, layout, size, rings })
    }

    pub(super) fn is_game_form(&self) -> bool {
        self.layout.is_game_form
    }

    pub(super) fn nodes(&self) -> Nodes {
        self.rings.iter().flat_map(|ring| &ring.nodes).cloned().map(Some).collect()
    }

    pub(super) fn read_again(&self, bytes: &[u8]) -> Result<Outlines> {
        Outlines::from_svg(bytes, self.size)
    }

    /// The rings that the editor's page should fill. Empty in the game's form, where the page fills
    /// the outlines themselves.
    pub(super) fn land(&self, outlines: &Outlines) -> Vec<Vec<[f32; 2]>> {
        let shapes = if self.is_game_form() { Vec::new() } else { outlines.to_shapes().shapes };
        let ring = |ring: Vec<Point>| ring.iter().map(|at| [at.x as f32, at.y as f32]).collect();
        shapes.into_iter().flat_map(|shape| shape.parts).map(ring).collect()
    }

    /// For an outline in the game's form, puts moved and new vertices on the same side of the date
    /// line as their neighbours, and keeps them off the poles. `kept` holds the outline's original
    /// vertices.
    fn place_on_globe(&self, points: &mut [Point], kept: &[Node]) {
        let kept: HashSet<_> = kept.iter().map(|node| node.point().key()).collect();
        let (is_cap, margin) = (circles(points), 0.5 / f64::from(self.layout.height));
        let reference = points.iter().find(|point| kept.contains(&point.key()));
        let mut previous = reference.unwrap_or(&points[0]).x;
        for point in points.iter_mut() {
            if !kept.contains(&point.key()) {
                let near = point.x + (previous - point.x).round();
                let must_wrap = is_cap || near < 0.0 && !kept.is_empty();
                let x = if must_wrap { near.rem_euclid(1.0) } else { near };
                *point = Point::new(x, point.y.clamp(margin, 1.0 - margin));
            }
            previous = point.x;
        }
        if kept.is_empty() && points.iter().any(|point| point.x < 0.0) {
            points.iter_mut().for_each(|point| point.x += 1.0);
        }
    }

    fn on_page(&self, point: Point) -> Point {
        Point::new(point.x / self.layout.page.x, point.y / self.layout.page.y)
    }

    fn anchors(&self, ring: &[&Node], kept: &[Node]) -> Vec<Anchor> {
        let mut points: Vec<_> = ring.iter().map(|node| node.point()).collect();
        if self.is_game_form() {
            self.place_on_globe(&mut points, kept);
        }
        let anchor = |(node, at): (&&Node, Point)| Anchor {
            at: self.on_page(at),
            handles: node.handles.unwrap_or_default().map(|handle| self.on_page(handle)),
        };
        ring.iter().zip(points).map(anchor).collect()
    }

    fn subpaths_of<'a>(&self, changed: &'a mut Changed, figure: usize) -> &'a mut Vec<Subpath> {
        changed.entry(figure).or_insert_with(|| self.source.drawing.figures[figure].subpaths())
    }

    /// The figure that a new lake belongs in: the one around it, or for a polar cap the nearest.
    fn host(&self, place: Point) -> Option<usize> {
        let figures = &self.source.drawing.figures;
        let copies = [0.0, 1.0].map(|turn| self.on_page(Point::new(place.x + turn, place.y)));
        let distance = |ring: &Ring| {
            let is_around = copies.iter().any(|&copy| figures[ring.figure].shape.contains(copy));
            let distances = ring.nodes.iter().map(|node| node.point().distance(place));
            if is_around { 0.0 } else { distances.fold(f64::INFINITY, f64::min) }
        };
        let distances = self.rings.iter().map(|ring| (distance(ring), ring.figure));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|nearest| nearest.1)
    }

    /// Converts the new rings to paths. A ring with most of its corners on land becomes water.
    fn add_rings(&self, rings: &[Vec<&Node>], changed: &mut Changed) -> Result<Vec<NewPath>> {
        let coast = self.read_again(&self.source.write(changed, &[], self.precision())?)?.coast();
        let is_inverted = self.is_game_form() && self.outlines.is_inside_out();
        let colors = self.source.drawing.land_and_water_colors();
        let mut added = Vec::<NewPath>::new();
        // For each new ring so far: its shape, whether it is land, and its index in `added`.
        let mut earlier = Vec::<(Shape, bool, usize)>::new();
        for ring in rings {
            let mut subpath = Subpath { anchors: self.anchors(ring, &[]), is_closed: true };
            let outline = Shape::new(Kind::Area, vec![corners(&subpath)]);
            let around = |corner: Point| earlier.iter().rfind(|found| found.0.contains(corner));
            let is_on_land = |(node, anchor): &(&&Node, &Anchor)| match around(anchor.at) {
                Some(found) => found.1,
                None => coast.is_land(Vector::at(node.point())) != is_inverted,
            };
            let is_land =
                2 * ring.iter().zip(&subpath.anchors).filter(is_on_land).count() <= ring.len();
            let island = around(subpath.anchors[0].at).filter(|found| found.1).map(|found| found.2);
            earlier.push((outline, is_land, added.len()));
            if !self.is_game_form() {
                // What runs past the date line is drawn again on the other side of the page.
                let mut subpaths = vec![subpath.clone()];
                let past = |node: &&Node| Some(node.x.floor()).filter(|&turn| turn != 0.0);
                if let Some(turn) = ring.iter().find_map(past) {
                    subpath
                        .anchors
                        .iter_mut()
                        .for_each(|anchor| anchor.at.x -= turn / self.layout.page.x);
                    subpaths.push(subpath);
                }
                let color = colors[usize::from(!is_land)];
                added.push(NewPath {
                    subpaths,
                    attributes: format!("style=\"fill:{color};stroke:none\""),
                });
            } else if let Some(island) = island.filter(|_| !is_land) {
                add_hole(&mut added[island].subpaths, subpath);
            } else if let Some(host) = (!is_land).then(|| self.host(ring[0].point())).flatten() {
                add_hole(self.subpaths_of(changed, host), subpath);
            } else {
                added
                    .push(NewPath { subpaths: vec![subpath], attributes: "fill=\"white\"".into() });
            }
        }
        Ok(added)
    }

    /// A hundredth of a pixel of the grid, as a share of the page's height.
    fn precision(&self) -> f64 {
        0.01 / f64::from(self.layout.height) / self.layout.page.y
    }

    pub(super) fn write(&self, nodes: &Nodes) -> Result<Vec<u8>> {
        let (mut edited, mut new) = (vec![None; self.rings.len()], Vec::new());
        for ring in rings(nodes)? {
            match ring[0].ring.map(|number| edited.get_mut(number)) {
                None => new.push(ring),
                Some(Some(slot @ None)) => *slot = Some(ring),
                Some(_) => return Err(broken("an outline has a wrong number")),
            }
        }
        let mut changed = Changed::new();
        for (old, ring) in self.rings.iter().zip(edited) {
            let ring: Vec<&Node> = ring.unwrap_or_default();
            if !ring.iter().copied().eq(&old.nodes) {
                let anchors =
                    if ring.is_empty() { Vec::new() } else { self.anchors(&ring, &old.nodes) };
                self.subpaths_of(&mut changed, old.figure)[old.subpath].anchors = anchors;
            }
        }
        let added = if new.is_empty() { Vec::new() } else { self.add_rings(&new, &mut changed)? };
        self.source.write(&changed, &added, self.precision())
    }
}
