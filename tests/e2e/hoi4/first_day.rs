//! The conditions of docs/contributing/playability.md. The starter and the Earth are each built once, and every
//! condition is tested on both.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::{Project, Run};

const STOCK_FILE: &str = "common/country_tags/00_countries.txt";
const NAMES: &str = "localisation/english/replace/world_l_english.yml";

struct Mod {
    files: BTreeMap<String, Vec<u8>>,
    findings: Vec<Value>,
}

static MODS: LazyLock<[Mod; 2]> = LazyLock::new(|| {
    let (starter, earth) = (Project::new(), crate::earth::project());
    starter.run(&["init", "hoi4", "."]).ok();
    earth.write("build.lua", include_str!("../../../recipes/earth-hoi4.lua"));
    let small = ["--set", "width=1024", "--set", "height=512"];
    [(&starter, &[][..]), (&earth, &small[..])].map(|(project, options)| {
        let run = project.run(&[&["build.lua", "--out", "out"], options].concat()).ok();
        Mod::of(project, &run)
    })
});

/// Whether a tag is in the table of the game's countries.
fn is_stock(tag: &str) -> bool {
    let source = include_str!("../../../src/games/hoi4/stock_tags.rs");
    let table = source.split_once("const STOCK:").unwrap().1.split_once("];\n").unwrap().0;
    table.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == tag)
}

/// The word after each `key =`.
fn values<'a>(text: &'a str, key: &str) -> Vec<&'a str> {
    let words: Vec<_> = text.split_whitespace().collect();
    let entries = words.windows(3).filter(|words| words[0] == key && words[1] == "=");
    entries.map(|words| words[2].trim_matches('"')).collect()
}

impl Mod {
    fn of(project: &Project, run: &Run) -> Self {
        let findings = run.json["diagnostics"].as_array().unwrap().clone();
        Self { files: project.tree("out"), findings }
    }

    fn text(&self, path: &str) -> &str {
        str::from_utf8(self.files.get(path).unwrap_or_else(|| panic!("no {path}"))).unwrap()
    }

    /// The texts of the files directly in a folder.
    fn folder(&self, folder: &str) -> Vec<&str> {
        let is_in = |path: &&String| path.rsplit_once('/').is_some_and(|parts| parts.0 == folder);
        self.files.keys().filter(is_in).map(|path| self.text(path)).collect()
    }

    fn history(&self, tag: &str) -> &str {
        self.text(&format!("history/countries/{tag} - {tag}.txt"))
    }

    /// The states of each country that has an army.
    fn countries(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut countries = BTreeMap::<_, Vec<_>>::new();
        for state in self.folder("history/states") {
            countries.entry(values(state, "owner")[0]).or_default().push(state);
        }
        countries.remove("Z00");
        assert!(countries.len() > 1);
        countries
    }

    fn declared(&self) -> Vec<&str> {
        let lines = self.folder("common/country_tags").into_iter().flat_map(str::lines);
        lines.filter(|line| !line.starts_with('#')).map(|line| &line[..3]).collect()
    }

    fn size(&self) -> (u32, u32) {
        image::load_from_memory(&self.files["map/provinces.bmp"]).unwrap().into_rgb8().dimensions()
    }

    /// The size and the BGRA pixels of an uncompressed DDS file.
    fn texture(&self, path: &str) -> ((u32, u32), &[[u8; 4]]) {
        let bytes = &self.files[path];
        let number = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap());
        ((number(16), number(12)), bytes[128..].as_chunks().0)
    }

    /// Whether the pixel at these shares of the width and the height is land.
    fn land(&self) -> impl Fn(f64, f64) -> bool {
        let rows =
            self.text("map/definition.csv").lines().map(|row| Vec::from_iter(row.split(';')));
        let color = |row: Vec<&str>| [1, 2, 3].map(|at| row[at].parse::<u8>().unwrap());
        let land: BTreeSet<_> = rows.filter(|row| row[4] == "land").map(color).collect();
        let map = image::load_from_memory(&self.files["map/provinces.bmp"]).unwrap().into_rgb8();
        move |x, y| {
            let (x, y) = (x * f64::from(map.width()), y * f64::from(map.height()));
            land.contains(&map.get_pixel(x as u32, y as u32).0)
        }
    }
}

/// The middle of each pixel of a picture, as shares of its sides.
fn middles((width, height): (u32, u32)) -> impl Iterator<Item = (f64, f64)> {
    let share = |at: u32, side: u32| (f64::from(at) + 0.5) / f64::from(side);
    (0..width * height).map(move |at| (share(at % width, width), share(at / width, height)))
}

#[test]
fn the_map_has_no_error_and_no_flood_of_notes() {
    for built in &*MODS {
        assert!(built.findings.len() < 12, "{:#?}", built.findings);
        assert_eq!(built.text("tutorial/tutorial.txt"), "tutorial = { }\n");
    }
    assert!(MODS[0].findings.iter().all(|finding| finding["severity"] == "info"));
}

#[test]
fn the_stock_scripts_are_hidden_and_ours_take_their_place() {
    for built in &*MODS {
        let hides = |folder: &str| {
            built.text("descriptor.mod").contains(&format!("replace_path=\"{folder}\"\n"))
        };
        for (folder, needed) in [
            ("events", "country_event"),
            ("common/on_actions", "on_new_term_election"),
            ("common/decisions", "create_wargoal"),
            ("common/decisions/categories", "world_government"),
            ("common/national_focus", "focus_tree"),
            ("common/ai_areas", "continents"),
            ("common/ai_faction_theaters", "regions"),
            ("common/ai_strategy", "role_ratio"),
            ("common/factions/templates", "faction_template_generic"),
            ("common/peace_conference/ai_peace", "take_states"),
        ] {
            assert!(hides(folder) && built.folder(folder).concat().contains(needed), "{folder}");
        }
        assert!(
            hides("common/ai_strategy_plans") && built.text("common/achievements.txt").len() < 99
        );
        for folder in ["ai_templates", "continuous_focus", "unit_leader", "names", "country_tags"] {
            assert!(!hides(&format!("common/{folder}")), "{folder}");
        }
    }
}

#[test]
fn our_scripts_name_only_what_exists() {
    for built in &*MODS {
        let texts = built.text("localisation/english/world_scripts_l_english.yml");
        let [events, focuses, decisions] = ["events", "common/national_focus", "common/decisions"]
            .map(|at| built.folder(at).concat());
        let fired = values(built.text("common/on_actions/world.txt"), "id");
        let called_by_the_game = [
            "occupied_countries.1",
            "occupied_countries.2",
            "lar_fake_intel_units.1",
            "sp_nuclear_project_events.1",
        ];
        let mut defined = values(&events, "id");
        defined.retain(|id| id.contains('.'));
        assert_eq!(defined, [&fired[..], &called_by_the_game[..]].concat());
        // News reaches every country, so its text must name the sender and not the reader.
        assert_eq!(values(&events, "major").len(), values(&events, "news_event").len());
        assert!(texts.contains("[From.GetNameDefCap] has gone") && !texts.contains("[Root."));
        let named = values(&focuses, "focus").into_iter().filter(|word| *word != "{");
        for focus in named.chain(values(&decisions, "has_completed_focus")) {
            assert!(values(&focuses, "id").contains(&focus), "{focus}");
        }
        let all =
            [events, focuses, decisions, built.folder("common/factions/goals").concat()].concat();
        let is_event = |word: &&str| fired.contains(word) || *word == "world";
        for key in
            all.split_whitespace().filter(|word| word.starts_with("world") && !is_event(word))
        {
            assert!(texts.contains(&format!(" {key}:0 ")), "{key}");
        }
    }
}

#[test]
fn each_tag_is_declared_once_and_there_are_not_too_many() {
    for built in &*MODS {
        let declared = built.declared();
        assert_eq!(declared.len(), BTreeSet::from_iter(&declared).len());
        let is_shortened = built.files.contains_key(STOCK_FILE);
        assert!(declared.len() <= if is_shortened { 439 - 75 } else { 13 });
        for tag in built.countries().into_keys() {
            assert_eq!(declared.contains(&tag), is_shortened || !is_stock(tag), "{tag}");
        }
    }
    assert!(MODS[0].countries().keys().all(|tag| !is_stock(tag)));
}

#[test]
fn each_country_has_a_capital_a_leader_generals_and_names() {
    for built in &*MODS {
        let (characters, names) = (built.text("common/characters/world.txt"), built.text(NAMES));
        for (tag, states) in built.countries() {
            let history = built.history(tag);
            assert!(states.iter().any(|state| values(state, "id") == values(history, "capital")));
            let mut roles = String::new();
            for key in values(history, "recruit_character") {
                let block = characters.split_once(&format!("\t{key} = {{")).unwrap().1;
                roles += block.split_once("\n\t}").unwrap().0;
                assert!(names.contains(&format!(" {key}:0 ")), "{key}");
            }
            for role in ["country_leader", "field_marshal", "corps_commander"] {
                assert!(roles.contains(role), "{tag}: {role}");
            }
            assert_eq!(roles.contains("navy_leader"), history.contains("set_naval_oob"));
            assert!(built.text("common/names/world.txt").contains(&format!("{tag} = {{")));
        }
    }
}

#[test]
fn each_country_has_divisions_stock_trains_and_production() {
    for built in &*MODS {
        for (tag, states) in built.countries() {
            let stock = values(built.history(tag), "type");
            assert!(
                stock.contains(&"infantry_equipment_1") && stock.contains(&"train_equipment_1")
            );
            let army = built.text(&format!("history/units/{tag}_start.txt"));
            let sum = |text: &str, key: &str| -> u32 {
                values(text, key).iter().map(|level| level.parse::<u32>().unwrap()).sum()
            };
            let factories = sum(&states.concat(), "arms_factory");
            assert!((1..=factories).contains(&sum(army, "requested_factories")), "{tag}");
            assert!(!values(army, "location").is_empty(), "{tag}");
        }
    }
}

#[test]
fn fleets_lie_in_ports_and_aircraft_at_bases_with_and_without_the_dlc() {
    for built in &*MODS {
        let (mut fleets, mut wings) = (0, 0);
        for (tag, states) in built.countries() {
            let history = built.history(tag);
            for name in values(history, "set_naval_oob") {
                let fleet = built.text(&format!("history/units/{name}.txt"));
                let port = format!("\t{} = {{\n\t\t\t\tnaval_base", values(fleet, "naval_base")[0]);
                assert!(states.concat().contains(&port), "{name}");
                for design in values(fleet, "version_name") {
                    assert!(values(history, "name").contains(&design), "{name}");
                }
                assert_eq!(fleet.contains("version_name"), name.ends_with("mtg"));
                fleets += 1;
            }
            for name in values(history, "set_air_oob") {
                let wing = built.text(&format!("history/units/{name}.txt"));
                let id = wing.split_whitespace().nth(3).unwrap();
                let state = states.iter().find(|state| values(state, "id") == [id]).unwrap();
                assert!(state.contains("air_base"), "{name}");
                wings += 1;
            }
        }
        assert!(fleets >= 4 && wings == 2 * built.countries().len());
    }
}

#[test]
fn water_is_deep_enough_to_be_opaque() {
    for built in &*MODS {
        let heights =
            image::load_from_memory(&built.files["map/heightmap.bmp"]).unwrap().into_luma8();
        let is_land = built.land();
        for ((x, y), level) in middles(built.size()).zip(heights.into_raw()) {
            assert!(if is_land(x, y) { level > 95 } else { level <= 91 }, "{x} {y}: {level}");
        }
    }
}

#[test]
fn the_colour_map_is_as_dark_as_the_games() {
    for built in &*MODS {
        let (size, pixels) = built.texture("map/terrain/colormap_rgb_cityemissivemask_a.dds");
        let is_land = built.land();
        let dry = middles(size).zip(pixels).filter(|((x, y), _)| is_land(*x, *y));
        let values = Vec::from_iter(dry.map(|(_, pixel)| usize::from(pixel[1].max(pixel[2]))));
        let mean = values.iter().sum::<usize>() / values.len();
        assert!((62..=86).contains(&mean), "{mean}");
    }
}

#[test]
fn the_fog_and_the_minimaps_show_this_map() {
    type LooksDry = fn(&[u8; 4]) -> bool;
    for built in &*MODS {
        let ((width, height), is_land) = (built.size(), built.land());
        let pictures: [(_, _, LooksDry); 3] = [
            ("map/terrain/fow_rgb_waterspec_a.dds", (width / 2, height / 2), |pixel| {
                pixel[1] > 100
            }),
            ("gfx/minimap/minimap.dds", (268, 97), |pixel| pixel[0] < pixel[1] + 10),
            ("gfx/interface/minimap.dds", (268, 98), |pixel| pixel[0] < pixel[1] + 10),
        ];
        for (path, expected, looks_dry) in pictures {
            let (size, pixels) = built.texture(path);
            let pairs = middles(size).zip(pixels);
            let wrong = pairs.filter(|((x, y), pixel)| is_land(*x, *y) != looks_dry(pixel)).count();
            assert!(size == expected && wrong * 20 < pixels.len(), "{path}: {wrong}");
        }
    }
}

#[test]
fn the_camera_stays_over_the_map() {
    for built in &*MODS {
        let (defines, (width, height)) =
            (built.text("common/defines/world_camera.lua"), built.size());
        let define = |name: &str| -> f64 {
            values(defines, &format!("NDefines.NFrontend.{name}"))[0].parse().unwrap()
        };
        for name in ["CAMERA_LOOKAT", "CAMERA_START", "CAMERA_END", "FRONTEND_POS", "FRONTEND_LOOK"]
        {
            assert!((0.0..f64::from(width)).contains(&define(&format!("{name}_X"))));
            assert!((0.0..f64::from(height)).contains(&define(&format!("{name}_Z"))));
            assert!(define(&format!("{name}_Y")) < define("CAMERA_MAX_HEIGHT"));
        }
        assert!(define("CAMERA_MAX_HEIGHT") < 1.5 * f64::from(height));
    }
}

#[test]
fn each_country_has_its_flags() {
    for built in &*MODS {
        for tag in built.countries().into_keys() {
            for (folder, size) in [("", [82, 52]), ("medium/", [41, 26]), ("small/", [10, 7])] {
                let flag =
                    |ending| built.files.get(&format!("gfx/flags/{folder}{tag}{ending}.tga"));
                // A stock tag has either the game's flags or ours for every party.
                assert!(!is_stock(tag) || flag("") == flag("_fascism"), "{tag}");
                let found = flag("").map(|flag| [flag[12], flag[14]]);
                assert!(found == Some(size) || found.is_none() && is_stock(tag), "{tag}");
            }
        }
    }
}

#[test]
fn every_language_has_the_names() {
    for built in &*MODS {
        let english = built.text(NAMES).split_once('\n').unwrap().1;
        let continent = built.text("map/continent.txt").lines().nth(1).unwrap().trim();
        let is_stock = "europe north_america south_america australia africa asia middle_east"
            .split(' ')
            .any(|stock| stock == continent);
        assert_eq!(english.contains(&format!(" {continent}_adj:")), !is_stock, "{continent}");
        for language in
            "braz_por french german japanese korean polish russian simp_chinese spanish".split(' ')
        {
            let text = built.text(&NAMES.replace("english", language));
            assert!(text == format!("\u{feff}l_{language}:\n{english}"), "{language}");
        }
    }
}

/// Builds a small world with these countries and these settings of the export.
fn export(project: &Project, world: &str, settings: &str) -> Run {
    project.write(
        "build.lua",
        format!(
            "local world = require('world').declare {{ width = 256, height = 256, seed = 3, lock = false,
               provinces = {{ land_pixels = 100 }}, states = {{ provinces = 3 }}, {world} }}
             require('export').hoi4 {{ world = world, name = 'N', {settings} }}"
        ),
    );
    project.run(&["build.lua", "--out", "out"])
}

#[test]
fn made_up_tags_keep_off_the_games_and_make_room_for_themselves() {
    let project = Project::new();
    let built = Mod::of(&project, &export(&project, "countries = 40", "").ok());
    assert_eq!(built.countries().keys().find(|tag| is_stock(tag)), None);
    let declared = built.declared();
    assert!(declared.len() == 364 && declared.contains(&"GER"), "{}", declared.len());
    for path in values(&built.text(STOCK_FILE).replace(" =", " file ="), "file") {
        assert!(built.files.contains_key(&format!("common/{path}")), "{path}");
    }
}

#[test]
fn a_stock_tag_or_an_alias_that_is_chosen_is_used_rightly() {
    let (project, world) = (Project::new(), "countries = { { tag = 'GER' }, { tag = 'VIC' } }");
    project
        .write("mine/gfx/flags/GER.tga", "mine")
        .write(&format!("mine/{NAMES}"), "\u{feff}l_english:\n GER:0 \"Home\"\n");
    let built = Mod::of(&project, &export(&project, world, "keep = 'mine'").ok());
    assert_eq!(built.declared(), ["VIC"]);
    assert!(built.findings.iter().all(|finding| finding["severity"] == "info"));
    let aliases = built.text("common/country_tag_aliases/tag_aliases.txt");
    assert!(aliases.contains("\nSPA = ") && !aliases.contains("\nVIC = "));
    assert_eq!(built.text("gfx/flags/GER_neutrality.tga"), "mine");
    assert!(
        built.files["gfx/flags/small/GER_communism.tga"] == built.files["gfx/flags/small/GER.tga"]
    );
    let polish = built.text(&NAMES.replace("english", "polish"));
    assert!(polish.contains(" GER:0 \"Home\"\n") && polish.contains(" GER_fascism_party:0 "));

    let settings = "stock_flags = true, replace_paths = { 'common/country_tags' }";
    let built = Mod::of(&project, &export(&project, world, settings).ok());
    assert_eq!(built.declared(), ["GER", "VIC"]);
    assert!(!built.files.keys().any(|path| path.starts_with("gfx/flags/GER")));
}

#[test]
fn subjects_industry_and_unowned_land_reach_the_files() {
    let project = Project::new();
    let world = "countries = { { tag = 'AUR' }, { tag = 'BOR' } }";
    let factories = |built: &Mod| {
        ["AUR", "BOR"]
            .map(|tag| built.countries()[tag].concat().matches("industrial_complex").count())
    };
    let plain = Mod::of(&project, &export(&project, world, "").ok());
    let settings = "overlords = step('subjects', function() return { BOR = 'AUR' } end),
        autonomy = { BOR = 'colony' }, industry = { BOR = 100 }";
    let built = Mod::of(&project, &export(&project, world, settings).ok());
    assert!(built.history("AUR").contains("target = BOR autonomous_state = autonomy_colony"));
    let (before, after) = (factories(&plain), factories(&built));
    assert!(after[0] == before[0] && after[1] > 2 * before[1], "{before:?} {after:?}");

    for (settings, hint) in [
        ("overlords = { BOR = 'AUR', AUR = 'BOR' }", "it is a subject"),
        ("overlords = { BOR = 'AUX' }", "no country has the tag `AUX`"),
        ("autonomy = { BOR = 'colony' }", "no overlord"),
        ("industry = { BOX = 2 }", "no country has the tag `BOX`"),
        ("industry = { BOR = -1 }", "0 to 100"),
        ("tuning = { resources = { { name = 'mithril' } } }", "`mithril`"),
    ] {
        let run = export(&project, world, settings);
        assert!(run.code == 1 && run.json.to_string().contains(hint), "{}", run.stderr);
    }

    let capitals = ["AUR", "BOR"].map(|tag| values(plain.history(tag), "capital")[0].to_owned());
    let wild = (1..).map(|id: u32| id.to_string()).find(|id| !capitals.contains(id)).unwrap();
    project.write("places.csv", format!("kind,id,owner\nstate,{wild},none\n"));
    let run = export(&project, &format!("{world}, places = 'places.csv'"), "").ok();
    let built = Mod::of(&project, &run);
    assert!(built.findings.iter().all(|finding| finding["severity"] == "info"), "{}", run.stderr);
    assert_eq!(values(built.text(&format!("history/states/{wild}-State.txt")), "owner"), ["Z00"]);
    assert_eq!(values(built.history("Z00"), "capital"), [&wild]);
    assert!(built.declared().contains(&"Z00") && !built.history("Z00").contains("oob"));
}

#[test]
fn create_world_leaves_the_modders_scripts_as_they_are() {
    let (project, path) = (Project::new(), "mod/common/national_focus/generic.txt");
    project.write(path, "focus_tree = { id = mine }\n");
    let world = json!({ "id": "a", "kind": "create_world", "width": 256, "height": 256,
        "countries": [{ "tag": "AUR", "name": "Aurelia" }] });
    project.write("request.json", json!({ "operations": [world] }).to_string());
    project.run(&["rewrite", "mod", "request.json"]).ok();
    assert_eq!(project.read(path), "focus_tree = { id = mine }\n");
    assert!(project.read("mod/events/world.txt").contains("country_event"));
}
