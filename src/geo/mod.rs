//! Points, lines and areas on a map, their file formats, and the way to and from pictures.
//!
//! Everything is in map coordinates: x runs from 0 at the west edge to 1 at the east edge, and y
//! from 0 at the north edge to 1 at the south edge.

mod geojson;
mod pack;
mod point;
mod rasterize;
mod region;
mod shapefile;
mod shapes;
mod simplify;
pub(crate) mod svg;
#[cfg(test)]
mod tests;
mod topology;
mod trace;

pub(crate) use point::{EARTH_RADIUS_KM, Point};
#[cfg(feature = "cli")]
pub(crate) use shapes::ring_area;
pub(crate) use shapes::ring_edges;
pub(crate) use shapes::{Kind, Shape, Shapes};
pub(crate) use simplify::Simplify;

use crate::diagnostic::{Diagnostic, Result};
use crate::files::Source;

/// The error for a file of shapes that cannot be read.
fn damaged(format: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("SHAPES_DAMAGED", format!("this is not a readable {format} file: {cause}"))
        .remedy("export it again from the program that made it")
}

impl Shapes {
    /// The land in a file: what a drawing shows as land, or the shapes of any other format.
    pub fn read_land(source: &dyn Source, path: &str) -> Result<Self> {
        if !path.to_ascii_lowercase().ends_with(".svg") {
            return Self::read(source, path);
        }
        let land = svg::Drawing::read(&source.require(path)?).and_then(|drawing| {
            Ok(match drawing.globe_land() {
                Some(land) => Self { shapes: vec![land], aspect: 2.0 },
                None => Self { shapes: vec![drawing.land(1.0)?], aspect: drawing.aspect },
            })
        });
        land.map_err(|error| error.or_in_file(source.label(path)))
    }

    /// Reads a GeoJSON, SVG, `.shp` or `.shapes` file, by the ending of its name.
    pub fn read(source: &dyn Source, path: &str) -> Result<Self> {
        let bytes = source.require(path)?;
        let (stem, ending) = path.rsplit_once('.').unwrap_or_default();
        let beside = |ending: &str| source.read(&format!("{stem}.{ending}"));
        match ending.to_ascii_lowercase().as_str() {
            "geojson" | "json" => Self::from_geojson(&bytes),
            "svg" => Self::from_svg(&bytes),
            "shp" => {
                Self::from_shapefile(&bytes, beside("dbf")?.as_deref(), beside("cpg")?.as_deref())
            }
            "shapes" => Self::from_pack(&bytes),
            _ => Err(Diagnostic::error(
                "SHAPES_FORMAT",
                "the name does not tell what kind of file it is",
            )
            .remedy("use a .geojson, .svg or .shp file")),
        }
        .map_err(|error| error.or_in_file(source.label(path)))
    }
}
