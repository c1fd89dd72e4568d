//! Which IDs and colours new states and provinces would get.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::request::{Allocation, Rgb};
use crate::diagnostic::Result;
use crate::games::hoi4::model::{Entity, Map};
use crate::games::paradox::edit::bitmap::free_color;
use crate::games::paradox::{Document, Layers, definitions};

#[derive(Serialize, schemars::JsonSchema)]
#[schemars(title = "hoi4.Allocation")]
pub(crate) struct Preview {
    kind: Entity,
    /// The ID that was asked for, or else the next free one.
    id: u32,
    /// For a province, the colour that it would get.
    #[serde(skip_serializing_if = "Option::is_none")]
    color: Option<Rgb>,
    /// Whether a new record can use the ID and the colour.
    available: bool,
    /// The code of the conflict, if it is not available.
    conflict: Option<&'static str>,
    /// Whether IDs below it would stay unused, which the game refuses.
    #[serde(rename = "leavesGap")]
    leaves_gap: bool,
    /// False where the game's files are needed to be sure.
    certain: bool,
}

/// Previews the allocations in order. Each assumes that the earlier ones were made.
pub(super) fn preview(map: &Map, layers: &Layers, requests: &[Allocation]) -> Result<Vec<Preview>> {
    let mut states: BTreeSet<_> = map.states.iter().map(|state| state.group.id).collect();
    let mut next_province = map.provinces.last().map_or(1, |last| last.id.saturating_add(1));
    let first_new = next_province;
    let mut colors = used_colors(map, layers)?;
    let one = |request: &Allocation| {
        let (kind, id, color, conflict) = match *request {
            Allocation::State { requested_id } => {
                // The game's unseen files may fill the gaps.
                let least = states.last().filter(|_| map.may_inherit(Entity::State));
                let free = (least.copied().unwrap_or(1)..=u32::MAX)
                    .find(|id| !states.contains(id))
                    .unwrap_or_default();
                let id = requested_id.unwrap_or(free);
                let conflict = match id {
                    0 => Some("MAP_STATE_ID_INVALID"),
                    _ => (!states.insert(id)).then_some("MAP_STATE_ID_COLLISION"),
                };
                (Entity::State, id, None, conflict)
            }
            Allocation::Province { requested_id, requested_color } => {
                let id = requested_id.unwrap_or(next_province);
                let color = requested_color
                    .map_or_else(|| free_color(id, &colors), |Rgb { r, g, b }| [r, g, b]);
                let conflict = match () {
                    _ if map.provinces.find(id).is_some() => Some("MAP_PROVINCE_ID_COLLISION"),
                    _ if (first_new..next_province).contains(&id) => {
                        Some("MAP_PROVINCE_ID_COLLISION")
                    }
                    _ if id != next_province => Some("MAP_PROVINCE_ID_NOT_CONTIGUOUS"),
                    _ if color == [0; 3] => Some("MAP_PROVINCE_COLOR_INVALID"),
                    _ => (!colors.insert(color)).then_some("MAP_PROVINCE_COLOR_DUPLICATE"),
                };
                next_province = next_province.saturating_add(conflict.is_none().into());
                (Entity::Province, id, Some(color.into()), conflict)
            }
        };
        let leaves_gap = match kind {
            Entity::State => states.range(..id).count() + 1 < id as usize,
            _ => id > next_province,
        };
        Preview {
            kind,
            id,
            color,
            available: conflict.is_none(),
            conflict,
            leaves_gap,
            certain: map.knows(kind),
        }
    };
    Ok(requests.iter().map(one).collect())
}

/// Black, every painted colour, and those that any layer defines, hidden or not.
pub(crate) fn used_colors(map: &Map, layers: &Layers) -> Result<HashSet<[u8; 3]>> {
    let mut colors: HashSet<_> =
        map.provinces.iter().map(|province| province.color).chain([[0; 3]]).collect();
    colors.extend(map.geometry.iter().flat_map(|geometry| geometry.strays.keys()));
    for base in layers.bases() {
        if let Some(file) = Document::read(&Layers::new(base, &[])?, &map.paths.definitions)? {
            colors.extend(
                definitions::read(&file, 0, true, &mut Vec::new()).iter().map(|row| row.color),
            );
        }
    }
    Ok(colors)
}
