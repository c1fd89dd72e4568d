//! Keeps rivers valid when their map is scaled or cropped.

use std::collections::HashSet;

use super::draw::{Canvas, Step};
use super::{BRANCH, JOIN, LAND, NARROWEST, SOURCE, System, WATER, is_river, systems};
use crate::games::paradox::geometry::{Pixel, beside, walk};
use crate::order::Order;
use crate::raster::Mask;
use crate::raster::bmp::Bmp;

/// The width of a pixel that was a source or a mark, if there is none beside it to copy.
const USUAL_WIDTH: u8 = NARROWEST + 1;
/// An enlarged river is lengthened by up to this many pixels to reach its water again.
const MOUTH_REACH: usize = 8;

fn index(bitmap: &Bmp, (x, y): Pixel) -> u8 {
    bitmap.row(y)[x as usize]
}

fn set(bitmap: &mut Bmp, (x, y): Pixel, index: u8) {
    bitmap.row_mut(y)[x as usize] = index;
}

fn touched(bitmap: &Bmp, pixel: Pixel) -> Vec<Pixel> {
    beside(pixel).into_iter().filter(|&(x, y)| is_river(bitmap, x, y)).collect()
}

fn is_mark(bitmap: &Bmp, pixel: Pixel) -> bool {
    [JOIN, BRANCH].contains(&index(bitmap, pixel))
}

/// The width of the river at a pixel, which may be a source or a mark.
fn width(bitmap: &Bmp, pixel: Pixel) -> u8 {
    let near = touched(bitmap, pixel).into_iter().map(|next| index(bitmap, next));
    let narrowest = || near.filter(|&index| index >= NARROWEST).min().unwrap_or(USUAL_WIDTH);
    Some(index(bitmap, pixel)).filter(|&index| index >= NARROWEST).unwrap_or_else(narrowest)
}

/// Divides a system into lines that each start at a free end, those from a source first. A
/// tributary or a branch ends with its mark.
fn streams(bitmap: &Bmp, system: &System) -> Vec<Vec<Pixel>> {
    let mut ends = system.pixels.clone();
    ends.retain(|&pixel| touched(bitmap, pixel).len() == 1 && !is_mark(bitmap, pixel));
    ends.order_by_key(|&pixel| index(bitmap, pixel));
    let (mut seen, mut streams) = (HashSet::new(), Vec::new());
    for end in ends {
        let (mut stream, mut next) = (Vec::new(), Some(end));
        while let Some(pixel) = next.filter(|&pixel| seen.insert(pixel)) {
            stream.push(pixel);
            let open = touched(bitmap, pixel).into_iter().filter(|at| !seen.contains(at));
            next = open.min_by_key(|&at| is_mark(bitmap, at)).filter(|_| !is_mark(bitmap, pixel));
        }
        streams.extend((!stream.is_empty()).then_some(stream));
    }
    streams
}

/// Draws the rivers of `old` on a map of another size. `place` gives the new pixel of an old one.
pub(crate) fn scaled(old: &Bmp, water: &Mask, place: &dyn Fn(Pixel) -> Pixel) -> Bmp {
    let (size, mut canvas) = (water.size(), Canvas::new(water, &old.palette()));
    if size.width >= old.size().width && size.height >= old.size().height {
        systems(old).iter().for_each(|system| stretch(old, system, &mut canvas.0, place));
        return canvas.0;
    }
    let (mut mains, mut sides) = (Vec::new(), Vec::new());
    for system in systems(old) {
        for (nth, stream) in streams(old, &system).into_iter().enumerate() {
            let mut steps = Vec::<Step>::new();
            for &pixel in &stream {
                let (to, width) = (place(pixel), width(old, pixel));
                let from = steps.last().map(|step| step.0);
                let line = walk(from.unwrap_or(to), to).filter(|&at| Some(at) != from);
                steps.extend(line.map(|at| (at, width)));
            }
            match index(old, stream[stream.len() - 1]) {
                mark @ (JOIN | BRANCH) => sides.push((steps, mark)),
                _ if nth > 0 => sides.push((steps, JOIN)),
                _ => mains.push(steps),
            }
        }
    }
    mains.order_by_key(|steps| std::cmp::Reverse(steps.len()));
    for steps in mains {
        canvas.river(water, &steps, true, JOIN);
    }
    sides.order_by_key(|side| std::cmp::Reverse(side.0.len()));
    canvas.rivers(water, sides);
    canvas.0
}

/// Draws a system on a larger map. Stretching the grid keeps every contact, and makes none.
fn stretch(old: &Bmp, system: &System, new: &mut Bmp, place: &dyn Fn(Pixel) -> Pixel) {
    for &pixel in &system.pixels {
        for next in touched(old, pixel).into_iter().filter(|&next| next > pixel) {
            let width = width(old, pixel).min(width(old, next));
            walk(place(pixel), place(next)).for_each(|at| set(new, at, width));
        }
    }
    for &pixel in &system.pixels {
        let (around, mut at) = (touched(old, pixel), place(pixel));
        // A mark lies right beside the main river.
        let main = around.iter().max_by_key(|&&next| touched(old, next).len());
        if let Some(&main) = main.filter(|_| is_mark(old, pixel)) {
            set(new, at, width(old, pixel));
            at = walk(place(main), at).nth(1).unwrap_or(at);
        }
        set(new, at, index(old, pixel));
        if let [before] = around[..]
            && index(old, pixel) >= NARROWEST
        {
            reach_water(old, new, [before, pixel], at);
        }
    }
}

/// Lengthens a river that ended beside water, from its new end `at` towards that water.
fn reach_water(old: &Bmp, new: &mut Bmp, [before, end]: [Pixel; 2], mut at: Pixel) {
    let is_water = |bitmap: &Bmp, (x, y): Pixel| {
        y < bitmap.size().height && bitmap.row(y).get(x as usize) == Some(&WATER)
    };
    let ahead = beside(before).iter().position(|&next| next == end).unwrap_or(0);
    let Some(way) = [ahead, 0, 1, 2, 3].into_iter().find(|&way| is_water(old, beside(end)[way]))
    else {
        return;
    };
    for _ in 0..MOUTH_REACH {
        let next = beside(at)[way];
        let is_inside = next.0 < new.size().width && next.1 < new.size().height;
        let has_arrived = beside(at).into_iter().any(|next| is_water(new, next));
        if has_arrived || !is_inside || touched(new, next).len() != 1 {
            return;
        }
        set(new, next, index(old, end));
        at = next;
    }
}

/// Repairs the rivers that the edge of a cropped map cuts: drops the marks of what is gone, and
/// gives a source to each part that has lost it.
pub(crate) fn mend_cut(bitmap: &mut Bmp) {
    let size = bitmap.size();
    let is_near_edge = |(x, y): Pixel, margin: u32| {
        x.min(size.width - 1 - x) <= margin || y.min(size.height - 1 - y) <= margin
    };
    for pixel in systems(bitmap).into_iter().flat_map(|system| system.pixels) {
        if is_near_edge(pixel, 0) && is_mark(bitmap, pixel) && touched(bitmap, pixel).len() < 2 {
            set(bitmap, pixel, LAND);
        }
    }
    for system in systems(bitmap) {
        if !system.pixels.iter().any(|&pixel| is_near_edge(pixel, 1)) {
            continue;
        }
        let mut lines = streams(bitmap, &system);
        if system.pixels.len() < 3 {
            system.pixels.iter().for_each(|&pixel| set(bitmap, pixel, LAND));
        } else if system.sources.is_empty() {
            // The main river is the one that ends in no mark.
            lines.order_by_key(|line| is_mark(bitmap, line[line.len() - 1]));
            let ends = lines.iter().take(1).flat_map(|line| [line[0], line[line.len() - 1]]);
            let free = ends.filter(|&end| touched(bitmap, end).len() == 1);
            let head = free.min_by_key(|&end| (!is_near_edge(end, 1), index(bitmap, end)));
            head.into_iter().for_each(|head| set(bitmap, head, SOURCE));
        }
    }
}
