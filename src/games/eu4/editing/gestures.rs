//! Translates the gestures on the map into operations.

use serde_json::{Value, json};

use super::{Context, word};
use crate::diagnostic::Result;
use crate::games::eu4::data::SLOT_NAMES;
use crate::games::eu4::{Kind, Level, Map};
use crate::games::map_editor::{Change, Gesture, Handle, refusal};
use crate::games::paradox::editing::{given_name, one_or_many, shapes, single};

pub(super) fn change(map: &Map, context: &Context, gesture: &Gesture) -> Result<Change> {
    match gesture.tool.as_str() {
        "area" | "to_area" | "new_area" => regroup(map, gesture, Level::Area),
        "region" | "to_region" | "new_region" => regroup(map, gesture, Level::Region),
        "owner" | "core" | "culture" | "religion" | "tradeGoods" => paint(map, context, gesture),
        "brush" => shapes::brush(map, gesture),
        "land" => shapes::island(map, gesture),
        "split" => shapes::split(map, gesture, "split_province"),
        "merge" => shapes::merge(map, gesture).map(|merge| merge.1),
        "strait" => strait(map, gesture),
        "positions" => position(map, gesture),
        _ => Err(refusal("there is no such tool")),
    }
}

/// Names some provinces in a title. There is at least one.
fn called(map: &Map, ids: &[u32]) -> String {
    let name = Some(map.name(ids[0])).filter(|name| !name.is_empty());
    let name = name.map_or_else(|| format!("province {}", ids[0]), str::to_owned);
    one_or_many(name, ids.len(), "provinces")
}

/// A key that no group has, such as `new_forest_area`.
fn free_key(map: &Map, level: Level, name: &str) -> String {
    let name = name.to_ascii_lowercase();
    let words = name.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if !stem.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        stem.insert_str(0, "new");
    }
    let taken: Vec<_> = Level::ALL.into_iter().flat_map(|level| map.group_names(level)).collect();
    let mut key = format!("{stem}_{}", level.name());
    for number in 2u32.. {
        if !taken.contains(&key.as_str()) {
            break;
        }
        key = format!("{stem}_{number}_{}", level.name());
    }
    key
}

fn regroup(map: &Map, gesture: &Gesture, level: Level) -> Result<Change> {
    let mut ids = shapes::provinces(map, gesture)?;
    let name = gesture.tool.starts_with("new_").then(|| given_name(gesture)).transpose()?;
    let start = match gesture.target {
        Some(_) => shapes::target(map, gesture)?,
        None if name.is_none() => ids[0],
        None => ids.iter().copied().find(|&id| map.kind(id) == Some(Kind::Land)).unwrap_or(ids[0]),
    };
    if name.is_some() && !matches!(map.kind(start), Some(Kind::Land | Kind::Sea)) {
        let error = refusal(format!("lakes and wasteland are in no {}", level.name()));
        return Err(error.remedy("select land or sea"));
    }
    let key = match name {
        Some(name) => free_key(map, level, name),
        None => map.group_of(level, start).map(str::to_owned).ok_or_else(|| {
            refusal(format!("province {start} is in no {}", level.name()))
                .remedy(format!("start in the {} that grows", level.name()))
        })?,
    };
    let shown = name.or(map.names.name(&key)).unwrap_or(&key);
    // Land and sea are not mixed in a group, and lakes and wasteland are in none.
    ids.retain(|&id| {
        map.kind(id) == map.kind(start) && map.group_of(level, id) != Some(key.as_str())
    });
    let mut areas: Vec<&str> = Vec::new();
    for area in ids.iter().filter_map(|&id| map.group_of(Level::Area, id)) {
        if !areas.contains(&area) {
            areas.push(area);
        }
    }
    let (what, mut operation) = match (level, areas.first()) {
        (Level::Area, _) if !ids.is_empty() => (
            called(map, &ids),
            json!({ "kind": "move_provinces", "provinceIds": ids, "area": key }),
        ),
        (Level::Region, Some(&first)) => (
            one_or_many(map.names.name(first).unwrap_or(first).to_owned(), areas.len(), "areas"),
            json!({ "kind": "move_areas", "areas": areas, "region": key }),
        ),
        _ => {
            return Err(refusal(format!("nothing here can join {shown}"))
                .remedy("hold the button down, and drag across its border"));
        }
    };
    let Some(name) = name else { return single(format!("Move {what} to {shown}"), operation) };
    operation["name"] = name.into();
    single(format!("Make the {} {name}", level.name()), operation)
}

/// Paints owners, cores, cultures, religions or goods.
fn paint(map: &Map, context: &Context, gesture: &Gesture) -> Result<Change> {
    let (mut ids, field) = (shapes::provinces(map, gesture)?, gesture.tool.as_str());
    let present = |id: u32| context.histories.get(&id).and_then(|history| word(history, field));
    let value = match gesture.text("value") {
        "" => present(ids[0]).ok_or_else(|| {
            let lacking = match field {
                "owner" | "core" => "owner",
                "tradeGoods" => "goods",
                other => other,
            };
            refusal(format!("{}, where the drag starts, has no {lacking}", called(map, &ids[..1])))
                .remedy("start in another province, or choose from the menu")
        })?,
        value => value,
    };
    let gazetteer = &context.sources.gazetteer;
    let shown = match field {
        "owner" | "core" => gazetteer.country_name(value),
        _ => gazetteer.text(value).map(str::to_owned),
    };
    let shown = shown.unwrap_or_else(|| value.replace('_', " "));
    let removes = gesture.text("mode") == "remove";
    let has_core = |id: u32| {
        context
            .histories
            .get(&id)
            .is_some_and(|history| history.cores.iter().any(|tag| tag == value))
    };
    ids.retain(|&id| {
        let changes =
            if field == "core" { has_core(id) == removes } else { present(id) != Some(value) };
        changes && map.kind(id) == Some(Kind::Land)
    });
    if ids.is_empty() {
        return Err(refusal(format!("this changes nothing for {shown}"))
            .remedy("drag across the border, or choose another entry from the menu"));
    }
    let what = called(map, &ids);
    let (title, mut changes) = match field {
        "owner" => (format!("Give {what} to {shown}"), json!({ "owner": value })),
        "core" if removes => {
            (format!("Take the core of {shown} from {what}"), json!({ "removeCores": [value] }))
        }
        "core" => (format!("Give {shown} a core on {what}"), json!({ "addCores": [value] })),
        _ => (format!("Spread {shown} to {what}"), json!({ field: value })),
    };
    if gesture.values.get("withCore") == Some(&Value::Bool(true)) {
        changes["addCores"] = json!([value]);
    }
    single(title, json!({ "kind": "update_provinces", "provinceIds": ids, "changes": changes }))
}

fn strait(map: &Map, gesture: &Gesture) -> Result<Change> {
    let [from, to] = shapes::ends(map, gesture)?;
    let (verb, kind) = if gesture.text("mode") == "remove" {
        ("Remove", "remove_adjacency")
    } else {
        let ends = [(from, to), (to, from)];
        let are_joined = map.links.iter().any(|link| ends.contains(&(link.from, link.to)));
        let is_land = |id: u32| map.kind(id) == Some(Kind::Land);
        let is_water = |id: u32| map.kind(id).is_some_and(Kind::is_water);
        shapes::require_shores(map, [from, to], are_joined, &is_land, &is_water)?;
        ("Add", "add_adjacency")
    };
    let title =
        format!("{verb} a strait between {} and {}", called(map, &[from]), called(map, &[to]));
    single(title, json!({ "kind": kind, "from": from, "to": to }))
}

pub(super) fn handles(map: &Map, gesture: &Gesture) -> Vec<Handle> {
    let show = gesture.text("show");
    let slot = SLOT_NAMES.iter().position(|slot| *slot == show).unwrap_or(0);
    let mut handles = Vec::new();
    for id in shapes::provinces(map, gesture).unwrap_or_default() {
        let is_used = match show {
            "city" => map.kind(id) == Some(Kind::Land),
            "port" => map.is_coastal(id),
            _ => map.kind(id).is_some_and(Kind::is_passable),
        };
        let position = map.positions.find(id).filter(|_| is_used);
        if let Some((x, y)) = position.and_then(|position| map.pixel_of(position.points[slot])) {
            handles.push(Handle {
                key: id.to_string(),
                label: format!("{show} of {}", called(map, &[id])),
                at: [f64::from(x) + 0.5, f64::from(y) + 0.5],
            });
        }
    }
    handles
}

fn position(map: &Map, gesture: &Gesture) -> Result<Change> {
    let id: u32 = gesture.handle.parse().map_err(|_| refusal("there is no such marker"))?;
    let (slot, to) = (gesture.text("show"), shapes::destination(map, gesture)?);
    let operation = json!({ "kind": "move_position", "provinceId": id, "slot": slot, "to": to });
    single(format!("Move the {slot} of {}", called(map, &[id])), operation)
}
