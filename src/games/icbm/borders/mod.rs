//! `ProcessBorders` in open formats: the border graph, its segments and the regions' territories.

mod build;
mod faces;
mod files;
mod graph;
mod patch;
mod territory;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use faces::Faces;
pub(crate) use files::{SNAP, centre_line};
pub(crate) use graph::Graph;
#[cfg(feature = "cli")]
pub(crate) use graph::{line_tree, rounded};
pub(crate) use patch::graph_changes;
pub(crate) use territory::Territory;

use super::cover::paint_arcs;
use super::rules;
use super::sphere::Vector;
use super::text::regions::{Owners, Region};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Cell;
use crate::geo::{Kind, Point, Shape, Shapes};
use crate::order::Order;
use crate::raster::{Size, Surface};

/// A face smaller than five cells of the game's grid is a drawing error, not a segment.
const SLIVER_AREA: f64 = 5.0 / (4096.0 * 2048.0);

/// A place within a segment. The order of the centres is the segments' numbering.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Centre {
    pub point: Point,
    pub region: Option<String>,
}

/// Border lines, and the centre points that make segments of the areas between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Borders {
    pub graph: Graph,
    pub centres: Vec<Centre>,
}

/// What a fault in the borders is about, so that a check can name its line.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Culprit {
    Point(u32),
    Centre(usize),
    Crossing(#[cfg_attr(not(feature = "cli"), expect(dead_code))] Point),
}

/// The borders, split into segments.
pub(crate) struct Split<'a> {
    borders: &'a Borders,
    /// The graph with a point at every crossing.
    graph: Graph,
    crossings: Vec<Point>,
    faces: Faces,
    /// The face of each centre.
    segments: Vec<Option<usize>>,
    /// The first centre in each face.
    firsts: Vec<Option<usize>>,
}

/// A place as messages give it.
pub(crate) fn describe(point: Point) -> String {
    let (lon, lat) = super::sphere::wrapped(point).lon_lat();
    format!("longitude {lon:.2}, latitude {lat:.2}")
}

/// Puts a finding at a place. The place is also its subject, unless it has one already.
pub(crate) fn at_place(point: Point, finding: Diagnostic) -> Diagnostic {
    let (lon, lat) = super::sphere::wrapped(point).lon_lat();
    // Findings that are closer than a message can tell apart count as one.
    let [lon, lat] = [lon, lat].map(|degrees| (degrees * 100.0).round() / 100.0);
    finding.at_lon_lat((lon, lat)).about("place", format!("{lon:.2},{lat:.2}"))
}

impl Borders {
    /// Names each centre after the region that lists its segment.
    pub fn named_by(mut self, regions: &[Region]) -> Self {
        self.centres.iter_mut().for_each(|centre| centre.region = None);
        for region in regions {
            for &segment in &region.segments {
                if let Some(centre) = self.centres.get_mut(segment as usize) {
                    centre.region = Some(region.name.clone());
                }
            }
        }
        self
    }

    /// Each region's segments, in the order of their first ones.
    pub fn regions(&self) -> Vec<Region> {
        let (mut regions, mut places) = (Vec::<Region>::new(), BTreeMap::new());
        for (segment, name) in
            (0..).zip(&self.centres).filter_map(|(n, centre)| Some((n, centre.region.as_ref()?)))
        {
            let place = *places.entry(name).or_insert_with(|| {
                regions.push(Region { name: name.clone(), ..Region::default() });
                regions.len() - 1
            });
            regions[place].segments.push(segment);
        }
        regions
    }

    pub fn split(&self) -> Split<'_> {
        let mut graph = Graph { points: self.graph.points.clone(), ..Graph::default() };
        graph.add(self.graph.lines.iter().map(|&line| self.graph.ends(line)));
        let crossings = graph.cut_at_meetings();
        let faces = Faces::of(&graph);
        let segments: Vec<_> = self.centres.iter().map(|centre| faces.at(centre.point)).collect();
        let mut firsts = vec![None; faces.faces.len()];
        for (segment, face) in segments.iter().enumerate().rev() {
            face.inspect(|&face| firsts[face] = Some(segment));
        }
        Split { borders: self, graph, crossings, faces, segments, firsts }
    }

    /// Applies this segment numbering to a new graph. Each new area gets the next number and stays
    /// in the region that it was cut from. Areas that had no number still get none.
    pub fn redrawn(&self, graph: Graph) -> Self {
        let mut after = Self { graph, centres: self.centres.clone() };
        for (point, origin) in self.split().new_areas(&after.split()) {
            let region = origin.and_then(|segment| self.centres[segment].region.clone());
            after.centres.push(Centre { point, region });
        }
        after
    }

    /// Gives the segment at a place to a region, and makes it a segment if it was none.
    pub fn name_at(&mut self, point: Point, region: &str) -> Result<()> {
        let split = self.split();
        let Some(face) = split.faces.at(point) else {
            return Err(at_place(
                point,
                rules::CENTER
                    .say(format!("`{region}` is at {}, in no closed area", describe(point)))
                    .about("region", region),
            ));
        };
        let region = Some(region.to_owned());
        match split.segment_of(face) {
            Some(segment) => self.centres[segment].region = region,
            None => self.centres.push(Centre { point: graph::rounded(point), region }),
        }
        Ok(())
    }
}

impl Split<'_> {
    fn segment_of(&self, face: usize) -> Option<usize> {
        self.firsts[face]
    }

    /// Whether a place is in a closed area, which need not have a number.
    pub fn encloses(&self, point: Point) -> bool {
        self.faces.at(point).is_some()
    }

    /// The segment at a place.
    pub fn segment_at(&self, point: Point) -> Option<usize> {
        self.segment_of(self.faces.at(point)?)
    }

    /// A point in each area that has no centre point and is not a sliver, from west to east.
    pub fn unnumbered(&self) -> Vec<Point> {
        let faces = self.faces.faces.iter().enumerate();
        let bare = faces.filter(|(number, face)| {
            face.area >= SLIVER_AREA && self.segment_of(*number).is_none()
        });
        let mut places: Vec<_> = bare.map(|(_, face)| graph::rounded(face.middle())).collect();
        places.order_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        places
    }

    /// A place in each area that `after` adds, and the segment that the area was cut from.
    pub fn new_areas(&self, after: &Split) -> Vec<(Point, Option<usize>)> {
        let with_origin = |point| match self.faces.at(point) {
            Some(face) => Some((point, Some(self.segment_of(face)?))),
            None => Some((point, None)),
        };
        after.unnumbered().into_iter().filter_map(with_origin).collect()
    }

    /// Whether a segment's centre is the only one in a closed area.
    #[cfg(feature = "cli")]
    pub fn is_settled(&self, segment: usize) -> bool {
        let face = self.segments[segment];
        face.is_some() && self.segments.iter().filter(|&&other| other == face).count() == 1
    }

    /// Where a border that runs past the date line crosses one on the other side of the map.
    #[cfg(feature = "cli")]
    pub fn crossings_past_date_line(&self) -> Vec<Point> {
        let mut graph = self.graph.clone();
        for turn in [-1.0, 1.0] {
            let moved =
                |&line: &[u32; 2]| self.graph.ends(line).map(|end| Point::new(end.x + turn, end.y));
            let is_on_map = |[a, b]: &[Point; 2]| a.x.max(b.x) > 0.0 && a.x.min(b.x) < 1.0;
            graph.add(self.graph.lines.iter().map(moved).filter(is_on_map));
        }
        let mut crossings = graph.cut_at_meetings();
        crossings.retain(|place| (0.0..1.0).contains(&place.x));
        crossings
    }

    /// Finds the faults that would make `GenerateSplit` fail or go wrong.
    pub fn faults(&self) -> Vec<(Culprit, Diagnostic)> {
        let mut faults = Vec::new();
        for (number, _) in
            (0..).zip(self.graph.neighbours()).filter(|(_, around)| around.len() == 1)
        {
            let point = self.graph.points[number as usize];
            faults.push((
                Culprit::Point(number),
                at_place(
                    point,
                    rules::LOOSE_END.say(format!("a border ends loose at {}", describe(point))),
                ),
            ));
        }
        for &place in &self.crossings {
            faults.push((
                Culprit::Crossing(place),
                at_place(
                    place,
                    rules::BORDERS_CROSS.say(format!("two borders cross at {}", describe(place))),
                ),
            ));
        }
        for enclave in &self.faces.enclaves {
            let (first, host) = (enclave.outline[0], self.segment_of(enclave.host));
            let host = host.map_or("another".to_owned(), |segment| self.describe_segment(segment));
            let message = format!(
                "the area at {} lies wholly inside {host}",
                describe(self.graph.points[first as usize])
            );
            let fault = at_place(self.graph.points[first as usize], rules::ENCLOSED.say(message));
            faults.push((Culprit::Point(first), fault));
        }
        for (segment, face) in self.segments.iter().enumerate() {
            let trouble = match face.and_then(|face| self.segment_of(face)) {
                None => "is in no closed area".to_owned(),
                Some(first) if first != segment => {
                    format!("is in the same area as that of {}", self.describe_segment(first))
                }
                Some(_) => continue,
            };
            let (name, place) =
                (self.describe_segment(segment), describe(self.borders.centres[segment].point));
            faults.push((
                Culprit::Centre(segment),
                at_place(
                    self.borders.centres[segment].point,
                    rules::CENTER
                        .say(format!("the centre of {name}, at {place}, {trouble}"))
                        .about("segment", segment as u32),
                ),
            ));
        }
        faults
    }

    fn describe_segment(&self, segment: usize) -> String {
        match &self.borders.centres[segment].region {
            Some(region) => format!("segment {segment} (`{region}`)"),
            None => format!("segment {segment}"),
        }
    }

    /// An area for each segment, with the properties `segment` and `region`.
    pub fn shapes(&self) -> Shapes {
        let shape = |(segment, face): (usize, &Option<usize>)| {
            let parts =
                face.map(|face| self.faces.faces[face].shape.parts.clone()).unwrap_or_default();
            let shape = Shape::new(Kind::Area, parts).with("segment", segment as f64);
            self.borders.centres[segment]
                .region
                .iter()
                .fold(shape, |shape, name| shape.with("region", name.as_str()))
        };
        Shapes::new(self.segments.iter().enumerate().map(shape).collect())
    }

    /// `GenerateOwnership`: which of `names` each cell of a grid belongs to.
    pub fn territory(&self, names: Vec<String>, size: Size) -> Territory {
        let place =
            |centre: &Centre| names.iter().position(|name| Some(name) == centre.region.as_ref());
        let regions = self
            .borders
            .centres
            .iter()
            .map(|centre| place(centre).map_or(0, |place| place as u32 + 1));
        let regions: Vec<_> = std::iter::once(0).chain(regions).collect();
        let labels =
            self.shapes().rasterize(size, Surface::Globe).map(|segment| regions[segment as usize]);
        Territory { names, labels }
    }

    /// Like [`Self::territory`], but with the game's rule: a cell that a border crosses goes to the
    /// last-listed of its regions, not to the region that holds its middle.
    pub fn game_territory(&self, names: Vec<String>, size: Size) -> Territory {
        let Territory { names, labels } = self.territory(names, size);
        let label = |face: usize| {
            let region = self.borders.centres[self.segment_of(face)?].region.as_ref()?;
            names.iter().position(|name| name == region).map(|place| place as u32 + 1)
        };
        let of_face: Vec<_> = (0..self.faces.faces.len()).map(label).collect();
        let arcs = self.faces.sides.iter().filter_map(|(&line, sides)| {
            Some((
                self.graph.ends(line).map(Vector::at),
                sides.iter().filter_map(|&face| of_face[face?]).max()?,
            ))
        });
        let labels = paint_arcs(&labels, arcs, u32::max);
        Territory { names, labels }
    }

    /// The lines between each pair of regions, with the properties `region`, `neighbor` (absent if
    /// there is no region on the other side) and `dimmable`. Lines between factions are not
    /// dimmable.
    pub fn lines(&self, owners: &Owners) -> Shapes {
        let region =
            |face: Option<usize>| self.borders.centres[self.segment_of(face?)?].region.as_ref();
        let mut between = BTreeMap::<_, Vec<_>>::new();
        for (&line, sides) in &self.faces.sides {
            let [a, b] = sides.map(region);
            if let Some(first) = a.max(b).filter(|_| a != b) {
                between.entry((first, a.min(b))).or_default().push(self.graph.ends(line));
            }
        }
        let shape = |((first, second), lines): ((&String, Option<&String>), _)| {
            let mut graph = Graph::default();
            graph.add(lines);
            let slots = owners.of([first].into_iter().chain(second));
            let dimmable = matches!(slots[..], [Some(a), Some(b)] if a == b);
            let shape = Shape::new(Kind::Lines, graph.strokes())
                .with("region", first.as_str())
                .with("dimmable", Cell::Bool(dimmable));
            second.iter().fold(shape, |shape, name| shape.with("neighbor", name.as_str()))
        };
        Shapes::new(between.into_iter().map(shape).collect())
    }
}

#[cfg(test)]
mod tests;
