//! The list of the files that builds wrote. It is stored with them, so deleting the cache is always
//! safe.

use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Origin, Output};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Digest;
use crate::files::{io_error, path, write_atomic};

const VERSION: u32 = 1;
pub(super) const LIST: &str = ".icbm-run/outputs.json";
/// A second copy. Without a list, a build could not tell its stale files from the user's files.
const SPARE: &str = ".icbm-run/outputs.spare.json";

#[derive(Serialize, Deserialize)]
struct StoredManifest {
    version: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    files: Vec<StoredFile>,
}

#[derive(Serialize, Deserialize)]
struct StoredFile {
    path: String,
    step: String,
    blake3: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Manifest {
    /// The outputs. While files are being replaced, a path is listed with both its old and its new
    /// contents.
    pub files: Vec<Output>,
    pub origin: Option<Origin>,
    /// It was read from the spare copy, so it has to be written even if no output changes.
    pub is_restored: bool,
}

/// The bytes of one copy of the list, if it exists.
fn read_copy(root: &Path, name: &str) -> Result<Option<Vec<u8>>> {
    let bytes = match std::fs::read(root.join(name)) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        bytes => bytes.map_err(|error| io_error("read the list of outputs", name, &error))?,
    };
    if serde_json::from_slice::<Versioned>(&bytes).is_ok_and(|stored| stored.version > VERSION) {
        let error =
            Diagnostic::error("OUTPUT_MANIFEST", "a newer icbm-run built this output folder");
        return Err(error.in_file(name).remedy("update icbm-run, or build into another folder"));
    }
    Ok(Some(bytes))
}

impl Manifest {
    pub fn read(root: &Path, findings: &mut Vec<Diagnostic>) -> Result<Self> {
        let list = read_copy(root, LIST)?;
        if let Some(manifest) = list.as_deref().and_then(Self::parse) {
            return Ok(manifest);
        }
        let spare = read_copy(root, SPARE)?;
        let fault = if list.is_some() { "damaged" } else { "missing" };
        if let Some(manifest) = spare.as_deref().and_then(Self::parse) {
            let message = format!("the list of outputs was {fault}, so its spare copy was used");
            findings.push(Diagnostic::info("OUTPUT_MANIFEST", message).in_file(LIST));
            return Ok(Self { is_restored: true, ..manifest });
        }
        if list.is_some() || spare.is_some() {
            let message = format!(
                "the list of outputs is {fault}, so icbm-run cannot tell its files here from yours"
            );
            findings.push(
                Diagnostic::warning("OUTPUT_MANIFEST", message)
                    .in_file(LIST)
                    .remedy("move your files out of the output folder, if it has any, then delete it and build again"),
            );
        }
        Ok(Self::default())
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        let stored = serde_json::from_slice::<StoredManifest>(bytes)
            .ok()
            .filter(|stored| stored.version == VERSION)?;
        let output = |file: StoredFile| {
            // The list may come from an untrusted source and its paths get deleted, so they must
            // stay inside the folder.
            let path = path::normalize(&file.path).ok().filter(|path| !path.is_empty())?;
            Some(Output { path, step: file.step.into(), digest: Digest::from_hex(&file.blake3)? })
        };
        let files = stored.files.into_iter().map(output).collect::<Option<_>>()?;
        Some(Self { files, origin: stored.origin, is_restored: false })
    }

    /// Writes the list, with `arriving` added to its files.
    pub fn write(&self, root: &Path, arriving: &[Output]) -> Result<()> {
        let stored = |file: &Output| StoredFile {
            path: file.path.clone(),
            step: file.step.to_string(),
            blake3: file.digest.to_string(),
        };
        let files = self.files.iter().chain(arriving).map(stored).collect();
        let stored = StoredManifest { version: VERSION, origin: self.origin.clone(), files };
        let written = serde_json::to_vec_pretty(&stored).map_err(Into::into).and_then(|json| {
            [SPARE, LIST].into_iter().try_for_each(|name| write_atomic(&root.join(name), &json))
        });
        written.map_err(|error| io_error("write the list of outputs", LIST, &error))
    }
}
