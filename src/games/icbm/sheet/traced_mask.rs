//! A mask picture, edited through its traced outlines.

use std::collections::BTreeMap;

use super::nodes::{Node, Nodes, rings};
use crate::diagnostic::Result;
use crate::games::icbm::mask::{Outlines, Tracing, globe};
use crate::raster::{Color, Image, Mask, Side};

pub(crate) struct TracedMask {
    pub(super) outlines: Outlines,
    bytes: Vec<u8>,
    options: Tracing,
}

/// The picture as a recipe's `map:water` reads it.
fn black_and_white(picture: &Image, options: &Tracing) -> Image {
    let white = if options.water_black { Side::Land } else { Side::Water };
    picture.two_tone(white, Side::Land).unwrap_or_else(|| picture.clone())
}

impl TracedMask {
    pub(super) fn read(bytes: &[u8], options: Tracing) -> Result<Self> {
        let outlines =
            Outlines::trace(&black_and_white(&Image::decode(bytes)?, &options), &options)?;
        Ok(Self { outlines, bytes: bytes.to_vec(), options })
    }

    pub(super) fn redrawn(&self, nodes: &Nodes) -> Result<Outlines> {
        let points = |ring: Vec<&Node>| ring.into_iter().map(Node::point).collect();
        Ok(self.outlines.redrawn(&rings(nodes)?.into_iter().map(points).collect::<Vec<_>>()))
    }

    /// The picture's most common colours of water and of land, from a sample of its pixels.
    fn colors(&self, picture: &Image) -> Result<[Color; 2]> {
        let land = self.options.land(&black_and_white(picture, &self.options))?;
        let mut counts = BTreeMap::<_, u32>::new();
        let width = picture.size().width.min(land.size().width);
        for y in (0..picture.size().height.min(land.size().height)).step_by(4) {
            for x in (0..width).step_by(4) {
                *counts.entry((land.get(x, y), picture.get(x, y))).or_default() += 1;
            }
        }
        Ok([false, true].map(|is_land| {
            let side = counts.iter().filter(|((side, _), _)| *side == is_land);
            let usual =
                if is_land == self.options.water_black { Color::WHITE } else { Color::BLACK };
            side.max_by_key(|(_, count)| **count).map_or(usual, |((_, color), _)| *color)
        }))
    }

    /// Writes the picture as a PNG, changing only the pixels that the edits turn into land or
    /// water.
    pub(super) fn repainted(&self, nodes: &Nodes) -> Result<Vec<u8>> {
        let grid = globe(self.outlines.width())?;
        let before = Mask::from(self.outlines.land(grid));
        let after = Mask::from(self.redrawn(nodes)?.land(grid));
        if before == after {
            return Ok(self.bytes.clone());
        }
        let (picture, mut fills) = (Image::decode(&self.bytes)?, Vec::new());
        for (is_land, color) in [false, true].into_iter().zip(self.colors(&picture)?) {
            let turned = Mask::from_fn(picture.size(), |x, y| {
                let x = x % grid.width;
                y < grid.height && after.get(x, y) == is_land && before.get(x, y) != is_land
            });
            fills.push((turned, color));
        }
        Image::repaint_file(&self.bytes, &fills)
    }
}
