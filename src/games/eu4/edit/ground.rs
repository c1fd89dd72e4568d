//! Raises and floods the ground under pixels that change between land and water.

use super::Editor;
use crate::diagnostic::Result;
use crate::games::eu4::generate::{Provinces, relief};
use crate::games::eu4::stock::{self, LEVELS_PER_HEIGHT, SEA_LEVEL};
use crate::games::eu4::{Kind, Part};
use crate::games::paradox::edit::Need;
use crate::games::paradox::edit::ground::{Bitmaps, Turn};
use crate::games::paradox::geometry::{Pixel, beside};

/// How far the edge of new ground lies from the water's surface, in grey levels.
const CLEARANCE: u8 = 3;
const GRASS_INDEX: u8 = 0;

impl Editor<'_> {
    /// Prepares the ground for pixels that are about to be painted as a province of this kind. They
    /// get the terrain of the province `like`. Returns whether any pixel changed.
    pub(super) fn prepare_ground(
        &mut self,
        pixels: &[Pixel],
        kind: Kind,
        like: Option<u32>,
    ) -> Result<bool> {
        let map = self.map.clone();
        let Some(geometry) = &map.geometry else { return Ok(false) };
        let is_turned = |&pixel: &Pixel| {
            let old = geometry.shape_at(pixel).map(|at| map.standings[at].kind);
            old.is_some_and(|old| old.is_water() != kind.is_water())
        };
        let turned: Vec<_> = pixels.iter().copied().filter(is_turned).collect();
        if turned.is_empty() {
            return Ok(false);
        }
        let (level, terrain) = match kind {
            Kind::Land | Kind::Wasteland => (SEA_LEVEL + CLEARANCE, GRASS_INDEX),
            Kind::Sea => (SEA_LEVEL - CLEARANCE, stock::OCEAN_INDEX),
            Kind::Lake => (self.lake_surface(pixels)? - CLEARANCE, stock::INLAND_OCEAN_INDEX),
        };
        let [heights, ground, rivers, trees] =
            [Part::Heights, Part::Ground, Part::Rivers, Part::Trees].map(|part| map.path(part));
        let paths = Bitmaps {
            heights: &heights,
            terrain: &ground,
            rivers: &rivers,
            trees: &trees,
            normals: stock::NORMALS,
            colors: &stock::color_maps(),
        };
        let like = like.and_then(|id| map.provinces.position(id));
        let turn = Turn { pixels: &turned, is_water: kind.is_water(), level, like, terrain };
        self.turn(&paths, geometry, &turn)?;
        Ok(true)
    }

    /// Whether an elevated lake can be written without hiding a game file that we cannot see.
    fn knows_lakes(&self) -> Result<bool> {
        self.sees(&Need::FolderOf(super::topics::ELEVATED_LAKES))
    }

    /// The highest grey level at which water stays within these pixels.
    fn lake_surface(&mut self, pixels: &[Pixel]) -> Result<u8> {
        let (size, heights) = (self.geometry()?.size(), self.map.path(Part::Heights));
        let heights = self.files.indexed(&heights)?.filter(|heights| heights.size() == size);
        let (Some(heights), true) = (heights, self.knows_lakes()?) else { return Ok(SEA_LEVEL) };
        let around = pixels.iter().copied().flat_map(beside);
        let inside = around.filter(|&(x, y)| x < size.width && y < size.height);
        let lowest = inside.map(|(x, y)| heights.row(y)[x as usize]).min().unwrap_or(0);
        Ok((lowest - lowest % LEVELS_PER_HEIGHT as u8).max(SEA_LEVEL))
    }

    /// Gives a new lake its water, if it lies above the sea.
    pub(super) fn fill_lake(&mut self, id: u32) -> Result<()> {
        let heights = self.files.indexed(&self.map.path(Part::Heights))?;
        let provinces = Provinces::of(&self.map)
            .filter(|provinces| heights.is_some_and(|heights| heights.size() == provinces.size()));
        match provinces {
            Some(provinces) if self.knows_lakes()? => {
                relief::lakes_among(&mut self.draft()?, &provinces, provinces.position(id))
            }
            _ => Ok(()),
        }
    }
}
