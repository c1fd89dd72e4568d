//! Each mention of an ID in a script follows a renumbering, or is listed.

use serde_json::json;

use super::super::world::{World, state};
use super::{faults, rewrite};
use crate::marked::assert_renumbers;

#[track_caller]
fn assert_swaps(entity: &str, ids: [u32; 2], scripts: &[(&str, &str)]) {
    let project = World::new().project();
    let swap = json!({ "kind": "renumber_map_entity", "entity": entity, "fromId": ids[0], "toId": ids[1] });
    assert_renumbers(&project, scripts, ids, || rewrite(&project, swap, &[]));
}

#[test]
fn every_form_of_a_state_follows_in_any_folder_and_quantities_stay() {
    let event = r#"@home = %F
@pay = %N
@unused = %N
a = {
    owns_state = %F capital = "%F" %F = { add_core_of = ROOT } prioritize = { %F 1,%F }
    transfer_state = @home add_political_power = @pay
    random_list = { %N = { %F = { } } } country_event = { id = %N days = %N } 1939.%N.%N = { }
    check_variable = { home = %F.id } set_variable = { worth = %F.state_strategic_value }
    %F.owner = { add_stability = 0.%N } check_variable = { num_armies_in_state@%F > %N }
    log = "[%F.GetName] has state = %N" title = %N.t controls_province = %N # owns_state = %N
    add_ai_strategy = { type = build_building id = arms_factory target = %F value = %N }
    add_ai_strategy = { type = naval_avoid_region id = %N }
    has_variable = %F.unrest clear_variable = "%F.unrest" clear_array = %F.lands
    set_variable = { steel = %F:resource@steel } country_event = tarn.%N
    OWNER.%L = { add_manpower = 1 }
    owns_state = %L.0
    unheard_of = %L
}"#;
    let scripts = [
        ("events/a.txt", event),
        ("common/achievements/a.txt", "a = { happened = { owns_state = %F } }"),
        ("common/folder_of_a_later_version/deep/a.txt", "a = { %F = { is_coastal = yes } }"),
        ("music/a.txt", "music = { chance = { modifier = { factor = %N controls_state = %F } } }"),
        ("common/unit_leader/a.txt", "leader_skills = { %N = { cost = %N } }"),
        ("common/units/names_divisions/a.txt", "a = { ordered = { %N = { \"Third\" } } }"),
    ];
    assert_swaps("state", [3, 4], &scripts);
}

#[test]
fn a_variable_follows_if_it_is_only_used_as_a_state() {
    let effects = "grant = {
    transfer_state = var:ROOT.gift for_each_scope_loop = { array = lands }
    add_to_variable = { tally = 1 } var:mixed = { } multiply_variable = { mixed = 2 }
}";
    let event = "a = {
    set_temp_variable = { gift = %F } check_variable = { var = gift value = %F }
    set_variable = { earlier = %F } set_variable = { gift = earlier }
    add_to_array = { lands = %F } set_variable = { tally = %N } set_variable = { gift = 999 }
    check_variable = { lands^num = %N } check_variable = { lands^num > 1 } clear_array = lands
    set_variable = { mixed = %L }
    set_variable = { seat = %L } check_variable = { seat > 1 } check_variable = { THIS.id = seat }
    set_variable = { home = %L } check_variable = { home > 1 } set_variable = { home = PREV }
    set_variable = { gift = PREV }
    set_variable = { mystery = %L } has_variable = mystery clear_variable = mystery
}";
    let scripts = [("common/scripted_effects/a.txt", effects), ("events/a.txt", event)];
    assert_swaps("state", [3, 4], &scripts);
}

#[test]
fn a_syntax_slip_only_casts_doubt_on_the_numbers_that_it_displaces() {
    let lost_brace = "a = {
    random_list = {
        %N = {
            owns_state = %F
        %L = { add_stability = 0.1 }
    }
}
b = {
    %F = { add_manpower = 1 }
}";
    let scripts = [
        ("events/a.txt", "a = { owns_state = %F modifier { stability_factor = 0.1 } }"),
        ("events/b.txt", "a = {\n desc = \"open owns_state = %L\n owns_state = %F\n}"),
        ("events/c.txt", lost_brace),
    ];
    assert_swaps("state", [3, 4], &scripts);
}

#[test]
fn an_edit_warns_of_the_syntax_slip_that_it_passes_over() {
    let project = World::new().project();
    project.write("mod/events/a.txt", "a = { owns_state = 3 }\nb = { modifier { factor = 1 } }");
    let swap = json!({ "kind": "renumber_map_entity", "entity": "state", "fromId": 3, "toId": 4 });
    assert_eq!(rewrite(&project, swap, &[]).ok().finding("MAP_SCRIPT_SYNTAX")["line"], 2);
}

#[test]
fn texts_and_the_interface_follow_and_stray_files_are_listed() {
    let texts = "\u{feff}l_english:
 a:0 \"[%F.GetName] [?%F:unrest] [?var:%F.unrest|%N] %N.Army [?tally|.%N]\"
 b:0 \"[?stock@%L]\"
 c:0 \"[Root.%L.GetName]\"
";
    let window = r#"@wide = %N
a = { x = %N size = { width = @wide } text = "[%F.GetName]" buttonText = "STATE_%F" }
b = { name = "STATE_%L" }"#;
    let scripts = [
        ("localisation/english/a_l_english.yml", texts),
        ("interface/a.gui", window),
        ("events/a.txt", "a = { title = STATE_%F\n unheard_of = STATE_%L }"),
        ("dlc/one/events/a.txt", "a = { owns_state = %L\n unheard_of = %N }"),
        ("map/notes/a.txt", "a = { %L = { add_manpower = %N } }"),
        ("readme.txt", "Version %N has %N states."),
    ];
    assert_swaps("state", [3, 4], &scripts);
}

#[test]
fn provinces_follow_in_scripts_and_once_in_the_effects_of_a_state() {
    let event = "a = { controls_province = %F province = { id = %F } owns_state = %N
    check_variable = { province_controllers^%F = ROOT } build_railway = { path = { 71 %F } } }";
    assert_swaps("province", [72, 73], &[("events/a.txt", event)]);

    let mut world = World::new();
    let effects = |id| format!("set_province_controller = {id} reset_province_name = {id}");
    world.edit(&state(1), "owner = AAA", &format!("owner = AAA AAA = {{ {} }}", effects(72)));
    let project = world.project();
    let swap =
        json!({ "kind": "renumber_map_entity", "entity": "province", "fromId": 72, "toId": 73 });
    rewrite(&project, swap, &[]).ok();
    super::assert_has(&project, &state(1), &[&effects(73)]);
}

#[test]
fn regions_follow_in_strategies_and_in_the_names_of_operations() {
    let scripts = [
        (
            "common/ai_strategy/a.txt",
            "a = { b = { type = naval_avoid_region id = %F value = %N } }",
        ),
        ("common/names/a.txt", "AAA = { operation = { %F = { o_tarn } } }"),
    ];
    assert_swaps("strategic-region", [1, 2], &scripts);
}

#[test]
fn the_check_reports_only_certain_mentions() {
    let project = World::new().project();
    let before = faults(&project).len();
    let script =
        "a = { unheard_of = 900 set_variable = { gift = 901 } owns_state = gift 902.owner = { } }";
    project.write("mod/common/achievements/a.txt", script);
    let after = faults(&project);
    assert_eq!(after.len(), before + 1, "{after:?}");
    assert!(after.iter().any(|fault| fault.contains("902.owner")), "{after:?}");
}
