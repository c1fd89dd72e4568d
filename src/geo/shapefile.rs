//! Shapefiles: the geometry in a `.shp` file, with its index (`.shx`), its properties (`.dbf`),
//! their encoding (`.cpg`) and its coordinate system (`.prj`) beside it.

use std::io::Cursor;

use shapefile::{Shape as Record, ShapeReader};

use super::{Kind, Point, Shape, Shapes, damaged, dbf, other_coordinates};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Charset;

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

/// Reads the shapes, in the order of the index if there is one. A GIS may append an edited shape to
/// the file, and then only the index tells which record is current.
fn read_shapes(shp: &[u8], shx: Option<&[u8]>) -> Result<Vec<Shape>> {
    let unreadable = |cause| damaged("shapefile", cause);
    let read = |(index, record): (usize, Result<Record, shapefile::Error>)| {
        record
            .map_err(unreadable)
            .and_then(|record| read_record(&record))
            .map_err(|error| error.concerning(&format!("shape {}", index + 1)))
    };
    let Some(shx) = shx else {
        return ShapeReader::new(Cursor::new(shp))
            .map_err(unreadable)?
            .iter_shapes()
            .enumerate()
            .map(read)
            .collect();
    };
    let mut reader =
        ShapeReader::with_shx(Cursor::new(shp), Cursor::new(shx)).map_err(unreadable)?;
    (0..).map_while(|index| reader.read_nth_shape(index)).enumerate().map(read).collect()
}

impl Shapes {
    /// Reads a shapefile in degrees. `beside` reads the file with the same name and another
    /// extension.
    pub(super) fn from_shapefile(
        shp: &[u8],
        beside: &dyn Fn(&str) -> Result<Option<Vec<u8>>>,
        charset: Option<Charset>,
    ) -> Result<(Self, Option<Diagnostic>)> {
        if let Some(system) =
            beside("prj")?.and_then(|prj| other_coordinates(&String::from_utf8_lossy(&prj)))
        {
            let message =
                format!("its .prj file says that it is in {system}, not in degrees from Greenwich");
            return Err(Diagnostic::error("COORDINATES", message)
                .remedy("in a GIS, export it as WGS 84 (EPSG:4326), or run `ogr2ogr -t_srs EPSG:4326 new.shp old.shp`"));
        }
        let shapes = read_shapes(shp, beside("shx")?.as_deref())?;
        let Some(dbf) = beside("dbf")? else { return Ok((Self::new(shapes), None)) };
        let (table, note) = dbf::read(&dbf, beside("cpg")?.as_deref(), charset)?;
        if table.len() != shapes.len() {
            let counts =
                format!("it has {} shapes, its .dbf file {} rows", shapes.len(), table.len());
            return Err(damaged("shapefile", counts));
        }
        let joined = shapes.into_iter().zip(table);
        let kept = joined.filter_map(|(shape, row)| Some(Shape { properties: row?, ..shape }));
        Ok((Self::new(kept.collect()), note))
    }
}
