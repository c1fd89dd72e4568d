//! Union, difference and intersection of areas.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::core::solver::Solver;
use i_overlay::i_float::int::point::IntPoint;

use super::Point;

/// The number of integer steps across the map. Integer coordinates give the same result on every
/// machine.
const STEPS: f64 = (1_u64 << 32) as f64;
/// Points are clamped to this many map widths, which keeps them within the library's range.
const FARTHEST: f64 = 1e5;

type Ring = Vec<IntPoint<i64>>;

/// An area whose rings cross neither themselves nor each other. Holes run the other way round.
#[derive(Clone, Default)]
pub(super) struct Region(Vec<Ring>);

fn overlay(subject: &[Ring], clip: &[Ring], operation: OverlayRule, rule: FillRule) -> Region {
    let edges = subject.iter().chain(clip).map(Vec::len).sum();
    let mut overlay =
        Overlay::<i64>::new_custom(edges, IntOverlayOptions::default(), Solver::default());
    subject.iter().for_each(|ring| overlay.add_contour(ring, ShapeType::Subject));
    clip.iter().for_each(|ring| overlay.add_contour(ring, ShapeType::Clip));
    Region(overlay.overlay(operation, rule).into_iter().flatten().collect())
}

impl Region {
    /// What rings fill, by the even-odd rule or else by the non-zero rule.
    pub fn filled(rings: &[Vec<Point>], is_even_odd: bool) -> Self {
        let step = |at: f64| (at.clamp(-FARTHEST, FARTHEST) * STEPS).round() as i64;
        let point = |point: &Point| IntPoint::new(step(point.x), step(point.y));
        let rings: Vec<Ring> = rings.iter().map(|ring| ring.iter().map(point).collect()).collect();
        let rule = if is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
        overlay(&rings, &[], OverlayRule::Subject, rule)
    }

    /// The map's full height between two values of x.
    pub fn band(west: f64, east: f64) -> Self {
        let corners = [(west, 0.0), (east, 0.0), (east, 1.0), (west, 1.0)];
        Self::filled(&[corners.map(|(x, y)| Point::new(x, y)).into()], false)
    }

    pub fn union(regions: Vec<Self>) -> Self {
        let rings: Vec<Ring> = regions.into_iter().flat_map(|region| region.0).collect();
        overlay(&rings, &[], OverlayRule::Subject, FillRule::NonZero)
    }

    pub fn without(&self, other: &Self) -> Self {
        overlay(&self.0, &other.0, OverlayRule::Difference, FillRule::NonZero)
    }

    pub fn within(&self, other: &Self) -> Self {
        overlay(&self.0, &other.0, OverlayRule::Intersect, FillRule::NonZero)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn moved_west(mut self, distance: f64) -> Self {
        let steps = (distance * STEPS).round() as i64;
        self.0.iter_mut().flatten().for_each(|point| point.x -= steps);
        self
    }

    pub fn rings(&self) -> Vec<Vec<Point>> {
        let point =
            |point: &IntPoint<i64>| Point::new(point.x as f64 / STEPS, point.y as f64 / STEPS);
        self.0.iter().map(|ring| ring.iter().map(point).collect()).collect()
    }
}
