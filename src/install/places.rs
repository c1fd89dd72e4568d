//! Where the games are on this machine: their folders in Steam, the Workshop and Documents.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::files::{Folder, path};
use crate::games::{self, Description, Game};
use crate::order::Order;

/// Where to look, if not in the system's usual places.
#[derive(Default)]
pub(crate) struct Hints {
    pub steam: Option<PathBuf>,
    pub documents: Option<PathBuf>,
}

/// The folders of one game that exist.
pub(crate) struct Places {
    pub game: &'static dyn Game,
    /// The game's folder in Steam.
    pub installed: Option<PathBuf>,
    pub workshop: Option<PathBuf>,
    pub documents: Option<PathBuf>,
}

/// A mod in the Workshop's folder or in Documents.
pub(crate) struct InstalledMod {
    pub name: String,
    pub folder: PathBuf,
}

/// An installed Steam app: its folder, its ID and the library that holds it.
struct App {
    folder: PathBuf,
    id: String,
    steamapps: PathBuf,
    names: [String; 2],
}

/// Reduces a name to lower-case letters and digits, so that a game's name matches its folder's.
fn bare(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_lowercase()
}

/// Every installed app. Libraries on unplugged drives and damaged manifests are skipped.
fn apps(hints: &Hints) -> Vec<App> {
    let installs = match &hints.steam {
        Some(folder) => Vec::from_iter(steamlocate::SteamDir::from_dir(folder).ok()),
        None => steamlocate::locate_all().unwrap_or_default(),
    };
    let mut folders = Vec::new();
    for steam in &installs {
        folders.extend(steam.library_paths().unwrap_or_default());
        if !folders.iter().any(|folder| folder == steam.path()) {
            folders.push(steam.path().to_owned());
        }
    }
    let mut apps = Vec::new();
    for library in folders.iter().filter_map(|folder| steamlocate::Library::from_dir(folder).ok()) {
        apps.extend(library.apps().flatten().map(|app| App {
            folder: library.resolve_app_dir(&app),
            id: app.app_id.to_string(),
            steamapps: library.path().join("steamapps"),
            names: [bare(app.name.as_deref().unwrap_or_default()), bare(&app.install_dir)],
        }));
    }
    apps
}

fn under(folder: &Path, parts: &[&str]) -> PathBuf {
    parts.iter().fold(folder.to_owned(), |folder, part| folder.join(part))
}

fn find_among(game: &'static dyn Game, hints: &Hints, apps: &[App]) -> Places {
    let title = game.title();
    let app = apps.iter().find(|app| app.names.contains(&bare(title.name)) && app.folder.is_dir());
    let candidates = match &hints.documents {
        Some(folder) => vec![Some(folder.clone())],
        None => vec![
            // Under Proton, each game has a separate Windows drive.
            app.map(|app| {
                let prefix = under(&app.steamapps, &["compatdata", &app.id]);
                prefix.join("pfx/drive_c/users/steamuser/Documents")
            }),
            dirs::data_dir().filter(|_| cfg!(target_os = "linux")),
            dirs::document_dir(),
        ],
    };
    let mut candidates = candidates.iter().flatten().map(|folder| under(folder, &title.documents));
    Places {
        game,
        installed: app.map(|app| app.folder.clone()),
        workshop: app
            .map(|app| under(&app.steamapps, &["workshop", "content", &app.id]))
            .filter(|folder| folder.is_dir()),
        documents: candidates.find(|folder| folder.is_dir()),
    }
}

/// The folders of one game.
pub(crate) fn find(game: &'static dyn Game, hints: &Hints) -> Places {
    find_among(game, hints, &apps(hints))
}

/// The folders of every game.
pub(crate) fn find_all(hints: &Hints) -> Vec<Places> {
    let apps = apps(hints);
    games::all().into_iter().map(|game| find_among(game, hints, &apps)).collect()
}

/// Reads the description of the mod in a folder. It is empty if the mod cannot be read.
pub(super) fn describe(game: &dyn Game, folder: &Path) -> Description {
    Folder::open(folder, "").and_then(|top| game.describe(&top)).unwrap_or_default()
}

impl Places {
    /// These folders as named roots for a recipe.
    pub fn roots(&self) -> impl Iterator<Item = (String, &Path)> {
        let all =
            [("", &self.installed), ("-workshop", &self.workshop), ("-documents", &self.documents)];
        all.into_iter().filter_map(|(end, folder)| {
            Some((format!("{}{end}", self.game.title().key), folder.as_deref()?))
        })
    }

    /// The user's local mods, then those from the Workshop.
    pub fn mods(&self) -> Vec<InstalledMod> {
        let local = self.documents.as_ref().map(|folder| folder.join(self.game.title().mods));
        let mut mods = Vec::new();
        for parent in local.iter().chain(&self.workshop) {
            let items = std::fs::read_dir(parent).into_iter().flatten().flatten();
            let mut folders: Vec<_> = items.map(|item| item.path()).collect();
            folders.order_by(Ord::cmp);
            mods.extend(folders.into_iter().filter_map(|folder| {
                Some(InstalledMod { name: describe(self.game, &folder).name?, folder })
            }));
        }
        mods
    }

    /// The layers beneath a mod, lowest last: the mods that it needs, then the game. Adds a note
    /// for each one found or missing. Empty if the game is not installed.
    pub fn bases(&self, top: &Path, notes: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
        let is_top = |folder: &Path| folder.canonicalize().ok() == top.canonicalize().ok();
        let Some(game) = self.installed.as_ref().filter(|game| !is_top(game)) else {
            return Vec::new();
        };
        let found = |what: &str, folder: &Path| {
            let message =
                format!("found {what} in `{}`, and read it beneath the mod", folder.display());
            Diagnostic::info("BASE_FOUND", message)
                .remedy("--base names others; --no-discover, none")
        };
        let (mut mods, mut bases) = (None, Vec::new());
        let mut pending = vec![(String::new(), top.to_owned(), false)];
        let mut seen = Vec::from_iter(describe(self.game, top).name);
        // Depth-first order puts each mod above everything that it needs.
        while let Some((name, folder, is_done)) = pending.pop() {
            if is_done {
                bases.push((name, folder));
                continue;
            } else if seen.contains(&name) {
                continue;
            }
            seen.push(name.clone());
            pending.push((name, folder.clone(), true));
            for needed in describe(self.game, &folder).dependencies.into_iter().rev() {
                match mods.get_or_insert_with(|| self.mods()).iter().find(|other| other.name == needed) {
                    Some(other) => pending.push((needed, other.folder.clone(), false)),
                    None => notes.push(
                        Diagnostic::warning("BASE_MISSING", format!("the mod needs `{needed}`, which is neither in the Workshop's folder nor in Documents"))
                            .remedy("subscribe to it, or name every layer with --base"),
                    ),
                }
            }
        }
        bases.pop();
        bases.reverse();
        bases.push((self.game.title().name.to_owned(), game.clone()));
        notes.extend(bases.iter().map(|(name, folder)| found(name, &path::for_people(folder))));
        bases.into_iter().map(|(_, folder)| folder).collect()
    }
}
