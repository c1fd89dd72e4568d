//! The picture and the navigator of an inspection.

use std::collections::BTreeSet;

use serde_json::json;

use super::codes::{AREA_EMPTY, AREA_TOO_LARGE, TILE_INVALID};
use super::lookup::not_found;
use super::request::{Area, Layer, Overlay, Request, Tile};
use super::{FORMAT, Inspection, Records, cards, json_file, layers, overlays};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::hoi4::codes;
use crate::games::hoi4::model::{Entity, Kind, Map};
use crate::raster::Size;
use crate::view::navigator::{Coordinates, Frame, Ground, Navigator};

const MAX_AREA_SIDE: u32 = 2048;
const OVERVIEW_OVERLAYS: [Overlay; 2] = [Overlay::VictoryPoints, Overlay::Adjacencies];

pub(super) fn no_bitmap(map: &Map) -> Diagnostic {
    let finding = codes::PROVINCE_BITMAP_MISSING
        .say(format!("this needs a readable `{}`", map.paths.provinces));
    finding.remedy("add --base with the game's folder, or run `icbm-run check` to see what is wrong with the mod's own")
}

/// The part of the map to draw, if the request draws any.
pub(super) fn frame(map: &Map, request: &Request) -> Result<Option<Frame>> {
    let is_wanted =
        request.is_view() || !request.lookup_only && request.include_overview != Some(false);
    let Some(whole) = map.geometry.as_ref().filter(|_| is_wanted).map(|geometry| geometry.size())
    else {
        return if request.is_view() { Err(no_bitmap(map)) } else { Ok(None) };
    };
    let Tile { x, y, width, height } = match &request.area {
        Some(area) => resolve(map, area, whole)?,
        None => {
            request.tile.unwrap_or(Tile { x: 0, y: 0, width: whole.width, height: whole.height })
        }
    };
    let fits = |start: u32, length: u32, side| length > 0 && start.saturating_add(length) <= side;
    if !fits(x, width, whole.width) || !fits(y, height, whole.height) {
        let message =
            format!("a tile of {width}x{height} at {x},{y} does not lie within the map of {whole}");
        return Err(TILE_INVALID.say(message));
    }
    let frame =
        Frame { left: x, top: y, size: Size { width, height }, scale: request.scale.unwrap_or(1) };
    frame.output().map(|_| Some(frame))
}

fn resolve(map: &Map, area: &Area, whole: Size) -> Result<Tile> {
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
    let bounds = super::records::extent(map, provinces.into_iter())
        .bounds
        .ok_or_else(|| AREA_EMPTY.say("the area has no pixels"))?;
    let pad = |start: u32, length: u32, side: u32| {
        let padded = start.saturating_sub(area.padding);
        (padded, (start + length).saturating_add(area.padding).min(side) - padded)
    };
    let ((x, width), (y, height)) =
        (pad(bounds.x, bounds.width, whole.width), pad(bounds.y, bounds.height, whole.height));
    if width.max(height) > MAX_AREA_SIDE {
        let message = format!(
            "the area is {width}x{height} pixels, and may be {MAX_AREA_SIDE} at most each way"
        );
        return Err(AREA_TOO_LARGE.say(message));
    }
    Ok(Tile { x, y, width, height })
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

pub(super) fn draw(
    records: &Records,
    request: &Request,
    frame: Frame,
    revision: &str,
    inspection: &mut Inspection,
) -> Result<()> {
    let map = records.map;
    let cells = &map.geometry.as_ref().ok_or_else(|| no_bitmap(map))?.labels;
    let (layer, shown) = match request.is_view() {
        true => (
            request.layer.unwrap_or(Layer::Province),
            request.overlays.as_deref().unwrap_or_default(),
        ),
        false if map.states.is_empty() => (Layer::Province, &OVERVIEW_OVERLAYS[..]),
        false => (Layer::State, &OVERVIEW_OVERLAYS[..]),
    };
    let is_tile = request.tile.is_some() || request.area.is_some();
    let tile =
        Tile { x: frame.left, y: frame.top, width: frame.size.width, height: frame.size.height };
    let (kinds, layers) =
        rayon::join(|| cards::kinds(records), || Layer::ALL.map(|own| layers::layer(map, own)));
    let navigator = Navigator {
        title: map.title.clone().unwrap_or_else(|| "Hearts of Iron IV map".to_owned()),
        cells,
        wraps: true,
        coordinates: Coordinates::FromBottom,
        ground: ground(map),
        kinds,
        layers: layers.into(),
        overlays: Overlay::ALL.map(|own| overlays::overlay(map, own, shown.contains(&own))).into(),
        findings: (!request.is_view()).then_some(&inspection.findings),
        layer: layer as usize,
        focus: is_tile.then_some([tile.x, tile.y, tile.width, tile.height]),
    };
    let (png, html) = rayon::join(|| navigator.to_png(frame), || navigator.to_html());
    let mut view = json!({ "layer": layer, "overlays": shown, "scale": frame.scale, "tile": tile, "raster": frame.output()? });
    inspection.tell("view", &view);
    if !is_tile {
        inspection.files.extend([("overview.png", png?), ("navigator.html", html)]);
        return Ok(());
    }
    let spans = (tile.y..tile.y + tile.height).flat_map(|y| cells.spans(y));
    let seen: BTreeSet<_> = spans
        .filter(|span| span.0 < tile.x + tile.width && span.1 > tile.x && span.2 != 0)
        .map(|span| map.provinces[span.2 as usize - 1].id)
        .collect();
    (view["format"], view["revision"], view["provinceIds"]) =
        (json!(FORMAT), json!(revision), json!(seen));
    inspection.files.extend([
        ("tile.png", png?),
        ("tile.json", json_file(&view)),
        ("tile.html", html),
    ]);
    Ok(())
}
