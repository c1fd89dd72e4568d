//! What the history files say of a province at a date.

use serde::Serialize;

use super::generate::conversion::DEVELOPMENT;
use super::stock::FORTS;
use crate::diagnostic::Result;
use crate::games::paradox::{Date, Document, Documents, Item, Layers, Script};
use crate::order::Order;

const STOCK_START: &str = "1444.11.11";
/// The keys that add a core, the usual one first, and the key that removes one.
pub(crate) const CORES: ([&str; 2], &str) = (["add_core", "add_territorial_core"], "remove_core");
/// The same for claims.
pub(crate) const CLAIMS: ([&str; 2], &str) = (["add_claim", "add_permanent_claim"], "remove_claim");
/// The tag that stands for no country.
pub(crate) const NOBODY: &str = "---";

/// A province's values at one date.
#[derive(Clone, Debug, Default, PartialEq, Serialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct History {
    /// The tag of the country that owns it.
    pub owner: Option<String>,
    /// The tag of the country that controls it.
    pub controller: Option<String>,
    /// The tags of the countries that have a core on it.
    pub cores: Vec<String>,
    /// The tags of the countries that claim it.
    pub claims: Vec<String>,
    /// The key of its culture.
    pub culture: Option<String>,
    /// The key of its religion.
    pub religion: Option<String>,
    /// The key of the goods that it makes.
    pub trade_goods: Option<String>,
    /// The sum of tax, production and manpower.
    pub development: f64,
    /// The tax part of its development.
    pub base_tax: f64,
    /// The production part of its development.
    pub base_production: f64,
    /// The manpower part of its development.
    pub base_manpower: f64,
    /// The key of its fort, such as `fort_15th`.
    pub fort: Option<String>,
    /// The level of its centre of trade, or 0 for none.
    pub center_of_trade: u32,
    /// Whether it is part of the Holy Roman Empire.
    pub hre: bool,
    /// Whether its history has `is_city = yes`, so that it is not a colony.
    pub is_city: bool,
}

/// One entry of a province's history.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    /// The date of its block, if it is in one.
    pub date: Option<Date>,
    /// The index of its file.
    pub file: usize,
    pub item: Item<'a>,
}

/// The date of the default bookmark, or else of the earliest, or else the game's usual start.
pub(crate) fn start(layers: &Layers) -> Result<Option<Date>> {
    let mut dates = Vec::new();
    for file in Documents::default().read_folder(layers, "common/bookmarks")? {
        let script = file.script(&mut Vec::new());
        for bookmark in script.root().all("bookmark") {
            let date = bookmark.get("date").and_then(Item::text).and_then(Date::parse);
            let is_default = bookmark.get("default").is_some_and(Item::is_yes);
            dates.extend(date.map(|date| (!is_default, date)));
        }
    }
    Ok(dates.into_iter().min().map(|entry| entry.1).or(Date::parse(STOCK_START)))
}

/// The entries of a province's files up to a date, in the order in which the game applies them.
pub(crate) fn entries(files: &[Script], until: Option<Date>) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    for (file, script) in files.iter().enumerate() {
        for item in script.root().items() {
            match Date::parse(item.key()) {
                None => entries.push(Entry { date: None, file, item }),
                date if date <= until => {
                    entries.extend(item.items().map(|item| Entry { date, file, item }))
                }
                _ => {}
            }
        }
    }
    entries.order_by_key(|entry| entry.date);
    entries
}

impl History {
    /// Reads the history files of one province.
    pub fn read(layers: &Layers, paths: &[String], date: Option<Date>) -> Result<Self> {
        let mut files = Vec::new();
        for path in paths {
            files.extend(Document::read(layers, path)?.map(|file| file.script(&mut Vec::new())));
        }
        Ok(Self::at(&files, date))
    }

    pub fn at(files: &[Script], date: Option<Date>) -> Self {
        let mut history = Self::default();
        entries(files, date).into_iter().for_each(|entry| history.apply(entry.item));
        history.development = history.amounts().iter().sum();
        history
    }

    /// Tax, production and manpower.
    pub fn amounts(&self) -> [f64; 3] {
        [self.base_tax, self.base_production, self.base_manpower]
    }

    /// Carries out one entry. It leaves `development` as it is.
    pub fn apply(&mut self, item: Item) {
        let Some(text) = item.text() else { return };
        let key = item.key().to_ascii_lowercase();
        let word = |blank: &str| (text != blank).then(|| text.to_owned());
        for (tags, (adding, removing)) in [(&mut self.cores, CORES), (&mut self.claims, CLAIMS)] {
            if key == removing {
                tags.retain(|tag| tag != text);
            } else if adding.contains(&key.as_str()) && !tags.iter().any(|tag| tag == text) {
                tags.push(text.to_owned());
            }
        }
        let amounts = [&mut self.base_tax, &mut self.base_production, &mut self.base_manpower];
        for (amount, name) in amounts.into_iter().zip(DEVELOPMENT) {
            match item.number() {
                Some(number) if key == name => *amount = number,
                Some(number) if key.strip_prefix("add_") == Some(name) => *amount += number,
                _ => {}
            }
        }
        match key.as_str() {
            "owner" => self.owner = word(NOBODY),
            "controller" => self.controller = word(NOBODY),
            "culture" => self.culture = word("no_culture"),
            "religion" => self.religion = word("no_religion"),
            "trade_goods" => self.trade_goods = word("unknown"),
            "center_of_trade" => self.center_of_trade = item.id().unwrap_or(0),
            "hre" => self.hre = item.is_yes(),
            "is_city" => self.is_city = item.is_yes(),
            fort if FORTS.contains(&fort) && item.is_yes() => self.fort = Some(fort.to_owned()),
            fort if self.fort.as_deref() == Some(fort) => self.fort = None,
            _ => {}
        }
    }
}
