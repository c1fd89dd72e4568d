//! `rewrite`, `fix` and `undo` on the starter.

use serde_json::{Value, json};

use super::{built, card, codes, findings, paint, with_mod};
use crate::support::{Project, Run};

pub fn rewrite(project: &Project, operations: Value) -> Run {
    project.rewrite("mod", operations, &[])
}

#[track_caller]
pub fn assert_clean(project: &Project) {
    let run = project.run(&[
        "check",
        "mod",
        "--references",
        "--ignore",
        "MAP_GAME_FILES_SKIPPED",
        "--ignore",
        "EU4_DEFINITIONS_UNUSED",
    ]);
    assert!(findings(&run).is_empty(), "{}", run.stderr);
}

pub fn development(project: &Project) -> u32 {
    let texts = project
        .tree("mod/history/provinces")
        .into_values()
        .map(|bytes| String::from_utf8(bytes).unwrap());
    let of_file = |text: String| {
        text.lines()
            .filter(|line| line.starts_with("base_"))
            .map(|line| line.rsplit(' ').next().unwrap().parse::<u32>().unwrap())
            .sum::<u32>()
    };
    texts.map(of_file).sum()
}

#[test]
fn a_split_conserves_pixels_and_development_and_a_merge_takes_it_back() {
    let project = with_mod();
    project.write("mod/history/provinces/16 - Province.txt", "owner = A01\nbase_tax = 5\nbase_production = 4\nbase_manpower = 2\nfort_15th = yes\n1450.1.1 = { owner = A02 unrest = 1 }\n");
    let (old, total) = (card(&project, "--province", 16), development(&project));
    let run = rewrite(
        &project,
        json!([{ "kind": "split_province", "sourceProvinceId": 16, "name": "Neuland" }]),
    )
    .ok();
    assert_eq!(run.json["changedIds"]["provinces"]["created"], json!([144]));
    assert_eq!(run.json["changedIds"]["provinces"]["modified"], json!([16]));
    assert_clean(&project);
    let (rest, new) = (card(&project, "--province", 16), card(&project, "--province", 144));
    assert_eq!(
        ["area", "continent", "terrain", "climates"].map(|field| &new[field]),
        ["area", "continent", "terrain", "climates"].map(|field| &old[field])
    );
    assert_eq!(
        (new["name"].as_str(), rest["pixels"].as_u64().unwrap() + new["pixels"].as_u64().unwrap()),
        (Some("Neuland"), old["pixels"].as_u64().unwrap())
    );
    assert!(
        project
            .read("mod/history/provinces/144 - Province.txt")
            .ends_with("owner = A01\n1450.1.1 = { owner = A02 }\n")
    );
    assert!(project.read("mod/common/tradenodes/00_tradenodes.txt").contains(" 144"));
    assert_eq!(development(&project), total);
    rewrite(
        &project,
        json!([{ "kind": "merge_provinces", "targetProvinceId": 16, "sourceProvinceIds": [144] }]),
    )
    .ok();
    assert_eq!(development(&project), total);
    let after = project.tree("mod");
    let changed: Vec<_> =
        after.keys().filter(|path| built().get(*path) != after.get(*path)).collect();
    assert_eq!(changed, ["history/provinces/16 - Province.txt", "map/positions.txt"]);
}

#[test]
fn every_mention_follows_a_renumbering_and_renumbering_back_restores_every_byte() {
    let project = with_mod();
    project.write(
        "mod/events/a.txt",
        "e = { owns = 48 base_tax = 48 16 = { } random_list = { 48 = { } } } # 48\n",
    );
    project.write("mod/common/province_names/a.txt", "48 = \"Town\"\n");
    let (before, old) = (project.tree("mod"), card(&project, "--province", 48));
    rewrite(&project, json!([{ "kind": "renumber_provinces", "ids": [[48, 900], [16, 48]] }])).ok();
    assert_clean(&project);
    let new = card(&project, "--province", 900);
    assert_eq!(
        ["name", "pixels", "area", "terrain"].map(|field| &new[field]),
        ["name", "pixels", "area", "terrain"].map(|field| &old[field])
    );
    assert_eq!(
        project.read("mod/events/a.txt"),
        "e = { owns = 900 base_tax = 48 48 = { } random_list = { 48 = { } } } # 48\n"
    );
    assert!(
        project.read("mod/map/adjacencies.csv").contains("900;")
            && project.read("mod/common/province_names/a.txt").starts_with("900")
    );
    rewrite(&project, json!([{ "kind": "renumber_provinces", "ids": [[900, 48], [48, 16]] }])).ok();
    assert!(project.tree("mod") == before);
}

#[test]
fn a_request_of_every_kind_leaves_a_clean_mod_and_undo_restores_it() {
    let project = with_mod();
    let square = |x, y| json!({ "kind": "rectangle", "origin": { "x": x, "y": y }, "width": 12, "height": 12 });
    let operations = json!([
        { "kind": "create_province", "geometry": square(365, 195), "name": "Isle" },
        { "kind": "create_province", "geometry": square(30, 30), "provinceId": 6000 },
        { "kind": "remove_province", "provinceId": 21 },
        { "kind": "renumber_provinces", "compact": true },
        { "kind": "rename_province", "provinceId": 16, "name": "Nord" },
        { "kind": "move_provinces", "provinceIds": [16, 24], "area": "cape_area", "name": "Cape", "continent": "asia" },
        { "kind": "move_areas", "areas": ["cape_area"], "region": "cape_region", "name": "The Cape" },
        { "kind": "remove_adjacency", "from": 105, "to": 104 },
        { "kind": "add_adjacency", "from": 104, "to": 105, "comment": "Öresund" },
    ]);
    rewrite(&project, operations.clone()).ok();
    assert_clean(&project);
    let moved = card(&project, "--province", 16);
    assert_eq!(
        ["name", "area", "region", "continent"].map(|field| moved[field].as_str().unwrap()),
        ["Nord", "cape_area", "cape_region", "asia"]
    );
    let sea = card(&project, "--pixel", "35,35");
    assert_eq!((sea["id"].as_u64(), sea["kind"].as_str()), (Some(21), Some("sea")));
    assert!(
        project.tree("mod")["map/adjacencies.csv"].windows(9).any(|part| part == b";\xD6resund\n")
    );
    project.run(&["undo", "mod"]).ok();
    assert!(project.tree("mod") == *built());
}

#[test]
fn a_recipe_edits_a_map_into_a_submod_or_a_copy() {
    let project = with_mod();
    project.write("edit.lua", r#"
        local name = option("name", "")
        step("edit", function()
          local map = require("eu4").load("mod")
          local id = map:split_province { source_province_id = 16, name = "Zürich" }
          map:remove_province { province_id = 21 }
          local pixel = map:provinces()[#map:provinces()].pixel
          assert(map:search("zuri")[1].id == id and map:at_pixel(pixel[1], pixel[2]).province_id == id)
          map:write { name = name ~= "" and name or nil, whole = name == "" }
        end)"#);
    project.write("mod/.git/config", "");
    project.run(&["edit.lua", "--out", "copy"]).ok().finding("MAP_ID_NOT_PINNED");
    project.run(&["edit.lua", "--out", "submod", "--set", "name=Split"]).ok();
    assert!(project.read("submod/descriptor.mod").contains("dependencies"));
    let [copy, submod] = ["copy", "submod"].map(|folder| project.tree(folder));
    assert!(!copy.contains_key(".git/config") && !submod.contains_key("map/rivers.bmp"));
    for layers in [&["copy"][..], &["submod", "--base", "mod"]] {
        let run = project.run(&[&["inspect", "--lookup-only", "--query", "144"], layers].concat());
        assert_eq!(run.json["matches"][0]["name"], "Zürich");
        assert_eq!(
            project.run(&[&["check"], layers].concat()).ok().json["counts"]["provinces"],
            143
        );
    }
}

#[test]
fn the_ground_follows_new_land_and_new_water_and_the_picture_shows_them() {
    let project = with_mod();
    let heights =
        |project: &Project| image::open(project.path("mod/map/heightmap.bmp")).unwrap().to_luma8();
    let old = heights(&project);
    let (x, y, peak) = old.enumerate_pixels().max_by_key(|pixel| pixel.2[0]).unwrap();
    let paint = |kind, x: u32, y: u32| {
        json!({ "kind": "create_province", "type": kind,
        "geometry": { "kind": "polygon", "points": ([(0, 0), (9, 0), (9, 9), (0, 9)].map(|(dx, dy)| json!({ "x": x + dx - 4, "y": y + dy - 4 }))) } })
    };
    let run = rewrite(&project, json!([paint("land", 34, 34), paint("lake", x, y)])).ok();
    assert_clean(&project);
    let new = heights(&project);
    assert!(old[(34, 34)][0] < 94 && new[(34, 34)][0] > 94);
    assert!((95..peak[0]).contains(&new[(x, y)][0]), "the lake lies high, below its shores");
    assert!(old.pixels().zip(new.pixels()).filter(|(a, b)| a != b).count() <= 2 * 81);
    assert!(project.read("mod/map/lakes/00_lakes.txt").contains("Province 145"));
    let ground = image::open(project.path("mod/map/terrain.bmp")).unwrap().to_rgb8();
    assert_ne!(ground[(34, 34)], ground[(20, 20)]);

    let normals = image::open(project.path("mod/map/world_normal.bmp")).unwrap().to_rgb8();
    let reds = [15, 19, 30].map(|x| normals[(x, 17)][0].cmp(&128) as i8);
    assert_eq!(reds, [-1, 1, 0], "the island's sides face west and east");
    for (name, old) in built().iter().filter(|file| file.0.contains("colormap_")) {
        let new = std::fs::read(project.path(&format!("mod/{name}"))).unwrap();
        let changed = old.chunks(4).zip(new.chunks(4)).filter(|(a, b)| a != b).count();
        assert!((16..=50).contains(&changed), "{name}: {changed}");
    }
    assert!(!run.json["meaning"].to_string().contains("Not repainted"));

    assert_eq!(run.json["changedArea"]["repaintedPixels"], 2 * 81);
    let picture = image::open(run.json["evidence"][1].as_str().unwrap()).unwrap().to_rgb8();
    let bright = [image::Rgb([255, 196, 40])];
    assert!(picture.pixels().any(|pixel| bright.contains(pixel)), "the new island stands out");
}

#[test]
fn a_refused_request_writes_nothing() {
    let project = with_mod();
    let everything =
        json!({ "kind": "rectangle", "origin": { "x": 0, "y": 0 }, "width": 768, "height": 512 });
    let refusals = [
        (
            json!({ "kind": "merge_provinces", "targetProvinceId": 16, "sourceProvinceIds": [1] }),
            "EU4_EDIT_INVALID",
        ),
        (
            json!({ "kind": "split_province", "sourceProvinceId": 16, "geometry": everything }),
            "EU4_EDIT_INVALID",
        ),
        (json!({ "kind": "renumber_provinces", "ids": [[16, 17]] }), "EU4_EDIT_INVALID"),
        (
            json!({ "kind": "move_provinces", "provinceIds": [16], "area": "p16_aera" }),
            "EU4_EDIT_INVALID",
        ),
        (
            json!({ "kind": "move_provinces", "provinceIds": [16], "area": "a = {", "name": "A" }),
            "EU4_TEXT_UNWRITABLE",
        ),
        (json!({ "kind": "remove_adjacency", "from": 48, "to": 47 }), "MAP_REWRITE_BLOCKED"),
    ];
    for (operation, code) in refusals {
        let run = rewrite(
            &project,
            json!([{ "kind": "remove_adjacency", "from": 104, "to": 105 }, { "kind": "remove_adjacency", "from": 108, "to": 111 }, operation]),
        );
        assert!(run.code == 1 && codes(&run).contains(code), "{code}: {}", run.stderr);
    }
    assert!(project.tree("mod") == *built());
}

#[test]
fn fix_repairs_what_needs_no_decision_and_leaves_a_clean_mod_alone() {
    let project = with_mod();
    assert_eq!(project.run(&["fix", "mod"]).ok().json["outcome"], "unchanged");
    let mut bitmap = built()["map/provinces.bmp"].clone();
    paint(&mut bitmap, 9, 9, &[0, 0, 0]);
    image::load_from_memory(&bitmap)
        .unwrap()
        .to_rgba8()
        .save(project.path("mod/map/provinces.bmp"))
        .unwrap();
    project.write("mod/map/adjacencies.csv", "").write("mod/map/superregion.txt", "");
    project.write(
        "mod/map/lakes/00_lakes.txt",
        "lake = { triangle_strip = { 1 9 1 1 9 9 9 1 } height = 30 }",
    );
    project.edit("mod/map/default.map", "5000", "100");
    project.edit("mod/map/area.txt", "\t16 ", "\t21 ");
    project.edit(
        "mod/map/positions.txt",
        "\n16 = {",
        "\n16 = { position = { 5 5 5 5 5 5 5 5 5 5 5 5 5 5 } } 999 = {",
    );
    project.edit("mod/map/positions.txt", "\n17 = {", "\n998 = {");
    project.edit("mod/common/tradenodes/00_tradenodes.txt", " 24 ", " ");
    assert_eq!(project.run(&["fix", "mod"]).ok().json["meaning"].as_array().unwrap().len(), 10);
    assert_clean(&project);
}

#[test]
fn renumbering_tells_provinces_from_years_and_ranks() {
    let project = with_mod();
    // Each `@` is a province.
    let scripts = [
        ("common/ages", "a = { start = 20 }"),
        ("common/great_projects", "a = { start = @ }"),
        ("common/government_ranks", "20 = { diplomats = 1 }"),
        ("common/religions", "a = { center_of_religion = @ holy_sites = { @, 21 } }"),
        (
            "events",
            "a = { trigger_switch = { on_trigger = stability 20 = { remove_territorial_core = @ } } }",
        ),
        ("decisions", "a = { trigger_switch = { on_trigger = province_id @ = { } } }"),
    ];
    for (folder, text) in scripts {
        project.write(&format!("mod/{folder}/a.txt"), text.replace('@', "20"));
    }
    rewrite(&project, json!([{ "kind": "renumber_provinces", "ids": [[20, 900]] }])).ok();
    for (folder, text) in scripts {
        assert_eq!(project.read(&format!("mod/{folder}/a.txt")), text.replace('@', "900"));
    }
}

#[test]
fn straits_follow_their_shores_and_their_water_through_splits() {
    let project = with_mod();
    let split = |id| json!({ "kind": "split_province", "sourceProvinceId": id });
    let mut channel = split(89);
    channel["geometry"] =
        json!({ "kind": "rectangle", "origin": { "x": 460, "y": 330 }, "width": 30, "height": 20 });
    rewrite(&project, json!([channel, split(104), split(48), split(111)])).ok();
    let table = project.read("mod/map/adjacencies.csv");
    assert!(table.contains("\n145;105;sea;144;469;171;"), "{table}");
    for row in table.lines().skip(1).take(3) {
        let row: Vec<_> = row.split(';').collect();
        for (end, x, y) in [(row[0], row[4], row[5]), (row[1], row[6], row[7])] {
            assert_eq!(
                card(&project, "--at", format!("{x},{y}"))["id"].to_string(),
                end,
                "{table}"
            );
        }
    }
}

#[test]
fn a_capital_stays_in_its_country() {
    let project = with_mod();
    for (tag, capital, other) in [("A01", 104, 122), ("A02", 70, 58)] {
        project.write(
            &format!("mod/history/countries/{tag} - {tag}.txt"),
            format!("capital = {capital}"),
        );
        for id in [capital, other] {
            project.write(
                &format!("mod/history/provinces/{id} - Province.txt"),
                format!("owner = {tag}"),
            );
        }
    }
    let sunk = json!({ "kind": "remove_province", "provinceId": 104, "intoProvinceId": 89 });
    let merged =
        json!({ "kind": "merge_provinces", "targetProvinceId": 16, "sourceProvinceIds": [70] });
    rewrite(&project, json!([sunk, merged])).ok();
    for tag in ["A01", "A02"] {
        let country = project.read(&format!("mod/history/countries/{tag} - {tag}.txt"));
        let capital = country.lines().find_map(|line| line.strip_prefix("capital = ")).unwrap();
        let history = project.read(&format!("mod/history/provinces/{capital} - Province.txt"));
        assert!(history.contains(&format!("owner = {tag}")), "{tag} in {capital}");
    }
    project.write("mod/history/countries/ONE - One.txt", "capital = 21");
    project.write("mod/history/provinces/21 - Province.txt", "owner = ONE");
    rewrite(&project, json!([{ "kind": "remove_province", "provinceId": 21 }]))
        .finding("EU4_EDIT_INVALID");
}

#[test]
fn lists_with_commas_are_edited() {
    let project = with_mod();
    project.edit("mod/map/area.txt", "16 21 24 27 29 40", "16, 21,24, 27, 29,40");
    let operations = json!([
        { "kind": "move_provinces", "provinceIds": [27, 29], "area": "p70_area" },
        { "kind": "renumber_provinces", "ids": [[24, 900]] },
        { "kind": "split_province", "sourceProvinceId": 21, "provinceId": 901 },
    ]);
    rewrite(&project, operations).ok();
    assert!(project.read("mod/map/area.txt").contains("\t16, 21,900, 40 901\n"));
    assert_eq!(card(&project, "--province", 27)["area"], "p70_area");
    project.edit("mod/map/area.txt", "21,900,", "21,16,900, 21,");
    project.run(&["fix", "mod", "--only", "duplicates"]).ok();
    assert!(project.read("mod/map/area.txt").contains("\t16, 21,900, 40 901\n"));
}

#[test]
fn an_adjective_that_was_the_name_is_renamed_too() {
    let (project, path) = (with_mod(), "mod/localisation/replace/map_names_l_english.yml");
    let old = format!("PROV_ADJ21:0 {}", card(&project, "--province", 21)["name"]);
    project.edit(path, &old, "PROV_ADJ21:0 \"Own\"");
    let french = path.replace("english", "french");
    project.edit(&french, &old.replace("_ADJ", ""), "PROV21:0 \"Vieux\"");
    let rename = |id| json!({ "kind": "rename_province", "provinceId": id, "name": "Neu" });
    rewrite(&project, json!([rename(16), rename(21)])).ok();
    let names = project.read(path);
    assert!(names.contains("PROV_ADJ16:0 \"Neu\"") && names.contains("PROV_ADJ21:0 \"Own\""));
    // A language follows where it only repeated the English.
    let names = project.read(&french);
    assert!(names.contains("PROV16:0 \"Neu\"") && names.contains("PROV21:0 \"Vieux\""));
}

#[test]
fn a_compressed_colour_map_changes_only_in_the_blocks_under_new_land() {
    let (project, path) = (with_mod(), "mod/map/terrain/colormap_summer.dds");
    project.write("pack.lua", r#"step("pack", function()
        local paradox = require "paradox"
        out.write("a.dds", paradox.dds(paradox.load_dds("mod/map/terrain/colormap_summer.dds"), "dxt5"))
    end)"#);
    project.run(&["pack.lua", "--out", "packed"]).ok();
    let old = project.tree("packed").remove("a.dds").unwrap();
    project.write(path, &old);
    let square =
        json!({ "kind": "rectangle", "origin": { "x": 32, "y": 32 }, "width": 16, "height": 8 });
    rewrite(&project, json!([{ "kind": "create_province", "type": "land", "geometry": square }]))
        .ok();
    let new = std::fs::read(project.path(path)).unwrap();
    let blocks = old[128..].chunks(16).zip(new[128..].chunks(16)).enumerate();
    let changed: Vec<_> = blocks.filter(|(_, (a, b))| a != b).map(|block| block.0).collect();
    assert_eq!(changed, [4 * 96 + 4, 4 * 96 + 5]);
}

#[test]
fn fix_keeps_all_that_a_table_without_readable_adjacencies_has() {
    let (project, path) = (with_mod(), "mod/map/adjacencies.csv");
    for unread in
        ["From,To\n104,105,sea,89,-1,-1,-1,-1,Mine\n", "From;To\n-1;-1\n104;105;sea;89;;;;;Mine\n"]
    {
        project.write(path, unread);
        project.run(&["fix", "mod", "--only", "adjacencies"]);
        assert_eq!(project.read(path), unread);
    }
    let planned = "From;To\n#104;105;sea;89;;;;;Later\n";
    project.write(path, planned);
    project.run(&["fix", "mod"]).ok();
    assert!(project.read(path).starts_with(planned));
    assert_clean(&project);
}
