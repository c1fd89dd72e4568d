//! The fields that can be edited on the cards of provinces and their groups.

use serde_json::{Value, json};

use super::{Context, WORD_FIELDS, word};
use crate::diagnostic::Result;
use crate::games::eu4::stock::FORTS;
use crate::games::eu4::{Kind, Map};
use crate::games::map_editor::{Change, Field, Gesture, refusal};
use crate::games::paradox::editing::{
    changed_field, given_name, headed, menu, setting_title, single, tags,
};

const GROUPS: [&str; 4] = ["Area", "Region", "Superregion", "Continent"];

pub(super) fn form(map: &Map, context: &Context, kind: &str, id: &str) -> Vec<Field> {
    if GROUPS.contains(&kind) {
        return vec![Field::new("name", "Name", map.names.name(id).unwrap_or_default())];
    }
    let Some(id) = id.parse::<u32>().ok().filter(|_| kind == "Province") else { return Vec::new() };
    let mut fields = vec![Field::new("name", "Name", map.name(id))];
    if map.kind(id) != Some(Kind::Land) {
        return fields;
    }
    let history = context.histories.get(&id).cloned().unwrap_or_default();
    let choice = |field: &str, label: &str| {
        let value = word(&history, field).unwrap_or_default();
        Field::new(field, label, value).among(headed("", "None", &context.choices(field)))
    };
    fields.extend([
        choice("owner", "Owner"),
        Field::new("cores", "Cores", history.cores.join(" ")),
        Field::new("claims", "Claims", history.claims.join(" ")),
    ]);
    fields.extend(WORD_FIELDS.map(|[field, label, _]| choice(field, label)));
    fields.extend([
        Field::new("baseTax", "Tax", history.base_tax),
        Field::new("baseProduction", "Production", history.base_production),
        Field::new("baseManpower", "Manpower", history.base_manpower),
        Field::new("centerOfTrade", "Centre of trade", history.center_of_trade).between(0, 3),
        Field::new("fort", "Fort", history.fort.as_deref().unwrap_or("no")).among(headed(
            "no",
            "None",
            &menu(FORTS),
        )),
        Field::new("hre", "In the Empire", history.hre),
    ]);
    fields
}

pub(super) fn change(map: &Map, context: &Context, gesture: &Gesture) -> Result<Change> {
    let (key, value) = changed_field(gesture)?;
    if gesture.kind != "Province" {
        let (name, old) =
            (given_name(gesture)?, map.names.name(&gesture.id).unwrap_or(&gesture.id));
        let operation = json!({ "kind": "rename_group", "key": gesture.id, "name": name });
        return single(format!("Rename {old} to {name}"), operation);
    }
    let id: u32 = gesture.id.parse().map_err(|_| refusal("this province is not on the map"))?;
    if key == "name" {
        let name = given_name(gesture)?;
        let operation = json!({ "kind": "rename_province", "provinceId": id, "name": name });
        return single(format!("Rename {} to {name}", map.name(id)), operation);
    }
    let history = context.histories.get(&id).cloned().unwrap_or_default();
    // Adding and removing leaves alone the tags that another program has added meanwhile.
    let difference = |old: &[String], [adding, removing]: [&str; 2]| {
        let new = tags(gesture.text(key));
        let removed: Vec<_> = old.iter().filter(|tag| !new.contains(tag)).collect();
        let added: Vec<_> = new.iter().filter(|tag| !old.contains(tag)).collect();
        json!({ adding: added, removing: removed })
    };
    let changes = match key {
        "cores" => difference(&history.cores, ["addCores", "removeCores"]),
        "claims" => difference(&history.claims, ["addClaims", "removeClaims"]),
        _ if *value == "" => json!({ key: Value::Null }),
        _ => json!({ key: value }),
    };
    let operation = json!({ "kind": "update_provinces", "provinceIds": [id], "changes": changes });
    single(setting_title(key, map.name(id), value), operation)
}
