//! Who owns, controls and claims each state at each date, and the countries as records.

use std::collections::BTreeMap;

use super::cards::link;
use super::kinds::COUNTRIES;
use super::layers::by_cell;
use super::overlays::{amounts, built};
use crate::games::hoi4::model::{Entity, History, Map};
use crate::games::paradox::gazetteer::{Countries, Gazetteer, tags_key, total_label};
use crate::games::paradox::{Date, Written};
use crate::parallel;
use crate::view::navigator::{DAWN, Fact, Field, Kind, Layer, Life, Record, Series, grouped};

/// For each fact that names countries: its row, its row on a country's card, and its layer.
const TIES: [[&str; 3]; 4] = [
    ["Owner", "Owns", "Owners"],
    ["Controller", "Controls", "Controllers"],
    ["Cores", "Cores", "Cores"],
    ["Claims", "Claims", "Claims"],
];

pub(super) struct Politics {
    /// The facts of the states.
    pub facts: Vec<Fact>,
    pub layers: Vec<Layer>,
    pub countries: Kind,
}

fn tags(list: &[Written<String>]) -> Vec<&str> {
    list.iter().map(|tag| tag.value.trim()).collect()
}

/// A history's key for each of [`TIES`], and then its buildings.
fn keys(history: &History) -> [String; 5] {
    let owner = history.owner.as_ref().map_or("", |tag| tag.value.trim());
    let controller = history.controller.as_ref().map_or(owner, |tag| tag.value.trim());
    [
        owner.to_owned(),
        controller.to_owned(),
        tags_key(tags(&history.cores), owner),
        tags_key(tags(&history.claims), owner),
        amounts(built(&history.buildings), "\n"),
    ]
}

fn all_series(map: &Map) -> Vec<Series> {
    let lives = parallel::times(map.states.len(), |at| {
        let mut lives: [Life; 5] = Default::default();
        map.replay(&map.states[at], &mut |date, history| {
            for (life, key) in lives.iter_mut().zip(keys(history)) {
                life.set(date.map_or(DAWN, Date::day_number), &key);
            }
        });
        lives
    });
    let (mut series, day) = (Vec::new(), map.start.map_or(DAWN, Date::day_number));
    for fact in 0..=TIES.len() {
        let column: Vec<&Life> = lives.iter().map(|lives| &lives[fact]).collect();
        series.push(Series::new(&column, day));
    }
    series
}

pub(super) fn politics(map: &Map, gazetteer: &Gazetteer) -> Politics {
    let (series, states) = (all_series(map), Entity::State as usize);
    let countries =
        Countries::new(gazetteer, &map.catalog.countries, COUNTRIES, &series[..TIES.len()]);
    let positions = by_cell(map, |province| {
        let state = map.membership(province.id).state.filter(|_| !province.kind.is_water())?;
        map.states.position(state)
    });
    let land: Vec<u32> = positions.into_iter().map(|at| at.map_or(0, |at| at as u32 + 1)).collect();
    let (mut facts, mut layers) = (Vec::new(), Vec::new());
    for (at, [label, inverse, name]) in TIES.into_iter().enumerate() {
        facts.push(Fact { is_inherited: at == 0, ..countries.fact(&series[at], label, inverse) });
        layers.push(series[at].layer(name, [states, at], &land, &|key| countries.class(key)));
    }
    facts.push(series[TIES.len()].fact("Buildings", &|text| Field::Text(text.to_owned())));

    let mut manpower = BTreeMap::<&str, u64>::new();
    for (at, state) in map.states.iter().enumerate() {
        let sum = manpower.entry(series[0].key_of(at).unwrap_or_default()).or_default();
        *sum = sum.saturating_add(state.manpower);
    }
    let describe = |record: &mut Record, tag: &str, capital: Option<u32>| {
        link(map, record, "Capital", Entity::State, capital);
        if let Some(&sum) = manpower.get(tag) {
            record.text(total_label("Manpower", map.start), grouped(sum));
        }
    };
    Politics { facts, layers, countries: countries.kind(&series[0], [states, 0], &land, &describe) }
}
