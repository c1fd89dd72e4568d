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
