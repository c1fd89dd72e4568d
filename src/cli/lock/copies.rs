//! The copies of a world's lock and of its record of IDs, and `lock undo`, which restores them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Workbench, usage};
use crate::cli::reply::Reply;
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Digest;
use crate::files::path::as_argument;
use crate::files::{commit, io_error, read_optional, rename, write_durable};
use crate::world::lock::FOLDER;

/// The folder, in that of the locks, with the copies that `undo` restores.
const COPIES: &str = "earlier";

/// What `undo` needs, beside the old lock, to take back a `lock from`.
#[derive(Serialize, Deserialize)]
struct EarlierIds {
    version: u32,
    /// The text of the record of IDs, if there was one.
    record: Option<String>,
    /// See [`Workbench::renumberings`].
    renumberings: Vec<String>,
}

impl EarlierIds {
    const VERSION: u32 = 1;
}

fn write(place: &Path, bytes: &[u8]) -> Result<()> {
    write_durable(place, bytes)
        .map_err(|error| io_error("write", place.display().to_string(), &error))
}

impl Workbench {
    fn copy(&self, kind: &str, number: u32) -> PathBuf {
        self.folder
            .join(COPIES)
            .join(Path::new(&self.name).with_extension(format!("{kind}{number}.txt")))
    }

    /// The number of the latest copy of one kind; 0 if there is none.
    fn latest(&self, kind: &str) -> u32 {
        let start = format!("{}.{kind}", self.name.trim_end_matches(".txt"));
        let items = self.folder.join(COPIES).read_dir().into_iter().flatten().flatten();
        let number = |name: &str| name.strip_prefix(&start)?.strip_suffix(".txt")?.parse().ok();
        items.filter_map(|item| number(item.file_name().to_str()?)).max().unwrap_or(0)
    }

    /// Copies the lock, if there is one.
    fn keep_copy(&self, kind: &str) -> Result<Option<PathBuf>> {
        let Some(bytes) = self.stored()? else { return Ok(None) };
        let copy = self.copy(kind, self.latest(kind).saturating_add(1));
        write(&copy, &bytes)?;
        Ok(Some(copy))
    }

    /// The file with the record of IDs.
    fn record(&self) -> PathBuf {
        self.folder.join(Path::new(&self.name).with_extension("ids.txt"))
    }

    /// A digest of each run of `renumber` that changed files and can be undone, oldest first.
    fn renumberings(&self) -> Result<Vec<String>> {
        let mut notes = commit::history(&self.top)?;
        notes.retain(|note| note.title == "renumber" && note.data["files"] != json!([]));
        Ok(notes
            .iter()
            .map(|note| Digest::of(note.data.to_string().as_bytes()).to_string())
            .collect())
    }

    /// The file with the [`EarlierIds`] that go with the old lock of this number.
    fn earlier_ids(&self, number: u32) -> PathBuf {
        self.copy("from", number).with_extension("json")
    }

    /// Copies the lock for `undo`, if there is one. With `has_other_ids`, its record is kept too.
    pub(super) fn keep_old(&self, has_other_ids: bool) -> Result<Option<PathBuf>> {
        let place = self.earlier_ids(self.latest("old").saturating_add(1));
        if has_other_ids && self.stored()?.is_some() {
            let record = read_optional(&self.record())?;
            let record = record.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
            let earlier = EarlierIds {
                version: EarlierIds::VERSION,
                record,
                renumberings: self.renumberings()?,
            };
            write(&place, json!(earlier).to_string().as_bytes())?;
        } else if place.exists() {
            // A command that failed or was killed has left it.
            std::fs::remove_file(&place)
                .map_err(|error| io_error("remove", place.display().to_string(), &error))?;
        }
        self.keep_copy("old")
    }

    /// Brings back the record of IDs that is kept at `place`, and says whether there is such a file.
    fn restore_ids(&self, place: &Path) -> Result<bool> {
        let Some(bytes) = read_optional(place)? else { return Ok(false) };
        let earlier = serde_json::from_slice::<EarlierIds>(&bytes).ok();
        let Some(earlier) = earlier.filter(|earlier| earlier.version == EarlierIds::VERSION) else {
            let error =
                Diagnostic::error("LOCK_DAMAGED", "this file is damaged, or from a later icbm-run");
            return Err(error.in_file(place.display().to_string()).remedy(
                "update icbm-run, or restore the lock and its record of IDs from version control",
            ));
        };
        // The history forgets its oldest entries.
        let now = self.renumberings()?;
        if !now.is_empty() && !earlier.renumberings.windows(now.len()).any(|known| known == now) {
            return Err(usage(
                "`renumber` has changed your files since `lock from`, so their IDs do not fit the old lock",
                format!("first run `icbm-run undo {}` to take that back", as_argument(&self.top)),
            ));
        }
        self.retire_ids()?;
        if let Some(record) = earlier.record {
            write(&self.record(), record.as_bytes())?;
        }
        Ok(true)
    }

    /// Moves away the record of the places that the modder's files mean. They then mean the lock's.
    pub(super) fn retire_ids(&self) -> Result<()> {
        let record = self.record();
        if !record.exists() {
            return Ok(());
        }
        let copy = self.copy("ids", self.latest("ids").saturating_add(1));
        let moved =
            std::fs::create_dir_all(self.folder.join(COPIES)).and_then(|()| rename(&record, &copy));
        moved.map_err(|error| io_error("move", record.display().to_string(), &error))
    }
}

pub(super) fn undo(bench: &Workbench) -> Result<Reply> {
    let number = bench.latest("old");
    let (copy, lock) = (bench.copy("old", number), format!("{FOLDER}/{}", bench.name));
    if !copy.is_file() {
        let message = format!("`{FOLDER}/{COPIES}` has no earlier copy of `{}`", bench.name);
        let remedy = "only `lock anew` and `lock from` keep a copy. To undo an edit of a picture, restore the picture";
        return Err(Diagnostic::error("LOCK_MISSING", message).remedy(remedy));
    }
    // The lock comes last, so that a killed command can be run again.
    let earlier_ids = bench.earlier_ids(number);
    let has_other_ids = bench.restore_ids(&earlier_ids)?;
    let undone = bench.keep_copy("undone")?.map(|undone| undone.display().to_string());
    rename(&copy, &bench.folder.join(&bench.name))
        .map_err(|error| io_error("write the lock", &lock, &error))?;
    let mut text = format!("The lock {lock} is as it was before the latest --apply.");
    text.extend(undone.iter().map(|undone| format!(" The one that it replaces is in {undone}.")));
    if has_other_ids {
        drop(std::fs::remove_file(earlier_ids));
        text += "\nThe IDs in your files mean what they meant before `lock from`.\nNext: build the recipe.";
    } else {
        text +=
            "\nNext: build the recipe. If you ran `renumber` for that change, run it again first.";
    }
    Ok(Reply::default().with("lock", lock).with("copy", undone).saying(text))
}
