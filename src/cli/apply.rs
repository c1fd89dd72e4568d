//! `icbm-run apply`: builds a recipe that edits a mod, and writes its outputs into that mod.

use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use serde_json::{Value, json};

use super::build::NEXT;
use super::progress::Progress;
use super::recipe::{HostFlags, NamedRecipe, folder_of, recipe_at};
use super::reply::Reply;
use super::rewrite::{self, RewriteFlags};
use super::target::{Opened, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::commit::{self, Change, Committer, Note};
use crate::files::{Edits, FileDiff, Source, parse_json, read_file, scratch_folder};
use crate::games::applying::{self, EditedMap};
use crate::games::{CheckOptions, ModFolders, Outcome};

/// The root under which the recipe finds the mod, as the recipe of a submod does.
const MOD_ROOT: &str = "base";

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The Lua recipe, or a folder that has a build.lua. The recipe reads the mod as @base
    #[arg(value_parser = PathBufValueParser::new().map(recipe_at))]
    recipe: NamedRecipe,

    /// The folder of the mod to change
    #[arg(value_name = "MOD")]
    path: PathBuf,

    #[command(flatten)]
    rewriting: RewriteFlags,

    #[command(flatten, next_help_heading = "The build")]
    flags: HostFlags,
}

/// What a build wants to change in the mod.
#[derive(Default)]
struct Wanted {
    map: Option<EditedMap>,
    picture: Option<Vec<u8>>,
    /// The files of the edited map, which have been checked.
    checked: Edits,
    /// Those and all the other outputs.
    all: Edits,
}

fn refusal(message: impl Into<String>, remedy: &str) -> Diagnostic {
    Diagnostic::error("APPLY_REFUSED", message).remedy(remedy)
}

impl Arguments {
    /// The folder that `--root` grants under a name.
    fn granted(&self, name: &str) -> Option<PathBuf> {
        let root = self.flags.root.iter().rfind(|root| root.0.eq_ignore_ascii_case(name));
        root.map(|root| PathBuf::from(&root.1))
    }

    /// Whether a folder that the recipe names is the mod's.
    fn is_the_mod(&self, folder: &str, top: &Path) -> bool {
        let place = match folder.strip_prefix('@') {
            None => Some(folder_of(&self.recipe.file).join(folder)),
            Some(rest) => {
                let (name, within) = rest.split_once(['/', '\\']).unwrap_or((rest, ""));
                let usual = name.eq_ignore_ascii_case(MOD_ROOT).then(|| top.to_owned());
                self.granted(name).or(usual).map(|root| root.join(within))
            }
        };
        let real = place.and_then(|place| place.canonicalize().ok());
        real.is_some() && real == top.canonicalize().ok()
    }
}

fn read_outputs(scratch: &Path, outputs: &[String]) -> Result<Wanted> {
    let mut wanted = Wanted::default();
    for path in outputs {
        let bytes = read_file(&scratch.join(path), path)?;
        if !path.starts_with(applying::FOLDER) {
            wanted.all.set(path, Some(bytes));
        } else if path.ends_with(".png") {
            wanted.picture = Some(bytes);
        } else if wanted.map.replace(parse_json(&bytes)?).is_some() {
            let remedy = "make all the edits on one map, and call `write` once";
            return Err(refusal("the recipe writes two edited maps", remedy));
        }
    }
    let Some(map) = &wanted.map else { return Ok(wanted) };
    for path in &map.written {
        wanted.checked.set(path, Some(read_file(&scratch.join(path), path)?));
    }
    for path in &map.removed {
        wanted.checked.set(path, None);
        if !wanted.all.has(path) {
            wanted.all.set(path, None);
        }
    }
    Ok(wanted)
}

/// An error that the outputs other than the edited map would add to the mod.
fn added_error(opened: &Opened, wanted: &Wanted) -> Result<Option<Diagnostic>> {
    if wanted.all.iter().count() == wanted.checked.iter().count() {
        return Ok(None);
    }
    let check = |edits: &Edits| -> Result<Vec<Diagnostic>> {
        let top = edits.over(&opened.top);
        let folders = ModFolders { top: &top, ..opened.folders() };
        Ok(opened.game.check(&folders, CheckOptions::default())?.findings)
    };
    Ok(Diagnostic::first_new_error(&check(&wanted.checked)?, check(&wanted.all)?))
}

fn changes(top: &dyn Source, edits: &Edits) -> Result<(Vec<Change>, Vec<FileDiff>)> {
    let (mut changes, mut diffs) = (Vec::new(), Vec::new());
    for (path, after) in edits.iter() {
        let (path, before) = (top.spelt(path)?, top.read(path)?);
        if before.as_deref() != after {
            diffs.push(FileDiff::new(&path, before.as_deref(), after));
            changes.push(Change { path, before, after: after.map(<[u8]>::to_vec) });
        }
    }
    Ok((changes, diffs))
}

/// Builds, and commits unless there is an error or this is a dry run. Returns the report's `outcome`.
fn attempt(arguments: &Arguments, opened: &Opened, outcome: &mut Outcome) -> Result<&'static str> {
    super::built::refuse_edits(&opened.root)?;
    let scratch = scratch_folder()?;
    let base = arguments.granted(MOD_ROOT).unwrap_or_else(|| opened.root.clone());
    let host = arguments.flags.host(&arguments.recipe.file, scratch.path())?;
    let host = host.root(MOD_ROOT, base).root(applying::ROOT, &opened.root).locked(true);
    let (report, mut watch) = Progress::during(host, |host| host.build_watched());
    outcome.findings.extend(report.diagnostics.into_iter().filter(|found| found.code != NEXT));
    if !report.ok {
        return Ok("blocked");
    }
    let wanted = read_outputs(scratch.path(), &report.outputs)?;
    let is_of_mod = match &wanted.map {
        Some(map) => arguments.is_the_mod(&map.folder, &opened.root),
        None => {
            watch.has_used(MOD_ROOT) && arguments.is_the_mod(&format!("@{MOD_ROOT}"), &opened.root)
        }
    };
    if !is_of_mod {
        let message = format!("the recipe does not edit the mod in `{}`", opened.root.display());
        return Err(refusal(message, "let the recipe load the map and the files from `@base`"));
    }
    let (changes, diffs) = changes(&opened.top, &wanted.all)?;
    outcome.fields.extend(wanted.map.iter().flat_map(|map| map.report.clone()));
    outcome.fields.insert("files".into(), json!(diffs));
    let diff: String = diffs.iter().map(|diff| diff.text.as_str()).collect();
    outcome.evidence.push(("changes.diff", diff.into_bytes()));
    outcome.evidence.extend(wanted.picture.clone().map(|png| ("comparison.png", png)));
    if changes.is_empty() {
        return Ok("unchanged");
    } else if let Some(error) = added_error(opened, &wanted)? {
        outcome.findings.push(error);
        return Err(refusal("the mod would gain an error", "correct what the recipe writes"));
    } else if arguments.rewriting.dry_run {
        return Ok("planned");
    } else if watch.is_stale() {
        return Err(commit::changed_meanwhile(&opened.root.display().to_string()));
    }
    let committer = Committer::lock(&opened.root)?;
    outcome.findings.extend(committer.recover()?);
    let title = format!("apply {}", super::recipe::name_of(&arguments.recipe.file).display());
    committer.commit(&changes, Note { title, data: Value::Null })?;
    Ok("applied")
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let bases = Vec::from_iter(arguments.granted("game"));
    let opened = Target::new(&arguments.path, bases, arguments.flags.no_discover, None).open()?;
    let mut outcome = Outcome::default().with("meaning", [""; 0]).with("files", [""; 0]);
    let word = attempt(arguments, &opened, &mut outcome).unwrap_or_else(|error| {
        outcome.findings.push(error);
        "blocked"
    });
    let outcome = outcome.with("outcome", word).with("dryRun", arguments.rewriting.dry_run);
    let reply = rewrite::reply(opened, outcome, &arguments.rewriting);
    Ok(reply.quoting_from(folder_of(&arguments.recipe.file)))
}
