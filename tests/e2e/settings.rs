//! A wrong setting is reported at the line where it is written, in the user's terms.

use serde_json::{Value, json};

use crate::support::{Project, Run};

const RECIPE: &str = r#"local export = require "export"
local world = require "world"
local mine = world.declare {
  land = { from = "SRC/land.png", rim = true }, -- { width = 700, "lnad.png"
  width = 512,
  height = 256,
  seed = 1,
  countries = {
    { tag = "NRD", name = "Nordmark", color = "466EAA" },
    { tag = "OST", name = "Ostmarch", color = "AA463C", share = 1.5 },
  },
  provinces = {
    land_pixels = 400,
  },
}
export.hoi4 {
  world = mine,
  name = "N",
  start_date = "1936.1.1",
  ideologies = {
    NRD = "democratic",
  },
}
"#;

fn started(starter: &str) -> Project {
    let project = Project::new();
    project.run(&["init", starter, "."]).ok();
    project
}

/// The file, the line and the message of the first error.
fn first_error(run: &Run) -> (Value, String) {
    let findings = run.json["diagnostics"].as_array().unwrap();
    let error = findings.iter().find(|finding| finding["severity"] == "error");
    let error = error.unwrap_or_else(|| panic!("no error in {findings:?}"));
    (json!([error["file"], error["line"]]), error["message"].as_str().unwrap().to_owned())
}

#[test]
fn a_slip_is_reported_at_its_line_with_no_internal_call() {
    let project = started("hoi4");
    for (right, wrong, line, words) in [
        ("width = 512", "width = 700", 5, "700x256"),
        ("height = 256", "height = 300", 6, "512x300"),
        ("width = 512", "width = '512'", 5, "must be a whole number, not the text \"512\""),
        ("width = 512", "width = -512", 5, "in `width`"),
        ("SRC/land.png", "SRC/lnad.png", 4, "no file `SRC/lnad.png`"),
        ("seed", "sead", 7, "no setting `sead`"),
        ("AA463C", "AA463", 10, "in `countries[2].color`, `AA463` is not a colour"),
        ("\"OST\"", "\"ost\"", 10, "`ost` is not a tag"),
        ("\"OST\"", "\"NRD\"", 10, "two countries"),
        ("\"OST\"", "\"AUX\"", 10, "reserves"),
        ("share = 1.5", "shar = 1.5", 10, "no setting `countries[2].shar`"),
        ("share = 1.5", "share = 150", 10, "cannot be 150"),
        ("land_pixels = 400", "land_pixels = 4", 13, "cannot be 4"),
        ("land_pixels = 400", "land_pixels = 2 * 2", 13, "cannot be 4"),
        ("seed = 1", "states = { provinces = -5 }", 7, "in `states.provinces`, expected 0 or more"),
        ("seed = 1", "regions = { sea_provinces = -5 }", 7, "in `regions.sea_provinces`, expected"),
        ("1936.1.1", "1936.13.1", 19, "is no date"),
        ("democratic", "democracy", 21, "not the text \"democracy\""),
        ("  name = \"N\",\n", "\n", 16, "needs the setting `name`"),
    ] {
        project.write("build.lua", RECIPE.replacen(right, wrong, 1));
        let (place, message) = first_error(&project.run(&["build.lua", "world.land"]));
        assert_eq!(place, json!(["build.lua", line]), "{wrong}: {message}");
        assert!(message.contains(words) && !message.contains("): "), "{wrong}: {message}");
    }
}

#[test]
fn a_slip_in_an_eu4_mod_or_an_icbm_map_is_reported_at_its_line() {
    let project = Project::new();
    let eu4 = "require('eu4').mod { name = 'N', provinces = 'p.png',\n";
    let icbm = "local map = require('icbm').map { id = 'T' }\n";
    for (head, rest, words) in [
        (eu4, "climate = {\nnrth = 60 } }", "no setting `climate.nrth`"),
        (eu4, "countries = { { tag = 'ALB' },\n{ provinces = { 1 } } } }", "`countries[2].tag`"),
        (eu4, "adjacencies = { { from = 1,\nto = 'two' } } }", "`adjacencies[1].to`"),
        (eu4, "seed = 2,\nriver_catchment = -5 }", "`river_catchment` cannot be -5"),
        (eu4, "seed = 2,\ncountries = -6 }", "`countries` cannot be -6"),
        (eu4, "seed = 2,\nkeep = 'mood' }", "no folder `mood`"),
        (icbm, "map:setup {\npeace_timr = 5 }", "`peace_timr` is no keyword"),
        (icbm, "map:factions { { name = 'A' },\n{ name = 'B', color = 'red' } }", "red"),
        (icbm, "map:factions { { name = 'A' },\n{ name = 'B', enemies = { 'C' } } }", "`C`"),
    ] {
        project.write("build.lua", format!("{head}{rest}"));
        let (place, message) = first_error(&project.run(&["build.lua"]));
        assert_eq!(place, json!(["build.lua", 3]), "{message}");
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn editors_are_offered_no_consent_field_and_no_twin_operation() {
    let run = Project::new().run(&["reference", "hoi4"]).ok();
    let page = run.json["text"].as_str().unwrap();
    assert!(page.contains("Map:create_state(") && page.contains("retain-in-source"));
    for hidden in ["Map:split_state(", "Map:remove_province(", "sum-into-target", "workspace_id"] {
        assert!(!page.contains(hidden), "{hidden}");
    }
    assert!(!page.contains("| `any` |"));
}

#[test]
fn a_setting_is_found_in_a_variable_and_in_another_file() {
    let project = Project::new();
    project
        .write("people.lua", "return {\n  { tag = 'AAA' },\n  { tag = 'BBB', color = 'red' },\n}");
    project.write("build.lua", "require('world').declare { countries = require 'people' }");
    assert_eq!(first_error(&project.run(&["build.lua"])).0, json!(["people.lua", 3]));

    let recipe = "local land = {\n  covrage = 0.5,\n}\nrequire('world').declare { land = land }";
    project.write("build.lua", recipe);
    assert_eq!(first_error(&project.run(&["build.lua"])).0, json!(["build.lua", 2]));

    // Either of two computed widths may be the wrong one, so the call is named.
    let recipe =
        "local a = { width = 1 + 1 }\nlocal b = { width = 2 + 2 }\nrequire('world').declare(b)";
    project.write("build.lua", recipe);
    assert_eq!(first_error(&project.run(&["build.lua"])).0, json!(["build.lua", 3]));
}

#[test]
fn a_wrong_row_of_a_table_is_reported_at_that_row() {
    let project = Project::new();
    let recipe = "require('world').declare { countries = 'countries.csv', cities = 'cities.csv' }";
    project.write("build.lua", recipe);
    for (country, city, file, words) in [
        ("BBB,red,1", "Ur,9,1,1,AAA", "countries.csv", "`red` is not a colour"),
        ("AAA,112233,1", "Ur,9,1,1,AAA", "countries.csv", "two countries"),
        ("BBB,112233,0", "Ur,9,1,1,AAA", "countries.csv", "share cannot be 0"),
        ("BBB,112233,1", "Ur,9,1,,AAA", "cities.csv", "has no place"),
        ("BBB,112233,1", "Ur,9,1,1,CCC", "cities.csv", "no country has that tag"),
    ] {
        project.write("countries.csv", format!("tag,color,share\nAAA,,\n\n{country}\n"));
        project.write("cities.csv", format!("name,population,x,y,country\nA,1,2,2,\n\n{city}\n"));
        let (place, message) = first_error(&project.run(&["build.lua", "world.sites"]));
        assert_eq!(place, json!([file, 4]), "{message}");
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_wrong_language_or_culture_is_reported_at_the_row_of_its_country() {
    let project = Project::new();
    let recipe =
        "require('world').declare { width = 256, height = 128, countries = 'countries.csv' }";
    project.write("build.lua", recipe);
    for (row, words) in [("BBB,nors,", "no language `nors`"), ("BBB,,Elvish", "is not defined")] {
        project.write("countries.csv", format!("tag,language,culture\nAAA,celtic,\n\n{row}\n"));
        let (place, message) = first_error(&project.run(&["build.lua", "world.languages"]));
        assert_eq!(place, json!(["countries.csv", 4]), "{message}");
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_misspelt_faction_is_reported_at_its_row_or_in_the_recipe() {
    let project = Project::new();
    project.write("regions.csv", "name,faction\nA,West\nB,Wset\n");
    let recipe = r#"local list = step("list", function()
  local rows, lines = require("tables").load("regions.csv")
  for number, row in ipairs(rows) do
    row.source = { file = "regions.csv", line = lines[number] }
  end
  return rows
end)
local map = require("icbm").map { id = "T" }
map:factions { { name = "West" } }
map:regions {
  borders = "regions.png",
  list = list,
  owners = { A = "West" },
}
map:publish()"#;
    project.write("build.lua", recipe);
    let place = || first_error(&project.run(&["build.lua", "regions.owners"])).0;
    assert_eq!(place(), json!(["regions.csv", 3]));
    project.edit("regions.csv", "Wset", "West");
    project.edit("build.lua", "A = \"West\"", "A = \"Wets\"");
    assert_eq!(place(), json!(["build.lua", 13]));
    project.edit("build.lua", "A = \"Wets\"", "Abc = \"West\"");
    assert_eq!(place(), json!(["build.lua", 13]));
}

fn assert_a_comment_reruns_nothing(starter: &str) {
    let project = started(starter);
    let recipe = project.read("build.lua");
    let small =
        recipe.replace("width = 1024", "width = 512").replace("height = 512", "height = 256");
    project.write("build.lua", &small);
    assert!(project.run(&["build.lua"]).ok().steps("built").len() > 5);
    project.write("build.lua", format!("-- A comment.\n{small}"));
    assert_eq!(project.run(&["build.lua"]).ok().steps("built"), [""; 0], "{starter}");
}

#[test]
fn a_comment_reruns_nothing_in_any_starter() {
    let starters = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/starters")).unwrap();
    for starter in starters.flatten().filter(|starter| starter.path().join("build.lua").exists()) {
        assert_a_comment_reruns_nothing(starter.file_name().to_str().unwrap());
    }
}

#[test]
fn a_slip_has_the_same_words_in_a_record_a_data_table_and_a_request() {
    let project = Project::new();
    project.write("mod/map/default.map", "");
    for (call, request, words) in [
        ("world.frame { widht = 9 }", json!({ "scael": 2 }), "there is no field `"),
        ("text('lakes', { { hieght = 9 } })", json!({ "tile": { "z": 1 } }), "there is no field `"),
        ("world.frame { width = 'a' }", json!({ "scale": "a" }), "expected a whole number, got"),
        ("text('trade_winds', { { id = 'a' } })", json!({ "scale": 1.5 }), "a whole number, got"),
        ("world.frame { width = 1 << 32 }", json!({ "scale": 17 }), "a whole number from"),
        ("world.frame { projection = 'x' }", json!({ "layer": "x" }), "there is no choice `x`"),
        ("world.heights()", json!({ "coordinates": [{ "x": 1 }] }), "got nothing"),
    ] {
        let head = "local world, text = require 'world.core', require('eu4').text\n";
        project.write("build.lua", format!("{head}step('s', function() {call} end)"));
        project.write("request.json", request.to_string());
        let inspect = ["inspect", "mod", "--game", "hoi4", "--request", "request.json"];
        for run in [project.run(&["build.lua"]), project.run(&inspect)] {
            let message = first_error(&run).1;
            assert!(message.contains(words), "{call}, {request}: {message}");
        }
    }
}

#[test]
fn editors_know_the_keywords_of_an_icbm_map() {
    let run = Project::new().run(&["reference"]).ok();
    let page = run.json["text"].as_str().unwrap();
    let page = page.split("\n## ").filter(|part| part.starts_with("icbm")).collect::<String>();
    for field in ["peace_timer", "ai_cache", "science_boost", "max_threads", "icbm_mod"] {
        assert!(page.contains(&format!("| `{field}?` |")), "{field}");
    }
    assert!(!page.contains("`global_pollution?`"));
}
