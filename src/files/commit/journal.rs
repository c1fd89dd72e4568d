//! The journal of one commit: the files that it changes, with their old and new digests.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::RECORDS;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{io_error, read_if_present};

pub(super) const JOURNAL: &str = "journal.json";
const VERSION: u64 = 1;
/// The highest compression ratio that LZ4 can reach.
const MAX_PACKING: usize = 256;

/// Data that the caller stores with a commit.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Note {
    /// How messages name the commit.
    pub title: String,
    pub data: serde_json::Value,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    version: u64,
    pub note: Note,
    pub steps: Vec<FileStep>,
    /// The folders that the commit creates, parents before children.
    pub new_folders: Vec<String>,
}

/// One file, with the digests of its old and new bytes.
#[derive(Serialize, Deserialize)]
pub(super) struct FileStep {
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

pub(super) fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

fn label(folder: &Path) -> String {
    format!("{RECORDS}/{}", folder.file_name().unwrap_or_default().display())
}

pub(super) fn damaged(folder: &Path, how: &str) -> Diagnostic {
    Diagnostic::error("COMMIT_JOURNAL", format!("the record of a rewrite {how}"))
        .in_file(label(folder))
        .remedy("move this folder out of the mod, then check the mod")
}

impl Journal {
    pub fn new(note: Note) -> Self {
        Self { version: VERSION, note, steps: Vec::new(), new_folders: Vec::new() }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).expect("a journal is plain data")
    }

    /// Reads the journal in a folder, if there is one.
    pub fn read(folder: &Path) -> Result<Option<Self>> {
        let failed = |error| io_error("read the journal", label(folder), &error);
        let Some(bytes) = read_if_present(&folder.join(JOURNAL)).map_err(failed)? else {
            return Ok(None);
        };
        let json: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
        if json["version"].as_u64() > Some(VERSION) {
            return Err(damaged(folder, "was made by a newer icbm-run").remedy("update icbm-run"));
        }
        serde_json::from_value(json).map(Some).map_err(|_| damaged(folder, "is damaged"))
    }
}

impl FileStep {
    /// The paths of the staged new file, of the old file once it is moved aside, and of the
    /// compressed backup.
    pub fn files(folder: &Path, index: usize) -> [PathBuf; 3] {
        ["new", "old", "lz4"].map(|kind| folder.join(format!("{index}.{kind}")))
    }

    /// Reads the file's contents before the commit from its backup.
    pub fn backup(&self, folder: &Path, index: usize) -> Result<Option<Vec<u8>>> {
        let unpack = |expected: &String| {
            let packed = std::fs::read(&Self::files(folder, index)[2]).ok()?;
            let (length, rest) = lz4_flex::block::uncompressed_size(&packed).ok()?;
            let bytes =
                (length / MAX_PACKING <= rest.len()).then(|| lz4_flex::decompress(rest, length))?;
            bytes.ok().filter(|bytes| digest(bytes) == *expected)
        };
        let lost = || damaged(folder, &format!("has lost its copy of {}", self.path));
        self.before.as_ref().map(|expected| unpack(expected).ok_or_else(lost)).transpose()
    }
}
