//! A game's names, and where it keeps its files in Documents.

use std::path::{Path, PathBuf};

use crate::files::path;

pub(crate) struct Title {
    /// Its word in commands, and in the names of roots and of MCP tools.
    pub key: &'static str,
    /// Its name in Steam.
    pub name: &'static str,
    /// Its folder in Documents: the publisher's, then the game's.
    pub documents: [&'static str; 2],
    /// The folder in that one where it looks for mods.
    pub mods: &'static str,
}

fn is_named(folder: &Path, name: &str) -> bool {
    folder.file_name().is_some_and(|found| found.eq_ignore_ascii_case(name))
}

impl Title {
    /// The game's folder, given the Documents folder or any from there down to that of its mods. It
    /// need not exist.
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

    /// The same for reading: where that folder does not exist, `folder` is taken to be the game's.
    pub fn existing_in_documents(&self, folder: &Path) -> PathBuf {
        let found = self.in_documents(folder);
        if found.is_dir() { found } else { folder.to_owned() }
    }

    /// For a mod in a folder named like the game's folder of mods, the folder above that one.
    pub fn above_mods(&self, root: &Path) -> Option<PathBuf> {
        let root = path::for_people(&root.canonicalize().ok()?);
        Some(root.parent().filter(|mods| is_named(mods, self.mods))?.parent()?.to_owned())
    }
}
