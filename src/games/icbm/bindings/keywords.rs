//! Tables of keywords as arguments. Their types for editors come from the keyword table.

use super::writers::Settings;
use crate::bind::{FromValue, Job, Module, Typed, Types, Value};
use crate::diagnostic::Result;
use crate::games::icbm::syntax::{Format, Keyword, Kind, Trait, settings};

/// Every form of a setting. A table holds several arguments, or arguments and parts.
const ANY_FORM: &str = "boolean|number|string|table";

/// `PeaceTimer` as `peace_timer`, and `AICache` as `ai_cache`.
fn field_name(keyword: &str) -> String {
    let (letters, mut name) = (keyword.as_bytes(), String::new());
    for (at, letter) in letters.iter().enumerate() {
        let before = if at > 0 { letters[at - 1] } else { b' ' };
        let ends_capitals =
            before.is_ascii_uppercase() && letters.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && (before.is_ascii_lowercase() || ends_capitals) {
            name.push('_');
        }
        name.push(char::from(letter.to_ascii_lowercase()));
    }
    name.replace(' ', "_")
}

/// The Lua type of a keyword's setting. `false` leaves the keyword out.
fn field_type(keyword: &Keyword) -> &'static str {
    let [parameter] = &keyword.parameters[..] else { return ANY_FORM };
    match parameter.kind {
        _ if parameter.optional => ANY_FORM,
        Kind::Int | Kind::Power | Kind::Bits => "integer|false|table",
        Kind::Number => "number|false|table",
        Kind::Bool => "boolean|string|table",
        Kind::Progress => ANY_FORM,
        _ => "string|false|table",
    }
}

/// Defines a class with a field for each part of `parent` that settings can write.
fn define(types: &mut Types, class: &str, parent: &Keyword) -> String {
    let mut text = format!("---@class {class}\n");
    for part in &parent.parts {
        if settings::is_writable(part) && !part.is(Trait::Ignored) {
            let (name, lua_type) = (field_name(part.name), field_type(part));
            text += &format!("---@field {name}? {lua_type} {}\n", part.meaning);
        }
    }
    text += &format!("---@field [string] {ANY_FORM}|nil The same keywords in another spelling.\n");
    types.define(class, text);
    class.to_owned()
}

macro_rules! keywords {
    ($rust:ident, |$types:ident| $class:expr) => {
        struct $rust(serde_json::Value);

        impl Typed for $rust {
            fn lua_type($types: &mut Types) -> String {
                $class
            }
        }

        impl FromValue for $rust {
            fn from_value(value: Value) -> Result<Self> {
                Settings::from_value(value).map(|Settings(json)| Self(json))
            }
        }
    };
}

keywords!(MapKeywords, |types| {
    let root = Format::Map.root();
    let player = root.part("OwnershipMap").and_then(|owners| owners.part("Player"));
    define(types, "icbm.PlayerKeywords", player.expect("the keyword table has `Player`"));
    define(types, "icbm.MapKeywords", root)
});
keywords!(InfoKeywords, |types| define(types, "icbm.InfoKeywords", Format::Info.root()));
keywords!(AiKeywords, |types| define(types, "icbm.AiKeywords", Format::AiConfig.root()));

pub(super) fn add(module: Module) -> Module {
    module
        .function(
            "map_file(settings)",
            "A map file, in the order that the game needs. Keys are the keywords of docs/icbm-keywords.md.",
            |_: &Job, given: MapKeywords| settings::write_file(Format::Map, &given.0),
        )
        .function(
            "info_file(settings)",
            "A mod's info.txt: `{ icbm_mod = \"Name\", version = \"1\" }`.",
            |_: &Job, given: InfoKeywords| settings::write_file(Format::Info, &given.0),
        )
        .function(
            "ai_config_file(settings)",
            "An AIConfig.txt: `{ max_threads = 8, max = { Default = 10 } }`.",
            |_: &Job, given: AiKeywords| settings::write_file(Format::AiConfig, &given.0),
        )
}
