//! The changed part of the map, before and after.

use std::collections::{BTreeSet, HashSet};

use super::finish::Comparison;
use crate::diagnostic::Result;
use crate::games::hoi4::inspect::{self, ground, overlay};
use crate::games::hoi4::model::{Entity, Kind, Map};
use crate::games::paradox::edit::Area;
use crate::games::paradox::edit::bitmap::free_color;
use crate::raster::{Color, Image, Size};
use crate::view::navigator::{
    self, Class, Coordinates, Frame, LAND, Layer, Navigator, muted, sea_shade,
};

/// How much of the map shows around the changed area.
const MARGIN: u32 = 24;
/// A small area is enlarged to about this many pixels across, before the request's own scale.
const LEAST_SIDE: u32 = 480;
/// Each half has at most this many pixels, unless the map itself has more.
const MAX_PIXELS: usize = 1 << 24;
const GUTTER: u32 = 8;
const GREY: Color = Color::rgb(90, 90, 90);
/// Added to the ID of a new state, which gets one of the brightest colours.
const NEW: u32 = 1 << 31;
const NEW_TINTS: [Color; 4] = [
    Color::rgb(255, 196, 40),
    Color::rgb(244, 110, 70),
    Color::rgb(226, 100, 190),
    Color::rgb(130, 210, 70),
];
const OVERLAYS: [inspect::Overlay; 4] = {
    use inspect::Overlay::*;
    [Railways, Adjacencies, SupplyNodes, VictoryPoints]
};

/// One half. Each state has one colour in both, which is strong where the provinces are `changed`.
fn half(
    map: &Map,
    frame: Frame,
    first_id: impl Fn(Entity, u32) -> u32,
    changed: impl Fn(u32) -> bool,
) -> Result<Option<Image>> {
    let Some(geometry) = &map.geometry else { return Ok(None) };
    let key = |(province, of): (
        &crate::games::hoi4::model::Province,
        &crate::games::hoi4::model::Membership,
    )| match province.kind {
        Kind::Land => {
            Some((true, of.state.map(|id| first_id(Entity::State, id)), changed(province.id)))
        }
        _ => changed(province.id)
            .then(|| (false, of.region.map(|id| first_id(Entity::StrategicRegion, id)), true)),
    };
    let keys: Vec<_> =
        [None].into_iter().chain(map.provinces.iter().zip(&map.memberships).map(key)).collect();
    let layer = Layer::of_keys("", 0, &keys, |&(is_land, group, is_changed)| {
        let tint = match group {
            Some(id) if id > NEW => NEW_TINTS[id as usize % NEW_TINTS.len()],
            Some(id) => muted(free_color(id.wrapping_mul(16), &HashSet::new())).mix(GREY, 0.15),
            None => LAND,
        };
        Class::new(
            "",
            if !is_land {
                sea_shade(tint).mix(LAND, 0.25)
            } else if is_changed {
                tint
            } else {
                tint.mix(LAND, 0.8)
            },
        )
    });
    let navigator = Navigator {
        title: String::new(),
        cells: &geometry.labels,
        wraps: true,
        coordinates: Coordinates::FromBottom,
        ground: ground(map),
        kinds: vec![navigator::Kind::default()],
        layers: vec![layer],
        overlays: OVERLAYS.map(|which| overlay(map, which, true)).into(),
        findings: None,
        layer: 0,
        focus: None,
    };
    Image::decode(&navigator.to_png(frame)?).map(Some)
}

/// Before is on the left, or on top where the area is wide. `provinces` are the changed ones.
pub(super) fn draw(
    comparison: &Comparison,
    provinces: &BTreeSet<u32>,
    area: Option<Area>,
    scale: u32,
) -> Result<Option<Vec<u8>>> {
    let Comparison { before, after, .. } = *comparison;
    let Some(whole) = after.geometry.as_ref().map(|geometry| geometry.size()) else {
        return Ok(None);
    };
    let area = area.unwrap_or(Area { x: 0, y: 0, width: whole.width, height: whole.height });
    let (left, top) = (area.x.saturating_sub(MARGIN), area.y.saturating_sub(MARGIN));
    let size = Size::new(
        (area.x + area.width + MARGIN).min(whole.width) - left,
        (area.y + area.height + MARGIN).min(whole.height) - top,
    )?;
    let wanted = (LEAST_SIDE / size.width.max(size.height)).max(1) * scale;
    let frame = Frame {
        left,
        top,
        size,
        scale: wanted.min((MAX_PIXELS / size.pixels()).isqrt() as u32).max(1),
    };

    let origin = |entity, id| comparison.origin(entity, id);
    let kept: HashSet<_> = after
        .real_provinces()
        .filter(|at| !provinces.contains(&at.id))
        .filter_map(|at| origin(Entity::Province, at.id))
        .collect();
    let (old, new) = rayon::join(
        || half(before, frame, |_, id| id, |id| !kept.contains(&id)),
        || {
            half(
                after,
                frame,
                |entity, id| origin(entity, id).unwrap_or(NEW.saturating_add(id)),
                |id| provinces.contains(&id),
            )
        },
    );
    let (old, Some(new)) = (old?, new?) else { return Ok(None) };
    let Size { width, height } = new.size();
    let (dx, dy) = if width > height * 3 / 2 { (0, height + GUTTER) } else { (width + GUTTER, 0) };
    let both = Image::from_fn(Size::new(width + dx, height + dy)?, |x, y| match &old {
        _ if x >= dx && y >= dy => new.get(x - dx, y - dy),
        Some(old) if x < width && y < height => old.get(x, y),
        _ => Color::rgb(255, 255, 255),
    });
    Ok(Some(both.to_png()))
}
