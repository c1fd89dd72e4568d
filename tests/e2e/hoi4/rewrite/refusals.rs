//! What is refused, and that a refusal writes nothing.

use serde_json::json;

use super::super::world::{World, state};
use super::*;

#[test]
fn each_bad_operation_is_refused_with_its_code_and_takes_the_good_one_before_it_along() {
    let mut world = World::new();
    let dated = "\t\t1935.1.1 = { owner = BBB victory_points = { 105 1 } buildings = { arms_factory = 1 } }\n\t}\n\tprovinces";
    world.edit(&state(3), "\t}\n\tprovinces", dated);
    world.put("events/broken.txt", "a = { 7 = { add_manpower = 1");
    world.put("events/nested.txt", "5 = { owns_state = 6 }");
    let project = world.project();
    let create = |more: Value| {
        let mut operation =
            json!({ "kind": "create_state", "provinceIds": [71], "displayName": "A" });
        operation.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        operation
    };
    let carve = |geometry: Value| json!({ "kind": "create_province", "sourceProvinceId": 72, "geometry": geometry });
    let update = |id: u32, changes: Value| json!({ "kind": "update_state", "stateId": id, "changes": changes });
    let renumber = |entity: &str, from: u32, to: u32| json!({ "kind": "renumber_map_entity", "entity": entity, "fromId": from, "toId": to });
    let shift = |from: u32, to: u32, id: u32| json!({ "kind": "move_state_provinces", "sourceStateId": from, "targetStateId": to, "provinceIds": [id] });
    let fold = |from: u32, to: u32| json!({ "kind": "merge_provinces", "sourceProvinceIds": [from], "targetProvinceId": to, "distribution": absorb() });
    let cases = [
        ("OPERATION_ID_DUPLICATE", create(json!({ "id": "0" }))),
        ("REQUEST_INVALID", create(json!({ "stateID": 9 }))),
        ("REQUEST_INVALID", json!({ "kind": "create_stat" })),
        ("REQUEST_INVALID", json!({ "kind": "add_railway", "level": 6, "provinces": [71, 72] })),
        ("REQUEST_INVALID", update(1, json!({ "provinceBuildings": { "x": {} } }))),
        (
            "STATE_DISTRIBUTION_REQUIRED",
            create(json!({ "distribution": { "ports": "follow-province" } })),
        ),
        ("STATE_SOURCE_AMBIGUOUS", create(json!({ "provinceIds": [71, 87] }))),
        ("STATE_WOULD_BE_EMPTY", create(json!({ "provinceIds": Vec::from_iter(71..=78) }))),
        ("STATE_ID_COLLISION", create(json!({ "stateId": 2 }))),
        ("STATE_NAME_REQUIRED", create(json!({ "displayName": " " }))),
        ("FIELD_TEXT_INVALID", create(json!({ "displayName": "A\n B:0 \"b\"" }))),
        ("STATE_FILENAME_INVALID", create(json!({ "fileName": "../a.txt" }))),
        ("STATE_FILENAME_COLLISION", create(json!({ "fileName": "2-state.txt" }))),
        ("STATE_LOCALISATION_MISSING", create(json!({ "localisation": { "method": "existing" } }))),
        (
            "STATE_LOCALISATION_TARGET_INVALID",
            create(
                json!({ "localisation": { "method": "upsert", "value": "A", "file": "../a.yml" } }),
            ),
        ),
        ("STATE_PROVINCE_SELECTION_INVALID", shift(1, 2, 88)),
        ("STATE_REGION_DISTRIBUTION_CONFLICT", shift(1, 8, 72)),
        ("DATED_STATE_HISTORY_CONFLICT", shift(3, 2, 105)),
        (
            "DATED_STATE_DISTRIBUTION_UNSUPPORTED",
            json!({ "kind": "merge_states", "sourceStateIds": [3], "targetStateId": 2 }),
        ),
        ("STATE_VALUE_INVALID", update(1, json!({ "stateBuildings": { "arms_factory": 1.5 } }))),
        ("STATE_TAG_UNKNOWN", update(1, json!({ "owner": "A }" }))),
        (
            "STATE_VICTORY_POINT_INVALID",
            update(1, json!({ "victoryPoints": [{ "provinceId": 88, "value": 1 }] })),
        ),
        ("STATE_CAPITAL_ASSERTION_REQUIRES_VICTORY_POINTS", update(1, json!({ "capital": 71 }))),
        ("GEOMETRY_OUTSIDE_SOURCE", carve(rectangle(60, 82, 9, 9))),
        ("GEOMETRY_OUT_OF_BOUNDS", carve(rectangle(60, 82, u32::MAX, 9))),
        ("PROVINCE_SPLIT_GEOMETRY_INVALID", carve(rectangle(64, 80, 16, 16))),
        ("INVALID_X_CROSSING", carve(rectangle(64, 88, 16, 8))),
        (
            "RASTER_MASK_HASH_MISMATCH",
            carve(
                json!({ "kind": "mask", "origin": { "x": 70, "y": 85 }, "width": 1, "height": 1, "data": "AQ==", "sha256": "0", "selectedPixelCount": 1 }),
            ),
        ),
        ("PROVINCE_MEMBERSHIP_MISMATCH", fold(72, 88)),
        ("PROVINCE_TYPE_MISMATCH", fold(72, 55)),
        (
            "PROVINCE_TYPE_DISTRIBUTION_REQUIRED",
            json!({ "kind": "update_province_definition", "provinceId": 72, "changes": { "type": "sea" } }),
        ),
        ("PROVINCE_ID_GAP", renumber("province", 72, 300)),
        ("STRATEGIC_REGION_ID_GAP", renumber("strategic-region", 1, 4)),
        (
            "EXTERNAL_SCRIPT_PARSE_BLOCKED",
            json!({ "kind": "remap_map_references", "entity": "state", "mapping": [{ "from": 7, "to": [1, 2] }] }),
        ),
        (
            "REFERENCE_REMAP_NESTED",
            json!({ "kind": "remap_map_references", "entity": "state", "mapping": [{ "from": 5, "to": [1, 2] }, { "from": 6, "to": [3, 4] }] }),
        ),
        ("RAILWAY_DISJOINT", json!({ "kind": "add_railway", "level": 1, "provinces": [71, 78] })),
        ("RAILWAY_NOT_FOUND", json!({ "kind": "remove_railway", "index": 1 })),
        (
            "NORMAL_ADJACENCY_ALREADY_EXISTS",
            json!({ "kind": "add_normal_adjacency", "from": 71, "to": 72, "pixelTransfers": [] }),
        ),
    ];
    for (code, operation) in cases {
        let run = rewrite(&project, json!([update(8, json!({ "manpower": 1 })), operation]), &[]);
        assert_eq!((run.code, &run.json["outcome"]), (1, &json!("blocked")), "{code}");
        run.finding(&format!("MAP_{code}"));
    }
    assert!(project.tree("mod") == world.0 && !project.path("mod/.icbm-run").exists());
}

#[test]
fn old_errors_block_nothing_a_retry_is_harmless_and_undo_spares_later_edits() {
    let mut world = World::new();
    world.append("map/railways.txt", "1 2 71 78");
    let project = world.project();
    let mut keyed =
        request(json!([{ "kind": "create_state", "provinceIds": [71], "displayName": "A" },
        { "kind": "renumber_map_entity", "entity": "province", "fromId": 71, "toId": 72 }]));
    keyed["requestKey"] = "once".into();
    let send = |request: &Value| {
        project.write("keyed.json", request.to_string()).run(&["rewrite", "mod", "keyed.json"])
    };
    let (first, applied) = (send(&keyed).ok(), project.tree("mod"));
    let again = send(&keyed).ok();
    assert_eq!(
        (&again.json["replayed"], &again.json["changedIds"]),
        (&json!(true), &first.json["changedIds"])
    );
    keyed["operations"][0]["displayName"] = "B".into();
    send(&keyed).finding("MAP_REQUEST_KEY_REUSED");
    assert!(project.tree("mod") == applied);
    project.edit(&format!("mod/{}", state(1)), "rural", "town");
    assert_eq!(project.run(&["undo", "mod"]).finding("UNDO_FILE_CHANGED")["file"], state(1));
}

#[test]
fn the_next_command_rolls_back_a_commit_that_was_cut_short() {
    let world = World::new();
    let project = world.project();
    let railways = "map/railways.txt";
    // As a kill leaves it between moving the old file aside and putting the new one in its place.
    let journal = json!({ "version": 1, "note": { "title": "x", "data": null }, "new_folders": [], "steps": [{ "path": railways, "before": "0", "after": "1" }] });
    project
        .write("mod/.icbm-run/rewrites/pending/journal.json", journal.to_string())
        .write("mod/.icbm-run/rewrites/pending/0.new", "new");
    std::fs::rename(
        project.path(&format!("mod/{railways}")),
        project.path("mod/.icbm-run/rewrites/pending/0.old"),
    )
    .unwrap();
    project
        .write("submod/descriptor.mod", "")
        .run(&["check", "submod", "--base", "mod"])
        .finding("COMMIT_PENDING");
    project.run(&["check", "mod"]).ok().finding("COMMIT_RECOVERED");
    assert!(project.tree("mod") == world.0);
}
