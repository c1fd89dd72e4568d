//! Fits the politics of an earlier map to edited provinces, countries and cities.

mod regions;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::cities::{Cities, URBAN};
use super::conquest::Realms;
use super::graph::{Graph, NOBODY};
use super::groups::{Group, complete, free_strays, group_of, nodes_of};
use super::ledger::{CityRecord, Ledger, StateRecord, members};
use super::realms::{commonest, nearest, worths};
use super::{of_groups, seat};
use crate::diagnostic::Result;
use crate::raster::noise::scatter;
use crate::raster::{Labels, Mask};
use crate::world::field::Random;
use crate::world::plan::too_little_land;
use crate::world::{City, Cover, Frame, GivenCity, PoliticsPlan, Province, Provinces};

/// The earlier politics, and what has changed since.
pub(in crate::world) struct Edit<'a> {
    pub old: &'a Ledger,
    /// The records that earlier edits replaced, the latest first.
    pub earlier: &'a [Ledger],
    /// The ID of each of the old states, by its serial.
    pub state_ids: &'a BTreeMap<u32, u32>,
    /// For each country that the recipe lists: its serial, and its earlier share unless it is new.
    pub countries: &'a [(u32, Option<f64>)],
    /// The states that reach into this area are formed anew.
    pub forced: Option<&'a Mask>,
    /// Whether other settings have cut all provinces anew.
    pub is_recut: bool,
    pub has_other_state_size: bool,
    pub has_other_region_sizes: bool,
    pub has_other_continents: bool,
    /// Whether a state that lies in several parts of one land mass stays one state.
    pub keeps_scattered_states: bool,
}

struct PoliticsRework<'a> {
    edit: &'a Edit<'a>,
    plan: &'a PoliticsPlan,
    seed: u32,
    provinces: &'a Provinces,
    land: &'a [Province],
    graph: Graph,
    /// Each province's node, by its serial.
    nodes: BTreeMap<u32, usize>,
    /// Each land province's country, as an index into the recipe's list.
    owners: Vec<usize>,
    states: Vec<Group>,
    /// The width of a usual state, in pixels.
    state_width: f64,
}

impl PoliticsRework<'_> {
    fn land_nodes(&self, serials: &[u32]) -> Vec<usize> {
        let nodes = serials.iter().filter_map(|serial| self.nodes.get(serial).copied());
        nodes.filter(|&node| node < self.land.len()).collect()
    }

    fn country(&self, serial: u32) -> Option<usize> {
        self.edit.countries.iter().position(|country| country.0 == serial)
    }

    /// A state's latest record.
    fn record(&self, serial: u32) -> Option<&StateRecord> {
        let mut ledgers = std::iter::once(self.edit.old).chain(self.edit.earlier);
        ledgers.find_map(|ledger| ledger.states.get(&serial))
    }

    /// Without given borders, land keeps its owner, and new land goes to the nearest country.
    fn inherit_owners(&mut self) {
        let mut owners = vec![NOBODY; self.land.len()];
        for ledger in self.edit.earlier.iter().rev().chain([self.edit.old]) {
            for (&serial, state) in &ledger.states {
                let country = self.record(serial).and_then(|latest| self.country(latest.country));
                for node in self.land_nodes(&state.provinces) {
                    owners[node] = country.unwrap_or(NOBODY);
                }
            }
        }
        let mut units = self.graph.pieces(|node| (owners.get(node) == Some(&NOBODY)).then_some(()));
        units.retain(|piece| piece.len() <= 2 * self.plan.provinces_per_state);
        units.extend(self.edit.old.states.values().map(|state| self.land_nodes(&state.provinces)));
        if owners.iter().all(|&owner| owner == NOBODY) {
            owners[0] = 0;
        }
        self.owners = nearest(&self.graph, &owners)[..self.land.len()].to_vec();
        // A small new island, or a state of a removed country, goes to a single owner.
        for unit in units {
            let owner = commonest(unit.iter().map(|&node| self.owners[node])).unwrap_or(0);
            unit.into_iter().for_each(|node| self.owners[node] = owner);
        }
    }

    /// Gives a province or two that the new outlines have cut off from their country to a neighbour.
    fn absorb_exclaves(&mut self) {
        for piece in self.graph.pieces(|node| self.owners.get(node).copied()) {
            let owner = self.owners[piece[0]];
            let has_capital = self.old_capital(owner).is_some_and(|node| piece.contains(&node));
            let around = piece.iter().flat_map(|&node| &self.graph.neighbors[node]);
            let others = around.filter(|node| !piece.contains(node));
            let taker = commonest(others.filter_map(|&node| self.owners.get(node).copied()));
            if let Some(taker) = taker.filter(|_| piece.len() <= 2 && !has_capital) {
                piece.into_iter().for_each(|node| self.owners[node] = taker);
            }
        }
    }

    /// Keeps in each state the provinces that share its owner and its district.
    fn keep_states(&mut self) {
        let is_forced = |&node: &usize| {
            let (x, y) = self.land[node].center;
            self.edit.forced.is_some_and(|area| area.get(x, y))
        };
        let mut states = Vec::new();
        for (&serial, state) in &self.edit.old.states {
            let mut nodes = self.land_nodes(&state.provinces);
            let votes =
                |owner: usize| nodes.iter().filter(|&&node| self.owners[node] == owner).count();
            let rank = |&owner: &usize| (votes(owner), Some(owner) == self.country(state.country));
            let owner = nodes.iter().map(|&node| self.owners[node]).max_by_key(rank);
            nodes.retain(|&node| Some(self.owners[node]) == owner);
            let is_stray = |node: usize| state.strays.contains(&self.land[node].serial);
            let core = nodes.iter().filter(|&&node| !is_stray(node));
            let district = commonest(core.map(|&node| self.land[node].given_district));
            nodes
                .retain(|&node| is_stray(node) || Some(self.land[node].given_district) == district);
            if !nodes.is_empty() && !nodes.iter().any(is_forced) {
                states.push(Group { serial, nodes });
            }
        }
        self.states = states;
    }

    /// Returns provinces without a state to a state that they were once in, if owner and district
    /// fit.
    fn restore_states(&mut self) {
        for (&serial, state) in self.edit.earlier.iter().flat_map(|ledger| &ledger.states) {
            let nodes = self.land_nodes(&state.provinces);
            let is_free =
                |node: &usize| self.states.iter().all(|other| !other.nodes.contains(node));
            let mut free: Vec<_> = nodes.iter().copied().filter(is_free).collect();
            let home = |node: usize| (self.owners[node], self.land[node].given_district);
            match self.states.iter().position(|present| present.serial == serial) {
                Some(present) => {
                    let homes: Vec<_> =
                        self.states[present].nodes.iter().map(|&node| home(node)).collect();
                    free.retain(|&node| homes.contains(&home(node)));
                    self.states[present].nodes.extend(free);
                    self.states[present].nodes.sort_unstable();
                }
                None if free.len() == state.provinces.len()
                    && free.iter().all(|&node| self.owners[node] == self.owners[free[0]]) =>
                {
                    self.states.push(Group { serial, nodes: free });
                }
                None => {}
            }
        }
    }

    fn mend_states(&mut self) {
        let key =
            |node: usize| Some((*self.owners.get(node)?, self.land[node].given_district as usize));
        let (sizes, mut random) = (
            (self.plan.provinces_per_state as f64, 1.6 * self.state_width),
            Random::new(self.seed, 32),
        );
        // Repeat, because a new state can connect an island to other land and so cut it off from
        // the state that it belongs to.
        for _ in 0..4 {
            let before = self.states.clone();
            if !self.edit.keeps_scattered_states {
                free_strays(&mut self.states, &self.graph, true);
            }
            complete(&mut self.states, &self.graph, &key, sizes, &mut random);
            if self.states == before {
                break;
            }
        }
    }

    /// Lets each state that was formed anew take over from the dissolved one that it overlaps most.
    fn succeed_dissolved(&mut self) {
        let mut in_use: BTreeSet<_> = self.states.iter().map(|state| state.serial).collect();
        let (group_of, mut overlaps) = (group_of(&self.states, &self.graph), BTreeMap::new());
        for (&serial, state) in &self.edit.old.states {
            for node in self.land_nodes(&state.provinces) {
                *overlaps.entry((serial, group_of[node])).or_insert(0) += self.land[node].pixels;
            }
        }
        let mut ranked = Vec::new();
        ranked.extend(overlaps.into_iter().map(|(pair, pixels)| (Reverse(pixels), pair)));
        ranked.sort_unstable();
        for (_, (serial, index)) in ranked {
            if self.states[index].serial == 0 && in_use.insert(serial) {
                self.states[index].serial = serial;
            }
        }
    }

    /// Where a state is gone and its ID would leave a gap, splits a large state nearby in two. The
    /// new part takes the free ID, so that no other state changes its ID.
    fn close_gaps(&mut self) {
        let old = self.edit.old;
        let present =
            |states: &[Group]| BTreeSet::from_iter(states.iter().map(|state| state.serial));
        let mut in_use = present(&self.states);
        for (serial, state) in &old.states {
            if in_use.contains(serial) {
                continue;
            }
            let ids = self.states.iter().filter_map(|state| self.edit.state_ids.get(&state.serial));
            let has_gap = ids.copied().max().unwrap_or(0) as usize > self.states.len();
            let Some(seat) = old.cities.get(&state.seat).filter(|_| has_gap) else {
                continue;
            };
            let away = |node: usize| {
                self.graph.distance((seat.at.0.into(), seat.at.1.into()), self.graph.centers[node])
                    as u64
            };
            let large = (0..self.states.len()).filter(|&index| self.states[index].nodes.len() >= 4);
            let nodes = large
                .flat_map(|index| self.states[index].nodes.iter().map(move |&node| (index, node)));
            let nearest = nodes.min_by_key(|&(_, node)| away(node));
            let Some((donor, first)) =
                nearest.filter(|&(_, node)| (away(node) as f64) < self.state_width)
            else {
                continue;
            };
            let (mut part, mut rest) = (vec![first], self.states[donor].nodes.clone());
            rest.retain(|&node| node != first);
            while part.len() + 1 < rest.len() {
                let touches = |node: &usize| {
                    self.graph.neighbors[*node].iter().any(|other| part.contains(other))
                };
                let Some(next) =
                    rest.iter().copied().filter(touches).min_by_key(|&node| away(node))
                else {
                    break;
                };
                rest.retain(|&node| node != next);
                part.push(next);
            }
            part.sort_unstable();
            self.states[donor].nodes = rest;
            self.states.push(Group { serial: 0, nodes: part });
            self.mend_states();
            in_use = present(&self.states);
        }
    }

    /// The node of a country's capital, or else of the province that has taken its ground, if the
    /// country still holds it.
    fn old_capital(&self, country: usize) -> Option<usize> {
        let (old, ids) = (self.edit.old, &self.provinces.ids);
        let seat = old.capitals.get(&self.edit.countries[country].0)?;
        let node = self.nodes.get(seat).copied().or_else(|| {
            let (x, y) = old.cities.get(seat)?.at;
            (x < ids.size().width && y < ids.size().height).then(|| ids.get(x, y) as usize - 1)
        })?;
        (self.owners.get(node) == Some(&country)).then_some(node)
    }

    fn realms(&self) -> Realms {
        let worths = worths(self.land);
        let worth = |&node: &usize| worths[node];
        let owners: Vec<_> = self.states.iter().map(|state| self.owners[state.nodes[0]]).collect();
        let (group_of, mut is_seat) =
            (group_of(&self.states, &self.graph), vec![false; owners.len()]);
        for country in 0..self.plan.shares.len() {
            let capital = self.old_capital(country).map(|node| group_of[node]);
            if let Some(state) = capital.or(owners.iter().position(|&owner| owner == country)) {
                is_seat[state] = true;
            }
        }
        let total: f64 = self.plan.shares.iter().sum();
        Realms {
            graph: of_groups(&self.graph, &nodes_of(&self.states)),
            worths: self.states.iter().map(|state| state.nodes.iter().map(worth).sum()).collect(),
            owners,
            is_seat,
            target_sizes: self.plan.shares.iter().map(|share| share / total).collect(),
        }
    }

    fn take_owners(&mut self, realms: Realms) {
        for (state, owner) in self.states.iter().zip(realms.owners) {
            state.nodes.iter().for_each(|&node| self.owners[node] = owner);
        }
    }

    /// Divides the states of removed countries by the shares of the others.
    fn share_vacant_states(&mut self) {
        let is_vacant = |state: &Group| {
            let old = self.edit.old.states.get(&state.serial);
            old.is_some_and(|old| self.country(old.country).is_none())
        };
        let vacant: Vec<_> = self.states.iter().map(is_vacant).collect();
        if vacant.contains(&true) {
            let mut realms = self.realms();
            realms.share_out(&vacant);
            self.take_owners(realms);
        }
    }

    /// Finds land for each country that has none, and resizes those whose share has changed.
    fn share_land(&mut self, cities: &[GivenCity]) -> Result<()> {
        let map = self.provinces.ids.size();
        for (country, &share) in self.plan.shares.iter().enumerate() {
            let (serial, old_share) = self.edit.countries[country];
            let has_land = self.owners.contains(&country);
            if has_land && old_share == Some(share) {
                continue;
            }
            let given = cities.iter().find(|city| city.capital && city.country == Some(country));
            let sunk =
                self.edit.old.capitals.get(&serial).map(|seat| self.edit.old.cities.get(seat));
            let wanted =
                given.map(|city| map.pixel(city.at)).or(sunk.flatten().map(|city| city.at));
            let mut realms = self.realms();
            if !has_land && !realms.found(country, wanted.map(|(x, y)| (x.into(), y.into()))) {
                self.secede(country)?;
                continue;
            }
            // A country whose land has become water gets only one state back.
            match old_share {
                Some(old) if old > share => realms.shrink(country),
                Some(old) if old == share => {}
                _ => realms.grow(country),
            }
            self.take_owners(realms);
        }
        Ok(())
    }

    /// Gives a country one province. This is the last resort when every state holds a capital.
    fn secede(&mut self, country: usize) -> Result<()> {
        let largest = (0..self.states.len()).max_by_key(|&state| self.states[state].nodes.len());
        let state = largest
            .filter(|&state| self.states[state].nodes.len() > 1)
            .ok_or_else(|| too_little_land(self.land.len(), self.plan.shares.len()))?;
        let nodes = &self.states[state].nodes;
        let is_capital = self.old_capital(self.owners[nodes[0]]) == Some(nodes[0]);
        let node = self.states[state].nodes.remove(usize::from(is_capital));
        self.owners[node] = country;
        self.mend_states();
        Ok(())
    }

    /// The given cities, those that were generated before, and new ones where they are needed.
    fn cities(&self, given: &[GivenCity]) -> Cities {
        let (provinces, map) = (self.provinces, self.provinces.ids.size());
        let mut cities = Cities::given(given, provinces, &self.owners);
        let old = self.edit.old;
        let known: BTreeSet<_> = old.states.values().flat_map(|state| &state.provinces).collect();
        let mean =
            self.land.iter().map(|land| land.population).sum::<f64>() / self.land.len() as f64;
        for (node, province) in self.land.iter().enumerate() {
            let (serial, is_new) = (province.serial, !known.contains(&province.serial));
            let mut earlier = self.edit.earlier.iter().filter(|_| is_new);
            let record = old
                .cities
                .get(&serial)
                .or_else(|| earlier.find_map(|ledger| ledger.cities.get(&serial)));
            if let Some(&CityRecord { at: (x, y), people, given: None }) = record {
                let is_inside =
                    x < map.width && y < map.height && provinces.ids.get(x, y) == node as u32 + 1;
                let (x, y) = if is_inside { (x, y) } else { province.center };
                let city = City {
                    at: map.center(x, y),
                    province: node as u32 + 1,
                    population: people,
                    given: None,
                };
                cities.by_province.entry(node).or_insert(city);
            } else if is_new
                && given.is_empty()
                && province.population > mean
                && f64::from(scatter(serial, 10, self.seed).abs()) < 2.5 * URBAN
            {
                cities.found(provinces, node, 0.25, self.seed);
            }
        }
        for &country in &BTreeSet::from_iter(self.owners.iter().copied()) {
            let capital = cities.capitals.get(&country).copied().or(self.old_capital(country));
            let capital = capital.unwrap_or_else(|| {
                let nodes: Vec<_> =
                    (0..self.land.len()).filter(|&node| self.owners[node] == country).collect();
                match given {
                    [] => seat(&self.graph, self.land, &nodes, self.graph.heart(&nodes)),
                    _ => cities.chief(provinces, &nodes),
                }
            });
            cities.found(provinces, capital, 0.6, self.seed);
            cities.capitals.insert(country, capital);
        }
        cities
    }
}

fn ids(nodes: &[usize]) -> Vec<u32> {
    nodes.iter().map(|&node| node as u32 + 1).collect()
}

/// The politics of the edited map, whose provinces of land must come first. `issue` gives the
/// serial for a new `state` or `region`.
pub(in crate::world) fn rework(
    (frame, provinces): (&Frame, &Provinces),
    (cities, continents): (&[GivenCity], Option<&Labels>),
    (seed, plan): (u32, &PoliticsPlan),
    edit: &Edit,
    issue: &mut dyn FnMut(&str) -> u32,
) -> Result<Ledger> {
    let all = &provinces.list;
    let land = &all[..all.partition_point(|province| province.cover == Cover::Land)];
    let area: f64 = land.iter().map(|province| f64::from(province.pixels)).sum();
    let mut work = PoliticsRework {
        edit,
        plan,
        seed,
        provinces,
        land,
        graph: Graph::of(frame, provinces, seed),
        nodes: all.iter().map(|province| province.serial).zip(0..).collect(),
        owners: Vec::new(),
        states: Vec::new(),
        state_width: (area / land.len() as f64 * plan.provinces_per_state as f64).sqrt(),
    };
    let has_borders = land.iter().all(|province| province.given_country != 0);
    if has_borders {
        work.owners = land.iter().map(|province| province.given_country as usize - 1).collect();
    } else {
        work.inherit_owners();
        if edit.is_recut {
            work.absorb_exclaves();
        }
    }
    if !edit.has_other_state_size {
        work.keep_states();
        if edit.forced.is_none() {
            work.restore_states();
        }
    }
    work.mend_states();
    if edit.has_other_state_size || edit.forced.is_some() {
        work.succeed_dissolved();
    }
    // Dividing states to fill the gaps would undo a larger size.
    if !edit.has_other_state_size {
        work.close_gaps();
        // A part that fills a gap may be a dissolved state over again.
        if edit.forced.is_some() {
            work.succeed_dissolved();
        }
    }
    if !has_borders {
        work.share_vacant_states();
        work.share_land(cities)?;
    }

    let (mut towns, continents) = (work.cities(cities), work.continents(continents));
    let (regions, region_of) = work.regions(issue);
    let mut ledger = Ledger { regions, ..Ledger::default() };
    for (index, state) in work.states.iter().enumerate() {
        let owner = work.owners[state.nodes[0]];
        let capital = Some(towns.capitals[&owner]).filter(|capital| state.nodes.contains(capital));
        let seat = capital.unwrap_or_else(|| towns.chief(provinces, &state.nodes));
        towns.found(provinces, seat, 0.15, seed);
        let (members, strays) = members(provinces, &ids(&state.nodes));
        let record = StateRecord {
            country: edit.countries[owner].0,
            region: region_of[index],
            continent: continents[index],
            seat: land[seat].serial,
            provinces: members,
            strays,
        };
        ledger.states.insert(if state.serial == 0 { issue("state") } else { state.serial }, record);
    }
    for (node, city) in towns.by_province {
        let at = provinces.ids.size().pixel(city.at);
        ledger.cities.insert(
            land[node].serial,
            CityRecord { at, people: city.population, given: city.given },
        );
    }
    for (country, node) in towns.capitals {
        ledger.capitals.insert(edit.countries[country].0, land[node].serial);
    }
    Ok(ledger)
}
