//! Paints land or water on a user's picture, in that picture's colours.

use std::collections::BTreeMap;

use super::{Color, Image, Mask, Side, Size};
use crate::diagnostic::{Diagnostic, Result};

/// The path of a round brush over a picture. All numbers are fractions of its width and height.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Stroke {
    pub points: Vec<[f64; 2]>,
    /// The radius across, and the radius down.
    pub radius: [f64; 2],
    /// Whether the path may cross the east or the west edge.
    pub wraps: bool,
}

impl Stroke {
    /// A stroke whose points and diameter are in the pixels of a map.
    pub fn on_map(points: &[[f64; 2]], diameter: f64, map: Size, wraps: bool) -> Self {
        let scaled = |[x, y]: [f64; 2]| [x / f64::from(map.width), y / f64::from(map.height)];
        let points = points.iter().copied().map(scaled).collect();
        Self { points, radius: scaled([diameter / 2.0; 2]), wraps }
    }

    /// The pixels whose centres the brush covers.
    pub fn mask(&self, size: Size) -> Mask {
        let (width, height) = (f64::from(size.width), f64::from(size.height));
        // A picture may be coarser than the map, and a thin stroke must still mark it.
        let radius = [(self.radius[0] * width).max(0.75), (self.radius[1] * height).max(0.75)];
        let (mut mask, beyond) = (Mask::new(size), if self.wraps { 2.0 * width } else { 0.0 });
        for (index, end) in self.points.iter().enumerate() {
            let start = self.points[index.saturating_sub(1)];
            let [from, to] = [start, *end].map(|at| [at[0] * width, at[1] * height]);
            let bounds = |axis: usize, least: f64, most: f64| {
                let low = (from[axis].min(to[axis]) - radius[axis]).floor().clamp(least, most);
                let high = (from[axis].max(to[axis]) + radius[axis]).ceil().clamp(least, most);
                low as i64..high as i64
            };
            // Measure in radii, so that the brush is a unit circle.
            let way = [(to[0] - from[0]) / radius[0], (to[1] - from[1]) / radius[1]];
            let length = (way[0] * way[0] + way[1] * way[1]).max(f64::MIN_POSITIVE);
            for y in bounds(1, 0.0, height) {
                for x in bounds(0, -beyond, width + beyond) {
                    let across = (x as f64 + 0.5 - from[0]) / radius[0];
                    let down = (y as f64 + 0.5 - from[1]) / radius[1];
                    let along = ((across * way[0] + down * way[1]) / length).clamp(0.0, 1.0);
                    let (across, down) = (across - along * way[0], down - along * way[1]);
                    if across * across + down * down <= 1.0 {
                        mask.set(x.rem_euclid(i64::from(size.width)) as u32, y as u32, true);
                    }
                }
            }
        }
        mask
    }

    /// The picture file with the stroke painted as `side`, in that side's commonest colour.
    /// `tones` are the arguments of [`Image::two_tone`] with which the recipe reads the picture.
    pub fn paint(&self, bytes: &[u8], side: Side, tones: [Side; 2]) -> Result<Vec<u8>> {
        let (picture, is_bmp) = (Image::decode(bytes)?, bytes.starts_with(b"BM"));
        if !is_bmp && !bytes.starts_with(b"\x89PNG") {
            let message = "the brush paints only PNG and BMP files, which keep every other pixel";
            return Err(Diagnostic::error("PICTURE_FORMAT", message)
                .remedy("save the picture as PNG, and name that file in the recipe"));
        }
        let (size, is_light) = (picture.size(), side == tones[0]);
        let plain = picture.two_tone(tones[0], tones[1]);
        let light = plain.as_ref().unwrap_or(&picture).threshold(127);
        let mut counts = BTreeMap::<Color, u32>::new();
        for y in (0..size.height).step_by(3) {
            for x in (0..size.width).step_by(3).filter(|&x| light.get(x, y) == is_light) {
                *counts.entry(picture.get(x, y)).or_default() += 1;
            }
        }
        let usual = if is_light { Color::WHITE } else { Color::BLACK };
        let color = counts.into_iter().max_by_key(|entry| entry.1).map_or(usual, |entry| entry.0);
        let stroke = self.mask(size);
        let covered = Mask::from_fn(size, |x, y| {
            // In a picture of many colours, what is on that side already keeps its colour.
            let is_done = || plain.as_ref().unwrap_or(&picture).get(x, y) == usual;
            stroke.get(x, y) && picture.get(x, y) != color && !is_done()
        });
        if covered.count() == 0 {
            return Ok(bytes.to_vec());
        }
        let png = Image::repaint_file(bytes, &[(covered, color)])?;
        if is_bmp { Image::decode(&png)?.to_bmp() } else { Ok(png) }
    }
}
