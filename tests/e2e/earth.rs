//! The `realworld` library, on its real data.

use std::path::Path;

use crate::support::Project;

pub fn project() -> Project {
    let project = Project::new();
    let recipes = Path::new(env!("CARGO_MANIFEST_DIR")).join("recipes");
    for item in walkdir::WalkDir::new(recipes.join("realworld")).into_iter().flatten() {
        if let Ok(bytes) = std::fs::read(item.path()) {
            project.write(item.path().strip_prefix(&recipes).unwrap().to_str().unwrap(), bytes);
        }
    }

    project.write("probes.lua", include_str!("../lua/earth/probes.lua"));
    project
}

fn edit(project: &Project, table: &str, old: &str, new: &str) {
    project.edit(&format!("realworld/data/{table}.csv"), old, new);
}

#[test]
fn the_probes_hold_and_names_rerun_no_geometry() {
    let project = project();
    project.run(&["probes.lua"]).ok();
    let rebuilt = || {
        let run = project.run(&["probes.lua"]).ok();
        let built = run.steps("built").into_iter().filter_map(|name| name.strip_prefix("earth."));
        built.collect::<Vec<_>>().join(" ")
    };

    edit(&project, "cities", "Tokyo,35676000,139.7", "Edo,35676000,139.6");
    assert_eq!(rebuilt(), "cities preview");
    edit(&project, "regions", "Iceland,", "Thule,");
    assert_eq!(rebuilt(), "members regions owner_colors captions");
}

#[test]
fn passages_are_open_at_every_width() {
    let project = project();
    for width in [1024, 2048, 4096, 5632, 8192, 32768] {
        let setting = format!("width={width}");
        project.run(&["probes.lua", "masks", "passages", "outlines", "--set", &setting]).ok();
    }
}

#[test]
fn a_slip_in_a_table_is_reported_at_its_line() {
    let project = project();
    edit(&project, "regions", "USA: Hawaii", "USA: Hawai");
    let run = project.run(&["probes.lua", "earth.members"]);
    let finding = run.finding("EARTH_REGION");
    assert_eq!(
        (&finding["line"], &finding["remedy"]),
        (&3.into(), &"did you mean `Hawaii`?".into())
    );

    edit(&project, "cities", "New York,", "Tokyo,");
    assert_eq!(project.run(&["probes.lua", "earth.cities"]).finding("EARTH_CITY")["line"], 3);
    let run = project.run(&["probes.lua", "--set", "width=100"]);
    assert!(run.code == 1 && run.json.to_string().contains("from 1024 to 32768"), "{}", run.json);
}

#[test]
fn europe_in_1936_has_its_real_cities_and_crossings() {
    let project = project();
    project.write("europe.lua", include_str!("../lua/earth/europe.lua"));
    let steps = ["cities", "crossings", "low_cities", "states", "hoi4.credits"];
    project.run(&[&["europe.lua", "--out", "out"][..], &steps].concat()).ok();
    assert!(project.read("out/MAP-CREDITS.txt").contains("GeoNames (geonames.org), CC BY 4.0"));

    // These share the steps of the whole globe with Europe.
    project.write("small.lua", include_str!("../lua/earth/small.lua"));
    for part in ["part=europe", "part=china", "part=berlin", "part=seam"] {
        project.run(&["small.lua", "probes", "--set", part, "--out", "small"]).ok();
    }
}

#[test]
fn each_year_has_its_countries_tags_and_factions() {
    let project = project();
    project.write("joined.csv", "code,tag\nRUS,SOV\nUKR,SOV\nGBR,ENG\nLUX,BEL\n");
    project.write("years.lua", include_str!("../lua/earth/years.lua")).run(&["years.lua"]).ok();

    edit(&project, "years/1962/countries", ",dictatorship,Francisco", ",dictatorshp,Francisco");
    let run = project.run(&["years.lua", "earth.year"]);
    let finding = run.finding("EARTH_COUNTRY");
    assert_eq!(
        (&finding["line"], &finding["remedy"]),
        (&17.into(), &"did you mean `dictatorship`?".into())
    );
}

#[test]
fn land_that_no_region_lists_is_neutral_and_a_higher_sea_floods_the_lowlands() {
    let project = project();
    project.write("mine.csv", "name,faction,members,gdp\nAnatolia,West,TUR,7\n");
    project.write(
        "r.lua",
        "local earth = require('realworld').declare { width = 1024, regions = 'mine.csv', sea_level = 70 }
        step('probes', { earth.borders, earth.regions, earth.land_mask }, function(borders, regions, land)
          local ankara, baghdad = regions[borders:find { 32.9, 39.9 }], regions[borders:find { 44.4, 33.3 }]
          require('expect').equal({ ankara.gdp, baghdad.name, baghdad.faction }, { 7, 'Iraq' })
          assert(not land:at { -81, 27 } and not land:at { 5.5, 52.8 } and land:at { -4, 40.4 })
        end)",
    );
    project.run(&["r.lua", "probes"]).ok();
}

#[test]
fn another_year_comes_from_a_file_of_areas_or_from_a_picture() {
    let project = project();
    project.write("drawn.lua", include_str!("../lua/earth/drawn.lua"));
    project.write(
        "1492/countries.csv",
        "code,name,color,capital,faction\n\
         CAS,Castile,#C0A020,Valladolid,Crown\n\
         POR,Portugal,#208040,,Aviz\n\
         FRA,France,#2040C0,,Crown\n",
    );
    project.run(&["drawn.lua", "sources", "--out", "sources"]).ok();
    for file in ["1492.geojson", "1492.png", "globe.png"] {
        project.write(file, std::fs::read(project.path(&format!("sources/{file}"))).unwrap());
    }
    for (game, file) in [
        ("game=eu4", "borders=1492.geojson"),
        ("game=eu4", "borders=1492.png"),
        ("game=icbm", "borders=1492.geojson"),
        ("game=icbm", "borders=globe.png"),
    ] {
        let settings = ["--set", game, "--set", file];
        project.run(&[&["drawn.lua", "probes", "--out", "probes"][..], &settings].concat()).ok();
    }
}
