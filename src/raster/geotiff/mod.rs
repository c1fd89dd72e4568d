//! Reads the first band of a TIFF or GeoTIFF file of heights.
//!
//! The file's metadata about values and position is either applied as GDAL applies it, or refused
//! with an error.

mod band;
mod grid;
mod metadata;

use std::io::Cursor;

use tiff::decoder::Limits;

use self::grid::Grid;
use self::metadata::Metadata;
pub(crate) use self::{grid::Fit, metadata::Sidecars};
use super::decode::damaged;
use super::{Size, Units};
use crate::diagnostic::{Diagnostic, Result};

/// The most that a strip or a tile may take up, unpacked.
const MAX_BYTES: usize = 1 << 30;

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;

/// Heights, northern row first, with NaN where the file has no data.
type Samples = (Size, Vec<f32>);

/// The error for a valid file that we cannot read. `command` is the GDAL command that converts it.
fn unsupported(what: &str, command: &str) -> Diagnostic {
    Diagnostic::error("PICTURE_FORMAT", format!("the TIFF file {what}, which is not supported"))
        .remedy(format!(
            "export it again from your GIS without that, or run `{command} old.tif new.tif`"
        ))
}

pub(super) fn decode(bytes: &[u8], units: &Units, sidecars: &Sidecars) -> Result<Samples> {
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) = (MAX_BYTES, MAX_BYTES);
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?.with_limits(limits);
    let metadata = Metadata::read(&mut decoder, sidecars)?;
    let grid = Grid::read(&mut decoder, &metadata, units.fit)?;
    band::refuse_unsupported(&mut decoder, sidecars.has_mask, grid.is_some())?;
    let scale = units.scale.map_or(metadata.scale, f64::from);
    let offset = units.offset.map_or(metadata.offset, f64::from);
    let samples = band::read(&mut decoder, &metadata, (scale, offset))?;
    match grid {
        Some(grid) => grid.place(samples, units.fit),
        None => Ok(samples),
    }
}
