//! `inspect`: lookups, the catalog and pictures.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::world::*;
use crate::support::{Project, Run};

fn ask(project: &Project, request: Value) -> Run {
    project.write("request.json", request.to_string()).run(&[
        "inspect",
        "mod",
        "--request",
        "request.json",
        "--out",
        "out",
    ])
}

fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[test]
fn a_lookup_finds_names_keys_ids_and_both_kinds_of_coordinate() {
    let mut world = World::new();
    world.put("localisation/a_l_russian.yml", "\u{feff}l_russian:\n STATE_6:0 \"Долина\"");
    let project = world.project();
    let found = |query: &str| {
        each(
            &ask(&project, json!({ "lookupOnly": true, "query": query, "queryLimit": 2 }))
                .ok()
                .json["matches"],
            "id",
        )
    };
    assert_eq!(
        [found("MARK"), found("state_3"), found("долин"), found("åby"), found("106")],
        [json!([1, 8]), json!([3]), json!([6]), json!([71]), json!([106])]
    );
    assert_eq!([found("ABY"), found("a\u{30a}by")], [json!([71]), json!([71])]);
    let coordinates = json!([
        { "kind": "pixel", "x": 96, "y": 111 }, { "kind": "pixel", "x": 96, "y": 112 },
        { "kind": "map", "x": 96.9, "z": 144.0 }, { "kind": "map", "x": 96, "z": 143.9 }, { "kind": "pixel", "x": 256, "y": 0 },
    ]);
    let run = ask(
        &project,
        json!({ "lookupOnly": true, "coordinates": coordinates, "provinceIds": [106, 999] }),
    )
    .ok();
    assert_eq!(each(&run.json["coordinates"], "provinceId"), json!([106, 107, 106, 107, null]));
    assert_eq!(each(&run.json["provinces"], "rowRuns"), json!([null]));
    run.finding("MAP_ENTITY_ID_NOT_FOUND");
    assert_eq!(Vec::from_iter(project.tree("out").into_keys()), ["lookup.json"]);
}

#[test]
fn records_hold_geometry_memberships_and_tables() {
    let project = World::new().project();
    let run = ask(
        &project,
        json!({ "provinceIds": [71], "stateIds": [1], "regionIds": [1], "includeOverview": false }),
    )
    .ok();
    let wanted = json!({
        "provinces": {
            "name": "Åby", "source": { "path": DEFINITIONS, "line": 72, "layer": 0 }, "pixelCount": 256,
            "bounds": { "x": 64, "y": 64, "width": 16, "height": 16 }, "center": { "x": 72.0, "y": 72.0 },
            "neighbors": [54, 55, 70, 72, 87, 88], "stateId": 1, "regionId": 1, "victoryPoints": 5.0, "port": 1.0,
            "supplyNode": 1, "railways": [0], "locators": ["tower"],
        },
        "states": { "name": "Westmark", "neighbors": [2], "manpower": 1000, "resources": { "steel": 1.0 }, "ports": [71], "capital": 71 },
        "regions": { "stateIds": [1, 2, 3, 4], "neighbors": [2, 3] },
    });
    let catalog: Value = serde_json::from_str(&project.read("out/catalog.json")).unwrap();
    for (kind, fields) in wanted.as_object().unwrap() {
        let listed = &catalog[kind][if kind == "provinces" { 70 } else { 0 }];
        for (field, value) in fields.as_object().unwrap() {
            assert_eq!([&run.json[kind][0][field], &listed[field]], [value; 2], "{kind}.{field}");
        }
    }
    let province = &run.json["provinces"][0];
    assert_eq!(province["rowRuns"], json!(Vec::from_iter((64..80).map(|y| [y, 64, 80]))));
    assert_eq!(
        each(&province["buildingPositions"], "building"),
        json!(["naval_base_spawn", "floating_harbor"])
    );
    assert_eq!(run.json["outputs"], json!(["catalog.json"]));
}

#[test]
fn dated_history_is_played_in_order_up_to_the_earliest_bookmark() {
    let mut world = World::new();
    let blocks = "1937.1.1 = { add_claim_by = AAA } 1936.1.1 = { controller = AAA remove_core_of = AAA }
        1935.12.1 = { owner = BBB controller = BBB victory_points = { 87 9 } buildings = { infrastructure = 4 } }";
    world.edit(&state(2), "\t\tbuildings", &format!("{blocks} buildings"));
    let state = &ask(&world.project(), json!({ "stateIds": [2], "lookupOnly": true })).ok().json["states"]
        [0];
    let fields = ["owner", "controller", "cores", "claims", "victoryPoints", "buildings"]
        .map(|field| state[field].clone());
    assert_eq!(
        json!(fields),
        json!(["BBB", "AAA", [], [], [{ "provinceId": 87, "value": 9.0 }], { "infrastructure": 4.0 }])
    );
}

#[test]
fn allocations_are_free_and_clashes_are_named() {
    let requests = json!([
        { "kind": "state" }, { "kind": "state" }, { "kind": "state", "requestedId": 3 }, { "kind": "province" },
        { "kind": "province", "requestedColor": { "r": 60, "g": 60, "b": 200 } }, { "kind": "province", "requestedId": 300 }, { "kind": "province" },
    ]);
    let run = ask(
        &World::new().project(),
        json!({ "allocationRequests": requests, "includeOverview": false }),
    )
    .ok();
    let previews = &run.json["allocations"];
    assert_eq!(each(previews, "id"), json!([9, 10, 3, 265, 266, 300, 266]));
    let conflicts = json!([
        null,
        null,
        "MAP_STATE_ID_COLLISION",
        null,
        "MAP_PROVINCE_COLOR_DUPLICATE",
        "MAP_PROVINCE_ID_NOT_CONTIGUOUS",
        null
    ]);
    assert_eq!(each(previews, "conflict"), conflicts);
    assert_ne!(previews[3]["color"], previews[6]["color"]);

    let requests = json!([
        { "kind": "state", "requestedId": 9 }, { "kind": "state", "requestedId": 11 },
        { "kind": "province" }, { "kind": "province", "requestedId": 265 },
    ]);
    let run = ask(&World::new().project(), json!({ "allocationRequests": requests })).ok();
    assert_eq!(each(&run.json["allocations"], "leavesGap"), json!([false, true, false, false]));
    assert_eq!(run.json["allocations"][3]["conflict"], "MAP_PROVINCE_ID_COLLISION");
}

#[test]
fn every_layer_and_overlay_draws_its_own_picture() {
    let mut world = World::new();
    world.edit(&state(2), "add_core_of = AAA", "controller = BBB add_claim_by = BBB");
    world.edit("map/adjacencies.csv", "\n-1;-1;;", "\n71;999;sea;55;-1;-1;-1;-1;;\n-1;-1;;");
    let project = world.project();
    let layers = "province state strategic-region terrain continent owner controller cores claims coast height rivers painted-terrain";
    let overlays = "coastlines ports victory-points resources state-buildings province-buildings supply-nodes railways adjacencies building-positions unit-positions weather-positions";
    let requests = layers
        .split(' ')
        .map(|layer| json!({ "layer": layer }))
        .chain(overlays.split(' ').map(|overlay| json!({ "overlays": [overlay] })));
    let pictures = requests.map(|request| {
        ask(&project, request).ok();
        project.tree("out").remove("overview.png").unwrap()
    });
    assert_eq!(BTreeSet::from_iter(pictures).len(), 25);
}

#[test]
fn an_area_is_the_same_part_of_the_whole_picture() {
    let project = World::new().project();
    ask(&project, json!({ "layer": "owner", "scale": 3 })).ok();
    let run = ask(
        &project,
        json!({ "layer": "owner", "scale": 3, "area": { "provinceIds": [106], "padding": 1 } }),
    )
    .ok();
    assert_eq!(run.json["view"]["tile"], json!({ "x": 95, "y": 95, "width": 18, "height": 18 }));
    let [whole, tile] =
        ["out/overview.png", "out/tile.png"].map(|path| image::open(project.path(path)).unwrap());
    assert_eq!(whole.crop_imm(285, 285, 54, 54), tile);
    let (land, sea) = (tile.to_rgb8().get_pixel(27, 27).0, whole.to_rgb8().get_pixel(20, 20).0);
    assert!(
        land[0] > land[2] + 50 && sea[2] > sea[0] + 50,
        "red Avalon in a blue sea: {land:?} {sea:?}"
    );
    let record: Value = serde_json::from_str(&project.read("out/tile.json")).unwrap();
    assert_eq!(record["provinceIds"], json!([89, 90, 105, 106, 107, 122, 123]));
}

#[test]
fn the_same_sources_give_the_same_bytes_on_any_number_of_threads() {
    let files = |threads: &str| {
        let project = World::new().project();
        let output = project
            .command(&["inspect", "mod", "--out", "out"])
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap();
        assert!(output.status.success());
        project.tree("out")
    };
    assert_eq!(
        Vec::from_iter(files("1").into_keys()),
        ["catalog.json", "navigator.html", "overview.png"]
    );
    assert!(files("1") == files("5"));
}

#[test]
fn a_request_beyond_its_limits_is_refused_and_writes_nothing() {
    let project = World::new().project();
    for (request, code) in [
        (json!({ "provinceIds": vec![1; 33] }), "USAGE_REQUEST"),
        (json!([]), "USAGE_REQUEST"),
        (json!({ "scale": 17 }), "USAGE_REQUEST"),
        (json!({ "stateId": 1 }), "USAGE_REQUEST"),
        (json!({ "layer": "state", "query": "a" }), "USAGE_REQUEST"),
        (
            json!({ "lookupOnly": true, "allocationRequests": [{ "kind": "state" }] }),
            "USAGE_REQUEST",
        ),
        (json!({ "tile": { "x": 250, "y": 0, "width": 7, "height": 1 } }), "MAP_TILE_INVALID"),
        (json!({ "area": { "stateIds": [9] } }), "MAP_ENTITY_ID_NOT_FOUND"),
        (json!({ "area": {} }), "MAP_AREA_EMPTY"),
    ] {
        ask(&project, request).finding(code);
    }
    let slip = ask(&project, json!({ "layer": "stat" }));
    assert_eq!(slip.finding("USAGE_REQUEST")["remedy"], "did you mean `state`?");
    project.run(&["explain", "MAP_AREA_TOO_LARGE"]).ok();
    project.write(&format!("mod/{PROVINCES}"), bmp(2304, SIDE, |x, y| color(cell_at(x / 9, y))));
    ask(&project, json!({ "area": { "regionIds": [3] } })).finding("MAP_AREA_TOO_LARGE");
    assert!(project.tree("out").is_empty());
}
