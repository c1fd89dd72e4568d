//! Answers an inspection [`Request`]: lookups, the catalog, a picture and the navigator.

mod view;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::data::{Climate, Group, Records};
use super::generate::{Draft, Provinces, terrain};
use super::{Kind, Level, Map, Part, check, codes};
use crate::diagnostic::{Diagnostic, Result};
use crate::games::paradox::Layers;
use crate::games::paradox::check::Checked;
use crate::games::paradox::edit::Workspace;
use crate::view::navigator::Inspection;

/// The version of the catalog's layout.
const FORMAT: u32 = 1;
const MOST_MATCHES: usize = 50;

/// What an inspection is asked for. Recipes may write the names in snake case.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Request {
    #[serde(alias = "province_ids")]
    pub province_ids: Vec<u32>,
    /// Columns and rows, from the top left.
    pub pixels: Vec<[i64; 2]>,
    /// As the game's files give them, from the bottom left.
    pub points: Vec<[f64; 2]>,
    pub query: Option<String>,
    #[serde(alias = "lookup_only")]
    pub lookup_only: bool,
    #[serde(alias = "include_overview")]
    pub include_overview: Option<bool>,
    pub references: bool,
    pub layer: Option<String>,
    /// Left, top, width and height.
    pub tile: Option<[u32; 4]>,
    pub scale: Option<u32>,
}

impl Request {
    /// Whether it asks for a picture in place of a check.
    pub fn is_view(&self) -> bool {
        self.layer.is_some() || self.tile.is_some() || self.scale.is_some()
    }
}

/// All that is known of one province.
#[derive(Serialize)]
struct Card<'a> {
    id: u32,
    name: &'a str,
    kind: Kind,
    color: [u8; 3],
    area: Option<&'a str>,
    region: Option<&'a str>,
    superregion: Option<&'a str>,
    continent: Option<&'a str>,
    terrain: Option<&'a str>,
    climates: Vec<&'a str>,
    coastal: bool,
    pixels: u64,
    /// A pixel of it, from the top left.
    pixel: Option<(u32, u32)>,
    neighbors: Vec<u32>,
    history: &'a [String],
    source: String,
}

/// The terrain of each province that has one, by ID. Without a province bitmap, only overrides count.
pub(crate) fn terrains(map: &Map, layers: &Layers) -> Result<BTreeMap<u32, String>> {
    let Some(provinces) = Provinces::of(map) else {
        let listed = map.terrain.categories.iter().rev();
        return Ok(listed
            .flat_map(|own| own.overrides.iter().map(|id| (id.value, own.name.clone())))
            .collect());
    };
    let bases: Vec<_> = layers.bases().collect();
    terrain::by_province(
        &Draft::new(&mut Workspace::new(layers.source(0), &bases, layers))?,
        &provinces,
    )
}

/// A card for each of the map's definitions.
fn cards<'a>(map: &'a Map, terrains: &'a BTreeMap<u32, String>) -> Vec<Card<'a>> {
    fn name<T: Default>(groups: &Records<Group<T>>, at: Option<usize>) -> Option<&str> {
        Some(&groups[at?].value.name)
    }
    let mut climates = BTreeMap::<_, Vec<_>>::new();
    for zone in map.climate.zones.iter().filter(|zone| zone.name != Climate::IMPASSABLE) {
        zone.members
            .iter()
            .for_each(|id| climates.entry(id.value).or_default().push(zone.name.as_str()));
    }
    let cards = map.provinces.iter().zip(&map.standings).map(|(province, of)| {
        let (id, shape) = (province.id, map.shape_of(province.id));
        Card {
            id,
            name: map.name(id),
            kind: of.kind,
            color: province.color,
            area: name(&map.areas, of.area),
            region: name(&map.regions, of.region),
            superregion: name(&map.superregions, of.superregion),
            continent: name(&map.continents, of.continent),
            terrain: terrains.get(&id).map(String::as_str),
            climates: climates.remove(&id).unwrap_or_default(),
            coastal: map.is_coastal(id),
            pixels: shape.map_or(0, |shape| shape.pixels),
            pixel: shape.map(|shape| shape.anchor),
            neighbors: map.neighbors(id).collect(),
            history: map.histories.get(&id).map_or(&[], Vec::as_slice),
            source: map.documents.name(province.place),
        }
    });
    cards.collect()
}

/// The provinces and groups whose ID, key or name holds the query; whole matches first.
fn search(map: &Map, query: &str) -> Vec<serde_json::Value> {
    let query = query.trim().to_lowercase();
    let provinces = map
        .provinces
        .distinct()
        .map(|row| ("province", row.id.to_string(), map.name(row.id), row.place));
    let named = Level::ALL.into_iter().flat_map(|level| {
        map.groups(level).into_iter().map(move |(key, place)| {
            (level.name(), key.to_owned(), map.names.name(key).unwrap_or_default(), place)
        })
    });
    let ranked = provinces.chain(named).filter_map(|(kind, id, name, place)| {
        let words = [id.to_lowercase(), name.to_lowercase()];
        let is_part = words[usize::from(kind == "province")..].iter().any(|word| word.contains(&query));
        let found = || json!({ "kind": kind, "id": id, "name": name, "path": map.documents[place.file].label, "line": place.line });
        (is_part || words.contains(&query)).then(|| (!words.contains(&query), found()))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|found| found.0);
    ranked.into_iter().map(|found| found.1).collect()
}

/// Inspects a map that was loaded from `layers`. `sift` sees the check's findings before they are shown.
pub(crate) fn inspect(
    map: &Map,
    layers: &Layers,
    request: &Request,
    sift: impl FnOnce(&mut Vec<Diagnostic>),
) -> Result<Inspection> {
    let mut inspection = Inspection::default();
    // A damaged bitmap is the check's to report.
    let terrains = terrains(map, layers).unwrap_or_default();
    let cards = cards(map, &terrains);
    inspection.tell("format", FORMAT);
    inspection.tell("counts", map.counts());
    inspection.tell("size", map.size());
    if let Some(query) = &request.query {
        let matches = search(map, query);
        inspection.tell("matchCount", matches.len());
        inspection.tell("matches", &matches[..matches.len().min(MOST_MATCHES)]);
    }
    let pixels = request.pixels.iter().map(|&[x, y]| {
        (u32::try_from(x).ok().zip(u32::try_from(y).ok()), format!("at the pixel {x},{y}"))
    });
    let points = request.points.iter().map(|&[x, y]| (map.pixel_of([x, y]), format!("at {x} {y}")));
    let located = pixels
        .chain(points)
        .map(|(pixel, place)| (pixel.and_then(|pixel| map.province_at(pixel)), place));
    let mut chosen = Vec::new();
    for (id, place) in
        request.province_ids.iter().map(|&id| (Some(id), id.to_string())).chain(located)
    {
        match id.and_then(|id| map.provinces.position(id)) {
            Some(at) => chosen.push(&cards[at]),
            None => inspection.findings.push(
                codes::PROVINCE_UNKNOWN
                    .say(format!("there is no province {place}"))
                    .remedy("search by name with --query"),
            ),
        }
    }
    inspection.tell("provinces", chosen);
    if request.lookup_only {
        return Ok(inspection);
    }
    if !request.is_view() {
        let mut report = check::check(map, layers, request.references)?;
        sift(&mut report.findings);
        inspection.findings.extend(report.findings);
    }
    let catalog = json!({
        "format": FORMAT, "provinces": cards, "areas": map.areas, "regions": map.regions, "superregions": map.superregions,
        "continents": map.continents, "adjacencies": map.links,
    });
    inspection.files.push(("catalog.json", format!("{catalog}\n").into_bytes()));
    if request.is_view() && map.geometry.is_none() {
        return Err(codes::FILE_MISSING
            .say(format!("a picture needs a readable `{}`", map.path(Part::Provinces)))
            .remedy("add --base with the game's folder"));
    }
    if request.is_view() || request.include_overview != Some(false) {
        let drawn = view::draw(map, layers, &cards, request, &inspection.findings)?;
        inspection.files.extend(drawn);
    }
    Ok(inspection)
}
