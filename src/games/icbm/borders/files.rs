//! The border drawing, the point-and-edge file and the centre points.

use std::fmt::Write;

use super::graph::{Graph, rounded};
use super::{Borders, Centre};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{Document, Item};
use crate::geo::svg::Drawing;
use crate::geo::{Kind, Point};

/// The distance within which the game's editor joins two points.
pub(crate) const SNAP: f64 = 1.0 / 4096.0;

fn place(item: Item) -> Point {
    rounded(Point::new(item.number(0).unwrap_or_default(), item.number(1).unwrap_or_default()))
}

pub(super) fn point_line(Point { x, y }: Point) -> String {
    format!("P {x:.6} {y:.6}")
}

pub(crate) fn centre_line(centre: &Centre) -> String {
    let Point { x, y } = centre.point;
    let comment = centre
        .region
        .as_ref()
        .map(|name| format!(" // segment {}", name.replace(char::is_control, " ")));
    format!("Point {x:.6} {y:.6}{}", comment.unwrap_or_default())
}

impl Graph {
    /// Reads the graph of a point-and-edge file. Also returns an error for each reference to a
    /// missing point.
    pub fn read(file: Item) -> (Self, Vec<Diagnostic>) {
        let mut graph = Self { points: file.all("P").map(place).collect(), ..Self::default() };
        let (count, mut faults) = (graph.points.len(), Vec::new());
        let mut point = |item: Item| {
            let number = item.number(0)?;
            if !(0.0..count as f64).contains(&number) {
                let message = format!("there is no point {number}; the file has {count}");
                faults.push(item.locate(rules::BORDER_POINT.say(message)));
                return None;
            }
            Some(number as u32)
        };
        for block in file.all("FOR") {
            if let Some(from) = point(block) {
                block.all("E").filter_map(&mut point).for_each(|to| graph.link(from, to));
            }
        }
        (graph, faults)
    }

    /// The `E` line for the edge from one point to another.
    pub fn edge_line(&self, from: u32, to: u32) -> String {
        let [a, b] = self.ends([from, to]);
        format!("  E {to} {:.6}", a.distance(b))
    }

    /// Writes the point-and-edge file. Each line is listed in both directions, as in the game's
    /// files.
    pub fn write(&self) -> String {
        let mut text: String = self.points.iter().map(|&point| point_line(point) + "\n").collect();
        for (from, around) in (0..).zip(self.neighbours()) {
            _ = writeln!(text, "\nFOR {from}");
            text.extend(around.into_iter().map(|to| self.edge_line(from, to) + "\n"));
        }
        text
    }

    /// Reads a drawing as `ReadSVG` does: the page is the map, and every path is a line. Gaps up to
    /// `snap` are closed.
    pub fn from_svg(bytes: &[u8], snap: f64) -> Result<Self> {
        Self::from_drawing(&Drawing::read(bytes)?, snap)
    }

    pub fn from_drawing(drawing: &Drawing, snap: f64) -> Result<Self> {
        let mut strokes = Vec::new();
        for shape in drawing.figures.iter().map(|figure| &figure.shape) {
            for mut part in shape.parts.iter().cloned() {
                part.extend(part.first().copied().filter(|_| shape.kind == Kind::Area));
                strokes.push(part);
            }
        }
        if strokes.is_empty() {
            return Err(rules::INCOMPLETE
                .say("the drawing has no lines")
                .remedy("draw the borders as paths"));
        }
        Ok(Self::from_strokes(strokes, snap))
    }

    /// Writes a drawing with one path for each stretch between junctions. Without a `width` it is 1
    /// by 1 units, as `ReadSVG` requires. With one it has the map's proportions, for editing.
    pub fn to_svg(&self, width: Option<u32>) -> String {
        let (width, height, decimals) =
            width.map_or((1, 1, 6), |width| (width, width.div_ceil(2), 4));
        let pen = f64::from(width) / 4096.0;
        let mut svg = format!(
            "<svg width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" fill=\"none\" \
             xmlns=\"http://www.w3.org/2000/svg\">\n"
        );
        for stroke in self.strokes() {
            svg += "<path d=\"";
            for (index, point) in stroke.iter().enumerate() {
                let Point { x, y } = point.scaled(width.into(), height.into());
                _ = write!(
                    svg,
                    "{}{x:.decimals$} {y:.decimals$}",
                    if index == 0 { 'M' } else { 'L' }
                );
            }
            _ = writeln!(svg, "\" stroke=\"black\" stroke-width=\"{pen:.6}\"/>");
        }
        svg + "</svg>\n"
    }
}

impl Borders {
    /// Reads a point-and-edge file. Without centre points, its areas are numbered from the west.
    pub fn read(points: &Document, centres: Option<&Document>) -> Result<Self> {
        let (graph, faults) = Graph::read(points.sound_root()?);
        faults.into_iter().next().map_or(Ok(()), Err)?;
        Self::numbered(graph, centres)
    }

    /// Numbers a graph's areas by a file of centre points, or else from the west.
    pub fn numbered(graph: Graph, centres: Option<&Document>) -> Result<Self> {
        let Some(file) = centres else { return Ok(Self::default().redrawn(graph)) };
        let centre = |item: Item| {
            let rest = &item.page.content()[item.span().end..];
            let comment = rest
                .split(['\r', '\n'])
                .next()
                .and_then(|line| line.trim().strip_prefix("//"))
                .map(str::trim);
            let name = comment.map(|comment| comment.strip_prefix("segment ").unwrap_or(comment));
            Centre {
                point: place(item),
                region: name.filter(|name| !name.is_empty()).map(str::to_owned),
            }
        };
        Ok(Self { graph, centres: file.sound_root()?.all("Point").map(centre).collect() })
    }

    /// Writes the file of centre points. Without `names` it does not change when a region is
    /// renamed.
    pub fn centres_file(&self, names: bool) -> String {
        let line = |centre: &Centre| {
            centre_line(&Centre { region: centre.region.clone().filter(|_| names), ..*centre })
                + "\n"
        };
        self.centres.iter().map(line).collect()
    }
}
