//! The command `apply`: a recipe's edits, made in the mod itself.

use super::super::world::{World, state};
use super::*;

fn recipe(project: &Project, body: &str) {
    project.write("edits.lua", format!("step('edits', function()\n{body}\nend)"));
}

fn apply(project: &Project, flags: &[&str]) -> Run {
    project.run(&[&["apply", "edits.lua", "mod"], flags].concat())
}

/// Lua that edits a state's file and writes it.
fn script_edit(id: u32, edit: &str) -> String {
    let path = state(id);
    format!(
        "local script = require('paradox').load_script('@base/{path}')
        script:{edit}
        out.write('{path}', script:bytes())"
    )
}

#[test]
fn edits_reach_the_mod_only_through_the_command_and_undo_takes_them_back() {
    let project = World::new().project();
    let edits = "local map = require('hoi4').load('@base')
        map:merge_states { source_state_ids = { 8 }, target_state_id = 7 }
        map:write { name = 'Submod', evidence = 'evidence' }\n";
    recipe(
        &project,
        &(edits.to_owned() + &script_edit(1, "add('state/history/add_claim_by', 'BBB')")),
    );
    let before = project.tree("mod");
    project.run(&["edits.lua", "--root", "base=mod"]).ok();
    assert_eq!(apply(&project, &["--dry-run"]).ok().json["outcome"], "planned");
    assert!(project.tree("mod") == before);

    let run = apply(&project, &[]).ok();
    assert_eq!(run.json["outcome"], "applied");
    assert_eq!(run.json["changedIds"]["states"]["removed"], json!([8]));
    let after = project.tree("mod");
    assert!(after.keys().eq(before.keys().filter(|path| **path != state(8))), "{:?}", after.keys());
    assert_eq!(after.get("descriptor.mod"), before.get("descriptor.mod"));
    assert_has(&project, &state(1), &["add_claim_by = BBB"]);
    project.run(&["check", "mod"]).ok();
    assert_eq!(project.run(&["undo", "mod"]).ok().json["undone"], "apply edits");
    assert!(project.tree("mod") == before);
}

#[test]
fn a_recipe_that_would_harm_the_mod_changes_nothing() {
    let world = World::new();
    let project = world.project();
    world.save(&project, "other");
    let before = project.tree("mod");
    let write = |folder: &str, manpower: u32| {
        format!(
            "do local map = require('hoi4').load('{folder}')
            map:update_state {{ state_id = 1, changes = {{ manpower = {manpower} }} }}
            map:write() end "
        )
    };
    for (body, words) in [
        ("out.write('descriptor.mod', '')".to_owned(), "does not edit"),
        (write("other", 7), "does not edit"),
        (write("@base", 7) + &write("@base", 8), "two edited maps"),
        (script_edit(1, "append('state/provinces', 88)"), "gain an error"),
    ] {
        recipe(&project, &body);
        let run = apply(&project, &[]);
        assert!(
            run.finding("APPLY_REFUSED")["message"].as_str().unwrap().contains(words),
            "{body}"
        );
        assert!(run.code == 1 && project.tree("mod") == before);
    }
    recipe(&project, &write("mod", 7));
    for outcome in ["applied", "unchanged"] {
        assert_eq!(apply(&project, &[]).ok().json["outcome"], outcome);
    }
}

#[test]
fn only_a_build_that_makes_a_mod_advises_to_install_it() {
    let project = Project::new();
    let advice = |path: &str| {
        recipe(&project, &format!("out.write('{path}', '')"));
        project.run(&["edits.lua"]).ok().stderr
    };
    assert!(!advice("report/states.txt").contains("install"));
    assert!(advice("map/buildings.txt").contains("`icbm-run install build"));
    assert!(advice("mine/map/buildings.txt").contains("install` on a mod in that folder (mine)"));
}
