//! A rewrite of a partial mod, without the game, is either refused or right over the game.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use crate::hoi4::world::World;
use crate::support::{Project, Run};

type Files = BTreeMap<String, Vec<u8>>;

/// A script that names every province, in a block that is named after its colour.
const PROBE: &str = "events/probe.txt";

struct Game {
    name: &'static str,
    /// The trigger that names a province.
    trigger: &'static str,
    /// With all of these replaced, a map that is not of the game's size is a world of its own.
    place_folders: &'static [&'static str],
    /// A random operation, and the provinces whose data it is meant to change.
    operation: fn(&mut TestRng, &Value) -> (Value, Vec<Value>),
    /// The data of a province that must stay with it, from the catalog and the files.
    data: fn(&Value, &Value, &Files) -> Value,
}

fn below(random: &mut TestRng, limit: usize) -> usize {
    random.next_u32() as usize % limit.max(1)
}

fn pick<'a>(random: &mut TestRng, list: &'a Value) -> &'a Value {
    &list[below(random, list.as_array().map_or(0, Vec::len))]
}

fn record<'a>(list: &'a Value, id: &Value) -> &'a Value {
    list.as_array().unwrap().iter().find(|record| record["id"] == *id).unwrap_or(&Value::Null)
}

fn color_key(province: &Value) -> String {
    format!("color_{}", province["color"].to_string().replace(|c: char| !c.is_ascii_digit(), "_"))
}

fn hoi4_operation(random: &mut TestRng, catalog: &Value) -> (Value, Vec<Value>) {
    let (provinces, states) = (&catalog["provinces"], &catalog["states"]);
    let state = pick(random, states);
    let other = record(states, pick(random, &state["neighbors"]));
    let [first, second] = [(); 2].map(|()| pick(random, &state["provinceIds"]));
    let neighbor = pick(random, &record(provinces, first)["neighbors"]);
    let [x, y] =
        ["x", "y"].map(|axis| record(provinces, first)["center"][axis].as_f64().unwrap() as u32);
    let members = |state: &Value| state["provinceIds"].as_array().unwrap().clone();
    let (both, pair) =
        ([members(state), members(other)].concat(), vec![first.clone(), second.clone()]);
    let swap = |entity: &str, from: &Value, to: &Value| {
        (
            json!({ "kind": "renumber_map_entity", "entity": entity, "fromId": from, "toId": to }),
            vec![],
        )
    };
    let (id, other_id) = (&state["id"], &other["id"]);
    match below(random, 14) {
        0 => {
            (json!({ "kind": "create_state", "provinceIds": [first], "displayName": "New" }), both)
        }
        1 => (
            json!({ "kind": "create_state", "provinceIds": [first], "displayName": "New", "stateId": 5 + below(random, 6) }),
            both,
        ),
        2 => (
            json!({ "kind": "merge_states", "sourceStateIds": [id], "targetStateId": other_id, "remapReferences": "refuse" }),
            both,
        ),
        3 => (
            json!({ "kind": "move_state_provinces", "sourceStateId": id, "targetStateId": other_id, "provinceIds": [first] }),
            both,
        ),
        4 => (json!({ "kind": "update_state", "stateId": id, "changes": { "manpower": 7 } }), both),
        5 => {
            let strip = json!({ "kind": "rectangle", "origin": { "x": x - 7, "y": y - 2 }, "width": 15, "height": 5 });
            (
                json!({ "kind": "create_province", "sourceProvinceId": first, "geometry": strip }),
                pair,
            )
        }
        6 => (
            json!({ "kind": "merge_provinces", "sourceProvinceIds": [first], "targetProvinceId": second }),
            pair,
        ),
        7 => swap("state", id, other_id),
        8 => swap("province", first, &pick(random, provinces)["id"]),
        9 => swap("strategic-region", &json!(1), &json!(3)),
        10 => {
            (json!({ "kind": "add_railway", "level": 1, "provinces": [first, neighbor] }), vec![])
        }
        11 => (json!({ "kind": "regenerate_map_positions", "mode": "replace" }), vec![]),
        12 => (json!({ "kind": "rebuild_supply" }), vec![]),
        _ => (json!({ "kind": "fix" }), vec![]),
    }
}

fn hoi4_data(province: &Value, catalog: &Value, _: &Files) -> Value {
    let state = record(&catalog["states"], &province["stateId"]);
    let region = record(&catalog["regions"], &province["regionId"]);
    let links = province["adjacencies"].as_array().unwrap().len();
    json!([
        province["name"],
        province["victoryPoints"],
        province["buildings"],
        links,
        state["name"],
        state["owner"],
        state["manpower"],
        region["key"]
    ])
}

fn eu4_operation(random: &mut TestRng, catalog: &Value) -> (Value, Vec<Value>) {
    let all = catalog["provinces"].as_array().unwrap();
    let land: Value = all.iter().filter(|province| province["kind"] == "land").cloned().collect();
    let [province, far] = [(); 2].map(|()| pick(random, &land));
    let (id, neighbor) = (&province["id"], pick(random, &province["neighbors"]));
    let operation = match below(random, 9) {
        0 => json!({ "kind": "split_province", "sourceProvinceId": id }),
        1 => {
            json!({ "kind": "merge_provinces", "targetProvinceId": neighbor, "sourceProvinceIds": [id] })
        }
        2 => json!({ "kind": "remove_province", "provinceId": id, "intoProvinceId": neighbor }),
        3 | 4 => {
            return (
                json!({ "kind": "renumber_provinces", "ids": [[id, far["id"]], [far["id"], id]] }),
                vec![],
            );
        }
        5 => json!({ "kind": "rename_province", "provinceId": id, "name": "New" }),
        6 => {
            json!({ "kind": "move_provinces", "provinceIds": [id], "area": "new_area", "name": "New" })
        }
        7 => json!({ "kind": "add_adjacency", "from": id, "to": far["id"] }),
        _ => json!({ "kind": "fix" }),
    };
    (operation, vec![id.clone(), neighbor.clone()])
}

fn eu4_data(province: &Value, _: &Value, files: &Files) -> Value {
    let paths = province["history"].as_array().unwrap().iter();
    let history: Vec<_> =
        paths.map(|path| String::from_utf8_lossy(&files[path.as_str().unwrap()])).collect();
    json!([
        province["name"],
        province["kind"],
        province["area"],
        province["continent"],
        province["terrain"],
        province["climates"],
        history
    ])
}

/// What the game would load from `mod` over `game`.
struct Survey {
    catalog: Value,
    /// The codes of the errors, each with its count.
    errors: BTreeMap<String, usize>,
    /// The ID and the data of each province, by its colour.
    provinces: BTreeMap<String, (Value, Value)>,
}

fn survey(game: &Game, project: &Project, base: &Files) -> Survey {
    let layers = ["mod", "--base", "game", "--game", game.name];
    project.run(&[&["inspect", "--no-overview", "--out", "survey"][..], &layers].concat());
    let catalog: Value = serde_json::from_str(&project.read("survey/catalog.json")).unwrap();
    let mut errors = BTreeMap::new();
    let check = project.run(&[&["check", "--references"][..], &layers].concat());
    for finding in check.json["diagnostics"].as_array().unwrap() {
        if finding["severity"] == "error" {
            *errors.entry(finding["code"].to_string()).or_default() += 1;
        }
    }
    let files: Files = base.clone().into_iter().chain(project.tree("mod")).collect();
    let probe = String::from_utf8_lossy(files.get(PROBE).map_or(&[], |bytes| bytes));
    let entry = |province: &Value| {
        let is_probed = probe.contains(&probe_line(game, province));
        let data = json!([(game.data)(province, &catalog, &files), is_probed]);
        (color_key(province), (province["id"].clone(), data))
    };
    let provinces = catalog["provinces"].as_array().unwrap().iter().map(entry).collect();
    Survey { catalog, errors, provinces }
}

fn probe_line(game: &Game, province: &Value) -> String {
    format!("{} = {{ {} = {} }}\n", color_key(province), game.trigger, province["id"])
}

/// Some of the game's files, and a descriptor that replaces some of the folders that it has whole.
fn partial_mod(game: &Game, random: &mut TestRng, base: &Files, percent: usize) -> Files {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for path in base.keys() {
        folders.entry(path.rsplit_once('/').map_or("", |parts| parts.0)).or_default().push(path);
    }
    let (mut files, mut descriptor) = (Files::new(), "name = \"Part\"\n".to_owned());
    for (folder, paths) in folders {
        let is_whole = percent == 100 || folder != "map" && below(random, 100) < percent;
        let share = if folder == "map" { percent } else { 50 * below(random, 2) };
        for path in paths.into_iter().filter(|_| is_whole || below(random, 100) < share) {
            files.insert(path.clone(), base[path].clone());
        }
        let is_replaced = match folder == game.place_folders[0] {
            true => percent == 100,
            false => is_whole && (game.place_folders.contains(&folder) || below(random, 2) == 0),
        };
        if is_replaced && !folder.is_empty() {
            descriptor += &format!("replace_path = \"{folder}\"\n");
        }
    }
    files.insert("descriptor.mod".into(), descriptor.into());
    files
}

fn save(project: &Project, folder: &str, files: &Files) {
    drop(std::fs::remove_dir_all(project.path(folder)));
    std::fs::create_dir(project.path(folder)).unwrap();
    files.iter().for_each(|(path, bytes)| _ = project.write(&format!("{folder}/{path}"), bytes));
}

fn is_unseen(run: &Run) -> bool {
    let mut findings = run.json["diagnostics"].as_array().unwrap().iter();
    findings.any(|finding| finding["code"] == "MAP_FILES_UNSEEN")
}

fn shake(game: &Game, mut base: Files) {
    let (project, mut random) =
        (Project::new(), TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]));
    base.remove("descriptor.mod");
    save(&project, "game", &base);
    save(&project, "mod", &Files::new());
    let catalog = survey(game, &project, &base).catalog;
    let provinces = catalog["provinces"].as_array().unwrap().iter();
    let probe: String = provinces.map(|province| probe_line(game, province)).collect();
    project.write(&format!("game/{PROBE}"), &probe);
    base.insert(PROBE.into(), probe.into());
    let before = survey(game, &project, &base);

    let (mut applied, mut refused) = (BTreeSet::new(), BTreeSet::new());
    for percent in [50, 75, 90, 95, 100].repeat(2) {
        let files = partial_mod(game, &mut random, &base, percent);
        save(&project, "mod", &files);
        for _ in 0..7 {
            let (mut operation, meant) = (game.operation)(&mut random, &before.catalog);
            operation["id"] = "a".into();
            project.write("request.json", json!({ "operations": [operation] }).to_string());
            let command = ["rewrite", "mod", "request.json", "--game", game.name];
            let run = project.run(&command);
            let kind = (operation["kind"].to_string(), percent == 100);
            let case = format!("{operation} on {:?}\n{}", files.keys(), run.stderr);
            if run.json["outcome"] != "applied" {
                assert!(project.tree("mod") == files, "{case}");
                if is_unseen(&run) {
                    assert!(percent < 100, "a complete mod is refused: {case}");
                    if refused.insert(kind) {
                        let helped =
                            project.run(&[&command[..], &["--dry-run", "--base", "game"]].concat());
                        assert!(!is_unseen(&helped), "the flag does not help: {case}");
                    }
                }
                continue;
            }
            applied.insert(kind);
            let after = survey(game, &project, &base);
            for (code, count) in &after.errors {
                assert!(Some(count) <= before.errors.get(code), "{code}: {case}");
            }
            for (color, (id, data)) in
                before.provinces.iter().filter(|old| !meant.contains(&old.1.0))
            {
                assert_eq!(
                    after.provinces.get(color).map(|new| &new.1),
                    Some(data),
                    "{id}: {case}"
                );
            }
            save(&project, "mod", &files);
        }
    }
    let on_partial_mods = applied.iter().filter(|kind| !kind.1).count();
    assert!(on_partial_mods >= 3 && refused.len() >= 4, "applied {applied:?}, refused {refused:?}");
}

#[test]
fn a_partial_hoi4_mod_is_refused_or_stays_right() {
    let game = Game {
        name: "hoi4",
        trigger: "controls_province",
        place_folders: &["map/strategicregions", "history/states"],
        operation: hoi4_operation,
        data: hoi4_data,
    };
    let mut world = World::new();
    world.put("map/default.map", "definitions = \"definition.csv\"\n");
    shake(&game, world.0);
}

#[test]
fn a_partial_eu4_mod_is_refused_or_stays_right() {
    let game = Game {
        name: "eu4",
        trigger: "owns",
        place_folders: &["history/provinces"],
        operation: eu4_operation,
        data: eu4_data,
    };
    shake(&game, crate::eu4::with_mod().tree("mod"));
}
