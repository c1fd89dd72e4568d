//! `init --from` and the world's `from`: mods of each game and Azgaar's exports as worlds.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::Project;

const SOURCE: &str = r#"
local made = require("world").declare {
  width = 256, height = 256, seed = 5, lock = false, land = { coverage = 0.45, continents = 1 },
  provinces = { land_pixels = 200 }, states = { provinces = 4 },
  countries = { { tag = "AUR", name = "Aurelia" }, { tag = "BOR", name = "Borea" }, { tag = "CAL" } },
}
require("export").GAME { world = made, name = "Old Map" }
"#;

/// Adds to a ported recipe a step that writes its world as `world.json`.
const DUMP: &str = r#"
step("dump", { mine.provinces, mine.politics, mine.names, mine.ported, mine.rivers }, function(provinces, politics, names, ported, rivers)
  out.write("world.json", require("json").encode {
    provinces = provinces:list(), states = politics:states(), cities = politics:cities(), names = names:lists(),
    ported = ported, rivers = rivers:shapes().count,
  })
end)
"#;

fn with_source(game: &str) -> Project {
    let project = Project::new();
    project.write("old.lua", SOURCE.replace("GAME", game)).run(&["old.lua", "--out", "old"]).ok();
    project
}

/// Ports a map into the project `name`, and builds that into `name-mod`.
fn port(project: &Project, game: &str, from: &str, name: &str) -> String {
    let out = format!("{name}-mod");
    project.run(&["init", game, name, "--from", from]).ok();
    project.run(&[name, "--out", &out]).ok();
    out
}

/// Starts the project `new` without its export, at a small size unless it has one.
fn world_only(project: &Project, from: &str, size: Option<[u32; 2]>) {
    project.run(&["init", "hoi4", "new", "--from", from]).ok();
    let mut recipe = String::new();
    for line in project.read("new/build.lua").split("export.hoi4").next().unwrap().lines() {
        recipe += &match (line.trim().split(' ').next(), size) {
            (Some("width"), Some([width, _])) => format!("width = {width},\n"),
            (Some("height"), Some([_, height])) => format!("height = {height},\n"),
            _ => format!("{line}\n"),
        };
    }
    project.write("new/build.lua", recipe + DUMP);
}

fn dumped(project: &Project) -> Value {
    project.run(&["new", "--out", "dump"]).ok();
    serde_json::from_str(&project.read("dump/world.json")).unwrap()
}

/// The province ID of each pixel of a mod, from the bottom row up.
fn pixel_ids(project: &Project, folder: &str) -> Vec<u32> {
    let (files, mut ids) = (project.tree(folder), BTreeMap::new());
    for line in String::from_utf8_lossy(&files["map/definition.csv"]).lines() {
        let cells: Vec<u32> = line.split(';').map_while(|cell| cell.parse().ok()).collect();
        if let [id, red, green, blue, ..] = cells[..] {
            ids.insert([blue, green, red].map(|part| part as u8), id);
        }
    }
    files["map/provinces.bmp"][54..].as_chunks::<3>().0.iter().map(|color| ids[color]).collect()
}

fn word_after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    text.split_once(key)?.1.split_whitespace().next()
}

/// The state and the owner of each land province of a HOI4 mod.
fn holdings(project: &Project, folder: &str) -> BTreeMap<u32, (u32, Option<String>)> {
    let mut holdings = BTreeMap::new();
    for bytes in project.tree(&format!("{folder}/history/states")).into_values() {
        let text = String::from_utf8(bytes).unwrap();
        let state: u32 = word_after(&text, "id = ").unwrap().parse().unwrap();
        let owner = word_after(&text, "owner = ").map(str::to_owned);
        let listed = text.split_once("\tprovinces = {").unwrap().1.split_whitespace();
        for id in listed.map_while(|word| word.parse().ok()) {
            holdings.insert(id, (state, owner.clone()));
        }
    }
    holdings
}

fn names(world: &Value, list: &str) -> Vec<String> {
    serde_json::from_value(world["names"][list].clone()).unwrap()
}

#[test]
fn there_and_back_keeps_every_pixel_id_state_and_owner() {
    let project = with_source("hoi4");
    // One state becomes wasteland, which HOI4 can only give to a stand-in for nobody.
    let histories = project.tree("old/history/countries").into_values().flatten().collect();
    let histories = String::from_utf8(histories).unwrap();
    let state = (1..).find(|id| !histories.contains(&format!("capital = {id}\n"))).unwrap();
    project.write("places.csv", format!("kind,id,owner,impassable\nstate,{state},none,yes\n"));
    project.edit("old.lua", "seed = 5,", "seed = 5, places = 'places.csv',");
    // EU4 reserves ADM, so that tag must come back. It allows SUM.
    project.edit("old.lua", "\"BOR\"", "\"ADM\"");
    project.edit("old.lua", "\"CAL\"", "\"SUM\"");
    project.run(&["old.lua", "--out", "old"]).ok();
    let there = port(&project, "eu4", "old", "there");
    let former_tags = project.read(&format!("{there}/FORMER-TAGS.txt"));
    assert!(former_tags.lines().count() == 2 && former_tags.ends_with(" = ADM\n"));
    let back = port(&project, "hoi4", &there, "back");
    let ids = pixel_ids(&project, "old");
    assert!(ids == pixel_ids(&project, &there) && ids == pixel_ids(&project, &back));
    let (before, returned) = (holdings(&project, "old"), holdings(&project, &back));
    assert!(before.len() > 50 && before.values().any(|held| held.1.as_deref() == Some("ADM")));
    // Wasteland is in no area of EU4, so its state does not come back.
    for (id, (was, owner)) in before {
        let after = &returned[&id];
        assert!(after.1 == owner && (after.0 == was || was == state), "{id}: {after:?}");
    }
    let closed = project.read(&format!("{there}/map/climate.txt"));
    assert!(word_after(&closed, "impassable = {").unwrap().parse::<u32>().is_ok());
    let texts = project.tree(&format!("{back}/localisation")).into_values().flatten().collect();
    assert!(String::from_utf8(texts).unwrap().contains("\"Aurelia\""));
    // Only what the map needs is copied, and a second build has nothing to do.
    assert!(project.tree("there/source").keys().all(|path| !path.starts_with("gfx/")));
    assert!(project.run(&["there", "--out", &there, "--locked"]).ok().steps("built").is_empty());

    let globe = port(&project, "icbm", "old", "globe");
    assert_eq!(project.run(&["check", &globe]).ok().json["counts"]["players"], 3);
    world_only(&project, &globe, Some([512, 256]));
    let world = dumped(&project);
    let countries = world["names"]["countries"].as_array().unwrap();
    assert!(countries.len() == 3 && countries.iter().any(|country| country["name"] == "Borea"));
    assert!(world["cities"].as_array().unwrap().iter().any(|city| city["given"].is_u64()));
}

#[test]
fn owners_divide_an_area_and_the_lock_and_places_work_on_top() {
    let project = with_source("eu4");
    world_only(&project, "old", None);
    let first = dumped(&project);
    let states = first["states"].as_array().unwrap();
    let cities = first["cities"].as_array().unwrap();
    let state =
        states.iter().find(|state| state["provinces"].as_array().unwrap().len() > 3).unwrap();
    let is_rural = |id: &&Value| cities.iter().all(|city| city["province"] != **id);
    let id = state["provinces"].as_array().unwrap().iter().find(is_rural).unwrap();

    let files = project.tree("new/source/history/provinces");
    let number = |path: &&String| {
        path.split(|it: char| !it.is_ascii_digit()).next().unwrap().parse().ok() == id.as_u64()
    };
    let path = files.keys().find(number).unwrap();
    project.write(
        &format!("new/source/history/provinces/{path}"),
        "owner = BOR\n1400.1.1 = { owner = --- }\n1500.1.1 = { owner = AUR }",
    );
    project.write("new/places.csv", "kind,id,name\nstate,1,Firstland\n");
    project.edit("new/build.lua", "-- places = ", "places = ");
    let second = dumped(&project);
    let after = second["states"].as_array().unwrap();
    let new = after.last().unwrap();
    assert_eq!(
        (after.len(), &new["provinces"], &new["country"]),
        (states.len() + 1, &json!([id]), &Value::Null)
    );
    let moved = states.iter().zip(after).filter(|(old, new)| old["provinces"] != new["provinces"]);
    assert_eq!(moved.count(), 1);
    assert_eq!(names(&first, "provinces"), names(&second, "provinces"));
    assert_eq!(names(&second, "states")[0], "Firstland");
    assert!(
        second["ported"].as_array().unwrap().iter().any(|row| row["change"] == "state divided")
    );
}

/// A mod of square provinces whose IDs have a gap, with one tiny island and one province in two pieces.
#[test]
fn land_keeps_its_ids_where_the_games_rules_force_repairs() {
    let (project, side) = (Project::new(), 256u32);
    let id_at = |x: u32, y: u32| match (x, y) {
        (200..203, 40..43) => 100,
        (200..210, 100..110) => 1,
        (30..60, 30..60) => 1,
        (60..90, 30..60) => 2,
        (30..60, 60..90) => 110,
        _ => 3 + x / 30 + y / 30 * 9,
    };
    let mut bitmap = b"BM".to_vec();
    for field in [54 + side * side * 3, 0, 54, 40, side, side, 24 << 16 | 1, 0, 0, 0, 0, 0, 0] {
        bitmap.extend(field.to_le_bytes());
    }
    let mut painted = BTreeSet::new();
    for (x, y) in (0..side).rev().flat_map(|y| (0..side).map(move |x| (x, y))) {
        bitmap.extend([9, 9, id_at(x, y) as u8]);
        painted.insert(id_at(x, y));
    }
    let mut rows = "0;0;0;0;land;false;unknown;0\n".to_owned();
    for id in painted {
        let kind = if [1, 2, 100, 110].contains(&id) {
            "land;true;mountain;1"
        } else {
            "sea;true;ocean;0"
        };
        rows += &format!("{id};{id};9;9;{kind}\n");
    }
    let state = |id, owner, provinces| {
        format!(
            "state = {{ id = {id} name = X manpower = 5000 history = {{ owner = {owner} }} provinces = {{ {provinces} }} }}"
        )
    };
    project.write("old/map/provinces.bmp", bitmap).write("old/map/definition.csv", rows);
    project.write("old/history/states/1-Far Isle.txt", state(1, "CON", "100"));
    project.write("old/history/states/2-Mainland.txt", state(2, "AUR", "1 2 110"));
    project.write("sizeless.lua", r#"require("world").declare { from = "old" }"#);
    let refusal = project.run(&["sizeless.lua"]).finding("WORLD_DIMENSIONS_INVALID").to_string();
    assert!(refusal.contains("width = 256, height = 256"));
    world_only(&project, "old", None);
    let world = dumped(&project);
    let province = |id: usize| &world["provinces"][id - 1];
    for (id, x, y) in [(1, 45, 45), (2, 75, 45), (100, 201, 41), (110, 45, 75)] {
        let near = |key: &str, at: u64| province(id)[key].as_u64().unwrap().abs_diff(at) < 6;
        assert!(near("x", x) && near("y", y), "{id}: {}", province(id));
        assert_eq!([&province(id)["cover"], &province(id)["landform"]], ["land", "mountains"]);
    }
    assert_eq!(names(&world, "states"), ["Far Isle", "Mainland"]);
    assert_eq!(world["states"][1]["provinces"].as_array().unwrap().len(), 4);
    assert_eq!(province(100)["population"].as_f64(), Some(5000.0));
    let rows = world["ported"].as_array().unwrap();
    for (change, was) in [("province enlarged", "100"), ("province divided", "1"), ("tag", "CON")] {
        assert!(rows.iter().any(|row| row["change"] == change && row["was"] == was), "{change}");
    }
}

/// An export of 12 by 8 square cells: an island with a lake, two states and neutral land in the east.
fn export() -> Value {
    let mut cells = Vec::new();
    for (x, y) in (0..8).flat_map(|y| (0..12).map(move |x| (x, y))) {
        let (is_land, is_lake) = ((1..11).contains(&x) && (1..7).contains(&y), (x, y) == (6, 3));
        let state = [1, 2, 0][x / 4];
        let (height, feature) = if is_lake {
            (10, 3)
        } else if is_land {
            (25 + 30 * (3 - y.min(3)), 2)
        } else {
            (5, 1)
        };
        cells.push(json!({
            "i": cells.len(), "p": [x * 100 + 50, y * 100 + 50], "h": height, "f": feature, "fl": 90,
            "biome": if x < 4 { 1 } else { 6 }, "pop": 5, "culture": 1, "religion": 1, "state": state,
            "province": state,
        }));
    }
    let burg = |name, x: usize, y: usize| json!({ "name": name, "cell": y * 12 + x, "x": x * 100 + 50, "y": y * 100 + 50, "population": 9 });
    json!({
        "info": { "version": "1.140.0", "mapName": "Testland", "width": 1200, "height": 800 },
        "settings": { "populationRate": "1000", "heightExponent": "1.8" },
        "mapCoordinates": { "latN": 50, "latS": 30, "lonW": -15, "lonE": 15 },
        "pack": {
            "cells": cells,
            "features": [0, { "type": "ocean" }, { "type": "island" }, { "type": "lake", "name": "Mirrormere" }],
            "cultures": [{ "name": "Wildlands" }, { "name": "Hill Folk" }],
            "religions": [{ "name": "No religion" }, { "name": "Old Ways", "color": "#aa5500" }],
            "burgs": [0, burg("Westgate", 2, 4), burg("Midhold", 5, 5), { "removed": true, "name": "Ruin", "cell": 30, "x": 650, "y": 250 }],
            "states": [{ "name": "Neutrals" }, { "name": "Westria", "color": "#cc4444", "capital": 1, "culture": 1 }, { "name": "Midmark", "color": "#4444cc", "capital": 2, "culture": 1 }],
            "provinces": [0, { "name": "Sunshire" }, { "name": "Lakeshire" }],
            "rivers": [{ "discharge": 90, "cells": [39, 51, 63, 75, 87] }],
        },
    })
}

#[test]
fn an_azgaar_export_gives_its_countries_towns_and_peoples_with_natural_borders() {
    let project = Project::new();
    project.write("map.json", export().to_string());
    world_only(&project, "map.json", Some([384, 256]));
    let recipe = project.read("new/build.lua");
    assert!(recipe.contains("west = -15, east = 15, north = 50, south = 30"));
    let edges = r#"step("coast", { mine.land }, function(land) out.write("dry", tostring(land:dry():crop(0, 28, 384, 1):count())) end)"#;
    project.write(
        "new/build.lua",
        format!("{recipe}export.eu4 {{ world = mine, name = 'T', folder = 'eu4' }}\n{edges}"),
    );
    let world = dumped(&project);
    // Square cells would leave this row, just north of the coast, all sea.
    assert!((10..300).contains(&project.read("dump/dry").parse::<u32>().unwrap()));
    assert_eq!(world["rivers"], 1);
    let (towns, states) = (names(&world, "cities"), world["states"].as_array().unwrap());
    assert!(
        !towns.contains(&"Ruin".to_owned())
            && names(&world, "states").contains(&"Sunshire".to_owned())
    );
    assert!(names(&world, "provinces").iter().any(|name| name.contains("Mirrormere")));
    for (town, country, biome) in
        [("Westgate", "Westria", "desert"), ("Midhold", "Midmark", "forest")]
    {
        let id = &world["cities"][towns.iter().position(|name| name == town).unwrap()]["province"];
        let state = states
            .iter()
            .find(|state| state["provinces"].as_array().unwrap().contains(id))
            .unwrap();
        let at = |number: &Value| number.as_u64().unwrap() as usize - 1;
        assert_eq!(world["names"]["countries"][at(&state["country"])]["name"], country);
        assert_eq!(world["provinces"][at(id)]["biome"], biome);
    }
    for state in states {
        let x = world["provinces"][state["provinces"][0].as_u64().unwrap() as usize - 1]["x"]
            .as_u64()
            .unwrap();
        assert!((236..276).contains(&x) || state["country"].is_null() == (x > 256), "{state}");
    }
    let histories = project.tree("dump/eu4/history/provinces").into_values().flatten().collect();
    let histories = String::from_utf8(histories).unwrap();
    assert!(
        histories.contains("religion = old_ways_religion")
            && histories.contains("culture = hill_folk_culture")
    );
}

#[test]
fn a_source_without_a_map_is_refused_and_nothing_is_written() {
    let project = Project::new();
    project.write("minimal.json", r#"{ "info": {}, "pack": { "states": [] } }"#);
    project.write("submod/history/states/1-A.txt", "state = { id = 1 }");
    for from in ["minimal.json", "submod"] {
        project.run(&["init", "eu4", "new", "--from", from]).finding("PORT_SOURCE_UNFIT");
        assert!(!project.path("new").exists());
    }
    project.write("build.lua", r#"require("world").declare { from = "submod", countries = 3 }"#);
    let run = project.run(&["build.lua"]);
    assert!(
        run.code == 1 && run.json["diagnostics"].to_string().contains("`countries` from that map")
    );
}

#[test]
fn the_areas_between_black_lines_are_provinces() {
    let project = Project::new();
    let recipe = r##"
    local made = require("world").declare {
      width = 256, height = 128, lock = false, countries = 2,
      land = { polygons = { { { 60, 40 }, { 140, 40 }, { 140, 80 }, { 60, 80 } } } },
      provinces = function()
        local lines = {}
        for _, x in ipairs { 70, 95, 110, 125 } do
          lines[#lines + 1] = { kind = "lines", parts = { { { x / 256 * 360 - 180, 90 }, { x / 256 * 360 - 180, -90 } } } }
        end
        lines[#lines + 1] = { kind = "lines", parts = { { { -180, 5 }, { 0, 5 }, { 180, 5 } } } }
        local drawn = require("shapes").new(lines):stroke(256, 128, 0.8, "flat")
        return require("image").new(256, 128, "#FFFFFF"):paint(drawn, "#000000")
      end,
    }
    step("count", { made.provinces }, function(provinces)
      local count = 0
      for _, province in ipairs(provinces:list()) do count = count + (province.cover == "land" and 1 or 0) end
      out.write("count", tostring(count))
    end)"##;
    project.write("build.lua", recipe).run(&["build.lua", "--out", "out"]).ok();
    assert_eq!(project.read("out/count"), "10");
}

#[test]
fn a_region_with_any_number_of_enclaves_is_opened_for_icbm() {
    let recipe = r#"
    step("borders", function()
      local function square(x, y, side) return { { x, y }, { x + side, y }, { x + side, y + side }, { x, y + side } } end
      local specks = {}
      for nth = 0, 89 do specks[nth + 1] = square(-35 + nth % 10 * 7 + nth % 3, -35 + nth // 10 * 7 + nth % 2, 3) end
      local areas = require("shapes").new { { kind = "area", parts = { square(-50, -50, 100) } }, { kind = "area", parts = specks } }
      local lines = require("icbm.core").label_borders(areas:rasterize(1024, 512, "flat"), { "Host", "Specks" })
      log.report(lines:faults())
    end)"#;
    Project::new().write("build.lua", recipe).run(&["build.lua", "--out", "out"]).ok();
}
