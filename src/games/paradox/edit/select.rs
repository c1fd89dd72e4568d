//! The ways in which a request selects pixels.

use std::collections::HashSet;

use base64::Engine;
use schemars::JsonSchema;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::codes;
use crate::diagnostic::Result;
use crate::games::paradox::geometry::{Pixel, walk};
use crate::raster::Size;

const MAX_PIXELS: usize = 1_000_000;
const MAX_MASK_CELLS: u64 = 20_000_000;
const MAX_POLYGON_WORK: u64 = 50_000_000;
const POLYGON_POINTS: std::ops::RangeInclusive<usize> = 3..=4096;

/// A pixel position, counted from the top left.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub(crate) struct Point {
    pub x: u32,
    pub y: u32,
}

/// A set of pixels.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub(crate) enum Selection {
    Rectangle {
        origin: Point,
        #[schemars(range(min = 1))]
        width: u32,
        #[schemars(range(min = 1))]
        height: u32,
    },
    Pixels {
        pixels: Vec<Point>,
    },
    /// A polygon whose points are pixel corners. A pixel is selected if its centre is inside.
    Polygon {
        /// It must be `even-odd`, which is the default.
        fill_rule: Option<String>,
        points: Vec<Point>,
    },
    /// The track of a round brush. What lies beyond the map is left out.
    Stroke {
        #[schemars(length(min = 1, max = 100_000))]
        points: Vec<Point>,
        /// With 0, the stroke is one pixel wide.
        #[schemars(range(max = 256))]
        radius: u32,
    },
    Mask {
        origin: Point,
        #[schemars(range(min = 1))]
        width: u32,
        #[schemars(range(min = 1))]
        height: u32,
        /// The cells in Base64, row by row. Each cell is one byte, 0 or 1.
        data: String,
        /// The SHA-256 of the decoded bytes, in lower-case hex.
        sha256: String,
        selected_pixel_count: u64,
    },
}

impl Point {
    /// Returns the pixel, or fails if it is outside a map of this size.
    pub fn within(self, size: Size) -> Result<Pixel> {
        cells(self, 1, 1, size).map(|_| (self.x, self.y))
    }
}

fn cells(
    origin: Point,
    width: u32,
    height: u32,
    size: Size,
) -> Result<impl Iterator<Item = Pixel>> {
    let (Point { x, y }, right, bottom) =
        (origin, origin.x.saturating_add(width), origin.y.saturating_add(height));
    if right > size.width || bottom > size.height {
        let message =
            format!("pixel {},{} is not on the map, which is {size}", right - 1, bottom - 1);
        return Err(codes::GEOMETRY_OUT_OF_BOUNDS.say(message));
    }
    Ok((y..bottom).flat_map(move |y| (x..right).map(move |x| (x, y))))
}

impl Selection {
    /// Each selected pixel once, in reading order.
    pub fn pixels(&self, size: Size) -> Result<Vec<Pixel>> {
        let mut pixels: Vec<_> = match self {
            &Self::Rectangle { origin, width, height } => {
                cells(origin, width, height, size)?.take(MAX_PIXELS + 1).collect()
            }
            Self::Pixels { pixels } => {
                pixels.iter().map(|point| point.within(size)).collect::<Result<_>>()?
            }
            Self::Polygon { fill_rule: Some(fill_rule), .. } if fill_rule != "even-odd" => {
                return Err(codes::POLYGON_FILL_RULE_UNSUPPORTED
                    .say(format!("the fill rule is {fill_rule:?}")));
            }
            Self::Polygon { points, .. } => polygon(points, size)?,
            Self::Stroke { points, radius } => stroke(points, *radius, size)?,
            Self::Mask { origin, width, height, data, sha256, selected_pixel_count } => {
                let bytes = mask(
                    u64::from(*width) * u64::from(*height),
                    data,
                    sha256,
                    *selected_pixel_count,
                )?;
                let chosen =
                    cells(*origin, *width, *height, size)?.zip(bytes).filter(|cell| cell.1 == 1);
                chosen.map(|cell| cell.0).take(MAX_PIXELS + 1).collect()
            }
        };
        pixels.sort_unstable_by_key(|&(x, y)| (y, x));
        pixels.dedup();
        if pixels.len() > MAX_PIXELS {
            return Err(codes::SELECTED_PIXEL_BUDGET_BLOCKED
                .say(format!("more than {MAX_PIXELS} pixels are selected")));
        }
        Ok(pixels)
    }
}

fn stroke(points: &[Point], radius: u32, size: Size) -> Result<Vec<Pixel>> {
    let reach = i64::from(radius);
    let is_inside = |dx: i64, dy: i64| dx * dx + dy * dy <= reach * (reach + 1);
    let (mut disc, mut rim) = (Vec::new(), Vec::new());
    for (dx, dy) in (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy))) {
        if is_inside(dx, dy) {
            disc.push((dx, dy));
            let is_inner = is_inside(dx.abs() + 1, dy) && is_inside(dx, dy.abs() + 1);
            rim.extend((!is_inner).then_some((dx, dy)));
        }
    }
    let track = points.iter().map(|point| point.within(size)).collect::<Result<Vec<_>>>()?;
    let steps = track.windows(2).flat_map(|pair| walk(pair[0], pair[1]).skip(1));
    let (mut pixels, mut visited) = (HashSet::new(), HashSet::new());
    // After a step of one pixel, only the rim of the brush can cover anything new.
    for (nth, (x, y)) in track.first().copied().into_iter().chain(steps).enumerate() {
        if pixels.len() > MAX_PIXELS {
            break;
        } else if !visited.insert((x, y)) {
            continue;
        }
        for &(dx, dy) in if nth == 0 { &disc } else { &rim } {
            let (x, y) = (i64::from(x) + dx, i64::from(y) + dy);
            if (0..i64::from(size.width)).contains(&x) && (0..i64::from(size.height)).contains(&y) {
                pixels.insert((x as u32, y as u32));
            }
        }
    }
    Ok(pixels.into_iter().collect())
}

/// The `sha256` of a mask with these cells.
pub(crate) fn mask_digest(cells: &[u8]) -> String {
    Sha256::digest(cells).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn mask(cells: u64, data: &str, sha256: &str, count: u64) -> Result<Vec<u8>> {
    let bytes = base64::engine::general_purpose::STANDARD.decode(data).ok();
    let bytes = bytes.filter(|bytes| bytes.iter().all(|&byte| byte <= 1));
    let bytes = bytes.ok_or_else(|| {
        codes::RASTER_MASK_ENCODING_INVALID.say("the mask is not Base64 of zeros and ones")
    })?;
    let digest = mask_digest(&bytes);
    let selected: u64 = bytes.iter().copied().map(u64::from).sum();
    if bytes.len() as u64 != cells || cells > MAX_MASK_CELLS {
        Err(codes::RASTER_MASK_DIMENSIONS_MISMATCH
            .say(format!("the mask has {} bytes for {cells} cells", bytes.len())))
    } else if digest != sha256 {
        Err(codes::RASTER_MASK_HASH_MISMATCH.say(format!("the mask's SHA-256 is {digest}")))
    } else if selected != count {
        Err(codes::RASTER_MASK_COUNT_MISMATCH
            .say(format!("the mask selects {selected} pixels, not {count}")))
    } else {
        Ok(bytes)
    }
}

fn polygon(points: &[Point], size: Size) -> Result<Vec<Pixel>> {
    if !POLYGON_POINTS.contains(&points.len()) {
        return Err(codes::POLYGON_INVALID.say(format!("the polygon has {} points", points.len())));
    }
    let extent = |axis: fn(&Point) -> u32| {
        points
            .iter()
            .map(axis)
            .fold((u32::MAX, 0), |(least, most), at| (least.min(at), most.max(at)))
    };
    let ((left, right), (top, bottom)) = (extent(|point| point.x), extent(|point| point.y));
    drop(cells(Point { x: left, y: top }, right - left, bottom - top, size)?);
    if u64::from(right - left) * u64::from(bottom - top) * points.len() as u64 > MAX_POLYGON_WORK {
        return Err(
            codes::POLYGON_WORK_LIMIT.say("the polygon is too large for its number of points")
        );
    }
    let mut pixels = Vec::new();
    for y in top..bottom {
        let edges = points
            .iter()
            .zip(points.iter().cycle().skip(1))
            .filter(|(a, b)| (a.y <= y) != (b.y <= y));
        let crossing = |(a, b): (&Point, &Point)| {
            let [ax, ay, bx, by] = [a.x, a.y, b.x, b.y].map(f64::from);
            (ax + (f64::from(y) + 0.5 - ay) * (bx - ax) / (by - ay) - 0.5).ceil() as u32
        };
        let mut columns: Vec<_> = edges.map(crossing).collect();
        columns.sort_unstable();
        pixels
            .extend(columns.as_chunks().0.iter().flat_map(|&[from, to]| from..to).map(|x| (x, y)));
    }
    Ok(pixels)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_polygon_takes_the_pixels_whose_centres_are_inside_by_the_even_odd_rule() {
        let pixels = |points: &[(u32, u32)]| {
            let points: Vec<_> = points.iter().map(|&(x, y)| Point { x, y }).collect();
            polygon(&points, Size { width: 4, height: 4 }).unwrap()
        };
        assert_eq!(pixels(&[(0, 0), (4, 0), (0, 2)]), [(0, 0), (1, 0), (2, 0), (0, 1)]);
        let ring = [(0, 0), (4, 0), (4, 4), (0, 4), (0, 0), (1, 1), (3, 1), (3, 3), (1, 3), (1, 1)];
        assert_eq!(pixels(&ring).len(), 12);
    }
}
