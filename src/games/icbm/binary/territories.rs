//! The `.vec` that `Ownership` names: the region of each cell, its borders and its neighbours.

use serde::{Deserialize, Serialize};

use super::quadtree::Quadtree;
use crate::diagnostic::Result;
use crate::games::icbm::bytes::{Reader, Writer, damaged};
use crate::geo::Point;
use crate::raster::Labels;

const SEPARATOR: u32 = 0xAAAA_AAAA;
const NO_REGION: u32 = 255;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Territories {
    regions: Quadtree,
    borders: Quadtree,
    nearby: Quadtree,
    /// Lists of regions that are too long for a value of `nearby`.
    long_lists: Vec<Vec<u8>>,
}

/// Decodes a cell's value to the region's line in the region list, from 0.
fn region(value: u32) -> Option<u32> {
    Some(value >> 24 << 4 | value & 15).filter(|&region| region != NO_REGION)
}

impl Territories {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let regions = Quadtree::read(&mut reader)?;
        let mut next_tree = || match reader.u32()? {
            SEPARATOR => Quadtree::read(&mut reader),
            _ => Err(damaged("it does not hold the three trees of a region file")),
        };
        let (borders, nearby) = (next_tree()?, next_tree()?);
        let length = |reader: &mut Reader| {
            reader.bytes().map(|bytes| usize::from(u16::from_le_bytes(bytes)))
        };
        let count = length(&mut reader)?;
        let long_lists = reader.repeat(count, |reader| {
            let length = length(reader)?;
            reader.repeat(length, |reader| reader.bytes().map(u8::from_le_bytes))
        })?;
        reader.finish().map(|()| Self { regions, borders, nearby, long_lists })
    }

    pub fn write(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        self.regions.write(&mut writer);
        for tree in [&self.borders, &self.nearby] {
            writer.u32(SEPARATOR);
            tree.write(&mut writer);
        }
        writer.0.extend((self.long_lists.len() as u16).to_le_bytes());
        for list in &self.long_lists {
            writer.0.extend((list.len() as u16).to_le_bytes().iter().chain(list));
        }
        writer.0
    }

    pub fn region_at(&self, point: Point) -> Option<u32> {
        region(self.regions.at(point))
    }

    /// The regions whose common border runs through the cell at a point.
    pub fn border_at(&self, point: Point) -> Vec<u32> {
        let bytes = self.borders.at(point).to_le_bytes().into_iter();
        let mut regions: Vec<_> = bytes.filter_map(|byte| u32::from(byte).checked_sub(1)).collect();
        regions.sort_unstable();
        regions
    }

    /// Other regions within about 120 km of a point on land.
    pub fn near(&self, point: Point) -> Vec<u32> {
        let value = self.nearby.at(point);
        match (value & 127, value >> 7) {
            (count @ 0..=3, packed) => (0..count).map(|nth| packed >> (8 * nth) & 255).collect(),
            (_, list) => self
                .long_lists
                .get(list as usize)
                .into_iter()
                .flatten()
                .map(|&region| region.into())
                .collect(),
        }
    }

    /// Each cell's region, from 1.
    pub fn labels(&self) -> Result<Labels> {
        self.regions.labels(|value| region(value).map_or(0, |region| region + 1))
    }
}
