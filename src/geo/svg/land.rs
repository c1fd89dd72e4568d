//! The land that a drawing shows: its figures painted over each other in order.

use std::collections::{BTreeMap, BTreeSet};

use usvg::Paint;
use usvg::tiny_skia_path::PathStroker;

use super::drawing::{Drawing, Figure};
use crate::diagnostic::{Diagnostic, Result};
use crate::geo::region::Region;
use crate::geo::shapes::ring_area;
use crate::geo::{Kind, Point, Shape};
use crate::order::IntoMap;
use crate::raster::{Color, Side};

/// Colours that differ by no more than this in each channel count as one.
const TOLERANCE: u8 = 32;
/// The share of the page that a rectangle must cover to be the backdrop.
const BACKDROP_SHARE: f64 = 0.9;
/// Paint less opaque than this is treated as a sketch or shading, and ignored.
const LEAST_OPACITY: f32 = 0.5;

/// Which fills are land.
#[derive(Clone, Copy)]
enum Palette {
    /// The light colours are land. Used for masks of white on black or black on white.
    Light,
    /// Every colour but the backdrop's is land.
    AllBut(Color),
    /// Every fill is land, except white shapes that lie on land. Used when there is no backdrop.
    All,
}

fn is_like(one: Color, other: Color) -> bool {
    one.difference(other) <= TOLERANCE
}

/// A gradient counts as its middle stop. A pattern has no single colour, and counts as grey.
fn color_of(paint: &Paint) -> Color {
    let middle = |stops: &[usvg::Stop]| stops.get(stops.len() / 2).map(usvg::Stop::color);
    let color = match paint {
        Paint::Color(color) => Some(*color),
        Paint::LinearGradient(gradient) => middle(gradient.stops()),
        Paint::RadialGradient(gradient) => middle(gradient.stops()),
        Paint::Pattern(_) => None,
    };
    color.map_or(Color::rgb(160, 160, 160), |color| Color::rgb(color.red, color.green, color.blue))
}

/// Whether some of a shape's corners are inside another shape, which is given with its bounds.
fn lies_on(shape: &Shape, (other, bounds): (&Shape, (Point, Point))) -> bool {
    let ring = &shape.parts[0];
    ring.iter().step_by(ring.len().div_ceil(16).max(1)).any(|&point| {
        point.is_within(bounds)
            && other.contains(point)
            && !other.points().any(|corner| corner == point)
    })
}

/// The land and the covered area of layers that are painted in order. `true` stands for land.
/// Halving the list keeps a drawing with thousands of lakes from taking quadratic time.
fn stack(mut layers: Vec<(Region, bool)>) -> [Region; 2] {
    let is_land = layers.first().is_some_and(|layer| layer.1);
    if layers.iter().all(|layer| layer.1 == is_land) {
        let covered = Region::union(layers.into_iter().map(|layer| layer.0).collect());
        return [if is_land { covered.clone() } else { Region::default() }, covered];
    }
    let [upper_land, upper] = stack(layers.split_off(layers.len() / 2));
    let [lower_land, lower] = stack(layers);
    [Region::union(vec![lower_land.without(&upper), upper_land]), Region::union(vec![lower, upper])]
}

impl Figure {
    /// The colour that it is filled with.
    pub fn fill(&self) -> Option<Color> {
        let fill = self.path.fill().filter(|fill| fill.opacity().get() > 0.0);
        fill.filter(|_| self.shape.kind == Kind::Area).map(|fill| color_of(fill.paint()))
    }

    pub fn is_white(&self) -> bool {
        self.fill().is_some_and(|color| is_like(color, Color::WHITE))
    }

    fn is_opaque(&self, paint: usvg::Opacity) -> bool {
        self.opacity * paint.get() >= LEAST_OPACITY
    }

    fn clipped(&self, region: Region) -> Region {
        self.clips.iter().fold(region, |region, clip| {
            region.within(&Region::union(clip.iter().map(Self::inside).collect()))
        })
    }

    fn inside(&self) -> Region {
        let is_even_odd =
            self.path.fill().is_none_or(|fill| fill.rule() == usvg::FillRule::EvenOdd);
        self.clipped(Region::filled(&self.shape.parts, is_even_odd))
    }

    /// The area that its stroke covers.
    fn stroked(&self, stroke: &usvg::Stroke) -> Option<Region> {
        let scale = PathStroker::compute_resolution_scale(&self.placement.matrix);
        let outline = self.path.data().stroke(&stroke.to_tiny_skia(), scale)?;
        Some(self.clipped(Region::filled(&self.placement.flatten(&outline), false)))
    }
}

impl Drawing {
    /// The numbers of the figures that are filled. Translucent ones count only if none is opaque.
    fn filled(&self) -> Vec<usize> {
        let numbers = (0..self.figures.len()).filter(|&at| self.figures[at].fill().is_some());
        let (opaque, translucent): (Vec<_>, Vec<_>) = numbers.partition(|&at| {
            let figure = &self.figures[at];
            figure.path.fill().is_some_and(|fill| figure.is_opaque(fill.opacity()))
        });
        if opaque.is_empty() { translucent } else { opaque }
    }

    /// The number of the lowest filled figure, if it is a rectangle that covers the page.
    pub fn backdrop(&self) -> Option<usize> {
        let lowest = *self.filled().first()?;
        let [ring] = &self.figures[lowest].shape.parts[..] else { return None };
        let (low, high) = Point::bounds(ring.iter().copied())?;
        let on_page = |from: f64, to: f64| to.clamp(0.0, 1.0) - from.clamp(0.0, 1.0);
        let covers = on_page(low.x, high.x) * on_page(low.y, high.y) >= BACKDROP_SHARE;
        let is_rectangle = ring_area(ring).abs() >= 0.99 * (high.x - low.x) * (high.y - low.y);
        (covers && is_rectangle).then_some(lowest)
    }

    /// The numbers of the figures whose outlines are coasts: the filled ones above the backdrop,
    /// or all of them in a drawing that fills nothing.
    pub fn outlined(&self) -> Vec<usize> {
        let filled = self.filled();
        match filled.is_empty() {
            true => (0..self.figures.len()).collect(),
            false => filled[usize::from(self.backdrop().is_some())..].to_vec(),
        }
    }

    fn palette(&self) -> Palette {
        let fills: Vec<_> =
            self.filled().into_iter().filter_map(|at| self.figures[at].fill()).collect();
        let Some(&lowest) = fills.first() else { return Palette::All };
        let has_white = fills.iter().any(|&color| is_like(color, Color::WHITE));
        let is_colored =
            |color: &&Color| !is_like(**color, Color::WHITE) && !is_like(**color, Color::BLACK);
        let colors = fills.iter().filter(is_colored).collect::<BTreeSet<_>>().len();
        let is_white = is_like(lowest, Color::WHITE);
        match self.backdrop() {
            Some(_) if has_white && is_like(lowest, Color::BLACK) => Palette::Light,
            Some(_) if is_white && colors == 0 => Palette::Light,
            Some(_) if Side::by_hue(lowest) == Some(Side::Land) => {
                let sea = fills.iter().find(|&&color| Side::by_hue(color) == Some(Side::Water));
                Palette::AllBut(*sea.unwrap_or(&lowest))
            }
            Some(_) => Palette::AllBut(lowest),
            // With more than two other colours, it is a map of countries, one of which is white.
            None if is_white && colors <= 2 => Palette::Light,
            None => Palette::All,
        }
    }

    /// The fill colours for new land and new water.
    #[cfg(feature = "cli")]
    pub fn land_and_water_colors(&self) -> [Color; 2] {
        let mut fills = self.outlined().into_iter().filter_map(|at| self.figures[at].fill());
        match self.palette() {
            Palette::Light => [Color::WHITE, Color::BLACK],
            Palette::AllBut(sea) => {
                [fills.find(|&fill| !is_like(fill, sea)).unwrap_or(Color::WHITE), sea]
            }
            Palette::All => [fills.next().unwrap_or(Color::WHITE), Color::WHITE],
        }
    }

    /// The numbers of the blue figures that lie on or under a green one: lakes and seas. In a
    /// drawing with many colours there are none, since there a blue figure is a country.
    fn blue_waters(&self) -> BTreeSet<usize> {
        let (mut blue, mut green, mut colors) = (Vec::new(), Vec::new(), BTreeSet::new());
        for number in self.filled() {
            let figure = &self.figures[number];
            let color = figure.fill().unwrap_or(Color::BLACK);
            let Some(bounds) = Point::bounds(figure.shape.points()) else { continue };
            match Side::by_hue(color) {
                Some(Side::Water) => blue.push((number, (&figure.shape, bounds))),
                Some(Side::Land) => green.push((&figure.shape, bounds)),
                None => _ = colors.insert(color),
            }
        }
        blue.retain(|&(_, water)| {
            colors.len() <= 2
                && green.iter().any(|&land| lies_on(water.0, land) || lies_on(land.0, water))
        });
        blue.into_iter().map(|(number, _)| number).collect()
    }

    /// Whether each filled figure is land, by its number.
    fn roles(&self) -> BTreeMap<usize, bool> {
        let (palette, mut roles) = (self.palette(), BTreeMap::new());
        let (waters, mut land_below) = (self.blue_waters(), Vec::new());
        for number in self.filled() {
            let figure = &self.figures[number];
            let color = figure.fill().unwrap_or(Color::BLACK);
            let is_land = match palette {
                _ if waters.contains(&number) => false,
                Palette::Light => color.is_brighter(127),
                Palette::AllBut(sea) => !is_like(color, sea),
                Palette::All => {
                    !figure.is_white()
                        || !land_below.iter().any(|&land| lies_on(&figure.shape, land))
                }
            };
            if is_land {
                land_below.extend(
                    Point::bounds(figure.shape.points()).map(|bounds| (&figure.shape, bounds)),
                );
            }
            roles.insert(number, is_land);
        }
        roles
    }

    /// The painted areas from the bottom up, each marked as land or water. A solid stroke counts if
    /// it has the colour of a fill. Other strokes are annotations, and are ignored.
    fn layers(&self) -> Result<Vec<(Region, bool)>> {
        let roles = self.roles();
        if roles.is_empty() {
            let closed = self.figures.iter().filter(|figure| figure.shape.kind == Kind::Area);
            return Ok(closed.map(|figure| (figure.inside(), true)).collect());
        }
        let fills = roles.iter().rev();
        let colors = fills
            .filter_map(|(&at, &is_land)| Some((self.figures[at].fill()?, is_land)))
            .into_map();
        let mut layers = Vec::new();
        for (number, figure) in self.figures.iter().enumerate() {
            let fill = roles.get(&number).map(|&is_land| (figure.inside(), is_land));
            let stroke = figure.path.stroke().and_then(|stroke| {
                let is_solid = stroke.dasharray().is_none() && figure.is_opaque(stroke.opacity());
                let is_land = *colors.get(&color_of(stroke.paint())).filter(|_| is_solid)?;
                Some((figure.stroked(stroke)?, is_land))
            });
            if figure.is_masked && (fill.is_some() || stroke.is_some()) {
                let name = figure.path.id();
                let message = match name {
                    "" => "a shape has a mask, so its coast is not sharp".to_owned(),
                    _ => format!("the shape `{name}` has a mask, so its coast is not sharp"),
                };
                return Err(Diagnostic::error("SHAPES_FORMAT", message)
                    .remedy("release the mask and use a clip, or export the drawing as a PNG"));
            }
            let is_fill_first = figure.path.paint_order() == usvg::PaintOrder::FillAndStroke;
            let ordered = if is_fill_first { [fill, stroke] } else { [stroke, fill] };
            layers.extend(ordered.into_iter().flatten());
        }
        Ok(layers)
    }

    /// The land on the page, as one area. The map is `width` pages wide. If the page is wider than
    /// the map, the excess wraps to the west edge.
    pub fn land(&self, width: f64) -> Result<Shape> {
        /// A page wider than this many maps is cut off.
        const MAX_TURNS: u32 = 4;
        let [land, _] = stack(self.layers()?);
        let starts = (0..MAX_TURNS).map(|turn| f64::from(turn) * width);
        let turns = starts
            .take_while(|&west| west < 1.0 - 1e-6)
            .map(|west| land.within(&Region::band(west, (west + width).min(1.0))).moved_west(west));
        Ok(Shape::new(Kind::Area, Region::union(turns.collect()).rings()))
    }
}
