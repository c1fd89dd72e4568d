//! Finding the games in mock Steam and Documents folders, `install`, and `init earth`.

use crate::support::Project;

const HOI4_DOCUMENTS: &str = "../documents/Paradox Interactive/Hearts of Iron IV";
const ICBM_DOCUMENTS: &str = "../documents/My Games/ICBM-Escalation";
const HOI4: &str = "../drive 2/steamapps/common/Hearts of Iron IV";
const WORKSHOP: &str = "../drive 2/steamapps/workshop/content/394360";
const DESCRIPTOR: &str = "name=\"My Map: \\\"Two\\\"\"\r\nreplace_path=\"history/states\"\r\ntags={\r\n\t\"Map\"\r\n}\r\npath=\"C:/old\"";

/// ICBM in Steam's own folder, and Hearts of Iron IV in a second library. A third is unplugged.
fn machine() -> Project {
    let project = Project::new();
    let library = |(number, folder): (usize, &str)| {
        format!(
            "\"{number}\" {{ \"path\" {:?} }}\n",
            project.path("").parent().unwrap().join(folder)
        )
    };
    let libraries: String =
        ["steam", "unplugged", "drive 2"].into_iter().enumerate().map(library).collect();
    let app = |id, name, folder| {
        format!(
            "\"AppState\" {{ \"appid\" \"{id}\" \"name\" \"{name}\" \"installdir\" \"{folder}\" }}"
        )
    };
    project
        .write(
            "../steam/steamapps/libraryfolders.vdf",
            format!("\"libraryfolders\" {{\n{libraries}}}"),
        )
        .write("../steam/steamapps/appmanifest_7.acf", app(7, "ICBM: Escalation", "Escalation"))
        .write("../steam/steamapps/appmanifest_8.acf", "\"AppState\" { damaged")
        .write("../steam/steamapps/common/Escalation/ICBM.CFG", "")
        .write(
            "../drive 2/steamapps/appmanifest_394360.acf",
            app(394360, "Hearts of Iron IV", "Hearts of Iron IV"),
        )
        .write(&format!("{HOI4}/version.txt"), "game")
        .write(&format!("{WORKSHOP}/11/descriptor.mod"), "name=\"Base\"")
        .write(
            &format!("{WORKSHOP}/12/descriptor.mod"),
            "name=\"Addon\" dependencies={ \"Base\" \"Addon\" }",
        )
        .write(&format!("{HOI4_DOCUMENTS}/settings.txt"), "")
        .write(&format!("{ICBM_DOCUMENTS}/ICBM.CFG"), "")
        .write("../documents/diary.txt", "private");
    project
}

fn hoi4_mod(project: &Project) {
    project
        .write("built/descriptor.mod", DESCRIPTOR)
        .write("built/map/buildings.txt", "one")
        .write("built/old.txt", "");
}

#[test]
fn games_lists_what_steam_the_workshop_and_documents_hold() {
    let games = machine().run(&["games"]).ok().json["games"].take();
    let roots = |game: usize| Vec::from_iter(games[game]["roots"].as_object().unwrap().keys());
    assert_eq!(roots(0), ["icbm", "icbm-documents"]);
    assert!(roots(1).is_empty());
    assert_eq!(roots(2), ["hoi4", "hoi4-workshop", "hoi4-documents"]);
    assert_eq!(games[2]["mods"][1]["name"], "Addon");
    assert_eq!(
        Project::new().run(&["games"]).ok().json["games"][2]["roots"],
        serde_json::json!({})
    );
}

#[test]
fn a_build_says_which_found_folders_it_read_and_reaches_no_others() {
    let project = machine();
    project.write(
        "r.lua",
        "step('s', function() out.copy(option('file', '@hoi4/version.txt'), 'copy') end)",
    );
    for run in [project.run(&["r.lua"]), project.run(&["r.lua"])] {
        assert_eq!(run.json["diagnostics"].as_array().unwrap().len(), 1);
        assert!(run.finding("ROOT_FOUND")["message"].as_str().unwrap().contains("drive 2"));
    }
    assert_eq!(project.read("build/r/copy"), "game");
    project.write("own/version.txt", "own");
    assert_eq!(
        project.run(&["r.lua", "--root", "hoi4=own"]).ok().json["diagnostics"],
        serde_json::json!([])
    );
    assert_eq!(project.read("build/r/copy"), "own");

    project.run(&["r.lua", "--set", "file=@documents/diary.txt"]).finding("ROOT_UNKNOWN");
    project
        .run(&["r.lua", "--set", "file=@hoi4-documents/../../diary.txt"])
        .finding("PATH_OUTSIDE");
    project.run(&["r.lua", "--no-discover"]).finding("ROOT_UNKNOWN");
    project.write("../settings.json", r#"{ "discover": false }"#);
    project.run(&["r.lua"]).finding("ROOT_UNKNOWN");
}

#[test]
fn check_lays_a_mod_over_the_mods_that_it_needs_and_the_game() {
    let project = machine();
    project.write("sub/map/buildings.txt", "");
    project.write(
        "sub/descriptor.mod",
        "name=\"Sub\" dependencies={ \"Base\" \"Gone\" } dependencies={ \"Addon\" }",
    );
    let bases = |arguments: &[&str]| -> Vec<String> {
        let run = project.run(&[&["check"], arguments].concat());
        let last = |base: &serde_json::Value| {
            base.as_str().unwrap().rsplit('/').next().unwrap().to_owned()
        };
        run.json["bases"].as_array().unwrap().iter().map(last).collect()
    };
    assert_eq!(bases(&["sub"]), ["12", "11", "Hearts of Iron IV"]);
    assert!(
        project.run(&["check", "sub"]).finding("BASE_MISSING")["message"]
            .as_str()
            .unwrap()
            .contains("Gone")
    );
    assert_eq!(bases(&["sub", "--base", &format!("{WORKSHOP}/11")]), ["11"]);
    assert!(bases(&["sub", "--no-discover"]).is_empty());
    assert!(bases(&[HOI4, "--game", "hoi4"]).is_empty());
}

#[test]
fn install_writes_the_launchers_file_and_later_changes_only_its_own_files() {
    let project = machine();
    hoi4_mod(&project);
    let (folder, launcher) = (
        format!("{HOI4_DOCUMENTS}/mod/My_Map_Two"),
        format!("{HOI4_DOCUMENTS}/mod/My_Map_Two.mod"),
    );
    project.run(&["install", "built"]).ok();
    assert_eq!(project.tree(&folder), project.tree("built"));
    let lines = "path=\"mod/My_Map_Two\"\nname=\"My Map: \\\"Two\\\"\"\nreplace_path=\"history/states\"\ntags={\n\t\"Map\"\n}\n";
    assert_eq!(project.read(&launcher), lines);
    assert_eq!(project.run(&["install", "built"]).ok().json["changed"], serde_json::json!([]));

    // The launcher has uploaded it, and the user has added and edited files.
    let whole = project.path(&folder).display().to_string().replace('\\', "/");
    let uploaded = format!("name=\"x\"\npath=\"{whole}\"\nremote_file_id=\"42\"");
    project.write(&launcher, &uploaded).write(&format!("{folder}/notes.txt"), "mine");
    project
        .write(&format!("{folder}/map/buildings.txt"), "edited")
        .write("built/map/buildings.txt", "two");
    std::fs::remove_file(project.path("built/old.txt")).unwrap();
    project.run(&["install", "built"]).ok().finding("OUTPUT_EDITED");
    assert_eq!(
        Vec::from_iter(project.tree(&folder).keys()),
        ["descriptor.mod", "map/buildings.txt", "notes.txt"]
    );
    assert_eq!(project.read(&format!("{folder}/.icbm-run/saved/1/map/buildings.txt")), "edited");
    assert_eq!(project.read(&format!("{folder}/.icbm-run/saved/launcher-1.txt")), uploaded);
    assert_eq!(project.read(&launcher), format!("{lines}remote_file_id=\"42\"\n"));
}

#[test]
fn install_replaces_nothing_of_another_mods_without_force() {
    for (theirs, code, saved) in [
        ("mod/x.mod", "INSTALL_FOREIGN", "launcher-1.txt"),
        ("mod/x/old.txt", "OUTPUT_FOREIGN", "1/old.txt"),
    ] {
        let project = machine();
        hoi4_mod(&project);
        project.write(&format!("{HOI4_DOCUMENTS}/{theirs}"), "path=\"mod/other\"");
        let before = project.tree(HOI4_DOCUMENTS);
        project.run(&["install", "built", "--name", "x"]).finding(code);
        assert_eq!(project.tree(HOI4_DOCUMENTS), before);
        project.run(&["install", "built", "--name", "x", "--force"]).ok();
        assert_eq!(
            project.read(&format!("{HOI4_DOCUMENTS}/mod/x/.icbm-run/saved/{saved}")),
            "path=\"mod/other\""
        );
    }
}

#[test]
fn install_keeps_a_mod_of_the_same_name_from_another_folder() {
    let project = machine();
    hoi4_mod(&project);
    project.write("twin/descriptor.mod", DESCRIPTOR).write("twin/map/buildings.txt", "twin");
    project.run(&["install", "built"]).ok();
    let before = project.tree(HOI4_DOCUMENTS);
    project.run(&["install", "twin"]).finding("INSTALL_FOREIGN");
    assert_eq!(project.tree(HOI4_DOCUMENTS), before);
    project.run(&["install", "twin", "--force"]).ok();
    project.run(&["install", "./twin"]).ok();
    assert_eq!(project.tree(&format!("{HOI4_DOCUMENTS}/mod/My_Map_Two")), project.tree("twin"));
}

#[test]
fn any_folder_on_the_way_to_the_mods_will_do_for_documents() {
    let project = machine();
    hoi4_mod(&project);
    let mods = format!("{HOI4_DOCUMENTS}/mod");
    for folder in ["../documents", "../documents/Paradox Interactive", HOI4_DOCUMENTS, &mods] {
        let run = project.run(&["install", "built", "--name", "x", "--documents", folder]).ok();
        let real = |path: &str| project.path(path).canonicalize().unwrap();
        assert_eq!(real(run.json["folder"].as_str().unwrap()), real(&format!("{mods}/x")));
    }
}

#[test]
fn install_takes_a_recipe_and_says_what_it_lacks() {
    let project = machine();
    project.write(
        "r.lua",
        r#"step("s", function() out.write("info.txt", 'ICBM MOD "Big Isles"') end)"#,
    );
    assert!(project.run(&["install", "r.lua"]).ok().json["launcher"].is_null());
    assert_eq!(project.tree(&format!("{ICBM_DOCUMENTS}/MODS/Big_Isles")), project.tree("build/r"));
    for name in ["../x", "con", "", "a\"b"] {
        project.run(&["install", "r.lua", "--name", name]).finding("USAGE_NAME");
    }

    project.write("eu/map/area.txt", "").write("elsewhere/readme", "");
    project.run(&["install", "eu"]).finding("INSTALL_NO_GAME");
    project.run(&["install", "eu", "--documents", "elsewhere"]).finding("INSTALL_DESCRIPTOR");
    project.write("eu/descriptor.mod", "name=\"Карта 2\"");
    project.run(&["install", "eu", "--documents", "elsewhere"]).ok();
    assert!(
        project
            .read("elsewhere/Paradox Interactive/Europa Universalis IV/mod/eu.mod")
            .contains("Карта")
    );
}

#[test]
fn init_earth_writes_the_recipe_with_its_whole_library() {
    let project = Project::new();
    project.run(&["init", "earth", "e"]).ok();
    let library = format!("{}/recipes/realworld", env!("CARGO_MANIFEST_DIR"));
    assert!(project.tree("e/realworld") == project.tree(&library));
    assert!(
        project.run(&["e/build.lua", "--list"]).ok().json["steps"].as_array().unwrap().len() > 20
    );
    project.run(&["init", "earth", "e"]).finding("INIT_EXISTS");
}

#[test]
fn install_builds_first() {
    let project = machine();
    let installed = || project.read(&format!("{ICBM_DOCUMENTS}/MODS/x/info.txt"));
    project.write("m/build.lua", r#"step("s", function() out.copy("name.txt", "info.txt") end)"#);
    project.write("m/name.txt", "ICBM MOD \"First\"").run(&["m", "--out", "elsewhere"]).ok();
    for path in ["m", "build/m", "elsewhere"] {
        let info = format!("ICBM MOD \"{path}\"");
        project.write("m/name.txt", &info).run(&["install", path, "--name", "x", "--force"]).ok();
        assert_eq!(installed(), info);
    }
    project.write("m/build.lua", "error 'broken'");
    assert_eq!(project.run(&["install", "m", "--name", "x", "--force"]).code, 1);
    assert_eq!(installed(), "ICBM MOD \"elsewhere\"");
    project.run(&["install", "m", "--name", "x", "--force", "--no-build"]).ok();
    assert_eq!(installed(), "ICBM MOD \"build/m\"");

    std::fs::rename(project.path("m"), project.path("moved")).unwrap();
    let install = ["install", "elsewhere", "--name", "x", "--force", "--no-build"];
    assert_eq!(project.run(&install[..5]).finding("INSTALL_NOT_BUILT")["severity"], "error");
    project.run(&install).ok();
}

#[test]
fn install_builds_with_the_options_and_the_roots_of_the_last_build() {
    let project = machine();
    let install =
        |more: &[&str]| project.run(&[&["install", "r.lua", "--name", "x"], more].concat());
    let installed = || project.read(&format!("{ICBM_DOCUMENTS}/MODS/x/info.txt"));
    project.write("one/name", "One").write("two/name", "Two").write(
        "r.lua",
        r#"local size = option("size", "Small")
        step("s", function() out.write("info.txt", ('ICBM MOD "%s %s"'):format(size, fs.read "@data/name")) end)"#,
    );
    project.run(&["r.lua", "--set", "size=Big", "--root", "data=one"]).ok();
    install(&[]).finding("INSTALL_ROOT");
    install(&["--root", "data=two"]).finding("INSTALL_ROOT");
    install(&["--root", "data=one"]).ok().finding("INSTALL_OPTIONS");
    assert_eq!(installed(), "ICBM MOD \"Big One\"");
    install(&["--root", "data=one", "--set", "size=Huge"]).ok();
    assert_eq!(installed(), "ICBM MOD \"Huge One\"");
}

#[cfg(target_os = "linux")]
#[test]
fn install_names_what_it_cannot_copy() {
    let project = machine();
    hoi4_mod(&project);
    project.write("built/@notes", "").write("built/.git/HEAD", "");
    let link = |to, name| std::os::unix::fs::symlink(project.path(to), project.path(name)).unwrap();
    link("built/map", "built/within");
    assert_eq!(project.run(&["install", "built"]).ok().json["diagnostics"], serde_json::json!([]));
    project.write("built/OLD.txt", "").write("built/x:y", "");
    let before = project.tree(HOI4_DOCUMENTS);
    let run = project.run(&["install", "built"]);
    assert_eq!(run.finding("INSTALL_LEFT_OUT")["file"], "old.txt");
    assert_eq!(
        run.finding("INSTALL_LEFT_OUT")["message"],
        "this file and 1 more cannot be installed"
    );
    assert_eq!((run.code, project.tree(HOI4_DOCUMENTS)), (1, before));
    project.run(&["install", "built", "--force"]).ok().finding("INSTALL_LEFT_OUT");
    link("../documents/My Games", "built/gfx");
    project.run(&["install", "built", "--force"]).finding("PATH_OUTSIDE");
}

fn installed_folder(project: &Project, arguments: &[&str]) -> std::path::PathBuf {
    let mut command = project.command(&[&["install", "built", "--json"], arguments].concat());
    command.env("HOME", project.path("../home")).env_remove("XDG_DATA_HOME").env_remove("PUBLIC");
    if project.path("../home").exists() {
        command.env_remove("ICBM_RUN_STEAM").env_remove("ICBM_RUN_DOCUMENTS");
    }
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let json: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    project.path(json["folder"].as_str().unwrap()).canonicalize().unwrap()
}

#[test]
fn install_goes_where_the_launchers_settings_say() {
    let project = machine();
    hoi4_mod(&project);
    project.write("../moved/settings.txt", "").write("../documents/Other/settings.txt", "");
    let moved = project.path("../moved").canonicalize().unwrap();
    let other = project.path("../documents/Other").canonicalize().unwrap();
    for (named, folder) in [(moved.to_str().unwrap(), &moved), ("%USER_DOCUMENTS%/Other", &other)] {
        let settings = serde_json::json!({ "gameDataPath": named });
        project.write(&format!("{HOI4}/launcher-settings.json"), format!("\u{FEFF}{settings}"));
        assert_eq!(installed_folder(&project, &[]), folder.join("mod/My_Map_Two"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn install_finds_the_user_folder_of_flatpaks_steam() {
    let (project, share) =
        (Project::new(), "../home/.var/app/com.valvesoftware.Steam/.local/share");
    hoi4_mod(&project);
    let user_folder = "Paradox Interactive/Hearts of Iron IV";
    project
        .write(
            &format!("{share}/Steam/steamapps/appmanifest_1.acf"),
            r#""AppState" { "appid" "1" "name" "Hearts of Iron IV" "installdir" "H" }"#,
        )
        .write(
            &format!("{share}/Steam/steamapps/common/H/launcher-settings.json"),
            format!(r#"{{ "gameDataPath": "$LINUX_DATA_HOME/{user_folder}" }}"#),
        )
        .write(&format!("{share}/{user_folder}/settings.txt"), "")
        .write(&format!("../home/.local/share/{user_folder}/settings.txt"), "from an older Steam");
    let wanted = project.path(&format!("{share}/{user_folder}")).canonicalize().unwrap();
    assert_eq!(installed_folder(&project, &[]), wanted.join("mod/My_Map_Two"));
}

#[test]
fn a_mod_goes_to_a_plain_path_when_documents_has_other_letters() {
    let (project, documents) = (Project::new(), "Łukasz/Paradox Interactive/Hearts of Iron IV");
    hoi4_mod(&project);
    project.write(&format!("{documents}/settings.txt"), "");
    for arguments in [&[][..], &[], &["--mods", "mine", "--force"]] {
        let folder = installed_folder(&project, &[&["--documents", "Łukasz"], arguments].concat());
        let launcher = project.read(&format!("{documents}/mod/My_Map_Two.mod"));
        let named = launcher.split('"').nth(1).unwrap();
        assert!(named.is_ascii(), "{named}");
        assert_eq!(std::path::Path::new(named).canonicalize().unwrap(), folder);
        assert_eq!(std::fs::read(folder.join("map/buildings.txt")).unwrap(), b"one");
    }
    assert_eq!(project.read("mine/My_Map_Two/map/buildings.txt"), "one");
    project
        .run(&["install", "built", "--documents", "Łukasz", "--mods", "mód"])
        .finding("USAGE_PATH");
}
