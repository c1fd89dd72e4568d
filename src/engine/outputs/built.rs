//! Finds the build that wrote a folder.

use std::path::{Path, PathBuf};

use super::Origin;
use super::manifest::Manifest;
use crate::diagnostic::Result;
use crate::files::path;

/// A folder that a build has written.
pub(crate) struct Built {
    /// The real path of the build's output folder.
    pub out: PathBuf,
    /// `None` if the recipe was in no file, as for `install`, or if the list is older than this
    /// field.
    pub origin: Option<Origin>,
}

impl Built {
    /// Finds the build that has outputs in `folder`. A recipe for several games writes its mods in
    /// subfolders, so the list of outputs may be in a parent folder.
    pub fn holding(folder: &Path) -> Result<Option<Self>> {
        let Ok(folder) = folder.canonicalize() else { return Ok(None) };
        for out in folder.ancestors() {
            let list = Manifest::read(out, &mut Vec::new())?;
            let within = folder.strip_prefix(out).unwrap_or(&folder).to_string_lossy();
            let within = path::fold(&within.replace('\\', "/"));
            if list.files.iter().any(|file| Path::new(&path::fold(&file.path)).starts_with(&within))
            {
                return Ok(Some(Self { out: out.to_owned(), origin: list.origin }));
            }
        }
        Ok(None)
    }
}
