//! The request of an inspection.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::games::paradox::inspect::Common;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename = "Inspection", rename_all = "camelCase")]
pub(crate) struct Request {
    /// The provinces whose records to return.
    pub province_ids: Vec<u32>,
    /// Draws this layer instead of running a check.
    pub layer: Option<Layer>,
    /// What to draw over the picture.
    pub overlays: Option<Vec<Overlay>>,
    pub area: Option<Surroundings>,
    #[serde(flatten)]
    pub common: Common,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Layer {
    Province,
    Area,
    Region,
    Superregion,
    Continent,
    Terrain,
    Climate,
    Trade,
    Owner,
    Controller,
    Cores,
    Claims,
    Culture,
    Religion,
    Goods,
    Development,
    Height,
    Rivers,
    PaintedTerrain,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Overlay {
    Adjacencies,
    Cities,
    Ports,
    Units,
    Trade,
}

/// The rectangle around some provinces and groups.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Surroundings {
    pub province_ids: Vec<u32>,
    /// The keys of areas, regions, superregions or continents.
    pub groups: Vec<String>,
    pub padding: u32,
}

impl Request {
    /// Whether the request asks for a picture instead of a check.
    pub fn is_view(&self) -> bool {
        let has_place = self.area.is_some() || self.common.tile.is_some();
        has_place || self.layer.is_some() || self.overlays.is_some() || self.common.scale.is_some()
    }
}
