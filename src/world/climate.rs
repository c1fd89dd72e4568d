//! The climate stage: warmth from latitude and height, and rain from the winds that cross the sea.

use super::field::{COARSE, Random, blur, grid, ramp, unit};
use super::waves::Waves;
use super::{Biome, Climate, ClimatePlan, Land};
use crate::diagnostic::Result;
use crate::parallel;
use crate::raster::{Heights, Labels, Mask};

/// How many degrees colder it gets for each metre of height.
pub(super) const LAPSE: f32 = 0.0052;

/// Millimetres of rain from air fresh off the sea, at every tenth degree from the equator.
const WESTERLY_RAIN: [f32; 10] =
    [3300.0, 2300.0, 380.0, 620.0, 1450.0, 1500.0, 1200.0, 600.0, 300.0, 150.0];
const EASTERLY_RAIN: [f32; 10] =
    [3300.0, 2500.0, 1600.0, 1700.0, 1500.0, 1200.0, 900.0, 500.0, 250.0, 150.0];
/// The degrees of land over which the air loses two thirds of its water, at the same latitudes.
const EASTERLY_REACH: [f32; 10] = [170.0, 100.0, 26.0, 27.0, 45.0, 45.0, 45.0, 45.0, 45.0, 45.0];
const WESTERLY_REACH: [f32; 10] = [90.0, 60.0, 35.0, 55.0, 95.0, 120.0, 120.0, 100.0, 80.0, 80.0];

fn by_latitude(table: &[f32; 10], latitude: f32) -> f32 {
    let at = (latitude.abs() / 10.0).min(8.999);
    table[at as usize] + (table[at as usize + 1] - table[at as usize]) * at.fract()
}

/// Computes the weather over these heights. If `biomes` are given (see [`super::Terrain`]), they
/// decide the rain.
pub fn climate(
    land: &Land,
    heights: &Heights,
    biomes: Option<&Labels>,
    seed: u32,
    plan: &ClimatePlan,
) -> Result<Climate> {
    plan.check()?;
    let (frame, surface, mut random) = (land.frame, land.frame.surface(), Random::new(seed, 3));
    let size = grid(frame.size, COARSE);
    let (dry, ground) = (land.dry().resize(size), ground(heights, land));
    let (currents, storms) =
        (Waves::new(size, 0.4, 3, &mut random), Waves::new(size, 0.16, 3, &mut random));
    let [currents, storms] = [currents, storms].map(|waves| waves.field(size, (0.0, 0.0)));
    let rows: Vec<_> =
        (0..size.height).map(|y| frame.latitude(size.center(0, y).y) as f32).collect();
    // Belts of weather do not follow the parallels exactly.
    let sway = (frame.north - frame.south) as f32 / 26.0;
    let latitudes = Heights::from_fn(size, |x, y| rows[y as usize] + sway * currents.get(x, y));
    let inland =
        blur(&Heights::from_fn(size, |x, y| dry.get(x, y).into()), unit(size) * 0.08, surface);
    let temperature = Heights::from_fn(size, |x, y| {
        let latitude = (latitudes.get(x, y) + rows[y as usize]).abs() / 2.0;
        let winters = 5.0 * (inland.get(x, y) - 0.5) * ramp(30.0, 60.0, latitude);
        28.0 - 0.0076 * latitude * latitude - winters - LAPSE * ground.get(x, y)
            + plan.warmth as f32
    });

    let wind = Wind { dry: &dry, ground: &ground, latitudes: &latitudes, land };
    let (westerly, easterly) = parallel::join(
        || wind.wetness(true, &WESTERLY_REACH),
        || wind.wetness(false, &EASTERLY_REACH),
    );
    let rainfall = Heights::from_fn(size, |x, y| {
        let latitude = latitudes.get(x, y);
        let west = by_latitude(&WESTERLY_RAIN, latitude) * westerly.get(x, y);
        let east = by_latitude(&EASTERLY_RAIN, latitude) * easterly.get(x, y);
        let share = 0.25 + 0.45 * ramp(28.0, 42.0, latitude.abs());
        let modelled =
            (40.0 + west * share + east * (1.0 - share)) * (1.0 + 0.38 * storms.get(x, y));
        let given = biomes.and_then(|biomes| Biome::ALL.get(biomes.at(size.center(x, y)) as usize));
        given.and_then(|biome| biome.rainfall()).unwrap_or(modelled * plan.rain as f32)
    });
    Ok(Climate { temperature, rainfall: blur(&rainfall, unit(size) * 0.008, surface) })
}

/// The heights of the land on the climate's grid, with water at 0.
pub(super) fn ground(heights: &Heights, land: &Land) -> Heights {
    heights.resize(grid(land.frame.size, COARSE)).map(|height| height.max(0.0))
}

impl Biome {
    /// The millimetres of rain that are usual for it.
    fn rainfall(self) -> Option<f32> {
        Some(match self {
            Self::Water => return None,
            Self::Desert => 90.0,
            Self::Ice | Self::Tundra => 260.0,
            Self::Steppe => 360.0,
            Self::Taiga | Self::Woodland => 600.0,
            Self::Grassland => 720.0,
            Self::Forest | Self::Savanna => 1000.0,
            Self::Marsh => 1300.0,
            Self::Jungle => 2300.0,
        })
    }
}

struct Wind<'a> {
    dry: &'a Mask,
    ground: &'a Heights,
    latitudes: &'a Heights,
    land: &'a Land,
}

impl Wind<'_> {
    /// How much rain a wind brings to each place, where 1 is a flat coast that faces it.
    fn wetness(&self, eastwards: bool, reach: &[f32; 10]) -> Heights {
        let (size, frame) = (self.dry.size(), self.land.frame);
        let degrees = (frame.east - frame.west) as f32 / size.width as f32;
        let ground = blur(self.ground, 0.8 / degrees.max(0.1), frame.surface());
        let rows = size.height as usize;
        let (mut air, mut before) = (vec![0.8f32; rows], vec![f32::MAX; rows]);
        let mut wetness = vec![0.0; size.pixels()];
        // On a globe, go round twice, so that the air that enters the map is the air that left it.
        for step in 0..size.width * (1 + u32::from(frame.surface().wraps())) {
            let x = if eastwards { step % size.width } else { size.width - 1 - step % size.width };
            let last = air.clone();
            for (y, water) in (0..).zip(&mut air) {
                let beside = |rows: i64| last[size.row(i64::from(y) + rows) as usize];
                *water = (beside(-3) + beside(-1) + *water + beside(1) + beside(3)) / 5.0;
                let height = ground.get(x, y);
                let climb = (height - std::mem::replace(&mut before[y as usize], height)).max(0.0);
                if self.dry.get(x, y) {
                    *water /= 1.0
                        + degrees / by_latitude(reach, self.latitudes.get(x, y))
                        + climb / 3400.0;
                } else {
                    *water += (1.0 - *water) * (degrees / 9.0).min(1.0);
                }
                wetness[size.index(x, y)] = *water * (1.0 + (climb / degrees / 500.0).min(1.0));
            }
        }
        Heights::from_values(size, wetness)
    }
}
