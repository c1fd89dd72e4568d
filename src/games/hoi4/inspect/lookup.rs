//! Finding records by name, by place and by ID.

use serde::Serialize;

use super::request::Request;
use super::{Inspection, Records};
use crate::diagnostic::Diagnostic;
use crate::games::hoi4::codes;
use crate::games::hoi4::model::{Entity, Map};
use crate::games::paradox::inspect::Query;
use crate::games::paradox::{Coordinate, Located};
use crate::order::Order;

pub(super) fn no_bitmap(map: &Map) -> Diagnostic {
    let finding = codes::PROVINCE_BITMAP_MISSING
        .say(format!("this needs a readable `{}`", map.paths.provinces));
    finding.remedy("add --base with the game's folder, or run `icbm-run check` to see what is wrong with the mod's own")
}

/// A record that fits a query.
#[derive(Serialize, schemars::JsonSchema)]
#[schemars(title = "hoi4.Match")]
pub(crate) struct Match<'a> {
    kind: Entity,
    /// The record's ID.
    id: u32,
    /// The localisation key of its name.
    key: String,
    /// The name that players see, if it has one.
    name: Option<&'a str>,
    /// The file that defines it.
    path: &'a str,
    /// The line in that file.
    line: u32,
}

/// What lies at a coordinate. Outside the map, every field but the coordinate is null.
#[derive(Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "hoi4.Hit")]
pub(crate) struct Hit {
    #[serde(flatten)]
    place: Located,
    /// The ID of the province there.
    province_id: Option<u32>,
    /// The ID of the state there.
    state_id: Option<u32>,
    /// The ID of the strategic region there.
    region_id: Option<u32>,
}

impl Map {
    /// The records with this ID, or with these words in their key or in a name in any language.
    /// Exact matches come first, then prefix matches.
    pub fn search(&self, query: &str) -> Vec<Match<'_>> {
        let query = Query::new(query);
        let (number, rank) = (query.id, |text: &str| query.rank(text));
        let states = self.states.iter().map(|state| (Entity::State, &state.group));
        let groups = states
            .chain(self.regions.iter().map(|region| (Entity::StrategicRegion, &region.group)));
        let groups = groups.map(|(kind, group)| (kind, group.id, group.key.clone(), group.place));
        let provinces = self
            .real_provinces()
            .map(|province| (Entity::Province, province.id, province.key(), province.place));
        let mut ranked = Vec::new();
        for (kind, id, key, place) in groups.chain(provinces) {
            let names = self.names.all(&key).iter().filter_map(|phrase| rank(&phrase.text));
            // Keys contain IDs and are very similar, so a numeric query, or the key of an unnamed
            // province, must match exactly.
            let is_telling =
                number.is_none() && (kind != Entity::Province || self.names.name(&key).is_some());
            let by_key = rank(&key).filter(|&rank| rank == 0 || is_telling);
            let title =
                self.group(kind, id).and_then(|group| self.title_of(group)).filter(|_| is_telling);
            let names = names.chain(title.and_then(rank));
            if let Some(rank) = names.chain(by_key).chain((number == Some(id)).then_some(0)).min() {
                let (name, path) =
                    (self.names.name(&key), self.documents[place.file].path.as_str());
                ranked.push((rank, Match { kind, id, key, name, path, line: place.line }));
            }
        }
        ranked.order_by_key(|entry| entry.0);
        ranked.into_iter().map(|entry| entry.1).collect()
    }

    pub fn locate(&self, coordinate: Coordinate) -> Hit {
        let (place, pixel) = coordinate.locate(self.geometry.as_ref());
        let province_id =
            pixel.and_then(|pixel| self.province_at(pixel)).map(|province| province.id);
        let membership = province_id.map(|id| self.membership(id)).unwrap_or_default();
        Hit { place, province_id, state_id: membership.state, region_id: membership.region }
    }

    /// A province's pixels as maximal `[y, start, end)` runs.
    pub fn row_runs(&self, province: u32) -> Option<Vec<[u32; 3]>> {
        Some(self.geometry.as_ref()?.row_runs(self.provinces.position(province)?))
    }
}

pub(super) fn answer(records: &Records, request: &Request, inspection: &mut Inspection) {
    let map = records.map;
    request.common.search(inspection, |query| map.search(query));
    if !request.common.coordinates.is_empty() {
        inspection.tell(
            "coordinates",
            request.common.coordinates.iter().map(|&at| map.locate(at)).collect::<Vec<_>>(),
        );
        if map.geometry.is_none() {
            inspection.findings.push(no_bitmap(map));
        }
    }
    select(inspection, "provinces", Entity::Province, &request.province_ids, |id| {
        let mut record = records.province(map.province(id)?);
        record.row_runs = if request.common.lookup_only { None } else { map.row_runs(id) };
        Some(record)
    });
    select(inspection, "states", Entity::State, &request.state_ids, |id| {
        Some(records.state(map.states.find(id)?))
    });
    select(inspection, "regions", Entity::StrategicRegion, &request.region_ids, |id| {
        Some(records.region(map.regions.find(id)?))
    });
}

fn select<T: Serialize>(
    inspection: &mut Inspection,
    name: &str,
    entity: Entity,
    ids: &[u32],
    record: impl Fn(u32) -> Option<T>,
) {
    let mut found = Vec::new();
    for &id in ids {
        match record(id) {
            Some(record) => found.push(record),
            None => inspection.findings.push(Diagnostic {
                severity: crate::diagnostic::Severity::Warning,
                ..not_found(entity, id)
            }),
        }
    }
    if !ids.is_empty() {
        inspection.tell(name, found);
    }
}

pub(super) fn not_found(entity: Entity, id: u32) -> Diagnostic {
    Diagnostic::error("MAP_ENTITY_ID_NOT_FOUND", format!("the map has no {} {id}", entity.name()))
        .remedy("find the ID with a query, or add --base if it is the game's")
}
