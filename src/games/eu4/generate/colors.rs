//! The textures: colour maps for the seasons and the water, the two atlases and the reflection.

use super::ModDraft;
use super::terrain::{Ground, grounds};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::eu4::{Part, stock};
use crate::games::paradox::pictures::{land_colors, lit, water_colors};
use crate::raster::dds::{self, Format};
use crate::raster::noise::Noise;
use crate::raster::{Color, Heights, Image, Size, Surface};
use crate::world::Weather;

const SNOW: Color = Color::rgb(206, 212, 220);
const WITHERED: Color = Color::rgb(104, 96, 78);
const FRESH: Color = Color::rgb(88, 124, 50);
const RUSSET: Color = Color::rgb(134, 96, 42);

fn tint(ground: Option<&Ground>) -> Color {
    let [red, green, blue] = ground.map_or([96, 104, 64], |ground| ground.tint);
    Color::rgb(red, green, blue)
}

/// Makes the colour maps of the four seasons and of the water. The seasons are named as in the
/// northern hemisphere.
pub(crate) fn color_maps(draft: &mut ModDraft, weather: &Weather, seed: u32) -> Result<()> {
    let mut summer = None;
    for (nth, season) in stock::SEASONS.into_iter().enumerate() {
        let opposite = stock::SEASONS[(nth + 2) % 4];
        draft.create(&stock::texture(&format!("colormap_{season}")), |draft| {
            let summer: &Image = match &mut summer {
                Some(made) => made,
                empty => empty.insert(land(draft, weather, seed)?),
            };
            let size = summer.size();
            let drifts = Noise::new(size, 12.0, 2, seed);
            let picture = Image::from_fn(size, |x, y| {
                let color = summer.get(x, y);
                let winter = weather.winter(size.center(x, y));
                let cold =
                    |below: f32| ((below - winter - 2.0 * drifts.at(x, y)) / 9.0).clamp(0.0, 1.0);
                // Only green land changes with the year, and only where it has a winter.
                let change = ((f32::from(color.0[1]) - f32::from(color.0[0]) + 8.0) / 24.0)
                    .clamp(0.0, 1.0)
                    * ((14.0 - winter) / 10.0).clamp(0.0, 1.0);
                match if weather.latitude(size.center(x, y)) < 0.0 { opposite } else { season } {
                    "winter" => color.mix(WITHERED, 0.55 * change).mix(SNOW, 0.85 * cold(0.0)),
                    "spring" => color.mix(FRESH, 0.35 * change).mix(SNOW, 0.6 * cold(-11.0)),
                    "autumn" => color.mix(RUSSET, 0.45 * change).mix(SNOW, 0.4 * cold(-14.0)),
                    _ => color,
                }
            });
            Ok(dds::encode(&picture, Format::BGRA, false))
        })?;
    }
    draft.create(&stock::texture("colormap_water"), |draft| {
        Ok(dds::encode(&water_colors(&draft.levels(None)?), Format::BGRA, false))
    })
}

/// The terrain's tints at half size, blended into each other and mottled.
fn land(draft: &ModDraft, weather: &Weather, seed: u32) -> Result<Image> {
    let (terrain, grounds) = (draft.bitmap(Part::Ground, None)?, grounds(draft)?);
    let size = terrain.size().divided(2);
    let sharp = Image::from_fn(size, |x, y| {
        let ground = grounds[usize::from(terrain.row(y * 2)[x as usize * 2])];
        let cover = ground.and_then(|ground| ground.cover(weather, size.center(x, y)));
        cover.map_or(tint(ground), |(level, share)| tint(ground).mix(tint(Some(level)), share))
    });
    Ok(land_colors(&sharp, seed))
}

/// The layout of the atlas, which must match `pdxmap.shader`.
pub(crate) struct Atlas<'a> {
    /// The number of tiles along each side.
    pub tiles: u32,
    /// The side of a tile, in pixels.
    pub texels: u32,
    /// Pictures of any size, by index of the terrain map. The other tiles are made up.
    pub pictures: std::collections::BTreeMap<u32, &'a Image>,
}

/// Makes the terrain atlas, and its normals from the brightness of each tile.
pub(crate) fn atlases(draft: &mut ModDraft, atlas: &Atlas, seed: u32) -> Result<()> {
    let (count, side) = (atlas.tiles, atlas.texels);
    let refuse =
        |message: String, remedy| Err(Diagnostic::error("EU4_ATLAS_SIZE", message).remedy(remedy));
    if !(1..=16).contains(&count) || !side.is_power_of_two() || !(4..=8192 / count).contains(&side)
    {
        return refuse(
            format!("an atlas cannot have {count} tiles of {side} pixels a side"),
            "use 1 to 16 tiles, a power of two for their pixels, and 8192 in all at most",
        );
    }
    if let Some(index) = atlas.pictures.keys().find(|&&index| index >= count * count) {
        return refuse(
            format!("an atlas of {count} tiles a side has no tile {index}"),
            "count tiles from 0, or use more",
        );
    }
    let (size, whole) = (Size::new(side, side)?, Size::new(side * count, side * count)?);
    let grounds = grounds(draft)?;
    let tile = |index: u32| {
        let ground = grounds[index as usize];
        let is_rock =
            ground.is_some_and(|ground| ["mountain", "hills", "highlands"].contains(&ground.name));
        let grain = Noise::new(
            size,
            side as f32 / if is_rock { 8.0 } else { 24.0 },
            4,
            seed.wrapping_add(index),
        );
        let shade =
            |x, y| if is_rock { 0.1 - 0.45 * grain.at(x, y).abs() } else { 0.1 * grain.at(x, y) };
        // The game multiplies a tile with the colour map, so tiles stay near middle grey.
        let made = || {
            Image::from_fn(size, |x, y| {
                lit(tint(ground).mix(Color::rgb(128, 128, 128), 0.5), shade(x, y))
            })
        };
        atlas.pictures.get(&index).map_or_else(made, |picture| picture.resize(size))
    };
    let bumps = |tile: &Image| {
        Heights::from_fn(size, |x, y| tile.get(x, y).0[..3].iter().copied().map(f32::from).sum())
            .normals(0.012, Surface::Cylinder)
    };
    let tiles: Vec<_> = (0..count * count).map(tile).collect();
    let file = |tiles: &[Image]| {
        Ok(dds::encode(
            &Image::from_fn(whole, |x, y| {
                tiles[(y / side * count + x / side) as usize].get(x % side, y % side)
            }),
            Format::Dxt5,
            true,
        ))
    };
    draft.create(&stock::texture("atlas0"), |_| file(&tiles))?;
    draft.create(&stock::texture("atlas_normal0"), |_| {
        file(&tiles.iter().map(bumps).collect::<Vec<_>>())
    })
}

/// Makes the cube map that the water reflects. It has the `sky` picture on every face, or else a
/// plain sky with clouds overhead. The picture is flipped, since the game shows it upside down.
pub(crate) fn reflection(draft: &mut ModDraft, sky: Option<&Image>, seed: u32) -> Result<()> {
    const SIDE: u32 = 256;
    const TOP: usize = 2;
    draft.create(&stock::texture("reflection"), |_| {
        let size = Size { width: SIDE, height: SIDE };
        let (clouds, sky) = (Noise::new(size, 64.0, 4, seed), sky.map(|sky| sky.resize(size)));
        let plain = |face: usize, x: u32, y: u32| {
            let [across, down] = [x, y].map(|at| (2 * at + 1) as f32 / SIDE as f32 - 1.0);
            let is_side = ![TOP, TOP + 1].contains(&face);
            let length = (1.0 + across * across + down * down).sqrt();
            let rise = if is_side { down.abs() / length } else { 1.0 / length };
            let inside = if is_side { 0.0 } else { 1.0 - across.abs().max(down.abs()) };
            Color::rgb(196, 214, 230)
                .mix(Color::rgb(96, 140, 196), rise)
                .mix(Color::WHITE, clouds.at(x, y).clamp(0.0, 1.0) * (3.0 * inside).min(1.0))
        };
        let face = |face| {
            Image::from_fn(size, |x, y| {
                sky.as_ref().map_or_else(|| plain(face, x, y), |sky| sky.get(x, SIDE - 1 - y))
            })
        };
        Ok(dds::encode_cube(&std::array::from_fn(face), Format::Dxt5))
    })
}
