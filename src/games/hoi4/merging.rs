//! How the files of HOI4 mods are merged.

use std::collections::BTreeSet;

use super::Map;
use super::kept_ids::ID_PLACES;
use crate::diagnostic::Result;
use crate::games::paradox::Entity;
use crate::games::paradox::edit::{MapDraft, ReadOnly};
use crate::games::paradox::merge::{MergeFacts, Mergeable, RowFormat};

static FACTS: MergeFacts = MergeFacts {
    ids: &ID_PLACES,
    tables: &[
        RowFormat::DEFINITIONS,
        RowFormat::ADJACENCIES,
        RowFormat::new("map/unitstacks.txt", 0..2, 2..6),
        RowFormat { family: Some(0..2), ..RowFormat::new("map/buildings.txt", 1..5, 2..5) },
        RowFormat { family: Some(0..1), ..RowFormat::new("map/weatherpositions.txt", 0..4, 1..4) },
        RowFormat { separator: b' ', ..RowFormat::new("map/supply_nodes.txt", 1..2, 0..0) },
        RowFormat {
            separator: b' ',
            is_route: true,
            ..RowFormat::new("map/railways.txt", 2..3, 0..0)
        },
    ],
    id_lists: &["states", "strategic_regions"],
    repeated_keys: &["add_core_of", "add_claim_by", "victory_points", "replace_path"],
    limits: &[],
    needs_gapless_ids: true,
};

impl Mergeable for Map {
    fn merge_facts() -> &'static MergeFacts {
        &FACTS
    }

    fn renamed_files(&self) -> Vec<(String, String)> {
        let pairs = [
            (RowFormat::DEFINITIONS.path, &self.paths.definitions),
            (RowFormat::ADJACENCIES.path, &self.paths.adjacencies),
            ("map/adjacency_rules.txt", &self.paths.adjacency_rules),
        ];
        pairs.map(|(usual, actual)| (usual.to_owned(), actual.clone())).into()
    }

    fn complete_merge(
        draft: &mut MapDraft<Self>,
        _: Option<u32>,
        gaps: &[(Entity, BTreeSet<u32>)],
        read_only: ReadOnly,
    ) -> Result<()> {
        gaps.iter()
            .try_for_each(|(entity, gaps)| draft.close_gaps_of_merge(*entity, gaps, read_only))
    }
}
