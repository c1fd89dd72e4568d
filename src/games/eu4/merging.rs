//! How the files of EU4 mods are merged.

use std::collections::BTreeSet;

use super::data::Settings;
use super::kept_ids::ID_PLACES;
use super::{Map, Part};
use crate::diagnostic::Result;
use crate::games::paradox::Entity;
use crate::games::paradox::edit::{MapDraft, ReadOnly};
use crate::games::paradox::merge::{MergeFacts, Mergeable, RowFormat};

const LIMIT: &str = "max_provinces";

static FACTS: MergeFacts = MergeFacts {
    ids: &ID_PLACES,
    tables: &[RowFormat::DEFINITIONS, RowFormat::ADJACENCIES],
    id_lists: &["members", "provinces"],
    repeated_keys: &["add_core", "remove_core", "add_claim", "discovered_by", "replace_path"],
    limits: &[LIMIT],
    needs_gapless_ids: false,
};

impl Mergeable for Map {
    fn merge_facts() -> &'static MergeFacts {
        &FACTS
    }

    fn renamed_files(&self) -> Vec<(String, String)> {
        Part::ALL.map(|(part, ..)| (part.path(&Settings::default()), self.path(part))).into()
    }

    /// A leftover history would become that of the province.
    fn reserved_ids(&self) -> BTreeSet<u32> {
        self.histories.keys().copied().collect()
    }

    fn complete_merge(
        draft: &mut MapDraft<Self>,
        highest: Option<u32>,
        _: &[(Entity, BTreeSet<u32>)],
        _: ReadOnly,
    ) -> Result<()> {
        // A limit that was too low for our own definitions is not the merge's to raise.
        let Some(highest) = highest else { return Ok(()) };
        if draft.files.document(Part::DEFAULT_MAP)?.is_none() {
            return Ok(());
        }
        draft.files.edit(Part::DEFAULT_MAP, |root, splices| {
            if let Some(limit) =
                root.get(LIMIT).filter(|limit| limit.id().is_some_and(|limit| limit <= highest))
            {
                splices.set(limit, u64::from(highest) + 1);
            }
            Ok(())
        })
    }
}
