//! What a rewrite does to development, and what it says of the history that it drops.

use serde_json::json;

use super::edit::rewrite;
use super::{codes, with_mod};

fn path(id: u32) -> String {
    format!("mod/history/provinces/{id} - Province.txt")
}

#[test]
fn a_merge_adds_up_development_at_every_date_and_names_what_it_drops() {
    let project = with_mod();
    project.write(
        &path(16),
        "base_tax = 5\n1500.1.1 = { base_tax = 7 } # rich\n1600.1.1 = { add_base_tax = 1 }\n1700.1.1 = { hre = yes }\n",
    );
    project.write(
        &path(21),
        "base_tax = 2\nbase_manpower = 3\nfort_15th = yes\n1550.1.1 = { add_base_tax = 4 center_of_trade = 2 }\n1600.1.1 = { base_tax = 8 }\n1700.1.1 = { base_manpower = 1 }\n",
    );
    let merge = |source| json!([{ "kind": "merge_provinces", "targetProvinceId": 16, "sourceProvinceIds": [source] }]);
    let run = rewrite(&project, merge(21)).ok();
    assert_eq!(
        project.read(&path(16)),
        "base_tax = 7\nbase_manpower = 3\n1500.1.1 = { base_tax = 9 } # rich\n1550.1.1 = { base_tax = 13 }\n1600.1.1 = { add_base_tax = 3 }\n1700.1.1 = { hre = yes base_manpower = 1 }\n"
    );
    let warning = run.finding("EU4_HISTORY_DROPPED")["message"].as_str().unwrap();
    assert!(warning.ends_with(": `center_of_trade`, `fort_15th`"), "{warning}");

    std::fs::remove_file(project.path(&path(16))).unwrap();
    project.write(&path(24), "owner = A01\nbase_tax = 4\n");
    assert!(!codes(&rewrite(&project, merge(24)).ok()).contains("EU4_HISTORY_DROPPED"));
    assert_eq!(project.read(&path(16)).trim(), "base_tax = 4");
}

#[test]
fn a_split_divides_development_at_every_date() {
    let project = with_mod();
    project.write(
        &path(16),
        "base_tax = 4\n1500.1.1 = { base_tax = 10 }\n1600.1.1 = { add_base_tax = 2 }\n",
    );
    rewrite(&project, json!([{ "kind": "split_province", "sourceProvinceId": 16 }])).ok();
    assert_eq!(
        [16, 144].map(|id| project.read(&path(id))),
        [
            "base_tax = 2\n1500.1.1 = { base_tax = 5 }\n1600.1.1 = { add_base_tax = 1 }\n",
            "base_tax = 2\n1500.1.1 = { base_tax = 5 }\n1600.1.1 = { base_tax = 6 }\n"
        ]
    );
}

#[test]
fn a_history_that_waits_under_an_unused_id_is_not_dropped_in_silence() {
    let project = with_mod();
    project.write(&path(900), "owner = A02").write(&path(901), "owner = A02");
    for operation in [
        json!({ "kind": "split_province", "sourceProvinceId": 16, "provinceId": 900 }),
        json!({ "kind": "renumber_provinces", "ids": [[21, 901]] }),
    ] {
        rewrite(&project, json!([operation])).ok().finding("EU4_HISTORY_DROPPED");
    }
}

#[test]
fn an_unpainted_province_that_a_script_names_needs_an_heir() {
    let project = with_mod();
    project.write(
        "mod/map/definition.csv",
        project.read("mod/map/definition.csv") + "900;1;2;3;x;x\n",
    );
    project.write("mod/events/a.txt", "e = {\n owns = 900 }");
    let text = |id| format!("\u{feff}l_english:\n a:0 \"[{id}.GetName] has [900.5] of 900.\"\n");
    project.write("mod/localisation/a_l_english.yml", text(900));
    let mut operation = json!({ "kind": "remove_province", "provinceId": 900 });
    assert_eq!(rewrite(&project, json!([operation])).finding("EU4_EDIT_INVALID")["line"], 2);
    operation["intoProvinceId"] = 16.into();
    rewrite(&project, json!([operation])).ok();
    assert_eq!(project.read("mod/events/a.txt"), "e = {\n owns = 16 }");
    assert_eq!(project.read("mod/localisation/a_l_english.yml"), text(16));
}
