//! What a country starts with: divisions, stock, production lines, ships and aircraft.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{Files, file, word};
use crate::diagnostic::Result;
use crate::games::paradox::edit::names::quoted;

/// An air base holds this many aircraft for each level.
const AIRCRAFT_A_LEVEL: u32 = 100;
const MOST_GENERALS: usize = 12;

#[derive(Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "export.Forces", extend("required" = []))]
pub(crate) struct ForcePlan {
    /// A country gets about one division for every this many states.
    pub states_per_division: usize,
    /// The most divisions that a country starts with.
    pub most_divisions: usize,
    /// What a division is made of.
    battalions: Vec<String>,
    /// A country also has one field marshal, and an admiral if it has ships.
    divisions_per_general: usize,
    /// The convoys that a country gets before its states are counted.
    convoys: u32,
    /// The extra convoys for each state.
    convoys_per_state: u32,
    /// The most convoys that a country starts with.
    most_convoys: u32,
    /// The number of research slots of each country.
    research_slots: u32,
    /// The technologies that every country starts with.
    technologies: Vec<String>,
    /// The equipment in store.
    stock: Vec<Stock>,
    /// The production lines. The first gets at least one arms factory.
    production: Vec<Line>,
    /// The ships of a country that has a port. Their number follows its dockyards.
    ships: Vec<Craft>,
    /// The aircraft of a country that has an air base. Their number follows its arms factories.
    aircraft: Vec<Craft>,
}

#[derive(Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "export.Stock")]
struct Stock {
    /// The equipment's key, such as `infantry_equipment_1`.
    name: String,
    /// The amount that every country has.
    #[serde(default)]
    base: u32,
    /// The extra amount for each division.
    #[serde(default)]
    per_division: u32,
}

#[derive(Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "export.ProductionLine")]
struct Line {
    /// The key of the equipment that the line makes.
    name: String,
    /// Its share of the arms factories.
    share: f64,
}

#[derive(Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "export.Craft")]
struct Craft {
    /// The name that players see.
    name: String,
    /// A ship's type in common/units. By default its name in small letters.
    unit: Option<String>,
    /// How many a country gets for each dockyard (ships) or arms factory (aircraft).
    per_factory: f64,
    /// The most that a country starts with.
    most: u32,
    /// What it is for a player who lacks the DLC with the designer.
    equipment: String,
    /// The technologies that `equipment` needs.
    #[serde(default)]
    technologies: Vec<String>,
    /// What it is with that DLC: Man the Guns for ships, and By Blood Alone for aircraft.
    design: Design,
}

#[derive(Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "export.Design")]
struct Design {
    /// The key of the hull or the airframe.
    equipment: String,
    /// The technologies that the design needs.
    #[serde(default)]
    technologies: Vec<String>,
    /// The module in each slot.
    modules: BTreeMap<String, String>,
}

/// What a country has to base its forces on.
#[derive(Default)]
pub(super) struct Means {
    pub states: u32,
    /// The province ID of each division.
    pub divisions: Vec<u32>,
    pub arms_factories: u32,
    pub dockyards: u32,
    /// The level and the province ID of its largest port.
    pub port: Option<(u32, u32)>,
    /// The level and the state ID of its largest air base.
    pub air_base: Option<(u32, u32)>,
}

/// The navy or the air force. The game has one set of equipment for each with a DLC, and another
/// without it.
struct Service {
    dlc: &'static str,
    effect: &'static str,
    /// The last words of the names of its two files: with the DLC, and without.
    files: [&'static str; 2],
}

const NAVY: Service =
    Service { dlc: "Man the Guns", effect: "set_naval_oob", files: ["naval_mtg", "naval_legacy"] };
const AIR: Service =
    Service { dlc: "By Blood Alone", effect: "set_air_oob", files: ["air_bba", "air_legacy"] };

fn path(tag: &str, ending: &str) -> String {
    format!("history/units/{tag}_{ending}.txt")
}

/// Every order of battle that a country may have.
pub(super) fn paths(tag: &str) -> Vec<String> {
    let endings = ["start"].into_iter().chain(NAVY.files).chain(AIR.files);
    endings.map(|ending| path(tag, ending)).collect()
}

fn technologies(names: &mut dyn Iterator<Item = &String>, indent: &str) -> Result<String> {
    let (mut text, mut seen) = (format!("{indent}set_technology = {{\n"), BTreeSet::new());
    for name in names.filter(|name| seen.insert(*name)) {
        text += &format!("{indent}\t{} = 1\n", word(name)?);
    }
    Ok(text + indent + "}\n")
}

impl Craft {
    fn count(&self, factories: u32) -> u32 {
        ((self.per_factory * f64::from(factories)) as u32).min(self.most)
    }

    /// The entry for `amount` of it in an order of battle.
    fn entry(&self, tag: &str, amount: u32, has_dlc: bool) -> Result<String> {
        let (equipment, version) = match has_dlc {
            true => (&self.design.equipment, format!(" version_name = {}", quoted(&self.name)?)),
            false => (&self.equipment, String::new()),
        };
        Ok(format!("{} = {{ amount = {amount} owner = {tag}{version} }}", word(equipment)?))
    }
}

impl Service {
    /// The part of a country's history that loads the right one of the two files.
    fn history(&self, tag: &str, crafts: &[(&Craft, u32)]) -> Result<String> {
        if crafts.is_empty() {
            return Ok(String::new());
        }
        let Self { dlc, effect, files: [with, without] } = self;
        let mut text = format!("if = {{\n\tlimit = {{ has_dlc = \"{dlc}\" }}\n");
        let mut needed = crafts.iter().flat_map(|(craft, _)| &craft.design.technologies);
        text += &technologies(&mut needed, "\t")?;
        for (Craft { name, design, .. }, _) in crafts {
            text += &format!(
                "\tcreate_equipment_variant = {{\n\t\tname = {}\n\t\ttype = {}\n\t\tmodules = {{\n",
                quoted(name)?,
                word(&design.equipment)?
            );
            for (slot, module) in &design.modules {
                text += &format!("\t\t\t{} = {}\n", word(slot)?, word(module)?);
            }
            text += "\t\t}\n\t}\n";
        }
        text += &format!("\t{effect} = \"{tag}_{with}\"\n}}\nelse = {{\n");
        text += &technologies(&mut crafts.iter().flat_map(|(craft, _)| &craft.technologies), "\t")?;
        Ok(text + &format!("\t{effect} = \"{tag}_{without}\"\n}}\n"))
    }
}

/// The forces of one country.
pub(super) struct Forces<'a> {
    plan: &'a ForcePlan,
    means: Means,
    ships: Vec<(&'a Craft, u32)>,
    aircraft: Vec<(&'a Craft, u32)>,
}

impl<'a> Forces<'a> {
    pub fn new(plan: &'a ForcePlan, means: Means) -> Self {
        let (mut ships, mut aircraft) = (Vec::new(), Vec::new());
        for craft in plan.ships.iter().filter(|_| means.port.is_some()) {
            ships.push((craft, craft.count(means.dockyards)));
        }
        let mut room = means.air_base.map_or(0, |base| base.0.saturating_mul(AIRCRAFT_A_LEVEL));
        for craft in &plan.aircraft {
            let count = craft.count(means.arms_factories).min(room);
            room -= count;
            aircraft.push((craft, count));
        }
        ships.retain(|entry| entry.1 > 0);
        aircraft.retain(|entry| entry.1 > 0);
        Self { plan, means, ships, aircraft }
    }

    pub fn generals(&self) -> usize {
        let divisions = self.means.divisions.len();
        divisions.div_ceil(self.plan.divisions_per_general.max(1)).min(MOST_GENERALS)
    }

    pub fn has_fleet(&self) -> bool {
        !self.ships.is_empty()
    }

    /// Their part of the country's history.
    pub fn history(&self, tag: &str) -> Result<String> {
        let Self { plan, means, .. } = self;
        let convoys = plan.convoys_per_state.saturating_mul(means.states);
        let mut text = format!(
            "oob = \"{tag}_start\"\nset_research_slots = {}\nset_convoys = {}\n",
            plan.research_slots,
            convoys.saturating_add(plan.convoys).min(plan.most_convoys),
        );
        text += &technologies(&mut plan.technologies.iter(), "")?;
        for Stock { name, base, per_division } in &plan.stock {
            let amount = per_division.saturating_mul(means.divisions.len() as u32);
            text += &format!(
                "add_equipment_to_stockpile = {{ type = {} amount = {} producer = {tag} }}\n",
                word(name)?,
                amount.saturating_add(*base).min(i32::MAX as u32)
            );
        }
        Ok(text + &NAVY.history(tag, &self.ships)? + &AIR.history(tag, &self.aircraft)?)
    }

    fn army(&self, tag: &str) -> Result<String> {
        let mut text =
            "division_template = {\n\tname = \"Infantry Division\"\n\tregiments = {\n".to_owned();
        let rows = self.plan.battalions.len().div_ceil(5).max(3);
        for (nth, name) in self.plan.battalions.iter().enumerate() {
            text += &format!("\t\t{} = {{ x = {} y = {} }}\n", word(name)?, nth / rows, nth % rows);
        }
        text += "\t}\n}\nunits = {\n";
        for (number, province) in (1_u32..).zip(&self.means.divisions) {
            text += &format!(
                "\tdivision = {{\n\t\tname = \"Division {number}\"\n\t\tlocation = {province}\n\
                 \t\tdivision_template = \"Infantry Division\"\n\
                 \t\tstart_experience_factor = 0.2\n\t}}\n",
            );
        }
        text += "}\ninstant_effect = {\n";
        let mut free = self.means.arms_factories;
        for (nth, Line { name, share }) in self.plan.production.iter().enumerate() {
            let wanted = (share * f64::from(self.means.arms_factories)).round() as u32;
            let factories = wanted.max(u32::from(nth == 0)).min(free);
            free -= factories;
            if factories > 0 {
                text += &format!(
                    "\tadd_equipment_production = {{\n\
                     \t\tequipment = {{ type = {} creator = \"{tag}\" }}\n\
                     \t\trequested_factories = {factories}\n\t\tefficiency = 50\n\t}}\n",
                    word(name)?
                );
            }
        }
        Ok(text + "}\n")
    }

    /// One fleet, with a task force for each type of ship.
    fn fleet(&self, tag: &str, port: u32, has_dlc: bool) -> Result<String> {
        let mut text = format!(
            "units = {{\n\tfleet = {{\n\t\tname = \"Home Fleet\"\n\t\tnaval_base = {port}\n"
        );
        for &(craft, count) in &self.ships {
            let unit = craft.unit.clone().unwrap_or_else(|| craft.name.to_lowercase());
            let (unit, entry) = (word(&unit)?, craft.entry(tag, 1, has_dlc)?);
            let name = quoted(&format!("{} Flotilla", craft.name))?;
            text += &format!("\t\ttask_force = {{\n\t\t\tname = {name}\n\t\t\tlocation = {port}\n");
            for number in 1..=count {
                let name = quoted(&format!("{} {number}", craft.name))?;
                text += &format!(
                    "\t\t\tship = {{ name = {name} definition = {unit} equipment = {{ {entry} }} }}\n"
                );
            }
            text += "\t\t}\n";
        }
        Ok(text + "\t}\n}\n")
    }

    fn wings(&self, tag: &str, state: u32, has_dlc: bool) -> Result<String> {
        let mut text = format!("air_wings = {{\n\t{state} = {{\n");
        for &(craft, count) in &self.aircraft {
            text += &format!("\t\t{}\n", craft.entry(tag, count, has_dlc)?);
        }
        Ok(text + "\t}\n}\n")
    }

    /// The orders of battle.
    pub fn files(&self, tag: &str) -> Result<Files> {
        let mut files = vec![file(path(tag, "start"), self.army(tag)?)];
        for (nth, has_dlc) in [true, false].into_iter().enumerate() {
            if let Some((_, port)) = self.means.port.filter(|_| self.has_fleet()) {
                files.push(file(path(tag, NAVY.files[nth]), self.fleet(tag, port, has_dlc)?));
            }
            if let Some((_, state)) = self.means.air_base.filter(|_| !self.aircraft.is_empty()) {
                files.push(file(path(tag, AIR.files[nth]), self.wings(tag, state, has_dlc)?));
            }
        }
        Ok(files)
    }
}
