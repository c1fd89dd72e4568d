//! The conditions of docs/contributing/playability.md, the two routes, and the command `finish`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::handover::{GAME, modder, starter};
use crate::support::Project;

const MASKS: &str = "watermap watermapnoice watermapland";
const NORMAL_RUNS: [&str; 3] = [MASKS, "ownershipmap", "aicache"];
const FINISH: [&str; 8] =
    ["finish", "build.lua", "--out", "out", "--documents", "../Documents", "--settle", "1"];

fn started(name: &str) -> Project {
    let project = Project::new();
    project.run(&["init", name, "."]).ok();
    project
}

/// Holds the finished map `id` in `out` to the conditions that can be read from its text.
pub fn assert_playable(project: &Project, id: &str) {
    let map = project.read(&format!("out/MAPS/{id}.txt"));
    let lines: Vec<_> = map.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect();
    let order = [
        "MAP",
        "Name",
        "Description",
        "Restrictions",
        "WaterMap ",
        "TextureMap \"Maps/EARTH256K\"",
        "OwnershipMap",
        "Cities",
        "BOARD_TOLERANCE",
    ];
    let places = order.map(|start| lines.iter().position(|line| line.starts_with(start)));
    assert!(places[0] == Some(0) && places.is_sorted(), "{map}");
    assert!(!map.to_lowercase().contains("generate") && !map.contains("Stand-in"), "{map}");

    let factions = map.matches("Player \"").count();
    assert!((2..=10).contains(&factions));
    let scripts = map.matches("Events FromFile \"Maps/EarthRRUltraV3.virtual/Events/").count();
    assert_eq!(scripts, factions);
    for words in ["Default AvailableUnits", "ut \"Army_Division\" 10", "AvailablePoints -1"] {
        assert!(map.contains(words), "{words}");
    }
    assert!(map.contains("DefaultEnemy") && map.contains("ModelsPath"));
    for file in ["ai_cache.bin", "landing_pairs.bin"] {
        assert!(map.contains(&format!("\"MAPS/{id}.virtual/{file}\"")), "{file}");
    }
    let config = project.read(&format!("out/MAPS/{id}.virtual/SRC/AIConfig.txt"));
    assert!(config.contains("MIN_AI_SHORE_POINTS 3") && config.contains("SHORE_DIST 16"));
    assert!(project.read("out/info.txt").starts_with("ICBM MOD \""));
}

/// The stand-in's files have no real layout, so places are checked before its first run.
fn assert_well_placed(project: &Project) {
    let run = modder(project).run(&[]).ok();
    let findings = run.json["diagnostics"].as_array().unwrap().iter();
    let faults = findings.filter(|finding| finding["severity"] != "info");
    assert_eq!(Vec::from_iter(faults.map(|finding| &finding["code"])), ["ICBM_RUNS_LEFT"]);
}

#[test]
fn the_starters_are_released_after_three_runs_of_the_normal_game() {
    for name in ["icbm", "icbm-painted"] {
        let project = started(name);
        let modder = modder(&project);
        assert_well_placed(&project);
        let status = modder.run(&[if name == "icbm" { "icbm.status" } else { "status" }]).ok();
        assert!(status.stderr.contains("3 runs of the game left"), "{}", status.stderr);
        assert!(!status.stderr.contains("Cheats"), "{}", status.stderr);
        let counts = project.run(&["inspect", "out", "--out", "seen"]).ok().json["counts"].take();
        assert_eq!(counts["regions"], counts["players"]);
        assert!(project.read("seen/navigator.html").contains("\"Region\""));

        assert_eq!(modder.finish(), NORMAL_RUNS);
        assert_playable(&project, "MyMap");
        assert!(!project.read("out/MAPS/MyMap.txt").contains("ConditionalWaterMap"));
        modder.run(&[if name == "icbm" { "icbm.release" } else { "release" }]).ok();
        assert!(project.path("out/MyMap.zip").exists());
    }
}

#[test]
fn the_full_route_is_one_setting_away_and_shares_the_masks() {
    let project = started("icbm-painted");
    let modder = modder(&project);
    modder.finish();
    project.edit("build.lua", "\"route\", \"normal\"", "\"route\", \"full\"");
    let next = modder.run(&[]).ok().finding("NEXT")["message"].to_string();
    assert!(next.contains("icbm_mod.exe -process_map") && next.contains("Do not click"), "{next}");
    let regions = ["generatesplit", "generateownership", "generatedefaults"];
    let rest = ["conditionalwatermap landingpairs", "aicache"];
    assert_eq!(modder.finish(), [&regions[..], &rest].concat());
    assert_playable(&project, "MyMap");
    project.edit("build.lua", "\"route\", \"full\"", "\"route\", \"normal\"");
    assert_eq!(modder.finish(), [""; 0]);

    project.edit("build.lua", "map:regions {", "map:regions { variants = { { name = 'V' } },");
    let warning = modder.run(&[]).ok().finding("ICBM_ROUTE")["message"].to_string();
    assert!(warning.contains("`variants`"));
}

#[test]
fn a_project_of_the_first_release_keeps_its_models_and_its_ai_cache() {
    // These two settings give what that release did by default.
    let project = starter();
    project.edit("build.lua", "map:publish()", "map:derived { ai = {} }:publish()");
    let modder = modder(&project);
    modder.finish();
    project.edit("build.lua", ":derived { ai = {} }", "");
    project.edit("build.lua", "models = true,", "");
    assert_eq!(modder.finish(), [""; 0]);
    assert_eq!(project.tree("out/MAPS/MyMap.virtual/CityModels").len(), 21);
    assert!(project.path("out/MAPS/MyMap.virtual/ai_cache.bin").exists());
}

#[test]
fn finish_installs_waits_adopts_and_builds_until_no_run_is_left() {
    let project = started("icbm-painted");
    let installed = format!("{GAME}/MODS/My_Map");
    project.write(&format!("{GAME}/ICBM.CFG"), "Volume 3\r\nDataPath \"..\\..\\Made here\"\r\n");
    let made = "../Documents/Made here";

    // The first run happens while the command is stopped.
    let stopped = project.run(&[&FINISH[..], &["--wait", "0"]].concat());
    stopped.finding("FINISH_WAITING");
    assert!(stopped.stderr.contains("pick \"My Map\""), "{}", stopped.stderr);
    let mut asked = vec![modder(&project).play_into(made).join(" ")];

    let mut command = project.command(&[&FINISH[..], &["--wait", "300", "--json"]].concat());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    for line in BufReader::new(child.stderr.take().unwrap()).lines() {
        if line.unwrap().starts_with("Waiting for the game's files") {
            assert!(project.tree(&installed) == project.tree("out"));
            asked.push(modder(&project).play_into(made).join(" "));
        }
    }
    let reply: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(asked, NORMAL_RUNS, "{reply}");
    assert_eq!((&reply["ok"], &reply["runs"][2]), (&json!(true), &json!(["the AI cache"])));
    assert!(project.tree(&installed) == project.tree("out") && project.tree(made).is_empty());
    assert_playable(&project, "MyMap");
    assert_eq!(project.run(&FINISH).ok().json["runs"], json!([]));
}

#[test]
fn data_path_is_read_however_it_is_saved() {
    let project = Project::new();
    let documents = "../drive_c/users/me/Documents/My Games/ICBM-Escalation";
    project.write("build.lua", "require('icbm').map { id = 'MyMap' }:publish()");
    modder(&project).run(&[]).ok();
    project.write("../drive_c/Map data/Maps/MyMap.virtual/default.txt", "END");
    let path = match cfg!(windows) {
        true => project.path("../drive_c/Map data").display().to_string(),
        false => r"C:\Map data".to_owned(),
    };
    let wide = format!("\u{feff}DataPath \"{path}\"\r\n");
    for (bytes, is_set) in [
        (format!("datapath = {path} // mine").into_bytes(), true),
        (wide.encode_utf16().flat_map(u16::to_le_bytes).collect(), true),
        (wide.clone().into_bytes(), true),
        (format!("Volume 3\rDataPath\t\"{path}\\\"\r").into_bytes(), true),
        (format!("// DataPath \"{path}\"\n/*\nDataPath \"{path}\"\n*/").into_bytes(), false),
        (b"DataPath \"\"".to_vec(), false),
    ] {
        project.write(&format!("{documents}/icbm.cfg"), &bytes);
        let run = project.run(&["check", "out", "--documents", documents]).ok();
        assert_eq!(run.stderr.contains("ICBM_HIDDEN_BY_DOCUMENTS"), is_set, "{bytes:?}");
    }
}

#[test]
fn check_says_to_leave_the_clauses_of_the_next_run() {
    let project = started("icbm-painted");
    modder(&project).run(&[]).ok();
    let run = project.run(&["check", "out"]).ok();
    let finding = run.finding("ICBM_GENERATE_LEFT");
    assert!(finding["severity"] == "info" && finding["remedy"].to_string().contains("leave it"));
    let run = project.run(&["check", "out", "--release"]);
    assert_eq!(run.finding("ICBM_GENERATE_LEFT")["severity"], "error");
}

#[test]
fn a_world_of_the_first_release_keeps_its_masks_although_it_now_has_a_lock() {
    let project = started("icbm");
    project.edit("build.lua", "width = 1024,", "lock = false, width = 1024,");
    let modder = modder(&project);
    modder.run(&[]).ok();
    modder.play();
    modder.adopt(&[]).ok();
    for (path, _) in project.tree("adopted").iter().filter(|file| file.0.ends_with(".json")) {
        project.edit(&format!("adopted/{path}"), "adopted_by", "unknown");
    }
    project.edit("build.lua", "lock = false,", "");
    modder.run(&[]).ok();
    assert_eq!(modder.play(), ["ownershipmap"]);
}
