//! Railways, positions, the province brush and the names of groups in a recipe's sources.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::sources::{Desk, SEA, island};
use crate::support::Project;

type Pixel = (u32, u32);

/// The provinces of the built HOI4 mod.
struct Built {
    bitmap: image::RgbImage,
    ids: BTreeMap<[u8; 3], u32>,
}

impl Built {
    fn read(project: &Project) -> Self {
        let mut ids = BTreeMap::new();
        for line in project.read("build/build/map/definition.csv").lines() {
            let row: Vec<u32> = line.split(';').take(4).map(|cell| cell.parse().unwrap()).collect();
            ids.insert([row[1] as u8, row[2] as u8, row[3] as u8], row[0]);
        }
        let bitmap =
            image::open(project.path("build/build/map/provinces.bmp")).unwrap().into_rgb8();
        Self { bitmap, ids }
    }

    fn at(&self, (x, y): Pixel) -> u32 {
        self.ids[&self.bitmap.get_pixel(x, y).0]
    }
}

/// The level of each link of the built railways. No link may have two.
fn links(project: &Project) -> BTreeMap<(u32, u32), u32> {
    let mut links = BTreeMap::new();
    for line in project.read("build/build/map/railways.txt").lines() {
        let row: Vec<u32> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();
        for pair in row[2..].windows(2) {
            let link = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            assert_eq!(links.insert(link, row[0]), None, "{line}");
        }
    }
    links
}

/// The ends of the one line that the links of a level form.
#[track_caller]
fn ends(project: &Project, level: u32) -> [u32; 2] {
    let mut counts = BTreeMap::<u32, u32>::new();
    for (link, _) in links(project).into_iter().filter(|entry| entry.1 == level) {
        *counts.entry(link.0).or_default() += 1;
        *counts.entry(link.1).or_default() += 1;
    }
    counts.retain(|_, count| *count != 2);
    Vec::from_iter(counts.into_keys()).try_into().unwrap()
}

fn sorted(mut ids: [u32; 2]) -> [u32; 2] {
    ids.sort_unstable();
    ids
}

/// Whether a building of this kind stands at a pixel.
fn has_building(project: &Project, name: &str, (x, y): Pixel) -> bool {
    let (start, end) = (format!(";{name};{x}.50;"), format!(";{}.50;", 255 - y));
    let rows = project.read("build/build/map/buildings.txt");
    rows.lines().any(|row| row.contains(&start) && row.contains(&end))
}

fn with_table(project: &Project, table: &str) {
    project.edit("build.lua", "  land =", "  places = \"places.csv\",\n  land =");
    project.write("places.csv", table);
}

#[test]
fn drawn_rows_outlast_new_ids_and_return_with_their_land() {
    let project = island();
    with_table(
        &project,
        "kind,x,y,to_x,to_y,level,type\nrailway,80,85,180,85,5,\nsupply_node,180,85,,,,\n\
         building,180,175,,,,air_base\nrailway,80,175,180,175,4,\n",
    );
    let holds = |project: &Project| {
        let built = Built::read(project);
        assert_eq!(ends(project, 5), sorted([built.at((80, 85)), built.at((180, 85))]));
        let node = format!("1 {}", built.at((180, 85)));
        assert!(project.read("build/build/map/supply_nodes.txt").lines().any(|row| row == node));
    };
    assert_eq!(project.run(&["build.lua"]).ok().faults(), [""; 0]);
    holds(&project);
    assert!(has_building(&project, "air_base", (180, 175)));
    let (railways, land) = (links(&project), std::fs::read(project.path("SRC/land.png")).unwrap());

    let mut picture = image::load_from_memory(&land).unwrap().into_rgb8();
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        if x >= 145 && y >= 140 {
            *pixel = image::Rgb(SEA);
        }
    }
    picture.save(project.path("SRC/land.png")).unwrap();
    let run = project.run(&["build.lua"]).ok();
    let mut lines = run.every_finding();
    lines.retain(|finding| finding["code"] == "PLACE_NOT_APPLIED");
    assert_eq!(Vec::from_iter(lines.iter().map(|finding| finding["line"].clone())), [4, 5]);
    holds(&project);
    assert!(links(&project).values().all(|&level| level != 4));
    project.run(&["build.lua", "--locked"]).ok();
    project.run(&["places", "build.lua", "--to", "all.csv"]).ok();
    assert_eq!(project.read("all.csv").matches("\nrailway,").count(), 2);

    project.write("SRC/land.png", land);
    assert_eq!(project.run(&["build.lua"]).ok().faults(), [""; 0]);
    assert_eq!(links(&project), railways);
    assert!(has_building(&project, "air_base", (180, 175)));
}

#[test]
fn a_wrong_row_is_refused_at_its_line() {
    let project = island();
    with_table(&project, "");
    for row in [
        "railway,80,85,180,85,6,",
        "building,80,85,,,,airbase",
        "unit,80,85,,,,39",
        "supply_node,80,85,90,85,,",
        "province,80,85,,,2,",
    ] {
        project.write("places.csv", format!("kind,x,y,to_x,to_y,level,type\n{row}\n"));
        assert_eq!(project.run(&["build.lua"]).finding("TABLE_VALUE")["line"], 2, "{row}");
    }
}

#[test]
fn a_removal_follows_the_railway_and_a_row_that_does_nothing_says_so() {
    let project = island();
    let header = "kind,x,y,to_x,to_y,level,type\n";
    let bend = "railway,65,75,130,125,5,\nrailway,130,125,195,75,5,\n";
    with_table(&project, &format!("{header}{bend}railway,65,75,195,75,0,\n"));
    assert_eq!(project.run(&["build.lua"]).ok().faults(), [""; 0]);
    let (built, left) = (Built::read(&project), links(&project));
    let start = built.at((65, 75));
    assert!(!left.iter().any(|(link, &level)| level == 5 && [link.0, link.1].contains(&start)));

    project.write("places.csv", header);
    project.run(&["build.lua"]).ok();
    let (generated, nodes) = (links(&project), project.read("build/build/map/supply_nodes.txt"));
    let is_bare = |x: u32| {
        let id = built.at((x, 189));
        !generated.keys().any(|link| link.0 == id || link.1 == id)
            && !nodes.lines().any(|row| row == format!("1 {id}"))
    };
    let is_border = |x: u32| built.at((x, 189)) != built.at((x + 1, 189));
    let x = (60..199).find(|&x| is_bare(x) && is_border(x)).unwrap();
    let rows = format!(
        "railway,{x},189,{},189,0,\nsupply_node,{x},189,,,0,\nrailway,{x},189,{x},189,3,\n\
         building,60,130,,,,dockyard\nbuilding,199,130,,,,coastal_bunker\n",
        x + 1
    );
    project.write("places.csv", format!("{header}{rows}"));
    assert_eq!(project.run(&["build.lua"]).ok().faults(), ["PLACE_NOT_APPLIED"; 3]);
    // The dockyard on the west coast and the bunker on the east coast face away from each other.
    let buildings = project.read("build/build/map/buildings.txt");
    let angle = |start: &str| -> f64 {
        let row = buildings.lines().find(|row| row.contains(start) && row.contains(";125.50;"));
        row.unwrap().split(';').nth(5).unwrap().parse().unwrap()
    };
    let turn = (angle(";dockyard;60.50;") - angle(";coastal_bunker;199.50;")).abs();
    assert!((turn - std::f64::consts::PI).abs() < 0.3, "{turn}");
}

/// The handle of the first marker of a kind in a province.
fn marker(desk: &Desk, show: &str, province: u32) -> Value {
    let gesture = json!({ "tool": "positions", "cells": [province], "values": { "show": show } });
    desk.ask("handles", gesture)["handles"][0].take()
}

fn drag(handle: &Value, (x, y): Pixel) -> Value {
    json!({ "tool": "positions", "handle": handle["key"], "points": [handle["at"], [x, y]] })
}

#[test]
fn the_mouse_draws_and_removes_railways_and_drags_the_models_of_both_games() {
    let project = island();
    let both = "name = \"Aster\" }\n\
        require(\"export\").eu4 { world = world, name = \"Aster\", folder = \"eu4\" }";
    project.edit("build.lua", "name = \"Aster\" }", both);
    let desk = Desk::of_recipe(&project);
    let (built, generated) = (Built::read(&project), links(&project));
    let [from, to] = [(80, 85), (180, 85)].map(|pixel| built.at(pixel));
    let railway = |cells: [u32; 2], mode: &str, level: u32| json!({ "tool": "railway", "cells": cells, "values": { "mode": mode, "level": level } });
    desk.make(railway([from, to], "add", 4));
    desk.make(railway([from, to], "add", 5));
    let is_south = |id: u32| marker(&desk, "unit 0", id)["at"][1].as_f64().unwrap() > 125.0;
    let &removed = generated.keys().find(|link| is_south(link.0) && is_south(link.1)).unwrap();
    desk.make(railway([removed.0, removed.1], "remove", 1));
    let nodes = project.read("build/build/map/supply_nodes.txt");
    let node: u32 = nodes.split_whitespace().nth(1).unwrap().parse().unwrap();
    desk.make(json!({ "tool": "supply", "cells": [node] }));

    let (bunker, city) =
        (marker(&desk, "building bunker", from), marker(&desk, "position city", from));
    assert_eq!(desk.ask("gesture", drag(&bunker, (10, 10)))["refusal"]["code"], "EDIT_GESTURE");
    desk.make(drag(&bunker, (80, 85)));
    desk.make(drag(&city, (80, 85)));
    assert_eq!(marker(&desk, "building bunker", from)["at"], json!([80.5, 85.5]));
    desk.save();
    drop(desk);

    assert_eq!(project.run(&["build.lua", "--locked"]).ok().faults(), [""; 0]);
    assert_eq!(ends(&project, 5), sorted([from, to]));
    assert!(!links(&project).contains_key(&removed));
    let drawn = links(&project).values().filter(|&&level| level == 5).count();
    assert_eq!(project.read("SRC/places.csv").matches("\nrailway,").count(), drawn + 1);
    let left = project.read("build/build/map/supply_nodes.txt");
    assert!(left.lines().eq(nodes.lines().skip(1)), "{left}");
    assert!(has_building(&project, "bunker", (80, 85)));
    assert!(project.read("build/build/eu4/map/positions.txt").contains("80.500 170.500"));
}

#[test]
fn a_stroke_moves_only_a_border_and_groups_get_names() {
    let project = island();
    let desk = Desk::of_recipe(&project);
    let (before, bitmap) = (Built::read(&project), project.path("build/build/map/provinces.bmp"));
    let original = std::fs::read(&bitmap).unwrap();
    let taker = before.at((61, 130));
    let border = (61..200).find(|&x| before.at((x, 130)) != taker).unwrap();
    let stroke = |from: u32, to: u32| {
        let points = [[from, 130], [from.midpoint(to), 130], [to, 130]];
        json!({ "tool": "brush", "cells": [taker], "points": points, "values": { "size": 3 } })
    };
    let refusal = desk.ask("gesture", stroke(30, 50))["refusal"].take();
    assert_eq!(refusal["code"], "EDIT_GESTURE");
    desk.make(stroke(55, border + 2));
    desk.rename("Region", 1, "Far Reach");
    let values = json!({ "name": "Aurora" });
    desk.make(json!({ "tool": "card", "kind": "Country", "id": "AUR", "values": values }));
    desk.save();
    drop(desk);

    assert_eq!(project.run(&["build.lua", "--locked"]).ok().faults(), [""; 0]);
    let after = Built::read(&project);
    assert_eq!(after.at((border + 2, 130)), taker);
    for (x, y, _) in before.bitmap.enumerate_pixels() {
        let is_near = (60..border + 12).contains(&x) && (118..142).contains(&y);
        assert!(is_near || before.at((x, y)) == after.at((x, y)), "{x},{y}");
    }
    let texts = project.tree("build/build/localisation/english").into_values().flatten().collect();
    let texts = String::from_utf8(texts).unwrap();
    assert!(["\"Far Reach\"", "\"Aurora\"", "\"Auroran\""].iter().all(|name| texts.contains(name)));

    let along = format!("size = 3, along = {{ {{ 55, 130 }}, {{ {}, 130 }} }} }},", border + 2);
    let recipe = project.read("build.lua");
    let line = recipe.lines().find(|line| line.ends_with(&along)).unwrap();
    let astray = line.replace(&along, "along = { { 180, 100 } } },");
    project.edit("build.lua", line, &astray);
    assert_eq!(project.run(&["build.lua"]).faults(), ["WORLD_OPERATION_REFUSED"]);
    project.edit("build.lua", &astray, "");
    project.run(&["build.lua"]).ok();
    assert!(std::fs::read(&bitmap).unwrap() == original);
}

#[test]
fn a_dragged_building_follows_a_province_that_its_owner_has_put_in_another_state() {
    let project = island();
    with_table(&project, "kind,x,y,owner\n");
    project.run(&["build.lua"]).ok();
    let (built, mut homes) = (Built::read(&project), BTreeMap::new());
    for bytes in project.tree("build/build/history/states").into_values() {
        let text = String::from_utf8(bytes).unwrap();
        let after = |key: &str| text.split_once(key).unwrap().1;
        let state: u32 = after("id = ").split_whitespace().next().unwrap().parse().unwrap();
        for id in after("provinces = {").split_once('}').unwrap().0.split_whitespace() {
            homes.insert(id.parse::<u32>().unwrap(), (state, after("owner = ")[..3].to_owned()));
        }
    }
    // Gives away the first province on the border that its state can spare.
    let is_given_away = |&(x, y): &Pixel| {
        let [owner, taker] = [(x, y), (x + 1, y + 1)].map(|pixel| &homes[&built.at(pixel)].1);
        project.write("places.csv", format!("kind,x,y,owner\nprovince,{x},{y},{taker}\n"));
        owner != taker && project.run(&["build.lua"]).code == 0
    };
    let mut pixels = (75..185).step_by(20).flat_map(|y| (62..197).map(move |x| (x, y)));
    let at = pixels.find(is_given_away).unwrap();
    let (ceded, former) = (built.at(at), homes[&built.at(at)].0);
    let is_home = |text: &String| {
        let list = text.split_once("provinces = {").unwrap().1.split_once('}').unwrap().0;
        list.split_whitespace().any(|id| id == ceded.to_string())
    };
    let files = project.tree("build/build/history/states").into_values();
    let home = files.map(|bytes| String::from_utf8(bytes).unwrap()).find(is_home).unwrap();
    let home = home.split_once("id = ").unwrap().1.split_whitespace().next().unwrap();

    let desk = Desk::of_recipe(&project);
    let air_base = |state: &str| json!({ "key": format!("building air_base {state}"), "at": at });
    let answer = desk.ask("gesture", drag(&air_base(&former.to_string()), at));
    assert!(answer["refusal"]["message"].to_string().contains("must stand in state"), "{answer}");
    desk.make(drag(&air_base(home), at));
    desk.save();
    drop(desk);
    assert_eq!(project.run(&["build.lua", "--locked"]).ok().faults(), [""; 0]);
    let row = format!("{home};air_base;{}.50;", at.0);
    assert!(
        project.read("build/build/map/buildings.txt").lines().any(|line| line.starts_with(&row))
    );
}
