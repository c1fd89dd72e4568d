//! A map as a recipe describes it to the editor in the preview.

use serde::{Deserialize, Serialize};

use super::borders::Territory;
use super::map::Map;
use super::mask::Outlines;
use super::text::regions::Owners;

/// A table beside the recipe.
#[derive(Serialize, Deserialize)]
pub(crate) struct TableFile {
    pub path: String,
    pub encoding: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Described {
    pub map: Map,
    /// The folder of the mod that the recipe edits. If there is one, the fields below are empty.
    pub source: Option<String>,
    pub land: Option<Outlines>,
    pub territory: Option<(Territory, Owners)>,
    pub regions: Option<TableFile>,
    pub cities: Option<TableFile>,
    /// The files of the masks.
    pub pictures: Vec<String>,
    pub water_black: bool,
}
