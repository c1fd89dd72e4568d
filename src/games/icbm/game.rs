//! Implements `Game` for ICBM.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::check::{self, Options, Report};
use super::layers::Layers;
use super::{adopt, bindings, data_path, navigator, project, rules};
use crate::bind::Module;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::{Memory, Source};
use crate::games::log_format::{LogFormat, Meaning};
use crate::games::{
    Adopted, Adopter, CheckOptions, Description, Game, ModFolders, NextRun, Outcome, Title,
};
use crate::versions::Snapshot;
use crate::view::navigator::Inspection;
use crate::world::import::SourceMap;

const TITLE: Title = Title {
    key: "icbm",
    name: "ICBM: Escalation",
    documents: ["My Games", "ICBM-Escalation"],
    mods: "MODS",
};

pub(crate) struct Icbm;

fn report(folders: &ModFolders, options: CheckOptions) -> Result<Report> {
    let layers = Layers::new(folders.top, &folders.bases, folders.documents);
    let map = folders.file.map(str::to_owned);
    check::check(&layers, &Options { map, release: options.release, ..Options::default() })
}

impl Game for Icbm {
    fn title(&self) -> &'static Title {
        &TITLE
    }

    fn count_signs(&self, folder: &dyn Source) -> Result<usize> {
        check::count_signs(folder)
    }

    /// A map or a saved game may have any name, so only other games' `.mod` descriptors are
    /// rejected.
    fn locate_map_file(&self, file: &Path) -> Option<(PathBuf, String)> {
        if file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("mod")) {
            return None;
        }
        let whole = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let spelt = whole.to_string_lossy().replace('\\', "/");
        let within = check::mod_folder_of(&spelt).1;
        let top = whole.ancestors().nth(within.split('/').count()).unwrap_or(Path::new("."));
        Some((top.to_owned(), within.to_owned()))
    }

    fn describe(&self, top: &dyn Source) -> Result<Description> {
        Ok(Description { name: Layers::new(top, &[], None).mod_name()?, dependencies: Vec::new() })
    }

    fn rules(&self) -> Vec<Rule> {
        rules::RULES.to_vec()
    }

    fn lua_modules(&self) -> Vec<Module> {
        vec![bindings::module()]
    }

    fn lua_loader(&self, folders: &ModFolders) -> Result<(&'static str, String)> {
        let file = match folders.file {
            Some(file) => Some(file.to_owned()),
            None => report(folders, CheckOptions::default())?.maps.into_iter().next(),
        };
        let no_map = || rules::NO_MAP.say("the mod has no map that can be read");
        Ok(("icbm.core", file.ok_or_else(no_map)?))
    }

    /// Uses only the Documents folder that contains the mod. A mod elsewhere is not the copy that
    /// the game runs.
    fn default_documents(&self, root: &Path, _known: &[PathBuf]) -> Option<PathBuf> {
        let holder = TITLE.above_mods(root)?;
        holder.file_name()?.eq_ignore_ascii_case(TITLE.documents[1]).then_some(holder)
    }

    fn check(&self, folders: &ModFolders, options: CheckOptions) -> Result<Outcome> {
        let Report { diagnostics: findings, counts, maps, .. } = report(folders, options)?;
        Ok(Outcome { findings, ..Outcome::default() }.with("counts", counts).with("maps", maps))
    }

    /// The reference gives the words of only these two messages.
    fn log_format(&self) -> LogFormat {
        let unknown_word = Meaning::Fault(rules::UNKNOWN_KEYWORD, "");
        let lines = vec![
            ("error reading map {file}, formatting error line {line}", unknown_word),
            ("{file}: unknown keyword", unknown_word),
        ];
        LogFormat { file: "Fatal.txt", descriptor: "info.txt", is_fatal: true, lines }
    }

    fn inspection_schema(&self) -> Value {
        json!({ "type": "object", "properties": {}, "additionalProperties": false })
    }

    /// Checks a map, or the mod's default one, and draws it.
    fn inspect(
        &self,
        folders: &ModFolders,
        options: CheckOptions,
        request: Map<String, Value>,
        sift: &mut dyn FnMut(&mut Vec<Diagnostic>),
    ) -> Result<Inspection> {
        if !request.is_empty() {
            return Err(Diagnostic::error("USAGE_REQUEST", "an ICBM map takes no request")
                .remedy("leave it out, and search in the navigator"));
        }
        let Report { diagnostics: mut findings, counts, maps, drawing } = report(folders, options)?;
        sift(&mut findings);
        let mut inspection = Inspection { findings, ..Inspection::default() };
        match drawing.filter(|drawing| drawing.land.is_some() || drawing.territory.is_some()) {
            Some(drawing) => inspection.files = navigator::files(&drawing, &inspection.findings)?,
            None => inspection.findings.push(
                rules::FILE_MISSING
                    .say("there is nothing to draw: no map with a readable mask or regions")
                    .remedy("add --base with the game's folder, if the map uses the game's files"),
            ),
        }
        inspection.tell("counts", counts);
        inspection.tell("map", maps.first());
        Ok(inspection)
    }

    fn source_map(&self, folders: &ModFolders) -> Result<SourceMap> {
        super::port::source_map(folders)
    }

    fn snapshot(&self, folders: &ModFolders) -> Result<Snapshot> {
        super::snapshot::snapshot(&Layers::new(folders.top, &folders.bases, None), folders.file)
    }

    fn adopter(&self) -> Option<&dyn Adopter> {
        Some(self)
    }

    #[cfg(feature = "cli")]
    fn editor(&self) -> Option<crate::games::editor::OpenEditor> {
        Some(|opening| Ok(Box::new(super::editor::OutlineEditor::open(opening)?)))
    }

    fn map_editor(&self) -> Option<crate::games::map_editor::OpenMap> {
        Some(|place| Ok(Box::new(super::map_editor::ModEditor::new(place))))
    }

    #[cfg(feature = "cli")]
    fn source_editor(&self) -> Option<crate::games::source_editor::OpenSubject> {
        Some(super::map_editor::open_subject)
    }
}

impl Adopter for Icbm {
    fn adopt(&self, folder: &Path, out: &Path, documents: &Path, force: bool) -> Result<Adopted> {
        adopt::adopt(folder, out, &TITLE.existing_in_documents(documents), force)
    }

    fn output_folder(&self, documents: &Path) -> Result<PathBuf> {
        data_path::output_folder(&TITLE.existing_in_documents(documents))
    }

    fn next_run(&self, out: &Path) -> Result<NextRun> {
        adopt::next_run(out)
    }

    fn made_files(&self, folder: &Path, out: &Path, documents: &Path) -> Result<Vec<PathBuf>> {
        adopt::made_files(folder, out, &TITLE.existing_in_documents(documents))
    }

    fn adopt_as_is(&self, folder: &Path, out: &Path) -> Result<Adopted> {
        adopt::as_it_is(folder, out)
    }

    fn project_for(&self, map: &Path) -> Result<(Memory, &'static str)> {
        Ok((project::files(map)?, "inputs"))
    }
}
