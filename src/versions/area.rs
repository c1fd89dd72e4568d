//! Boxes of pixels: what changed, and what a picture shows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::raster::Size;
use crate::view::navigator::Frame;

/// A rectangle of the bitmap, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Area {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Area {
    pub fn all_of(Size { width, height }: Size) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    /// The bounding box of some pixels.
    pub fn around(pixels: impl IntoIterator<Item = (u32, u32)>) -> Option<Self> {
        let corners = pixels.into_iter().map(|pixel| (pixel, pixel));
        let ((x, y), (right, bottom)) = corners.reduce(|(a, b), (c, d)| {
            ((a.0.min(c.0), a.1.min(c.1)), (b.0.max(d.0), b.1.max(d.1)))
        })?;
        Some(Self { x, y, width: right - x + 1, height: bottom - y + 1 })
    }

    /// The smallest box that holds both. `None` stands for no box.
    pub fn joined(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).reduce(Self::union)
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self { x, y, width: right - x, height: bottom - y }
    }

    pub fn middle(self) -> (u32, u32) {
        (self.x + self.width / 2, self.y + self.height / 2)
    }

    /// Whether the two boxes share a pixel.
    pub fn meets(self, other: Self) -> bool {
        self.x < other.x + other.width
            && other.x < self.x + self.width
            && self.y < other.y + other.height
            && other.y < self.y + self.height
    }

    /// Adds a margin on every side, clipped to the map. The area must lie within the map.
    pub fn padded(self, margin: u32, whole: Size) -> Self {
        let pad = |start: u32, length: u32, side: u32| {
            let padded = start.saturating_sub(margin);
            (padded, (start + length).saturating_add(margin).min(side) - padded)
        };
        let ((x, width), (y, height)) =
            (pad(self.x, self.width, whole.width), pad(self.y, self.height, whole.height));
        Self { x, y, width, height }
    }

    /// Whether it is not empty and lies within the map.
    pub fn fits(self, whole: Size) -> bool {
        let fits = |start: u32, length, side| length > 0 && start.saturating_add(length) <= side;
        fits(self.x, self.width, whole.width) && fits(self.y, self.height, whole.height)
    }

    /// Returns a frame that draws the area at scale 1, with names.
    pub fn frame(self) -> Frame {
        let Self { x, y, width, height } = self;
        Frame { left: x, top: y, size: Size { width, height }, scale: 1, has_names: true }
    }
}
