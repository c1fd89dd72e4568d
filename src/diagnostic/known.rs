//! Tells new findings from those that were there before, in a baseline or before an edit.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Diagnostic, Key, Severity, Subject, codes};

/// The parts of a finding that identify it, without its message. Baselines store this type.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Known {
    pub code: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// The subject, and then the related records.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub subjects: Vec<Subject>,
    pub severity: Severity,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pixel: Option<[u32; 2]>,
}

impl From<&Diagnostic> for Known {
    fn from(finding: &Diagnostic) -> Self {
        Self {
            code: finding.code.to_string(),
            file: finding.file.clone().unwrap_or_default(),
            subjects: finding.subject().into_iter().chain(finding.related()).cloned().collect(),
            severity: finding.severity,
            line: finding.line,
            pixel: finding.pixel().map(|pixel| [pixel.x, pixel.y]),
        }
    }
}

/// What two findings with one code must share to count as the same finding.
#[derive(Clone, Copy)]
pub(crate) enum Likeness {
    /// The file, the subjects and the place.
    Exact,
    FileAndSubjects,
    /// The subjects, in whatever file. An edit may rename a file or copy it from the game.
    Subjects,
    /// Only the pixel. An edit may give that pixel to another record.
    Pixel,
    /// The file and the line. An edit may change an ID on that line.
    Line,
}

/// The parts of a [`Known`] that one [`Likeness`] compares.
type Shared<'a> = (&'a str, &'a str, &'a [Subject], Option<u32>, Option<[u32; 2]>);

impl Likeness {
    fn shared(self, known: &Known) -> Option<Shared<'_>> {
        let Known { code, file, subjects, line, pixel, .. } = known;
        Some(match self {
            Self::Exact => (code, file, subjects, *line, *pixel),
            Self::FileAndSubjects => (code, file, subjects, None, None),
            Self::Subjects => (code, "", subjects, None, None),
            Self::Pixel => (code, "", &[], None, Some((*pixel)?)),
            Self::Line => (code, file, &[], Some((*line)?), None),
        })
    }
}

/// Removes the findings that are known. `identify` converts a finding for comparison with `known`,
/// and `likenesses` are tried in order. Each known finding removes at most one finding, of the same
/// or a lower severity.
pub(crate) fn remove_known(
    findings: &mut Vec<Diagnostic>,
    known: &[Known],
    identify: &dyn Fn(&Diagnostic) -> Known,
    likenesses: &[Likeness],
) {
    if known.is_empty() {
        return;
    }
    let identities: Vec<_> = findings.iter().map(identify).collect();
    let (mut is_new, mut is_used) = (vec![true; findings.len()], vec![false; known.len()]);
    for likeness in likenesses {
        let mut unused = HashMap::<_, Vec<usize>>::new();
        for (index, old) in known.iter().enumerate().filter(|(index, _)| !is_used[*index]) {
            if let Some(shared) = likeness.shared(old) {
                unused.entry((shared, old.severity)).or_default().push(index);
            }
        }
        for (new, is_new) in identities.iter().zip(&mut is_new).filter(|(_, is_new)| **is_new) {
            let Some(shared) = likeness.shared(new) else { continue };
            let twin = [Severity::Info, Severity::Warning, Severity::Error]
                .into_iter()
                .filter(|severity| *severity <= new.severity)
                .find_map(|severity| unused.get_mut(&(shared, severity))?.pop());
            if let Some(index) = twin {
                (*is_new, is_used[index]) = (false, true);
            }
        }
    }
    let mut is_new = is_new.into_iter();
    findings.retain(|_| is_new.next() == Some(true));
}

impl Diagnostic {
    /// Removes all other findings in each file that has a merge conflict. They come from reading
    /// the markers and both versions as one text.
    pub(crate) fn keep_only_conflicts(findings: &mut Vec<Self>) {
        let is_conflict = |finding: &Self| finding.code == codes::FILE_CONFLICT.code;
        let mut is_reported = HashMap::new();
        for conflict in findings.iter().filter(|finding| is_conflict(finding)) {
            is_reported.insert(conflict.file.clone(), false);
        }
        findings.retain(|finding| match is_reported.get_mut(&finding.file) {
            Some(is_reported) => is_conflict(finding) && !std::mem::replace(is_reported, true),
            None => true,
        });
    }

    /// The first error of `after` that `before` does not have.
    pub(crate) fn first_new_error(before: &[Self], mut after: Vec<Self>) -> Option<Self> {
        let known: Vec<_> = before.iter().map(Known::from).collect();
        let likenesses = [Likeness::Exact, Likeness::FileAndSubjects];
        remove_known(&mut after, &known, &|finding| finding.into(), &likenesses);
        after.into_iter().find(Self::is_error)
    }
}

/// The findings of `after` that `before` does not have. `origin` gives the ID that a record of some
/// kind had before the rewrite, or none for a new record.
pub(crate) fn regressions(
    before: &[Diagnostic],
    after: &[Diagnostic],
    origin: &dyn Fn(&str, u32) -> Option<u32>,
) -> Vec<Diagnostic> {
    let with_old_ids = |finding: &Diagnostic| {
        let mut known = Known::from(finding);
        for Subject { kind, key } in &mut known.subjects {
            if let Key::Id(id) = *key {
                *key = origin(kind, id).map_or_else(|| "new".into(), Key::Id);
            }
        }
        known
    };
    let (known, mut new) = (Vec::from_iter(before.iter().map(Known::from)), after.to_vec());
    let likenesses = [Likeness::Exact, Likeness::Subjects, Likeness::Pixel, Likeness::Line];
    remove_known(&mut new, &known, &with_old_ids, &likenesses);
    new
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_old_error_excuses_only_itself() {
        let error = |id: u32, words: &str| {
            Diagnostic::error("A", words).about("state", id).in_file(id.to_string()).at_line(1)
        };
        let unmoved = |_: &str, id| Some(id);
        assert_eq!(regressions(&[error(1, "a")], &[error(1, "b").at_line(9)], &unmoved), []);
        assert_eq!(regressions(&[error(1, "a")], &[error(2, "a")], &unmoved), [error(2, "a")]);
        let moved = |_: &str, id| Some(if id == 3 { 1 } else { id });
        let after = [error(2, "a"), error(3, "a")];
        assert_eq!(regressions(&[error(1, "a")], &after, &moved), [error(2, "a")]);
    }
}
