//! Splitting, merging and moving states.

use std::collections::BTreeSet;

use super::draft::WorldDraft;
use super::plan::refused;
use crate::diagnostic::Result;
use crate::order::Order;
use crate::world::politics::ledger::StateRecord;

impl WorldDraft {
    /// The square of the pixels between the middles of two provinces.
    fn away(&self, first: u32, second: u32) -> u64 {
        let (from, to) = (self.provinces[&first].center, self.provinces[&second].center);
        let across = from.0.abs_diff(to.0);
        let across = across.min(self.labels.size().width - across);
        u64::from(across).pow(2) + u64::from(from.1.abs_diff(to.1)).pow(2)
    }

    /// Whether these parts are connected, have exactly a state's provinces, and begin with its seat's.
    pub fn is_division(&self, state: u32, parts: &[Vec<u32>]) -> bool {
        let (record, all) = (&self.ledger.states[&state], parts.concat());
        all.len() == record.provinces.len()
            && record.provinces.iter().all(|serial| all.contains(serial))
            && parts.first().is_some_and(|part| part.contains(&record.seat))
            && parts
                .iter()
                .all(|part| !part.is_empty() && !self.falls_apart(&record.provinces, part))
    }

    /// Parts that grow in turn, from `first` and from provinces that lie far from it.
    fn grow_parts(&self, members: &[u32], first: u32, count: usize) -> Vec<Vec<u32>> {
        let mut free: BTreeSet<_> = members.iter().copied().filter(|&land| land != first).collect();
        let mut parts = vec![vec![first]];
        while parts.len() < count {
            let remoteness = |&land: &u32| parts.iter().map(|part| self.away(part[0], land)).min();
            let Some(start) = free.iter().copied().max_by_key(remoteness) else { break };
            free.remove(&start);
            parts.push(vec![start]);
        }
        loop {
            // An island, which touches no part, goes to the nearest once the rest is shared out.
            let mut bids = Vec::new();
            for (index, part) in parts.iter().enumerate() {
                for &land in &free {
                    let touches =
                        self.provinces[&land].neighbors.iter().any(|other| part.contains(other));
                    let size = if touches { part.len() } else { usize::MAX };
                    bids.push((size, self.away(part[0], land), index, land));
                }
            }
            let Some((_, _, index, land)) = bids.into_iter().min() else { return parts };
            free.remove(&land);
            parts[index].push(land);
        }
    }

    /// The most even way to part a state.
    pub fn divide_state(&self, state: u32, count: usize) -> Result<Vec<Vec<u32>>> {
        let StateRecord { provinces, seat, .. } = &self.ledger.states[&state];
        let mut ways = Vec::new();
        for &first in provinces {
            let mut parts = self.grow_parts(provinces, first, count);
            parts.order_by_key(|part| !part.contains(seat));
            if parts.len() == count && self.is_division(state, &parts) {
                ways.push(parts);
            }
        }
        let merit = |parts: &Vec<Vec<u32>>| {
            let spread = |part: &Vec<u32>| -> u64 {
                part.iter().flat_map(|&from| part.iter().map(move |&to| self.away(from, to))).sum()
            };
            let spread: u64 = parts.iter().map(spread).sum();
            (parts.iter().map(Vec::len).min(), std::cmp::Reverse(spread))
        };
        ways.into_iter().max_by_key(merit).ok_or_else(|| {
            let message = format!(
                "the state cannot make {count} parts of its provinces, which are {}",
                provinces.len()
            );
            refused(message, "ask for fewer parts, or split a province of it first")
        })
    }

    /// The first of the `serials` is the state's.
    pub fn split_state(&mut self, parts: &[Vec<u32>], serials: &[u32]) {
        let whole = self.ledger.states[&serials[0]].clone();
        for (part, &serial) in parts.iter().zip(serials) {
            self.ledger
                .states
                .insert(serial, StateRecord { provinces: part.clone(), ..whole.clone() });
            self.choose_seat(serial);
        }
    }

    /// Makes a province a new state with this serial, and with the owner and region of its old one.
    pub fn detach_province(&mut self, province: u32, serial: u32) -> Result<()> {
        let state = self.state_of(province);
        let members = &self.ledger.states[&state].provinces;
        let rest: Vec<_> = members.iter().copied().filter(|&other| other != province).collect();
        if rest.is_empty() {
            return Err(refused("the province is a whole state already", "name another province"));
        } else if self.falls_apart(members, &rest) {
            let remedy = "first move the provinces that would be cut off";
            return Err(refused("its state would be cut in two", remedy));
        }
        self.split_state(&[rest, vec![province]], &[state, serial]);
        Ok(())
    }

    /// The land of a region.
    fn land_of(&self, region: u32) -> Vec<u32> {
        let states = self.ledger.states.values().filter(|state| state.region == region);
        states.flat_map(|state| state.provinces.iter().copied()).collect()
    }

    /// Puts a state in the region of another. A region that is left with no land hands on its lakes.
    pub fn move_state(&mut self, state: u32, beside: u32) -> Result<()> {
        let [source, target] = [state, beside].map(|state| self.ledger.states[&state].region);
        if source == target {
            return Ok(());
        }
        let (left, joined) = (self.land_of(source), self.land_of(target));
        self.ledger.states.entry(state).and_modify(|record| record.region = target);
        let rest = self.land_of(source);
        if self.falls_apart(&joined, &self.land_of(target)) {
            let remedy = "first move the states between them";
            return Err(refused("the state does not touch that region", remedy));
        } else if self.falls_apart(&left, &rest) {
            let remedy = "first move the states that would be cut off";
            return Err(refused("the state's region would be cut in two", remedy));
        }
        if rest.is_empty()
            && let Some(emptied) = self.ledger.regions.remove(&source)
        {
            self.ledger
                .regions
                .entry(target)
                .and_modify(|region| region.waters.extend(emptied.waters));
        }
        Ok(())
    }

    /// The state `into` keeps its serial, its owner, its region and its continent.
    pub fn merge_states(&mut self, state: u32, into: u32) -> Result<()> {
        let (lesser, greater) = (&self.ledger.states[&state], &self.ledger.states[&into]);
        let members = [&greater.provinces[..], &lesser.provinces[..]].concat();
        if self.falls_apart(&greater.provinces, &members) {
            return Err(refused(
                "the two states do not touch",
                "name two states with a common border",
            ));
        } else if lesser.country != greater.country && self.is_capital(lesser.seat) {
            let remedy = "swap `at` and `into`, or name two states of one country";
            return Err(refused("a country would lose its capital", remedy));
        }
        self.move_state(state, into)?;
        self.ledger.states.remove(&state);
        self.ledger.states.entry(into).and_modify(|record| record.provinces = members);
        self.choose_seat(into);
        Ok(())
    }
}
