//! What a library, or a stranger's manifest, cannot reach.

use super::{build, library, manage, project, refused};

#[test]
fn a_library_reads_nothing_outside_itself_and_nothing_that_its_hash_leaves_out() {
    let project = project();
    project.write("secret.txt", "secret").write("greet/.git/config", "secret");
    manage(&project, &["add", "greet", "--no-pin"]).ok();
    let mut ways = vec![
        (r#"fs.read(here "../secret.txt")"#, "PATH_OUTSIDE"),
        (r#"fs.read "@lib.greet/data/../../secret.txt""#, "PATH_OUTSIDE"),
        (r#"fs.glob "@lib.greet/../*""#, "PATH_OUTSIDE"),
        (r#"require "../secret""#, "MODULE_NAME"),
        (r#"_G.require("secret", "@lib.greet/..")"#, "PATH_OUTSIDE"),
        (r#"fs.read(here ".git/config")"#, "FILE_MISSING"),
        (r#"fs.read "@game/x""#, "ROOT_UNKNOWN"),
        (r#"out.write(here "x", "")"#, "PATH_OUTSIDE"),
        (r#"io.open "secret.txt""#, "SANDBOX"),
    ];
    #[cfg(unix)]
    for (link, target) in [("greet/file", "secret.txt"), ("greet/folder", "")] {
        std::os::unix::fs::symlink(project.path(target), project.path(link)).unwrap();
    }
    if cfg!(unix) {
        ways.extend(
            [r#"fs.read(here "file")"#, r#"fs.read(here "folder/secret.txt")"#]
                .map(|way| (way, "PATH_OUTSIDE")),
        );
    }
    for (way, code) in ways {
        project.write(
            "greet/init.lua",
            format!("return {{ declare = function() step('s', function() {way} end) end }}"),
        );
        refused(&build(&project), code);
    }
}

#[test]
fn a_librarys_manifest_names_no_folder_or_repository_outside_it() {
    let project = project();
    library(&project, "other", "");
    let other = project.path("other").display().to_string();
    let mut entries = vec![
        "path = '../other'".to_owned(),
        "path = 'data\\..\\..\\other'".to_owned(),
        format!("path = {other:?}"),
        "git = '../other'\nrev = 'main'".to_owned(),
        format!("git = {:?}\nrev = 'main'", format!("file://{other}")),
    ];
    #[cfg(unix)]
    for link in ["link", ".link"] {
        std::os::unix::fs::symlink(&other, project.path("greet").join(link)).unwrap();
    }
    if cfg!(unix) {
        entries.extend([
            "path = 'link'".to_owned(),
            "path = '.link'".to_owned(),
            "path = 'link/../other'".to_owned(),
        ]);
    }
    manage(&project, &["add", "greet", "--no-pin"]).ok();
    for entry in entries {
        project.write("greet/icbm-run.toml", format!("[library]\n[libraries.other]\n{entry}"));
        for run in [build(&project), manage(&project, &["update"])] {
            let finding = &run.json["diagnostics"][0];
            assert!(
                ["PATH_OUTSIDE", "LIBRARY_MISSING"].contains(&finding["code"].as_str().unwrap()),
                "{entry}: {finding}"
            );
            assert_eq!(finding["file"], "@lib.greet/icbm-run.toml");
        }
    }
}

#[test]
fn a_manifest_cannot_make_a_root_of_a_folder_that_is_no_library() {
    let project = project();
    project.write("private/init.lua", "").write("mod/r.lua", "print(fs.read '@lib.x/init.lua')");
    project.write("mod/icbm-run.toml", "[libraries]\nx = { path = '../private', pin = false }");
    refused(&build(&project), "LIBRARY_UNMARKED");
    refused(&manage(&project, &["update"]), "LIBRARY_UNMARKED");
    project.write("private/icbm-run.toml", "[libraries]");
    refused(&build(&project), "LIBRARY_UNMARKED");
    project.write("mod/icbm-run.toml", "[roots]\nx = '../private'");
    refused(&build(&project), "LIBRARY_MANIFEST");
}

#[test]
fn cycles_depth_and_multitudes_of_libraries_end_with_an_error() {
    let project = project();
    manage(&project, &["add", "greet", "--no-pin"]).ok();
    project.write("greet/icbm-run.toml", "[library]\n[libraries]\nagain = { path = '.' }");
    refused(&build(&project), "LIBRARY_CYCLE");

    let nest = |depth: usize, names: &[&str]| {
        let entries: String =
            names.iter().map(|name| format!("{name} = {{ path = 'in' }}\n")).collect();
        for level in 0..depth {
            let entries = if level + 1 < depth { &entries } else { "" };
            project.write(
                &format!("greet/{}icbm-run.toml", "in/".repeat(level)),
                format!("[library]\n[libraries]\n{entries}"),
            );
        }
        build(&project)
    };
    nest(8, &["a"]).ok();
    refused(&nest(9, &["a"]), "LIBRARY_DEPTH");
    refused(&nest(7, &["a", "b", "c", "d"]), "LIBRARY_DEPTH");
}
