//! Writes edited borders back into the drawing that they were read from.

use std::collections::{BTreeMap, BTreeSet};

use super::nodes::broken;
use crate::diagnostic::Result;
use crate::games::icbm::borders::{Graph, SNAP, line_tree};
use crate::geo::Point;
use crate::geo::svg::{Anchor, NewPath, Subpath, SvgSource};

/// A graph stores coordinates in millionths of the map.
const PRECISION: f64 = 1e-7;

type Lines = BTreeSet<[u32; 2]>;

/// The graph's lines that come from each figure. They are matched by distance, because reading cut
/// them and moved their ends slightly.
fn lines_by_figure(source: &SvgSource, graph: &Graph) -> BTreeMap<usize, Lines> {
    let figures = source.drawing.figures.iter().enumerate();
    let edges = figures
        .flat_map(|(number, figure)| figure.shape.edges().map(move |(a, b)| ([a, b], number)));
    let tree = line_tree(edges);
    let near = |place: Point, reach: f64| -> BTreeSet<usize> {
        let found = tree.locate_within_distance([place.x, place.y], reach * reach);
        found.map(|edge| edge.data).collect()
    };
    let mut drawn = BTreeMap::<usize, Lines>::new();
    for &line in &graph.lines {
        let [a, b] = graph.ends(line);
        let along = |reach: f64| {
            let [first, second] = [0.25, 0.75].map(|share| near(a.towards(b, share), reach));
            Some(&first & &second).filter(|both| !both.is_empty())
        };
        for figure in along(2e-6).or_else(|| along(1.01 * SNAP)).unwrap_or_default() {
            drawn.entry(figure).or_default().insert(line);
        }
    }
    drawn
}

fn subpaths(graph: &Graph, lines: Lines) -> Vec<Subpath> {
    let subpath = |mut stroke: Vec<Point>| {
        let is_closed = stroke.first() == stroke.last();
        stroke.truncate(stroke.len() - usize::from(is_closed));
        Subpath { anchors: stroke.into_iter().map(Anchor::corner).collect(), is_closed }
    };
    Graph { points: graph.points.clone(), lines }.strokes().into_iter().map(subpath).collect()
}

/// The new lines that are connected to the ends of the lines that a figure has lost.
fn replacements(lost: &Lines, new_lines: &Lines, first_new_point: u32) -> Lines {
    let (mut reached, mut found) =
        (BTreeSet::from_iter(lost.iter().flatten().copied()), Lines::new());
    loop {
        let leads_on = |line: &&[u32; 2]| {
            !found.contains(*line) && line.iter().any(|end| reached.contains(end))
        };
        let next: Vec<_> = new_lines.iter().filter(leads_on).copied().collect();
        if next.is_empty() {
            return found;
        }
        reached.extend(next.iter().flatten().filter(|&&end| end >= first_new_point));
        found.extend(next);
    }
}

/// Only the figures that drew a moved or deleted line are written again. The points of `old` have
/// the same numbers in `new`.
pub(super) fn write(source: &SvgSource, old: &Graph, new: &Graph) -> Result<Vec<u8>> {
    let (mut unplaced, mut changed) = (&new.lines - &old.lines, BTreeMap::new());
    for (figure, lines) in lines_by_figure(source, old) {
        let lost = &lines - &new.lines;
        if lost.is_empty() && lines.iter().all(|&line| old.ends(line) == new.ends(line)) {
            continue;
        } else if !source.is_editable(figure) {
            return Err(broken("it changes a clone")
                .remedy("undo that, or unlink the clone in your vector editor"));
        }
        let gained = replacements(&lost, &unplaced, old.points.len() as u32);
        unplaced = &unplaced - &gained;
        changed.insert(figure, subpaths(new, &(&lines - &lost) | &gained));
    }
    let pen = source.units_high() / 2048.0;
    let path = |subpath| NewPath {
        subpaths: vec![subpath],
        attributes: format!("style=\"fill:none;stroke:black;stroke-width:{pen:.6}\""),
    };
    let added: Vec<_> = subpaths(new, unplaced).into_iter().map(path).collect();
    source.write(&changed, &added, PRECISION)
}
