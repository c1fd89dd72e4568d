//! Pictures of one measurement a pixel: heights, and also distances and slopes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::png::{self, Pixels};
use super::resample::resample;
use super::{Color, Fit, Image, Labels, Mask, Sidecars, Size, Surface, decode, geotiff};
use crate::diagnostic::Result;
use crate::geo::Point;
use crate::parallel;

/// A number for each pixel; for heights, metres above the sea.
#[derive(Clone, Debug)]
pub(crate) struct Heights {
    size: Size,
    values: Vec<f32>,
    /// The smaller field and the land that [`Self::fitted`] made it from. They are stored in its place.
    origin: Option<Arc<(Heights, Mask)>>,
}

impl PartialEq for Heights {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.values == other.values
    }
}

/// Values as rows of bytes, which are far quicker to store than single numbers.
struct Rows<'a>(&'a Heights);

impl Serialize for Rows<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.0.size.height).map(|y| {
            let bytes: Vec<_> = self.0.row(y).iter().map(|value| value.to_le_bytes()).collect();
            serde_bytes::ByteBuf::from(bytes.into_flattened())
        }))
    }
}

impl Serialize for Heights {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (field, land) = match self.origin.as_deref() {
            Some((field, land)) => (field, Some(land)),
            None => (self, None),
        };
        (field.size, Rows(field), land).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Heights {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (size, rows, land) = <(Size, Vec<&'de [u8]>, Option<Mask>)>::deserialize(deserializer)?;
        let is_whole = |row: &&[u8]| row.len() == size.width as usize * 4;
        if size.width == 0 || rows.len() != size.height as usize || !rows.iter().all(is_whole) {
            return Err(serde::de::Error::custom("the rows do not fill the field"));
        }
        let field = Self::from_rows(size, &|y, row| {
            for (value, &bytes) in row.iter_mut().zip(rows[y as usize].as_chunks::<4>().0) {
                *value = f32::from_le_bytes(bytes);
            }
        });
        Ok(land.map(|land| field.fitted(land)).unwrap_or(field))
    }
}

/// The two columns or rows round a place, and the share of the way to the second.
#[derive(Clone, Copy)]
struct Between(u32, u32, f32);

impl Between {
    #[inline]
    fn new(share: f64, count: u32) -> Self {
        let at = (share * f64::from(count) - 0.5).clamp(0.0, f64::from(count - 1));
        Self(at as u32, (at as u32 + 1).min(count - 1), (at - f64::from(at as u32)) as f32)
    }
}

/// How a recipe wants a file of heights read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Units {
    /// Overrides the file's scale: the value of one step of a sample.
    pub scale: Option<f32>,
    /// Overrides the file's offset: the value of a sample of 0.
    pub offset: Option<f32>,
    pub fit: Fit,
}

impl Heights {
    /// Builds a field by calling `value` for each pixel.
    pub fn from_fn(size: Size, value: impl Fn(u32, u32) -> f32 + Sync) -> Self {
        Self::from_rows(size, &|y, row| {
            row.iter_mut().enumerate().for_each(|(x, slot)| *slot = value(x as u32, y));
        })
    }

    /// Builds a field by calling `fill` with each row of zeros and its number.
    pub(crate) fn from_rows(size: Size, fill: &(dyn Fn(u32, &mut [f32]) + Sync)) -> Self {
        let mut field = Self::from_values(size, vec![0.0; size.pixels()]);
        field.change_rows(fill);
        field
    }

    /// A field from its values, in reading order.
    pub(crate) fn from_values(size: Size, values: Vec<f32>) -> Self {
        assert_eq!(values.len(), size.pixels());
        Self { size, values, origin: None }
    }

    /// All values, in reading order.
    pub(crate) fn values(&self) -> &[f32] {
        &self.values
    }

    /// Reads a TIFF file or a grey picture. Each value is `sample * scale + offset`, where a sample
    /// runs to 255 in an 8-bit picture and to 65535 in a 16-bit one.
    pub fn decode(bytes: &[u8], units: &Units, sidecars: &Sidecars) -> Result<Self> {
        if Self::is_tiff(bytes) {
            let (size, mut values) = geotiff::decode(bytes, units, sidecars)?;
            values.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
            return Ok(Self::from_values(size, values));
        }
        let (scale, offset) = (units.scale.unwrap_or(1.0), units.offset.unwrap_or(0.0));
        let convert = |grey: u16, alpha: u16| {
            if alpha == 0 { offset } else { f32::from(grey) * scale + offset }
        };
        let (size, picture) = decode::whole(bytes)?;
        let values = if picture.color().bytes_per_pixel() > picture.color().channel_count() {
            picture.into_luma_alpha16().pixels().map(|pixel| convert(pixel[0], pixel[1])).collect()
        } else {
            picture
                .into_luma_alpha8()
                .pixels()
                .map(|pixel| convert(pixel[0].into(), pixel[1].into()))
                .collect()
        };
        Ok(Self::from_values(size, values))
    }

    /// Whether a file is a TIFF, and so may have [`Sidecars`].
    pub fn is_tiff(bytes: &[u8]) -> bool {
        matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
    }

    /// Its width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub(crate) fn row(&self, y: u32) -> &[f32] {
        &self.values[self.size.index(0, y)..][..self.size.width as usize]
    }

    /// The value of a pixel.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> f32 {
        self.values[self.size.index(x, y)]
    }

    /// The value at a point, blended from the four nearest pixels.
    #[inline]
    pub fn sample(&self, point: Point) -> f32 {
        self.blend(Between::new(point.x, self.size.width), Between::new(point.y, self.size.height))
    }

    /// Returns a function that gives the samples at the middles of a picture's pixels. It is several
    /// times quicker than [`Self::sample`].
    pub(crate) fn sampler(&self, picture: Size) -> impl Fn(u32, u32) -> f32 + Sync {
        let column = |x| Between::new(picture.center(x, 0).x, self.size.width);
        let row = |y| Between::new(picture.center(0, y).y, self.size.height);
        let columns = Vec::from_iter((0..picture.width).map(column));
        let rows = Vec::from_iter((0..picture.height).map(row));
        move |x, y| self.blend(columns[x as usize], rows[y as usize])
    }

    #[inline]
    fn blend(
        &self,
        Between(left, right, across): Between,
        Between(top, bottom, down): Between,
    ) -> f32 {
        let mix = |a: f32, b: f32, share: f32| if a == b { a } else { a + (b - a) * share };
        let along = |y| mix(self.get(left, y), self.get(right, y), across);
        mix(along(top), along(bottom), down)
    }

    /// The lowest and the highest value.
    pub fn range(&self) -> (f32, f32) {
        let widen = |(low, high): (f32, f32), &value: &f32| (low.min(value), high.max(value));
        self.values.iter().fold((f32::INFINITY, f32::NEG_INFINITY), widen)
    }

    /// Applies `change` to each value.
    #[must_use]
    pub fn map(&self, change: impl Fn(f32) -> f32 + Sync) -> Self {
        Self::from_rows(self.size, &|y, row| {
            row.iter_mut().zip(self.row(y)).for_each(|(new, &old)| *new = change(old));
        })
    }

    /// Calls `change` with each row and its number, on all cores.
    pub(crate) fn change_rows(&mut self, change: &(dyn Fn(u32, &mut [f32]) + Sync)) {
        self.origin = None;
        parallel::rows(&mut self.values, self.size.width as usize, |y, row| change(y as u32, row));
    }

    /// The field at another size, with values blended.
    #[must_use]
    pub fn resize(&self, size: Size) -> Self {
        if size == self.size {
            return self.clone();
        }
        Self::from_values(size, resample::<f32, 1>(&self.values, (self.size, size), |value| value))
    }

    /// The part with its top left at `x`, `y`.
    pub fn crop(&self, x: u32, y: u32, size: Size) -> Result<Self> {
        size.expect_inside(x, y, self.size)?;
        Ok(Self::from_fn(size, |column, row| self.get(x + column, y + row)))
    }

    /// The field at the size of a mask of land, and clamped to it.
    pub(crate) fn fitted(&self, land: Mask) -> Self {
        let fitted = self.resize(land.size()).clamp_to(&land);
        let is_smaller = self.size.pixels() * 2 <= land.size().pixels();
        Self { origin: is_smaller.then(|| Arc::new((self.clone(), land))), ..fitted }
    }

    /// Raises land to at least 1 and lowers the rest to at most −1. The mask may be of any size.
    #[must_use]
    pub fn clamp_to(mut self, land: &Mask) -> Self {
        let (land, width) = (land.resize(self.size), self.size.width);
        self.change_rows(&|y, row| {
            let mut done = 0;
            for (from, to) in land.spans(y).chain([(width, width)]) {
                let (from, to) = (from as usize, to as usize);
                row[done..from].iter_mut().for_each(|value| *value = value.min(-1.0));
                row[from..to].iter_mut().for_each(|value| *value = value.max(1.0));
                done = to;
            }
        });
        self
    }

    /// The pixels whose value is above `level`.
    pub fn above(&self, level: f32) -> Mask {
        Mask::from_fn(self.size, |x, y| self.get(x, y) > level)
    }

    /// Labels each pixel with the number of `levels` that its value is above.
    pub fn bands(&self, levels: &[f32]) -> Labels {
        Labels::from_fn(self.size, |x, y| {
            levels.iter().filter(|&&level| self.get(x, y) > level).count() as u32
        })
    }

    /// How much the value rises from one pixel to the next, eastwards and southwards.
    #[inline]
    pub(crate) fn gradient(&self, x: u32, y: u32, surface: Surface) -> (f32, f32) {
        let (column, row) = (i64::from(x), i64::from(y));
        let beside = |step| self.get(self.size.column(column + step, surface), y);
        let over = |step| self.get(x, self.size.row(row + step));
        ((beside(1) - beside(-1)) / 2.0, (over(1) - over(-1)) / 2.0)
    }

    /// A normal map: red leans east, green north, and blue is up. `strength` is the tangent of the
    /// tilt for a rise of 1 from one pixel to the next.
    pub(crate) fn normals(&self, strength: f32, surface: Surface) -> Image {
        Image::from_fn(self.size, |x, y| {
            let (east, south) = self.gradient(x, y, surface);
            if east == 0.0 && south == 0.0 {
                return Color::rgb(128, 128, 255);
            }
            let direction = [-east * strength, south * strength, 1.0];
            let length = direction.iter().map(|part| part * part).sum::<f32>().sqrt();
            let [red, green, blue] = direction.map(|part| (128.0 + 127.5 * part / length) as u8);
            Color::rgb(red, green, blue)
        })
    }

    /// The steepest slope at each pixel, as the rise per kilometre on a globe and per pixel
    /// otherwise.
    #[must_use]
    pub fn slope(&self, surface: Surface) -> Self {
        let span = |from: (u32, u32), to: (u32, u32)| match surface {
            Surface::Globe => {
                self.size.center(from.0, from.1).km_to(self.size.center(to.0, to.1)) as f32
            }
            _ => 1.0,
        };
        let widths: Vec<f32> = (0..self.size.height).map(|y| span((0, y), (1, y))).collect();
        let height = span((0, 0), (0, 1));
        Self::from_fn(self.size, |x, y| {
            let (east, south) = self.gradient(x, y, surface);
            let (east, south) = (east / widths[y as usize].max(f32::EPSILON), south / height);
            (east * east + south * south).sqrt()
        })
    }

    /// Colours the field with a gradient. `stops` pairs values, in ascending order, with colours.
    pub fn colorize(&self, stops: &[(f32, Color)]) -> Image {
        Image::from_fn(self.size, |x, y| Color::on_scale(stops, self.get(x, y)))
    }

    /// A 16-bit grey PNG file in which `low` is black and `high` is white.
    pub fn to_png(&self, low: f32, high: f32) -> Vec<u8> {
        let scale = f32::from(u16::MAX) / (high - low);
        png::encode(self.size, Pixels::Grey16, |y, row| {
            for (x, pixel) in (0..).zip(row.as_chunks_mut::<2>().0) {
                *pixel = (((self.get(x, y) - low) * scale + 0.5) as u16).to_be_bytes();
            }
        })
    }
}
