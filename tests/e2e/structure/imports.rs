//! Which file of the crate may import which.

use std::collections::{BTreeMap, BTreeSet};

use super::{games, sources, words};

/// The parts of the crate, from the top. A part imports only from its own row and from those below.
const TIERS: &[&[&str]] = &[
    &["cli", "main", "kernels"],
    &["live"],
    &["install", "starters"],
    &["host", "extension"],
    &["lua"],
    &["libraries"],
    &["games"],
    &["api"],
    &["bind"],
    &["engine"],
    &["world"],
    &["versions"],
    &["view"],
    &["raster", "geo"],
    &["files"],
    &["diagnostic", "order", "parallel"],
];

/// The circles that are left, each as its folder and its members. No file may join one, and a
/// member that has left its circle must be taken off.
const KNOWN_CIRCLES: &[&str] = &[
    // Shapes are drawn into pictures, and pictures are sampled at points.
    "src: geo raster",
    // The four kinds of picture convert into each other.
    "src/raster: decode geotiff heights image labels mask pieces",
    // A new world is placed by a draft, and a draft can make a new world.
    "src/games/hoi4: generate rewrite",
];

/// A module or an item, as the names that lead to it from the top of the crate.
type Route = Vec<String>;

/// The code of each file, by its module.
type Files = BTreeMap<Route, String>;

/// Names, `::`, and single marks.
fn tokens(code: &str) -> Vec<&str> {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut tokens, mut rest) = (Vec::new(), code.trim_start());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
            _ if rest.starts_with("::") => 2,
            _ => first.len_utf8(),
        };
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

/// Adds the routes of one path, such as `super::{a, b::C}`, and gives the tokens after it.
fn read_path<'a>(
    mut rest: &'a [&'a str],
    mut route: Route,
    found: &mut Vec<Route>,
) -> &'a [&'a str] {
    while rest[0] != "{" {
        match rest[0] {
            "crate" => route.clear(),
            "super" => _ = route.pop(),
            "self" => {}
            name => route.push(name.to_owned()),
        }
        if rest.get(1) != Some(&"::") {
            found.push(route);
            return &rest[1..];
        }
        rest = &rest[2..];
    }
    while rest[0] != "}" && rest[1] != "}" {
        rest = read_path(&rest[1..], route.clone(), found);
        while !matches!(rest[0], "," | "}") {
            rest = &rest[1..];
        }
    }
    &rest[if rest[0] == "}" { 1 } else { 2 }..]
}

/// What some code of a module names in the crate, as it is written.
fn routes(files: &Files, module: &Route, code: &str) -> Vec<Route> {
    let (tokens, mut found) = (tokens(code), Vec::new());
    let is_child = |name: &str| files.contains_key(&[&module[..], &[name.to_owned()]].concat());
    let mut rest = &tokens[..];
    while let [first, second, ..] = *rest {
        rest = match first {
            "::" => &rest[2..],
            _ if second != "::" => &rest[1..],
            _ if ["crate", "super", "self"].contains(&first) || is_child(first) => {
                read_path(rest, module.clone(), &mut found)
            }
            _ => &rest[1..],
        };
    }
    found
}

/// Each file's module, with that of each other file that defines something that it names.
fn imports_among(sources: &[(String, String)]) -> BTreeSet<(Route, Route)> {
    let mut files = Files::new();
    for (path, code) in sources {
        let names = path.trim_end_matches(".rs").split('/');
        let module = names.filter(|name| !["mod", "lib"].contains(name)).map(str::to_owned);
        files.insert(module.collect(), code.clone());
    }
    // What each `use` makes available under its module's name, such as `engine::Job`.
    let mut aliases = BTreeMap::new();
    for (module, code) in &files {
        for statement in code.split("use ").skip(1).filter_map(|rest| rest.split(';').next()) {
            for route in routes(&files, module, statement) {
                let name = route.last().cloned().unwrap_or_default();
                aliases.entry([&module[..], &[name]].concat()).or_insert(route);
            }
        }
    }
    let mut imports = BTreeSet::new();
    for (module, code) in &files {
        for mut route in routes(&files, module, code) {
            let depth = |route: &Route| {
                (0..=route.len()).rfind(|&depth| files.contains_key(&route[..depth])).unwrap()
            };
            while let Some(item) = route.get(..=depth(&route))
                && let Some(origin) = aliases.get(item).filter(|origin| *origin != item)
            {
                route = origin.clone();
            }
            route.truncate(depth(&route));
            imports.extend((route != *module).then(|| (module.clone(), route)));
        }
    }
    imports
}

fn imports() -> BTreeSet<(Route, Route)> {
    let imports = imports_among(&sources("src", "rs"));
    assert!(imports.len() > 2000, "the sources were not found");
    imports
}

/// The circles among the files and subfolders of each folder. A folder's `mod.rs` is in none, since
/// it both lists the files and holds what they share.
fn circles(imports: &BTreeSet<(Route, Route)>) -> BTreeSet<String> {
    let mut folders = BTreeMap::<&[String], BTreeSet<(&str, &str)>>::new();
    for (from, to) in imports {
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        if let (Some(a), Some(b)) = (from.get(shared), to.get(shared)) {
            folders.entry(&from[..shared]).or_default().insert((a, b));
        }
    }
    let mut circles = BTreeSet::new();
    for (folder, mut reaches) in folders {
        let names: BTreeSet<_> = reaches.iter().map(|edge| edge.0).collect();
        for &via in &names {
            for (from, _) in reaches.clone().into_iter().filter(|edge| edge.1 == via) {
                let onward = reaches.iter().filter(|edge| edge.0 == via);
                let onward: Vec<_> = onward.map(|edge| (from, edge.1)).collect();
                reaches.extend(onward);
            }
        }
        for &name in names.iter().filter(|&&name| reaches.contains(&(name, name))) {
            let is_member = |&other: &&str| {
                reaches.contains(&(name, other)) && reaches.contains(&(other, name))
            };
            let members: Vec<_> = names.iter().copied().filter(is_member).collect();
            let folder: String = folder.iter().map(|name| format!("/{name}")).collect();
            circles.insert(format!("src{folder}: {}", members.join(" ")));
        }
    }
    circles
}

#[test]
fn a_circle_is_found_through_groups_aliases_and_subfolders() {
    let files = [
        ("lib.rs", "mod x; pub use x::Thing;"),
        ("x/mod.rs", "pub use c::Thing; fn shared() { a::run() }"),
        ("x/a.rs", "use super::{b::{self, deep::Item as Other,}, shared};"),
        ("x/b/mod.rs", ""),
        ("x/b/deep.rs", "fn run() -> crate::Thing { Vec::<u8>::new() }"),
        ("x/c.rs", "fn run() { super::a::run() }"),
        ("x/d.rs", "use super::a;"),
    ];
    let imports = imports_among(&files.map(|(path, code)| (path.to_owned(), code.to_owned())));
    assert_eq!(Vec::from_iter(circles(&imports)), ["src/x: a b c"]);
}

#[test]
fn the_files_of_a_folder_import_each_other_in_no_circle() {
    let found = circles(&imports());
    let known: BTreeSet<_> = KNOWN_CIRCLES.iter().map(|&circle| circle.to_owned()).collect();
    assert_eq!(Vec::from_iter(found.difference(&known)), [""; 0], "these circles are new");
    assert_eq!(Vec::from_iter(known.difference(&found)), [""; 0], "these circles are gone");
}

#[test]
fn imports_point_down() {
    let tier = |part: &str| {
        let tier = TIERS.iter().position(|tier| tier.contains(&part));
        tier.unwrap_or_else(|| panic!("give `{part}` a place in TIERS"))
    };
    let mut faults = Vec::new();
    for (from, to) in imports().iter().filter(|(from, to)| !from.is_empty() && !to.is_empty()) {
        // Lua joins the engine to the maps, and neither knows the other.
        let joins = from[0] == "engine" && (tier("world")..tier("files")).contains(&tier(&to[0]));
        if tier(&to[0]) < tier(&from[0]) || joins {
            faults.push(format!("{} imports {}", from.join("/"), to.join("/")));
        }
    }
    for (path, code) in sources("src", "rs") {
        if !path.starts_with("lua/") && words(&code).any(|word| word == "mlua") {
            faults.push(format!("{path} names mlua"));
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn only_the_registry_names_a_game() {
    let (games, mut faults) = (games(), Vec::new());
    for (from, to) in imports() {
        let [top, folder, ..] = &to[..] else { continue };
        let is_allowed = match folder.as_str() {
            _ if top != "games" || from == ["games"] => true,
            // The benchmarks time the parser and the scan of the bitmap.
            "paradox" => from[0] == "games" || from == ["kernels"],
            game if games.contains(folder) => from.starts_with(&[top.clone(), game.to_owned()]),
            _ => true,
        };
        faults.extend((!is_allowed).then(|| format!("{} imports {folder}", from.join("/"))));
    }
    // Comparing a key with a game's would go round the registry too. Help texts may name games.
    for (path, code) in sources("src", "rs") {
        for game in games.iter().filter(|game| !path.starts_with(&format!("games/{game}/"))) {
            if code.contains(&format!("\"{game}\"")) || code.contains(&format!("\"{game}.")) {
                faults.push(format!("{path} has the key of {game}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}
