//! The pictures of the ground: heights, normals, rivers, terrain, trees, cities and colour maps.

use super::{Files, file};
use crate::diagnostic::Result;
use crate::games::paradox::pictures::{self, indexed};
use crate::games::paradox::rivers;
use crate::geo::Point;
use crate::order::Order;
use crate::raster::bmp::{Bmp, full_palette};
use crate::raster::dds::{self, Format};
use crate::raster::drainage::Course;
use crate::raster::noise::scatter;
use crate::raster::{Color, Heights, Image, Labels, Mask, Size, Surface};
use crate::world::{Biome, City, Land, Landform, Rivers, Terrain};

const SEA_LEVEL: f32 = 95.0;
/// The game draws water that is higher than 91 half transparent. Its own sea lies at this level.
const SEA_FLOOR: f32 = 89.0;
/// The relief is drawn in bands of this many rows, which fit the processor's cache. A pixel depends
/// on no row that is further away than the margin.
const BAND: u32 = 256;
const BAND_MARGIN: u32 = 8;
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
const ROCK: Color = Color::rgb(74, 68, 54);
/// The colours of the fog of war. The alpha channel says how much the ground shines.
const FOG_AT_SEA: [u8; 4] = [66, 67, 66, 40];
const FOG_ON_LAND: [u8; 4] = [134, 135, 134, 24];
const MINIMAP_SEA: Color = Color::rgb(30, 54, 82);
pub(crate) const CAMERA: &str = "common/defines/world_camera.lua";
pub(crate) const MINIMAPS: [(&str, Size); 2] = [
    ("gfx/minimap/minimap.dds", Size { width: 268, height: 97 }),
    ("gfx/interface/minimap.dds", Size { width: 268, height: 98 }),
];
/// About how much of the map a wide screen shows from the stock camera's highest point.
const STOCK_VIEW: (f64, f64) = (4352.0, 2048.0);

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
    /// The game lays this over its textures, so it is dark. The game adds the snow itself.
    tint: [u8; 3],
}

fn look(biome: Biome) -> Look {
    let (indices, trees, tint) = match biome {
        Biome::Water => ([OCEAN; 3], (0, 0.0), [64, 70, 56]),
        Biome::Ice => ([19, 19, 16], (0, 0.0), [98, 102, 100]),
        Biome::Tundra => ([5, 17, 16], (0, 0.0), [76, 76, 60]),
        Biome::Taiga => ([1, 17, 6], (6, 0.85), [40, 54, 34]),
        Biome::Forest => ([1, 17, 20], (5, 0.85), [44, 58, 26]),
        Biome::Woodland => ([4, 17, 20], (5, 0.45), [58, 66, 32]),
        Biome::Grassland => ([0, 17, 20], (5, 0.03), [66, 74, 38]),
        Biome::Steppe => ([5, 2, 6], (0, 0.0), [88, 82, 48]),
        Biome::Desert => ([3, 2, 18], (0, 0.0), [118, 98, 64]),
        Biome::Savanna => ([5, 2, 18], (2, 0.06), [92, 82, 40]),
        Biome::Jungle => ([21, 17, 27], (28, 0.9), [34, 54, 18]),
        Biome::Marsh => ([9, 17, 20], (5, 0.05), [48, 58, 36]),
    };
    Look { indices, trees, tint }
}

/// The defines that keep the camera over a map of this size, in the menus and in the game.
pub(crate) fn camera(size: Size) -> String {
    let (width, height) = (f64::from(size.width), f64::from(size.height));
    let highest = (3000.0 * (width / STOCK_VIEW.0).min(height / STOCK_VIEW.1)).max(400.0);
    let (x, z, y) = (width / 2.0, height / 2.0, (highest * 0.6).min(900.0));
    let mut text = format!("NDefines.NFrontend.CAMERA_MAX_HEIGHT = {highest:.1}\n");
    for (names, place) in [
        (&["CAMERA_LOOKAT", "FRONTEND_LOOK", "MP_OPTIONS_LOOK"][..], [x, 0.0, z]),
        (
            &["CAMERA_START", "CAMERA_END", "FRONTEND_POS", "MP_OPTIONS_POS"][..],
            [x, y, z - y / 8.0],
        ),
    ] {
        for name in names {
            for (axis, value) in ["X", "Y", "Z"].into_iter().zip(place) {
                text += &format!("NDefines.NFrontend.{name}_{axis} = {value:.1}\n");
            }
        }
    }
    text
}

/// The height map, the normal map, the colours of the water and the camera, from metres.
pub(crate) fn relief(heights: &Heights) -> Result<Files> {
    super::check_size(heights.size().width, heights.size().height)?;
    let (size, half) = (heights.size(), heights.size().divided(2));
    let (mut greys, mut normals) = (Bmp::new(size, Some(&full_palette(&[]))), Bmp::new(half, None));
    let mut water = Vec::with_capacity(half.pixels() * 3);
    for top in (0..size.height).step_by(BAND as usize) {
        let (first, bottom) = (top.saturating_sub(BAND_MARGIN), (top + BAND).min(size.height));
        let band = Size { height: (bottom + BAND_MARGIN).min(size.height) - first, ..size };
        let mut levels = Heights::from_rows(band, &|y, row| {
            for (level, &metres) in row.iter_mut().zip(heights.row(first + y)) {
                *level = pictures::level_of(metres, SEA_LEVEL);
            }
        });
        let colors = pictures::water_colors(&levels);
        levels.change_rows(&|_, row| {
            for level in row {
                *level = if *level < SEA_LEVEL { level.min(SEA_FLOOR) } else { *level };
            }
        });
        greys.fill_some_rows(top..bottom, &|y, row| {
            for (grey, level) in row.iter_mut().zip(levels.row(y - first)) {
                *grey = (level + 0.5) as u8;
            }
        });
        let slopes = pictures::normals(&levels);
        normals.fill_some_rows(top / 2..bottom / 2, &|y, row| slopes.copy_bgr(y - first / 2, row));
        (top / 2..bottom / 2).for_each(|y| water.extend_from_slice(colors.row(y - first / 2)));
    }
    let mut water = Image::from_raw(half, 3, water)?;
    let mut files = vec![
        file("map/heightmap.bmp", greys.into_bytes()),
        file("map/world_normal.bmp", normals.into_bytes()),
        file(CAMERA, camera(size)),
    ];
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
    vec![file("map/rivers.bmp", rivers::draw(&water, &courses).into_bytes())]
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

/// The colour of each label of [`grounds`].
fn tints() -> Vec<Color> {
    let tint = |label| {
        let (Look { tint: [red, green, blue], .. }, form) = ground_of(label);
        let bareness = if label / 3 == Biome::Ice as u32 { 0.3 } else { 1.0 };
        Color::rgb(red, green, blue).mix(ROCK, bareness * [0.0, 0.25, 0.7][form as usize])
    };
    (0..Biome::ALL.len() as u32 * 3).map(tint).collect()
}

/// The fog of war, at half size.
fn fog(water: &Mask) -> Vec<u8> {
    let size = water.size().divided(2);
    let shades: [[u8; 4]; 256] = std::array::from_fn(|wet| {
        std::array::from_fn(|channel| {
            let [land, sea] = [FOG_ON_LAND, FOG_AT_SEA].map(|color| usize::from(color[channel]));
            ((land * (255 - wet) + sea * wet) / 255) as u8
        })
    });
    let cover = water.coverage(size);
    dds::encode_bgra(size, &|y, row| {
        for (pixel, &wet) in row.iter_mut().zip(&cover[size.index(0, y)..]) {
            let [red, green, blue, alpha] = shades[usize::from(wet)];
            *pixel = [blue, green, red, alpha];
        }
    })
}

/// The game stretches the whole map over each of its two minimaps.
fn minimaps(grounds: &Labels) -> Files {
    let mut colors = tints();
    for Color(channels) in &mut colors {
        channels[..3].iter_mut().for_each(|value| *value = (f32::from(*value) * 1.7) as u8);
    }
    colors[..Landform::ALL.len()].fill(MINIMAP_SEA);
    let picture = grounds.resize(Size { width: 268 * 4, height: 98 * 4 }).to_image(&colors);
    let one = |(path, size)| file(path, dds::encode(&picture.resize(size), Format::BGRA, false));
    MINIMAPS.map(one).into()
}

/// The colours of the land at half size. The alpha channel holds the city lights at night.
fn color_map(grounds: &Labels, lights: &Mask, seed: u32) -> Vec<u8> {
    let size = grounds.size().divided(2);
    let colors = pictures::land_colors(&grounds.resize(size).to_image(&tints()), seed);
    let lights = lights.coverage(size);
    dds::encode_bgra(size, &|y, row| {
        let sources = colors.row(y).as_chunks::<3>().0.iter().zip(&lights[size.index(0, y)..]);
        for (pixel, (&[red, green, blue], &light)) in row.iter_mut().zip(sources) {
            *pixel = [blue, green, red, light];
        }
    })
}

/// The maps of terrain, trees and cities, and the colours of the land.
pub(crate) fn ground(terrain: &Terrain, cities: &[City], seed: u32) -> Result<Files> {
    let (grounds, water) = (grounds(terrain)?, terrain.biomes.mask(|biome| biome == 0));
    let size = grounds.size();
    let urban = built_up(size, cities, 1.0, seed);
    let lights = built_up(size, cities, 1.6, seed).subtract(&water)?;
    let bare = water.union(&urban)?.grow(2.0, Surface::Cylinder);
    let mut files = vec![
        file("map/terrain/fow_rgb_waterspec_a.dds", fog(&water)),
        file("map/terrain.bmp", terrain_map(&grounds, &urban)?),
        file("map/trees.bmp", tree_map(&grounds, &bare, seed)),
        file("map/cities.bmp", indexed(size, &[], |_, _| WESTERN_HOUSES)),
        file("map/terrain/colormap_rgb_cityemissivemask_a.dds", color_map(&grounds, &lights, seed)),
    ];
    files.extend(minimaps(&grounds));
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bands_of_the_relief_leave_no_seam() {
        let size = Size { width: 256, height: 3 * BAND };
        let heights = Heights::from_fn(size, |x, y| 900.0 * scatter(x / 3, y / 3, 1));
        let levels = heights.map(|metres| pictures::level_of(metres, SEA_LEVEL));
        let floored =
            levels.map(|level| if level < SEA_LEVEL { level.min(SEA_FLOOR) } else { level });
        let files = relief(&heights).unwrap();
        assert!(files[0].1 == indexed(size, &[], |x, y| (floored.get(x, y) + 0.5) as u8));
        assert!(files[1].1 == pictures::normal_map(&floored).unwrap());
        assert!(files[3].1 == dds::encode(&pictures::water_colors(&levels), Format::BGRA, false));
    }
}
