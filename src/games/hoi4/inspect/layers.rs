//! The ten ways to colour a map.

use std::collections::BTreeSet;

use super::records::texts;
use super::request;
use crate::games::hoi4::model::{self, Entity, Kind, Map, Province, STOCK_CONTINENTS, State};
use crate::order::Order;
use crate::raster::Color;
use crate::view::navigator::{Class, LAKE, LAND, Layer, SEA, muted, patchwork, sea_shade, tint_of};

/// Atlas-style colours for the stock terrains. The game's terrain colours are meant for its editor.
const TERRAINS: [(&str, Color); 12] = [
    ("plains", Color::rgb(205, 214, 150)),
    ("forest", Color::rgb(112, 160, 104)),
    ("hills", Color::rgb(200, 176, 122)),
    ("mountain", Color::rgb(150, 124, 108)),
    ("desert", Color::rgb(240, 220, 160)),
    ("marsh", Color::rgb(128, 176, 160)),
    ("jungle", Color::rgb(62, 128, 86)),
    ("urban", Color::rgb(196, 104, 96)),
    ("unknown", LAND),
    ("ocean", SEA),
    ("lakes", LAKE),
    ("water_deep_ocean", Color::rgb(44, 86, 132)),
];

/// A value for each cell, from its province. Cell 0 has none.
pub(super) fn by_cell<'a, K>(
    map: &'a Map,
    key: impl Fn(&'a Province) -> Option<K>,
) -> Vec<Option<K>> {
    let keys =
        map.provinces.iter().map(|province| if province.id == 0 { None } else { key(province) });
    [None].into_iter().chain(keys).collect()
}

/// Gives each class that still has the colour `LAND` a different tint from its neighbours, or a
/// blue if it is mostly sea.
fn tinted(map: &Map, mut layer: Layer) -> Layer {
    let tints = patchwork(&layer, map.geometry.iter().flat_map(|geometry| geometry.borders()));
    let mut balance = vec![0i64; layer.classes.len() + 1];
    for (province, &class) in map.provinces.iter().zip(&layer.of_cell[1..]) {
        let pixels = map.shape(province.id).map_or(0, |shape| shape.pixels as i64);
        balance[class as usize] += if province.kind == Kind::Sea { -pixels } else { pixels };
    }
    for ((class, tint), land) in layer
        .classes
        .iter_mut()
        .zip(tints)
        .zip(&balance[1..])
        .filter(|entry| entry.0.0.color == LAND)
    {
        class.color = if *land < 0 { sea_shade(tint) } else { tint };
        class.stripe = class.color;
    }
    layer
}

fn groups(map: &Map, name: &str, entity: Entity, of: impl Fn(&Province) -> Option<u32>) -> Layer {
    let keys = by_cell(map, |province| of(province).filter(|_| province.kind != Kind::Lake));
    let class = |&id: &u32| {
        let name = map.group(entity, id).and_then(|group| map.title_of(group));
        Class::new(name.map_or_else(|| id.to_string(), str::to_owned), LAND)
    };
    tinted(map, Layer::of_keys(name, entity as usize, &keys, class))
}

/// The same tag has the same colour on every layer, whether or not the mod's files give it one.
fn country_color(map: &Map, tag: &str) -> Color {
    let declared = map.catalog.countries.get(tag).copied().flatten();
    declared.map_or_else(|| tint_of(tag), muted)
}

pub(super) fn country_name(map: &Map, tag: &str) -> String {
    map.names.name(tag).map_or_else(|| tag.to_owned(), |name| format!("{name} ({tag})"))
}

/// A state with several countries is striped in the colours of the first two.
fn countries<'a>(map: &'a Map, name: &str, tags: impl Fn(&'a State) -> Vec<&'a str>) -> Layer {
    let keys = by_cell(map, |province| {
        let state = map.state_of(province.id).filter(|_| !province.kind.is_water())?;
        let mut tags = Vec::from_iter(BTreeSet::from_iter(tags(state)));
        tags.order_by_key(|&tag| Some(tag) != state.owner());
        (!tags.is_empty()).then_some(tags)
    });
    Layer::of_keys(name, Entity::State as usize, &keys, |tags| match tags[..] {
        [tag] => Class::new(map.names.name(tag).unwrap_or(tag), country_color(map, tag)),
        _ => Class {
            name: tags.join(", "),
            color: country_color(map, tags[0]),
            stripe: country_color(map, tags[1]),
        },
    })
}

pub(super) fn continent_name(map: &Map, number: u32) -> String {
    let at = (number as usize).wrapping_sub(1);
    let name = match &map.catalog.continents {
        Some(listed) => listed.get(at).map(String::as_str),
        None => STOCK_CONTINENTS.get(at).copied(),
    };
    name.map_or_else(|| number.to_string(), str::to_owned)
}

pub(super) fn layer(map: &Map, which: request::Layer) -> Layer {
    use request::Layer::*;
    let kind = Entity::Province as usize;
    match which {
        Province => {
            let keys =
                by_cell(map, |province| Some((province.id, province.color, province.kind.name())));
            Layer::of_keys("Provinces", kind, &keys, |&(id, color, kind)| {
                let water = [("sea", sea_shade(muted(color))), ("lake", LAKE)]
                    .into_iter()
                    .find(|water| water.0 == kind);
                Class::new(
                    id.to_string(),
                    water.map_or(muted(color).mix(LAND, 0.25), |water| water.1),
                )
            })
        }
        State => groups(map, "States", Entity::State, |province| {
            map.membership(province.id).state.filter(|_| province.kind != Kind::Sea)
        }),
        StrategicRegion => groups(map, "Strategic regions", Entity::StrategicRegion, |province| {
            map.membership(province.id).region
        }),
        Terrain => Layer::of_keys(
            "Terrain",
            kind,
            &by_cell(map, |province| Some(province.terrain.as_str())),
            |&name| {
                let stock =
                    TERRAINS.into_iter().find(|terrain| terrain.0 == name).map(|terrain| terrain.1);
                let declared =
                    map.catalog.terrains.get(name).and_then(|terrain| terrain.color).map(muted);
                Class::new(name, stock.or(declared).unwrap_or_else(|| tint_of(name)))
            },
        ),
        Continent => {
            let keys = by_cell(map, |province| {
                (province.kind == Kind::Land && province.continent > 0)
                    .then_some(province.continent)
            });
            tinted(
                map,
                Layer::of_keys("Continents", kind, &keys, |&number| {
                    Class::new(continent_name(map, number), LAND)
                }),
            )
        }
        Owner => countries(map, "Owners", |state| Vec::from_iter(state.owner())),
        Controller => countries(map, "Controllers", |state| Vec::from_iter(state.controller())),
        Cores => countries(map, "Cores", |state| texts(&state.history.cores)),
        Claims => countries(map, "Claims", |state| texts(&state.history.claims)),
        Coast => {
            let class = |province: &model::Province| match (province.kind, map.is_coastal(province))
            {
                (Kind::Land | Kind::Unknown, true) => ("Coastal land", Color::rgb(238, 184, 108)),
                (Kind::Land | Kind::Unknown, false) => ("Inland", LAND),
                (Kind::Sea, true) => ("Coastal sea", Color::rgb(92, 152, 194)),
                (Kind::Sea, false) => ("Open sea", SEA),
                (Kind::Lake, _) => ("Lake", LAKE),
            };
            Layer::of_keys(
                "Coasts",
                kind,
                &by_cell(map, |province| Some(class(province))),
                |&(name, color)| Class::new(name, color),
            )
        }
    }
}
