//! The read-only tree of files that every parser works from.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Text, path};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Order;

/// A file or folder found in a [`Source`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Entry {
    /// The path from the top of the source, spelt as it is stored.
    pub path: String,
    /// Whether it is a folder.
    pub is_dir: bool,
}

impl Entry {
    /// An entry at `path`.
    pub fn new(path: String, is_dir: bool) -> Self {
        Self { path, is_dir }
    }

    /// The last part of the path.
    pub fn name(&self) -> &str {
        path::split(&self.path).1
    }
}

/// A tree of files, looked up as Windows does it: either slash, any letter case.
///
/// The empty path is the top folder. A path that leads outside the tree is an error.
pub(crate) trait Source: Send + Sync {
    /// What is at `path`, if anything.
    fn find(&self, path: &str) -> Result<Option<Entry>>;

    /// The bytes of the file at `path`, or `None` when there is no such file.
    fn read(&self, path: &str) -> Result<Option<Vec<u8>>>;

    /// The same, without a copy if the bytes are in memory already. It is for large files.
    fn share(&self, path: &str) -> Result<Option<Arc<Vec<u8>>>> {
        Ok(self.read(path)?.map(Arc::new))
    }

    /// The entries of a folder, sorted by path; none when there is no such folder.
    fn list(&self, folder: &str) -> Result<Vec<Entry>>;

    /// How messages name `path`.
    fn label(&self, path: &str) -> String;

    /// The bytes of a file that must exist.
    fn require(&self, path: &str) -> Result<Vec<u8>> {
        if let Some(bytes) = self.read(path)? {
            return Ok(bytes);
        }
        let clean = path::normalize(path)?;
        let (folder, name) = path::split(&clean);
        let siblings = self.list(folder)?;
        let label = self.label(&clean);
        let error = if self.find(path)?.is_some() {
            Diagnostic::error("FILE_MISSING", format!("`{label}` is a folder, not a file"))
                .remedy("name a file in it")
        } else if let Some(longer) = siblings.iter().map(Entry::name).find(|other| {
            other.rsplit_once('.').is_some_and(|(stem, ending)| {
                // Notepad adds `.txt`, and a paint program may repeat the ending.
                let is_added = ending == "txt" || name.ends_with(&format!(".{ending}"));
                is_added && name.contains('.') && stem.eq_ignore_ascii_case(name)
            })
        }) {
            Diagnostic::error("FILE_MISSING", format!("there is no file `{label}`")).remedy(format!(
                "rename `{longer}` to `{name}`. Windows hides the last ending of a name until you turn on \"File name extensions\" in File Explorer"
            ))
        } else {
            Diagnostic::error("FILE_MISSING", format!("there is no file `{label}`"))
                .remedy("create the file, or correct its path")
                .suggest(name, siblings.iter().map(Entry::name))
        };
        Err(error.blaming_value(&path))
    }

    /// Respells a normalized path in the letter case of the files and folders that exist.
    fn spelt(&self, path: &str) -> Result<String> {
        let (folder, name) = path::split(path);
        Ok(match self.find(path)? {
            Some(entry) => entry.path,
            None if folder.is_empty() => path.to_owned(),
            None => path::join(&self.spelt(folder)?, name),
        })
    }

    /// The text of a game's file at `path`, or `None` when there is no such file.
    fn read_text(&self, path: &str) -> Result<Option<Text>> {
        Ok(self.read(path)?.map(Text::from_bytes))
    }

    /// Every file under a folder, at any depth, sorted by path. Folders whose names start with a
    /// dot are skipped.
    fn walk(&self, folder: &str) -> Result<Vec<Entry>> {
        let (mut files, mut pending) = (Vec::new(), self.list(folder)?);
        while let Some(entry) = pending.pop() {
            if !entry.is_dir {
                files.push(entry);
            } else if !entry.name().starts_with('.') {
                pending.extend(self.list(&entry.path)?);
            }
        }
        files.order_by(Ord::cmp);
        Ok(files)
    }
}

/// Presents one folder of a [`Source`] as a separate source.
pub(crate) struct Subfolder<'a> {
    parent: &'a dyn Source,
    folder: String,
}

impl<'a> Subfolder<'a> {
    /// The tree under `folder`.
    pub fn new(parent: &'a dyn Source, folder: &str) -> Result<Self> {
        Ok(Self { parent, folder: path::normalize(folder)? })
    }

    fn outer(&self, path: &str) -> Result<String> {
        Ok(path::join(&self.folder, &path::normalize(path)?))
    }

    fn inner(&self, entry: Entry) -> Entry {
        let depth = self.folder.split_terminator('/').count();
        Entry::new(
            entry.path.splitn(depth + 1, '/').nth(depth).unwrap_or_default().to_owned(),
            entry.is_dir,
        )
    }
}

impl Source for Subfolder<'_> {
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        Ok(self.parent.find(&self.outer(path)?)?.map(|entry| self.inner(entry)))
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        self.parent.read(&self.outer(path)?)
    }

    fn share(&self, path: &str) -> Result<Option<Arc<Vec<u8>>>> {
        self.parent.share(&self.outer(path)?)
    }

    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        Ok(self
            .parent
            .list(&self.outer(folder)?)?
            .into_iter()
            .map(|entry| self.inner(entry))
            .collect())
    }

    fn label(&self, path: &str) -> String {
        self.parent.label(&path::join(&self.folder, path))
    }
}
