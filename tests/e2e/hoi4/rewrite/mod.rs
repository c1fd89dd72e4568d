//! Rewriting, undoing and repairing a map. State n of the small mod is one column of eight provinces:
//! 71 to 78 for state 1, 87 to 94 for state 2, 104 to 111 for state 3.

mod applying;
mod bulk;
mod create;
mod gestures;
mod ids;
#[cfg(feature = "mcp")]
mod mcp;
mod mentions;
mod names;
mod operations;
mod random;
mod refusals;
mod relink;
mod repairs;
mod resize;
mod unseen;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{Project, Run, request};

/// Rewrites the project's `mod`.
fn rewrite(project: &Project, operations: Value, flags: &[&str]) -> Run {
    project.rewrite("mod", operations, flags)
}

/// The records of the states, by ID.
fn states(project: &Project, ids: impl IntoIterator<Item = u64>) -> BTreeMap<u64, Value> {
    let ids: Vec<_> = ids.into_iter().map(|id| id.to_string()).collect();
    let run = project.run(&["inspect", "mod", "--lookup-only", "--state", &ids.join(",")]);
    run.json["states"]
        .as_array()
        .unwrap()
        .iter()
        .map(|state| (state["id"].as_u64().unwrap(), state.clone()))
        .collect()
}

/// The codes of the errors and warnings of a check with references.
fn faults(project: &Project) -> Vec<String> {
    let run = project.run(&["check", "mod", "--references"]);
    let all = run.json["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["severity"] != "info");
    all.map(|finding| format!("{}: {}", finding["code"], finding["message"])).collect()
}

#[track_caller]
fn assert_sound(project: &Project) {
    assert_eq!(faults(project), [""; 0]);
}

#[track_caller]
fn assert_has(project: &Project, path: &str, parts: &[&str]) {
    let text = project.read(&format!("mod/{path}"));
    parts
        .iter()
        .for_each(|part| assert!(text.contains(part), "no {part:?} in {path}:\n{text:.3000}"));
}

/// A written-out policy: the six keys for the data that is bound to a province, and others.
fn policy(bound: &str, mut others: Value) -> Value {
    for key in
        ["victoryPoints", "provinceBuildings", "ports", "supplyNodes", "railways", "positions"]
    {
        others[key] = bound.into();
    }
    others
}

fn rectangle(x: u32, y: u32, width: u32, height: u32) -> Value {
    json!({ "kind": "rectangle", "origin": { "x": x, "y": y }, "width": width, "height": height })
}

fn absorb() -> Value {
    json!({ "membership": "require-same", "victoryPoints": "sum-into-target", "provinceBuildings": "sum-into-target",
        "references": "remap-to-target-and-deduplicate" })
}
