//! The colour maps of land and water.

use super::pictures::{misfit, over_water};
use super::{Checker, percent};
use crate::diagnostic::Result;
use crate::files::Source;
use crate::games::hoi4::codes;
use crate::raster::Color;
use crate::raster::dds::Dds;

const LAND: &str = "map/terrain/colormap_rgb_cityemissivemask_a.dds";
const WATER: &str = "map/terrain/colormap_water_0.dds";
/// Each texture, with the ratio of the map's size to the texture's.
const TEXTURES: [(&str, u32); 4] = [
    (LAND, 2),
    (WATER, 2),
    ("map/terrain/colormap_water_1.dds", 4),
    ("map/terrain/colormap_water_2.dds", 8),
];
/// Colours that differ by no more than this look alike.
const FLAT_RANGE: u8 = 3;
const STRIDE: usize = 4;

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    let mut is_inherited = false;
    for (path, divisor) in TEXTURES {
        let Some(bytes) = checker.layers.share(path)? else {
            is_inherited = true;
            continue;
        };
        match Dds::parse(&bytes)
            .map(|texture| (misfit(checker.map, texture.size, divisor), texture))
        {
            Err(error) => checker.in_file(path, codes::COLORMAP_UNREADABLE.adopt(error)),
            Ok((Some(message), _)) => checker.in_file(path, codes::COLORMAP_SIZE.say(message)),
            Ok((None, texture)) if path == LAND || path == WATER => {
                content(checker, path, &texture)?
            }
            Ok(_) => {}
        }
    }
    if is_inherited {
        checker.skip("colour maps");
    }
    Ok(())
}

fn content(checker: &mut Checker, path: &str, texture: &Dds) -> Result<()> {
    let (size, color) = (texture.size, texture.colors()?);
    let samples = (0..size.height)
        .step_by(STRIDE)
        .flat_map(|y| (0..size.width).step_by(STRIDE).map(move |x| (x, y)));
    let opaque = |(x, y)| {
        let Color([r, g, b, _]) = color(x, y);
        Color::rgb(r, g, b)
    };
    let first = opaque((0, 0));
    if samples.clone().all(|pixel| opaque(pixel).difference(first) <= FLAT_RANGE) {
        let rule = if path == LAND { codes::COLORMAP_RANGE } else { codes::WATER_COLORMAP_FLAT };
        checker.in_file(path, rule.say(format!("the whole picture is #{}", first.hex())));
    }
    if path == LAND {
        let water = samples.filter(|&pixel| over_water(checker.map, size, pixel));
        let (all, lit) = water
            .fold((0, 0), |(all, lit), (x, y)| (all + 1, lit + u64::from(color(x, y).0[3] > 127)));
        if lit * 50 > all {
            checker.in_file(
                path,
                codes::COLORMAP_ALPHA_CITY
                    .say(format!("{} of the water is lit at night", percent(lit, all))),
            );
        }
    }
    Ok(())
}
