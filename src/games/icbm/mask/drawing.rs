//! Masks from pictures, and to and from the game's SVG form.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::seam::Lattice;
use super::{Outlines, check_height, globe};
use crate::diagnostic::Result;
use crate::games::icbm::rules;
use crate::games::icbm::sphere::Vector;
use crate::geo::svg::{Drawing, GAME_FORM, INSIDE_OUT, circles};
use crate::geo::{Kind, Point, Shape, Shapes, Simplify, ring_edges};
use crate::raster::{Image, Mask, Surface};

/// A pixel is white when the mean of its channels is above this.
const WHITE_ABOVE: u8 = 200;
/// A pixel is black when the mean of its channels is at most this.
const BLACK_UP_TO: u8 = 55;

/// The options of `Generate from`. How the game applies `smooth` and `filter` is not known. Here an
/// outline deviates by up to 10 / `smooth` of the map's width, and specks narrower than 25 /
/// `filter` of the width are removed.
#[derive(Clone, Debug)]
pub(crate) struct Tracing {
    pub water_black: bool,
    pub smooth: f64,
    pub filter: f64,
    pub map_size: Option<u32>,
    pub shift_x: i32,
    pub shift_y: i32,
}

impl Default for Tracing {
    fn default() -> Self {
        Self {
            water_black: false,
            smooth: 36_000.0,
            filter: 25_000.0,
            map_size: None,
            shift_x: 0,
            shift_y: 0,
        }
    }
}

impl Tracing {
    /// Places the picture's land on the grid, wrapping past the east edge. Cells outside the
    /// picture are water.
    pub fn land(&self, picture: &Image) -> Result<Mask> {
        let land = match self.water_black {
            true => picture.threshold(BLACK_UP_TO),
            false => picture.threshold(WHITE_ABOVE).invert(),
        };
        let (from, grid) = (land.size(), globe(self.map_size.unwrap_or(2 * land.size().height))?);
        if grid == from && (self.shift_x, self.shift_y) == (0, 0) {
            return Ok(land);
        }
        Ok(Mask::from_fn(grid, |x, y| {
            let first =
                (i64::from(x) - i64::from(self.shift_x)).rem_euclid(grid.width.into()) as u32;
            let row = u32::try_from(i64::from(y) - i64::from(self.shift_y))
                .ok()
                .filter(|&y| y < from.height);
            row.is_some_and(|y| {
                (first..from.width).step_by(grid.width as usize).any(|x| land.get(x, y))
            })
        }))
    }
}

/// Whether the North Pole is inside the rings. A ring that circles the globe encloses the nearer
/// pole.
fn encloses_north_pole(rings: &[Vec<Point>]) -> bool {
    let northern = |ring: &&Vec<Point>| ring.iter().map(|point| point.y - 0.5).sum::<f64>() < 0.0;
    rings.iter().filter(|ring| circles(ring)).filter(northern).count() % 2 == 1
}

/// How a mask drawing lies on the globe, and by which rule it is read.
pub(crate) struct Layout {
    /// Rows of the mask's grid.
    pub height: u32,
    /// The size of the page, in widths and heights of the globe.
    pub page: Point,
    /// In the game's form, every subpath is an outline on the sphere, and crossing one switches
    /// between land and water. In any other drawing, the land is what is visibly painted.
    pub is_game_form: bool,
}

impl Layout {
    /// The globe is twice as wide as the page is high, unless `size` gives its width.
    pub fn of(drawing: &Drawing, size: Option<u32>) -> Result<Self> {
        let page_height = drawing.height.round().max(1.0);
        let height = check_height(size.map_or(page_height as u32, |size| size / 2))?;
        let down = page_height / f64::from(height);
        let page = Point::new(down * drawing.aspect / 2.0, down);
        Ok(Self { height, page, is_game_form: drawing.has_game_form(page) })
    }

    pub fn outlines(&self, drawing: &Drawing) -> Result<Outlines> {
        if self.is_game_form {
            let encloses_water = drawing.has_mark(INSIDE_OUT);
            return Ok(Outlines::enclosing(
                self.height,
                &drawing.globe_rings(self.page),
                encloses_water,
            ));
        }
        let mut rings = drawing.land(1.0 / self.page.x)?.parts;
        for point in rings.iter_mut().flatten() {
            *point = point.scaled(self.page.x, self.page.y);
        }
        Outlines::from_shapes(&Shapes::new(vec![Shape::new(Kind::Area, rings)]), self.height)
    }
}

impl Outlines {
    /// Traces the land of a mask picture.
    pub fn trace(picture: &Image, options: &Tracing) -> Result<Self> {
        if !(options.smooth >= 1.0 && options.filter >= 1.0) {
            let error = rules::SETTING.say("`smooth` and `filter` must be 1 or more");
            return Err(error.remedy("the game's defaults are 36000 and 25000; more is finer"));
        }
        let land = options.land(picture)?;
        let (width, height) = (f64::from(land.size().width), check_height(land.size().height)?);
        let speck = (25.0 * width / options.filter).powi(2);
        let without_specks = |mask: Mask| mask.without_specks(speck, Surface::Cylinder).invert();
        let land = without_specks(without_specks(land));
        let simplify = Simplify {
            tolerance: (10.0 / options.smooth).max(0.9 / width),
            // Arcs bend by up to half a pixel, so edges need this clearance.
            gap: 0.6 / width,
            ..Simplify::default()
        };
        Self::from_shapes(&Shapes::trace(&land.to_labels()).simplify(&simplify), height)
    }

    /// Reads a mask drawing. `size` is the globe's width in the page's units.
    pub fn from_svg(bytes: &[u8], size: Option<u32>) -> Result<Self> {
        let drawing = Drawing::read(bytes)?;
        Layout::of(&drawing, size)?.outlines(&drawing)
    }

    /// Whether the rings enclose the water.
    pub fn is_inside_out(&self) -> bool {
        self.pole_is_land != encloses_north_pole(&self.rings)
    }

    /// New outlines from other rings on the same grid, enclosing land or water as these do.
    #[cfg(feature = "cli")]
    pub fn redrawn(&self, rings: &[Vec<Point>]) -> Self {
        Self::enclosing(self.height, rings, self.is_inside_out())
    }

    fn enclosing(height: u32, rings: &[Vec<Point>], water: bool) -> Self {
        let lattice = Lattice::new(height);
        let snap = |ring: &Vec<Point>| ring.iter().map(|&point| lattice.snap(point)).collect();
        let rings = Shape::new(Kind::Area, rings.iter().map(snap).collect()).parts;
        let pole_is_land = encloses_north_pole(&rings) != water;
        Self::new(height, rings, pole_is_land)
    }

    /// The drawing that `Generate from … SVG` and `EditSVG` read: a white path for each land mass
    /// with its lakes. One that lies across the date line runs past the globe's width.
    pub fn to_svg(&self) -> String {
        let mut paths = BTreeMap::<usize, Vec<Vec<Point>>>::new();
        for (ring, outermost) in self.rings.iter().zip(self.outermost_rings()) {
            let mut ring = ring.clone();
            if circles(&ring) {
                let after_seam = ring_edges(&ring).position(|(a, b)| (a.x - b.x).abs() > 0.5);
                let start = after_seam.map_or(0, |edge| (edge + 1) % ring.len());
                ring.rotate_left(start);
            } else {
                (1..ring.len()).for_each(|at| ring[at].x += (ring[at - 1].x - ring[at].x).round());
                let turns = ring.iter().map(|point| point.x.floor()).fold(0.0, f64::min);
                ring.iter_mut().for_each(|point| point.x -= turns);
            }
            paths.entry(outermost).or_default().push(ring);
        }
        let east = paths.values().flatten().flatten().map(|point| point.x).fold(1.0, f64::max);
        let mut svg = self.svg_start((east * f64::from(self.width())).ceil() as u32)
            + &format!("<!-- {GAME_FORM} -->\n");
        if self.is_inside_out() {
            svg += &format!("<!-- {INSIDE_OUT} -->\n");
        }
        paths.values().for_each(|rings| self.write_path(&mut svg, rings, ""));
        svg + "</svg>\n"
    }

    /// A drawing for viewing: white land on black, clipped to the page, with the polar caps closed.
    pub fn to_view_svg(&self) -> String {
        let (width, height) = (self.width(), self.height);
        let mut svg = self.svg_start(width)
            + &format!("<path d=\"M{width} 0H0V{height}H{width}V0Z\" fill=\"black\"/>\n");
        for land in &self.to_shapes().shapes {
            self.write_path(&mut svg, &land.parts, " fill-rule=\"evenodd\"");
        }
        svg + "</svg>\n"
    }

    fn svg_start(&self, width: u32) -> String {
        let height = self.height;
        format!(
            "<svg width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" fill=\"none\" \
             xmlns=\"http://www.w3.org/2000/svg\">\n"
        )
    }

    fn write_path(&self, svg: &mut String, rings: &[Vec<Point>], attributes: &str) {
        *svg += "<path d=\"";
        for ring in rings {
            for (index, point) in ring.iter().enumerate() {
                let Point { x, y } = point.scaled(self.width().into(), self.height.into());
                _ = write!(svg, "{}{x:.2} {y:.2}", if index == 0 { 'M' } else { 'L' });
            }
            *svg += "Z";
        }
        _ = writeln!(svg, "\" fill=\"white\"{attributes}/>");
    }

    /// For each ring, the outermost ring that contains it, or the ring itself. Polar caps are not
    /// treated as containing rings.
    fn outermost_rings(&self) -> Vec<usize> {
        let coast = self.coast();
        let ring_of: Vec<_> = self
            .rings
            .iter()
            .enumerate()
            .flat_map(|(index, ring)| vec![index; ring.len()])
            .collect();
        let caps: Vec<_> = self.rings.iter().map(|ring| circles(ring)).collect();
        let around: Vec<_> = (self.rings.iter().enumerate())
            .map(|(number, ring)| {
                let mut odd = BTreeSet::new();
                for (edge, _) in coast.crossed(Vector::NORTH, Vector::at(ring[0])) {
                    let other = ring_of[edge as usize];
                    if other != number && !caps[other] && !odd.remove(&other) {
                        odd.insert(other);
                    }
                }
                odd
            })
            .collect();
        let outermost =
            |ring: usize| around[ring].iter().copied().find(|&outer| around[outer].is_empty());
        (0..around.len()).map(|ring| outermost(ring).unwrap_or(ring)).collect()
    }
}

/// Whether icbm-run wrote a mask drawing.
pub(crate) fn is_our_drawing(svg: &[u8]) -> bool {
    memchr::memmem::find(svg, GAME_FORM.as_bytes()).is_some()
}
