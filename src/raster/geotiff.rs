//! Reads the first band of a TIFF or GeoTIFF file of heights.

use std::io::Cursor;

use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::Size;
use super::decode::damaged;
use crate::diagnostic::Result;

/// The most that a file's samples may take up, unpacked.
const MAX_BYTES: usize = 1 << 30;

pub(super) fn is_tiff(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

/// The samples, northern row first; `None` where the file has no data.
pub(super) fn decode(bytes: &[u8]) -> Result<(Size, Vec<Option<f32>>)> {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_BYTES;
    let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(damaged)?.with_limits(limits);
    let (width, height) = decoder.dimensions().map_err(damaged)?;
    let size = Size::new(width, height)?;
    let missing = decoder.get_tag_ascii_string(Tag::GdalNodata).ok();
    let missing = missing.and_then(|text| text.trim().parse::<f32>().ok());
    let mut term = |tag, at: usize| decoder.get_tag_f64_vec(tag).ok()?.get(at).copied();
    let south_first = term(Tag::ModelPixelScaleTag, 1).is_some_and(|step| step < 0.0)
        || term(Tag::ModelTransformationTag, 5).is_some_and(|step| step > 0.0);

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
    let samples = first_band!(
        U8: f32::from, U16: f32::from, U32: |v| v as f32, U64: |v| v as f32,
        I8: f32::from, I16: f32::from, I32: |v| v as f32, I64: |v| v as f32,
        F16: f32::from, F32: |v| v, F64: |v| v as f32
    );
    if samples.len() != size.pixels() {
        return Err(damaged(format!("it does not hold {size} heights")));
    }
    let mut rows: Vec<&[f32]> = samples.chunks(width as usize).collect();
    if south_first {
        rows.reverse();
    }
    let known = |&value: &f32| (value.is_finite() && Some(value) != missing).then_some(value);
    Ok((size, rows.into_iter().flatten().map(known).collect()))
}
