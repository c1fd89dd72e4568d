//! A save changes only what was edited, and can be undone.

use serde_json::{Value, json};

use super::server::Client;
use super::{ISLAND, LAYERED, TWO_REGIONS, drawing};
use crate::support::Project;

/// The vertex at a place in a drawing of 1024 by 512.
#[track_caller]
fn vertex(edits: &mut Value, [x, y]: [f64; 2]) -> &mut Value {
    let is_near =
        |value: &Value, wanted: f64| value.as_f64().is_some_and(|at| (at - wanted).abs() < 1e-4);
    let mut nodes = edits["sheets"][0].as_array_mut().unwrap().iter_mut();
    nodes.find(|node| is_near(&node["x"], x / 1024.0) && is_near(&node["y"], y / 512.0)).unwrap()
}

fn add_triangle(edits: &mut Value, [x, y]: [f64; 2]) {
    let nodes = edits["sheets"][0].as_array_mut().unwrap();
    let first = nodes.len();
    for (at, [right, down]) in [[0.0, 0.0], [16.0, 0.0], [0.0, 16.0]].into_iter().enumerate() {
        let links = [first + (at + 2) % 3, first + (at + 1) % 3];
        nodes.push(json!({ "x": (x + right) / 1024.0, "y": (y + down) / 512.0, "links": links }));
    }
}

#[track_caller]
fn save(client: &Client, edits: &Value) -> Value {
    let mut answer = client.post("save", edits);
    assert_eq!(answer["error"], Value::Null);
    answer["saved"].take()
}

#[test]
fn shapes_are_moved_deleted_and_added_in_any_encoding_and_undone() {
    let expected = LAYERED
        .replace(
            r#"<rect x="500" y="100" width="120" height="80""#,
            r#"<path d="M476.00 100.00L620.00 100.00L620.00 180.00L500.00 180.00Z""#,
        )
        .replace("</title></rect>", "</title></path>")
        .replace("\n    <circle id=\"lake\" cx=\"200\" cy=\"200\" r=\"40\" style=\"fill:#000000\" />", "")
        .replace(
            "</svg>",
            "<path d=\"M220.00 160.00L236.00 160.00L220.00 176.00Z\" style=\"fill:#000000;stroke:none\"/>\n\
             <path d=\"M900.00 60.00L916.00 60.00L900.00 76.00Z\" style=\"fill:#FFFFFF;stroke:none\"/>\n</svg>",
        );
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let project = Project::new();
        let before = project.write("a.svg", encode(LAYERED)).tree("");
        let client = Client::start(&project, &["edit", "a.svg"]);
        let mut edits = client.edits();
        vertex(&mut edits, [600.0, 140.0])["x"] = json!(576.0 / 1024.0);
        let nodes = edits["sheets"][0].as_array_mut().unwrap().iter_mut();
        nodes.filter(|node| node["ring"] == 2).for_each(|node| *node = Value::Null);
        add_triangle(&mut edits, [220.0, 160.0]);
        add_triangle(&mut edits, [900.0, 60.0]);
        save(&client, &edits);
        assert!(project.tree("")["a.svg"] == encode(&expected), "{}", project.read("a.svg"));
        assert_eq!(project.run(&["undo", "."]).ok().json["undone"], "edit a.svg");
        assert_eq!(project.tree(""), before);
    }
}

#[test]
fn a_repainted_picture_keeps_its_transparency_and_depth() {
    let project = Project::new();
    let (land, water) = ([0x1234, 0x1234, 0x1234, 0], [0xFEDC, 0xFEDC, 0xFEDC, 0xFFFF_u16]);
    let before = image::ImageBuffer::from_fn(256, 128, |x, y| {
        image::Rgba(if (40..80).contains(&x) && (40..80).contains(&y) { land } else { water })
    });
    before.save(project.path("a.png")).unwrap();
    let client = Client::start(&project, &["edit", "a.png", "--save", "a.png"]);
    let mut edits = client.edits();
    add_triangle(&mut edits, [800.0, 256.0]);
    save(&client, &edits);
    let after = image::open(project.path("a.png")).unwrap().into_rgba16();
    assert_eq!(after.get_pixel(201, 65)[3], 0);
    assert!(
        after.enumerate_pixels().all(|(x, y, pixel)| x >= 199 || pixel == before.get_pixel(x, y))
    );
}

#[test]
fn a_view_that_someone_has_worked_on_is_backed_up() {
    let project = Project::new();
    project.write("a.svg", drawing(ISLAND));
    let client = Client::start(&project, &["edit", "a.svg"]);
    for x in [0.312_345_678, 0.323_456_789] {
        let mut edits = client.edits();
        edits["sheets"][0][0]["x"] = json!(x);
        assert_eq!(save(&client, &edits), json!(["a.svg", "a.svg.view.svg"]));
    }
    let edits = client.edits();
    project.write("a.svg.view.svg", "a day in Inkscape");
    assert_eq!(save(&client, &edits), json!(["a.svg.view.svg", "a.svg.view.old-1.svg"]));
    assert_eq!(project.read("a.svg.view.old-1.svg"), "a day in Inkscape");
}

#[test]
fn a_moved_border_point_changes_only_its_lines_and_keeps_the_permissions() {
    let project = Project::new();
    project.write("split.txt", TWO_REGIONS);
    #[cfg(unix)]
    std::fs::set_permissions(
        project.path("split.txt"),
        std::os::unix::fs::PermissionsExt::from_mode(0o640),
    )
    .unwrap();
    let permissions = || project.path("split.txt").metadata().unwrap().permissions();
    let (client, before) = (Client::start(&project, &["edit", "split.txt"]), permissions());
    let mut edits = client.edits();
    edits["sheets"][0][0]["x"] = json!(0.125);
    save(&client, &edits);
    let expected = TWO_REGIONS
        .replace("P 0.25 0.25", "P 0.125000 0.250000")
        .replace("E 5 0.5\n  E 1 0.25", "E 5 0.515388\n  E 1 0.375000");
    assert_eq!((project.read("split.txt"), permissions()), (expected, before));

    // This corner now lies over the western region, one turn to the east.
    edits["sheets"][0][2]["x"] = json!(1.3);
    edits["sheets"][0][2]["y"] = json!(0.5);
    let faults = client.post("check", &edits)["reviews"][0]["faults"].to_string();
    assert_eq!(faults.matches("cross past the date line").count(), 2, "{faults}");
}

#[test]
fn a_border_drawing_keeps_the_paths_that_were_not_touched() {
    let project = Project::new();
    let lines = r#"<svg xmlns="http://www.w3.org/2000/svg" width="1024" height="512">
<g id="borders" fill="none" stroke="red"><circle cx="100" cy="100" r="40"/>
<path id="frame" d="m 256,128 h 512 v 256 h -512 z"/><path id="middle" d="m 512,128 8,128 -8,128"/></g></svg>"#;
    project.write("b.svg", lines);
    let client = Client::start(&project, &["edit", "b.svg"]);
    let mut edits = client.edits();
    vertex(&mut edits, [520.0, 256.0])["x"] = json!(0.625);
    save(&client, &edits);
    let expected =
        lines.replace("m 512,128 8,128 -8,128", "M512.00 128.00L640.00 256.00L512.00 384.00");
    assert_eq!(project.read("b.svg"), expected);
}

#[test]
fn one_edit_to_the_games_own_files_changes_one_vertex() {
    let Some(corpus) = crate::support::corpus("icbm") else { return };
    let sources = corpus.join("ICBM-LRP-Program-ICBM-LRP/Maps/EarthRRUltraV3.virtual/SRC");
    // The point of the borders has two lines, each of which is listed in both directions.
    for (name, changes) in [("test_16K_ice.svg", 1), ("test_16K_land.svg", 1), ("V7_split.txt", 5)]
    {
        let project = Project::new();
        let before = std::fs::read_to_string(sources.join(name)).unwrap();
        let client = Client::start(project.write(name, &before), &["edit", name]);
        let mut edits = client.edits();
        let y = &mut edits["sheets"][0][2]["y"];
        *y = json!(y.as_f64().unwrap() + 0.0003);
        save(&client, &edits);
        let after = project.read(name);
        let [before, after] =
            [&before, &after].map(|text| text.split(['\n', 'L']).collect::<Vec<_>>());
        let differing = before.iter().zip(&after).filter(|(old, new)| old != new).count();
        assert_eq!((after.len(), differing), (before.len(), changes), "{name}");
    }
}
