//! Which positions lie away from their place. `check` reports these, and `fix` moves them.

use std::collections::BTreeSet;

use super::{BuildingPosition, Entity, Map, Point, UnitPosition, WeatherPosition};

/// How many pixels outside its place's bounding box a model may be drawn.
const REACH: u32 = 24;
/// The types of unit position that every map has since version 1.0, with what each is for.
const USUAL_UNIT_TYPES: [(u32, &str); 4] =
    [(1, "moving"), (9, "attacking"), (10, "defending"), (19, "ships in port")];
/// A table with fewer types than this was written by hand, and is not meant to be complete.
const FEWEST_TYPES_OF_A_FULL_TABLE: usize = 8;

impl UnitPosition {
    pub const STANDING: u32 = 0;
    pub const LAST_TYPE: u32 = 38;
}

impl Map {
    /// Whether a point is off the map or far from a province. False if that has no pixels.
    fn is_far(&self, point: Point, province: u32) -> bool {
        let (Some(shape), Some(geometry)) = (self.shape(province), &self.geometry) else {
            return false;
        };
        self.pixel_of(point).is_none_or(|pixel| geometry.gap(shape, (pixel, pixel)) > REACH)
    }

    pub fn is_unit_astray(&self, row: &UnitPosition) -> bool {
        if self.shape(row.province).is_none() {
            return false;
        }
        let Some(pixel) = self.pixel_of(row.at) else { return true };
        // Units that move, fight or embark are drawn towards a neighbour, and may stand inside it.
        row.kind == UnitPosition::STANDING
            && self.province_at(pixel).is_some_and(|under| under.id != row.province)
            || self.is_beyond_neighbors(row.at, row.province) && !self.is_at_seam(row.province)
    }

    fn is_beyond_neighbors(&self, point: Point, province: u32) -> bool {
        let under = || self.pixel_of(point).and_then(|pixel| self.province_at(pixel));
        self.is_far(point, province)
            && under().is_none_or(|under| self.touch(province, under.id) == Some(false))
    }

    /// For a move across the seam, the game's nudger writes a point in the middle of the map.
    fn is_at_seam(&self, province: u32) -> bool {
        let width = self.geometry.as_ref().map_or(0, |geometry| geometry.size().width);
        self.shape(province).is_some_and(|shape| shape.min.0 == 0 || shape.max.0 + 1 == width)
    }

    pub fn is_weather_astray(&self, row: &WeatherPosition) -> bool {
        let Some(region) = self.group(Entity::StrategicRegion, row.region) else { return false };
        let mut painted = region.members().filter(|&id| self.shape(id).is_some()).peekable();
        painted.peek().is_some() && painted.all(|id| self.is_far(row.at, id))
    }

    pub fn is_harbor_astray(&self, row: &BuildingPosition) -> bool {
        row.is_floating_harbor() && self.is_beyond_neighbors(row.at, row.target)
    }

    /// The usual types of unit position of which a full table has no row.
    pub fn absent_unit_types(&self) -> Vec<(u32, &'static str)> {
        // Collecting would sort all the rows first.
        let mut present = BTreeSet::new();
        present.extend(self.positions.units.iter().map(|row| row.kind));
        if present.len() < FEWEST_TYPES_OF_A_FULL_TABLE || !self.has_coast() {
            return Vec::new();
        }
        USUAL_UNIT_TYPES.into_iter().filter(|usual| !present.contains(&usual.0)).collect()
    }

    pub fn has_coast(&self) -> bool {
        self.real_provinces().any(|province| self.is_coastal(province))
    }
}
