//! `default.map`, the definitions, and the colours of the province bitmap.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::first_day::new_world;
use super::{Checker, listing};
use crate::diagnostic::{Result, Severity};
use crate::games::eu4::data::{Climate, Settings};
use crate::games::eu4::{Kind, Part, codes, stock};
use crate::games::paradox::check::{Checked, misfit};
use crate::games::paradox::edit::bitmap::MAX_SPECK;
use crate::games::paradox::geometry::beside;
use crate::order::Order;
use crate::raster::Surface;

const BLACK: [u8; 3] = [0; 3];
/// The files that fit only one map, so that the game's copies cannot serve a map of another size.
const OF_ONE_MAP: [Part; 10] = [
    Part::Definitions,
    Part::Provinces,
    Part::Positions,
    Part::Ground,
    Part::Rivers,
    Part::Heights,
    Part::Continents,
    Part::Adjacencies,
    Part::Climate,
    Part::Areas,
];

/// The files that list the game's provinces or areas, so that they cannot serve a new world.
const OF_ONE_WORLD: [Part; 9] = [
    Part::Positions,
    Part::Continents,
    Part::Adjacencies,
    Part::Climate,
    Part::Areas,
    Part::Regions,
    Part::Superregions,
    Part::Terrain,
    Part::Winds,
];
/// A speck of a province that is no island is a slip of the pencil if it is this far from the rest.
const SPECK_REACH: u32 = 48;
/// Islands of one province lie within the map's width divided by this.
const ISLAND_REACH_PARTS: u32 = 8;

/// Looks for merge conflicts in the files that the model does not read.
pub(super) fn conflicts(checker: &mut Checker) -> Result<()> {
    checker.conflicts("map")?;
    checker.conflicts(stock::HISTORY_FOLDER)
}

pub(super) fn check(checker: &mut Checker) -> Result<()> {
    let map = checker.map;
    checker.findings.extend(map.documents.encoding_faults());
    checker.needs(Part::DEFAULT_MAP, !map.has_custom_size())?;
    let is_new_world = new_world(map, checker.layers).is_some();
    for (part, ..) in Part::ALL {
        let is_usual = map.path(part).eq_ignore_ascii_case(&part.path(&Settings::default()));
        let is_unfit = OF_ONE_MAP.contains(&part) && map.has_custom_size()
            || OF_ONE_WORLD.contains(&part) && is_new_world;
        checker.needs(&map.path(part), is_usual && !is_unfit)?;
    }
    settings(checker);
    definitions(checker);
    colors(checker);
    kinds(checker);
    scattered(checker);
    let repeated: Vec<_> = map.histories.iter().filter(|files| files.1.len() > 1).collect();
    if let Some((_, files)) = repeated.first() {
        let message =
            listing("provinces with several history files", repeated.iter().map(|files| files.0));
        checker.in_file(&files[1], codes::HISTORY_DUPLICATE.say(message));
    }
    Ok(())
}

fn settings(checker: &mut Checker) {
    let map = checker.map;
    let Settings { width, height, max_provinces, .. } = &map.settings;
    for (key, value) in [("width", width), ("height", height), ("max_provinces", max_provinces)] {
        if value.is_none() && map.default_map.is_some() {
            checker.in_file(
                Part::DEFAULT_MAP,
                codes::SETTING_MISSING.say(format!("there is no `{key}`")).about("setting", key),
            );
        }
    }
    for side in width
        .iter()
        .chain(height)
        .filter(|side| side.value == 0 || side.value % stock::SIDE_UNIT != 0)
    {
        checker.at(
            side.place,
            codes::SIZE_NOT_MULTIPLE.say(format!("a side of the map is {} pixels", side.value)),
        );
    }
    if let Some(message) =
        map.geometry.as_ref().and_then(|geometry| misfit(map, geometry.size(), 1))
    {
        checker.in_file(&map.path(Part::Provinces), codes::PICTURE_SIZE.say(message));
    }
    let Some(limit) = max_provinces else { return };
    if let Some(highest) = map.highest_in_use().filter(|&highest| highest >= limit.value) {
        let finding = codes::MAX_PROVINCES_LOW
            .say(format!("max_provinces is {}, but the map has province {highest}", limit.value));
        checker
            .at(limit.place, finding.remedy(format!("make it {} or more", u64::from(highest) + 1)));
    } else {
        let past = map.provinces.distinct().filter(|row| row.id >= limit.value);
        checker.summary(
            codes::DEFINITIONS_UNUSED,
            "rows past max_provinces",
            "province",
            past.map(|row| (row.place, row.id)),
        );
    }
}

fn definitions(checker: &mut Checker) {
    let map = checker.map;
    if map.has(Part::Definitions) && map.provinces.is_empty() {
        checker.in_file(
            &map.path(Part::Definitions),
            codes::DEFINITIONS_EMPTY.say("no row defines a province"),
        );
    }
    if let Some(first) = map.provinces.iter().find(|row| row.place.line == 1) {
        checker.at(
            first.place,
            codes::DEFINITION_HEADER_MISSING
                .say("the first line defines a province, but should be the header"),
        );
    }
    for (first, again) in map.provinces.repeats() {
        let message =
            format!("province {} is defined on line {} already", again.id, first.place.line);
        checker
            .at(again.place, codes::DEFINITION_DUPLICATE.say(message).about("province", again.id));
    }
    let gaps = map
        .provinces
        .gaps(1)
        .map(|(gap, next)| (next.place, format!("{} to {}", gap.start, gap.end - 1)));
    checker.summary(codes::DEFINITIONS_UNUSED, "gaps in the IDs", "gap", gaps);
    if map.geometry.is_some() {
        let is_idle =
            |id| map.shape_of(id).is_none() && map.standing(id).is_some_and(|of| !of.is_reserved);
        let idle = map.provinces.distinct().filter(|row| is_idle(row.id));
        checker.summary(
            codes::DEFINITIONS_UNUSED,
            "provinces without pixels",
            "province",
            idle.map(|row| (row.place, row.id)),
        );
    }
}

fn colors(checker: &mut Checker) {
    let map = checker.map;
    let Some(geometry) = &map.geometry else { return };
    let painted: HashMap<_, _> = map
        .provinces
        .iter()
        .zip(&geometry.shapes)
        .filter(|row| row.1.pixels > 0)
        .map(|(row, shape)| (row.color, (row.id, shape)))
        .collect();
    let black = geometry.strays.get(&BLACK).map(|stray| (stray.first, stray.pixels));
    if let Some((pixel, count)) =
        black.or(painted.get(&BLACK).map(|(_, shape)| (shape.anchor, shape.pixels)))
    {
        checker.painted(pixel, codes::COLOR_BLACK.say(format!("black pixels: {count}")));
    }
    if !map.provinces.is_empty() {
        checker.stray_colors(geometry, codes::COLOR_UNDEFINED, codes::COLORS_SMOOTHED);
        let is_black =
            |x, y| black.is_some_and(|(first, _)| (Some(first.0), Some(first.1)) == (x, y));
        checker.findings.retain(|found| {
            found.code != codes::COLOR_UNDEFINED.code || !is_black(found.x, found.y)
        });
    }
    let (mut seen, mut harmless) = (HashSet::new(), Vec::new());
    for (row, standing) in map.provinces.iter().zip(&map.standings) {
        let [r, g, b] = row.color;
        match painted.get(&row.color) {
            Some(&(owner, _)) if owner != row.id => {
                // A province in an area is meant to be playable, so losing its pixels is an error.
                let severity = if standing.area.is_some() && !standing.is_reserved {
                    Severity::Error
                } else {
                    Severity::Warning
                };
                let message = format!(
                    "province {} has the colour {r},{g},{b}, as does province {owner}",
                    row.id
                );
                checker.about(
                    row.place,
                    owner,
                    codes::COLOR_DUPLICATE.say_as(severity, message).about("province", row.id),
                );
            }
            None if !seen.insert(row.color) => harmless.push((row.place, row.id)),
            _ => {}
        }
    }
    checker.summary(
        codes::DEFINITIONS_UNUSED,
        "rows that repeat an unpainted colour",
        "province",
        harmless,
    );
}

fn kinds(checker: &mut Checker) {
    let (map, settings) = (checker.map, &checker.map.settings);
    let listed = (settings.sea_starts.iter().map(|id| (id, "a sea")))
        .chain(settings.lakes.iter().map(|id| (id, "a lake")))
        .chain(map.climate.zone(Climate::IMPASSABLE).map(|id| (id, "wasteland")));
    let mut kinds = BTreeMap::new();
    for (id, kind) in listed {
        let first = *kinds.entry(id.value).or_insert(kind);
        // A lake is impassable anyway, and the stock map lists one as wasteland too.
        if first != kind && (first, kind) != ("a lake", "wasteland") {
            checker.about(
                id.place,
                id.value,
                codes::KIND_CONFLICT
                    .say(format!("province {} is both {first} and {kind}", id.value)),
            );
        }
    }
    let painted =
        settings.only_used_for_random.iter().filter(|id| map.shape_of(id.value).is_some());
    checker.summary(
        codes::KIND_CONFLICT,
        "painted provinces under only_used_for_random",
        "province",
        painted.map(|id| (id.place, id.value)),
    );
}

/// Reports each passable province with a piece that lies far from its largest one.
fn scattered(checker: &mut Checker) {
    let map = checker.map;
    let Some(geometry) = &map.geometry else { return };
    let width = geometry.size().width;
    let mut pieces = geometry.labels.list_pieces(Surface::Flat);
    pieces.order_by_key(|piece| (piece.label, std::cmp::Reverse(piece.pixels)));
    for of_province in pieces.chunk_by(|a, b| a.label == b.label) {
        let (main, at) = (of_province[0], of_province[0].label as usize - 1);
        let (id, kind) = (map.provinces[at].id, map.standings[at].kind);
        // A piece is known by its first pixel, so allow for the size of the largest.
        let extent = 2 * main.pixels.isqrt() as u32;
        for piece in of_province[1..].iter().filter(|_| kind.is_passable()) {
            let across = piece.x.abs_diff(main.x);
            let distance = across.min(width - across).max(piece.y.abs_diff(main.y));
            let mut around =
                beside((piece.x, piece.y)).into_iter().filter_map(|pixel| map.province_at(pixel));
            let is_speck = piece.pixels <= MAX_SPECK
                && (kind == Kind::Sea
                    || around.all(|id| !map.kind(id).is_some_and(Kind::is_water)));
            let reach =
                if is_speck { SPECK_REACH } else { SPECK_REACH.max(width / ISLAND_REACH_PARTS) };
            if distance > reach + extent {
                let message = format!(
                    "a piece of province {id} lies {distance} pixels from the rest; its pixels: {}",
                    piece.pixels
                );
                let finding = codes::PROVINCE_SCATTERED.say(message).about("province", id);
                checker.painted((piece.x, piece.y), finding);
                break;
            }
        }
    }
}
