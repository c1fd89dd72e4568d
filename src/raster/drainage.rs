//! Computes drainage and river courses from a height field.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f32::consts::FRAC_1_SQRT_2;

use super::{Heights, Mask, Size, Surface};
use crate::geo::{Point, Shape, Shapes};
use crate::order::Order;

const NONE: u32 = u32::MAX;

/// One river, from its source to the water or to the river that it joins.
pub(crate) struct Course {
    /// Each point, with its flow as a multiple of the smallest flow that makes a river.
    pub points: Vec<(Point, f32)>,
}

impl Course {
    /// Converts lines to courses that start at their higher end, longest first. `flow` receives the
    /// line's shape, the distance so far and the total length, in pixels.
    pub(crate) fn along(
        lines: &Shapes,
        levels: &Heights,
        flow: impl Fn(&Shape, f32, f32) -> f32,
    ) -> Vec<Self> {
        let (width, height) = (f64::from(levels.size().width), f64::from(levels.size().height));
        let length =
            |a: Point, b: Point| libm::hypot((a.x - b.x) * width, (a.y - b.y) * height) as f32;
        let mut courses = Vec::new();
        for (shape, part) in
            lines.shapes.iter().flat_map(|shape| shape.parts.iter().map(move |part| (shape, part)))
        {
            let mut line = part.clone();
            let [first, .., last] = line[..] else { continue };
            if levels.sample(first) < levels.sample(last) {
                line.reverse();
            }
            let total: f32 = line.windows(2).map(|pair| length(pair[0], pair[1])).sum();
            let mut run = 0.0;
            let points =
                line.iter().zip(line.iter().skip(1).chain(line.last())).map(|(&point, &next)| {
                    run += length(point, next);
                    (point, flow(shape, run, total))
                });
            courses.push((total, Self { points: points.collect() }));
        }
        courses.order_by(|a, b| b.0.total_cmp(&a.0));
        courses.into_iter().map(|course| course.1).collect()
    }

    /// Smooths away the stair steps of the grid that the course was found on.
    pub(crate) fn rounded(mut self) -> Self {
        let old = self.points.clone();
        for (point, near) in self.points.iter_mut().skip(1).zip(old.windows(3)) {
            let mean = |axis: fn(Point) -> f64| {
                (axis(near[0].0) + 2.0 * axis(near[1].0) + axis(near[2].0)) / 4.0
            };
            point.0 = Point::new(mean(|at| at.x), mean(|at| at.y));
        }
        self
    }
}

/// Where the water of a height field runs.
pub(crate) struct Drainage {
    size: Size,
    /// The land cells, ordered so that each comes after the cell that it drains to.
    order: Vec<u32>,
    /// The downstream cell of every cell.
    pub downs: Vec<u32>,
}

impl Drainage {
    pub fn size(&self) -> Size {
        self.size
    }

    /// Finds the rivers, listing each after the one that it joins. A river begins where the `rain`
    /// of the pixels upstream adds up to `least`. That threshold is lowered if no river would reach
    /// it.
    pub fn courses(&self, rain: impl Fn(u32, u32) -> f32, least: f32) -> Vec<Course> {
        let (size, order, downs) = (self.size, &self.order, &self.downs);
        let pixel = |cell: u32| (cell % size.width, cell / size.width);
        let mut flows = vec![0.0f32; size.pixels()];
        let mut mains = vec![NONE; size.pixels()];
        for &cell in order.iter().rev() {
            let ((x, y), down) = (pixel(cell), downs[cell as usize] as usize);
            flows[cell as usize] += rain(x, y);
            flows[down] += flows[cell as usize];
            if mains[down] == NONE || flows[cell as usize] > flows[mains[down] as usize] {
                mains[down] = cell;
            }
        }
        let least =
            least.min(order.iter().map(|&cell| flows[cell as usize]).fold(0.0, f32::max) / 3.0);
        let is_mouth = |cell: u32| {
            let down = downs[cell as usize];
            flows[cell as usize] > least
                && (mains[down as usize] != cell || downs[down as usize] == down)
        };
        let course = |mouth: u32| {
            // Follow each river some way upstream of the threshold, so that no river is a short
            // stub.
            let upwards = std::iter::successors(Some(mouth), |&cell| {
                Some(mains[cell as usize])
                    .filter(|&up| up != NONE && flows[up as usize] * 6.0 > least)
            });
            let cells = [downs[mouth as usize]].into_iter().chain(upwards);
            let place = |cell| {
                (
                    size.center(pixel(cell).0, pixel(cell).1),
                    flows[cell as usize].min(flows[mouth as usize]) / least,
                )
            };
            let mut points: Vec<_> = cells.map(place).collect();
            points.reverse();
            Course { points }
        };
        order.iter().copied().filter(|&cell| is_mouth(cell)).map(course).collect()
    }
}

impl Heights {
    /// Water leaves a hollow over the lowest point of its rim. If the map has no water, it drains
    /// at the edges.
    pub(crate) fn drainage(&self, water: &Mask) -> Drainage {
        let (size, is_dry) = (self.size(), water.count() == 0);
        let around = |x: u32, y: u32| {
            let steps = [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
            let pixels = steps
                .into_iter()
                .map(move |(dx, dy)| (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy)));
            pixels.filter(move |&(x, y)| x < size.width && y < size.height)
        };
        let edges = || Mask::from_fn(size, |x, y| around(x, y).count() < 8);
        let outlets = if is_dry { edges() } else { water.clone() };
        let near_land = outlets.invert().grow(1.5, Surface::Flat);
        let shore = near_land.intersect(&outlets).expect("they have one size");
        // The lowest cell comes first, and then the westernmost. One number is quickest to compare.
        let entry = |level: i32, x: u32, y: u32| {
            Reverse(i64::from(level) << 32 | i64::from(x * size.height + y))
        };
        let (mut downs, mut order, mut front) =
            (vec![NONE; size.pixels()], Vec::new(), BinaryHeap::new());
        for y in 0..size.height {
            for (from, to) in outlets.spans(y) {
                let cells = size.index(from, y)..size.index(to, y);
                downs[cells.clone()]
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(down, cell)| *down = cell as u32);
            }
            let columns = shore.spans(y).flat_map(|(from, to)| from..to);
            front.extend(columns.map(|x| entry(i32::MIN, x, y)));
        }
        let mut is_done: Vec<_> = downs.iter().map(|&down| down != NONE).collect();
        while let Some(Reverse(next)) = front.pop() {
            let (x, y) = (next as u32 / size.height, next as u32 % size.height);
            let (here, mut steepest) = (size.index(x, y), f32::MIN);
            let is_land = !std::mem::replace(&mut is_done[here], true);
            order.extend(is_land.then_some(here as u32));
            for (column, row) in around(x, y) {
                let cell = size.index(column, row);
                let fall = (self.get(x, y) - self.get(column, row))
                    * if column == x || row == y { 1.0 } else { FRAC_1_SQRT_2 };
                if downs[cell] == NONE {
                    downs[cell] = here as u32;
                    front.push(entry((self.get(column, row) * 4096.0) as i32, column, row));
                } else if is_land && is_done[cell] && fall > steepest.max(0.0) {
                    (downs[here], steepest) = (cell as u32, fall);
                }
            }
        }
        Drainage { size, order, downs }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_valley_gathers_one_river_that_grows_towards_the_sea() {
        let size = Size { width: 21, height: 40 };
        let heights = Heights::from_fn(size, |x, y| (x.abs_diff(10) * 5 + y) as f32);
        let sea = Mask::from_fn(size, |x, y| y == 0 && x == 10);
        let courses = heights.drainage(&sea).courses(|_, _| 1.0, 200.0);
        assert_eq!(courses.len(), 1);
        let points = &courses[0].points;
        assert!(
            points.iter().all(|point| size.pixel(point.0).0 == 10)
                && points.is_sorted_by_key(|point| point.1)
        );
        assert_eq!(size.pixel(points[points.len() - 1].0), (10, 0));
    }
}
