//! Trade nodes, and the routes between them.

use std::collections::{BTreeSet, VecDeque};

use super::{Draft, Provinces, groups};
use crate::diagnostic::Result;
use crate::games::eu4::data::{Records, Route, TradeNode};
use crate::games::eu4::read::Reader;
use crate::games::eu4::{Kind, stock, write};
use crate::games::paradox::edit::bitmap::free_color;
use crate::raster::cluster::{farness, middle};

/// How many routes leave a node at most.
const MOST_ROUTES: usize = 2;

/// The trade nodes that the mod has so far.
pub(super) fn existing(draft: &Draft) -> Result<Records<TradeNode>> {
    Ok(draft
        .folder(stock::TRADE_FOLDER)?
        .iter()
        .flat_map(|file| Reader::file(Some(file), &mut Vec::new(), Reader::trade_nodes))
        .collect())
}

/// Spreads out from some provinces over land and sea. Gives each one reached, in order, with the one before it.
fn spread(provinces: &Provinces, starts: impl IntoIterator<Item = usize>) -> Vec<(usize, usize)> {
    let mut is_open: Vec<_> =
        provinces.list.iter().map(|province| province.kind.is_passable()).collect();
    let mut front: VecDeque<_> =
        starts.into_iter().inspect(|&at| is_open[at] = false).map(|at| (at, at)).collect();
    let mut reached = Vec::new();
    while let Some((at, before)) = front.pop_front() {
        reached.push((at, before));
        front.extend(
            provinces
                .neighbors(at)
                .iter()
                .filter(|&&next| std::mem::take(&mut is_open[next]))
                .map(|&next| (next, at)),
        );
    }
    reached
}

/// The provinces between two, on a way with the fewest steps.
fn way(provinces: &Provinces, from: usize, to: usize) -> Vec<usize> {
    let mut next = vec![to; provinces.list.len()];
    spread(provinces, [to]).into_iter().for_each(|(at, before)| next[at] = before);
    std::iter::successors(Some(next[from]), |&at| Some(next[at]))
        .take_while(|&at| at != to)
        .collect()
}

/// A node for each land region, with all trade flowing towards the largest. Where the mod has
/// nodes, land that is in none joins the nearest.
pub(crate) fn nodes(draft: &mut Draft, provinces: &Provinces) -> Result<()> {
    if !existing(draft)?.is_empty() {
        return adopt(draft, provinces);
    }
    let regions = groups::regions(draft, provinces, Kind::Land)?;
    let locations: Vec<_> = regions
        .iter()
        .map(|region| {
            let center =
                middle(region.provinces.iter().map(|&at| provinces.center(at)), provinces.width());
            let rank = |&at: &usize| {
                (
                    !provinces.is_coastal(at),
                    farness(center, provinces.center(at), provinces.width()),
                )
            };
            region.provinces.iter().copied().min_by_key(rank).unwrap_or_default()
        })
        .collect();
    let mut node_of = vec![None; provinces.list.len()];
    regions.iter().enumerate().for_each(|(node, region)| {
        region.provinces.iter().for_each(|&at| node_of[at] = Some(node))
    });
    for (at, before) in
        spread(provinces, regions.iter().flat_map(|region| region.provinces.clone()))
    {
        node_of[at] = node_of[before];
    }
    let mut touching = vec![BTreeSet::new(); regions.len()];
    for (at, node) in node_of.iter().enumerate().filter_map(|(at, node)| Some((at, (*node)?))) {
        touching[node].extend(provinces.neighbors(at).iter().filter_map(|&other| node_of[other]));
    }
    // Nodes are ranked outwards from each end, and trade flows to lower ranks, which come later in the file.
    let mut by_size: Vec<_> = (0..regions.len()).collect();
    by_size.sort_by_key(|&node| std::cmp::Reverse(regions[node].provinces.len()));
    let mut ranked = Vec::new();
    for end in by_size {
        let mut next = ranked.len();
        ranked.extend((!ranked.contains(&end)).then_some(end));
        while let Some(&node) = ranked.get(next) {
            let fresh: Vec<_> =
                touching[node].iter().copied().filter(|other| !ranked.contains(other)).collect();
            ranked.extend(fresh);
            next += 1;
        }
    }
    let (id, mut text) = (|at: usize| provinces.list[at].id, String::new());
    let name = |node: usize| format!("p{}_trade", id(locations[node]));
    for (rank, &node) in ranked.iter().enumerate().rev() {
        let targets =
            ranked[..rank].iter().filter(|other| touching[node].contains(other)).take(MOST_ROUTES);
        let route = |&target: &usize| {
            let way = way(provinces, locations[node], locations[target]);
            let control = way
                .iter()
                .map(|&at| provinces.spot(provinces.geometry.shapes[at].anchor))
                .collect();
            Route {
                name: name(target),
                path: way.into_iter().map(|at| id(at).into()).collect(),
                control,
            }
            .into()
        };
        let outgoing: Vec<_> = targets.map(route).collect();
        text += &write::trade_node(&TradeNode {
            name: name(node),
            location: Some(id(locations[node]).into()),
            members: (0..node_of.len())
                .filter(|&at| node_of[at] == Some(node))
                .map(|at| id(at).into())
                .collect(),
            color: Some(free_color(id(locations[node]), &Default::default())),
            inland: !provinces.is_coastal(locations[node]),
            is_end: outgoing.is_empty(),
            outgoing,
            ..TradeNode::default()
        })?;
    }
    draft.append(&format!("{}/00_tradenodes.txt", stock::TRADE_FOLDER), &text)
}

/// Puts land that is in no node into the node of the nearest province that is.
pub(crate) fn adopt(draft: &mut Draft, provinces: &Provinces) -> Result<()> {
    let nodes = existing(draft)?;
    let members: Vec<_> = nodes
        .iter()
        .flat_map(|node| {
            node.members
                .iter()
                .filter_map(move |id| Some((provinces.position(id.value)?, &node.name)))
        })
        .collect();
    let nearest = |id: u32| {
        let at = provinces.position(id)?;
        Some((
            members
                .iter()
                .min_by_key(|member| {
                    farness(provinces.center(at), provinces.center(member.0), provinces.width())
                })?
                .1,
            id,
        ))
    };
    let joining: Vec<_> = provinces
        .unlisted(Kind::Land, nodes.iter().flat_map(|node| &node.members))
        .into_iter()
        .filter_map(nearest)
        .collect();
    for file in draft.folder(stock::TRADE_FOLDER)? {
        draft.edit(&file.path, |root, splices| {
            for (name, list) in
                root.items().filter_map(|node| Some((node.key(), node.get("members")?)))
            {
                splices
                    .add_ids(list, joining.iter().filter(|join| join.0 == name).map(|join| join.1));
            }
            Ok(())
        })?;
    }
    Ok(())
}
