//! Opens picture files by their content, whatever their name says.

use std::fmt::Display;
use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{Image, Size};
use crate::diagnostic::{Diagnostic, Result};

/// No PNG, TIFF or BMP file is smaller than its pixels by more than this factor, a little over the
/// limit of deflate on one bit a pixel.
pub(super) const BEST_COMPRESSION: usize = 8 * 1100;

pub(super) fn damaged(cause: impl Display) -> Diagnostic {
    Diagnostic::error("PICTURE_DAMAGED", format!("the picture cannot be read: {cause}"))
        .remedy("open it in a paint program and save it again as PNG")
}

fn format_of(bytes: &[u8]) -> Result<ImageFormat> {
    let what = match (image::guess_format(bytes), bytes) {
        (Ok(format), _) if format.reading_enabled() => return Ok(format),
        (Ok(format), _) => format!("a {} picture", format.extensions_str()[0].to_uppercase()),
        (_, []) => "empty".to_owned(),
        (_, [b'8', b'B', b'P', b'S', ..]) => "a Photoshop document".to_owned(),
        (_, [b'g', b'i', b'm', b'p', ..]) => "a GIMP document".to_owned(),
        (_, [b'P', b'D', b'N', b'3', ..]) => "a Paint.NET document".to_owned(),
        _ if bytes.starts_with(b"version https://git-lfs") => "a Git LFS pointer".to_owned(),
        _ => "not a picture of a known kind".to_owned(),
    };
    Err(Diagnostic::error("PICTURE_FORMAT", format!("the file is {what}"))
        .remedy("export it as PNG, BMP, JPEG or WebP"))
}

/// The whole picture, turned the way up that a viewer shows it.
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
    let mut picture = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    // Programs that know no alpha in a BMP leave it at 0, and no viewer shows an empty picture.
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

/// Converts each row, given with its bytes a pixel. An ordinary PNG is never in memory whole.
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
