//! Random lists of operations, and what must hold after any of them.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

use super::super::corpus::unpacked;
use super::super::world::{World, state};
use super::*;

const SLOTS: [&str; 5] =
    ["arms_factory", "industrial_complex", "dockyard", "synthetic_refinery", "fuel_silo"];

/// The catalog, and how many errors of each code the map has.
fn survey(project: &Project) -> (Value, BTreeMap<String, usize>) {
    let (run, mut errors) =
        (project.run(&["inspect", "mod", "--no-overview", "--out", "survey"]), BTreeMap::new());
    for error in run.json["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["severity"] == "error")
    {
        *errors.entry(error["code"].to_string()).or_default() += 1;
    }
    (serde_json::from_str(&project.read("survey/catalog.json")).unwrap(), errors)
}

/// Manpower, each resource and each slot building, in thousandths.
fn totals(catalog: &Value) -> BTreeMap<String, i64> {
    let mut totals = BTreeMap::new();
    for state in catalog["states"].as_array().unwrap() {
        let [resources, buildings] =
            ["resources", "buildings"].map(|name| state[name].as_object().unwrap());
        assert!(buildings.values().all(|level| level.as_f64().unwrap().fract() == 0.0), "{state}");
        let named = resources
            .iter()
            .chain(buildings.iter().filter(|entry| SLOTS.contains(&entry.0.as_str())));
        for (name, value) in
            named.map(|entry| (entry.0.as_str(), entry.1)).chain([("manpower", &state["manpower"])])
        {
            *totals.entry(name.to_owned()).or_default() +=
                (value.as_f64().unwrap() * 1000.0).round() as i64;
        }
    }
    totals.retain(|_, total| *total != 0);
    totals
}

fn pick<'a>(random: &mut TestRng, list: &'a Value) -> &'a Value {
    &list[random.next_u32() as usize % list.as_array().unwrap().len().max(1)]
}

fn operation(random: &mut TestRng, catalog: &Value) -> Value {
    let record = |id: &Value| {
        catalog["provinces"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["id"] == *id)
            .unwrap_or(&Value::Null)
    };
    let state = pick(random, &catalog["states"]);
    let [province, fellow] = [(); 2].map(|()| pick(random, &state["provinceIds"]));
    let other = &record(pick(random, &record(province)["neighbors"]))["stateId"];
    let (id, center) = (&state["id"], &record(province)["center"]);
    match random.next_u32() % 10 {
        0 | 1 => {
            json!({ "kind": "create_state", "provinceIds": [province, fellow], "displayName": "New", "remapReferences": "refuse" })
        }
        2 | 3 => {
            json!({ "kind": "move_state_provinces", "sourceStateId": id, "targetStateId": other, "provinceIds": [province] })
        }
        4 => {
            json!({ "kind": "merge_states", "sourceStateIds": [id], "targetStateId": other, "remapReferences": "refuse" })
        }
        5 => {
            let [x, y] = ["x", "y"]
                .map(|axis| center[axis].as_f64().unwrap() as u32 - random.next_u32() % 3);
            json!({ "kind": "create_province", "sourceProvinceId": province, "geometry": rectangle(x, y, 3, 4) })
        }
        6 => {
            json!({ "kind": "merge_provinces", "sourceProvinceIds": [province], "targetProvinceId": fellow, "distribution": absorb() })
        }
        7 => {
            json!({ "kind": "renumber_map_entity", "entity": "state", "fromId": id, "toId": other })
        }
        8 => {
            json!({ "kind": "renumber_map_entity", "entity": "province", "fromId": province, "toId": pick(random, &catalog["provinces"])["id"] })
        }
        _ if random.next_u32().is_multiple_of(2) => {
            json!({ "kind": "rebuild_supply", "stateIds": [id] })
        }
        _ => json!({ "kind": "regenerate_map_positions", "stateIds": [id], "mode": "replace" }),
    }
}

/// Applies lists until `lists` of them were accepted, and then undoes them all.
fn shake(project: &Project, seed: u8, lists: usize, flags: &[&str]) {
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
    let (mut trees, (mut catalog, mut errors)) = (vec![project.tree("mod")], survey(project));
    let expected = totals(&catalog);
    for _ in 0..lists * 12 {
        let list: Value =
            (0..=random.next_u32() % 3).map(|_| operation(&mut random, &catalog)).collect();
        let (run, before, tree) =
            (rewrite(project, list.clone(), flags), trees.last().unwrap(), project.tree("mod"));
        let changed: BTreeSet<_> = before
            .keys()
            .chain(tree.keys())
            .filter(|path| before.get(*path) != tree.get(*path))
            .map(String::as_str)
            .collect();
        let is_applied = run.json["outcome"] == "applied";
        let reported = run.json["files"].as_array().filter(|_| is_applied).into_iter().flatten();
        assert_eq!(
            changed,
            reported.map(|file| file["path"].as_str().unwrap()).collect(),
            "{list}"
        );
        if is_applied {
            let known = std::mem::take(&mut errors);
            (catalog, errors) = survey(project);
            assert!(
                errors.iter().all(|(code, count)| Some(count) <= known.get(code)),
                "{list}: {errors:?}\n{}",
                run.stderr
            );
            assert_eq!(totals(&catalog), expected, "{list}");
            trees.push(tree);
        }
        if trees.len() > lists {
            break;
        }
    }
    assert!(trees.len() > lists, "too many lists were refused");
    // Not state 1: in one real mod a script with a slipped brace names it, which refuses a swap.
    let [first, last] =
        [1, catalog["states"].as_array().unwrap().len() - 1].map(|at| &catalog["states"][at]);
    for (entity, from, to) in [
        ("state", &first["id"], &last["id"]),
        ("province", &first["provinceIds"][0], &last["provinceIds"][0]),
    ] {
        let swap =
            json!({ "kind": "renumber_map_entity", "entity": entity, "fromId": from, "toId": to });
        assert_eq!(rewrite(project, json!([swap, swap]), flags).ok().json["outcome"], "unchanged");
    }
    for earlier in trees.iter().rev().skip(1) {
        project.run(&["undo", "mod"]).ok();
        assert!(project.tree("mod") == *earlier);
    }
}

#[test]
fn random_lists_keep_a_small_map_whole() {
    for seed in 0..3 {
        let mut world = World::new();
        for number in 1..=8 {
            let levels = format!(
                "infrastructure = {}\n\t\t\tarms_factory = {number}\n\t\t\tdockyard = {seed}",
                number % 5 + 1
            );
            world.edit(&state(number), "infrastructure = 2", &levels);
        }
        shake(&world.project(), seed, 8, &[]);
    }
}

#[test]
fn random_lists_keep_real_mods_whole() {
    for (name, lists) in [("andrewgein", 4), ("RafaMinari", 1)] {
        let Some(folder) = unpacked(name) else { return };
        let project = Project::new();
        World(project.tree(folder.to_str().unwrap())).save(&project, "mod");
        // The corpus has no game, so one that adds nothing to the mod stands in for it.
        for path in ["map/default.map", "map/strategicregions/none.txt", "history/states/none.txt"]
        {
            project.write(&format!("game/{path}"), "");
        }
        shake(&project, 1, lists, &["--base", "game"]);
    }
}
