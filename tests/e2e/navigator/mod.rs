//! The navigator in a real browser.

mod history;
mod places;

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::hoi4::world::{PROVINCES, World, bmp, cell_at, id, state};
use crate::support::Project;

const MARKUP: &str = "</script><img src=x onerror='window.ran=1'><!--";

/// Opens the navigator of the project's folder `mod`.
fn open(project: &Project) -> Option<Browser> {
    project.run(&["inspect", "mod", "--out", "out"]);
    Browser::open(&project.path("out/navigator.html"))
}

fn data_of(page: &str) -> Value {
    let rest = page.split_once("type=\"application/json\">").unwrap().1;
    serde_json::from_str(rest.split_once('<').unwrap().0).unwrap()
}

/// Goes to the first result of a search, and gives its card.
fn look_up(browser: &mut Browser, query: &str) -> String {
    browser.eval("$page.getElementById('search').focus()");
    browser.call("Input.insertText", json!({ "text": query }));
    browser.press(&["Enter", "Escape"]);
    browser.text("#record")
}

/// Gives a box or a menu a new value.
fn choose(browser: &mut Browser, id: &str, value: &str) {
    browser.eval(&format!(
        "for (const type of ['input', 'change']) Object.assign($page.getElementById({id:?}), {{ value: {value:?} }})\
            .dispatchEvent(new Event(type, {{ bubbles: true }}))"
    ));
    browser.settle();
}

/// The pixel under the pointer, as the page reports it.
fn hovered(browser: &mut Browser, at: [f64; 2]) -> (u32, u32) {
    browser.mouse("mouseMoved", at, 0);
    let text = browser.text("#position");
    let mut numbers = text.split([' ', ',']).filter_map(|word| word.parse().ok());
    (numbers.next().unwrap(), numbers.next().unwrap())
}

/// The colour in the middle of one of the page's canvases.
fn middle_color(browser: &mut Browser, canvas: &str) -> Vec<u8> {
    let code = format!(
        "(own => [...own.getContext('2d').getImageData(own.width / 2, own.height / 2, 1, 1).data])(document.getElementById('{canvas}'))"
    );
    serde_json::from_value(browser.eval(&code)).unwrap()
}

#[test]
fn a_mod_can_be_explored_by_mouse_and_by_keys() {
    let mut world = World::new();
    world.edit("localisation/english/map_l_english.yml", "Birch", MARKUP);
    world.edit("descriptor.mod", "Isle", MARKUP);
    world.paint(PROVINCES, 150..151, 170..171, [1, 1, 1]);
    let project = world.project();
    project.run(&["inspect", "mod", "--out", "out"]);
    let Some(mut browser) = Browser::open(&project.path("out/navigator.html")) else { return };
    let middle @ [x, y] = browser.find("#map", "");
    assert_eq!(browser.text("h1"), MARKUP);

    // A click names the province that the bitmap has at the hovered pixel.
    let spot = [x - 63.0, y - 60.0];
    let (column, row) = hovered(&mut browser, spot);
    assert!(browser.text("#position").ends_with(&format!("Map x {column}, z {}", 255 - row)));
    browser.drag(spot, spot);
    let card = browser.text("#record");
    for part in [
        MARKUP,
        &format!("Province {}", id(cell_at(column, row))),
        "Region 1",
        "Owner\nAvalon AAA",
        "3-State.txt:1",
    ] {
        assert!(card.contains(part), "{part} in {card}");
    }

    // The wheel zooms about the pointer, and dragging goes round the seam.
    browser.press(&["Escape"]);
    browser.scroll(spot, -400.0);
    assert_eq!(hovered(&mut browser, spot), (column, row));
    assert!(hovered(&mut browser, [spot[0] + 60.0, spot[1]]).0 - column < 10);
    browser.click("#fit", "");
    browser.drag([x - 200.0, y], [x + 240.0, y]);
    assert!((160..256).contains(&hovered(&mut browser, middle).0));
    let sea = middle_color(&mut browser, "scene");
    assert!(sea[2] > sea[0] + 50, "{sea:?}");

    // Search ignores accents, flies to its result and lights it up.
    browser.press(&["/", "a", "b", "y", "Enter", "Escape"]);
    assert_eq!(browser.text("#record h3"), "Åby");
    browser.press(&["Escape", "f", "+", "+", "ArrowLeft", "Enter"]);
    assert!(browser.text("#record").contains("State 4"), "{}", browser.text("#record"));
    assert!(middle_color(&mut browser, "marks")[3] > 0);

    let picture =
        |browser: &mut Browser| browser.eval("document.getElementById('scene').toDataURL()");
    browser.press(&["f"]);
    let mut pictures = vec![picture(&mut browser)];
    for (switches, name) in [
        ("#layers button", "Owners"),
        ("#overlays button", "Railways"),
        ("#overlays button", "Names"),
    ] {
        browser.click(switches, name);
        assert!(!pictures.contains(&picture(&mut browser)), "{name}");
        pictures.push(picture(&mut browser));
    }
    assert!(browser.text("#legend").contains("Avalon"));

    browser.click("#findings-tab", "");
    browser.click("summary", "UNREGISTERED");
    browser.click("#findings button", "1,1,1");
    let half_card =
        browser.eval("document.getElementById('record').offsetWidth / 2").as_f64().unwrap();
    assert_eq!(hovered(&mut browser, [x - half_card, y]), (150, 170));

    assert_eq!(browser.eval("[window.ran, document.images.length]"), json!([null, 0]));
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}

#[test]
fn a_finding_leads_to_its_place_on_the_map_or_else_to_its_record() {
    let mut world = World::new();
    world.put("map/trees.bmp", bmp(64, 64, |x, y| [if (x, y) == (30, 45) { 200 } else { 0 }]));
    world.put(&state(9), "state = { id = 9 name = STATE_9 provinces = { } }");
    let project = world.project();
    project.run(&["inspect", "mod", "--out", "out"]);
    let Some(mut browser) = Browser::open(&project.path("out/navigator.html")) else { return };
    let [x, y] = browser.find("#map", "");
    browser.click("#findings-tab", "");
    browser.click("summary", "EMPTY");
    browser.click("#findings button", "has no provinces");
    let card = browser.text("#record");
    assert!(card.contains("has no provinces") && card.contains("State 9"), "{card}");

    // The picture of trees is a quarter of the map's size.
    browser.click("summary", "TREES");
    browser.click("#findings button", "index 200");
    let half_card =
        browser.eval("document.getElementById('record').offsetWidth / 2").as_f64().unwrap();
    assert_eq!(hovered(&mut browser, [x - half_card, y]), (120, 180));
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}

#[test]
fn a_tile_shows_only_its_part_and_reports_the_whole_maps_coordinates() {
    let project = World::new().project();
    project
        .run(&["inspect", "mod", "--tile", "64,84,48,40", "--overlay", "railways", "--out", "out"])
        .ok();
    let page = project.read("out/tile.html");
    assert!(page.contains("Birch") && !page.contains("Eastmark"));
    let Some(mut browser) = Browser::open(&project.path("out/tile.html")) else { return };
    let [x, y] = browser.find("#map", "");
    let spot = [x + 2.0, y + 2.0];
    assert_eq!(hovered(&mut browser, spot), (88, 104));
    assert!(browser.text("#position").ends_with("Map x 88, z 151"));
    browser.drag(spot, spot);
    let card = browser.text("#record");
    for part in [&format!("Province {}", id(cell_at(88, 104))), "State 2"] {
        assert!(card.contains(part), "{part} in {card}");
    }
    browser.click("#record button", "State 2");
    assert!(browser.text("#record").contains("Provinces beyond the tile\n87, 92, 93, 94"));
    let data = "JSON.parse(document.getElementById('data').textContent)";
    let railway = browser.eval(&format!("{data}.overlays.find(own => own.shown).lines[0].points"));
    assert_eq!(railway, json!([[8.5, 0], [8.5, 4.5]]));
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}

#[test]
fn a_real_icbm_map_shows_its_regions_and_cities() {
    let Some(corpus) = crate::support::corpus("icbm") else { return };
    let (project, map) =
        (Project::new(), corpus.join("ICBM-LRP-Program-ICBM-LRP/Maps/EarthRRUltra.txt"));
    let run = project.run(&["inspect", map.to_str().unwrap(), "--out", "out"]).ok();
    assert_eq!(run.json["outputs"], json!(["overview.png", "navigator.html"]));
    let Some(mut browser) = Browser::open(&project.path("out/navigator.html")) else { return };
    browser.press(&["/", "a", "l", "b", "u", "q", "Enter"]);
    let card = browser.text("#record");
    assert!(
        ["Albuquerque", "916,528", "earth_cities.csv:2", "Faction"]
            .iter()
            .all(|part| card.contains(part)),
        "{card}"
    );
    browser.press(&["Escape"]);
    assert!(look_up(&mut browser, "Vienna").contains("Name in the list\nWien"));
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}

#[test]
fn a_built_icbm_map_shows_its_land_and_takes_no_request() {
    let project = Project::new();
    project.run(&["init", "icbm-painted", "map"]).ok();
    project.run(&["map/build.lua", "--out", "mod"]).ok();
    assert_eq!(project.run(&["inspect", "mod", "--query", "Oasis"]).code, 2);
    project.run(&["inspect", "mod", "--out", "out"]).ok();
    let picture = image::open(project.path("out/overview.png")).unwrap().to_rgb8();
    let [sea, strait, west, east] = [[1, 1], [45, 52], [25, 52], [60, 30]]
        .map(|[x, y]| picture[(picture.width() * x / 100, picture.height() * y / 100)].0);
    // The factions are the map's own, though the game has yet to make their files.
    assert!(sea == strait && west != sea && west[2] > west[0] && east[0] > east[2] + 50);
    let Some(mut browser) = Browser::open(&project.path("out/navigator.html")) else { return };
    browser.press(&["/", "o", "a", "s", "Enter"]);
    assert_eq!(browser.text("#record h3"), "Oasis");
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}

#[test]
fn a_recipe_shows_its_own_map() {
    let project = Project::new();
    project.write("build.lua", include_str!("../../lua/navigator.lua"));
    project.run(&["build.lua", "--out", "out"]).ok();
    let Some(mut browser) = Browser::open(&project.path("out/map.html")) else { return };
    let [x, y] = browser.find("#map", "");
    browser.drag([x - 100.0, y], [x - 100.0, y]);
    let card = browser.text("#record");
    assert!(["West", "Population", "12", "Lon -"].iter().all(|part| card.contains(part)), "{card}");
    browser.press(&["/", "p", "o", "r", "t", "Enter"]);
    assert_eq!(browser.text("#record h3"), "Portby");
    browser.press(&["Escape", "]"]);
    assert_eq!(middle_color(&mut browser, "scene")[..3], [0x20, 0x80, 0x40]);
    assert_eq!(browser.mishaps, [] as [Value; 0]);
}
