//! The page for one rectangle of a map, which carries nothing from outside it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Fact, Field, Frame, Kind, Layer, Line, Navigator, Origins, Overlay, Record, of_cell};
use crate::diagnostic::Result;
use crate::raster::Image;

/// Where a tile lies, so that its page reports the whole map's coordinates.
#[derive(Clone, Copy, Serialize)]
pub(super) struct TilePosition {
    left: u32,
    top: u32,
    whole_height: u32,
}

/// Renumbers a subset of numbers consecutively from 1. 0 stays 0.
struct Renumbering(Vec<u32>);

impl Renumbering {
    fn new(numbers: impl Iterator<Item = u32>) -> Self {
        Self(BTreeSet::from_iter(numbers.chain([0])).into_iter().collect())
    }

    /// The new number, or 0 for one that is not kept.
    fn number(&self, old: u32) -> u32 {
        self.0.binary_search(&old).unwrap_or(0) as u32
    }

    /// The old numbers, counted from 0.
    fn indices(&self) -> impl Iterator<Item = usize> {
        self.0[1..].iter().map(|&number| number as usize - 1)
    }

    /// Restricts a list by cell to these cells. Returns the renumbering of its values, and the
    /// renumbered list.
    fn narrow(&self, list: &[u32]) -> (Self, Vec<u32>) {
        let numbers = self.0.iter().map(|&cell| of_cell(list, cell));
        let kept = Self::new(numbers.clone());
        let narrowed = numbers.map(|number| kept.number(number)).collect();
        (kept, narrowed)
    }
}

/// Clips a segment to a rectangle whose corner is at the origin.
fn clipped(start: [f32; 2], step: [f32; 2], size: [f32; 2]) -> Option<Vec<[f32; 2]>> {
    let (mut from, mut to) = (0f32, 1f32);
    for axis in 0..2 {
        if step[axis] != 0.0 {
            let [near, far] = [0.0, size[axis]].map(|edge| (edge - start[axis]) / step[axis]);
            (from, to) = (from.max(near.min(far)), to.min(near.max(far)));
        } else if !(0.0..=size[axis]).contains(&start[axis]) {
            return None;
        }
    }
    let at = |share: f32| [0, 1].map(|axis| start[axis] + step[axis] * share);
    (from < to).then(|| vec![at(from), at(to)])
}

impl Navigator<'_> {
    /// The page for a rectangle: its pixels, the records that have some of them, and the marks on
    /// it.
    pub fn tile_to_html(&self, frame: Frame) -> Result<Vec<u8>> {
        let cropped = self.cells.crop(frame.left, frame.top, frame.size)?;
        let cells = Renumbering::new(cropped.all_spans().map(|span| span.3));
        let mut overlays: Vec<_> =
            self.overlays.iter().map(|overlay| self.overlay(overlay, frame)).collect();
        let mut kept = Vec::new();
        for (at, kind) in self.kinds.iter().enumerate() {
            let mut numbers: Vec<u32> =
                cells.0.iter().map(|&cell| of_cell(&kind.of_cell, cell)).collect();
            // A record without cells, such as a railway, is in the tile if one of its lines is.
            for overlay in overlays.iter().filter(|overlay| overlay.kind == at) {
                numbers.extend(&overlay.line_records);
            }
            kept.push(Renumbering::new(numbers.into_iter()));
        }
        for overlay in &mut overlays {
            let Some(records) = kept.get(overlay.kind) else { continue };
            for record in &mut overlay.line_records {
                *record = records.number(*record);
            }
            for row in overlay.origins.iter_mut().flat_map(|origins| &mut origins.rows) {
                row[1] = records.number(row[1]);
            }
        }
        let kinds = self.kinds.iter().zip(&kept).map(|(kind, records)| Kind {
            name: kind.name.clone(),
            of_cell: cells
                .0
                .iter()
                .map(|&cell| records.number(of_cell(&kind.of_cell, cell)))
                .collect(),
            records: records.indices().map(|at| self.record(&kind.records[at], &kept)).collect(),
            facts: kind.facts.iter().map(|fact| self.fact(fact, records, &kept)).collect(),
            ..Kind::default()
        });
        let mut layers = Vec::new();
        for layer in &self.layers {
            layers.push(self.narrowed_layer(layer, &cells, frame)?);
        }
        let tile = Navigator {
            title: self.title.clone(),
            cells: &cropped.map(|cell| cells.number(cell)),
            wraps: false,
            coordinates: self.coordinates,
            ground: cells.0.iter().map(|&cell| of_cell(&self.ground, cell)).collect(),
            kinds: kinds.collect(),
            layers,
            overlays,
            findings: None,
            layer: self.layer,
        };
        let whole_height = self.cells.size().height;
        Ok(tile.page(Some(TilePosition { left: frame.left, top: frame.top, whole_height })))
    }

    fn narrowed_layer(&self, old: &Layer, cells: &Renumbering, frame: Frame) -> Result<Layer> {
        let (used, of_cell) = cells.narrow(&old.of_cell);
        let mut layer = Layer {
            name: old.name.clone(),
            of_cell,
            classes: used.indices().map(|at| old.classes[at].clone()).collect(),
            kind: old.kind,
            is_ordered: old.is_ordered,
            ..Layer::default()
        };
        if let Some(png) = &old.picture {
            let (picture, whole) = (Image::decode(png)?, self.cells.size());
            let part = Image::from_fn(frame.size, |x, y| {
                let (x, y) = picture.size().pixel(whole.center(frame.left + x, frame.top + y));
                picture.get(x, y)
            });
            layer.picture = Some(part.to_png());
            (layer.classes, layer.readings) = (old.classes.clone(), old.readings.clone());
        }
        Ok(layer)
    }

    /// A fact of the tile's `records`, at the date that shows first.
    fn fact(&self, old: &Fact, records: &Renumbering, kept: &[Renumbering]) -> Fact {
        let numbers: Vec<u32> =
            records.indices().map(|at| of_cell(&old.of_record, at as u32)).collect();
        let used = Renumbering::new(numbers.iter().copied());
        let value = |at: usize| {
            let Field::Links(kind, links) = &old.values[at] else { return old.values[at].clone() };
            let place = |&at: &usize| (kept[*kind].number(at as u32 + 1) as usize).checked_sub(1);
            match links.iter().map(place).collect::<Option<Vec<usize>>>() {
                Some(inside) => Field::Links(*kind, inside),
                None => {
                    let ids = links.iter().map(|&at| self.kinds[*kind].records[at].id.as_str());
                    Field::Text(Vec::from_iter(ids).join(", "))
                }
            }
        };
        Fact {
            label: old.label,
            is_inherited: old.is_inherited,
            values: used.indices().map(value).collect(),
            of_record: numbers.iter().map(|&number| used.number(number)).collect(),
            ..Fact::default()
        }
    }

    /// Copies a record, keeping its links to the `kept` records. Other linked records are listed as
    /// text.
    fn record(&self, old: &Record, kept: &[Renumbering]) -> Record {
        let mut record = Record {
            id: old.id.clone(),
            name: old.name.clone(),
            keys: old.keys.clone(),
            source: old.source.clone(),
            color: old.color,
            ..Record::default()
        };
        for (label, field) in &old.fields {
            let (kind, links) = match field {
                Field::Text(_) | Field::File { .. } => {
                    record.fields.push((label.clone(), field.clone()));
                    continue;
                }
                Field::Links(kind, links) => (*kind, links.iter().copied()),
            };
            let place = |at: usize| (kept[kind].number(at as u32 + 1) as usize).checked_sub(1);
            record.links(label.clone(), kind, links.clone().filter_map(place));
            let beyond = links.filter(|&at| place(at).is_none());
            let beyond = beyond.map(|at| self.kinds[kind].records[at].id.as_str());
            record.text(format!("{label} beyond the tile"), Vec::from_iter(beyond).join(", "));
        }
        record
    }

    fn overlay(&self, old: &Overlay, frame: Frame) -> Overlay {
        let size = [frame.size.width as f32, frame.size.height as f32];
        let shifted = |[x, y]: [f32; 2]| [x - frame.left as f32, y - frame.top as f32];
        let mut new = Overlay {
            shown: old.shown,
            key: old.key.clone(),
            kind: old.kind,
            ..Overlay::new(&old.name, old.color, old.marker)
        };
        let mut rows = Vec::new();
        for (at, point) in old.points.iter().copied().map(shifted).enumerate() {
            if (0..2).all(|axis| (0.0..size[axis]).contains(&point[axis])) {
                new.points.push(point);
                new.captions.extend(old.captions.get(at).cloned());
                rows.extend(old.origins.as_ref().map(|origins| origins.rows[at]));
            }
        }
        new.origins = old.origins.as_ref().map(|origins| Origins {
            file: origins.file.clone(),
            labels: origins.labels.clone(),
            rows,
        });
        let around = self.cells.size().width as f32;
        for (at, line) in old.lines.iter().enumerate() {
            for &[from, to] in line.points.array_windows() {
                let turns = if self.wraps { ((to[0] - from[0]) / around).round() } else { 0.0 };
                let step = [to[0] - from[0] - turns * around, to[1] - from[1]];
                // A segment that crosses the seam is drawn on both sides.
                let again = (turns != 0.0).then_some([from[0] + turns * around, from[1]]);
                let starts = [from].into_iter().chain(again);
                let parts = starts.filter_map(|start| clipped(shifted(start), step, size));
                new.lines.extend(parts.map(|points| Line { points, ..*line }));
            }
            if let Some(&record) = old.line_records.get(at) {
                new.line_records.resize(new.lines.len(), record);
            }
        }
        new
    }
}
