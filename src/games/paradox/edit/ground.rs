//! Keeps the height, terrain, river and tree maps true where land and water change places.

use std::collections::BTreeMap;

use super::Workspace;
use super::bitmap::pixels_of;
use crate::diagnostic::Result;
use crate::games::paradox::geometry::{Geometry, Pixel, beside};
use crate::games::paradox::rivers;
use crate::raster::bmp::Bmp;

/// New land rises a level for every two pixels from its edge, up to this many.
const MOST_RISE: u32 = 4;
/// New water falls a level for every pixel from its edge, down to this many.
const MOST_FALL: u32 = 8;

/// The paths of the four bitmaps.
pub(crate) struct Bitmaps<'a> {
    pub heights: &'a str,
    pub terrain: &'a str,
    pub rivers: &'a str,
    pub trees: &'a str,
}

/// Pixels that become land, or become water.
pub(crate) struct Turn<'a> {
    pub pixels: &'a [Pixel],
    pub is_water: bool,
    /// The grey level just inside their edge.
    pub level: u8,
    /// A shape whose commonest terrain they take.
    pub like: Option<usize>,
    /// Their index in the terrain map, without such a shape.
    pub terrain: u8,
}

/// For each pixel, how many steps it is from the edge of them all.
fn depths(pixels: &[Pixel]) -> BTreeMap<Pixel, u32> {
    let mut depths: BTreeMap<_, _> = pixels.iter().map(|&pixel| (pixel, 0)).collect();
    for depth in 0..MOST_FALL {
        let is_deep = |pixel: &Pixel| depths.get(pixel).is_some_and(|&own| own >= depth);
        let deeper: Vec<_> = (depths.keys().copied())
            .filter(|pixel| is_deep(pixel) && beside(*pixel).iter().all(is_deep))
            .collect();
        depths.extend(deeper.into_iter().map(|pixel| (pixel, depth + 1)));
    }
    depths
}

fn commonest(bitmap: &Bmp, pixels: impl Iterator<Item = Pixel>) -> Option<u8> {
    let mut counts = BTreeMap::<_, u32>::new();
    pixels.for_each(|(x, y)| *counts.entry(bitmap.row(y)[x as usize]).or_default() += 1);
    counts.into_iter().max_by_key(|count| count.1).map(|count| count.0)
}

impl Workspace<'_> {
    /// An 8-bit bitmap, if some layer has a sound one.
    pub fn indexed(&self, path: &str) -> Result<Option<Bmp>> {
        let bitmap = self.read(path)?.and_then(|bytes| Bmp::parse(bytes).ok());
        Ok(bitmap.filter(|bitmap| bitmap.header().bits == 8))
    }

    /// Repaints the bitmaps that can be read, and says in a sentence what is left to do.
    /// `geometry` is that of the map before the turn.
    pub fn turn(&mut self, paths: &Bitmaps, geometry: &Geometry, turn: &Turn) -> Result<String> {
        let (size, depths, mut left) = (geometry.size(), depths(turn.pixels), Vec::new());
        for path in [paths.heights, paths.terrain, paths.rivers] {
            let Some(mut bitmap) = self.indexed(path)?.filter(|own| own.size() == size) else {
                left.push(path);
                continue;
            };
            let like = turn.like.filter(|_| path == paths.terrain);
            // On an unfinished map, that shape may itself lie on the ground that has to go.
            let terrain = like
                .and_then(|at| commonest(&bitmap, pixels_of(geometry, at)))
                .filter(|&index| Some(index) != commonest(&bitmap, depths.keys().copied()));
            for (&(x, y), &depth) in &depths {
                let old = &mut bitmap.row_mut(y)[x as usize];
                *old = match (*old, turn.is_water) {
                    _ if path == paths.terrain => terrain.unwrap_or(turn.terrain),
                    (rivers::LAND, true) if path == paths.rivers => rivers::WATER,
                    (rivers::WATER, false) if path == paths.rivers => rivers::LAND,
                    (river, _) if path == paths.rivers => river,
                    (level, true) => level.min(turn.level.saturating_sub(depth as u8)),
                    (level, false) => level.max(turn.level + (depth / 2).min(MOST_RISE) as u8),
                };
            }
            self.write(path, bitmap.bytes().to_vec());
        }
        if let Some(mut trees) = self.indexed(paths.trees)?.filter(|_| turn.is_water) {
            for &(x, y) in turn.pixels {
                let (x, y) = trees.size().pixel(size.center(x, y));
                trees.row_mut(y)[x as usize] = 0;
            }
            self.write(paths.trees, trees.bytes().to_vec());
        }
        left.push("the normal and colour maps");
        Ok(format!(
            "{} pixels became {}. Not repainted for that: {}.",
            depths.len(),
            if turn.is_water { "water" } else { "land" },
            left.join(", ")
        ))
    }
}
