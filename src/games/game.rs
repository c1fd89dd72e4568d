//! The trait through which commands, the server and the installer reach a game.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Map, Value};

use super::editor::OpenEditor;
use super::log_format::LogFormat;
use super::map_editor::OpenMap;
use super::{Outcome, Title};
use crate::bind::Module;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::{Edits, Memory, Source};
use crate::raster::Size;
use crate::versions::Snapshot;
use crate::versions::merge::{Merger, Merging};
use crate::view::navigator::Inspection;
use crate::world::import::SourceMap;
use crate::world::lock::following::{Following, Renumbering};
use crate::world::survey::Survey;

/// A supported game. Each optional capability is a separate trait, returned as an `Option`.
pub(crate) trait Game: Sync {
    fn title(&self) -> &'static Title;

    /// How many signs of this game a folder shows. A mod belongs to the game with the most.
    fn count_signs(&self, folder: &dyn Source) -> Result<usize>;

    /// For a file that is a map by itself: the top folder of its mod, and its path from there.
    fn locate_map_file(&self, _file: &Path) -> Option<(PathBuf, String)> {
        None
    }

    /// What a mod says about itself.
    fn describe(&self, top: &dyn Source) -> Result<Description>;

    /// The codes of the game's findings, without those that it shares with other games.
    fn rules(&self) -> Vec<Rule>;

    /// The modules that recipes can `require`.
    fn lua_modules(&self) -> Vec<Module>;

    /// The module whose `load` gives a mod's map, and the path in the mod that `load` takes.
    fn lua_loader(&self, _folders: &ModFolders) -> Result<(&'static str, String)> {
        Ok((self.title().key, ".".to_owned()))
    }

    /// The game's folder in Documents that a check reads, if the user names none. `root` is the
    /// mod's folder, and `known` are the folders that the settings or a search gave.
    fn default_documents(&self, root: &Path, known: &[PathBuf]) -> Option<PathBuf>;

    fn check(&self, folders: &ModFolders, options: CheckOptions) -> Result<Outcome>;

    fn log_format(&self) -> LogFormat;

    /// Puts findings from the game's log at the records of the mod that they are about.
    fn place_findings(&self, _: &ModFolders, _findings: &mut [&mut Diagnostic]) -> Result<()> {
        Ok(())
    }

    /// The JSON Schema of the request that [`Self::inspect`] takes.
    fn inspection_schema(&self) -> Value;

    /// Answers a request. `sift` sees the check's findings before they are shown.
    fn inspect(
        &self,
        folders: &ModFolders,
        options: CheckOptions,
        request: Map<String, Value>,
        sift: &mut dyn FnMut(&mut Vec<Diagnostic>),
    ) -> Result<Inspection>;

    /// The map's records and shapes, for a comparison with another version.
    fn snapshot(&self, folders: &ModFolders) -> Result<Snapshot>;

    /// The IDs, names and owners of a mod that was built from a world, to take as that world's lock.
    fn survey(&self, _folders: &ModFolders) -> Result<Survey> {
        let message = format!("a mod for {} holds no provinces to take", self.title().name);
        Err(Diagnostic::error("LOCK_MOD_UNFIT", message).remedy(
            "build once with the sources of that mod, which gives the same world and its lock",
        ))
    }

    /// A mod's map as the source of a world, to port it to another game.
    fn source_map(&self, folders: &ModFolders) -> Result<SourceMap>;

    /// The size nearest to `wanted` that a world can have to be exported to this game.
    fn nearest_size(&self, wanted: Size) -> Size {
        wanted
    }

    /// Whether a country of a world that is exported to this game can have a tag.
    fn allows_tag(&self, tag: &str) -> bool {
        crate::world::is_free_tag(tag)
    }

    fn rewriter(&self) -> Option<&dyn Rewriter> {
        None
    }

    fn launcher(&self) -> Option<&dyn Launcher> {
        None
    }

    fn adopter(&self) -> Option<&dyn Adopter> {
        None
    }

    fn editor(&self) -> Option<OpenEditor> {
        None
    }

    /// Opens one of its mods in the map editor.
    fn map_editor(&self) -> Option<OpenMap> {
        None
    }

    /// Opens a map that a recipe makes without a world, for the editor in the preview.
    #[cfg(feature = "cli")]
    fn source_editor(&self) -> Option<super::source_editor::OpenSubject> {
        None
    }
}

/// Changes mods in place.
pub(crate) trait Rewriter: Sync {
    /// The kind of operation that makes a map in a folder that has none.
    fn creating_operation(&self) -> Option<&'static str>;

    /// The JSON Schema of a request.
    fn request_schema(&self) -> Value;

    /// The files to start a request or a bulk edit from, by name.
    fn templates(&self, folders: &ModFolders) -> Result<Vec<(&'static str, Vec<u8>)>>;

    /// Applies the operations of the request, all or none.
    fn rewrite(&self, place: &InPlace) -> Outcome;

    /// Makes the named repairs, or all if none is named.
    fn repair(&self, place: &InPlace, only: &[String]) -> Outcome;

    /// Plans a merge of three versions of a mod. Returns the edits to ours, and the report.
    fn merge(&self, merging: &Merging, bases: &[&dyn Source]) -> Result<(Edits, Outcome)>;

    /// Merges one file of a mod that both sides changed, in which an ID means the same place in
    /// every version. Returns `None` if both sides added it and it cannot be merged.
    fn merge_file(
        &self,
        merger: &mut Merger,
        path: &str,
        base: Option<&[u8]>,
        sides: [&[u8]; 2],
    ) -> Option<Vec<u8>>;

    /// What it takes for some files of a mod to follow a renumbering.
    fn follow_ids(&self, files: &dyn Source, change: &Renumbering) -> Result<Following>;
}

/// Reads and writes the file beside an installed mod by which the game's launcher finds it.
pub(crate) trait Launcher {
    /// The file's name, for a mod in a folder of this name.
    fn file_name(&self, folder_name: &str) -> String;

    /// The user's folder as the launcher's settings in the game's folder name it. It may start with
    /// a variable.
    fn user_folder(&self, game: &dyn Source) -> Option<String>;

    /// The files of the mods that are switched on, by their paths in the user's folder.
    fn enabled(&self, documents: &dyn Source) -> Vec<String>;

    /// The path of the mod that such a file stands for.
    fn mod_path(&self, file: &[u8]) -> Option<String>;

    /// The file for the mod `top` once it is at `mod_path`. `earlier` is the file that it replaces,
    /// if that stands for the same mod.
    fn file(&self, top: &dyn Source, mod_path: &str, earlier: Option<&[u8]>) -> Result<Vec<u8>>;
}

/// Adopts the map files that only a run of the game can generate.
pub(crate) trait Adopter {
    /// Moves what the game generated for the mod in `out` from Documents to the recipe's folder.
    fn adopt(&self, folder: &Path, out: &Path, documents: &Path, force: bool) -> Result<Adopted>;

    /// The folder to which the game writes what it generates, given its folder in Documents.
    fn output_folder(&self, documents: &Path) -> Result<PathBuf>;

    /// The mod in `out`, and the run of the game that it waits for.
    fn next_run(&self, out: &Path) -> Result<NextRun>;

    /// The files that [`Self::adopt`] would move now. It is empty while the game has yet to make
    /// some of them.
    fn made_files(&self, folder: &Path, out: &Path, documents: &Path) -> Result<Vec<PathBuf>>;

    /// Records the generated files that the mod in `out` already has as up to date.
    fn adopt_as_is(&self, folder: &Path, out: &Path) -> Result<Adopted>;

    /// The files of a project that edits an existing map, and the step of its recipe that must be
    /// built before [`Self::adopt_as_is`].
    fn project_for(&self, map: &Path) -> Result<(Memory, &'static str)>;
}

/// What a mod says about itself.
#[derive(Default)]
pub(crate) struct Description {
    pub name: Option<String>,
    /// The names of the mods that it needs.
    pub dependencies: Vec<String>,
}

/// A mod, and the folders that the game reads with it.
pub(crate) struct ModFolders<'a> {
    pub top: &'a dyn Source,
    /// The layers beneath the mod, lowest last.
    pub bases: Vec<&'a dyn Source>,
    /// The game's folder in Documents, whose files can hide the mod's.
    pub documents: Option<&'a dyn Source>,
    /// The one map file of the mod that the user named.
    pub file: Option<&'a str>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct CheckOptions {
    /// Also check the IDs that scripts name.
    pub references: bool,
    /// Treat anything that must not be published as an error.
    pub release: bool,
}

/// A mod to rewrite in place.
pub(crate) struct InPlace<'a> {
    pub root: &'a Path,
    pub bases: &'a [&'a dyn Source],
    /// Where the files that the request names are read.
    pub inputs: &'a dyn Source,
    pub dry_run: bool,
    /// How `undo` will name it.
    pub title: String,
    /// The request, if there is one. Its `requestKey` makes a repeat harmless.
    pub request: &'a Value,
}

/// A built mod, and what the user must do in the game for its next run.
pub(crate) struct NextRun {
    pub mod_folder: PathBuf,
    /// The instructions of each map that waits for a run. It is empty if the mod is finished.
    pub instructions: Vec<String>,
}

/// What was adopted.
#[derive(Default, Serialize)]
pub(crate) struct Adopted {
    /// The products' titles.
    pub products: Vec<String>,
    /// The files that left the Documents folder, by their paths there.
    pub files: Vec<String>,
}
