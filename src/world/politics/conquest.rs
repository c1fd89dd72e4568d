//! Moves whole states between countries, for a country that is new, removed or has another share.

use super::graph::Graph;
use crate::order::Order;

/// No country is left with less than this fraction of its target size.
const LEAST_KEPT: f64 = 0.5;
/// Land that a conquest cuts off from its capital is taken too, if it is under this fraction of the
/// conqueror's target size.
const ENCLAVE: f64 = 0.4;
/// A country takes vacant states overseas only if this fraction of the world is vacant, and while
/// it has less than `CONTENT` of its target size.
const MUCH_VACANT: f64 = 0.2;
const CONTENT: f64 = 0.9;

/// The states as a graph, with their owners.
pub(super) struct Realms {
    pub graph: Graph,
    /// Each state's fraction of the world.
    pub worths: Vec<f64>,
    pub owners: Vec<usize>,
    /// Whether each state holds its country's capital. Such a state never changes hands.
    pub is_seat: Vec<bool>,
    /// Each country's target size, as a fraction of the world.
    pub target_sizes: Vec<f64>,
}

impl Realms {
    fn states_of(&self, country: usize) -> Vec<usize> {
        (0..self.owners.len()).filter(|&state| self.owners[state] == country).collect()
    }

    fn worth(&self, states: &[usize]) -> f64 {
        states.iter().map(|&state| self.worths[state]).sum()
    }

    fn sizes(&self) -> Vec<f64> {
        let mut sizes = vec![0.0; self.target_sizes.len()];
        self.owners.iter().zip(&self.worths).for_each(|(&owner, worth)| sizes[owner] += worth);
        sizes
    }

    fn apart(&self, a: usize, b: usize) -> f64 {
        self.graph.distance(self.graph.centers[a], self.graph.centers[b])
    }

    /// Gives a country with no land its first state, and says whether one was available. It is the
    /// state nearest to `wanted`, or else one far from the capitals, in a country that is too
    /// large.
    pub fn found(&mut self, country: usize, wanted: Option<(f64, f64)>) -> bool {
        let (sizes, all) = (self.sizes(), 0..self.owners.len());
        let mut room = vec![0.0; self.owners.len()];
        for mass in self.graph.pieces(|_| Some(())) {
            let share = (self.worth(&mass) / self.target_sizes[country]).min(1.0);
            mass.into_iter().for_each(|state| room[state] = share);
        }
        let seats: Vec<_> = all.clone().filter(|&state| self.is_seat[state]).collect();
        let merit = |&state: &usize| match wanted {
            Some(place) => -self.graph.distance(place, self.graph.centers[state]),
            None => {
                let remoteness =
                    seats.iter().map(|&seat| self.apart(state, seat)).fold(1e9, f64::min);
                remoteness * room[state] * sizes[self.owners[state]]
                    / self.target_sizes[self.owners[state]]
            }
        } as i64;
        let Some(heart) = all.filter(|&state| !self.is_seat[state]).max_by_key(merit) else {
            return false;
        };
        (self.owners[heart], self.is_seat[heart]) = (country, true);
        true
    }

    /// Takes the states nearest to a country's capital until the country has its target size.
    pub fn grow(&mut self, country: usize) {
        let Some(heart) = self.states_of(country).into_iter().find(|&state| self.is_seat[state])
        else {
            return;
        };
        let (target_size, mut taken) = (self.target_sizes[country], Vec::new());
        let joined = self.graph.pieces(|state| Some(self.owners[state]));
        loop {
            let sizes = self.sizes();
            let touches = |state: usize| {
                self.graph.neighbors[state].iter().any(|&other| self.owners[other] == country)
            };
            let can_go = |&state: &usize| {
                let owner = self.owners[state];
                // The country crosses water only while it is far too small.
                (touches(state) || sizes[country] < target_size * LEAST_KEPT)
                    && owner != country
                    && !self.is_seat[state]
                    && sizes[owner] - self.worths[state] >= self.target_sizes[owner] * LEAST_KEPT
            };
            let rank = |&state: &usize| (!touches(state), self.apart(state, heart) as u64);
            let next = (0..self.owners.len()).filter(can_go).min_by_key(rank);
            let Some(next) =
                next.filter(|&next| sizes[country] + self.worths[next] / 2.0 < target_size)
            else {
                break;
            };
            self.owners[next] = country;
            taken.push(next);
        }
        taken.push(heart);
        for piece in self.graph.pieces(|state| Some(self.owners[state])) {
            let beside = |&state: &usize| {
                self.graph.neighbors[state].iter().any(|other| taken.contains(other))
            };
            let is_cut_off = piece.iter().any(beside) && !joined.contains(&piece);
            if is_cut_off
                && self.worth(&piece) < ENCLAVE * target_size
                && !piece.iter().any(|&state| self.is_seat[state])
            {
                piece.into_iter().for_each(|state| self.owners[state] = country);
            }
        }
    }

    /// Whether the other states of a state's owner stay as connected without it.
    fn can_spare(&self, state: usize) -> bool {
        let count = |without: Option<usize>| {
            let is_kept =
                |other: usize| self.owners[other] == self.owners[state] && Some(other) != without;
            self.graph.pieces(|other| is_kept(other).then_some(())).len()
        };
        count(Some(state)) <= count(None)
    }

    /// The `open` state nearest to a country's capital that the country needs more than its owner does.
    fn next_for(&self, country: usize, sizes: &[f64], open: &[usize]) -> Option<usize> {
        let heart = self.states_of(country).into_iter().find(|&state| self.is_seat[state])?;
        let mut states = open.to_vec();
        // Each such move lowers the sum of size² / target size, so the moves come to an end.
        states.retain(|&state| {
            let (owner, half) = (self.owners[state], self.worths[state] / 2.0);
            (sizes[country] + half) / self.target_sizes[country] + 1e-9
                < (sizes[owner] - half) / self.target_sizes[owner]
        });
        states.order_by_key(|&state| self.apart(state, heart) as u64);
        states.into_iter().find(|&state| self.can_spare(state))
    }

    /// Passes the vacant states, which the nearest countries hold for now, to those that are
    /// furthest below their target sizes. No other state changes hands.
    pub fn share_out(&mut self, is_vacant: &[bool]) {
        let mut vacant = Vec::from_iter(0..self.owners.len());
        vacant.retain(|&state| is_vacant[state] && !self.is_seat[state]);
        let (is_much, masses) =
            (self.worth(&vacant) >= MUCH_VACANT, self.graph.pieces(|_| Some(())));
        loop {
            let (sizes, mut countries) = (self.sizes(), Vec::from_iter(0..self.target_sizes.len()));
            let fullness = |country: usize| sizes[country] / self.target_sizes[country];
            countries.order_by(|&a, &b| fullness(a).total_cmp(&fullness(b)));
            let by_land = |&country: &usize| {
                let mut open = vacant.clone();
                open.retain(|&state| {
                    self.graph.neighbors[state].iter().any(|&other| self.owners[other] == country)
                });
                Some((self.next_for(country, &sizes, &open)?, country))
            };
            let by_sea = |&country: &usize| {
                let mut open = Vec::new();
                for mass in masses.iter().filter(|_| is_much && fullness(country) < CONTENT) {
                    if mass.iter().all(|&state| self.owners[state] != country) {
                        open.extend(
                            mass.iter()
                                .copied()
                                .filter(|state| vacant.binary_search(state).is_ok()),
                        );
                    }
                }
                Some((self.next_for(country, &sizes, &open)?, country))
            };
            let next =
                countries.iter().find_map(by_land).or_else(|| countries.iter().find_map(by_sea));
            let Some((state, country)) = next else { return };
            self.owners[state] = country;
        }
    }

    /// Gives a country's furthest states to its neighbours until it is down to its target size.
    pub fn shrink(&mut self, country: usize) {
        loop {
            let (states, sizes) = (self.states_of(country), self.sizes());
            let Some(&heart) = states.iter().find(|&&state| self.is_seat[state]) else { return };
            let heir = |state: usize| {
                let beside = self.graph.neighbors[state].iter().map(|&other| self.owners[other]);
                let fullness =
                    |&owner: &usize| (1e3 * sizes[owner] / self.target_sizes[owner]) as u64;
                Some((state, beside.filter(|&owner| owner != country).min_by_key(fullness)?))
            };
            let choices = states.iter().copied().filter(|&state| state != heart).filter_map(heir);
            match choices.max_by_key(|choice| self.apart(choice.0, heart) as u64) {
                Some((state, heir))
                    if sizes[country] - self.worths[state] / 2.0 > self.target_sizes[country] =>
                {
                    self.owners[state] = heir;
                }
                _ => return,
            }
        }
    }
}
