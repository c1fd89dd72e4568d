//! Chooses the pixels for the painting operations that every game has.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::bitmap::{MAX_SPECK, pixels_of};
use super::surgery::geometry;
use super::{Editable, MapDraft, Selection, codes};
use crate::diagnostic::Result;
use crate::games::paradox::geometry::{Geometry, Pixel, beside};
use crate::order::Order;
use crate::raster::cluster::{offset, squared_distance};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct PaintProvince {
    /// The province that gets the pixels.
    pub province_id: u32,
    pub geometry: Selection,
    /// Also take the pixels of provinces of another type. Where land and water change places, the
    /// ground follows. Default: false.
    pub move_coast: Option<bool>,
}

/// The half of a shape that lies further along its longest axis.
pub(crate) fn half(geometry: &Geometry, shape: usize) -> Vec<Pixel> {
    let from_center = |(x, y): Pixel| {
        offset(geometry.shapes[shape].center, (x.into(), y.into()), geometry.size().width.into())
    };
    let mut pixels: Vec<_> = pixels_of(geometry, shape).collect();
    let spread = pixels
        .iter()
        .map(|&pixel| from_center(pixel))
        .fold((0.0, 0.0), |sum, (x, y)| (sum.0 + 2.0 * x * y, sum.1 + x * x - y * y));
    let (south, east) = libm::sincos(libm::atan2(spread.0, spread.1) / 2.0);
    pixels.order_by_key(|&pixel| {
        ((from_center(pixel).0 * east + from_center(pixel).1 * south) * 1024.0) as i64
    });
    pixels.split_off(pixels.len().div_ceil(2))
}

/// The painted shape that passes a test and has its centre nearest to a pixel.
pub(crate) fn nearest_shape(
    geometry: &Geometry,
    (x, y): Pixel,
    is_fit: &dyn Fn(usize) -> bool,
) -> Option<usize> {
    let (shapes, width) = (&geometry.shapes, f64::from(geometry.size().width));
    let fitting = (0..shapes.len()).filter(|&at| shapes[at].pixels > 0 && is_fit(at));
    fitting.min_by_key(|&at| squared_distance((x.into(), y.into()), shapes[at].center, width))
}

/// The specks that taking these pixels would cut off from the rest of their provinces.
fn cut_off_specks(geometry: &Geometry, pixels: &[Pixel]) -> BTreeSet<Pixel> {
    let (taken, mut specks) = (BTreeSet::from_iter(pixels.iter().copied()), BTreeSet::new());
    for &pixel in pixels {
        let Some(shape) = geometry.shape_at(pixel) else { continue };
        let is_left = |at: Pixel| !taken.contains(&at) && geometry.shape_at(at) == Some(shape);
        for start in beside(pixel).into_iter().filter(|&at| is_left(at)) {
            let (mut piece, mut done) = (vec![start], 0);
            while done < piece.len() && piece.len() as u64 <= MAX_SPECK {
                for next in beside(piece[done]) {
                    if is_left(next) && !piece.contains(&next) {
                        piece.push(next);
                    }
                }
                done += 1;
            }
            if piece.len() as u64 <= MAX_SPECK {
                specks.extend(piece);
            }
        }
    }
    specks
}

impl<G: Editable> MapDraft<'_, G> {
    /// The selected pixels that `can_take` accepts, given their shapes, and perhaps the specks that they
    /// cut off. Fails if they include all of a province.
    fn taken_pixels(
        &self,
        selection: &Selection,
        with_specks: bool,
        can_take: &dyn Fn(Option<usize>) -> bool,
    ) -> Result<Vec<Pixel>> {
        let shapes = geometry(&*self.map)?;
        let mut pixels = selection.pixels(shapes.size())?;
        pixels.retain(|&pixel| can_take(shapes.shape_at(pixel)));
        if with_specks {
            let specks = cut_off_specks(shapes, &pixels);
            pixels.extend(specks);
        }
        let mut taken = BTreeMap::<usize, u64>::new();
        for shape in pixels.iter().filter_map(|&pixel| shapes.shape_at(pixel)) {
            *taken.entry(shape).or_default() += 1;
        }
        for (shape, count) in taken {
            if shapes.shapes[shape].pixels == count {
                let (id, (x, y)) = (self.map.painted(shape).id, shapes.shapes[shape].anchor);
                return Err(codes::SELECTION_UNFIT
                    .say(format!("province {id} would have no pixel left"))
                    .remedy("select fewer pixels, or merge that province")
                    .about("province", id)
                    .in_file(self.map.bitmap_path())
                    .at_pixel(x, y));
            }
        }
        Ok(pixels)
    }

    /// The pixels that the province with this shape takes from others. There may be none.
    pub fn brushed_pixels(&self, stroke: &PaintProvince, shape: usize) -> Result<Vec<Pixel>> {
        let (class, takes_all) = (self.map.painted(shape).class, stroke.move_coast == Some(true));
        self.taken_pixels(&stroke.geometry, false, &|under| {
            under.is_none_or(|at| at != shape && (takes_all || self.map.painted(at).class == class))
        })
    }

    /// The selected pixels that are water, and the specks of water that they cut off. Fails if there are none.
    pub fn island_pixels(
        &self,
        selection: &Selection,
        is_water: &dyn Fn(usize) -> bool,
    ) -> Result<Vec<Pixel>> {
        let pixels = self.taken_pixels(selection, true, &|under| under.is_some_and(is_water))?;
        if pixels.is_empty() {
            return Err(codes::SELECTION_UNFIT
                .say("no selected pixel is water")
                .remedy("draw the island in a sea or a lake"));
        }
        Ok(pixels)
    }
}
