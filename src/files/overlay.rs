//! Two sources used to plan a change: one applies edits in memory, and the other detects files that
//! changed after they were read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::commit::changed_meanwhile;
use super::{Entry, Source, path};
use crate::diagnostic::Result;
use crate::order::Order;
use crate::parallel;

/// Files that are written or removed in memory, by folded path.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Edits(BTreeMap<String, (String, Option<Arc<ByteBuf>>)>);

impl Edits {
    /// Writes the file at a normalized path, or with `None` removes it.
    pub fn set(&mut self, path: &str, bytes: Option<Vec<u8>>) {
        let bytes = bytes.map(|bytes| Arc::new(bytes.into()));
        self.0.insert(path::fold(path), (path.to_owned(), bytes));
    }

    /// Takes back the edit that wrote a file, and returns its bytes. They are copied only if a
    /// clone of these edits shares them.
    pub fn take(&mut self, path: &str) -> Option<Vec<u8>> {
        let (_, bytes) = self.0.remove(&path::fold(path))?;
        Some(Arc::unwrap_or_clone(bytes?).into_vec())
    }

    /// Whether the file at a normalized path is written or removed.
    pub fn has(&self, path: &str) -> bool {
        self.0.contains_key(&path::fold(path))
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, Option<&[u8]>)> {
        self.0.values().map(|(path, bytes)| (path.as_str(), bytes.as_ref().map(|bytes| &bytes[..])))
    }

    /// The paths that are not edited alike in both.
    pub fn differences(&self, other: &Self) -> BTreeSet<String> {
        let mut paths = BTreeSet::new();
        for (folded, (path, bytes)) in &self.0 {
            let counterpart = other.0.get(folded);
            let is_alike = match (bytes, counterpart) {
                (Some(ours), Some((_, Some(theirs)))) => {
                    Arc::ptr_eq(ours, theirs) || ours == theirs
                }
                (None, Some((_, None))) => true,
                _ => false,
            };
            if !is_alike {
                paths.insert(path.clone());
                paths.extend(counterpart.map(|edit| edit.0.clone()));
            }
        }
        for (folded, (path, _)) in &other.0 {
            paths.extend((!self.0.contains_key(folded)).then(|| path.clone()));
        }
        paths
    }

    /// A view of `under` with these edits applied.
    pub fn over<'a>(&'a self, under: &'a dyn Source) -> Overlay<'a> {
        Overlay { edits: self, under }
    }

    /// The entries that the written files add directly to a normalized folder. May contain
    /// duplicates.
    fn children(&self, folder: &str) -> impl Iterator<Item = Entry> {
        let prefix = if folder.is_empty() { String::new() } else { path::fold(folder) + "/" };
        let depth = folder.split_terminator('/').count() + 1;
        let inside =
            self.0.range(prefix.clone()..).take_while(move |edit| edit.0.starts_with(&prefix));
        inside
            .filter(|edit| edit.1.1.is_some())
            .map(move |edit| super::memory::ancestor(&edit.1.0, depth))
    }
}

/// A source with [`Edits`] laid over it.
pub(crate) struct Overlay<'a> {
    edits: &'a Edits,
    under: &'a dyn Source,
}

impl Source for Overlay<'_> {
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        let path = path::normalize(path)?;
        Ok(match self.edits.0.get(&path::fold(&path)) {
            Some((stored, bytes)) => bytes.as_ref().map(|_| Entry::new(stored.clone(), false)),
            None => self.under.find(&path)?.or_else(|| {
                self.edits.children(&path).next().map(|_| Entry::new(path.clone(), true))
            }),
        })
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        match self.edits.0.get(&path::fold(&path::normalize(path)?)) {
            Some((_, bytes)) => Ok(bytes.as_ref().map(|bytes| bytes.to_vec())),
            None => self.under.read(path),
        }
    }

    fn share(&self, path: &str) -> Result<Option<Arc<Vec<u8>>>> {
        match self.edits.has(&path::normalize(path)?) {
            true => Ok(self.read(path)?.map(Arc::new)),
            false => self.under.share(path),
        }
    }

    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let mut entries = BTreeMap::new();
        for entry in self
            .under
            .list(folder)?
            .into_iter()
            .chain(self.edits.children(&path::normalize(folder)?))
        {
            let folded = path::fold(&entry.path);
            if !matches!(self.edits.0.get(&folded), Some((_, None))) {
                entries.entry(folded).or_insert(entry);
            }
        }
        let mut entries: Vec<_> = entries.into_values().collect();
        entries.order_by(Ord::cmp);
        Ok(entries)
    }

    fn label(&self, path: &str) -> String {
        self.under.label(path)
    }
}

#[derive(Default)]
struct Seen {
    files: BTreeMap<String, Option<blake3::Hash>>,
    folders: BTreeMap<String, Vec<Entry>>,
}

/// A source that records the first result of each read, to detect later changes.
pub(crate) struct Watched<'a> {
    source: Held<'a>,
    seen: Mutex<Seen>,
}

enum Held<'a> {
    Borrowed(&'a dyn Source),
    Owned(Box<dyn Source>),
}

fn hash(bytes: &[u8]) -> blake3::Hash {
    blake3::Hasher::new().update_rayon(bytes).finalize()
}

fn visible(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.retain(|entry| !entry.name().starts_with('.'));
    entries
}

impl<'a> Watched<'a> {
    pub fn new(source: &'a dyn Source) -> Self {
        Self { source: Held::Borrowed(source), seen: Mutex::default() }
    }

    pub fn owning(source: Box<dyn Source>) -> Self {
        Self { source: Held::Owned(source), seen: Mutex::default() }
    }

    fn source(&self) -> &dyn Source {
        match &self.source {
            Held::Borrowed(source) => *source,
            Held::Owned(source) => &**source,
        }
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Fails if one file was read with other bytes than these.
    pub fn verify_file(&self, path: &str, now: Option<&[u8]>) -> Result<()> {
        let seen = self.seen().files.get(path).copied();
        if seen.is_none_or(|seen| seen == now.map(hash)) {
            Ok(())
        } else {
            Err(changed_meanwhile(path))
        }
    }

    /// Fails unless every file and listing that was read is the same in `now`.
    pub fn verify(&self, now: &dyn Source) -> Result<()> {
        let seen = self.seen();
        let compare = |(path, digest): (&String, &Option<blake3::Hash>)| {
            let is_same = now.read(path)?.as_deref().map(hash) == *digest;
            if is_same { Ok(()) } else { Err(changed_meanwhile(path)) }
        };
        parallel::map(&Vec::from_iter(&seen.files), |&file| compare(file))
            .into_iter()
            .collect::<Result<()>>()?;
        for (folder, entries) in &seen.folders {
            if visible(now.list(folder)?) != *entries {
                return Err(changed_meanwhile(folder));
            }
        }
        Ok(())
    }
}

impl Source for Watched<'_> {
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        let found = self.source().find(path)?;
        if found.is_none() {
            self.seen().files.entry(path.to_owned()).or_insert(None);
        }
        Ok(found)
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let bytes = self.source().read(path)?;
        if !self.seen().files.contains_key(path) {
            let digest = bytes.as_deref().map(hash);
            self.seen().files.entry(path.to_owned()).or_insert(digest);
        }
        Ok(bytes)
    }

    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let entries = self.source().list(folder)?;
        self.seen().folders.entry(folder.to_owned()).or_insert_with(|| visible(entries.clone()));
        Ok(entries)
    }

    fn label(&self, path: &str) -> String {
        self.source().label(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Memory;

    #[test]
    fn edits_show_in_listings_and_others_edits_are_noticed() {
        let disk = Memory::from_iter([("A/1.txt", "1"), ("A/2.txt", "2")]);
        let (watched, mut edits) = (Watched::new(&disk), Edits::default());
        edits.set("a/1.txt", None);
        edits.set("a/b/3.txt", Some(b"3".into()));
        let paths: Vec<_> =
            edits.over(&watched).walk("").unwrap().into_iter().map(|e| e.path).collect();
        assert_eq!(paths, ["A/2.txt", "a/b/3.txt"]);
        watched.read("A/2.txt").unwrap();
        watched.verify(&disk).unwrap();
        for (path, named) in [("A/2.txt", "A/2.txt"), ("A/4.txt", "A")] {
            let mut later = disk.clone();
            later.insert(path, b"x");
            assert_eq!(watched.verify(&later).unwrap_err().file.unwrap(), named);
        }
    }
}
