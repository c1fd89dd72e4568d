//! The conditions for starting and playing that docs/contributing/playability.md lists, on both starters.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::{Files, built, findings, starter};
use crate::support::{Project, Run};

/// The two starters' mods. The generated world is shrunk to the painted one's size.
fn mods() -> [&'static Files; 2] {
    static WORLD: OnceLock<Files> = OnceLock::new();
    let world = WORLD.get_or_init(|| {
        let project = Project::new();
        project.run(&["init", "eu4", "."]).ok();
        project.edit("build.lua", "width = 1024", "width = 512");
        project.edit("build.lua", "height = 512", "height = 256");
        project.edit("build.lua", "land_pixels = 500", "land_pixels = 350");
        let run = project.run(&["build.lua", "--out", "mod"]).ok();
        assert!(findings(&run).is_empty(), "{}", run.stderr);
        project.tree("mod")
    });
    [built(), world]
}

/// The text of the files whose paths start so.
fn text(files: &Files, start: &str) -> String {
    let found = files.iter().filter(|file| file.0.starts_with(start));
    found.map(|file| String::from_utf8_lossy(file.1) + "\n").collect()
}

/// The value of each `key = value` in a script.
fn values(text: &str, key: &str) -> Vec<String> {
    let words: Vec<_> = text.split_whitespace().collect();
    let found = words.windows(3).filter(|words| words[0] == key && words[1] == "=");
    found.map(|words| words[2].trim_matches('"').to_owned()).collect()
}

/// The bare words in each block with this key.
fn listed(text: &str, key: &str) -> BTreeSet<String> {
    let opening = format!("\t{key} = {{");
    let blocks = text.split(&opening).skip(1).filter_map(|rest| rest.split('}').next());
    blocks.flat_map(str::split_whitespace).map(str::to_owned).collect()
}

fn distinct(text: &str, key: &str) -> BTreeSet<String> {
    values(text, key).into_iter().collect()
}

/// The IDs of the provinces whose history has this text.
fn provinces_with(files: &Files, wanted: &str) -> BTreeSet<String> {
    let mut ids = BTreeSet::new();
    for (path, bytes) in files {
        let id = path.strip_prefix("history/provinces/").and_then(|name| name.split(' ').next());
        ids.extend(
            id.filter(|_| String::from_utf8_lossy(bytes).contains(wanted)).map(String::from),
        );
    }
    ids
}

#[test]
fn the_stock_scripts_that_name_the_earth_are_hidden() {
    for files in mods() {
        let hidden = distinct(&text(files, "descriptor.mod").replace('=', " = "), "replace_path");
        for folder in "events decisions missions history/provinces history/countries history/wars \
            common/on_actions common/institutions common/natives common/great_projects \
            common/disasters common/mercenary_companies common/triggered_modifiers"
            .split_whitespace()
        {
            assert!(hidden.contains(folder), "{folder}");
        }
        assert!(text(files, "common/achievements.txt").starts_with('#'));
        assert!(text(files, "common/mercenary_companies").contains("regiments_per_development"));
        for (path, bytes) in files.iter().filter(|file| file.0.ends_with(".txt")) {
            let count = |brace: u8| bytes.iter().filter(|&&byte| byte == brace).count();
            assert_eq!(count(b'{'), count(b'}'), "{path}");
        }
    }
}

#[test]
fn every_institution_can_appear_on_the_map() {
    for files in mods() {
        let script = text(files, "common/institutions");
        assert_eq!(script.matches("\tcan_start = {").count(), 7);
        assert!(!script.contains("region") && !script.contains("continent"));
        let cradles = distinct(&script, "historical_start_province");
        assert!(!cradles.is_empty() && cradles.is_subset(&provinces_with(files, "owner = ")));
    }
}

#[test]
fn elections_successions_and_estates_have_their_events() {
    for files in mods() {
        let (events, actions) = (text(files, "events"), text(files, "common/on_actions"));
        let mut called = listed(&actions, "events");
        assert!(
            ["700", "701", "611", "elections.707", "theocracy.1"]
                .iter()
                .all(|id| called.contains(*id))
        );
        called.extend(values(&actions, "100"));
        called.extend(values(&text(files, "common/institutions"), "on_start"));
        called.extend([1, 3, 6, 7].map(|id| format!("estate_privileges_and_agendas_events.{id}")));
        called.extend((1..=11).map(|id| format!("monopoly_privileges.{id}")));
        assert!(called.is_subset(&distinct(&events, "id")), "{called:?}");
        assert!(events.contains("enable_religion = protestant"));
    }
}

#[test]
fn the_special_countries_and_the_papacy_are_declared() {
    for files in mods() {
        let tags = text(files, "common/country_tags");
        for tag in ["REB", "PIR", "NAT", "PAP"] {
            assert_eq!(values(&tags, tag), [format!("countries/{tag}.txt")]);
            assert!(files.contains_key(&format!("common/countries/{tag}.txt")));
        }
        assert!(text(files, "history/countries/PAP").contains("papacy_reform"));
        assert!(text(files, "common/triggered_modifiers").contains("is_excommunicated"));
    }
}

#[test]
fn unowned_land_has_natives_and_a_colonial_region() {
    for files in mods() {
        let wild = provinces_with(files, "native_size");
        assert!(wild.len() >= 5 && wild.is_disjoint(&provinces_with(files, "owner = ")));
        assert_eq!(listed(&text(files, "common/natives"), "provinces"), wild);
        assert_eq!(listed(&text(files, "common/colonial_regions"), "provinces"), wild);
        assert!(listed(&text(files, "common/trade_companies"), "provinces").is_disjoint(&wild));
    }
}

#[test]
fn monuments_stand_in_capitals() {
    for files in mods() {
        let sites = distinct(&text(files, "common/great_projects"), "start");
        let capitals = distinct(&text(files, "history/countries"), "capital");
        assert!(sites.len() == 3 && sites.is_subset(&capitals));
        assert_eq!(values(&text(files, "interface"), "texturefile").len(), 3);
    }
}

#[test]
fn the_camera_is_over_the_map_and_the_random_new_world_is_closed() {
    for files in mods() {
        let (defines, map) = (text(files, "common/defines"), text(files, "map/default.map"));
        assert_eq!(values(&defines, "NDefines.NGame.MAX_RANDOM_NEW_WORLD"), ["1.1.1"]);
        let number = |text: &str, key: &str| values(text, key)[0].parse::<f64>().unwrap();
        for camera in ["LOOKAT", "LOOKAT_SETTINGS", "START", "END"] {
            for (axis, side) in [("X", "width"), ("Z", "height")] {
                let at = number(&defines, &format!("NDefines.NFrontend.CAMERA_{camera}_{axis}"));
                assert!(0.0 < at && at < number(&map, side), "{camera} {axis}");
            }
        }
    }
}

#[test]
fn terrain_has_the_stock_modifiers() {
    for files in mods() {
        let terrain = text(files, "map/terrain.txt");
        assert_eq!(values(&terrain, "local_defensiveness"), ["0.1", "0.25", "0.1"]);
        assert_eq!(values(&terrain, "allowed_num_of_buildings").len(), 3);
    }
}

#[test]
fn every_country_has_a_ruler_units_and_ideas() {
    for files in mods() {
        for tag in distinct(&text(files, "history/provinces"), "owner") {
            let history = text(files, &format!("history/countries/{tag}"));
            assert!(history.contains("monarch = {") && history.contains("add_government_reform"));
            let country = text(files, &format!("common/countries/{tag}"));
            for list in ["historical_units", "historical_idea_groups", "monarch_names"] {
                assert!(country.contains(&format!("{list} = {{\n\t")), "{tag}: {list}");
            }
            assert!(files.contains_key(&format!("gfx/flags/{tag}.tga")));
        }
    }
}

#[test]
fn the_land_has_several_peoples_gold_forts_and_centres_of_trade() {
    for files in mods() {
        let countries = text(files, "history/countries");
        assert!(distinct(&countries, "religion").len() >= 3);
        let defined = text(files, "common/cultures");
        let cultures = distinct(&text(files, "history/provinces"), "culture");
        assert!(cultures.len() >= 3 && cultures.iter().all(|key| values(&defined, key) == ["{"]));
        let owned = provinces_with(files, "owner = ");
        for wanted in ["trade_goods = gold", "fort_15th = yes", "center_of_trade = 1"] {
            let ids = provinces_with(files, wanted);
            assert!(!ids.is_empty() && ids.len() * 2 < owned.len(), "{wanted}: {ids:?}");
            assert!(ids.is_subset(&owned), "{wanted}");
        }
    }
}

#[test]
fn no_tag_is_one_of_the_games() {
    let stock = include_str!("../../../src/games/eu4/generate/conversion/tags.txt");
    let avoided = include_str!("../../../src/world/names/taken_tags.txt");
    let avoided: BTreeSet<_> = avoided.split_whitespace().collect();
    assert!(stock.split_whitespace().chain(["HRE", "CAV", "INF"]).all(|tag| avoided.contains(tag)));
    for files in mods() {
        let owners = distinct(&text(files, "history/provinces"), "owner");
        assert!(stock.split_whitespace().all(|tag| !owners.contains(tag)));
    }
}

#[test]
fn every_language_has_every_name() {
    for files in mods() {
        for stem in ["localisation/replace/map_names", "localisation/campaign"] {
            let english = text(files, &format!("{stem}_l_english.yml"));
            for language in ["l_french", "l_german", "l_spanish"] {
                let other = text(files, &format!("{stem}_{language}.yml"));
                assert_eq!(other, english.replacen("l_english", language, 1));
            }
        }
        let names = text(files, "localisation");
        assert!(!names.contains("\"Province ") && !names.contains("\"Sea 1"));
        let events = text(files, "events");
        for key in ["title", "desc", "name"].iter().flat_map(|key| values(&events, key)) {
            assert!(names.contains(&format!(" {key}:0 ")), "{key}");
        }
    }
}

/// Builds some steps of the painted starter, with other settings in place of its countries.
fn build(project: &Project, settings: &str, steps: &[&str]) -> Run {
    let recipe = starter().read("build.lua").replace("countries = 6,", settings);
    project.write("build.lua", recipe).run(&[&["build.lua", "--out", "mod"], steps].concat())
}

#[test]
fn a_recipe_chooses_dates_subjects_and_stock_tags() {
    let (project, steps) = (starter(), ["eu4.campaign"]);
    let settings = "start_date = '1600.5.1', random_new_world = true, stock_flags = true, countries = {
        { tag = 'FRA', provinces = { 16 }, ruler = { name = 'Jean', adm = 6 } },
        { tag = 'PAP', provinces = { 21 } }, { tag = 'NRD', provinces = { 24 }, overlord = 'FRA' } },";
    build(&project, settings, &steps).ok();
    let files = project.tree("mod");
    let defines = text(&files, "common/defines");
    for (key, date) in [("START_DATE", "1600.5.1"), ("END_DATE", "1977.1.2")] {
        assert_eq!(values(&defines, &format!("NDefines.NGame.{key}")), [date]);
    }
    assert!(!defines.contains("\"1.1.1\""));
    assert_eq!(values(&text(&files, "common/country_tags"), "PAP").len(), 1);
    assert!(text(&files, "history/countries/PAP").contains("government = theocracy"));
    let france = text(&files, "history/countries/FRA");
    assert!(
        france.contains("1600.1.1 = {") && france.contains("Jean") && france.contains("adm = 6")
    );
    assert!(
        text(&files, "history/diplomacy").starts_with("vassal = {\n\tfirst = FRA\n\tsecond = NRD")
    );
    let has_flag = |tag: &str| files.contains_key(&format!("gfx/flags/{tag}.tga"));
    assert_eq!(["FRA", "NRD"].map(has_flag), [false, true]);

    for (old, new, words) in [
        ("'NRD'", "'HRE'", "such as `HRA`"),
        ("'NRD'", "'C01'", "during a campaign"),
        ("overlord = 'FRA'", "overlord = 'FRE'", "`FRA`?"),
        ("overlord = 'FRA'", "overlord = 'NRD'", "a circle"),
        ("overlord = 'FRA'", "culture = 'englsh'", "`english`?"),
        ("overlord = 'FRA'", "religion = 'suni'", "`sunni`?"),
        ("adm = 6", "adm = 7", "0 to 6"),
        ("stock_flags = true", "tuning = { religions = { 'catolic' } }", "`catholic`?"),
        ("stock_flags = true", "end_date = '1500.1.1'", "a later year"),
        ("1600.5.1", "1600.2.30", "is no date"),
    ] {
        let run = build(&project, &settings.replace(old, new), &steps);
        let error = findings(&run).iter().find(|finding| finding["severity"] == "error");
        let error = error.unwrap_or_else(|| panic!("{new} is accepted"));
        assert!(error.to_string().contains(words) && error["file"] == "build.lua", "{error}");
    }
}

#[test]
fn kept_scripts_are_not_doubled() {
    let project = starter();
    project.write("own/events/votes.txt", "country_event = {\n\tid = 700\n\ttitle = a\n}\n");
    project.write("own/common/on_actions/a.txt", "on_death_election = { events = { 701 } }\n");
    project.write("own/common/institutions/a.txt", "writing = { }\n");
    project.write("own/common/defines/a.lua", "NDefines.NGame.MAX_RANDOM_NEW_WORLD = \"9.1.1\"\n");
    build(&project, "keep = 'own',", &["eu4.campaign"]).ok();
    let files = project.tree("mod");
    let (ids, actions) =
        (distinct(&text(&files, "events"), "id"), text(&files, "common/on_actions"));
    assert!(!ids.contains("700") && ids.contains("701"));
    assert!(actions.contains("700") && !actions.contains("701"));
    assert_eq!(text(&files, "common/institutions"), "");
    assert!(!text(&files, "common/defines").contains("RANDOM_NEW_WORLD"));
}
