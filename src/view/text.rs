//! Text rendering with embedded fonts and the user's, so that it looks the same everywhere.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use tiny_skia::{Path, PathBuilder};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::diagnostic::{Diagnostic, Result};

/// Lines are this many font sizes apart.
const LEADING: f32 = 1.2;

thread_local! {
    /// Whether this thread is in the call whose panic [`Pen::draw`] catches.
    static IS_OUTLINING: Cell<bool> = const { Cell::new(false) };
}

/// Keeps Rust from printing the panic of a damaged font, which is reported as an error instead.
/// Every other panic is printed as before.
pub(crate) fn silence_font_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !IS_OUTLINING.get() {
            print(panic);
        }
    }));
}

/// How heavy the letters are.
#[derive(Clone, Copy)]
pub(crate) enum Weight {
    Semibold,
    Heavy,
}

/// A user's font file, which is known to parse.
#[derive(Clone)]
pub(crate) struct FontFile(Arc<Vec<u8>>);

impl FontFile {
    pub fn new(bytes: Vec<u8>) -> Result<Self> {
        if let Err(error) = Face::parse(&bytes, 0) {
            return Err(Diagnostic::error("FONT_FORMAT", format!("this is not a font: {error}"))
                .remedy("name a .ttf, .otf or .ttc file"));
        }
        Ok(Self(Arc::new(bytes)))
    }
}

/// Whether a letter is of a script that runs from right to left, or whose letters change their shape
/// or their order in a word: those from Hebrew to Sinhala, and Tibetan, Myanmar and Khmer.
fn needs_shaping(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{DFF}' | '\u{F00}'..='\u{109F}' | '\u{1780}'..='\u{18AF}')
}

/// One font at one size in pixels.
pub(crate) struct Font {
    face: Face<'static>,
    /// Its letters are used wherever it has them.
    preferred: Option<FontFile>,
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
    /// Adds a glyph. Returns false if `ttf_parser` panics, as it does on some damaged CFF2 outlines.
    fn draw(&mut self, face: &Face, glyph: GlyphId) -> bool {
        IS_OUTLINING.set(true);
        let is_drawn = catch_unwind(AssertUnwindSafe(|| face.outline_glyph(glyph, self))).is_ok();
        IS_OUTLINING.set(false);
        is_drawn
    }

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
    pub(crate) fn new(weight: Weight, size: f32, tracking: f32) -> Self {
        let file: &[u8] = match weight {
            Weight::Semibold => include_bytes!("fonts/label-semibold.ttf"),
            Weight::Heavy => include_bytes!("fonts/label-heavy.ttf"),
        };
        let face = Face::parse(file, 0).expect("the built-in font is valid");
        Self { face, preferred: None, size, tracking }
    }

    /// This font with the letters of a user's file, where that has them.
    pub(crate) fn preferring(self, file: Option<FontFile>) -> Self {
        Self { preferred: file, ..self }
    }

    pub(super) fn size(&self) -> f32 {
        self.size
    }

    /// Calls `visit` for each letter, with the face and the glyph that draw it. A letter that no face
    /// has gets glyph 0, which is a box.
    fn each_glyph(&self, text: &str, visit: &mut dyn FnMut(&Face, GlyphId)) {
        let preferred = self.preferred.as_ref().and_then(|file| Face::parse(&file.0, 0).ok());
        for letter in text.chars() {
            let chosen =
                preferred.as_ref().and_then(|face| Some((face, face.glyph_index(letter)?)));
            match (chosen, self.face.glyph_index(letter)) {
                (Some((face, glyph)), _) => visit(face, glyph),
                (None, Some(glyph)) => visit(&self.face, glyph),
                (None, None) if letter.is_whitespace() => {
                    visit(&self.face, self.face.glyph_index(' ').unwrap_or_default());
                }
                (None, None) => visit(&self.face, GlyphId(0)),
            }
        }
    }

    /// Whether the font has every letter of a text.
    pub(super) fn can_write(&self, text: &str) -> bool {
        let mut has_all = true;
        self.each_glyph(text, &mut |_, glyph| has_all &= glyph.0 != 0);
        has_all
    }

    /// Whether a letter of a text has a damaged outline in the user's font.
    fn is_damaged_for(&self, text: &str) -> bool {
        let mut pen = Pen { path: PathBuilder::new(), scale: 1.0, x: 0.0, y: 0.0 };
        let mut is_damaged = false;
        self.each_glyph(text, &mut |face, glyph| {
            is_damaged = is_damaged || face.tables().cff2.is_some() && !pen.draw(face, glyph);
        });
        is_damaged
    }

    /// A warning if some of these texts have letters that the font lacks, and one if some would be
    /// drawn in the wrong order or shape. A damaged font gives an error instead.
    pub(crate) fn warnings(&self, texts: &[&str]) -> Vec<Diagnostic> {
        let (mut lacking, mut unshaped) = (Vec::new(), Vec::new());
        for &text in texts {
            if self.preferred.is_some() && self.is_damaged_for(text) {
                let text = text.replace('\n', " ");
                let message = format!("the font is damaged, and cannot draw `{text}`");
                let error = Diagnostic::error("FONT_FORMAT", message);
                return vec![error.remedy("set `font` to another file")];
            } else if !self.can_write(text) {
                lacking.push(text);
            } else if text.contains(needs_shaping) {
                unshaped.push(text);
            }
        }
        let warning = |texts: Vec<&str>, cause: &str, remedy: &str| {
            let (first, more) = texts.split_first()?;
            let more =
                if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
            let message = format!("{cause} `{}`{more}", first.replace('\n', " "));
            Some(Diagnostic::warning("FONT_LETTERS", message).remedy(remedy))
        };
        let lacking = warning(
            lacking,
            "the font cannot draw the letters of",
            "set `font` to the path of a .ttf, .otf or .ttc file that has them",
        );
        let unshaped = warning(
            unshaped,
            "letters are drawn one by one from left to right, which is wrong for",
            "write the text in a paint program, and paste that picture",
        );
        lacking.into_iter().chain(unshaped).collect()
    }

    fn scale(&self, face: &Face) -> f32 {
        self.size / f32::from(face.units_per_em())
    }

    fn advance(&self, face: &Face, glyph: GlyphId) -> f32 {
        let units = f32::from(face.glyph_hor_advance(glyph).unwrap_or(0));
        units * self.scale(face) + self.tracking * self.size
    }

    fn line_width(&self, line: &str) -> f32 {
        let mut width = 0.0;
        self.each_glyph(line, &mut |face, glyph| width += self.advance(face, glyph));
        width - self.tracking * self.size
    }

    /// The width and height of a text of one or more lines.
    pub(super) fn measure(&self, text: &str) -> (f32, f32) {
        let width = text.lines().map(|line| self.line_width(line)).fold(0.0, f32::max);
        (width, self.size * (1.0 + LEADING * (text.lines().count() as f32 - 1.0)))
    }

    /// The outline of a text, with each line centred and the middle of all at `x`, `y`.
    pub(super) fn outline(&self, text: &str, x: f32, y: f32) -> Option<Path> {
        self.aligned_outline(text, x, y - self.measure(text).1 / 2.0, 0.5)
    }

    /// The outline of a text below `top`, with this `share` of each line to the left of `x`.
    pub(super) fn aligned_outline(&self, text: &str, x: f32, top: f32, share: f32) -> Option<Path> {
        let mut pen = Pen { path: PathBuilder::new(), scale: 1.0, x, y: top };
        let mut baseline = top + self.size * 0.85;
        for line in text.lines() {
            (pen.x, pen.y) = (x - self.line_width(line) * share, baseline.round());
            self.each_glyph(line, &mut |face, glyph| {
                pen.scale = self.scale(face);
                pen.draw(face, glyph);
                pen.x += self.advance(face, glyph);
            });
            baseline += self.size * LEADING;
        }
        pen.path.finish()
    }
}
