//! The map editor in a real browser, worked by mouse.

use serde_json::json;

use super::Running;
use crate::browser::Browser;
use crate::hoi4::world::{BUILDINGS, Cell, World, id, middle};
use crate::support::Project;

/// The editor on the whole of the small HOI4 map.
struct Editor {
    browser: Browser,
    url: String,
    _running: Running,
}

impl Editor {
    fn open(project: &Project) -> Option<Self> {
        let running = Running::start(project.command(&["edit", "mod"]));
        let url = running.url();
        Some(Self { browser: Browser::visit(&url)?, url, _running: running })
    }

    fn idle(&mut self) {
        self.browser.wait("document.body.ariaBusy != 'true'");
    }

    #[track_caller]
    fn press(&mut self, selector: &str) {
        self.browser.click(selector, "");
        self.idle();
    }

    #[track_caller]
    fn tool(&mut self, key: &str) {
        self.press(&format!("#tools [name={key}]"));
    }

    /// Drags through the middles of some pixels. One pixel is a click.
    fn drag(&mut self, pixels: &[(u32, u32)]) {
        let center = self.browser.find("#map", "");
        let zoom = self.browser.eval("Math.min(map.clientWidth, map.clientHeight) / 256");
        let zoom = zoom.as_f64().unwrap();
        let spot = |&(x, y): &(u32, u32)| {
            [center[0] + (f64::from(x) - 127.5) * zoom, center[1] + (f64::from(y) - 127.5) * zoom]
        };
        let spots: Vec<_> = pixels.iter().map(spot).collect();
        self.browser.mouse("mouseMoved", spots[0], 0);
        self.browser.mouse("mousePressed", spots[0], 1);
        for &spot in &spots[1..] {
            self.browser.mouse("mouseMoved", spot, 1);
        }
        self.browser.mouse("mouseReleased", spots[spots.len() - 1], 0);
        self.idle();
    }

    fn sweep(&mut self, cells: &[Cell]) {
        self.drag(&cells.iter().copied().map(middle).collect::<Vec<_>>());
    }

    #[track_caller]
    fn assert_pending(&mut self, count: usize) {
        let refusal = self.browser.text("#refusal");
        assert_eq!(self.browser.text("#open-review b"), count.to_string(), "{refusal}");
    }
}

#[test]
fn every_gesture_saves_what_the_same_request_writes() {
    let (project, mut world) = (Project::new(), World::new());
    world.define((6, 9), "false", "true");
    world.save(&project, "mod");
    world.save(&project, "twin");
    let before = project.tree("mod");
    let Some(mut editor) = Editor::open(&project) else { return };

    editor.press("#findings-tab");
    editor.press("#repairs [name=coasts]");
    editor.tool("positions");
    editor.browser.eval("new Promise(done => setTimeout(done, 300))");
    editor.idle();
    editor.drag(&[middle((9, 5)), (155, 84)]);
    editor.assert_pending(2);
    editor.tool("state");
    editor.sweep(&[(4, 9), (5, 10)]);
    editor.tool("owner");
    editor.sweep(&[(7, 5), (8, 5)]);
    editor.tool("core");
    editor.sweep(&[(9, 6), (8, 6), (7, 6)]);
    editor.assert_pending(5);
    editor.tool("select");
    editor.sweep(&[(10, 10), (10, 11)]);
    assert_eq!(editor.browser.text("#actions strong"), "2 provinces");
    editor.press("#actions [name=new_state]");
    editor.browser.press(&["F", "e", "n"]);
    editor.press("#actions .primary");
    editor.tool("brush");
    editor.drag(&[(168, 120), (178, 116)]);
    editor.tool("split");
    editor.drag(&[(85, 116), (85, 139)]);
    editor.assert_pending(8);
    editor.tool("railway");
    editor.sweep(&[(6, 9)]);
    editor.sweep(&[(6, 11)]);
    editor.tool("strait");
    editor.sweep(&[(4, 11), (6, 11)]);
    editor.assert_pending(10);

    // A refusal is shown, and changes nothing.
    editor.tool("supply");
    editor.sweep(&[(1, 8)]);
    assert!(editor.browser.text("#refusal").contains(&id((1, 8)).to_string()));
    editor.sweep(&[(6, 9)]);
    editor.assert_pending(11);
    editor.press("#undo");
    editor.press("#undo");
    editor.press("#redo");
    editor.assert_pending(10);

    editor.tool("lasso");
    editor.drag(&[(143, 165), (161, 165), (161, 187), (143, 187)]);
    editor.press("#actions [name=merge]");
    editor.sweep(&[(9, 10)]);
    editor.tool("look");
    editor.browser.click("#map-tab", "");
    editor.browser.click("#layers button", "States");
    editor.sweep(&[(4, 8)]);
    editor.press("#form [name=name]");
    editor.browser.press(&["s"]);
    editor.press("#record h3");
    assert_eq!(editor.browser.text("#record h3"), "Westmarks");

    assert!(editor.browser.mishaps.is_empty(), "{:?}", editor.browser.mishaps);
    editor.browser = Browser::visit(&editor.url).unwrap();
    editor.assert_pending(12);
    assert!(project.tree("mod") == before);
    editor.press("#open-review");
    assert!(editor.browser.text("#review").contains("Give Cedar to Avalon"));
    editor.press("#save");
    assert!(editor.browser.text("#toast").contains("Saved 12 changes"));

    let row = world.text(BUILDINGS).lines().position(|row| row.starts_with("6;air_base")).unwrap();
    let stroke = json!([{ "x": 168, "y": 120 }, { "x": 178, "y": 116 }]);
    let strip =
        json!({ "kind": "rectangle", "origin": { "x": 80, "y": 120 }, "width": 5, "height": 16 });
    let mut operations = json!([
        { "kind": "fix", "only": ["coasts"] },
        { "kind": "move_position", "table": "buildings", "index": row, "to": { "x": 155, "y": 84 } },
        { "kind": "move_provinces", "provinceIds": [id((5, 10))], "stateId": 1 },
        { "kind": "update_state", "stateId": 5, "changes": { "owner": "AAA", "addCores": ["AAA"] } },
        { "kind": "update_state", "stateId": 4, "changes": { "addCores": ["BBB"] } },
        { "kind": "move_provinces", "provinceIds": [id((10, 10)), id((10, 11))], "newState": "Fen" },
        { "kind": "paint_province", "provinceId": id((10, 7)), "geometry": { "kind": "stroke", "points": stroke, "radius": 2 } },
        { "kind": "create_province", "sourceProvinceId": id((5, 8)), "geometry": strip },
        { "kind": "add_railway", "level": 1, "provinces": [id((6, 9)), id((6, 10)), id((6, 11))] },
        { "kind": "add_strait", "from": id((4, 11)), "to": id((6, 11)) },
        { "kind": "merge_provinces", "sourceProvinceIds": [id((9, 11))], "targetProvinceId": id((9, 10)) },
        { "kind": "rename_state", "stateId": 1, "name": "Westmarks" },
    ]);
    for (number, operation) in operations.as_array_mut().unwrap().iter_mut().enumerate() {
        operation["id"] = number.to_string().into();
    }
    project.write("request.json", json!({ "operations": operations }).to_string());
    project.run(&["rewrite", "twin", "request.json"]).ok();
    super::pending::assert_same_files(&project, "mod", "twin");
    project.run(&["undo", "mod"]).ok();
    assert!(project.tree("mod") == before);
    assert!(editor.browser.mishaps.is_empty(), "{:?}", editor.browser.mishaps);
}
