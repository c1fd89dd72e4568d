//! GeoJSON files (RFC 7946).

use geojson::{Feature, GeoJson, GeometryValue, JsonObject, Position};
use serde::Deserialize;
use serde_json::{Value, json};

use super::shapes::ring_area;
use super::{Kind, Point, Shape, Shapes, damaged};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Cell, parse_json};

fn read_part(positions: &[Position]) -> Result<Vec<Point>> {
    let read = |position: &Position| match *position.as_slice() {
        [lon, lat, ..] => Point::from_degrees(lon, lat),
        _ => Err(damaged("GeoJSON", "a position has fewer than two numbers")),
    };
    positions.iter().map(read).collect()
}

/// Adds one shape, or one for each member of a collection.
fn read_geometry(geometry: GeometryValue, shapes: &mut Vec<Shape>) -> Result<()> {
    let (kind, parts) = match geometry {
        GeometryValue::Point { coordinates } => (Kind::Points, vec![vec![coordinates]]),
        GeometryValue::MultiPoint { coordinates } => (Kind::Points, vec![coordinates]),
        GeometryValue::LineString { coordinates } => (Kind::Lines, vec![coordinates]),
        GeometryValue::MultiLineString { coordinates } => (Kind::Lines, coordinates),
        GeometryValue::Polygon { coordinates } => (Kind::Area, coordinates),
        GeometryValue::MultiPolygon { coordinates } => (Kind::Area, coordinates.concat()),
        GeometryValue::GeometryCollection { geometries } => {
            return geometries.into_iter().try_for_each(|one| read_geometry(one.value, shapes));
        }
    };
    shapes.push(Shape::new(kind, parts.iter().map(|part| read_part(part)).collect::<Result<_>>()?));
    Ok(())
}

fn write_part<'a>(points: impl Iterator<Item = &'a Point>) -> Value {
    let short = |degrees: f64| (degrees * 1e7).round() / 1e7 + 0.0;
    points.map(|point| point.lon_lat()).map(|(lon, lat)| json!([short(lon), short(lat)])).collect()
}

/// Outer rings run anticlockwise and holes clockwise, and each ends where it starts.
fn write_polygon(rings: &[&[Point]]) -> Value {
    let write = |(number, ring): (usize, &&[Point])| {
        let closed = ring.iter().chain(ring.first());
        if (ring_area(ring) > 0.0) == (number == 0) {
            write_part(closed)
        } else {
            write_part(closed.rev())
        }
    };
    rings.iter().enumerate().map(write).collect()
}

/// Says which feature an error is about. `index` counts from 0.
fn in_feature(index: usize, properties: Option<&JsonObject>, error: Diagnostic) -> Diagnostic {
    let name =
        properties.and_then(|all| all.iter().find(|(key, _)| key.eq_ignore_ascii_case("name")));
    let name = name.map_or_else(String::new, |(_, name)| format!(" ({name})"));
    error.concerning(&format!("feature {}{name}", index + 1))
}

/// The error for a file that is valid JSON but not GeoJSON.
fn explain(json: &Value) -> Diagnostic {
    if json["type"] == "Topology" {
        return Diagnostic::error("SHAPES_FORMAT", "this is TopoJSON, not GeoJSON")
            .remedy("export it as GeoJSON");
    }
    for (index, feature) in json["features"].as_array().into_iter().flatten().enumerate() {
        if let Err(cause) = Feature::deserialize(feature) {
            let error = Diagnostic::error(
                "SHAPES_DAMAGED",
                format!("this is not a GeoJSON feature: {cause}"),
            )
            .remedy("repair or delete that feature; each of its coordinates must be a number");
            return in_feature(index, feature["properties"].as_object(), error);
        }
    }
    damaged(
        "GeoJSON",
        GeoJson::deserialize(json)
            .err()
            .map_or_else(|| "a key is repeated".to_owned(), |cause| cause.to_string()),
    )
}

impl Shapes {
    /// Reads a feature collection, a feature or a geometry. A feature's `id` becomes a property.
    pub fn from_geojson(bytes: &[u8]) -> Result<Self> {
        let Ok(file) = parse_json(bytes) else { return Err(explain(&parse_json(bytes)?)) };
        let features = match file {
            GeoJson::FeatureCollection(collection) => collection.features,
            GeoJson::Feature(feature) => vec![feature],
            GeoJson::Geometry(geometry) => vec![Feature::from(geometry)],
        };
        let mut shapes = Vec::new();
        for (index, feature) in features.into_iter().enumerate() {
            let first = shapes.len();
            match feature.geometry {
                Some(geometry) => read_geometry(geometry.value, &mut shapes)
                    .map_err(|error| in_feature(index, feature.properties.as_ref(), error))?,
                None => shapes.push(Shape::new(Kind::Area, Vec::new())),
            }
            let id = feature.id.map(|id| ("id".to_owned(), json!(id)));
            for (name, value) in id.into_iter().chain(feature.properties.unwrap_or_default()) {
                for shape in &mut shapes[first..] {
                    shape.properties.insert(name.clone(), Cell::from_json(&value));
                }
            }
        }
        Ok(Self::new(shapes))
    }

    /// A feature collection, with a line for each shape.
    pub fn to_geojson(&self) -> String {
        let feature = |shape: &Shape| {
            let lines = shape.parts.iter().map(|part| write_part(part.iter()));
            let (kind, coordinates) = match shape.kind {
                Kind::Points => ("MultiPoint", write_part(shape.parts.iter().flatten())),
                Kind::Lines => ("MultiLineString", lines.collect()),
                Kind::Area => {
                    ("MultiPolygon", shape.polygons().iter().map(|p| write_polygon(p)).collect())
                }
            };
            let properties: Value =
                shape.properties.iter().map(|(name, cell)| (name, cell.to_json())).collect();
            let geometry = json!({ "type": kind, "coordinates": coordinates });
            json!({ "type": "Feature", "properties": properties, "geometry": geometry }).to_string()
        };
        let features: Vec<String> = self.shapes.iter().map(feature).collect();
        format!("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n", features.join(",\n"))
    }
}
