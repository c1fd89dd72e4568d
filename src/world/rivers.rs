//! The rivers stage: where the rain runs, or lines that were drawn.

use std::collections::HashMap;

use super::field::{FINE, grid};
use super::{Climate, Frame, Land, RiverPlan, Rivers};
use crate::diagnostic::Result;
use crate::geo::{Kind, Point, Shape, Shapes};
use crate::order::Order;
use crate::raster::drainage::{Course, Drainage};
use crate::raster::noise::scatter;
use crate::raster::{Heights, Mask, Size};

/// The rainfall, in millimetres, at which a pixel counts as one pixel of catchment.
const USUAL_RAIN: f32 = 900.0;
/// A drawn river that ends within this many pixels of water is extended to it.
const ESTUARY: u32 = 15;
/// The distance to water that is not straight ahead of the river is multiplied by this.
const ASIDE: f64 = 2.5;

impl Climate {
    /// A mild climate with the usual rain everywhere.
    pub fn even() -> Self {
        let everywhere = |value| Heights::from_fn(Size { width: 1, height: 1 }, |_, _| value);
        Self { temperature: everywhere(10.0), rainfall: everywhere(USUAL_RAIN) }
    }
}

/// The grid on which the rivers of a map are found.
pub(super) fn river_grid(map: Size) -> Size {
    grid(map, FINE.min(map.pixels() / 4 + 1))
}

/// Where the rain runs on a grid, and the water that it runs to.
pub(super) fn drainage(land: &Land, heights: &Heights, size: Size) -> (Drainage, Mask) {
    let (smooth, water) = (heights.resize(size), land.water());
    // On the even ground of a painted map, rivers would run straight.
    let ground = Heights::from_fn(size, |x, y| smooth.get(x, y).max(0.0) + 0.4 * scatter(x, y, 0));
    let wet = Mask::from_fn(size, |x, y| water.at(size.center(x, y)));
    (ground.drainage(&wet), wet)
}

/// The rivers that drain these heights.
pub fn rivers(
    land: &Land,
    heights: &Heights,
    climate: &Climate,
    plan: &RiverPlan,
) -> Result<Rivers> {
    let map = land.frame.size;
    rivers_of(&drainage(land, heights, river_grid(map)).0, map, climate, plan)
}

/// The rivers of a map with this drainage.
pub(super) fn rivers_of(
    drainage: &Drainage,
    map: Size,
    climate: &Climate,
    plan: &RiverPlan,
) -> Result<Rivers> {
    plan.check()?;
    let size = drainage.size();
    let rainfall = climate.rainfall.sampler(size);
    let rain = |x, y| rainfall(x, y) / USUAL_RAIN;
    let catchment = plan.catchment.unwrap_or((map.pixels() as f64).sqrt() * 0.6);
    let mut least = (catchment * size.pixels() as f64 / map.pixels() as f64) as f32;
    loop {
        let courses = drainage.courses(rain, least);
        let (systems, mut mouths) = systems(&courses, size);
        // If there are fewer rivers than were asked for, include smaller streams.
        if plan.count.is_some_and(|count| mouths.len() < count) && least > 40.0 {
            least /= 2.0;
            continue;
        }
        let flow = |mouth: usize| courses[mouth].points.last().map_or(0.0, |point| point.1);
        mouths.order_by(|&a, &b| flow(b).total_cmp(&flow(a)));
        mouths.truncate(plan.count.unwrap_or(usize::MAX));
        let kept = courses.into_iter().zip(systems).filter(|(_, system)| mouths.contains(system));
        return Ok(Rivers { lines: kept.map(|(course, _)| course.rounded().points).collect() });
    }
}

/// Finds for each course the one through which its water reaches the coast. Also returns the list
/// of those.
fn systems(courses: &[Course], size: Size) -> (Vec<usize>, Vec<usize>) {
    let (mut system_at, mut systems, mut mouths) = (HashMap::new(), Vec::new(), Vec::new());
    for (number, course) in courses.iter().enumerate() {
        let mut cells = course.points.iter().rev().map(|point| size.pixel(point.0));
        let system = cells.next().and_then(|end| system_at.get(&end).copied()).unwrap_or(number);
        system_at.extend(cells.map(|cell| (cell, system)));
        systems.push(system);
        mouths.extend((system == number).then_some(number));
    }
    (systems, mouths)
}

/// Extends a line that stops just short of water, as at an estuary that is too narrow for the map.
fn to_water(mut line: Vec<(Point, f32)>, heights: &Heights) -> Vec<(Point, f32)> {
    let (size, Some(&(end, flow))) = (heights.size(), line.last()) else { return line };
    let (x, y) = size.pixel(end);
    let offset = |(to_x, to_y): (u32, u32)| {
        [(to_x, x), (to_y, y)].map(|(to, from)| f64::from(to) - f64::from(from))
    };
    let length = |[across, down]: [f64; 2]| libm::hypot(across, down);
    let mut upstream = line.iter().rev().map(|point| offset(size.pixel(point.0)));
    let back = upstream.find(|&back| length(back) >= f64::from(ESTUARY) / 3.0).unwrap_or_default();
    let weighted_distance = |at| {
        let way = offset(at);
        let is_ahead = -(way[0] * back[0] + way[1] * back[1]) > 0.8 * length(way) * length(back);
        length(way) * if is_ahead { 1.0 } else { ASIDE }
    };
    let near = |at: u32, side: u32| at.saturating_sub(ESTUARY)..(at + ESTUARY + 1).min(side);
    let around = near(y, size.height).flat_map(|y| near(x, size.width).map(move |x| (x, y)));
    let water =
        around.filter(|&(x, y)| heights.get(x, y) < 0.0).map(|at| (weighted_distance(at), at));
    let mouth = water.filter(|at| at.0 <= ESTUARY.into()).min_by(|a, b| a.0.total_cmp(&b.0));
    line.extend(mouth.filter(|at| at.0 > 0.0).map(|(_, (x, y))| (size.center(x, y), flow)));
    line
}

impl Rivers {
    /// Makes rivers along lines, each from its higher end. A line's property `flow` applies to all
    /// of it. Without one, the river widens as it goes.
    pub fn from_lines(lines: &Shapes, heights: &Heights) -> Self {
        let mut visible = lines.clone();
        for shape in &mut visible.shapes {
            let parts = shape.parts.iter().flat_map(|part| part.split(|&at| !Frame::shows(at)));
            shape.parts = parts.filter(|part| part.len() > 1).map(<[_]>::to_vec).collect();
        }
        let flow = |shape: &Shape, run: f32, _| {
            let given =
                shape.properties.get("flow").and_then(|cell| cell.to_string().parse::<f32>().ok());
            given.filter(|flow| flow.is_finite()).unwrap_or(run / 30.0).clamp(0.0, 1e4)
        };
        Self {
            lines: Course::along(&visible, heights, flow)
                .into_iter()
                .map(|course| to_water(course.points, heights))
                .collect(),
        }
    }

    /// The stretches that carry at least this flow, as lines with the `flow` at their ends.
    pub fn shapes(&self, least: f32) -> Shapes {
        let shape = |line: &Vec<(Point, f32)>| {
            let points = line.iter().filter(|point| point.1 >= least).map(|point| point.0);
            let shape = Shape::new(Kind::Lines, vec![points.collect()]);
            let flow = f64::from(line.last()?.1);
            (!shape.parts.is_empty()).then(|| shape.with("flow", flow))
        };
        Shapes::new(self.lines.iter().filter_map(shape).collect())
    }
}
