//! Seeing inside a build: `show`, `eval`, `print`, the callers of an error, and `reference`.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Project, Run};

const RECIPE: &str = r#"local shapes = require "shapes"
local areas = step("map.areas", function()
  return shapes.new {
    { kind = "area", parts = { { { -180, 90 }, { 0, 90 }, { 0, 0 }, { -180, 0 } } } },
    { kind = "area", parts = { { { 0, 90 }, { 90, 90 }, { 90, 0 }, { 0, 0 } } } },
  }
end)
local labels = step("map.labels", { areas }, function(all) return all:rasterize(16, 8, "flat") end)
local land = step("land", { labels }, function(all) return all:select() end)
step("both", { land }, function(mask) return { land = mask, far = mask:distance "flat" } end)
step("table", { option("n", 1) }, function(n) return { n = n, list = { 1.5, "é" }, [7] = true } end)
step("files", { land }, function(mask) out.write("land.png", mask:png()) out.write("a.txt", "a") end)
"#;

fn project() -> Project {
    let project = Project::new();
    project.write("r.lua", RECIPE);
    project
}

fn picture(project: &Project, run: &Run, number: usize) -> image::RgbImage {
    let folder = project.path(run.json["out"].as_str().unwrap());
    image::open(folder.join(run.json["outputs"][number].as_str().unwrap())).unwrap().to_rgb8()
}

#[test]
fn show_gives_a_table_as_text_and_as_json() {
    let project = project();
    for flags in [&[][..], &[][..], &["--no-cache"][..]] {
        let run =
            project.run(&[&["show", "r.lua", "table", "--set", "n=2"][..], flags].concat()).ok();
        assert_eq!(run.json["value"], json!({ "7": true, "list": [1.5, "é"], "n": 2 }));
        assert_eq!(run.json["outputs"], json!([]));
        assert!(run.stderr.ends_with("{ [7] = true, list = { 1.5, \"é\" }, n = 2 }\n"));
    }
    let run = project.run(&["show", "r.lua", "labels"]);
    assert_eq!(run.finding("USAGE_STEP")["remedy"], "did you mean `map.labels`?");
    assert_eq!(run.code, 2);
}

#[test]
fn show_draws_each_kind_of_picture() {
    let project = project();
    let show = |step: &str| project.run(&["show", "r.lua", step, "--out", "seen"]).ok();
    let run = show("land");
    assert_eq!(run.json["value"], json!({ "type": "Mask", "width": 16, "height": 8 }));
    let mask = picture(&project, &run, 0);
    assert_eq!((mask.dimensions(), mask[(11, 3)].0, mask[(12, 3)].0), ((16, 8), [255; 3], [0; 3]));
    assert!(picture(&project, &show("files"), 0) == mask);

    let labels = picture(&project, &show("map.labels"), 0);
    assert_eq!(labels[(0, 0)], labels[(7, 3)]);
    assert!(labels[(7, 3)] != labels[(8, 3)] && labels[(8, 3)] != labels[(8, 4)]);
    let areas = picture(&project, &show("map.areas"), 0);
    let is_sea = |x: u32, y: u32| areas[(x, y)].0[2] > areas[(x, y)].0[0].saturating_add(40);
    assert!(!is_sea(400, 200) && is_sea(400, 600));

    let run = show("both");
    assert_eq!(run.json["outputs"], json!(["both.far.shown.png", "both.land.shown.png"]));
    let far = picture(&project, &run, 0);
    assert!(far[(0, 0)].0[1] < far[(0, 5)].0[1] && far[(0, 5)].0[1] < far[(0, 7)].0[1]);
}

#[test]
fn show_and_eval_leave_the_mod_its_list_and_the_lock_alone() {
    let project = Project::new();
    let recipe = r#"local world = require("world").declare {
          width = 256, height = 128, seed = option("seed", 1),
        }
        step("file", { world.provinces }, function(all) out.write("n.txt", #all:list()) end)"#;
    project.write("r.lua", recipe);
    let before = project.run(&["show", "r.lua", "world.provinces"]).ok();
    assert_eq!(project.tree("").len(), 1);
    assert!(!project.path("build").exists());
    project.run(&["r.lua"]).ok();
    let state = || (project.tree(""), project.read("build/r/.icbm-run/outputs.json"));
    let (built, unlocked) = (state(), picture(&project, &before, 0));
    assert!(built.0.len() > 2, "the build wrote no lock");

    let run = project.run(&["show", "r.lua", "world.provinces", "--out", "build/r/seen"]).ok();
    run.finding("OUTPUT_BUILT");
    assert!(picture(&project, &run, 0) == unlocked);
    project.run(&["show", "r.lua", "world-lock", "--set", "seed=2"]).ok();
    project.run(&["show", "r.lua", "file", "--set", "seed=2"]).ok();
    let code = "out.write('x', '') return #steps['world.provinces']:list()";
    let run = project.run(&["eval", "r.lua", code]).ok();
    assert_eq!(run.json["value"].to_string(), project.read("build/r/n.txt"));
    assert!(state() == built);
    assert_eq!(project.run(&["r.lua"]).ok().steps("built"), [""; 0]);
}

#[test]
fn show_runs_a_step_again_if_the_cache_lost_its_value() {
    let project = project();
    project.run(&["r.lua"]).ok();
    for item in walkdir::WalkDir::new(project.path("../cache")).into_iter().flatten() {
        if item.file_type().is_file() && item.path().iter().any(|part| part == "blobs") {
            std::fs::remove_file(item.path()).unwrap();
        }
    }
    let run = project.run(&["show", "r.lua", "table"]).ok();
    assert_eq!((run.steps("built"), &run.json["value"]["n"]), (vec!["table"], &json!(1)));
}

#[test]
fn eval_reads_steps_within_the_sandbox() {
    let project = project();
    let eval = |code: &str| project.run(&["eval", "r.lua", code, "--max-instructions", "1000000"]);
    assert_eq!(eval("steps.land:count()").ok().json["value"], 48);
    assert_eq!(eval("steps.map.labels == steps['map.labels']").ok().json["value"], true);
    assert_eq!(eval("steps.both.far:range()").ok().json["value"][0], 0.0);
    assert!(eval("steps.table.absent").ok().stderr.ends_with("nil\n"));
    let printed = eval("print(mask.new(1, 1):invert():distance():scale(1, 2.5))").ok();
    assert_eq!(printed.json["log"], json!(["Heights { width = 1, height = 1 } from 2.5 to 2.5"]));
    let run = eval("print('hi') return mask.new(4, 2)").ok();
    assert_eq!((picture(&project, &run, 0).width(), &run.json["log"]), (4, &json!(["hi"])));
    for (code, error) in [
        ("io.open('r.lua')", "SANDBOX"),
        ("fs.read('../settings.json')", "PATH_OUTSIDE"),
        ("while true do end", "LIMIT_INSTRUCTIONS"),
        (
            "setmetatable({}, { __tostring = function() while true do end end })",
            "LIMIT_INSTRUCTIONS",
        ),
        ("pairs(steps)", "RECIPE_ARGUMENT"),
        ("steps.lnad", "USAGE_STEP"),
        ("1 +", "LUA_SYNTAX"),
    ] {
        assert_eq!(eval(code).faults(), [error], "{code}");
    }
}

#[test]
fn a_prompt_keeps_globals_and_joins_unfinished_lines() {
    let project = project();
    let mut command = project.command(&["eval", "r.lua"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let lines = "\u{FEFF}n = steps.land:count()\r\n\nfor i = 1, 2 do\nprint(n + i)\nend\nn +\n3\nnope()\nn\n";
    child.stdin.take().unwrap().write_all(lines.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "49\n50\n51\n");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn print_shows_tables_and_userdata_without_addresses() {
    let project = Project::new();
    let recipe = r#"step("s", function()
        local ring = { name = "a\n", 10, 20, [{}] = 1, [2.5] = print, ["a b"] = "\xFF" }
        ring.next = ring
        print(ring, require("mask").new(4, 2), setmetatable({}, { __tostring = function() return "mine" end }))
        local long, wide = {}, {}
        for i = 1, 100000 do long[i] = i end
        for _ = 1, 60 do wide = { wide, wide, wide, wide, wide } end
        print(long)
        print(wide)
    end)"#;
    let run = project.write("r.lua", recipe).run(&["r.lua"]).ok();
    let line = |number: usize| run.json["steps"][0]["log"][number].as_str().unwrap();
    let ring = r#"{ 10, 20, [2.5] = function, ["a b"] = <1 bytes>, name = "a\n", next = <cycle>, ... 1 more }"#;
    assert_eq!(line(0), format!("{ring}\tMask {{ width = 4, height = 2 }}\tmine"));
    assert!(line(1).starts_with("{\n  1, 2, 3,") && line(1).ends_with("... 99900 more,\n}"));
    assert!(line(2).len() < 100_000);
}

#[test]
fn an_error_lists_its_callers_in_the_users_files() {
    let project = Project::new();
    let helper = "local function inner(n)\n  if n == 0 then error('no') end\n  inner(n - 1)\nend\n\
                  return function()\n  inner(20)\nend";
    project.write("helper.lua", helper);
    project
        .write("r.lua", "local helper = require 'helper'\nstep('s', function()\n  helper()\nend)");
    let run = project.run(&["r.lua"]);
    let error = run.finding("LUA_ERROR");
    let place = |file: &str, line: u32| json!({ "file": file, "line": line });
    let callers = vec![place("helper.lua", 3), place("helper.lua", 6), place("r.lua", 3)];
    assert_eq!((&error["line"], &error["callers"]), (&json!(2), &Value::Array(callers)));
    assert!(run.stderr.contains("called from r.lua:3"));
}

#[test]
fn reference_searches_and_covers_libraries() {
    let project = Project::new();
    let module = "local ore = {}\n\n---Scatters iron over the hills.\n---@param amount number\n\
                  function ore.scatter(amount) end\n\nreturn ore\n";
    project.write("ore/init.lua", module).write("ore/icbm-run.toml", "[library]\n");
    project.write("mod/build.lua", "").run(&["add", "ore", "--in", "mod"]).ok();
    let text = |words: &[&str]| {
        let run = project.run(&[&["reference", "--in", "mod"][..], words].concat()).ok();
        run.json["text"].as_str().unwrap().to_owned()
    };
    assert!(text(&["ore"]).contains("| `ore.scatter(amount)` | Scatters iron over the hills."));
    assert!(text(&["IRON", "hills"]).starts_with("ore.scatter(amount)    (in ore)\n"));
    assert!(text(&["mask", "grow"]).starts_with("Mask:grow(pixels, surface)    (in mask)\n"));
    assert_eq!(project.run(&["reference", "iron", "hills"]).faults(), ["USAGE_MODULE"]);
}

#[test]
fn windows_line_ends_are_printed_as_line_ends() {
    let project = Project::new();
    project.write("r.lua", RECIPE).write("a.txt", "one\r\ntwo\rthree");
    let run = project.run(&["eval", "r.lua", "print(fs.read 'a.txt')"]).ok();
    assert!(run.stderr.contains("one\ntwo\u{FFFD}three"), "{}", run.stderr);
}

#[test]
fn show_keeps_a_number_apart_from_the_text_of_its_digits() {
    let project = Project::new();
    let table = "{ 'first', ['1'] = 'text', [7] = 'seventh', [true] = 1, ['true'] = 2 }";
    project.write("r.lua", format!("step('t', function() return {table} end)"));
    assert_eq!(
        project.run(&["show", "r.lua", "t"]).ok().json["value"],
        json!({ "[1]": "first", "1": "text", "7": "seventh", "[true]": 1, "true": 2 })
    );
}

#[test]
fn a_lazy_step_runs_only_if_it_is_named_or_needed() {
    let project = Project::new();
    let recipe = "local a = step('a', { lazy = true }, function() return 1 end)
        local b = step('b', { a, lazy = true }, function(n) return n + 1 end)
        local c = step('c', { lazy = true }, function() return 3 end)
        step('manual', { c, manual = true }, function() end)
        step('d', { b }, function(n) out.write('d', tostring(n)) end)";
    let run = project.write("r.lua", recipe).run(&["r.lua"]).ok();
    assert_eq!(run.steps("built"), ["a", "b", "d"]);
    assert_eq!(project.run(&["show", "r.lua", "c"]).ok().json["value"], 3);
}

#[test]
fn show_draws_a_picture_of_a_world_that_the_recipe_never_asks_for() {
    let project = Project::new();
    project
        .write("r.lua", r#"require("world").declare { width = 256, height = 128, countries = 2 }"#);
    let run = project.run(&["show", "r.lua", "world.atlas"]).ok();
    assert_eq!(picture(&project, &run, 0).dimensions(), (256, 128));
    let run = project.run(&["r.lua"]).ok();
    assert!(run.steps("skipped").contains(&"world.relief"));
}
