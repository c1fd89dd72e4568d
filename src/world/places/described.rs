//! A world as a recipe describes it to the editor in the preview.

use serde::{Deserialize, Serialize};

use super::model::Places;
use super::railways::Network;
use crate::world::{Frame, Names, Politics, Provinces};

/// The sources of a world that the editor can change, by their paths from the recipe's folder.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SourceFiles {
    pub places: Option<String>,
    pub cities: Option<String>,
    pub encoding: Option<String>,
    pub land: Option<String>,
    /// Whether the picture `land` is light on water.
    pub is_water: bool,
    pub can_operate: bool,
    pub can_add_cities: bool,
    pub is_locked: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Described {
    pub files: SourceFiles,
    pub frame: Frame,
    pub provinces: Provinces,
    pub politics: Politics,
    pub names: Names,
    /// The politics and the names before the table of places is applied.
    pub made_up_politics: Politics,
    pub made_up_names: Names,
    pub places: Places,
}

/// What a game tells the editor after every change. It lists its markers only when one is to be
/// dragged, since that takes longer.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct GameFeatures {
    /// The menu of the markers. A value is a kind of row, perhaps with a space and a model's name.
    pub menu: Vec<[String; 2]>,
    pub network: Option<Network>,
    /// The states and regions that hold its models, if the game has moved provinces between them.
    pub politics: Option<Politics>,
}
