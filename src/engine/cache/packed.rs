//! The two kinds of file in the cache.

use std::io::{BufRead, Write};
use std::path::Path;

use lz4_flex::frame::{BlockSize, FrameDecoder, FrameEncoder, FrameInfo};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::Digest;

const RAW: u8 = b'r';
const LZ4: u8 = b'z';
const LZ4_FRAME: u8 = b'f';
/// A larger blob is compressed as a frame of small blocks, since one block needs a buffer as large as itself.
const LARGEST_BLOCK: usize = 1 << 20;

/// Encodes a record or an index as a checksum followed by the value.
pub(super) fn seal<T: Serialize>(value: &T) -> Vec<u8> {
    let body = postcard::to_stdvec(value).expect("records hold only what postcard can write");
    [&Digest::of(&body).0[..], &body].concat()
}

pub(super) fn unseal<T: DeserializeOwned>(place: &Path) -> Option<T> {
    let bytes = std::fs::read(place).ok()?;
    let (checksum, body) = bytes.split_first_chunk()?;
    (Digest::of(body).0 == *checksum).then(|| postcard::from_bytes(body).ok())?
}

/// Encodes a blob as its bytes, compressed if that helps, followed by a byte that says whether they
/// are. The file's name is its checksum.
pub(super) fn pack(bytes: &[u8]) -> Vec<u8> {
    let shrinks = |sample: &[u8]| lz4_flex::compress(sample).len() < sample.len() * 9 / 10;
    let sample = &bytes[bytes.len() / 2..][..(bytes.len() / 2).min(1 << 16)];
    let (mut packed, kind) = match u32::try_from(bytes.len()) {
        Ok(_) if bytes.len() <= LARGEST_BLOCK && shrinks(sample) => {
            (lz4_flex::compress_prepend_size(bytes), LZ4)
        }
        Ok(length) if bytes.len() > LARGEST_BLOCK && shrinks(sample) => {
            let blocks = FrameInfo::new().block_size(BlockSize::Max256KB);
            let mut frame = FrameEncoder::with_frame_info(blocks, length.to_le_bytes().to_vec());
            frame.write_all(bytes).expect("memory can be written");
            (frame.finish().expect("memory can be written"), LZ4_FRAME)
        }
        _ => {
            let mut copy = Vec::with_capacity(bytes.len() + 1);
            copy.extend_from_slice(bytes);
            (copy, RAW)
        }
    };
    packed.push(kind);
    packed
}

pub(super) fn unpack(place: &Path, digest: &Digest) -> Option<Vec<u8>> {
    let mut packed = std::fs::read(place).ok()?;
    let kind = packed.pop()?;
    let bytes = if kind == RAW { packed } else { decompress(kind, &packed)? };
    (Digest::of(&bytes) == *digest).then_some(bytes)
}

fn decompress(kind: u8, packed: &[u8]) -> Option<Vec<u8>> {
    let (length, rest) = packed.split_first_chunk()?;
    let length = u32::from_le_bytes(*length) as usize;
    match kind {
        // LZ4 compresses by at most 255 to 1, so a larger stated size means damage and must not be
        // allocated.
        _ if length / 256 > packed.len() => None,
        LZ4 => lz4_flex::decompress(rest, length).ok(),
        LZ4_FRAME => {
            let (mut frame, mut bytes) = (FrameDecoder::new(rest), Vec::with_capacity(length));
            while bytes.len() < length {
                let block = frame.fill_buf().ok().filter(|block| !block.is_empty())?;
                let count = block.len();
                bytes.extend_from_slice(block);
                frame.consume(count);
            }
            Some(bytes)
        }
        _ => None,
    }
}
