//! Gives each record of a merge its ID in the result.
//!
//! Our IDs stay, unless theirs renumbered the record. A new record of theirs keeps its ID if that
//! is free. A record that either side removed gets a tombstone: an ID that no map has, so that any
//! mention of it that survives the merge can be found.
//!
//! In an update, theirs is the game. Its new records keep their IDs, and ours give way.

use std::collections::{BTreeMap, BTreeSet};

use crate::games::paradox::Entity;
use crate::games::paradox::edit::RewriteLog;
use crate::versions::merge::{BASE, Line, Lineage, OURS, THEIRS, survives};

pub(super) const FIRST_TOMBSTONE: u32 = 4_100_000_000;
/// What every tombstone starts with when it is written.
pub(super) const TOMBSTONE_START: &str = "410";

/// One record's IDs.
pub(super) struct Numbered {
    pub line: Line,
    /// In each version.
    pub ids: [Option<u32>; 3],
    /// In the result, or its tombstone.
    pub merged: u32,
}

pub(super) struct Numbering<'a> {
    pub lineage: &'a Lineage<'a>,
    /// The first kinds of the lineage.
    pub entities: Vec<Entity>,
    /// By kind, in the order of the lineage's lines.
    pub records: Vec<Vec<Numbered>>,
    /// By kind: the unused IDs that other records must move into.
    gaps: Vec<BTreeSet<u32>>,
}

impl Numbered {
    pub fn survives(&self) -> bool {
        survives(&self.line)
    }

    /// Whether only theirs has it.
    pub fn is_theirs(&self) -> bool {
        self.ids[BASE].is_none() && self.ids[OURS].is_none()
    }
}

/// Gives the ID that a record would like, from those that it has in the three versions.
type Wish<'a> = &'a dyn Fn([Option<u32>; 3]) -> Option<u32>;

/// The IDs that the merge itself has left unused. `used` has those of each version.
fn gaps(taken: &BTreeMap<u32, usize>, used: &[BTreeSet<u32>; 3]) -> BTreeSet<u32> {
    let highest = taken.keys().last().copied().unwrap_or(0);
    let is_old_gap =
        |id: &u32| used[OURS..].iter().any(|ids| !ids.contains(id) && ids.last() > Some(id));
    let candidates = used.iter().flatten().copied();
    candidates.filter(|id| *id < highest && !taken.contains_key(id) && !is_old_gap(id)).collect()
}

/// Sets the merged ID of each surviving record, and returns the gaps that are left.
fn assign(
    records: &mut [Numbered],
    reserved: &BTreeSet<u32>,
    needs_gapless: bool,
    is_update: bool,
) -> BTreeSet<u32> {
    let used = [BASE, OURS, THEIRS]
        .map(|at| BTreeSet::from_iter(records.iter().filter_map(|record| record.ids[at])));
    // A mod that has only some of the records tells nothing about gaps.
    let is_gapless = needs_gapless && used[BASE].last() == Some(&(used[BASE].len() as u32));
    let is_moved_by_theirs =
        |[base, ours, theirs]: [Option<u32>; 3]| ours == base && theirs != base && base.is_some();
    let wishes: [Wish; 5] = [
        &|ids| ids[THEIRS].filter(|_| is_update && ids[THEIRS] != ids[BASE]),
        &|ids| ids[OURS].filter(|_| !is_moved_by_theirs(ids)),
        &|ids| ids[THEIRS].filter(|_| is_moved_by_theirs(ids)),
        &|ids| ids[OURS],
        &|ids| ids[THEIRS],
    ];
    let mut waiting: Vec<_> = (0..records.len()).filter(|&at| records[at].survives()).collect();
    let mut taken = BTreeMap::new();
    for wish in wishes {
        waiting.retain(|&at| {
            wish(records[at].ids).is_none_or(|id| *taken.entry(id).or_insert(at) != at)
        });
    }
    let mut next = used.iter().filter_map(|ids| ids.last().copied()).max().unwrap_or(0);
    for at in waiting {
        next = (next.saturating_add(1)..u32::MAX)
            .find(|id| !reserved.contains(id))
            .unwrap_or(u32::MAX);
        taken.insert(next, at);
    }
    // Nothing outside one side names its new records, so those are the cheapest to move.
    let may_move = |record: &Numbered| match is_update {
        true => record.ids[BASE].is_none() && record.ids[THEIRS].is_none(),
        false => record.is_theirs(),
    };
    for gap in if is_gapless { gaps(&taken, &used) } else { BTreeSet::new() } {
        if let Some(last) =
            taken.last_entry().filter(|last| *last.key() > gap && may_move(&records[*last.get()]))
        {
            let at = last.remove();
            taken.insert(gap, at);
        }
    }
    taken.iter().for_each(|(&id, &at)| records[at].merged = id);
    if is_gapless { gaps(&taken, &used) } else { BTreeSet::new() }
}

impl<'a> Numbering<'a> {
    /// `reserved` are province IDs that a renumbered province must not get.
    pub fn new(
        lineage: &'a Lineage<'a>,
        entities: Vec<Entity>,
        reserved: &BTreeSet<u32>,
        needs_gapless: bool,
        is_update: bool,
    ) -> Self {
        let (mut all, mut gaps, mut tombstone) = (Vec::new(), Vec::new(), FIRST_TOMBSTONE);
        for kind in 0..entities.len() {
            let mut records = Vec::new();
            for &line in &lineage.lines[kind] {
                let ids = [BASE, OURS, THEIRS].map(|at| lineage.record(kind, &line, at)?.key.id());
                records.push(Numbered { line, ids, merged: tombstone });
                tombstone += u32::from(!survives(&line));
            }
            let none = BTreeSet::new();
            gaps.push(assign(
                &mut records,
                if kind == 0 { reserved } else { &none },
                needs_gapless,
                is_update,
            ));
            all.push(records);
        }
        Self { lineage, entities, records: all, gaps }
    }

    /// Whether this is a province without pixels, of which each side has made another one.
    pub fn is_taken_twice(&self, entity: Entity, record: &Numbered) -> bool {
        let is_blank =
            || self.lineage.record(0, &record.line, BASE).is_some_and(|old| old.pixels == 0);
        entity == Entity::Province && record.ids[OURS..] == [None; 2] && is_blank()
    }

    pub fn highest(&self, kind: usize) -> u32 {
        let surviving = self.records[kind].iter().filter(|record| record.survives());
        surviving.map(|record| record.merged).max().unwrap_or(0)
    }

    pub fn gaps(&self) -> Vec<(Entity, BTreeSet<u32>)> {
        self.entities
            .iter()
            .copied()
            .zip(self.gaps.clone())
            .filter(|pair| !pair.1.is_empty())
            .collect()
    }

    /// The ID that theirs has for a finding's subject, or `None` if theirs lacks the record.
    pub fn id_in_theirs(&self, kind: &str, id: u32) -> Option<u32> {
        let Some(kind) = self.entities.iter().position(|entity| entity.name() == kind) else {
            return Some(id);
        };
        self.records[kind].iter().find(|record| record.merged == id)?.ids[THEIRS]
    }

    /// The removed record that a tombstone stands for.
    pub fn buried(&self, tombstone: u32) -> Option<(Entity, &Numbered)> {
        self.entities.iter().zip(&self.records).find_map(|(&entity, records)| {
            let is_it = |record: &&Numbered| record.merged == tombstone && !record.survives();
            Some((entity, records.iter().find(is_it)?))
        })
    }

    /// The IDs of theirs that the result has for another record, each with the new one.
    pub fn renumbered_in_theirs(&self) -> Vec<(Entity, u32, u32)> {
        let mut moves = Vec::new();
        for (&entity, records) in self.entities.iter().zip(&self.records) {
            for record in records.iter().filter(|record| record.survives()) {
                let from = record.ids[THEIRS]
                    .filter(|&id| id != record.merged && record.ids[BASE] != Some(id));
                moves.extend(from.map(|from| (entity, from, record.merged)));
            }
        }
        moves
    }

    /// Tells a draft's log what happens to our IDs, and says what happens to theirs.
    pub fn record(&self, log: &mut RewriteLog) {
        for (entity, from, to) in self.renumbered_in_theirs() {
            let name = entity.name();
            log.meaning.push(format!(
                "Their {name} {from} is now {name} {to}, wherever their files name it."
            ));
        }
        for (&entity, records) in self.entities.iter().zip(&self.records) {
            let (moves, mut ids) = (log.moves(entity), BTreeMap::new());
            for record in records {
                match record.ids[OURS] {
                    Some(id) if !record.survives() => moves.forget(id),
                    Some(id) if id != record.merged => _ = ids.insert(id, record.merged),
                    _ => {}
                }
            }
            moves.renumber(&ids);
            records
                .iter()
                .filter(|record| record.is_theirs())
                .for_each(|record| moves.forget(record.merged));
        }
    }
}
