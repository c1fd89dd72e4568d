//! Trade nodes: their order, their locations and their members.

use std::collections::HashMap;

use super::Checker;
use crate::diagnostic::Result;
use crate::games::eu4::{Kind, Part, codes, stock};
use crate::games::paradox::first_day::{StockFolder, folder};

pub(super) const NODES: StockFolder = folder(stock::TRADE_FOLDER, "00_tradenodes.txt");

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    routes(checker);
    members(checker)
}

fn members(checker: &mut Checker) -> Result<()> {
    let map = checker.map;
    let (mut names, mut holders) = (HashMap::new(), HashMap::new());
    for node in &map.trade_nodes {
        if let Some(first) = names.insert(&node.name, node.place) {
            let message =
                format!("`{}` is defined in {} too", node.name, map.documents.name(first));
            let finding = codes::GROUP_DUPLICATE.say(message).about("trade node", &node.name);
            checker.at(node.place, finding.causing("trade node", &node.name));
        }
        for member in &node.members {
            let id = member.value;
            if let Some(first) = holders.insert(id, &node.name) {
                let message = format!("province {id} is in the trade node `{first}` already");
                let finding = codes::TRADE_MEMBER_DUPLICATE.say(message);
                checker.about(member.place, id, finding.because("trade node", &node.name));
            }
        }
    }
    // Land is known from default.map and the climates.
    let knows_land = map.default_map.is_some() && map.has(Part::Climate);
    if map.trade_nodes.is_empty() || !knows_land || !NODES.is_in_view(checker.layers)? {
        return Ok(());
    }
    for (province, standing) in map.in_play() {
        let id = province.id;
        // Without the bitmap, only an area shows that a row is in use.
        let is_used = map.geometry.is_some() || standing.area.is_some();
        if standing.kind == Kind::Land && is_used && !holders.contains_key(&id) {
            let message = format!("land province {id} is in no trade node");
            checker.about(province.place, id, codes::TRADE_NODE_MISSING.say(message));
        }
    }
    Ok(())
}

fn routes(checker: &mut Checker) {
    let nodes = &checker.map.trade_nodes;
    for (at, node) in nodes.iter().enumerate() {
        for route in &node.outgoing {
            let cause = match nodes.iter().rposition(|known| known.name == route.name) {
                Some(target) if target > at => continue,
                Some(_) => "does not come later",
                None => "is no trade node",
            };
            checker.at(
                route.place,
                codes::TRADE_ORDER
                    .say(format!("`{}` leads to `{}`, which {cause}", node.name, route.name))
                    .about("trade node", &node.name)
                    .involving("trade node", &route.name),
            );
        }
    }
    let located = nodes.iter().filter_map(|node| Some((node, node.location.as_ref()?)));
    let outside =
        located.filter(|(node, location)| node.members.iter().all(|id| id.value != location.value));
    checker.summary(
        codes::TRADE_LOCATION,
        "the location of this trade node is not among its members",
        "trade node",
        outside.map(|(node, location)| (location.place, &node.name)),
    );
}
