//! A political map in the manner of an atlas: tinted land over shaded relief, in a blue sea.

use std::collections::BTreeSet;

use super::canvas::{Canvas, scale_for};
use super::relief::{Relief, sea_color};
use crate::geo::{Kind, Point, Shape, Shapes};
use crate::parallel;
use crate::raster::{Color, Heights, Image, Mask, Size, Surface};

const PAPER: Color = Color::rgb(240, 232, 212);
const UNOWNED: Color = Color::rgb(238, 238, 234);
const ICE: Color = Color::rgb(226, 236, 243);
const SHALLOWS: Color = Color::rgb(126, 182, 210);
const COAST: Color = Color([18, 44, 72, 190]);
const REGION_BORDER: Color = Color([40, 30, 40, 150]);
const OWNER_BORDER: Color = Color([34, 24, 36, 225]);
const GRATICULE: Color = Color([255, 255, 255, 30]);

/// The strength of the owner's colour far from the owner's border, and at the border.
const TINT: (f32, f32) = (0.5, 0.82);
/// How much an owner's colour is desaturated, because games use glaring colours.
const DULLING: f32 = 0.3;
/// The width of the band along an owner's border and of the shallows along a coast, in pen widths.
const BAND: f32 = 11.0;
const SHALLOWS_WIDTH: f32 = 7.0;
/// How strongly land is shaded. Land without an owner is flatter, so that it stays in the
/// background.
const OWNED_RELIEF: f32 = 0.25;
const UNOWNED_RELIEF: f32 = 0.07;
/// Samples along each side of a pixel, for smooth coasts.
const SAMPLES: u32 = 4;

/// What a political map shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Political<'a> {
    /// The land.
    pub land: &'a Shapes,
    /// The regions, which may reach over the sea. Their borders are drawn on land only.
    pub regions: &'a Shapes,
    /// The colour of each region's owner. Regions of one colour are drawn as one country.
    pub colors: &'a [Option<Color>],
    /// Metres above the sea, for relief and depth.
    pub heights: Option<&'a Heights>,
    /// Where the sea is frozen.
    pub ice: Option<&'a Shapes>,
    /// A globe gets lines of latitude and longitude.
    pub surface: Surface,
}

/// 1 at a distance of 0, falling smoothly to 0 at `width`.
fn fade(distance: f32, width: f32) -> f32 {
    let near = (1.0 - distance / width).max(0.0);
    near * near
}

impl<'a> Political<'a> {
    /// A flat map with no relief and no ice.
    pub fn new(land: &'a Shapes, regions: &'a Shapes, colors: &'a [Option<Color>]) -> Self {
        Self { land, regions, colors, heights: None, ice: None, surface: Surface::Flat }
    }

    /// Draws the map.
    pub fn draw(&self, size: Size) -> Image {
        let heights = self.heights.map(|heights| heights.resize(size));
        let relief = heights.as_ref().map(|heights| Relief::new(heights, self.surface));
        let cover = self.cover(self.land, size);
        let (sea, land) = parallel::join(
            || self.sea(size, &cover, relief.as_ref()),
            || self.countries(size, relief.as_ref()),
        );
        let mut canvas = Canvas::new(&Image::from_fn(size, |x, y| {
            sea.get(x, y).mix(land.get(x, y), f32::from(cover[size.index(x, y)]) / 255.0)
        }));
        let coast = self.land.dissolve();
        canvas.lines(coast.shapes.iter().flat_map(Shape::edges), 0.8, COAST);
        canvas.to_image()
    }

    fn cover(&self, shapes: &Shapes, size: Size) -> Vec<u8> {
        let fine = Size::new(size.width * SAMPLES, size.height * SAMPLES).unwrap_or(size);
        shapes.fill(fine, self.surface).coverage(size)
    }

    /// The distance in pen widths to the nearest pixel of a mask.
    fn distance(&self, mask: &Mask) -> Heights {
        let pen = scale_for(mask.size());
        let plane = if self.surface.wraps() { Surface::Cylinder } else { Surface::Flat };
        mask.distance(plane).map(|pixels| pixels / pen)
    }

    fn sea(&self, size: Size, cover: &[u8], relief: Option<&Relief>) -> Canvas {
        let offshore = self.distance(&Mask::from_fn(size, |x, y| cover[size.index(x, y)] > 127));
        let ice = self.ice.map(|ice| self.cover(ice, size));
        let mut canvas = Canvas::new(&Image::from_fn(size, |x, y| {
            let away = offshore.get(x, y);
            let guessed = || sea_color(4000.0 * (fade(away, 160.0) - 1.0));
            let water = (relief.map_or_else(guessed, |relief| relief.water(x, y)))
                .mix(SHALLOWS, fade(away, SHALLOWS_WIDTH) * 0.55);
            let frozen = ice.as_ref().map_or(0, |ice| ice[size.index(x, y)]);
            water.mix(ICE, f32::from(frozen) / 255.0 * 0.9)
        }));
        if self.surface == Surface::Globe {
            let line = |from: (f64, f64), to: (f64, f64)| {
                (Point::new(from.0, from.1), Point::new(to.0, to.1))
            };
            let meridians = (1..12).map(|n| f64::from(n) / 12.0).map(|x| line((x, 0.0), (x, 1.0)));
            let parallels = (1..6).map(|n| f64::from(n) / 6.0).map(|y| line((0.0, y), (1.0, y)));
            canvas.lines(meridians.chain(parallels), 1.0, GRATICULE);
        }
        canvas
    }

    fn color(&self, region: usize) -> Option<Color> {
        let Color([red, green, blue, _]) = (*self.colors.get(region)?)?;
        let grey = ((u16::from(red) + u16::from(green) + u16::from(blue)) / 3) as u8;
        Some(Color::rgb(red, green, blue).mix(Color::rgb(grey, grey, grey), DULLING))
    }

    /// The whole map as if it were all land.
    fn countries(&self, size: Size, relief: Option<&Relief>) -> Canvas {
        let (mut inner, mut outer) = (Vec::new(), Vec::new());
        for (edge, regions) in self.regions.shared_edges() {
            let owners: BTreeSet<_> = regions.iter().map(|&region| self.color(region)).collect();
            // An edge with only one region is a coast, which is drawn separately, or the frame.
            match (regions.len(), owners.len()) {
                (1, _) => {}
                (_, 1) => inner.push(edge),
                _ => outer.push(edge),
            }
        }
        let frontier = Shape::new(Kind::Lines, outer.iter().map(|&(a, b)| vec![a, b]).collect());
        let frontier = Shapes::new(vec![frontier]).stroke(size, 0.75, self.surface);
        let from_frontier = self.distance(&frontier);
        // Regions that end at the coast must still colour the pixels that it runs through.
        let regions = self.regions.rasterize(size, self.surface).spread(2.0, Surface::Flat);
        let mut canvas = Canvas::new(&Image::from_fn(size, |x, y| {
            let region = (regions.get(x, y) as usize).checked_sub(1);
            let ground = region.and_then(|region| Some((region, self.color(region)?)));
            let lit = |color, strength| {
                relief.map_or(color, |relief| relief.shade(color, x, y, strength))
            };
            ground.map_or_else(
                || lit(UNOWNED, UNOWNED_RELIEF),
                |(region, color)| {
                    // Vary the tone between an owner's regions, which separates them without a
                    // heavy line.
                    let tone = ((region * 3 % 7) as f32 - 3.0) * 0.018;
                    let band = fade(from_frontier.get(x, y), BAND) * (TINT.1 - TINT.0);
                    lit(PAPER.mix(color, TINT.0 + tone + band), OWNED_RELIEF)
                },
            )
        }));
        canvas.lines(inner.into_iter(), 0.95, REGION_BORDER);
        canvas.lines(outer.into_iter(), 1.5, OWNER_BORDER);
        canvas
    }
}
