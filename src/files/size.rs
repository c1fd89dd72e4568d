//! Limits on file size. Files are read whole, and parsed text takes many times the file's size.

use std::path::Path;

use super::io_error;
use crate::diagnostic::{Diagnostic, Result};

const MAX_MEBIBYTES: u64 = 2048;
/// The largest text file of a real map, the unit positions, is about a tenth of this.
const MAX_TEXT_MEBIBYTES: u64 = 128;
const TEXT_ENDINGS: [&str; 8] = ["txt", "csv", "yml", "map", "mod", "asset", "lua", "log"];

/// Fails if `bytes` is over the size limit for a file called `name`.
pub(crate) fn check_size(name: &str, bytes: u64) -> Result<()> {
    let ending = name.rsplit_once('.').unwrap_or_default().1;
    let is_text = TEXT_ENDINGS.iter().any(|text| text.eq_ignore_ascii_case(ending));
    let (what, most) =
        if is_text { ("a text file", MAX_TEXT_MEBIBYTES) } else { ("a file", MAX_MEBIBYTES) };
    if bytes <= most << 20 {
        return Ok(());
    }
    let message =
        format!("the file has {} MiB, and {what} may have {most}", bytes.div_ceil(1 << 20));
    Err(Diagnostic::error("LIMIT_FILE_SIZE", message)
        .in_file(name)
        .remedy("crop or split it first"))
}

/// Reads the file at `place`. Messages call it `name`.
pub(crate) fn read_file(place: &Path, name: &str) -> Result<Vec<u8>> {
    let failed = |error| io_error("read the file", name, &error);
    check_size(name, place.metadata().map_err(failed)?.len())?;
    std::fs::read(place).map_err(failed)
}
