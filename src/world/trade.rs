//! Markets, and the routes along which trade flows from one to the next.

use std::collections::{BTreeSet, VecDeque};

use super::Network;
use crate::order::Order;
use crate::raster::cluster::squared_distance;

/// At most this many routes leave a market.
const MOST_ROUTES: usize = 2;

/// A market. Provinces are indices into a [`Network`].
pub struct Market {
    /// The province where the market is.
    pub seat: usize,
    /// The land and sea provinces that trade there.
    pub members: Vec<usize>,
    /// For each route, the seat that it leads to and the provinces on the way.
    pub routes: Vec<(usize, Vec<usize>)>,
}

impl Network {
    /// Searches breadth first from `starts`. Returns each province that is reached, in order, with
    /// the one that it was reached from.
    fn flood(&self, is_passable: &[bool], starts: &[usize]) -> Vec<(usize, usize)> {
        let (mut is_open, mut reached) = (is_passable.to_vec(), Vec::new());
        starts.iter().for_each(|&start| is_open[start] = false);
        let mut front: VecDeque<_> = starts.iter().map(|&start| (start, start)).collect();
        while let Some((province, before)) = front.pop_front() {
            reached.push((province, before));
            for &next in &self.neighbors[province] {
                front.extend(std::mem::take(&mut is_open[next]).then_some((next, province)));
            }
        }
        reached
    }

    /// The provinces between two others, on a way with the fewest steps.
    fn way(&self, is_passable: &[bool], from: usize, to: usize) -> Vec<usize> {
        let mut next = vec![to; self.centers.len()];
        self.flood(is_passable, &[to]).into_iter().for_each(|(at, before)| next[at] = before);
        std::iter::successors(Some(next[from]), |&at| Some(next[at]))
            .take_while(|&at| at != to)
            .collect()
    }

    /// A market for each region, with all trade flowing towards the largest. Routes lead only to
    /// markets that come later in the list. The `earlier` seats stay, and keep their order
    /// from the end of the flow upstream.
    pub fn markets(
        &self,
        regions: &[Vec<usize>],
        is_passable: &[bool],
        is_coastal: &[bool],
        earlier: &[usize],
    ) -> Vec<Market> {
        let (mut seats, mut market_of) = (Vec::new(), vec![None; self.centers.len()]);
        for (market, region) in regions.iter().enumerate() {
            let middle = self.middle(region);
            let rank = |&at: &usize| {
                (!is_coastal[at], squared_distance(middle, self.centers[at], self.width))
            };
            let kept = earlier.iter().copied().find(|seat| region.contains(seat));
            seats
                .push(kept.or_else(|| region.iter().copied().min_by_key(rank)).unwrap_or_default());
            region.iter().for_each(|&province| market_of[province] = Some(market));
        }
        for (province, before) in self.flood(is_passable, &regions.concat()) {
            market_of[province] = market_of[before];
        }
        let mut touching = vec![BTreeSet::new(); regions.len()];
        for (market, neighbors) in market_of.iter().zip(&self.neighbors) {
            if let Some(market) = *market {
                touching[market].extend(neighbors.iter().filter_map(|&other| market_of[other]));
            }
        }
        // Markets are ranked outwards from the largest, and trade flows to lower ranks.
        let mut by_size: Vec<_> = (0..regions.len()).collect();
        by_size.order_by_key(|&market| std::cmp::Reverse(regions[market].len()));
        let kept = earlier.iter().filter_map(|kept| seats.iter().position(|seat| seat == kept));
        let (mut ranked, mut next) = (Vec::from_iter(kept), 0);
        for end in std::iter::once(None).chain(by_size.into_iter().map(Some)) {
            ranked.extend(end.filter(|end| !ranked.contains(end)));
            while let Some(&market) = ranked.get(next) {
                let unranked = touching[market].iter().filter(|other| !ranked.contains(*other));
                ranked.extend(unranked.copied().collect::<Vec<usize>>());
                next += 1;
            }
        }
        let describe = |(rank, &market): (usize, &usize)| {
            let targets = ranked[..rank].iter().filter(|other| touching[market].contains(other));
            let route = |&target: &usize| {
                (seats[target], self.way(is_passable, seats[market], seats[target]))
            };
            Market {
                seat: seats[market],
                members: (0..market_of.len()).filter(|&at| market_of[at] == Some(market)).collect(),
                routes: targets.take(MOST_ROUTES).map(route).collect(),
            }
        };
        ranked.iter().enumerate().rev().map(describe).collect()
    }
}
