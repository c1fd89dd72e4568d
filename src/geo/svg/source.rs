//! Changes some paths of an SVG file, and leaves every other byte of it as it is.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use usvg::roxmltree::{Attribute, Node};

use super::drawing::{Drawing, Figure, Placement, decode, parse_xml};
use super::subpath::Subpath;
use crate::diagnostic::Result;
use crate::files::Text;
use crate::geo::damaged;
use crate::order::Order;

const SHAPES: [&str; 7] = ["path", "rect", "circle", "ellipse", "polygon", "polyline", "line"];
/// The attributes that give a basic shape its outline.
const GEOMETRY: [&str; 14] =
    ["x", "y", "width", "height", "rx", "ry", "cx", "cy", "r", "points", "x1", "y1", "x2", "y2"];
/// Inkscape would regenerate a path's outline from these attributes, and so undo the edit.
const GENERATORS: [&str; 3] = ["type", "original-d", "path-effect"];
/// The prefix of the temporary IDs that elements get while the file is read. They are never
/// written.
const TAG: &str = "icbm-run-element-";

type Splice = (Range<usize>, String);

/// A drawing with the text that it was read from.
pub(crate) struct SvgSource {
    pub drawing: Drawing,
    text: Text,
    /// The part of the text that is XML.
    xml: Range<usize>,
    /// Where each figure's element starts. A clone or a marker has no element.
    starts: Vec<Option<usize>>,
    /// The placement of a direct child of the root element.
    top_level: Placement,
}

/// A path to add on top of a drawing.
pub(crate) struct NewPath {
    pub subpaths: Vec<Subpath>,
    /// The text of its attributes other than `d`.
    pub attributes: String,
}

fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.order_by_key(|(range, _)| (range.start, range.end));
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    for (range, new) in splices {
        result.extend([&text[done..range.start.max(done)], &new]);
        done = done.max(range.end);
    }
    result + &text[done..]
}

/// The name in an element's start tag, with its prefix.
fn name_range(text: &str, element: Node) -> Range<usize> {
    let start = element.range().start + 1;
    let length = text[start..].find(|letter: char| letter.is_whitespace() || "/>".contains(letter));
    start..start + length.unwrap_or(0)
}

/// The tag name `path`, with the same namespace prefix as `element`.
fn path_name(text: &str, element: Node) -> String {
    let name = &text[name_range(text, element)];
    format!("{}path", &name[..name.find(':').map_or(0, |colon| colon + 1)])
}

/// Where an element's end tag starts, if it has one.
fn end_tag(text: &str, element: Node) -> Option<usize> {
    let markup = &text[element.range()];
    markup.rfind("</").filter(|_| !markup.ends_with("/>")).map(|at| element.range().start + at)
}

fn append_children(text: &str, root: Node, markup: &str) -> Splice {
    let end = root.range().end;
    match end_tag(text, root) {
        Some(at) => (at..at, markup.to_owned()),
        None => (end - 2..end, format!(">{markup}</{}>", &text[name_range(text, root)])),
    }
}

/// Removes some text with the white space before it.
fn removal(text: &str, range: Range<usize>) -> Splice {
    (text[..range.start].trim_end().len()..range.end, String::new())
}

fn plain_attribute<'a>(element: Node<'a, 'a>, name: &str) -> Option<Attribute<'a, 'a>> {
    element.attributes().find(|found| found.name() == name && found.namespace().is_none())
}

/// Gives an element another outline. A basic shape becomes a path.
fn reshape(
    text: &str,
    element: Node,
    figure: &Figure,
    data: String,
    is_recounted: bool,
) -> Vec<Splice> {
    let is_path = element.tag_name().name() == "path";
    let is_stale = |attribute: &Attribute| match attribute.namespace() {
        None => !is_path && (GEOMETRY.contains(&attribute.name()) || attribute.name() == "d"),
        Some(_) => {
            GENERATORS.contains(&attribute.name())
                || is_recounted && attribute.name() == "nodetypes"
        }
    };
    let stale = element.attributes().filter(is_stale);
    let mut splices: Vec<_> = stale.map(|attribute| removal(text, attribute.range())).collect();
    if is_path {
        splices.extend(plain_attribute(element, "d").map(|old| (old.range_value(), data)));
        return splices;
    }
    // A style sheet may have set the fill by tag name, and the tag name is about to change.
    let may_lose_fill = plain_attribute(element, "fill").is_none()
        && element.document().descendants().any(|node| node.tag_name().name() == "style");
    let fill = figure.shape.properties.get("fill").filter(|_| may_lose_fill);
    let fill = fill.map(|color| format!(" fill=\"{color}\"")).unwrap_or_default();
    let name = path_name(text, element);
    splices.push((name_range(text, element), format!("{name} d=\"{data}\"{fill}")));
    splices
        .extend(end_tag(text, element).map(|at| (at..element.range().end, format!("</{name}>"))));
    splices
}

impl SvgSource {
    /// Reads a drawing. `usvg` identifies elements only by ID, so it is given a copy in which each
    /// shape has a unique ID. An extra last path reveals the transform of the top level.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        let start = text.content.find('<').unwrap_or(0);
        let range = start..text.content.trim_end_matches(['\u{1A}', '\0']).len().max(start);
        let markup = &text.content[range.clone()];
        let xml = parse_xml(markup)?;
        let root = xml.root_element();
        let (mut starts, mut splices) = (HashMap::new(), Vec::new());
        // An element that comes from an entity lies before the root.
        let is_shape = |node: &Node| {
            SHAPES.contains(&node.tag_name().name()) && node.range().start > root.range().start
        };
        for element in root.descendants().filter(is_shape) {
            let start = element.range().start;
            let mut id = format!("{TAG}{start}");
            match plain_attribute(element, "id") {
                Some(old) if !old.value().is_empty() && !starts.contains_key(old.value()) => {
                    id = old.value().to_owned();
                }
                Some(old) => splices.push((old.range_value(), id.clone())),
                None => {
                    let at = name_range(markup, element).end;
                    splices.push((at..at, format!(" id=\"{id}\"")));
                }
            }
            starts.insert(id, start);
        }
        let probe = format!(
            "<{} id=\"{TAG}\" d=\"M0 0H1\" style=\"fill:none;stroke:none\"/>",
            path_name(markup, root)
        );
        splices.push(append_children(markup, root, &probe));
        let mut drawing = Drawing::parse(&spliced(markup, splices))?;
        let probe = drawing.figures.pop_if(|figure| figure.path.id() == TAG);
        let probe =
            probe.ok_or_else(|| damaged("SVG", "its whole page is hidden or has no size"))?;
        let starts = drawing.figures.iter().map(|figure| starts.remove(figure.path.id())).collect();
        Ok(Self { drawing, starts, top_level: probe.placement, xml: range, text })
    }

    pub fn is_editable(&self, figure: usize) -> bool {
        self.starts[figure].is_some()
    }

    /// The page's height in the units of the top level.
    pub fn units_high(&self) -> f64 {
        self.top_level.units_high()
    }

    /// Writes the file with changed outlines for some figures, and with new paths. A figure left
    /// with no subpath is removed. `precision` is in map coordinates.
    pub fn write(
        &self,
        changed: &BTreeMap<usize, Vec<Subpath>>,
        added: &[NewPath],
        precision: f64,
    ) -> Result<Vec<u8>> {
        let markup = &self.text.content[self.xml.clone()];
        let xml = parse_xml(markup)?;
        let elements: HashMap<_, _> = xml
            .descendants()
            .filter(Node::is_element)
            .map(|node| (node.range().start, node))
            .collect();
        let mut splices = Vec::new();
        for (&number, subpaths) in changed {
            let Some(&element) = self.starts[number].and_then(|start| elements.get(&start)) else {
                continue;
            };
            let figure = &self.drawing.figures[number];
            let counts = |list: &[Subpath]| {
                list.iter().map(|subpath| subpath.anchors.len()).collect::<Vec<_>>()
            };
            let data = figure.placement.path_data(subpaths, precision);
            if data.is_empty() {
                splices.push(removal(markup, element.range()));
            } else {
                let is_recounted = counts(subpaths) != counts(&figure.subpaths());
                splices.extend(reshape(markup, element, figure, data, is_recounted));
            }
        }
        let (root, newline) = (xml.root_element(), self.text.newline());
        let element = |NewPath { subpaths, attributes }: &NewPath| {
            let data = self.top_level.path_data(subpaths, precision);
            format!("<{} d=\"{data}\" {attributes}/>{newline}", path_name(markup, root))
        };
        if !added.is_empty() {
            splices.push(append_children(
                markup,
                root,
                &added.iter().map(element).collect::<String>(),
            ));
        }
        let mut text = self.text.clone();
        text.content.replace_range(self.xml.clone(), &spliced(markup, splices));
        text.encode()
    }
}
