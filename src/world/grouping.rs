//! Puts provinces, or groups of them, into compact groups of about equal size. Anything that is
//! already in a group stays there, so this also completes the groups of a map that has grown.

use std::collections::{BTreeMap, BTreeSet};

use crate::raster::cluster::{components, middle, squared_distance};

/// Where the provinces of a map are and which of them touch. Provinces are indices from 0.
pub struct Network {
    /// Each province's centre, in pixels.
    pub centers: Vec<(f64, f64)>,
    /// The provinces that each one touches.
    pub neighbors: Vec<Vec<usize>>,
    /// The width of the map, whose left and right edges join.
    pub width: f64,
}

/// One or more provinces that go into a group together.
pub struct Unit<'a> {
    /// Its provinces. There is at least one.
    pub provinces: &'a [usize],
    /// The group that it is in already.
    pub group: Option<usize>,
}

impl Network {
    /// The mean position of some provinces.
    pub(super) fn middle(&self, provinces: &[usize]) -> (f64, f64) {
        middle(provinces.iter().map(|&province| self.centers[province]), self.width)
    }

    /// The group of each unit. New groups have about `size` units, and are numbered from
    /// `first_new`.
    pub fn group(&self, units: &[Unit], first_new: usize, size: usize) -> Vec<usize> {
        let mut unit_of = BTreeMap::new();
        for (index, unit) in units.iter().enumerate() {
            unit_of.extend(unit.provinces.iter().map(|&province| (province, index)));
        }
        let mut touching = vec![BTreeSet::new(); units.len()];
        for (&province, &unit) in &unit_of {
            let others = self.neighbors[province].iter().filter_map(|other| unit_of.get(other));
            touching[unit].extend(others.filter(|&&other| other != unit));
        }
        let nodes = units.iter().zip(touching).map(|(unit, neighbors)| Node {
            center: self.middle(unit.provinces),
            neighbors: neighbors.into_iter().collect(),
            group: unit.group,
        });
        Clustering { width: self.width, size: size.max(1), least: (size / 4).max(2).min(size) }
            .run(nodes.collect(), first_new)
    }
}

const ROUNDS: usize = 5;

/// One area to be grouped.
struct Node {
    /// Its centre, in pixels.
    center: (f64, f64),
    /// The nodes that it touches, and that touch it.
    neighbors: Vec<usize>,
    /// The group that it is in already.
    group: Option<usize>,
}

/// How to group, on a map whose left and right edges join.
#[derive(Clone, Copy)]
struct Clustering {
    width: f64,
    /// How many nodes a group should have.
    size: usize,
    /// An isolated set with fewer nodes than this joins its nearest neighbour.
    least: usize,
}

impl Clustering {
    /// Assigns a group to each node. Nodes that have one keep it, and new groups are numbered from
    /// `first_new`.
    fn run(self, mut nodes: Vec<Node>, first_new: usize) -> Vec<usize> {
        let mut next = first_new;
        for set in self.sets(&mut nodes) {
            for members in self.divide(&nodes, &set) {
                members.into_iter().for_each(|node| nodes[node].group = Some(next));
                next += 1;
            }
        }
        nodes.into_iter().map(|node| node.group.unwrap_or(first_new)).collect()
    }

    /// Finds the connected sets of ungrouped nodes, after joining each small set to its nearest
    /// neighbour.
    fn sets(self, nodes: &mut [Node]) -> Vec<Vec<usize>> {
        loop {
            let sets = components(
                nodes.len(),
                |node| &nodes[node].neighbors,
                |node| nodes[node].group.is_none(),
            );
            let small: Vec<_> = sets
                .iter()
                .filter(|set| set.len() < self.least && set.len() < nodes.len())
                .collect();
            if small.is_empty() {
                return sets;
            }
            for set in small {
                let mut is_inside = vec![false; nodes.len()];
                set.iter().for_each(|&node| is_inside[node] = true);
                let pairs =
                    set.iter().flat_map(|&inner| (0..nodes.len()).map(move |other| (inner, other)));
                let rank = |&(inner, other): &(usize, usize)| {
                    (
                        !nodes[inner].neighbors.contains(&other),
                        squared_distance(nodes[inner].center, nodes[other].center, self.width),
                    )
                };
                let Some((inner, other)) = pairs.filter(|pair| !is_inside[pair.1]).min_by_key(rank)
                else {
                    continue;
                };
                if let Some(group) = nodes[other].group {
                    set.iter().for_each(|&node| nodes[node].group = Some(group));
                } else {
                    nodes[inner].neighbors.push(other);
                    nodes[other].neighbors.push(inner);
                }
            }
        }
    }

    /// Divides a set into groups. It grows groups from seeds that are far apart, moves each seed to
    /// the middle of its group, and repeats.
    fn divide(self, nodes: &[Node], set: &[usize]) -> Vec<Vec<usize>> {
        let far = |point, node: usize| squared_distance(point, nodes[node].center, self.width);
        let count = ((set.len() + self.size / 2) / self.size.max(1)).max(1);
        let (mut seeds, mut gaps) = (Vec::new(), vec![u64::MAX; set.len()]);
        while let Some(at) =
            (0..set.len()).max_by_key(|&at| gaps[at]).filter(|_| seeds.len() < count)
        {
            seeds.push(set[at]);
            // Measure distance in node sizes, so that seeds are denser where nodes are smaller.
            let reach = nodes[set[at]]
                .neighbors
                .iter()
                .map(|&other| far(nodes[set[at]].center, other))
                .min()
                .unwrap_or(0);
            for (gap, &node) in gaps.iter_mut().zip(set) {
                *gap = (*gap).min(1 + far(nodes[set[at]].center, node) * 1024 / reach.max(1));
            }
            gaps[at] = 0;
        }
        let mut groups = self.grow(nodes, &seeds);
        for _ in 0..ROUNDS {
            let center = |group: &[usize]| {
                let point = middle(group.iter().map(|&node| nodes[node].center), self.width);
                group.iter().copied().min_by_key(|&node| far(point, node))
            };
            // A group that stayed too small loses its seed, and one that grew too large gets a
            // second.
            let kept =
                groups.iter().filter(|group| group.len() * 2 >= self.size.min(set.len() / count));
            let halves = kept.flat_map(|group| {
                group.chunks(if group.len() * 2 > self.size * 3 {
                    group.len().div_ceil(2)
                } else {
                    group.len()
                })
            });
            groups = self.grow(nodes, &halves.filter_map(center).collect::<Vec<_>>());
        }
        let seeds: Vec<_> =
            groups.iter().filter(|group| group.len() > 1).map(|group| group[0]).collect();
        if self.size > 2 && !seeds.is_empty() { self.grow(nodes, &seeds) } else { groups }
    }

    /// Each group in turn takes the free neighbour that is nearest to its seed.
    fn grow(self, nodes: &[Node], seeds: &[usize]) -> Vec<Vec<usize>> {
        use std::cmp::Reverse;
        let mut is_taken: Vec<_> = nodes.iter().map(|node| node.group.is_some()).collect();
        let mut groups = vec![Vec::new(); seeds.len()];
        let mut fronts: Vec<_> = seeds
            .iter()
            .map(|&seed| std::collections::BinaryHeap::from([Reverse((0, seed))]))
            .collect();
        while fronts.iter().any(|front| !front.is_empty()) {
            for ((front, group), &seed) in fronts.iter_mut().zip(&mut groups).zip(seeds) {
                let Some(Reverse((_, node))) =
                    std::iter::from_fn(|| front.pop()).find(|next| !is_taken[next.0.1])
                else {
                    continue;
                };
                is_taken[node] = true;
                group.push(node);
                front.extend(nodes[node].neighbors.iter().map(|&other| {
                    Reverse((
                        squared_distance(nodes[seed].center, nodes[other].center, self.width),
                        other,
                    ))
                }));
            }
        }
        groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_are_connected_and_even_and_an_island_joins_its_nearest() {
        let beside = |at: usize| {
            (0..400usize).filter(move |other| {
                (at % 20).abs_diff(other % 20) + (at / 20).abs_diff(other / 20) == 1
            })
        };
        let node = |at: usize| Node {
            center: ((at % 20) as f64, (at / 20) as f64),
            neighbors: beside(at).collect(),
            group: (at == 0).then_some(0),
        };
        let mut nodes: Vec<_> = (0..400).map(node).collect();
        nodes.push(Node { center: (98.0, 0.0), neighbors: vec![], group: None });
        let neighbors: Vec<_> = nodes.iter().map(|node| node.neighbors.clone()).collect();
        let groups = Clustering { width: 100.0, size: 8, least: 2 }.run(nodes, 1);
        assert_eq!((groups[0], groups[400]), (0, 0));
        for group in 1..=*groups.iter().max().unwrap() {
            let sets = components(400, |at| &neighbors[at], |at| groups[at] == group);
            assert!(sets.len() == 1 && (3..=16).contains(&sets[0].len()), "{sets:?}");
        }
    }
}
