//! What the operations of a rewrite have done so far, and which ID each record had at the start.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::games::paradox::Entity;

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

    /// Like [`Self::origin`], for the kind that a finding's subject names. Other IDs never change.
    pub fn origin_of_subject(&self, kind: &str, id: u32) -> Option<u32> {
        let moves = self.moves.iter().find(|(entity, _)| entity.name() == kind);
        moves.map_or(Some(id), |(_, moves)| moves.origin(id))
    }

    pub fn moves(&mut self, entity: Entity) -> &mut Moves {
        self.moves.entry(entity).or_default()
    }
}

/// Tracks the original IDs of one kind of record through any number of renumberings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Moves(BTreeMap<u32, Option<u32>>);

impl Moves {
    /// The original ID of the record that now has `id`, or `None` for a new record.
    pub fn origin(&self, id: u32) -> Option<u32> {
        self.0.get(&id).copied().unwrap_or(Some(id))
    }

    /// Records that an ID was freed, or taken by a new record.
    pub fn forget(&mut self, id: u32) {
        self.0.insert(id, None);
    }

    /// Notes that all these records change their IDs at once.
    pub fn renumber(&mut self, ids: &BTreeMap<u32, u32>) {
        let moved: Vec<_> = ids.iter().map(|(&from, &to)| (to, self.origin(from))).collect();
        self.0.extend(ids.keys().map(|&from| (from, None)).chain(moved));
    }
}
