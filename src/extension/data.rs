//! Masks, labels, heights and shapes as plain Rust data.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Result};
use crate::files::Cell;
use crate::geo::{self, Kind, Point};
use crate::raster::{Heights, Labels, Mask, Size};

/// A value for each pixel: `bool` for a `Mask`, `u32` for `Labels` and `f32` for `Heights`.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid<T> {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// The values, row by row from the top left.
    pub values: Vec<T>,
}

/// A recipe's `Shapes`.
#[derive(Clone, Debug, PartialEq)]
pub struct Shapes {
    /// The shapes. Later ones are drawn over earlier ones.
    pub list: Vec<Shape>,
    /// The map's width divided by its height, which is 2 for the whole globe.
    pub aspect: f64,
}

/// One feature of a map, such as a country, a river or a town.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// What the parts are.
    pub kind: ShapeKind,
    /// Its rings, lines or lists of points. Each point is a longitude and a latitude in degrees.
    pub parts: Vec<Vec<[f64; 2]>>,
    /// Its attributes, by name.
    pub properties: BTreeMap<String, Property>,
}

/// What the parts of a [`Shape`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeKind {
    /// Separate points.
    Points,
    /// Open lines.
    Lines,
    /// Rings, whose last point joins their first. A ring inside another is a hole.
    Area,
}

/// The value of a shape's attribute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// True or false.
    Bool(bool),
    /// A number.
    Number(f64),
    /// Text.
    Text(String),
}

impl<T> Grid<T> {
    fn from_fn(size: Size, value: &dyn Fn(u32, u32) -> T) -> Self {
        let mut values = Vec::with_capacity(size.pixels());
        for y in 0..size.height {
            values.extend((0..size.width).map(|x| value(x, y)));
        }
        Self { width: size.width, height: size.height, values }
    }

    /// Fails unless there is one value for each pixel.
    pub(super) fn size(&self) -> Result<Size> {
        let size = Size::new(self.width, self.height)?;
        if size.pixels() != self.values.len() {
            let message = format!("a grid of {size} pixels has {} values", self.values.len());
            return Err(
                Diagnostic::error("PICTURE_SIZE", message).remedy("give one for each pixel")
            );
        }
        Ok(size)
    }
}

pub(super) fn from_mask(mask: &Mask) -> Grid<bool> {
    Grid::from_fn(mask.size(), &|x, y| mask.get(x, y))
}

pub(super) fn from_labels(labels: &Labels) -> Grid<u32> {
    Grid::from_fn(labels.size(), &|x, y| labels.get(x, y))
}

pub(super) fn from_heights(heights: &Heights) -> Grid<f32> {
    Grid::from_fn(heights.size(), &|x, y| heights.get(x, y))
}

pub(super) fn from_shapes(shapes: &geo::Shapes) -> Shapes {
    let mut list = Vec::new();
    for shape in &shapes.shapes {
        let kind = match shape.kind {
            Kind::Points => ShapeKind::Points,
            Kind::Lines => ShapeKind::Lines,
            Kind::Area => ShapeKind::Area,
        };
        let mut parts: Vec<Vec<[f64; 2]>> = Vec::new();
        for part in &shape.parts {
            parts.push(part.iter().map(|point| <[f64; 2]>::from(point.lon_lat())).collect());
        }
        let mut properties = BTreeMap::new();
        for (name, cell) in &shape.properties {
            let property = match cell {
                Cell::Empty => continue,
                Cell::Bool(value) => Property::Bool(*value),
                Cell::Number(number) => Property::Number(*number),
                Cell::Text(text) => Property::Text(text.clone()),
            };
            properties.insert(name.clone(), property);
        }
        list.push(Shape { kind, parts, properties });
    }
    Shapes { list, aspect: shapes.aspect }
}

pub(super) fn to_shapes(shapes: &Shapes) -> Result<geo::Shapes> {
    if !(shapes.aspect.is_finite() && shapes.aspect > 0.0) {
        let message = format!("a map cannot be {} times as wide as it is high", shapes.aspect);
        return Err(Diagnostic::error("PICTURE_SIZE", message).remedy("give 2 for the whole globe"));
    }
    let mut list = Vec::new();
    for shape in &shapes.list {
        let kind = match shape.kind {
            ShapeKind::Points => Kind::Points,
            ShapeKind::Lines => Kind::Lines,
            ShapeKind::Area => Kind::Area,
        };
        let mut parts = Vec::new();
        for part in &shape.parts {
            let points = part.iter().map(|&[lon, lat]| Point::from_degrees(lon, lat));
            parts.push(points.collect::<Result<Vec<Point>>>()?);
        }
        let mut made = geo::Shape::new(kind, parts);
        for (name, property) in &shape.properties {
            let cell = match property {
                Property::Bool(value) => Cell::Bool(*value),
                Property::Number(number) => Cell::Number(*number),
                Property::Text(text) => Cell::Text(text.clone()),
            };
            made.properties.insert(name.clone(), cell);
        }
        list.push(made);
    }
    Ok(geo::Shapes { shapes: list, aspect: shapes.aspect })
}
