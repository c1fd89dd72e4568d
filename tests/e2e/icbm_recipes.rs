//! The ICBM library with the sources, slips and half-finished maps that modders bring.

use serde_json::{Value, json};

use crate::support::{Project, Run};

const HEAD: &str = r#"local icbm = require "icbm"
local map = icbm.map { id = "T" }
map:factions { { name = "West", color = "FF0000" }, { name = "East", color = "0000FF" } }
"#;

/// Two fields side by side, and an island west of them.
const DRAWING: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 200 100" fill="none" stroke="black">
<path d="M50 20H150V80H50Z M100 20V80 M10 20H20V30H10Z"/></svg>"#;

/// A map with regions of its own and none of the game's sources for them.
const MAP: &str = r#"MAP
Name idx "Old"
WaterMap "Maps/Stock/water.vec"
LandingPairs "Maps/Old.virtual/landing.bin"
TextureMap "Maps/EARTH256K"
OwnershipMap "Maps/Stock/default.vec" MultiCountry "Maps/Stock/regions.txt" Borders "Maps/Stock/split.bin"
  Ownership "Maps/Stock/split.vec" Default "Maps/Stock/owners.txt"
  Player "West"
Cities FromFile "Maps/Stock/cities.csv"
END
"#;

fn recipe(calls: &str) -> Project {
    let project = Project::new();
    project.write("build.lua", format!("{HEAD}{calls}"));
    project
}

fn build(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["build.lua", "--out", "out"], more].concat())
}

fn has(run: &Run, code: &str) -> bool {
    run.json["diagnostics"].as_array().unwrap().iter().any(|finding| finding["code"] == code)
}

#[track_caller]
fn assert_stops(run: &Run, place: Value, words: &str) {
    let finding = run.finding("RECIPE_SETTING");
    assert_eq!((run.code, json!([finding["file"], finding["line"]])), (1, place));
    assert!(finding["message"].as_str().unwrap().contains(words), "{finding}");
}

fn started_from(map: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new();
    project.write("../old/info.txt", "ICBM MOD \"Old\"").write("../old/Maps/Old.txt", map);
    for (path, text) in files {
        project.write(&format!("../old/{path}"), text);
    }
    project.run(&["init", "icbm", ".", "--from", "../old/Maps/Old.txt"]).ok();
    project
}

#[test]
fn a_drawing_has_regions_of_several_areas_and_names_a_stray_place() {
    let project = recipe(r#"map:regions { borders = "b.svg", list = "r.csv" }:publish()"#);
    let list = "name,faction,lon,lat,science\nA,West,-40,0,2\nB,East,40,0,\nA,,-153,45,\n";
    project.write("b.svg", DRAWING).write("r.csv", list);
    let run = build(&project, &["regions.files"]).ok();
    assert_eq!(run.finding("RECIPE_SETTING")["line"], 3);
    let regions = project.read("out/MAPS/T.virtual/segment_names.txt");
    assert!(regions.lines().next().unwrap().ends_with("1.000000 0 1"), "{regions}");

    for (row, line, words) in [("170,0", 3, "`B` is in no closed area"), ("-41,0", 2, "as `B`")] {
        project.write("r.csv", format!("name,faction,lon,lat\nA,West,-40,0\nB,East,{row}\n"));
        assert_stops(&build(&project, &["regions.files"]), json!(["r.csv", line]), words);
    }
}

#[test]
fn a_stray_colour_is_reported_in_its_picture() {
    let project = recipe(r#"map:regions { territories = "t.png" }:publish()"#);
    let mut picture = image::RgbImage::from_pixel(16, 8, image::Rgb([255, 0, 0]));
    picture.put_pixel(5, 3, image::Rgb([128, 0, 128]));
    picture.save(project.path("t.png")).unwrap();
    let run = build(&project, &["regions"]);
    let finding = run.finding("PICTURE_COLOR");
    assert_eq!(json!([finding["file"], finding["x"], finding["y"]]), json!(["t.png", 5, 3]));
}

#[test]
fn a_city_list_is_told_by_its_layout_and_its_faults_by_their_line() {
    let project = recipe(r#"map:cities { list = "c.csv" }:publish()"#);
    for list in ["Absolute\n// name;population;x;y\nA;5;0.5;0.5\nEND", "A;5;0 0 0 N;0 0 0 E\nEND"] {
        project.write("c.csv", list);
        build(&project, &["cities"]).ok();
        assert!(project.read("out/MAPS/T.virtual/cities.csv").contains("A;5;0.500000;0.500000"));
    }
    for (rows, line, words) in [
        ("A,5,0,0\nA,5,1,1", json!(3), "two cities"),
        ("A,5,40,120", json!(2), "off the globe"),
        ("", Value::Null, "no city"),
    ] {
        project.write("c.csv", format!("name,population,lon,lat\n{rows}"));
        assert_stops(&build(&project, &["cities"]), json!(["c.csv", line]), words);
    }
}

#[test]
fn crossing_outlines_are_a_warning() {
    let project = recipe(r#"map:water { land = "w.svg", submarines = "s.svg" }:publish()"#);
    let bow = r#"<svg xmlns="http://www.w3.org/2000/svg" width="512" height="256" fill="none">
<path d="M200 100L240 140L240 100L200 140Z" fill="white"/></svg>"#;
    project.write("w.svg", bow).write("s.svg", bow);
    let run = build(&project, &["water.land.sources", "water.submarines.crossings"]).ok();
    assert_eq!(run.finding("ICBM_OUTLINES_CROSS")["severity"], "warning");
}

#[test]
fn setup_adds_parts_to_our_blocks() {
    let setup = "{ Cities = { max_per_player = 3 }, texture_map = { light_blend_power = 2 } }";
    let project = recipe(&format!("map:setup {setup}:publish()"));
    build(&project, &[]).ok();
    let map = project.read("out/MAPS/T.txt");
    for words in ["MaxPerPlayer 3", "earth_cities.csv", "\"Maps/EARTH256K\" LightBlendPower 2"] {
        assert!(map.contains(words), "{map}");
    }
}

#[test]
fn occupation_translations_and_city_pictures_reach_their_files() {
    let project = recipe(
        r#"map:regions {
          owners = { France = "West", Korea = "East" },
          originals = { France = "East" },
          variants = { { name = "V", highlights = { Korea = "00FF00" } } },
        }
        map:derived { terrain_types = { { name = "Bog", color = "102030", name_idx = 7, description_idx = 8 } } }
        map:cities { list = "c.csv" }:publish()"#,
    );
    project.write("c.csv", "name,population,lon,lat,images\nA,5,2,48,Pictures/A\nB,5,3,48,\n");
    build(&project, &[]).ok();
    for (file, words) in [
        ("T.virtual/default.txt", "\"France\" 0 Original 1\n\"Korea\" 1\n"),
        ("T.virtual/default.txt", "  \"France\" 0\n  \"Korea\" 1 highlight \"00FF00\"\n"),
        ("T.virtual/cities.csv", "\nImages \"Pictures/A\"\nB;"),
        ("T.txt", "Terrain \"Bog\" NameIDX 7 DescriptionIDX 8"),
    ] {
        let text = project.read(&format!("out/MAPS/{file}"));
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn a_release_refuses_what_must_not_be_published() {
    let project = recipe(r#"map:setup { edit_svg = "Maps/x.svg" }:publish()"#);
    build(&project, &[]).ok();
    assert_eq!(build(&project, &["release"]).code, 1);
    assert!(!project.path("out/T.zip").exists());

    // The user's whole Documents folder serves as well as the game's folder in it.
    let project = recipe("map:publish()");
    project.write("../Documents/My Games/ICBM-Escalation/Maps/T.virtual/default.txt", "END");
    let run = build(&project, &["--root", "documents=../Documents"]).ok();
    assert!(has(&run, "ICBM_HIDDEN_BY_DOCUMENTS"));
    let run = project.run(&["check", "out", "--documents", "../Documents"]).ok();
    assert!(has(&run, "ICBM_HIDDEN_BY_DOCUMENTS"));
    assert_eq!(build(&project, &["release", "--root", "documents=../Documents"]).code, 1);
}

#[test]
fn two_maps_make_one_zip() {
    let second = r#"icbm.map { id = "U", prefix = "u.", mod = false }:publish { with = first }"#;
    let project = recipe(&format!("local first = map:publish()\n{second}"));
    build(&project, &["u.release"]).ok();
    let zip = String::from_utf8_lossy(&project.tree("out")["U.zip"]).into_owned();
    assert!(["U/info.txt", "U/MAPS/T.txt", "U/MAPS/U.txt"].iter().all(|name| zip.contains(name)));
    project.edit("build.lua", "with = first", "");
    assert_eq!(build(&project, &["u.release"]).code, 1);
}

#[test]
fn a_map_on_the_games_files_is_up_to_date_with_or_without_the_game() {
    let project = started_from(MAP, &[("Maps/Old.virtual/landing.bin", "")]);
    assert!(!has(&build(&project, &[]).ok(), "ICBM_RUNS_LEFT"));

    let binaries = ["water.vec", "water.vec.cmap", "default.vec", "default.vec.cmap", "split.bin"];
    for name in binaries.into_iter().chain(["split.vec"]) {
        project.write(&format!("../game/Maps/Stock/{name}"), "");
    }
    project
        .write("../game/Maps/EARTH256K/default_small.png", "")
        .write("../game/Maps/Stock/regions.txt", "\"A\" GDP 1 0 END")
        .write("../game/Maps/Stock/owners.txt", "\"A\" 0 END")
        .write("../game/Maps/Stock/cities.csv", "Absolute\nPort;5;0.5;0.5\nEND");
    let with_game = || build(&project, &["--root", "game=../game"]).ok();
    assert!(!has(&with_game(), "ICBM_RUNS_LEFT"));
    project.edit("build.lua", "-- map:add_city", "map:add_city");
    assert!(has(&with_game(), "ICBM_RUNS_LEFT"));
}

#[test]
fn what_a_map_has_yet_to_generate_is_not_taken_as_made() {
    let project = started_from(&MAP.replace("landing.bin\"", "landing.bin\" generate"), &[]);
    assert!(has(&build(&project, &[]).ok(), "ICBM_RUNS_LEFT"));
    assert!(project.read("out/Maps/Old.txt").contains("generate"));

    let mask = "water.vec\" Generate from \"Maps/Stock/water.png\"";
    let project = started_from(&MAP.replace("water.vec\"", mask), &[]);
    assert!(has(&build(&project, &[]).ok(), "ICBM_GENERATE_LEFT"));
    assert_eq!(build(&project, &["release"]).code, 1);
}

#[test]
fn a_renamed_faction_follows_in_a_modes_copy_and_a_script_is_listed() {
    let (copy, script) = ("GameMode/Blitz/MAPS/Old.txt", "Events/war.txt");
    let project = started_from(MAP, &[(copy, MAP), (script, "\nAttack \"West\"")]);
    project.edit("build.lua", "-- map:add_city", r#"map:rename_faction("West", "Union") --"#);
    let run = build(&project, &[]).ok();
    assert_eq!(project.read(&format!("out/{copy}")), MAP.replace("West", "Union"));
    let finding = run.finding("ICBM_OLD_NAME");
    assert_eq!(json!([finding["file"], finding["line"]]), json!([format!("source/{script}"), 2]));
}

#[test]
fn an_edited_mod_has_one_spelling_of_each_folder() {
    let project = started_from(MAP, &[]);
    project.edit("build.lua", "source/Maps", "source/MAPS");
    let add_mod = r#"map:add_mod { folder = "MAPS/OLD.virtual/Mod", name = "M" } --"#;
    project.edit("build.lua", "-- map:add_city", add_mod);
    build(&project, &[]).ok();
    let tree = project.tree("out");
    let is_spelt = |path: &&String| path.starts_with("Maps/Old.") || *path == "info.txt";
    assert_eq!(tree.keys().filter(is_spelt).count(), tree.len(), "{:?}", tree.keys());
}

#[test]
fn check_knows_what_is_the_games_and_where_ai_settings_lie() {
    let project = Project::new();
    project.write("MAPS/Old.txt", "USE PREVIOUS \"Maps/Old.txt\"\nEND");
    let run = project.run(&["check", "."]).ok();
    assert!(has(&run, "ICBM_FROM_GAME") && !has(&run, "ICBM_FILE_MISSING"));

    project.write("MAPS/Old.txt", MAP);
    project.write("MAPS/Old.virtual/SRC/AIConfig.txt", "MAX Radar for \"East\" 3\nEND");
    let run = project.run(&["check", "."]);
    assert_eq!(run.finding("ICBM_UNKNOWN_FACTION")["file"], "MAPS/Old.virtual/SRC/AIConfig.txt");
}

#[test]
fn hints_name_steps_as_they_are_declared() {
    let scoped = r#"require("scope").named("north", function()
      require("icbm").map { id = "T", prefix = "t." }:publish()
    end)"#;
    let project = Project::new();
    project.write("build.lua", scoped);
    let run = build(&project, &[]).ok();
    assert!(run.finding("NEXT")["message"].as_str().unwrap().contains(" north.t.release`"));

    project.run(&["init", "icbm-painted", "new"]).ok();
    project.edit("new/build.lua", r#"id = "MyMap","#, r#"id = "MyMap", prefix = "t.","#);
    let run = project.run(&["new"]).ok();
    let remedy = run.finding("ICBM_RUNS_LEFT")["remedy"].as_str().unwrap();
    assert_eq!(
        project.run(&["new", remedy.split(['`', ' ']).nth(3).unwrap()]).ok().steps("built"),
        ["t.status"]
    );
}

#[test]
fn edits_reach_a_modes_copy_unless_it_has_a_value_of_its_own() {
    let rules = "cities.csv\"\nrename \"A\" \"B\"\nPeaceTimer 5\nNoNukesTimer 6";
    let map = MAP.replace("cities.csv\"", rules);
    let blitz =
        map.replace("NoNukesTimer 6", "NoNukesTimer 1").replace("\"A\" \"B\"", "\"C\" \"D\"");
    let copy = "GameMode/Blitz/MAPS/Old.txt";
    let project = started_from(&map, &[(copy, &blitz)]);
    let edits = r#"map:set { peace_timer = 50, no_nukes_timer = 60 }:set_faction(0, { tech_level = 2 })
      map:add { cities = { rename = { { "E", "F" } } } } --"#;
    project.edit("build.lua", "-- map:add_city", edits);
    let run = build(&project, &[]).ok();
    let built = project.read(&format!("out/{copy}"));
    for words in ["PeaceTimer 50", "NoNukesTimer 1", "TechLevel 2", "\"C\" \"D\"", "\"E\" \"F\""] {
        assert!(built.contains(words), "{built}");
    }
    assert!(!built.contains("\"A\" \"B\""), "{built}");
    let finding = run.finding("ICBM_MODE_COPY");
    assert_eq!(finding["file"], format!("source/{copy}"));
    assert!(finding["message"].as_str().unwrap().contains("`NoNukesTimer`"));
}

#[test]
fn cities_that_a_coast_moves_are_listed_with_their_rows() {
    let project = recipe(r#"map:water { land = "w.png" }:cities { list = "c.csv" }:publish()"#);
    // The land reaches from 90° west to the prime meridian.
    let is_land = |x, y| (64..128).contains(&x) && (32..96).contains(&y);
    let shade = |x, y| image::Luma([if is_land(x, y) { 0_u8 } else { 255 }]);
    image::GrayImage::from_fn(256, 128, shade).save(project.path("w.png")).unwrap();
    project.write("c.csv", "name,population,lon,lat\nDry,5,-40,0\nWet,5,1.5,0\nSunk,5,90,0\n");
    let run = build(&project, &["cities"]).ok();
    for (code, line) in [("ICBM_CITY_MOVED", 3), ("ICBM_CITY_ON_WATER", 4)] {
        let finding = run.finding(code);
        let found = json!([finding["severity"], finding["file"], finding["line"]]);
        assert_eq!(found, json!(["warning", "c.csv", line]));
    }
    let table = project.read("out/MAPS/T.virtual/SRC/derived/city_changes.csv");
    assert!(table.contains("Wet,moved,") && table.contains("Sunk,left out"), "{table}");
    assert!(!table.contains("Dry"));
}

#[test]
fn a_stock_script_is_named_until_the_recipe_confirms_it() {
    let project = recipe("map:publish()");
    let run = build(&project, &[]).ok();
    let message = run.finding("ICBM_STOCK_SCRIPT")["message"].as_str().unwrap();
    assert!(message.contains("`East` runs `Central America.txt`"), "{message}");
    project.edit("build.lua", "\"West\",", "\"West\", events = true,");
    project.edit("build.lua", "\"East\",", "\"East\", events = false,");
    assert!(!has(&build(&project, &[]).ok(), "ICBM_STOCK_SCRIPT"));
    assert_eq!(project.read("out/MAPS/T.txt").matches("Events FromFile").count(), 1);
}

#[test]
fn a_variant_must_name_a_column_that_is_there() {
    let regions =
        r#"{ borders = "b.svg", list = "r.csv", variants = { { name = "V", owners = "later" } } }"#;
    let project = recipe(&format!("map:regions {regions}:publish()"));
    project.write("b.svg", DRAWING).write("r.csv", "name,faction,lon,lat\nA,West,-40,0\n");
    let run = build(&project, &["regions.files"]);
    assert!(run.code == 1 && run.stderr.contains("`later`") && run.stderr.contains("r.csv"));
}

#[test]
fn a_map_keeps_a_folder_under_either_name() {
    for setting in ["keep", "copy"] {
        let project = recipe(&format!("map:publish {{ {setting} = 'mine' }}"));
        project.write("mine/Events/a.txt", "END");
        build(&project, &[]).ok();
        assert_eq!(project.read("out/Events/a.txt"), "END");
    }
}
