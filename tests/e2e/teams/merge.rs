//! Merges of three folders.

use super::*;
use crate::hoi4::world::{DEFINITIONS, PROVINCES, Spot, color, state};

const NAMES: &str = "localisation/english/map_l_english.yml";

fn event(id: &str, state: u32, province: u32) -> String {
    format!(
        "country_event = {{\n\tid = {id}\n\ttrigger = {{ owns_state = {state} controls_province = {province} }}\n}}\n"
    )
}

fn append(project: &Project, path: &str, text: &str) {
    project.write(path, project.read(path) + text);
}

#[test]
fn ids_and_colours_that_both_took_are_renumbered_in_theirs_and_undo_takes_it_back() {
    let project = three(&World::new());
    rewrite(&project, "ours", json!([new_province(73, 66, 98), new_state(&[77, 78], "South")]))
        .ok();
    rewrite(
        &project,
        "theirs",
        json!([new_province(189, 178, 106), new_state(&[189, 265], "Port")]),
    )
    .ok();
    append(&project, "ours/events/war.txt", &event("our.1", 9, 265));
    append(&project, "theirs/events/war.txt", &event("their.1", 9, 265));
    project.write("theirs/events/new.txt", "country_event = { odd_effect = 265 }\n");
    let (before, theirs) = (project.tree("ours"), project.tree("theirs"));
    assert_eq!(merge(&project, &["--dry-run"]).ok().json["outcome"], "planned");
    assert!(project.tree("ours") == before);

    let run = merge(&project, &[]).ok();
    assert_eq!(run.json["changedIds"]["states"]["created"], json!([10]));
    assert_eq!(run.finding("MAP_REFERENCE_UNCERTAIN")["file"], "events/new.txt");
    assert_has(
        &project,
        "ours/events/war.txt",
        &[&(event("our.1", 9, 265) + &event("their.1", 10, 266))],
    );
    let found = project.run(&["inspect", "ours", "--lookup-only", "--state", "9,10"]).ok();
    let states = [0, 1].map(|at| {
        json!([found.json["states"][at]["name"], found.json["states"][at]["provinceIds"]])
    });
    assert_eq!(states, [json!(["South", [77, 78]]), json!(["Port", [189, 266]])]);
    assert_sound(&project, "ours");
    assert!(project.tree("theirs") == theirs);

    // Their changes are recognised under the new IDs.
    assert_eq!(merge(&project, &[]).ok().json["outcome"], "unchanged");
    project.run(&["undo", "ours"]).ok();
    assert!(project.tree("ours") == before);
}

#[test]
fn changes_that_together_break_a_script_are_a_conflict() {
    let project = three(&World::new());
    project.write("base/events/a.txt", "a = { b = 1 }\n");
    project.write("ours/events/a.txt", "a = { b = 2 }\nword\n");
    project.write("theirs/events/a.txt", "a = { b = 1 e = 2 }\n{ x = 1 }\n");
    assert_eq!(merge(&project, &[]).finding("MERGE_CONFLICT")["file"], "events/a.txt");
}

#[test]
fn a_text_that_one_side_saved_in_another_encoding_stays_readable() {
    let project = three(&World::new());
    let utf16 = |text: &str| {
        Vec::from_iter(format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    project.write("base/from.md", utf16("a\nb\nc\n")).write("base/to.md", "\u{FEFF}ä\nb\nc\n");
    project.write("ours/from.md", utf16("A\nb\nc\n")).write("ours/to.md", utf16("ä\nb\nc\n"));
    project.write("theirs/from.md", "a\nb\nC\n").write("theirs/to.md", "ä\nb\nC\n");
    merge(&project, &[]).ok();
    assert_eq!(project.read("ours/from.md"), "A\nb\nC\n");
    assert_eq!(std::fs::read(project.path("ours/to.md")).unwrap(), utf16("ä\nb\nC\n"));
}

#[test]
fn a_long_text_with_a_change_on_every_other_line_merges() {
    let project = three(&World::new());
    let text = |ours: &str, theirs: &str| {
        String::from_iter((0..20_000).map(|n| format!("{n}{ours}\na{n}\nb{n}{theirs}\nc{n}\n")))
    };
    project.write("base/notes.md", text("", ""));
    project.write("ours/notes.md", text("!", "")).write("theirs/notes.md", text("", "?"));
    merge(&project, &[]).ok();
    assert!(project.read("ours/notes.md") == text("!", "?"));
}

#[test]
fn other_files_merge_by_their_entries_lines_or_pixels() {
    let mut world = World::new();
    world.put("notes.md", "one\ntwo\nthree\nfour\n");
    world.put("gfx/old.bin", [0, 1]);
    let project = three(&world);
    let (mut ours, mut theirs) = (world.clone(), world);
    ours.edit("notes.md", "one", "1");
    theirs.edit("notes.md", "four", "4");
    ours.edit(&state(1), "owner = AAA", "owner = BBB # taken");
    ours.edit(&state(1), "steel = 1", "steel = 1 oil = 2");
    theirs.edit(&state(1), "add_core_of = AAA", "add_core_of = AAA add_core_of = BBB");
    theirs.edit(&state(1), "steel = 1", "steel = 7");
    let renamed = theirs.text(&state(1)).replace('\n', "\r\n");
    theirs.put("history/states/1-Westmark.txt", renamed);
    ours.append(NAMES, " OURS:0 \"Ours\"");
    theirs.append(NAMES, " THEIRS:0 \"Theirs\"");
    ours.paint("map/heightmap.bmp", 100..101, 100..101, [150]);
    theirs.paint("map/heightmap.bmp", 101..102, 100..101, [151]);
    theirs.put(".github/check.yml", "on: push\n");
    ours.save(&project, "ours");
    theirs.save(&project, "theirs");
    for path in [state(1).as_str(), "gfx/old.bin"] {
        std::fs::remove_file(project.path(&format!("theirs/{path}"))).unwrap();
    }
    merge(&project, &[]).ok();

    let merged = World(project.tree("ours"));
    assert_eq!(merged.text("notes.md"), "1\ntwo\nthree\n4\n");
    let parts = [
        "{ steel = 7 oil = 2 }",
        "owner = BBB # taken\r\n\t\tadd_core_of = AAA add_core_of = BBB\r\n",
    ];
    assert_has(&project, "ours/history/states/1-Westmark.txt", &parts);
    assert!(merged.text(NAMES).ends_with("\"\n OURS:0 \"Ours\"\n THEIRS:0 \"Theirs\"\n"));
    ours.paint("map/heightmap.bmp", 101..102, 100..101, [151]);
    assert!(merged.0["map/heightmap.bmp"] == ours.0["map/heightmap.bmp"]);
    let exists =
        [".github/check.yml", "gfx/old.bin", &state(1)].map(|path| merged.0.contains_key(path));
    assert_eq!(exists, [true, false, false]);
}

#[test]
fn a_true_conflict_is_named_with_its_place_and_nothing_is_written() {
    type Edit = fn(&mut World, usize) -> Spot;
    let conflicts: [Edit; 9] = [
        |world, side| {
            world.edit(&state(2), "manpower = 2000", ["manpower = 1", "manpower = 2"][side])
        },
        |world, side| world.edit(NAMES, "Birch", ["Beech", "Ash"][side]),
        |world, side| world.define((4, 5), "plains", ["hills", "forest"][side]),
        |world, side| world.paint(PROVINCES, 70..72, 96..98, color([(4, 5), (5, 6)][side])),
        |world, side| world.paint("map/heightmap.bmp", 90..92, 70..72, [120 + side as u8]),
        |world, side| world.put("gfx/flag.tga", [0, side as u8]),
        |world, side| world.edit("events/war.txt", "owns_state = 2", ["owns_state = 3", ""][side]),
        |world, side| {
            world.edit("common/countries/A.txt", ["{ 200", "40 }"][side], ["{ 1", "2 }"][side])
        },
        |world, side| match side {
            0 => world.put("tutorial/tutorial.txt", "tutorial = { a = b }"),
            _ => world.remove("tutorial/tutorial.txt"),
        },
    ];
    for conflict in conflicts {
        let project = Project::new();
        let (mut ours, mut theirs) = (World::new(), World::new());
        ours.save(&project, "base");
        let spot = conflict(&mut ours, 0);
        conflict(&mut theirs, 1);
        theirs.put("events/harmless.txt", "");
        ours.save(&project, "ours");
        theirs.save(&project, "theirs");
        let run = merge(&project, &[]);
        let found = run.finding("MERGE_CONFLICT");
        let file = found["file"].as_str().unwrap().to_owned();
        let place = match [&found["line"], &found["x"], &found["y"]].map(Value::as_u64) {
            [Some(line), ..] => Spot::Line(file, line),
            [_, Some(x), Some(y)] => Spot::Pixel(file, x as u32, y as u32),
            _ => Spot::File(file),
        };
        assert_eq!((run.code, &run.json["outcome"], place), (1, &json!("blocked"), spot));
        assert!(project.tree("ours") == ours.0);
    }
}

#[test]
fn the_side_that_is_taken_wins_only_the_conflicts() {
    let project = three(&World::new());
    project.edit(
        &format!("ours/{}", state(2)),
        "2000\n\tstate_category = rural",
        "5\n\tstate_category = town",
    );
    project.edit(&format!("theirs/{}", state(2)), "2000", "6");
    let run = merge(&project, &["--take", "theirs"]).ok();
    assert_eq!(run.finding("MERGE_CONFLICT")["severity"], "warning");
    assert_has(&project, &format!("ours/{}", state(2)), &["manpower = 6\n\tstate_category = town"]);
}

#[test]
fn conflicts_between_different_files_are_found() {
    let moved = |to: u32| json!([{ "kind": "move_state_provinces", "sourceStateId": 2, "targetStateId": to, "provinceIds": [94] }]);
    let project = three(&World::new());
    rewrite(&project, "ours", moved(1)).ok();
    rewrite(&project, "theirs", moved(3)).ok();
    assert_eq!(merge(&project, &[]).finding("MERGE_CONFLICT")["subject"]["id"], 94);

    // State 8 takes the ID 3, so their new line would name the wrong state.
    let project = three(&World::new());
    rewrite(
        &project,
        "ours",
        json!([{ "kind": "merge_states", "sourceStateIds": [3], "targetStateId": 4 }]),
    )
    .ok();
    append(&project, "theirs/events/war.txt", &event("their.1", 3, 71));
    let run = merge(&project, &[]);
    let found = run.finding("MERGE_CONFLICT");
    assert_eq!(
        json!([found["file"], found["line"], found["subject"]["id"]]),
        json!(["events/war.txt", 6, 3])
    );
    project.edit("theirs/events/war.txt", "owns_state = 3", "owns_state = 8");
    merge(&project, &[]).ok();
    assert_has(&project, "ours/events/war.txt", &[&event("their.1", 3, 71)]);
}

#[test]
fn a_picture_that_is_older_than_a_province_cannot_remove_it() {
    let mut old = World::new();
    let project = Project::new();
    old.save(&project, "base");
    rewrite(&project, "base", json!([new_province(73, 66, 98)])).ok();
    copy(&project, "base", "ours");
    copy(&project, "base", "theirs");
    old.paint(PROVINCES, 176..192, 104..106, color((11, 6)));
    project
        .write(&format!("theirs/{PROVINCES}"), &old.0[PROVINCES])
        .write("old.bmp", &old.0[PROVINCES]);
    assert_eq!(merge(&project, &[]).finding("MERGE_PAINTED_OVER")["subject"]["id"], 265);

    let mut repaint = json!([{ "kind": "repaint_provinces", "file": "old.bmp" }]);
    let refused = rewrite(&project, "ours", repaint.clone());
    assert_eq!(
        (refused.code, &refused.finding("MAP_PROVINCE_PAINTED_OVER")["subject"]["id"]),
        (1, &json!(265))
    );
    // It is still known as the newest province after it has moved into a gap.
    rewrite(
        &project,
        "base",
        json!([{ "kind": "remove_province", "provinceId": 90, "mergeIntoProvinceId": 91 }]),
    )
    .ok();
    assert_eq!(
        rewrite(&project, "base", repaint.clone()).finding("MAP_PROVINCE_PAINTED_OVER")["severity"],
        "error"
    );
    repaint[0]["removeProvinceIds"] = json!([265]);
    assert_eq!(
        rewrite(&project, "ours", repaint).ok().json["changedIds"]["provinces"]["removed"],
        json!([265])
    );
}

#[test]
fn a_file_that_both_copied_from_the_game_merges_with_the_game_as_its_base() {
    let (world, project) = (World::new(), Project::new());
    world.save(&project, "game");
    std::fs::remove_file(project.path("game/descriptor.mod")).unwrap();
    for folder in ["base", "ours", "theirs"] {
        project.write(&format!("{folder}/descriptor.mod"), "name = \"Small\"\n");
    }
    let path = state(2);
    project.write(&format!("ours/{path}"), world.text(&path).replace("2000", "7"));
    project.write(&format!("theirs/{path}"), world.text(&path).replace("rural", "town"));
    // Without the game, nothing says who changed what. It is one state all the same.
    assert_eq!(merge(&project, &[]).finding("MERGE_CONFLICT")["file"], path);
    merge(&project, &["--base", "game"]).ok();
    assert_has(&project, &format!("ours/{path}"), &["manpower = 7\n\tstate_category = town"]);
    assert!(!project.tree("ours").contains_key(DEFINITIONS));
}

#[test]
fn two_edits_of_one_railway_are_both_kept() {
    let mut world = World::new();
    world.put("map/railways.txt", "2 6 71 72 73 74 75 76\n");
    let project = three(&world);
    project.write("ours/map/railways.txt", "2 7 71 72 88 73 74 75 76\n");
    project.write("theirs/map/railways.txt", "3 7 71 72 73 74 75 92 76\n");
    merge(&project, &[]).ok();
    assert_eq!(project.read("ours/map/railways.txt"), "3 8 71 72 88 73 74 75 92 76\n");
}

#[test]
fn a_spare_definition_that_both_painted_becomes_two_provinces() {
    let project = crate::eu4::with_mod();
    project.edit("mod/map/default.map", "max_provinces = 5000", "max_provinces = 144");
    for (folder, source) in [("ours", 16), ("theirs", 48)] {
        copy(&project, "mod", folder);
        let split = json!({ "kind": "split_province", "sourceProvinceId": source, "name": folder, "color": [1, 2, 3] });
        rewrite(&project, folder, json!([split])).ok();
    }
    copy(&project, "mod", "base");
    for path in [DEFINITIONS, "map/default.map"] {
        project.write(&format!("base/{path}"), project.read(&format!("ours/{path}")));
    }
    assert_eq!(merge(&project, &[]).ok().json["changedIds"]["provinces"]["created"], json!([145]));
    let found = project.run(&["inspect", "ours", "--lookup-only", "--province", "144,145"]).ok();
    assert_eq!([0, 1].map(|at| &found.json["provinces"][at]["name"]), ["ours", "theirs"]);
    assert_has(&project, "ours/map/default.map", &["max_provinces = 146"]);
}
