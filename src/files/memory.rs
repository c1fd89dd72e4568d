//! A [`Source`] held in memory.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Entry, Source, path};
use crate::diagnostic::Result;
use crate::order::Order;

/// Files held in memory: built-in libraries, planned edits, test fixtures.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memory {
    /// The stored spelling and the bytes of each file, by its lower-case path.
    files: BTreeMap<String, (String, Contents)>,
}

#[derive(Clone, Debug)]
enum Contents {
    Fixed(&'static [u8]),
    Shared(Arc<Vec<u8>>),
}

impl Memory {
    /// Adds or replaces the file at a relative `/` path.
    pub fn insert(&mut self, path: &str, bytes: impl Into<Cow<'static, [u8]>>) {
        let contents = match bytes.into() {
            Cow::Borrowed(bytes) => Contents::Fixed(bytes),
            Cow::Owned(bytes) => Contents::Shared(Arc::new(bytes)),
        };
        self.files.insert(path::fold(path), (path.to_owned(), contents));
    }

    /// Adds a file that another source must have.
    pub fn insert_from(&mut self, source: &dyn Source, path: &str) -> Result<()> {
        let bytes = source.share(path)?.map_or_else(|| source.require(path).map(Arc::new), Ok)?;
        self.files.insert(path::fold(path), (path.to_owned(), Contents::Shared(bytes)));
        Ok(())
    }

    /// Removes a file, and says whether it was there.
    #[cfg(test)]
    pub fn remove(&mut self, path: &str) -> bool {
        self.files.remove(&path::fold(path)).is_some()
    }

    /// The stored paths of the files at any depth under a normalized folder.
    fn under(&self, folder: &str) -> impl Iterator<Item = &str> {
        let prefix = if folder.is_empty() { String::new() } else { path::fold(folder) + "/" };
        self.files
            .range(prefix.clone()..)
            .take_while(move |(key, _)| key.starts_with(&prefix))
            .map(|(_, file)| file.0.as_str())
    }
}

/// The entry made of the first `depth` parts of a file's path.
pub(super) fn ancestor(file: &str, depth: usize) -> Entry {
    let path = first_parts(file, depth);
    Entry::new(path.to_owned(), path.len() < file.len())
}

fn first_parts(file: &str, count: usize) -> &str {
    let length: usize = file.split('/').take(count).map(|part| part.len() + 1).sum();
    &file[..length.saturating_sub(1)]
}

impl<P: AsRef<str>, B: Into<Vec<u8>>> FromIterator<(P, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        let mut memory = Self::default();
        for (path, bytes) in files {
            memory.insert(path.as_ref(), bytes.into());
        }
        memory
    }
}

impl Source for Memory {
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        let path = path::normalize(path)?;
        Ok(match self.files.get(&path::fold(&path)) {
            Some((stored, _)) => Some(Entry::new(stored.clone(), false)),
            None => self
                .under(&path)
                .next()
                .map(|file| ancestor(file, path.split_terminator('/').count())),
        })
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.share(path)?.map(Arc::unwrap_or_clone))
    }

    fn share(&self, path: &str) -> Result<Option<Arc<Vec<u8>>>> {
        let found = self.files.get(&path::fold(&path::normalize(path)?));
        Ok(found.map(|(_, contents)| match contents {
            Contents::Fixed(bytes) => Arc::new(bytes.to_vec()),
            Contents::Shared(bytes) => Arc::clone(bytes),
        }))
    }

    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let folder = path::normalize(folder)?;
        let depth = folder.split_terminator('/').count() + 1;
        let mut files = Vec::from_iter(self.under(&folder));
        files.dedup_by_key(|file| first_parts(file, depth));
        let mut entries: Vec<_> = files.into_iter().map(|file| ancestor(file, depth)).collect();
        entries.dedup_by_key(|entry| path::fold(&entry.path));
        entries.order_by(Ord::cmp);
        Ok(entries)
    }

    fn label(&self, path: &str) -> String {
        path.to_owned()
    }
}
