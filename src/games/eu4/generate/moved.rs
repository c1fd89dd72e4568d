//! The positions that a table of places moves.

use std::collections::HashSet;

use super::Provinces;
use super::places::{port_rotation, position};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::eu4::Kind;
use crate::games::eu4::data::{Position, SLOT_NAMES, Slot};
use crate::parallel;
use crate::world::Cover;
use crate::world::places::features::{Feature, not_applied, overridden_by};
use crate::world::places::positions::{Footing, Marker, Model, Moved, moved};
use crate::world::places::{self, Parts, Places};

fn model(slot: usize) -> Model {
    let footing = match slot {
        _ if slot == Slot::Port as usize => Footing::Coast,
        _ if slot == Slot::Text as usize => Footing::Nearby,
        _ => Footing::Province,
    };
    Model { kind: places::Kind::Position, name: SLOT_NAMES[slot].to_owned(), number: 1, footing }
}

/// The editor's menu of the markers.
pub(crate) fn menu() -> Vec<[String; 2]> {
    let kind = places::Kind::Position.word();
    SLOT_NAMES.iter().map(|name| [format!("{kind} {name}"), format!("EU4 {name}")]).collect()
}

/// The models that a table moves. `placed` has the provinces in the modder's file at `path`.
pub(crate) fn read(
    table: &Places,
    world: Parts,
    (path, placed): (&str, &HashSet<u32>),
    findings: &mut Vec<Diagnostic>,
) -> Moved {
    let footing = |row: &Feature| -> Result<Footing> {
        let (slot, id) = (SLOT_NAMES.iter().position(|name| *name == row.name), row.provinces[0]);
        let Some(slot) = slot.filter(|_| row.number == 1) else {
            let error = Diagnostic::error("TABLE_VALUE", "no position has this `type`");
            return Err(error.remedy(format!("use one of: {}", SLOT_NAMES.join(", "))));
        };
        let needs_land = slot == Slot::City as usize || slot == Slot::Port as usize;
        if placed.contains(&id) {
            Err(overridden_by(path))
        } else if needs_land && world.provinces.get(id).cover != Cover::Land {
            let cause = format!("{} is water, and has no {}", world.province(id), row.name);
            Err(not_applied(&cause, "put `x` and `y` on land, or delete the row"))
        } else {
            Ok(model(slot).footing)
        }
    };
    moved(table, world, &[places::Kind::Position], &footing, findings)
}

/// The generated position of the province at an index, with its moved models. A port turns towards
/// its sea.
pub(crate) fn position_with(provinces: &Provinces, at: usize, moved: &Moved) -> Position {
    let mut position = position(provinces, at);
    for slot in (0..SLOT_NAMES.len()).filter(|_| !moved.is_empty()) {
        let Some(stand) = moved.get(&(model(slot), position.id)) else { continue };
        position.points[slot] = provinces.spot(stand.at);
        if let Some((_, (east, south))) = stand.sea {
            position.rotations[slot] = port_rotation((east.into(), south.into()));
        }
    }
    position
}

/// The models that the game shows, of the provinces that are not `placed` by the modder's file.
pub(crate) fn markers(provinces: &Provinces, placed: &HashSet<u32>, moved: &Moved) -> Vec<Marker> {
    let mut free = Vec::from_iter(0..provinces.list.len());
    free.retain(|&at| {
        provinces.list[at].kind.is_passable() && !placed.contains(&provinces.list[at].id)
    });
    let positions = parallel::map(&free, |&at| position_with(provinces, at, moved));
    let mut markers = Vec::new();
    for (&at, position) in free.iter().zip(positions) {
        let is_land = provinces.list[at].kind == Kind::Land;
        for (slot, [x, y]) in position.points.into_iter().enumerate() {
            let is_shown = match slot {
                _ if slot == Slot::City as usize => is_land,
                _ if slot == Slot::Port as usize => is_land && provinces.is_coastal(at),
                _ => true,
            };
            if let Some(pixel) = provinces.geometry.pixel_of(x, y).filter(|_| is_shown) {
                markers.push(Marker { model: model(slot), holder: position.id, at: pixel });
            }
        }
    }
    markers
}
