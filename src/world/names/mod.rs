//! The names stage: all the text of a world. What is given is kept, and the rest is made up.

mod chosen;
mod countries;
mod gazetteer;
mod language;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub(super) use self::chosen::LANGUAGE_NAMES;
pub(crate) use self::chosen::{Choices, CulturePlan, Speech, script_key};
pub(super) use self::countries::adjective_of;
pub(crate) use self::countries::is_free_tag;
use self::language::{LANGUAGES, Word};
use super::field::Random;
use super::politics::graph::{Graph, NOBODY};
use super::politics::realms::{commonest, nearest};
use super::{Cover, Culture, Frame, NamePlan, Names, Politics, Provinces, Region};
use crate::diagnostic::Result;
use crate::order::{IntoMap, Order};
use crate::raster::cluster::{middle, offset};

/// The names of each kind that a culture has for people.
const PEOPLE: usize = 24;
const COASTS: [&str; 6] = ["Gulf of #", "# Bay", "# Coast", "# Sound", "Bight of #", "Cape #"];
const DEEPS: [&str; 4] = ["# Deep", "# Basin", "# Reach", "# Bank"];
const SEAS: [&str; 3] = ["# Sea", "Sea of #", "# Sea"];

/// The names that are already used in one list.
#[derive(Default)]
struct Register(BTreeSet<String>);

impl Register {
    fn made_up(&mut self, mut word: impl FnMut(usize) -> String) -> String {
        (0..).map(&mut word).find(|name| self.0.insert(name.to_lowercase())).unwrap_or_default()
    }

    /// The name, with a number if it is taken.
    fn given(&mut self, name: &str) -> String {
        self.made_up(|tries| if tries == 0 { name.into() } else { format!("{name} {}", tries + 1) })
    }

    /// The given names, and made-up ones for the rest.
    fn fill(wanted: &[Option<String>], word: impl Fn(usize, usize) -> String) -> Vec<String> {
        let mut register = Self::default();
        let given: Vec<_> =
            wanted.iter().map(|name| name.as_deref().map(|name| register.given(name))).collect();
        let named = |(at, name): (usize, Option<String>)| {
            name.unwrap_or_else(|| register.made_up(|tries| word(at, tries)))
        };
        given.into_iter().enumerate().map(named).collect()
    }
}

/// The compass direction from `middle` to a place, to the nearest `stride` eighths of a turn.
fn side_of(graph: &Graph, middle: (f64, f64), place: (f64, f64), stride: usize) -> &'static str {
    const SIDES: [&str; 8] =
        ["East", "Southeast", "South", "Southwest", "West", "Northwest", "North", "Northeast"];
    let (east, south) = offset(middle, place, graph.width);
    let eighths = libm::atan2(south, east) * 4.0 / std::f64::consts::PI + 8.0;
    SIDES[(eighths / stride as f64).round() as usize * stride % 8]
}

fn with_side(name: &str, side: &str) -> String {
    let has_side = ["North", "South", "East", "West"].iter().any(|side| name.starts_with(side));
    if has_side { format!("{name} ({side})") } else { format!("{side} {name}") }
}

/// Adds a compass direction to the names that several places want, to tell them apart.
fn by_compass(
    graph: &Graph,
    mut wanted: Vec<Option<String>>,
    center: impl Fn(usize) -> (f64, f64),
) -> Vec<Option<String>> {
    let mut sharers = BTreeMap::<String, Vec<usize>>::new();
    for (at, name) in wanted.iter().enumerate().filter_map(|(at, name)| Some((at, name.clone()?))) {
        sharers.entry(name).or_default().push(at);
    }
    for (name, places) in sharers.into_iter().filter(|sharers| sharers.1.len() > 1) {
        let middle = middle(places.iter().map(|&at| center(at)), graph.width);
        let stride = if places.len() > 3 { 1 } else { 2 };
        for at in places {
            wanted[at] = Some(with_side(&name, side_of(graph, middle, center(at), stride)));
        }
    }
    wanted
}

/// For each water province, the nearest given name in the same body of water, if there is one.
fn waters(graph: &Graph, provinces: &Provinces, plan: &NamePlan) -> Vec<Option<String>> {
    let cover = |node: usize| provinces.list[node].cover;
    let on_map = plan.waters.iter().enumerate().filter(|(_, water)| Frame::shows(water.2));
    let starts = on_map.map(|(number, water)| (provinces.ids.at(water.2) as usize - 1, number, 0));
    let starts = starts.filter(|&(node, number, _)| cover(node) == plan.waters[number].1);
    let named = graph.claim(starts, |from, to| cover(from) == cover(to));
    named.into_iter().map(|number| plan.waters.get(number).map(|water| water.0.clone())).collect()
}

/// A given text, unless it is empty.
fn text(texts: &[String], at: Option<usize>) -> Option<String> {
    texts.get(at?).filter(|text| !text.is_empty()).cloned()
}

/// The given name of the district that most of some provinces are in.
fn district(provinces: &Provinces, plan: &NamePlan, ids: &[u32]) -> Option<String> {
    let labels = ids.iter().map(|&id| provinces.get(id).given_district);
    text(
        &plan.districts,
        commonest(labels.filter(|&label| label != 0)).map(|label| label as usize - 1),
    )
}

/// The given name that a region takes after.
fn namesake(
    provinces: &Provinces,
    plan: &NamePlan,
    waters: &[Option<String>],
    region: &Region,
) -> Option<String> {
    match region.sea {
        true => {
            commonest(region.provinces.iter().filter_map(|&id| waters[id as usize - 1].as_ref()))
                .cloned()
        }
        false => district(provinces, plan, &region.provinces),
    }
}

/// Where the name of a place comes from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Origin {
    /// A given city or town.
    City { city: String },
    /// A given district, water or continent.
    Given { given: String },
    /// It is made up to suit this cover.
    MadeUp(Cover),
}

impl Origin {
    /// Of two places that want one name, the one with the lower rank gets it.
    pub fn rank(&self) -> u8 {
        match self {
            Self::City { .. } => 0,
            Self::Given { .. } => 1,
            Self::MadeUp(_) => 2,
        }
    }
}

/// Where the name of each province, each state, each region and each continent comes from.
pub(super) fn origins(
    frame: &Frame,
    provinces: &Provinces,
    politics: &Politics,
    seed: u32,
    plan: &NamePlan,
) -> [Vec<Origin>; 4] {
    let waters = waters(&Graph::of(frame, provinces, seed), provinces, plan);
    let origin = |given: Option<String>, cover| {
        given.map_or(Origin::MadeUp(cover), |given| Origin::Given { given })
    };
    let mut lists: [Vec<Origin>; 4] = Default::default();
    for ((id, province), water) in provinces.iter().zip(&waters) {
        lists[0].push(origin(
            water.clone().or_else(|| district(provinces, plan, &[id])),
            province.cover,
        ));
    }
    for (origin, town) in lists[0].iter_mut().zip(gazetteer::towns(provinces, politics, plan)) {
        if let Some(city) = town {
            *origin = Origin::City { city };
        }
    }
    for state in &politics.states {
        lists[1].push(origin(district(provinces, plan, &state.provinces), Cover::Land));
    }
    for region in &politics.regions {
        let cover = if region.sea { Cover::Sea } else { Cover::Land };
        lists[2].push(origin(namesake(provinces, plan, &waters, region), cover));
    }
    for &given in &politics.given_continents {
        lists[3].push(origin(text(&plan.continents, Some(given)), Cover::Land));
    }
    lists
}

/// Which made-up languages a world speaks.
pub(super) struct Tongues {
    /// The number of each culture's language.
    pub languages: Vec<usize>,
    /// The index of each country's culture.
    pub cultures: Vec<usize>,
}

pub(super) fn tongues(
    frame: &Frame,
    provinces: &Provinces,
    politics: &Politics,
    seed: u32,
) -> Tongues {
    let (languages, cultures) =
        countries::cultures(&Graph::of(frame, provinces, seed), politics, seed);
    Tongues { languages, cultures }
}

/// What everything is called.
pub fn names(
    frame: &Frame,
    provinces: &Provinces,
    politics: &Politics,
    seed: u32,
    plan: &NamePlan,
) -> Result<Names> {
    plan.check()?;
    politics.expect_of(provinces)?;
    Ok(names_in(frame, provinces, politics, seed, plan, &tongues(frame, provinces, politics, seed)))
}

/// The same in languages that are chosen already.
pub(super) fn names_in(
    frame: &Frame,
    provinces: &Provinces,
    politics: &Politics,
    seed: u32,
    plan: &NamePlan,
    tongues: &Tongues,
) -> Names {
    let (graph, list) = (Graph::of(frame, provinces, seed), &provinces.list);
    let mut owners = vec![NOBODY; list.len()];
    for state in &politics.states {
        state.provinces.iter().for_each(|&id| owners[id as usize - 1] = state.country);
    }
    let languages: Vec<_> =
        tongues.languages.iter().map(|number| &LANGUAGES[number % LANGUAGES.len()]).collect();
    let cultures = &tongues.cultures;
    let rulers = nearest(&graph, &owners);
    // Each word has a separate random sequence, so that changing one name does not change others.
    let random = |list: u32, at: usize, tries: usize| {
        Random::new(seed.wrapping_add(list * 7919 + tries as u32 * 104_729), at as u32)
    };
    let word = |kind: Word, list: u32, node: usize, tries: usize| {
        let culture = cultures.get(rulers[node]).copied().unwrap_or(0);
        languages[culture].word(kind, tries, &mut random(list, node, tries))
    };
    let styled = |styles: &[&str], node: usize, word: String| {
        styles[random(1, node, 0).below(styles.len())].replace('#', &word)
    };
    let nodes = |ids: &[u32]| ids.iter().map(|&id| id as usize - 1).collect::<Vec<_>>();
    let district = |ids: &[u32]| district(provinces, plan, ids);

    let waters = waters(&graph, provinces, plan);
    let wanted = (provinces.iter().zip(&waters))
        .map(|((id, _), water)| water.clone().or_else(|| district(&[id])));
    let mut wanted: Vec<_> = wanted.collect();
    let given_cities = politics
        .cities
        .iter()
        .filter_map(|city| Some((city.province as usize - 1, text(&plan.cities, city.given)?)));
    given_cities.clone().for_each(|(node, _)| wanted[node] = None);
    let mut wanted = by_compass(&graph, wanted, |node| graph.centers[node]);
    given_cities.for_each(|(node, name)| wanted[node] = Some(name));
    if !plan.towns.is_empty() {
        wanted = gazetteer::provinces(frame, &graph, (provinces, politics), plan, &waters);
    }
    // Provinces with cities choose their names first.
    let mut order: Vec<_> = (0..list.len()).collect();
    let ranks = politics
        .cities
        .iter()
        .enumerate()
        .map(|(rank, city)| (city.province as usize - 1, (city.given.is_none(), rank)))
        .into_map();
    order.order_by_key(|node| ranks.get(node).copied().unwrap_or((true, usize::MAX)));
    let ranked = Register::fill(
        &order.iter().map(|&node| wanted[node].take()).collect::<Vec<_>>(),
        |at, tries| {
            let (node, town) = (order[at], word(Word::Town, 2, order[at], tries));
            match (list[node].cover, list[node].coastal) {
                (Cover::Land, _) => town,
                (Cover::Lake, _) => format!("Lake {town}"),
                (Cover::Sea, coastal) => styled(if coastal { &COASTS } else { &DEEPS }, node, town),
            }
        },
    );
    let mut of_provinces = vec![String::new(); list.len()];
    order.iter().zip(ranked).for_each(|(&node, name)| of_provinces[node] = name);

    let (states, regions) = (&politics.states, &politics.regions);
    let told_apart = |wanted: Vec<Option<String>>, groups: Vec<&Vec<u32>>| {
        if plan.towns.is_empty() {
            return by_compass(&graph, wanted, |at| graph.middle(&nodes(groups[at])));
        }
        let members = groups.iter().map(|ids| gazetteer::by_merit(&graph, provinces, &ranks, ids));
        gazetteer::groups(&graph, wanted, &members.collect::<Vec<_>>(), &of_provinces)
    };
    let wanted = if plan.towns.is_empty() {
        states.iter().map(|state| district(&state.provinces)).collect()
    } else {
        gazetteer::states(provinces, politics, plan)
    };
    let wanted = told_apart(wanted, states.iter().map(|state| &state.provinces).collect());
    let of_states = Register::fill(&wanted, |at, tries| {
        word(Word::Land, 3, states[at].provinces[0] as usize - 1, tries)
    });
    let wanted = regions.iter().map(|region| namesake(provinces, plan, &waters, region));
    let wanted =
        told_apart(wanted.collect(), regions.iter().map(|region| &region.provinces).collect());
    let of_regions = Register::fill(&wanted, |at, tries| {
        let node = regions[at].provinces[0] as usize - 1;
        styled(if regions[at].sea { &SEAS } else { &["#"] }, node, word(Word::Land, 4, node, tries))
    });
    let wanted: Vec<_> = politics
        .given_continents
        .iter()
        .map(|&given| text(&plan.continents, Some(given)))
        .collect();
    let of_continents = Register::fill(&wanted, |at, tries| {
        LANGUAGES[1].country(tries, &mut random(5, at, tries)).0
    });

    let people = |culture: usize, kind: Word| {
        let word = |at, tries| {
            languages[culture].word(
                kind,
                tries,
                &mut random(6 + kind as u32, culture * PEOPLE + at, tries),
            )
        };
        Register::fill(&[const { None }; PEOPLE], word)
    };
    let of_cultures = Register::fill(&vec![None; languages.len()], |at, tries| {
        languages[at].country(tries, &mut random(12, at, tries)).1
    });
    let culture = |(at, name)| Culture {
        name,
        men: people(at, Word::Man),
        women: people(at, Word::Woman),
        families: people(at, Word::Family),
        key: None,
        group: None,
    };
    Names {
        cities: politics
            .cities
            .iter()
            .map(|city| of_provinces[city.province as usize - 1].clone())
            .collect(),
        provinces: of_provinces,
        states: of_states,
        regions: of_regions,
        continents: of_continents,
        countries: countries::identities(
            &graph,
            politics,
            &owners,
            (&languages, cultures),
            &plan.countries,
            seed,
        ),
        cultures: of_cultures.into_iter().enumerate().map(culture).collect(),
    }
}
