//! Copies of the libraries' Lua files, laid out so that a language server resolves `require`.

use std::path::Path;
use std::sync::Arc;

use super::{Libraries, PREFIX, Project, read_manifest};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::Job;
use crate::files::{Source, io_error, write_atomic};

impl Project {
    /// Replaces the project's folder `copies` with one that has a subfolder for each library of the
    /// manifest. A library that cannot be opened is left out.
    pub fn copy_lua_files(&self, copies: &str) -> Result<()> {
        let mut inputs = self.inputs()?;
        let manifest = read_manifest(&inputs, "").ok().flatten().unwrap_or_default();
        drop(Libraries::mount(&mut inputs, self, &[]));
        let files = Job::top_level(Arc::new(inputs));
        let mut target = self.folder.clone();
        for part in copies.split('/') {
            target.push(part);
            if target.is_symlink() {
                let message =
                    format!("`{copies}` lies behind a link, and nothing is written through one");
                return Err(Diagnostic::error("PATH_OUTSIDE", message).remedy("remove the link"));
            }
        }
        let failed = |error| io_error("copy the libraries for the editor", copies, &error);
        if target.exists() {
            std::fs::remove_dir_all(&target).map_err(failed)?;
        }
        std::fs::create_dir_all(&target).map_err(failed)?;
        for wanted in &manifest.libraries {
            let root = format!("{PREFIX}{}", wanted.name);
            // A folder that does not say that it is a library must not be read.
            if !is_library(&files, &root) {
                continue;
            }
            for file in files.walk(&root)? {
                let within = &file.path[PREFIX.len()..];
                if Path::new(within).extension().is_some_and(|ending| ending == "lua") {
                    let mut place = target.clone();
                    place.extend(within.split('/'));
                    write_atomic(&place, &files.require(&file.path)?).map_err(failed)?;
                }
            }
        }
        Ok(())
    }
}

fn is_library(files: &dyn Source, root: &str) -> bool {
    let file = format!("{root}/{}", super::MANIFEST);
    let bytes = files.read(&file).ok().flatten().unwrap_or_default();
    super::manifest::Manifest::parse(bytes, &file).is_ok_and(|manifest| manifest.is_library)
}
