//! The last edit of a world, as outlines for the preview.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Changes;
use super::politics::LockedPolitics;
use super::provinces::{labels_of, read_places};
use super::section::Section;
use crate::diagnostic::Result;
use crate::geo::{Point, Shapes};
use crate::raster::{Color, Labels, Size};
use crate::view::navigator::{Line, Marker, Overlay};
use crate::world::frame::{Frame, Projection};

/// The sections of a lock that [`highlight`] takes.
pub(crate) const HIGHLIGHT_SECTIONS: [&str; 3] = ["changes", "provinces", "politics"];

/// The file in which an exporter that lays a world on the whole globe records the world's frame.
pub(crate) const FRAME_FILE: &str = "world-frame.json";
const RENUMBERED: &str = "Last edit: other ID";

/// Version 1 of [`FRAME_FILE`].
#[derive(Deserialize)]
struct StoredFrame {
    version: u32,
    width: u32,
    height: u32,
    west: f64,
    east: f64,
    north: f64,
    south: f64,
    projection: Projection,
}

/// A caption, the pixel at which it stands, and the serials of the provinces within the outline.
type Marked = (String, (u32, u32), Vec<u32>);

fn overlay(name: &str, color: Color, serials: &Labels, places: Vec<Marked>) -> Overlay {
    let (mut overlay, mut label_of) = (Overlay::new(name, color, Marker::Dot), BTreeMap::new());
    for (label, (caption, (x, y), members)) in (1..).zip(places) {
        overlay.points.push([x as f32 + 0.5, y as f32 + 0.5]);
        overlay.captions.push(caption);
        label_of.extend(members.into_iter().map(|serial| (serial, label)));
    }
    let traced = Shapes::trace(&serials.map(|serial| label_of.get(&serial).copied().unwrap_or(0)));
    let (width, height) = (f64::from(serials.size().width), f64::from(serials.size().height));
    // A dark line under the bright one shows on any layer.
    for (weight, color) in [(2.4, Color::rgb(20, 24, 32)), (1.2, color)] {
        for ring in traced.shapes.iter().flat_map(|shape| &shape.parts) {
            let points = ring.iter().chain(ring.first());
            let points = points.map(|at| [(at.x * width) as f32, (at.y * height) as f32]).collect();
            overlay.lines.push(Line { points, width: weight, color });
        }
    }
    Overlay { shown: true, ..overlay }
}

/// An overlay for each kind of change that the last edit made. It fails if `map` is not the world's size.
pub(crate) fn highlight(
    [changes, provinces, politics]: [&str; 3],
    map: Size,
) -> Result<Vec<Overlay>> {
    let changes = Changes::parse(changes)?;
    if changes.provinces.len() + changes.states.len() + changes.new_owners.len() == 0 {
        return Ok(Vec::new());
    }
    let provinces = read_places(&Section::parse(provinces)?.rows, map)?;
    let (stored, mut rows) = (
        LockedPolitics::read(&Section::parse(politics)?.rows)?,
        vec![Vec::new(); map.height as usize],
    );
    for (&serial, place) in &provinces {
        place
            .outline
            .spans
            .iter()
            .for_each(|&(y, from, to)| rows[y as usize].push((from, to, serial)));
    }
    let serials = labels_of(rows, map)?;
    let [mut reshaped, mut made, mut moved, mut ceded]: [Vec<Marked>; 4] = Default::default();
    for change in &changes.provinces {
        let Some((id, place)) = change.after.zip(provinces.get(&change.serial)) else { continue };
        let (list, caption) = match change.before {
            None => (&mut made, id.to_string()),
            Some(old) if old != id => (&mut moved, format!("{id}, was {old}")),
            Some(_) => (&mut reshaped, id.to_string()),
        };
        list.push((caption, place.province.center, vec![change.serial]));
    }
    for (serial, state) in &stored.ledger.states {
        let (id, Some(seat)) = (stored.states[serial].0, provinces.get(&state.seat)) else {
            continue;
        };
        let mark = |caption: String| (caption, seat.province.center, state.provinces.clone());
        match changes
            .states
            .iter()
            .find(|change| change.serial == *serial)
            .map(|change| change.before)
        {
            Some(None) => made.push(mark(format!("State {id}"))),
            Some(Some(old)) if old != id => moved.push(mark(format!("State {id}, was {old}"))),
            _ => {}
        }
        ceded.extend(changes.new_owners.contains(&id).then(|| mark(format!("State {id}"))));
    }
    let mut overlays = Vec::new();
    for (name, color, places) in [
        ("Last edit: reshaped", Color::rgb(255, 214, 64), reshaped),
        ("Last edit: other owner", Color::rgb(255, 120, 72), ceded),
        ("Last edit: new", Color::rgb(88, 255, 136), made),
        (RENUMBERED, Color::rgb(255, 104, 232), moved),
    ] {
        overlays.extend((!places.is_empty()).then(|| overlay(name, color, &serials, places)));
    }
    Ok(overlays)
}

/// The same outlines on a map of the whole globe. `frame_file` holds the bytes of [`FRAME_FILE`].
/// Such a map does not have the world's IDs, so nothing is said about them.
pub(crate) fn highlight_on_globe(
    sections: [&str; 3],
    frame_file: &[u8],
    globe: Size,
) -> Option<Vec<Overlay>> {
    let stored = serde_json::from_slice::<StoredFrame>(frame_file).ok();
    let StoredFrame { width, height, west, east, north, south, projection, .. } =
        stored.filter(|stored| stored.version == 1)?;
    let frame =
        Frame { size: Size::new(width, height).ok()?, west, east, north, south, projection };
    frame.check().ok()?;
    let mut overlays = highlight(sections, frame.size).ok()?;
    overlays.retain(|overlay| overlay.name != RENUMBERED);
    for overlay in &mut overlays {
        overlay.points.clear();
        overlay.captions.clear();
        for [x, y] in overlay.lines.iter_mut().flat_map(|line| &mut line.points) {
            let on_map =
                Point::new(f64::from(*x) / f64::from(width), f64::from(*y) / f64::from(height));
            let place = frame.to_globe(on_map).scaled(globe.width.into(), globe.height.into());
            (*x, *y) = (place.x as f32, place.y as f32);
        }
    }
    Some(overlays)
}
