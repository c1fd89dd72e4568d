//! Changes a point-and-edge file so that the lines that are not affected keep their text.

use std::collections::BTreeSet;

use super::files::point_line;
use super::graph::Graph;
use crate::games::icbm::syntax::{Document, Splice};
use crate::geo::Point;
use crate::order::IntoMap;

/// The edits that turn the point-and-edge file of `old` into that of `new`. Unused points are kept.
pub(crate) fn graph_changes(file: &Document, old: &Graph, new: &Graph) -> Vec<Splice> {
    let shape = |graph: &Graph, line| BTreeSet::from(graph.ends(line).map(Point::key));
    let shapes =
        |graph: &Graph| graph.lines.iter().map(|&line| shape(graph, line)).collect::<BTreeSet<_>>();
    let (before, after) = (shapes(old), shapes(new));
    let mut grown = Graph { points: old.points.clone(), ..Graph::default() };
    grown.add(
        new.lines
            .iter()
            .filter(|&&line| !before.contains(&shape(new, line)))
            .map(|&line| new.ends(line)),
    );

    let (root, page, mut splices) = (file.root(), file.page(), Vec::new());
    let points: Vec<_> =
        grown.points[old.points.len()..].iter().map(|&point| point_line(point)).collect();
    if !points.is_empty() {
        splices.push(
            page.lines_after(root.part("P").map_or(0, |last| last.span().end), &points.join("\n")),
        );
    }
    let mut added =
        (0..).zip(grown.neighbours()).filter(|(_, around)| !around.is_empty()).into_map();
    let edge_lines = |from: u32, around: Vec<u32>| {
        around.into_iter().map(|to| grown.edge_line(from, to)).collect::<Vec<_>>().join("\n")
    };
    for block in root.all("FOR") {
        let from = block.number(0).unwrap_or_default() as u32;
        splices.extend(
            added
                .remove(&from)
                .map(|around| page.lines_after(block.node.head_end, &edge_lines(from, around))),
        );
        // Keep lines of zero length: one may be the only link between two coincident points.
        let is_gone = |to: u32| {
            let line = shape(old, [from, to]);
            line.len() == 2 && !after.contains(&line)
        };
        splices.extend(
            block
                .all("E")
                .filter(|edge| is_gone(edge.number(0).unwrap_or_default() as u32))
                .map(|edge| edge.removal()),
        );
    }
    let blocks: Vec<_> = added
        .into_iter()
        .map(|(from, around)| format!("FOR {from}\n{}", edge_lines(from, around)))
        .collect();
    splices.extend((!blocks.is_empty()).then(|| file.appendix(&blocks.join("\n"))));
    splices
}
