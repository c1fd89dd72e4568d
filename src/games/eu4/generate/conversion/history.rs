//! The history of each province: its owner, its people, its development and its goods.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::countries::{Country, owners};
use crate::diagnostic::Result;
use crate::files::Source;
use crate::games::eu4::generate::{ModDraft, Provinces, trade};
use crate::games::eu4::write::{self, word};
use crate::games::eu4::{Kind, read, stock};

pub(crate) const DEVELOPMENT: [&str; 3] = ["base_tax", "base_production", "base_manpower"];

/// What a land province is worth.
#[derive(Default, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "eu4.Wealth")]
pub(crate) struct Wealth {
    /// Tax, production and manpower.
    development: [u32; 3],
    /// The key of the goods that it makes, such as `grain`.
    trade_goods: String,
    /// The fort's building.
    fort: Option<String>,
    /// The level of its centre of trade.
    center_of_trade: Option<u32>,
    /// Who lives there, if nobody owns it.
    natives: Option<Natives>,
}

/// The people of land that nobody owns.
#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "eu4.Natives")]
struct Natives {
    /// The key of their culture.
    culture: String,
    /// The key of their religion.
    religion: String,
    /// Their number, in hundreds.
    size: u32,
    /// How well they fight: the province's `native_ferocity`.
    ferocity: u32,
    /// How readily they attack: the province's `native_hostileness`.
    hostility: u32,
}

/// What a table of places says of one province. It wins over what is made up.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub controller: Option<String>,
    pub cores: Option<Vec<String>>,
    pub claims: Vec<String>,
    pub culture: Option<String>,
    pub religion: Option<String>,
    pub trade_goods: Option<String>,
    /// Tax, production and manpower.
    pub development: [Option<u32>; 3],
    /// The fort's building. The inner `None` means that the table wants no fort.
    pub fort: Option<Option<String>>,
    pub center_of_trade: Option<u32>,
    pub is_in_empire: bool,
}

/// What a table of places says of the provinces, by ID.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Histories {
    pub facts: BTreeMap<u32, Facts>,
    pub trade_nodes: BTreeMap<u32, trade::Wish>,
}

/// A total of development as tax, production and manpower.
pub(crate) fn shares(total: u32) -> [u32; 3] {
    [2, 1, 0].map(|more| total.saturating_add(more) / 3)
}

/// The history of a land province.
fn land(
    owner: Option<&Country>,
    development: [u32; 3],
    wealth: &Wealth,
    facts: &Facts,
) -> Result<String> {
    let (usual, mut text) = (Country::default(), String::new());
    let (people, tag) = (owner.unwrap_or(&usual), owner.map(|owner| owner.tag.clone()));
    let natives = wealth.natives.as_ref().filter(|_| owner.is_none());
    let (culture, religion) = natives.map_or((&people.culture, &people.religion), |natives| {
        (&natives.culture, &natives.religion)
    });
    for (key, tags) in [
        ("owner", tag.as_slice()),
        ("controller", facts.controller.clone().or(tag.clone()).as_slice()),
        ("add_core", facts.cores.as_deref().unwrap_or(tag.as_slice())),
        ("add_claim", facts.claims.as_slice()),
    ] {
        text.extend(tags.iter().map(|tag| format!("{key} = {tag}\n")));
    }
    text += &format!(
        "{}culture = {}\nreligion = {}\nhre = {}\n",
        if owner.is_some() { "is_city = yes\n" } else { "" },
        word(facts.culture.as_ref().unwrap_or(culture))?,
        word(facts.religion.as_ref().unwrap_or(religion))?,
        if facts.is_in_empire { "yes" } else { "no" },
    );
    for (nth, key) in DEVELOPMENT.into_iter().enumerate() {
        text += &format!("{key} = {}\n", facts.development[nth].unwrap_or(development[nth]).max(1));
    }
    let made_up = if owner.is_some() { wealth.trade_goods.as_str() } else { "unknown" };
    text += &format!("trade_goods = {}\n", word(facts.trade_goods.as_deref().unwrap_or(made_up))?);
    if owner.is_none() {
        let (size, ferocity, hostility) = natives
            .map_or((10, 1, 2), |natives| (natives.size, natives.ferocity, natives.hostility));
        text += &format!(
            "native_size = {size}\nnative_ferocity = {ferocity}\nnative_hostileness = {hostility}\n"
        );
    }
    if let Some(level @ 1..) = facts.center_of_trade.or(wealth.center_of_trade) {
        text += &format!("center_of_trade = {level}\n");
    }
    if let Some(fort) = facts.fort.as_ref().unwrap_or(&wealth.fort) {
        text += &format!("{} = yes\n", word(fort)?);
    }
    Ok(text)
}

/// Writes a history file for each province that has none. A total in `development` overrides the
/// three values in `wealth`. Land that is in neither gets the minimum.
pub(crate) fn history(
    draft: &mut ModDraft,
    provinces: &Provinces,
    countries: &[Country],
    development: &BTreeMap<u32, u32>,
    wealth: &BTreeMap<u32, Wealth>,
    facts: &BTreeMap<u32, Facts>,
) -> Result<()> {
    provinces.require_all("development", development)?;
    let owners = owners(provinces, countries)?;
    let poor = Wealth { development: [1; 3], trade_goods: "grain".into(), ..Wealth::default() };
    let written: HashSet<_> = draft
        .files
        .with_layers(|layers| layers.list(stock::HISTORY_FOLDER))?
        .iter()
        .filter_map(|file| read::province_of_file(&file.path))
        .collect();
    let (plain, groups) = (
        Facts::default(),
        countries.iter().map(|country| &country.technology_group).collect::<BTreeSet<_>>(),
    );
    let discovered = groups
        .into_iter()
        .map(|group| Ok(format!("discovered_by = {}\n", word(group)?)))
        .collect::<Result<String>>()?;
    for province in provinces.list.iter().filter(|province| !written.contains(&province.id)) {
        let (id, mut text) = (province.id, String::new());
        if province.kind == Kind::Land {
            let (owner, wealth) = (owners.get(&id).copied(), wealth.get(&id).unwrap_or(&poor));
            let amounts = development.get(&id).map_or(wealth.development, |&total| shares(total));
            text = land(owner, amounts, wealth, facts.get(&id).unwrap_or(&plain))?;
        }
        draft.files.write(&history_path(id), write::bytes(text + &discovered)?);
    }
    Ok(())
}

/// The path of a new history file. It holds no name, so that renaming a province moves no file.
pub(crate) fn history_path(id: u32) -> String {
    format!("{}/{id} - Province.txt", stock::HISTORY_FOLDER)
}
