//! `list` and `outdated`: what a project's libraries are, and what they could be. Nothing is changed.

use std::collections::BTreeMap;

use semver::{Version, VersionReq};
use serde::Serialize;

use super::content::hash_folder;
use super::lock::Lock;
use super::manifest::parse_range;
use super::versions::{Releases, version_of};
use super::{
    Git, Library, Mounting, Origin, Parent, Project, RULES_FILE, Revision, git, read_manifest,
};
use crate::diagnostic::{Diagnostic, Result, Severity};

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    /// Its files are those that the lock pins.
    Pinned,
    /// It is used as it is: it has `pin = false`, or it is a part of another library.
    Followed,
    /// Its files differ from those that the lock pins.
    Changed,
    /// The lock does not name it.
    Unlocked,
    /// It cannot be opened, or it has not been fetched.
    Missing,
}

/// One library of a project.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Listed {
    pub name: String,
    pub source: String,
    /// The version of its tag, or else the one in its manifest.
    pub version: Option<String>,
    pub description: Option<String>,
    pub commit: Option<String>,
    pub tag: Option<String>,
    pub state: State,
    pub has_rules: bool,
    #[serde(skip)]
    origin: Origin,
}

/// A library that is newer at its source than in the lock.
#[derive(Serialize)]
pub(crate) struct Outdated {
    pub name: String,
    /// The tag or the commit that is locked.
    pub current: String,
    /// What `update` would bring, if that is something else.
    pub update: Option<String>,
    /// The version of the newest release, if the manifest does not allow it.
    pub latest: Option<String>,
}

impl Listed {
    /// A library whose files have not been seen.
    fn missing(name: &str, origin: &Origin, lock: &Lock) -> Self {
        let pin = lock.get(name, origin);
        let tag = pin.and_then(|pin| pin.tag.clone());
        let is_unlocked = pin.is_none() && matches!(origin, Origin::Git(_));
        Self {
            name: name.to_owned(),
            source: origin.to_string(),
            version: tag.as_deref().and_then(version_of).map(|version| version.to_string()),
            description: None,
            commit: pin.and_then(|pin| pin.commit.clone()),
            tag,
            state: if is_unlocked { State::Unlocked } else { State::Missing },
            has_rules: false,
            origin: origin.clone(),
        }
    }

    fn mounted(library: &Library, lock: &Lock, notes: &mut Vec<Diagnostic>) -> Result<Self> {
        let state = match lock.require(&library.name, &library.origin) {
            _ if !library.is_pinned => State::Followed,
            Ok(pin) if pin.hash == hash_folder(&library.folder)? => State::Pinned,
            Ok(_) => {
                notes.push(library.changed(Severity::Warning));
                State::Changed
            }
            Err(error) => {
                notes.push(Diagnostic { severity: Severity::Warning, ..error });
                State::Unlocked
            }
        };
        let listed = Self::missing(&library.name, &library.origin, lock);
        Ok(Self {
            version: listed.version.or(library.about.version().map(str::to_owned)),
            description: library.about.description.clone(),
            state,
            has_rules: library.folder.join(RULES_FILE).is_file(),
            ..listed
        })
    }

    /// Compares a library from git with the references of its repository.
    fn outdated(&self, git: &Git, references: &BTreeMap<String, String>) -> Result<Outdated> {
        let short = |commit: &str| format!("{commit:.10}");
        let (releases, commit) =
            (Releases::among(references, &git.folder), self.commit.as_deref().unwrap_or_default());
        let mut current = self.tag.clone().unwrap_or_else(|| short(commit));
        let (update, allowed): (Option<String>, Option<Version>) = match &git.rev {
            Revision::Range(range) => {
                let newest = releases.newest_in(&parse_range(range)?);
                let is_other = |tag: &String| {
                    references.get(&format!("refs/tags/{tag}")).map(String::as_str) != Some(commit)
                };
                let update = newest.map(|release| release.1.clone()).filter(is_other);
                (update, newest.map(|release| release.0.clone()))
            }
            Revision::Named(rev) => {
                let tagged = references.get(&format!("refs/tags/{rev}"));
                let now = tagged.or(references.get(&format!("refs/heads/{rev}")));
                let now = now.or(references.get(rev)).filter(|now| now.as_str() != commit);
                if tagged.is_some() {
                    current.clone_from(rev);
                }
                (now.map(|now| short(now)), tagged.and_then(|_| version_of(rev)))
            }
        };
        let newest = releases.newest_in(&VersionReq::STAR);
        let latest = newest.filter(|release| allowed.is_some_and(|allowed| allowed < release.0));
        let latest = latest.map(|release| release.0.to_string());
        Ok(Outdated { name: self.name.clone(), current, update, latest })
    }
}

impl Project {
    /// Every library, and a warning for each one that a build could not use. It runs no git.
    pub fn list(&self) -> Result<(Vec<Listed>, Vec<Diagnostic>)> {
        let mut inputs = self.inputs()?;
        let manifest = read_manifest(&inputs, "")?.unwrap_or_default();
        let lock = Lock::read(&inputs, "")?;
        let mut locate = |name: &str, git: &Git| lock.locate(&self.folder, name, git);
        let mut mounting = Mounting {
            inputs: &mut inputs,
            hidden: &[],
            locate: &mut locate,
            libraries: Vec::new(),
        };
        let top = Parent { name: "", root: "", folder: &self.folder, above: None };
        let (mut listed, mut notes) = (Vec::new(), Vec::new());
        for wanted in &manifest.libraries {
            if let Err(error) = mounting.mount(top, wanted) {
                notes.push(Diagnostic { severity: Severity::Warning, ..error });
            }
            if mounting.libraries.is_empty() {
                listed.push(Listed::missing(&wanted.name, &wanted.origin, &lock));
            }
            for library in std::mem::take(&mut mounting.libraries) {
                listed.push(Listed::mounted(&library, &lock, &mut notes)?);
            }
        }
        Ok((listed, notes))
    }

    /// Asks the repository of each locked library from git. One that does not answer gives an error
    /// among the messages, and the others are still asked.
    pub fn outdated(&self) -> Result<(Vec<Outdated>, Vec<Diagnostic>)> {
        let (libraries, mut notes) = self.list()?;
        let mut all = Vec::new();
        for library in libraries.iter().filter(|library| library.commit.is_some()) {
            let Origin::Git(source) = &library.origin else { continue };
            let references = git::references(source, &self.folder);
            match references.and_then(|references| library.outdated(source, &references)) {
                Ok(found) if found.update.is_none() && found.latest.is_none() => {}
                Ok(found) => all.push(found),
                Err(error) => notes.push(error),
            }
        }
        Ok((all, notes))
    }
}
