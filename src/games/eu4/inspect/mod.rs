//! Answers an inspection [`Request`]: lookups, the catalog, a picture and the navigator.

mod overlays;
mod politics;
mod records;
mod request;
mod sources;
mod view;

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

pub(super) use overlays::adjacencies;
pub(crate) use request::Request;
pub(crate) use sources::Sources;
pub(super) use view::ground;
pub(crate) use view::{backdrops, navigator};

use super::data::Climate;
use super::generate::{ModDraft, Provinces, terrain};
use super::history::{self, History};
use super::{Kind, Level, Map, check, codes};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::Layers;
use crate::games::paradox::check::Checked;
use crate::games::paradox::check::Depth;
use crate::games::paradox::edit::Workspace;
use crate::games::paradox::inspect::{FORMAT, Query, json_file};
use crate::games::paradox::{Coordinate, Date, Located};
use crate::order::Order;
use crate::parallel;
use crate::view::navigator::Inspection;

/// What lies at a coordinate. Outside the map, every field but the coordinate is null.
#[derive(Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "eu4.Hit")]
pub(crate) struct Hit<'a> {
    #[serde(flatten)]
    place: Located,
    /// The ID of the province there.
    province_id: Option<u32>,
    /// The key of the area there.
    area: Option<&'a str>,
    /// The key of the region there.
    region: Option<&'a str>,
}

/// A record that fits a query.
#[derive(Serialize, schemars::JsonSchema)]
#[schemars(title = "eu4.Match")]
pub(crate) struct Match<'a> {
    /// The kind of record, such as `province` or `area`.
    kind: &'static str,
    /// A province's ID, or a group's key.
    #[schemars(extend("type" = ["integer", "string"]))]
    id: Value,
    /// Its name.
    name: &'a str,
    /// The file that defines it.
    path: &'a str,
    /// The line in that file.
    line: u32,
}

/// The full record of one province.
#[derive(Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "eu4.Province")]
pub(crate) struct Card<'a> {
    /// Its ID.
    id: u32,
    /// Its name.
    name: &'a str,
    /// What kind of land or water it is.
    kind: Kind,
    /// Its red, green and blue in the province map.
    color: [u8; 3],
    /// The key of its area.
    area: Option<&'a str>,
    /// The key of its region.
    region: Option<&'a str>,
    /// The key of its superregion.
    superregion: Option<&'a str>,
    /// The key of its continent.
    continent: Option<&'a str>,
    /// Its terrain category.
    terrain: Option<&'a str>,
    /// The lists of `climate.txt` that name it, such as `mild_winter`.
    climates: Vec<&'a str>,
    /// Whether it has a coast.
    coastal: bool,
    /// The number of pixels that it covers.
    pixels: u64,
    /// A pixel of it, from the top left.
    pixel: Option<(u32, u32)>,
    /// The IDs of the neighbouring provinces.
    neighbors: Vec<u32>,
    /// The paths of its history files.
    history: &'a [String],
    /// The key of its trade node.
    trade_node: Option<&'a str>,
    #[serde(flatten)]
    values: History,
    /// The file and the line that define it, as `file:line`.
    source: String,
}

/// The terrain of each province that has one, by ID. Without a province bitmap, only overrides
/// count.
pub(crate) fn terrains(map: &Map, layers: &Layers) -> Result<BTreeMap<u32, String>> {
    let Some(provinces) = Provinces::of(map) else {
        return Ok(map.terrain.overrides());
    };
    let bases: Vec<_> = layers.bases().collect();
    terrain::by_province(
        &ModDraft::new(&mut Workspace::new(layers.source(0), &bases, layers))?,
        &provinces,
    )
}

/// A card for each of the map's definitions.
fn cards<'a>(map: &'a Map, terrains: &'a BTreeMap<u32, String>) -> Vec<Card<'a>> {
    let mut climates = BTreeMap::<_, Vec<_>>::new();
    for zone in map.climate.zones.iter().filter(|zone| zone.name != Climate::IMPASSABLE) {
        zone.members
            .iter()
            .for_each(|id| climates.entry(id.value).or_default().push(zone.name.as_str()));
    }
    let nodes = map.trade_node_keys();
    let cards = map.provinces.iter().zip(&map.standings).map(|(province, of)| {
        let (id, shape) = (province.id, map.shape_of(province.id));
        Card {
            id,
            name: map.name(id),
            kind: of.kind,
            color: province.color,
            area: map.group_of(Level::Area, id),
            region: map.group_of(Level::Region, id),
            superregion: map.group_of(Level::Superregion, id),
            continent: map.group_of(Level::Continent, id),
            terrain: terrains.get(&id).map(String::as_str),
            climates: climates.remove(&id).unwrap_or_default(),
            coastal: map.is_coastal(id),
            pixels: shape.map_or(0, |shape| shape.pixels),
            pixel: shape.map(|shape| shape.anchor),
            neighbors: map.neighbors(id).collect(),
            history: map.history_paths(id),
            trade_node: nodes.get(&id).copied(),
            values: History::default(),
            source: map.documents.name(province.place),
        }
    });
    cards.collect()
}

/// Gives cards the values of their histories at a date, or else at the start. The check reports a
/// file that cannot be read.
fn with_values<'a>(mut cards: Vec<Card<'a>>, layers: &Layers, date: Option<Date>) -> Vec<Card<'a>> {
    let date = date.or_else(|| history::start(layers).unwrap_or_default());
    let values =
        parallel::map(&cards, |card| History::read(layers, card.history, date).unwrap_or_default());
    cards.iter_mut().zip(values).for_each(|(card, values)| card.values = values);
    cards
}

/// The record of every province, in order of ID.
pub(crate) fn records(map: &Map, layers: &Layers) -> Result<Value> {
    Ok(json!(with_values(cards(map, &terrains(map, layers)?), layers, None)))
}

impl Map {
    /// The provinces and groups with this ID, or with these words in their key or name. Exact
    /// matches come first, then prefix matches.
    pub fn search(&self, query: &str) -> Vec<Match<'_>> {
        let query = Query::new(query);
        let provinces = self.provinces.distinct().map(|row| {
            let by_id = (query.id == Some(row.id)).then_some(0);
            ("province", json!(row.id), by_id, self.name(row.id), row.place)
        });
        let named = Level::ALL.into_iter().flat_map(|level| {
            self.groups(level).into_iter().map(move |(key, place)| (level, key, place))
        });
        let named = named.map(|(level, key, place)| {
            (
                level.name(),
                json!(key),
                query.rank(key),
                self.names.name(key).unwrap_or_default(),
                place,
            )
        });
        let ranked = provinces.chain(named).filter_map(|(kind, id, by_id, name, place)| {
            let rank = by_id.into_iter().chain(query.rank(name)).min()?;
            let path = &self.documents[place.file].label;
            Some((rank, Match { kind, id, name, path, line: place.line }))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.order_by_key(|found| found.0);
        ranked.into_iter().map(|found| found.1).collect()
    }

    pub fn locate(&self, coordinate: Coordinate) -> Hit<'_> {
        let (place, pixel) = coordinate.locate(self.geometry.as_ref());
        let province_id = pixel.and_then(|pixel| self.province_at(pixel));
        let [area, region] =
            [Level::Area, Level::Region].map(|level| self.group_of(level, province_id?));
        Hit { place, province_id, area, region }
    }
}

fn unknown_province(id: u32) -> Diagnostic {
    codes::PROVINCE_UNKNOWN
        .say(format!("there is no province {id}"))
        .remedy("search by name with --query")
}

/// Answers the lookups by name, by coordinate and by ID. A coordinate also returns its province's
/// record.
fn look_up(map: &Map, cards: &[Card], request: &Request, inspection: &mut Inspection) {
    request.common.search(inspection, |query| map.search(query));
    let hits: Vec<_> = request.common.coordinates.iter().map(|&at| map.locate(at)).collect();
    if !hits.is_empty() {
        inspection.tell("coordinates", &hits);
        inspection.findings.extend(map.geometry.is_none().then(|| view::no_bitmap(map)));
    }
    let mut chosen = Vec::new();
    for &id in request.province_ids.iter().chain(hits.iter().flat_map(|hit| &hit.province_id)) {
        match map.provinces.position(id) {
            Some(at) => chosen.push(&cards[at]),
            None => inspection.findings.push(unknown_province(id)),
        }
    }
    inspection.tell("provinces", chosen);
}

/// Inspects a map that was loaded from `layers`. `sift` sees the check's findings before they are
/// shown.
pub(crate) fn inspect(
    map: &Map,
    layers: &Layers,
    request: &Request,
    sift: impl FnOnce(&mut Vec<Diagnostic>),
) -> Result<Inspection> {
    let (common, has_ids) = (&request.common, !request.province_ids.is_empty());
    common.validate(request.is_view(), has_ids, request.area.is_some())?;
    let date = common.chosen_date()?;
    let (view, mut inspection) = (view::choose(map, request)?, Inspection::default());
    // Ignore errors here: the check reports a damaged bitmap.
    let terrains = terrains(map, layers).unwrap_or_default();
    let cards = with_values(cards(map, &terrains), layers, date);
    inspection.tell("format", FORMAT);
    inspection.tell("counts", map.counts());
    inspection.tell("size", map.size());
    look_up(map, &cards, request, &mut inspection);
    if common.lookup_only {
        inspection.files.push(("lookup.json", json_file(&inspection.answer)));
        return Ok(inspection);
    }
    if !request.is_view() {
        let mut report = check::check(map, layers, Depth::Map.or_references(common.references))?;
        sift(&mut report.findings);
        inspection.findings.extend(report.findings);
        report
            .references
            .into_iter()
            .for_each(|counts| inspection.tell("scriptReferences", counts));
    }
    let catalog = json!({
        "format": FORMAT, "provinces": cards, "areas": map.areas, "regions": map.regions, "superregions": map.superregions,
        "continents": map.continents, "adjacencies": map.links,
    });
    inspection.files.push(("catalog.json", json_file(&catalog)));
    if let Some(view) = view {
        let mut sources = Sources::with_terrains(map, layers, terrains.clone())?;
        sources.date = date.or(sources.date);
        inspection.add(view::draw(map, layers, &sources, request, view, &inspection.findings)?);
    }
    Ok(inspection)
}
