//! Mishaps that map makers have reported of other tools, where no test of one game has them.

use serde_json::json;

use super::*;
use crate::hoi4::world::{BUILDINGS, World, state};

#[test]
fn a_rewrite_keeps_a_tagged_colour() {
    let mut world = World::new();
    world.edit(&state(2), "\tstate_category", "\tcolor = rgb { 1 2 3 }\n\tstate_category");
    let project = world.project();
    rewrite(
        &project,
        json!({ "kind": "update_state", "stateId": 2, "changes": { "manpower": 5 } }),
    )
    .ok();
    assert_eq!(
        project.read(&format!("mod/{}", state(2))),
        world.text(&state(2)).replace("2000", "5")
    );
}

#[test]
fn a_link_to_no_province_is_an_error_at_its_row_and_the_map_is_still_drawn() {
    let mut world = World::new();
    world.edit("map/adjacencies.csv", "71;73;", "71;9999;");
    let project = world.project();
    let run = project.run(&["check", "mod"]);
    let first = &run.json["diagnostics"][0];
    assert_eq!(
        json!([run.code, first["file"], first["line"]]),
        json!([1, "map/adjacencies.csv", 2])
    );
    project.run(&["inspect", "mod", "--out", "view"]);
    assert!(project.tree("view").keys().any(|path| path.ends_with(".png")));
}

#[test]
fn an_air_base_that_a_move_by_hand_stranded_is_found_and_repaired() {
    let mut world = World::new();
    world.edit(&state(1), " 72", "");
    world.edit(&state(2), " 88", " 88 72");
    let project = world.project();
    let run = project.run(&["check", "mod"]);
    let stranded = run.finding("MAP_BUILDING_POSITION_INVALID");
    assert!(
        stranded["file"] == BUILDINGS && stranded["message"].as_str().unwrap().contains("air_base")
    );
    project.run(&["fix", "mod"]).ok();
    assert_eq!(faults(&project.run(&["check", "mod"])), [""; 0]);
}

#[test]
fn a_faction_renamed_in_the_map_alone_is_found_with_its_new_name() {
    let project = icbm_mod();
    project.edit("mod/MAPS/M.txt", "Player \"East\"", "Player \"Orient\"");
    let run = project.run(&["check", "mod"]);
    let all = run.json["diagnostics"].as_array().unwrap().iter();
    let found: Vec<_> = all.filter(|finding| finding["code"] == "ICBM_UNKNOWN_FACTION").collect();
    let files = Value::from_iter(found.iter().map(|finding| finding["file"].clone()));
    assert_eq!(files, json!(["MAPS/M.txt", "MAPS/M.virtual/SRC/AIConfig.txt"]));
    assert!(found.iter().all(|finding| finding["remedy"].as_str().unwrap().contains("Orient")));
}
