//! The numbers in scripts that name a province, a state or a strategic region.

use super::model::Entity::{self, Province, State, StrategicRegion};
use crate::games::paradox::{Item, Script, table};

/// The folders whose scripts name parts of the map, subfolders included.
pub(super) const FOLDERS: &[&str] = &[
    "common/ai_areas",
    "common/ai_faction_theaters",
    "common/ai_strategy",
    "common/ai_strategy_plans",
    "common/autonomous_states",
    "common/bop",
    "common/characters",
    "common/continuous_focus",
    "common/decisions",
    "common/dynamic_modifiers",
    "common/factions",
    "common/focus_inlay_windows",
    "common/ideas",
    "common/military_industrial_organization",
    "common/national_focus",
    "common/on_actions",
    "common/operations",
    "common/peace_conference",
    "common/raids",
    "common/scripted_diplomatic_actions",
    "common/scripted_effects",
    "common/scripted_guis",
    "common/scripted_localisation",
    "common/scripted_triggers",
    "common/special_projects",
    "common/wargoals",
    "events",
    "history/countries",
    "history/general",
    "history/units",
    "tutorial",
];

/// Keys whose value, or each value of whose list, is a state.
const STATE_KEYS: &[&str] = &[
    "add_state_claim",
    "add_state_core",
    "capital",
    "controls_state",
    "force_link_ownership_to",
    "goto_state",
    "has_full_control_of_state",
    "highlight_state_targets",
    "owns_state",
    "prioritize",
    "remove_state_claim",
    "remove_state_core",
    "set_capital",
    "set_state_controller",
    "set_state_owner",
    "start_state",
    "state",
    "state_id",
    "states",
    "target_state",
    "targets",
    "to_state",
    "transfer_state",
    "transfer_state_to",
    "owns_any_state_of",
];

const PROVINCE_KEYS: &[&str] = &[
    "controls_province",
    "goto_province",
    "highlight_provinces",
    "location",
    "prioritize_location",
    "province",
    "province_id",
    "reset_province_name",
    "set_province_controller",
    "start_province",
    "target_province",
    "to_province",
];

const REGION_KEYS: &[&str] =
    &["region", "regions", "strategic_region", "strategic_region_id", "strategic_regions"];

/// Keys that name a part of the map only inside a certain block: block, key, what it names.
const ARGUMENTS: &[(&str, &str, Entity)] = &[
    ("province", "id", Province),
    ("set_province_name", "id", Province),
    ("build_railway", "path", Province),
    ("can_build_railway", "path", Province),
    ("has_railway_connection", "path", Province),
    ("fleet", "naval_base", Province),
    ("navy", "base", Province),
    ("ships_in_area", "area", StrategicRegion),
    ("divisions_in_border_state", "border_state", State),
    ("create_wargoal", "generator", State),
    ("declare_war_on", "generator", State),
    ("any_state_of", "target", State),
    ("distance_to", "target", State),
    ("activate_targeted_decision", "target", State),
    ("remove_targeted_decision", "target", State),
];

/// The kinds of AI strategy whose `id` is a strategic region.
const REGION_STRATEGIES: &[&str] =
    &["naval_avoid_region", "naval_convoy_raid_region", "strategic_air_importance"];

/// Blocks whose numeric keys are weights, levels or provinces, and never states.
const NOT_SCOPES: &[&str] = &[
    "random_list",
    "random_events",
    "random_on_actions",
    "weighted_random",
    "buildings",
    "levels",
    "weights",
];

/// One number that names a part of the map.
pub(super) struct Reference<'a> {
    pub entity: Entity,
    pub id: u32,
    /// The assignment, the entry of a list, or the block of a state scope.
    pub item: Item<'a>,
}

impl Reference<'_> {
    /// How the script names it, for messages.
    pub fn form(&self) -> String {
        match self.item.key() {
            "" => format!("{} = {{ {} }}", self.item.parent().map_or("", Item::key), self.id),
            key if self.item.is_block() => format!("{key} = {{ … }}"),
            key => format!("{key} = {}", self.id),
        }
    }
}

/// Every reference in a script, in file order.
pub(super) fn find(script: &Script) -> impl Iterator<Item = Reference<'_>> {
    script.root().descendants().filter_map(|item| {
        let word = if item.is_block() { item.key() } else { item.text()? };
        if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let (id, parent) = (table::id(word)?, item.parent()?);
        let entity = match item.key() {
            _ if item.is_block() => (!is_any(parent, NOT_SCOPES)).then_some(State)?,
            "" => named_by(parent)?,
            _ => named_by(item)?,
        };
        Some(Reference { entity, id, item })
    })
}

fn is_any(item: Item, keys: &[&str]) -> bool {
    let key = item.key();
    keys.iter().any(|known| known.eq_ignore_ascii_case(key))
}

/// What the numbers under this key name.
fn named_by(item: Item) -> Option<Entity> {
    let block = item.parent()?;
    let plain = [(STATE_KEYS, State), (PROVINCE_KEYS, Province), (REGION_KEYS, StrategicRegion)];
    if let Some((_, entity)) = plain.into_iter().find(|(keys, _)| is_any(item, keys)) {
        // In `set_variable = { state = 3 }` the key is a variable's name.
        let names_variable = block.key().contains("variable") || block.key().contains("_array");
        return (!names_variable && item.operator() == "=").then_some(entity);
    }
    let strategy = || {
        block.get("type").and_then(Item::text).is_some_and(|kind| REGION_STRATEGIES.contains(&kind))
    };
    let argument = ARGUMENTS.iter().find(|(outer, key, _)| item.is(key) && block.is(outer));
    let is_side =
        || (item.is("attacker") || item.is("defender")) && block.key().contains("border_war");
    argument
        .map(|known| known.2)
        .or_else(|| is_side().then_some(State))
        .or_else(|| (item.is("id") && strategy()).then_some(StrategicRegion))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Text;

    #[test]
    fn finds_each_form_and_passes_over_weights_variables_and_other_numbers() {
        let text = "owns_state = 1 has_full_control_of_state = 2 transfer_state = 3 set_state_controller = 4
            capital = 5 6 = { add_core_of = ROOT } prioritize = { 7 8 }
            x = { state = 9 to_state = 10 start_state = 11 } random_list = { 50 = { 12 = { } } 50 = { } }
            set_province_controller = 21 province = { id = 22 } division = { location = 23 }
            region = 31 ships_in_area = { area = 32 size > 4 } europe = { strategic_regions = { 33 34 } }
            ai_strategy = { type = naval_avoid_region id = 35 value = 99 }
            set_variable = { state = 90 } country_event = { id = 91 } 1939.1.1 = { } state = ROOT # state = 92";
        let script = Script::parse(Text::decode(text.into()).unwrap());
        let ids =
            |entity| find(&script).filter(|r| r.entity == entity).map(|r| r.id).collect::<Vec<_>>();
        assert_eq!(ids(State), Vec::from_iter(1..=12));
        assert_eq!(ids(Province), [21, 22, 23]);
        assert_eq!(ids(StrategicRegion), [31, 32, 33, 34, 35]);
    }
}
