//! How large some provinces are together, and where they lie.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::games::hoi4::model::Map;
use crate::games::paradox::edit::Area;

#[derive(Default, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Extent {
    /// The number of pixels that it covers.
    pub pixel_count: u64,
    pub bounds: Option<Area>,
    /// The middle of its pixels, counted from the top left.
    pub center: Option<Center>,
}

#[derive(Clone, Copy, Serialize, schemars::JsonSchema)]
pub(super) struct Center {
    pub x: f64,
    pub y: f64,
}

/// The area of some provinces. The centre is taken the short way round from the first one's.
pub(super) fn extent(map: &Map, provinces: impl Iterator<Item = u32>) -> Extent {
    let shapes: Vec<_> =
        BTreeSet::from_iter(provinces).into_iter().filter_map(|id| map.shape(id)).collect();
    let (Some(first), Some(geometry)) = (shapes.first(), &map.geometry) else {
        return Extent::default();
    };
    let width = f64::from(geometry.size().width);
    let (mut pixel_count, mut sums) = (0, (0.0, 0.0));
    for shape in &shapes {
        let x = shape.center.0 - ((shape.center.0 - first.center.0) / width).round() * width;
        sums = (sums.0 + x * shape.pixels as f64, sums.1 + shape.center.1 * shape.pixels as f64);
        pixel_count += shape.pixels;
    }
    let [x, y] = [(sums.0 / pixel_count as f64).rem_euclid(width), sums.1 / pixel_count as f64]
        .map(|mean| (mean * 100.0).round() / 100.0);
    let bounds = Area::around(shapes.iter().flat_map(|shape| [shape.min, shape.max]));
    Extent { pixel_count, bounds, center: Some(Center { x, y }) }
}
