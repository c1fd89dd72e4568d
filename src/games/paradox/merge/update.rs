//! Merges an update of the game, or of a mod that ours needs, into a mod that lies over it.
//!
//! The base and theirs are then the old and the new version of a layer beneath ours. A file that
//! ours lacks is inherited and not removed, and the result has only what differs from the new layer.

use std::collections::BTreeSet;

use super::MergeFacts;
use super::numbering::Numbering;
use super::record::{FOLDERS, Fingerprint, Record, Turn};
use crate::diagnostic::{Diagnostic, Result, codes, regressions};
use crate::files::commit::Change;
use crate::files::{Edits, Memory, Source, path};
use crate::games::paradox::Layers;
use crate::games::paradox::check::Depth;
use crate::games::paradox::edit::Editable;
use crate::versions::all_files;
use crate::versions::merge::{BASE, NAMES, OURS, THEIRS};

/// The report's first sentence.
pub(super) const MEANING: &str =
    "Theirs is an update of what your mod is built on, so its new places keep their IDs.";

/// The whole report of an update that the mod has had.
pub(super) const REPEATED: &str = "This update is in your mod already.";

const ORDER: &str =
    "write `icbm-run merge OLD MOD NEW`: the old version, your mod, the new version";

pub(super) struct Update<'a> {
    ours: &'a dyn Source,
    /// The old and the new version, and their names.
    versions: [&'a dyn Source; 2],
    names: [Option<String>; 2],
    /// The base that the two versions stand in for.
    installed: Option<&'a dyn Source>,
    /// The layers beneath ours before the update, the lowest last.
    old_bases: Vec<&'a dyn Source>,
    pub new_bases: Vec<&'a dyn Source>,
}

/// The name in a folder's descriptor. The game has no descriptor.
fn name_of(source: &dyn Source) -> Result<Option<String>> {
    let layers = Layers::new(source, &[])?;
    Ok(layers.descriptor().map(|_| layers.described("name").unwrap_or_default().trim().to_owned()))
}

/// Whether ours is a mod over the other two versions, rather than a third version of one mod.
fn lies_over(sources: [&dyn Source; 3]) -> Result<bool> {
    let (ours, theirs) = (name_of(sources[OURS])?, name_of(sources[THEIRS])?);
    if ours.is_none() || ours == theirs || ours == name_of(sources[BASE])? {
        return Ok(false);
    }
    let layers = Layers::new(sources[OURS], &[])?;
    if layers.dependencies().iter().any(|name| Some(name.trim()) == theirs.as_deref()) {
        return Ok(true);
    }
    // A teammate's mod may have another name, but it has most of the files.
    let (paths, mut lacking) = (all_files(sources[BASE])?, 0);
    for path in &paths {
        lacking += usize::from(sources[OURS].find(path)?.is_none());
    }
    Ok(2 * lacking > paths.len())
}

fn wrong_version(message: String, remedy: &str) -> Diagnostic {
    codes::MERGE_WRONG_VERSION.say(message).remedy(remedy)
}

/// Fails if the mod was given in the place of the old or the new version. The merge would write
/// into the game.
fn refuse_misplaced_mod([base, ours, theirs]: [&dyn Source; 3]) -> Result<()> {
    // A mod that has grown and been renamed also looks as if its base lay over it.
    let is_beneath_base = match name_of(ours)? {
        Some(name) => Layers::new(base, &[])?.dependencies().iter().any(|at| at.trim() == name),
        None => true,
    };
    let place = if lies_over([base, theirs, ours])? {
        THEIRS
    } else if is_beneath_base && lies_over([theirs, base, ours])? {
        BASE
    } else {
        return Ok(());
    };
    let (misplaced, middle) = (NAMES[place], NAMES[OURS]);
    let message = format!("{misplaced} is a mod over {middle}, but a merge changes {middle}");
    Err(wrong_version(message, ORDER))
}

/// Whether both versions of the layer have a file's top folder. A user copies only some folders of
/// the game, and a file outside any folder, such as the descriptor, belongs to one mod alone.
fn is_compared(layers: &[Layers; 3], path: &str) -> Result<bool> {
    let Some((folder, _)) = path.split_once('/') else { return Ok(false) };
    Ok(layers[BASE].find(folder)?.is_some() && layers[THEIRS].find(folder)?.is_some())
}

impl<'a> Update<'a> {
    /// `bases` may have the updated layer already, which the two versions then replace.
    pub fn detect(sources: [&'a dyn Source; 3], bases: &[&'a dyn Source]) -> Result<Option<Self>> {
        if !lies_over(sources)? {
            refuse_misplaced_mod(sources)?;
            return Ok(None);
        }
        let names = [name_of(sources[BASE])?, name_of(sources[THEIRS])?];
        let (mut others, mut slot, mut installed) = (Vec::new(), None, None);
        for &base in bases {
            if names.contains(&name_of(base)?) {
                (slot, installed) = (Some(others.len()), Some(base));
            } else {
                others.push(base);
            }
        }
        let slot = slot.unwrap_or(if names[1].is_none() { others.len() } else { 0 });
        let (mut old_bases, mut new_bases) = (others.clone(), others);
        old_bases.insert(slot, sources[BASE]);
        new_bases.insert(slot, sources[THEIRS]);
        let versions = [sources[BASE], sources[THEIRS]];
        Ok(Some(Self { ours: sources[OURS], versions, names, installed, old_bases, new_bases }))
    }

    /// Fails if a copy without a descriptor is only a part of what it was copied from.
    fn require_whole_copies(&self, new: &Fingerprint) -> Result<()> {
        for (at, version) in [BASE, THEIRS].into_iter().enumerate() {
            if self.names[at].is_some() {
                continue;
            }
            for &base in &self.new_bases {
                if let Some(name) = name_of(base)?
                    && Fingerprint::of(base)?.matches(new)
                {
                    let message = format!(
                        "{} is a copy of the mod `{name}` without its descriptor",
                        NAMES[version]
                    );
                    return Err(wrong_version(message, "copy descriptor.mod into both versions"));
                }
            }
            for folder in FOLDERS {
                let mut is_needed = false;
                for source in self.versions.into_iter().chain(self.installed) {
                    is_needed |= source.find(folder)?.is_some();
                }
                if is_needed && self.versions[at].find(folder)?.is_none() {
                    let message = format!("{} lacks the game's folder `{folder}`", NAMES[version]);
                    return Err(wrong_version(message, "copy that folder from the same version"));
                }
            }
        }
        Ok(())
    }

    /// Checks that this is the update which the mod needs next, and returns the change that records
    /// it. Returns `None` if the mod has had it.
    pub fn admit(&self) -> Result<Option<Change>> {
        let (old, new) = (Fingerprint::of(self.versions[0])?, Fingerprint::of(self.versions[1])?);
        self.require_whole_copies(&new)?;
        let names = self.names.each_ref().map(|name| name.as_deref().unwrap_or_default());
        let mut record = Record::read(self.ours)?;
        let turn = record.add(names, [&old, &new])?;
        if let Some(installed) = self.installed.filter(|_| turn == Turn::First) {
            let found = Fingerprint::of(installed)?;
            if found.matches(&old) && !found.matches(&new) {
                let message =
                    "the version given as the old one is the one that lies beneath your mod now";
                let remedy = format!("{ORDER}. If NEW is not installed, add `--base NEW`");
                return Err(wrong_version(message.to_owned(), &remedy));
            }
        }
        Ok((turn != Turn::Repeated).then(|| record.into_change()))
    }

    /// Fails if the mod is written for the new version: it has errors over the old one that the new
    /// one cures, and the new one adds none. `maps` are read from `layers`.
    pub fn require_old_ids<G: Editable>(&self, maps: &[G], layers: &[Layers; 3]) -> Result<()> {
        let errors = |map: &G, layers: &Layers| -> Result<Vec<Diagnostic>> {
            let mut findings = map.check(layers, Depth::Map)?.findings;
            findings.retain(Diagnostic::is_error);
            Ok(findings)
        };
        let without =
            |all: &[Diagnostic], known: &[Diagnostic]| regressions(known, all, &|_, id| Some(id));
        let over_old = errors(&maps[OURS], &layers[OURS])?;
        if over_old.is_empty() {
            return Ok(());
        }
        let newer = Layers::new(self.ours, &self.new_bases)?;
        let over_new = errors(&G::read(&newer)?, &newer)?;
        let of_old = errors(&maps[BASE], &layers[BASE])?;
        let of_new = errors(&maps[THEIRS], &layers[THEIRS])?;
        let cured = without(&without(&over_old, &over_new), &of_old);
        let added = without(&without(&over_new, &over_old), &of_new);
        let Some(example) = cured.first().filter(|_| added.is_empty()) else { return Ok(()) };
        let message = format!(
            "your mod already fits the version given as the new one, and has errors over the old one, such as {}",
            example.code
        );
        let remedy = format!(
            "{ORDER}. If the mod is for OLD, repair what `icbm-run check MOD --base OLD` reports"
        );
        Err(wrong_version(message, &remedy))
    }

    /// What the game loads before the update without ours, with ours, and after it without ours.
    pub fn layers(&self) -> [Result<Layers<'a>>; 3] {
        [
            Layers::new(self.old_bases[0], &self.old_bases[1..]),
            Layers::new(self.ours, &self.old_bases),
            Layers::new(self.new_bases[0], &self.new_bases[1..]),
        ]
    }

    /// The three versions of each file that the update may have to change in ours, or add to it.
    pub fn concerned_files(
        &self,
        layers: &[Layers; 3],
        numbering: &Numbering,
        facts: &MergeFacts,
    ) -> Result<[Memory; 3]> {
        let mut paths = BTreeSet::new();
        for path in all_files(self.ours)? {
            let hides = is_compared(layers, &path)? && layers[THEIRS].find(&path)?.is_some();
            if hides || facts.ids.may_hold_ids(&path::fold(&path)) {
                paths.insert(path::fold(&path));
            }
        }
        let mut has_stale_ids = false;
        for (kind, records) in numbering.records.iter().enumerate() {
            for numbered in records {
                has_stale_ids |= numbered.ids[THEIRS].is_some_and(|id| id != numbered.merged);
                for version in [BASE, OURS, THEIRS] {
                    let record = numbering.lineage.record(kind, &numbered.line, version);
                    let files = record.iter().flat_map(|record| &record.files);
                    paths.extend(files.map(|file| path::fold(file)));
                }
            }
        }
        // If ours has renumbered or removed a place, the update's new lines have its old ID.
        for path in if has_stale_ids { all_files(&layers[THEIRS])? } else { Vec::new() } {
            let folded = path::fold(&path);
            if facts.ids.may_hold_ids(&folded)
                && is_compared(layers, &path)?
                && layers[THEIRS].read(&path)? != layers[BASE].read(&path)?
            {
                paths.insert(folded);
            }
        }
        let mut versions: [Memory; 3] = Default::default();
        for path in &paths {
            let is_shared = is_compared(layers, path)?;
            for version in [BASE, OURS, THEIRS].into_iter().filter(|&at| is_shared || at == OURS) {
                if let Some(entry) = layers[version].find(path)?.filter(|entry| !entry.is_dir) {
                    versions[version].insert(&entry.path, layers[version].require(&entry.path)?);
                }
            }
        }
        Ok(versions)
    }

    /// The edits by which the mod, over the new layers, gives the merged files. `merged` holds the
    /// edits to our version of the `concerned` files.
    pub fn edits_of_mod(&self, concerned: [&dyn Source; 3], merged: &Edits) -> Result<Edits> {
        // Only the descriptor matters here, since it may keep folders of the game out.
        let mut descriptor = Memory::default();
        if let Some(script) = Layers::new(self.ours, &[])?.descriptor() {
            descriptor.insert("descriptor.mod", script.content().as_bytes().to_vec());
        }
        let beneath = Layers::new(&descriptor, &self.new_bases)?;
        let (result, mut edits) = (merged.over(concerned[OURS]), Edits::default());
        let mut paths = [all_files(concerned[OURS])?, all_files(concerned[THEIRS])?].concat();
        paths.extend(merged.iter().map(|edit| edit.0.to_owned()));
        for path in paths {
            let (wanted, inherited) = (result.read(&path)?, beneath.read(&path)?);
            let present = self.ours.read(&path)?;
            if present.is_some() && present == wanted {
                continue;
            }
            // A blank file hides one that must go.
            let copy = if wanted == inherited { None } else { Some(wanted.unwrap_or_default()) };
            if copy != present {
                edits.set(&path, copy);
            }
        }
        Ok(edits)
    }
}
