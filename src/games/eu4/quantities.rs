//! The keys of EU4's scripts whose numbers are never places, as patterns of the scanner's `Facts`.
//!
//! A key that is missing here does no harm: a renumbering lists its numbers as uncertain.

/// Families of keys, and the blocks and folders whose other keys all take quantities.
pub(super) const BLOCKS: &str = "
    *_factor *_modifier *_cost *_chance *_bonus *_ratio *_level *_days *_size *_speed *_value
    *_power *_threshold *_percentage *_gain *_time *_limit *_amount *_count *_year *_years *_months
    *_weight *_priority *_efficiency num_* max_* min_* color* *_color *_colors *_age *_slots *_ideas
    *_rebels *_tradition base_$* add_base_$* country_event/id province_event/id advisor/id
    history/:id monthly_* chance_of_* common/colonial_regions/:* common/province_names/:* modifier/*
    random_events/* random_list/* attacker/* defender/* ai_weight/* common/countries/:*
    common/country_colors/:* common/custom_country_colors/:* common/technologies/:* common/units/:*
    common/cultures/:* common/static_modifiers/:* common/event_modifiers/:* common/custom_ideas/:*
    common/ai_personalities/:* common/government_names/:* attacker/infantry attacker/cavalry
    attacker/artillery attacker/heavy_ship attacker/light_ship attacker/galley attacker/transport
    defender/infantry defender/cavalry defender/artillery defender/heavy_ship defender/light_ship
    defender/galley defender/transport build_to_forcelimit/infantry build_to_forcelimit/cavalry
    build_to_forcelimit/artillery build_to_forcelimit/heavy_ship build_to_forcelimit/light_ship
    build_to_forcelimit/galley build_to_forcelimit/transport
    common/rebel_types:<definition>/infantry common/rebel_types:<definition>/cavalry
    common/rebel_types:<definition>/artillery";

/// The single keys that the community's rule set gives a plain number.
pub(super) const KEYS: &str = "
    absolutism accept_vassalization_reasons add_absolutism add_adm_tech add_army_professionalism
    add_authority add_base_manpower add_base_production add_base_tax add_colonysize
    add_company_manpower add_construction_progress add_corruption add_curia_treasury add_devastation
    add_devotion add_dip_tech add_doom add_fervor add_fire add_harmonization_progress add_harmony
    add_heir_claim add_heir_support add_horde_unity add_imperial_influence add_inflation
    add_isolationism add_karma add_legitimacy add_liberty_desire add_local_autonomy
    add_local_autonomy_no_authority_effect add_mandate add_manpower add_manuever add_mercantilism
    add_meritocracy add_mil_tech add_militarization_scaled_to_seats add_nationalism
    add_next_institution_embracement add_next_institution_embracement_scaled add_papal_influence
    add_patriarch_authority add_piety add_prestige add_prestige_scaled_to_seats add_prosperity
    add_random_development add_reform_desire add_reform_desire_scale add_revolutionary_zeal
    add_sailors add_scaled_imperial_influence add_shock add_siberian_construction add_siege
    add_splendor add_stability add_trade_node_income add_treasury add_tribal_allegiance add_unrest
    add_war_exhaustion add_yearly_manpower add_yearly_sailors add_years_of_estate_land_income
    add_years_of_income add_years_of_manpower_scaled_to_seats add_years_of_sailors_scaled_to_seats
    add_years_of_tax_scaled_to_seats adm adm_tech advisor_exists advisor_id advisor_pool ae_base
    ae_impact age age_multiplier ai_importance ai_peace_desire alert_icon_index alert_index
    all_estate_loyalty_equilibrium all_estate_possible_privileges all_provinces
    all_regiments_morale_percent alliance_acceptance allow_client_states
    allow_free_estate_privilege_revocation allowed_caravel_fraction allowed_cossack_fraction
    allowed_galleass_fraction allowed_galleon_fraction allowed_geobukseon_fraction
    allowed_idea_groups allowed_mamluks_fraction allowed_man_of_war_fraction allowed_marine_fraction
    allowed_musketeer_fraction allowed_num_of_buildings allowed_num_of_manufactories
    allowed_qizilbash_fraction allowed_rajput_fraction allowed_rev_guard_fraction
    allowed_samurai_fraction allowed_streltsy_fraction allowed_tercio_fraction
    allowed_voc_indiamen_fraction amount amount_of_banners amount_of_caravel amount_of_carolean
    amount_of_cawa amount_of_galleass amount_of_galleon amount_of_geobukseon amount_of_hussars
    amount_of_mamluks amount_of_man_of_war amount_of_musketeers amount_of_qizilbash
    amount_of_samurai amount_of_streltsy amount_of_tercio amount_of_voc_indiamen
    annex_cost_per_development annexation_relations_impact army_professionalism army_tradition_decay
    army_tradition_from_battle artillery_fire artillery_fraction artillery_in_province
    artillery_levels_available_vs_fort artillery_shock assault_fort_ability
    attack_bonus_in_capital_terrain attrition authority automatic_seat_in_parliament
    available_province_loot average_autonomy average_autonomy_above_min average_effective_unrest
    average_home_autonomy average_unrest backrow_artillery_damage base_cannons base_influence
    base_liberty_desire base_manpower base_monthly_growth base_price base_production base_tax
    block_introduce_heir block_slave_raid blockade blockade_force_required
    building_budget_multiplier button_gfx can_recruit_hussars cancelled_subject
    cannons_for_hunting_pirates_in_fleet casualties category cavalry_cap cavalry_fire
    cavalry_flanking cavalry_fraction cavalry_in_province cavalry_shock cb_on_religious_enemies
    center_of_trade chance chance_to_inherit change_adm change_dip change_government_reform_progress
    change_heir_adm change_heir_dip change_heir_mil change_innovativeness change_mil
    change_native_ferocity change_native_hostileness change_siege change_statists_vs_monarchists
    change_statists_vs_orangists cities_required_for_bonuses citysize claim claim_duration
    coast_raid_range colonists colony colony_development_boost colonysize combat_width
    concede_colonial_region conquered consort_adm consort_dip consort_mil construction_progress
    control convert_female_heir_to_general convert_female_ruler_to_general convert_heir_to_general
    convert_ruler_to_admiral convert_ruler_to_general core_creation core_decay_on_your_own
    corruption cost cost_multiplier count create_colony create_native create_pirate create_revolt
    crown_land_share curia_treasury_contribution curia_treasury_income current_income_balance
    current_institution current_institution_growth current_size_of_parliament days debase_currency
    debate_duration decrease_autonomy_command default default_option defect_delay defensive_fire
    defensive_morale defensive_shock defensiveness devastation development
    development_cost_in_primary_culture development_discounting_tribal
    development_of_overlord_fraction development_scale_cap development_scaled_capped_monthly_growth
    development_scaled_monthly_growth devotion different_religion_acceptance
    different_religion_group_acceptance different_religion_war_multiplier dip dip_tech
    diplomacy_view_class diplomatic_reputation diplomatic_upkeep diplomats discipline
    discovered_relations_impact distance doom duration easy_war_chance_multiplier effect_duration
    election_cycle empire_of_china_num_reforms_passed enemy_core_creation enemy_strength_multiplier
    estate_led_regency_influence estate_led_regency_loyalty events execute_rebel_acceptance_command
    expelled_different_minorities extend_regency factions_frame factor
    favors_cost_to_join_defensive_wars favors_cost_to_join_offensive_wars fervor fire fire_damage
    fire_damage_received fixed_interest fixed_rank flag_emblem_index_range flagship_durability
    flagship_morale forcelimit_to_overlord frame free_adm_policy free_city_imperial_authority
    free_dip_policy free_land_leader_pool free_leader_pool free_mil_policy free_navy_leader_pool
    free_policy galley_fraction galley_hullsize galleys_in_province garrison garrison_damage
    garrison_growth global_allowed_num_of_buildings global_allowed_num_of_manufactories
    global_autonomy global_colonial_growth global_garrison_growth global_heathen_missionary_strength
    global_heretic_missionary_strength global_institution_spread global_manpower
    global_missionary_strength global_monthly_devastation global_prosperity_growth
    global_religious_conversion_resistance global_sailors global_ship_repair global_spy_defence
    global_tariffs global_tax_income global_unrest gold_income governing_capacity government_rank
    government_reform_progress great_power_rank grown_by_development grown_by_states had_recent_war
    harmonization_progress harmony harsh_treatment has_advisor has_banners has_carolean
    has_company_manpower has_opinion_diff heathen_ally_acceptance heavy_ship_fraction
    heavy_ships_in_province hegemon_strength heir_adm heir_claim heir_dip heir_mil
    heretic_ally_acceptance historical_score horde_unity hostile_attrition hostile_fleet_attrition
    icon imperial_authority imperial_influence imperial_mandate imperial_reform_catholic_approval
    increase_autonomy_command infantry_fire infantry_fraction infantry_in_province infantry_shock
    inflation inflation_reduction inflation_reduction_local influence innovativeness
    institution_growth institution_spread_from_true_faith interest interest_modifier_fixed_interest
    invested_papal_influence is_advisor_employed is_defender_of_faith_of_tier is_month isolationism
    karma kill_advisor land_attrition land_forcelimit land_maintenance land_morale
    land_morale_constant land_share landing_penalty leader_land_fire leader_land_manuever
    leader_land_shock leader_naval_fire leader_naval_manuever leader_naval_shock leader_siege
    legitimacy legitimacy_equivalent legitimacy_or_horde_unity legitimate_subject_elector level
    level_cost_1 level_cost_10 level_cost_2 level_cost_3 level_cost_4 level_cost_5 level_cost_6
    level_cost_7 level_cost_8 level_cost_9 liberty_desire liberty_desire_from_subject_development
    liberty_desire_negative_prestige liberty_desire_revolution liberty_desire_same_dynasty
    light_ship_fraction light_ships_in_province local_amount_of_banners local_amount_of_carolean
    local_amount_of_cawa local_amount_of_hussars local_assault_fort_ability local_autonomy
    local_autonomy_above_min local_colonial_growth local_core_creation local_defensiveness
    local_garrison_damage local_governing_cost_increase local_has_banners local_has_carolean
    local_heir_adm local_heir_dip local_heir_mil local_hostile_attrition local_institution_spread
    local_manpower local_missionary_strength local_monthly_devastation local_prosperity_growth
    local_religious_conversion_resistance local_religious_unity_contribution local_sailors
    local_ship_repair local_tolerance_of_heathens local_tolerance_of_heretics local_unrest
    local_years_of_nationalism lose_reforms losses loyalty loyalty_change_on_revoked maneuver
    manpower manpower_against_imperial_enemies manpower_in_accepted_culture_provinces
    manpower_in_culture_group_provinces manpower_in_own_culture_provinces
    manpower_in_true_faith_provinces manpower_pool manpower_to_overlord manual_seat_in_parliament
    manuever march max may_perform_slave_raid may_perform_slave_raid_on_same_religion
    may_recruit_female_generals mercantilism mercenary_discipline mercenary_fraction
    mercenary_manpower merchants meritocracy mil mil_tech military_focus military_tactics min
    missionaries missionary_strength monarch_lifespan monarch_power_tribute months months_of_ruling
    months_since_defection morale morale_damage morale_damage_received move_days_per_unit_distance
    multiplier multiply_colonysize nation_designer_points nationalism nationalism_debug
    native_assimilation native_ferocity native_hostileness naval_attrition naval_engagement_width
    naval_forcelimit naval_forcelimit_to_overlord naval_maintenance naval_morale
    naval_morale_constant naval_morale_damage naval_morale_damage_received
    naval_tradition_from_battle naval_tradition_from_trade navy_tradition_decay
    neighbors_tech_discount no_provinces no_stability_loss_on_monarch_death noofframes number
    number_of_cannons_flagship offensive_fire offensive_morale offensive_shock opinion
    opinion_cost_to_join_defensive_wars opinion_cost_to_join_offensive_wars
    opinion_on_subject_integration option order other_ai_help_us_multiplier
    other_ai_war_chance_multiplier overlord_naval_forcelimit owner_keeps papacy papal_influence
    papal_influence_from_cardinals parliament_chance_of_decision parliament_debate_duration
    parliament_effect_duration patriarch_authority pays_overlord
    peace_cost_factor_non_allowed_treaty peace_desire percentage_backing_issue personal_union piety
    position possible_adm_policy possible_buildings possible_condottieri possible_dip_policy
    possible_mil_policy possible_policy power power_cost_base power_projection
    power_projection_from_insults prestige prestige_base prestige_decay prestige_from_land
    prestige_from_naval prestige_per_development_from_conversion pronoia_amount_check_influence
    prosperity pure_unrest random random_list range range_from range_to rank reasons_to_elect
    reduced_liberty_desire reduced_liberty_desire_on_other_continent
    reduced_liberty_desire_on_same_continent reduced_trade_penalty_on_non_main_tradenode
    reform_desire reform_progress_growth reform_progress_growth_building regiment_manpower_usage
    regiments_per_development relation_with_accepted_culture relation_with_heathens
    relation_with_heretics relation_with_other_culture relation_with_same_culture
    relation_with_same_culture_group relation_with_same_religion relative_power_class
    released_nation religious_unity remove_advisor remove_fow remove_religious_reforms
    reserves_organisation returned_core revanchism reverse_relation_with_heathen_religion
    reverse_relation_with_heretic_religion reverse_relation_with_same_religion revolt_risk
    revolution_spread revolutionary_zeal rival_border_fort_maintenance royal_marriage_acceptance
    ruler_consort_marriage_length sailor_maintenance_modifer sailors sailors_to_overlord scalar
    scope send_warning_desire set_base_manpower set_base_production set_base_tax set_government_rank
    set_government_rank_force set_isolationism set_karma set_local_autonomy set_mandate
    set_meritocracy share share_of_starting_income ship_durability ship_power_propagation shock
    shock_damage shock_damage_received siege siege_ability siege_blockade_progress size skill slot
    special_unit_forcelimit speed splendor sprite spy_offence stability
    stability_cost_to_declare_war stability_hit_on_war start start_territory_to_estates
    starting_tier state_governing_cost_increase statists_vs_orangists strengthen_government
    sunk_ship_morale_hit_recieved tax_income tech_difference territory tier time tolerance_heathen
    tolerance_heretic tolerance_of_heathens_capacity tolerance_of_heretics_capacity tolerance_own
    tolerance_to_this total_base_tax total_development total_number_of_cardinals
    total_own_and_non_tributary_subject_development total_pips trade_league trade_league_acceptance
    trade_range trade_steering tradition transfer_trade_power_reasons transport_attrition
    transport_fraction transport_hullsize transports_in_province treasure_fleet_income treasury
    tribal_allegiance tribal_development tribal_development_growth trust_on_start unit_types
    units_in_province unjustified_demands unrest unrest_catholic_provinces value variable
    variable_initial vassal vassal_income war_chance_multiplier war_exhaustion war_score
    warscore_cap warscore_cost_vs_other_religion weight x y year yearly_absolutism
    yearly_army_professionalism yearly_authority yearly_corruption yearly_corruption_increase
    yearly_decay yearly_doom_reduction yearly_harmony yearly_innovativeness yearly_karma_decay
    yearly_patriarch_authority yearly_revolutionary_zeal years years_of_income years_of_manpower
    years_of_nationalism years_of_sailors years_since_dismantle_revolution
    years_to_integrate_personal_union years_to_notify";
