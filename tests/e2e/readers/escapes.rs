//! No path in a recipe, a mod or a request reaches a file outside its folder.

use serde_json::json;

use super::*;
use crate::hoi4::world::World;

/// It would show in a finding, whichever reader got to it.
const SECRET: &str = "hush = hush;hush;hush\n";
const DEVICES: [&str; 6] = ["NUL", "con.txt", "Aux .txt", "COM1.txt", "lpt².txt", "CONOUT$"];

/// Puts `secret.txt` beside the project and beside its mod, and gives the ways to spell the first
/// from a folder that lies this deep in the project.
fn ways_out(project: &Project, depth: usize) -> Vec<String> {
    project.write("../secret.txt", SECRET).write("secret.txt", SECRET);
    let absolute = project.path("../secret.txt").canonicalize().unwrap().display().to_string();
    let up = "../".repeat(depth + 1);
    vec![
        format!("{up}secret.txt"),
        format!("a/../{up}secret.txt").replace('/', "\\"),
        absolute.clone(),
        format!("C:{absolute}"),
        "C:secret.txt".into(),
        "secret.txt:stream".into(),
        // As a UNC path starts, and as a verbatim one.
        format!("/{absolute}").replace('/', "\\"),
        format!(r"\\?\C:{absolute}"),
    ]
}

#[track_caller]
fn assert_kept(project: &Project, run: &Run) {
    assert!(
        !run.json.to_string().contains("hush") && !run.stderr.contains("hush"),
        "{}",
        run.stderr
    );
    assert_eq!([project.read("../secret.txt"), project.read("secret.txt")], [SECRET; 2]);
}

#[test]
fn by_any_reader_or_writer_of_a_recipe() {
    let project = World::new().project();
    project.write(
        "paths.json",
        json!({ "outside": ways_out(&project, 0), "devices": DEVICES }).to_string(),
    );
    let body = "local paths, core, paradox = require('json').load('paths.json'), require 'icbm.core', require 'paradox'
      local function refuses(words, path, call)
        local ok, problem = pcall(call, path)
        assert(not ok and tostring(problem):find(words), path .. ': ' .. tostring(problem))
      end
      local writers = {
        function(path) out.write(path, '') end,
        function(path) out.copy('r.lua', path) end,
        function(path) require('zip').pack { [path] = '' } end,
      }
      local readers = {
        fs.read, fs.text, fs.lines, fs.exists, core.load, core.check, core.load_cities, core.load_outlines, core.load_cells,
        core.load_borders, paradox.load_script, paradox.load_localisation, paradox.load_bmp, paradox.load_dds,
        function(path) out.copy(path, 'copy') end,
        function(path) require('hoi4').load('mod', { base = { path } }) end,
      }
      for name in ('image mask labels heights shapes tables json hoi4 eu4'):gmatch('%S+') do
        readers[#readers + 1] = require(name).load
      end
      for _, path in ipairs(paths.outside) do
        for _, calls in ipairs { readers, writers } do
          for _, call in ipairs(calls) do refuses(path:find('%.%.') and 'leads out' or 'not relative', path, call) end
        end
      end
      for _, name in ipairs(paths.devices) do
        assert(not fs.exists(name))
        for _, call in ipairs(writers) do refuses('Windows reserves', 'a/' .. name, call) end
      end";
    assert_kept(&project, &step(&project, body).ok());
    assert!(project.tree("build/r").is_empty());
}

#[test]
fn by_a_path_in_an_icbm_map() {
    let project = icbm_mod();
    for path in ways_out(&project, 1) {
        let lines =
            ["USE", "USE PREVIOUS", "USE MOD \"Mine\"", "MapSpecificMod", "Cities FromFile"];
        let lines = lines.map(|start| format!("{start} \"{path}\"\n")).concat();
        project.write("mod/MAPS/M.txt", format!("MAP\n{lines}END"));
        project.write("mod/DefaultMap.txt", format!("DefaultMap \"{path}\""));
        let run = project.run(&["check", "mod"]);
        let all = run.json["diagnostics"].as_array().unwrap().iter();
        let refused =
            all.filter(|found| found["message"].as_str().unwrap().contains("not a path within"));
        let lines: Vec<_> = refused.map(|finding| &finding["line"]).collect();
        assert_eq!(json!(lines), json!([2, 3, 4, 5, 6]), "{path}");
        assert_kept(&project, &run);
    }
}

#[test]
fn by_default_map_a_descriptor_or_a_country_file() {
    let project = World::new().project();
    for path in ways_out(&project, 2) {
        // The game puts `map/` before a name, so one that starts with a slash stays inside.
        let is_outside = path.contains(':') || path.contains("..") && !path.starts_with('/');
        project.write("mod/map/default.map", format!("\ndefinitions = \"{path}\""));
        for game in ["hoi4", "eu4"] {
            let run = project.run(&["check", "mod", "--game", game]);
            assert_eq!(faults(&run) == ["PATH_OUTSIDE"], is_outside, "{path}");
            assert!(!is_outside || run.finding("PATH_OUTSIDE")["line"] == 2);
            assert_kept(&project, &run);
        }
    }
    project.write("mod/map/default.map", "").write("../color.txt", "color = { 1 2 3 }");
    let described = project.read("mod/descriptor.mod");
    let clean = project.run(&["inspect", "mod", "--lookup-only", "--state", "8"]).ok();
    project.edit("mod/common/country_tags/tags.txt", "countries/B.txt", "../../../color.txt");
    let keys = ["path", "archive", "picture", "replace_path"];
    let lines = ways_out(&project, 1)
        .into_iter()
        .flat_map(|path| keys.map(|key| format!("{key} = \"{path}\"\n")));
    project.write("mod/descriptor.mod", described + &String::from_iter(lines));
    let run = project.run(&["inspect", "mod", "--lookup-only", "--state", "8"]).ok();
    assert_eq!(run.json["states"], clean.json["states"]);
    assert_kept(&project, &project.run(&["check", "mod"]).ok());
}

#[test]
fn by_a_name_in_a_request() {
    let world = World::new();
    let project = world.project();
    let create = |key: &str, value: Value| json!({ "kind": "create_state", "provinceIds": [71], "displayName": "A", key: value });
    for path in ways_out(&project, 3).into_iter().chain(DEVICES.map(String::from)) {
        let run = rewrite(&project, create("fileName", path.as_str().into()));
        assert_eq!(faults(&run), ["MAP_STATE_FILENAME_INVALID"], "{path}");
    }
    for file in ["localisation/../../a.yml", "localisation/nul.yml", "C:localisation/a.yml"] {
        let policy = json!({ "method": "upsert", "value": "A", "file": file });
        let run = rewrite(&project, create("localisation", policy));
        assert_eq!(faults(&run), ["MAP_STATE_LOCALISATION_TARGET_INVALID"], "{file}");
    }
    for path in ways_out(&project, 0) {
        let run = rewrite(&project, json!({ "kind": "import_states", "file": path }));
        assert_eq!(faults(&run), ["PATH_OUTSIDE"], "{path}");
        assert_kept(&project, &run);
    }
    assert_eq!(project.tree("mod"), world.0);
}

#[test]
fn by_the_journal_that_came_with_a_mod() {
    let project = World::new().project();
    ways_out(&project, 0);
    let journal = json!({ "version": 1, "note": { "title": "a", "data": null }, "new_folders": [],
        "steps": [{ "path": "../secret.txt", "before": null, "after": "00" }] });
    project.write("mod/.icbm-run/rewrites/pending/journal.json", journal.to_string());
    let run = project.run(&["check", "mod"]);
    assert_eq!(faults(&run), ["PATH_OUTSIDE"]);
    assert_kept(&project, &run);
}

#[cfg(unix)]
#[test]
fn by_a_link_in_a_mod() {
    use std::os::unix::fs::symlink;
    for link in ["map/definition.csv", "descriptor.mod", "map/terrain", "history/states/9.txt"] {
        let mut world = World::new();
        world.0.retain(|path, _| path != link && !path.starts_with(&format!("{link}/")));
        let project = world.project();
        ways_out(&project, 0);
        let target = project.path(if link.contains('.') { "secret.txt" } else { "" });
        symlink(target, project.path(&format!("mod/{link}"))).unwrap();
        let run = project.run(&["check", "mod"]);
        assert_refused(&run, "PATH_OUTSIDE", link);
        assert_kept(&project, &run);
    }
    let project = World::new().project();
    std::fs::create_dir(project.path("elsewhere")).unwrap();
    symlink(project.path("elsewhere"), project.path("mod/localisation/more")).unwrap();
    let policy =
        json!({ "method": "upsert", "value": "A", "file": "localisation/more/a_l_english.yml" });
    let create = json!({ "kind": "create_state", "provinceIds": [71], "displayName": "A", "localisation": policy });
    assert_eq!(faults(&rewrite(&project, create)), ["PATH_OUTSIDE"]);
    assert!(project.tree("elsewhere").is_empty());

    let project = icbm_mod();
    ways_out(&project, 0);
    symlink(project.path("secret.txt"), project.path("mod/MAPS/M/more.txt")).unwrap();
    project.write("mod/MAPS/M/timers.txt", "USE \"MAPS/M/more.txt\"");
    let run = project.run(&["check", "mod"]);
    assert_refused(&run, "PATH_OUTSIDE", "more.txt");
    assert_kept(&project, &run);
}
