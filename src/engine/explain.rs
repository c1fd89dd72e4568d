//! Says why a step has to run, by comparing it with its last run.

use std::collections::{BTreeMap, HashSet};

use super::{Digest, Part, Query};

/// At most this many causes are named.
const MOST_CAUSES: usize = 3;

fn identity(part: &Part) -> (u8, &str, u64) {
    match part {
        Part::Code(name, digest) => (0, name, *digest),
        Part::Setting(name, digest) => (1, name, *digest),
        Part::Need(name, digest) => (2, name, *digest),
    }
}

/// The names of the options whose values differ.
pub(super) fn changed_options<'a>(
    before: &BTreeMap<String, String>,
    now: &'a BTreeMap<String, String>,
) -> Vec<&'a str> {
    now.iter()
        .filter(|(name, value)| before.get(*name).is_some_and(|old| old != *value))
        .map(|(name, _)| name.as_str())
        .collect()
}

/// Why a key differs from the last one.
pub(super) fn changed_parts(before: &[Part], now: &[Part], changed_options: &[&str]) -> String {
    let known: HashSet<_> = before.iter().map(identity).collect();
    let mut causes = Vec::new();
    let mut through_options = false;
    for part in now.iter().filter(|part| !known.contains(&identity(part))) {
        let cause = match part {
            Part::Code(name, _) if name.is_empty() => "its code changed".to_owned(),
            Part::Code(name, _) => format!("the code of `{name}` changed"),
            Part::Setting(name, _) if changed_options.contains(&name.as_str()) => {
                format!("option `{name}` changed")
            }
            Part::Setting(name, _) => {
                through_options = true;
                format!("`{name}` changed")
            }
            Part::Need(name, _) => format!("its need `{name}` changed"),
        };
        if !causes.contains(&cause) {
            causes.push(cause);
        }
    }
    let more = causes.len().saturating_sub(MOST_CAUSES);
    causes.truncate(MOST_CAUSES);
    let mut reason = if causes.is_empty() {
        "its needs or settings changed".to_owned()
    } else {
        causes.join(", ")
    };
    if more > 0 {
        reason += &format!(" and {more} more");
    }
    // An option's value cannot be traced into a variable with another name, so list the changed
    // options as possible causes.
    if through_options { reason + &along_with(changed_options) } else { reason }
}

/// Lists the changed options, to append to a cause that they may explain.
pub(super) fn along_with(changed_options: &[&str]) -> String {
    changed_options.iter().map(|name| format!("; option `{name}` changed")).collect()
}

/// Explains how the result of a recorded read has changed.
pub(super) fn changed_read(query: &Query, before: Option<Digest>, now: Option<Digest>) -> String {
    match (query, before, now) {
        (Query::List(folder), ..) => format!("the listing of `{folder}/` changed"),
        (Query::Glob(pattern), ..) => format!("the files matching `{pattern}` changed"),
        (Query::Root(name), ..) => format!("the grant of root `{name}` changed"),
        (Query::Locked(..), ..) => "its part of the lock changed".into(),
        (_, None, _) => format!("`{}` appeared", query.text()),
        (_, _, None) => format!("`{}` vanished", query.text()),
        _ => format!("`{}` changed", query.text()),
    }
}
