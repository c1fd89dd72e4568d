//! A world in the navigator.

use super::map::{Place, WorldMap};
use crate::diagnostic::Diagnostic;
use crate::games::tools::{railway_line, railway_overlay, supply_node_overlay};
use crate::order::Order;
use crate::raster::Color;
use crate::view::navigator::{
    Class, Coordinates, Ground, Kind, LAND, Layer, Line, Marker, Navigator, Overlay, PageData,
    Record, grouped, hue_of, muted, patchwork, sea_shade,
};
use crate::world::{Biome, Cover, Landform};

const PROVINCES: usize = 0;
const STATES: usize = 1;
const REGIONS: usize = 2;
const COUNTRIES: usize = 3;
const CITIES: usize = 4;

/// In the order of [`Biome::ALL`].
const BIOME_COLORS: [[u8; 3]; 12] = [
    [116, 168, 208],
    [240, 244, 248],
    [190, 200, 188],
    [104, 148, 128],
    [92, 150, 96],
    [140, 178, 108],
    [184, 208, 128],
    [212, 208, 140],
    [238, 214, 150],
    [208, 192, 104],
    [60, 132, 84],
    [124, 168, 156],
];

const DISTINCT_COLORS: [[u8; 3]; 10] = [
    [230, 180, 40],
    [200, 70, 60],
    [70, 160, 80],
    [150, 90, 190],
    [60, 190, 190],
    [235, 130, 50],
    [225, 120, 180],
    [140, 100, 60],
    [170, 205, 70],
    [130, 140, 225],
];

fn middle((x, y): (u32, u32)) -> [f32; 2] {
    [x as f32 + 0.5, y as f32 + 0.5]
}

/// A value for each cell. The cell of a province is its ID.
fn by_cell<T>(map: &WorldMap, value: impl Fn(u32) -> Option<T>) -> Vec<Option<T>> {
    let ids = 1..=map.world.provinces.list.len() as u32;
    std::iter::once(None).chain(ids.map(value)).collect()
}

fn terrain_name(biome: Biome, landform: Landform) -> String {
    match landform {
        Landform::Flat => format!("{biome:?}"),
        _ => format!("{biome:?} {}", format!("{landform:?}").to_lowercase()),
    }
}

/// The file and the line of the first row about a place.
fn source(map: &WorldMap, place: Place) -> String {
    let cells = match place {
        Place::Province(id) => map.world.places.provinces.get(&id),
        Place::State(state) => map.world.places.states.get(&state),
    };
    let lines = cells.into_iter().flatten().map(|cell| cell.1.line);
    let row = map.world.files.places.as_ref().zip(lines.filter(|&line| line > 1).min());
    row.map(|(file, line)| format!("{file}:{line}")).unwrap_or_default()
}

fn record(id: impl ToString, name: &str) -> Record {
    Record { id: id.to_string(), name: name.to_owned(), ..Record::default() }
}

fn kinds(map: &WorldMap) -> Vec<Kind> {
    let world = &map.world;
    let (politics, names) = (&world.politics, &world.names);
    let mut records: [Vec<Record>; 5] = Default::default();
    let mut region_of = vec![None; world.provinces.list.len() + 1];
    for (index, region) in politics.regions.iter().enumerate() {
        region.provinces.iter().for_each(|&id| region_of[id as usize] = Some(index));
        let mut card = record(index + 1, &names.regions[index]);
        let states = 0..politics.states.len();
        card.links(
            "States",
            STATES,
            states.filter(|&state| politics.states[state].region == index),
        );
        records[REGIONS].push(card);
    }
    for (id, province) in world.provinces.iter() {
        let place = Place::Province(id);
        let mut card = Record { source: source(map, place), ..record(id, map.name(place)) };
        if province.cover == Cover::Land {
            card.text("Terrain", terrain_name(province.biome, province.landform));
            card.text("People", grouped(province.population.round() as u64));
        } else {
            card.text("Kind", map.kind_word(id));
        }
        card.text("Pixels", grouped(province.pixels.into()));
        card.links("Neighbours", PROVINCES, province.neighbors.iter().map(|&id| id as usize - 1));
        records[PROVINCES].push(card);
    }
    for (index, state) in politics.states.iter().enumerate() {
        let place = Place::State(index);
        let mut card = Record { source: source(map, place), ..record(index + 1, map.name(place)) };
        card.links("Chief city", CITIES, [state.capital]);
        card.links("Provinces", PROVINCES, state.provinces.iter().map(|&id| id as usize - 1));
        records[STATES].push(card);
    }
    for (index, (country, identity)) in politics.countries.iter().zip(&names.countries).enumerate()
    {
        let mut card = record(&identity.tag, &identity.name);
        let states = 0..politics.states.len();
        card.links("Capital", STATES, [country.capital]);
        card.links(
            "States",
            STATES,
            states.filter(|&state| politics.states[state].country == index),
        );
        records[COUNTRIES].push(card);
    }
    for (index, city) in politics.cities.iter().enumerate() {
        let at = Some(middle(politics.size.pixel(city.at)));
        // A city has its province's ID, which stays when other cities are added.
        let mut card = Record { at, ..record(city.province, &names.cities[index]) };
        card.text("People", grouped(city.population as u64));
        card.links("Province", PROVINCES, [city.province as usize - 1]);
        records[CITIES].push(card);
    }
    let members = [
        by_cell(map, |id| Some(id as usize - 1)),
        by_cell(map, |id| map.state_of.get(&id).copied()),
        region_of,
        by_cell(map, |id| map.owner(Place::Province(id))),
        Vec::new(),
    ];
    let mut kinds = Vec::new();
    let titles = ["Province", "State", "Region", "Country", "City"];
    for ((name, members), records) in titles.into_iter().zip(members).zip(records) {
        let of_cell = members.iter().map(|at| at.map_or(0, |at| at as u32 + 1)).collect();
        kinds.push(Kind { name: name.to_owned(), of_cell, records, ..Kind::default() });
    }
    kinds
}

/// A layer in which each record of a kind differs from its neighbours.
fn patches(map: &WorldMap, name: &str, number: usize, kind: &Kind) -> Layer {
    let keys = Vec::from_iter(kind.of_cell.iter().map(|record| record.checked_sub(1)));
    let class = |&at: &u32| Class::new(&kind.records[at as usize].name, LAND);
    let (mut layer, mut borders) = (Layer::of_keys(name, number, &keys, class), Vec::new());
    let mut has_land = vec![false; layer.classes.len() + 1];
    for (id, province) in map.world.provinces.iter() {
        borders.extend(province.neighbors.iter().map(|&other| (id, other)));
        has_land[layer.of_cell[id as usize] as usize] |= province.cover == Cover::Land;
    }
    let tints = patchwork(&layer, borders);
    for ((class, tint), &has_land) in layer.classes.iter_mut().zip(tints).zip(&has_land[1..]) {
        let color = if has_land { tint } else { sea_shade(tint) };
        (class.color, class.stripe) = (color, color);
    }
    layer
}

fn layers(map: &WorldMap, kinds: &[Kind]) -> Vec<Layer> {
    let (countries, provinces) = (&map.world.names.countries, &map.world.provinces);
    let owners = by_cell(map, |id| map.owner(Place::Province(id)));
    let owners = Layer::of_keys("Owners", STATES, &owners, |&country| {
        let [red, green, blue, _] = countries[country].color.0;
        Class::new(&countries[country].name, muted([red, green, blue]))
    });
    let terrains = by_cell(map, |id| {
        let province = provinces.get(id);
        (province.cover == Cover::Land).then_some((province.biome, province.landform))
    });
    let terrains = Layer::of_keys("Terrain", PROVINCES, &terrains, |&(biome, landform)| {
        let [red, green, blue] = BIOME_COLORS[biome as usize];
        let rock = [0.0, 0.3, 0.65][landform as usize];
        let color = Color::rgb(red, green, blue).mix(Color::rgb(132, 108, 96), rock);
        Class::new(terrain_name(biome, landform), color)
    });
    let mut states = patches(map, "States", STATES, &kinds[STATES]);
    // States are made of provinces, so this layer shows their borders too.
    states.kind = PROVINCES;
    vec![
        owners,
        states,
        patches(map, "Provinces", PROVINCES, &kinds[PROVINCES]),
        patches(map, "Regions", REGIONS, &kinds[REGIONS]),
        terrains,
    ]
}

/// The layers of the values that only some games have.
fn value_layers(map: &WorldMap, has_cores: bool) -> Vec<Layer> {
    let mut layers = Vec::new();
    if has_cores {
        let color = |tag: &String| {
            let country = map.world.names.countries.iter().find(|country| country.tag == *tag);
            let [red, green, blue, _] = country.map_or_else(|| hue_of(tag), |found| found.color).0;
            muted([red, green, blue])
        };
        let cores =
            by_cell(map, |id| Some(map.cores(Place::Province(id))).filter(|tags| !tags.is_empty()));
        layers.push(Layer::of_keys("Cores", STATES, &cores, |tags| Class {
            stripe: color(&tags[tags.len() - 1]),
            ..Class::new(tags.join(" "), color(&tags[0]))
        }));
    }
    for [column, label, _] in map.painted_columns() {
        let values = by_cell(map, |id| map.value(id, column));
        // Colours made from a few names can be too alike, so those are only for many.
        let mut colors = DISTINCT_COLORS.into_iter().map(muted);
        let class = |text: &&str| Class::new(*text, colors.next().unwrap_or_else(|| hue_of(text)));
        layers.push(Layer::of_keys(label, PROVINCES, &values, class));
    }
    layers
}

fn overlays(map: &WorldMap) -> Vec<Overlay> {
    let (politics, names) = (&map.world.politics, &map.world.names);
    let mut cities = Overlay::new("Cities", Color::WHITE, Marker::Circle);
    let mut capitals = Overlay::new("Capitals", Color::rgb(255, 214, 64), Marker::Diamond);
    let mut ranked = Vec::from_iter(0..politics.cities.len());
    ranked.order_by_key(|&city| politics.cities[city].given.is_none());
    for city in ranked {
        cities.points.push(middle(politics.size.pixel(politics.cities[city].at)));
        cities.captions.push(names.cities[city].clone());
    }
    for country in &politics.countries {
        let city = &politics.cities[politics.states[country.capital].capital];
        capitals.points.push(middle(politics.size.pixel(city.at)));
    }
    let mut straits = Overlay::new("Your straits", Color::rgb(255, 120, 72), Marker::Dot);
    for strait in &map.world.places.straits.added {
        let ends = [strait.from, strait.to].map(|id| middle(map.pixel(Place::Province(id))));
        straits.points.extend(ends);
        straits.lines.push(Line { points: ends.to_vec(), width: 2.0, color: straits.color });
    }
    (capitals.shown, straits.shown) = (true, true);
    let mut overlays = vec![cities, capitals, straits];
    if let Some(supply) = map.game.network.as_ref().map(|network| network.present()) {
        let (mut railways, mut nodes) = (railway_overlay(), supply_node_overlay());
        let spot = |id: u32| middle(map.pixel(Place::Province(id)));
        for (&(from, to), &level) in &supply.links {
            railways.lines.push(railway_line(vec![spot(from), spot(to)], level));
        }
        nodes.points.extend(supply.nodes.keys().map(|&id| spot(id)));
        overlays.extend([railways, nodes]);
    }
    overlays.push(Overlay::coastlines());
    overlays
}

pub(super) fn view(
    map: &WorldMap,
    has_cores: bool,
    findings: &[Diagnostic],
    title: &str,
) -> PageData {
    let ground = by_cell(map, |id| {
        Some(match map.world.provinces.get(id).cover {
            Cover::Land => Ground::Land,
            Cover::Sea => Ground::Sea,
            Cover::Lake => Ground::Lake,
        })
    });
    let kinds = kinds(map);
    PageData::new(Navigator {
        title: title.to_owned(),
        cells: &map.world.provinces.ids,
        wraps: map.world.frame.surface().wraps(),
        coordinates: Coordinates::FromBottom,
        ground: ground.into_iter().map(|ground| ground.unwrap_or(Ground::Void)).collect(),
        layers: [layers(map, &kinds), value_layers(map, has_cores)].into_iter().flatten().collect(),
        kinds,
        overlays: overlays(map),
        findings: Some(findings),
        layer: 0,
    })
}
