//! Data that covers the whole globe, cropped and projected to a map.

use super::Frame;
use super::field::{Random, blur, unit};
use super::waves::Waves;
use crate::geo::{Point, Shapes};
use crate::raster::{Heights, Labels, Size};

impl Frame {
    /// Where a longitude and latitude lie, whichever way round the globe the longitude is counted.
    pub fn place(&self, lon: f64, lat: f64) -> Point {
        self.project(Point::from_lon_lat(self.west + (lon - self.west).rem_euclid(360.0), lat))
    }

    /// The same shapes in the same order, with the parts that reach this map.
    pub fn project_shapes(&self, globe: &Shapes) -> Shapes {
        let turn = 360.0 / (self.east - self.west);
        let mut shapes = globe.map_points(|point| self.project(point));
        for shape in &mut shapes.shapes {
            let copies = |part: &Vec<Point>| {
                let (low, high) = Point::bounds(part.iter().copied()).unwrap_or_default();
                let is_seen = |shift: &f64| {
                    low.x + shift <= 1.0 && high.x + shift >= 0.0 && low.y <= 1.0 && high.y >= 0.0
                };
                let shifted =
                    |shift: f64| part.iter().map(|at| Point::new(at.x + shift, at.y)).collect();
                [-turn, 0.0, turn, 2.0 * turn]
                    .into_iter()
                    .filter(is_seen)
                    .map(shifted)
                    .collect::<Vec<_>>()
            };
            shape.parts = shape.parts.iter().flat_map(copies).collect();
        }
        shapes.aspect = self.size.aspect();
        shapes
    }

    /// A field at the size of this map.
    pub fn project_heights(&self, globe: &Heights) -> Heights {
        // Average a much finer source first, or most of its pixels would be skipped.
        let fineness = self.source_size(globe.size()).width / self.size.width;
        let averaged = (fineness > 1).then(|| globe.resize(globe.size().divided(fineness)));
        let (globe, place) = (averaged.as_ref().unwrap_or(globe), self.places(self.size));
        Heights::from_fn(self.size, |x, y| globe.sample(place(x, y)))
    }

    /// Heights that were enlarged from cells of `cell` pixels, with made-up ridges in place of the
    /// cells' edges. The ridges are as high as the ground is rugged, so plains stay flat.
    pub fn add_detail(&self, heights: &Heights, cell: f32) -> Heights {
        /// The ruggedness of a plain, in metres.
        const PLAIN: f32 = 8.0;
        /// The height of the ridges, as a multiple of the ruggedness.
        const RIDGES: f32 = 5.0;
        let (size, surface, cell) = (heights.size(), self.surface(), cell.clamp(1.0, 256.0));
        let (smooth, mean) =
            (blur(heights, cell / 2.0, surface), blur(heights, 2.0 * cell, surface));
        let strays = Heights::from_fn(size, |x, y| (smooth.get(x, y) - mean.get(x, y)).abs());
        let rugged = blur(&strays, 2.0 * cell, surface);
        let ridges = Waves::new(size, 3.0 * cell / unit(size), 5, &mut Random::new(1, 30));
        Heights::from_fn(size, |x, y| {
            let (height, ridge) = (smooth.get(x, y), 0.4 - ridges.at(x as f32, y as f32).abs());
            // Low ground stays low beside a mountain or a trench.
            height + ridge * (PLAIN + (RIDGES * rugged.get(x, y)).min(height.abs()))
        })
    }

    /// Labels at the size of this map, with round outlines if the source is coarser.
    pub fn project_labels(&self, globe: &Labels) -> Labels {
        let source = self.source_size(globe.size());
        let size = if source.pixels() * 2 < self.size.pixels() { source } else { self.size };
        let place = self.places(size);
        let labels = Labels::from_fn(size, |x, y| globe.at(place(x, y)));
        if size == self.size { labels } else { labels.smooth(self.size, 1.6, self.surface()) }
    }

    /// How many pixels of a picture of the globe this map covers.
    fn source_size(&self, globe: Size) -> Size {
        let part = |pixels: u32, share: f64| ((f64::from(pixels) * share).ceil() as u32).max(1);
        Size {
            width: part(globe.width, (self.east - self.west) / 360.0),
            height: part(globe.height, (self.north - self.south) / 180.0),
        }
    }

    /// The place on the globe of each pixel of this map at some size.
    fn places(&self, size: Size) -> impl Fn(u32, u32) -> Point + Sync + use<> {
        let columns: Vec<_> = (0..size.width).map(|x| self.to_globe(size.center(x, 0)).x).collect();
        let rows: Vec<_> = (0..size.height).map(|y| self.to_globe(size.center(0, y)).y).collect();
        move |x, y| Point::new(columns[x as usize], rows[y as usize])
    }
}
