//! The conditions for starting a game that both games have: which folders a new world must hide,
//! which tags it may declare, and which names it must define.

use std::collections::BTreeMap;

use super::check::{Checked, Checker};
use super::edit::NEW_WORLD;
use super::mentions::{Id, Kind, Mention, Scanner};
use super::vocabulary::{Definitions, Vocabulary};
use super::{Document, Documents, Layers, codes};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::{Source, path};

pub(crate) const TAGS: StockFolder = folder("common/country_tags", "00_countries.txt");
/// The tags that the files in that folder declare.
pub(crate) const COUNTRIES: Definitions =
    Definitions { noun: "country", path: TAGS.path, depth: 0, stock: "" };

/// This many undefined names of one kind come from a file that is missing, and are no typing errors.
const FEWEST_OF_A_LOST_FILE: usize = 8;

/// A folder of the game.
#[derive(Clone, Copy)]
pub(crate) struct StockFolder {
    pub path: &'static str,
    /// One of the game's files there. A mod that has it hides the game's files by their names.
    pub file: &'static str,
}

pub(crate) const fn folder(path: &'static str, file: &'static str) -> StockFolder {
    StockFolder { path, file }
}

impl StockFolder {
    /// Whether the game's files in this folder are hidden, or the game is a base. Another mod does
    /// not stand in for it, since that may only add to them.
    pub fn is_in_view(self, layers: &Layers) -> Result<bool> {
        Ok(layers.has_game(&[self.path])?
            || layers.replaces(self.path)
            || layers.find(&path::join(self.path, self.file))?.is_some())
    }

    /// Whether the game's files here are certainly loaded, though the game was not given.
    pub fn is_inherited_unseen(self, layers: &Layers) -> Result<bool> {
        // A dependency may hide them.
        let is_alone = layers.missing_dependency().is_none();
        Ok(is_alone && !layers.has_game(&[])? && !self.is_in_view(layers)?)
    }

    /// Whether all the definitions that the game would load from here can be read.
    pub fn is_whole(self, layers: &Layers) -> Result<bool> {
        let is_alone = layers.missing_dependency().is_none() || layers.replaces(self.path);
        Ok(is_alone && self.is_in_view(layers)?)
    }
}

/// Whether a folder has no script with more than comments in it.
pub(crate) fn is_blank(layers: &Layers, folder: &str) -> Result<bool> {
    for entry in layers.scripts_in(folder)? {
        let Some(file) = Document::read(layers, &entry.path)? else { continue };
        if file.script(&mut Vec::new()).root().items().next().is_some() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A world that has none of the game's places.
#[derive(Clone, Copy)]
pub(crate) struct NewWorld {
    /// The layer that makes it so. The files of lower layers were written for another map.
    pub layer: usize,
}

impl NewWorld {
    /// Marks a finding in a script of a lower layer as a consequence of inheriting its folder.
    pub fn trace(self, file: &Document, finding: Diagnostic) -> Diagnostic {
        if file.layer <= self.layer {
            return finding;
        }
        finding.because("folder", path::fold(path::split(&file.path).0))
    }

    /// The first script of a lower layer in this folder that names a place of another map. Unless
    /// the mod says that it is a new world, only a place that the map `lacks` proves that.
    fn foreign_script(
        self,
        layers: &Layers,
        scanner: &Scanner,
        folder: &str,
        lacks: &dyn Fn(Kind, u32) -> bool,
    ) -> Result<Option<String>> {
        let is_declared = layers.declares(NEW_WORLD);
        let is_foreign = |mention: &Mention| match (mention.kind, &mention.id) {
            (Some(kind), &Id::Number(id)) => is_declared || lacks(kind, id),
            _ => is_declared,
        };
        for entry in layers.scripts_in(folder)? {
            let file = Document::read(layers, &entry.path)?.filter(|file| file.layer > self.layer);
            let Some(scanned) = file.map(|file| scanner.scan(file)) else { continue };
            if scanned.mentions.iter().any(|mention| mention.is_certain && is_foreign(mention)) {
                return Ok(Some(scanned.file.label));
            }
        }
        Ok(None)
    }
}

impl<M: Checked> Checker<'_, M> {
    /// Reports each of these folders from which a new world inherits scripts for another map.
    pub fn inherited_scripts(
        &mut self,
        world: NewWorld,
        scanner: &Scanner,
        folders: &[(StockFolder, Severity)],
        lacks: &dyn Fn(Kind, u32) -> bool,
    ) -> Result<()> {
        let layers = self.layers;
        for &(folder, severity) in folders {
            let path = folder.path;
            let message = match world.foreign_script(layers, scanner, path, lacks)? {
                Some(file) => format!(
                    "this world inherits scripts in `{path}` that name the places of another \
                    map, such as {file}"
                ),
                None if !folder.is_inherited_unseen(layers)? => continue,
                None => format!(
                    "this world inherits the game's `{path}`, which names the places of the \
                    game's map"
                ),
            };
            let remedy = format!(
                "add replace_path=\"{path}\" to descriptor.mod and to the launcher's .mod file, \
                and put the files that your world needs in that folder"
            );
            // Without a descriptor, only the launcher's file knows what is hidden.
            let severity = if layers.descriptor().is_some() { severity } else { Severity::Warning };
            let finding = codes::SCRIPTS_INHERITED.say_as(severity, message).remedy(remedy);
            self.in_file("descriptor.mod", finding.about("folder", path).causing("folder", path));
        }
        Ok(())
    }

    /// Reports each name that is used and not defined, at its first use. `is_whole` says whether all
    /// definitions are in view; otherwise the game's known names are assumed.
    pub fn undefined_names(&mut self, known: &Vocabulary, is_whole: bool, uses: &[Use]) {
        let mut undefined = BTreeMap::<&str, Vec<&Use>>::new();
        for used in uses.iter().filter(|used| !known.defines(&used.name, !is_whole)) {
            undefined.entry(&used.name).or_default().push(used);
        }
        if !is_whole && self.layers.missing_dependency().is_some() {
            return;
        }
        // A new world is built against the names that the game is known to have.
        let is_sure = is_whole || self.layers.declares(NEW_WORLD);
        let noun = known.noun();
        let is_file_lost = undefined.len() >= FEWEST_OF_A_LOST_FILE;
        for (name, uses) in undefined {
            let first = uses.iter().find(|used| used.is_at_start).unwrap_or(&uses[0]);
            let is_error = is_sure && first.is_at_start;
            let severity = if is_error { Severity::Error } else { Severity::Warning };
            let doubt = if is_sure { "" } else { ", unless a file of the game defines it" };
            let message = format!("there is no {noun} `{name}`{doubt}; uses: {}", uses.len());
            let finding = codes::DEFINITION_MISSING.say_as(severity, message).about(noun, name);
            let finding = finding.suggest(name, known.names(!is_whole));
            let finding = if is_file_lost { finding.because("definitions", noun) } else { finding };
            self.findings.push(finding.in_file(&first.file).at_line(first.line));
        }
    }

    /// Checks the tags that the mod declares, and returns all that are in view. `fault` says what is
    /// wrong with a tag, in words that follow it.
    pub fn declared_tags(
        &mut self,
        fault: &dyn Fn(&str) -> Option<(Severity, &'static str)>,
    ) -> Result<BTreeMap<String, Declaration>> {
        let mut tags = BTreeMap::<String, Declaration>::new();
        for file in Documents::default().read_folder(self.layers, TAGS.path)? {
            let (script, mut is_dynamic) = (file.script(&mut Vec::new()), false);
            for item in script.root().items().filter(|item| !item.key().is_empty()) {
                if item.is("dynamic_tags") {
                    is_dynamic = item.is_yes();
                    continue;
                }
                let (tag, line) = (item.key(), item.line());
                let here =
                    Declaration { file: file.label.clone(), line, layer: file.layer, is_dynamic };
                if let Some(first) = tags.get(tag) {
                    let (ours, other) =
                        if here.layer <= first.layer { (&here, first) } else { (first, &here) };
                    let message = format!("{tag} is declared in {}:{} too", other.file, other.line);
                    let finding = codes::TAG_DUPLICATE.say(message).about("country", tag);
                    let finding = finding.because("second tags", &ours.file);
                    if ours.layer == 0 {
                        self.findings.push(finding.in_file(&ours.file).at_line(ours.line));
                    }
                    continue;
                }
                if let Some((severity, cause)) = fault(tag).filter(|_| file.layer == 0) {
                    let finding =
                        codes::TAG_RESERVED.say_as(severity, format!("the tag {tag} {cause}"));
                    self.findings.push(file.at(line, finding.about("country", tag)));
                }
                tags.insert(tag.to_owned(), here);
            }
        }
        Ok(tags)
    }
}

/// Where a country's tag is declared first.
pub(crate) struct Declaration {
    pub file: String,
    pub line: u32,
    pub layer: usize,
    /// Whether the game hands the tag out itself, as in a civil war.
    pub is_dynamic: bool,
}

/// One use of a name that needs a definition.
pub(crate) struct Use {
    pub name: String,
    pub file: String,
    pub line: u32,
    /// False in a dated block, which the game may never reach.
    pub is_at_start: bool,
}
