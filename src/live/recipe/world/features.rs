//! The gestures that draw railways, set supply nodes and drag models, and the rows that they write.

use std::collections::BTreeSet;

use super::edit::{Edit, Pixel, Planned};
use super::map::{Place, WorldMap};
use super::rows::Rows;
use crate::diagnostic::Result;
use crate::games::map_editor::{Gesture, Handle, refusal};
use crate::geo::Point;
use crate::world::places::Kind;
use crate::world::places::features::{Feature, TOP_LEVEL};
use crate::world::places::positions::{Footing, Marker, Model};
use crate::world::places::railways::{Link, Network, Supply, link, links_of};

fn network(map: &WorldMap) -> Result<&Network> {
    map.game.network.as_ref().ok_or_else(|| refusal("this map has no such tool"))
}

/// The rows of one kind about exactly these provinces, in either order.
fn rows_about(map: &WorldMap, kind: Kind, ends: Link) -> Vec<&Feature> {
    let is_about = |row: &&Feature| link(row.provinces[0], row.provinces[1]) == ends;
    map.world.places.features.iter().filter(|row| row.kind == kind).filter(is_about).collect()
}

/// Whether a drag passes near the middle of a province.
fn passes_middle(map: &WorldMap, gesture: &Gesture, id: u32) -> bool {
    let province = map.world.provinces.get(id);
    let middle = Point::new(province.center.0.into(), province.center.1.into());
    let points = Vec::from_iter(gesture.points.iter().map(|&[x, y]| Point::new(x, y)));
    let reach = f64::from(province.pixels).sqrt() / 4.0;
    points.windows(2).any(|pair| middle.segment_distance(pair[0], pair[1]) < reach)
}

/// The land that a drag runs through, without the provinces of which it only clips a corner.
fn stops(map: &WorldMap, gesture: &Gesture) -> Vec<u32> {
    let mut stops: Vec<u32> = Vec::new();
    for &id in gesture.cells.iter().filter(|id| map.state_of.contains_key(*id)) {
        while let [.., before, last] = stops[..]
            && map.world.provinces.get(before).neighbors.contains(&id)
            && !passes_middle(map, gesture, last)
        {
            stops.pop();
        }
        stops.push(id);
    }
    stops
}

/// The links that join some stops. Between two that do not touch, a railway that is there is preferred.
fn laid_links(map: &WorldMap, present: &Supply, stops: &[u32]) -> Result<Vec<Link>> {
    let (passable, provinces) = (&network(map)?.passable, &map.world.provinces);
    let weight = |link: Link| Some(if present.links.contains_key(&link) { 2 } else { 3 });
    let mut links = Vec::new();
    for pair in stops.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        if passable.is_open(provinces, from) && passable.around(provinces, from).contains(&to) {
            links.push(link(from, to));
            continue;
        }
        let way = passable.way(provinces, [from, to], &weight).ok_or_else(|| {
            let [from, to] = [from, to].map(|id| map.name(Place::Province(id)));
            refusal(format!("no passable land leads from {from} to {to}"))
                .remedy("draw it another way, or add a strait first")
        })?;
        links.extend(links_of(&way));
    }
    Ok(links)
}

/// The links that a drag follows, with those of rows that no longer apply. Two clicks mean the
/// railway between them.
fn followed_links(
    map: &WorldMap,
    gesture: &Gesture,
    present: &Supply,
    stops: &[u32],
) -> Result<Vec<Link>> {
    let rows =
        map.world.places.features.iter().filter(|row| row.kind == Kind::Railway && row.level > 0);
    let mut links = Vec::from_iter(rows.map(|row| link(row.provinces[0], row.provinces[1])));
    links.extend(present.links.keys());
    links.retain(|(from, to)| from != to && stops.contains(from) && stops.contains(to));
    let weight = |link: Link| present.links.contains_key(&link).then_some(1);
    for pair in stops.windows(2) {
        let way = network(map)?.passable.way(&map.world.provinces, [pair[0], pair[1]], &weight);
        let is_followed = |way: &Vec<u32>| {
            gesture.cells.len() == 2 && links.is_empty()
                || way.iter().all(|id| gesture.cells.contains(id))
        };
        let followed = way.filter(is_followed).unwrap_or_default();
        links.extend(links_of(&followed));
    }
    if links.is_empty() {
        return Err(refusal("no railway joins these provinces").remedy("drag along the railway"));
    }
    Ok(links)
}

pub(super) fn railway(map: &WorldMap, gesture: &Gesture) -> Result<Planned> {
    let (network, stops) = (network(map)?, stops(map, gesture));
    let [first, .., last] = stops[..] else {
        return Err(refusal("a railway joins two land provinces").remedy("end it on other land"));
    };
    let (present, is_removed) = (network.present(), gesture.text("mode") == "remove");
    let level = (gesture.number("level").unwrap_or(1.0) as u32).clamp(1, TOP_LEVEL);
    let links = match is_removed {
        true => followed_links(map, gesture, &present, &stops)?,
        false => laid_links(map, &present, &stops)?,
    };
    let (mut edits, mut seen) = (Vec::new(), BTreeSet::new());
    for ends in links.into_iter().filter(|&ends| seen.insert(ends)) {
        let has_row = !rows_about(map, Kind::Railway, ends).is_empty();
        let level = match is_removed {
            false if has_row && present.links.get(&ends) == Some(&level) => continue,
            false => Some(level),
            // A railway that only the modder has drawn goes with its row.
            true => (!has_row || network.generated.links.contains_key(&ends)).then_some(0),
        };
        let [at, to] = [ends.0, ends.1].map(|id| map.pixel(Place::Province(id)));
        edits.push(Edit::Supply { at, to: Some(to), level });
    }
    let [from, to] = [first, last].map(|id| map.name(Place::Province(id)));
    let title = match is_removed {
        true => format!("Remove the railway from {from} to {to}"),
        false => format!("Lay a railway of level {level} from {from} to {to}"),
    };
    Ok((title, edits))
}

pub(super) fn supply_node(map: &WorldMap, gesture: &Gesture) -> Result<Planned> {
    let network = network(map)?;
    let is_open =
        |id: &u32| map.has_province(*id) && network.passable.is_open(&map.world.provinces, *id);
    let id = gesture.cells.first().copied().filter(is_open).ok_or_else(|| {
        refusal("a supply node stands on passable land").remedy("click another province")
    })?;
    let (verb, level) = match network.present().nodes.contains_key(&id) {
        true => ("Remove the", network.generated.nodes.contains_key(&id).then_some(0)),
        false => ("Add a", Some(1)),
    };
    let place = Place::Province(id);
    let edit = Edit::Supply { at: map.pixel(place), to: None, level };
    Ok((format!("{verb} supply node in {}", map.name(place)), vec![edit]))
}

fn label(map: &WorldMap, marker: &Marker) -> String {
    let holder = marker.model.footing.holder_name(map.game_parts(), marker.holder);
    format!("{} of {holder}", marker.model.label())
}

/// The same model has the same key after any other has moved.
fn key(marker: &Marker) -> String {
    format!("{} {} {}", marker.model.kind.word(), marker.model.text(), marker.holder)
}

/// The markers in the cells of a gesture that its menu asks for.
pub(super) fn handles(map: &WorldMap, markers: &[Marker], gesture: &Gesture) -> Vec<Handle> {
    let (cells, show) = (BTreeSet::from_iter(gesture.cells.iter().copied()), gesture.text("show"));
    let (kind, name) = show.split_once(' ').unwrap_or((show, ""));
    let mut handles = Vec::new();
    for marker in markers {
        let is_shown =
            marker.model.kind.word() == kind && (name.is_empty() || marker.model.name == name);
        if is_shown && map.province_at(marker.at).is_some_and(|id| cells.contains(&id)) {
            let at = [f64::from(marker.at.0) + 0.5, f64::from(marker.at.1) + 0.5];
            handles.push(Handle { key: key(marker), label: label(map, marker), at });
        }
    }
    handles
}

pub(super) fn position(map: &WorldMap, markers: &[Marker], gesture: &Gesture) -> Result<Planned> {
    let holder = gesture.handle.rsplit(' ').next().and_then(|id| id.parse::<u32>().ok());
    let marker = markers
        .iter()
        .find(|marker| Some(marker.holder) == holder && key(marker) == gesture.handle);
    let marker = marker.ok_or_else(|| refusal("there is no such marker"))?;
    let (Marker { model, holder, .. }, to) = (marker, map.end_of(gesture));
    let under = map.province_at(to).ok_or_else(|| refusal("this is not on the map"))?;
    if let Some(demand) = model.footing.demand(map.game_parts(), *holder, to) {
        let error = refusal(format!("the {} must stand {demand}", model.label()));
        return Err(error.remedy("drop the marker there"));
    }
    let is_of_group = matches!(model.footing, Footing::State | Footing::Region);
    let at = map.pixel(Place::Province(if is_of_group { under } else { *holder }));
    let edits = (to != marker.at).then(|| Edit::Position { at, model: model.clone(), to });
    Ok((format!("Move the {}", label(map, marker)), Vec::from_iter(edits)))
}

/// Replaces the rows about a railway from `at` to `to`, or without `to` about a supply node.
pub(super) fn write_supply(
    map: &WorldMap,
    rows: &mut Rows,
    at: Pixel,
    to: Option<Pixel>,
    level: Option<u32>,
) {
    let kind = if to.is_some() { Kind::Railway } else { Kind::SupplyNode };
    let [from, other] =
        [at, to.unwrap_or(at)].map(|pixel| map.province_at(pixel).unwrap_or_default());
    let old = Vec::from_iter(rows_about(map, kind, link(from, other)).iter().map(|row| row.line));
    let Some(level) = level else { return old.into_iter().for_each(|line| rows.remove(line)) };
    let line = rows.keep_last(&old).unwrap_or_else(|| {
        let line = rows.add(kind.word(), at, &[]);
        to.into_iter().for_each(|to| rows.put_pixel(line, ["to_x", "to_y"], to));
        line
    });
    rows.put(line, "level", &level.to_string());
}

/// Replaces the rows that move a model of the place at `at`.
pub(super) fn write_position(map: &WorldMap, rows: &mut Rows, at: Pixel, model: &Model, to: Pixel) {
    let holder = |id: u32| model.footing.holder(map.game_parts(), id);
    let (wanted, mut old) = (map.province_at(at).map(holder), Vec::new());
    for row in &map.world.places.features {
        let is_same =
            row.kind == model.kind && row.name == model.name && row.number == model.number;
        old.extend((is_same && Some(holder(row.provinces[0])) == wanted).then_some(row.line));
    }
    let line = rows.keep_last(&old).unwrap_or_else(|| rows.add(model.kind.word(), at, &[]));
    for column in ["id", "lon", "lat", "to_lon", "to_lat"] {
        rows.put(line, column, "");
    }
    rows.put_pixel(line, ["x", "y"], at);
    rows.put_pixel(line, ["to_x", "to_y"], to);
    rows.put(line, "type", &model.text());
}

/// Makes the rows fit the world `after` an edit of its shapes. A pixel that has left its province
/// gets another. A row is switched off if its province has sunk, or its two ends were merged.
pub(super) fn follow(map: &WorldMap, rows: &mut Rows, after: &WorldMap) {
    for row in &map.world.places.features {
        let ends = [["x", "y"], ["to_x", "to_y"]].into_iter().zip(row.provinces);
        let mut homes = Vec::new();
        for (columns, id) in ends.take(if row.kind == Kind::Railway { 2 } else { 1 }) {
            let [x, y] = columns.map(|column| rows.table.get(row.line, column).parse::<u32>().ok());
            let Some(under) = x.zip(y).and_then(|pixel| after.province_at(pixel)) else { continue };
            let (old, under) = (map.world.provinces.get(id), after.world.provinces.get(under));
            let now = after.world.provinces.list.iter().find(|now| now.serial == old.serial);
            homes.push(now.map_or(under.serial, |now| now.serial));
            match now {
                Some(now) if now.serial != under.serial => {
                    // The model of a row with one pixel stands at that pixel, and must stay there.
                    if row.kind.is_model() && x.zip(y) == Some(row.at) {
                        rows.put_pixel(row.line, ["to_x", "to_y"], row.at);
                    }
                    rows.put_pixel(row.line, columns, now.center);
                }
                None if under.cover != old.cover => {
                    rows.switch_off(row.line);
                    break;
                }
                _ => {}
            }
            if matches!(homes[..], [first, second] if first == second) {
                rows.switch_off(row.line);
            }
        }
    }
}
