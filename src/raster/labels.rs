//! Run-length encoded label maps. Their cost grows with the length of the borders, not with the
//! area.

use serde::{Deserialize, Serialize};

use super::bmp::Bmp;
use super::mask::set_span;
use super::png::{self, Pixels};
use super::{Color, Image, Mask, Size, decode};
use crate::diagnostic::Result;
use crate::geo::Point;
use crate::parallel;

/// Neighbouring pixels of one row with one label. It starts where the run before it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Run {
    /// The column after its last pixel.
    pub end: u32,
    /// Its label.
    pub label: u32,
}

/// A number for each pixel, such as its region or its terrain. 0 stands for none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Labels {
    size: Size,
    /// Invariant: a row's runs cover it, none is empty, and neighbouring runs have different
    /// labels.
    rows: Vec<Vec<Run>>,
}

/// Extends a row up to column `end` with `label`.
#[inline]
pub(crate) fn push_run(runs: &mut Vec<Run>, end: u32, label: u32) {
    match runs.last_mut() {
        Some(last) if end <= last.end => {}
        Some(last) if last.label == label => last.end = end,
        None if end == 0 => {}
        _ => runs.push(Run { end, label }),
    }
}

/// How many bytes two slices share at their start.
#[inline]
pub(crate) fn common_prefix(short: &[u8], long: &[u8]) -> usize {
    let mut same = 0;
    for (a, b) in short.as_chunks::<16>().0.iter().zip(long.as_chunks().0) {
        let difference = u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b);
        if difference != 0 {
            return same + difference.trailing_zeros() as usize / 8;
        }
        same += 16;
    }
    same + short[same..].iter().zip(&long[same..]).take_while(|(a, b)| a == b).count()
}

/// The stretches over which neither of two rows changes, as start, end and the two runs' numbers.
pub(crate) fn overlaps(a: &[Run], b: &[Run]) -> impl Iterator<Item = (u32, u32, usize, usize)> {
    let (mut start, mut i, mut j) = (0, 0, 0);
    std::iter::from_fn(move || {
        let (end_a, end_b) = (a.get(i)?.end, b.get(j)?.end);
        let overlap = (start, end_a.min(end_b), i, j);
        start = overlap.1;
        i += usize::from(end_a == start);
        j += usize::from(end_b == start);
        Some(overlap)
    })
}

impl Labels {
    /// Builds the rows in parallel, each with [`push_run`]. What a row leaves out is 0.
    pub(crate) fn from_rows(size: Size, fill: impl Fn(u32, &mut Vec<Run>) + Sync) -> Self {
        let rows = parallel::times(size.height as usize, |y| {
            let mut runs = Vec::with_capacity(256);
            fill(y as u32, &mut runs);
            push_run(&mut runs, size.width, 0);
            runs.shrink_to_fit();
            runs
        });
        Self { size, rows }
    }

    /// A label map in which every pixel has one label.
    pub(crate) fn filled(size: Size, label: u32) -> Self {
        Self::from_rows(size, |_, runs| push_run(runs, size.width, label))
    }

    /// Builds a label map by calling `label` for each pixel.
    pub fn from_fn(size: Size, label: impl Fn(u32, u32) -> u32 + Sync) -> Self {
        Self::from_rows(size, |y, runs| {
            (0..size.width).for_each(|x| push_run(runs, x + 1, label(x, y)));
        })
    }

    /// The levels of a grey picture file, or of the red channel of a coloured one, from 0 to 255.
    /// A transparent pixel is 0.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        decode::refuse_lossy(bytes)?;
        let (size, rows) = decode::rows(bytes, |pixels, channels| {
            let mut runs = Vec::new();
            for (end, pixel) in (1..).zip(pixels.chunks_exact(channels)) {
                let [level, _, _, alpha] = Color::of_pixel(pixel).0;
                push_run(&mut runs, end, if alpha == 0 { 0 } else { level.into() });
            }
            runs
        })?;
        Ok(Self { size, rows })
    }

    /// Its width and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The runs of a row, from the left.
    #[inline]
    pub fn row(&self, y: u32) -> &[Run] {
        &self.rows[y as usize]
    }

    /// Replaces a row with runs that were made by [`push_run`], and that cover it.
    pub(crate) fn set_row(&mut self, y: u32, runs: Vec<Run>) {
        debug_assert_eq!(runs.last().map(|run| run.end), Some(self.size.width));
        self.rows[y as usize] = runs;
    }

    /// The runs of a row as start, end and label.
    pub fn spans(&self, y: u32) -> impl Iterator<Item = (u32, u32, u32)> + Clone {
        let runs = self.row(y).iter();
        runs.scan(0, |start, run| Some((std::mem::replace(start, run.end), run.end, run.label)))
    }

    /// The same between two columns, cut to fit.
    #[inline]
    pub(crate) fn spans_within(
        &self,
        (y, from, to): (u32, u32, u32),
    ) -> impl Iterator<Item = (u32, u32, u32)> {
        let (row, mut start) = (self.row(y), from);
        row[row.partition_point(|run| run.end <= from)..].iter().map_while(move |run| {
            let end = run.end.min(to);
            (start < to).then(|| (std::mem::replace(&mut start, end), end, run.label))
        })
    }

    /// Gives a label to the pixels of a row from one column up to a later one.
    pub(crate) fn set_span(&mut self, (y, from, to): (u32, u32, u32), label: u32) {
        let row = &mut self.rows[y as usize];
        // The runs from `first` to `last` hold the span and the pixels on both sides of it.
        let first = row.partition_point(|run| run.end < from);
        let last = first + row[first..].iter().take_while(|run| run.end <= to).count();
        let (before, after) = (row[first], row.get(last).copied());
        let is_joined = after.is_some_and(|after| after.label == label);
        let runs = [
            (from > 0 && before.label != label).then_some(Run { end: from, ..before }),
            (!is_joined).then_some(Run { end: to, label }),
        ];
        let count = runs.iter().flatten().count();
        row.splice(first..last, std::iter::repeat_n(before, count));
        row[first..].iter_mut().zip(runs.into_iter().flatten()).for_each(|(old, new)| *old = new);
    }

    /// Calls `visit` with the column and label of each pixel in a row that is joined to its label on
    /// two opposite sides only. Label 0 is left out.
    pub(crate) fn threads(&self, y: u32, visit: &mut dyn FnMut(u32, u32)) {
        let outside = [Run { end: self.size.width, label: 0 }];
        let row = |y: u32| if y < self.size.height { self.row(y) } else { &outside };
        let mut beside = [row(y.wrapping_sub(1)), row(y + 1)];
        for (start, end, label) in self.spans(y).filter(|span| span.2 != 0) {
            let is_upright = end - start == 1;
            let (mut x, stop) = if is_upright { (start, end) } else { (start + 1, end - 1) };
            while x < stop {
                for runs in &mut beside {
                    while runs[0].end <= x {
                        *runs = &runs[1..];
                    }
                }
                let next = beside[0][0].end.min(beside[1][0].end).min(stop);
                if beside.iter().all(|runs| (runs[0].label == label) == is_upright) {
                    (x..next).for_each(|x| visit(x, label));
                }
                x = next;
            }
        }
    }

    /// Every run as row, start, end and label, from the top left.
    pub(crate) fn all_spans(&self) -> impl Iterator<Item = (u32, u32, u32, u32)> + Clone {
        (0..self.size.height)
            .flat_map(|y| self.spans(y).map(move |(from, to, label)| (y, from, to, label)))
    }

    /// The label of a pixel.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> u32 {
        let row = self.row(y);
        row[row.partition_point(|run| run.end <= x)].label
    }

    /// The label of the pixel that holds a point.
    #[inline]
    pub fn at(&self, point: Point) -> u32 {
        let (x, y) = self.size.pixel(point);
        self.get(x, y)
    }

    /// Applies `change` to each label.
    #[must_use]
    pub fn map(&self, change: impl Fn(u32) -> u32 + Sync) -> Self {
        Self::from_rows(self.size, |y, runs| {
            self.row(y).iter().for_each(|run| push_run(runs, run.end, change(run.label)));
        })
    }

    /// Applies `merge` to each pixel's label here and in `other`.
    pub fn combine(&self, other: &Self, merge: impl Fn(u32, u32) -> u32 + Sync) -> Result<Self> {
        self.size.expect_same(other.size)?;
        Ok(Self::from_rows(self.size, |y, runs| {
            let (ours, theirs) = (self.row(y), other.row(y));
            for (_, end, i, j) in overlaps(ours, theirs) {
                push_run(runs, end, merge(ours[i].label, theirs[j].label));
            }
        }))
    }

    /// `label` where `mask` is set, and the old labels elsewhere.
    pub fn paint(&self, mask: &Mask, label: u32) -> Result<Self> {
        self.combine(&mask.to_labels(), |old, set| if set == 0 { old } else { label })
    }

    /// The pixels whose label passes `test`.
    pub fn mask(&self, test: impl Fn(u32) -> bool + Sync) -> Mask {
        Mask::from_rows(self.size, |y, row| {
            let chosen = self.spans(y).filter(|span| test(span.2));
            chosen.for_each(|(from, to, _)| set_span(row, from, to));
        })
    }

    /// The labels at another size: each pixel takes the one under its middle.
    #[must_use]
    pub fn resize(&self, size: Size) -> Self {
        let (from, to) = (u64::from(self.size.width), u64::from(size.width));
        Self::from_rows(size, |y, runs| {
            for run in self.row(self.size.pixel(size.center(0, y)).1) {
                push_run(
                    runs,
                    ((2 * u64::from(run.end) * to + from - 1) / (2 * from)) as u32,
                    run.label,
                );
            }
        })
    }

    /// The part with its top left at `x`, `y`.
    pub fn crop(&self, x: u32, y: u32, size: Size) -> Result<Self> {
        size.expect_inside(x, y, self.size)?;
        Ok(Self::from_rows(size, |row, runs| {
            for run in self.row(y + row) {
                push_run(runs, run.end.saturating_sub(x).min(size.width), run.label);
            }
        }))
    }

    /// Makes the last column a copy of the first, so that every border that reaches the east edge
    /// goes on from the west edge at the same height.
    #[must_use]
    pub fn join_seam(&self) -> Self {
        let width = self.size.width;
        Self::from_rows(self.size, |y, runs| {
            self.row(y).iter().for_each(|run| push_run(runs, run.end.min(width - 1), run.label));
            push_run(runs, width, self.row(y)[0].label);
        })
    }

    /// A picture in which label n has `colors[n]`, and any other is black.
    pub fn to_image(&self, colors: &[Color]) -> Image {
        let mut data = vec![0; self.size.pixels() * 3];
        parallel::rows(&mut data, self.size.width as usize * 3, |y, row| {
            self.color_row(y as u32, colors, row)
        });
        Image::from_raw(self.size, 3, data).expect("the buffer was made for this size")
    }

    /// The same picture as a 24-bit BMP file.
    pub(crate) fn to_bmp(&self, colors: &[Color]) -> Vec<u8> {
        let swapped = |&Color([red, green, blue, _]): &Color| Color::rgb(blue, green, red);
        let (colors, mut bitmap) =
            (Vec::from_iter(colors.iter().map(swapped)), Bmp::new(self.size, None));
        bitmap.fill_rows(&|y, row| self.color_row(y, &colors, row));
        bitmap.into_bytes()
    }

    fn color_row(&self, y: u32, colors: &[Color], row: &mut [u8]) {
        for (from, to, label) in self.spans(y) {
            let [red, green, blue, _] = colors.get(label as usize).unwrap_or(&Color::BLACK).0;
            row.as_chunks_mut::<3>().0[from as usize..to as usize].fill([red, green, blue]);
        }
    }

    /// A PNG file in which label n has `colors[n]`, and any other is black. It has a palette when
    /// there are fewer than 256 colours.
    pub fn to_png(&self, colors: &[Color]) -> Vec<u8> {
        let Ok(black) = u8::try_from(colors.len()) else {
            return png::encode(self.size, Pixels::Rgb, |y, row| self.color_row(y, colors, row));
        };
        let palette = [colors, &[Color::BLACK]].concat();
        png::encode(self.size, Pixels::Indexed(&palette), |y, row| {
            for (from, to, label) in self.spans(y) {
                row[from as usize..to as usize].fill(label.min(black.into()) as u8);
            }
        })
    }
}
