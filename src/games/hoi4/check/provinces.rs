//! The definitions, and the shapes that the bitmap gives them.

use std::collections::HashMap;

use super::{Checker, MAX_PER_CODE, unused_ids};
use crate::diagnostic::{Result, Severity};
use crate::games::hoi4::codes;
use crate::games::hoi4::model::{Kind, MAX_PIXELS, Province, SIDE_UNIT};
use crate::games::paradox::geometry::{Geometry, Pixel};
use crate::order::Order;
use crate::parallel;
use crate::raster::{Size, Surface};

const MAX_BORDERS: usize = 65_536;
const MAX_TINY_PIXELS: u64 = 8;
const MIN_LAKE_PIXELS: u64 = 12;
/// A province's bounding box should not exceed the map's width or height divided by this.
const BOX_PARTS: u32 = 8;

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    let map = checker.map;
    for (first, again) in map.provinces.repeats() {
        let message =
            format!("province {} is defined on line {} already", again.id, first.place.line);
        checker
            .at(again.place, codes::PROVINCE_ID_DUPLICATE.say(message).about("province", again.id));
    }
    for (gap, next) in map.provinces.gaps(0) {
        let mut finding = codes::PROVINCE_ID_GAP
            .say(format!("the province {}", unused_ids(&gap)))
            .about("province", next.id)
            .involving("unused IDs", gap.len() as u32);
        if gap == (0..1) {
            finding = finding.remedy("make 0;0;0;0;land;false;unknown;0 the first row");
        }
        checker.at(next.place, finding);
    }
    order(checker);
    let mut colors = HashMap::new();
    for province in map.provinces.distinct() {
        let (id, [r, g, b]) = (province.id, province.color);
        let first = *colors.entry(province.color).or_insert(id);
        if first != id {
            let message =
                format!("province {id} has the colour {r},{g},{b}, as does province {first}");
            checker.about(
                province.place,
                first,
                codes::PROVINCE_COLOR_DUPLICATE.say(message).about("province", id),
            );
        } else if id != 0 && map.geometry.is_some() && map.shape(id).is_none() {
            let message = format!("no pixel has the colour {r},{g},{b} of province {id}");
            checker.at(province.place, codes::DEFINITION_UNUSED.say(message).about("province", id));
        }
    }
    for province in map.real_provinces().filter(|province| province.kind != Kind::Unknown) {
        terrain(checker, province);
        continent(checker, province);
    }
    if map.known.provinces && map.catalog.terrains.is_empty() {
        checker.skip("terrain names");
    }
    if map.known.provinces && map.catalog.continents.is_none() {
        checker.skip("continent numbers");
    }
    Ok(())
}

/// Reports the first row that is out of order, unless a gap or a repeat accounts for it.
fn order(checker: &mut Checker) {
    let provinces = &checker.map.provinces;
    if provinces.gaps(0).next().is_some() || provinces.repeats().next().is_some() {
        return;
    }
    if let Some([low, high]) = provinces.array_windows().find(|[a, b]| a.place > b.place) {
        let message = format!("province {} comes before province {}", high.id, low.id);
        checker.on(high, codes::DEFINITION_OUT_OF_ORDER.say(message));
    }
}

fn terrain(checker: &mut Checker, province: &Province) {
    let Province { id, kind, terrain, .. } = province;
    let categories = &checker.map.catalog.terrains;
    let stock = if *kind == Kind::Sea { "ocean" } else { "lakes" };
    let is_water = match categories.get(terrain) {
        Some(category) => category.is_water,
        None if categories.is_empty() => {
            terrain == stock || *kind == Kind::Land && terrain == "ocean"
        }
        None => {
            let finding = codes::TERRAIN_UNKNOWN
                .say(format!("province {id} has the unknown terrain `{terrain}`"))
                .because("terrain", terrain);
            return checker
                .on(province, finding.suggest(terrain, categories.keys().map(String::as_str)));
        }
    };
    let rule = match (kind, is_water) {
        (Kind::Sea, false) => codes::SEA_TERRAIN_INVALID,
        (Kind::Lake, false) => codes::LAKE_TERRAIN_INVALID,
        (Kind::Land, true) => codes::LAND_TERRAIN_WATER,
        _ => return,
    };
    let message = format!("{} province {id} has the terrain `{terrain}`", kind.name());
    checker.on(province, rule.say(message).because(rule.code, terrain));
}

fn continent(checker: &mut Checker, province: &Province) {
    let Province { id, continent, .. } = *province;
    let listed = checker.map.catalog.continents.as_ref().map(Vec::len);
    if province.kind != Kind::Land {
    } else if continent == 0 {
        checker.on(
            province,
            codes::LAND_CONTINENT_MISSING.say(format!("land province {id} has no continent")),
        );
    } else if let Some(listed) = listed.filter(|&listed| continent as usize > listed) {
        let message =
            format!("province {id} is on continent {continent}, but only {listed} are listed");
        checker.on(province, codes::CONTINENT_UNKNOWN.say(message).because("continent", continent));
    }
}

pub(super) fn check_shapes(checker: &mut Checker) -> Result<()> {
    let map = checker.map;
    let Some(geometry) = &map.geometry else { return Ok(()) };
    let size @ Size { width, height } = geometry.size();
    let borders = geometry.shapes.iter().map(|shape| shape.neighbors.len()).sum::<usize>() / 2;
    let limits = [
        (
            width % SIDE_UNIT != 0 || height % SIDE_UNIT != 0,
            codes::DIMENSIONS_NOT_MULTIPLE_256,
            format!("the map is {size}"),
        ),
        (
            size.pixels() as u64 > MAX_PIXELS,
            codes::AREA_ENGINE_LIMIT,
            format!("the map has {} pixels", size.pixels()),
        ),
        (borders > MAX_BORDERS, codes::BORDER_LIMIT, format!("the map has {borders} borders")),
    ];
    for (_, rule, message) in limits.into_iter().filter(|limit| limit.0) {
        checker.in_file(&map.paths.provinces, rule.say(message));
    }
    if map.known.provinces {
        pixels(checker, geometry);
        pieces(checker, geometry);
        map.real_provinces().for_each(|province| shape(checker, province, size));
    }
    Ok(())
}

fn pixels(checker: &mut Checker, geometry: &Geometry) {
    let map = checker.map;
    checker.stray_colors(
        geometry,
        codes::BITMAP_COLOR_UNREGISTERED,
        codes::BITMAP_COLOR_SAMPLE_LIMIT,
    );
    if let Some(shape) = map.shape(0) {
        let message =
            format!("the colour of row 0 stands for no province; pixels with it: {}", shape.pixels);
        checker.painted(
            shape.anchor,
            codes::BITMAP_COLOR_UNREGISTERED
                .say_as(Severity::Warning, message)
                .about("province", 0),
        );
    }
    for &(x, y) in geometry.crossings.iter().take(MAX_PER_CODE + 1) {
        let right = (x + 1) % geometry.size().width;
        let [a, b, c, d] = [(x, y), (right, y), (x, y + 1), (right, y + 1)]
            .map(|pixel| map.province_at(pixel).map_or(0, |province| province.id));
        let seam = if right == 0 { ", where the left and right edges join" } else { "" };
        let message = format!("provinces {a}, {b}, {c} and {d} meet at one corner{seam}");
        checker.painted(
            (x, y),
            codes::INVALID_X_CROSSING
                .say(message)
                .about("province", a)
                .involving("province", b)
                .involving("province", c)
                .involving("province", d),
        );
    }
}

fn pieces(checker: &mut Checker, geometry: &Geometry) {
    let (mut pieces, corridors) =
        parallel::join(|| geometry.labels.list_pieces(Surface::Flat), || geometry.corridors());
    pieces.order_by_key(|piece| (piece.label, piece.pixels));
    for of_province in pieces.chunk_by(|a, b| a.label == b.label) {
        let (smallest, at) = (of_province[0], of_province[0].label as usize - 1);
        let id = checker.map.provinces[at].id;
        if id != 0 && of_province.len() > 1 {
            let message = format!(
                "province {id} is in {} pieces; pixels in the smallest: {}",
                of_province.len(),
                smallest.pixels
            );
            checker.painted(
                (smallest.x, smallest.y),
                codes::PROVINCE_DISCONNECTED_REVIEW.say(message).about("province", id),
            );
        }
        if let Some(pixel) = corridors[at].filter(|_| id != 0) {
            let message = format!("province {id} is one pixel wide here");
            checker.painted(
                pixel,
                codes::PROVINCE_THIN_CORRIDOR_REVIEW.say(message).about("province", id),
            );
        }
    }
}

fn shape(checker: &mut Checker, province: &Province, size: Size) {
    let (map, id) = (checker.map, province.id);
    let Some(shape) = map.shape(id) else { return };
    let area = || {
        format!("{} province {id} is too small; its pixels: {}", province.kind.name(), shape.pixels)
    };
    if shape.pixels <= MAX_TINY_PIXELS {
        checker.painted(shape.anchor, codes::PROVINCE_TOO_SMALL.say(area()).about("province", id));
    } else if province.kind == Kind::Lake && shape.pixels < MIN_LAKE_PIXELS {
        checker.painted(shape.anchor, codes::LAKE_TOO_SMALL.say(area()).about("province", id));
    }
    let (width, height) = (shape.max.0 - shape.min.0 + 1, shape.max.1 - shape.min.1 + 1);
    if width * BOX_PARTS > size.width || height * BOX_PARTS > size.height {
        let (left, top) = shape.min;
        let message = format!("province {id} spans {width}x{height} pixels from {left},{top}");
        checker
            .painted(shape.anchor, codes::PROVINCE_LARGE_BOUNDS.say(message).about("province", id));
    }
    let is_inside = shape.min.1 > 0 && shape.max.1 + 1 < size.height;
    if let [host] = shape.neighbors[..]
        && is_inside
        && map.provinces[host].kind == province.kind
    {
        let message = format!("province {id} lies inside province {}", map.provinces[host].id);
        checker
            .painted(shape.anchor, codes::PROVINCE_HOLE_REVIEW.say(message).about("province", id));
    }
    if province.kind != Kind::Unknown && province.coastal != map.is_coastal(province) {
        let should = !province.coastal;
        let message = format!(
            "the coastal flag of {} province {id} should be `{should}`",
            province.kind.name()
        );
        checker.on(province, codes::COASTAL_MISMATCH.say(message));
    }
    // A lake along the west or the east edge is how a regional map closes the seam.
    let width = map.geometry.as_ref().map_or(0, |geometry| geometry.size().width);
    let is_lake = province.kind == Kind::Lake && shape.min.0 > 0 && shape.max.0 + 1 < width;
    if let Some(sea) = map.neighbors(id).find(|next| is_lake && next.kind == Kind::Sea) {
        let (lake, sea_at) = (map.provinces.position(id), map.provinces.position(sea.id));
        let contact = map.geometry.as_ref().and_then(|geometry| contact(geometry, lake?, sea_at?));
        checker.painted(
            contact.unwrap_or(shape.anchor),
            codes::LAKE_CONNECTED_TO_SEA
                .say(format!("lake {id} touches sea {}", sea.id))
                .about("province", id),
        );
    }
}

/// The first pixel of one shape that shares an edge with another shape.
fn contact(geometry: &Geometry, shape: usize, other: usize) -> Option<Pixel> {
    let Size { width, height } = geometry.size();
    let (min, max) = (geometry.shapes[shape].min, geometry.shapes[shape].max);
    let spans = (min.1..=max.1).flat_map(|y| geometry.labels.spans(y).map(move |span| (y, span)));
    let spans = spans.filter(|(_, span)| span.2 as usize == shape + 1);
    spans.flat_map(|(y, (start, end, _))| (start..end).map(move |x| (x, y))).find(|&(x, y)| {
        [((x + width - 1) % width, y), ((x + 1) % width, y), (x, y.wrapping_sub(1)), (x, y + 1)]
            .into_iter()
            .any(|beside| beside.1 < height && geometry.shape_at(beside) == Some(other))
    })
}
