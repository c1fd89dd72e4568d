//! The form in which ICBM stores a mask. Every subpath is an outline on the sphere, and crossing
//! one switches between land and water.

use super::drawing::{Drawing, Figure};
use crate::geo::region::Region;
use crate::geo::{Kind, Point, Shape, ring_edges};

/// Marks a drawing whose rings enclose the water. The game learns that from the picture instead.
pub(crate) const INSIDE_OUT: &str = "the outlines enclose water";
/// Marks a drawing that icbm-run wrote in the game's form, where a coast may follow the date line.
pub(crate) const GAME_FORM: &str = "each edge takes the shorter way round the globe";

/// Whether a ring goes round the globe.
pub(crate) fn circles(ring: &[Point]) -> bool {
    ring_edges(ring).map(|(a, b)| (a.x - b.x).round()).sum::<f64>() != 0.0
}

/// A ring of arcs as a flat ring that may run past the date line. One that circles the globe is
/// closed along the nearer pole.
fn unrolled(ring: &[Point]) -> Vec<Point> {
    let start = Point::new(ring[0].x.rem_euclid(1.0), ring[0].y);
    let (mut flat, mut east) = (vec![start], start.x);
    for (from, to) in ring_edges(ring) {
        let (a, b) = (from.unit(), to.unit());
        let pieces = from.angle_to(to).to_degrees().ceil().max(1.0) as u32;
        for piece in 1..=pieces {
            let share = f64::from(piece) / f64::from(pieces);
            let between = [0, 1, 2].map(|axis| a[axis] + (b[axis] - a[axis]) * share);
            let point = if piece == pieces { to } else { Point::from_unit(between) };
            east = point.x + (east - point.x).round();
            flat.push(Point::new(east, point.y));
        }
    }
    if (east - start.x).abs() > 0.5 {
        let is_northern = ring.iter().map(|point| point.y - 0.5).sum::<f64>() < 0.0;
        let pole = if is_northern { 0.0 } else { 1.0 };
        flat.extend([Point::new(east, pole), Point::new(start.x, pole)]);
    }
    flat
}

impl Drawing {
    pub fn has_mark(&self, mark: &str) -> bool {
        self.comments.iter().any(|comment| comment == mark)
    }

    /// The outlines in map coordinates. `page` is the page's size in widths and heights of the
    /// globe.
    pub fn globe_rings(&self, page: Point) -> Vec<Vec<Point>> {
        let mut rings = Vec::new();
        for number in self.outlined() {
            for ring in &self.figures[number].shape.parts {
                rings.push(ring.iter().map(|point| point.scaled(page.x, page.y)).collect());
            }
        }
        rings
    }

    /// Whether a mask is in the game's form. If so, it is read as outlines, not by its painted
    /// appearance.
    pub fn has_game_form(&self, page: Point) -> bool {
        let (rings, figures) = (self.globe_rings(page), self.outlined());
        let figures = || figures.iter().map(|&number| &self.figures[number]);
        // The game's form never runs along the frame, but ordinary drawings close polar caps and
        // the date line there.
        let along_frame = |(a, b): (Point, Point)| {
            a.y <= 0.0 && b.y <= 0.0 || a.y >= 1.0 && b.y >= 1.0 || a.x == b.x && a.x.fract() == 0.0
        };
        let is_open = !rings.iter().flat_map(|ring| ring_edges(ring)).any(along_frame);
        let has_cap = rings.iter().any(|ring| circles(ring));
        let is_marked = self.has_mark(GAME_FORM);
        if self.backdrop().is_some() {
            return (is_marked || self.is_root_unfilled) && has_cap && is_open;
        }
        let is_plain = |figure: &Figure| figure.is_white() && !figure.has_curves();
        let wraps = has_cap || self.aspect > 2.001;
        let has_signs = match figures().next() {
            Some(lowest) if lowest.fill().is_some() => match self.is_root_unfilled {
                true => wraps && lowest.is_white() || figures().all(is_plain),
                false => wraps && figures().all(is_plain),
            },
            _ => true,
        };
        is_marked || is_open && has_signs
    }

    /// The land on the whole map, if the drawing is certainly in the game's form. A wide page is
    /// no proof of that, since the maps of other games have any shape.
    pub fn globe_land(&self) -> Option<Shape> {
        let page = Point::new(self.aspect / 2.0, 1.0);
        let rings = self.globe_rings(page);
        let is_the_games = self.is_root_unfilled && rings.iter().any(|ring| circles(ring));
        if !(self.has_game_form(page) && (is_the_games || self.has_mark(GAME_FORM))) {
            return None;
        }
        let mut copies = Vec::new();
        for ring in rings.iter().filter(|ring| ring.len() > 2) {
            let flat = unrolled(ring);
            let (low, high) = Point::bounds(flat.iter().copied())?;
            for turn in [-2.0, -1.0, 0.0, 1.0, 2.0] {
                if low.x + turn < 1.0 && high.x + turn > 0.0 {
                    copies.push(flat.iter().map(|at| Point::new(at.x + turn, at.y)).collect());
                }
            }
        }
        let (map, inside) = (Region::band(0.0, 1.0), Region::filled(&copies, true));
        let land =
            if self.has_mark(INSIDE_OUT) { map.without(&inside) } else { map.within(&inside) };
        Some(Shape::new(Kind::Area, land.rings()))
    }
}
