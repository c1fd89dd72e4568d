//! Rectangles, pasted pictures, text and legends on a picture. All of them keep its transparency.

use tiny_skia::{FillRule, Path, Pixmap, Transform};

use super::canvas::{paint, stroke};
use super::text::Font;
use crate::diagnostic::Result;
use crate::raster::{Color, Image, Size};

/// A rectangle in pixels. It may reach beyond a picture.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

/// A picture that is being drawn on, with three or four bytes a pixel.
pub(crate) struct Drawing {
    size: Size,
    channels: usize,
    data: Vec<u8>,
}

/// The colours of letters.
#[derive(Clone, Copy)]
pub(crate) struct Ink {
    pub color: Color,
    /// An edge that sets the letters off from the picture.
    pub outline: Option<Color>,
}

/// Which point of a text is placed, as shares of its width and height from the top left.
pub(crate) type Anchor = (f32, f32);

/// Lays `top` over a pixel of three or four bytes.
#[inline]
fn cover(pixel: &mut [u8], Color(top): Color, opacity: f32) {
    let share = f32::from(top[3]) / 255.0 * opacity;
    if share <= 0.0 {
        return;
    }
    let below = pixel.get(3).map_or(1.0, |&alpha| f32::from(alpha) / 255.0) * (1.0 - share);
    for (channel, top) in pixel.iter_mut().zip(&top[..3]) {
        let mixed = (f32::from(*top) * share + f32::from(*channel) * below) / (share + below);
        *channel = (mixed + 0.5) as u8;
    }
    if let Some(alpha) = pixel.get_mut(3) {
        *alpha = ((share + below) * 255.0 + 0.5) as u8;
    }
}

impl Drawing {
    pub fn new(image: &Image) -> Self {
        let size = image.size();
        if image.channels() < 4 {
            return Self { size, channels: 3, data: image.to_rgb() };
        }
        let mut data = Vec::with_capacity(size.pixels() * 4);
        for y in 0..size.height {
            data.extend_from_slice(image.row(y));
        }
        Self { size, channels: 4, data }
    }

    pub fn finish(self) -> Result<Image> {
        Image::from_raw(self.size, self.channels as u8, self.data)
    }

    /// The part of some bounds that is in the picture. Its width or height may be 0.
    fn clipped(&self, bounds: Bounds) -> Bounds {
        let (width, height) = (i64::from(self.size.width), i64::from(self.size.height));
        let (x, y) = (bounds.x.clamp(0, width), bounds.y.clamp(0, height));
        let right = bounds.x.saturating_add(bounds.width).clamp(x, width);
        let bottom = bounds.y.saturating_add(bounds.height).clamp(y, height);
        Bounds { x, y, width: right - x, height: bottom - y }
    }

    /// Covers some bounds with the colours that `color` gives, counted from their top left.
    fn lay(&mut self, bounds: Bounds, opacity: f32, color: &dyn Fn(u32, u32) -> Color) {
        let inside = self.clipped(bounds);
        for y in inside.y..inside.y + inside.height {
            for x in inside.x..inside.x + inside.width {
                let start = self.size.index(x as u32, y as u32) * self.channels;
                let top = color((x - bounds.x) as u32, (y - bounds.y) as u32);
                cover(&mut self.data[start..start + self.channels], top, opacity);
            }
        }
    }

    /// Fills a rectangle, or with a `border` only that many pixels inside its edge.
    pub fn rectangle(&mut self, bounds: Bounds, color: Color, border: Option<u32>) {
        let border = border.map_or(i64::MAX, i64::from);
        self.lay(bounds, 1.0, &|x, y| {
            let (x, y) = (i64::from(x), i64::from(y));
            let depth = x.min(y).min(bounds.width - 1 - x).min(bounds.height - 1 - y);
            if depth < border { color } else { Color([0; 4]) }
        });
    }

    pub fn paste(&mut self, top: &Image, x: i64, y: i64, opacity: f32) {
        let (width, height) = (top.size().width.into(), top.size().height.into());
        self.lay(Bounds { x, y, width, height }, opacity, &|x, y| top.get(x, y));
    }

    /// Fills a path with smooth edges, over an outline that is `edge` pixels wide.
    fn fill(&mut self, path: &Path, ink: Ink, edge: f32) {
        let (extent, margin) = (path.bounds(), edge + 2.0);
        let inside = self.clipped(Bounds {
            x: (extent.left() - margin) as i64,
            y: (extent.top() - margin) as i64,
            width: (extent.width() + margin * 2.0) as i64 + 2,
            height: (extent.height() + margin * 2.0) as i64 + 2,
        });
        let Some(mut layer) = Pixmap::new(inside.width as u32, inside.height as u32) else {
            return;
        };
        let shift = Transform::from_translate(-inside.x as f32, -inside.y as f32);
        if let Some(outline) = ink.outline {
            layer.stroke_path(path, &paint(outline), &stroke(edge * 2.0), shift, None);
        }
        layer.fill_path(path, &paint(ink.color), FillRule::Winding, shift, None);
        self.lay(inside, 1.0, &|x, y| match layer.pixel(x, y) {
            Some(pixel) => {
                let color = pixel.demultiply();
                Color([color.red(), color.green(), color.blue(), color.alpha()])
            }
            None => Color([0; 4]),
        });
    }

    /// Writes a text with its `anchor` at a point. Its lines are aligned on the same side.
    pub fn text(&mut self, font: &Font, text: &str, (x, y): (f32, f32), anchor: Anchor, ink: Ink) {
        let top = y - font.measure(text).1 * anchor.1;
        if let Some(path) = font.aligned_outline(text, x, top, anchor.0) {
            self.fill(&path, ink, (font.size() / 10.0).max(1.0));
        }
    }
}

/// A panel that says what colours mean. `height` is the room for it, beyond which the entries go
/// into further columns.
pub(crate) fn legend(
    font: &Font,
    title: Option<&str>,
    entries: &[(Color, String)],
    [color, background]: [Color; 2],
    height: u32,
) -> Result<Image> {
    let (unit, ink) = (font.size(), Ink { color, outline: None });
    let (padding, swatch, gap) = ((unit * 0.75).round(), unit.round(), (unit * 0.5).round());
    let tallest = entries.iter().map(|entry| font.measure(&entry.1).1).fold(unit, f32::max);
    let pitch = (tallest + unit * 0.4).round();
    let (title_width, title_height) = title.map_or((0.0, 0.0), |title| font.measure(title));
    let top = padding + if title.is_some() { (title_height + gap).round() } else { 0.0 };
    let most_rows = (((height as f32 - top - padding) / pitch) as usize).max(1);
    let rows = entries.len().div_ceil(entries.len().div_ceil(most_rows).max(1));
    let (mut lefts, mut right) = (Vec::new(), padding);
    for column in entries.chunks(rows.max(1)) {
        let widest = column.iter().map(|entry| font.measure(&entry.1).0).fold(0.0, f32::max);
        lefts.push(right);
        right += (swatch + gap + widest + padding).ceil();
    }
    let width = right.max(title_width + padding * 2.0).ceil();
    let bottom = top + pitch * rows as f32 - (pitch - tallest) + padding;
    let size = Size::new(width as u32, bottom as u32)?;
    let mut panel = Drawing::new(&Image::new(size, background));
    let line = Color([color.0[0], color.0[1], color.0[2], 110]);
    let whole = Bounds { x: 0, y: 0, width: size.width.into(), height: size.height.into() };
    panel.rectangle(whole, line, Some(1));
    panel.text(font, title.unwrap_or_default(), (padding, padding), (0.0, 0.0), ink);
    for (index, (fill, label)) in entries.iter().enumerate() {
        let (x, y) = (lefts[index / rows], top + pitch * (index % rows) as f32);
        let side = swatch as i64;
        let square = Bounds { x: x as i64, y: y as i64, width: side, height: side };
        panel.rectangle(square, *fill, None);
        panel.rectangle(square, line, Some(1));
        panel.text(font, label, (x + swatch + gap, y), (0.0, 0.0), ink);
    }
    panel.finish()
}
