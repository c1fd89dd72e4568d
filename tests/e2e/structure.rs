//! The rules of docs/architecture.md that the compiler does not hold the code to.

use std::path::Path;

/// The parts of the crate, from the top. One that is not listed stands beside `host`.
const TIERS: [&[&str]; 14] = [
    &["cli", "main"],
    &["live"],
    &["host"],
    &["lua"],
    &["libraries"],
    &["games"],
    &["api"],
    &["bind"],
    &["engine"],
    &["world"],
    &["view"],
    &["raster", "geo"],
    &["files"],
    &["diagnostic", "order", "parallel"],
];
const GAMES: [&str; 3] = ["icbm", "hoi4", "eu4"];

/// The path and the text of each file with this ending under a folder, without comments and tests.
fn sources(folder: &str, ending: &str) -> Vec<(String, String)> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths = walkdir::WalkDir::new(&top).into_iter().map(|item| item.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|own| own == ending));
    let source = |path: std::path::PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap().replace('\r', "");
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.strip_prefix(&top).unwrap().to_str().unwrap().replace('\\', "/"), code.join("\n"))
    };
    paths.filter(|path| !path.ends_with("tests.rs")).map(source).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

fn tier(path: &str) -> usize {
    let part = words(path).next().unwrap();
    TIERS.iter().position(|tier| tier.contains(&part)).unwrap_or_else(|| tier("host"))
}

#[test]
fn imports_point_down() {
    let (mut faults, mut imports) = (Vec::new(), 0);
    for (path, code) in sources("src", "rs").into_iter().filter(|file| file.0 != "lib.rs") {
        for import in code.split("crate::").skip(1) {
            // Lua joins the engine to the games, and neither knows the other.
            let joins = path.starts_with("engine")
                && (tier("world")..tier("files")).contains(&tier(import));
            if tier(import) < tier(&path) || joins {
                faults.push(format!("{path} imports {}", words(import).next().unwrap()));
            }
            imports += 1;
        }
        let others = GAMES.iter().filter(|game| !path.starts_with(&format!("games/{game}")));
        let named = others.filter(|game| code.contains(&format!("{game}::")));
        faults.extend(
            named
                .filter(|_| path.starts_with("games/") && path != "games/mod.rs")
                .map(|game| format!("{path} imports {game}")),
        );
        if !path.starts_with("lua/") && words(&code).any(|word| word == "mlua") {
            faults.push(format!("{path} names mlua"));
        }
    }
    assert_eq!(faults, [""; 0]);
    assert!(imports > 1000, "the sources were not found");
}

#[test]
fn no_lua_of_one_game_or_of_none_requires_that_of_another() {
    let game_of = |name: &str| GAMES.into_iter().find(|game| words(name).any(|word| word == *game));
    let (mut faults, mut requires) = (Vec::new(), 0);
    // `export` itself is the list of the games' exporters.
    for (path, code) in sources("stdlib", "lua").iter().filter(|file| file.0 != "export/init.lua") {
        let calls = code.split("require").skip(1).map(|rest| rest.trim_start_matches([' ', '(']));
        for module in calls.filter_map(|rest| rest.strip_prefix('"')?.split('"').next()) {
            if game_of(module).is_some_and(|game| Some(game) != game_of(path)) {
                faults.push(format!("{path} requires {module}"));
            }
            requires += 1;
        }
    }
    assert_eq!(faults, [""; 0]);
    assert!(requires > 80, "the sources were not found");
}

#[test]
fn every_declared_code_is_raised_somewhere() {
    let files = [sources("src", "rs"), sources("stdlib", "lua")].concat();
    let (mut idle, mut count) = (Vec::new(), 0);
    for (path, table) in files.iter().filter(|file| file.1.contains("diagnostic::rules! {")) {
        let (prefix, rows) = (table.split('"').nth(1).unwrap(), table.lines().map(str::trim));
        let game = GAMES.into_iter().find(|game| path.contains(game));
        let is_near = |other: &str| {
            other != path
                && game.is_none_or(|game| other.contains(game) || !other.starts_with("games"))
        };
        let near = files.iter().filter(|file| is_near(&file.0));
        let used: std::collections::HashSet<_> = near.flat_map(|file| words(&file.1)).collect();
        for row in rows.map(|row| row.splitn(3, ' ').collect::<Vec<_>>()) {
            if let [name, "Error" | "Warning" | "Info", ..] = row[..] {
                let is_raised = used.contains(name)
                    || used.contains(&*format!("{prefix}{name}"))
                    || words(table).filter(|&word| word == name).count() > 1;
                idle.extend((!is_raised).then(|| format!("{prefix}{name}")));
                count += 1;
            }
        }
    }
    assert_eq!(idle, [""; 0]);
    assert!(count > 300, "the tables were not found");
}
