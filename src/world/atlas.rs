//! Pictures of a world for people to look at: the ground, and the countries on it.

use super::field::{FINE, blur, grid, ramp, unit};
use super::politics::graph::Graph;
use super::{Biome, Climate, Frame, Land, Names, Politics, Provinces, Rivers, Terrain};
use crate::diagnostic::Result;
use crate::raster::{Color, Heights, Image, Mask, Size};
use crate::view::canvas::{Canvas, scale_for};
use crate::view::{Caption, Town, annotate};

const SEA: [(f32, Color); 5] = [
    (-5500.0, Color::rgb(44, 84, 128)),
    (-3500.0, Color::rgb(56, 104, 148)),
    (-900.0, Color::rgb(78, 134, 172)),
    (-160.0, Color::rgb(112, 168, 194)),
    (0.0, Color::rgb(146, 196, 208)),
];
const RIVER: Color = Color::rgb(70, 128, 176);
const SHORE: Color = Color::rgb(44, 72, 92);
const ROCK: Color = Color::rgb(150, 132, 114);
const SNOW: Color = Color::rgb(244, 247, 250);
const SHADOW: Color = Color::rgb(38, 40, 62);
const SUNLIGHT: Color = Color::rgb(255, 250, 226);
const INK: Color = Color::rgb(52, 40, 44);

impl Biome {
    /// Its colour on an atlas.
    pub fn color(self) -> Color {
        match self {
            Self::Water => SEA[3].1,
            Self::Ice => SNOW,
            Self::Tundra => Color::rgb(176, 178, 158),
            Self::Taiga => Color::rgb(94, 130, 104),
            Self::Forest => Color::rgb(104, 148, 90),
            Self::Woodland => Color::rgb(156, 166, 100),
            Self::Grassland => Color::rgb(150, 180, 108),
            Self::Steppe => Color::rgb(200, 192, 132),
            Self::Desert => Color::rgb(230, 206, 154),
            Self::Savanna => Color::rgb(182, 182, 104),
            Self::Jungle => Color::rgb(66, 128, 78),
            Self::Marsh => Color::rgb(104, 150, 128),
        }
    }
}

/// The ground in natural colours, with shaded relief, depths and rivers, at the size of the map.
pub fn relief_map(
    land: &Land,
    heights: &Heights,
    climate: &Climate,
    rivers: &Rivers,
    terrain: &Terrain,
) -> Result<Image> {
    let (map, surface, dry) = (land.frame.size, land.frame.surface(), land.dry());
    map.expect_same(heights.size())?;
    // Biomes fade into each other, but not into the water.
    let size = grid(map, FINE);
    let biomes = terrain.biomes.resize(size).spread(12.0, surface);
    let tints = [0, 1, 2].map(|channel| {
        let tint = |x, y| f32::from(Biome::ALL[biomes.get(x, y) as usize].color().0[channel]);
        blur(&Heights::from_fn(size, tint), unit(size) * 0.004, surface)
    });
    let inner = dry.shrink(1.0, surface);
    let steepness = unit(map) / 230_000.0;
    let ground = Image::from_fn(map, |x, y| {
        let (at, height, (east, south)) =
            (map.center(x, y), heights.get(x, y), heights.gradient(x, y, surface));
        let light = (east + south) * steepness;
        let (color, light) = if dry.get(x, y) {
            let [red, green, blue] = [0, 1, 2].map(|channel| tints[channel].sample(at) as u8);
            let frost =
                ramp(-5.0, -11.0, climate.temperature.sample(at)).max(ramp(4200.0, 6200.0, height));
            let color = Color::rgb(red, green, blue).mix(ROCK, 0.75 * ramp(900.0, 3200.0, height));
            (color.mix(SNOW, frost).mix(SHORE, if inner.get(x, y) { 0.0 } else { 0.4 }), light)
        } else {
            let frost = 0.55 * ramp(-8.0, -15.0, climate.temperature.sample(at));
            (Color::on_scale(&SEA, height).mix(SNOW, frost), light * 0.07)
        };
        let strength = light.abs() / (light.abs() + 0.8);
        if light > 0.0 {
            color.mix(SUNLIGHT, 0.6 * strength)
        } else {
            color.mix(SHADOW, 0.8 * strength)
        }
    });

    let mut canvas = Canvas::new(&ground);
    for (band, width) in [
        (0.0..1.0, 0.55),
        (1.0..3.0, 0.85),
        (3.0..9.0, 1.25),
        (9.0..27.0, 1.7),
        (27.0..f32::MAX, 2.2),
    ] {
        let stretches = rivers
            .lines
            .iter()
            .flat_map(|line| line.windows(2))
            .filter(|pair| band.contains(&pair[0].1));
        canvas.lines(
            stretches.map(|pair| (pair[0].0, pair[1].0)),
            width / scale_for(map).sqrt(),
            RIVER,
        );
    }
    Ok(Image::from_fn(map, |x, y| if dry.get(x, y) { canvas.get(x, y) } else { ground.get(x, y) }))
}

/// A picture of the ground with provinces, states, countries and cities on it, `width` pixels wide.
pub fn atlas(
    ground: &Image,
    frame: &Frame,
    provinces: &Provinces,
    politics: &Politics,
    names: &Names,
    width: u32,
) -> Result<Image> {
    let (map, surface) = (provinces.ids.size(), frame.surface());
    let size = Size::new(width, (f64::from(width) / map.aspect()).round() as u32)?;
    Frame::new(size).check()?;
    let ground = ground.resize(map);
    let mut states = vec![None; provinces.list.len() + 1];
    for (number, state) in politics.states.iter().enumerate() {
        state.provinces.iter().for_each(|&id| states[id as usize] = Some((state.country, number)));
    }
    let around = |x: u32, y: u32| {
        let ways = [(x, y), ((x + 1).min(map.width - 1), y), (x, (y + 1).min(map.height - 1))];
        ways.map(|(x, y)| provinces.ids.get(x, y) as usize)
    };
    let frontier = Mask::from_fn(map, |x, y| {
        let [own, others @ ..] = around(x, y).map(|id| states[id]);
        own.is_some_and(|own| others.into_iter().flatten().any(|other| other.0 != own.0))
    });
    let (from_frontier, pen) =
        (frontier.distance(surface), (map.width as f32 / width as f32).max(1.0));
    let band = unit(map) * 0.009;
    let painted = Image::from_fn(map, |x, y| {
        let ([id, others @ ..], color) = (around(x, y), ground.get(x, y));
        let is_edge = others
            .iter()
            .any(|&other| other != id && states[other].is_some() == states[id].is_some());
        let Some(own) = states[id] else {
            return color.mix(SNOW, if is_edge { 0.09 } else { 0.0 });
        };
        let away = from_frontier.get(x, y);
        let line = match is_edge {
            true if others.iter().filter_map(|&other| states[other]).any(|other| other != own) => {
                0.36
            }
            true => 0.13,
            false => 0.0,
        };
        let tinted = color.mix(names.countries[own.0].color, 0.3 + 0.45 * ramp(band, 0.0, away));
        tinted.mix(INK, f32::max(line, 0.85 * ramp(0.4 + 0.6 * pen, 0.0, away)))
    });

    // A country is named on its largest piece, if that has room.
    let graph = Graph::of(frame, provinces, 0);
    let mut pieces = graph.pieces(|node| states[node + 1].map(|state| state.0));
    let area = |nodes: &[usize]| {
        nodes.iter().map(|&node| provinces.list[node].pixels as usize).sum::<usize>()
    };
    pieces.sort_by_key(|piece| std::cmp::Reverse(area(piece)));
    let (mut captions, mut is_named) = (Vec::new(), vec![false; names.countries.len()]);
    for piece in pieces.iter().filter(|piece| area(piece) * size.pixels() / map.pixels() > 2500) {
        let heart = graph.heart(piece);
        if let Some((country, _)) =
            states[heart + 1].filter(|state| !std::mem::replace(&mut is_named[state.0], true))
        {
            let (x, y) = provinces.list[heart].center;
            captions.push(Caption::new(names.countries[country].name.clone(), map.center(x, y)));
        }
    }
    let capitals: Vec<_> =
        politics.countries.iter().map(|country| politics.states[country.capital].capital).collect();
    let towns = (politics.cities.iter().zip(&names.cities).enumerate())
        .filter(|(rank, _)| *rank < size.pixels() / 6000 || capitals.contains(rank))
        .map(|(rank, (city, name))| {
            Town::new(name.clone(), city.at, city.population, capitals.contains(&rank))
        });
    Ok(annotate(
        &painted.resize(size),
        &captions,
        &towns.collect::<Vec<_>>(),
        (size.pixels() / 26_000).min(300),
    ))
}
