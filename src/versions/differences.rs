//! What happened to each record between two versions, as data and as sentences.

use std::collections::{BTreeMap, BTreeSet};

use super::area::Area;
use super::facts::{self, Fact, FactChange, Link, Role};
use super::matching::Matching;
use super::snapshot::{Kind, Record};
use crate::diagnostic::capitalized;
use crate::order::Order;
use crate::view::navigator::grouped;

/// How many keys one sentence lists.
const LISTED: usize = 12;

/// One record that is new, removed, renumbered or modified.
#[derive(Default)]
pub(super) struct Change {
    pub kind: usize,
    /// Its position in each version.
    pub records: [Option<usize>; 2],
    /// Whether it differs in more than its key.
    pub is_modified: bool,
    /// Empty if other sentences tell the change.
    pub sentence: String,
    /// Whether only fractions changed, as do all of a faction's shares when it gains a region.
    is_minor: bool,
    /// The old and the new owner, if they differ.
    pub owners: Option<[String; 2]>,
    /// In each version, the records of the first kind that show the change.
    pub leaves: [Vec<usize>; 2],
    pub area: Option<Area>,
}

/// The records of the other side that a record traded pixels with, and where.
type Trade = (BTreeSet<usize>, Option<Area>);

pub(crate) struct Differences<'a> {
    pub(super) matching: &'a Matching<'a>,
    /// Those of groups come first, and of those the last kind. Minor ones come last.
    pub(super) changes: Vec<Change>,
    /// By kind and label: the new records in which data that is too long to show has changed.
    digests: BTreeMap<(usize, String), Vec<usize>>,
    /// By side and record of the first kind.
    trades: [BTreeMap<usize, Trade>; 2],
}

/// Words some records, as in "provinces 1, 2 and 3".
fn listed(kind: &Kind, records: &[usize]) -> String {
    let keys = records.iter().take(LISTED).map(|&at| kind.records[at].key.to_string());
    let mut keys: Vec<_> = keys.collect();
    keys.extend((records.len() > LISTED).then(|| format!("{} more", records.len() - LISTED)));
    match keys.split_last() {
        Some((last, [])) => format!("{} {last}", kind.name),
        Some((last, rest)) => format!("{} {} and {last}", kind.plural, rest.join(", ")),
        None => String::new(),
    }
}

fn all_facts(record: &Record) -> Vec<Fact> {
    let mut facts = record.facts.clone();
    facts.extend(record.script.iter().flat_map(|(text, read)| read(text)));
    facts
}

impl<'a> Differences<'a> {
    pub fn new(matching: &'a Matching<'a>) -> Self {
        let (changes, digests) = (Vec::new(), BTreeMap::new());
        let mut differences = Self { matching, changes, digests, trades: Default::default() };
        for overlap in matching.overlaps.iter().flatten().filter(|at| !matching.is_kept(at)) {
            for side in 0..2 {
                let Some(record) = overlap.records[side] else { continue };
                let (others, area) = differences.trades[side].entry(record).or_default();
                others.extend(overlap.records[1 - side]);
                *area = Area::joined(*area, Some(overlap.area));
            }
        }
        let kinds = &matching.sides[0].kinds;
        let (groups, others): (Vec<_>, Vec<_>) =
            (0..kinds.len()).partition(|&kind| kinds[kind].member_kind.is_some());
        for kind in groups.into_iter().rev().chain(others) {
            let [old, new] = matching.sides.map(|side| side.kinds[kind].records.len());
            for is in 0..new {
                match matching.partner(kind, 1, is) {
                    Some(was) => differences.compare(kind, was, is),
                    None => differences.add_unmatched(kind, 1, is),
                }
            }
            for was in (0..old).filter(|&was| matching.partner(kind, 0, was).is_none()) {
                differences.add_unmatched(kind, 0, was);
            }
        }
        differences.changes.order_by_key(|change| change.is_minor);
        differences
    }

    /// The new IDs of the records of a kind that differ in more than their ID.
    pub fn modified_ids(&self, kind: usize) -> BTreeSet<u32> {
        let records = &self.matching.sides[1].kinds[kind].records;
        let modified = self.changes.iter().filter(|at| at.kind == kind && at.is_modified);
        modified.filter_map(|change| records[change.records[1]?].key.id()).collect()
    }

    /// A sentence for each change.
    pub fn sentences(&self) -> Vec<String> {
        let told = self.changes.iter().filter(|change| !change.sentence.is_empty());
        told.map(|change| change.sentence.clone()).chain(self.summaries()).collect()
    }

    /// The sentences about changes that were too small to get one each.
    pub(super) fn summaries(&self) -> Vec<String> {
        let kinds = &self.matching.sides[1].kinds;
        let summary = |((kind, label), records): (&(usize, String), &Vec<usize>)| {
            format!("The {label} of {} changed.", listed(&kinds[*kind], records))
        };
        self.digests.iter().map(summary).collect()
    }

    fn area_of(&self, leaves: &[Vec<usize>; 2]) -> Option<Area> {
        let mut area = None;
        for (snapshot, leaves) in self.matching.sides.iter().zip(leaves) {
            for &leaf in leaves {
                area = Area::joined(area, snapshot.kinds[0].records[leaf].area);
            }
        }
        area
    }

    /// Adds a record that only one side has.
    fn add_unmatched(&mut self, kind: usize, side: usize, at: usize) {
        let (snapshot, other) = (self.matching.sides[side], self.matching.sides[1 - side]);
        let (record, mut clauses) = (&snapshot.kinds[kind].records[at], Vec::new());
        if let Some((others, _)) = self.trades[side].get(&at).filter(|_| kind == 0)
            && !others.is_empty()
        {
            let others = listed(&other.kinds[0], &Vec::from_iter(others.iter().copied()));
            let verb = ["went to", "come from"][side];
            clauses.push(format!("its {} pixels {verb} {others}", grouped(record.pixels)));
        }
        if let Some(inner) = snapshot.kinds[kind].member_kind.filter(|_| !record.members.is_empty())
        {
            let members = listed(&snapshot.kinds[inner], &snapshot.members(kind, at));
            clauses.push(format!("it {} {members}", ["had", "has"][side]));
        }
        if side == 1 {
            let name = |side, link: &Link| self.matching.name(side, link);
            let mut facts = facts::changes([&[], &all_facts(record)], &name);
            facts.retain(|fact| {
                let is_plain = ["0", "no", record.name.as_str()].contains(&fact.values[1].as_str());
                !is_plain && !fact.is_digest && fact.role != Role::Membership
            });
            facts.order_by_key(|fact| fact.role != Role::Owner);
            clauses.extend(facts.iter().take(LISTED).map(|fact| fact.with(&fact.values[1])));
        }
        let (name, verdict) = (capitalized(snapshot.kinds[kind].name), ["removed", "new"][side]);
        let details =
            if clauses.is_empty() { String::new() } else { format!(": {}", clauses.join("; ")) };
        let sentence = format!("{name} {} is {verdict}{details}.", record.title());
        let mut change = Change { kind, sentence, ..Change::default() };
        (change.records[side], change.leaves[side]) = (Some(at), snapshot.leaves(kind, at));
        change.area = record.area.or(self.area_of(&change.leaves));
        self.changes.push(change);
    }

    fn fact_changes(&self, old: &Record, new: &Record) -> Vec<FactChange> {
        let is_same = |old: &Link, new: &Link| {
            old.kind == new.kind && self.matching.follow(old) == Some(&new.key)
        };
        let name = |side, link: &Link| self.matching.name(side, link);
        let [old_text, new_text] = [old, new].map(|at| at.script.as_ref().map(|script| &script.0));
        if old_text != new_text {
            facts::changes([&all_facts(old), &all_facts(new)], &name)
        } else if old.facts.len() == new.facts.len()
            && old.facts.iter().zip(&new.facts).all(|(old, new)| old.equals(new, &is_same))
        {
            Vec::new()
        } else {
            facts::changes([&old.facts, &new.facts], &name)
        }
    }

    /// The members that a group lost, by their old positions, and those that it gained.
    fn member_changes(&self, kind: usize, records: [usize; 2]) -> [Vec<usize>; 2] {
        let sides = self.matching.sides;
        let Some(inner) = sides[0].kinds[kind].member_kind else { return Default::default() };
        let members = [0, 1].map(|side| sides[side].members(kind, records[side]));
        [0, 1].map(|side| {
            let stays = |&member: &usize| {
                let partner = self.matching.partner(inner, side, member);
                partner.is_some_and(|partner| members[1 - side].binary_search(&partner).is_ok())
            };
            members[side].iter().copied().filter(|member| !stays(member)).collect()
        })
    }

    /// Adds a record that both sides have, if it differs.
    fn compare(&mut self, kind: usize, was: usize, is: usize) {
        let (matching, records) = (self.matching, [was, is]);
        let sides = matching.sides;
        let [old, new] = [0, 1].map(|side| &sides[side].kinds[kind].records[records[side]]);
        let (facts, moved) = (self.fact_changes(old, new), self.member_changes(kind, records));
        let is_reshaped = kind == 0 && matching.is_reshaped(was);
        let is_regrouped = moved.iter().any(|members| !members.is_empty());
        let is_modified = is_reshaped || is_regrouped || !facts.is_empty();
        if !is_modified && old.key == new.key {
            return;
        }
        let records = records.map(Some);
        let mut change = Change { kind, records, is_modified, ..Change::default() };
        change.leaves = [sides[0].leaves(kind, was), sides[1].leaves(kind, is)];
        let mut clauses = Vec::new();
        if old.key != new.key {
            let word = if old.key.id().is_some() { "renumbered" } else { "renamed" };
            clauses.push(format!("{word} from {}", old.key));
        }
        if is_reshaped {
            let [before, after] = [old, new].map(|record| grouped(record.pixels));
            clauses.push(format!("reshaped, {before} -> {after} pixels"));
        }
        if let Some(inner) = sides[0].kinds[kind].member_kind.filter(|_| is_regrouped) {
            for side in [1, 0].into_iter().filter(|&side| !moved[side].is_empty()) {
                let members = listed(&sides[side].kinds[inner], &moved[side]);
                clauses.push(format!("{} {members}", ["loses", "gains"][side]));
            }
            if sides[0].kinds[kind].is_large {
                change.leaves = [0, 1].map(|side| {
                    moved[side].iter().flat_map(|&at| sides[side].leaves(inner, at)).collect()
                });
            }
        }
        let is_fraction = |text: &String| text.parse::<f64>().is_ok_and(|it| it > 0.0 && it < 1.0);
        change.is_minor = clauses.is_empty()
            && !facts.is_empty()
            && facts.iter().all(|fact| fact.values.iter().all(is_fraction));
        for fact in facts {
            if fact.is_digest {
                self.digests.entry((kind, fact.label)).or_default().push(is);
            } else if fact.role != Role::Membership {
                let values = fact
                    .values
                    .clone()
                    .map(|text| if text.is_empty() { "none".into() } else { text });
                clauses.push(fact.with(&values.join(" -> ")));
                change.owners = change.owners.or((fact.role == Role::Owner).then_some(values));
            }
        }
        let traded = |side: usize, at: usize| self.trades[side].get(&at).and_then(|trade| trade.1);
        let traded = Area::joined(traded(0, was), traded(1, is));
        change.area = (traded.filter(|_| is_reshaped && clauses.len() == 1))
            .or(Area::joined(old.area, new.area))
            .or(self.area_of(&change.leaves));
        if !clauses.is_empty() {
            let name = capitalized(sides[1].kinds[kind].name);
            change.sentence = format!("{name} {}: {}.", new.title(), clauses.join("; "));
        }
        self.changes.push(change);
    }
}
