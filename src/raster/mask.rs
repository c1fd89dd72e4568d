//! Pictures of one bit a pixel.

use serde::{Deserialize, Serialize};

use super::png::{self, Pixels};
use super::{Color, Heights, Labels, Piece, Size, Surface, decode, push_run};
use crate::diagnostic::Result;
use crate::geo::Point;
use crate::parallel;

const WORD: u32 = u64::BITS;

/// A set of pixels. It is a bitmap in memory, and is serialized as runs.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(from = "Labels")]
pub(crate) struct Mask {
    size: Size,
    /// Each row starts a word, the leftmost pixel is the lowest bit, and spare bits are clear.
    words: Vec<u64>,
}

impl Serialize for Mask {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_labels().serialize(serializer)
    }
}

impl From<Labels> for Mask {
    fn from(labels: Labels) -> Self {
        labels.mask(|label| label != 0)
    }
}

/// Sets the bits from `from` up to `to`.
pub(super) fn set_span(row: &mut [u64], from: u32, to: u32) {
    if from >= to {
        return;
    }
    let (first, last) = ((from / WORD) as usize, ((to - 1) / WORD) as usize);
    let (head, tail) = (u64::MAX << (from % WORD), u64::MAX >> (WORD - 1 - (to - 1) % WORD));
    if first == last {
        row[first] |= head & tail;
    } else {
        row[first] |= head;
        row[first + 1..last].fill(u64::MAX);
        row[last] |= tail;
    }
}

fn pack(bits: impl Iterator<Item = bool>, row: &mut [u64]) {
    for (x, bit) in bits.enumerate() {
        row[x / WORD as usize] |= u64::from(bit) << (x % WORD as usize);
    }
}

impl Mask {
    /// A mask with no pixel set.
    pub fn new(size: Size) -> Self {
        Self { size, words: vec![0; size.width.div_ceil(WORD) as usize * size.height as usize] }
    }

    pub(super) fn from_rows(size: Size, fill: impl Fn(u32, &mut [u64]) + Sync) -> Self {
        let mut mask = Self::new(size);
        let stride = mask.stride();
        parallel::rows(&mut mask.words, stride, |y, row| fill(y as u32, row));
        mask
    }

    /// The pixels for which `test` holds.
    pub fn from_fn(size: Size, test: impl Fn(u32, u32) -> bool + Sync) -> Self {
        Self::from_rows(size, |y, row| pack((0..size.width).map(|x| test(x, y)), row))
    }

    /// The pixels of a picture file whose mean of red, green and blue is above `level`.
    pub fn decode(bytes: &[u8], level: u8) -> Result<Self> {
        let (size, rows) = decode::rows(bytes, |pixels, channels| {
            let mut row = vec![0; (pixels.len() / channels).div_ceil(WORD as usize)];
            let colors = pixels.chunks_exact(channels).map(Color::of_pixel);
            pack(colors.map(|color| color.is_brighter(level)), &mut row);
            row
        })?;
        Ok(Self { size, words: rows.concat() })
    }

    /// Its width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    #[inline]
    fn stride(&self) -> usize {
        self.size.width.div_ceil(WORD) as usize
    }

    #[inline]
    fn row(&self, y: u32) -> &[u64] {
        &self.words[y as usize * self.stride()..][..self.stride()]
    }

    /// Whether a pixel is set.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> bool {
        self.row(y)[(x / WORD) as usize] >> (x % WORD) & 1 == 1
    }

    /// Whether the pixel that holds a point is set.
    #[inline]
    pub fn at(&self, point: Point) -> bool {
        let (x, y) = self.size.pixel(point);
        self.get(x, y)
    }

    /// Sets or clears a pixel.
    #[inline]
    pub fn set(&mut self, x: u32, y: u32, value: bool) {
        assert!(x < self.size.width, "column {x} is outside a mask of {}", self.size);
        let at = y as usize * self.stride() + (x / WORD) as usize;
        self.words[at] = self.words[at] & !(1 << (x % WORD)) | u64::from(value) << (x % WORD);
    }

    /// The number of pixels set.
    pub fn count(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// The stretches of set pixels in a row, each from its first column up to its end.
    pub fn spans(&self, y: u32) -> impl Iterator<Item = (u32, u32)> {
        let (row, width) = (self.row(y), self.size.width);
        let next = move |from: u32, flip: u64| {
            let mut at = (from / WORD) as usize;
            let mut word = (row.get(at)? ^ flip) & u64::MAX << (from % WORD);
            while word == 0 {
                at += 1;
                word = row.get(at)? ^ flip;
            }
            Some(at as u32 * WORD + word.trailing_zeros())
        };
        let mut end = 0;
        std::iter::from_fn(move || {
            let start = next(end, 0)?;
            end = next(start, u64::MAX).unwrap_or(width);
            Some((start, end))
        })
    }

    /// The middle of every set pixel.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        (0..self.size.height).flat_map(move |y| {
            self.spans(y).flat_map(|(from, to)| from..to).map(move |x| self.size.center(x, y))
        })
    }

    /// The pixels that are not set.
    #[must_use]
    pub fn invert(&self) -> Self {
        Self::from_rows(self.size, |y, row| {
            set_span(row, 0, self.size.width);
            row.iter_mut().zip(self.row(y)).for_each(|(word, bits)| *word ^= bits);
        })
    }

    fn merge(&self, other: &Self, merge: impl Fn(u64, u64) -> u64) -> Result<Self> {
        self.size.expect_same(other.size)?;
        let words = self.words.iter().zip(&other.words).map(|(&a, &b)| merge(a, b)).collect();
        Ok(Self { size: self.size, words })
    }

    /// The pixels set in either.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.merge(other, |a, b| a | b)
    }

    /// The pixels set in both.
    pub fn intersect(&self, other: &Self) -> Result<Self> {
        self.merge(other, |a, b| a & b)
    }

    /// The pixels set here and not in `other`.
    pub fn subtract(&self, other: &Self) -> Result<Self> {
        self.merge(other, |a, b| a & !b)
    }

    /// The mask at another size: each pixel takes the value under its middle.
    #[must_use]
    pub fn resize(&self, size: Size) -> Self {
        if size == self.size { self.clone() } else { self.to_labels().resize(size).into() }
    }

    /// How much of each pixel of a picture of `size` the mask covers, from 0 to 255.
    pub(crate) fn coverage(&self, size: Size) -> Vec<u8> {
        let samples = self.size.height.div_ceil(size.height).min(4);
        let scale = size.width as f32 / self.size.width as f32;
        let mut cover = vec![0; size.pixels()];
        parallel::rows(&mut cover, size.width as usize, |y, row| {
            // The change in coverage from each pixel to the next.
            let mut steps = vec![0.0; row.len() + 2];
            for sample in 0..samples {
                let down = (y as f64 + (f64::from(sample) + 0.5) / f64::from(samples))
                    / f64::from(size.height);
                for (from, to) in self.spans(self.size.pixel(Point::new(0.0, down)).1) {
                    for (edge, sign) in [(from, 1.0), (to, -1.0)] {
                        let at = edge as f32 * scale;
                        let past = at - (at as usize) as f32;
                        steps[at as usize] += sign * (1.0 - past);
                        steps[at as usize + 1] += sign * past;
                    }
                }
            }
            let mut sum = 0.0;
            for (pixel, step) in row.iter_mut().zip(steps) {
                sum += step;
                *pixel = (sum * 255.0 / samples as f32 + 0.5) as u8;
            }
        });
        cover
    }

    /// Adds every pixel within `radius` pixels of a set one.
    #[must_use]
    pub fn grow(&self, radius: f64, surface: Surface) -> Self {
        let Size { width, height } = self.size;
        let reach = (radius as u32).min(height);
        let runs = self.to_labels();
        Self::from_rows(self.size, |y, row| {
            for source in y.saturating_sub(reach)..(y + reach + 1).min(height) {
                let rise = f64::from(source.abs_diff(y));
                let side = ((radius * radius - rise * rise).sqrt() as u32).min(width);
                for (from, to, _) in runs.spans(source).filter(|span| span.2 != 0) {
                    set_span(row, from.saturating_sub(side), (to + side).min(width));
                    if surface.wraps() {
                        set_span(row, from + width - side, width);
                        set_span(row, 0, (to + side).saturating_sub(width));
                    }
                }
            }
        })
    }

    /// Clears every pixel within `radius` pixels of a clear one.
    #[must_use]
    pub fn shrink(&self, radius: f64, surface: Surface) -> Self {
        self.invert().grow(radius, surface).invert()
    }

    /// The distance from each pixel to the nearest set one; infinite when none is set.
    pub fn distance(&self, surface: Surface) -> Heights {
        self.to_labels().distance(surface)
    }

    /// Label 1 where the mask is set, and 0 elsewhere.
    pub fn to_labels(&self) -> Labels {
        Labels::from_rows(self.size, |y, runs| {
            for (from, to) in self.spans(y) {
                push_run(runs, from, 0);
                push_run(runs, to, 1);
            }
        })
    }

    /// Numbers the separate areas of set pixels, as [`Labels::pieces`] does.
    pub fn pieces(&self, surface: Surface) -> (Labels, Vec<Piece>) {
        self.to_labels().pieces(surface)
    }

    /// Clears the separate areas that are smaller than `min_area`.
    #[must_use]
    pub fn without_specks(&self, min_area: f64, surface: Surface) -> Self {
        let (numbers, pieces) = self.pieces(surface);
        numbers.mask(|number| number != 0 && pieces[number as usize - 1].area >= min_area)
    }

    /// An 8-bit grey PNG file, white where the mask is set.
    pub fn to_png(&self) -> Vec<u8> {
        png::encode(self.size, Pixels::Grey, |y, row| {
            row.fill(0);
            self.spans(y).for_each(|(from, to)| row[from as usize..to as usize].fill(255));
        })
    }
}
