//! Straits and closed borders stay in their place when a province is split. Province 72 is the square
//! from 64,80, with the seas 55 and 56 to its west and the land of 88 and 89 to its east.

use serde_json::json;

use super::super::world::World;
use super::*;

const LINKS: &str = "map/adjacencies.csv";

/// Adds an adjacency and a railway, and makes province 265 of a part of another.
fn split(row: &str, railway: &str, source: u32, part: Value) -> Project {
    let mut world = World::new();
    world.edit(LINKS, "\n-1;", &format!("\n{row}\n-1;"));
    world.append("map/railways.txt", railway);
    let project = world.project();
    let create = json!({ "kind": "create_province", "sourceProvinceId": source, "geometry": part });
    rewrite(&project, create, &[]).ok();
    project.run(&["check", "mod"]).ok();
    project
}

#[test]
fn a_strait_and_its_railway_go_with_the_shore() {
    let project = split("72;74;sea;56;-1;-1;-1;-1;;", "1 2 74 72", 72, rectangle(64, 80, 6, 16));
    assert_has(&project, LINKS, &["\n265;74;sea;56;"]);
    assert_has(&project, "map/railways.txt", &["1 3 74 265 72"]);
}

#[test]
fn a_strait_goes_with_the_point_of_its_line_and_with_its_water() {
    let project = split("72;74;sea;56;65;161;65;135;;", "", 72, rectangle(64, 91, 7, 5));
    assert_has(&project, LINKS, &["\n265;74;sea;56;"]);
    let project = split("72;74;sea;56;-1;-1;-1;-1;;", "", 56, rectangle(58, 88, 6, 16));
    assert_has(&project, LINKS, &["\n72;74;sea;265;"]);
}

#[test]
fn a_closed_border_gets_no_hole() {
    let wall = "72;88;impassable;-1;-1;-1;-1;-1;;";
    let project = split(wall, "", 72, rectangle(72, 80, 8, 5));
    assert_has(&project, LINKS, &[wall, "\n265;88;impassable;"]);
    let project = split(wall, "", 72, rectangle(74, 80, 6, 11));
    assert_has(&project, LINKS, &["\n265;88;impassable;"]);
    assert!(!project.read(&format!("mod/{LINKS}")).contains(wall));
}
