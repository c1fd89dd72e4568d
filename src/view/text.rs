//! Text rendering with embedded fonts, so that it looks the same everywhere.

use tiny_skia::{Path, PathBuilder};
use ttf_parser::{Face, OutlineBuilder};

/// Lines are this many font sizes apart.
const LEADING: f32 = 1.2;

/// How heavy the letters are.
#[derive(Clone, Copy)]
pub(super) enum Weight {
    Semibold,
    Heavy,
}

/// One font at one size in pixels.
pub(super) struct Font {
    face: Face<'static>,
    size: f32,
    /// Extra room after each letter, in font sizes.
    tracking: f32,
}

/// Adds a glyph to a path, scaled and with its origin at `x`, `y`.
struct Pen {
    path: PathBuilder,
    scale: f32,
    x: f32,
    y: f32,
}

impl Pen {
    fn place(&self, x: f32, y: f32) -> (f32, f32) {
        (self.x + x * self.scale, self.y - y * self.scale)
    }
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.place(x, y);
        self.path.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        let (x, y) = self.place(x, y);
        self.path.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (by, to) = (self.place(x1, y1), self.place(x, y));
        self.path.quad_to(by.0, by.1, to.0, to.1);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        let (a, b, to) = (self.place(x1, y1), self.place(x2, y2), self.place(x, y));
        self.path.cubic_to(a.0, a.1, b.0, b.1, to.0, to.1);
    }

    fn close(&mut self) {
        self.path.close();
    }
}

impl Font {
    pub(super) fn new(weight: Weight, size: f32, tracking: f32) -> Self {
        let file: &[u8] = match weight {
            Weight::Semibold => include_bytes!("fonts/label-semibold.ttf"),
            Weight::Heavy => include_bytes!("fonts/label-heavy.ttf"),
        };
        Self { face: Face::parse(file, 0).expect("the built-in font is valid"), size, tracking }
    }

    /// Whether the font has every letter of a text.
    pub(super) fn can_write(&self, text: &str) -> bool {
        text.chars().all(|c| c.is_whitespace() || self.face.glyph_index(c).is_some())
    }

    fn glyphs(&self, line: &str) -> impl Iterator<Item = (ttf_parser::GlyphId, f32)> {
        line.chars().filter_map(|c| self.face.glyph_index(c)).map(|glyph| {
            let advance = f32::from(self.face.glyph_hor_advance(glyph).unwrap_or(0));
            (glyph, advance * self.scale() + self.tracking * self.size)
        })
    }

    fn scale(&self) -> f32 {
        self.size / f32::from(self.face.units_per_em())
    }

    fn line_width(&self, line: &str) -> f32 {
        self.glyphs(line).map(|glyph| glyph.1).sum::<f32>() - self.tracking * self.size
    }

    /// The width and height of a text of one or more lines.
    pub(super) fn measure(&self, text: &str) -> (f32, f32) {
        let width = text.lines().map(|line| self.line_width(line)).fold(0.0, f32::max);
        (width, self.size * (1.0 + LEADING * (text.lines().count() as f32 - 1.0)))
    }

    /// The outline of a text, with each line centred and the middle of all at `x`, `y`.
    pub(super) fn outline(&self, text: &str, x: f32, y: f32) -> Option<Path> {
        let mut pen = Pen { path: PathBuilder::new(), scale: self.scale(), x, y };
        let mut baseline = y - self.measure(text).1 / 2.0 + self.size * 0.85;
        for line in text.lines() {
            (pen.x, pen.y) = (x - self.line_width(line) / 2.0, baseline.round());
            for (glyph, advance) in self.glyphs(line) {
                self.face.outline_glyph(glyph, &mut pen);
                pen.x += advance;
            }
            baseline += self.size * LEADING;
        }
        pen.path.finish()
    }
}
