//! Which ID a new state gets, and what becomes of a gap.

use serde_json::json;

use super::super::world::World;
use super::*;

#[test]
fn a_new_state_takes_the_id_that_a_merge_freed_but_not_its_names() {
    let mut world = World::new();
    let german = "localisation/german/map_l_german.yml";
    world.put(german, "\u{feff}l_german:\n STATE_1:0 \"Westen\"\n STATE_2:0 \"Bernstein\"\n");
    let project = world.project();
    let operations = json!([
        { "kind": "merge_states", "targetStateId": 2, "sourceStateIds": [1], "remapReferences": "refuse" },
        { "kind": "create_state", "provinceIds": [77, 78], "displayName": "South" },
        { "kind": "update_state", "stateId": 1, "changes": { "manpower": 7 } }]);
    assert_eq!(
        rewrite(&project, operations, &[]).ok().json["changedIds"]["states"]["moved"],
        json!([])
    );
    assert_has(&project, "history/states/1-South.txt", &["id = 1\n", "manpower = 7\n"]);
    assert_eq!(states(&project, [1])[&1]["name"], "South");
    assert_eq!(
        project.read(&format!("mod/{german}")),
        "\u{feff}l_german:\n STATE_2:0 \"Bernstein\"\n"
    );
    assert_sound(&project);
}

#[test]
fn an_id_that_was_asked_for_does_not_move_into_a_gap() {
    let project = World::new().project();
    let operations = json!([
        { "kind": "create_state", "provinceIds": [111], "displayName": "South", "stateId": 9 },
        { "kind": "merge_states", "targetStateId": 2, "sourceStateIds": [1], "remapReferences": "refuse" }]);
    let run = rewrite(&project, operations, &[]);
    assert!(run.finding("MAP_STATE_ID_GAP")["message"].as_str().unwrap().contains("ID 9"));
    assert_eq!(run.json["outcome"], "blocked");
}

#[test]
fn a_request_closes_the_gap_that_it_opens_or_is_refused() {
    let mut world = World::new();
    world.append("events/war.txt", "x = { owns_state = 8 }");
    let project = world.project();
    let renumber = |from, to| json!({ "kind": "renumber_map_entity", "entity": "state", "fromId": from, "toId": to });
    let merge = |source, target| json!({ "kind": "merge_states", "sourceStateIds": [source], "targetStateId": target, "closeGap": false });
    for (code, operations) in [
        ("MAP_STATE_ID_GAP", renumber(3, 20)),
        ("MAP_STATE_ID_GAP", merge(3, 4)),
        // The script would name no state, or another one.
        ("MAP_REFERENCE_NEEDS_REVIEW", merge(8, 7)),
        ("MAP_REFERENCE_NEEDS_REVIEW", json!([merge(2, 3), renumber(8, 2)])),
    ] {
        let run = rewrite(&project, operations, &[]);
        assert_eq!((run.code, &run.finding(code)["severity"]), (1, &json!("error")));
    }
    assert!(project.tree("mod") == world.0);
    rewrite(&project, json!([renumber(3, 20), renumber(20, 3), merge(3, 4), renumber(8, 3)]), &[])
        .ok();
    assert_has(&project, "events/war.txt", &["owns_state = 3"]);
    assert_sound(&project);
}

#[test]
fn a_recipe_or_a_repainting_that_would_leave_a_gap_is_refused() {
    let mut world = World::new();
    world.append("events/war.txt", "x = { owns_state = 4 }");
    let project = world.project();
    project.write(
        "build.lua",
        r#"step("edit", function()
      local map = require("hoi4").load("mod")
      map:create_state { state_id = 20, province_ids = { 78 }, display_name = "A" }
      map:write()
    end)"#,
    );
    let run = project.run(&["build.lua", "--out", "out"]);
    assert_eq!((run.code, &run.finding("MAP_STATE_ID_GAP")["severity"]), (1, &json!("error")));

    project.run(&["rewrite", "mod", "--templates", "."]).ok();
    let mut picture = image::open(project.path("states.png")).unwrap().to_rgb8();
    let fifth = *picture.get_pixel(136, 100);
    picture
        .enumerate_pixels_mut()
        .filter(|at| (112..128).contains(&at.0))
        .for_each(|at| *at.2 = fifth);
    picture.save(project.path("states.png")).unwrap();
    let mut repaint = json!({ "kind": "repaint_states", "file": "states.png" });
    let run = rewrite(&project, repaint.clone(), &[]);
    assert!(run.finding("MAP_STATE_ID_GAP")["message"].as_str().unwrap().contains("war.txt"));
    assert!(run.code == 1 && project.tree("mod") == world.0);
    repaint["remapReferences"] = "refuse".into();
    rewrite(&project, repaint, &[]).ok();
}
