//! Describes a mod's map as the source of a world.

use std::collections::BTreeMap;

use super::data::Paint;
use super::history::{Entry, History, entries};
use super::{Kind, Map, Part, stock};
use crate::diagnostic::Result;
use crate::games::paradox::first_day::TAGS;
use crate::games::paradox::port::{self, Countries, index_in};
use crate::games::paradox::survey::{Texts, script, texts};
use crate::games::paradox::{Date, Item, Layers, Script, Written};
use crate::raster::Color;
use crate::world::import::{Faith, Group, Parcel, People, SourceMap, Town};

/// A province has this many people times the square of its development.
const PEOPLE_A_POINT: f64 = 1500.0;
/// From this development a province has a city, with this share of its people.
const URBAN_DEVELOPMENT: f64 = 15.0;
const URBAN_SHARE: f64 = 0.3;
/// What grows on the indices of the game's terrain map and tree map.
const STOCK_GROUND: [(&str, &[u8]); 9] = [
    ("grass", &[0, 10, 11, 21]),
    ("forest", &[12, 13, 14]),
    ("woods", &[5, 255]),
    ("steppe", &[4, 7, 22]),
    ("desert", &[3, 19]),
    ("marsh", &[9]),
    ("savanna", &[20]),
    ("glacier", &[16]),
    ("jungle", &[254]),
];
const STOCK_TREES: [(&str, &[u8]); 3] =
    [("forest", &[3, 4, 6, 7, 19, 20]), ("woods", &[2, 5, 8, 18]), ("jungle", &[13, 14, 15])];

/// The word for each index of a bitmap: the mod's, or else the game's.
pub(super) fn words(defined: &[Written<Paint>], stock: &[(&str, &[u8])]) -> BTreeMap<u8, String> {
    let mut words = BTreeMap::new();
    for (word, indices) in stock.iter().filter(|_| defined.is_empty()) {
        words.extend(indices.iter().map(|&index| (index, (*word).to_owned())));
    }
    for paint in defined {
        words.extend(paint.indices.iter().map(|&index| (index, paint.terrain.clone())));
    }
    words
}

fn scripts(layers: &Layers, folder: &str) -> Result<Vec<Script>> {
    let mut scripts = Vec::new();
    for file in layers.files(folder, "txt")? {
        scripts.extend(script(layers, &file.path)?);
    }
    Ok(scripts)
}

/// The last value that a history gives each key up to a date.
fn values_at(files: &[Script], start: Option<Date>) -> BTreeMap<String, String> {
    let mut values = BTreeMap::new();
    for Entry { item, .. } in entries(files, start) {
        values.extend(item.text().map(|text| (item.key().to_lowercase(), text.to_owned())));
    }
    values
}

pub(super) fn color(item: Option<Item>) -> Option<Color> {
    let parts: Vec<_> = item?.values().filter_map(Item::number).collect();
    let scale = if parts.iter().all(|&part| part <= 1.0) { 255.0 } else { 1.0 };
    let [red, green, blue] = parts.first_chunk::<3>()?.map(|part| (part * scale) as u8);
    Some(Color::rgb(red, green, blue))
}

/// The group and the block that define a culture or a religion.
fn definition<'a>(files: &'a [Script], key: &str) -> Option<(Item<'a>, Item<'a>)> {
    let mut groups = files.iter().flat_map(|file| file.root().items());
    groups.find_map(|group| Some((group, group.get(key)?)))
}

/// Describes the cultures and the religions with these keys.
fn add_peoples(
    source: &mut SourceMap,
    layers: &Layers,
    names: &Texts,
    [cultures, religions]: [Vec<String>; 2],
) -> Result<()> {
    let name = |key: &str| names.name(key).unwrap_or_else(|| port::readable(key));
    let files = scripts(layers, "common/cultures")?;
    for key in cultures {
        let (group, block) = definition(&files, &key).unzip();
        let list =
            |list: &str| texts(block.and_then(|it| it.get(list)).or_else(|| group?.get(list)));
        source.cultures.push(People {
            name: name(&key),
            group: group.map(|group| name(group.key())),
            men: list("male_names"),
            women: list("female_names"),
            families: list("dynasty_names"),
            key,
        });
    }
    let files = scripts(layers, "common/religions")?;
    for key in religions {
        let (group, block) = definition(&files, &key).unzip();
        let color = color(block.and_then(|block| block.get("color")));
        let group = group.map(|group| name(group.key()));
        source.religions.push(Faith { name: name(&key), group, color, key });
    }
    Ok(())
}

/// A group by its key. One that was exported from a world has its ID there, as `state_12_area` does.
fn group(names: &Texts, key: &str, start: &str, end: &str) -> Group {
    let stem = key.strip_suffix(end).unwrap_or(key);
    let name = names.name(key).unwrap_or_else(|| port::readable(stem));
    let id = stem.strip_prefix(start).and_then(|number| number.parse().ok());
    Group { id, name: Some(name), people: None }
}

fn read_biomes(source: &mut SourceMap, map: &Map, layers: &Layers) -> Result<()> {
    let (size, ground) = (source.labels.size(), port::indexed(layers, &map.path(Part::Ground))?);
    let Some(ground) = ground.filter(|bitmap| bitmap.size() == size) else { return Ok(()) };
    let mut biomes = port::biomes(&ground, &words(&map.terrain.ground, &STOCK_GROUND));
    if let Some(trees) = port::indexed(layers, &map.path(Part::Trees))? {
        let mut words = words(&map.terrain.trees, &STOCK_TREES);
        words.retain(|index, _| !stock::IDLE_TREES.contains(index));
        let woods = port::biomes(&trees, &words).smooth(size, 1.6, source.frame.surface());
        biomes = biomes.combine(&woods, |ground, wood| if wood == 0 { ground } else { wood })?;
    }
    source.biomes = Some(biomes);
    Ok(())
}

pub(super) fn source_map(layers: &Layers) -> Result<SourceMap> {
    let (map, names, start) =
        (Map::load(layers)?, Texts::load(layers)?, super::history::start(layers)?);
    let (mut countries, mut overrides) = (Countries::new(layers)?, BTreeMap::new());
    for category in &map.terrain.categories {
        // A mod's category is often a kind of the game's, which its `type` names.
        let kind = category
            .properties
            .get("type")
            .filter(|_| crate::world::import::terrain_named(&category.name).is_none());
        let word = kind.unwrap_or(&category.name);
        overrides.extend(category.overrides.iter().map(|id| (id.value, word)));
    }
    let (mut cultures, mut religions) = (Vec::new(), Vec::new());
    let (mut source, parcel_of) = port::painted(map.geometry.as_ref(), &mut |row| {
        let (id, standing) = (map.provinces[row].id, map.standings[row]);
        let is_settled = standing.kind == Kind::Land;
        let paths = map.histories.get(&id).filter(|_| is_settled).map_or(&[][..], Vec::as_slice);
        let history = History::read(layers, paths, start)?;
        let development = history.development.min(200.0);
        // The game ignores the name in the definitions, which is often a placeholder.
        let in_path = || port::name_in_path(paths.first()?);
        let defined = Some(map.provinces[row].name.clone()).filter(|name| name.len() > 1);
        Ok(Some(Parcel {
            id: Some(id),
            name: names.name(&format!("PROV{id}")).or_else(in_path).or(defined),
            state: standing.area.filter(|_| is_settled),
            region: standing.region,
            continent: standing.continent,
            owner: history.owner.as_deref().and_then(|tag| countries.index(tag)),
            culture: index_in(&mut cultures, history.culture.as_ref()),
            religion: index_in(&mut religions, history.religion.as_ref()),
            people: (development > 0.0).then_some(PEOPLE_A_POINT * development * development),
            terrain: overrides.get(&id).map(|&word| word.clone()),
            is_impassable: standing.kind == Kind::Wasteland,
            ..Parcel::new(standing.kind.cover())
        }))
    })?;
    source.title.clone_from(&map.title);
    let pictures = [Part::Heights, Part::Rivers].map(|part| map.path(part));
    port::read_ground(&mut source, layers, [&pictures[0], &pictures[1]], stock::SEA_LEVEL.into())?;
    read_biomes(&mut source, &map, layers)?;
    source.states = map.areas.iter().map(|it| group(&names, &it.name, "state_", "_area")).collect();
    source.regions =
        map.regions.iter().map(|it| group(&names, &it.name, "land_", "_region")).collect();
    source.continents = map.continents.iter().map(|it| group(&names, &it.name, "", "")).collect();
    for (index, parcel) in source.parcels.iter().enumerate() {
        let people = parcel.people.filter(|&it| it >= PEOPLE_A_POINT * URBAN_DEVELOPMENT.powi(2));
        let town = |people| Town { parcel: index, people: people * URBAN_SHARE, ..Town::default() };
        source.towns.extend(people.map(town));
    }

    let declarations = scripts(layers, TAGS.path)?;
    for tag in &countries.tags {
        let (mut country, history) = countries.read(tag, &names, &[""])?;
        let values = values_at(history.as_slice(), start);
        let capital = values.get("capital").and_then(|id| id.parse::<u32>().ok());
        country.capital = capital.and_then(|id| parcel_of.get(&id).copied());
        let seat = source.parcels.iter().filter(|it| it.owner == Some(source.countries.len()));
        let seat = seat.max_by_key(|parcel| parcel.people.map(|people| people as u64));
        country.culture = index_in(&mut cultures, values.get("primary_culture"))
            .or(seat.and_then(|parcel| parcel.culture));
        country.religion = index_in(&mut religions, values.get("religion"))
            .or(seat.and_then(|parcel| parcel.religion));
        if let Some(path) = declarations.iter().find_map(|file| file.root().get(tag)?.text()) {
            let file = script(layers, &format!("common/{path}")).unwrap_or_default();
            country.color = file.and_then(|file| color(file.root().get("color")));
            let stem = path.rsplit('/').next().and_then(|name| name.strip_suffix(".txt"));
            if let Some(stem) = stem.filter(|_| country.name.as_ref() == Some(tag)) {
                country.name = Some(port::readable(stem));
            }
        }
        source.countries.push(country);
    }
    add_peoples(&mut source, layers, &names, [cultures, religions])?;
    Ok(source)
}
