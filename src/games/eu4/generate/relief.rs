//! The height map, and what follows from it: the normal map, elevated lakes and rivers.

use std::collections::{BTreeMap, HashSet};

use super::{ModDraft, Provinces};
use crate::diagnostic::Result;
use crate::games::eu4::data::{Lake, Spot};
use crate::games::eu4::read::Reader;
use crate::games::eu4::stock::{self, LEVELS_PER_HEIGHT};
use crate::games::eu4::{Kind, Part, codes, write};
use crate::games::paradox::edit::bitmap::pixels_of;
use crate::games::paradox::geometry::{Pixel, beside};
use crate::games::paradox::pictures::{self, indexed};
use crate::games::paradox::rivers;
use crate::geo::Shapes;
use crate::raster::bmp::Bmp;
use crate::raster::cluster::components;
use crate::raster::drainage::Course;
use crate::raster::{Heights, Size};
use crate::world::{Climate, Frame, Weather, painted};

const SEA: f32 = stock::SEA_LEVEL as f32;
/// How far an elevated lake's strip reaches beyond its shore, and the spacing of its pairs of
/// points.
const STRIP_MARGIN: u32 = 2;
const STRIP_STEP: u32 = 6;
/// The distance from a lake, in pixels, at which the height of the surrounding land is measured.
const RIM: usize = 4;
/// A lake's bed lies this many levels under its surface.
const LAKE_DEPTH: u8 = 3;

/// Converts metres to grey levels. With `sea_level`, the input is instead a picture whose land
/// begins at that grey.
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

/// Makes the height map from grey levels of any size, with all land above sea level and all water
/// below it. Without levels, the heights are made up. With `lifts_lakes`, a lake in high land is
/// raised to the level of that land.
pub(crate) fn height_map(
    draft: &mut ModDraft,
    provinces: &Provinces,
    levels: Option<&Heights>,
    lifts_lakes: bool,
    seed: u32,
) -> Result<()> {
    draft.create(&draft.path(Part::Heights), |_| {
        let size = provinces.size();
        let levels = match levels {
            Some(levels) => levels.resize(size),
            None => {
                let wasteland = provinces.mask(|kind| kind == Kind::Wasteland);
                let metres = painted::heights(&provinces.land(Frame::new(size)), &wasteland, seed)?;
                // Smooth the heights, since on a small map the ranges would be too steep for the
                // check.
                self::levels(&metres, None).resize(size.divided(2)).resize(size)
            }
        };
        let (sea, lake) =
            (provinces.mask(|kind| kind == Kind::Sea), provinces.mask(|kind| kind == Kind::Lake));
        let mut beds = vec![SEA; provinces.list.len()];
        for at in provinces.of_kind(Kind::Lake) {
            beds[at] = (surface(provinces, at, |(x, y)| levels.get(x, y)) * LEVELS_PER_HEIGHT)
                as f32
                - f32::from(LAKE_DEPTH);
        }
        let mut bitmap = Bmp::parse(indexed(size, &[], |x, y| {
            let level = levels.get(x, y).round();
            let bed = || provinces.geometry.shape_at((x, y)).map_or(SEA, |at| beds[at]);
            (if sea.get(x, y) {
                level.min(SEA - 1.0)
            } else if lake.get(x, y) {
                level.min(bed())
            } else {
                level.max(SEA + 1.0)
            }) as u8
        }))?;
        let is_lifted = |at: usize| lifts_lakes && provinces.list[at].kind == Kind::Lake;
        for lake in components(provinces.list.len(), |at| provinces.neighbors(at), is_lifted) {
            lift(&mut bitmap, provinces, &lake);
        }
        Ok(bitmap.into_bytes())
    })
}

/// Raises the provinces of one lake to the lower parts of the land around it, and raises the land
/// under their strips to just above that. A lake beside the sea is not raised.
fn lift(heights: &mut Bmp, provinces: &Provinces, lake: &[usize]) {
    let geometry = &provinces.geometry;
    let kind = |pixel| geometry.shape_at(pixel).map(|at| provinces.list[at].kind);
    let bed: Vec<_> = lake.iter().flat_map(|&at| pixels_of(geometry, at)).collect();
    let (mut seen, mut rim): (HashSet<_>, _) = (bed.iter().copied().collect(), bed.clone());
    for _ in 0..RIM {
        let around = rim.into_iter().flat_map(beside);
        rim = around.filter(|&pixel| kind(pixel).is_some() && seen.insert(pixel)).collect();
    }
    let land = rim.iter().filter(|&&pixel| kind(pixel) != Some(Kind::Lake));
    let mut levels: Vec<_> = land.map(|&(x, y)| heights.row(y)[x as usize]).collect();
    levels.sort_unstable();
    let low = levels.get(levels.len() / 8).map_or(0, |level| level.saturating_sub(1));
    let surface = low - low % LEVELS_PER_HEIGHT as u8;
    if surface <= stock::SEA_LEVEL + LAKE_DEPTH || levels[0] < stock::SEA_LEVEL {
        return;
    }
    for &at in lake {
        let (water, shape) =
            (Lake { strip: strip(provinces, at), height: 0.0 }, &geometry.shapes[at]);
        let around = |low: u32, high: u32| low.saturating_sub(STRIP_MARGIN)..=high + STRIP_MARGIN;
        for y in around(shape.min.1, shape.max.1) {
            for x in around(shape.min.0, shape.max.0) {
                let is_land = kind((x, y)).is_some_and(|kind| !kind.is_water());
                if is_land && water.covers(provinces.spot((x, y))) {
                    let level = &mut heights.row_mut(y)[x as usize];
                    *level = (*level).max(surface + 1);
                }
            }
        }
    }
    for (x, y) in bed {
        heights.row_mut(y)[x as usize] = surface - LAKE_DEPTH;
    }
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

pub(crate) fn normal_map(draft: &mut ModDraft) -> Result<()> {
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
pub(crate) fn lakes(draft: &mut ModDraft, provinces: &Provinces) -> Result<()> {
    lakes_among(draft, provinces, provinces.of_kind(Kind::Lake))
}

/// The same for the lakes at some indices.
pub(crate) fn lakes_among(
    draft: &mut ModDraft,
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
    // The game's file has this name, so even an empty one is needed to hide the stock lakes.
    draft.append(&format!("{}/00_lakes.txt", stock::LAKES_FOLDER), &text)
}

/// Where rivers come from.
pub(crate) struct Rivers<'a> {
    /// The rivers, drawn in either direction. The width at the mouth comes from a property `width`,
    /// 1 to 9, or from the `flow` of a world's rivers.
    pub lines: Option<&'a Shapes>,
    pub weather: Option<&'a Weather>,
    /// How many pixels of land with ordinary rain must drain into the smallest river.
    pub catchment: f64,
    pub seed: u32,
}

pub(crate) fn river_map(
    draft: &mut ModDraft,
    provinces: &Provinces,
    source: &Rivers,
) -> Result<()> {
    draft.create(&draft.path(Part::Rivers), |draft| {
        let (size, water) = (provinces.size(), provinces.mask(Kind::is_water));
        let courses = match source.lines {
            Some(lines) => drawn(lines, &draft.levels(Some(size))?),
            None => {
                let (land, metres) = (provinces.land(Frame::new(size)), draft.metres(size)?);
                let even = Climate::even();
                let climate = source.weather.map_or(&even, |weather| &weather.climate);
                painted::rivers(&land, &metres, climate, source.catchment, source.seed)?.courses()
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

/// Converts lines to courses that run from their higher end and widen as they go, the longest
/// first.
fn drawn(lines: &Shapes, levels: &Heights) -> Vec<Course> {
    let mut courses = Course::along(lines, levels, |shape, run, total| {
        let number = |name| shape.properties.get(name)?.to_string().parse::<f32>().ok();
        let given = number("width").map(|width| rivers::flow_of_width(width.clamp(1.0, 9.0)));
        given.or(number("flow")).unwrap_or(total / 30.0) * run / total.max(1.0)
    });
    carry_on(&mut courses, levels.size());
    courses
}

/// Makes each piece of a river that is drawn in several pieces at least as wide as the one that
/// feeds it.
fn carry_on(courses: &mut [Course], size: Size) {
    let mut heads = BTreeMap::<_, Vec<_>>::new();
    for (at, course) in courses.iter().enumerate() {
        let head = course.points.first().map(|head| size.pixel(head.0));
        let near = head.into_iter().flat_map(|head| beside(head).into_iter().chain([head]));
        near.for_each(|pixel| heads.entry(pixel).or_default().push(at));
    }
    let mut pending: Vec<_> = (0..courses.len()).collect();
    while let Some(at) = pending.pop() {
        let Some(&(mouth, flow)) = courses[at].points.last() else { continue };
        for &next in heads.get(&size.pixel(mouth)).into_iter().flatten() {
            if courses[next].points[0].1 < flow {
                courses[next].points.iter_mut().for_each(|point| point.1 = point.1.max(flow));
                pending.push(next);
            }
        }
    }
}
