//! Atomic writes, which leave either the old file or the new one, never a partial file.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use super::Uninterrupted;

const TEMPORARY_PREFIX: &str = ".icbm-run-tmp-";

/// Whether a file name is one of our temporary files, which a killed run can leave behind.
pub(crate) fn is_temporary(name: &str) -> bool {
    name.starts_with(TEMPORARY_PREFIX)
}

/// Renames a file, replacing any at `to`.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    // On Windows a virus scanner or indexer may hold either file for a moment.
    let mut pauses = (0..8).map(|attempt| Duration::from_millis(10 << attempt));
    loop {
        let Err(error) = std::fs::rename(from, to) else { return Ok(()) };
        match pauses
            .next()
            .filter(|_| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32)))
        {
            Some(pause) => std::thread::sleep(pause),
            None => return Err(error),
        }
    }
}

/// Replaces `target` with `bytes`, creating its folder if needed.
pub(crate) fn write_atomic(target: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(target, |file| file.write_all(bytes))
}

/// Like [`write_atomic`], for a file that is given in parts.
pub(crate) fn write_parts(target: &Path, parts: &[Cow<[u8]>]) -> io::Result<()> {
    replace(target, |file| {
        let mut file = BufWriter::new(file);
        parts.iter().try_for_each(|part| file.write_all(part)).and_then(|()| file.flush())
    })
}

/// Like [`write_atomic`], but waits until the bytes are on disk. Use it for files that cannot be
/// generated again.
pub(crate) fn write_durable(target: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(target, |file| file.write_all(bytes).and_then(|()| file.sync_data()))
}

fn replace(
    target: &Path,
    fill: impl FnOnce(&mut std::fs::File) -> io::Result<()>,
) -> io::Result<()> {
    let _whole = Uninterrupted::begin();
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // `make_in` gives the file the user's usual permissions; a plain temporary file is private.
    let create = || {
        tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder, |path| std::fs::File::create_new(path))
    };
    let mut file = create().or_else(|_| std::fs::create_dir_all(folder).and_then(|()| create()))?;
    fill(file.as_file_mut())?;
    let mut staged = file.into_temp_path();
    rename(&staged, target)?;
    staged.disable_cleanup(true);
    Ok(())
}
