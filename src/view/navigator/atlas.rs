//! Cells for a map whose regions may reach over the sea: each region's land, and its water.

use super::{Class, Ground, LAND, Layer, patchwork};
use crate::diagnostic::{Diagnostic, Result};
use crate::raster::{Labels, Surface};

/// The page keeps several lists with an entry for every label up to the highest.
const MAX_LABEL: u32 = 1 << 20;

/// Region `n` has the cell `2n` on land and `2n + 1` at sea.
pub(crate) struct Atlas {
    pub cells: Labels,
    last_region: u32,
    borders: Vec<(u32, u32)>,
}

impl Atlas {
    /// `land`, of any size, is 0 at sea. Without it, the sea is where there is no region.
    pub fn new(regions: &Labels, land: Option<&Labels>, surface: Surface) -> Result<Self> {
        let last_region = regions.all_spans().map(|span| span.3).max().unwrap_or_default();
        if last_region > MAX_LABEL {
            let message = format!("a navigator cannot show the label {last_region}");
            return Err(Diagnostic::error("VIEW_TOO_LARGE", message)
                .remedy(format!("number the areas from 1, up to {MAX_LABEL}")));
        }
        let land = land.unwrap_or(regions).resize(regions.size());
        let cells = regions.combine(&land, |region, land| 2 * region + u32::from(land == 0))?;
        let borders = cells.borders(surface).into_keys().collect();
        Ok(Self { cells, last_region, borders })
    }

    /// Builds a list indexed by cell, from each cell's region and whether it is land.
    pub fn by_cell<T>(&self, value: impl Fn(u32, bool) -> T) -> Vec<T> {
        (0..2 * self.last_region + 2).map(|cell| value(cell / 2, cell % 2 == 0)).collect()
    }

    pub fn ground(&self) -> Vec<Ground> {
        self.by_cell(|_, is_land| if is_land { Ground::Land } else { Ground::Sea })
    }

    /// A layer that colours each region's land by its key. A class with the colour [`LAND`] gets a
    /// tint that differs from its neighbours'.
    pub fn layer<K: Ord>(
        &self,
        name: &str,
        key: impl Fn(u32) -> Option<K>,
        class: impl FnMut(&K) -> Class,
    ) -> Layer {
        let mut layer = Layer::of_keys(
            name,
            0,
            &self.by_cell(|region, is_land| key(region).filter(|_| is_land)),
            class,
        );
        let tints = patchwork(&layer, self.borders.iter().copied());
        for (class, tint) in
            layer.classes.iter_mut().zip(tints).filter(|(class, _)| class.color == LAND)
        {
            (class.color, class.stripe) = (tint, tint);
        }
        layer
    }
}
