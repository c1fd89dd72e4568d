//! Each limit ends a runaway with its own code, and leaves ordinary work alone.

use super::{build, project};

const LOW: [&str; 7] =
    ["r.lua", "--max-memory", "64M", "--max-userdata", "8M", "--max-instructions", "50000000000"];

/// The error that ends a recipe.
#[track_caller]
fn refusal(recipe: &str, flags: &[&str], code: &str) -> serde_json::Value {
    let run = project(recipe).run(&[&LOW, flags].concat());
    assert_eq!(run.code, 1, "{recipe}");
    run.finding(code).clone()
}

fn in_step(body: &str) -> String {
    format!("step('s', function()\n{body}\nend)")
}

#[test]
fn time_within_one_call_is_limited_however_errors_are_caught() {
    for body in [
        "local _ = ('a'):rep(200):find(('a*'):rep(30) .. 'b')",
        "while true do pcall(string.gsub, ('a'):rep(200), ('.-'):rep(30) .. 'b', '') end",
        "table.move({}, 1, 1 << 60, 2)",
    ] {
        let error = refusal(&in_step(body), &["--max-time", "10"], "LIMIT_TIME");
        assert_eq!(error["step"], "s", "{error}");
        assert_eq!(refusal(body, &["--max-time", "10"], "LIMIT_TIME")["file"], "r.lua");
    }
}

#[test]
fn slow_loops_run_out_of_time() {
    for body in [
        "while true do pcall(function() end) end",
        "while true do require('mask').new(512, 512):grow(9) end",
    ] {
        refusal(&in_step(body), &["--max-time", "1"], "LIMIT_TIME");
    }
}

#[test]
fn userdata_counts_while_it_is_held() {
    let picture = "require('image').new(1024, 512, '#102030')";
    let hoard = format!(
        "local all = {{}} while true do pcall(function() all[#all + 1] = {picture} end) end"
    );
    assert_eq!(refusal(&in_step(&hoard), &[], "LIMIT_USERDATA")["line"], 2);

    project(&in_step(&format!("for _ = 1, 50 do local _ = {picture} end"))).run(&LOW).ok();
    let shared = format!(
        "local a = step('a', function() return {picture} end)
        step('b', {{ {{ {} }} }}, function() end)",
        "a, ".repeat(50)
    );
    project(&shared).run(&LOW).ok();
}

#[test]
fn what_the_top_level_hands_over_is_limited() {
    let big = "local big = ('x'):rep(1 << 20)\n";
    for body in [
        "for n = 1, math.huge do pcall(step, 's' .. n, { big }, print) end",
        "for n = 1, math.huge do pcall(option, 'o' .. n, big) end",
    ] {
        assert_eq!(refusal(&format!("{big}{body}"), &[], "LIMIT_MEMORY")["line"], 2);
    }
    let copies =
        "local t = {} for n = 1, 1e5 do t[n] = big end step('s', function() return #t end)";
    refusal(&format!("{big}{copies}"), &[], "LIMIT_MEMORY");
}

#[test]
fn copies_of_results_and_arguments_count_against_the_memory() {
    let many = "local big, t = ('x'):rep(1 << 20), {} for n = 1, 100 do t[n] = big end";
    for copy in [
        "return t",
        "pcall(require('text').digest, t)",
        "pcall(require('text').digest, table.unpack(t))",
    ] {
        let error = refusal(&in_step(&format!("{many} {copy}")), &[], "LIMIT_MEMORY");
        assert!(error["message"].as_str().unwrap().contains("64 MiB"), "{error}");
    }
    build(&project(&in_step(&format!("{many} require('text').digest(t)"))), &[]);
}

#[test]
fn a_chain_of_modules_has_an_end() {
    let project = project("require 'm1'");
    for number in 1..=101 {
        project.write(&format!("m{number}.lua"), format!("require 'm{}'", number + 1));
    }
    assert_eq!(project.run(&["r.lua"]).finding("LIMIT_DEPTH")["file"], "m100.lua");
    project.write("m100.lua", "");
    build(&project, &[]);
}
