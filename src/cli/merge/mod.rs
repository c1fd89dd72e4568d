//! `icbm-run merge`: brings a teammate's changes into a mod or into a recipe's folder.

mod in_progress;
mod project;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::reply::Reply;
use super::rewrite::{listed_changes, rewriter, save_evidence};
use super::version::{Beneath, Version};
use crate::diagnostic::{Diagnostic, Result, codes};
use crate::engine::LockFile;
use crate::files::commit::{Change, Committer, Note};
use crate::files::{Edits, FileDiff, Source, Watched, path, read_file};
use crate::games::Outcome;
use crate::versions::merge::{BASE, Merging, OURS, THEIRS};
use crate::world::lock::FOLDER;
use in_progress::GitMerge;
use project::ProjectMerge;

/// The most conflicts that are reported.
const MAX_CONFLICTS: usize = 200;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Side {
    Ours,
    Theirs,
}

#[derive(clap::Args)]
#[command(
    override_usage = "icbm-run merge [OPTIONS] <BASE> <OURS> <THEIRS>\n       icbm-run merge [OPTIONS] [FOLDER]"
)]
pub(super) struct Arguments {
    /// BASE is the version that you both started from, OURS is your folder, and THEIRS is your teammate's version. BASE and THEIRS may be git revisions, or the game before and after an update. During a git merge, give only your folder
    #[arg(value_name = "VERSIONS", num_args = 0..=3)]
    versions: Vec<PathBuf>,

    /// Show what would change, but do not change your folder
    #[arg(long)]
    dry_run: bool,

    /// Use this side's change in every conflict. All other changes of both sides are still merged
    #[arg(long, value_name = "SIDE")]
    take: Option<Side>,

    /// The folder for the list of changed lines [default: in your cache folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    beneath: Beneath,
}

fn usage(message: &str) -> Diagnostic {
    Diagnostic::error("USAGE", message)
        .remedy("write `icbm-run merge BASE OURS THEIRS`, where OURS is the folder to change")
}

/// The three versions, and the merge that git has begun in ours, if any.
fn open(names: &[PathBuf]) -> Result<(Vec<Version>, Option<GitMerge>)> {
    match names {
        [] | [_] => {
            let folder = names.first().map_or(Path::new("."), |name| name);
            let ours = Version::on_disk(folder)?;
            let merge = GitMerge::find(folder)?
                .ok_or_else(|| usage("no git merge is in progress in this folder"))?;
            let [base, theirs] = [merge.base()?, "MERGE_HEAD".to_owned()]
                .map(|name| Version::at_revision(&name, folder));
            Ok((vec![base?, ours, theirs?], Some(merge)))
        }
        [base, ours, theirs] => {
            let mut versions = Version::open_all(&[base, theirs, ours])?;
            versions.swap(OURS, THEIRS);
            let ours = &mut versions[OURS];
            if ours.commit.is_some() && ours.name.split(':').next() != Some("HEAD") {
                return Err(usage("a merge writes OURS, so that must be a folder or HEAD"));
            }
            ours.edits = Edits::default();
            let merge = if ours.path.is_dir() { GitMerge::find(&ours.path)? } else { None };
            Ok((versions, merge))
        }
        _ => Err(usage("a merge needs three versions")),
    }
}

/// The changes that turn the folder on disk into `edits` over our version.
fn changes_on_disk(ours: &Version, edits: &Edits) -> Result<Vec<Change>> {
    let (mut wanted, mut changes) = (BTreeMap::new(), Vec::new());
    for (path, bytes) in ours.edits.iter().chain(edits.iter()) {
        wanted.insert(path::fold(path), (path, bytes));
    }
    for (path, after) in wanted.into_values() {
        let before = ours.disk.read(path)?;
        if before.as_deref() != after {
            let path = ours.disk.spelt(path)?;
            changes.push(Change { path, before, after: after.map(<[u8]>::to_vec) });
        }
    }
    Ok(changes)
}

/// If the three versions are locks, opens the folder of each, and returns their paths there.
fn open_locks(versions: &mut [Version]) -> Result<Option<[String; 3]>> {
    let ours = &versions[OURS].path;
    if !ours.is_file() || !LockFile::is_lock(&read_file(ours, &versions[OURS].name)?) {
        return Ok(None);
    }
    let mut paths = <[String; 3]>::default();
    for (version, path) in versions.iter_mut().zip(&mut paths) {
        if version.commit.is_some() || !version.path.is_file() {
            return Err(usage("name three lock files, or three versions of the recipe's folder"));
        }
        let (file, mut folder) = (&version.path, super::recipe::folder_of(&version.path));
        *path = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        // `undo` is run in the recipe's folder.
        if folder.ends_with(FOLDER) {
            (folder, *path) = (super::recipe::folder_of(&folder), path::join(FOLDER, path));
        }
        *version = Version { name: version.name.clone(), ..Version::on_disk(&folder)? };
    }
    Ok(Some(paths))
}

/// Plans the merge. Returns the edits to ours, and the report.
fn plan(
    arguments: &Arguments,
    versions: &[Version],
    locks: Option<[String; 3]>,
    merging: &Merging,
) -> Result<(Edits, Outcome)> {
    let sources = merging.sources;
    let ProjectMerge { edits, findings, meaning } = match locks {
        Some(paths) => project::merge_one_lock(merging, paths.each_ref().map(String::as_str))?,
        None if project::is_project(sources[OURS])? || project::is_project(sources[THEIRS])? => {
            project::merge_project(merging)?
        }
        None => {
            let game =
                arguments.beneath.game(&[&versions[OURS], &versions[THEIRS], &versions[BASE]])?;
            let opened = arguments.beneath.open(&versions[OURS], game)?;
            super::built::refuse_edits(&opened.root)?;
            let (edits, mut outcome) =
                rewriter(opened.game)?.merge(merging, &opened.folders().bases)?;
            if !outcome.findings.iter().any(Diagnostic::is_error) {
                let mut both = [versions[OURS].edits.clone(), versions[OURS].edits.clone()];
                for (path, bytes) in edits.iter() {
                    both[1].set(path, bytes.map(<[u8]>::to_vec));
                }
                let gained = opened.gained_house_findings(&both, &outcome.fields);
                outcome.findings.extend(gained);
            }
            outcome.findings.splice(..0, opened.notes);
            return Ok((edits, outcome.with("game", opened.game.title().key)));
        }
    };
    Ok((edits, Outcome { findings, ..Outcome::default() }.with("meaning", meaning)))
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let (mut versions, mut git) = open(&arguments.versions)?;
    if git.as_ref().map(|git| git.undo_unstaged(&versions[OURS].path)).transpose()? == Some(true) {
        (versions, git) = open(&arguments.versions)?;
    }
    let locks = open_locks(&mut versions)?;
    let settled = match (&mut git, &mut versions[..]) {
        (Some(git), [base, ours, theirs]) => git.separate(base, ours, theirs)?,
        _ => Edits::default(),
    };
    let views = [BASE, OURS, THEIRS].map(|at| versions[at].files());
    let (watched, winner) =
        (Watched::new(&views[OURS]), arguments.take.map(|side| OURS + side as usize));
    let merging =
        Merging { sources: [&views[BASE], &watched, &views[THEIRS]], winner, settled: &settled };
    let (edits, mut outcome) = plan(arguments, &versions, locks, &merging)?;
    let (ours, mut findings) = (&versions[OURS], std::mem::take(&mut outcome.findings));
    findings.splice(..0, versions.iter().flat_map(|version| version.notes.clone()));
    let conflicts =
        findings.iter().filter(|finding| finding.code == codes::MERGE_CONFLICT.code).count();
    let is_blocked = findings.iter().any(Diagnostic::is_error);
    if is_blocked {
        findings.truncate(
            MAX_CONFLICTS
                .max(findings.iter().position(Diagnostic::is_error).map_or(0, |at| at + 1)),
        );
    }
    let changes = if is_blocked { Vec::new() } else { changes_on_disk(ours, &edits)? };
    let staged =
        git.as_ref().filter(|_| !is_blocked).map(|git| git.to_stage(&changes)).unwrap_or_default();
    let word = match () {
        _ if is_blocked => "blocked",
        _ if changes.is_empty() && staged.is_empty() => "unchanged",
        _ if arguments.dry_run => "planned",
        _ => "applied",
    };
    for (path, _) in settled.iter().filter(|_| matches!(word, "planned" | "applied")) {
        findings.push(
            codes::MERGE_EDIT_KEPT
                .say("you have merged this file by hand, so it stays as it is")
                .in_file(path),
        );
    }
    let (mut diffs, view) = (Vec::new(), ours.files());
    for (path, after) in edits.iter().filter(|_| !is_blocked) {
        let before = view.read(path)?;
        watched.verify_file(path, before.as_deref())?;
        diffs.extend(
            (before.as_deref() != after).then(|| FileDiff::new(path, before.as_deref(), after)),
        );
    }
    if word == "applied" {
        let committer = Committer::lock(&ours.path)?;
        findings.extend(committer.recover()?);
        let data = git.as_ref().map(|git| git.note(&staged)).transpose()?.unwrap_or_default();
        committer
            .commit(&changes, Note { title: format!("merge {}", versions[THEIRS].name), data })?;
        findings.extend(git.as_ref().and_then(|git| git.stage(&staged).err()));
    }

    let lines: String = diffs.iter().map(|diff| diff.text.as_str()).collect();
    let evidence =
        Vec::from_iter((!lines.is_empty()).then(|| ("changes.diff", lines.into_bytes())));
    let written = save_evidence(&ours.path, arguments.out.as_deref(), &evidence, &mut findings);
    let outcome =
        outcome.with("outcome", word).with("dryRun", arguments.dry_run).with("files", diffs);
    let fields =
        Value::Object(outcome.with("conflicts", conflicts).with("evidence", &written).fields);
    let mut text = if is_blocked { String::new() } else { listed_changes(&fields) };
    let undo = format!("`icbm-run undo {}` takes it back.\n", path::as_argument(&ours.path));
    text += &match word {
        "blocked" if conflicts > 0 => format!("Conflicts: {conflicts}. Nothing was written.\n"),
        "blocked" => "Refused: nothing was written.\n".to_owned(),
        "unchanged" => "Nothing needed changing.\n".to_owned(),
        "planned" => "A dry run: nothing was written.\n".to_owned(),
        _ if git.is_some() => {
            format!("Merged, and marked as resolved in git. Next: `git commit`. {undo}")
        }
        _ => format!("Merged. {undo}"),
    };
    text.extend(written.iter().map(|place| format!("See {place}\n")));
    Ok(Reply::new(findings).with_all(fields).saying(text))
}
