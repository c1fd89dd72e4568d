//! Pictures of a world for people to look at: the ground, and the countries on it.

use super::field::{FINE, blur, grid, ramp, unit};
use super::model::expect_one_world;
use super::politics::graph::Graph;
use super::{Biome, Climate, Frame, Land, Names, Politics, Provinces, Rivers, Terrain};
use crate::diagnostic::{Diagnostic, Result};
use crate::order::Order;
use crate::raster::{Color, Heights, Image, Labels, Mask, overlaps};
use crate::view::canvas::{Canvas, scale_for};
use crate::view::relief::{Relief, SHADOW, SUNLIGHT, sea_color};
use crate::view::{Caption, FontFile, Territory, Town, annotate};

/// The area of the picture, in pixels, for each city that is named.
const TOWN_ROOM: usize = 26_000;

const RIVER: Color = Color::rgb(70, 128, 176);
const SHORE: Color = Color::rgb(44, 72, 92);
const ROCK: Color = Color::rgb(150, 132, 114);
const SNOW: Color = Color::rgb(244, 247, 250);
const INK: Color = Color::rgb(52, 40, 44);

impl Biome {
    /// Its colour on an atlas.
    pub fn color(self) -> Color {
        match self {
            Self::Water => sea_color(-160.0),
            Self::Ice => SNOW,
            Self::Tundra => Color::rgb(176, 178, 158),
            Self::Taiga => Color::rgb(94, 130, 104),
            Self::Forest => Color::rgb(104, 148, 90),
            Self::Woodland => Color::rgb(156, 166, 100),
            Self::Grassland => Color::rgb(150, 180, 108),
            Self::Steppe => Color::rgb(200, 192, 132),
            Self::Desert => Color::rgb(230, 206, 154),
            Self::Savanna => Color::rgb(172, 182, 108),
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
    let relief = Relief::new(heights, surface);
    let ground = Image::from_fn(map, |x, y| {
        if !dry.get(x, y) {
            return relief.water(x, y);
        }
        let (at, height) = (map.center(x, y), heights.get(x, y));
        let [red, green, blue] = [0, 1, 2].map(|channel| tints[channel].sample(at) as u8);
        let frost =
            ramp(-7.0, -14.0, climate.temperature.sample(at)).max(ramp(4200.0, 6200.0, height));
        let color = Color::rgb(red, green, blue).mix(ROCK, 0.75 * ramp(900.0, 3200.0, height));
        let shore = if inner.get(x, y) { 0.0 } else { 0.4 };
        relief.shade(color.mix(SNOW, frost).mix(SHORE, shore), x, y, 1.0)
    });

    let mut canvas = Canvas::new(&ground);
    for (band, width) in
        [(0.0..1.0, 0.7), (1.0..3.0, 1.0), (3.0..9.0, 1.4), (9.0..27.0, 1.9), (27.0..f32::MAX, 2.4)]
    {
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

/// The country and the state of each owned province, by its ID.
fn holders(provinces: &Provinces, politics: &Politics) -> Result<Vec<Option<(usize, usize)>>> {
    politics.expect_of(provinces)?;
    let mut holders = vec![None; provinces.list.len() + 1];
    for (number, state) in politics.states.iter().enumerate() {
        state
            .provinces
            .iter()
            .for_each(|&id| holders[id as usize] = state.owner().zip(Some(number)));
    }
    Ok(holders)
}

/// A picture of the ground with provinces, states and countries on it, at the size of the map.
pub fn political_map(
    ground: &Image,
    frame: &Frame,
    provinces: &Provinces,
    politics: &Politics,
    colors: &[Color],
) -> Result<Image> {
    expect_one_world(colors.len() == politics.countries.len())?;
    let (map, surface, holders) =
        (provinces.ids.size(), frame.surface(), holders(provinces, politics)?);
    let ground = ground.resize(map);
    let countries =
        provinces.ids.map(|id| holders[id as usize].map_or(0, |holder| holder.0 as u32 + 1));
    let states =
        provinces.ids.map(|id| holders[id as usize].map_or(0, |holder| holder.1 as u32 + 1));
    let (frontiers, of_states) = (outlines(&countries, false), outlines(&states, false));
    let of_provinces = outlines(&provinces.ids, true);
    let (from_edge, band) = (outlines(&countries, true).distance(surface), unit(map) * 0.011);
    let frontiers = frontiers.grow(f64::from(unit(map)) / 1500.0, surface);
    let inner = countries.mask(|country| country != 0).shrink(1.0, surface);
    Ok(Image::from_fn(map, |x, y| {
        let (color, is_edge) = (ground.get(x, y), of_provinces.get(x, y));
        let Some(owner) = colors.get((countries.get(x, y) as usize).wrapping_sub(1)) else {
            return color.mix(SNOW, if is_edge { 0.1 } else { 0.0 });
        };
        // The ground keeps its light and shade, and loses most of its hue.
        let [red, green, blue, _] = color.0.map(f32::from);
        let light = (0.3 * red + 0.55 * green + 0.15 * blue) / 165.0;
        let shaded = if light < 1.0 {
            owner.mix(SHADOW, (1.0 - light) * 0.8)
        } else {
            owner.mix(SUNLIGHT, (light - 1.0).min(0.7))
        };
        let tinted = color
            .mix(shaded.mix(SUNLIGHT, 0.3), 0.68)
            .mix(*owner, 0.6 * ramp(band, 0.0, from_edge.get(x, y)));
        let ink = match (frontiers.get(x, y) || !inner.get(x, y), of_states.get(x, y), is_edge) {
            (true, ..) => 0.72,
            (_, true, _) => 0.32,
            (.., true) => 0.15,
            _ => 0.0,
        };
        tinted.mix(INK, ink)
    }))
}

/// The pixels that differ from the one east or south of them. Edges with label 0 count only if
/// `with_coasts` is set.
fn outlines(labels: &Labels, with_coasts: bool) -> Mask {
    let (size, parts) =
        (labels.size(), |a: u32, b: u32| a != b && (with_coasts || a != 0 && b != 0));
    let mut mask = Mask::new(size);
    for y in 0..size.height {
        let (row, below) = (labels.row(y), labels.row((y + 1).min(size.height - 1)));
        row.windows(2)
            .filter(|pair| parts(pair[0].label, pair[1].label))
            .for_each(|pair| mask.set(pair[0].end - 1, y, true));
        for (from, to, ..) in
            overlaps(row, below).filter(|&(.., i, j)| parts(row[i].label, below[j].label))
        {
            (from..to).for_each(|x| mask.set(x, y, true));
        }
    }
    mask
}

/// A picture of a world, of any size, with its countries and cities named where there is room.
pub fn atlas(
    picture: &Image,
    frame: &Frame,
    provinces: &Provinces,
    politics: &Politics,
    names: &Names,
    font: Option<FontFile>,
) -> Result<(Image, Vec<Diagnostic>)> {
    expect_one_world(names.countries.len() == politics.countries.len())?;
    let (map, holders, graph) =
        (provinces.ids.size(), holders(provinces, politics)?, Graph::of(frame, provinces, 0));
    // The letters grow with the picture, so measure its area relative to their size.
    let room = (picture.size().pixels() as f32 / scale_for(picture.size()).powi(2)) as usize;
    let mut pieces = graph.pieces(|node| holders[node + 1].map(|holder| holder.0));
    let area = |nodes: &[usize]| {
        nodes.iter().map(|&node| provinces.list[node].pixels as usize).sum::<usize>()
    };
    pieces.order_by_key(|piece| std::cmp::Reverse(area(piece)));
    let mut label_of = vec![0; holders.len()];
    for (label, piece) in (1..).zip(&pieces) {
        piece.iter().for_each(|&node| label_of[node + 1] = label);
    }
    let (labels, mut captions) = (provinces.ids.map(|id| label_of[id as usize]), Vec::new());
    for (label, piece) in (1..).zip(&pieces) {
        let heart = graph.heart(piece);
        let Some((country, _)) = holders[heart + 1] else { continue };
        let capital = politics.seat(politics.countries[country].capital);
        let (x, y) = provinces.list[heart].center;
        let territory = Territory {
            pieces: &labels,
            label,
            area: area(piece) as f32 / map.pixels() as f32,
            is_outlying: label_of[capital as usize] != label,
        };
        let text = names.countries[country].name.clone();
        captions.push(Caption { text, at: map.center(x, y), territory: Some(territory) });
    }
    let capitals: Vec<_> =
        politics.countries.iter().map(|country| politics.states[country.capital].capital).collect();
    let towns = (politics.cities.iter().zip(&names.cities).enumerate())
        .filter(|(rank, _)| *rank < room / TOWN_ROOM * 3 || capitals.contains(rank))
        .map(|(rank, (city, name))| {
            Town::new(name.clone(), city.at, city.population, capitals.contains(&rank))
        });
    Ok(annotate(picture, &captions, &towns.collect::<Vec<_>>(), room / TOWN_ROOM, font))
}
