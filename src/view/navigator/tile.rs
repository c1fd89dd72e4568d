//! The page for one rectangle of a map, which carries nothing from outside it.

use std::collections::BTreeSet;

use serde::Serialize;

use super::{Field, Frame, Kind, Layer, Line, Navigator, Overlay, Record, of_cell};
use crate::diagnostic::Result;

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
        let (records, lists): (Vec<_>, Vec<_>) =
            self.kinds.iter().map(|kind| cells.narrow(&kind.of_cell)).unzip();
        let kinds =
            self.kinds.iter().zip(&records).zip(lists).map(|((kind, kept), of_cell)| Kind {
                name: kind.name.clone(),
                of_cell,
                records: kept
                    .indices()
                    .map(|at| self.record(&kind.records[at], &records))
                    .collect(),
            });
        let layers = self.layers.iter().map(|layer| {
            let (kept, of_cell) = cells.narrow(&layer.of_cell);
            let classes = kept.indices().map(|at| layer.classes[at].clone()).collect();
            Layer { name: layer.name.clone(), of_cell, classes, kind: layer.kind, picture: None }
        });
        let tile = Navigator {
            title: self.title.clone(),
            cells: &cropped.map(|cell| cells.number(cell)),
            wraps: false,
            coordinates: self.coordinates,
            ground: cells.0.iter().map(|&cell| of_cell(&self.ground, cell)).collect(),
            kinds: kinds.collect(),
            layers: layers.collect(),
            overlays: self.overlays.iter().map(|overlay| self.overlay(overlay, frame)).collect(),
            findings: None,
            layer: self.layer,
        };
        let whole_height = self.cells.size().height;
        Ok(tile.page(Some(TilePosition { left: frame.left, top: frame.top, whole_height })))
    }

    /// Copies a record, keeping its links to the `kept` records. Other linked records are listed as
    /// text.
    fn record(&self, old: &Record, kept: &[Renumbering]) -> Record {
        let mut record = Record {
            id: old.id.clone(),
            name: old.name.clone(),
            keys: old.keys.clone(),
            source: old.source.clone(),
            ..Record::default()
        };
        for (label, field) in &old.fields {
            let (kind, links) = match field {
                Field::Text(text) => {
                    record.text(label.clone(), text);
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
        let mut new =
            Overlay { shown: old.shown, ..Overlay::new(&old.name, old.color, old.marker) };
        for (at, point) in old.points.iter().copied().map(shifted).enumerate() {
            if (0..2).all(|axis| (0.0..size[axis]).contains(&point[axis])) {
                new.points.push(point);
                new.captions.extend(old.captions.get(at).cloned());
            }
        }
        let around = self.cells.size().width as f32;
        for line in &old.lines {
            for &[from, to] in line.points.array_windows() {
                let turns = if self.wraps { ((to[0] - from[0]) / around).round() } else { 0.0 };
                let step = [to[0] - from[0] - turns * around, to[1] - from[1]];
                // A segment that crosses the seam is drawn on both sides.
                let again = (turns != 0.0).then_some([from[0] + turns * around, from[1]]);
                let starts = [from].into_iter().chain(again);
                let parts = starts.filter_map(|start| clipped(shifted(start), step, size));
                new.lines.extend(parts.map(|points| Line { points, ..*line }));
            }
        }
        new
    }
}
