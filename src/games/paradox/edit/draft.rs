//! A map in the middle of a rewrite: its files, its model, and what has been done so far.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalogue::Catalogue;
use super::{Comparable, Inheriting, Moves, Workspace, codes};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::{Entity, Layers, MapModel};

/// What a game supplies so that its maps can be rewritten: its operations, and its provinces.
pub(crate) trait Editable: MapModel + Inheriting + Comparable {
    /// What its operations keep between their steps. It does not outlive the draft.
    type Scratch: Clone + Default;

    /// Adds every kind of operation to a catalogue.
    fn catalogue<C: Catalogue<Self>>(empty: C) -> C;

    /// Restates the refusal of the fields of one kind of operation.
    fn restate(_kind: &str, error: Diagnostic) -> Diagnostic {
        error
    }

    /// Makes the repairs that the command line names, or all if it names none.
    fn fix(draft: &mut MapDraft<Self>, only: &[String]) -> Result<()>;

    /// Does the work that operations have left for the end of the request.
    fn conclude(_draft: &mut MapDraft<Self>, _before: &Self) -> Result<()> {
        Ok(())
    }

    /// Brings a model up to date after these paths were edited.
    fn update(map: &mut Arc<Self>, layers: &Layers, _edited: &BTreeSet<String>) -> Result<()> {
        *map = Self::read(layers)?.into();
        Ok(())
    }

    /// The path of the province bitmap.
    fn bitmap_path(&self) -> String;

    /// The province that has this position among the shapes of the bitmap.
    fn painted(&self, shape: usize) -> PaintedProvince;

    /// The position of a province among the shapes of the bitmap.
    fn shape_position(&self, province: u32) -> Option<usize>;
}

/// What painting on the bitmap needs to know of a province.
#[derive(Clone, Copy)]
pub(crate) struct PaintedProvince {
    pub id: u32,
    pub color: [u8; 3],
    /// Equal for provinces of one type, such as land or sea.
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
    /// What changed, a sentence each.
    pub meaning: Vec<String>,
    /// Each new ID, and whether the request chose it.
    pub created: Vec<(Entity, u32, bool)>,
    moves: BTreeMap<Entity, Moves>,
    /// The records that changed in ways that a comparison of the two models does not show, by the
    /// IDs that they had at the start.
    pub modified: BTreeSet<(Entity, u32)>,
    /// The IDs of merged states, and how the last states may be moved into them, if at all.
    pub vacated: BTreeMap<u32, Option<ReadOnly>>,
}

impl RewriteLog {
    /// The ID that a record had at the start; none if it is new.
    pub fn origin(&self, entity: Entity, id: u32) -> Option<u32> {
        self.moves.get(&entity).map_or(Some(id), |moves| moves.origin(id))
    }

    pub fn moves(&mut self, entity: Entity) -> &mut Moves {
        self.moves.entry(entity).or_default()
    }
}

/// A map under edit. After an error it is of no further use, unless [`Self::attempt`] restores it.
#[derive(Clone)]
pub(crate) struct MapDraft<'a, G: Editable> {
    pub files: Workspace<'a>,
    /// Up to date when an operation begins. After an edit, [`Self::map`] brings it up to date.
    pub map: Arc<G>,
    pub log: RewriteLog,
    pub scratch: G::Scratch,
}

impl<'a, G: Editable> MapDraft<'a, G> {
    /// `map` must be the model of `files` as they are.
    pub fn new(files: Workspace<'a>, map: Arc<G>, log: RewriteLog) -> Self {
        Self { files, map, log, scratch: G::Scratch::default() }
    }

    /// The model of the files as they are now. Asking again while holding one may cost a copy.
    pub fn map(&mut self) -> Result<Arc<G>> {
        self.reload().map(|()| self.map.clone())
    }

    /// Brings the model up to date with the files.
    pub fn reload(&mut self) -> Result<()> {
        let edited = std::mem::take(&mut self.files.dirty);
        if edited.is_empty() {
            return Ok(());
        }
        self.files.with_layers(|layers| G::update(&mut self.map, layers, &edited))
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

    /// Has the report list these records as modified.
    pub fn modified(&mut self, entity: Entity, ids: impl IntoIterator<Item = u32>) {
        for id in ids {
            self.log.modified.extend(self.log.origin(entity, id).map(|first| (entity, first)));
        }
    }

    /// Makes an edit whole, or leaves the draft as it was.
    pub fn attempt(&mut self, edit: &dyn Fn(&mut Self) -> Result<()>) -> Result<()> {
        self.reload()?;
        let before = self.clone();
        edit(self).inspect_err(|_| *self = before)
    }

    /// Makes one repair of `fix`, or warns that `what` is left as it is. A repair that the user
    /// asked for by name is refused instead if it depends on files that are out of view.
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
