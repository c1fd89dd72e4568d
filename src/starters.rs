//! Starts a new project: a recipe with small sources that build at once.

use std::path::Path;

use crate::Host;
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Folder, Memory, Source, Subfolder, io_error, path, write_atomic};
use crate::games::icbm;

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/starters.rs"));

/// The Earth's recipes and the library `realworld` with its data.
static EARTH_FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/recipes.rs"));
const EARTH: &str = "earth";

const EXISTING_MAP: &str = r#"-- An existing map. Its whole mod lies in `source`: edit the files there, or add edits below.
-- Whatever that makes stale, the built map asks the game to generate again.
local icbm = require "icbm"

icbm.edit({ map = MAP }, function(map)
  -- map:add_city { name = "Atlantis", population = 250000, lon = -25.7, lat = 37.7 }
  -- map:give_region("Alaska", "Russia"):rebalance()
  -- map:set { peace_timer = 5 * 60 * 60 }
end)
"#;

/// The names of the starters.
pub(crate) fn names() -> Vec<&'static str> {
    let mut names: Vec<_> =
        FILES.iter().filter_map(|(file, _)| file.strip_suffix("/build.lua")).collect();
    names.push(EARTH);
    names.sort_unstable();
    names
}

/// Writes files into `folder`, unless one of them is there already. Returns their paths.
fn write_new(files: &dyn Source, folder: &Path) -> Result<Vec<String>> {
    let paths: Vec<_> = files.walk("")?.into_iter().map(|file| file.path).collect();
    if let Ok(present) = Folder::open(folder, &folder.display().to_string()) {
        for path in &paths {
            if present.find(path)?.is_some() {
                let error = Diagnostic::error(
                    "INIT_EXISTS",
                    "this file is there already, and `init` replaces nothing",
                );
                return Err(error.in_file(present.label(path)).remedy("choose a new folder"));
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

/// The Earth as a project of its own, in which `earth.lua` is `build.lua`.
fn earth() -> Memory {
    let mut files = Memory::default();
    for &(path, bytes) in EARTH_FILES {
        if path.contains('/') {
            files.insert(path, bytes);
            continue;
        }
        // The comments of a recipe say how to run it.
        let text = String::from_utf8_lossy(bytes)
            .replace("recipes/earth.lua", "build.lua")
            .replace("recipes/", "");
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

/// A Lua string that holds exactly this text.
fn lua_string(text: &str) -> String {
    let escape = |c: char| {
        if c.is_control() || "\"\\".contains(c) {
            format!("\\u{{{:X}}}", c as u32)
        } else {
            c.into()
        }
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Copies the mod of an ICBM map into `folder`, writes its recipe, and takes its binaries as up to date.
pub(crate) fn write_for_map(map: &Path, folder: &Path) -> Result<(Vec<String>, Vec<Diagnostic>)> {
    let place = map
        .canonicalize()
        .map_err(|error| io_error("read the map", map.display().to_string(), &error))?;
    let in_maps = |maps: &&Path| {
        place.is_file() && maps.file_name().is_some_and(|name| name.eq_ignore_ascii_case("MAPS"))
    };
    let Some(top) = place.parent().filter(in_maps).and_then(Path::parent) else {
        let error = Diagnostic::error(
            "USAGE_MAP",
            format!("`{}` is not a file in the MAPS folder of a mod", map.display()),
        );
        return Err(error.remedy("name a map file such as MyMod/MAPS/Europe.txt"));
    };
    let label = path::for_people(top).display().to_string();
    let source = Folder::open(top, &label)?;
    if source.find("info.txt")?.is_none() {
        let error = Diagnostic::error(
            "USAGE_MAP",
            format!("`{label}` has no info.txt, so it is not a mod"),
        );
        return Err(error.remedy("copy the map and its folder into a mod of their own first"));
    }
    let mut files = Memory::default();
    for file in source.walk("")? {
        files.insert(&path::join("source", &file.path), source.require(&file.path)?);
    }
    let within = place.strip_prefix(top).unwrap_or(&place).to_string_lossy().replace('\\', "/");
    files.insert(
        "build.lua",
        EXISTING_MAP.replace("MAP", &lua_string(&format!("source/{within}"))).into_bytes(),
    );
    let paths = write_new(&files, folder)?;

    let out =
        tempfile::tempdir().map_err(|error| io_error("make a temporary folder", "", &error))?;
    let report = Host::new(folder.join("build.lua"), out.path()).step("inputs").build();
    icbm::adopt::as_it_is(folder, out.path())?;
    Ok((paths, report.diagnostics))
}
