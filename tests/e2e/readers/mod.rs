//! Files as people save them, files that are too large or lead outside, and names that bite.

mod drawings;
mod escapes;
mod fonts;
mod geodata;
mod limits;
mod names;
mod painted;
mod pictures;
mod reports;
mod saved;
mod workbooks;

use serde_json::Value;

use crate::support::{Project, Run};

const ICBM_MAP: &str = r#"MAP
Name idx "Två"
Description ENG "Two powers,
one sea" // a comment
Restrictions MinScale 1 MaxScale 50 CenterX 0.5 CenterY 0.5 ShiftX 2 ShiftY 2
USE "MAPS/M/timers.txt"
WaterMap "Maps/Earth/water.vec"
TextureMap "Maps/EARTH256K"
OwnershipMap "Maps/Earth/default.vec" MultiCountry "MAPS/M/regions.txt" Borders "MAPS/M/split.bin"
  Ownership "Maps/Earth/split.vec" Default "MAPS/M/owners.txt"
  Player "West" Color "FF0000"
  Player "East" Color "0000FF"
Cities FromFile "MAPS/M/cities.csv" relocate "MAPS/M/reloc.txt"
DefaultEnemy "West" "East"
END
"#;

/// A project with a small ICBM map and each kind of text file that goes with one, in `mod`.
fn icbm_mod() -> Project {
    let project = Project::new();
    let points = "P 0.1 0.1\nP 0.4 0.1\nP 0.4 0.4\nP 0.1 0.4\nFOR 0\nE 1 0.3\nE 2 0.4\nE 3 0.3\nFOR 2\nE 1 0.3\nE 3 0.3\n";
    for (path, text) in [
        ("info.txt", "ICBM MOD \"Mine\"\n"),
        ("MAPS/M.txt", ICBM_MAP),
        ("MAPS/M/timers.txt", "// ticks\nPeaceTimer 600\n"),
        ("MAPS/M/regions.txt", "\"Åland\" GDP 1 0 // west\n\"Dale\" GDP 1 1\nEND\n"),
        ("MAPS/M/owners.txt", "RENAME \"Dale\" \"Vale\"\n\"Åland\" 0\n\"Dale\" 1\nEND\n"),
        ("MAPS/M/cities.csv", "Absolute\nÅby;9000;0.15;0.3\nMill;800;0.3;0.15\nEND\n"),
        ("MAPS/M/reloc.txt", "reloc \"Åby\" 0.16 0.3\n"),
        ("MAPS/M/split.txt", points),
        ("MAPS/M/split.bin.points.txt", "Point 0.15 0.3 // Åland\nPoint 0.3 0.15 // Dale\n"),
        ("MAPS/M.virtual/SRC/AIConfig.txt", "MAX Default 20 for \"East\" 30\nEND\n"),
    ] {
        project.write(&format!("mod/{path}"), text);
    }
    project
}

/// Runs Lua as the only step of a recipe.
fn step(project: &Project, body: &str) -> Run {
    project.write("r.lua", format!("step('s', function()\n{body}\nend)"));
    project.run(&["r.lua", "--no-cache"])
}

/// The value of a Lua expression in a step.
#[track_caller]
fn value(project: &Project, expression: &str) -> Value {
    step(project, &format!("out.write('value.json', require('json').encode({expression}))")).ok();
    serde_json::from_str(&project.read("build/r/value.json")).unwrap()
}

/// Asserts that a command failed, with a finding of this code whose message has these words.
#[track_caller]
fn assert_refused(run: &Run, code: &str, words: &str) {
    let message = run.finding(code)["message"].as_str().unwrap();
    assert!(run.code == 1 && message.contains(words), "{}: {message}", run.code);
}

/// The codes of a command's errors and warnings, sorted, each once.
fn faults(run: &Run) -> Vec<&str> {
    let all = run.json["diagnostics"].as_array().unwrap().iter();
    let grave = all.filter(|finding| finding["severity"] != "info");
    let codes = grave.map(|finding| finding["code"].as_str().unwrap());
    std::collections::BTreeSet::from_iter(codes).into_iter().collect()
}

/// Rewrites the project's `mod` by one operation.
fn rewrite(project: &Project, operation: Value) -> Run {
    project.rewrite("mod", operation, &[])
}
