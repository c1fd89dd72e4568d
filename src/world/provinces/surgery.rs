//! Work on single provinces of a finished map: checking, describing and cutting them.

use std::collections::{BTreeMap, BTreeSet};

use super::divide::{Bounds, Span, divide};
use super::outline::{Areas, pixels};
use super::{Ground, Scene, Zone, describe};
use crate::diagnostic::Result;
use crate::order::Order;
use crate::raster::{Labels, Mask};
use crate::world::field::Random;
use crate::world::land::LEAST_PIXELS;
use crate::world::{Province, ProvincePlan};

/// How many ways to cut a province are tried.
const MOST_CUTS: u32 = 32;
/// The repair of corners moves up to this many pixels of a province across a given border.
const MOST_MENDED: u32 = 3;

/// The spans of each label, in reading order.
pub(in crate::world) fn spans_by_label(ids: &Labels) -> BTreeMap<u32, Vec<Span>> {
    let mut all = BTreeMap::<u32, Vec<Span>>::new();
    for (y, from, to, label) in ids.all_spans() {
        all.entry(label).or_default().push((y, from, to));
    }
    all
}

/// The spans of one label, in reading order.
pub(in crate::world) fn spans_of(ids: &Labels, label: u32) -> Vec<Span> {
    let spans = ids.all_spans().filter(|span| span.3 == label);
    spans.map(|(y, from, to, _)| (y, from, to)).collect()
}

/// The map with each part painted in the label at its position.
pub(in crate::world) fn painted(
    ids: &Labels,
    parts: &[Vec<Span>],
    labels: &[u32],
) -> Result<Labels> {
    let mut ids = ids.clone();
    for (spans, &label) in parts.iter().zip(labels) {
        let mut mask = Mask::new(ids.size());
        for &(y, from, to) in spans {
            (from..to).for_each(|x| mask.set(x, y, true));
        }
        ids = ids.paint(&mask, label)?;
    }
    Ok(ids)
}

/// Why a connected province of this map breaks a guarantee, to follow its name in a sentence.
pub(in crate::world) fn flaw(ids: &Labels, spans: &[Span]) -> Option<&'static str> {
    let size = ids.size();
    let is_corner = |x: u32, y: u32| {
        let east = (x + 1) % size.width;
        let block = [(x, y), (east, y), (x, y + 1), (east, y + 1)];
        y + 1 < size.height && BTreeSet::from(block.map(|(x, y)| ids.get(x, y))).len() == 4
    };
    let has_corner = |&(y, from, to): &Span| {
        let columns = [(from + size.width - 1) % size.width, to - 1];
        columns.into_iter().any(|x| is_corner(x, y) || is_corner(x, y.saturating_sub(1)))
    };
    if pixels(spans) < LEAST_PIXELS {
        Some("has fewer than 20 pixels")
    } else if !Bounds::of(spans).fits(size) {
        Some("is wider or taller than an eighth of the map")
    } else {
        spans.iter().any(has_corner).then_some("meets three others at one corner")
    }
}

/// Describes some pixels as a province with the cover, the country and the district of `model`.
pub(in crate::world) fn describe_like(scene: &Scene, model: &Province, spans: &[Span]) -> Province {
    let Province { cover, given_country: country, given_district: district, .. } = *model;
    describe(scene, Zone { cover, country, district }, spans)
}

/// Describes a province that was cut for other borders, and says whether a given border divides it.
pub(in crate::world) fn describe_within(
    scene: &Scene,
    areas: &Areas,
    spans: &[Span],
) -> (Province, bool) {
    let mut shares = BTreeMap::<usize, u32>::new();
    for &span in spans {
        let mut x = span.1;
        areas.walk(span, &mut |end, area| {
            *shares.entry(area).or_default() += end - std::mem::replace(&mut x, end);
        });
    }
    let home = shares.iter().max_by_key(|share| *share.1).map_or(0, |share| *share.0);
    let zone = areas.list[home].0;
    // Any province may hold the whole of an area that is too small for a province.
    let is_divided = shares.into_iter().any(|(area, share)| {
        let (other, whole) = &areas.list[area];
        let least = if other.country == zone.country { pixels(spans) } else { LEAST_PIXELS };
        area != home && share > MOST_MENDED && pixels(whole) >= least
    });
    (describe(scene, zone, spans), is_divided)
}

/// Cuts provinces along ridges and rivers, as the generator does.
pub(in crate::world) struct Cutter {
    ground: Ground,
    seed: u32,
}

impl Cutter {
    pub fn new(scene: &Scene, plan: &ProvincePlan, seed: u32) -> Self {
        Self { ground: Ground::new(scene, plan, seed), seed }
    }

    /// One sound part of a province for each of the `labels`, if there is a way.
    pub fn cut(
        &self,
        ids: &Labels,
        province: &Province,
        labels: &[u32],
    ) -> Result<Option<Vec<Vec<Span>>>> {
        let spans = spans_of(ids, province.serial);
        if pixels(&spans) / LEAST_PIXELS < labels.len() as u32 {
            return Ok(None);
        }
        let mut cuts = Vec::new();
        for nth in 0..MOST_CUTS {
            let mut random = Random::new(self.seed.wrapping_add(province.serial), 40 + nth);
            cuts.push(divide(&spans, province.cover, labels.len(), &self.ground, &mut random));
        }
        // The most even cut comes first.
        cuts.retain(|parts| parts.len() == labels.len());
        cuts.order_by_key(|parts| std::cmp::Reverse(parts.iter().map(|part| pixels(part)).min()));
        for parts in cuts {
            let trial = painted(ids, &parts, labels)?;
            if parts.iter().all(|part| flaw(&trial, part).is_none()) {
                return Ok(Some(parts));
            }
        }
        Ok(None)
    }
}
