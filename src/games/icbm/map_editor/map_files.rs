//! A map of a mod and the game modes' copies of it, which all get the same edits.

use std::collections::BTreeMap;

use super::edit::Edit;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Source;
use crate::files::commit::Change;
use crate::games::icbm::check;
use crate::games::icbm::layers::{Layers, Role};
use crate::games::icbm::map::Map;
use crate::games::map_editor::refusal;

/// Where the edits of one of a map's files are saved.
#[derive(Clone)]
struct Home {
    /// The path in the mod.
    path: String,
    /// Whether the file was read from there. If not, it came from the game or another mod.
    is_in_mod: bool,
    read: Vec<u8>,
}

/// The map as the game reads it in one mode.
#[derive(Clone)]
struct Version {
    /// `None` for the map itself.
    mode: Option<String>,
    map: Map,
    /// One for each of the map's pages. A file has none if another file hides it, or if a mode
    /// shares it with the map.
    homes: Vec<Option<Home>>,
    has_new_owners: bool,
}

impl Version {
    fn new((map, layers): (Map, Layers), top: &dyn Source, mode: Option<String>) -> Result<Self> {
        map.require_read()?;
        let mut homes = Vec::new();
        for (path, page) in map.pages() {
            let Some(found) = layers.file(path)?.filter(|found| found.label() == page.label) else {
                homes.push(None);
                continue;
            };
            let (path, read) = (top.spelt(found.stored_path())?, page.bytes()?);
            let is_in_mod = found.role != Role::Base && top.find(&path)?.is_some();
            let is_saved = mode.is_none() || found.role == Role::Mode && is_in_mod;
            homes.push(is_saved.then_some(Home { path, is_in_mod, read }));
        }
        Ok(Self { mode, map, homes, has_new_owners: false })
    }

    /// The map with each faction's shares adding up to 1. They are scaled only once, so that a
    /// region which is given back leaves no trace.
    fn balanced(&self) -> Result<Map> {
        let mut map = self.map.clone();
        if self.has_new_owners {
            map.rebalance()?;
        }
        Ok(map)
    }
}

#[derive(Clone)]
pub(super) struct MapFiles {
    /// The map itself comes first.
    versions: Vec<Version>,
}

impl MapFiles {
    /// Reads the map at `path` in the mod `top`.
    pub fn open(top: &dyn Source, layers: &Layers, path: &str) -> Result<Self> {
        let mut versions = vec![Version::new(check::load(layers, path)?, top, None)?];
        for folder in top.list("GameMode")?.iter().filter(|entry| entry.is_dir) {
            let in_mode = layers.in_mode(folder.name())?;
            if let Some(file) = in_mode.file(path)? {
                let mode = Some(folder.name().to_owned());
                let version = Version::new(Map::load(&in_mode, &file)?, top, mode)?;
                versions.extend(version.homes.iter().any(Option::is_some).then_some(version));
            }
        }
        Ok(Self { versions })
    }

    pub fn map(&self) -> Result<Map> {
        self.versions[0].balanced()
    }

    /// Makes an edit, and gives a warning for each mode that cannot take it.
    pub fn apply(&mut self, edit: &Edit) -> Result<Vec<Diagnostic>> {
        let mut warnings = Vec::new();
        for version in &mut self.versions {
            match (edit.apply(&mut version.map), &version.mode) {
                (Ok(()), _) => version.has_new_owners |= edit.changes_shares(),
                (Err(error), None) => return Err(error),
                (Err(error), Some(mode)) => {
                    let message = format!("the game mode {mode} stays as it is: {}", error.message);
                    let remedy = "change its files too, unless the mode is meant to differ";
                    let warning = Diagnostic::warning("ICBM_MODE_COPY", message).remedy(remedy);
                    warnings.push(warning.in_file(&version.map.document().page().label));
                }
            }
        }
        Ok(warnings)
    }

    /// The path of a file of the mod that is no longer as it was read.
    pub fn changed_file(&self, top: &dyn Source) -> Option<String> {
        let mut homes = self.versions.iter().flat_map(|version| &version.homes).flatten();
        let differs = |home: &&Home| match top.read(&home.path) {
            Ok(bytes) => bytes.as_ref() != Some(&home.read).filter(|_| home.is_in_mod),
            Err(_) => true,
        };
        homes.find(differs).map(|home| home.path.clone())
    }

    /// The files that the edits have changed.
    pub fn changes(&self) -> Result<Vec<Change>> {
        let mut changes = BTreeMap::new();
        for version in &self.versions {
            let map = version.balanced()?;
            let edited = map.edited_files()?;
            for ((path, page), home) in map.pages().zip(&version.homes) {
                let bytes = page.bytes().map_err(|error| error.or_in_file(&page.label))?;
                match home {
                    Some(home) if bytes != home.read => {
                        let before = home.is_in_mod.then(|| home.read.clone());
                        let change = Change { path: home.path.clone(), before, after: Some(bytes) };
                        changes.entry(home.path.clone()).or_insert(change);
                    }
                    None if version.mode.is_none() && edited.get(path) == Some(&bytes) => {
                        let error = refusal("the change belongs in a file that this mod extends");
                        return Err(error.in_file(&page.label).remedy("edit that map instead"));
                    }
                    _ => {}
                }
            }
        }
        Ok(changes.into_values().collect())
    }
}
