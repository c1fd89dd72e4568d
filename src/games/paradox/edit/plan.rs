//! A finished rewrite that is not written yet, and the evidence for it.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::diagnostic::Diagnostic;
use crate::files::FileDiff;
use crate::files::commit::Change;

/// What a game makes of a request. It may be committed only if no finding is an error.
#[derive(Default)]
pub(crate) struct Plan {
    pub changes: Vec<(Change, FileDiff)>,
    pub findings: Vec<Diagnostic>,
    /// What the changes mean, a sentence each.
    pub meaning: Vec<String>,
    /// The game's own fields of the report, such as `changedArea` and `changedIds`.
    pub fields: Map<String, Value>,
    /// A PNG of the changed area, before and after.
    pub picture: Option<Vec<u8>>,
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

    /// Each old ID that moved, with its new one.
    pub fn moved(&self) -> BTreeMap<u32, u32> {
        self.0
            .iter()
            .filter_map(|(&to, &from)| Some((from.filter(|&from| from != to)?, to)))
            .collect()
    }
}

/// The findings of `after` that `before` does not have. A finding stays the same one when only its
/// line or its figures differ; with `renumbered`, its wording alone decides.
pub(crate) fn regressions(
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
