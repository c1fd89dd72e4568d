//! Provinces, states, regions and their links, as the navigator describes them to people.

use std::collections::BTreeSet;

use super::extent::extent;
use super::kinds::{RAILWAYS, index};
use super::layers::{by_cell, continent_name};
use super::overlays::{amounts, built};
use super::records::Records;
use crate::games::hoi4::model::{Entity, Group, Map, Province, Region, State};
use crate::games::paradox::Place;
use crate::parallel;
use crate::view::navigator::{Kind, Record, grouped};

/// Few cards of provinces have more rows.
const USUAL_PROVINCE_FIELDS: usize = 8;

/// The kinds, in the order of [`Entity`].
pub(super) fn kinds(records: &Records) -> Vec<Kind> {
    let map = records.map;
    let kind = |name: &str, entity, of: &dyn Fn(u32) -> Option<u32>, records| {
        let indices = by_cell(map, |province| index(map, entity, of(province.id)?));
        let of_cell =
            indices.into_iter().map(|index| index.map_or(0, |index| index as u32 + 1)).collect();
        Kind { name: name.to_owned(), of_cell, records, ..Kind::default() }
    };
    let real = &map.provinces[map.provinces.partition_point(|row| row.id == 0)..];
    vec![
        kind(
            "Province",
            Entity::Province,
            &Some,
            parallel::map(real, |row| province(records, row)),
        ),
        kind(
            "State",
            Entity::State,
            &|id| map.membership(id).state,
            map.states.iter().map(|listed| state(records, listed)).collect(),
        ),
        kind(
            "Region",
            Entity::StrategicRegion,
            &|id| map.membership(id).region,
            map.regions.iter().map(|listed| region(records, listed)).collect(),
        ),
    ]
}

pub(super) fn link(
    map: &Map,
    record: &mut Record,
    label: &'static str,
    entity: Entity,
    ids: impl IntoIterator<Item = u32>,
) {
    record.links(label, entity as usize, ids.into_iter().filter_map(|id| index(map, entity, id)));
}

fn named(map: &Map, id: u32, key: &str, place: Place) -> Record {
    let name = map.names.name(key).unwrap_or_default().to_owned();
    let others: BTreeSet<_> = map
        .names
        .all(key)
        .iter()
        .map(|phrase| &phrase.text)
        .filter(|text| **text != name)
        .collect();
    let keys = [key.to_owned()].into_iter().chain(others.into_iter().cloned()).collect();
    Record {
        id: id.to_string(),
        name,
        keys,
        source: map.documents.name(place),
        ..Record::default()
    }
}

fn province(records: &Records, province: &Province) -> Record {
    let (map, id, rows) = (records.map, province.id, records.rows(province.id));
    let mut record = named(map, id, &province.key(), province.place);
    if record.name.is_empty() {
        record.keys.clear();
    }
    record.color = Some(province.color);
    record.fields.reserve(USUAL_PROVINCE_FIELDS);
    record.text(
        "Type",
        format!(
            "{}{}",
            if map.is_coastal(province) { "coastal " } else { "" },
            province.kind.name()
        ),
    );
    record.text("Terrain", &province.terrain);
    if province.continent > 0 {
        record.text("Continent", continent_name(map, province.continent));
    }
    record.text("Pixels", grouped(map.shape(id).map_or(0, |shape| shape.pixels)));
    if let Some(State { history, .. }) = map.state_of(id) {
        history
            .victory_points
            .get(&id)
            .inspect(|points| record.text("Victory points", points.value));
        history
            .province_buildings
            .get(&id)
            .inspect(|levels| record.text("Buildings", amounts(built(&levels.value), "\n")));
    }
    rows.supply_node.inspect(|_| record.text("Supply node", "yes"));
    rows.railways
        .iter()
        .map(|railway| railway.1.level)
        .max()
        .inspect(|level| record.text("Railway", format!("level {level}")));
    record.links("Railways", RAILWAYS, rows.railways.iter().map(|railway| railway.0));
    link(map, &mut record, "Neighbours", Entity::Province, map.neighbors(id).map(|next| next.id));
    for (label, is_wall) in [("Crossings", false), ("Impassable", true)] {
        let links = rows.adjacencies.iter().filter(|link| (link.kind == "impassable") == is_wall);
        link(
            map,
            &mut record,
            label,
            Entity::Province,
            links.map(|link| if link.from == id { link.to } else { link.from }),
        );
    }
    record
}

fn group(map: &Map, group: &Group) -> Record {
    let mut record = named(map, group.id, &group.key, group.place);
    record.name = map.title_of(group).unwrap_or_default().to_owned();
    record.text("Key", &group.key);
    record.text("Other names", record.keys[1..].join("\n"));
    record
}

fn state(records: &Records, state: &State) -> Record {
    let (map, history, mut record) =
        (records.map, &state.history, group(records.map, &state.group));
    record.text("Manpower", grouped(state.manpower));
    state.category.as_ref().inspect(|category| record.text("Category", &category.value));
    record.text("Impassable", if state.is_impassable { "yes" } else { "" });
    record.text(
        "Resources",
        amounts(state.resources.iter().map(|(name, &amount)| (name, amount)), "\n"),
    );
    record.text(
        "Dated history",
        state.dated.iter().map(|block| block.value.to_string()).collect::<Vec<_>>().join(", "),
    );
    record.text("Pixels", grouped(extent(map, state.group.members()).pixel_count));
    link(
        map,
        &mut record,
        "Victory points",
        Entity::Province,
        history.victory_points.keys().copied(),
    );
    link(map, &mut record, "Provinces", Entity::Province, state.group.members());
    link(
        map,
        &mut record,
        "Neighbours",
        Entity::State,
        records.around(&state.group, |id| map.membership(id).state),
    );
    record
}

fn region(records: &Records, region: &Region) -> Record {
    let (map, members, mut record) =
        (records.map, region.group.members(), group(records.map, &region.group));
    region.naval_terrain.as_ref().inspect(|terrain| record.text("Naval terrain", &terrain.value));
    record.text("Pixels", grouped(extent(map, members.clone()).pixel_count));
    link(
        map,
        &mut record,
        "States",
        Entity::State,
        BTreeSet::from_iter(members.clone().filter_map(|id| map.membership(id).state)),
    );
    link(
        map,
        &mut record,
        "Neighbours",
        Entity::StrategicRegion,
        records.around(&region.group, |id| map.membership(id).region),
    );
    link(map, &mut record, "Provinces", Entity::Province, members);
    record
}

/// Names a link by the provinces at its ends.
fn between(map: &Map, from: u32, to: u32) -> String {
    let [from, to] = [from, to].map(|id| {
        let name = map.province(id).and_then(|province| map.names.name(&province.key()));
        name.map_or_else(|| id.to_string(), str::to_owned)
    });
    format!("{from} to {to}")
}

pub(super) fn railways(map: &Map) -> Kind {
    let mut records = Vec::new();
    for (at, railway) in map.links.railways.iter().enumerate() {
        let ends = railway.provinces.first().zip(railway.provinces.last());
        let mut record = Record {
            id: (at + 1).to_string(),
            name: ends.map(|(&from, &to)| between(map, from, to)).unwrap_or_default(),
            source: map.documents.name(railway.place),
            ..Record::default()
        };
        record.text("Level", railway.level);
        link(map, &mut record, "Provinces", Entity::Province, railway.provinces.iter().copied());
        records.push(record);
    }
    Kind { name: "Railway".to_owned(), records, ..Kind::default() }
}

pub(super) fn adjacencies(map: &Map) -> Kind {
    let mut records = Vec::new();
    for (at, row) in map.links.adjacencies.iter().enumerate() {
        let comment = row.comment.trim();
        let mut record = Record {
            id: (at + 1).to_string(),
            name: if comment.is_empty() {
                between(map, row.from, row.to)
            } else {
                comment.to_owned()
            },
            keys: Vec::from_iter((!row.rule.is_empty()).then(|| row.rule.clone())),
            source: map.documents.name(row.place),
            ..Record::default()
        };
        record.text("Type", &row.kind);
        record.text("Rule", &row.rule);
        link(map, &mut record, "Between", Entity::Province, [row.from, row.to]);
        link(map, &mut record, "Through", Entity::Province, row.through);
        records.push(record);
    }
    Kind { name: "Adjacency".to_owned(), records, ..Kind::default() }
}
