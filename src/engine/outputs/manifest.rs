//! The list of the files that we wrote. It lives with them, so deleting the cache is always safe.

use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Output, RECORDS_FOLDER};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Digest;
use crate::files::{io_error, path, write_atomic};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored<Files> {
    version: u32,
    files: Files,
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    path: String,
    step: String,
    blake3: String,
}

/// While files are being replaced a path is listed twice: its old and new contents both count as ours.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Manifest(pub Vec<Output>);

fn name() -> String {
    format!("{RECORDS_FOLDER}/outputs.json")
}

impl Manifest {
    pub fn read(root: &Path, warnings: &mut Vec<Diagnostic>) -> Result<Self> {
        let bytes = match std::fs::read(root.join(name())) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            bytes => bytes.map_err(|error| io_error("read the list of outputs", name(), &error))?,
        };
        if let Some(manifest) = Self::parse(&bytes) {
            return Ok(manifest);
        }
        if serde_json::from_slice::<Stored<Option<serde::de::IgnoredAny>>>(&bytes)
            .is_ok_and(|stored| stored.version > VERSION)
        {
            let error =
                Diagnostic::error("OUTPUT_MANIFEST", "a newer icbm-run built this output folder");
            return Err(error
                .in_file(name())
                .remedy("update icbm-run, or build into another folder"));
        }
        let warning = Diagnostic::warning(
            "OUTPUT_MANIFEST",
            "the list of outputs is damaged, so no file here counts as ours",
        );
        warnings.push(
            warning.in_file(name()).remedy("delete the output folder to be rid of stale files"),
        );
        Ok(Self::default())
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let stored = serde_json::from_slice::<Stored<Vec<StoredFile>>>(bytes)
            .ok()
            .filter(|stored| stored.version == VERSION)?;
        let output = |file: StoredFile| {
            // The folder may have come from a stranger, and these paths get deleted.
            let path = path::normalize(&file.path).ok().filter(|path| !path.is_empty())?;
            Some(Output { path, step: file.step.into(), digest: Digest::from_hex(&file.blake3)? })
        };
        stored.files.into_iter().map(output).collect::<Option<_>>().map(Self)
    }

    pub fn write<'a>(root: &Path, files: impl IntoIterator<Item = &'a Output>) -> Result<()> {
        let stored = |file: &Output| StoredFile {
            path: file.path.clone(),
            step: file.step.to_string(),
            blake3: file.digest.to_string(),
        };
        let stored =
            Stored { version: VERSION, files: files.into_iter().map(stored).collect::<Vec<_>>() };
        let written = serde_json::to_vec_pretty(&stored)
            .map_err(Into::into)
            .and_then(|json| write_atomic(&root.join(name()), &json));
        written.map_err(|error| io_error("write the list of outputs", name(), &error))
    }
}
