//! Describes an ICBM map for comparisons.

use std::collections::BTreeMap;

use super::borders::Territory;
use super::check::{Options, check};
use super::layers::Layers;
use super::map::Map;
use super::navigator::laid_out;
use super::rules;
use super::syntax::Item;
use super::text::regions::{Owners, SHARES, region_key};
use crate::diagnostic::{Key, Result};
use crate::raster::{Color, Size};
use crate::versions::{Area, Fact, Kind, Link, Record, Snapshot};
use crate::view::navigator::{Atlas, Marker, Overlay, grouped};

const FACTIONS: usize = 1;

/// Adds a fact for an entry's arguments, and for those of each entry in it but the factions.
fn add_entry(item: Item, label: &str, facts: &mut Vec<Fact>) {
    let words: Vec<_> =
        item.arguments().iter().map(|argument| argument.value.to_string()).collect();
    if !words.is_empty() || item.parts().next().is_none() {
        facts.push(Fact::text(
            label.to_owned(),
            if words.is_empty() { "on".into() } else { words.join(" ") },
        ));
    }
    for part in item.parts().filter(|part| part.name() != "Player") {
        let inner = format!("{} {}", label.trim_start_matches("value"), part.name());
        add_entry(part, inner.trim(), facts);
    }
}

fn settings(map: &Map) -> Vec<Record> {
    let mut records = BTreeMap::new();
    for entry in map.entries().into_iter().filter(|entry| !["MAP", "END"].contains(&entry.name())) {
        let record = records.entry(entry.name()).or_insert_with(|| Record::new(entry.name(), ""));
        add_entry(entry, "value", &mut record.facts);
    }
    records.into_values().collect()
}

fn factions(map: &Map) -> Vec<Record> {
    let mut records = Vec::new();
    for (slot, player) in map.players().into_iter().enumerate() {
        let mut record = Record::new(player.text(0).unwrap_or_default(), "");
        record.mark = slot.to_string();
        record.facts.push(Fact::text("slot", slot));
        for argument in player.arguments().iter().skip(1) {
            record.facts.push(Fact::text("value", &argument.value));
        }
        player.parts().for_each(|part| add_entry(part, part.name(), &mut record.facts));
        records.push(record);
    }
    records
}

/// Cities that share a name are told apart by a number.
fn cities(map: &Map, size: Size) -> Vec<Record> {
    let (mut records, mut seen) = (Vec::new(), BTreeMap::new());
    for city in map.cities() {
        let nth = *seen.entry(city.name.clone()).and_modify(|count| *count += 1).or_insert(1);
        let key = if nth == 1 { city.name.clone() } else { format!("{} ({nth})", city.name) };
        let mark = format!("lon {:.3}, lat {:.3}", city.lon, city.lat);
        let facts = vec![
            Fact::text("population", grouped(city.population as u64)),
            Fact::text("place", &mark),
        ];
        let area = Area::around([size.pixel(city.point())]);
        records.push(Record { mark, facts, area, ..Record::new(key, "") });
    }
    records
}

fn regions(map: &Map, territory: &Territory, owners: &Owners, atlas: &Atlas) -> Vec<Record> {
    let (factions, assignment) = (map.factions(), map.assignment());
    let faction = |slot: u32| {
        let name = factions.get(slot as usize).cloned().unwrap_or_else(|| format!("slot {slot}"));
        Link::new(FACTIONS, name)
    };
    let mut records: Vec<_> = territory.names.iter().map(|name| Record::new(name, "")).collect();
    let mut land = vec![0; records.len()];
    for (y, start, end, cell) in atlas.cells.all_spans() {
        let Some(at) = territory.region_of(cell / 2) else { continue };
        records[at].pixels += u64::from(end - start);
        if cell % 2 == 0 {
            land[at] += u64::from(end - start);
            let span = Area { x: start, y, width: end - start, height: 1 };
            records[at].area = Area::joined(records[at].area, Some(span));
        }
    }
    for (record, pixels) in records.iter_mut().zip(land) {
        record.facts.push(Fact::text("pixels of land", grouped(pixels)));
    }
    // A listed region is a record even while the game has yet to draw it.
    for region in map.regions() {
        let is_it =
            |record: &Record| record.key.name().map(region_key) == Some(region_key(&region.name));
        let at = records.iter().position(is_it).unwrap_or_else(|| {
            records.push(Record::new(&region.name, ""));
            records.len() - 1
        });
        for (label, share) in SHARES.into_iter().zip(region.shares()) {
            records[at].facts.push(Fact::text(label.to_lowercase(), share));
        }
    }
    let names: Vec<_> =
        records.iter().filter_map(|record| record.key.name()).map(str::to_owned).collect();
    let owners = if owners.0.is_empty() { &assignment.owners } else { owners };
    for ((record, slot), name) in records.iter_mut().zip(owners.of(&names)).zip(&names) {
        record.facts.extend(slot.map(|slot| Fact::link("faction", faction(slot)).of_owner()));
        record
            .facts
            .extend(assignment.renames.get(name).map(|shown| Fact::text("shown name", shown)));
    }
    for variant in &assignment.variants {
        let variant_name = variant.name.clone().unwrap_or_default();
        for (record, slot) in records.iter_mut().zip(variant.owners.of(&names)) {
            let label = format!("slot in the variant {variant_name}");
            record.facts.extend(slot.map(|slot| Fact::text(label, slot)));
        }
    }
    records
}

/// Describes the map in this file of a mod, or else the mod's first map.
pub(crate) fn snapshot(layers: &Layers, file: Option<&str>) -> Result<Snapshot> {
    let options = Options { map: file.map(str::to_owned), only_draws: true, ..Options::default() };
    let report = check(layers, &options)?;
    let Some(drawing) = report.drawing else {
        let error = report.diagnostics.into_iter().find(|finding| finding.is_error());
        return Err(error.unwrap_or_else(|| rules::NO_MAP.say("the mod has no map to compare")));
    };
    let is_drawn = drawing.land.is_some() || drawing.territory.is_some();
    let ((territory, owners), atlas) = laid_out(&drawing)?;
    let (map, size) = (drawing.map, territory.labels.size());
    let regions = Kind::new("region", "regions", regions(&map, &territory, &owners, &atlas));
    let cities = Kind::new("city", "cities", cities(&map, size));
    let points = cities.records.iter().filter_map(|city| city.area);
    let points = points.map(|at| [at.x as f32 + 0.5, at.y as f32 + 0.5]).collect();
    let of_cell = atlas.by_cell(|label, _| {
        regions.position(&Key::from(&territory.names[territory.region_of(label)?]))
    });
    Ok(Snapshot {
        title: map.title().to_owned(),
        bitmap: String::new(),
        ground: atlas.ground(),
        of_cell,
        cells: is_drawn.then_some(atlas.cells),
        kinds: vec![
            Kind { listed_as: Some("regions"), ..regions },
            Kind {
                listed_as: Some("factions"),
                ..Kind::new("faction", "factions", factions(&map))
            },
            Kind { listed_as: Some("cities"), ..cities },
            Kind::new("keyword", "keywords", settings(&map)),
        ],
        overlays: vec![Overlay { points, ..Overlay::new("Cities", Color::WHITE, Marker::Dot) }],
        counts: serde_json::json!(report.counts),
    })
}
