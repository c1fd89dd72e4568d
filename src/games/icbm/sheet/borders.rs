//! Borders with their centre points and their region list, edited in place.

use super::drawn_borders;
use super::nodes::{Caption, Fault, Node, Nodes, Review, broken};
use crate::diagnostic::Result;
use crate::files::Text;
use crate::games::icbm::borders::{
    Borders, Centre, Culprit, Graph, SNAP, centre_line, describe, graph_changes, rounded,
};
use crate::games::icbm::rules;
use crate::games::icbm::syntax::{BY_NUMBER, BY_STRING, Document, Format, Item, Page, Splice};
use crate::games::icbm::text::regions::Region;
use crate::geo::Point;
use crate::geo::svg::SvgSource;

pub(crate) struct BorderSheet {
    pub(super) borders: Borders,
    lines: Lines,
    centres: Option<Document>,
    regions: Option<Document>,
}

/// The file that the lines were read from.
enum Lines {
    Points(Document),
    Drawing(SvgSource),
}

/// The borders after the edits, and for each new segment the one that it was cut from.
struct Edited {
    borders: Borders,
    origins: Vec<Option<usize>>,
}

fn document(bytes: &[u8], format: Format, label: &str) -> Result<Document> {
    Ok(Document::new(format, Page::new(label, Text::decode(bytes.to_vec())?)))
}

/// Rewrites the coordinates of each item that has moved.
fn moves<'a>(items: impl Iterator<Item = Item<'a>>, old: &[Point], new: &[Point]) -> Vec<Splice> {
    let moved = items.zip(old.iter().zip(new)).filter(|(_, (old, new))| old != new);
    let coordinates = moved.flat_map(|(item, (_, new))| {
        [item.replacement(0, format!("{:.6}", new.x)), item.replacement(1, format!("{:.6}", new.y))]
    });
    coordinates.flatten().collect()
}

fn with_splices(file: &Document, splices: Vec<Splice>) -> Document {
    let mut file = file.clone();
    file.splice(splices);
    file
}

/// Writes the edited point-and-edge file. A deleted point is left unused, so that no point is
/// renumbered.
fn edited_points(file: &Document, old: &Graph, new: &Graph) -> Result<Vec<u8>> {
    let moved = Graph { points: new.points[..old.points.len()].to_vec(), lines: old.lines.clone() };
    let mut splices = moves(file.root().all("P"), &old.points, &moved.points);
    for block in file.root().all("FOR") {
        for edge in block.all("E") {
            let line = [block, edge].map(|item| item.number(0).unwrap_or_default() as u32);
            let [a, b] = moved.ends(line);
            if [a, b] != old.ends(line) {
                splices.extend(edge.replacement(1, format!("{:.6}", a.distance(b))));
            }
        }
    }
    let file = with_splices(file, splices);
    with_splices(&file, graph_changes(&file, &moved, new)).page().bytes()
}

impl BorderSheet {
    pub(super) fn from_points(bytes: &[u8], companions: &[Option<Vec<u8>>; 2]) -> Result<Self> {
        let file = document(bytes, Format::Points, "")?;
        let (graph, faults) = Graph::read(file.sound_root()?);
        faults.into_iter().next().map_or(Ok(()), Err)?;
        Self::new(graph, Lines::Points(file), companions)
    }

    pub(super) fn from_drawing(
        source: SvgSource,
        companions: &[Option<Vec<u8>>; 2],
    ) -> Result<Self> {
        Self::new(Graph::from_drawing(&source.drawing, SNAP)?, Lines::Drawing(source), companions)
    }

    fn new(graph: Graph, lines: Lines, [centres, regions]: &[Option<Vec<u8>>; 2]) -> Result<Self> {
        let read = |bytes: &Option<Vec<u8>>, format, label| {
            bytes.as_deref().map(|bytes| document(bytes, format, label)).transpose()
        };
        let centres = read(centres, Format::Centres, "the centre points")?;
        let regions = read(regions, Format::Regions, "the region list")?;
        let mut borders = match &centres {
            Some(file) => Borders::numbered(graph, Some(file))?,
            None => Borders { graph, centres: Vec::new() },
        };
        if let Some(list) = &regions {
            let regions: Vec<_> = list.root().all(BY_STRING).map(Region::read).collect();
            borders = borders.named_by(&regions);
        }
        Ok(Self { borders, lines, centres, regions })
    }

    /// The editor's vertices. Points that no line uses are left out.
    pub(super) fn nodes(&self) -> Nodes {
        let graph = &self.borders.graph;
        let node =
            |(&at, links): (&Point, Vec<u32>)| (!links.is_empty()).then(|| Node::new(at, links));
        graph.points.iter().zip(graph.neighbours()).map(node).collect()
    }

    /// Builds the graph of the edited vertices. Old points keep their numbers, and new ones follow.
    fn graph(&self, nodes: &Nodes) -> Graph {
        let mut graph = Graph { points: self.borders.graph.points.clone(), ..Graph::default() };
        let (old_count, mut numbers) = (graph.points.len(), Vec::new());
        for (index, node) in nodes.iter().enumerate() {
            numbers.push(if index < old_count { index } else { graph.points.len() } as u32);
            match node.as_ref().map(|node| rounded(node.point())) {
                Some(point) if index < old_count => graph.points[index] = point,
                point => graph.points.extend(point),
            }
        }
        for (node, &number) in nodes.iter().zip(&numbers) {
            for &link in node.iter().flat_map(|node| &node.links) {
                graph.link(number, numbers[link as usize]);
            }
        }
        graph
    }

    fn edited(&self, nodes: &Nodes, places: &[Point]) -> Result<Edited> {
        if places.len() != self.borders.centres.len() {
            return Err(broken("a centre point is missing"));
        }
        let moved = |(centre, &place): (&Centre, &Point)| Centre {
            point: rounded(place),
            ..centre.clone()
        };
        let centres = self.borders.centres.iter().zip(places).map(moved).collect();
        let (mut borders, mut origins) =
            (Borders { graph: self.graph(nodes), centres }, Vec::new());
        if self.centres.is_some() {
            let after = borders.split();
            let mut areas = self.borders.split().new_areas(&after);
            // An area is not new just because its centre now lies outside it. The user must move
            // the centre back.
            areas.retain(|(_, origin)| origin.is_none_or(|segment| after.is_settled(segment)));
            for (point, origin) in areas {
                let region = origin.and_then(|segment| borders.centres[segment].region.clone());
                borders.centres.push(Centre { point, region });
                origins.push(origin);
            }
        }
        Ok(Edited { borders, origins })
    }

    /// The edit that lists a new segment in the region of the one that it was cut from.
    fn listing(&self, segment: usize, origin: Option<usize>) -> Option<Splice> {
        let (origin, lines) = (origin? as u32, self.regions.as_ref()?.root());
        let line =
            lines.all(BY_STRING).find(|&line| Region::read(line).segments.contains(&origin))?;
        let end = line.all(BY_NUMBER).flat_map(Item::arguments).last()?.span.end;
        Some((end..end, format!(" {segment}")))
    }

    pub(super) fn review(&self, nodes: &Nodes, places: &[Point]) -> Result<Review> {
        let Edited { borders, origins } = self.edited(nodes, places)?;
        let (split, mut faults) = (borders.split(), Vec::new());
        for (culprit, finding) in split.faults() {
            faults.push(match culprit {
                Culprit::Point(number) => {
                    Fault::new(finding, borders.graph.points[number as usize])
                }
                Culprit::Crossing(place) => Fault::new(finding, place),
                Culprit::Centre(segment) => Fault::new(
                    finding.remedy("drag the centre into its own area, or move the border back"),
                    borders.centres[segment].point,
                ),
            });
        }
        for place in split.crossings_past_date_line() {
            let message = format!("two borders cross past the date line, at {}", describe(place));
            let finding = rules::BORDERS_CROSS.say(message).remedy("move one of them back");
            faults.push(Fault::new(finding, place));
        }
        for (segment, &origin) in (places.len()..).zip(&origins) {
            if self.listing(segment, origin).is_none() {
                let finding = rules::SEGMENT_UNUSED
                    .say(format!("the new segment {segment} is in no region"))
                    .remedy(format!("after saving, add {segment} to a line of the region list"));
                faults.push(Fault::new(finding, borders.centres[segment].point));
            }
        }
        let caption = |(segment, centre): (usize, &Centre)| Caption {
            at: centre.point,
            name: format!("{segment} {}", centre.region.as_deref().unwrap_or_default()),
        };
        let captions = borders.centres.iter().enumerate().map(caption).collect();
        Ok(Review { faults, captions, ..Review::default() })
    }

    /// Writes the files of the lines, the centre points and the region list.
    pub(super) fn write(
        &self,
        nodes: &Nodes,
        places: &[Point],
        as_svg: bool,
    ) -> Result<[Option<Vec<u8>>; 3]> {
        let Edited { borders, origins } = self.edited(nodes, places)?;
        let (old, new) = (&self.borders.graph, &borders.graph);
        let lines = match (&self.lines, as_svg) {
            (Lines::Points(file), false) => edited_points(file, old, new)?,
            (Lines::Points(_), true) => new.to_svg(None).into_bytes(),
            (Lines::Drawing(source), true) => drawn_borders::write(source, old, new)?,
            (Lines::Drawing(_), false) => new.compact().write().into_bytes(),
        };
        let centres = self.centres.as_ref().map(|file| {
            let [old, new] = [&self.borders, &borders].map(|borders| {
                borders.centres.iter().map(|centre| centre.point).collect::<Vec<_>>()
            });
            let mut splices = moves(file.root().all("Point"), &old, &new);
            let added: Vec<_> = borders.centres[old.len()..].iter().map(centre_line).collect();
            splices.extend((!added.is_empty()).then(|| file.appendix(&added.join("\n"))));
            with_splices(file, splices).page().bytes()
        });
        let regions = self.regions.as_ref().map(|file| {
            let segments = (places.len()..).zip(origins);
            let splices = segments.filter_map(|(segment, origin)| self.listing(segment, origin));
            with_splices(file, splices.collect()).page().bytes()
        });
        Ok([Some(lines), centres.transpose()?, regions.transpose()?])
    }
}
