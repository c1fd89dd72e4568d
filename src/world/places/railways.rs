//! The railways and supply nodes that a table adds and removes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use serde::{Deserialize, Serialize};

use super::columns::Kind;
use super::features::not_applied;
use super::model::{Parts, Places};
use crate::diagnostic::Diagnostic;
use crate::world::{Cover, Provinces};

/// A row's railway may be this many times as long as the straight line between its ends. So a new
/// bay breaks it with a warning, and does not send it round the coast.
const LONGEST_DETOUR: u64 = 2;

/// The IDs of two provinces that a track joins, the lower first.
pub(crate) type Link = (u32, u32);

pub(crate) fn link(first: u32, second: u32) -> Link {
    (first.min(second), first.max(second))
}

/// The links between the provinces of a way.
pub(crate) fn links_of(way: &[u32]) -> Vec<Link> {
    way.windows(2).map(|pair| link(pair[0], pair[1])).collect()
}

/// The level of each link, and of each province's supply node. A level of 0 removes one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Supply {
    pub links: BTreeMap<Link, u32>,
    pub nodes: BTreeMap<u32, u32>,
}

/// Where a railway can run.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Passable {
    /// The ends of each strait, in both orders.
    pub straits: BTreeSet<(u32, u32)>,
    /// The impassable provinces.
    pub closed: BTreeSet<u32>,
}

/// A game's supply network.
#[derive(Serialize, Deserialize)]
pub(crate) struct Network {
    pub passable: Passable,
    pub generated: Supply,
    /// What the table lays over it.
    pub drawn: Supply,
}

/// The distance between the middles of two provinces, in sixteenths of a pixel.
fn distance(provinces: &Provinces, first: u32, second: u32) -> u64 {
    let (from, to) = (provinces.get(first).center, provinces.get(second).center);
    let across = from.0.abs_diff(to.0);
    let across = across.min(provinces.ids.size().width - across);
    ((u64::from(across).pow(2) + u64::from(from.1.abs_diff(to.1)).pow(2)) * 256).isqrt() + 1
}

impl Passable {
    pub fn is_open(&self, provinces: &Provinces, id: u32) -> bool {
        // A kept table of adjacencies may name any ID.
        let province = provinces.list.get((id as usize).wrapping_sub(1));
        province.is_some_and(|province| province.cover == Cover::Land) && !self.closed.contains(&id)
    }

    /// The provinces that one link can join to this one.
    pub fn around(&self, provinces: &Provinces, id: u32) -> Vec<u32> {
        let mut found = provinces.get(id).neighbors.clone();
        found.extend(self.straits.range((id, 0)..=(id, u32::MAX)).map(|ends| ends.1));
        found.retain(|&next| self.is_open(provinces, next));
        found
    }

    /// The provinces on the cheapest way, with its ends. A link costs its length times its `weight`,
    /// and one with no weight is not used. Ties are decided by position, so no ID matters.
    pub fn way(
        &self,
        provinces: &Provinces,
        [from, to]: [u32; 2],
        weight: &dyn Fn(Link) -> Option<u64>,
    ) -> Option<Vec<u32>> {
        let center = |id: u32| provinces.get(id).center;
        let mut towards: BTreeMap<u32, u32> = BTreeMap::new();
        let mut queue = BinaryHeap::from([Reverse((0u64, center(to), center(to), to, to))]);
        while !towards.contains_key(&from) {
            let Reverse((cost, _, _, id, next)) = queue.pop()?;
            if towards.contains_key(&id) || !self.is_open(provinces, id) {
                continue;
            }
            towards.insert(id, next);
            for other in self.around(provinces, id) {
                if let Some(weight) = weight(link(id, other)) {
                    let cost = cost + weight * distance(provinces, id, other);
                    queue.push(Reverse((cost, center(other), center(id), other, id)));
                }
            }
        }
        let (mut way, mut at) = (vec![from], from);
        while at != to {
            at = towards[&at];
            way.push(at);
        }
        Some(way)
    }

    /// The cheapest way, unless it would be a long detour.
    fn direct_way(
        &self,
        provinces: &Provinces,
        [from, to]: [u32; 2],
        weight: &dyn Fn(Link) -> Option<u64>,
    ) -> Option<Vec<u32>> {
        let way = self.way(provinces, [from, to], weight)?;
        let length: u64 = way.windows(2).map(|pair| distance(provinces, pair[0], pair[1])).sum();
        (length <= LONGEST_DETOUR * distance(provinces, from, to)).then_some(way)
    }

    /// What the rows of a table lay over the `generated` network. A row between two neighbours wins
    /// over a longer one, and otherwise the later row wins.
    pub fn drawn(
        &self,
        places: &Places,
        world: Parts,
        generated: &Supply,
        findings: &mut Vec<Diagnostic>,
    ) -> Supply {
        let (mut rows, mut laid) =
            (Vec::new(), BTreeSet::from_iter(generated.links.keys().copied()));
        for row in places.features.iter().filter(|row| row.kind.is_supply()) {
            let way = self.direct_way(world.provinces, row.provinces, &|_| Some(1));
            let links = way.as_deref().map(links_of).unwrap_or_default();
            if row.level > 0 {
                laid.extend(links.iter().copied());
            }
            rows.push((row, links));
        }
        let (mut drawn, mut between_neighbors) = (Supply::default(), BTreeMap::<Link, u32>::new());
        for (row, mut links) in rows {
            let ([from, to], is_short) = (row.provinces, links.len() == 1);
            let mut warn = |cause: String, remedy: &str| {
                findings.push(places.at(row.line, not_applied(&cause, remedy)));
            };
            let ends = || format!("from {} to {}", world.province(from), world.province(to));
            let remedy = "move the row, or delete it";
            if let Some(&id) = row.provinces.iter().find(|id| self.closed.contains(*id)) {
                // What cannot be there need not be removed.
                if row.level > 0 {
                    warn(format!("{} is impassable", world.province(id)), remedy);
                }
                continue;
            } else if row.kind == Kind::SupplyNode {
                let is_drawn = drawn.nodes.insert(from, row.level).is_some();
                if row.level == 0 && !is_drawn && !generated.nodes.contains_key(&from) {
                    warn(format!("{} has no supply node to remove", world.province(from)), remedy);
                }
                continue;
            } else if from == to {
                warn(format!("both of its ends are in {}", world.province(from)), remedy);
            } else if row.level == 0 {
                // The railway that is to go need not run along the shortest way.
                let on_rails = |link: Link| laid.contains(&link).then_some(1u64);
                if !is_short
                    && let Some(way) = self.direct_way(world.provinces, row.provinces, &on_rails)
                {
                    links = links_of(&way);
                }
                if !links.iter().any(|link| laid.contains(link)) {
                    let remedy =
                        "delete the row; if the railway has moved, remove it where it is now";
                    warn(format!("no railway runs straight {}", ends()), remedy);
                }
            } else if links.is_empty() {
                let remedy =
                    "draw the railway again in shorter parts, add a strait, or delete the row";
                warn(format!("no direct way leads over land {}", ends()), remedy);
            }
            let levels = if is_short { &mut between_neighbors } else { &mut drawn.links };
            levels.extend(links.into_iter().map(|link| (link, row.level)));
        }
        drawn.links.extend(between_neighbors);
        drawn
    }
}

impl Network {
    /// The network as the mod has it.
    pub fn present(&self) -> Supply {
        let mut present = self.generated.clone();
        present.links.extend(&self.drawn.links);
        present.nodes.extend(&self.drawn.nodes);
        present.links.retain(|_, level| *level > 0);
        present.nodes.retain(|_, level| *level > 0);
        present
    }
}
