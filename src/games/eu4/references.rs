//! Which words in EU4's scripts name a province, a group of provinces, a terrain, an ambient object
//! or a canal.
//!
//! The facts are those of the community's rule set, cwtools/cwtools-eu4-config, and of published
//! mods.

use super::{quantities, stock};
use crate::games::paradox::Item;
use crate::games::paradox::mentions::{Facts, Kind};

/// The folders from which the game loads scripts, at any depth.
pub(super) const FOLDERS: [&str; 11] = [
    "common",
    "customizable_localization",
    "decisions",
    "events",
    "gfx/sprite_packs",
    "hints",
    "history",
    "missions",
    "music",
    "tests",
    "tutorial",
];

/// The game builds its map from these, and crashes on a province that is not there.
pub(super) const LOADED_WITH_MAP: [&str; 3] =
    [stock::TRADE_FOLDER, "common/colonial_regions", "common/trade_companies"];

/// The folder whose files are lists of `ID = "Name"`.
pub(super) const NAMES_FOLDER: &str = "common/province_names/";

const PROVINCES: &str = "
    add_claim add_core add_permanent_claim add_territorial_core capital center center_of_religion
    controls decolonize discover_province do_not_core expelling_minorities_from fixed_capital goto
    has_discovered higher_development_than historical_start_province holy_sites home_province
    home_trade_node is_claim is_core is_neighbor_of_province is_permanent_claim is_state_core
    is_territorial_core location members owns owns_core_province owns_or_non_sovereign_subject_of
    owns_or_non_tributary_subject_of owns_or_subject_of owns_or_vassal_of path province province_id
    provinces remove_claim remove_core remove_territorial_core same_continent same_trade_node_as
    seat_of_papacy select_province set_capital spawn_center_of_revolution subject_owns
    trade_node undiscover_province war_goal_province
    export_to_variable/who province_distance/who set_saved_name/scope trading_policy_in_node/node
    give_claims/id common/great_projects:<definition>/start common/province_names:<file>/#";

/// Keys that take a name, or a province ID that stands for that province's culture, religion, group
/// or goods.
const LIKE_A_PROVINCE: &str = "
    accepted_culture add_accepted_culture area change_culture change_original_culture
    change_primary_culture change_religion colonial_region consort_culture consort_religion continent
    country_religion culture culture_group dominant_culture dominant_religion
    has_assimilated_culture has_assimilated_culture_group has_harmonized_with heir_culture
    heir_religion hre_heretic_religion hre_religion primary_culture province_group province_religion
    region religion religion_group remove_accepted_culture ruler_culture ruler_religion
    secondary_religion set_consort_culture set_consort_religion set_heir_culture set_heir_religion
    set_ruler_culture set_ruler_religion superregion trade_company_region trade_goods";

/// As effects of a country, these raise a unit in a province. Elsewhere they count units.
const UNITS: &str = "
    effect/infantry effect/cavalry effect/artillery effect/heavy_ship effect/light_ship effect/galley
    effect/transport option/infantry option/cavalry option/artillery option/heavy_ship
    option/light_ship option/galley option/transport mercenary_infantry mercenary_cavalry";

/// Numeric keys that are weights, ranks or the options of an incident.
const NUMERIC_KEYS: &str = "
    <file>/# random_list/# random_events/# rank/# ranks/# government_abilities/#
    common/government_ranks:# common/ideas:<definition>/# common/imperial_incidents:<definition>/#";

pub(super) static FACTS: Facts = Facts {
    folders: &FOLDERS,
    map_folders: &["map/lakes", "map/random"],
    places: &[
        (Kind::Province, PROVINCES),
        (Kind::Province, LIKE_A_PROVINCE),
        (Kind::Province, UNITS),
    ],
    unclear: "
        artillery cavalry galley heavy_ship id infantry light_ship target transport where who
        history/countries:<file>/#",
    quantities: &[NUMERIC_KEYS, quantities::BLOCKS, quantities::KEYS],
    counted: &[
        ("common/advisortypes/", 1),
        ("common/buildings/", 1),
        ("common/ideas/", 1),
        ("common/institutions/", 1),
        ("common/rebel_types/", 1),
        ("common/religions/", 2),
        ("common/subject_types/", 1),
        ("common/tradegoods/", 1),
    ],
    texts: "
        custom_tooltip desc localisation_key log name title tooltip *_flag
        history/provinces:capital common/rebel_types:<definition>/area",
    scope: Kind::Province,
    prefixes: &[("PROV", Kind::Province), ("PROV_ADJ", Kind::Province)],
    assignments: &[],
    place_variables: "",
    named,
};

/// The keys whose value is the name of a place. The first three also end the names of their kind.
const NAME_KEYS: [(&str, Kind); 10] = [
    ("area", Kind::Area),
    ("region", Kind::Region),
    ("superregion", Kind::Superregion),
    ("continent", Kind::Continent),
    ("province_group", Kind::ProvinceGroup),
    ("has_terrain", Kind::Terrain),
    ("show_ambient_object", Kind::AmbientObject),
    ("hide_ambient_object", Kind::AmbientObject),
    ("add_canal", Kind::Canal),
    ("remove_canal", Kind::Canal),
];

/// A block with one of these keys defines a mission or a decision, whatever it is called.
const DEFINING_KEYS: &[&str] = &["icon", "potential", "allow", "trigger", "effect"];

/// The first words of triggers and effects whose names end like a group's name, as in
/// `random_area`.
const VERBS: &[&str] = &[
    "add", "all", "any", "every", "has", "is", "num", "owns", "random", "remove", "set",
    "colonial", "trade",
];

/// Whether a word is a plain name, and not a scope, a tag or a parameter.
fn is_name(word: &str) -> bool {
    let is_scope = ["root", "from", "prev", "this", "yes", "no", "capital", "owner", "emperor"]
        .contains(&word);
    word.starts_with(|c: char| c.is_ascii_lowercase())
        && !word.contains([':', '$', '@'])
        && !is_scope
}

/// The kind of place in `area = alps_area` or `alps_area = { … }`.
fn named(item: Item, word: &str, is_key: bool) -> Option<Kind> {
    if !is_key {
        return NAME_KEYS
            .iter()
            .find(|known| item.is(known.0) && is_name(word))
            .map(|known| known.1);
    }
    let (stem, ending) = word.rsplit_once('_').filter(|_| item.is_block())?;
    let kind = NAME_KEYS[..3].iter().find(|known| known.0 == ending)?.1;
    let is_verb = VERBS.contains(&stem.split('_').next()?);
    let is_definition = item.parent()?.parent().is_none()
        || item.items().any(|inner| DEFINING_KEYS.iter().any(|key| inner.is(key)));
    (is_name(word) && !is_verb && !is_definition).then_some(kind)
}
