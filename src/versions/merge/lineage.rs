//! Follows each record from the base into both sides of a merge.

use super::{BASE, NAMES, OURS, THEIRS, pick};
use crate::diagnostic::{Diagnostic, codes};
use crate::parallel;
use crate::versions::matching::Matching;
use crate::versions::snapshot::{Record, Snapshot};

/// The same record in the three versions, by its position in each.
pub(crate) type Line = [Option<usize>; 3];

pub(crate) struct Lineage<'a> {
    pub snapshots: [&'a Snapshot; 3],
    /// By kind.
    pub lines: Vec<Vec<Line>>,
    /// By kind, version and record: the position of its line.
    pub line_of: Vec<[Vec<usize>; 3]>,
}

/// Whether the result has the record: no side has removed it.
pub(crate) fn survives(line: &Line) -> bool {
    line[BASE].is_none() || line[OURS].is_some() && line[THEIRS].is_some()
}

impl<'a> Lineage<'a> {
    pub fn new(snapshots: [&'a Snapshot; 3]) -> Self {
        let pairs = [[BASE, OURS], [BASE, THEIRS], [OURS, THEIRS]];
        let matchings = parallel::map(&pairs, |pair| Matching::infer(pair.map(|at| snapshots[at])));
        let mut lineage = Self { snapshots, lines: Vec::new(), line_of: Vec::new() };
        for kind in 0..snapshots[BASE].kinds.len() {
            let mut line_of =
                snapshots.map(|side| vec![usize::MAX; side.kinds[kind].records.len()]);
            let mut lines = Vec::new();
            let mut add = |line: Line, line_of: &mut [Vec<usize>; 3]| {
                for (version, at) in line.into_iter().enumerate() {
                    at.into_iter().for_each(|at| line_of[version][at] = lines.len());
                }
                lines.push(line);
            };
            for at in 0..line_of[BASE].len() {
                let line = [
                    Some(at),
                    matchings[0].partner(kind, 0, at),
                    matchings[1].partner(kind, 0, at),
                ];
                let is_taken_twice = kind == 0 && lineage.is_taken_twice(line, &matchings[2]);
                add(if is_taken_twice { [Some(at), None, None] } else { line }, &mut line_of);
            }
            for at in 0..line_of[OURS].len() {
                if line_of[OURS][at] == usize::MAX {
                    let twin = matchings[2].partner(kind, 0, at).filter(|&other| {
                        line_of[THEIRS][other] == usize::MAX
                            && lineage.are_twins(kind, [at, other], &matchings[2])
                    });
                    add([None, Some(at), twin], &mut line_of);
                }
            }
            for at in 0..line_of[THEIRS].len() {
                if line_of[THEIRS][at] == usize::MAX {
                    add([None, None, Some(at)], &mut line_of);
                }
            }
            lineage.lines.push(lines);
            lineage.line_of.push(line_of);
        }
        lineage
    }

    pub fn record(&self, kind: usize, line: &Line, version: usize) -> Option<&'a Record> {
        Some(&self.snapshots[version].kinds[kind].records[line[version]?])
    }

    /// Whether each side made another place out of a record that had no pixels.
    fn is_taken_twice(&self, line: Line, across: &Matching) -> bool {
        let is_painted =
            [0, 1, 2].map(|at| self.record(0, &line, at).map(|record| record.pixels > 0));
        let is_same =
            |ours| across.partner(0, 0, ours) == line[THEIRS] && !across.is_reshaped(ours);
        self.snapshots[BASE].cells.is_some()
            && is_painted == [Some(false), Some(true), Some(true)]
            && !line[OURS].is_some_and(is_same)
    }

    /// The lines of a group's members.
    fn members(&self, kind: usize, version: usize, group: usize) -> Vec<usize> {
        let inner = self.snapshots[version].kinds[kind].member_kind.unwrap_or_default();
        let members = self.snapshots[version].members(kind, group).into_iter();
        let mut lines: Vec<_> =
            members.map(|member| self.line_of[inner][version][member]).collect();
        lines.sort_unstable();
        lines
    }

    /// Whether a new record of ours and its partner among theirs are one, as when both sides took
    /// it from the game or from the same earlier change.
    fn are_twins(&self, kind: usize, [ours, theirs]: [usize; 2], across: &Matching) -> bool {
        let [a, b] = [(OURS, ours), (THEIRS, theirs)]
            .map(|(side, at)| &self.snapshots[side].kinds[kind].records[at]);
        if a.key.name().is_some() {
            return a.key == b.key;
        } else if kind == 0 {
            return !across.is_reshaped(ours)
                && (a.pixels > 0 || a.mark == b.mark && a.name == b.name);
        }
        let members = [self.members(kind, OURS, ours), self.members(kind, THEIRS, theirs)];
        let is_same_file = a.mark == b.mark && a.key == b.key;
        match members[0].is_empty() && members[1].is_empty() {
            true => is_same_file && a.members.iter().any(|key| b.members.contains(key)),
            false if is_same_file => members[0].iter().any(|line| members[1].contains(line)),
            false => members[0] == members[1],
        }
    }

    /// A conflict for each record that the two sides moved into different groups.
    pub fn contested_members(&self) -> Vec<Diagnostic> {
        let (kinds, mut conflicts) = (&self.snapshots[BASE].kinds, Vec::new());
        for (kind, groups) in kinds.iter().enumerate() {
            let Some(inner) = groups.member_kind else { continue };
            let mut holders = vec![[None; 3]; self.lines[inner].len()];
            for version in [BASE, OURS, THEIRS] {
                for (group, &line) in self.line_of[kind][version].iter().enumerate() {
                    for member in self.members(kind, version, group) {
                        holders[member][version].get_or_insert(line);
                    }
                }
            }
            for (line, held) in
                self.lines[inner].iter().zip(holders).filter(|pair| pick(pair.1).is_none())
            {
                let group = |side: usize| self.record(kind, &self.lines[kind][held[side]?], side);
                let (Some(member), Some(ours), Some(theirs)) =
                    (self.record(inner, line, OURS), group(OURS), group(THEIRS))
                else {
                    continue;
                };
                let (name, group) = (kinds[inner].name, groups.name);
                let message = format!(
                    "ours moved {name} {} to {group} {}, and theirs moved it to their {group} {}",
                    member.title(),
                    ours.title(),
                    theirs.title()
                );
                let conflict = codes::MERGE_CONFLICT.say(message).about(name, member.key.clone());
                let conflict = Diagnostic { file: ours.files.first().cloned(), ..conflict };
                conflicts.push(conflict.remedy("take one of the two moves back, and merge again"));
            }
        }
        conflicts
    }

    /// An error for each record that a side has painted over but not removed.
    pub fn painted_over(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        for line in self.lines[0].iter().filter(|line| survives(line)) {
            let Some((record, area)) =
                self.record(0, line, BASE).and_then(|at| Some((at, at.area?)))
            else {
                continue;
            };
            let is_lost = |&side: &usize| {
                line[side].is_some_and(|at| self.snapshots[side].is_painted_over(at))
            };
            if let Some(side) = [THEIRS, OURS].into_iter().find(is_lost) {
                let (snapshot, name) = (self.snapshots[side], self.snapshots[side].kinds[0].name);
                let message = format!(
                    "{} has painted over all of {name} {}, but still defines it",
                    NAMES[side],
                    record.title()
                );
                let error = codes::MERGE_PAINTED_OVER.say(message).about(name, record.key.clone());
                let (x, y) = area.middle();
                errors.push(error.in_file(&snapshot.bitmap).at_pixel(x, y));
            }
        }
        errors
    }
}
