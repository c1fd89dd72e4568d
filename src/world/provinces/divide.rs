//! Cuts one connected area into compact provinces.
//!
//! Seeds are spread as densely as provinces should be, and moved to the middles of their areas on a
//! coarse grid. Then all seeds flood the pixels together, nearest first. Ridges and rivers are
//! flooded late, so borders form on them, and noise bends the other borders.

use std::hint::select_unpredictable;

use super::Ground;
use crate::raster::Size;
use crate::world::Cover;
use crate::world::field::{Candidate, Random, spread};
use crate::world::province_size::longest;

/// How many times the seeds move.
const DRIFTS: usize = 3;
/// The number of candidate sites for each seed.
const SITES: usize = 6;
/// The cost of the highest barrier, in province widths.
const BARRIER: f32 = 0.55;

/// A horizontal run of pixels: the row, the first column, and the column after the last.
pub(in crate::world) type Span = (u32, u32, u32);

/// The bounding box of an area. All four edges are inclusive.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Bounds {
    pub fn of(spans: &[Span]) -> Self {
        let none = Self { left: u32::MAX, top: u32::MAX, right: 0, bottom: 0 };
        spans.iter().fold(none, |all, &(y, from, to)| {
            all.with(Self { left: from, top: y, right: to - 1, bottom: y })
        })
    }

    /// Whether a province may reach this far on a map.
    pub fn fits(self, map: Size) -> bool {
        self.right - self.left < longest(map.width) && self.bottom - self.top < longest(map.height)
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}

/// This bit is set in a cell that a seed has taken. Until then the cell holds the last seed that
/// bid for it, counted from 1.
const TAKEN: u32 = 1 << 31;
const OUTSIDE: u32 = u32::MAX;

/// Every `step`th pixel of an area, with a frame of cells outside it.
#[derive(Clone)]
struct Sheet {
    origin: (u32, u32),
    step: u32,
    width: usize,
    cells: Vec<u32>,
}

impl Sheet {
    fn new(spans: &[Span], step: u32) -> Self {
        let Bounds { left, top, right, bottom } = Bounds::of(spans);
        let (width, height) = ((right - left) / step + 3, (bottom - top) / step + 3);
        let cells = vec![OUTSIDE; width as usize * height as usize];
        let mut sheet = Self { origin: (left, top), step, width: width as usize, cells };
        for &(y, from, to) in spans.iter().filter(|span| (span.0 - top) % step == 0) {
            let row = sheet.cell((left, y));
            let column = |x: u32| row + (x - left).div_ceil(step) as usize;
            sheet.cells[column(from)..column(to)].fill(0);
        }
        sheet
    }

    fn cell(&self, (x, y): (u32, u32)) -> usize {
        let along = |at: u32, origin: u32| ((at - origin) / self.step + 1) as usize;
        along(y, self.origin.1) * self.width + along(x, self.origin.0)
    }

    /// The pixel and the value of each cell inside the area.
    fn inside(&self) -> impl Iterator<Item = ((u32, u32), u32)> + Clone {
        let rows = self
            .cells
            .chunks(self.width)
            .skip(1)
            .zip((self.origin.1..).step_by(self.step as usize));
        rows.flat_map(|(row, y)| {
            let cells = row[1..].iter().zip((self.origin.0..).step_by(self.step as usize));
            cells.filter(|cell| *cell.0 != OUTSIDE).map(move |(&value, x)| ((x, y), value))
        })
    }

    /// Gives each cell that can be reached to the seed that gets there at the least `cost`.
    fn flood(&mut self, seeds: &[(u32, u32)], cost: impl Fn(usize, u32, u32) -> usize) {
        // Delay lower rows equally for every seed, so that only a band of the sheet is active at a
        // time.
        let (top, step) = (self.origin.1, self.step);
        let delay = |y: u32| (if step == 1 { y - top } else { (y - top) / step }) as usize;
        let cost = |seed: usize, x: u32, y: u32| cost(seed, x, y) + delay(y);
        let mut queue = Queue::default();
        for (seed, &(x, y)) in (1..).zip(seeds) {
            queue.push(delay(y), (self.cell((x, y)) as u32, x as u16, y as u16, seed));
        }
        let (step, width) = (self.step as i32, self.width as i32);
        let ways = [(-1, -step, 0), (1, step, 0), (-width, 0, -step), (width, 0, step)];
        let (mut level, mut bids, mut dues) = (0, Vec::new(), Vec::new());
        while level < queue.levels.len() {
            let mut waiting = std::mem::take(&mut queue.levels[level]);
            if waiting.is_empty() {
                level += 1;
                continue;
            }
            // Which neighbours are open cannot be predicted, so this loop has no branch for it.
            bids.resize(bids.len().max(waiting.len() * ways.len()), Bid::default());
            let mut count = 0;
            for &(cell, x, y, seed) in &waiting {
                if self.cells[cell as usize] & TAKEN != 0 {
                    continue;
                }
                self.cells[cell as usize] = seed | TAKEN;
                for (onwards, east, south) in ways {
                    let next = cell.wrapping_add_signed(onwards);
                    let value = &mut self.cells[next as usize];
                    let is_open = (*value & TAKEN == 0) & (*value != seed);
                    *value = select_unpredictable(is_open, seed, *value);
                    bids[count] =
                        (next, (i32::from(x) + east) as u16, (i32::from(y) + south) as u16, seed);
                    count += usize::from(is_open);
                }
            }
            dues.clear();
            let due = |&(_, x, y, seed): &Bid| cost(seed as usize - 1, x.into(), y.into());
            dues.extend(bids[..count].iter().map(due));
            dues.iter().zip(&bids).for_each(|(&due, &bid)| queue.push(due.max(level), bid));
            waiting.clear();
            queue.spare.push(waiting);
        }
    }

    /// Each cell that a seed took, with that seed's index.
    fn taken(&self) -> impl Iterator<Item = ((u32, u32), usize)> + Clone {
        self.inside()
            .filter(|cell| cell.1 & TAKEN != 0)
            .map(|(at, value)| (at, (value ^ TAKEN) as usize - 1))
    }

    /// The cell nearest to the middle of what each seed took.
    fn middles(&self, seeds: usize) -> Vec<(u32, u32)> {
        let mut sums = vec![(0.0, 0.0, 0.0); seeds];
        for ((x, y), seed) in self.taken() {
            sums[seed] =
                (sums[seed].0 + f64::from(x), sums[seed].1 + f64::from(y), sums[seed].2 + 1.0);
        }
        let mut best = vec![(f32::MAX, None); seeds];
        for (at, seed) in self.taken() {
            let (x, y, count) = sums[seed];
            let away = distance(place(at), ((x / count) as f32, (y / count) as f32));
            if away < best[seed].0 {
                best[seed] = (away, Some(at));
            }
        }
        best.into_iter().filter_map(|best| best.1).collect()
    }
}

/// A cell, its pixel, and the seed that bids for it. Every map's coordinates fit in 16 bits.
type Bid = (u32, u16, u16, u32);

/// The bids that wait, by their cost.
#[derive(Default)]
struct Queue {
    levels: Vec<Vec<Bid>>,
    /// Empty lists, whose memory is used again.
    spare: Vec<Vec<Bid>>,
}

impl Queue {
    #[inline]
    fn push(&mut self, due: usize, bid: Bid) {
        if due >= self.levels.len() {
            self.levels.resize(due + 1, Vec::new());
        }
        let level = &mut self.levels[due];
        if level.capacity() == 0 {
            *level = self.spare.pop().unwrap_or_default();
        }
        level.push(bid);
    }
}

fn place((x, y): (u32, u32)) -> (f32, f32) {
    (x as f32, y as f32)
}

#[inline]
fn distance(a: (f32, f32), b: (f32, f32)) -> f32 {
    ((a.0 - b.0) * (a.0 - b.0) + (a.1 - b.1) * (a.1 - b.1)).sqrt()
}

/// Up to `count` connected parts of an area whose spans are in reading order.
pub(super) fn divide(
    spans: &[Span],
    cover: Cover,
    count: usize,
    ground: &Ground,
    random: &mut Random,
) -> Vec<Vec<Span>> {
    let pixels: u32 = spans.iter().map(|span| span.2 - span.1).sum();
    let step = ((pixels as f32 / count as f32).sqrt() / 5.5).max(1.0) as u32;
    let blank = Sheet::new(spans, step);
    let cells: Vec<_> = blank.inside().map(|cell| cell.0).collect();
    if count < 2 || cells.is_empty() {
        return vec![spans.to_vec()];
    }

    // Choose sites so that each represents the same share of a province.
    let weight = |&(x, y): &(u32, u32)| f64::from(ground.density(cover, x, y));
    let gap = cells.iter().map(weight).sum::<f64>() / (count * SITES) as f64;
    let (mut sites, mut owed) = (Vec::<Candidate>::new(), 0.0);
    for (number, cell) in cells.iter().enumerate() {
        owed += weight(cell) / gap;
        while owed > f64::from(random.between(0.3, 0.7)) {
            sites.push((place(*cell), number));
            owed -= 1.0;
        }
    }
    let mut seeds: Vec<_> =
        spread(&mut sites, &vec![1.0; count], random).into_iter().map(|at| cells[at]).collect();
    for _ in 0..DRIFTS {
        let mut sheet = blank.clone();
        sheet.flood(&seeds, |seed, x, y| {
            (distance(place(seeds[seed]), place((x, y))) * 3.0) as usize / step as usize
        });
        seeds = sheet.middles(seeds.len());
    }

    cut(spans, cover, &seeds, ground)
}

impl Ground {
    /// How many provinces some pixels should make.
    pub fn worth(&self, cover: Cover, spans: &[Span]) -> f64 {
        let worth = |&(y, from, to): &Span| {
            let stretch = |x: u32| self.density(cover, x, y) * (to - x).min(8) as f32;
            f64::from((from..to).step_by(8).map(stretch).sum::<f32>())
        };
        spans.iter().map(worth).sum()
    }

    /// Where a seed counts as being, and the pixels that one level of a barrier counts as for it.
    fn aim(&self, cover: Cover, (x, y): (u32, u32)) -> ((f32, f32), f32) {
        (self.bent(cover, x, y), BARRIER / 255.0 / self.density(cover, x, y).sqrt())
    }

    #[inline]
    fn cost(&self, cover: Cover, aim: ((f32, f32), f32), (x, y): (u32, u32)) -> usize {
        let barrier =
            if cover == Cover::Land { f32::from(self.barrier(x, y)) * aim.1 } else { 0.0 };
        (2.0 * (distance(aim.0, self.bent(cover, x, y)) + barrier)) as u32 as usize
    }

    /// How late a province that grows from `seed` takes a pixel.
    pub fn remoteness(&self, cover: Cover, seed: (u32, u32), at: (u32, u32)) -> usize {
        self.cost(cover, self.aim(cover, seed), at)
    }
}

/// The connected part of an area that each seed in it takes.
pub(super) fn cut(
    spans: &[Span],
    cover: Cover,
    seeds: &[(u32, u32)],
    ground: &Ground,
) -> Vec<Vec<Span>> {
    let mut sheet = Sheet::new(spans, 1);
    let aims: Vec<_> = seeds.iter().map(|&seed| ground.aim(cover, seed)).collect();
    sheet.flood(seeds, |seed, x, y| ground.cost(cover, aims[seed], (x, y)));
    let mut parts = vec![Vec::new(); seeds.len()];
    for &(y, from, to) in spans {
        let (first, mut x) = (sheet.cell((from, y)), from);
        for run in sheet.cells[first..][..(to - from) as usize].chunk_by(|a, b| a == b) {
            parts[(run[0] ^ TAKEN) as usize - 1].push((y, x, x + run.len() as u32));
            x += run.len() as u32;
        }
    }
    parts.retain(|part| !part.is_empty());
    parts
}
