//! The connected areas of a label map, and the borders between labels.

use std::collections::{BTreeMap, HashMap};

use super::labels::overlaps;
use super::{Labels, Size, Surface, push_run};
use crate::geo::EARTH_RADIUS_KM;
use crate::order::{IntoMap, Order};

/// Pixels of one label that are joined along their edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Piece {
    /// The label that its pixels have.
    pub label: u32,
    /// The number of its pixels.
    pub pixels: u64,
    /// Square kilometres on a globe; otherwise pixels.
    pub area: f64,
    /// The column of its first pixel, reading from the top left.
    pub x: u32,
    /// The row of that pixel.
    pub y: u32,
}

/// The area of one pixel of each row.
fn pixel_areas(size: Size, surface: Surface) -> Vec<f64> {
    use std::f64::consts::{PI, TAU};
    let below_pole = |y: u32| libm::cos(PI * f64::from(y) / f64::from(size.height));
    let slice = EARTH_RADIUS_KM * EARTH_RADIUS_KM * TAU / f64::from(size.width);
    let area = |y| match surface {
        Surface::Globe => slice * (below_pole(y) - below_pole(y + 1)),
        _ => 1.0,
    };
    (0..size.height).map(area).collect()
}

/// Union-find: the root of a member's set. Each member points to an earlier one or to itself.
fn root(parents: &mut [u32], mut member: u32) -> u32 {
    while parents[member as usize] != member {
        parents[member as usize] = parents[parents[member as usize] as usize];
        member = parents[member as usize];
    }
    member
}

impl Labels {
    /// The area of each label that occurs.
    pub fn areas(&self, surface: Surface) -> BTreeMap<u32, f64> {
        let unit = pixel_areas(self.size(), surface);
        let mut areas = BTreeMap::new();
        for (y, from, to, label) in self.all_spans() {
            *areas.entry(label).or_default() += f64::from(to - from) * unit[y as usize];
        }
        areas
    }

    /// Numbers the connected areas of every label but 0, from 1, reading from the top left. Piece n
    /// is at index n − 1 of the list. Pixels that share only a corner are not connected.
    pub fn pieces(&self, surface: Surface) -> (Self, Vec<Piece>) {
        let (numbers, pieces) = self.number_runs(surface);
        let lengths = (0..self.size().height).map(|y| self.row(y).len());
        let firsts: Vec<_> =
            lengths.scan(0, |next, length| Some(std::mem::replace(next, *next + length))).collect();
        let numbered = Self::from_rows(self.size(), |y, runs| {
            for (run, &number) in self.row(y).iter().zip(&numbers[firsts[y as usize]..]) {
                push_run(runs, run.end, number);
            }
        });
        (numbered, pieces)
    }

    /// The list of [`Self::pieces`], without their picture.
    pub(crate) fn list_pieces(&self, surface: Surface) -> Vec<Piece> {
        self.number_runs(surface).1
    }

    /// The number of each run's piece, from the top left, and the pieces.
    fn number_runs(&self, surface: Surface) -> (Vec<u32>, Vec<Piece>) {
        let size = self.size();
        let mut parents: Vec<u32> = Vec::new();
        for y in 0..size.height {
            let (row, first) = (self.row(y), parents.len());
            parents.extend((first..first + row.len()).map(|run| run as u32));
            let mut join = |a: usize, b: usize| {
                let (a, b) = (root(&mut parents, a as u32), root(&mut parents, b as u32));
                parents[a.max(b) as usize] = a.min(b);
            };
            if surface.wraps() && row[0].label == row[row.len() - 1].label {
                join(first, first + row.len() - 1);
            }
            let above = if y > 0 { self.row(y - 1) } else { &[] };
            for (_, _, i, j) in overlaps(above, row) {
                if row[j].label != 0 && above[i].label == row[j].label {
                    join(first - above.len() + i, first + j);
                }
            }
        }

        // A run's parent comes before it, so each entry can be replaced in turn by its piece.
        let (mut numbers, mut pieces) = (parents, Vec::new());
        let unit = pixel_areas(size, surface);
        for (run, (y, x, end, label)) in self.all_spans().enumerate() {
            if label == 0 {
                numbers[run] = 0;
                continue;
            }
            numbers[run] = if numbers[run] as usize == run {
                pieces.push(Piece { label, pixels: 0, area: 0.0, x, y });
                pieces.len() as u32
            } else {
                numbers[numbers[run] as usize]
            };
            let piece = &mut pieces[numbers[run] as usize - 1];
            piece.pixels += u64::from(end - x);
            piece.area += f64::from(end - x) * unit[y as usize];
        }
        (numbers, pieces)
    }

    /// The length in pixel edges of the border between each two labels that meet, lower label
    /// first.
    pub fn borders(&self, surface: Surface) -> BTreeMap<(u32, u32), u64> {
        let mut lengths = HashMap::<_, u64, foldhash::fast::RandomState>::default();
        let mut add = |a: u32, b: u32, length: u32| {
            if a != b {
                *lengths.entry((a.min(b), a.max(b))).or_default() += u64::from(length);
            }
        };
        for y in 0..self.size().height {
            let row = self.row(y);
            row.windows(2).for_each(|pair| add(pair[0].label, pair[1].label, 1));
            if surface.wraps() {
                add(row[0].label, row[row.len() - 1].label, 1);
            }
            let above = if y > 0 { self.row(y - 1) } else { &[] };
            for (from, to, i, j) in overlaps(above, row) {
                add(above[i].label, row[j].label, to - from);
            }
        }
        lengths.into_iter().into_map()
    }

    /// Merges each piece that is smaller than `min_area`, or lies wholly inside one other piece,
    /// into the neighbour with the longest common border. Holes of label 0 are merged too. The
    /// largest piece of each label is always kept, and so is a large piece surrounded only by 0.
    #[must_use]
    pub fn tidy(&self, min_area: f64, surface: Surface) -> Self {
        // Labels are shifted by one, so that the areas of label 0 become pieces too.
        const NONE: u32 = 1;
        let mut labels = self.map(|label| label.saturating_add(NONE));
        loop {
            let (numbers, pieces) = labels.pieces(surface);
            let mut neighbours = vec![Vec::new(); pieces.len()];
            for ((a, b), length) in numbers.borders(surface) {
                let (a, b) = (a as usize - 1, b as usize - 1);
                neighbours[a].push((length, b));
                neighbours[b].push((length, a));
            }
            let mut order: Vec<usize> = (0..pieces.len()).collect();
            order.order_by(|&a, &b| pieces[a].area.total_cmp(&pieces[b].area));
            let largest: BTreeMap<u32, usize> =
                order.iter().map(|&piece| (pieces[piece].label, piece)).into_map();

            // A piece that receives another keeps its label for this round.
            let mut owners: Vec<u32> = pieces.iter().map(|piece| piece.label).collect();
            let mut receives = vec![false; pieces.len()];
            for piece in order {
                let Piece { label, area, .. } = pieces[piece];
                let enclosed = matches!(neighbours[piece][..],
                    [(_, only)] if pieces[only].label != NONE && pieces[only].area > area);
                if receives[piece] || largest[&label] == piece || area >= min_area && !enclosed {
                    continue;
                }
                let best = neighbours[piece]
                    .iter()
                    .filter(|&&(_, other)| owners[other] == pieces[other].label)
                    .max_by_key(|&&(length, other)| (owners[other] != NONE, length, other));
                if let Some(&(_, other)) = best {
                    (owners[piece], receives[other]) = (owners[other], true);
                }
            }
            if !receives.contains(&true) {
                return labels.map(|label| label - NONE);
            }
            labels = numbers.map(|number| owners[number as usize - 1]);
        }
    }
}
