//! The words in scripts that name a province, a group of provinces, a terrain, an ambient object or a canal.

use super::{Level, stock};
use crate::games::paradox::{Item, Script, table};

/// The folders whose scripts name parts of the map, subfolders included.
pub(super) const FOLDERS: [&str; 6] =
    ["common", "customizable_localization", "decisions", "events", "history", "missions"];

/// The game builds its map from these, and crashes on a province that is not there.
pub(super) const LOADED_WITH_MAP: [&str; 3] =
    [stock::TRADE_FOLDER, "common/colonial_regions", "common/trade_companies"];

/// Folders among those whose numbers mean something else.
const OTHER_FOLDERS: [&str; 3] =
    ["common/countries/", "common/country_colors/", "common/technologies/"];

/// The folder whose files are lists of `ID = "Name"`.
pub(super) const NAMES_FOLDER: &str = "common/province_names/";

/// The folder in which `start` is a province. Elsewhere it is a year.
const PROJECTS_FOLDER: &str = "common/great_projects/";

/// Keys whose value, or each value of whose list, is a province when it is a number.
const PROVINCE_KEYS: &[&str] = &[
    "add_claim",
    "add_core",
    "add_permanent_claim",
    "add_territorial_core",
    "capital",
    "center",
    "center_of_religion",
    "controls",
    "discover_province",
    "fixed_capital",
    "goto",
    "has_discovered",
    "historical_start_province",
    "holy_sites",
    "home_province",
    "is_claim",
    "is_core",
    "is_permanent_claim",
    "is_state_core",
    "is_territorial_core",
    "location",
    "members",
    "owns",
    "owns_core_province",
    "owns_or_non_sovereign_subject_of",
    "owns_or_non_tributary_subject_of",
    "owns_or_subject_of",
    "owns_or_vassal_of",
    "path",
    "province",
    "province_id",
    "provinces",
    "remove_claim",
    "remove_core",
    "remove_territorial_core",
    "same_continent",
    "same_trade_node_as",
    "set_capital",
    "undiscover_province",
];

const GROUP_KEYS: [(&str, Level); 5] = [
    ("area", Level::Area),
    ("region", Level::Region),
    ("superregion", Level::Superregion),
    ("continent", Level::Continent),
    ("province_group", Level::ProvinceGroup),
];

/// Blocks whose numeric keys are weights or ranks, and never provinces.
const NOT_SCOPES: &[&str] = &[
    "random_list",
    "random_events",
    "rank",
    "ranks",
    "ruler_male",
    "ruler_female",
    "consort_male",
    "consort_female",
    "heir_male",
    "heir_female",
    "government_abilities",
];
/// A block with one of these keys defines a mission or a decision, whatever it is called.
const DEFINING_KEYS: &[&str] = &["icon", "potential", "allow", "trigger", "effect"];
/// The first words of the game's own triggers and effects that end as the name of a group does.
const VERBS: &[&str] = &[
    "add", "all", "any", "every", "has", "is", "num", "owns", "random", "remove", "set",
    "colonial", "trade",
];

/// What a script names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Named<'a> {
    Province(u32),
    Group(Level, &'a str),
    Terrain(&'a str),
    Object(&'a str),
    Canal(&'a str),
}

pub(super) struct Reference<'a> {
    pub named: Named<'a>,
    pub item: Item<'a>,
    /// Whether the name is the item's key, and not its value.
    pub is_key: bool,
}

/// Every reference in the script at a folded path, in file order.
pub(super) fn find<'a>(script: &'a Script, path: &str) -> impl Iterator<Item = Reference<'a>> {
    let has_names = path.starts_with(NAMES_FOLDER);
    let has_projects = path.starts_with(PROJECTS_FOLDER);
    let is_other = OTHER_FOLDERS.iter().any(|folder| path.starts_with(folder));
    script.root().descendants().take_while(move |_| !is_other).filter_map(move |item| {
        let is_key = item.is_block() || has_names;
        let named = if is_key { scope(item, has_names) } else { value(item, has_projects) }?;
        Some(Reference { named, item, is_key })
    })
}

fn is_any(item: Item, keys: &[&str]) -> bool {
    keys.iter().any(|key| item.is(key))
}

fn number(word: &str) -> Option<u32> {
    table::id(word).filter(|&id| id > 0 && word.bytes().all(|byte| byte.is_ascii_digit()))
}

/// Whether a word is a plain name, and not a scope, a tag or a parameter.
fn is_name(word: &str) -> bool {
    let is_scope = ["root", "from", "prev", "this", "yes", "no", "capital", "owner", "emperor"]
        .contains(&word);
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && !word.contains([':', '$', '@'])
        && !is_scope
}

fn scope(item: Item<'_>, has_names: bool) -> Option<Named<'_>> {
    let (key, parent) = (item.key(), item.parent()?);
    if let Some(id) = number(key) {
        let is_province = if parent.is("trigger_switch") {
            let trigger = parent.get("on_trigger")?.text()?;
            PROVINCE_KEYS.iter().any(|key| key.eq_ignore_ascii_case(trigger))
        } else if parent.parent().is_none() {
            has_names
        } else {
            !is_any(parent, NOT_SCOPES)
        };
        return is_province.then_some(Named::Province(id));
    }
    let (stem, ending) = key.rsplit_once('_')?;
    let level = GROUP_KEYS[..3].iter().find(|known| known.0 == ending)?.1;
    let is_verb = VERBS.contains(&stem.split('_').next()?);
    let is_definition =
        parent.parent().is_none() || item.items().any(|inner| is_any(inner, DEFINING_KEYS));
    (is_name(key) && !has_names && !is_verb && !is_definition).then_some(Named::Group(level, key))
}

fn value(item: Item<'_>, has_projects: bool) -> Option<Named<'_>> {
    let (word, parent) = (item.text()?, item.parent()?);
    let keyed = if item.key().is_empty() { parent } else { item };
    if let Some(id) = number(word.trim_matches(',')) {
        let is_province = is_any(keyed, PROVINCE_KEYS) || has_projects && keyed.is("start");
        return (is_province && !parent.key().contains("variable")).then_some(Named::Province(id));
    }
    if item.is("has_terrain") {
        return is_name(word).then_some(Named::Terrain(word));
    }
    if is_any(item, &["show_ambient_object", "hide_ambient_object"]) {
        return is_name(word).then_some(Named::Object(word));
    }
    if is_any(item, &["add_canal", "remove_canal"]) {
        return is_name(word).then_some(Named::Canal(word));
    }
    let level = GROUP_KEYS.iter().find(|known| item.is(known.0))?.1;
    is_name(word).then_some(Named::Group(level, word))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Text;

    #[test]
    fn finds_each_form_and_passes_over_weights_scopes_and_names_of_missions() {
        let text = "a_region = { owns = 1 2 = { area = b_area } provinces = { 3 4 } c_region = { } has_terrain = bog
            random_list = { 50 = { } } capital = \"Town\" add_core = SWE area = ROOT region = $name$ base_tax = 9
            take_d_area = { icon = x } any_core_area = { } 1444.1.1 = { } }";
        let script = Script::parse(Text::decode(text.into()).unwrap());
        let found: Vec<_> = find(&script, "events/a.txt").map(|found| found.named).collect();
        use Named::{Group, Province, Terrain};
        assert_eq!(
            found,
            [
                Province(1),
                Province(2),
                Group(Level::Area, "b_area"),
                Province(3),
                Province(4),
                Group(Level::Region, "c_region"),
                Terrain("bog")
            ]
        );
    }
}
