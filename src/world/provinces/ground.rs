//! The fields that guide the cutting of provinces: how dense they should be, and where their
//! borders should run.

use super::Scene;
use crate::parallel;
use crate::raster::noise::Noise;
use crate::raster::{Heights, Mask, Size};
use crate::world::field::{COARSE, FINE, blur, cells, grid, ramp};
use crate::world::province_size::{SMALLEST, largest, usual};
use crate::world::{Cover, ProvincePlan};

/// The side of the tile of noise that bends borders, and of its largest features.
const TILE: u32 = 512;
const BEND: f32 = 64.0;
/// A river separates provinces where it has at least this flow.
const PARTING_FLOW: f32 = 1.5;

pub(super) struct Ground {
    map: Size,
    /// The number of provinces per pixel, for land and for water.
    densities: [Heights; 2],
    barriers: Vec<u8>,
    bends: Vec<[i8; 2]>,
    /// For land and for water, the tile's column or row for each of the map's, and the pixels of
    /// displacement per step of its values.
    bending: [(Vec<u32>, f32); 2],
}

impl Ground {
    pub fn new(scene: &Scene, plan: &ProvincePlan, seed: u32) -> Self {
        let (map, surface) = (scene.land.frame.size, scene.land.frame.surface());
        let (dry, size) = (scene.land.dry(), grid(map, COARSE));
        let (land, sea) = (usual(map, plan.land_pixels), usual(map, plan.sea_pixels));
        let (coarse, cell) = (dry.resize(size), map.width as f32 / size.width as f32);

        let contrast = plan.contrast as f32;
        let people = scene.population.resize(size).map(|people| people.max(0.0));
        let mean = mean_within(&people, &coarse).max(f32::MIN_POSITIVE);
        let crowding =
            people.map(|people| libm::powf((people / mean).clamp(0.01, 7.0), 0.42 * contrast));
        let offshore = coarse.distance(surface);
        let shores = Heights::from_fn(size, |x, y| f32::from(coarse.get(x, y)));
        let shores = blur(&shores, 1.5 * sea.sqrt() / cell, surface);
        // Sea provinces are small along a coast, and smaller still in a sea that has land on most
        // sides.
        let coastal = Heights::from_fn(size, |x, y| {
            let near = ramp(2.5, 0.3, offshore.get(x, y) * cell / sea.sqrt());
            1.0 + contrast * (1.8 * near + 6.0 * ramp(0.3, 0.6, shores.get(x, y)))
        });
        let density = |weights: &Heights, within: &Mask, pixels: f32| {
            let scale = 1.0 / pixels / mean_within(weights, within);
            weights.map(|weight| (weight * scale).clamp(1.0 / largest(map), 1.0 / SMALLEST))
        };
        // Blur only the land, or the empty sea would lower the density along every coast.
        let soften = |value: &(dyn Fn(u32, u32) -> f32 + Sync)| {
            let field = Heights::from_fn(size, |x, y| {
                value(x, y) * if coarse.get(x, y) { 1.0 } else { 0.01 }
            });
            blur(&field, 0.7 * land.sqrt() / cell, surface)
        };
        let (sum, share) = (soften(&|x, y| crowding.get(x, y)), soften(&|_, _| 1.0));
        let crowding = Heights::from_fn(size, |x, y| sum.get(x, y) / share.get(x, y));

        let tile = Size { width: TILE, height: TILE };
        let noises =
            [1, 2].map(|axis| Noise::new(tile, BEND, 4, seed.wrapping_add(axis * 977)).rows(TILE));
        let bends = parallel::times(TILE as usize, |y| {
            let [east, south] = noises.each_ref().map(|noise| noise(y as u32));
            let bend = |(east, south): (f32, f32)| [east, south].map(|part| (part * 90.0) as i8);
            Vec::from_iter(east.into_iter().zip(south).map(bend))
        });
        let bending = |pixels: f32, share: f32| {
            let scale = BEND / (0.75 * pixels.sqrt());
            let cells = (0..map.width.max(map.height)).map(|at| (at as f32 * scale) as u32 % TILE);
            (cells.collect(), share * pixels.sqrt() / 90.0)
        };
        Self {
            map,
            densities: [
                density(&crowding, &coarse, land),
                density(&coastal, &coarse.invert(), sea),
            ],
            barriers: barriers(scene, &dry, land.sqrt()),
            bends: bends.concat(),
            bending: [bending(land, 0.23), bending(sea, 0.07)],
        }
    }

    /// The number of provinces per pixel.
    pub fn density(&self, cover: Cover, x: u32, y: u32) -> f32 {
        let field = &self.densities[usize::from(cover != Cover::Land)];
        let size = field.size();
        field.get(x * size.width / self.map.width, y * size.height / self.map.height)
    }

    /// The strength of the barrier at a pixel, from 0 in a valley to 255 on a crest or a river.
    #[inline]
    pub fn barrier(&self, x: u32, y: u32) -> u8 {
        self.barriers[self.map.index(x, y)]
    }

    /// A pixel's position after it is displaced by noise.
    #[inline]
    pub fn bent(&self, cover: Cover, x: u32, y: u32) -> (f32, f32) {
        let (cells, reach) = &self.bending[usize::from(cover != Cover::Land)];
        let [east, south] = self.bends[(cells[y as usize] * TILE + cells[x as usize]) as usize];
        (x as f32 + f32::from(east) * reach, y as f32 + f32::from(south) * reach)
    }
}

fn mean_within(field: &Heights, mask: &Mask) -> f32 {
    let inside = cells(field.size()).filter(|&(x, y)| mask.get(x, y));
    let (sum, count) = inside
        .fold((0.0, 0.0), |(sum, count), (x, y)| (sum + f64::from(field.get(x, y)), count + 1.0));
    if count == 0.0 { 1.0 } else { (sum / count) as f32 }
}

/// Ground that stands above its surroundings, and large rivers. Provinces are about `width` across.
fn barriers(scene: &Scene, dry: &Mask, width: f32) -> Vec<u8> {
    let (map, surface) = (dry.size(), scene.land.frame.surface());
    let ground = scene.heights.resize(grid(map, FINE)).map(|height| height.max(0.0));
    let mean = blur(&ground, 0.5 * width * ground.size().width as f32 / map.width as f32, surface);
    let rivers = scene.rivers.shapes(PARTING_FLOW).stroke(map, 0.8, surface);
    let (mean, mut barriers) = (mean.sampler(map), vec![0; map.pixels()]);
    parallel::rows(&mut barriers, map.width as usize, |y, row| {
        let y = y as u32;
        for x in dry.spans(y).flat_map(|(from, to)| from..to) {
            let above = (scene.heights.get(x, y) - mean(x, y)).max(0.0);
            row[x as usize] =
                if rivers.get(x, y) { 255 } else { (255.0 * above / (above + 220.0)) as u8 };
        }
    });
    barriers
}
