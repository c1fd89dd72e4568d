//! Chooses the pixel for one position, and writes its row.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::f64::consts::{FRAC_PI_2, TAU};
use std::fmt::{self, Display, Write};
use std::sync::{Arc, OnceLock};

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
/// The bytes to reserve for a row. Few rows are longer.
const LONG_ROW: usize = 64;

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

/// Chooses positions in provinces. Its clones share the interiors that they compute.
#[derive(Clone)]
pub(super) struct Placer<'a> {
    map: &'a Map,
    geometry: &'a Geometry,
    heights: Option<Arc<Bmp>>,
    /// By the index of the shape.
    interiors: Arc<[OnceLock<Box<Interior>>]>,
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
) -> impl Display {
    let (level, z) =
        (if is_sea { SEA_LEVEL } else { ground.unwrap_or(PLAIN_LEVEL) }, map_height - 1 - y);
    fmt::from_fn(move |f| write!(f, "{x}.50;{}.{}0;{z}.50", level / 10, level % 10))
}

impl<'a> Placer<'a> {
    pub fn new(draft: &Draft, map: &'a Map) -> Result<Self> {
        let geometry = draft::geometry(map)?;
        let heights = draft.files.shared_indexed(&map.paths.heightmap)?;
        let heights = heights.filter(|heights| heights.size() == geometry.size());
        let interiors = geometry.shapes.iter().map(|_| OnceLock::new()).collect();
        Ok(Self {
            map,
            geometry,
            heights,
            interiors,
            taken: HashMap::new(),
            has_surveyed_all: false,
        })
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
    pub fn prepare(&self, provinces: BTreeSet<u32>) {
        parallel::map(&Vec::from_iter(provinces), |&id| _ = self.interior(id));
    }

    fn shape_of(&self, id: u32) -> Option<usize> {
        self.map.shape(id).and(self.map.provinces.position(id))
    }

    pub fn interior(&self, id: u32) -> Option<&Interior> {
        let shape = self.shape_of(id)?;
        Some(self.interiors[shape].get_or_init(|| Box::new(Interior::of(self.geometry, shape))))
    }

    /// Formats a pixel's centre as `x;y;z`, at the height of the ground or the water.
    pub fn point(&self, pixel @ (x, y): Pixel) -> impl Display + use<> {
        let is_sea = self.map.province_at(pixel).is_some_and(|province| province.kind == Kind::Sea);
        let ground = self.heights.as_ref().map(|heights| heights.row(y)[x as usize]);
        point_text(pixel, self.geometry.size().height, ground, is_sea)
    }

    /// The same, followed by a rotation that is not negative.
    fn pose(&self, pixel: Pixel, rotation: f64) -> impl Display {
        // Whole numbers are several times quicker to format.
        let (point, hundredths) = (self.point(pixel), (rotation * 100.0).round() as u32);
        fmt::from_fn(move |f| write!(f, "{point};{}.{:02}", hundredths / 100, hundredths % 100))
    }

    /// A province's borders with neighbours of some kinds, the longest first.
    fn shores(&self, interior: &Interior, kinds: &[Kind]) -> Vec<(u32, Shore)> {
        let (provinces, all) = (&self.map.provinces, interior.shores.iter());
        let wanted =
            all.filter(|(at, _)| provinces[*at].id != 0 && kinds.contains(&provinces[*at].kind));
        let mut shores: Vec<_> = wanted.map(|&(at, shore)| (provinces[at].id, shore)).collect();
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
        let (interior, taken) =
            (self.interior(id)?, self.taken.get(&id).map_or(&[][..], Vec::as_slice));
        let (pixel, rotation, target) = if model.is_coastal || model.is_port() {
            let shores = self.shores(interior, &[Kind::Sea]);
            let &(sea, shore) = shores.first()?;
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
            let pixel = interior.spot(taken);
            // Any angle will do, as long as nearby buildings differ.
            (pixel, f64::from((pixel.0 * 7 + pixel.1 * 13) % 63) / 10.0, 0)
        };
        self.taken.entry(id).or_default().push(pixel);
        let mut row = String::with_capacity(LONG_ROW);
        _ = write!(row, "{state};{};{};{target}", model.name, self.pose(pixel, rotation));
        Some(row)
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
        let Some(shape) = self.shape_of(id) else { return Vec::new() };
        let is_land = self.map.kind(id) == Some(Kind::Land);
        // No building needs the interior of a sea, so it is not kept.
        let of_sea = (!is_land).then(|| Interior::of(self.geometry, shape));
        let Some(interior) = of_sea.as_ref().or_else(|| self.interior(id)) else {
            return Vec::new();
        };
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
        rows.sort_unstable_by_key(|row| row.0);
        rows.into_iter()
            .map(|(kind, at, rotation)| {
                let mut row = String::with_capacity(LONG_ROW);
                _ = write!(row, "{id};{kind};{};0.00", self.pose(at, rotation));
                (kind, row)
            })
            .collect()
    }
}
