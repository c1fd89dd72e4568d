//! The rows of the map's tables: links between provinces, and the places of models.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::games::paradox::adjacencies::Adjacency;
use crate::games::paradox::{Place, Written};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Links {
    pub adjacencies: Vec<Adjacency>,
    pub rules: Vec<AdjacencyRule>,
    pub supply_nodes: Vec<SupplyNode>,
    pub railways: Vec<Railway>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AdjacencyRule {
    pub name: String,
    /// The required provinces and the icon's.
    pub provinces: Vec<Written<u32>>,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SupplyNode {
    pub level: u32,
    pub province: u32,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Railway {
    pub level: u32,
    /// The number of provinces that the row declares.
    pub count: u32,
    pub provinces: Vec<u32>,
    pub place: Place,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Positions {
    /// The copies of a model share the two long tables until one is edited.
    pub buildings: Arc<Vec<BuildingPosition>>,
    pub units: Arc<Vec<UnitPosition>>,
    pub weather: Vec<WeatherPosition>,
    pub locators: Vec<Locator>,
    pub sites: Vec<LaunchSite>,
}

/// Map coordinates: `x` from the left, `y` up from the ground, `z` from the bottom.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, schemars::JsonSchema)]
pub(crate) struct Point {
    /// The distance from the left edge of the map, in pixels.
    pub x: f64,
    /// The height.
    pub y: f64,
    /// The distance from the bottom edge of the map, in pixels.
    pub z: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BuildingPosition {
    pub state: u32,
    pub building: String,
    pub at: Point,
    pub rotation: f64,
    /// A port's sea, a floating harbour's land, else 0.
    pub target: u32,
    pub place: Place,
}

impl BuildingPosition {
    /// Game versions up to 1.14 name the row after the building.
    pub fn is_port(&self) -> bool {
        matches!(self.building.as_str(), "naval_base_spawn" | "naval_base")
    }

    pub fn is_floating_harbor(&self) -> bool {
        self.building == "floating_harbor"
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct UnitPosition {
    pub province: u32,
    pub kind: u32,
    pub at: Point,
    pub rotation: f64,
    pub offset: f64,
    pub place: Place,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct WeatherPosition {
    pub region: u32,
    pub at: Point,
    pub size: String,
    pub place: Place,
}

/// A named point of a model, or of the map's ambient objects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Locator {
    pub entity: String,
    pub name: String,
    pub at: Point,
    pub is_ambient: bool,
    pub place: Place,
}

/// A row of `airports.txt` or `rocketsites.txt`, which the game read up to version 1.14.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LaunchSite {
    pub state: u32,
    pub province: u32,
    pub place: Place,
}
