//! The map editor's pending changes: patches, exports, restarts, kills and changes on disk.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::server::Client;
use crate::hoi4::world::{World, id, middle, state};
use crate::support::Project;

const STORED: &str = "mod/.icbm-run/unsaved/map.changes.json";

/// A client that holds the page's data, and patches it as the page does.
struct Page {
    client: Client,
    data: Value,
    version: Value,
}

fn apply_step(data: &mut Value, step: &[Value]) {
    let mut value = data;
    for key in step[0].as_array().unwrap() {
        value = match key.as_str() {
            Some(name) => &mut value[name],
            None => &mut value[key.as_u64().unwrap() as usize],
        };
    }
    let [_, start, count, new] = step else { return *value = step[1].clone() };
    let start = start.as_u64().unwrap() as usize;
    let range = start..start + count.as_u64().unwrap() as usize;
    match value {
        Value::String(text) => text.replace_range(range, new.as_str().unwrap()),
        list => drop(list.as_array_mut().unwrap().splice(range, new.as_array().unwrap().clone())),
    }
}

impl Page {
    fn open(project: &Project) -> Self {
        Self::open_with(project, &["edit", "mod"])
    }

    fn open_with(project: &Project, arguments: &[&str]) -> Self {
        let client = Client::start(project, arguments);
        let data = client.page();
        Self { client, version: data["editing"]["version"].clone(), data }
    }

    #[track_caller]
    fn ask(&mut self, action: &str, mut body: Value) -> Value {
        body["version"] = self.version.clone();
        let answer = self.client.post(action, &body);
        assert!(answer["stale"].is_null() && answer["error"].is_null(), "{answer}");
        self.version = answer.get("version").unwrap_or(&self.version).clone();
        let patch = answer["patch"].as_str().unwrap_or("[]");
        for step in serde_json::from_str::<Vec<Vec<Value>>>(patch).unwrap() {
            apply_step(&mut self.data, &step);
        }
        answer
    }

    #[track_caller]
    fn make(&mut self, gesture: Value) {
        let answer = self.ask("gesture", json!({ "gesture": gesture }));
        assert!(answer["refusal"].is_null(), "{gesture}: {}", answer["refusal"]);
    }

    #[track_caller]
    fn set(&mut self, kind: &str, id: impl ToString, values: Value) {
        self.make(json!({ "tool": "card", "kind": kind, "id": id.to_string(), "values": values }));
    }

    fn cell(&self, province: u32) -> usize {
        let kind = &self.data["kinds"][0];
        let (records, wanted) = (kind["records"].as_array().unwrap(), province.to_string());
        let number = records.iter().position(|record| record["id"] == wanted.as_str()).unwrap() + 1;
        kind["of_cell"].as_array().unwrap().iter().position(|record| *record == number).unwrap()
    }

    /// The patched data must be that of a page that is loaded now.
    #[track_caller]
    fn assert_current(&self) {
        let fresh = self.client.page();
        for key in ["cells", "ground", "kinds", "layers", "overlays", "findings", "offer"] {
            assert!(self.data[key] == fresh[key], "the page's `{key}` is out of date");
        }
    }

    /// Saves, and checks that both exports make the same files from the mod in `twin`.
    #[track_caller]
    fn save_and_compare(&mut self, project: &Project) {
        for file in ["request.json", "submod.lua"] {
            let answer = self.ask("export", json!({ "file": file }));
            project.write(&format!("exports/{file}"), answer["text"].as_str().unwrap());
        }
        project.run(&["exports/submod.lua", "--root", "base=twin", "--out", "submod"]).ok();
        project.run(&["rewrite", "twin", "exports/request.json"]).ok();
        let answer = self.ask("save", json!({}));
        assert!(answer["saved"].is_number(), "{}", answer["report"]["findings"]);
        assert_same_files(project, "mod", "twin");
        let (saved, submod) = (project.tree("mod"), project.tree("submod"));
        assert!(submod.len() > 3);
        for (path, bytes) in submod.iter().filter(|file| file.0 != "descriptor.mod") {
            assert!(saved.get(path).map_or(bytes.is_empty(), |saved| saved == bytes), "{path}");
        }
    }
}

#[track_caller]
pub fn assert_same_files(project: &Project, one: &str, other: &str) {
    let (one, other) = (project.tree(one), project.tree(other));
    for path in one.keys().chain(other.keys()) {
        assert!(one.get(path) == other.get(path), "{path} differs");
    }
}

fn with_twin(project: Project) -> Project {
    for (path, bytes) in project.tree("mod") {
        project.write(&format!("twin/{path}"), bytes);
    }
    project
}

#[test]
fn patches_and_exports_follow_hoi4_changes_through_a_deep_undo() {
    let project = with_twin(World::new().project());
    let mut page = Page::open(&project);
    let (x, y) = middle((5, 8));
    page.make(json!({ "tool": "split", "cells": [page.cell(id((5, 8)))], "points": [[x, y]] }));
    page.make(json!({ "tool": "land", "points": [[40, 104], [41, 108]], "values": { "size": 7 } }));
    // This empties state 7, whose ID the last state takes only at the end.
    let cells: Vec<_> = (4..12).map(|row| page.cell(id((10, row)))).collect();
    page.make(json!({ "tool": "to_state", "cells": cells, "target": page.cell(id((9, 5))) }));
    page.set("State", 8, json!({ "name": "</script> \"East\"\\" }));
    page.set("State", 8, json!({ "resources:oil": 3 }));
    page.set("Province", id((5, 6)), json!({ "victoryPoints": 7 }));
    page.set("Province", id((5, 6)), json!({ "provinceBuildings:bunker": 2 }));
    page.set("State", 2, json!({ "owner": "" }));
    page.assert_current();
    for action in ["undo", "redo"] {
        (0..6).for_each(|_| drop(page.ask(action, json!({}))));
        page.assert_current();
    }
    page.save_and_compare(&project);
    page.assert_current();
    let east = project.read(&format!("mod/{}", state(8)));
    assert!(east.contains("id = 7") && east.contains("oil = 3") && east.contains("steel = 8"));
    assert!(!project.path(STORED).exists());
}

#[test]
fn patches_and_exports_follow_eu4_changes() {
    let project = with_twin(crate::eu4::with_mod());
    let (before, mut page) = (project.tree("mod"), Page::open(&project));
    let form = |page: &mut Page, id: u32, key: &str| {
        let answer = page.ask("form", json!({ "kind": "Province", "id": id.to_string() }));
        let field = answer["fields"].as_array().unwrap().iter().find(|field| field["key"] == key);
        field.map_or(Value::Null, |field| field["value"].clone())
    };
    let owner = form(&mut page, 16, "owner");
    let is_foreign =
        |other: Value| other.as_str().is_some_and(|tag| !tag.is_empty() && tag != owner);
    let other = (1..60).rfind(|&id| is_foreign(form(&mut page, id, "owner"))).unwrap();
    let cells = [page.cell(16), page.cell(other)];
    page.set("Province", 16, json!({ "baseTax": 9 }));
    page.set("Province", 16, json!({ "name": "Altland" }));
    page.make(json!({ "tool": "owner", "cells": cells, "values": { "withCore": true } }));
    page.make(json!({ "tool": "new_area", "cells": cells, "values": { "name": "Two Capes" } }));
    page.make(json!({ "tool": "split", "cells": [cells[0]], "points": [[0, 0]] }));
    let gesture = json!({ "tool": "positions", "cells": [cells[0]], "values": { "show": "unit" } });
    let to = page.ask("handles", json!({ "gesture": gesture }))["handles"][0]["at"].clone();
    let to = [to[0].as_f64().unwrap() + 1.0, to[1].as_f64().unwrap()];
    let values = json!({ "show": "text" });
    page.make(json!({ "tool": "positions", "handle": "16", "points": [to], "values": values }));
    assert_eq!(form(&mut page, other, "owner"), owner);
    page.assert_current();
    page.save_and_compare(&project);
    assert!(project.read("mod/map/area.txt").contains("two_capes_area"));
    project.run(&["undo", "mod"]).ok();
    assert!(project.tree("mod") == before);
}

#[test]
fn a_drag_over_water_takes_only_land_and_a_freed_id_is_no_finding() {
    let project = World::new().project();
    let mut page = Page::open(&project);
    let cells: Vec<_> = (4..12).map(|row| page.cell(id((10, row)))).collect();
    page.make(json!({ "tool": "to_state", "cells": cells, "target": page.cell(id((9, 5))) }));
    page.make(json!({ "tool": "land", "points": [[40, 104], [41, 108]], "values": { "size": 7 } }));
    assert!(!page.data["findings"].to_string().contains("MAP_STATE_ID_GAP"));
    for (ends, cause) in [([71, 73], "already"), ([76, 77], "touch"), ([55, 57], "land")] {
        let gesture = json!({ "tool": "strait", "cells": ends.map(|id| page.cell(id)) });
        let answer = page.ask("gesture", json!({ "gesture": gesture }));
        assert!(answer["refusal"]["message"].as_str().unwrap().contains(cause), "{answer}");
    }
    let cells = [77, 60, 76].map(|id| page.cell(id));
    page.make(json!({ "tool": "merge", "cells": cells, "target": cells[0] }));
    assert_eq!(page.ask("review", json!({}))["changes"][2], "Merge province 76 into 77");
}

#[test]
fn eu4_cores_religions_and_straits_are_painted_and_a_new_province_has_terrain() {
    let project = crate::eu4::with_mod();
    let mut page = Page::open(&project);
    let table = project.read("mod/map/adjacencies.csv");
    let row: Vec<_> = table.lines().nth(1).unwrap().split(';').collect();
    let ends = [0, 1].map(|at| page.cell(row[at].parse().unwrap()));
    for mode in ["remove", "add"] {
        page.make(json!({ "tool": "strait", "cells": ends, "values": { "mode": mode } }));
    }
    let cells = [page.cell(16)];
    page.make(json!({ "tool": "core", "cells": cells, "values": { "value": "REB" } }));
    page.make(json!({ "tool": "religion", "cells": cells, "values": { "value": "shinto" } }));
    page.make(json!({ "tool": "split", "cells": cells, "points": [[0, 0]] }));
    let terrains = |page: &Page| {
        let layers = page.data["layers"].as_array().unwrap();
        layers.iter().find(|layer| layer["name"] == "Terrain").unwrap().clone()
    };
    let unsaved = terrains(&page);
    assert_eq!(page.ask("save", json!({}))["saved"], 5);
    assert!(terrains(&page) == unsaved);
    let saved = project.tree("mod/history/provinces");
    let has_both = |bytes: &&Vec<u8>| {
        let text = String::from_utf8_lossy(bytes);
        text.contains("add_core = REB") && text.contains("religion = shinto")
    };
    assert_eq!(saved.values().filter(has_both).count(), 2);
    assert_eq!(project.read("mod/map/adjacencies.csv").lines().count(), table.lines().count());
}

#[test]
fn changes_outlive_the_server_and_never_overwrite_another_program() {
    let (project, file) = (World::new().project(), format!("mod/{}", state(1)));
    let mut page = Page::open(&project);
    page.set("State", 1, json!({ "manpower": 77 }));
    page.set("State", 1, json!({ "resources:oil": 3 }));
    page.set("State", 2, json!({ "manpower": 88 }));
    project.run(&["edit", "mod"]).finding("EDIT_BUSY");
    assert_eq!(page.client.post("undo", &json!({ "version": 0 }))["stale"], true);
    drop(page);

    let mut page = Page::open(&project);
    assert_eq!(page.data["editing"]["changes"].as_array().unwrap().len(), 3);
    // The second change would put the old steel back, so it is set aside with the third.
    project.edit(&file, "steel = 1", "steel = 50");
    let edited = project.tree("mod");
    let answer = page.ask("save", json!({}));
    assert!(answer["saved"].is_null() && project.tree("mod") == edited, "{answer}");
    assert_eq!(answer["shelved"].as_array().unwrap().len(), 2);
    let answer = page.ask("retry", json!({}));
    assert_eq!(answer["shelved"], json!(["Set oil of Westmark to 3"]));
    assert_eq!(page.ask("save", json!({}))["saved"], 2);
    let saved = project.read(&file);
    assert!(saved.contains("manpower = 77") && saved.contains("steel = 50"), "{saved}");
    drop(page);

    project.edit(STORED, "\"version\":1", "\"version\":2");
    project.run(&["edit", "mod"]).finding("EDIT_CHANGES_UNREADABLE");
}

#[cfg(unix)] // Where a file of zeros takes no room.
#[test]
fn the_editor_takes_no_more_changes_than_it_can_read_again() {
    let project = World::new().project();
    let grow = |bytes: u64| {
        std::fs::File::create(project.path(STORED)).unwrap().set_len(bytes).unwrap();
    };
    let mut page = Page::open(&project);
    page.set("State", 1, json!({ "manpower": 77 }));
    grow(128 << 20);
    let gesture =
        json!({ "tool": "card", "kind": "State", "id": "1", "values": { "manpower": 78 } });
    let answer = page.ask("gesture", json!({ "gesture": gesture }));
    assert!(answer["refusal"].to_string().contains("size limit"), "{answer}");
    assert_eq!(page.ask("save", json!({}))["saved"], 1);
    drop(page);
    grow(129 << 20);
    project.run(&["edit", "mod"]).finding("LIMIT_FILE_SIZE");
}

#[test]
fn a_merge_copies_a_script_of_a_base_only_with_permission() {
    let project = World::new().project();
    let event = "country_event = {\n\ttrigger = { owns_state = 7 }\n}\n";
    project.write("base/events/more/old.txt", event);
    let mut page = Page::open_with(&project, &["edit", "mod", "--base", "base"]);
    let cells: Vec<_> = (4..12).map(|row| page.cell(id((10, row)))).collect();
    let mut gesture =
        json!({ "tool": "to_state", "cells": cells, "target": page.cell(id((9, 5))) });
    let answer = page.ask("gesture", json!({ "gesture": gesture }));
    assert!(answer["permission"].is_string() && answer["changes"] == json!([]), "{answer}");
    gesture["permitted"] = true.into();
    page.make(gesture);
    assert_eq!(page.ask("save", json!({}))["saved"], 1);
    assert_eq!(project.read("mod/events/more/old.txt"), event.replace('7', "6"));
}

#[test]
fn a_killed_save_is_either_done_or_still_pending() {
    for sign in ["pending", "000001"] {
        let project = World::new().project();
        let (before, mut page) = (project.tree("mod"), Page::open(&project));
        let cell = page.cell(id((5, 8)));
        page.make(json!({ "tool": "split", "cells": [cell], "points": [[0, 0]] }));
        let (rewrites, started) = (project.path("mod/.icbm-run/rewrites"), Instant::now());
        let _connection = page.client.start_post("save", &json!({ "version": page.version }));
        while ![sign, "000001"].iter().any(|name| rewrites.join(name).exists()) {
            assert!(started.elapsed() < Duration::from_secs(120));
            std::thread::sleep(Duration::from_micros(100));
        }
        drop(page);
        let pending = Page::open(&project).data["editing"]["changes"].as_array().unwrap().len();
        assert_eq!(pending == 1, project.tree("mod") == before, "{sign}");
        if pending == 0 {
            project.run(&["undo", "mod"]).ok();
            assert!(project.tree("mod") == before);
        }
    }
}

#[test]
fn house_rules_follow_unsaved_changes_and_never_refuse_a_save() {
    let project = World::new().project();
    project.write(
        "mod/icbm-run.rules.lua",
        "require('house').rule { code = 'TEAM_FEW', game = 'hoi4', severity = 'error', why = '', fix = '',
           check = function(map, report)
             for _, state in ipairs(map:states()) do
               if state.manpower < 2000 then report(state, 'has few people') end
             end
           end }",
    );
    let states = |findings: &Value| {
        let found = findings.as_array().unwrap().iter().filter(|found| found["code"] == "TEAM_FEW");
        found.map(|found| found["subject"]["id"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    let mut page = Page::open(&project);
    assert_eq!(states(&page.data["findings"]), [1]);
    page.set("State", 3, json!({ "manpower": 5 }));
    let report = page.ask("review", json!({}))["report"].take();
    assert_eq!((states(&report["findings"]), &report["refused"]), (vec![3], &json!(false)));
    assert_eq!(states(&page.client.page()["findings"]), [1, 3]);
    page.version = page.client.page()["editing"]["version"].take();
    let answer = page.client.post("save", &json!({ "version": page.version }));
    assert_eq!(answer["saved"], 1);
}
