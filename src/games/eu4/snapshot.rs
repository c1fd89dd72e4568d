//! Describes an EU4 map for comparisons.

use std::collections::BTreeMap;

use super::data::{Group, Records};
use super::inspect::{adjacencies, ground};
use super::{Level, Map, Part};
use crate::diagnostic::{Key, Result};
use crate::files::{Encoding, Source, Text};
use crate::games::paradox::check::Checked;
use crate::games::paradox::snapshot::{add_history, add_row, province};
use crate::games::paradox::{Layers, Script};
use crate::parallel;
use crate::versions::{Fact, Kind, Link, Record, Snapshot};

const PROVINCES: usize = 0;
const AREAS: usize = 1;
const REGIONS: usize = 2;
const CONTINENTS: usize = 4;

fn history_facts(text: &str) -> Vec<Fact> {
    let (script, mut facts) = (Script::parse(Text::new(text, Encoding::Utf8, false)), Vec::new());
    script.root().items().for_each(|item| add_history(item, true, &mut facts));
    facts
}

/// By province: the facts from the lists and tables that name it.
fn listed_facts(map: &Map) -> BTreeMap<u32, Vec<Fact>> {
    let mut facts = BTreeMap::<_, Vec<_>>::new();
    let mut add = |id: u32, fact: Fact| facts.entry(id).or_default().push(fact);
    for link in &map.links {
        let place = match link.start.zip(link.stop) {
            Some((start, stop)) => format!(" from {start:?} to {stop:?}"),
            None => String::new(),
        };
        for (from, to) in [(link.from, link.to), (link.to, link.from)] {
            let other = Link::new(PROVINCES, to);
            add(
                from,
                Fact::text("adjacency to", format!("{}{place}", link.kind)).about(other.clone()),
            );
            if let Some(through) = link.through {
                add(from, Fact::link("crossing to", Link::new(PROVINCES, through)).about(other));
            }
        }
    }
    for (label, groups) in [("climate", &map.climate.zones), ("groups", &map.province_groups)] {
        for group in groups {
            group.members.iter().for_each(|id| add(id.value, Fact::text(label, &group.name)));
        }
    }
    for category in &map.terrain.categories {
        category
            .overrides
            .iter()
            .for_each(|id| add(id.value, Fact::text("terrain", &category.name)));
    }
    for node in &map.trade_nodes {
        node.members.iter().for_each(|id| add(id.value, Fact::text("trade node", &node.name)));
    }
    for wind in &map.winds {
        add(wind.id, Fact::text("trade wind", wind.degrees));
    }
    for position in map.positions.distinct() {
        let mut digest = 0;
        let numbers = [position.points.as_flattened(), &position.rotations, &position.heights];
        add_row(&mut digest, "", &numbers.concat());
        add(position.id, Fact::digest("model positions", digest));
    }
    facts
}

fn province_records(map: &Map, layers: &Layers) -> Result<Vec<Record>> {
    let rows: Vec<_> = map.provinces.distinct().filter(|row| row.id > 0).collect();
    let histories = parallel::map(&rows, |row| -> Result<String> {
        let mut history = String::new();
        for path in map.history_paths(row.id) {
            history.extend([&layers.read_text(path)?.unwrap_or_default().content, "\n"]);
        }
        Ok(history)
    });
    let (mut listed, mut records) = (listed_facts(map), Vec::new());
    for (row, history) in rows.into_iter().zip(histories) {
        // `x` is what the definitions have for no name.
        let name = Some(map.name(row.id)).filter(|&name| name != "x").unwrap_or_default();
        let mut record = province(row.id, name, row.color, map.shape_of(row.id));
        record.script = Some((history?, history_facts));
        record.files = map.history_paths(row.id).to_vec();
        record.facts.extend(map.kind(row.id).map(|kind| Fact::text("type", kind.name())));
        for (level, kind) in
            [(Level::Area, AREAS), (Level::Region, REGIONS), (Level::Continent, CONTINENTS)]
        {
            let group = map.group_of(level, row.id);
            record
                .facts
                .extend(group.map(|key| Fact::membership(level.name(), Link::new(kind, key))));
        }
        record.facts.extend(listed.remove(&row.id).unwrap_or_default());
        records.push(record);
    }
    Ok(records)
}

fn group_records<T: Default + Clone + Into<Key>>(
    map: &Map,
    groups: &Records<Group<T>>,
) -> Vec<Record> {
    let mut records = Vec::new();
    for group in groups {
        let name = map.names.name(&group.name).unwrap_or_default();
        let members = group.members.iter().map(|member| member.value.clone().into()).collect();
        let facts = vec![Fact::text("name", name)];
        records.push(Record { members, facts, ..Record::new(&group.name, name) });
    }
    records
}

pub(super) fn snapshot(map: &Map, layers: &Layers) -> Result<Snapshot> {
    let provinces = Kind::new("province", "provinces", province_records(map, layers)?);
    let of_row = map.provinces.iter().map(|row| provinces.position(&Key::Id(row.id)));
    let groups = |level: Level, plural, member_kind, records| Kind {
        member_kind: Some(member_kind),
        is_large: level != Level::Area,
        ..Kind::new(level.name(), plural, records)
    };
    let height = map.size().map_or(0, |size| size.height);
    Ok(Snapshot {
        title: map.title.clone().unwrap_or_default(),
        cells: map.geometry.as_ref().map(|geometry| geometry.labels.clone()),
        bitmap: map.path(Part::Provinces),
        ground: ground(map),
        of_cell: [None].into_iter().chain(of_row).collect(),
        kinds: vec![
            Kind { listed_as: Some("provinces"), ..provinces },
            groups(Level::Area, "areas", PROVINCES, group_records(map, &map.areas)),
            groups(Level::Region, "regions", AREAS, group_records(map, &map.regions)),
            groups(
                Level::Superregion,
                "superregions",
                REGIONS,
                group_records(map, &map.superregions),
            ),
            groups(Level::Continent, "continents", PROVINCES, group_records(map, &map.continents)),
        ],
        overlays: vec![adjacencies(map, height)],
        counts: serde_json::json!(map.counts()),
    })
}
