//! Numbers, fields and label maps as lines of text. Pictures are cut into tiles, so that a local
//! edit changes few lines.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::section::{Rows, damaged};
use crate::diagnostic::Result;
use crate::parallel;
use crate::raster::{Heights, Labels, Size, Window, push_run};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const FIELD_TILE: u32 = 32;
const LABEL_TILE: u32 = 128;
/// An upper limit on the size of a decompressed tile.
const MOST_TILE_BYTES: u64 = 1 << 20;

/// Writes each number as digits of five bits, the lowest first. The sixth bit says that another
/// digit follows.
pub(super) fn pack(numbers: &[i32]) -> String {
    let mut text = String::with_capacity(numbers.len());
    for &number in numbers {
        let mut bits = (number << 1 ^ number >> 31) as u32;
        while bits >= 32 {
            text.push(DIGITS[(bits % 32 + 32) as usize].into());
            bits /= 32;
        }
        text.push(DIGITS[bits as usize].into());
    }
    text
}

pub(super) fn unpack(text: &str) -> Option<Vec<i32>> {
    let (mut numbers, mut bits, mut shift) = (Vec::with_capacity(text.len()), 0u32, 0);
    for &letter in text.as_bytes() {
        let digit = u32::from(match letter {
            b'A'..=b'Z' => letter - b'A',
            b'a'..=b'z' => letter - b'a' + 26,
            b'0'..=b'9' => letter - b'0' + 52,
            b'+' => 62,
            b'/' => 63,
            _ => return None,
        });
        bits |= (digit % 32).checked_shl(shift)?;
        shift += 5;
        if digit < 32 {
            numbers.push((bits >> 1) as i32 ^ -((bits & 1) as i32));
            (bits, shift) = (0, 0);
        }
    }
    Some(numbers)
}

fn deflate(text: &str) -> String {
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::new(6));
    let bytes = encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish());
    STANDARD_NO_PAD.encode(bytes.expect("memory can be written"))
}

fn inflate(row: &str) -> Option<String> {
    let (bytes, mut text) = (STANDARD_NO_PAD.decode(row).ok()?, String::with_capacity(4096));
    let decoder = flate2::bufread::DeflateDecoder::new(&bytes[..]);
    decoder.take(MOST_TILE_BYTES).read_to_string(&mut text).ok()?;
    Some(text)
}

/// Each tile with its number, in reading order.
fn tiles(size: Size, side: u32) -> Vec<(u32, Window)> {
    let mut tiles = Vec::new();
    for top in (0..size.height).step_by(side as usize) {
        for left in (0..size.width).step_by(side as usize) {
            let (right, bottom) = ((left + side).min(size.width), (top + side).min(size.height));
            tiles.push((tiles.len() as u32 + 1, Window { left, top, right, bottom }));
        }
    }
    tiles
}

/// How the values of a field are rounded to whole numbers.
#[derive(Clone, Copy)]
pub(super) enum Scale {
    /// This many steps per unit.
    Even(f32),
    /// Steps that grow with the square root of the value: a quarter at 16, and 2 at 1000.
    Root,
    /// Steps of about two percent, for a value that is never negative.
    Ratio,
}

impl Scale {
    #[inline]
    pub fn round(self, value: f32) -> i32 {
        match self {
            Self::Even(steps) => (value * steps).round() as i32,
            Self::Root => (32.0 * value.abs().sqrt()).copysign(value).round() as i32,
            Self::Ratio => (32.0 * libm::log2f(1.0 + 16.0 * value.max(0.0))).round() as i32,
        }
    }

    #[inline]
    pub fn value(self, number: i32) -> f32 {
        match self {
            Self::Even(steps) => number as f32 / steps,
            Self::Root => number as f32 * (number as f32).abs() / 1024.0,
            Self::Ratio => (libm::exp2f(number as f32 / 32.0) - 1.0) / 16.0,
        }
    }
}

/// Predicts the next cell of a tile from the cells to its left and above it.
#[inline]
fn expected(cells: &[i32], column: usize, width: usize) -> i32 {
    let next = cells.len();
    match (column, next < width) {
        (0, true) => 0,
        (_, true) => cells[next - 1],
        (0, false) => cells[next - width],
        _ => {
            cells[next - 1].wrapping_add(cells[next - width]).wrapping_sub(cells[next - width - 1])
        }
    }
}

impl Rows {
    /// The size of a picture or a grid, which is stored in its row 0.
    pub fn size(&self, kind: &str) -> Result<Size> {
        let sides = self.get(kind, 0).and_then(|row| row.split_once('x'));
        let size =
            sides.and_then(|sides| Size::new(sides.0.parse().ok()?, sides.1.parse().ok()?).ok());
        size.ok_or_else(|| damaged(kind))
    }

    pub fn set_size(&mut self, kind: &str, size: Size) {
        if self.size(kind).ok() != Some(size) {
            self.clear(kind);
            self.set(kind, 0, format!("{}x{}", size.width, size.height));
        }
    }

    fn tile(&self, kind: &str, number: u32) -> Result<Vec<i32>> {
        self.get(kind, number).and_then(|row| unpack(&inflate(row)?)).ok_or_else(|| damaged(kind))
    }

    /// Stores some tiles. One whose numbers are unchanged keeps its text, however that was compressed.
    fn set_tiles(
        &mut self,
        kind: &str,
        tiles: &[(u32, Window)],
        numbers: &(dyn Fn(Window) -> Vec<i32> + Sync),
    ) {
        let rows = parallel::map(tiles, |&(number, tile)| {
            let text = pack(&numbers(tile));
            (self.get(kind, number).and_then(inflate).as_ref() != Some(&text))
                .then(|| deflate(&text))
        });
        for (&(number, _), row) in tiles.iter().zip(rows) {
            if let Some(row) = row {
                self.set(kind, number, row);
            }
        }
    }

    pub fn field(&self, kind: &str, scale: Scale) -> Result<Heights> {
        let size = self.size(kind)?;
        let read = parallel::map(&tiles(size, FIELD_TILE), |&(number, tile)| {
            let (errors, width) = (self.tile(kind, number)?, tile.size().width as usize);
            if errors.len() != tile.size().pixels() {
                return Err(damaged(kind));
            }
            let mut cells = Vec::with_capacity(errors.len());
            for row in errors.chunks(width) {
                for (column, &error) in row.iter().enumerate() {
                    cells.push(expected(&cells, column, width).wrapping_add(error));
                }
            }
            Ok(cells)
        });
        let read = read.into_iter().collect::<Result<Vec<Vec<i32>>>>()?;
        let across = size.width.div_ceil(FIELD_TILE);
        Ok(Heights::from_rows(size, &|y, row| {
            let tiles = &read[(y / FIELD_TILE * across) as usize..];
            for (part, cells) in row.chunks_mut(FIELD_TILE as usize).zip(tiles) {
                let cells = &cells[(y % FIELD_TILE) as usize * part.len()..];
                part.iter_mut().zip(cells).for_each(|(value, &cell)| *value = scale.value(cell));
            }
        }))
    }

    pub fn set_field(&mut self, kind: &str, scale: Scale, field: &Heights) {
        self.set_size(kind, field.size());
        self.set_field_within(kind, scale, field, Window::whole(field.size()));
    }

    /// Stores a field that differs from the stored one only in a window.
    pub fn set_field_within(&mut self, kind: &str, scale: Scale, field: &Heights, window: Window) {
        let mut tiles = tiles(field.size(), FIELD_TILE);
        tiles.retain(|tile| tile.1.overlaps(window));
        self.set_tiles(kind, &tiles, &|tile| {
            let (mut cells, mut errors, width) =
                (Vec::new(), Vec::new(), tile.size().width as usize);
            for y in tile.top..tile.bottom {
                for (column, &value) in
                    field.row(y)[tile.left as usize..][..width].iter().enumerate()
                {
                    let rounded = scale.round(value);
                    errors.push(rounded.wrapping_sub(expected(&cells, column, width)));
                    cells.push(rounded);
                }
            }
            errors
        });
    }

    /// A label map of this size, whose labels are at most `highest`.
    pub fn labels(&self, kind: &str, size: Size, highest: u32) -> Result<Labels> {
        let mut rows = vec![Vec::new(); size.height as usize];
        let tiles = tiles(size, LABEL_TILE);
        let read = parallel::map(&tiles, |&(number, _)| self.tile(kind, number));
        for (&(_, Window { left, top, right, bottom }), numbers) in tiles.iter().zip(read) {
            let (mut x, mut y) = (left, top);
            for &[length, label] in numbers?.as_chunks().0 {
                if y == bottom || length as u32 > right - x || label as u32 > highest {
                    return Err(damaged(kind));
                }
                x += length as u32;
                push_run(&mut rows[y as usize], x, label as u32);
                if x == right {
                    (x, y) = (left, y + 1);
                }
            }
            if y != bottom {
                return Err(damaged(kind));
            }
        }
        Ok(Labels::from_rows(size, |y, runs| runs.extend(&rows[y as usize])))
    }

    /// Stores a label map. It is quicker if the one that is `stored` now is given.
    pub fn set_labels(&mut self, kind: &str, labels: &Labels, stored: Option<&Labels>) {
        let stored = stored.filter(|_| self.size(kind).ok() == Some(labels.size()));
        self.set_size(kind, labels.size());
        let mut tiles = tiles(labels.size(), LABEL_TILE);
        let differs = |old: &Labels, y: u32| old.row(y) != labels.row(y);
        tiles.retain(|(_, tile)| {
            stored.is_none_or(|old| (tile.top..tile.bottom).any(|y| differs(old, y)))
        });
        self.set_tiles(kind, &tiles, &|Window { left, top, right, bottom }| {
            let mut runs = Vec::new();
            for y in top..bottom {
                let (row, mut x) = (labels.row(y), left);
                let mut next = row.partition_point(|run| run.end <= left);
                while x < right {
                    let end = row[next].end.min(right);
                    runs.extend([(end - x) as i32, row[next].label as i32]);
                    (x, next) = (end, next + 1);
                }
            }
            runs
        });
    }
}
