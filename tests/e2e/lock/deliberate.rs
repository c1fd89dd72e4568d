//! The command `lock`: deciding anew, taking an earlier mod, and undoing either.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{LOCK, SIDE, World, build, numbers, paint, project, run};
use crate::support::{Project, Run};

const AREA: &str = "50,60,40,40";

fn lock(project: &Project, action: &str, more: &[&str]) -> Run {
    project.run(&[&["lock", action, "build.lua"], more].concat())
}

fn owners(world: &World) -> Vec<Option<&str>> {
    let pixels = (0..SIDE).step_by(4).flat_map(|y| (0..SIDE).step_by(4).map(move |x| (x, y)));
    pixels.map(|(x, y)| world.state_of(world.id_at(x, y)).map(|_| world.tag_at(x, y))).collect()
}

#[test]
fn an_area_is_decided_anew_as_announced_and_only_on_request() {
    let project = project();
    let (before, files, stored) = (build(&project, &[]), project.tree("out"), project.read(LOCK));
    let preview = lock(&project, "anew", &["--area", AREA]).ok().json;
    assert_eq!((&preview["applied"], project.tree("world-lock").len()), (&json!(false), 1));
    assert!(project.read(LOCK) == stored);
    let other = lock(&project, "anew", &["--area", AREA, "--try", "2"]).ok().json;
    assert_ne!(other["differences"], preview["differences"]);

    let applied = lock(&project, "anew", &["--area", AREA, "--apply"]).ok().json;
    assert_eq!(applied["differences"], preview["differences"]);
    let (after, fates) = (build(&project, &["--locked"]), &applied["differences"]["provinces"]);
    let announced = ["reshaped", "moved", "gone"].map(|fate| numbers(&fates[fate])).concat();
    let mut changed = std::collections::BTreeSet::new();
    for (x, y) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y))) {
        let ids = [before.id_at(x, y), after.id_at(x, y)];
        changed.extend(ids.into_iter().filter(|_| ids[0] != ids[1]));
    }
    changed.retain(|&id| id <= before.list("provinces").len());
    assert!(announced.len() > 5 && announced.len() == changed.len(), "{fates}");
    assert!(announced.iter().all(|id| changed.contains(id)));
    let far = before.id_at(195, 160);
    assert_eq!(before.identity(far), after.identity(far));

    lock(&project, "undo", &[]).ok();
    build(&project, &["--locked"]);
    assert!(project.read(LOCK) == stored && project.tree("out") == files);
    assert_eq!(lock(&project, "undo", &[]).finding("LOCK_MISSING")["severity"], "error");
}

#[test]
fn a_stage_is_decided_anew_without_the_others() {
    let project = project();
    let (first, files) = (build(&project, &[]), project.tree("out"));
    lock(&project, "anew", &["--stage", "names", "--apply"]).ok();
    let renamed = build(&project, &["--locked"]);
    assert_ne!(renamed.facts["names"]["provinces"], first.facts["names"]["provinces"]);
    assert!(renamed.ids == first.ids && renamed.facts["states"] == first.facts["states"]);

    lock(&project, "anew", &["--stage", "states,heights", "--apply"]).ok();
    let regrouped = build(&project, &["--locked"]);
    assert!(regrouped.ids == first.ids && regrouped.facts["states"] != first.facts["states"]);
    assert!(owners(&regrouped) == owners(&first));
    assert!(project.tree("out")["heights.png"] != files["heights.png"]);

    lock(&project, "anew", &["--everything", "--apply"]).ok();
    build(&project, &["--locked"]);
    assert!(project.tree("out") == files);
}

#[test]
fn a_wrong_request_changes_nothing() {
    let project = project();
    assert_eq!(lock(&project, "anew", &["--everything", "--apply"]).code, 1);
    assert!(!project.path(LOCK).exists());
    build(&project, &[]);
    let stored = project.tree("world-lock");
    for wrong in [
        &[][..],
        &["--area", "300,300,5,5"],
        &["--area", "north"],
        &["--area", AREA, "--stage", "countries"],
        &["--everything", "--area", AREA],
        &["--everything", "--world", "other"],
        &["--everything", "--set", "lock=false"],
    ] {
        let run = lock(&project, "anew", &[wrong, &["--apply"]].concat());
        assert_eq!((run.code, &run.json["ok"]), (2, &json!(false)), "{wrong:?}");
    }
    assert!(project.tree("world-lock") == stored);
}

/// A project with the mods `old/hoi4` and `old/eu4`, which the release built from its sources.
fn released() -> Project {
    let project = project();
    let archive = std::io::Cursor::new(include_bytes!("../../released/5bfa6d0-world.zip"));
    zip::ZipArchive::new(archive).unwrap().extract(project.path("")).unwrap();
    project
}

/// Each text of a mod by its key.
fn texts(project: &Project, folder: &str) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::new();
    for bytes in project.tree(&format!("{folder}/localisation")).into_values() {
        for line in String::from_utf8_lossy(&bytes).lines() {
            texts.extend(
                line.split_once(":0 ").map(|(key, text)| (key.to_owned(), text.to_owned())),
            );
        }
    }
    texts
}

#[test]
fn a_released_mod_whose_sources_are_unchanged_is_built_again() {
    let project = released();
    for (game, files) in [
        // The history of a country has gained its stock and its generals.
        (
            "hoi4",
            &["map/definition.csv", "map/provinces.bmp", "history/states", "common/countries"][..],
        ),
        ("eu4", &["map/definition.csv", "map/area.txt", "map/region.txt", "map/continent.txt"]),
    ] {
        let (games, old) = (format!("games={game}"), format!("old/{game}"));
        lock(&project, "from", &[&old, "--apply", "--set", &games]).ok();
        build(&project, &["--set", &games]);
        let (before, after) = (project.tree(&old), project.tree(&format!("out/{game}")));
        for path in before.keys().filter(|path| files.iter().any(|start| path.starts_with(start))) {
            assert!(after.get(path) == before.get(path), "{game}: {path}");
        }
        // The history of an EU4 mod has gained rulers, religions and forts.
        let holdings = |bytes: &[u8]| {
            let keys = ["owner =", "capital =", "culture =", "primary_culture =", "base_"];
            let is_kept = |line: &&str| keys.iter().any(|key| line.starts_with(key));
            String::from_utf8_lossy(bytes).lines().filter(is_kept).collect::<String>()
        };
        for (path, bytes) in
            before.iter().filter(|file| game == "eu4" && file.0.starts_with("history"))
        {
            // The special countries own nothing, and have given up the game's English culture.
            let is_special = ["REB", "PIR", "NAT"].iter().any(|tag| path.contains(tag));
            let old = if is_special {
                "primary_culture = world_culture_1".into()
            } else {
                holdings(bytes)
            };
            assert_eq!(holdings(&after[path]), old, "{path}");
        }
        let (old_texts, mut new_texts) =
            (texts(&project, &old), texts(&project, &format!("out/{game}")));
        // The release had no texts for generic scripts, HOI4's generals or its continents' adjectives.
        let added: &[&str] = if game == "hoi4" { &["world", "_adj"] } else { &["campaign"] };
        new_texts.retain(|key, _| {
            old_texts.contains_key(key) || !added.iter().any(|word| key.contains(word))
        });
        assert_eq!(old_texts, new_texts);
    }
}

#[test]
fn a_released_mod_keeps_its_ids_though_the_sources_have_changed() {
    for game in ["hoi4", "eu4"] {
        let (project, games, old) = (released(), format!("games={game}"), format!("old/{game}"));
        paint(&project, &[((150, 30, 7), true), ((30, 70, 10), false)]);
        let preview = lock(&project, "from", &[&old, "--set", &games]).ok().json;
        assert!(!project.path(LOCK).exists());
        lock(&project, "from", &[&old, "--apply", "--set", &games]).ok();
        build(&project, &["--set", &games]);

        let new = format!("out/{game}");
        let [before, after] = [&old, &new].map(|folder| {
            image::open(project.path(&format!("{folder}/map/provinces.bmp"))).unwrap().into_rgb8()
        });
        let same = before.pixels().zip(after.pixels()).filter(|(old, new)| old == new).count();
        assert!(same * 100 > (SIDE * SIDE) as usize * 95, "{game}: {same}");
        let (names, mut lost) = (texts(&project, &new), texts(&project, &old));
        lost.retain(|key, text| names.get(key) != Some(text));
        assert!(lost.len() < 8, "{game}: {lost:?}");
        let differences = &preview["differences"];
        for fate in
            [&differences["otherOwner"], &differences["lostTags"], &differences["states"]["moved"]]
        {
            assert_eq!(fate, &Value::Array(Vec::new()), "{differences}");
        }
    }
}

#[test]
fn undoing_an_earlier_mod_gives_the_ids_in_the_files_their_meaning_back() {
    const LARGER: [&str; 2] = ["--set", "land_pixels=220"];
    const TABLE: &str = "kind,id,name\nprovince,40,Tarn\n";
    let project = released();
    project.write("rename.json", "{}").write("places.csv", TABLE);
    let (before, stored) = (build(&project, &LARGER), project.tree("world-lock"));
    lock(&project, "from", &["old/hoi4", "--apply"]).ok();
    assert!(build(&project, &[]).ids != before.ids);

    // The files are rewritten for the mod's IDs, and that must be taken back first.
    lock(&project, "anew", &["--everything", "--apply", LARGER[0], LARGER[1]]).ok();
    project.run(&["renumber", "build.lua", LARGER[0], LARGER[1]]).ok();
    assert_ne!(project.read("places.csv"), TABLE);
    lock(&project, "undo", &[]).ok();
    let files = project.tree("world-lock");
    lock(&project, "undo", &[]).finding("USAGE_LOCK");
    assert!(project.tree("world-lock") == files);
    project.run(&["undo", "."]).ok();

    lock(&project, "undo", &[]).ok();
    let mut files = project.tree("world-lock");
    files.retain(|path, _| !path.starts_with("earlier"));
    assert!(files == stored && project.read("places.csv") == TABLE);
    assert!(build(&project, &[LARGER[0], LARGER[1], "--locked"]).facts == before.facts);
}

#[test]
fn a_mod_of_another_world_is_refused() {
    let project = released();
    project.edit("build.lua", "width = 256", "width = 512");
    lock(&project, "from", &["old/hoi4", "--apply"]).finding("LOCK_MOD_UNFIT");
    project.edit("build.lua", "width = 512", "width = 256");
    project.write("rename.json", "{}");
    paint(&project, &[((80, 110, 100), false), ((190, 70, 45), true)]);
    lock(&project, "from", &["old/hoi4", "--apply"]).finding("LOCK_MOD_UNFIT");
    assert!(!project.path("world-lock").exists());
    run(&project, &[]).ok();
}
