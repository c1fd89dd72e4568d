//! The two kinds of file in the cache.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::Digest;

const RAW: u8 = b'r';
const LZ4: u8 = b'z';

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
    let (mut packed, kind) = if u32::try_from(bytes.len()).is_ok() && shrinks(sample) {
        (lz4_flex::compress_prepend_size(bytes), LZ4)
    } else {
        let mut copy = Vec::with_capacity(bytes.len() + 1);
        copy.extend_from_slice(bytes);
        (copy, RAW)
    };
    packed.push(kind);
    packed
}

pub(super) fn unpack(place: &Path, digest: &Digest) -> Option<Vec<u8>> {
    let mut packed = std::fs::read(place).ok()?;
    let bytes = match packed.pop()? {
        RAW => packed,
        // LZ4 compresses by at most 255 to 1, so a larger stated size means damage and must not be
        // allocated.
        LZ4 if u32::from_le_bytes(*packed.first_chunk()?) as usize / 256 <= packed.len() => {
            lz4_flex::decompress_size_prepended(&packed).ok()?
        }
        _ => return None,
    };
    (Digest::of(&bytes) == *digest).then_some(bytes)
}
