//! `heights`: height fields, and other measurements of every pixel.

use super::image::{load, pixel};
use crate::bind::{Bytes, Class, Job, Module, Ref, choice, record, userdata};
use crate::diagnostic::{Diagnostic, Result};
use crate::geo::Point;
use crate::order::Order;
use crate::raster::{Color, Fit, Heights, Image, Mask, Sidecars, Size, Surface, Units};

userdata!(Heights as "Heights");

choice!(Fit { "whole" => Fit::Whole, "place" => Fit::Place, "stretch" => Fit::Stretch });

record!(input struct HeightUnits as "HeightUnits" {
    /// The height of one step of a sample. A 16-bit picture has 65535 steps, and an 8-bit one 255.
    /// By default it comes from the GeoTIFF, in metres, or is 1.
    scale: Option<f32>,
    /// The height of a sample of 0. By default it comes from the GeoTIFF, or is 0.
    offset: Option<f32>,
    /// For a GeoTIFF of part of the globe: put it in its `place`, or `stretch` it over the map.
    fit: Option<Fit>,
});

record!(input struct Stop as "ColorStop" {
    /// The value at this stop.
    at: f32,
    /// The colour of that value.
    color: Color,
});

fn colorize(_: &Job, this: &Heights, stops: Vec<Stop>) -> Result<Image> {
    let mut stops: Vec<_> = stops.into_iter().map(|stop| (stop.at, stop.color)).collect();
    stops.order_by(|a, b| a.0.total_cmp(&b.0));
    Ok(this.colorize(&stops))
}

fn png(_: &Job, this: &Heights, black: f32, white: f32) -> Result<Bytes> {
    if black == white {
        return Err(Diagnostic::error(
            "RECIPE_ARGUMENT",
            format!("black and white both stand for {black}"),
        )
        .remedy("give the lowest and the highest value to show"));
    }
    Ok(Bytes(this.to_png(black, white)))
}

fn class() -> Class<Heights> {
    Class::<Heights>::new("A number for each pixel; for heights, metres above the sea.")
        .field("width", "The width in pixels.", |this| this.size().width)
        .field("height", "The height in pixels.", |this| this.size().height)
        .method("get(x, y)", "The value of a pixel.",
            |_: &Job, this: &Heights, x: u32, y: u32| pixel(this.size(), x, y, |x, y| this.get(x, y)))
        .method("at(place)", "The value at a place, blended from the nearest pixels.",
            |_: &Job, this: &Heights, place: Point| Ok(this.sample(place)))
        .method("range()", "The lowest and the highest value.", |_: &Job, this: &Heights| Ok(this.range()))
        .method("resize(width, height)", "The field at another size, with values blended.",
            |_: &Job, this: &Heights, width: u32, height: u32| Ok(this.resize(Size::new(width, height)?)))
        .method("crop(x, y, width, height)", "A part of the field.",
            |_: &Job, this: &Heights, x: u32, y: u32, width: u32, height: u32| this.crop(x, y, Size::new(width, height)?))
        .method("scale(factor, offset)", "Each value times `factor`, plus `offset` (0).",
            |_: &Job, this: &Heights, factor: f32, offset: Option<f32>| Ok(this.map(|value| value * factor + offset.unwrap_or(0.0))))
        .method("clamp_to(land)", "Land raised to at least 1, and the rest lowered to at most -1. The mask may be of any size.",
            |_: &Job, this: &Heights, land: Ref<Mask>| Ok(this.clone().clamp_to(&land)))
        .method("above(level)", "The pixels whose value is above a level.", |_: &Job, this: &Heights, level: f32| Ok(this.above(level)))
        .method("bands(levels)", "Labels each pixel with the number of levels that it is above.",
            |_: &Job, this: &Heights, levels: Vec<f32>| Ok(this.bands(&levels)))
        .method("slope(surface)", "The steepest rise at each pixel: over a kilometre on a globe (the default), otherwise over a pixel.",
            |_: &Job, this: &Heights, surface: Option<Surface>| Ok(this.slope(surface.unwrap_or_default())))
        .method("normals(strength, surface)", "A normal map: red leans east and green north. `strength` is the tilt for a rise of 1 a pixel.",
            |_: &Job, this: &Heights, strength: f32, surface: Option<Surface>| Ok(this.normals(strength, surface.unwrap_or_default())))
        .method("colorize(stops)", "A picture coloured by a scale of values.", colorize)
        .method("png(black, white)", "A 16-bit grey PNG file in which these two values are black and white.", png)
}

pub(super) fn module() -> Module {
    Module::new(
        "heights",
        "Height maps, which hold one number for each pixel. Every method gives a new value and leaves the old one alone.",
    )
        .example(include_str!("heights.example.md"))
    .function(
        "load(path, units)",
        "Reads a GeoTIFF file or a grey picture of 8 or 16 bits, which covers the whole map.",
        |job: &Job, path: String, HeightUnits { scale, offset, fit }: HeightUnits| {
            load(job, &path, |bytes| {
                let sidecars = if Heights::is_tiff(bytes) {
                    Sidecars::read(job, &path)?
                } else {
                    Sidecars::default()
                };
                Heights::decode(
                    bytes,
                    &Units { scale, offset, fit: fit.unwrap_or_default() },
                    &sidecars,
                )
            })
        },
    )
    .class(class())
}
