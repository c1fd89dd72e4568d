//! The part of a map that a picture shows.

use crate::diagnostic::{Diagnostic, Result};
use crate::raster::Size;

/// Few programs open a larger picture.
const MAX_PIXELS: u64 = 1 << 28;

/// The part of the map to draw, which must lie within it, and how many times enlarged.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub left: u32,
    pub top: u32,
    pub size: Size,
    pub scale: u32,
    /// Whether the classes of the layer are named where there is room.
    pub has_names: bool,
}

impl Frame {
    /// The size of the picture.
    pub fn output(self) -> Result<Size> {
        let [width, height] = [self.size.width, self.size.height].map(|side| side * self.scale);
        Size::new(width, height).ok().filter(|size| size.pixels() as u64 <= MAX_PIXELS).ok_or_else(
            || {
                Diagnostic::error(
                    "VIEW_TOO_LARGE",
                    format!("the picture would be {width}x{height} pixels"),
                )
                .remedy("choose a smaller scale, or a tile or an area of the map")
            },
        )
    }
}
