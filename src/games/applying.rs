//! What a recipe's edited map tells the command `apply`, which writes the outputs into a mod.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// The root that `apply` grants, so that a step can tell that its outputs go into the mod itself.
pub(crate) const ROOT: &str = "applying";
/// The folder of the outputs that are for the command. Each edited map has a `.json` file there,
/// and perhaps a `.png` file of the same name.
pub(crate) const FOLDER: &str = "icbm-run.applying/";

/// The edits of one map. They have been checked, and the changed files are outputs.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct EditedMap {
    /// The folder that the map was loaded from, as the recipe names it.
    pub folder: String,
    pub written: Vec<String>,
    pub removed: Vec<String>,
    /// The fields of a rewrite's report.
    pub report: Map<String, Value>,
}
