//! The pictures of a map, laid on a map of the whole globe.

use super::Frame;
use crate::geo::Point;
use crate::raster::Size;

impl Frame {
    /// For each pixel of a map of the whole globe, its place on this map, if it has one.
    pub(crate) fn lookup(&self, globe: Size) -> impl Fn(u32, u32) -> Option<Point> + Sync + use<> {
        let within = |share: f64| (0.0..=1.0).contains(&share).then_some(share);
        let column = |x| {
            let east = (globe.center(x, 0).lon_lat().0 - self.west).rem_euclid(360.0);
            within(east / (self.east - self.west))
        };
        let columns: Vec<_> = (0..globe.width).map(column).collect();
        let rows: Vec<_> =
            (0..globe.height).map(|y| within(self.project(globe.center(0, y)).y)).collect();
        move |x, y| Some(Point::new(columns[x as usize]?, rows[y as usize]?))
    }
}
