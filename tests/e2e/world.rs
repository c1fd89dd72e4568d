//! The `world` library: what each setting reruns, sources in place of stages, and refusals.

use crate::support::{Project, Run};

const RECIPE: &str = r##"
local made = require("world").declare {
  width = 256, height = 128, seed = 3, lock = false,
  land = { coverage = 0.4 },
  heights = { mountains = 1 },
  climate = { rain = 1 },
  rivers = { count = 3 },
  provinces = { land_pixels = 100 },
  states = { provinces = 4 },
  countries = { { name = "Aurelia", color = "#C04040", share = 1 }, { tag = "BOR" } },
}
step("picture", { made.political }, function(picture) out.write("map.png", picture:png()) end)
step("text", { made.names }, function(names) out.write("names.json", require("json").encode(names:lists())) end)
"##;

/// The stages that ran, without the steps that only pick a column from a list.
fn stages(run: &Run) -> String {
    let built = run.steps("built").into_iter().filter_map(|step| step.strip_prefix("world."));
    built.filter(|stage| !["shares", "colors"].contains(stage)).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_setting_reruns_only_its_own_stage_and_those_after_it() {
    let (project, copy) = (Project::new(), Project::new());
    project.write("build.lua", RECIPE);
    let all =
        "land heights climate rivers terrain population provinces politics names relief political";
    assert_eq!(stages(&project.run(&["build.lua", "--out", "out", "-j", "4"]).ok()), all);
    copy.write("build.lua", RECIPE).run(&["build.lua", "--out", "out", "-j", "1"]).ok();
    assert!(project.tree("out").len() == 2 && project.tree("out") == copy.tree("out"));

    for (old, new, expected) in [
        ("Aurelia", "Borealia", "names"),
        ("#C04040", "#4040C0", "names political"),
        ("share = 1", "share = 3", "politics names political"),
        ("provinces = 4", "provinces = 6", "politics names political"),
        ("land_pixels = 100", "land_pixels = 80", "provinces politics names political"),
        ("count = 3", "count = 0", "rivers population provinces politics names relief political"),
        ("rain = 1", "rain = 2", &all["land heights ".len()..]),
        ("mountains = 1", "mountains = 0", &all["land ".len()..]),
    ] {
        project.edit("build.lua", old, new);
        assert_eq!(
            stages(&project.run(&["build.lua", "--out", "out"]).ok()),
            expected,
            "after {new}"
        );
    }
    assert!(project.read("out/names.json").contains("Borealia"));
}

#[test]
fn what_no_world_can_meet_is_refused_before_any_step() {
    for (settings, code, words) in [
        ("width = 100", "WORLD_DIMENSIONS_INVALID", "100x1024"),
        ("land = { coverage = 0 }", "WORLD_SETTING_INVALID", "coverage cannot be 0"),
        ("width = 256, height = 256, countries = 300", "WORLD_LAND_TOO_SMALL", "300 countries"),
        ("countries = { { tag = 'ABC' }, { tag = 'ABC' } }", "WORLD_COUNTRY_TAG_INVALID", "`ABC`"),
        ("countries = { { name = 'A\\nB' } }", "WORLD_SETTING_INVALID", "not a name"),
        ("crop = { north = 90 }, projection = 'mercator'", "WORLD_CROP_INVALID", "90 north"),
        ("land = { covrage = 0.5 }", "RECIPE_SETTING", "covrage"),
        ("land = { from = 'land.png', coverage = 0.5 }", "RECIPE_SETTING", "does nothing"),
        ("cities = { { name = 'Ur' } }", "RECIPE_SETTING", "population"),
    ] {
        let project = Project::new();
        project.write("build.lua", format!("require('world').declare {{ {settings} }}"));
        let run = project.run(&["build.lua"]);
        assert!(run.finding(code)["message"].as_str().unwrap().contains(words), "{}", run.stderr);
        assert_eq!((run.code, run.steps("built").len()), (1, 0));
    }
}

#[test]
fn pictures_tables_and_functions_replace_stages() {
    let project = Project::new();
    project
        .write("paint.lua", include_str!("../lua/world/paint.lua"))
        .run(&["paint.lua", "--out", "out"])
        .ok();
    for (name, bytes) in project.tree("out") {
        project.write(&format!("SRC/{name}"), bytes);
    }
    project.write("build.lua", include_str!("../lua/world/sources.lua")).run(&["build.lua"]).ok();

    project.edit("build.lua", "SRC/heights.png", "SRC/black.png");
    project.run(&["build.lua"]).finding("WORLD_LAND_TOO_SMALL");
}

#[test]
fn a_crop_of_the_earth_has_its_real_places() {
    let project = crate::earth::project();
    project.write("europe.lua", include_str!("../lua/world/europe.lua")).run(&["europe.lua"]).ok();
}

#[test]
fn towns_name_every_province_and_facts_lie_under_the_table_of_places() {
    let project = Project::new();
    project.write("places.csv", "kind,id,people,terrain\nprovince,1,5,grassland mountains\n");
    project.write("towns.lua", include_str!("../lua/world/towns.lua")).run(&["towns.lua"]).ok();
}

#[test]
fn the_repair_of_dithered_land_ends() {
    let project = Project::new();
    project.write(
        "r.lua",
        "local made = require('world').declare { land = { from = 'land.png' }, width = 128, height = 128 }
        step('land', { made.land }, function() end)",
    );
    let build = |solid_columns: u32| {
        let is_land = |x: u32, y: u32| x < solid_columns || (x + y).is_multiple_of(2);
        image::GrayImage::from_fn(128, 128, |x, y| [255 * u8::from(is_land(x, y))].into())
            .save(project.path("land.png"))
            .unwrap();
        project.run(&["r.lua", "land", "--max-time", "100"])
    };
    build(0).finding("WORLD_LAND_TOO_SMALL");
    build(40).ok();
}

#[test]
fn the_atlas_names_a_country_where_its_capital_is() {
    let project = Project::new();
    let recipe = r#"
local function box(left, top, right, bottom)
  return { { left, top }, { right, top }, { right, bottom }, { left, bottom } }
end
local world = require("world").declare {
  width = 512, height = 256, lock = false,
  land = { polygons = { box(20, 100, 100, 160), box(200, 30, 480, 220) } },
  countries = { { tag = "AUR", name = option("name", "") } },
  cities = { { name = "Home", x = 30, y = 105, population = 1000, capital = true, country = "AUR" } },
}
step("atlas", { world.atlas }, function(picture) out.write("atlas.png", picture:png()) end)
"#;
    project.write("build.lua", recipe);
    let [first, second] = ["name=Aurelia", "name=Borealis"].map(|name| {
        project.run(&["build.lua", "--out", "out", "--set", name]).ok();
        image::open(project.path("out/atlas.png")).unwrap().into_rgb8()
    });
    let has_name = |columns: std::ops::Range<u32>| {
        let mut pixels = first.enumerate_pixels().filter(|pixel| columns.contains(&pixel.0));
        pixels.any(|(x, y, color)| second.get_pixel(x, y) != color)
    };
    assert_eq!([20..100, 110..200, 200..480].map(has_name), [true, false, true]);
}
