//! The picture and the navigator of an inspection.

use std::collections::BTreeSet;

use serde_json::json;

use super::lookup::{no_bitmap, not_found};
use super::request::{Layer, Overlay, Request, Surroundings};
use super::{Inspection, Records, cards, layers, overlays, politics};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::hoi4::ground::{SEA_LEVEL, ground_words};
use crate::games::hoi4::model::{Entity, Kind, Map};
use crate::games::paradox::Layers;
use crate::games::paradox::backdrops::Backdrop;
use crate::games::paradox::edit::Area;
use crate::games::paradox::gazetteer::Gazetteer;
use crate::games::paradox::inspect::{View, tile_around};
use crate::parallel;
use crate::raster::Size;
use crate::view::navigator::{Coordinates, Ground, Navigator};

const OVERVIEW_OVERLAYS: [Overlay; 2] = [Overlay::VictoryPoints, Overlay::Adjacencies];

/// The part of the map to draw, if the request draws any.
pub(super) fn choose(map: &Map, request: &Request) -> Result<Option<View>> {
    let whole = map.geometry.as_ref().map(|geometry| geometry.size());
    let Some(whole) = request.common.drawn(request.is_view(), whole, || no_bitmap(map))? else {
        return Ok(None);
    };
    let area = request.area.as_ref().map(|area| resolve(map, area, whole)).transpose()?;
    request.common.view(area, whole).map(Some)
}

fn resolve(map: &Map, area: &Surroundings, whole: Size) -> Result<Area> {
    let mut provinces = Vec::new();
    let lists = [
        (Entity::Province, &area.province_ids),
        (Entity::State, &area.state_ids),
        (Entity::StrategicRegion, &area.region_ids),
    ];
    for (entity, id) in
        lists.into_iter().flat_map(|(entity, ids)| ids.iter().map(move |&id| (entity, id)))
    {
        match map.group(entity, id) {
            Some(group) => provinces.extend(group.members()),
            None if map.has(entity, id) => provinces.push(id),
            None => return Err(not_found(entity, id)),
        }
    }
    tile_around(Area::of_provinces(map, provinces), area.padding, whole)
}

/// What each cell is, for a navigator.
pub(crate) fn ground(map: &Map) -> Vec<Ground> {
    let ground = map.provinces.iter().map(|province| match province.kind {
        _ if province.id == 0 => Ground::Void,
        Kind::Land | Kind::Unknown => Ground::Land,
        Kind::Sea => Ground::Sea,
        Kind::Lake => Ground::Lake,
    });
    [Ground::Void].into_iter().chain(ground).collect()
}

/// Reads the countries and the bookmarks.
pub(crate) fn gazetteer(layers: &Layers) -> Result<Gazetteer> {
    Gazetteer::read(layers, &BTreeSet::new())
}

/// The bitmaps that have a layer, in the order of [`Layer`].
pub(crate) fn backdrops(map: &Map, layers: &Layers) -> [Backdrop; 3] {
    let paths = &map.paths;
    [
        Backdrop::Heights(paths.heightmap.clone(), SEA_LEVEL as u8),
        Backdrop::Rivers(paths.rivers.clone()),
        Backdrop::Ground(paths.terrain.clone(), ground_words(layers).unwrap_or_default()),
    ]
}

/// The navigator of a map, without the layers of its [`backdrops`]. It reads no file.
/// `with_models` adds the overlays of all buildings and units, which are half of its size.
pub(crate) fn navigator<'a>(
    records: &Records<'a>,
    gazetteer: &Gazetteer,
    findings: Option<&'a [Diagnostic]>,
    with_models: bool,
) -> Result<Navigator<'a>> {
    let map = records.map;
    let cells = &map.geometry.as_ref().ok_or_else(|| no_bitmap(map))?.labels;
    let overlay =
        |which: &Overlay| overlays::overlay(map, *which, OVERVIEW_OVERLAYS.contains(which));
    let mut wanted = Overlay::ALL.to_vec();
    wanted.retain(|which| {
        with_models || !matches!(which, Overlay::BuildingPositions | Overlay::UnitPositions)
    });
    let (mut kinds, (politics, mut all, marks)) = parallel::join(
        || cards::kinds(records),
        || {
            let marks = parallel::map(&wanted, overlay);
            (politics::politics(map, gazetteer), layers::geography(map), marks)
        },
    );
    all.extend(politics.layers);
    all.push(layers::coasts(map));
    let states = &mut kinds[Entity::State as usize];
    (states.facts, states.calendar) = (politics.facts, Some(gazetteer.calendar(map.start)));
    kinds.extend([politics.countries, cards::railways(map), cards::adjacencies(map)]);
    Ok(Navigator {
        title: map.title.clone().unwrap_or_else(|| "Hearts of Iron IV map".to_owned()),
        cells,
        wraps: true,
        coordinates: Coordinates::FromBottom,
        ground: ground(map),
        kinds,
        layers: all,
        overlays: marks,
        findings,
        layer: first_layer(map) as usize,
    })
}

fn first_layer(map: &Map) -> Layer {
    if map.states.is_empty() { Layer::Province } else { Layer::State }
}

pub(super) fn draw(
    records: &Records,
    layers: &Layers,
    request: &Request,
    view: View,
    revision: &str,
    findings: &[Diagnostic],
) -> Result<Inspection> {
    let map = records.map;
    let (layer, shown) = match request.is_view() {
        true => (
            request.layer.unwrap_or(Layer::Province),
            request.overlays.as_deref().unwrap_or_default(),
        ),
        false => (first_layer(map), &OVERVIEW_OVERLAYS[..]),
    };
    let findings = (!request.is_view()).then_some(findings);
    let mut navigator = navigator(records, &gazetteer(layers)?, findings, true)?;
    for (overlay, which) in navigator.overlays.iter_mut().zip(Overlay::ALL) {
        overlay.shown = shown.contains(&which);
    }
    view.choose_layer(&mut navigator, layer as usize, &backdrops(map, layers), layers)?;
    let about = json!({ "layer": layer, "overlays": shown });
    view.draw(&navigator, about, Some(revision), |at| map.provinces[at].id)
}
