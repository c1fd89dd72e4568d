//! The locked names. A place keeps its name as long as the name's origin in the recipe is the same.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::format::NUMBERED_LANGUAGES;
use super::section::{Rows, damaged};
use super::stage::{Context, Decision, Stage};
use crate::diagnostic::Result;
use crate::order::Order;
use crate::parallel;
use crate::raster::Color;
use crate::world::names::{LANGUAGE_NAMES, Origin, Tongues, names_in, origins, tongues};
use crate::world::{CountryPlan, Culture, Identity, NamePlan, Names, Politics, Provinces};

const LISTS: [&str; 4] = ["province", "state", "region", "continent"];
/// How many generated names a new place tries, before it gets a number after its name.
const MOST_DRAWS: u32 = 8;

/// A name, and where it came from.
pub(super) type Named = (String, Origin);

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CountryRow {
    pub tag: String,
    pub name: String,
    pub adjective: String,
    pub color: String,
    pub culture: usize,
    pub ruler: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredLanguage {
    Name(String),
    /// A position in [`NUMBERED_LANGUAGES`].
    Number(usize),
}

impl StoredLanguage {
    /// Its position among today's languages. The first stands in for one of a later version.
    fn position(&self) -> usize {
        let name = match self {
            Self::Name(name) => name.as_str(),
            Self::Number(number) => NUMBERED_LANGUAGES[number % NUMBERED_LANGUAGES.len()],
        };
        LANGUAGE_NAMES.iter().position(|&known| known == name).unwrap_or(0)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct CultureRow {
    /// The made-up language in which its new places are named.
    language: StoredLanguage,
    name: String,
    pub men: Vec<String>,
    women: Vec<String>,
    families: Vec<String>,
}

/// The serials of the places in each of the [`LISTS`].
fn serials(provinces: &Provinces, politics: &Politics) -> [Vec<u32>; 4] {
    [
        provinces.list.iter().map(|province| province.serial).collect(),
        politics.states.iter().map(|state| state.serial).collect(),
        politics.regions.iter().map(|region| region.serial).collect(),
        politics.given_continents.iter().map(|&given| given as u32 + 1).collect(),
    ]
}

fn lists(names: &Names) -> [&[String]; 4] {
    [&names.provinces, &names.states, &names.regions, &names.continents]
}

fn write_countries(rows: &mut Rows, politics: &Politics, identities: &[Identity]) {
    let mut records = BTreeMap::new();
    for (country, identity) in politics.countries.iter().zip(identities) {
        let Identity { tag, name, adjective, color, culture, ruler } = identity.clone();
        records.insert(
            country.serial,
            CountryRow { tag, name, adjective, color: color.hex(), culture, ruler },
        );
    }
    rows.set_records("country", &records);
}

fn read(rows: &Rows, provinces: &Provinces, politics: &Politics) -> Result<Names> {
    let mut lists: [Vec<String>; 4] = Default::default();
    for ((kind, serials), list) in
        LISTS.into_iter().zip(serials(provinces, politics)).zip(&mut lists)
    {
        let mut records = rows.records::<(String, IgnoredAny)>(kind)?;
        for serial in serials {
            list.push(records.remove(&serial).ok_or_else(|| damaged(kind))?.0);
        }
    }
    let mut cultures = Vec::new();
    for CultureRow { name, men, women, families, .. } in rows.records("culture")?.into_values() {
        cultures.push(Culture { name, men, women, families, key: None, group: None });
    }
    let (mut records, mut countries) = (rows.records::<CountryRow>("country")?, Vec::new());
    for country in &politics.countries {
        let row = records.remove(&country.serial).filter(|row| row.culture < cultures.len());
        let CountryRow { tag, name, adjective, color, culture, ruler } =
            row.ok_or_else(|| damaged("country"))?;
        countries.push(Identity {
            tag,
            name,
            adjective,
            color: Color::parse(&color)?,
            culture,
            ruler,
        });
    }
    let [provinces, states, regions, continents] = lists;
    let cities = politics.cities.iter().map(|city| provinces[city.province as usize - 1].clone());
    Ok(Names {
        cities: cities.collect(),
        provinces,
        states,
        regions,
        continents,
        countries,
        cultures,
    })
}

/// The latest record of each place of one kind, whether it is in use or retired.
fn known<T: serde::de::DeserializeOwned>(stage: &Stage, kind: &str) -> Result<BTreeMap<u32, T>> {
    let mut records = BTreeMap::new();
    for rows in stage.section.recent_edits().iter().map(|edit| &edit.before).chain([&stage.rows]) {
        records.extend(rows.records(kind)?);
    }
    Ok(records)
}

/// A copy of `plan`, with its missing tags, names and colours filled in from the lock.
fn with_locked_countries(
    plan: &NamePlan,
    politics: &Politics,
    old: &BTreeMap<u32, CountryRow>,
) -> Result<NamePlan> {
    let mut plan = plan.clone();
    let mut tags: BTreeSet<_> =
        plan.countries.iter().filter_map(|country| country.tag.clone()).collect();
    for country in &politics.countries {
        let Some(old) = old.get(&country.serial).cloned() else { continue };
        plan.countries.resize(plan.countries.len().max(country.given + 1), CountryPlan::default());
        let asked = &mut plan.countries[country.given];
        if asked.tag.is_none() && tags.insert(old.tag.clone()) {
            asked.tag = Some(old.tag);
        }
        if *asked.name.get_or_insert(old.name.clone()) == old.name {
            asked.adjective.get_or_insert(old.adjective);
        }
        asked.color.get_or_insert(Color::parse(&old.color)?);
    }
    Ok(plan)
}

/// Names the places of one list. `draw(n, index)` gives the name for a place's nth try.
fn fill(
    places: &[(u32, Origin)],
    (old, present): (&BTreeMap<u32, Named>, &BTreeSet<u32>),
    draw: &mut dyn FnMut(u32, usize) -> String,
) -> BTreeMap<u32, Named> {
    let kept = |index: usize| {
        let (serial, origin) = &places[index];
        old.get(serial).filter(|old| old.1 == *origin).map(|old| old.0.clone())
    };
    // Cities get their names first, then other given names. In a tie the current holder wins.
    let mut order: Vec<_> = (0..places.len()).collect();
    order.order_by_key(|&index| {
        let (serial, origin) = &places[index];
        (origin.rank(), kept(index).is_none(), !present.contains(serial), *serial)
    });
    let (mut taken, mut records) = (BTreeSet::new(), BTreeMap::new());
    for index in order {
        let (serial, origin) = places[index].clone();
        let (mut name, mut tries) = (kept(index), 0);
        while !name.as_ref().is_some_and(|name| taken.insert(name.to_lowercase())) {
            let draws = if matches!(origin, Origin::MadeUp(_)) { MOST_DRAWS } else { 1 };
            name = Some(match tries {
                tries if tries < draws => draw(tries, index),
                tries => format!("{} {}", draw(0, index), tries - draws + 2),
            });
            tries += 1;
        }
        records.insert(serial, (name.unwrap_or_default(), origin));
    }
    records
}

fn rework(
    stage: &mut Stage,
    provinces: &Provinces,
    politics: &Politics,
    seed: u32,
    plan: &NamePlan,
) -> Result<()> {
    let (frame, old) = (stage.frame, known::<CountryRow>(stage, "country")?);
    let plan = with_locked_countries(plan, politics, &old)?;
    let cultures = stage.rows.records::<CultureRow>("culture")?;
    // A new country speaks the language of the nearest capital.
    let capital = |country: usize| {
        politics.cities[politics.states[politics.countries[country].capital].capital].at
    };
    let culture_of = |country: usize| {
        let known = (0..politics.countries.len())
            .filter_map(|other| Some((other, old.get(&politics.countries[other].serial)?)));
        let away =
            |other: usize| frame.to_globe(capital(country)).km_to(frame.to_globe(capital(other)));
        let nearest = known.min_by_key(|entry| (entry.0 != country, away(entry.0) as u64));
        nearest.map_or(0, |entry| entry.1.culture.min(cultures.len().saturating_sub(1)))
    };
    let tongues = Tongues {
        languages: cultures.values().map(|culture| culture.language.position()).collect(),
        cultures: (0..politics.countries.len()).map(culture_of).collect(),
    };
    if tongues.languages.is_empty() {
        return Err(damaged("culture"));
    }
    let first = stage.seed;
    let name_all = |nth: u32| {
        names_in(&frame, provinces, politics, first.wrapping_add(nth * 15_485_863), &plan, &tongues)
    };
    let (first_draw, olds) =
        parallel::join(|| name_all(0), || LISTS.map(|kind| known::<Named>(stage, kind)));
    let mut draws = vec![first_draw];
    let origins = origins(&frame, provinces, politics, seed, &plan);
    // A state or a region keeps a given name while any of its provinces lies in that district or water.
    let of_provinces = origins[0].clone();
    let lies_in = |id: u32, origin: &Origin| {
        let label = (provinces.get(id).given_district as usize).wrapping_sub(1);
        matches!(origin, Origin::Given { given }
            if plan.districts.get(label) == Some(given) || of_provinces[id as usize - 1] == *origin)
    };
    let members = |kind: &str, index: usize| match kind {
        "state" => &politics.states[index].provinces[..],
        "region" => &politics.regions[index].provinces[..],
        _ => &[][..],
    };
    let all = serials(provinces, politics).into_iter().zip(origins).zip(olds);
    for (list, ((serials, origins), old)) in all.enumerate() {
        let (kind, mut old) = (LISTS[list], old?);
        if let Some(area) = &stage.forced {
            let centers = centers(provinces, politics, list);
            for (serial, _) in serials.iter().zip(centers).filter(|(_, (x, y))| area.get(*x, *y)) {
                old.remove(serial);
            }
        }
        let present = stage.rows.all(kind).into_iter().map(|row| row.0).collect();
        let mut places: Vec<_> = serials.into_iter().zip(origins).collect();
        for (index, (serial, origin)) in places.iter_mut().enumerate() {
            let holds = |old: &&Named| members(kind, index).iter().any(|&id| lies_in(id, &old.1));
            if let Some(old) = old.get(serial).filter(holds) {
                origin.clone_from(&old.1);
            }
        }
        let records = fill(&places, (&old, &present), &mut |nth, index| {
            if draws.len() == nth as usize {
                draws.push(name_all(nth));
            }
            lists(&draws[nth as usize])[list][index].clone()
        });
        stage.rows.set_records(kind, &records);
    }
    let mut identities = draws.swap_remove(0).countries;
    for (identity, country) in identities.iter_mut().zip(&politics.countries) {
        identity.ruler =
            old.get(&country.serial).map_or(country.serial as usize - 1, |old| old.ruler);
    }
    write_countries(&mut stage.rows, politics, &identities);
    Ok(())
}

/// A pixel of each place in one of the [`LISTS`]. Continents have none.
fn centers(provinces: &Provinces, politics: &Politics, list: usize) -> Vec<(u32, u32)> {
    let center = |ids: &[u32]| provinces.get(ids[ids.len() / 2]).center;
    match LISTS[list] {
        "province" => provinces.list.iter().map(|province| province.center).collect(),
        "state" => politics.states.iter().map(|state| center(&state.provinces)).collect(),
        "region" => politics.regions.iter().map(|region| center(&region.provinces)).collect(),
        _ => Vec::new(),
    }
}

/// The names of everything. `context.after` must hold the provinces and the politics.
pub fn names(
    context: &Context,
    provinces: &Provinces,
    politics: &Politics,
    plan: &NamePlan,
) -> Result<(Names, Decision)> {
    plan.check()?;
    politics.expect_of(provinces)?;
    let (frame, seed) = (context.frame, context.seed);
    let (stage, origins) = parallel::join(
        || Stage::open(context, &context.generations()),
        || origins(&frame, provinces, politics, seed, plan),
    );
    let mut stage = stage?;
    for CountryPlan { tag, name, adjective, color, .. } in &plan.countries {
        let texts = (tag, name, adjective, color.map(Color::hex));
        stage.depend_on(&serde_json::to_string(&texts).expect("texts are plain data"));
    }
    stage.depend_on(&serde_json::to_string(&origins).expect("texts are plain data"));
    // No earlier stage stands for the places of a painted map.
    if context.after.is_empty() {
        let countries = Vec::from_iter(politics.countries.iter().map(|country| country.serial));
        stage.depend_on(&serde_json::json!([serials(provinces, politics), countries]).to_string());
    }
    let is_recalled = stage.recall();
    if !is_recalled && stage.is_fresh {
        let tongues = tongues(&frame, provinces, politics, seed);
        let new = names_in(&frame, provinces, politics, seed, plan, &tongues);
        for (list, (serials, origins)) in
            serials(provinces, politics).into_iter().zip(origins).enumerate()
        {
            let named = lists(&new)[list].iter().cloned().zip(origins);
            stage.rows.set_records::<Named>(LISTS[list], &serials.into_iter().zip(named).collect());
        }
        write_countries(&mut stage.rows, politics, &new.countries);
        let mut cultures = BTreeMap::new();
        for (Culture { name, men, women, families, .. }, language) in
            new.cultures.into_iter().zip(tongues.languages)
        {
            let language = LANGUAGE_NAMES[language % LANGUAGE_NAMES.len()];
            let language = StoredLanguage::Name(language.to_owned());
            cultures
                .insert(cultures.len() as u32, CultureRow { language, name, men, women, families });
        }
        stage.rows.set_records("culture", &cultures);
        stage.begin_generation();
    } else if !is_recalled {
        rework(&mut stage, provinces, politics, seed, plan)?;
    }
    if !stage.is_renumbered() && stage.rows != stage.section.rows {
        for kind in LISTS {
            let mut before = stage.section.rows.records_unlike::<Named>(kind, &stage.rows)?;
            for (serial, (name, _)) in
                stage.rows.records_unlike::<Named>(kind, &stage.section.rows)?
            {
                let old = before.remove(&serial).filter(|old| old.0 != name);
                stage.changes.renamed.extend(old.map(|old| (old.0, name)));
            }
        }
    }
    Ok((read(&stage.rows, provinces, politics)?, stage.close(&[])))
}
