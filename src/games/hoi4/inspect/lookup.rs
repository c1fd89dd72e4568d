//! Finding records by name, by place and by ID.

use serde::Serialize;

use super::request::{Coordinate, Request};
use super::{Inspection, Records};
use crate::diagnostic::Diagnostic;
use crate::games::hoi4::model::{Entity, Map};

const DEFAULT_LIMIT: usize = 100;

/// A record that fits a query.
#[derive(Serialize)]
pub(crate) struct Match<'a> {
    kind: Entity,
    id: u32,
    key: String,
    name: Option<&'a str>,
    path: &'a str,
    line: u32,
}

/// What lies at a coordinate. All but the coordinate is null off the map.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Hit {
    coordinate: Coordinate,
    pixel: Option<Coordinate>,
    map: Option<Coordinate>,
    province_id: Option<u32>,
    state_id: Option<u32>,
    region_id: Option<u32>,
}

/// In lower case, and without the accents of Latin letters.
fn plain(text: &str) -> String {
    const ACCENTED: &str =
        "àáâãäåçèéêëìíîïñòóôõöùúûüýÿāăąćĉċčďēĕėęěĝğġģĥĩīĭįĵķĺļľńņňōŏőŕŗřśŝşšţťũūŭůűųŵŷźżžșțøđłıħ";
    const BARE: &[u8] =
        b"aaaaaaceeeeiiiinooooouuuuyyaaaccccdeeeeegggghiiiijklllnnnooorrrssssttuuuuuuwyzzzstodlih";
    let bare = |letter: char| match letter {
        '\0'..='\x7f' => Some(letter),
        '\u{300}'..='\u{36f}' => None,
        _ => Some(
            ACCENTED.chars().position(|own| own == letter).map_or(letter, |at| BARE[at].into()),
        ),
    };
    text.to_lowercase().chars().filter_map(bare).collect()
}

impl Map {
    /// The records with this ID, or with these words in their key or in a name in any language.
    /// Whole matches come first, then beginnings.
    pub fn search(&self, query: &str) -> Vec<Match<'_>> {
        let query = plain(query.trim());
        let number = query.parse::<u32>().ok();
        let states = self.states.iter().map(|state| (Entity::State, &state.group));
        let groups = states
            .chain(self.regions.iter().map(|region| (Entity::StrategicRegion, &region.group)));
        let groups = groups.map(|(kind, group)| (kind, group.id, group.key.clone(), group.place));
        let provinces =
            self.real_provinces().map(|own| (Entity::Province, own.id, own.key(), own.place));
        let rank = |text: &str| {
            let text = plain(text);
            text.find(&query).map(|at| u8::from(text != query) + u8::from(at > 0))
        };
        let mut ranked = Vec::new();
        for (kind, id, key, place) in groups.chain(provinces) {
            let names = self.names.all(&key).iter().filter_map(|phrase| rank(&phrase.text));
            // Keys hold IDs and are much alike, so a number or an unnamed province must match whole.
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
        ranked.sort_by_key(|entry| entry.0);
        ranked.into_iter().map(|entry| entry.1).collect()
    }

    pub fn locate(&self, coordinate: Coordinate) -> Hit {
        let found = self.geometry.as_ref().and_then(|geometry| {
            let top_row = f64::from(geometry.size().height - 1);
            let pixel = match coordinate {
                Coordinate::Pixel { x, y } => geometry.pixel_of(x as f64, top_row - y as f64),
                Coordinate::Map { x, z } => geometry.pixel_of(x, z),
            }?;
            Some((pixel, Coordinate::Map { x: pixel.0.into(), z: top_row - f64::from(pixel.1) }))
        });
        let (pixel, map) = found.unzip();
        let province_id =
            pixel.and_then(|pixel| self.province_at(pixel)).map(|province| province.id);
        let membership = province_id.map(|id| self.membership(id)).unwrap_or_default();
        let pixel = pixel.map(|(x, y)| Coordinate::Pixel { x: x.into(), y: y.into() });
        Hit {
            coordinate,
            pixel,
            map,
            province_id,
            state_id: membership.state,
            region_id: membership.region,
        }
    }

    /// A province's pixels as maximal `[y, start, end)` runs.
    pub fn row_runs(&self, province: u32) -> Option<Vec<[u32; 3]>> {
        Some(self.geometry.as_ref()?.row_runs(self.provinces.position(province)?))
    }
}

pub(super) fn answer(records: &Records, request: &Request, inspection: &mut Inspection) {
    let map = records.map;
    if let Some(query) = &request.query {
        let mut matches = map.search(query);
        inspection.tell("matchCount", matches.len());
        matches.truncate(request.query_limit.unwrap_or(DEFAULT_LIMIT));
        inspection.tell("matches", matches);
    }
    if !request.coordinates.is_empty() {
        inspection.tell(
            "coordinates",
            request.coordinates.iter().map(|&at| map.locate(at)).collect::<Vec<_>>(),
        );
        if map.geometry.is_none() {
            inspection.findings.push(super::view::no_bitmap(map));
        }
    }
    select(inspection, "provinces", Entity::Province, &request.province_ids, |id| {
        let mut record = records.province(map.province(id)?);
        record.row_runs = if request.lookup_only { None } else { map.row_runs(id) };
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
