//! Every text reader, on every way of saving: the same data, and a word where the game would differ.

use serde_json::json;

use super::*;
use crate::hoi4::world::{World, state};

/// A name, how text is saved that way, and what `check` says of it for HOI4, EU4 and ICBM.
type Saving = (&'static str, fn(&str) -> Vec<u8>, [&'static str; 3]);

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

fn notepad_unicode(text: &str) -> Vec<u8> {
    utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes)
}

const WIDE: [&str; 3] = ["MAP_TEXT_ENCODING", "MAP_TEXT_ENCODING", "ICBM_ENCODING"];
const SAVINGS: [Saving; 7] = [
    ("CRLF", |text| text.replace('\n', "\r\n").into(), [""; 3]),
    (
        "CR",
        |text| text.replace('\n', "\r").into(),
        ["MAP_TEXT_LINE_ENDS", "MAP_TEXT_LINE_ENDS", "ICBM_ENCODING"],
    ),
    ("DOS", |text| format!("{}\u{1a}", text.trim_end().replace('\n', "\r\n")).into(), [""; 3]),
    ("BOM", |text| format!("\u{feff}{text}").into(), ["MAP_FILE_BOM", "", "ICBM_ENCODING"]),
    ("ANSI", |text| text.chars().map(|letter| letter as u8).collect(), ["", "", "ICBM_ENCODING"]),
    ("Unicode", notepad_unicode, WIDE),
    ("big endian", |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes), WIDE),
];

/// Saves every text file under `mod` in each way, and compares what a Lua expression gives.
fn resave(project: &Project, expression: &str, game: Option<usize>) {
    let is_binary = |path: &str| [".bmp", ".dds", ".tga"].iter().any(|end| path.ends_with(end));
    let mut files = project.tree("mod");
    files.retain(|path, _| !is_binary(path));
    let check = || project.run(&["check", "mod", "--ignore", "MAP_LOCALISATION_ENCODING"]);
    let (clean, before) = (value(project, expression), game.map(|_| check()));
    for (name, save, findings) in SAVINGS {
        for (path, bytes) in &files {
            let text = str::from_utf8(bytes).unwrap().trim_start_matches('\u{feff}');
            project.write(&format!("mod/{path}"), save(text));
        }
        assert_eq!(value(project, expression), clean, "{name}");
        let Some((game, before)) = game.zip(before.as_ref()) else { continue };
        let after = check();
        let mut new = faults(&after);
        new.retain(|code| !faults(before).contains(code));
        assert_eq!(new.join(" "), findings[game], "{name}");
    }
}

#[test]
fn hoi4_files() {
    let read = "(function(map) return { map:provinces(), map:states(), map:regions() } end)(require('hoi4').load('mod'))";
    resave(&World::new().project(), read, Some(0));
}

#[test]
fn eu4_files() {
    let read = "(function(map)
      local all = { map:provinces() }
      for file in ('default_map definitions adjacencies areas regions superregions continents climate terrain '
        .. 'positions ambient_objects trade_winds seasons trade_nodes'):gmatch('%S+') do
        all[#all + 1] = map:data(file)
      end
      return require('text').digest(all)
    end)(require('eu4').load('mod'))";
    let project = crate::eu4::with_mod();
    // The pictures take most of a check's time.
    std::fs::remove_dir_all(project.path("mod/map/terrain")).unwrap();
    resave(&project, read, Some(1));
}

#[test]
fn icbm_files() {
    let read = "(function(map)
      return { map:settings(), map:regions(), map:assignment(), map:cities(), map:borders():centers() }
    end)(require('icbm.core').load('mod/MAPS/M.txt'))";
    resave(&icbm_mod(), read, Some(2));
}

#[test]
fn sources_of_recipes() {
    let project = Project::new();
    project
        .write("mod/a.csv", "name,people\nÅby,12.5\n\"Mill, The\",3\n")
        .write("mod/a.json", "[{ \"name\": \"Åby\",\n\"people\": 12.5 }]\n")
        .write("mod/a.txt", "Åby\nMill\n")
        .write("mod/a.geojson", "{ \"type\": \"Feature\", \"properties\": { \"name\": \"Åby\" },\n\"geometry\": { \"type\": \"Point\", \"coordinates\": [1, 2] } }\n")
        .write("mod/a.svg", "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 8 4'>\n<path id='Åby' d='M1 1\nH4V3Z'/></svg>\n");
    let read = "{ (require('tables').load('mod/a.csv')), (require('tables').load('mod/a.json')), fs.lines('mod/a.txt'),
      require('shapes').load('mod/a.geojson'):geojson(), require('shapes').load('mod/a.svg'):geojson() }";
    resave(&project, read, None);
}

#[test]
fn a_table_reads_alike_from_every_spreadsheet() {
    let sheets = [
        "name,people,share\nÅby,1200500,0.5\n\"Mill; The\",3,12.25\n",
        "name;people;share\r\nÅby;1.200.500;0,5\r\n\"Mill; The\";3;12,25\r\n;;\r\n",
        "Name\tPeople\tShare\t\r\nÅby\t\"1,200,500\"\t0.5\t\r\nMill; The\t3\t12.25\t\r\n",
        "\u{feff}sep=;\nTowns in 1936;;\n;;\nname;people;share\nÅby;1\u{a0}200\u{a0}500;0,5\n;;\n\"Mill; The\";3;12,25",
        "\u{feff}\u{feff}\"share\", \"name\", \"people\"\n\"0.5\", \"Åby\", \"1.2005E+06\"\n\"12.25\", \"Mill; The\", \"3\"\n",
    ];
    let project = Project::new();
    let read =
        "(require('tables').load('a.csv', { name = 'text', people = 'number', share = 'number' }))";
    for sheet in sheets {
        assert_eq!(
            value(project.write("a.csv", sheet), read),
            json!([{ "name": "Åby", "people": 1_200_500, "share": 0.5 }, { "name": "Mill; The", "people": 3, "share": 12.25 }]),
            "{sheet}"
        );
    }
}

#[test]
fn what_a_quoted_cell_holds_does_not_choose_the_delimiter() {
    let project = Project::new();
    project.write("a.csv", "id,note\n1,\"a;b;c\nd;\"\"e\"\";f\ng;h;i\"\n");
    assert_eq!(
        value(&project, "(require('tables').load('a.csv'))"),
        json!([{ "id": "1", "note": "a;b;c\nd;\"e\";f\ng;h;i" }])
    );
}

#[test]
fn the_header_is_told_from_a_title() {
    let project = Project::new();
    let rows = json!([{ "name": "Oslo", "population": "700000" }, { "name": "Bergen", "population": "280000" }]);
    for sheet in [
        "name,population,,\nOslo,700000,check,later\nBergen,280000,,\n",
        "name,population,,\nOslo,700000,check,later\nBergen,280000,sure,now\n",
        "Cities,2024\nname,population\nOslo,700000\nBergen,280000\n",
        "Population\nof Norway\nname,population\nOslo,700000\nBergen,280000\n",
        "```csv\nname,population\nOslo,700000\nBergen,280000\n```\n",
        "# Made by hand\nname,population\nOslo,700000\nBergen,280000\n",
    ] {
        project.write("a.csv", sheet);
        for columns in ["nil", "{ name = 'text', population = 'text' }"] {
            let read = format!("(require('tables').load('a.csv', {columns}))");
            assert_eq!(value(&project, &read), rows, "{sheet}");
        }
    }
    project.write("a.csv", "name,1936\nOslo,NOR\nRiga,LAT\n");
    assert_eq!(
        value(&project, "require('tables').load('a.csv')[2]"),
        json!({ "name": "Riga", "1936": "LAT" })
    );
    project.write("a.csv", "name,1990,2000\nOslo,n/a,unknown\nBergen,3,4\n");
    assert_eq!(value(&project, "require('tables').load('a.csv')[1].name"), "Oslo");
    project.write("a.csv", "name,population,\nOslo,700,000\n");
    assert_refused(&step(&project, "require('tables').load('a.csv')"), "TABLE_DAMAGED", "700,000");
}

#[test]
fn a_column_or_a_property_is_never_silently_absent() {
    let project = Project::new();
    project.write("a.csv", "name,factoin\nOslo,\n");
    let load =
        |columns: &str| step(&project, &format!("require('tables').load('a.csv', {columns})"));
    assert_refused(&load("{ faction = 'text or empty' }"), "TABLE_COLUMN", "`faction`");
    assert!(faults(&load("{ factoin = 'text or empty' }").ok()).is_empty());
    assert_eq!(
        load("{ faction = 'optional text' }").ok().finding("TABLE_COLUMN")["remedy"],
        "did you mean `faction`?"
    );
    let choose = "require('shapes').new({ { kind = 'points', parts = {}, properties = { NAME = 'a' } } }):where('name', { 'a' })";
    assert_refused(&step(&project, choose), "RECIPE_ARGUMENT", "no property `name`");
}

#[test]
fn a_variant_names_a_column_that_exists_and_gdp_weighs_the_regions() {
    let project = Project::new();
    project.write("regions.csv", b"name,faction,color,gdp,later\n\xA3\xF3d\x9F,West,#FF0000,3,\nB,West,#00FF00,1,East\nC,East,#0000FF,1,\n");
    let build = |list: &str, column: &str| {
        let recipe = format!(
            "local map = require('icbm').map {{ id = 'M', name = 'M' }}
            map:factions {{ {{ name = 'West', color = 'FF0000' }}, {{ name = 'East', color = '0000FF' }} }}
            local borders = step('labels', function()
              return require('heights').load('ramp.png'):bands {{ -1, 80, 160 }}
            end)
            map:regions {{ borders = borders, list = {list}, encoding = 'cp1250', variants = {{ {{ name = 'V', owners = '{column}' }} }} }}
            map:publish()"
        );
        project.write("r.lua", recipe).run(&["r.lua"])
    };
    let mut ramp = std::io::Cursor::new(Vec::new());
    image::GrayImage::from_fn(256, 128, |x, _| [x as u8].into())
        .write_to(&mut ramp, image::ImageFormat::Png)
        .unwrap();
    project.write("ramp.png", ramp.into_inner());
    assert_refused(&build("'regions.csv'", "latter"), "TABLE_COLUMN", "`latter`");
    assert_refused(
        &build("{ { name = 'A', later = 'East' } }", "latter"),
        "RECIPE_SETTING",
        "`latter`",
    );
    build("'regions.csv'", "later").ok();
    let files = project.tree("build/r");
    let list = files.iter().find(|file| file.0.ends_with("segment_names.txt")).unwrap().1;
    let list = str::from_utf8(list).unwrap();
    assert!(
        list.lines().any(|line| line.starts_with("\"Łódź\"") && line.contains("0.75")),
        "{list}"
    );
}

#[test]
fn the_likeliest_encoding_is_used_and_named() {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252, WINDOWS_1253};
    let project = Project::new();
    for (encoding, name) in [
        (WINDOWS_1252, "————"),
        (WINDOWS_1252, "“Oslo” —— it’s –––– … 12° €5"),
        (WINDOWS_1252, "München ————"),
        (WINDOWS_1252, "Liège Nîmes Haïti ¿Qué? £bn m³"),
        (WINDOWS_1252, "São Paulo Tromsø Þórshöfn"),
        (WINDOWS_1251, "Москва Казань Самара Новосибирск Екатеринбург"),
        (WINDOWS_1253, "Αθήνα Θεσσαλονίκη Πάτρα Ηράκλειο Λάρισα"),
        (SHIFT_JIS, "さいたま市 東京都 大阪府 つくば市"),
        (GBK, "北京市 上海市 广州市 深圳市 天津市 重庆市"),
    ] {
        project.write("a.csv", encoding.encode(&format!("name\n{name}\n")).0);
        project.write("a.json", encoding.encode(&format!("[\"{name}\"]")).0);
        project.write("a.lua", encoding.encode(&format!("return '{name}'")).0);
        for (file, read) in [
            ("a.csv", "require('tables').load('a.csv')[1].name"),
            ("a.csv", "fs.lines('a.csv')[2]"),
            ("a.json", "require('json').load('a.json')[1]"),
            ("a.lua", "(require 'a')"),
        ] {
            let recipe =
                format!("local name = {read}\nstep('s', function() out.write('name', name) end)");
            let run = project.write("r.lua", recipe).run(&["r.lua"]).ok();
            assert_eq!(project.read("build/r/name"), name);
            let note = run.finding("FILE_CODE_PAGE");
            assert_eq!((&note["file"], &note["severity"]), (&json!(file), &json!("info")));
            assert!(note["message"].as_str().unwrap().ends_with(encoding.name()), "{note}");
        }
    }
}

#[test]
fn a_named_encoding_overrides_the_guess() {
    let project = Project::new();
    project.write("a.csv", b"name\nGy\xF5r\n");
    project.write(
        "a.json",
        b"{ \"type\": \"Feature\", \"geometry\": null, \"properties\": { \"name\": \"Gy\xF5r\" } }",
    );
    let read = "(function(options) return {
      require('tables').load('a.csv', nil, options)[1].name, fs.lines('a.csv', options)[2],
      require('json').load('a.json', options).properties.name, require('shapes').load('a.json', options):properties()[1].name,
    } end) { encoding = 'windows-1250' }";
    assert_eq!(value(&project, read), json!(["Győr", "Győr", "Győr", "Győr"]));
    project.write("a.csv", "name\nGyőr\n");
    assert_eq!(value(&project, read), json!(["Győr", "Győr", "Győr", "Győr"]));
    assert_eq!(step(&project, "fs.text('a.csv', { encoding = 'klingon' })").code, 1);
}

#[test]
fn bytes_that_are_not_in_their_encoding_are_refused() {
    let project = Project::new();
    let load =
        |bytes: &[u8]| step(project.write("a.csv", bytes), "require('tables').load('a.csv')");
    let run = load(b"\xEF\xBB\xBFname\nMalm\xC3\xB6\n\xC5by\n");
    assert_refused(&run, "FILE_ENCODING", "another encoding");
    assert_eq!(run.finding("FILE_ENCODING")["line"], 3);
    assert_refused(&load(b"\xFF\xFE\0\0a\0\0\0"), "FILE_ENCODING", "UTF-32");
    assert_refused(&load(b"a\0b\0"), "FILE_ENCODING", "no byte order mark");
}

#[test]
fn a_damaged_file_is_one_finding_among_the_others_and_is_never_rewritten() {
    let mut world = World::new();
    world.define((6, 6), "plains;1", "plains;2");
    let mut bytes = notepad_unicode(&world.text(&state(2)));
    bytes.pop();
    world.put(&state(2), bytes);
    let project = world.project();
    let run = project.run(&["check", "mod", "--references"]);
    assert!(faults(&run).contains(&"MAP_CONTINENT_UNKNOWN"));
    assert_refused(&run, "MAP_TEXT_ENCODING", "damaged");
    let update = json!({ "kind": "update_state", "stateId": 2, "changes": { "manpower": 5 } });
    assert_eq!(rewrite(&project, update).code, 1);
    assert_eq!(project.tree("mod"), world.0);

    let project = icbm_mod();
    project.write("mod/MAPS/M/owners.txt", b"\xFF\xFEa\0b");
    let run = step(&project, "require('icbm.core').load('mod/MAPS/M.txt')");
    assert_eq!(run.finding("FILE_ENCODING")["file"], "mod/MAPS/M/owners.txt");
}

#[test]
fn pasted_characters_are_named_unless_they_are_text() {
    let mut world = World::new();
    world.edit(&state(1), "id = 1", "id = 1 # “one”\u{a0}");
    world.edit(&state(2), "manpower =", "manpower\u{a0}=");
    world.edit(&state(3), "\"STATE_3\"", "“STATE_3”");
    world.edit("map/continent.txt", "continents", "\u{feff}\u{feff}continents");
    let run = world.project().run(&["check", "mod"]);
    let all = run.json["diagnostics"].as_array().unwrap().iter();
    let found: Vec<_> = all
        .filter(|finding| finding["code"] == "MAP_TEXT_INVISIBLE")
        .map(|finding| json!([finding["line"], finding["column"], finding["message"]]))
        .collect();
    assert_eq!(
        json!(found),
        json!([
            [1, 1, "there is a stray byte order mark here"],
            [4, 10, "there is a no-break space here"],
            [3, 9, "there is a curled quote here"]
        ])
    );
}

#[test]
fn a_folder_has_one_spelling_whether_it_is_read_or_written() {
    let project = icbm_mod();
    let clean = project.run(&["check", "mod"]).json["counts"].clone();
    project.write("mod/Maps/m/CITIES.csv", project.read("mod/MAPS/M/cities.csv"));
    if !project.path("mod/maps").exists() {
        std::fs::remove_file(project.path("mod/MAPS/M/cities.csv")).unwrap();
    }
    project.edit("mod/MAPS/M.txt", "MAPS/M/regions.txt", r"maps\M\Regions.TXT");
    assert_eq!(project.run(&["check", "mod"]).json["counts"], clean);

    let steps = "step('a', function() out.write('Maps/Mine/a', '') end)
        step('b', function() out.write('MAPS/mine/b', '') out.write('maps/C/c', '') end)";
    project.write("r.lua", steps).run(&["r.lua", "b"]).ok();
    project.run(&["r.lua"]).ok();
    let paths: Vec<_> = project
        .tree("build/r")
        .into_keys()
        .map(|path| match cfg!(target_os = "linux") {
            true => path,
            // Elsewhere a folder keeps the spelling that it was made with.
            false => path.replace("MAPS/mine", "Maps/Mine").replace("MAPS", "Maps"),
        })
        .collect();
    assert_eq!(paths, ["Maps/C/c", "Maps/Mine/a", "Maps/Mine/b"]);
}
