//! Provinces, states and regions as the navigator describes them to people.

use std::collections::BTreeSet;

use super::extent::extent;
use super::layers::{by_cell, continent_name, country_name};
use super::overlays::{amounts, built};
use super::records::Records;
use crate::games::hoi4::model::{Entity, Group, Map, Province, Region, State};
use crate::games::paradox::{Place, Written};
use crate::view::navigator::{Kind, Record, grouped};

/// The kinds, in the order of [`Entity`].
pub(super) fn kinds(records: &Records) -> Vec<Kind> {
    let map = records.map;
    let kind = |name: &str, entity, of: &dyn Fn(u32) -> Option<u32>, records| {
        let indices = by_cell(map, |province| index(map, entity, of(province.id)?));
        let of_cell =
            indices.into_iter().map(|index| index.map_or(0, |index| index as u32 + 1)).collect();
        Kind { name: name.to_owned(), of_cell, records }
    };
    let provinces =
        map.provinces.iter().filter(|row| row.id != 0).map(|row| province(records, row));
    vec![
        kind("Province", Entity::Province, &Some, provinces.collect()),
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

/// A record's index in its kind. Row 0 of the provinces has no record.
fn index(map: &Map, entity: Entity, id: u32) -> Option<usize> {
    match entity {
        Entity::Province => map
            .provinces
            .position(id)?
            .checked_sub(map.provinces.iter().take_while(|row| row.id == 0).count()),
        Entity::State => map.states.position(id),
        Entity::StrategicRegion => map.regions.position(id),
    }
}

fn link(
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
    let [r, g, b] = province.color;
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
    record.text("Colour", format!("{r}, {g}, {b}"));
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
    let countries = |tags: &[Written<String>]| {
        tags.iter().map(|tag| country_name(map, &tag.value)).collect::<Vec<_>>().join("\n")
    };
    record.text("Owner", countries(history.owner.as_slice()));
    record.text("Controller", countries(history.controller.as_slice()));
    record.text("Cores", countries(&history.cores));
    record.text("Claims", countries(&history.claims));
    record.text("Manpower", grouped(state.manpower));
    state.category.as_ref().inspect(|category| record.text("Category", &category.value));
    record.text("Impassable", if state.is_impassable { "yes" } else { "" });
    record.text(
        "Resources",
        amounts(state.resources.iter().map(|(name, &amount)| (name, amount)), "\n"),
    );
    record.text("Buildings", amounts(built(&history.buildings), "\n"));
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
