//! Draws a mask, labels, heights or shapes with no settings, for an author who wants to see them.

use super::canvas::Canvas;
use super::navigator::{Class, LAND, Layer, hue_of, patchwork, sea_shade};
use super::political::Political;
use super::relief::{Relief, SHADOW};
use super::text::{Font, Weight};
use crate::geo::{Kind, Point, Shape, Shapes};
use crate::raster::{Color, Heights, Image, Labels, Mask, Size, Surface};

/// Larger labels and heights are drawn smaller.
const MOST_PIXELS: usize = 8192 * 4096;
/// The smallest and the largest size of a label's number, in pixels.
const NUMBER_SIZES: (f32, f32) = (9.0, 40.0);
const SHAPES_WIDTH: u32 = 1600;
const LINE: Color = Color::rgb(150, 30, 40);
const NOT_A_NUMBER: Color = Color::rgb(255, 0, 200);
/// Land by its height in metres.
const GROUND: [(f32, Color); 5] = [
    (0.0, Color::rgb(128, 168, 112)),
    (400.0, Color::rgb(190, 198, 136)),
    (1200.0, Color::rgb(208, 178, 128)),
    (2600.0, Color::rgb(164, 128, 104)),
    (4500.0, Color::rgb(244, 242, 240)),
];
/// Any other measurement, from its lowest value to its highest.
const SCALE: [(f32, Color); 4] = [
    (0.0, Color::rgb(40, 30, 90)),
    (0.35, Color::rgb(40, 120, 150)),
    (0.7, Color::rgb(110, 196, 120)),
    (1.0, Color::rgb(252, 240, 140)),
];

pub(crate) struct Sketch {
    pub png: Vec<u8>,
    /// What the picture shows, and what its colours mean.
    pub caption: String,
}

/// The size to draw at, and the start of a caption.
fn fitted(size: Size) -> (Size, String) {
    let divisor = (size.pixels() as f64 / MOST_PIXELS as f64).sqrt().ceil() as u32;
    match divisor {
        0 | 1 => (size, format!("{size} pixels")),
        _ => (size.divided(divisor), format!("{size} pixels, drawn {divisor} times smaller")),
    }
}

pub(crate) fn image(image: &Image) -> Sketch {
    Sketch { png: image.to_png(), caption: format!("{} pixels", image.size()) }
}

pub(crate) fn mask(mask: &Mask) -> Sketch {
    let (size, count) = (mask.size(), mask.count());
    let percent = 100.0 * count as f64 / size.pixels() as f64;
    let caption = format!("{size} pixels; {count} are set ({percent:.1}%), and those are white");
    Sketch { png: mask.to_png(), caption }
}

/// For each of the labels 1 to `count`, its greatest distance from any edge, and the place of that.
fn middles(labels: &Labels, count: usize, edges: &Mask) -> Vec<(f32, Point)> {
    let (size, distance) = (labels.size(), edges.distance(Surface::Flat));
    let mut best = vec![(-1.0, Point::default()); count + 1];
    for (y, start, end, label) in labels.all_spans() {
        for x in start..end {
            let to_frame = x.min(y).min(size.width - 1 - x).min(size.height - 1 - y);
            let room = distance.get(x, y).min(to_frame as f32);
            if room > best[label as usize].0 {
                best[label as usize] = (room, size.center(x, y));
            }
        }
    }
    best.split_off(1)
}

/// Writes each number in the middle of its label if it fits, so that none lies on a neighbour.
fn with_numbers(picture: &Image, numbers: &[u32], middles: &[(f32, Point)]) -> Image {
    let mut canvas = Canvas::new(picture);
    let largest = (picture.size().width as f32 / 80.0).clamp(12.0, NUMBER_SIZES.1);
    for (number, &(room, at)) in numbers.iter().zip(middles) {
        let font = Font::new(Weight::Semibold, (0.9 * room).clamp(NUMBER_SIZES.0, largest), 0.0);
        let (text, (x, y)) = (number.to_string(), canvas.place(at));
        if font.measure(&text).0 <= 2.4 * room + 2.0
            && let Some(path) = font.outline(&text, x, y)
        {
            canvas.stroke(&path, 2.0, Color([255, 255, 255, 170]));
            canvas.fill(&path, SHADOW);
        }
    }
    canvas.to_image()
}

/// The labels for which `is_water` holds are drawn in blue.
pub(crate) fn labels(labels: &Labels, is_water: &dyn Fn(u32) -> bool) -> Sketch {
    let (size, mut caption) = fitted(labels.size());
    let areas = labels.areas(Surface::Flat);
    let numbers: Vec<u32> = areas.keys().copied().filter(|&label| label != 0).collect();
    let count = numbers.len();
    caption += &match numbers[..] {
        [] => "; every pixel is 0".to_owned(),
        [only] => format!("; the one label is {only}"),
        [first, .., last] => format!("; {count} labels from {first} to {last}"),
    };
    if let Some(pixels) = areas.get(&0).filter(|_| count > 0) {
        caption += &format!("; {pixels} pixels are 0, and those are dark");
    }
    let position = |label: u32| numbers.binary_search(&label).map_or(0, |at| at as u32 + 1);
    let dense = labels.resize(size).map(position);
    let layer = Layer {
        of_cell: (0..=count as u32).collect(),
        classes: vec![Class::new("", LAND); count],
        ..Layer::default()
    };
    let mut colors = vec![SHADOW];
    let tints = patchwork(&layer, dense.borders(Surface::Flat).into_keys());
    for (index, tint) in tints.into_iter().enumerate() {
        // The tints repeat after ten labels.
        let land = tint.mix(SHADOW, (index / 10 % 3) as f32 * 0.14);
        colors.push(if is_water(numbers[index]) { sea_shade(tint) } else { land });
    }
    let mut picture = dense.to_image(&colors);
    let room = size.pixels() / count.max(1);
    if size.width >= 200 && room >= 100 {
        let edges = Mask::from_fn(size, |x, y| {
            let label = dense.get(x, y);
            label != dense.get(x.saturating_sub(1), y) || label != dense.get(x, y.saturating_sub(1))
        });
        let plain = picture;
        picture = Image::from_fn(size, |x, y| {
            plain.get(x, y).mix(SHADOW, if edges.get(x, y) { 0.45 } else { 0.0 })
        });
        picture = with_numbers(&picture, &numbers, &middles(&dense, count, &edges));
    }
    Sketch { png: picture.to_png(), caption }
}

pub(crate) fn heights(heights: &Heights) -> Sketch {
    let (size, mut caption) = fitted(heights.size());
    let (low, high) = heights.map(|value| if value.is_finite() { value } else { f32::NAN }).range();
    let heights = heights.resize(size);
    // Nothing says what the numbers measure, but only ground goes far to both sides of 0.
    let is_ground = low < 0.0 && high > 0.0 && high - low > 200.0;
    let relief = Relief::new(&heights, Surface::Flat);
    let picture = Image::from_fn(size, |x, y| match heights.get(x, y) {
        value if !value.is_finite() => NOT_A_NUMBER,
        value if is_ground && value <= 0.0 => relief.water(x, y),
        value if is_ground => relief.shade(Color::on_scale(&GROUND, value), x, y, 1.0),
        value => Color::on_scale(&SCALE, (value - low) / (high - low).max(f32::MIN_POSITIVE)),
    });
    caption += &if low > high {
        "; no value is a finite number".to_owned()
    } else if low == high {
        format!("; every value is {low}")
    } else if is_ground {
        format!("; from {low:.0} to {high:.0}, drawn as metres with water up to 0")
    } else {
        format!("; from {low} (dark blue) to {high} (yellow)")
    };
    Sketch { png: picture.to_png(), caption }
}

pub(crate) fn shapes(shapes: &Shapes) -> Sketch {
    let mut caption = format!("shapes: {}, points: {}", shapes.shapes.len(), shapes.point_count());
    let (mut shapes, mut surface) = (shapes.clone(), Surface::Cylinder);
    if let Some((low, high)) = Point::bounds(shapes.shapes.iter().flat_map(Shape::points)) {
        let ((west, north), (east, south)) = (low.lon_lat(), high.lon_lat());
        caption +=
            &format!("; longitude {west:.2} to {east:.2}, latitude {south:.2} to {north:.2}");
        let extent = (high.x - low.x).max(high.y - low.y);
        if extent > 0.0 && extent < 0.25 {
            let (middle, zoom) = (low.towards(high, 0.5), 0.9 / extent);
            shapes = shapes.map_points(|point| {
                Point::new(0.5 + (point.x - middle.x) * zoom, 0.5 + (point.y - middle.y) * zoom)
            });
            surface = Surface::Flat;
            caption += "; only that part of the map is drawn";
        }
    }
    let height = (f64::from(SHAPES_WIDTH) / shapes.aspect).round() as u32;
    let size = Size { width: SHAPES_WIDTH, height: height.clamp(1, 2 * SHAPES_WIDTH) };
    let of_kind = |kind: Kind| {
        shapes
            .with_shapes(shapes.shapes.iter().filter(|shape| shape.kind == kind).cloned().collect())
    };
    let (areas, lines) = (of_kind(Kind::Area), of_kind(Kind::Lines));
    let ground = if areas.shapes.is_empty() {
        Image::new(size, LAND)
    } else {
        let tint = |index: usize| Some(hue_of(&index.to_string()));
        let colors: Vec<_> = (0..areas.shapes.len()).map(tint).collect();
        Political { surface, ..Political::new(&areas, &areas, &colors) }.draw(size)
    };
    let mut canvas = Canvas::new(&ground);
    canvas.lines(lines.shapes.iter().flat_map(Shape::edges), 1.6, LINE);
    let dots = of_kind(Kind::Points).stroke(size, 2.5, surface);
    let picture = Image::from_fn(size, |x, y| if dots.get(x, y) { LINE } else { canvas.get(x, y) });
    Sketch { png: picture.to_png(), caption }
}
