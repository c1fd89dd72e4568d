//! The gestures that every Paradox game has: those that reshape provinces.

use std::collections::{BTreeMap, HashSet};

use base64::Engine;
use serde_json::{Value, json};

use crate::diagnostic::Result;
use crate::games::map_editor::{Change, Field, Gesture, Input, Tool, refusal};
use crate::games::paradox::edit::surgery::geometry;
use crate::games::paradox::edit::{Editable, bitmap, mask_digest};
use crate::games::paradox::geometry::{Geometry, Pixel};
use crate::games::tools::brush_tool;
use crate::order::Order;

/// The province of a cell of the view.
pub(crate) fn province_of<G: Editable>(map: &G, cell: u32) -> Option<u32> {
    let shape = (cell as usize).checked_sub(1)?;
    map.geometry()?.shapes.get(shape)?;
    Some(map.painted(shape).id).filter(|&id| id != 0)
}

/// The provinces of a gesture's cells, in their order. There is at least one.
pub(crate) fn provinces<G: Editable>(map: &G, gesture: &Gesture) -> Result<Vec<u32>> {
    let ids: Vec<_> = gesture.cells.iter().filter_map(|&cell| province_of(map, cell)).collect();
    if ids.is_empty() { Err(refusal("there is no province here")) } else { Ok(ids) }
}

/// The province that was clicked after a button.
pub(crate) fn target<G: Editable>(map: &G, gesture: &Gesture) -> Result<u32> {
    let id = gesture.target.and_then(|cell| province_of(map, cell));
    id.ok_or_else(|| refusal("there is no province here"))
}

/// The provinces at the two ends of a route.
pub(crate) fn ends<G: Editable>(map: &G, gesture: &Gesture) -> Result<[u32; 2]> {
    match provinces(map, gesture)?[..] {
        [from, .., to] => Ok([from, to]),
        _ => Err(refusal("both ends are in one province").remedy("end in another province")),
    }
}

/// Refuses a new strait unless its ends are land on two shores of one water.
pub(crate) fn require_shores<G: Editable>(
    map: &G,
    [from, to]: [u32; 2],
    are_joined: bool,
    is_land: &dyn Fn(u32) -> bool,
    is_water: &dyn Fn(u32) -> bool,
) -> Result<()> {
    let geometry = geometry(map)?;
    let around = |id: u32| -> Vec<u32> {
        let shape = map.shape_position(id).and_then(|at| geometry.shapes.get(at));
        shape.into_iter().flat_map(|shape| &shape.neighbors).map(|&at| map.painted(at).id).collect()
    };
    let (near, far) = (around(from), around(to));
    let (problem, remedy) = if !is_land(from) || !is_land(to) {
        ("a strait joins two land provinces", "start and end on land")
    } else if are_joined {
        ("these provinces are joined already", "to take the strait away, choose Remove above")
    } else if near.contains(&to) {
        ("these provinces touch, so they need no strait", "drag across water")
    } else if !near.iter().any(|&id| is_water(id) && far.contains(&id)) {
        ("no province of water touches both ends", "choose two provinces that lie closer together")
    } else {
        return Ok(());
    };
    Err(refusal(problem).remedy(remedy))
}

/// The pixel where a drag ends.
pub(crate) fn destination<G: Editable>(map: &G, gesture: &Gesture) -> Result<Value> {
    let size = geometry(map)?.size();
    let on_map = gesture.points.last().filter(|[_, y]| (0.0..f64::from(size.height)).contains(y));
    let [x, y] = *on_map.ok_or_else(|| refusal("this is not on the map"))?;
    Ok(json!({ "x": x.floor().rem_euclid(size.width.into()) as u32, "y": y as u32 }))
}

/// The tools, which show the layer of the provinces.
pub(crate) fn tools(layer: &'static str) -> Vec<Tool> {
    let size = |pixels: u32| Field::new("size", "Size", pixels).between(1, 61);
    let split = "Draw a line right across a province, or click to halve it.";
    let island = "Paint a new island in the sea.";
    let merge = "Click the province that takes the others.";
    vec![
        brush_tool(layer).with(Field::new("moveCoast", "Also move the coast", false)),
        Tool::new("split", "Split", Input::Line, split).showing(layer, &[]),
        Tool::new("land", "Island", Input::Brush, island).showing(layer, &[]).with(size(11)),
        Tool::new("merge", "Merge provinces", Input::Selection, merge).aimed(merge),
    ]
}

/// The `geometry` of a brush stroke. One that leaves the map or crosses the seam is given as a mask.
fn stroke(shapes: &Geometry, gesture: &Gesture) -> Result<Value> {
    let size = shapes.size();
    let (width, height) = (f64::from(size.width), f64::from(size.height));
    let is_on_map = |[x, y]: &[f64; 2]| (0.0..width).contains(x) && (0.0..height).contains(y);
    if !gesture.points.iter().all(is_on_map) {
        return mask(&gesture.stroke(size, true));
    }
    let mut points: Vec<_> =
        gesture.points.iter().map(|&[x, y]| json!({ "x": x as u32, "y": y as u32 })).collect();
    points.dedup();
    let radius = (gesture.number("size").unwrap_or(1.0) / 2.0) as u32;
    Ok(json!({ "kind": "stroke", "points": points, "radius": radius }))
}

fn mask(pixels: &[Pixel]) -> Result<Value> {
    let mut least = *pixels.first().ok_or_else(|| refusal("this is not on the map"))?;
    let mut most = least;
    for &(x, y) in pixels {
        (least, most) = ((least.0.min(x), least.1.min(y)), (most.0.max(x), most.1.max(y)));
    }
    let (width, height) = (most.0 - least.0 + 1, most.1 - least.1 + 1);
    let mut cells = vec![0u8; width as usize * height as usize];
    for &(x, y) in pixels {
        cells[(y - least.1) as usize * width as usize + (x - least.0) as usize] = 1;
    }
    Ok(json!({
        "kind": "mask",
        "origin": { "x": least.0, "y": least.1 },
        "width": width,
        "height": height,
        "data": base64::engine::general_purpose::STANDARD.encode(&cells),
        "sha256": mask_digest(&cells),
        "selectedPixelCount": pixels.len(),
    }))
}

pub(crate) fn brush<G: Editable>(map: &G, gesture: &Gesture) -> Result<Change> {
    let id = provinces(map, gesture)?[0];
    let mut operation = json!({
        "kind": "paint_province",
        "provinceId": id,
        "geometry": stroke(geometry(map)?, gesture)?,
    });
    if gesture.values.get("moveCoast") == Some(&Value::Bool(true)) {
        operation["moveCoast"] = true.into();
    }
    Ok(Change::new(format!("Paint province {id}"), vec![operation]))
}

pub(crate) fn island<G: Editable>(map: &G, gesture: &Gesture) -> Result<Change> {
    let operation = json!({ "kind": "add_island", "geometry": stroke(geometry(map)?, gesture)? });
    Ok(Change::new("Add an island", vec![operation]))
}

/// The parts of a shape that lie along a line, the largest first.
fn sides(shapes: &Geometry, shape: usize, line: &HashSet<Pixel>) -> Vec<Vec<Pixel>> {
    let width = shapes.size().width;
    let all: Vec<_> = bitmap::pixels_of(shapes, shape).collect();
    let (cut, mut free): (HashSet<Pixel>, HashSet<Pixel>) =
        all.iter().copied().partition(|pixel| line.contains(pixel));
    let mut sides = Vec::new();
    for seed in all {
        if !free.remove(&seed) {
            continue;
        }
        let (mut part, mut next, mut is_beside_cut) = (vec![seed], 0, false);
        while let Some(&(x, y)) = part.get(next) {
            let (left, right) = ((x + width - 1) % width, (x + 1) % width);
            for pixel in [(left, y), (right, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                is_beside_cut |= cut.contains(&pixel);
                part.extend(free.take(&pixel));
            }
            next += 1;
        }
        sides.extend(is_beside_cut.then_some(part));
    }
    sides.order_by_key(|side| std::cmp::Reverse(side.len()));
    sides
}

/// Cuts the smaller side off the province that most of the line runs through. `kind` is the game's
/// operation for that.
pub(crate) fn split<G: Editable>(map: &G, gesture: &Gesture, kind: &str) -> Result<Change> {
    let change = |id: u32, part: Option<Value>| {
        let mut operation = json!({ "kind": kind, "sourceProvinceId": id });
        if let Some(part) = part {
            operation["geometry"] = part;
        }
        Ok(Change::new(format!("Split province {id}"), vec![operation]))
    };
    if gesture.points.len() == 1 {
        return change(provinces(map, gesture)?[0], None);
    }
    let shapes = geometry(map)?;
    let line: HashSet<_> = gesture.stroke(shapes.size(), true).into_iter().collect();
    let mut lengths = BTreeMap::<usize, usize>::new();
    for shape in line.iter().filter_map(|&pixel| shapes.shape_at(pixel)) {
        *lengths.entry(shape).or_default() += 1;
    }
    let mut crossed = Vec::from_iter(lengths);
    crossed.order_by_key(|&(_, length)| std::cmp::Reverse(length));
    for (shape, _) in crossed {
        let sides = sides(shapes, shape, &line);
        if let Some(side) = sides.get(1).filter(|side| side.len() as u64 > bitmap::MAX_SPECK) {
            return change(map.painted(shape).id, Some(mask(side)?));
        }
    }
    Err(refusal("the line cuts no province in two")
        .remedy("start and end the line outside the province"))
}

/// The selected provinces but the target, and the operation that merges them into it.
pub(crate) fn merge<G: Editable>(map: &G, gesture: &Gesture) -> Result<(Vec<u32>, Change)> {
    let (target, mut sources) = (target(map, gesture)?, provinces(map, gesture)?);
    sources.retain(|&id| id != target);
    if sources.is_empty() {
        let error = refusal("a province cannot be merged into itself");
        return Err(error.remedy("click one of its neighbours"));
    }
    // A drag or a loop selects the water on its way too.
    let class = |id: u32| map.shape_position(id).map(|shape| map.painted(shape).class);
    sources.retain(|&id| class(id) == class(target));
    let first = sources.first().ok_or_else(|| {
        refusal("only provinces of one type can be merged").remedy("click one of the same type")
    })?;
    let what = super::one_or_many(format!("province {first}"), sources.len(), "provinces");
    let operation = json!({
        "kind": "merge_provinces",
        "sourceProvinceIds": sources,
        "targetProvinceId": target,
    });
    Ok((sources, Change::new(format!("Merge {what} into {target}"), vec![operation])))
}
