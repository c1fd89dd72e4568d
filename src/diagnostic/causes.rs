//! Reports findings that have one cause as one finding.
//!
//! A check lists every finding and marks those that share a cause. Baselines, ignore lists and
//! rewrites work on that full list. Only then does [`Diagnostic::gather`] shorten it, so an accepted
//! finding never hides a new one.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use super::{Diagnostic, Key, Subject, first_few};
use crate::order::Order;

/// Up to this many findings that are merely alike are listed one by one.
const MOST_ALIKE_LISTED: usize = 10;
/// How many codes a message names when it counts its consequences.
const MOST_CODES_NAMED: usize = 4;

/// What a finding is to its cause. The earlier roles are the better ones to stand for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Role {
    /// It names the cause, and is known only from its consequences. Without them it is dropped.
    Heading,
    /// It is the fault that the others follow from.
    Root,
    Consequence,
    /// It is one of many notes of one kind.
    Alike,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Cause {
    key: Subject,
    role: Role,
}

impl Diagnostic {
    fn cause(&self) -> Option<&Cause> {
        self.details.as_ref()?.cause.as_ref()
    }

    /// Names the cause, unless one is named already.
    pub(crate) fn trace(&mut self, role: Role, key: Subject) {
        self.details_mut().cause.get_or_insert(Cause { key, role });
    }

    /// Makes room for a cause that explains more.
    pub(crate) fn forget_cause(&mut self) {
        self.details_mut().cause = None;
    }

    /// Marks this as a consequence of the cause with this kind and key.
    #[must_use]
    pub(crate) fn because(
        mut self,
        kind: impl Into<Cow<'static, str>>,
        key: impl Into<Key>,
    ) -> Self {
        self.trace(Role::Consequence, Subject::new(kind, key));
        self
    }

    /// Marks this as the fault that the findings with this cause follow from.
    #[must_use]
    pub(crate) fn causing(
        mut self,
        kind: impl Into<Cow<'static, str>>,
        key: impl Into<Key>,
    ) -> Self {
        self.trace(Role::Root, Subject::new(kind, key));
        self
    }

    /// The findings that are counted under this one, because they have the same cause.
    pub fn consequences(&self) -> &[Self] {
        self.details.as_ref().map_or(&[], |details| &details.consequences)
    }

    /// Removes each heading that no finding of its severity is left under.
    pub(crate) fn drop_idle_headings(findings: &mut Vec<Self>) {
        let mut worst = HashMap::new();
        for finding in findings.iter() {
            if let Some(cause) = finding.cause().filter(|cause| cause.role != Role::Heading) {
                let severity = worst.entry(cause.key.clone()).or_insert(finding.severity);
                *severity = finding.severity.min(*severity);
            }
        }
        findings.retain(|finding| match finding.cause() {
            Some(Cause { key, role: Role::Heading }) => {
                worst.get(key).is_some_and(|worst| *worst <= finding.severity)
            }
            _ => true,
        });
    }

    /// Moves each finding under the one that stands for its cause. None goes under a less severe
    /// one, so the list has an error afterwards if it had one before.
    pub(crate) fn gather(findings: &mut Vec<Self>) {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for (index, finding) in findings.iter().enumerate() {
            if let Some(Cause { key, role }) = finding.cause() {
                groups.entry(key.clone()).or_default().push((*role, finding.severity, index));
            }
        }
        let mut slots: Vec<_> = findings.drain(..).map(Some).collect();
        for mut group in groups.into_values() {
            group.order_by_key(|member| *member);
            if group[0].0 == Role::Alike && group.len() <= MOST_ALIKE_LISTED {
                continue;
            }
            while let Some(&(role, severity, head)) = group.first() {
                let mut under = Vec::new();
                for member in group.extract_if(.., |member| member.1 >= severity) {
                    if member.2 != head {
                        under.extend(slots[member.2].take());
                    }
                }
                if let Some(head) = slots[head].as_mut().filter(|_| !under.is_empty()) {
                    head.message += &tally(role, &under);
                    head.details_mut().consequences = under;
                }
            }
        }
        findings.extend(slots.into_iter().flatten());
    }
}

/// The end of a message, as in " (and 3 consequences: 2 MAP_A, 1 MAP_B)".
fn tally(role: Role, findings: &[Diagnostic]) -> String {
    let count = findings.len();
    let what = match role {
        Role::Alike => return format!(" (and {count} more like it)"),
        Role::Consequence => "more from the same cause",
        _ if count == 1 => "consequence",
        _ => "consequences",
    };
    let mut counts = BTreeMap::<&str, usize>::new();
    for finding in findings {
        *counts.entry(&finding.code).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.order_by_key(|entry| std::cmp::Reverse(entry.1));
    let parts = counts.iter().map(|(code, count)| format!("{count} {code}"));
    format!(" (and {count} {what}: {})", first_few(parts, MOST_CODES_NAMED))
}
