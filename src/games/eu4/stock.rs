//! Values that the game fixes: sizes, levels, palettes and file names.

use crate::raster::Size;

/// The size of the stock map.
pub(crate) const SIZE: Size = Size { width: 5632, height: 2048 };
/// Both sides of a map are multiples of this.
pub(crate) const SIDE_UNIT: u32 = 128;
/// The most pixels that a map may have.
pub(crate) const MAX_PIXELS: u64 = 8192 * 4096;
/// Lower grey levels of the height map are under water.
pub(crate) const SEA_LEVEL: u8 = 94;
/// An elevated lake's `height` counts in steps of this many grey levels, from black.
pub(crate) const LEVELS_PER_HEIGHT: f64 = 5.0;

pub(crate) const NORMALS: &str = "map/world_normal.bmp";
pub(crate) const LAKES_FOLDER: &str = "map/lakes";
pub(crate) const HISTORY_FOLDER: &str = "history/provinces";
pub(crate) const FORTS: [&str; 4] = ["fort_15th", "fort_16th", "fort_17th", "fort_18th"];
pub(crate) const TRADE_FOLDER: &str = "common/tradenodes";
pub(crate) const SEASONS: [&str; 4] = ["winter", "spring", "summer", "autumn"];
pub(crate) const CLIMATES: [&str; 3] = ["tropical", "arid", "arctic"];
pub(crate) const WINTERS: [&str; 3] = ["mild_winter", "normal_winter", "severe_winter"];
pub(crate) const MONSOONS: [&str; 3] = ["mild_monsoon", "normal_monsoon", "severe_monsoon"];
pub(crate) const LINK_KINDS: [&str; 6] = ["sea", "land", "lake", "canal", "river", ""];

/// The lists of provinces in `default.map`.
pub(crate) const KIND_LISTS: [&str; 4] =
    ["sea_starts", "lakes", "force_coastal", "only_used_for_random"];
/// The canals whose tiles and models come with the game.
pub(crate) const CANALS: [&str; 3] = ["suez_canal", "panama_canal", "kiel_canal"];

/// The empty groups that the Random New World fills.
pub(crate) const RANDOM_REGION: &str = "random_new_world_region";
pub(crate) const RANDOM_SUPERREGION: &str = "new_world_superregion";
pub(crate) const RANDOM_CONTINENT: &str = "new_world";
/// A block of `continent.txt` that is no continent.
pub(crate) const ISLAND_CHECK: &str = "island_check_provinces";

pub(crate) const OCEAN_INDEX: u8 = 15;
pub(crate) const INLAND_OCEAN_INDEX: u8 = 17;
/// Palms and savanna trees, which hide the ground and count for no terrain.
pub(crate) const IDLE_TREES: [u8; 5] = [12, 27, 28, 29, 30];

/// The path of `colormap_winter.dds`, `atlas0.dds` and the like, from the name without its ending.
pub(crate) fn texture(name: &str) -> String {
    format!("map/terrain/{name}.dds")
}

/// The paths of the colour maps: those of the seasons, and last that of the water.
pub(crate) fn color_maps() -> Vec<String> {
    SEASONS.into_iter().chain(["water"]).map(|name| texture(&format!("colormap_{name}"))).collect()
}

pub(crate) fn canal_tile(name: &str) -> String {
    format!("map/{name}_river.bmp")
}

/// The entries of a palette that mean something.
pub(crate) type Palette = &'static [(u8, [u8; 3])];

pub(crate) const TERRAIN_PALETTE: Palette = &[
    (0, [86, 124, 27]),
    (1, [0, 86, 6]),
    (2, [112, 74, 31]),
    (3, [206, 169, 99]),
    (4, [200, 214, 107]),
    (5, [13, 96, 62]),
    (6, [65, 42, 17]),
    (7, [158, 130, 77]),
    (8, [53, 77, 17]),
    (9, [75, 147, 174]),
    (10, [155, 155, 155]),
    (11, [255, 0, 0]),
    (12, [42, 55, 22]),
    (13, [213, 144, 199]),
    (14, [127, 24, 60]),
    (15, [8, 31, 130]),
    (16, [255, 255, 255]),
    (17, [55, 90, 220]),
    (18, [0, 0, 0]),
    (19, [203, 191, 103]),
    (20, [0, 0, 0]),
    (22, [0, 0, 0]),
    (35, [255, 247, 0]),
    (36, [23, 23, 23]),
];

pub(crate) const TREE_PALETTE: Palette = &[
    (0, [0, 0, 0]),
    (1, [255, 0, 0]),
    (2, [30, 139, 109]),
    (3, [18, 100, 78]),
    (4, [8, 58, 44]),
    (5, [76, 156, 51]),
    (6, [47, 120, 24]),
    (7, [20, 85, 0]),
    (8, [154, 156, 51]),
    (9, [118, 120, 24]),
    (10, [83, 85, 0]),
    (11, [255, 255, 0]),
    (12, [213, 160, 0]),
    (13, [0, 183, 0]),
    (14, [0, 128, 0]),
    (15, [0, 60, 0]),
    (18, [11, 207, 172]),
    (19, [8, 155, 129]),
    (20, [4, 75, 62]),
    (27, [169, 93, 255]),
    (28, [150, 0, 255]),
    (29, [88, 0, 138]),
    (30, [252, 0, 255]),
];
