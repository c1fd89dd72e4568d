//! Creates, splits, merges, removes, renumbers and renames provinces.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::Editor;
use super::development::Development;
use super::follow::{Fate, Fates};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::eu4::data::{Climate, Definition};
use crate::games::eu4::generate::conversion::{LANGUAGES, NAMES_FILE};
use crate::games::eu4::{Kind, Part, codes, write};
use crate::games::paradox::Entity;
use crate::games::paradox::check::Checked;
use crate::games::paradox::edit::bitmap::free_color;
use crate::games::paradox::edit::brush::half;
use crate::games::paradox::edit::{
    Comparable, Interior, Selection, codes as refusals, names, surgery,
};
use crate::games::paradox::geometry::{Geometry, Pixel};
use crate::games::paradox::localisation::ENGLISH;
use crate::order::IntoMap;
use crate::raster::cluster::squared_distance;

/// The parts that say what a province is and where it belongs.
const NEEDED: [Part; 4] = [Part::Definitions, Part::Areas, Part::Continents, Part::Climate];

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "CreateProvince", rename_all = "camelCase")]
pub(super) struct Create {
    geometry: Selection,
    /// Default: the type of the province that gives the most pixels.
    r#type: Option<Kind>,
    /// Default: the next free ID.
    #[schemars(range(min = 1, max = 1_000_000))]
    province_id: Option<u32>,
    /// Its red, green and blue in the province map. Default: an unused colour.
    color: Option<[u8; 3]>,
    /// The English name of the new province.
    name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "SplitProvince", rename_all = "camelCase")]
pub(super) struct Split {
    /// The ID of the province to split.
    source_province_id: u32,
    /// The source province's pixels inside this selection move to the new province. Default: half
    /// of the source, cut across its longest axis.
    geometry: Option<Selection>,
    /// The ID of the new province. Default: the next free ID.
    #[schemars(range(min = 1, max = 1_000_000))]
    province_id: Option<u32>,
    /// Its red, green and blue in the province map. Default: an unused colour.
    color: Option<[u8; 3]>,
    /// The English name of the new province.
    name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "MergeProvinces", rename_all = "camelCase")]
pub(super) struct Merge {
    /// The ID of the province that gets the pixels.
    target_province_id: u32,
    /// The IDs of the provinces that disappear.
    #[schemars(length(min = 1))]
    source_province_ids: Vec<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "RemoveProvince", rename_all = "camelCase")]
pub(super) struct Remove {
    /// The ID of the province to remove.
    province_id: u32,
    /// The province that gets its pixels. Default: the neighbour of the same type with the longest
    /// border.
    into_province_id: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "RenumberProvinces", rename_all = "camelCase")]
pub(super) struct Renumber {
    /// Pairs of an old and a new ID.
    ids: Option<Vec<[u32; 2]>>,
    /// Instead of `ids`: close every gap by moving the highest IDs into it.
    compact: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename = "RenameProvince", rename_all = "camelCase")]
pub(super) struct Rename {
    /// The ID of the province to rename.
    province_id: u32,
    /// The new English name.
    name: String,
}

/// A province that is about to be painted for the first time.
pub(super) struct Newcomer {
    pub id: u32,
    pub color: [u8; 3],
    pub kind: Kind,
    /// The province whose groups it joins.
    pub like: Option<u32>,
    pub name: Option<String>,
    /// Whether the request chose the ID.
    pub is_pinned: bool,
}

/// The ID, the colour and the name that a request gives a new province.
type Identity = (Option<u32>, Option<[u8; 3]>, Option<String>);

fn refuse(message: String) -> Diagnostic {
    codes::EDIT_INVALID.say(message)
}

impl Editor<'_> {
    pub(super) fn geometry(&self) -> Result<&Geometry> {
        self.require_parts(&NEEDED)?;
        surgery::geometry(&*self.map)
    }

    pub(super) fn create_province(&mut self, operation: Create) -> Result<()> {
        let (geometry, map) = (self.geometry()?, &self.map);
        let pixels = operation.geometry.pixels(geometry.size())?;
        let mut taken = BTreeMap::<_, u64>::new();
        pixels
            .iter()
            .filter_map(|&pixel| geometry.shape_at(pixel))
            .for_each(|at| *taken.entry(at).or_default() += 1);
        let first = *pixels.first().ok_or_else(|| refuse("no pixel is selected".into()))?;
        let most = taken.iter().max_by_key(|taken| taken.1).map(|taken| *taken.0);
        let kind = operation.r#type.or(most.map(|at| map.standings[at].kind)).unwrap_or_default();
        let alike = (0..map.provinces.len())
            .filter(|&at| map.standings[at].kind == kind && geometry.shapes[at].pixels > 0);
        let far = |at: usize| {
            squared_distance(
                (first.0.into(), first.1.into()),
                geometry.shapes[at].center,
                geometry.size().width.into(),
            )
        };
        let like = alike
            .min_by_key(|&at| (std::cmp::Reverse(taken.get(&at)), far(at)))
            .map(|at| map.provinces[at].id);
        self.create(&pixels, kind, like, (operation.province_id, operation.color, operation.name))
    }

    /// Makes a province of any pixels, with the groups and the history of the province `like`.
    pub(super) fn create(
        &mut self,
        pixels: &[Pixel],
        kind: Kind,
        like: Option<u32>,
        identity: Identity,
    ) -> Result<()> {
        let is_turned = self.prepare_ground(pixels, kind, like)?;
        let id = self.add(pixels, kind, like, identity)?;
        let least = (kind == Kind::Land).then(Development::least);
        self.write_history(id, like, &least.unwrap_or_default())?;
        self.log.meaning.push(format!(
            "Created {} province {id} of {} pixels.",
            kind.name(),
            pixels.len()
        ));
        if is_turned && kind == Kind::Lake { self.fill_lake(id) } else { Ok(()) }
    }

    pub(super) fn split_province(&mut self, operation: Split) -> Result<()> {
        let (source, geometry) = (operation.source_province_id, self.geometry()?);
        let at = self.find(source)?;
        let mut pixels = operation.geometry.map_or_else(
            || Ok(half(geometry, at)),
            |selection| selection.pixels(geometry.size()),
        )?;
        pixels.retain(|&pixel| geometry.shape_at(pixel) == Some(at));
        if pixels.is_empty() {
            return Err(refuse(format!("no pixel of province {source} is selected")));
        }
        let share = pixels.len() as f64 / geometry.shapes[at].pixels as f64;
        let id = self.add(
            &pixels,
            self.map.standings[at].kind,
            Some(source),
            (operation.province_id, operation.color, operation.name),
        )?;
        let [given, rest] = self.development_of(source)?.divided(share);
        self.develop(source, &rest)?;
        self.write_history(id, Some(source), &given)?;
        self.log.meaning.push(format!(
            "Split {} pixels from province {source} as province {id}.",
            pixels.len()
        ));
        Ok(())
    }

    /// Paints, defines, lists, names and positions a new province, and gives its ID.
    fn add(
        &mut self,
        pixels: &[Pixel],
        kind: Kind,
        like: Option<u32>,
        (id, color, name): Identity,
    ) -> Result<u32> {
        let (map, geometry) = (&self.map, self.geometry()?);
        let is_pinned = id.is_some();
        let highest = map.provinces.last().map_or(0, |row| row.id);
        let id = id
            .or_else(|| {
                (highest..u32::MAX).map(|id| id + 1).find(|id| !map.histories.contains_key(id))
            })
            .unwrap_or(highest);
        let used: HashSet<_> = map
            .provinces
            .iter()
            .map(|row| row.color)
            .chain(geometry.strays.keys().copied())
            .chain([[0; 3]])
            .collect();
        let color @ [r, g, b] = color.unwrap_or_else(|| free_color(id, &used));
        if map.provinces.find(id).is_some() {
            return Err(refuse(format!("the ID {id} is taken")));
        } else if used.contains(&color) {
            return Err(refuse(format!("the colour {r},{g},{b} is black or taken")));
        }
        let newcomer = Newcomer { id, color, kind, like, name, is_pinned };
        let donors = self.reshape(&BTreeMap::from([(id, pixels.to_vec())]), &[newcomer])?;
        if let Some(donor) = donors.into_iter().find(|&donor| self.map.shape_of(donor).is_none()) {
            return Err(refuse(format!("province {donor} would have no pixel left"))
                .remedy("select fewer pixels, or merge or remove that province"));
        }
        Ok(id)
    }

    /// Gives some provinces more pixels, and makes positions and adjacencies follow. The new ones
    /// among them are defined, listed and named. Returns the provinces that lose pixels.
    pub(super) fn reshape(
        &mut self,
        gains: &BTreeMap<u32, Vec<Pixel>>,
        newcomers: &[Newcomer],
    ) -> Result<BTreeSet<u32>> {
        let (map, mut painted) = (&self.map, Vec::new());
        let (mut donors, mut touched) = (BTreeMap::new(), BTreeSet::new());
        for (&id, pixels) in gains {
            let color = match newcomers.iter().find(|new| new.id == id) {
                Some(new) => new.color,
                None => map.provinces[self.find(id)?].color,
            };
            painted.extend(pixels.iter().map(|&pixel| (pixel, color)));
            let under: BTreeSet<u32> =
                pixels.iter().filter_map(|&pixel| map.province_at(pixel)).collect();
            touched.extend(under.iter().flat_map(|&donor| map.neighbors(donor).chain([donor])));
            touched.insert(id);
            donors.insert(id, under);
        }
        let landed = super::heirs::landings(map);
        if !newcomers.is_empty() {
            self.define(newcomers)?;
        }
        self.paint(painted)?;
        self.reposition(|other| touched.contains(&other))?;
        for (&id, donors) in &donors {
            self.relink(id, donors, &landed)?;
        }
        Ok(donors.into_values().flatten().collect())
    }

    /// The ID above all that have a definition, or a history file that waits for one.
    pub(super) fn first_unused_id(&self) -> u32 {
        let defined = self.map.provinces.last().map(|row| row.id);
        defined.max(self.map.histories.keys().last().copied()).unwrap_or(0).saturating_add(1)
    }

    /// Defines, lists and names new provinces.
    pub(super) fn define(&mut self, newcomers: &[Newcomer]) -> Result<()> {
        if let Some(new) = newcomers.iter().find(|new| self.map.provinces.find(new.id).is_some()) {
            return Err(refuse(format!("the ID {} is taken", new.id)));
        }
        newcomers.iter().try_for_each(|new| self.warn_of_leftovers(new.id))?;
        self.follow(&Fates(newcomers.iter().map(|new| (new.id, Fate::Cleared)).into_map()))?;
        let (definitions, climate) =
            (self.map.path(Part::Definitions), self.map.path(Part::Climate));
        let (mut rows, mut pairs) = (String::new(), Vec::new());
        for new in newcomers {
            let &Newcomer { id, color, kind, like, .. } = new;
            rows += &write::definition(&Definition { id, color, name: "x".into() })?;
            match (like, kind) {
                (Some(like), _) => pairs.push((id, like)),
                (None, Kind::Land) => {}
                (None, Kind::Wasteland) => {
                    self.draft()?.add_ids(&climate, &[(Climate::IMPASSABLE, vec![id])])?
                }
                (None, _) => self.draft()?.add_ids(
                    Part::DEFAULT_MAP,
                    &[(if kind == Kind::Sea { "sea_starts" } else { "lakes" }, vec![id])],
                )?,
            }
            let name = new.name.clone().unwrap_or_else(|| format!("Province {id}"));
            self.set_name(&[format!("PROV{id}"), format!("PROV_ADJ{id}")], &name)?;
            self.created(Entity::Province, id, new.is_pinned);
        }
        self.draft()?.append(&definitions, &rows)?;
        self.add_to_lists(&pairs)?;
        self.make_room(newcomers.iter().map(|new| new.id).max().unwrap_or(0)).map(drop)
    }

    /// Sets the English text of some keys in the mod's files that define them, or else in our names
    /// file. Another language follows if it only repeats the English text, or if the key is new and
    /// the mod has our names file in that language.
    pub(super) fn set_name(&mut self, keys: &[String], name: &str) -> Result<()> {
        let new_file = self.names_file(NAMES_FILE)?;
        for key in keys {
            let phrases = self.map.names.all(key);
            let english = phrases.iter().find(|phrase| phrase.language == ENGLISH);
            for language in LANGUAGES {
                let phrase = phrases.iter().find(|phrase| phrase.language == language);
                let defining = phrase.map(|phrase| &self.map.documents[phrase.place.file]);
                let (defining, usual) =
                    (defining.filter(|file| file.layer == 0), new_file.replace(ENGLISH, language));
                let follows = match phrase.zip(english) {
                    _ if language == ENGLISH => true,
                    Some((phrase, english)) => defining.is_some() && phrase.text == english.text,
                    None if phrase.is_some() => false,
                    None => self.files.document(&usual)?.is_some_and(|file| file.layer == 0),
                };
                if follows {
                    let path = defining.map_or(&usual, |file| &file.path);
                    names::set(&mut self.files, path, language, key, name)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn merge_provinces(&mut self, operation: Merge) -> Result<()> {
        let (target, sources) =
            (operation.target_province_id, BTreeSet::from_iter(operation.source_province_ids));
        let kind = self.map.standings[self.find(target)?].kind;
        let mut sum = self.development_of(target)?;
        for &source in &sources {
            let source_kind = self.map.standings[self.find(source)?].kind;
            if source_kind != kind {
                return Err(refuse(format!(
                    "province {source} is {}, and province {target} is {}",
                    source_kind.name(),
                    kind.name()
                ))
                .remedy("use remove_province with intoProvinceId"));
            }
            sum = sum.plus(&self.development_of(source)?);
        }
        self.develop(target, &sum)?;
        self.absorb(&sources, target)
    }

    pub(super) fn remove_province(
        &mut self,
        Remove { province_id: id, into_province_id }: Remove,
    ) -> Result<()> {
        let (at, geometry, map) = (self.find(id)?, self.geometry()?, &self.map);
        if geometry.shapes[at].pixels == 0 && into_province_id.is_none() {
            self.log.meaning.push(format!("Removed province {id}, which had no pixels."));
            self.log.moves(Entity::Province).forget(id);
            self.warn_of_end(id)?;
            self.follow(&Fates([(id, Fate::Cleared)].into()))?;
            return self.require_unnamed(id);
        }
        let longest = || {
            let shores = Interior::of(geometry, at).shores.into_iter();
            shores
                .max_by_key(|(other, shore)| {
                    (map.standings[*other].kind == map.standings[at].kind, shore.length)
                })
                .map(|shore| map.provinces[shore.0].id)
        };
        let heir = into_province_id.or_else(longest).ok_or_else(|| {
            refuse(format!("province {id} has no neighbour")).remedy("give intoProvinceId")
        })?;
        self.absorb(&[id].into(), heir)
    }

    pub(super) fn absorb(&mut self, sources: &BTreeSet<u32>, target: u32) -> Result<()> {
        if sources.contains(&target) {
            return Err(refuse(format!("province {target} cannot become part of itself")));
        }
        self.geometry()?;
        let (color, pixels) =
            (self.map.provinces[self.find(target)?].color, self.pixels_of(sources)?);
        let touched: BTreeSet<_> =
            sources.iter().flat_map(|&id| self.map.neighbors(id)).chain([target]).collect();
        sources.iter().try_for_each(|&id| self.warn_of_end(id))?;
        self.move_capitals(sources, target)?;
        self.prepare_ground(&pixels, self.map.kind(target).unwrap_or_default(), Some(target))?;
        self.fill(&pixels, color)?;
        self.follow(&Fates(sources.iter().map(|&id| (id, Fate::Absorbed(target))).into_map()))?;
        self.reposition(|id| touched.contains(&id))?;
        for &id in sources {
            self.log.moves(Entity::Province).forget(id);
            self.log.meaning.push(format!(
                "Province {id} is now part of province {target}, and what named it names that."
            ));
        }
        Ok(())
    }

    pub(super) fn renumber_provinces(&mut self, operation: Renumber) -> Result<()> {
        self.require_parts(&NEEDED)?;
        let pairs = match (operation.ids, operation.compact == Some(true)) {
            (Some(pairs), false) => pairs,
            (None, true) => {
                let used = self.map.ids(Entity::Province);
                surgery::moves_into(&surgery::gaps_in(&used), &used)
                    .into_iter()
                    .map(Into::into)
                    .collect()
            }
            _ => return Err(refusals::REQUEST_INVALID.say("give either `ids` or `compact`")),
        };
        let (ids, mut targets): (BTreeMap<_, _>, _) =
            (pairs.iter().map(|&pair| pair.into()).into_map(), BTreeSet::new());
        for [old, new] in pairs {
            self.find(old)?;
            if ids[&old] != new
                || new == 0
                || !targets.insert(new)
                || self.map.provinces.find(new).is_some() && !ids.contains_key(&new)
            {
                return Err(refuse(format!(
                    "province {old} cannot take the ID {new}, which is 0, taken or one of two"
                ))
                .remedy("give each province one free ID, or swap two"));
            }
        }
        let unused: Vec<_> = targets.iter().filter(|new| !ids.contains_key(new)).collect();
        unused.iter().try_for_each(|&&new| self.warn_of_leftovers(new))?;
        self.follow(&Fates(unused.into_iter().map(|&new| (new, Fate::Cleared)).into_map()))?;
        self.follow(&Fates(
            ids.iter().map(|(&old, &new)| (old, Fate::Renumbered(new))).into_map(),
        ))?;
        self.moved(Entity::Province, &ids);
        self.make_room(targets.last().copied().unwrap_or(0)).map(drop)
    }

    pub(super) fn rename_province(
        &mut self,
        Rename { province_id: id, name }: Rename,
    ) -> Result<()> {
        self.name_province(id, &name)
    }

    pub(super) fn name_province(&mut self, id: u32, name: &str) -> Result<()> {
        self.find(id)?;
        self.log.meaning.push(format!("Province {id} is now called {name}."));
        let keys = [format!("PROV{id}"), format!("PROV_ADJ{id}")];
        let [old, adjective] = keys.each_ref().map(|key| self.map.names.name(key));
        let count = if adjective.is_some() && adjective == old { 2 } else { 1 };
        self.set_name(&keys[..count], name)
    }
}
