//! The tools, and their overlays, that the editor has both for a mod and for the world of a recipe.

use super::map_editor::{Field, Input, Tool};
use crate::raster::Color;
use crate::view::navigator::{Class, Line, Marker, Overlay};

/// The names of the overlays that the tools for supply show.
const SUPPLY_OVERLAYS: [&str; 2] = ["Railways", "Supply nodes"];

/// A menu that says whether a tool adds or removes.
pub(crate) fn add_or_remove() -> Field {
    let choices = [["add", "Add"], ["remove", "Remove"]].map(|entry| entry.map(str::to_owned));
    Field::new("mode", "Action", "add").among(choices.into())
}

/// The brush that moves a province's border, and shows this layer.
pub(crate) fn brush_tool(layer: &'static str) -> Tool {
    let hint = "Start inside a province, and paint it over its neighbours.";
    Tool::new("brush", "Brush", Input::Brush, hint)
        .showing(layer, &[])
        .with(Field::new("size", "Size", 5).between(1, 61))
}

/// The tools for railways and for supply nodes.
pub(crate) fn supply_tools() -> [Tool; 2] {
    let hint = "Drag along the way, or click both of its ends.";
    [
        Tool::new("railway", "Railway", Input::Route, hint)
            .showing("", &SUPPLY_OVERLAYS)
            .with(add_or_remove())
            .with(Field::new("level", "Level", 1).between(1, 5)),
        Tool::new("supply", "Supply", Input::Point, "Click to add or remove a supply node.")
            .showing("", &SUPPLY_OVERLAYS),
    ]
}

/// The tool that drags models. It first shows the markers of the first entry of its menu.
pub(crate) fn positions_tool(menu: Vec<[String; 2]>) -> Tool {
    let first = menu.first().map(|entry| entry[0].clone()).unwrap_or_default();
    Tool::new("positions", "Positions", Input::Handles, "Zoom in, and drag a marker.")
        .with(Field::new("show", "Show", first).among(menu))
}

fn railway_color(level: u32) -> Color {
    Color::rgb(150, 104, 72).mix(Color::rgb(52, 24, 20), (level as f32 - 1.0) / 4.0)
}

pub(crate) fn railway_line(points: Vec<[f32; 2]>, level: u32) -> Line {
    Line { points, width: 0.7 + 0.4 * level as f32, color: railway_color(level) }
}

/// The overlay of the railways, with its key and no lines.
pub(crate) fn railway_overlay() -> Overlay {
    let class = |level: u32| Class::new(format!("level {level}"), railway_color(level));
    let key = (1..=5).map(class).collect();
    Overlay { key, ..Overlay::new(SUPPLY_OVERLAYS[0], railway_color(3), Marker::Dot) }
}

/// The overlay of the supply nodes, with no points.
pub(crate) fn supply_node_overlay() -> Overlay {
    Overlay::new(SUPPLY_OVERLAYS[1], Color::rgb(48, 176, 96), Marker::Diamond)
}
