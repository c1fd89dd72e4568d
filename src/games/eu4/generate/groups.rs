//! Reads and writes the files of areas, regions, superregions and continents.

use std::collections::BTreeMap;

use super::{ModDraft, Provinces};
use crate::diagnostic::Result;
use crate::games::eu4::data::{Group, Records};
use crate::games::eu4::read::{Reader, first_listing};
use crate::games::eu4::{Part, stock, write};
use crate::games::paradox::Item;
use crate::games::paradox::edit::Splices;
use crate::world::commonest;
use crate::world::divisions::{
    AREA, CONTINENT, Division, Divisions, Memory, REGION, SUPERREGION, Sizes,
};

/// The game's scripts name these, so a new world keeps them as its keys.
const CONTINENTS: [&str; 6] =
    ["europe", "asia", "africa", "north_america", "south_america", "oceania"];
pub(crate) const USUAL_SIZES: Sizes = Sizes {
    area: 4,
    sea_area: 5,
    region: 8,
    superregion: 4,
    continent: 300,
    continent_keys: &CONTINENTS,
};

/// The groups that the recipe defines.
#[derive(Default)]
pub(crate) struct GivenGroups {
    pub areas: Vec<Group<u32>>,
    pub regions: Vec<Group<String>>,
    pub superregions: Vec<Group<String>>,
    pub continents: Vec<Group<u32>>,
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

    fn divisions(&self, draft: &ModDraft) -> Result<Vec<Division>> {
        let mut divisions = Vec::new();
        for group in draft.read(self.part, self.read)?.iter() {
            if group.name != stock::ISLAND_CHECK {
                let members = group.members.iter().map(|member| member.value.to_string());
                divisions.push(Division { key: group.name.clone(), members: members.collect() });
            }
        }
        Ok(divisions)
    }

    /// Writes the groups and the members that `all` has beyond those in the file, which are `old`.
    fn complete(&self, draft: &mut ModDraft, old: &[Division], all: &[Division]) -> Result<()>
    where
        T: std::str::FromStr,
    {
        let group = |division: &Division, written: usize| {
            let members = division.members[written..].iter().filter_map(|text| text.parse().ok());
            Group::<T>::new(division.key.clone(), members)
        };
        let path = draft.path(self.part);
        draft.edit(&path, |root, splices| {
            for (old, new) in old.iter().zip(all) {
                self.extend(root, splices, &group(new, old.members.len()))?;
            }
            Ok(())
        })?;
        let new = all[old.len()..].iter().map(|division| (self.write)(&group(division, 0)));
        draft.append(&path, &new.collect::<Result<String>>()?)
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

/// The groups that the mod has so far.
pub(crate) fn existing(draft: &ModDraft) -> Result<Divisions> {
    Ok(Divisions([
        AREAS.divisions(draft)?,
        REGIONS.divisions(draft)?,
        SUPERREGIONS.divisions(draft)?,
        CONTINENT_FILE.divisions(draft)?,
    ]))
}

/// For each set of provinces, by its number from 1, the key of the group that stands for it: the
/// region that holds most of it, or else such an area if an earlier set has taken the region.
pub(crate) fn counterparts(all: &Divisions, sets: &[Vec<u32>]) -> BTreeMap<usize, String> {
    let (areas, regions) = (all.holders(AREA), all.holders(REGION));
    let mut keys = BTreeMap::<usize, String>::new();
    for (number, ids) in (1..).zip(sets) {
        let (mut in_areas, mut in_regions) = (Vec::new(), Vec::new());
        for &area in ids.iter().filter_map(|id| areas.get(&id.to_string())) {
            let key = &all.0[AREA][area].key;
            in_areas.push(key);
            in_regions.extend(regions.get(key).map(|&region| &all.0[REGION][region].key));
        }
        let is_free = |key: &&String| keys.values().all(|taken| taken != *key);
        let region = commonest(in_regions.into_iter()).filter(is_free);
        let key = region.or_else(|| commonest(in_areas.into_iter().filter(is_free)));
        keys.extend(key.map(|key| (number, key.clone())));
    }
    keys
}

/// Adds the given groups to the mod's, and returns them all.
pub(crate) fn add_given(draft: &mut ModDraft, given: GivenGroups) -> Result<Divisions> {
    draft.create_text(&draft.path(Part::Regions), |_| {
        write::region(&Group::new(stock::RANDOM_REGION, []))
    })?;
    draft.create_text(&draft.path(Part::Superregions), |_| {
        write::superregion(&Group::new(stock::RANDOM_SUPERREGION, []))
    })?;
    AREAS.add(draft, given.areas)?;
    REGIONS.add(draft, given.regions)?;
    SUPERREGIONS.add(draft, given.superregions)?;
    CONTINENT_FILE.add(draft, given.continents)?;
    existing(draft)
}

/// Writes the given groups, and those that the world makes up for whatever still has none.
pub(crate) fn fill(
    draft: &mut ModDraft,
    provinces: &Provinces,
    (given, sizes): (GivenGroups, &Sizes),
    memory: &Memory,
) -> Result<()> {
    let is_new = draft.read(Part::Continents, AREAS.read)?.is_empty();
    let old = add_given(draft, given)?;
    let all = old.completed(memory, &provinces.chart(), sizes);
    AREAS.complete(draft, &old.0[AREA], &all.0[AREA])?;
    REGIONS.complete(draft, &old.0[REGION], &all.0[REGION])?;
    SUPERREGIONS.complete(draft, &old.0[SUPERREGION], &all.0[SUPERREGION])?;
    CONTINENT_FILE.complete(draft, &old.0[CONTINENT], &all.0[CONTINENT])?;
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
