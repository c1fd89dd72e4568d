//! The layers of the navigator, and its picture.

use serde_json::json;

use super::overlays::overlays;
use super::request::{self, Request, Surroundings};
use super::{Card, unknown_province};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::Source;
use crate::games::eu4::{Kind, Level, Map, Part, codes, stock};
use crate::games::paradox::edit::Area;
use crate::games::paradox::inspect::{View, tile_around};
use crate::games::paradox::{Layers, rivers};
use crate::raster::Color;
use crate::raster::bmp::Bmp;
use crate::raster::png::{self, Pixels};
use crate::view::navigator::{
    self as page, Class, Coordinates, Ground, Inspection, LAKE, LAND, Layer, Navigator, Record,
    SEA, muted, patchwork, sea_shade,
};

const LEVELS: [Level; 4] = [Level::Area, Level::Region, Level::Superregion, Level::Continent];
/// The colours of the height layer, by grey level.
const RELIEF: [(f32, Color); 7] = [
    (0.0, Color::rgb(24, 52, 96)),
    (93.0, Color::rgb(116, 168, 208)),
    (94.0, Color::rgb(118, 164, 110)),
    (112.0, Color::rgb(204, 208, 140)),
    (145.0, Color::rgb(190, 150, 100)),
    (190.0, Color::rgb(140, 112, 100)),
    (240.0, Color::WHITE),
];
/// The first zone that a province is in gives its colour.
const ZONES: [(&str, Color); 6] = [
    ("tropical", Color::rgb(84, 158, 104)),
    ("arid", Color::rgb(238, 208, 132)),
    ("arctic", Color::rgb(244, 246, 250)),
    ("severe_winter", Color::rgb(168, 176, 216)),
    ("normal_winter", Color::rgb(172, 204, 216)),
    ("mild_winter", Color::rgb(188, 216, 190)),
];

/// A value for each cell, from its card. Cell 0 has none.
fn by_cell<'a, K>(cards: &'a [Card], key: impl Fn(usize, &'a Card) -> Option<K>) -> Vec<Option<K>> {
    let keys = cards.iter().enumerate().map(|(at, card)| key(at, card).filter(|_| card.pixels > 0));
    [None].into_iter().chain(keys).collect()
}

fn group_of(map: &Map, at: usize, level: usize) -> Option<usize> {
    let of = &map.standings[at];
    [of.area, of.region, of.superregion, of.continent][level]
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

fn kinds(map: &Map, cards: &[Card]) -> Vec<page::Kind> {
    let numbers = |keys: Vec<Option<usize>>| {
        keys.into_iter().map(|key| key.map_or(0, |at| at as u32 + 1)).collect()
    };
    let province = |(at, card): (usize, &Card)| {
        let mut record = Record {
            id: card.id.to_string(),
            name: card.name.into(),
            keys: vec![format!("PROV{}", card.id)],
            source: card.source.clone(),
            ..Record::default()
        };
        record.text(
            "Kind",
            format!("{}{}", card.kind.name(), if card.coastal { ", coastal" } else { "" }),
        );
        for (level, label) in ["Area", "Region", "Superregion", "Continent"].into_iter().enumerate()
        {
            record.links(label, level + 1, group_of(map, at, level));
        }
        record.text("Terrain", card.terrain.unwrap_or_default());
        record.text("Climate", card.climates.join(", "));
        record.text("Colour", card.color.map(|channel| channel.to_string()).join(", "));
        record.text("Pixels", card.pixels);
        record.text("History", card.history.join(", "));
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
        records: cards.iter().enumerate().map(province).collect(),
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
            name: capitalised(level.name()),
            of_cell: numbers(by_cell(cards, |at, _| group_of(map, at, number))),
            records: records.collect(),
        });
    }
    kinds
}

/// A layer of the records of one kind. Each has a different tint from its neighbours, and water is
/// blue.
fn patches(map: &Map, cards: &[Card], number: usize, kind: &page::Kind) -> Layer {
    let keys: Vec<_> = kind.of_cell.iter().map(|record| record.checked_sub(1)).collect();
    let mut layer = Layer::of_keys(&kind.name, number, &keys, |&at| {
        let record = &kind.records[at as usize];
        Class::new(if record.name.is_empty() { &record.id } else { &record.name }, LAND)
    });
    let tints = patchwork(&layer, map.geometry.iter().flat_map(|geometry| geometry.borders()));
    let mut firmest = vec![Kind::Lake; layer.classes.len() + 1];
    for (card, &class) in cards.iter().zip(&layer.of_cell[1..]) {
        firmest[class as usize] = firmest[class as usize].min(card.kind);
    }
    for ((class, tint), kind) in layer.classes.iter_mut().zip(tints).zip(&firmest[1..]) {
        let color = [tint, Color::rgb(150, 146, 138), sea_shade(tint), LAKE][*kind as usize];
        (class.color, class.stripe) = (color, color);
    }
    layer
}

fn terrain(map: &Map, cards: &[Card]) -> Layer {
    Layer::of_keys(
        "Terrain",
        0,
        &by_cell(cards, |_, card| card.terrain.filter(|_| !card.kind.is_water())),
        |&name| {
            let category = map.terrain.categories.iter().find(|category| category.name == name);
            Class::new(name, category.and_then(|category| category.color).map_or(LAND, muted))
        },
    )
}

fn climate(cards: &[Card]) -> Layer {
    let zone = |card: &Card| {
        ZONES.iter().position(|zone| card.climates.contains(&zone.0)).unwrap_or(ZONES.len())
    };
    let keys = by_cell(cards, |_, card| {
        (!card.kind.is_water())
            .then(|| if card.kind == Kind::Land { zone(card) } else { ZONES.len() + 1 })
    });
    let others =
        [("temperate", Color::rgb(206, 218, 150)), ("impassable", Color::rgb(150, 146, 138))];
    Layer::of_keys("Climate", 0, &keys, |&at| {
        let (name, color) = ZONES.get(at).copied().unwrap_or_else(|| others[at - ZONES.len()]);
        Class::new(name.replace('_', " "), color)
    })
}

/// A layer that shows an 8-bit part of the map, with a legend of some indices. It is blank without
/// that part.
fn picture(
    map: &Map,
    layers: &Layers,
    (name, part): (&str, Part),
    color: impl Fn(u8) -> Color,
    legend: &[(&str, u8)],
) -> Result<Layer> {
    let bitmap = layers
        .read(&map.path(part))?
        .and_then(|bytes| Bmp::parse(bytes).ok())
        .filter(|bitmap| bitmap.header().bits == 8);
    let palette: Vec<_> = (0..=u8::MAX).map(&color).collect();
    let picture = bitmap.map(|bitmap| {
        png::encode(bitmap.size(), Pixels::Indexed(&palette), |y, row| {
            row.copy_from_slice(bitmap.row(y))
        })
    });
    let classes = legend
        .iter()
        .filter(|_| picture.is_some())
        .map(|&(name, index)| Class::new(name, color(index)))
        .collect();
    Ok(Layer { name: name.into(), classes, picture, ..Layer::default() })
}

fn river_color(index: u8) -> Color {
    match (index, rivers::PALETTE.iter().find(|entry| entry.0 == index)) {
        (rivers::WATER, _) => SEA.mix(Color::WHITE, 0.55),
        (rivers::NARROWEST..=rivers::WIDEST, _) => Color::rgb(40, 140, 220)
            .mix(Color::rgb(0, 20, 110), f32::from(index - rivers::NARROWEST) / 8.0),
        (..rivers::NARROWEST, Some(&(_, [red, green, blue]))) => Color::rgb(red, green, blue),
        _ => LAND,
    }
}

/// What each cell is, for a navigator.
pub(crate) fn ground(map: &Map) -> Vec<Ground> {
    let ground = map.standings.iter().map(|standing| match standing.kind {
        Kind::Land | Kind::Wasteland => Ground::Land,
        Kind::Sea => Ground::Sea,
        Kind::Lake => Ground::Lake,
    });
    [Ground::Void].into_iter().chain(ground).collect()
}

pub(super) fn no_bitmap(map: &Map) -> Diagnostic {
    codes::FILE_MISSING
        .say(format!("this needs a readable `{}`", map.path(Part::Provinces)))
        .remedy("add --base with the game's folder")
}

/// The box around the provinces that an area names.
fn bounds(map: &Map, area: &Surroundings) -> Result<Option<Area>> {
    let mut ids = area.province_ids.clone();
    if let Some(&id) = ids.iter().find(|&&id| map.provinces.find(id).is_none()) {
        return Err(Diagnostic { severity: Severity::Error, ..unknown_province(id) });
    }
    let known: Vec<_> = LEVELS.into_iter().flat_map(|level| map.group_names(level)).collect();
    for key in area.groups.iter().map(String::as_str) {
        if !known.contains(&key) {
            let message = format!("there is no area, region, superregion or continent `{key}`");
            let error = codes::MEMBER_UNKNOWN.say_as(Severity::Error, message);
            return Err(error.remedy("find its key with --query").suggest(key, known));
        }
        let is_in = |&id: &u32| LEVELS.iter().any(|&level| map.group_of(level, id) == Some(key));
        ids.extend(map.provinces.iter().map(|province| province.id).filter(is_in));
    }
    Ok(Area::of_provinces(map, ids))
}

/// The part of the map to draw, if the request draws any.
pub(super) fn choose(map: &Map, request: &Request) -> Result<Option<View>> {
    let whole = map.geometry.as_ref().map(|geometry| geometry.size());
    let Some(whole) = request.common.drawn(request.is_view(), whole, || no_bitmap(map))? else {
        return Ok(None);
    };
    let tile = |area: &Surroundings| tile_around(bounds(map, area)?, area.padding, whole);
    request.common.view(request.area.as_ref().map(tile).transpose()?, whole).map(Some)
}

/// The picture and the navigator.
pub(super) fn draw(
    map: &Map,
    layers: &Layers,
    cards: &[Card],
    request: &Request,
    view: View,
    findings: &[Diagnostic],
) -> Result<Inspection> {
    let cells = &map.geometry.as_ref().ok_or_else(|| no_bitmap(map))?.labels;
    let layer = request.layer.unwrap_or(request::Layer::Area);
    let shown = request.overlays.as_deref().unwrap_or(&[request::Overlay::Adjacencies]);
    let mut overlays = overlays(map, cards, cells.size().height);
    for (at, overlay) in overlays.iter_mut().enumerate() {
        overlay.shown = shown.iter().any(|&wanted| wanted as usize == at);
    }
    let kinds = kinds(map, cards);
    let mut all: Vec<_> =
        kinds.iter().enumerate().map(|(number, kind)| patches(map, cards, number, kind)).collect();
    let levels = [
        ("0", 0),
        ("93, under water", stock::SEA_LEVEL - 1),
        ("94, the shore", stock::SEA_LEVEL),
        ("112", 112),
        ("145", 145),
        ("190", 190),
        ("240", 240),
    ];
    let marks = [
        ("source", 0),
        ("join", 1),
        ("branch", 2),
        ("narrowest", rivers::NARROWEST),
        ("widest", rivers::WIDEST),
    ];
    all.extend([
        terrain(map, cards),
        climate(cards),
        picture(
            map,
            layers,
            ("Height", Part::Heights),
            |level| Color::on_scale(&RELIEF, level.into()),
            &levels,
        )?,
        picture(map, layers, ("Rivers", Part::Rivers), river_color, &marks)?,
    ]);
    let navigator = Navigator {
        title: map.title.clone().unwrap_or_else(|| "Europa Universalis IV map".into()),
        cells,
        wraps: true,
        coordinates: Coordinates::FromBottom,
        ground: ground(map),
        kinds,
        layers: all,
        overlays,
        findings: (!request.is_view()).then_some(findings),
        layer: layer as usize,
    };
    let about = json!({ "layer": layer, "overlays": shown });
    view.draw(&navigator, about, None, |at| map.provinces[at].id)
}
