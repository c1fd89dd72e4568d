//! Ranges of versions, `list`, `outdated`, `remove`, `init library` and completion.

use serde_json::{Value, json};

use super::git::release;
use super::{build, library, manage, project, refused};
use crate::support::Project;

/// Releases the library `greet`, whose word is then its version.
fn publish(project: &Project, version: &str) {
    let manifest = format!("[library]\nversion = \"{version}\"\ndescription = \"Greets.\"\n");
    project.write("greet/icbm-run.toml", manifest).write("greet/data/word.txt", version);
    release(project, "greet", &format!("v{version}"));
}

fn word(project: &Project) -> String {
    build(project).ok();
    project.read("build/r/hello.txt")
}

fn libraries(project: &Project, command: &str) -> Value {
    manage(project, &[command]).ok().json["libraries"].clone()
}

#[test]
fn a_range_takes_the_newest_release_in_it_and_moves_only_on_update() {
    let project = project();
    for version in ["1.2.0", "1.10.0", "1.9.0", "1.11.0-beta.1"] {
        publish(&project, version);
    }
    manage(&project, &["add", "greet", "--version", "1.2"]).ok();
    assert!(project.read("mod/icbm-run.toml").contains("version = \"1.2\""));
    assert_eq!(word(&project), "1.10.0");
    assert_eq!(libraries(&project, "outdated"), json!([]));

    publish(&project, "1.11.0");
    publish(&project, "2.0.0");
    let before = project.tree("mod");
    assert_eq!(
        libraries(&project, "outdated"),
        json!([{ "name": "greet", "current": "v1.10.0", "update": "v1.11.0", "latest": "2.0.0" }])
    );
    assert_eq!(project.tree("mod"), before);
    std::fs::remove_dir_all(project.path("mod/.icbm-run")).unwrap();
    assert_eq!(libraries(&project, "list")[0]["state"], "missing");
    manage(&project, &["fetch"]).ok();
    assert_eq!((word(&project), project.tree("mod")), ("1.10.0".to_owned(), before));

    manage(&project, &["update"]).ok();
    assert_eq!(word(&project), "1.11.0");
    let run = manage(&project, &["update", "greet", "--version", "3"]);
    assert!(run.finding("LIBRARY_VERSION")["remedy"].as_str().unwrap().contains("v2.0.0"));
    refused(&manage(&project, &["update", "greet", "--version", "newest"]), "LIBRARY_MANIFEST");
    manage(&project, &["update", "greet", "--version", "2"]).ok();
    let listed = &libraries(&project, "list")[0];
    assert_eq!(
        [&listed["version"], &listed["description"], &listed["state"]],
        [&json!("2.0.0"), &json!("Greets."), &json!("pinned")]
    );
}

#[test]
fn a_tag_or_a_branch_is_outdated_too_and_can_become_a_range() {
    let project = project();
    publish(&project, "1.0.0");
    manage(&project, &["add", "greet", "--rev", "v1.0.0"]).ok();
    manage(&project, &["add", "greet", "--rev", "main", "--name", "tip"]).ok();
    assert_eq!(libraries(&project, "outdated"), json!([]));
    project.write("greet/new.txt", "");
    let commit = release(&project, "greet", "v1.1");
    let outdated = libraries(&project, "outdated");
    assert_eq!([&outdated[0]["update"], &outdated[0]["latest"]], [&Value::Null, &json!("1.1.0")]);
    assert_eq!(outdated[1]["update"], commit[..10]);

    // The author forgot to raise the version in the manifest.
    let run = manage(&project, &["update", "greet", "--version", "1"]).ok();
    assert_eq!(run.finding("LIBRARY_VERSION")["severity"], "warning");
    assert_eq!(run.json["libraries"][0]["tag"], "v1.1");
    assert!(project.read("mod/icbm-run.toml").contains("\nversion = \"1\"\n"));
}

#[test]
fn a_library_in_a_folder_follows_the_tags_with_its_name() {
    let project = project();
    for (tag, word) in [("greet-v1.0.0", "mine"), ("v1.5.0", "whole"), ("other-v1.7.0", "other")] {
        library(&project, "all/greet", word);
        release(&project, "all", tag);
    }
    manage(&project, &["add", "all", "--folder", "greet", "--version", "1"]).ok();
    assert_eq!(word(&project), "mine");
}

#[test]
fn remove_takes_out_only_the_lines_of_that_library() {
    let project = project();
    let (greet, gone) = ("greet = { path = '../greet' } # ours\r\n", "path = '../gone'\r\n");
    let start = format!("# Top\r\n[libraries]\r\n{greet}");
    for entry in [
        "gone = { path = '../gone' }\r\n".to_owned(),
        format!("gone.{gone}gone.pin = true\r\n"),
        format!("\r\n[libraries.gone]\r\n{gone}pin = true\r\n"),
    ] {
        project.write("mod/icbm-run.toml", format!("{start}{entry}"));
        manage(&project, &["remove", "gone"]).ok();
        assert_eq!(project.read("mod/icbm-run.toml"), start);
    }
    let misspelt = manage(&project, &["remove", "gret"]);
    assert_eq!(misspelt.finding("USAGE_LIBRARY")["suggestion"], "greet");
    manage(&project, &["remove", "greet"]).ok();
    assert!(!project.read("mod/icbm-run.lock").contains("greet"));
    assert_eq!(libraries(&project, "list"), json!([]));
    assert!(project.path("greet/init.lua").exists());
}

#[test]
fn an_unknown_key_or_a_bad_version_is_reported_in_the_manifest_that_has_it() {
    let project = project();
    manage(&project, &["add", "greet", "--no-pin"]).ok();
    for line in ["autor = 'Anna'", "version = 'first'"] {
        project.write("greet/icbm-run.toml", format!("# Mine\n\n[library]\n{line}\n"));
        for run in [build(&project), manage(&project, &["update"]), manage(&project, &["list"])] {
            let finding = run.finding("LIBRARY_MANIFEST");
            assert_eq!(finding["file"], "@lib.greet/icbm-run.toml");
            assert_eq!(finding["line"], 4);
            assert!(run.stderr.contains(line), "{}", run.stderr);
        }
    }
}

#[test]
fn a_new_library_passes_its_tests_and_is_completed_in_the_editor() {
    let project = project();
    project.run(&["init", "library", "Our Rules"]).ok();
    assert!(project.run(&["test", "Our Rules"]).ok().stderr.contains("few people is found"));
    project.run(&["explain", "OUR_RULES_FEW_PEOPLE", "--in", "Our Rules"]).ok();

    // These settings are from before libraries were copied for the editor.
    let settings = "{ // mine\n\"workspace.library\": [\".icbm-run/lua/stdlib\"] }";
    project.write("mod/.luarc.json", settings).run(&["editor", "mod"]).ok();
    assert_eq!(
        project.read("mod/.luarc.json"),
        settings.replace("\"]", "\", \".icbm-run/lua/libraries\"]")
    );
    let copy = "mod/.icbm-run/lua/libraries/our_rules/init.lua";
    manage(&project, &["add", "Our Rules"]).ok();
    assert_eq!(project.read(copy), project.read("Our Rules/init.lua"));
    manage(&project, &["remove", "our_rules"]).ok();
    assert!(!project.path(copy).exists());
}

#[test]
fn the_example_libraries_pass_their_tests() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/recipes/examples/libraries");
    for name in ["hoi4-rules", "painted-resources"] {
        Project::new().run(&["test", &format!("{examples}/{name}")]).ok();
    }
}
