//! What names a record by its ID follows that ID, in scripts and in texts.

use serde_json::json;

use super::super::world::{World, state};
use super::*;

const NAMES: &str = "localisation/english/map_l_english.yml";

fn swap(from: u32, to: u32) -> Value {
    json!({ "kind": "renumber_map_entity", "entity": "state", "fromId": from, "toId": to })
}

#[test]
fn only_the_keys_that_the_game_finds_by_id_move_and_scripts_follow_them() {
    let mut world = World::new();
    world.edit(&state(3), "\"STATE_3\"", "\"STATE_3_2\"");
    world.append(NAMES, " STATE_3_2:0 \"Upper\"\n STATE_3_old:0 \"Old\"\n AAA_STATE_3:0 \"Ours\"");
    world.append(
        NAMES,
        " war.d:0 \"[3.GetName], [?4.x], [?3.5], $STATE_4$ and $STATE_3_old$ for 3$\"",
    );
    world.append("events/war.txt", "3 = { set_state_name = STATE_3_old set_state_name = \"AAA_STATE_3\" set_state_flag = STATE_4 }");
    world.append("events/war.txt", "x = { localization_key = STATE_4 }");
    let project = world.project();
    rewrite(&project, swap(3, 4), &[]).ok();
    assert_eq!(states(&project, [4])[&4]["name"], "Upper");
    assert_has(
        &project,
        NAMES,
        &[
            " STATE_3_old:0",
            " AAA_STATE_4:0",
            "\"[4.GetName], [?3.x], [?3.5], $STATE_3$ and $STATE_3_old$ for 3$\"",
        ],
    );
    assert_has(
        &project,
        "events/war.txt",
        &[
            "4 = { set_state_name = STATE_3_old set_state_name = \"AAA_STATE_4\" set_state_flag = STATE_4 }",
            "key = STATE_3",
        ],
    );
}

#[test]
fn a_text_that_quotes_a_removed_name_keeps_its_words() {
    let mut world = World::new();
    world.append(NAMES, " VICTORY_POINTS_72:0 \"Bro\"\n VICTORY_POINTS_73:0 \"Dal\"\n war.t:0 \"$VICTORY_POINTS_72$ to $VICTORY_POINTS_73$\"");
    world.append("events/war.txt", "set_province_name = { id = 73 name = VICTORY_POINTS_73 }");
    let project = world.project();
    rewrite(
        &project,
        json!({ "kind": "remove_province", "provinceId": 72, "mergeIntoProvinceId": 71 }),
        &[],
    )
    .ok();
    assert_has(
        &project,
        NAMES,
        &[" VICTORY_POINTS_73:0 \"Dal\"\n war.t:0 \"Bro to $VICTORY_POINTS_73$\""],
    );
    let swap =
        json!({ "kind": "renumber_map_entity", "entity": "province", "fromId": 73, "toId": 74 });
    rewrite(&project, swap, &[]).ok();
    assert_has(&project, "events/war.txt", &["{ id = 74 name = VICTORY_POINTS_74 }"]);
}

#[test]
fn war_goals_border_wars_and_newer_folders_follow_a_swap() {
    let script = |id: u32| {
        format!(
            "a = {{ create_wargoal = {{ generator = {{ {id} }} }} set_technology = {{ generator = 3 }}\n\
        cancel_border_war = {{ attacker = {id} defender = {id} }} targets = {{ {id} }} b = {{ attacker = 3 }} }}"
        )
    };
    let paths = ["events/a.txt", "common/scripted_guis/a.txt", "common/raids/a.txt"];
    let mut world = World::new();
    paths.iter().for_each(|path| _ = world.put(path, script(3)));
    let project = world.project();
    rewrite(&project, swap(3, 4), &[]).ok();
    paths.iter().for_each(|path| assert_has(&project, path, &[&script(4)]));
}

#[test]
fn a_merge_keeps_the_targets_owner_and_says_what_it_drops_or_overrides() {
    let mut world = World::new();
    world.edit(
        &state(3),
        "owner = AAA",
        "owner = AAA transfer_state_to = BBB if = { buildings = { arms_factory = 2 } }",
    );
    world.edit(&state(3), "\thistory", "\tbuildings_max_level_factor = 0.5\n\thistory");
    world.append(NAMES, " war.d:0 \"[3.GetName] [4.GetName] [8.GetName]\"");
    let project = world.project();
    let merge = json!({ "kind": "merge_states", "targetStateId": 2, "sourceStateIds": [3, 4] });
    let told = rewrite(&project, merge, &[]).ok().json["diagnostics"].to_string();
    for part in ["`buildings_max_level_factor = 0.5` of state 3", "now replace those of state 2"] {
        assert!(told.contains(part), "{told}");
    }
    assert_eq!(states(&project, [2])[&2]["owner"], "AAA");
    assert_has(&project, NAMES, &["[2.GetName] [2.GetName] [3.GetName]"]);
    assert_sound(&project);
}
