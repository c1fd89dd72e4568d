//! Bare files with only the facts that positions and supply depend on. Those stages are costly, and
//! so do not run again when a name or an amount changes.

use super::places::Details;
use super::{Economy, Files, Realm, file, id_list, provinces, regions};
use crate::diagnostic::Result;
use crate::games::hoi4::read::STATES;
use crate::raster::cluster::components;
use crate::world::{Cover, Province, State};

fn state_file(id: u32, state: &State, facts: &str) -> (String, Vec<u8>) {
    let members = id_list(&state.provinces);
    let text = format!("state = {{ id = {id} provinces = {{ {members} }} {facts} }}\n");
    file(format!("{STATES}/{id}-State.txt"), text)
}

/// The states and regions, with only their provinces.
pub(crate) fn groups(realm: Realm) -> Files {
    let mut files = regions::files(realm, None);
    files.extend(realm.states().map(|(id, state)| state_file(id, state, "")));
    files
}

/// The states with their owners and victory points, and the closed borders. A country has a
/// placeholder tag for each of its land masses, so that each gets a railway network.
pub(crate) fn holdings(realm: Realm, economy: &Economy, details: &Details) -> Result<Files> {
    realm.check_economy(economy)?;
    let (masses, mut files) = (masses(&realm.provinces.list), Files::new());
    for ((id, state), assets) in realm.states().zip(&economy.states) {
        let mass = masses[realm.seat(state).province as usize - 1];
        let owner = state.owner().map(|owner| format!("owner = X{owner}_{mass}"));
        let mut history = owner.unwrap_or_default();
        for (province, worth) in &assets.victory_points {
            history += &format!(" victory_points = {{ {province} {worth} }}");
        }
        let closed = if assets.standing.is_impassable { "impassable = yes" } else { "" };
        files.push(state_file(id, state, &format!("{closed} history = {{ {history} }}")));
    }
    let walls = provinces::walls(realm.provinces, details);
    files.push(file("map/adjacencies.csv", provinces::adjacencies(&walls)));
    Ok(files)
}

/// The land mass of each province, from ID 1.
fn masses(list: &[Province]) -> Vec<usize> {
    let positions =
        |province: &Province| province.neighbors.iter().map(|&id| id as usize - 1).collect();
    let neighbors: Vec<Vec<_>> = list.iter().map(positions).collect();
    let lands = components(list.len(), |at| &neighbors[at], |at| list[at].cover == Cover::Land);
    let mut masses = vec![0; list.len()];
    for (mass, members) in lands.iter().enumerate() {
        members.iter().for_each(|&at| masses[at] = mass);
    }
    masses
}
