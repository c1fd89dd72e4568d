//! Paints the cells with natural edges: each pixel is displaced by noise, and takes the nearest site.

use crate::geo::Point;
use crate::raster::{Labels, Size};
use crate::world::field::{Random, unit};
use crate::world::waves::Waves;

/// How far noise displaces a pixel, as a share of the distance between sites.
const DISPLACEMENT: f64 = 0.3;

/// The sites of the cells, in the pixels of a picture.
pub(super) struct Sites {
    size: Size,
    points: Vec<Point>,
    /// The mean distance between sites.
    pub spacing: f64,
    /// The sites in each square of a grid whose squares are `spacing` wide.
    squares: Vec<Vec<u32>>,
    grid: Size,
    noise: [Waves; 2],
}

impl Sites {
    /// `spacing` is the distance between sites on land, since the open sea has few.
    pub fn new(size: Size, points: Vec<Point>, spacing: f64, seed: u32) -> Self {
        let spacing = spacing.max(2.0);
        let [width, height] =
            [size.width, size.height].map(|side| (f64::from(side) / spacing) as u32 + 1);
        let (grid, mut random) = (Size { width, height }, Random::new(seed, 50));
        let feature = 1.3 * spacing as f32 / unit(size);
        let noise = [(); 2].map(|()| Waves::new(size, feature, 5, &mut random).rough(0.52));
        let squares = vec![Vec::new(); grid.pixels()];
        let mut sites = Self { size, points, spacing, squares, grid, noise };
        for index in 0..sites.points.len() {
            let (column, row) = sites.square(sites.points[index]);
            sites.squares[grid.index(column, row)].push(index as u32);
        }
        sites
    }

    fn square(&self, at: Point) -> (u32, u32) {
        let Size { width, height } = self.grid;
        let (column, row) = ((at.x / self.spacing) as u32, (at.y / self.spacing) as u32);
        (column.min(width - 1), row.min(height - 1))
    }

    fn shift(&self, at: Point) -> [f64; 2] {
        let x = at.x.clamp(0.0, self.size.width.into()) as f32;
        let y = at.y.clamp(0.0, self.size.height.into()) as f32;
        self.noise.map(|noise| f64::from(noise.at(x, y)) * DISPLACEMENT * self.spacing)
    }

    /// Where a place among the straight-edged cells lies in the picture, roughly.
    pub fn displaced(&self, place: Point) -> Point {
        let mut at = place;
        for _ in 0..4 {
            let [east, south] = self.shift(at);
            at = at.towards(Point::new(place.x - east, place.y - south), 0.5);
        }
        at
    }

    /// The index of the site that is nearest to a place. It searches ever wider rings of squares.
    fn nearest(&self, at: Point) -> u32 {
        let ((column, row), mut best) = (self.square(at), (f64::INFINITY, 0));
        for ring in 0..self.grid.width.max(self.grid.height) {
            for y in row.saturating_sub(ring)..(row + ring + 1).min(self.grid.height) {
                let stride = if y.abs_diff(row) == ring { 1 } else { 2 * ring as usize };
                let columns = (i64::from(column) - i64::from(ring)..=i64::from(column + ring))
                    .step_by(stride);
                for x in columns.filter(|&x| 0 <= x && x < self.grid.width.into()) {
                    for &index in &self.squares[self.grid.index(x as u32, y)] {
                        let site = self.points[index as usize];
                        let (east, south) = (site.x - at.x, site.y - at.y);
                        let away = east * east + south * south;
                        best = if away < best.0 { (away, index) } else { best };
                    }
                }
            }
            if best.0.sqrt() <= f64::from(ring) * self.spacing {
                break;
            }
        }
        best.1
    }

    /// Label n is cell n − 1.
    pub fn paint(&self) -> Labels {
        Labels::from_fn(self.size, |x, y| {
            let at = Point::new(f64::from(x) + 0.5, f64::from(y) + 0.5);
            let [east, south] = self.shift(at);
            self.nearest(Point::new(at.x + east, at.y + south)) + 1
        })
    }
}
