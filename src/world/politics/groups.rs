//! Repairs groups of provinces or of states after an edit, changing as few as possible.

use super::graph::{Graph, NOBODY, owners};
use crate::order::Order;
use crate::world::field::Random;

/// Ungrouped nodes form a new group if they are over this fraction of the usual size.
const LEAST_NEW: f64 = 0.55;
/// Fewer nodes join an existing group, if it stays within this many times the usual size.
const MOST_GROWN: f64 = 2.0;

/// A state or a region.
#[derive(Clone, PartialEq)]
pub(super) struct Group {
    /// The group's serial, or 0 if it is new.
    pub serial: u32,
    pub nodes: Vec<usize>,
}

pub(super) fn nodes_of(groups: &[Group]) -> Vec<Vec<usize>> {
    groups.iter().map(|group| group.nodes.clone()).collect()
}

/// The index of each node's group, or [`NOBODY`].
pub(super) fn group_of(groups: &[Group], graph: &Graph) -> Vec<usize> {
    owners(&nodes_of(groups), graph.centers.len())
}

/// Removes all but the largest connected part from each group. With `keeps_islands`, a part that
/// touches no other group stays too.
pub(super) fn free_strays(groups: &mut Vec<Group>, graph: &Graph, keeps_islands: bool) {
    let group_of = group_of(groups, graph);
    let mut pieces = graph.pieces(|node| Some(group_of[node]).filter(|&group| group != NOBODY));
    pieces.order_by_key(|piece| std::cmp::Reverse(piece.len()));
    let mut has_body = vec![false; groups.len()];
    for piece in pieces {
        let group = group_of[piece[0]];
        let mut around = piece.iter().flat_map(|&node| &graph.neighbors[node]);
        let is_island =
            keeps_islands && around.all(|&node| [group, NOBODY].contains(&group_of[node]));
        if !is_island && std::mem::replace(&mut has_body[group], true) {
            groups[group].nodes.retain(|node| !piece.contains(node));
        }
    }
    groups.retain(|group| !group.nodes.is_empty());
}

/// Finds a group for each ungrouped node that has a `key`. See [`Graph::gather`] for the keys.
pub(super) fn complete(
    groups: &mut Vec<Group>,
    graph: &Graph,
    key: &dyn Fn(usize) -> Option<(usize, usize)>,
    (size, reach): (f64, f64),
    random: &mut Random,
) {
    let mut group_of = group_of(groups, graph);
    let mut sets =
        graph.gather(|node| key(node).filter(|_| group_of[node] == NOBODY), size, 0.0, random);
    sets.order_by_key(|set| std::cmp::Reverse(set.len()));
    for set in sets {
        let (middle, mut around) = (graph.middle(&set), Vec::new());
        for &node in &set {
            let others = graph.neighbors[node].iter();
            around.extend(others.filter(|&&other| key(other).is_some() && !set.contains(&other)));
        }
        let away = |node: usize| graph.distance(middle, graph.centers[node]);
        if around.is_empty() {
            around.extend((0..group_of.len()).filter(|&node| away(node) < reach));
        }
        let grown = |node: usize| (groups[group_of[node]].nodes.len() + set.len()) as f64;
        let can_take = |&node: &usize| {
            group_of[node] != NOBODY
                && key(node).map(|key| key.0) == key(set[0]).map(|key| key.0)
                && set.len() as f64 <= size * LEAST_NEW
                && grown(node) <= size * MOST_GROWN
        };
        let burden = |&node: &usize| (key(node) != key(set[0]), (away(node) * grown(node)) as u64);
        let heir = around.into_iter().filter(can_take).min_by_key(burden);
        let heir = heir.map_or(groups.len(), |node| group_of[node]);
        if heir == groups.len() {
            groups.push(Group { serial: 0, nodes: Vec::new() });
        }
        set.iter().for_each(|&node| group_of[node] = heir);
        groups[heir].nodes.extend(set);
        groups[heir].nodes.sort_unstable();
    }
}
