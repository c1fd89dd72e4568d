//! Made-up land: continents on branching skeletons, with inland seas, island arcs and fjords.
//!
//! Each place gets a "rise", which is roughly its distance inland in [`unit`]s. Land is where the
//! rise is above a level that is chosen to give the wanted coverage.

use std::f32::consts::{PI, TAU};

use super::field::{FINE, Random, cells, grid, quantile, ramp, unit};
use super::waves::Waves;
use super::{Frame, Land};
use crate::diagnostic::Result;
use crate::geo::Point;
use crate::order::Order;
use crate::raster::{Heights, Mask, Size, Surface};

const SKELETON_CELLS: usize = 40_000;
const OUTLINE_CELLS: usize = 200_000;
/// Half the width of the sea between two continents.
const RIFT: f32 = 0.042;
/// How far land stays from the edges of the map, where it can.
const MARGIN: f32 = 0.055;
/// Detail is computed only where the rise is this close to the level.
const SHORE: f32 = 0.05;
/// The rise of a shelf, from which detail lifts islands.
const SHELF: f32 = -0.011;
/// How far the coverage may be from the wanted one.
const TOLERANCE: f64 = 0.003;

/// A point of a skeleton, in units, with half the width of the land there.
#[derive(Clone, Copy)]
struct Joint {
    x: f32,
    y: f32,
    radius: f32,
}

impl Joint {
    fn step(self, heading: f32, length: f32, radius: f32) -> Self {
        let (south, east) = libm::sincosf(heading);
        Self { x: self.x + east * length, y: self.y + south * length, radius }
    }

    #[inline]
    fn distance(self, x: f32, y: f32) -> f32 {
        ((self.x - x) * (self.x - x) + (self.y - y) * (self.y - y)).sqrt()
    }
}

/// How far a place is inside the nearest of some bones, with their radii multiplied by `girth`.
fn inside(bones: &[[Joint; 2]], girth: f32, x: f32, y: f32) -> f32 {
    let depth = |&[a, b]: &[Joint; 2]| {
        let (east, south) = (b.x - a.x, b.y - a.y);
        let along = ((x - a.x) * east + (y - a.y) * south) / (east * east + south * south + 1e-9);
        let along = along.clamp(0.0, 1.0);
        let nearest = Joint { x: a.x + east * along, y: a.y + south * along, ..a };
        girth * (a.radius + (b.radius - a.radius) * along) - nearest.distance(x, y)
    };
    bones.iter().map(depth).fold(-1.0, f32::max)
}

/// Makes a curved chain of bones that starts at a joint and has these radii.
fn limb(
    from: Joint,
    heading: f32,
    length: f32,
    radii: &[f32],
    random: &mut Random,
) -> Vec<[Joint; 2]> {
    let (mut at, mut heading, bend) = (from, heading, random.between(-0.45, 0.45));
    let bone = |&radius: &f32| {
        let next = at.step(heading, length, radius * random.between(0.65, 1.35));
        heading += bend + random.between(-0.3, 0.3);
        [std::mem::replace(&mut at, next), next]
    };
    radii.iter().map(bone).collect()
}

/// Makes a continent's skeleton: a trunk, lobes that are attached by a narrow neck, and peninsulas.
fn skeleton(heart: Joint, random: &mut Random) -> Vec<[Joint; 2]> {
    let (reach, heading) = (heart.radius, random.between(0.0, TAU));
    let heart = Joint { radius: reach * 0.5, ..heart };
    let mut bones = Vec::new();
    for heading in [heading, heading + PI + random.between(-0.8, 0.8)] {
        bones.extend(limb(heart, heading, reach * 0.48, &[reach * 0.46, reach * 0.34], random));
    }
    let (lobe, horn): (&[f32], &[f32]) = (&[0.14, 0.13, 0.3, 0.16], &[0.2, 0.13, 0.1, 0.06]);
    for radii in [lobe, lobe, horn, horn, horn, horn] {
        let from = bones[random.below(4)][1];
        let outwards = libm::atan2f(from.y - heart.y, from.x - heart.x) + random.between(-1.9, 1.9);
        let radii: Vec<_> = radii.iter().map(|radius| radius * reach).collect();
        let from = from.step(outwards, from.radius * 0.5, from.radius * 0.55);
        bones.extend(limb(from, outwards, reach * random.between(0.13, 0.25), &radii, random));
    }
    bones
}

/// Chooses the centre of each continent, with the radius of a disc of its area.
fn hearts(extent: (f32, f32), coverage: f32, count: usize, random: &mut Random) -> Vec<Joint> {
    let mut weights: Vec<_> = (0..count).map(|_| random.between(0.45, 1.7)).collect();
    weights.order_by(|a, b| b.total_cmp(a));
    let area = extent.0 * extent.1 * coverage / weights.iter().sum::<f32>();
    let layout = |_| {
        let (mut hearts, mut tightest) = (Vec::<Joint>::new(), f32::MAX);
        for weight in &weights {
            let radius = (area * weight / PI).sqrt();
            let mut within = |side: f32| {
                let margin = (radius * 1.2 + MARGIN).min(side * 0.42);
                random.between(margin, side - margin)
            };
            let room = |new: &Joint| {
                let room = |old: &Joint| old.distance(new.x, new.y) / (old.radius + new.radius);
                hearts.iter().map(room).fold(f32::MAX, f32::min)
            };
            let tries = (0..8).map(|_| Joint { x: within(extent.0), y: within(extent.1), radius });
            if let Some(best) = tries.max_by(|a, b| room(a).total_cmp(&room(b))) {
                tightest = tightest.min(room(&best));
                hearts.push(best);
            }
        }
        (tightest, hearts)
    };
    (0..8).map(layout).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
}

/// Computes the rise before any noise is added.
fn masses(map: Size, coverage: f64, count: usize, islands: f32, random: &mut Random) -> Heights {
    let size = grid(map, SKELETON_CELLS);
    let extent = (map.width as f32 / unit(map), map.height as f32 / unit(map));
    let place = |x, y| {
        let at = size.center(x, y);
        (at.x as f32 * extent.0, at.y as f32 * extent.1)
    };
    let hearts = hearts(extent, coverage as f32, count, random);
    let skeletons: Vec<_> = hearts.iter().map(|&heart| skeleton(heart, random)).collect();
    let continents = |girth: f32| {
        Heights::from_fn(size, |x, y| {
            let (x, y) = place(x, y);
            let (first, second) = (skeletons.iter().map(|bones| inside(bones, girth, x, y)))
                .fold((-1.0f32, -2.0f32), |(a, b), new| (a.max(new), b.max(a.min(new))));
            let frame = x.min(extent.0 - x).min(y).min(extent.1 - y) - MARGIN;
            first.min((first - second) / 2.0 - RIFT).min(frame)
        })
    };
    // Adjust the thickness of the bones until the level is near 0, where the shelves are.
    let (mut girth, mut rise) = (1.0, continents(1.0));
    for _ in 0..3 {
        let covered = rise.above(0.0).count().max(1) as f64 / size.pixels() as f64;
        girth *= (coverage / covered).clamp(0.6, 1.5) as f32;
        rise = continents(girth);
    }

    let mut somewhere = |low: f32, high: f32, radius: f32| {
        let mut tries = (0..60)
            .map(|_| (random.below(size.width as usize), random.below(size.height as usize)));
        let cell = tries.find(|&(x, y)| (low..high).contains(&rise.get(x as u32, y as u32)))?;
        let (x, y) = place(cell.0 as u32, cell.1 as u32);
        Some(Joint { x, y, radius })
    };
    let mut some = |count: f32, low, high, radius| -> Vec<Joint> {
        (0..count.round() as usize).filter_map(|_| somewhere(low, high, radius)).collect()
    };
    let (large, arcs) =
        (some(6.0 * islands, -0.3, -0.07, 0.022), some(9.0 * islands, -0.25, -0.02, 0.0));
    let (hollows, mouths) =
        (some(5.0, 0.07, 1.0, 0.005), some(18.0 * coverage as f32, -0.015, 0.0, 0.022));
    // A narrow sea runs inland from each mouth, and widens there.
    let inland = |mouth: Joint| {
        let depth = |heading: &f32| {
            let there = mouth.step(*heading, 0.13, 0.0);
            rise.sample(Point::new((there.x / extent.0).into(), (there.y / extent.1).into()))
        };
        let heading = (0..12)
            .map(|step| step as f32 * TAU / 12.0)
            .max_by(|a, b| depth(a).total_cmp(&depth(b)));
        limb(
            mouth,
            heading.unwrap_or(0.0),
            random.between(0.025, 0.06),
            &[0.012, 0.028, 0.02, 0.006],
            random,
        )
    };
    let seas: Vec<_> = mouths.into_iter().flat_map(inland).collect();
    let mut chains = |starts: Vec<Joint>, length: f32, radii: &[f32]| -> Vec<[Joint; 2]> {
        let chain = |start| limb(start, random.between(0.0, TAU), length, radii, random);
        starts.into_iter().flat_map(chain).collect()
    };
    let isles = [chains(large, 0.04, &[0.028, 0.014]), chains(arcs, 0.045, &[0.003; 6])].concat();
    let waters = [seas, chains(hollows, 0.016, &[0.007, 0.002])].concat();
    Heights::from_fn(size, |column, row| {
        let (x, y) = place(column, row);
        // A hollow is shallow, so that detail shapes its shore.
        let away = -inside(&waters, 1.0, x, y);
        let shore = away * (1.0 + 3.0 * ramp(0.0, 0.06, away));
        rise.get(column, row).min(shore).max(inside(&isles, 1.0, x, y))
    })
}

/// Adds gulfs and capes to the rise. Also returns how ragged the coast is at each place.
fn outlines(
    frame: &Frame,
    masses: &Heights,
    islands: f32,
    random: &mut Random,
) -> (Heights, Heights) {
    let size = grid(frame.size, OUTLINE_CELLS);
    let mut waves = |feature, octaves| Waves::new(size, feature, octaves, random);
    let (east, south, gulfs) = (waves(0.36, 4), waves(0.36, 4), waves(0.17, 3).rough(0.68));
    let (shelves, cliffs, border) = (waves(0.3, 2), waves(0.25, 2), waves(0.22, 3));
    let (width, height, unit) = (size.width as f32, size.height as f32, unit(size));
    let fields = [east, south, gulfs, shelves].map(|waves| waves.field(size, (0.5, 0.5)));
    let rise = Heights::from_fn(size, |x, y| {
        let [east, south, gulf, shelf] = fields.each_ref().map(|field| field.get(x, y));
        let (x, y) = (x as f32 + 0.5, y as f32 + 0.5);
        let from = (x + east * unit * 0.075, y + south * unit * 0.075);
        let mass = masses.sample(Point::new((from.0 / width).into(), (from.1 / height).into()));
        let rise = mass + 0.046 * gulf * (0.45 + 0.55 * ramp(0.0, 0.03, mass.abs()));
        let shelf = ramp(0.15, 0.55, shelf) * ramp(-0.13, -0.05, rise) * islands.min(1.0);
        let rise = if rise < SHELF { rise + (SHELF - rise) * shelf } else { rise };
        let frame = x.min(width - x).min(y).min(height - y) / unit;
        if frame > 0.25 { rise } else { rise.min(frame - MARGIN * (0.9 + 0.6 * border.at(x, y))) }
    });
    let coarse = size.divided(4);
    let ragged = Heights::from_fn(coarse, |x, y| {
        let polar = ramp(45.0, 65.0, frame.latitude(coarse.center(x, y).y).abs() as f32);
        (ramp(-0.6, 0.7, cliffs.at(x as f32 * 4.0, y as f32 * 4.0)) + 0.5 * polar).min(1.0)
    });
    (rise, ragged)
}

/// Removes spits and channels that are one pixel wide, which the games' checks report.
fn without_threads(dry: &Mask) -> Mask {
    dry.to_labels().smooth(dry.size(), 2.2, Surface::Flat).into()
}

/// Land that covers this share of the map, with sea all round the frame.
pub(super) fn invent(
    frame: &Frame,
    seed: u32,
    coverage: f64,
    continents: usize,
    islands: f64,
) -> Result<Land> {
    let (size, mut random) = (frame.size, Random::new(seed, 1));
    let masses = masses(size, coverage, continents, islands as f32, &mut random);
    let (rise, ragged) = outlines(frame, &masses, islands as f32, &mut random);
    let fine = grid(size, FINE);
    let (bays, fjords) = (
        Waves::new(fine, 0.055, 4, &mut random).rough(0.58),
        Waves::new(fine, 0.04, 3, &mut random),
    );
    let coves = Waves::new(size, 0.055 / 8.0, 3, &mut random).rough(0.58);
    let roughness = |ragged: f32| 0.008 + 0.016 * ragged;
    let detail = |x: u32, y: u32| {
        let (ragged, x, y) = (ragged.sample(fine.center(x, y)), x as f32, y as f32);
        let depth = ramp(0.7, 1.0, ragged);
        let fjord = if depth > 0.0 { depth * ramp(0.22, 0.0, fjords.at(x, y).abs()) } else { 0.0 };
        roughness(ragged) * bays.at(x, y) - 0.016 * fjord
    };
    let sparse = grid(size, SKELETON_CELLS);
    let mut samples: Vec<_> = (cells(sparse).map(|(x, y)| sparse.center(x, y)))
        .map(|at| rise.sample(at) + detail(fine.pixel(at).0, fine.pixel(at).1))
        .collect();
    let first = quantile(&mut samples, 1.0 - coverage);
    let refined = |rise: Heights, band: f32, detail: &(dyn Fn(u32, u32) -> f32 + Sync)| {
        Heights::from_fn(rise.size(), |x, y| match rise.get(x, y) {
            rise if (rise - first).abs() < band => rise + detail(x, y),
            rise => rise,
        })
    };
    let rise = refined(rise.resize(fine), SHORE, &detail).resize(size);
    let rise = refined(rise, SHORE / 6.0, &|x, y| {
        0.2 * roughness(ragged.sample(size.center(x, y))) * coves.at(x as f32, y as f32)
    });

    // Removing specks, ponds and the rim changes the coverage, so correct the target by the error
    // and try again.
    let least_lake = (size.pixels() / 14_000) as u64;
    let (mut aim, mut rounds) = (coverage, 0);
    loop {
        let dry: Mask = rise.above(quantile(&mut samples, 1.0 - aim));
        let land = Land::settle(frame, Land::within_rim(&without_threads(&dry)), least_lake)?;
        let covered = land.cover.areas(Surface::Flat).get(&1).copied().unwrap_or(0.0);
        let miss = coverage - covered / size.pixels() as f64;
        if miss.abs() <= TOLERANCE || rounds == 8 {
            return Ok(land);
        }
        (aim, rounds) = (aim + miss, rounds + 1);
    }
}
