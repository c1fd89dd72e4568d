//! `navigator`: any map as a page to explore.

use std::collections::BTreeMap;

use super::log::Finding;
use crate::bind::{Bytes, Either, Job, Module, Ref, choice, record};
use crate::diagnostic::Result;
use crate::geo::{Kind as Geometry, Point, Shapes};
use crate::order::IntoMap;
use crate::raster::{Color, Image, Labels, Mask, Size, Surface};
use crate::view::navigator::{
    Atlas, Class, Coordinates, Kind, LAND, Layer, Line, Marker, Navigator, Overlay, Record,
};

choice!(Symbol { "circle" => Symbol::Circle, "square" => Symbol::Square, "diamond" => Symbol::Diamond, "triangle" => Symbol::Triangle, "dot" => Symbol::Dot });

#[derive(Clone, Copy)]
enum Symbol {
    Circle,
    Square,
    Diamond,
    Triangle,
    Dot,
}

record!(input struct Pixel as "navigator.Pixel" {
    /// The column, from 0.
    x: u32,
    /// The row from the top, from 0.
    y: u32,
});

type Place = Either<Point, Pixel>;

record!(input struct Entry as "navigator.Record" {
    /// The kind of record, such as "State". List the kind with the smallest areas first.
    kind: String = "Region".into(),
    /// Its name.
    name: String = String::new(),
    /// Its number.
    id: Option<i64>,
    /// The labels that it covers.
    labels: Vec<u32> = Vec::new(),
    /// Its position, if it covers no labels.
    at: Option<Place>,
    /// The file and line that define it.
    source: String = String::new(),
    /// Lines for its card, such as `{ { "Population", 1200 } }`.
    fields: Vec<[Either<f64, String>; 2]> = Vec::new(),
});

record!(input struct ClassOptions as "navigator.Class" {
    /// Its name, in the legend and on the map.
    name: String,
    /// Its colour. By default, a colour that differs from its neighbours'.
    color: Color = LAND,
    /// The labels that have it.
    labels: Vec<u32>,
});

record!(input struct LayerOptions as "navigator.Layer" {
    /// The name on its switch.
    name: String,
    /// The classes that colour the land.
    classes: Vec<ClassOptions> = Vec::new(),
    /// A picture of the whole map, of any size, that shows where no class does.
    picture: Option<Ref<Image>>,
});

record!(input struct Mark as "navigator.Mark" {
    /// Where it stands.
    at: Place,
    /// The caption beside it.
    name: String = String::new(),
});

record!(input struct OverlayOptions as "navigator.Overlay" {
    /// The name on its switch.
    name: String,
    /// The colour of its marks and lines.
    color: Color = Color::WHITE,
    /// The shape of its marks.
    marker: Symbol = Symbol::Circle,
    /// The marks, most important first.
    points: Vec<Mark> = Vec::new(),
    /// Lines, and the outlines of areas.
    lines: Option<Ref<Shapes>>,
    /// Whether it starts switched on.
    shown: bool = true,
});

record!(input struct Page as "navigator.Map" {
    /// The page's heading.
    title: String = "Map".into(),
    /// A number for each pixel: its region, or 0.
    labels: Ref<Labels>,
    /// The land, at any size. Without it, label 0 is the sea.
    land: Option<Ref<Mask>>,
    /// A globe, the default, reports degrees. A flat map does not wrap.
    surface: Surface = Surface::Globe,
    /// What can be searched for and selected.
    records: Vec<Entry> = Vec::new(),
    /// Ways to colour the map. A layer for each kind of record is added after these.
    layers: Vec<LayerOptions> = Vec::new(),
    /// Marks and lines over any layer.
    overlays: Vec<OverlayOptions> = Vec::new(),
    /// Findings from a check. Their pixel positions refer to `labels`.
    findings: Option<Vec<Finding>>,
});

fn spot(size: Size, place: &Place) -> [f32; 2] {
    match place {
        Either::Left(point) => {
            [(point.x * f64::from(size.width)) as f32, (point.y * f64::from(size.height)) as f32]
        }
        Either::Right(Pixel { x, y }) => [*x as f32 + 0.5, *y as f32 + 0.5],
    }
}

/// For each label, the index of the last list that has it.
fn owners<'a>(lists: impl Iterator<Item = &'a Vec<u32>>) -> BTreeMap<u32, usize> {
    lists
        .enumerate()
        .flat_map(|(index, labels)| labels.iter().map(move |&label| (label, index)))
        .into_map()
}

/// The records of one kind, and a layer that shows them if they cover anything.
fn kind(atlas: &Atlas, index: usize, entries: &[&Entry]) -> (Kind, Option<Layer>) {
    let text = |value: &Either<f64, String>| match value {
        Either::Left(number) => number.to_string(),
        Either::Right(text) => text.clone(),
    };
    let record = |entry: &&Entry| {
        let (id, at) = (
            entry.id.map(|id| id.to_string()).unwrap_or_default(),
            entry.at.as_ref().map(|at| spot(atlas.cells.size(), at)),
        );
        let mut record = Record {
            id,
            name: entry.name.clone(),
            source: entry.source.clone(),
            at,
            ..Record::default()
        };
        entry.fields.iter().for_each(|[label, value]| record.text(text(label), text(value)));
        record
    };
    let (name, records): (_, Vec<_>) =
        (entries[0].kind.clone(), entries.iter().map(record).collect());
    let owners = owners(entries.iter().map(|entry| &entry.labels));
    let class = |&at: &usize| {
        Class::new(
            if records[at].name.is_empty() { &records[at].id } else { &records[at].name },
            LAND,
        )
    };
    let layer = (!owners.is_empty()).then(|| Layer {
        kind: index,
        ..atlas.layer(&name, |label| owners.get(&label).copied(), class)
    });
    let of_cell = atlas.by_cell(|label, _| owners.get(&label).map_or(0, |&at| at as u32 + 1));
    (Kind { name, of_cell, records, ..Kind::default() }, layer)
}

fn layer(atlas: &Atlas, LayerOptions { name, classes, picture }: &LayerOptions) -> Layer {
    let owners = owners(classes.iter().map(|class| &class.labels));
    let layer = atlas.layer(
        name,
        |label| owners.get(&label).copied(),
        |&at| Class::new(&classes[at].name, classes[at].color),
    );
    Layer { picture: picture.as_ref().map(|picture| picture.to_png()), ..layer }
}

fn overlay(size: Size, marks: &OverlayOptions) -> Overlay {
    let marker = [Marker::Circle, Marker::Square, Marker::Diamond, Marker::Triangle, Marker::Dot]
        [marks.marker as usize];
    let (points, captions) =
        marks.points.iter().map(|mark| (spot(size, &mark.at), mark.name.clone())).unzip();
    let shapes = marks
        .lines
        .iter()
        .flat_map(|lines| &lines.shapes)
        .filter(|shape| shape.kind != Geometry::Points);
    let lines = shapes.flat_map(|shape| {
        shape.parts.iter().map(|part| {
            let closing = part.first().filter(|_| shape.kind == Geometry::Area);
            let points =
                part.iter().chain(closing).map(|&point| spot(size, &Either::Left(point))).collect();
            Line { points, width: 1.2, color: marks.color }
        })
    });
    Overlay {
        points,
        captions,
        lines: lines.collect(),
        shown: marks.shown,
        ..Overlay::new(&marks.name, marks.color, marker)
    }
}

fn page(_: &Job, page: Page) -> Result<Bytes> {
    let atlas =
        Atlas::new(&page.labels, page.land.map(|land| land.to_labels()).as_ref(), page.surface)?;
    let mut by_kind: Vec<Vec<&Entry>> = Vec::new();
    for entry in &page.records {
        match by_kind.iter_mut().find(|entries| entries[0].kind == entry.kind) {
            Some(entries) => entries.push(entry),
            None => by_kind.push(vec![entry]),
        }
    }
    let (kinds, kind_layers): (Vec<_>, Vec<_>) =
        by_kind.iter().enumerate().map(|(index, entries)| kind(&atlas, index, entries)).unzip();
    let mut layers: Vec<_> = page
        .layers
        .iter()
        .map(|coloring| layer(&atlas, coloring))
        .chain(kind_layers.into_iter().flatten())
        .collect();
    if layers.is_empty() {
        layers.push(atlas.layer(
            "Labels",
            |label| (label != 0).then_some(label),
            |label| Class::new(label.to_string(), LAND),
        ));
    }
    let findings: Option<Vec<_>> =
        page.findings.map(|findings| findings.into_iter().map(Finding::into_diagnostic).collect());
    let overlays = page.overlays.iter().map(|marks| overlay(atlas.cells.size(), marks));
    let navigator = Navigator {
        title: page.title,
        cells: &atlas.cells,
        wraps: page.surface.wraps(),
        coordinates: if page.surface == Surface::Globe {
            Coordinates::LonLat
        } else {
            Coordinates::FromBottom
        },
        ground: atlas.ground(),
        kinds,
        layers,
        overlays: overlays.chain([Overlay::coastlines()]).collect(),
        findings: findings.as_deref(),
        layer: 0,
    };
    Ok(Bytes(navigator.to_html()))
}

pub(super) fn module() -> Module {
    Module::new(
        "navigator",
        "Writes a map as one HTML page in which you can pan, zoom, search and click. It works offline.",
    )
        .example(include_str!("navigator.example.md"))
    .function("page(map)", "The HTML file.", page)
}
