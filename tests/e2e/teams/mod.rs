//! `diff` and `merge`, as teammates use them. State n of the small HOI4 mod is one column of eight
//! provinces: 71 to 78 for state 1, 87 to 94 for state 2, and 186 to 193 for state 8.

mod diff;
mod git;
pub mod locks;
mod merge;
mod random;
mod update;

use std::process::Command;

use serde_json::{Value, json};

use crate::hoi4::world::World;
use crate::support::{Project, Run};

/// A project with the same mod in `base`, `ours` and `theirs`.
fn three(world: &World) -> Project {
    let project = Project::new();
    ["base", "ours", "theirs"].iter().for_each(|folder| world.save(&project, folder));
    project
}

fn copy(project: &Project, from: &str, to: &str) {
    World(project.tree(from)).save(project, to);
}

fn rewrite(project: &Project, folder: &str, mut operations: Value) -> Run {
    for (number, operation) in operations.as_array_mut().unwrap().iter_mut().enumerate() {
        operation["id"] = number.to_string().into();
    }
    project.write("request.json", json!({ "operations": operations }).to_string());
    project.run(&["rewrite", folder, "request.json"])
}

fn merge(project: &Project, flags: &[&str]) -> Run {
    project.run(&[&["merge", "base", "ours", "theirs"], flags].concat())
}

fn new_state(provinces: &[u32], name: &str) -> Value {
    json!({ "kind": "create_state", "provinceIds": provinces, "displayName": name })
}

fn new_province(source: u32, x: u32, y: u32) -> Value {
    let square =
        json!({ "kind": "rectangle", "origin": { "x": x, "y": y }, "width": 4, "height": 4 });
    json!({ "kind": "create_province", "sourceProvinceId": source, "geometry": square })
}

/// Three versions of a mod. Each side has added a province, a state and events that name them.
#[cfg(unix)]
pub fn with_contested_ids() -> Project {
    let project = three(&World::new());
    let ours = json!([new_province(73, 66, 98), new_state(&[77, 78], "South")]);
    let theirs = json!([new_province(189, 178, 106), new_state(&[189, 265], "Port")]);
    for (side, operations) in [("ours", ours), ("theirs", theirs)] {
        rewrite(&project, side, operations).ok();
        project.write(&format!("{side}/events/{side}.txt"), "x = { owns_state = 9 }\n");
    }
    project
}

fn meaning(run: &Run) -> Vec<&str> {
    run.json["meaning"].as_array().unwrap().iter().map(|line| line.as_str().unwrap()).collect()
}

#[track_caller]
fn assert_has(project: &Project, path: &str, parts: &[&str]) {
    let text = project.read(path);
    parts
        .iter()
        .for_each(|part| assert!(text.contains(part), "no {part:?} in {path}:\n{text:.3000}"));
}

#[track_caller]
fn assert_sound(project: &Project, folder: &str) {
    let run = project.run(&["check", folder, "--references"]).ok();
    assert!(!run.stderr.contains("warning["), "{}", run.stderr);
}

/// Runs git in the project, and gives its output if it succeeds.
fn git(project: &Project, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new("git");
    command.current_dir(project.path("")).env("GIT_CONFIG_GLOBAL", project.path("../gitconfig"));
    let user = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    let output = command.args(user).args(arguments).output().unwrap();
    output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
}

fn commit(project: &Project) {
    git(project, &["add", "-A", "--", ".", ":!request.json"]).unwrap();
    git(project, &["commit", "-qm", "work"]).unwrap();
}
