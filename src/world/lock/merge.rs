//! Merges two locks of one world, and the records of the IDs that each side's files name.
//!
//! A lock holds results, and only a build can tell which of them fit the merged sources. So the
//! merged lock is ours, with their places in its history. The next build works their edits in as
//! it does any edit, and their places return with their outlines and names, as after painting an
//! edit back.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::ids::{Fate, Fates, PlaceKind};
use super::operations::FIRST_SERIAL;
use super::request::SECTIONS;
use super::section::{Edit, Rows, Section, damaged, digest};
use crate::diagnostic::Result;
use crate::order::Order;

/// A lock's sections, by name.
pub(crate) type Sections = BTreeMap<String, String>;

/// Each kind of serial, and the section that issues it.
const SERIALS: [(&str, &str); 5] = [
    ("province", "provinces"),
    ("state", "politics"),
    ("region", "politics"),
    ("country", "politics"),
    ("part", "operations"),
];
/// The section that lists the merges which the lock has had, so that none is worked in twice.
const MERGES: &str = "merges";
/// How the name ends of the section that has the place of each row of a table.
const ROWS: &str = "-lock.rows";
const PLACES: [PlaceKind; 3] = [PlaceKind::Province, PlaceKind::State, PlaceKind::Region];
/// The fields of a row that hold serials, with their kinds.
const FIELDS: [(&str, &str); 8] = [
    ("country", "country"),
    ("region", "region"),
    ("seat", "province"),
    ("provinces", "province"),
    ("strays", "province"),
    ("waters", "province"),
    ("members", "province"),
    ("made", "part"),
];

/// Moves the serials that theirs issued past those that ours issued.
#[derive(Default)]
pub(crate) struct Shift {
    /// By kind: the last serial of the base, and how many ours has issued since.
    kinds: BTreeMap<&'static str, (u32, u32)>,
}

impl Shift {
    fn apply(&self, kind: &str, serial: u32) -> u32 {
        let (kind, start) = if serial > FIRST_SERIAL { ("part", FIRST_SERIAL) } else { (kind, 0) };
        match self.kinds.get(kind) {
            Some(&(last, count)) if serial - start > last => serial.saturating_add(count),
            _ => serial,
        }
    }

    fn apply_within(&self, kind: &str, value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply_within(kind, item)),
            _ => {
                *value = value
                    .as_u64()
                    .map_or(value.clone(), |serial| self.apply(kind, serial as u32).into())
            }
        }
    }

    fn apply_to_fields(&self, record: &mut Value) {
        for (field, kind) in FIELDS {
            record.get_mut(field).into_iter().for_each(|value| self.apply_within(kind, value));
        }
    }
}

fn parse(sections: &Sections, name: &str) -> Result<Section> {
    Ok(sections.get(name).map(|text| Section::parse(text)).transpose()?.unwrap_or_default())
}

/// Whether theirs has had a part of the world decided anew, which no source would bring back.
pub(crate) fn was_decided_anew([base, ours, theirs]: [&Sections; 3]) -> Result<bool> {
    for name in SECTIONS {
        let all = [parse(base, name)?, parse(ours, name)?, parse(theirs, name)?];
        let [base, ours, theirs] = all.each_ref().map(|section| section.rows.get("anew", 0));
        if theirs != base && theirs != ours {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Puts the places that theirs made or changed into the history of our section.
fn remember(name: &str, [base, ours, theirs]: &mut [Section; 3], shift: &Shift) -> Result<()> {
    let (mut places, mut present) = (Rows::default(), Rows::default());
    for kind in ["province", "state", "region", "city"] {
        let mut rows = theirs.rows.records::<Value>(kind)?;
        rows.retain(|&serial, _| theirs.rows.get(kind, serial) != base.rows.get(kind, serial));
        if name == "names" {
            // A name that ours has given away is drawn again, after all their other names are back.
            let names = ours.rows.records::<Value>(kind)?.into_values();
            let taken: BTreeSet<_> = names.map(|row| row[0].to_string().to_lowercase()).collect();
            rows.retain(|_, row| !taken.contains(&row[0].to_string().to_lowercase()));
        }
        // Their new places get the IDs after ours, in their order.
        let first_id = |row: &Value| row[0][0].as_u64().unwrap_or(0);
        let new = rows.iter().filter(|row| base.rows.get(kind, *row.0).is_none());
        let mut new_ids: Vec<_> = new.map(|row| first_id(row.1)).collect();
        new_ids.sort_unstable();
        let count = ours.rows.all(kind).len();
        for (serial, mut row) in rows {
            if name != "names" && kind != "city" {
                let nth = new_ids
                    .binary_search(&first_id(&row))
                    .ok()
                    .filter(|_| base.rows.get(kind, serial).is_none());
                let items = row
                    .as_array_mut()
                    .filter(|items| items.len() >= 2)
                    .ok_or_else(|| damaged(kind))?;
                nth.into_iter().for_each(|nth| items[0] = [count + 1 + nth; 2].into());
                shift.apply_to_fields(&mut items[1]);
            }
            let serial = shift.apply(if kind == "city" { "province" } else { kind }, serial);
            places.set(kind, serial, row.to_string());
            present.set(kind, serial, ours.rows.get(kind, serial).unwrap_or_default().to_owned());
        }
    }
    // The history is undone from its end. So the first of these restores our rows for the edits
    // before it.
    for before in [present, places] {
        ours.edits.push(Edit { sources: "merged".to_owned(), before });
    }
    Ok(())
}

/// Adds the operations that only theirs has carried out, with the parts that they made.
fn add_operations([_, ours, theirs]: &mut [Section; 3], shift: &Shift) -> Result<()> {
    let mut records = ours.rows.records::<Value>("operation")?;
    // One text may mean a different new place on each side.
    let identity = |record: &Value| [record["text"].clone(), record["places"].clone()];
    let mut known: Vec<_> = records.values().map(identity).collect();
    for mut record in theirs.rows.records::<Value>("operation")?.into_values() {
        shift.apply_to_fields(&mut record);
        // The text ends in two words for each place: its kind, and its ID or its pixel.
        let text = record["text"].as_str().unwrap_or_default().to_owned();
        if let Some(places) = record.get_mut("places").and_then(Value::as_array_mut) {
            for (place, word) in places.iter_mut().rev().zip(text.rsplit(' ').skip(1).step_by(2)) {
                shift.apply_within(if word == "state" { "state" } else { "province" }, place);
            }
        }
        if let Some(at) = known.iter().position(|known| *known == identity(&record)) {
            known.remove(at);
        } else {
            records.insert(records.keys().last().map_or(1, |last| last.saturating_add(1)), record);
        }
    }
    if ours.sources.is_empty() {
        ours.sources = "merged".to_owned();
        for kind in ["settings", "states"] {
            theirs
                .rows
                .get(kind, 0)
                .into_iter()
                .for_each(|row| ours.rows.set(kind, 0, row.to_owned()));
        }
    }
    ours.rows.set_records("operation", &records);
    Ok(())
}

/// Adds the places that the rows of their table are about, so that those rows stay with them.
fn add_row_serials([base, ours, theirs]: &mut [Section; 3], shift: &Shift) -> Result<()> {
    type Choice = (String, Vec<u32>);
    if ours.sources.is_empty() {
        ours.sources = "merged".to_owned();
        ours.rows = theirs.rows.clone();
        ours.rows.clear("choice");
    }
    let old = BTreeMap::from_iter(base.rows.records::<Choice>("choice")?.into_values());
    let mut choices = ours.rows.records::<Choice>("choice")?;
    let numbers = BTreeMap::from_iter(choices.iter().map(|(&at, choice)| (choice.0.clone(), at)));
    for (key, serials) in theirs.rows.records::<Choice>("choice")?.into_values() {
        let number = numbers.get(&key).copied();
        let our_serials = number.map(|number| &choices[&number].1);
        if old.get(&key) == Some(&serials) || old.get(&key) != our_serials {
            continue;
        }
        let kind = ["state", "region"].into_iter().find(|kind| key.starts_with(*kind));
        let kind = kind.unwrap_or("province");
        let serials = Vec::from_iter(serials.iter().map(|&serial| shift.apply(kind, serial)));
        let next = choices.keys().last().map_or(0, |last| last.saturating_add(1));
        choices.insert(number.unwrap_or(next), (key, serials));
    }
    ours.rows.set_records("choice", &choices);
    Ok(())
}

/// Lists a merge in our lock. If it is listed already, `shift` becomes the one that it had then,
/// since ours holds their serials by now, and the result is `true`.
fn note_merge(ours: &mut Sections, sides: [&Sections; 2], shift: &mut Shift) -> Result<bool> {
    let mut texts = String::new();
    for side in sides {
        texts.extend(side.values().map(String::as_str));
    }
    let (key, mut section) = (digest(texts.as_bytes()), parse(ours, MERGES)?);
    let mut merges = section.rows.records::<(String, BTreeMap<String, u32>)>("merge")?;
    if let Some((_, counts)) = merges.values().find(|merge| merge.0 == key) {
        for (kind, (_, count)) in &mut shift.kinds {
            *count = counts.get(*kind).copied().unwrap_or(0);
        }
        return Ok(true);
    }
    let mut counts = BTreeMap::new();
    for (kind, (_, count)) in &shift.kinds {
        counts.insert((*kind).to_owned(), *count);
    }
    merges.insert(merges.keys().last().map_or(1, |last| last.saturating_add(1)), (key, counts));
    section.sources = MERGES.to_owned();
    section.rows.set_records("merge", &merges);
    ours.insert(MERGES.to_owned(), section.text());
    Ok(false)
}

/// Merges a lock that both sides have changed.
pub(crate) fn merge_locks(versions: [&Sections; 3]) -> Result<(Sections, Shift)> {
    let all = |name: &str| -> Result<_> {
        Ok([parse(versions[0], name)?, parse(versions[1], name)?, parse(versions[2], name)?])
    };
    let (mut merged, mut shift) = (versions[1].clone(), Shift::default());
    for (kind, name) in SERIALS {
        let sections = all(name)?;
        // Where a side has numbered all places anew, the two have no serial in common.
        let [base, ours, theirs] =
            sections.each_ref().map(|section| section.rows.get("generation", 0));
        if base != ours || base != theirs {
            return Ok((merged, Shift::default()));
        }
        let [base, ours, _] =
            sections.map(|section| section.issued.get(kind).copied().unwrap_or(0));
        shift.kinds.insert(kind, (base, ours.saturating_sub(base)));
    }
    if note_merge(&mut merged, [versions[0], versions[2]], &mut shift)? {
        return Ok((merged, shift));
    }
    let mut names = vec!["provinces", "politics", "names", "operations"];
    names.extend(versions[2].keys().map(String::as_str).filter(|name| name.ends_with(ROWS)));
    for name in names {
        if versions[..2].iter().any(|other| other.get(name) == versions[2].get(name)) {
            continue;
        }
        let mut sections = all(name)?;
        match name {
            "operations" => add_operations(&mut sections, &shift)?,
            _ if name.ends_with(ROWS) => add_row_serials(&mut sections, &shift)?,
            _ => remember(name, &mut sections, &shift)?,
        }
        let [_, mut ours, theirs] = sections;
        for (kind, last) in theirs.issued {
            let count = shift.kinds.get(kind.as_str()).map_or(0, |shift| shift.1);
            ours.issued.insert(kind, last.saturating_add(count));
        }
        merged.insert(name.to_owned(), ours.text());
    }
    Ok((merged, shift))
}

/// Merges one section of the record of IDs. The IDs of the version `leader` stay. Any place that
/// only another version has gets a new ID, so that the next build can tell where it is now.
///
/// `shifts` has, by version, what happens to its new serials, or `None` if the merged lock does not
/// have them. Returns the section, and what becomes of each version's IDs.
pub(crate) fn merge_ids(
    texts: [Option<&str>; 3],
    leader: usize,
    shifts: [Option<&Shift>; 3],
) -> Result<(String, [Fates; 3])> {
    let [base, ours, theirs] = texts.map(|text| Section::parse(text.unwrap_or_default()));
    let sections = [base?, ours?, theirs?];
    let leader = [leader, 1, 2].into_iter().find(|&at| texts[at].is_some()).unwrap_or(leader);
    let (mut merged, mut fates) =
        (Section::parse(texts[leader].unwrap_or_default())?, <[Fates; 3]>::default());
    for kind in PLACES {
        let generation = |at: usize| sections[at].rows.get("generation", kind as u32);
        let serial_of = |landmark: &Value| landmark[0].as_u64().unwrap_or(0) as u32;
        let old_serials: BTreeSet<_> =
            sections[0].rows.records::<Value>(kind.name())?.values().map(serial_of).collect();
        let (mut places, mut ids) = (BTreeMap::new(), BTreeMap::new());
        for version in [leader, 3 - leader, 0] {
            let is_old = |landmark: &Value| {
                generation(version) == generation(0) && old_serials.contains(&serial_of(landmark))
            };
            // New places come first, so that they get the IDs that the lock gives them.
            let mut landmarks =
                Vec::from_iter(sections[version].rows.records::<Value>(kind.name())?);
            landmarks.order_by_key(|(_, landmark)| is_old(landmark));
            for (id, mut landmark) in landmarks {
                let (serial, is_old) = (serial_of(&landmark), is_old(&landmark));
                let shifted = if is_old {
                    Some(serial)
                } else {
                    shifts[version].map(|shift| shift.apply(kind.name(), serial))
                };
                // No place has the serial 0, so such a place is looked up by its pixel.
                let known = shifted
                    .filter(|&serial| serial != 0 && generation(version) == generation(leader));
                let identity =
                    known.map_or_else(|| landmark.to_string(), |serial| serial.to_string());
                let next = if version == leader {
                    id
                } else {
                    places.keys().last().map_or(1, |last: &u32| last.saturating_add(1))
                };
                let new = *ids.entry(identity).or_insert(next);
                *landmark.get_mut(0).ok_or_else(|| damaged(kind.name()))? =
                    known.unwrap_or(0).into();
                places.entry(new).or_insert(landmark);
                fates[version].extend((new != id).then_some(((kind, id), Fate::Moved(new))));
                // Some keys in a game's files hold a serial.
                let key =
                    [None, Some(PlaceKind::StateKey), Some(PlaceKind::RegionKey)][kind as usize];
                if let Some((key, shifted)) = key.zip(known.filter(|&shifted| shifted != serial)) {
                    fates[version].insert((key, serial), Fate::Moved(shifted));
                }
            }
        }
        merged.rows.set_records(kind.name(), &places);
    }
    Ok((merged.text(), fates))
}
