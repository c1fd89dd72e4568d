//! Findings as data: subjects and places, `explain`, the ignore list, baselines and merge conflicts.

use serde_json::{Value, json};

use crate::hoi4::world::{BUILDINGS, DEFINITIONS, World, bmp, state};
use crate::support::{Project, Run};

const BASELINE: &str = "mod/icbm-run.baseline.json";
const CONFLICT: &str = "<<<<<<< HEAD\r\na = 1\r\n=======\r\na = 2\r\n>>>>>>> theirs\r\n";

fn codes(run: &Run) -> Vec<&str> {
    let findings = run.json["diagnostics"].as_array().unwrap();
    findings.iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

/// A mod in which these states have no owner.
fn without_owners(states: &[u32]) -> World {
    let mut world = World::new();
    for &number in states {
        world.edit(&state(number), "owner", "controller");
    }
    world
}

fn rewrite(project: &Project, operation: Value) -> Run {
    project.rewrite("mod", operation, &["--dry-run"])
}

fn swap_states(a: u32, b: u32) -> Value {
    json!({ "kind": "renumber_map_entity", "entity": "state", "fromId": a, "toId": b })
}

#[test]
fn a_finding_has_a_subject_and_names_the_picture_of_its_pixel() {
    let mut world = without_owners(&[2]);
    world.put("map/trees.bmp", bmp(75, 75, |x, y| [if (x, y) == (30, 45) { 200 } else { 0 }]));
    let run = world.project().run(&["check", "mod"]);
    let owner = run.finding("MAP_STATE_CONTROLLER_WITHOUT_OWNER");
    assert_eq!(owner["subject"], json!({ "kind": "state", "id": 2 }));
    assert_eq!(
        (&owner["file"], &owner["picture"]),
        (&json!(state(2)), &json!("map/provinces.bmp"))
    );
    let trees = run.finding("MAP_TREES_INDEX_INVALID");
    assert_eq!(json!([trees["x"], trees["y"], trees["pictureSize"]]), json!([30, 45, [75, 75]]));
}

#[test]
fn a_recipes_finding_keeps_its_subject_and_place_in_the_cache() {
    let project = Project::new();
    project.write(
        "build.lua",
        "step('a', function() log.warning { code = 'TOWN_WET', message = 'wet', lon = 51.5, lat = 47.1,
           subject = { kind = 'city', key = 'Atyrau' }, related = { { kind = 'sea', id = 3 } } } end)",
    );
    let expected = json!({
        "severity": "warning", "code": "TOWN_WET", "message": "wet", "lon": 51.5, "lat": 47.1,
        "subject": { "kind": "city", "key": "Atyrau" }, "related": [{ "kind": "sea", "id": 3 }],
    });
    for built in [&["a"][..], &[]] {
        let run = project.run(&["build.lua"]).ok();
        assert_eq!((run.finding("TOWN_WET"), &run.steps("built")[..]), (&expected, built));
    }
}

#[test]
fn explain_finds_any_code_by_its_name_or_by_a_phrase() {
    let project = Project::new();
    for (query, code) in [
        ("COMMIT_PENDING", "COMMIT_PENDING"),
        ("commit pending", "COMMIT_PENDING"),
        ("TOO LARGE BOX", "MAP_PROVINCE_LARGE_BOUNDS"),
        (
            "[map.cpp:1836]: Province 12 has TOO LARGE BOX. Perhaps pixels are spread",
            "MAP_PROVINCE_LARGE_BOUNDS",
        ),
        ("conflict markers", "FILE_CONFLICT"),
    ] {
        let rules = project.run(&["explain", query]).ok().json["rules"].clone();
        let found: Vec<_> = rules.as_array().unwrap().iter().map(|rule| &rule["code"]).collect();
        assert!(found.contains(&&json!(code)) && found.len() <= 2, "{query}: {found:?}");
    }
    assert_eq!(project.run(&["explain", "my zebra is not a horse"]).code, 2);
}

#[test]
fn a_mods_ignore_list_serves_rewrites_too() {
    let project = World::new().project();
    rewrite(&project, swap_states(1, 2)).ok().finding("MAP_IDS_MOVED");
    project.write("mod/icbm-run.ignore", "MAP_IDS_MOVED\nTOWN_WET\nMAP_MY_OWN_RULE");
    assert!(!codes(&rewrite(&project, swap_states(1, 2)).ok()).contains(&"MAP_IDS_MOVED"));
    project.run(&["check", "mod"]).ok();
    // No list lets a rewrite through that cannot be done.
    project.write("mod/icbm-run.ignore", "*");
    assert_eq!(rewrite(&project, swap_states(99, 2)).code, 1);
    for typo in ["MAP_IDS_MOVD", "IDS_MOVED", "MAP_RIVR_*"] {
        project
            .write("mod/icbm-run.ignore", typo)
            .run(&["check", "mod"])
            .finding("SILENCE_INVALID");
    }
    assert_eq!(
        project
            .write("mod/icbm-run.ignore", "")
            .run(&["check", "mod", "--ignore", "TOWN_WET"])
            .code,
        2
    );
}

#[test]
fn a_recipes_ignore_list_silences_its_own_codes_and_reruns_nothing_for_a_warning() {
    let project = Project::new();
    project.write(
        "build.lua",
        "step('warns', function() log.warning { code = 'TOWN_WET', message = 'a', file = 'SRC/towns.csv' } end)
         step('fails', function() log.error { code = 'TOWN_LOST', message = 'b' } end)",
    );
    let build = |list: &str| project.write("icbm-run.ignore", list).run(&["build.lua"]);
    assert_eq!(codes(&build("TOWN_LOST").ok()), ["TOWN_WET"]);
    let run = build("TOWN_LOST\ntown_wet towns.*").ok();
    assert_eq!((codes(&run), run.steps("built")), (vec![], vec!["fails"]));
    assert_eq!(codes(&build("TOWN_LOST\nTOWN_WET other.csv").ok()), ["TOWN_WET"]);
    build("TOWN_WET").finding("TOWN_LOST");
    assert_eq!(build("TOWN_*\nOUTPUT_EDITD").ok().finding("SILENCE_INVALID")["line"], 2);

    project.write(
        "build.lua",
        "step('a', function() log.error { code = 'TABLE_VALUE', message = 'b' } end)",
    );
    assert_eq!(build("*").code, 1);
}

#[test]
fn a_recipes_check_obeys_the_mods_baseline_and_both_lists() {
    let project = without_owners(&[2]).project();
    project.run(&["check", "mod", "--accept"]).ok();
    without_owners(&[2, 3, 4, 5]).save(&project, "mod");
    project.write("mod/icbm-run.ignore", "MAP_STATE_* history/states/3-*");
    project.write("icbm-run.ignore", "MAP_STATE_* history/states/4-*");
    project.write(
        "build.lua",
        "local hoi4 = require 'hoi4'
         step('a', function()
           local ids = {}
           for _, finding in ipairs(hoi4.load('mod'):check()) do ids[#ids + 1] = finding.subject.id end
           out.write('ids.txt', table.concat(ids, ' '))
         end)",
    );
    project.run(&["build.lua", "--out", "out"]).ok();
    assert_eq!(project.read("out/ids.txt"), "5");
}

#[test]
fn a_baseline_knows_a_finding_by_its_subject() {
    let mut world = World::new();
    world.append(DEFINITIONS, "265;9;9;9;sea;false;ocean;0");
    let project = world.project();
    project.run(&["check", "mod", "--accept"]).ok();
    let stored: Value = serde_json::from_str(&project.read(BASELINE)).unwrap();
    assert_eq!(stored["format"], 2);
    assert_eq!(stored["accepted"][0]["subjects"], json!([{ "kind": "province", "id": 265 }]));

    // The message now has another colour in it, and a new fault has taken the old one's line.
    project.edit("mod/map/definition.csv", "265;9;9;9;", "266;9;9;9;sea;false;ocean;0\n265;8;8;8;");
    let run = project.run(&["check", "mod"]);
    assert_eq!(run.finding("MAP_DEFINITION_UNUSED")["subject"]["id"], 266);
    assert_eq!(run.json["silenced"], stored["accepted"].as_array().unwrap().len());

    project.write(BASELINE, r#"{"format": 3}"#);
    assert_eq!(
        project.run(&["check", "mod"]).finding("BASELINE_INVALID")["remedy"],
        "update icbm-run"
    );
}

#[test]
fn a_baseline_of_the_first_format_outlasts_rewording() {
    let mut world = World::new();
    for id in 265..269 {
        world.append(DEFINITIONS, &format!("{id};9;9;{};sea;false;ocean;0", id - 261));
    }
    let project = world.project();
    let accepted = [
        "no pixel has the colour 9,9,4 of province 265",
        "the colour 9,9,5 of 266 is unused",
        "province 268 is not painted",
    ];
    let accepted = accepted.map(|message| ["MAP_DEFINITION_UNUSED", DEFINITIONS, message]);
    project.write(BASELINE, json!({ "format": 1, "accepted": accepted }).to_string());
    let run = project.run(&["check", "mod"]);
    assert_eq!(run.finding("MAP_DEFINITION_UNUSED")["subject"]["id"], 267);
    assert_eq!(run.json["silenced"], 3);
}

#[test]
fn an_old_error_follows_its_record_through_a_renumbering() {
    let mut world = World::new();
    world.edit(&state(2), "provinces = {", "provinces = { 999");
    let run = rewrite(&world.project(), swap_states(2, 5)).ok();
    assert_eq!(run.json["errors"], json!({ "before": 1, "after": 1 }));
}

#[test]
fn a_merge_conflict_in_a_map_file_is_named_and_that_file_is_not_rewritten() {
    for path in [DEFINITIONS, BUILDINGS, &state(2)] {
        let mut world = World::new();
        let line = world.text(path).trim_end().lines().count() + 1;
        world.put(path, format!("{}\n{CONFLICT}", world.text(path).trim_end()));
        let project = world.project();
        let run = project.run(&["check", "mod", "--references"]);
        assert_eq!((run.code, codes(&run)), (1, vec!["FILE_CONFLICT"]), "{path}");
        let conflict = run.finding("FILE_CONFLICT");
        assert_eq!((&conflict["file"], &conflict["line"]), (&json!(path), &json!(line)));
        if path != DEFINITIONS {
            assert_eq!(rewrite(&project, swap_states(2, 5)).finding("FILE_CONFLICT")["file"], path);
        }
    }
    let project = Project::new();
    project.write("mod/MAPS/Isles.txt", format!("Name \"Isles\"\n{CONFLICT}"));
    let run = project.run(&["check", "mod/MAPS/Isles.txt"]);
    assert_eq!(run.finding("FILE_CONFLICT")["line"], 2);
    assert!(!codes(&run).contains(&"ICBM_UNKNOWN_KEYWORD"), "{:?}", codes(&run));
}

#[test]
fn a_merge_conflict_in_a_source_is_named() {
    for path in ["build.lua", "icbm-run.toml", "icbm-run.ignore", "a.csv", "a.json"] {
        let project = Project::new();
        project.write("a.csv", "a\n1").write("a.json", "[]");
        project.write("build.lua", "step('a', function() require('tables').load('a.csv') require('tables').load('a.json') end)");
        let run = project.write(path, format!("\n{CONFLICT}")).run(&["build.lua"]);
        let conflict = run.finding("FILE_CONFLICT");
        assert_eq!((&conflict["file"], &conflict["line"]), (&json!(path), &json!(2)));
    }
}

#[test]
fn an_unknown_key_in_a_librarys_manifest_is_reported_in_that_file() {
    let project = Project::new();
    project.write("towns/init.lua", "return {}").write("mod/build.lua", "");
    project.write("towns/icbm-run.toml", "[library]\nname = 'towns'\nversion = 2\n");
    let run = |arguments: &[&str]| {
        let mut command = project.command(arguments);
        let output = command.arg("--json").current_dir(project.path("mod")).output().unwrap();
        let error =
            serde_json::from_slice::<Value>(&output.stdout).unwrap()["diagnostics"][0].take();
        json!([error["code"], error["file"], error["line"]])
    };
    assert_eq!(run(&["add", "../towns"]), json!(["LIBRARY_MANIFEST", "../towns/icbm-run.toml", 3]));
    project.write("mod/icbm-run.toml", "[libraries]\ntowns = { path = '../towns' }\n");
    for arguments in [["update"], ["build.lua"]] {
        assert_eq!(run(&arguments), json!(["LIBRARY_MANIFEST", "@lib.towns/icbm-run.toml", 3]));
    }
}
