//! `check` and `inspect` for ICBM maps.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::target::{Opened, open_folder};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Source;
use crate::games::icbm::check::{self, Options, Report};
use crate::games::icbm::layers::Layers;
use crate::games::icbm::{adopt, navigator, rules};
use crate::view::navigator::Inspection;

#[derive(Default, clap::Args)]
#[command(next_help_heading = "ICBM")]
#[group(id = "icbm")]
pub(super) struct Flags {
    /// Make errors of what must not be published
    #[arg(long)]
    release: bool,

    /// Your Documents folder or the game's folder in it, whose files can hide the mod's [default: the one that holds the mod]
    #[arg(long, value_name = "DIR")]
    #[arg(help_heading = None)]
    pub documents: Option<PathBuf>,
}

/// The top folder of the mod that holds a map file, and the file's path in it.
pub(super) fn split_path(file: &Path) -> (PathBuf, String) {
    let whole = file.canonicalize().unwrap_or_else(|_| file.to_owned());
    let spelt = whole.to_string_lossy().replace('\\', "/");
    let within = check::mod_folder_of(&spelt).1;
    let top = whole.ancestors().nth(within.split('/').count()).unwrap_or(Path::new("."));
    (top.to_owned(), within.to_owned())
}

/// `…/ICBM-Escalation`, for a mod in its `MODS` folder.
fn documents_above(root: &Path) -> Option<PathBuf> {
    let is_named = |folder: &&Path, name: &str| {
        folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
    };
    let root = root.canonicalize().ok()?;
    let mods = root.parent().filter(|folder| is_named(folder, "MODS"))?;
    mods.parent().filter(|folder| is_named(folder, "ICBM-Escalation")).map(Path::to_owned)
}

pub(super) fn check(opened: &Opened, flags: &Flags) -> Result<Report> {
    let documents = flags
        .documents
        .as_deref()
        .map(adopt::game_folder)
        .or_else(|| documents_above(&opened.root));
    let documents = documents.map(|folder| open_folder(&folder, "Documents")).transpose()?;
    let layers = Layers::new(
        &opened.top,
        &opened.sources(),
        documents.as_ref().map(|folder| folder as &dyn Source),
    );
    check::check(
        &layers,
        &Options { map: opened.file.clone(), release: flags.release, ..Options::default() },
    )
}

/// Checks a map, or the mod's default one, and draws it.
pub(super) fn inspect(
    opened: &Opened,
    flags: &Flags,
    sift: impl FnOnce(&mut Vec<Diagnostic>),
) -> Result<Inspection> {
    let Report { diagnostics: mut findings, counts, maps, drawing } = check(opened, flags)?;
    sift(&mut findings);
    let drawn = drawing.filter(|drawing| drawing.land.is_some() || drawing.territory.is_some());
    let files = drawn.map(|drawing| navigator::files(&drawing, &findings)).transpose()?;
    if files.is_none() {
        let finding = rules::FILE_MISSING
            .say("there is nothing to draw: no map with a readable mask or regions");
        findings.push(
            finding.remedy("add --base with the game's folder, if the map uses the game's files"),
        );
    }
    let answer = [("counts".to_owned(), json!(counts)), ("map".to_owned(), json!(maps.first()))];
    Ok(Inspection {
        findings,
        answer: answer.into_iter().collect(),
        files: files.unwrap_or_default(),
    })
}

/// The refusal of the commands that change a mod in place.
pub(super) fn not_in_place() -> Diagnostic {
    Diagnostic::error("USAGE_GAME", "this command does not change ICBM maps")
        .remedy("open and edit the map in a recipe")
}
