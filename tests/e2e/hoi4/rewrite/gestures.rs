//! The operations behind the editor's gestures: brush, islands, gathering, names and links.

use serde_json::json;

use super::super::world::{BUILDINGS, DEFINITIONS, World, id, region, state};
use super::*;

fn stroke(points: &[(u32, u32)], radius: u32) -> Value {
    let points: Vec<_> = points.iter().map(|(x, y)| json!({ "x": x, "y": y })).collect();
    json!({ "kind": "stroke", "points": points, "radius": radius })
}

fn pixel(project: &Project, path: &str, x: u32, y: u32) -> [u8; 3] {
    image::open(project.path(&format!("mod/{path}"))).unwrap().to_rgb8().get_pixel(x, y).0
}

#[test]
fn a_brush_keeps_the_coast_unless_asked_and_never_wipes_out_a_province() {
    let project = World::new().project();
    let brush = |geometry: Value, moves: bool| json!({ "kind": "paint_province", "provinceId": 72, "geometry": geometry, "moveCoast": moves });
    let color = |x, y| pixel(&project, "map/provinces.bmp", x, y);
    let (land, sea) = (color(72, 88), color(60, 84));
    let run = rewrite(&project, brush(stroke(&[(58, 84), (84, 84)], 1), false), &[]).ok();
    // Three rows of the five columns from x = 80, and the tip of the brush.
    assert_eq!(run.json["changedArea"]["repaintedPixels"], 18);
    assert_eq!((color(84, 84), color(60, 84)), (land, sea));
    rewrite(&project, brush(stroke(&[(58, 84), (70, 84)], 1), true), &[]).ok();
    assert_eq!(color(60, 84), land);
    assert_sound(&project);
    let run = rewrite(&project, brush(rectangle(64, 96, 16, 16), false), &[]);
    assert!(
        run.finding("MAP_SELECTION_UNFIT")["message"].as_str().unwrap().contains("province 73")
    );
}

#[test]
fn an_island_is_one_operation_and_undo_sinks_it() {
    let project = World::new().project();
    let before = project.tree("mod/map");
    let islands = json!([
        { "kind": "add_island", "geometry": stroke(&[(32, 100)], 4), "name": "Holm" },
        { "kind": "add_island", "geometry": stroke(&[(224, 100)], 4), "stateName": "Skerry" },
    ]);
    rewrite(&project, islands, &[]).ok();
    assert_has(&project, DEFINITIONS, &[";land;true;plains;1\n266;"]);
    assert_has(&project, &state(1), &["78 265 }"]);
    assert_has(
        &project,
        "history/states/9-Skerry.txt",
        &["owner = BBB", "266", "manpower = 1000\n"],
    );
    assert_has(&project, &state(8), &["manpower = 8000\n"]);
    assert_has(&project, &region(3), &[" 266 "]);
    assert_has(&project, BUILDINGS, &["9;naval_base_spawn;"]);
    assert_sound(&project);
    project.run(&["undo", "mod"]).ok();
    assert!(project.tree("mod/map") == before);
    let dry = json!({ "kind": "add_island", "geometry": rectangle(70, 70, 4, 4) });
    rewrite(&project, dry, &[]).finding("MAP_SELECTION_UNFIT");
    // This one would leave a corner of its sea by itself.
    rewrite(&project, json!({ "kind": "add_island", "geometry": stroke(&[(35, 99)], 3) }), &[])
        .ok();
    let color = |x, y| pixel(&project, "map/provinces.bmp", x, y);
    assert_eq!(color(33, 96), color(35, 99));
}

#[test]
fn any_selection_becomes_a_state_or_a_region_and_keeps_the_people() {
    let project = World::new().project();
    let people = |count| -> u64 {
        states(&project, 1..=count).values().map(|state| state["manpower"].as_u64().unwrap()).sum()
    };
    let total = people(8);
    let whole = Vec::from_iter(104..=111);
    let renaming =
        json!([{ "kind": "move_provinces", "provinceIds": whole, "newState": "N", "stateId": 9 }]);
    let refused = rewrite(&project, renaming, &[]);
    assert!(refused.finding("MAP_STATE_SELECTION_INVALID")["message"].to_string().contains("ID 9"));
    // A part of state 1, all of state 3, a part of state 2, and a sea.
    let ids: Vec<u32> = [71, 87, 1].into_iter().chain(104..=111).collect();
    let operations = json!([
        { "kind": "move_provinces", "provinceIds": ids, "newState": "Northmark" },
        { "kind": "move_provinces", "provinceIds": [78], "newRegion": "West" },
        { "kind": "update_states", "stateIds": [1, 2], "changes": { "addCores": ["BBB"], "removeCores": ["AAA"] } },
        { "kind": "rename_state", "stateId": 2, "name": "Umber" },
        { "kind": "rename_province", "provinceId": 71, "name": "Oby" },
    ]);
    rewrite(&project, operations, &[]).ok();
    assert_eq!(people(8), total);
    assert_has(&project, "history/states/9-Northmark.txt", &["id = 3", "71 87 104"]);
    assert_has(&project, "map/strategicregions/4-Region.txt", &["72 73 74 75 76 77 78"]);
    assert_has(&project, "localisation/english/map_l_english.yml", &["\"Umber\"", "\"Oby\""]);
    assert_eq!(states(&project, [2])[&2]["cores"], json!(["BBB"]));
    assert_sound(&project);
    let emptying = json!({ "kind": "move_provinces", "provinceIds": [72], "regionId": 1 });
    rewrite(&project, emptying, &[]).ok();
    assert!(!project.path("mod/map/strategicregions/4-Region.txt").exists());
    assert_sound(&project);
}

#[test]
fn an_emptied_region_is_merged_or_renamed() {
    let west: Vec<u32> = (4..8).flat_map(|x| (4..12).map(move |y| id((x, y)))).collect();
    let mut world = World::new();
    world.put("common/ai_areas/west.txt", "areas = { west = { strategic_regions = { 1 } } }\n");
    let project = world.project();
    let naming = json!({ "kind": "move_provinces", "provinceIds": west, "newRegion": "Sunset" });
    rewrite(&project, naming, &[]).ok();
    assert_has(&project, &region(1), &["id = 1", " 71 "]);
    let mut merging = json!({ "kind": "move_provinces", "provinceIds": west, "regionId": 2 });
    rewrite(&project, merging.clone(), &[]).finding("MAP_REGION_SELECTION_INVALID");
    merging["remapReferences"] = "refuse".into();
    rewrite(&project, merging, &[]).ok();
    // The sea was the last region, and takes the freed ID.
    assert_has(&project, &region(3), &["id = 1"]);
    assert_has(&project, "common/ai_areas/west.txt", &["{ 2 }"]);
    let weather = project.read("mod/map/weatherpositions.txt");
    assert_eq!(weather, "2;90.00;10.00;128.00;small\n1;20.00;9.50;20.00;big\n");
    assert_sound(&project);
}

#[test]
fn what_is_set_after_the_start_follows_a_move_and_is_added_up_by_a_merge() {
    let mut world = World::new();
    let histories = [
        "buildings = { arms_factory = 1 }\n\t\t1939.1.1 = { buildings = { arms_factory = 4 infrastructure = 1 } }",
        "buildings = { arms_factory = 2 }\n\t\t1940.1.1 = { buildings = { arms_factory = 3 } }",
        "1939.1.1 = { victory_points = { 105 7 } buildings = { 105 = { bunker = 2 } } }",
    ];
    for (number, history) in (1..).zip(histories) {
        world.edit(
            &state(number),
            "\t}\n\tprovinces",
            &format!("\t\t{history}\n\t}}\n\tprovinces"),
        );
    }
    let project = world.project();
    let operations = json!([
        { "kind": "move_provinces", "provinceIds": [105], "stateId": 4 },
        { "kind": "merge_states", "sourceStateIds": [1], "targetStateId": 2, "remapReferences": "refuse" },
    ]);
    rewrite(&project, operations, &[]).ok();
    let later = [
        "1939.1.1 = { buildings = { arms_factory = 6 infrastructure = 2 } }",
        "1940.1.1 = { buildings = { arms_factory = 7 } }",
    ];
    assert_has(&project, &state(2), &later);
    assert_has(&project, &state(4), &["1939.1.1", "{ 105 7 }", "105 = { bunker = 2 }"]);
    let left = project.read(&format!("mod/{}", state(3)));
    assert!(!left.contains("105") && !left.contains("1939"), "{left}");
}

#[test]
fn railways_find_their_way_and_straits_their_sea() {
    let project = World::new().project();
    let operations = json!([
        { "kind": "add_railway", "level": 1, "provinces": [74, 78], "route": true },
        { "kind": "add_railway", "level": 2, "provinces": [78, 74], "route": true },
        { "kind": "update_railway", "index": 0, "level": 4 },
        { "kind": "add_strait", "from": 76, "to": 77 },
        { "kind": "move_position", "table": "weather", "index": 1, "to": { "x": 30, "y": 5 } },
    ]);
    rewrite(&project, operations, &[]).ok();
    assert_eq!(project.read("mod/map/railways.txt"), "4 3 71 72 73 \n2 5 74 75 76 77 78\n");
    assert_has(&project, "map/adjacencies.csv", &["76;77;sea;60;"]);
    assert_has(&project, "map/weatherpositions.txt", &["3;30.50;9.50;250.50;big"]);
    for [from, to] in [[77, 76], [55, 57]] {
        let strait = json!({ "kind": "add_strait", "from": from, "to": to });
        rewrite(&project, strait, &[]).finding("MAP_PROVINCE_SELECTION_INVALID");
    }
}

#[test]
fn a_value_that_a_dated_block_decides_is_edited_there() {
    let project = World::new().project();
    let dated = |early: &str| {
        format!("1935.1.1 = {{ {early} }}\n\t\t1939.1.1 = {{ owner = BBB }}\n\t\tvictory_points")
    };
    let early = "owner = BBB remove_core_of = AAA buildings = { infrastructure = 4 }";
    project.edit(&format!("mod/{}", state(1)), "victory_points", &dated(early));
    project.write("states.csv", "id,owner,cores,building:infrastructure\n1,AAA,AAA,5\n");
    rewrite(&project, json!({ "kind": "import_states", "file": "states.csv" }), &[]).ok();
    let edited = dated("owner = AAA buildings = { infrastructure = 5 }");
    assert_has(&project, &state(1), &[&edited, "infrastructure = 2"]);
    assert_eq!(project.read(&format!("mod/{}", state(1))).matches("add_core_of").count(), 1);
}

#[test]
fn many_splits_in_one_request_equal_one_request_each() {
    let split = |id: u32| json!({ "kind": "create_province", "sourceProvinceId": id, "geometry": stroke(&[(60, 70), (90, 130)], 3), "clip": true });
    let (together, apart) = (World::new().project(), World::new().project());
    rewrite(&together, json!([71, 72, 73].map(split)), &[]).ok();
    [71, 72, 73].into_iter().for_each(|id| _ = rewrite(&apart, split(id), &[]).ok());
    assert!(together.tree("mod/map") == apart.tree("mod/map"));
}

#[test]
fn a_fix_with_nothing_to_do_names_no_evidence() {
    let project = World::new().project();
    let run = project.run(&["fix", "mod"]).ok();
    assert_eq!((&run.json["outcome"], &run.json["evidence"]), (&json!("unchanged"), &json!([])));
}
