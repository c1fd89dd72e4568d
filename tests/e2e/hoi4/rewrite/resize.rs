//! Extending, cropping and scaling.

use serde_json::json;

use super::super::world::{BUILDINGS, DEFINITIONS, LAND_COLORS, PROVINCES, World, state};
use super::*;

/// The faults, but for provinces that are large for so small a map.
fn real_faults(project: &Project) -> Vec<String> {
    faults(project).into_iter().filter(|fault| !fault.contains("LARGE_BOUNDS")).collect()
}

fn picture(project: &Project, path: &str) -> image::RgbImage {
    image::open(project.path(&format!("mod/{path}"))).unwrap().to_rgb8()
}

fn crop(x: u32, removes_land: bool) -> Value {
    json!({ "kind": "crop_map", "origin": { "x": x, "y": 0 }, "width": 256, "height": 256, "removeLand": removes_land })
}

#[test]
fn new_sea_gets_provinces_and_regions_and_a_crop_takes_it_away_again() {
    let project = World::new().project();
    let (old, rivers) =
        (picture(&project, PROVINCES), project.tree("mod/map")["rivers.bmp"].clone());
    let extend = json!({ "kind": "extend_map", "left": 100, "right": 156, "seaWidth": 48 });
    let run = rewrite(&project, extend, &[]).ok();
    let ids = &run.json["changedIds"];
    assert_eq!(ids["provinces"]["created"], json!(Vec::from_iter(265..=289)));
    assert_eq!(
        (&ids["provinces"]["moved"], &ids["regions"]["created"]),
        (&json!([]), &json!([4, 5]))
    );
    assert_eq!(picture(&project, PROVINCES).get_pixel(172, 72), old.get_pixel(72, 72));
    assert_eq!(picture(&project, "map/trees.bmp").dimensions(), (150, 75));
    assert_eq!(project.tree("mod")[LAND_COLORS].len(), 128 + 256 * 128 * 4);
    assert_has(&project, BUILDINGS, &["1;air_base;172.00;10.00;167.00"]);
    assert_has(&project, "map/ambient_object.txt", &["{ 172 10 183 }"]);
    assert_eq!(real_faults(&project), [""; 0]);

    let run = rewrite(&project, crop(100, false), &[]).ok();
    assert_eq!(run.json["changedIds"]["provinces"]["moved"], json!([]));
    assert_eq!(run.json["counts"], json!({ "provinces": 264, "states": 8, "regions": 3 }));
    assert_eq!(project.tree("mod/map")["rivers.bmp"][1078..], rivers[1078..]);
    assert_has(&project, BUILDINGS, &["1;air_base;72.00;10.00;167.00"]);
    assert_eq!(real_faults(&project), [""; 0]);
}

#[test]
fn a_crop_refuses_to_cut_off_land_unless_asked_and_then_removes_it_everywhere() {
    let project = World::new().project();
    let extend = json!({ "kind": "extend_map", "right": 256, "seaWidth": 64 });
    let run = rewrite(&project, json!([extend, crop(104, false)]), &[]);
    assert!(run.finding("MAP_PROVINCES_LOST")["message"].as_str().unwrap().contains("71, 72"));
    let run = rewrite(&project, json!([extend, crop(104, true)]), &[]).ok();
    run.finding("MAP_PLACES_CUT_OFF");
    assert_eq!(run.json["changedIds"]["states"]["removed"], json!([1, 2]));
    assert!(!project.path(&format!("mod/{}", state(1))).exists());
    assert_has(&project, "history/countries/AAA - Avalon.txt", &["capital = 3"]);
    assert_eq!(
        project.read("mod/map/railways.txt") + &project.read("mod/map/supply_nodes.txt"),
        ""
    );
    assert!(!project.read("mod/map/ambient_object.txt").contains("tower"));
    project.run(&["check", "mod", "--references"]).ok();
}

#[test]
fn a_crop_that_cuts_off_the_only_small_weather_places_another() {
    let project = World::new().project();
    let extend = json!({ "kind": "extend_map", "right": 256, "seaWidth": 64 });
    rewrite(&project, extend, &[]).ok();
    let weather = "1;90.00;10.00;128.00;small\n2;170.00;10.00;128.00;big\n";
    project.write("mod/map/weatherpositions.txt", weather);
    rewrite(&project, crop(128, true), &[]).ok();
    assert_has(&project, "map/weatherpositions.txt", &["small", "big"]);
}

#[test]
fn a_scale_keeps_every_province_and_border() {
    let project = World::new().project();
    let definitions = project.read(&format!("mod/{DEFINITIONS}"));
    let scale = |width: u32| json!({ "kind": "scale_map", "width": width, "height": 256 });
    for (width, air_base) in [(512, "1;air_base;144.00;"), (256, "1;air_base;72.00;")] {
        let run = rewrite(&project, scale(width), &[]).ok();
        assert_eq!(run.json["meaning"][1], "Borders between provinces: 0 lost, 0 new.");
        assert_eq!(project.read(&format!("mod/{DEFINITIONS}")), definitions);
        assert_has(&project, BUILDINGS, &[air_base]);
        assert_eq!(real_faults(&project), [""; 0]);
    }
    let run = rewrite(&project, scale(300), &[]);
    assert!(run.finding("MAP_SIZE_INVALID")["remedy"].as_str().unwrap().contains("256x256"));
}

#[test]
fn a_tiny_island_survives_shrinking() {
    let project = World::new().project();
    let operations = json!([
        { "kind": "scale_map", "width": 512, "height": 512 },
        { "kind": "add_island", "geometry": rectangle(62, 200, 4, 3) },
        { "kind": "scale_map", "width": 256, "height": 256 },
    ]);
    rewrite(&project, operations, &[]).ok();
    let run = project.run(&["inspect", "mod", "--lookup-only", "--province", "265"]).ok();
    assert_eq!(run.json["provinces"][0]["pixelCount"], 12);
    assert_eq!(real_faults(&project), [""; 0]);
}
