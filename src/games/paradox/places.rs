//! What both games check in a table of places.

use super::Layers;
use super::edit::names::quoted;
use super::first_day::COUNTRIES;
use super::vocabulary::Vocabulary;
use crate::diagnostic::{Diagnostic, Result};
use crate::world::Names;
use crate::world::places::{Given, Places};

/// The tags of the world's countries, and those that the mod's files declare.
pub(crate) fn tags(layers: &Layers, names: &Names) -> Result<Vocabulary> {
    let mut tags = COUNTRIES.read(layers)?;
    names.countries.iter().for_each(|country| tags.add(&country.tag));
    Ok(tags)
}

/// The names in a cell as they are defined. Each that is not is an error at its row.
pub(crate) fn defined(
    places: &Places,
    given: &Given,
    vocabulary: &Vocabulary,
    findings: &mut Vec<Diagnostic>,
) -> Vec<String> {
    let mut names = Vec::new();
    for word in given.setting.words() {
        match vocabulary.find(word) {
            Ok(name) if !names.contains(&name) => names.push(name),
            Ok(_) => {}
            Err(error) => findings.push(places.at(given.line, error)),
        }
    }
    names
}

/// Refuses the names of places that a localisation file cannot hold.
pub(crate) fn check_names(places: &Places, findings: &mut Vec<Diagnostic>) {
    let groups = places.regions.values().chain(places.countries.values()).flatten();
    let is_name = |heading: &str| ["name", "adjective"].contains(&heading);
    for (_, given) in places.cells().chain(groups).filter(|cell| is_name(cell.0.as_str())) {
        let error = given.setting.word().and_then(|name| quoted(name).err());
        findings.extend(error.map(|error| places.at(given.line, error)));
    }
}

/// The country that a cell makes the controller of a place, which must have an owner.
pub(crate) fn controller(
    places: &Places,
    given: &Given,
    is_owned: bool,
    findings: &mut Vec<Diagnostic>,
) -> Option<String> {
    let tag = given.setting.word()?;
    if !is_owned {
        let cause = format!("{tag} cannot control land that nobody owns");
        findings.push(places.refusal(given.line, cause, "clear `controller`, or name an `owner`"));
    }
    Some(tag.to_owned())
}
