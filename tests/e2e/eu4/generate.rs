//! The generators, through the starters.

use std::io::Write;
use std::process::Command;

use super::{built, card, codes, findings, starter, with_mod};
use crate::support::Project;

#[test]
fn both_starters_build_and_check_clean() {
    for (game, provinces) in [("eu4", 143), ("hoi4", 407)] {
        let project = Project::new();
        project.run(&["init", &format!("{game}-painted"), "."]).ok();
        assert!(findings(&project.run(&["build.lua", "--out", "mod"]).ok()).is_empty());
        let run = project
            .run(&["check", "mod", "--references", "--ignore", "MAP_GAME_FILES_SKIPPED"])
            .ok();
        assert_eq!(
            (run.json["game"].as_str(), run.json["counts"]["provinces"].as_u64()),
            (Some(game), Some(provinces))
        );
        assert!(findings(&run).is_empty(), "{}", run.stderr);
        for name in ["terrain", "trees"] {
            let picture = image::open(project.path(&format!("mod/map/{name}.bmp"))).unwrap();
            assert!(picture.to_rgb8().pixels().any(|pixel| pixel.0[1] > 80), "{game}: {name}");
        }
    }
}

#[test]
fn a_setting_reruns_only_what_depends_on_it_and_threads_change_no_byte() {
    let project = starter();
    project.edit("build.lua", "countries = 6,", "countries = 6, textures = { texels = 32 },");
    project.run(&["build.lua", "--out", "mod", "-j", "1"]).ok();
    assert!(project.tree("mod") == *built());
    let changes = [
        (
            "countries = 6,",
            "countries = 6, province_names = { [16] = 'Tör \"Old\"' },",
            &["localisation"][..],
        ),
        ("longest_strait = 24", "longest_strait = 5", &["straits"]),
        (
            "river_catchment = 1200",
            "river_catchment = 600",
            &["rivers", "terrain", "wealth", "history"],
        ),
    ];
    for (old, new, steps) in changes {
        project.edit("build.lua", old, new);
        let run = project.run(&["build.lua", "--out", "mod"]).ok();
        let rerun: Vec<_> = run
            .steps("built")
            .into_iter()
            .map(|name| &name[4..])
            .filter(|name| !["files", "check"].contains(name))
            .collect();
        assert!(
            rerun.starts_with(&steps[..1]) && rerun.iter().all(|name| steps.contains(name)),
            "{rerun:?}"
        );
    }
    assert_eq!(card(&project, "--province", 16)["name"], "Tör \"Old\"");
}

#[test]
fn kept_files_only_grow_and_ids_stay_when_a_soft_edged_province_is_painted() {
    let project = starter();
    built().iter().for_each(|(path, bytes)| _ = project.write(&format!("own/{path}"), bytes));
    project.write(
        "own/map/area.txt",
        format!("# mine\r\n{}", project.read("own/map/area.txt").replace('\n', "\r\n")),
    );
    let mut picture = image::open(project.path("SRC/provinces.png")).unwrap().to_rgb8();
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        let share = (9.0 - (x as f32 - 370.0).hypot(y as f32 - 200.0)).clamp(0.0, 1.0);
        pixel.0 = [0, 1, 2].map(|n| {
            (f32::from(pixel.0[n]) * (1.0 - share) + [250.0, 10.0, 250.0][n] * share) as u8
        });
    }
    picture.save(project.path("SRC/provinces.png")).unwrap();
    project.edit("build.lua", "-- keep = \"mod\"", "keep = \"own\"");
    let run = project.run(&["build.lua", "--out", "mod"]).ok();
    run.finding("EU4_EDGES_CLEANED");
    assert!(
        run.finding("RECIPE_SETTING")["remedy"].as_str().unwrap().contains("map/heightmap.bmp")
    );
    let new = card(&project, "--pixel", "370,200");
    assert_eq!(
        (new["id"].as_u64(), new["kind"].as_str(), new["area"].is_string()),
        (Some(144), Some("land"), true)
    );
    let (kept, made) = (project.tree("own"), project.tree("mod"));
    assert_eq!(made.len(), kept.len() + 1);
    for (path, old) in kept.iter().filter(|file| file.0 != "map/provinces.bmp") {
        let mut rest = made[path].iter();
        assert!(old.iter().all(|byte| rest.any(|other| other == byte)), "{path} lost something");
    }
    project
        .write("own/map/definition.csv", project.read("own/map/definition.csv").replace(';', ","));
    project.run(&["build.lua", "--out", "mod"]).finding("MAP_DEFINITION_ROW_MALFORMED");
    assert!(made["map/area.txt"].windows(2).all(|pair| pair[1] != b'\n' || pair[0] == b'\r'));
}

#[test]
fn a_world_given_as_values_is_exported_as_given() {
    let project = Project::new();
    project.write("build.lua", include_str!("../../lua/eu4/world.lua"));
    assert!(findings(&project.run(&["build.lua", "--out", "all"]).ok()).is_empty());
    std::fs::rename(project.path("all/eu4"), project.path("mod")).unwrap();
    let (town, lake) = (card(&project, "--province", 10), card(&project, "--province", 40));
    assert_eq!(
        ["name", "area", "terrain"].map(|field| town[field].as_str().unwrap()),
        ["Alba", "home_area", "marsh"]
    );
    assert_eq!(lake["kind"], "lake");
    assert!(project.read("mod/map/lakes/00_lakes.txt").contains("height = 23"));
    assert!(
        project
            .read("mod/history/provinces/10 - Province.txt")
            .contains("base_tax = 4\nbase_production = 3\nbase_manpower = 3")
    );
    assert!(project.read("mod/map/default.map").contains("only_used_for_random = {\n\t41 "));
    let rivers = image::open(project.path("mod/map/rivers.bmp")).unwrap().to_rgb8();
    let count = |color| rivers.pixels().filter(|pixel| pixel.0 == color).count();
    assert_eq!((count([0, 255, 0]), count([255, 0, 0])), (1, 1));
    for (old, new, code) in [
        ("tag = \"ALB\"", "tag = \"AND\"", "EU4_COUNTRY_INVALID"),
        ("\"home_area\"", "\"a = { }\"", "EU4_TEXT_UNWRITABLE"),
        ("\"marsh\"", "\"mash\"", "EU4_TERRAIN_UNKNOWN"),
        ("[40] = ", "[9999] = ", "RECIPE_SETTING"),
        ("[10] = 10", "[99] = 10", "RECIPE_SETTING"),
        ("[10] = \"Alba", "[99] = \"Alba", "RECIPE_SETTING"),
    ] {
        project.write("build.lua", include_str!("../../lua/eu4/world.lua").replace(old, new));
        assert!(codes(&project.run(&["build.lua", "--out", "all"])).contains(code), "{code}");
    }
}

#[test]
fn without_overrides_terrain_comes_from_the_bitmaps_and_trees_count_twice() {
    let project = with_mod();
    project.write(
        "mod/map/terrain.txt",
        project.read("mod/map/terrain.txt").replace("terrain_override", "unused"),
    );
    let with = |ground: [u8; 3], tree: u8| {
        let (mut terrain, mut trees) =
            (built()["map/terrain.bmp"].clone(), built()["map/trees.bmp"].clone());
        terrain[1078..]
            .iter_mut()
            .zip(ground.into_iter().cycle())
            .for_each(|(pixel, index)| *pixel = index);
        trees[1078..].fill(tree);
        project.write("mod/map/terrain.bmp", terrain).write("mod/map/trees.bmp", trees);
        card(&project, "--province", 16)["terrain"].clone()
    };
    // Indices 6 and 2 are both mountain; 15 is water; trees cover every second row; palms score nothing.
    assert_eq!(
        [with([3, 6, 2], 0), with([15, 15, 9], 0), with([3, 3, 3], 14), with([9, 9, 9], 12)],
        ["mountain", "marsh", "jungle", "marsh"]
    );
}

#[test]
fn the_navigator_has_every_layer_and_each_draws_differently() {
    let project = with_mod();
    let layers = [
        "province",
        "area",
        "region",
        "superregion",
        "continent",
        "terrain",
        "climate",
        "trade",
        "owner",
        "culture",
        "religion",
        "goods",
        "development",
        "painted-terrain",
        "height",
        "rivers",
    ];
    let draw = |layer| {
        project
            .run(&["inspect", "mod", "--layer", layer, "--tile", "100,80,200,160", "--out", "seen"])
            .ok();
        project.tree("seen").remove("tile.png").unwrap()
    };
    assert_eq!(std::collections::BTreeSet::from(layers.map(draw)).len(), layers.len());
    assert_eq!(project.run(&["inspect", "mod", "--layer", "state"]).code, 2);
    let area = |more: &[&str]| {
        let flags = ["--group", "p16_area", "--area", "5", "--scale", "3", "--out", "seen"];
        project.run(&[&["inspect", "mod"], &flags[..], more].concat()).ok();
        project.tree("seen").remove("tile.png").unwrap()
    };
    let ways = [&[][..], &["--no-names"], &["--overlay", "ports"]];
    assert_eq!(std::collections::BTreeSet::from(ways.map(area)).len(), ways.len());
    assert!(project.read("seen/tile.json").contains(",16,"));
    let found = project.run(&["inspect", "mod", "--query", "p16_area", "--out", "seen"]).ok();
    assert_eq!(
        (&found.json["matches"][0]["kind"], &found.json["outputs"][2]),
        (&"area".into(), &"navigator.html".into())
    );
}

#[test]
fn pillow_reads_every_picture_that_we_write() {
    let has_pillow = |python: &&str| {
        Command::new(python)
            .args(["-c", "import PIL"])
            .output()
            .is_ok_and(|output| output.status.success())
    };
    let Some(python) = ["python3", "python"].into_iter().find(has_pillow) else {
        let notice = "skipped eu4::generate::pillow_reads_every_picture_that_we_write: no Python with Pillow\n";
        return std::io::stderr().write_all(notice.as_bytes()).unwrap();
    };
    let project = starter();
    built().iter().for_each(|(path, bytes)| _ = project.write(&format!("mod/{path}"), bytes));
    project.write("read.py", include_str!("pillow.py"));
    let output =
        Command::new(python).arg("read.py").current_dir(project.path("")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn a_blurred_or_resized_picture_keeps_its_number_of_provinces() {
    let project = starter();
    let sharp = image::open(project.path("SRC/provinces.png")).unwrap();
    let resized = sharp.resize_exact(1024, 640, image::imageops::FilterType::CatmullRom);
    for picture in [sharp.blur(0.8), resized] {
        picture.to_rgb8().save(project.path("SRC/provinces.png")).unwrap();
        project.run(&["build.lua", "eu4.definitions", "--out", "mod"]).ok();
        assert_eq!(project.read("mod/map/definition.csv").lines().count() - 1, 143);
    }
}

#[test]
fn a_base_gives_a_painted_world_no_map_file() {
    let project = starter();
    project.write("game/map/definition.csv", "province;red;green;blue;x;x\n1;1;2;3;x;x\n");
    for name in ["rivers", "heightmap"] {
        project.write(&format!("game/map/{name}.bmp"), &built()["map/trees.bmp"]);
    }
    project.write("game/common/ideas/a.txt", "a = { owns = 999 }");
    project.edit(
        "build.lua",
        "countries = 6,",
        "countries = 6, textures = { texels = 32 }, base = { 'game' },",
    );
    project.run(&["build.lua", "--out", "mod"]).ok().finding("EU4_REFERENCE_MISSING");
    assert!(project.tree("mod") == *built());
}

#[test]
fn painted_terrain_takes_the_index_that_a_kept_file_gives_it() {
    let project = Project::new();
    let terrain = "categories = { grasslands = { } woods = { } }
        terrain = { a = { type = grasslands color = { 0 5 } } b = { type = woods color = { 255 } } }";
    let recipe = include_str!("../../lua/eu4/world.lua")
        .replace("folder = \"eu4\"", "keep = 'own', check = false");
    project
        .write("own/map/terrain.txt", terrain)
        .write("build.lua", recipe.replace("marsh", "woods"));
    project.run(&["build.lua", "--out", "mod"]).ok();
    assert_eq!(project.tree("mod")["map/terrain.bmp"][1078 + (127 - 30) * 256 + 80], 255);
    assert_eq!(card(&project, "--province", 10)["terrain"], "woods");

    project.write("own/map/default.map", "sea_starts = { 1 40 }");
    let run = project.run(&["build.lua", "--out", "mod"]);
    assert!(
        run.finding("RECIPE_SETTING")["message"].as_str().unwrap().contains("province 40 lake")
    );
}

#[test]
fn colour_maps_show_what_a_kept_file_says_that_an_index_is() {
    let summer = |kind: &str| {
        let project = starter();
        let all: String = (0..=255).map(|index| format!("{index} ")).collect();
        let terrain = format!(
            "categories = {{ own = {{ type = {kind} }} }} terrain = {{ own = {{ type = own color = {{ {all} }} }} }}"
        );
        project.write("own/map/terrain.txt", terrain);
        project.edit("build.lua", "countries = 6,", "keep = 'own',");
        project.run(&["build.lua", "eu4.colors", "--out", "mod"]).ok();
        let texture = project.tree("mod").remove("map/terrain/colormap_summer.dds").unwrap();
        let [_, green, red, _] = *texture.last_chunk().unwrap();
        red > green
    };
    assert_eq!(["desert", "forest"].map(summer), [true, false]);
}

#[test]
fn a_recipe_adds_canals_adjacencies_objects_and_province_groups_once() {
    let project = Project::new();
    project.write("build.lua", include_str!("../../lua/eu4/isthmus.lua"));
    let run = project.run(&["build.lua", "--out", "mod"]).ok();
    assert_eq!(findings(&run).len(), 1, "{}", run.stderr);
    assert!(run.finding("EU4_CANAL_LEFT_OUT")["message"].as_str().unwrap().contains("`dry_canal`"));
    for (path, text) in [
        (
            "map/adjacencies.csv",
            "\n10;11;land;-1;-1;-1;-1;-1;Pass\n1;2;canal;10;-1;-1;-1;-1;long_canal\n-1;",
        ),
        ("map/default.map", "name = \"long_canal\"\n\tx = 95\n\ty = 64\n"),
        ("map/ambient_object.txt", "name = \"mill\""),
        ("map/ambient_object.txt", "type = \"suez_canal\""),
        ("map/provincegroup.txt", "old_lands = {\n\t10 11\n}"),
        ("common/great_projects/00_great_projects.txt", "long_canal = {\n\tstart = 10\n"),
        ("localisation/replace/map_names_l_english.yml", "long_canal:0 \"Long Canal\""),
    ] {
        let file = project.read(&format!("mod/{path}"));
        assert!(file.contains(text), "{file}");
    }
    let tile = image::open(project.path("mod/map/long_canal_river.bmp")).unwrap().to_rgb8();
    assert_eq!([12, 13, 53].map(|x| tile[(x, 32)].0), [[0, 255, 0], [0, 0, 200], [0, 0, 200]]);

    let made = project.tree("mod");
    made.iter().for_each(|(path, bytes)| _ = project.write(&format!("own/{path}"), bytes));
    project.edit("build.lua", "name = \"Isthmus\",", "name = \"Isthmus\", keep = \"own\",");
    project.run(&["build.lua", "--out", "mod"]).ok();
    assert!(project.tree("mod") == made);
}

#[test]
fn a_lake_that_metres_put_below_the_sea_rises_to_its_highlands() {
    let project = Project::new();
    let pit = "ids:select({ 1 }):distance(\"flat\"):scale(0, 1500):clamp_to(ids:select({ 1, 40 }):invert())";
    let recipe = include_str!("../../lua/eu4/world.lua");
    project.write(
        "build.lua",
        recipe.replace("ids:select({ 1 }):distance(\"flat\"):scale(2, 580)", pit),
    );
    project.run(&["build.lua", "eu4.lakes", "--out", "all"]).ok();
    let heights = image::open(project.path("all/eu4/map/heightmap.bmp")).unwrap().to_luma8();
    assert_eq!([180, 195].map(|x| heights[(x, 83)][0]), [137, 142]);
    assert!(project.read("all/eu4/map/lakes/00_lakes.txt").contains("height = 28"));
}

#[test]
fn the_south_has_its_winter_in_the_norths_summer_and_an_empty_file_of_winds_is_kept() {
    let project = starter();
    project.write("own/map/trade_winds.txt", "# calm\n");
    project.edit(
        "build.lua",
        "north = 68, south = 12 },",
        "north = -12, south = -68 }, keep = 'own',",
    );
    project.run(&["build.lua", "eu4.colors", "eu4.climate", "--out", "mod"]).ok();
    let made = project.tree("mod");
    let light = |season| {
        made[&format!("map/terrain/colormap_{season}.dds")]
            .iter()
            .map(|&byte| u64::from(byte))
            .sum::<u64>()
    };
    assert!(light("summer") > light("winter"));
    assert!(!made.contains_key("map/trade_winds.txt"), "the kept file stands");
}

#[test]
fn a_continent_that_is_called_as_one_of_the_games_has_its_key() {
    let project = Project::new();
    project.write(
        "build.lua",
        r#"
        local world = require("world").declare {
          width = 256, height = 128, continents = { "Mu", "Europe", "South America" },
        }
        require("export").eu4 { world = world, name = "A" }"#,
    );
    project.run(&["build.lua", "eu4.localisation", "--out", "mod"]).ok();
    let names = project.read("mod/localisation/replace/map_names_l_english.yml");
    for line in [" asia:0 \"Mu\"", " europe:0 \"Europe\"", " south_america:0 \"South America\""] {
        assert!(names.contains(line), "{line}");
    }
}

#[test]
fn a_river_in_pieces_does_not_narrow_where_they_meet() {
    let project = Project::new();
    let pieces = "shapes.new { { kind = 'lines', properties = { flow = 64 },
        parts = { { { 3, 10 }, { -53, 10 } }, { { -53, 10 }, { -64, 10 }, { -128, 10 } } } } }";
    let recipe = include_str!("../../lua/eu4/world.lua");
    project.write("build.lua", recipe.replace("shapes.load(\"@out/rivers.svg\")", pieces));
    project.run(&["build.lua", "eu4.rivers", "--out", "all"]).ok();
    let rivers = image::open(project.path("all/eu4/map/rivers.bmp")).unwrap().to_rgb8();
    assert_eq!([95, 85].map(|x| rivers[(x, 56)].0), [[0, 0, 150]; 2]);
}
