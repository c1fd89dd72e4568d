//! Each mention of a province in a script follows a renumbering, or is listed.

use serde_json::json;

use super::edit::rewrite;
use super::{codes, with_mod};
use crate::marked::assert_renumbers;

#[track_caller]
fn assert_swaps(scripts: &[(&str, &str)]) {
    let project = with_mod();
    let swap = json!([{ "kind": "renumber_provinces", "ids": [[48, 16], [16, 48]] }]);
    assert_renumbers(&project, scripts, [48, 16], || rewrite(&project, swap));
}

#[test]
fn every_form_of_a_province_follows_and_quantities_stay() {
    let event = r#"country_event = {
    id = %N
    is_neighbor_of_province = %F province_distance = { who = %F distance = %N } culture = %F
    declare_war_with_cb = { war_goal_province = %F } export_to_variable = { which = a who = %F }
    set_variable = { which = a value = %N } base_tax = %N random_list = { %N = { %F = { } } }
    trigger_switch = { on_trigger = province_id %F = { } }
    trigger_switch = { on_trigger = development %N = { } }
    option = { infantry = %F change_province_name = PROV%F log = "owns = %N [%F.GetName]" }
    effect_of_the_game = { when = " owns = %F " }
    effect_of_the_game = { seat = %L }
    effect_of_the_game = { id = %L }
}"#;
    assert_swaps(&[
        ("events/a.txt", event),
        ("interface/a.gui", "a = { x = %N text = \"[%F.GetName]\" buttonText = PROV%F }"),
        ("old/events/a.txt", "a = { owns = %L }"),
        ("common/religions/a.txt", "a = { b = { papacy = { seat_of_papacy = %F } } }"),
        ("common/imperial_incidents/a.txt", "a = { %N = { modifier = { %F = { } } } }"),
        (
            "history/wars/a.txt",
            "1450.1.1 = { battle = { location = %F attacker = { infantry = %N } } }",
        ),
    ]);
}

#[test]
fn arguments_follow_as_the_scripted_effects_use_them() {
    let definitions = r#"grant = { $seat$ = { add_base_tax = $province$ } [[also]add_core = $also$] }
pass_on = { grant = { seat = $first$ province = $second$ } }
circle = { circle = { again = $again$ } pass_on = { first = $again$ } }
mark = { owns = $both$ set_country_flag = mark_$both$ }
run = { $effect$ }
quote = { run = { effect = "add_claim = $inner$" } }
list = { provinces = { $all$ } }
usual = { add_core = $seat|%F$ $seat|%F$ = { add_base_tax = $tax|%N$ } }
fixed = { owns = %F $trigger$ = $what$ }"#;
    let event = r#"a = {
    grant = { seat = %F province = %N also = %F }
    pass_on = { first = %F second = %N } circle = { again = %F } quote = { inner = %F }
    run = { effect = "%F = { run = { effect = \"add_core = %F base_tax = %N\" } }" }
    list = { all = "1 %F" }
    mark = { both = %L }
    fixed = { trigger = owns what = %L }
}"#;
    assert_swaps(&[("common/scripted_effects/a.txt", definitions), ("events/a.txt", event)]);
}

#[test]
fn the_check_accepts_rebel_areas_names_of_effects_and_canals_without_a_tile() {
    let project = with_mod();
    project.edit("mod/map/adjacencies.csv", "-1;-1;;", "48;16;canal;21;-1;-1;-1;-1;cut\n-1;-1;;");
    project.write("mod/common/rebel_types/a.txt", "a = { area = nation }");
    let effects = "tally_in_region = { owns = $seat$ }\na = { tally_in_region = { seat = 48 } add_canal = cut }";
    project.write("mod/common/scripted_effects/a.txt", effects);
    let check = || project.run(&["check", "mod", "--references"]);
    assert!(!codes(&check()).contains("EU4_REFERENCE_MISSING"));
    project.edit("mod/common/scripted_effects/a.txt", "seat = 48", "seat = 9999");
    assert_eq!(check().finding("EU4_REFERENCE_MISSING")["line"], 2);
}
