//! Which place each ID means in the modder's files, and what an edit makes of those IDs.
//!
//! The record lies in a file beside the world's lock, with a section for each folder or table that
//! names IDs. It changes only together with those files, so it is right whatever the lock holds.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::numbering::Number;
use super::politics::LockedPolitics;
use super::provinces::read_places;
use super::section::{Section, damaged};
use crate::diagnostic::Result;
use crate::raster::{Labels, Size};
use crate::world::{Cover, Politics, Provinces};

/// What a number in a file stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum PlaceKind {
    Province,
    State,
    Region,
    /// The serial of a state, in a key that a game's files have for it.
    StateKey,
    RegionKey,
    /// Any number in the key of a group that an exporter has made up. Its fate is listed under 0.
    GroupKey,
}

impl PlaceKind {
    /// What has an ID. The record of IDs numbers its generations in this order.
    const ALL: [Self; 3] = [Self::Province, Self::State, Self::Region];

    pub fn name(self) -> &'static str {
        ["province", "state", "region", "state key", "region key", "group key"][self as usize]
    }

    pub fn is_key(self) -> bool {
        !Self::ALL.contains(&self)
    }
}

/// What has become of the place that an ID meant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Fate {
    /// It has this ID now, or one place has taken over from it alone.
    Moved(u32),
    /// It is gone, and its middle lies in this place, which also stands for another old one.
    Joined(u32),
    Gone,
}

/// The IDs that no longer mean what they did.
pub(crate) type Fates = BTreeMap<(PlaceKind, u32), Fate>;

/// A place's serial, a pixel in it, and what covers that pixel.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Landmark(u32, (u32, u32), Cover);

/// The places of one world.
#[derive(Default)]
pub(crate) struct Numbering {
    /// For each kind, a text that changes when its serials start from 1 again.
    generations: [String; 3],
    /// For each kind, by ID.
    places: [BTreeMap<u32, Landmark>; 3],
    /// Whether these are the places of another world, so that even an equal ID means another place.
    is_foreign: bool,
}

impl Numbering {
    /// That of a world, whose provinces and politics are of these generations.
    pub fn of_world(provinces: &Provinces, politics: &Politics, generations: [&str; 2]) -> Self {
        let generations = [0, 1, 1].map(|at| generations[at].to_owned());
        let mut numbering = Self { generations, ..Self::default() };
        let landmark = |serial: u32, seat: u32| {
            Landmark(serial, provinces.get(seat).center, provinces.get(seat).cover)
        };
        for (id, province) in provinces.iter().filter(|place| place.1.pixels > 0) {
            numbering.places[0].insert(id, landmark(province.serial, id));
        }
        let mut seats = BTreeMap::new();
        for (id, state) in (1..).zip(&politics.states) {
            let seat = politics.cities[state.capital].province;
            seats.entry(state.region).or_insert(seat);
            numbering.places[1].insert(id, landmark(state.serial, seat));
        }
        for (index, region) in politics.regions.iter().enumerate() {
            let seat = seats.get(&index).copied().unwrap_or(region.provinces[0]);
            numbering.places[2].insert(index as u32 + 1, landmark(region.serial, seat));
        }
        numbering
    }

    /// Gives the places the IDs that the lock's section on operations has for them.
    fn follow_operations(&mut self, text: &str) -> Result<()> {
        let rows = Section::parse(text)?.rows;
        for (kind, places) in PlaceKind::ALL.into_iter().zip(&mut self.places) {
            let changed = rows.records::<(u32, String)>(kind.name())?;
            let made: BTreeMap<_, _> = places.values().map(|place| (place.0, *place)).collect();
            places.retain(|_, place| !changed.contains_key(&place.0));
            for (serial, (id, _)) in changed.into_iter().filter(|row| row.1.0 != 0) {
                // A part that an operation made is known by its serial alone.
                let part = Landmark(serial, (u32::MAX, u32::MAX), Cover::Land);
                places.insert(id, made.get(&serial).copied().unwrap_or(part));
            }
        }
        Ok(())
    }

    /// That of a lock with these sections.
    pub fn of_lock(
        provinces: &str,
        politics: &str,
        operations: Option<&str>,
        map: Size,
    ) -> Result<Self> {
        let rows = [Section::parse(provinces)?.rows, Section::parse(politics)?.rows];
        let (provinces, stored) = (read_places(&rows[0], map)?, LockedPolitics::read(&rows[1])?);
        let generations =
            [0, 1, 1].map(|at| rows[at].get("generation", 0).unwrap_or("0").to_owned());
        let mut numbering = Self { generations, ..Self::default() };
        let mut add = |kind: PlaceKind, serial: u32, Number(id, _): Number, seat: Option<u32>| {
            let seat = seat.and_then(|seat| provinces.get(&seat));
            let landmark =
                seat.map(|seat| Landmark(serial, seat.province.center, seat.province.cover));
            let landmark = landmark.ok_or_else(|| damaged(kind.name()));
            landmark.map(|landmark| _ = numbering.places[kind as usize].insert(id, landmark))
        };
        for (&serial, place) in &provinces {
            add(PlaceKind::Province, serial, place.number, Some(serial))?;
        }
        let mut seats = BTreeMap::new();
        for (&serial, state) in &stored.ledger.states {
            seats.entry(state.region).or_insert(state.seat);
            add(PlaceKind::State, serial, stored.states[&serial], Some(state.seat))?;
        }
        for (&serial, region) in &stored.ledger.regions {
            let seat = seats.get(&serial).or(region.waters.first()).copied();
            add(PlaceKind::Region, serial, stored.regions[&serial], seat)?;
        }
        operations.into_iter().try_for_each(|text| numbering.follow_operations(text))?;
        Ok(numbering)
    }

    /// Reads what [`Self::text`] wrote.
    pub fn parse(text: &str) -> Result<Self> {
        let (rows, mut numbering) = (Section::parse(text)?.rows, Self::default());
        for kind in PlaceKind::ALL {
            let generation =
                rows.get("generation", kind as u32).ok_or_else(|| damaged("generation"));
            numbering.generations[kind as usize] = generation?.to_owned();
            numbering.places[kind as usize] = rows.records(kind.name())?;
        }
        Ok(numbering)
    }

    pub fn text(&self) -> String {
        let mut section = Section { sources: "ids".to_owned(), ..Section::default() };
        for kind in PlaceKind::ALL {
            section.rows.set("generation", kind as u32, self.generations[kind as usize].clone());
            section.rows.set_records(kind.name(), &self.places[kind as usize]);
        }
        section.text()
    }

    /// These places as they lie on another world, whose map has the size `to` and not `from`.
    pub fn laid_over(mut self, from: Size, to: Size) -> Self {
        let scaled = |at: u32, old: u32, new: u32| {
            ((f64::from(at) + 0.5) * f64::from(new) / f64::from(old)) as u32
        };
        for Landmark(_, (x, y), _) in self.places.iter_mut().flat_map(BTreeMap::values_mut) {
            (*x, *y) = (scaled(*x, from.width, to.width), scaled(*y, from.height, to.height));
        }
        Self { generations: Default::default(), is_foreign: true, ..self }
    }

    /// What has become of these places in a later world, whose numbering is `now`.
    pub fn fates(&self, now: &Self, provinces: &Provinces, politics: &Politics) -> Fates {
        let is_kept = |(old, new): (&BTreeMap<u32, Landmark>, &BTreeMap<u32, Landmark>)| {
            old.iter().all(|(id, place)| new.get(id).is_some_and(|new| new.0 == place.0))
        };
        let is_same_world = !self.is_foreign && self.generations == now.generations;
        if is_same_world && self.places.iter().zip(&now.places).all(is_kept) {
            return Fates::new();
        }
        let mut holders: [BTreeMap<u32, u32>; 3] = Default::default();
        holders[0].extend(provinces.iter().map(|(id, _)| (id, id)));
        for (id, state) in (1..).zip(&politics.states) {
            holders[1].extend(state.provinces.iter().map(|&province| (province, id)));
        }
        for (id, region) in (1..).zip(&politics.regions) {
            holders[2].extend(region.provinces.iter().map(|&province| (province, id)));
        }
        let mut fates = Fates::new();
        for (at, kind) in PlaceKind::ALL.into_iter().enumerate() {
            let mut by_serial = BTreeMap::new();
            if self.generations[at] == now.generations[at] {
                by_serial.extend(now.places[at].iter().map(|(&id, place)| (place.0, id)));
            }
            let (mut found, mut claims) = (Vec::new(), BTreeMap::<u32, u32>::new());
            for (&id, &Landmark(serial, pixel, cover)) in &self.places[at] {
                let same = by_serial.get(&serial).copied();
                let ground = province_at(&provinces.ids, pixel);
                let ground = ground.filter(|&province| provinces.get(province).cover == cover);
                let new = same.or(ground.and_then(|province| holders[at].get(&province).copied()));
                new.into_iter().for_each(|new| *claims.entry(new).or_default() += 1);
                found.push((id, new, same.is_some()));
            }
            for (id, new, is_same) in found {
                let mut note = |kind: PlaceKind, old: u32, number_of: &dyn Fn(u32) -> u32| {
                    let fate = match new {
                        Some(new) if is_same || claims[&new] == 1 => Fate::Moved(number_of(new)),
                        Some(new) => Fate::Joined(number_of(new)),
                        None => Fate::Gone,
                    };
                    if self.is_foreign || fate != Fate::Moved(old) {
                        fates.insert((kind, old), fate);
                    }
                };
                note(kind, id, &|new| new);
                if let Some(key) = [None, Some(PlaceKind::StateKey), Some(PlaceKind::RegionKey)][at]
                {
                    note(key, self.places[at][&id].0, &|new| now.places[at][&new].0);
                }
            }
        }
        if self.generations != now.generations {
            fates.insert((PlaceKind::GroupKey, 0), Fate::Gone);
        }
        fates
    }
}

fn province_at(ids: &Labels, (x, y): (u32, u32)) -> Option<u32> {
    (x < ids.size().width && y < ids.size().height).then(|| ids.get(x, y))
}
