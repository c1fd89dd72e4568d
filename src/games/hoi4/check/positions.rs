//! Unit positions, weather positions and locators.

use std::collections::{BTreeSet, HashSet};

use super::Checker;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::games::hoi4::codes;
use crate::games::hoi4::model::{Entity, Kind, Map, UnitPosition, WEATHER_SIZES};

const STANDING: u32 = UnitPosition::STANDING;

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    check_units(checker)?;
    check_scenery(checker)
}

/// Checks the weather and the locators.
pub(super) fn check_scenery(checker: &mut Checker) -> Result<()> {
    weather(checker);
    let mut seen = BTreeSet::new();
    for locator in checker.map.positions.locators.iter().filter(|locator| !locator.is_ambient) {
        if !seen.insert((locator.place.file, &locator.entity, &locator.name)) {
            let message = format!("`{}` has a locator `{}` already", locator.entity, locator.name);
            checker.at(
                locator.place,
                codes::ENTITY_LOCATOR_DUPLICATE
                    .say(message)
                    .about("entity", &locator.entity)
                    .involving("locator", &locator.name),
            );
        }
    }
    Ok(())
}

pub(super) fn check_units(checker: &mut Checker) -> Result<()> {
    let map = checker.map;
    let rows = map.positions.units.as_slice();
    for row in rows {
        if let Some(finding) = unit(map, row) {
            let finding = finding.about("province", row.province).involving("position", row.kind);
            let is_astray = map.is_unit_astray(row);
            let finding = if is_astray { finding.because("units", row.province) } else { finding };
            checker.at_both(row.place, map.pixel_of(row.at), finding);
        }
    }
    if let Some(file) = map.files.units.map(|file| &map.documents[file].label) {
        let rule = codes::UNIT_POSITION_KIND_MISSING;
        if rows.is_empty() {
            checker.findings.push(rule.say("the file has no rows").in_file(file));
        }
        for (kind, purpose) in map.absent_unit_types() {
            let message = format!("no province has a position of type {kind}, for {purpose}");
            checker.findings.push(rule.say(message).about("position", kind).in_file(file));
        }
    }
    let placed: HashSet<_> =
        rows.iter().filter(|row| row.kind == STANDING).map(|row| row.province).collect();
    let needy = map
        .real_provinces()
        .filter(|at| !rows.is_empty() && matches!(at.kind, Kind::Land | Kind::Sea));
    let lacking: Vec<_> = needy.filter(|at| !placed.contains(&at.id)).collect();
    let severity =
        if lacking.len() * 20 > map.provinces.len() { Severity::Warning } else { Severity::Info };
    for province in lacking {
        let message = format!("province {} has no standing position", province.id);
        let finding = codes::UNIT_POSITION_MISSING.say_as(severity, message);
        let is_common = severity == Severity::Warning;
        checker.on(province, if is_common { finding.because("rows", "units") } else { finding });
    }
    Ok(())
}

fn unit(map: &Map, row: &UnitPosition) -> Option<Diagnostic> {
    let UnitPosition { province: id, kind, .. } = *row;
    let invalid = codes::UNIT_POSITION_INVALID;
    if kind > UnitPosition::LAST_TYPE {
        return Some(
            codes::UNIT_POSITION_TYPE_INVALID
                .say(format!("province {id} has a position of type {kind}")),
        );
    }
    if id != 0 && map.lacks(Entity::Province, id) {
        return Some(invalid.say(format!("province {id} is not defined")));
    }
    map.shape(id)?;
    let Some(pixel) = map.pixel_of(row.at) else {
        let severity = if kind == STANDING { Severity::Error } else { Severity::Warning };
        return Some(
            invalid.say_as(severity, format!("position {kind} of province {id} is off the map")),
        );
    };
    if !map.is_unit_astray(row) {
        return None;
    }
    let under = map.province_at(pixel)?.id;
    let message = match kind {
        STANDING => format!("the units of province {id} stand in province {under}"),
        _ => format!("position {kind} of province {id} is far away, in province {under}"),
    };
    Some(invalid.say_as(Severity::Warning, message))
}

fn weather(checker: &mut Checker) {
    let map = checker.map;
    let rows = &map.positions.weather;
    for row in rows {
        let finding = if map.lacks(Entity::StrategicRegion, row.region)
            && !map.may_inherit(Entity::StrategicRegion)
        {
            codes::WEATHER_REGION_INVALID
                .say(format!("strategic region {} is not defined", row.region))
        } else if !WEATHER_SIZES.contains(&row.size.as_str()) {
            codes::WEATHER_SIZE_INVALID.say(format!("`{}` is not `small` or `big`", row.size))
        } else if map.is_weather_astray(row) {
            codes::WEATHER_POSITION_ASTRAY
                .say(format!("this weather of strategic region {} is far from it", row.region))
        } else {
            continue;
        };
        let finding = finding.about(Entity::StrategicRegion.name(), row.region);
        checker.at_both(row.place, map.pixel_of(row.at), finding);
    }
    let absent: Vec<_> =
        WEATHER_SIZES.into_iter().filter(|size| rows.iter().all(|row| row.size != *size)).collect();
    if let Some(file) = map.files.weather.filter(|_| !absent.is_empty()) {
        let finding = codes::WEATHER_SIZE_CLASS_MISSING
            .say(format!("no row has the size {}", absent.join(" or ")));
        checker.findings.push(finding.in_file(&map.documents[file].label));
    }
}
