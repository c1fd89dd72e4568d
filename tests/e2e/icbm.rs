//! ICBM maps through the command line, and against the game's own files.

use serde_json::json;

use crate::support::{Project, corpus};

const MAP: &str = "MAP\nName idx \"A\"\nWaterMap \"Maps/w.vec\"\nTextureMap \"Maps/EARTH256K\"\n\
                   OwnershipMap \"Maps/o.vec\" Player \"West\"\nCities\nAbsolute\nPort;1;0.5;0.5\nEND\nEND\n";

#[test]
fn check_takes_a_folder_or_a_map_file_and_counts_despite_errors() {
    let project = Project::new();
    project.write("mod/MAPS/A.txt", MAP.replace("Cities", "PeaceTimr 1\nCities"));
    for path in ["mod", "mod/MAPS/A.txt"] {
        let run = project.run(&["check", path]);
        assert_eq!((run.code, &run.json["game"]), (1, &json!("icbm")));
        assert_eq!(run.json["counts"], json!({ "players": 1, "regions": 1, "cities": 1 }));
        let finding = run.finding("ICBM_UNKNOWN_KEYWORD");
        assert_eq!((&finding["file"], &finding["line"]), (&json!("MAPS/A.txt"), &json!(6)));
    }
}

#[test]
fn a_missing_file_is_an_error_only_with_a_base() {
    let project = Project::new();
    project.write("mod/MAPS/A.txt", MAP).write("game/readme.txt", "");
    project.run(&["check", "mod"]).ok().finding("ICBM_FROM_GAME");
    assert_eq!(
        project.run(&["check", "mod", "--base", "game"]).finding("ICBM_FILE_MISSING")["severity"],
        "error"
    );
}

#[test]
fn a_mod_in_documents_is_checked_against_that_folder() {
    let project = Project::new();
    project
        .write("ICBM-Escalation/MODS/mine/MAPS/A.txt", MAP)
        .write("ICBM-Escalation/maps/a.txt", "");
    project.run(&["check", "ICBM-Escalation/MODS/mine"]).ok().finding("ICBM_HIDDEN_BY_DOCUMENTS");
    assert_eq!(project.run(&["check", "ICBM-Escalation/MODS/mine", "--release"]).code, 1);
}

#[test]
fn real_maps_have_no_error() {
    let Some(corpus) = corpus("icbm") else { return };
    for (name, players, regions, cities) in
        [("ICBM-LRP-Program-ICBM-LRP", 10, 150, 520), ("tolis97d-MEGAMOD", 4, 4, 194)]
    {
        let run = Project::new().run(&["check", corpus.join(name).to_str().unwrap()]).ok();
        assert_eq!(
            run.json["counts"],
            json!({ "players": players, "regions": regions, "cities": cities })
        );
    }
}

#[test]
fn our_files_agree_with_those_of_the_game() {
    let Some(corpus) = corpus("icbm") else { return };
    let recipe = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lua/icbm_corpus.lua");
    Project::new().run(&[recipe, "--root", &format!("corpus={}", corpus.display())]).ok();
}
