//! Checks `buildings.txt`: that every row is in the right place, and that no required row is
//! missing.

use std::collections::{BTreeMap, HashSet};

use super::Checker;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::games::hoi4::codes;
use crate::games::hoi4::model::{BuildingPosition, Entity, Kind, Levels, Map, State};
use crate::games::hoi4::read::buildings::{Buildings, FOLDER};
use crate::games::hoi4::read::is_whole;

/// How many letters of a name may be wrong for it to count as misspelt.
const MAX_TYPOS: usize = 2;
/// The rows that every state needs, each under its present name and its name up to version 1.14.
const NEEDED: [[&str; 2]; 2] = [["air_base", "air_base"], ["rocket_site_spawn", "rocket_site"]];

fn needed(row: &BuildingPosition) -> Option<usize> {
    NEEDED.iter().position(|names| names.contains(&row.building.as_str()))
}

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    let map = checker.map;
    let rows = map.positions.buildings.as_slice();
    let buildings = Buildings::read(map, checker.layers)?;
    let spare = buildings.spare_port_rows(map);
    for row in rows {
        let finding = if row.is_floating_harbor() {
            floating_harbor(map, row)
        } else {
            misplaced(map, &buildings, row).or_else(|| target(map, row))
        };
        if let Some(mut finding) = finding {
            if spare == Some(row.building.as_str()) {
                finding.severity = Severity::Warning;
                finding = finding.because("spare rows", &row.building).remedy(format!(
                    "no building uses the `{}` rows, so you can delete them",
                    row.building
                ));
            }
            let finding = finding.about("state", row.state).involving("building", &row.building);
            checker.at_both(row.place, map.pixel_of(row.at), finding);
        }
    }
    for state in map.states.iter() {
        for (id, level) in state.ports() {
            if map.province(id).is_some_and(|at| at.kind == Kind::Land && !map.is_coastal(at)) {
                checker.about(
                    level.place,
                    id,
                    codes::PORT_NOT_COASTAL
                        .say(format!("province {id} has a naval base, but no coast")),
                );
            }
        }
    }
    levels(checker, &buildings);
    if !rows.is_empty() {
        let absent = buildings.absent(map);
        state_rows(checker, &buildings);
        coast_rows(checker, spare);
        // The other kinds that the game cannot do without are reported where they are missing.
        for model in absent.iter().filter(|model| !model.is_vital() || model.is_floating_harbor()) {
            let message = format!("there is no `{}` row at all", model.name);
            let finding = codes::BUILDING_KIND_MISSING.say(message).about("building", &model.name);
            checker.in_file("map/buildings.txt", finding);
        }
    }
    missing_sites(checker);
    for site in &map.positions.sites {
        if let Some(state) = map
            .states
            .find(site.state)
            .filter(|state| state.group.members().all(|id| id != site.province))
        {
            let message = format!("province {} is not in state {}", site.province, site.state);
            checker.within(
                &state.group,
                site.place,
                codes::STATE_SITE_INVALID.say(message).involving("province", site.province),
            );
        }
    }
    names(checker)
}

/// Reports the states that `airports.txt` or `rocketsites.txt` leaves out.
fn missing_sites(checker: &mut Checker) {
    let map = checker.map;
    for sites in map.positions.sites.chunk_by(|a, b| a.place.file == b.place.file) {
        let file = &map.documents[sites[0].place.file];
        let listed: HashSet<_> = sites.iter().map(|site| site.state).collect();
        for State { group, .. } in map.states.distinct() {
            if !listed.contains(&group.id) && !group.provinces.is_empty() {
                let message = format!("state {} has no row in {}", group.id, file.label);
                let finding = codes::STATE_SITE_MISSING.say(message).involving("file", &file.path);
                checker.within(group, group.id_place, finding.because("rows", &file.path));
            }
        }
    }
}

/// Reports the buildings of state history that are above their highest level, or lack their coast.
fn levels(checker: &mut Checker, buildings: &Buildings) {
    let map = checker.map;
    let has_coast = |id| map.province(id).is_none_or(|province| map.is_coastal(province));
    for State { group, history, .. } in map.states.iter() {
        let mut report = |levels: &Levels, (kind, id): (&'static str, u32), is_coastal: bool| {
            for (name, level) in levels {
                let cap = buildings.certain_cap(name).filter(|&cap| level.value > cap.into());
                let finding = if let Some(cap) = cap {
                    codes::BUILDING_LEVEL_TOO_HIGH.say(format!(
                        "`{name}` in {kind} {id} has level {}, but the highest is {cap}",
                        level.value
                    ))
                } else if !is_coastal
                    && level.value > 0.0
                    && name != "naval_base"
                    && buildings.needs_coast(name)
                {
                    codes::BUILDING_NOT_COASTAL
                        .say(format!("{kind} {id} has `{name}`, but no coast"))
                } else {
                    continue;
                };
                let finding = finding.about(kind, id).involving("building", name);
                checker.within(group, level.place, finding);
            }
        };
        report(&history.buildings, ("state", group.id), group.members().any(has_coast));
        for (&id, levels) in &history.province_buildings {
            report(levels, ("province", id), has_coast(id));
        }
    }
}

/// Reports the first use of each unknown building in a file. Without the game's files, only names
/// that are near a known one or are not ASCII are reported, since others may be the game's.
fn names(checker: &mut Checker) -> Result<()> {
    let (map, known) = (checker.map, Buildings::names(checker.layers)?);
    let is_sure = is_whole(checker.layers, FOLDER)?;
    let levels = map.states.iter().flat_map(|State { history, .. }| {
        history
            .province_buildings
            .values()
            .flat_map(|levels| &levels.value)
            .chain(&history.buildings)
    });
    let rows = map.positions.buildings.iter().map(|row| (&row.building, row.place));
    let mut unknown = BTreeMap::new();
    for (name, place) in rows.chain(levels.map(|(name, level)| (name, level.place))) {
        if !known.contains(name) {
            unknown.entry((place.file, name)).or_insert((place, 0)).1 += 1;
        }
    }
    for ((_, name), (place, count)) in unknown {
        let plain = name.to_ascii_lowercase();
        let is_near = |known: &String| {
            strsim::osa_distance(known, &plain) <= (known.len() / 4).min(MAX_TYPOS)
        };
        if !known.contains(&plain) && (is_sure || !name.is_ascii() || known.iter().any(is_near)) {
            let finding = codes::BUILDING_UNKNOWN
                .say(format!("there is no building `{name}`; uses in this file: {count}"))
                .about("building", name);
            checker.at(place, finding.suggest(name, known.iter().map(String::as_str)));
        }
    }
    Ok(())
}

fn misplaced(map: &Map, buildings: &Buildings, row: &BuildingPosition) -> Option<Diagnostic> {
    let BuildingPosition { state, building, .. } = row;
    let rule = codes::BUILDING_POSITION_INVALID;
    if map.lacks(Entity::State, *state) {
        return (!map.may_inherit(Entity::State)).then(|| {
            rule.say(format!("the {building} is for state {state}, which is not defined"))
        });
    }
    map.geometry.as_ref()?;
    if map.pixel_of(row.at).is_none() {
        return Some(rule.say(format!("the {building} of state {state} is off the map")));
    }
    let (province, named_state) = (map.province_of(row)?, map.states.find(*state)?);
    let holder = map.membership(province.id).state;
    if holder == Some(*state) || named_state.group.members().any(|id| id == province.id) {
        return None;
    }
    let place = match (province.kind, holder) {
        (Kind::Land, Some(other)) => format!("province {} of state {other}", province.id),
        // Another check reports land that is in no state.
        (Kind::Land, None) if map.known.states => return None,
        (kind, _) => format!("{} province {}", kind.name(), province.id),
    };
    // A per-province row on land works whichever state it names, so it is only a warning.
    let is_vital =
        needed(row).is_some() && !buildings.is_old || row.is_port() && province.kind != Kind::Land;
    let severity = if is_vital { Severity::Error } else { Severity::Warning };
    Some(
        rule.say_as(severity, format!("the {building} of state {state} stands in {place}"))
            .involving("province", province.id),
    )
}

/// The fault in the last field of a row that is not a floating harbour's.
fn target(map: &Map, row: &BuildingPosition) -> Option<Diagnostic> {
    let BuildingPosition { state, building, target, .. } = row;
    if !row.is_port() {
        return (*target != 0).then(|| {
            codes::NON_PORT_ADJACENT_SEA_SET
                .say(format!("the {building} of state {state} names province {target}"))
        });
    }
    if map.known.provinces && !matches!(map.kind(*target), Some(Kind::Sea | Kind::Unknown)) {
        return Some(
            codes::PORT_ADJACENT_SEA_INVALID
                .say(format!("a port of state {state} opens on {target}, which is not a sea"))
                .involving("province", *target),
        );
    }
    let port = map.province_of(row).filter(|port| map.touch(port.id, *target) == Some(false))?;
    let finding = codes::PORT_SEA_NOT_ADJACENT
        .say(format!(
            "the port in province {} opens on sea {target}, which it does not touch",
            port.id
        ))
        .about("province", port.id)
        .involving("province", *target);
    Some(match map.neighbors(port.id).find(|next| next.kind == Kind::Sea) {
        Some(sea) => finding.remedy(format!("write a sea that it touches, such as {}", sea.id)),
        // No naval base can be built inland, so the row is just a leftover.
        None => Diagnostic { severity: Severity::Warning, ..finding }
            .remedy("the province has no coast: delete the row"),
    })
}

fn floating_harbor(map: &Map, row: &BuildingPosition) -> Option<Diagnostic> {
    let BuildingPosition { state, target, .. } = *row;
    let Some(land) = map.province(target).filter(|land| !land.kind.is_water()) else {
        let message = format!(
            "a floating harbour of state {state} serves {target}, which is not a land province"
        );
        return map.known.provinces.then(|| {
            codes::FLOATING_HARBOR_LAND_INVALID.say(message).involving("province", target)
        });
    };
    let review =
        |cause: String| {
            Some(codes::FLOATING_HARBOR_ASSOCIATION_REVIEW.say(format!(
            "a floating harbour of state {state} serves province {target}, which {cause}"
        )).about("province", target))
        };
    if land.kind == Kind::Land && !map.is_coastal(land) {
        return review("is inland".to_owned());
    }
    if let Some(other) = map.membership(target).state.filter(|&other| other != state) {
        return review(format!("is in state {other}"));
    }
    if map.is_harbor_astray(row) {
        let message = format!("the floating harbour of province {target} is far from it");
        return Some(codes::FLOATING_HARBOR_POSITION_REVIEW.say(message).about("province", target));
    }
    let under = map.pixel_of(row.at).and_then(|pixel| map.province_at(pixel));
    let is_ashore = map.geometry.is_some()
        && under.is_none_or(|under| matches!(under.kind, Kind::Land | Kind::Lake));
    is_ashore.then(|| {
        codes::FLOATING_HARBOR_POSITION_REVIEW
            .say(format!("the floating harbour of province {target} is not at sea"))
            .about("province", target)
    })
}

fn state_rows(checker: &mut Checker, buildings: &Buildings) {
    let map = checker.map;
    // Up to version 1.14 these rows only place a model, and two other tables say where the sites are.
    let severity = if buildings.is_old { Severity::Warning } else { Severity::Error };
    let present: HashSet<_> =
        map.positions.buildings.iter().filter_map(|row| Some((row.state, needed(row)?))).collect();
    let has_absent_kind = (0..NEEDED.len()).any(|kind| present.iter().all(|row| row.1 != kind));
    for State { group, .. } in
        map.states.distinct().filter(|state| !state.group.provinces.is_empty())
    {
        let absent = (0..NEEDED.len()).filter(|&kind| !present.contains(&(group.id, kind)));
        let names: Vec<_> = absent.map(|kind| NEEDED[kind][1]).collect();
        if !names.is_empty() {
            let message =
                format!("state {} has no position for its {}", group.id, names.join(" or "));
            let mut finding = codes::STATE_POSITION_MISSING.say_as(severity, message);
            if has_absent_kind {
                finding = finding.because("rows", "sites");
            }
            let finding =
                names.iter().fold(finding, |finding, &name| finding.involving("building", name));
            checker.within(group, group.id_place, finding);
        }
    }
}

fn coast_rows(checker: &mut Checker, spare: Option<&str>) {
    let map = checker.map;
    let served = |wanted: fn(&BuildingPosition) -> bool| -> HashSet<_> {
        let rows = map
            .positions
            .buildings
            .iter()
            .filter(|row| wanted(row) && Some(row.building.as_str()) != spare);
        rows.filter_map(|row| Some(map.province_of(row)?.id)).collect()
    };
    let (ports, harbors) =
        (served(BuildingPosition::is_port), served(BuildingPosition::is_floating_harbor));
    let coasts = map
        .real_provinces()
        .filter(|at| at.kind == Kind::Land && map.shape(at.id).is_some() && map.is_coastal(at));
    for province in coasts {
        let id = province.id;
        if !ports.contains(&id) {
            let base = map.state_of(id).and_then(|state| state.ports().find(|port| port.0 == id));
            let rule = codes::PORT_LOCATOR_MISSING;
            let finding = match base {
                Some(_) => rule.say(format!("the naval base in province {id} has no position")),
                None => rule.say_as(
                    Severity::Warning,
                    format!("coastal province {id} has no position for a port"),
                ),
            };
            let finding = if ports.is_empty() { finding.because("rows", "ports") } else { finding };
            checker.about(base.map_or(province.place, |base| base.1.place), id, finding);
        }
        // Maps from before floating harbours have none at all.
        if !harbors.is_empty() && !harbors.contains(&id) {
            checker.on(
                province,
                codes::FLOATING_HARBOR_MISSING
                    .say(format!("coastal province {id} has no position for a floating harbour")),
            );
        }
    }
}
