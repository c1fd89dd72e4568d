//! Tells land from water in a picture that is not painted in black and white.

use std::cmp::Reverse;

use super::{Color, Image, Size, common_prefix};
use crate::order::Order;

/// Colours this close in every channel count as one.
const NEAR: u8 = 20;
/// How far a soft edge or the noise of a JPEG may stray from a mix of the two colours.
const STRAY: u8 = 48;
/// How much a channel must exceed the others for a colour to count as blue or green.
const HUE_LEAD: i32 = 24;

/// Land or water.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Land,
    Water,
}

fn is_clear(color: Color) -> bool {
    color.0[3] < 128
}

fn rgb(color: Color) -> [i32; 3] {
    [0, 1, 2].map(|channel| color.0[channel].into())
}

impl Side {
    /// Blue is water and green is land on every map.
    pub fn by_hue(color: Color) -> Option<Self> {
        let [red, green, blue] = rgb(color);
        if blue > red + HUE_LEAD && blue + HUE_LEAD > green {
            Some(Self::Water)
        } else {
            (green > red && green >= blue + HUE_LEAD).then_some(Self::Land)
        }
    }
}

fn is_grey(color: Color) -> bool {
    let [red, green, blue] = rgb(color);
    red.max(green).max(blue) - red.min(green).min(blue) <= HUE_LEAD
}

/// The position of a colour on the line from `from` to `to`, from 0 to 1.
fn share(color: Color, from: Color, to: Color) -> f32 {
    let (color, from, to) = (rgb(color), rgb(from), rgb(to));
    let along = |end: [i32; 3]| (0..3).map(|n| (end[n] - from[n]) * (to[n] - from[n])).sum::<i32>();
    (along(color) as f32 / along(to).max(1) as f32).clamp(0.0, 1.0)
}

/// The opaque colours of a picture, with close ones counted together.
struct Histogram {
    /// Colours and their numbers of pixels, the commonest first.
    colors: Vec<(Color, usize)>,
    clear_pixels: usize,
}

impl Histogram {
    fn of(image: &Image) -> Self {
        let (mut bins, mut clear_pixels) = (vec![(Color::BLACK, 0); 1 << 15], 0);
        for y in 0..image.size().height {
            let (mut rest, channels) = (image.row(y), image.channels());
            while !rest.is_empty() {
                // A run lasts as long as the row equals itself shifted by one pixel.
                let length = common_prefix(&rest[channels..], rest) / channels + 1;
                let color = Color::of_pixel(&rest[..channels]);
                let [red, green, blue, _] = color.0;
                rest = &rest[length * channels..];
                if is_clear(color) {
                    clear_pixels += length;
                } else {
                    let bin = &mut bins[usize::from(red >> 3) << 10
                        | usize::from(green >> 3) << 5
                        | usize::from(blue >> 3)];
                    *bin = (Color::rgb(red, green, blue), bin.1 + length);
                }
            }
        }
        bins.retain(|bin| bin.1 > 0);
        bins.order_by_key(|bin| Reverse(bin.1));
        Self { colors: bins, clear_pixels }
    }

    fn count(&self, test: &dyn Fn(Color) -> bool) -> usize {
        self.colors.iter().filter(|bin| test(bin.0)).map(|bin| bin.1).sum()
    }

    /// Whether nearly all pixels have one of two colours, and the rest lie between them.
    fn is_plain(&self, first: Color, second: Color) -> bool {
        let all = self.count(&|_| true);
        let others =
            self.count(&|color| color.difference(first).min(color.difference(second)) > NEAR);
        let strays = self.count(&|color| {
            color.difference(first.mix(second, share(color, first, second))) > STRAY
        });
        others * 5 < all && strays * 200 < all
    }
}

impl Image {
    /// Whether three quarters of the pixels along the picture's four edges pass the test.
    fn is_framed_by(&self, test: &dyn Fn(Color) -> bool) -> bool {
        let Size { width, height } = self.size();
        let across = (0..width).flat_map(|x| [(x, 0), (x, height - 1)]);
        let down = (0..height).flat_map(|y| [(0, y), (width - 1, y)]);
        let passed = across.chain(down).filter(|&(x, y)| test(self.get(x, y))).count();
        passed * 2 >= 3 * (width + height) as usize
    }

    /// Converts the picture to black and white, where `white` says which side becomes white. Soft
    /// edges stay grey.
    ///
    /// Paint on transparency is the side `paint`. Of two plain colours, blue is water; or else land
    /// is painted on the colour of the edges; or else green is land; or else the lighter is the side
    /// `white`. Among many colours, blue is water if it is the commonest or is round the edges.
    /// `None` means that brightness decides.
    pub(crate) fn two_tone(&self, white: Side, paint: Side) -> Option<Self> {
        let histogram = Histogram::of(self);
        let first = histogram.colors.first()?.0;
        let second =
            histogram.colors.iter().map(|bin| bin.0).find(|color| color.difference(first) > NEAR);
        let is_near = |color: Color, other: Color| color.difference(other) <= NEAR;
        let has =
            |wanted| is_near(first, wanted) || second.is_some_and(|second| is_near(second, wanted));
        if has(Color::BLACK) && has(Color::WHITE) {
            return None;
        }
        // `amount` gives the fraction of a pixel that belongs to `side`.
        let repaint = |side: Side, amount: &(dyn Fn(Color) -> f32 + Sync)| {
            Some(Self::from_fn(self.size(), |x, y| {
                // Stretching the middle half of the range flattens noise and keeps the coast in
                // place.
                let amount = (amount(self.get(x, y)) * 2.0 - 0.5).clamp(0.0, 1.0);
                Color::BLACK.mix(Color::WHITE, if side == white { amount } else { 1.0 - amount })
            }))
        };
        let opacity = |color: Color| f32::from(color.0[3]) / 255.0;
        let is_blue = |color| Side::by_hue(color) == Some(Side::Water);
        let others = histogram.count(&|color| !is_near(color, first));
        let (blue, not_blue) =
            (histogram.count(&is_blue), histogram.count(&|color| !is_blue(color)));
        let is_sea = |color| !is_clear(color) && is_blue(color);
        if histogram.clear_pixels > not_blue && not_blue * 20 <= blue && self.is_framed_by(&is_sea)
        {
            // The sea is painted, and the land is left transparent.
            return repaint(Side::Water, &opacity);
        }
        let is_on_blue = (is_blue(first) || self.is_framed_by(&is_sea))
            && not_blue * 20 > blue.min(histogram.clear_pixels);
        if histogram.clear_pixels > others && !is_on_blue {
            return if is_near(first, Color::WHITE) { None } else { repaint(paint, &opacity) };
        }
        if let Some(second) = second.filter(|&second| histogram.is_plain(first, second)) {
            // A light and a dark grey are a mask, like white and black.
            let is_mask = is_grey(first)
                && is_grey(second)
                && first.is_brighter(127) != second.is_brighter(127);
            // The colour that ranks higher is land. Blue is always water. Green is land beside a
            // grey, but beside another colour it may be a sea, so the edges decide first.
            let has_grey = is_grey(first) || is_grey(second);
            let rank = |color| {
                let brightness: i32 = rgb(color).iter().sum();
                let is_green = Side::by_hue(color) == Some(Side::Land);
                let is_backdrop = paint == Side::Land
                    && !is_mask
                    && self.is_framed_by(&|edge| is_near(edge, color));
                let lightness = if white == Side::Land { brightness } else { -brightness };
                (!is_blue(color), is_green && has_grey, !is_backdrop, is_green, lightness)
            };
            let (land, water) =
                if rank(first) > rank(second) { (first, second) } else { (second, first) };
            return repaint(Side::Land, &|color| share(color, water, land) * opacity(color));
        }
        if is_on_blue {
            return repaint(Side::Land, &|color| if is_blue(color) { 0.0 } else { opacity(color) });
        }
        None
    }
}
