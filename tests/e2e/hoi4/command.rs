//! `check` and `explain` as a modder meets them: layers, silence, baselines and recipes.

use serde_json::json;

use super::world::*;
use crate::support::{Project, Run};

fn codes(run: &Run) -> Vec<&str> {
    run.json["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["code"].as_str().unwrap())
        .collect()
}

/// A mod of one state file, and the whole map as the game.
fn overlay(path: &str) -> Project {
    let (project, mut game) = (Project::new(), World::new());
    game.put("map/default.map", "definitions = \"table.csv\"");
    game.put("map/table.csv", game.text(DEFINITIONS));
    game.remove(DEFINITIONS);
    game.edit("events/war.txt", "= 2", "= 9");
    game.save(&project, "game");
    project.write(&format!("mod/{path}"), game.text(&state(2)));
    project
}

#[test]
fn a_mod_without_its_game_loads_with_one_note() {
    let run = overlay(&state(2)).run(&["check", "mod", "--references"]).ok();
    assert_eq!(codes(&run), ["MAP_GAME_FILES_SKIPPED"]);
    assert_eq!(
        (&run.json["game"], &run.json["counts"]),
        (&json!("hoi4"), &json!({ "provinces": 0, "states": 1, "regions": 0 }))
    );
}

#[test]
fn a_base_supplies_the_rest_and_its_scripts_only_warn() {
    let run = overlay(&state(2).to_uppercase())
        .run(&["check", "mod", "--base", "game", "--references"])
        .ok();
    assert_eq!(run.json["counts"], json!({ "provinces": 264, "states": 8, "regions": 3 }));
    assert_eq!(codes(&run), ["MAP_SCRIPT_REFERENCE_MISSING"]);
    assert_eq!(run.finding("MAP_SCRIPT_REFERENCE_MISSING")["file"], "game/events/war.txt");
    assert_eq!(run.json["scriptReferences"], json!({ "checked": 2, "missing": 1 }));
    assert!(run.stderr.contains("Read mod over game"));
}

#[test]
fn a_renamed_state_file_clashes_with_the_games_and_both_are_named() {
    let run = overlay("history/states/2-Zone.txt").run(&["check", "mod", "--base", "game"]);
    let finding = run.finding("MAP_STATE_ID_DUPLICATE");
    assert_eq!((run.code, &finding["file"]), (1, &json!("history/states/2-Zone.txt")));
    assert!(finding["message"].as_str().unwrap().contains("game/history/states/2-State.txt:2"));
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let mut world = World::new();
    let text = world.text(DEFINITIONS).replace("true", "TRUE").replace('\n', ";x\r\n");
    world.put(DEFINITIONS, format!("{text};;;;;;;\r\n\r\n"));
    world.put("map/railways.txt", "2\t3  71 72 73 # main line");
    world.put(
        &state(2),
        world.text(&state(2)).replace('\n', "\r").replace("owner = AAA", "OWNER=\"AAA\""),
    );
    world.edit(&state(3), "3000", "3000\u{202c}");
    assert_eq!(
        codes(&world.project().run(&["check", "mod", "--references"])),
        ["MAP_TEXT_INVISIBLE", "MAP_TEXT_LINE_ENDS"]
    );
}

#[test]
fn water_with_no_terrain_chosen_only_warns() {
    let mut world = World::new();
    world.remove("common/terrain/terrain.txt");
    world.put(DEFINITIONS, world.text(DEFINITIONS).replace("ocean", "unknown"));
    world.project().run(&["check", "mod"]).ok().finding("MAP_SEA_TERRAIN_INVALID");
}

#[test]
fn a_terrain_file_that_adds_to_the_games_keeps_the_stock_names() {
    let mut world = World::new();
    let added = "categories = { volcano = { } } terrain = { lava = { color = { 23 } } }";
    world.put("common/terrain/terrain.txt", added);
    world.define((6, 6), "plains", "volcano");
    assert_eq!(codes(&world.project().run(&["check", "mod"])), [""; 0]);
    world.define((6, 5), "plains", "planes");
    assert_eq!(codes(&world.project().run(&["check", "mod"])), ["MAP_TERRAIN_UNKNOWN"]);
}

#[test]
fn a_slipped_brace_loses_no_later_record() {
    let mut world = World::new();
    world.put(&state(2), world.text(&state(2)).replace("}\n}", "}") + &world.text(&state(3)));
    world.remove(&state(3));
    let (rules, terrain) = ("map/adjacency_rules.txt", "common/terrain/terrain.txt");
    world.put(rules, format!("other = {{\n{}", world.text(rules)));
    world.edit(terrain, "plains = { }", "plains = {");
    assert_eq!(codes(&world.project().run(&["check", "mod"])), ["MAP_SCRIPT_SYNTAX"; 3]);
}

#[test]
fn a_finding_names_its_column_or_field() {
    let mut world = World::new();
    world.edit(&state(3), "provinces = {", "provinces = { 999");
    world.append(BUILDINGS, "1;bunker;72.00;10,00;180.00;0.00;0");
    world.edit("map/adjacencies.csv", "From", "sep=;\nFrom");
    let run = world.project().run(&["check", "mod"]);
    assert_eq!(run.finding("MAP_STATE_PROVINCE_INVALID")["column"], 16);
    assert_eq!(
        ["MAP_BUILDING_POSITION_ROW_MALFORMED", "MAP_ADJACENCY_VALUE_INVALID"]
            .map(|code| run.finding(code)["message"].clone()),
        ["field 4, `10,00`, has a comma; write a decimal point", "the header is not the first row"]
    );
}

#[test]
fn a_state_that_the_game_may_supply_is_not_an_error() {
    let mut rows = "0;0;0;0;land;false;unknown;0\n".to_owned();
    let project = Project::new();
    for id in 1..=10_000 {
        rows += &format!("{id};{};{};1;land;false;plains;1\n", id / 256, id % 256);
    }
    for number in (1..=25).filter(|&number| number != 7) {
        let members: String = (0..400).map(|at| format!(" {}", number * 400 - at)).collect();
        let text = format!("state = {{ id = {number} provinces = {{{members} }} }}");
        project.write(&format!("mod/{}", state(number)), text);
    }
    project.write(&format!("mod/{DEFINITIONS}"), rows);
    project.write("mod/map/supply_nodes.txt", "1 2800").write("mod/events/a.txt", "owns_state = 7");
    let check = || project.run(&["check", "mod", "--references"]);
    assert_eq!(check().ok().finding("MAP_STATE_ID_GAP")["severity"], "warning");
    project.write("mod/descriptor.mod", "replace_path = \"history/states\"");
    assert_eq!(check().finding("MAP_STATE_ID_GAP")["severity"], "error");
}

#[test]
fn codes_can_be_silenced_everywhere_or_in_some_files() {
    let mut world = World::new();
    world.edit(&state(2), "owner", "controller");
    world.edit(&state(3), "owner", "controller");
    let project = world.project();
    assert_eq!(project.run(&["check", "mod", "--ignore", "map_state_*"]).ok().json["silenced"], 2);
    project.write(
        "mod/icbm-run.ignore",
        "# on purpose\r\nMAP_STATE_CONTROLLER_WITHOUT_OWNER history\\states\\2-*\r\n",
    );
    let run = project.run(&["check", "mod"]);
    assert_eq!((codes(&run).len(), &run.json["diagnostics"][0]["file"]), (1, &json!(state(3))));
    assert_eq!(codes(&project.run(&["check", "mod", "--all"])).len(), 2);
    let run = project.write("mod/icbm-run.ignore", "\nMAP_RIVER_BLOK").run(&["check", "mod"]);
    let slip = run.finding("SILENCE_INVALID");
    assert_eq!(
        (&slip["line"], &slip["remedy"]),
        (&json!(2), &json!("did you mean `MAP_RIVER_BLOCK`?"))
    );
}

#[test]
fn a_baseline_outlasts_moved_lines_and_lets_new_faults_through() {
    let mut world = World::new();
    world.append(DEFINITIONS, "264;9;9;9;sea;false;ocean;0");
    world.append("map/supply_nodes.txt", "1 71");
    let project = world.project();
    project.run(&["check", "mod", "--accept"]).ok();
    world.edit(DEFINITIONS, "\n", "\n\n");
    world.save(&project, "mod");
    assert_eq!(project.run(&["check", "mod"]).ok().json["silenced"], 2);
    world.append("map/supply_nodes.txt", "1 71");
    world.save(&project, "mod");
    assert_eq!(codes(&project.run(&["check", "mod"])), ["MAP_SUPPLY_NODE_DUPLICATE"]);
}

#[test]
fn explain_gives_the_reason_or_the_nearest_code() {
    let project = Project::new();
    let rules = project.run(&["explain", "invalid_x_crossing"]).ok().json["rules"].clone();
    assert!(rules[0]["why"].as_str().unwrap().contains("corner"));
    let run = project.run(&["explain", "MAP_INVALID_X_CROSING"]);
    assert_eq!(
        (run.code, &run.finding("USAGE_CODE")["remedy"]),
        (2, &json!("did you mean `MAP_INVALID_X_CROSSING`?"))
    );
}

#[test]
fn a_folder_that_is_no_mod_is_wrong_usage() {
    let project = Project::new();
    project.write("notes/a.txt", "");
    for arguments in
        [&["check", "absent"][..], &["check", "notes"], &["check", "notes", "--base", "absent"]]
    {
        assert_eq!(project.run(arguments).code, 2, "{arguments:?}");
    }
}

#[test]
fn a_recipe_loads_checks_and_inspects_and_reruns_only_on_a_change() {
    let project = World::new().project();
    project.write("build.lua", include_str!("recipe.lua"));
    let build = || project.run(&["build.lua", "--out", "out"]);
    build().ok();
    assert!(project.read("out/view/navigator.html").contains("Westmark"));
    let reference = project.run(&["reference"]).ok().json["text"].to_string();
    for field in project.read("out/changes.txt").split('\n') {
        assert!(reference.contains(&format!("| `{field}` |")), "`write` reports `{field}`");
    }
    assert_eq!(build().ok().steps("built"), [""; 0]);
    project.write("mod/map/heightmap.bmp", "");
    let run = build();
    assert_eq!(run.finding("MAP_HEIGHT_UNREADABLE")["file"], "mod/map/heightmap.bmp");
    assert!(run.steps("cached").contains(&"map"));
}
