//! Chooses the pixel for one position, and writes its row.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::f64::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use super::Model;
use crate::diagnostic::Result;
use crate::games::hoi4::model::{Kind, Map, State};
use crate::games::hoi4::rewrite::{Draft, draft};
use crate::games::paradox::edit::{Interior, Shore};
use crate::games::paradox::geometry::{Geometry, Pixel};
use crate::order::Order;
use crate::parallel;
use crate::raster::bmp::Bmp;

/// Heights are grey levels, which are tenths of the game's unit.
const SEA_LEVEL: u8 = 95;
/// The height of land where there is no heightmap.
const PLAIN_LEVEL: u8 = 100;
/// How far a floating harbour lies from the shore, in pixels, if the sea has room.
const OFFSHORE: u32 = 3;
/// A unit has positions towards this many neighbours.
const DIRECTIONS: usize = 8;
const FEW_PROVINCES: usize = 24;

/// The row types of `unitstacks.txt`. The first four each start a range of eight, one per
/// direction.
const MOVING: u32 = 1;
const DISEMBARKING: u32 = 11;
const MOVING_REGROUPED: u32 = 22;
const DISEMBARKING_REGROUPED: u32 = 30;
pub(super) const STANDING: u32 = 0;
const ATTACKING: u32 = 9;
const DEFENDING: u32 = 10;
const IN_PORT: u32 = 19;
const LEAVING_PORT: u32 = 20;
const STANDING_REGROUPED: u32 = 21;
const VICTORY_POINT: u32 = 38;

pub(super) struct Placer<'a> {
    map: &'a Map,
    geometry: &'a Geometry,
    heights: Option<Arc<Bmp>>,
    interiors: HashMap<u32, Interior>,
    /// The pixels that buildings already occupy, by province. [`Self::survey`] fills it.
    taken: HashMap<u32, Vec<Pixel>>,
    has_surveyed_all: bool,
}

/// Converts a direction, given as east and south components, to a rotation. At 0 a model faces
/// south.
pub(crate) fn facing((east, south): (f64, f64)) -> f64 {
    (libm::atan2(-south, east) + FRAC_PI_2).rem_euclid(TAU)
}

/// Formats a pixel's centre as `x;y;z`, at the height of the water or at this level of the ground.
pub(crate) fn point_text(
    (x, y): Pixel,
    map_height: u32,
    ground: Option<u8>,
    is_sea: bool,
) -> String {
    let height = if is_sea { SEA_LEVEL } else { ground.unwrap_or(PLAIN_LEVEL) };
    format!("{x}.50;{}.{}0;{}.50", height / 10, height % 10, map_height - 1 - y)
}

impl<'a> Placer<'a> {
    pub fn new(draft: &Draft, map: &'a Map) -> Result<Self> {
        let geometry = draft::geometry(map)?;
        let heights = draft.files.shared_indexed(&map.paths.heightmap)?;
        let heights = heights.filter(|heights| heights.size() == geometry.size());
        let (interiors, taken) = (HashMap::new(), HashMap::new());
        Ok(Self { map, geometry, heights, interiors, taken, has_surveyed_all: false })
    }

    /// Finds the pixels that the map's buildings occupy in a province, unless they are known. After
    /// a few provinces, it is quicker to do all at once.
    fn survey(&mut self, id: u32) {
        if self.has_surveyed_all || self.taken.contains_key(&id) {
            return;
        }
        self.has_surveyed_all = self.taken.len() >= FEW_PROVINCES;
        let (map, only, is_for_all) = (self.map, BTreeSet::from([id]), self.has_surveyed_all);
        let (may_serve, mut found) = (map.may_serve(&only), HashMap::from([(id, Vec::new())]));
        let rows = map.positions.buildings.iter().filter(|row| is_for_all || may_serve(row));
        for pixel in rows.filter_map(|row| map.pixel_of(row.at)) {
            let under = map.province_at(pixel).map_or(0, |province| province.id);
            if is_for_all || under == id {
                found.entry(under).or_default().push(pixel);
            }
        }
        found.extend(self.taken.drain());
        self.taken = found;
    }

    /// Computes the interiors of many provinces in parallel, which is faster than doing so on
    /// demand.
    pub fn prepare(&mut self, provinces: BTreeSet<u32>) {
        let (map, geometry) = (self.map, self.geometry);
        let measure = |id: u32| {
            Some((id, Interior::of(geometry, map.shape(id).and(map.provinces.position(id))?)))
        };
        self.interiors.extend(
            parallel::map(&Vec::from_iter(provinces), |&id| measure(id)).into_iter().flatten(),
        );
    }

    pub fn interior(&mut self, id: u32) -> Option<&Interior> {
        let shape = self.map.shape(id).and(self.map.provinces.position(id))?;
        Some(self.interiors.entry(id).or_insert_with(|| Interior::of(self.geometry, shape)))
    }

    /// Formats a pixel's centre as `x;y;z`, at the height of the ground or the water.
    pub fn point(&self, pixel @ (x, y): Pixel) -> String {
        let is_sea = self.map.province_at(pixel).is_some_and(|province| province.kind == Kind::Sea);
        let ground = self.heights.as_ref().map(|heights| heights.row(y)[x as usize]);
        point_text(pixel, self.geometry.size().height, ground, is_sea)
    }

    /// A province's borders with neighbours of some kinds, the longest first.
    fn shores(&self, interior: &Interior, kinds: &[Kind]) -> Vec<(u32, Shore)> {
        let (provinces, all) = (&self.map.provinces, interior.shores.iter());
        let wanted =
            all.filter(|(at, _)| provinces[**at].id != 0 && kinds.contains(&provinces[**at].kind));
        let mut shores: Vec<_> = wanted.map(|(&at, &shore)| (provinces[at].id, shore)).collect();
        shores.order_by_key(|shore| Reverse(shore.1.length));
        shores
    }

    fn offshore(&self, sea: u32, shore: Shore) -> Pixel {
        let along = |start: u32, way: f64, steps: u32| {
            (f64::from(start) + way * f64::from(steps)).round() as u32
        };
        let out = |steps| {
            (
                along(shore.outside.0, shore.direction.0, steps),
                along(shore.outside.1, shore.direction.1, steps),
            )
        };
        let afloat = (1..OFFSHORE)
            .map(out)
            .take_while(|&pixel| self.map.province_at(pixel).is_some_and(|under| under.id == sea));
        afloat.last().unwrap_or(shore.outside)
    }

    /// Makes the row for a building in a province. Returns `None` if the province cannot have one.
    pub fn in_province(&mut self, model: &Model, state: u32, id: u32) -> Option<String> {
        self.map.province(id).filter(|province| province.kind == Kind::Land)?;
        self.survey(id);
        let (pixel, rotation, target) = if model.is_coastal || model.is_port() {
            self.interior(id)?;
            let shores = self.shores(&self.interiors[&id], &[Kind::Sea]);
            let &(sea, shore) = shores.first()?;
            let (taken, interior) = (self.taken.entry(id).or_default(), self.interiors.get(&id)?);
            let (pixel, target) = match () {
                _ if model.is_port() => (shore.inside, sea),
                _ if model.is_floating_harbor() => (self.offshore(sea, shore), id),
                _ => (
                    interior.coast(
                        &shores
                            .iter()
                            .map(|shore| shore.0)
                            .filter_map(|sea| self.map.provinces.position(sea))
                            .collect::<Vec<_>>(),
                        taken,
                    ),
                    0,
                ),
            };
            (pixel, facing(shore.direction), target)
        } else {
            let taken = self.taken.get(&id).cloned().unwrap_or_default();
            let pixel = self.interior(id)?.spot(&taken);
            // Any angle will do, as long as nearby buildings differ.
            (pixel, f64::from((pixel.0 * 7 + pixel.1 * 13) % 63) / 10.0, 0)
        };
        self.taken.entry(id).or_default().push(pixel);
        Some(format!("{state};{};{};{rotation:.2};{target}", model.name, self.point(pixel)))
    }

    /// A row for a building in the state's province that has the most room.
    pub fn in_state(&mut self, model: &Model, state: &State) -> Option<String> {
        let (map, id) = (self.map, state.group.id);
        state.group.members().for_each(|province| self.survey(province));
        let land = state
            .group
            .members()
            .filter_map(|at| map.province(at))
            .filter(|at| at.kind == Kind::Land);
        let fit = land.filter(|at| !model.is_coastal || map.is_coastal(at));
        let room = |at: u32| {
            Some(map.shape(at)?.pixels / (self.taken.get(&at).map_or(0, Vec::len) as u64 + 1))
        };
        let (_, best) = fit.filter_map(|at| Some((room(at.id)?, at.id))).max()?;
        self.in_province(model, id, best)
    }

    /// Every row of `unitstacks.txt` for a province, with its type.
    pub fn units(&self, id: u32) -> Vec<(u32, String)> {
        let Some(shape) = self.map.shape(id).and(self.map.provinces.position(id)) else {
            return Vec::new();
        };
        let is_land = self.map.kind(id) == Some(Kind::Land);
        let interior = &Interior::of(self.geometry, shape);
        let inland = &self.shores(interior, &[if is_land { Kind::Land } else { Kind::Sea }]);
        let coast = &self.shores(interior, &[if is_land { Kind::Sea } else { Kind::Land }]);
        let (center, mut rows) = (interior.center(), Vec::new());
        let beside = interior.nearest((center.0 + 2, center.1 + 2));
        rows.extend(
            [
                (STANDING, center),
                (ATTACKING, center),
                (DEFENDING, center),
                (STANDING_REGROUPED, beside),
            ]
            .map(|(kind, at)| (kind, at, 0.0)),
        );
        let mut towards = |shores: &mut dyn Iterator<Item = &(u32, Shore)>, kinds: [u32; 2]| {
            for (number, (_, shore)) in (0..).zip(shores.take(DIRECTIONS)) {
                let (at, rotation) = (interior.nearest(shore.inside), facing(shore.direction));
                rows.extend(kinds.map(|first| (first + number, at, rotation)));
            }
        };
        towards(&mut inland.iter().chain(coast), [MOVING, MOVING_REGROUPED]);
        if !is_land {
            towards(&mut coast.iter(), [DISEMBARKING, DISEMBARKING_REGROUPED]);
        } else if let Some(&(sea, shore)) = coast.first() {
            let rotation = facing(shore.direction);
            rows.extend([
                (IN_PORT, shore.outside, rotation),
                (LEAVING_PORT, self.offshore(sea, shore), rotation),
            ]);
        }
        rows.extend(is_land.then(|| {
            (VICTORY_POINT, interior.nearest((center.0, center.1.saturating_sub(3))), 0.0)
        }));
        rows.order_by_key(|row| row.0);
        rows.into_iter()
            .map(|(kind, at, rotation)| {
                (kind, format!("{id};{kind};{};{rotation:.2};0.00", self.point(at)))
            })
            .collect()
    }
}
