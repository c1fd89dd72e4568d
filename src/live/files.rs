//! Reading and replacing the few files that the editor was opened on.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::diagnostic::Result;
use crate::files::{Uninterrupted, io_error, write_durable};

pub(super) fn label(place: &Path) -> String {
    place.display().to_string()
}

pub(super) fn read(place: &Path) -> Result<Vec<u8>> {
    std::fs::read(place).map_err(|error| io_error("read the file", label(place), &error))
}

pub(super) fn read_if_present(place: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read(place) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| io_error("read the file", label(place), &error)),
    }
}

/// One file's bytes now, if it exists, and those that it is to have.
pub(super) struct Replacement {
    pub place: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
}

impl Replacement {
    /// A new file beside this one with the bytes that it has now: `a.old-1.svg` for `a.svg`.
    pub fn backup(&self) -> Option<Self> {
        let ending = self.place.extension()?.display();
        let mut places =
            (1..).map(|number| self.place.with_extension(format!("old-{number}.{ending}")));
        let place = places.find(|place| place.symlink_metadata().is_err())?;
        Some(Self { place, before: None, after: self.before.clone()? })
    }
}

/// Leaves a read-only file alone.
fn put(place: &Path, bytes: &[u8]) -> io::Result<()> {
    if place.metadata().is_ok_and(|found| found.permissions().readonly()) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    write_durable(place, bytes)
}

/// Replaces each file in one move. If one cannot be written, the others are put back.
pub(super) fn replace_all(files: &[Replacement]) -> Result<()> {
    let _whole = Uninterrupted::begin();
    for (at, file) in files.iter().enumerate() {
        let Err(error) = put(&file.place, &file.after) else { continue };
        for Replacement { place, before, .. } in &files[..at] {
            drop(
                before.as_ref().map_or_else(|| std::fs::remove_file(place), |old| put(place, old)),
            );
        }
        return Err(io_error("save", label(&file.place), &error));
    }
    Ok(())
}
