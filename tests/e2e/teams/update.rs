//! A submod, and an update of the game beneath it.

use super::*;
use crate::hoi4::world::{BUILDINGS, DEFINITIONS, state};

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
        assert_eq!(after.len(), before.len(), "{:?}", after.keys());
        assert!(project.tree("new") == game);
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
