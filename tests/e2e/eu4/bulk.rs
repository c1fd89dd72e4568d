//! Values, spreadsheets, painting and changes of size, on the starter.

use serde_json::{Value, json};

use super::edit::{assert_clean, development, rewrite};
use super::{card, with_mod};
use crate::support::Project;

const HISTORY: &str = "mod/history/provinces/16 - Province.txt";

fn update(changes: Value) -> Value {
    json!({ "kind": "update_provinces", "provinceIds": [16], "changes": changes })
}

fn picture(project: &Project, name: &str) -> image::RgbImage {
    image::open(project.path(&format!("mod/map/{name}.bmp"))).unwrap().to_rgb8()
}

#[test]
fn a_value_is_edited_where_the_history_decides_it() {
    let project = with_mod();
    project.write(
        HISTORY,
        "owner = A01 # first\ncontroller = A01\nadd_core = A01\nbase_tax = 2\nbase_production = 2\n\
         base_manpower = 2\nfort_15th = yes\n\
         1400.1.1 = { owner = A02 controller = A02 remove_core = A01 add_base_tax = 3 }\n\
         1500.1.1 = { owner = A01 }\n",
    );
    let old = card(&project, "--province", 16);
    assert_eq!(
        (&old["owner"], &old["cores"], &old["development"]),
        (&json!("A02"), &json!([]), &json!(9.0))
    );
    let mut later = update(json!({ "owner": null, "fort": "fort_16th" }));
    later["date"] = "1600.1.1".into();
    let changes = json!({ "owner": "a03", "addCores": ["A01"], "baseTax": 7, "religion": "Sunni" });
    rewrite(&project, json!([update(changes), later])).ok();
    assert_eq!(
        project.read(HISTORY),
        "owner = A01 # first\ncontroller = A01\nadd_core = A01\nbase_tax = 2\nbase_production = 2\n\
         base_manpower = 2\nfort_15th = yes\nreligion = sunni\n\
         1400.1.1 = { owner = A03 controller = A03 add_base_tax = 5 }\n\
         1500.1.1 = { owner = A01 }\n\
         1600.1.1 = { owner = --- controller = --- fort_15th = no fort_16th = yes }\n"
    );
    for (changes, code) in [
        (json!({ "religion": "suni" }), "NAME_UNDEFINED"),
        (json!({ "owner": "ZZZ" }), "NAME_UNDEFINED"),
        (json!({ "cores": ["A }"] }), "EU4_EDIT_INVALID"),
        (json!({ "development": 2 }), "EU4_EDIT_INVALID"),
    ] {
        rewrite(&project, json!([update(changes)])).finding(code);
    }
}

#[test]
fn the_template_changes_nothing_and_a_cell_changes_what_it_says() {
    let project = with_mod();
    project.run(&["rewrite", "mod", "--templates", "."]).ok();
    let import = json!([{ "kind": "import_provinces", "file": "provinces.csv" }]);
    assert_eq!(rewrite(&project, import.clone()).ok().json["outcome"], "unchanged");
    let other = card(&project, "--province", 17);
    let (area, node) = (other["area"].as_str().unwrap(), other["tradeNode"].as_str().unwrap());
    project.write(
        "provinces.csv",
        format!("ID;Name;Owner;Trade goods;Development;Area;Trade node;Terrain\n16;Ör;A02;gold;10;{area};{node};hills\n"),
    );
    rewrite(&project, import.clone()).ok();
    let new = card(&project, "--province", 16);
    let keys =
        ["name", "owner", "controller", "tradeGoods", "baseTax", "area", "tradeNode", "terrain"];
    assert_eq!(
        json!(keys.map(|key| &new[key])),
        json!(["Ör", "A02", "A02", "gold", 4.0, area, node, "hills"])
    );
    for (table, code, line) in [
        ("id,owner\n16,A01\n1,A01\n", "EU4_EDIT_INVALID", 3),
        ("kind,id,owner\nstate,16,A01\n", "TABLE_VALUE", 2),
    ] {
        project.write("provinces.csv", table);
        assert_eq!(rewrite(&project, import.clone()).finding(code)["line"], line);
    }
}

#[test]
fn a_repainted_picture_makes_and_merges_provinces_and_keeps_their_development() {
    let project = with_mod();
    project.write(HISTORY, "owner = A01\nbase_tax = 6\nbase_production = 6\nbase_manpower = 6\n");
    let (total, old) = (development(&project), card(&project, "--province", 16));
    let (mut image, row) =
        (picture(&project, "provinces"), old["pixel"][1].as_u64().unwrap() as u32);
    for (_, y, pixel) in image.enumerate_pixels_mut().filter(|at| json!(at.2.0) == old["color"]) {
        pixel.0 = [9, 9, if y < row { 1 } else { 2 }];
    }
    image.save(project.path("new.png")).unwrap();
    let repaint = json!({ "kind": "repaint_provinces", "file": "new.png", "firstId": 900, "removeProvinceIds": [16] });
    let run = rewrite(&project, json!([repaint])).ok();
    let ids = &run.json["changedIds"]["provinces"];
    assert_eq!((&ids["created"], &ids["removed"]), (&json!([900, 901]), &json!([16])));
    let new = card(&project, "--province", 901);
    assert_eq!(
        (&new["owner"], &new["area"], development(&project)),
        (&old["owner"], &old["area"], total)
    );
    assert_clean(&project);
}

#[test]
fn an_island_rises_and_a_brush_and_a_drag_change_it() {
    let project = with_mod();
    let dot = |x: u32| json!({ "kind": "stroke", "points": [{ "x": x, "y": 460 }], "radius": 5 });
    let operations = json!([
        { "kind": "add_island", "geometry": dot(700), "provinceId": 900, "name": "Holm" },
        { "kind": "paint_province", "provinceId": 900, "geometry": dot(706), "moveCoast": true },
        { "kind": "move_position", "provinceId": 900, "slot": "city", "to": { "x": 708, "y": 460 } },
    ]);
    rewrite(&project, operations).ok();
    let island = card(&project, "--pixel", "710,460");
    assert!(island["name"] == "Holm" && island["owner"].is_string() && island["coastal"] == true);
    assert!(picture(&project, "heightmap").get_pixel(710, 460).0[0] > 94);
    assert!(project.read("mod/map/positions.txt").contains("708.000 51.000"));
    assert_clean(&project);
}

#[test]
fn every_change_of_size_leaves_a_map_with_no_finding() {
    let project = with_mod();
    let old = card(&project, "--province", 16);
    let scale = |width: u32, height: u32| json!([{ "kind": "scale_map", "width": width, "height": height }]);
    rewrite(&project, scale(384, 256)).ok();
    assert_clean(&project);
    let run =
        rewrite(&project, json!([{ "kind": "extend_map", "bottom": 128, "firstId": 900 }])).ok();
    assert_eq!(run.json["changedIds"]["provinces"]["created"][0], 900);
    assert!(project.read("mod/map/ambient_object.txt").contains(" 384.000"));
    assert_clean(&project);
    let crop = json!({ "kind": "crop_map", "origin": { "x": 100, "y": 30 }, "width": 256, "height": 128, "removeLand": true });
    rewrite(&project, json!([crop])).ok().finding("MAP_PLACES_CUT_OFF");
    assert_clean(&project);
    rewrite(&project, scale(384, 256)).ok();
    assert_clean(&project);
    assert_eq!(picture(&project, "world_normal").dimensions(), (192, 128));
    let new = card(&project, "--province", 16);
    assert_eq!((&new["color"], &new["area"]), (&old["color"], &old["area"]));
}
