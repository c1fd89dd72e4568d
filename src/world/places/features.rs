//! The rows that put something on the map: railways, supply nodes and the positions of models.
//!
//! A game lays them over what it has generated. A row that no longer fits the map is left out with
//! a warning, and applies again if the edit is taken back.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::columns::Kind;
use crate::diagnostic::Diagnostic;

/// The highest level of a railway.
pub(crate) const TOP_LEVEL: u32 = 5;

/// A row whose provinces are on the map.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Feature {
    pub kind: Kind,
    pub line: u32,
    /// The IDs of a railway's two ends. Any other row has its province twice.
    pub provinces: [u32; 2],
    /// The level of a railway or a supply node. With 0 it is removed.
    pub level: u32,
    /// Which model it is: the first word of the column `type`, and the number after it, or 1.
    pub name: String,
    pub number: u32,
    /// Where the model stands.
    pub at: (u32, u32),
}

/// The text of the filled cells of a row, by heading.
pub(crate) type WrittenRow = BTreeMap<String, String>;

/// The warning for a row that is left out.
pub(crate) fn not_applied(cause: &str, remedy: &str) -> Diagnostic {
    Diagnostic::warning("PLACE_NOT_APPLIED", format!("this row has no effect, since {cause}"))
        .remedy(remedy)
}

/// The warning for a row about a file that the modder keeps.
pub(crate) fn overridden_by(file: &str) -> Diagnostic {
    not_applied(&format!("your `{file}` decides this"), "change that file, or delete the row")
}
