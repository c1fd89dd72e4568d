//! `icbm-run rewrite`, `fix` and `undo`: change a mod in place, all or nothing.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::render::{count, unlisted};
use super::reply::Reply;
use super::settings::Settings;
use super::target::{Opened, Target, open_folder};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::commit::{self, Committer};
use crate::files::path::as_argument;
use crate::files::{Folder, Policy, Source, io_error, parse_json, read_file, write_atomic};
use crate::games::{Game, InPlace, Outcome, Rewriter};

/// How many sentences and files are listed for people.
const SHOWN: usize = 30;

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    target: Target,

    /// A JSON file with the operations
    #[arg(required_unless_present = "templates")]
    request: Option<PathBuf>,

    /// Change nothing, but write templates into this folder: the JSON Schema of a request, and a spreadsheet and pictures of the mod that you can edit
    #[arg(long, value_name = "DIR", conflicts_with = "request")]
    templates: Option<PathBuf>,

    #[command(flatten)]
    flags: RewriteFlags,
}

#[derive(clap::Args)]
pub(super) struct FixArguments {
    #[command(flatten)]
    target: Target,

    /// Make only these repairs, such as corners,coasts [default: all]
    #[arg(long, value_name = "REPAIRS", value_delimiter = ',')]
    only: Vec<String>,

    #[command(flatten)]
    flags: RewriteFlags,
}

#[derive(clap::Args)]
pub(super) struct UndoArguments {
    /// The mod's folder
    path: PathBuf,
}

#[derive(clap::Args)]
pub(super) struct RewriteFlags {
    /// Show what would change, but do not change the mod
    #[arg(long)]
    pub dry_run: bool,

    /// The folder for the list of changed lines and the before-and-after picture [default: in your cache folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// Runs a request on a mod. `inputs` holds the spreadsheets and pictures that it names.
pub(super) fn apply(
    opened: &Opened,
    request: &Value,
    inputs: &dyn Source,
    dry_run: bool,
    title: String,
) -> Outcome {
    let bases = &opened.folders().bases;
    let place = InPlace { root: &opened.root, bases, inputs, dry_run, title, request };
    in_place(opened, &place, &|rewriter| rewriter.rewrite(&place))
}

pub(super) fn rewriter(game: &dyn Game) -> Result<&dyn Rewriter> {
    game.rewriter().ok_or_else(|| {
        let message = format!("this command does not change maps of {}", game.title().name);
        Diagnostic::error("USAGE_GAME", message).remedy("open and edit the map in a recipe")
    })
}

/// Makes an edit, unless the game's mods or this mod cannot be edited in place.
fn in_place(opened: &Opened, place: &InPlace, edit: &dyn Fn(&dyn Rewriter) -> Outcome) -> Outcome {
    match super::built::refuse_edits(place.root).and_then(|()| rewriter(opened.game)) {
        Ok(rewriter) => {
            let mut outcome = edit(rewriter);
            let gained = opened.gained_house_findings(&outcome.versions, &outcome.fields);
            outcome.findings.extend(gained);
            outcome
        }
        Err(error) => Outcome { findings: vec![error], ..Outcome::default() }
            .with("outcome", "blocked")
            .with("dryRun", place.dry_run),
    }
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let Some(path) = &arguments.request else {
        let opened = arguments.target.open()?;
        let files = rewriter(opened.game)?.templates(&opened.folders())?;
        let folder = arguments.templates.as_deref().unwrap_or(Path::new("."));
        refuse_to_replace_edits(folder, &files)?;
        let written = write_all(folder, &files)?;
        return Ok(Reply::new(opened.notes)
            .with("outputs", &written)
            .saying(format!("Wrote {}", written.join("\nWrote "))));
    };
    let name = path.display().to_string();
    let bytes = read_file(path, &name).map_err(|error| match &*error.code {
        "FILE_IO" => Diagnostic { code: "USAGE_REQUEST".into(), ..error },
        _ => error,
    })?;
    let request = parse_json(&bytes).map_err(|error| error.in_file(&name))?;
    let opened = arguments.target.open_for(&request)?;
    let inputs = Folder::open(&Path::new(".").join(path.parent().unwrap_or(path)), "")?;
    let title = format!("rewrite {}", path.file_name().unwrap_or_default().display());
    let outcome = apply(&opened, &request, &inputs, arguments.flags.dry_run, title);
    Ok(reply(opened, outcome, &arguments.flags))
}

pub(super) fn fix(arguments: &FixArguments) -> Result<Reply> {
    let opened = arguments.target.open()?;
    let place = InPlace {
        root: &opened.root,
        bases: &opened.folders().bases,
        inputs: &opened.top,
        dry_run: arguments.flags.dry_run,
        title: "fix".into(),
        request: &Value::Null,
    };
    let outcome = in_place(&opened, &place, &|rewriter| rewriter.repair(&place, &arguments.only));
    Ok(reply(opened, outcome, &arguments.flags))
}

pub(super) fn undo(UndoArguments { path }: &UndoArguments) -> Result<Reply> {
    open_folder(path, "")?;
    let mut notes = commit::recover(path)?;
    // If an interrupted rewrite was just rolled back, that is the undo that the user wanted.
    if !notes.is_empty() {
        return Ok(Reply::new(notes).with("files", [""; 0]));
    }
    let undone = match commit::history(path)?.is_empty() {
        true => None,
        false => {
            let committer = Committer::lock(path)?;
            notes = committer.recover()?;
            committer.undo()?
        }
    };
    let nothing = || {
        Diagnostic::error("UNDO_NOTHING", "there is no change to undo in this folder").remedy(
            "if you expected one, give the top folder of the mod or the recipe. The editor prints the right command when it starts",
        )
    };
    let (note, changes) = undone.ok_or_else(nothing)?;
    notes.extend(super::git::restore_index(path, &note.data).err());
    let files: Vec<_> = changes.iter().map(|change| &change.path).collect();
    let text = format!("Undid `{}`: {} restored.", note.title, count(files.len(), "file"));
    Ok(Reply::new(notes).with("undone", &note.title).with("files", files).saying(text))
}

/// Fails if a template exists with other contents, since it may hold the user's edits. The schema
/// is always replaced.
fn refuse_to_replace_edits(folder: &Path, files: &[(&str, Vec<u8>)]) -> Result<()> {
    for (name, bytes) in files.iter().filter(|file| !file.0.ends_with(".schema.json")) {
        let place = folder.join(name);
        if place.exists() && !std::fs::read(&place).is_ok_and(|old| old == *bytes) {
            let message = "this file already exists, and may contain your edits";
            return Err(Diagnostic::error("OUTPUT_FOREIGN", message)
                .in_file(place.display().to_string())
                .remedy("name another folder, or delete the file if you are done with it"));
        }
    }
    Ok(())
}

fn write_all(folder: &Path, files: &[(&str, Vec<u8>)]) -> Result<Vec<String>> {
    let write = |(name, bytes): &(&str, Vec<u8>)| {
        let place = folder.join(name);
        let shown = place.display().to_string();
        write_atomic(&place, bytes)
            .map_err(|error| io_error("write", &shown, &error))
            .map(|()| shown)
    };
    files.iter().map(write).collect()
}

/// Each mod has one folder for evidence, which its next rewrite reuses.
fn evidence_folder(root: &Path) -> Result<PathBuf> {
    let place = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let name = blake3::hash(place.as_os_str().as_encoded_bytes()).to_hex();
    let folder = Settings::load()?.cache(None)?.folder().join("evidence").join(&name[..8]);
    drop(std::fs::remove_dir_all(&folder));
    Ok(folder)
}

/// Writes the evidence about the mod at `root`, and returns the paths of its files. The command
/// itself has succeeded, so a failure is only a warning.
pub(super) fn save_evidence(
    root: &Path,
    out: Option<&Path>,
    files: &[(&str, Vec<u8>)],
    findings: &mut Vec<Diagnostic>,
) -> Vec<String> {
    let folder = out.map_or_else(|| evidence_folder(root), |out| Ok(out.to_owned()));
    let written = folder.and_then(|folder| write_all(&folder, files)).unwrap_or_else(|error| {
        findings.push(Diagnostic { severity: crate::diagnostic::Severity::Warning, ..error });
        Vec::new()
    });
    // An empty file replaces that of an earlier run, but has nothing to show.
    let filled = written.into_iter().zip(files).filter(|(_, file)| !file.1.is_empty());
    filled.map(|(place, _)| place).collect()
}

pub(super) fn reply(opened: Opened, outcome: Outcome, flags: &RewriteFlags) -> Reply {
    let (fields, mut findings) =
        (Value::Object(outcome.fields), [opened.notes, outcome.findings].concat());
    // A list that cannot be read has stopped the plan already.
    Policy::of_mod(&opened.top, &[], false).unwrap_or_default().apply_to_remarks(&mut findings);
    let written =
        save_evidence(&opened.root, flags.out.as_deref(), &outcome.evidence, &mut findings);
    let mut text = summary(&fields, &opened.root);
    if fields["outcome"] != "unchanged" {
        text.extend(written.iter().map(|place| format!("See {place}\n")));
    }
    let diff = outcome.evidence.first().map(|diff| String::from_utf8_lossy(&diff.1));
    let reply = Reply::new(findings)
        .with("game", opened.game.title().key)
        .with_all(&fields)
        .with("diff", diff);
    let reply = reply.with("evidence", written).saying(text);
    // Findings refer to lines of the planned files, so quote them only if the plan was applied.
    if fields["outcome"] == "applied" { reply.quoting_from(opened.root) } else { reply }
}

/// The `meaning` and the `files` of a report, for people.
pub(super) fn listed_changes(fields: &Value) -> String {
    let list = |name: &str, line: fn(&Value) -> String| {
        let items = fields[name].as_array().map_or(&[][..], Vec::as_slice);
        let more = unlisted(items.len(), SHOWN);
        items.iter().take(SHOWN).map(line).chain(more).collect::<String>()
    };
    let file = |file: &Value| {
        let lines = if file["binary"] == true {
            String::new()
        } else {
            format!("  +{} -{}", file["added"], file["removed"])
        };
        let [status, path] = ["status", "path"].map(|name| file[name].as_str().unwrap_or_default());
        format!("  {status:<10} {path}{lines}\n")
    };
    let meaning =
        list("meaning", |sentence| format!("{}\n", sentence.as_str().unwrap_or_default()));
    meaning + &list("files", file)
}

fn summary(fields: &Value, root: &Path) -> String {
    let applied = format!("Applied. To take it back, run `icbm-run undo {}`.", as_argument(root));
    let verdict = match fields["outcome"].as_str() {
        _ if fields["replayed"] == true => {
            "This request was applied before, under its requestKey. Nothing was written."
        }
        Some("applied") => applied.as_str(),
        Some("planned") => "This was a dry run, so nothing was written.",
        Some("unchanged") => "No file was changed.",
        _ => "Refused: nothing was written.",
    };
    format!("{}{verdict}\n", listed_changes(fields))
}
