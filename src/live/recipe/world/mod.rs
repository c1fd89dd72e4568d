//! A recipe's world in the editor. The page shows the world itself, so the same gestures serve
//! every game that the recipe exports.

mod edit;
mod features;
mod gestures;
mod map;
mod naming;
mod rows;
mod tools;
mod view;
mod writing;

use std::sync::OnceLock;

use crate::diagnostic::{Diagnostic, Result};
use crate::games::map_editor::{Change, Field, Gesture, Handle, Offer, refusal};
use crate::games::source_editor::{Sources, Subject, change_of, edits_of};
use crate::view::navigator::PageData;
use crate::world::places::GameFeatures;
use crate::world::places::positions::Marker;
use edit::Edit;
use map::WorldMap;

/// The key of the tool that drags the games' models.
const POSITIONS: &str = "positions";

pub(super) struct EditedWorld {
    map: WorldMap,
    /// Whether the recipe exports a game with cores and straits.
    has_game_values: bool,
    findings: Vec<Diagnostic>,
    title: String,
    /// The games' models, once a gesture has needed them.
    markers: OnceLock<Vec<Marker>>,
}

impl EditedWorld {
    pub fn open(
        bytes: &[u8],
        listings: &[Vec<u8>],
        features: &[Vec<u8>],
        findings: &[Diagnostic],
        title: &str,
    ) -> Result<Self> {
        let mut map = WorldMap::read(bytes)?;
        for listing in listings.iter().filter_map(|bytes| postcard::from_bytes(bytes).ok()) {
            map.values.add(listing);
        }
        for bytes in features {
            let GameFeatures { mut menu, network, politics } =
                postcard::from_bytes(bytes).unwrap_or_default();
            menu.retain(|entry| !map.game.menu.contains(entry));
            map.game.menu.extend(menu);
            map.game.network = map.game.network.take().or(network);
            map.game.politics = map.game.politics.take().or(politics);
        }
        // A kept bitmap may have provinces that the world lacks.
        let count = map.world.provinces.list.len() as u32;
        if let Some(network) = &mut map.game.network {
            network.generated.links.retain(|link, _| link.1 <= count);
            network.generated.nodes.retain(|&id, _| id <= count);
        }
        let mut findings = findings.to_vec();
        findings.retain(|finding| finding.code != "WORLD_CHANGED");
        let has_game_values = listings.len() > 1;
        Ok(Self {
            map,
            has_game_values,
            findings,
            title: title.to_owned(),
            markers: OnceLock::new(),
        })
    }

    fn markers(&self) -> &[Marker] {
        self.markers.get().map_or(&[], Vec::as_slice)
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
        match naming::group_of(&self.map, kind, id) {
            Some(group) => naming::form(&self.map, group),
            None => tools::form(&self.map, kind, id),
        }
    }

    fn prepare(&self, gesture: &Gesture, sources: &dyn Sources) -> Result<()> {
        if gesture.tool == POSITIONS
            && !self.map.game.menu.is_empty()
            && self.markers.get().is_none()
        {
            let mut markers: Vec<Marker> = Vec::new();
            for bytes in sources.markers()? {
                markers.extend(postcard::from_bytes::<Vec<Marker>>(&bytes).unwrap_or_default());
            }
            markers.retain(|marker| self.map.has_province(marker.holder));
            _ = self.markers.set(markers);
        }
        Ok(())
    }

    fn handles(&self, gesture: &Gesture) -> Vec<Handle> {
        match gesture.tool.as_str() {
            POSITIONS => features::handles(&self.map, self.markers(), gesture),
            _ => tools::handles(&self.map),
        }
    }

    fn plan(&self, gesture: &Gesture) -> Result<Change> {
        let (title, edits) = match gesture.tool.as_str() {
            POSITIONS => features::position(&self.map, self.markers(), gesture)?,
            "railway" => features::railway(&self.map, gesture)?,
            "supply" => features::supply_node(&self.map, gesture)?,
            _ => match naming::group_of(&self.map, &gesture.kind, &gesture.id) {
                Some(group) => naming::card(&self.map, group, gesture)?,
                None => gestures::plan(&self.map, gesture)?,
            },
        };
        Ok(Change { premise: self.premise(&edits), ..change_of(title, &edits) })
    }

    fn edit(&self, change: &Change, sources: &mut dyn Sources) -> Result<()> {
        let edits = edits_of::<Edit>(change)?;
        if self.premise(&edits) != change.premise {
            return Err(refusal("other places now lie where this change was made"));
        }
        writing::write(&self.map, &edits, sources)
    }
}
