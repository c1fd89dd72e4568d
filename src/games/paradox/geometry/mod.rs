//! The shapes of provinces. One parallel pass converts the bitmap into row runs, and everything
//! else is computed from those.

mod repaint;

use std::collections::BTreeMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub(crate) use repaint::Dab;

pub(crate) use crate::raster::cluster::beside;

use crate::parallel;
use crate::raster::bmp::Bmp;
use crate::raster::{Labels, Run, Size, common_prefix, push_run};

/// The most undefined colours that are recorded. An antialiased bitmap has many thousands.
pub(crate) const MAX_STRAY_COLORS: usize = 1000;

/// A column from the left and a row from the top.
pub(crate) type Pixel = (u32, u32);

/// The square of the distance between two pixels. It ignores the seam.
#[inline]
pub(crate) fn squared_gap(a: Pixel, b: Pixel) -> u64 {
    u64::from(a.0.abs_diff(b.0)).pow(2) + u64::from(a.1.abs_diff(b.1)).pow(2)
}

/// The pixels of straight lines through some corners, joined by their edges.
pub(crate) fn walk_through(corners: &[Pixel]) -> Vec<Pixel> {
    let steps = corners.windows(2).flat_map(|pair| walk(pair[0], pair[1]).skip(1));
    corners.first().copied().into_iter().chain(steps).collect()
}

/// The pixels of a straight line, joined by their edges, with both of its ends.
pub(crate) fn walk(from: Pixel, to: Pixel) -> impl Iterator<Item = Pixel> {
    let apart = |a: Pixel, b: Pixel| (u64::from(a.0.abs_diff(b.0)), u64::from(a.1.abs_diff(b.1)));
    let toward = |now: u32, goal: u32| if goal > now { now + 1 } else { now - 1 };
    let (across, down) = apart(from, to);
    std::iter::successors(Some(from), move |&at| {
        let moved = apart(from, at);
        (at != to).then(|| match (2 * moved.0 + 1) * down < (2 * moved.1 + 1) * across {
            true => (toward(at.0, to.0), at.1),
            false => (at.0, toward(at.1, to.1)),
        })
    })
}

/// The measurements of one colour's pixels.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub pixels: u64,
    /// The corners of the bounding box, which ignores the seam.
    pub min: Pixel,
    pub max: Pixel,
    /// The mean of the pixel centres. For a shape on the seam, it is taken across the seam.
    pub center: (f64, f64),
    /// A pixel inside the shape. It is the centre if that is inside.
    pub anchor: Pixel,
    /// The shapes that share a pixel edge with this one, also across the seam, in sorted order.
    pub neighbors: Vec<usize>,
}

/// A colour that has no definition.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Stray {
    pub first: Pixel,
    pub pixels: u64,
}

/// A scanned province bitmap. Shape `n` is that of the nth colour, and has the label `n + 1`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Geometry {
    pub labels: Labels,
    pub shapes: Vec<Shape>,
    /// The top left pixel of each 2×2 block of four provinces, in reading order.
    pub crossings: Vec<Pixel>,
    /// The undefined colours. There is at most one more than [`MAX_STRAY_COLORS`].
    pub strays: BTreeMap<[u8; 3], Stray>,
}

impl Geometry {
    /// Scans a 24- or 32-bit bitmap. If a colour is repeated in `colors`, the first one gets the
    /// pixels.
    pub fn scan(bitmap: &Bmp, colors: &[[u8; 3]]) -> Self {
        Self::scan_claims(bitmap, &colors.iter().copied().map(Some).collect::<Vec<_>>())
    }

    /// Like `scan`, but a shape whose colour is `None` gets no pixels.
    pub fn scan_claims(bitmap: &Bmp, colors: &[Option<[u8; 3]>]) -> Self {
        let size = bitmap.size();
        let table = ColorTable::new(colors);
        let labels = Labels::from_rows(size, |y, runs| {
            for (end, color) in color_runs(bitmap, y, 0..size.width) {
                push_run(runs, end, table.0[table.slot(color)].1);
            }
        });
        let geometry = Self::of_labels(labels, colors.len());
        let defined: u64 = geometry.shapes.iter().map(|shape| shape.pixels).sum();
        if defined == size.pixels() as u64 {
            return geometry;
        }
        Self { strays: strays(bitmap, &geometry.labels), ..geometry }
    }

    /// The shapes of labels that run from 1 to `count`.
    pub fn of_labels(labels: Labels, count: usize) -> Self {
        let (mut shapes, (pairs, crossings)) =
            parallel::join(|| measure(&labels, count), || contacts(&labels));
        for (a, b) in pairs {
            shapes[a as usize - 1].neighbors.push(b as usize - 1);
            shapes[b as usize - 1].neighbors.push(a as usize - 1);
        }
        Self { labels, shapes, crossings, strays: BTreeMap::new() }
    }

    /// The same without the shapes that have no pixels, and without the undefined colours.
    pub fn only_painted(&self) -> Self {
        let (mut numbers, mut shapes) = (vec![0; self.shapes.len() + 1], Vec::new());
        for (at, shape) in self.shapes.iter().enumerate().filter(|shape| shape.1.pixels > 0) {
            shapes.push(shape.clone());
            numbers[at + 1] = shapes.len() as u32;
        }
        for next in shapes.iter_mut().flat_map(|shape| &mut shape.neighbors) {
            *next = numbers[*next + 1] as usize - 1;
        }
        let labels = self.labels.map(|label| numbers[label as usize]);
        Self { labels, shapes, crossings: self.crossings.clone(), strays: BTreeMap::new() }
    }

    pub fn size(&self) -> Size {
        self.labels.size()
    }

    /// How many colours are painted, as far as the undefined ones are recorded.
    pub fn color_count(&self) -> usize {
        self.strays.len() + self.shapes.iter().filter(|shape| shape.pixels > 0).count()
    }

    /// The pixels between a shape's bounding box and another box, given by its corners. It is
    /// measured along the axis where it is greater, and across the seam if that is shorter.
    pub fn gap(&self, shape: &Shape, (min, max): (Pixel, Pixel)) -> u32 {
        let across = shape.min.0.max(min.0).saturating_sub(shape.max.0.min(max.0) + 1);
        let down = shape.min.1.max(min.1).saturating_sub(shape.max.1.min(max.1) + 1);
        let around = self.size().width - 1 - (shape.max.0.max(max.0) - shape.min.0.min(min.0));
        across.min(around).max(down)
    }

    /// Every pair of labels that touch, with the lower label first.
    pub fn borders(&self) -> impl Iterator<Item = (u32, u32)> {
        let pairs = (1..).zip(&self.shapes).flat_map(|(label, shape)| {
            shape.neighbors.iter().map(move |&next| (label, next as u32 + 1))
        });
        pairs.filter(|(a, b)| a < b)
    }

    /// The ID of each pixel's province, given the provinces in the order of their shapes.
    pub fn ids(&self, provinces: &[impl super::HasId + Sync]) -> Labels {
        self.labels.map(|label| label.checked_sub(1).map_or(0, |at| provinces[at as usize].id()))
    }

    /// The shape at a pixel, or `None` outside the map or on an undefined colour.
    pub fn shape_at(&self, (x, y): Pixel) -> Option<usize> {
        let Size { width, height } = self.size();
        (x < width && y < height).then(|| (self.labels.get(x, y) as usize).checked_sub(1))?
    }

    /// The pixel under map coordinates, whose `z` counts from the bottom.
    pub fn pixel_of(&self, x: f64, z: f64) -> Option<Pixel> {
        let Size { width, height } = self.size();
        let is_inside = (0.0..width.into()).contains(&x) && (0.0..height.into()).contains(&z);
        is_inside.then(|| (x as u32, height - 1 - z as u32))
    }

    /// A shape as maximal `[y, start, end)` runs.
    pub fn row_runs(&self, shape: usize) -> Vec<[u32; 3]> {
        let (Shape { min, max, .. }, mut found) = (&self.shapes[shape], Vec::new());
        for y in min.1..=max.1 {
            for (start, end, label) in self.labels.spans_within((y, min.0, max.0 + 1)) {
                if label as usize == shape + 1 {
                    found.push([y, start, end]);
                }
            }
        }
        found
    }

    /// For each shape, finds the first pixel that is connected to the shape on two opposite sides
    /// only.
    pub fn corridors(&self) -> Vec<Option<Pixel>> {
        let mut first = vec![None; self.shapes.len()];
        for y in 0..self.size().height {
            self.labels.threads(y, &mut |x, label| {
                first[label as usize - 1].get_or_insert((x, y));
            });
        }
        first
    }
}

/// A hash table from colour to label. It uses open addressing for speed, since it is queried once
/// per run.
struct ColorTable(Vec<([u8; 3], u32)>);

impl ColorTable {
    fn new(colors: &[Option<[u8; 3]>]) -> Self {
        let mut table = Self(vec![([0; 3], 0); (colors.len() * 2 + 1).next_power_of_two()]);
        for (label, color) in (1..).zip(colors).filter_map(|(label, &color)| Some((label, color?)))
        {
            let slot = table.slot(color);
            if table.0[slot].1 == 0 {
                table.0[slot] = (color, label);
            }
        }
        table
    }

    fn slot(&self, color @ [r, g, b]: [u8; 3]) -> usize {
        let mut slot = scatter(u32::from_le_bytes([r, g, b, 0]).into()) & (self.0.len() - 1);
        while self.0[slot].1 != 0 && self.0[slot].0 != color {
            slot = (slot + 1) & (self.0.len() - 1);
        }
        slot
    }
}

/// Fibonacci hashing.
fn scatter(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 36) as usize
}

/// The end and the colour of each run of one colour among some columns of a row.
fn color_runs(bitmap: &Bmp, y: u32, columns: Range<u32>) -> impl Iterator<Item = (u32, [u8; 3])> {
    let step = usize::from(bitmap.header().bits / 8);
    let (row, mut x) = (&bitmap.row(y)[..columns.end as usize * step], columns.start);
    std::iter::from_fn(move || {
        let rest = &row[x as usize * step..];
        let &[blue, green, red] = rest.first_chunk()?;
        // The run continues for as long as the row equals itself shifted by one pixel.
        let same = common_prefix(&rest[step..], rest);
        x += if step == 3 { same / 3 } else { same / 4 } as u32 + 1;
        Some((x, [red, green, blue]))
    })
}

fn strays(bitmap: &Bmp, labels: &Labels) -> BTreeMap<[u8; 3], Stray> {
    let mut strays = BTreeMap::new();
    for (y, mut x, stop, _) in labels.all_spans().filter(|span| span.3 == 0) {
        for (end, color) in color_runs(bitmap, y, x..stop) {
            if strays.len() <= MAX_STRAY_COLORS || strays.contains_key(&color) {
                let stray = strays.entry(color).or_insert(Stray { first: (x, y), pixels: 0 });
                stray.pixels += u64::from(end - x);
            }
            x = end;
        }
    }
    strays
}

#[derive(Clone, Default)]
struct Sums {
    /// Twice the sums of the pixel centres.
    x: u64,
    y: u64,
    western_pixels: u64,
    longest_run: u32,
}

impl Sums {
    /// Adds a run to a shape. The runs must come in reading order.
    #[inline]
    fn add(&mut self, shape: &mut Shape, [y, start, end]: [u32; 3], width: u32) {
        let length = u64::from(end - start);
        shape.min =
            if shape.pixels == 0 { (start, y) } else { (shape.min.0.min(start), shape.min.1) };
        shape.max = (shape.max.0.max(end - 1), y);
        shape.pixels += length;
        self.x += length * u64::from(start + end);
        self.y += length * u64::from(2 * y + 1);
        self.western_pixels += u64::from(end.min(width / 2).saturating_sub(start));
        if end - start > self.longest_run {
            (self.longest_run, shape.anchor) = (end - start, ((start + end) / 2, y));
        }
    }

    /// Sets the centre of a shape that has all its runs.
    fn finish(&self, shape: &mut Shape, label: u32, labels: &Labels) {
        if shape.pixels == 0 {
            return;
        }
        let width = labels.size().width;
        let is_on_seam =
            shape.min.0 == 0 && shape.max.0 == width - 1 && self.longest_run < width / 2;
        let shift = if is_on_seam { 2 * self.western_pixels * u64::from(width) } else { 0 };
        let mean = |sum: u64| sum as f64 / (2 * shape.pixels) as f64;
        shape.center = (mean(self.x + shift) % f64::from(width), mean(self.y));
        let (x, y) = (shape.center.0 as u32, shape.center.1 as u32);
        if labels.get(x, y) == label {
            shape.anchor = (x, y);
        }
    }
}

fn measure(labels: &Labels, count: usize) -> Vec<Shape> {
    let Size { width, height } = labels.size();
    let (mut shapes, mut sums) = (vec![Shape::default(); count], vec![Sums::default(); count]);
    for y in 0..height {
        for (start, end, label) in labels.spans(y).filter(|span| span.2 != 0) {
            let at = label as usize - 1;
            sums[at].add(&mut shapes[at], [y, start, end], width);
        }
    }
    for (label, (shape, sums)) in (1..).zip(shapes.iter_mut().zip(sums)) {
        sums.finish(shape, label, labels);
    }
    shapes
}

/// The sorted pairs of labels that touch, and the corners where four meet.
fn contacts(labels: &Labels) -> (Vec<(u32, u32)>, Vec<Pixel>) {
    let Size { width, height } = labels.size();
    let (mut pairs, mut crossings) = (Vec::new(), Vec::new());
    // The same border appears on many rows, so skipping recently seen pairs leaves much less to
    // sort.
    let mut recent = vec![(0, 0); 1 << 13];
    let mut touch = |a: u32, b: u32| {
        let pair = (a.min(b), a.max(b));
        if a != b && pair.0 != 0 {
            let slot = scatter(u64::from(pair.0) << 24 ^ u64::from(pair.1)) & (recent.len() - 1);
            if std::mem::replace(&mut recent[slot], pair) != pair {
                pairs.push(pair);
            }
        }
    };
    for y in 0..height {
        let upper = labels.row(y);
        let lower = labels.row((y + 1).min(height - 1));
        let after = |runs: &[Run], at: usize| runs.get(at + 1).unwrap_or(&runs[0]).label;
        let (mut i, mut j) = (0, 0);
        while i < upper.len() {
            let (a, c) = (upper[i], lower[j]);
            touch(a.label, c.label);
            if a.end <= c.end {
                touch(a.label, after(upper, i));
            }
            if a.end == c.end {
                let block = [a.label, after(upper, i), c.label, after(lower, j)];
                if (0..4).all(|n| block[n] != 0 && !block[..n].contains(&block[n])) {
                    crossings.push((a.end.min(width) - 1, y));
                }
            }
            (i, j) = (i + usize::from(a.end <= c.end), j + usize::from(c.end <= a.end));
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    (pairs, crossings)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scan(rows: &[&str]) -> Geometry {
        let mut bitmap =
            Bmp::new(Size { width: rows[0].len() as u32, height: rows.len() as u32 }, None);
        for (y, row) in (0..).zip(rows) {
            let bytes: Vec<_> = row.bytes().flat_map(|letter| [letter, 0, 0]).collect();
            bitmap.row_mut(y).copy_from_slice(&bytes);
        }
        Geometry::scan(&bitmap, &b"abcde".map(|letter| [0, 0, letter]))
    }

    #[test]
    fn neighbours_and_corners_reach_across_the_seam() {
        let geometry = scan(&["aaaaaaaeeb", "ccccccc?ed"]);
        assert_eq!(geometry.shapes[0].neighbors, [1, 2, 4]);
        assert_eq!(geometry.crossings, [(9, 0)]);
        assert_eq!(geometry.strays[&[0, 0, b'?']].first, (7, 1));
        assert_eq!(geometry.row_runs(4), [[0, 7, 9], [1, 8, 9]]);
    }

    #[test]
    fn a_shape_on_the_seam_has_its_centre_there() {
        let geometry = scan(&["aabbbbba", "aabbbbba", "cccccccc"]);
        assert_eq!(
            (geometry.shapes[0].center, geometry.shapes[1].center),
            ((0.5, 1.0), (4.5, 1.0))
        );
        assert_eq!(geometry.corridors()[..3], [None, None, Some((1, 2))]);
    }
}
