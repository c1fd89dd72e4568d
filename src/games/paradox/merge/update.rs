//! Merges an update of the game, or of a mod that ours needs, into a mod that lies over it.
//!
//! The base and theirs are then the old and the new version of a layer beneath ours. A file that
//! ours lacks is inherited and not removed, and the result has only what differs from the new layer.

use std::collections::BTreeSet;

use super::MergeFacts;
use super::numbering::Numbering;
use crate::diagnostic::Result;
use crate::files::{Edits, Memory, Source, path};
use crate::games::paradox::Layers;
use crate::versions::all_files;
use crate::versions::merge::{BASE, OURS, THEIRS};

/// The report's first sentence.
pub(super) const MEANING: &str =
    "Theirs is an update of what your mod is built on, so its new places keep their IDs.";

pub(super) struct Update<'a> {
    ours: &'a dyn Source,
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
            return Ok(None);
        }
        let names = [name_of(sources[BASE])?, name_of(sources[THEIRS])?];
        let (mut others, mut slot) = (Vec::new(), None);
        for &base in bases {
            if names.contains(&name_of(base)?) {
                slot = Some(others.len());
            } else {
                others.push(base);
            }
        }
        let slot = slot.unwrap_or(if names[1].is_none() { others.len() } else { 0 });
        let (mut old_bases, mut new_bases) = (others.clone(), others);
        old_bases.insert(slot, sources[BASE]);
        new_bases.insert(slot, sources[THEIRS]);
        Ok(Some(Self { ours: sources[OURS], old_bases, new_bases }))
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
