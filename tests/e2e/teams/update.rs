//! A submod, and an update of the game beneath it.

use super::*;
use crate::hoi4::world::{BUILDINGS, DEFINITIONS, state};

const RECORD: &str = "icbm-run.updates.json";
const EVENT: &str = "events/mine.txt";

/// The game in `old` and `new`, and in `mod` a submod whose event names the state 9.
fn game_and_submod(operations: Value, update: Value) -> Project {
    let (mut world, project) = (World::new(), Project::new());
    world.put("map/default.map", "");
    world.save(&project, "new");
    rewrite(&project, "new", update).ok();
    std::fs::remove_file(project.path("new/descriptor.mod")).unwrap();
    world.remove("descriptor.mod");
    world.save(&project, "old");
    project.write("mod/descriptor.mod", "name = \"Mine\"\n");
    rewrite_over(&project, "old", operations).ok();
    project.write(&format!("mod/{EVENT}"), "country_event = { trigger = { owns_state = 9 } }\n");
    project
}

fn rewrite_over(project: &Project, game: &str, operations: Value) -> Run {
    project.rewrite("mod", operations, &["--base", game])
}

/// The name and the provinces of some states of the mod over the new game, which must be sound.
#[track_caller]
fn states(project: &Project, ids: &str) -> Value {
    let check =
        ["check", "mod", "--base", "new", "--references", "--ignore", "MAP_SCRIPTS_INHERITED"];
    assert_eq!(project.run(&check).faults(), [""; 0]);
    let run = project.run(&["inspect", "mod", "--base", "new", "--lookup-only", "--state", ids]);
    let found = run.ok().json["states"].as_array().unwrap().clone();
    found.iter().map(|state| json!([state["name"], state["provinceIds"]])).collect()
}

#[test]
fn a_merge_moves_our_new_state_and_brings_the_update_into_our_copies() {
    let game = json!([
        new_state(&[192, 193], "Theirs"),
        { "kind": "update_state", "stateId": 2, "changes": { "category": "town" } },
    ]);
    let project = game_and_submod(json!([new_state(&[93, 94], "Ours")]), game);
    let (before, game) = (project.tree("mod"), project.tree("new"));
    // The game may be among the bases, as when it is found in Steam.
    for flags in [&[][..], &["--base", "new"]] {
        project.run(&[&["merge", "old", "mod", "new"], flags].concat()).ok();
        assert_eq!(states(&project, "9,10"), json!([["Theirs", [192, 193]], ["Ours", [93, 94]]]));
        assert_has(&project, &format!("mod/{EVENT}"), &["owns_state = 10"]);
        assert_has(&project, &format!("mod/{}", state(2)), &["town", "91 92 }"]);
        let after = project.tree("mod");
        assert_eq!(after.len(), before.len() + 1, "{:?}", after.keys());
        assert!(after.contains_key(RECORD) && project.tree("new") == game);
        project.run(&["undo", "mod"]).ok();
        assert!(project.tree("mod") == before);
    }
}

#[test]
fn a_merge_moves_our_new_province() {
    let ours = json!([new_province(88, 84, 76), new_state(&[93, 94], "Ours")]);
    let project = game_and_submod(ours, json!([new_province(187, 180, 76)]));
    let last = |folder: &str| {
        let text = project.read(&format!("{folder}/{DEFINITIONS}"));
        text.lines().last().unwrap().split(';').next().unwrap().to_owned()
    };
    assert_eq!([last("mod"), last("new")], ["265", "265"]);
    project.run(&["merge", "old", "mod", "new"]).ok();
    assert_eq!(last("mod"), "266");
    assert_eq!(states(&project, "2")[0][1], json!([87, 88, 89, 90, 91, 92, 266]));
    assert!(!project.tree("mod").contains_key(&state(8)));
}

#[test]
fn without_the_old_game_our_state_is_renumbered_alone() {
    let ours = json!([new_state(&[93, 94], "Ours")]);
    let project = game_and_submod(ours, json!([new_state(&[192, 193], "Theirs")]));
    // The game's files have other names than those that a rewrite makes.
    let old = project.tree("old");
    for path in project.tree("new").keys().filter(|path| !old.contains_key(*path)) {
        let renamed = path.replace("/9-", "/9-Game").replace("_l_english", "_game_l_english");
        let [from, to] = [path, &renamed].map(|path| project.path(&format!("new/{path}")));
        std::fs::rename(from, to).unwrap();
    }
    project.write("new/events/theirs.txt", "country_event = { trigger = { owns_state = 9 } }\n");
    project.run(&["check", "mod", "--base", "new"]).finding("MAP_STATE_ID_DUPLICATE");
    let renumber = |to: u32| {
        let operation =
            json!({ "kind": "renumber_map_entity", "entity": "state", "fromId": 9, "toId": to });
        rewrite_over(&project, "new", json!([operation]))
    };
    assert_eq!(renumber(3).finding("MAP_ENTITY_ID_COLLISION")["remedy"], "set `toId` to 10");
    renumber(10).ok();
    assert_eq!(states(&project, "9,10"), json!([["Theirs", [192, 193]], ["Ours", [93, 94]]]));
    assert_has(&project, &format!("mod/{EVENT}"), &["owns_state = 10"]);
    assert_has(&project, &format!("mod/{BUILDINGS}"), &["\n9;air_base", "\n10;air_base"]);
    assert!(!project.path("mod/events/theirs.txt").exists());
}

/// The submod has removed a state, so the game's new state 9 is its state 8.
fn submod_without_a_state() -> Project {
    let removal = json!([{
        "kind": "merge_states", "sourceStateIds": [3], "targetStateId": 2, "remapReferences": "override",
    }]);
    let project = game_and_submod(removal, json!([new_state(&[77, 78], "Theirs")]));
    std::fs::remove_file(project.path(&format!("mod/{EVENT}"))).unwrap();
    project
}

#[track_caller]
fn assert_wrong_version(project: &Project, arguments: &[&str], words: &str) {
    let before = ["old", "mod", "new"].map(|folder| project.tree(folder));
    let run = project.run(&[&["merge"], arguments].concat());
    let finding = run.finding("MERGE_WRONG_VERSION");
    assert!(finding["message"].as_str().unwrap().contains(words), "{finding}");
    assert!(["old", "mod", "new"].map(|folder| project.tree(folder)) == before);
}

#[test]
fn each_update_is_merged_once_and_in_its_turn() {
    let project = submod_without_a_state();
    project.write("old/events/game.txt", "");
    project.write("new/events/game.txt", "country_event = { trigger = { owns_state = 9 } }\n");
    project.run(&["merge", "old", "mod", "new"]).ok();
    assert_has(&project, "mod/events/game.txt", &["owns_state = 8"]);
    let (merged, places) = (project.tree("mod"), states(&project, "3,8"));
    assert_eq!(places[1], json!(["Theirs", [77, 78]]));
    assert_eq!(project.run(&["merge", "old", "mod", "new"]).ok().json["outcome"], "unchanged");
    assert!(project.tree("mod") == merged);
    assert_wrong_version(&project, &["new", "mod", "old"], "would reverse it");

    copy(&project, "new", "newer");
    project.write("newer/descriptor.mod", "name = \"Game\"\n");
    rewrite(&project, "newer", json!([new_state(&[176, 177], "Later")])).ok();
    std::fs::remove_file(project.path("newer/descriptor.mod")).unwrap();
    assert_wrong_version(&project, &["old", "mod", "newer"], "the last merge");
    project.run(&["merge", "new", "mod", "newer"]).ok();
    assert_wrong_version(&project, &["old", "mod", "new"], "the last merge");
    let run =
        project.run(&["inspect", "mod", "--base", "newer", "--lookup-only", "--state", "3,8,9"]);
    let found = run.ok().json["states"].as_array().unwrap().clone();
    let names = Vec::from_iter(found.iter().map(|state| state["name"].clone()));
    assert_eq!(names, [places[0][0].clone(), json!("Theirs"), json!("Later")]);

    project.run(&["undo", "mod"]).ok();
    assert!(project.tree("mod") == merged);
    project.write(&format!("mod/{RECORD}"), "{");
    project.run(&["merge", "old", "mod", "new"]).finding("MERGE_RECORD_INVALID");
    project.write(&format!("mod/{RECORD}"), " ".repeat(2 << 20));
    project.run(&["merge", "old", "mod", "new"]).finding("LIMIT_FILE_SIZE");
    std::fs::remove_file(project.path(&format!("mod/{RECORD}"))).unwrap();
    assert_wrong_version(&project, &["old", "mod", "new"], "already fits");
}

#[test]
fn versions_in_the_wrong_order_and_partial_copies_are_refused() {
    let project = submod_without_a_state();
    assert_wrong_version(&project, &["new", "mod", "old"], "already fits");
    assert_wrong_version(&project, &["new", "mod", "old", "--base", "new"], "beneath your mod");
    assert_wrong_version(&project, &["old", "new", "mod"], "is a mod over");
    assert_wrong_version(&project, &["mod", "old", "new"], "is a mod over");
    copy(&project, "new", "parent");
    project.write("parent/descriptor.mod", "name = \"Parent\"\n");
    assert_wrong_version(&project, &["old", "mod", "new", "--base", "parent"], "`Parent` without");
    std::fs::remove_dir_all(project.path("old/history")).unwrap();
    assert_wrong_version(&project, &["old", "mod", "new"], "`history`");
}
