//! An ICBM map in the navigator: regions, factions, variants and cities.

use super::borders::Territory;
use super::check::Drawing;
use super::map::Map;
use super::mask::globe;
use super::syntax::Item;
use super::text::regions::Owners;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::order::{IntoMap, Order};
use crate::parallel;
use crate::raster::{Color, Labels, Surface};
use crate::view::navigator::{
    Atlas, Class, Coordinates, DAWN, Day, Fact, Field, Frame, Kind, LAND, Layer, Life, Marker,
    Navigator, Overlay, Record, Series, grouped, muted,
};

/// The grid width for a map that has no regions.
const USUAL_WIDTH: u32 = 4096;
const REGIONS: usize = 0;
const FACTIONS: usize = 1;
const CITIES: usize = 2;

/// A place in a file as `file:line`.
fn source(found: Diagnostic) -> String {
    Diagnostic { column: None, ..found }.location()
}

fn source_of(item: Item) -> String {
    source(item.locate(Diagnostic::new(Severity::Info, "", "")))
}

/// A drawing's regions, their owners, and the cells that show them.
pub(super) fn laid_out(drawing: &Drawing) -> Result<((Territory, Owners), Atlas)> {
    let Drawing { land, territory, .. } = drawing;
    let usual = globe(USUAL_WIDTH)?;
    let nobody = || {
        (
            Territory { names: Vec::new(), labels: Labels::from_rows(usual, |_, _| {}) },
            Owners::default(),
        )
    };
    let regions = territory.clone().unwrap_or_else(nobody);
    let labels = &regions.0.labels;
    let land = land.as_ref().map(|land| land.land(labels.size()));
    let atlas = Atlas::new(labels, land.as_ref(), Surface::Globe)?;
    Ok((regions, atlas))
}

/// The picture and the navigator of a checked map, each with its file's name.
pub(crate) fn files(
    drawing: &Drawing,
    findings: &[Diagnostic],
) -> Result<Vec<(&'static str, Vec<u8>)>> {
    let (regions, atlas) = laid_out(drawing)?;
    let navigator = navigator(&drawing.map, &regions, &atlas, findings);
    let frame = Frame { left: 0, top: 0, size: atlas.cells.size(), scale: 1, has_names: true };
    let (png, html) = parallel::join(|| navigator.to_png(frame), || navigator.to_html());
    Ok(vec![("overview.png", png?), ("navigator.html", html)])
}

pub(super) fn navigator<'a>(
    map: &Map,
    (territory, owners): &(Territory, Owners),
    atlas: &'a Atlas,
    findings: &'a [Diagnostic],
) -> Navigator<'a> {
    let mut variants = Vec::new();
    for variant in map.assignment().variants {
        let changed = owners.0.clone().into_iter().chain(variant.owners.0).into_map();
        variants.push((format!("Variant: {}", variant.name.unwrap_or_default()), Owners(changed)));
    }
    let mut slots = vec![owners.of(&territory.names)];
    slots.extend(variants.iter().map(|variant| variant.1.of(&territory.names)));
    let kinds = kinds(map, atlas, territory, &slots);

    let cities = map.cities();
    let mut ranked: Vec<_> = cities.iter().zip(&kinds[CITIES].records).collect();
    ranked.order_by(|a, b| b.0.population.total_cmp(&a.0.population));
    let (points, captions) =
        ranked.iter().filter_map(|(_, city)| Some((city.at?, city.name.clone()))).unzip();
    let cities = Overlay {
        points,
        captions,
        shown: true,
        ..Overlay::new("Cities", Color::WHITE, Marker::Circle)
    };

    let faction_layer = |name: &str, owners: &Owners| {
        let (slots, players) = (owners.of(&territory.names), map.players());
        let class = |&slot: &u32| {
            let player = players.get(slot as usize);
            let name = player
                .and_then(|player| player.text(0))
                .map_or_else(|| format!("Slot {slot}"), str::to_owned);
            Class::new(name, player.and_then(|player| player.colour()).map_or(LAND, muted))
        };
        atlas.layer(name, |label| slots[territory.region_of(label)?], class)
    };
    let regions = atlas.layer(
        "Regions",
        |label| territory.region_of(label),
        |&at| Class::new(&kinds[REGIONS].records[at].name, LAND),
    );
    let mut layers: Vec<Layer> = vec![faction_layer("Factions", owners), regions];
    for (at, (name, owners)) in variants.iter().enumerate() {
        layers.push(Layer { day: Some(at as Day + 1), ..faction_layer(name, owners) });
    }

    Navigator {
        title: map.title().to_owned(),
        cells: &atlas.cells,
        wraps: true,
        coordinates: Coordinates::LonLat,
        ground: atlas.ground(),
        findings: Some(findings),
        kinds,
        layers,
        overlays: vec![cities, Overlay::coastlines()],
        layer: 0,
    }
}

/// A fact for each of `count` records, whose `key` depends on the number of the variant. The map
/// itself is variant 0.
fn by_variant(count: usize, variants: usize, key: &dyn Fn(usize, usize) -> String) -> Series {
    let mut lives = vec![Life::default(); count];
    for (record, life) in lives.iter_mut().enumerate() {
        for variant in 0..variants {
            life.set(if variant == 0 { DAWN } else { variant as Day }, &key(record, variant));
        }
    }
    Series::new(&Vec::from_iter(&lives), DAWN)
}

/// `slots` has each region's faction, for the map itself and then for each variant.
fn kinds(map: &Map, atlas: &Atlas, territory: &Territory, slots: &[Vec<Option<u32>>]) -> Vec<Kind> {
    let (players, cities, renames) = (map.players(), map.cities(), map.assignment().renames);
    let faction_of = |region: usize, variant: usize| {
        slots[variant][region].map(|slot| slot as usize).filter(|&slot| slot < players.len())
    };
    let homes: Vec<_> = cities.iter().map(|city| territory.region_at(city.point())).collect();
    let listed = map
        .regions()
        .into_iter()
        .zip(map.region_lines())
        .map(|entry| (entry.0.name.clone(), entry))
        .into_map();

    let region = |(at, name): (usize, &String)| {
        let shown = renames.get(name).unwrap_or(name).clone();
        let mut record = Record { name: shown, keys: vec![name.clone()], ..Record::default() };
        record.text("Key", if record.name == *name { "" } else { name });
        if let Some((region, line)) = listed.get(name) {
            record.source = source_of(*line);
            for (label, share) in
                ["Production", "Science", "Espionage"].into_iter().zip(region.shares())
            {
                record.text(label, share);
            }
            record.text(
                "Segments",
                region.segments.iter().map(u32::to_string).collect::<Vec<_>>().join(", "),
            );
        }
        record.links("Cities", CITIES, (0..homes.len()).filter(|&city| homes[city] == Some(at)));
        record
    };
    let faction = |(slot, player): (usize, &Item)| {
        let name = player.text(0).unwrap_or_default().to_owned();
        Record { id: slot.to_string(), name, source: source_of(*player), ..Record::default() }
    };
    let list = map.city_list();
    let lines = list.iter().flat_map(|list| {
        list.rows.iter().map(|row| {
            source(list.page.locate(row.name.start, Diagnostic::new(Severity::Info, "", "")))
        })
    });
    let shown_names = map.shown_names();
    let towns = cities.iter().zip(&homes).zip(lines).map(|((city, &home), source)| {
        let (x, y) = territory.labels.size().pixel(city.point());
        let at = Some([x as f32 + 0.5, y as f32 + 0.5]);
        let mut record = Record { name: city.name.clone(), source, at, ..Record::default() };
        if let Some(&shown) = shown_names.get(city.name.as_str()) {
            (record.name, record.keys) = (shown.to_owned(), vec![city.name.clone()]);
            record.text("Name in the list", &city.name);
        }
        record.text("Population", grouped(city.population as u64));
        record.text("Place", format!("lon {:.2}, lat {:.2}", city.lon, city.lat));
        record.links("Region", REGIONS, home);
        record
    });
    let numbered = |of: &dyn Fn(usize) -> Option<usize>| {
        atlas.by_cell(|label, _| {
            territory.region_of(label).and_then(of).map_or(0, |at| at as u32 + 1)
        })
    };
    let holders = |count: usize, region_of: &dyn Fn(usize) -> Option<usize>| {
        let key = |at: usize, variant: usize| {
            let slot = region_of(at).and_then(|region| faction_of(region, variant));
            slot.map(|slot| slot.to_string()).unwrap_or_default()
        };
        let link = |key: &str| Field::Links(FACTIONS, Vec::from_iter(key.parse::<usize>().ok()));
        by_variant(count, slots.len(), &key).fact("Faction", &link)
    };
    let total = |label: &'static str, amount: &dyn Fn(usize) -> f64| {
        let key = |slot: usize, variant: usize| {
            let is_owned = |&city: &usize| {
                homes[city].and_then(|region| faction_of(region, variant)) == Some(slot)
            };
            grouped((0..homes.len()).filter(is_owned).map(amount).sum::<f64>() as u64)
        };
        let text = |key: &str| Field::Text(key.to_owned());
        by_variant(players.len(), slots.len(), &key).fact(label, &text)
    };
    vec![
        Kind {
            name: "Region".into(),
            of_cell: numbered(&Some),
            records: territory.names.iter().enumerate().map(region).collect(),
            facts: vec![Fact { inverse: "Regions", ..holders(territory.names.len(), &Some) }],
            ..Kind::default()
        },
        Kind {
            name: "Faction".into(),
            of_cell: numbered(&|region| faction_of(region, 0)),
            records: players.iter().enumerate().map(faction).collect(),
            facts: vec![
                total("Cities", &|_| 1.0),
                total("Population", &|city| cities[city].population),
            ],
            follows: Some([REGIONS, 0]),
            ..Kind::default()
        },
        Kind {
            name: "City".into(),
            records: towns.collect(),
            facts: vec![holders(homes.len(), &|city| homes[city])],
            ..Kind::default()
        },
    ]
}
