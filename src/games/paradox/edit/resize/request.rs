//! The three operations that change a map's size, and the sizes that they may ask for.

use schemars::JsonSchema;
use serde::Deserialize;

use super::frame::Frame;
use crate::diagnostic::Result;
use crate::games::paradox::edit::{Point, ReadOnly, codes};
use crate::games::paradox::port::nearest_size;
use crate::raster::Size;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct ExtendMap {
    /// The pixels of sea to add on this side. Default: 0.
    #[schemars(range(max = 16_384))]
    left: u32,
    /// The pixels of sea to add on the right. Default: 0.
    #[schemars(range(max = 16_384))]
    right: u32,
    /// The pixels of sea to add at the top. Default: 0.
    #[schemars(range(max = 16_384))]
    top: u32,
    /// The pixels of sea to add at the bottom. Default: 0.
    #[schemars(range(max = 16_384))]
    bottom: u32,
    /// About how many pixels wide a new sea province is. Default: like the map's open seas.
    #[schemars(range(min = 16, max = 4096))]
    sea_width: Option<u32>,
    /// The ID of the first new province. The others follow it.
    #[schemars(range(min = 1, max = 1_000_000))]
    first_id: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct CropMap {
    /// The top left pixel of the part that stays.
    origin: Point,
    /// The width of the part that stays, in pixels.
    #[schemars(range(min = 1, max = 32_768))]
    width: u32,
    /// The height of the part that stays, in pixels.
    #[schemars(range(min = 1, max = 32_768))]
    height: u32,
    /// Allows cutting off whole land provinces. Scripts then name the nearest that stay.
    remove_land: Option<bool>,
    /// For HOI4: with `override`, scripts of the game and of dependencies that name a removed place
    /// are copied into the mod. Default: `refuse`.
    read_only_sources: Option<ReadOnly>,
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct ScaleMap {
    /// The new width of the map, in pixels.
    #[schemars(range(min = 1, max = 32_768))]
    width: u32,
    /// The new height of the map, in pixels.
    #[schemars(range(min = 1, max = 32_768))]
    height: u32,
}

/// A request for any of the three.
pub(crate) enum Resize {
    Extend(ExtendMap),
    Crop(CropMap),
    Scale(ScaleMap),
}

impl Resize {
    /// `limits` are what both sides must be multiples of, and the most pixels.
    pub(super) fn frame(&self, old: Size, (unit, most): (u32, u64)) -> Result<Frame> {
        let (width, height, shift) = match self {
            Self::Extend(ExtendMap { left, right, top, bottom, .. }) => (
                old.width + left + right,
                old.height + top + bottom,
                (i64::from(*left), i64::from(*top)),
            ),
            &Self::Crop(CropMap { origin: Point { x, y }, width, height, .. }) => {
                Point { x: x.saturating_add(width - 1), y: y.saturating_add(height - 1) }
                    .within(old)?;
                (width, height, (-i64::from(x), -i64::from(y)))
            }
            &Self::Scale(ScaleMap { width, height }) => (width, height, (0, 0)),
        };
        let new = Size { width, height };
        let cause = if !width.is_multiple_of(unit) || !height.is_multiple_of(unit) {
            format!("both sides must be multiples of {unit}")
        } else if new.pixels() as u64 > most.max(old.pixels() as u64) {
            format!("it may have at most {most} pixels")
        } else {
            let scaled = if matches!(self, Self::Scale(_)) { new } else { old };
            return Ok(Frame { old, scaled, new, shift });
        };
        Err(codes::SIZE_INVALID
            .say(format!("the map of {old} would be {new}, but {cause}"))
            .remedy(format!(
                "the nearest size that the game loads is {}",
                nearest_size(new, unit, most)
            )))
    }

    pub fn first_id(&self) -> Option<u32> {
        if let Self::Extend(extension) = self { extension.first_id } else { None }
    }

    pub(super) fn sea_width(&self) -> Option<u32> {
        if let Self::Extend(extension) = self { extension.sea_width } else { None }
    }

    pub(super) fn removes_land(&self) -> bool {
        matches!(self, Self::Crop(CropMap { remove_land: Some(true), .. }))
    }

    pub fn read_only(&self) -> ReadOnly {
        match self {
            Self::Crop(CropMap { read_only_sources: Some(policy), .. }) => *policy,
            _ => ReadOnly::Refuse,
        }
    }
}
