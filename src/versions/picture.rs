//! Draws a part of one version, with its changes in strong colours.

use std::collections::BTreeMap;

use super::area::Area;
use super::differences::{Change, Differences};
use super::snapshot::Snapshot;
use crate::diagnostic::{Result, capitalized};
use crate::raster::{Color, Size};
use crate::view::navigator::{
    self, Class, Coordinates, LAND, Layer, Line, Marker, Navigator, Overlay, sea_shade, tint_of,
};

/// The colours of new records, and of removed ones. Neighbours get different shades.
const NEW: [Color; 3] =
    [Color::rgb(120, 205, 70), Color::rgb(170, 220, 60), Color::rgb(70, 190, 110)];
const REMOVED: [Color; 2] = [Color::rgb(232, 84, 72), Color::rgb(240, 120, 96)];
const CHANGED: [Color; 4] = [
    Color::rgb(255, 200, 60),
    Color::rgb(250, 170, 70),
    Color::rgb(245, 222, 100),
    Color::rgb(228, 182, 96),
];
/// A small part is enlarged at most this many times.
const MAX_SCALE: u32 = 12;

/// How one version is coloured.
pub(super) struct Painting<'a> {
    snapshot: &'a Snapshot,
    /// By cell: its class plus one, or 0.
    of_cell: Vec<u32>,
    classes: Vec<Class>,
    /// The changed records that are points, such as cities.
    points: Vec<Overlay>,
}

fn color_of(change: &Change, side: usize) -> Color {
    match (change.records, &change.owners) {
        ([None, Some(new)], _) => NEW[new % NEW.len()],
        ([Some(old), None], _) => REMOVED[old % REMOVED.len()],
        (_, Some(owners)) => tint_of(&owners[side]),
        ([old, _], None) => CHANGED[(old.unwrap_or_default() + change.kind) % CHANGED.len()],
    }
}

impl<'a> Painting<'a> {
    pub fn new(differences: &Differences<'a>, side: usize) -> Self {
        let snapshot = differences.matching.sides[side];
        let (mut looks, mut points) = (Vec::new(), Vec::new());
        // By record of the first kind: its position in `looks`, and whether it shows a change.
        let mut look_of = vec![None; snapshot.kinds[0].records.len()];
        let small = snapshot.kinds.iter().position(|at| at.member_kind == Some(0) && !at.is_large);
        let kind = small.unwrap_or(0);
        for at in 0..snapshot.kinds[kind].records.len() {
            let old = differences.matching.partner(kind, side, at).filter(|_| side == 1);
            let tint = tint_of(&old.unwrap_or(at).to_string()).mix(LAND, 0.8);
            for leaf in snapshot.leaves(kind, at) {
                look_of[leaf] = Some((looks.len(), false));
            }
            looks.push((String::new(), tint));
        }
        for change in differences.changes.iter().filter(|change| !change.sentence.is_empty()) {
            let Some(at) = change.records[side] else { continue };
            let (record, color) =
                (&snapshot.kinds[change.kind].records[at], color_of(change, side));
            let mut name = record.title();
            if record.key.id().is_some() && change.kind > 0 {
                name = format!("{} {name}", capitalized(snapshot.kinds[change.kind].name));
            }
            if let Some(owners) = &change.owners {
                name = format!("{}: {}", record.key, owners[side]);
            }
            if let Some(area) = record.area.filter(|_| change.kind > 0) {
                let (at, captions) =
                    ([area.x as f32 + 0.5, area.y as f32 + 0.5], vec![name.clone()]);
                let marks = Overlay::new("", color, Marker::Diamond);
                points.push(Overlay { points: vec![at], captions, shown: true, ..marks });
            }
            for &leaf in &change.leaves[side] {
                look_of[leaf] = Some((looks.len(), true));
            }
            looks.push((name, color));
        }
        let (mut classes, mut numbers, mut of_cell) = (Vec::new(), BTreeMap::new(), Vec::new());
        for cell in 0..snapshot.of_cell.len() as u32 {
            let is_land = snapshot.is_land(cell);
            let record = snapshot.record_of(cell);
            // A record with land is shown by its land alone.
            let is_at_sea = |at: usize| {
                let other = cell ^ 1;
                snapshot.record_of(other) != Some(at) || !snapshot.is_land(other)
            };
            let look =
                record.and_then(|at| look_of[at].filter(|look| is_land || look.1 && is_at_sea(at)));
            of_cell.push(look.map_or(0, |(look, _)| {
                *numbers.entry((look, is_land)).or_insert_with(|| {
                    let (name, color) = &looks[look];
                    let color = if is_land { *color } else { sea_shade(*color).mix(*color, 0.3) };
                    classes.push(Class::new(name, color));
                    classes.len() as u32
                })
            }));
        }
        Self { snapshot, of_cell, classes, points }
    }

    /// A PNG of some part that is about `side` pixels across, or `None` if there is no such part.
    /// An overview has no overlays but its `boxes`.
    pub fn draw(&self, area: Area, side: u32, boxes: Option<&[Area]>) -> Result<Option<Vec<u8>>> {
        let Some(whole) = self.snapshot.cells.as_ref().filter(|cells| area.fits(cells.size()))
        else {
            return Ok(None);
        };
        let mut cells = whole.crop(area.x, area.y, Size::new(area.width, area.height)?)?;
        let longest = area.width.max(area.height);
        let shrink = longest.div_ceil(side);
        if shrink > 1 {
            cells = cells.resize(cells.size().divided(shrink));
        }
        let place = |&[x, y]: &[f32; 2]| {
            [(x - area.x as f32) / shrink as f32, (y - area.y as f32) / shrink as f32]
        };
        let mut overlays = Vec::new();
        let context = self.snapshot.overlays.iter().filter(|_| boxes.is_none() && shrink == 1);
        for overlay in self.points.iter().chain(context) {
            let mut moved = Overlay::new("", overlay.color, overlay.marker);
            moved.points = overlay.points.iter().map(place).collect();
            moved.captions = overlay.captions.clone();
            for line in &overlay.lines {
                let half = whole.size().width as f32 / 2.0;
                let crosses_seam =
                    line.points.array_windows().any(|[a, b]| (a[0] - b[0]).abs() > half);
                let points = line.points.iter().map(place).collect();
                moved.lines.extend((!crosses_seam).then_some(Line { points, ..*line }));
            }
            overlays.push(Overlay { shown: true, ..moved });
        }
        for &Area { x, y, width, height } in boxes.unwrap_or_default() {
            let corners = [(0, 0), (width, 0), (width, height), (0, height), (0, 0)];
            let points = corners.map(|(dx, dy)| place(&[(x + dx) as f32, (y + dy) as f32])).into();
            let lines = vec![Line { points, width: 2.0, color: REMOVED[0] }];
            overlays.push(Overlay { lines, shown: true, ..Overlay::new("", LAND, Marker::Dot) });
        }
        // Thin borders part the records of one class, unless the picture is too small for them.
        let records = self.snapshot.of_cell.iter().filter(|_| shrink == 1);
        let of_cell = records.map(|record| record.map_or(0, |at| at as u32 + 1)).collect();
        let (classes, kind) =
            (self.classes.clone(), navigator::Kind { of_cell, ..Default::default() });
        let navigator = Navigator {
            title: String::new(),
            cells: &cells,
            wraps: false,
            coordinates: Coordinates::FromBottom,
            ground: self.snapshot.ground.clone(),
            kinds: vec![kind],
            layers: vec![Layer { of_cell: self.of_cell.clone(), classes, ..Layer::default() }],
            overlays,
            findings: None,
            layer: 0,
        };
        let mut frame = Area::all_of(cells.size()).frame();
        frame.scale = (side / longest).clamp(1, MAX_SCALE);
        navigator.to_png(frame).map(Some)
    }
}
