//! Lays the railways, supply nodes and positions of a table of places over the generated files.

pub(super) mod positions;
pub(super) mod supply;

use serde::{Deserialize, Serialize};

use super::generate::Files;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::edit::Workspace;
use crate::world::Provinces;
use crate::world::places::features::overridden_by;
use crate::world::places::positions::Moved;
use crate::world::places::railways::Supply;
use crate::world::places::{Kind, Parts, Places};

/// The file that each kind of row changes.
pub(super) const TABLES: [(Kind, &str); 5] = [
    (Kind::Railway, "map/railways.txt"),
    (Kind::SupplyNode, "map/supply_nodes.txt"),
    (Kind::Building, "map/buildings.txt"),
    (Kind::Unit, "map/unitstacks.txt"),
    (Kind::Weather, "map/weatherpositions.txt"),
];

/// The kind of row that changes a file.
fn kind_of(path: &str) -> Option<Kind> {
    TABLES.iter().find(|table| table.1 == path).map(|table| table.0)
}

/// What a table draws. It is the same for every table with no such rows, so that no file is written
/// again when another row changes.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Drawn {
    pub supply: Supply,
    pub moved: Moved,
    /// If a model is moved: the table's file, and the world's provinces.
    scene: Option<(String, Provinces)>,
}

impl Drawn {
    /// `kept` has the kinds of row whose files the modder keeps. `files` must have the adjacencies.
    pub fn read(
        places: &Places,
        world: Parts,
        (files, kept): (&Workspace, &[Kind]),
        generated: &Supply,
        findings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        if places.features.is_empty() {
            return Ok(Self::default());
        }
        let mut places = places.clone();
        for (kind, path) in TABLES.into_iter().filter(|table| kept.contains(&table.0)) {
            for row in places.features.iter().filter(|row| row.kind == kind) {
                findings.push(places.at(row.line, overridden_by(path)));
            }
            places.features.retain(|row| row.kind != kind);
        }
        let supply =
            supply::passable(files, Some(&places))?.drawn(&places, world, generated, findings);
        let moved = positions::read(&places, world, &positions::buildings(files)?, findings);
        let scene = (!moved.is_empty()).then(|| (places.file.clone(), world.provinces.clone()));
        Ok(Self { supply, moved, scene })
    }

    /// Changes the `generated` files of a stage. `files` must have the heights, if those are positions.
    pub fn lay_over(
        &self,
        generated: &Files,
        files: &Workspace,
        findings: &mut Vec<Diagnostic>,
    ) -> Result<Files> {
        let mut changed = Files::new();
        for (path, bytes) in generated {
            let old = || String::from_utf8_lossy(bytes);
            let text = match (kind_of(path), &self.scene) {
                (Some(Kind::Railway), _) if !self.supply.links.is_empty() => {
                    Some(supply::railways_with(&old(), &self.supply))
                }
                (Some(Kind::SupplyNode), _) if !self.supply.nodes.is_empty() => {
                    Some(supply::nodes_with(&old(), &self.supply))
                }
                (Some(kind), Some(scene)) if self.moved.keys().any(|key| key.0.kind == kind) => {
                    Some(positions::table_with(
                        (kind, &*old()),
                        &self.moved,
                        scene,
                        files,
                        findings,
                    )?)
                }
                _ => None,
            };
            changed.push((path.clone(), text.map_or_else(|| bytes.clone(), String::into_bytes)));
        }
        Ok(changed)
    }
}
