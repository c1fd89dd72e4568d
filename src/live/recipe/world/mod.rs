//! A recipe's world in the editor. The page shows the world itself, so the same gestures serve
//! every game that the recipe exports.

mod edit;
mod gestures;
mod map;
mod rows;
mod tools;
mod view;
mod writing;

use crate::diagnostic::{Diagnostic, Result};
use crate::games::map_editor::{Change, Field, Gesture, Handle, Offer, refusal};
use crate::games::source_editor::{Sources, Subject, edits_of};
use crate::view::navigator::PageData;
use edit::Edit;
use map::WorldMap;

pub(super) struct EditedWorld {
    map: WorldMap,
    /// Whether the recipe exports a game with cores and straits.
    has_game_values: bool,
    findings: Vec<Diagnostic>,
    title: String,
}

impl EditedWorld {
    pub fn open(
        bytes: &[u8],
        listings: &[Vec<u8>],
        findings: &[Diagnostic],
        title: &str,
    ) -> Result<Self> {
        let mut map = WorldMap::read(bytes)?;
        for listing in listings.iter().filter_map(|bytes| postcard::from_bytes(bytes).ok()) {
            map.values.add(listing);
        }
        let mut findings = findings.to_vec();
        findings.retain(|finding| finding.code != "WORLD_CHANGED");
        let has_game_values = listings.len() > 1;
        Ok(Self { map, has_game_values, findings, title: title.to_owned() })
    }

    /// The made-up names of the places that some edits name. They tell another world from this one.
    fn premise(&self, edits: &[Edit]) -> serde_json::Value {
        let pixels = edits.iter().flat_map(Edit::pixels);
        let name = |pixel| self.map.made_up_name_at(pixel);
        serde_json::json!(Vec::from_iter(pixels.map(name)))
    }
}

impl Subject for EditedWorld {
    fn offer(&self) -> Offer {
        tools::offer(&self.map, self.has_game_values)
    }

    fn view(&self) -> Result<PageData> {
        Ok(view::view(&self.map, self.has_game_values, &self.findings, &self.title))
    }

    fn form(&self, kind: &str, id: &str) -> Vec<Field> {
        tools::form(&self.map, kind, id)
    }

    fn handles(&self, _: &Gesture) -> Vec<Handle> {
        tools::handles(&self.map)
    }

    fn plan(&self, gesture: &Gesture) -> Result<Change> {
        let change = gestures::plan(&self.map, gesture)?;
        Ok(Change { premise: self.premise(&edits_of::<Edit>(&change)?), ..change })
    }

    fn edit(&self, change: &Change, sources: &mut dyn Sources) -> Result<()> {
        let edits = edits_of::<Edit>(change)?;
        if self.premise(&edits) != change.premise {
            return Err(refusal("other places now lie where this change was made"));
        }
        writing::write(&self.map, &edits, sources)
    }
}
