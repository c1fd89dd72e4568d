//! The mod that a command works on: its folder, the layers beneath it, its game and its policy.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Serialize;

use super::explain;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Folder, Policy, Source, commit};
use crate::games::paradox::Layers;
use crate::games::{eu4, hoi4};

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(super) enum Game {
    Icbm,
    Eu4,
    Hoi4,
}

#[derive(clap::Args)]
pub(super) struct Target {
    /// A mod's folder, or an ICBM map file
    pub path: PathBuf,

    /// A read-only layer beneath the mod: a mod that it needs, or the game. Give the lowest last
    #[arg(long = "base", value_name = "DIR")]
    pub bases: Vec<PathBuf>,

    /// The game, where it cannot be told from the files
    #[arg(long)]
    game: Option<Game>,
}

/// A [`Target`] whose folders are open.
pub(super) struct Opened {
    pub game: Game,
    /// The mod's top folder.
    pub root: PathBuf,
    /// The file in it that was named, if one was.
    pub file: Option<String>,
    pub top: Folder,
    pub bases: Vec<Folder>,
    /// What was done about a rewrite that had been cut short.
    pub notes: Vec<Diagnostic>,
}

pub(super) fn open_folder(path: &Path, label: &str) -> Result<Folder> {
    if !path.is_dir() {
        let what = if path.exists() { "is a file, not a folder" } else { "does not exist" };
        return Err(Diagnostic::error("USAGE_PATH", format!("`{}` {what}", path.display()))
            .remedy("check the spelling, and put quotes round a path with spaces"));
    }
    Folder::open(path, label)
}

impl Target {
    pub fn open(&self) -> Result<Opened> {
        let (root, file) = self.path.is_file().then(|| super::icbm::split_path(&self.path)).unzip();
        let root = root.unwrap_or_else(|| self.path.clone());
        let top = open_folder(&root, "")?;
        // Findings name a base's files by its path, which tells which copy of a game was read.
        let label = |base: &Path| {
            base.display().to_string().replace('\\', "/").trim_end_matches('/').to_owned()
        };
        let bases = self
            .bases
            .iter()
            .map(|base| open_folder(base, &label(base)))
            .collect::<Result<Vec<_>>>()?;
        bases.iter().try_for_each(|base| commit::require_settled(base))?;
        let notes = commit::recover(&root)?;
        let game = self.game.map_or_else(|| self.detect(&top, &bases), Ok)?;
        Ok(Opened { game, root, file, top, bases, notes })
    }

    fn detect(&self, top: &Folder, bases: &[Folder]) -> Result<Game> {
        let is_descriptor =
            self.path.extension().is_some_and(|end| end.eq_ignore_ascii_case("mod"));
        if self.path.is_file() && !is_descriptor || crate::games::icbm::check::is_mod(top)? {
            return Ok(Game::Icbm);
        }
        for folder in std::iter::once(top).chain(bases) {
            if hoi4::is_mod(folder)? {
                return Ok(Game::Hoi4);
            } else if eu4::is_mod(folder)? {
                return Ok(Game::Eu4);
            }
        }
        Err(Diagnostic::error(
            "USAGE_GAME",
            format!("`{}` holds no map of a known game", self.path.display()),
        )
        .remedy("name the mod's top folder, the one with `map` or `Maps` in it, or add --game"))
    }
}

impl Opened {
    /// The layers of a Paradox mod.
    pub fn layers(&self) -> Result<Layers<'_>> {
        Layers::new(&self.top, &self.sources())
    }

    /// The bases, as a rewrite takes them.
    pub fn sources(&self) -> Vec<&dyn Source> {
        self.bases.iter().map(|base| base as &dyn Source).collect()
    }
}

/// The flags that choose which findings are reported.
#[derive(clap::Args)]
pub(super) struct Quiet {
    /// Say nothing of this code; `*` stands for any text. A mod can list codes in icbm-run.ignore
    #[arg(long, value_name = "CODE")]
    ignore: Vec<String>,

    /// Also report what the mod's icbm-run.ignore and its baseline hide
    #[arg(long)]
    all: bool,
}

impl Quiet {
    pub fn policy(&self, top: &dyn Source, with_baseline: bool) -> Result<Policy> {
        let rules = explain::rules();
        let mut policy =
            if self.all { Policy::default() } else { Policy::of_mod(top, &rules, with_baseline)? };
        for entry in &self.ignore {
            policy
                .silence(entry, &rules)
                .map_err(|error| Diagnostic { code: "USAGE".into(), ..error })?;
        }
        Ok(policy)
    }
}
