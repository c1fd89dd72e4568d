//! The bytes of userdata, in postcard's format.

use postcard::ser_flavors::{Flavor, Size};
use serde::Serialize;

/// The most bytes that postcard writes for one number.
const LONGEST_NUMBER: usize = 10;

struct Bytes(Vec<u8>);

impl Flavor for Bytes {
    type Output = Vec<u8>;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        // Push short slices byte by byte: a `memcpy` call for each number is far slower.
        match bytes.len() {
            ..=LONGEST_NUMBER => bytes.iter().for_each(|&byte| self.0.push(byte)),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Vec<u8>> {
        Ok(self.0)
    }
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::serialize_with_flavor(value, Bytes(Vec::new()))
        .expect("userdata holds only what postcard can write")
}

/// The length of what [`encode`] gives.
pub(crate) fn length(value: &impl Serialize) -> usize {
    postcard::serialize_with_flavor(value, Size::default()).unwrap_or_default()
}
