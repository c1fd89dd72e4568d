//! A finished rewrite that is not written yet, with its report.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::codes::REWRITE_BLOCKED;
use crate::diagnostic::Diagnostic;
use crate::files::FileDiff;
use crate::files::commit::Change;

/// The result of planning a request. It may be committed only if no finding is an error.
#[derive(Default)]
pub(crate) struct RewritePlan {
    pub changes: Vec<(Change, FileDiff)>,
    pub findings: Vec<Diagnostic>,
    /// What the changes mean, one sentence for each.
    pub meaning: Vec<String>,
    /// What a comparison of the two maps says, whatever the operations were.
    pub differences: Vec<String>,
    /// The other fields of the report, such as `changedArea` and `changedIds`.
    pub fields: Map<String, Value>,
    /// A PNG of the changed area, before and after.
    pub picture: Option<Vec<u8>>,
}

impl RewritePlan {
    /// Reports how many errors the checks found, and refuses the plan if it adds any.
    pub(super) fn judge(&mut self, old: &[Diagnostic], new: &[Diagnostic]) {
        let [added, before, after] = [&self.findings[..], old, new]
            .map(|findings| findings.iter().filter(|finding| finding.is_error()).count());
        if added > 0 {
            self.findings
                .push(REWRITE_BLOCKED.say(format!("errors that the mod would gain: {added}")));
        } else if before + after > 0 {
            self.meaning.push(format!("Errors in the map: {before} before, {after} after."));
        }
        self.fields.insert("errors".into(), json!({ "before": before, "after": after }));
    }
}

/// The changes to the IDs of one kind of record. `removed` and `from` hold old IDs, and the rest
/// new ones.
#[derive(Default, Serialize, schemars::JsonSchema)]
#[schemars(title = "paradox.ChangedIds")]
pub(crate) struct ChangedIds {
    /// The IDs of the new records.
    pub created: Vec<u32>,
    /// The old IDs of the records that are gone.
    pub removed: Vec<u32>,
    /// The IDs of the records that changed.
    pub modified: Vec<u32>,
    /// The old and the new ID of each record that was renumbered.
    pub moved: Vec<Moved>,
}

#[derive(Serialize, schemars::JsonSchema)]
pub(crate) struct Moved {
    from: u32,
    to: u32,
}

impl ChangedIds {
    /// Compares two sets of IDs. `origin` gives a record's old ID, or `None` if it is new.
    /// `modified` holds new IDs.
    pub fn between(
        mut before: BTreeSet<u32>,
        after: BTreeSet<u32>,
        origin: &dyn Fn(u32) -> Option<u32>,
        modified: &BTreeSet<u32>,
    ) -> Self {
        let mut ids = Self::default();
        for to in after {
            let Some(from) = origin(to) else {
                ids.created.push(to);
                continue;
            };
            before.remove(&from);
            ids.moved.extend((from != to).then_some(Moved { from, to }));
            ids.modified.extend(modified.contains(&to).then_some(to));
        }
        Self { removed: before.into_iter().collect(), ..ids }
    }

    /// The records that are new or modified.
    pub fn changed(&self) -> impl Iterator<Item = u32> {
        self.created.iter().chain(&self.modified).copied()
    }

    /// The records that were renumbered on purpose, rather than to close a gap.
    pub fn swapped(&self) -> impl Iterator<Item = u32> {
        self.moved.iter().map(|moved| moved.to).filter(|_| self.removed.is_empty())
    }
}
