//! Where a GeoTIFF's samples lie on the globe.

use tiff::tags::Tag;

use super::metadata::{Metadata, Transform};
use super::{Decoder, Samples};
use crate::diagnostic::{Diagnostic, Result};
use crate::geo::other_coordinates;
use crate::raster::Size;

const MODEL_TYPE_KEY: u16 = 1024;
const GEOGRAPHIC: u16 = 2;
const RASTER_TYPE_KEY: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
const GEOGRAPHIC_SYSTEM_KEY: u16 = 2048;
const ANGULAR_UNIT_KEY: u16 = 2054;
const DEGREES: [u16; 2] = [9102, 9122];
const PRIME_MERIDIAN_KEY: u16 = 2061;
const PROJECTED_SYSTEM_KEY: u16 = 3072;
/// The tolerance, in samples, between a grid's edge and the globe's. Some grids have samples on
/// both edges.
const SLACK: f64 = 1.5;

/// How to fit a georeferenced GeoTIFF to the map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Fit {
    /// It must cover the globe.
    #[default]
    Whole,
    /// It is placed at its position on the globe, with no data round it.
    Place,
    /// It is stretched over the whole map, and its position is ignored.
    Stretch,
}

/// Where the samples lie: the corner of the first, and the steps to the next across and down.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    corner: [f64; 2],
    step: [f64; 2],
}

fn misplaced(cause: &str) -> Diagnostic {
    Diagnostic::error("PICTURE_EXTENT", format!("the GeoTIFF {cause}")).remedy(
        "reproject it to WGS 84, as `gdalwarp -t_srs EPSG:4326 old.tif new.tif` does, or load it with fit = \"stretch\" to make it the whole map",
    )
}

fn tagged_transform(decoder: &mut Decoder, metadata: &Metadata) -> Option<Transform> {
    let [matrix, scale, tie] =
        [Tag::ModelTransformationTag, Tag::ModelPixelScaleTag, Tag::ModelTiepointTag]
            .map(|tag| decoder.get_tag_f64_vec(tag).unwrap_or_default());
    let [x, a, b, y, d, e] = match (&matrix[..], &scale[..], &tie[..]) {
        (&[a, b, _, x, d, e, _, y, ..], _, _) => [x, a, b, y, d, e],
        (_, &[across, up, ..], &[column, row, _, x, y, ..]) => {
            [x - column * across, across, 0.0, y + row * up, 0.0, -up]
        }
        _ => return None,
    };
    // Such a file gives the middle of the first pixel, and not its corner.
    let shift = if metadata.key(RASTER_TYPE_KEY) == Some(PIXEL_IS_POINT) { 0.5 } else { 0.0 };
    Some([x - shift * (a + b), a, b, y - shift * (d + e), d, e])
}

/// The name of the file's coordinate system, unless that is degrees from Greenwich.
fn other_system(decoder: &mut Decoder, metadata: &Metadata) -> Option<String> {
    if let Some(system) = &metadata.system {
        return other_coordinates(system);
    }
    let projected = metadata.key(PROJECTED_SYSTEM_KEY);
    let geographic = metadata.key(GEOGRAPHIC_SYSTEM_KEY);
    let reals = decoder.get_tag_f64_vec(Tag::GeoDoubleParamsTag).unwrap_or_default();
    let meridian = metadata.key(PRIME_MERIDIAN_KEY).and_then(|at| reals.get(usize::from(at)));
    let is_other = metadata.key(MODEL_TYPE_KEY).map_or(projected.is_some(), |model| model != GEOGRAPHIC)
        || metadata.key(ANGULAR_UNIT_KEY).is_some_and(|unit| !DEGREES.contains(&unit))
        || meridian.is_some_and(|&longitude| longitude != 0.0)
        // These EPSG systems count longitude from Paris, Ferro, Jakarta and other places.
        || matches!(geographic, Some(4801..=4821 | 4901..=4904 | 5229 | 8042 | 8043));
    is_other.then(|| {
        match projected.or(geographic.filter(|_| metadata.key(MODEL_TYPE_KEY) == Some(GEOGRAPHIC)))
        {
            // Higher numbers mean that the file defines the system itself.
            Some(code @ ..32767) => format!("EPSG:{code}"),
            _ => "another coordinate system".to_owned(),
        }
    })
}

impl Grid {
    /// The grid, if the file has one. Unless it is to be stretched, it must be upright and in
    /// degrees.
    pub fn read(decoder: &mut Decoder, metadata: &Metadata, fit: Fit) -> Result<Option<Self>> {
        let transform = metadata
            .transform
            .or_else(|| tagged_transform(decoder, metadata))
            .or(metadata.world_transform);
        let grid = transform
            .map(|[x, across, _, y, _, down]| Self { corner: [x, y], step: [across, down] });
        if fit == Fit::Stretch {
            return Ok(grid);
        }
        let Some([_, across, skew_x, _, skew_y, _]) = transform else {
            let has_points = decoder.get_tag_f64_vec(Tag::ModelTiepointTag).is_ok();
            return if has_points {
                Err(misplaced("is placed by ground control points"))
            } else {
                Ok(None)
            };
        };
        if let Some(system) = other_system(decoder, metadata) {
            return Err(misplaced(&format!("is in {system}, not in degrees from Greenwich")));
        }
        if skew_x.abs().max(skew_y.abs()) > across.abs() * 1e-6 {
            return Err(misplaced("is rotated"));
        }
        Ok(grid)
    }

    /// Turns the samples so that north is up and west is left, and puts them where `fit` says.
    pub fn place(mut self, (size, mut samples): Samples, fit: Fit) -> Result<Samples> {
        let is_reversed = [self.step[0] < 0.0, self.step[1] > 0.0];
        if is_reversed[1] {
            samples.reverse();
        }
        // Reversing all the samples has also reversed each row.
        if is_reversed[0] != is_reversed[1] {
            samples.chunks_mut(size.width as usize).for_each(<[f32]>::reverse);
        }
        for (axis, count) in [size.width, size.height].into_iter().enumerate() {
            if is_reversed[axis] {
                self.corner[axis] += self.step[axis] * f64::from(count);
                self.step[axis] *= -1.0;
            }
        }
        if fit == Fit::Stretch { Ok((size, samples)) } else { on_globe((size, samples), self, fit) }
    }
}

/// The samples on a map of the whole globe, at the same resolution.
fn on_globe((size, samples): Samples, grid: Grid, fit: Fit) -> Result<Samples> {
    let ([west, north], [across, down]) = (grid.corner, [grid.step[0], -grid.step[1]]);
    let (east, south) =
        (west + across * f64::from(size.width), north - down * f64::from(size.height));
    let is_on_globe = across > 0.0 && down > 0.0 && north.max(-south) <= 90.0 + SLACK * down;
    if !is_on_globe {
        return Err(misplaced("is not in degrees of longitude and latitude"));
    }
    let is_near = |at: f64, wanted: f64, step: f64| (at - wanted).abs() <= SLACK * step;
    let is_whole = is_near(east - west, 360.0, across)
        && is_near(north, 90.0, down)
        && is_near(south, -90.0, down);
    if is_whole && (west + 180.0).abs() < 0.75 * across {
        return Ok((size, samples));
    } else if !is_whole && fit == Fit::Whole {
        let message = format!(
            "the GeoTIFF covers only longitudes {west:.2} to {east:.2} and latitudes {south:.2} to {north:.2}"
        );
        let remedy =
            "load it with fit = \"place\" to put it there, or \"stretch\" to make it the whole map";
        return Err(Diagnostic::error("PICTURE_EXTENT", message).remedy(remedy));
    }
    let globe = Size::new((360.0 / across).round() as u32, (180.0 / down).round() as u32)
        .map_err(|error| error.remedy("the whole globe would be that large: resample it first"))?;
    let index = |degrees: f64, step: f64, count: u32| {
        Some(degrees / step).filter(|at| (0.0..f64::from(count)).contains(at)).map(|at| at as u32)
    };
    let sample = |x, y| {
        let (lon, lat) = globe.center(x, y).lon_lat();
        let column = index((lon - west).rem_euclid(360.0), across, size.width)?;
        Some(samples[size.index(column, index(north - lat, down, size.height)?)])
    };
    let pixels = (0..globe.height).flat_map(|y| (0..globe.width).map(move |x| (x, y)));
    Ok((globe, pixels.map(|(x, y)| sample(x, y).unwrap_or(f32::NAN)).collect()))
}
