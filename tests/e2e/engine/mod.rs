//! The engine and the Lua host, through the command line. A cache test asserts which steps ran.

mod cache;
mod cancel;
mod command;
mod errors;
mod keys;
mod limits;
mod outputs;
mod random_edits;
mod replay;
mod sandbox;

use crate::support::{Project, Run};

/// A project whose recipe, `r.lua`, builds into `build/r`.
fn project(recipe: &str) -> Project {
    let project = Project::new();
    project.write("r.lua", recipe);
    project
}

#[track_caller]
fn build(project: &Project, arguments: &[&str]) -> Run {
    project.run(&[&["r.lua"], arguments].concat()).ok()
}

/// Builds, and asserts that exactly these steps ran.
#[track_caller]
fn assert_runs(project: &Project, steps: &[&str]) -> Run {
    let run = build(project, &[]);
    assert_eq!(run.steps("built"), steps, "{:#}", run.json["steps"]);
    run
}

fn reason<'a>(run: &'a Run, step: &str) -> &'a str {
    let steps = run.json["steps"].as_array().unwrap();
    steps.iter().find(|report| report["name"] == step).unwrap()["reason"].as_str().unwrap()
}
