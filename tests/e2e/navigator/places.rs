//! Finding a place, keeping it, and going from it to the files.

use serde_json::{Value, json};

use super::{data_of, hovered, look_up, open};
use crate::browser::Browser;
use crate::hoi4::world::{PROVINCES, World, color, id, state};

/// Clicks the middle of the pixel that a search has flown to.
fn click_pixel(browser: &mut Browser, pixel: &str) -> String {
    look_up(browser, pixel);
    let [x, y] = browser.find("#map", "");
    let x = x - browser.eval("$page.getElementById('record').offsetWidth / 2").as_f64().unwrap();
    browser.drag([x, y], [x, y]);
    browser.text("#record")
}

#[test]
fn search_finds_colours_places_and_plain_spellings_and_lines_can_be_clicked() {
    let mut world = World::new();
    world.edit("localisation/english/map_l_english.yml", "Birch", "Łódź");
    world.edit("localisation/english/map_l_english.yml", "Cedar", "Tromsø");
    let project = world.project();
    let Some(mut browser) = open(&project) else { return };
    let ([blue, green, red], province) = (color((5, 6)), format!("Province {}", id((5, 6))));
    for (query, wanted) in [
        ("lodz", "Łódź"),
        ("tromso", "Tromsø"),
        (format!("{red};{green};{blue}").as_str(), province.as_str()),
        (format!("#{red:02X}{green:02X}{blue:02X}").as_str(), province.as_str()),
        ("88, 96", province.as_str()),
        ("sound", "Adjacency 1"),
    ] {
        let card = look_up(&mut browser, query);
        assert!(card.contains(wanted), "{query}: {card}");
    }

    browser.click("#overlays button", "Adjacencies");
    browser.click("#overlays button", "Railways");
    assert_eq!(browser.text("#line-key"), "Railways:\nlevel 2");
    let card = click_pixel(&mut browser, "72, 80");
    assert!(card.contains("Åby to 73") && card.contains("map/railways.txt:1"), "{card}");
    browser.click("#overlays button", "Building positions");
    let card = click_pixel(&mut browser, "88, 80");
    let parts = ["air_base", "Belongs to\nAmber 2", "map/buildings.txt:"];
    assert!(parts.iter().all(|part| card.contains(part)), "{card}");
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}

#[test]
fn a_half_width_page_keeps_its_place_and_its_selection_in_sight() {
    let project = World::new().project();
    let Some(mut browser) = open(&project) else { return };
    let size = json!({ "width": 960, "height": 800, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", size);
    browser.click("#layers button", "Terrain");
    browser.click("#overlays button", "Ports");
    look_up(&mut browser, "eastmark");
    let gap = "$page.getElementById('map').getBoundingClientRect().left \
        - $page.getElementById('record').getBoundingClientRect().right";
    assert_eq!(browser.eval(gap), 0);
    let middle = browser.find("#map", "");
    let place = hovered(&mut browser, middle);
    assert!((176..192).contains(&place.0), "{place:?}");

    browser.wait("location.hash.includes('record=State:8')");
    let address = browser.eval("location.href").as_str().unwrap().to_owned();
    let shown = |browser: &mut Browser| {
        let switches = "[...$page.querySelectorAll('#map-panel [aria-pressed=true]')]";
        (browser.eval(&format!("{switches}.map(chip => chip.innerText)")), browser.text("#record"))
    };
    let before = shown(&mut browser);
    browser.click("#layers button", "Cores");
    browser.click("#overlays button", "Ports");
    look_up(&mut browser, "westmark");
    browser.press(&["/"]);
    browser.call("Input.insertText", json!({ "text": address }));
    browser.settle();
    assert_eq!((shown(&mut browser), hovered(&mut browser, middle)), (before.clone(), place));

    let mut visitor = Browser::visit(&address).unwrap();
    assert_eq!(shown(&mut visitor), before);
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}

#[test]
fn findings_are_filtered_and_marked_on_the_map() {
    let mut world = World::new();
    world.paint(PROVINCES, 150..151, 170..171, [1, 1, 1]);
    world.put(&state(9), "state = { id = 9 name = STATE_9 provinces = { } }");
    let project = world.project();
    let Some(mut browser) = open(&project) else { return };
    browser.click("#findings-tab", "");
    assert!(browser.text("#finding-list").contains("EMPTY"));
    browser.click("#finding-filter", "");
    browser.press(&["1", ",", "1", ",", "1"]);
    let list = browser.text("#finding-list");
    assert!(list.contains("UNREGISTERED") && !list.contains("EMPTY"), "{list}");

    let [x, y] = browser.find("#map", "");
    let zoom = browser.eval("$page.getElementById('map').clientHeight / 256").as_f64().unwrap();
    let mark = [x + 22.5 * zoom, y + 42.5 * zoom];
    browser.click("#severities button", "Errors");
    assert_eq!(browser.text("#finding-list"), "No finding passes the filter.");
    browser.mouse("mouseMoved", mark, 0);
    assert!(!browser.text("#under").contains("1,1,1"));
    browser.click("#severities button", "Errors");
    browser.drag(mark, mark);
    assert!(browser.text("#record .note").contains("1,1,1"));
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}

#[test]
fn a_source_line_opens_in_the_editor_and_the_page_names_no_folder() {
    let project = World::new().project();
    project.write("submod/descriptor.mod", "name = \"Sub\"");
    let text = project.read(&format!("mod/{}", state(3)));
    project.write("submod/history/states/3-State.txt", "");
    project.write("submod/history/states/3 a&b#c.txt", text);
    let base = project.path("mod").display().to_string();
    project.run(&["inspect", "submod", "--base", &base, "--out", "out"]);
    let page = project.read("out/navigator.html");
    assert!(page.contains("\"@base/map/definition.csv:2\"") && !page.contains(&base));

    let Some(mut browser) = Browser::open(&project.path("out/navigator.html")) else { return };
    look_up(&mut browser, "birch");
    browser.click("#record > .source button", "");
    let enter = |browser: &mut Browser, folder: &str| {
        browser.eval("$page.querySelector('dialog input').select()");
        browser.call("Input.insertText", json!({ "text": folder }));
        browser.click("dialog button", "Save");
        browser.eval("$page.querySelector('#record > .source a').getAttribute('href')")
    };
    for refused in ["mods", r"\\server\share"] {
        assert_eq!(enter(&mut browser, refused), "#");
    }
    assert_eq!(
        enter(&mut browser, r#""C:\My Mods\sub\""#),
        "vscode://file/C:/My%20Mods/sub/history/states/3%20a%26b%23c.txt:1"
    );
    // A file of the base lies in another folder, which is not known yet.
    look_up(&mut browser, "amber");
    assert_eq!(
        browser.eval("$page.querySelector('#record > .source a').getAttribute('href')"),
        "#"
    );
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}

#[test]
fn a_states_marks_stay_inside_it() {
    // Each province of the second state is one pixel wide.
    let mut world = World::new();
    for row in 4..12 {
        world.paint(PROVINCES, 81..96, row * 16 - 8..row * 16 + 8, color((6, row)));
    }
    let project = world.project();
    project.run(&["inspect", "mod", "--out", "out"]);
    let data = data_of(&project.read("out/navigator.html"));
    for name in ["Resources", "State buildings", "Province buildings"] {
        let overlays = data["overlays"].as_array().unwrap();
        let overlay = overlays.iter().find(|overlay| overlay["name"] == name).unwrap();
        let points = overlay["points"].as_array().unwrap();
        assert_eq!(points.iter().filter(|point| point[0] == 80.5).count(), 1, "{name}");
    }
}

#[test]
fn a_tile_shows_the_heights_and_a_missing_bitmap_is_named() {
    let mut world = World::new();
    world.remove("map/rivers.bmp");
    let project = world.project();
    let draw = |layer| {
        project.run(&["inspect", "mod", "--layer", layer, "--tile", "64,70,96,20", "--out", "out"])
    };
    draw("height").ok();
    let picture = image::open(project.path("out/tile.png")).unwrap().to_rgb8();
    // The level at the column 72 is 112, and the land rises to the east.
    assert_eq!(picture[(8, 5)].0, [204, 208, 140]);
    assert_ne!(picture[(90, 5)], picture[(8, 5)]);
    let data = data_of(&project.read("out/tile.html"));
    let layer = &data["layers"][data["layer"].as_u64().unwrap() as usize];
    assert!(layer["name"] == "Height" && layer["picture"].is_string());
    let refusal = draw("rivers").finding("USAGE_REQUEST")["message"].to_string();
    assert!(refusal.contains("map/rivers.bmp"), "{refusal}");
}
