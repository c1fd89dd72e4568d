//! Writes the editor's changes as a request for `rewrite`, or as the recipe of a submod.

use serde_json::{Map, Value, json};

use crate::bind::schema::snake_case;
use crate::files::lua_string;
use crate::games::map_editor::Change;
use crate::games::paradox::Entity;

/// The fields whose keys are the game's names or IDs, and so keep their spelling.
const DATA_FIELDS: [&str; 3] = ["resources", "stateBuildings", "provinceBuildings"];

/// The request, with one operation on each line.
pub(super) fn request(changes: &[Change]) -> String {
    let mut lines = Vec::new();
    for change in changes {
        for (at, operation) in change.operations.iter().enumerate() {
            let mut whole = Map::new();
            whole.insert("id".into(), json!((lines.len() + 1).to_string()));
            if at == 0 {
                whole.insert(
                    "summary".into(),
                    change.title.chars().take(200).collect::<String>().into(),
                );
            }
            whole.extend(operation.as_object().cloned().unwrap_or_default());
            lines.push(format!("    {}", Value::Object(whole)));
        }
    }
    format!("{{\n  \"operations\": [\n{}\n  ]\n}}\n", lines.join(",\n"))
}

/// Writes a new record's ID into the operation that creates it. Later operations name that ID, so
/// a submod must fail, and not choose another, if its base mod takes it.
pub(super) fn pin(change: &mut Change, entity: Entity, id: u32) {
    for operation in &mut change.operations {
        let makes_province = ["create_province", "split_province", "add_island"]
            .into_iter()
            .any(|kind| operation["kind"] == kind);
        let field = match entity {
            Entity::Province if makes_province => "provinceId",
            Entity::State if operation.get("newState").is_some() => "stateId",
            Entity::StrategicRegion if operation.get("newRegion").is_some() => "regionId",
            _ => continue,
        };
        operation[field] = id.into();
    }
}

fn lua(value: &Value, is_data: bool) -> String {
    let items: Vec<String> = match value {
        Value::Null => return "false".to_owned(),
        Value::String(text) => return lua_string(text),
        Value::Bool(_) | Value::Number(_) => return value.to_string(),
        Value::Array(items) => items.iter().map(|item| lua(item, is_data)).collect(),
        Value::Object(fields) => {
            let field = |(key, value): (&String, &Value)| {
                let name = match (is_data, key.parse::<u32>()) {
                    (false, _) => snake_case(key),
                    (true, Ok(id)) => format!("[{id}]"),
                    (true, Err(_)) => format!("[{}]", lua_string(key)),
                };
                format!("{name} = {}", lua(value, is_data || DATA_FIELDS.contains(&key.as_str())))
            };
            fields.iter().map(field).collect()
        }
    };
    if items.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", items.join(", ")) }
}

/// The recipe. `module` is the game's Lua module, and `name` that of the edited mod.
pub(super) fn recipe(module: &str, name: &str, changes: &[Change]) -> String {
    let mut text = format!(
        "-- A submod with the changes from the map editor. Build it with:\n--\n\
         --   icbm-run submod.lua --root base=path/to/the/mod --root game=path/to/the/game\n\
         local {module} = require \"{module}\"\n\n\
         step(\"submod\", function()\n  \
         local map = {module}.load(\"@base\", {{ base = fs.has_root(\"game\") and {{ \"@game\" }} or {{}} }})\n"
    );
    for change in changes {
        text += &format!("\n  -- {}\n", change.title.replace(char::is_control, " "));
        for operation in &change.operations {
            let mut fields = operation.as_object().cloned().unwrap_or_default();
            let kind = fields.shift_remove("kind").unwrap_or_default();
            let kind = kind.as_str().unwrap_or_default();
            text += &format!("  map:{kind} {}\n", lua(&Value::Object(fields), false));
        }
    }
    let name = lua_string(&format!("{name}, edited"));
    text + &format!("\n  map:write {{ name = {name} }}\nend)\n")
}
