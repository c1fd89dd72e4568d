//! Reads what an SVG file paints, in the order in which it paints it.

use std::collections::HashMap;
use std::sync::Arc;

use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{ImageHrefResolver, Node, Paint, Transform, roxmltree};

use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Cell, Text};
use crate::geo::{Kind, Point, Shape, damaged};
use crate::raster::Color;

/// How far the straight pieces of a curve may be from it, in map coordinates.
const CURVE_TOLERANCE: f64 = 1.0 / 32_768.0;
/// How deeply groups may be nested.
const MAX_DEPTH: u32 = 128;
/// How far beyond the page a point may lie, in pages.
const FARTHEST: f64 = 1e4;

/// The names that editors show for elements, by their IDs.
type Labels<'a> = HashMap<&'a str, &'a str>;

/// The visible paths and basic shapes of an SVG file.
pub(crate) struct Drawing {
    /// The figures in paint order, bottom first.
    pub figures: Vec<Figure>,
    /// The page's width over its height.
    pub aspect: f64,
    /// The page's height in pixels.
    pub height: f64,
    /// Whether the root element has `fill="none"`.
    pub is_root_unfilled: bool,
    pub comments: Vec<String>,
}

/// One path or basic shape.
pub(crate) struct Figure {
    /// Its outline in map coordinates, with curves as short lines.
    pub shape: Shape,
    pub(super) path: usvg::Path,
    pub(super) placement: Placement,
    /// The product of its groups' opacities.
    pub(super) opacity: f32,
    /// Clip paths: the figure shows only where every list has a figure.
    pub(super) clips: Vec<Arc<[Figure]>>,
    pub(super) is_masked: bool,
}

/// Converts an element's coordinates to map coordinates.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub matrix: Transform,
    pub page: usvg::Size,
}

/// What a figure inherits from the groups around it.
#[derive(Clone)]
struct Inherited<'a> {
    placement: Placement,
    opacity: f32,
    clips: Vec<Arc<[Figure]>>,
    is_masked: bool,
    /// The ID and the label of the nearest groups that have one.
    group: Option<&'a str>,
    layer: Option<&'a str>,
    labels: &'a Labels<'a>,
}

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

impl Placement {
    pub fn place(self, point: tiny_skia_path::Point) -> Point {
        let Self { matrix, page } = self;
        let along = |by_x: f32, by_y: f32, shift: f32, extent: f32| {
            let at = f64::from(by_x) * f64::from(point.x) + f64::from(by_y) * f64::from(point.y);
            (at + f64::from(shift)) / f64::from(extent)
        };
        Point::new(
            along(matrix.sx, matrix.kx, matrix.tx, page.width()),
            along(matrix.ky, matrix.sy, matrix.ty, page.height()),
        )
    }

    /// Each subpath as a line. A closed one ends where it starts.
    pub fn flatten(self, path: &tiny_skia_path::Path) -> Vec<Vec<Point>> {
        // Rounding to single precision must not take a point off the page's edge.
        let snap = |at: f64| if (at - at.round()).abs() < 3e-7 { at.round() + 0.0 } else { at };
        let place = |point: tiny_skia_path::Point| {
            let Point { x, y } = self.place(point);
            Point::new(snap(x), snap(y))
        };
        let (mut parts, mut line) = (Vec::new(), Vec::new());
        for segment in path.segments() {
            match segment {
                PathSegment::MoveTo(to) => {
                    parts.push(std::mem::replace(&mut line, vec![place(to)]))
                }
                PathSegment::LineTo(to) => line.push(place(to)),
                PathSegment::QuadTo(by, to) => add_curve(&mut line, &[by, to].map(place)),
                PathSegment::CubicTo(a, b, to) => add_curve(&mut line, &[a, b, to].map(place)),
                PathSegment::Close => line.extend(line.first().copied()),
            }
        }
        parts.push(line);
        parts
    }
}

impl Figure {
    fn new(path: &usvg::Path, around: &Inherited) -> Self {
        let parts = around.placement.flatten(path.data());
        let closed = parts.iter().all(|part| part.first() == part.last());
        let filled = path.fill().is_some() && parts.iter().any(|part| part.len() > 2);
        let mut shape = Shape::new(if closed || filled { Kind::Area } else { Kind::Lines }, parts);
        let plain = |paint: &Paint| match paint {
            Paint::Color(color) => Some(Color::rgb(color.red, color.green, color.blue).to_string()),
            _ => None,
        };
        for (name, value) in [
            ("id", Some(path.id().to_owned()).filter(|id| !id.is_empty())),
            ("group", around.group.map(str::to_owned)),
            ("label", around.labels.get(path.id()).map(|&label| label.to_owned())),
            ("layer", around.layer.map(str::to_owned)),
            ("fill", path.fill().and_then(|fill| plain(fill.paint()))),
            ("stroke", path.stroke().and_then(|stroke| plain(stroke.paint()))),
        ] {
            shape.properties.extend(value.map(|value| (name.to_owned(), Cell::Text(value))));
        }
        let Inherited { placement, opacity, is_masked, .. } = *around;
        Self {
            shape,
            path: path.clone(),
            placement,
            opacity,
            clips: around.clips.clone(),
            is_masked,
        }
    }

    pub fn has_curves(&self) -> bool {
        let is_curve =
            |segment| matches!(segment, PathSegment::QuadTo(..) | PathSegment::CubicTo(..));
        self.path.data().segments().any(is_curve)
    }
}

fn read_group<'a>(group: &'a usvg::Group, outer: &Inherited<'a>, figures: &mut Vec<Figure>) {
    let mut around = outer.clone();
    around.placement.matrix = outer.placement.matrix.pre_concat(group.transform());
    around.opacity *= group.opacity().get();
    around.is_masked |= group.mask().is_some();
    around.group = Some(group.id()).filter(|id| !id.is_empty()).or(outer.group);
    around.layer = outer.labels.get(group.id()).copied().or(outer.layer);
    for clip in std::iter::successors(group.clip_path(), |clip| clip.clip_path()) {
        let (mut inside, mut shapes) =
            (Inherited { clips: Vec::new(), ..around.clone() }, Vec::new());
        inside.placement.matrix = around.placement.matrix.pre_concat(clip.transform());
        read_group(clip.root(), &inside, &mut shapes);
        around.clips.push(shapes.into());
    }
    for node in group.children() {
        match node {
            Node::Group(inner) => read_group(inner, &around, figures),
            // A path with no paint is not visible either, but nobody hid it.
            Node::Path(path)
                if path.is_visible() || path.fill().is_none() && path.stroke().is_none() =>
            {
                let figure = Figure::new(path, &around);
                figures.extend(Some(figure).filter(|figure| !figure.shape.parts.is_empty()));
            }
            _ => {}
        }
    }
}

/// Reads the labels that Inkscape and Illustrator show. Unlike IDs, they can hold any text.
fn labels<'a>(xml: &'a roxmltree::Document) -> Labels<'a> {
    let label = |node: roxmltree::Node<'a, 'a>| {
        let label = node
            .attributes()
            .find(|attribute| matches!(attribute.name(), "label" | "data-name"))?;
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

pub(crate) fn other_format(bytes: &[u8]) -> Option<Diagnostic> {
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

/// Decodes a drawing's text. Fails for formats that are often mistaken for SVG.
#[cfg(feature = "cli")]
pub(super) fn decode(bytes: &[u8]) -> Result<Text> {
    other_format(bytes).map_or_else(|| Text::decode(bytes.to_vec()), Err)
}

pub(super) fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>> {
    crate::files::merge_conflict(text).map_or(Ok(()), Err)?;
    // Illustrator declares its namespaces as entities.
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    roxmltree::Document::parse_with_options(text, options).map_err(|cause| damaged("SVG", cause))
}

impl Drawing {
    /// Pictures, text and whatever is hidden are left out.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let text = other_format(bytes).map_or_else(|| Text::plain(bytes.to_vec()), Err)?;
        Self::parse(text.trim_start())
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        let xml = parse_xml(text)?;
        // The default resolver would open any file that the drawing names.
        let image_href = ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        };
        let resolvers = usvg::Resolvers { image_href };
        let options = usvg::Options { max_depth: MAX_DEPTH, ..Default::default() };
        let tree = usvg::Tree::from_xmltree(&xml, &options, &resolvers).map_err(unreadable)?;
        let (page, labels, mut figures) = (tree.size(), labels(&xml), Vec::new());
        let around = Inherited {
            placement: Placement { matrix: Transform::identity(), page },
            opacity: 1.0,
            clips: Vec::new(),
            is_masked: false,
            group: None,
            layer: None,
            labels: &labels,
        };
        read_group(tree.root(), &around, &mut figures);
        let is_near = |point: Point| point.x.abs() <= FARTHEST && point.y.abs() <= FARTHEST;
        if !figures.iter().flat_map(|figure| figure.shape.points()).all(is_near) {
            return Err(damaged("SVG", format!("a point lies over {FARTHEST} pages away"))
                .remedy("delete the stray path, or fit the page to the map"));
        }
        let (root, height) = (xml.root_element(), f64::from(page.height()));
        let comments = xml.descendants().filter(roxmltree::Node::is_comment);
        Ok(Self {
            figures,
            aspect: f64::from(page.width()) / height,
            height: grid_height(root).unwrap_or(height),
            is_root_unfilled: root.attribute("fill") == Some("none"),
            comments: comments
                .filter_map(|comment| Some(comment.text()?.trim().to_owned()))
                .collect(),
        })
    }
}
