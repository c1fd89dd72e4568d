//! Which state and which country each province is in, once a table of places is applied.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{Given, Parts, Places};
use super::straits::joined;
use crate::diagnostic::Diagnostic;
use crate::order::Order;
use crate::world::{Politics, Provinces, State};

/// What happens to a province whose owner differs from its state's owner.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Foreign {
    /// It stays in its state.
    Stays,
    /// It joins a state of its owner that it touches, for a game whose countries own whole states.
    Joins,
    /// It forms a new state with that owner's other provinces, so that each state has one owner.
    Splits,
}

pub(super) struct Holdings<'a> {
    pub places: &'a Places,
    /// The made-up world.
    pub world: Parts<'a>,
    /// The index of each land province's state.
    pub state_of: BTreeMap<u32, usize>,
    /// The index of each land province's country, or [`State::UNOWNED`].
    pub owner_of: BTreeMap<u32, usize>,
    /// The index of each state's country, or [`State::UNOWNED`].
    pub state_owners: Vec<usize>,
    /// The line that took each province out of its made-up state.
    moved_by: BTreeMap<u32, u32>,
}

/// How many connected parts a state has beyond one for each land mass that it is on.
fn stray_parts(provinces: &Provinces, members: &[u32]) -> usize {
    let (mut left, mut parts) = (BTreeSet::from_iter(members.iter().copied()), Vec::new());
    while let Some(&first) = left.first() {
        left = &left - &joined(provinces, first, &|id| members.contains(&id));
        parts.push(first);
    }
    let mut strays = 0;
    while let [_, .., last] = parts[..] {
        let (mass, count) = (joined(provinces, last, &|_| true), parts.len());
        parts.retain(|part| !mass.contains(part));
        strays += count - parts.len() - 1;
    }
    strays
}

impl<'a> Holdings<'a> {
    pub fn new(places: &'a Places, world: Parts<'a>) -> Self {
        let country = |given: &Given| {
            let (tag, countries) = (given.setting.word(), &world.names.countries);
            countries.iter().position(|known| Some(&*known.tag) == tag).unwrap_or(State::UNOWNED)
        };
        let mut state_owners = Vec::new();
        for (index, state) in world.politics.states.iter().enumerate() {
            state_owners.push(places.of_state(index, "owner").map_or(state.country, country));
        }
        let (mut owner_of, mut moved_by) = (BTreeMap::new(), BTreeMap::new());
        for (id, made_up) in world.states_by_province() {
            let state = places.state_of[&id];
            let owner = places.of_province(id, "owner").map_or(state_owners[state], country);
            owner_of.insert(id, owner);
            let mover = places.of_province(id, "state").filter(|_| state != made_up);
            moved_by.extend(mover.map(|given| (id, given.line)));
        }
        let state_of = places.state_of.clone();
        let mut holdings = Self { places, world, state_of, owner_of, state_owners, moved_by };
        // A state changes its owner if rows give all its provinces to other countries.
        for (index, members) in holdings.members().iter().enumerate() {
            if let Some(first) = members.first()
                && members.iter().all(|&id| holdings.is_foreign(id))
            {
                holdings.state_owners[index] = holdings.owner_of[first];
            }
        }
        holdings
    }

    /// The sorted IDs of each state's provinces.
    pub fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.state_owners.len()];
        for (&id, &state) in &self.state_of {
            members[state].push(id);
        }
        members
    }

    fn is_foreign(&self, id: u32) -> bool {
        self.owner_of[&id] != self.state_owners[self.state_of[&id]]
    }

    /// The provinces whose owner is not their state's.
    pub fn foreign(&self) -> Vec<u32> {
        self.state_of.keys().copied().filter(|&id| self.is_foreign(id)).collect()
    }

    /// A country as messages name it.
    pub fn tag(&self, country: usize) -> &str {
        self.world.names.countries.get(country).map_or("nobody", |identity| &identity.tag)
    }

    /// The line of the table that gives a province its owner.
    pub fn owner_line(&self, id: u32) -> Option<u32> {
        let given = self.places.of_province(id, "owner").map(|given| given.line);
        let of_state = self.places.of_its_state(id, "owner").map(|given| given.line);
        given.or(self.moved_by.get(&id).copied()).or(of_state)
    }

    /// Moves each foreign province into a state of its owner, from the owner's border outwards.
    pub fn join_foreign(&mut self, findings: &mut Vec<Diagnostic>) {
        loop {
            let mut moves = Vec::new();
            for id in self.foreign() {
                let fits = |other: &&u32| {
                    self.owner_of.get(other) == Some(&self.owner_of[&id])
                        && !self.is_foreign(**other)
                };
                let neighbor = self.world.provinces.get(id).neighbors.iter().find(fits);
                moves.extend(neighbor.map(|other| (id, self.state_of[other])));
            }
            if moves.is_empty() {
                break;
            }
            for (id, state) in moves {
                self.moved_by.extend(self.owner_line(id).map(|line| (id, line)));
                self.state_of.insert(id, state);
            }
        }
        for id in self.foreign() {
            let cause = format!(
                "in this game a country owns whole states, and {} touches no state that {} owns",
                self.world.province(id),
                self.tag(self.owner_of[&id])
            );
            let remedy = format!(
                "give the owner to all of {}, or name another `state` for the province",
                self.world.state(self.state_of[&id])
            );
            findings.push(self.places.refusal(self.owner_line(id).unwrap_or(1), cause, remedy));
        }
    }

    /// Refuses the moves that empty a state or leave it in pieces.
    pub fn check_states(&self, findings: &mut Vec<Diagnostic>) {
        let provinces = self.world.provinces;
        for (index, members) in self.members().iter().enumerate() {
            let before = &self.world.politics.states[index].provinces;
            let lost = before.iter().filter(|id| !members.contains(id));
            let gained = members.iter().filter(|id| !before.contains(id));
            let mut moves: Vec<_> = lost.chain(gained).copied().collect();
            moves.order_by_key(|id| std::cmp::Reverse(self.moved_by.get(id).copied()));
            let Some(&last) = moves.first() else { continue };
            let (state, allowed) = (self.world.state(index), stray_parts(provinces, before));
            if members.is_empty() {
                let cause = format!("{state} would be left with no province");
                let remedy = "leave it one, so that its ID keeps its meaning";
                findings.push(self.places.refusal(self.moved_by[&last], cause, remedy));
            } else if stray_parts(provinces, members) > allowed {
                // The move to blame is one without which the state would be whole.
                let mends = |id: &u32| {
                    let undone = &BTreeSet::from_iter(members.clone()) ^ &BTreeSet::from([*id]);
                    stray_parts(provinces, &Vec::from_iter(undone)) <= allowed
                };
                let id = moves.iter().copied().find(mends).unwrap_or(last);
                let province = self.world.province(id);
                let cause = match members.contains(&id) {
                    true => format!("{province} does not touch the rest of {state}"),
                    false => format!("without {province}, {state} would be cut in two"),
                };
                let remedy =
                    "move the neighbouring provinces too, so that each state is in one piece";
                findings.push(self.places.refusal(self.moved_by[&id], cause, remedy));
            }
        }
    }

    /// Gives the states their provinces and owners. A province is in the region of its state.
    pub fn write(&self, politics: &mut Politics) {
        for (index, members) in self.members().into_iter().enumerate() {
            politics.states[index].provinces = members;
            politics.states[index].country = self.state_owners[index];
        }
        for &id in self.moved_by.keys() {
            for region in &mut politics.regions {
                region.provinces.retain(|&member| member != id);
            }
            let members =
                &mut politics.regions[politics.states[self.state_of[&id]].region].provinces;
            members.insert(members.partition_point(|&member| member < id), id);
        }
    }
}
