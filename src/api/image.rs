//! `image`: colour pictures, and the arguments that all kinds of picture share.

use crate::bind::{
    Bytes, Class, FromValue, IntoValue, Job, Module, Ref, Typed, Types, Value, choice, expected,
    record, userdata,
};
use crate::diagnostic::Result;
use crate::files::Source;
use crate::raster::{Color, Image, Mask, Side, Size, Surface};

userdata!(Image as "Image");
choice!(Surface { "globe" => Surface::Globe, "cylinder" => Surface::Cylinder, "flat" => Surface::Flat });
choice!(Side { "land" => Side::Land, "water" => Side::Water });

impl Typed for Color {
    fn lua_type(_: &mut Types) -> String {
        "string|integer[]".into()
    }
}

impl FromValue for Color {
    fn from_value(value: Value) -> Result<Self> {
        match value {
            Value::Text(_) => Self::parse(&String::from_value(value)?),
            Value::Table(_) => <[u8; 3]>::from_value(value).map(Self::from),
            other => Err(expected("a colour such as \"#1188FF\"", &other)),
        }
    }
}

impl IntoValue for Color {
    fn into_value(self) -> Value {
        self.to_string().into_value()
    }
}

record!(output struct ColorCount as "ColorCount" {
    /// As `#RRGGBB`, or `#RRGGBBAA` when it is not opaque.
    color: String,
    /// How many pixels have it.
    pixels: u64,
});

/// Loads and decodes a file, and adds its name to any error.
pub(super) fn load<T>(job: &Job, path: &str, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    decode(&job.load(path)?).map_err(|error| error.or_in_file(job.label(path)))
}

/// Gets the value of a pixel, or fails if it is outside the picture.
pub(super) fn pixel<T>(size: Size, x: u32, y: u32, get: impl FnOnce(u32, u32) -> T) -> Result<T> {
    Size::new(1, 1)?.expect_inside(x, y, size).map(|()| get(x, y))
}

fn class() -> Class<Image> {
    Class::<Image>::new("A colour picture. Pixels count from 0, from the top left.")
        .field("width", "The width in pixels.", |this| this.size().width)
        .field("height", "The height in pixels.", |this| this.size().height)
        .method("get(x, y)", "The colour of a pixel, as `#RRGGBB` or `#RRGGBBAA`.",
            |_: &Job, this: &Image, x: u32, y: u32| pixel(this.size(), x, y, |x, y| this.get(x, y).to_string()))
        .method("resize(width, height)", "The picture at another size, with colours blended.",
            |_: &Job, this: &Image, width: u32, height: u32| Ok(this.resize(Size::new(width, height)?)))
        .method("resize_nearest(width, height)", "The picture at another size, with no new colours.",
            |_: &Job, this: &Image, width: u32, height: u32| Ok(this.resize_nearest(Size::new(width, height)?)))
        .method("crop(x, y, width, height)", "A part of the picture.",
            |_: &Job, this: &Image, x: u32, y: u32, width: u32, height: u32| this.crop(x, y, Size::new(width, height)?))
        .method("paint(mask, color)", "The picture with a colour where a mask of any size is set.",
            |_: &Job, this: &Image, mask: Ref<Mask>, color: Color| Ok(this.paint(&mask, color)))
        .method("blend(top, opacity, mask)", "The picture under another, at an opacity from 0 to 1, everywhere or within a mask.",
            |_: &Job, this: &Image, top: Ref<Image>, opacity: f32, mask: Option<Ref<Mask>>| {
                this.blend(&top, mask.as_deref(), opacity.clamp(0.0, 1.0))
            })
        .method("with_alpha(alpha)", "The picture with one alpha, from 0 to 255, everywhere.",
            |_: &Job, this: &Image, alpha: u8| {
                let pixels = this.to_rgb().as_chunks().0.iter().flat_map(|&[red, green, blue]| [red, green, blue, alpha]).collect();
                Image::from_raw(this.size(), 4, pixels)
            })
        .method("brighten(gamma)", "The picture with its middle tones lifted (above 1) or lowered.",
            |_: &Job, this: &Image, gamma: f32| Ok(this.brighten(gamma)))
        .method("colors()", "Every colour that occurs.", |_: &Job, this: &Image| {
            let count = |(color, pixels): (Color, u64)| ColorCount { color: color.to_string(), pixels };
            Ok(this.colors().into_iter().map(count).collect::<Vec<_>>())
        })
        .method("threshold(level)", "The pixels whose mean of red, green and blue is above `level` (127).",
            |_: &Job, this: &Image, level: Option<u8>| Ok(this.threshold(level.unwrap_or(127))))
        .method("two_tone(white, paint)",
            "A picture of land and water in black and white, ready for `threshold`. `white` says which is to be white.\nBlue is water and green is land, or else the lighter colour becomes white. Paint on transparency is `paint`, by default the same as `white`.",
            |_: &Job, this: &Image, white: Side, paint: Option<Side>| Ok(this.two_tone(white, paint.unwrap_or(white)).unwrap_or_else(|| this.clone())))
        .method("select(color, tolerance)", "The pixels within `tolerance` (0) of a colour in every channel.",
            |_: &Job, this: &Image, color: Color, tolerance: Option<u8>| Ok(this.select(color, tolerance.unwrap_or(0))))
        .method("labels(colors, tolerance)",
            "Numbers each pixel by its place in a list of colours; transparent is 0.\nA pixel farther than `tolerance` (0) from all of them is an error.",
            |_: &Job, this: &Image, colors: Vec<Color>, tolerance: Option<u8>| this.to_labels(&colors, tolerance.unwrap_or(0)))
        .method("png()", "The bytes of a PNG file, for `out.write`.", |_: &Job, this: &Image| Ok(Bytes(this.to_png())))
        .method("bmp()", "A 24-bit BMP file.", |_: &Job, this: &Image| this.to_bmp().map(Bytes))
        .method("webp()", "A lossless WebP file.", |_: &Job, this: &Image| this.to_webp().map(Bytes))
        .method("jpeg(quality)", "A JPEG file, of a quality from 1 to 100 (90).",
            |_: &Job, this: &Image, quality: Option<u8>| this.to_jpeg(quality.unwrap_or(90)).map(Bytes))
}

pub(super) fn module() -> Module {
    Module::new(
        "image",
        "Loads, changes and saves colour pictures. Every method gives a new value and leaves the old one alone.",
    )
        .example(include_str!("image.example.md"))
    .function("load(path)", "Reads a PNG, BMP, JPEG or WebP file.", |job: &Job, path: String| {
        load(job, &path, Image::decode)
    })
    .function(
        "new(width, height, color)",
        "A picture of one colour.",
        |_: &Job, width: u32, height: u32, color: Color| {
            Ok(Image::new(Size::new(width, height)?, color))
        },
    )
    .class(super::drawing::offer(class()))
}
