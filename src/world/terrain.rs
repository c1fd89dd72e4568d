//! The terrain stage: what grows in each place, and how rugged it is.

use std::cell::LazyCell;

use super::climate::{LAPSE, ground};
use super::field::{FINE, Random, blur, grid, ramp, unit};
use super::waves::Waves;
use super::{Biome, Climate, Land, Landform, Terrain};
use crate::diagnostic::{Diagnostic, Result};
use crate::raster::{Heights, Labels, Mask, Run, push_run};

/// How far the ground differs from its local mean, in metres, among hills and among mountains.
const HILLY: f32 = 60.0;
const MOUNTAINOUS: f32 = 175.0;
/// Between these heights ruggedness counts more and more, so the plain at a range's foot is flat.
const FOOT: [f32; 2] = [-250.0, 1050.0];
/// Each this many metres of height count as one more metre of ruggedness.
const HEIGHT_AS_RUGGED: f32 = 36.0;
/// Height above this counts three times.
const HIGHLANDS: f32 = 2000.0;

/// Computes biomes and landforms. Where `given` has a label other than 0, that is the biome.
pub fn terrain(
    land: &Land,
    heights: &Heights,
    climate: &Climate,
    given: Option<&Labels>,
    seed: u32,
) -> Result<Terrain> {
    terrain_within(land, heights, climate, given, seed, None)
}

/// The same in an area, with the labels of water everywhere else.
pub(super) fn terrain_within(
    land: &Land,
    heights: &Heights,
    climate: &Climate,
    given: Option<&Labels>,
    seed: u32,
    area: Option<&Mask>,
) -> Result<Terrain> {
    let (map, surface, mut random) = (land.frame.size, land.frame.surface(), Random::new(seed, 4));
    map.expect_same(heights.size())?;
    let given = given.map(|given| given.resize(map));
    if let Some((y, x, _, label)) =
        given.iter().flat_map(Labels::all_spans).find(|span| span.3 as usize >= Biome::ALL.len())
    {
        return Err(Diagnostic::error(
            "WORLD_SETTING_INVALID",
            format!("there is no biome {label}"),
        )
        .remedy(format!("use labels up to {}", Biome::ALL.len() - 1))
        .at_pixel(x, y));
    }
    let fine = heights.resize(grid(map, FINE / 2)).map(|height| height.max(0.0));
    let radius = unit(fine.size()) * 0.006;
    let mean = blur(&fine, radius, surface);
    let strays = Heights::from_fn(fine.size(), |x, y| (fine.get(x, y) - mean.get(x, y)).abs());
    let (rugged, coarse) = (blur(&strays, radius, surface), ground(heights, land));
    let at_sea_level = Heights::from_fn(coarse.size(), |x, y| {
        climate.temperature.sample(coarse.size().center(x, y)) + LAPSE * coarse.get(x, y)
    });
    let (patches, bogs) =
        (Waves::new(map, 0.035, 4, &mut random).rough(0.65), Waves::new(map, 0.07, 3, &mut random));

    let dry = land.dry();
    let dry = area.map(|area| dry.intersect(area)).transpose()?.unwrap_or(dry);
    let [rugged, at_sea_level, rainfall] =
        [&rugged, &at_sea_level, &climate.rainfall].map(|field| field.sampler(map));
    let landform = |x: u32, y: u32| {
        let height = heights.get(x, y) + 2.0 * (heights.get(x, y) - HIGHLANDS).max(0.0);
        let rugged = rugged(x, y) * ramp(FOOT[0], FOOT[1], height);
        (match rugged + height / HEIGHT_AS_RUGGED {
            metres if metres > MOUNTAINOUS => Landform::Mountains,
            metres if metres > HILLY => Landform::Hills,
            _ => Landform::Flat,
        }) as u32
    };
    let landforms = Labels::from_rows(map, |y, runs| on_land(&dry, y, runs, |x| landform(x, y)));
    let biome_at = |x: u32, y: u32, patch: &dyn Fn() -> f32, bog: &dyn Fn() -> f32| {
        if let Some(label @ 1..) = given.as_ref().map(|given| given.get(x, y)) {
            return label;
        }
        let height = heights.get(x, y);
        let (warmth, rain) = (at_sea_level(x, y) - LAPSE * height, rainfall(x, y));
        let is_sodden = height < 110.0 && rain > 650.0 && warmth > -3.0;
        let with = |patch: f32| biome(warmth + patch, rain * (1.0 + 0.22 * patch), patch);
        if !is_sodden && with(-1.0) == with(1.0) {
            return with(0.0) as u32;
        }
        let patch = patch().clamp(-1.0, 1.0);
        let is_marsh = is_sodden && bog() + 0.3 * patch > 0.55;
        (if is_marsh { Biome::Marsh } else { with(patch) }) as u32
    };
    let [patches, bogs] = [patches, bogs].map(|waves| waves.rows(map.width, 0.0));
    let biomes = Labels::from_rows(map, |y, runs| {
        let (patches, bogs) = (LazyCell::new(|| patches.row(y)), LazyCell::new(|| bogs.row(y)));
        on_land(&dry, y, runs, |x| biome_at(x, y, &|| patches[x as usize], &|| bogs[x as usize]));
    });
    Ok(Terrain { biomes, landforms })
}

impl Terrain {
    /// The same biomes on given landforms, which may be of any size.
    pub fn with_landforms(&self, given: &Labels) -> Result<Self> {
        let most = Landform::Mountains as u32;
        let on_land = |biome: u32, form: u32| if biome == 0 { 0 } else { form.min(most) };
        let landforms = self.biomes.combine(&given.resize(self.biomes.size()), on_land)?;
        Ok(Self { biomes: self.biomes.clone(), landforms })
    }
}

/// Fills a row of labels, with 0 for water.
fn on_land(dry: &Mask, y: u32, runs: &mut Vec<Run>, label: impl Fn(u32) -> u32) {
    for (from, to) in dry.spans(y) {
        push_run(runs, from, 0);
        (from..to).for_each(|x| push_run(runs, x + 1, label(x)));
    }
}

pub(super) fn biome(warmth: f32, rain: f32, patch: f32) -> Biome {
    // Köppen's measure: under 1 is dry, and under a half is desert.
    let damp = rain / (20.0 * warmth.max(0.0) + 230.0);
    match (warmth, damp) {
        (..-11.0, _) => Biome::Ice,
        (..-4.0, _) => Biome::Tundra,
        (4.0.., ..0.62) => Biome::Desert,
        (_, ..0.95) => Biome::Steppe,
        (..3.5, _) => Biome::Taiga,
        (21.0.., 2.15..) => Biome::Jungle,
        (21.0.., _) => Biome::Savanna,
        (14.0.., ..1.4) => Biome::Woodland,
        _ if damp + 1.5 * patch < 2.0 => Biome::Grassland,
        _ => Biome::Forest,
    }
}
