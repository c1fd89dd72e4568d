//! Shows any map as one offline HTML page, or as a PNG of one layer.
//!
//! A map is a picture of numbered cells. Records and layer classes are sets of cells, so the page
//! carries the picture once and colours it as it draws. Nothing here knows a game.

mod atlas;
mod facts;
mod frame;
mod names;
pub(crate) mod page;
mod page_data;
mod palette;
mod picture;
mod tile;

use serde::{Serialize, Serializer};

use crate::diagnostic::Diagnostic;
use crate::order::IntoMap;
use crate::raster::{Color, Labels};

pub(crate) use atlas::Atlas;
pub(crate) use facts::{Calendar, DAWN, Day, Fact, Life, Series};
pub(crate) use frame::Frame;
pub(crate) use page_data::PageData;
pub(crate) use palette::{LAKE, LAND, SEA, hue_of, muted, patchwork, sea_shade, tint_of};

/// What an inspection found and made.
#[derive(Default)]
pub(crate) struct Inspection {
    pub findings: Vec<Diagnostic>,
    /// The compact answer.
    pub answer: serde_json::Map<String, serde_json::Value>,
    /// Each file's name and bytes.
    pub files: Vec<(&'static str, Vec<u8>)>,
}

impl Inspection {
    pub fn tell(&mut self, name: &str, value: impl Serialize) {
        self.answer.insert(name.to_owned(), serde_json::json!(value));
    }

    pub fn add(&mut self, more: Self) {
        self.findings.extend(more.findings);
        self.answer.extend(more.answer);
        self.files.extend(more.files);
    }
}

/// Everything that the page shows. Every list "by cell" is indexed by label, and may be short.
#[derive(Serialize)]
pub(crate) struct Navigator<'a> {
    pub title: String,
    #[serde(serialize_with = "page::pack")]
    pub cells: &'a Labels,
    /// Whether the right edge joins the left.
    pub wraps: bool,
    pub coordinates: Coordinates,
    /// The ground, by cell.
    pub ground: Vec<Ground>,
    /// The kinds of record, from the smallest areas to the largest.
    pub kinds: Vec<Kind>,
    /// The layers. There is at least one.
    pub layers: Vec<Layer>,
    pub overlays: Vec<Overlay>,
    /// `None` where no check ran.
    pub findings: Option<&'a [Diagnostic]>,
    /// The layer that shows first.
    pub layer: usize,
}

/// The coordinates that are shown beside the pixel position on hover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Coordinates {
    /// The column, and the row from the bottom.
    FromBottom,
    /// Longitude and latitude, and the position as fractions of the map's width and height.
    LonLat,
}

/// What a cell looks like where a layer has no class for it. Coasts lie between land and the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ground {
    #[default]
    Land,
    Sea,
    Lake,
    /// A fault: pixels that belong to nothing.
    Void,
}

impl Ground {
    const ALL: [Self; 4] = [Self::Land, Self::Sea, Self::Lake, Self::Void];

    fn color(self) -> Color {
        match self {
            Self::Land => LAND,
            Self::Sea => SEA,
            Self::Lake => LAKE,
            Self::Void => palette::VOID,
        }
    }
}

impl Serialize for Ground {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(*self as u8)
    }
}

/// Records of one sort, such as states.
#[derive(Default, PartialEq, Serialize)]
pub(crate) struct Kind {
    pub name: String,
    /// By cell: its record's index plus one, or 0.
    pub of_cell: Vec<u32>,
    pub records: Vec<Record>,
    pub facts: Vec<Fact>,
    /// The dates of its facts.
    pub calendar: Option<Calendar>,
    /// The indices of a kind and of its fact that links to this kind. At another date, the page
    /// takes `of_cell` from that fact.
    pub follows: Option<[usize; 2]>,
}

/// What can be searched for and selected.
#[derive(Default, PartialEq, Serialize)]
pub(crate) struct Record {
    pub id: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// Other search terms: its localisation key and its names in other languages.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keys: Vec<String>,
    /// The file and line that define it.
    pub source: String,
    /// The position of a record that has no cells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<[f32; 2]>,
    /// The colour that stands for it in the mod's files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<[u8; 3]>,
    pub fields: Vec<(std::borrow::Cow<'static, str>, Field)>,
}

#[derive(Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Field {
    Text(String),
    /// A kind's index, and the indices of records of that kind.
    Links(usize, Vec<usize>),
    /// A file that the page offers to open.
    File {
        source: String,
    },
}

impl Record {
    /// Adds a line, unless it would be blank.
    pub fn text(&mut self, label: impl Into<std::borrow::Cow<'static, str>>, text: impl ToString) {
        let text = text.to_string();
        if !text.is_empty() {
            self.fields.push((label.into(), Field::Text(text)));
        }
    }

    /// Adds a line that names a file, perhaps with a line number.
    pub fn file(&mut self, label: &'static str, source: &str) {
        self.fields.push((label.into(), Field::File { source: source.to_owned() }));
    }

    /// Adds a line that leads to other records, unless there are none.
    pub fn links(
        &mut self,
        label: impl Into<std::borrow::Cow<'static, str>>,
        kind: usize,
        records: impl IntoIterator<Item = usize>,
    ) {
        let records: Vec<_> = records.into_iter().collect();
        if !records.is_empty() {
            self.fields.push((label.into(), Field::Links(kind, records)));
        }
    }
}

/// One way to colour the map.
#[derive(Clone, Default, PartialEq, Serialize)]
pub(crate) struct Layer {
    pub name: String,
    /// By cell: its class's index plus one, or 0.
    pub of_cell: Vec<u32>,
    pub classes: Vec<Class>,
    /// The kind that a click selects, and whose borders show within a class.
    pub kind: usize,
    /// A PNG that the page stretches over the map in place of the ground.
    #[serde(serialize_with = "page::data_url")]
    pub picture: Option<Vec<u8>>,
    /// What each colour of the picture means.
    pub readings: Vec<Class>,
    /// Whether the legend keeps the order of the classes. Otherwise the largest comes first.
    pub is_ordered: bool,
    /// On a map without a calendar, the day whose facts show with this layer. The days then stand
    /// for variants of the map.
    pub day: Option<Day>,
    /// The indices of a kind and of its fact that has a value for each class. At another date, the
    /// page colours the land by that fact.
    pub follows: Option<[usize; 2]>,
}

/// One entry of a layer's legend.
#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Class {
    pub name: String,
    #[serde(serialize_with = "page::css")]
    pub color: Color,
    /// The colour of every other diagonal band; the same as `color` for none.
    #[serde(serialize_with = "page::css")]
    pub stripe: Color,
}

impl Class {
    pub fn new(name: impl Into<String>, color: Color) -> Self {
        Self { name: name.into(), color, stripe: color }
    }
}

impl Layer {
    /// A layer with a class for each distinct key of the cells, in the order of the keys.
    pub fn of_keys<K: Ord>(
        name: &str,
        kind: usize,
        keys: &[Option<K>],
        mut class: impl FnMut(&K) -> Class,
    ) -> Self {
        let mut numbers = keys.iter().flatten().map(|key| (key, 0)).into_map();
        let mut classes = Vec::new();
        for (key, number) in &mut numbers {
            classes.push(class(key));
            *number = classes.len() as u32;
        }
        let of_cell = keys.iter().map(|key| key.as_ref().map_or(0, |key| numbers[key])).collect();
        Self { name: name.to_owned(), of_cell, classes, kind, ..Self::default() }
    }
}

/// Marks and lines over any layer, in pixels from the top left.
#[derive(PartialEq, Serialize)]
pub(crate) struct Overlay {
    pub name: String,
    #[serde(serialize_with = "page::css")]
    pub color: Color,
    pub marker: Marker,
    /// The most important first, since captions that would overlap are left out.
    pub points: Vec<[f32; 2]>,
    /// One for each point, or none.
    pub captions: Vec<String>,
    pub lines: Vec<Line>,
    /// Whether it starts switched on, and so is drawn in pictures.
    pub shown: bool,
    /// What the colours of the lines mean.
    pub key: Vec<Class>,
    /// The kind of the records that the lines and the origins belong to.
    pub kind: usize,
    /// For each line, its record's index plus one. It is empty if the lines have no records.
    pub line_records: Vec<u32>,
    pub origins: Option<Origins>,
}

/// Where the points of an overlay are written. They are too many to have a record each.
#[derive(Default, PartialEq, Serialize)]
pub(crate) struct Origins {
    pub file: String,
    /// What the points can stand for.
    pub labels: Vec<String>,
    /// For each point: its label's index, its record's index plus one or 0, and its line.
    #[serde(serialize_with = "page::pack_rows")]
    pub rows: Vec<[u32; 3]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Marker {
    #[default]
    Circle,
    Square,
    Diamond,
    Triangle,
    /// A small, plain marker, for overlays with thousands of points.
    Dot,
    /// No points: the overlay colours the coasts.
    Coast,
}

#[derive(PartialEq, Serialize)]
pub(crate) struct Line {
    /// On a map that wraps, each segment takes the shorter way round.
    pub points: Vec<[f32; 2]>,
    pub width: f32,
    /// The line's colour, which may differ from the overlay's.
    #[serde(serialize_with = "page::css")]
    pub color: Color,
}

impl Overlay {
    pub fn coastlines() -> Self {
        Self::new("Coastlines", Color::rgb(236, 250, 255), Marker::Coast)
    }

    pub fn new(name: &str, color: Color, marker: Marker) -> Self {
        Self {
            name: name.to_owned(),
            color,
            marker,
            points: vec![],
            captions: vec![],
            lines: vec![],
            shown: false,
            key: vec![],
            kind: 0,
            line_records: vec![],
            origins: None,
        }
    }

    /// Adds a line that selects the record with this index.
    pub fn add_line(&mut self, record: usize, line: Line) {
        self.lines.push(line);
        self.line_records.push(record as u32 + 1);
    }

    /// Adds a point that is written on a line of `file`. All points must be in the same file.
    pub fn add_point(
        &mut self,
        at: [f32; 2],
        label: &str,
        record: Option<usize>,
        (file, line): (&str, u32),
    ) {
        let origins = self
            .origins
            .get_or_insert_with(|| Origins { file: file.to_owned(), ..Origins::default() });
        let known = origins.labels.iter().position(|known| known == label);
        let number = known.unwrap_or(origins.labels.len()) as u32;
        origins.labels.extend(known.is_none().then(|| label.to_owned()));
        origins.rows.push([number, record.map_or(0, |at| at as u32 + 1), line]);
        self.points.push(at);
    }
}

/// Formats a number with thousands separators: "1,234,567".
pub(crate) fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// A cell's entry in a list by cell.
fn of_cell<T: Copy + Default>(list: &[T], cell: u32) -> T {
    list.get(cell as usize).copied().unwrap_or_default()
}
