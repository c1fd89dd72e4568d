//! Reads any mod, or an export of Azgaar's generator, as the source of a world.

use std::collections::BTreeMap;

use super::{Game, ModFolders, detect};
use crate::api::world::{Extent, import};
use crate::bind::{Job, Module, record};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Source, path};
use crate::games::paradox::bindings::loaded::with_folders;
use crate::raster::Size;
use crate::world::import::{Import, SourceMap, azgaar};

record!(input struct Origin as "world.Origin" {
    /// A mod's folder, or a full JSON export of Azgaar's Fantasy Map Generator.
    path: String,
    /// The layers beneath the mod, lowest last, such as `{ "@game" }`.
    base: Vec<String> = Vec::new(),
    /// For a mod with several maps, the path of one map's file in the mod.
    map: Option<String>,
    /// The tag that a country gets, by its tag on the map. Such a tag stays even if a game reserves it.
    tags: BTreeMap<String, String> = BTreeMap::new(),
});

/// Whether a path names an export of Azgaar's generator.
pub(crate) fn is_export(file: &str) -> bool {
    path::fold(file).ends_with(".json")
}

/// The game of a mod, or else of the first layer beneath it that shows one.
fn game_of(folders: &ModFolders) -> Result<&'static dyn Game> {
    for &folder in [folders.top].iter().chain(&folders.bases) {
        if let Some(game) = detect(folder)? {
            return Ok(game);
        }
    }
    Err(Diagnostic::error("PORT_SOURCE_UNFIT", "this contains no map of a supported game").remedy(
        "name a mod's top folder, or the file that Azgaar's generator writes under Export, JSON, full",
    ))
}

/// The map of a mod of any game.
pub(crate) fn read_mod(folders: &ModFolders) -> Result<SourceMap> {
    game_of(folders)?.source_map(folders)
}

fn read(job: &Job, origin: Origin, frame: Extent, seed: u32, has_size: bool) -> Result<Import> {
    job.in_step("reading a map")?;
    let frame = frame.frame()?;
    let map = if is_export(&origin.path) {
        let export = azgaar::Export::parse(&job.require(&origin.path)?);
        export.map(|export| export.draw(frame.size, seed))
    } else {
        with_folders(job, &origin.path, &origin.base, |top, bases| {
            let file = origin.map.as_deref();
            read_mod(&ModFolders { top, bases: bases.to_vec(), documents: None, file })
        })
    };
    let map = map.map_err(|error| error.or_in_file(&origin.path))?;
    let Size { width, height } = map.frame.size;
    if map.has_provinces() && !has_size && map.frame.size != frame.size {
        let message = format!("the map is {width}x{height}, and the world is given no size");
        let remedy = format!("add `width = {width}, height = {height}` to the world");
        return Err(Diagnostic::error("WORLD_DIMENSIONS_INVALID", message).remedy(remedy));
    }
    Import::new(map, &frame, &origin.tags).map_err(|error| error.or_in_file(&origin.path))
}

pub(super) fn module() -> Module {
    let module = Module::new("world.importing", "Reads an existing map for `from` of `world.declare`. It is not for recipes, and may change.")
        .function("read(origin, frame, seed, has_size)", "A mod or an export, fitted to a frame. `has_size` says whether the recipe chose the size.", read);
    import::class(module)
}
