//! Provinces, their groups, trade nodes and adjacencies as records of the navigator.

use super::Card;
use super::sources::Sources;
use crate::games::eu4::{Level, Map};
use crate::games::paradox::port::readable;
use crate::view::navigator::{self as page, Record, grouped};

/// The kinds that follow the provinces.
pub(super) const LEVELS: [Level; 4] = Level::EXCLUSIVE;
// The indices of the kinds after those.
pub(super) const COUNTRIES: usize = 5;
pub(super) const TRADE_NODES: usize = 6;
pub(super) const ADJACENCIES: usize = 7;

/// A value for each cell, from its card. Cell 0 has none.
pub(super) fn by_cell<'a, K>(
    cards: &'a [Card],
    key: impl Fn(usize, &'a Card) -> Option<K>,
) -> Vec<Option<K>> {
    let keys = cards.iter().enumerate().map(|(at, card)| key(at, card).filter(|_| card.pixels > 0));
    [None].into_iter().chain(keys).collect()
}

fn group_of(map: &Map, at: usize, level: usize) -> Option<usize> {
    let of = &map.standings[at];
    [of.area, of.region, of.superregion, of.continent][level]
}

pub(super) fn kinds(
    map: &Map,
    cards: &[Card],
    sources: &Sources,
    countries: page::Kind,
) -> Vec<page::Kind> {
    let numbers = |keys: Vec<Option<usize>>| {
        keys.into_iter().map(|key| key.map_or(0, |at| at as u32 + 1)).collect()
    };
    let province = |card: &Card| {
        let mut record = Record {
            id: card.id.to_string(),
            name: card.name.into(),
            keys: vec![format!("PROV{}", card.id)],
            source: card.source.clone(),
            color: Some(card.color),
            ..Record::default()
        };
        record.text(
            "Kind",
            format!("{}{}", card.kind.name(), if card.coastal { ", coastal" } else { "" }),
        );
        record.text("Terrain", card.terrain.unwrap_or_default());
        record.text("Climate", card.climates.join(", "));
        record.text("Pixels", grouped(card.pixels));
        for file in sources.pasts.get(&card.id).into_iter().flat_map(|past| &past.files) {
            record.file("History", file);
        }
        record.links(
            "Neighbours",
            0,
            card.neighbors.iter().filter_map(|&id| map.provinces.position(id)),
        );
        record
    };
    let mut kinds = vec![page::Kind {
        name: "Province".into(),
        of_cell: numbers(by_cell(cards, |at, _| Some(at))),
        records: cards.iter().map(province).collect(),
        ..page::Kind::default()
    }];
    for (number, level) in LEVELS.into_iter().enumerate() {
        let listed = map.groups(level);
        // A continent lists provinces, as an area does; the other levels list the one below.
        let (label, below) =
            [("Provinces", 0), ("Areas", 1), ("Regions", 2), ("Provinces", 0)][number];
        let mut members = vec![std::collections::BTreeSet::new(); listed.len()];
        for (at, group) in (0..cards.len()).filter_map(|at| Some((at, group_of(map, at, number)?)))
        {
            members[group].extend(if below == 0 { Some(at) } else { group_of(map, at, below - 1) });
        }
        let records = listed.into_iter().zip(members).map(|((key, place), members)| {
            let mut record = Record {
                id: key.into(),
                name: map.names.name(key).unwrap_or_default().into(),
                source: map.documents.name(place),
                ..Record::default()
            };
            record.links(label, below, members);
            record
        });
        kinds.push(page::Kind {
            name: readable(level.name()),
            of_cell: numbers(by_cell(cards, |at, _| group_of(map, at, number))),
            records: records.collect(),
            ..page::Kind::default()
        });
    }
    kinds.extend([countries, trade_nodes(map, sources), adjacencies(map)]);
    kinds
}

fn trade_nodes(map: &Map, sources: &Sources) -> page::Kind {
    let (mut of_cell, mut records) = (vec![0; map.provinces.len() + 1], Vec::new());
    let position = |name: &str| map.trade_nodes.iter().position(|node| node.name == name);
    for (at, node) in map.trade_nodes.iter().enumerate() {
        let members: Vec<usize> =
            node.members.iter().filter_map(|id| map.provinces.position(id.value)).collect();
        for &member in &members {
            if of_cell[member + 1] == 0 {
                of_cell[member + 1] = at as u32 + 1;
            }
        }
        let name = sources.gazetteer.text(&node.name);
        let mut record = Record {
            id: node.name.clone(),
            name: name.map_or_else(|| readable(&node.name), str::to_owned),
            source: map.documents.name(node.place),
            ..Record::default()
        };
        record.text("Inland", if node.inland { "yes" } else { "" });
        record.text("End node", if node.is_end { "yes" } else { "" });
        let seat = node.location.as_ref().and_then(|id| map.provinces.position(id.value));
        record.links("Location", 0, seat);
        let targets = node.outgoing.iter().filter_map(|route| position(&route.name));
        record.links("Flows to", TRADE_NODES, targets);
        let feeds = |&other: &usize| {
            map.trade_nodes[other].outgoing.iter().any(|route| route.name == node.name)
        };
        record.links("Flows from", TRADE_NODES, (0..map.trade_nodes.len()).filter(feeds));
        record.links("Provinces", 0, members);
        records.push(record);
    }
    page::Kind { name: "Trade node".into(), of_cell, records, ..page::Kind::default() }
}

fn adjacencies(map: &Map) -> page::Kind {
    let mut records = Vec::new();
    for (at, link) in map.links.iter().enumerate() {
        let name = match link.comment.trim() {
            "" => format!("{} to {}", map.name(link.from), map.name(link.to)),
            comment => comment.to_owned(),
        };
        let (id, source) = ((at + 1).to_string(), map.documents.name(link.place));
        let mut record = Record { id, name, source, ..Record::default() };
        record.text("Type", &link.kind);
        let ends = [link.from, link.to].into_iter().filter_map(|id| map.provinces.position(id));
        record.links("Between", 0, ends);
        record.links("Through", 0, link.through.and_then(|id| map.provinces.position(id)));
        records.push(record);
    }
    page::Kind { name: "Adjacency".into(), records, ..page::Kind::default() }
}
