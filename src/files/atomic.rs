//! Writes that leave the old file or the new one, never half of either.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use tempfile::TempPath;

const TEMPORARY_PREFIX: &str = ".icbm-run-tmp-";

/// Whether a file name is one of our temporary files, which a killed run can leave behind.
pub(crate) fn is_temporary(name: &str) -> bool {
    name.starts_with(TEMPORARY_PREFIX)
}

/// Writes a dot-named file in `folder`, which is deleted if it is dropped unused.
pub(crate) fn stage_file(folder: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    // `make_in` gives the file the user's usual permissions; a plain temporary file is private.
    let create = || {
        tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .make_in(folder, |path| std::fs::File::create_new(path))
    };
    let mut file = create().or_else(|_| std::fs::create_dir_all(folder).and_then(|()| create()))?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}

/// Moves a staged file over `target`.
pub(crate) fn replace_file(mut staged: TempPath, target: &Path) -> io::Result<()> {
    // On Windows a virus scanner or indexer may hold either file for a moment.
    let mut pauses = (0..8).map(|attempt| Duration::from_millis(10 << attempt));
    loop {
        let Err(failure) = staged.persist(target) else { return Ok(()) };
        match pauses
            .next()
            .filter(|_| cfg!(windows) && matches!(failure.error.raw_os_error(), Some(5 | 32)))
        {
            Some(pause) => std::thread::sleep(pause),
            None => return Err(failure.error),
        }
        staged = failure.path;
    }
}

/// Replaces `target` with `bytes`, creating its folder if need be.
pub(crate) fn write_atomic(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder =
        target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    replace_file(stage_file(folder, bytes)?, target)
}
