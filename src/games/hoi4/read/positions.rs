//! Reads the positions of buildings, units, weather and ambient objects.

use std::sync::Arc;

use super::Findings;
use crate::diagnostic::{Result, Rule};
use crate::games::hoi4::codes;
use crate::games::hoi4::model::{
    BuildingPosition, Files, LaunchSite, Locator, Paths, Point, Positions, UnitPosition,
    WeatherPosition,
};
use crate::games::paradox::{Document, Documents, FileId, Item, Layers, Place, table};
use crate::parallel;

/// The first game version that ignores `airports.txt` and `rocketsites.txt`.
const WITHOUT_SITES: (u32, u32) = (1, 15);

/// The length of a short row in bytes, used to estimate the number of rows in a table.
const SHORT_ROW: usize = 32;

/// A field's value, or its text if that could not be parsed.
type Field<'a, T> = Result<T, &'a str>;

fn id(text: &str) -> Field<'_, u32> {
    table::id(text).ok_or(text)
}

fn number(text: &str) -> Field<'_, f64> {
    table::number(text).ok_or(text)
}

fn point([x, y, z]: [&str; 3]) -> Field<'_, Point> {
    Ok(Point { x: number(x)?, y: number(y)?, z: number(z)? })
}

fn building(fields: [&str; 7], place: Place) -> Field<'_, BuildingPosition> {
    let [state, building, x, y, z, rotation, target] = fields;
    let target = if target == "-1" { 0 } else { id(target)? };
    let (state, at, rotation) = (id(state)?, point([x, y, z])?, number(rotation)?);
    Ok(BuildingPosition { state, building: building.to_owned(), at, rotation, target, place })
}

fn unit(fields: [&str; 7], place: Place) -> Field<'_, UnitPosition> {
    let [province, kind, x, y, z, rotation, offset] = fields;
    let (province, kind, at) = (id(province)?, id(kind)?, point([x, y, z])?);
    let (rotation, offset) = (number(rotation)?, number(offset)?);
    Ok(UnitPosition { province, kind, at, rotation, offset, place })
}

fn weather([region, x, y, z, size]: [&str; 5], place: Place) -> Field<'_, WeatherPosition> {
    Ok(WeatherPosition { region: id(region)?, at: point([x, y, z])?, size: size.to_owned(), place })
}

/// Reads the building, unit and weather tables.
pub(super) fn rows(documents: &Documents, files: &Files, findings: &mut Findings) -> Positions {
    let file = |id: Option<FileId>| id.map(|id| &documents[id]);
    let mut of_units = Findings::new();
    let (buildings, units) = parallel::join(
        || {
            records(
                file(files.buildings),
                codes::BUILDING_POSITION_ROW_MALFORMED,
                findings,
                building,
            )
        },
        || records(file(files.units), codes::UNIT_POSITION_ROW_MALFORMED, &mut of_units, unit),
    );
    findings.extend(of_units);
    let weather =
        records(file(files.weather), codes::WEATHER_POSITION_ROW_MALFORMED, findings, weather);
    Positions {
        buildings: Arc::new(buildings),
        units: Arc::new(units),
        weather,
        ..Positions::default()
    }
}

/// Updates the positions after a file was edited, if it is one of the three tables. `old` is its
/// previous text.
pub(super) fn update(positions: &mut Positions, files: &Files, file: &Document, old: &str) {
    let (Positions { buildings, units, weather: clouds, .. }, id) = (positions, Some(file.id));
    if id == files.buildings {
        let buildings = Arc::make_mut(buildings);
        table::reread(file, old, buildings, |at| &mut at.place, |row| read(row, building).ok());
    } else if id == files.units {
        let units = Arc::make_mut(units);
        table::reread(file, old, units, |at| &mut at.place, |row| read(row, unit).ok());
    } else if id == files.weather {
        table::reread(file, old, clouds, |at| &mut at.place, |row| read(row, weather).ok());
    }
}

/// Parses a row into a record, or says why that failed.
fn read<'a, T, const N: usize>(
    row: table::Row<'a>,
    record: impl Fn([&'a str; N], Place) -> Field<'a, T>,
) -> Result<T, String> {
    match row.fields() {
        (fields, count) if count == N => {
            record(fields, row.place).map_err(|text| not_a_number(&fields, text))
        }
        (_, count) => Err(row.shortfall(count, N)),
    }
}

fn records<'a, T, const N: usize>(
    file: Option<&'a Document>,
    rule: Rule,
    findings: &mut Findings,
    record: impl Fn([&'a str; N], Place) -> Field<'a, T>,
) -> Vec<T> {
    let Some(file) = file else { return Vec::new() };
    let keep = |row: table::Row<'a>| {
        read(row, &record)
            .map_err(|cause| findings.push(file.at(row.place.line, rule.say(cause))))
            .ok()
    };
    let mut records = Vec::with_capacity(file.text.content.len() / SHORT_ROW);
    records.extend(table::rows(file).filter_map(keep));
    records
}

/// Explains why `text`, which is one of `fields`, is not a valid number.
fn not_a_number(fields: &[&str], text: &str) -> String {
    let number = 1 + fields.iter().take_while(|&&field| !std::ptr::eq(field, text)).count();
    let cause = match text {
        "" => return format!("field {number} is empty"),
        _ if table::number(text).is_some() => "is not a whole number from 0",
        _ if table::number(&text.replace(',', ".")).is_some() => {
            "has a comma; write a decimal point"
        }
        _ => "is not a plain number",
    };
    format!("field {number}, `{text}`, {cause}")
}

/// The map's ambient objects, and the locators of the entities under `gfx/entities`.
pub(super) fn locators(
    layers: &Layers,
    paths: &Paths,
    documents: &mut Documents,
    findings: &mut Findings,
) -> Result<Vec<Locator>> {
    let mut locators = Vec::new();
    if let Some(file) = documents.read(layers, &paths.ambient_objects)? {
        locators_in(&file, ["type", "type", "object"], &mut locators, findings);
    }
    for entry in layers.files("gfx/entities", "asset")? {
        let file = Document::read(layers, &entry.path)?;
        if let Some(file) = file.filter(|file| file.text.content.contains("locator")) {
            let id = documents.add(file);
            locators_in(&documents[id], ["entity", "name", "locator"], &mut locators, findings);
        }
    }
    Ok(locators)
}

fn locators_in(
    file: &Document,
    [block, title, child]: [&str; 3],
    locators: &mut Vec<Locator>,
    findings: &mut Findings,
) {
    let is_ambient = child == "object";
    let script = file.script(findings);
    for owner in script.root().all(block) {
        let entity = owner.get(title).and_then(Item::text).unwrap_or_default();
        for item in owner.all(child) {
            let numbers =
                |position: Item| position.values().map(Item::number).collect::<Option<Vec<_>>>();
            let position = item.get("position").map_or(Some(vec![0.0; 3]), numbers);
            match (item.get("name").and_then(Item::text), position.as_deref()) {
                (name, Some(&[x, y, z])) if is_ambient || name.is_some() => {
                    let (entity, name) = (entity.to_owned(), name.unwrap_or_default().to_owned());
                    locators.push(Locator {
                        entity,
                        name,
                        at: Point { x, y, z },
                        is_ambient,
                        place: item.place(),
                    });
                }
                _ => {
                    let message = format!(
                        "this {child} of `{entity}` needs a name and a position of three numbers"
                    );
                    findings
                        .push(file.at(item.line(), codes::ENTITY_LOCATOR_MALFORMED.say(message)));
                }
            }
        }
    }
}

/// The air base and rocket site of each state, unless the mod is for a version that ignores them.
pub(super) fn sites(
    layers: &Layers,
    documents: &mut Documents,
    findings: &mut Findings,
) -> Result<Vec<LaunchSite>> {
    let version = layers.described("supported_version").and_then(|version| {
        let mut parts = version.trim_start_matches('v').split('.').map(table::id);
        parts.next()?.zip(parts.next()?)
    });
    let mut sites = Vec::new();
    for path in ["map/airports.txt", "map/rocketsites.txt"]
        .into_iter()
        .filter(|_| version < Some(WITHOUT_SITES))
    {
        let Some(file) = documents.read(layers, path)? else { continue };
        let script = file.script(findings);
        sites.extend(script.root().items().flat_map(|row| {
            let site = move |value: Item| {
                Some(LaunchSite {
                    state: table::id(row.key())?,
                    province: value.id()?,
                    place: row.place(),
                })
            };
            row.values().filter_map(site)
        }));
    }
    Ok(sites)
}
