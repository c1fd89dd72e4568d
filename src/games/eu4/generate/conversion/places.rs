//! What a table of places means in Europa Universalis IV.

use std::collections::BTreeMap;

use super::Country;
use super::history::{DEVELOPMENT, Facts, history_path, shares};
use super::peoples::Known;
use crate::diagnostic::{Diagnostic, Result};
use crate::games::eu4::generate::{ModDraft, terrain, trade};
use crate::games::eu4::stock::FORTS;
use crate::games::paradox::Layers;
use crate::games::paradox::places::{check_names, controller, defined, tags};
use crate::games::paradox::vocabulary::Vocabulary;
use crate::world::Politics;
use crate::world::places::{Given, Listing, Parts, Places};

const MOST_DEVELOPMENT: u32 = 999;
/// A barren province is no wasteland if its row has one of these.
const SETTLING: [&str; 10] = [
    "owner",
    "culture",
    "religion",
    "trade_goods",
    "development",
    DEVELOPMENT[0],
    DEVELOPMENT[1],
    DEVELOPMENT[2],
    "center_of_trade",
    "fort",
];

/// For each province of which the table decides it, whether it is wasteland.
pub(crate) fn wasteland(places: &Places) -> BTreeMap<u32, bool> {
    let mut decided = BTreeMap::new();
    for &id in places.state_of.keys() {
        let is_settled = SETTLING.iter().any(|heading| places.of_province(id, heading).is_some());
        let given = places.inherited(id, "impassable").map(|given| given.setting.is_yes());
        decided.extend(given.or(is_settled.then_some(false)).map(|is_waste| (id, is_waste)));
    }
    decided
}

/// The category of each province whose terrain the table changes.
pub(crate) fn terrains(places: &Places) -> BTreeMap<u32, String> {
    let mut categories = BTreeMap::new();
    for (&id, ground) in &places.terrains {
        let category = terrain::category_for(&ground.word, ground.biome, ground.landform);
        categories.insert(id, category.to_owned());
    }
    categories
}

/// The trade node that the table gives each province.
pub(crate) fn trade_nodes(places: &Places) -> BTreeMap<u32, trade::Wish> {
    let mut wishes = BTreeMap::new();
    for &id in places.state_of.keys() {
        if let Some(Given { setting, line }) = places.inherited(id, "trade_node") {
            let wish =
                trade::Wish { node: setting.to_string(), file: places.file.clone(), line: *line };
            wishes.insert(id, wish);
        }
    }
    wishes
}

/// Works out what the table says of each province's history.
pub(crate) struct Historian<'a> {
    places: &'a Places,
    /// The present world, in which each state has one owner.
    world: Parts<'a>,
    known: Known,
    tags: Vocabulary,
}

impl<'a> Historian<'a> {
    pub fn new(places: &'a Places, world: Parts<'a>, layers: &Layers) -> Result<Self> {
        Ok(Self { places, world, known: Known::read(layers)?, tags: tags(layers, world.names)? })
    }

    fn name(&self, id: u32, heading: &str, findings: &mut Vec<Diagnostic>) -> Option<String> {
        let given = self.places.inherited(id, heading)?;
        let (text, names) = (given.setting.to_string(), self.world.names);
        let found = match heading {
            "culture" => match names.cultures.iter().rposition(|culture| culture.name == text) {
                Some(index) => Ok(names.culture_key(index)),
                None => self.known.cultures.find(&text),
            },
            "religion" => self.known.religions.find(&text),
            _ => self.known.goods.find(&text),
        };
        found.map_err(|error| findings.push(self.places.at(given.line, error))).ok()
    }

    fn fort(&self, given: &Given, findings: &mut Vec<Diagnostic>) -> Option<String> {
        match given.setting.word()?.to_lowercase().as_str() {
            "no" | "false" | "0" => None,
            "yes" | "true" | "x" | "1" => Some(FORTS[0].into()),
            fort if FORTS.contains(&fort) => Some(fort.into()),
            other => {
                let error = Diagnostic::error("TABLE_VALUE", format!("there is no fort `{other}`"))
                    .remedy(format!("write yes, no, or one of: {}", FORTS.join(", ")));
                findings.push(self.places.at(given.line, error.suggest(other, FORTS)));
                None
            }
        }
    }

    /// Tax, production and manpower. A province's cells win over its state's, and in one row the
    /// three win over their sum.
    fn development(&self, id: u32, findings: &mut Vec<Diagnostic>) -> [Option<u32>; 3] {
        let (places, mut amounts) = (self.places, [None; 3]);
        let rows = [places.states.get(&places.state_of[&id]), places.provinces.get(&id)];
        for cells in rows.into_iter().flatten() {
            if let Some(given) = cells.get("development") {
                let total = places.amount("development", given, (3, MOST_DEVELOPMENT), findings);
                amounts = shares(total).map(Some);
            }
            for (amount, heading) in amounts.iter_mut().zip(DEVELOPMENT) {
                if let Some(given) = cells.get(heading) {
                    *amount = Some(places.amount(heading, given, (1, MOST_DEVELOPMENT), findings));
                }
            }
        }
        amounts
    }

    fn facts(&self, id: u32, state: usize, findings: &mut Vec<Diagnostic>) -> Facts {
        let (places, politics) = (self.places, self.world.politics);
        let is_owned = politics.states[state].owner().is_some();
        // A state's tags are not for its provinces that another country owns.
        let of_owner = |heading: &str| match places.state_of[&id] == state {
            true => places.inherited(id, heading),
            false => places.of_province(id, heading),
        };
        // A state's fort and centre of trade stand in its chief city.
        let home = &politics.states[places.state_of[&id]];
        let of_city = |heading: &str| match politics.cities[home.capital].province == id {
            true => places.inherited(id, heading),
            false => places.of_province(id, heading),
        };
        Facts {
            controller: of_owner("controller")
                .and_then(|given| controller(places, given, is_owned, findings)),
            cores: of_owner("cores").map(|given| defined(places, given, &self.tags, findings)),
            claims: (places.inherited(id, "claims"))
                .map_or(Vec::new(), |given| defined(places, given, &self.tags, findings)),
            culture: self.name(id, "culture", findings),
            religion: self.name(id, "religion", findings),
            trade_goods: self.name(id, "trade_goods", findings),
            development: self.development(id, findings),
            fort: of_city("fort").map(|given| self.fort(given, findings)),
            center_of_trade: of_city("center_of_trade")
                .map(|given| places.amount("center_of_trade", given, (0, 3), findings)),
            is_in_empire: places.inherited(id, "hre").is_some_and(|given| given.setting.is_yes()),
        }
    }

    /// The facts of each province that has any. One that changes hands keeps the culture and the
    /// religion of its made-up owner. `countries` are in the world's order.
    pub fn histories(
        &self,
        made_up: &Politics,
        countries: &[Country],
        findings: &mut Vec<Diagnostic>,
    ) -> BTreeMap<u32, Facts> {
        check_names(self.places, findings);
        let (states, mut histories) = (self.world.states_by_province(), BTreeMap::new());
        for state in &made_up.states {
            for id in &state.provinces {
                let mut facts = self.facts(*id, states[id], findings);
                if let Some(people) = countries.get(state.country)
                    && self.world.politics.states[states[id]].country != state.country
                {
                    facts.culture.get_or_insert_with(|| people.culture.clone());
                    facts.religion.get_or_insert_with(|| people.religion.clone());
                }
                if facts != Facts::default() {
                    histories.insert(*id, facts);
                }
            }
        }
        histories
    }
}

/// The game's columns of a written table, from the history and the trade nodes that were made.
pub(crate) fn listing(draft: &ModDraft, places: &Places, politics: &Politics) -> Result<Listing> {
    let mut listing = Listing::new(&["cores", "center_of_trade", "fort"]);
    let mut nodes = BTreeMap::new();
    for node in trade::existing(draft)?.iter() {
        nodes.extend(node.members.iter().map(|id| (id.value, node.name.clone())));
    }
    for (index, state) in politics.states.iter().enumerate() {
        let mut shared = BTreeMap::<_, Vec<_>>::new();
        for &id in &state.provinces {
            let Some(file) = draft.files.document(&history_path(id))? else { continue };
            let script = file.script(&mut Vec::new());
            let value = |key: &str| Some(script.root().get(key)?.text()?.to_owned());
            if file.layer != 0 || value("culture").is_none() {
                continue;
            }
            for key in
                DEVELOPMENT.into_iter().filter(|_| places.inherited(id, "development").is_none())
            {
                value(key).into_iter().for_each(|text| listing.province(places, id, key, text));
            }
            if let Some(level) = value("center_of_trade") {
                listing.province(places, id, "center_of_trade", level);
            }
            if let Some(fort) = FORTS.into_iter().find(|fort| value(fort).is_some()) {
                listing.province(places, id, "fort", fort.to_owned());
            }
            if let Some(goods) = value("trade_goods").filter(|goods| goods != "unknown") {
                listing.province(places, id, "trade_goods", goods);
            }
            for (heading, text) in [
                ("culture", value("culture")),
                ("religion", value("religion")),
                ("trade_node", nodes.get(&id).cloned()),
            ] {
                let text = text.filter(|_| places.inherited(id, heading).is_none());
                shared.entry(heading).or_default().extend(text.map(|text| (id, text)));
            }
        }
        // What the provinces of a state share is written once, so that one cell changes it.
        for (heading, values) in shared {
            let Some((_, usual)) = values.first() else { continue };
            listing.state(places, index, heading, usual.clone());
            for (id, text) in values.iter().filter(|value| value.1 != *usual) {
                listing.province(places, *id, heading, text.clone());
            }
        }
    }
    Ok(listing)
}
