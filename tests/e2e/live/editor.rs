//! The outline editor in a real browser.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{ISLAND, LAYERED, Running, TWO_REGIONS, drawing};
use crate::browser::{ALT, Browser, CTRL, SHIFT};
use crate::support::Project;

/// The editor on a whole map, worked in the units of a drawing of 1024 by 512.
struct Editor {
    browser: Browser,
    middle: [f64; 2],
    zoom: f64,
    running: Running,
    url: String,
}

impl Editor {
    fn open(project: &Project, arguments: &[&str]) -> Option<Self> {
        let running = Running::start(project.command(arguments));
        let url = running.url();
        let mut browser = Browser::visit(&url)?;
        let middle = browser.find("#map", "");
        let zoom = browser.eval("$page.getElementById('map').clientWidth / 1024").as_f64().unwrap();
        Some(Self { browser, middle, zoom, running, url })
    }

    fn spot(&self, [x, y]: [i32; 2]) -> [f64; 2] {
        [
            self.middle[0] + f64::from(x - 512) * self.zoom,
            self.middle[1] + f64::from(y - 256) * self.zoom,
        ]
    }

    fn drag(&mut self, held: u32, from: [i32; 2], to: [i32; 2]) {
        let (from, to) = (self.spot(from), self.spot(to));
        self.browser.held = held;
        self.browser.drag(from, to);
        self.browser.held = 0;
    }

    fn click(&mut self, places: &[[i32; 2]]) {
        places.iter().for_each(|&place| self.drag(0, place, place));
    }

    fn right_click(&mut self, place: [i32; 2]) {
        let spot = self.spot(place);
        self.browser.right_click(spot);
    }

    fn control(&mut self, key: &str) {
        self.browser.held = CTRL;
        self.browser.press(&[key]);
        self.browser.held = 0;
    }

    fn save(&mut self) {
        self.browser.press(&["r"]);
        self.browser.wait("$page.getElementById('saved').innerText != 'Saving…'");
    }

    /// Closes the browser, and opens the page in a new one.
    fn reload(&mut self) {
        self.faults();
        self.browser = Browser::visit(&self.url).unwrap();
    }

    fn faults(&mut self) -> String {
        self.browser.wait("$page.getElementById('faults').ariaBusy == 'false'");
        self.browser.text("#faults")
    }
}

/// The corners in a saved drawing, to the nearest four units.
fn corners(svg: &str) -> BTreeSet<[i32; 2]> {
    let paths = svg.split(" d=\"").skip(1).filter_map(|rest| rest.split('"').next());
    let corner = |text: &str| {
        let (x, y) = text.split_once(' ')?;
        Some([x, y].map(|number| (number.parse::<f64>().unwrap() / 4.0).round() as i32 * 4))
    };
    paths.flat_map(|path| path.split(['M', 'L', 'Z'])).filter_map(corner).collect()
}

#[test]
fn each_control_edits_two_linked_masks() {
    let project = Project::new();
    project.write("a.svg", drawing(ISLAND)).write("b.svg", drawing(ISLAND));
    project.write("under.svg", drawing("M100 100L200 100L200 200L100 200Z"));
    let arguments = ["edit", "a.svg", "--second", "b.svg", "--mask", "under.svg"];
    let Some(mut editor) = Editor::open(&project, &arguments) else { return };
    let mut color = |place| {
        let [x, y] = editor.spot(place);
        editor.browser.eval(&format!("[...document.getElementById('scene').getContext('2d').getImageData({x} - 320, {y}, 1, 1).data].join()"))
    };
    let [beneath, land, sea] = [[150, 150], [450, 280], [800, 400]].map(&mut color);
    assert!(beneath != sea && land != sea && land != beneath);

    editor.drag(0, [400, 200], [380, 180]);
    editor.drag(ALT, [600, 200], [620, 180]);
    editor.drag(CTRL, [400, 320], [380, 340]);
    editor.right_click([600, 256]);
    editor.drag(0, [600, 320], [640, 320]);
    editor.save();
    let (main, second) = (
        BTreeSet::from([[380, 180], [600, 200], [640, 320], [380, 340]]),
        BTreeSet::from([[380, 180], [620, 180], [640, 320], [400, 320]]),
    );
    assert_eq!(["a.svg", "b.svg"].map(|name| corners(&project.read(name))), [main.clone(), second]);
    assert!(project.read("b.svg.view.svg").contains("fill=\"black\""));

    // A square within the island is a lake of its path, and one outside is an island.
    editor.drag(SHIFT, [500, 260], [500, 260]);
    editor.drag(SHIFT | ALT, [800, 260], [800, 260]);
    editor.click(&[[380, 260]]);
    editor.save();
    let counts = |name| ["<path", "Z"].map(|part| project.read(name).matches(part).count());
    assert_eq!((counts("a.svg"), counts("b.svg")), ([1, 2], [2, 3]));
    assert!(corners(&project.read("a.svg")).contains(&[380, 260]));

    ["z", "z", "z", "z", "y"].into_iter().for_each(|key| editor.control(key));
    editor.save();
    assert_eq!(corners(&project.read("a.svg")), main);

    assert!(editor.faults().starts_with("None"));
    editor.drag(0, [380, 180], [700, 260]);
    assert!(editor.faults().contains("two outlines cross"));
    assert_eq!(editor.browser.mishaps, [] as [Value; 0]);
}

#[test]
fn an_outline_is_drawn_and_moved_across_the_date_line() {
    let project = Project::new();
    project.write("a.svg", drawing(ISLAND));
    let Some(mut editor) = Editor::open(&project, &["edit", "a.svg"]) else { return };
    editor.right_click([400, 260]);
    assert!(editor.browser.text("#summary").starts_with("1 outline"));
    editor.browser.held = SHIFT;
    editor.right_click([400, 260]);
    editor.drag(0, [800, 100], [288, 100]);
    editor.browser.press(&["d"]);
    editor.click(&[[480, 200], [560, 200], [520, 280], [480, 200]]);
    editor.browser.press(&["v"]);
    editor.drag(0, [520, 280], [500, 280]);
    editor.save();
    assert_eq!(corners(&project.read("a.svg")), [[992, 200], [1072, 200], [1012, 280]].into());
}

#[test]
fn a_file_that_changed_meanwhile_is_not_overwritten() {
    let project = Project::new();
    project.write("a.svg", drawing(ISLAND));
    let Some(mut editor) = Editor::open(&project, &["edit", "a.svg"]) else { return };
    editor.drag(0, [400, 200], [380, 180]);
    let theirs = drawing("M100 100L200 100L200 200Z");
    project.write("a.svg", &theirs);
    editor.save();
    assert!(editor.browser.text("#record").contains("has changed since"));
    assert_eq!((project.read("a.svg"), project.tree("").len()), (theirs, 1));
    assert!(editor.browser.text("#saved").contains("unsaved"));
}

#[test]
fn borders_are_cut_joined_and_drawn() {
    let project = Project::new();
    let square = "P 0.25 0.25\nP 0.75 0.25\nP 0.75 0.75\nP 0.25 0.75\n\
        FOR 0 E 1 0.5\nFOR 1 E 2 0.5\nFOR 2 E 3 0.5\nFOR 3 E 0 0.5\n";
    project.write("split.txt", square);
    let Some(mut editor) = Editor::open(&project, &["edit", "split.txt", "--save", "new.txt"])
    else {
        return;
    };
    editor.browser.press(&["d"]);
    editor.click(&[[512, 128], [500, 256], [512, 384]]);
    editor.click(&[[256, 256], [400, 256]]);
    editor.browser.press(&["Enter", "v"]);
    assert!(editor.faults().contains("ends loose"));
    editor.drag(0, [400, 256], [502, 258]);
    assert!(editor.faults().starts_with("None"));
    editor.save();
    let counts = || ["P ", "E "].map(|part| project.read("new.txt").matches(part).count());
    // The one side that was not cut is still listed in one direction only.
    assert_eq!(counts(), [8, 19]);
    assert!(project.read("new.txt").starts_with("P 0.25 0.25\nP 0.75 0.25\n"));

    editor.right_click([380, 256]);
    editor.right_click([500, 256]);
    editor.save();
    assert_eq!((counts(), project.read("split.txt")), ([7, 15], square.to_owned()));
    assert_eq!(editor.browser.mishaps, [] as [Value; 0]);
}

#[test]
fn a_save_in_the_live_page_builds_again() {
    let project = Project::new();
    let recipe = r#"step("count", function()
      out.write("count.txt", tostring(#require("shapes").load("a.svg"):svg(64)))
    end)"#;
    project.write("a.svg", drawing(ISLAND)).write("r.lua", recipe);
    let Some(mut editor) = Editor::open(&project, &["r.lua", "--serve", "--edit", "a.svg"]) else {
        return;
    };
    editor.drag(SHIFT, [800, 260], [800, 260]);
    editor.save();
    assert_eq!(editor.running.reply()["changed"][0], "count.txt");
}

#[test]
fn a_layered_drawing_is_shown_as_painted_and_edited_in_place() {
    let project = Project::new();
    project.write("MAPS/a.svg", LAYERED);
    project.write("MAPS/Map.txt", r#"MAP EditSVG "Maps/a.svg" Save "Maps/a.svg""#);
    let Some(mut editor) = Editor::open(&project, &["edit", "MAPS/Map.txt"]) else { return };
    editor.faults();
    let [land, lake, sea, note] = [[230, 170], [300, 240], [900, 100], [700, 340]].map(|place| {
        let [x, y] = editor.spot(place);
        editor.browser.eval(&format!("[...document.getElementById('scene').getContext('2d').getImageData({x} - 320, {y}, 1, 1).data].join()"))
    });
    assert!(land != sea && lake == sea && note == sea);

    editor.drag(0, [200, 140], [180, 120]);
    // A vertex in the middle of the curve leaves its shape as it is.
    editor.click(&[[460, 240]]);
    editor.save();
    let saved = project.read("MAPS/a.svg");
    let data = saved.split(" d=\"").nth(1).unwrap().split('"').next().unwrap();
    assert_eq!(saved.replace(data, "m 100,100 h 200 c 80,0 80,200 0,200 h -200 z"), LAYERED);
    let numbers =
        data.split(['M', 'L', 'C', 'Z', ' ']).filter_map(|number| number.parse::<f64>().ok());
    let expected =
        [80, 80, 300, 100, 340, 100, 360, 150, 360, 200, 360, 250, 340, 300, 300, 300, 100, 300];
    assert_eq!(
        numbers.map(|number| (number / 10.0).round() as i32 * 10).collect::<Vec<_>>(),
        expected
    );

    ["z", "z"].into_iter().for_each(|key| editor.control(key));
    editor.save();
    assert_eq!(project.read("MAPS/a.svg"), LAYERED);
    assert_eq!(editor.browser.mishaps, [] as [Value; 0]);
}

#[test]
fn a_click_moves_nothing_and_a_half_drawn_outline_is_not_lost() {
    let project = Project::new();
    project.write("a.svg", drawing(ISLAND));
    let Some(mut editor) = Editor::open(&project, &["edit", "a.svg"]) else { return };
    editor.drag(0, [400, 200], [403, 202]);
    editor.browser.mouse("mouseMoved", editor.spot([20, 100]), 0);
    editor.browser.click("#save", "");
    editor.browser.wait("$page.getElementById('saved').innerText.startsWith('Saved')");
    assert_eq!(project.read("a.svg"), drawing(ISLAND));

    editor.browser.press(&["d"]);
    editor.click(&[[700, 100], [800, 100]]);
    editor.control("s");
    assert!(editor.browser.text("#record").contains("too few corners"));
    editor.browser.click("#close", "");
    editor.click(&[[840, 160], [800, 220], [700, 220], [660, 160]]);
    editor.control("z");
    editor.save();
    let drawn = [[700, 100], [800, 100], [840, 160], [800, 220], [700, 220]];
    assert_eq!(&corners(&project.read("a.svg")) - &corners(&drawing(ISLAND)), drawn.into());
}

#[test]
fn edits_outlive_the_page_and_the_server() {
    let project = Project::new();
    project.write("a.svg", drawing(ISLAND));
    let Some(mut editor) = Editor::open(&project, &["edit", "a.svg"]) else { return };
    editor.drag(0, [400, 200], [380, 180]);
    editor.save();
    editor.drag(0, [400, 320], [380, 340]);
    editor.reload();
    assert!(editor.browser.text("#record").contains("unsaved edits are back"));

    // What is edited after the server has stopped can only be downloaded.
    editor.faults();
    editor.running.child.kill().unwrap();
    editor.running.child.wait().unwrap();
    editor.drag(0, [600, 320], [640, 360]);
    editor.save();
    editor.browser.eval("URL.createObjectURL = (blob) => ((window.offered = blob), 'data:,'); document.createElement = ((make) => (tag) => make(tag == 'a' ? 'span' : tag))(document.createElement.bind(document))");
    editor.browser.click("#record button", "Download my edits");
    project.write("rescued.json", editor.browser.eval("offered.text()").as_str().unwrap());

    let mut editor = Editor::open(&project, &["edit", "a.svg"]).unwrap();
    editor.save();
    let mut expected = BTreeSet::from([[380, 180], [600, 200], [600, 256], [600, 320], [380, 340]]);
    assert_eq!(corners(&project.read("a.svg")), expected);

    // The file has been saved since, so the older edits do not replace it unasked.
    let load = |editor: &mut Editor| {
        let input = json!({ "expression": "document.getElementById('edits-file')" });
        let input = editor.browser.call("Runtime.evaluate", input)["result"]["objectId"].take();
        editor.browser.call(
            "DOM.setFileInputFiles",
            json!({ "objectId": input, "files": [project.path("rescued.json")] }),
        );
        while project.path(".icbm-run/unsaved").read_dir().unwrap().count() < 2 {
            std::thread::yield_now();
        }
        editor.browser = Browser::visit(&editor.url).unwrap();
        editor.save();
    };
    load(&mut editor);
    assert!(editor.browser.text("#record").contains("has changed since"));
    project.run(&["undo", "."]).ok();
    editor.save();
    expected.remove(&[600, 320]);
    expected.insert([640, 360]);
    assert_eq!(corners(&project.read("a.svg")), expected);
}

#[test]
fn edits_are_not_discarded_for_a_file_that_cannot_be_opened() {
    let project = Project::new();
    project.write("a.svg", drawing(ISLAND));
    let Some(mut editor) = Editor::open(&project, &["edit", "a.svg"]) else { return };
    editor.drag(0, [400, 200], [380, 180]);
    project.write("a.svg", "<svg");
    editor.save();
    editor.browser.click("#record button", "Discard mine");
    editor.browser.wait("$page.getElementById('record').innerText.includes('your edits stay')");
    editor.reload();
    std::fs::remove_file(project.path("a.svg")).unwrap();
    editor.save();
    assert!(corners(&project.read("a.svg")).contains(&[380, 180]));
}

#[test]
fn deleting_an_island_spares_the_ice_cap_that_shares_its_coast() {
    let project = Project::new();
    let (both, ice) =
        ("M100 400L160 400L160 460Z", "M400 200L400 60L900 60L900 320L600 320L400 320Z");
    project
        .write("a.svg", drawing(&format!("{ISLAND}{both}")))
        .write("b.svg", drawing(&format!("{ice}{both}")));
    let Some(mut editor) = Editor::open(&project, &["edit", "b.svg", "--second", "a.svg"]) else {
        return;
    };
    editor.browser.held = SHIFT;
    editor.right_click([400, 260]);
    editor.right_click([160, 400]);
    editor.browser.held = 0;
    editor.save();
    assert_eq!(
        ["a.svg", "b.svg"].map(|name| corners(&project.read(name))),
        [[].into(), corners(&drawing(ice))]
    );
}

#[test]
fn centres_are_checked_and_a_new_part_joins_its_region() {
    let project = Project::new();
    let (centres, list) = (
        "Point 0.45 0.4 // West\nPoint 0.6 0.5 // East\n",
        "\"West\" GDP 1 0 // rich\n\"East\" GDP 1 1\nEND\n",
    );
    project.write("MAPS/M/lines.txt", TWO_REGIONS).write("MAPS/M/lines.bin.points.txt", centres);
    project.write("MAPS/M/names.txt", list);
    project.write(
        "MAPS/M.txt",
        r#"MAP OwnershipMap MultiCountry "Maps/M/names.txt" Borders "Maps/M/lines.bin""#,
    );
    let Some(mut editor) = Editor::open(&project, &["edit", "MAPS/M/lines.txt"]) else { return };
    editor.drag(0, [512, 128], [400, 128]);
    assert!(editor.faults().contains("same area as that of segment 0 (`West`)"));
    editor.drag(0, [461, 205], [320, 200]);
    assert!(editor.faults().starts_with("None"));

    editor.browser.press(&["d"]);
    editor.click(&[[256, 320], [484, 320]]);
    assert!(editor.faults().starts_with("None"));
    editor.save();
    assert_eq!(project.read("MAPS/M/names.txt"), list.replace("1 0", "1 0 2"));
    let saved = project.read("MAPS/M/lines.bin.points.txt");
    let lines: Vec<_> = saved.lines().collect();
    assert!(lines[0].starts_with("Point 0.31") && lines[2].ends_with("// segment West"), "{saved}");
    assert_eq!((lines.len(), lines[1]), (3, "Point 0.6 0.5 // East"));
    assert_eq!(editor.browser.mishaps, [] as [Value; 0]);
}

#[test]
fn a_painted_mask_that_a_recipe_reads_is_repainted_and_built_again() {
    let project = Project::new();
    let is_island = |x, y| (400..600).contains(&x) && (200..320).contains(&y);
    // The grey pixel stands for anything in the picture that tracing does not keep.
    let shade = |x, y| if (x, y) == (9, 9) { 230 } else { 255 * u8::from(!is_island(x, y)) };
    image::GrayImage::from_fn(1024, 512, |x, y| [shade(x, y)].into())
        .save(project.path("water.png"))
        .unwrap();
    let recipe = r#"step("count", function()
      out.write("count.txt", tostring(require("image").load("water.png"):threshold(200):count()))
    end)"#;
    project.write("r.lua", recipe);
    let Some(mut editor) = Editor::open(&project, &["r.lua", "--serve", "--edit", "water.png"])
    else {
        return;
    };
    editor.drag(SHIFT, [800, 260], [800, 260]);
    editor.save();
    assert_eq!(editor.running.reply()["changed"][0], "count.txt");
    let saved = image::open(project.path("water.png")).unwrap().into_luma8();
    let changed: Vec<_> =
        saved.enumerate_pixels().filter(|&(x, y, pixel)| pixel[0] != shade(x, y)).collect();
    assert!(changed.len() > 1000 && changed.iter().all(|&(x, _, pixel)| x > 700 && pixel[0] == 0));
    assert!(!project.path("water.svg").exists());
}

#[test]
fn the_keys_alone_move_and_delete_a_vertex() {
    let project = Project::new();
    project.write("a.svg", drawing("M400 100L700 100L700 400L512 256L400 400Z"));
    let Some(mut editor) = Editor::open(&project, &["edit", "a.svg"]) else { return };
    editor.browser.press(&[" ", "ArrowDown", " "]);
    editor.save();
    let moved = corners(&project.read("a.svg"));
    assert!(moved.len() == 5 && moved.iter().any(|&[x, y]| x == 512 && y > 300), "{moved:?}");
    editor.browser.press(&["Delete"]);
    editor.save();
    let rest = BTreeSet::from([[400, 100], [700, 100], [700, 400], [400, 400]]);
    assert_eq!(corners(&project.read("a.svg")), rest);
    assert_eq!(editor.browser.mishaps, [] as [Value; 0]);
}
