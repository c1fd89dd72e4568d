//! The methods of `Image` that draw on it: rectangles, other pictures, text and legends.

use crate::bind::{Class, Job, Ref, choice, record};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Source;
use crate::raster::{Color, Image};
use crate::view::draw::{self, Anchor, Bounds, Drawing, Ink};
use crate::view::{Font, FontFile, Weight};

const MAX_FONT_SIZE: f32 = 4096.0;

/// A point of a box. The cases run in rows from the top left.
#[derive(Clone, Copy)]
enum Spot {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

choice!(Spot {
    "top left" => Spot::TopLeft,
    "top" => Spot::Top,
    "top right" => Spot::TopRight,
    "left" => Spot::Left,
    "center" => Spot::Center,
    "right" => Spot::Right,
    "bottom left" => Spot::BottomLeft,
    "bottom" => Spot::Bottom,
    "bottom right" => Spot::BottomRight,
});

impl Spot {
    fn anchor(self) -> Anchor {
        (f32::from(self as u8 % 3) / 2.0, f32::from(self as u8 / 3) / 2.0)
    }
}

record!(input struct TextStyle as "TextStyle" {
    /// The height of a line in pixels, by default 16.
    size: f32 = 16.0,
    /// The colour of the letters, by default black.
    color: Color = Color::BLACK,
    /// The colour of an edge round the letters, which keeps them legible on a map.
    outline: Option<Color>,
    /// The point of the text that is at `x`, `y`; by default its top left.
    anchor: Spot = Spot::TopLeft,
    /// The path of a .ttf, .otf or .ttc file. The built-in font has Latin, Greek and Cyrillic letters.
    font: Option<String>,
});

record!(input struct LegendEntry as "LegendEntry" {
    /// The colour.
    color: Color,
    /// What it means.
    text: String,
});

record!(input struct LegendStyle as "LegendStyle" {
    /// A line above the entries.
    title: Option<String>,
    /// Where on the picture it goes; by default the bottom left.
    at: Spot = Spot::BottomLeft,
    /// The height of a line in pixels. By default it grows with the picture.
    size: Option<f32>,
    /// The colour of the letters.
    color: Color = Color::rgb(28, 26, 36),
    /// The colour of the panel.
    background: Color = Color::rgb(255, 253, 246),
    /// The path of a .ttf, .otf or .ttc file.
    font: Option<String>,
});

/// Loads the font that a recipe names, if it names one.
pub(super) fn load_font(job: &Job, path: Option<&str>) -> Result<Option<FontFile>> {
    let Some(path) = path else { return Ok(None) };
    FontFile::new(job.load(path)?).map(Some).map_err(|error| error.in_file(job.label(path)))
}

/// Reports a drawing's warnings, and gives its picture.
pub(super) fn reported(job: &Job, (image, warnings): (Image, Vec<Diagnostic>)) -> Result<Image> {
    warnings.into_iter().try_for_each(|warning| job.report(warning))?;
    Ok(image)
}

fn sized_font(job: &Job, path: Option<&str>, size: f32) -> Result<Font> {
    if !(1.0..=MAX_FONT_SIZE).contains(&size) {
        let error =
            Diagnostic::error("RECIPE_ARGUMENT", format!("letters cannot be {size} pixels high"));
        return Err(error.remedy(format!("give a `size` from 1 to {MAX_FONT_SIZE}")));
    }
    Ok(Font::new(Weight::Semibold, size, 0.0).preferring(load_font(job, path)?))
}

fn text(job: &Job, this: &Image, text: String, x: f32, y: f32, style: TextStyle) -> Result<Image> {
    let (font, mut drawing) =
        (sized_font(job, style.font.as_deref(), style.size)?, Drawing::new(this));
    let ink = Ink { color: style.color, outline: style.outline };
    drawing.text(&font, &text, (x, y), style.anchor.anchor(), ink);
    reported(job, (drawing.finish()?, font.warnings(&[text.as_str()])))
}

fn legend(job: &Job, this: &Image, entries: Vec<LegendEntry>, style: LegendStyle) -> Result<Image> {
    let whole = this.size();
    let size = style.size.unwrap_or((whole.width as f32 / 100.0).round().max(12.0));
    let (font, margin) = (sized_font(job, style.font.as_deref(), size)?, size as u32);
    let entries: Vec<_> = entries.into_iter().map(|entry| (entry.color, entry.text)).collect();
    let (title, colors) = (style.title.as_deref(), [style.color, style.background]);
    let room = [whole.width, whole.height].map(|side| side.saturating_sub(margin * 2));
    let panel = draw::legend(&font, title, &entries, colors, room[1])?;
    let needed = panel.size();
    if needed.width > room[0] || needed.height > room[1] {
        let message = format!("a legend of {needed} pixels does not fit on a picture of {whole}");
        return Err(Diagnostic::error("PICTURE_SIZE", message)
            .remedy("give a smaller `size` or fewer entries, or enlarge the picture"));
    }
    let (across, down) = style.at.anchor();
    let offset = |spare: u32, share: f32| i64::from(margin) + (spare as f32 * share) as i64;
    let (x, y) = (offset(room[0] - needed.width, across), offset(room[1] - needed.height, down));
    let mut drawing = Drawing::new(this);
    drawing.paste(&panel, x, y, 1.0);
    let texts: Vec<&str> = entries.iter().map(|entry| entry.1.as_str()).chain(title).collect();
    reported(job, (drawing.finish()?, font.warnings(&texts)))
}

pub(super) fn offer(class: Class<Image>) -> Class<Image> {
    class
        .method("rectangle(x, y, width, height, color, border)",
            "The picture with a filled rectangle, or with only a `border` of that many pixels inside its edge.",
            |_: &Job, this: &Image, x: i32, y: i32, width: u32, height: u32, color: Color, border: Option<u32>| {
                let mut drawing = Drawing::new(this);
                let bounds = Bounds { x: x.into(), y: y.into(), width: width.into(), height: height.into() };
                drawing.rectangle(bounds, color, border);
                drawing.finish()
            })
        .method("paste(top, x, y, opacity)",
            "The picture with another on it, whose top left is at `x`, `y`. `opacity` runs from 0 to 1 (1).",
            |_: &Job, this: &Image, top: Ref<Image>, x: i32, y: i32, opacity: Option<f32>| {
                let mut drawing = Drawing::new(this);
                drawing.paste(&top, x.into(), y.into(), opacity.unwrap_or(1.0).clamp(0.0, 1.0));
                drawing.finish()
            })
        .method("text(text, x, y, style)", "The picture with one or more lines of text on it.", text)
        .method("legend(entries, style)", "The picture with a panel that says what its colours mean.", legend)
}
