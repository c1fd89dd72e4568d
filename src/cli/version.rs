//! A version of a mod as the command line names it: a folder, or a git revision.

use std::path::{Path, PathBuf};

use super::git::Checkout;
use super::target::{Opened, Target, game_parser, mod_folder_of, open_folder};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Edits, Folder, Overlay, commit};
use crate::games::{self, Game};

/// The flags that say what lies beneath every version.
#[derive(clap::Args)]
pub(super) struct Beneath {
    /// The folder of the game, or of a mod that this mod needs. It is only read. Repeat --base for each folder, with the game last [default: found in Steam]
    #[arg(long = "base", value_name = "DIR")]
    bases: Vec<PathBuf>,

    /// Do not search Steam for the game and for the mods that this mod needs
    #[arg(long)]
    no_discover: bool,

    /// The mod's game. Give it only if icbm-run cannot detect it from the files
    #[arg(long, value_parser = game_parser())]
    game: Option<&'static dyn Game>,
}

pub(super) struct Version {
    /// What the user wrote.
    pub name: String,
    /// The folder or the map file on disk. For a revision, it is the folder in the work tree.
    pub path: PathBuf,
    pub disk: Folder,
    /// What turns the folder into this version.
    pub edits: Edits,
    /// The ID of the commit, if this is a revision.
    pub commit: Option<String>,
    /// Notes on any interrupted rewrite that was recovered.
    pub notes: Vec<Diagnostic>,
}

fn root_of(path: &Path) -> PathBuf {
    if path.is_file() { mod_folder_of(path) } else { path.to_owned() }
}

impl Version {
    /// Opens some versions. A revision stands for the folder that another of them names, or else
    /// for the current folder.
    pub fn open_all(names: &[&PathBuf]) -> Result<Vec<Self>> {
        let beside =
            names.iter().rev().find(|name| name.exists()).map_or(Path::new("."), |name| name);
        let open = |name: &&PathBuf| match name.exists() {
            true => Self::on_disk(name),
            false => Self::at_revision(&name.to_string_lossy(), beside),
        };
        names.iter().map(open).collect()
    }

    pub fn on_disk(path: &Path) -> Result<Self> {
        let root = root_of(path);
        let (disk, notes) = (open_folder(&root, "")?, commit::recover(&root)?);
        let (name, edits) = (path.display().to_string(), Edits::default());
        Ok(Self { name, path: path.to_owned(), disk, edits, commit: None, notes })
    }

    /// Opens `REVISION`, which means the mod at `beside`, or `REVISION:FOLDER`.
    pub fn at_revision(name: &str, beside: &Path) -> Result<Self> {
        let unknown = |cause: &str| {
            Diagnostic::error("USAGE_PATH", format!("`{name}` is no folder, and {cause}"))
                .remedy("name a folder, or a revision such as HEAD, main or main:MyMod")
        };
        let (revision, within) = name.split_once(':').map_or((name, None), |(a, b)| (a, Some(b)));
        let no_repository = |error: Diagnostic| match &*error.code {
            "GIT_FAILED" => unknown(&format!("git cannot look it up: {}", error.message)),
            _ => unknown("git is not installed to look it up"),
        };
        let path = match within {
            Some(within) if within.starts_with("./") || within.starts_with("../") => within.into(),
            Some(within) => {
                let holder = Checkout::holding(&root_of(beside))
                    .or_else(|_| Checkout::holding(Path::new(".")));
                holder.map_err(no_repository)?.top()?.join(within)
            }
            None => beside.to_owned(),
        };
        let version = Self::on_disk(&path)?;
        let checkout = Checkout::holding(&root_of(&path)).map_err(no_repository)?;
        let commit = checkout
            .resolve(revision, "commit")
            .ok_or_else(|| unknown("git knows no such revision"))?;
        let edits = checkout.edits_to(&commit, &version.disk)?;
        Ok(Self { name: name.to_owned(), edits, commit: Some(commit), ..version })
    }

    pub fn files(&self) -> Overlay<'_> {
        self.edits.over(&self.disk)
    }
}

impl Beneath {
    /// The game of some versions, if any of them or of the bases tells it.
    pub fn game(&self, versions: &[&Version]) -> Result<Option<&'static dyn Game>> {
        let mut found: Option<(&'static dyn Game, &str)> = None;
        for version in versions.iter().filter(|_| self.game.is_none()) {
            let Some(game) = games::detect(&version.files())? else { continue };
            let (first, name) = *found.get_or_insert((game, &version.name));
            if first.title().key != game.title().key {
                let (one, other) = (first.title().name, game.title().name);
                let message = format!("`{name}` is for {one}, and `{}` for {other}", version.name);
                return Err(
                    Diagnostic::error("USAGE_GAME", message).remedy("name versions of one mod")
                );
            }
        }
        match found {
            Some((game, _)) => Ok(Some(game)),
            None => self.target(&versions[0].path, None).game(),
        }
    }

    fn target(&self, path: &Path, game: Option<&'static dyn Game>) -> Target {
        Target::new(path, self.bases.clone(), self.no_discover, self.game.or(game))
    }

    /// Opens the folder of a version, and the bases.
    pub fn open(&self, version: &Version, game: Option<&'static dyn Game>) -> Result<Opened> {
        self.target(&version.path, game).open().map_err(|error| match version.commit {
            Some(_) if error.code == "USAGE_GAME" => error
                .remedy("run this in the mod's folder, or write the revision as REVISION:FOLDER"),
            _ => error,
        })
    }
}
