//! The request of an inspection.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Result;
use crate::games::paradox::inspect::{Common, refuse_clashes};

#[derive(Clone, Debug, Default, Deserialize, schemars::JsonSchema)]
#[serde(default, rename = "Inspection", rename_all = "camelCase")]
pub(crate) struct Request {
    /// The provinces whose records to return. Their pixels are included unless `lookupOnly` is set.
    #[schemars(length(max = 32))]
    pub province_ids: Vec<u32>,
    /// The states whose records to return.
    #[schemars(length(max = 1000))]
    pub state_ids: Vec<u32>,
    /// The strategic regions whose records to return.
    #[schemars(length(max = 1000))]
    pub region_ids: Vec<u32>,
    /// Previews of the next free IDs and colours.
    #[schemars(length(max = 100))]
    pub allocation_requests: Vec<Allocation>,
    /// Draws this layer instead of running a check.
    pub layer: Option<Layer>,
    /// What to draw over the picture.
    #[schemars(length(max = 12))]
    pub overlays: Option<Vec<Overlay>>,
    pub area: Option<Surroundings>,
    #[serde(flatten)]
    pub common: Common,
    /// Accepted and ignored.
    pub _workspace_id: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub(crate) enum Allocation {
    State { requested_id: Option<u32> },
    Province { requested_id: Option<u32>, requested_color: Option<Rgb> },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) struct Rgb {
    pub r: u8,
    pub g: u8,
    pub b: u8,
}

impl From<[u8; 3]> for Rgb {
    fn from([r, g, b]: [u8; 3]) -> Self {
        Self { r, g, b }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Layer {
    Province,
    State,
    StrategicRegion,
    Terrain,
    Continent,
    Owner,
    Controller,
    Cores,
    Claims,
    Coast,
    Height,
    Rivers,
    PaintedTerrain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Overlay {
    Coastlines,
    Ports,
    VictoryPoints,
    Resources,
    StateBuildings,
    ProvinceBuildings,
    SupplyNodes,
    Railways,
    Adjacencies,
    BuildingPositions,
    UnitPositions,
    WeatherPositions,
}

impl Overlay {
    pub const ALL: [Self; 12] = [
        Self::Coastlines,
        Self::VictoryPoints,
        Self::Ports,
        Self::Resources,
        Self::StateBuildings,
        Self::ProvinceBuildings,
        Self::SupplyNodes,
        Self::Railways,
        Self::Adjacencies,
        Self::WeatherPositions,
        Self::BuildingPositions,
        Self::UnitPositions,
    ];
}

/// The rectangle around some provinces, states and regions.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Surroundings {
    pub province_ids: Vec<u32>,
    pub state_ids: Vec<u32>,
    pub region_ids: Vec<u32>,
    pub padding: u32,
}

impl Request {
    /// Whether the request asks for a picture instead of a check.
    pub fn is_view(&self) -> bool {
        self.layer.is_some()
            || self.overlays.is_some()
            || self.common.scale.is_some()
            || self.common.tile.is_some()
            || self.area.is_some()
    }

    pub fn validate(&self) -> Result<()> {
        let allocates = !self.allocation_requests.is_empty();
        let clash = "`lookupOnly` cannot preview allocations";
        refuse_clashes(&[(self.common.lookup_only && allocates, clash)])?;
        let lists = [&self.province_ids, &self.state_ids, &self.region_ids];
        let has_ids = allocates || lists.iter().any(|ids| !ids.is_empty());
        self.common.validate(self.is_view(), has_ids, self.area.is_some())
    }
}
