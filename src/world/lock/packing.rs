//! Numbers, fields and label maps as lines of text. Pictures are cut into tiles, so that a local
//! edit changes few lines.

use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::section::{Rows, damaged};
use crate::diagnostic::Result;
use crate::raster::{Heights, Labels, Size, push_run};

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
    let (bytes, mut text) = (STANDARD_NO_PAD.decode(row).ok()?, String::new());
    let decoder = flate2::read::DeflateDecoder::new(&bytes[..]);
    decoder.take(MOST_TILE_BYTES).read_to_string(&mut text).ok()?;
    Some(text)
}

/// The left, top, right and bottom of each tile, in reading order. Right and bottom are exclusive.
fn tiles(size: Size, side: u32) -> Vec<[u32; 4]> {
    let mut tiles = Vec::new();
    for top in (0..size.height).step_by(side as usize) {
        for left in (0..size.width).step_by(side as usize) {
            tiles.push([left, top, (left + side).min(size.width), (top + side).min(size.height)]);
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
    pub fn round(self, value: f32) -> i32 {
        match self {
            Self::Even(steps) => (value * steps).round() as i32,
            Self::Root => (32.0 * value.abs().sqrt()).copysign(value).round() as i32,
            Self::Ratio => (32.0 * libm::log2f(1.0 + 16.0 * value.max(0.0))).round() as i32,
        }
    }

    fn value(self, number: i32) -> f32 {
        match self {
            Self::Even(steps) => number as f32 / steps,
            Self::Root => number as f32 * (number as f32).abs() / 1024.0,
            Self::Ratio => (libm::exp2f(number as f32 / 32.0) - 1.0) / 16.0,
        }
    }
}

/// Predicts the next cell of a tile from the cells to its left and above it.
fn expected(cells: &[i32], width: usize) -> i32 {
    let next = cells.len();
    match (next % width, next / width) {
        (0, 0) => 0,
        (_, 0) => cells[next - 1],
        (0, _) => cells[next - width],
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

    /// Stores a tile. If its numbers are unchanged it keeps its text, however that was compressed.
    fn set_tile(&mut self, kind: &str, number: u32, numbers: &[i32]) {
        let text = pack(numbers);
        if self.get(kind, number).and_then(inflate).as_ref() != Some(&text) {
            self.set(kind, number, deflate(&text));
        }
    }

    pub fn field(&self, kind: &str, scale: Scale) -> Result<Heights> {
        let size = self.size(kind)?;
        let mut values = vec![0.0; size.pixels()];
        for (number, [left, top, right, bottom]) in (1..).zip(tiles(size, FIELD_TILE)) {
            let (errors, width) = (self.tile(kind, number)?, right - left);
            if errors.len() != (width * (bottom - top)) as usize {
                return Err(damaged(kind));
            }
            let mut cells = Vec::with_capacity(errors.len());
            for (cell, error) in (0..).zip(errors) {
                let rounded = expected(&cells, width as usize).wrapping_add(error);
                values[size.index(left + cell % width, top + cell / width)] = scale.value(rounded);
                cells.push(rounded);
            }
        }
        Ok(Heights::from_fn(size, |x, y| values[size.index(x, y)]))
    }

    pub fn set_field(&mut self, kind: &str, scale: Scale, field: &Heights) {
        self.set_size(kind, field.size());
        for (number, [left, top, right, bottom]) in (1..).zip(tiles(field.size(), FIELD_TILE)) {
            let (mut cells, mut errors) = (Vec::new(), Vec::new());
            for y in top..bottom {
                for x in left..right {
                    let rounded = scale.round(field.get(x, y));
                    errors.push(rounded.wrapping_sub(expected(&cells, (right - left) as usize)));
                    cells.push(rounded);
                }
            }
            self.set_tile(kind, number, &errors);
        }
    }

    /// A label map of this size, whose labels are at most `highest`.
    pub fn labels(&self, kind: &str, size: Size, highest: u32) -> Result<Labels> {
        let mut rows = vec![Vec::new(); size.height as usize];
        for (number, [left, top, right, bottom]) in (1..).zip(tiles(size, LABEL_TILE)) {
            let (mut x, mut y) = (left, top);
            for &[length, label] in self.tile(kind, number)?.as_chunks().0 {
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

    pub fn set_labels(&mut self, kind: &str, labels: &Labels) {
        self.set_size(kind, labels.size());
        for (number, [left, top, right, bottom]) in (1..).zip(tiles(labels.size(), LABEL_TILE)) {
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
            self.set_tile(kind, number, &runs);
        }
    }
}
