//! Whom the server answers, and what the editor writes.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{ISLAND, Running, drawing};
use crate::support::Project;

pub struct Client {
    host: String,
    token: String,
    _running: Running,
}

impl Client {
    pub fn start(project: &Project, arguments: &[&str]) -> Self {
        let running = Running::start(project.command(arguments));
        let url = running.url();
        let parts: Vec<_> = url.split('/').collect();
        assert!(parts[2].starts_with("127.0.0.1:") && parts[3].len() == 32, "{url}");
        Self { host: parts[2].into(), token: parts[3].into(), _running: running }
    }

    /// In `head`, `HOST` and `TOKEN` stand for the right ones.
    fn send(&self, head: &str, body: &str) -> TcpStream {
        let head = head.replace("HOST", &self.host).replace("TOKEN", &self.token);
        let (first, rest) = head.split_once('\n').unwrap_or((&head, "Accept: */*"));
        let rest = rest.replace('\n', "\r\n");
        let length = body.len();
        let request =
            format!("{first} HTTP/1.0\r\n{rest}\r\nContent-Length: {length}\r\n\r\n{body}");
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream
    }

    fn ask(&self, head: &str, body: &str) -> (u16, String) {
        let mut reply = String::new();
        self.send(head, body).read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    /// The data in the editor's page.
    pub fn page(&self) -> Value {
        self.data_of("editor")
    }

    /// The data in the page of one of the preview's maps.
    pub fn map(&self, number: usize) -> Value {
        self.data_of(&format!("map-{number}"))
    }

    pub fn data_of(&self, name: &str) -> Value {
        let page = self.ask(&format!("GET /TOKEN/{name}\nHost: HOST"), "").1;
        let data = page.split_once("application/json\">").unwrap().1;
        serde_json::from_str(data.split_once("</script>").unwrap().0).unwrap()
    }

    /// What the page would send for its drawings.
    pub fn edits(&self) -> Value {
        let page = self.page();
        let sheets: Vec<_> =
            page["sheets"].as_array().unwrap().iter().map(|sheet| &sheet["nodes"]).collect();
        json!({ "revision": page["revision"], "sheets": sheets, "centres": page["sheets"][0]["centres"] })
    }

    /// Sends a request without waiting for its answer.
    pub fn start_post(&self, action: &str, body: &Value) -> TcpStream {
        self.send(
            &format!("POST /TOKEN/{action}\nHost: HOST\nOrigin: http://HOST"),
            &body.to_string(),
        )
    }

    pub fn post(&self, action: &str, body: &Value) -> Value {
        let head = format!("POST /TOKEN/{action}\nHost: HOST\nOrigin: http://HOST");
        serde_json::from_str(&self.ask(&head, &body.to_string()).1).unwrap()
    }
}

#[test]
fn only_our_own_page_is_answered() {
    let project = Project::new();
    project.write("a.svg", drawing(ISLAND)).write("private.txt", "private");
    let client = Client::start(&project, &["edit", "a.svg"]);
    let (before, edits) = (project.tree(""), client.edits().to_string());
    for (head, status) in [
        ("GET /TOKEN/\nHost: HOST", 200),
        ("GET /\nHost: HOST", 403),
        ("GET /00000000000000000000000000000000/\nHost: HOST", 403),
        ("GET /TOKEN/", 403),
        ("GET /TOKEN/\nHost: other.example", 403),
        ("GET /TOKEN/\nHost: HOST.other.example", 403),
        ("GET /TOKEN/\nHost: HOST\nOrigin: http://other.example", 403),
        ("GET /TOKEN/private.txt\nHost: HOST", 404),
        ("GET /TOKEN/../private.txt\nHost: HOST", 404),
        ("GET /TOKEN/save\nHost: HOST", 404),
        ("POST /save\nHost: HOST\nOrigin: http://HOST", 403),
        ("POST /TOKEN/save\nHost: HOST", 403),
        ("POST /TOKEN/save\nHost: HOST\nOrigin: null", 403),
        ("POST /TOKEN/save\nHost: HOST\nOrigin: http://127.0.0.1:1", 403),
        ("PUT /TOKEN/a.svg\nHost: HOST\nOrigin: http://HOST", 405),
    ] {
        assert_eq!(client.ask(head, &edits).0, status, "{head}");
    }
    assert_eq!(client.edits().to_string(), edits);
    assert_eq!(project.tree(""), before);
    assert_ne!(Client::start(&project, &["edit", "a.svg"]).token, client.token);
    let port = client.host.split(':').nth(1).unwrap();
    project.run(&["edit", "a.svg", "--port", port]).finding("SERVE_PORT");
}

#[test]
fn a_body_over_the_limit_is_refused_whether_or_not_its_length_is_declared() {
    let project = Project::new();
    let client = Client::start(project.write("a.svg", drawing(ISLAND)), &["edit", "a.svg"]);
    let Client { host, token, .. } = &client;
    let limit = 128 << 20;
    for (framing, sent) in [
        (format!("Content-Length: {}\r\n\r\n", 1_u64 << 50), 0),
        (format!("Transfer-Encoding: chunked\r\n\r\n{:x}\r\n", limit + 1), limit + 1),
    ] {
        let head = format!("POST /{token}/save HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}");
        let mut stream = TcpStream::connect(host).unwrap();
        stream.write_all(format!("{head}\r\n{framing}").as_bytes()).unwrap();
        stream.write_all(&vec![0; sent]).unwrap();
        let mut status = [0; 12];
        stream.read_exact(&mut status).unwrap();
        assert_eq!(&status, b"HTTP/1.1 413", "{framing}");
    }
    assert_eq!(client.post("save", &client.edits())["saved"], json!(["a.svg.view.svg"]));
}

#[test]
fn a_save_writes_its_own_files_all_or_none() {
    let project = Project::new();
    project.write("a.svg", drawing(ISLAND)).write("b.svg", drawing(ISLAND));
    let client =
        Client::start(&project, &["edit", "a.svg", "--second", "b.svg", "--second-save", "c.svg"]);
    let (before, sound) = (project.tree(""), client.edits());
    for (place, value) in [
        ("/sheets/0/0/links", json!([1])),
        ("/sheets/0/0/links", json!([1, 99])),
        ("/sheets/1/2", Value::Null),
        ("/sheets/1/0/x", json!(1e30)),
        ("/sheets", json!([])),
    ] {
        let mut edits = sound.clone();
        *edits.pointer_mut(place).unwrap() = value;
        assert_eq!(client.post("save", &edits)["error"]["code"], "EDIT_DRAWING", "{place}");
    }
    assert_eq!(project.tree(""), before);

    let saved = client.post("save", &sound);
    assert_eq!(saved["saved"], json!(["a.svg.view.svg", "c.svg", "c.svg.view.svg"]));
    assert_eq!((project.tree("").len(), project.read("b.svg")), (5, drawing(ISLAND)));
    // A second tab still knows the files as they were.
    assert_eq!(client.post("save", &sound)["error"]["code"], "EDIT_FILE_CHANGED");

    let (before, mut edits) = (project.tree(""), client.edits());
    edits["sheets"][0][0]["x"] = json!(0.3);
    edits["sheets"][1][0]["x"] = json!(0.3);
    let last = project.path("c.svg.view.svg");
    let usual = last.metadata().unwrap().permissions();
    let mut locked = usual.clone();
    locked.set_readonly(true);
    std::fs::set_permissions(&last, locked).unwrap();
    assert_eq!(client.post("save", &edits)["error"]["code"], "FILE_IO");
    assert_eq!(project.tree(""), before);
    std::fs::set_permissions(&last, usual).unwrap();
}

#[test]
fn the_file_for_the_edits_must_suit_them_and_is_continued() {
    let project = Project::new();
    project.write("a.svg", drawing("M400 200L600 200L500 300Z")).write("b.svg", drawing(ISLAND));
    for arguments in [
        ["b.svg", "--save", "b.png"],
        ["b.svg", "--save", "b.txt"],
        ["b.svg", "--second", "./b.svg"],
    ] {
        project.run(&[&["edit"], &arguments[..]].concat()).finding("USAGE_EDIT");
    }
    let arguments = ["edit", "a.svg", "--save", "b.svg"];
    let started = Running::start(project.command(&arguments)).reply();
    assert_eq!(started["diagnostics"][0]["code"], "EDIT_CONTINUED");
    let client = Client::start(&project, &arguments);
    assert_eq!(client.edits()["sheets"][0].as_array().unwrap().len(), 5);

    // Another program saves the file while the editor runs.
    project.write("b.svg", drawing(ISLAND).replace("1024", "2048").replace("512", "1024"));
    assert_eq!(client.edits()["sheets"][0][0]["x"], 400.0 / 2048.0);
    project.write("b.svg", "<svg");
    assert_eq!(client.ask("GET /TOKEN/editor\nHost: HOST", "").0, 409);
}

#[test]
fn a_picture_is_traced_and_left_as_it_is() {
    let project = Project::new();
    let is_island = |x, y| (20..60).contains(&x) && (20..40).contains(&y);
    let picture =
        image::GrayImage::from_fn(128, 64, |x, y| [255 * u8::from(is_island(x, y))].into());
    picture.save(project.path("land.png")).unwrap();
    let before = project.tree("");
    for (flags, is_inverted) in [(&[][..], true), (&["--water-black"], false)] {
        let client = Client::start(&project, &[&["edit", "land.png"], flags].concat());
        assert_eq!(client.page()["sheets"][0]["inverted"], is_inverted);
        assert_eq!(client.page()["underlay"]["name"], "land.png");
        assert_eq!(client.post("save", &client.edits())["saved"][0], "land.svg");
        assert_eq!(client.page()["sheets"][0]["inverted"], is_inverted);
        assert_eq!(project.tree("")["land.png"], before["land.png"]);
        std::fs::remove_file(project.path("land.svg")).unwrap();
    }
}

#[test]
fn a_map_files_clause_names_files_in_its_mod_only() {
    let project = Project::new();
    let clause = r#"MAP WaterMapLand "maps/land.svg" EditSVG "maps/A.svg" Size 2048 Save "maps/new.svg" Second "maps/b.svg" Mask WaterMapLand"#;
    for name in ["a", "b", "land"] {
        project.write(&format!("mod/MAPS/{name}.svg"), drawing(ISLAND));
    }
    project.write("mod/MAPS/Map.txt", clause);
    let client = Client::start(&project, &["edit", "mod/MAPS/Map.txt"]);
    let page = client.page();
    assert_eq!(page["underlay"]["name"], "land.svg");
    assert_eq!(page["sheets"][0]["nodes"][0]["x"], 400.0 / 2048.0);
    client.post("save", &client.edits());
    assert_eq!(project.read("mod/MAPS/new.svg"), drawing(ISLAND));

    project.edit("mod/MAPS/Map.txt", "maps/new.svg", "../outside.svg");
    let run = project.run(&["edit", "mod/MAPS/Map.txt"]);
    assert_eq!((run.code, &run.json["diagnostics"][0]["line"]), (1, &json!(1)), "{}", run.stderr);
}

#[test]
fn a_recipes_page_is_served_without_the_recipes_code() {
    let project = Project::new();
    let page =
        r#"<script>own()</script><script id="data" type="application/json">{"cells":{}}</script>"#;
    project.write(
        "r.lua",
        format!(
            "step('a', function() out.write('a.html', [[{page}]]) out.write('b.html', '') end)"
        ),
    );
    let client = Client::start(&project, &["r.lua", "--serve"]);
    assert!(client.ask("GET /TOKEN/status\nHost: HOST", "").1.contains(r#""maps":["a.html"]"#));
    let served = client.ask("GET /TOKEN/map-0\nHost: HOST", "").1;
    assert!(served.contains(r#"{"cells":{}}"#) && !served.contains(">own()"));
    assert_eq!(client.ask("GET /TOKEN/editor\nHost: HOST", "").0, 404);
}
