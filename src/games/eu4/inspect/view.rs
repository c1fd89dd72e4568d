//! The layers of the navigator, and its picture.

use serde_json::json;

use super::overlays::overlays;
use super::politics::politics;
use super::records::{LEVELS, TRADE_NODES, by_cell, kinds};
use super::request::{self, Request, Surroundings};
use super::sources::Sources;
use super::{Card, unknown_province};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::games::eu4::{Kind, Map, Part, codes, port, stock};
use crate::games::paradox::Layers;
use crate::games::paradox::backdrops::Backdrop;
use crate::games::paradox::edit::Area;
use crate::games::paradox::inspect::{View, tile_around};
use crate::raster::Color;
use crate::view::navigator::{
    self as page, Class, Coordinates, Ground, Inspection, LAKE, LAND, Layer, Navigator, muted,
    patchwork, sea_shade,
};

/// The first zone that a province is in gives its colour.
const ZONES: [(&str, Color); 6] = [
    ("tropical", Color::rgb(84, 158, 104)),
    ("arid", Color::rgb(238, 208, 132)),
    ("arctic", Color::rgb(244, 246, 250)),
    ("severe_winter", Color::rgb(168, 176, 216)),
    ("normal_winter", Color::rgb(172, 204, 216)),
    ("mild_winter", Color::rgb(188, 216, 190)),
];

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

/// The bitmaps that have a layer, in the order of [`request::Layer`].
pub(crate) fn backdrops(map: &Map) -> [Backdrop; 3] {
    [
        Backdrop::Heights(map.path(Part::Heights), stock::SEA_LEVEL),
        Backdrop::Rivers(map.path(Part::Rivers)),
        Backdrop::Ground(map.path(Part::Ground), port::words(&map.terrain.ground, &[])),
    ]
}

/// The navigator of a map, without the layers of its [`backdrops`]. It reads no file.
pub(crate) fn navigator<'a>(
    map: &'a Map,
    sources: &Sources,
    findings: Option<&'a [Diagnostic]>,
) -> Result<Navigator<'a>> {
    let cells = &map.geometry.as_ref().ok_or_else(|| no_bitmap(map))?.labels;
    let (cards, politics) = (super::cards(map, &sources.terrains), politics(map, sources));
    let mut kinds = kinds(map, &cards, sources, politics.countries);
    kinds[0].facts = politics.facts;
    kinds[0].calendar = Some(sources.gazetteer.calendar(sources.date));
    let patched = |number: usize| patches(map, &cards, number, &kinds[number]);
    let mut layers: Vec<Layer> = (0..=LEVELS.len()).map(&patched).collect();
    layers.extend([terrain(map, &cards), climate(&cards), patched(TRADE_NODES)]);
    layers.extend(politics.layers);
    let overlays = overlays(map, &cards, &kinds[TRADE_NODES], cells.size().height);
    Ok(Navigator {
        title: map.title.clone().unwrap_or_else(|| "Europa Universalis IV map".into()),
        cells,
        wraps: true,
        coordinates: Coordinates::FromBottom,
        ground: ground(map),
        kinds,
        layers,
        overlays,
        findings,
        layer: request::Layer::Area as usize,
    })
}

/// The picture and the navigator.
pub(super) fn draw(
    map: &Map,
    layers: &Layers,
    sources: &Sources,
    request: &Request,
    view: View,
    findings: &[Diagnostic],
) -> Result<Inspection> {
    let layer = request.layer.unwrap_or(request::Layer::Area);
    let shown = request.overlays.as_deref().unwrap_or(&[request::Overlay::Adjacencies]);
    let mut navigator = navigator(map, sources, (!request.is_view()).then_some(findings))?;
    for (at, overlay) in navigator.overlays.iter_mut().enumerate() {
        overlay.shown = shown.iter().any(|&wanted| wanted as usize == at);
    }
    view.choose_layer(&mut navigator, layer as usize, &backdrops(map), layers)?;
    let about = json!({ "layer": layer, "overlays": shown });
    view.draw(&navigator, about, None, |at| map.provinces[at].id)
}
