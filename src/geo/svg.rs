//! SVG drawings. The page is the map.

use std::collections::HashMap;
use std::fmt::Write;

use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{ImageHrefResolver, Node, Paint, roxmltree};

use super::{Kind, Point, Shape, Shapes, damaged};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Cell, Text};
use crate::raster::Color;

/// How far the straight pieces of a curve may be from it, in map coordinates.
const CURVE_TOLERANCE: f64 = 1.0 / 32_768.0;

/// Groups within groups.
const MAX_DEPTH: u32 = 128;
/// How far beyond the page a point may lie, in pages.
const FARTHEST: f64 = 1e4;

/// What editors call an element, by its ID.
type Labels<'a> = HashMap<&'a str, &'a str>;

/// Adds a Bézier curve from the line's last point, as straight pieces.
fn add_curve(line: &mut Vec<Point>, rest: &[Point]) {
    let controls: Vec<Point> = line.last().into_iter().chain(rest).copied().collect();
    let bend = |three: &[Point]| three[1].distance(three[0].towards(three[2], 0.5));
    let most = controls.windows(3).map(bend).fold(0.0, f64::max);
    let pieces = (1.5 * most / CURVE_TOLERANCE).sqrt().ceil().clamp(1.0, 256.0) as u32;
    for piece in 1..pieces {
        let share = f64::from(piece) / f64::from(pieces);
        let mut points = controls.clone();
        while points.len() > 1 {
            points = points.windows(2).map(|two| two[0].towards(two[1], share)).collect();
        }
        line.extend(points);
    }
    line.extend(rest.last());
}

fn color_of(paint: &Paint) -> Option<String> {
    match paint {
        Paint::Color(color) => Some(Color::rgb(color.red, color.green, color.blue).to_string()),
        _ => None,
    }
}

fn read_path(path: &usvg::Path, group: &str, page: usvg::Size) -> Shape {
    let matrix = path.abs_transform();
    let place = |point: tiny_skia_path::Point| {
        let along = |by_x: f32, by_y: f32, shift: f32, extent: f32| {
            let at = f64::from(by_x) * f64::from(point.x) + f64::from(by_y) * f64::from(point.y);
            let at = (at + f64::from(shift)) / f64::from(extent);
            // Single precision must not take a point off the frame.
            if (at - at.round()).abs() < 3e-7 { at.round() + 0.0 } else { at }
        };
        Point::new(
            along(matrix.sx, matrix.kx, matrix.tx, page.width()),
            along(matrix.ky, matrix.sy, matrix.ty, page.height()),
        )
    };
    let (mut parts, mut line) = (Vec::new(), Vec::new());
    for segment in path.data().segments() {
        match segment {
            PathSegment::MoveTo(to) => parts.push(std::mem::replace(&mut line, vec![place(to)])),
            PathSegment::LineTo(to) => line.push(place(to)),
            PathSegment::QuadTo(by, to) => add_curve(&mut line, &[by, to].map(place)),
            PathSegment::CubicTo(a, b, to) => add_curve(&mut line, &[a, b, to].map(place)),
            PathSegment::Close => line.extend(line.first().copied()),
        }
    }
    parts.push(line);
    let closed = parts.iter().all(|part| part.first() == part.last());
    let filled = path.fill().is_some() && parts.iter().any(|part| part.len() > 2);
    let mut shape = Shape::new(if closed || filled { Kind::Area } else { Kind::Lines }, parts);
    let named = |name: &str| (!name.is_empty()).then(|| name.to_owned());
    for (name, value) in [
        ("id", named(path.id())),
        ("group", named(group)),
        ("fill", path.fill().and_then(|fill| color_of(fill.paint()))),
        ("stroke", path.stroke().and_then(|stroke| color_of(stroke.paint()))),
    ] {
        shape.properties.extend(value.map(|value| (name.to_owned(), Cell::Text(value))));
    }
    shape
}

/// `outer` is the ID and the label of the nearest groups that have one.
fn read_group(
    group: &usvg::Group,
    outer: (&str, Option<&str>),
    (page, labels): (usvg::Size, &Labels),
    shapes: &mut Vec<Shape>,
) {
    let name = if group.id().is_empty() { outer.0 } else { group.id() };
    let layer = labels.get(group.id()).copied().or(outer.1);
    for node in group.children() {
        match node {
            Node::Group(inner) => read_group(inner, (name, layer), (page, labels), shapes),
            // A path with no paint is not visible either, but nobody hid it.
            Node::Path(path)
                if path.is_visible() || path.fill().is_none() && path.stroke().is_none() =>
            {
                let mut shape = read_path(path, name, page);
                for (name, text) in [("label", labels.get(path.id()).copied()), ("layer", layer)] {
                    shape.properties.extend(text.map(|text| (name.to_owned(), text.into())));
                }
                shapes.push(shape);
            }
            _ => {}
        }
    }
}

/// The names that Inkscape and Illustrator show, which an ID cannot hold.
fn labels<'a>(xml: &'a roxmltree::Document) -> Labels<'a> {
    let label = |node: roxmltree::Node<'a, 'a>| {
        let label = node.attributes().find(|own| matches!(own.name(), "label" | "data-name"))?;
        Some((node.attribute("id")?, label.value()))
    };
    xml.descendants().filter_map(label).collect()
}

/// The rows of a grid that was drawn one unit to a pixel, but saved with a size in points or
/// millimetres.
fn grid_height(svg: roxmltree::Node) -> Option<f64> {
    let has_unit = svg.attribute("height")?.trim_end_matches("px").ends_with(char::is_alphabetic);
    let rows: f64 = svg.attribute("viewBox")?.trim().rsplit([' ', ',']).next()?.parse().ok()?;
    (has_unit && rows.fract() == 0.0 && (rows as u32).is_power_of_two()).then_some(rows)
}

fn unreadable(cause: usvg::Error) -> Diagnostic {
    use usvg::Error::{ElementsLimitReached, ParsingFailed};
    match cause {
        ElementsLimitReached | ParsingFailed(roxmltree::Error::NodesLimitReached) => {
            let cause = format!("it has over a million elements, or groups over {MAX_DEPTH} deep");
            damaged("SVG", cause).remedy("ungroup it, and unlink its clones")
        }
        other => damaged("SVG", other),
    }
}

fn other_format(bytes: &[u8]) -> Option<Diagnostic> {
    let what = match bytes {
        [0x1F, 0x8B, ..] => "a compressed SVG",
        [b'%', b'P', b'D', b'F', ..] | [b'%', b'!', b'P', b'S', ..] => {
            "an Illustrator, PDF or EPS file"
        }
        _ => return None,
    };
    Some(
        Diagnostic::error("SHAPES_FORMAT", format!("this is {what}"))
            .remedy("save it as plain SVG"),
    )
}

/// Text as the value of an XML attribute, less the characters that XML cannot hold.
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

impl Shapes {
    /// Reads the paths and basic shapes of a drawing, with the properties `id`, `label`, `group`,
    /// `layer`, `fill` and `stroke`. One that is closed or filled is an area. Pictures, text and
    /// what is hidden are left out.
    pub fn from_svg(bytes: &[u8]) -> Result<Self> {
        Self::from_svg_page(bytes).map(|(shapes, _)| shapes)
    }

    /// The same, with the page's height in pixels.
    pub(crate) fn from_svg_page(bytes: &[u8]) -> Result<(Self, f64)> {
        other_format(bytes).map_or(Ok(()), Err)?;
        let text = Text::plain(bytes.to_vec())?;
        // Illustrator declares its namespaces as entities.
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let xml = roxmltree::Document::parse_with_options(text.trim_start(), options)
            .map_err(|cause| damaged("SVG", cause))?;
        // The default would open whatever files the drawing names.
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        };
        let resolvers = usvg::Resolvers { image_href };
        let options = usvg::Options { max_depth: MAX_DEPTH, ..Default::default() };
        let tree = usvg::Tree::from_xmltree(&xml, &options, &resolvers).map_err(unreadable)?;
        let (page, mut shapes) = (tree.size(), Vec::new());
        read_group(tree.root(), ("", None), (page, &labels(&xml)), &mut shapes);
        shapes.retain(|shape| !shape.parts.is_empty());
        let is_near = |point: Point| point.x.abs() <= FARTHEST && point.y.abs() <= FARTHEST;
        if !shapes.iter().flat_map(Shape::points).all(is_near) {
            return Err(damaged("SVG", format!("a point lies over {FARTHEST} pages away"))
                .remedy("delete the stray path, or fit the page to the map"));
        }
        let height = f64::from(page.height());
        let aspect = f64::from(page.width()) / height;
        Ok((Self { shapes, aspect }, grid_height(xml.root_element()).unwrap_or(height)))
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
