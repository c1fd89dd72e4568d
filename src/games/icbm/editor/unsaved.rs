//! Stores unsaved edits on disk, so that they survive closing the page or the server.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files::{digest, label, within};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{io_error, read_optional, write_atomic};
use crate::games::icbm::sheet::{Nodes, Original};
use crate::geo::Point;

const FOLDER: &str = ".icbm-run/unsaved";
/// The version of [`Edits`] and of the stored originals.
const VERSION: u32 = 1;

/// Identifies the files that the page's vertices come from. The page returns it unchanged.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Revision {
    version: u32,
    /// The digest of the original that each sheet was read from. A save does not change it.
    pub originals: Vec<String>,
    /// The digest of each file to be saved, as the page last knew it.
    pub files: Vec<Option<String>>,
}

/// The state of the page's sheets. The page sends it, and can also download it.
#[derive(Serialize, Deserialize)]
pub(super) struct Edits {
    pub revision: Revision,
    pub sheets: Vec<Nodes>,
    #[serde(default)]
    pub centres: Vec<Point>,
    /// Whether the sheets differ from the last save. `None` if the page has made no edit.
    pub unsaved: Option<bool>,
}

/// The stored edits of one set of files, with the originals that they apply to.
pub(super) struct Store {
    stem: PathBuf,
}

impl Revision {
    pub fn new(originals: Vec<String>, files: Vec<Option<String>>) -> Self {
        Self { version: VERSION, originals, files }
    }
}

impl Edits {
    pub fn parse(json: &[u8]) -> Result<Self> {
        let edits = serde_json::from_slice::<Self>(json).ok();
        edits.filter(|edits| edits.revision.version == VERSION).ok_or_else(|| {
            Diagnostic::error("EDIT_DRAWING", "these are not edits that this icbm-run can read")
                .remedy("choose a file that the editor gave you, whose name ends in .edits.json")
        })
    }
}

/// Serializes an original for storage. The digest of these bytes identifies it.
pub(super) fn pack(original: &Original) -> Vec<u8> {
    postcard::to_stdvec(&(VERSION, original)).expect("an original is plain data")
}

fn write(place: &Path, bytes: &[u8]) -> Result<()> {
    if read_optional(place)?.as_deref() == Some(bytes) {
        return Ok(());
    }
    write_atomic(place, bytes).map_err(|error| io_error("keep the edits", label(place), &error))
}

impl Store {
    pub fn new(root: &Path, saves: &[PathBuf]) -> Self {
        let paths: Vec<_> = saves.iter().map(|save| within(root, save)).collect();
        Self { stem: root.join(FOLDER).join(&digest(paths.join("\n").as_bytes())[..16]) }
    }

    fn edits_place(&self) -> PathBuf {
        self.stem.with_extension("json")
    }

    fn original_place(&self, sheet: usize) -> PathBuf {
        self.stem.with_extension(format!("original-{sheet}"))
    }

    pub fn edits(&self) -> Result<Option<Edits>> {
        let place = self.edits_place();
        let parse =
            |json: Vec<u8>| Edits::parse(&json).map_err(|error| error.in_file(label(&place)));
        read_optional(&place)?.map(parse).transpose()
    }

    pub fn keep_edits(&self, json: &[u8]) -> Result<()> {
        write(&self.edits_place(), json)
    }

    pub fn forget_edits(&self) -> Result<()> {
        let place = self.edits_place();
        match place.exists() {
            true => std::fs::remove_file(&place)
                .map_err(|error| io_error("remove the file", label(&place), &error)),
            false => Ok(()),
        }
    }

    pub fn original(&self, sheet: usize, wanted: &str) -> Option<Original> {
        let packed = std::fs::read(self.original_place(sheet)).ok()?;
        let (version, original): (u32, Original) = postcard::from_bytes(&packed).ok()?;
        (version == VERSION && digest(&packed) == wanted).then_some(original)
    }

    pub fn keep_original(&self, sheet: usize, packed: &[u8]) -> Result<()> {
        write(&self.original_place(sheet), packed)
    }
}
