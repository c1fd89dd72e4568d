//! Countries, dates and variants.

use serde_json::{Value, json};

use super::{choose, look_up, open};
use crate::hoi4::world::{World, state};
use crate::support::Project;

/// The small world, in which Avalon loses its third state in 1938.
fn world_with_a_conquest() -> Project {
    let mut world = World::new();
    let conquest = "add_core_of = AAA 1938.3.12 = { owner = BBB add_core_of = BBB }";
    world.edit(&state(3), "add_core_of = AAA", conquest);
    world.project()
}

#[test]
fn a_date_changes_the_layers_the_cards_and_the_countries() {
    let project = world_with_a_conquest();
    let Some(mut browser) = open(&project) else { return };
    let country = look_up(&mut browser, "aaa");
    for part in ["Avalon", "Capital\nWestmark 1", "Manpower in 1936\n10,000", "tags.txt:1"] {
        assert!(country.contains(part), "{part} in {country}");
    }
    assert!(country.contains("Owns\nWestmark 1\nAmber 2\nBirch 3\nMere 4"), "{country}");

    choose(&mut browser, "date", "1938.3.11");
    assert!(browser.text("#record").contains("Owns\nWestmark 1\nAmber 2\nBirch 3\nMere 4"));
    choose(&mut browser, "bookmarks", "19390814");
    assert!(browser.text("#record").contains("Owns\nWestmark 1\nAmber 2\nMere 4"));
    assert_eq!(browser.text("#layers [aria-pressed=true]"), "Owners");
    assert_eq!(browser.text("#legend").split('\n').nth(1), Some("10,240 px"));
    assert!(look_up(&mut browser, "birch").contains("Cores\nBBB\nAvalon AAA"));
    assert!(look_up(&mut browser, "104, 100").contains("State\nBirch 3\nOwner\nBBB"));

    choose(&mut browser, "date", "1936");
    assert!(browser.text("#record").contains("Owner\nAvalon AAA"));
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}

#[test]
fn inspect_answers_and_draws_at_a_date() {
    let project = world_with_a_conquest();
    let owner = |date| {
        let run = project.run(&["inspect", "mod", "--lookup-only", "--state", "3", "--date", date]);
        run.ok().json["states"][0]["owner"].clone()
    };
    assert_eq!(["1938.3.11", "1938.3.12"].map(owner), [json!("AAA"), json!("BBB")]);
    let colors = |date| {
        let flags = ["--layer", "owner", "--no-names", "--date", date, "--out", "out"];
        project.run(&[&["inspect", "mod"][..], &flags].concat()).ok();
        let picture = image::open(project.path("out/overview.png")).unwrap().to_rgb8();
        [72, 104, 168].map(|x| picture[(x, 100)].0)
    };
    let [west, middle, east] = colors("1936.1.1");
    assert!(west == middle && west != east);
    assert_eq!(colors("1940.1.1"), [west, east, east]);
    assert_eq!(project.run(&["inspect", "mod", "--date", "1938.13.1"]).code, 2);
}

#[test]
fn a_province_of_eu4_shows_its_history_and_a_tag_is_found() {
    let project = crate::eu4::with_mod();
    let history = "owner = A01 add_core = A01 culture = elvish religion = catholic trade_goods = fur\n\
        base_tax = 4 base_production = 3 base_manpower = 2\n\
        1500.1.1 = { owner = A02 remove_core = A01 religion = protestant add_base_tax = 2 }\n";
    project.write("mod/history/provinces/16 - Province.txt", history);
    let Some(mut browser) = open(&project) else { return };
    let card = look_up(&mut browser, "province 16");
    let parts = ["A01", "elvish", "catholic", "fur", "Development\n9", "16 - Province.txt", "Area"];
    assert!(parts.iter().all(|part| card.contains(part)), "{card}");

    choose(&mut browser, "date", "1500.1.1");
    let card = browser.text("#record");
    let parts = ["A02", "protestant", "Development\n11", "6 tax"];
    assert!(parts.iter().all(|part| card.contains(part)) && !card.contains("A01"), "{card}");
    assert!(look_up(&mut browser, "a02").contains("Owns"));

    browser.press(&["/", "e", "l", "v", "i", "s", "Enter", "Escape"]);
    assert_eq!(browser.text("#layers [aria-pressed=true]"), "Culture");
    let middle = browser.find("#map", "");
    for (layer, entry) in [("Height", "93, under water"), ("Rivers", "source")] {
        browser.click("#layers button", layer);
        assert!(browser.text("#legend").contains(entry));
        browser.mouse("mouseMoved", middle, 0);
        assert!(browser.text("#under").contains(&format!("{layer}: ")));
    }
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}

#[test]
fn the_cards_follow_the_variant_that_is_shown() {
    let project = Project::new();
    project.run(&["init", "icbm-painted", "map"]).ok();
    project.edit("map/build.lua", "width = 4096", "width = 1024");
    let variant = "map:regions { variants = { { name = 'Late', owners = 'later' } },";
    project.edit("map/build.lua", "map:regions {", variant);
    let regions = project.read("map/SRC/regions.csv");
    let mut rows: Vec<_> = regions.lines().map(|row| format!("{row},Southern Isles\n")).collect();
    rows[0] = rows[0].replace("Southern Isles", "later");
    project.write("map/SRC/regions.csv", rows.concat());
    project.run(&["map/build.lua", "--set", "route=full", "--out", "mod"]).ok();
    let Some(mut browser) = open(&project) else { return };
    assert!(look_up(&mut browser, "frostmark").contains("Faction\nWestern League"));
    browser.click("#layers button", "Variant: Late");
    let card = browser.text("#record");
    assert!(card.contains("Faction\nSouthern Isles") && card.contains("Faction 2"), "{card}");
    assert!(look_up(&mut browser, "western league").contains("Cities\n0"));
    browser.click("#layers button", "Factions");
    assert!(browser.text("#record").contains("Frostmark"));
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}
