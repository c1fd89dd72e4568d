//! `mask`: sets of pixels.

use super::image::{load, pixel};
use crate::bind::{Bytes, Class, Job, Module, Ref, userdata};
use crate::diagnostic::{Diagnostic, Result};
use crate::geo::{Kind, Point, Shape, Shapes};
use crate::raster::{Mask, Size, Surface};

/// The most pixels that `points` converts.
const MAX_POINTS: u64 = 4_000_000;

userdata!(Mask as "Mask");

fn points(_: &Job, this: &Mask) -> Result<Shapes> {
    if this.count() > MAX_POINTS {
        let message = format!("{} pixels are too many to make points of", this.count());
        return Err(Diagnostic::error("PICTURE_SIZE", message).remedy("use `trace` for an outline"));
    }
    let mut shapes = Shapes::new(vec![Shape::new(Kind::Points, vec![this.points().collect()])]);
    shapes.aspect = this.size().aspect();
    Ok(shapes)
}

/// Refuses a negative distance. `instead` is the method that does the opposite.
fn radius(pixels: f64, instead: &str) -> Result<f64> {
    if pixels < 0.0 {
        let error =
            Diagnostic::error("RECIPE_ARGUMENT", format!("the distance {pixels} is negative"));
        return Err(error.remedy(format!("write `{instead}({})`", -pixels)));
    }
    Ok(pixels)
}

fn class() -> Class<Mask> {
    Class::<Mask>::new("A set of pixels, such as the land. `surface` is \"globe\" unless given.")
        .field("width", "The width in pixels.", |this| this.size().width)
        .field("height", "The height in pixels.", |this| this.size().height)
        .method("count()", "How many pixels are set.", |_: &Job, this: &Mask| Ok(this.count()))
        .method("get(x, y)", "Whether a pixel is set.",
            |_: &Job, this: &Mask, x: u32, y: u32| pixel(this.size(), x, y, |x, y| this.get(x, y)))
        .method("at(place)", "Whether the pixel at a place is set.", |_: &Job, this: &Mask, place: Point| Ok(this.at(place)))
        .method("invert()", "The pixels that are not set.", |_: &Job, this: &Mask| Ok(this.invert()))
        .method("union(other)", "The pixels set in either.", |_: &Job, this: &Mask, other: Ref<Mask>| this.union(&other))
        .method("intersect(other)", "The pixels set in both.", |_: &Job, this: &Mask, other: Ref<Mask>| this.intersect(&other))
        .method("subtract(other)", "The pixels set here and not in the other.",
            |_: &Job, this: &Mask, other: Ref<Mask>| this.subtract(&other))
        .method("resize(width, height)", "The mask at another size.",
            |_: &Job, this: &Mask, width: u32, height: u32| Ok(this.resize(Size::new(width, height)?)))
        .method("crop(x, y, width, height)", "A part of the mask.",
            |_: &Job, this: &Mask, x: u32, y: u32, width: u32, height: u32| {
                this.to_labels().crop(x, y, Size::new(width, height)?).map(Mask::from)
            })
        .method("grow(pixels, surface)", "The mask and everything within this many pixels of it.",
            |_: &Job, this: &Mask, pixels: f64, surface: Option<Surface>| Ok(this.grow(radius(pixels, "shrink")?, surface.unwrap_or_default())))
        .method("shrink(pixels, surface)", "The mask without what lies within this many pixels of its edge.",
            |_: &Job, this: &Mask, pixels: f64, surface: Option<Surface>| Ok(this.shrink(radius(pixels, "grow")?, surface.unwrap_or_default())))
        .method("without_specks(area, surface)", "The mask without its pieces smaller than `area`, which is in square kilometres on a globe and otherwise in pixels.",
            |_: &Job, this: &Mask, area: f64, surface: Option<Surface>| Ok(this.without_specks(area, surface.unwrap_or_default())))
        .method("distance(surface)", "How far each pixel is from the mask: kilometres on a globe, otherwise pixels.",
            |_: &Job, this: &Mask, surface: Option<Surface>| Ok(this.distance(surface.unwrap_or_default())))
        .method("pieces(surface)", "Numbers the separate areas, and lists them.",
            |job: &Job, this: &Mask, surface: Option<Surface>| super::labels::pieces(job, &this.to_labels(), surface))
        .method("labels()", "Label 1 where the mask is set, and 0 elsewhere.", |_: &Job, this: &Mask| Ok(this.to_labels()))
        .method("trace()", "The outline, along the edges of the pixels.", |_: &Job, this: &Mask| Ok(Shapes::trace(&this.to_labels())))
        .method("points()", "The middle of each set pixel.", points)
        .method("png()", "A grey PNG file, white where the mask is set.", |_: &Job, this: &Mask| Ok(Bytes(this.to_png())))
}

pub(super) fn module() -> Module {
    Module::new(
        "mask",
        "Masks, which mark each pixel as set or not set, such as land and water. Every method gives a new value and leaves the old one alone.",
    )
        .example(include_str!("mask.example.md"))
    .function(
        "load(path, level)",
        "The pixels of a picture file whose mean of red, green and blue is above `level` (127).",
        |job: &Job, path: String, level: Option<u8>| {
            load(job, &path, |bytes| Mask::decode(bytes, level.unwrap_or(127)))
        },
    )
    .function(
        "new(width, height)",
        "A mask with no pixel set.",
        |_: &Job, width: u32, height: u32| Size::new(width, height).map(Mask::new),
    )
    .class(class())
}
