//! `create_world`.

use super::super::world::World;
use super::*;

const DATES: &str = "common/defines/world_dates.lua";

/// A small world of two countries, with some fields changed.
pub fn small(changes: Value) -> Value {
    let mut world = json!({ "kind": "create_world", "width": 256, "height": 256, "seed": 3,
        "landProvincePixels": 200, "continents": 1,
        "countries": [{ "tag": "AUR", "name": "Aurelia" }, { "tag": "BOR", "name": "Borea" }] });
    world.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    world
}

fn empty() -> Project {
    let project = Project::new();
    std::fs::create_dir(project.path("mod")).unwrap();
    project
}

fn all_states(project: &Project) -> BTreeMap<u64, Value> {
    let count = project.run(&["check", "mod"]).json["counts"]["states"].as_u64().unwrap();
    states(project, 1..=count)
}

/// The sums of manpower, of each resource and of each kind of factory.
fn totals(states: &BTreeMap<u64, Value>) -> BTreeMap<String, f64> {
    let mut totals = BTreeMap::new();
    for state in states.values() {
        let factories = ["arms_factory", "industrial_complex", "dockyard"]
            .map(|name| (name, &state["buildings"][name]));
        let resources = state["resources"].as_object().unwrap().iter();
        let values = resources.map(|(name, value)| (name.as_str(), value)).chain(factories);
        for (name, value) in values.chain([("manpower", &state["manpower"])]) {
            *totals.entry(name.to_owned()).or_default() += value.as_f64().unwrap_or_default();
        }
    }
    totals
}

#[test]
fn the_worked_example_conserves_its_totals() {
    let project = empty();
    let world = json!({ "id": "world", "kind": "create_world", "width": 1024, "height": 512, "seed": 11,
        "countries": [{ "tag": "AUR", "name": "Aurelia" }, { "tag": "BOR", "name": "Borea", "share": 2 }] });
    rewrite(&project, world, &[]).ok().finding("MAP_WORLD_REPLACE_PATHS");
    project.write("inspect.json", r#"{ "references": true, "includeOverview": false }"#);
    let inspect = || project.run(&["inspect", "mod", "--request", "inspect.json"]).ok().json;
    assert_eq!(inspect()["scriptReferences"]["missing"], 0);
    let before = all_states(&project);
    let land = |tag: &str| -> f64 {
        let owned = before.values().filter(|state| state["owner"] == tag);
        owned.map(|state| state["pixelCount"].as_f64().unwrap()).sum()
    };
    assert!((1.5..2.7).contains(&(land("BOR") / land("AUR"))), "{}", land("BOR") / land("AUR"));
    assert!(totals(&before).values().all(|&total| total > 0.0));

    let railways = project.read("mod/map/railways.txt");
    let served: Vec<_> = railways.lines().flat_map(|line| line.split(' ').skip(2)).collect();
    let on_a_line =
        before.values().filter(|state| served.contains(&&*state["capital"].to_string()));
    assert!(on_a_line.count() * 5 > before.len() * 4, "overseas lands have railways too");

    // The example's IDs are those of another generator, so three states of one region and a province
    // of the first swap theirs for them. That changes nothing else.
    let in_order: Vec<_> =
        before.values().filter(|state| state["id"].as_u64() > Some(13)).collect();
    let is_one_region =
        |group: &&[&Value]| group.iter().all(|state| state["regionIds"] == group[0]["regionIds"]);
    let three = in_order.windows(3).find(is_one_region).unwrap();
    let province =
        three[0]["provinceIds"].as_array().unwrap().iter().find(|id| **id != 402).unwrap();
    let swap = |entity: &str, from: &Value, to: u32| json!({ "kind": "renumber_map_entity", "entity": entity, "fromId": from, "toId": to });
    let states = three.iter().zip(11..).map(|(state, id)| swap("state", &state["id"], id));
    rewrite(&project, states.chain([swap("province", province, 402)]).collect(), &[]).ok();

    let reorganise = json!([
        { "id": "merge", "kind": "merge_states", "targetStateId": 11, "sourceStateIds": [12], "remapReferences": "override" },
        { "id": "move", "kind": "move_state_provinces", "sourceStateId": 11, "targetStateId": 13, "provinceIds": [402] },
    ]);
    rewrite(&project, reorganise, &[]).ok();
    let repair = json!([{ "kind": "rebuild_supply" }, { "kind": "regenerate_map_positions" }]);
    rewrite(&project, repair, &[]).ok();
    let (after, report) = (all_states(&project), inspect());
    assert_eq!((after.len() + 1, totals(&after)), (before.len(), totals(&before)));
    assert!(after[&13]["provinceIds"].as_array().unwrap().contains(&json!(402)));
    assert_eq!(report["scriptReferences"]["missing"], 0);
    assert!(!report["diagnostics"].to_string().contains("MAP_REFERENCE_NEEDS_REVIEW"));
}

#[test]
fn every_field_shows_in_the_files_and_undo_leaves_nothing() {
    let project = empty();
    let corners =
        [(40, 40), (200, 40), (200, 140), (40, 140)].map(|(x, y)| json!({ "x": x, "y": y }));
    let world = small(json!({ "landPolygons": [corners], "rivers": 0, "provincesPerState": 1,
        "continentNames": ["Great Aster"], "startDate": "1910.5.2", "replaceBaseGame": false,
        "countries": [{ "tag": "CAL", "name": "Cal \"der\" Ö", "adjective": "Caldish",
            "color": { "r": 160, "g": 40, "b": 40 }, "ideology": "democratic" }] }));
    let rename = json!({ "kind": "update_state", "stateId": 2, "changes": { "manpower": 77 } });
    rewrite(&project, json!([world, rename]), &[]).ok();
    let states = all_states(&project);
    let pixels: u64 = states.values().map(|state| state["pixelCount"].as_u64().unwrap()).sum();
    assert_eq!((pixels, &states[&2]["manpower"]), (160 * 100, &json!(77)));
    assert!(states.values().all(|state| state["provinceIds"].as_array().unwrap().len() == 1));
    let names = "localisation/english/replace/world_l_english.yml";
    assert_has(
        &project,
        names,
        &[r#" CAL:0 "Cal \"der\" Ö""#, "CAL_ADJ:0 \"Caldish", "great_aster:0"],
    );
    assert_has(&project, "common/bookmarks/world.txt", &["date = 1910.5.2.12"]);
    assert_has(&project, DATES, &["Game.START_DATE = \"1910.5.2.12", "END_DATE = \"1949.1.1.1"]);
    assert_has(&project, "common/countries/colors.txt", &["rgb { 160 40 40 }"]);
    assert_has(&project, "history/countries/CAL - CAL.txt", &["ruling_party = democratic"]);
    assert!(!project.read("mod/descriptor.mod").contains("replace_path"));
    let files = project.tree("mod");
    assert!(files["map/rivers.bmp"][1078..].iter().all(|&index| index >= 254));
    let flag = &files["gfx/flags/medium/CAL.tga"];
    assert_eq!((&flag[12..18], flag.len()), (&[41, 0, 26, 0, 32, 8][..], 18 + 41 * 26 * 4));
    project.run(&["undo", "mod"]).ok();
    assert!(project.tree("mod").is_empty());
}

#[test]
fn a_new_world_takes_the_place_of_the_old_and_keeps_other_files() {
    let project = World::new().project();
    // Its own terrain file lacks most of the game's categories.
    rewrite(&project, small(json!({})), &[]).finding("MAP_TERRAIN_UNKNOWN");
    std::fs::remove_dir_all(project.path("mod/common/terrain")).unwrap();
    project.write("mod/events/mine.txt", "# mine\n");
    let before = project.tree("mod");
    rewrite(&project, small(json!({})), &[]).ok();
    let other = small(json!({ "seed": 4, "countries": [{ "tag": "CAL", "name": "Calder" }] }));
    rewrite(&project, other.clone(), &[]).ok();
    let (files, fresh) = (project.tree("mod"), empty());
    assert!(
        !files.keys().any(|path| path.contains("BOR")) && files.contains_key("events/mine.txt")
    );
    assert!(!project.read("mod/common/countries/colors.txt").contains("BOR"));
    assert_eq!(project.read("mod/descriptor.mod").matches("history/states").count(), 1);
    rewrite(&fresh, other.clone(), &[]).ok();
    for (path, bytes) in fresh.tree("mod") {
        assert!(
            !path.starts_with("map/") && !path.starts_with("history/") || files[&path] == bytes,
            "{path}"
        );
    }
    assert_eq!(rewrite(&fresh, other, &[]).ok().json["outcome"], "unchanged");
    (0..2).for_each(|_| _ = project.run(&["undo", "mod"]).ok());
    assert!(project.tree("mod") == before);
}

#[test]
fn a_country_with_a_tiny_share_stays_tiny() {
    let country = |(tag, share): (&str, f64)| json!({ "tag": tag, "name": tag, "share": share });
    let countries = [("BIG", 100.0), ("WEE", 0.05), ("ONE", 1.0), ("TWO", 1.0)].map(country);
    for seed in 1..=2 {
        let project = empty();
        let world = json!({ "kind": "create_world", "width": 512, "height": 256, "seed": seed,
            "countries": countries });
        rewrite(&project, world, &[]).ok();
        let mut land = BTreeMap::<String, u64>::new();
        for state in all_states(&project).values() {
            *land.entry(state["owner"].as_str().unwrap().into()).or_default() +=
                state["pixelCount"].as_u64().unwrap();
        }
        assert!(land["BIG"] * 100 > land.values().sum::<u64>() * 93, "{land:?}");
    }
}

#[test]
fn what_is_unused_or_left_of_another_world_gets_a_warning() {
    let project = empty();
    let world = small(json!({ "replaceBaseGame": false, "continentNames": ["Aster", "Brum"] }));
    let run = rewrite(&project, world, &[]).ok();
    assert!(run.finding("MAP_WORLD_NAMES_UNUSED").to_string().contains("called Brum"));
    assert!(run.finding("MAP_WORLD_OLD_FILES").to_string().contains("the game's states"));
    project.write("mod/common/bookmarks/blank.txt", "");
    project.write("mod/common/bookmarks/mine.txt", "bookmarks = { }\n");
    let run = rewrite(&project, small(json!({})), &[]).ok();
    assert!(run.finding("MAP_WORLD_OLD_FILES").to_string().contains("mine.txt"));
    std::fs::remove_file(project.path("mod/common/bookmarks/mine.txt")).unwrap();
    let run = rewrite(&project, small(json!({})), &[]).ok();
    assert!(!run.json.to_string().contains("MAP_WORLD_OLD_FILES"));
}

#[test]
fn a_second_world_withdraws_the_dates_and_the_countries_of_the_first() {
    let project = empty();
    project.write("game/common/country_tags/00.txt", "BOR = \"countries/Borneo.txt\"\n");
    ["AUR", "BOR"]
        .iter()
        .for_each(|tag| _ = project.write(&format!("game/gfx/flags/{tag}.tga"), "flag"));
    let base = ["--base", "game"];
    rewrite(&project, small(json!({ "startDate": "2200.2.3" })), &base).ok();
    assert_has(&project, DATES, &["END_DATE = \"2213.1.1.1"]);
    let other = small(json!({ "countries": [{ "tag": "CAL", "name": "Calder" }] }));
    std::fs::remove_file(project.path("mod/gfx/flags/BOR.tga")).unwrap();
    let run = rewrite(&project, other, &base).ok();
    assert!(!run.json.to_string().contains("gfx/flags/BOR.tga"));
    let is_left = |path: &String| path.contains("AUR") || path.contains("BOR") || path == DATES;
    assert_eq!(project.tree("mod").into_keys().find(is_left), None);
}

#[test]
fn what_cannot_be_made_is_refused_with_its_reason() {
    let project = empty();
    let country = |tag: &str, name: &str| json!({ "tag": tag, "name": name });
    let crowd: Vec<_> =
        (0..99).map(|nth| country(&format!("A{nth:02}"), &format!("Land {nth}"))).collect();
    let polygon = |corners: [(u32, u32); 3]| json!({ "landPolygons": [corners.map(|(x, y)| json!({ "x": x, "y": y }))] });
    let cases = [
        (json!({ "width": 1000 }), "MAP_WORLD_DIMENSIONS_INVALID", "1024x256"),
        (json!({ "width": 8192, "height": 4096 }), "MAP_WORLD_DIMENSIONS_INVALID", "13,238,272"),
        (
            json!({ "countries": [country("AUR", "A"), country("AUR", "B")] }),
            "MAP_WORLD_COUNTRY_TAG_INVALID",
            "twice",
        ),
        (
            json!({ "countries": [country("CON", "A")] }),
            "MAP_WORLD_COUNTRY_TAG_INVALID",
            "reserves",
        ),
        (json!({ "countries": [country("aur", "A")] }), "MAP_WORLD_COUNTRY_TAG_INVALID", "capital"),
        (json!({ "countries": [country("AUR", "A\nB")] }), "MAP_FIELD_TEXT_INVALID", "line break"),
        (json!({ "countries": crowd, "landCoverage": 0.05 }), "MAP_WORLD_LAND_TOO_SMALL", "99"),
        (polygon([(9, 9), (10, 10), (11, 11)]), "MAP_WORLD_LAND_TOO_SMALL", "land"),
        (polygon([(9, 9), (900, 9), (9, 90)]), "MAP_WORLD_SETTING_INVALID", "900,9"),
        (json!({ "startDate": "1936.13.1" }), "MAP_WORLD_SETTING_INVALID", "no date"),
        (json!({ "startDate": "1936.2.30" }), "MAP_WORLD_SETTING_INVALID", "no date"),
        (json!({ "startDate": "-5.1.1" }), "MAP_WORLD_SETTING_INVALID", "no date"),
        (json!({ "countries": [country("D07", "A")] }), "MAP_WORLD_COUNTRY_TAG_INVALID", "civil"),
        (polygon([(9, 9), (17, 9), (9, 17)]), "MAP_WORLD_LAND_TOO_SMALL", "pixels, too few for 2"),
        (json!({ "landCoverage": 0 }), "MAP_REQUEST_INVALID", "from 0.05 to"),
        (json!({ "countries": [] }), "MAP_REQUEST_INVALID", "at least 1"),
    ];
    for (changes, code, reason) in cases {
        let run = rewrite(&project, small(changes), &[]);
        assert!(run.code == 1 && run.finding(code).to_string().contains(reason), "{}", run.stderr);
        assert!(project.tree("mod").is_empty());
    }
}
