//! The twelve sets of marks and lines that can lie over any layer.

use super::request;
use crate::games::hoi4::model::{Levels, Map, Point, State};
use crate::order::{IntoMap, Order};
use crate::raster::Color;
use crate::view::navigator::{Line, Marker, Overlay};

const WALL: Color = Color::rgb(176, 32, 40);
const RULED_CROSSING: Color = Color::rgb(255, 214, 92);

/// Formats amounts as in "steel 3, oil 1", leaving out zeros.
pub(super) fn amounts<'a>(
    entries: impl Iterator<Item = (&'a String, f64)>,
    separator: &str,
) -> String {
    let present = entries.filter(|entry| entry.1 > 0.0);
    present
        .map(|(name, amount)| format!("{} {amount}", name.replace('_', " ")))
        .collect::<Vec<_>>()
        .join(separator)
}

/// A mark's position, importance and caption.
type Mark = ([f32; 2], f64, String);

fn anchor(map: &Map, province: u32) -> Option<[f32; 2]> {
    map.shape(province).map(|shape| [shape.anchor.0 as f32 + 0.5, shape.anchor.1 as f32 + 0.5])
}

/// A point in the `rank`th largest province of a state, so that the state's marks do not hide each
/// other.
fn state_anchor(map: &Map, state: &State, rank: usize) -> Option<[f32; 2]> {
    let mut sizes: Vec<_> =
        state.group.members().filter_map(|id| Some((map.shape(id)?.pixels, id))).collect();
    sizes.order_by(|a, b| b.cmp(a));
    let [x, y] = anchor(map, sizes.get(rank).or(sizes.first())?.1)?;
    Some([x + 2.0 * rank as f32 - 1.0, y + 1.0])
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

fn plain(
    name: &str,
    color: Color,
    marker: Marker,
    points: impl Iterator<Item = Option<[f32; 2]>>,
) -> Overlay {
    Overlay { points: points.flatten().collect(), ..Overlay::new(name, color, marker) }
}

fn lined(name: &str, color: Color, lines: impl Iterator<Item = Line>) -> Overlay {
    Overlay { lines: lines.collect(), ..Overlay::new(name, color, Marker::Dot) }
}

pub(crate) fn overlay(map: &Map, which: request::Overlay, shown: bool) -> Overlay {
    use request::Overlay::*;
    let (states, positions) = (map.states.distinct(), &map.positions);
    let line = |provinces: &[u32], width, color| Line {
        points: provinces.iter().filter_map(|&id| anchor(map, id)).collect(),
        width,
        color,
    };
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
            let quays: std::collections::BTreeMap<_, _> = rows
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
                stock(anchor(map, id).map(|[x, y]| [x - 2.0, y - 1.0]), built(&levels.value))
            });
            captioned("Province buildings", Color::rgb(164, 112, 232), Marker::Square, marks)
        }
        SupplyNodes => plain(
            "Supply nodes",
            Color::rgb(48, 176, 96),
            Marker::Diamond,
            map.links
                .supply_nodes
                .iter()
                .map(|node| anchor(map, node.province).map(|[x, y]| [x + 1.0, y - 2.0])),
        ),
        Railways => {
            let color = Color::rgb(92, 56, 40);
            lined(
                "Railways",
                color,
                map.links.railways.iter().map(|railway| {
                    line(&railway.provinces, 0.7 + 0.4 * railway.level.min(5) as f32, color)
                }),
            )
        }
        Adjacencies => {
            let lines = map.links.adjacencies.iter().flat_map(|link| {
                let edges = if link.kind == "impassable" {
                    border(map, link.from, link.to)
                } else {
                    Vec::new()
                };
                if !edges.is_empty() {
                    return edges
                        .into_iter()
                        .map(|edge| Line { points: edge.into(), width: 1.8, color: WALL })
                        .collect();
                }
                vec![match link.kind.as_str() {
                    "impassable" => line(&[link.from, link.to], 1.4, WALL),
                    _ => line(
                        &[link.from, link.to],
                        1.4,
                        if link.rule.is_empty() { Color::WHITE } else { RULED_CROSSING },
                    ),
                }]
            });
            lined("Adjacencies", Color::WHITE, lines)
        }
        WeatherPositions => plain(
            "Weather positions",
            Color::rgb(190, 214, 255),
            Marker::Circle,
            positions.weather.iter().map(|row| spot(map, row.at)),
        ),
        BuildingPositions => plain(
            "Building positions",
            Color::rgb(186, 28, 96),
            Marker::Dot,
            positions.buildings.iter().map(|row| spot(map, row.at)),
        ),
        UnitPositions => plain(
            "Unit positions",
            Color::rgb(20, 44, 72),
            Marker::Dot,
            positions.units.iter().map(|row| spot(map, row.at)),
        ),
    };
    Overlay { shown, ..overlay }
}
