//! What a port had to change or to make up.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::fit::Import;
use super::shapes::Pixel;
use crate::diagnostic::Result;
use crate::order::Order;
use crate::world::{Names, Politics, Provinces};

/// The most places that one sentence lists.
const MOST_LISTED: usize = 5;

/// Each kind of change, with the sentence that follows the number of such changes.
const KINDS: [(&str, &str); 15] = [
    ("province gone", "province(s) of water are gone, as they had fewer than 20 pixels"),
    ("province lost", "province(s) of land found no room for 20 pixels, and are gone"),
    ("province renumbered", "province(s) have another ID, since IDs may have no gaps"),
    ("province opened", "impassable province(s) were opened, so that they can keep their owner"),
    ("province enlarged", "province(s) were enlarged to 20 pixels"),
    (
        "province divided",
        "province(s) were divided: they were in pieces or too long, or are seas whose parts fill \
         gaps in the IDs",
    ),
    ("province cover", "lake(s) or sea(s) became the same kind as the water that they touch"),
    ("islet sunk", "islet(s) of fewer than 20 pixels became water"),
    (
        "pond filled",
        "pond(s) of fewer than 20 pixels, or gaps where coasts met at a corner, became land",
    ),
    ("state divided", "state(s) were divided, since a state has one owner"),
    ("state renumbered", "state(s) have another ID, since IDs may have no gaps"),
    ("state made up", "state(s) were made up for land that was in none"),
    ("tag", "tag(s) were replaced, as `tags` asks or since the game or Windows reserves them"),
    ("country gone", "of the smallest countries were left out, and nobody owns their land"),
    ("name", "name(s) got a number, since no two provinces may share one"),
];

/// One place that is not as it was on the imported map.
#[derive(Default, Serialize)]
pub(crate) struct Change {
    /// One of the [`KINDS`].
    change: &'static str,
    /// Its ID, tag or name on the imported map.
    was: String,
    /// The same in the world.
    now: String,
    /// A pixel of it.
    x: Option<u32>,
    y: Option<u32>,
}

fn change(kind: &'static str, was: impl ToString, now: impl ToString, at: Option<Pixel>) -> Change {
    let (x, y) = at.unzip();
    Change { change: kind, was: was.to_string(), now: now.to_string(), x, y }
}

fn listed(ids: &[u32]) -> String {
    ids.iter().map(u32::to_string).collect::<Vec<_>>().join(" ")
}

impl Import {
    fn province_changes(
        &self,
        provinces: &Provinces,
        names: &Names,
        parcels: &[usize],
    ) -> Vec<Change> {
        let (mut parts, mut changes) = (vec![Vec::new(); self.map.parcels.len()], Vec::new());
        (1..).zip(parcels).for_each(|(id, &parcel)| parts[parcel].push(id));
        for (index, (parcel, mut ids)) in self.map.parcels.iter().zip(parts).enumerate() {
            let (Some(id), at) = (parcel.id, self.middles[index]) else { continue };
            ids.order_by_key(|&part| (part != id, Reverse(provinces.get(part).pixels)));
            let Some(&heir) = ids.first() else {
                let kind = if parcel.is_land() { "province lost" } else { "province gone" };
                changes.push(change(kind, id, "", at));
                continue;
            };
            let name = &names.provinces[heir as usize - 1];
            for (kind, is_so) in [
                ("province renumbered", heir != id),
                ("province enlarged", self.corrections.enlarged.contains(&index)),
                ("province opened", self.corrections.opened.contains(&index)),
                ("province divided", ids.len() > 1),
                ("province cover", provinces.get(heir).cover != parcel.cover),
            ] {
                changes.extend(is_so.then(|| change(kind, id, listed(&ids), at)));
            }
            let old = parcel.name.as_ref().filter(|old| name.starts_with(&format!("{old} ")));
            changes.extend(old.map(|old| change("name", old, name, at)));
        }
        changes
    }

    fn state_changes(&self, provinces: &Provinces, politics: &Politics) -> Vec<Change> {
        let (mut parts, mut changes) = (BTreeMap::<usize, Vec<u32>>::new(), Vec::new());
        let middle =
            |id: u32| Some(provinces.get(politics.states[id as usize - 1].provinces[0]).center);
        for (id, state) in (1..).zip(&politics.states) {
            let district = provinces.get(state.provinces[0]).given_district as usize;
            match self.districts.get(district.wrapping_sub(1)).and_then(|district| district.state) {
                Some(given) => parts.entry(given).or_default().push(id),
                None => changes.push(change("state made up", "", id, middle(id))),
            }
        }
        for (given, ids) in parts {
            let state = &self.map.states[given];
            let was = state.id.map(|id| id.to_string()).or(state.name.clone()).unwrap_or_default();
            let is_renumbered = state.id.is_some_and(|id| !ids.contains(&id));
            for (kind, is_so) in
                [("state divided", ids.len() > 1), ("state renumbered", is_renumbered)]
            {
                changes.extend(is_so.then(|| change(kind, &was, listed(&ids), middle(ids[0]))));
            }
        }
        changes
    }

    /// Every place of a world that is not as the map has it.
    pub fn changes(
        &self,
        provinces: &Provinces,
        politics: &Politics,
        names: &Names,
    ) -> Result<Vec<Change>> {
        let (corrections, mut changes) = (&self.corrections, Vec::new());
        if self.map.has_provinces() {
            changes = self.province_changes(provinces, names, &self.parcels_of(provinces)?);
            changes.extend(self.state_changes(provinces, politics));
        }
        for (kind, pixels) in
            [("islet sunk", &corrections.sunk), ("pond filled", &corrections.filled)]
        {
            changes.extend(pixels.iter().map(|&at| change(kind, "", "", Some(at))));
        }
        for (country, identity) in politics.countries.iter().zip(&names.countries) {
            let old = corrections.retagged.iter().find(|entry| entry.0 == country.given);
            changes.extend(old.map(|old| change("tag", &old.1, &identity.tag, None)));
        }
        changes.extend(corrections.dropped.iter().map(|tag| change("country gone", tag, "", None)));
        changes.order_by_key(|change| KINDS.iter().position(|kind| kind.0 == change.change));
        Ok(changes)
    }

    /// A sentence for each kind of change, and one that says what the map lacks.
    pub fn summary(&self, changes: &[Change]) -> Vec<String> {
        let (map, frame, mut sentences) = (&self.map, self.land.frame, Vec::new());
        if map.has_provinces() && map.frame.size != frame.size {
            sentences
                .push(format!("the map was stretched from {} to {}", map.frame.size, frame.size));
        }
        for (kind, sentence) in KINDS {
            let all: Vec<_> = changes.iter().filter(|change| change.change == kind).collect();
            let known = all.iter().map(|change| change.was.as_str()).filter(|was| !was.is_empty());
            let some = known.take(MOST_LISTED).collect::<Vec<_>>().join(", ");
            let more = if all.len() > MOST_LISTED { ", …" } else { "" };
            let examples = if some.is_empty() { some } else { format!(": {some}{more}") };
            sentences
                .extend((!all.is_empty()).then(|| format!("{} {sentence}{examples}", all.len())));
        }
        let words: BTreeSet<_> = map.parcels.iter().map(|parcel| parcel.ground()).collect();
        let lacking = [
            ("provinces", !map.has_provinces()),
            ("heights", map.relief.is_none()),
            ("terrain", map.biomes.is_none() && words.iter().all(Option::is_none)),
            ("rivers", map.rivers.is_none()),
            ("countries", self.corrections.has_made_up_countries),
            ("cultures", map.cultures.is_empty()),
        ];
        let lacking: Vec<_> = lacking.iter().filter(|entry| entry.1).map(|entry| entry.0).collect();
        if !lacking.is_empty() {
            sentences.push(format!("made up what the map lacks: {}", lacking.join(", ")));
        }
        sentences
    }
}
