//! Changes to a small sound map, and exactly the codes that `check` then gives.

use std::collections::BTreeSet;

use crate::support::Project;

const MAP: &str = "mod/MAPS/A.txt";
const CITIES: &str = "mod/MAPS/A.virtual/c.csv";
const USED: &str = "mod/MAPS/A.virtual/u.txt";
const OWN_INFO: (&str, &str) = ("mod/MAPS/A.virtual/Mod/info.txt", "ICBM MOD \"Own\"");
const OWN_MOD: &str = "MapSpecificMod \"Maps/A.virtual/Mod\"";

/// Each comment is a place for more keywords.
const TEXT: &str = r#"MAP
Name idx "A" //name
WaterMap "w.vec"
TextureMap "Maps/EARTH256K"
OwnershipMap "o.vec"
Player "West" //player
Player "Far Eastern"
Cities /*models*/ FromFile "Maps/A.virtual/c.csv" //cities
//top
END
"#;

/// Replaces one text of the map file, adds files, and compares the codes, which lack their prefix.
#[track_caller]
fn expect(codes: &[&str], (old, new): (&str, &str), files: &[(&str, &str)]) -> String {
    let project = Project::new();
    project.write("mod/info.txt", "ICBM MOD \"A\"").write("documents/readme.txt", "");
    project.write(MAP, TEXT).write(CITIES, "Absolute\nPort;9;0.5;0.5\nEND").edit(MAP, old, new);
    for (path, text) in files {
        project.write(path, text);
    }
    let run = project.run(&["check", "mod", "--documents", "documents"]);
    let findings = &run.json["diagnostics"];
    let found =
        findings.as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap());
    let found =
        found.map(|code| code.trim_start_matches("ICBM_")).filter(|&code| code != "FROM_GAME");
    assert_eq!(BTreeSet::from_iter(found), codes.iter().copied().collect(), "{findings:#}");
    findings.to_string()
}

#[test]
fn notes_among_the_maps_are_no_map() {
    let notes =
        "How to edit this map\nChange the map name first.\nThen set WaterMap \"w.vec\" and run it.";
    expect(&[], ("", ""), &[("mod/MAPS/Guide.txt", notes)]);
    expect(&["NOT_LISTED"], ("MAP\n", ""), &[]);
}

#[test]
fn every_branch_of_an_if_is_checked() {
    let wrong = r#"IF "Blitz" IF "Mine" DefaultEnemy "West" "Nobody" ENDIF ENDIF"#;
    let found = expect(&["UNKNOWN_FACTION"], ("//top", wrong), &[]);
    assert!(found.contains(r#"(under `IF \"Blitz\" AND \"Mine\"`)"#), "{found}");
    let using = ("//top", r#"IF NOT "x" ELSE USE "Maps/A.virtual/u.txt" ENDIF"#);
    expect(&["FILE_MISSING"], using, &[]);
    expect(&["UNKNOWN_KEYWORD"], using, &[(USED, "Frobnicate")]);
    let theirs =
        r#"PeaceTimer 1 IF "Other" PeaceTimer 2 Default AvailableUnits ut "Theirs" 1 ENDIF"#;
    expect(&[], ("//top", theirs), &[("mod/Units/Units.txt", "")]);
}

#[test]
fn names_are_sought_in_the_data_files_when_all_are_in_sight() {
    let data = [
        ("mod/Units/Units.txt", "[UNIT] \"Tank\" // [UNIT] \"Gone\"\n[END]"),
        ("mod/Units/Missiles.txt", "use \"Units/more.txt\""),
        ("mod/Units/more.txt", "use \"Units/Missiles.txt\" [MISSILE] \"Dart\""),
        ("mod/Tech.txt", "[TECHNOLOGY] \"Radar\""),
    ];
    let sound =
        r#"tech "RADAR" available AvailableUnits ut "Tank" 1 MTSwitchOverride "Tank" "Dart""#;
    expect(&[], ("//player", sound), &data);
    for wrong in [
        r#"Default AvailableUnits ut "tank" 1"#,
        r#"Default AvailableUnits ut "Gone" 1"#,
        r#"Default AvailableMissiles mt "Tank" 1"#,
        r#"Default DisabledTechnologies tech "Sonar""#,
        r#"LimitedEscalationDisabledMissiles "Dart" "Bolt""#,
        r#"DisabledForAIMissiles "Dart" 1 "Bolt" 2"#,
    ] {
        expect(&["UNKNOWN_TYPE"], ("//top", wrong), &data);
    }
    let partial = [("mod/Tech.txt", "USE PREVIOUS \"tech.txt\"")];
    expect(&[], ("//player", "tech \"Sonar\" 1"), &partial);
}

#[test]
fn model_prefixes_are_read_as_words_and_a_second_mark_is_named() {
    for (codes, text) in [
        (&[][..], "PREFIX \"X\" prefix \"W\""),
        (&["MODEL_PREFIX"], "/*\nPREFIX \"W\"\n*/"),
        (&["ENCODING"], "\u{FEFF}\u{FEFF}PREFIX \"W\""),
    ] {
        expect(codes, ("//player", "ModelPrefix \"W\""), &[("mod/model_info.txt", text)]);
    }
}

#[test]
fn a_maps_own_mod_counts_where_the_game_loads_it() {
    let list = ("mod/MAPS/A.virtual/Mod/Maps/A.virtual/c.csv", "broken\nEND");
    let using = ("//top", "USE \"Maps/A.virtual/u.txt\"");
    expect(&["CITY_LINE"], using, &[(USED, OWN_MOD), OWN_INFO, list]);
    expect(&["MOD_INFO"], ("//top", OWN_MOD), &[(OWN_INFO.0, "notes"), list]);

    let pack = format!("Maps/P\" {OWN_MOD}");
    let preview = ("mod/MAPS/A.virtual/Mod/Maps/P/default_small.png", "");
    let files = [OWN_INFO, preview, ("mod/MAPS/P/map.e5i", "")];
    expect(&["NOT_LISTED", "TEXTURE_PACK"], ("Maps/EARTH256K\"", &pack), &files);

    let techs = [
        OWN_INFO,
        ("mod/Tech.txt", ""),
        ("mod/MAPS/A.virtual/Mod/Tech.txt", "USE PREVIOUS \"tech.txt\" [TECHNOLOGY] \"New\""),
    ];
    for (codes, flag, mission) in [
        (&["FORCE_LOADING"][..], "", "ScenarioInfo"),
        (&[], "ForceLoading", "ScenarioInfo"),
        (&[], "", ""),
    ] {
        let setup =
            format!("{OWN_MOD} {flag} Default AvailableTechnologies tech \"New\"\n{mission}");
        expect(codes, ("//top", &setup), &techs);
    }
}

#[test]
fn cities_have_a_list_models_and_pictures() {
    expect(&["INCOMPLETE"], ("FromFile \"Maps/A.virtual/c.csv\"", "AIDisabled"), &[]);
    let models = ("/*models*/", "ModelsPath \"Maps/A.virtual/M\"");
    let port = ("mod/MAPS/A.virtual/M/PORT.bin", "");
    expect(&[], models, &[port]);
    expect(&["CITY_MODEL"], models, &[("mod/MAPS/A.virtual/M/Other.bin", "")]);
    expect(&["HIDDEN_BY_DOCUMENTS"], models, &[port, ("documents/maps/a.virtual/m/port.bin", "")]);
    for (codes, list) in [
        (&["FILE_MISSING"][..], "Absolute\nA;1;0.5;0.5\nImages \"Maps/A.virtual/P\"\nEND"),
        (&["CITY_LINE"], "A;1;0 0 0 N;0 0 0 E\nAbsolute\nB;1;0.5;0.5\nEND"),
        (&["CITY_LINE"], "Absolute\nA;1;0.5;0.5\nStaten Island,1,0.5,0.5\nEND"),
        (&[], "Absolute\nWithInitial\n1;A;1;0.5;0.5\nSomeState 4\nEND"),
    ] {
        expect(codes, ("", ""), &[(CITIES, list)]);
    }
}

#[test]
fn names_and_numbers_pair_up_in_their_order() {
    let totals = |pairs: &str| format!("SetTotalInitialPopulation {pairs}");
    expect(&[], ("//cities", &totals(r#""West" 1 "Far Eastern" 2"#)), &[]);
    expect(&["ORDER"], ("//cities", &totals(r#""Far Eastern" 2 "West" 1"#)), &[]);
    expect(&["ARGUMENT"], ("//top", r#"DisabledForAIMissiles "a" "b" 1"#), &[]);
    for config in ["MAX Radar END", "MAX Radar for \"West\" END"] {
        expect(&["ARGUMENT"], ("", ""), &[("mod/MAPS/A.virtual/SRC/AIConfig.txt", config)]);
    }
    expect(&["REPEATED"], ("//name", r#"Name GER "b" Name ger "c""#), &[]);
}

#[test]
fn half_a_keyword_is_one_fault_with_the_other_half_as_its_remedy() {
    let found = expect(&["UNKNOWN_KEYWORD"], ("//top", "Default AvailableUnit\nut \"a\" 1"), &[]);
    assert!(found.contains("did you mean `AvailableUnits`?"), "{found}");
    let found = expect(&["UNKNOWN_KEYWORD"], ("//top", "AICache \"a\" generate \"b\""), &[]);
    assert!(found.contains("follow it with `from`"), "{found}");
}

#[test]
fn files_that_are_reached_through_others_are_checked_too() {
    let script = ("//player", "Events FromFile \"Maps/A.virtual/u.txt\"");
    let shared =
        [(USED, "USE \"Maps/Events/all.txt\""), ("mod/MAPS/Events/all.txt", "ON \"Far Easten\"")];
    expect(&["EVENT_NAME"], script, &shared);
    let hidden = [(USED, ""), ("documents/maps/a.virtual/u.txt", "")];
    expect(&["HIDDEN_BY_DOCUMENTS"], ("//top", "USE \"Maps/A.virtual/u.txt\""), &hidden);
    let editor = r#"EditSVG "Maps/A.virtual/a.svg" Save "Maps/A.virtual/a.svg""#;
    expect(&["FILE_MISSING", "GENERATE_LEFT"], ("//top", editor), &[]);
}
