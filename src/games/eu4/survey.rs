//! Reads the IDs, keys, names and owners of a mod that was built from a world.

use std::collections::BTreeMap;

use super::{Kind, Level, Map};
use crate::diagnostic::Result;
use crate::games::paradox::Layers;
use crate::games::paradox::first_day::TAGS;
use crate::games::paradox::survey::{Texts, history, lacks, painted_ids, script, texts};
use crate::raster::Color;
use crate::world::commonest;
use crate::world::divisions::{Choice, Choices, SEATS};
use crate::world::survey::{
    Survey, SurveyedCountry, SurveyedProvince, SurveyedRegion, SurveyedState,
};

const CULTURES: &str = "common/cultures/world_cultures.txt";

/// The number in a key such as `state_12_area`.
fn number(key: &str, start: &str, end: &str) -> Option<u32> {
    let number = key.strip_prefix(start)?.strip_suffix(end)?.parse::<u16>().ok();
    number.map(u32::from).filter(|&number| number > 0)
}

/// The tag of the country that owns most of some provinces.
fn owner(layers: &Layers, map: &Map, ids: &[u32]) -> Result<Option<String>> {
    let mut tags = Vec::new();
    for path in ids.iter().filter_map(|id| map.histories.get(id)?.first()) {
        let file = script(layers, path)?;
        tags.extend(
            file.as_ref().and_then(|file| file.root().get("owner")?.text()).map(str::to_owned),
        );
    }
    Ok(commonest(tags.into_iter()))
}

/// The declared countries that `has_land`, in the order of their files.
fn countries(
    layers: &Layers,
    names: &Texts,
    has_land: &dyn Fn(&str) -> bool,
) -> Result<Vec<SurveyedCountry>> {
    let (cultures, mut countries) = (script(layers, CULTURES)?, Vec::<SurveyedCountry>::new());
    for file in layers.files(TAGS.path, "txt")? {
        let Some(tags) = script(layers, &file.path)? else { continue };
        for item in tags.root().items().filter(|item| has_land(item.key())) {
            if countries.iter().any(|country| country.tag == item.key()) {
                continue;
            }
            let mut country = names.country(item.key());
            if let Some(history) = history(layers, item.key())? {
                country.capital = history.root().get("capital").and_then(|item| item.id());
                let key = history.root().get("primary_culture").and_then(|item| item.text());
                let group = cultures.as_ref().and_then(|file| file.root().get("world_cultures"));
                country.men = texts(group.and_then(|group| group.get(key?)?.get("male_names")));
            }
            let file = script(layers, &format!("common/{}", item.text().unwrap_or_default()))?;
            let parts = texts(file.as_ref().and_then(|file| file.root().get("color")));
            let parts = Vec::from_iter(parts.iter().filter_map(|part| part.parse::<u8>().ok()));
            if let [red, green, blue] = parts[..] {
                country.color = Some(Color::rgb(red, green, blue));
            }
            countries.push(country);
        }
    }
    Ok(countries)
}

/// The groups and the trade nodes that the export made up, whose keys scripts may name.
fn choices(map: &Map) -> Choices {
    let mut choices = Choices::new();
    let mut add = |level: &str, key: &str, provinces: Vec<u32>, groups: Vec<String>| {
        if number(key, "p", &format!("_{level}")).is_some() {
            let order = choices.len() as u32 + 1;
            choices.insert(format!("{level} {key}"), Choice { order, provinces, groups });
        }
    };
    for area in &map.areas {
        add("area", &area.name, area.members.iter().map(|id| id.value).collect(), Vec::new());
    }
    for (level, groups) in [("region", &map.regions), ("superregion", &map.superregions)] {
        for group in groups {
            let members = group.members.iter().map(|key| key.value.clone()).collect();
            add(level, &group.name, Vec::new(), members);
        }
    }
    let seats = map.trade_nodes.iter().rev().filter_map(|node| Some(node.location.as_ref()?.value));
    choices.insert(SEATS.to_owned(), Choice { provinces: seats.collect(), ..Choice::default() });
    choices
}

pub(super) fn survey(layers: &Layers) -> Result<Survey> {
    let (map, names) = (Map::load(layers)?, Texts::load(layers)?);
    let (ids, highest) = painted_ids(map.geometry.as_ref(), &map.provinces[..])?;
    let (mut provinces, mut states) = (Vec::new(), BTreeMap::new());
    let mut regions = BTreeMap::<u32, SurveyedRegion>::new();
    for id in 1..=highest {
        let kind = map.kind(id).ok_or_else(|| lacks(&format!("definition of province {id}")))?;
        provinces.push(SurveyedProvince {
            cover: kind.cover(),
            name: names.name(&format!("PROV{id}")),
            has_city: None,
            is_wasteland: Some(kind == Kind::Wasteland),
            terrain: None,
        });
    }
    for area in &map.areas {
        let members: Vec<_> = area.members.iter().map(|id| id.value).collect();
        let (Some(id), Some(&first)) = (number(&area.name, "state_", "_area"), members.first())
        else {
            continue;
        };
        let key = map.group_of(Level::Region, first).unwrap_or_default();
        let region = number(key, "land_", "_region");
        if let Some(region) = region {
            let blank = SurveyedRegion { name: names.name(key), provinces: Vec::new() };
            regions.entry(region).or_insert(blank).provinces.extend(&members);
        }
        let state = SurveyedState {
            name: names.name(&area.name),
            owner: owner(layers, &map, &members)?,
            provinces: members,
            region,
            continent: map.standing(first).and_then(|standing| standing.continent).unwrap_or(0),
            seat: None,
        };
        states.insert(id, state);
    }
    if states.is_empty() {
        return Err(lacks("area with a key like `state_1_area`"));
    }
    let has_land = |tag: &str| states.values().any(|state| state.owner.as_deref() == Some(tag));
    let countries = countries(layers, &names, &has_land)?;
    let continents = map.continents.iter().map(|group| names.name(&group.name)).collect();
    let choices = serde_json::to_string(&choices(&map)).ok();
    Ok(Survey { ids, provinces, states, regions, continents, countries, choices })
}
