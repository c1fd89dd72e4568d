//! A mask's outlines or a border graph in the one form that the outline editor works on.

use serde::{Deserialize, Serialize};
use usvg::roxmltree;

use super::borders::{Borders, Culprit, Graph, SNAP, described};
use super::mask::{Outlines, Tracing};
use super::rules;
use super::syntax::{Document, Format, Page};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Text;
use crate::geo::{Point, Shapes};
use crate::raster::Image;

/// The width of the drawing for people that goes with a border graph.
const VIEW_WIDTH: u32 = 4096;

/// A vertex in map coordinates, and the numbers of those that it is joined to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Node {
    x: f64,
    y: f64,
    links: Vec<u32>,
}

/// Vertices by number. A deleted one leaves a gap.
pub(crate) type Nodes = Vec<Option<Node>>;

/// Something that the game would stumble on.
#[derive(Serialize)]
pub(crate) struct Fault {
    message: String,
    remedy: Option<String>,
    at: Option<Point>,
}

/// What a file holds, which its name's ending tells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Svg,
    Points,
    Picture,
}

pub(crate) enum Sheet {
    Outlines(Outlines),
    /// With the width of its drawing, unless that is 1 by 1 units.
    Borders(Graph, Option<u32>),
}

fn broken(cause: &str) -> Diagnostic {
    Diagnostic::error("EDIT_DRAWING", format!("the edited drawing is not sound: {cause}"))
        .remedy("undo the last change, or open the page again")
}

/// The closed walks through vertices that each have two neighbours.
fn rings(nodes: &Nodes) -> Result<Vec<Vec<Point>>> {
    let (mut rings, mut seen) = (Vec::new(), vec![false; nodes.len()]);
    for start in 0..nodes.len() {
        let Some(first) = nodes[start].as_ref().filter(|_| !seen[start]) else { continue };
        let (mut ring, mut from, mut at) = (Vec::new(), first.links.first().copied(), start);
        while !std::mem::replace(&mut seen[at], true) {
            let node = nodes[at].as_ref().ok_or_else(|| broken("a vertex is missing"))?;
            let next = match node.links[..] {
                [back, next] | [next, back] if Some(back) == from => next,
                _ => return Err(broken("an outline is open or branches")),
            };
            ring.push(Point::new(node.x, node.y));
            (from, at) = (Some(at as u32), next as usize);
        }
        if at != start || ring.len() < 3 {
            return Err(broken("an outline does not close"));
        }
        rings.push(ring);
    }
    Ok(rings)
}

/// Points keep their order, and so their numbers up to the first that was deleted.
fn graph(nodes: &Nodes) -> Graph {
    let (mut graph, mut numbers) = (Graph::default(), Vec::new());
    for node in nodes {
        numbers.push(graph.points.len() as u32);
        graph.points.extend(node.as_ref().map(|node| Point::new(node.x, node.y)));
    }
    for (node, &number) in nodes.iter().zip(&numbers) {
        for &link in node.iter().flat_map(|node| &node.links) {
            graph.link(number, numbers[link as usize]);
        }
    }
    graph
}

impl Form {
    /// What a file has that a [`Sheet`] does not keep, so that saving over it would lose it.
    pub fn extras(self, bytes: &[u8]) -> Option<&'static str> {
        let text = || Text::decode(bytes.to_vec()).map(|text| text.content).unwrap_or_default();
        match self {
            Self::Picture => Some("pixels"),
            Self::Points => Some(text())
                .filter(|text| text.contains("//") || text.contains("/*"))
                .and(Some("comments")),
            Self::Svg => markup_extras(&text()).or_else(|| paint_extras(bytes)),
        }
    }
}

/// What an element is or has, beyond visible straight lines without a name.
fn element_extras(element: roxmltree::Node) -> Option<&'static str> {
    let tag = element.tag_name().name();
    match tag {
        "path" | "polygon" | "polyline" | "line" | "rect" => {}
        "svg" if element.parent_element().is_none() => return None,
        "defs" if element.first_element_child().is_none() => return None,
        "image" | "text" | "title" | "desc" => return Some("pictures or text"),
        "g" => return Some("layers or groups"),
        "circle" | "ellipse" => return Some("curves"),
        _ => return Some("more than plain paths"),
    }
    // Editors number what they draw, as `path12` or `path12-3`.
    let is_numbered = |id: &str| {
        id.strip_prefix(tag).is_some_and(|rest| rest.chars().all(|own| "0123456789-".contains(own)))
    };
    element.attributes().find_map(|own| {
        let value = own.value().replace(char::is_whitespace, "");
        let hides =
            |text: &str| text.contains("display:none") || text.contains("visibility:hidden");
        match own.name() {
            "d" if value.contains(|letter| "CcSsQqTtAa".contains(letter)) => Some("curves"),
            "id" if !is_numbered(&value) => Some("named shapes"),
            "label" | "data-name" => Some("named shapes"),
            name => hides(&format!("{name}:{value}")).then_some("hidden shapes"),
        }
    })
}

fn markup_extras(text: &str) -> Option<&'static str> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let xml = roxmltree::Document::parse_with_options(text.trim_start(), options).ok()?;
    xml.descendants().filter(roxmltree::Node::is_element).find_map(element_extras)
}

/// A save has only white areas or only black lines.
fn paint_extras(bytes: &[u8]) -> Option<&'static str> {
    let shapes = Shapes::from_svg(bytes).ok()?.shapes;
    let paints = |key: &str| -> Vec<String> {
        shapes.iter().filter_map(|shape| Some(shape.properties.get(key)?.to_string())).collect()
    };
    let (fills, strokes) = (paints("fill"), paints("stroke"));
    if fills.iter().chain(&strokes).any(|paint| !["#000000", "#FFFFFF"].contains(&paint.as_str())) {
        return Some("colours");
    }
    (!fills.is_empty() && !strokes.is_empty()).then_some("both lines and filled shapes")
}

impl Sheet {
    /// A drawing in which nothing is filled holds borders. A picture is traced.
    pub fn read(bytes: &[u8], form: Form, options: &Tracing) -> Result<Self> {
        match form {
            Form::Picture => Outlines::trace(&Image::decode(bytes)?, options).map(Self::Outlines),
            Form::Points => {
                let page = Page::new("", Text::decode(bytes.to_vec())?);
                let (graph, faults) =
                    Graph::read(Document::new(Format::Points, page).sound_root()?);
                faults.into_iter().next().map_or(Ok(Self::Borders(graph, None)), Err)
            }
            Form::Svg => {
                let (Shapes { shapes, aspect }, height) = Shapes::from_svg_page(bytes)?;
                if shapes.is_empty() || shapes.iter().any(|own| own.properties.contains_key("fill"))
                {
                    return Outlines::from_svg(bytes, options.map_size).map(Self::Outlines);
                }
                let width = Some((aspect * height).round() as u32).filter(|&width| width > 1);
                Ok(Self::Borders(Graph::from_svg(bytes, SNAP)?, width))
            }
        }
    }

    /// In an outline, each vertex lists the one before it and then the one after it.
    pub fn nodes(&self) -> Nodes {
        let node = |&Point { x, y }: &Point, links| Some(Node { x, y, links });
        match self {
            Self::Borders(graph, _) => graph
                .points
                .iter()
                .zip(graph.neighbours())
                .map(|(at, links)| node(at, links))
                .collect(),
            Self::Outlines(outlines) => {
                let mut nodes = Nodes::new();
                for ring in outlines.rings() {
                    let (first, count) = (nodes.len() as u32, ring.len() as u32);
                    let links =
                        |at| vec![first + (at + count - 1) % count, first + (at + 1) % count];
                    nodes.extend((0..).zip(ring).map(|(at, point)| node(point, links(at))));
                }
                nodes
            }
        }
    }

    /// A sheet of the same kind and size with other vertices.
    pub fn redrawn(&self, nodes: &Nodes) -> Result<Self> {
        let exists = |&link: &u32| nodes.get(link as usize).is_some_and(Option::is_some);
        for node in nodes.iter().flatten() {
            if !(-1.0..=2.0).contains(&node.x) || !(-1.0..=2.0).contains(&node.y) {
                return Err(broken("a vertex is far off the map"));
            } else if !node.links.iter().all(exists) {
                return Err(broken("a line leads to no vertex"));
            }
        }
        Ok(match self {
            Self::Outlines(outlines) => Self::Outlines(outlines.redrawn(&rings(nodes)?)),
            Self::Borders(_, width) => Self::Borders(graph(nodes), *width),
        })
    }

    pub fn faults(&self) -> Vec<Fault> {
        match self {
            Self::Outlines(outlines) => {
                let fault = |at| Fault {
                    message: "two outlines cross".into(),
                    remedy: Some(rules::OUTLINES_CROSS.fix.into()),
                    at: Some(at),
                };
                outlines.coast().crossings().into_iter().map(fault).collect()
            }
            Self::Borders(graph, _) => {
                let fault = |(culprit, Diagnostic { message, remedy, .. })| {
                    let point = match culprit {
                        Culprit::Point(number) => graph.points.get(number as usize).copied(),
                        _ => None,
                    };
                    Fault { at: point.or_else(|| described(&message)), message, remedy }
                };
                let borders = Borders { graph: graph.clone(), centres: Vec::new() };
                borders.split().faults().into_iter().map(fault).collect()
            }
        }
    }

    /// The file for the game, and the drawing for people.
    pub fn write(&self, form: Form) -> [String; 2] {
        match self {
            Self::Outlines(outlines) => [outlines.to_svg(), outlines.to_view_svg()],
            Self::Borders(graph, width) => [
                if form == Form::Svg { graph.to_svg(*width) } else { graph.write() },
                graph.to_svg(Some(VIEW_WIDTH)),
            ],
        }
    }
}
