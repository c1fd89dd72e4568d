//! Reads an export. Newer versions add fields and move some, so only the cells are required.

use serde::Deserialize;
use serde_json::Value;

use crate::diagnostic::{Diagnostic, Result};
use crate::files::parse_json;
use crate::raster::Size;
use crate::world::Frame;
use crate::world::import::model::frame_of_flat_map;

/// The generator makes up to 100,000 cells, and splits those on a coast.
const MOST_CELLS: usize = 1_000_000;
/// The limit on the file. It is checked first, since parsing takes many times its size in memory.
const MOST_MEBIBYTES: usize = 512;
/// A world gets about this many pixels for each cell, within the two limits.
const PIXELS_A_CELL: f64 = 900.0;
const PIXELS: [f64; 2] = [2048.0 * 1024.0, 4096.0 * 2048.0];

/// One cell of the map, which is the area nearest to its site. The number 0 stands for none.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Cell {
    #[serde(rename = "p")]
    pub site: Option<[f64; 2]>,
    /// From 0 to 100. Land begins at 20.
    #[serde(rename = "h")]
    pub height: f64,
    #[serde(rename = "f")]
    pub feature: usize,
    /// The water that flows through it.
    #[serde(rename = "fl")]
    pub flux: f64,
    pub biome: usize,
    #[serde(rename = "pop")]
    pub people: Option<f64>,
    pub culture: usize,
    pub state: usize,
    pub religion: usize,
    pub province: usize,
}

/// The lists other than `cells` begin with a placeholder, which may be a number.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Pack {
    pub cells: Vec<Cell>,
    pub features: Vec<Value>,
    pub cultures: Vec<Value>,
    pub burgs: Vec<Value>,
    pub states: Vec<Value>,
    pub provinces: Vec<Value>,
    pub religions: Vec<Value>,
    pub rivers: Vec<Value>,
    biomes: Value,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Grid {
    spacing: f64,
    /// Points that lie one `spacing` outside the map.
    boundary: Vec<[f64; 2]>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Export {
    info: Value,
    settings: Value,
    map_coordinates: Value,
    #[serde(alias = "cells")]
    pub(super) pack: Pack,
    grid: Grid,
    biomes_data: Value,
}

/// A number, which some versions write as text.
pub(super) fn number(value: &Value) -> Option<f64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    number.filter(|number| number.is_finite())
}

impl Export {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MOST_MEBIBYTES << 20 {
            let message = format!("the export has more than {MOST_MEBIBYTES} MiB");
            return Err(Diagnostic::error("LIMIT_FILE_SIZE", message)
                .remedy("in the generator, make the map with fewer points"));
        }
        let export: Self = parse_json(bytes)?;
        let cells = &export.pack.cells;
        let is_lost = |cell: &Cell| cell.site.is_none_or(|at| at.iter().any(|it| it.abs() > 1e6));
        let fault = if cells.is_empty() {
            "this is not a full export of Azgaar's Fantasy Map Generator: it has no cells"
                .to_owned()
        } else if cells.len() > MOST_CELLS {
            format!("the export has more than {MOST_CELLS} cells")
        } else if let Some(index) = cells.iter().position(is_lost) {
            format!("cell {index} of the export has no position `p` on the map")
        } else {
            return Ok(export);
        };
        Err(Diagnostic::error("PORT_SOURCE_UNFIT", fault)
            .remedy("in the generator, choose Export, and under JSON press `full`"))
    }

    pub fn title(&self) -> Option<String> {
        self.info["mapName"].as_str().map(str::to_owned)
    }

    pub(super) fn setting(&self, name: &str) -> Option<f64> {
        number(&self.settings[name]).filter(|&value| value > 0.0)
    }

    /// The distance between the sites of the grid that the cells were made from.
    pub(super) fn spacing(&self) -> Option<f64> {
        Some(self.grid.spacing).filter(|&spacing| spacing > 0.0)
    }

    /// The name of a biome, from where this version keeps it.
    pub(super) fn biome_name(&self, biome: usize) -> Option<&str> {
        let places = [&self.pack.biomes[biome]["name"], &self.biomes_data["name"][biome]];
        places.into_iter().find_map(Value::as_str)
    }

    /// The width and the height in the units of the cells' sites. Older versions do not state them.
    pub(super) fn extent(&self) -> [f64; 2] {
        [(0, "width"), (1, "height")].map(|(axis, name)| {
            let outside = self.grid.boundary.iter().map(|point| point[axis] - self.grid.spacing);
            let sites = self.pack.cells.iter().filter_map(|cell| Some(cell.site?[axis]));
            let found = outside.chain(sites).fold(1.0, f64::max);
            number(&self.info[name]).filter(|&side| side >= 1.0).unwrap_or(found)
        })
    }

    /// A size that suits its cells, and the degrees that it states.
    pub fn frame(&self) -> Frame {
        let [width, height] = self.extent();
        let pixels = (self.pack.cells.len() as f64 * PIXELS_A_CELL).clamp(PIXELS[0], PIXELS[1]);
        let aspect = (width / height).clamp(1.0 / 16.0, 16.0);
        let [width, height] = [pixels * aspect, pixels / aspect].map(|square| square.sqrt() as u32);
        let usual = frame_of_flat_map(Size { width, height });
        let edges = ["lonW", "lonE", "latN", "latS"].map(|key| number(&self.map_coordinates[key]));
        let [Some(west), Some(east), Some(north), Some(south)] = edges else { return usual };
        let stated = Frame { west, east, north: north.min(90.0), south: south.max(-90.0), ..usual };
        if stated.check().is_ok() { stated } else { usual }
    }
}
