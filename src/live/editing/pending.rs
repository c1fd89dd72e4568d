//! The changes that are not saved yet, and the file that keeps them when the server stops.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result, codes};
use crate::files::{check_size, commit, io_error, read_file, write_atomic};
use crate::games::map_editor::Change;

const FOLDER: &str = ".icbm-run/unsaved";
/// The version of the stored [`Pending`].
const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Pending {
    version: u32,
    /// The applied changes, oldest first.
    pub changes: Vec<Change>,
    /// The changes that can be redone, the next one last.
    pub undone: Vec<Change>,
    /// The changes that no longer fit since the files changed on disk, oldest first.
    pub shelved: Vec<Change>,
    /// The key of a save that has begun. If the journal has it, the save was completed.
    pub saving: Option<String>,
}

/// The file of one map's pending changes. Only one editor at a time can hold it.
pub(super) struct Store {
    place: PathBuf,
    _lock: File,
}

impl Store {
    pub fn lock(root: &Path, name: &str) -> Result<Self> {
        let folder = root.join(FOLDER);
        let open = || {
            std::fs::create_dir_all(&folder)?;
            let place = folder.join(format!("{name}.lock"));
            File::options().create(true).truncate(false).write(true).open(place)
        };
        let lock = open().map_err(|error| io_error("keep unsaved changes", FOLDER, &error))?;
        if matches!(lock.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            let message = format!("another editor has `{}` open", root.display());
            return Err(codes::EDIT_BUSY.say(message));
        }
        Ok(Self { place: folder.join(format!("{name}.changes.json")), _lock: lock })
    }

    fn label(&self) -> String {
        self.place.display().to_string()
    }

    /// Reads what was left, without the changes of a save that was completed.
    pub fn read(&self, root: &Path) -> Result<Pending> {
        if !self.place.exists() {
            return Ok(Pending::default());
        }
        let bytes = read_file(&self.place, &self.label())?;
        let unreadable = || -> Diagnostic {
            let message = "these unsaved changes are damaged, or from a later icbm-run";
            codes::EDIT_CHANGES_UNREADABLE.say(message).in_file(self.label())
        };
        let pending = serde_json::from_slice::<Pending>(&bytes).ok();
        let mut pending =
            pending.filter(|pending| pending.version == VERSION).ok_or_else(unreadable)?;
        if let Some(key) = pending.saving.take()
            && commit::history(root)?.iter().any(|note| note.data["key"] == key.as_str())
        {
            pending.changes.clear();
            pending.undone.clear();
        }
        Ok(pending)
    }

    /// Fails if one more change would make the file too large to be read again.
    pub fn require_room(&self, change: &Change) -> Result<()> {
        /// For the key of a save, and the text around the lists.
        const SPARE_BYTES: u64 = 1024;
        let stored = self.place.metadata().map_or(0, |found| found.len());
        let added = serde_json::to_vec(change).expect("changes are plain data").len() as u64;
        check_size(&self.label(), stored + added + SPARE_BYTES).map_err(|_| {
            let message = "the unsaved changes have reached their size limit";
            Diagnostic::error("LIMIT_FILE_SIZE", message).remedy("save or discard them first")
        })
    }

    pub fn write(&self, pending: &mut Pending) -> Result<()> {
        pending.version = VERSION;
        let is_empty =
            pending.changes.is_empty() && pending.undone.is_empty() && pending.shelved.is_empty();
        let written = if is_empty {
            match std::fs::remove_file(&self.place) {
                Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
                removed => removed,
            }
        } else {
            write_atomic(&self.place, &serde_json::to_vec(pending).expect("changes are plain data"))
        };
        written.map_err(|error| io_error("keep the unsaved changes", self.label(), &error))
    }
}
