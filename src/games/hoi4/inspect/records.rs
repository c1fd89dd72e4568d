//! Provinces, states and regions with all that belongs to them, as the catalog lists them.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::extent::{Extent, extent};
use super::request::Rgb;
use crate::games::hoi4::model::{
    BuildingPosition, Group, Levels, Locator, Map, Point, Province, Railway, Region, State,
    SupplyNode, UnitPosition, WeatherPosition,
};
use crate::games::paradox::adjacencies::Adjacency;
use crate::games::paradox::{Place, Written};
use crate::order::IntoMap;

/// The rows of the map's tables that concern one province.
#[derive(Clone, Default)]
pub(super) struct Rows<'a> {
    pub adjacencies: Vec<&'a Adjacency>,
    pub supply_node: Option<&'a SupplyNode>,
    /// The railways, each with its index in the file.
    pub railways: Vec<(usize, &'a Railway)>,
    pub buildings: Vec<&'a BuildingPosition>,
    pub units: Vec<&'a UnitPosition>,
    pub locators: Vec<&'a Locator>,
}

/// A map with its tables sorted by province.
pub(crate) struct Records<'a> {
    pub(super) map: &'a Map,
    /// By position in [`Map::provinces`], and one more for rows that name no province.
    rows: Vec<Rows<'a>>,
    weather: BTreeMap<u32, Vec<&'a WeatherPosition>>,
}

#[derive(Serialize, schemars::JsonSchema)]
#[schemars(title = "hoi4.Source")]
pub(super) struct Source<'a> {
    /// The file's path in its mod.
    path: &'a str,
    /// The line in that file, counted from 1.
    line: u32,
    /// The layer that the file is in: 0 for the mod, then each base in turn.
    layer: usize,
}

#[derive(Serialize, schemars::JsonSchema)]
#[schemars(title = "hoi4.Translation")]
struct Translation<'a> {
    /// The language, such as `l_english`.
    language: &'a str,
    /// The text in that language.
    value: &'a str,
    /// The file and the line that hold the text.
    source: Source<'a>,
}

/// What every record starts with.
#[derive(Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Head<'a> {
    /// Its ID.
    id: u32,
    /// The localisation key of its name.
    key: String,
    /// The name that players see, if it has one.
    name: Option<&'a str>,
    /// Its name in each language.
    localisation: Vec<Translation<'a>>,
    /// The file and the line that define it.
    source: Source<'a>,
    #[serde(flatten)]
    extent: Extent,
}

#[derive(Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "hoi4.Province")]
pub(crate) struct ProvinceRecord<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    /// Its colour in the province map.
    color: Rgb,
    /// `land`, `sea` or `lake`.
    r#type: &'static str,
    /// Whether its definition marks it as coastal.
    coastal: bool,
    /// Its terrain, such as `plains`.
    terrain: &'a str,
    /// The number of its continent, or 0 for none.
    continent: u32,
    /// The ID of its state.
    state_id: Option<u32>,
    /// The ID of its strategic region.
    region_id: Option<u32>,
    /// The IDs of the neighbouring provinces.
    neighbors: Vec<u32>,
    /// Its victory points, if it has any.
    victory_points: Option<f64>,
    /// The level of each building in the province, by the building's key.
    buildings: BTreeMap<&'a str, f64>,
    /// The level of its naval base, if it has one.
    port: Option<f64>,
    /// The level of its supply node, if it has one.
    supply_node: Option<u32>,
    /// The railways through it, each as its position in the file, counted from 0.
    railways: Vec<usize>,
    /// Its rows in `adjacencies.csv`, such as straits.
    adjacencies: Vec<AdjacencyRecord<'a>>,
    /// Its rows in `buildings.txt`.
    building_positions: Vec<BuildingRecord<'a>>,
    /// Its rows in `unitstacks.txt`.
    unit_positions: Vec<UnitRecord>,
    /// The names of the ambient objects that stand in it.
    locators: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub(super) row_runs: Option<Vec<[u32; 3]>>,
}

#[derive(Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "hoi4.State")]
pub(crate) struct StateRecord<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    /// The IDs of its provinces.
    province_ids: Vec<u32>,
    /// The IDs of the strategic regions that its provinces are in.
    region_ids: BTreeSet<u32>,
    /// The IDs of the neighbouring states.
    neighbors: BTreeSet<u32>,
    /// The number of its people.
    manpower: u64,
    /// Its category, such as `rural`.
    category: Option<&'a str>,
    /// Whether the state is impassable.
    impassable: bool,
    /// The tag of the country that owns it.
    owner: Option<&'a str>,
    /// The tag of the country that controls it.
    controller: Option<&'a str>,
    /// The tags of the countries that have a core on it.
    cores: Vec<&'a str>,
    /// The tags of the countries that claim it.
    claims: Vec<&'a str>,
    /// The ID of the province that is named as its capital, or else has the most victory points.
    capital: Option<u32>,
    /// The amount of each resource, by the resource's key.
    resources: &'a BTreeMap<String, f64>,
    /// The level of each state building, by the building's key.
    buildings: BTreeMap<&'a str, f64>,
    /// By the province's ID as text.
    #[schemars(with = "BTreeMap<String, BTreeMap<String, f64>>")]
    province_buildings: BTreeMap<u32, BTreeMap<&'a str, f64>>,
    /// Its provinces that have victory points, with their values.
    victory_points: Vec<VictoryPoint>,
    /// The IDs of its provinces that have a naval base.
    ports: Vec<u32>,
    /// The IDs of its provinces that have a supply node.
    supply_nodes: Vec<u32>,
    /// The dates of the dated blocks in its history.
    dated_history: Vec<String>,
}

#[derive(Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
struct VictoryPoint {
    province_id: u32,
    value: f64,
}

#[derive(Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "hoi4.Region")]
pub(crate) struct RegionRecord<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    /// The IDs of its provinces.
    province_ids: Vec<u32>,
    /// The IDs of the states that its provinces are in.
    state_ids: BTreeSet<u32>,
    /// The IDs of the neighbouring strategic regions.
    neighbors: BTreeSet<u32>,
    /// Its naval terrain, if it has one.
    naval_terrain: Option<&'a str>,
    /// Its rows in `weatherpositions.txt`.
    weather_positions: Vec<WeatherRecord<'a>>,
}

#[derive(Serialize, schemars::JsonSchema)]
#[schemars(title = "hoi4.Adjacency")]
pub(super) struct AdjacencyRecord<'a> {
    /// The ID of the province at one end.
    from: u32,
    /// The ID of the province at the other end.
    to: u32,
    /// The row's type, such as `sea` or `impassable`. It may be empty.
    r#type: &'a str,
    /// The ID of the province that the crossing passes through.
    through: Option<u32>,
    /// The x and y of the start of the crossing's line, then those of its end.
    coordinates: [f64; 4],
    /// The name of its adjacency rule. It may be empty.
    rule: &'a str,
    /// The row's comment.
    comment: &'a str,
    /// The row's line in the file.
    line: u32,
}

#[derive(Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "hoi4.BuildingPosition")]
pub(super) struct BuildingRecord<'a> {
    /// The ID of the state that the building belongs to.
    state_id: u32,
    /// The building's key.
    building: &'a str,
    #[serde(flatten)]
    at: Point,
    /// The rotation of its model.
    rotation: f64,
    /// For a port, the ID of its sea province.
    adjacent_sea_province: u32,
    /// The row's line in the file.
    line: u32,
}

#[derive(Serialize, schemars::JsonSchema)]
#[schemars(title = "hoi4.UnitPosition")]
struct UnitRecord {
    /// The number that says what the position is used for.
    r#type: u32,
    #[serde(flatten)]
    at: Point,
    /// The rotation of the unit's model.
    rotation: f64,
    /// The offset in the row's last column.
    offset: f64,
    /// The row's line in the file.
    line: u32,
}

#[derive(Serialize, schemars::JsonSchema)]
#[schemars(title = "hoi4.WeatherPosition")]
struct WeatherRecord<'a> {
    #[serde(flatten)]
    at: Point,
    /// The size of the weather effect, such as `small`.
    size: &'a str,
    /// The row's line in the file.
    line: u32,
}

fn levels(levels: &Levels) -> BTreeMap<&str, f64> {
    levels.iter().map(|(building, level)| (building.as_str(), level.value)).into_map()
}

pub(super) fn texts(list: &[Written<String>]) -> Vec<&str> {
    list.iter().map(|text| text.value.as_str()).collect()
}

pub(super) fn adjacency<'a>(link: &'a Adjacency) -> AdjacencyRecord<'a> {
    let Adjacency { from, to, through, coordinates, place, .. } = *link;
    let (rule, comment) = (&link.rule, &link.comment);
    AdjacencyRecord {
        from,
        to,
        r#type: &link.kind,
        through,
        coordinates,
        rule,
        comment,
        line: place.line,
    }
}

pub(super) fn building<'a>(row: &&'a BuildingPosition) -> BuildingRecord<'a> {
    let BuildingPosition { state, at, rotation, target, place, .. } = **row;
    BuildingRecord {
        state_id: state,
        building: &row.building,
        at,
        rotation,
        adjacent_sea_province: target,
        line: place.line,
    }
}

impl<'a> Records<'a> {
    /// The records with only the rows that join provinces, which is all that a navigator reads.
    pub fn without_positions(map: &'a Map) -> Self {
        let mut rows = vec![Rows::default(); map.provinces.len() + 1];
        let at =
            |id: u32| map.provinces.position(id).filter(|_| id != 0).unwrap_or(map.provinces.len());
        for link in &map.links.adjacencies {
            [link.from, link.to].into_iter().for_each(|id| rows[at(id)].adjacencies.push(link));
        }
        map.links
            .supply_nodes
            .iter()
            .for_each(|node| rows[at(node.province)].supply_node = Some(node));
        for railway in map.links.railways.iter().enumerate() {
            BTreeSet::from_iter(&railway.1.provinces)
                .into_iter()
                .for_each(|&id| rows[at(id)].railways.push(railway));
        }
        Self { map, rows, weather: BTreeMap::new() }
    }

    pub fn new(map: &'a Map) -> Self {
        let mut rows = Self::without_positions(map).rows;
        let at =
            |id: u32| map.provinces.position(id).filter(|_| id != 0).unwrap_or(map.provinces.len());
        let under = |province: Option<&Province>| at(province.map_or(0, |province| province.id));
        map.positions
            .buildings
            .iter()
            .for_each(|row| rows[under(map.province_of(row))].buildings.push(row));
        map.positions.units.iter().for_each(|row| rows[at(row.province)].units.push(row));
        for locator in map.positions.locators.iter().filter(|locator| locator.is_ambient) {
            rows[under(map.pixel_of(locator.at).and_then(|pixel| map.province_at(pixel)))]
                .locators
                .push(locator);
        }
        let mut weather = BTreeMap::<_, Vec<_>>::new();
        map.positions
            .weather
            .iter()
            .for_each(|row| weather.entry(row.region).or_default().push(row));
        Self { map, rows, weather }
    }

    pub(super) fn rows(&self, province: u32) -> &Rows<'a> {
        &self.rows[self.map.provinces.position(province).unwrap_or(self.map.provinces.len())]
    }

    /// The rows that name no province.
    pub(super) fn unplaced(&self) -> &Rows<'a> {
        &self.rows[self.map.provinces.len()]
    }

    pub(super) fn source(&self, place: Place) -> Source<'a> {
        let file = &self.map.documents[place.file];
        Source { path: &file.path, line: place.line, layer: file.layer }
    }

    fn head(
        &self,
        id: u32,
        key: String,
        place: Place,
        provinces: impl Iterator<Item = u32>,
    ) -> Head<'a> {
        let phrases = self.map.names.all(&key).iter();
        let localisation = phrases
            .map(|phrase| Translation {
                language: &phrase.language,
                value: &phrase.text,
                source: self.source(phrase.place),
            })
            .collect();
        Head {
            id,
            name: self.map.names.name(&key),
            key,
            localisation,
            source: self.source(place),
            extent: extent(self.map, provinces),
        }
    }

    /// The other groups that border on a group; `of` gives a province's group.
    pub(super) fn around(&self, group: &Group, of: impl Fn(u32) -> Option<u32>) -> BTreeSet<u32> {
        let provinces = group.members().flat_map(|id| self.map.neighbors(id));
        provinces.filter_map(|next| of(next.id)).filter(|&id| id != group.id).collect()
    }

    pub fn province(&self, province: &'a Province) -> ProvinceRecord<'a> {
        let (map, id, rows) = (self.map, province.id, self.rows(province.id));
        let history = map.state_of(id).map(|state| &state.history);
        let buildings = history
            .and_then(|history| history.province_buildings.get(&id))
            .map(|built| levels(&built.value))
            .unwrap_or_default();
        let unit = |row: &&UnitPosition| UnitRecord {
            r#type: row.kind,
            at: row.at,
            rotation: row.rotation,
            offset: row.offset,
            line: row.place.line,
        };
        ProvinceRecord {
            head: self.head(id, province.key(), province.place, [id].into_iter()),
            color: province.color.into(),
            r#type: province.kind.name(),
            coastal: province.coastal,
            terrain: &province.terrain,
            continent: province.continent,
            state_id: map.membership(id).state,
            region_id: map.membership(id).region,
            neighbors: map.neighbors(id).map(|next| next.id).collect(),
            victory_points: history
                .and_then(|history| Some(history.victory_points.get(&id)?.value)),
            port: buildings.get("naval_base").copied().filter(|&level| level > 0.0),
            buildings,
            supply_node: rows.supply_node.map(|node| node.level),
            railways: rows.railways.iter().map(|railway| railway.0).collect(),
            adjacencies: rows.adjacencies.iter().map(|link| adjacency(link)).collect(),
            building_positions: rows.buildings.iter().map(building).collect(),
            unit_positions: rows.units.iter().map(unit).collect(),
            locators: rows.locators.iter().map(|locator| locator.name.as_str()).collect(),
            row_runs: None,
        }
    }

    pub fn state(&self, state: &'a State) -> StateRecord<'a> {
        let (map, State { group, history, .. }) = (self.map, state);
        StateRecord {
            head: self.head(group.id, group.key.clone(), group.place, group.members()),
            province_ids: group.members().collect(),
            region_ids: group.members().filter_map(|id| map.membership(id).region).collect(),
            neighbors: self.around(group, |id| map.membership(id).state),
            manpower: state.manpower,
            category: state.category.as_ref().map(|category| category.value.as_str()),
            impassable: state.is_impassable,
            owner: state.owner(),
            controller: state.controller(),
            cores: texts(&history.cores),
            claims: texts(&history.claims),
            capital: state.capital(),
            resources: &state.resources,
            buildings: levels(&history.buildings),
            province_buildings: history
                .province_buildings
                .iter()
                .map(|(&id, built)| (id, levels(&built.value)))
                .into_map(),
            victory_points: history
                .victory_points
                .iter()
                .map(|(&province_id, points)| VictoryPoint { province_id, value: points.value })
                .collect(),
            ports: state.ports().map(|port| port.0).collect(),
            supply_nodes: group
                .members()
                .filter(|&id| map.province(id).is_some() && self.rows(id).supply_node.is_some())
                .collect(),
            dated_history: state.dated.iter().map(|block| block.value.to_string()).collect(),
        }
    }

    pub fn region(&self, region: &'a Region) -> RegionRecord<'a> {
        let (map, group) = (self.map, &region.group);
        let weather = self.weather.get(&group.id).into_iter().flatten();
        RegionRecord {
            head: self.head(group.id, group.key.clone(), group.place, group.members()),
            province_ids: group.members().collect(),
            state_ids: group.members().filter_map(|id| map.membership(id).state).collect(),
            neighbors: self.around(group, |id| map.membership(id).region),
            naval_terrain: region.naval_terrain.as_ref().map(|terrain| terrain.value.as_str()),
            weather_positions: weather
                .map(|row| WeatherRecord { at: row.at, size: &row.size, line: row.place.line })
                .collect(),
        }
    }

    pub fn provinces(&self) -> Vec<ProvinceRecord<'a>> {
        self.map.real_provinces().map(|province| self.province(province)).collect()
    }

    pub fn states(&self) -> Vec<StateRecord<'a>> {
        self.map.states.iter().map(|state| self.state(state)).collect()
    }

    pub fn regions(&self) -> Vec<RegionRecord<'a>> {
        self.map.regions.iter().map(|region| self.region(region)).collect()
    }
}
