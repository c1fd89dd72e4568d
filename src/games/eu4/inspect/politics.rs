//! The provinces' histories as facts and layers, and the countries as records.

use std::collections::BTreeMap;

use super::records::COUNTRIES;
use super::sources::{Sources, TOPICS, Topic};
use crate::games::eu4::Map;
use crate::games::paradox::Date;
use crate::games::paradox::gazetteer::{Countries, total_label};
use crate::games::paradox::port::readable;
use crate::raster::Color;
use crate::view::navigator::{
    Class, DAWN, Fact, Field, Kind, Layer, Life, Record, Series, grouped, hue_of, muted,
};

/// For each topic that names countries: its row, and its row on a country's card.
const TIES: [(Topic, &str, &str); 4] = [
    (Topic::Owner, "Owner", "Owns"),
    (Topic::Controller, "Controller", "Controls"),
    (Topic::Cores, "Cores", "Cores"),
    (Topic::Claims, "Claims", "Claims"),
];
const DEVELOPMENT: [(f32, Color); 5] = [
    (3.0, Color::rgb(250, 244, 214)),
    (8.0, Color::rgb(244, 208, 130)),
    (15.0, Color::rgb(232, 146, 88)),
    (25.0, Color::rgb(190, 72, 72)),
    (45.0, Color::rgb(104, 32, 84)),
];

pub(super) struct Politics {
    /// The facts of the provinces, in the order of [`Topic`].
    pub facts: Vec<Fact>,
    /// A layer for each topic up to the development.
    pub layers: Vec<Layer>,
    pub countries: Kind,
}

fn all_series(map: &Map, sources: &Sources) -> Vec<Series> {
    let (blank, day) = (Life::default(), sources.date.map_or(DAWN, Date::day_number));
    let mut series = Vec::new();
    for topic in 0..TOPICS {
        let mut column = Vec::new();
        for province in map.provinces.iter() {
            column.push(sources.pasts.get(&province.id).map_or(&blank, |past| &past.lives[topic]));
        }
        series.push(Series::new(&column, day));
    }
    series
}

pub(super) fn politics(map: &Map, sources: &Sources) -> Politics {
    let (series, gazetteer) = (all_series(map, sources), &sources.gazetteer);
    let countries =
        Countries::new(gazetteer, &sources.country_colors, COUNTRIES, &series[..TIES.len()]);
    let mut land = vec![0];
    for (at, standing) in map.standings.iter().enumerate() {
        land.push(if standing.kind.is_water() { 0 } else { at as u32 + 1 });
    }
    let (mut facts, mut layers) = (Vec::new(), Vec::new());
    for (topic, label, inverse) in TIES {
        let at = topic as usize;
        facts.push(countries.fact(&series[at], label, inverse));
        layers.push(series[at].layer(label, [0, at], &land, &|key| countries.class(key)));
    }

    let value = |key: &str| match gazetteer.text(key) {
        Some(name) => Field::Text(format!("{name} ({key})")),
        None => Field::Text(key.to_owned()),
    };
    let class = |key: &str| {
        let name = gazetteer.text(key).map_or_else(|| readable(key), str::to_owned);
        Class::new(name, sources.palette.get(key).copied().map_or_else(|| hue_of(key), muted))
    };
    let named =
        [(Topic::Culture, "Culture"), (Topic::Religion, "Religion"), (Topic::Goods, "Goods")];
    for (topic, label) in named {
        let at = topic as usize;
        facts.push(series[at].fact(label, &value));
        layers.push(series[at].layer(label, [0, at], &land, &class));
    }

    let (at, plain) = (Topic::Development as usize, |key: &str| Field::Text(key.trim().to_owned()));
    let shade = |key: &str| {
        let points = key.trim().parse().unwrap_or_default();
        Class::new(key.trim(), Color::on_scale(&DEVELOPMENT, points))
    };
    facts.push(series[at].fact("Development", &plain));
    facts.push(series[Topic::Points as usize].fact("Made up of", &plain));
    let layer = series[at].layer("Development", [0, at], &land, &shade);
    layers.push(Layer { is_ordered: true, ..layer });

    let (owners, mut totals) = (&series[Topic::Owner as usize], BTreeMap::<&str, u64>::new());
    for province in 0..map.provinces.len() {
        let points = series[at].key_of(province).and_then(|key| key.trim().parse::<u64>().ok());
        *totals.entry(owners.key_of(province).unwrap_or_default()).or_default() +=
            points.unwrap_or(0);
    }
    let describe = |record: &mut Record, tag: &str, capital: Option<u32>| {
        record.links("Capital", 0, capital.and_then(|id| map.provinces.position(id)));
        if let Some(&sum) = totals.get(tag) {
            record.text(total_label("Development", sources.date), grouped(sum));
        }
    };
    let follows = [0, Topic::Owner as usize];
    Politics { facts, layers, countries: countries.kind(owners, follows, &land, &describe) }
}
