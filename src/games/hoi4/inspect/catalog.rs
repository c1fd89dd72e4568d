//! `catalog.json`: every record, and the map's tables.

use serde::{Serialize, Serializer};

use super::FORMAT;
use super::records::{
    AdjacencyRecord, BuildingRecord, Records, RegionRecord, StateRecord, adjacency, building,
};
use crate::games::hoi4::model::{Counts, Locator, Map, Railway, SupplyNode};
use crate::games::paradox::inspect::sized_json_file;
use crate::raster::Size;

impl<'a> Records<'a> {
    pub(super) fn catalog_file(&self, revision: &'a str) -> Vec<u8> {
        const PROVINCE_BYTES: usize = 1024;
        const POSITION_BYTES: usize = 128;
        let Map { provinces, positions, .. } = self.map;
        let rows = positions.buildings.len() + positions.units.len();
        sized_json_file(
            &self.catalog(revision),
            provinces.len() * PROVINCE_BYTES + rows * POSITION_BYTES,
        )
    }

    fn catalog(&self, revision: &'a str) -> impl Serialize {
        let (map, links) = (self.map, &self.map.links);
        let node = |node: &SupplyNode| serde_json::json!({ "provinceId": node.province, "level": node.level, "line": node.place.line });
        let railway = |line: &Railway| serde_json::json!({ "level": line.level, "provinces": line.provinces, "line": line.place.line });
        let locator = |point: &Locator| serde_json::json!({ "entity": point.entity, "name": point.name, "position": point.at, "source": self.source(point.place) });
        Catalog {
            format: FORMAT,
            revision,
            counts: map.counts(),
            size: map.geometry.as_ref().map(|geometry| geometry.size()),
            start_date: map.start.map(|date| date.to_string()),
            provinces: self,
            states: self.states(),
            regions: self.regions(),
            adjacencies: links.adjacencies.iter().map(adjacency).collect(),
            supply_nodes: links.supply_nodes.iter().map(node).collect(),
            railways: links.railways.iter().map(railway).collect(),
            locators: map.positions.locators.iter().map(locator).collect(),
            unplaced_building_positions: self.unplaced().buildings.iter().map(building).collect(),
        }
    }
}

/// Serializes the provinces' records one at a time, to save memory.
fn one_by_one<S: Serializer>(records: &&Records, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(records.map.real_provinces().map(|province| records.province(province)))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Catalog<'r, 'a> {
    format: u32,
    revision: &'a str,
    counts: Counts,
    size: Option<Size>,
    start_date: Option<String>,
    #[serde(serialize_with = "one_by_one")]
    provinces: &'r Records<'a>,
    states: Vec<StateRecord<'a>>,
    regions: Vec<RegionRecord<'a>>,
    adjacencies: Vec<AdjacencyRecord<'a>>,
    supply_nodes: Vec<serde_json::Value>,
    railways: Vec<serde_json::Value>,
    locators: Vec<serde_json::Value>,
    /// The rows whose point lies in no known province.
    unplaced_building_positions: Vec<BuildingRecord<'a>>,
}
