//! The indexed bitmaps: terrain, rivers, trees and cities.

use std::cell::LazyCell;

use super::{Checker, MAX_PER_CODE, percent};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::games::hoi4::codes;
use crate::games::hoi4::model::{Kind, Map};
pub(super) use crate::games::paradox::check::{Picture, misfit, stretches};
use crate::games::paradox::check::{about_river, painted_indices};
use crate::games::paradox::geometry::Pixel;
use crate::games::paradox::{Document, rivers};
use crate::raster::Size;
use crate::raster::bmp::Bmp;

/// The indices that the stock terrain file defines, in addition to 0 to 22.
const HIGH_STOCK_TERRAINS: [u8; 2] = [27, 31];
const LAST_LOW_STOCK_TERRAIN: u8 = 22;
const LAKE_TERRAIN: u8 = 14;
const LAST_TREE: u8 = 30;
/// The stock bitmaps have this many palette entries or one more.
const SHORTEST_PALETTE: usize = 255;
const MAX_RIVER_PIXELS: u64 = 130_000;
/// A river's mouth may reach this far into the sea.
const MOUTH_PIXELS: usize = 8;

/// Whether a pixel of a picture of any size lies over water.
pub(super) fn over_water(map: &Map, size: Size, (x, y): Pixel) -> bool {
    let pixel = map.geometry.as_ref().map(|geometry| geometry.size().pixel(size.center(x, y)));
    pixel.and_then(|pixel| map.province_at(pixel)).is_some_and(|province| province.kind.is_water())
}

/// Reports a palette in which the colours of the `usual` one have moved to other indices, or from
/// which an editor dropped every colour that is not painted.
pub(super) fn palette(checker: &mut Checker, path: &str, bitmap: &Bmp, usual: &[(u8, [u8; 3])]) {
    let colors = bitmap.palette();
    // A blank palette says nothing of what the indices were meant to be.
    if colors.iter().all(|&color| color == colors[0]) {
        return;
    }
    let is_used = LazyCell::new(|| painted_indices(bitmap));
    let moved = colors.iter().enumerate().find_map(|(index, color)| {
        let meant = usual.iter().find(|entry| entry.1 == *color)?.0;
        (usize::from(meant) != index && is_used[index]).then_some((index, meant))
    });
    let message = match moved {
        Some((index, meant)) => {
            format!("index {index} has the colour that belongs to index {meant}")
        }
        None if colors.len() < SHORTEST_PALETTE && !is_used[..colors.len()].contains(&false) => {
            format!("the palette has only the {} colours that are painted", colors.len())
        }
        None => return,
    };
    checker.in_file(path, codes::PALETTE_REORDERED.say(message));
}

pub(super) fn terrain(checker: &mut Checker) -> Result<()> {
    let (map, path) = (checker.map, &checker.map.paths.terrain);
    let rules = [
        codes::TERRAIN_BITMAP_UNREADABLE,
        codes::TERRAIN_BITMAP_FORMAT,
        codes::TERRAIN_BITMAP_SIZE,
    ];
    let Some(bitmap) = checker.open(&Picture { path, bits: 8, divisor: Some(1), rules })? else {
        return Ok(());
    };
    palette(checker, path, &bitmap, &[]);
    let defined = &map.catalog.terrain_indices;
    let has_stock = defined.is_empty() || map.catalog.adds_terrains;
    let is_stock = |index| index <= LAST_LOW_STOCK_TERRAIN || HIGH_STOCK_TERRAINS.contains(&index);
    let is_defined = |index| defined.contains(&index) || has_stock && is_stock(index);
    checker.undefined_indices(path, &bitmap, is_defined, |message, _| {
        codes::TERRAIN_BITMAP_INDEX_UNDEFINED.say(message)
    });
    let lakes =
        stretches(map, &bitmap).filter(|stretch| map.provinces[stretch.0].kind == Kind::Lake);
    let mut seen = std::collections::BTreeSet::new();
    for (at, (x, y), indices) in lakes {
        if let Some(offset) = memchr::memchr(LAKE_TERRAIN, indices).filter(|_| seen.insert(at)) {
            let message =
                format!("lake {} is painted with index {LAKE_TERRAIN}", map.provinces[at].id);
            checker.in_picture(
                path,
                (x + offset as u32, y),
                codes::LAKE_TEXTURE_UNRENDERED.say(message).about("province", map.provinces[at].id),
            );
        }
    }
    Ok(())
}

pub(super) fn rivers(checker: &mut Checker) -> Result<()> {
    let (map, path) = (checker.map, &checker.map.paths.rivers);
    let rules = [codes::RIVER_UNREADABLE, codes::RIVER_FORMAT, codes::RIVER_SIZE];
    let Some(bitmap) = checker.open(&Picture { path, bits: 8, divisor: Some(1), rules })? else {
        return Ok(());
    };
    palette(checker, path, &bitmap, rivers::PALETTE);
    if bitmap.header().colors_used != 0 || bitmap.header().colors_important != 0 {
        checker.in_file(
            path,
            codes::RIVER_PALETTE_COUNT.say("the header counts the palette's colours"),
        );
    }
    let area = bitmap.size().pixels() as u64;
    checker.undefined_indices(
        path,
        &bitmap,
        |index| index <= rivers::WIDEST || index >= rivers::WATER,
        |message, count| {
            codes::RIVER_INDEX_INVALID.say_as(
                if count * 100 > area { Severity::Error } else { Severity::Warning },
                message,
            )
        },
    );
    let in_row = |y| bitmap.select(y, |index| index <= rivers::WIDEST).count() as u64;
    let total: u64 = (0..bitmap.size().height).map(in_row).sum();
    let lands = map.real_provinces().filter(|province| province.kind == Kind::Land);
    let land: u64 = lands.filter_map(|province| Some(map.shape(province.id)?.pixels)).sum();
    if total > MAX_RIVER_PIXELS || land > 0 && total * 40 > land {
        checker.in_file(path, codes::RIVER_DENSITY.say(format!("{total} pixels are river")));
    }
    // A picture that is mostly river has a wrong background, so its rivers are not checked.
    if total * 4 < area {
        for system in rivers::systems(&bitmap).iter().take(MAX_PER_CODE) {
            if let Some((pixel, finding)) = river(map, &bitmap, system) {
                checker.in_picture(path, pixel, about_river(pixel, finding));
            }
            if let Some(&first) = system.blocks.first() {
                let message = format!(
                    "the river is two pixels wide here; too wide places in this river: {}",
                    system.blocks.len()
                );
                checker.in_picture(
                    path,
                    first,
                    about_river(first, codes::RIVER_BLOCK.say(message)),
                );
            }
        }
    }
    Ok(())
}

fn river(map: &Map, bitmap: &Bmp, system: &rivers::System) -> Option<(Pixel, Diagnostic)> {
    let (pixels, first) = (&system.pixels, system.pixels[0]);
    let is_sea = |pixel: &&Pixel| map.province_at(**pixel).is_some_and(|at| at.kind == Kind::Sea);
    let at_sea = pixels.iter().filter(is_sea).count();
    if pixels.len() == 1 {
        return Some((
            first,
            codes::RIVER_NOT_ORTHOGONAL.say("this river pixel shares no edge with another"),
        ));
    }
    if at_sea == pixels.len() || at_sea > MOUTH_PIXELS && at_sea * 2 > pixels.len() {
        let message = format!("{at_sea} of this river's {} pixels are at sea", pixels.len());
        return Some((*pixels.iter().find(is_sea)?, codes::RIVER_ON_WATER.say(message)));
    }
    match system.sources[..] {
        [_] => None,
        [] => Some(match system.corner_contact(bitmap) {
            Some(pixel) => (
                pixel,
                codes::RIVER_NOT_ORTHOGONAL.say("this river meets another only at a corner"),
            ),
            None => (first, codes::RIVER_SOURCE_COUNT.say("this river has no source")),
        }),
        [_, second, ..] => Some((
            second,
            codes::RIVER_SOURCE_COUNT
                .say(format!("this river has {} sources", system.sources.len())),
        )),
    }
}

pub(super) fn trees(checker: &mut Checker) -> Result<()> {
    let (map, path) = (checker.map, &checker.map.paths.trees);
    let rules = [codes::TREES_UNREADABLE, codes::TREES_FORMAT, codes::TREES_SIZE];
    let Some(bitmap) = checker.open(&Picture { path, bits: 8, divisor: None, rules })? else {
        return Ok(());
    };
    palette(checker, path, &bitmap, &[]);
    checker.undefined_indices(
        path,
        &bitmap,
        |index| index <= LAST_TREE,
        |message, _| codes::TREES_INDEX_INVALID.say(message),
    );
    let size = bitmap.size();
    let Some(whole) = map.geometry.as_ref().map(|geometry| geometry.size()) else { return Ok(()) };
    if (size.aspect() / whole.aspect() - 1.0).abs() > 0.05 {
        checker.in_file(
            path,
            codes::TREES_SIZE
                .say(format!("the picture is {size}, in other proportions than the map's {whole}")),
        );
    }
    let (mut trees, mut wet, mut first) = (0, 0, None);
    for y in 0..size.height {
        for (x, _) in (0..).zip(bitmap.row(y)).filter(|pixel| (1..=LAST_TREE).contains(pixel.1)) {
            let pixel = over_water(map, size, (x, y)).then_some((x, y));
            (trees, wet, first) = (trees + 1, wet + u64::from(pixel.is_some()), first.or(pixel));
        }
    }
    if let Some(first) = first.filter(|_| wet * 50 > trees) {
        let message = format!("{} of the trees stand in water", percent(wet, trees));
        checker.in_picture(
            path,
            first,
            codes::TREES_ON_WATER.say(message).with_picture_size(size.width, size.height),
        );
    }
    Ok(())
}

pub(super) fn cities(checker: &mut Checker) -> Result<()> {
    let path = "map/cities.bmp";
    let rules = [codes::CITIES_UNREADABLE, codes::CITIES_FORMAT, codes::CITIES_SIZE];
    let Some(bitmap) = checker.open(&Picture { path, bits: 8, divisor: Some(1), rules })? else {
        return Ok(());
    };
    let Some(file) = Document::read(checker.layers, "map/cities.txt")? else {
        checker.skip("cities.txt");
        return Ok(());
    };
    let script = file.script(&mut checker.findings);
    let groups: Vec<_> = script
        .root()
        .all("city_group")
        .filter_map(|group| group.get("color_index")?.id())
        .collect();
    // The corner holds the background, which needs no group.
    let is_defined = |index| groups.contains(&u32::from(index)) || index == bitmap.row(0)[0];
    checker.undefined_indices(path, &bitmap, is_defined, |message, _| {
        codes::CITIES_INDEX_UNDEFINED.say(message)
    });
    Ok(())
}
