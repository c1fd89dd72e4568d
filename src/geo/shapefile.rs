//! Shapefiles: the geometry in a `.shp` file, the properties in a `.dbf` file, and the name of that
//! one's encoding in a `.cpg` file.

use std::collections::BTreeMap;
use std::io::Cursor;

use encoding_rs::{Encoding, WINDOWS_1252};
use shapefile::{Shape as Record, ShapeReader};

use super::{Kind, Point, Shape, Shapes, damaged};
use crate::diagnostic::Result;
use crate::files::Cell;

/// The size of a `.dbf` file's header, and of each description of a field after it.
const BLOCK: usize = 32;
const END_OF_FIELDS: u8 = 0x0D;
const DELETED: u8 = b'*';

fn read_record(record: &Record) -> Result<Shape> {
    macro_rules! shape {
        ($kind:ident, $parts:expr) => {{
            let parts =
                $parts.map(|part| part.iter().map(|p| Point::from_degrees(p.x, p.y)).collect());
            Ok(Shape::new(Kind::$kind, parts.collect::<Result<_>>()?))
        }};
    }
    match record {
        Record::NullShape => Ok(Shape::new(Kind::Area, Vec::new())),
        Record::Point(point) => shape!(Points, std::iter::once([point])),
        Record::PointM(point) => shape!(Points, std::iter::once([point])),
        Record::PointZ(point) => shape!(Points, std::iter::once([point])),
        Record::Multipoint(many) => shape!(Points, std::iter::once(many.points())),
        Record::MultipointM(many) => shape!(Points, std::iter::once(many.points())),
        Record::MultipointZ(many) => shape!(Points, std::iter::once(many.points())),
        Record::Polyline(lines) => shape!(Lines, lines.parts().iter()),
        Record::PolylineM(lines) => shape!(Lines, lines.parts().iter()),
        Record::PolylineZ(lines) => shape!(Lines, lines.parts().iter()),
        Record::Polygon(area) => shape!(Area, area.rings().iter().map(|ring| ring.points())),
        Record::PolygonM(area) => shape!(Area, area.rings().iter().map(|ring| ring.points())),
        Record::PolygonZ(area) => shape!(Area, area.rings().iter().map(|ring| ring.points())),
        Record::Multipatch(_) => Err(damaged("shapefile", "it holds 3D surfaces")),
    }
}

/// The properties in each record of a dBASE table; `None` for one that is marked as deleted.
fn read_table(
    dbf: &[u8],
    encoding: Option<&'static Encoding>,
) -> Option<Vec<Option<BTreeMap<String, Cell>>>> {
    let text = |bytes: &[u8]| {
        let bytes = bytes.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii();
        match (encoding, str::from_utf8(bytes)) {
            (None, Ok(text)) => text.to_owned(),
            _ => encoding.unwrap_or(WINDOWS_1252).decode(bytes).0.into_owned(),
        }
    };
    let count = u32::from_le_bytes(*dbf.get(4..)?.first_chunk()?) as usize;
    let word = |at: usize| Some(usize::from(u16::from_le_bytes(*dbf.get(at..)?.first_chunk()?)));
    let (header, length) = (word(8)?, word(10).filter(|&length| length > 0)?);
    let fields = dbf.get(BLOCK..header)?.as_chunks::<BLOCK>().0.iter();
    let fields: Vec<_> = fields
        .take_while(|field| field[0] != END_OF_FIELDS)
        .map(|field| (text(&field[..11]), field[11], usize::from(field[16])))
        .collect();
    let read = |record: &[u8]| {
        let (mut rest, mut properties) = (&record[1..], BTreeMap::new());
        for (name, kind, width) in &fields {
            let value = text(rest.split_off(..*width)?);
            let cell = match kind {
                _ if value.is_empty() => Cell::Empty,
                b'N' | b'F' => value.parse().map_or(Cell::Empty, Cell::Number),
                b'L' if value == "?" => Cell::Empty,
                b'L' => Cell::Bool("TtYy".contains(&value)),
                _ => Cell::Text(value),
            };
            properties.insert(name.clone(), cell);
        }
        Some((record[0] != DELETED).then_some(properties))
    };
    dbf.get(header..)?.get(..count.checked_mul(length)?)?.chunks(length).map(read).collect()
}

impl Shapes {
    /// Reads a shapefile in degrees. With no `.cpg` file, text is UTF-8 or else Windows-1252.
    pub fn from_shapefile(shp: &[u8], dbf: Option<&[u8]>, cpg: Option<&[u8]>) -> Result<Self> {
        let unreadable = |cause| damaged("shapefile", cause);
        let mut reader = ShapeReader::new(Cursor::new(shp)).map_err(unreadable)?;
        let records = reader.iter_shapes().map(|record| read_record(&record.map_err(unreadable)?));
        let shapes = records.collect::<Result<Vec<_>>>()?;
        let Some(dbf) = dbf else { return Ok(Self::new(shapes)) };
        let encoding = cpg.and_then(|name| {
            let page = name.trim_ascii().rsplit(|&byte| byte == b' ').next()?;
            Encoding::for_label(page).or_else(|| Encoding::for_label(&[b"cp", page].concat()))
        });
        let table = read_table(dbf, encoding)
            .ok_or_else(|| damaged("shapefile", "its .dbf file is damaged or cut short"))?;
        if table.len() != shapes.len() {
            let counts =
                format!("it has {} shapes, its .dbf file {} rows", shapes.len(), table.len());
            return Err(damaged("shapefile", counts));
        }
        let joined = shapes.into_iter().zip(table);
        Ok(Self::new(
            joined.filter_map(|(shape, row)| Some(Shape { properties: row?, ..shape })).collect(),
        ))
    }
}
