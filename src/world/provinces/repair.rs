//! Repairs a map of provinces until none is too small or too long, and no four meet at a corner.

use std::collections::BTreeMap;

use super::divide::{Bounds, Span, cut, divide};
use super::{Ground, Zone, to_labels};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Order;
use crate::parallel;
use crate::raster::{Labels, Size, Surface, overlaps};
use crate::world::field::Random;
use crate::world::land::LEAST_PIXELS;

const ROUNDS: usize = 200;
/// After this many rounds, long provinces are cut at random, since even cuts have left a part too
/// small.
const EVEN_ROUNDS: usize = 3;

/// The most pixels beyond a one-pixel neck that are given away.
const LONGEST_TAIL: usize = 16;
/// A city's province grows to this share of the usual size, within these numbers of pixels. The
/// lower leaves a margin, since later repairs may take some.
const CITY_SHARE: f32 = 0.25;
const CITY_PIXELS: (u32, u32) = (LEAST_PIXELS + 6, 120);
const SIDES: [(i32, i32); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

type Pixel = (u32, u32);

/// How a province compares with what it was in an earlier map, which decides how readily it is
/// given away.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tenure {
    New,
    Shrunk,
    Grown,
    /// It is as it was, and changes only where a guarantee demands.
    Settled,
}

#[derive(Clone, Copy)]
struct Plot {
    tenure: Tenure,
    zone: Zone,
    /// Its area, which is 0 once it has been given away.
    pixels: u32,
    bounds: Bounds,
}

impl Plot {
    fn new(zone: Zone, spans: &[Span], tenure: Tenure) -> Self {
        let pixels = spans.iter().map(|span| span.2 - span.1).sum();
        Self { tenure, zone, pixels, bounds: Bounds::of(spans) }
    }
}

/// Provinces while they change. Each is connected.
pub(super) struct ProvinceLayout<'a> {
    size: Size,
    /// Plot n has the label n + 1.
    owners: Labels,
    plots: Vec<Plot>,
    /// The pixel of the city of each plot that has one.
    seats: BTreeMap<usize, Pixel>,
    ground: &'a Ground,
    random: Random,
}

impl<'a> ProvinceLayout<'a> {
    /// The `parts` must cover the map.
    pub fn new(
        size: Size,
        parts: &[(Zone, Vec<Span>, Tenure)],
        ground: &'a Ground,
        random: Random,
    ) -> Self {
        let (owners, plots) = parallel::join(
            || to_labels(size, &mut parts.iter().map(|part| &part.1)),
            || parts.iter().map(|(zone, spans, tenure)| Plot::new(*zone, spans, *tenure)).collect(),
        );
        Self { size, owners, plots, seats: BTreeMap::new(), ground, random }
    }

    fn add(&mut self, zone: Zone, spans: &[Span]) {
        spans.iter().for_each(|&span| self.assign(span, self.plots.len()));
        self.plots.push(Plot::new(zone, spans, Tenure::New));
    }

    fn assign(&mut self, span: Span, plot: usize) {
        self.owners.set_span(span, plot as u32 + 1);
    }

    /// Enlarges the small provinces of cities, with pixels of their neighbours in the same country.
    /// `seats` are the rows and columns of the cities.
    pub fn make_room(&mut self, seats: &[(u32, u32)]) {
        for &(y, x) in seats {
            let plot = self.owner((x, y));
            self.seats.insert(plot, (x, y));
        }
        // A city that has given pixels to another makes up for them in the next round.
        for _ in 0..3 {
            for &(y, x) in seats {
                let plot = self.owner((x, y));
                let usual = 1.0 / self.ground.density(self.plots[plot].zone.cover, x, y);
                let wanted = ((usual * CITY_SHARE) as u32).clamp(CITY_PIXELS.0, CITY_PIXELS.1);
                while self.plots[plot].pixels < wanted {
                    let Some((column, row)) = self.nearest_spare((x, y)) else { break };
                    self.give((row, column, column + 1), plot);
                }
            }
        }
    }

    /// The nearest pixel that a city's province can take. Another city keeps the pixels that are
    /// nearer to it, unless this province would be too small without them.
    fn nearest_spare(&self, seat: Pixel) -> Option<Pixel> {
        let (plot, mut offers) = (self.owner(seat), Vec::new());
        let this = self.plots[plot];
        let square = |a: Pixel, b: Pixel| {
            u64::from(a.0.abs_diff(b.0)).pow(2) + u64::from(a.1.abs_diff(b.1)).pow(2)
        };
        for (y, from, to) in self.spans(plot) {
            for x in from..to {
                for at in self.kin((x, y)).filter(|&at| self.owner(at) != plot) {
                    let donor = self.owner(at);
                    let kept = if this.pixels < CITY_PIXELS.0 { 0 } else { square(seat, at) };
                    let is_willing = self.seats.get(&donor).is_none_or(|&other| {
                        self.plots[donor].pixels > this.pixels + 1 && square(other, at) > kept
                    });
                    if is_willing && self.can_spare(at) {
                        offers.push((self.ground.remoteness(this.zone.cover, seat, at), at));
                    }
                }
            }
        }
        offers.into_iter().min().map(|offer| offer.1)
    }

    /// Repairs the provinces. Those under `scrap` times the usual size join a neighbour in their
    /// country. With a `scrap` of 0, only the necessary changes are made.
    pub fn finish(mut self, scrap: f32) -> Result<Vec<(Zone, Vec<Span>)>> {
        self.absorb(scrap);
        if scrap > 0.0 {
            (0..2).for_each(|_| self.trim());
        }
        let mut trouble = (0, 0);
        for round in 0..ROUNDS {
            let long: Vec<_> =
                self.live().filter(|&plot| !self.fits(self.plots[plot].bounds)).collect();
            long.iter().for_each(|&plot| self.halve(plot, round < EVEN_ROUNDS));
            self.absorb(0.0);
            let corners = |y: usize| self.corners(y as u32);
            let corners = parallel::times(self.size.height as usize - 1, corners).concat();
            let faulty = |plot: &Plot| {
                plot.pixels > 0 && (plot.pixels < LEAST_PIXELS || !self.fits(plot.bounds))
            };
            let fault = self
                .plots
                .iter()
                .find(|plot| faulty(plot))
                .map(|plot| (plot.bounds.left, plot.bounds.top));
            let Some(at) = corners.first().copied().or(fault) else {
                return Ok(self.provinces());
            };
            trouble = at;
            corners.into_iter().for_each(|corner| self.open(corner));
        }
        Err(Diagnostic::error(
            "WORLD_PROVINCES_IMPOSSIBLE",
            "the land or water here is too thin to hold provinces",
        )
        .remedy("widen it, or make the map larger")
        .at_pixel(trouble.0, trouble.1))
    }

    fn provinces(&self) -> Vec<(Zone, Vec<Span>)> {
        let mut all: Vec<_> = self.plots.iter().map(|plot| (plot.zone, Vec::new())).collect();
        for (y, from, to, label) in self.owners.all_spans() {
            all[label as usize - 1].1.push((y, from, to));
        }
        all.retain(|plot| !plot.1.is_empty());
        all
    }

    fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.plots.len()).filter(|&plot| self.plots[plot].pixels > 0)
    }

    fn owner(&self, (x, y): Pixel) -> usize {
        self.owners.get(x, y) as usize - 1
    }

    /// The owner of the pixel at an offset from another, if that is on the map.
    fn beside(&self, (x, y): Pixel, (east, south): (i32, i32)) -> Option<usize> {
        let (x, y) = (x.wrapping_add_signed(east), y.wrapping_add_signed(south));
        (x < self.size.width && y < self.size.height).then(|| self.owner((x, y)))
    }

    fn fits(&self, bounds: Bounds) -> bool {
        bounds.fits(self.size)
    }

    fn spans(&self, plot: usize) -> Vec<Span> {
        let (Bounds { left, top, right, bottom }, mut spans) =
            (self.plots[plot].bounds, Vec::new());
        for y in top..=bottom {
            for (from, to, label) in self.owners.spans_within((y, left, right + 1)) {
                spans.extend((label as usize == plot + 1).then_some((y, from, to)));
            }
        }
        spans
    }

    fn replace(&mut self, plot: usize, parts: &[Vec<Span>]) {
        self.plots[plot].pixels = 0;
        parts.iter().for_each(|part| self.add(self.plots[plot].zone, part));
    }

    fn halve(&mut self, plot: usize, evenly: bool) {
        let (spans, cover) = (self.spans(plot), self.plots[plot].zone.cover);
        let count = if self.fits(Bounds::of(&spans)) { 1 } else { 2 };
        let parts = if evenly {
            divide(&spans, cover, count, self.ground, &mut self.random)
        } else {
            let mut anywhere = |_| {
                let (y, from, to) = spans[self.random.below(spans.len())];
                (from + self.random.below((to - from) as usize) as u32, y)
            };
            cut(&spans, cover, &(0..count).map(&mut anywhere).collect::<Vec<_>>(), self.ground)
        };
        self.replace(plot, &parts);
    }

    /// Gives each small province to the neighbour that it suits best, the smallest first.
    fn absorb(&mut self, scrap: f32) {
        let is_small = |plot: Plot, ground: &Ground| {
            let usual = 1.0 / ground.density(plot.zone.cover, plot.bounds.left, plot.bounds.top);
            let scrap = match plot.tenure {
                Tenure::New => scrap,
                Tenure::Shrunk => scrap / 2.0,
                Tenure::Grown | Tenure::Settled => 0.0,
            };
            plot.pixels > 0 && plot.pixels < LEAST_PIXELS.max((usual * scrap) as u32)
        };
        let mut small: Vec<_> =
            self.live().filter(|&plot| is_small(self.plots[plot], self.ground)).collect();
        small.order_by_key(|&plot| self.plots[plot].pixels);
        for plot in small {
            let this = self.plots[plot];
            if !is_small(this, self.ground) {
                continue;
            }
            let (spans, mut borders) = (self.spans(plot), BTreeMap::<usize, f32>::new());
            for at in spans.iter().flat_map(|&(y, from, to)| (from..to).map(move |x| (x, y))) {
                let others = SIDES.into_iter().filter_map(|way| self.beside(at, way));
                others
                    .filter(|&other| other != plot)
                    .for_each(|other| *borders.entry(other).or_default() += 1.0);
            }
            // If no neighbour has room, choose one at random. A later round cuts it again.
            let mut random = Random::new(self.plots.len() as u32, plot as u32);
            let choices = borders.into_iter().filter_map(|(number, length)| {
                let other = self.plots[number];
                let suits = (
                    other.zone.country == this.zone.country,
                    self.fits(this.bounds.with(other.bounds)),
                );
                let luck = if suits.1 { 1.0 } else { random.between(0.0, 1.0) / length };
                let kinship = if other.zone == this.zone { 3.0 } else { 1.0 };
                let score = (1e4 * kinship * length * luck / (other.pixels as f32).sqrt()) as u32;
                let is_allowed = suits == (true, true) || this.pixels < LEAST_PIXELS;
                (is_allowed && other.zone.cover == this.zone.cover)
                    .then_some((suits, score, number))
            });
            if let Some((_, _, heir)) = choices.max() {
                if this.pixels > self.plots[heir].pixels {
                    self.plots[heir].zone = this.zone;
                }
                spans.into_iter().for_each(|span| self.give(span, heir));
            }
        }
    }

    /// Whether a pixel is connected to its province on two opposite sides only.
    fn is_thread(&self, at: Pixel) -> bool {
        let is_same = SIDES.map(|way| self.beside(at, way) == Some(self.owner(at)));
        is_same == [true, true, false, false] || is_same == [false, false, true, true]
    }

    /// The pixels beside one that have its cover and its country.
    fn kin(&self, (x, y): Pixel) -> impl Iterator<Item = Pixel> {
        let home = |plot: usize| (self.plots[plot].zone.cover, self.plots[plot].zone.country);
        let ways = SIDES.into_iter().filter(move |&way| {
            self.beside((x, y), way).map(home) == Some(home(self.owner((x, y))))
        });
        ways.map(move |way| (x.wrapping_add_signed(way.0), y.wrapping_add_signed(way.1)))
    }

    /// Where a province is one pixel wide, gives a short tail to the province beside it, or else
    /// widens it.
    fn trim(&mut self) {
        let threads = parallel::times(self.size.height as usize - 1, |y| {
            let mut found = Vec::new();
            self.owners.threads(y as u32, &mut |x, _| found.push((x, y as u32)));
            found.retain(|at| at.0 + 1 < self.size.width);
            found
        });
        for at in threads.concat() {
            if !self.is_thread(at) || self.plots[self.owner(at)].tenure == Tenure::Settled {
                continue;
            }
            let plot = self.owner(at);
            let (ends, flanks): (Vec<_>, Vec<_>) =
                self.kin(at).partition(|&other| self.owner(other) == plot);
            let Some(&flank) = flanks.first() else { continue };
            if let Some(tail) = ends.into_iter().find_map(|end| self.tail(at, end)) {
                let heir = self.owner(flank);
                tail.into_iter().for_each(|(x, y)| self.give((y, x, x + 1), heir));
            } else if let Some((x, y)) = flanks.into_iter().find(|&flank| self.can_spare(flank)) {
                self.give((y, x, x + 1), plot);
            }
        }
    }

    /// A thread's pixel and the part of its province beyond one `end` of it, if that part is short,
    /// is the smaller one and has no city.
    fn tail(&self, thread: Pixel, end: Pixel) -> Option<Vec<Pixel>> {
        let (plot, mut tail, mut next) = (self.owner(thread), vec![thread, end], 1);
        while let Some(&at) = tail.get(next) {
            let new: Vec<_> = self
                .kin(at)
                .filter(|other| self.owner(*other) == plot && !tail.contains(other))
                .collect();
            tail.extend(new);
            next += 1;
            if tail.len() > LONGEST_TAIL.min(self.plots[plot].pixels as usize / 2) {
                return None;
            }
        }
        let has_city = self.seats.get(&plot).is_some_and(|seat| tail.contains(seat));
        (!has_city).then_some(tail)
    }

    /// Moves pixels of one province to another.
    fn give(&mut self, span @ (y, from, to): Span, heir: usize) {
        let donor = self.owner((from, y));
        self.plots[donor].pixels -= to - from;
        self.plots[heir].pixels += to - from;
        self.plots[heir].bounds = self.plots[heir].bounds.with(Bounds::of(&[span]));
        self.assign(span, heir);
    }

    /// The 2×2 block whose top left is a pixel, in clockwise order. It wraps, since the games join
    /// the seam of any map.
    fn block(&self, (x, y): Pixel) -> [Pixel; 4] {
        let east = if x + 1 == self.size.width { 0 } else { x + 1 };
        [(x, y), (east, y), (east, y + 1), (x, y + 1)]
    }

    fn is_corner(&self, at: Pixel) -> bool {
        let [a, b, c, d] = self.block(at).map(|at| self.owner(at));
        a != b && a != c && a != d && b != c && b != d && c != d
    }

    fn corners(&self, y: u32) -> Vec<Pixel> {
        let (upper, lower) = (self.owners.row(y), self.owners.row(y + 1));
        let ends = overlaps(upper, lower).filter(|&(_, _, i, j)| upper[i].end == lower[j].end);
        ends.map(|(_, end, ..)| (end - 1, y)).filter(|&at| self.is_corner(at)).collect()
    }

    /// Whether a pixel's province is sure to stay connected, and to keep its city, without it.
    fn can_spare(&self, at: Pixel) -> bool {
        if self.seats.get(&self.owner(at)) == Some(&at) {
            return false;
        }
        let ring = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
        let is_same = ring.map(|way| self.beside(at, way) == Some(self.owner(at)));
        let ends_a_stretch =
            |side: &usize| is_same[*side] && !(is_same[side + 1] && is_same[(side + 2) % 8]);
        [0, 2, 4, 6].into_iter().filter(ends_a_stretch).count() <= 1
    }

    /// Removes a corner of four provinces by giving one of its pixels to a neighbour, choosing the
    /// least harmful move.
    fn open(&mut self, corner: Pixel) {
        if !self.is_corner(corner) {
            return;
        }
        let (block, mut moves) = (self.block(corner), Vec::new());
        for (at, to) in
            (0..4).flat_map(|side| [1, 3].map(|turn| (block[side], block[(side + turn) % 4])))
        {
            let (donor, heir) = (self.owner(at), self.owner(to));
            let (giver, other) = (self.plots[donor], self.plots[heir]);
            if giver.zone.cover != other.zone.cover || at.0.abs_diff(to.0) > 1 {
                continue;
            }
            let (cuts, pixel) = (!self.can_spare(at), (at.1, at.0, at.0 + 1));
            self.assign(pixel, heir);
            let west = self.size.column(i64::from(at.0) - 1, Surface::Cylinder);
            let rows = at.1.saturating_sub(1)..=at.1.min(self.size.height - 2);
            let makes_another =
                rows.flat_map(|y| [(west, y), (at.0, y)]).any(|at| self.is_corner(at));
            self.assign(pixel, donor);
            let stretches = !self.fits(other.bounds.with(Bounds::of(&[pixel])));
            let faults = cuts || makes_another || stretches || giver.pixels <= LEAST_PIXELS;
            // If every move does harm, a random choice keeps two moves from undoing each other for
            // ever.
            let crosses = !faults && giver.zone.country != other.zone.country;
            moves.push(((faults, crosses, self.random.below(1000)), at, heir, cuts));
        }
        let Some((_, at, heir, cuts)) = moves.into_iter().min() else { return };
        let donor = self.owner(at);
        self.give((at.1, at.0, at.0 + 1), heir);
        if cuts {
            let Bounds { left, top, right, bottom } = self.plots[donor].bounds;
            let window = Size { width: right - left + 1, height: bottom - top + 1 };
            let rest =
                Labels::from_fn(window, |x, y| (self.owner((left + x, top + y)) == donor).into());
            let (numbers, pieces) = rest.pieces(Surface::Flat);
            let mut parts = vec![Vec::new(); pieces.len()];
            for (y, from, to, number) in numbers.all_spans().filter(|span| span.3 != 0) {
                parts[number as usize - 1].push((top + y, left + from, left + to));
            }
            self.replace(donor, &parts);
        }
    }
}
