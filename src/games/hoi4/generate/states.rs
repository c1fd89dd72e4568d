//! The files of the states.

use super::{Assets, Economy, Files, Realm, file, id_list, tags, word};
use crate::diagnostic::Result;
use crate::games::hoi4::read::STATES;
use crate::world::{Names, State};

fn state_text(id: u32, state: &State, assets: &Assets, owner: String) -> Result<String> {
    let owner = [owner];
    let (mut resources, mut points, mut buildings) = (String::new(), String::new(), String::new());
    for (name, amount) in &assets.resources {
        resources += &format!("\t\t{} = {amount}\n", word(name)?);
    }
    if !resources.is_empty() {
        resources = format!("\tresources = {{\n{resources}\t}}\n");
    }
    for (province, worth) in &assets.victory_points {
        points += &format!("\t\tvictory_points = {{ {province} {worth} }}\n");
    }
    for (name, level) in &assets.buildings {
        buildings += &format!("\t\t\t{} = {level}\n", word(name)?);
    }
    for (province, name, level) in &assets.ports {
        buildings +=
            &format!("\t\t\t{province} = {{\n\t\t\t\t{} = {level}\n\t\t\t}}\n", word(name)?);
    }
    let (standing, mut tags) = (&assets.standing, String::new());
    for (key, countries) in [
        ("owner", owner.as_slice()),
        ("controller", standing.controller.as_slice()),
        ("add_core_of", standing.cores.as_deref().unwrap_or(owner.as_slice())),
        ("add_claim_by", standing.claims.as_slice()),
    ] {
        for tag in countries {
            tags += &format!("\t\t{key} = {}\n", word(tag)?);
        }
    }
    let closed = if standing.is_impassable { "\timpassable = yes\n" } else { "" };
    Ok(format!(
        "state = {{\n\tid = {id}\n\tname = \"STATE_{id}\"\n\tmanpower = {}\n\
         \tstate_category = {}\n{closed}{resources}\thistory = {{\n\
         {tags}{points}\t\tbuildings = {{\n{buildings}\t\t}}\n\t}}\n\
         \tprovinces = {{\n\t\t{}\n\t}}\n\tlocal_supplies = 0.0\n}}\n",
        assets.people,
        word(&assets.category)?,
        id_list(&state.provinces),
    ))
}

/// Writes a file for each state.
pub(crate) fn files(realm: Realm, economy: &Economy, names: &Names) -> Result<Files> {
    realm.check_economy(economy)?;
    realm.check(names)?;
    let one = |((id, state), assets): ((u32, &State), &Assets)| {
        let tag = state.owner().map(|owner| names.countries[owner].tag.clone());
        let tag = tag.unwrap_or_else(|| tags::unclaimed(names));
        Ok(file(format!("{STATES}/{id}-State.txt"), state_text(id, state, assets, tag)?))
    };
    realm.states().zip(&economy.states).map(one).collect()
}
