//! The marks and lines that can lie over any layer.

use super::Card;
use super::records::{ADJACENCIES, TRADE_NODES};
use crate::games::eu4::data::{Slot, Spot};
use crate::games::eu4::{Kind, Map};
use crate::games::paradox::check::Checked;
use crate::raster::Color;
use crate::view::navigator::{self as page, Class, Line, Marker, Overlay};

/// Converts a position in the game's files to the page's coordinates, which count from the top.
fn from_top([x, y]: Spot, height: u32) -> [f32; 2] {
    [x as f32, height as f32 - y as f32]
}

fn anchor(map: &Map, id: u32) -> Option<[f32; 2]> {
    map.shape_of(id).map(|shape| [shape.anchor.0 as f32 + 0.5, shape.anchor.1 as f32 + 0.5])
}

pub(crate) fn adjacencies(map: &Map, height: u32) -> Overlay {
    let red = Color::rgb(200, 40, 40);
    let end = |spot: Option<Spot>, id| spot.map(|spot| from_top(spot, height)).or(anchor(map, id));
    let mut overlay = Overlay::new("Adjacencies", red, Marker::Circle);
    (overlay.shown, overlay.kind) = (true, ADJACENCIES);
    overlay.key = vec![Class::new("strait or canal", red)];
    for (at, link) in map.links.iter().enumerate() {
        if let (Some(start), Some(stop)) = (end(link.start, link.from), end(link.stop, link.to)) {
            overlay.add_line(at, Line { points: vec![start, stop], width: 2.0, color: red });
        }
    }
    overlay
}

/// The trade nodes and their routes. `nodes` has their records.
fn trade(map: &Map, nodes: &page::Kind, height: u32) -> Overlay {
    let gold = Color::rgb(168, 112, 0);
    let seat = |name: &str| {
        anchor(map, map.trade_nodes.iter().find(|node| node.name == name)?.location.as_ref()?.value)
    };
    let mut overlay = Overlay::new("Trade", gold, Marker::Square);
    (overlay.kind, overlay.key) = (TRADE_NODES, vec![Class::new("trade route", gold)]);
    for (at, node) in map.trade_nodes.iter().enumerate() {
        if let Some(point) = seat(&node.name) {
            overlay.points.push(point);
            overlay.captions.push(nodes.records[at].name.clone());
        }
        for route in &node.outgoing {
            let mut points = Vec::from_iter(seat(&node.name));
            points.extend(route.control.iter().map(|&spot| from_top(spot, height)));
            points.extend(seat(&route.name));
            overlay.add_line(at, Line { points, width: 1.5, color: gold });
        }
    }
    overlay
}

/// In the order of [`super::request::Overlay`].
pub(super) fn overlays(map: &Map, cards: &[Card], nodes: &page::Kind, height: u32) -> Vec<Overlay> {
    let spots = |mut overlay: Overlay, slot: Slot, label: &str, wanted: fn(&Card) -> bool| {
        for (at, card) in cards.iter().enumerate() {
            let position = map.positions.find(card.id).filter(|_| card.pixels > 0 && wanted(card));
            let Some(position) = position else { continue };
            let source = (map.documents[position.place.file].label.as_str(), position.place.line);
            let point = from_top(position.points[slot as usize], height);
            overlay.add_point(point, label, Some(at), source);
        }
        overlay
    };
    let cities = Overlay::new("Cities", Color::rgb(60, 50, 40), Marker::Dot);
    let ports = Overlay::new("Ports", Color::rgb(20, 70, 150), Marker::Diamond);
    let units = Overlay::new("Units", Color::rgb(130, 40, 130), Marker::Dot);
    vec![
        adjacencies(map, height),
        spots(cities, Slot::City, "City position", |card| card.kind == Kind::Land),
        spots(ports, Slot::Port, "Port position", |card| card.coastal),
        spots(units, Slot::Unit, "Unit position", |card| card.kind.is_passable()),
        trade(map, nodes, height),
    ]
}
