//! A graph of provinces or states, for finding what reaches each node first and for forming groups
//! of about equal size.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::order::Order;
use crate::raster::cluster::{components, middle, squared_distance};
use crate::raster::noise::scatter;
use crate::world::field::{Candidate, Random, spread};
use crate::world::{Biome, Cover, Frame, Landform, Province, Provinces};

/// How many times the groups are regrown from their middles. A large group gets several seeds.
const SETTLINGS: usize = 4;

/// Stands for no owner.
pub(in crate::world) const NOBODY: usize = usize::MAX;

pub(in crate::world) struct Graph {
    /// Each node's centre, in pixels.
    pub centers: Vec<(f64, f64)>,
    pub neighbors: Vec<Vec<usize>>,
    /// What it costs to go to each of the neighbours.
    costs: Vec<Vec<i64>>,
    /// The map's width if it wraps, and infinity otherwise.
    pub width: f64,
}

/// The cost of crossing one pixel of a province.
fn crossing_cost(province: &Province) -> f64 {
    match (province.cover, province.landform, province.biome) {
        (Cover::Sea | Cover::Lake, ..) => 6.0,
        (_, Landform::Mountains, _) => 3.5,
        (_, Landform::Hills, _)
        | (.., Biome::Desert | Biome::Ice | Biome::Jungle | Biome::Marsh) => 1.6,
        _ => 1.0,
    }
}

impl Graph {
    /// Builds a graph in which crossing node n costs `crossing_cost(n)` for each quarter of a
    /// pixel.
    pub fn new(
        centers: Vec<(f64, f64)>,
        neighbors: Vec<Vec<usize>>,
        width: f64,
        crossing_cost: impl Fn(usize) -> f64,
    ) -> Self {
        let cost = |a: usize, b: usize| {
            ((squared_distance(centers[a], centers[b], width) as f64).sqrt()
                * (crossing_cost(a) + crossing_cost(b))
                / 2.0) as i64
                + 1
        };
        let costs = neighbors
            .iter()
            .enumerate()
            .map(|(node, others)| others.iter().map(|&other| cost(node, other)).collect());
        Self { costs: costs.collect(), centers, neighbors, width }
    }

    /// The province with ID n is node n − 1.
    pub fn of(frame: &Frame, provinces: &Provinces, seed: u32) -> Self {
        let list = &provinces.list;
        let centers =
            list.iter().map(|province| (province.center.0.into(), province.center.1.into()));
        let neighbors = list
            .iter()
            .map(|province| province.neighbors.iter().map(|&id| id as usize - 1).collect());
        let width = if frame.surface().wraps() { frame.size.width.into() } else { f64::INFINITY };
        let luck = |province: &Province| 1.0 + 0.45 * scatter(province.serial - 1, 7, seed);
        let crossing_cost = |at: usize| crossing_cost(&list[at]) * f64::from(luck(&list[at]));
        Self::new(centers.collect(), neighbors.collect(), width, crossing_cost)
    }

    pub fn distance(&self, a: (f64, f64), b: (f64, f64)) -> f64 {
        (squared_distance(a, b, self.width) as f64).sqrt() / 4.0
    }

    pub fn middle(&self, nodes: &[usize]) -> (f64, f64) {
        middle(nodes.iter().map(|&node| self.centers[node]), self.width)
    }

    /// The one of some nodes that is nearest to their middle.
    pub fn heart(&self, nodes: &[usize]) -> usize {
        let middle = self.middle(nodes);
        nodes
            .iter()
            .copied()
            .min_by_key(|&node| squared_distance(middle, self.centers[node], self.width))
            .unwrap_or(0)
    }

    /// Chooses one of `nodes` for each share, so that each has about that share of the nodes around
    /// it.
    pub fn spread(&self, nodes: &[usize], shares: &[f64], random: &mut Random) -> Vec<usize> {
        let site =
            |&node: &usize| ((self.centers[node].0 as f32, self.centers[node].1 as f32), node);
        spread(&mut nodes.iter().map(site).collect::<Vec<Candidate>>(), shares, random)
    }

    /// The sets of nodes that are connected and have one `key`. Nodes with none are left out.
    pub fn pieces<K: PartialEq>(&self, key: impl Fn(usize) -> Option<K>) -> Vec<Vec<usize>> {
        let keys: Vec<_> = (0..self.centers.len()).map(key).collect();
        let (mut links, mut firsts) = (Vec::new(), vec![0]);
        for (here, others) in keys.iter().zip(&self.neighbors) {
            links.extend(others.iter().filter(|&&other| here.is_some() && keys[other] == *here));
            firsts.push(links.len());
        }
        components(
            keys.len(),
            |node| &links[firsts[node]..firsts[node + 1]],
            |node| keys[node].is_some(),
        )
    }

    /// Gives each node to the owner that reaches it first, using only `open` steps. A start is a
    /// node, its owner, and that owner's delay.
    pub fn claim(
        &self,
        starts: impl IntoIterator<Item = (usize, usize, i64)>,
        open: impl Fn(usize, usize) -> bool,
    ) -> Vec<usize> {
        let (mut owners, mut times) =
            (vec![NOBODY; self.centers.len()], vec![i64::MAX; self.centers.len()]);
        // The earliest comes first, and then the lowest node. One number is quickest to compare.
        let bits = usize::BITS - self.centers.len().leading_zeros();
        let entry = |time: i64, node: usize| Reverse(time << bits | node as i64);
        let mut front = BinaryHeap::new();
        for (node, owner, delay) in starts {
            (owners[node], times[node]) = (owner, i64::MIN);
            front.push(entry(delay, node));
        }
        while let Some(Reverse(next)) = front.pop() {
            let (time, node) = (next >> bits, (next & ((1 << bits) - 1)) as usize);
            if time > times[node] && times[node] != i64::MIN {
                continue;
            }
            for (&next, cost) in self.neighbors[node].iter().zip(&self.costs[node]) {
                if time + cost < times[next] && open(node, next) {
                    (owners[next], times[next]) = (owners[node], time + cost);
                    front.push(entry(time + cost, next));
                }
            }
        }
        owners
    }

    /// Forms connected groups of about `size` nodes. `key` gives a node's realm and its part of
    /// that realm. No group spans two realms, and only small groups are joined across parts. An
    /// island joins a group within `reach`.
    pub fn gather(
        &self,
        key: impl Fn(usize) -> Option<(usize, usize)>,
        size: f64,
        reach: f64,
        random: &mut Random,
    ) -> Vec<Vec<usize>> {
        let (mut groups, mut owners) = (self.pieces(&key), Vec::new());
        for _ in 0..SETTLINGS {
            let seeds = |group: &Vec<usize>| match (group.len() as f64 / size).round() as usize {
                0 | 1 => vec![self.heart(group)],
                count => self.spread(group, &vec![1.0; count.min(group.len())], random),
            };
            let starts: Vec<_> = groups
                .iter()
                .flat_map(seeds)
                .zip(0..)
                .map(|(node, number)| (node, number, 0))
                .collect();
            let count = starts.len();
            owners = self.claim(starts, |from, to| key(from) == key(to));
            groups = members(&owners, count);
        }

        let realm = |node: usize| key(node).map(|key| key.0);
        let mut order: Vec<_> = (0..groups.len()).collect();
        order.order_by_key(|&group| groups[group].len());
        for small in order {
            let nodes = groups[small].clone();
            if nodes.len() as f64 > size * 0.55 {
                continue;
            }
            let around = nodes.iter().flat_map(|&node| &self.neighbors[node]).copied();
            let around: Vec<_> =
                around.filter(|&node| ![small, NOBODY].contains(&owners[node])).collect();
            let middle = self.middle(&nodes);
            let away = |node: usize| self.distance(middle, self.centers[node]);
            let choices = match around.is_empty() {
                true => (0..owners.len())
                    .filter(|&node| owners[node] != small && away(node) < reach)
                    .collect(),
                false => around,
            };
            let burden = |&node: &usize| {
                let foreign = if key(node) == key(nodes[0]) { 1.0 } else { 2.0 };
                (away(node) * foreign * (groups[owners[node]].len() + nodes.len()) as f64) as u64
            };
            let has_room = |node: usize| {
                (groups[owners[node]].len() + nodes.len()) as f64 <= (size * 1.6).max(1.0)
            };
            let choices = choices
                .into_iter()
                .filter(|&node| realm(node) == realm(nodes[0]) && has_room(node));
            if let Some(heir) = choices.min_by_key(burden).map(|node| owners[node]) {
                nodes.iter().for_each(|&node| owners[node] = heir);
                groups[heir].extend(nodes);
                groups[small].clear();
            }
        }
        groups.retain(|group| !group.is_empty());
        groups.iter_mut().for_each(|group| group.sort_unstable());
        groups.order_by(Ord::cmp);
        groups
    }
}

/// The nodes of each of `count` owners.
pub(in crate::world) fn members(owners: &[usize], count: usize) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); count];
    for (node, &owner) in owners.iter().enumerate().filter(|(_, owner)| **owner != NOBODY) {
        groups[owner].push(node);
    }
    groups
}

/// The owner of each of `count` nodes.
pub(in crate::world) fn owners(groups: &[Vec<usize>], count: usize) -> Vec<usize> {
    let mut owners = vec![NOBODY; count];
    for (number, group) in groups.iter().enumerate() {
        group.iter().for_each(|&node| owners[node] = number);
    }
    owners
}
