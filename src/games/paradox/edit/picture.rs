//! Draws the changed part of a map, before and after.

use std::collections::HashSet;

use super::Area;
use super::bitmap::free_color;
use crate::diagnostic::Result;
use crate::parallel;
use crate::raster::{Color, Image, Labels, Size};
use crate::view::navigator::{
    Class, Coordinates, Frame, Ground, Kind, LAND, Layer, Navigator, Overlay, muted, sea_shade,
};

/// How much of the map shows around the changed area.
const MARGIN: u32 = 24;
/// A small area is enlarged to about this many pixels across, before the request's scale is
/// applied.
const LEAST_SIDE: u32 = 480;
/// Each half has at most this many pixels, unless the map itself has more.
const MAX_PIXELS: usize = 1 << 24;
const GUTTER: u32 = 8;
const GREY: Color = Color::rgb(90, 90, 90);
const NEW_TINTS: [Color; 4] = [
    Color::rgb(255, 196, 40),
    Color::rgb(244, 110, 70),
    Color::rgb(226, 100, 190),
    Color::rgb(130, 210, 70),
];

/// What gives a patch its colour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Group {
    None,
    /// A group that existed before. Its number is the same in both halves.
    Old(u32),
    /// A new group, which gets one of the brightest colours.
    New(u32),
}

/// Provinces that are drawn alike.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Patch {
    pub is_land: bool,
    pub group: Group,
    /// A changed patch is drawn in a strong colour, with its name.
    pub is_changed: bool,
    pub name: String,
}

/// One of the two maps.
pub(crate) struct Half<'a> {
    pub cells: &'a Labels,
    /// The ground of each cell.
    pub ground: Vec<Ground>,
    /// The patch of each cell.
    pub patches: Vec<Option<Patch>>,
    pub overlays: Vec<Overlay>,
}

impl Patch {
    fn class(&self) -> Class {
        let tint = match self.group {
            Group::New(number) => NEW_TINTS[number as usize % NEW_TINTS.len()],
            Group::Old(number) => {
                muted(free_color(number.wrapping_mul(16), &HashSet::new())).mix(GREY, 0.15)
            }
            Group::None => LAND,
        };
        match (self.is_land, self.is_changed) {
            (false, _) => Class::new(&self.name, sea_shade(tint).mix(LAND, 0.25)),
            (true, true) => Class::new(&self.name, tint),
            (true, false) => Class::new("", tint.mix(LAND, 0.8)),
        }
    }
}

impl Half<'_> {
    fn draw(self, frame: Frame) -> Result<Image> {
        let navigator = Navigator {
            title: String::new(),
            cells: self.cells,
            wraps: true,
            coordinates: Coordinates::FromBottom,
            ground: self.ground,
            kinds: vec![Kind::default()],
            layers: vec![Layer::of_keys("", 0, &self.patches, Patch::class)],
            overlays: self.overlays,
            findings: None,
            layer: 0,
        };
        Image::decode(&navigator.to_png(frame)?)
    }
}

/// Draws a PNG with the old map on the left, or on top if the area is wide. With no area, it draws
/// the whole map.
pub(crate) fn compare(
    before: Option<Half>,
    after: Half,
    area: Option<Area>,
    scale: u32,
) -> Result<Vec<u8>> {
    let whole = after.cells.size();
    let mut frame = area.unwrap_or(Area::all_of(whole)).padded(MARGIN, whole).frame();
    let wanted = (LEAST_SIDE / frame.size.width.max(frame.size.height)).max(1) * scale;
    frame.scale = wanted.min((MAX_PIXELS / frame.size.pixels()).isqrt() as u32).max(1);

    let before = before.filter(|half| half.cells.size() == whole);
    let (old, new) = parallel::join(|| before.map(|half| half.draw(frame)), || after.draw(frame));
    let new = new?;
    let Some(old) = old.transpose()? else { return Ok(new.to_png()) };
    let Size { width, height } = new.size();
    let (dx, dy) = if width > height * 3 / 2 { (0, height + GUTTER) } else { (width + GUTTER, 0) };
    let both = Image::from_fn(Size::new(width + dx, height + dy)?, |x, y| match () {
        _ if x >= dx && y >= dy => new.get(x - dx, y - dy),
        _ if x < width && y < height => old.get(x, y),
        _ => Color::WHITE,
    });
    Ok(both.to_png())
}
