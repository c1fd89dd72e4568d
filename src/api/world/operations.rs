//! The operations of a world, as a recipe writes them.

use super::Spot;
use crate::bind::{choice, record};
use crate::diagnostic::{Diagnostic, Result};
use crate::world::Frame;
use crate::world::operations::{Action, Kind, Operation, Target};

/// A longitude and latitude may be this many pixels off the coast.
const SHORE_REACH: u32 = 3;
const MOST_PARTS: u32 = 16;
const USUAL_BRUSH: u32 = 5;
const WIDEST_BRUSH: u32 = 128;
const MOST_POINTS: usize = 10_000;

choice!(Kind {
    "province" => Kind::Province,
    "sea" => Kind::Sea,
    "lake" => Kind::Lake,
    "state" => Kind::State,
});

record!(input pub(super) struct Place as "world.OperationPlace" {
    /// The province's or the state's ID.
    id: Option<u32>,
    /// Or the column of any pixel of it.
    x: Option<f64>,
    /// The pixel's row, counted from the top.
    y: Option<f64>,
    /// Or degrees east.
    lon: Option<f64>,
    /// And degrees north.
    lat: Option<f64>,
});

record!(input pub(super) struct Written as "world.Operation" {
    /// The kind of place to cut into `parts`.
    split: Option<Kind>,
    /// Or the kind of place to join to the one at `into`, which keeps its ID and name.
    merge: Option<Kind>,
    /// Or a province to put in the state at `into`, or a state to put in that state's region.
    r#move: Option<Kind>,
    /// Or a province that leaves its state to form a new one.
    detach: Option<Kind>,
    /// Or the kind of province that takes the pixels `along` a stroke from its neighbours.
    paint: Option<Kind>,
    /// The place that is split, merged, moved, detached or painted.
    at: Place,
    /// Where it goes.
    into: Option<Place>,
    /// 2 to 16; by default 2.
    parts: Option<u32>,
    /// The pixels that the brush passes through, as in `{ { 10, 20 }, { 18, 24 } }`.
    along: Option<Vec<[u32; 2]>>,
    /// The brush's width in pixels; by default 5.
    size: Option<u32>,
});

fn invalid(message: impl Into<String>, remedy: &str) -> Diagnostic {
    Diagnostic::error("WORLD_SETTING_INVALID", message).remedy(remedy)
}

impl Place {
    fn target(&self, frame: &Frame) -> Result<Target> {
        let Self { id, x, y, lon, lat } = *self;
        let reach = match (id, [x, y, lon, lat].map(|number| number.is_some())) {
            (Some(id), [false, false, false, false]) => return Ok(Target::Id(id)),
            (None, [true, true, false, false]) => 0,
            (None, [false, false, true, true]) => SHORE_REACH,
            _ => {
                let remedy = "give `x` and `y`, or `lon` and `lat`, or `id`";
                return Err(invalid("a place must be given in exactly one way", remedy));
            }
        };
        let point = Spot { lon, lat, x, y }.on(frame)?;
        if !(0.0..=1.0).contains(&point.x) || !(0.0..=1.0).contains(&point.y) {
            let message = format!("a place is off the map, which is {}", frame.size);
            return Err(invalid(message, "count pixels from 0,0 at the top left"));
        }
        Ok(Target::Pixel(frame.size.pixel(point), reach))
    }
}

impl Written {
    fn stroke(&self, frame: &Frame) -> Result<Operation> {
        let is_mixed = self.split.or(self.merge).or(self.r#move).or(self.detach).is_some()
            || self.into.is_some()
            || self.parts.is_some();
        let kind = self.paint.filter(|&kind| kind != Kind::State && !is_mixed);
        let Some((kind, points)) = kind.zip(self.along.as_ref()) else {
            let remedy = "write `paint = \"province\"`, `\"sea\"` or `\"lake\"` with `at`, `along` and perhaps `size`";
            return Err(invalid("the settings do not make one operation", remedy));
        };
        let (size, map) = (self.size.unwrap_or(USUAL_BRUSH), frame.size);
        if !(1..=WIDEST_BRUSH).contains(&size) {
            return Err(invalid(format!("`size` cannot be {size}"), "use 1 to 128"));
        } else if !(1..=MOST_POINTS).contains(&points.len()) {
            let message = format!("`along` has {} pixels", points.len());
            return Err(invalid(message, "list 1 to 10,000"));
        }
        let along = Vec::from_iter(points.iter().map(|&[x, y]| (x, y)));
        if let Some((x, y)) = along.iter().find(|at| at.0 >= map.width || at.1 >= map.height) {
            let message = format!("the pixel {x},{y} is off the map, which is {map}");
            return Err(invalid(message, "count pixels from 0,0 at the top left"));
        }
        Ok(Operation { action: Action::Paint(size), kind, at: self.at.target(frame)?, along })
    }

    fn operation(&self, frame: &Frame) -> Result<Operation> {
        if self.paint.is_some() || self.along.is_some() || self.size.is_some() {
            return self.stroke(frame);
        }
        let into = self.into.as_ref().map(|into| into.target(frame)).transpose()?;
        let (action, kind) = match (self.split, self.merge, self.r#move, into, self.parts) {
            (None, None, None, None, None) if self.detach == Some(Kind::Province) => {
                (Action::Detach, Kind::Province)
            }
            _ if self.detach.is_some() => {
                let remedy = "write `detach = \"province\"` with `at`, and nothing else";
                return Err(invalid("the settings do not make one operation", remedy));
            }
            (Some(kind), None, None, None, None | Some(2..=MOST_PARTS)) => {
                (Action::Split(self.parts.unwrap_or(2)), kind)
            }
            (Some(_), None, None, None, Some(parts)) => {
                return Err(invalid(format!("`parts` cannot be {parts}"), "use 2 to 16"));
            }
            (None, Some(kind), None, Some(into), None) => (Action::Merge(into), kind),
            (None, None, Some(kind @ (Kind::Province | Kind::State)), Some(into), None) => {
                (Action::Move(into), kind)
            }
            (None, None, Some(Kind::Sea | Kind::Lake), ..) => {
                return Err(invalid("water cannot be moved", "move a `province` or a `state`"));
            }
            _ => {
                let remedy = "write `split` with `at` and perhaps `parts`, or `merge` or `move` with `at` and `into`";
                return Err(invalid("the settings do not make one operation", remedy));
            }
        };
        Ok(Operation { action, kind, at: self.at.target(frame)?, along: Vec::new() })
    }
}

/// Refuses a list with an operation that no world could carry out.
pub(super) fn read(list: &[Written], frame: &Frame) -> Result<Vec<Operation>> {
    let mut operations = Vec::new();
    for (index, written) in list.iter().enumerate() {
        operations.push(written.operation(frame).map_err(|error| Operation::blame(index, error))?);
    }
    Ok(operations)
}
