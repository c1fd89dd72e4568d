//! What an edit did to the places of a world.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::section::damaged;
use crate::diagnostic::{Result, first_few};

/// The most IDs that one sentence lists.
const MOST_LISTED: usize = 6;

/// One place that an edit changed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlaceChange {
    /// The place's permanent number, which no edit changes.
    pub serial: u32,
    /// Its ID before the edit, unless it is new.
    pub before: Option<u32>,
    /// Its ID now, unless it is retired.
    pub after: Option<u32>,
    /// Whether its pixels changed, or for a state or region its members.
    pub reshaped: bool,
}

/// What one build changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Changes {
    /// Whether the world had no lock.
    pub first: bool,
    /// Whether all provinces were renumbered, and so all states and regions. No place is listed
    /// then.
    pub provinces_renumbered: bool,
    /// Whether all states and regions were renumbered.
    pub states_renumbered: bool,
    /// The number of pixels that have become land.
    pub raised: u64,
    /// The number of pixels that have become water.
    pub sunk: u64,
    /// Which of the heights, the climate, the rivers, the terrain and the population have changed.
    pub ground: Vec<String>,
    /// The old and the new name of each province, state, region and continent that has another.
    pub renamed: Vec<(String, String)>,
    /// By serial.
    pub provinces: Vec<PlaceChange>,
    /// By serial.
    pub states: Vec<PlaceChange>,
    /// By serial.
    pub regions: Vec<PlaceChange>,
    /// The IDs of the states that have another owner.
    pub new_owners: Vec<u32>,
    /// After a change of the countries, each that is far from its share: its tag or name, the
    /// percentage of the land that it has, and the one that its share asks for.
    pub unmet_shares: Vec<(String, u32, u32)>,
}

/// Compares places by serial. Each value is the place's ID and a text that describes its shape.
pub(super) fn compare(
    before: &BTreeMap<u32, (u32, String)>,
    after: &BTreeMap<u32, (u32, String)>,
) -> Vec<PlaceChange> {
    let mut changes = BTreeMap::new();
    for &serial in before.keys().chain(after.keys()) {
        let (old, new) = (before.get(&serial), after.get(&serial));
        if old != new {
            let reshaped = old.zip(new).is_some_and(|(old, new)| old.1 != new.1);
            let [before, after] = [old, new].map(|place| place.map(|place| place.0));
            changes.insert(serial, PlaceChange { serial, before, after, reshaped });
        }
    }
    changes.into_values().collect()
}

fn listed(what: &str, items: Vec<String>) -> Option<String> {
    let some = first_few(items.iter(), MOST_LISTED);
    (!items.is_empty()).then(|| format!("{} {what} ({some})", items.len()))
}

fn sentence(title: &str, places: &[PlaceChange], last: Option<String>) -> Option<String> {
    let [mut made, mut retired, mut moved, mut reshaped]: [Vec<String>; 4] = Default::default();
    for place in places {
        match (place.before, place.after) {
            (None, Some(id)) => made.push(id.to_string()),
            (Some(id), None) => retired.push(id.to_string()),
            (Some(old), Some(new)) if old != new => moved.push(format!("{old} is now {new}")),
            _ => {}
        }
        reshaped.extend(place.after.filter(|_| place.reshaped).map(|id| id.to_string()));
    }
    let replaced: Vec<_> = made.extract_if(.., |id| retired.contains(id)).collect();
    retired.retain(|id| !replaced.contains(id));
    let parts = [
        ("new", made),
        ("gone", retired),
        ("gone, with the ID given to a new place", replaced),
        ("moved", moved),
        ("reshaped", reshaped),
    ];
    let parts = parts.into_iter().filter_map(|(what, items)| listed(what, items));
    let parts: Vec<_> = parts.chain(last).collect();
    (!parts.is_empty()).then(|| format!("{title}: {}.", parts.join("; ")))
}

impl Changes {
    /// Adds the changes of another stage.
    pub fn add(&mut self, other: &Self) {
        self.provinces_renumbered |= other.provinces_renumbered;
        self.states_renumbered |= other.states_renumbered;
        self.raised += other.raised;
        self.sunk += other.sunk;
        self.ground.extend(other.ground.clone());
        self.renamed.extend(other.renamed.clone());
        self.provinces.extend(&other.provinces);
        self.states.extend(&other.states);
        self.regions.extend(&other.regions);
        self.new_owners.extend(&other.new_owners);
        self.unmet_shares.extend(other.unmet_shares.clone());
    }

    /// A few sentences for the modder; none if nothing has changed.
    pub fn sentences(&self) -> Vec<String> {
        let owners = self.new_owners.iter().map(u32::to_string).collect();
        let Self { raised, sunk, .. } = self;
        let land = format!("Land: {raised} pixels raised, {sunk} sunk.");
        // A new coast always changes the ground beside it.
        let has_other_ground = raised + sunk == 0 && !self.ground.is_empty();
        let renamed = self.renamed.iter().map(|(old, new)| format!("{old} is now {new}")).collect();
        let renumbered = match (self.provinces_renumbered, self.states_renumbered) {
            (true, _) => Some("All provinces, states and regions have other IDs and names."),
            (_, true) => Some("All states and regions have other IDs and names."),
            _ => None,
        };
        let unmet = |(country, held, asked): &(String, u32, u32)| {
            format!("{country} has {held}% of the land instead of {asked}%")
        };
        let unmet = listed("not met", self.unmet_shares.iter().map(unmet).collect());
        let remedy = "The lock keeps the other borders. To draw them all again, run \
            `icbm-run lock anew RECIPE --stage countries`.";
        let sentences = [
            (raised + sunk > 0).then_some(land),
            has_other_ground.then(|| format!("Ground: changes in the {}.", self.ground.join(", "))),
            renumbered.map(|text| format!("{text} Undo the edit to get the old ones back.")),
            sentence("Provinces", &self.provinces, None),
            sentence("States", &self.states, listed("with another owner", owners)),
            unmet.map(|text| format!("Shares: {text}. {remedy}")),
            sentence("Regions", &self.regions, None),
            listed("changed", renamed).map(|text| format!("Names: {text}.")),
        ];
        sentences.into_iter().flatten().collect()
    }

    /// The text of the lock's section that describes the last change.
    pub fn text(&self) -> String {
        format!("last {}\n", serde_json::to_string(self).expect("changes are plain data"))
    }

    /// Reads what [`Self::text`] wrote.
    pub fn parse(text: &str) -> Result<Self> {
        let json = text.strip_prefix("last ").and_then(|json| serde_json::from_str(json).ok());
        json.ok_or_else(|| damaged("last"))
    }
}
