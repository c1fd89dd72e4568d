//! Draws shapes into label maps and masks. A pixel belongs to the shape that contains its centre.

use super::shapes::crossing;
use super::{Kind, Point, Shape, Shapes};
use crate::raster::{Labels, Mask, Size, Surface, push_run};

/// The first of `count` pixels whose middle is at or past `at`, which is in pixels.
fn first_past(at: f64, count: u32) -> u32 {
    let whole = (at - 0.5) as u32;
    whole.saturating_add(u32::from(f64::from(whole) < at - 0.5)).min(count)
}

/// The horizontal offsets, in map widths, at which a shape is drawn so that it wraps round the
/// edges.
fn turns(shape: &Shape, surface: Surface) -> impl Iterator<Item = f64> {
    let bounds = surface.wraps().then(|| Point::bounds(shape.points())).flatten();
    let (west, east) = bounds.map_or((0.0, 1.0), |(low, high)| (low.x, high.x));
    [(true, 0.0), (west < 0.0, 1.0), (east > 1.0, -1.0)]
        .into_iter()
        .filter_map(|(needed, turn)| needed.then_some(turn))
}

impl Shapes {
    /// Labels each pixel with the number, from 1, of the last area that holds it.
    pub fn rasterize(&self, size: Size, surface: Surface) -> Labels {
        let (width, height) = (f64::from(size.width), f64::from(size.height));
        // Each copy of a shape is a layer. A row lists the columns where it enters or leaves one.
        let mut labels = Vec::new();
        let mut rows = vec![Vec::<(u32, u32)>::new(); size.height as usize];
        for (label, shape) in (1..).zip(&self.shapes).filter(|(_, shape)| shape.kind == Kind::Area)
        {
            for turn in turns(shape, surface) {
                let layer = labels.len() as u32;
                labels.push(label);
                let place = |point: Point| Point::new((point.x + turn) * width, point.y * height);
                for (a, b) in shape.edges() {
                    // Order the ends from the top, so that both sides of a border are rounded
                    // identically.
                    let edge = if a.y < b.y { (place(a), place(b)) } else { (place(b), place(a)) };
                    for y in first_past(edge.0.y, size.height)..first_past(edge.1.y, size.height) {
                        let x = crossing(edge, f64::from(y) + 0.5).unwrap_or(edge.0.x);
                        rows[y as usize].push((first_past(x, size.width), layer));
                    }
                }
            }
        }
        Labels::from_rows(size, |y, runs| {
            let mut crossings = rows[y as usize].clone();
            crossings.sort_unstable();
            let mut inside: Vec<u32> = Vec::new();
            for (x, layer) in crossings {
                push_run(runs, x, inside.last().map_or(0, |&top| labels[top as usize]));
                match inside.binary_search(&layer) {
                    Ok(at) => drop(inside.remove(at)),
                    Err(at) => inside.insert(at, layer),
                }
            }
        })
    }

    /// The pixels inside any area.
    pub fn fill(&self, size: Size, surface: Surface) -> Mask {
        self.rasterize(size, surface).into()
    }

    /// The pixels within `radius` pixels of any point, line or outline. From 0.71 up, the pixels of
    /// a line are joined along their edges.
    pub fn stroke(&self, size: Size, radius: f64, surface: Surface) -> Mask {
        let (width, height) = (f64::from(size.width), f64::from(size.height));
        let shifts: &[f64] = if surface.wraps() { &[0.0, -width, width] } else { &[0.0] };
        let mut mask = Mask::new(size);
        for shape in &self.shapes {
            let dots = shape.points().filter(|_| shape.kind == Kind::Points).map(|dot| (dot, dot));
            for (a, b) in shape.edges().chain(dots) {
                for shift in shifts {
                    let place =
                        |point: Point| Point::new(point.x * width + shift, point.y * height);
                    draw_segment(&mut mask, place(a), place(b), radius);
                }
            }
        }
        mask
    }
}

fn draw_segment(mask: &mut Mask, a: Point, b: Point, radius: f64) {
    let size = mask.size();
    let around = |one: f64, other: f64, count| {
        first_past(one.min(other) - radius, count)..first_past(one.max(other) + radius + 1.0, count)
    };
    if around(a.x, b.x, size.width).is_empty() {
        return;
    }
    for y in around(a.y, b.y, size.height) {
        // Only the part of the segment within `radius` of this row can cover it.
        let middle = f64::from(y) + 0.5;
        let x_at = |y: f64| a.towards(b, ((y - a.y) / (b.y - a.y)).clamp(0.0, 1.0)).x;
        let (from, to) =
            if a.y == b.y { (a.x, b.x) } else { (x_at(middle - radius), x_at(middle + radius)) };
        for x in around(from, to, size.width) {
            if Point::new(f64::from(x) + 0.5, middle).segment_distance(a, b) <= radius {
                mask.set(x, y, true);
            }
        }
    }
}
