//! Fits the provinces of an earlier map to edited coasts and borders.
//!
//! A province whose surroundings are unchanged keeps every pixel. Any other keeps its largest piece
//! that is still valid, unless it had an earlier outline that fits again. The remaining pixels go
//! to the provinces beside them and to new ones, and then the usual repairs follow.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::divide::{Bounds, Span, divide};
use super::outline::{Areas, Outline, Pixel, pixels};
use super::repair::{ProvinceLayout, Tenure};
use super::{Ground, SCRAP, Scene, Zone, describe, to_labels};
use crate::diagnostic::Result;
use crate::parallel;
use crate::raster::{Labels, Mask, Size, Surface};
use crate::world::field::Random;
use crate::world::land::LEAST_PIXELS;
use crate::world::{Cover, Province, ProvincePlan};

const NOBODY: u32 = u32::MAX;
/// A province that has grown to this many times the usual size is halved.
const OVERGROWN: f64 = 2.2;
/// At most `MOST_GAPS` gaps in the IDs are closed by dividing provinces. Each part must be over
/// `LEAST_PART` of the usual size.
const MOST_GAPS: usize = 24;
const LEAST_PART: f64 = 0.25;

/// The pixel of some spans that is nearest to their middle.
fn middle(spans: &[Span]) -> Pixel {
    let (mut x, mut y) = (0, 0);
    for &(row, from, to) in spans {
        x += u64::from(from + to - 1) * u64::from(to - from) / 2;
        y += u64::from(row) * u64::from(to - from);
    }
    let [x, y] = [x, y].map(|sum| (sum / u64::from(pixels(spans))) as u32);
    let nearest = spans.iter().map(|&(row, from, to)| (x.clamp(from, to - 1), row));
    nearest.min_by_key(|at| at.0.abs_diff(x) + at.1.abs_diff(y)).unwrap_or_default()
}

/// The connected pieces of each label but 0, as their label and their spans.
fn pieces(labels: &Labels, (left, top): Pixel) -> Vec<(u32, Vec<Span>)> {
    let (numbers, pieces) = labels.pieces(Surface::Flat);
    let mut parts: Vec<_> = pieces.iter().map(|piece| (piece.label, Vec::new())).collect();
    for (y, from, to, number) in numbers.all_spans().filter(|span| span.3 != 0) {
        parts[number as usize - 1].1.push((top + y, left + from, left + to));
    }
    parts
}

/// A province of the edited map.
pub(in crate::world) struct Reworked {
    /// The index of the old outline that it replaces, unless it is new.
    pub former: Option<usize>,
    pub spans: Vec<Span>,
    zone: Zone,
}

impl Reworked {
    pub fn cover(&self) -> Cover {
        self.zone.cover
    }

    /// Its description, without its neighbours and before it is compared with the rest of the
    /// world.
    pub fn describe(&self, scene: &Scene) -> Province {
        describe(scene, self.zone, &self.spans)
    }
}

/// The outlines that provinces have or once had.
pub(in crate::world) struct Outlines<'a> {
    /// Each outline with its province's serial. Those in use come first, then the rest, oldest
    /// first.
    pub list: Vec<(u32, &'a Outline)>,
    /// Whether the coasts and given borders at each outline are as they were.
    pub fits: Vec<bool>,
    pub in_use: usize,
    /// The province ID of each outline in use.
    pub ids: Vec<u32>,
}

/// A number for each pixel of the map, or [`NOBODY`].
struct IndexGrid(Labels);

impl IndexGrid {
    fn fill(&mut self, spans: &[Span], value: u32) {
        spans.iter().for_each(|&span| self.0.set_span(span, value));
    }

    /// How many pixels of some spans have each number.
    fn counts(&self, spans: &[Span]) -> BTreeMap<u32, u32> {
        let mut counts = BTreeMap::new();
        for (from, to, value) in spans.iter().flat_map(|&span| self.0.spans_within(span)) {
            *counts.entry(value).or_default() += to - from;
        }
        counts
    }
}

/// A province that takes free pixels of its area.
struct Claimant {
    area: usize,
    seed: Pixel,
    /// How many pixels it had before the edit, and whether it has kept all of them.
    before: Option<(u32, bool)>,
    kept: u32,
}

struct ProvinceRework<'a> {
    areas: &'a Areas,
    outlines: &'a Outlines<'a>,
    ground: &'a Ground,
    /// Each pixel's index in `outlines`.
    formers: IndexGrid,
    /// Each pixel's index in `claimants`, once it has one.
    owners: IndexGrid,
    claimants: Vec<Claimant>,
}

impl ProvinceRework<'_> {
    fn add(&mut self, area: usize, spans: &[Span], before: Option<u32>) {
        self.owners.fill(spans, self.claimants.len() as u32);
        self.enlist(area, spans, before);
    }

    /// Adds a claimant without marking its pixels.
    fn enlist(&mut self, area: usize, spans: &[Span], before: Option<u32>) {
        let (seed, kept) = (middle(spans), pixels(spans));
        self.claimants.push(Claimant {
            area,
            seed,
            before: before.map(|had| (had, had == kept)),
            kept,
        });
    }

    /// Restores the earlier outlines that fit where the current ones do not. The outlines that they
    /// overlap become `broken` too. Returns the serials of the restored provinces.
    fn restore(&mut self, broken: &mut [bool], forced: Option<&Mask>) -> BTreeSet<u32> {
        let Outlines { list, fits, in_use, .. } = self.outlines;
        let present: BTreeMap<_, _> =
            list[..*in_use].iter().map(|entry| entry.0).zip(0..).collect();
        let (mut restored, mut count) = (BTreeSet::new(), usize::MAX);
        while forced.is_none() && std::mem::replace(&mut count, restored.len()) != restored.len() {
            for (index, &(serial, outline)) in list.iter().enumerate().skip(*in_use) {
                if restored.contains(&serial) {
                    continue;
                }
                let under: Vec<_> = self
                    .formers
                    .counts(&outline.spans)
                    .into_keys()
                    .map(|former| former as usize)
                    .collect();
                if under.iter().all(|former| former < in_use)
                    && under.iter().any(|&former| broken[former])
                    && fits[index]
                {
                    under
                        .iter()
                        .chain(present.get(&serial))
                        .for_each(|&former| broken[former] = true);
                    self.formers.fill(&outline.spans, index as u32);
                    self.add(
                        self.areas.at(outline.anchor),
                        &outline.spans,
                        Some(pixels(&outline.spans)),
                    );
                    restored.insert(serial);
                }
            }
        }
        restored
    }

    /// Keeps the largest piece of an outline that lies in one area and is still land, or still
    /// water.
    fn keep_core(&mut self, index: usize) {
        let outline = self.outlines.list[index].1;
        let Bounds { left, top, right, bottom } = Bounds::of(&outline.spans);
        let window = Size { width: right - left + 1, height: bottom - top + 1 };
        let suited = Labels::from_fn(window, |x, y| {
            let (x, y) = (left + x, top + y);
            let area = self.areas.at((x, y));
            let is_suited = self.formers.0.get(x, y) as usize == index
                && self.owner((x, y)) == NOBODY
                && (self.areas.list[area].0.cover == Cover::Land) == outline.is_dry;
            if is_suited { area as u32 + 1 } else { 0 }
        });
        let largest = pieces(&suited, (left, top)).into_iter().max_by_key(|piece| pixels(&piece.1));
        if let Some((label, spans)) = largest {
            self.add(label as usize - 1, &spans, Some(pixels(&outline.spans)));
        }
    }

    /// Makes each painted area that a broken outline reaches into one province again.
    fn follow_painting(&mut self, broken: &mut [bool]) {
        let mut edited = BTreeSet::new();
        for (_, outline) in
            self.outlines.list.iter().zip(&*broken).filter(|entry| *entry.1).map(|entry| entry.0)
        {
            for &span in &outline.spans {
                self.areas.walk(span, &mut |_, area| _ = edited.insert(area));
            }
        }
        for area in edited {
            let spans = &self.areas.list[area].1;
            let is_free = self.owners.counts(spans).into_keys().eq([NOBODY]);
            // An area that is too long has several provinces, which are kept in the usual way.
            if is_free && Bounds::of(spans).fits(self.owners.0.size()) {
                self.formers
                    .counts(spans)
                    .into_keys()
                    .for_each(|former| broken[former as usize] = true);
                self.add(area, spans, None);
            }
        }
    }

    fn beside(&self, (x, y): Pixel) -> impl Iterator<Item = Pixel> + use<> {
        let size = self.owners.0.size();
        let sides = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        sides.into_iter().filter(move |side| side.0 < size.width && side.1 < size.height)
    }

    fn owner(&self, (x, y): Pixel) -> u32 {
        self.owners.0.get(x, y)
    }

    /// Shares out one connected piece of free pixels, among the provinces beside it and new ones.
    fn share_out(&mut self, area: usize, spans: &[Span], random: &mut Random) {
        let (cover, mut bids) = (self.areas.list[area].0.cover, Vec::new());
        for at in spans.iter().flat_map(|&(y, from, to)| (from..to).map(move |x| (x, y))) {
            for owner in self.beside(at).map(|side| self.owner(side)) {
                if self.claimants.get(owner as usize).is_some_and(|other| other.area == area) {
                    bids.push((at, owner));
                }
            }
        }
        let worth = if self.areas.is_painted { 0.0 } else { self.ground.worth(cover, spans) };
        let count = (worth.round() as usize).max(usize::from(bids.is_empty()));
        let parts =
            if count == 0 { vec![] } else { divide(spans, cover, count, self.ground, random) };
        if bids.is_empty() {
            return parts.iter().for_each(|part| self.add(area, part, None));
        }
        let mut front = BinaryHeap::new();
        for part in parts {
            front.push(Reverse((0, middle(&part), self.claimants.len() as u32)));
            self.claimants.push(Claimant { area, seed: middle(&part), before: None, kept: 0 });
        }
        let cost = |rework: &Self, owner: u32, at: Pixel| {
            rework.ground.remoteness(cover, rework.claimants[owner as usize].seed, at)
        };
        front.extend(
            bids.into_iter().map(|(at, owner)| Reverse((1 + cost(self, owner, at), at, owner))),
        );
        while let Some(Reverse((due, at, owner))) = front.pop() {
            if self.owner(at) == NOBODY {
                self.owners.fill(&[(at.1, at.0, at.0 + 1)], owner);
                for side in self.beside(at) {
                    if self.owner(side) == NOBODY && self.areas.at(side) == area {
                        front.push(Reverse((cost(self, owner, side).max(due), side, owner)));
                    }
                }
            }
        }
    }

    /// Turns the claimants' pixels into provinces, with the usual repairs.
    fn repair(&self, random: &mut Random) -> Result<Vec<(Zone, Vec<Span>)>> {
        let (size, mut all) = (self.owners.0.size(), vec![Vec::new(); self.claimants.len()]);
        for (y, from, to, owner) in self.owners.0.all_spans() {
            all[owner as usize].push((y, from, to));
        }
        let (mut plots, of_layout) = (Vec::new(), random.clone());
        for (claimant, spans) in self.claimants.iter().zip(all).filter(|entry| !entry.1.is_empty())
        {
            let (zone, now) = (self.areas.list[claimant.area].0, pixels(&spans));
            let tenure = match claimant.before {
                None => Tenure::New,
                Some((_, true)) if now == claimant.kept => Tenure::Settled,
                Some((had, _)) if now < had => Tenure::Shrunk,
                Some(_) => Tenure::Grown,
            };
            let is_overgrown = tenure == Tenure::Grown
                && !self.areas.is_painted
                && self.ground.worth(zone.cover, &spans) > OVERGROWN;
            if is_overgrown {
                let halves = divide(&spans, zone.cover, 2, self.ground, random);
                plots.extend(halves.into_iter().map(|half| (zone, half, Tenure::New)));
            } else {
                plots.push((zone, spans, tenure));
            }
        }
        let layout = ProvinceLayout::new(size, &plots, self.ground, of_layout);
        layout.finish(if self.areas.is_painted { 0.0 } else { SCRAP })
    }

    /// Where the edit has left fewer provinces than IDs in use, divides the largest ones that it
    /// has changed. The new parts take the free IDs, so that no other province changes its ID.
    fn close_gaps(&self, provinces: Vec<Reworked>, random: &mut Random) -> Result<Vec<Reworked>> {
        let ids = provinces.iter().filter_map(|province| self.outlines.ids.get(province.former?));
        let gaps = (ids.copied().max().unwrap_or(0) as usize).saturating_sub(provinces.len());
        if gaps == 0 || gaps > MOST_GAPS {
            return Ok(provinces);
        }
        let (mut plots, mut changed, of_layout) = (Vec::new(), Vec::new(), random.clone());
        for Reworked { former, spans, zone } in provinces {
            match former.filter(|&former| self.outlines.list[former].1.spans == spans) {
                Some(_) => plots.push((zone, spans, Tenure::Settled)),
                None => changed.push((self.ground.worth(zone.cover, &spans), 1, zone, spans)),
            }
        }
        for _ in 0..gaps {
            let size = |entry: &(f64, u32, Zone, Vec<Span>)| entry.0 / f64::from(entry.1 + 1);
            let has_room = |entry: &&mut (f64, u32, Zone, Vec<Span>)| {
                size(entry) > LEAST_PART && pixels(&entry.3) / (entry.1 + 1) > 2 * LEAST_PIXELS
            };
            let largest =
                changed.iter_mut().filter(has_room).max_by(|a, b| size(a).total_cmp(&size(b)));
            largest.into_iter().for_each(|entry| entry.1 += 1);
        }
        for (_, count, zone, spans) in changed {
            for part in divide(&spans, zone.cover, count as usize, self.ground, random) {
                plots.push((zone, part, Tenure::Grown));
            }
        }
        let layout = ProvinceLayout::new(self.owners.0.size(), &plots, self.ground, of_layout);
        Ok(self.identify(layout.finish(SCRAP)?))
    }

    /// Matches each province with the old outline that it overlaps most, if they overlap enough.
    fn identify(&self, plots: Vec<(Zone, Vec<Span>)>) -> Vec<Reworked> {
        let mut overlaps = Vec::new();
        let counts = parallel::map(&plots, |plot| self.formers.counts(&plot.1));
        for (plot, ((zone, spans), counts)) in plots.iter().zip(counts).enumerate() {
            for (former, count) in counts {
                let outline = self.outlines.list[former as usize].1;
                let is_enough = count * 4 >= pixels(spans).min(pixels(&outline.spans));
                if is_enough && outline.is_dry == (zone.cover == Cover::Land) {
                    overlaps.push((Reverse(count), former as usize, plot));
                }
            }
        }
        overlaps.sort_unstable();
        let mut provinces: Vec<_> =
            plots.into_iter().map(|(zone, spans)| Reworked { former: None, spans, zone }).collect();
        let mut carried_on = BTreeSet::new();
        for (_, former, plot) in overlaps {
            if provinces[plot].former.is_none() && carried_on.insert(self.outlines.list[former].0) {
                provinces[plot].former = Some(former);
            }
        }
        provinces
    }
}

/// The provinces of the edited map. Those that reach into `forced` are always cut anew.
pub(in crate::world) fn rework(
    scene: &Scene,
    (areas, outlines): (&Areas, &Outlines),
    forced: Option<&Mask>,
    seed: u32,
    plan: &ProvincePlan,
) -> Result<Vec<Reworked>> {
    let (map, present) = (scene.land.frame.size, &outlines.list[..outlines.in_use]);
    let is_forced = |outline: &Outline| {
        let reaches = |mask: &Mask, (y, from, to): Span| (from..to).any(|x| mask.get(x, y));
        forced.is_some_and(|mask| outline.spans.iter().any(|&span| reaches(mask, span)))
    };
    let mut broken =
        parallel::times(present.len(), |at| !outlines.fits[at] || is_forced(present[at].1));
    if !broken.contains(&true) {
        let kept = |(index, (_, outline)): (usize, &(u32, &Outline))| Reworked {
            former: Some(index),
            spans: outline.spans.clone(),
            zone: areas.list[areas.at(outline.anchor)].0,
        };
        return Ok(present.iter().enumerate().map(kept).collect());
    }
    let (ground, formers) = parallel::join(
        || Ground::new(scene, plan, seed),
        || {
            let mut spans = present.iter().map(|entry| &entry.1.spans);
            IndexGrid(to_labels(map, &mut spans).map(|label| label.wrapping_sub(1)))
        },
    );
    let (owners, claimants) = (IndexGrid(Labels::filled(map, NOBODY)), Vec::new());
    let mut work = ProvinceRework { areas, outlines, ground: &ground, formers, owners, claimants };
    let restored = work.restore(&mut broken, forced);
    if areas.is_painted {
        work.follow_painting(&mut broken);
    }
    // Nearly all outlines stay whole, so their pixels are marked together.
    let mut whole = vec![None; present.len()];
    for (index, (serial, outline)) in present.iter().enumerate() {
        if !broken[index] {
            whole[index] = Some(work.claimants.len() as u32);
            work.enlist(areas.at(outline.anchor), &outline.spans, Some(pixels(&outline.spans)));
        } else if !restored.contains(serial) && !is_forced(outline) {
            work.keep_core(index);
        }
    }
    let owner =
        |owner: u32, former: u32| whole.get(former as usize).copied().flatten().unwrap_or(owner);
    work.owners.0 = work.owners.0.combine(&work.formers.0, owner)?;
    let free = |owner: u32, area: u32| if owner == NOBODY { area } else { 0 };
    let free = work.owners.0.combine(&areas.labels, free)?;
    let mut random = Random::new(seed, 31);
    for (label, spans) in pieces(&free, (0, 0)) {
        work.share_out(label as usize - 1, &spans, &mut random);
    }
    let mut provinces = work.identify(work.repair(&mut random)?);
    if restored.is_empty() && !areas.is_painted {
        provinces = work.close_gaps(provinces, &mut random)?;
    }
    Ok(provinces)
}
