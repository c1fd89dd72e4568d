//! Describes a mod's map as the source of a world.

use std::collections::BTreeMap;

use super::generate::countries::UNCLAIMED;
use super::ground::{SEA_LEVEL, ground_words};
use super::model::{Map, State};
use crate::diagnostic::Result;
use crate::games::paradox::Layers;
use crate::games::paradox::port::{self, Countries};
use crate::games::paradox::survey::{Texts, script, texts};
use crate::raster::Color;
use crate::world::Cover;
use crate::world::import::{Group, Parcel, People, SourceMap, Town};

/// A victory point stands for a city of this many people.
const PEOPLE_A_POINT: f64 = 60_000.0;
/// The key of a country's name is its tag, or its tag and an ideology.
const NAME_ENDINGS: [&str; 5] = ["", "_neutrality", "_democratic", "_fascism", "_communism"];
/// The names of each country's people, by its tag.
fn peoples(layers: &Layers) -> Result<BTreeMap<String, People>> {
    let mut peoples = BTreeMap::new();
    for file in layers.files("common/names", "txt")? {
        let Some(file) = script(layers, &file.path)? else { continue };
        for block in file.root().items().filter(|item| item.is_block()) {
            let of_sex = |sex: &str, key: &str| texts(block.get(sex).and_then(|it| it.get(key)));
            let people = People {
                men: of_sex("male", "names"),
                women: of_sex("female", "names"),
                families: [texts(block.get("surnames")), of_sex("male", "surnames")].concat(),
                ..People::default()
            };
            peoples.insert(block.key().to_owned(), people);
        }
    }
    Ok(peoples)
}

pub(super) fn source_map(layers: &Layers) -> Result<SourceMap> {
    let (map, names) = (Map::load(layers)?, Texts::load(layers)?);
    let states: Vec<&State> = map.states.distinct().collect();
    let regions: Vec<_> = map.regions.distinct().map(|region| &region.group).collect();
    let state_index: BTreeMap<_, _> = states.iter().map(|state| state.group.id).zip(0..).collect();
    let region_index: BTreeMap<_, _> = regions.iter().map(|region| region.id).zip(0..).collect();
    let mut countries = Countries::new(layers)?;
    let (mut source, parcel_of) = port::painted(map.geometry.as_ref(), &mut |row| {
        let (province, membership) = (&map.provinces[row], map.memberships[row]);
        let Some(cover) = province.kind.cover() else { return Ok(None) };
        let state = membership.state.filter(|_| cover == Cover::Land);
        let state: Option<usize> = state.and_then(|id| state_index.get(&id).copied());
        Ok(Some(Parcel {
            id: Some(province.id),
            name: names.name(&province.key()),
            state,
            region: membership.region.and_then(|id| region_index.get(&id).copied()),
            continent: (province.continent as usize).checked_sub(1).filter(|&index| index < 1000),
            owner: state.and_then(|state| countries.index(states[state].owner()?)),
            terrain: Some(province.terrain.clone()),
            is_impassable: state.is_some_and(|state| states[state].is_impassable),
            ..Parcel::new(cover)
        }))
    })?;
    source.title.clone_from(&map.title);
    port::read_ground(&mut source, layers, [&map.paths.heightmap, &map.paths.rivers], SEA_LEVEL)?;
    let ground = port::indexed(layers, &map.paths.terrain)?;
    if let Some(bitmap) = ground.filter(|bitmap| bitmap.size() == source.labels.size()) {
        source.biomes = Some(port::biomes(&bitmap, &ground_words(layers)?));
    }

    let group = |group: &super::model::Group| {
        let in_path = || port::name_in_path(&map.documents[group.place.file].path);
        Group { id: Some(group.id), name: names.name(&group.key).or_else(in_path), people: None }
    };
    source.regions = regions.into_iter().map(group).collect();
    for state in &states {
        source.states.push(Group { people: Some(state.manpower as f64), ..group(&state.group) });
        for (id, points) in &state.history.victory_points {
            let people = points.value.clamp(1.0, 200.0) * PEOPLE_A_POINT;
            let town = |&parcel: &usize| Town { parcel, people, ..Town::default() };
            source.towns.extend(parcel_of.get(id).map(town));
        }
    }
    let stock = super::model::STOCK_CONTINENTS.map(String::from).to_vec();
    let keys = map.catalog.continents.as_ref().unwrap_or(&stock);
    let count = source.parcels.iter().filter_map(|parcel| parcel.continent).max();
    for index in 0..count.map_or(0, |last| last + 1) {
        let name =
            keys.get(index).map(|key| names.name(key).unwrap_or_else(|| port::readable(key)));
        source.continents.push(Group { name, ..Group::default() });
    }
    let mut peoples = peoples(layers)?;
    for tag in &countries.tags {
        let (mut country, history) = countries.read(tag, &names, &NAME_ENDINGS)?;
        let state = history.and_then(|file| map.states.find(file.root().get("capital")?.id()?));
        let seat = state.and_then(|state| state.capital().or(state.group.members().next()));
        country.capital = seat.and_then(|id| parcel_of.get(&id).copied());
        country.color = map.catalog.countries.get(tag).copied().flatten().map(Color::from);
        if let Some(people) = peoples.remove(tag) {
            let name = country.adjective.clone().or(country.name.clone()).unwrap_or_default();
            country.culture = Some(source.cultures.len());
            source.cultures.push(People { key: tag.clone(), name, ..people });
        }
        if country.name.as_deref() == Some(UNCLAIMED) {
            let owner = Some(source.countries.len());
            let held = source.parcels.iter_mut().filter(|parcel| parcel.owner == owner);
            held.for_each(|parcel| parcel.owner = None);
            country.culture = None;
        }
        source.countries.push(country);
    }
    Ok(source)
}
