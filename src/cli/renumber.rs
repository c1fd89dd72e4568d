//! `icbm-run renumber`: gives the modder's files the IDs of an edited world.

use std::collections::BTreeMap;
use std::path::Path;

use clap::builder::{PathBufValueParser, TypedValueParser};
use serde_json::{Value, json};

use super::recipe::{HostFlags, NamedRecipe, folder_of, recipe_at};
use super::render::{count, unlisted};
use super::reply::Reply;
use crate::Host;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::{Digest, LockFile};
use crate::files::commit::{self, Change, Committer, Note};
use crate::files::path::as_argument;
use crate::files::{io_error, read_file, scratch_folder, write_durable};
use crate::world::lock::following::{Following, RecordChange, Renumbering};

/// Ends the name of each step that plans for one folder or table. Its output has the step's name.
const PLANNING_STEP: &str = ".ids.renumber";
/// Ends the name of each step that checks one. It needs the step that offers the world to its lock.
const GUARDING_STEP: &str = ".ids.guard";
/// How many changed IDs are listed for people.
const SHOWN: usize = 30;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The Lua recipe, or a folder that has a build.lua
    #[arg(value_parser = PathBufValueParser::new().map(recipe_at))]
    recipe: NamedRecipe,

    /// List the changes, but write nothing
    #[arg(long)]
    dry_run: bool,

    /// Use this if your files already have the new IDs. It changes none of them, and lets builds run again
    #[arg(long)]
    as_is: bool,

    /// Use this if you have already corrected the IDs in your workbook of places. It changes only your other files
    #[arg(long, conflicts_with = "as_is")]
    workbook_as_is: bool,

    #[command(flatten, next_help_heading = "The build")]
    flags: HostFlags,
}

type Plan = (Renumbering, Following);

/// Builds the steps that end so into a scratch folder, and gives their names unless one fails.
fn build(
    arguments: &Arguments,
    ending: &str,
    scratch: &Path,
    findings: &mut Vec<Diagnostic>,
) -> Result<Vec<String>> {
    let host = arguments.flags.host(&arguments.recipe.file, scratch)?;
    let mut names: Vec<_> = host.outline()?.steps.into_iter().map(|step| step.name).collect();
    names.retain(|name| name.ends_with(ending));
    if names.is_empty() {
        let message = "this recipe has no locked world with a `keep` folder or `places`";
        let remedy = "to renumber places in a finished mod, use `icbm-run rewrite`";
        return Err(Diagnostic::error("USAGE_RENUMBER", message).remedy(remedy));
    }
    let report = names.iter().fold(host, Host::step).build();
    findings.extend(report.diagnostics);
    Ok(if report.ok { names } else { Vec::new() })
}

/// Runs the steps that plan. They write no lock.
fn plans(
    arguments: &Arguments,
    scratch: &Path,
    findings: &mut Vec<Diagnostic>,
) -> Result<Vec<Plan>> {
    let mut plans = Vec::new();
    for step in build(arguments, PLANNING_STEP, scratch, findings)? {
        let bytes = read_file(&scratch.join(&step), &step)?;
        plans.push(postcard::from_bytes(&bytes).map_err(|_| {
            Diagnostic::error("USAGE_RENUMBER", format!("the step `{step}` gave no plan"))
                .remedy("rename that step")
        })?);
    }
    Ok(plans)
}

/// The changes of all the plans. Two mods may keep one folder.
fn file_changes(plans: &[Plan]) -> Result<Vec<Change>> {
    let mut changes = BTreeMap::new();
    for change in plans.iter().flat_map(|plan| &plan.1.changes) {
        let cause = if change.path.starts_with('@') {
            "it is outside the recipe's folder"
        } else if *changes.entry(&change.path).or_insert(change) != change {
            "two mods keep it, and they read its numbers in different ways"
        } else {
            continue;
        };
        return Err(Diagnostic::error(
            "LOCK_ID_MOVED",
            format!("this file cannot follow: {cause}"),
        )
        .in_file(&change.path)
        .remedy("change the IDs in all your files by hand, and run this command with --as-is"));
    }
    Ok(changes.into_values().cloned().collect())
}

/// The sections that change with the files, each with its old text.
fn records(plans: &[Plan]) -> Vec<(&RecordChange, &String)> {
    let all = plans.iter().flat_map(|plan| &plan.0.records);
    all.filter_map(|record| Some((record, record.before.as_ref()?))).collect()
}

/// Stands for the IDs before the plans, and for those after them.
fn numberings(plans: &[Plan]) -> [String; 2] {
    let mut texts = [String::new(), String::new()];
    for (record, before) in records(plans) {
        texts[0] += before;
        texts[1] += &record.after;
    }
    texts.map(|text| Digest::of(text.as_bytes()).to_string())
}

/// Undoes the last renumbering if the world is again as it was before that. This also parts the IDs
/// that it joined, which no renumbering can. Gives the files that changed, unless it was not undone.
fn take_back(
    folder: &Path,
    plans: &[Plan],
    findings: &mut Vec<Diagnostic>,
) -> Result<Option<Vec<String>>> {
    let ([before, after], history) = (numberings(plans), commit::history(folder)?);
    let Some(last) = history.last().filter(|last| last.data["ids"] == json!([after, before]))
    else {
        return Ok(None);
    };
    // An undo would leave the newer IDs in any other file.
    let changed = last.data["files"].as_array().map_or(&[][..], Vec::as_slice);
    let mut errors =
        plans.iter().flat_map(|plan| &plan.1.findings).filter(|found| found.is_error());
    if errors.all(|error| changed.iter().any(|path| path.as_str() == error.file.as_deref())) {
        match Committer::lock(folder)?.undo() {
            Err(error) if error.code == "UNDO_FILE_CHANGED" => {}
            undone => {
                let paths = changed.iter().filter_map(Value::as_str).map(str::to_owned);
                return Ok(undone?.map(|_| paths.collect()));
            }
        }
    }
    let message = "the world is as it was before the last `renumber`, but your files have changed since, so IDs that it joined stay joined";
    let remedy = "compare the changed lines with the older ones in version control";
    findings.push(Diagnostic::warning("LOCK_ID_JOINED", message).remedy(remedy));
    Ok(None)
}

/// The change of one record of IDs. A section that it lacks is first stored with the old IDs, so that
/// an undo comes back to those.
fn record_change(folder: &Path, path: &str, plans: &[Plan]) -> Result<Change> {
    let place = folder.join(path);
    let mut before = place.exists().then(|| read_file(&place, path)).transpose()?;
    let record = before.as_deref().map(|bytes| LockFile::parse(bytes, None)).transpose();
    let mut record = record.map_err(|error| error.in_file(path))?.unwrap_or_default();
    let mut changes = records(plans);
    changes.retain(|change| change.0.path == path);
    for &(change, old) in &changes {
        match record.section(&change.section) {
            Some((text, _)) if *text == **old => {}
            Some(_) => return Err(commit::changed_meanwhile(path)),
            None => {
                record.set(&change.section, old.clone());
                let bytes = before.insert(record.text().into_bytes());
                write_durable(&place, bytes).map_err(|error| io_error("write", path, &error))?;
            }
        }
    }
    changes.iter().for_each(|(change, _)| record.set(&change.section, change.after.clone()));
    Ok(Change { path: path.to_owned(), before, after: Some(record.text().into_bytes()) })
}

/// Changes the files and the records of their IDs, all or none.
fn apply(folder: &Path, mut changes: Vec<Change>, plans: &[Plan]) -> Result<()> {
    let committer = Committer::lock(folder)?;
    committer.recover()?;
    let files = Vec::from_iter(changes.iter().map(|change| change.path.clone()));
    for (record, _) in records(plans) {
        if changes.iter().all(|known| known.path != record.path) {
            changes.push(record_change(folder, &record.path, plans)?);
        }
    }
    if changes.is_empty() {
        return Ok(());
    }
    let data = json!({ "ids": numberings(plans), "files": files });
    committer.commit(&changes, Note { title: "renumber".to_owned(), data })
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let folder = folder_of(&arguments.recipe.file);
    let mut findings = commit::recover(&folder)?;
    let scratch = scratch_folder()?;
    let plans = plans(arguments, scratch.path(), &mut findings).unwrap_or_else(|error| {
        findings.push(error);
        Vec::new()
    });
    // A guard would take the plans in its output folder for a mod that was built earlier.
    let unbuilt = scratch.path().join("guards");
    let is_stopped = plans.iter().flat_map(|plan| &plan.1.findings).any(Diagnostic::is_error);
    if is_stopped
        && !(arguments.as_is || arguments.workbook_as_is || arguments.dry_run)
        && let Some(files) = take_back(&folder, &plans, &mut findings)?
    {
        build(arguments, GUARDING_STEP, &unbuilt, &mut findings)?;
        let text = format!(
            "The world is as it was before the last `renumber`, so that was taken back in {}. Build again.",
            count(files.len(), "file")
        );
        let reply = Reply::new(findings).with("outcome", "applied").with("meaning", [&text]);
        return Ok(reply.with("files", files).saying(text).quoting_from(folder));
    }
    let mut meaning = Vec::new();
    for (_, following) in &plans {
        if arguments.as_is || following.is_workbook && arguments.workbook_as_is {
            continue;
        }
        for finding in &following.findings {
            if finding.code == "LOCK_ID_MOVED" {
                meaning.push(format!("{}: {}", finding.location(), finding.message));
            }
            if finding.code != "LOCK_ID_MOVED" || following.is_workbook {
                findings.push(finding.clone());
            }
        }
    }
    let changes = if arguments.as_is { Vec::new() } else { file_changes(&plans)? };
    let files: Vec<_> = changes.iter().map(|change| change.path.clone()).collect();
    let mut text: String = meaning.iter().take(SHOWN).flat_map(|line| [line, "\n"]).collect();
    text.extend(unlisted(meaning.len(), SHOWN));
    let outcome = if findings.iter().any(Diagnostic::is_error) {
        if !plans.iter().any(|plan| plan.1.is_workbook) {
            text.clear();
        }
        text += "Nothing was written. Correct the errors, and run this command again.";
        "blocked"
    } else if !is_stopped {
        text += "No ID in your files needs to change.";
        "unchanged"
    } else if arguments.dry_run {
        text += "A dry run: nothing was written.";
        "planned"
    } else {
        apply(&folder, changes, &plans)?;
        // The files may now name new places, so the world must keep those.
        build(arguments, GUARDING_STEP, &unbuilt, &mut findings)?;
        text += &match files.len() {
            0 => {
                "Your files were not changed, and their IDs now count as the new ones. Build again."
                    .to_owned()
            }
            changed => format!(
                "{} changed. Build again; `icbm-run undo {}` takes this back.",
                count(changed, "file"),
                as_argument(&folder)
            ),
        };
        "applied"
    };
    let reply = Reply::new(findings).with("outcome", outcome).with("meaning", meaning);
    Ok(reply.with("files", files).saying(text).quoting_from(folder))
}
