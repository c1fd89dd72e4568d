//! The layers that do not depend on the date.

use crate::games::hoi4::model::{Entity, Kind, Map, Province, STOCK_CONTINENTS};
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

pub(super) fn continent_name(map: &Map, number: u32) -> String {
    let at = (number as usize).wrapping_sub(1);
    let name = match &map.catalog.continents {
        Some(listed) => listed.get(at).map(String::as_str),
        None => STOCK_CONTINENTS.get(at).copied(),
    };
    name.map_or_else(|| number.to_string(), str::to_owned)
}

fn provinces(map: &Map) -> Layer {
    let keys = by_cell(map, |province| Some((province.id, province.color, province.kind.name())));
    Layer::of_keys("Provinces", Entity::Province as usize, &keys, |&(id, color, kind)| {
        let water = [("sea", sea_shade(muted(color))), ("lake", LAKE)]
            .into_iter()
            .find(|water| water.0 == kind);
        Class::new(id.to_string(), water.map_or(muted(color).mix(LAND, 0.25), |water| water.1))
    })
}

fn terrains(map: &Map) -> Layer {
    let keys = by_cell(map, |province| Some(province.terrain.as_str()));
    Layer::of_keys("Terrain", Entity::Province as usize, &keys, |&name| {
        let stock = TERRAINS.into_iter().find(|terrain| terrain.0 == name).map(|terrain| terrain.1);
        let declared = map.catalog.terrains.get(name).and_then(|terrain| terrain.color).map(muted);
        Class::new(name, stock.or(declared).unwrap_or_else(|| tint_of(name)))
    })
}

fn continents(map: &Map) -> Layer {
    let keys = by_cell(map, |province| {
        (province.kind == Kind::Land && province.continent > 0).then_some(province.continent)
    });
    let class = |&number: &u32| Class::new(continent_name(map, number), LAND);
    tinted(map, Layer::of_keys("Continents", Entity::Province as usize, &keys, class))
}

/// The layers that come before those of the countries, in the order of a request's choices.
pub(super) fn geography(map: &Map) -> Vec<Layer> {
    vec![
        provinces(map),
        groups(map, "States", Entity::State, |province| {
            map.membership(province.id).state.filter(|_| province.kind != Kind::Sea)
        }),
        groups(map, "Strategic regions", Entity::StrategicRegion, |province| {
            map.membership(province.id).region
        }),
        terrains(map),
        continents(map),
    ]
}

pub(super) fn coasts(map: &Map) -> Layer {
    let class = |province: &Province| match (province.kind, map.is_coastal(province)) {
        (Kind::Land | Kind::Unknown, true) => ("Coastal land", Color::rgb(238, 184, 108)),
        (Kind::Land | Kind::Unknown, false) => ("Inland", LAND),
        (Kind::Sea, true) => ("Coastal sea", Color::rgb(92, 152, 194)),
        (Kind::Sea, false) => ("Open sea", SEA),
        (Kind::Lake, _) => ("Lake", LAKE),
    };
    let keys = by_cell(map, |province| Some(class(province)));
    Layer::of_keys("Coasts", Entity::Province as usize, &keys, |&(name, color)| {
        Class::new(name, color)
    })
}
