//! Reads and writes the little-endian values of the game's binary files.

use std::ops::RangeInclusive;

use super::rules;
use crate::diagnostic::{Diagnostic, Result};

pub(crate) fn damaged(cause: &str) -> Diagnostic {
    rules::BINARY.say(format!("the file is damaged or of another kind: {cause}"))
}

/// Reads little-endian values. Lists grow as they are read, so a corrupt count cannot cause a huge
/// allocation.
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) =
            self.rest.split_first_chunk().ok_or_else(|| damaged("it ends too early"))?;
        self.rest = rest;
        Ok(*bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    /// Reads an index and checks that it is below `count`.
    pub fn index(&mut self, count: usize) -> Result<u32> {
        Some(self.u32()?)
            .filter(|&index| (index as usize) < count)
            .ok_or_else(|| damaged("it refers to something that it lacks"))
    }

    pub fn f32_within(&mut self, range: RangeInclusive<f32>) -> Result<f32> {
        Some(f32::from_bits(self.u32()?))
            .filter(|value| range.contains(value))
            .ok_or_else(|| damaged("a number is out of range"))
    }

    /// A unit vector.
    pub fn direction(&mut self) -> Result<[f32; 3]> {
        let mut part = || self.f32_within(-1.01..=1.01);
        Ok([part()?, part()?, part()?])
    }

    pub fn repeat<T>(
        &mut self,
        count: usize,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..count).map(|_| item(self)).collect()
    }

    /// Reads a count, then that many items.
    pub fn list<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.u32()?;
        self.repeat(count as usize, item)
    }

    pub fn finish(self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(damaged("it goes on after its end")) }
    }
}

#[derive(Default)]
pub(crate) struct Writer(pub Vec<u8>);

impl Writer {
    pub fn u32(&mut self, value: u32) {
        self.0.extend(value.to_le_bytes());
    }

    pub fn floats(&mut self, values: &[f32]) {
        values.iter().for_each(|value| self.u32(value.to_bits()));
    }

    /// Writes a count, then the items.
    pub fn list<T>(&mut self, items: &[T], mut item: impl FnMut(&mut Self, &T)) {
        self.u32(items.len() as u32);
        items.iter().for_each(|each| item(self, each));
    }
}
