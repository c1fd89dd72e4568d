//! The heights stage: ranges that rise along long arcs, and the valleys that rain has cut in them.
//!
//! The heights are those at which uplift and erosion balance. Each cell stands above the one that
//! it drains to by its uplift divided by the square root of the area that drains through it. So
//! every slope leads to water.

use std::cell::LazyCell;
use std::f32::consts::SQRT_2;
use std::hint::select_unpredictable;

use super::field::{COARSE, FINE, Random, blur, cells, grid, quantile, ramp, unit};
use super::waves::Waves;
use super::{Land, ReliefPlan};
use crate::diagnostic::Result;
use crate::parallel;
use crate::raster::noise::scatter;
use crate::raster::{Heights, Mask, Size, Surface, Window};

/// How many times the streams are recomputed on the land that the previous ones shaped.
const ROUNDS: u32 = 6;
/// The uplift of plains and of hills, where that of the greatest ranges is 1.
const PLAINS: f32 = 0.016;
const HILLS: f32 = 0.17;
/// The share of the land that is in ranges.
const RANGES: f64 = 0.2;
const DEEP: f32 = 4200.0;
/// Land is eroded again at least this far round an edit: a share of a [`unit`], plus some pixels.
const PATCH_MARGIN: f32 = 0.08;
const LEAST_PATCH_MARGIN: f32 = 64.0;

/// Made-up heights in metres, at the size of the map.
pub fn heights(land: &Land, seed: u32, plan: &ReliefPlan) -> Result<Heights> {
    Ok(land.fit(&metres(land, seed, plan)?))
}

/// The same on the grid on which they are made, which is coarser than a large map.
pub(super) fn metres(land: &Land, seed: u32, plan: &ReliefPlan) -> Result<Heights> {
    Ok(metres_and_scale(land, seed, plan, None)?.0)
}

/// A request for the heights round an edit alone.
#[derive(Clone, Copy)]
pub(super) struct Patch<'a> {
    /// The edited pixels of the map.
    pub edited: &'a Mask,
    /// The scale that the whole map's heights were made with.
    pub scale: f32,
}

/// The heights, and the eroded height that the highest peaks stand for. With a `patch`, the heights
/// of land far from the edit mean nothing.
pub(super) fn metres_and_scale(
    land: &Land,
    seed: u32,
    plan: &ReliefPlan,
    patch: Option<Patch>,
) -> Result<(Heights, f32)> {
    plan.check()?;
    let (map, surface, mut random) = (land.frame.size, land.frame.surface(), Random::new(seed, 2));
    let size = grid(map, FINE);
    let dry = land.dry().resize(size);
    let coarse = dry.resize(grid(map, COARSE));
    let reach = |mask: &Mask| {
        let unit = unit(mask.size());
        mask.distance(surface).map(|cells| (cells / unit).min(1.0))
    };
    let (inland, offshore) = (reach(&coarse.invert()), reach(&coarse));
    let uplift = uplift(&inland, plan.mountains, &mut random);
    let window = patch.map_or(Window::whole(size), |patch| {
        // Water also leaves over the window's edges, so those must be further away than the coast.
        let deepest = patch.edited.points().map(|at| inland.sample(at)).fold(0.0, f32::max);
        let margin = (2.0 * deepest + PATCH_MARGIN) * unit(map) + LEAST_PATCH_MARGIN;
        patch.edited.window(margin as u32, surface).scaled(map, size)
    });
    let eroded = window.select(size, &|x, y| dry.get(x, y));
    let ground = erode(&eroded, &uplift, &inland, surface, &mut random);

    let high = patch.map(|patch| patch.scale).unwrap_or_else(|| {
        let mut on_land: Vec<_> =
            cells(size).map(|(x, y)| ground.get(x, y)).filter(|&h| h > 0.0).collect();
        // Without ranges, the hills must not be stretched to their height.
        quantile(&mut on_land, 0.998).max(2.5)
    });
    let (soft, depths) = parallel::join(
        || blur(&ground, 1.0, surface),
        || depths(&offshore, &mut random).resize(size),
    );
    let metres = Heights::from_fn(size, |x, y| match dry.get(x, y) {
        true => 2.0 + (0.7 * ground.get(x, y) + 0.3 * soft.get(x, y)) * plan.peaks as f32 / high,
        false => -depths.get(x, y),
    });
    Ok((metres, high))
}

impl Land {
    /// Resizes heights in metres to the map, and puts land above sea level and water below it.
    pub fn fit(&self, heights: &Heights) -> Heights {
        heights.fitted(self.dry())
    }
}

/// How fast each place rises: in arcs across the land, in chains behind some coasts, and in hills.
fn uplift(inland: &Heights, mountains: f64, random: &mut Random) -> Heights {
    let size = inland.size();
    let mut waves = |feature, octaves| Waves::new(size, feature, octaves, random);
    let (faults, active, coasts) = (waves(0.42, 4).rough(0.42), waves(0.35, 2), waves(0.36, 2));
    let (old_faults, hills, knots) = (waves(0.27, 3), waves(0.16, 3), waves(0.05, 2));
    let [active, coasts, hills, knots] =
        [active, coasts, hills, knots].map(|waves| waves.field(size, (0.0, 0.0)));
    let (faults, old_faults) = (from_line(faults, size), from_line(old_faults, size));
    let ranges = Heights::from_fn(size, |x, y| {
        let (strength, knot, inland) = (active.get(x, y), knots.get(x, y), inland.get(x, y));
        let young =
            ramp(0.034 + 0.02 * strength, -0.004, faults.get(x, y)) * ramp(-0.5, 0.2, strength);
        let old = 0.42 * ramp(0.024, 0.0, old_faults.get(x, y)) * ramp(0.1, -0.4, strength);
        let chain = 0.9
            * ramp(0.03, 0.0, (inland - 0.032 + 0.012 * knot).abs())
            * ramp(0.25, 0.65, coasts.get(x, y));
        young.max(old).max(chain) * (1.0 + 0.55 * knot).max(0.2)
    });
    // Every world gets about as many mountains, wherever the arcs happen to run.
    let on_land = cells(size).filter(|&(x, y)| inland.get(x, y) > 0.0);
    let mut values: Vec<_> = on_land.map(|(x, y)| ranges.get(x, y)).collect();
    let foot = (quantile(&mut values, 1.0 - RANGES * mountains) - 0.2).clamp(0.0, 0.9);
    let strength = mountains.min(1.0) as f32;
    Heights::from_fn(size, |x, y| {
        let range = ((ranges.get(x, y) - foot) / (1.0 - foot)).max(0.0) * strength;
        let hills = HILLS * ramp(-0.1, 0.85, hills.get(x, y));
        PLAINS + hills + range * range.sqrt()
    })
}

/// The distance to the line where some waves are 0, in units.
fn from_line(waves: Waves, size: Size) -> Heights {
    let step = unit(size) * 0.02;
    let [here, east, west, south, north] =
        [(0.0, 0.0), (step, 0.0), (-step, 0.0), (0.0, step), (0.0, -step)]
            .map(|offset| waves.field(size, offset));
    Heights::from_fn(size, |x, y| {
        let (east, south) = (east.get(x, y) - west.get(x, y), south.get(x, y) - north.get(x, y));
        here.get(x, y).abs() / ((east * east + south * south).sqrt() / 0.04).max(2.5)
    })
}

/// Computes the balanced heights, in no particular unit. Water is 0.
fn erode(
    dry: &Mask,
    uplift: &Heights,
    inland: &Heights,
    surface: Surface,
    random: &mut Random,
) -> Heights {
    let (size, seed) = (dry.size(), random.below(1 << 24) as u32);
    let (bumps, rock) =
        (Waves::new(size, 0.09, 6, random).rough(0.62), Waves::new(size, 0.018, 3, random));
    let swell = blur(uplift, unit(uplift.size()) * 0.03, surface);
    let on_land = |waves: Waves, value: &(dyn Fn(u32, u32, f32) -> f32 + Sync)| {
        let waves = waves.rows(size.width, 0.0);
        Heights::from_rows(size, &|y, row| {
            let noise = LazyCell::new(|| waves.row(y));
            for x in dry.spans(y).flat_map(|(from, to)| from..to) {
                row[x as usize] = value(x, y, noise[x as usize]);
            }
        })
    };
    let [uplift, inland, swell] = [uplift, inland, &swell].map(|field| field.sampler(size));
    let rates = on_land(rock, &|x, y, rock| uplift(x, y) * (1.0 + 0.5 * rock).max(0.2));
    let first = on_land(bumps, &|x, y, bump| {
        let bumps = 0.09 * bump + 0.004 * scatter(x, y, seed);
        1.0 + 0.5 * inland(x, y).sqrt() + swell(x, y) + 0.5 * rates.get(x, y) + bumps
    });
    let mut downs = first.drainage(&dry.invert()).downs;
    // Give even the largest river a slope, so that interiors are higher than coasts.
    let least_fall = 1.6 / unit(size);
    let mut ground = vec![0.0f32; size.pixels()];
    let mut land = Vec::new();
    for y in 0..size.height {
        for (from, to) in dry.spans(y) {
            land.extend(size.index(from, y) as u32..size.index(to, y) as u32);
        }
    }
    let (mut waiting, mut areas) = (vec![0; downs.len()], vec![0.0; downs.len()]);
    for round in 0..ROUNDS {
        if round > 0 {
            steepest(&mut downs, &ground, dry, surface, seed);
        }
        let order = upstream_first(&downs, &land, &mut waiting, &mut areas);
        for &cell in order.iter().rev() {
            let (down, width) = (downs[cell as usize], size.width);
            let (x, y) = (cell % width, cell / width);
            let length = if down % width == x || down / width == y { 1.0 } else { SQRT_2 };
            let fall = rates.get(x, y) / (areas[cell as usize] + 2.0).sqrt() + least_fall;
            ground[cell as usize] = ground[down as usize] + length * fall;
        }
    }
    Heights::from_values(size, ground)
}

/// Points each land cell at its steepest downhill neighbour, with some randomness so that no grid
/// shows.
fn steepest(downs: &mut [u32], ground: &[f32], dry: &Mask, surface: Surface, seed: u32) {
    const AROUND: [(i64, i64); 8] =
        [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
    let size = dry.size();
    parallel::rows(downs, size.width as usize, |y, row| {
        let y = y as u32;
        for (from, to) in dry.spans(y) {
            let here = &ground[size.index(from, y)..size.index(to, y)];
            let (downs, mut best) = (&mut row[from as usize..to as usize], vec![0.0; here.len()]);
            for (way, (east, south)) in (0..).zip(AROUND) {
                let first = size.index(0, size.row(i64::from(y) + south));
                let ease = if way < 4 { 1.0 } else { 1.0 / SQRT_2 };
                for (((x, height), down), best) in
                    (from..).zip(here).zip(&mut *downs).zip(&mut best)
                {
                    let cell = first + size.column(i64::from(x) + east, surface) as usize;
                    let fall =
                        (height - ground[cell]) * ease * (1.0 + 0.4 * scatter(x, y, seed + way));
                    (*down, *best) =
                        select_unpredictable(fall > *best, (cell as u32, fall), (*down, *best));
                }
            }
        }
    });
}

/// Orders the `land` cells so that each comes before the one that it drains to, and counts in `areas`
/// how many drain through each. `waiting` is all zeros, before and after.
fn upstream_first(downs: &[u32], land: &[u32], waiting: &mut [u8], areas: &mut [f32]) -> Vec<u32> {
    let is_land = |cell: u32| downs[cell as usize] != cell && downs[cell as usize] != u32::MAX;
    let land = land.iter().copied().filter(|&cell| is_land(cell));
    for cell in land.clone() {
        waiting[downs[cell as usize] as usize] += 1;
        areas[cell as usize] = 1.0;
    }
    let mut order: Vec<_> = land.filter(|&cell| waiting[cell as usize] == 0).collect();
    let mut next = 0;
    while let Some(&cell) = order.get(next) {
        let down = downs[cell as usize];
        areas[down as usize] += areas[cell as usize];
        waiting[down as usize] -= 1;
        if waiting[down as usize] == 0 && is_land(down) {
            order.push(down);
        }
        next += 1;
    }
    order
}

/// The depth of the water in metres, with a shelf of uneven width, a slope, and a floor with
/// ridges.
fn depths(offshore: &Heights, random: &mut Random) -> Heights {
    let size = offshore.size();
    let mut waves = |feature, octaves| Waves::new(size, feature, octaves, random);
    let (shelves, ridges, floor) = (waves(0.2, 4), waves(0.7, 4), waves(0.08, 4).rough(0.6));
    let [shelves, ridges, floor] =
        [shelves, ridges, floor].map(|waves| waves.field(size, (0.0, 0.0)));
    Heights::from_fn(size, |x, y| {
        let (away, floor) = (offshore.get(x, y), floor.get(x, y));
        let shelf = 0.003 + 0.04 * ramp(-0.2, 0.9, shelves.get(x, y));
        let abyss = DEEP + 450.0 * floor - 1500.0 * ramp(0.25, 0.0, ridges.get(x, y).abs());
        8.0 + 160.0 * (away / shelf).min(1.0)
            + abyss * ramp(shelf * 0.6, shelf + 0.04, away * (1.0 + 0.5 * floor))
    })
}
