//! The recipe's operations under the lock.
//!
//! The provinces and the politics are locked as they were made, and the operations are carried out on
//! them in each build. So one that is taken out leaves no trace. This section keeps what each one has
//! decided, and the IDs that differ from those of the made places.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::changes::{Changes, PlaceChange, compare};
use super::numbering::{Number, by_id, renumber};
use super::politics::{CountryRow, LockedPolitics};
use super::provinces::{pack_spans, unpack_spans};
use super::section::{Rows, damaged, digest};
use super::stage::{Context, Decision, Stage};
use crate::diagnostic::Result;
use crate::raster::Mask;
use crate::world::operations::{Action, Kind, Operation, Target, WorldDraft, refused};
use crate::world::provinces::surgery::{Cutter, spans_by_label};
use crate::world::{Politics, ProvincePlan, Provinces, Scene};

const KINDS: [&str; 3] = ["province", "state", "region"];
/// The serials of the places that operations make start here, far above those of the generators.
pub(super) const FIRST_SERIAL: u32 = 900_000;
/// How many pixels a coast may have moved from the pixel that stands for a place.
const SHORE_REACH: u32 = 3;
const BY_POSITION: &str = "say which place you mean by `x` and `y`, or take the operation out";

/// What one operation has decided.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    text: String,
    /// Whether it names a state.
    has_state: bool,
    /// The serials of the places that it names. An ID goes on meaning the place that it first meant.
    places: Vec<u32>,
    /// A pixel of each of those places. It finds the place once all are numbered anew.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pixels: Vec<(u32, u32)>,
    /// The serials of the parts that it makes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    made: Vec<u32>,
    /// The packed spans of the parts of a province.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    outlines: Vec<String>,
    /// The provinces of the parts of a state.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    members: Vec<Vec<u32>>,
}

/// What an ID in an operation has meant so far.
#[derive(Clone, Copy)]
struct Meaning {
    serial: u32,
    pixel: Option<(u32, u32)>,
    /// Whether the operation that meant it did the same with the place.
    is_same_action: bool,
}

impl Record {
    /// What a target of an `operation` means in this record, if the record has that ID too.
    fn meaning(&self, operation: &Operation, (kind, target): (Kind, Target)) -> Option<Meaning> {
        let Target::Id(id) = target else { return None };
        // The text ends in two words for each place: its kind, and its ID or its pixel.
        let words = Vec::from_iter(self.text.split(' '));
        let targets = words.get(words.len().checked_sub(2 * self.places.len())?..)?;
        let is_same = |pair: &[&str]| {
            (pair[0] == "state") == (kind == Kind::State) && pair[1] == id.to_string()
        };
        let nth = targets.chunks(2).position(is_same)?;
        let is_same_action = operation.text().starts_with(words[0]);
        Some(Meaning {
            serial: self.places[nth],
            pixel: self.pixels.get(nth).copied(),
            is_same_action,
        })
    }
}

/// The record that each operation continues: the one with its text, or else, for a line that was
/// edited, the left-over one that shares most of its IDs.
fn earlier_records(operations: &[Operation], mut known: Vec<Record>) -> Vec<Option<Record>> {
    let mut found = Vec::new();
    for text in operations.iter().map(Operation::text) {
        found.push(known.iter().position(|record| record.text == text).map(|at| known.remove(at)));
    }
    for (operation, earlier) in operations.iter().zip(&mut found).filter(|pair| pair.1.is_none()) {
        let likeness = |at: usize| -> usize {
            let targets = operation.targets().into_iter();
            let shared = targets.filter_map(|target| known[at].meaning(operation, target));
            shared.map(|meaning| 2 + usize::from(meaning.is_same_action)).sum()
        };
        let best =
            (0..known.len()).rev().filter(|&at| likeness(at) > 0).max_by_key(|&at| likeness(at));
        *earlier = best.map(|at| known.remove(at));
    }
    found
}

/// Places by serial, each with its ID, and with a text for its shape if that is not the made one.
/// As a row, a place with the ID 0 has been merged away.
type Table = BTreeMap<u32, (u32, String)>;

fn overridden(mut table: Table, rows: &Rows, kind: &str) -> Result<Table> {
    table.extend(rows.records::<(u32, String)>(kind)?);
    table.retain(|_, place| place.0 != 0);
    Ok(table)
}

/// The made places before the `changes` of this build.
fn before(made: &Table, changes: &[PlaceChange]) -> Table {
    let mut table = made.clone();
    for change in changes {
        match change.before {
            Some(id) => table.insert(change.serial, (id, String::new())),
            None => table.remove(&change.serial),
        };
    }
    table
}

/// For each of the [`KINDS`], a text for the shape of each place.
fn shapes(draft: &WorldDraft) -> [BTreeMap<u32, String>; 3] {
    let mut shapes: [BTreeMap<u32, String>; 3] = Default::default();
    let (mut regions, text) = (BTreeMap::<u32, Vec<u32>>::new(), |serials: &[u32]| {
        let serials = Vec::from_iter(BTreeSet::from_iter(serials).into_iter().map(u32::to_string));
        format!("{{{}}}", serials.join(", "))
    });
    for (serial, spans) in spans_by_label(&draft.labels) {
        shapes[0].insert(serial, pack_spans(&spans));
    }
    for (&serial, state) in &draft.ledger.states {
        shapes[1].insert(serial, text(&state.provinces));
        regions.entry(state.region).or_default().extend(&state.provinces);
    }
    for (&serial, region) in &draft.ledger.regions {
        let land = regions.remove(&serial).unwrap_or_default();
        shapes[2].insert(serial, text(&[&land[..], &region.waters[..]].concat()));
    }
    shapes
}

struct Work<'a> {
    stage: Stage,
    draft: WorldDraft,
    scene: &'a Scene<'a>,
    plan: &'a ProvincePlan,
    /// It takes a while to make, and only a new split needs it.
    cutter: Option<Cutter>,
    /// The provinces and the states as the last build numbered them.
    seen: &'a [Table],
    /// Whether the provinces, and whether the states, were numbered anew since the records were made.
    is_renumbered: [bool; 2],
    /// Whether the records are those of exactly this world.
    is_recalled: bool,
}

impl Work<'_> {
    /// The serial of a place. `known` is what its ID has meant so far.
    fn find(&self, kind: Kind, target: Target, known: Option<Meaning>) -> Result<u32> {
        let id = match target {
            Target::Pixel(at, reach) => return self.draft.find(kind, at, reach),
            Target::Id(id) => id,
        };
        let (is_state, draft) = (kind == Kind::State, &self.draft);
        let (noun, seen) = (KINDS[usize::from(is_state)], &self.seen[usize::from(is_state)]);
        let present = seen.iter().find(|place| place.1.0 == id).map(|place| *place.0);
        let serial = match known {
            Some(known) if self.is_renumbered[usize::from(is_state)] => {
                let found = known.pixel.and_then(|at| draft.find(kind, at, SHORE_REACH).ok());
                let message =
                    format!("the {noun} that had the ID {id} is gone, since all were decided anew");
                return found.ok_or_else(|| refused(message, BY_POSITION));
            }
            Some(known)
                if !known.is_same_action && present.is_some_and(|now| now != known.serial) =>
            {
                let message = format!(
                    "the ID {id} may mean the {noun} that has it now, or the one that had it when this line was written"
                );
                return Err(refused(message, BY_POSITION));
            }
            Some(known) => Some(known.serial),
            None => present,
        };
        let Some(serial) = serial else {
            let remedy = format!("use an ID from 1 to {}, or give `x` and `y`", seen.len());
            return Err(refused(format!("there is no {noun} {id}"), &remedy));
        };
        match draft.provinces.get(&serial).filter(|_| !is_state) {
            Some(province) if province.cover == kind.cover() => Ok(serial),
            Some(_) => Err(draft.of_other_cover(&format!("province {id}"), serial, kind)),
            None if is_state && draft.ledger.states.contains_key(&serial) => Ok(serial),
            None => Err(refused(
                format!(
                    "the {noun} that had the ID {id} is gone, by an edit or an earlier operation"
                ),
                BY_POSITION,
            )),
        }
    }

    fn split(&mut self, kind: Kind, count: usize, record: &mut Record) -> Result<()> {
        while record.made.len() + 1 < count {
            record.made.push(FIRST_SERIAL + self.stage.issue("part"));
        }
        let (whole, draft) = (record.places[0], &mut self.draft);
        let serials = [&[whole][..], &record.made[..]].concat();
        if kind == Kind::State {
            if !draft.is_division(whole, &record.members) {
                record.members = draft.divide_state(whole, count)?;
            }
            draft.split_state(&record.members, &serials);
            return Ok(());
        }
        let kept = record.outlines.iter().map(|text| unpack_spans(text, draft.labels.size()));
        let mut parts = kept.collect::<Option<Vec<_>>>().ok_or_else(|| damaged("operation"))?;
        if draft.with_parts(&parts, &serials)?.is_none() {
            let province = &draft.provinces[&whole];
            let (scene, plan, seed) = (self.scene, self.plan, self.stage.seed);
            let cutter = self.cutter.get_or_insert_with(|| Cutter::new(scene, plan, seed));
            parts = cutter.cut(&draft.labels, province, &serials)?.ok_or_else(|| {
                let message = format!(
                    "the province has {} pixels, and cannot make {count} parts of at least 20",
                    province.pixels
                );
                refused(message, "ask for fewer parts")
            })?;
        }
        draft.put_heir_first(whole, &mut parts);
        record.outlines = parts.iter().map(|part| pack_spans(part)).collect();
        let labels = draft.with_parts(&parts, &serials)?.ok_or_else(|| damaged("operation"))?;
        draft.split_province(self.scene, labels, &serials);
        Ok(())
    }

    fn carry_out(&mut self, operation: &Operation, earlier: Option<Record>) -> Result<Record> {
        let (mut places, mut pixels, mut has_state) = (Vec::new(), Vec::new(), false);
        for (kind, target) in operation.targets() {
            let known =
                earlier.as_ref().and_then(|record| record.meaning(operation, (kind, target)));
            let (serial, is_state) = (self.find(kind, target, known)?, kind == Kind::State);
            let seat = if is_state { self.draft.ledger.states[&serial].seat } else { serial };
            places.push(serial);
            pixels.push(self.draft.provinces[&seat].center);
            has_state |= is_state;
        }
        let (at, into, text) = (places[0], places[places.len() - 1], operation.text());
        let holds = |old: &Record| old.text == text && !self.is_renumbered[usize::from(has_state)];
        let mut record = Record {
            text: text.clone(),
            has_state,
            places,
            ..earlier.filter(holds).unwrap_or_default()
        };
        if !self.is_recalled {
            record.pixels = pixels;
        }
        let done = match (operation.action, operation.kind) {
            (Action::Split(count), kind) => self.split(kind, count as usize, &mut record),
            (Action::Detach, _) => {
                if record.made.is_empty() {
                    record.made.push(FIRST_SERIAL + self.stage.issue("part"));
                }
                self.draft.detach_province(at, record.made[0])
            }
            (Action::Paint(size), _) => {
                self.draft.paint_province(self.scene, at, &operation.along, size)
            }
            (Action::Merge(_), kind) if at == into => Err(refused(
                format!("`at` and `into` are the same {}", kind.word()),
                "name two places, or take the operation out",
            )),
            (Action::Merge(_), Kind::State) => self.draft.merge_states(at, into),
            (Action::Merge(_), _) => self.draft.merge_provinces(self.scene, at, into),
            (Action::Move(_), Kind::State) => self.draft.move_state(at, into),
            (Action::Move(_), _) => self.draft.move_province(at, into),
        };
        done.map(|()| record)
    }

    fn carry_out_all(&mut self, operations: &[Operation]) -> Result<()> {
        let rows = if self.is_recalled { &self.stage.rows } else { &self.stage.section.rows };
        let known = rows.records::<Record>("operation")?.into_values().collect();
        let mut records = BTreeMap::new();
        for (index, earlier) in earlier_records(operations, known).into_iter().enumerate() {
            let done = self.carry_out(&operations[index], earlier);
            let record = done.map_err(|error| Operation::blame(index, error))?;
            records.insert(index as u32 + 1, record);
        }
        self.stage.rows.set_records("operation", &records);
        Ok(())
    }
}

/// Numbers the places that there are now. Each keeps the ID that the last build gave it, if it can.
fn numbers(
    serials: &mut dyn Iterator<Item = u32>,
    (made, seen): (&Table, &Table),
    merged: &Table,
) -> BTreeMap<u32, Number> {
    let (mut numbers, mut returned) = (BTreeMap::new(), BTreeSet::new());
    for serial in serials {
        let home = made.get(&serial).map_or(0, |place| place.0);
        let mut id = seen.get(&serial).map_or(0, |place| place.0);
        if merged.get(&serial).is_some_and(|place| place.0 == 0) {
            returned.insert(serial);
            id = home;
        }
        numbers.insert(serial, Number(id, home));
    }
    renumber(&mut numbers, &returned);
    numbers
}

/// The world after the operations. The context comes `after` the provinces and the politics, and the
/// decision has their changes too. Only a world with operations needs the `ground`.
pub(crate) fn operations(
    context: &Context,
    (provinces, politics): (&Provinces, &Politics),
    operations: &[Operation],
    ground: Option<(&Scene, &ProvincePlan)>,
) -> Result<(Provinces, Politics, Decision)> {
    politics.expect_of(provinces)?;
    let mut changes = Changes::default();
    context.after.iter().for_each(|decision| changes.add(&decision.changes));
    if operations.is_empty() && context.stored.is_none() {
        let (digest, generation) = (String::new(), String::new());
        let touched = Mask::new(context.frame.size);
        let decision = Decision {
            text: None,
            changes,
            digest,
            touched,
            is_other_land: false,
            recut: None,
            is_different: false,
            generation,
        };
        return Ok((provinces.clone(), politics.clone(), decision));
    }
    let generation =
        |nth: usize| context.after.get(nth).map_or("", |stage| stage.generation.as_str());
    let mut stage = Stage::open(context, format!("after {}", generation(0)).trim_end())?;
    operations.iter().for_each(|operation| stage.depend_on(&operation.text()));
    let states = format!("of {}", generation(1)).trim_end().to_owned();
    let mut last = stage.rows.clone();
    if last.get("states", 0) != Some(states.as_str()) {
        KINDS[1..].iter().for_each(|kind| last.clear(kind));
    }
    let is_recalled = stage.recall();
    let has_same_states = stage.rows.get("states", 0) == Some(states.as_str());
    stage.rows.set("states", 0, states);

    let serials: [Vec<u32>; 3] = [
        provinces.list.iter().map(|province| province.serial).collect(),
        politics.states.iter().map(|state| state.serial).collect(),
        politics.regions.iter().map(|region| region.serial).collect(),
    ];
    let made = serials
        .map(|list| Table::from_iter(list.into_iter().zip((1..).map(|id| (id, String::new())))));
    let lists = [&mut changes.provinces, &mut changes.states, &mut changes.regions];
    let mut seen = Vec::new();
    for (nth, kind) in KINDS.into_iter().enumerate() {
        seen.push(overridden(before(&made[nth], &lists[nth][..]), &last, kind)?);
    }

    let mut draft = WorldDraft::new(provinces, politics, context.frame.surface());
    let made_shapes = shapes(&draft);
    match ground.filter(|_| !operations.is_empty()) {
        None => stage.rows.clear("operation"),
        Some((scene, plan)) => {
            let has_other_provinces = stage.is_fresh && !is_recalled;
            let is_renumbered = [has_other_provinces, has_other_provinces || !has_same_states];
            let (cutter, seen) = (None, &seen[..]);
            let mut work =
                Work { stage, draft, scene, plan, cutter, seen, is_renumbered, is_recalled };
            work.carry_out_all(operations)?;
            (stage, draft) = (work.stage, work.draft);
        }
    }

    let mut all = Vec::new();
    for (nth, (shapes, list)) in shapes(&draft).into_iter().zip(lists).enumerate() {
        let (kind, made, seen) = (KINDS[nth], &made[nth], &seen[nth]);
        let recalled = overridden(made.clone(), &stage.rows, kind)?;
        let numbers = if is_recalled && recalled.keys().eq(shapes.keys()) {
            recalled.iter().map(|(&serial, place)| (serial, Number(place.0, 0))).collect()
        } else {
            numbers(&mut shapes.keys().copied(), (made, seen), &last.records(kind)?)
        };
        let mut table = Table::new();
        for (serial, shape) in shapes {
            let is_as_made = made_shapes[nth].get(&serial) == Some(&shape);
            let shape = if is_as_made { String::new() } else { digest(shape.as_bytes()) };
            table.insert(serial, (numbers[&serial].0, shape));
        }
        let mut rows: Table = made.keys().map(|&serial| (serial, (0, String::new()))).collect();
        rows.extend(table.clone());
        rows.retain(|serial, place| made.get(serial) != Some(&*place));
        stage.rows.set_records(kind, &rows);
        for change in list.iter().filter(|change| change.reshaped) {
            table.entry(change.serial).and_modify(|place| place.1 += "edited");
        }
        *list = compare(seen, &table);
        all.push((by_id(kind, &numbers)?, numbers));
    }
    let mut owners = Vec::new();
    for &id in &changes.new_owners {
        owners
            .extend(all[1].1.get(&politics.states[id as usize - 1].serial).map(|number| number.0));
    }
    changes.new_owners = owners;

    let provinces = draft.numbered(&all[0].0);
    let mut countries = BTreeMap::new();
    for country in &politics.countries {
        let capital = draft.ledger.capitals.get(&country.serial).copied();
        let row = CountryRow { given: country.given, tag: None, name: None, share: 1.0, capital };
        countries.insert(country.serial, row);
    }
    let stored = LockedPolitics {
        ledger: draft.ledger,
        states: all[1].1.clone(),
        regions: all[2].1.clone(),
        countries,
    };
    let politics =
        stored.politics(&provinces, &all[1].0, &all[2].0).ok_or_else(|| damaged("operation"))?;
    let is_idle = operations.is_empty() && KINDS.iter().all(|kind| stage.rows.all(kind).is_empty());
    let mut decision = Decision { changes, ..stage.close(&[]) };
    if is_idle {
        decision.digest.clear();
    }
    Ok((provinces, politics, decision))
}
