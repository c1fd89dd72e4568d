//! A map in the middle of a rewrite: its files, its model, and what has been done so far.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalogue::Catalogue;
use super::{Comparable, Inheriting, Moves, Workspace, codes};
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

/// What painting on the bitmap needs to know of a province.
#[derive(Clone, Copy)]
pub(crate) struct PaintedProvince {
    pub id: u32,
    pub color: [u8; 3],
    /// A number that is equal for provinces of one type, such as land or sea.
    pub class: u8,
}

// Whether a script of a base that has to change is copied into the mod.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ReadOnly {
    Refuse,
    Override,
}

/// What the operations have to report, and what they have left for the end.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct RewriteLog {
    pub notes: Vec<Diagnostic>,
    /// What changed, one sentence for each change.
    pub meaning: Vec<String>,
    /// Each new ID, and whether the request chose it.
    pub created: Vec<(Entity, u32, bool)>,
    moves: BTreeMap<Entity, Moves>,
    /// The IDs that merges freed, each with the policy for moving one of the last states into it.
    /// `None` forbids that.
    pub vacated: BTreeMap<u32, Option<ReadOnly>>,
}

impl RewriteLog {
    /// The ID that a record had at the start, or `None` if it is new.
    pub fn origin(&self, entity: Entity, id: u32) -> Option<u32> {
        self.moves.get(&entity).map_or(Some(id), |moves| moves.origin(id))
    }

    pub fn moves(&mut self, entity: Entity) -> &mut Moves {
        self.moves.entry(entity).or_default()
    }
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
            let message = format!("{what} are left as they are: {}", error.message);
            let error = Diagnostic { message, ..error };
            if is_named && error.code == codes::FILES_UNSEEN.code {
                return Err(error);
            }
            self.note(codes::REPAIR_SKIPPED.adopt(error));
        }
        self.reload()
    }
}
