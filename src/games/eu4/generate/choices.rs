//! The groups and trade nodes that are made up for EU4, in the form in which a lock keeps them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::groups::{self, Grouping};
use super::{ModDraft, Provinces, trade};
use crate::diagnostic::Result;
use crate::games::eu4::data::Group;
use crate::games::eu4::read::Reader;
use crate::games::eu4::{Kind, Part};
use crate::order::Order;

pub(crate) const SEATS: &str = "trade seats";

/// One group, or the seats of the trade nodes from the end node upstream.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Choice {
    /// Groups are written in this order.
    pub order: u32,
    /// Serials of provinces.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub provinces: Vec<u32>,
    /// Keys of the groups on the level below.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
}

/// The choices, keyed by level and name, as in `area p12_area`.
pub(crate) type Choices = BTreeMap<String, Choice>;

/// Earlier choices, and the serial of each province by its ID. With no serials, the IDs serve.
pub(crate) struct Memory {
    pub choices: Choices,
    pub serials: Vec<u32>,
}

/// The keys of the areas, the regions, the superregions and the continents that a mod has or is given.
fn keys(draft: &ModDraft, grouping: &Grouping) -> Result<[BTreeSet<String>; 4]> {
    let mut keys: [BTreeSet<String>; 4] = Default::default();
    keys[0].extend(
        draft.read(Part::Areas, Reader::province_lists)?.iter().map(|area| area.name.clone()),
    );
    keys[1]
        .extend(draft.read(Part::Regions, Reader::regions)?.iter().map(|group| group.name.clone()));
    keys[2].extend(
        draft
            .read(Part::Superregions, Reader::superregions)?
            .iter()
            .map(|group| group.name.clone()),
    );
    keys[0].extend(grouping.areas.iter().map(|area| area.name.clone()));
    keys[1].extend(grouping.regions.iter().map(|group| group.name.clone()));
    keys[2].extend(grouping.superregions.iter().map(|group| group.name.clone()));
    let continents = draft.read(Part::Continents, Reader::province_lists)?;
    keys[3].extend(continents.iter().map(|group| group.name.clone()));
    keys[3].extend(grouping.continents.iter().map(|group| group.name.clone()));
    Ok(keys)
}

impl Memory {
    /// The index of each province of one kind, by its serial.
    fn positions(&self, provinces: &Provinces, kind: Kind) -> BTreeMap<u32, usize> {
        provinces.of_kind(kind).map(|at| (self.serial(provinces.list[at].id), at)).collect()
    }

    fn serial(&self, id: u32) -> u32 {
        let unknown = if self.serials.is_empty() { id } else { 0 };
        self.serials.get((id as usize).wrapping_sub(1)).copied().unwrap_or(unknown)
    }

    /// The keys and choices of one level, in order.
    fn level(&self, level: &str) -> Vec<(&str, &Choice)> {
        let mut found = Vec::new();
        for (key, choice) in &self.choices {
            found.extend(
                key.split_once(' ').filter(|key| key.0 == level).map(|key| (key.1, choice)),
            );
        }
        found.order_by_key(|(_, choice)| choice.order);
        found
    }

    /// Adds the remembered groups to the given ones, without the members that are gone.
    pub fn recall_groups(
        &self,
        draft: &ModDraft,
        provinces: &Provinces,
        grouping: &mut Grouping,
    ) -> Result<()> {
        let [seas, land, wastes] =
            [Kind::Sea, Kind::Land, Kind::Wasteland].map(|kind| self.positions(provinces, kind));
        let members = |choice: &Choice, of_kinds: &[&BTreeMap<u32, usize>]| -> Vec<u32> {
            let position =
                |serial: &u32| of_kinds.iter().find_map(|found| found.get(serial).copied());
            choice.provinces.iter().filter_map(position).map(|at| provinces.list[at].id).collect()
        };
        let mut keys = keys(draft, grouping)?;
        for (key, choice) in self.level("area") {
            // An area is all sea or all land, though one of its provinces may have been repainted.
            let (wet, dry) = (members(choice, &[&seas]), members(choice, &[&land]));
            let area = Group::new(key, if wet.len() >= dry.len() { wet } else { dry });
            if !area.members.is_empty() && keys[0].insert(key.to_owned()) {
                grouping.areas.push(area);
            }
        }
        for (key, choice) in self.level("continent") {
            if keys[3].insert(key.to_owned()) {
                grouping.continents.push(Group::new(key, members(choice, &[&land, &wastes])));
            }
        }
        let upper =
            [("region", &mut grouping.regions), ("superregion", &mut grouping.superregions)];
        for (below, (level, groups)) in upper.into_iter().enumerate() {
            for (key, choice) in self.level(level) {
                let members = choice.groups.iter().filter(|member| keys[below].contains(*member));
                let group = Group::new(key, members.cloned());
                if !group.members.is_empty() && keys[below + 1].insert(key.to_owned()) {
                    groups.push(group);
                }
            }
        }
        Ok(())
    }

    /// The indices of the remembered seats of trade nodes that are still land.
    pub fn seats(&self, provinces: &Provinces) -> Vec<usize> {
        let land = self.positions(provinces, Kind::Land);
        let serials = self.choices.get(SEATS).into_iter().flat_map(|seats| &seats.provinces);
        serials.filter_map(|serial| land.get(serial).copied()).collect()
    }

    /// Completes the earlier choices for the current provinces. `draft` is only scratch space.
    pub fn choose(
        &self,
        draft: &mut ModDraft,
        provinces: &Provinces,
        mut grouping: Grouping,
    ) -> Result<Choices> {
        let given = keys(draft, &grouping)?;
        self.recall_groups(draft, provinces, &mut grouping)?;
        groups::fill(draft, provinces, &grouping)?;
        let mut found = Vec::new();
        for (level, part) in [(0, Part::Areas), (3, Part::Continents)] {
            for group in draft.read(part, Reader::province_lists)? {
                let provinces = group.members.iter().map(|id| self.serial(id.value)).collect();
                found.push((level, group.name.clone(), Choice { provinces, ..Choice::default() }));
            }
        }
        let upper = [
            draft.read(Part::Regions, Reader::regions)?,
            draft.read(Part::Superregions, Reader::superregions)?,
        ];
        for (level, groups) in (1..).zip(upper) {
            for group in groups {
                let groups = group.members.iter().map(|key| key.value.clone()).collect();
                found.push((level, group.name.clone(), Choice { groups, ..Choice::default() }));
            }
        }
        let (mut choices, mut last) =
            (Choices::new(), self.choices.values().map(|choice| choice.order).max().unwrap_or(0));
        for (level, name, mut choice) in found {
            if !given[level].contains(&name) && choice.provinces.len() + choice.groups.len() > 0 {
                let key =
                    format!("{} {name}", ["area", "region", "superregion", "continent"][level]);
                last += u32::from(!self.choices.contains_key(&key));
                choice.order = self.choices.get(&key).map_or(last, |old| old.order);
                choices.insert(key, choice);
            }
        }
        let markets = trade::markets(draft, provinces, &self.seats(provinces))?;
        let seats = markets.iter().rev().map(|market| self.serial(provinces.list[market.seat].id));
        choices
            .insert(SEATS.to_owned(), Choice { provinces: seats.collect(), ..Choice::default() });
        Ok(choices)
    }
}
