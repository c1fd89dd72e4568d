//! Merges of a recipe's folder, with its world's lock.

use std::collections::BTreeMap;

use image::{GrayImage, Luma};

use super::*;

const LOCK: &str = "world-lock/build.world-256x256-seed1.txt";
/// The column, the row and the radius of each side's island.
const OUR_ISLAND: (u32, u32, u32) = (205, 228, 15);
const THEIR_ISLAND: (u32, u32, u32) = (200, 45, 15);

/// Paints two continents and some islands, builds, and returns what the world has decided.
fn build(project: &Project, folder: &str, islands: &[(u32, u32, u32)]) -> Value {
    let land = [&[(70, 80, 48), (95, 150, 42), (195, 150, 26)][..], islands].concat();
    let shade = |x: u32, y: u32| {
        let is_land = land.iter().any(|&(column, row, radius)| {
            x.abs_diff(column).pow(2) + y.abs_diff(row).pow(2) <= radius * radius
        });
        Luma([255 * u8::from(is_land)])
    };
    GrayImage::from_fn(256, 256, shade).save(project.path(&format!("{folder}/land.png"))).unwrap();
    rebuild(project, folder)
}

fn rebuild(project: &Project, folder: &str) -> Value {
    let out = format!("out-{folder}");
    project.run(&[folder, "--out", &out, "--set", "games=hoi4", "facts", "hoi4.ids.guard"]).ok();
    serde_json::from_str(&project.read(&format!("{out}/facts.json"))).unwrap()
}

/// The name of each land province, by its place and its size.
fn provinces(facts: &Value) -> BTreeMap<String, &Value> {
    let all = facts["provinces"]
        .as_array()
        .unwrap()
        .iter()
        .zip(facts["names"]["provinces"].as_array().unwrap());
    let land = all.filter(|(province, _)| province["cover"] == "land");
    land.map(|(at, name)| (format!("{} {} {}", at["x"], at["y"], at["pixels"]), name)).collect()
}

fn state_names(facts: &Value) -> &[Value] {
    facts["names"]["states"].as_array().unwrap()
}

/// Three versions of a recipe's folder. Each side has added an island and events that name its state.
#[cfg(unix)]
pub fn with_two_islands() -> Project {
    let project = Project::new();
    project.write("base/build.lua", include_str!("../lock/recipe.lua"));
    project.write("base/hoi4/events/all.txt", "add_namespace = all\n");
    let state = state_names(&build(&project, "base", &[])).len() + 1;
    for (side, island) in [("ours", OUR_ISLAND), ("theirs", THEIR_ISLAND)] {
        copy(&project, "base", side);
        build(&project, side, &[island]);
        let event = format!("x = {{ owns_state = {state} }}\n");
        project.write(&format!("{side}/hoi4/events/{side}.txt"), event);
    }
    project
}

#[test]
fn two_islands_keep_their_outlines_and_names_and_their_scripts_follow() {
    let project = Project::new();
    project.write("base/build.lua", include_str!("../lock/recipe.lua"));
    project.write("base/hoi4/events/all.txt", "add_namespace = all\n");
    let base = build(&project, "base", &[]);
    copy(&project, "base", "ours");
    copy(&project, "base", "theirs");
    let (ours, theirs) =
        (build(&project, "ours", &[OUR_ISLAND]), build(&project, "theirs", &[THEIR_ISLAND]));
    let count = |facts: &Value| facts["provinces"].as_array().unwrap().len();
    let first = state_names(&base).len() + 1;
    assert!(state_names(&ours).len() >= first && state_names(&theirs).len() >= first);
    let event = |side: &str, state: usize, province: usize| {
        format!(
            "country_event = {{ id = {side}.1 trigger = {{ owns_state = {state} controls_province = {province} }} }}\n"
        )
    };
    for side in ["ours", "theirs"] {
        project.write(
            &format!("{side}/hoi4/events/all.txt"),
            format!("add_namespace = all\n{}", event(side, first, count(&base) + 1)),
        );
    }
    let before = project.tree("ours");
    merge(&project, &[]).ok();
    let lock = project.read(&format!("ours/{LOCK}"));
    project.run(&["undo", "ours"]).ok();
    assert!(project.tree("ours") == before);

    // The locks alone give the same lock.
    let [a, b, c] = ["base", "ours", "theirs"].map(|side| format!("{side}/{LOCK}"));
    project.run(&["merge", &a, &b, &c]).ok();
    assert!(project.read(&b) == lock);
    project.run(&["undo", "ours"]).ok();

    merge(&project, &[]).ok();
    let merged = rebuild(&project, "ours");
    let (mut places, our_places) = (provinces(&merged), provinces(&ours));
    for (place, name) in
        provinces(&theirs).into_iter().filter(|pair| !our_places.contains_key(&pair.0))
    {
        // Two places cannot have one name.
        let is_taken = our_places.values().any(|&other| other == name);
        assert_eq!(places.remove(&place).unwrap() == name, !is_taken, "{place}");
    }
    assert_eq!(places, our_places);
    assert_eq!(
        state_names(&merged),
        [state_names(&ours), &state_names(&theirs)[first - 1..]].concat()
    );
    let expected = event("ours", first, count(&base) + 1)
        + &event("theirs", state_names(&ours).len() + 1, count(&ours) + 1);
    assert_has(&project, "ours/hoi4/events/all.txt", &[&expected]);

    // A second merge lists their retired places in the record of IDs again, until the next build.
    let files = project.tree("ours");
    merge(&project, &[]).ok();
    assert!(rebuild(&project, "ours") == merged && project.tree("ours") == files);
}

#[test]
fn a_merge_that_moves_an_id_in_a_workbook_stops_builds_until_it_is_corrected() {
    let project = Project::new();
    let save = |folder: &str, rows: &str| {
        let bytes = crate::workbook::xlsx(&[("Places", format!("kind|id|name\n{rows}").as_str())]);
        project.write(&format!("{folder}/places.xlsx"), &bytes);
        bytes
    };
    project.write("base/build.lua", include_str!("../lock/recipe.lua"));
    project.write("base/hoi4/events/all.txt", "add_namespace = all\n");
    save("base", "");
    let first = state_names(&build(&project, "base", &[])).len() + 1;
    copy(&project, "base", "ours");
    copy(&project, "base", "theirs");
    let moved = state_names(&build(&project, "ours", &[OUR_ISLAND])).len() + 1;
    build(&project, "theirs", &[THEIR_ISLAND]);
    let theirs = save("theirs", &format!("state|{first}|Their isle"));
    rebuild(&project, "theirs");

    assert_eq!(merge(&project, &[]).ok().finding("LOCK_ID_MOVED")["file"], "places.xlsx#Places");
    assert_eq!(std::fs::read(project.path("ours/places.xlsx")).unwrap(), theirs);
    let stopped = project.run(&["ours", "--out", "out-ours", "facts"]);
    let message = stopped.finding("LOCK_ID_MOVED")["message"].as_str().unwrap();
    assert!(stopped.code == 1 && message.ends_with(&format!("state {moved}")), "{message}");
    save("ours", &format!("state|{moved}|Their isle"));
    project.run(&["renumber", "ours", "--workbook-as-is"]).ok();
    assert_eq!(state_names(&rebuild(&project, "ours"))[moved - 1], "Their isle");
}

#[test]
fn a_table_of_places_with_a_title_follows_the_merge() {
    let project = Project::new();
    let table = |rows: &str| format!("Our places\n\nkind,id,name\n{rows}");
    project.write("base/build.lua", include_str!("../lock/recipe.lua"));
    project.write("base/hoi4/events/all.txt", "add_namespace = all\n");
    project.write("base/places.csv", table(""));
    let first = state_names(&build(&project, "base", &[])).len() + 1;
    copy(&project, "base", "ours");
    copy(&project, "base", "theirs");
    let moved = state_names(&build(&project, "ours", &[OUR_ISLAND])).len() + 1;
    build(&project, "theirs", &[THEIR_ISLAND]);
    project.write("theirs/places.csv", table(&format!("state,{first},Their isle\n")));
    merge(&project, &[]).ok();
    assert_eq!(project.read("ours/places.csv"), table(&format!("state,{moved},Their isle\n")));
}

#[test]
fn the_operations_of_both_sides_are_kept_and_mean_the_same_places() {
    let project = Project::new();
    let with = |folder: &str, list: &str| {
        let recipe = include_str!("../lock/recipe.lua").replace("given \"operations\"", list);
        project.write(&format!("{folder}/build.lua"), recipe);
    };
    with("base", "{}");
    project.write("base/hoi4/events/all.txt", "add_namespace = all\n");
    let base = build(&project, "base", &[]);
    copy(&project, "base", "ours");
    copy(&project, "base", "theirs");
    with("ours", "{\n    { split = 'province', at = { id = 1 } },\n  }");
    let moving = "{ move = 'province', at = { id = 40 }, into = { id = 4 } },";
    let splitting = "{ split = 'province', at = { id = 94 } },";
    with("theirs", &format!("{{\n    {moving}\n    {splitting}\n  }}"));
    // Our island takes serials of states, which must not shift the province that they move.
    let (ours, theirs) = (build(&project, "ours", &[OUR_ISLAND]), build(&project, "theirs", &[]));
    merge(&project, &[]).ok();
    let merged = rebuild(&project, "ours");
    let members = |facts: &Value| facts["states"][3]["provinces"].clone();
    assert!(members(&merged) == members(&theirs) && members(&merged) != members(&base));
    let (old, all) = (provinces(&base), provinces(&merged));
    for side in [&ours, &theirs] {
        let new = Vec::from_iter(provinces(side).into_keys().filter(|at| !old.contains_key(at)));
        assert!(new.len() >= 2 && new.iter().all(|at| all.contains_key(at)), "{new:?}");
    }
}

#[test]
fn what_both_sides_drew_is_kept_and_their_rows_stay_with_their_places() {
    let project = Project::new();
    let with = |folder: &str, settings: &str| {
        let recipe = format!(
            "local world = require('world').declare {{\n  width = 256,\n  height = 256,\n  \
             land = {{ polygons = {{ {{ {{ 60, 70 }}, {{ 200, 70 }}, {{ 200, 190 }}, {{ 60, 190 }} }} }} }},\n\
             {settings}}}\nrequire('export').hoi4 {{ world = world, name = 'Aster' }}\n"
        );
        project.write(&format!("{folder}/build.lua"), recipe);
    };
    let build = |folder: &str| project.run(&[folder, "--out", &format!("out-{folder}")]).ok();
    let operations = |item: &str| format!("  operations = {{\n    {item},\n  }},\n");
    let places = "  places = \"places.csv\",\n";
    with("base", "");
    build("base");
    copy(&project, "base", "ours");
    copy(&project, "base", "theirs");
    let stroke = "{ paint = 'province', at = { x = 62, y = 72 }, along = { { 62, 72 } } }";
    with("ours", &(operations(stroke) + places));
    project.write("ours/places.csv", "kind,x,y,to_x,to_y,level\nrailway,80,85,180,85,5\n");
    build("ours");
    // Their split takes the pixels of some rows from the province that the rows are about.
    let mut table = "kind,x,y,name,type\nbuilding,100,150,,air_base\n".to_owned();
    for (x, y) in [(198, 188), (194, 188), (198, 184), (194, 184), (190, 188), (198, 180)] {
        table += &format!("supply_node,{x},{y},,\n");
    }
    project.write("theirs/places.csv", &table);
    with("theirs", places);
    build("theirs");
    let split = "{ split = 'province', at = { x = 198, y = 188 }, parts = 4 }";
    with("theirs", &(places.to_owned() + &operations(split)));
    let stayed = |run: Run| {
        run.every_finding().iter().filter(|finding| finding["code"] == "PLACE_LEFT_PIXEL").count()
    };
    let their_count = stayed(build("theirs"));
    assert!(their_count > 0);

    merge(&project, &[]).ok();
    assert_has(
        &project,
        "ours/build.lua",
        &[&format!("{stroke},\n    {split},\n  }},\n{places}}}")],
    );
    let start = "kind,x,y,to_x,to_y,level,name,type\nrailway,80,85,180,85,5,,\n\
        building,100,150,,,,,air_base\nsupply_node,198,188,,,,,\n";
    assert!(project.read("ours/places.csv").starts_with(start));
    assert_eq!(stayed(build("ours")), their_count);
}

#[test]
fn rows_keep_their_columns_when_tables_are_merged() {
    let project = Project::new();
    let merged = |ours: &str, theirs: &str| {
        let base = "kind,x,y,name\r\nstate,1,2,Ash\r\n";
        for (side, table) in [("base", base), ("ours", ours), ("theirs", theirs)] {
            project.write(&format!("{side}/world-lock/notes.md"), "");
            project.write(&format!("{side}/places.csv"), table);
        }
        (merge(&project, &[]).code == 0).then(|| project.read("ours/places.csv"))
    };
    let ours = "kind,x,y,name,level\r\nstate,1,2,Ash,\r\nsupply_node,3,4,,0\r\n";
    let theirs = "kind,x,y,type,name\r\nstate,1,2,,\"Elm, West\"\r\nunit,5,6,0,\r\n";
    let both = "kind,x,y,name,level,type\r\nstate,1,2,\"Elm, West\",,\r\nunit,5,6,,,0\r\n\
        supply_node,3,4,,0,\r\n";
    assert_eq!(merged(ours, theirs).as_deref(), Some(both));
    // An added row would be misread under another delimiter or another heading.
    let added = "kind,x,y,name\r\nstate,1,2,Ash\r\nstate,3,4,Oak\r\n";
    assert_eq!(merged(added, "kind;x;y;name\r\nstate;1;2;Ash\r\n"), None);
    assert_eq!(merged(added, "kind,x,y,owner\r\nstate,1,2,AUR\r\n"), None);
}
