//! The inner loops that `benches/kernels.rs` times. This is not part of the supported API.
//!
//! Each function reads its input, lets a [`Timer`] run the work, and returns figures that another
//! program can confirm.

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::files::Text;
use crate::games::paradox::geometry::Geometry;
use crate::games::paradox::{FileId, Script};
use crate::geo::{Shapes, ring_edges};
use crate::raster::bmp::Bmp;
use crate::raster::{Mask, Size, Surface};

/// Runs the work, at least once.
pub type Timer<'a> = &'a mut dyn FnMut(&mut dyn FnMut());

fn timed<T>(timer: Timer, work: impl Fn() -> T) -> T {
    let mut result = None;
    timer(&mut || result = Some(work()));
    result.expect("the timer runs the work")
}

/// The numbers of painted provinces, of pairs of neighbours and of four-province corners.
pub fn scan(timer: Timer, bitmap: Vec<u8>, colors: &[[u8; 3]]) -> Result<[usize; 3]> {
    let bitmap = Bmp::parse(bitmap)?;
    let Geometry { shapes, crossings, .. } = timed(timer, || Geometry::scan(&bitmap, colors));
    let painted = shapes.iter().filter(|shape| shape.pixels > 0);
    let neighbours = shapes.iter().map(|shape| shape.neighbors.len()).sum::<usize>();
    Ok([painted.count(), neighbours / 2, crossings.len()])
}

/// Counts the keys, tags and plain values in each script. The count is `None` if the script has a
/// syntax error.
pub fn parse(timer: Timer, files: &[Vec<u8>]) -> Result<Vec<Option<usize>>> {
    let texts = files.iter().map(|bytes| Text::decode(bytes.clone()).map(Arc::new));
    let texts = texts.collect::<Result<Vec<_>>>()?;
    let parse = |text: &Arc<Text>| Script::new(text.clone(), FileId::default());
    timer(&mut || texts.iter().for_each(|text| drop(std::hint::black_box(parse(text)))));
    let words = |script: Script| {
        let words = script.root().descendants().flat_map(|item| {
            [!item.key_span().is_empty(), item.tag().is_some(), item.text().is_some()]
        });
        script.warnings().is_empty().then(|| words.filter(|&is_there| is_there).count())
    };
    Ok(texts.iter().map(parse).map(words).collect())
}

/// Traces a picture's bright parts, and returns the area inside the outlines in pixels.
pub fn trace(timer: Timer, picture: &[u8]) -> Result<f64> {
    let mask = Mask::decode(picture, u8::MAX / 2)?;
    let traced = timed(timer, || Shapes::trace(&mask.to_labels()));
    let rings = traced.shapes.iter().flat_map(|shape| &shape.parts);
    let twice = rings.flat_map(|ring| ring_edges(ring).map(|(a, b)| ring[0].turn(b, a)));
    Ok(twice.sum::<f64>() / 2.0 * mask.size().pixels() as f64)
}

/// Rasterizes a GeoJSON file. Returns the pixel count of the background, and then that of each
/// area.
pub fn rasterize(timer: Timer, geojson: &[u8], width: u32) -> Result<Vec<f64>> {
    let (shapes, size) = (Shapes::from_geojson(geojson)?, Size::new(width, width / 2)?);
    let labels = timed(timer, || shapes.rasterize(size, Surface::Flat));
    Ok(labels.areas(Surface::Flat).into_values().collect())
}
