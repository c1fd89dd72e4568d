//! The two kinds of file in the cache.

use std::borrow::Cow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::engine::Digest;
use crate::parallel;

/// A blob is compressed in pieces of this many bytes, so that all cores can work on it.
const PIECE: usize = 256 << 10;
/// A piece is compressed if this many bytes from its middle shrink by a third. A shorter piece
/// would take as much of the disk either way.
const SAMPLE: usize = 4 << 10;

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

/// Encodes a blob as the parts of its file: its length and that of each stored piece, and then the
/// pieces. A piece that has its full length is not compressed. The file's name is its checksum.
pub(super) fn pack(bytes: &[u8]) -> Vec<Cow<'_, [u8]>> {
    let mut parts = parallel::map(&Vec::from_iter(bytes.chunks(PIECE)), |&piece| {
        let middle = piece.len().checked_sub(SAMPLE).map(|spare| &piece[spare / 2..][..SAMPLE]);
        let shrinks = middle.filter(|middle| lz4_flex::compress(middle).len() < SAMPLE * 2 / 3);
        // The copy frees the spare room that compressing needs.
        let packed = shrinks.map(|_| lz4_flex::compress(piece).as_slice().to_vec());
        packed.filter(|packed| packed.len() < piece.len()).map_or(Cow::Borrowed(piece), Cow::Owned)
    });
    let lengths = (bytes.len(), Vec::from_iter(parts.iter().map(|part| part.len())));
    parts.insert(0, postcard::to_stdvec(&lengths).expect("postcard can write numbers").into());
    parts
}

pub(super) fn unpack(place: &Path, digest: &Digest) -> Option<Vec<u8>> {
    let file = std::fs::read(place).ok()?;
    let ((length, stored), mut rest) =
        postcard::take_from_bytes::<(usize, Vec<usize>)>(&file).ok()?;
    // LZ4 compresses by at most 255 to 1, so a greater length means damage and must not be allocated.
    if length / 256 > file.len() || length.div_ceil(PIECE) != stored.len() {
        return None;
    }
    let pieces: Vec<_> =
        stored.iter().map(|&count| rest.split_off(..count)).collect::<Option<_>>()?;
    let (mut bytes, is_damaged) = (vec![0; length], AtomicBool::new(!rest.is_empty()));
    parallel::rows(&mut bytes, PIECE, |number, piece| {
        if pieces[number].len() == piece.len() {
            piece.copy_from_slice(pieces[number]);
        } else if lz4_flex::decompress_into(pieces[number], piece).is_err() {
            is_damaged.store(true, Ordering::Relaxed);
        }
    });
    (!is_damaged.into_inner() && Digest::of(&bytes) == *digest).then_some(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blob_of_plain_and_compressed_pieces_reads_back_unless_it_is_damaged() {
        let mut bytes = vec![7; PIECE * 2 + 100];
        blake3::Hasher::new().finalize_xof().fill(&mut bytes[PIECE..PIECE * 2]);
        let (place, digest) = (tempfile::NamedTempFile::new().unwrap(), Digest::of(&bytes));
        let read = |file: &[u8]| {
            std::fs::write(&place, file).unwrap();
            unpack(place.path(), &digest)
        };
        let file = pack(&bytes).concat();
        assert!((PIECE..PIECE + PIECE / 100).contains(&file.len()));
        assert!(read(&file) == Some(bytes));
        for at in (0..40).chain([PIECE, file.len() - 1]) {
            let mut damaged = file.clone();
            damaged[at] ^= 0x80;
            assert!(read(&damaged).is_none() && read(&file[..at]).is_none(), "byte {at}");
        }
    }
}
