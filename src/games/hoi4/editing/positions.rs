//! The tool that drags the positions of buildings, units and weather.

use std::collections::BTreeSet;

use serde_json::json;

use crate::diagnostic::Result;
use crate::games::hoi4::model::{Map, Point};
use crate::games::map_editor::{Change, Gesture, Handle, Tool, refusal};
use crate::games::paradox::editing::{menu, shapes, single};
use crate::games::tools::positions_tool;

/// The menu's entries that are no kind of building.
const BUILDINGS: &str = "all buildings";
const STACKS: &str = "standing units";
const UNITS: &str = "all units";
const WEATHER: &str = "weather";

pub(super) fn tool(map: &Map) -> Tool {
    let buildings = map.building_kinds();
    positions_tool(menu([BUILDINGS, STACKS, UNITS, WEATHER].into_iter().chain(buildings)))
}

/// What a row of a table stands for, and where it is.
pub(super) fn row(map: &Map, table: &str, index: usize) -> Option<(String, Point)> {
    let all = &map.positions;
    match table {
        "buildings" => all.buildings.get(index).map(|row| {
            (format!("{} of state {}", row.building.replace('_', " "), row.state), row.at)
        }),
        "units" => all
            .units
            .get(index)
            .map(|row| (format!("unit {} of province {}", row.kind, row.province), row.at)),
        _ => all
            .weather
            .get(index)
            .map(|row| (format!("{} weather of region {}", row.size, row.region), row.at)),
    }
}

pub(super) fn handles(map: &Map, gesture: &Gesture) -> Vec<Handle> {
    let (all, show) = (&map.positions, gesture.text("show"));
    let Some(geometry) = &map.geometry else { return Vec::new() };
    let cells: BTreeSet<u32> = gesture.cells.iter().copied().collect();
    let mut handles = Vec::new();
    let mut add = |table: &str, index: usize, at: Point| {
        let pixel = map.pixel_of(at).filter(|&(x, y)| cells.contains(&geometry.labels.get(x, y)));
        if let Some((x, y)) = pixel
            && let Some((label, _)) = row(map, table, index)
        {
            let at = [f64::from(x) + 0.5, f64::from(y) + 0.5];
            handles.push(Handle { key: format!("{table} {index}"), label, at });
        }
    };
    for (index, building) in all.buildings.iter().enumerate() {
        if show == BUILDINGS || show == building.building {
            add("buildings", index, building.at);
        }
    }
    for (index, unit) in all.units.iter().enumerate() {
        if show == UNITS || show == STACKS && unit.kind == 0 {
            add("units", index, unit.at);
        }
    }
    for (index, weather) in all.weather.iter().enumerate().filter(|_| show == WEATHER) {
        add("weather", index, weather.at);
    }
    handles
}

pub(super) fn change(map: &Map, gesture: &Gesture) -> Result<Change> {
    let (table, index) = gesture.handle.split_once(' ').unwrap_or_default();
    let index = index.parse().unwrap_or(usize::MAX);
    let (label, _) = row(map, table, index).ok_or_else(|| refusal("there is no such marker"))?;
    let to = shapes::destination(map, gesture)?;
    let operation = json!({ "kind": "move_position", "table": table, "index": index, "to": to });
    single(format!("Move the {label}"), operation)
}
