//! Supply nodes for states, and railways from them to their country's hub.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::draft::{geometry, list, state};
use super::links::route;
use super::topics::{NODES, RAILWAYS};
use super::{Draft, Operation, codes};
use crate::diagnostic::{Result, Severity};
use crate::games::hoi4::model::{Kind, Map, State};
use crate::games::paradox::edit::codes::REQUEST_INVALID;
use crate::order::Order;

/// A state with no node within this many provinces has a gap in its supply.
const REACH: usize = 3;
/// The cost of a step through another country. A step inside the country costs 1.
const FOREIGN_COST: u32 = 4;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename = "RebuildSupply", rename_all = "camelCase")]
pub(super) struct Rebuild {
    /// The states to connect. Default: those with no node within three land provinces.
    state_ids: Option<Vec<u32>>,
    /// `replace` rebuilds the whole network. Default: `connect`.
    mode: Option<Mode>,
    /// The level of new railways. Default: 1.
    #[schemars(range(min = 1, max = 5))]
    railway_level: Option<u32>,
    /// The level of the railways that reach a hub. Default: 3.
    #[schemars(range(min = 1, max = 5))]
    capital_railway_level: Option<u32>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Connect,
    Replace,
}

struct Network<'a> {
    map: &'a Map,
    walls: BTreeSet<(u32, u32)>,
    nodes: BTreeSet<u32>,
    /// For each province, the provinces that a railway connects it to.
    tracks: HashMap<u32, Vec<u32>>,
}

impl Network<'_> {
    fn is_open(&self, id: u32) -> bool {
        self.map.kind(id) == Some(Kind::Land)
            && self.map.state_of(id).is_some_and(|state| !state.is_impassable)
    }

    fn around(&self, id: u32) -> impl Iterator<Item = u32> {
        self.map
            .neighbors(id)
            .map(|next| next.id)
            .filter(move |&next| self.is_open(next) && !self.walls.contains(&(id, next)))
    }

    /// Chooses the province for a state's supply node: its capital, or else its largest land
    /// province.
    fn seat(&self, state: &State) -> Option<u32> {
        let land = state.group.members().filter(|&id| self.is_open(id));
        let largest = land
            .clone()
            .max_by_key(|&id| (self.map.shape(id).map(|shape| shape.pixels), Reverse(id)));
        land.clone().find(|&id| state.capital() == Some(id)).or(largest)
    }

    fn has_gap(&self, state: &State) -> bool {
        if self.nodes.is_empty() {
            return true;
        }
        let mut near: BTreeSet<_> = state.group.members().collect();
        for _ in 0..REACH {
            near.extend(near.iter().flat_map(|&id| self.around(id)).collect::<Vec<_>>());
        }
        near.is_disjoint(&self.nodes)
    }

    fn lay(&mut self, provinces: &[u32]) {
        for &[a, b] in provinces.array_windows() {
            self.tracks.entry(a).or_default().push(b);
            self.tracks.entry(b).or_default().push(a);
        }
    }

    /// Adds the provinces that railways join to `start`.
    fn spread(&self, start: u32, joined: &mut HashSet<u32>) {
        let mut pending = vec![start];
        joined.insert(start);
        while let Some(id) = pending.pop() {
            pending.extend(
                self.tracks.get(&id).into_iter().flatten().filter(|&&next| joined.insert(next)),
            );
        }
    }

    /// For the `goals` that are connected to the hub by land, and the provinces on the way, finds the
    /// cost of the cheapest route and its next step.
    fn ways(&self, hub: u32, owner: &str, mut goals: BTreeSet<u32>) -> HashMap<u32, (u32, u32)> {
        let (mut ways, mut queue) = (HashMap::new(), BinaryHeap::from([Reverse((0, hub, hub))]));
        while let Some(Reverse((cost, id, towards))) = queue.pop() {
            if let std::collections::hash_map::Entry::Vacant(way) = ways.entry(id) {
                way.insert((cost, towards));
                if goals.remove(&id) && goals.is_empty() {
                    break;
                }
                queue.extend(self.around(id).filter(|next| !ways.contains_key(next)).map(|next| {
                    let is_domestic = self.map.state_of(next).and_then(State::owner) == Some(owner);
                    Reverse((cost + if is_domestic { 1 } else { FOREIGN_COST }, next, id))
                }));
            }
        }
        ways
    }
}

impl Operation for Rebuild {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        let (map, is_new) = (draft.map()?, self.mode == Some(Mode::Replace));
        geometry(&*map)?;
        let mut named = self.state_ids.filter(|ids| !ids.is_empty());
        if named.take_if(|_| is_new).is_some() {
            let message = "`stateIds` is ignored, since `replace` builds the whole network anew";
            draft.note(
                REQUEST_INVALID
                    .say_as(Severity::Warning, message)
                    .remedy("leave out `mode` to keep the rest"),
            );
        }
        named
            .iter()
            .flatten()
            .try_for_each(|&id| state(&map, id, codes::STATE_NOT_FOUND).map(drop))?;
        let walls = map.linked("impassable");
        let mut network =
            Network { map: &map, walls, nodes: BTreeSet::new(), tracks: HashMap::new() };
        if !is_new {
            network.nodes.extend(map.links.supply_nodes.iter().map(|node| node.province));
            map.links.railways.iter().for_each(|railway| network.lay(&railway.provinces));
        }
        let mut countries = BTreeMap::<_, Vec<_>>::new();
        for state in map.states.distinct() {
            if let Some((owner, seat)) = state.owner().zip(network.seat(state)) {
                let is_due = named
                    .as_ref()
                    .map_or_else(|| network.has_gap(state), |ids| ids.contains(&state.group.id));
                countries.entry(owner).or_default().push((state, seat, is_due));
            }
        }
        let (mut nodes, mut railways, mut islands) = (Vec::new(), Vec::new(), Vec::new());
        for (owner, states) in
            countries.into_iter().filter(|country| country.1.iter().any(|entry| entry.2))
        {
            let points = |state: &State| {
                state.history.victory_points.values().map(|points| points.value).sum::<f64>()
            };
            let Some(&(_, hub, _)) =
                states.iter().rev().max_by(|a, b| points(a.0).total_cmp(&points(b.0)))
            else {
                continue;
            };
            let mut due: Vec<_> = states.iter().filter(|entry| entry.2 || entry.1 == hub).collect();
            let goals = due.iter().map(|entry| entry.1).collect();
            let (ways, mut joined) = (network.ways(hub, owner, goals), HashSet::new());
            network.spread(hub, &mut joined);
            // Connect the farthest states first, so that nearer ones can join their lines.
            due.order_by_key(|entry| Reverse(ways.get(&entry.1).copied()));
            for &(state, seat, _) in due {
                nodes.extend(network.nodes.insert(seat).then(|| format!("1 {seat}")));
                let step =
                    |id: &u32| ways.get(id).filter(|_| !joined.contains(id)).map(|way| way.1);
                let line: Vec<_> = std::iter::successors(Some(seat), step).collect();
                if line.len() > 1 {
                    let level = if line.contains(&hub) {
                        self.capital_railway_level.unwrap_or(3)
                    } else {
                        self.railway_level.unwrap_or(1)
                    };
                    railways.push(format!("{level} {}", route(&line)));
                    network.lay(&line);
                    network.spread(seat, &mut joined);
                } else if !joined.contains(&seat) {
                    islands.push(state.group.id);
                }
            }
        }
        if !islands.is_empty() {
            draft.note(
                codes::SUPPLY_UNREACHABLE
                    .say(format!("no railway can reach these states: {}", list(islands))),
            );
        }
        if is_new {
            let (nodes, railways) = (map.links.supply_nodes.len(), map.links.railways.len());
            draft.tell(format!("Supply: {nodes} nodes and {railways} railways are removed."));
        }
        draft.tell(format!(
            "Supply: {} nodes and {} railways are new.",
            nodes.len(),
            railways.len()
        ));
        let old_nodes =
            map.links.supply_nodes.iter().map(|node| node.place.span).filter(|_| is_new);
        draft.replace_rows(NODES, old_nodes, &nodes)?;
        draft.replace_rows(
            RAILWAYS,
            map.links.railways.iter().map(|railway| railway.place.span).filter(|_| is_new),
            &railways,
        )
    }
}
