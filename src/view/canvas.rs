//! Smooth lines and fills on top of a picture.

use tiny_skia::{
    FillRule, IntSize, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform,
};

use crate::geo::Point;
use crate::raster::{Color, Image, Size};

/// Pens and letters are sized for a picture this wide, and scaled for others.
const STANDARD_WIDTH: f32 = 2560.0;
/// The smallest scale for pens and letters, which keeps them legible.
const SMALLEST_SCALE: f32 = 0.8;

/// An opaque picture being drawn on.
pub(crate) struct Canvas {
    pixmap: Pixmap,
    pub(crate) size: Size,
}

/// The scale factor for pens and letters on a picture of this size.
pub(crate) fn scale_for(size: Size) -> f32 {
    (size.width as f32 / STANDARD_WIDTH).max(SMALLEST_SCALE)
}

/// A round pen.
pub(super) fn stroke(width: f32) -> Stroke {
    Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() }
}

pub(super) fn paint(Color([red, green, blue, alpha]): Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

impl Canvas {
    pub(crate) fn new(image: &Image) -> Self {
        let size = image.size();
        let mut data = vec![255; size.pixels() * 4];
        for (y, row) in (0..).zip(data.as_chunks_mut::<4>().0.chunks_mut(size.width as usize)) {
            for (pixel, source) in row.iter_mut().zip(image.row(y).chunks_exact(image.channels())) {
                let [red, green, blue, _] = Color::of_pixel(source).0;
                *pixel = [red, green, blue, 255];
            }
        }
        let pixmap =
            IntSize::from_wh(size.width, size.height).and_then(|size| Pixmap::from_vec(data, size));
        Self { pixmap: pixmap.expect("the buffer was made for this size"), size }
    }

    pub(crate) fn to_image(&self) -> Image {
        Image::from_fn(self.size, |x, y| self.get(x, y))
    }

    /// Where a point of the map is, in pixels.
    pub(crate) fn place(&self, point: Point) -> (f32, f32) {
        (point.x as f32 * self.size.width as f32, point.y as f32 * self.size.height as f32)
    }

    pub(crate) fn fill(&mut self, path: &Path, color: Color) {
        self.pixmap.fill_path(path, &paint(color), FillRule::Winding, Transform::identity(), None);
    }

    pub(crate) fn stroke(&mut self, path: &Path, width: f32, color: Color) {
        self.pixmap.stroke_path(path, &paint(color), &stroke(width), Transform::identity(), None);
    }

    /// Draws line segments, leaving out those along the map's frame.
    pub(crate) fn lines(
        &mut self,
        edges: impl Iterator<Item = (Point, Point)>,
        width: f32,
        color: Color,
    ) {
        let framed = |a: f64, b: f64| a == b && (a == 0.0 || a == 1.0);
        let (mut path, mut last) = (PathBuilder::new(), None);
        for (a, b) in edges.filter(|(a, b)| !framed(a.x, b.x) && !framed(a.y, b.y)) {
            let (from, to) = (self.place(a), self.place(b));
            if last.replace(b) != Some(a) {
                path.move_to(from.0, from.1);
            }
            path.line_to(to.0, to.1);
        }
        if let Some(path) = path.finish() {
            self.stroke(&path, width * scale_for(self.size), color);
        }
    }

    #[inline]
    pub(crate) fn get(&self, x: u32, y: u32) -> Color {
        Color(self.pixmap.data().as_chunks().0[self.size.index(x, y)])
    }
}
