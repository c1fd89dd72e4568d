//! Everything that a recipe may read, and the questions that can be asked of it.
//!
//! A path is under the recipe's folder, or is `@NAME/…` in a root. No answer contains an absolute
//! path.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::glob::glob;
use super::locks::LockFile;
use super::{Digest, HashMap, Hasher, Stamps, lock};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Entry, Folder, Source, io_error, path};

/// The root that holds the outputs of a step's needs.
pub(crate) const NEEDS_ROOT: &str = "out";

/// Something that a step looked at.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Query {
    /// A file's contents.
    File(String),
    /// Whether a path exists, and as what.
    Find(String),
    /// A folder's entries.
    List(String),
    /// The files that match a pattern.
    Glob(String),
    /// Whether the root with this name is granted.
    Root(String),
    /// A question that only the [`Runner`](super::Runner) can interpret.
    Runner(String),
    /// The text of a section, by the path of its lock and its name.
    Locked(String, String),
}

/// What a build read.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Reads {
    /// The queries of the top level and of all the steps, in the order in which they were first
    /// answered.
    answers: Vec<(Query, Option<Digest>)>,
    /// The paths of the locks among them.
    locks: Vec<String>,
}

/// Splits `@NAME/rest` into the root's name and the rest.
pub(super) fn split_root(path: &str) -> (Option<&str>, &str) {
    match path.strip_prefix('@') {
        Some(rooted) => rooted
            .split_once(['/', '\\'])
            .map_or((Some(rooted), ""), |(root, rest)| (Some(root), rest)),
        None => (None, path),
    }
}

/// The digest of a list of entries, or `None` if it is empty.
pub(super) fn entries_digest(entries: &[Entry]) -> Option<Digest> {
    let mut hasher = None::<Hasher>;
    for entry in entries {
        hasher.get_or_insert_default().bytes(&entry.path).number(entry.is_dir.into());
    }
    hasher.map(|hasher| hasher.finish())
}

/// One tree of files, and the name of the root that prefixes its paths.
pub(super) struct Tree<'a> {
    pub source: &'a dyn Source,
    pub root: Option<&'a str>,
}

impl Tree<'_> {
    fn whole(&self, entry: Entry) -> Entry {
        let path = match self.root {
            Some(root) => path::join(&format!("@{root}"), &entry.path),
            // A file that is itself named `@…` must not read as a root.
            None if entry.path.starts_with('@') => format!("./{}", entry.path),
            None => entry.path,
        };
        Entry::new(path, entry.is_dir)
    }

    /// What a `Find`, `List` or `Glob` query finds.
    pub fn entries(&self, query: &Query) -> Result<Vec<Entry>> {
        let entries = match query {
            Query::Find(path) => Vec::from_iter(self.source.find(split_root(path).1)?),
            Query::List(path) => self.source.list(split_root(path).1)?,
            Query::Glob(path) => glob(self.source, split_root(path).1)?
                .into_iter()
                .map(|path| Entry::new(path, false))
                .collect(),
            _ => Vec::new(),
        };
        Ok(entries.into_iter().map(|entry| self.whole(entry)).collect())
    }
}

impl Query {
    pub(super) fn text(&self) -> &str {
        let (Self::File(text)
        | Self::Find(text)
        | Self::List(text)
        | Self::Glob(text)
        | Self::Root(text)
        | Self::Runner(text)
        | Self::Locked(text, _)) = self;
        text
    }
}

enum Root {
    Disk(Folder),
    Built(Arc<dyn Source>),
}

/// The recipe's folder and the roots, as one build sees them. Each query has one answer throughout
/// the build.
pub(crate) struct Inputs {
    /// The roots by case-folded name. The recipe's folder has the key `None`.
    roots: BTreeMap<Option<String>, Root>,
    /// Each answer, with the number of queries that were answered before it.
    answers: Mutex<HashMap<Query, (Option<Digest>, usize)>>,
    /// The queries that failed.
    failures: Mutex<HashSet<Query>>,
    /// The locks that were read, by path.
    locks: Mutex<BTreeMap<String, LockFile>>,
    /// The recipe's file name. A recipe that has none keeps no lock.
    pub recipe: Option<String>,
    pub stamps: Stamps,
}

impl Inputs {
    pub fn new(recipe_folder: Folder, stamps: Stamps) -> Self {
        Self {
            roots: BTreeMap::from([(None, Root::Disk(recipe_folder))]),
            answers: Mutex::default(),
            failures: Mutex::default(),
            locks: Mutex::default(),
            recipe: None,
            stamps,
        }
    }

    pub fn grant(&mut self, name: &str, folder: Folder) {
        self.roots.insert(Some(path::fold(name)), Root::Disk(folder));
    }

    pub fn embed(&mut self, name: &str, source: Arc<dyn Source>) {
        self.roots.insert(Some(path::fold(name)), Root::Built(source));
    }

    /// Shows these files in place of the recipe's folder. No lock is written then.
    pub fn replace_folder(&mut self, source: Arc<dyn Source>) {
        self.roots.insert(None, Root::Built(source));
    }

    /// The case-folded names of the roots.
    pub fn root_names(&self) -> Vec<&str> {
        self.roots.keys().flatten().map(String::as_str).collect()
    }

    /// The path and the text of each lock with a section that is not stored yet.
    #[cfg(feature = "cli")]
    pub fn changed_locks(&self) -> Vec<(String, String)> {
        let locks = lock(&self.locks);
        let changed = locks.iter().filter(|(_, file)| file.is_changed);
        changed.map(|(path, file)| (path.clone(), file.text())).collect()
    }

    fn root(&self, path: &str) -> Result<&Root> {
        let name = split_root(path).0;
        self.roots.get(&name.map(path::fold)).ok_or_else(|| {
            let name = name.unwrap_or_default();
            Diagnostic::error(
                "ROOT_UNKNOWN",
                format!("`{path}` lies in the root `{name}`, which has not been granted"),
            )
            .remedy(format!(
                "add `--root {name}=FOLDER` to the command, or the root to your settings"
            ))
            .suggest(name, self.roots.keys().flatten().map(String::as_str))
        })
    }

    fn source(&self, path: &str) -> Result<&dyn Source> {
        Ok(match self.root(path)? {
            Root::Disk(folder) => folder,
            Root::Built(source) => &**source,
        })
    }

    /// Records a query's answer. Fails if the same query had a different answer earlier in this
    /// build.
    fn settle(&self, query: &Query, answer: Option<Digest>) -> Result<Option<Digest>> {
        let mut answers = lock(&self.answers);
        let number = answers.len();
        if answers.entry(query.clone()).or_insert((answer, number)).0 == answer {
            return Ok(answer);
        }
        let error =
            Diagnostic::error("SOURCE_CHANGED", "the file changed while the build was reading it");
        Err(error.in_file(query.text()).remedy("run again once it is saved"))
    }

    /// A file's bytes, and the digest of those very bytes.
    pub fn read(&self, path: &str) -> Result<(Option<Vec<u8>>, Option<Digest>)> {
        let bytes = self.source(path)?.read(split_root(path).1)?;
        let digest =
            self.settle(&Query::File(path.to_owned()), bytes.as_deref().map(Digest::of))?;
        Ok((bytes, digest))
    }

    /// What a `Find`, `List` or `Glob` query finds.
    pub fn entries(&self, query: &Query) -> Result<Vec<Entry>> {
        let entries = Tree { source: self.source(query.text())?, root: split_root(query.text()).0 }
            .entries(query)?;
        self.settle(query, entries_digest(&entries))?;
        Ok(entries)
    }

    /// Returns the digest of a query's answer, without reading the file if that can be avoided.
    pub fn answer(&self, query: &Query) -> Result<Option<Digest>> {
        if let Some(&(known, _)) = lock(&self.answers).get(query) {
            return Ok(known);
        }
        match query {
            Query::Root(name) => {
                Ok(self.roots.contains_key(&Some(path::fold(name))).then(Digest::default))
            }
            Query::File(path) => {
                let Root::Disk(folder) = self.root(path)? else { return Ok(self.read(path)?.1) };
                let file = folder.find(split_root(path).1)?.filter(|entry| !entry.is_dir);
                let digest = file
                    .map(|file| folder.place(&file.path))
                    .map(|place| self.stamps.digest(&place, &place.metadata()?));
                self.settle(
                    query,
                    digest.transpose().map_err(|error| io_error("read the file", path, &error))?,
                )
            }
            Query::Locked(path, name) => Ok(self.section(path, name)?.map(|section| section.1)),
            _ => Ok(entries_digest(&self.entries(query)?)),
        }
    }

    /// The text of a section of a lock, and its digest.
    pub(super) fn section(&self, path: &str, name: &str) -> Result<Option<(Arc<str>, Digest)>> {
        self.load_lock(path)?;
        Ok(lock(&self.locks)[path].section(name))
    }

    /// Reads a lock, unless it has been read.
    fn load_lock(&self, path: &str) -> Result<()> {
        let mut locks = lock(&self.locks);
        if !locks.contains_key(path) {
            let query = Query::File(path.to_owned());
            let file = match self.read(path).inspect_err(|_| self.note_failure(&query))? {
                (Some(bytes), digest) => LockFile::parse(&bytes, digest),
                (None, _) => Ok(LockFile::default()),
            };
            locks.insert(path.to_owned(), file.map_err(|error| error.in_file(path))?);
        }
        Ok(())
    }

    /// The texts of three sections, from each lock that was read and has them all.
    #[cfg(feature = "cli")]
    pub fn sections(&self, names: [&str; 3]) -> Vec<[Arc<str>; 3]> {
        let texts = |file: &LockFile| {
            let [first, second, third] = names.map(|name| file.section(name));
            Some([first?.0, second?.0, third?.0])
        };
        lock(&self.locks).values().filter_map(texts).collect()
    }

    /// Replaces a section for the rest of this build. Its lock must have been read.
    pub(super) fn replace_section(&self, path: &str, name: &str, text: String) {
        if let Some(file) = lock(&self.locks).get_mut(path) {
            file.set(name, text);
            file.is_changed = true;
        }
    }

    /// Starts from the locks as an earlier build left them, though it did not store them.
    pub fn take_locks(&self, earlier: &Self) {
        lock(&self.locks).clone_from(&lock(&earlier.locks));
    }

    /// Stores each lock with a replaced section, and gives its path or why it could not be stored.
    pub fn write_locks(&self) -> Vec<Result<String>> {
        let Some(Root::Disk(folder)) = self.roots.get(&None) else { return Vec::new() };
        let _together = crate::files::Uninterrupted::begin();
        let mut results = Vec::new();
        // Backwards, so that `a.txt` is written before an `a.ids.txt` that presupposes it.
        for (path, file) in lock(&self.locks).iter_mut().rev().filter(|(_, file)| file.is_changed) {
            let found = folder.find(path).ok().flatten();
            let place = folder.place(found.as_ref().map_or(path, |entry| &entry.path));
            results.push(file.write(&place, path).map(|digest| {
                // A watch must not take this for an edit.
                let mut answers = lock(&self.answers);
                answers.remove(&Query::List(path::split(path).0.to_owned()));
                let number = answers.len();
                answers.insert(Query::File(path.clone()), (Some(digest), number));
                path.clone()
            }));
        }
        results
    }

    /// Whether anything has been looked at in the root with this name.
    pub fn has_used(&self, root: &str) -> bool {
        let is_in = |query: &Query| {
            split_root(query.text()).0.is_some_and(|name| name.eq_ignore_ascii_case(root))
        };
        lock(&self.answers).keys().any(is_in)
    }

    /// The folders on disk in which anything has been looked at.
    pub fn used_folders(&self) -> Vec<PathBuf> {
        let used = self
            .roots
            .iter()
            .filter(|(name, _)| name.as_ref().is_none_or(|name| self.has_used(name)));
        used.filter_map(|(_, root)| match root {
            Root::Disk(folder) => Some(folder.place("")),
            Root::Built(_) => None,
        })
        .collect()
    }

    /// The first missing path that was asked for inside `folder`, which is normalized and relative
    /// to the recipe.
    pub fn first_asked_in(&self, folder: &str) -> Option<String> {
        let (folder, answers) = (format!("{}/", path::fold(folder)), lock(&self.answers));
        let unanswered = answers.iter().filter(|(_, (answer, _))| answer.is_none());
        // Skip the candidate paths that `require` tried.
        let paths = unanswered.filter(|(query, _)| match query {
            Query::Find(path) => !path.ends_with(".lua"),
            other => !matches!(other, Query::Root(_)),
        });
        let is_within = |path: &&str| {
            path::normalize(path).is_ok_and(|path| (path::fold(&path) + "/").starts_with(&folder))
        };
        paths.map(|(query, _)| query.text()).filter(is_within).min().map(str::to_owned)
    }

    /// Whether every answer is the same as in an earlier build.
    ///
    /// A query may follow from the answers before it. So they are asked in order, and only up to
    /// the first difference: the build that follows then would have asked all of those too.
    pub(super) fn agrees_with(&self, earlier: &Reads) -> bool {
        lock(&self.answers).reserve(earlier.answers.len());
        earlier.answers.iter().all(|(query, answer)| self.answer(query).ok() == Some(*answer))
            && earlier.locks.iter().all(|path| self.load_lock(path).is_ok())
    }

    /// All that has been read. Returns `None` if a query failed or a lock has changed, since the
    /// same answers would then not mean the same build.
    pub(super) fn reads(&self) -> Option<Reads> {
        let locks = lock(&self.locks);
        if locks.values().any(|file| file.is_changed) || !lock(&self.failures).is_empty() {
            return None;
        }
        let known = lock(&self.answers);
        let mut numbered = Vec::from_iter(known.iter());
        numbered.sort_unstable_by_key(|(_, (_, number))| *number);
        let answers = numbered.into_iter().map(|(query, (answer, _))| (query.clone(), *answer));
        Some(Reads { answers: answers.collect(), locks: locks.keys().cloned().collect() })
    }

    /// Notes a failed query, so that a watch sees when it works again.
    pub fn note_failure(&self, query: &Query) {
        lock(&self.failures).insert(query.clone());
    }

    /// Repeats every query that `earlier` answered. Returns whether any answer is now different.
    pub fn differs_from(&self, earlier: &Self) -> bool {
        let (answers, failures) = (lock(&earlier.answers), lock(&earlier.failures));
        let failed = failures.iter().map(|query| (query, None));
        let asked = answers.iter().map(|(query, &(answer, _))| (query, Some(answer))).chain(failed);
        let differs = |(query, before): &(&Query, Option<Option<Digest>>)| {
            self.answer(query).inspect_err(|_| self.note_failure(query)).ok() != *before
        };
        asked.filter(differs).count() > 0
    }
}
