//! A navigator's first layer and shown overlays as a PNG, drawn a band of rows at a time.

use tiny_skia::{FillRule, PathBuilder, Pixmap, Rect, Transform};

use super::names::{self, Name};
use super::palette::INK;
use super::{Frame, Ground, Line, Marker, Navigator, Overlay, of_cell};
use crate::diagnostic::Result;
use crate::raster::png::{self, Pixels};
use crate::raster::{Color, Image};
use crate::view::canvas::{paint, stroke};

const BAND_ROWS: u32 = 128;
const STRIPE_WIDTH: u32 = 4;

struct Painter<'a> {
    navigator: &'a Navigator<'a>,
    frame: Frame,
    coast: Option<Color>,
    /// The layer's picture, if the layer has no cells to colour.
    picture: Option<Image>,
}

impl Navigator<'_> {
    pub fn to_png(&self, frame: Frame) -> Result<Vec<u8>> {
        let size = frame.output()?;
        let shown = self.overlays.iter().filter(|overlay| overlay.shown);
        let coast = shown
            .clone()
            .find(|overlay| overlay.marker == Marker::Coast)
            .map(|overlay| overlay.color);
        let layer = &self.layers[self.layer];
        let picture = layer
            .picture
            .as_deref()
            .filter(|_| layer.of_cell.is_empty())
            .map(Image::decode)
            .transpose()?;
        let painter = Painter { navigator: self, frame, coast, picture };
        let names = if frame.has_names { names::place(self, frame) } else { Vec::new() };
        let mut band = Pixmap::new(size.width, BAND_ROWS).expect("the size is checked");
        let width = size.width as usize;
        Ok(png::encode(size, Pixels::Rgb, |y, row| {
            if y % BAND_ROWS == 0 {
                let rows = band.data_mut().as_chunks_mut().0.chunks_mut(width);
                (y..size.height).zip(rows).for_each(|(y, row)| painter.ground(y, row));
                shown.clone().for_each(|overlay| {
                    overlay.lines.iter().for_each(|line| painter.line(&mut band, y, line))
                });
                shown.clone().rev().for_each(|overlay| painter.points(&mut band, y, overlay));
                names.iter().for_each(|name| write(&mut band, y, name));
            }
            let drawn = &band.data().as_chunks().0[(y % BAND_ROWS) as usize * width..];
            for (pixel, &[r, g, b, _]) in row.as_chunks_mut().0.iter_mut().zip(drawn) {
                *pixel = [r, g, b];
            }
        }))
    }
}

impl Painter<'_> {
    /// The colour and strength of the border between two cells.
    fn border(&self, a: u32, b: u32) -> (Color, f32) {
        let Navigator { ground, layers, layer, kinds, .. } = self.navigator;
        let layer = &layers[*layer];
        let differ = |list: &[u32]| of_cell(list, a) != of_cell(list, b);
        let [is_land, is_other_land] = [a, b].map(|cell| of_cell(ground, cell) == Ground::Land);
        if is_land != is_other_land {
            return self.coast.map_or((INK, 0.6), |color| (color, 1.0));
        }
        let strength = match kinds.get(layer.kind) {
            _ if differ(&layer.of_cell) => 0.55,
            Some(kind) if layer.kind > 0 && differ(&kind.of_cell) => 0.25,
            _ => 0.1,
        };
        (INK, if is_land { strength } else { strength * 0.5 })
    }

    /// Fills one row of the picture with cells and their borders.
    fn ground(&self, out_y: u32, row: &mut [[u8; 4]]) {
        let Frame { left, top, size, scale, .. } = self.frame;
        let Navigator { cells, ground, layers, layer, .. } = self.navigator;
        let (layer, y) = (&layers[*layer], top + out_y / scale);
        if let Some(picture) = &self.picture {
            for (x, pixel) in (0..).zip(row) {
                let (x, y) = picture.size().pixel(cells.size().center(left + x / scale, y));
                *pixel = picture.get(x, y).0;
            }
            return;
        }
        let column = |x: u32| ((x.clamp(left, left + size.width) - left) * scale) as usize;
        let has_floor = (out_y + 1).is_multiple_of(scale) && y + 1 < cells.size().height;
        let mut below = cells.spans(if has_floor { y + 1 } else { y }).peekable();
        let mut spans = cells.spans(y).peekable();
        while let Some((start, end, cell)) = spans.next() {
            let class = (of_cell(&layer.of_cell, cell) as usize)
                .checked_sub(1)
                .map(|at| &layer.classes[at]);
            let color = class.map_or(of_cell(ground, cell).color(), |class| class.color);
            let columns = column(start)..column(end);
            if columns.is_empty() {
                continue;
            }
            row[columns.clone()].fill(color.0);
            if let Some(class) = class.filter(|class| class.stripe != color) {
                let is_striped = |x: &usize| {
                    ((*x as u32 + left * scale + out_y + top * scale) / STRIPE_WIDTH)
                        .is_multiple_of(3)
                };
                columns.clone().filter(is_striped).for_each(|x| row[x] = class.stripe.0);
            }
            let shade = |other| {
                let (ink, strength) = self.border(cell, other);
                color.mix(ink, strength).0
            };
            while let Some(&(from, to, other)) = below.peek().filter(|span| span.0 < end) {
                if other != cell && to > start {
                    row[column(from.max(start))..column(to.min(end))].fill(shade(other));
                }
                if below.next_if(|span| span.1 <= end).is_none() {
                    break;
                }
            }
            if let Some(&(.., other)) = spans.peek().filter(|_| end <= left + size.width) {
                row[columns.end - 1] = shade(other);
            }
        }
    }

    /// Where a point of the map falls in the band that starts at row `band_top`.
    fn project(&self, [x, y]: [f32; 2], band_top: u32) -> (f32, f32) {
        let Frame { left, top, scale, .. } = self.frame;
        ((x - left as f32) * scale as f32, (y - top as f32) * scale as f32 - band_top as f32)
    }

    /// Marks grow more slowly than the map, so that enlarging the picture separates them.
    fn mark_scale(&self) -> f32 {
        (self.frame.scale as f32).sqrt()
    }

    fn line(&self, band: &mut Pixmap, band_top: u32, line: &Line) {
        let (width, mut path) = (self.navigator.cells.size().width as f32, PathBuilder::new());
        for &[from, to] in line.points.array_windows() {
            let turn = if self.navigator.wraps {
                ((to[0] - from[0]) / width).round() * width
            } else {
                0.0
            };
            let halves = [(from, [to[0] - turn, to[1]]), ([from[0] + turn, from[1]], to)];
            for &(from, to) in &halves[..if turn == 0.0 { 1 } else { 2 }] {
                let (from, to) = (self.project(from, band_top), self.project(to, band_top));
                if from.1.max(to.1) > -MARGIN && from.1.min(to.1) < BAND_ROWS as f32 + MARGIN {
                    path.move_to(from.0, from.1);
                    path.line_to(to.0, to.1);
                }
            }
        }
        if let Some(path) = path.finish() {
            band.stroke_path(
                &path,
                &paint(line.color),
                &stroke(line.width * self.mark_scale()),
                Transform::identity(),
                None,
            );
        }
    }

    fn points(&self, band: &mut Pixmap, band_top: u32, overlay: &Overlay) {
        let radius = self.mark_scale() * if overlay.marker == Marker::Dot { 0.9 } else { 2.6 };
        let corners: &[(f32, f32)] = match overlay.marker {
            Marker::Square | Marker::Dot => &[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
            Marker::Diamond => &[(0.0, -1.3), (1.3, 0.0), (0.0, 1.3), (-1.3, 0.0)],
            Marker::Triangle => &[(0.0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
            Marker::Circle | Marker::Coast => &[],
        };
        let mut path = PathBuilder::new();
        match corners.split_first() {
            None => path.push_circle(0.0, 0.0, radius),
            Some((first, rest)) => {
                path.move_to(first.0 * radius, first.1 * radius);
                rest.iter().for_each(|corner| path.line_to(corner.0 * radius, corner.1 * radius));
                path.close();
            }
        }
        let Some(mark) = path.finish() else { return };
        let reach = Rect::from_xywh(0.0, 0.0, band.width() as f32, BAND_ROWS as f32)
            .and_then(|band| band.outset(MARGIN, MARGIN));
        let is_near = |&(x, y): &(f32, f32)| {
            reach.is_some_and(|reach| {
                (reach.left()..reach.right()).contains(&x)
                    && (reach.top()..reach.bottom()).contains(&y)
            })
        };
        let (fill, ink, outline) =
            (paint(overlay.color), paint(INK), stroke(self.mark_scale() * 0.8));
        for (x, y) in
            overlay.points.iter().rev().map(|&point| self.project(point, band_top)).filter(is_near)
        {
            let place = Transform::from_translate(x, y);
            band.fill_path(&mark, &fill, FillRule::Winding, place, None);
            if overlay.marker != Marker::Dot {
                band.stroke_path(&mark, &ink, &outline, place, None);
            }
        }
    }
}

/// No mark or line reaches further than this from its point.
const MARGIN: f32 = 24.0;

fn write(band: &mut Pixmap, band_top: u32, Name { outline, color }: &Name) {
    let (top, bounds) = (band_top as f32, outline.bounds());
    if bounds.bottom() > top && bounds.top() < top + BAND_ROWS as f32 {
        let place = Transform::from_translate(0.0, -top);
        band.fill_path(outline, &paint(*color), FillRule::Winding, place, None);
    }
}
