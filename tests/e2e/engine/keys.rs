//! What makes a step run again, and what does not.

use super::{assert_runs, build, project, reason};

const REPORT: &str = r#"
local title = option("title", "My map")
local names = step("names", function() return fs.read("SRC/names.txt"):upper() end)
step("report", { names }, function(text) out.write("report.txt", title .. "\n" .. text) end)
"#;

#[test]
fn a_source_reruns_its_readers_until_a_value_stays_the_same() {
    let project = project(REPORT);
    project.write("SRC/names.txt", "ada");
    assert_runs(&project, &["names", "report"]);
    assert_eq!(project.read("build/r/report.txt"), "My map\nADA");
    assert_runs(&project, &[]);

    project.write("SRC/names.txt", "ada");
    assert_runs(&project, &[]);
    project.write("SRC/names.txt", "Ada");
    assert_eq!(reason(&assert_runs(&project, &["names"]), "names"), "`SRC/names.txt` changed");
    project.write("SRC/names.txt", "bob");
    assert_eq!(
        reason(&assert_runs(&project, &["names", "report"]), "report"),
        "its need `names` changed"
    );
    project.write("SRC/names.txt", "ada");
    assert_runs(&project, &[]);
    assert_eq!(project.read("build/r/report.txt"), "My map\nADA");

    let run = build(&project, &["--set", "title=Other"]);
    assert_eq!(
        (run.steps("built"), reason(&run, "report")),
        (vec!["report"], "option `title` changed")
    );
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let project = project(REPORT);
    let set_time = || {
        let file =
            std::fs::File::options().write(true).open(project.path("SRC/names.txt")).unwrap();
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000))
            .unwrap();
    };
    project.write("SRC/names.txt", "ada");
    set_time();
    assert_runs(&project, &["names", "report"]);
    std::thread::sleep(std::time::Duration::from_millis(80));
    assert_runs(&project, &[]);
    project.write("SRC/names.txt", "bob");
    set_time();
    // Windows has no change time for the stamp to hold.
    if cfg!(unix) {
        assert_runs(&project, &["names", "report"]);
    }
}

#[test]
fn comments_names_and_unrelated_code_change_no_key() {
    let project = project(REPORT);
    project.write("SRC/names.txt", "ada");
    assert_runs(&project, &["names", "report"]);
    let edited = REPORT
        .replace("text", "body")
        .replace("local title", "local caption")
        .replace("title ..", "caption ..");
    project.write("r.lua", format!("-- A comment.\nlocal unused = {{}}\nUNUSED = 1\n{edited}"));
    assert_runs(&project, &[]);
}

#[test]
fn all_that_code_can_reach_is_in_the_key() {
    let project = project(
        r#"
local util, level = require "lib.util", 1
local function helper() return level + 10 end
SCALE = 2
function string.tag(text) return text end
step("helper", function() return helper() end)
step("global", function() return _G["SCA" .. "LE"] end)
step("absent", function() return MISSING end)
step("module", function() return util.answer() end)
step("late module", function() return require("lib.late") end)
step("late option", function() return option("depth", 1) end)
step("need", { { width = 5, height = 6 } }, function(size) return size.width end)
"#,
    );
    project
        .write("lib/util.lua", "return { answer = function() return 42 end }")
        .write("lib/late.lua", "return 7");
    build(&project, &[]);
    for (file, old, new, step, why) in [
        ("r.lua", "util\", 1", "util\", 3", "helper", "`level` changed"),
        ("r.lua", "+ 10", "- 10", "helper", "the code of `helper` changed"),
        ("r.lua", "helper() end", "-helper() end", "helper", "its code changed"),
        ("r.lua", "SCALE = 2", "SCALE = 2.0", "global", "global `SCALE` changed"),
        ("r.lua", "SCALE = ", "MISSING = 0 SCALE = ", "absent", "global `MISSING` changed"),
        ("r.lua", "width = 5", "width = 4", "need", "`width` changed"),
        ("lib/util.lua", "42", "43", "module", "the code of `util` changed"),
        ("lib/late.lua", "7", "8", "late module", "module `lib.late` changed"),
    ] {
        project.edit(file, old, new);
        assert_eq!(reason(&assert_runs(&project, &[step]), step), why);
    }
    project.edit("lib/late.lua", "return", "-- A comment.\nreturn");
    assert_runs(&project, &[]);
    assert_eq!(build(&project, &["--set", "depth=2"]).steps("built"), ["late option"]);
    project.edit("r.lua", "return text", "return text .. '!'");
    assert_eq!(build(&project, &[]).steps("built").len(), 7);
}

#[test]
fn sharing_between_tables_is_in_the_key() {
    let project =
        project("A = {} B = A\nstep('s', function() out.write('same', tostring(A == B)) end)");
    build(&project, &[]);
    project.edit("r.lua", "B = A", "B = {}");
    assert_runs(&project, &["s"]);
    assert_eq!(project.read("build/r/same"), "false");
}

#[test]
fn a_long_list_counts_with_its_contents_and_its_sharing() {
    let project = project(
        "local function list() local t = {} for n = 1, 300 do t[n] = { size = 1 } end return t end
        local first, second = list(), list()
        local item = { size = 1 }
        GLOBAL = { size = 1 }
        -- more
        step('s', function()
          local facts = { first[7].size, item == first[7], first[9] == second[3], GLOBAL == second[5] }
          for n, fact in ipairs(facts) do facts[n] = tostring(fact) end
          out.write('facts', table.concat(facts, ' '))
        end)",
    );
    build(&project, &[]);
    for (line, facts) in [
        ("item = first[7]", "1 true false false"),
        ("second[3] = first[9]", "1 true true false"),
        ("GLOBAL = second[5]", "1 true true true"),
        ("first[7].size = 2", "2 true true true"),
    ] {
        project.edit("r.lua", "-- more", &format!("{line}\n-- more"));
        assert_runs(&project, &["s"]);
        assert_eq!(project.read("build/r/facts"), facts);
    }
    project.edit("r.lua", "-- more", "local part = first[8] step('t', function() return part end)");
    assert_runs(&project, &["t"]);
}

#[test]
fn absence_and_listings_are_inputs() {
    let project = project(
        r#"
step("exists", function() return fs.exists("extra.txt") end)
step("glob", function() out.write("list", table.concat(fs.glob("SRC/*.txt"), " ")) end)
step("caught", function() return (pcall(fs.read, "optional.txt")) end)
step("shadowed", function() return require("json").encode ~= nil end)
"#,
    );
    project.write("SRC/b.txt", "");
    build(&project, &[]);
    project.write("SRC/b.txt", "edited").write("SRC/c.png", "");
    assert_runs(&project, &[]);
    project.write("SRC/a.txt", "");
    assert_runs(&project, &["glob"]);
    assert_eq!(project.read("build/r/list"), "SRC/a.txt SRC/b.txt");
    project.write("optional.txt", "").write("extra.txt", "");
    assert_eq!(
        reason(&assert_runs(&project, &["exists", "caught"]), "exists"),
        "`extra.txt` appeared"
    );
    project.write("json.lua", "return {}");
    assert_runs(&project, &["shadowed"]);
}

#[test]
fn a_caught_errors_line_number_stays_true() {
    let project = project(
        "step('s', function() out.write('e', select(2, pcall(function() error('x') end))) end)",
    );
    build(&project, &[]);
    project.edit("r.lua", "step(", "\nstep(");
    build(&project, &[]);
    assert_eq!(project.read("build/r/e"), "r.lua:2: x");
}

#[test]
fn the_outputs_of_needs_are_inputs() {
    let project = project(
        r#"
local a = step("a", function() out.write("a.txt", fs.read("a")) out.write("b.txt", fs.read("b")) end)
local between = step("between", { a }, function() end)
step("reader", { between }, function() out.write("c.txt", out.read("a.txt") .. fs.glob("@out/b*")[1]) end)
step("stranger", function() assert(not fs.exists("@out/a.txt")) end)
"#,
    );
    project.write("a", "1").write("b", "1");
    build(&project, &[]);
    project.write("b", "2");
    assert_runs(&project, &["a"]);
    project.write("a", "2");
    assert_runs(&project, &["a", "reader"]);
    assert_eq!(project.read("build/r/c.txt"), "2@out/b.txt");
}

#[test]
fn here_follows_the_file_that_calls_it() {
    let project = project(
        "local lib = require(option('lib', 'one'))\nstep('s', function() out.write('x', lib.load()) end)",
    );
    for name in ["one", "two"] {
        project.write(
            &format!("{name}/init.lua"),
            "return { load = function() return fs.read(here('data/x')) end }",
        );
        project.write(&format!("{name}/data/x"), name);
        build(&project, &["--set", &format!("lib={name}")]);
        assert_eq!(project.read("build/r/x"), name);
    }
}

#[test]
fn keys_hold_no_place() {
    let recipe = "step('s', function() out.write('x', fs.read('x') .. fs.read('@game/y')) warn('heed') print('said') end)";
    let project = project("");
    for copy in ["one", "two"] {
        project
            .write(&format!("{copy}/{copy}.lua"), recipe)
            .write(&format!("{copy}/x"), "1")
            .write(&format!("game {copy}/y"), "2");
    }
    project.run(&["one/one.lua", "--root", "game=game one"]).ok();
    let run = project.run(&["two/two.lua", "--root", "game=game two"]).ok();
    assert_eq!(run.steps("cached"), ["s"]);
    assert_eq!(project.read("build/two/x"), "12");
    assert_eq!(run.finding("RECIPE")["message"], "heed");
    assert!(run.stderr.contains("[s] said"));
}

#[test]
fn randomness_follows_the_steps_name_only() {
    let project = project(
        "for _, name in ipairs { 'a', 'b' } do step(name, function() out.write(name, math.random(1 << 60)) end) end",
    );
    build(&project, &[]);
    let first = project.tree("build/r");
    assert_ne!(first["a"], first["b"]);
    project.edit("r.lua", "out.write", "local _ = 1 out.write");
    assert_runs(&project, &["a", "b"]);
    assert_eq!(project.tree("build/r"), first);
}

#[test]
fn a_step_sees_the_modules_and_the_seed_that_the_top_level_left() {
    let project = project(
        "require('config').width = option('width', 1) math.randomseed(option('seed', 1))
         step('module', function() out.write('width', require('config').width) end)
         step('random', function() out.write('random', math.random(1 << 60)) end)",
    );
    project.write("config.lua", "return { width = 0 }");
    build(&project, &[]);
    let first = project.read("build/r/random");
    assert_eq!(build(&project, &["--set", "width=2"]).steps("built"), ["module"]);
    assert_eq!(project.read("build/r/width"), "2");
    assert_eq!(build(&project, &["--set", "seed=2"]).steps("built"), ["random"]);
    assert_ne!(project.read("build/r/random"), first);
}
