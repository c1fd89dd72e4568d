//! Reads the IDs, names and owners of a mod that was built from a world.

use std::collections::{BTreeMap, BTreeSet};

use super::generate::countries::PEOPLE;
use super::model::{Kind, Map};
use crate::diagnostic::Result;
use crate::games::paradox::Layers;
use crate::games::paradox::survey::{Texts, history, lacks, painted_ids, script, texts};
use crate::raster::Color;
use crate::world::survey::{Survey, SurveyedProvince, SurveyedRegion, SurveyedState};

pub(super) fn survey(layers: &Layers) -> Result<Survey> {
    let (map, names) = (Map::load(layers)?, Texts::load(layers)?);
    let (ids, highest) = painted_ids(map.geometry.as_ref(), &map.provinces[..])?;
    let mut cities = BTreeSet::new();
    let (mut provinces, mut states, mut regions) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for region in map.regions.distinct().map(|region| &region.group).filter(|group| group.id > 0) {
        let (name, provinces) = (names.name(&region.key), region.members().collect());
        regions.insert(region.id, SurveyedRegion { name, provinces });
    }
    for state in map.states.distinct().filter(|state| state.group.id > 0) {
        let first = state.group.members().next().unwrap_or(0);
        let continent = map.province(first).map_or(0, |province| province.continent as usize);
        cities.extend(state.history.victory_points.keys().copied());
        let surveyed = SurveyedState {
            name: names.name(&state.group.key),
            provinces: state.group.members().collect(),
            owner: state.owner().map(str::to_owned),
            region: map.membership(first).region.filter(|&id| id > 0),
            continent: continent.saturating_sub(1),
            seat: state.capital(),
        };
        states.insert(state.group.id, surveyed);
    }
    if states.is_empty() {
        return Err(lacks("states"));
    }
    for id in 1..=highest {
        let cover = map.kind(id).and_then(Kind::cover);
        let cover = cover.ok_or_else(|| lacks(&format!("sound definition of province {id}")))?;
        provinces.push(SurveyedProvince {
            cover,
            name: names.name(&format!("VICTORY_POINTS_{id}")),
            has_city: Some(cities.contains(&id)),
            is_wasteland: None,
            terrain: None,
        });
    }
    let people = script(layers, PEOPLE)?.ok_or_else(|| lacks(&format!("`{PEOPLE}`")))?;
    let mut countries = Vec::new();
    for block in people.root().items().filter(|item| item.is_block()) {
        let (tag, mut country) = (block.key(), names.country(block.key()));
        let capital = history(layers, tag)?.and_then(|file| file.root().get("capital")?.id());
        country.capital = capital.and_then(|state| states.get(&state)?.seat);
        country.color = map.catalog.countries.get(tag).copied().flatten().map(Color::from);
        country.men = texts(block.get("male").and_then(|male| male.get("names")));
        countries.push(country);
    }
    let continents = map.catalog.continents.iter().flatten().map(|key| names.name(key)).collect();
    Ok(Survey { ids, provinces, states, regions, continents, countries, choices: None })
}
