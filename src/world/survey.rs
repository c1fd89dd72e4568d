//! The IDs, names and owners of a world or of a built mod, and how two such lists differ.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Biome, Cover, Landform, Names, Politics, Provinces};
use crate::diagnostic::{Result, first_few};
use crate::raster::{Color, Labels, overlaps};

/// The most IDs that one sentence lists.
const MOST_LISTED: usize = 8;

/// What scripts and players know a world's places by. What a mod does not tell is `None` or empty.
#[derive(Serialize, Deserialize)]
pub(crate) struct Survey {
    /// Each pixel's province ID.
    pub ids: Labels,
    /// The province with ID n is at index n − 1.
    pub provinces: Vec<SurveyedProvince>,
    /// By ID.
    pub states: BTreeMap<u32, SurveyedState>,
    /// By ID.
    pub regions: BTreeMap<u32, SurveyedRegion>,
    /// Their names.
    pub continents: Vec<Option<String>>,
    /// In the order of the recipe's list.
    pub countries: Vec<SurveyedCountry>,
    /// What the game's exporter had chosen, as the JSON of its section of the lock.
    pub choices: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SurveyedProvince {
    pub cover: Cover,
    pub name: Option<String>,
    pub has_city: Option<bool>,
    /// Wasteland is barren, has no city, and is listed in no state.
    pub is_wasteland: Option<bool>,
    pub terrain: Option<(Biome, Landform)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SurveyedState {
    pub name: Option<String>,
    /// Their IDs.
    pub provinces: Vec<u32>,
    /// A tag.
    pub owner: Option<String>,
    pub region: Option<u32>,
    /// An index.
    pub continent: usize,
    /// The province with its chief city.
    pub seat: Option<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SurveyedRegion {
    pub name: Option<String>,
    /// Their IDs.
    pub provinces: Vec<u32>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SurveyedCountry {
    pub tag: String,
    pub name: Option<String>,
    pub adjective: Option<String>,
    pub color: Option<Color>,
    /// The province with its capital.
    pub capital: Option<u32>,
    /// The first names of its men, which tell its language.
    pub men: Vec<String>,
}

/// What becomes of the IDs of one kind of place.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Fates {
    /// How many keep their ID and every pixel.
    pub unchanged: usize,
    /// They keep their ID, with another outline.
    pub reshaped: Vec<u32>,
    /// The ID comes to mean another place.
    pub moved: Vec<u32>,
    pub gone: Vec<u32>,
    pub new: Vec<u32>,
    /// They keep their ID, with another name.
    pub renamed: Vec<u32>,
}

/// How one survey differs from an earlier one.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Differences {
    pub provinces: Fates,
    pub states: Fates,
    pub regions: Fates,
    /// The provinces that keep their ID and get another owner.
    pub other_owner: Vec<u32>,
    /// The same for their biome or landform.
    pub other_terrain: Vec<u32>,
    /// The tags that no country has any more.
    pub lost_tags: Vec<String>,
}

/// One kind of place: each one's name by its ID, and the place that each province is in.
struct Level<'a> {
    names: BTreeMap<u32, &'a Option<String>>,
    holders: BTreeMap<u32, u32>,
}

impl<'a> Level<'a> {
    fn add(&mut self, id: u32, name: &'a Option<String>, provinces: &[u32]) {
        self.names.insert(id, name);
        self.holders.extend(provinces.iter().map(|&province| (province, id)));
    }
}

/// `shared` has the pixels that an old and a new province have in common, and whether both are dry or
/// both are wet.
fn fates(old: &Level, new: &Level, shared: &[(u32, u32, u64, bool)]) -> Fates {
    // By ID: its pixels before, its pixels after, and those that it has both times.
    let mut pixels = BTreeMap::<u32, [u64; 3]>::new();
    for &(before, after, count, is_alike) in shared {
        let (before, after) = (old.holders.get(&before), new.holders.get(&after));
        let is_kept = before == after && is_alike;
        for (column, id) in [before, after, before.filter(|_| is_kept)].into_iter().enumerate() {
            if let Some(&id) = id {
                pixels.entry(id).or_default()[column] += count;
            }
        }
    }
    let mut fates = Fates::default();
    for (id, [before, after, kept]) in pixels {
        let (old, new) = match (old.names.get(&id), new.names.get(&id)) {
            (Some(&old), Some(&new)) => (old, new),
            (Some(_), None) => {
                fates.gone.push(id);
                continue;
            }
            (None, _) => {
                fates.new.push(id);
                continue;
            }
        };
        if kept == 0 || kept * 4 < before.min(after) {
            fates.moved.push(id);
            continue;
        } else if kept == before && kept == after {
            fates.unchanged += 1;
        } else {
            fates.reshaped.push(id);
        }
        fates.renamed.extend((old.is_some() && old != new).then_some(id));
    }
    fates
}

impl Survey {
    pub fn of(provinces: &Provinces, politics: &Politics, names: &Names) -> Result<Self> {
        politics.expect_of(provinces)?;
        let cities: BTreeSet<_> = politics.cities.iter().map(|city| city.province).collect();
        let mut survey = Self {
            ids: provinces.ids.clone(),
            provinces: Vec::new(),
            states: BTreeMap::new(),
            regions: BTreeMap::new(),
            continents: names.continents.iter().cloned().map(Some).collect(),
            countries: Vec::new(),
            choices: None,
        };
        for ((id, province), name) in provinces.iter().zip(&names.provinces) {
            survey.provinces.push(SurveyedProvince {
                cover: province.cover,
                name: Some(name.clone()),
                has_city: Some(cities.contains(&id)),
                is_wasteland: None,
                terrain: Some((province.biome, province.landform)),
            });
        }
        for (id, (state, name)) in (1..).zip(politics.states.iter().zip(&names.states)) {
            let state = SurveyedState {
                name: Some(name.clone()),
                provinces: state.provinces.clone(),
                owner: names.countries.get(state.country).map(|country| country.tag.clone()),
                region: Some(state.region as u32 + 1),
                continent: state.continent,
                seat: Some(politics.cities[state.capital].province),
            };
            survey.states.insert(id, state);
        }
        for (id, (region, name)) in (1..).zip(politics.regions.iter().zip(&names.regions)) {
            let (name, provinces) = (Some(name.clone()), region.provinces.clone());
            survey.regions.insert(id, SurveyedRegion { name, provinces });
        }
        for (country, identity) in politics.countries.iter().zip(&names.countries) {
            survey.countries.push(SurveyedCountry {
                tag: identity.tag.clone(),
                name: Some(identity.name.clone()),
                adjective: Some(identity.adjective.clone()),
                color: Some(identity.color),
                capital: Some(politics.seat(country.capital)),
                men: Vec::new(),
            });
        }
        Ok(survey)
    }

    /// The province with an ID, if there is one.
    pub fn province(&self, id: u32) -> Option<&SurveyedProvince> {
        self.provinces.get((id as usize).checked_sub(1)?)
    }

    /// The provinces, the states and the regions.
    fn levels(&self) -> [Level<'_>; 3] {
        let mut levels =
            [(); 3].map(|()| Level { names: BTreeMap::new(), holders: BTreeMap::new() });
        for (id, province) in (1..).zip(&self.provinces) {
            levels[0].add(id, &province.name, &[id]);
        }
        for (&id, state) in &self.states {
            levels[1].add(id, &state.name, &state.provinces);
        }
        for (&id, region) in &self.regions {
            levels[2].add(id, &region.name, &region.provinces);
        }
        levels
    }

    pub fn differences(&self, later: &Self) -> Result<Differences> {
        self.ids.size().expect_same(later.ids.size())?;
        let mut counts = BTreeMap::<(u32, u32), u64>::new();
        for y in 0..self.ids.size().height {
            let (before, after) = (self.ids.row(y), later.ids.row(y));
            for (from, to, old, new) in overlaps(before, after) {
                let pair = (before[old].label, after[new].label);
                *counts.entry(pair).or_default() += u64::from(to - from);
            }
        }
        let is_dry = |survey: &Self, id: u32| {
            survey.province(id).is_some_and(|province| province.cover == Cover::Land)
        };
        let mut shared = Vec::new();
        for ((before, after), count) in counts {
            shared.push((before, after, count, is_dry(self, before) == is_dry(later, after)));
        }
        let (old, new) = (self.levels(), later.levels());
        let provinces = fates(&old[0], &new[0], &shared);
        // Where a mod does not tell the state or the region, nothing can be said to change.
        shared.retain(|entry| old[1].holders.contains_key(&entry.0) || !is_dry(self, entry.0));
        let states = fates(&old[1], &new[1], &shared);
        shared.retain(|entry| old[2].holders.contains_key(&entry.0));
        let mut regions = fates(&old[2], &new[2], &shared);
        if old[2].holders.len() < self.provinces.len() {
            regions.new.clear();
        }

        let (mut other_owner, mut other_terrain) = (Vec::new(), Vec::new());
        for (id, (before, after)) in (1..).zip(self.provinces.iter().zip(&later.provinces)) {
            if provinces.moved.binary_search(&id).is_ok() {
                continue;
            }
            let [was, is] = [(self, &old[1]), (later, &new[1])].map(|(survey, level)| {
                level.holders.get(&id).and_then(|state| survey.states[state].owner.as_ref())
            });
            other_owner.extend((was.is_some() && was != is).then_some(id));
            let differs = before.terrain.is_some() && before.terrain != after.terrain;
            other_terrain.extend(differs.then_some(id));
        }
        let mut lost_tags: Vec<_> =
            self.countries.iter().map(|country| country.tag.clone()).collect();
        lost_tags.retain(|tag| later.countries.iter().all(|country| country.tag != *tag));
        Ok(Differences { provinces, states, regions, other_owner, other_terrain, lost_tags })
    }
}

fn listed(ids: &[u32], what: &str) -> Option<String> {
    let some = first_few(ids.iter(), MOST_LISTED);
    (!ids.is_empty()).then(|| format!("  {} {what} ({some})", ids.len()))
}

impl Differences {
    /// A few lines for the modder; none if nothing differs.
    pub fn lines(&self) -> Vec<String> {
        let of_provinces = [
            listed(&self.other_owner, "with another owner"),
            listed(&self.other_terrain, "with another terrain"),
        ];
        let levels = [
            ("Provinces", &self.provinces, &of_provinces[..]),
            ("States", &self.states, &[][..]),
            ("Regions", &self.regions, &[][..]),
        ];
        let mut lines = Vec::new();
        for (title, fates, more) in levels {
            let parts = [
                listed(&fates.moved, "whose ID means another place"),
                listed(&fates.gone, "whose ID is gone"),
                listed(&fates.new, "new"),
                listed(&fates.reshaped, "with another outline"),
                listed(&fates.renamed, "with another name"),
            ];
            let parts: Vec<_> = parts.iter().chain(more).flatten().cloned().collect();
            if !parts.is_empty() {
                lines.push(format!("{title}: {} with the same ID and outline", fates.unchanged));
                lines.extend(parts);
            }
        }
        if !self.lost_tags.is_empty() {
            lines.push(format!("Tags that are gone: {}", self.lost_tags.join(", ")));
        }
        lines
    }
}
