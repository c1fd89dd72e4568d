//! A build with nothing to do repeats the last report without running the recipe. Any change must
//! prevent that.

use icbm_run::{Cache, Host};
use serde_json::{Value, json};

use super::{build, project};
use crate::support::{Project, Run};

const RECIPE: &str = r#"
print("top " .. option("word", "a") .. require "early")
log.warning("top")
local names = fs.glob("SRC/*.txt")
local has_extra = fs.exists("extra")
step("copy", function()
  for _, name in ipairs(names) do out.write("deep/" .. name, fs.read(name)) end
  out.write("more.txt", tostring(has_extra) .. require "late")
  print("copied")
  log.warning("step")
end)
step("other", function() out.write("other.txt", "other") end)
step("named", { manual = true }, function() end)
"#;

fn built() -> Project {
    let project = project(RECIPE);
    project.write("early.lua", "return 1").write("late.lua", "return 1").write("SRC/a.txt", "a");
    build(&project, &[]);
    project
}

/// A step that was visited has taken some time.
fn is_replay(run: &Run) -> bool {
    run.json["steps"].as_array().unwrap().iter().all(|step| step["seconds"] == 0.0)
}

fn without_times(run: &Run) -> Value {
    let mut json = run.json.clone();
    json["seconds"] = Value::Null;
    for step in json["steps"].as_array_mut().unwrap() {
        step["seconds"] = Value::Null;
    }
    json
}

#[test]
fn a_replay_says_what_a_walk_over_the_steps_says() {
    let project = built();
    let replay = build(&project, &["--locked"]);
    std::fs::remove_dir_all(project.path("../cache/icbm-run-v1/builds")).unwrap();
    let walk = build(&project, &[]);
    assert!(is_replay(&replay) && !is_replay(&walk));
    assert_eq!(without_times(&replay), without_times(&walk));
    assert_eq!(replay.faults().len(), 2);
    assert!(replay.stderr.starts_with("top a1\n[copy] copied\n"), "{}", replay.stderr);
}

#[test]
fn any_change_to_a_source_or_an_output_is_seen() {
    let changes = [
        ("early.lua", Some("return 2")),
        ("late.lua", Some("return 2")),
        ("SRC/a.txt", Some("b")),
        ("SRC/b.txt", Some("b")),
        ("SRC/a.txt", None),
        ("extra", Some("")),
        ("build/r/other.txt", Some("OTHER")),
        ("build/r/deep/SRC/b.txt", None),
        ("build/r/.icbm-run/outputs.json", Some("damaged")),
    ];
    let project = built();
    for (number, (path, text)) in changes.into_iter().enumerate() {
        match text {
            Some(text) => _ = project.write(path, text),
            None => std::fs::remove_file(project.path(path)).unwrap(),
        }
        assert!(!is_replay(&build(&project, &[])), "{path}");
        let clean = format!("../clean{number}");
        build(&project, &["--no-cache", "--out", &clean]);
        assert_eq!(project.tree("build/r"), project.tree(&clean), "{path}");
        assert_eq!(build(&project, &[]).json["diagnostics"].as_array().unwrap().len(), 2);
        assert!(is_replay(&build(&project, &[])), "{path}");
    }
}

#[test]
fn another_request_is_not_a_replay() {
    let requests: [&[&str]; 7] = [
        &["--set", "word=b"],
        &["--root", "more=SRC"],
        &["--out", "../elsewhere"],
        &["--max-instructions", "1000000"],
        &["--force"],
        &["--dry-run"],
        &["other"],
    ];
    let project = built();
    for request in requests {
        assert!(!is_replay(&build(&project, request)), "{request:?}");
        assert_eq!(build(&project, &[]).steps("cached"), ["copy", "other"]);
    }
}

#[test]
fn a_step_that_caught_a_failed_read_runs_every_time() {
    let project = project("step('s', function() pcall(fs.read, '@none/a') end)");
    for _ in 0..2 {
        assert_eq!(build(&project, &[]).steps("built"), ["s"]);
    }
}

#[test]
fn a_watch_after_a_replay_knows_every_source() {
    let project = built();
    let host = Host::new(project.path("r.lua"), project.path("../out"))
        .cache(Cache::new(project.path("../cache")));
    for path in ["early.lua", "late.lua", "SRC/a.txt", "SRC/new.txt"] {
        assert!(host.build().ok);
        let (report, mut watch) = host.build_watched();
        assert!(report.ok && report.steps.iter().all(|step| step.seconds == 0.0));
        assert!(!watch.is_stale());
        project.write(path, "return 3");
        assert!(watch.is_stale(), "{path}");
    }
}

#[test]
fn a_file_that_the_build_did_not_make_changes_nothing() {
    let project = built();
    project.write("build/r/deep/notes.txt", "mine").write("unread.txt", "");
    let run = build(&project, &[]);
    assert!(is_replay(&run));
    assert_eq!(run.json["changed"], json!([]));
}

#[cfg(target_os = "linux")]
#[test]
fn another_spelling_or_a_link_among_the_outputs_is_seen() {
    let project = built();
    project.write("build/r/OTHER.txt", "other");
    project.run(&["r.lua"]).finding("OUTPUT_FOREIGN");
    std::fs::remove_file(project.path("build/r/OTHER.txt")).unwrap();
    build(&project, &[]);
    std::fs::rename(project.path("build/r/deep"), project.path("../deep")).unwrap();
    std::os::unix::fs::symlink(project.path("../deep"), project.path("build/r/deep")).unwrap();
    project.run(&["r.lua"]).finding("PATH_OUTSIDE");
}
