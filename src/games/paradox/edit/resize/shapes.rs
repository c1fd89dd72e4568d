//! Scales the shapes of provinces so that none is lost, and neighbours stay neighbours.

use std::collections::{BTreeMap, BTreeSet};

use super::frame::Frame;
use crate::games::paradox::edit::bitmap::{MAX_SPECK, Retouch, pixels_of};
use crate::games::paradox::geometry::{Geometry, Pixel, beside, squared_gap};
use crate::raster::{Labels, Size, Surface, push_run};

/// A province that was at least this large stays so. The games complain of smaller ones.
const LEAST_PIXELS: u64 = 12;
/// The side of the squares in which rounded borders are given up, if they change who borders whom.
const BLOCK: u32 = 8;
/// How many pixels a province may reach out to touch a neighbour again.
const REACH: usize = 3;
const SIDES: [(i64, i64); 4] = [(0, -1), (-1, 0), (1, 0), (0, 1)];

/// Gives the class of a shape, which is equal for provinces of one type.
pub(super) type Classes<'a> = &'a dyn Fn(usize) -> u8;

/// Sets some pixels to other shapes.
fn repainted(geometry: &Geometry, painted: &BTreeMap<Pixel, usize>) -> Geometry {
    let mut rows = vec![Vec::new(); geometry.size().height as usize];
    for (&(x, y), &shape) in painted {
        rows[y as usize].push((x, shape as u32 + 1));
    }
    let labels = Labels::from_rows(geometry.size(), |y, runs| {
        let mut changes = rows[y as usize].iter().peekable();
        for run in geometry.labels.row(y) {
            while let Some(&(x, label)) = changes.next_if(|change| change.0 < run.end) {
                push_run(runs, x, run.label);
                push_run(runs, x + 1, label);
            }
            push_run(runs, run.end, run.label);
        }
    });
    Geometry::of_labels(labels, geometry.shapes.len())
}

fn piece_counts(geometry: &Geometry) -> Vec<u32> {
    let mut counts = vec![0; geometry.shapes.len()];
    for piece in geometry.labels.list_pieces(Surface::Cylinder) {
        counts[piece.label as usize - 1] += 1;
    }
    counts
}

/// The pixels at which a shape of `one` touches a neighbour that it lacks in `other`.
fn extra_contacts(one: &Geometry, other: &Geometry) -> Vec<Pixel> {
    let (view, mut pixels) = (Retouch::new(one), Vec::new());
    for (shape, outline) in one.shapes.iter().enumerate() {
        let is_extra =
            |next: usize| next != shape && !other.shapes[shape].neighbors.contains(&next);
        if outline.neighbors.iter().any(|&next| is_extra(next)) {
            pixels.extend(pixels_of(one, shape).filter(|&pixel| {
                SIDES.iter().any(|&side| view.shape(view.step(pixel, side)).is_some_and(is_extra))
            }));
        }
    }
    pixels
}

/// Enlarges shapes with rounded borders. `stepped` is the enlargement with square steps, which has
/// the right neighbours and pieces. It is used wherever rounding would change those.
pub(super) fn enlarged(old: &Geometry, stepped: Labels) -> Geometry {
    let (size, count) = (stepped.size(), old.shapes.len());
    let (round, stepped) =
        (old.labels.smooth(size, 1.6, Surface::Flat), Geometry::of_labels(stepped, count));
    let (pieces, mut blocks) = (piece_counts(&stepped), BTreeSet::<(u32, u32)>::new());
    for _ in 0..8 {
        let labels = Labels::from_rows(size, |y, runs| {
            let stretches = blocks.range((y / BLOCK, 0)..=(y / BLOCK, u32::MAX));
            let mut start = 0;
            for column in stretches.map(|block| block.1 * BLOCK).chain([size.width]) {
                let end = (column + BLOCK).min(size.width);
                for (source, until) in [(&round, column), (&stepped.labels, end)] {
                    let row = source.row(y);
                    for run in &row[row.partition_point(|run| run.end <= start)..] {
                        push_run(runs, run.end.min(until), run.label);
                        if run.end >= until {
                            break;
                        }
                    }
                    start = until;
                }
            }
        });
        let mixed = Geometry::of_labels(labels, count);
        let mut wrong =
            [extra_contacts(&mixed, &stepped), extra_contacts(&stepped, &mixed)].concat();
        for (shape, found) in piece_counts(&mixed).into_iter().enumerate() {
            if found != pieces[shape] {
                wrong.extend(pixels_of(&stepped, shape).chain(pixels_of(&mixed, shape)));
            }
        }
        if wrong.is_empty() {
            return mixed;
        }
        for (x, y) in wrong {
            for (dx, dy) in [(-2, -2), (2, -2), (-2, 2), (2, 2)] {
                let column = size.column(i64::from(x) + dx, Surface::Cylinder);
                blocks.insert((size.row(i64::from(y) + dy) / BLOCK, column / BLOCK));
            }
        }
    }
    stepped
}

/// Moves single pixels between shapes, and keeps count of their sizes.
struct Mender<'a> {
    retouch: Retouch<'a>,
    geometry: &'a Geometry,
    class: Classes<'a>,
    counts: Vec<u64>,
}

impl<'a> Mender<'a> {
    fn new(geometry: &'a Geometry, class: Classes<'a>) -> Self {
        let counts = geometry.shapes.iter().map(|shape| shape.pixels).collect();
        Self { retouch: Retouch::new(geometry), geometry, class, counts }
    }

    fn finish(self) -> Geometry {
        repainted(self.geometry, &self.retouch.painted)
    }

    /// The shape of a pixel, if that is large enough to give one away.
    fn giver(&self, pixel: Pixel) -> Option<usize> {
        self.retouch.shape(pixel).filter(|&shape| self.counts[shape] > LEAST_PIXELS)
    }

    fn paint(&mut self, pixel: Pixel, shape: usize) {
        if let Some(giver) = self.retouch.shape(pixel) {
            self.counts[giver] -= 1;
        }
        self.counts[shape] += 1;
        self.retouch.painted.insert(pixel, shape);
    }

    fn pixels(&self, shape: usize) -> Vec<Pixel> {
        let mut pixels: Vec<_> = pixels_of(self.geometry, shape).collect();
        pixels.retain(|&pixel| self.retouch.shape(pixel) == Some(shape));
        pixels
    }

    /// Grows a shape to `wanted` pixels, as far as there is room. An empty one starts near `home`.
    fn grow(&mut self, shape: usize, wanted: u64, home: Pixel) {
        let mut pixels = self.pixels(shape);
        let home = pixels.get(pixels.len() / 2).copied().unwrap_or(home);
        while self.counts[shape] < wanted {
            let mut near: Vec<_> = pixels.iter().flat_map(|&pixel| beside(pixel)).collect();
            if pixels.is_empty() {
                let steps = (-2..=2).flat_map(|dy| (-2..=2).map(move |dx| (dx, dy)));
                near.extend(steps.map(|step| self.retouch.step(home, step)));
            }
            let choice = |pixel: Pixel| {
                let giver = self.giver(pixel).filter(|&giver| giver != shape)?;
                let away = squared_gap(pixel, home);
                let is_cut = !pixels.is_empty() && !self.retouch.is_spare(pixel);
                Some((is_cut, (self.class)(giver) != (self.class)(shape), away, pixel))
            };
            let Some((.., pixel)) = near.into_iter().filter_map(choice).min() else { return };
            self.paint(pixel, shape);
            pixels.push(pixel);
        }
    }

    /// Lets a shape reach out over a few pixels of its class to touch another. Returns whether they
    /// then touch.
    fn reach(&mut self, shape: usize, other: usize) -> bool {
        let mut paths: Vec<Vec<Pixel>> =
            self.pixels(shape).into_iter().map(|at| vec![at]).collect();
        let mut seen = BTreeSet::new();
        for _ in 0..=REACH {
            let mut longer = Vec::new();
            for path in paths {
                for next in beside(path[path.len() - 1]) {
                    if self.retouch.shape(next) == Some(other) {
                        path[1..].iter().for_each(|&pixel| self.paint(pixel, shape));
                        return true;
                    }
                    let is_open = self.giver(next).is_some_and(|giver| {
                        giver != shape && (self.class)(giver) == (self.class)(shape)
                    });
                    if is_open && self.retouch.is_spare(next) && seen.insert(next) {
                        longer.push([&path[..], &[next]].concat());
                    }
                }
            }
            paths = longer;
        }
        false
    }
}

/// Gives the specks that shrinking has cut from their provinces to a neighbour of the same class.
/// An islet has no such neighbour, and stays.
pub(super) fn without_specks(geometry: &Geometry, class: Classes) -> Geometry {
    let (numbers, pieces) = geometry.labels.pieces(Surface::Cylinder);
    let (mut mender, mut specks) = (Mender::new(geometry, class), Vec::new());
    for (y, start, end, number) in numbers.all_spans().filter(|span| span.3 != 0) {
        let piece = &pieces[number as usize - 1];
        let shape = piece.label as usize - 1;
        if piece.pixels <= MAX_SPECK && piece.pixels * 2 < geometry.shapes[shape].pixels {
            specks.extend((start..end).map(|x| ((x, y), shape)));
        }
    }
    for _ in 0..MAX_SPECK {
        specks.retain(|&(pixel, shape)| {
            let around = beside(pixel).map(|next| mender.giver(next));
            let host =
                around.into_iter().flatten().find(|&at| at != shape && class(at) == class(shape));
            host.map(|host| mender.paint(pixel, host)).is_none()
        });
    }
    mender.finish()
}

/// Grows the shapes that became too small. After a scale, also those that vanished.
pub(super) fn regrown(new: &Geometry, old: &Geometry, frame: Frame, class: Classes) -> Geometry {
    let mut mender = Mender::new(new, class);
    for (shape, outline) in old.shapes.iter().enumerate() {
        let wanted = outline.pixels.min(LEAST_PIXELS);
        if mender.counts[shape] < wanted && (frame.is_scaled() || mender.counts[shape] > 0) {
            mender.grow(shape, wanted, frame.pixel(outline.anchor).unwrap_or_default());
        }
    }
    mender.finish()
}

/// The pairs of shapes that touch in `one` and not in `other`, where both are painted.
pub(super) fn parted(one: &Geometry, other: &Geometry) -> Vec<(usize, usize)> {
    let is_painted = |shape: usize| other.shapes.get(shape).is_some_and(|found| found.pixels > 0);
    let pairs = one.borders().map(|(a, b)| (a as usize - 1, b as usize - 1));
    pairs
        .filter(|&(a, b)| is_painted(a) && is_painted(b) && !other.shapes[a].neighbors.contains(&b))
        .collect()
}

/// Makes neighbours that shrinking has parted touch again, where a few pixels do it.
pub(super) fn rejoined(new: &Geometry, old: &Geometry, class: Classes) -> Geometry {
    let mut mender = Mender::new(new, class);
    for (a, b) in parted(old, new) {
        let (small, large) = if mender.counts[a] < mender.counts[b] { (a, b) } else { (b, a) };
        if !mender.reach(small, large) {
            mender.reach(large, small);
        }
    }
    mender.finish()
}

/// Repaints one pixel at each corner where four shapes meet.
pub(super) fn without_crossings(mut geometry: Geometry, class: Classes) -> Geometry {
    // A repair can make room for one that was not possible before.
    for _ in 0..3 {
        let mut retouch = Retouch::new(&geometry);
        retouch.corners(class);
        let painted = retouch.painted;
        if painted.is_empty() {
            break;
        }
        geometry = repainted(&geometry, &painted);
    }
    geometry
}

/// The pixel that passes a test and is nearest to `pixel`, within a few steps.
pub(super) fn close_to(size: Size, (x, y): Pixel, test: &dyn Fn(Pixel) -> bool) -> Option<Pixel> {
    let steps = (-4..=4_i64).flat_map(|dy| (-4..=4_i64).map(move |dx| (dx, dy)));
    let found = steps.filter_map(|(dx, dy)| {
        let pixel = (size.column(i64::from(x) + dx, Surface::Flat), size.row(i64::from(y) + dy));
        test(pixel).then_some((dx * dx + dy * dy, pixel))
    });
    found.min().map(|found| found.1)
}
