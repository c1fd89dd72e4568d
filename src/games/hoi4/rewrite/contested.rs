//! Moves a state or a region of the mod away from an ID that an update of the game has taken.

use std::collections::{BTreeMap, BTreeSet};

use super::{Draft, codes};
use crate::diagnostic::Result;
use crate::games::hoi4::kept_ids::ID_PLACES;
use crate::games::hoi4::model::Entity;
use crate::world::lock::following::{Renumbering, WrittenFor};
use crate::world::lock::ids::{Fate, Fates, PlaceKind};

impl Draft<'_> {
    /// Changes an ID in the mod's files only. In the files of the bases, it means another place.
    pub(super) fn give_way(
        &mut self,
        entity: Entity,
        from: u32,
        to: u32,
        used: &BTreeSet<u32>,
    ) -> Result<()> {
        let (name, next) = (entity.name(), used.last().map_or(1, |last| last.saturating_add(1)));
        if used.contains(&to) || to > next {
            let message = format!(
                "the mod and a base each have a {name} {from}, and the next free ID is {next}"
            );
            return Err(codes::ENTITY_ID_COLLISION
                .say(message)
                .remedy(format!("set `toId` to {next}")));
        }
        let kind = if entity == Entity::State { PlaceKind::State } else { PlaceKind::Region };
        let fates = Fates::from([((kind, from), Fate::Moved(to))]);
        let change = Renumbering { records: Vec::new(), written_for: WrittenFor::ThisWorld, fates };
        let bases = self.files.bases;
        let (following, sample) = self.files.with_layers(|layers| {
            let top = layers.source(0);
            Ok((ID_PLACES.follow(top, bases, &change)?, top.label("map")))
        })?;
        // The changes name their files as messages do, which in a recipe includes the mod's folder.
        let folder = sample.strip_suffix("map").unwrap_or_default();
        // The errors are the IDs that are changed here.
        self.log.notes.extend(following.findings.into_iter().filter(|finding| !finding.is_error()));
        for change in following.changes {
            let path = change.path.strip_prefix(folder).unwrap_or(&change.path);
            match change.after {
                Some(bytes) => self.files.write(path, bytes),
                None => self.files.withdraw(path),
            }
        }
        self.moved(entity, &BTreeMap::from([(from, to)]));
        self.tell(format!("{from} is now only the ID of the base's {name}."));
        if entity == Entity::State { self.settle_buildings(&[from, to]) } else { Ok(()) }
    }
}
