//! An exact distance transform in linear time: finds the nearest labelled pixel to every pixel.
//!
//! Within one row, the nearest pixel is the one the fewest columns away, on both a plane and a
//! sphere. So each column has one candidate per row. A candidate's nearness to row y is the dot
//! product of a point that depends on the candidate and a direction that depends on y. That
//! direction rotates monotonically down the column, so the nearest candidates are the points' upper
//! convex hull, in order.

use std::f64::consts::{PI, TAU};

use super::{Heights, Labels, Size, Surface, push_run};
use crate::geo::EARTH_RADIUS_KM;
use crate::parallel;

/// The number of columns processed together.
const STRIP: u32 = 64;

/// Nearness is the cosine of the angle on a globe, and minus the squared distance otherwise.
struct Metric {
    globe: bool,
    /// For each row, minus the cosine and the sine of its angle from the north pole.
    rows: Vec<(f64, f64)>,
    /// The cosine of the angle between two columns, indexed by their distance.
    columns: Vec<f64>,
}

impl Metric {
    fn new(size: Size, surface: Surface) -> Self {
        let polar = (0..size.height).map(|y| PI * size.center(0, y).y);
        let apart = (0..size.width).map(|x| TAU * f64::from(x) / f64::from(size.width));
        Self {
            globe: surface == Surface::Globe,
            rows: polar.map(|angle| (-libm::cos(angle), libm::sin(angle))).collect(),
            columns: apart.map(libm::cos).collect(),
        }
    }

    #[inline]
    fn point(&self, y: usize, columns_away: u32) -> (f64, f64) {
        if self.globe {
            return (self.rows[y].0, self.rows[y].1 * self.columns[columns_away as usize]);
        }
        let (y, away) = (y as f64, f64::from(columns_away));
        (y, -(y * y + away * away))
    }

    #[inline]
    fn nearness(&self, y: usize, (u, v): (f64, f64)) -> f64 {
        if self.globe {
            return self.rows[y].0 * u + self.rows[y].1 * v;
        }
        (2.0 * u - y as f64) * y as f64 + v
    }

    fn nearness_at(&self, distance: f64) -> f64 {
        match distance / EARTH_RADIUS_KM {
            _ if !self.globe => -distance * distance,
            angle if angle < PI => libm::cos(angle),
            _ => f64::MIN,
        }
    }

    #[inline]
    fn distance(&self, nearness: f64) -> f32 {
        let distance = match nearness {
            f64::NEG_INFINITY => f64::INFINITY,
            _ if self.globe => libm::acos(nearness.clamp(-1.0, 1.0)) * EARTH_RADIUS_KM,
            _ => nearness.abs().sqrt(),
        };
        distance as f32
    }
}

/// For every column of a strip, calls `each` with the distance in columns to the row's nearest
/// labelled pixel, and its label. `spans` are the labelled runs, including the copies added for
/// wrapping.
fn along_row(spans: &[(i64, i64, u32)], columns: (u32, u32), mut each: impl FnMut(u32, u32, u32)) {
    let mut next = spans.partition_point(|span| span.1 <= columns.0.into());
    for x in columns.0..columns.1 {
        let at = i64::from(x);
        next += usize::from(spans.get(next).is_some_and(|span| span.1 <= at));
        let right = spans.get(next).map(|span| ((span.0 - at).max(0), span.2));
        let left = next.checked_sub(1).map(|before| (at + 1 - spans[before].1, spans[before].2));
        let nearest = match (left, right) {
            (Some(left), Some(right)) => Some(left.min(right)),
            _ => left.or(right),
        };
        if let Some((away, label)) = nearest {
            each(x - columns.0, away as u32, label);
        }
    }
}

impl Labels {
    /// Applies `value` to each pixel's nearest label and its nearness (infinite for a labelled
    /// pixel), then applies `finish` to each strip of columns.
    fn nearest<T: Copy + Send + Sync, S: Send>(
        &self,
        surface: Surface,
        metric: &Metric,
        value: impl Fn(u32, f64) -> T + Sync,
        finish: impl Fn(Size, Vec<T>) -> S + Sync,
    ) -> Vec<S> {
        let Size { width, height } = self.size();
        let labelled = |y| {
            let spans = self.spans(y).filter(|span| span.2 != 0);
            let mut spans: Vec<(i64, i64, u32)> =
                spans.map(|(from, to, label)| (from.into(), to.into(), label)).collect();
            if surface.wraps()
                && let (Some(&first), Some(&last)) = (spans.first(), spans.last())
            {
                let turn = i64::from(width);
                spans.insert(0, (last.0 - turn, last.1 - turn, last.2));
                spans.push((first.0 + turn, first.1 + turn, first.2));
            }
            spans
        };
        let rows: Vec<_> = (0..height).map(labelled).collect();
        let strip = |number: u32| {
            let columns = (number * STRIP, (number * STRIP + STRIP).min(width));
            let size = Size { width: columns.1 - columns.0, height };
            let mut values = vec![value(0, f64::NEG_INFINITY); size.pixels()];
            let mut inside = vec![false; size.pixels()];
            let mut hulls = vec![Vec::<((f64, f64), u32)>::new(); size.width as usize];
            for (y, spans) in rows.iter().enumerate() {
                along_row(spans, columns, |x, away, label| {
                    if away == 0 {
                        let at = size.index(x, y as u32);
                        (values[at], inside[at]) = (value(label, f64::INFINITY), true);
                    }
                    let (hull, c) = (&mut hulls[x as usize], metric.point(y, away));
                    while let [.., (a, _), (b, _)] = hull[..]
                        && (b.0 - a.0) * (c.1 - a.1) >= (b.1 - a.1) * (c.0 - a.0)
                    {
                        hull.pop();
                    }
                    hull.push((c, label));
                });
            }
            for (x, hull) in hulls.iter().enumerate().filter(|(_, hull)| !hull.is_empty()) {
                let mut best = 0;
                for y in 0..height as usize {
                    let at = y * hulls.len() + x;
                    if inside[at] {
                        continue;
                    }
                    let mut nearness = metric.nearness(y, hull[best].0);
                    while let Some(next) = hull.get(best + 1).map(|next| metric.nearness(y, next.0))
                        && next > nearness
                    {
                        (best, nearness) = (best + 1, next);
                    }
                    values[at] = value(hull[best].1, nearness);
                }
            }
            finish(size, values)
        };
        parallel::times(width.div_ceil(STRIP) as usize, |number| strip(number as _))
    }

    /// Gives each pixel of label 0 the nearest other label, if there is one within `reach`.
    #[must_use]
    pub fn spread(&self, reach: f64, surface: Surface) -> Self {
        let metric = Metric::new(self.size(), surface);
        let least = metric.nearness_at(reach.max(0.0));
        let strips = self.nearest(
            surface,
            &metric,
            |label, nearness| if nearness >= least { label } else { 0 },
            |size, labels| Self::from_fn(size, |x, y| labels[size.index(x, y)]),
        );
        Self::from_rows(self.size(), |y, runs| {
            for (number, strip) in (0..).zip(&strips) {
                for run in strip.row(y) {
                    push_run(runs, number * STRIP + run.end, run.label);
                }
            }
        })
    }

    /// The distance from each pixel to the nearest one whose label is not 0.
    #[inline]
    pub(super) fn distance(&self, surface: Surface) -> Heights {
        let metric = Metric::new(self.size(), surface);
        let distance =
            |_, nearness| if nearness == f64::INFINITY { 0.0 } else { metric.distance(nearness) };
        let strips = self.nearest(surface, &metric, distance, |size, values| (size, values));
        Heights::from_fn(self.size(), |x, y| {
            let (size, values) = &strips[(x / STRIP) as usize];
            values[size.index(x % STRIP, y)]
        })
    }
}
