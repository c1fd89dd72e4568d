//! Every text reader, on every way of saving: the same data, and a word where the game would differ.

use serde_json::json;

use super::*;
use crate::hoi4::world::{DEFINITIONS, World, state};

/// A name, how text is saved that way, and what `check` says of it for HOI4, EU4 and ICBM.
type Saving = (&'static str, fn(&str) -> Vec<u8>, [&'static str; 3]);

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

fn notepad_unicode(text: &str) -> Vec<u8> {
    utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes)
}

const WIDE: [&str; 3] = ["MAP_TEXT_ENCODING", "MAP_TEXT_ENCODING", "ICBM_ENCODING"];
const SAVINGS: [Saving; 8] = [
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
    ("unmarked", |text| utf16(text, u16::to_le_bytes), WIDE),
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
fn a_central_european_file_is_read_with_a_warning_that_shows_the_doubt() {
    let project = Project::new();
    let names: &[u8] = b"Krak\xF3w \xA3\xF3d\x9F Wroc\xB3aw Gda\xF1sk";
    project.write("a.csv", [b"name\n", names].concat());
    project.write("a.json", [b"\n[\"", names, b"\"]"].concat());
    project.write("a.lua", [b"\nreturn '", names, b"'"].concat());
    for (file, recipe) in [
        ("a.csv", "step('s', function() require('tables').load('a.csv') end)"),
        ("a.csv", "step('s', function() fs.lines('a.csv') end)"),
        ("a.json", "step('s', function() require('json').load('a.json') end)"),
        ("a.lua", "require 'a' step('s', function() end)"),
    ] {
        let run = project.write("r.lua", recipe).run(&["r.lua"]).ok();
        let doubt = run.finding("FILE_CODE_PAGE");
        assert_eq!((&doubt["file"], &doubt["line"]), (&json!(file), &json!(2)));
        assert!(doubt["message"].as_str().unwrap().contains("Łódź"), "{doubt}");
    }
}

#[test]
fn a_table_in_an_encoding_that_would_be_misread_is_refused_at_its_line() {
    let project = Project::new();
    for (bytes, cause) in [
        (&b"name\nOslo\n\xCC\xEE\xF1\xEA\xE2\xE0\n"[..], "another script"),
        (b"name\nMalm\xC3\xB6\n\xC5by\n", "another encoding"),
    ] {
        let run = step(project.write("a.csv", bytes), "require('tables').load('a.csv')");
        assert_refused(&run, "FILE_ENCODING", cause);
        assert_eq!(run.finding("FILE_ENCODING")["line"], 3);
    }
    project.write("a.csv", b"\xFF\xFE\0\0a\0\0\0");
    assert_refused(&step(&project, "require('tables').load('a.csv')"), "FILE_ENCODING", "UTF-32");
}

#[test]
fn a_damaged_file_is_one_finding_among_the_others_and_is_never_rewritten() {
    let mut world = World::new();
    world.define((6, 6), "plains;1", "plains;2");
    for path in [DEFINITIONS, "descriptor.mod", "events/war.txt", &state(2)] {
        let mut bytes = notepad_unicode(&world.text(path));
        bytes.pop();
        world.put(path, bytes);
    }
    let project = world.project();
    let run = project.run(&["check", "mod", "--references"]);
    assert_eq!(faults(&run), ["MAP_CONTINENT_UNKNOWN", "MAP_TEXT_ENCODING"]);
    assert_eq!(run.json["diagnostics"].as_array().unwrap().len(), 5);
    assert_eq!(run.json["counts"], json!({ "provinces": 264, "states": 8, "regions": 3 }));
    let update = json!({ "kind": "update_state", "stateId": 2, "changes": { "manpower": 5 } });
    assert_refused(&rewrite(&project, update), "FILE_ENCODING", "damaged");
    assert_eq!(project.tree("mod"), world.0);

    let project = icbm_mod();
    project.write("mod/MAPS/M/owners.txt", b"\xFF\xFEa");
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
