//! Writes reproducible ZIP archives: the same files always give the same bytes.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use super::{io_error, path};
use crate::diagnostic::Result;

/// Packs the files into a ZIP archive, in the given order.
pub(crate) fn zip<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .last_modified_time(zip::DateTime::DEFAULT)
        .system(zip::System::Unix);
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut spellings = path::Spellings::default();
    for (name, bytes) in files {
        let name = path::normalize(name)?;
        path::check_portable(&name)?;
        let name = spellings.unified(&name);
        let started = archive.start_file(&name, options).map_err(std::io::Error::from);
        started
            .and_then(|()| archive.write_all(bytes))
            .map_err(|error| io_error("pack the file", &name, &error))?;
    }
    Ok(archive
        .finish()
        .map_err(|error| io_error("finish the archive", "", &error.into()))?
        .into_inner())
}
