//! Sets the names of provinces, states and strategic regions.

use schemars::JsonSchema;
use serde::Deserialize;

use super::draft::{Block, province, unknown};
use super::{Draft, Operation, codes};
use crate::diagnostic::Result;
use crate::games::hoi4::model::Entity;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct RenameProvince {
    /// The ID of the province to rename.
    province_id: u32,
    /// The English name. The game shows it if the province has victory points.
    #[schemars(length(min = 1))]
    name: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct RenameState {
    /// The ID of the state to rename.
    state_id: u32,
    /// The new English name.
    #[schemars(length(min = 1))]
    name: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct RenameRegion {
    /// The ID of the strategic region to rename.
    region_id: u32,
    /// The new English name.
    #[schemars(length(min = 1))]
    name: String,
}

impl Draft<'_> {
    pub(super) fn name_province(&mut self, id: u32, name: &str) -> Result<()> {
        let key = province(&*self.map()?, id, codes::PROVINCE_NOT_FOUND)?.key();
        self.tell(format!("Province {id} is now called {name}."));
        self.name_simply(&key, Some(name))
    }

    /// Names a state or a region. It gets a new key if its key is no word or is shared.
    pub(super) fn name_group(&mut self, entity: Entity, id: u32, name: &str) -> Result<()> {
        let map = self.map()?;
        let absent = || unknown(&map, entity, id, codes::ENTITY_ID_NOT_FOUND);
        let mut key = map.group(entity, id).ok_or_else(absent)?.key.clone();
        let is_taken = |key: &str| map.groups(entity).any(|at| at.id != id && at.key == key);
        let is_word = key.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
        if key.is_empty() || !is_word || is_taken(&key) {
            let stem = if entity == Entity::State { "STATE" } else { "STRATEGICREGION" };
            key = format!("{stem}_{id}");
            while is_taken(&key) {
                key += "_2";
            }
            self.edit(&Block::of(&map, entity, id)?, |block, splices| {
                match block.get("name") {
                    Some(item) => splices.replace(item.value_span(), format!("\"{key}\"")),
                    None => splices.append(block, &format!("name = \"{key}\"")),
                }
                Ok(())
            })?;
        }
        self.tell(format!("The {} {id} is now called {name}.", entity.name()));
        self.name_simply(&key, Some(name))
    }
}

impl Operation for RenameProvince {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        draft.name_province(self.province_id, &self.name)
    }
}

impl Operation for RenameState {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        draft.name_group(Entity::State, self.state_id, &self.name)
    }
}

impl Operation for RenameRegion {
    fn apply(self, draft: &mut Draft) -> Result<()> {
        draft.name_group(Entity::StrategicRegion, self.region_id, &self.name)
    }
}
