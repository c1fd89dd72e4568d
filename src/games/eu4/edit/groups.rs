//! Moves provinces and areas between groups, and edits adjacencies.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Editor, Topic};
use crate::diagnostic::Result;
use crate::games::eu4::data::{Group, Link, Spot};
use crate::games::eu4::generate::groups::{
    AREAS, CONTINENT_FILE, GroupFile, REGIONS, SUPERREGIONS,
};
use crate::games::eu4::generate::places;
use crate::games::eu4::read::first_listing;
use crate::games::eu4::{Kind, Level, Part, codes, write};
use crate::games::paradox::edit::codes as refusals;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct MoveProvinces {
    /// The IDs of the provinces to move.
    #[schemars(length(min = 1))]
    province_ids: Vec<u32>,
    /// The area's key. A new area joins the region of the first province.
    area: Option<String>,
    /// The area's English name. A new area needs one.
    name: Option<String>,
    /// The key of a continent that exists.
    continent: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct MoveAreas {
    /// The keys of the areas to move.
    #[schemars(length(min = 1))]
    areas: Vec<String>,
    /// The region's key. A new region joins the superregion of the first area.
    region: String,
    /// The region's English name. A new region needs one.
    name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct RenameGroup {
    /// The key of the group to rename, such as an area or a region.
    key: String,
    /// The new English name.
    #[schemars(length(min = 1))]
    name: String,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct AddAdjacency {
    /// The ID of the province at one end.
    from: u32,
    /// The ID of the province at the other end.
    to: u32,
    /// One of sea, land, lake, canal, river or empty. Default: the type of the `through` province.
    r#type: Option<String>,
    /// Default: the water that both touch, if there is any.
    through: Option<u32>,
    /// Where the crossing is drawn from, counted from the bottom left.
    start: Option<Spot>,
    /// Where the crossing is drawn to, counted from the bottom left.
    stop: Option<Spot>,
    /// The row's comment.
    comment: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct RemoveAdjacency {
    /// The ID of the province at one end.
    from: u32,
    /// The ID of the province at the other end.
    to: u32,
}

impl Editor<'_> {
    /// Whether a group must be created. An unknown key without a name is treated as a typo.
    fn is_new(&self, level: Level, key: &str, name: Option<&String>) -> Result<bool> {
        let known = self.map.group_names(level);
        let is_new = !known.contains(&key);
        if is_new && name.is_none() {
            let error = codes::EDIT_INVALID.say(format!("there is no {} `{key}`", level.name()));
            return Err(error
                .remedy("correct the key; a new area or region needs a `name`")
                .suggest(key, known));
        }
        Ok(is_new)
    }

    /// Removes members from every group of a file, and adds them to the group `key`.
    fn transfer<T: Default + Clone + Eq + std::hash::Hash + ToString>(
        &mut self,
        file: &GroupFile<T>,
        members: &[T],
        key: &str,
    ) -> Result<()> {
        let words: Vec<_> = members.iter().map(T::to_string).collect();
        let mut is_placed = vec![false; members.len()];
        self.edit_part(file.part, |root, splices| {
            for group in
                root.items().filter(|group| !group.is(crate::games::eu4::stock::ISLAND_CHECK))
            {
                for list in [group].into_iter().chain(group.all("areas")) {
                    splices.change_words(list, |listed| {
                        match words.iter().position(|word| word == listed) {
                            Some(at) if group.key() == key => is_placed[at] = true,
                            Some(_) => return None,
                            None => {}
                        }
                        Some(listed.to_owned())
                    });
                }
            }
            Ok(())
        })?;
        let fresh = members
            .iter()
            .enumerate()
            .filter(|&(at, member)| !is_placed[at] && !members[..at].contains(member));
        let group = Group::new(key, fresh.map(|member| member.1.clone()));
        self.edit_part(file.part, |root, splices| file.extend(root, splices, &group))
    }

    fn name_group(&mut self, key: &str, name: Option<String>) -> Result<()> {
        name.map_or(Ok(()), |name| {
            self.set_name(&["", "_name", "_adj"].map(|ending| format!("{key}{ending}")), &name)
        })
    }

    pub(super) fn rename_group(&mut self, RenameGroup { key, name }: RenameGroup) -> Result<()> {
        let levels = Level::EXCLUSIVE;
        let known = levels.map(|level| self.map.group_names(level)).concat();
        if !known.contains(&key.as_str()) {
            self.require(&levels.map(|level| Topic::File(level.part())))?;
            let error = codes::EDIT_INVALID.say(format!("there is no group `{key}`"));
            return Err(error.suggest(&key, known));
        }
        self.tell(format!("`{key}` is now called {name}."));
        self.name_group(&key, Some(name))
    }

    /// Makes an area of each list of new seas, and a region of those areas.
    pub(super) fn add_sea_region(&mut self, areas: &[&Vec<u32>]) -> Result<()> {
        let mut keys = Vec::new();
        for ids in areas {
            let key = format!("open_sea_{}_area", ids[0]);
            self.transfer(&AREAS, ids, &key)?;
            self.name_group(&key, Some(format!("Open Waters {}", ids[0])))?;
            keys.push(key);
        }
        let key = format!("open_sea_{}_region", areas[0][0]);
        self.transfer(&REGIONS, &keys, &key)?;
        self.name_group(&key, Some(format!("Open Ocean {}", areas[0][0])))
    }

    /// Moves one province to an area that exists.
    pub(super) fn move_to_area(&mut self, id: u32, area: &str) -> Result<()> {
        let area = Some(area.to_owned());
        self.move_provinces(MoveProvinces {
            province_ids: vec![id],
            area,
            name: None,
            continent: None,
        })
    }

    pub(super) fn move_provinces(
        &mut self,
        MoveProvinces { province_ids: ids, area, name, continent }: MoveProvinces,
    ) -> Result<()> {
        let positions = ids.iter().map(|&id| self.find(id)).collect::<Result<Vec<_>>>()?;
        let listed = ids.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
        if area.is_none() && continent.is_none() {
            return Err(refusals::REQUEST_INVALID.say("give `area`, `continent` or both"));
        }
        if let Some(area) = area {
            self.require_parts(&[Part::Areas, Part::Regions])?;
            let region =
                self.map.standings[positions[0]].region.map(|at| self.map.regions[at].name.clone());
            if self.is_new(Level::Area, &area, name.as_ref())? {
                region.map_or(Ok(()), |region| {
                    self.transfer(&REGIONS, &[write::word(&area)?.to_owned()], &region)
                })?;
            }
            self.transfer(&AREAS, &ids, &area)?;
            self.name_group(&area, name)?;
            self.log.meaning.push(format!("Moved {listed} to `{area}`."));
        }
        if let Some(continent) = continent {
            self.require_parts(&[Part::Continents])?;
            self.is_new(Level::Continent, &continent, None)?;
            self.transfer(&CONTINENT_FILE, &ids, &continent)?;
            self.log.meaning.push(format!("Moved {listed} to `{continent}`."));
        }
        Ok(())
    }

    pub(super) fn move_areas(
        &mut self,
        MoveAreas { areas, region, name }: MoveAreas,
    ) -> Result<()> {
        self.require_parts(&[Part::Areas, Part::Regions, Part::Superregions])?;
        areas.iter().try_for_each(|area| self.is_new(Level::Area, area, None).map(drop))?;
        let map = &self.map;
        let old = first_listing(&map.regions).get(&areas[0]).map(|&at| &map.regions[at].name);
        let upper = old.and_then(|old| {
            Some(map.superregions[*first_listing(&map.superregions).get(old)?].name.clone())
        });
        if self.is_new(Level::Region, &region, name.as_ref())? {
            upper.map_or(Ok(()), |upper| {
                self.transfer(&SUPERREGIONS, &[write::word(&region)?.to_owned()], &upper)
            })?;
        }
        self.transfer(&REGIONS, &areas, &region)?;
        self.log.meaning.push(format!("Moved {} to `{region}`.", areas.join(", ")));
        self.name_group(&region, name)
    }

    pub(super) fn add_adjacency(
        &mut self,
        AddAdjacency { from, to, r#type: kind, through, start, stop, comment }: AddAdjacency,
    ) -> Result<()> {
        if !self.map.has(Part::Adjacencies) {
            return Err(refusals::ADJACENCY_FILE_MISSING.say("the map has no adjacency table"));
        }
        if through.is_none() {
            self.require(&[Topic::File(Part::Provinces)])?;
        }
        let map = &self.map;
        [from, to].into_iter().chain(through).try_for_each(|id| self.find(id).map(drop))?;
        if from == to
            || map.links.iter().any(|link| [(from, to), (to, from)].contains(&(link.from, link.to)))
        {
            return Err(codes::EDIT_INVALID
                .say(format!("{from} and {to} are one province, or joined already")));
        }
        let is_between = |&id: &u32| {
            map.kind(id).is_some_and(Kind::is_water) && map.neighbors(to).any(|other| other == id)
        };
        let through = through.or_else(|| map.neighbors(from).find(is_between));
        let kind = kind.unwrap_or_else(|| {
            through
                .and_then(|id| map.kind(id))
                .filter(|kind| kind.is_water())
                .map_or("land", Kind::name)
                .into()
        });
        let kinds = crate::games::eu4::stock::LINK_KINDS;
        if !kinds.contains(&kind.as_str()) {
            return Err(codes::EDIT_INVALID
                .say(format!("there is no type `{kind}`"))
                .remedy("use sea, land, lake, canal or river")
                .suggest(&kind, kinds));
        }
        self.log.meaning.push(format!("Joined {from} and {to} by `{kind}`."));
        let comment = comment.unwrap_or_default();
        let link = Link { from, to, kind, through, start, stop, comment };
        places::add_links(&mut self.draft()?, &[link])
    }

    pub(super) fn remove_adjacency(
        &mut self,
        RemoveAdjacency { from, to }: RemoveAdjacency,
    ) -> Result<()> {
        let links = self.map.links.iter();
        let between = links.filter(|link| [(from, to), (to, from)].contains(&(link.from, link.to)));
        let rows: Vec<_> = between.map(|link| link.place).collect();
        self.unlink([from, to], &rows)
    }
}
