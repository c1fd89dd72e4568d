//! The samples of the first band, from the strips or tiles that hold them.

use tiff::decoder::{ChunkType, DecodingResult};
use tiff::tags::Tag;

use super::metadata::Metadata;
use super::{Decoder, MAX_BYTES, Samples, damaged, unsupported};
use crate::diagnostic::Result;
use crate::raster::Size;
use crate::raster::decode::BEST_COMPRESSION;

/// Larger values mark missing data. A no-data tag near the largest float is often rounded, and then
/// matches no sample.
const LARGEST_VALUE: f64 = 1e30;
/// A sparse file does not store empty tiles, so it may be smaller by this further factor.
const SPARSE_GAIN: usize = 64;
/// The bit of a subfile's type that marks it as a mask.
const MASK_SUBFILE: u32 = 4;
/// The value of `PlanarConfiguration` for bands that are stored one after another.
const PLANAR: u32 = 2;

fn first_value(decoder: &mut Decoder, tag: Tag) -> Option<u32> {
    decoder.find_tag_unsigned_vec::<u32>(tag).ok()??.first().copied()
}

/// Whether a later image in the file is a mask. Those images are otherwise overviews.
fn has_mask(decoder: &mut Decoder) -> Result<bool> {
    /// More than the overviews and masks of any real picture. The limit also stops a circular list.
    const MOST_IMAGES: usize = 64;
    let mut next = decoder.ifd_pointer();
    for _ in 0..MOST_IMAGES {
        let Some(pointer) = next else { break };
        let directory = decoder.read_directory(pointer).map_err(damaged)?;
        let kind = decoder.read_directory_tags(&directory).get_tag_u32(Tag::NewSubfileType);
        if kind.is_ok_and(|kind| kind & MASK_SUBFILE != 0) {
            return Ok(true);
        }
        next = directory.next();
    }
    Ok(false)
}

/// Fails, naming the feature, if the samples are stored in a way that we would not read as GDAL
/// does.
pub(super) fn refuse_unsupported(
    decoder: &mut Decoder,
    has_mask_file: bool,
    is_georeferenced: bool,
) -> Result<()> {
    const PLAIN: &str = "gdal_translate -b 1 -ot Float32 -co NBITS=32 -co PHOTOMETRIC=MINISBLACK";
    let compression = match first_value(decoder, Tag::Compression).unwrap_or(1) {
        // None, LZW, JPEG, DEFLATE under both of its numbers, and PackBits.
        1 | 5 | 7 | 8 | 32946 | 32773 => None,
        34887 => Some("LERC".to_owned()),
        34925 => Some("LZMA".to_owned()),
        50000 => Some("ZSTD".to_owned()),
        50001 => Some("WebP".to_owned()),
        50002 | 52546 => Some("JPEG XL".to_owned()),
        other => Some(format!("method {other}")),
    };
    if let Some(name) = compression {
        return Err(unsupported(&format!("is compressed with {name}"), "")
            .remedy("export it with DEFLATE or LZW compression, or run `gdal_translate -co COMPRESS=DEFLATE old.tif new.tif`"));
    }
    if has_mask_file || has_mask(decoder)? {
        let what = if has_mask_file {
            "marks missing data in a .msk file"
        } else {
            "marks missing data with a mask band"
        };
        return Err(unsupported(what, "gdalwarp -ot Float32 -dstnodata -32768"));
    }
    let bits = first_value(decoder, Tag::BitsPerSample).unwrap_or(1);
    let what = match (
        first_value(decoder, Tag::PhotometricInterpretation),
        first_value(decoder, Tag::SampleFormat),
    ) {
        (_, Some(4..)) => "holds complex or untyped numbers",
        _ if ![8, 16, 32, 64].contains(&bits) => &format!("has samples of {bits} bits"),
        (Some(3), _) => return Err(unsupported("has a colour table", "gdalwarp -ot Float32")),
        (Some(4..), _) => "holds CMYK, YCbCr or Lab colours",
        // Such samples are ambiguous: a paint program inverts them, but a GIS does not.
        (Some(0), _) if is_georeferenced => "stores white as zero",
        _ => return Ok(()),
    };
    Err(unsupported(what, PLAIN))
}

/// The samples of a strip or a tile, in rows of `row_bytes` that include a tile's padding.
///
/// Without the padding, `tiff` would unpack row by row, which fails near the end of valid LZW data.
fn read_chunk(decoder: &mut Decoder, index: usize, row_bytes: usize) -> Result<Vec<f64>> {
    let mut samples = DecodingResult::U8(Vec::new());
    decoder.read_chunk_to_buffer(&mut samples, index as u32, row_bytes).map_err(damaged)?;
    macro_rules! widen {
        ($($kind:ident: $convert:expr),*) => {
            match samples {
                $(DecodingResult::$kind(all) => all.into_iter().map($convert).collect(),)*
            }
        };
    }
    Ok(widen!(
        U8: f64::from, U16: f64::from, U32: f64::from, U64: |v| v as f64,
        I8: f64::from, I16: f64::from, I32: f64::from, I64: |v| v as f64,
        F16: f64::from, F32: f64::from, F64: |v| v
    ))
}

/// Reads the first band as `sample * scale + offset`. Missing and transparent samples become NaN.
pub(super) fn read(
    decoder: &mut Decoder,
    metadata: &Metadata,
    (scale, offset): (f64, f64),
) -> Result<Samples> {
    let (width, height) = decoder.dimensions().map_err(damaged)?;
    let size = Size::new(width, height)?;
    let lengths = match decoder.get_chunk_type() {
        ChunkType::Strip => Tag::StripByteCounts,
        ChunkType::Tile => Tag::TileByteCounts,
    };
    let lengths: Vec<u64> =
        decoder.find_tag_unsigned_vec(lengths).map_err(damaged)?.unwrap_or_default();
    let gain = if lengths.contains(&0) { SPARSE_GAIN } else { 1 };
    if size.pixels() / BEST_COMPRESSION / gain > decoder.inner().get_ref().len() {
        return Err(damaged(format!("the file is too short for {size} pixels")));
    }
    let color = decoder.colortype().map_err(damaged)?;
    let is_planar = first_value(decoder, Tag::PlanarConfiguration) == Some(PLANAR);
    let bands = usize::from(color.num_samples());
    let stride = if is_planar { 1 } else { bands };
    let extras: Vec<u16> =
        decoder.find_tag_unsigned_vec(Tag::ExtraSamples).map_err(damaged)?.unwrap_or_default();
    let has_alpha = matches!(bands, 2 | 4)
        && metadata
            .color_roles
            .get(&(bands - 1))
            .map_or(matches!(extras[..], [.., 1 | 2]), |role| role == "Alpha");
    // The tag is decimal text, so round it to 32 bits before comparing it with 32-bit samples.
    let is_single = first_value(decoder, Tag::SampleFormat) == Some(3) && color.bit_depth() == 32;
    let no_data =
        metadata.no_data.map(|value| if is_single { f64::from(value as f32) } else { value });
    let convert = |sample: f64| match Some(sample) == no_data || sample.abs() > LARGEST_VALUE {
        true => f32::NAN,
        false => (sample * scale + offset) as f32,
    };

    let (chunk_width, chunk_height) = decoder.chunk_dimensions();
    let across = width.div_ceil(chunk_width);
    let chunks = across as usize * height.div_ceil(chunk_height) as usize;
    let row_samples = chunk_width as usize * stride;
    let row_bytes = row_samples * usize::from(color.bit_depth() / 8);
    if row_samples.saturating_mul(chunk_height.min(height) as usize) > MAX_BYTES {
        return Err(damaged("its strips or tiles are too large"));
    }
    let mut values = vec![0.0; size.pixels()];
    for index in 0..chunks {
        let (left, top) =
            (index as u32 % across * chunk_width, index as u32 / across * chunk_height);
        let (columns, rows) =
            (chunk_width.min(width - left) as usize, chunk_height.min(height - top));
        // A chunk that is not stored is all no-data, or else all zero.
        let mut chunk = |index: usize, blank: f64| -> Result<Vec<f64>> {
            let wanted = row_samples * rows as usize;
            let samples = if lengths.get(index) == Some(&0) {
                vec![blank; wanted]
            } else {
                read_chunk(decoder, index, row_bytes)?
            };
            if samples.len() < wanted {
                Err(damaged(format!("it does not hold {size} heights")))
            } else {
                Ok(samples)
            }
        };
        let samples = chunk(index, no_data.unwrap_or(0.0))?;
        let alpha_plane = (has_alpha && is_planar)
            .then(|| chunk(index + (bands - 1) * chunks, 0.0))
            .transpose()?;
        let alphas = alpha_plane.as_deref().unwrap_or(&samples[stride - 1..]);
        for row in 0..rows {
            for (column, value) in
                values[size.index(left, top + row)..][..columns].iter_mut().enumerate()
            {
                let at = row as usize * row_samples + column * stride;
                *value =
                    if has_alpha && alphas[at] == 0.0 { f32::NAN } else { convert(samples[at]) };
            }
        }
    }
    Ok((size, values))
}
