//! The fields that can be edited on the cards of provinces, states, regions and railways.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Context;
use super::gestures::name_of;
use crate::diagnostic::Result;
use crate::games::hoi4::model::{Entity, Kind, Levels, Map, Province, STOCK_CONTINENTS, State};
use crate::games::map_editor::{Change, Field, Gesture, refusal};
use crate::games::paradox::Written;
use crate::games::paradox::editing::{
    changed_field, given_name, headed, menu, setting_title, single, tags,
};

/// The buildings that a card offers even if the map has none yet.
const STATE_BUILDINGS: [&str; 5] =
    ["infrastructure", "industrial_complex", "arms_factory", "dockyard", "air_base"];
const PROVINCE_BUILDINGS: [&str; 3] = ["naval_base", "bunker", "coastal_bunker"];

fn words(tags: &[Written<String>]) -> Vec<&str> {
    tags.iter().map(|tag| tag.value.as_str()).collect()
}

/// A number field for a resource or a building, whose key is `GROUP:NAME`.
fn amount(group: &str, name: &str, value: f64) -> Field {
    let mut label = name.replace('_', " ");
    label.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    Field::new(format!("{group}:{name}"), label, value)
}

fn levels(group: &str, usual: &[&str], built: Option<&Levels>) -> Vec<Field> {
    let others = built.into_iter().flat_map(|built| built.keys()).map(String::as_str);
    let names = usual.iter().copied().chain(others.filter(|name| !usual.contains(name)));
    let level = |name: &str| built.and_then(|built| built.get(name)).map_or(0.0, |at| at.value);
    names.map(|name| amount(group, name, level(name))).collect()
}

fn province_form(map: &Map, context: &Context, province: &Province) -> Vec<Field> {
    let name = map.names.name(&province.key()).unwrap_or_default();
    let mut fields = vec![Field::new("name", "Name", name)];
    if province.kind != Kind::Land {
        return fields;
    }
    let declared = map.catalog.terrains.iter().filter(|terrain| !terrain.1.is_water);
    let mut terrains: BTreeSet<&str> = declared.map(|terrain| terrain.0.as_str()).collect();
    let land = map.real_provinces().filter(|other| other.kind == Kind::Land);
    terrains.extend(land.map(|other| other.terrain.as_str()));
    fields.push(Field::new("terrain", "Terrain", province.terrain.as_str()).among(menu(terrains)));
    let names = match &map.catalog.continents {
        Some(listed) => menu(listed.iter().map(String::as_str)),
        None => menu(STOCK_CONTINENTS),
    };
    let numbered = (1u32..).zip(names).map(|(number, [_, name])| [number.to_string(), name]);
    let continent = Field::new("continent", "Continent", province.continent.to_string());
    fields.push(continent.among(numbered.collect()));
    if let Some(State { history, .. }) = map.state_of(province.id) {
        let points = history.victory_points.get(&province.id).map_or(0.0, |points| points.value);
        fields.push(Field::new("victoryPoints", "Victory points", points));
        let mut usual = PROVINCE_BUILDINGS.to_vec();
        usual.retain(|name| map.is_coastal(province) || !context.buildings.needs_coast(name));
        let built = history.province_buildings.get(&province.id).map(|built| &built.value);
        fields.extend(levels("provinceBuildings", &usual, built));
    }
    fields
}

fn state_form(map: &Map, context: &Context, state: &State) -> Vec<Field> {
    let (history, countries) = (&state.history, context.countries(map));
    let controller = history.controller.as_ref().map_or("", |tag| tag.value.as_str());
    let mut categories =
        BTreeSet::from_iter(map.catalog.state_categories.iter().map(String::as_str));
    let mut resources = BTreeSet::new();
    for other in map.states.iter() {
        categories.extend(other.category.iter().map(|category| category.value.as_str()));
        resources.extend(other.resources.keys().map(String::as_str));
    }
    let category = state.category.as_ref().map_or("", |category| category.value.as_str());
    let mut fields = vec![
        Field::new("name", "Name", map.title_of(&state.group).unwrap_or_default()),
        Field::new("owner", "Owner", state.owner().unwrap_or_default())
            .among(headed("", "Nobody", &countries)),
        Field::new("controller", "Controller", controller).among(headed(
            "",
            "The owner",
            &countries,
        )),
        Field::new("cores", "Cores", words(&history.cores).join(" ")),
        Field::new("claims", "Claims", words(&history.claims).join(" ")),
        Field::new("category", "Category", category).among(menu(categories)),
        Field::new("manpower", "Manpower", state.manpower),
    ];
    fields.extend(levels("stateBuildings", &STATE_BUILDINGS, Some(&history.buildings)));
    for name in resources {
        fields.push(amount("resources", name, state.resources.get(name).copied().unwrap_or(0.0)));
    }
    fields
}

pub(super) fn form(map: &Map, context: &Context, kind: &str, id: u32) -> Option<Vec<Field>> {
    Some(match kind {
        "Province" => province_form(map, context, map.province(id)?),
        "State" => state_form(map, context, map.states.find(id)?),
        "Region" => {
            let name = map.title_of(&map.regions.find(id)?.group);
            vec![Field::new("name", "Name", name.unwrap_or_default())]
        }
        "Railway" => {
            let railway = map.links.railways.get((id as usize).checked_sub(1)?)?;
            vec![Field::new("level", "Level", railway.level).between(1, 5)]
        }
        _ => return None,
    })
}

/// A state's present value of a field of `update_state` that holds several values, or else null.
pub(super) fn whole_value(state: &State, field: &str) -> Value {
    let history = &state.history;
    match field {
        "cores" => json!(words(&history.cores)),
        "claims" => json!(words(&history.claims)),
        "resources" => json!(state.resources),
        "stateBuildings" => json!(history.buildings),
        "provinceBuildings" => json!(history.province_buildings),
        "victoryPoints" => {
            let points = history.victory_points.iter();
            points.map(|(id, points)| json!({ "provinceId": id, "value": points.value })).collect()
        }
        _ => Value::Null,
    }
}

/// Sets one of some amounts. 0 removes it.
fn set_amount(amounts: &mut Value, name: &str, value: &Value) {
    amounts[name] = value.clone();
    if let Some(amounts) = amounts.as_object_mut().filter(|_| value.as_f64() == Some(0.0)) {
        amounts.shift_remove(name);
    }
}

/// The `changes` of a state for one field of its card, or of the card of one of its provinces.
fn state_changes(state: &State, province: u32, key: &str, value: &Value) -> Value {
    let (field, name) = key.split_once(':').unwrap_or((key, ""));
    let mut whole = whole_value(state, field);
    match field {
        "cores" | "claims" => whole = json!(tags(value.as_str().unwrap_or_default())),
        "resources" | "stateBuildings" => set_amount(&mut whole, name, value),
        "provinceBuildings" => set_amount(&mut whole[province.to_string()], name, value),
        "victoryPoints" => {
            let mut points = whole.as_array().cloned().unwrap_or_default();
            points.retain(|entry| entry["provinceId"] != province);
            if value.as_f64() != Some(0.0) {
                points.push(json!({ "provinceId": province, "value": value }));
            }
            whole = points.into();
        }
        _ if *value == "" => {}
        _ => whole = value.clone(),
    }
    json!({ field: whole })
}

pub(super) fn change(map: &Map, gesture: &Gesture) -> Result<Change> {
    let (key, value) = changed_field(gesture)?;
    let unknown = || refusal("this record is not on the map");
    let id: u32 = gesture.id.parse().map_err(|_| unknown())?;
    let subject = match gesture.kind.as_str() {
        "State" => name_of(map, Entity::State, id),
        "Region" => name_of(map, Entity::StrategicRegion, id),
        kind => format!("{} {id}", kind.to_lowercase()),
    };
    if key == "name" {
        let (name, kind) = (given_name(gesture)?, gesture.kind.to_lowercase());
        let mut operation = json!({ "kind": format!("rename_{kind}") });
        operation[format!("{kind}Id")] = id.into();
        operation["name"] = name.into();
        return single(format!("Rename {subject} to {name}"), operation);
    }
    let operation = match (gesture.kind.as_str(), key) {
        ("Railway", _) => {
            json!({ "kind": "update_railway", "index": id.saturating_sub(1), "level": value })
        }
        ("Province", "terrain" | "continent") => {
            let number = gesture.text("continent").parse::<u32>();
            let value = number.map_or_else(|_| value.clone(), Value::from);
            json!({ "kind": "update_province_definition", "provinceId": id, "changes": { key: value } })
        }
        (kind, _) => {
            let state = if kind == "State" { map.states.find(id) } else { map.state_of(id) };
            let state = state.ok_or_else(unknown)?;
            let changes = state_changes(state, id, key, value);
            json!({ "kind": "update_state", "stateId": state.group.id, "changes": changes })
        }
    };
    single(setting_title(key, &subject, value), operation)
}
