//! Takes the provinces, the politics and the names of a built mod as the lock's.
//!
//! Each stage first runs as for a new world, on the mod's land. What the mod tells replaces that
//! result, and the stage then runs again to mend whatever does not suit today's recipe.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::names::{CountryRow, CultureRow, Named};
use super::numbering::Number;
use super::politics::{LockedPolitics, PoliticsSources};
use super::provinces::{Place, write_places};
use super::section::{Rows, Section, digest};
use super::stage::{Anew, Context, Decision};
use crate::diagnostic::{Diagnostic, Result};
use crate::raster::{Mask, Surface};
use crate::world::names::Origin;
use crate::world::politics::graph::{Graph, NOBODY};
use crate::world::politics::ledger::{CityRecord, Ledger, RegionRecord, StateRecord, members};
use crate::world::politics::realms::{commonest, nearest};
use crate::world::provinces::mean_density;
use crate::world::provinces::outline::Areas;
use crate::world::provinces::surgery::{describe_within, flaw, spans_by_label};
use crate::world::survey::Survey;
use crate::world::{
    Borders, Cover, Frame, Land, NamePlan, Names, Politics, ProvincePlan, Provinces, Scene,
    check_name,
};

/// The shares of a province's people that live in a capital, and in another city.
const IN_CAPITAL: f64 = 0.6;
const IN_CITY: f64 = 0.15;

fn unfit(message: String, remedy: &str) -> Diagnostic {
    Diagnostic::error("LOCK_MOD_UNFIT", message).remedy(remedy)
}

/// The land of a mod, unless its provinces could not be a world's.
pub(crate) fn land(frame: Frame, built: &Survey) -> Result<Land> {
    let (size, remedy) =
        (built.ids.size(), "name the mod as icbm-run built it, or repaint that province");
    if size != frame.size {
        let message = format!("the mod's map is {size}, but the recipe's world is {}", frame.size);
        return Err(unfit(message, "give the world the size that it had, or name another mod"));
    }
    let mut seen = BTreeSet::new();
    for piece in built.ids.pieces(Surface::Flat).1 {
        if !seen.insert(piece.label) {
            let message = format!("province {} of the mod is in several pieces", piece.label);
            return Err(unfit(message, remedy).at_pixel(piece.x, piece.y));
        }
    }
    let mut all = spans_by_label(&built.ids);
    for id in 1..=built.provinces.len() as u32 {
        let Some(spans) = all.remove(&id) else {
            return Err(unfit(format!("province {id} of the mod has no pixels"), remedy));
        };
        if let Some(flaw) = flaw(&built.ids, &spans) {
            let message = format!("province {id} of the mod {flaw}");
            return Err(unfit(message, remedy).at_pixel(spans[0].1, spans[0].0));
        }
    }
    if let Some(spans) = all.into_values().next() {
        let message = "the mod's map has a colour that is no province's".to_owned();
        return Err(unfit(message, remedy).at_pixel(spans[0].1, spans[0].0));
    }
    Ok(Land { frame, cover: built.ids.map(|id| built.provinces[id as usize - 1].cover as u32) })
}

/// Runs a stage on rows in which `replace` has put what the mod tells, unless that was done before.
fn take<T>(
    context: &Context,
    decide: &dyn Fn(&Context) -> Result<(T, Decision)>,
    replace: &dyn Fn(&T, &mut Rows) -> Result<()>,
) -> Result<(T, Decision)> {
    let token = context.anew.as_ref().map_or("", |anew| anew.token);
    let stored = context.stored.map(Section::parse).transpose()?.unwrap_or_default();
    if stored.rows.get("anew", 0) == Some(digest(token.as_bytes()).as_str()) {
        return decide(context);
    }
    // The ground is new to the lock, but it was not edited.
    let mut after: Vec<_> = context.after.iter().map(|&decision| decision.clone()).collect();
    after.iter_mut().for_each(|decision| decision.touched = Mask::new(context.frame.size));
    let (frame, seed, anew) = (context.frame, context.seed, Anew { token, area: None, seed: None });
    let first =
        Context { frame, seed, stored: None, after: after.iter().collect(), anew: Some(anew) };
    let (fresh, decision) = decide(&first)?;
    let mut section = Section::parse(&decision.text.unwrap_or_default())?;
    replace(&fresh, &mut section.rows)?;
    section.sources = "mod".into();
    for (kind, issued) in &mut section.issued {
        *issued = section.rows.all(kind).last().map_or(0, |row| row.0);
    }
    let text = section.text();
    decide(&Context { frame, seed, stored: Some(&text), after: after.iter().collect(), anew: None })
}

/// The provinces of the mod. The scene is that of its [`land`].
pub(crate) fn provinces(
    context: &Context,
    built: &Survey,
    scene: &Scene,
    borders: Borders,
    plan: &ProvincePlan,
) -> Result<(Provinces, Decision)> {
    let replace = |fresh: &Provinces, rows: &mut Rows| -> Result<()> {
        let (areas, generated) = (Areas::new(scene.land, borders)?, spans_by_label(&fresh.ids));
        let (density, mut places) = (mean_density(&mut fresh.list.iter()), BTreeMap::new());
        for ((id, spans), told) in spans_by_label(&built.ids).into_iter().zip(&built.provinces) {
            let twin = fresh.ids.get(spans[0].1, spans[0].0);
            let (mut province, is_outdated) = if generated[&twin] == spans {
                (fresh.get(twin).clone(), false)
            } else {
                let (mut province, is_divided) = describe_within(scene, &areas, &spans);
                province.keep_barren_if_empty(density);
                (province, is_divided || borders.provinces.is_some())
            };
            province.serial = id;
            province.barren |= told.is_wasteland == Some(true);
            let mut outline = areas.outline(&province, spans);
            // An outline whose surroundings differ is fitted to the borders again.
            outline.surroundings ^= u32::from(is_outdated);
            places.insert(id, Place { number: Number(id, id), province, outline });
        }
        write_places(rows, &places);
        Ok(())
    };
    take(context, &|context| super::provinces::provinces(context, scene, borders, plan), &replace)
}

/// Each province's ID by its serial. A province of the mod has its old ID as its serial.
fn ids_by_serial(provinces: &Provinces) -> BTreeMap<u32, u32> {
    provinces.iter().map(|(id, province)| (province.serial, id)).collect()
}

/// For each country of the mod, the place in the recipe's list of the one that it is now. They are
/// matched by tag, by name, and then by their painted land or their order.
fn pair(
    built: &Survey,
    asked: &[(Option<String>, Option<String>)],
    provinces: &Provinces,
) -> Vec<Option<usize>> {
    let (ids, mut paints) = (ids_by_serial(provinces), Vec::new());
    for country in &built.countries {
        let states =
            built.states.values().filter(|state| state.owner.as_ref() == Some(&country.tag));
        let lands = states.flat_map(|state| &state.provinces).filter_map(|serial| ids.get(serial));
        paints.push(
            commonest(lands.map(|&id| provinces.get(id).given_country as usize)).unwrap_or(0),
        );
    }
    let count = paints.iter().copied().fold(asked.len(), usize::max);
    let mut pairs = vec![None; built.countries.len()];
    for test in 0..3 {
        for (index, country) in built.countries.iter().enumerate() {
            let is_same = |&given: &usize| {
                let (tag, name) = asked.get(given).cloned().unwrap_or_default();
                let matches = [
                    tag.as_ref() == Some(&country.tag),
                    name.is_some() && name == country.name,
                    [0, given + 1].contains(&paints[index]),
                ];
                matches[test] && !pairs.contains(&Some(given))
            };
            let found = pairs[index].or((0..count).find(is_same));
            pairs[index] = found;
        }
    }
    pairs
}

/// Finds a state for the wasteland that has none in `states`, which is by node. It first goes to a
/// state whose parts it joins.
fn share_wasteland(
    graph: &Graph,
    provinces: &Provinces,
    wasteland: &[usize],
    states: &mut [usize],
) {
    let country = |node: usize| provinces.list[node].given_country;
    let mut done = BTreeSet::from([NOBODY]);
    for start in 0..states.len() {
        let state = states[start];
        if !done.insert(state) {
            continue;
        }
        let (mut previous, mut queue) = (BTreeMap::from([(start, start)]), VecDeque::from([start]));
        while let Some(node) = queue.pop_front() {
            for &next in &graph.neighbors[node] {
                let is_free = states[next] == NOBODY
                    && wasteland.binary_search(&next).is_ok()
                    && country(next) == country(start);
                if previous.contains_key(&next) || !(is_free || states[next] == state) {
                    continue;
                }
                previous.insert(next, node);
                if is_free {
                    queue.push_back(next);
                    continue;
                }
                queue.push_front(next);
                let mut back = node;
                while states[back] == NOBODY {
                    states[back] = state;
                    back = previous[&back];
                }
            }
        }
    }
    let starts = states.iter().enumerate().filter(|start| *start.1 != NOBODY);
    let beside = graph.claim(starts.map(|(node, &state)| (node, state, 0)), |from, to| {
        wasteland.binary_search(&to).is_ok() && country(from) == country(to)
    });
    let anywhere = nearest(graph, &beside);
    wasteland.iter().for_each(|&node| states[node] = anywhere[node]);
}

/// The mod's politics while they are written as a ledger.
struct Holdings<'a> {
    built: &'a Survey,
    provinces: &'a Provinces,
    ids: BTreeMap<u32, u32>,
    /// What the generator makes of the mod's provinces. It supplies what the mod does not tell.
    fresh: Ledger,
    ledger: Ledger,
}

impl Holdings<'_> {
    fn is_wasteland(&self, serial: u32) -> bool {
        self.built.province(serial).is_some_and(|told| told.is_wasteland == Some(true))
    }

    /// The provinces that the generator gives a state, if the mod has the same but for wasteland.
    fn generated(&self, state: u32) -> Option<&[u32]> {
        let members = &self.fresh.states.get(&state)?.provinces;
        let listed: BTreeSet<_> = self.built.states[&state].provinces.iter().collect();
        let settled = members.iter().filter(|&&serial| !self.is_wasteland(serial));
        settled.eq(listed).then_some(&members[..])
    }

    /// The IDs of each state's provinces.
    fn members(&self, graph: &Graph) -> BTreeMap<u32, Vec<u32>> {
        let mut states = vec![NOBODY; self.provinces.list.len()];
        for (&serial, state) in &self.built.states {
            for member in self.generated(serial).unwrap_or(&state.provinces) {
                let id =
                    self.ids.get(member).filter(|&&id| self.provinces.get(id).cover == Cover::Land);
                id.into_iter().for_each(|&id| states[id as usize - 1] = serial as usize);
            }
        }
        let is_wasteland = |&node: &usize| self.is_wasteland(self.provinces.list[node].serial);
        let wasteland: Vec<_> = (0..states.len()).filter(is_wasteland).collect();
        share_wasteland(graph, self.provinces, &wasteland, &mut states);
        let mut members = BTreeMap::<u32, Vec<u32>>::new();
        for (id, state) in (1..).zip(states).filter(|entry| entry.1 != NOBODY) {
            members.entry(state as u32).or_default().push(id);
        }
        members
    }

    /// Records the cities of a state, and gives the serial of its seat.
    fn found_cities(&mut self, state: u32, ids: &[u32]) -> u32 {
        let (is_generated, mut seats) = (self.generated(state).is_some(), Vec::new());
        for province in ids.iter().map(|&id| self.provinces.get(id)) {
            let (serial, told) = (province.serial, self.built.province(province.serial));
            let is_capital =
                self.built.countries.iter().any(|country| country.capital == Some(serial));
            let generated = self.fresh.cities.get(&serial).cloned();
            let is_listed = told.and_then(|told| told.has_city);
            // Barren land would become wasteland without a city.
            let has_city = is_capital
                || is_listed == Some(true)
                || province.barren && told.is_some_and(|told| told.is_wasteland == Some(false))
                || generated.is_some() && (is_generated || is_listed.is_none());
            let has_city = has_city && !self.is_wasteland(serial);
            let share = if is_capital { IN_CAPITAL } else { IN_CITY };
            let people = (province.population * share).ceil();
            let city = generated.unwrap_or(CityRecord { at: province.center, people, given: None });
            let is_seat = self.built.states[&state].seat == Some(serial);
            let rank =
                (is_capital, is_seat, !self.is_wasteland(serial), has_city, city.people as u64);
            self.ledger.cities.extend(has_city.then(|| (serial, city.clone())));
            seats.push((rank, serial, city));
        }
        let most =
            seats.iter().filter(|seat| seat.0.3).map(|seat| seat.2.people).fold(0.0, f64::max);
        let (_, seat, mut city) = seats.into_iter().max_by_key(|seat| seat.0).expect("it has land");
        if !is_generated && city.people < most {
            city.people = most + 1.0;
        }
        self.ledger.cities.insert(seat, city);
        seat
    }

    fn add_regions(&mut self) {
        let covered = |ids: &[u32], cover: Cover| {
            let is_so = |&id: &u32| self.built.province(id).is_some_and(|told| told.cover == cover);
            Vec::from_iter(ids.iter().copied().filter(is_so).collect::<BTreeSet<_>>())
        };
        let mut records = BTreeMap::new();
        for (&serial, region) in &self.built.regions {
            let sea = self.built.states.values().all(|state| state.region != Some(serial));
            let waters = covered(&region.provinces, if sea { Cover::Sea } else { Cover::Lake });
            records.insert(serial, RegionRecord { sea, waters });
        }
        if records.values().all(|region| !region.sea) {
            let next = records.keys().last().map_or(1, |last| last + 1);
            let seas = self.fresh.regions.values().filter(|region| region.sea);
            records.extend((next..).zip(seas.cloned()));
        }
        self.ledger.regions = records;
    }
}

/// The states, regions, owners and cities of the mod.
pub(crate) fn politics(
    context: &Context,
    built: &Survey,
    provinces: &Provinces,
    sources: &PoliticsSources,
) -> Result<(Politics, Decision)> {
    let replace = |_: &Politics, rows: &mut Rows| -> Result<()> {
        let LockedPolitics { ledger: fresh, mut countries, .. } = LockedPolitics::read(rows)?;
        let (ids, ledger) = (ids_by_serial(provinces), Ledger::default());
        let mut work = Holdings { built, provinces, ids, fresh, ledger };
        let pairs = pair(built, &sources.countries, provinces);
        let mut owners = BTreeMap::new();
        for (country, &given) in built.countries.iter().zip(&pairs) {
            let Some(given) = given else { continue };
            owners.insert(&country.tag, given as u32 + 1);
            work.ledger.capitals.extend(country.capital.map(|seat| (given as u32 + 1, seat)));
        }
        // A country that the mod lacks then grows to its share.
        for country in countries.values_mut().filter(|row| !pairs.contains(&Some(row.given))) {
            country.share = 0.0;
        }
        work.add_regions();
        for (serial, ids) in work.members(&Graph::of(&context.frame, provinces, context.seed)) {
            let (told, seat) = (&built.states[&serial], work.found_cities(serial, &ids));
            let painted = sources.continents.and_then(|_| {
                work.fresh.states.values().find(|state| state.provinces.contains(&seat))
            });
            let region = told.region.unwrap_or_else(|| {
                let serial = work.ledger.regions.keys().last().map_or(1, |last| last + 1);
                work.ledger.regions.insert(serial, RegionRecord { sea: false, waters: Vec::new() });
                serial
            });
            let (provinces, strays) = members(provinces, &ids);
            let record = StateRecord {
                country: told.owner.as_ref().and_then(|tag| owners.get(tag)).copied().unwrap_or(0),
                region,
                continent: painted.map_or(told.continent, |state| state.continent),
                seat,
                provinces,
                strays,
            };
            work.ledger.states.insert(serial, record);
        }
        let (ledger, as_id) = (work.ledger, |&serial: &u32| (serial, Number(serial, serial)));
        let states = ledger.states.keys().map(as_id).collect();
        let regions = ledger.regions.keys().map(as_id).collect();
        LockedPolitics { ledger, states, regions, countries }.write(rows);
        Ok(())
    };
    take(context, &|context| super::politics::politics(context, provinces, sources), &replace)
}

/// Replaces the countries' rows by the mod's. A country that the mod lacks gets none.
fn name_countries(built: &Survey, pairs: &[Option<usize>], rows: &mut Rows) -> Result<()> {
    let (mut fresh, mut taken) = (rows.records::<CountryRow>("country")?, BTreeMap::new());
    let cultures = rows.records::<CultureRow>("culture")?;
    for (ruler, (country, given)) in built.countries.iter().zip(pairs).enumerate() {
        let serial = given.map_or(0, |given| given as u32 + 1);
        let Some(row) = fresh.remove(&serial) else { continue };
        let culture = cultures.values().position(|culture| culture.men == country.men);
        let row = CountryRow {
            tag: country.tag.clone(),
            name: country.name.clone().unwrap_or(row.name),
            adjective: country.adjective.clone().unwrap_or(row.adjective),
            color: country.color.map_or(row.color, |color| color.hex()),
            culture: culture.unwrap_or(row.culture),
            ruler,
        };
        taken.insert(serial, row);
    }
    rows.set_records("country", &taken);
    Ok(())
}

/// The names of the mod. `renamed` is the recipe's `rename`, whose new names the mod shows.
pub(crate) fn names(
    context: &Context,
    built: &Survey,
    (provinces, politics): (&Provinces, &Politics),
    plan: &NamePlan,
    renamed: &BTreeMap<String, String>,
) -> Result<(Names, Decision)> {
    let originals: BTreeMap<_, _> = renamed.iter().map(|(old, new)| (new, old)).collect();
    let replace = |_: &Names, rows: &mut Rows| -> Result<()> {
        for kind in ["province", "state", "region", "continent"] {
            let mut taken = BTreeMap::new();
            for (nth, (serial, (_, origin))) in rows.records::<Named>(kind)?.into_iter().enumerate()
            {
                let told = match kind {
                    "province" => built.province(serial).map(|told| &told.name),
                    "state" => built.states.get(&serial).map(|told| &told.name),
                    "region" => built.regions.get(&serial).map(|told| &told.name),
                    _ => built.continents.get(nth),
                };
                let Some(Some(name)) = told else { continue };
                let name = originals.get(name).copied().unwrap_or(name);
                // A name that the recipe has given since then wins.
                let suits = match &origin {
                    Origin::City { city: given } | Origin::Given { given } => name.contains(given),
                    Origin::MadeUp(_) => true,
                };
                if suits && check_name(name).is_ok() {
                    taken.insert(serial, (name.clone(), origin));
                }
            }
            rows.set_records::<Named>(kind, &taken);
        }
        let known =
            plan.countries.iter().map(|country| (country.tag.clone(), country.name.clone()));
        name_countries(built, &pair(built, &known.collect::<Vec<_>>(), provinces), rows)
    };
    take(context, &|context| super::names::names(context, provinces, politics, plan), &replace)
}
