//! Where the games are on this machine: their folders in Steam, the Workshop and Documents.

use std::collections::HashSet;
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
    /// The home folder that Flatpak gives to the Steam that has this app.
    flatpak_home: Option<PathBuf>,
}

const FLATPAK_STEAM: &str = "com.valvesoftware.Steam";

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
    let mut apps = Vec::new();
    for steam in &installs {
        let mut folders = steam.library_paths().unwrap_or_default();
        if !folders.iter().any(|folder| folder == steam.path()) {
            folders.push(steam.path().to_owned());
        }
        let flatpak_home = steam.path().ancestors().find(|above| above.ends_with(FLATPAK_STEAM));
        for library in folders.iter().filter_map(|at| steamlocate::Library::from_dir(at).ok()) {
            apps.extend(library.apps().flatten().map(|app| App {
                folder: library.resolve_app_dir(&app),
                id: app.app_id.to_string(),
                steamapps: library.path().join("steamapps"),
                names: [bare(app.name.as_deref().unwrap_or_default()), bare(&app.install_dir)],
                flatpak_home: flatpak_home.map(Path::to_owned),
            }));
        }
    }
    apps
}

fn under(folder: &Path, parts: &[&str]) -> PathBuf {
    parts.iter().fold(folder.to_owned(), |folder, part| folder.join(part))
}

impl App {
    /// The Windows system that Proton keeps for this game.
    fn proton(&self) -> PathBuf {
        under(&self.steamapps, &["compatdata", &self.id, "pfx"])
    }
}

/// The folders that a game may take for Documents, the most likely first.
fn documents_folders(hints: &Hints, app: Option<&App>) -> Vec<PathBuf> {
    if let Some(folder) = &hints.documents {
        return vec![folder.clone()];
    }
    let proton = app.map(|app| app.proton().join("drive_c/users/steamuser/Documents"));
    let linux = if cfg!(target_os = "linux") { data_folders(app) } else { Vec::new() };
    proton.into_iter().chain(linux).chain(dirs::document_dir()).collect()
}

/// The folders in which a Linux game may keep the user's files, the most likely first.
fn data_folders(app: Option<&App>) -> Vec<PathBuf> {
    let in_flatpak = |home: PathBuf| home.join(".local/share");
    let certain = app.and_then(|app| app.flatpak_home.clone()).map(in_flatpak);
    let possible = dirs::home_dir().map(|home| under(&home, &[".var/app", FLATPAK_STEAM]));
    certain.into_iter().chain(dirs::data_dir()).chain(possible.map(in_flatpak)).collect()
}

/// The places that the launcher's settings may mean by the user's folder, if they name one.
fn named_by_launcher(game: &dyn Game, hints: &Hints, app: &App) -> Option<Vec<PathBuf>> {
    let named = game.launcher()?.user_folder(&Folder::open(&app.folder, "").ok()?)?;
    let named = named.replace('\\', "/");
    let (first, rest) = named.split_once('/')?;
    let starts = match first {
        "%USER_DOCUMENTS%" => documents_folders(hints, Some(app)),
        "$LINUX_DATA_HOME" => {
            [Vec::from_iter(hints.documents.clone()), data_folders(Some(app))].concat()
        }
        "~" => app.flatpak_home.clone().into_iter().chain(dirs::home_dir()).collect(),
        _ if first.starts_with(['%', '$']) => return None,
        _ if first.ends_with(':') && !cfg!(windows) => {
            vec![under(&app.proton(), &["dosdevices", &first.to_lowercase()])]
        }
        _ => return Some(vec![app.folder.join(&named)]),
    };
    Some(starts.iter().map(|start| start.join(rest)).collect())
}

fn find_among(game: &'static dyn Game, hints: &Hints, apps: &[App]) -> Places {
    let title = game.title();
    let app = apps.iter().find(|app| app.names.contains(&bare(title.name)) && app.folder.is_dir());
    let candidates = app.and_then(|app| named_by_launcher(game, hints, app)).unwrap_or_else(|| {
        documents_folders(hints, app).iter().map(|folder| under(folder, &title.documents)).collect()
    });
    Places {
        game,
        installed: app.map(|app| app.folder.clone()),
        workshop: app
            .map(|app| under(&app.steamapps, &["workshop", "content", &app.id]))
            .filter(|folder| folder.is_dir()),
        documents: candidates.into_iter().find(|folder| folder.is_dir()),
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

/// The folder of the mod that a launcher's file stands for.
fn launched_folder(game: &dyn Game, documents: &Path, file: &Path) -> Option<PathBuf> {
    let launcher = game.launcher()?;
    let name = launcher.file_name(file.file_stem()?.to_str()?);
    let bytes = file.ends_with(name).then(|| std::fs::read(file).ok())??;
    Some(documents.join(launcher.mod_path(&bytes)?))
}

/// The folders of the mods that are switched on in the launcher.
pub(crate) fn enabled_mods(game: &dyn Game, documents: &Path) -> Vec<PathBuf> {
    let listed = game.launcher().zip(Folder::open(documents, "").ok());
    let files = listed.map(|(launcher, folder)| launcher.enabled(&folder)).unwrap_or_default();
    files
        .iter()
        .filter_map(|file| launched_folder(game, documents, &documents.join(file)))
        .collect()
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
        let (mut mods, mut seen) = (Vec::new(), HashSet::new());
        for parent in local.iter().chain(&self.workshop) {
            let items = std::fs::read_dir(parent).into_iter().flatten().flatten();
            let mut folders: Vec<_> = items.map(|item| item.path()).collect();
            folders.order_by(Ord::cmp);
            for item in folders {
                // A launcher's file may stand for a mod that lies somewhere else.
                let documents = self.documents.as_deref().unwrap_or(parent);
                let folder = launched_folder(self.game, documents, &item).unwrap_or(item);
                if let Some(name) = describe(self.game, &folder).name
                    && seen.insert(folder.canonicalize().ok())
                {
                    mods.push(InstalledMod { name, folder });
                }
            }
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
            let message = format!(
                "found {what} in `{}`, and took from it the files that the mod lacks",
                folder.display()
            );
            Diagnostic::info("BASE_FOUND", message)
                .remedy("if that is the wrong folder, add --base DIR or --no-discover")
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
