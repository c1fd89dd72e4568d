//! The population stage: people gather on fertile plains, by rivers and coasts, and round cities.

use std::collections::BTreeMap;

use super::field::{FINE, Random, blur, cells, grid, unit};
use super::waves::Waves;
use super::{Biome, Climate, GivenCity, Land, Landform, Rivers, Terrain};
use crate::order::IntoMap;
use crate::parallel;
use crate::raster::{Heights, Labels, Mask};

/// The average number of people per pixel of land. It is about that of the Earth in 1936 at
/// 5632×2048.
const DENSITY: f64 = 600.0;

/// What is known of where people live.
#[derive(Clone, Copy, Default)]
pub struct Census<'a> {
    /// Cities, around which people concentrate.
    pub cities: &'a [GivenCity],
    /// A map of districts, and their populations with label n at index n − 1. A negative number
    /// means unknown.
    pub districts: Option<(&'a Labels, &'a [f64])>,
}

impl Biome {
    fn fertility(self) -> f32 {
        match self {
            Self::Water => 0.3,
            Self::Ice => 0.0005,
            Self::Tundra => 0.01,
            Self::Desert => 0.012,
            Self::Taiga => 0.07,
            Self::Steppe | Self::Marsh => 0.2,
            Self::Jungle => 0.25,
            Self::Savanna => 0.45,
            Self::Forest | Self::Woodland => 0.8,
            Self::Grassland => 1.0,
        }
    }
}

/// Computes the population per map pixel, on a coarser grid.
pub fn population(
    land: &Land,
    climate: &Climate,
    rivers: &Rivers,
    terrain: &Terrain,
    census: Census,
    seed: u32,
) -> Heights {
    let (map, surface) = (land.frame.size, land.frame.surface());
    let size = grid(map, FINE / 2);
    let (biomes, landforms) = (terrain.biomes.resize(size), terrain.landforms.resize(size));
    let dry = biomes.mask(|biome| biome != 0);
    let nearness = |to: &Mask, reach: f32| {
        blur(&Heights::from_fn(size, |x, y| to.get(x, y).into()), unit(size) * reach, surface)
    };
    let ((banks, shores), share) = parallel::join(
        || {
            parallel::join(
                || nearness(&rivers.shapes(2.0).stroke(size, 0.8, surface), 0.006),
                || nearness(&dry.invert(), 0.025),
            )
        },
        || nearness(&dry, 0.0),
    );
    let fortune = Waves::new(size, 0.22, 4, &mut Random::new(seed, 5)).field(size, (0.0, 0.0));

    let mut urban = vec![0.0; size.pixels()];
    for city in census.cities.iter().filter(|city| city.is_on_map()) {
        let (x, y) = size.pixel(city.at);
        urban[size.index(x, y)] += (city.population / 1e4) as f32;
    }
    let mut urban = Heights::from_values(size, urban);
    if !census.cities.is_empty() {
        urban = blur(&urban, unit(size) * 0.005, surface);
    }
    let temperature = climate.temperature.sampler(size);
    let appeal = Heights::from_fn(size, |x, y| {
        if !dry.get(x, y) {
            return 0.0;
        }
        let warmth = temperature(x, y);
        let watered = banks.get(x, y).max(0.0) * (warmth / 10.0).clamp(0.0, 1.0);
        let slope = match Landform::ALL[landforms.get(x, y) as usize] {
            Landform::Flat => 1.0,
            Landform::Hills => 0.55,
            Landform::Mountains => 0.15,
        };
        let fertility = Biome::ALL[biomes.get(x, y) as usize].fertility() + 1.5 * watered;
        let luck = libm::exp2f(1.5 * fortune.get(x, y));
        fertility * slope * (1.0 + 2.0 * shores.get(x, y).max(0.0)) * luck
            + urban.get(x, y).max(0.0)
    });

    // Share out each district's people by appeal. Land outside every district counts as one
    // district of the usual density.
    let (districts, people) = census.districts.unzip();
    let districts = districts.map(|districts| districts.resize(size));
    let given = |x, y| districts.as_ref().map_or(0, |districts| districts.get(x, y));
    let mut sums = BTreeMap::<u32, (f64, f64)>::new();
    for (x, y) in cells(size).filter(|&(x, y)| dry.get(x, y)) {
        let sum = sums.entry(given(x, y)).or_default();
        *sum = (sum.0 + f64::from(appeal.get(x, y)), sum.1 + 1.0);
    }
    let pixels = map.pixels() as f64 / size.pixels() as f64;
    let scale = |(&label, &(appeal, count)): (&u32, &(f64, f64))| {
        let known = people.and_then(|people| people.get((label as usize).checked_sub(1)?));
        (
            label,
            (known
                .filter(|&&people| people >= 0.0)
                .map_or(DENSITY * count, |people| people / pixels)
                / appeal) as f32,
        )
    };
    let scales = sums.iter().map(scale).into_map();
    // Water takes the density of the land beside it, since cells and coasts do not quite agree.
    let settled = Heights::from_fn(size, |x, y| match dry.get(x, y) {
        true => appeal.get(x, y) * scales[&given(x, y)],
        false => 0.0,
    });
    let nearby = blur(&settled, 1.0, surface);
    Heights::from_fn(size, |x, y| match (dry.get(x, y), share.get(x, y)) {
        (true, _) => settled.get(x, y),
        (false, 0.001..) => nearby.get(x, y).max(0.0) / share.get(x, y),
        (false, _) => 0.0,
    })
}
