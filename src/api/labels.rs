//! `labels`: maps of regions, terrain types and the like.

use std::collections::{BTreeMap, BTreeSet};

use super::image::{load, pixel};
use crate::bind::{Bytes, Class, Job, Module, Ref, record, userdata};
use crate::diagnostic::Result;
use crate::geo::{Point, Shapes};
use crate::raster::{Color, Labels, Mask, Piece, Size, Surface};

userdata!(Labels as "Labels");

record!(output impl Piece as "Piece" {
    /// The label that its pixels have.
    label: u32,
    /// The number of its pixels.
    pixels: u64,
    /// Square kilometres on a globe, otherwise pixels.
    area: f64,
    /// The column of its first pixel.
    x: u32,
    /// The row of its first pixel.
    y: u32,
});

record!(output struct Contact as "Contact" {
    /// The lower label.
    a: u32,
    /// The higher label.
    b: u32,
    /// The length of their border, in pixel edges.
    length: u64,
});

pub(super) fn pieces(
    _: &Job,
    this: &Labels,
    surface: Option<Surface>,
) -> Result<(Labels, Vec<Piece>)> {
    Ok(this.pieces(surface.unwrap_or_default()))
}

fn borders(_: &Job, this: &Labels, surface: Option<Surface>) -> Result<Vec<Contact>> {
    let borders = this.borders(surface.unwrap_or_default()).into_iter();
    Ok(borders.map(|((a, b), length)| Contact { a, b, length }).collect())
}

fn select(_: &Job, this: &Labels, wanted: Option<Vec<u32>>) -> Result<Mask> {
    let wanted = wanted.map(BTreeSet::from_iter);
    Ok(this.mask(|label| wanted.as_ref().map_or(label != 0, |wanted| wanted.contains(&label))))
}

/// A recipe's list counts from label 1; label 0 is black.
fn palette(colors: &[Color]) -> Vec<Color> {
    [&[Color::BLACK], colors].concat()
}

fn class() -> Class<Labels> {
    Class::<Labels>::new("A whole number for each pixel; 0 stands for none. `surface` is \"globe\" unless given.")
        .field("width", "The width in pixels.", |this| this.size().width)
        .field("height", "The height in pixels.", |this| this.size().height)
        .method("get(x, y)", "The label of a pixel.",
            |_: &Job, this: &Labels, x: u32, y: u32| pixel(this.size(), x, y, |x, y| this.get(x, y)))
        .method("at(place)", "The label at a place.", |_: &Job, this: &Labels, place: Point| Ok(this.at(place)))
        .method("select(labels)", "The pixels that have one of these labels; with no list, any but 0.", select)
        .method("replace(changes, others)", "Each label replaced by `changes[label]`, or else by `others` if that is given.",
            |_: &Job, this: &Labels, changes: BTreeMap<u32, u32>, others: Option<u32>| {
                Ok(this.map(|label| changes.get(&label).copied().or(others).unwrap_or(label)))
            })
        .method("paint(mask, label)", "The labels with another one where a mask is set.",
            |_: &Job, this: &Labels, mask: Ref<Mask>, label: u32| this.paint(&mask, label))
        .method("overlay(top)", "The labels of `top`, and these where it has 0.",
            |_: &Job, this: &Labels, top: Ref<Labels>| this.combine(&top, |old, new| if new == 0 { old } else { new }))
        .method("resize(width, height)", "The labels at another size.",
            |_: &Job, this: &Labels, width: u32, height: u32| Ok(this.resize(Size::new(width, height)?)))
        .method("smooth(width, height, radius, surface)", "The labels at any size, with outlines rounded over `radius` (1 to 64) of the old pixels.",
            |_: &Job, this: &Labels, width: u32, height: u32, radius: f64, surface: Option<Surface>| {
                Ok(this.smooth(Size::new(width, height)?, radius, surface.unwrap_or_default()))
            })
        .method("crop(x, y, width, height)", "A part of the map.",
            |_: &Job, this: &Labels, x: u32, y: u32, width: u32, height: u32| this.crop(x, y, Size::new(width, height)?))
        .method("spread(reach, surface)", "Gives each pixel of label 0 the nearest other label within `reach`, which is in kilometres on a globe and otherwise in pixels.",
            |_: &Job, this: &Labels, reach: f64, surface: Option<Surface>| Ok(this.spread(reach, surface.unwrap_or_default())))
        .method("tidy(area, surface)", "Merges enclaves, and pieces smaller than `area`, into a neighbour. Each label keeps its largest piece.",
            |_: &Job, this: &Labels, area: f64, surface: Option<Surface>| Ok(this.tidy(area, surface.unwrap_or_default())))
        .method("join_seam()", "Copies the first column to the last, so that borders meet across the date line.",
            |_: &Job, this: &Labels| Ok(this.join_seam()))
        .method("areas(surface)", "The area of each label: square kilometres on a globe, otherwise pixels.",
            |_: &Job, this: &Labels, surface: Option<Surface>| Ok(this.areas(surface.unwrap_or_default())))
        .method("pieces(surface)", "Numbers the separate areas of all labels but 0, and lists them.", pieces)
        .method("borders(surface)", "The pairs of labels that meet.", borders)
        .method("trace()", "An area for each label but 0, in rising order, with the property `label`.",
            |_: &Job, this: &Labels| Ok(Shapes::trace(this)))
        .method("image(colors)", "A picture in which label n has the nth colour, and any other is black.",
            |_: &Job, this: &Labels, colors: Vec<Color>| Ok(this.to_image(&palette(&colors))))
        .method("png(colors)", "That picture as a PNG file, with a palette if there are up to 254 colours.",
            |_: &Job, this: &Labels, colors: Vec<Color>| Ok(Bytes(this.to_png(&palette(&colors)))))
}

pub(super) fn module() -> Module {
    Module::new(
        "labels",
        "Maps in which each pixel has a number, called its label, such as a province ID. Every method gives a new value and leaves the old one alone.",
    )
        .example(include_str!("labels.example.md"))
    .function(
        "load(path)",
        "The levels, 0 to 255, of a grey picture file.",
        |job: &Job, path: String| load(job, &path, Labels::decode),
    )
    .function(
        "new(width, height)",
        "A map that is 0 everywhere.",
        |_: &Job, width: u32, height: u32| {
            Ok(Labels::from_rows(Size::new(width, height)?, |_, _| {}))
        },
    )
    .class(class())
}
