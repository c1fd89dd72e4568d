//! Reads the first band of a TIFF or GeoTIFF file of heights.

use std::io::Cursor;

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::Size;
use super::decode::{BEST_COMPRESSION, damaged};
use crate::diagnostic::{Diagnostic, Result};

/// The most that a file's samples may take up, unpacked.
const MAX_BYTES: usize = 1 << 30;
/// The GeoTIFF key for the kind of coordinates, and its value for degrees.
const MODEL_TYPE: u16 = 1024;
const GEOGRAPHIC: u16 = 2;
/// How many samples an edge may miss the globe's by. Some grids have samples on both edges.
const SLACK: f64 = 1.5;

/// What to do with a GeoTIFF that says where it lies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fit {
    /// It must cover the globe.
    #[default]
    Whole,
    /// It is put where it lies on the globe, with no data round it.
    Place,
    /// It is the whole map, wherever it lies.
    Stretch,
}

/// Where the samples lie: the corner of the first, and the steps to the next across and down.
#[derive(Clone, Copy)]
struct Grid {
    corner: [f64; 2],
    step: [f64; 2],
    is_in_degrees: bool,
}

/// Heights, northern row first; not a number where the file has no data.
type Samples = (Size, Vec<f32>);

pub(super) fn is_tiff(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

fn grid(decoder: &mut Decoder<Cursor<&[u8]>>) -> Option<Grid> {
    let keys = decoder.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    let mut keys = keys.as_chunks::<4>().0.iter().skip(1);
    let is_in_degrees =
        keys.find(|key| key[0] == MODEL_TYPE).is_none_or(|key| key[3] == GEOGRAPHIC);
    let [matrix, scale, tie] =
        [Tag::ModelTransformationTag, Tag::ModelPixelScaleTag, Tag::ModelTiepointTag]
            .map(|tag| decoder.get_tag_f64_vec(tag).unwrap_or_default());
    let (corner, step) = match (&matrix[..], &scale[..], &tie[..]) {
        (&[across, _, _, x, _, down, _, y, ..], _, _) => ([x, y], [across, down]),
        (_, &[across, up, ..], &[column, row, _, x, y, ..]) => {
            ([x - column * across, y + row * up], [across, -up])
        }
        _ => return None,
    };
    Some(Grid { corner, step, is_in_degrees })
}

pub(super) fn decode(bytes: &[u8], fit: Fit) -> Result<Samples> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_BYTES;
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?.with_limits(limits);
    let (width, height) = decoder.dimensions().map_err(damaged)?;
    let size = Size::new(width, height)?;
    if size.pixels() / BEST_COMPRESSION > bytes.len() {
        return Err(damaged(format!("the file is too short for {size} pixels")));
    }
    let missing = decoder.get_tag_ascii_string(Tag::GdalNodata).ok();
    let missing = missing.and_then(|text| text.trim().parse::<f32>().ok());
    let grid = grid(&mut decoder);

    macro_rules! first_band {
        ($($kind:ident: $convert:expr),*) => {
            match decoder.read_image().map_err(damaged)? {
                $(DecodingResult::$kind(all) => {
                    let bands = (all.len() / size.pixels()).max(1);
                    all.into_iter().step_by(bands).map($convert).collect::<Vec<f32>>()
                })*
            }
        };
    }
    let mut samples = first_band!(
        U8: f32::from, U16: f32::from, U32: |v| v as f32, U64: |v| v as f32,
        I8: f32::from, I16: f32::from, I32: |v| v as f32, I64: |v| v as f32,
        F16: f32::from, F32: |v| v, F64: |v| v as f32
    );
    if samples.len() != size.pixels() {
        return Err(damaged(format!("it does not hold {size} heights")));
    }
    samples.iter_mut().filter(|value| Some(**value) == missing).for_each(|value| *value = f32::NAN);
    let Some(mut grid) = grid else { return Ok((size, samples)) };
    if grid.step[1] > 0.0 {
        samples.reverse();
        samples.chunks_mut(width as usize).for_each(<[f32]>::reverse);
        grid.corner[1] += grid.step[1] * f64::from(height);
        grid.step[1] *= -1.0;
    }
    if fit == Fit::Stretch { Ok((size, samples)) } else { on_globe((size, samples), grid, fit) }
}

/// The samples on a map of the whole globe, at their own resolution.
fn on_globe((size, samples): Samples, grid: Grid, fit: Fit) -> Result<Samples> {
    let ([west, north], [across, down]) = (grid.corner, [grid.step[0], -grid.step[1]]);
    let (east, south) =
        (west + across * f64::from(size.width), north - down * f64::from(size.height));
    let refuse =
        |message: String, remedy| Diagnostic::error("PICTURE_EXTENT", message).remedy(remedy);
    let is_on_globe = across > 0.0 && down > 0.0 && north.max(-south) <= 90.0 + SLACK * down;
    if !(grid.is_in_degrees && is_on_globe) {
        let remedy =
            "reproject it to WGS 84, or load it with fit = \"stretch\" to make it the whole map";
        return Err(refuse(
            "the GeoTIFF is not in degrees of longitude and latitude".into(),
            remedy,
        ));
    }
    let is_near = |at: f64, wanted: f64, step: f64| (at - wanted).abs() <= SLACK * step;
    let is_whole = is_near(east - west, 360.0, across)
        && is_near(north, 90.0, down)
        && is_near(south, -90.0, down);
    if is_whole && (west + 180.0).abs() < 0.75 * across {
        return Ok((size, samples));
    } else if !is_whole && fit == Fit::Whole {
        let message = format!(
            "the GeoTIFF covers only longitudes {west:.2} to {east:.2} and latitudes {south:.2} to {north:.2}"
        );
        let remedy =
            "load it with fit = \"place\" to put it there, or \"stretch\" to make it the whole map";
        return Err(refuse(message, remedy));
    }
    let globe = Size::new((360.0 / across).round() as u32, (180.0 / down).round() as u32)
        .map_err(|error| error.remedy("the whole globe would be that large: resample it first"))?;
    let index = |degrees: f64, step: f64, count: u32| {
        Some(degrees / step).filter(|at| (0.0..f64::from(count)).contains(at)).map(|at| at as u32)
    };
    let sample = |x, y| {
        let (lon, lat) = globe.center(x, y).lon_lat();
        let column = index((lon - west).rem_euclid(360.0), across, size.width)?;
        Some(samples[size.index(column, index(north - lat, down, size.height)?)])
    };
    let pixels = (0..globe.height).flat_map(|y| (0..globe.width).map(move |x| (x, y)));
    Ok((globe, pixels.map(|(x, y)| sample(x, y).unwrap_or(f32::NAN)).collect()))
}
