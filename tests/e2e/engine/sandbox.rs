//! Recipes come from strangers.

use super::{build, project};
use crate::support::Project;

#[track_caller]
fn assert_refused(project: &Project, body: &str, code: &str) {
    project.write("r.lua", format!("step('s', function()\n{body}\nend)"));
    let run = project.run(&[
        "r.lua",
        "--root",
        "game=../game",
        "--max-instructions",
        "3000000",
        "--max-memory",
        "20M",
    ]);
    let error = run.finding(code);
    assert_eq!(
        (run.code, &error["file"], &error["line"]),
        (1, &"r.lua".into(), &2.into()),
        "{body}"
    );
    assert_eq!(error["step"], "s");
}

fn guarded() -> Project {
    let project = project("");
    project.write("../secret.lua", "return 1").write("../game/map.txt", "map");
    project
}

#[test]
fn no_path_leads_out() {
    let project = guarded();
    let absolute = project.path("../secret.lua").canonicalize().unwrap();
    for path in
        ["../secret.lua", r"a\..\..\secret.lua", "@game/../secret.lua", absolute.to_str().unwrap()]
    {
        for call in ["fs.read", "fs.exists", "fs.glob"] {
            assert_refused(&project, &format!("{call}([[{path}]])"), "PATH_OUTSIDE");
        }
        assert_refused(&project, &format!("out.write([[{path}]], '')"), "PATH_OUTSIDE");
    }
    assert_refused(&project, "here('../x')", "PATH_OUTSIDE");
    assert_refused(&project, "out.write('@game/map.txt', '')", "PATH_OUTSIDE");
    assert_refused(&project, "out.write('.ICBM-run/outputs.json', '')", "PATH_OUTSIDE");
    for path in [".git/hooks/pre-commit", "a/.GIT/config", "GIT~1/config", "ICBM-R~1/lock"] {
        assert_refused(&project, &format!("out.write('{path}', '')"), "PATH_OUTSIDE");
    }
    assert_refused(&project, "out.write('nul.txt', '')", "PATH_INVALID");
    assert_refused(&project, "fs.read('@documents/x')", "ROOT_UNKNOWN");
    assert_refused(&project, "require('../secret')", "MODULE_NAME");
    assert_refused(&project, "io.open('x')", "SANDBOX");
    assert_eq!(project.read("../secret.lua"), "return 1");
}

#[cfg(unix)]
#[test]
fn no_link_leads_out() {
    use std::os::unix::fs::symlink;
    let project = guarded();
    symlink("../secret.lua", project.path("file.lua")).unwrap();
    symlink("../game", project.path("folder")).unwrap();
    for body in [
        "fs.read('file.lua')",
        "require('file')",
        "fs.read('folder/map.txt')",
        "fs.glob('folder/*')",
        "fs.glob('**/map.txt')",
    ] {
        assert_refused(&project, body, "PATH_OUTSIDE");
    }
    symlink("../../../game", project.path("build/r/maps")).unwrap();
    project.write("r.lua", "step('s', function() out.write('maps/map.txt', 'mine') end)");
    project.run(&["r.lua", "--force"]).finding("PATH_OUTSIDE");
    assert_eq!(project.read("../game/map.txt"), "map");
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_is_named_and_a_loop_is_left_out() {
    use std::os::unix::fs::symlink;
    let copy = "for _, file in ipairs(fs.glob 'SRC/**') do out.copy(file, file) end";
    let project = project(&format!("step('s', function() {copy} end)"));
    project.write("SRC/a.txt", "");
    symlink(".", project.path("SRC/again")).unwrap();
    symlink("nowhere", project.path("SRC/.#a.txt")).unwrap();
    assert_eq!(build(&project, &[]).json["outputs"], serde_json::json!(["SRC/a.txt"]));
    symlink("nowhere", project.path("SRC/b.txt")).unwrap();
    let message = project.run(&["r.lua"]).finding("FILE_MISSING")["message"].to_string();
    assert!(message.contains("`SRC/b.txt` is a link that leads to nothing"), "{message}");
}

#[test]
fn sources_in_the_output_folder_are_pointed_out() {
    let project = project("require 'json' step('s', function() return fs.glob('src/**') end)");
    project.write("SRC/a.txt", "");
    assert_eq!(build(&project, &["--out", "json"]).json["diagnostics"], serde_json::json!([]));
    for _ in 0..2 {
        build(&project, &["--out", "SRC"]).finding("OUTPUT_HIDDEN");
    }
}

#[test]
fn defaults_for_globals_are_said_not_to_reach_steps() {
    let recipe =
        "setmetatable(_G, { __index = function() return 1 end }) step('s', function() end)";
    build(&project(recipe), &[]).finding("RECIPE_GLOBALS");
}

#[test]
fn the_outputs_and_the_cache_cannot_be_read() {
    let project = project(
        "step('s', function() out.write('seen', table.concat(fs.glob('**'), ' ') .. tostring(fs.exists('build'))) end)",
    );
    for _ in 0..2 {
        build(&project, &["--cache", "cache", "--force"]);
        assert_eq!(project.read("build/r/seen"), "r.luafalse");
    }
    assert_eq!(project.run(&["r.lua", "--out", "."]).code, 2);
}

#[test]
fn a_root_can_be_granted_in_the_users_settings() {
    let project = guarded();
    project.write("r.lua", "step('s', function() out.write('x', fs.has_root('game') and fs.read('@game/MAP.txt') or 'none') end)");
    build(&project, &[]);
    assert_eq!(project.read("build/r/x"), "none");
    project.write("../settings.json", r#"{ "roots": { "game": "game" } }"#);
    build(&project, &[]);
    assert_eq!(project.read("build/r/x"), "map");
}

#[test]
fn compiled_lua_is_refused() {
    let project = project("require 'compiled'");
    project.write("compiled.lua", b"\x1bLuaT\0");
    assert_eq!(project.run(&["r.lua"]).finding("SANDBOX")["file"], "compiled.lua");
}

#[test]
fn a_runaway_ends_at_its_line_however_it_catches_errors() {
    let project = guarded();
    for body in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "xpcall(function() while true do end end, function() while true do end end)",
        "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
        "local x <close> = setmetatable({}, { __close = function() while true do end end }) while true do end",
        "while true do fs.exists('x') end",
    ] {
        assert_refused(&project, body, "LIMIT_INSTRUCTIONS");
    }
    for body in [
        "local s = 'x' while true do s = s .. s end",
        "while true do pcall(string.rep, 'x', 1 << 30) end",
    ] {
        assert_refused(&project, body, "LIMIT_MEMORY");
    }
    assert_refused(
        &project,
        "local s = ('x'):rep(1 << 20) while true do pcall(print, s) end",
        "LIMIT_OUTPUT",
    );
    assert_refused(
        &project,
        "local function f() return 1 + string.gsub('x', 'x', f) end f()",
        "LUA_ERROR",
    );
}

#[cfg(unix)]
#[test]
fn a_watch_sees_when_a_refused_file_can_be_read() {
    let project = guarded();
    project.write("r.lua", "step('s', function() return fs.read('a') end)");
    std::os::unix::fs::symlink("../secret.lua", project.path("a")).unwrap();
    let (report, mut watch) =
        icbm_run::Host::new(project.path("r.lua"), project.path("out")).build_watched();
    assert!(!report.ok && !watch.is_stale() && !watch.is_stale());
    std::fs::remove_file(project.path("a")).unwrap();
    project.write("a", "a copy");
    assert!(watch.is_stale());
}

#[test]
fn the_top_level_reads_text_but_loads_no_picture() {
    let project = project(
        "local all = fs.text('a.csv') .. require('tables').load('a.csv')[1].a
        step('s', function() out.write('all', all) end)",
    );
    build(project.write("a.csv", "a\r\nb\r\n"), &[]);
    assert_eq!(project.read("build/r/all"), "a\nb\nb");
    for module in ["image", "mask", "labels", "heights"] {
        project.write("r.lua", format!("require('{module}').load('a.png')"));
        project.run(&["r.lua"]).finding("RECIPE_TOP_LEVEL");
    }
}

#[test]
fn a_table_cannot_be_made_weak_afterwards() {
    const START: &str = "local meta = {} local list = setmetatable({ {} }, meta)";
    const CHURN: &str = "for _ = 1, 200000 do local _ = {} end";
    for recipe in [
        format!("{START} meta.__mode = 'v' step('s', function() end)"),
        format!("{START} step('s', function() rawset(getmetatable(list), '__mode', 'k') end)"),
        format!("step('s', function() {START} meta.__mode = 'v' {CHURN} meta.__mode = nil end)"),
        format!("step('s', function() do {START} meta.__mode = 'v' end {CHURN} end)"),
    ] {
        let run = project(&recipe).run(&["r.lua"]);
        assert!(run.finding("RECIPE")["message"].as_str().unwrap().contains("__mode"), "{recipe}");
    }
    build(&project(&format!("step('s', function() {START} meta.__index = meta {CHURN} end)")), &[]);
}

#[test]
fn powers_come_from_libm_also_between_constants() {
    let pairs = || (1..400).map(|n| (f64::from(n) / 7.0, f64::from(n % 37) / 3.1 - 5.0));
    let row = |(x, y): (f64, f64)| {
        format!("{{ {x:?}, {y:?}, {x:?} ^ {y:?}, {:?}, {:?} }}", libm::pow(x, y), libm::sinh(y))
    };
    let rows = pairs().map(row).collect::<Vec<_>>().join(",\n");
    let recipe = format!(
        "step('s', function() for _, row in ipairs {{ {rows} }} do
          local x, y, folded, power, sinh = table.unpack(row)
          assert(x ^ y == power and folded == power and math.pow(x, y) == power, x .. ' ^ ' .. y)
          assert(math.sinh(y) == sinh, y)
        end end)"
    );
    build(&project(&recipe), &[]);
}
