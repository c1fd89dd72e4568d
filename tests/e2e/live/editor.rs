//! The outline editor in a real browser.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{ISLAND, Running, drawing};
use crate::browser::{ALT, Browser, CTRL, SHIFT};
use crate::support::Project;

/// The editor on a whole map, worked in the units of a drawing of 1024 by 512.
struct Editor {
    browser: Browser,
    middle: [f64; 2],
    zoom: f64,
    running: Running,
}

impl Editor {
    fn open(project: &Project, arguments: &[&str]) -> Option<Self> {
        let running = Running::start(project.command(arguments));
        let mut browser = Browser::visit(&running.url())?;
        let middle = browser.find("#map", "");
        let zoom = browser.eval("$page.getElementById('map').clientWidth / 1024").as_f64().unwrap();
        Some(Self { browser, middle, zoom, running })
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
    // A click picks a vertex up, and the next puts it down.
    editor.click(&[[600, 320], [640, 320]]);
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
    editor.click(&[[380, 180]]);
    editor.browser.press(&["Escape"]);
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
    assert_eq!(counts(), [8, 20]);
    assert!(project.read("new.txt").starts_with("P 0.250000 0.250000\nP 0.750000 0.250000\n"));

    editor.right_click([380, 256]);
    editor.right_click([500, 256]);
    editor.save();
    assert_eq!((counts(), project.read("split.txt")), ([7, 16], square.to_owned()));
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
