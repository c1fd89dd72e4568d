//! Decides which record of an old version is which record of a new one.
//!
//! A key alone does not tell, because IDs are swapped, and reused when a record is removed. So
//! each pair of records is scored by its mark, its name, its key and the ground that it shares.

use std::collections::BTreeMap;

use super::facts::Link;
use super::overlap::{self, Overlap};
use super::snapshot::{Record, Snapshot};
use crate::diagnostic::Key;
use crate::order::Order;

// A mark outweighs shared ground and an ID together: a small state that absorbs a large one and
// then takes its ID is still the small one.
const MARK_WEIGHT: f64 = 4.0;
const GROUND_WEIGHT: f64 = 3.0;
const NAME_WEIGHT: f64 = 1.0;
const ID_WEIGHT: f64 = 0.5;
/// A key that is a name is never reused by accident.
const NAMED_KEY_WEIGHT: f64 = 8.0;

/// For a kind's position and the key of a new record: the key that the record had, or `Some(None)`
/// if it is new. `None` leaves the whole kind to be inferred.
pub(crate) type Origins<'a> = &'a dyn Fn(usize, &Key) -> Option<Option<Key>>;

pub(crate) struct Matching<'a> {
    /// The old version and the new one, which are called sides 0 and 1.
    pub sides: [&'a Snapshot; 2],
    pub(super) overlaps: Option<Vec<Overlap>>,
    /// By kind, side and record: the position of the same record on the other side.
    partners: Vec<[Vec<Option<usize>>; 2]>,
    /// By old record of the first kind: how many pixels it shares with its partner.
    kept_pixels: Vec<u64>,
}

#[derive(Default)]
struct Likeness {
    /// The pixels or the members that both records have.
    shared: u64,
    /// How many of mark, name and key are equal.
    signs: u32,
    score: f64,
}

/// Gives a text by which a record may be recognised.
type Sign = fn(&Record) -> &str;

/// The records by some text, without those that have none or that share it.
fn unique(records: &[Record], text: Sign) -> BTreeMap<&str, Option<usize>> {
    let mut positions = BTreeMap::new();
    for (at, record) in records.iter().enumerate().filter(|pair| !text(pair.1).is_empty()) {
        positions.entry(text(record)).and_modify(|known| *known = None).or_insert(Some(at));
    }
    positions
}

impl<'a> Matching<'a> {
    pub fn infer(sides: [&'a Snapshot; 2]) -> Self {
        Self::new(sides, &|_, _| None)
    }

    pub fn new(sides: [&'a Snapshot; 2], origins: Origins) -> Self {
        let overlaps = overlap::find(sides);
        let mut matching = Self { sides, overlaps, partners: Vec::new(), kept_pixels: Vec::new() };
        for kind in 0..sides[0].kinds.len() {
            let [old, new] = sides.map(|side| &side.kinds[kind]);
            let (mut pairs, mut is_known) = (Vec::new(), true);
            for (at, record) in new.records.iter().enumerate() {
                let origin = origins(kind, &record.key);
                is_known &= origin.is_some();
                pairs.extend(origin.flatten().and_then(|key| Some([old.position(&key)?, at])));
            }
            let mut partners = [old, new].map(|kind| vec![None; kind.records.len()]);
            for [was, is] in if is_known { pairs } else { matching.likely_pairs(kind) } {
                if partners[0][was].is_none() && partners[1][is].is_none() {
                    (partners[0][was], partners[1][is]) = (Some(is), Some(was));
                }
            }
            matching.partners.push(partners);
        }
        let mut kept_pixels = vec![0; sides[0].kinds[0].records.len()];
        for overlap in matching.overlaps.iter().flatten() {
            if let Some(old) = overlap.records[0].filter(|_| matching.is_kept(overlap)) {
                kept_pixels[old] += overlap.pixels;
            }
        }
        Self { kept_pixels, ..matching }
    }

    /// The position on the other side of a record of this side.
    pub fn partner(&self, kind: usize, side: usize, record: usize) -> Option<usize> {
        self.partners[kind][side][record]
    }

    /// Whether these pixels are in the same record as before.
    pub(super) fn is_kept(&self, overlap: &Overlap) -> bool {
        match overlap.records {
            [Some(old), Some(new)] => self.partner(0, 0, old) == Some(new),
            [old, new] => old == new,
        }
    }

    /// Whether an old record of the first kind covers other pixels than its partner.
    pub fn is_reshaped(&self, old: usize) -> bool {
        let Some(new) = self.partner(0, 0, old) else { return true };
        let [was, is] =
            [(0, old), (1, new)].map(|(side, at)| &self.sides[side].kinds[0].records[at]);
        let is_seen = self.sides.iter().all(|side| side.cells.is_some());
        is_seen && was.pixels != is.pixels
            || self.overlaps.is_some() && self.kept_pixels[old] != was.pixels
    }

    /// The key that the target of an old link has now, or `None` if it was removed.
    pub(super) fn follow<'k>(&'k self, link: &'k Link) -> Option<&'k Key> {
        let Some(old) = self.sides[0].kinds[link.kind].position(&link.key) else {
            return Some(&link.key);
        };
        Some(&self.sides[1].kinds[link.kind].records[self.partner(link.kind, 0, old)?].key)
    }

    /// Words the target of a link by its new key.
    pub(super) fn name(&self, side: usize, link: &Link) -> String {
        let key = if side == 0 { self.follow(link) } else { Some(&link.key) };
        let kind = self.sides[side].kinds[link.kind].name;
        match key {
            Some(Key::Name(name)) => name.clone(),
            Some(Key::Id(id)) => format!("{kind} {id}"),
            None => format!("the former {kind} {}", link.key),
        }
    }

    /// What each pair of records shares, and the size of each record by side. A size of 0 says
    /// that the record's ground cannot be compared.
    fn shared_ground(&self, kind: usize) -> (BTreeMap<[usize; 2], Likeness>, [Vec<u64>; 2]) {
        let mut pairs = BTreeMap::<_, Likeness>::new();
        let mut sizes = self.sides.map(|side| vec![0; side.kinds[kind].records.len()]);
        if let Some(inner) = self.sides[0].kinds[kind].member_kind {
            let mut holders = vec![None; self.sides[1].kinds[inner].records.len()];
            for (new, size) in sizes[1].iter_mut().enumerate() {
                for member in self.sides[1].members(kind, new) {
                    holders[member].get_or_insert(new);
                    *size += 1;
                }
            }
            for (old, size) in sizes[0].iter_mut().enumerate() {
                for member in self.sides[0].members(kind, old) {
                    *size += 1;
                    if let Some(new) = self.partner(inner, 0, member).and_then(|at| holders[at]) {
                        pairs.entry([old, new]).or_default().shared += 1;
                    }
                }
            }
        } else if let Some(overlaps) = self.overlaps.as_ref().filter(|_| kind == 0) {
            sizes =
                self.sides.map(|side| side.kinds[0].records.iter().map(|at| at.pixels).collect());
            for overlap in overlaps {
                if let [Some(old), Some(new)] = overlap.records {
                    pairs.entry([old, new]).or_default().shared += overlap.pixels;
                }
            }
        }
        (pairs, sizes)
    }

    /// The pairs of an old and a new record that may be the same, the likeliest first.
    fn likely_pairs(&self, kind: usize) -> Vec<[usize; 2]> {
        let [old, new] = self.sides.map(|side| &side.kinds[kind]);
        let (mut pairs, sizes) = self.shared_ground(kind);
        let mut add = |pair: [usize; 2], weight: f64| {
            let likeness = pairs.entry(pair).or_default();
            likeness.signs += 1;
            likeness.score += weight;
        };
        let texts: [(Sign, f64); 2] =
            [(|record| &record.mark, MARK_WEIGHT), (|record| &record.name, NAME_WEIGHT)];
        for (text, weight) in texts {
            let now = unique(&new.records, text);
            for (text, was) in unique(&old.records, text) {
                if let Some((was, is)) = was.zip(now.get(text).copied().flatten()) {
                    add([was, is], weight);
                }
            }
        }
        for (was, record) in old.records.iter().enumerate() {
            if let Some(is) = new.position(&record.key) {
                add(
                    [was, is],
                    if record.key.id().is_some() { ID_WEIGHT } else { NAMED_KEY_WEIGHT },
                );
            }
        }
        let mut ranked = Vec::new();
        for ([was, is], Likeness { shared, signs, score }) in pairs {
            let (before, after) = (sizes[0][was], sizes[1][is]);
            let is_apart = shared == 0 && before > 0 && after > 0 && score < NAMED_KEY_WEIGHT;
            let is_mostly_same = 2 * shared > before.max(after);
            if signs > u32::from(is_apart) || is_mostly_same {
                let share = shared as f64 / (before + after - shared).max(1) as f64;
                ranked.push((is_apart, score + GROUND_WEIGHT * share, [was, is]));
            }
        }
        ranked.order_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        ranked.into_iter().map(|entry| entry.2).collect()
    }
}
