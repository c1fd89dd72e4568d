//! Decodes picture files, detecting the format from the content and not the name.

use std::fmt::Display;
use std::io::Cursor;

use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageFormat, ImageReader};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Image, Size};
use crate::diagnostic::{Diagnostic, Result};

/// The highest ratio of pixels to bytes in a PNG, TIFF or BMP file. It is a little over the limit
/// of deflate at one bit a pixel.
pub(super) const BEST_COMPRESSION: usize = 8 * 1100;

pub(super) fn damaged(cause: impl Display) -> Diagnostic {
    Diagnostic::error("PICTURE_DAMAGED", format!("the picture cannot be read: {cause}"))
        .remedy("copy or download it again, or export it again from the program that made it")
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat> {
    let what = match (image::guess_format(bytes), bytes) {
        (Ok(format), _) if format.reading_enabled() => return Ok(format),
        (Ok(ImageFormat::Tiff), _) => "a TIFF file, which is read only as heights".to_owned(),
        (Ok(format), _) => format!("a {} picture", format.extensions_str()[0].to_uppercase()),
        (_, []) => "empty".to_owned(),
        (_, [b'8', b'B', b'P', b'S', ..]) => "a Photoshop document".to_owned(),
        (_, [b'g', b'i', b'm', b'p', ..]) => "a GIMP document".to_owned(),
        (_, [b'P', b'D', b'N', b'3', ..]) => "a Paint.NET document".to_owned(),
        _ if bytes.starts_with(b"version https://git-lfs") => "a Git LFS pointer".to_owned(),
        _ => "not a picture of a known kind".to_owned(),
    };
    Err(Diagnostic::error("PICTURE_FORMAT", format!("the file is {what}"))
        .remedy("export colours as PNG, and heights as a GeoTIFF or a 16-bit grey picture"))
}

/// Decodes a JPEG file strictly. The `image` crate would fill what is cut off or damaged with grey.
fn jpeg(bytes: &[u8], Size { width, height }: Size, has_color: bool) -> Result<DynamicImage> {
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(width as usize)
        .set_max_height(height as usize)
        .jpeg_set_out_colorspace(if has_color { ColorSpace::RGB } else { ColorSpace::Luma });
    let broken = || damaged("the JPEG data is cut short or damaged");
    let pixels = JpegDecoder::new_with_options(ZCursor::new(bytes), options)
        .decode()
        .map_err(|_| broken())?;
    match has_color {
        true => ImageBuffer::from_raw(width, height, pixels).map(DynamicImage::ImageRgb8),
        false => ImageBuffer::from_raw(width, height, pixels).map(DynamicImage::ImageLuma8),
    }
    .ok_or_else(broken)
}

/// Decodes the whole picture, and applies its EXIF orientation.
pub(super) fn whole(bytes: &[u8]) -> Result<(Size, DynamicImage)> {
    let format = format_of(bytes)?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let claimed = Size::new(width, height)?;
    if format != ImageFormat::WebP && claimed.pixels() / BEST_COMPRESSION > bytes.len() {
        return Err(damaged(format!("the file is too short for {claimed} pixels")));
    }
    let orientation = decoder.orientation();
    let mut picture = match format {
        ImageFormat::Jpeg => jpeg(bytes, claimed, decoder.color_type().has_color())?,
        _ => DynamicImage::from_decoder(decoder).map_err(damaged)?,
    };
    // Programs that do not support alpha in a BMP leave it at 0, so treat all-zero alpha as opaque.
    if format == ImageFormat::Bmp
        && picture.as_rgba8().is_some_and(|picture| picture.pixels().all(|pixel| pixel[3] == 0))
    {
        picture = picture.into_rgb8().into();
    }
    if let Ok(orientation) = orientation {
        picture.apply_orientation(orientation);
    }
    Ok((Size::new(picture.width(), picture.height())?, picture))
}

/// Whether a WebP file has a chunk of lossy pixels.
fn is_lossy_webp(bytes: &[u8]) -> bool {
    let mut rest = bytes.get(12..).unwrap_or_default();
    while let Some(([name @ .., a, b, c, d], after)) = rest.split_first_chunk::<8>() {
        if name == b"VP8 " {
            return true;
        }
        let length = u32::from_le_bytes([*a, *b, *c, *d]) as usize;
        rest = after.get(length.saturating_add(length % 2)..).unwrap_or_default();
    }
    false
}

/// Fails if the file uses lossy compression.
pub(crate) fn refuse_lossy(bytes: &[u8]) -> Result<()> {
    let kind = match format_of(bytes)? {
        ImageFormat::Jpeg => "JPEG",
        ImageFormat::WebP if is_lossy_webp(bytes) => "lossy WebP",
        _ => return Ok(()),
    };
    Err(Diagnostic::error(
        "PICTURE_NOISE",
        format!("the file is a {kind}, whose colours are not exactly those that were painted"),
    )
    .remedy("go back to the original picture, and save that as PNG"))
}

/// Calls `convert` with each row and its bytes per pixel. A non-interlaced PNG is streamed, not
/// loaded whole.
pub(super) fn rows<T>(
    bytes: &[u8],
    mut convert: impl FnMut(&[u8], usize) -> T,
) -> Result<(Size, Vec<T>)> {
    if format_of(bytes)? == ImageFormat::Png {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(damaged)?;
        let size = Size::new(reader.info().width, reader.info().height)?;
        if !reader.info().interlaced {
            let channels = reader.output_color_type().0.samples();
            let mut rows = Vec::new();
            while let Some(row) = reader.next_row().map_err(damaged)? {
                rows.push(convert(row.data(), channels));
            }
            if rows.len() != size.height as usize {
                return Err(damaged("it is cut short"));
            }
            return Ok((size, rows));
        }
    }
    let image = Image::decode(bytes)?;
    let rows = (0..image.size().height).map(|y| convert(image.row(y), image.channels()));
    Ok((image.size(), rows.collect()))
}
