//! The marks and lines that can lie over any layer.

use super::Card;
use crate::games::eu4::data::{Slot, Spot};
use crate::games::eu4::{Kind, Map};
use crate::games::paradox::check::Checked;
use crate::raster::Color;
use crate::view::navigator::{Line, Marker, Overlay};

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
    let straits = map.links.iter().filter_map(|link| {
        let points = vec![end(link.start, link.from)?, end(link.stop, link.to)?];
        Some(Line { points, width: 2.0, color: red })
    });
    Overlay {
        lines: straits.collect(),
        shown: true,
        ..Overlay::new("Adjacencies", red, Marker::Circle)
    }
}

/// In the order of [`super::request::Overlay`].
pub(super) fn overlays(map: &Map, cards: &[Card], height: u32) -> Vec<Overlay> {
    let point = |spot| from_top(spot, height);
    let spots = |slot: Slot, wanted: fn(&Card) -> bool| {
        let placed = cards
            .iter()
            .filter(|card| card.pixels > 0 && wanted(card))
            .filter_map(|card| map.positions.find(card.id));
        placed.map(|position| point(position.points[slot as usize])).collect()
    };
    let gold = Color::rgb(168, 112, 0);
    let seat = |name: &str| {
        anchor(map, map.trade_nodes.iter().find(|node| node.name == name)?.location.as_ref()?.value)
    };
    let routes = map
        .trade_nodes
        .iter()
        .flat_map(|node| node.outgoing.iter().map(move |route| (node, route)))
        .map(|(node, route)| {
            let points = seat(&node.name)
                .into_iter()
                .chain(route.control.iter().copied().map(point))
                .chain(seat(&route.name));
            Line { points: points.collect(), width: 1.5, color: gold }
        });
    let (points, captions) = map
        .trade_nodes
        .iter()
        .filter_map(|node| Some((seat(&node.name)?, node.name.clone())))
        .unzip();
    vec![
        adjacencies(map, height),
        Overlay {
            points: spots(Slot::City, |card| card.kind == Kind::Land),
            ..Overlay::new("Cities", Color::rgb(60, 50, 40), Marker::Dot)
        },
        Overlay {
            points: spots(Slot::Port, |card| card.coastal),
            ..Overlay::new("Ports", Color::rgb(20, 70, 150), Marker::Diamond)
        },
        Overlay {
            points: spots(Slot::Unit, |card| card.kind.is_passable()),
            ..Overlay::new("Units", Color::rgb(130, 40, 130), Marker::Dot)
        },
        Overlay {
            points,
            captions,
            lines: routes.collect(),
            ..Overlay::new("Trade", gold, Marker::Square)
        },
    ]
}
