//! Areas, regions, superregions and continents for whatever has none.

use std::collections::{BTreeMap, HashSet};

use super::{ModDraft, Provinces};
use crate::diagnostic::Result;
use crate::games::eu4::data::{Group, Records};
use crate::games::eu4::read::{Reader, first_listing};
use crate::games::eu4::{Kind, Part, stock, write};
use crate::games::paradox::Item;
use crate::games::paradox::edit::Splices;
use crate::world;

/// The game's scripts name these, so a new world keeps them as its keys.
pub(super) const CONTINENTS: [&str; 6] =
    ["europe", "asia", "africa", "north_america", "south_america", "oceania"];

/// The size of the groups at each level, and the groups that the recipe defines.
pub(crate) struct Grouping {
    pub area: usize,
    pub sea_area: usize,
    pub region: usize,
    pub superregion: usize,
    pub continent: usize,
    pub areas: Vec<Group<u32>>,
    pub regions: Vec<Group<String>>,
    pub superregions: Vec<Group<String>>,
    pub continents: Vec<Group<u32>>,
}

impl Default for Grouping {
    fn default() -> Self {
        Self {
            area: 4,
            sea_area: 5,
            region: 8,
            superregion: 4,
            continent: 300,
            areas: vec![],
            regions: vec![],
            superregions: vec![],
            continents: vec![],
        }
    }
}

/// Something to be put in a group.
pub(super) struct Unit<T> {
    pub key: T,
    /// Its provinces, as indices into the list of provinces. There is at least one.
    pub provinces: Vec<usize>,
}

/// Assigns a group to each unit. Units that have an `old` group keep it, and new groups are
/// numbered from `first_new`.
pub(super) fn cluster<T>(
    provinces: &Provinces,
    units: &[Unit<T>],
    old: impl Fn(&T) -> Option<usize>,
    first_new: usize,
    size: usize,
) -> Vec<usize> {
    let units =
        units.iter().map(|unit| world::Unit { provinces: &unit.provinces, group: old(&unit.key) });
    provinces.network().group(&units.collect::<Vec<_>>(), first_new, size)
}

/// How to read and write the file of one level of groups.
pub(crate) struct GroupFile<T: Default> {
    pub part: Part,
    read: fn(&mut Reader, Item) -> Records<Group<T>>,
    write: fn(&Group<T>) -> Result<String>,
    /// The block within a group that holds its members.
    list: Option<&'static str>,
}

impl<T: Default + Clone + Eq + std::hash::Hash + ToString> GroupFile<T> {
    /// Adds the groups whose names the file lacks, without the members that it lists elsewhere.
    fn add(&self, draft: &mut ModDraft, groups: impl IntoIterator<Item = Group<T>>) -> Result<()> {
        let old = draft.read(self.part, self.read)?;
        let (listed, mut text) = (first_listing(&old), String::new());
        for mut group in
            groups.into_iter().filter(|group| old.iter().all(|old| old.name != group.name))
        {
            group.members.retain(|member| !listed.contains_key(&member.value));
            text += &(self.write)(&group)?;
        }
        draft.append(&draft.path(self.part), &text)
    }

    /// Adds a group's members to the block with its name, and creates the block if it is missing.
    pub fn extend(&self, root: Item, splices: &mut Splices, group: &Group<T>) -> Result<()> {
        let words =
            group.members.iter().map(|member| member.to_string()).collect::<Vec<_>>().join(" ");
        let Some(block) = root.all(&group.name).next() else {
            (self.write)(group)?.lines().for_each(|line| splices.append_line(line));
            return Ok(());
        };
        // A region in the old form lists its areas directly.
        let key = self.list.filter(|_| block.values().next().is_none());
        match key.map(|key| (key, block.get(key))) {
            _ if words.is_empty() => {}
            None => splices.append(block, &words),
            Some((_, Some(list))) => splices.append(list, &words),
            Some((key, None)) => splices.append(block, &format!("{key} = {{ {words} }}")),
        }
        Ok(())
    }

    /// Finds a group for each unit that has none. `name` gets a new group's lowest ID and the
    /// number of names refused so far. It may return the name of an existing empty group.
    fn fill(
        &self,
        draft: &mut ModDraft,
        provinces: &Provinces,
        units: &[Unit<T>],
        size: usize,
        name: impl Fn(u32, usize) -> String,
    ) -> Result<()> {
        let old = draft.read(self.part, self.read)?;
        let listed = first_listing(&old);
        let mut added = BTreeMap::<_, Vec<_>>::new();
        for (unit, group) in units.iter().zip(cluster(
            provinces,
            units,
            |key| listed.get(key).copied(),
            old.len(),
            size,
        )) {
            if !listed.contains_key(&unit.key) {
                added.entry(group).or_default().push(unit);
            }
        }
        let mut taken: HashSet<_> = old
            .iter()
            .filter(|group| !group.members.is_empty())
            .map(|group| group.name.clone())
            .collect();
        draft.edit(&draft.path(self.part), |root, splices| {
            for (group, units) in added {
                let lowest = units
                    .iter()
                    .flat_map(|unit| &unit.provinces)
                    .map(|&at| provinces.list[at].id)
                    .min()
                    .unwrap_or(0);
                let fresh = || {
                    (0..)
                        .map(|refused| name(lowest, refused))
                        .find(|name| taken.insert(name.clone()))
                        .unwrap_or_default()
                };
                let name = old.get(group).map_or_else(fresh, |old| old.name.clone());
                self.extend(
                    root,
                    splices,
                    &Group::new(name, units.iter().map(|unit| unit.key.clone())),
                )?;
            }
            Ok(())
        })
    }
}

pub(crate) const AREAS: GroupFile<u32> = GroupFile {
    part: Part::Areas,
    read: Reader::province_lists,
    write: write::province_list,
    list: None,
};
pub(crate) const CONTINENT_FILE: GroupFile<u32> = GroupFile { part: Part::Continents, ..AREAS };
pub(crate) const REGIONS: GroupFile<String> = GroupFile {
    part: Part::Regions,
    read: Reader::regions,
    write: write::region,
    list: Some("areas"),
};
pub(crate) const SUPERREGIONS: GroupFile<String> = GroupFile {
    part: Part::Superregions,
    read: Reader::superregions,
    write: write::superregion,
    list: None,
};

/// Each province of some kinds as a unit.
pub(super) fn singly(provinces: &Provinces, kinds: &[Kind]) -> Vec<Unit<u32>> {
    kinds
        .iter()
        .flat_map(|&kind| provinces.of_kind(kind))
        .map(|at| Unit { key: provinces.list[at].id, provinces: vec![at] })
        .collect()
}

/// The groups that hold some of these units, each as a unit.
fn gathered<T: Default + Eq + std::hash::Hash>(
    groups: &Records<Group<T>>,
    units: &[Unit<T>],
) -> Vec<Unit<String>> {
    let (listed, mut members) = (first_listing(groups), BTreeMap::<_, Vec<_>>::new());
    for unit in units {
        listed
            .get(&unit.key)
            .into_iter()
            .for_each(|&group| members.entry(group).or_default().extend(&unit.provinces));
    }
    members
        .into_iter()
        .map(|(group, provinces)| Unit { key: groups[group].name.clone(), provinces })
        .collect()
}

/// The areas of one kind of province, as the mod has them so far.
pub(super) fn areas(
    draft: &ModDraft,
    provinces: &Provinces,
    kind: Kind,
) -> Result<Vec<Unit<String>>> {
    Ok(gathered(&draft.read(Part::Areas, AREAS.read)?, &singly(provinces, &[kind])))
}

/// The same for regions.
pub(super) fn regions(
    draft: &ModDraft,
    provinces: &Provinces,
    kind: Kind,
) -> Result<Vec<Unit<String>>> {
    Ok(gathered(&draft.read(Part::Regions, REGIONS.read)?, &areas(draft, provinces, kind)?))
}

/// Puts every passable province in an area and a region, and all land in a superregion and on a
/// continent.
pub(crate) fn fill(draft: &mut ModDraft, provinces: &Provinces, grouping: &Grouping) -> Result<()> {
    let keyed = |ending: &'static str| {
        move |id, refused| {
            if refused == 0 {
                format!("p{id}_{ending}")
            } else {
                format!("p{id}_{refused}_{ending}")
            }
        }
    };
    draft.create_text(&draft.path(Part::Regions), |_| {
        write::region(&Group::new(stock::RANDOM_REGION, []))
    })?;
    draft.create_text(&draft.path(Part::Superregions), |_| {
        write::superregion(&Group::new(stock::RANDOM_SUPERREGION, []))
    })?;
    let is_new = draft.read(Part::Continents, AREAS.read)?.is_empty();
    AREAS.add(draft, grouping.areas.clone())?;
    REGIONS.add(draft, grouping.regions.clone())?;
    SUPERREGIONS.add(draft, grouping.superregions.clone())?;
    CONTINENT_FILE.add(draft, grouping.continents.clone())?;
    for (kind, size) in [(Kind::Land, grouping.area), (Kind::Sea, grouping.sea_area)] {
        AREAS.fill(draft, provinces, &singly(provinces, &[kind]), size, keyed("area"))?;
        REGIONS.fill(
            draft,
            provinces,
            &areas(draft, provinces, kind)?,
            grouping.region,
            keyed("region"),
        )?;
    }
    SUPERREGIONS.fill(
        draft,
        provinces,
        &regions(draft, provinces, Kind::Land)?,
        grouping.superregion,
        keyed("superregion"),
    )?;
    let land = singly(provinces, &[Kind::Land, Kind::Wasteland]);
    let size = grouping.continent.max(land.len().div_ceil(CONTINENTS.len()));
    CONTINENT_FILE.fill(draft, provinces, &land, size, |_, nth| {
        CONTINENTS.get(nth).map_or_else(|| format!("continent_{}", nth + 1), |&name| name.into())
    })?;
    let expected = CONTINENTS
        .into_iter()
        .chain([stock::ISLAND_CHECK, stock::RANDOM_CONTINENT])
        .filter(|_| is_new);
    CONTINENT_FILE.add(draft, expected.map(|name| Group::new(name, [])))
}

/// Adds the groups whose names `provincegroup.txt` lacks. Even an empty file is needed, to hide the
/// game's, which lists stock provinces.
pub(crate) fn province_groups(draft: &mut ModDraft, given: &[Group<u32>]) -> Result<()> {
    let old = draft.read(Part::ProvinceGroups, Reader::province_lists)?;
    let new = given.iter().filter(|group| old.iter().all(|old| old.name != group.name));
    let text = new.map(write::province_list).collect::<Result<String>>()?;
    draft.append(&draft.path(Part::ProvinceGroups), &text)
}
