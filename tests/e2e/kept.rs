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
        (
            "hoi4",
            "descriptor.mod",
            "name=\"Mine\"\nreplace_path=\"history/states\"\nreplace_path=\"map/strategicregions\"\n\
            replace_path=\"events\"\nreplace_path=\"common/on_actions\"\n",
        ),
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
fn a_kept_picture_is_checked_once_and_its_faults_are_reported_at_each_build() {
    let project = Project::new();
    export(&project, "hoi4", "").ok();
    let mut terrain = project.tree("out/map").remove("terrain.bmp").unwrap();
    *terrain.last_mut().unwrap() = 200;
    project.write("mine/map/terrain.bmp", terrain);
    for (points, reads_pictures) in [(71, true), (72, false)] {
        let settings = format!("keep = 'mine', tuning = {{ capital_points = {points} }}");
        let run = export(&project, "hoi4", &settings);
        let (finding, ran) =
            (run.finding("MAP_TERRAIN_BITMAP_INDEX_UNDEFINED"), run.steps("built"));
        assert_eq!(finding["file"], "mine/map/terrain.bmp");
        assert!(ran.contains(&"hoi4.states"));
        assert_eq!(ran.contains(&"hoi4.check.pictures"), reads_pictures);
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
    assert_eq!(["\tdivision = ", "infantry ="].map(|text| count("history/units", text)), [2, 12]);

    let tuning =
        "tuning = { yields = { { development = 2, goods = { 'gems' } } }, coastal_share = 0 }";
    export(&project, "eu4", tuning).ok();
    let [gems, all] = ["= gems", "trade_goods"].map(|text| count("history/provinces", text));
    assert!(gems > 10 && gems == all);

    for (game, tuning, hint) in [
        ("hoi4", "capital_point = 1", "capital_points"),
        ("hoi4", "port = { name = 'a = { }' }", "no building"),
        ("eu4", "yields = { { development = 1, goods = {} } }", "cannot be empty"),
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

/// Builds up to one step, with some Lua before the exporter and its settings from line 8.
fn export_until(project: &Project, before: &str, game: &str, settings: &str, step: &str) -> Run {
    let call = format!("export.{game} {{ world = world, name = 'N',\n{settings} }}");
    let recipe = format!("{WORLD}local export = require 'export'\n{before}\n{call}");
    project.write("build.lua", recipe).run(&["build.lua", step, "--out", "out"])
}

fn assert_refused(run: &Run, line: u32, words: &str) {
    let findings = run.json["diagnostics"].as_array().unwrap();
    let error = findings.iter().find(|finding| finding["severity"] == "error");
    let error = error.unwrap_or_else(|| panic!("{words}: no error in {findings:?}"));
    assert!(error.to_string().contains(words), "{words}: {error}");
    assert!(error["file"] == "build.lua" && error["line"] == line, "{words}: {error}");
}

#[test]
fn the_shared_tuning_tables_may_be_changed_or_replaced() {
    let project = Project::new();
    for (before, settings, points) in [
        ("export.tuning.hoi4 = { capital_points = 71 }", "", 71),
        ("export.tuning.hoi4.capital_points = 72", "", 72),
        ("export.tuning = { hoi4 = { capital_points = 73 } }", "", 73),
        ("export.tuning.hoi4 = { capital_points = 1 }", "tuning = { capital_points = 74 }", 74),
    ] {
        export_until(&project, before, "hoi4", settings, "hoi4.states").ok();
        let states: Vec<_> = project.tree("out/history/states").into_values().flatten().collect();
        assert_eq!(String::from_utf8_lossy(&states).matches(&format!(" {points} }}")).count(), 2);
    }
    for (before, game, line, words) in [
        ("export.tuning.hoi4.capitl_points = 1", "hoi4", 7, "`capital_points`"),
        ("export.tuning.hoi = {}", "hoi4", 7, "`hoi4`"),
        ("export.tuning.eu4 = { coastal_goods = 'fsh' }", "eu4", 6, "`fish`"),
        ("require('eu4').tuning = { coastal_goods = 'fsh' }", "eu4", 6, "`fish`"),
        ("export.tuning.icbm = { frozen_below = 900 }", "icbm", 6, "cannot be 900"),
    ] {
        let run = export_until(&project, before, game, "", &format!("{game}.countries"));
        assert_refused(&run, line, words);
    }
}

#[test]
fn a_wrong_number_list_or_word_is_refused_at_its_line() {
    let project = Project::new();
    for (step, settings, words) in [
        ("hoi4.economy", "tuning = { categories = {} }", "`categories` cannot be empty"),
        ("hoi4.economy", "tuning = { forces = { states_per_division = 0 } }", "1 or more"),
        ("hoi4.economy", "tuning = { resources = { { name = 'oil', hills = 9 } } }", "0 to 1"),
        ("hoi4.economy", "tuning = { resources = { { name = 'stel' } } }", "`steel`?"),
        (
            "hoi4.economy",
            "tuning = { resources = { { name = 'oil', biomes = { dessert = 1 } } } }",
            "`desert`?",
        ),
        ("hoi4.economy", "ignore = { 'MAP_IDS_MOVD' }", "`MAP_IDS_MOVED`?"),
        ("hoi4.economy", "keep = 'build.lua'", "is a file"),
        ("eu4.owners", "tuning = { coastal_share = 7 }", "`coastal_share` cannot be 7"),
        ("eu4.owners", "tuning = { variation = -9 }", "`variation` cannot be -9"),
        ("eu4.owners", "tuning = { coastal_goods = 'fsh' }", "`fish`?"),
        ("eu4.owners", "countries = { AUR = { religion = 'suni' } }", "`sunni`?"),
        ("eu4.owners", "countries = { AUR = { technology_group = 'muslin' } }", "`muslim`?"),
        ("eu4.owners", "longest_strait = -1", "`longest_strait` cannot be -1"),
        (
            "eu4.wealth",
            "tuning = { yields = { { terrains = { 'forrest' }, development = 2, goods = { 'fur' } } } }",
            "`forest`?",
        ),
        (
            "eu4.wealth",
            "tuning = { yields = { { terrains = { 'forest' }, development = 2, goods = { 'fur' } } } }",
            "no row of",
        ),
        ("icbm.info", "tuning = { terrain = { desert = { 'Desert' } } }", "cannot have 1 item"),
        ("icbm.info", "tuning = { terrain = { dessert = { 'A', 'B', 'C' } } }", "`desert`?"),
        ("icbm.info", "width = 1000", "a power of two"),
        ("icbm.info", "ignore = { 'ICBM_PENDNG' }", "`ICBM_PENDING`?"),
        ("icbm.info", "setup = { peace_timer = 'long' }", "a whole number"),
        ("icbm.info", "keep = 'build.lua'", "is a file"),
    ] {
        let game = step.split('.').next().unwrap();
        assert_refused(&export_until(&project, "", game, settings, step), 8, words);
    }

    project.write("mod/common/resources/mine.txt", "resources = { mithril = { icon_frame = 1 } }");
    let settings = "keep = 'mod', tuning = { resources = { { name = 'mithril' } } }";
    export_until(&project, "", "hoi4", settings, "hoi4.economy").ok();
}

#[test]
fn an_icbm_map_takes_remake_ignore_and_check() {
    let project = Project::new();
    let run = |settings: &str| export(&project, "icbm", &format!("keep = 'mod', {settings}"));
    project.write("mod/info.txt", "ICBM MOD \"Mine\"\n");
    let is_noted = |run: Run| run.ok().json["diagnostics"].to_string().contains("ICBM_SEA_CUT_OFF");
    assert!(is_noted(run("")));
    assert!(!is_noted(run("ignore = { 'ICBM_SEA_*' }")));
    assert!(!is_noted(run("check = false")));
    assert!(project.read("out/info.txt").contains("Mine"));
    run("check = false, remake = { 'info.txt' }").ok();
    assert!(!project.read("out/info.txt").contains("Mine"));
}
