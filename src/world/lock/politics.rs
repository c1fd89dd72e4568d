//! The locked countries, states, regions and cities.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::changes::compare;
use super::numbering::{Number, by_id, renumber};
use super::section::{Rows, damaged};
use super::stage::{Context, Decision, Stage, digest_of_labels};
use crate::diagnostic::Result;
use crate::order::{IntoMap, Order};
use crate::raster::Labels;
use crate::world::politics::ledger::{Ledger, RegionRecord, StateRecord};
use crate::world::politics::realms::worths;
use crate::world::politics::rework::{Edit, rework};
use crate::world::{
    self, City, Country, Cover, GivenCity, Politics, PoliticsPlan, Provinces, Region, State,
};

/// The states are formed anew if other settings change the number of land provinces by this factor.
const OTHER_COUNT: f64 = 1.3;
/// A country's share is not met if its size differs from it by this factor, and by over two states.
const OTHER_SIZE: f64 = 1.25;

/// What the recipe says of a world's politics.
pub struct PoliticsSources<'a> {
    /// The sizes, and each country's share.
    pub plan: PoliticsPlan,
    /// Each country's tag and name, where given. They identify the country after an edit.
    pub countries: Vec<(Option<String>, Option<String>)>,
    /// The given cities.
    pub cities: &'a [GivenCity],
    /// Label n is continent n.
    pub continents: Option<&'a Labels>,
}

/// A country that the recipe lists.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct CountryRow {
    /// Its place in the list.
    pub given: usize,
    pub tag: Option<String>,
    pub name: Option<String>,
    pub share: f64,
    /// The province with its capital, unless it has no land.
    pub capital: Option<u32>,
}

#[derive(Default)]
pub(super) struct LockedPolitics {
    pub ledger: Ledger,
    pub states: BTreeMap<u32, Number>,
    pub regions: BTreeMap<u32, Number>,
    pub countries: BTreeMap<u32, CountryRow>,
}

impl LockedPolitics {
    pub fn read(rows: &Rows) -> Result<Self> {
        let mut stored = Self { countries: rows.records("country")?, ..Self::default() };
        for (serial, (number, record)) in rows.records::<(Number, StateRecord)>("state")? {
            stored.states.insert(serial, number);
            stored.ledger.states.insert(serial, record);
        }
        for (serial, (number, record)) in rows.records::<(Number, RegionRecord)>("region")? {
            stored.regions.insert(serial, number);
            stored.ledger.regions.insert(serial, record);
        }
        stored.ledger.cities = rows.records("city")?;
        for (&serial, country) in &stored.countries {
            stored.ledger.capitals.extend(country.capital.map(|capital| (serial, capital)));
        }
        Ok(stored)
    }

    pub fn write(mut self, rows: &mut Rows) {
        let Ledger { states, regions, cities, capitals } = self.ledger;
        let states =
            states.into_iter().map(|(serial, state)| (serial, (self.states[&serial], state)));
        let regions =
            regions.into_iter().map(|(serial, region)| (serial, (self.regions[&serial], region)));
        for (serial, country) in &mut self.countries {
            country.capital = capitals.get(serial).copied();
        }
        rows.set_records("state", &states.collect());
        rows.set_records("region", &regions.collect());
        rows.set_records("city", &cities);
        rows.set_records("country", &self.countries);
    }

    /// The politics in IDs and indices; `None` if a record names a place that there is not.
    pub fn politics(
        &self,
        provinces: &Provinces,
        states: &[u32],
        regions: &[u32],
    ) -> Option<Politics> {
        let (ledger, size) = (&self.ledger, provinces.ids.size());
        let id_of: BTreeMap<_, _> =
            provinces.iter().map(|(id, province)| (province.serial, id)).collect();
        let ids = |serials: &[u32]| -> Option<Vec<u32>> {
            let ids = serials.iter().map(|serial| id_of.get(serial).copied());
            Some(Vec::from_iter(ids.collect::<Option<BTreeSet<_>>>()?))
        };
        let mut towns: Vec<_> = ledger.cities.iter().collect();
        towns.order_by(|a, b| b.1.people.total_cmp(&a.1.people));
        let city_in: BTreeMap<_, _> = towns.iter().map(|town| *town.0).zip(0..).collect();
        let mut countries: Vec<_> =
            self.countries.iter().filter(|row| row.1.capital.is_some()).collect();
        countries.order_by_key(|country| country.1.given);
        let continents: BTreeSet<_> = ledger.states.values().map(|state| state.continent).collect();
        let mut politics = Politics {
            size,
            states: Vec::new(),
            regions: Vec::new(),
            countries: Vec::new(),
            cities: Vec::new(),
            continents: continents.len(),
            given_continents: continents.iter().copied().collect(),
        };
        for (serial, town) in towns {
            let (at, province) = (size.center(town.at.0, town.at.1), *id_of.get(serial)?);
            politics.cities.push(City { at, province, population: town.people, given: town.given });
        }
        for &serial in regions {
            let RegionRecord { sea, waters } = &ledger.regions[&serial];
            politics.regions.push(Region { serial, sea: *sea, provinces: ids(waters)? });
        }
        for &serial in states {
            let record = &ledger.states[&serial];
            let state = State {
                serial,
                provinces: ids(&record.provinces)?,
                capital: *city_in.get(&record.seat)?,
                country: countries.iter().position(|country| *country.0 == record.country)?,
                region: self.regions.get(&record.region)?.0 as usize - 1,
                continent: continents.range(..record.continent).count(),
            };
            politics.regions[state.region].provinces.extend(&state.provinces);
            politics.states.push(state);
        }
        politics.regions.iter_mut().for_each(|region| region.provinces.sort_unstable());
        for (&serial, row) in countries {
            let capital =
                states.iter().position(|state| Some(ledger.states[state].seat) == row.capital)?;
            politics.countries.push(Country { serial, capital, given: row.given });
        }
        Some(politics)
    }

    /// Each state and each region by serial, with its ID and a text that lists its members.
    fn shapes(&self) -> [BTreeMap<u32, (u32, String)>; 2] {
        let (mut states, mut regions) = (BTreeMap::new(), BTreeMap::new());
        for (serial, region) in &self.ledger.regions {
            regions.insert(*serial, (self.regions[serial].0, format!("{:?}", region.waters)));
        }
        for (serial, state) in &self.ledger.states {
            let members = format!("{:?}", state.provinces);
            regions.entry(state.region).and_modify(|region| region.1 += &members);
            states.insert(*serial, (self.states[serial].0, members));
        }
        [states, regions]
    }
}

/// For each country in `asked`, the serial of the old country with the same tag, or else the same
/// name. The rest are paired in the order of the two lists.
pub(super) fn recognize(asked: &[CountryRow], old: &BTreeMap<u32, CountryRow>) -> Vec<Option<u32>> {
    let mut left: Vec<_> = old.iter().collect();
    left.order_by_key(|country| country.1.given);
    let tests: [fn(&CountryRow, &CountryRow) -> bool; 4] = [
        |a, b| a.tag.is_some() && a.tag == b.tag,
        |a, b| a.name.is_some() && a.name == b.name,
        |a, b| (&a.tag, &a.name) == (&b.tag, &b.name),
        |_, _| true,
    ];
    let mut serials = vec![None; asked.len()];
    for (nth, is_same) in tests.into_iter().enumerate() {
        let open = serials.iter().filter(|serial| serial.is_none()).count();
        // Countries with no tag and no name are told apart by their order alone. If there are as
        // many as before, one has probably been given a name, so the others must not shift.
        if nth == 2 && open == left.len() {
            continue;
        }
        for (country, serial) in asked.iter().zip(&mut serials).filter(|entry| entry.1.is_none()) {
            let found = left.iter().position(|other| is_same(country, other.1));
            *serial = found.map(|found| *left.remove(found).0);
        }
    }
    serials
}

/// The numbers of the places with these serials. `known` has the current numbers, then older ones.
pub(super) fn numbers(
    serials: Vec<u32>,
    known: Vec<&BTreeMap<u32, Number>>,
) -> BTreeMap<u32, Number> {
    let (mut numbers, mut returned) = (BTreeMap::new(), BTreeSet::new());
    for serial in serials {
        let last = known.iter().find_map(|numbers| numbers.get(&serial));
        returned.extend(last.filter(|_| !known[0].contains_key(&serial)).map(|_| serial));
        numbers.insert(serial, last.copied().unwrap_or_default());
    }
    renumber(&mut numbers, &returned);
    numbers
}

/// The countries that are far from their shares, as [`super::Changes::unmet_shares`] lists them.
/// The provinces of land must come first. Given borders take no notice of shares.
fn unmet_shares(stored: &LockedPolitics, provinces: &Provinces) -> Vec<(String, u32, u32)> {
    let land = &provinces.list[..provinces.list.partition_point(|it| it.cover == Cover::Land)];
    if land.iter().all(|province| province.given_country != 0) {
        return Vec::new();
    }
    let worth_of = land.iter().map(|province| province.serial).zip(worths(land)).into_map();
    let (states, mut unmet) = (&stored.ledger.states, Vec::new());
    let total: f64 = stored.countries.values().map(|row| row.share).sum();
    for (&serial, row) in &stored.countries {
        let (mut held, asked) = (0.0, row.share / total);
        for state in states.values().filter(|state| state.country == serial) {
            held += state.provinces.iter().filter_map(|serial| worth_of.get(serial)).sum::<f64>();
        }
        let (less, more) = (f64::min(held, asked), f64::max(held, asked));
        if more > less * OTHER_SIZE && more - less > 2.0 / states.len() as f64 {
            let name = row.tag.clone().or_else(|| row.name.clone());
            let name = name.unwrap_or_else(|| format!("country {}", row.given + 1));
            let percent = |fraction: f64| (fraction * 100.0).round() as u32;
            unmet.push((name, percent(held), percent(asked)));
        }
    }
    unmet
}

fn reworked(
    stage: &mut Stage,
    (provinces, seed): (&Provinces, u32),
    sources: &PoliticsSources,
    asked: Vec<CountryRow>,
) -> Result<LockedPolitics> {
    let (mut history, old) = (Vec::new(), LockedPolitics::read(&stage.rows)?);
    for edit in stage.section.recent_edits().iter().rev() {
        history.push(LockedPolitics::read(&edit.before)?);
    }
    let mut countries = Vec::new();
    for serial in recognize(&asked, &old.countries) {
        let share = serial.map(|serial| old.countries[&serial].share);
        countries.push((serial.unwrap_or_else(|| stage.issue("country")), share));
    }
    let differs = |kind: &str| stage.rows.get(kind, 0) != stage.section.rows.get(kind, 0);
    let (frame, forced) = (stage.frame, stage.forced.clone());
    let earlier: Vec<_> = history.iter().map(|stored| stored.ledger.clone()).collect();
    let edit = Edit {
        old: &old.ledger,
        earlier: &earlier,
        state_ids: &old.states.iter().map(|(&serial, number)| (serial, number.0)).collect(),
        countries: &countries,
        forced: forced.as_ref(),
        has_other_state_size: differs("state-size")
            || stage.recut.is_some_and(|factor| factor > OTHER_COUNT),
        is_recut: stage.recut.is_some(),
        has_other_region_sizes: differs("region-sizes"),
        has_other_continents: differs("continents"),
        keeps_scattered_states: false,
    };
    let given = (sources.cities, sources.continents);
    let ledger = rework((&frame, provinces), given, (seed, &sources.plan), &edit, &mut |kind| {
        stage.issue(kind)
    })?;
    let known = || std::iter::once(&old).chain(&history);
    let has_same_shares = old.countries.len() == asked.len()
        && countries.iter().zip(&asked).all(|(country, row)| country.1 == Some(row.share));
    let stored = LockedPolitics {
        states: numbers(
            ledger.states.keys().copied().collect(),
            known().map(|stored| &stored.states).collect(),
        ),
        regions: numbers(
            ledger.regions.keys().copied().collect(),
            known().map(|stored| &stored.regions).collect(),
        ),
        countries: countries.iter().map(|country| country.0).zip(asked).collect(),
        ledger,
    };
    if !has_same_shares {
        stage.changes.unmet_shares = unmet_shares(&stored, provinces);
    }
    Ok(stored)
}

/// The states, regions, countries and cities. `context.after` must hold the provinces.
pub fn politics(
    context: &Context,
    provinces: &Provinces,
    sources: &PoliticsSources,
) -> Result<(Politics, Decision)> {
    politics_by(context, provinces, sources, None)
}

/// Decides the politics in place of the generator. It gets the provinces with the land first.
pub(super) type Decider<'a> =
    &'a dyn Fn(&mut Stage, &Provinces, Vec<CountryRow>) -> Result<LockedPolitics>;

/// The same, perhaps with a decider and a text that stands for its sources.
pub(super) fn politics_by(
    context: &Context,
    provinces: &Provinces,
    sources: &PoliticsSources,
    decider: Option<(Decider, &str)>,
) -> Result<(Politics, Decision)> {
    let PoliticsSources { plan, countries, cities, continents } = sources;
    plan.check()?;
    let mut stage = Stage::open(context, &context.generations())?;
    // A picture of borders may have more countries than the list.
    let labels = provinces.list.iter().map(|province| province.given_country as usize);
    let country = |given: usize| {
        let (tag, name) = countries.get(given).cloned().unwrap_or_default();
        CountryRow {
            given,
            tag,
            name,
            share: plan.shares.get(given).copied().unwrap_or(1.0),
            capital: None,
        }
    };
    let asked: Vec<_> = (0..labels.fold(plan.shares.len(), usize::max)).map(country).collect();
    let region_sizes =
        format!("{} {}", plan.land_provinces_per_region, plan.sea_provinces_per_region);
    let continents_text =
        continents.map_or(plan.continents.unwrap_or(0).to_string(), digest_of_labels);
    for (kind, text) in [
        ("state-size", plan.provinces_per_state.to_string()),
        ("region-sizes", region_sizes),
        ("continents", continents_text),
    ] {
        stage.depend_on(&text);
        stage.rows.set(kind, 0, text);
    }
    // These texts must stay the same in later versions, whatever becomes of the types.
    let mut texts = Vec::new();
    for CountryRow { given, tag, name, share, .. } in &asked {
        let (tag, name, share) = (json!(tag), json!(name), json!(share));
        texts.push(format!(
            r#"{{"given":{given},"tag":{tag},"name":{name},"share":{share},"capital":null}}"#
        ));
    }
    stage.depend_on(&format!("[{}]", texts.join(",")));
    for GivenCity { at, population, capital, country } in *cities {
        let country = country.map_or("None".to_owned(), |country| format!("Some({country})"));
        stage.depend_on(&format!("{} {} {population} {capital} {country}", at.x, at.y));
    }
    let labels = provinces
        .list
        .iter()
        .map(|land| format!("{} {},", land.given_country, land.given_district));
    stage.depend_on(&labels.collect::<String>());
    if let Some((_, source)) = decider {
        stage.depend_on(source);
    }

    if !stage.recall() {
        let (sorted, seed) = (provinces.land_first(), stage.seed);
        if let Some((decide, _)) = decider {
            decide(&mut stage, &sorted, asked)?.write(&mut stage.rows);
            if stage.is_fresh {
                stage.begin_generation();
            }
        } else if stage.is_fresh {
            let new = world::politics(&stage.frame, &sorted, cities, *continents, seed, plan)?;
            let from_one =
                |count: usize| (1..=count as u32).map(|id| (id, Number(id, id))).collect();
            let stored = LockedPolitics {
                ledger: Ledger::of(&new, &sorted),
                states: from_one(new.states.len()),
                regions: from_one(new.regions.len()),
                countries: (1..).zip(asked).collect(),
            };
            stored.write(&mut stage.rows);
            stage.begin_generation();
        } else {
            reworked(&mut stage, (&sorted, seed), sources, asked)?.write(&mut stage.rows);
        }
    }
    let stored = LockedPolitics::read(&stage.rows)?;
    if stage.is_renumbered() {
        stage.changes.states_renumbered = true;
    } else if stage.rows != stage.section.rows {
        let old = LockedPolitics::read(&stage.section.rows)?;
        let ([old_states, old_regions], [states, regions]) = (old.shapes(), stored.shapes());
        stage.changes.states = compare(&old_states, &states);
        stage.changes.regions = compare(&old_regions, &regions);
        for (serial, state) in &stored.ledger.states {
            if old.ledger.states.get(serial).is_some_and(|old| old.country != state.country) {
                stage.changes.new_owners.push(stored.states[serial].0);
            }
        }
    }
    let (states, regions) = (by_id("state", &stored.states)?, by_id("region", &stored.regions)?);
    let politics = stored.politics(provinces, &states, &regions).ok_or_else(|| damaged("state"))?;
    politics.expect_of(provinces).map_err(|_| damaged("region"))?;
    Ok((politics, stage.close(&["country", "state", "region"])))
}
