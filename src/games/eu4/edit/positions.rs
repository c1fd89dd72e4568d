//! Moves one point of a province's position.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Editor;
use crate::diagnostic::Result;
use crate::games::eu4::data::{SLOTS, Slot};
use crate::games::eu4::{Part, codes};
use crate::games::paradox::edit::{Point, surgery};
use crate::games::paradox::{Item, table};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct MovePosition {
    /// The ID of the province that has the position.
    province_id: u32,
    slot: Slot,
    /// A pixel, counted from the top left.
    to: Point,
    /// In radians. By default it stays.
    rotation: Option<f64>,
}

impl Editor<'_> {
    pub(super) fn move_position(&mut self, operation: MovePosition) -> Result<()> {
        let MovePosition { province_id: id, slot, to, rotation } = operation;
        self.find(id)?;
        self.require_parts(&[Part::Positions])?;
        let size = surgery::geometry(&*self.map)?.size();
        let (x, y) = to.within(size)?;
        if self.map.positions.find(id).is_none() {
            self.reposition(|other| other == id)?;
        }
        let path = self.map.path(Part::Positions);
        self.files.edit(&path, |root, splices| {
            let block = root.items().find(|block| table::id(block.key()) == Some(id));
            let list = |key: &str| -> Vec<Item> {
                block.and_then(|block| block.get(key)).into_iter().flat_map(Item::values).collect()
            };
            let (points, rotations, at) = (list("position"), list("rotation"), slot as usize);
            if points.len() != 2 * SLOTS || rotation.is_some() && rotations.len() != SLOTS {
                return Err(codes::EDIT_INVALID
                    .say(format!("the position of province {id} is missing or damaged"))
                    .remedy("delete its entry, and run `icbm-run fix`")
                    .in_file(&path));
            }
            splices.set(points[2 * at], format!("{x}.000"));
            splices.set(points[2 * at + 1], format!("{}.000", size.height - 1 - y));
            if let Some(rotation) = rotation {
                splices.set(rotations[at], format!("{rotation:.3}"));
            }
            Ok(())
        })?;
        let model = format!("{slot:?}").to_lowercase();
        self.tell(format!("The {model} position of province {id} is now at pixel {x},{y}."));
        Ok(())
    }
}
