//! A world as a mod for each game.

use std::io::Write;
use std::process::Command;

use image::{Rgb, RgbImage};
use serde_json::json;

use crate::support::Project;

const GAMES: [&str; 3] = ["icbm", "eu4", "hoi4"];
pub const SMALL: &str = r#"
local export = require "export"
local world = require("world").declare {
  width = 256, height = 256, seed = 3, rivers = { count = 8 }, lock = false,
  countries = { { tag = "AUR", name = "Aurelia" }, { tag = "BOR", name = "Borea" } },
}
export.hoi4 { world = world, name = "New World", folder = "hoi4" }
export.eu4 { world = world, name = "New World", folder = "eu4" }
export.icbm { world = world, name = "New World", folder = "icbm" }
"#;

/// What the independent script says of a HOI4 mod; none without its packages.
fn guarantees(project: &Project, folder: &str, coverage: &str) -> Option<String> {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/world_guarantees.py");
    let mut python = Command::new("python3");
    let output =
        python.arg(script).arg(project.path(folder)).args(["--coverage", coverage]).output();
    let output =
        output.ok().filter(|run| !String::from_utf8_lossy(&run.stderr).contains("No module"));
    if output.is_none() {
        std::io::stderr().write_all(b"skipped the guarantees: no Python with SciPy\n").unwrap();
    }
    output.map(|run| String::from_utf8_lossy(&[run.stdout, run.stderr].concat()).into_owned())
}

#[test]
fn some_seeds_give_three_sound_mods() {
    let project = Project::new();
    project.write("build.lua", include_str!("../../recipes/fantasy.lua"));
    for (seed, width, height, land) in [(1, 512, 256, "0.35"), (2, 256, 256, "0.6")] {
        let options = [
            format!("seed={seed}"),
            format!("width={width}"),
            format!("height={height}"),
            format!("land={land}"),
        ];
        let options = options.iter().flat_map(|option| ["--set", option]);
        let build = ["build.lua", "--out", "out", "--set", "countries=3"];
        project.run(&build.into_iter().chain(options).collect::<Vec<_>>()).ok();
        for game in GAMES {
            assert_eq!(project.run(&["check", &format!("out/{game}")]).ok().json["game"], game);
        }
        if let Some(verdict) = guarantees(&project, "out/hoi4", land) {
            assert_eq!(verdict, "Every guarantee holds.\n", "seed {seed}");
        }
    }
    // The script must be able to fail: the bottom left pixel gets the colour of province 1.
    let mut bitmap = project.tree("out/hoi4")["map/provinces.bmp"].clone();
    let rows = project.read("out/hoi4/map/definition.csv");
    let color = rows.lines().nth(1).unwrap().split(';').skip(1).take(3);
    bitmap[54..57]
        .iter_mut()
        .rev()
        .zip(color)
        .for_each(|(byte, text)| *byte = text.parse().unwrap());
    project.write("out/hoi4/map/provinces.bmp", bitmap);
    for verdict in guarantees(&project, "out/hoi4", "0.3").iter() {
        for part in ["1 is in pieces", "bottom edge", "left edge", "wrong side", "land covers"] {
            assert!(verdict.contains(part), "{verdict}");
        }
    }
}

#[test]
fn a_new_name_reruns_no_picture_and_neither_threads_nor_the_operation_change_a_byte() {
    let project = Project::new();
    project.write("build.lua", SMALL);
    project.run(&["build.lua", "--out", "one", "-j", "1", "--no-cache"]).ok();
    project.run(&["build.lua", "--out", "out", "-j", "4"]).ok();
    let before = project.tree("out");
    assert!(before == project.tree("one"));

    let world = json!({ "id": "a", "kind": "create_world", "width": 256, "height": 256, "seed": 3,
        "countries": [{ "tag": "AUR", "name": "Aurelia" }, { "tag": "BOR", "name": "Borea" }] });
    project.write("request.json", json!({ "operations": [world] }).to_string());
    std::fs::create_dir(project.path("made")).unwrap();
    project.run(&["rewrite", "made", "request.json"]).ok();
    let (made, built) = (project.tree("made"), project.tree("out/hoi4"));
    let differing: Vec<_> =
        built.keys().filter(|path| made.get(*path) != built.get(*path)).collect();
    assert_eq!((differing, made.len()), (vec![], built.len()));

    project.edit("build.lua", "Aurelia", "Zembla");
    let run = project.run(&["build.lua", "--out", "out"]).ok();
    let mut rerun = run.steps("built");
    let texts = [
        "world.names",
        "world.shares",
        "icbm.factions",
        "icbm.regions.rows",
        "icbm.regions.marks",
        "icbm.regions.list",
        "icbm.regions.owners",
        "icbm.keywords",
        "icbm.map",
        "icbm.ai.",
    ];
    let ends = [
        "factions",
        "regions",
        "cities",
        "countries",
        "names",
        "texts",
        "cultures",
        "keys",
        "peoples",
        "states",
        "localisation",
    ];
    rerun.retain(|name| {
        !texts.iter().any(|start| name.starts_with(start))
            && !ends.iter().any(|end| name.ends_with(end))
    });
    assert_eq!(rerun, ["hoi4.check", "eu4.check", "icbm.check"]);
    let after = project.tree("out");
    for game in GAMES {
        let mut files = after.iter().filter(|file| file.0.starts_with(game));
        assert!(files.any(|file| String::from_utf8_lossy(file.1).contains("Zembla")), "{game}");
    }
}

#[test]
fn each_starter_takes_another_picture_of_the_land() {
    let island = |x: u32, y: u32| x.abs_diff(210).pow(2) + 2 * y.abs_diff(140).pow(2) < 110 * 110;
    let picture =
        RgbImage::from_fn(500, 281, |x, y| Rgb(if island(x, y) { [255; 3] } else { [0; 3] }));
    for game in GAMES {
        let project = Project::new();
        project.run(&["init", game, "."]).ok();
        let build = || {
            let run = project.run(&["build.lua", "--out", "mod"]).ok();
            // A quite different picture makes a new world, and the build warns of that.
            assert!(run.faults().iter().all(|&code| code == "WORLD_CHANGED"), "{game}");
            project.run(&["check", "mod"]).ok().json["counts"].clone()
        };
        let first = build();
        picture.save(project.path("SRC/land.png")).unwrap();
        assert_ne!(build(), first, "{game}");
    }
}

#[test]
fn a_small_generated_world_gets_no_notes_on_its_borders() {
    let project = Project::new();
    project.run(&["init", "hoi4", "."]).ok();
    project.edit("build.lua", "width = 1024,\n  height = 512", "width = 256,\n  height = 256");
    let run = project.run(&["build.lua"]).ok();
    assert!(!run.stderr.contains("note["), "{}", run.stderr);
}

#[test]
fn kept_files_and_settings_reach_the_mods_and_slips_are_named() {
    let project = Project::new();
    let recipe = |call: &str| {
        let head = SMALL.split("export.hoi4").next().unwrap();
        project.write("build.lua", format!("{head}export.{call}"));
        project.run(&["build.lua", "--out", "mod"])
    };
    project
        .write("own/events/mine.txt", "# mine\n")
        .write("own/tutorial/tutorial.txt", "tutorial = {}");
    recipe(
        r#"hoi4 { world = world, name = "[WIP] N", keep = "own", leaders = { BOR = "Edda Holm" },
        ideologies = { BOR = "fascism" }, replace_paths = { "music" } }"#,
    )
    .ok();
    let expected = [
        ("events/mine.txt", "# mine"),
        ("tutorial/tutorial.txt", "= {}"),
        ("descriptor.mod", "replace_path=\"music\""),
        ("history/countries/BOR - BOR.txt", "ruling_party = fascism"),
        ("localisation/english/replace/world_l_english.yml", "BOR_leader:0 \"Edda Holm\""),
    ];
    for (path, part) in expected {
        assert!(project.read(&format!("mod/{path}")).contains(part), "{path}");
    }
    recipe(r#"eu4 { world = world, name = "N", countries = { BOR = { religion = "sunni" } } }"#)
        .ok();
    assert!(project.read("mod/history/countries/BOR - BOR.txt").contains("religion = sunni"));
    recipe(r#"icbm { world = world, name = "N", factions = 1 }"#).ok();
    assert_eq!(project.run(&["check", "mod"]).json["counts"]["players"], 1);
    let head = SMALL.split("export.hoi4").next().unwrap().replace("BOR", "D01");
    project.write("build.lua", head + "export.hoi4 { world = world, name = 'N' }");
    let run = project.run(&["build.lua", "--out", "mod"]);
    assert!(
        run.finding("MAP_WORLD_COUNTRY_TAG_INVALID").is_object() && run.steps("built").is_empty()
    );
    let slips = [
        (r#"hoi4 { world = world, name = "N", leaders = { BOX = "A" } }"#, "BOR"),
        (r#"hoi4 { world = world, name = 'a"b' }"#, "quotes"),
        (r#"hoi4 { world = {}, name = "N" }"#, "world.declare"),
        (r#"eu4 { world = world, name = "N", countries = { BOX = {} } }"#, "BOR"),
        (r#"icbm { world = world, name = "N", factions = 11 }"#, "1 to 10"),
    ];
    for (call, hint) in slips {
        let run = recipe(call);
        assert!(
            run.code == 1 && run.json["diagnostics"].to_string().contains(hint),
            "{}",
            run.stderr
        );
    }
}
