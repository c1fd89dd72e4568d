//! What a mod that inherits files may do without them, and which layers prove that they are in view.

use serde_json::json;

use super::super::world::{BUILDINGS, DEFINITIONS, NEW_WORLD, PROVINCES, World, region, state};
use super::*;

/// The small mod as `game`, and a `mod` with these of its files and this descriptor.
fn over_game(paths: &[&str], descriptor: &str) -> Project {
    let (mut game, project) = (World::new(), Project::new());
    game.remove("descriptor.mod");
    game.put("map/default.map", "");
    game.save(&project, "game");
    game.0.retain(|path, _| paths.iter().any(|start| path.starts_with(start)));
    game.put("descriptor.mod", descriptor);
    game.save(&project, "mod");
    project
}

#[track_caller]
fn assert_unseen(run: &Run, message: &str, remedy: &str) {
    let finding = run.finding("MAP_FILES_UNSEEN");
    let says = |field: &str, part| finding[field].as_str().unwrap().contains(part);
    assert!(run.code == 1 && says("message", message) && says("remedy", remedy), "{finding}");
}

fn new_state() -> Value {
    json!({ "kind": "create_state", "provinceIds": [77, 78], "displayName": "South" })
}

#[test]
fn provinces_are_merged_only_where_all_that_names_them_is_in_view() {
    let project = over_game(&[PROVINCES, DEFINITIONS, BUILDINGS, "history/states"], "");
    let merge =
        json!({ "kind": "merge_provinces", "sourceProvinceIds": [71], "targetProvinceId": 72 });
    assert_unseen(&rewrite(&project, merge.clone(), &[]), "map/railways.txt", "--base");
    // Another mod is not the game, whatever files it has.
    project.write("other/descriptor.mod", "").write("other/map/default.map", "");
    assert_unseen(&rewrite(&project, merge.clone(), &["--base", "other"]), "the game", "--base");
    rewrite(&project, merge, &["--base", "game"]).ok();
    project.run(&["check", "mod", "--base", "game", "--references"]).ok();
}

#[test]
fn a_new_state_needs_every_state_and_its_name_hides_no_file() {
    let project = over_game(&["map", "history/states"], "name = \"Part\"");
    let last = project.read(&format!("mod/{}", state(8)));
    std::fs::remove_file(project.path(&format!("mod/{}", state(8)))).unwrap();
    assert_unseen(&rewrite(&project, new_state(), &[]), "history/states/", "--base");

    project.write(&format!("mod/{}", state(8)), last);
    let usual = "game/localisation/english/replace/new_states_l_english.yml";
    project.write(usual, "\u{feff}l_english:\n STATE_2:0 \"Renamed\"\n");
    rewrite(&project, new_state(), &[]).ok();
    let run = project.run(&["inspect", "mod", "--base", "game", "--lookup-only", "--state", "2,9"]);
    assert_eq!([0, 1].map(|at| &run.json["states"][at]["name"]), ["Renamed", "South"]);

    let mut named = json!({ "kind": "create_state", "provinceIds": [71] });
    named["localisation"] = json!({ "method": "upsert", "value": "A", "file": "localisation/english/map_l_english.yml" });
    assert_unseen(&rewrite(&project, named, &[]), "map_l_english.yml", "--base");
}

#[test]
fn a_dependency_must_be_given_even_beside_the_game() {
    let project = over_game(&[&state(1)], "dependencies = { \"Big Mod\" }");
    let update =
        |id| json!({ "kind": "update_state", "stateId": id, "changes": { "manpower": 5 } });
    let game = ["--base", "game"];
    rewrite(&project, update(1), &game).ok();
    assert_unseen(&rewrite(&project, update(2), &game), "2-State.txt", "\"Big Mod\"");
    assert_unseen(&rewrite(&project, new_state(), &game), "\"Big Mod\"", "--base");
    project.write("big/descriptor.mod", "name = \"Big Mod\"");
    rewrite(&project, json!([update(2), new_state()]), &["--base", "big", "--base", "game"]).ok();
}

#[test]
fn a_repair_that_cannot_see_is_skipped_or_if_it_was_named_refused() {
    let project = over_game(&[PROVINCES, DEFINITIONS, &state(1), &state(3), &region(1)], "");
    project.edit(&format!("mod/{DEFINITIONS}"), "land;true", "land;false");
    assert_unseen(&project.run(&["fix", "mod", "--only", "ids"]), "history/states/", "--base");
    let run = project.run(&["fix", "mod"]).ok();
    run.finding("MAP_REPAIR_SKIPPED");
    assert_eq!(run.json["files"].as_array().unwrap().len(), 1);
    assert_eq!(project.read(&format!("mod/{DEFINITIONS}")), World::new().text(DEFINITIONS));
}

#[test]
fn a_recipe_is_held_to_the_same_rule() {
    let project = over_game(&["map", "history", "events"], "");
    let recipe = r#"step("edit", function()
      local map = require("hoi4").load("mod", { base = {} })
      map:renumber_map_entity { entity = "state", from_id = 1, to_id = 2 }
      map:write()
    end)"#;
    let build =
        |recipe: &str| project.write("build.lua", recipe).run(&["build.lua", "--out", "out"]);
    assert_unseen(&build(recipe), "scripts and texts", "`base`");
    build(&recipe.replace("base = {}", "base = { \"game\" }")).ok();
}

#[test]
fn only_a_declared_new_world_is_free_of_the_games_scripts() {
    let project = World::new().project();
    let swap = json!({ "kind": "renumber_map_entity", "entity": "state", "fromId": 1, "toId": 2 });
    rewrite(&project, swap.clone(), &[]).ok();
    project.edit("mod/descriptor.mod", NEW_WORLD, "replace_path = \"history/countries\"");
    assert_unseen(&rewrite(&project, swap, &[]), "scripts and texts", NEW_WORLD);
}

#[test]
fn a_new_world_that_inherits_a_table_has_an_error_and_keeps_its_ids() {
    for name in ["adjacencies.csv", "buildings.txt", "railways.txt", "supply_nodes.txt"] {
        let mut world = World::new();
        world.remove(&format!("map/{name}"));
        let project = world.project();
        let check = project.run(&["check", "mod"]);
        let message = check.finding("MAP_TABLE_INHERITED")["message"].as_str().unwrap();
        assert!(check.code == 1 && message.contains(name), "{message}");
        let swap = json!({ "kind": "renumber_map_entity", "entity": "province", "fromId": 72, "toId": 73 });
        assert_unseen(&rewrite(&project, swap, &[]), name, "--base");
    }
}
