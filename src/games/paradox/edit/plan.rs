//! A finished rewrite that is not written yet, and the evidence for it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::codes::REWRITE_BLOCKED;
use crate::diagnostic::Diagnostic;
use crate::files::FileDiff;
use crate::files::commit::Change;

/// What a game makes of a request. It may be committed only if no finding is an error.
#[derive(Default)]
pub(crate) struct RewritePlan {
    pub changes: Vec<(Change, FileDiff)>,
    pub findings: Vec<Diagnostic>,
    /// What the changes mean, a sentence each.
    pub meaning: Vec<String>,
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

/// What became of the IDs of one kind of record. Only `removed` and `from` are old IDs.
#[derive(Default, Serialize)]
pub(crate) struct ChangedIds {
    pub created: Vec<u32>,
    pub removed: Vec<u32>,
    pub modified: Vec<u32>,
    pub moved: Vec<Moved>,
}

#[derive(Serialize)]
pub(crate) struct Moved {
    from: u32,
    to: u32,
}

impl ChangedIds {
    /// `origin` gives the old ID of a record that is not new. `is_modified` takes that and its new one.
    pub fn between(
        mut before: BTreeSet<u32>,
        after: BTreeSet<u32>,
        origin: &dyn Fn(u32) -> Option<u32>,
        is_modified: &dyn Fn(u32, u32) -> bool,
    ) -> Self {
        let mut ids = Self::default();
        for to in after {
            let Some(from) = origin(to) else {
                ids.created.push(to);
                continue;
            };
            before.remove(&from);
            ids.moved.extend((from != to).then_some(Moved { from, to }));
            ids.modified.extend(is_modified(from, to).then_some(to));
        }
        Self { removed: before.into_iter().collect(), ..ids }
    }

    /// The records that are new or modified.
    pub fn changed(&self) -> impl Iterator<Item = u32> {
        self.created.iter().chain(&self.modified).copied()
    }

    /// The records that have other IDs on purpose, and not only to close a gap.
    pub fn swapped(&self) -> impl Iterator<Item = u32> {
        self.moved.iter().map(|moved| moved.to).filter(|_| self.removed.is_empty())
    }
}

/// Where the IDs of one kind of record came from, through any number of renumberings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Moves(BTreeMap<u32, Option<u32>>);

impl Moves {
    /// The first ID of the record that has this one now; none for a new record.
    pub fn origin(&self, id: u32) -> Option<u32> {
        self.0.get(&id).copied().unwrap_or(Some(id))
    }

    /// Notes that an ID has come free, or is taken by a new record.
    pub fn forget(&mut self, id: u32) {
        self.0.insert(id, None);
    }

    /// Notes that all these records change their IDs at once.
    pub fn renumber(&mut self, ids: &BTreeMap<u32, u32>) {
        let moved: Vec<_> = ids.iter().map(|(&from, &to)| (to, self.origin(from))).collect();
        self.0.extend(ids.keys().map(|&from| (from, None)).chain(moved));
    }
}

/// The findings of `after` that `before` does not have. A finding stays the same one when only its
/// line or its figures differ; with `renumbered`, its wording alone decides.
pub(super) fn regressions(
    before: &[Diagnostic],
    after: &[Diagnostic],
    renumbered: bool,
) -> Vec<Diagnostic> {
    fn wording(finding: &Diagnostic) -> String {
        finding.message.replace(|c: char| c.is_ascii_digit(), "")
    }
    let keys: [fn(&Diagnostic) -> Option<String>; 4] = [
        |finding| Some(finding.message.clone()),
        |finding| Some(format!("{},{} {}", finding.x?, finding.y?, wording(finding))),
        |finding| {
            Some(format!("{}:{} {}", finding.file.as_ref()?, finding.line?, wording(finding)))
        },
        |finding| Some(wording(finding)),
    ];
    let (mut old, mut new): (Vec<_>, Vec<_>) = (before.iter().collect(), after.iter().collect());
    for key in &keys[..if renumbered { 4 } else { 3 }] {
        let key =
            |finding: &Diagnostic| Some((finding.severity, finding.code.clone(), key(finding)?));
        let mut unmatched = HashMap::<_, Vec<_>>::new();
        for (at, finding) in old.iter().enumerate() {
            unmatched.entry(key(finding)).or_default().push(at);
        }
        let mut is_matched = vec![false; old.len()];
        new.retain(|finding| {
            let twin = key(finding).and_then(|key| unmatched.get_mut(&Some(key))?.pop());
            twin.inspect(|&at| is_matched[at] = true).is_none()
        });
        old = old.into_iter().zip(is_matched).filter(|pair| !pair.1).map(|pair| pair.0).collect();
    }
    new.into_iter().cloned().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_error_excuses_only_itself() {
        let error = |id: u32| {
            Diagnostic::error("A", format!("state {id} is odd")).in_file(id.to_string()).at_line(1)
        };
        assert_eq!(regressions(&[error(1)], &[error(1).at_line(9)], false), []);
        assert_eq!(regressions(&[error(1)], &[error(2)], false), [error(2)]);
        assert_eq!(regressions(&[error(1)], &[error(2), error(3)], true).len(), 1);
    }
}
