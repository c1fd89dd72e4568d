//! Moves a province's border with a brush, and adds islands.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::definition::sound;
use crate::diagnostic::Result;
use crate::games::hoi4::inspect::used_colors;
use crate::games::hoi4::model::{Kind, Map, Province};
use crate::games::hoi4::rewrite::draft::geometry;
use crate::games::hoi4::rewrite::states::Create;
use crate::games::hoi4::rewrite::{Draft, Operation, Topic, codes};
use crate::games::paradox::edit::brush::{PaintProvince, nearest_shape};
use crate::games::paradox::edit::{Selection, bitmap};
use crate::games::paradox::geometry::Pixel;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(in super::super) struct AddIsland {
    /// The water among these pixels becomes the island.
    geometry: Selection,
    /// The English name of the new province.
    name: Option<String>,
    /// The land whose terrain, continent and state it takes. Default: the nearest.
    like_province_id: Option<u32>,
    /// Must be the highest ID plus one, which is the default.
    province_id: Option<u32>,
    /// Makes the island a new state with this name and a manpower of 1,000, in the strategic region of its water.
    state_name: Option<String>,
    /// The ID of that state. Default: the lowest that is free.
    state_id: Option<u32>,
}

/// The provinces that have some pixels.
fn provinces_under(map: &Map, pixels: &[Pixel]) -> BTreeSet<u32> {
    pixels.iter().filter_map(|&pixel| Some(map.province_at(pixel)?.id)).collect()
}

impl Draft<'_> {
    /// Parts the corners of four provinces that the map `before` did not have. Returns the
    /// provinces that this changes.
    pub(in super::super) fn part_new_corners(&mut self, before: &Map) -> Result<BTreeSet<u32>> {
        let old: BTreeSet<_> =
            before.geometry.iter().flat_map(|geometry| &geometry.crossings).collect();
        self.retouch("to part corners of four provinces", |retouch, class| {
            retouch.corners_where(class, |corner| !old.contains(&corner))
        })
    }

    /// Gives a province these pixels, and makes the ground follow where the coast moves.
    fn take_pixels(&mut self, map: &Map, taker: &Province, pixels: &[Pixel]) -> Result<()> {
        let is_water = taker.kind.is_water();
        let mut turned = pixels.to_vec();
        turned.retain(|&at| map.province_at(at).is_some_and(|old| old.kind.is_water() != is_water));
        if !turned.is_empty() {
            self.turn_pixels(map, &turned, is_water, Some(taker.id))?;
        }
        self.fill(pixels, taker.color)
    }
}

impl Operation for PaintProvince {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (id, map) = (self.province_id, draft.buildings().and_then(|_| draft.map())?);
        let taker = sound(&map, id, codes::PROVINCE_NOT_FOUND)?;
        let pixels = draft.brushed_pixels(&self, map.provinces.position(id).unwrap_or(0))?;
        if pixels.is_empty() {
            return Ok(());
        }
        draft.tell(format!("Province {id} takes {} pixels.", pixels.len()));
        draft.take_pixels(&map, taker, &pixels)?;
        let mut changed = provinces_under(&map, &pixels);
        changed.insert(id);
        let before = map.only_provinces();
        drop(map);
        changed.extend(draft.part_new_corners(&before)?);
        draft.settle(&before, &changed)
    }
}

impl Operation for AddIsland {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let map = draft.buildings().and_then(|_| draft.map())?;
        let pixels =
            draft.island_pixels(&self.geometry, &|at| map.provinces[at].kind.is_water())?;
        let middle = pixels[pixels.len() / 2];
        let is_land = |at: usize| map.provinces[at].kind == Kind::Land && map.provinces[at].id != 0;
        let like = match self.like_province_id {
            Some(id) => Some(sound(&map, id, codes::PROVINCE_SOURCE_INVALID)?),
            None => nearest_shape(geometry(&*map)?, middle, &is_land).map(|at| &map.provinces[at]),
        };
        let Some(like) = like.filter(|like| like.kind == Kind::Land) else {
            return Err(codes::PROVINCE_SOURCE_INVALID
                .say("an island needs a land province whose state it can join")
                .remedy("give one as `likeProvinceId`"));
        };
        let id = draft.next_province(&map, self.province_id)?;
        let used = draft.files.with_layers(|layers| used_colors(&map, layers))?;
        let color = bitmap::free_color(id, &used);
        draft.take_pixels(&map, &Province { color, ..like.clone() }, &pixels)?;
        let new = Province { id, color, ..like.clone() };
        draft.define(&map, &[(new, like.id)], true, self.province_id.is_some())?;
        draft.tell(format!("Province {id} is a new island of {} pixels.", pixels.len()));
        let mut changed = provinces_under(&map, &pixels);
        changed.insert(id);
        changed.extend(draft.part_new_corners(&map)?);
        draft.settle(&map, &changed)?;
        if let Some(name) = self.state_name {
            draft.require(&[Topic::States])?;
            Create::named(vec![id], name, self.state_id).on_new_land().apply(draft)?;
            let water = map.province_at(middle).and_then(|water| map.membership(water.id).region);
            if let Some(region) = water.filter(|&at| Some(at) != map.membership(like.id).region) {
                let now = draft.map()?;
                draft.move_to_region(&now, &BTreeSet::from([id]), region)?;
            }
        }
        self.name.map_or(Ok(()), |name| draft.name_province(id, &name))
    }
}
