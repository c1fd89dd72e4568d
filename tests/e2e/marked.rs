//! Scripts with marks for what a renumbering should do with each number.
//!
//! `%F` is an ID that must follow, `%L` one that must stay and be listed as uncertain, and `%N` a
//! number that equals the ID and must stay without a word.

use std::collections::BTreeSet;

use crate::support::{Project, Run};

/// Writes the scripts into `mod`, lets `renumber` change the ID `old` to `new`, and checks each mark.
#[track_caller]
pub fn assert_renumbers(
    project: &Project,
    scripts: &[(&str, &str)],
    [old, new]: [u32; 2],
    renumber: impl FnOnce() -> Run,
) {
    let filled = |text: &str, followed: u32| {
        let text = text.replace("%F", &followed.to_string());
        text.replace("%L", &old.to_string()).replace("%N", &old.to_string())
    };
    let mut expected = BTreeSet::new();
    for (path, text) in scripts {
        project.write(&format!("mod/{path}"), filled(text, old));
        let lines = text.lines().zip(1u64..).filter(|(line, _)| line.contains("%L"));
        expected.extend(lines.map(|(_, number)| (path.to_string(), number)));
    }
    let run = renumber().ok();
    for (path, text) in scripts {
        assert_eq!(project.read(&format!("mod/{path}")), filled(text, new), "{path}");
    }
    let findings = run.json["diagnostics"].as_array().unwrap().iter();
    let listed = findings.filter(|found| found["code"] == "MAP_REFERENCE_UNCERTAIN").map(|found| {
        let file = found["file"].as_str().unwrap().trim_start_matches("mod/");
        (file.to_owned(), found["line"].as_u64().unwrap())
    });
    assert_eq!(listed.collect::<BTreeSet<_>>(), expected);
}
