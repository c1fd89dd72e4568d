//! Implements `Game` for every Paradox game, from the few facts in which they differ.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::edit::request::Request;
use super::edit::{Comparable, catalogue};
use super::launcher::ModFile;
use super::merge::{self, Mergeable};
use super::{Layers, MapModel, inspect, log};
use crate::bind::{Module, schema};
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::files::{Edits, Source, path};
use crate::games::log_format::{Line, LogFormat};
use crate::games::map_editor::OpenMap;
use crate::games::paradox::check::Depth;
use crate::games::{
    CheckOptions, Description, Game, InPlace, Launcher, ModFolders, Outcome, Rewriter, Title,
};
use crate::raster::Size;
use crate::versions::Snapshot;
use crate::versions::merge::{Merger, Merging};
use crate::view::navigator::Inspection;
use crate::world::import::SourceMap;
use crate::world::lock::following::{Following, Renumbering};
use crate::world::survey::Survey;

/// What a Paradox game supplies to be in the registry.
pub(crate) trait ParadoxGame: Sync {
    type Map: Mergeable;

    const TITLE: &'static Title;

    /// Files and folders that identify a mod as this game's.
    const SIGNS: &'static [&'static str];

    /// A fallback for a mod with none of those: a file, and texts that identify the game if the
    /// file contains one.
    const TEXT_SIGNS: (&'static str, &'static [&'static str]);

    /// Its tables of codes.
    const CODES: &'static [&'static [Rule]];

    /// The kind of operation that makes a map in a folder that has none.
    const CREATING_OPERATION: Option<&'static str> = None;

    /// The lines of its `error.log`, besides those that all the games have.
    const LOG_LINES: &'static [Line] = &[];

    /// What both sides of a map are multiples of, and the most pixels that it may have.
    const SIZE_LIMITS: (u32, u64);

    fn bindings() -> Vec<Module>;

    /// Opens a mod in the map editor.
    fn editor_backend() -> Option<OpenMap> {
        None
    }

    /// Puts a finding from the log at the record that it is about.
    fn place_finding(_map: &Self::Map, _finding: &mut Diagnostic) {}

    /// The IDs, names and owners of a mod that was built from a world.
    fn survey_mod(layers: &Layers) -> Result<Survey>;

    /// A mod's map as the source of a world.
    fn read_source(layers: &Layers) -> Result<SourceMap>;

    /// Whether a generated country can have a tag.
    fn is_valid_tag(tag: &str) -> bool;

    /// The spreadsheets and pictures that a user can start a bulk edit from, with their file names.
    fn bulk_templates(_layers: &Layers) -> Result<Vec<(&'static str, Vec<u8>)>> {
        Ok(Vec::new())
    }

    /// The findings about files in the game's folder in Documents.
    fn check_documents(_documents: &dyn Source) -> Result<Vec<Diagnostic>> {
        Ok(Vec::new())
    }
}

/// The title of a Paradox game, whose folder in Documents has the game's name.
pub(crate) const fn title(key: &'static str, name: &'static str) -> Title {
    Title { key, name, documents: ["Paradox Interactive", name], mods: "mod" }
}

impl<G: ParadoxGame> Game for G {
    fn title(&self) -> &'static Title {
        G::TITLE
    }

    fn count_signs(&self, folder: &dyn Source) -> Result<usize> {
        let mut count = 0;
        for path in G::SIGNS {
            count += usize::from(folder.find(path)?.is_some());
        }
        if count > 0 {
            return Ok(count);
        }
        let (file, texts) = G::TEXT_SIGNS;
        let content = folder.read_text(file)?.unwrap_or_default().content;
        Ok(texts.iter().any(|text| content.contains(text)).into())
    }

    fn describe(&self, top: &dyn Source) -> Result<Description> {
        let layers = Layers::new(top, &[])?;
        Ok(Description {
            name: layers.described("name").map(str::to_owned),
            dependencies: layers.dependencies().into_iter().map(str::to_owned).collect(),
        })
    }

    fn rules(&self) -> Vec<Rule> {
        G::CODES.concat()
    }

    fn lua_modules(&self) -> Vec<Module> {
        G::bindings()
    }

    /// The game's nudge tool saves into `map` there, so a folder without `map` cannot affect the
    /// mod.
    fn default_documents(&self, root: &Path, known: &[PathBuf]) -> Option<PathBuf> {
        let holder = G::TITLE.above_mods(root);
        holder.iter().chain(known).find(|folder| folder.join("map").is_dir()).cloned()
    }

    fn check(&self, folders: &ModFolders, options: CheckOptions) -> Result<Outcome> {
        let layers = Layers::new(folders.top, &folders.bases)?;
        let map = G::Map::read(&layers)?;
        let mut report = map.check(&layers, Depth::FirstDay.or_references(options.references))?;
        if let Some(documents) = folders.documents {
            report.findings.extend(G::check_documents(documents)?);
        }
        let outcome = Outcome { findings: report.findings, ..Outcome::default() };
        Ok(outcome.with("counts", map.totals()).with("scriptReferences", report.references))
    }

    fn log_format(&self) -> LogFormat {
        log::format(G::LOG_LINES)
    }

    fn place_findings(&self, folders: &ModFolders, findings: &mut [&mut Diagnostic]) -> Result<()> {
        let layers = Layers::new(folders.top, &folders.bases)?;
        let map = G::Map::read(&layers)?;
        for finding in findings.iter_mut().filter(|finding| finding.line.is_none()) {
            G::place_finding(&map, finding);
        }
        log::place_countries(&layers, findings)
    }

    fn inspection_schema(&self) -> Value {
        schema::of::<<G::Map as MapModel>::Request>()
    }

    fn inspect(
        &self,
        folders: &ModFolders,
        _: CheckOptions,
        request: Map<String, Value>,
        sift: &mut dyn FnMut(&mut Vec<Diagnostic>),
    ) -> Result<Inspection> {
        let request = inspect::parse(request.into())?;
        let layers = Layers::new(folders.top, &folders.bases)?;
        G::Map::read_for(&layers, &request)?.inspect(&layers, &request, sift)
    }

    fn snapshot(&self, folders: &ModFolders) -> Result<Snapshot> {
        let layers = Layers::new(folders.top, &folders.bases)?;
        G::Map::read(&layers)?.snapshot(&layers)
    }

    fn survey(&self, folders: &ModFolders) -> Result<Survey> {
        G::survey_mod(&Layers::new(folders.top, &folders.bases)?)
    }

    fn source_map(&self, folders: &ModFolders) -> Result<SourceMap> {
        G::read_source(&Layers::new(folders.top, &folders.bases)?)
    }

    fn nearest_size(&self, wanted: Size) -> Size {
        super::port::nearest_size(wanted, G::SIZE_LIMITS.0, G::SIZE_LIMITS.1)
    }

    fn allows_tag(&self, tag: &str) -> bool {
        G::is_valid_tag(tag)
    }

    fn rewriter(&self) -> Option<&dyn Rewriter> {
        Some(self)
    }

    fn launcher(&self) -> Option<&dyn Launcher> {
        Some(&ModFile)
    }

    fn map_editor(&self) -> Option<OpenMap> {
        G::editor_backend()
    }
}

impl<G: ParadoxGame> Rewriter for G {
    fn creating_operation(&self) -> Option<&'static str> {
        G::CREATING_OPERATION
    }

    fn request_schema(&self) -> Value {
        catalogue::request_schema::<G::Map>()
    }

    fn templates(&self, folders: &ModFolders) -> Result<Vec<(&'static str, Vec<u8>)>> {
        let mut files = G::bulk_templates(&Layers::new(folders.top, &folders.bases)?)?;
        files.push(("request.schema.json", format!("{:#}\n", self.request_schema()).into_bytes()));
        Ok(files)
    }

    fn rewrite(&self, place: &InPlace) -> Outcome {
        place.run(&|files| {
            catalogue::plan_request::<G::Map>(files, &Request::parse(place.request.clone())?)
        })
    }

    fn repair(&self, place: &InPlace, only: &[String]) -> Outcome {
        place.run(&|files| catalogue::plan_repairs::<G::Map>(files, only))
    }

    fn merge(&self, merging: &Merging, bases: &[&dyn Source]) -> Result<(Edits, Outcome)> {
        let (plan, mut edits) = (merge::plan::<G::Map>(merging, bases)?, Edits::default());
        plan.changes.into_iter().for_each(|(change, _)| edits.set(&change.path, change.after));
        let outcome =
            Outcome { findings: plan.findings, fields: plan.fields, ..Outcome::default() };
        Ok((edits, outcome.with("meaning", plan.meaning)))
    }

    fn merge_file(
        &self,
        merger: &mut Merger,
        file: &str,
        base: Option<&[u8]>,
        sides: [&[u8]; 2],
    ) -> Option<Vec<u8>> {
        merge::merge_file(G::Map::merge_facts(), merger, &path::fold(file), base, sides)
    }

    fn follow_ids(&self, files: &dyn Source, change: &Renumbering) -> Result<Following> {
        G::Map::merge_facts().ids.follow(files, &[], change)
    }
}
