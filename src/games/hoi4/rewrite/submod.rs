//! What a list of edits needs to be a mod of its own, laid over the one that it edits.

use super::{Draft, codes};
use crate::diagnostic::Result;
use crate::games::hoi4::model::Entity;
use crate::games::paradox::Layers;
use crate::games::paradox::edit::codes::FIELD_TEXT_INVALID;

pub(crate) struct Submod {
    pub name: String,
    pub version: String,
}

impl Submod {
    /// Its `descriptor.mod`, which has the game load it after the top one of `layers`.
    pub fn descriptor(&self, layers: &Layers) -> Result<String> {
        if let Some(text) = [&self.name, &self.version]
            .into_iter()
            .find(|text| text.contains(|c: char| c.is_control() || "\"\\".contains(c)))
        {
            return Err(FIELD_TEXT_INVALID
                .say(format!("a descriptor cannot hold {text:?}"))
                .remedy("leave out quotes, backslashes and line breaks"));
        }
        let mut text = format!(
            "name=\"{}\"\nversion=\"{}\"\ntags={{\n\t\"Map\"\n}}\n",
            self.name, self.version
        );
        text.extend(
            layers
                .described("supported_version")
                .map(|version| format!("supported_version=\"{version}\"\n")),
        );
        text.extend(
            layers.described("name").map(|name| format!("dependencies={{\n\t\"{name}\"\n}}\n")),
        );
        Ok(text)
    }
}

impl Draft<'_> {
    /// Warns of each new ID that was allocated, since a replay could allocate another.
    pub fn require_pins(&mut self) {
        for &(entity, id, _) in self.log.created.iter().filter(|created| !created.2) {
            let field = if entity == Entity::State { "state_id" } else { "province_id" };
            let finding = codes::ID_NOT_PINNED.say(format!(
                "the new {} has the ID {id} only until the base mod takes that",
                entity.name()
            ));
            self.log.notes.push(finding.remedy(format!(
                "add `{field} = {id}` to its operation; a repainting takes `first_id`"
            )));
        }
    }
}
