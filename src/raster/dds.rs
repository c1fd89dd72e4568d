//! DDS textures with the classic 128-byte header: uncompressed, DXT1, DXT3 and DXT5.

use std::collections::BTreeMap;

use ddsfile::{Caps2, D3DFormat, DataFormat, Header};
use texpresso::Format as Blocks;

use super::{Color, Image, Size};
use crate::diagnostic::{Diagnostic, Result};
use crate::parallel;

const HEADER_BYTES: usize = 128;
const MAGIC: &[u8] = b"DDS ";
/// A cube map with all six faces.
const CUBE: Caps2 = Caps2::CUBEMAP.union(Caps2::CUBEMAP_ALLFACES);
/// Red, green, blue and alpha as the games' uncompressed colour maps have them.
const BGRA_MASKS: [u32; 4] = [0x00FF_0000, 0x0000_FF00, 0x0000_00FF, 0xFF00_0000];

/// How the pixels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// Whole bytes for each pixel, with the bit masks of red, green, blue and alpha.
    Plain {
        bytes: usize,
        masks: [u32; 4],
    },
    Dxt1,
    Dxt3,
    Dxt5,
}

impl Format {
    pub const BGRA: Self = Self::Plain { bytes: 4, masks: BGRA_MASKS };
    const COMPRESSED: [(Self, D3DFormat, Blocks); 3] = [
        (Self::Dxt1, D3DFormat::DXT1, Blocks::Bc1),
        (Self::Dxt3, D3DFormat::DXT3, Blocks::Bc2),
        (Self::Dxt5, D3DFormat::DXT5, Blocks::Bc3),
    ];

    fn compression(self) -> Option<(D3DFormat, Blocks)> {
        Self::COMPRESSED.into_iter().find(|known| known.0 == self).map(|known| (known.1, known.2))
    }

    /// The size in bytes of one mipmap level.
    fn length(self, Size { width, height }: Size) -> usize {
        let (width, height) = (width as usize, height as usize);
        match self {
            Self::Plain { bytes, .. } => width * height * bytes,
            Self::Dxt1 => width.div_ceil(4) * height.div_ceil(4) * 8,
            Self::Dxt3 | Self::Dxt5 => width.div_ceil(4) * height.div_ceil(4) * 16,
        }
    }
}

/// A texture whose top level is known to be complete.
pub(crate) struct Dds<'a> {
    pub size: Size,
    pub format: Format,
    /// The number of levels, the top one included.
    pub levels: u32,
    pub is_cube: bool,
    top: &'a [u8],
}

fn invalid(cause: impl Into<String>) -> Diagnostic {
    Diagnostic::error("DDS_INVALID", cause)
        .remedy("save it again as DDS: 8.8.8.8 ARGB, DXT1, DXT3 or DXT5")
}

impl<'a> Dds<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let header = bytes.strip_prefix(MAGIC).and_then(|rest| Header::read(rest).ok());
        let header = header.ok_or_else(|| invalid("the file is not a DDS texture"))?;
        let pixel = &header.spf;
        let format = if let Some(name) = &pixel.fourcc {
            let is_named = |stored: D3DFormat| stored.get_fourcc().as_ref() == Some(name);
            let known = Format::COMPRESSED.into_iter().find(|known| is_named(known.1));
            let name = name.0.to_le_bytes().escape_ascii().to_string();
            known.ok_or_else(|| invalid(format!("the texture is in the format {name}")))?.0
        } else if let (Some(bits @ (16 | 24 | 32)), Some(_)) =
            (pixel.rgb_bit_count, pixel.r_bit_mask)
        {
            let masks = [pixel.r_bit_mask, pixel.g_bit_mask, pixel.b_bit_mask, pixel.a_bit_mask];
            Format::Plain { bytes: bits as usize / 8, masks: masks.map(Option::unwrap_or_default) }
        } else {
            return Err(invalid("the texture does not hold red, green and blue"));
        };
        let size = Size::new(header.width, header.height)?;
        let top = bytes.get(HEADER_BYTES..HEADER_BYTES + format.length(size));
        let top = top.ok_or_else(|| invalid("the file is cut short"))?;
        let levels = header.mip_map_count.unwrap_or(1).max(1);
        Ok(Self { size, format, levels, is_cube: header.caps2.contains(CUBE), top })
    }

    /// Returns a function that gives the colour of a pixel. BGRA is read without a copy.
    pub fn colors(&self) -> Result<Box<dyn Fn(u32, u32) -> Color + 'a>> {
        let (size, stored) = (self.size, self.top.as_chunks::<4>().0);
        if self.format == Format::BGRA {
            return Ok(Box::new(move |x, y| {
                let [blue, green, red, alpha] = stored[size.index(x, y)];
                Color([red, green, blue, alpha])
            }));
        }
        let image = self.to_image()?;
        Ok(Box::new(move |x, y| image.get(x, y)))
    }

    /// The top level, with alpha.
    pub fn to_image(&self) -> Result<Image> {
        let (width, height) = (self.size.width as usize, self.size.height as usize);
        let mut rgba = vec![u8::MAX; width * height * 4];
        if let Some((_, blocks)) = self.format.compression() {
            blocks.decompress(self.top, width, height, &mut rgba);
        } else if self.format == Format::BGRA {
            let stored = self.top.as_chunks::<4>().0;
            for (pixel, &[b, g, r, a]) in rgba.as_chunks_mut::<4>().0.iter_mut().zip(stored) {
                *pixel = [r, g, b, a];
            }
        } else if let Format::Plain { bytes, masks } = self.format {
            let channels = masks.map(|mask| {
                let shift = mask.trailing_zeros() % 32;
                (shift, u64::from(mask >> shift))
            });
            for (stored, pixel) in self.top.chunks_exact(bytes).zip(rgba.chunks_exact_mut(4)) {
                let bits = stored.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                for (channel, (shift, most)) in pixel.iter_mut().zip(channels) {
                    match most {
                        0 => {}
                        255 => *channel = (bits >> shift) as u8,
                        _ => *channel = ((bits >> shift & most) * 255 / most) as u8,
                    }
                }
            }
        }
        Image::from_raw(self.size, 4, rgba)
    }
}

/// A DDS file, with every smaller level down to one pixel if `mipmaps` is set.
/// Any [`Format::Plain`] is written as [`Format::BGRA`].
pub(crate) fn encode(image: &Image, format: Format, mipmaps: bool) -> Vec<u8> {
    encode_faces(std::slice::from_ref(image), format, mipmaps, None)
}

/// A cube map with mipmaps, from squares of one size that face +x, -x, +y (up), -y, +z and -z.
pub(crate) fn encode_cube(faces: &[Image; 6], format: Format) -> Vec<u8> {
    encode_faces(faces, format, true, Some(CUBE))
}

/// An uncompressed file with one level. `fill` gets each row and its number.
pub(crate) fn encode_bgra(size: Size, fill: &(dyn Fn(u32, &mut [[u8; 4]]) + Sync)) -> Vec<u8> {
    let mut file = vec![0; HEADER_BYTES + Format::BGRA.length(size)];
    let (start, pixels) = file.split_at_mut(HEADER_BYTES);
    start.copy_from_slice(&header(size, Format::BGRA, 1, None));
    parallel::rows(pixels, size.width as usize * 4, |y, row| fill(y as u32, row.as_chunks_mut().0));
    file
}

fn header(size: Size, format: Format, levels: u32, caps: Option<Caps2>) -> Vec<u8> {
    let stored = format.compression().map_or(D3DFormat::A8R8G8B8, |known| known.0);
    let mut file = MAGIC.to_vec();
    Header::new_d3d(size.height, size.width, None, stored, Some(levels), caps)
        .and_then(|header| header.write(&mut file))
        .expect("ddsfile knows each of our formats");
    file
}

fn encode_faces(faces: &[Image], format: Format, mipmaps: bool, caps: Option<Caps2>) -> Vec<u8> {
    let size @ Size { width, height } = faces[0].size();
    let levels = if mipmaps { width.max(height).ilog2() + 1 } else { 1 };
    let mut file = header(size, format, levels, caps);
    for face in faces {
        append_level(&mut file, face, format);
        let mut smaller: Option<Image> = None;
        for level in 1..levels {
            let [width, height] = [width, height].map(|side| (side >> level).max(1));
            let next = smaller.as_ref().unwrap_or(face).resize(Size { width, height });
            append_level(&mut file, smaller.insert(next), format);
        }
    }
    file
}

/// Sets the red, green and blue of some pixels in a file's top level. In a compressed file, only
/// the blocks that hold them change.
pub(crate) fn repaint(file: &mut [u8], pixels: &BTreeMap<(u32, u32), Color>) -> Result<()> {
    let Dds { size, format, .. } = Dds::parse(file)?;
    let top = &mut file[HEADER_BYTES..];
    if let Format::Plain { bytes, masks } = format {
        for (&(x, y), color) in pixels {
            let stored = &mut top[size.index(x, y) * bytes..][..bytes];
            let mut bits = stored.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            for (&mask, channel) in masks[..3].iter().zip(color.0) {
                let (mask, shift) = (u64::from(mask), mask.trailing_zeros() % 32);
                bits = bits & !mask | (u64::from(channel) * (mask >> shift) / 255) << shift;
            }
            stored.copy_from_slice(&bits.to_le_bytes()[..bytes]);
        }
    } else if let Some((_, blocks)) = format.compression() {
        let length = format.length(Size { width: 4, height: 4 });
        let mut decoded = BTreeMap::new();
        for (&(x, y), color) in pixels {
            let start = (y / 4 * size.width.div_ceil(4) + x / 4) as usize * length;
            let rgba = decoded.entry(start).or_insert_with(|| {
                let mut rgba = [u8::MAX; 64];
                blocks.decompress(&top[start..][..length], 4, 4, &mut rgba);
                rgba
            });
            rgba[(y % 4 * 4 + x % 4) as usize * 4..][..3].copy_from_slice(&color.0[..3]);
        }
        for (start, rgba) in decoded {
            blocks.compress(&rgba, 4, 4, Default::default(), &mut top[start..][..length]);
        }
    }
    Ok(())
}

fn append_level(file: &mut Vec<u8>, image: &Image, format: Format) {
    let size @ Size { width, height } = image.size();
    let start = file.len();
    file.resize(start + format.compression().map_or(size.pixels() * 4, |_| format.length(size)), 0);
    let fill = |pixels: &mut [u8], is_bgra: bool| {
        parallel::rows(pixels, width as usize * 4, |y, row| {
            let sources = image.row(y as u32).chunks_exact(image.channels());
            for (pixel, source) in row.as_chunks_mut::<4>().0.iter_mut().zip(sources) {
                let [red, green, blue, alpha] = Color::of_pixel(source).0;
                *pixel =
                    if is_bgra { [blue, green, red, alpha] } else { [red, green, blue, alpha] };
            }
        });
    };
    let Some((_, blocks)) = format.compression() else { return fill(&mut file[start..], true) };
    let mut rgba = vec![0; size.pixels() * 4];
    fill(&mut rgba, false);
    blocks.compress(&rgba, width as usize, height as usize, Default::default(), &mut file[start..]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_reads_back_with_its_levels() {
        let size = Size { width: 10, height: 6 };
        let image = Image::new(size, Color::rgb(255, 0, 0));
        let lengths = [
            (Format::BGRA, 4 * (60 + 15 + 2 + 1)),
            (Format::Dxt1, 80),
            (Format::Dxt3, 160),
            (Format::Dxt5, 160),
        ];
        for (format, length) in lengths {
            let file = encode(&image, format, true);
            let texture = Dds::parse(&file).unwrap();
            assert_eq!((texture.size, texture.format, texture.levels), (size, format, 4));
            assert_eq!(file.len(), HEADER_BYTES + length);
            assert_eq!(texture.to_image().unwrap().get(9, 5), Color::rgb(255, 0, 0));
            assert!(Dds::parse(&file[..140]).is_err());
        }
    }
}
