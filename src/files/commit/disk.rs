//! The file operations that a commit uses. They cannot reach outside the mod's folder.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{io_error, path, read_if_present, rename};

pub(super) struct Disk {
    root: PathBuf,
    /// For fault injection: says for each following write whether it fails.
    #[cfg(test)]
    pub faults: std::sync::Mutex<Box<dyn Iterator<Item = bool> + Send>>,
}

impl Disk {
    pub fn open(root: &Path) -> Result<Self> {
        let failed = |error| {
            io_error("open the folder", path::for_people(root).display().to_string(), &error)
        };
        Ok(Self {
            root: root.canonicalize().map_err(failed)?,
            #[cfg(test)]
            faults: std::sync::Mutex::new(Box::new(std::iter::empty())),
        })
    }

    /// Resolves a path, following links, and fails if it leaves the folder. Paths from a journal
    /// are not trusted, because the journal may have come with a downloaded mod.
    pub fn place(&self, path: &str) -> Result<PathBuf> {
        let mut place = self.root.clone();
        for part in path::normalize(path)?.split('/') {
            place.push(part);
            if place.is_symlink() {
                let real = place.canonicalize().ok().filter(|real| real.starts_with(&self.root));
                place = real.ok_or_else(|| {
                    Diagnostic::error(
                        "PATH_OUTSIDE",
                        format!("`{path}` leads out of the mod by a link"),
                    )
                    .remedy("replace the link with a copy of what it points to")
                })?;
            }
        }
        Ok(place)
    }

    fn failure(&self, action: &str, place: &Path, error: &io::Error) -> Diagnostic {
        let label = place.strip_prefix(&self.root).unwrap_or(place).display().to_string();
        io_error(action, label.replace('\\', "/"), error)
    }

    fn change(
        &self,
        action: &str,
        place: &Path,
        work: impl FnOnce() -> io::Result<()>,
    ) -> Result<()> {
        #[cfg(test)]
        if self.faults.lock().unwrap().next() == Some(true) {
            return Err(self.failure(action, place, &io::ErrorKind::StorageFull.into()));
        }
        work().map_err(|error| self.failure(action, place, &error))
    }

    pub fn make_parent(&self, place: &Path) -> Result<()> {
        let missing = place.parent().filter(|folder| !folder.is_dir());
        missing.map_or(Ok(()), |folder| {
            self.change("make the folder", folder, || fs::create_dir_all(folder))
        })
    }

    pub fn read(&self, place: &Path) -> Result<Option<Vec<u8>>> {
        read_if_present(place).map_err(|error| self.failure("read the file", place, &error))
    }

    /// Makes a new file, and waits until it is on the disk.
    pub fn write(
        &self,
        place: &Path,
        bytes: &[u8],
        permissions: Option<Permissions>,
    ) -> Result<()> {
        self.make_parent(place)?;
        self.change("write the file", place, || {
            let mut file = File::create_new(place)?;
            file.write_all(bytes)?;
            permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
            file.sync_data()
        })
    }

    pub fn rename(&self, from: &Path, to: &Path) -> Result<()> {
        self.make_parent(to)?;
        let is_ours = from.starts_with(self.root.join(super::RECORDS));
        self.change("replace the file", if is_ours { to } else { from }, || rename(from, to))
    }

    /// Removes a file or a whole folder, if it is there.
    pub fn remove(&self, place: &Path) -> Result<()> {
        let Ok(found) = place.symlink_metadata() else { return Ok(()) };
        self.change("remove this", place, || {
            if found.is_dir() { fs::remove_dir_all(place) } else { fs::remove_file(place) }
        })
    }
}
