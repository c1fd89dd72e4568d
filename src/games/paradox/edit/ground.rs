//! Repaints the height, terrain and other pictures where land becomes water or water becomes land.

use std::collections::{BTreeMap, BTreeSet};

use super::bitmap::{paint, pixels_of};
use super::{Editable, MapDraft, Need, Workspace};
use crate::diagnostic::Result;
use crate::games::paradox::geometry::{Geometry, Pixel, beside};
use crate::games::paradox::{pictures, rivers};
use crate::order::IntoMap;
use crate::raster::bmp::Bmp;
use crate::raster::dds::{self, Dds};
use crate::raster::{Color, Heights, Size, Surface};
use crate::world;

/// New land rises one level for every two pixels from its edge, up to this many levels.
const MOST_RISE: u32 = 4;
/// New water falls one level for every pixel from its edge, down to this many levels.
const MOST_FALL: u32 = 8;

/// A normal depends on the heights within this distance, in pixels of the normal map.
const NORMAL_REACH: i64 = 2;

/// The paths of the pictures.
pub(crate) struct Bitmaps<'a> {
    pub heights: &'a str,
    pub terrain: &'a str,
    pub rivers: &'a str,
    pub trees: &'a str,
    pub normals: &'a str,
    /// The colour maps, of any size.
    pub colors: &'a [String],
}

/// Pixels that become land, or become water.
pub(crate) struct Turn<'a> {
    pub pixels: &'a [Pixel],
    pub is_water: bool,
    /// The grey level just inside their edge.
    pub level: u8,
    /// The shape to copy the most common terrain and the mean colours from.
    pub like: Option<usize>,
    /// Their index in the terrain map, if there is no shape to copy.
    pub terrain: u8,
}

/// Computes each pixel's distance from the edge of the set, in steps.
fn depths(pixels: &[Pixel]) -> BTreeMap<Pixel, u32> {
    let mut depths = pixels.iter().map(|&pixel| (pixel, 0)).into_map();
    for depth in 0..MOST_FALL {
        let is_deep = |pixel: &Pixel| depths.get(pixel).is_some_and(|&found| found >= depth);
        let deeper: Vec<_> = (depths.keys().copied())
            .filter(|pixel| is_deep(pixel) && beside(*pixel).iter().all(is_deep))
            .collect();
        depths.extend(deeper.into_iter().map(|pixel| (pixel, depth + 1)));
    }
    depths
}

fn commonest(bitmap: &Bmp, pixels: impl Iterator<Item = Pixel>) -> Option<u8> {
    world::commonest(pixels.map(|(x, y)| bitmap.row(y)[x as usize]))
}

impl<G: Editable> MapDraft<'_, G> {
    /// Repaints the ground under pixels that change between land and water, and reports what it
    /// could not repaint. `geometry` is that of the map before the change.
    pub fn turn(&mut self, paths: &Bitmaps, geometry: &Geometry, turn: &Turn) -> Result<()> {
        let bitmaps = [paths.heights, paths.terrain, paths.rivers, paths.trees, paths.normals];
        let all = bitmaps.into_iter().map(str::to_owned).chain(paths.colors.iter().cloned());
        self.require_files(&all.map(Need::FileOfOldWorld).collect::<Vec<_>>())?;
        let sentence = self.files.turn(paths, geometry, turn)?;
        self.tell(sentence);
        Ok(())
    }
}

impl Workspace<'_> {
    /// Reads an 8-bit bitmap. Returns `None` if it is missing or invalid.
    pub fn indexed(&self, path: &str) -> Result<Option<Bmp>> {
        let bitmap = self.read(path)?.and_then(|bytes| Bmp::parse(bytes).ok());
        Ok(bitmap.filter(|bitmap| bitmap.header().bits == 8))
    }

    /// Repaints the bitmaps that can be read. Returns a sentence for the report, which names the
    /// others.
    fn turn(&mut self, paths: &Bitmaps, geometry: &Geometry, turn: &Turn) -> Result<String> {
        let (size, depths, mut left) = (geometry.size(), depths(turn.pixels), Vec::new());
        for path in [paths.heights, paths.terrain, paths.rivers] {
            let Some(mut bitmap) = self.indexed(path)?.filter(|bitmap| bitmap.size() == size)
            else {
                left.push(path);
                continue;
            };
            let like = turn.like.filter(|_| path == paths.terrain);
            // On an unfinished map, that shape may itself have the terrain that is being replaced.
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
        if !self.renew_normals(paths, size, turn.pixels)? {
            left.push(paths.normals);
        }
        let like: Vec<_> = turn.like.into_iter().flat_map(|at| pixels_of(geometry, at)).collect();
        for path in paths.colors {
            if !self.recolor(path, size, turn.pixels, &like)? {
                left.push(path);
            }
        }
        let kind = if turn.is_water { "water" } else { "land" };
        let done = format!("{} pixels became {kind}.", depths.len());
        Ok(match left.join(", ") {
            left if left.is_empty() => done,
            left => format!("{done} Not repainted for that: {left}."),
        })
    }

    /// Recomputes the normals around some pixels. Returns whether it could.
    fn renew_normals(&mut self, paths: &Bitmaps, size: Size, pixels: &[Pixel]) -> Result<bool> {
        let (half, heights) = (size.divided(2), self.indexed(paths.heights)?);
        let bitmap = self.read(paths.normals)?.and_then(|bytes| Bmp::parse(bytes).ok());
        let bitmap = bitmap.filter(|bitmap| bitmap.header().bits >= 24 && bitmap.size() == half);
        let Some((heights, mut bitmap)) =
            heights.filter(|heights| heights.size() == size).zip(bitmap)
        else {
            return Ok(false);
        };
        let normals =
            pictures::normals(&Heights::from_fn(size, |x, y| heights.row(y)[x as usize].into()));
        let cells: BTreeSet<_> = pixels.iter().map(|&(x, y)| (x / 2, y / 2)).collect();
        let near = |at: u32| i64::from(at) - NORMAL_REACH..=i64::from(at) + NORMAL_REACH;
        for (column, row) in cells {
            for (x, y) in near(row).flat_map(|y| near(column).map(move |x| (x, y))) {
                let (x, y) = (half.column(x, Surface::Cylinder), half.row(y));
                let [red, green, blue, _] = normals.get(x, y).0;
                paint(&mut bitmap, (x, y), [red, green, blue]);
            }
        }
        self.write(paths.normals, bitmap.into_bytes());
        Ok(true)
    }

    /// Paints `pixels` of a colour map with the mean colour of `like`. Returns whether it could. A
    /// texture with mipmaps is skipped, since it would still show the old ground from afar.
    fn recolor(
        &mut self,
        path: &str,
        size: Size,
        pixels: &[Pixel],
        like: &[Pixel],
    ) -> Result<bool> {
        let mut file = self.read(path)?.unwrap_or_default();
        let texture =
            Dds::parse(&file).ok().filter(|texture| texture.levels == 1 && !like.is_empty());
        let Some(old) = texture.map(|texture| texture.to_image()).transpose()? else {
            return Ok(false);
        };
        let cell = |&(x, y): &Pixel| old.size().pixel(size.center(x, y));
        let mean = Color(std::array::from_fn(|channel| {
            let values = like.iter().map(cell).map(|(x, y)| usize::from(old.get(x, y).0[channel]));
            (values.sum::<usize>() / like.len()) as u8
        }));
        let (mut shares, share) =
            (BTreeMap::new(), old.size().pixels() as f32 / size.pixels() as f32);
        pixels.iter().for_each(|pixel| *shares.entry(cell(pixel)).or_insert(0.0) += share);
        let mixed =
            |((x, y), share): (Pixel, f32)| ((x, y), old.get(x, y).mix(mean, share.min(1.0)));
        dds::repaint(&mut file, &shares.into_iter().map(mixed).into_map())?;
        self.write(path, file);
        Ok(true)
    }
}
