//! The height map against the provinces, and the normal map.

use super::Checker;
use crate::diagnostic::Result;
use crate::files::Source;
use crate::games::eu4::stock::{NORMALS, SEA_LEVEL};
use crate::games::eu4::{Kind, Part, codes};
use crate::games::paradox::check::{Wrong, misfit, percent, wrong_levels};
use crate::raster::bmp::Bmp;

/// The largest allowed difference in grey level between neighbouring pixels.
const STEEPEST: u8 = 64;

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    if let Some((heights, path)) = checker.indexed(Part::Heights)? {
        let greys: Vec<_> = (0..=u8::MAX).map(|level| (level, [level; 3])).collect();
        checker.palette(&path, &heights, &greys);
        levels(checker, &path, &heights);
        steps(checker, &path, &heights);
    }
    if !checker.needs(NORMALS, !checker.map.has_custom_size())? {
        return Ok(());
    }
    let fault = match Bmp::parse(checker.layers.require(NORMALS)?) {
        Err(error) => Some(codes::BITMAP_UNREADABLE.adopt(error)),
        // Published mods also use 32 bits.
        Ok(bitmap) if bitmap.header().bits < 24 => Some(
            codes::BITMAP_DEPTH
                .say(format!("the bitmap has {} bits a pixel, not 24", bitmap.header().bits)),
        ),
        Ok(bitmap) => {
            misfit(checker.map, bitmap.size(), 2).map(|message| codes::PICTURE_SIZE.say(message))
        }
    };
    fault.into_iter().for_each(|fault| checker.in_file(NORMALS, fault));
    Ok(())
}

/// Reports each province that lies mostly on the wrong side of the sea's level.
fn levels(checker: &mut Checker, path: &str, heights: &Bmp) {
    let map = checker.map;
    let fitting = map.geometry.as_ref().filter(|geometry| geometry.size() == heights.size());
    let Some(geometry) = fitting.filter(|_| map.default_map.is_some()) else { return };
    let wrong = wrong_levels(map, heights, |at| {
        if map.standings[at].kind.is_water() { 0..=SEA_LEVEL } else { SEA_LEVEL..=u8::MAX }
    });
    for (at, Wrong { count, first }) in wrong.into_iter().enumerate() {
        let (shape, kind) = (&geometry.shapes[at], map.standings[at].kind);
        let Some(first) = first.filter(|_| count * 2 > shape.pixels) else { continue };
        let spot = [
            f64::from(shape.anchor.0) + 0.5,
            f64::from(heights.size().height - shape.anchor.1) - 0.5,
        ];
        if kind == Kind::Lake && map.lakes.iter().any(|lake| lake.covers(spot)) {
            continue;
        }
        let (rule, side) = if kind.is_water() {
            (codes::WATER_DRY, "above")
        } else {
            (codes::LAND_SUBMERGED, "below")
        };
        let message = format!(
            "{} of {} province {} is {side} the level of the sea",
            percent(count, shape.pixels),
            kind.name(),
            map.provinces[at].id
        );
        checker.in_picture(path, first, rule.say(message).about("province", map.provinces[at].id));
    }
}

fn steps(checker: &mut Checker, path: &str, heights: &Bmp) {
    let (mut count, mut first) = (0, None);
    for y in 0..heights.size().height {
        let (row, above) = (heights.row(y), heights.row(y.saturating_sub(1)));
        let pixels = || row.iter().zip(&row[1..]).zip(above);
        // A step that lies wholly under water does not show.
        let is_step = |a: u8, b: u8| (a.abs_diff(b) > STEEPEST) & (a.max(b) > SEA_LEVEL);
        let is_steep =
            |((&here, &right), &up): ((&u8, &u8), &u8)| is_step(here, right) | is_step(here, up);
        let in_row = pixels().filter(|&pixel| is_steep(pixel)).count();
        if in_row > 0 && first.is_none() {
            first = pixels().position(is_steep).map(|x| (x as u32, y));
        }
        count += in_row;
    }
    if let Some(first) = first {
        checker.in_picture(
            path,
            first,
            codes::HEIGHT_JAGGED.say(format!("steps of more than {STEEPEST} levels: {count}")),
        );
    }
}
