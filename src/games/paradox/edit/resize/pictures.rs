//! Makes the bitmaps and the textures follow a change of the map's size.

use std::collections::BTreeMap;

use super::frame::Frame;
use super::shapes::close_to;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::geometry::{Geometry, Pixel};
use crate::games::paradox::rivers;
use crate::parallel;
use crate::raster::bmp::Bmp;
use crate::raster::dds::{self, Dds};
use crate::raster::{Color, Image, Labels, Size, overlaps};

/// Over this many pixels, the edge of the old map fades into the new sea.
const FADE: f32 = 40.0;
/// The terrain index of the ocean in both games.
const OCEAN: u8 = 15;

/// What a picture shows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Heights,
    /// Palette indices, such as those of terrain.
    Indices,
    Trees,
    Rivers,
    /// Colours in a BMP or a DDS file.
    Colors,
    /// Like `Colors`, in a file of a fixed size.
    Minimap,
}

/// The provinces before and after, which the pictures must go on fitting.
pub(super) struct Painter<'a> {
    pub frame: Frame,
    pub old: &'a Geometry,
    pub new: &'a Geometry,
    /// For each label, whether it is water.
    pub is_water: &'a [bool],
    /// Pixels of the old map that the new sea is to look like.
    pub sea_pixels: Vec<Pixel>,
    /// Lower grey levels are under water.
    pub sea_level: u8,
    /// The result of [`moved_coast`].
    pub coast: Vec<(Pixel, Pixel)>,
}

/// Finds the new pixels that are land where their source is water, or the reverse. Each gets an old
/// pixel of its kind as its source.
pub(super) fn moved_coast(
    frame: Frame,
    old: &Geometry,
    new: &Geometry,
    is_water: &[bool],
) -> Vec<(Pixel, Pixel)> {
    let (plain, mut moved) = (frame.labels(&old.labels), Vec::new());
    for y in 0..frame.new.height {
        let (before, after) = (plain.row(y), new.labels.row(y));
        for (start, end, i, j) in overlaps(before, after) {
            let (was, label) = (before[i].label as usize, after[j].label as usize);
            if was == 0 || label == 0 || is_water[was] == is_water[label] {
                continue;
            }
            let is_alike =
                |(x, y): Pixel| is_water[old.labels.get(x, y) as usize] == is_water[label];
            let anchor = old.shapes.get(label - 1).map(|shape| shape.anchor);
            for x in start..end {
                let near = frame.source((x, y)).and_then(|at| close_to(frame.old, at, &is_alike));
                moved.extend(near.or(anchor).map(|source| ((x, y), source)));
            }
        }
    }
    moved
}

/// Gives each pixel the index of its source, or `beyond`.
fn indices(old: &Bmp, frame: Frame, beyond: u8) -> Bmp {
    let columns: Vec<_> = (0..frame.new.width).map(|x| frame.source_column(x)).collect();
    let mut new = Bmp::new(frame.new, Some(&old.palette()));
    new.fill_rows(&|y, row| {
        let source = frame.source_row(y).map(|y| old.row(y));
        for (index, &column) in row.iter_mut().zip(&columns) {
            *index = source.zip(column).map_or(beyond, |(source, x)| source[x as usize]);
        }
    });
    new
}

/// How far a pixel at some distance beyond the old map has faded, from 0 to 1.
fn faded(distance: u32, reach: f32) -> f32 {
    let share = (distance as f32 / reach).min(1.0);
    share * (2.0 - share)
}

impl Painter<'_> {
    /// Resizes the file of a picture.
    pub fn resize(&self, bytes: Vec<u8>, role: Role) -> Result<Vec<u8>> {
        if matches!(role, Role::Colors | Role::Minimap) {
            return self.colors(&bytes, role == Role::Minimap);
        }
        let old = Bmp::parse(bytes)?;
        if old.header().bits != 8 {
            let message = format!("the bitmap has {} bits a pixel, not 8", old.header().bits);
            return Err(Diagnostic::error("BMP_INVALID", message).remedy("save it with 8 bits"));
        }
        let frame = self.frame.of_picture(old.size(), false);
        let mut levels: Vec<_> =
            self.at_sea(old.size()).into_iter().map(|(x, y)| old.row(y)[x as usize]).collect();
        levels.sort_unstable();
        let commonest = levels.chunk_by(|a, b| a == b).max_by_key(|same| same.len());
        let beyond = match role {
            Role::Heights => levels.get(levels.len() / 2).copied().unwrap_or(u8::MAX),
            Role::Indices => commonest.map_or(OCEAN, |same| same[0]),
            Role::Rivers => rivers::WATER,
            _ => 0,
        };
        let mut new = indices(&old, frame, beyond);
        let fits = old.size() == self.frame.old;
        for &((x, y), (column, row)) in self.coast.iter().filter(|_| fits) {
            let (source, index) = (old.row(row)[column as usize], &mut new.row_mut(y)[x as usize]);
            if role != Role::Rivers || source.min(*index) > rivers::WIDEST {
                *index = source;
            }
        }
        match role {
            Role::Heights => self.blend_heights(&old, &mut new, frame, beyond)?,
            Role::Rivers if frame.is_scaled() => {
                let water = self.water().resize(frame.new).mask(|label| label != 0);
                new = rivers::scaled(&old, &water, &|pixel| frame.pixel(pixel).unwrap_or(pixel));
            }
            Role::Rivers if frame.new.pixels() < frame.old.pixels() => rivers::mend_cut(&mut new),
            _ => {}
        }
        Ok(new.into_bytes())
    }

    /// The label 1 where the new map has water, and 0 elsewhere.
    fn water(&self) -> Labels {
        let is_water = self.is_water;
        self.new.labels.map(|label| is_water[label as usize].into())
    }

    /// The `sea_pixels` in a picture of some size.
    fn at_sea(&self, size: Size) -> Vec<Pixel> {
        self.sea_pixels.iter().map(|&(x, y)| size.pixel(self.frame.old.center(x, y))).collect()
    }

    /// Smooths scaled heights without moving the shore, and lets the floor of a new sea fall from
    /// the old edge to `floor`.
    fn blend_heights(&self, old: &Bmp, new: &mut Bmp, frame: Frame, floor: u8) -> Result<()> {
        let levels = (0..frame.old.height).map(|y| old.row(y)).collect::<Vec<_>>().concat();
        let soft = Image::from_raw(frame.old, 1, levels)?.resize(frame.scaled);
        let (sea, shallow) = (self.sea_level, self.sea_level - 3);
        new.fill_rows(&|y, row| {
            for (x, level) in (0..).zip(row) {
                let ((column, line), distance) = frame.nearest((x, y));
                let blended = soft.row(line)[column as usize];
                *level = match distance {
                    0 if *level < sea => blended.min(sea - 1),
                    0 => blended.max((*level).min(sea + 1)),
                    _ => {
                        let [from, to] = [blended, floor].map(|at| f32::from(at.min(shallow)));
                        (from + (to - from) * faded(distance, FADE)).round() as u8
                    }
                };
            }
        });
        Ok(())
    }

    fn colors(&self, bytes: &[u8], keeps_size: bool) -> Result<Vec<u8>> {
        let texture = bytes.starts_with(b"DDS ").then(|| Dds::parse(bytes)).transpose()?;
        let old = match &texture {
            Some(texture) => texture.to_image()?,
            None => Image::decode(bytes)?,
        };
        let frame = self.frame.of_picture(old.size(), keeps_size);
        if frame.old == frame.new && frame.old == frame.scaled && frame.shift == (0, 0) {
            return Ok(bytes.to_vec());
        }
        let mut samples: Vec<_> =
            self.at_sea(old.size()).into_iter().map(|(x, y)| old.get(x, y).0).collect();
        samples.extend(samples.is_empty().then_some(old.get(0, 0).0));
        let sea = Color(std::array::from_fn(|channel| {
            samples.sort_unstable_by_key(|color| color[channel]);
            samples[samples.len() / 2][channel]
        }));
        let (content, whole, is_water) = (old.resize(frame.scaled), self.old, self.is_water);
        let reach = FADE * frame.new.width as f32 / self.frame.new.width as f32;
        let mut pixels = vec![[0_u8; 4]; frame.new.pixels()];
        parallel::rows(&mut pixels, frame.new.width as usize, |y, row| {
            for (x, pixel) in (0..).zip(row) {
                let ((column, line), distance) = frame.nearest((x, y as u32));
                let (edge, share) = (content.get(column, line), faded(distance, reach));
                *pixel = match distance {
                    0 => edge.0,
                    _ if is_water[whole.labels.at(frame.scaled.center(column, line)) as usize] => {
                        std::array::from_fn(|at| {
                            let [from, to] = [edge.0[at], sea.0[at]].map(f32::from);
                            (from + (to - from) * share).round() as u8
                        })
                    }
                    _ => sea.0,
                };
            }
        });
        let new = Image::from_raw(frame.new, 4, pixels.into_flattened())?;
        match texture {
            Some(texture) => Ok(dds::encode(&new, texture.format, texture.levels > 1)),
            None => new.to_bmp(),
        }
    }

    /// The new province bitmap. `colors` are those of the shapes. A pixel of no province keeps its
    /// colour.
    pub fn provinces(&self, old: &Bmp, colors: &[[u8; 3]]) -> Result<Vec<u8>> {
        let of_shapes = colors.iter().copied().map(Color::from);
        let colors: Vec<_> = [Color::BLACK].into_iter().chain(of_shapes).collect();
        let mut new = Bmp::parse(self.new.labels.to_bmp(&colors))?;
        let (step, mut strays) = (usize::from(old.header().bits / 8), BTreeMap::new());
        for (y, start, end, _) in self.new.labels.all_spans().filter(|span| span.3 == 0) {
            strays.extend((start..end).filter_map(|x| Some(((x, y), self.frame.source((x, y))?))));
        }
        for ((x, y), (column, row)) in strays {
            let source = &old.row(row)[column as usize * step..][..3];
            new.row_mut(y)[x as usize * 3..][..3].copy_from_slice(source);
        }
        Ok(new.into_bytes())
    }
}
