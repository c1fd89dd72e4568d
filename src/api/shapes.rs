//! `shapes`: points, lines and areas. Recipes give places in degrees.

use std::collections::{BTreeMap, BTreeSet};

use super::files::TextOptions;
use crate::bind::{
    Class, Field, FromValue, IntoValue, Job, Module, Ref, Typed, Types, Value, choice, expected,
    field, record, unknown_name, userdata,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Cell;
use crate::geo::{Kind, Point, Shape, Shapes, Simplify};
use crate::raster::{Size, Surface};

userdata!(Shapes as "Shapes");
choice!(Kind { "area" => Kind::Area, "lines" => Kind::Lines, "points" => Kind::Points });

impl Typed for Point {
    fn lua_type(types: &mut Types) -> String {
        let lon = "Degrees east: -180 at the map's left edge, 180 at its right.";
        let lat = "Degrees north: 90 at the map's top edge, -90 at its bottom.";
        let fields: [Field; 2] =
            [("lon", f64::lua_type, false, lon), ("lat", f64::lua_type, false, lat)];
        types.record("Place", &fields, true)
    }
}

/// Any table with `lon` and `lat` is a place, so a city or a row of a table can be given as it is.
impl FromValue for Point {
    fn from_value(value: Value) -> Result<Self> {
        let [lon, lat] = match value {
            Value::Table(mut table) if table.list.is_empty() => {
                [field(&mut table, "lon", None)?, field(&mut table, "lat", None)?]
            }
            Value::Table(_) => FromValue::from_value(value)?,
            other => return Err(expected("a place such as { lon = 2.35, lat = 48.86 }", &other)),
        };
        Self::from_degrees(lon, lat)
    }
}

impl IntoValue for Point {
    fn into_value(self) -> Value {
        let (lon, lat) = self.lon_lat();
        BTreeMap::from([("lon", lon), ("lat", lat)]).into_value()
    }
}

record!(both struct Feature as "Shape" {
    /// What the parts are.
    kind: Kind,
    /// Its rings, lines or lists of points. A ring inside another is a hole.
    parts: Vec<Vec<Point>>,
    /// Its attributes, by name.
    properties: BTreeMap<String, Cell> = BTreeMap::new(),
});

record!(input struct Limits as "SimplifyLimits" {
    /// Points are removed as long as no outline moves farther than this fraction of the map's
    /// width.
    tolerance: f64 = 0.0,
    /// More points, and small rings, are then removed until this many are left. A shared point
    /// counts once.
    max_points: usize = usize::MAX,
    /// The points of these shapes stay on their side of every outline.
    keep: Option<Ref<Shapes>>,
    /// No new edge passes nearer to another point than this fraction of the map's width.
    gap: f64 = 0.0,
    /// No new edge is longer than this fraction of the map's width.
    longest: f64 = f64::INFINITY,
    /// On a globe, the default, detail near the poles counts for less.
    surface: Surface = Surface::Globe,
});

fn simplify(_: &Job, this: &Shapes, limits: Limits) -> Result<Shapes> {
    let keep = limits.keep.iter().flat_map(|keep| &keep.shapes).flat_map(Shape::points);
    Ok(this.simplify(&Simplify {
        tolerance: limits.tolerance,
        max_points: limits.max_points,
        keep: keep.collect(),
        gap: limits.gap.max(Simplify::default().gap),
        longest: limits.longest,
        globe: limits.surface == Surface::Globe,
    }))
}

fn numbered(this: &Shapes, number: usize) -> Result<&Shape> {
    number.checked_sub(1).and_then(|index| this.shapes.get(index)).ok_or_else(|| {
        Diagnostic::error("RECIPE_ARGUMENT", format!("there is no shape {number}"))
            .remedy(format!("shapes count from 1, and there are {}", this.shapes.len()))
    })
}

fn select(_: &Job, this: &Shapes, numbers: Vec<usize>) -> Result<Shapes> {
    let chosen = numbers.into_iter().map(|number| numbered(this, number).cloned());
    Ok(this.with_shapes(chosen.collect::<Result<_>>()?))
}

fn matching(_: &Job, this: &Shapes, name: String, values: Vec<Cell>) -> Result<Shapes> {
    let known: BTreeSet<&str> =
        this.shapes.iter().flat_map(|shape| shape.properties.keys()).map(String::as_str).collect();
    if !this.shapes.is_empty() && !known.contains(name.as_str()) {
        return Err(unknown_name("property", &name, &Vec::from_iter(known)));
    }
    let has =
        |shape: &&Shape| shape.properties.get(&name).is_some_and(|cell| values.contains(cell));
    Ok(this.with_shapes(this.shapes.iter().filter(has).cloned().collect()))
}

fn with_property(
    _: &Job,
    this: &Shapes,
    name: String,
    values: BTreeMap<usize, Cell>,
) -> Result<Shapes> {
    let mut shapes = this.clone();
    for (number, value) in values {
        numbered(this, number)?;
        shapes.shapes[number - 1].properties.insert(name.clone(), value);
    }
    Ok(shapes)
}

fn class() -> Class<Shapes> {
    Class::<Shapes>::new("A list of shapes with properties, counted from 1. `surface` is \"globe\" unless given.")
        .field("count", "The number of shapes.", |this| this.shapes.len())
        .field("point_count", "The number of points; one that two shapes share counts twice.", Shapes::point_count)
        .method("get(number)", "One shape as plain data.", |_: &Job, this: &Shapes, number: usize| {
            let Shape { kind, parts, properties } = numbered(this, number)?.clone();
            Ok(Feature { kind, parts, properties })
        })
        .method("properties()", "The properties of each shape.", |_: &Job, this: &Shapes| {
            Ok(this.shapes.iter().map(|shape| shape.properties.clone()).collect::<Vec<_>>())
        })
        .method("with_property(name, values)", "The shapes, where shape n has `values[n]` as a property.", with_property)
        .method("select(numbers)", "These shapes, in this order.", select)
        .method("where(name, values)", "The shapes that have one of these values as a property. It is an error if no shape has that property.", matching)
        .method("join(other)", "These shapes and then the other ones.",
            |_: &Job, this: &Shapes, other: Ref<Shapes>| Ok(this.with_shapes([&this.shapes[..], &other.shapes].concat())))
        .method("find(place)", "The number of the last area that holds a place.", |_: &Job, this: &Shapes, place: Point| {
            Ok(this.shapes.iter().rposition(|shape| shape.contains(place)).map(|index| index + 1))
        })
        .method("inner_point(number)", "A place inside an area and far from its edges.",
            |_: &Job, this: &Shapes, number: usize| Ok(numbered(this, number)?.inner_point(this.aspect)))
        .method("rasterize(width, height, surface)", "Labels each pixel with the number of the last area that holds its middle.",
            |_: &Job, this: &Shapes, width: u32, height: u32, surface: Option<Surface>| {
                Ok(this.rasterize(Size::new(width, height)?, surface.unwrap_or_default()))
            })
        .method("fill(width, height, surface)", "The pixels inside any area.",
            |_: &Job, this: &Shapes, width: u32, height: u32, surface: Option<Surface>| {
                Ok(this.fill(Size::new(width, height)?, surface.unwrap_or_default()))
            })
        .method("stroke(width, height, radius, surface)",
            "The pixels within `radius` pixels of any point, line or outline.\nFrom 0.71 up, the pixels of a line are joined along their edges.",
            |_: &Job, this: &Shapes, width: u32, height: u32, radius: f64, surface: Option<Surface>| {
                Ok(this.stroke(Size::new(width, height)?, radius, surface.unwrap_or_default()))
            })
        .method("simplify(limits)", "The shapes with fewer points. Shared borders stay shared, and no new crossings appear.", simplify)
        .method("dissolve()", "All the areas as one, without the borders that they share point for point.",
            |_: &Job, this: &Shapes| Ok(this.dissolve()))
        .method("crossings()", "The places where edges cross, or a point lies partway along an edge.",
            |_: &Job, this: &Shapes| Ok(this.crossings()))
        .method("svg(width)", "An SVG file, which uses the properties `id`, `fill` and `stroke`.",
            |_: &Job, this: &Shapes, width: u32| Ok(this.to_svg(Size::new(width, 1)?.width)))
        .method("geojson()", "A GeoJSON file.", |_: &Job, this: &Shapes| Ok(this.to_geojson()))
}

fn new(_: &Job, features: Vec<Feature>) -> Result<Shapes> {
    let shape =
        |Feature { kind, parts, properties }| Shape { properties, ..Shape::new(kind, parts) };
    Ok(Shapes::new(features.into_iter().map(shape).collect()))
}

/// Reports the note that came with the shapes of a file.
fn with_note(job: &Job, (shapes, note): (Shapes, Option<Diagnostic>)) -> Result<Shapes> {
    note.into_iter().try_for_each(|note| job.report(note))?;
    Ok(shapes)
}

pub(super) fn module() -> Module {
    Module::new(
        "shapes",
        "Points, lines and areas, such as those of a GeoJSON or SVG file. Every method gives a new value and leaves the old one alone.",
    )
        .example(include_str!("shapes.example.md"))
    .function(
        "load(path, options)",
        "Reads a `.geojson`, `.shp` or `.svg` file. An SVG's page is the whole map.",
        |job: &Job, path: String, options: TextOptions| {
            with_note(job, Shapes::read(job, &path, options.encoding)?)
        },
    )
    .function(
        "load_land(path)",
        "As `load`, but an SVG gives one area: the land that the drawing shows, without its sea, lakes and notes.",
        |job: &Job, path: String| with_note(job, Shapes::read_land(job, &path)?),
    )
    .function("new(shapes)", "Shapes from plain data.", new)
    .function(
        "distance(from, to)",
        "The great-circle distance on the Earth, in kilometres.",
        |_: &Job, from: Point, to: Point| Ok(from.km_to(to)),
    )
    .class(class())
}
