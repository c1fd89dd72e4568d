//! The build command's flags, exit status and JSON.

use serde_json::json;

use super::{build, project, reason};

const RECIPE: &str = r#"
local size, scale, big = option("size", 2, "How many"), option("scale", 1.0), option("big", false)
local a = step("a", function() return fs.read("a") end)
local b = step("b", { a }, function(text) out.write("b", table.concat({ text, size, scale, tostring(big) }, " ")) end)
step("other", function() out.write("other", "") end)
step("release", { b, manual = true, description = "Zips it" }, function() out.write("zip", out.read("b")) end)
"#;

fn sample() -> crate::support::Project {
    let project = project(RECIPE);
    project.write("a", "1");
    project
}

#[test]
fn named_steps_bring_their_needs_and_a_manual_step_waits_to_be_named() {
    let project = sample();
    assert_eq!(build(&project, &["b"]).steps("built"), ["a", "b"]);
    assert_eq!(build(&project, &[]).steps("skipped"), ["release"]);
    assert_eq!(build(&project, &["release"]).json["outputs"], json!(["b", "zip"]));
    assert_eq!(build(&project, &["--force"]).steps("built"), ["a", "b", "other"]);
    assert_eq!(project.tree("build/r").len(), 3);
}

#[test]
fn options_take_the_type_of_their_default() {
    let project = sample();
    build(&project, &["--set", "size=7", "--set", "scale=3", "--set", "big=Yes"]);
    assert_eq!(project.read("build/r/b"), "1 7 3.0 true");
}

#[test]
fn wrong_usage_exits_with_2_and_still_answers_in_json() {
    let project = sample();
    for (arguments, advice) in [
        (&["r.lua", "--set", "szie=1"][..], "did you mean `size`?"),
        (&["r.lua", "--set", "size=1.5"], "--set size=2"),
        (&["r.lua", "relase"], "did you mean `release`?"),
        (&["r.lau"], "did you mean `r.lua`?"),
        (&["r.lua", "--root", "game=nowhere"], "correct its path"),
        (&["r.lua", "-j", "0"], "--help"),
        (&["r.lua", "--set", "size"], "--help"),
        (&["cache", "polish"], "--help"),
    ] {
        let run = project.run(arguments);
        assert_eq!((run.code, &run.json["ok"]), (2, &json!(false)), "{arguments:?}");
        assert!(
            run.json["diagnostics"][0]["remedy"].as_str().unwrap().contains(advice),
            "{}",
            run.json
        );
    }
}

#[test]
fn a_dry_run_tells_and_touches_nothing() {
    let project = sample();
    build(&project, &["--dry-run"]);
    assert!(!project.path("build").exists() && !project.path("../cache").exists());
    build(&project, &[]);
    project.write("a", "2");
    let before = project.tree("..");
    let run = build(&project, &["--dry-run"]);
    assert_eq!(
        [reason(&run, "a"), reason(&run, "b")],
        ["would run: `a` changed", "may run: it needs `a`"]
    );
    assert_eq!(run.steps("cached"), ["other"]);
    assert_eq!(project.tree(".."), before);
}

#[test]
fn the_steps_are_listed_and_drawn_without_running() {
    let project = project(RECIPE);
    let run = build(&project, &["--list"]);
    assert_eq!(
        run.json["steps"][3],
        json!({ "name": "release", "needs": ["b"], "manual": true, "description": "Zips it" })
    );
    assert_eq!(
        run.json["options"][0],
        json!({ "name": "size", "default": "2", "description": "How many" })
    );
    let graph = project.command(&["r.lua", "--graph"]).output().unwrap().stdout;
    assert!(String::from_utf8(graph).unwrap().contains("\"a\" -> \"b\";"));
}

#[test]
fn independent_steps_overlap() {
    use std::sync::{Condvar, Mutex};
    let project = project("step('a', function() end) step('b', function() end)");
    let (started, changed) = (Mutex::new(0), Condvar::new());
    let host =
        icbm_run::Host::new(project.path("r.lua"), project.path("out")).jobs(2.try_into().unwrap());
    let meet = move |event: icbm_run::Event<'_>| {
        if let icbm_run::Event::Started(_) = event {
            *started.lock().unwrap() += 1;
            changed.notify_all();
            let patience = std::time::Duration::from_secs(60);
            assert!(
                !changed
                    .wait_timeout_while(started.lock().unwrap(), patience, |count| *count < 2)
                    .unwrap()
                    .1
                    .timed_out()
            );
        }
    };
    assert!(host.on_event(meet).build().ok);
}
