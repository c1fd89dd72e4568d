//! A map in the middle of a rewrite: its files, its model, and what has been done so far.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::request::Fields;
use super::sight::{prove, unseen_layer};
use super::{Comparable, Inheriting, Need, RewriteLog, Workspace, codes};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::geometry::Dab;
use crate::games::paradox::{Entity, Layers, MapModel};

/// What a game supplies so that its maps can be rewritten: its operations, and its provinces.
pub(crate) trait Editable: MapModel + Inheriting + Comparable {
    /// State that its operations keep between steps. It does not outlive the draft.
    type Scratch: Clone + Default;

    /// Adds every kind of operation to a catalogue.
    fn catalogue<C: Catalogue<Self>>(empty: C) -> C;

    /// Lets the game replace the error for invalid fields of one kind of operation.
    fn restate(_kind: &str, error: Diagnostic) -> Diagnostic {
        error
    }

    /// Makes the repairs that the command line names, or all if it names none.
    fn fix(draft: &mut MapDraft<Self>, only: &[String]) -> Result<()>;

    /// Does the work that operations have left for the end of the request.
    fn conclude(_draft: &mut MapDraft<Self>, _before: &Self) -> Result<()> {
        Ok(())
    }

    /// Brings a model up to date after these paths were edited. `dabs` are all the changes to the
    /// province bitmap, if they are known.
    fn update(
        &mut self,
        layers: &Layers,
        _edited: &BTreeSet<String>,
        _dabs: Option<&[Dab]>,
    ) -> Result<()> {
        *self = Self::read(layers)?;
        Ok(())
    }

    /// The path of the province bitmap.
    fn bitmap_path(&self) -> String;

    /// The province at this index among the shapes of the bitmap.
    fn painted(&self, shape: usize) -> PaintedProvince;

    /// The index of a province among the shapes of the bitmap.
    fn shape_position(&self, province: u32) -> Option<usize>;
}

/// Applies one operation. After an error, the draft must be discarded.
pub(crate) type Apply<G, T> = fn(&mut MapDraft<'_, G>, T) -> Result<()>;

/// A collection with an entry for every kind of operation, such as a Lua class or a list of
/// parsers.
pub(crate) trait Catalogue<G: Editable> {
    /// `call` is the kind's name followed by `(settings)`.
    fn add<T: Fields>(self, call: &'static str, doc: &'static str, apply: Apply<G, T>) -> Self;
}

/// What painting on the bitmap needs to know of a province.
#[derive(Clone, Copy)]
pub(crate) struct PaintedProvince {
    pub id: u32,
    pub color: [u8; 3],
    /// A number that is equal for provinces of one type, such as land or sea.
    pub class: u8,
}

/// A map that is being edited. After an error it must be discarded, unless [`Self::attempt`]
/// restores it.
#[derive(Clone)]
pub(crate) struct MapDraft<'a, G: Editable> {
    pub files: Workspace<'a>,
    /// The model. It is current when an operation begins, and [`Self::map`] updates it after an
    /// edit.
    pub map: Arc<G>,
    pub log: RewriteLog,
    pub scratch: G::Scratch,
}

impl<'a, G: Editable> MapDraft<'a, G> {
    /// `map` must be the model of `files` as they are.
    pub fn new(files: Workspace<'a>, map: Arc<G>, log: RewriteLog) -> Self {
        Self { files, map, log, scratch: G::Scratch::default() }
    }

    /// Returns the model of the current files. Calling this while holding an earlier result may
    /// copy the model.
    pub fn map(&mut self) -> Result<Arc<G>> {
        self.reload().map(|()| self.map.clone())
    }

    /// Brings the model up to date with the files.
    pub fn reload(&mut self) -> Result<()> {
        let edited = std::mem::take(&mut self.files.dirty);
        if edited.is_empty() {
            return Ok(());
        }
        let painted = self.files.dabs.take();
        let dabs = painted.as_ref().map(|painted| painted.1.as_slice());
        let map = Arc::make_mut(&mut self.map);
        self.files.with_layers(|layers| G::update(map, layers, &edited, dabs))
    }

    /// Adds a sentence to the report's `meaning`.
    pub fn tell(&mut self, sentence: String) {
        self.log.meaning.push(sentence);
    }

    pub fn note(&mut self, finding: Diagnostic) {
        self.log.notes.push(finding);
    }

    /// Records a new ID. `is_pinned` says that the request chose it.
    pub fn created(&mut self, entity: Entity, id: u32, is_pinned: bool) {
        self.log.moves(entity).forget(id);
        self.log.created.push((entity, id, is_pinned));
    }

    /// Makes an edit, and restores the draft if it fails.
    pub fn attempt(&mut self, edit: &dyn Fn(&mut Self) -> Result<()>) -> Result<()> {
        self.reload()?;
        let before = self.clone();
        edit(self).inspect_err(|_| *self = before)
    }

    /// Makes one repair of `fix`, or warns that `what` is left unchanged. If the user named the
    /// repair and it needs files that are not visible, that is an error instead.
    pub fn repair(
        &mut self,
        what: &str,
        is_named: bool,
        topics: &[G::Topic],
        work: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if let Err(error) = self.attempt(&|draft| draft.require(topics).and_then(|()| work(draft)))
        {
            let message = format!("{what} were not repaired, because {}", error.message);
            let error = Diagnostic { message, ..error };
            if is_named && error.code == codes::FILES_UNSEEN.code {
                return Err(error);
            }
            self.note(codes::REPAIR_SKIPPED.adopt(error));
        }
        self.reload()
    }

    /// Refuses the edit unless all the files of these topics are visible.
    pub fn require(&self, topics: &[G::Topic]) -> Result<()> {
        let mut needs = Vec::new();
        topics.iter().for_each(|&topic| needs.extend(self.map.needs(topic)));
        self.require_files(&needs)
    }

    pub fn require_files(&self, needs: &[Need]) -> Result<()> {
        match needs {
            [] => Ok(()),
            _ => self.files.with_layers(|layers| prove(layers, G::PLACE_FOLDERS, needs)),
        }
    }

    /// Whether the needed files are visible. For an edit that has a safe fallback if they are not.
    pub fn sees(&self, need: &Need) -> Result<bool> {
        self.files.with_layers(|layers| Ok(unseen_layer(layers, G::PLACE_FOLDERS, need)?.is_none()))
    }

    /// Chooses the file for new English names. It is `usual`, unless that could hide a file that is
    /// not visible, since a base made with this tool has the same file. Then a hash of the mod's
    /// name is added.
    pub fn names_file(&self, usual: &str) -> Result<String> {
        if self.sees(&Need::Scripts)? || self.sees(&Need::File(usual.to_owned()))? {
            return Ok(usual.to_owned());
        }
        let name = self.files.original()?.described("name").unwrap_or_default().to_owned();
        let digest = blake3::hash(name.as_bytes()).to_hex();
        Ok(usual.replace("_l_english.", &format!("_{}_l_english.", &digest[..8])))
    }
}
