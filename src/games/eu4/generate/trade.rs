//! Trade nodes, and the routes between them.

use super::{Draft, Provinces, groups};
use crate::diagnostic::Result;
use crate::games::eu4::data::{Records, Route, TradeNode};
use crate::games::eu4::read::Reader;
use crate::games::eu4::{Kind, stock, write};
use crate::games::paradox::edit::bitmap::free_color;
use crate::raster::cluster::farness;
use crate::world::Market;

/// The trade nodes that the mod has so far.
pub(super) fn existing(draft: &Draft) -> Result<Records<TradeNode>> {
    Ok(draft
        .folder(stock::TRADE_FOLDER)?
        .iter()
        .flat_map(|file| Reader::file(Some(file), &mut Vec::new(), Reader::trade_nodes))
        .collect())
}

/// A market for each land region. `seats` are those of an earlier map, from the end node upstream.
pub(super) fn markets(
    draft: &Draft,
    provinces: &Provinces,
    seats: &[usize],
) -> Result<Vec<Market>> {
    let regions = groups::regions(draft, provinces, Kind::Land)?;
    let regions: Vec<_> = regions.into_iter().map(|region| region.provinces).collect();
    let (is_passable, is_coastal): (Vec<_>, Vec<_>) = (provinces.list.iter().enumerate())
        .map(|(at, province)| (province.kind.is_passable(), provinces.is_coastal(at)))
        .unzip();
    Ok(provinces.network().markets(&regions, &is_passable, &is_coastal, seats))
}

/// A node for each land region, with all trade flowing towards the largest. Where the mod has
/// nodes, land that is in none joins the nearest.
pub(crate) fn nodes(draft: &mut Draft, provinces: &Provinces, seats: &[usize]) -> Result<()> {
    if !existing(draft)?.is_empty() {
        return adopt(draft, provinces);
    }
    let (id, mut text) = (|at: usize| provinces.list[at].id, String::new());
    let ids = |list: &[usize]| list.iter().map(|&at| id(at).into()).collect();
    let name = |seat: usize| format!("p{}_trade", id(seat));
    let route = |(target, way): &(usize, Vec<usize>)| {
        let control = way.iter().map(|&at| provinces.spot(provinces.geometry.shapes[at].anchor));
        Route { name: name(*target), path: ids(way), control: control.collect() }.into()
    };
    for market in markets(draft, provinces, seats)? {
        text += &write::trade_node(&TradeNode {
            name: name(market.seat),
            location: Some(id(market.seat).into()),
            members: ids(&market.members),
            color: Some(free_color(id(market.seat), &Default::default())),
            inland: !provinces.is_coastal(market.seat),
            is_end: market.routes.is_empty(),
            outgoing: market.routes.iter().map(route).collect(),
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
