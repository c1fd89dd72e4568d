//! The IDs in the modder's files: when an edit stops the build, and how the files follow.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Disc, World, build, paint, project, run};
use crate::live::server::Client;
use crate::support::{Project, Run};

const RECORD: &str = "world-lock/build.world-256x256-seed1.ids.txt";
/// Raises land with several provinces and states, which get the highest IDs.
const NEW_LAND: (Disc, bool) = ((205, 228, 17), true);

/// A project in which sinking most of the land moves some IDs and retires others.
struct Edited {
    project: Project,
    /// For provinces and for states: the new ID of each that moves.
    moved: [BTreeMap<usize, usize>; 2],
    /// A province and a state that sink.
    gone: [usize; 2],
}

fn sink(project: &Project) {
    paint(project, &[NEW_LAND, ((195, 160, 40), false), ((70, 80, 50), false)]);
}

fn moves(before: &World, after: &World, list: &str) -> BTreeMap<usize, usize> {
    let new_id =
        |place: &Value| after.list(list).iter().position(|new| new["serial"] == place["serial"]);
    let ids = (1..).zip(before.list(list)).filter_map(|(id, place)| Some((id, new_id(place)? + 1)));
    ids.filter(|(old, new)| old != new).collect()
}

/// The edit is tried and taken back, so the project is left with the world from before it.
fn edited() -> Edited {
    let project = project();
    build(&project, &[]);
    paint(&project, &[NEW_LAND]);
    let before = build(&project, &[]);
    let lock = project.read(super::LOCK);
    sink(&project);
    let after = build(&project, &[]);
    paint(&project, &[NEW_LAND]);
    project.write(super::LOCK, lock);
    let sunk = before.id_at(195, 160);
    let moved = ["provinces", "states"].map(|list| moves(&before, &after, list));
    assert!(moved.iter().all(|moved| !moved.is_empty()), "{moved:?}");
    Edited { project, moved, gone: [sunk, before.state_of(sunk).unwrap() + 1] }
}

fn lines(run: &Run, code: &str) -> Vec<String> {
    let findings = run.json["diagnostics"].as_array().unwrap().iter();
    let place = |found: &Value| format!("{}:{}", found["file"].as_str().unwrap(), found["line"]);
    findings.filter(|found| found["code"] == code).map(place).collect()
}

fn renumber(project: &Project, more: &[&str]) -> Run {
    project.run(&[&["renumber", "build.lua"], more].concat())
}

/// The move of the highest ID, from the old ID to the new one.
fn highest(moved: &BTreeMap<usize, usize>) -> (usize, usize) {
    moved.iter().map(|(&old, &new)| (old, new)).next_back().unwrap()
}

/// A project whose last edit has moved the IDs that some files in `hoi4` name.
#[cfg(unix)]
pub fn in_need_of_renumbering() -> Project {
    let Edited { project, moved, .. } = edited();
    let (province, state) = (highest(&moved[0]).0, highest(&moved[1]).0);
    for number in 1..=12 {
        let event = format!("x = {{ owns_state = {state} controls_province = {province} }}\n");
        project.write(&format!("hoi4/events/{number}.txt"), event);
    }
    project.write(
        &format!("hoi4/history/states/{state}-A.txt"),
        format!("state = {{ id = {state} }}"),
    );
    sink(&project);
    project
}

/// A built project with a record of IDs, in which new land is painted but not built yet.
#[cfg(unix)]
pub fn with_new_land() -> Project {
    let project = project();
    run(project.write("places.csv", "kind,id,name\nprovince,5,Tarn\n"), &[]).ok();
    paint(&project, &[NEW_LAND]);
    project
}

#[test]
fn hoi4_files_follow_once_and_come_back_with_undo() {
    const GAME: [&str; 3] = ["--set", "games=hoi4", "hoi4.ids.guard"];
    let Edited { project, moved, gone } = edited();
    let ((province, new_province), (state, new_state)) = (highest(&moved[0]), highest(&moved[1]));
    let files = |province: usize, state: usize| {
        let event = format!(
            "country_event = {{ # STATE_{0} {0}\r\n\ttrigger = {{ owns_state = {state} controls_province = {province} }}\r\n\
             \toption = {{ {state} = {{ set_state_name = STATE_{state} }} add_political_power = {0} }}\r\n}}\r\n",
            highest(&moved[1]).0
        );
        let names = format!(
            "\u{FEFF}l_english:\n STATE_{state}:0 \"Tärn\"\n VICTORY_POINTS_{province}:0 \"Port $STATE_{state}$\"\n\
             \x20tale:0 \"[{state}.GetName]\"\n"
        );
        let history = format!(
            "state = {{\n\tid = {state}\n\tprovinces = {{ {province} }}\n\
             \thistory = {{ victory_points = {{ {province} {} }} buildings = {{ {province} = {{ bunker = 1 }} }} }}\n}}\n",
            highest(&moved[0]).0
        );
        BTreeMap::from([
            ("events/tale.txt".to_owned(), event.into_bytes()),
            ("localisation/english/tale_l_english.yml".to_owned(), names.into_bytes()),
            (format!("history/states/{state}-State.txt"), history.into_bytes()),
            ("map/supply_nodes.txt".to_owned(), format!("1 {province}\n").into_bytes()),
        ])
    };
    // The folder is new to the recipe in the same build as the edit.
    let (old, new) = (files(province, state), files(new_province, new_state));
    old.iter().for_each(|(path, bytes)| _ = project.write(&format!("hoi4/{path}"), bytes));
    project.write("hoi4/events/lost.txt", format!("\nx = {{ owns_state = {} }}\n", gone[1]));
    sink(&project);
    let (lock, built) = (project.tree("world-lock"), project.tree("out"));
    let stopped = run(&project, &GAME[..2]);
    assert_eq!(lines(&stopped, "LOCK_ID_GONE"), ["hoi4/events/lost.txt:2"]);
    assert_eq!(lines(&stopped, "LOCK_ID_MOVED").len(), 14, "{}", stopped.stderr);
    assert_eq!(lines(&stopped, "LOCK_ID_MOVED")[0], "hoi4/events/tale.txt:2");
    let refused = renumber(&project, &GAME[..2]);
    assert_eq!((refused.code, lines(&refused, "LOCK_ID_GONE").len()), (1, 1));
    std::fs::remove_file(project.path("hoi4/events/lost.txt")).unwrap();
    renumber(&project, &[GAME[0], GAME[1], "--dry-run"]).ok();
    assert!(project.tree("world-lock") == lock && project.tree("out") == built);
    assert!(project.tree("hoi4") == old);

    for outcome in ["applied", "unchanged"] {
        assert_eq!(renumber(&project, &GAME[..2]).ok().json["outcome"], outcome);
        assert!(project.tree("hoi4") == new);
    }
    run(&project, &[GAME[0], GAME[1], GAME[2], "--locked"]).ok();
    project.run(&["undo", "."]).ok();
    assert!(project.tree("hoi4") == old);
    run(&project, &GAME).finding("LOCK_ID_MOVED");
    // Painting back is an edit like any other.
    renumber(&project, &GAME[..2]).ok();
    paint(&project, &[NEW_LAND]);
    run(&project, &GAME).finding("LOCK_ID_MOVED");
    renumber(&project, &GAME[..2]).ok();
    assert!(project.tree("hoi4") == old);
}

#[test]
fn eu4_files_follow_and_those_written_for_the_new_ids_stay() {
    const GAME: [&str; 2] = ["--set", "games=eu4"];
    let Edited { project, moved, gone } = edited();
    let (old, new) = highest(&moved[0]);
    let write = |id: usize| {
        project.write(&format!("eu4/history/provinces/{id} - Tarn.txt"), "base_tax = 9\n");
        project
            .write("eu4/events/tale.txt", format!("x = {{ owns = {id} add_prestige = {old} }}\n"));
        project.write(
            "eu4/localisation/a_l_english.yml",
            format!("\u{FEFF}l_english:\n PROV{id}:0 \"Tarn\"\n"),
        );
        project.tree("eu4")
    };
    let followed = write(new);
    std::fs::remove_dir_all(project.path("eu4")).unwrap();
    write(old);
    run(&project, &[GAME[0], GAME[1], "eu4.ids.guard"]).ok();
    sink(&project);
    assert_eq!(lines(&run(&project, &GAME), "LOCK_ID_MOVED").len(), 3);

    // A commit that was killed stops the build, until the command has put the files back.
    let journal =
        r#"{"version":1,"note":{"title":"renumber","data":null},"steps":[],"new_folders":[]}"#;
    project.write(".icbm-run/rewrites/pending/journal.json", journal);
    run(&project, &GAME).finding("COMMIT_PENDING");
    renumber(&project, &GAME).ok().finding("COMMIT_RECOVERED");
    assert!(project.tree("eu4") == followed);

    project.write("eu4/events/later.txt", format!("x = {{ owns = {} }}\n", gone[0]));
    let (files, record) = (project.tree("eu4"), project.read(RECORD));
    run(&project, &GAME).ok();
    assert_eq!(renumber(&project, &GAME).ok().json["outcome"], "unchanged");
    assert!(project.tree("eu4") == files && project.read(RECORD) == record);

    // The modder may also change the IDs by hand.
    paint(&project, &[NEW_LAND]);
    run(&project, &GAME).finding("LOCK_ID_MOVED");
    renumber(&project, &[GAME[0], GAME[1], "--as-is"]).ok();
    run(&project, &[GAME[0], GAME[1], "eu4.ids.guard"]).ok();
    assert!(project.tree("eu4") == files);
}

#[test]
fn scripts_follow_the_ground_when_every_province_is_cut_anew() {
    const GUARD: [&str; 3] = ["--set", "games=eu4", "eu4.ids.guard"];
    let project = project();
    let before = build(&project, &[]);
    let id = before.id_at(95, 150);
    project.write("eu4/events/tale.txt", format!("x = {{ owns = {id} }}\n"));
    run(&project, &GUARD).ok();
    project.edit("build.lua", "\"land_pixels\", 130", "\"land_pixels\", 220");
    project.run(&["lock", "anew", "build.lua", "--everything", "--apply"]).ok();
    run(&project, &GUARD).finding("LOCK_ID_MOVED");
    renumber(&project, &GUARD[..2]).ok();
    let after = build(&project, &[]);
    let pixels = (0..256).flat_map(|y| (0..256).map(move |x| (x, y)));
    let mut heirs =
        pixels.filter(|&(x, y)| before.id_at(x, y) == id).map(|(x, y)| after.id_at(x, y));
    let text = project.read("eu4/events/tale.txt");
    assert!(heirs.any(|heir| text == format!("x = {{ owns = {heir} }}\n")), "{text}");
}

#[test]
fn a_workbook_is_corrected_by_hand_and_then_the_other_files_follow() {
    const GAME: [&str; 2] = ["--set", "games=hoi4"];
    let Edited { project, moved, .. } = edited();
    let (old, new) = highest(&moved[1]);
    let save = |state: usize| {
        let rows = format!("kind|id|name\nstate|{state}|Tarn");
        let bytes = crate::workbook::xlsx(&[("Places", rows.as_str())]);
        project.write("places.xlsx", &bytes);
        bytes
    };
    let event = |state: usize| format!("x = {{ owns_state = {state} }}\n");
    let bytes = save(old);
    project.write("hoi4/events/tale.txt", event(old));
    build(&project, &[]);
    sink(&project);
    assert_eq!(lines(&run(&project, &[]), "LOCK_ID_MOVED"), ["places.xlsx#Places:2"]);
    let refused = renumber(&project, &GAME);
    assert_eq!((refused.code, &refused.json["outcome"]), (1, &Value::from("blocked")));
    assert_eq!(std::fs::read(project.path("places.xlsx")).unwrap(), bytes);
    assert_eq!(project.read("hoi4/events/tale.txt"), event(old));

    save(new);
    renumber(&project, &[GAME[0], GAME[1], "--workbook-as-is"]).ok();
    assert_eq!(project.read("hoi4/events/tale.txt"), event(new));
    assert_eq!(build(&project, &[]).facts["names"]["states"][new - 1], "Tarn");
}

#[test]
fn only_the_ids_in_a_table_of_places_change() {
    let Edited { project, moved, gone } = edited();
    let ((province, new_province), (state, new_state)) = (highest(&moved[0]), highest(&moved[1]));
    let old_state = state;
    let table = |province: usize, state: usize| {
        let text = format!(
            "Kind;ID;name;manpower;# note\r\nState; {state} ;T?rn {old_state};{old_state};\"a\r\n{old_state}\"\r\n\
             province;\"{province}\";Port;;\r\n#state;{old_state};Off;;\r\n"
        );
        Vec::from_iter(text.bytes().map(|byte| if byte == b'?' { 0xE4 } else { byte }))
    };
    let sunk = format!("state;{};Lost;;\r\n", gone[1]);
    project.write("places.csv", [table(province, state), sunk.into_bytes()].concat());
    build(&project, &[]);
    sink(&project);
    let stopped = run(&project, &[]);
    assert_eq!(lines(&stopped, "LOCK_ID_MOVED"), ["places.csv:2", "places.csv:4"]);
    assert_eq!(lines(&stopped, "LOCK_ID_GONE"), ["places.csv:6"]);
    project.write("places.csv", table(province, state));
    renumber(&project, &[]).ok();
    assert_eq!(std::fs::read(project.path("places.csv")).unwrap(), table(new_province, new_state));
    assert_eq!(build(&project, &[]).facts["names"]["provinces"][new_province - 1], "Port");
}

#[test]
fn every_spelling_of_an_id_follows_and_keeps_what_is_around_it() {
    const GAME: [&str; 2] = ["--set", "games=hoi4"];
    let Edited { project, moved, .. } = edited();
    let (old, new) = highest(&moved[0]);
    let table = |id: usize| {
        format!(
            "State;of the map\n\nkind;;id;name;# note\nprovince;;{id}.;Port;7 ships\n\
             province;;'{id};Port;8\nprovince;; \"+{id}\" ;Port;9\nprovince;;{id},0;Port;\n"
        )
    };
    let nodes = |id: usize| format!("1 +{id}\n1 {id}.0\n");
    project.write("places.csv", table(old) + &format!("province;;0.{old}e3;Port;\n"));
    project.write("hoi4/map/supply_nodes.txt", nodes(old));
    assert_eq!(build(&project, &[]).facts["names"]["provinces"][old - 1], "Port");
    sink(&project);
    let stopped = run(&project, &[]);
    let first = stopped.finding("LOCK_ID_MOVED");
    assert_eq!([&first["line"], &first["column"]], [4, 11]);
    renumber(&project, &GAME).ok();
    assert_eq!(project.read("places.csv"), table(new) + &format!("province;;{new};Port;\n"));
    assert_eq!(project.read("hoi4/map/supply_nodes.txt"), nodes(new));

    // A cell that is no whole number is no ID.
    let malformed = |id: usize| format!("kind,id,to_id\nstrait,{id},.90\nstrait,{id},=\n");
    project.write("places.csv", malformed(new));
    paint(&project, &[NEW_LAND]);
    renumber(&project, &GAME).ok();
    assert_eq!(project.read("places.csv"), malformed(old));
}

#[test]
fn the_preview_outlines_the_last_edit() {
    let project = project();
    let before = build(&project, &[]);
    paint(&project, &[NEW_LAND]);
    let page = Client::start(&project, &["build.lua", "--set", "games=hoi4", "--serve"]).map(0);
    let mut overlays = page["overlays"].as_array().unwrap().iter();
    let new = overlays.find(|overlay| overlay["name"] == "Last edit: new").unwrap();
    let next_id = (before.list("provinces").len() + 1).to_string();
    assert!(new["shown"] == true && new["captions"].as_array().unwrap().contains(&next_id.into()));
    for line in new["lines"].as_array().unwrap() {
        for point in line["points"].as_array().unwrap() {
            let [x, y] = [0, 1].map(|at| point[at].as_f64().unwrap() as u32);
            assert!(super::is_within((x, y), (NEW_LAND.0.0, NEW_LAND.0.1, 60)), "{point}");
        }
    }
}

#[test]
fn the_preview_of_a_globe_outlines_the_last_edit_where_it_lies() {
    let project = project();
    build(&project, &[]);
    paint(&project, &[NEW_LAND]);
    let client = Client::start(&project, &["build.lua", "--set", "games=icbm", "--serve"]);
    let page = client.map(0);
    let mut overlays = page["overlays"].as_array().unwrap().iter();
    let new = overlays.find(|overlay| overlay["name"] == "Last edit: new").unwrap();
    let [width, height] = ["width", "height"].map(|side| page["cells"][side].as_f64().unwrap());
    let lines = new["lines"].as_array().unwrap();
    assert!(!lines.is_empty());
    for point in lines.iter().flat_map(|line| line["points"].as_array().unwrap()) {
        // The world has 256 pixels a side, and reaches from 78° north to 70° south.
        let [x, y] = [0, 1].map(|at| point[at].as_f64().unwrap());
        let pixel = (x / width * 256.0, (y / height * 180.0 - 12.0) / 148.0 * 256.0);
        let island = (NEW_LAND.0.0, NEW_LAND.0.1, 60);
        assert!(super::is_within((pixel.0 as u32, pixel.1 as u32), island), "{point}");
    }

    // A frame that no world can have gives no outlines.
    let file =
        project.tree("").into_keys().find(|path| path.ends_with("world-frame.json")).unwrap();
    let mut frame: Value = serde_json::from_str(&project.read(&file)).unwrap();
    frame["south"] = (-1e308_f64).into();
    project.write(&file, frame.to_string());
    assert!(!client.map(0)["overlays"].to_string().contains("Last edit"));
}
