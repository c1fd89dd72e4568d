//! The pictures of the ground: heights, normals, rivers, terrain, trees, cities and colour maps.

use super::{Files, file};
use crate::diagnostic::Result;
use crate::games::paradox::pictures::{self, indexed};
use crate::games::paradox::rivers;
use crate::geo::Point;
use crate::order::Order;
use crate::raster::bmp::full_palette;
use crate::raster::dds::{self, Format};
use crate::raster::drainage::Course;
use crate::raster::noise::scatter;
use crate::raster::{Color, Heights, Image, Labels, Mask, Size, Surface};
use crate::world::{Biome, City, Land, Landform, Rivers, Terrain};

const SEA_LEVEL: f32 = 95.0;
const URBAN: u8 = 13;
const OCEAN: u8 = 15;
/// The group of `cities.txt` whose houses stand on urban ground.
const WESTERN_HOUSES: u8 = 15;
/// The tree map has this many pixels for 256 of the map's.
const TREES_IN_256: u32 = 75;
/// A city of this many people covers a disc with a radius of one pixel. Its area is proportional to
/// its population.
const PEOPLE_A_PIXEL: f64 = 60_000.0;
const WIDEST_CITY: f64 = 6.0;
/// The limits on the amount of river, which are just within what `check` allows.
const LAND_A_RIVER_PIXEL: u64 = 44;
const MOST_RIVER_PIXELS: u64 = 120_000;
const ROCK: Color = Color::rgb(112, 102, 90);

/// The game reads only the indices. The colours are for people who open the pictures.
const TERRAIN_PALETTE: &[(u8, [u8; 3])] = &[
    (0, [86, 124, 27]),
    (1, [0, 86, 6]),
    (2, [150, 110, 60]),
    (3, [206, 169, 99]),
    (4, [60, 150, 50]),
    (5, [150, 160, 90]),
    (6, [110, 90, 70]),
    (9, [75, 147, 174]),
    (URBAN, [220, 40, 40]),
    (OCEAN, [8, 31, 130]),
    (16, [255, 255, 255]),
    (17, [132, 140, 50]),
    (18, [170, 130, 100]),
    (19, [220, 230, 235]),
    (20, [90, 90, 70]),
    (21, [0, 120, 70]),
    (27, [50, 80, 60]),
];
const TREE_PALETTE: &[(u8, [u8; 3])] =
    &[(2, [180, 200, 60]), (5, [76, 156, 51]), (6, [47, 120, 24]), (28, [150, 0, 255])];

/// How a biome looks.
struct Look {
    /// Its index in the terrain map, for each landform.
    indices: [u8; 3],
    /// The index of the tree that grows on it, and the share of its flat land that the trees cover.
    trees: (u8, f32),
    tint: [u8; 3],
}

fn look(biome: Biome) -> Look {
    let (indices, trees, tint) = match biome {
        Biome::Water => ([OCEAN; 3], (0, 0.0), [112, 116, 92]),
        Biome::Ice => ([19, 19, 16], (0, 0.0), [196, 202, 206]),
        Biome::Tundra => ([5, 17, 16], (0, 0.0), [116, 116, 98]),
        Biome::Taiga => ([1, 17, 6], (6, 0.85), [52, 74, 52]),
        Biome::Forest => ([1, 17, 20], (5, 0.85), [56, 84, 42]),
        Biome::Woodland => ([4, 17, 20], (5, 0.45), [82, 100, 50]),
        Biome::Grassland => ([0, 17, 20], (5, 0.03), [90, 112, 52]),
        Biome::Steppe => ([5, 2, 6], (0, 0.0), [128, 124, 74]),
        Biome::Desert => ([3, 2, 18], (0, 0.0), [178, 152, 104]),
        Biome::Savanna => ([5, 2, 18], (2, 0.06), [134, 126, 62]),
        Biome::Jungle => ([21, 17, 27], (28, 0.9), [38, 78, 34]),
        Biome::Marsh => ([9, 17, 20], (5, 0.05), [64, 88, 64]),
    };
    Look { indices, trees, tint }
}

/// The height map, the normal map and the colours of the water, from metres.
pub(crate) fn relief(heights: &Heights) -> Result<Files> {
    let levels = heights.map(|metres| pictures::level_of(metres, SEA_LEVEL));
    let mut files = vec![
        file(
            "map/heightmap.bmp",
            indexed(levels.size(), &[], |x, y| (levels.get(x, y) + 0.5) as u8),
        ),
        file("map/world_normal.bmp", pictures::normal_map(&levels)?),
    ];
    let mut water = pictures::water_colors(&levels);
    for level in 0..3 {
        let path = format!("map/terrain/colormap_water_{level}.dds");
        files.push(file(path, dds::encode(&water, Format::BGRA, false)));
        water = water.resize(water.size().divided(2));
    }
    Ok(files)
}

/// Draws `rivers.bmp`. If there are more rivers than the game draws well, the smallest are left
/// out.
pub(crate) fn river_map(land: &Land, all: &Rivers) -> Files {
    let (water, mut courses) = (land.water(), all.courses());
    let size = water.size();
    let length = |pair: &[(Point, f32)]| {
        let (from, to) = (size.pixel(pair[0].0), size.pixel(pair[1].0));
        // A step over the seam is not drawn.
        let across = Some(from.0.abs_diff(to.0)).filter(|across| across * 2 <= size.width);
        (pair[0].1, u64::from(across.unwrap_or(0) + from.1.abs_diff(to.1)))
    };
    let steps = courses.iter().flat_map(|course| course.points.windows(2));
    let mut steps: Vec<_> = steps.map(length).collect();
    steps.order_by(|a, b| b.0.total_cmp(&a.0));
    let dry = size.pixels() as u64 - water.count();
    let mut room = Some((dry / LAND_A_RIVER_PIXEL).min(MOST_RIVER_PIXELS));
    let first_over = steps.iter().find(|step| {
        room = room.and_then(|room| room.checked_sub(step.1));
        room.is_none()
    });
    if let Some(&(least, _)) = first_over.filter(|step| step.0 < steps[0].0) {
        for Course { points } in &mut courses {
            points.drain(..points.iter().take_while(|point| point.1 <= least).count());
        }
    }
    vec![file("map/rivers.bmp", rivers::draw(&water, &courses).bytes())]
}

/// The pixels within `scale` times its radius of each city, with ragged edges.
fn built_up(size: Size, cities: &[City], scale: f64, seed: u32) -> Mask {
    let mut mask = Mask::new(size);
    for city in cities.iter().filter(|city| city.population >= PEOPLE_A_PIXEL) {
        let radius = (city.population / PEOPLE_A_PIXEL).sqrt().min(WIDEST_CITY) * scale;
        let ((column, row), reach) = (size.pixel(city.at), radius.ceil() as u32 + 1);
        for y in row.saturating_sub(reach)..size.height.min(row + reach + 1) {
            for x in column.saturating_sub(reach)..size.width.min(column + reach + 1) {
                let far = libm::hypot(x.abs_diff(column).into(), y.abs_diff(row).into());
                if far <= radius * (1.0 + 0.25 * f64::from(scatter(x, y, seed))) {
                    mask.set(x, y, true);
                }
            }
        }
    }
    mask
}

/// Packs each pixel's biome and landform into one label. `ground_of` unpacks it.
fn grounds(terrain: &Terrain) -> Result<Labels> {
    terrain.biomes.combine(&terrain.landforms, |biome, form| biome * 3 + form)
}

fn ground_of(label: u32) -> (Look, Landform) {
    (look(Biome::ALL[label as usize / 3]), Landform::ALL[label as usize % 3])
}

fn terrain_map(grounds: &Labels, urban: &Mask) -> Result<Vec<u8>> {
    let indices = grounds.combine(&urban.to_labels(), |label, is_urban| {
        let (look, form) = ground_of(label);
        let index = look.indices[form as usize];
        (if is_urban != 0 && index != OCEAN { URBAN } else { index }).into()
    })?;
    pictures::of_labels(&indices, &full_palette(TERRAIN_PALETTE))
}

fn tree_map(grounds: &Labels, bare: &Mask, seed: u32) -> Vec<u8> {
    let size = grounds.size();
    let [width, height] = [size.width, size.height].map(|side| (side * TREES_IN_256 / 256).max(1));
    let cells = Size { width, height };
    indexed(cells, TREE_PALETTE, |x, y| {
        let point = cells.center(x, y);
        let (Look { trees: (tree, share), .. }, form) = ground_of(grounds.at(point));
        let share = share * [1.0, 0.6, 0.1][form as usize];
        if scatter(x, y, seed).abs() < share && !bare.at(point) { tree } else { 0 }
    })
}

/// The colours of the land at half size. The alpha channel holds the city lights at night.
fn color_map(grounds: &Labels, lights: &Mask, seed: u32) -> Result<Vec<u8>> {
    let size = grounds.size().divided(2);
    let tint = |label| {
        let (Look { tint: [red, green, blue], .. }, form) = ground_of(label);
        let bareness = if label / 3 == Biome::Ice as u32 { 0.3 } else { 1.0 };
        Color::rgb(red, green, blue).mix(ROCK, bareness * [0.0, 0.25, 0.7][form as usize])
    };
    let tints: Vec<_> = (0..Biome::ALL.len() as u32 * 3).map(tint).collect();
    let colors = pictures::land_colors(&grounds.resize(size).to_image(&tints), seed).to_rgb();
    let pixels = colors.as_chunks::<3>().0.iter().zip(lights.coverage(size));
    let rgba = pixels.flat_map(|(&[red, green, blue], light)| [red, green, blue, light]);
    Ok(dds::encode(&Image::from_raw(size, 4, rgba.collect())?, Format::BGRA, false))
}

/// The maps of terrain, trees and cities, and the colours of the land.
pub(crate) fn ground(terrain: &Terrain, cities: &[City], seed: u32) -> Result<Files> {
    let (grounds, water) = (grounds(terrain)?, terrain.biomes.mask(|biome| biome == 0));
    let size = grounds.size();
    let urban = built_up(size, cities, 1.0, seed);
    let lights = built_up(size, cities, 1.6, seed).subtract(&water)?;
    let bare = water.union(&urban)?.grow(2.0, Surface::Cylinder);
    Ok(vec![
        file("map/terrain.bmp", terrain_map(&grounds, &urban)?),
        file("map/trees.bmp", tree_map(&grounds, &bare, seed)),
        file("map/cities.bmp", indexed(size, &[], |_, _| WESTERN_HOUSES)),
        file(
            "map/terrain/colormap_rgb_cityemissivemask_a.dds",
            color_map(&grounds, &lights, seed)?,
        ),
    ])
}
