//! The tools for a world, and the fields of its cards.

use std::collections::BTreeSet;

use super::map::{Place, WorldMap};
use crate::diagnostic::capitalized;
use crate::games::map_editor::{Field, Handle, Input, Offer, Tool};
use crate::games::source_editor::{choice, city_tool, land_tool, listed_city_tools, same_as_start};
use crate::games::tools::{brush_tool, positions_tool, supply_tools};
use crate::world::{Biome, City};

fn countries(map: &WorldMap) -> Vec<[String; 2]> {
    map.world.names.countries.iter().map(|country| choice(&country.tag, &country.name)).collect()
}

fn terrains() -> Vec<[String; 2]> {
    let biomes = Biome::ALL[1..].iter().map(|biome| format!("{biome:?}"));
    let names = biomes.chain(["Plains", "Hills", "Mountain", "Urban"].map(str::to_owned));
    names.map(|name| choice(&name.to_lowercase(), &name)).collect()
}

pub(super) fn offer(map: &WorldMap, has_game_values: bool) -> Offer {
    let same = vec![same_as_start()];
    let owners = [same.clone(), countries(map), vec![choice("none", "Nobody")]].concat();
    let paint = |key, label, hint| Tool::new(key, label, Input::Paint, hint);
    let button = |key, label| Tool::new(key, label, Input::Selection, "");
    let mut tools = vec![
        paint("owner", "Owner", "Choose a country, then click or drag over the land that it gets.")
            .showing("Owners", &[])
            .with(Field::new("country", "Give to", "").among(owners))
            .with(Field::new("states", "Whole states", true)),
        paint("state", "State", "Drag from a state over the provinces that join it.")
            .showing("States", &[]),
        Tool { icon: "paint", ..paint("terrain", "Terrain", "Click or drag over provinces.") }
            .showing("Terrain", &[])
            .with(Field::new("terrain", "Terrain", "forest").among(terrains())),
        button("join", "Move to state").aimed("Click the state that gets them."),
        button("capital", "Make capital"),
    ];
    if has_game_values {
        let hint = "Choose a country, then click or drag over the states that are its cores.";
        let cores = paint("core", "Cores", hint)
            .showing("Cores", &[])
            .with(Field::new("country", "Core of", "").among([same, countries(map)].concat()))
            .with(Field::new("remove", "Remove", false));
        let hint = "Drag from one coast to another. The same drag removes a strait of yours.";
        let straits = Tool::new("strait", "Strait", Input::Route, hint);
        tools.extend([cores, straits.showing("Provinces", &["Your straits"])]);
    }
    for [column, label, icon] in map.painted_columns() {
        let used = BTreeSet::from_iter(map.state_of.keys().filter_map(|&id| map.value(id, column)));
        let mut values = vec![same_as_start()];
        values.extend(used.into_iter().map(|value| choice(value, value)));
        let hint = "Drag from a province that has it, or choose it from the menu.";
        let tool = Tool { icon, ..paint(column, label, hint) }.showing(label, &[]);
        tools.push(tool.with(Field::new("value", "Paint", "").among(values)));
    }
    let files = &map.world.files;
    if files.can_operate {
        let hint = "Click a province. It is cut along its ridges and rivers.";
        tools.extend([
            brush_tool("Provinces"),
            Tool::new("split", "Split", Input::Point, hint)
                .showing("Provinces", &[])
                .with(Field::new("parts", "Parts", 2).between(2, 8)),
            button("new_state", "New state").with(Field::new("name", "Name", "")),
            button("merge", "Merge provinces").aimed("Click the province that they join."),
            button("merge_states", "Merge states").aimed("Click the state that they join."),
            button("region", "Move to region").aimed("Click the region that gets their states."),
        ]);
    }
    if map.game.network.is_some() {
        tools.extend(supply_tools());
    }
    if !map.game.menu.is_empty() {
        tools.push(positions_tool(map.game.menu.clone()).showing("Provinces", &[]));
    }
    if files.cities.is_some() || files.can_add_cities {
        tools.push(city_tool("Owners"));
        tools.extend(listed_city_tools("Owners"));
    }
    if files.land.is_some() {
        tools.push(land_tool(12, 128));
    }
    Offer { cell: ["province", "provinces"], tools, ..Offer::default() }
}

/// The place of a card. A city's card is that of its province.
pub(super) fn place_of(map: &WorldMap, kind: &str, id: &str) -> Option<Place> {
    let id = id.parse::<u32>().ok().filter(|&id| id > 0)?;
    match kind {
        "Province" | "City" if map.has_province(id) => Some(Place::Province(id)),
        "State" if id as usize <= map.world.politics.states.len() => {
            Some(Place::State(id as usize - 1))
        }
        _ => None,
    }
}

/// The city in a province, if it is a row of the table of cities.
pub(super) fn listed_city(map: &WorldMap, place: Place) -> Option<&City> {
    let mut cities = map.world.politics.cities.iter();
    let city = cities.find(|city| Place::Province(city.province) == place)?;
    (city.given.is_some() && map.world.files.cities.is_some()).then_some(city)
}

pub(super) fn form(map: &WorldMap, kind: &str, id: &str) -> Vec<Field> {
    let Some(place) = place_of(map, kind, id) else { return Vec::new() };
    let mut fields = vec![Field::new("name", "Name", map.name(place))];
    let listed = match place {
        _ if kind == "City" => {
            if let Some(city) = listed_city(map, place) {
                fields.push(Field::new("population", "People", city.population));
            }
            return fields;
        }
        Place::Province(id) if !map.state_of.contains_key(&id) => return fields,
        Place::Province(id) => map.values.values(false, id),
        Place::State(state) => map.values.values(true, state as u32 + 1),
    };
    let owners = [countries(map), vec![choice("none", "Nobody")]].concat();
    fields.push(Field::new("owner", "Owner", map.tag(map.owner(place))).among(owners));
    for (column, text) in listed {
        let words = column.rsplit(':').next().unwrap_or_default().replace('_', " ");
        let label = capitalized(&words);
        match column.as_str() {
            // Tools set these.
            "name" | "owner" | "state" | "capital" => {}
            "cores" => fields.push(Field::new(&column, label, map.cores(place).join(" "))),
            "impassable" | "hre" => fields.push(Field::new(&column, label, text == "yes")),
            _ => fields.push(Field::new(&column, label, text)),
        }
    }
    fields
}

pub(super) fn handles(map: &WorldMap) -> Vec<Handle> {
    let (politics, mut handles) = (&map.world.politics, Vec::new());
    for city in politics.cities.iter().filter(|city| city.given.is_some()) {
        let ((x, y), place) = (politics.size.pixel(city.at), Place::Province(city.province));
        let (key, label) = (city.province.to_string(), map.name(place).to_owned());
        handles.push(Handle { key, label, at: [f64::from(x) + 0.5, f64::from(y) + 0.5] });
    }
    handles
}
