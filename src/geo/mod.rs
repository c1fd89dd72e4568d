//! Points, lines and areas on a map, their file formats, and conversion to and from pictures.
//!
//! Everything is in map coordinates: x runs from 0 at the west edge to 1 at the east edge, and y
//! from 0 at the north edge to 1 at the south edge.

mod crs;
mod dbf;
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

pub(crate) use crs::other_coordinates;
pub(crate) use point::{EARTH_RADIUS_KM, Point};
#[cfg(feature = "cli")]
pub(crate) use shapes::ring_area;
pub(crate) use shapes::ring_edges;
pub(crate) use shapes::{Kind, Shape, Shapes};
pub(crate) use simplify::Simplify;

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Charset, Decoded, Source};

/// The error for a file of shapes that cannot be read.
fn damaged(format: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error("SHAPES_DAMAGED", format!("this is not a readable {format} file: {cause}"))
        .remedy("export it again from the program that made it")
}

impl Shapes {
    /// The land in a file: what a drawing shows as land, or the shapes of any other format.
    pub fn read_land(source: &dyn Source, path: &str) -> Result<(Self, Option<Diagnostic>)> {
        if !path.to_ascii_lowercase().ends_with(".svg") {
            return Self::read(source, path, None);
        }
        let land = svg::Drawing::read(&source.require(path)?).and_then(|drawing| {
            Ok(match drawing.globe_land() {
                Some(land) => Self { shapes: vec![land], aspect: 2.0 },
                None => Self { shapes: vec![drawing.land(1.0)?], aspect: drawing.aspect },
            })
        });
        land.map(|land| (land, None)).map_err(|error| error.or_in_file(source.label(path)))
    }

    /// Reads a GeoJSON, SVG, `.shp` or `.shapes` file, chosen by extension. Also returns a note if
    /// the text's encoding was guessed and is not Unicode.
    pub fn read(
        source: &dyn Source,
        path: &str,
        charset: Option<Charset>,
    ) -> Result<(Self, Option<Diagnostic>)> {
        let bytes = source.require(path)?;
        let (stem, ending) = path.rsplit_once('.').unwrap_or_default();
        let beside = |ending: &str| source.read(&format!("{stem}.{ending}"));
        let from_text = |parse: fn(&[u8]) -> Result<Self>| {
            let Decoded { text, note } = Decoded::new(&bytes, charset)?;
            Ok((parse(text.as_bytes())?, note))
        };
        let (shapes, note) = match ending.to_ascii_lowercase().as_str() {
            "geojson" | "json" => from_text(Self::from_geojson),
            "svg" => svg::other_format(&bytes).map_or_else(|| from_text(Self::from_svg), Err),
            "shp" => Self::from_shapefile(&bytes, &beside, charset),
            "shapes" => Self::from_pack(&bytes).map(|shapes| (shapes, None)),
            _ => Err(Diagnostic::error(
                "SHAPES_FORMAT",
                "the name does not tell what kind of file it is",
            )
            .remedy("use a .geojson, .svg or .shp file")),
        }
        .map_err(|error| error.or_in_file(source.label(path)))?;
        Ok((shapes, note.map(|note| note.in_file(source.label(path)))))
    }
}
