//! What each kind of edit changes, and what it leaves.

use image::{GrayImage, Luma, Rgb, RgbImage};
use serde_json::json;

use super::{Disc, LOCK, SIDE, World, build, is_within, paint, project, run};
use crate::support::Project;

const ISLAND: Disc = (150, 30, 6);
const BAY: Disc = (30, 70, 16);
/// The ground changes within 24 pixels of an edit, and the states that it touches reach further.
const REACH: u32 = 50;

#[track_caller]
fn assert_local(before: &World, after: &World, (x, y, radius): Disc) {
    let differences = before.differences(after);
    let far = differences.iter().find(|&&at| !is_within(at, (x, y, radius + REACH)));
    assert!(!differences.is_empty());
    assert_eq!(far, None, "after an edit at {x},{y}");
}

#[test]
fn a_new_coast_changes_only_the_places_and_the_ground_near_it() {
    let project = project();
    let (first, files) = (build(&project, &[]), project.tree("out"));
    paint(&project, &[(ISLAND, true)]);
    let report = run(&project, &[]).ok();
    let (second, new_id) = (build(&project, &[]), first.list("provinces").len() + 1);
    assert_local(&first, &second, ISLAND);
    assert_eq!(second.id_at(ISLAND.0, ISLAND.1), new_id);
    let said = report.json["diagnostics"].to_string();
    assert!(said.contains(&format!("Provinces: 1 new ({new_id})")), "{said}");

    paint(&project, &[(ISLAND, true), (BAY, false)]);
    assert_local(&second, &build(&project, &[]), BAY);
    for picture in ["heights.png", "biomes.png", "rivers.png"] {
        let old = image::load_from_memory(&files[picture]).unwrap().into_rgb16();
        let new = image::open(project.path("out").join(picture)).unwrap().into_rgb16();
        let is_near =
            |at| [ISLAND, BAY].iter().any(|&(x, y, radius)| is_within(at, (x, y, radius + 27)));
        let mut changed =
            old.enumerate_pixels().filter(|(x, y, pixel)| new.get_pixel(*x, *y) != *pixel);
        assert_eq!(changed.find(|(x, y, _)| !is_near((*x, *y))), None, "{picture}");
    }
}

#[test]
fn painting_back_restores_the_places_also_after_other_edits() {
    let project = project();
    let (first, files) = (build(&project, &[]), project.tree("out"));
    let (sunk, cape) = (((200, 50, 12), false), ((120, 195, 12), true));
    for strokes in [&[sunk][..], &[sunk, (BAY, false)], &[sunk, (BAY, false), cape]] {
        paint(&project, strokes);
        build(&project, &[]);
    }
    paint(&project, &[cape]);
    let restored = build(&project, &[]);
    for (x, y) in [(200, 50), (BAY.0, BAY.1), (BAY.0 + 9, BAY.1 + 5)] {
        assert_eq!(restored.identity(restored.id_at(x, y)), first.identity(first.id_at(x, y)));
    }
    paint(&project, &[]);
    build(&project, &[]);
    assert!(project.tree("out") == files);
}

#[test]
fn a_new_country_takes_whole_states_and_renumbers_nothing() {
    let project = project();
    let first = build(&project, &[]);
    let list =
        |share: f64| json!([{ "tag": "NEW", "share": share }, { "tag": "AUR" }, { "tag": "BOR" }]);
    let held =
        |world: &World| world.list("states").iter().filter(|state| state["country"] == 1).count();
    project.write("countries.json", list(1.0).to_string());
    let second = build(&project, &[]);
    assert!(
        first.ids == second.ids
            && first.facts["names"]["states"] == second.facts["names"]["states"]
    );
    assert!(first.differences(&second).iter().all(|&(x, y)| second.tag_at(x, y) == "NEW"));
    let states = second.list("states").len();
    assert!((states / 5..=states / 2).contains(&held(&second)), "{} of {states}", held(&second));
    assert_eq!(first.facts["names"]["countries"][0], second.facts["names"]["countries"][1]);

    project.write("countries.json", list(0.3).to_string());
    assert!((1..held(&second)).contains(&held(&build(&project, &[]))));
}

#[test]
fn the_states_of_removed_countries_are_divided_by_the_shares() {
    let project = project();
    let four = json!([{ "tag": "AUR" }, { "tag": "BOR" }, { "tag": "CAL" }, { "tag": "DUN" }]);
    project.write("countries.json", four.to_string());
    let first = build(&project, &[]);
    let lock = project.read(super::LOCK);
    for shares in [[1.0, 2.0], [2.0, 1.0]] {
        let two =
            json!([{ "tag": "AUR", "share": shares[0] }, { "tag": "BOR", "share": shares[1] }]);
        project.write(super::LOCK, &lock).write("countries.json", two.to_string());
        let world = build(&project, &[]);
        let held = world.list("states").iter().filter(|state| state["country"] == 1).count();
        let fraction = held as f64 / world.list("states").len() as f64;
        assert!((fraction - shares[0] / 3.0).abs() < 0.1, "{shares:?}: {fraction}");
    }
    let renamed = json!([{ "tag": "AVA" }, { "tag": "LYO" }]);
    project.write(super::LOCK, &lock).write("countries.json", renamed.to_string());
    let second = build(&project, &[]);
    let mut held = 0;
    for (old, new) in first.list("states").iter().zip(second.list("states")) {
        assert_eq!(old["provinces"], new["provinces"]);
        assert!(old["country"].as_u64() > Some(2) || old["country"] == new["country"]);
        held += usize::from(new["country"] == 1);
    }
    assert!((held as f64 / second.list("states").len() as f64 - 0.5).abs() < 0.1, "{held}");
}

#[test]
fn a_share_that_the_lock_cannot_meet_is_reported() {
    let project = project();
    // Two equal islands, so neither country has a neighbour to give states to.
    paint(&project, &[((128, 128, 200), false), ((60, 128, 45), true), ((190, 128, 45), true)]);
    let mut notes = Vec::new();
    for share in [1.0, 0.3] {
        let list = json!([{ "tag": "AUR", "share": share }, { "tag": "BOR" }]);
        project.write("countries.json", list.to_string());
        let run = super::run(&project, &[]).ok();
        notes.push(
            run.every_finding()
                .iter()
                .any(|note| note["message"].to_string().contains("of the land instead of 23%")),
        );
    }
    assert_eq!(notes, [false, true]);
}

#[test]
fn a_moved_border_changes_only_the_places_along_it() {
    let (project, bulge) = (project(), (80, 112, 14));
    let draw = |is_moved: bool| {
        let is_red = |x, y| y < 110 || is_moved && is_within((x, y), bulge);
        let color = |x, y| Rgb(if is_red(x, y) { [255, 0, 0] } else { [0, 0, 255] });
        RgbImage::from_fn(SIDE, SIDE, color).save(project.path("countries.png")).unwrap();
        build(&project, &[])
    };
    let (first, second) = (draw(false), draw(true));
    assert_local(&first, &second, bulge);
    assert_eq!(
        (first.tag_at(80, 120), second.tag_at(80, 120), second.tag_at(80, 130)),
        ("BOR", "AUR", "BOR")
    );
}

#[test]
fn a_raised_range_changes_the_terrain_and_no_outline() {
    let (project, range) = (project(), (70, 80, 12));
    let draw = |peak: u8| {
        let shade = |x, y| Luma([if is_within((x, y), range) { peak } else { 100 }]);
        GrayImage::from_fn(SIDE, SIDE, shade).save(project.path("heights.png")).unwrap();
        build(&project, &[])
    };
    let (first, second) = (draw(100), draw(230));
    assert_local(&first, &second, range);
    let landform =
        |world: &World| world.list("provinces")[world.id_at(70, 80) - 1]["landform"].clone();
    assert_eq!((landform(&first), landform(&second)), (json!("flat"), json!("mountains")));
    assert!(first.ids == second.ids);
    assert!(project.read(LOCK).contains(r#""ground":["climate","heights""#));
}

#[test]
fn a_far_province_keeps_its_colour_when_others_are_removed() {
    let (project, options, bay) = (project(), ["--set", "games=hoi4"], (30, 70, 30));
    let colors = || {
        run(&project, &options).ok();
        image::open(project.path("out/hoi4/map/provinces.bmp")).unwrap().into_rgb8()
    };
    let before = colors();
    paint(&project, &[(bay, false)]);
    let after = colors();
    let mut changed =
        before.enumerate_pixels().filter(|(x, y, color)| after.get_pixel(*x, *y) != *color);
    assert_eq!(changed.find(|(x, y, _)| !is_within((*x, *y), (bay.0, bay.1, bay.2 + 33))), None);
}

#[test]
fn painted_provinces_keep_their_ids_when_others_are_split_or_merged() {
    let project = project();
    let draw = |change: &dyn Fn(u32, u32) -> Option<[u8; 3]>| {
        let square = |x: u32, y: u32| [(x / 16 * 15 + 20) as u8, (y / 16 * 15 + 20) as u8, 100];
        let color = |x, y| Rgb(change(x, y).unwrap_or(square(x, y)));
        RgbImage::from_fn(SIDE, SIDE, color).save(project.path("provinces.png")).unwrap();
        build(&project, &[])
    };
    let first = draw(&|_, _| None);
    let is_part = |x, y| (64..70).contains(&x) && (64..80).contains(&y);
    let split = draw(&|x, y| is_part(x, y).then_some([9, 9, 250]));
    assert_local(&first, &split, (70, 70, 0));
    assert_eq!(
        [split.id_at(75, 72), split.id_at(66, 72)],
        [first.id_at(75, 72), first.list("provinces").len() + 1]
    );
    let merged =
        draw(&|x, y| ((64..80).contains(&y) && (56..80).contains(&x)).then_some([9, 9, 250]));
    assert_eq!([merged.id_at(58, 72), merged.id_at(75, 72)], [first.id_at(75, 72); 2]);
}

#[test]
fn a_given_city_names_its_province_and_may_be_renamed() {
    let project = project();
    let first = build(&project, &[]);
    let id = first.id_at(195, 160);
    for name in ["Ur", "Uruk"] {
        let city = json!([{ "name": name, "population": 90_000, "x": 195, "y": 160 }]);
        project.write("cities.json", city.to_string());
        let said = run(&project, &[]).ok().json["diagnostics"].to_string();
        assert!(
            said.contains("Names: 1 changed") && said.contains(&format!("is now {name})")),
            "{said}"
        );
        let world = build(&project, &[]);
        assert_local(&first, &world, (195, 160, 0));
        assert_eq!(world.facts["names"]["provinces"][id - 1], name);
    }
}

#[test]
fn other_settings_another_seed_or_another_picture_lose_no_old_world() {
    let project = project();
    paint(&project, &[(ISLAND, true)]);
    build(&project, &[]);
    paint(&project, &[]);
    build(&project, &[]);
    let (files, fresh) = (project.tree("out"), self::project());
    build(&project, &["--set", "land_pixels=200"]);
    build(&project, &["--set", "seed=2"]);
    let other = [((128, 128, 200), false), ((170, 90, 50), true)];
    paint(&project, &other);
    assert!(run(&project, &[]).ok().json["diagnostics"].to_string().contains("All provinces"));
    paint(&fresh, &other);
    build(&fresh, &[]);
    assert!(project.tree("out") == fresh.tree("out"));
    paint(&project, &[]);
    build(&project, &[]);
    assert!(project.tree("out") == files);
}

/// Makes seeded random edits, and holds the lock to its promises after each.
fn wander(mut seed: u64, edits: usize, games: &str) {
    let mut below = |limit: u32| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as u32 % limit
    };
    let (project, games) = (project(), format!("games={games}"));
    let options = ["--set", games.as_str()];
    build(&project, &options);
    let (files, mut strokes, mut countries) = (project.tree("out"), Vec::new(), vec!["AUR", "BOR"]);
    for _ in 0..edits {
        match below(8) {
            0 if !strokes.is_empty() => _ = strokes.remove(below(strokes.len() as u32) as usize),
            1 if countries.len() < 5 => {
                let tag = ["CAL", "DOR", "ELM"][countries.len() - 2];
                countries.insert(below(2) as usize, tag);
                let list: Vec<_> = countries.iter().map(|tag| json!({ "tag": tag })).collect();
                project.write("countries.json", json!(list).to_string());
            }
            _ => strokes.push(((35 + below(186), 35 + below(186), 3 + below(24)), below(2) == 0)),
        }
        paint(&project, &strokes);
        // The exporters' steps include each game's check.
        build(&project, &options);
        let again = run(&project, &[&options[..], &["--locked"]].concat()).ok();
        assert_eq!(
            (again.steps("built"), &again.json["changed"]),
            (vec![], &json!([])),
            "{strokes:?}"
        );
    }
    let copy = Project::new();
    for (path, bytes) in project.tree("").into_iter().filter(|file| !file.0.starts_with("out/")) {
        copy.write(&path, bytes);
    }
    run(&copy, &[&options[..], &["--no-cache", "--locked", "-j", "1"]].concat()).ok();
    assert!(copy.tree("out") == project.tree("out") && copy.read(LOCK) == project.read(LOCK));

    paint(&project, &[]);
    drop(std::fs::remove_file(project.path("countries.json")));
    build(&project, &options);
    assert!(project.tree("out") == files, "{strokes:?}");
}

#[test]
fn random_edits_keep_the_guarantees() {
    let seeds = std::env::var("ICBM_RUN_SEEDS").map_or(2, |count| count.parse().unwrap());
    (1..=seeds).for_each(|seed| wander(seed, 8, ""));
}

#[test]
fn random_edits_keep_three_mods_sound() {
    wander(100, 3, "hoi4,eu4,icbm");
}
