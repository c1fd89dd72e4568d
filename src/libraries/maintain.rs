//! `add`, `update`, `remove` and `fetch`: changes to the manifest, the lock and the fetched libraries.
//!
//! The manifest and the lock are written only once every library has been found.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde::Serialize;

use super::content::{self, hash_folder};
use super::lock::{LOCK, Lock, Pin, folder_name};
use super::manifest::{Manifest, name_from};
use super::versions::{self, Releases};
use super::{
    Git, MANIFEST, Mounting, Origin, Parent, Project, RULES_FILE, Revision, git, missing,
    read_manifest,
};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::{Source, Uninterrupted, io_error, rename, write_durable};

/// The result for one library.
#[derive(Serialize)]
pub(crate) struct Settled {
    pub name: String,
    pub source: String,
    pub commit: Option<String>,
    /// The tag that its range of versions led to.
    pub tag: Option<String>,
    /// The content hash. Absent for a library that is not pinned separately.
    pub blake3: Option<String>,
    /// Whether its pin is new or differs from the last.
    pub changed: bool,
    /// Whether its folder no longer matches its pin, which stops a build.
    pub differs: bool,
}

#[derive(Default)]
pub(crate) struct Outcome {
    pub libraries: Vec<Settled>,
    pub notes: Vec<Diagnostic>,
}

/// Which pins may change. Missing pins are created, except under `Nothing`.
#[derive(Clone, Copy)]
enum Renew<'a> {
    Nothing,
    Named(&'a [String]),
    All,
}

impl Renew<'_> {
    /// Whether a library is one of those named, or a dependency of one.
    fn covers(self, library: &str) -> bool {
        let is_within = |name: &String| format!("{library}.").starts_with(&format!("{name}."));
        match self {
            Self::Nothing => false,
            Self::Named(names) => names.iter().any(is_within),
            Self::All => true,
        }
    }

    /// The existing pin that must be kept, if any.
    fn kept<'a>(self, lock: &'a Lock, name: &str, origin: &Origin) -> Result<Option<&'a Pin>> {
        match self {
            Self::Nothing => lock.require(name, origin).map(Some),
            _ => Ok(lock.get(name, origin).filter(|_| !self.covers(name))),
        }
    }
}

fn save(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let place = folder.join(name);
    if std::fs::read(&place).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    write_durable(&place, bytes).map_err(|error| io_error("write", name, &error))
}

/// The relative path from one canonical folder to another, with `/`. It is absolute if they are on
/// different drives.
fn relative_path(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let relative_path = match shared {
        0 => crate::files::path::for_people(to),
        _ => up.chain(to.components().skip(shared)).collect(),
    };
    let relative_path = relative_path.to_string_lossy().replace('\\', "/");
    if relative_path.is_empty() { ".".into() } else { relative_path }
}

impl Project {
    fn manifest(&self) -> Result<Manifest> {
        read_manifest(&self.inputs()?, "")?.ok_or_else(|| {
            Diagnostic::error("USAGE_LIBRARY", format!("there is no {MANIFEST} in this folder"))
                .remedy("run this in the folder of the recipe or the mod; `icbm-run add` starts the file")
        })
    }

    /// Converts a folder path that is relative to the current directory into a path for this
    /// project's manifest.
    pub fn path_to(&self, folder: &Path) -> Result<String> {
        Ok(relative_path(&self.folder, &Self::at(folder)?.folder))
    }

    /// Fetches a library into the store, at the pin `kept` if there is one.
    fn obtain(
        &self,
        name: &str,
        git: &Git,
        kept: Option<&Pin>,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<Pin> {
        let store = content::store(&self.folder);
        let holds = |hash: &str| {
            hash_folder(&store.join(folder_name(hash))).is_ok_and(|found| found == hash)
        };
        if let Some(pin) = kept.filter(|pin| holds(&pin.hash)) {
            return Ok(pin.clone());
        }
        if store.ancestors().take(2).any(Path::is_symlink) {
            let message =
                "`.icbm-run/libraries` lies behind a link, and nothing is written through one";
            return Err(Diagnostic::error("PATH_OUTSIDE", message).remedy("remove the link"));
        }
        let failed = |error| io_error("store the library", ".icbm-run/libraries", &error);
        let staging = std::fs::create_dir_all(&store).and_then(|()| tempfile::tempdir_in(&store));
        let staging = staging.map_err(failed)?;
        let files = staging.path().join("files");
        std::fs::create_dir(&files).map_err(failed)?;
        let (rev, tag) = match (kept, &git.rev) {
            (Some(Pin { commit: Some(commit), tag, .. }), _) => (commit.clone(), tag.clone()),
            (_, Revision::Named(rev)) => (rev.clone(), None),
            (_, Revision::Range(range)) => {
                let releases = Releases::among(&git::references(git, &self.folder)?, &git.folder);
                let tag = releases.require(name, range)?;
                (format!("refs/tags/{tag}"), Some(tag))
            }
        };
        let commit = git::export(git, &rev, &self.folder, &files)?;
        let hash = hash_folder(&files)?;
        if kept.is_some_and(|pin| pin.hash != hash) {
            let message = format!(
                "commit {commit} of the library `{name}` does not hold the files that were locked"
            );
            return Err(Diagnostic::error("LIBRARY_CHANGED", message)
                .in_file(LOCK)
                .remedy(format!("find out why; `icbm-run update {name}` accepts what is there")));
        }
        if !holds(&hash) {
            let place = store.join(folder_name(&hash));
            if place.symlink_metadata().is_ok() {
                let names = (1..).map(|number| format!("{}-edited-{number}", folder_name(&hash)));
                let aside =
                    names.into_iter().find(|aside| !store.join(aside).exists()).unwrap_or_default();
                rename(&place, &store.join(&aside)).map_err(failed)?;
                let message = format!(
                    "the fetched library `{name}` was edited; that copy is now `.icbm-run/libraries/{aside}`"
                );
                notes.push(
                    Diagnostic::warning("LIBRARY_EDITED", message)
                        .remedy("to work on a library, add it by its folder"),
                );
            }
            rename(&files, &place).map_err(failed)?;
        }
        Ok(Pin {
            name: name.into(),
            source: Origin::Git(git.clone()).to_string(),
            commit: Some(commit),
            tag,
            hash,
            house_rules: false,
        })
    }

    /// Removes the fetched libraries that no pin names, unless someone has edited them.
    fn remove_unused(&self, lock: &Lock) {
        for item in std::fs::read_dir(content::store(&self.folder)).into_iter().flatten().flatten()
        {
            let is_named = |hash: &str| item.file_name() == folder_name(hash);
            if !lock.0.iter().any(|pin| is_named(&pin.hash))
                && hash_folder(&item.path()).is_ok_and(|hash| is_named(&hash))
            {
                drop(std::fs::remove_dir_all(item.path()));
            }
        }
    }

    /// Finds every library that `manifest` leads to, then writes it and its lock.
    fn settle(&self, manifest: &Manifest, renew: Renew<'_>) -> Result<Outcome> {
        let mut inputs = self.inputs()?;
        let before = Lock::read(&inputs, "")?;
        let (mut outcome, mut fetched) = (Outcome::default(), BTreeMap::new());
        let mut locate = |name: &str, git: &Git| -> Result<PathBuf> {
            let kept = renew.kept(&before, name, &Origin::Git(git.clone()))?;
            let pin = self.obtain(name, git, kept, &mut outcome.notes)?;
            let place = content::store(&self.folder).join(pin.folder_name());
            fetched.insert(name.to_owned(), pin);
            Ok(place)
        };
        let mut mounting = Mounting {
            inputs: &mut inputs,
            hidden: &[],
            locate: &mut locate,
            libraries: Vec::new(),
        };
        mounting.mount_all(
            Parent { name: "", root: "", folder: &self.folder, above: None },
            manifest,
        )?;
        let libraries = mounting.libraries;

        let names = || libraries.iter().map(|library| library.name.as_str());
        if let Renew::Named(named) = renew
            && let Some(name) = named.iter().find(|name| !names().any(|known| known == *name))
        {
            return Err(Diagnostic::error(
                "USAGE_LIBRARY",
                format!("there is no library `{name}`"),
            )
            .remedy(format!("{MANIFEST} lists them"))
            .suggest(name, names()));
        }
        let mut with_rules = Vec::new();
        for library in libraries.iter().filter(|library| library.folder.join(RULES_FILE).is_file())
        {
            with_rules.push(format!("{}.", library.name));
        }
        let mut lock = Lock::default();
        for library in libraries {
            let (name, source) = (library.name.clone(), library.origin.to_string());
            let mut differs = false;
            let mut pin = match fetched.remove(&name) {
                None if library.is_pinned && self.folder.starts_with(&library.folder) => {
                    let message =
                        format!("the library `{name}` holds its own lock, so it cannot be pinned");
                    return Err(Diagnostic::error("LIBRARY_MANIFEST", message)
                        .remedy("give it `pin = false`"));
                }
                None if library.is_pinned => {
                    let kept = renew.kept(&before, &name, &library.origin)?.cloned();
                    let hash = hash_folder(&library.folder)?;
                    differs = kept.as_ref().is_some_and(|pin| pin.hash != hash);
                    kept.or(Some(Pin {
                        name: name.clone(),
                        source: source.clone(),
                        commit: None,
                        tag: None,
                        hash,
                        house_rules: false,
                    }))
                }
                pin => pin,
            };
            if !differs && let Some(pin) = &mut pin {
                let prefix = format!("{name}.");
                pin.house_rules = with_rules.iter().any(|inner| inner.starts_with(&prefix));
            }
            outcome.notes.extend(differs.then(|| library.changed(Severity::Warning)));
            let changed = pin.as_ref().is_some_and(|pin| !before.0.contains(pin));
            let tag = pin.as_ref().and_then(|pin| pin.tag.clone());
            if changed && let Some((tag, declared)) = tag.as_deref().zip(library.about.version()) {
                outcome.notes.extend(versions::mismatch(&name, tag, declared));
            }
            let (commit, blake3) = pin.clone().map(|pin| (pin.commit, pin.hash)).unzip();
            outcome.libraries.push(Settled {
                name,
                source,
                commit: commit.flatten(),
                tag,
                blake3,
                changed,
                differs,
            });
            lock.0.extend(pin);
        }
        if !matches!(renew, Renew::Nothing) {
            let text = manifest.text.encode().map_err(|error| error.in_file(MANIFEST))?;
            let _together = Uninterrupted::begin();
            if lock.0 != before.0 {
                save(&self.folder, LOCK, lock.to_text().as_bytes())?;
            }
            save(&self.folder, MANIFEST, &text)?;
            self.remove_unused(&lock);
        }
        Ok(outcome)
    }

    /// Marks a folder that the user chose as a library, if it has Lua files and is not marked yet.
    fn mark(&self, origin: &Origin, path: &str) -> Result<Option<Diagnostic>> {
        let library =
            Self::at(&self.folder.join(path)).map_err(|_| missing(&name_from(path), origin))?;
        let manifest = read_manifest(&library.inputs()?, "")
            .map_err(|error| error.in_file(format!("{path}/{MANIFEST}")))?
            .unwrap_or_default();
        if manifest.is_library || library.folder == self.folder {
            return Ok(None);
        }
        if !content::open(&library.folder, path)?
            .list("")?
            .iter()
            .any(|file| file.path.ends_with(".lua"))
        {
            return Err(Diagnostic::error("LIBRARY_MISSING", format!("`{path}` has no Lua file"))
                .remedy("name the folder that holds the library's init.lua"));
        }
        save(&library.folder, MANIFEST, &manifest.marked()?.text.encode()?)?;
        let message =
            format!("wrote `[library]` to {path}/{MANIFEST}, which lets recipes read that folder");
        Ok(Some(Diagnostic::info("LIBRARY_MARKED", message)))
    }

    /// Adds a library, and returns the name that it got. Other libraries keep their pins.
    pub fn add(
        &self,
        name: Option<&str>,
        origin: &Origin,
        is_built_in: fn(&str) -> bool,
    ) -> Result<(String, Outcome)> {
        let manifest = read_manifest(&self.inputs()?, "")?.unwrap_or_default();
        let is_given = name.is_some();
        let name = match (name, origin) {
            (Some(name), _) => name.to_owned(),
            (None, Origin::Git(git)) => name_from(&format!("{}/{}", git.url, git.folder)),
            (None, Origin::Folder { path, .. }) => {
                let library = Self::of_library(&self.folder.join(path));
                library
                    .map_err(|error| match error.file.as_deref() {
                        Some(MANIFEST) => error.in_file(format!("{path}/{MANIFEST}")),
                        _ => error,
                    })?
                    .name
                    .unwrap_or_default()
            }
        };
        if !is_given && !name.contains(char::is_alphanumeric) {
            let message = format!("`{origin}` gives no name for `require`");
            return Err(Diagnostic::error("USAGE_LIBRARY", message)
                .remedy("give --name with small English letters, digits, `-` and `_`"));
        } else if !is_given && is_built_in(&name) {
            let message = format!("a library named `{name}` would hide the built-in module");
            return Err(Diagnostic::error("USAGE_LIBRARY", message).remedy(format!(
                "give it another name with --name, or --name {name} if you mean that"
            )));
        }
        let manifest = manifest.with_library(&name, origin)?;
        let note = match origin {
            Origin::Folder { path, .. } => self.mark(origin, path)?,
            Origin::Git(_) => None,
        };
        // The new lines are not in the file yet, so an error must not point at them.
        let unplaced = |error: Diagnostic| match error.file.as_deref() {
            Some(MANIFEST) => Diagnostic { file: None, line: None, ..error },
            _ => error,
        };
        let mut outcome =
            self.settle(&manifest, Renew::Named(std::slice::from_ref(&name))).map_err(unplaced)?;
        outcome.notes.extend(note);
        Ok((name, outcome))
    }

    /// Pins the named libraries, or all, as they are now. `rev` first moves the named ones to it.
    pub fn update(&self, names: &[String], rev: Option<&Revision>) -> Result<Outcome> {
        let mut manifest = self.manifest()?;
        if let Some(rev) = rev {
            manifest =
                names.iter().try_fold(manifest, |manifest, name| manifest.with_rev(name, rev))?;
        }
        self.settle(&manifest, if names.is_empty() { Renew::All } else { Renew::Named(names) })
    }

    /// Takes libraries out of the manifest and the lock. The others keep their pins.
    pub fn remove(&self, names: &[String]) -> Result<Outcome> {
        let mut manifest = self.manifest()?;
        for name in names {
            manifest = manifest.without(name)?;
        }
        self.settle(&manifest, Renew::Named(&[]))
    }

    /// Gets exactly what the lock pins.
    pub fn fetch(&self) -> Result<Outcome> {
        self.settle(&self.manifest()?, Renew::Nothing)
    }
}
