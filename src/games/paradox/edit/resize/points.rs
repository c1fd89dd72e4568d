//! Moves the coordinates in the text files that both games have.

use std::collections::BTreeSet;

use super::frame::Frame;
use super::shapes::close_to;
use crate::diagnostic::Result;
use crate::games::paradox::edit::{Splices, Workspace, fields};
use crate::games::paradox::geometry::Geometry;
use crate::games::paradox::{Item, Span, adjacencies, table};

/// The defines that put the menu's camera somewhere on the map, without their `_X` or `_Z`.
const CAMERAS: [&str; 7] = [
    "CAMERA_LOOKAT",
    "CAMERA_START",
    "CAMERA_END",
    "FRONTEND_LOOK",
    "FRONTEND_POS",
    "MP_OPTIONS_LOOK",
    "MP_OPTIONS_POS",
];

/// The places of the numbers in a list. Commas separate them as spaces do.
pub(crate) fn numbers(list: Item) -> Vec<Span> {
    let mut spans = Vec::new();
    for item in list.values() {
        let (range, text) = (item.value_span().range(), item.text().unwrap_or_default());
        // A quoted word starts after its quote.
        let mut start = range.start + usize::from(range.len() > text.len());
        for word in text.split(',') {
            spans.extend(table::number(word).map(|_| Span::new(start, start + word.len())));
            start += word.len() + 1;
        }
    }
    spans
}

impl Splices<'_> {
    /// The point whose `x` and `z` are written at these places.
    pub fn point(&self, spans: [Span; 2]) -> Option<[f64; 2]> {
        let [x, z] = spans.map(|span| table::number(&self.content()[span.range()]));
        Some([x?, z?])
    }

    /// Changes a number, and keeps its count of decimals. It is rounded down, so that a coordinate
    /// stays in its pixel.
    pub fn set_number(&mut self, span: Span, value: f64) {
        let old = &self.content()[span.range()];
        let decimals = old.split_once('.').map_or(0, |parts| parts.1.len().min(6));
        let unit = f64::from(10_u32.pow(decimals as u32));
        if table::number(old) != Some(value) {
            self.replace(span, format!("{:.decimals$}", (value * unit + 1e-3).floor() / unit));
        }
    }

    pub fn set_point(&mut self, spans: [Span; 2], point: [f64; 2]) {
        spans.into_iter().zip(point).for_each(|(span, value)| self.set_number(span, value));
    }
}

/// Moves points from the old map to the new one.
pub(crate) struct Mover<'a> {
    pub frame: Frame,
    pub old: &'a Geometry,
    pub new: &'a Geometry,
}

impl Mover<'_> {
    /// Whether a point was on the map, and is cut off.
    pub fn is_cut_off(&self, spot: [f64; 2]) -> bool {
        let [x, z] = self.frame.spot(spot);
        self.old.pixel_of(spot[0], spot[1]).is_some() && self.new.pixel_of(x, z).is_none()
    }

    /// Moves a point so that it stays in the shape `home`, which by default is the one under it.
    /// Returns `None` if that is cut off.
    pub fn follow(&self, spot: [f64; 2], home: Option<usize>) -> Option<[f64; 2]> {
        let moved = self.frame.spot(spot);
        let under = self.old.pixel_of(spot[0], spot[1]).and_then(|at| self.old.shape_at(at));
        let Some(home) = home.or(under) else { return (!self.is_cut_off(spot)).then_some(moved) };
        let pixel = self.new.pixel_of(moved[0], moved[1]);
        let now = pixel.and_then(|pixel| self.new.shape_at(pixel));
        // The old map's points are only shifted where a new sea has taken part of an old one.
        if now == Some(home) || now.is_some_and(|now| now >= self.old.shapes.len()) {
            return Some(moved);
        }
        let shape = Some(&self.new.shapes[home]).filter(|shape| shape.pixels > 0)?;
        let is_home = |pixel| self.new.shape_at(pixel) == Some(home);
        let near = pixel.and_then(|pixel| close_to(self.frame.new, pixel, &is_home));
        let (x, y) = near.unwrap_or(shape.anchor);
        Some([f64::from(x) + 0.5, f64::from(self.frame.new.height - 1 - y) + 0.5])
    }

    /// Moves a point that belongs to no province.
    pub fn shift(&self, splices: &mut Splices, spans: [Span; 2]) {
        if let Some(spot) = splices.point(spans) {
            splices.set_point(spans, self.frame.spot(spot));
        }
    }

    /// Moves the lines of adjacencies, and removes the rows that name a province that is `lost`.
    /// Returns how many it removed.
    pub fn adjacencies(
        &self,
        files: &mut Workspace,
        path: &str,
        lost: &BTreeSet<u32>,
    ) -> Result<usize> {
        let Some(file) = files.document(path)? else { return Ok(0) };
        files.splice(&file, |splices| {
            let mut removed = 0;
            for link in adjacencies::read(&file, &mut Vec::new()) {
                if [link.from, link.to].into_iter().chain(link.through).any(|id| lost.contains(&id))
                {
                    splices.remove(link.place.span);
                    removed += 1;
                    continue;
                }
                let all = fields(splices.content(), link.place.span, ';');
                for &spans in all.get(4..8).unwrap_or_default().as_chunks::<2>().0 {
                    if let Some(spot) = splices.point(spans).filter(|spot| spot[0] >= 0.0) {
                        match self.follow(spot, None) {
                            Some(moved) => splices.set_point(spans, moved),
                            None => spans.into_iter().for_each(|span| splices.replace(span, -1)),
                        }
                    }
                }
            }
            Ok(removed)
        })
    }

    /// Moves the ambient objects, and returns how many were cut off. The frame stays at the edges.
    /// With `piece`, the frame is a row of pieces of about that width, which gets more if it needs.
    pub fn ambient(&self, files: &mut Workspace, path: &str, piece: Option<f64>) -> Result<usize> {
        if files.document(path)?.is_none() {
            return Ok(0);
        }
        files.edit(path, |root, splices| {
            let mut removed = 0;
            for model in root.all("type") {
                let mut objects = Vec::<(Item, [Span; 2], [f64; 2])>::new();
                for object in model.all("object") {
                    if let [x, _, z] = object.get("position").map(numbers).unwrap_or_default()[..] {
                        objects.extend(splices.point([x, z]).map(|spot| (object, [x, z], spot)));
                    }
                }
                if model.get("type").and_then(Item::text).is_some_and(|at| at.contains("frame")) {
                    self.frame_pieces(splices, &objects, piece);
                    continue;
                }
                let cut = objects.iter().filter(|object| self.is_cut_off(object.2)).count();
                removed += cut;
                if cut > 0 && cut == model.all("object").count() {
                    splices.remove(model.span());
                    continue;
                }
                for (object, spans, spot) in objects {
                    match self.is_cut_off(spot) {
                        true => splices.remove(object.span()),
                        false => self.shift(splices, spans),
                    }
                }
            }
            Ok(removed)
        })
    }

    fn frame_pieces(
        &self,
        splices: &mut Splices,
        objects: &[(Item, [Span; 2], [f64; 2])],
        piece: Option<f64>,
    ) {
        let Frame { old, new, .. } = self.frame;
        let [old_width, old_height, width, height] =
            [old.width, old.height, new.width, new.height].map(f64::from);
        let place = |[x, z]: [f64; 2]| {
            let x = if piece.is_some() { x } else { x * width / old_width };
            [x, if z * 2.0 > old_height { z + height - old_height } else { z }]
        };
        objects.iter().for_each(|&(_, spans, spot)| splices.set_point(spans, place(spot)));
        let last = objects.iter().max_by(|a, b| a.2[0].total_cmp(&b.2[0]));
        let (Some(&(object, _, spot)), Some(piece)) = (last, piece) else { return };
        let Some(list) = object.get("position").filter(|_| spot[0] + piece >= old_width) else {
            return;
        };
        let up = list.values().nth(1).and_then(Item::text).unwrap_or("0");
        let [mut x, z] = place(spot);
        while x + piece < width {
            x += piece;
            let entry = |item: Item| match item.is("position") {
                true => format!("position = {{ {x:.3} {up} {z:.3} }}"),
                false => splices.snippet(item).replace('\n', "\n\t"),
            };
            let entries = object.items().map(entry).collect::<Vec<_>>().join("\n\t");
            splices.insert_after(object.span(), &format!("object = {{\n\t{entries}\n}}"));
        }
    }

    /// Moves the menu's camera, where the mod's defines place it.
    pub fn cameras(&self, files: &mut Workspace) -> Result<()> {
        let sides = [self.frame.new.width, self.frame.new.height].map(f64::from);
        for file in files.search(&["common/defines"], "lua", |file| file.layer == 0)? {
            files.splice(&file, |splices| {
                for row in table::lines(&file) {
                    let Some((key, rest)) = row.text.split_once('=') else { continue };
                    let name = key.trim().split_once("NFrontend.").map_or("", |parts| parts.1);
                    let axis = match name.rsplit_once('_') {
                        Some((stem, "X")) if CAMERAS.contains(&stem) => 0,
                        Some((stem, "Z")) if CAMERAS.contains(&stem) => 1,
                        _ => continue,
                    };
                    let word = rest.trim_start().split([' ', '\t', ',', ';']).next().unwrap_or("");
                    let start = row.place.span.range().end - rest.trim_start().len();
                    if let Some(value) = table::number(word) {
                        let moved = self.frame.spot([value; 2])[axis].clamp(0.0, sides[axis]);
                        splices.set_number(Span::new(start, start + word.len()), moved);
                    }
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
