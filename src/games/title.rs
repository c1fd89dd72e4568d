//! A game's names, and where it keeps its files in Documents.

use std::path::{Path, PathBuf};

use crate::files::path;

pub(crate) struct Title {
    /// Its short name in commands, and in the names of roots and MCP tools.
    pub key: &'static str,
    /// Its name in Steam.
    pub name: &'static str,
    /// Its folder in Documents: the publisher's, then the game's.
    pub documents: [&'static str; 2],
    /// The subfolder in which it looks for mods.
    pub mods: &'static str,
}

fn is_named(folder: &Path, name: &str) -> bool {
    folder.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name))
}

impl Title {
    /// Returns the game's folder in Documents, which need not exist. `folder` may be Documents, or
    /// any folder from there down to the mods folder.
    pub fn in_documents(&self, folder: &Path) -> PathBuf {
        let [publisher, game] = self.documents;
        let inner = folder.join(publisher).join(game);
        let whole = path::for_people(&folder.canonicalize().unwrap_or_default());
        match whole.parent() {
            Some(above) if is_named(&whole, self.mods) && is_named(above, game) => above.to_owned(),
            _ if is_named(&whole, publisher) => folder.join(game),
            _ if inner.is_dir() => inner,
            _ if is_named(&whole, game) || folder.join(self.mods).is_dir() => folder.to_owned(),
            _ => inner,
        }
    }

    /// Like `in_documents`, but returns `folder` itself if the game's folder does not exist.
    pub fn existing_in_documents(&self, folder: &Path) -> PathBuf {
        let found = self.in_documents(folder);
        if found.is_dir() { found } else { folder.to_owned() }
    }

    /// If a mod's parent folder has the name of the game's mods folder, returns the folder above
    /// that.
    pub fn above_mods(&self, root: &Path) -> Option<PathBuf> {
        let root = path::for_people(&root.canonicalize().ok()?);
        Some(root.parent().filter(|mods| is_named(mods, self.mods))?.parent()?.to_owned())
    }
}
