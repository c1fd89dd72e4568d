//! Libraries from git. `Project` lets git use no protocol but `file`.

use std::process::Command;

use super::{build, library, manage, project, refused};
use crate::support::Project;

fn git(project: &Project, repository: &str, arguments: &[&str]) -> String {
    let mut command = Command::new("git");
    command
        .current_dir(project.path(repository))
        .env("GIT_CONFIG_GLOBAL", project.path("../gitconfig"));
    let output = command
        .args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"])
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Commits all that is in a folder, tags that, and returns the commit.
pub(super) fn release(project: &Project, repository: &str, tag: &str) -> String {
    git(project, repository, &["init", "-q", "-b", "main"]);
    git(project, repository, &["add", "-A"]);
    git(project, repository, &["commit", "-qm", tag]);
    git(project, repository, &["tag", "-afm", tag, tag]);
    git(project, repository, &["rev-parse", "HEAD"])
}

/// The only fetched library's folder.
fn fetched(project: &Project) -> String {
    let folders: Vec<_> = project.path("mod/.icbm-run/libraries").read_dir().unwrap().collect();
    let [Ok(folder)] = &folders[..] else { panic!("{folders:?}") };
    format!("mod/.icbm-run/libraries/{}", folder.file_name().display())
}

#[test]
fn a_locked_build_needs_neither_git_nor_the_repository_and_refuses_edits() {
    let project = project();
    let commit = release(&project, "greet", "v1");
    let run = manage(&project, &["add", "greet", "--rev", "v1"]).ok();
    assert_eq!(run.json["libraries"][0]["commit"], *commit);
    std::fs::rename(project.path("greet"), project.path("away")).unwrap();
    let without_git = |arguments: &[&str]| {
        project.command(arguments).env("PATH", project.path("mod")).output().unwrap()
    };
    assert!(without_git(&["mod/r.lua"]).status.success());
    assert!(without_git(&["fetch", "--in", "mod"]).status.success());
    assert_eq!(project.read("build/r/hello.txt"), "Hello\n");
    assert!(
        String::from_utf8_lossy(&without_git(&["update", "--in", "mod"]).stderr)
            .contains("GIT_MISSING")
    );
    refused(&manage(&project, &["update"]), "GIT_FAILED");

    let folder = fetched(&project);
    project.write(&format!("{folder}/data/word.txt"), "Mine");
    refused(&build(&project), "LIBRARY_CHANGED");
    std::fs::rename(project.path("away"), project.path("greet")).unwrap();
    manage(&project, &["fetch"]).ok().finding("LIBRARY_EDITED");
    manage(&project, &["update"]).ok();
    assert_eq!(project.read(&format!("{folder}-edited-1/data/word.txt")), "Mine");
    build(&project).ok();
}

#[test]
fn fetch_gets_the_locked_commit_and_only_update_follows_a_tag_or_changes_it() {
    let project = project();
    let first = release(&project, "greet", "v1");
    manage(&project, &["add", "greet", "--rev", "v1"]).ok();
    project.edit("mod/icbm-run.toml", "\"v1\"", "'v1' # stable");
    project.write("greet/data/word.txt", "Moved");
    release(&project, "greet", "v1");
    std::fs::remove_dir_all(project.path("mod/.icbm-run")).unwrap();
    refused(&build(&project), "LIBRARY_MISSING");
    let word_after = |command: &[&str]| {
        manage(&project, command).ok();
        build(&project).ok();
        project.read("build/r/hello.txt")
    };
    assert_eq!(word_after(&["fetch"]), "Hello\n");
    assert_eq!(word_after(&["update"]), "Moved");
    let short = &first[..8];
    assert_eq!(word_after(&["update", "greet", "--rev", short]), "Hello\n");
    assert!(project.read("mod/icbm-run.toml").contains(&format!("rev = \"{short}\" # stable")));

    let before = project.tree("mod");
    assert!(
        refused(&manage(&project, &["update", "greet", "--rev", "v9"]), "GIT_FAILED")
            .contains("no revision `v9`")
    );
    assert_eq!(project.tree("mod"), before);
    let hash = fetched(&project).split_off("mod/.icbm-run/libraries/".len());
    project.edit("mod/icbm-run.lock", &hash, &"0".repeat(16));
    refused(&manage(&project, &["fetch"]), "LIBRARY_CHANGED");
}

#[test]
fn a_folder_of_a_repository_hashes_as_its_checkout_does_whatever_gits_line_ends() {
    let project = project();
    library(&project, "all/libs/greet", "Hello\n");
    project.write("all/libs/greet/.gitattributes", "* text eol=crlf\n").write("all/other.txt", "");
    release(&project, "all", "v1");
    project.write("../gitconfig", "[core]\nautocrlf = true\n");
    git(&project, "", &["clone", "-q", "all", "clone"]);
    assert_eq!(project.read("clone/libs/greet/data/word.txt"), "Hello\r\n");
    manage(&project, &["add", "all", "--folder", "libs/greet"]).ok();
    let run = manage(&project, &["add", "clone/libs/greet", "--name", "second"]).ok();
    assert_eq!(run.json["libraries"][0]["blake3"], run.json["libraries"][1]["blake3"]);
    assert_eq!(project.read(&format!("{}/data/word.txt", fetched(&project))), "Hello\n");
}

/// Makes `https://test/NAME` mean the local repository `NAME`.
fn serve_locally(project: &Project) {
    let folder = project.path("").display().to_string().replace('\\', "/");
    project.write("../gitconfig", format!("[url \"{folder}\"]\ninsteadOf = https://test/\n"));
}

#[test]
fn a_library_brings_its_own_from_git_but_not_in_a_circle() {
    let project = project();
    serve_locally(&project);
    let naming = |name| {
        format!("[library]\n[libraries.{name}]\ngit = \"https://test/{name}\"\nrev = \"main\"\n")
    };
    library(&project, "inner", "Inner");
    release(&project, "inner", "v1");
    project
        .write("greet/icbm-run.toml", naming("inner"))
        .write("greet/init.lua", "return require 'inner'");
    release(&project, "greet", "v1");
    let run = manage(&project, &["add", "https://test/greet", "--rev", "main"]).ok();
    assert_eq!(run.json["libraries"][1]["name"], "greet.inner");
    build(&project).ok();
    assert_eq!(project.read("build/r/hello.txt"), "Inner");

    // Its tests go by its own lock.
    project.write("greet/tests/t.lua", "require('greet').declare 'test'");
    refused(&project.run(&["test", "greet"]), "LIBRARY_UNLOCKED");
    project.run(&["update", "--in", "greet"]).ok();
    project.run(&["test", "greet"]).ok();

    project.write("inner/icbm-run.toml", naming("greet"));
    release(&project, "inner", "v2");
    assert!(refused(&manage(&project, &["update"]), "LIBRARY_CYCLE").contains("greet.inner.greet"));
    build(&project).ok();
}

#[test]
fn neither_a_url_nor_a_revision_becomes_an_option_or_a_command() {
    let project = project();
    release(&project, "greet", "v1");
    let urls = [
        "--upload-pack=touch ran",
        "ext::touch ran",
        "ssh://-oProxyCommand=touch/x",
        "me@-oX:y",
        "odd://x",
    ];
    let revs = [
        "--upload-pack=touch ran",
        "main:refs/heads/x",
        "+main",
        "v1..main",
        "HEAD^{tree}",
        "",
        "$(touch ran)",
    ];
    for (url, rev) in
        urls.map(|url| (url, "v1")).into_iter().chain(revs.map(|rev| ("../greet", rev)))
    {
        project.write(
            "mod/icbm-run.toml",
            format!("[libraries.greet]\ngit = {url:?}\nrev = {rev:?}\n"),
        );
        refused(&manage(&project, &["update"]), "LIBRARY_MANIFEST");
    }
    project.write("mod/icbm-run.toml", "[libraries.greet]\ngit = \"../greet\"\nrev = \"v1\"\n");
    let commit = manage(&project, &["update"]).ok().json["libraries"][0]["commit"].take();
    project.edit("mod/icbm-run.lock", commit.as_str().unwrap(), "--upload-pack=touch ran");
    refused(&manage(&project, &["fetch"]), "LIBRARY_LOCK");
    assert!(!project.path("ran").exists());
}

#[test]
fn a_repository_with_links_or_files_that_windows_cannot_hold_is_refused() {
    let project = project();
    project.write("pointer", "version https://git-lfs.github.com/spec/v1\n");
    release(&project, "greet", "v1");
    let blob = git(&project, "greet", &["hash-object", "-w", "../pointer"]);
    let faults = [
        ("120000", "link", "a link"),
        ("100644", "aux.lua", "Windows"),
        ("100644", "INIT.lua", "letter case"),
        ("100644", "big.png", "LFS"),
    ];
    for (mode, name, cause) in faults {
        git(&project, "greet", &["reset", "-q", "v1"]);
        git(
            &project,
            "greet",
            &[
                "-c",
                "core.protectNTFS=false",
                "update-index",
                "--add",
                "--cacheinfo",
                mode,
                &blob,
                name,
            ],
        );
        git(&project, "greet", &["commit", "-qm", name]);
        assert!(
            refused(&manage(&project, &["add", "greet", "--rev", "main"]), "LIBRARY_FILE")
                .contains(cause)
        );
        assert!(!project.path("mod/icbm-run.toml").exists());
    }
}
