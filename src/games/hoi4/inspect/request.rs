//! What an inspection is asked for. Recipes may write the JSON names in snake case.

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Request {
    #[serde(alias = "province_ids")]
    pub province_ids: Vec<u32>,
    #[serde(alias = "state_ids")]
    pub state_ids: Vec<u32>,
    #[serde(alias = "region_ids")]
    pub region_ids: Vec<u32>,
    pub query: Option<String>,
    #[serde(alias = "query_limit")]
    pub query_limit: Option<usize>,
    pub coordinates: Vec<Coordinate>,
    #[serde(alias = "lookup_only")]
    pub lookup_only: bool,
    #[serde(alias = "include_overview")]
    pub include_overview: Option<bool>,
    #[serde(alias = "allocation_requests")]
    pub allocation_requests: Vec<Allocation>,
    pub references: bool,
    pub layer: Option<Layer>,
    pub overlays: Option<Vec<Overlay>>,
    pub scale: Option<u32>,
    pub tile: Option<Tile>,
    pub area: Option<Area>,
    /// Other tools name the mod with this. Here the mod is given beside the request.
    #[serde(rename = "workspaceId")]
    pub _workspace: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Coordinate {
    /// From the top left.
    Pixel { x: i64, y: i64 },
    /// From the bottom left.
    Map { x: f64, z: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(
    tag = "kind",
    rename_all = "lowercase",
    rename_all_fields = "camelCase",
    deny_unknown_fields
)]
pub(crate) enum Allocation {
    State {
        #[serde(alias = "requested_id")]
        requested_id: Option<u32>,
    },
    Province {
        #[serde(alias = "requested_id")]
        requested_id: Option<u32>,
        #[serde(alias = "requested_color")]
        requested_color: Option<Rgb>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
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
}

impl Layer {
    pub const ALL: [Self; 10] = [
        Self::Province,
        Self::State,
        Self::StrategicRegion,
        Self::Terrain,
        Self::Continent,
        Self::Owner,
        Self::Controller,
        Self::Cores,
        Self::Claims,
        Self::Coast,
    ];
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

/// A rectangle of the bitmap, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Tile {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

/// The rectangle around some provinces, states and regions.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Area {
    #[serde(alias = "province_ids")]
    pub province_ids: Vec<u32>,
    #[serde(alias = "state_ids")]
    pub state_ids: Vec<u32>,
    #[serde(alias = "region_ids")]
    pub region_ids: Vec<u32>,
    pub padding: u32,
}

impl Request {
    /// Whether it asks for a picture in place of a check.
    pub fn is_view(&self) -> bool {
        self.layer.is_some()
            || self.overlays.is_some()
            || self.scale.is_some()
            || self.tile.is_some()
            || self.area.is_some()
    }

    pub fn validate(&self) -> Result<()> {
        let refuse = |message: String, remedy| {
            Err(Diagnostic::error("USAGE_REQUEST", message).remedy(remedy))
        };
        let lengths = [
            ("provinceIds", self.province_ids.len(), 32),
            ("stateIds", self.state_ids.len(), 1000),
            ("regionIds", self.region_ids.len(), 1000),
            ("query", self.query.as_ref().map_or(0, |query| query.chars().count()), 256),
            ("coordinates", self.coordinates.len(), 100),
            ("allocationRequests", self.allocation_requests.len(), 100),
            ("overlays", self.overlays.as_ref().map_or(0, Vec::len), Overlay::ALL.len()),
        ];
        if let Some((name, length, most)) = lengths.into_iter().find(|field| field.1 > field.2) {
            return refuse(
                format!("`{name}` is {length} long, and may be {most} at most"),
                "ask for less at a time",
            );
        }
        let numbers = [
            ("queryLimit", self.query_limit, 1000),
            ("scale", self.scale.map(|scale| scale as usize), 16),
        ];
        for (name, value, most) in numbers {
            if let Some(value) = value.filter(|value| !(1..=most).contains(value)) {
                return refuse(
                    format!("`{name}` is {value}, and must be from 1 to {most}"),
                    "choose a number in that range",
                );
            }
        }
        let has_lookups = self.query.is_some() || lengths[..6].iter().any(|field| field.1 > 0);
        let clashes = [
            (
                self.lookup_only && !self.allocation_requests.is_empty(),
                "`lookupOnly` cannot preview allocations",
            ),
            (
                self.lookup_only && self.references,
                "`lookupOnly` checks nothing, so it cannot check references",
            ),
            (
                self.is_view() && (has_lookups || self.lookup_only),
                "a view cannot also look things up",
            ),
            (
                self.is_view() && self.references,
                "a view checks nothing, so it cannot check references",
            ),
            (
                self.tile.is_some() && self.area.is_some(),
                "a view shows a `tile` or an `area`, not both",
            ),
        ];
        match clashes.into_iter().find(|clash| clash.0) {
            Some((_, message)) => refuse(message.to_owned(), "make two requests"),
            None => Ok(()),
        }
    }
}
