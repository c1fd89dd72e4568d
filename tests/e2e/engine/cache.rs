//! The cache folder: damage, deletion, the cap, and sharing.

use std::path::PathBuf;

use super::{assert_runs, build, project};
use crate::support::Project;

const CHAIN: &str = r#"
local a = step("a", function() out.write("a.txt", ("a"):rep(5000)) return fs.read("a") end)
local b = step("b", { a }, function(text) return text .. "b" end)
step("c", { b }, function(text) out.write("c.txt", text .. fs.read("c") .. #out.read("a.txt")) end)
"#;

fn chain() -> Project {
    let project = project(CHAIN);
    project.write("a", "a").write("c", "c");
    assert_runs(&project, &["a", "b", "c"]);
    project
}

fn cache_files(project: &Project) -> Vec<PathBuf> {
    let items = walkdir::WalkDir::new(project.path("../cache")).min_depth(3).into_iter().flatten();
    items.filter(|item| item.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn damage_to_any_file_is_a_miss() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [Vec::clear, |bytes| bytes.truncate(bytes.len() / 2), |bytes| bytes[2] ^= 0x7f];
    let project = chain();
    for (number, file) in cache_files(&project).iter().enumerate() {
        let mut bytes = std::fs::read(file).unwrap();
        damages[number % 3](&mut bytes);
        std::fs::write(file, bytes).unwrap();
        std::fs::remove_dir_all(project.path("build")).unwrap();
        project.write("c", number.to_string());
        build(&project, &[]);
        assert_eq!(project.read("build/r/c.txt"), format!("ab{number}5000"));
        assert_eq!(project.read("build/r/a.txt").len(), 5000);
    }
}

#[test]
fn values_are_loaded_only_for_steps_that_run() {
    let project = chain();
    std::fs::remove_dir_all(project.path("../cache/icbm-run-v1/blobs")).unwrap();
    assert_runs(&project, &[]);
    project.write("c", "d");
    assert_runs(&project, &["a", "b", "c"]);
}

#[test]
fn verify_removes_only_what_is_damaged() {
    let project = chain();
    let files = cache_files(&project);
    assert_eq!(project.run(&["cache", "verify"]).ok().json["removed_files"], 0);
    std::fs::write(&files[0], "damaged").unwrap();
    let run = project.run(&["cache", "verify"]).ok();
    run.finding("CACHE_DAMAGED");
    assert_eq!(project.run(&["cache", "info"]).ok().json["files"], files.len() - 1);
}

#[test]
fn emptying_the_cache_is_safe() {
    let project = chain();
    assert_eq!(project.run(&["cache", "gc", "--max-size", "0"]).ok().json["bytes"], 0);
    project.write("c", "d");
    let run = assert_runs(&project, &["a", "b", "c"]);
    assert_eq!(run.json["diagnostics"], serde_json::json!([]));
    assert_eq!(run.json["changed"], serde_json::json!(["c.txt"]));
}

#[test]
fn the_cap_evicts_old_results_first() {
    let project = project(
        "step('noise', { option('n', 0) }, function(n) math.randomseed(n)
           local bytes = {} for i = 1, 30000 do bytes[i] = string.char(math.random(255)) end
           return table.concat(bytes) end)",
    );
    project.write("../settings.json", r#"{ "cache_limit": "100K" }"#);
    for n in 0..8 {
        build(&project, &["--set", &format!("n={n}")]);
        assert!(project.run(&["cache", "info"]).json["bytes"].as_u64().unwrap() <= 100 << 10);
    }
    assert_eq!(build(&project, &["--set", "n=7"]).steps("cached"), ["noise"]);
    assert_eq!(build(&project, &["--set", "n=0"]).steps("built"), ["noise"]);
}

#[test]
fn builds_can_share_a_cache_and_an_output_folder() {
    let project = project(
        "for n = 1, 40 do step('s' .. n, { option('v', 0) }, function(v) out.write('f' .. n, v) end) end",
    );
    std::thread::scope(|scope| {
        for value in ["v=1", "v=2", "v=1", "v=2"] {
            scope.spawn(|| {
                assert_eq!(
                    build(&project, &["--set", value]).json["diagnostics"],
                    serde_json::json!([])
                )
            });
        }
    });
    let tree = project.tree("build/r");
    assert_eq!(tree.len(), 40);
    assert!(tree.values().all(|bytes| *bytes == tree["f1"]));
}

#[test]
fn no_cache_neither_reads_nor_fills_it() {
    let project = project(CHAIN);
    project.write("a", "a").write("c", "c");
    for _ in 0..2 {
        assert_eq!(build(&project, &["--no-cache"]).steps("built"), ["a", "b", "c"]);
    }
    assert_eq!(project.read("build/r/c.txt"), "abc5000");
    assert!(!project.path("../cache").exists());
}

#[test]
fn damage_to_every_blob_at_once_is_a_miss() {
    let project = project("step('s', function() for n = 1, 6 do out.write('f' .. n, n) end end)");
    build(&project, &[]);
    for blob in project.tree("../cache/icbm-run-v1/blobs").keys() {
        project.write(&format!("../cache/icbm-run-v1/blobs/{blob}"), "");
    }
    std::fs::remove_dir_all(project.path("build")).unwrap();
    assert_runs(&project, &["s"]);
    assert_eq!(project.read("build/r/f6"), "6");
}
