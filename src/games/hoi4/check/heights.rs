//! The height map against the provinces, and the normal map against the height map.

use super::pictures::{Picture, palette};
use super::{Checker, percent};
use crate::diagnostic::Result;
use crate::games::hoi4::codes;
use crate::games::hoi4::model::Kind;
use crate::games::paradox::check::{Wrong, wrong_levels};
use crate::raster::Size;
use crate::raster::bmp::Bmp;

const NORMALS: &str = "map/world_normal.bmp";
/// The water's surface. Land may lie one step lower and still look dry.
const SURFACE: u8 = 95;
const MAX_SEAM_STEP: u8 = 4;
/// The distance in pixels between samples of the normal map.
const STRIDE: usize = 3;

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    let path = &checker.map.paths.heightmap;
    let rules = [codes::HEIGHT_UNREADABLE, codes::HEIGHT_FORMAT, codes::HEIGHT_SIZE];
    let heights = checker.open(&Picture { path, bits: 8, divisor: Some(1), rules })?;
    if let Some(heights) = &heights {
        let greys: Vec<_> = (0..=u8::MAX).map(|level| (level, [level; 3])).collect();
        palette(checker, path, heights, &greys);
        levels(checker, heights);
        seam(checker, heights);
    }
    let rules = [codes::NORMAL_UNREADABLE, codes::NORMAL_FORMAT, codes::NORMAL_SIZE];
    if let Some(bitmap) =
        checker.open(&Picture { path: NORMALS, bits: 24, divisor: Some(2), rules })?
    {
        normals(checker, &bitmap, heights.as_ref());
    }
    Ok(())
}

fn levels(checker: &mut Checker, heights: &Bmp) {
    let (map, path) = (checker.map, &checker.map.paths.heightmap);
    let Some(geometry) = &map.geometry else { return };
    let mut wrong = wrong_levels(map, heights, |at| {
        if map.provinces[at].kind.is_water() { 0..=SURFACE } else { SURFACE - 1..=u8::MAX }
    });
    for (at, province) in
        map.provinces.iter().enumerate().filter(|(_, province)| province.kind == Kind::Lake)
    {
        if let Some(first) =
            wrong[at].first.filter(|_| wrong[at].count == geometry.shapes[at].pixels)
        {
            checker.in_picture(
                path,
                first,
                codes::LAKE_SURFACE_TOO_HIGH
                    .say(format!("all of lake {} is higher than {SURFACE}", province.id))
                    .about("province", province.id),
            );
            wrong[at] = Wrong::default();
        }
    }
    let limits = [
        (Kind::Land, 200, codes::HEIGHT_LAND_BELOW_COAST, "below"),
        (Kind::Sea, 200, codes::HEIGHT_SEA_ABOVE_SURFACE, "above"),
        (Kind::Lake, 100, codes::HEIGHT_LAKE_ABOVE_SURFACE, "above"),
    ];
    for (kind, one_in, rule, side) in limits {
        let of_kind = (0..wrong.len()).filter(|&at| map.provinces[at].kind == kind);
        let area: u64 = of_kind.clone().map(|at| geometry.shapes[at].pixels).sum();
        let count: u64 = of_kind.clone().map(|at| wrong[at].count).sum();
        let worst = of_kind.max_by_key(|&at| wrong[at].count).filter(|_| count * one_in > area);
        if let Some((at, first)) = worst.and_then(|at| Some((at, wrong[at].first?))) {
            let message = format!(
                "{} of {} pixels are {side} the water's surface, most in province {}",
                percent(count, area),
                kind.name(),
                map.provinces[at].id
            );
            checker.in_picture(path, first, rule.say(message));
        }
    }
}

fn seam(checker: &mut Checker, heights: &Bmp) {
    let Size { width, height } = heights.size();
    let step = |y| {
        let (left, right) = (heights.row(y)[0], heights.row(y)[width as usize - 1]);
        // A step that lies wholly under water does not show.
        (if left.max(right) > SURFACE { left.abs_diff(right) } else { 0 }, y)
    };
    if let Some((step, y)) =
        (0..height).rev().map(step).max_by_key(|step| step.0).filter(|step| step.0 > MAX_SEAM_STEP)
    {
        let finding = codes::HEIGHT_SEAM_STEP
            .say(format!("the height jumps by {step} between the left and right edges"));
        checker.in_picture(&checker.map.paths.heightmap, (0, y), finding);
    }
}

fn normals(checker: &mut Checker, normals: &Bmp, heights: Option<&Bmp>) {
    let Size { width, height } = normals.size();
    let heights =
        heights.filter(|heights| heights.size() == Size { width: width * 2, height: height * 2 });
    let (mut samples, mut odd, mut slopes, mut agreeing) = (0, 0, 0, 0);
    for y in (0..height).step_by(STRIDE) {
        for (x, pixel) in normals.row(y).as_chunks::<3>().0.iter().enumerate().step_by(STRIDE) {
            let [up, north, east] = pixel.map(|channel| (f32::from(channel) - 127.5) / 127.5);
            samples += 1;
            odd += u64::from(
                up <= 0.0 || !(0.5..=2.0).contains(&(east * east + north * north + up * up)),
            );
            let row = heights.map_or(&[][..], |heights| heights.row(y * 2));
            if let (Some(&left), Some(&right)) =
                (row.get((x * 2).wrapping_sub(1)), row.get(x * 2 + 2))
                && left.min(right) > SURFACE
                && left.abs_diff(right) >= 3
            {
                slopes += 1;
                agreeing += u64::from(east.abs() > 0.005 && (east > 0.0) == (left > right));
            }
        }
    }
    if odd * 20 > samples {
        checker.in_file(
            NORMALS,
            codes::NORMAL_NOT_UNIT
                .say(format!("{} of the pixels are not directions", percent(odd, samples))),
        );
    } else if slopes >= 50 && agreeing * 5 < slopes * 3 {
        let message = format!(
            "only {} of the slopes lean as the height map has them",
            percent(agreeing, slopes)
        );
        checker.in_file(NORMALS, codes::NORMAL_RESPONSE.say(message));
    }
}
