//! Colour pictures.

use std::collections::BTreeMap;

use image::codecs::{jpeg::JpegEncoder, webp::WebPEncoder};
use image::{ExtendedColorType, ImageEncoder};
use serde::{Deserialize, Serialize};

use super::bmp::Bmp;
use super::png::{self, Pixels};
use super::resample::resample;
use super::{Color, Labels, Mask, Size, decode};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::IntoMap;
use crate::parallel;

/// A grey, RGB or RGBA picture with a byte a channel.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Image {
    size: Size,
    channels: u8,
    #[serde(with = "serde_bytes")]
    data: Vec<u8>,
}

impl Image {
    /// A picture of one colour.
    pub fn new(size: Size, color: Color) -> Self {
        let channels = if color.0[3] == 255 { 3 } else { 4 };
        Self { size, channels, data: color.0[..channels.into()].repeat(size.pixels()) }
    }

    /// An opaque picture with the colour that `color` gives each pixel.
    pub fn from_fn(size: Size, color: impl Fn(u32, u32) -> Color + Sync) -> Self {
        let mut data = vec![0; size.pixels() * 3];
        parallel::rows(&mut data, size.width as usize * 3, |y, row| {
            for (x, pixel) in row.as_chunks_mut::<3>().0.iter_mut().enumerate() {
                let [red, green, blue, _] = color(x as u32, y as u32).0;
                *pixel = [red, green, blue];
            }
        });
        Self { size, channels: 3, data }
    }

    /// A picture from rows of 1 (grey), 3 (RGB) or 4 (RGBA) bytes a pixel.
    pub fn from_raw(size: Size, channels: u8, data: Vec<u8>) -> Result<Self> {
        if matches!(channels, 1 | 3 | 4) && data.len() == size.pixels() * usize::from(channels) {
            return Ok(Self { size, channels, data });
        }
        Err(Diagnostic::error(
            "PICTURE_SIZE",
            format!("{} bytes are not {size} pixels of {channels} channels", data.len()),
        ))
    }

    /// Reads a PNG, BMP, JPEG or WebP file.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let (size, picture) = decode::whole(bytes)?;
        let (channels, data) = match (picture.color().has_color(), picture.color().has_alpha()) {
            (_, true) => (4, picture.into_rgba8().into_raw()),
            (true, false) => (3, picture.into_rgb8().into_raw()),
            (false, false) => (1, picture.into_luma8().into_raw()),
        };
        Ok(Self { size, channels, data })
    }

    /// Its width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    pub(crate) fn channels(&self) -> usize {
        self.channels.into()
    }

    #[inline]
    pub(crate) fn row(&self, y: u32) -> &[u8] {
        let stride = self.size.width as usize * self.channels();
        &self.data[y as usize * stride..][..stride]
    }

    /// The colour of a pixel.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> Color {
        Color::of_pixel(&self.data[self.size.index(x, y) * self.channels()..][..self.channels()])
    }

    fn pixels(&self) -> impl Iterator<Item = Color> {
        self.data.chunks_exact(self.channels()).map(Color::of_pixel)
    }

    /// Three bytes a pixel, opacity dropped.
    pub fn to_rgb(&self) -> Vec<u8> {
        if self.channels == 3 {
            return self.data.clone();
        }
        Self::from_fn(self.size, |x, y| self.get(x, y)).data
    }

    /// The picture at another size, with colours blended.
    #[must_use]
    pub fn resize(&self, size: Size) -> Self {
        if size == self.size {
            return self.clone();
        }
        let (sizes, round) = ((self.size, size), |value: f32| (value + 0.5) as u8);
        let data = match self.channels {
            1 => resample::<u8, 1>(&self.data, sizes, round),
            3 => resample::<u8, 3>(&self.data, sizes, round),
            _ => resample::<u8, 4>(&self.data, sizes, round),
        };
        Self { size, channels: self.channels, data }
    }

    /// The picture at another size, with no new colours.
    #[must_use]
    pub fn resize_nearest(&self, size: Size) -> Self {
        self.rearranged(size, |x, y| self.size.pixel(size.center(x, y)))
    }

    /// The part with its top left at `x`, `y`.
    pub fn crop(&self, x: u32, y: u32, size: Size) -> Result<Self> {
        size.expect_inside(x, y, self.size)?;
        Ok(self.rearranged(size, |column, row| (x + column, y + row)))
    }

    fn rearranged(&self, size: Size, source: impl Fn(u32, u32) -> (u32, u32) + Sync) -> Self {
        let channels = self.channels();
        let mut data = vec![0; size.pixels() * channels];
        parallel::rows(&mut data, size.width as usize * channels, |y, row| {
            for (x, pixel) in row.chunks_exact_mut(channels).enumerate() {
                let (x, y) = source(x as u32, y as u32);
                pixel.copy_from_slice(&self.row(y)[x as usize * channels..][..channels]);
            }
        });
        Self { size, channels: self.channels, data }
    }

    /// An opaque picture with `top` laid over this one where `mask` is set, or everywhere. A larger
    /// mask gives smooth edges.
    pub fn blend(&self, top: &Self, mask: Option<&Mask>, opacity: f32) -> Result<Self> {
        self.size.expect_same(top.size)?;
        Ok(self.overlaid(|x, y| top.get(x, y), mask, opacity))
    }

    /// An opaque picture with `color` laid over this one where `mask` is set.
    #[must_use]
    pub fn paint(&self, mask: &Mask, color: Color) -> Self {
        self.overlaid(|_, _| color, Some(mask), 1.0)
    }

    fn overlaid(
        &self,
        top: impl Fn(u32, u32) -> Color + Sync,
        mask: Option<&Mask>,
        opacity: f32,
    ) -> Self {
        let cover = mask.map(|mask| mask.coverage(self.size));
        Self::from_fn(self.size, |x, y| {
            let cover = cover.as_ref().map_or(255, |cover| cover[self.size.index(x, y)]);
            if cover == 0 {
                return self.get(x, y);
            }
            let top = top(x, y);
            let share = opacity * f32::from(cover) * f32::from(top.0[3]) / (255.0 * 255.0);
            self.get(x, y).mix(top, share)
        })
    }

    /// An opaque picture with its middle tones lifted (`gamma` above 1) or lowered.
    #[must_use]
    pub fn brighten(&self, gamma: f32) -> Self {
        let curve: [u8; 256] = std::array::from_fn(|level| {
            (libm::powf(level as f32 / 255.0, 1.0 / gamma) * 255.0 + 0.5) as u8
        });
        Self::from_fn(self.size, |x, y| Color(self.get(x, y).0.map(|v| curve[usize::from(v)])))
    }

    /// Every colour with its number of pixels, in the order of the colours.
    pub fn colors(&self) -> Vec<(Color, u64)> {
        let mut counts = BTreeMap::new();
        let mut pixels = self.pixels().peekable();
        while let Some(color) = pixels.next() {
            let repeats = std::iter::from_fn(|| pixels.next_if_eq(&color)).count();
            *counts.entry(color).or_insert(0) += 1 + repeats as u64;
        }
        counts.into_iter().collect()
    }

    /// The pixels whose mean of red, green and blue is above `level`. Transparent is black.
    pub fn threshold(&self, level: u8) -> Mask {
        Mask::from_fn(self.size, |x, y| self.get(x, y).is_brighter(level))
    }

    /// The pixels within `tolerance` of a colour in every channel.
    pub fn select(&self, color: Color, tolerance: u8) -> Mask {
        Mask::from_fn(self.size, |x, y| self.get(x, y).difference(color) <= tolerance)
    }

    /// Numbers each pixel by the nearest of `colors`, from 1; a transparent pixel is 0. A pixel
    /// farther than `tolerance` from all of them is an error.
    pub fn to_labels(&self, colors: &[Color], tolerance: u8) -> Result<Labels> {
        let exact: BTreeMap<Color, u32> =
            colors.iter().enumerate().rev().map(|(at, &color)| (color, at as u32 + 1)).into_map();
        let nearest = |color: Color| {
            (1..).zip(colors).map(|(label, known)| (known.difference(color), label)).min()
        };
        let label = |color: Color| match exact.get(&color) {
            Some(&label) => Some(label),
            None if color.0[3] == 0 => Some(0),
            None => nearest(color).filter(|best| best.0 <= tolerance).map(|best| best.1),
        };
        const STRAY: u32 = u32::MAX;
        let labels = Labels::from_rows(self.size, |y, runs| {
            let mut last = None;
            for x in 0..self.size.width {
                let color = self.get(x, y);
                let known = last.filter(|&(seen, _)| seen == color);
                let found = known.unwrap_or_else(|| (color, label(color).unwrap_or(STRAY)));
                last = Some(found);
                super::push_run(runs, x + 1, found.1);
            }
        });
        let strays = || labels.all_spans().filter(|span| span.3 == STRAY);
        let first = strays().next();
        let Some((y, x, ..)) = first else { return Ok(labels) };
        let count: u64 = strays().map(|(_, from, to, _)| u64::from(to - from)).sum();
        let color = self.get(x, y);
        let near = nearest(color).map_or_else(String::new, |(_, label)| {
            format!("; the nearest is {}", colors[label as usize - 1])
        });
        Err(Diagnostic::error(
            "PICTURE_COLOR",
            format!("{color} is not one of the expected colours{near} (stray pixels: {count})"),
        )
        .at_pixel(x, y)
        .remedy(
            "paint with a hard brush in the exact colours and save as PNG, or allow a tolerance",
        ))
    }

    /// A PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let pixels = match self.channels {
            1 => Pixels::Grey,
            3 => Pixels::Rgb,
            _ => Pixels::Rgba,
        };
        png::encode(self.size, pixels, |y, row| row.copy_from_slice(self.row(y)))
    }

    /// Converts a picture file to PNG, with the pixels of each mask replaced by a colour. The other
    /// pixels keep their opacity and bit depth.
    pub fn repaint_file(bytes: &[u8], fills: &[(Mask, Color)]) -> Result<Vec<u8>> {
        let (size, mut picture) = decode::whole(bytes)?;
        for (mask, color) in fills {
            for y in 0..size.height {
                for x in mask.spans(y).flat_map(|(from, to)| from..to) {
                    image::GenericImage::put_pixel(&mut picture, x, y, image::Rgba(color.0));
                }
            }
        }
        let mut file = Vec::new();
        picture.write_with_encoder(image::codecs::png::PngEncoder::new(&mut file)).map_err(
            |why| {
                Diagnostic::error(
                    "PICTURE_SIZE",
                    format!("cannot save {size} pixels as PNG: {why}"),
                )
                .remedy("save the edits as an .svg file")
            },
        )?;
        Ok(file)
    }

    /// A 24-bit BMP file.
    pub fn to_bmp(&self) -> Result<Vec<u8>> {
        let mut bitmap = Bmp::new(self.size, None);
        bitmap.fill_rows(&|y, row| self.copy_bgr(y, row));
        Ok(bitmap.into_bytes())
    }

    /// Copies a row as a 24-bit BMP file has it.
    pub(crate) fn copy_bgr(&self, y: u32, row: &mut [u8]) {
        let sources = self.row(y).chunks_exact(self.channels());
        for (pixel, source) in row.as_chunks_mut::<3>().0.iter_mut().zip(sources) {
            let [red, green, blue, _] = Color::of_pixel(source).0;
            *pixel = [blue, green, red];
        }
    }

    /// A JPEG file of a quality from 1 to 100.
    pub fn to_jpeg(&self, quality: u8) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        self.write_rgb("JPEG", JpegEncoder::new_with_quality(&mut file, quality))?;
        Ok(file)
    }

    /// An opaque, lossless WebP file.
    pub fn to_webp(&self) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        self.write_rgb("WebP", WebPEncoder::new_lossless(&mut file))?;
        Ok(file)
    }

    fn write_rgb(&self, format: &str, encoder: impl ImageEncoder) -> Result<()> {
        let Size { width, height } = self.size;
        encoder.write_image(&self.to_rgb(), width, height, ExtendedColorType::Rgb8).map_err(|why| {
            let message = format!("cannot save {} pixels as {format}: {why}", self.size);
            Diagnostic::error("PICTURE_SIZE", message).remedy("save it as PNG")
        })
    }
}
