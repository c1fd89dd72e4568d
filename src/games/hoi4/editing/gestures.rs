//! Translates the gestures on the map into operations.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Context;
use crate::diagnostic::Result;
use crate::games::hoi4::model::{Entity, Kind, Map, State};
use crate::games::map_editor::{Change, Gesture, refusal};
use crate::games::paradox::editing::{given_name, one_or_many, shapes, single};

pub(super) fn change(map: &Map, context: &Context, gesture: &Gesture) -> Result<Change> {
    match gesture.tool.as_str() {
        "state" | "to_state" | "new_state" => regroup(map, gesture, Entity::State),
        "region" | "to_region" | "new_region" => regroup(map, gesture, Entity::StrategicRegion),
        "owner" | "core" => countries(map, context, gesture),
        "brush" => shapes::brush(map, gesture),
        "land" => shapes::island(map, gesture),
        "split" => split(map, gesture),
        "merge" => merge(map, gesture),
        "railway" => railway(map, gesture),
        "supply" => supply_node(map, gesture),
        "strait" => strait(map, gesture),
        _ => Err(refusal("there is no such tool")),
    }
}

/// Lets a change copy the scripts of the game that it must edit into the mod.
pub(super) fn with_copies(mut change: Change) -> Change {
    for operation in &mut change.operations {
        if operation["kind"] == "merge_provinces" {
            operation["readOnlySources"] = "override".into();
        } else if let Some(policy) = operation.get_mut("remapReferences") {
            *policy = "override".into();
        }
    }
    change
}

/// The name of a state or a region, or else its kind and ID.
pub(super) fn name_of(map: &Map, entity: Entity, id: u32) -> String {
    let name = map.group(entity, id).and_then(|group| map.title_of(group));
    name.map_or_else(|| format!("{} {id}", entity.name()), str::to_owned)
}

/// The operation that moves provinces to a state or a region that exists.
fn moving(entity: Entity, provinces: &[u32], target: u32) -> Value {
    let mut operation = json!({ "kind": "move_provinces", "provinceIds": provinces });
    operation[if entity == Entity::State { "stateId" } else { "regionId" }] = target.into();
    operation["remapReferences"] = "refuse".into();
    operation
}

fn regroup(map: &Map, gesture: &Gesture, entity: Entity) -> Result<Change> {
    let mut ids = shapes::provinces(map, gesture)?;
    let start = if gesture.target.is_some() { shapes::target(map, gesture)? } else { ids[0] };
    ids.retain(|&id| entity != Entity::State || map.kind(id) == Some(Kind::Land));
    if gesture.tool == "region" && map.kind(start) == Some(Kind::Land) {
        // A drag from land to an island does not mean the sea on its way.
        ids.retain(|&id| map.kind(id) != Some(Kind::Sea));
    }
    if gesture.tool.starts_with("new_") {
        if ids.is_empty() {
            return Err(refusal("a state is made of land").remedy("select some land provinces"));
        }
        let name = given_name(gesture)?;
        let mut operation = json!({ "kind": "move_provinces", "provinceIds": ids });
        operation[if entity == Entity::State { "newState" } else { "newRegion" }] = name.into();
        operation["remapReferences"] = "refuse".into();
        return single(format!("Make the {} {name}", entity.name()), operation);
    }
    let target = map.holder(entity, start).ok_or_else(|| {
        refusal(format!("province {start} is in no {}", entity.name()))
            .remedy(format!("start in the {} that gets the provinces", entity.name()))
    })?;
    let name = name_of(map, entity, target);
    ids.retain(|&id| map.holder(entity, id) != Some(target));
    let first = ids.first().ok_or_else(|| {
        refusal(format!("nothing here can join {name}"))
            .remedy("hold the button down, and drag across its border")
    })?;
    let what = one_or_many(format!("province {first}"), ids.len(), "provinces");
    single(format!("Move {what} to {name}"), moving(entity, &ids, target))
}

fn countries(map: &Map, context: &Context, gesture: &Gesture) -> Result<Change> {
    let ids = shapes::provinces(map, gesture)?;
    let tag = match gesture.text("country") {
        "" => map.state_of(ids[0]).and_then(State::owner).ok_or_else(|| {
            refusal("no country owns the place where the drag starts")
                .remedy("start in a country, or choose one from the menu")
        })?,
        tag => tag,
    };
    let country = context.gazetteer.country_name(tag).unwrap_or_else(|| tag.to_owned());
    let (is_owner, removes) = (gesture.tool == "owner", gesture.text("mode") == "remove");
    let has_core = |state: &State| state.history.cores.iter().any(|core| core.value == tag);
    let mut states = BTreeSet::new();
    for state in ids.iter().filter_map(|&id| map.state_of(id)) {
        let changes =
            if is_owner { state.owner() != Some(tag) } else { has_core(state) == removes };
        states.extend(changes.then_some(state.group.id));
    }
    let &first = states.first().ok_or_else(|| {
        refusal(format!("this changes nothing for {country}"))
            .remedy("drag across the border, or choose another country from the menu")
    })?;
    let what = one_or_many(name_of(map, Entity::State, first), states.len(), "states");
    let (title, mut changes) = match (is_owner, removes) {
        (true, _) => (format!("Give {what} to {country}"), json!({ "owner": tag })),
        (_, false) => (format!("Give {country} a core on {what}"), json!({ "addCores": [tag] })),
        (_, true) => {
            (format!("Take the core of {country} from {what}"), json!({ "removeCores": [tag] }))
        }
    };
    if is_owner && gesture.values.get("withCore") == Some(&Value::Bool(true)) {
        changes["addCores"] = json!([tag]);
    }
    let is_held = |id: &u32| map.states.find(*id).is_some_and(|at| at.history.controller.is_some());
    if is_owner && states.iter().any(is_held) {
        changes["controller"] = Value::Null;
    }
    single(title, json!({ "kind": "update_states", "stateIds": states, "changes": changes }))
}

fn split(map: &Map, gesture: &Gesture) -> Result<Change> {
    let mut change = shapes::split(map, gesture, "create_province")?;
    change.operations[0]["clip"] = true.into();
    Ok(change)
}

/// Provinces can be merged only within a state and a region, so the others are moved there first.
fn merge(map: &Map, gesture: &Gesture) -> Result<Change> {
    let target = shapes::target(map, gesture)?;
    let (mut strangers, mut change) = shapes::merge(map, gesture)?;
    let is_land = map.kind(target) == Some(Kind::Land);
    let entity = if is_land { Entity::State } else { Entity::StrategicRegion };
    if let Some(group) = map.holder(entity, target) {
        strangers.retain(|&id| {
            map.kind(id) == map.kind(target) && map.holder(entity, id) != Some(group)
        });
        if !strangers.is_empty() {
            change.operations.insert(0, moving(entity, &strangers, group));
        }
    }
    Ok(change)
}

fn railway(map: &Map, gesture: &Gesture) -> Result<Change> {
    let mut stops = shapes::provinces(map, gesture)?;
    stops.retain(|&id| map.kind(id) == Some(Kind::Land));
    let [from, .., to] = stops[..] else {
        return Err(refusal("a railway joins two land provinces").remedy("end it on other land"));
    };
    if gesture.text("mode") != "remove" {
        let level = gesture.number("level").unwrap_or(1.0) as u32;
        let operation =
            json!({ "kind": "add_railway", "level": level, "provinces": stops, "route": true });
        return single(format!("Lay a railway from {from} to {to}"), operation);
    }
    // Of the railways along the drag, remove the one that it follows furthest.
    let shared = |index: &usize| {
        stops.iter().filter(|id| map.links.railways[*index].provinces.contains(id)).count()
    };
    let index = (0..map.links.railways.len()).max_by_key(&shared).filter(|index| shared(index) > 1);
    let index = index.ok_or_else(|| {
        refusal("no railway joins these provinces").remedy("drag along the railway")
    })?;
    let title = format!("Remove the railway through {from} and {to}");
    single(title, json!({ "kind": "remove_railway", "index": index }))
}

fn supply_node(map: &Map, gesture: &Gesture) -> Result<Change> {
    let id = shapes::provinces(map, gesture)?[0];
    let (verb, kind) = match map.links.supply_nodes.iter().any(|node| node.province == id) {
        true => ("Remove", "remove_supply_node"),
        false if map.kind(id) != Some(Kind::Land) => {
            return Err(refusal(format!("province {id} is not land")).remedy("click on land"));
        }
        false => ("Add", "add_supply_node"),
    };
    single(format!("{verb} a supply node in {id}"), json!({ "kind": kind, "provinceId": id }))
}

fn strait(map: &Map, gesture: &Gesture) -> Result<Change> {
    let [from, to] = shapes::ends(map, gesture)?;
    let (verb, kind) = match gesture.text("mode") {
        "remove" => ("Remove", "remove_adjacency"),
        _ => {
            let are_joined = map.linked("sea").contains(&(from, to));
            let is_land = |id: u32| map.kind(id) == Some(Kind::Land);
            let is_sea = |id: u32| map.kind(id) == Some(Kind::Sea);
            shapes::require_shores(map, [from, to], are_joined, &is_land, &is_sea)?;
            ("Add", "add_strait")
        }
    };
    let title = format!("{verb} a strait between {from} and {to}");
    single(title, json!({ "kind": kind, "from": from, "to": to }))
}
