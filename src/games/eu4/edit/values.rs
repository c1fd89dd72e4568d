//! Sets the owners, peoples, goods and other values of provinces.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Editor;
use super::chronicle::{Chronicler, When};
use super::topics::Topic;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::games::eu4::generate::conversion::peoples::Known;
use crate::games::eu4::generate::conversion::{history_path, shares};
use crate::games::eu4::history::{self, History};
use crate::games::eu4::stock::FORTS;
use crate::games::eu4::{Kind, Part, codes, stock};
use crate::games::paradox::edit::request::given;
use crate::games::paradox::edit::{Need, Splices, require_word};
use crate::games::paradox::first_day::{COUNTRIES, TAGS};
use crate::games::paradox::vocabulary::Vocabulary;
use crate::games::paradox::{Date, Item};

const MOST_DEVELOPMENT: f64 = 999.0;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct UpdateProvinces {
    /// Water and wasteland among them are skipped, unless there is no other province.
    #[schemars(length(min = 1, max = 100_000))]
    province_ids: Vec<u32>,
    /// The values to set in each of the provinces.
    changes: Changes,
    /// Makes the changes from this date on, in a dated block. By default they hold at the start.
    date: Option<String>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename = "ProvinceChanges", rename_all = "camelCase")]
pub(super) struct Changes {
    /// A new owner also becomes the controller, unless a third country is that.
    #[serde(default, deserialize_with = "given")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub owner: Option<Option<String>>,
    /// Null gives the province back to its owner.
    #[serde(default, deserialize_with = "given")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub controller: Option<Option<String>>,
    pub cores: Option<Vec<String>>,
    pub add_cores: Option<Vec<String>>,
    pub remove_cores: Option<Vec<String>>,
    pub claims: Option<Vec<String>>,
    pub add_claims: Option<Vec<String>>,
    pub remove_claims: Option<Vec<String>>,
    #[serde(default, deserialize_with = "given")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub culture: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub religion: Option<Option<String>>,
    #[serde(default, deserialize_with = "given")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub trade_goods: Option<Option<String>>,
    /// The sum of tax, production and manpower, which is shared evenly. The three win over it.
    pub development: Option<u32>,
    pub base_tax: Option<f64>,
    pub base_production: Option<f64>,
    pub base_manpower: Option<f64>,
    /// The key of a trade node, or the ID of a province in it.
    pub trade_node: Option<String>,
    /// `yes`, `no`, or `fort_15th` to `fort_18th`.
    pub fort: Option<String>,
    /// The level, from 0 to 3.
    pub center_of_trade: Option<u32>,
    pub hre: Option<bool>,
    /// A category of `terrain.txt`, which then overrides the terrain map. Null ends that.
    #[serde(default, deserialize_with = "given")]
    #[schemars(skip_serializing_if = "Option::is_none")]
    pub terrain: Option<Option<String>>,
}

/// What the changes of one operation are checked against.
pub(super) struct Setting {
    when: When,
    known: Known,
    /// The declared countries, if all of them are in view.
    countries: Option<Vocabulary>,
    /// Whether a dependency that is out of view may define further names.
    is_partial: bool,
}

fn refuse(message: String, remedy: &str) -> Diagnostic {
    codes::EDIT_INVALID.say(message).remedy(remedy)
}

/// The word, unless it is the one that clears a value.
fn unless_none(word: &Option<String>) -> Option<&str> {
    word.as_deref().filter(|word| !word.eq_ignore_ascii_case("none"))
}

impl Setting {
    fn tag(&self, text: &str) -> Result<String> {
        let tag = text.to_ascii_uppercase();
        if tag.len() != 3 || !tag.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            let remedy = "write three capital letters or digits, such as FRA";
            return Err(refuse(format!("{text:?} is not a country tag"), remedy));
        }
        self.countries.as_ref().map_or(Ok(tag.clone()), |countries| countries.find(&tag))
    }

    /// Applies a replacement, additions and removals to a list of tags.
    fn tags(&self, old: &[String], lists: [&Option<Vec<String>>; 3]) -> Result<Vec<String>> {
        let ([all, added, removed], mut tags) = (lists, old.to_vec());
        let lists_tag =
            |list: &[String], tag: &str| list.iter().any(|listed| listed.eq_ignore_ascii_case(tag));
        tags.retain(|tag| all.as_ref().is_none_or(|all| lists_tag(all, tag)));
        for text in all.iter().chain(added).flatten() {
            if !lists_tag(&tags, text) {
                tags.push(self.tag(text)?);
            }
        }
        tags.retain(|tag| removed.as_ref().is_none_or(|removed| !lists_tag(removed, tag)));
        Ok(tags)
    }

    /// The values after some changes. Only those that change are checked.
    fn changed(
        &self,
        old: &History,
        changes: &Changes,
        notes: &mut Vec<Diagnostic>,
    ) -> Result<History> {
        let mut new = old.clone();
        let tag = |text: &Option<String>, old: &Option<String>| match unless_none(text) {
            text if text == old.as_deref() => Ok(old.clone()),
            text => text.map(|text| self.tag(text)).transpose(),
        };
        if let Some(owner) = &changes.owner {
            new.owner = tag(owner, &old.owner)?;
        }
        if new.owner != old.owner {
            if old.controller.is_none() || old.controller == old.owner || new.owner.is_none() {
                new.controller = new.owner.clone();
            }
            if old.owner.is_none() || new.owner.is_none() {
                new.is_city = new.owner.is_some();
            }
        }
        if let Some(controller) = &changes.controller {
            new.controller = tag(controller, &old.controller)?.or(new.owner.clone());
            if new.owner.is_none() && new.controller.is_some() && new.controller != old.controller {
                let message = "land with no owner cannot have a controller".to_owned();
                return Err(refuse(message, "give it an owner too"));
            }
        }
        new.cores =
            self.tags(&old.cores, [&changes.cores, &changes.add_cores, &changes.remove_cores])?;
        new.claims =
            self.tags(&old.claims, [&changes.claims, &changes.add_claims, &changes.remove_claims])?;
        for (value, change, vocabulary) in [
            (&mut new.culture, &changes.culture, &self.known.cultures),
            (&mut new.religion, &changes.religion, &self.known.religions),
            (&mut new.trade_goods, &changes.trade_goods, &self.known.goods),
        ] {
            let Some(text) = change.as_ref().map(unless_none) else { continue };
            if text == value.as_deref() {
                continue;
            }
            *value = match text.map(|text| (text, vocabulary.find(text))) {
                Some((text, Err(error))) if self.is_partial && !vocabulary.has_near_miss(text) => {
                    require_word(text, &format!("a {}", vocabulary.noun()), codes::EDIT_INVALID)?;
                    let warning = Diagnostic { severity: Severity::Warning, ..error };
                    if notes.last() != Some(&warning) {
                        notes.push(warning);
                    }
                    Some(text.to_owned())
                }
                Some((_, found)) => Some(found?).filter(|name| name != "unknown"),
                None => None,
            };
        }
        let total = changes.development.filter(|&total| f64::from(total) != old.development);
        let parts = [changes.base_tax, changes.base_production, changes.base_manpower];
        let amounts = [&mut new.base_tax, &mut new.base_production, &mut new.base_manpower];
        for (nth, amount) in amounts.into_iter().enumerate() {
            let share = total.map(|total| f64::from(shares(total)[nth]));
            let wanted = parts[nth].or(share).unwrap_or(*amount);
            if wanted != *amount && !(1.0..=MOST_DEVELOPMENT).contains(&wanted) {
                let message = format!("a kind of development cannot be {wanted}");
                return Err(refuse(message, "give 1 to 999 of each kind, and so 3 or more in all"));
            }
            *amount = wanted;
        }
        if let Some(fort) = &changes.fort {
            new.fort = match fort.to_lowercase().as_str() {
                "no" | "none" | "false" | "0" => None,
                "yes" | "true" | "x" | "1" => old.fort.clone().or(Some(FORTS[0].to_owned())),
                fort if FORTS.contains(&fort) => Some(fort.to_owned()),
                other => {
                    let remedy = format!("write yes, no, or one of: {}", FORTS.join(", "));
                    return Err(refuse(format!("there is no fort `{other}`"), &remedy));
                }
            };
        }
        new.center_of_trade = changes.center_of_trade.unwrap_or(old.center_of_trade);
        if new.center_of_trade > old.center_of_trade.max(3) {
            let message = format!("a centre of trade cannot have level {}", new.center_of_trade);
            return Err(refuse(message, "give a level from 0 to 3"));
        }
        new.hre = changes.hre.unwrap_or(old.hre);
        Ok(new)
    }
}

/// Takes a province out of the `list` of every group but one, and puts it into that one's.
fn relist(group: Item, splices: &mut Splices, list: &str, id: u32, target: Option<&str>) {
    if Some(group.key()) != target {
        for list in group.all(list) {
            splices.change_ids(list, |listed| (listed != id).then_some(listed));
        }
    } else if !group.all(list).flat_map(Item::listed_ids).any(|listed| listed == id) {
        match group.get(list) {
            Some(list) => splices.add_ids(list, [id]),
            None => splices.append(group, &format!("{list} = {{ {id} }}")),
        }
    }
}

impl Editor<'_> {
    pub(super) fn setting(&self, date: Option<&str>) -> Result<Setting> {
        let parse = |text: &str| {
            Date::parse(text).filter(|date| date.is_on_calendar()).ok_or_else(|| {
                codes::DATE_INVALID.say(format!("{text:?} is not a date")).blaming_value(&text)
            })
        };
        let date = date.map(parse).transpose()?;
        self.files.with_layers(|layers| {
            Ok(Setting {
                when: date.map_or(When::Start(history::start(layers)?), When::From),
                known: Known::read(layers)?,
                countries: TAGS.is_whole(layers)?.then(|| COUNTRIES.read(layers)).transpose()?,
                is_partial: layers.missing_dependency().is_some(),
            })
        })
    }

    pub(super) fn update_provinces(&mut self, operation: UpdateProvinces) -> Result<()> {
        let setting = self.setting(operation.date.as_deref())?;
        let mut ids = BTreeSet::from_iter(operation.province_ids);
        ids.iter().try_for_each(|&id| self.find(id).map(drop))?;
        let is_land = |id: &u32| self.map.kind(*id) == Some(Kind::Land);
        if ids.iter().any(is_land) {
            ids.retain(is_land);
        }
        ids.into_iter().try_for_each(|id| self.change_values(id, &operation.changes, &setting))
    }

    /// Changes one province. The model need not be reloaded between different provinces.
    pub(super) fn change_values(
        &mut self,
        id: u32,
        changes: &Changes,
        setting: &Setting,
    ) -> Result<()> {
        let (kind, mut paths) = (self.map.standings[self.find(id)?].kind, self.history_paths(id));
        let old = History::at(&self.scripts_at(&paths)?, setting.when.date());
        let new = setting.changed(&old, changes, &mut self.log.notes)?;
        let mut told = Vec::new();
        if new != old {
            if kind != Kind::Land && (new.owner.is_some() || kind.is_water()) {
                let message = format!("province {id} is {}, which has no people", kind.name());
                return Err(refuse(message, "choose a land province").about("province", id));
            }
            if paths.is_empty() {
                let path = stock::HISTORY_FOLDER;
                self.require_files(&[Need::Folder { path, is_accounted_for: false }])?;
                paths.push(history_path(id));
                self.draft()?.append(&paths[0], "")?;
            }
            told = Chronicler { editor: self, paths, when: setting.when }.write(&old, &new)?;
        }
        let listed = told.len();
        if let Some(node) = &changes.trade_node {
            told.extend(self.join_node(id, node)?);
        }
        if let Some(terrain) = &changes.terrain {
            told.extend(self.override_terrain(id, unless_none(terrain))?);
        }
        let since = match setting.when {
            When::From(_) if told.len() > listed => {
                let message = "a trade node or a terrain cannot change at a date".to_owned();
                return Err(refuse(message, "set it in an operation without `date`"));
            }
            When::From(date) => format!(", from {date}"),
            When::Start(_) => String::new(),
        };
        if !told.is_empty() {
            self.tell(format!("Province {id}{since}: {}.", told.join("; ")));
        }
        Ok(())
    }

    /// Moves a province to a trade node, and describes the change if there is one.
    fn join_node(&mut self, id: u32, wanted: &str) -> Result<Option<String>> {
        let map = self.map.clone();
        let holder = |id: u32| {
            map.trade_nodes.iter().find(|node| node.members.iter().any(|at| at.value == id))
        };
        let old = holder(id);
        if old.is_some_and(|node| node.name == wanted) {
            return Ok(None);
        }
        self.require(&[Topic::Trade])?;
        let named = map.trade_nodes.iter().find(|node| node.name.eq_ignore_ascii_case(wanted));
        let Some(new) = named.or_else(|| holder(wanted.parse().ok()?)) else {
            let error = refuse(format!("there is no trade node `{wanted}`"), "correct the key");
            return Err(error.suggest(wanted, map.trade_nodes.iter().map(|at| at.name.as_str())));
        };
        if old.is_some_and(|old| old.name == new.name) {
            return Ok(None);
        }
        if let Some(seat) = old.filter(|node| node.location.as_deref() == Some(&id)) {
            let message = format!("province {id} is the location of the node `{}`", seat.name);
            return Err(refuse(message, "give that node another `location` first"));
        }
        for file in BTreeSet::from_iter(map.trade_nodes.iter().map(|node| node.place.file)) {
            self.files.edit(&map.documents[file].path, |root, splices| {
                let target = Some(new.name.as_str());
                root.items().for_each(|node| relist(node, splices, "members", id, target));
                Ok(())
            })?;
        }
        Ok(Some(format!("trade node {} -> {}", old.map_or("none", |node| &node.name), new.name)))
    }

    /// Sets or ends a province's terrain override, and describes the change if there is one.
    fn override_terrain(&mut self, id: u32, wanted: Option<&str>) -> Result<Option<String>> {
        let map = self.map.clone();
        let all = &map.terrain.categories;
        let old = all.iter().find(|category| category.overrides.iter().any(|at| at.value == id));
        let old = old.map(|category| category.name.as_str());
        self.require_parts(&[Part::Terrain])?;
        let find = |name: &str| {
            let found = all.iter().find(|category| category.name.eq_ignore_ascii_case(name));
            found.map(|category| category.name.as_str()).ok_or_else(|| {
                refuse(format!("there is no terrain `{name}`"), "use a category of terrain.txt")
                    .suggest(name, all.iter().map(|category| category.name.as_str()))
            })
        };
        let new = wanted.map(find).transpose()?;
        if new == old {
            return Ok(None);
        }
        self.edit_part(Part::Terrain, |root, splices| {
            for category in root.all("categories").flat_map(Item::items) {
                relist(category, splices, "terrain_override", id, new);
            }
            Ok(())
        })?;
        Ok(Some(format!("terrain {} -> {}", old.unwrap_or("none"), new.unwrap_or("none"))))
    }
}
