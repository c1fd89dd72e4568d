//! Describes a HOI4 map for comparisons.

use std::collections::BTreeMap;

use super::inspect::{Overlay, ground, overlay};
use super::model::{Group, Map, Point, Province, Region, State};
use crate::diagnostic::Key;
use crate::files::{Encoding, Text};
use crate::games::paradox::Script;
use crate::games::paradox::snapshot::{add_history, add_row, province};
use crate::versions::{Fact, Kind, Link, Record, Snapshot};

const PROVINCES: usize = 0;
const STATES: usize = 1;
const REGIONS: usize = 2;

/// What pictures of changes show on top of the provinces.
pub(super) const OVERLAYS: [Overlay; 4] =
    [Overlay::Railways, Overlay::Adjacencies, Overlay::SupplyNodes, Overlay::VictoryPoints];

/// The entries of a group and of its history whose facts come from the model.
const MODELLED: [&str; 16] = [
    "id",
    "name",
    "provinces",
    "manpower",
    "state_category",
    "impassable",
    "capital",
    "resources",
    "naval_terrain",
    "history",
    "owner",
    "controller",
    "add_core_of",
    "add_claim_by",
    "victory_points",
    "buildings",
];

/// The facts of a state's block that the model does not have.
fn other_facts(block: &str) -> Vec<Fact> {
    let (script, mut facts) = (Script::parse(Text::new(block, Encoding::Utf8, false)), Vec::new());
    for state in script.root().items() {
        let direct = state.items().map(|item| (item, true));
        let history = state.all("history").flat_map(|history| history.items());
        for (item, are_amounts) in direct.chain(history.map(|item| (item, false))) {
            if !MODELLED.iter().any(|key| item.is(key)) {
                add_history(item, are_amounts, &mut facts);
            }
        }
    }
    facts
}

fn group_record(map: &Map, group: &Group) -> Record {
    let file = &map.documents[group.place.file];
    let name = map.names.name(&group.key).unwrap_or_default();
    Record {
        mark: file.path.clone(),
        files: vec![file.path.clone()],
        members: group.members().map(Key::Id).collect(),
        facts: vec![Fact::text("name", name)],
        ..Record::new(group.id, map.title_of(group).unwrap_or_default())
    }
}

fn state_record(map: &Map, state: &State) -> Record {
    let (mut record, history) = (group_record(map, &state.group), &state.history);
    let text = &map.documents[state.group.place.file].text.content;
    record.script = Some((text[state.group.place.span.range()].to_owned(), other_facts));
    let facts = &mut record.facts;
    facts.push(Fact::text("owner", state.owner().unwrap_or_default()).of_owner());
    facts.push(Fact::text("manpower", state.manpower));
    facts.extend(state.is_impassable.then(|| Fact::text("impassable", "yes")));
    facts.extend(state.category.iter().map(|name| Fact::text("category", &name.value)));
    facts.extend(
        state.capital.iter().map(|id| Fact::link("capital", Link::new(PROVINCES, id.value))),
    );
    facts.extend(history.controller.iter().map(|tag| Fact::text("controller", &tag.value)));
    facts.extend(history.cores.iter().map(|tag| Fact::text("cores", &tag.value)));
    facts.extend(history.claims.iter().map(|tag| Fact::text("claims", &tag.value)));
    facts.extend(state.resources.iter().map(|(name, amount)| Fact::text(name.clone(), amount)));
    facts.extend(
        history.buildings.iter().map(|(name, level)| Fact::text(name.clone(), level.value)),
    );
    for (&id, points) in &history.victory_points {
        facts.push(Fact::text("victory points of", points.value).about(Link::new(PROVINCES, id)));
    }
    for (&id, levels) in &history.province_buildings {
        for (name, level) in &levels.value {
            facts.push(
                Fact::text(format!("{name} in"), level.value).about(Link::new(PROVINCES, id)),
            );
        }
    }
    record
}

fn region_record(map: &Map, region: &Region) -> Record {
    let mut record = group_record(map, &region.group);
    let terrain = region.naval_terrain.iter();
    record.facts.extend(terrain.map(|name| Fact::text("naval terrain", &name.value)));
    record
}

/// By province: the facts from the tables of links.
fn link_facts(map: &Map) -> BTreeMap<u32, Vec<Fact>> {
    let mut facts = BTreeMap::<_, Vec<_>>::new();
    let mut join = |ends: [u32; 2], fact: Fact| {
        for (from, to) in [(ends[0], ends[1]), (ends[1], ends[0])] {
            facts.entry(from).or_default().push(fact.clone().about(Link::new(PROVINCES, to)));
        }
    };
    for link in &map.links.adjacencies {
        let kind = if link.kind.is_empty() { "plain" } else { &link.kind };
        let is_placed = link.coordinates.iter().any(|&number| number >= 0.0);
        let place = if is_placed { format!(" at {:?}", link.coordinates) } else { String::new() };
        join(
            [link.from, link.to],
            Fact::text("adjacency to", format!("{kind}{place} {}", link.rule).trim()),
        );
        if let Some(through) = link.through {
            join([link.from, link.to], Fact::link("crossing to", Link::new(PROVINCES, through)));
        }
    }
    for railway in &map.links.railways {
        for &ends in railway.provinces.array_windows() {
            join(ends, Fact::text("railway to", format!("level {}", railway.level)));
        }
    }
    for node in &map.links.supply_nodes {
        let fact = Fact::text("supply node", format!("level {}", node.level));
        facts.entry(node.province).or_default().push(fact);
    }
    facts
}

/// By position of a province: the digest of the places of the models that stand in it.
fn position_digests(map: &Map) -> Vec<u64> {
    let mut digests = vec![0; map.provinces.len()];
    let under = |point: Point| map.geometry.as_ref()?.shape_at(map.pixel_of(point)?);
    let mut add = |province: Option<usize>, word: &str, Point { x, y, z }, more: [f64; 3]| {
        if let Some(at) = province {
            add_row(&mut digests[at], word, &[x, y, z, more[0], more[1], more[2]]);
        }
    };
    for row in map.positions.units.iter() {
        let more = [row.kind.into(), row.rotation, row.offset];
        add(map.provinces.position(row.province), "", row.at, more);
    }
    for row in map.positions.buildings.iter() {
        add(under(row.at), &row.building, row.at, [row.rotation; 3]);
    }
    for row in &map.positions.weather {
        add(under(row.at), &row.size, row.at, [0.0; 3]);
    }
    digests
}

fn province_records(map: &Map) -> Vec<Record> {
    let (mut links, digests) = (link_facts(map), position_digests(map));
    let describe = |row: &Province| {
        let name = map.names.name(&row.key()).unwrap_or_default();
        let (mut record, groups) =
            (province(row.id, name, row.color, map.shape(row.id)), map.membership(row.id));
        let facts = &mut record.facts;
        facts.push(Fact::text("type", row.kind.name()));
        facts.push(Fact::text("terrain", &row.terrain));
        facts.push(Fact::text("coastal", if row.coastal { "yes" } else { "no" }));
        facts.push(Fact::text("continent", row.continent));
        facts.extend(groups.state.map(|id| Fact::membership("state", Link::new(STATES, id))));
        facts.extend(groups.region.map(|id| Fact::membership("region", Link::new(REGIONS, id))));
        facts.extend(links.remove(&row.id).unwrap_or_default());
        let digest = map.provinces.position(row.id).map(|at| digests[at]);
        facts.extend(digest.map(|digest| Fact::digest("model positions", digest)));
        record
    };
    map.real_provinces().map(describe).collect()
}

pub(super) fn snapshot(map: &Map) -> Snapshot {
    let provinces = Kind::new("province", "provinces", province_records(map));
    let states = map.states.distinct().map(|state| state_record(map, state)).collect();
    let regions = map.regions.distinct().map(|region| region_record(map, region)).collect();
    let of_row = map.provinces.iter().map(|row| provinces.position(&Key::Id(row.id)));
    let member_kind = Some(PROVINCES);
    Snapshot {
        title: map.title.clone().unwrap_or_default(),
        cells: map.geometry.as_ref().map(|geometry| geometry.labels.clone()),
        bitmap: map.paths.provinces.clone(),
        ground: ground(map),
        of_cell: [None].into_iter().chain(of_row).collect(),
        kinds: vec![
            Kind { listed_as: Some("provinces"), ..provinces },
            Kind { listed_as: Some("states"), member_kind, ..Kind::new("state", "states", states) },
            Kind {
                listed_as: Some("regions"),
                member_kind,
                is_large: true,
                ..Kind::new("strategic region", "strategic regions", regions)
            },
        ],
        overlays: OVERLAYS.map(|which| overlay(map, which, true)).into(),
        counts: serde_json::json!(map.counts()),
    }
}
