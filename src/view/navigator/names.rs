//! Places the names of a layer's classes in a picture. Each name lies wholly inside its class, so
//! names never overlap; one that fits nowhere is left out. Names are placed on the whole map, so
//! that tiles fit together.

use tiny_skia::Path;

use super::palette::INK;
use super::{Frame, Navigator, of_cell};
use crate::raster::{Color, Labels, Run, overlaps, push_run};
use crate::view::text::{Font, Weight};

/// The font sizes in pixels, each with the largest fraction of the available width that a name may
/// fill.
const SIZES: [(f32, f32); 5] = [(34.0, 0.5), (24.0, 0.6), (17.0, 0.7), (13.0, 0.8), (10.0, 0.95)];
/// The number of rows of a name's box that are tested.
const PROBES: u32 = 4;
/// A class that is no brighter than this gets white letters.
const DARK: u8 = 135;

/// Lettering, in the pixels of the picture.
pub(super) struct Name {
    pub outline: Path,
    pub color: Color,
}

/// A place for a name.
#[derive(Clone, Copy, Default)]
struct Room {
    left: u32,
    top: u32,
    width: u32,
}

/// The stretches in which two rows have the same label.
fn common(a: &[Run], b: &[Run]) -> Vec<Run> {
    let mut runs = Vec::new();
    for (_, end, i, j) in overlaps(a, b) {
        push_run(&mut runs, end, if a[i].label == b[j].label { a[i].label } else { 0 });
    }
    runs
}

/// For each label, the widest box of `height` rows inside it; of several, the middle one.
fn rooms(labels: &Labels, count: usize, height: u32) -> Vec<Room> {
    let mut widest = vec![Vec::<Room>::new(); count + 1];
    let tops = 0..labels.size().height.saturating_sub(height);
    for top in tops.step_by((height / PROBES).max(1) as usize) {
        let lower = (1..PROBES).map(|probe| labels.row(top + height * probe / (PROBES - 1)));
        let mut left = 0;
        for run in lower.fold(labels.row(top).to_vec(), |so_far, row| common(&so_far, row)) {
            let (room, best) =
                (Room { left, top, width: run.end - left }, &mut widest[run.label as usize]);
            best.retain(|other| other.width >= room.width);
            if run.label != 0 && best.first().is_none_or(|other| other.width == room.width) {
                best.push(room);
            }
            left = run.end;
        }
    }
    widest.iter().map(|best| best.get(best.len() / 2).copied().unwrap_or_default()).collect()
}

pub(super) fn place(navigator: &Navigator, frame: Frame) -> Vec<Name> {
    let (layer, scale) = (&navigator.layers[navigator.layer], frame.scale as f32);
    let classes = navigator.cells.map(|cell| of_cell(&layer.of_cell, cell));
    let mut waiting: Vec<_> = (1..).zip(&layer.classes).collect();
    let mut names = Vec::new();
    for (size, share) in SIZES {
        let (font, height) = (Font::new(Weight::Semibold, size, 0.0), (size / scale).ceil());
        let rooms = rooms(&classes, layer.classes.len(), height as u32);
        waiting.retain(|&(number, class): &(usize, &super::Class)| {
            let (Room { left, top, width }, text) = (rooms[number], class.name.as_str());
            let most = width as f32 * scale * share;
            let is_plain = || !text.contains(char::is_control) && font.can_write(text);
            if most < size || !is_plain() || font.measure(text).0 > most {
                return true;
            }
            let x = (left as f32 + width as f32 / 2.0 - frame.left as f32) * scale;
            let y = (top as f32 + (height + 1.0) / 2.0 - frame.top as f32) * scale;
            let is_near = |at: f32, reach: f32, side: u32| {
                (-reach..side as f32 * scale + reach).contains(&at)
            };
            if is_near(x, most / 2.0, frame.size.width) && is_near(y, size, frame.size.height) {
                let color = if class.color.is_brighter(DARK) { INK } else { Color::WHITE };
                names.extend(font.outline(text, x, y).map(|outline| Name { outline, color }));
            }
            false
        });
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::raster::tests::drawn;

    #[test]
    fn a_name_gets_the_widest_box_that_is_all_its_own() {
        let labels = drawn(&["11111112", "..111122", "..111222", "..11.222"]);
        let found = rooms(&labels, 3, 2);
        let boxes: Vec<_> =
            found[1..].iter().map(|room| (room.left, room.top, room.width)).collect();
        assert_eq!(boxes, [(2, 0, 3), (6, 1, 2), (0, 0, 0)]);
    }
}
