//! `--watch`, against the ways in which editors save.

use std::fs;

use super::Running;
use crate::support::Project;

const RECIPE: &str = r#"
local words = require "words"
step("copy", function()
  local extra = fs.exists "extra.txt" and fs.read "extra.txt" or ""
  out.write("all.txt", words.first .. fs.read "SRC/a.txt" .. extra .. #fs.glob "SRC/*.csv")
end)"#;

fn watched() -> (Project, Running) {
    let project = Project::new();
    project
        .write("r.lua", RECIPE)
        .write("words.lua", "return { first = 'w' }")
        .write("SRC/a.txt", "a");
    let running = Running::start(project.command(&["r.lua", "--watch"]));
    assert_eq!(running.reply()["ok"], true);
    (project, running)
}

/// Waits for the build that gives this output. A slow machine may see a save half done before it.
#[track_caller]
fn expect(project: &Project, running: &Running, output: &str) {
    while running.reply()["ok"] != true || project.read("build/r/all.txt") != output {}
}

#[test]
fn every_way_of_saving_is_seen() {
    let (project, running) = watched();
    let (file, aside) = (project.path("SRC/a.txt"), project.path("SRC/a.txt~"));

    project.write("SRC/a.txt", "b");
    expect(&project, &running, "wb0");

    project.write("SRC/a.txt~", "c");
    fs::rename(&aside, &file).unwrap();
    expect(&project, &running, "wc0");

    fs::rename(&file, &aside).unwrap();
    assert_eq!(running.reply()["ok"], false);
    assert_eq!(project.read("build/r/all.txt"), "wc0");
    project.write("SRC/a.txt", "d");
    expect(&project, &running, "wd0");

    // A whole folder put in the place of another, as a checkout or a sync does.
    project.write("NEW/a.txt", "e");
    fs::remove_dir_all(project.path("SRC")).unwrap();
    fs::rename(project.path("NEW"), project.path("SRC")).unwrap();
    expect(&project, &running, "we0");

    for (path, text, output) in [
        ("extra.txt", "x", "wex0"),
        ("SRC/new.csv", "", "wex1"),
        ("words.lua", "return { first = 'v' }", "vex1"),
    ] {
        project.write(path, text);
        expect(&project, &running, output);
    }
}

#[test]
fn a_save_that_restores_the_size_and_the_time_is_seen() {
    let (project, running) = watched();
    let before = project.path("SRC/a.txt").metadata().unwrap().modified().unwrap();
    project.write("SRC/a.txt", "z");
    let file = fs::File::options().write(true).open(project.path("SRC/a.txt")).unwrap();
    file.set_modified(before).unwrap();
    expect(&project, &running, "wz0");
}

#[test]
fn a_broken_or_absent_recipe_or_module_is_waited_out() {
    let (project, running) = watched();
    for (number, (path, broken)) in
        (1..).zip([("r.lua", "oops"), ("words.lua", "error 'no'"), ("r.lua", "require 'absent'")])
    {
        let sound = project.read(path);
        project.write("saving", broken);
        fs::rename(project.path("saving"), project.path(path)).unwrap();
        assert_eq!(running.reply()["ok"], false, "{broken}");
        fs::remove_file(project.path(path)).unwrap();
        project.write("SRC/a.txt", number.to_string()).write(path, sound);
        expect(&project, &running, &format!("w{number}0"));
    }
}

#[test]
fn a_recipe_that_is_broken_from_the_start_is_watched_and_a_missing_one_is_not() {
    let project = Project::new();
    assert_eq!(project.run(&["r.lua", "--watch"]).code, 2);
    project.write("r.lua", "step('a', function() out.write('all.txt', require 'late') end)");
    let running = Running::start(project.command(&["r.lua", "--watch"]));
    assert_eq!(running.reply()["ok"], false);
    project.write("late.lua", "return 'here'");
    expect(&project, &running, "here");
}

#[test]
fn a_deleted_output_comes_back_and_a_file_in_the_way_is_waited_out() {
    let (project, running) = watched();
    fs::remove_file(project.path("build/r/all.txt")).unwrap();
    expect(&project, &running, "wa0");
    fs::rename(project.path("build"), project.path(".bin")).unwrap();
    expect(&project, &running, "wa0");

    project.write("other/all.txt", "mine");
    let running = Running::start(project.command(&["r.lua", "--watch", "--out", "other"]));
    assert_eq!(running.reply()["diagnostics"][0]["code"], "OUTPUT_FOREIGN");
    fs::remove_file(project.path("other/all.txt")).unwrap();
    assert_eq!(running.reply()["changed"][0], "all.txt");
}

#[test]
fn a_recipe_that_disappears_is_reported_and_waited_out() {
    let (project, running) = watched();
    fs::rename(project.path("r.lua"), project.path("gone")).unwrap();
    assert_eq!(running.reply()["diagnostics"][0]["code"], "USAGE_RECIPE");
    project.write("SRC/a.txt", "b");
    fs::rename(project.path("gone"), project.path("r.lua")).unwrap();
    expect(&project, &running, "wb0");
}
