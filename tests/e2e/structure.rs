//! The rules of docs/contributing/architecture.md that the compiler does not hold the code to.

mod imports;

use std::path::Path;

/// The games: each folder of `src/games` but the one that the Paradox games share.
fn games() -> Vec<String> {
    let items = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/games").read_dir().unwrap();
    let folders = items.map(Result::unwrap).filter(|item| item.path().is_dir());
    let names = folders.map(|folder| folder.file_name().into_string().unwrap());
    let mut games: Vec<_> = names.filter(|name| name != "paradox").collect();
    games.sort();
    games
}

/// The path and the text of each file with this ending under a folder, without comments and tests.
fn sources(folder: &str, ending: &str) -> Vec<(String, String)> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let paths = walkdir::WalkDir::new(&top).into_iter().map(|item| item.unwrap().into_path());
    let paths = paths.filter(|path| path.extension().is_some_and(|found| found == ending));
    let source = |path: std::path::PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap().replace('\r', "");
        let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        let comment = if ending == "lua" { "-- " } else { "//" };
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with(comment)).collect();
        (path.strip_prefix(&top).unwrap().to_str().unwrap().replace('\\', "/"), code.join("\n"))
    };
    paths.filter(|path| !path.ends_with("tests.rs")).map(source).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

#[test]
fn the_registry_has_the_game_of_each_folder() {
    let listed = crate::support::Project::new().run(&["games"]).ok().json["games"].clone();
    let mut keys: Vec<_> =
        listed.as_array().unwrap().iter().map(|game| game["game"].as_str().unwrap()).collect();
    keys.sort_unstable();
    assert_eq!(keys, games());
}

#[test]
fn the_architecture_names_only_files_that_exist() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(top.join("docs/contributing/architecture.md")).unwrap();
    let quoted = page.split('`').skip(1).step_by(2);
    let folders = ["src/", "stdlib/", "starters/", "tests/", "docs/", "recipes/", "fuzz/"];
    let paths: Vec<_> =
        quoted.filter(|text| folders.iter().any(|folder| text.starts_with(folder))).collect();
    let is_missing =
        |path: &&&str| !games().iter().any(|game| top.join(path.replace("GAME", game)).exists());
    assert_eq!(paths.iter().filter(is_missing).collect::<Vec<_>>(), [&""; 0]);
    assert!(paths.len() > 20, "the paths were not found");
}

/// Every file of ours that can raise a finding.
fn raising_sources() -> Vec<(String, String)> {
    let recipes =
        sources("recipes", "lua").into_iter().filter(|file| !file.0.starts_with("examples/"));
    let in_src = [sources("src", "rs"), sources("src", "lua"), sources("src", "js")].concat();
    [in_src, sources("stdlib", "lua"), recipes.collect()].concat()
}

/// A code reaches a finding through a `Rule`, which is registered, or as a literal, which must be.
#[test]
fn every_code_that_can_be_raised_is_registered() {
    let listed = crate::support::Project::new().run(&["explain"]).ok().json["rules"].clone();
    let mut registered: Vec<_> =
        listed.as_array().unwrap().iter().map(|rule| rule["code"].as_str().unwrap()).collect();
    registered.sort_unstable();
    assert_eq!(registered.windows(2).find(|pair| pair[0] == pair[1]), None);

    let (mut faults, mut count) = (Vec::new(), 0);
    for (path, text) in raising_sources() {
        let text: String = text.split_whitespace().collect();
        let constructors = ["Diagnostic::error(", "Diagnostic::warning(", "Diagnostic::info("];
        let others = ["code:", "code=", "code==", "code!=", "code~=", "Diagnostic::new(severity,"];
        for opening in constructors.into_iter().chain(others) {
            for rest in text.split(opening).skip(1) {
                let argument = rest.split([',', ')', ';']).next().unwrap();
                match rest.strip_prefix('"').and_then(|rest| rest.split('"').next()) {
                    // A table's column may be named `code` too.
                    Some(text) if text.contains(char::is_lowercase) => {}
                    Some(code) if !registered.contains(&code) => {
                        faults.push(format!("{path}: {code}"))
                    }
                    Some(_) => count += 1,
                    None if constructors.contains(&opening) && !argument.ends_with(".code") => {
                        faults
                            .push(format!("{path}: `{argument}` is no literal and no rule's code"));
                    }
                    None => {}
                }
            }
        }
        // Lua may hand a code on through a function, so each text that starts like one counts.
        for literal in text.split(['"', '\'']).filter(|_| path.ends_with(".lua")) {
            let is_code = literal.chars().all(|c| c.is_ascii_uppercase() || c == '_')
                && !literal.ends_with('_');
            let start = literal.find('_').map(|end| &literal[..=end]).filter(|_| is_code);
            let is_ours =
                start.is_some_and(|start| registered.iter().any(|code| code.starts_with(start)));
            if is_ours && !registered.contains(&literal) {
                faults.push(format!("{path}: {literal}"));
            }
        }
        // A table that is left out of `games::rules` would register nothing.
        if let Some((prefix, rows)) =
            text.split_once("diagnostic::rules!{\"").and_then(|table| table.1.split_once("\":"))
        {
            let name =
                ["Error\"", "Warning\"", "Info\""].map(|end| rows.split(end).next().unwrap());
            let code =
                format!("{prefix}{}", name.into_iter().min_by_key(|name| name.len()).unwrap());
            faults
                .extend((!registered.contains(&code.as_str())).then(|| format!("{path}: {code}")));
        }
    }
    assert_eq!(faults, [""; 0]);
    assert!(count > 200, "the sources were not found");
}

/// A message may be reworded at any time, so code must use a finding's other fields.
#[test]
fn no_code_reads_the_words_of_a_message() {
    let readers = [
        "contains(",
        "starts_with(",
        "ends_with(",
        "strip_prefix(",
        "split",
        "find(",
        "match(",
        "includes(",
    ];
    let mut faults = Vec::new();
    for (path, text) in raising_sources() {
        let text: String = text.split_whitespace().collect();
        for rest in text.split(".message").skip(1).chain(text.split(".remedy").skip(1)) {
            let method = rest.trim_start_matches(['.', ':']);
            let is_read =
                method.len() < rest.len() && readers.iter().any(|name| method.starts_with(name));
            if is_read || rest.starts_with("==") || rest.starts_with("!=") {
                faults.push(format!("{path}: {method:.40}"));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn no_lua_of_one_game_or_of_none_requires_that_of_another() {
    let game_of =
        |name: &str| games().into_iter().find(|game| words(name).any(|word| word == game));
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
    let files = raising_sources();
    let (mut idle, mut count) = (Vec::new(), 0);
    for (path, table) in files.iter().filter(|file| file.1.contains("diagnostic::rules! {")) {
        let (prefix, rows) = (table.split('"').nth(1).unwrap(), table.lines().map(str::trim));
        let game = games().into_iter().find(|game| path.contains(game));
        let is_near = |other: &str| {
            other != path
                && game
                    .as_ref()
                    .is_none_or(|game| other.contains(game) || !other.starts_with("games"))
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

#[test]
fn sorts_and_parallel_loops_use_the_shared_copies() {
    let copies = [
        ".sort(",
        ".sort_by(",
        ".sort_by_key(",
        ".sort_by_cached_key(",
        ".par_",
        "into_par_iter",
        "rayon::join",
    ];
    let mut faults = Vec::new();
    for (path, code) in sources("src", "rs") {
        if !["order.rs", "parallel.rs"].contains(&path.as_str()) {
            let found = copies.iter().filter(|copy| code.contains(**copy));
            faults.extend(found.map(|copy| format!("{path} has {copy}")));
        }
    }
    assert_eq!(faults, [""; 0], "see \"Compile time\" in docs/contributing/developing.md");
}
