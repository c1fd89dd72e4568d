//! Starts a new project: a recipe with small sources that build at once.

use std::path::Path;

use crate::Host;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Folder, Memory, Source, Subfolder, io_error, scratch_folder, write_atomic};
use crate::games::Adopter;
use crate::libraries::name_from;

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/starters.rs"));

/// The Earth's recipes and the library `realworld` with its data.
static EARTH_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/recipes.rs"));
const EARTH: &str = "earth";
/// The starter of a library, and the name that its files use for it.
pub(crate) const LIBRARY: &str = "library";
const LIBRARY_NAME: &str = "my_library";

/// The names of the starters.
pub(crate) fn names() -> Vec<&'static str> {
    let mut names: Vec<_> =
        FILES.iter().filter_map(|(file, _)| file.strip_suffix("/build.lua")).collect();
    names.extend([EARTH, LIBRARY]);
    names.sort_unstable();
    names
}

/// Writes files into `folder`, unless one of them is there already. Returns their paths.
pub(crate) fn write_new(files: &dyn Source, folder: &Path) -> Result<Vec<String>> {
    let paths: Vec<_> = files.walk("")?.into_iter().map(|file| file.path).collect();
    if let Ok(present) = Folder::open(folder, &folder.display().to_string()) {
        for path in &paths {
            if present.find(path)?.is_some() {
                let error = Diagnostic::error(
                    "INIT_EXISTS",
                    "this file already exists, and `init` never replaces a file",
                );
                return Err(error
                    .in_file(present.label(path))
                    .remedy("give `init` a new or empty folder"));
            }
        }
    }
    for path in &paths {
        let place = folder.join(path);
        write_atomic(&place, &files.require(path)?)
            .map_err(|error| io_error("write", place.display().to_string(), &error))?;
    }
    Ok(paths)
}

/// The files of the Earth starter, with `earth.lua` renamed to `build.lua`.
fn earth() -> Memory {
    let mut files = Memory::default();
    for &(path, bytes) in EARTH_FILES {
        if path.contains('/') {
            files.insert(path, bytes);
            continue;
        }
        // Update the paths in the comments that say how to run each recipe.
        let text = String::from_utf8_lossy(bytes)
            .replace("recipes/earth.lua", "build.lua")
            .replace("recipes/", "");
        // A project keeps a lock, which the demos go without.
        let text: String =
            text.split_inclusive('\n').filter(|line| !line.contains("lock = false")).collect();
        files.insert(if path == "earth.lua" { "build.lua" } else { path }, text.into_bytes());
    }
    files
}

/// Writes the named starter into `folder`.
pub(crate) fn write(name: &str, folder: &Path) -> Result<Vec<String>> {
    if name.eq_ignore_ascii_case(EARTH) {
        return write_new(&earth(), folder);
    }
    let mut all = Memory::default();
    FILES.iter().for_each(|&(path, bytes)| all.insert(path, bytes));
    write_new(&Subfolder::new(&all, name)?, folder)
}

/// Writes a library that is named after `folder`.
pub(crate) fn write_library(folder: &Path) -> Result<Vec<String>> {
    let whole = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
    let mut name = name_from(whole.to_string_lossy().trim_end_matches(['.', '/', '\\']));
    if !name.starts_with(char::is_alphabetic) || crate::lua::is_built_in(&name) {
        name = LIBRARY_NAME.to_owned();
    }
    let prefix = name.replace('-', "_").to_uppercase();
    let mut files = Memory::default();
    for &(path, bytes) in FILES {
        if let Some(within) = path.strip_prefix("library/") {
            let text = String::from_utf8_lossy(bytes).replace(LIBRARY_NAME, &name);
            files.insert(within, text.replace(&LIBRARY_NAME.to_uppercase(), &prefix).into_bytes());
        }
    }
    // `git init` may have come first, with a list of its own.
    if !folder.join(".gitignore").exists() {
        files.insert(".gitignore", b".icbm-run/\n".to_vec());
    }
    write_new(&files, folder)
}

/// Writes a project that edits an existing map, and treats the map's generated files as up to date.
pub(crate) fn write_for_map(
    adopter: &dyn Adopter,
    map: &Path,
    folder: &Path,
) -> Result<(Vec<String>, Vec<Diagnostic>)> {
    let (files, step) = adopter.project_for(map)?;
    let paths = write_new(&files, folder)?;
    let out = scratch_folder()?;
    let report = Host::new(folder.join("build.lua"), out.path()).step(step).build();
    adopter.adopt_as_is(folder, out.path())?;
    Ok((paths, report.diagnostics))
}
