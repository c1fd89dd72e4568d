//! Remedies for the user of a mouse, in place of those that speak of a request or its report.

use super::Gestures;
use crate::diagnostic::{Diagnostic, Rule};
use crate::games::paradox::edit::codes;

const SHARED: [(Rule, &str); 5] = [
    (codes::REQUEST_INVALID, "give another value; most numbers are whole, and none is below 0"),
    (codes::REWRITE_BLOCKED, "undo the change that causes them, or make one that puts them right"),
    (codes::IDS_MOVED, "your mod's files follow them; the details below list them"),
    (codes::ADJACENCY_NOT_FOUND, "drag from one end of a strait to its other end"),
    (codes::GEOMETRY_OUT_OF_BOUNDS, "stay within the map"),
];

/// The remedy that a table has for a finding's code.
pub(crate) fn remedy_in(
    table: &[(Rule, &'static str)],
    finding: &Diagnostic,
) -> Option<&'static str> {
    table.iter().find(|entry| finding.code == entry.0.code).map(|entry| entry.1)
}

pub(super) fn for_mouse<G: Gestures>(finding: Diagnostic) -> Diagnostic {
    match G::mouse_remedy(&finding).or_else(|| remedy_in(&SHARED, &finding)) {
        Some(remedy) => finding.remedy(remedy),
        None => finding,
    }
}
