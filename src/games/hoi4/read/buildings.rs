//! Which buildings there are, which share a state's slots, and how many positions each needs.

use std::collections::{BTreeMap, BTreeSet};

use super::minor_version;
use crate::diagnostic::Result;
use crate::files::Source;
use crate::games::hoi4::model::Map;
use crate::games::paradox::{Documents, Item, Layers};

pub(crate) const FOLDER: &str = "common/buildings";
const FLOATING_HARBOR: &str = "floating_harbor";
/// No building is shown more often than this.
const MAX_COUNT: u32 = 64;

/// The stock kinds of row: name, count, whether each province has one, and whether only coasts do.
const STOCK: [(&str, u32, bool, bool); 19] = [
    ("arms_factory", 6, false, false),
    ("industrial_complex", 6, false, false),
    ("air_base", 1, false, false),
    ("anti_air_building", 3, false, false),
    ("synthetic_refinery", 1, false, false),
    ("fuel_silo", 1, false, false),
    ("radar_station", 1, false, false),
    ("stronghold_network", 1, false, false),
    ("nuclear_reactor_spawn", 1, false, false),
    ("rocket_site_spawn", 1, false, false),
    ("dockyard", 1, false, true),
    ("bunker", 1, true, false),
    ("supply_node", 1, true, false),
    ("special_project_facility_spawn", 1, true, false),
    ("naval_base_spawn", 1, true, true),
    ("coastal_bunker", 1, true, true),
    (FLOATING_HARBOR, 1, true, true),
    ("naval_supply_hub", 1, true, true),
    ("naval_headquarters", 1, true, true),
];

/// The minor game version that introduced a kind of row.
const SINCE: [(&str, u32); 6] = [
    ("supply_node", 11),
    (FLOATING_HARBOR, 11),
    ("stronghold_network", 15),
    ("special_project_facility_spawn", 15),
    ("naval_supply_hub", 17),
    ("naval_headquarters", 17),
];

/// Rows that are named after their building up to version 1.14, and after a spawn point since.
const RENAMED: [&str; 3] = ["naval_base", "nuclear_reactor", "rocket_site"];
const SPAWN_POINTS_SINCE: u32 = 15;
/// Earlier versions have other highest levels than [`STOCK_CAPS`].
const CAPS_SINCE: u32 = 11;

const STOCK_SLOTS: [&str; 11] = [
    "arms_factory",
    "industrial_complex",
    "dockyard",
    "synthetic_refinery",
    "fuel_silo",
    "rocket_site",
    "nuclear_reactor",
    "nuclear_reactor_heavy_water",
    "commercial_nuclear_reactor",
    "stronghold_network",
    "mega_gun_emplacement",
];

/// The game's other buildings and kinds of row, except its landmarks and canals.
const STOCK_OTHERS: [&str; 12] = [
    "infrastructure",
    "rail_way",
    "naval_base",
    "dam",
    "dam_mountain",
    "air_facility",
    "land_facility",
    "naval_facility",
    "nuclear_facility",
    "dam_spawn",
    "landmark_spawn",
    "locks_spawn",
];

/// The highest levels of those of the game's buildings that need no shared slot.
const STOCK_CAPS: [(&str, u32); 7] = [
    ("infrastructure", 5),
    ("air_base", 10),
    ("anti_air_building", 5),
    ("radar_station", 6),
    ("naval_base", 10),
    ("bunker", 10),
    ("coastal_bunker", 10),
];

/// One kind of row in `buildings.txt`.
#[derive(Clone)]
pub(crate) struct Model {
    pub name: String,
    pub count: u32,
    pub is_provincial: bool,
    pub is_coastal: bool,
}

impl Model {
    fn building(&self) -> &str {
        self.name.trim_end_matches("_spawn")
    }

    fn is_stock(&self) -> bool {
        STOCK.iter().any(|stock| stock.0.trim_end_matches("_spawn") == self.building())
    }

    pub fn is_port(&self) -> bool {
        self.building() == "naval_base"
    }

    pub fn is_floating_harbor(&self) -> bool {
        self.name == FLOATING_HARBOR
    }

    /// Whether the game crashes on a state or a coast without it.
    pub fn is_vital(&self) -> bool {
        self.is_port()
            || self.is_floating_harbor()
            || ["air_base", "rocket_site"].contains(&self.building())
    }
}

/// The buildings declared in `common/buildings`, on top of the known stock ones.
#[derive(Default)]
pub(crate) struct Buildings {
    pub models: Vec<Model>,
    /// Whether each building shares slots, and whether it needs a coast.
    traits: BTreeMap<String, (bool, bool)>,
    /// The highest level of each building that declares one.
    caps: BTreeMap<String, u32>,
    has_stock_caps: bool,
    /// The kinds of row that the mod's version of the game certainly uses.
    due: Vec<Model>,
    /// Whether the rows are those of version 1.14 or earlier.
    pub is_old: bool,
    /// Known if a file declares the naval base.
    ports_have_spawn_point: Option<bool>,
}

impl Buildings {
    pub fn read(map: &Map, layers: &Layers) -> Result<Self> {
        Self::with_rows(&map.building_kinds(), layers)
    }

    /// The same for a map that has no positions yet.
    pub fn declared(layers: &Layers) -> Result<Self> {
        Self::with_rows(&BTreeSet::new(), layers)
    }

    /// `seen` has the kinds of row that the map's `buildings.txt` has.
    fn with_rows(seen: &BTreeSet<&str>, layers: &Layers) -> Result<Self> {
        let stated = minor_version(layers);
        let version = stated.unwrap_or(u32::MAX);
        let has_stock = !layers.replaces(FOLDER)
            && layers.find(&format!("{FOLDER}/00_buildings.txt"))?.is_none()
            && layers.missing_dependency().is_none();
        // Existing rows are the best evidence of which names the mod's game version uses.
        let is_old = match RENAMED
            .iter()
            .find_map(|old| seen.iter().find(|name| name.trim_end_matches("_spawn") == *old))
        {
            Some(name) => RENAMED.contains(name),
            None => version < SPAWN_POINTS_SINCE,
        };
        let spelt = |name: &str| match name.trim_end_matches("_spawn") {
            old if RENAMED.contains(&old) => format!("{old}{}", if is_old { "" } else { "_spawn" }),
            _ => name.to_owned(),
        };
        let mut buildings =
            Self { is_old, has_stock_caps: has_stock && version >= CAPS_SINCE, ..Self::default() };
        for (name, count, is_provincial, is_coastal) in STOCK {
            let model = Model { name: spelt(name), count, is_provincial, is_coastal };
            let exists = SINCE.iter().all(|since| since.0 != name || since.1 <= version);
            if exists && has_stock && stated.is_some() {
                buildings.due.push(model.clone());
            }
            if exists && seen.is_empty()
                || seen.contains(model.name.as_str())
                || model.is_vital() && !model.is_floating_harbor()
            {
                buildings.models.push(model);
            }
        }
        for file in Documents::default().read_folder(layers, FOLDER)? {
            let script = file.script(&mut Vec::new());
            for item in script.root().items().flat_map(Item::items).filter(|item| item.is_block()) {
                let field = |key: &str| item.get(key).or_else(|| item.get("level_cap")?.get(key));
                let flag = |key| field(key).is_some_and(Item::is_yes);
                let (count, is_provincial) = if item
                    .parent()
                    .is_some_and(|parent| parent.is("spawn_points"))
                {
                    (field("max"), field("type").and_then(Item::text) == Some("province"))
                } else {
                    buildings
                        .traits
                        .insert(item.key().to_owned(), (flag("shares_slots"), flag("only_costal")));
                    let cap =
                        ["state_max", "province_max", "max_level"].into_iter().find_map(field);
                    buildings
                        .caps
                        .extend(cap.and_then(Item::id).map(|cap| (item.key().into(), cap)));
                    if item.is("naval_base") {
                        buildings.ports_have_spawn_point = Some(field("spawn_point").is_some());
                    }
                    if field("spawn_point").is_some() {
                        continue;
                    }
                    (field("show_on_map"), flag("provincial") || field("province_max").is_some())
                };
                let (name, count) =
                    (spelt(item.key()), count.and_then(Item::id).unwrap_or(0).min(MAX_COUNT));
                let model = Model { name, count, is_provincial, is_coastal: flag("only_costal") };
                buildings.due.retain(|other| other.name != model.name);
                if count > 0 && !flag("disable_auto_nudging") && model.is_stock() {
                    buildings.due.push(model.clone());
                }
                if count > 0 || !model.is_vital() {
                    buildings.models.retain(|other| other.name != model.name);
                    buildings
                        .models
                        .extend((count > 0 && !flag("disable_auto_nudging")).then_some(model));
                }
            }
        }
        Ok(buildings)
    }

    /// The buildings and spawn points that are declared, and those that the game is known to have.
    pub fn names(layers: &Layers) -> Result<BTreeSet<String>> {
        let stock = STOCK.map(|model| model.0).into_iter().chain(STOCK_SLOTS).chain(STOCK_OTHERS);
        let mut names: BTreeSet<_> = stock.map(str::to_owned).collect();
        for file in Documents::default().read_folder(layers, FOLDER)? {
            let script = file.script(&mut Vec::new());
            // If the braces are unbalanced, a building may be at any depth.
            let blocks = script.root().descendants().filter(|item| item.is_block());
            let is_top = |item: &Item| {
                item.parent().and_then(Item::parent).is_some_and(|root| root.parent().is_none())
            };
            let declared = blocks.filter(|item| is_top(item) || !script.warnings().is_empty());
            names.extend(declared.map(|item| item.key().to_ascii_lowercase()));
        }
        Ok(names)
    }

    pub fn shares_slots(&self, building: &str) -> bool {
        self.traits.get(building).map_or(STOCK_SLOTS.contains(&building), |traits| traits.0)
    }

    /// Whether a building stands in a province or belongs to a state, if that is known.
    pub fn is_provincial(&self, building: &str) -> Option<bool> {
        let model = self.models.iter().find(|model| model.building() == building);
        model.map(|model| model.is_provincial).or((building == "infrastructure").then_some(false))
    }

    pub fn highest_level(&self, building: &str) -> Option<u32> {
        let stock = STOCK_CAPS.iter().find(|cap| cap.0 == building).map(|cap| cap.1);
        self.caps.get(building).copied().or(stock.filter(|_| !self.traits.contains_key(building)))
    }

    /// Like [`Self::highest_level`], but only if the game or a dependency cannot have another.
    pub fn certain_cap(&self, building: &str) -> Option<u32> {
        self.highest_level(building)
            .filter(|_| self.has_stock_caps || self.caps.contains_key(building))
    }

    /// The kinds of row that the game uses, and of which a table that has rows has none.
    pub fn absent(&self, map: &Map) -> Vec<&Model> {
        let kinds = map.building_kinds().into_iter();
        let seen: BTreeSet<_> = kinds.map(|kind| kind.trim_end_matches("_spawn")).collect();
        let is_absent = |model: &&Model| {
            !seen.is_empty()
                && !seen.contains(model.building())
                && (!model.is_coastal || map.has_coast())
        };
        self.due.iter().filter(is_absent).collect()
    }

    /// Of a table that has both kinds of row for ports, the kind that no building uses.
    pub fn spare_port_rows(&self, map: &Map) -> Option<&'static str> {
        let has = |name| map.positions.buildings.iter().any(|row| row.building == name);
        let spare = if self.ports_have_spawn_point? { "naval_base" } else { "naval_base_spawn" };
        (has("naval_base") && has("naval_base_spawn")).then_some(spare)
    }

    pub fn needs_coast(&self, building: &str) -> bool {
        let stock =
            || building == "naval_base" || STOCK.iter().any(|stock| stock.0 == building && stock.3);
        self.traits.get(building).map_or_else(stock, |traits| traits.1)
    }

    /// The model of a row. An unknown one, such as a dam's, was placed by hand for its province.
    pub fn model(&self, name: &str) -> Model {
        let known =
            self.models.iter().find(|model| model.building() == name.trim_end_matches("_spawn"));
        let unknown = || Model {
            name: String::new(),
            count: 1,
            is_provincial: true,
            is_coastal: name == FLOATING_HARBOR,
        };
        Model { name: name.to_owned(), ..known.cloned().unwrap_or_else(unknown) }
    }
}
