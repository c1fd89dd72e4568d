//! `icbm-run add`, `update`, `remove`, `fetch` and `test`: recipe libraries.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::render::count;
use super::reply::Reply;
use super::settings::Settings;
use super::target::open_folder;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Source, scratch_folder};
use crate::libraries::maintain::{Outcome, Settled};
use crate::libraries::{Git, Origin, PREFIX, Project, RULES_FILE, Revision};
use crate::{Host, Status};

/// The folder in a library that holds its tests.
const TESTS: &str = "tests";

#[derive(clap::Args)]
pub(super) struct Place {
    /// The folder of the recipe or the mod
    #[arg(long = "in", value_name = "DIR", default_value = ".")]
    pub project: PathBuf,
}

#[derive(clap::Args)]
pub(super) struct AddArguments {
    /// The library's folder, or the URL of its git repository
    #[arg(value_name = "FOLDER|URL")]
    source: String,

    /// The name that recipes give to `require` [default: the folder's name, or the end of the URL]
    #[arg(long)]
    name: Option<String>,

    /// Use this git tag, branch or commit. A folder is then read as a git repository [default: HEAD]
    #[arg(long)]
    rev: Option<String>,

    /// Use the newest git tag in this range. For example, 1.2 means 1.2.0 or later, but below 2. A folder is then read as a git repository
    #[arg(long, value_name = "RANGE", conflicts_with = "rev")]
    version: Option<String>,

    /// The library's folder within the repository
    #[arg(long, value_name = "DIR")]
    folder: Option<String>,

    /// Always use the folder's current files, without `icbm-run update`. This helps while you work on the library
    #[arg(long, conflicts_with_all = ["rev", "version", "folder"])]
    no_pin: bool,

    #[command(flatten)]
    place: Place,
}

#[derive(clap::Args)]
pub(super) struct UpdateArguments {
    /// The libraries to update [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,

    /// Change them to this git tag, branch or commit
    #[arg(long, requires = "names")]
    rev: Option<String>,

    /// Change them to this range of versions
    #[arg(long, value_name = "RANGE", requires = "names", conflicts_with = "rev")]
    version: Option<String>,

    #[command(flatten)]
    place: Place,
}

#[derive(clap::Args)]
pub(super) struct RemoveArguments {
    /// The libraries to remove
    #[arg(value_name = "NAME", required = true)]
    names: Vec<String>,

    #[command(flatten)]
    place: Place,
}

#[derive(clap::Args)]
pub(super) struct TestArguments {
    /// The library's folder. The tests are in its `tests` folder
    #[arg(default_value = ".", value_name = "DIR")]
    library: PathBuf,

    /// Run only the files whose names contain this text
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    only: String,

    /// Let the tests read a folder as @NAME/...
    #[arg(long, value_name = "NAME=DIR", value_parser = super::recipe::pair)]
    root: Vec<(String, String)>,
}

/// What the flags `--rev` and `--version` ask for.
fn revision(rev: Option<&str>, range: Option<&str>) -> Option<Revision> {
    let named = rev.map(|rev| Revision::Named(rev.to_owned()));
    named.or(range.map(|range| Revision::Range(range.to_owned())))
}

impl Place {
    pub fn open(&self) -> Result<Project> {
        open_folder(&self.project, "")?;
        Project::at(&self.project)
    }

    fn reply(&self, outcome: Result<Outcome>, next: &str) -> Reply {
        let line = |Settled { name, source, commit, tag, blake3, changed, differs }: &Settled| {
            let commit = match (tag, commit) {
                (Some(tag), _) => format!(" ({tag})"),
                (None, Some(commit)) => format!(" ({commit:.10})"),
                (None, None) => String::new(),
            };
            let state = match (blake3, changed) {
                _ if *differs => "Not as pinned:",
                (None, _) => "Found",
                (Some(_), true) => "Pinned",
                (Some(_), false) => "Kept",
            };
            format!("{state} {name}: {source}{commit}\n")
        };
        let reply = outcome.map_or_else(Reply::from, |Outcome { libraries, mut notes }| {
            notes.extend(super::editor::refresh(&self.project));
            let next = if libraries.iter().any(|library| library.differs) { "" } else { next };
            let text = libraries.iter().map(line).collect::<String>() + next;
            Reply::new(notes).with("libraries", libraries).saying(text)
        });
        reply.quoting_from(&self.project)
    }
}

impl AddArguments {
    fn origin(&self, project: &Project) -> Result<Origin> {
        let Self { source, folder, no_pin, .. } = self;
        let rev = revision(self.rev.as_deref(), self.version.as_deref());
        let is_url = Git::is_url(source);
        let place = match is_url {
            true => source.clone(),
            false => open_folder(Path::new(source), "")
                .and_then(|_| project.path_to(Path::new(source)))?,
        };
        if is_url && *no_pin {
            return Err(Diagnostic::error("USAGE_LIBRARY", "a library from git is always pinned")
                .remedy("clone it, and add that folder with --no-pin"));
        } else if is_url || rev.is_some() || folder.is_some() {
            let rev = rev.unwrap_or_else(|| Revision::Named("HEAD".into()));
            return Git::new(place, rev, folder.as_deref().unwrap_or_default()).map(Origin::Git);
        }
        // A library's examples are inside its folder, so their lock file would change the hash that
        // it pins. Leave such a library unpinned.
        let holds_project = place.split('/').all(|part| part == "..");
        Ok(Origin::Folder { path: place, is_pinned: !no_pin && !holds_project })
    }
}

/// How to use a library that has just been added.
fn next_step(project: &Project, name: &str) -> String {
    let rules = format!("{PREFIX}{name}/{RULES_FILE}");
    match project.files().and_then(|files| files.find(&rules)) {
        Ok(Some(_)) => format!(
            "Its house rules now run in `check`, in builds and in the editor. A recipe loads its Lua with `require \"{name}\"`."
        ),
        _ => format!("Next: load it in your recipe with `require \"{name}\"`."),
    }
}

pub(super) fn add(arguments: &AddArguments) -> Result<Reply> {
    let project = arguments.place.open()?;
    let added = project.add(
        arguments.name.as_deref(),
        &arguments.origin(&project)?,
        crate::lua::is_built_in,
    );
    let next = match &added {
        Ok((name, _)) => next_step(&project, name),
        Err(_) => String::new(),
    };
    Ok(arguments.place.reply(added.map(|(_, outcome)| outcome), &next))
}

pub(super) fn update(arguments: &UpdateArguments) -> Result<Reply> {
    let rev = revision(arguments.rev.as_deref(), arguments.version.as_deref());
    let outcome = arguments.place.open()?.update(&arguments.names, rev.as_ref());
    Ok(arguments.place.reply(outcome, "The lock is up to date."))
}

pub(super) fn remove(arguments: &RemoveArguments) -> Result<Reply> {
    let outcome = arguments.place.open()?.remove(&arguments.names);
    Ok(arguments.place.reply(outcome, &format!("Removed {}.", arguments.names.join(", "))))
}

pub(super) fn fetch(place: &Place) -> Result<Reply> {
    Ok(place.reply(place.open()?.fetch(), "Builds need no network now."))
}

/// Each Lua file in `tests` is a recipe, and each of its steps is a test.
pub(super) fn test(arguments: &TestArguments) -> Result<Reply> {
    let folder = arguments.library.join(TESTS);
    let mut files = open_folder(&arguments.library, "")?.list(TESTS)?;
    files.retain(|file| {
        let name = file.name().to_lowercase();
        !file.is_dir
            && name.ends_with(".lua")
            && !name.starts_with('.')
            && name.contains(&arguments.only.to_lowercase())
    });
    let (project, settings) = (Project::of_library(&arguments.library)?, Settings::load()?);
    let (mut findings, mut tests, mut text) = (Vec::new(), Vec::new(), String::new());
    for file in files {
        let out = scratch_folder()?;
        let host =
            Host::new(arguments.library.join(&file.path), out.path()).testing(project.clone());
        let report = settings.grant_roots(host, &arguments.root).build();
        for step in report.steps.iter().filter(|step| step.selected) {
            let status = match step.status {
                Status::Built | Status::Cached => "passed",
                Status::Failed => "failed",
                Status::Skipped => "skipped",
            };
            text += &format!("{status:8}{}: {}\n", file.path, step.name);
            text.extend(step.log.iter().map(|line| format!("        {line}\n")));
            tests.push(json!({ "file": file.path, "name": step.name, "status": status }));
        }
        // A build can fail with no failed step: at the top level, or when two steps write one file.
        if !report.ok && report.steps.iter().all(|step| step.status != Status::Failed) {
            text += &format!("failed  {}\n", file.path);
            tests.push(json!({ "file": file.path, "status": "failed" }));
        }
        findings.extend(report.diagnostics);
    }
    if tests.is_empty() {
        return Err(Diagnostic::error(
            "TEST_NONE",
            format!("`{}` holds no test", folder.display()),
        )
        .remedy("put a Lua file there that declares one step for each test"));
    }
    // Make every file name relative to the library's folder.
    let prefix = format!("{}/", project.root());
    for file in findings.iter_mut().filter_map(|finding| finding.file.as_mut()) {
        match file.strip_prefix(&prefix) {
            Some(within) => *file = within.to_owned(),
            None if !file.starts_with('@') => *file = format!("{TESTS}/{file}"),
            None => {}
        }
    }
    let passed = tests.iter().filter(|test| test["status"] == "passed").count();
    text += &format!("{passed} of {} passed.", count(tests.len(), "test"));
    Ok(Reply::new(findings).with("tests", tests).saying(text).quoting_from(&arguments.library))
}
