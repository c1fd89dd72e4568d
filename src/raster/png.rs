//! Writes PNG files a row at a time, so that the whole picture is never in memory.

use std::io::Write;

use png::{BitDepth, ColorType};

use super::{Color, Size};

/// The pixel format of a row.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pixels<'a> {
    /// One byte.
    Grey,
    /// Two bytes, the high one first.
    Grey16,
    /// Three bytes.
    Rgb,
    /// Four bytes.
    Rgba,
    /// One byte, which picks one of 1 to 256 opaque colours.
    Indexed(&'a [Color]),
}

/// A PNG file whose rows `fill` writes, from the top.
pub(crate) fn encode(
    size: Size,
    pixels: Pixels<'_>,
    mut fill: impl FnMut(u32, &mut [u8]),
) -> Vec<u8> {
    let (color, depth, bytes) = match pixels {
        Pixels::Grey => (ColorType::Grayscale, BitDepth::Eight, 1),
        Pixels::Grey16 => (ColorType::Grayscale, BitDepth::Sixteen, 2),
        Pixels::Rgb => (ColorType::Rgb, BitDepth::Eight, 3),
        Pixels::Rgba => (ColorType::Rgba, BitDepth::Eight, 4),
        Pixels::Indexed(_) => (ColorType::Indexed, BitDepth::Eight, 1),
    };
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.width, size.height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    // One-byte pictures are flat areas, where a row mostly repeats the one above.
    encoder.set_filter(if bytes == 1 { png::Filter::Up } else { png::Filter::Paeth });
    if let Pixels::Indexed(palette) = pixels {
        let entries = palette.iter().flat_map(|color| color.0.into_iter().take(3));
        encoder.set_palette(entries.collect::<Vec<_>>());
    }
    let write = || -> Result<(), png::EncodingError> {
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        let mut row = vec![0; size.width as usize * bytes];
        for y in 0..size.height {
            fill(y, &mut row);
            stream.write_all(&row)?;
        }
        stream.finish()?;
        writer.finish()
    };
    write().expect("a picture of a checked size can be written to memory");
    file
}
