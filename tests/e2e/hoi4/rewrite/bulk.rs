//! Spreadsheets, repainted pictures and recipes.

use serde_json::json;

use super::super::world::{PROVINCES, World, color, state};
use super::*;

#[test]
fn the_templates_change_nothing_and_edits_to_them_change_what_they_say() {
    let project = World::new().project();
    project.run(&["rewrite", "mod", "--templates", "."]).ok();
    let both = json!([{ "kind": "import_states", "file": "states.csv" }, { "kind": "repaint_states", "file": "states.png" }]);
    assert_eq!(rewrite(&project, both, &[]).ok().json["outcome"], "unchanged");
    let schema: Value = serde_json::from_str(&project.read("request.schema.json")).unwrap();
    assert!(schema["properties"]["operations"]["items"]["oneOf"].as_array().unwrap().len() >= 34);

    project.write(
        "states.csv",
        "ID;Owner;Cores;Manpower;Resource:OIL;note\r\n1;BBB;AAA BBB;1.500;2,5;x\r\n2;;none;;none;\r\n",
    );
    let mut picture = image::open(project.path("states.png")).unwrap().to_rgb8();
    let (second, fifth) = (*picture.get_pixel(88, 100), *picture.get_pixel(136, 100));
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        match (x, y) {
            (64..96, 160..) => *pixel = [255, 0, 0].into(),
            (96..112, ..96) => *pixel = second,
            (112..128, _) => *pixel = fifth,
            _ => {}
        }
    }
    picture.save(project.path("states.png")).unwrap();
    rewrite(&project, json!([{ "kind": "import_states", "file": "states.csv" }, { "kind": "repaint_states", "file": "states.png", "names": { "#FF0000": "South" } }]), &[]).ok();
    assert_has(
        &project,
        &state(1),
        &["owner = BBB", "add_core_of = BBB", "manpower = 1125", "oil = 1.5"],
    );
    assert!(!project.read(&format!("mod/{}", state(2))).contains("add_core_of"));
    assert_has(&project, &state(2), &["92 104 105 }"]);
    assert_has(&project, "history/states/9-South.txt", &["id = 4", "{ 77 78 93 94 }"]);
    assert_has(&project, &state(5), &["manpower = 9000"]);
    assert!(
        faults(&project).iter().all(|fault| fault.contains("CAPITAL_NOT_OWNED")),
        "{:?}",
        faults(&project)
    );

    project.write("states.csv", "id,resource:stel\n1,5\n");
    let run = rewrite(&project, json!({ "kind": "import_states", "file": "states.csv" }), &[]);
    let slip = run.finding("NAME_UNDEFINED");
    assert_eq!((&slip["line"], &slip["remedy"]), (&json!(2), &json!("did you mean `steel`?")));
    project.write("states.csv", "id,owner\n1,AAA\n77,AAA\n");
    let run = rewrite(&project, json!({ "kind": "import_states", "file": "states.csv" }), &[]);
    assert_eq!(run.finding("MAP_STATE_NOT_FOUND")["line"], 3);
}

#[test]
fn a_repainted_bitmap_adds_moves_and_merges_provinces() {
    let mut painted = World::new();
    let project = painted.project();
    painted.paint(PROVINCES, 64..80, 88..96, [3, 2, 1]);
    painted.paint(PROVINCES, 96..112, 112..128, color((6, 6)));
    let repaint = |world: &World| {
        rewrite(
            project.write("new.bmp", &world.0[PROVINCES]),
            json!({ "kind": "repaint_provinces", "file": "new.bmp" }),
            &[],
        )
    };
    let mut smoothed = painted.clone();
    smoothed.paint(PROVINCES, 5..6, 7..8, [9, 9, 9]);
    assert_eq!(repaint(&smoothed).finding("MAP_PICTURE_INVALID")["y"], 7);
    let ids = &repaint(&painted).ok().json["changedIds"]["provinces"];
    assert_eq!((&ids["created"], &ids["removed"]), (&json!([107]), &json!([107])));
    assert_sound(&project);
}

#[test]
fn a_submod_is_replayed_on_its_base_and_a_clash_of_ids_fails_the_build() {
    let mut world = World::new();
    let project = world.project();
    project
        .write("build.lua", include_str!("../../../../recipes/examples/hoi4-submod.lua"))
        .write("hoi4-submod.csv", "id,owner\n3,BBB\n");
    let build = || {
        project.run(&[
            "build.lua",
            "--root",
            "base=mod",
            "--out",
            "out",
            "--set",
            "provinces=77 78",
            "--set",
            "state_id=9",
        ])
    };
    build().ok();
    assert!(project.tree("mod") == world.0);
    assert!(project.read("out/descriptor.mod").contains("dependencies={\n\t\"Isle\"\n}"));
    assert!(
        !project.path("out/map/provinces.bmp").exists()
            && project.read(&format!("out/{}", state(3))).contains("owner = BBB")
    );
    assert_eq!(project.run(&["check", "out", "--base", "mod"]).ok().json["counts"]["states"], 9);

    world.edit(&state(1), "manpower = 1000", "manpower = 4000");
    world.save(&project, "mod");
    build().ok();
    assert!(project.read(&format!("out/{}", state(1))).contains("manpower = 3000"));
    rewrite(
        &project,
        json!({ "kind": "create_state", "provinceIds": [88], "displayName": "A" }),
        &[],
    )
    .ok();
    build().finding("MAP_STATE_ID_COLLISION");

    project.write("build.lua", r#"step("edit", function()
      local map = require("hoi4").load("mod")
      assert(not pcall(map.create_state, map, { province_ids = { 1 }, display_name = "Sea" }))
      assert(map:create_state { province_ids = { 89 }, display_name = "B" } == 10)
      map:update_state { state_id = 10, changes = { controller = false, resources = {}, province_buildings = { [89] = { bunker = 1 } } } }
      -- The policies that have only one possible value are left out.
      local policy = { state_values = "retain-in-current-states", strategic_region = "require-same" }
      map:move_state_provinces { source_state_id = 2, target_state_id = 1, province_ids = { 94 }, distribution = policy }
      map:fix()
      assert(map.counts.states == 10 and map:write().changed_ids.states.created[1] == 10)
    end)"#);
    project.run(&["build.lua", "--out", "out"]).ok().finding("MAP_ID_NOT_PINNED");
    assert!(project.read("out/history/states/10-B.txt").contains("bunker = 1"));
}

#[test]
fn writing_the_templates_again_replaces_no_edit() {
    let project = World::new().project();
    let write = || project.run(&["rewrite", "mod", "--templates", "edits"]);
    write().ok();
    project.write("edits/request.schema.json", "of an older version");
    write().ok();
    project.write("edits/states.csv", "id,owner\n1,BBB\n");
    let before = project.tree("edits");
    assert_eq!(write().finding("OUTPUT_FOREIGN")["severity"], "error");
    assert_eq!(project.tree("edits"), before);
}
