//! Recipe libraries, through the command line. Every repository is a local one.

mod git;
mod house_rules;
mod sandbox;
mod versions;

use std::path::Path;

use crate::support::{Project, Run};

const GREETS: &str = r#"return { declare = function(name)
  return step(name, function() out.write(name .. ".txt", fs.text(here "data/word.txt")) end)
end }"#;

/// A library in `folder` whose step writes its word.
fn library(project: &Project, folder: &str, word: &str) {
    project
        .write(&format!("{folder}/icbm-run.toml"), "[library]\n")
        .write(&format!("{folder}/init.lua"), GREETS)
        .write(&format!("{folder}/data/word.txt"), word);
}

/// A project whose recipe, `mod/r.lua`, uses the library `greet`, which is not added yet.
fn project() -> Project {
    let project = Project::new();
    project.write("mod/r.lua", r#"require("greet").declare "hello""#);
    library(&project, "greet", "Hello\n");
    project
}

/// Runs a command on the manifest in `mod`.
fn manage(project: &Project, arguments: &[&str]) -> Run {
    project.run(&[arguments, &["--in", "mod"]].concat())
}

fn build(project: &Project) -> Run {
    project.run(&["mod/r.lua"])
}

/// Asserts that a command failed with this code, and returns the message.
#[track_caller]
fn refused(run: &Run, code: &str) -> String {
    assert_ne!(run.code, 0);
    run.finding(code)["message"].as_str().unwrap().to_owned()
}

#[test]
fn a_folder_is_pinned_and_a_change_is_refused_until_it_is_accepted() {
    let project = project();
    refused(&build(&project), "MODULE_MISSING");
    manage(&project, &["add", "greet"]).ok();
    assert_eq!(project.read("mod/icbm-run.toml"), "[libraries.greet]\npath = \"../greet\"\n");
    assert!(project.read("mod/icbm-run.lock").contains("version = 1\n"));
    build(&project).ok();
    assert_eq!(project.read("build/r/hello.txt"), "Hello\n");

    for (file, text) in [("greet/data/word.txt", "Hallo\n"), ("greet/new.txt", "")] {
        project.write(file, text);
        refused(&build(&project), "LIBRARY_CHANGED");
        assert_eq!(manage(&project, &["update"]).ok().json["libraries"][0]["changed"], true);
        build(&project).ok();
    }
    assert_eq!(project.read("build/r/hello.txt"), "Hallo\n");
}

#[test]
fn adding_one_library_does_not_accept_the_changes_of_another() {
    let project = project();
    manage(&project, &["add", "greet"]).ok();
    project.write("greet/data/word.txt", "Changed");
    library(&project, "other", "");
    for command in [&["add", "other"][..], &["update", "other"], &["fetch"]] {
        let run = manage(&project, command).ok();
        assert_eq!(run.finding("LIBRARY_CHANGED")["severity"], "warning");
        assert_eq!([0, 1].map(|at| run.json["libraries"][at]["differs"] == true), [true, false]);
        assert!(!run.stderr.contains("Kept greet"), "{}", run.stderr);
    }
    refused(&build(&project), "LIBRARY_CHANGED");
    assert_eq!(
        manage(&project, &["update", "gret"]).finding("USAGE_LIBRARY")["remedy"],
        "did you mean `greet`?"
    );
}

#[test]
fn an_unpinned_folder_is_followed_and_reruns_only_what_read_the_change() {
    let project = project();
    manage(&project, &["add", "greet", "--no-pin"]).ok();
    build(&project).ok();
    project.write("greet/unread.txt", "");
    assert_eq!(build(&project).ok().steps("cached"), ["hello"]);
    project.write("greet/data/word.txt", "Hallo");
    assert_eq!(build(&project).ok().steps("built"), ["hello"]);
}

#[test]
fn a_windows_checkout_has_the_same_hash_but_a_binary_file_counts_byte_for_byte() {
    let project = project();
    project.write("greet/data/a.bin", b"\0\n");
    let run = manage(&project, &["add", "greet"]).ok();
    // Locks are kept for years, so this may never change.
    assert_eq!(
        run.json["libraries"][0]["blake3"],
        "8e0d0215ee64d031f94c7d5364f85d38fa548ac7306a78762c0bdddd4f236e82"
    );
    for file in ["icbm-run.toml", "init.lua", "data/word.txt"].map(|file| format!("greet/{file}")) {
        project.write(&file, project.read(&file).replace('\n', "\r\n"));
    }
    for file in ["mod/icbm-run.toml", "mod/icbm-run.lock"] {
        project.write(file, format!("\u{FEFF}{}", project.read(file).replace('\n', "\r\n")));
    }
    project.write("greet/data/Thumbs.db", "x").write("greet/.git/config", "x");
    build(&project).ok();
    project.write("greet/data/a.bin", b"\0\r\n");
    refused(&build(&project), "LIBRARY_CHANGED");
}

#[test]
fn add_keeps_the_manifest_as_it_was_written_and_marks_a_plain_folder() {
    let project = project();
    project.write(
        "mod/icbm-run.toml",
        "# Mine\r\n[libraries]\r\ngreet = { path = '..\\greet' } # shared",
    );
    project.write("My 'Odd' Lib/init.lua", "return 1");
    refused(&build(&project), "LIBRARY_UNLOCKED");
    manage(&project, &["add", "My 'Odd' Lib"]).ok().finding("LIBRARY_MARKED");
    assert_eq!(
        project.read("mod/icbm-run.toml"),
        "# Mine\r\n[libraries]\r\ngreet = { path = '..\\greet' } # shared\r\n\r\n\
         [libraries.my__odd__lib]\r\npath = \"../My 'Odd' Lib\"\r\n"
    );
    build(&project).ok();
    let before = project.tree("mod");
    refused(&manage(&project, &["add", "greet"]), "LIBRARY_MANIFEST");
    refused(&manage(&project, &["add", "greet/data"]), "LIBRARY_MISSING");
    refused(&manage(&project, &["add", "nowhere"]), "USAGE_PATH");
    assert_eq!(project.tree("mod"), before);
}

#[test]
fn a_faulty_manifest_or_lock_is_named_with_its_line() {
    let project = project();
    for entry in [
        "greet = { pth = \"x\" }",
        "greet = \"../greet\"",
        "greet = { git = \"x\" }",
        "Greet = { path = \"x\" }",
        "greet = { path = \"C:\\Mods\" }",
    ] {
        project.write("mod/icbm-run.toml", format!("[libraries]\n{entry}\n"));
        let run = build(&project);
        let finding = run.finding("LIBRARY_MANIFEST");
        assert_eq!(
            (&finding["file"], &finding["line"]),
            (&"icbm-run.toml".into(), &2.into()),
            "{entry}"
        );
    }
    project.write("mod/icbm-run.toml", "[libraries]\ngreet = { path = \"../greet\" }\n");
    let short =
        "version = 1\n[[library]]\nname = \"greet\"\nsource = \"../greet\"\nblake3 = \"../..\"";
    for (lock, cause) in
        [("version = 2\nlibrary = 7", "newer"), ("<<<<<<< HEAD", "damaged"), (short, "damaged")]
    {
        project.write("mod/icbm-run.lock", lock);
        assert!(refused(&build(&project), "LIBRARY_LOCK").contains(cause));
        refused(&manage(&project, &["update"]), "LIBRARY_LOCK");
    }
}

#[test]
fn each_file_requires_from_its_own_library_and_a_copy_beside_the_recipe_wins() {
    let project = Project::new();
    project
        .write("mod/outer/icbm-run.toml", "[library]\nname = \"own\"\n[libraries]\ninner = { path = \"inner\" }")
        .write("mod/outer/init.lua", r#"return { early = require "util", late = function() return require "own.util" end,
            inner = function() return require "inner" end, blind = function() return require "private" end }"#)
        .write("mod/outer/util.lua", r#"return "outer""#)
        .write("mod/outer/inner/icbm-run.toml", "[library]")
        .write("mod/outer/inner/init.lua", r#"return require "util""#)
        .write("mod/outer/inner/util.lua", r#"return here "x""#)
        .write("mod/util.lua", r#"return "mod""#)
        .write("mod/private.lua", "")
        .write("mod/r.lua", r#"local outer, expect = require "outer", require "expect"
            step("s", function()
              expect.error("no module `private`", outer.blind)
              expect.error("no module `inner`", require, "inner")
              out.write("a", table.concat({ require "util", outer.early, outer.late(), require "outer.util", (outer.inner()) }, " "))
            end)"#);
    manage(&project, &["add", "mod/outer", "--name", "outer"]).ok();
    build(&project).ok();
    assert_eq!(project.read("build/r/a"), "mod outer outer outer @lib.outer.inner/x");

    let project = self::project();
    manage(&project, &["add", "greet"]).ok();
    project.write("mod/greet.lua", r#"return { declare = function() step("mine", print) end }"#);
    assert_eq!(build(&project).ok().steps("built"), ["mine"]);
}

#[test]
fn an_error_in_a_library_is_quoted_and_a_wrong_setting_points_at_the_recipe() {
    let project = project();
    project.write("greet/init.lua", "return { declare = function()\n  error 'broken'\nend }");
    manage(&project, &["add", "greet", "--no-pin"]).ok();
    let run = build(&project);
    let finding = run.finding("LUA_ERROR");
    assert_eq!((&finding["file"], &finding["line"]), (&"@lib.greet/init.lua".into(), &2.into()));
    assert!(run.stderr.contains("error 'broken'"), "{}", run.stderr);
    project.write(
        "greet/init.lua",
        "return { declare = function(given) require('settings').check('it', given, {}) end }",
    );
    assert_eq!(build(&project).finding("RECIPE_SETTING")["file"], "r.lua");
}

/// A copy of the example of two mods.
fn example() -> Project {
    let (project, top) = (Project::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    for (path, bytes) in project.tree(top.join("recipes/examples/shared").to_str().unwrap()) {
        project.write(&path, bytes);
    }
    project
}

#[test]
fn two_mods_share_a_library_and_its_cached_step() {
    let project = example();
    let north = project.run(&["north/build.lua", "--out", "a"]).ok();
    assert_eq!(north.steps("built"), ["land", "towns", "picture"]);
    // The library lies elsewhere for the second mod.
    std::fs::rename(project.path("library"), project.path("south/islands")).unwrap();
    project.edit("south/icbm-run.toml", "../library", "islands");
    project.run(&["update", "--in", "south"]).ok();
    let south = project.run(&["south/build.lua", "--out", "b"]).ok();
    assert_eq!(south.steps("cached"), ["land"]);
    assert_eq!(south.steps("built"), ["early.towns", "late.towns"]);
    assert!(project.read("b/late/towns.csv").contains("Eskeby"));

    project.edit("south/late.csv", "75,-45", "0,0");
    let run = project.run(&["south/build.lua", "--out", "b"]);
    let finding = run.finding("ISLANDS_TOWN_AT_SEA");
    assert_eq!((run.code, &finding["file"], &finding["line"]), (1, &"late.csv".into(), &3.into()));
}

#[test]
fn test_runs_each_step_of_each_file_and_names_what_fails() {
    let project = example();
    let before = project.tree("");
    assert_eq!(project.run(&["test", "library"]).ok().json["tests"].as_array().unwrap().len(), 3);
    assert_eq!(project.tree(""), before);

    project.edit("library/rules.lua", "lines[number]", "number");
    project.write("library/tests/broken.lua", "(");
    let run = project.run(&["test", "library"]);
    let statuses: Vec<_> =
        run.json["tests"].as_array().unwrap().iter().map(|test| &test["status"]).collect();
    assert_eq!(statuses, ["failed", "passed", "passed", "failed"]);
    assert_eq!((run.code, &run.finding("LUA_ERROR")["file"]), (1, &"tests/towns.lua".into()));
    assert_eq!(
        project.run(&["test", "library", "--only", "broken"]).json["tests"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    refused(&project.run(&["test", "north"]), "TEST_NONE");

    let both = r#"for _, name in ipairs { "a", "b" } do step(name, function() out.write("x", "") end) end"#;
    project.write("library/tests/broken.lua", both);
    let run = project.run(&["test", "library", "--only", "broken"]);
    assert_eq!(run.json["tests"][2]["status"], "failed");
}

#[test]
fn a_watch_sees_a_library_change_and_be_accepted() {
    let project = project();
    manage(&project, &["add", "greet"]).ok();
    let host = icbm_run::Host::new(project.path("mod/r.lua"), project.path("out"));
    let changes: [(&dyn Fn(), bool); 5] = [
        (&|| _ = project.write("greet/data/word.txt", "Changed"), true),
        (&|| _ = manage(&project, &["update"]).ok(), false),
        (&|| project.edit("mod/icbm-run.toml", "../greet", "../moved"), true),
        (&|| library(&project, "moved", ""), false),
        (&|| _ = manage(&project, &["update"]).ok(), false),
    ];
    for (number, (change, was_ok)) in changes.into_iter().enumerate() {
        let (report, mut watch) = host.build_watched();
        assert_eq!((report.ok, watch.is_stale()), (was_ok, false), "{number}");
        change();
        assert!(watch.is_stale(), "{number}");
    }
    assert!(host.build().ok);
}

#[test]
fn outputs_within_a_pinned_library_are_named_as_the_cause() {
    let project = project();
    manage(&project, &["add", "greet"]).ok();
    let inside = || project.run(&["mod/r.lua", "--out", "greet/build"]);
    inside().ok();
    manage(&project, &["update"]).ok();
    assert!(inside().finding("LIBRARY_CHANGED")["remedy"].as_str().unwrap().contains("output"));
}

#[test]
fn a_folder_named_in_another_script_needs_a_name() {
    let project = project();
    library(&project, "Карта", "Hello\n");
    refused(&manage(&project, &["add", "Карта"]), "USAGE_LIBRARY");
    manage(&project, &["add", "Карта", "--name", "greet"]).ok();
    build(&project).ok();
}

#[test]
fn a_library_hides_a_built_in_module_only_when_told_to_and_never_silently() {
    for name in ["image", "world", "scope"] {
        let project = project();
        library(&project, name, "Hello\n");
        project.edit("mod/r.lua", "greet", name);
        refused(&manage(&project, &["add", name]), "USAGE_LIBRARY");
        manage(&project, &["add", name, "--name", name]).ok();
        build(&project).ok().finding("LIBRARY_HIDES");
    }
}
