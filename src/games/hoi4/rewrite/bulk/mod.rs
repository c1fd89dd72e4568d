//! Bulk edits, read from a spreadsheet or a picture.

mod provinces;
mod sheet;
mod states;

pub(super) use provinces::RepaintProvinces;
pub(super) use sheet::ImportStates;
pub(super) use states::RepaintStates;

use crate::games::hoi4::model::Map;

/// Returns a spreadsheet and a picture of the current states, for the user to edit.
pub(crate) fn templates(map: &Map) -> Vec<(&'static str, Vec<u8>)> {
    [("states.csv", sheet::template(map))]
        .into_iter()
        .chain(states::template(map).map(|png| ("states.png", png)))
        .collect()
}
