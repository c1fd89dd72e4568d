//! Merges two versions of a mod with the one that both came from.
//!
//! Each record first gets the ID that it will have in the result, and all three versions are
//! renumbered to those IDs. After that, an ID means the same place everywhere, and the files can be
//! merged by their entries. The result is checked as a rewrite is.

mod bitmap;
mod files;
mod numbering;
mod record;
mod scripts;
mod tables;
mod update;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use files::merge_file;
pub(crate) use tables::RowFormat;

use super::edit::codes::REWRITE_BLOCKED;
use super::edit::{Editable, MapDraft, ReadOnly, RewriteLog, RewritePlan, Workspace};
use super::kept_ids::IdPlaces;
use super::{Entity, Layers};
use crate::diagnostic::{Diagnostic, Result, codes, regressions};
use crate::files::{FileDiff, Source};
use crate::games::paradox::check::Depth;
use crate::parallel;
use crate::versions::merge::{BASE, Lineage, Merging, NAMES, OURS, THEIRS, merge_folders};
use bitmap::Colors;
use files::ModFiles;
use numbering::Numbering;
use update::Update;

/// How a game's files are merged.
pub(crate) struct MergeFacts {
    pub ids: &'static IdPlaces,
    pub tables: &'static [RowFormat],
    /// The keys of the lists of IDs whose order does not matter, beside those that `ids` knows.
    pub id_lists: &'static [&'static str],
    /// The keys that a block may have many times, each with another value.
    pub repeated_keys: &'static [&'static str],
    /// The keys of limits. If both sides changed one, the higher value is taken.
    pub limits: &'static [&'static str],
    /// Whether the game needs IDs that run from 1 without a gap.
    pub needs_gapless_ids: bool,
}

/// What a game supplies so that its mods can be merged.
pub(crate) trait Mergeable: Editable {
    fn merge_facts() -> &'static MergeFacts;

    /// The usual and the actual path of each file with IDs that `default.map` can rename.
    fn renamed_files(&self) -> Vec<(String, String)>;

    /// The province IDs that no province has, but that a new one should not get.
    fn reserved_ids(&self) -> BTreeSet<u32> {
        BTreeSet::new()
    }

    /// Mends what the merged IDs need. `highest_province` is given if it is above all of ours.
    /// `gaps` are the IDs that must not stay unused.
    fn complete_merge(
        draft: &mut MapDraft<Self>,
        highest_province: Option<u32>,
        gaps: &[(Entity, BTreeSet<u32>)],
        read_only: ReadOnly,
    ) -> Result<()>;
}

fn colors_of<G: Editable>(map: &G) -> BTreeMap<u32, [u8; 3]> {
    let mut colors = BTreeMap::new();
    for id in map.ids(Entity::Province) {
        colors.extend(map.shape_position(id).map(|shape| (id, map.painted(shape).color)));
    }
    colors
}

/// The conflict of a side that resized the map with one that changed a file of the old map, whose
/// positions would be wrong on the new one.
fn resized(merging: &Merging, lineage: &Lineage) -> Result<Option<Diagnostic>> {
    let sizes = lineage.snapshots.map(|snapshot| snapshot.cells.as_ref().map(|cells| cells.size()));
    if sizes.contains(&None) || sizes[OURS] == sizes[THEIRS] {
        return Ok(None);
    }
    let editor = if sizes[OURS] == sizes[BASE] { OURS } else { THEIRS };
    for entry in merging.sources[editor].list("map")? {
        if merging.sources[editor].read(&entry.path)? != merging.sources[BASE].read(&entry.path)? {
            let (editor, resizer) = (NAMES[editor], NAMES[OURS + THEIRS - editor]);
            let message =
                format!("{resizer} changed the size of the map, and {editor} changed this file");
            let remedy = "resize the base and the other side in the same way, and merge again";
            return Ok(Some(codes::MERGE_CONFLICT.say(message).in_file(entry.path).remedy(remedy)));
        }
    }
    Ok(None)
}

/// Plans the changes to ours. With a conflict, the plan has only findings.
pub(crate) fn plan<G: Mergeable>(merging: &Merging, bases: &[&dyn Source]) -> Result<RewritePlan> {
    let update = Update::detect(merging.sources, bases)?;
    let record = match update.as_ref().map(Update::admit).transpose()? {
        Some(None) => {
            let meaning = vec![update::REPEATED.to_owned()];
            return Ok(RewritePlan { meaning, ..RewritePlan::default() });
        }
        admitted => admitted.flatten(),
    };
    let [base, ours, theirs] = match &update {
        Some(update) => update.layers(),
        None => merging.sources.map(|source| Layers::new(source, bases)),
    };
    let layers = [base?, ours?, theirs?];
    let read = parallel::map(&layers, |layers| {
        let map = G::read(layers)?;
        map.snapshot(layers).map(|snapshot| (map, snapshot))
    });
    let (mut maps, snapshots): (Vec<_>, Vec<_>) = read.into_iter().collect::<Result<_>>()?;
    if let Some(update) = &update {
        update.require_old_ids::<G>(&maps, &layers)?;
    }
    let lineage = Lineage::new([&snapshots[BASE], &snapshots[OURS], &snapshots[THEIRS]]);
    let (facts, mut log) = (G::merge_facts(), RewriteLog::default());
    let entities: Vec<_> = G::ENTITIES.iter().map(|pair| pair.0).collect();
    let reserved = &maps[OURS].reserved_ids() | &maps[THEIRS].reserved_ids();
    let numbering =
        Numbering::new(&lineage, entities, &reserved, facts.needs_gapless_ids, update.is_some());
    log.meaning.extend(update.is_some().then(|| update::MEANING.to_owned()));
    numbering.record(&mut log);
    let colors =
        Colors::new(&numbering, [BASE, OURS, THEIRS].map(|at| colors_of(&maps[at])), &mut log);
    let renamed = maps[OURS].renamed_files();
    let (theirs, ours) = (maps.remove(THEIRS), Arc::new(maps.remove(OURS)));
    drop(maps);

    let mut findings = [lineage.painted_over(), lineage.contested_members()].concat();
    let concerned = match &update {
        Some(update) => Some(update.concerned_files(&layers, &numbering, facts)?),
        None => None,
    };
    let sources: [&dyn Source; 3] = match &concerned {
        Some([base, ours, theirs]) => [base, ours, theirs],
        None => merging.sources,
    };
    let of_files = Merging { sources, winner: merging.winner, settled: merging.settled };
    findings.extend(resized(&of_files, &lineage)?);
    let rules = ModFiles::new(facts, sources, &layers, &numbering, &colors, renamed)?;
    let edits = merge_folders(&of_files, &rules, &mut findings)?;
    if findings.iter().any(Diagnostic::is_error) {
        findings.retain(Diagnostic::is_error);
        return Ok(RewritePlan { findings, ..RewritePlan::default() });
    }
    log.notes.append(&mut findings);
    let beneath: &[&dyn Source] = match &update {
        Some(update) => &update.new_bases,
        None => bases,
    };
    let mut files = Workspace::new(merging.sources[OURS], beneath, merging.sources[OURS]);
    let map = if let Some(update) = &update {
        files.edits = update.edits_of_mod(sources, &edits)?;
        Arc::new(files.with_layers(G::read)?)
    } else {
        files.dirty = edits.iter().map(|edit| edit.0.to_owned()).collect();
        files.edits = edits;
        ours.clone()
    };
    let mut draft = MapDraft::new(files, map, log);
    let our_highest = ours.ids(Entity::Province).last().copied().unwrap_or(0);
    let highest = Some(numbering.highest(0)).filter(|&highest| highest > our_highest);
    // If ours has removed a place, the update's last one fills the gap, also in the update's scripts.
    let read_only = if update.is_some() { ReadOnly::Override } else { ReadOnly::Refuse };
    G::complete_merge(&mut draft, highest, &numbering.gaps(), read_only)?;

    // An error that theirs already has is no fault of the merge.
    let new_to_theirs = |gained: &[Diagnostic]| {
        let known = theirs.check(&layers[THEIRS], Depth::Map)?.findings;
        Ok(regressions(&known, gained, &|kind, id| numbering.id_in_theirs(kind, id)))
    };
    let mut plan = draft.review(&ours, &layers[OURS], None, Some(&new_to_theirs))?;
    for finding in plan.findings.iter_mut().filter(|at| at.code == REWRITE_BLOCKED.code) {
        finding.remedy = Some("these errors are in the merged files; remove their cause on either side, and merge again".into());
    }
    plan.meaning.append(&mut plan.differences);
    if let Some(change) = record {
        let diff = FileDiff::new(&change.path, change.before.as_deref(), change.after.as_deref());
        plan.changes.push((change, diff));
    }
    Ok(plan)
}
