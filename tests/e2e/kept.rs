//! `keep`, `remake` and `tuning`, which mean the same for every exporter.

use crate::support::{Project, Run};

const WORLD: &str = r#"
local world = require("world").declare {
  width = 256, height = 256, seed = 3, countries = { { tag = "AUR" }, { tag = "BOR" } },
}
"#;

fn export(project: &Project, game: &str, settings: &str) -> Run {
    let call = format!("require('export').{game} {{ world = world, name = 'N', {settings} }}");
    project.write("build.lua", format!("{WORLD}{call}")).run(&["build.lua", "--out", "out"])
}

#[test]
fn a_kept_file_wins_from_a_folder_of_any_name() {
    let project = Project::new();
    let games = [
        ("hoi4", "descriptor.mod", "name=\"Mine\"\n"),
        (
            "eu4",
            "common/cultures/world_cultures.txt",
            "a = { world_culture_1 = {} world_culture_2 = {} }",
        ),
        ("icbm", "preview.png", "Mine"),
    ];
    for (game, path, text) in games {
        // The folder is an earlier build's output, which wildcards pass over.
        let folder = format!("{game} [v2] {{a,b}}");
        project.write(&format!("{folder}/.icbm-run/outputs.json"), "{}");
        project
            .write(&format!("{folder}/{path}"), text)
            .write(&format!("{folder}/notes/a.md"), "A");
        export(&project, game, &format!("keep = '{folder}', folder = 'new [1]'")).ok();
        assert_eq!(project.read(&format!("out/new [1]/{path}")), text);
        assert_eq!(project.read("out/new [1]/notes/a.md"), "A");
    }
    project.write("mine/MAPS/N.txt", "MAP\nEND\n");
    let run = export(&project, "icbm", "keep = 'mine'");
    assert!(run.finding("RECIPE_SETTING")["remedy"].as_str().unwrap().contains("setup"));
}

#[test]
fn a_kept_hoi4_table_is_completed_and_remake_passes_it_over() {
    const NAMES: &str = "localisation/english/replace/world_l_english.yml";
    const COLORS: &str = "common/countries/colors.txt";
    let project = Project::new();
    export(&project, "hoi4", "").ok();
    let before = project.tree("out");
    let rows: String =
        project.read("out/map/definition.csv").split_inclusive('\n').take(9).collect();
    let color = "BOR = { color = rgb { 1 2 3 } color_ui = rgb { 1 2 3 } }\n";
    project
        .write("mine/map/definition.csv", rows)
        .write(&format!("mine/{COLORS}"), color)
        .write(&format!("mine/{NAMES}"), "\u{feff}l_english:\n STATE_1:0 \"Home\"\n");
    export(&project, "hoi4", "keep = 'mine'").ok();
    assert!(project.tree("out")["map/definition.csv"] == before["map/definition.csv"]);
    let [names, colors] = [NAMES, COLORS].map(|path| project.read(&format!("out/{path}")));
    let count = |text: &str| names.matches(text).count();
    assert_eq!(["l_english", " STATE_1:", "\"Home\"", " STATE_2:"].map(count), [1; 4]);
    assert!(colors.starts_with(&format!("{color}AUR = {{\n\tcolor")), "{colors}");
    assert_eq!(colors.matches("BOR").count(), 1);

    export(&project, "hoi4", "keep = 'mine', remake = { '**/*.yml', 'common/**' }").ok();
    assert!(project.tree("out") == before);
}

#[test]
fn a_finding_in_a_kept_file_names_that_file_and_its_line() {
    let project = Project::new();
    let cases = [
        ("hoi4", "map/railways.txt", "\n1 2 99998 99999\n", 2),
        // Completing this file adds lines above the fault.
        ("eu4", "map/climate.txt", "impassable = {\n}\n\narid = { 99999 }\n", 4),
        ("icbm", "MAPS/N.virtual/default.txt", "\nBogus 1\nEND\n", 2),
    ];
    for (game, path, text, line) in cases {
        let path = format!("{game} [v2]/{path}");
        project.write(&path, text);
        let run = export(&project, game, &format!("keep = '{game} [v2]', folder = 'mod'"));
        let mut findings = run.json["diagnostics"].as_array().unwrap().iter();
        assert!(
            findings.any(|found| found["file"] == path && found["line"] == line),
            "{:#}",
            run.json["diagnostics"]
        );
    }
}

#[test]
fn a_recipe_changes_the_tuning_tables() {
    let project = Project::new();
    let count = |folder: &str, text: &str| -> usize {
        let files = project.tree(&format!("out/{folder}")).into_values();
        files.map(|bytes| String::from_utf8_lossy(&bytes).matches(text).count()).sum()
    };
    let tuning = "tuning = { capital_points = 77, resources = { { name = 'oil', capital = 5 } },
        forces = { most_divisions = 1 } }";
    export(&project, "hoi4", tuning).ok();
    assert_eq!([" 77 }", "oil = 5", "steel"].map(|text| count("history/states", text)), [2, 2, 0]);
    assert_eq!(["location", "infantry ="].map(|text| count("history/units", text)), [2, 12]);

    let tuning =
        "tuning = { yields = { { development = 2, goods = { 'gems' } } }, coastal_share = 0 }";
    export(&project, "eu4", tuning).ok();
    let [gems, all] = ["= gems", "trade_goods"].map(|text| count("history/provinces", text));
    assert!(gems > 10 && gems == all);

    for (game, tuning, hint) in [
        ("hoi4", "capital_point = 1", "capital_points"),
        ("hoi4", "port = { name = 'a = { }' }", "`tuning`"),
        ("eu4", "yields = { { development = 1, goods = {} } }", "no goods"),
        ("icbm", "terrain = { ice = { 'Tundra', 'Tundra', 'Tundr' } }", "`Tundra`"),
    ] {
        let run = export(&project, game, &format!("tuning = {{ {tuning} }}"));
        assert!(
            run.code == 1 && run.json["diagnostics"].to_string().contains(hint),
            "{}",
            run.json
        );
    }
}
