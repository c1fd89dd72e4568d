//! Limits on file size. Files are read whole, and parsed text takes many times the file's size.

use std::path::Path;

use super::io_error;
use crate::diagnostic::{Diagnostic, Result};

/// The size limit of one kind of file.
struct Limit {
    /// How the names of such files end, in lower case.
    endings: &'static [&'static str],
    noun: &'static str,
    mebibytes: u64,
    remedy: &'static str,
}

const ANY_FILE: Limit =
    Limit { endings: &[], noun: "a file", mebibytes: 2048, remedy: "crop or split it first" };
const LIMITS: [Limit; 4] = [
    // The largest text file of a real map, the unit positions, is about a tenth of this.
    Limit {
        endings: &[
            ".txt", ".csv", ".yml", ".map", ".mod", ".asset", ".lua", ".log", ".aux.xml", ".tfw",
        ],
        noun: "a text file",
        mebibytes: 128,
        ..ANY_FILE
    },
    Limit {
        endings: &[".ttf", ".otf", ".ttc"],
        noun: "a font",
        mebibytes: 256,
        remedy: "use a file that holds a single font",
    },
    Limit {
        endings: &[".changes.json"],
        noun: "the editor's unsaved changes",
        mebibytes: 128,
        remedy: "delete the file to start without those changes",
    },
    Limit {
        endings: &["icbm-run.updates.json"],
        noun: "the record of merged updates",
        mebibytes: 1,
        remedy: "restore the file from a backup, or delete it",
    },
];

/// Fails if `bytes` is over the size limit for a file called `name`.
pub(crate) fn check_size(name: &str, bytes: u64) -> Result<()> {
    // Most files are below every limit.
    if LIMITS.iter().all(|limit| bytes <= limit.mebibytes << 20) {
        return Ok(());
    }
    let lower = name.to_ascii_lowercase();
    let fits = |limit: &&Limit| limit.endings.iter().any(|ending| lower.ends_with(ending));
    let Limit { noun, mebibytes, remedy, .. } = *LIMITS.iter().find(fits).unwrap_or(&ANY_FILE);
    if bytes <= mebibytes << 20 {
        return Ok(());
    }
    let message =
        format!("the file has {} MiB, and {noun} may have {mebibytes}", bytes.div_ceil(1 << 20));
    Err(Diagnostic::error("LIMIT_FILE_SIZE", message).in_file(name).remedy(remedy))
}

/// Reads the file at `place`. Messages call it `name`.
pub(crate) fn read_file(place: &Path, name: &str) -> Result<Vec<u8>> {
    let failed = |error| io_error("read the file", name, &error);
    check_size(name, place.metadata().map_err(failed)?.len())?;
    std::fs::read(place).map_err(failed)
}

/// The same for a file that need not exist. Messages call it by its path.
pub(crate) fn read_optional(place: &Path) -> Result<Option<Vec<u8>>> {
    let name = super::path::for_people(place).display().to_string();
    let exists = place.try_exists().map_err(|error| io_error("read the file", &name, &error))?;
    exists.then(|| read_file(place, &name)).transpose()
}
