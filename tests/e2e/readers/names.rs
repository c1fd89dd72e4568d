//! A name comes back from each file as it went in, or is refused. It never becomes syntax.

use serde_json::json;

use super::*;
use crate::hoi4::world::World;

const NAMES: [&str; 14] = [
    "The \"Old\" Town",
    "a\" # b",
    "a;b,c|d",
    "a } b = { c",
    "a\nEND",
    "a\\",
    "a // b /* c",
    "</script><!--<b>&amp;",
    "=1+1",
    "'@a",
    "§Ra§!",
    "$KEY$",
    "[Root.GetName]",
    "£army",
];

/// The names that a writer refuses. `write` is Lua that returns a file with `name` in it, and the
/// expression `read` must find that name again in the file at `path`.
fn refused(project: &Project, write: &str, read: &str) -> Vec<&'static str> {
    project.write("names.json", json!(NAMES).to_string()).write(
        "r.lua",
        format!(
            "local json, core, paradox = require 'json', require 'icbm.core', require 'paradox'
            local names = json.load('names.json')
            local written = step('write', function()
              local kept = {{}}
              for number, name in ipairs(names) do
                local ok, bytes = pcall(function() {write} end)
                kept[number] = ok
                if ok then out.write(number .. '.{ending}', bytes) end
              end
              return kept
            end)
            step('read', {{ written }}, function(kept)
              local back = {{}}
              for number in ipairs(names) do
                local path = '@out/' .. number .. '.{ending}'
                back[number] = kept[number] and {read}
              end
              out.write('back.json', json.encode(back))
            end)",
            ending = ["svg", "geojson"]
                .into_iter()
                .find(|kind| write.contains(&format!(":{kind}(")))
                .unwrap_or("txt"),
        ),
    );
    project.run(&["r.lua", "--no-cache"]).ok();
    let back: Vec<Value> = serde_json::from_str(&project.read("build/r/back.json")).unwrap();
    let pairs = NAMES.into_iter().zip(back).filter(|(name, back)| back != name);
    pairs.inspect(|(name, back)| assert_eq!(back, false, "{name:?}")).map(|pair| pair.0).collect()
}

#[test]
fn in_tables_shapes_and_scripts() {
    let project = Project::new();
    let csv = "return require('tables').csv({ { id = 1, name = name } }, { 'id', 'name' })";
    assert_eq!(refused(&project, csv, "require('tables').load(path)[1].name"), [""; 0]);
    assert_eq!(project.read("build/r/9.txt"), "id,name\n1,'=1+1\n");

    for format in ["geojson()", "svg(100)"] {
        let write = format!(
            "return require('shapes').new({{ {{ kind = 'area', parts = {{ {{ {{ 0, 0 }}, {{ 9, 0 }}, {{ 9, 9 }} }} }}, properties = {{ id = name }} }} }}):{format}"
        );
        let read = "json.decode(require('shapes').load(path):geojson()).features[1].properties.id";
        assert_eq!(refused(&project, &write, read), [""; 0]);
    }

    project.write("a.txt", "a = 1\nb = 2\n");
    let set = "return paradox.load_script('a.txt'):set('a', name):bytes()";
    let get = r"#paradox.load_script(path):entries() == 2 and paradox.load_script(path):get('a'):gsub('\\(.)', '%1')";
    assert_eq!(refused(&project, set, get), [""; 0]);
}

#[test]
fn in_icbm_files() {
    let project = Project::new();
    let unquotable = [NAMES[0], NAMES[1], NAMES[4], NAMES[5]];
    let map = "return core.map_file { name = name }";
    assert_eq!(refused(&project, map, "core.load_settings(path, 'map').Name[1][2]"), unquotable);
    let regions = "return core.region_list({ { name = name, production = 1, science = 1, espionage = 1, segments = { 0 } } })";
    assert_eq!(
        refused(&project, regions, "fs.text(path):match('^\"([^\"\\n]*)\" Production[^\"]*$')"),
        unquotable
    );
    let owners = "return core.default_file { owners = { [name] = 0 } }";
    assert_eq!(
        refused(&project, owners, "fs.text(path):match('^\"([^\"\\n]*)\" 0\\nEND\\n$')"),
        unquotable
    );
    let cities = "return core.city_list { { name = name, population = 1, lon = 0, lat = 0 } }";
    assert_eq!(
        refused(&project, cities, "core.load_cities(path)[1].name"),
        [0, 1, 2, 4, 5, 6, 7, 8].map(|at| NAMES[at])
    );
}

/// What localisation cannot hold as text.
fn is_markup(name: &str) -> bool {
    name.contains(['\n', '§', '$', '[', '£'])
}

#[test]
fn in_a_rewritten_hoi4_mod_and_what_is_made_of_it() {
    let project = World::new().project();
    let mut kept = Vec::new();
    for name in NAMES {
        // The ends of a state, so that it stays in one piece.
        let province = [71, 72, 73, 87, 88, 89, 104, 105, 106, 107][kept.len()];
        let run = rewrite(
            &project,
            json!({ "kind": "create_state", "provinceIds": [province], "displayName": name }),
        );
        if is_markup(name) {
            assert_eq!(faults(&run), ["MAP_FIELD_TEXT_INVALID"], "{name}");
        } else {
            run.ok();
            kept.push(name);
        }
    }
    let names = "(function(all) for n, state in ipairs(require('hoi4').load('mod'):states()) do all[n] = state.name end return all end)({})";
    assert_eq!(
        value(&project, names).as_array().unwrap()[8..],
        json!(kept).as_array().unwrap()[..]
    );
    assert!(!faults(&project.run(&["check", "mod"]).ok()).contains(&"MAP_SCRIPT_SYNTAX"));

    project.run(&["inspect", "mod", "--out", "view"]).ok();
    let pages: Vec<_> =
        project.tree("view").into_iter().filter(|file| file.0.ends_with(".html")).collect();
    let page = String::from_utf8_lossy(&pages[0].1);
    assert_eq!(page.matches("<script").count(), page.matches("</script").count());
    assert!(!page.contains("<!--<b>"));
}

#[test]
fn in_an_edited_eu4_mod() {
    let project = crate::eu4::with_mod();
    let before = project.tree("mod").len();
    let each = |name: &&str| json!({ "id": name, "kind": "rename_province", "provinceId": 16, "name": name });
    for name in NAMES.iter().filter(|name| is_markup(name)) {
        assert_eq!(faults(&rewrite(&project, each(name))), ["MAP_FIELD_TEXT_INVALID"], "{name}");
    }
    let kept: Vec<_> = NAMES.into_iter().filter(|name| !is_markup(name)).collect();
    let rename = |(id, name): (usize, &&str)| json!({ "id": id.to_string(), "kind": "rename_province", "provinceId": id, "name": name });
    let operations: Vec<_> = (1..).zip(&kept).map(rename).collect();
    project.write("request.json", json!({ "operations": operations }).to_string());
    project.run(&["rewrite", "mod", "request.json"]).ok();
    let provinces = value(&project, "require('eu4').load('mod'):provinces()");
    assert_eq!(
        Value::from_iter((0..kept.len()).map(|at| provinces[at]["name"].clone())),
        json!(kept)
    );
    assert_eq!(project.tree("mod").len(), before);
}

#[test]
fn in_the_mods_that_are_made_of_a_world() {
    const ODD: &str = "a } b = { c; # d, </script>";
    let project = Project::new();
    project.write(
        "r.lua",
        format!(
            "local function name(of) return option(of, [[{ODD}]]) end
            local world = require('world').declare {{
              width = 256, height = 256, provinces = {{ land_pixels = 900 }}, continents = {{ name('continent') }},
              countries = {{ {{ tag = 'AUR', name = name('country') }}, {{ tag = 'BOR' }} }},
            }}
            local game = option('game', '')
            require('export')[game] {{ world = world, name = name('mod') }}"
        ),
    );
    for game in ["hoi4", "eu4", "icbm"] {
        let chosen = format!("game={game}");
        let build = |more: &[&str]| {
            project.run(&[&["r.lua", "--out", game, "--set", &chosen], more].concat())
        };
        // Each build ends in a check, so the files are sound.
        let run = build(&[]).ok();
        assert!(!faults(&run).contains(&"MAP_SCRIPT_SYNTAX"), "{}", run.stderr);
        let files = project.tree(game);
        let texts = files
            .iter()
            .filter(|(path, _)| [".txt", ".yml", ".mod"].iter().any(|end| path.ends_with(end)));
        let mut count = 0;
        for (path, bytes) in texts {
            for line in
                String::from_utf8_lossy(bytes).lines().filter(|line| line.contains("b = { c"))
            {
                let outside_quotes: String = line.split('"').step_by(2).collect();
                assert!(!outside_quotes.contains("b = { c"), "{path}: {line}");
                count += 1;
            }
        }
        assert!(count >= 2, "{game}");
        for setting in ["country", "mod"] {
            let run = build(&["--set", &format!("{setting}=a\"\nEND")]);
            assert!(run.code == 1 && run.stderr.contains(r#"a\"\nEND"#), "{game}: {}", run.stderr);
        }
    }
}
