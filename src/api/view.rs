//! `view`: maps drawn for people to look at.

use std::collections::BTreeMap;

use super::drawing::{load_font, reported};
use crate::bind::{
    Either, FromValue, Job, Module, Ref, Typed, Types, Value, expected, field, record,
};
use crate::diagnostic::{Diagnostic, Result};
use crate::geo::{Point, Shapes, Simplify};
use crate::raster::{Color, Heights, Image, Mask, Size, Surface};
use crate::view::{Caption, Political, Town, annotate};

/// Drawing takes about 40 bytes a pixel.
const MAX_PIXELS: usize = 8192 * 4096;

record!(input struct Layers as "PoliticalMap" {
    /// The land.
    land: Either<Ref<Shapes>, Ref<Mask>>,
    /// The regions, which may reach over the sea.
    regions: Ref<Shapes>,
    /// The colour of each region's owner, by the region's number. Land with none is grey.
    colors: BTreeMap<usize, Color>,
    /// Metres above the sea, for relief and depth.
    heights: Option<Ref<Heights>>,
    /// Where the sea is frozen.
    ice: Option<Ref<Shapes>>,
    /// The width in pixels. The height follows from the land's proportions.
    width: u32 = 2560,
    /// A globe, the default, gets lines of latitude and longitude.
    surface: Surface = Surface::Globe,
});

record!(input struct CaptionOptions as "Caption" {
    /// One or more lines.
    text: String,
    /// Where its middle should be.
    at: Point,
});

record!(input struct Notes as "Annotations" {
    /// The names of countries or other large areas.
    captions: Vec<CaptionOptions> = Vec::new(),
    /// The cities. Each gets a dot if there is room.
    cities: Vec<Town> = Vec::new(),
    /// The most cities to name.
    names: usize = 150,
    /// The path of a .ttf, .otf or .ttc file, for letters other than Latin, Greek and Cyrillic ones.
    font: Option<String>,
});

impl Typed for Town {
    fn lua_type(_: &mut Types) -> String {
        "{ name: string, lon: number, lat: number, population?: number, capital?: boolean }".into()
    }
}

/// A city may have other fields too.
impl FromValue for Town {
    fn from_value(value: Value) -> Result<Self> {
        let Value::Table(mut table) = value.clone() else { return Err(expected("a city", &value)) };
        Ok(Self::new(
            field(&mut table, "name", None)?,
            Point::from_value(value)?,
            field(&mut table, "population", Some(|| 0.0))?,
            field(&mut table, "capital", Some(|| false))?,
        ))
    }
}

fn political(_: &Job, layers: Layers) -> Result<Image> {
    let land = match &layers.land {
        Either::Left(shapes) => &**shapes,
        Either::Right(mask) => {
            let tolerance = 0.8 / f64::from(mask.size().width);
            &Shapes::trace(&mask.to_labels())
                .simplify(&Simplify { tolerance, ..Simplify::default() })
        }
    };
    let size = Size::new(layers.width, (f64::from(layers.width) / land.aspect).round() as u32)?;
    if size.pixels() > MAX_PIXELS {
        return Err(Diagnostic::error(
            "PICTURE_SIZE",
            format!("a political map cannot be {size} pixels"),
        )
        .remedy("use no more pixels than 8192x4096"));
    }
    let regions = 1..=layers.regions.shapes.len();
    let colors: Vec<_> = regions.map(|number| layers.colors.get(&number).copied()).collect();
    let mut map = Political::new(land, &layers.regions, &colors);
    (map.heights, map.ice) = (layers.heights.as_deref(), layers.ice.as_deref());
    map.surface = layers.surface;
    Ok(map.draw(size))
}

pub(super) fn module() -> Module {
    Module::new("view", "Draws political maps for people to look at. Draw the map and add its names in separate steps, so that a changed city does not redraw the map.")
        .example(include_str!("view.example.md"))
        .function("political(layers)", "Countries in their owners' colours, over shaded relief in a blue sea.", political)
        .function("annotate(map, notes)", "The map with names and cities, placed so that none covers another.",
            |job: &Job, map: Ref<Image>, notes: Notes| {
                let captions: Vec<_> = notes.captions.into_iter().map(|title| Caption::new(title.text, title.at)).collect();
                let font = load_font(job, notes.font.as_deref())?;
                reported(job, annotate(&map, &captions, &notes.cities, notes.names, font))
            })
}
