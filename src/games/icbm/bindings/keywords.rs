//! Tables of keywords as arguments. Their types for editors come from the keyword table.

use super::writers::document;
use crate::bind::{Data, FromValue, IntoValue, Job, Module, Plain, Typed, Types, Value};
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
        /// Keywords in any spelling, with their values. The keyword table validates them.
        pub(super) struct $rust(pub serde_json::Value);

        impl Typed for $rust {
            fn lua_type($types: &mut Types) -> String {
                $class
            }
        }

        impl FromValue for $rust {
            fn from_value(value: Value) -> Result<Self> {
                Plain::from_value(value).map(|Plain(json)| Self(json))
            }
        }

        impl IntoValue for $rust {
            fn into_value(self) -> Value {
                Plain(self.0).into_value()
            }
        }
    };
}

keywords!(PlayerKeywords, |types| {
    let player = Format::Map.root().part("OwnershipMap").and_then(|owners| owners.part("Player"));
    define(types, "icbm.PlayerKeywords", player.expect("the keyword table has `Player`"))
});
keywords!(MapKeywords, |types| define(types, "icbm.MapKeywords", Format::Map.root()));
keywords!(InfoKeywords, |types| define(types, "icbm.InfoKeywords", Format::Info.root()));
keywords!(AiKeywords, |types| define(types, "icbm.AiKeywords", Format::AiConfig.root()));
keywords!(DefaultMapKeywords, |types| {
    define(types, "icbm.DefaultMapKeywords", Format::DefaultMap.root())
});
keywords!(PackKeywords, |types| define(types, "icbm.PackKeywords", Format::Pack.root()));
keywords!(FileKeywords, |types| {
    let classes = [
        MapKeywords::lua_type(types),
        InfoKeywords::lua_type(types),
        AiKeywords::lua_type(types),
        DefaultMapKeywords::lua_type(types),
        PackKeywords::lua_type(types),
    ];
    classes.join("|")
});

fn load_settings(job: &Job, path: String, Data(format): Data<Format>) -> Result<FileKeywords> {
    let file = document(job, &path, format)?;
    Ok(FileKeywords(settings::read_items(file.sound_root()?.parts()).into()))
}

pub(super) fn add(module: Module) -> Module {
    module
        .function(
            "map_file(settings)",
            "A map file, in the order that the game needs. Keys are the keywords of docs/reference/icbm-keywords.md.",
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
        .function(
            "default_map_file(settings)",
            "A DefaultMap.txt: `{ default_map = \"MAPS/Earth.txt\" }`.",
            |_: &Job, given: DefaultMapKeywords| settings::write_file(Format::DefaultMap, &given.0),
        )
        .function(
            "pack_config_file(settings)",
            "A texture pack's config.txt: `{ id = { { 1, \"name\" } } }`.",
            |_: &Job, given: PackKeywords| settings::write_file(Format::Pack, &given.0),
        )
        .function(
            "load_settings(path, format)",
            "The settings in a keyword file whose format is \"map\", \"info\", \"ai_config\", \"default_map\" or \"pack\". `USE` and `IF` are not followed.",
            load_settings,
        )
}
