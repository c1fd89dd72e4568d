//! The output folder: all or nothing, and never a loss of the user's work.

use super::{assert_runs, build, project};

const TWO: &str = r#"
step("a", function() out.write(option("path", "maps/a.txt"), fs.read("a")) end)
step("b", function() out.write("b.txt", assert(fs.read("b"):match("%d"), "no digit")) end)
"#;

fn two() -> crate::support::Project {
    let project = project(TWO);
    project.write("a", "1").write("b", "1");
    assert_eq!(build(&project, &[]).json["outputs"], serde_json::json!(["b.txt", "maps/a.txt"]));
    project
}

#[test]
fn a_failed_build_keeps_the_last_outputs_and_the_finished_steps() {
    let project = two();
    let before = project.tree("build/r");
    project.write("a", "2").write("b", "x");
    let run = project.run(&["r.lua"]);
    assert_eq!((run.code, run.steps("built"), run.steps("failed")), (1, vec!["a"], vec!["b"]));
    assert_eq!(project.tree("build/r"), before);
    project.write("b", "2");
    assert_runs(&project, &["b"]);
    assert_eq!(project.read("build/r/maps/a.txt"), "2");
}

#[test]
fn a_reported_error_fails_the_build_each_time() {
    let project = project(
        "local check = step('check', function() log.error { code = 'MINE', message = 'bad', file = 'x.txt', line = 3 } end)
         step('after', { check }, function() out.write('x', '') end)",
    );
    for _ in 0..2 {
        let run = project.run(&["r.lua"]);
        assert_eq!(
            (run.code, run.steps("failed"), run.steps("skipped")),
            (1, vec!["check"], vec!["after"])
        );
        assert_eq!(run.finding("MINE")["line"], 3);
    }
}

#[test]
fn a_deleted_output_is_restored_and_an_edited_one_saved() {
    let project = two();
    std::fs::remove_file(project.path("build/r/b.txt")).unwrap();
    project.write("build/r/maps/a.txt", "mine");
    assert_eq!(assert_runs(&project, &[]).finding("OUTPUT_EDITED")["file"], "maps/a.txt");
    assert_eq!(project.read("build/r/b.txt") + &project.read("build/r/maps/a.txt"), "11");
    assert_eq!(project.read("build/r/.icbm-run/saved/1/maps/a.txt"), "mine");
}

#[test]
fn a_foreign_file_is_replaced_only_by_force() {
    for (foreign, output) in
        [("mine.txt", "mine.txt"), ("mine", "mine/a.txt"), ("mine/keep.txt", "mine")]
    {
        let project = two();
        project.write(&format!("build/r/{foreign}"), "mine").write("build/r/notes.txt", "notes");
        let (before, set) = (project.tree("build/r"), format!("path={output}"));
        let run = project.run(&["r.lua", "--set", &set]);
        assert_eq!((run.code, &run.finding("OUTPUT_FOREIGN")["file"]), (1, &foreign.into()));
        assert_eq!(project.tree("build/r"), before);
        build(&project, &["--set", &set, "--force"]);
        assert_eq!(project.read(&format!("build/r/.icbm-run/saved/1/{foreign}")), "mine");
        assert_eq!(Vec::from_iter(project.tree("build/r").keys()), ["b.txt", output, "notes.txt"]);
    }
}

#[test]
fn an_output_goes_when_its_step_drops_it_or_is_gone() {
    let project = two();
    for path in ["Maps/A.txt", "maps", "maps/deep/a.txt", "a.txt"] {
        assert_eq!(
            build(&project, &["a", "--set", &format!("path={path}")]).json["diagnostics"],
            serde_json::json!([])
        );
        let mut expected = [path, "b.txt"];
        expected.sort_unstable();
        assert_eq!(Vec::from_iter(project.tree("build/r").keys()), expected);
    }
    assert!(!project.path("build/r/maps").exists());
    project.write("build/r/b.txt", "mine");
    project.edit("r.lua", "step(\"b\"", "-- step(\"b\"");
    build(&project, &[]).finding("OUTPUT_EDITED");
    assert_eq!(Vec::from_iter(project.tree("build/r").keys()), ["maps/a.txt"]);
    assert_eq!(project.read("build/r/.icbm-run/saved/1/b.txt"), "mine");
}

#[test]
fn one_path_has_one_owner() {
    for path in ["b.txt", "B.TXT", "b.txt/a"] {
        let project = two();
        let run = project.run(&["r.lua", "--set", &format!("path={path}")]);
        assert_eq!(run.code, 1);
        let message = run.finding("OUTPUT_CONFLICT")["message"].as_str().unwrap();
        assert!(message.contains("`a`") && message.contains("`b`"), "{message}");
    }
}

#[test]
fn a_build_killed_while_publishing_is_finished_by_the_next() {
    let project = two();
    let manifest = "build/r/.icbm-run/outputs.json";
    let old: serde_json::Value = serde_json::from_str(&project.read(manifest)).unwrap();
    project.write("a", "2").write("b", "2");
    build(&project, &[]);
    // As it stands between the two renames: both versions are listed, and one file is still old.
    let mut both: serde_json::Value = serde_json::from_str(&project.read(manifest)).unwrap();
    both["files"].as_array_mut().unwrap().extend(old["files"].as_array().unwrap().clone());
    project
        .write(manifest, both.to_string())
        .write("build/r/b.txt", "1")
        .write("build/r/.icbm-run/.staging/new-0", "2");
    assert_eq!(build(&project, &[]).json["diagnostics"], serde_json::json!([]));
    assert_eq!(project.read("build/r/b.txt"), "2");
    assert!(!project.path("build/r/.icbm-run/.staging").exists());
}

#[test]
fn a_rename_that_fails_is_undone() {
    let project = two();
    // A file stands where the edited output would be saved, after `b.txt` has been moved away.
    project
        .write("a", "2")
        .write("b", "2")
        .write("build/r/maps/a.txt", "mine")
        .write("build/r/.icbm-run/saved", "");
    let before = project.tree("build/r");
    project.run(&["r.lua"]).finding("FILE_IO");
    assert_eq!(project.tree("build/r"), before);
}

#[test]
fn the_list_of_outputs_in_format_1_is_read() {
    let project = project("step('s', function() end)");
    let listed = |version, path| {
        format!(
            r#"{{"version":{version},"files":[{{"path":"{path}","step":"s","blake3":"{}"}}]}}"#,
            blake3::hash(b"old")
        )
    };
    project.write("build/r/old.txt", "old").write("build/victim", "old");
    project.write("build/r/.icbm-run/outputs.json", listed(2, "old.txt"));
    assert_eq!(project.run(&["r.lua"]).finding("OUTPUT_MANIFEST")["severity"], "error");
    project.write("build/r/.icbm-run/outputs.json", listed(1, "../victim"));
    build(&project, &[]).finding("OUTPUT_MANIFEST");
    project.write("build/r/.icbm-run/outputs.json", listed(1, "old.txt"));
    build(&project, &[]);
    assert_eq!(Vec::from_iter(project.tree("build").keys()), ["victim"]);
}

#[test]
fn a_foreign_file_that_says_the_same_stays_the_users() {
    let project = project(TWO);
    project.write("a", "1").write("b", "1").write("build/r/maps/a.txt", "1");
    build(&project, &[]);
    build(&project, &["--set", "path=elsewhere.txt"]);
    assert_eq!(project.read("build/r/maps/a.txt"), "1");
}

#[test]
fn a_dry_run_foresees_what_publishing_would_do() {
    let project = two();
    std::fs::remove_dir_all(project.path("build")).unwrap();
    assert_eq!(
        build(&project, &["--dry-run"]).json["changed"],
        serde_json::json!(["b.txt", "maps/a.txt"])
    );
    project.write("build/r/b.txt", "mine");
    project.run(&["r.lua", "--dry-run"]).finding("OUTPUT_FOREIGN");
    assert_eq!(project.tree("build").len(), 1);
}

#[test]
fn taking_the_file_of_a_step_that_was_not_selected_is_pointed_out() {
    build(&two(), &["a", "--set", "path=b.txt"]).finding("OUTPUT_CONFLICT");
}

#[test]
fn wildcards_pass_over_the_outputs_of_other_builds() {
    let project = project(
        "step('s', function() out.write('list.txt', table.concat(fs.glob('**/*.*'), ' ')) end)",
    );
    build(&project, &["--out", "other"]);
    build(&project, &[]);
    assert_eq!(project.read("build/r/list.txt"), "r.lua");
}

#[test]
fn a_manual_steps_file_is_called_old_when_the_rest_changes() {
    let project = project(
        "local a = step('a', function() out.write('a', fs.read('a')) end)
        step('pack', { a, manual = true }, function() out.write('pack', out.read('a')) end)",
    );
    build(project.write("a", "1"), &["pack"]);
    assert_eq!(build(&project, &[]).json["diagnostics"], serde_json::json!([]));
    assert_eq!(build(project.write("a", "2"), &[]).finding("OUTPUT_OLD")["file"], "pack");
}

#[test]
fn a_foreign_file_in_another_letter_case_is_foreign() {
    for (foreign, output) in [
        ("Mine.txt", "mine.txt"),
        ("Map/definition.csv", "map/definition.csv"),
        ("MINE", "mine/a.txt"),
        ("Mine/keep.txt", "mine"),
    ] {
        let project = two();
        project.write(&format!("build/r/{foreign}"), "mine");
        let (before, set) = (project.tree("build/r"), format!("path={output}"));
        let run = project.run(&["r.lua", "--set", &set]);
        assert!(
            run.finding("OUTPUT_FOREIGN")["file"].as_str().unwrap().eq_ignore_ascii_case(foreign)
        );
        assert_eq!(project.tree("build/r"), before);
        build(&project, &["--set", &set, "--force"]);
        assert_eq!(project.read(&format!("build/r/.icbm-run/saved/1/{foreign}")), "mine");
        assert_eq!(Vec::from_iter(project.tree("build/r").keys()), ["b.txt", output]);
    }
}

#[test]
fn a_folder_in_another_letter_case_may_hold_other_files() {
    let project = project(TWO);
    project.write("a", "1").write("b", "1").write("build/r/MAPS/notes.txt", "mine");
    for _ in 0..2 {
        assert_eq!(build(&project, &[]).json["diagnostics"], serde_json::json!([]));
    }
}

#[test]
fn a_second_recipe_takes_over_an_output_folder_only_by_force() {
    let project = two();
    let before = project.tree("build/r");
    project.write("other.lua", "step('c', function() out.write('c.txt', '') end)");
    let run = project.run(&["other.lua", "--out", "build/r"]);
    assert!(run.finding("OUTPUT_OTHER_RECIPE")["message"].as_str().unwrap().contains("r.lua"));
    assert_eq!((run.code, project.tree("build/r")), (1, before));
    project.run(&["other.lua", "--out", "build/r", "--force"]).ok();
    assert_eq!(Vec::from_iter(project.tree("build/r").keys()), ["c.txt"]);

    // A recipe that was renamed keeps its folder.
    std::fs::remove_file(project.path("other.lua")).unwrap();
    assert_eq!(build(&project, &[]).finding("OUTPUT_OTHER_RECIPE")["severity"], "info");
}

#[test]
fn a_copy_of_a_project_owns_the_copy_of_its_outputs() {
    let project = two();
    for path in ["r.lua", "a", "build/r/b.txt", "build/r/.icbm-run/outputs.json"] {
        project.write(&format!("copy/{path}"), project.read(path));
    }
    let run = project.write("copy/b", "2").run(&["copy/r.lua", "--out", "copy/build/r"]).ok();
    assert_eq!(run.json["diagnostics"], serde_json::json!([]));
}

#[test]
fn a_lost_or_damaged_list_of_outputs_is_restored() {
    const LIST: &str = "build/r/.icbm-run/outputs.json";
    let project = two();
    std::fs::remove_file(project.path(LIST)).unwrap();
    build(&project, &[]).finding("OUTPUT_MANIFEST");
    assert_eq!(build(&project, &[]).json["diagnostics"], serde_json::json!([]));
    project.write(LIST, "{").write("b", "2");
    build(&project, &["--set", "path=new.txt"]).finding("OUTPUT_MANIFEST");
    assert_eq!(Vec::from_iter(project.tree("build/r").keys()), ["b.txt", "new.txt"]);
    assert_eq!(project.read("build/r/b.txt"), "2");

    std::fs::remove_dir_all(project.path("build/r/.icbm-run")).unwrap();
    let run = build(project.write("b", "3"), &["--force"]);
    let message = run.finding("OUTPUT_MANIFEST")["message"].as_str().unwrap();
    assert!(message.contains("`new.txt`"), "{message}");
}

#[test]
fn a_mod_that_a_build_wrote_cannot_be_edited_in_place() {
    let project = project(
        "step('s', function()
          for _, file in ipairs(fs.glob 'mod/**') do out.copy(file, option('under', '') .. file:sub(5)) end
        end)",
    );
    for (path, bytes) in crate::hoi4::world::World::new().project().tree("mod") {
        project.write(&format!("mod/{path}"), &bytes).write(&format!("many/mine/{path}"), &bytes);
    }
    let operation =
        r#""id": "a", "kind": "update_state", "stateId": 1, "changes": { "manpower": 7 }"#;
    project.write("request.json", format!(r#"{{ "operations": [{{ {operation} }}] }}"#));
    build(&project, &[]);
    build(&project, &["--out", "many", "--set", "under=hoi4/"]);
    for folder in ["build/r", "many/hoi4"] {
        let before = project.tree(folder);
        for run in
            [project.run(&["rewrite", folder, "request.json"]), project.run(&["fix", folder])]
        {
            assert!(run.finding("OUTPUT_BUILT")["message"].as_str().unwrap().contains("r.lua"));
            assert_eq!((run.code, &run.json["outcome"]), (1, &"blocked".into()));
        }
        assert!(project.tree(folder) == before);
    }
    // This one only lies beside the outputs.
    project.run(&["rewrite", "many/mine", "request.json"]).ok();
}
