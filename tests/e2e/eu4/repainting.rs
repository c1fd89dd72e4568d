//! The lock of a painted map.

use std::collections::BTreeMap;

use image::{Rgb, RgbImage};

use crate::support::Project;

const GROUPS: [&str; 4] = ["area", "region", "superregion", "continent"];

/// Squares of 16 pixels, each a province, with sea in the outer ones.
fn picture(project: &Project, shade: u8, edit: &dyn Fn(u32, u32) -> (u32, u32)) {
    let color = |x, y| {
        let (column, row) = edit(x, y);
        Rgb([10 + 12 * column as u8, 10 + 24 * row as u8, shade])
    };
    RgbImage::from_fn(256, 128, color).save(project.path("provinces.png")).unwrap();
}

/// For each colour: its ID, its area and the groups above that, its continent, its name and its history.
fn identities(project: &Project) -> BTreeMap<String, String> {
    project.run(&["build.lua", "--out", "out"]).ok();
    let files = GROUPS.map(|name| project.read(&format!("out/map/{name}.txt")));
    let group_of = |file: &str, member: &str| {
        let before = file.split_whitespace().position(|word| word == member)?;
        let mut words: Vec<_> = file.split_whitespace().take(before).collect();
        words.retain(|&word| word != "areas");
        let opening = words.windows(2).rev().find(|pair| pair[1] == "=" && pair[0] != "{")?;
        Some(opening[0].to_owned())
    };
    let (names, mut identities) =
        (project.read("out/localisation/replace/map_names_l_english.yml"), BTreeMap::new());
    for row in project.read("out/map/definition.csv").lines().skip(1) {
        let (id, color) = row.split_once(';').unwrap();
        let area = group_of(&files[0], id).unwrap();
        let region = group_of(&files[1], &area).unwrap();
        let upper = [group_of(&files[2], &region), group_of(&files[3], id)];
        let name = names.lines().find(|line| line.starts_with(&format!(" PROV{id}:"))).unwrap();
        let history = project.read(&format!("out/history/provinces/{id} - Province.txt"));
        let owner = history.lines().find(|line| line.starts_with("owner"));
        identities
            .insert(color.to_owned(), format!("{id} {area} {region} {upper:?} {name} {owner:?}"));
    }
    identities
}

#[test]
fn a_new_and_a_removed_province_shift_no_other() {
    let (project, squares) = (Project::new(), |x: u32, y: u32| (x / 16, y / 16));
    let is_sea = |x: u32, y: u32| !(32..224).contains(&x) || !(16..112).contains(&y);
    let water = RgbImage::from_fn(256, 128, |x, y| Rgb([255 * u8::from(is_sea(x, y)); 3]));
    water.save(project.path("water.png")).unwrap();
    project.write(
        "build.lua",
        "require('eu4').mod { name = 'A', provinces = 'provinces.png', water = 'water.png', countries = 4,
           groups = { region_size = 3, superregion_size = 2, continent_size = 30 } }",
    );
    picture(&project, 80, &squares);
    let before = identities(&project);
    // Half of one province gets a new colour, and another is painted over.
    picture(&project, 80, &|x, y| match squares(x, y) {
        (3, 1) if x % 16 < 8 => (17, 9),
        (9, 4) => (8, 4),
        square => square,
    });
    let mut after = identities(&project);
    let new = after.remove("214;226;80;x;x").unwrap();
    assert!(new.starts_with("129 ") && new.contains("owner"), "{new}");
    let mut expected = before.clone();
    expected.remove("118;106;80;x;x").unwrap();
    assert_eq!(after, expected);
    assert_eq!(
        project.run(&["build.lua", "--out", "out", "--locked"]).ok().steps("built"),
        [""; 0]
    );

    // Another picture is numbered from 1, and the first is not forgotten.
    picture(&project, 160, &squares);
    assert!(identities(&project)["10;10;160;x;x"].starts_with("1 "));
    picture(&project, 80, &squares);
    let mut back = identities(&project);
    let returned = back.remove("118;106;80;x;x").unwrap();
    assert_eq!(returned.split(' ').next(), before["118;106;80;x;x"].split(' ').next());
    assert_eq!(back, expected);
}
