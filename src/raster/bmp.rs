//! BMP files as the games read them, where palette indices and the header version matter.

use std::ops::Range;
use std::sync::Arc;

use super::Size;
use crate::diagnostic::{Diagnostic, Result};
use crate::parallel;

const FILE_HEADER: usize = 14;
/// `BITMAPINFOHEADER`, the only kind that every game takes.
pub(crate) const PLAIN_HEADER: u32 = 40;
const UNCOMPRESSED: u32 = 0;
const BIT_FIELDS: u32 = 3;
/// Where the bit masks of red, green, blue and alpha start.
const MASKS: usize = FILE_HEADER + PLAIN_HEADER as usize;
const PALETTE_ENTRIES: usize = 256;

/// The fields of a BMP's header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub width: u32,
    pub height: u32,
    pub bits: u16,
    /// The length of the info header: 40, or 52, 56, 108 or 124 for the later kinds.
    pub kind: u32,
    pub compression: u32,
    pub top_down: bool,
    pub pixel_offset: u32,
    /// The palette's length as written; 0 means all.
    pub colors_used: u32,
    pub colors_important: u32,
}

impl Header {
    fn row_bytes(&self) -> usize {
        (self.width as usize * usize::from(self.bits)).div_ceil(8)
    }

    fn stride(&self) -> usize {
        self.row_bytes().next_multiple_of(4)
    }
}

/// An uncompressed BMP. It keeps the file's bytes, so nothing is lost. Only the channels of a
/// 32-bit file are reordered.
#[derive(Clone, Debug)]
pub(crate) struct Bmp {
    header: Header,
    bytes: Arc<Vec<u8>>,
}

fn invalid(cause: impl Into<String>) -> Diagnostic {
    Diagnostic::error("BMP_INVALID", cause).remedy("save it again as an uncompressed BMP")
}

/// Expands a sparse palette to 256 colours. A missing entry gets the grey level of its index.
pub(crate) fn full_palette(palette: &[(u8, [u8; 3])]) -> Vec<[u8; 3]> {
    let mut colors: Vec<_> = (0..=u8::MAX).map(|index| [index; 3]).collect();
    palette.iter().for_each(|&(index, color)| colors[usize::from(index)] = color);
    colors
}

/// The little-endian number at an offset that is known to lie in `bytes`.
fn u32_at(bytes: &[u8], at: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|index| bytes[at + index]))
}

impl Bmp {
    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        Self::parse_shared(Arc::new(bytes))
    }

    /// The bytes are copied only if the bitmap is changed.
    pub fn parse_shared(bytes: Arc<Vec<u8>>) -> Result<Self> {
        match bytes[..] {
            [b'B', b'M', ..] if bytes.len() >= FILE_HEADER + PLAIN_HEADER as usize => {}
            [] => return Err(invalid("the file is empty")),
            [b'B', b'M', ..] => return Err(invalid("the file is cut short in its header")),
            [0x89, b'P', b'N', b'G', ..] => return Err(invalid("the file is a PNG, not a BMP")),
            [0xFF, 0xD8, ..] => return Err(invalid("the file is a JPEG, not a BMP")),
            _ if bytes.starts_with(b"version https://git-lfs") => {
                return Err(invalid("the file is a Git LFS pointer").remedy("run `git lfs pull`"));
            }
            _ => return Err(invalid("the file is not a BMP")),
        }
        let field = |at| u32_at(&bytes, at);
        let (width, height) = (field(18) as i32, field(22) as i32);
        let header = Header {
            width: width.unsigned_abs(),
            height: height.unsigned_abs(),
            bits: (field(26) >> 16) as u16,
            kind: field(14),
            compression: field(30),
            top_down: height < 0,
            pixel_offset: field(10),
            colors_used: field(46),
            colors_important: field(50),
        };
        let Header { bits, kind, compression, pixel_offset, .. } = header;
        if ![PLAIN_HEADER, 52, 56, 108, 124].contains(&kind) {
            return Err(invalid(format!("the BMP has a {kind}-byte header of an unknown kind")));
        }
        if compression != UNCOMPRESSED && !(compression == BIT_FIELDS && bits >= 16) {
            return Err(invalid("the BMP is compressed")
                .remedy("save it again with run-length encoding (RLE) turned off"));
        }
        let is_sound = width > 0 && height != 0 && [1, 4, 8, 16, 24, 32].contains(&bits);
        if !is_sound || (pixel_offset as usize) < FILE_HEADER + kind as usize {
            return Err(invalid(format!("the header is damaged: {width}×{height}, {bits} bits")));
        }
        Size::new(header.width, header.height)?;
        // Some editors leave the last row unpadded.
        let rows = header.stride() as u128 * u128::from(header.height - 1);
        let needed = u128::from(pixel_offset) + rows + header.row_bytes() as u128;
        if needed > bytes.len() as u128 {
            let length = bytes.len();
            return Err(invalid(format!("the file is cut short: {length} of {needed} bytes")));
        }
        let mut bitmap = Self { header, bytes };
        if (compression, bits) == (BIT_FIELDS, 32) {
            bitmap.order_channels()?;
        }
        Ok(bitmap)
    }

    /// Reorders each pixel to blue, green, red and the spare byte, and updates the header's masks.
    /// GIMP 2.8 puts the spare byte first.
    fn order_channels(&mut self) -> Result<()> {
        let odd = || invalid("the BMP does not have one byte for each of red, green and blue");
        if (self.header.pixel_offset as usize) < MASKS + 12 {
            return Err(odd());
        }
        let byte_of =
            |at| (0..4).find(|byte| u32_at(&self.bytes, MASKS + at) == 0xFF << (8 * byte));
        let [Some(red), Some(green), Some(blue)] = [0, 4, 8].map(byte_of) else {
            return Err(odd());
        };
        let spare = (0..4).find(|byte| ![red, green, blue].contains(byte)).unwrap_or_default();
        let order: [usize; 4] = [blue, green, red, spare];
        if order == [0, 1, 2, 3] {
            return Ok(());
        }
        let reorder = |bytes: &mut [u8]| {
            bytes
                .as_chunks_mut()
                .0
                .iter_mut()
                .for_each(|four| *four = order.map(|from| four[from]));
        };
        // Only headers of 56 bytes or more have a fourth mask.
        let masks = MASKS..MASKS + if self.header.kind < 56 { 12 } else { 16 };
        reorder(&mut Arc::make_mut(&mut self.bytes)[masks]);
        (0..self.header.height).for_each(|y| reorder(self.row_mut(y)));
        Ok(())
    }

    /// A black bitmap with the plain header: 8-bit with a palette, else 24-bit.
    pub fn new(size: Size, palette: Option<&[[u8; 3]]>) -> Self {
        let table = if palette.is_some() { PALETTE_ENTRIES } else { 0 };
        let header = Header {
            width: size.width,
            height: size.height,
            bits: if palette.is_some() { 8 } else { 24 },
            kind: PLAIN_HEADER,
            compression: UNCOMPRESSED,
            top_down: false,
            pixel_offset: (FILE_HEADER + 4 * table) as u32 + PLAIN_HEADER,
            colors_used: 0,
            colors_important: 0,
        };
        let pixels = header.stride() * size.height as usize;
        let length = header.pixel_offset as usize + pixels;
        let planes_and_bits = 1 | u32::from(header.bits) << 16;
        let file = [length as u32, 0, header.pixel_offset];
        let info = [PLAIN_HEADER, size.width, size.height, planes_and_bits, 0, pixels as u32];
        let mut bytes = b"BM".to_vec();
        bytes.extend(file.into_iter().chain(info).chain([0; 4]).flat_map(u32::to_le_bytes));
        bytes.extend(palette.into_iter().flatten().take(table).flat_map(|&[r, g, b]| [b, g, r, 0]));
        // Fresh memory is zero already, so this is quicker than to extend the header.
        let mut file = vec![0; length];
        file[..bytes.len()].copy_from_slice(&bytes);
        Self { header, bytes: Arc::new(file) }
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn size(&self) -> Size {
        Size { width: self.header.width, height: self.header.height }
    }

    /// The palette as red, green and blue. Pixels may use indices beyond it.
    pub fn palette(&self) -> Vec<[u8; 3]> {
        let Header { bits, kind, pixel_offset, .. } = self.header;
        let table = &self.bytes[FILE_HEADER + kind as usize..pixel_offset as usize];
        let count = if bits <= 8 { 1 << bits } else { 0 };
        table.as_chunks().0.iter().take(count).map(|&[b, g, r, _]| [r, g, b]).collect()
    }

    fn row_range(&self, y: u32) -> Range<usize> {
        let stored = if self.header.top_down { y } else { self.header.height - 1 - y };
        let start = self.header.pixel_offset as usize + stored as usize * self.header.stride();
        start..start + self.header.row_bytes()
    }

    /// A row, counted from the top: indices for 8 bits; blue, green and red for 24.
    pub fn row(&self, y: u32) -> &[u8] {
        &self.bytes[self.row_range(y)]
    }

    /// The column and the index of each pixel that passes a test, in a row of an 8-bit bitmap. It
    /// is quick on stretches of one index that fails.
    pub fn select(
        &self,
        y: u32,
        test: impl Fn(u8) -> bool + Copy,
    ) -> impl Iterator<Item = (u32, u8)> {
        const BLOCK: usize = 32;
        let is_mixed =
            |block: &[u8]| block.iter().fold(0, |bits, index| bits | (index ^ block[0])) != 0;
        let blocks = (0..).step_by(BLOCK).zip(self.row(y).chunks(BLOCK));
        blocks
            .filter(move |(_, block)| is_mixed(block) || test(block[0]))
            .flat_map(|(x, block)| (x..).zip(block.iter().copied()))
            .filter(move |pixel| test(pixel.1))
    }

    pub fn row_mut(&mut self, y: u32) -> &mut [u8] {
        let range = self.row_range(y);
        &mut Arc::make_mut(&mut self.bytes)[range]
    }

    /// Calls `fill` with each row and its number from the top, on all cores.
    pub fn fill_rows(&mut self, fill: &(dyn Fn(u32, &mut [u8]) + Sync)) {
        self.fill_some_rows(0..self.header.height, fill);
    }

    /// The same for some of the rows.
    pub fn fill_some_rows(&mut self, rows: Range<u32>, fill: &(dyn Fn(u32, &mut [u8]) + Sync)) {
        let (header, count) = (self.header, rows.len());
        let start = self.row_range(if header.top_down { rows.start } else { rows.end - 1 }).start;
        let pixels = &mut Arc::make_mut(&mut self.bytes)[start..];
        let length = pixels.len().min(header.stride() * count);
        parallel::rows(&mut pixels[..length], header.stride(), |stored, row| {
            let from_top = if header.top_down { stored } else { count - 1 - stored };
            fill(rows.start + from_top as u32, &mut row[..header.row_bytes()]);
        });
    }

    /// The file's bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn into_bytes(self) -> Vec<u8> {
        Arc::unwrap_or_clone(self.bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Bmp {
        let mut bitmap =
            Bmp::new(Size { width: 3, height: 2 }, Some(&[[9, 8, 7], [9, 8, 7], [1, 2, 3]]));
        bitmap.row_mut(0).copy_from_slice(&[0, 1, 2]);
        bitmap
    }

    #[test]
    fn indices_survive_and_another_reader_sees_their_colours() {
        let bitmap = Bmp::parse(sample().bytes().to_vec()).unwrap();
        assert_eq!((bitmap.row(0), bitmap.header()), (&[0, 1, 2][..], sample().header()));
        assert_eq!(bitmap.palette()[2], [1, 2, 3]);
        let other = image::load_from_memory(bitmap.bytes()).unwrap().to_rgb8();
        assert_eq!((other.get_pixel(2, 0).0, other.get_pixel(2, 1).0), ([1, 2, 3], [9, 8, 7]));
    }

    #[test]
    fn no_damage_to_a_header_lets_a_row_leave_the_file() {
        for (at, byte) in (0..54).flat_map(|at| [0, 1, 0x7F, 0x80, 0xFF].map(|byte| (at, byte))) {
            let mut bytes = sample().bytes().to_vec();
            bytes[at] = byte;
            if let Ok(bitmap) = Bmp::parse(bytes) {
                assert!(bitmap.palette().len() <= 256);
                assert_eq!(bitmap.row(0).len(), bitmap.row(bitmap.size().height - 1).len());
            }
        }
        let short = Bmp::parse(sample().bytes()[..1080].to_vec()).unwrap_err();
        assert!(short.message.contains("cut short"));
    }
}
