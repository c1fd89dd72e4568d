//! The map editor on the sources of a recipe, and on an ICBM map.

use serde_json::{Value, json};

use super::server::Client;
use crate::support::Project;

const RECIPE: &str = r#"local world = require("world").declare {
  width = 256, height = 256, -- small
  land = { from = "SRC/land.png" },
  provinces = { land_pixels = 500 },
  countries = { { tag = "AUR" }, { tag = "BOR" } }
}
require("export").hoi4 { world = world, name = "Aster" }
"#;
pub(super) const SEA: [u8; 3] = [30, 60, 200];
const LAND: [u8; 3] = [60, 160, 70];

/// An editor's page, without the browser.
pub(super) struct Desk {
    client: Client,
    /// The page's address on the server.
    address: &'static str,
}

impl Desk {
    pub(super) fn of_recipe(project: &Project) -> Self {
        Self { client: Client::start(project, &["build.lua", "--serve"]), address: "edit/" }
    }

    pub(super) fn page(&self) -> Value {
        self.client.data_of(self.address)
    }

    pub(super) fn ask(&self, action: &str, gesture: Value) -> Value {
        let body = json!({ "version": self.page()["editing"]["version"], "gesture": gesture });
        self.client.post(&format!("{}{action}", self.address), &body)
    }

    #[track_caller]
    pub(super) fn make(&self, gesture: Value) {
        let answer = self.ask("gesture", gesture);
        assert!(answer["patch"].is_string(), "{answer}");
    }

    #[track_caller]
    pub(super) fn rename(&self, kind: &str, id: usize, name: &str) {
        let id = id.to_string();
        self.make(json!({ "tool": "card", "kind": kind, "id": id, "values": { "name": name } }));
    }

    #[track_caller]
    pub(super) fn save(&self) {
        let answer = self.ask("save", json!({}));
        assert!(answer["saved"].is_number(), "{answer}");
    }

    /// The cells of a record of the kind with this index. `record` counts from 1.
    pub(super) fn cells(&self, kind: usize, record: usize) -> Vec<usize> {
        let page = self.page();
        let records = page["kinds"][kind]["of_cell"].as_array().unwrap();
        (0..records.len()).filter(|&cell| records[cell] == record).collect()
    }
}

/// A project whose land picture is green on blue, with one odd pixel.
pub(super) fn island() -> Project {
    let picture = image::RgbImage::from_fn(256, 256, |x, y| match (x, y) {
        (3, 3) => image::Rgb([33, 61, 205]),
        (60..200, 70..190) => image::Rgb(LAND),
        _ => image::Rgb(SEA),
    });
    let project = Project::new();
    project.write("build.lua", RECIPE).write("SRC/land.png", "");
    picture.save(project.path("SRC/land.png")).unwrap();
    project
}

/// The files of a project, without its output.
fn sources(project: &Project) -> Vec<(String, Vec<u8>)> {
    project.tree("").into_iter().filter(|file| !file.0.starts_with("build/")).collect()
}

#[test]
fn gestures_wait_through_a_restart_and_are_saved_in_the_sources_as_one_commit() {
    let project = island();
    let desk = Desk::of_recipe(&project);
    let (before, output) = (sources(&project), project.tree("build"));
    let land = desk.cells(1, 1);
    desk.rename("State", 1, "Ironvale");
    desk.make(json!({ "tool": "split", "cells": [land[0]], "values": { "parts": 2 } }));
    let values = json!({ "side": "land", "size": 12 });
    desk.make(json!({ "tool": "land", "points": [[25, 30], [35, 30]], "values": values }));
    let all = Vec::from_iter(1..desk.page()["ground"].as_array().unwrap().len());
    let conquest = json!({ "tool": "owner", "cells": all, "values": { "country": "AUR" } });
    assert_eq!(desk.ask("gesture", conquest)["refusal"]["code"], "EDIT_GESTURE");
    let twin =
        json!({ "tool": "card", "kind": "State", "id": "2", "values": { "name": "Ironvale" } });
    assert_eq!(desk.ask("gesture", twin)["refusal"]["code"], "PLACE_REFUSED");
    let shown = desk.page()["cells"].clone();
    drop(desk);
    assert!(sources(&project) == before && project.tree("build") == output);

    let desk = Desk::of_recipe(&project);
    assert_eq!(desk.page()["cells"], shown);
    desk.save();
    assert_eq!(desk.page()["cells"], shown);
    drop(desk);
    let recipe = project.read("build.lua");
    assert!(recipe.starts_with(&RECIPE[..RECIPE.find("\n}\n").unwrap()]), "{recipe}");
    assert!(recipe.contains("\n  places = \"SRC/places.csv\",\n  operations = {\n    { split = "));
    let picture = image::open(project.path("SRC/land.png")).unwrap().into_rgb8();
    let old = &before.iter().find(|file| file.0 == "SRC/land.png").unwrap().1;
    for (x, y, pixel) in image::load_from_memory(old).unwrap().into_rgb8().enumerate_pixels() {
        let is_near_stroke = (19..41).contains(&x) && (24..36).contains(&y);
        assert!(is_near_stroke || picture.get_pixel(x, y) == pixel, "{x},{y}");
    }
    assert_eq!(picture.get_pixel(30, 30).0, LAND);
    project.run(&["build.lua", "--locked"]).ok();
    let has_name = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains("Ironvale");
    assert!(project.tree("build").values().any(has_name));
    project.run(&["undo", "."]).ok();
    assert!(sources(&project) == before);
}

#[test]
fn a_spreadsheet_keeps_its_form_and_what_was_saved_in_it_meanwhile() {
    let project = island();
    project.edit("build.lua", "  land =", "  places = \"places.csv\",\n  land =");
    let table: &[u8] = b"My places;;;\r\nKind;ID;Name;#Note\r\n# Old rows\r\n\
        state;1;\"Ch\xE2teau d'\xE9t\xE9\";\"d\xE9j\xE0; vu\"\r\nstate;2; Two ;\r\n";
    project.write("places.csv", table);
    let desk = Desk::of_recipe(&project);
    desk.rename("State", 1, "Forêt");
    let values = json!({ "manpower": "5000" });
    desk.make(json!({ "tool": "card", "kind": "State", "id": "2", "values": values }));
    let polish =
        json!({ "tool": "card", "kind": "State", "id": "2", "values": { "name": "Łódź" } });
    assert_eq!(desk.ask("gesture", polish)["refusal"]["code"], "TABLE_FORMAT");
    project.write("places.csv", [table, b"state;3;Three;mine"].concat());
    desk.save();
    let expected: &[u8] = b"My places;;;\r\nKind;ID;Name;#Note;manpower\r\n# Old rows\r\n\
        state;1;\"For\xEAt\";\"d\xE9j\xE0; vu\";\r\nstate;2; Two ;;5000\r\nstate;3;Three;mine;";
    let saved = std::fs::read(project.path("places.csv")).unwrap();
    assert!(saved == expected, "{}", String::from_utf8_lossy(&saved));
}

#[test]
fn rows_and_kept_scripts_follow_a_merge_and_a_new_state() {
    let project = island();
    project.edit("build.lua", "  land =", "  places = \"SRC/places.csv\",\n  land =");
    project.edit("build.lua", "name = \"Aster\"", "name = \"Aster\", keep = \"mod\"");
    project.write("mod/events/tarn.txt", "");
    project.run(&["places", "build.lua"]).ok();
    let desk = Desk::of_recipe(&project);
    let count = || desk.page()["kinds"][1]["records"].as_array().unwrap().len();
    let last = count();
    let script =
        |state: usize| format!("country_event = {{ trigger = {{ owns_state = {state} }} }}");
    project.write("mod/events/tarn.txt", script(last));
    // Not every state touches the first.
    let merges = |other: &usize| {
        let (cells, target) = (desk.cells(1, 1), desk.cells(1, *other)[0]);
        let gesture = json!({ "tool": "merge_states", "cells": cells, "target": target });
        desk.ask("gesture", gesture)["refusal"].is_null()
    };
    let heir = (2..last).find(merges).unwrap();
    assert_eq!(count(), last - 1);
    let founds = |cell: &usize| {
        let gesture = json!({ "tool": "new_state", "cells": [cell], "values": { "name": "Tarn" } });
        desk.ask("gesture", gesture)["refusal"].is_null()
    };
    let values = json!({ "name": "Ash", "population": 1000 });
    desk.make(json!({ "tool": "city", "points": [[170, 100]], "values": values }));
    assert_eq!(desk.page()["overlays"][0]["captions"][0], "Ash");
    let province = desk.cells(1, heir).into_iter().find(founds).unwrap();
    desk.save();
    assert_eq!(desk.page()["kinds"][1]["records"][last - 1]["name"], "Tarn");
    assert_eq!(desk.cells(1, last), [province]);
    drop(desk);
    assert_eq!(project.read("mod/events/tarn.txt"), script(1));
    assert_eq!(project.read("SRC/places.csv").matches("\n#state,1,").count(), 1);
    project.run(&["build.lua", "--locked"]).ok();
}

#[test]
fn a_full_table_does_not_stand_in_the_way_of_a_new_coast() {
    let project = island();
    project.edit("build.lua", "  land =", "  places = \"SRC/places.csv\",\n  land =");
    project.run(&["places", "build.lua"]).ok();
    let desk = Desk::of_recipe(&project);
    let (points, values) =
        ([[62, 72], [90, 80], [110, 80]], json!({ "side": "water", "size": 30 }));
    desk.make(json!({ "tool": "land", "points": points, "values": values }));
    desk.save();
    assert!(project.read("SRC/places.csv").contains("\n#province,"));
}

#[test]
fn an_endless_stroke_is_set_aside_and_a_slanting_one_covers_its_pixels() {
    let project = island();
    let points = [[-2, 0], [3, 1]].repeat(20_000);
    let stroke = json!({ "points": points, "radius": [0.5, 0.5], "wraps": true });
    let paint = json!({ "kind": "paint", "stroke": stroke, "is_land": true });
    let change = json!({ "title": "Endless", "operations": [paint], "premise": [] });
    let stored = json!({ "version": 1, "changes": [change], "undone": [], "shelved": [] });
    project.write(".icbm-run/unsaved/build.lua.changes.json", stored.to_string());
    let desk = Desk::of_recipe(&project);
    let editing = desk.page()["editing"].take();
    assert_eq!(editing["shelved"], json!(["Endless"]));
    assert!(editing["notice"].as_str().unwrap().contains("too long"), "{editing}");

    desk.make(json!({ "tool": "land", "points": [[45, 10], [15, 50]], "values": { "size": 11 } }));
    desk.save();
    let picture = image::open(project.path("SRC/land.png")).unwrap().into_rgb8();
    for (x, y, pixel) in picture.enumerate_pixels().filter(|entry| entry.1 < 70) {
        let (across, down) = (f64::from(x) + 0.5 - 45.0, f64::from(y) + 0.5 - 10.0);
        let along = (0.8 * down - 0.6 * across).clamp(0.0, 50.0);
        let distance = (across + 0.6 * along).hypot(down - 0.8 * along);
        let is_on_rim = (distance - 5.5).abs() < 1e-6;
        assert!(is_on_rim || (pixel.0 == LAND) == (distance < 5.5), "{x},{y}");
    }
}

/// Gives Highmoor away and adds a city, on the map of the starter `icbm-painted`.
fn edit_the_painted_starter(desk: &Desk) {
    let page = desk.page();
    let regions = page["kinds"][0]["records"].as_array().unwrap();
    let region = regions.iter().position(|region| region["name"] == "Highmoor").unwrap();
    let (cells, values) = (desk.cells(0, region + 1), json!({ "faction": "Southern Isles" }));
    desk.make(json!({ "tool": "owner", "cells": cells, "values": values }));
    let values = json!({ "name": "Newport", "population": 70000 });
    let city = |at: &Value| json!({ "tool": "city", "points": [at], "values": values });
    assert_eq!(desk.ask("gesture", city(&json!([2, 1000])))["refusal"]["code"], "EDIT_GESTURE");
    desk.make(city(&page["kinds"][2]["records"][0]["at"]));
    desk.rename("City", 2, "Frostwick");
    desk.save();
}

#[test]
fn an_icbm_map_is_edited_in_the_tables_of_its_recipe_or_in_its_mod_and_game_modes() {
    let project = Project::new();
    project.run(&["init", "icbm-painted", "."]).ok();
    project.edit("build.lua", "width = 4096", "width = 1024");
    project.run(&["build.lua", "--set", "route=full", "--out", "build/full"]).ok();
    let (regions, cities) = (project.read("SRC/regions.csv"), project.read("SRC/cities.csv"));
    edit_the_painted_starter(&Desk::of_recipe(&project));
    let regions = regions.replace("Highmoor,Western League", "Highmoor,Southern Isles");
    assert_eq!(project.read("SRC/regions.csv"), regions);
    let added = project.read("SRC/cities.csv").replace(&cities.replace("Icewick", "Frostwick"), "");
    assert!(added.starts_with("Newport,70000,-126."), "{added}");

    for (path, bytes) in project.tree("build/full") {
        project.write(&format!("mod/{path}"), bytes);
    }
    let finished = "mod/MAPS/MyMap.virtual/SRC/finished.txt";
    let (map, copy) = ("mod/MAPS/MyMap.txt", "mod/GameMode/Blitz/MAPS/MyMap.txt");
    project.write(map, project.read(finished)).write(copy, project.read(finished));
    std::fs::remove_file(project.path(finished)).unwrap();
    project.write(
        "mod/icbm-run.rules.lua",
        "require('house').rule { code = 'TEAM_LAST', game = 'icbm', why = '', fix = '',
           check = function(map, report) report(table.remove(map:cities()), 'is last') end }",
    );
    let before = project.tree("mod");
    let desk = Desk { client: Client::start(&project, &["edit", "mod"]), address: "" };
    edit_the_painted_starter(&desk);
    let findings = desk.page()["findings"].take();
    let last = findings.as_array().unwrap().iter().find(|found| found["code"] == "TEAM_LAST");
    assert_eq!(last.unwrap()["subject"]["key"], "Newport");
    drop(desk);
    assert!(project.read(copy).contains("rename \"Icewick\" \"Frostwick\""));
    assert_eq!(project.read(map), project.read(copy));
    assert!(project.read("mod/MAPS/MyMap.virtual/default.txt").contains("\"Highmoor\" 2"));
    assert!(project.read("mod/MAPS/MyMap.virtual/cities.csv").contains("\nNewport;70000;"));
    assert!(!project.run(&["check", "mod"]).faults().contains(&"ICBM_SHARES"));
    project.run(&["undo", "mod"]).ok();
    assert!(project.tree("mod") == before);
}
