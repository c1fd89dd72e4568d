//! Changes several files of a folder in one transaction, which can be undone.
//!
//! New files and backups are first written in full to `pending/`, with a journal. Only renames
//! follow, so a rollback needs no free space. The last rename completes the commit: it moves
//! `pending/` into the history or, for an undo, the history entry into `pending/`. A journal that
//! is still pending is therefore always rolled back.

mod disk;
mod journal;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Source, Uninterrupted, io_error};
use crate::diagnostic::{Diagnostic, Result};
use crate::parallel;
use disk::Disk;
pub(crate) use journal::Note;
use journal::{FileStep, JOURNAL, Journal, digest};

const RECORDS: &str = ".icbm-run/rewrites";
const PENDING: &str = "pending";
const UNDONE: &str = "undone";
/// How many commits can be undone.
const HISTORY_LENGTH: usize = 100;

/// One file's old and new bytes; `None` stands for no file.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Change {
    /// A normalized path, spelt as on disk.
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

/// An exclusive lock on a folder, through which it is changed. Other processes wait for the lock.
pub(crate) struct Committer {
    disk: Disk,
    records: PathBuf,
    _lock: File,
}

/// Rolls back an interrupted commit, if there is one, and returns notes about it.
pub(crate) fn recover(root: &Path) -> Result<Vec<Diagnostic>> {
    if !root.join(RECORDS).join(PENDING).is_dir() {
        return Ok(Vec::new());
    }
    Committer::lock(root)?.recover()
}

/// Fails if the folder has an interrupted commit. For read-only folders, which cannot be recovered.
pub(crate) fn require_settled(folder: &dyn Source) -> Result<()> {
    let [journal, undone] = [JOURNAL, UNDONE].map(|name| format!("{RECORDS}/{PENDING}/{name}"));
    if folder.find(&journal)?.is_none() || folder.find(&undone)?.is_some() {
        return Ok(());
    }
    let error = Diagnostic::error(
        "COMMIT_PENDING",
        "a rewrite of this mod was cut short, so its files may be a mix of old and new",
    );
    Err(error
        .in_file(folder.label(&journal))
        .remedy("run `icbm-run check` on that mod, which puts them back"))
}

/// The notes of the commits that can be undone, oldest first.
pub(crate) fn history(root: &Path) -> Result<Vec<Note>> {
    let records = root.join(RECORDS);
    let read = |number| Journal::read(&entry(&records, number)).transpose();
    numbers(&records).into_iter().filter_map(read).map(|journal| Ok(journal?.note)).collect()
}

fn numbers(records: &Path) -> Vec<u32> {
    let items = std::fs::read_dir(records).into_iter().flatten().flatten();
    let items = items.filter(|item| item.file_type().is_ok_and(|kind| kind.is_dir()));
    let mut numbers: Vec<_> =
        items.filter_map(|item| item.file_name().to_str()?.parse().ok()).collect();
    numbers.sort_unstable();
    numbers
}

fn entry(records: &Path, number: u32) -> PathBuf {
    records.join(format!("{number:06}"))
}

/// The error for a file that changed between planning and committing.
pub(crate) fn changed_meanwhile(path: &str) -> Diagnostic {
    Diagnostic::error(
        "COMMIT_FILE_CHANGED",
        "this changed after it was read, so nothing was written",
    )
    .in_file(path)
    .remedy("let the other program finish, then run again")
}

impl Committer {
    /// Takes the folder's lock. Call [`Self::recover`] before anything else.
    pub fn lock(root: &Path) -> Result<Self> {
        let disk = Disk::open(root)?;
        let records = disk.place(RECORDS)?;
        let lock = disk.place(&format!("{RECORDS}/lock"))?;
        let take = || {
            std::fs::create_dir_all(&records)?;
            let file = File::options().create(true).truncate(false).write(true).open(lock)?;
            file.lock().map(|()| file)
        };
        let _lock = take().map_err(|error| io_error("lock the folder", RECORDS, &error))?;
        // Git would mix two teammates' records, which have the same numbers.
        drop(
            File::create_new(records.join(".gitignore"))
                .and_then(|mut file| file.write_all(b"*\n")),
        );
        Ok(Self { disk, records, _lock })
    }

    fn pending(&self) -> Result<PathBuf> {
        self.disk.place(&format!("{RECORDS}/{PENDING}"))
    }

    /// Rolls back whatever an unfinished commit has changed.
    pub fn recover(&self) -> Result<Vec<Diagnostic>> {
        let _whole = Uninterrupted::begin();
        let (pending, mut notes) = (self.pending()?, Vec::new());
        if let Some(journal) = Journal::read(&pending)?.filter(|_| !pending.join(UNDONE).exists()) {
            for (index, step) in journal.steps.iter().enumerate() {
                notes.extend(self.put_back(&pending, index, step)?);
            }
            self.remove_empty(&journal.new_folders);
            let message =
                format!("`{}` was cut short; its files are as before it", journal.note.title);
            notes.push(Diagnostic::info("COMMIT_RECOVERED", message).remedy("run it again"));
        }
        // Remove the journal first. If the staged files went first and we were killed, the next
        // recovery would think that they had been installed.
        self.disk.remove(&pending.join(JOURNAL))?;
        self.disk.remove(&pending)?;
        Ok(notes)
    }

    fn put_back(
        &self,
        pending: &Path,
        index: usize,
        step: &FileStep,
    ) -> Result<Option<Diagnostic>> {
        let (target, [new, old, _]) =
            (self.disk.place(&step.path)?, FileStep::files(pending, index));
        let is_installed = step.after.is_some() && !new.exists();
        let mut note = None;
        if is_installed || old.exists() {
            let found = self.disk.read(&target)?.as_deref().map(digest);
            if let Some(found) = found.filter(|found| Some(found) != step.after.as_ref()) {
                let aside = format!("{RECORDS}/kept/{}/{}", &found[..8], step.path);
                self.disk.rename(&target, &self.disk.place(&aside)?)?;
                let message = format!(
                    "this file was edited after a rewrite was cut short; the edit is now {aside}"
                );
                let warning = Diagnostic::warning("COMMIT_EDIT_KEPT", message).in_file(&step.path);
                note = Some(warning.remedy("copy from it what you want to keep"));
            }
        }
        if is_installed && target.exists() {
            self.disk.rename(&target, &new)?;
        } else if is_installed {
            self.disk.write(&new, b"", None)?;
        }
        if old.exists() {
            self.disk.rename(&old, &target)?;
        }
        Ok(note)
    }

    fn remove_empty(&self, folders: &[String]) {
        for place in folders.iter().rev().filter_map(|folder| self.disk.place(folder).ok()) {
            drop(std::fs::remove_dir(place));
        }
    }

    /// Makes all of the changes or none, and keeps what [`Self::undo`] needs.
    pub fn commit(&self, changes: &[Change], note: Note) -> Result<()> {
        let _whole = Uninterrupted::begin();
        let earlier = numbers(&self.records);
        let number = earlier.last().map_or(1, |last| last.saturating_add(1));
        let kept = entry(&self.records, number);
        self.apply(changes, note, |pending| self.disk.rename(pending, &kept))?;
        // The commit is complete. The rest only frees disk space.
        for index in 0..changes.len() {
            drop(self.disk.remove(&FileStep::files(&kept, index)[1]));
        }
        for &old in earlier.iter().rev().skip(HISTORY_LENGTH - 1) {
            drop(self.disk.remove(&entry(&self.records, old)));
        }
        Ok(())
    }

    /// Undoes the latest commit and returns its note and the changes made, or `None` if the history
    /// is empty.
    pub fn undo(&self) -> Result<Option<(Note, Vec<Change>)>> {
        let Some(&number) = numbers(&self.records).last() else { return Ok(None) };
        let kept = entry(&self.records, number);
        let journal = Journal::read(&kept)?.ok_or_else(|| journal::damaged(&kept, "is missing"))?;
        let mut changes = Vec::new();
        for (index, step) in journal.steps.iter().enumerate() {
            let before = self.disk.read(&self.disk.place(&step.path)?)?;
            let found = before.as_deref().map(digest);
            if found != step.after && found != step.before {
                let message = format!(
                    "this file was edited after `{}`, and undoing would lose the edit",
                    journal.note.title
                );
                return Err(Diagnostic::error("UNDO_FILE_CHANGED", message)
                    .in_file(&step.path)
                    .remedy(
                        "take the later edit back first, or reverse the rewrite with another",
                    ));
            }
            changes.push(Change {
                path: step.path.clone(),
                before,
                after: step.backup(&kept, index)?,
            });
        }
        let _whole = Uninterrupted::begin();
        let note = Note { title: format!("undo of {}", journal.note.title), ..Note::default() };
        self.apply(&changes, note, |pending| self.disk.rename(&kept, &pending.join(UNDONE)))?;
        self.remove_empty(&journal.new_folders);
        drop(self.recover());
        Ok(Some((journal.note, changes)))
    }

    fn apply(
        &self,
        changes: &[Change],
        note: Note,
        seal: impl Fn(&Path) -> Result<()>,
    ) -> Result<()> {
        let pending = self.pending()?;
        let install = || {
            self.stage(&pending, changes, note)?;
            for (index, change) in changes.iter().enumerate() {
                let (target, [new, old, _]) =
                    (self.disk.place(&change.path)?, FileStep::files(&pending, index));
                if self.disk.read(&target)? != change.before {
                    return Err(changed_meanwhile(&change.path));
                }
                if change.before.is_some() {
                    self.disk.rename(&target, &old)?;
                }
                if change.after.is_some() {
                    self.disk.rename(&new, &target)?;
                }
            }
            seal(&pending)
        };
        // If this rollback fails too, the next command tries again.
        install().inspect_err(|_| drop(self.recover()))
    }

    fn stage(&self, pending: &Path, changes: &[Change], note: Note) -> Result<()> {
        let (mut journal, draft) = (Journal::new(note), pending.join(".journal"));
        self.disk.make_parent(&draft)?;
        // Each write waits for the disk, so several at once take hardly longer than one.
        let steps = parallel::times(changes.len(), |at| self.stage_file(pending, at, &changes[at]));
        let mut folders = HashSet::new();
        for step in steps {
            let step = step?;
            for folder in step.path.match_indices('/').map(|(end, _)| step.path[..end].to_owned()) {
                if folders.insert(folder.clone()) && !self.disk.place(&folder)?.exists() {
                    journal.new_folders.push(folder);
                }
            }
            journal.steps.push(step);
        }
        self.disk.write(&draft, &journal.to_bytes(), None)?;
        self.disk.rename(&draft, &pending.join(JOURNAL))
    }

    /// Writes a file's new version and its backup into the `pending` folder.
    fn stage_file(&self, pending: &Path, index: usize, change: &Change) -> Result<FileStep> {
        let Change { path, before, after } = change;
        let (target, [new, _, backup]) = (self.disk.place(path)?, FileStep::files(pending, index));
        let permissions = target.metadata().ok().map(|found| found.permissions());
        if permissions.as_ref().is_some_and(|found| found.readonly()) {
            let cause = std::io::ErrorKind::PermissionDenied.into();
            return Err(io_error("replace the file", path, &cause));
        }
        if let Some(bytes) = after {
            self.disk.write(&new, bytes, permissions)?;
        }
        if let Some(bytes) = before {
            self.disk.write(&backup, &lz4_flex::compress_prepend_size(bytes), None)?;
        }
        let [before, after] = [before, after].map(|bytes| bytes.as_deref().map(digest));
        Ok(FileStep { path: path.clone(), before, after })
    }
}
