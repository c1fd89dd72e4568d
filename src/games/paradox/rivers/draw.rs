//! Draws rivers as the games need them: one pixel wide, joined by edges, with one source to a
//! system.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::{JOIN, LAND, NARROWEST, PALETTE, SOURCE, WATER, WIDEST, is_river};
use crate::games::paradox::geometry::{Pixel, beside, walk};
use crate::raster::Mask;
use crate::raster::bmp::{self, Bmp};
use crate::raster::drainage::Course;

/// The shortest river that is drawn, in pixels.
const SHORTEST: usize = 6;
/// The longest detour that a tributary makes to reach water or a pixel where it can join. A
/// diagonal stretch of river has no such pixel.
const DETOUR: usize = 128;
/// A river that ends within this distance of another river or of water is extended to reach it.
const GAP: usize = 5;

/// How many steps of width a river gains when its flow doubles.
const WIDENING: f32 = 1.3;

/// A pixel, and the index of the river's width there.
pub(super) type Step = (Pixel, u8);

/// The flow of a course that is drawn at a width from 1 to 9.
pub(crate) fn flow_of_width(width: f32) -> f32 {
    libm::exp2f((width - 0.5) / WIDENING)
}

/// Draws a river map from courses that run downstream. Each is split where it meets water, and ends
/// where it meets a river that is already drawn.
pub(crate) fn draw(water: &Mask, courses: &[Course]) -> Bmp {
    let mut canvas = Canvas::new(water, &bmp::full_palette(PALETTE));
    let all = courses.iter().flat_map(|course| stretches(water, course));
    canvas.rivers(water, all.map(|steps| (steps, JOIN)).collect());
    canvas.0
}

/// Converts a course to edge-connected pixels, and splits them into stretches over land. Each
/// stretch ends on its first water pixel.
fn stretches(water: &Mask, course: &Course) -> Vec<Vec<Step>> {
    let size = water.size();
    let mut stretches = vec![Vec::new()];
    for pair in course.points.windows(2) {
        let (from, to) = (size.pixel(pair[0].0), size.pixel(pair[1].0));
        if u64::from(from.0.abs_diff(to.0)) * 2 > size.width.into() {
            stretches.push(Vec::new());
            continue;
        }
        let width =
            (NARROWEST + (libm::log2f(pair[0].1.max(1.0)) * WIDENING).min(16.0) as u8).min(WIDEST);
        for at in walk(from, to) {
            let last = stretches.len() - 1;
            if stretches[last].last().is_none_or(|step: &Step| step.0 != at) {
                stretches[last].push((at, width));
            }
            if water.get(at.0, at.1) {
                stretches.push(Vec::new());
            }
        }
    }
    stretches.retain(|steps| steps.len() >= SHORTEST);
    stretches
}

/// Removes the loops and hairpins at which a river would touch itself.
fn untangled(steps: impl IntoIterator<Item = Step>) -> Vec<Step> {
    let (mut path, mut places) = (Vec::<Step>::new(), HashMap::new());
    for step in steps {
        let touched = beside(step.0).into_iter().filter_map(|pixel| Some(places.get(&pixel)? + 1));
        let keep = touched.chain(places.get(&step.0).copied()).min().unwrap_or(0);
        path.drain(keep..).for_each(|dropped| _ = places.remove(&dropped.0));
        places.insert(step.0, path.len());
        path.push(step);
    }
    path
}

pub(super) struct Canvas(pub Bmp);

impl Canvas {
    /// A map with land and water, and no river yet.
    pub fn new(water: &Mask, palette: &[[u8; 3]]) -> Self {
        let mut bitmap = Bmp::new(water.size(), Some(palette));
        for y in 0..water.size().height {
            let row = bitmap.row_mut(y);
            row.fill(LAND);
            water.spans(y).for_each(|(start, end)| row[start as usize..end as usize].fill(WATER));
        }
        Self(bitmap)
    }

    fn touched(&self, pixel: Pixel) -> impl Iterator<Item = Pixel> {
        beside(pixel).into_iter().filter(|&(x, y)| is_river(&self.0, x, y))
    }

    fn index(&self, (x, y): Pixel) -> Option<u8> {
        self.0.row((y < self.0.size().height).then_some(y)?).get(x as usize).copied()
    }

    fn is_free(&self, pixel: Pixel) -> bool {
        self.index(pixel).is_some_and(|index| index > WIDEST)
            && self.touched(pixel).next().is_none()
    }

    fn has_river_near(&self, (x, y): Pixel) -> bool {
        let around = |at: u32| at.saturating_sub(GAP as u32)..=at + GAP as u32;
        around(y).any(|y| around(x).any(|x| is_river(&self.0, x, y)))
    }

    /// Whether a tributary may end here. The pixel must touch exactly one river pixel, which is not
    /// a source, a join or an end.
    fn is_join(&self, pixel: Pixel) -> bool {
        let mut touched = self.touched(pixel);
        let main =
            touched.next().filter(|_| touched.next().is_none() && self.index(pixel) == Some(LAND));
        main.is_some_and(|main| {
            self.index(main) >= Some(NARROWEST) && self.touched(main).count() == 2
        })
    }

    /// Finds the shortest path over free land from a pixel to a join or to water. The path leaves
    /// out that pixel.
    fn way_out(&self, from: Pixel, reach: usize) -> Option<Vec<Pixel>> {
        let (mut came, mut front) = (BTreeMap::from([(from, from)]), VecDeque::from([(from, 0)]));
        while let Some((at, length)) = front.pop_front().filter(|next| next.1 < reach) {
            for next in beside(at) {
                if self.is_join(next) || self.is_free(next) && self.index(next) == Some(WATER) {
                    let back =
                        std::iter::successors(Some(at), |pixel| Some(came[pixel])).take(length);
                    let mut way: Vec<_> = [next].into_iter().chain(back).collect();
                    way.reverse();
                    return Some(way);
                }
                if self.is_free(next) && self.index(next) == Some(LAND) && !came.contains_key(&next)
                {
                    came.insert(next, at);
                    front.push_back((next, length + 1));
                }
            }
        }
        None
    }

    /// Draws each river after the one that it flows into. Rivers that flow into nothing come last.
    pub fn rivers(&mut self, water: &Mask, mut pending: Vec<(Vec<Step>, u8)>) {
        while !pending.is_empty() {
            let before = pending.len();
            pending.retain(|(steps, mark)| !self.river(water, steps, false, *mark));
            if pending.len() == before {
                let longest = (0..before).max_by_key(|&at| pending[at].0.len()).unwrap_or(0);
                let (steps, mark) = pending.remove(longest);
                self.river(water, &steps, true, mark);
            }
        }
    }

    /// Draws a river if it reaches water or another river, or if `anyway` is set. Returns false if
    /// it should be tried again later. It meets another river with `mark`. A branch is given from
    /// its mouth, and is left out unless it meets one.
    pub fn river(&mut self, water: &Mask, steps: &[Step], anyway: bool, mark: u8) -> bool {
        let start = steps.iter().position(|step| self.is_free(step.0)).unwrap_or(steps.len());
        let free = steps[start..].iter().take_while(|step| self.is_free(step.0)).count();
        let Some(&((x, y), width)) = steps[start..start + free].last() else { return true };
        let is_blocked = start + free < steps.len();
        let reach = if is_blocked || anyway && self.has_river_near((x, y)) { DETOUR } else { GAP };
        let way = (!water.get(x, y)).then(|| self.way_out((x, y), reach)).flatten();
        if way.is_none() && !water.get(x, y) && !is_blocked && !anyway {
            return false;
        }
        let joins = way.iter().flatten().last().is_some_and(|&(x, y)| !water.get(x, y));
        let detour = way.iter().flatten().map(|&pixel| (pixel, width));
        let mut path = untangled(steps[start..start + free].iter().copied().chain(detour));
        if let [first, .., last] = &mut path[..] {
            *(if joins { &mut last.1 } else { &mut first.1 }) = if joins { mark } else { SOURCE };
        }
        if path.len() >= SHORTEST && (joins || mark == JOIN) {
            path.into_iter().for_each(|((x, y), index)| self.0.row_mut(y)[x as usize] = index);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::paradox::rivers::systems;
    use crate::geo::Point;
    use crate::raster::Size;
    use crate::raster::noise::scatter;

    #[test]
    fn a_tributary_of_a_diagonal_river_still_reaches_water() {
        let size = Size { width: 128, height: 64 };
        let water = Mask::from_fn(size, |_, y| y >= 60);
        let course = |pixels: [(u32, u32); 2]| Course {
            points: pixels.map(|(x, y)| (size.center(x, y), 2.0)).into(),
        };
        for end in [37, 40] {
            let bitmap = draw(&water, &[course([(0, 0), (61, 61)]), course([(10, 40), (end, 40)])]);
            let mouths = (0..128).filter(|&x| is_river(&bitmap, x, 60)).count();
            assert_eq!((systems(&bitmap).len(), mouths), (2, 2), "ending at {end}");
        }
    }

    #[test]
    fn any_scribble_becomes_valid_rivers() {
        let water = Mask::from_fn(Size { width: 96, height: 64 }, |x, y| {
            x < 6 || x.abs_diff(50) + y.abs_diff(30) < 5
        });
        let mut joins = 0;
        for seed in 0..200 {
            let random = |line, at| f64::from(scatter(line, at, seed)) * 0.55 + 0.5;
            let course = |line| Course {
                points: (0..4)
                    .map(|at| (Point::new(random(line, at), random(line, at + 9)), 2.0))
                    .collect(),
            };
            let bitmap = draw(&water, &(0..12).map(course).collect::<Vec<_>>());
            let systems = systems(&bitmap);
            assert!(!systems.is_empty());
            assert_eq!(
                systems.iter().flat_map(|system| system.faults(&bitmap)).collect::<Vec<_>>(),
                [],
                "seed {seed}"
            );
            joins += (0..64).flat_map(|y| bitmap.row(y)).filter(|&&index| index == JOIN).count();
        }
        assert!(joins > 400, "{joins}");
    }
}
