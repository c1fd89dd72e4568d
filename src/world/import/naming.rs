//! Gives the places of a world the names that they have on an imported map.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::fit::Import;
use crate::diagnostic::Result;
use crate::order::Order;
use crate::world::politics::realms::commonest;
use crate::world::{Names, Politics, Provinces};

/// A place that wants a name: its index, the name, and the weight of its claim.
type Claim = (usize, String, u64);

/// Renames the places that have a claim. Where several want one name, the heaviest claim gets it and
/// the others get a number after it.
fn grant(names: &mut [String], mut claims: Vec<Claim>) {
    claims.order_by_key(|claim| Reverse(claim.2));
    let claimed: BTreeSet<_> = claims.iter().map(|claim| claim.0).collect();
    let rest = (0..names.len()).filter(|index| !claimed.contains(index));
    claims.extend(rest.map(|index| (index, names[index].clone(), 0)));
    let mut taken = BTreeSet::new();
    claims.retain(|(index, name, _)| {
        names[*index].clone_from(name);
        !taken.insert(name.to_lowercase())
    });
    for (index, name, _) in claims {
        let mut numbered = (2..).map(|nth| format!("{name} {nth}"));
        names[index] = numbered.find(|name| taken.insert(name.to_lowercase())).unwrap_or(name);
    }
}

impl Import {
    /// The names of a world, with those that the map has in place of the made-up ones.
    pub fn name(&self, provinces: &Provinces, politics: &Politics, names: &Names) -> Result<Names> {
        politics.expect_of(provinces)?;
        let (map, parcels, mut names) = (&self.map, self.parcels_of(provinces)?, names.clone());
        let parcel = |id: &u32| &map.parcels[parcels[*id as usize - 1]];
        let area = |ids: &[u32]| ids.iter().map(|&id| u64::from(provinces.get(id).pixels)).sum();

        let mut claims = Vec::new();
        for id in (1..=parcels.len() as u32).filter(|_| map.has_provinces()) {
            // A province that has kept its ID keeps its name too.
            let weight: u64 = area(&[id]) + (u64::from(parcel(&id).id == Some(id)) << 32);
            claims.extend(parcel(&id).name.clone().map(|name| (id as usize - 1, name, weight)));
        }
        let seat = |state: usize| politics.seat(state);
        for id in (0..politics.states.len()).map(seat).filter(|_| map.has_provinces()) {
            let state = parcel(&id).state.filter(|_| parcel(&id).name.is_none());
            let name = state.and_then(|state| map.states[state].name.clone());
            claims.extend(name.map(|name| (id as usize - 1, name, 0)));
        }
        grant(&mut names.provinces, claims);
        for (name, city) in names.cities.iter_mut().zip(&politics.cities) {
            name.clone_from(&names.provinces[city.province as usize - 1]);
        }

        // Of the parts of one state, the largest keeps its name. The others take their chief city's.
        let mut parts = Vec::new();
        for (index, state) in politics.states.iter().enumerate() {
            let given = commonest(state.provinces.iter().map(|id| parcel(id).state)).flatten();
            let keeps_id =
                given.is_some_and(|given| map.states[given].id == Some(index as u32 + 1));
            let weight: u64 = area(&state.provinces) + (u64::from(keeps_id) << 32);
            parts.push((Reverse(weight), index, given));
        }
        parts.sort_unstable();
        let (mut claims, mut named) = (Vec::new(), BTreeSet::new());
        for (Reverse(weight), index, given) in parts {
            let first = given.filter(|&given| named.insert(given));
            let city = &politics.cities[politics.states[index].capital];
            let is_known = city.given.is_some() || parcel(&seat(index)).name.is_some();
            let of_city = is_known.then(|| names.provinces[seat(index) as usize - 1].clone());
            match first.and_then(|given| map.states[given].name.clone()) {
                Some(name) => claims.push((index, name, weight)),
                None => claims.extend(of_city.map(|name| (index, name, 0))),
            }
        }
        grant(&mut names.states, claims);

        let mut claims = Vec::new();
        for (index, region) in politics.regions.iter().enumerate() {
            let given = commonest(region.provinces.iter().filter_map(|id| parcel(id).region));
            let name = given.and_then(|given| map.regions[given].name.clone());
            claims.extend(name.map(|name| (index, name, area(&region.provinces))));
        }
        grant(&mut names.regions, claims);
        Ok(names)
    }
}
