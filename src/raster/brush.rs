//! Paints land or water on a user's picture, in that picture's colours.

use std::collections::BTreeMap;

use super::{Color, Image, Mask, Side, Size};
use crate::diagnostic::{Diagnostic, Result, codes};

/// The greatest [`Stroke::swept_pixels`] that is painted on a picture. It takes a few seconds.
const MAX_SWEPT_PIXELS: f64 = 2e9;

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

    fn radius_in_pixels(&self, size: Size) -> [f64; 2] {
        let (width, height) = (f64::from(size.width), f64::from(size.height));
        // A picture may be coarser than the map, and a thin stroke must still mark it.
        [(self.radius[0] * width).max(0.75), (self.radius[1] * height).max(0.75)]
    }

    /// About how many pixels the brush passes over. A pixel counts each time that it is passed.
    fn swept_pixels(&self, size: Size) -> f64 {
        /// Starting a row takes as long as this many pixels.
        const ROW_COST: f64 = 16.0;
        let [wide, high] = self.radius_in_pixels(size).map(|radius| 2.0 * radius);
        let mut pixels = 0.0;
        for (index, end) in self.points.iter().enumerate() {
            let start = self.points[index.saturating_sub(1)];
            let across = (end[0] - start[0]).abs() * f64::from(size.width);
            let down = (end[1] - start[1]).abs() * f64::from(size.height);
            pixels += (wide + ROW_COST) * (down + high) + high * across;
        }
        pixels
    }

    /// The pixels whose centres the brush covers.
    pub fn mask(&self, size: Size) -> Mask {
        let (width, height) = (f64::from(size.width), f64::from(size.height));
        let (radius, columns) = (self.radius_in_pixels(size), i64::from(size.width));
        let (mut mask, beyond) = (Mask::new(size), if self.wraps { 2.0 * width } else { 0.0 });
        for (index, end) in self.points.iter().enumerate() {
            let start = self.points[index.saturating_sub(1)];
            let [from, to] = [start, *end].map(|at| [at[0] * width, at[1] * height]);
            let bounds = |axis: usize, shares: [f64; 2], least: f64, most: f64| {
                let [first, last] =
                    shares.map(|share| from[axis] + share * (to[axis] - from[axis]));
                let low = (first.min(last) - radius[axis]).floor().clamp(least, most);
                let high = (first.max(last) + radius[axis]).ceil().clamp(least, most);
                low as i64..high as i64
            };
            // Measure in radii, so that the brush is a unit circle.
            let way = [(to[0] - from[0]) / radius[0], (to[1] - from[1]) / radius[1]];
            let length = (way[0] * way[0] + way[1] * way[1]).max(f64::MIN_POSITIVE);
            let fall = to[1] - from[1];
            for y in bounds(1, [0.0, 1.0], 0.0, height) {
                // Only the part of the way between these shares of it comes near this row.
                let share = |side: f64| {
                    ((y as f64 + 0.5 + side * (radius[1] + 0.5) - from[1]) / fall).clamp(0.0, 1.0)
                };
                let shares = if fall.abs() < 1.0 { [0.0, 1.0] } else { [share(-1.0), share(1.0)] };
                for x in bounds(0, shares, -beyond, width + beyond) {
                    let column = if (0..columns).contains(&x) { x } else { x.rem_euclid(columns) };
                    if mask.get(column as u32, y as u32) {
                        continue;
                    }
                    let across = (x as f64 + 0.5 - from[0]) / radius[0];
                    let down = (y as f64 + 0.5 - from[1]) / radius[1];
                    let along = ((across * way[0] + down * way[1]) / length).clamp(0.0, 1.0);
                    let (across, down) = (across - along * way[0], down - along * way[1]);
                    if across * across + down * down <= 1.0 {
                        mask.set(column as u32, y as u32, true);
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
        if !(0.0..=MAX_SWEPT_PIXELS).contains(&self.swept_pixels(size)) {
            let message = "the stroke is too long or too wide to be painted";
            return Err(codes::EDIT_GESTURE.say(message).remedy("paint several shorter strokes"));
        }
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
