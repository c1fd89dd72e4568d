//! A [`Source`] on disk. Neither `..` nor a link can reach outside it.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Entry, Source, io_error, path, read_file};
use crate::diagnostic::{Diagnostic, Result, codes};
use crate::order::Order;

/// One directory's children by folded name. Outside Windows a name can have several spellings.
type Listing = HashMap<String, Vec<Child>, foldhash::fast::RandomState>;

/// The directories that one path names when case is ignored, each with its exact path.
type Listings = Arc<Vec<(String, Listing)>>;

struct Child {
    name: String,
    is_dir: bool,
    bad_link: Option<BadLink>,
}

/// Why a link is not followed.
#[derive(Clone, Copy, PartialEq)]
enum BadLink {
    Outside,
    Dangling,
    /// The link points to a folder that contains the link.
    Loop,
}

impl BadLink {
    fn error(self, label: &str) -> Diagnostic {
        let (rule, cause, remedy) = match self {
            Self::Outside => (
                codes::PATH_OUTSIDE,
                "leads out of its folder",
                "replace the link with a copy of what it points to",
            ),
            Self::Dangling => {
                (codes::FILE_MISSING, "leads to nothing", "mend the link, or delete it")
            }
            Self::Loop => {
                (codes::PATH_OUTSIDE, "leads to a folder that holds it", "delete the link")
            }
        };
        rule.say(format!("`{label}` is a link that {cause}")).remedy(remedy)
    }
}

/// A folder on disk. Each directory is listed once, so make a new `Folder` to see new files.
///
/// Folders whose names differ only in case are read as one folder, as on Windows.
pub(crate) struct Folder {
    root: PathBuf,
    label: String,
    hidden: Vec<PathBuf>,
    is_shown: fn(&str) -> bool,
    /// By case-folded path.
    listings: Mutex<HashMap<String, Listings, foldhash::fast::RandomState>>,
}

impl Folder {
    /// Opens `root`. Messages name its files `label/…`, or by their bare path if `label` is empty.
    pub fn open(root: &Path, label: &str) -> Result<Self> {
        let failed = |error| {
            io_error("open the folder", path::for_people(root).display().to_string(), &error)
        };
        let real = root.canonicalize().map_err(failed)?;
        if !real.is_dir() {
            return Err(failed(ErrorKind::NotADirectory.into()));
        }
        Ok(Self {
            root: real,
            label: label.to_owned(),
            hidden: Vec::new(),
            is_shown: |_| true,
            listings: Mutex::default(),
        })
    }

    /// Hides these canonical paths, and any folder that holds nothing else.
    #[must_use]
    pub(crate) fn hiding(mut self, hidden: &[PathBuf]) -> Self {
        self.hidden = hidden.iter().filter(|path| !self.root.starts_with(path)).cloned().collect();
        self
    }

    /// Hides every file or folder whose name `is_shown` rejects.
    #[must_use]
    pub(crate) fn showing(self, is_shown: fn(&str) -> bool) -> Self {
        Self { is_shown, ..self }
    }

    /// Where an [`Entry::path`] of this folder lies on disk.
    pub fn place(&self, path: &str) -> PathBuf {
        let mut place = self.root.clone();
        place.extend(path.split_terminator('/'));
        place
    }

    fn is_hidden(&self, place: &Path) -> bool {
        self.hidden.iter().any(|hidden| place.starts_with(hidden))
            || self.hidden.iter().any(|hidden| hidden.starts_with(place))
                && std::fs::read_dir(place).is_ok_and(|mut items| {
                    items.all(|item| item.is_ok_and(|item| self.is_hidden(&item.path())))
                })
    }

    /// Lists the directories at a normalized path.
    fn listings(&self, folder: &str) -> Result<Listings> {
        let mut known = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(listings) = known.get(&path::fold(folder)) {
            return Ok(listings.clone());
        }
        let inner_ends = folder.match_indices('/').map(|(end, _)| end);
        let mut listings = Listings::default();
        for end in [0].into_iter().chain(inner_ends).chain([folder.len()]) {
            let folded = path::fold(&folder[..end]);
            if let Some(found) = known.get(&folded) {
                listings = found.clone();
                continue;
            }
            let entries = match end {
                0 => vec![Entry::new(String::new(), true)],
                _ => self.children(&listings, path::split(&folded).1)?,
            };
            let mut scanned = Vec::new();
            for entry in entries.into_iter().filter(|entry| entry.is_dir) {
                let failed = |error| io_error("list the folder", self.label(&entry.path), &error);
                let listing = self.scan(&entry.path).map_err(failed)?;
                scanned.push((entry.path, listing));
            }
            listings = Arc::new(scanned);
            if listings.is_empty() {
                break;
            }
            known.insert(folded, listings.clone());
        }
        Ok(listings)
    }

    fn scan(&self, folder: &str) -> std::io::Result<Listing> {
        let mut listing = Listing::default();
        let place = self.place(folder).canonicalize()?;
        for item in std::fs::read_dir(&place)? {
            let item = item?;
            let (mut kind, mut bad_link) = (item.file_type()?, None);
            let Ok(name) = item.file_name().into_string() else { continue };
            // Only folders are hidden, and the listed folder is not inside one, so its files are
            // all shown.
            let mut target = (!kind.is_file()).then(|| item.path());
            if kind.is_symlink() {
                match item.path().canonicalize() {
                    Ok(real) => {
                        kind = real.metadata()?.file_type();
                        bad_link = match real.starts_with(&self.root) {
                            true => place.starts_with(&real).then_some(BadLink::Loop),
                            false => Some(BadLink::Outside),
                        };
                        target = Some(real);
                    }
                    // Editors use a dangling dot-link as the lock of an open file.
                    Err(_) if name.starts_with('.') => continue,
                    Err(_) => bad_link = Some(BadLink::Dangling),
                }
            }
            if (kind.is_dir() || kind.is_file() || bad_link.is_some())
                && !name.contains([':', '\\'])
                && (self.is_shown)(&name)
                && !target.is_some_and(|target| self.is_hidden(&target))
            {
                let child = Child { is_dir: kind.is_dir(), name, bad_link };
                let spellings = listing.entry(path::fold(&child.name));
                spellings.or_insert_with(|| Vec::with_capacity(1)).push(child);
            }
        }
        for spellings in listing.values_mut().filter(|spellings| spellings.len() > 1) {
            spellings.order_by(|a, b| a.name.cmp(&b.name));
        }
        Ok(listing)
    }

    /// The entries of these directories that have a case-folded name.
    fn children(&self, listings: &[(String, Listing)], folded: &str) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for (folder, listing) in listings {
            for child in listing.get(folded).into_iter().flatten() {
                let entry = Entry::new(path::join(folder, &child.name), child.is_dir);
                if let Some(link) = child.bad_link {
                    return Err(link.error(&self.label(&entry.path)));
                }
                entries.push(entry);
            }
        }
        Ok(entries)
    }
}

impl Source for Folder {
    /// Prefers the exact spelling.
    fn find(&self, path: &str) -> Result<Option<Entry>> {
        let path = path::normalize(path)?;
        if path.is_empty() {
            return Ok(Some(Entry::new(path, true)));
        }
        let (folder, name) = path::split(&path);
        let found = self.children(&self.listings(folder)?, &path::fold(name))?;
        let exact = found.iter().position(|entry| entry.path == path);
        Ok(found.into_iter().nth(exact.unwrap_or(0)))
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let Some(entry) = self.find(path)?.filter(|entry| !entry.is_dir) else { return Ok(None) };
        read_file(&self.place(&entry.path), &self.label(&entry.path)).map(Some)
    }

    fn list(&self, folder: &str) -> Result<Vec<Entry>> {
        let listings = self.listings(&path::normalize(folder)?)?;
        let mut entries = Vec::new();
        for (folder, listing) in listings.iter() {
            // Bad links are listed, so that reading them reports the error. Loops are left out.
            let is_listed = |child: &&Child| child.bad_link != Some(BadLink::Loop);
            for child in listing.values().filter_map(|spellings| spellings.iter().find(is_listed)) {
                entries.push(Entry::new(path::join(folder, &child.name), child.is_dir));
            }
        }
        entries.sort_unstable();
        if listings.len() > 1 {
            let mut seen = std::collections::HashSet::new();
            entries.retain(|entry| seen.insert(path::fold(&entry.path)));
        }
        Ok(entries)
    }

    fn label(&self, path: &str) -> String {
        path::join(&self.label, path)
    }
}
