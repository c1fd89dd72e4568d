//! The height map, and what follows from it: the normal map, elevated lakes and rivers.

use super::{Draft, Provinces, Weather};
use crate::diagnostic::Result;
use crate::games::eu4::data::{Lake, Spot};
use crate::games::eu4::read::Reader;
use crate::games::eu4::stock::{self, LEVELS_PER_HEIGHT};
use crate::games::eu4::{Kind, Part, codes, write};
use crate::games::paradox::edit::bitmap::pixels_of;
use crate::games::paradox::geometry::{Pixel, beside};
use crate::games::paradox::pictures::{self, SHORE_STEP, indexed};
use crate::games::paradox::rivers;
use crate::geo::Shapes;
use crate::raster::drainage::Course;
use crate::raster::noise::Noise;
use crate::raster::{Heights, Surface};

const SEA: f32 = stock::SEA_LEVEL as f32;
/// The level of a shore.
pub(super) const SHORE: f32 = SEA + SHORE_STEP;
/// An elevated lake's strip reaches this far beyond its shore, and has a pair of points this often.
const STRIP_MARGIN: u32 = 2;
const STRIP_STEP: u32 = 6;

/// Grey levels from metres; or, with `sea_level`, from a picture whose land begins at that grey.
pub(crate) fn levels(heights: &Heights, sea_level: Option<f32>) -> Heights {
    let Some(shore) = sea_level.map(|level| level.clamp(1.0, 254.0)) else {
        return heights.map(|metres| pictures::level_of(metres, SEA));
    };
    let step = if heights.range().1 > 255.0 { 257.0 } else { 1.0 };
    heights.map(|sample| match sample / step {
        grey if grey < shore => grey * (SEA / shore),
        grey => SEA + (grey - shore) * ((255.0 - SEA) / (255.0 - shore)),
    })
}

/// Hills that rise away from the coast, for a map whose heights nobody painted.
fn invented(provinces: &Provinces, seed: u32) -> Heights {
    let size = provinces.size().divided(2);
    let sea = provinces.mask(|kind| kind == Kind::Sea).resize(size);
    let (inland, offshore) =
        (sea.distance(Surface::Cylinder), sea.invert().distance(Surface::Cylinder));
    let barren =
        provinces.mask(|kind| kind != Kind::Wasteland).resize(size).distance(Surface::Cylinder);
    let [ranges, ridges] = [(110.0, 2), (36.0, 4)]
        .map(|(feature, octaves)| Noise::new(size, feature, octaves, seed.wrapping_add(octaves)));
    Heights::from_fn(size, |x, y| {
        if sea.get(x, y) {
            return SEA - 1.0 - 6.0 * offshore.get(x, y).min(60.0).sqrt();
        }
        let rise = (inland.get(x, y) / 24.0).min(1.0);
        let height =
            9.0 + 110.0 * (ranges.at(x, y) - 0.1).max(0.0) + 5.0 * barren.get(x, y).min(12.0);
        SHORE + rise * height * (1.0 - ridges.at(x, y).abs()).max(0.0)
    })
}

/// The height map, from grey levels of any size, with every province on its side of the water.
pub(crate) fn height_map(
    draft: &mut Draft,
    provinces: &Provinces,
    levels: Option<&Heights>,
    seed: u32,
) -> Result<()> {
    draft.create(&draft.path(Part::Heights), |_| {
        let size = provinces.size();
        let levels = levels
            .map_or_else(|| invented(provinces, seed).resize(size), |levels| levels.resize(size));
        let (sea, lake) =
            (provinces.mask(|kind| kind == Kind::Sea), provinces.mask(|kind| kind == Kind::Lake));
        let mut beds = vec![SEA; provinces.list.len()];
        for at in provinces.of_kind(Kind::Lake) {
            beds[at] = (surface(provinces, at, |(x, y)| levels.get(x, y)) * LEVELS_PER_HEIGHT)
                as f32
                - 3.0;
        }
        Ok(indexed(size, &[], |x, y| {
            let level = levels.get(x, y).round();
            let bed = || provinces.geometry.shape_at((x, y)).map_or(SEA, |at| beds[at]);
            (if sea.get(x, y) {
                level.min(SEA - 1.0)
            } else if lake.get(x, y) {
                level.min(bed())
            } else {
                level.max(SEA + 1.0)
            }) as u8
        }))
    })
}

/// The greatest `height` at which a lake stays within its shores.
fn surface(provinces: &Provinces, lake: usize, level: impl Fn(Pixel) -> f32) -> f64 {
    let geometry = &provinces.geometry;
    let around = pixels_of(geometry, lake).flat_map(beside);
    let rim = around.filter(|&pixel| {
        geometry.shape_at(pixel).is_some_and(|at| provinces.list[at].kind != Kind::Lake)
    });
    let lowest = rim.map(level).fold(f32::from(u8::MAX), f32::min).round().max(SEA + 1.0);
    (f64::from(lowest) / LEVELS_PER_HEIGHT).floor()
}

pub(crate) fn normal_map(draft: &mut Draft) -> Result<()> {
    draft.create(stock::NORMALS, |draft| pictures::normal_map(&draft.levels(None)?))
}

/// A strip from west to east that covers a lake closely. Each pair of points has the lower first,
/// which makes the first triangle clockwise.
fn strip(provinces: &Provinces, lake: usize) -> Vec<Spot> {
    let (shape, runs) = (&provinces.geometry.shapes[lake], provinces.geometry.row_runs(lake));
    let (west, east) = (shape.min.0.saturating_sub(STRIP_MARGIN), shape.max.0 + 1 + STRIP_MARGIN);
    let pair = |x: u32| {
        let near = runs
            .iter()
            .filter(|run| run[1] <= x + STRIP_STEP && x <= run[2] + STRIP_STEP)
            .map(|run| run[0]);
        let rows =
            [near.clone().max()? + 1 + STRIP_MARGIN, near.min()?.saturating_sub(STRIP_MARGIN)];
        Some(rows.map(|y| [x.into(), f64::from(provinces.size().height) - f64::from(y)]))
    };
    (west..east).step_by(STRIP_STEP as usize).chain([east]).filter_map(pair).flatten().collect()
}

/// An elevated lake for each lake that lies above the sea and has none.
pub(crate) fn lakes(draft: &mut Draft, provinces: &Provinces) -> Result<()> {
    lakes_among(draft, provinces, provinces.of_kind(Kind::Lake))
}

/// The same for the lakes at some positions.
pub(crate) fn lakes_among(
    draft: &mut Draft,
    provinces: &Provinces,
    chosen: impl IntoIterator<Item = usize>,
) -> Result<()> {
    let heights = draft.bitmap(Part::Heights, Some(provinces.size()))?;
    let level = |(x, y): Pixel| heights.row(y)[x as usize];
    let old: Vec<_> = draft
        .folder(stock::LAKES_FOLDER)?
        .iter()
        .flat_map(|file| Reader::file(Some(file), &mut Vec::new(), Reader::lakes))
        .collect();
    let mut text = String::new();
    for at in chosen {
        let mut bed: Vec<_> = pixels_of(&provinces.geometry, at).map(level).collect();
        bed.sort_unstable();
        let (bed, spot) =
            (bed[bed.len() / 2], provinces.spot(provinces.geometry.shapes[at].anchor));
        if bed > stock::SEA_LEVEL && !old.iter().any(|lake| lake.covers(spot)) {
            let height = surface(provinces, at, |pixel| level(pixel).into())
                .max((f64::from(bed) / LEVELS_PER_HEIGHT).floor() + 1.0);
            text += &format!(
                "# Province {}\n{}",
                provinces.list[at].id,
                write::lake(&Lake { strip: strip(provinces, at), height })?
            );
        }
    }
    // The game's own file has this name, so even an empty one is needed to hide its lakes.
    draft.append(&format!("{}/00_lakes.txt", stock::LAKES_FOLDER), &text)
}

/// Where rivers come from.
pub(crate) struct Rivers<'a> {
    /// Drawn in either direction. A property `width`, 1 to 9, sets the width at the mouth;
    /// so does the `flow` of a world's rivers.
    pub lines: Option<&'a Shapes>,
    pub weather: Option<&'a Weather>,
    /// How many pixels of land with ordinary rain feed the least river.
    pub catchment: f32,
    pub seed: u32,
}

pub(crate) fn river_map(draft: &mut Draft, provinces: &Provinces, source: &Rivers) -> Result<()> {
    draft.create(&draft.path(Part::Rivers), |draft| {
        let (levels, water) =
            (draft.levels(Some(provinces.size()))?, provinces.mask(Kind::is_water));
        let courses = match source.lines {
            Some(lines) => drawn(lines, &levels),
            None => {
                let rain = |point| {
                    source.weather.map_or(1.0, |weather| {
                        (weather.rainfall.sample(point) / 800.0).clamp(0.05, 2.0)
                    })
                };
                rivers::drained(&levels, &water, rain, source.catchment, source.seed)
            }
        };
        let bitmap = rivers::draw(&water, &courses);
        if (0..bitmap.size().height).all(|y| !bitmap.row(y).contains(&rivers::SOURCE)) {
            return Err(codes::RIVERS_EMPTY
                .say("no river fits on this land")
                .remedy("draw a line of at least 6 pixels over land, and give it as `rivers`"));
        }
        Ok(bitmap.bytes().to_vec())
    })
}

/// Lines as courses that run from their higher end and widen as they go, the longest first.
fn drawn(lines: &Shapes, levels: &Heights) -> Vec<Course> {
    Course::along(lines, levels, |shape, run, total| {
        let number = |name| shape.properties.get(name)?.to_string().parse::<f32>().ok();
        let given = number("width").map(|width| rivers::flow_of_width(width.clamp(1.0, 9.0)));
        given.or(number("flow")).unwrap_or(total / 30.0) * run / total.max(1.0)
    })
}
