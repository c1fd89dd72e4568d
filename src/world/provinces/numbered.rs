//! Painted provinces whose labels are IDs that they are to keep.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::outline::pixels;
use super::{Span, Zone, to_labels};
use crate::order::Order;
use crate::raster::{Labels, overlaps};
use crate::world::Cover;
use crate::world::land::LEAST_PIXELS;

/// The sea is divided to fill gaps in the IDs only while its parts have this many pixels.
const LEAST_SEA_PIXELS: u32 = 300;

/// For each of the `count` labels of `areas`, the label of `under` that has most of its pixels, and
/// how many those are.
pub(in crate::world) fn dominant(areas: &Labels, under: &Labels, count: usize) -> Vec<(u32, u32)> {
    let mut shares = vec![BTreeMap::<u32, u32>::new(); count];
    for y in 0..areas.size().height {
        let (upper, lower) = (areas.row(y), under.row(y));
        for (from, to, area, label) in overlaps(upper, lower) {
            let shares = &mut shares[upper[area].label as usize - 1];
            *shares.entry(lower[label].label).or_default() += to - from;
        }
    }
    let most = |shares: BTreeMap<u32, u32>| shares.into_iter().max_by_key(|share| share.1);
    shares.into_iter().map(|shares| most(shares).unwrap_or((1, 0))).collect()
}

/// Numbers some places from 1 without a gap. Each wish is an ID and the weight of the claim to it,
/// and the ID 0 is no wish. A place that does not get its wish fills a gap.
pub(in crate::world) fn grant_ids(wishes: &[(u32, u32)]) -> Vec<u32> {
    let mut order: Vec<_> = (0..wishes.len()).collect();
    order.order_by_key(|&place| Reverse(wishes[place].1));
    let (mut ids, mut is_free) = (vec![0; wishes.len()], vec![true; wishes.len()]);
    for place in order {
        let wish = wishes[place].0;
        if is_free.get_mut((wish as usize).wrapping_sub(1)).is_some_and(std::mem::take) {
            ids[place] = wish;
        }
    }
    let gaps = (1..).zip(is_free).filter(|entry| entry.1);
    ids.iter_mut().filter(|id| **id == 0).zip(gaps).for_each(|(id, gap)| *id = gap.0);
    ids
}

/// How many provinces each area becomes. IDs may have no gaps, so where the painted ones do, the
/// largest seas are divided until the land can keep its IDs, or as much of it as is possible.
pub(super) fn part_counts(areas: &[(Zone, Vec<Span>)], ids: &Labels) -> Vec<usize> {
    let sizes: Vec<_> = areas.iter().map(|area| pixels(&area.1)).collect();
    let (mut counts, mut seas, mut land) = (vec![1; areas.len()], BinaryHeap::new(), Vec::new());
    let (mut present, mut room) = (0, 0);
    for (area, (zone, spans)) in areas.iter().enumerate() {
        present += u32::from(sizes[area] >= LEAST_PIXELS);
        if zone.cover == Cover::Land {
            land.push(ids.get(spans[0].1, spans[0].0));
        } else if zone.cover == Cover::Sea {
            room += (sizes[area] / LEAST_SEA_PIXELS).saturating_sub(1);
            seas.push((sizes[area] / 2, area));
        }
    }
    let highest = land.into_iter().filter(|&id| id <= present + room).max().unwrap_or(0);
    for _ in present..highest {
        let Some((_, area)) = seas.pop() else { break };
        counts[area] += 1;
        seas.push((sizes[area] / (counts[area] as u32 + 1), area));
    }
    counts
}

/// The provinces in the order of their IDs. The largest part of a painted province keeps its ID.
pub(super) fn in_order(plots: Vec<(Zone, Vec<Span>)>, ids: &Labels) -> Vec<(Zone, Vec<Span>)> {
    let wishes =
        dominant(&to_labels(ids.size(), &mut plots.iter().map(|plot| &plot.1)), ids, plots.len());
    let mut numbered: Vec<_> = grant_ids(&wishes).into_iter().zip(plots).collect();
    numbered.order_by_key(|entry| entry.0);
    numbered.into_iter().map(|entry| entry.1).collect()
}
