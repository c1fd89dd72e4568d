//! The mod that a command works on: its folder, the layers beneath it, its game and its policy.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Serialize;
use serde_json::Value;

use super::explain;
use super::settings::Settings;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Folder, Policy, Source, commit};
use crate::games::paradox::Layers;
use crate::games::{eu4, hoi4};
use crate::install::places::{self, Title};

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(super) enum Game {
    Icbm,
    Eu4,
    Hoi4,
}

impl Game {
    pub fn title(self) -> &'static Title {
        match self {
            Self::Icbm => &places::ICBM,
            Self::Eu4 => &places::EU4,
            Self::Hoi4 => &places::HOI4,
        }
    }
}

#[derive(clap::Args)]
pub(super) struct Target {
    /// A mod's folder, or an ICBM map file
    pub path: PathBuf,

    /// A read-only layer beneath the mod: a mod that it needs, or the game. Give the lowest last [default: those found in Steam]
    #[arg(long = "base", value_name = "DIR")]
    pub bases: Vec<PathBuf>,

    /// Without --base, do not look for the game and the mods that this one needs
    #[arg(long)]
    no_discover: bool,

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
    /// Which bases were found, and what was done about a rewrite that had been cut short.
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

fn open_bases(bases: &[PathBuf]) -> Result<Vec<Folder>> {
    // Findings name a base's files by its path, which tells which copy of a game was read.
    let open = |base: &PathBuf| {
        let label = base.display().to_string().replace('\\', "/");
        let folder = open_folder(base, label.trim_end_matches('/'))?;
        commit::require_settled(&folder).map(|()| folder)
    };
    bases.iter().map(open).collect()
}

impl Target {
    /// A mod with nothing beneath it.
    pub fn alone(path: &Path, game: Option<Game>) -> Self {
        Self { path: path.to_owned(), bases: Vec::new(), no_discover: true, game }
    }

    /// A mod over these bases, or with none over its game, if that is found.
    pub fn at(path: PathBuf, bases: Vec<PathBuf>) -> Self {
        Self { path, bases, no_discover: false, game: None }
    }

    pub fn open(&self) -> Result<Opened> {
        self.open_for(&Value::Null)
    }

    /// Opens it for a request. One that creates a world needs no map to tell the game by.
    pub fn open_for(&self, request: &Value) -> Result<Opened> {
        let mut operations = request["operations"].as_array().into_iter().flatten();
        let is_new = operations.any(|operation| operation["kind"] == "create_world");
        let (root, file) = self.path.is_file().then(|| super::icbm::split_path(&self.path)).unzip();
        let root = root.unwrap_or_else(|| self.path.clone());
        let top = open_folder(&root, "")?;
        let mut bases = open_bases(&self.bases)?;
        let mut notes = commit::recover(&root)?;
        let game = self.game.map_or_else(|| self.detect(&top, &bases, is_new), Ok)?;
        if bases.is_empty()
            && !self.no_discover
            && let Some(hints) = Settings::load()?.hints()
        {
            bases = open_bases(&game.title().places(&hints).bases(&root, &mut notes))?;
        }
        Ok(Opened { game, root, file, top, bases, notes })
    }

    fn detect(&self, top: &Folder, bases: &[Folder], is_new: bool) -> Result<Game> {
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
        if is_new {
            return Ok(Game::Hoi4);
        }
        let recipe = super::build::recipe_at(self.path.clone());
        let remedy = match recipe.file == self.path {
            true => "name the mod's top folder, the one with `map` or `Maps` in it, or add --game"
                .into(),
            false => format!(
                "that is a recipe's folder; build it, and name the result: {}",
                recipe.default_out.display()
            ),
        };
        let message = format!("`{}` holds no map of a known game", self.path.display());
        Err(Diagnostic::error("USAGE_GAME", message).remedy(remedy))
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
#[derive(Default, clap::Args)]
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
