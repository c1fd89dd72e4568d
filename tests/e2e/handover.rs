//! The hand-over of an ICBM map, with a stand-in for the game that reads the map file as the manual says.

use std::collections::BTreeSet;

use crate::support::{Project, Run, corpus};

/// Where the stand-in writes, as the game does in the user's Documents.
pub const GAME: &str = "../Documents/My Games/ICBM-Escalation";

/// Someone who builds a recipe, starts its map in the stand-in, and adopts what that makes.
pub struct Modder<'a> {
    pub project: &'a Project,
    pub recipe: &'a str,
    pub arguments: &'a [&'a str],
    /// The map file, under `out`.
    pub map: &'a str,
}

impl Modder<'_> {
    pub fn run(&self, more: &[&str]) -> Run {
        self.project.run(&[&[self.recipe, "--out", "out"], self.arguments, more].concat())
    }

    pub fn adopt(&self, more: &[&str]) -> Run {
        self.project.run(
            &[&["adopt", self.recipe, "--out", "out", "--documents", "../Documents"], more]
                .concat(),
        )
    }

    /// The map file's words and strings, without comments. A string keeps its opening quote.
    fn tokens(&self) -> Vec<String> {
        let text = self.project.read(&format!("out/{}", self.map));
        let (mut rest, mut tokens) = (text.trim_start(), Vec::new());
        while !rest.is_empty() {
            let (opener, closer) = [("//", "\n"), ("/*", "*/"), ("\"", "\"")]
                .into_iter()
                .find(|(opener, _)| rest.starts_with(opener))
                .unwrap_or_default();
            let end = if opener.is_empty() {
                rest.find(char::is_whitespace)
            } else {
                rest[opener.len()..].find(closer).map(|at| at + opener.len())
            };
            let end = end.unwrap_or(rest.len());
            match opener {
                "" => tokens.push(rest[..end].to_lowercase()),
                "\"" => tokens.push(rest[..end].to_owned()),
                _ => {}
            }
            rest = rest.get(end + closer.len()..).unwrap_or_default().trim_start();
        }
        tokens
    }

    /// Loads the map and generates what it asks for. Returns the keywords that it generated.
    pub fn play(&self) -> Vec<String> {
        self.play_into(GAME)
    }

    /// The same for a game that writes to another folder.
    pub fn play_into(&self, folder: &str) -> Vec<String> {
        let tokens = self.tokens();
        let has: BTreeSet<_> =
            self.project.tree("out").into_keys().map(|path| path.to_lowercase()).collect();
        let exists = |path: &str| {
            has.iter().any(|file| {
                file.strip_prefix(&path.to_lowercase())
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
            })
        };
        let after = |at: usize, word: &str| {
            tokens[at..]
                .iter()
                .position(|token| token == word)
                .map(|place| tokens[at + place + 1][1..].to_owned())
                .unwrap()
        };
        let with_cells = |vec: String| vec![format!("{vec}.cmap"), vec];
        let (mut asked, mut made, mut targets) = (Vec::new(), Vec::new(), Vec::new());
        for (at, keyword) in tokens.iter().enumerate() {
            let generates = tokens.get(at + 2).is_some_and(|token| token == "generate");
            let files = match keyword.as_str() {
                "watermap" | "watermapnoice" | "watermapland" if generates => {
                    with_cells(after(at, keyword))
                }
                "conditionalwatermap"
                | "landingpairs"
                | "terraintypemap"
                | "aicache"
                | "heightmap"
                    if generates =>
                {
                    vec![after(at, keyword)]
                }
                "ownershipmap"
                    if tokens[at..]
                        .iter()
                        .take_while(|token| *token != "cities")
                        .any(|token| token == "generate") =>
                {
                    with_cells(after(at, keyword))
                }
                "generatesplit" => {
                    vec![after(at, "generate"), after(at, "names"), after(at, "splitcenterpoints")]
                }
                "generateownership" => {
                    let defaults = after(at, "savedefaults");
                    targets.push(defaults.clone());
                    assert!(exists(&after(at, "loadbin")));
                    [
                        with_cells(after(at, "generate")),
                        with_cells(format!("{defaults}.vec")),
                        vec![format!("{defaults}.txt"), after(at, "loadbin")],
                    ]
                    .concat()
                }
                "generatedefaults" => {
                    [with_cells(after(at, "vec")), vec![after(at, "names")]].concat()
                }
                "modelspath" if generates => {
                    targets.push(after(at, keyword));
                    let cities = self
                        .project
                        .tree("out")
                        .into_iter()
                        .find(|(path, _)| path.ends_with("cities.csv"))
                        .unwrap()
                        .1;
                    let model = |line: &str| {
                        Some(format!("{}/{}.bin", after(at, keyword), line.split_once(';')?.0))
                    };
                    String::from_utf8(cities)
                        .unwrap()
                        .lines()
                        .filter_map(model)
                        .filter(|model| !has.contains(&model.to_lowercase()))
                        .collect()
                }
                _ => continue,
            };
            asked.push(keyword.clone());
            made.extend(files);
        }
        for path in tokens
            .iter()
            .filter_map(|token| token.strip_prefix('"'))
            .filter(|text| text.to_lowercase().starts_with("maps/"))
        {
            let is_stock = ["maps/earthrrultrav3.virtual/", "maps/earth256k"]
                .iter()
                .any(|stock| path.to_lowercase().starts_with(stock));
            assert!(
                is_stock
                    || exists(path)
                    || made.iter().chain(&targets).any(|target| target == path),
                "the map names {path}, which is not there"
            );
        }
        for path in made {
            self.project.write(&format!("{folder}/{path}"), format!("made for {asked:?}"));
        }
        asked
    }

    /// Builds, plays and adopts until the map asks for nothing. Returns what each run generated.
    pub fn finish(&self) -> Vec<String> {
        let mut runs = Vec::new();
        loop {
            let build = self.run(&[]).ok();
            let asked = self.play();
            assert_eq!(build.stderr.contains("ICBM_RUNS_LEFT"), !asked.is_empty());
            if asked.is_empty() {
                return runs;
            }
            runs.push(asked.join(" "));
            assert!(runs.len() < 10, "{runs:?}");
            self.adopt(&[]).ok();
            assert_eq!(Vec::from_iter(self.project.tree(GAME).into_keys()), [""; 0]);
        }
    }
}

const AFTER_A_CITY_MOVES: [&str; 3] = ["modelspath", "landingpairs", "aicache"];
const AFTER_THE_MASKS: [&str; 6] = [
    "generatesplit",
    "generateownership",
    "generatedefaults",
    "modelspath",
    "conditionalwatermap landingpairs",
    "aicache",
];

/// The painted starter on the full route, with city models.
pub fn starter() -> Project {
    let project = Project::new();
    project.run(&["init", "icbm-painted", "."]).ok();
    project.edit("build.lua", r#"option("route", "normal")"#, r#""full""#);
    project.edit("build.lua", "map:cities {", "map:cities { models = true,");
    project
}

pub fn modder(project: &Project) -> Modder<'_> {
    Modder { project, recipe: "build.lua", arguments: &[], map: "MAPS/MyMap.txt" }
}

#[test]
fn the_starter_is_walked_through_its_runs_and_each_change_asks_only_for_its_own() {
    let project = starter();
    let modder = modder(&project);
    let codes: Vec<_> = modder.run(&[]).ok().json["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["code"].clone())
        .collect();
    assert_eq!(codes, ["ICBM_RUNS_LEFT", "NEXT"]);
    assert_eq!(modder.run(&["release"]).code, 1);
    assert!(
        modder
            .run(&["status"])
            .ok()
            .stderr
            .contains("7 runs of the game left, 5 in its Cheats build")
    );
    assert_eq!(
        modder.finish(),
        [&["watermap watermapnoice watermapland"][..], &AFTER_THE_MASKS].concat()
    );
    assert!(!project.read("out/MAPS/MyMap.txt").contains("Stand-in"));
    assert_eq!(
        project.read("out/MAPS/MyMap.virtual/split.bin"),
        r#"made for ["generateownership"]"#
    );

    project.edit("SRC/regions.csv", "Frostmark,", "Snowmark,");
    project.edit("build.lua", "5 * 60 * 60", "0");
    assert_eq!(modder.finish(), [""; 0]);
    project.edit("SRC/regions.csv", "Highmoor,Western League", "Highmoor,Eastern Empire");
    assert_eq!(modder.finish(), ["generatedefaults"]);
    project.edit("SRC/regions.csv", "Highmoor,Eastern Empire", "Highmoor,Western League");
    assert_eq!(modder.finish(), [""; 0]);
    project.edit("SRC/cities.csv", "Norhaven", "Northport");
    assert_eq!(modder.finish(), ["modelspath"]);
    let models = project.tree("out/MAPS/MyMap.virtual/CityModels");
    assert!(models.len() == 21 && models.contains_key("Northport.bin"));

    modder.run(&["release"]).ok();
    let archive =
        zip::ZipArchive::new(std::fs::File::open(project.path("out/MyMap.zip")).unwrap()).unwrap();
    for (name, is_packed) in [
        ("info.txt", true),
        ("MAPS/MyMap.virtual/ai_cache.bin", true),
        ("MAPS/MyMap.virtual/SRC/water.png", false),
    ] {
        assert_eq!(archive.index_for_name(&format!("MyMap/{name}")).is_some(), is_packed, "{name}");
    }
}

#[test]
fn adopt_takes_a_whole_run_of_this_build_or_nothing() {
    let project = starter();
    let modder = modder(&project);
    project.write(&format!("{GAME}/SAVES/keep.txt"), "a save");
    modder.adopt(&[]).finding("ICBM_NOT_MADE");
    modder.run(&[]).ok();
    modder.play();
    let last = format!("{GAME}/MAPS/MyMap.virtual/watermap_land.vec.cmap");
    std::fs::remove_file(project.path(&last)).unwrap();
    modder.adopt(&[]).finding("ICBM_NOT_MADE");
    project.write(&last, "");
    modder.adopt(&[]).finding("ICBM_NOT_MADE");

    modder.play();
    let file = std::fs::File::options().write(true).open(project.path(&last)).unwrap();
    file.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(3600)).unwrap();
    drop(file);
    modder.adopt(&[]).finding("ICBM_MADE_TOO_EARLY");
    modder.play();
    let installed = format!("{GAME}/MODS/Mine/MAPS/MyMap.virtual/SRC/handover.json");
    project.write(&installed, "of another build");
    modder.adopt(&[]).finding("ICBM_MADE_TOO_EARLY");
    assert!(!project.path("adopted").exists());

    assert_eq!(modder.adopt(&["--force"]).ok().json["files"].as_array().unwrap().len(), 6);
    assert_eq!(project.tree(GAME).len(), 2);
}

#[test]
fn adopt_finds_the_folder_that_the_settings_name_for_install() {
    let project = starter();
    let modder = modder(&project);
    modder.run(&[]).ok();
    modder.play();
    let roots = serde_json::json!({ "icbm-documents": project.path(GAME) });
    let settings = serde_json::json!({ "discover": false, "roots": roots });
    project.write("../settings.json", settings.to_string());
    let adopted = project.run(&["adopt", modder.recipe, "--out", "out"]).ok();
    assert_eq!(adopted.json["files"].as_array().unwrap().len(), 6);
}

#[test]
fn adopt_refuses_what_the_game_made_before_this_build_was_installed() {
    let project = starter();
    let modder = modder(&project);
    let install = || project.run(&["install", "out", "--documents", "../Documents"]).ok();
    // A file system may keep times only to the nearest hundredth of a second.
    let tick = || std::thread::sleep(std::time::Duration::from_millis(30));
    project.write(&format!("{GAME}/ICBM.CFG"), "");
    modder.run(&[]).ok();
    install();
    project.edit("build.lua", "width = 4096", "width = 2048");
    modder.run(&[]).ok();
    // The game still has the first build.
    modder.play();
    modder.adopt(&[]).finding("ICBM_MADE_TOO_EARLY");
    tick();
    install();
    modder.adopt(&[]).finding("ICBM_MADE_TOO_EARLY");
    tick();
    modder.play();
    modder.adopt(&[]).ok();
}

#[test]
fn written_binaries_and_painted_territories_spare_runs() {
    let project = starter();
    project.edit("build.lua", "id = \"MyMap\",", "id = \"MyMap\", write_binaries = true,");
    let modder = modder(&project);
    assert_eq!(modder.finish().join(" "), AFTER_THE_MASKS.join(" ").replace(" landingpairs", ""));

    project.write(
        "build.lua",
        project.read("build.lua").replace(
            "borders = \"SRC/regions.png\", list = \"SRC/regions.csv\"",
            "territories = \"SRC/owners.png\"",
        ),
    );
    let colour = |x: u32| {
        if x < 500 {
            [0x2F, 0x6F, 0xDE]
        } else if x < 750 {
            [0xD8, 0x34, 0x2C]
        } else {
            [0xE8, 0xB1, 0x1E]
        }
    };
    image::RgbImage::from_fn(1024, 512, |x, _| colour(x).into())
        .save(project.path("SRC/owners.png"))
        .unwrap();
    assert_eq!(modder.finish(), ["ownershipmap", "aicache"]);
}

#[test]
fn new_masks_for_an_existing_map_ask_for_its_terrain_and_territories_again() {
    let project = starter();
    let modder = modder(&project);
    let paint = |name: &str, colors: [[u8; 3]; 3]| {
        let band = |x: u32, _| colors[usize::from(x >= 500) + usize::from(x >= 750)].into();
        image::RgbImage::from_fn(1024, 512, band).save(project.path(name)).unwrap();
    };
    paint("SRC/owners.png", [[0x2F, 0x6F, 0xDE], [0xD8, 0x34, 0x2C], [0xE8, 0xB1, 0x1E]]);
    paint("SRC/terrain.png", [[0x53, 0xCA, 0x4C]; 3]);
    let regions = r#"borders = "SRC/regions.png", list = "SRC/regions.csv""#;
    project.edit("build.lua", regions, r#"territories = "SRC/owners.png""#);
    project.edit("build.lua", "map:publish", "map:derived { terrain = 'SRC/terrain.png' }:publish");
    modder.finish();
    for (path, bytes) in project.tree("out") {
        project.write(&format!("source/{path}"), bytes);
    }
    std::fs::remove_dir_all(project.path("adopted")).unwrap();
    project.write(
        "build.lua",
        "require('icbm').edit { map = 'source/MAPS/MyMap.txt', water = { land = 'SRC/water.png', width = 2048 } }",
    );
    let asked = modder.finish();
    assert!(["ownershipmap", "terraintypemap"].iter().all(|run| asked.join(" ").contains(run)));

    std::fs::remove_file(project.path("source/MAPS/MyMap.virtual/SRC/terrain.png")).unwrap();
    let stale = modder.run(&[]).ok().finding("ICBM_STALE")["file"].clone();
    assert_eq!(stale, "MAPS/MyMap.virtual/terrain_type.vec");
}

#[test]
fn records_of_format_1_are_read() {
    let project = Project::new();
    project.write(
        "build.lua",
        "require('icbm').map { id = 'MyMap' }:derived { ai = { max_threads = 2 } }:publish()",
    );
    let shelf = "adopted/MyMap/ai-cache-46c57b88630ab821";
    let record = r#"{"version":1,"product":"ai-cache","inputs":"46c57b88630ab821d8942511a948da9527d5ce39c3cadab4544ccc097b901afb","in_place":false,"files":["ai_cache.bin"]}"#;
    project
        .write(&format!("{shelf}/record.json"), record)
        .write(&format!("{shelf}/ai_cache.bin"), "cache");
    assert_eq!(modder(&project).finish(), [""; 0]);
    assert_eq!(project.read("out/MAPS/MyMap.virtual/ai_cache.bin"), "cache");
    project.write(&format!("{shelf}/record.json"), record.replace(":1,", ":2,"));
    modder(&project).run(&[]).finding("ICBM_ADOPTED");
}

#[test]
fn init_replaces_nothing() {
    let project = Project::new();
    project.write("SRC/WATER.png", "mine");
    project.run(&["init", "icbm-painted", "."]).finding("INIT_EXISTS");
    assert_eq!(project.tree("").len(), 1);
}

#[test]
fn a_height_map_is_asked_for_once_and_again_at_another_size() {
    let project = Project::new();
    let recipe =
        r#"require("icbm").map { id = "MyMap" }:texture { height_map_size = 4096 }:publish()"#;
    project.write("build.lua", recipe);
    assert_eq!(modder(&project).finish(), ["heightmap"]);
    assert!(project.path("out/MAPS/MyMap.virtual/HeightMap.cmap").exists());
    project.edit("build.lua", "4096", "2048");
    assert_eq!(modder(&project).finish(), ["heightmap"]);
}

#[test]
fn adopting_as_is_finds_the_map_in_a_folder_of_the_output() {
    let project = Project::new();
    let inputs = r#"{ "version": 1, "map": "M", "products": [
        { "name": "ships", "title": "the mask", "inputs": "0123", "files": [] }
    ] }"#;
    project.write("build.lua", "").write("out/icbm/MAPS/M.virtual/SRC/inputs.json", inputs);
    project.run(&["adopt", "--out", "out", "--as-is"]).ok();
    assert!(project.read("adopted/M/ships-0123/record.json").contains("\"in_place\": true"));
}

#[test]
fn the_stock_earth_needs_no_run() {
    let project = Project::new();
    project.write("build.lua", include_str!("../../recipes/stock-earth.lua"));
    assert_eq!(Modder { map: "MAPS/ThreeBlocs.txt", ..modder(&project) }.finish(), [""; 0]);
    let owners = project.read("out/MAPS/ThreeBlocs.virtual/default.txt");
    assert!(
        ["\"France\" 0", "\"North Japan\" 0", "\"Korea\" 1", "\"Egypt\" 2"]
            .iter()
            .all(|line| owners.contains(line))
    );
    assert_eq!(owners.matches('"').count(), 300);
    assert_eq!(project.run(&["check", "out"]).ok().json["counts"]["players"], 3);

    project.edit("build.lua", "North Japan", "North Jpan");
    assert_eq!(
        modder(&project).run(&[]).finding("RECIPE_SETTING")["remedy"],
        "did you mean `North Japan`?"
    );
}

#[test]
fn a_real_map_is_taken_as_it_is_and_the_examples_change_it() {
    let Some(corpus) = corpus("icbm") else { return };
    let project = Project::new();
    let map = corpus.join("ICBM-LRP-Program-ICBM-LRP/Maps/EarthRRUltra.txt");
    project.run(&["init", "icbm", ".", "--from", map.to_str().unwrap()]).ok();
    let modder = Modder { map: "Maps/EarthRRUltra.txt", ..modder(&project) };
    assert_eq!(modder.finish(), [""; 0]);
    let mut built = project.tree("out");
    built.retain(|path, _| !path.ends_with("inputs.json"));
    assert!(built == project.tree("source"));

    project.write("build.lua", include_str!("../../recipes/examples/icbm-map-mod.lua"));
    assert_eq!(modder.finish(), [""; 0]);
    assert!(project.read("out/Maps/Boom.virtual/Mod/Tech.txt").starts_with("USE PREVIOUS"));
    project.write("build.lua", include_str!("../../recipes/examples/icbm-cities.lua"));
    assert_eq!(modder.finish(), AFTER_A_CITY_MOVES);
    project.write("build.lua", include_str!("../../recipes/examples/icbm-regions.lua"));
    let names = "Maps/EarthRRUltraV3.virtual/V7_segment_names.txt";
    modder.run(&[]).ok();
    assert!(!project.tree("out").contains_key(names), "the stock regions must load whole");
    project.run(&["inspect", "out", "--out", "seen"]).ok();
    let page = project.read("seen/navigator.html");
    assert!(page.contains("North Madagascar") && !page.contains("South Peru"));
    let picture = image::open(project.path("seen/overview.png")).unwrap().to_rgb8();
    let [alaska, siberia, canada] =
        [(310, 290), (3300, 290), (800, 380)].map(|place: (u32, u32)| picture[place].0);
    assert!(alaska[0] > alaska[2] && siberia[0] > siberia[2] && canada[2] > canada[0]);
    assert_eq!(modder.finish().join(" "), AFTER_THE_MASKS.join(" ").replace(" modelspath", ""));
    assert!(project.read(&format!("out/{names}")).contains("North Madagascar"));

    project.write("build.lua", include_str!("../../recipes/examples/icbm-inkscape.lua"));
    modder.run(&[]).ok();
    project.write("borders.svg", project.read("out/borders.svg"));
    modder.run(&[]).ok();
    assert_eq!(project.read(&format!("out/{names}")), project.read(&format!("source/{names}")));
}

#[test]
fn a_saved_game_becomes_a_mod() {
    let project = Project::new();
    project.write("build.lua", include_str!("../../recipes/stock-earth.lua"));
    modder(&project).run(&[]).ok();
    let world = project
        .read("out/MAPS/ThreeBlocs.txt")
        .replace("Default \"MAPS/ThreeBlocs.virtual/default.txt\"", "Default AUTO_FROM_SAVE");
    project.write(
        "save/world.txt",
        format!("Time 5000\n{}UID UnitCounter 1\n", world.trim_end().trim_end_matches("END")),
    );
    project
        .write("save/world.txt.remap.txt", "\"France\" 2\nEND\n")
        .write("build.lua", include_str!("../../recipes/examples/icbm-from-save.lua"));
    modder(&project).run(&[]).ok();
    let map = project.read("out/MAPS/Aftermath.txt");
    assert!(
        map.starts_with("MAP\n")
            && map.contains("\"Aftermath\"")
            && map.contains("PeaceTimer 0")
            && map.contains("UID"),
        "{map}"
    );
    assert_eq!(project.read("out/MAPS/Aftermath.txt.remap.txt"), "\"France\" 2\nEND\n");
    modder(&project).run(&["release"]).ok();
    let zip = zip::ZipArchive::new(std::fs::File::open(project.path("out/Aftermath.zip")).unwrap());
    assert!(zip.unwrap().by_name("Aftermath/MAPS/Aftermath.txt.remap.txt").is_ok());
}

#[test]
fn a_map_with_runs_left_is_counted_and_drawn_as_it_will_be() {
    let project = starter();
    project.run(&["build.lua", "--out", "out"]).ok();
    let run = project.run(&["inspect", "out", "--out", "seen"]).ok();
    run.finding("ICBM_RUNS_LEFT");
    let regions = project.read("SRC/regions.csv").lines().count() - 1;
    assert_eq!([&run.json["counts"]["players"], &run.json["counts"]["regions"]], [3, regions]);
    assert!(!project.read("seen/navigator.html").contains("Stand-in"));
}

#[test]
fn masks_with_other_coasts_are_not_adopted_however_new_the_files_are() {
    let project = Project::new();
    project.run(&["init", "icbm-painted", "."]).ok();
    let recipe = project.read("build.lua");
    let deliver = |from: &str| {
        for (path, bytes) in project.tree(from).into_iter().filter(|file| file.0.contains(".vec")) {
            project.write(&format!("{GAME}/{path}"), bytes);
        }
    };
    // Our own binaries stand for the game's.
    project.write(
        "own.lua",
        recipe.replace("id = \"MyMap\",", "id = \"MyMap\", write_binaries = true,"),
    );
    project.run(&["own.lua", "--out", "before"]).ok();
    let mut water = image::open(project.path("SRC/water.png")).unwrap().into_luma8();
    let (left, top, side) = (water.width() / 2, water.height() * 5 / 6, water.height() / 20);
    for at in 0..side * side {
        water[(left + at % side, top + at / side)] = [0].into();
    }
    water.save(project.path("SRC/water.png")).unwrap();
    project.run(&["own.lua", "--out", "after"]).ok();

    modder(&project).run(&[]).ok();
    deliver("before");
    let refused = modder(&project).adopt(&[]);
    let message = refused.finding("ICBM_MADE_TOO_EARLY")["message"].as_str().unwrap();
    assert!(message.contains("other coasts"), "{message}");
    deliver("after");
    modder(&project).adopt(&[]).ok();
}
