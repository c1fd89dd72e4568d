//! A state's values at the start date, and the smallest edit that changes them.

use std::collections::{BTreeMap, BTreeSet};

use super::entries::{add, blocks, province_entries, remove_entries};
use crate::diagnostic::Result;
use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::games::hoi4::codes::{STATE_CATEGORY_INVALID, STATE_TAG_UNKNOWN, STATE_VALUE_INVALID};
use crate::games::hoi4::generate::places::RESOURCES;
use crate::games::hoi4::model::{Entity, Levels, State};
use crate::games::hoi4::rewrite::draft::{Block, list, state};
use crate::games::hoi4::rewrite::policies::Amounts;
use crate::games::hoi4::rewrite::{Draft, codes};
use crate::games::paradox::edit::{Splices, amount, require_word};
use crate::games::paradox::{Date, Item, Written};
use crate::order::{IntoMap, Order};

const HISTORY: &[&str] = &["history"];
pub(super) const BUILDINGS: &[&str] = &["history", "buildings"];
const MAX_AMOUNT: f64 = i32::MAX as f64;

/// A state's values. An amount of 0 is the same as a missing one.
#[derive(Clone, PartialEq)]
pub(in super::super) struct Values {
    pub manpower: u64,
    pub category: Option<String>,
    pub resources: Amounts,
    pub buildings: Amounts,
    pub owner: Option<String>,
    pub controller: Option<String>,
    pub cores: BTreeSet<String>,
    pub claims: BTreeSet<String>,
    pub victory_points: BTreeMap<u32, f64>,
    pub province_buildings: BTreeMap<u32, Amounts>,
}

/// The keys under which two maps differ.
fn differing<'a, K: Ord, V: PartialEq>(
    old: &'a BTreeMap<K, V>,
    new: &'a BTreeMap<K, V>,
) -> BTreeSet<&'a K> {
    old.keys().chain(new.keys()).filter(|key| old.get(key) != new.get(key)).collect()
}

impl Values {
    pub fn of(state: &State) -> Self {
        let history = &state.history;
        let text = |tag: &Written<String>| tag.value.clone();
        let amounts = |levels: &Levels| {
            levels.iter().map(|(name, level)| (name.clone(), level.value)).into_map()
        };
        let values = Self {
            manpower: state.manpower,
            category: state.category.as_ref().map(text),
            resources: state.resources.clone(),
            buildings: amounts(&history.buildings),
            owner: history.owner.as_ref().map(text),
            controller: history.controller.as_ref().map(text),
            cores: history.cores.iter().map(text).collect(),
            claims: history.claims.iter().map(text).collect(),
            victory_points: history
                .victory_points
                .iter()
                .map(|(&id, points)| (id, points.value))
                .into_map(),
            province_buildings: history
                .province_buildings
                .iter()
                .map(|(&id, levels)| (id, amounts(&levels.value)))
                .into_map(),
        };
        values.normalized()
    }

    /// Removes zeros, and rounds the amounts as they will be written.
    fn normalized(mut self) -> Self {
        let round = |value: &mut f64| *value = amount(*value).parse().unwrap_or(*value);
        for amounts in [&mut self.resources, &mut self.buildings]
            .into_iter()
            .chain(self.province_buildings.values_mut())
        {
            amounts.values_mut().for_each(round);
            amounts.retain(|_, value| *value != 0.0);
        }
        self.victory_points.values_mut().for_each(round);
        self.province_buildings.retain(|_, levels| !levels.is_empty());
        self
    }

    fn tags(&self) -> BTreeSet<&String> {
        self.owner.iter().chain(&self.controller).chain(&self.cores).chain(&self.claims).collect()
    }

    /// Describes each difference from `new`, for the report.
    fn differences(&self, new: &Self) -> Vec<String> {
        let word = |word: &Option<String>| word.clone().unwrap_or_default();
        let number = |value: Option<&f64>| amount(value.copied().unwrap_or_default());
        let mut pairs = vec![
            ("manpower".to_owned(), self.manpower.to_string(), new.manpower.to_string()),
            ("category".to_owned(), word(&self.category), word(&new.category)),
            ("owner".to_owned(), word(&self.owner), word(&new.owner)),
            ("controller".to_owned(), word(&self.controller), word(&new.controller)),
            ("cores".to_owned(), list(&self.cores), list(&new.cores)),
            ("claims".to_owned(), list(&self.claims), list(&new.claims)),
        ];
        let mut amounts = |place: &str, old: &Amounts, new: &Amounts| {
            pairs.extend(differing(old, new).into_iter().map(|name| {
                (format!("{name}{place}"), number(old.get(name)), number(new.get(name)))
            }));
        };
        amounts("", &self.resources, &new.resources);
        amounts("", &self.buildings, &new.buildings);
        for id in differing(&self.province_buildings, &new.province_buildings) {
            let [old, new] = [self, new]
                .map(|side| side.province_buildings.get(id).cloned().unwrap_or_default());
            amounts(&format!(" in {id}"), &old, &new);
        }
        for id in differing(&self.victory_points, &new.victory_points) {
            let [old, new] = [self, new].map(|side| number(side.victory_points.get(id)));
            pairs.push((format!("victory points in {id}"), old, new));
        }
        let shown = |text: String| if text.is_empty() { "none".to_owned() } else { text };
        let changed = pairs.into_iter().filter(|pair| pair.1 != pair.2);
        changed.map(|(what, old, new)| format!("{what} {} -> {}", shown(old), shown(new))).collect()
    }
}

/// Writes into one state. Each edit sees the result of the previous one.
struct Writer<'w, 'a> {
    draft: &'w mut Draft<'a>,
    block: Block,
    /// The dated blocks up to this date are edited too. New entries are always undated.
    until: Option<Date>,
}

/// The blocks at a path, followed by those in the dated blocks up to a date, in order of time.
fn blocks_until<'a>(state: Item<'a>, path: &[&str], until: Option<Date>) -> Vec<Item<'a>> {
    let mut found = blocks(state, path);
    if let Some(inner) = path.strip_prefix(HISTORY) {
        let mut dated: Vec<_> = blocks(state, HISTORY).into_iter().flat_map(Item::items).collect();
        dated.retain(|item| Date::parse(item.key()).is_some_and(|date| Some(date) <= until));
        dated.order_by_key(|item| Date::parse(item.key()));
        found.extend(dated.into_iter().flat_map(|block| blocks(block, inner)));
    }
    found
}

/// Whether an entry sets the value with this key.
fn sets(item: Item, key: &str) -> bool {
    let others: &[&str] = match key {
        "owner" => &["set_state_owner_to", "transfer_state_to"],
        "controller" => &["set_state_controller_to"],
        _ => &[],
    };
    item.is(key) || others.iter().any(|other| item.is(other))
}

fn refusal(rule: Rule) -> Rule {
    Rule { severity: Severity::Error, ..rule }
}

impl Writer<'_, '_> {
    fn edit(&mut self, edit: impl FnOnce(Item, &mut Splices)) -> Result<()> {
        self.draft.edit(&self.block, |state, splices| {
            edit(state, splices);
            Ok(())
        })
    }

    /// Sets the last entry with this key, which is the one that the game uses. With `None`, removes
    /// all of them.
    fn set(&mut self, path: &[&str], key: &str, value: Option<String>) -> Result<()> {
        let until = self.until;
        self.edit(|state, splices| {
            let all = blocks_until(state, path, until).into_iter().flat_map(Item::items);
            let found: Vec<_> = all.filter(|&item| sets(item, key)).collect();
            match (value, found.last()) {
                (None, _) => found.iter().for_each(|item| splices.remove(item.span())),
                (Some(value), Some(&item)) if item.is_block() => splices.put(item, "level", &value),
                (Some(value), Some(&item)) => splices.set(item, value),
                (Some(value), None) => add(state, splices, path, &format!("{key} = {value}")),
            }
        })
    }

    fn amounts(&mut self, path: &[&str], old: &Amounts, new: &Amounts) -> Result<()> {
        for name in differing(old, new) {
            if let Some(&value) = new.get(name) {
                require_word(
                    name,
                    "the name of a resource or a building",
                    refusal(STATE_VALUE_INVALID),
                )?;
                let is_building = path.starts_with(BUILDINGS);
                if !(0.0..=MAX_AMOUNT).contains(&value)
                    || is_building && value.fract() != 0.0
                    || name.parse::<u32>().is_ok()
                {
                    let error =
                        refusal(STATE_VALUE_INVALID).say(format!("`{name}` cannot be {value}"));
                    return Err(
                        error.remedy("give a number from 0, and a whole one for a building")
                    );
                }
            }
            self.set(path, name, new.get(name).copied().map(amount))?;
        }
        Ok(())
    }

    /// Sets the cores or the claims, given the keys that add and remove one.
    fn tags(
        &mut self,
        [adding, removing]: [&str; 2],
        old: &BTreeSet<String>,
        new: &BTreeSet<String>,
    ) -> Result<()> {
        let until = self.until;
        for tag in new.difference(old).chain(old.difference(new)) {
            self.edit(|state, splices| {
                let all = blocks_until(state, HISTORY, until).into_iter().flat_map(Item::items);
                let named: Vec<_> = all.filter(|item| item.text() == Some(tag)).collect();
                let contrary = if new.contains(tag) { removing } else { adding };
                for item in named.iter().filter(|item| item.is(contrary)) {
                    splices.remove(item.span());
                }
                if new.contains(tag) && !named.iter().any(|item| item.is(adding)) {
                    add(state, splices, HISTORY, &format!("{adding} = {tag}"));
                }
            })?;
        }
        Ok(())
    }

    fn points(&mut self, province: u32, value: Option<f64>) -> Result<()> {
        let until = self.until;
        self.edit(|state, splices| {
            let editable = blocks_until(state, HISTORY, until);
            let rank = |entry: &super::ProvinceEntry| {
                let parent = entry.item.parent()?.index();
                editable.iter().position(|block| block.index() == parent)
            };
            let is_target = |entry: &super::ProvinceEntry| {
                entry.province == province && entry.points.is_some() && rank(entry).is_some()
            };
            let entries = province_entries(state);
            let last = entries.iter().filter(|entry| is_target(entry)).max_by_key(|at| rank(at));
            match (value.map(amount), last.and_then(|entry| entry.points)) {
                (None, _) => remove_entries(state, splices, is_target),
                (Some(value), Some(item)) => splices.set(item, value),
                (Some(value), None) => add(
                    state,
                    splices,
                    HISTORY,
                    &format!("victory_points = {{ {province} {value} }}"),
                ),
            }
        })
    }

    fn all(&mut self, old: &Values, new: &Values) -> Result<()> {
        let singles = [
            (&[][..], "manpower", Some(old.manpower.to_string()), Some(new.manpower.to_string())),
            (&[], "state_category", old.category.clone(), new.category.clone()),
            (HISTORY, "owner", old.owner.clone(), new.owner.clone()),
            (HISTORY, "controller", old.controller.clone(), new.controller.clone()),
        ];
        for (path, key, _, value) in singles.into_iter().filter(|single| single.2 != single.3) {
            self.set(path, key, value)?;
        }
        self.amounts(&["resources"], &old.resources, &new.resources)?;
        self.tags(["add_core_of", "remove_core_of"], &old.cores, &new.cores)?;
        self.tags(["add_claim_by", "remove_claim_by"], &old.claims, &new.claims)?;
        // Add new victory points before removing old ones, so that they are written in the same
        // place.
        let mut provinces = Vec::from_iter(differing(&old.victory_points, &new.victory_points));
        provinces.order_by_key(|province| !new.victory_points.contains_key(province));
        for province in provinces {
            self.points(*province, new.victory_points.get(province).copied())?;
        }
        self.amounts(BUILDINGS, &old.buildings, &new.buildings)?;
        for province in differing(&old.province_buildings, &new.province_buildings) {
            let (key, had) = (
                province.to_string(),
                old.province_buildings.get(province).cloned().unwrap_or_default(),
            );
            match new.province_buildings.get(province) {
                Some(levels) => self.amounts(&[BUILDINGS, &[&key]].concat(), &had, levels)?,
                None => self.set(BUILDINGS, &key, None)?,
            }
        }
        Ok(())
    }
}

impl Draft<'_> {
    /// Refuses a resource that is a slip away from a defined one. Any other that is not defined
    /// gets a warning, since a mod that is out of view may define it.
    fn require_resource(&mut self, name: &str) -> Result<()> {
        let known = self.files.with_layers(|layers| RESOURCES.read(layers))?;
        match known.find(name) {
            Err(error) if known.has_near_miss(name) => return Err(error),
            Err(error) => self.note(Diagnostic { severity: Severity::Warning, ..error }),
            Ok(_) => {}
        }
        Ok(())
    }

    pub(in super::super) fn values(&mut self, id: u32) -> Result<Values> {
        Ok(Values::of(state(&*self.map()?, id, codes::STATE_NOT_FOUND)?))
    }

    /// Gives a state these values at the start date, and reports what changed. Dated blocks are not
    /// edited, so it fails if one of them overrides a change.
    pub(in super::super) fn set_values(&mut self, id: u32, new: Values) -> Result<()> {
        self.write_values(id, new, None)
    }

    /// Like [`Self::set_values`], but edits a dated block that decides a value at the start date.
    pub(in super::super) fn set_start_values(&mut self, id: u32, new: Values) -> Result<()> {
        self.write_values(id, new, self.map.start)
    }

    fn write_values(&mut self, id: u32, new: Values, until: Option<Date>) -> Result<()> {
        let (old, new, map) = (self.values(id)?, new.normalized(), self.map()?);
        if old == new {
            return Ok(());
        }
        if new.manpower != old.manpower && new.manpower > MAX_AMOUNT as u64 {
            return Err(codes::STATE_MANPOWER_INVALID
                .say(format!("state {id} would have a manpower of {}", new.manpower)));
        }
        if let Some(category) = new.category.as_ref().filter(|_| new.category != old.category) {
            require_word(category, "a state category", refusal(STATE_CATEGORY_INVALID))?;
        }
        let countries = &map.catalog.countries;
        for tag in &new.tags() - &old.tags() {
            if tag.len() != 3
                || !tag.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
            {
                let error: Diagnostic =
                    STATE_TAG_UNKNOWN.say(format!("{tag:?} is not a country tag"));
                return Err(error.remedy("write three capital letters or digits, such as GER"));
            }
            let is_used = || map.states.iter().any(|state| Values::of(state).tags().contains(tag));
            if (map.known.game || map.known.is_custom_world)
                && !countries.is_empty()
                && !countries.contains_key(tag)
                && !is_used()
            {
                let finding = STATE_TAG_UNKNOWN.say_as(
                    Severity::Warning,
                    format!("state {id} now names the unknown country `{tag}`"),
                );
                self.note(finding.suggest(tag, countries.keys().map(String::as_str)));
            }
        }
        for name in new.resources.keys() {
            if !map.states.iter().any(|state| state.resources.contains_key(name)) {
                self.require_resource(name)?;
            }
        }
        let block = Block::of(&map, Entity::State, id)?;
        drop(map);
        Writer { draft: self, block, until }.all(&old, &new)?;
        let (found, map) = (self.values(id)?, self.map()?);
        if let Some(difference) = found.differences(&new).first() {
            let found_state = state(&map, id, codes::STATE_NOT_FOUND)?;
            let dated = found_state.dated.iter().rfind(|block| Some(block.value) <= map.start);
            let message = format!("the history of state {id} overrides this change: {difference}");
            let place = dated.map_or(found_state.group.place, |block| block.place);
            return Err(map.documents.at(place, codes::DATED_STATE_HISTORY_CONFLICT.say(message)));
        }
        self.tell(format!("State {id}: {}.", old.differences(&new).join("; ")));
        Ok(())
    }
}
