//! SVG drawings. The page is the map.

mod drawing;
mod globe;
mod land;
#[cfg(feature = "cli")]
mod source;
#[cfg(feature = "cli")]
mod subpath;

use std::fmt::Write;

pub(crate) use drawing::{Drawing, Figure, other_format};
pub(crate) use globe::{GAME_FORM, INSIDE_OUT, circles};
#[cfg(feature = "cli")]
pub(crate) use source::{NewPath, SvgSource};
#[cfg(feature = "cli")]
pub(crate) use subpath::{Anchor, Subpath};

use super::region::Region;
use super::{Kind, Shape, Shapes};
use crate::diagnostic::Result;
use crate::files::Cell;
use crate::raster::Color;

/// Escapes text for an XML attribute, dropping the characters that XML cannot hold.
fn attribute(text: &str) -> String {
    let escape = |letter: char| match letter {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '"' => "&quot;".into(),
        '\t' | '\n' | '\r' => format!("&#{};", u32::from(letter)),
        ..' ' | '\u{FFFE}' | '\u{FFFF}' => String::new(),
        _ => letter.into(),
    };
    text.chars().map(escape).collect()
}

/// A figure's shape. If its `fill-rule` fills more than the even-odd rule, the rings are rebuilt to
/// match.
fn as_filled(figure: Figure) -> Shape {
    let Figure { shape, path, .. } = figure;
    let is_non_zero = path.fill().is_some_and(|fill| fill.rule() == usvg::FillRule::NonZero);
    if shape.kind != Kind::Area || !is_non_zero {
        return shape;
    }
    let [non_zero, even_odd] = [false, true].map(|rule| Region::filled(&shape.parts, rule));
    if non_zero.without(&even_odd).is_empty() { shape } else { shape.with_parts(non_zero.rings()) }
}

impl Shapes {
    /// Reads the paths and basic shapes of a drawing, with the properties `id`, `label`, `group`,
    /// `layer`, `fill` and `stroke`. One that is closed or filled is an area. Pictures, text and
    /// what is hidden are left out.
    pub fn from_svg(bytes: &[u8]) -> Result<Self> {
        let Drawing { figures, aspect, .. } = Drawing::read(bytes)?;
        Ok(Self { shapes: figures.into_iter().map(as_filled).collect(), aspect })
    }

    /// A drawing `width` units wide, which uses the properties `id`, `fill` and `stroke`.
    pub fn to_svg(&self, width: u32) -> String {
        let short = |number: f64| (number * 1e4).round() / 1e4 + 0.0;
        let (width, height) = (f64::from(width), short(f64::from(width) / self.aspect));
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" fill-rule=\"evenodd\" stroke-linecap=\"round\">\n"
        );
        for shape in self.shapes.iter().filter(|shape| !shape.parts.is_empty()) {
            svg += "<path";
            let (fill, stroke) =
                if shape.kind == Kind::Area { ("#000000", "none") } else { ("none", "#000000") };
            for (name, default) in [("id", ""), ("fill", fill), ("stroke", stroke)] {
                let given = shape.properties.get(name).map(Cell::to_string);
                let color = |text: String| Color::parse(&text).ok().map(|color| color.to_string());
                let value = if name == "id" { given } else { given.and_then(color) };
                let value = attribute(value.as_deref().unwrap_or(default));
                if !value.is_empty() {
                    _ = write!(svg, " {name}=\"{value}\"");
                }
            }
            svg += " d=\"";
            for part in &shape.parts {
                for (number, point) in part.iter().enumerate() {
                    let dot = shape.kind == Kind::Points;
                    let (x, y) = (short(point.x * width), short(point.y * height));
                    let pen = if number == 0 || dot { 'M' } else { 'L' };
                    _ = write!(svg, "{pen}{x},{y}{}", if dot { "h0" } else { "" });
                }
                svg += if shape.kind == Kind::Area { "Z" } else { "" };
            }
            svg += "\"/>\n";
        }
        svg + "</svg>\n"
    }
}
