//! The releases of a library, which are the tags of its repository that name versions.

use std::collections::BTreeMap;

use semver::{Version, VersionReq};

use super::manifest::{parse_range, parse_version};
use crate::diagnostic::{Diagnostic, Result, Severity, codes};
use crate::files::path;
use crate::order::Order;

/// How many tags a message lists.
const MOST_LISTED: usize = 5;

/// Each version with its tag, oldest first.
pub(super) struct Releases(Vec<(Version, String)>);

/// The version that a tag such as `v1.2.0` or `towns-v1.2.0` names.
pub(super) fn version_of(tag: &str) -> Option<Version> {
    let mut ends = tag.match_indices(['-', '/']).map(|(index, _)| &tag[index + 1..]);
    parse_version(tag).or_else(|| ends.find_map(parse_version))
}

impl Releases {
    /// Picks the releases out of a repository's references. If tags such as `towns-v1.2.0` start
    /// with the name of the library's folder, only those count.
    pub fn among(references: &BTreeMap<String, String>, folder: &str) -> Self {
        let (mut plain, mut named) = (Vec::new(), Vec::new());
        for tag in references.keys().filter_map(|name| name.strip_prefix("refs/tags/")) {
            let rest = tag.strip_prefix(path::split(folder).1).filter(|_| !folder.is_empty());
            let rest = rest.and_then(|rest| rest.strip_prefix(['-', '/']));
            named.extend(rest.and_then(parse_version).map(|version| (version, tag.to_owned())));
            plain.extend(parse_version(tag).map(|version| (version, tag.to_owned())));
        }
        let mut releases = if named.is_empty() { plain } else { named };
        // `v1.0.0` sorts after `v1`, which authors often move.
        releases.order_by(Ord::cmp);
        Self(releases)
    }

    /// The newest release in a range.
    pub fn newest_in(&self, range: &VersionReq) -> Option<&(Version, String)> {
        self.0.iter().rev().find(|release| range.matches(&release.0))
    }

    /// The tag of the newest release in a range, which must have one.
    pub fn require(&self, library: &str, range: &str) -> Result<String> {
        if let Some((_, tag)) = self.newest_in(&parse_range(range)?) {
            return Ok(tag.clone());
        }
        let newest = self.0.iter().rev().take(MOST_LISTED);
        let tags: Vec<_> = newest.map(|release| release.1.as_str()).collect();
        let remedy = match tags.is_empty() {
            true => "it has no tag such as v1.0.0; name a branch or a commit with --rev".to_owned(),
            false => format!("its newest releases are {}", tags.join(", ")),
        };
        let message = format!("the library `{library}` has no release in the range `{range}`");
        Err(codes::LIBRARY_VERSION.say(message).remedy(remedy))
    }
}

/// A warning if a library's manifest names another version than its tag does.
pub(super) fn mismatch(library: &str, tag: &str, declared: &str) -> Option<Diagnostic> {
    (version_of(tag) != parse_version(declared)).then(|| {
        let message =
            format!("the library `{library}` is tagged {tag}, but says that it is {declared}");
        codes::LIBRARY_VERSION
            .say_as(Severity::Warning, message)
            .remedy("tell its author to raise `version` before tagging; the tag counts")
    })
}
