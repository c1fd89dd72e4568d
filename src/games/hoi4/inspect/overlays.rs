//! The twelve sets of marks and lines that can lie over any layer.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::kinds::{ADJACENCIES, RAILWAYS, index};
use super::request;
use crate::games::hoi4::model::{Entity, Levels, Map, Point, State};
use crate::games::paradox::Place;
use crate::games::tools::{railway_line, railway_overlay, supply_node_overlay};
use crate::order::{IntoMap, Order};
use crate::raster::Color;
use crate::view::navigator::{Class, Line, Marker, Overlay};

const WALL: Color = Color::rgb(176, 32, 40);
const RULED_CROSSING: Color = Color::rgb(255, 214, 92);

/// Formats amounts as in "steel 3, oil 1", leaving out zeros.
pub(super) fn amounts<'a>(
    entries: impl Iterator<Item = (&'a String, f64)>,
    separator: &str,
) -> String {
    let mut text = String::new();
    for (name, amount) in entries.filter(|entry| entry.1 > 0.0) {
        text += if text.is_empty() { "" } else { separator };
        text.extend(name.chars().map(|letter| if letter == '_' { ' ' } else { letter }));
        // A whole number is much quicker to write as an integer.
        let whole = amount as u32;
        _ = match f64::from(whole) == amount {
            true => write!(text, " {whole}"),
            false => write!(text, " {amount}"),
        };
    }
    text
}

/// A mark's position, importance and caption.
type Mark = ([f32; 2], f64, String);

fn anchor(map: &Map, province: u32) -> Option<[f32; 2]> {
    map.shape(province).map(|shape| [shape.anchor.0 as f32 + 0.5, shape.anchor.1 as f32 + 0.5])
}

/// A point a little off a province's anchor, so that marks do not hide each other. It never leaves
/// the province.
fn beside_anchor(map: &Map, province: u32, [right, down]: [i32; 2]) -> Option<[f32; 2]> {
    let shape = map.shape(province)?;
    let moved =
        (shape.anchor.0.wrapping_add_signed(right), shape.anchor.1.wrapping_add_signed(down));
    let is_inside = moved.0 <= shape.max.0
        && moved.1 <= shape.max.1
        && map.province_at(moved).is_some_and(|under| under.id == province);
    let (x, y) = if is_inside { moved } else { shape.anchor };
    Some([x as f32 + 0.5, y as f32 + 0.5])
}

/// A point in the `rank`th largest land province of a state, so that the state's marks do not hide
/// each other.
fn state_anchor(map: &Map, state: &State, rank: usize) -> Option<[f32; 2]> {
    let land =
        state.group.members().filter(|&id| map.kind(id).is_some_and(|kind| !kind.is_water()));
    let mut sizes: Vec<_> = land.filter_map(|id| Some((map.shape(id)?.pixels, id))).collect();
    sizes.order_by(|a, b| b.cmp(a));
    beside_anchor(map, sizes.get(rank).or(sizes.first())?.1, [2 * rank as i32 - 1, 1])
}

fn spot(map: &Map, point: Point) -> Option<[f32; 2]> {
    map.pixel_of(point).map(|(x, y)| [x as f32 + 0.5, y as f32 + 0.5])
}

/// The pixel edges that two provinces share, the seam aside.
fn border(map: &Map, a: u32, b: u32) -> Vec<[[f32; 2]; 2]> {
    let runs = |id| map.row_runs(id).unwrap_or_default();
    let (ours, theirs, mut edges) = (runs(a), runs(b), Vec::new());
    for [y, start, end] in ours {
        let near = &theirs[theirs.partition_point(|run| run[0] + 1 < y)..];
        for &[row, from, to] in near.iter().take_while(|run| run[0] <= y + 1) {
            let (left, right, top) = (start.max(from), end.min(to), y.max(row));
            if row == y && left == right {
                edges.push([[left, y], [left, y + 1]]);
            } else if row != y && left < right {
                edges.push([[left, top], [right, top]]);
            }
        }
    }
    edges.into_iter().map(|edge| edge.map(|corner| corner.map(|value| value as f32))).collect()
}

/// A mark for some amounts, unless all are 0.
fn stock<'a>(
    at: Option<[f32; 2]>,
    entries: impl Iterator<Item = (&'a String, f64)> + Clone,
) -> Option<Mark> {
    let total: f64 = entries.clone().map(|entry| entry.1).sum();
    (total > 0.0).then_some((at?, total, amounts(entries, ", ")))
}

pub(super) fn built(levels: &Levels) -> impl Iterator<Item = (&String, f64)> + Clone {
    levels.iter().map(|(name, level)| (name, level.value))
}

fn captioned(
    name: &str,
    color: Color,
    marker: Marker,
    marks: impl Iterator<Item = Mark>,
) -> Overlay {
    let mut marks: Vec<_> = marks.collect();
    marks.order_by(|a, b| b.1.total_cmp(&a.1));
    let (points, captions) = marks.into_iter().map(|(at, _, caption)| (at, caption)).unzip();
    Overlay { points, captions, ..Overlay::new(name, color, marker) }
}

/// Adds a point that a row of a file defines, unless it is off the map.
fn add_row(
    overlay: &mut Overlay,
    map: &Map,
    at: Option<[f32; 2]>,
    label: &str,
    (entity, id): (Entity, u32),
    place: Place,
) {
    let Some(at) = at else { return };
    overlay.kind = entity as usize;
    let file = map.documents[place.file].label.as_str();
    overlay.add_point(at, label, index(map, entity, id), (file, place.line));
}

fn line(map: &Map, provinces: &[u32], width: f32, color: Color) -> Line {
    Line { points: provinces.iter().filter_map(|&id| anchor(map, id)).collect(), width, color }
}

fn railways(map: &Map) -> Overlay {
    let mut overlay = Overlay { kind: RAILWAYS, ..railway_overlay() };
    for (at, railway) in map.links.railways.iter().enumerate() {
        let points = railway.provinces.iter().filter_map(|&id| anchor(map, id)).collect();
        overlay.add_line(at, railway_line(points, railway.level.clamp(1, 5)));
    }
    overlay
}

fn adjacencies(map: &Map) -> Overlay {
    let mut overlay = Overlay::new("Adjacencies", Color::WHITE, Marker::Dot);
    overlay.kind = ADJACENCIES;
    overlay.key = vec![
        Class::new("crossing", Color::WHITE),
        Class::new("crossing with a rule", RULED_CROSSING),
        Class::new("impassable border", WALL),
    ];
    for (at, link) in map.links.adjacencies.iter().enumerate() {
        let is_wall = link.kind == "impassable";
        let edges = if is_wall { border(map, link.from, link.to) } else { Vec::new() };
        if edges.is_empty() {
            let open = if link.rule.is_empty() { Color::WHITE } else { RULED_CROSSING };
            let color = if is_wall { WALL } else { open };
            overlay.add_line(at, line(map, &[link.from, link.to], 1.4, color));
        }
        for edge in edges {
            overlay.add_line(at, Line { points: edge.into(), width: 1.8, color: WALL });
        }
    }
    overlay
}

pub(crate) fn overlay(map: &Map, which: request::Overlay, shown: bool) -> Overlay {
    use request::Overlay::*;
    let (states, positions) = (map.states.distinct(), &map.positions);
    let overlay = match which {
        Coastlines => Overlay::coastlines(),
        VictoryPoints => {
            let marks = states.flat_map(|state| &state.history.victory_points).filter_map(
                |(&id, points)| {
                    let name = map.names.name(&map.province(id)?.key()).unwrap_or_default();
                    Some((anchor(map, id)?, points.value, name.to_owned()))
                },
            );
            captioned("Victory points", Color::rgb(255, 252, 240), Marker::Circle, marks)
        }
        Ports => {
            // A port is drawn where the game draws it, if the map says where.
            let rows = positions.buildings.iter().filter(|row| row.is_port());
            let quays: BTreeMap<_, _> = rows
                .filter_map(|row| Some((map.province_of(row)?.id, spot(map, row.at)?)))
                .into_map();
            let marks = states.flat_map(State::ports).filter_map(|(id, level)| {
                Some((
                    quays.get(&id).copied().or(anchor(map, id))?,
                    level.value,
                    format!("port {}", level.value),
                ))
            });
            captioned("Ports", Color::rgb(70, 226, 240), Marker::Triangle, marks)
        }
        Resources => {
            let marks = states.filter_map(|state| {
                stock(
                    state_anchor(map, state, 0),
                    state.resources.iter().map(|(name, &amount)| (name, amount)),
                )
            });
            captioned("Resources", Color::rgb(255, 196, 40), Marker::Diamond, marks)
        }
        StateBuildings => {
            let marks = states.filter_map(|state| {
                stock(state_anchor(map, state, 1), built(&state.history.buildings))
            });
            captioned("State buildings", Color::rgb(232, 96, 52), Marker::Square, marks)
        }
        ProvinceBuildings => {
            let provinces = states.flat_map(|state| &state.history.province_buildings);
            let marks = provinces.filter_map(|(&id, levels)| {
                stock(beside_anchor(map, id, [-2, -1]), built(&levels.value))
            });
            captioned("Province buildings", Color::rgb(164, 112, 232), Marker::Square, marks)
        }
        SupplyNodes => {
            let mut nodes = supply_node_overlay();
            for node in &map.links.supply_nodes {
                let (at, holder) =
                    (beside_anchor(map, node.province, [1, -2]), (Entity::Province, node.province));
                add_row(&mut nodes, map, at, "Supply node", holder, node.place);
            }
            nodes
        }
        Railways => railways(map),
        Adjacencies => adjacencies(map),
        WeatherPositions => {
            let mut rows =
                Overlay::new("Weather positions", Color::rgb(190, 214, 255), Marker::Circle);
            for row in &positions.weather {
                let (label, holder) =
                    (format!("Weather: {}", row.size), (Entity::StrategicRegion, row.region));
                add_row(&mut rows, map, spot(map, row.at), &label, holder, row.place);
            }
            rows
        }
        BuildingPositions => {
            let mut rows = Overlay::new("Building positions", Color::rgb(186, 28, 96), Marker::Dot);
            for row in positions.buildings.iter() {
                let holder = (Entity::State, row.state);
                add_row(&mut rows, map, spot(map, row.at), &row.building, holder, row.place);
            }
            rows
        }
        UnitPositions => {
            let mut rows = Overlay::new("Unit positions", Color::rgb(20, 44, 72), Marker::Dot);
            let mut labels = BTreeMap::<u32, String>::new();
            for row in positions.units.iter() {
                let label = labels
                    .entry(row.kind)
                    .or_insert_with(|| format!("Unit position of type {}", row.kind));
                let holder = (Entity::Province, row.province);
                add_row(&mut rows, map, spot(map, row.at), label.as_str(), holder, row.place);
            }
            rows
        }
    };
    Overlay { shown, ..overlay }
}
