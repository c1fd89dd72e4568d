//! The keys of HOI4's scripts whose numbers are never places, as patterns of the scanner's `Facts`.
//!
//! A key that is missing here does no harm: a renumbering lists its numbers as uncertain.

/// Families of keys, and the blocks and folders whose other keys all take quantities.
pub(super) const BLOCKS: &str = "
    *_factor *_modifier *_cost *_chance *_bonus *_ratio *_level *_days *_size *_speed *_value
    *_power *_threshold *_percentage *_gain *_time *_limit *_amount *_count *_year *_years *_months
    *_weight *_priority *_efficiency num_* max_* min_* *_attack *_defence *_experience *_skill
    *_slots *_slot *_equipment *_increase *_multiplier *_index *_cap *_capacity *_tension
    *_influence *_skills country_resource_* common/ai_strategy_plans/:* common/country_leader/:*
    common/unit_leader/:* common/dynamic_modifiers/:* common/modifiers/:* add_stats/*
    add_average_stats/* multiply_stats/* modifier/* modifiers/* resources/* need/* has_equipment/*
    set_technology/* set_popularities/* buildings/* research_bonus/* equipment_bonus/*
    targeted_modifier/* upgrades/* dependencies/* random_events/* random_list/* ribbon/* colors/*
    position/* offset/* cost/* equipment/* resize_array/* resize_temp_array/*
    set_variable_to_random/* set_temp_variable_to_random/* essential/* common/countries/:*
    common/names/:* common/technologies/:* common/terrain/:* common/units/:*
    common/state_category/:* common/buildings/:* common/ai_focuses/:* common/ai_equipment/:*
    common/ai_templates/:* common/military_industrial_organization/ai_bonus_weights/:*
    common/weather.txt:* state_modifier/*";

/// The single keys that the community's rule set gives a plain number.
pub(super) const KEYS: &str = "
    acclimatization_values add add_cic add_compliance add_coordination add_defense
    add_divisional_commander_xp add_faction_influence_score add_faction_initiative
    add_faction_power_projection add_fuel add_legitimacy add_logistics add_maneuver add_manpower
    add_max_trait add_mio_funds add_nuclear_bombs add_planning add_resistance add_resistance_target
    add_stability add_threat add_war_support additional_collateral_damage advisor_token
    agency_upgrade_number ahead_reduction ai_area ai_desire ai_irrationality
    ai_max_weight_taken_per_test ai_research_areas ai_test_interval ai_test_variance
    ai_wants_divisions air_agility air_bombing air_defense air_map_icon_frame air_range
    air_superiority air_superiority_bonus_in_combat airforce_intel alert_margin alpha amount
    amount_manpower_in_deployment_queue and annex_randomness any_war_score armor army_intel
    army_leader_skill_factors array at_progress attack attack_defend average_stats background_offset
    base base_cost_conversion base_damage_instance battleship bba_air_variants bonus boost_planning
    breakthrough build_cost_ic bunker cannot_use_abilities cas_damage_reduction casualties
    casualties_k casualty_trickleback cavalry chance cic civilian_factories civilian_intel
    civilian_factory_use coastal_bunker color color_frame color_ui combat_width
    command_power_daily complexity compliance convert_cost_ic convoy_raiding_coordination
    convoy_threat convoys cooldown cost cost_reduction count critical_part_damage_chance_mult
    custom_icon damage damage_instance_per_added_module date days days_mission_timeout
    days_re_enable days_remove days_since_capitulated days_since_last_strategic_bombing
    days_to_prepare deal_completion decay default_morale defence defense difficulty dig_in
    dismantle_cost_ic divide divisional_commander_xp duration efficiency election_frequency end
    entrenchment equals equipment_bonus_type equipment_capture equipment_category equipment_stat
    evasion experience expire extra_marine_supply_grace extra_paratrooper_supply_grace
    faction_influence_rank faction_influence_score faction_influence_score_on_success
    faction_manifest_fulfillment faction_power_projection factor factories fastest_unit fire_range
    focus_filter force_government_randomness force_operative_leader_into_hiding foreign_manpower
    fortification_damage frame frames fuel_consumption gain_xp gain_xp_on_spotting
    garrison_manpower_need general_production greater_than greater_than_or_equals gui_column
    gui_order gui_row hardness harm_operative_leader has_bombing_war_support
    has_casualties_war_support has_convoys_war_support has_fuel has_id has_legitimacy has_manpower
    has_mio_number_of_completed_traits has_stability has_unit_leader has_war_support
    hg_armor_piercing highlight_color_before_active highlight_color_while_active hit_profile_mult
    hours icon_frame id ideology if_zero index infantry initiative keep_unit_leaders
    kill_ideology_leader lambda land_fort launch leader_default_proximity_offset legacy_id
    legitimacy less_than less_than_or_equals level lg_armor_piercing liberate_randomness limit
    limit_to_victory_point local_supplies longest_war_length manpower manpower_per_military_factory
    margin max military_production min mine_threat mines_planting mines_sweeping
    minimum_seazone_dominance mod modifier months motorized movement multiplier multiply name_order
    naval_base naval_fort naval_invasion_penalty naval_leader_skill_factors naval_morale
    naval_production naval_range naval_strike_targetting naval_supremacy navy_casualty_on_sink
    navy_intel navy_visibility network_strength night_penalty not_equals nsb_armor_variants
    nuclear_production nukes occupied occupier officer_xp offset operation operation_target
    operatives opinion_timer or order_id org_damage org_loss_when_moving
    own_equipment_fuel_consumption_mult paratrooper_aa_defense paratrooper_count_per_plane
    parent_version pc_current_score pc_total_score pc_turn peace_conference_initial_freedom
    plane_loss political_power_daily political_power_growth popularity port_capacity_usage portrait
    positioning pow precision preparation priority production_stat progress province_max province_vp
    puppet_randomness rail_way railway_gun_attack_range_index_in_define
    railway_gun_hours_between_redistribution random random_hours random_list randomize_weather ratio
    recon recon_factor_while_entrenched recovery reference reinforce_prio reliability
    replace_at_match requested_factories research_cost_coeff reserves resistance resistance_target
    retire_ideology_leader rocket_production root rotation ruling_party scale
    search_and_destroy_coordination seed set set_compliance set_convoys set_equipment_fraction
    set_fuel set_garrison_strength set_legitimacy set_mio_funds set_resistance set_stability
    set_unit_organization set_war_support shore_bombardment show_on_map show_on_map_meshes size
    skill skill_advantage source_organization sprite start start_reference starting_train_buffer
    state_max state_population state_population_k str_damage strength strike_force_movement_org_loss
    sub_detection sub_visibility subtract supply_consumption supply_node supply_units suppression
    surface_detection surface_visibility surrender_progress take_states_randomness target_min_match
    target_organization tech_category temperature template_counter terrain_modifiers test texture
    thousands threat threshold thrust to unit_organization unit_strength uses value variable version
    visual_tech_level_addition volume weekly_manpower weight x y year years z zoom";
