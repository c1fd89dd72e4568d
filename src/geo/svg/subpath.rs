//! Converts between path data and the anchors and handles that a vector editor shows.

use std::fmt::Write;

use usvg::tiny_skia_path::PathSegment;

use super::drawing::{Figure, Placement};
use crate::geo::Point;

/// A corner of a path, in map coordinates.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Anchor {
    pub at: Point,
    /// The control points of the curves before and after it, relative to it. Zero is no handle.
    pub handles: [Point; 2],
}

#[derive(Clone, Default)]
pub(crate) struct Subpath {
    pub anchors: Vec<Anchor>,
    pub is_closed: bool,
}

fn offset(from: Point, to: Point) -> Point {
    Point::new(to.x - from.x, to.y - from.y)
}

impl Anchor {
    pub fn corner(at: Point) -> Self {
        Self { at, ..Self::default() }
    }

    fn control(self, side: usize) -> Point {
        Point::new(self.at.x + self.handles[side].x, self.at.y + self.handles[side].y)
    }

    fn is_straight_to(self, next: Self) -> bool {
        [self.handles[1], next.handles[0]] == [Point::default(); 2]
    }
}

impl Subpath {
    fn curve_to(&mut self, first: Point, second: Point, end: Point) {
        if let Some(last) = self.anchors.last_mut() {
            last.handles[1] = offset(last.at, first);
        }
        self.anchors.push(Anchor { at: end, handles: [offset(end, second), Point::default()] });
    }

    /// Splits each curve in two without changing its shape.
    fn halve_curves(&mut self) {
        let mut anchors = std::mem::take(&mut self.anchors).into_iter();
        let Some(mut from) = anchors.next() else { return };
        self.anchors.push(from);
        for to in anchors {
            if from.is_straight_to(to) {
                self.anchors.push(to);
            } else {
                let controls = [from.at, from.control(1), to.control(0), to.at];
                let [a, b, c] = [0, 1, 2].map(|at| controls[at].towards(controls[at + 1], 0.5));
                let (before, after) = (a.towards(b, 0.5), b.towards(c, 0.5));
                self.curve_to(a, before, before.towards(after, 0.5));
                self.curve_to(after, c, to.at);
            }
            from = to;
        }
    }

    /// Merges the two ends if they meet. A lens or drop shape gets more anchors, because a ring
    /// needs three.
    fn finish(&mut self) {
        let meets = |path: &Self| match path.anchors[..] {
            [first, .., last] => first.at.distance(last.at) < 1e-9,
            _ => false,
        };
        for _ in 0..2 {
            if self.anchors.len() - usize::from(meets(self)) < 3 {
                self.halve_curves();
            }
        }
        if meets(self)
            && let Some(last) = self.anchors.pop()
        {
            (self.anchors[0].handles[0], self.is_closed) = (last.handles[0], true);
        }
    }

    pub fn reverse(&mut self) {
        self.anchors.reverse();
        self.anchors.iter_mut().for_each(|anchor| anchor.handles.reverse());
    }
}

impl Figure {
    pub fn subpaths(&self) -> Vec<Subpath> {
        let (mut subpaths, place) = (Vec::<Subpath>::new(), |point| self.placement.place(point));
        for segment in self.path.data().segments() {
            if matches!(segment, PathSegment::MoveTo(_)) {
                subpaths.push(Subpath::default());
            }
            let Some(subpath) = subpaths.last_mut() else { continue };
            match segment {
                PathSegment::MoveTo(to) | PathSegment::LineTo(to) => {
                    subpath.anchors.push(Anchor::corner(place(to)));
                }
                PathSegment::QuadTo(by, to) => {
                    let (by, to) = (place(by), place(to));
                    let from = subpath.anchors.last().map_or(by, |last| last.at);
                    subpath.curve_to(from.towards(by, 2.0 / 3.0), to.towards(by, 2.0 / 3.0), to);
                }
                PathSegment::CubicTo(a, b, to) => subpath.curve_to(place(a), place(b), place(to)),
                PathSegment::Close => subpath.is_closed = true,
            }
        }
        subpaths.iter_mut().for_each(Subpath::finish);
        subpaths
    }
}

/// Formats a coordinate. One that was read from the file keeps its digits; any other is rounded.
fn spell(number: f64, decimals: usize) -> String {
    let single = if number.abs() < 1e-9 { 0.0 } else { number as f32 };
    if (f64::from(single) - number).abs() > 1e-9 {
        return format!("{number:.decimals$}");
    }
    let shortest = single.to_string();
    match shortest.split_once('.').map(|(_, fraction)| fraction.len()) {
        None => shortest + ".00",
        Some(1) => shortest + "0",
        Some(_) => shortest,
    }
}

impl Placement {
    /// The inverse of [`Self::place`].
    fn unplace(self, point: Point) -> Point {
        let Self { matrix, page } = self;
        let [sx, kx, ky, sy] = [matrix.sx, matrix.kx, matrix.ky, matrix.sy].map(f64::from);
        let x = point.x * f64::from(page.width()) - f64::from(matrix.tx);
        let y = point.y * f64::from(page.height()) - f64::from(matrix.ty);
        let determinant = sx * sy - kx * ky;
        Point::new((sy * x - kx * y) / determinant, (sx * y - ky * x) / determinant)
    }

    /// The page's height in the element's units.
    pub(super) fn units_high(self) -> f64 {
        self.unplace(Point::new(0.0, 1.0)).distance(self.unplace(Point::default()))
    }

    /// The value of a path's `d`, to `precision` in map coordinates or better.
    pub(super) fn path_data(self, subpaths: &[Subpath], precision: f64) -> String {
        let digits = -libm::log10(precision * self.units_high());
        let decimals = (digits - 0.01).ceil().clamp(2.0, 12.0) as usize;
        let pair = |point: Point| {
            let Point { x, y } = self.unplace(point);
            format!("{} {}", spell(x, decimals), spell(y, decimals))
        };
        let mut data = String::new();
        for Subpath { anchors, is_closed } in subpaths {
            let (Some(&first), Some(&last)) = (anchors.first(), anchors.last()) else { continue };
            _ = write!(data, "M{}", pair(first.at));
            let closing = Some([last, first]).filter(|_| *is_closed && !last.is_straight_to(first));
            for [from, to] in anchors.array_windows().copied().chain(closing) {
                data += &match from.is_straight_to(to) {
                    true => format!("L{}", pair(to.at)),
                    false => {
                        format!("C{}", [from.control(1), to.control(0), to.at].map(pair).join(" "))
                    }
                };
            }
            data += if *is_closed { "Z" } else { "" };
        }
        data
    }
}
