//! `.shapes` files: a compact form for the Earth data that ships with the project.
//!
//! After the signature, whose last byte is the version, comes a zlib stream in postcard's encoding:
//! a list of shapes, each its kind, its properties as JSON, and its parts. A part is a list of
//! steps in thousandths of a degree, east and north, from the point before it in the file.

use std::io::Read;

use serde_json::{Map, Value};

use super::{Kind, Point, Shape, Shapes, damaged};
use crate::diagnostic::Result;
use crate::files::Cell;

const SIGNATURE: &[u8] = b"SHAPES\x00\x01";
const STEPS_A_DEGREE: f64 = 1000.0;
const MAX_UNPACKED: u64 = 64 << 20;

type Packed<'a> = (Kind, &'a str, Vec<Vec<(i32, i32)>>);

impl Shapes {
    /// Reads a `.shapes` file.
    pub(crate) fn from_pack(bytes: &[u8]) -> Result<Self> {
        let unreadable = |cause: &dyn std::fmt::Display| damaged(".shapes", cause);
        let stream = bytes.strip_prefix(SIGNATURE).ok_or_else(|| unreadable(&"wrong signature"))?;
        let mut data = Vec::new();
        let mut unpacker = flate2::read::ZlibDecoder::new(stream).take(MAX_UNPACKED);
        unpacker.read_to_end(&mut data).map_err(|cause| unreadable(&cause))?;
        let packed: Vec<Packed> =
            postcard::from_bytes(&data).map_err(|cause| unreadable(&cause))?;

        let (mut lon, mut lat) = (0.0, 0.0);
        let mut step = |(east, north): (i32, i32)| {
            (lon, lat) = (lon + f64::from(east), lat + f64::from(north));
            Point::from_lon_lat(lon / STEPS_A_DEGREE, lat / STEPS_A_DEGREE)
        };
        let mut shapes = Vec::new();
        for (kind, properties, parts) in packed {
            let parts = parts.into_iter().map(|part| part.into_iter().map(&mut step).collect());
            let mut shape = Shape::new(kind, parts.collect());
            let properties: Map<String, Value> =
                serde_json::from_str(properties).map_err(|cause| unreadable(&cause))?;
            let cells = properties.into_iter().map(|(name, value)| (name, Cell::from_json(&value)));
            shape.properties.extend(cells);
            shapes.push(shape);
        }
        Ok(Self::new(shapes))
    }
}
